#include "io/host/reply.h"

#include <stdlib.h>
#include <string.h>

void tlr_reply_explain(tlr_reply *reply, size_t line, const char *cause) {
    if (!reply || !cause || reply->status < 0) return;
    reply->line = line;
    (void)snprintf(reply->cause, sizeof reply->cause, "%s", cause);
}

tlr_status tlri_reply_fail(tlr_reply *reply, tlr_status status, size_t line, const char *cause) {
    tlr_reply_explain(reply, line, cause);
    if (reply->status >= 0) reply->status = status;
    return reply->status;
}

tlr_status tlri_reply_finish(tlr_reply *reply, tlr_status returned, const char *usual_cause) {
    if (returned == TLR_ERROR_MEMORY) usual_cause = "out of memory";
    if (returned >= 0) return reply->status;
    return tlri_reply_fail(reply, returned, 0, *reply->cause ? NULL : usual_cause);
}

static tlr_status check_limit(tlr_reply *reply, size_t more, size_t limit) {
    if (reply->status >= 0 && more > limit - reply->size)
        return tlri_reply_fail(reply, TLR_ERROR_LIMIT, 0, "it is too large");
    return reply->status;
}

char *tlri_reply_reserve(tlr_reply *reply, size_t size) {
    if (check_limit(reply, size, reply->limit + 1) < 0) return NULL;
    size_t needed = reply->size + size + 1;
    if (needed > reply->capacity) {
        size_t capacity = reply->capacity < reply->limit / 2 ? 2 * reply->capacity : reply->limit;
        if (capacity < needed) capacity = needed;
        char *bytes = realloc(reply->bytes, capacity);
        if (!bytes) {
            (void)tlri_reply_finish(reply, TLR_ERROR_MEMORY, NULL);
            return NULL;
        }
        reply->bytes = bytes;
        reply->capacity = capacity;
    }
    return reply->bytes + reply->size;
}

tlr_status tlri_reply_commit(tlr_reply *reply, size_t size) {
    if (check_limit(reply, size, reply->limit) < 0) return reply->status;
    reply->size += size;
    reply->bytes[reply->size] = '\0';
    return TLR_OK;
}

static tlr_status read_tokens(tlr_reply *reply, const char *at, const char *end) {
    if (end[-1])
        return tlri_reply_fail(reply, TLR_ERROR_ARGUMENT, 0, "the decoder wrote part of a token");
    while (at < end && reply->status >= 0) {
        size_t size = strlen(at);
        if (size) reply->status = reply->read_token(reply->context, *at, at + 1, size - 1);
        at += size + 1;
    }
    return reply->status;
}

tlr_status tlr_reply_write(tlr_reply *reply, const void *bytes, size_t size) {
    if (!reply) return TLR_ERROR_ARGUMENT;
    if (!size) return reply->status;
    if (!bytes) return tlri_reply_fail(reply, TLR_ERROR_ARGUMENT, 0, "the bytes are NULL");
    if (reply->read_token) return read_tokens(reply, bytes, (const char *)bytes + size);
    char *room = tlri_reply_reserve(reply, size);
    if (!room) return reply->status;
    memcpy(room, bytes, size);
    return tlri_reply_commit(reply, size);
}
