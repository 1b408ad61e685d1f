/* Calls the host's decoder. */
#include <stdlib.h>
#include <string.h>

#include "io/host/host.h"

tlr_status tlri_decode(const tlri_host *host, tlr_encoding encoding, const void *bytes, size_t size,
                       tlr_reply *reply) {
    static const char *const names[] = {
        "XML", "JSON", "zlib", "gzip", "zstd", "bzip2", "xz", "PNG", "regular expressions"};
    tlr_status status = TLR_ERROR_UNSUPPORTED;
    if (host->api.decode)
        status = host->api.decode(host->api.context, encoding, bytes, size, reply->limit, reply);
    if (status == TLR_ERROR_UNSUPPORTED && !*reply->cause)
        (void)snprintf(reply->cause, sizeof reply->cause, "this program has no decoder for %s",
                       names[encoding]);
    return tlri_reply_finish(reply, status, "the decoder refused it");
}

bool tlri_find_compression(const void *bytes, size_t size, tlr_encoding *encoding) {
    static const struct {
        const char *signature;
        tlr_encoding encoding;
    } kinds[] = {{"\x1F\x8B", TLR_ENCODING_GZIP},
                 {"BZh", TLR_ENCODING_BZIP2},
                 {"\xFD\x37zXZ", TLR_ENCODING_XZ},
                 {"\x28\xB5\x2F\xFD", TLR_ENCODING_ZSTD},
                 {"\x50\x2A\x4D\x18", TLR_ENCODING_ZSTD}}; /* a skippable frame, as pzstd writes */
    for (size_t index = 0; index < sizeof kinds / sizeof *kinds; index++) {
        size_t length = strlen(kinds[index].signature);
        if (size < length || memcmp(bytes, kinds[index].signature, length) != 0) continue;
        *encoding = kinds[index].encoding;
        return true;
    }
    return false;
}

tlr_status tlri_match_names(const tlri_host *host, const char *pattern, const tlri_json *names,
                            tlr_reply *reply) {
    *reply = (tlr_reply){.limit = TLRI_NO_LIMIT};
    tlr_reply request = {.limit = TLRI_NO_LIMIT};
    (void)tlr_reply_write(&request, pattern, strlen(pattern) + 1);
    for (size_t index = 0; index < tlri_json_count(names); index++) {
        const char *name = tlri_json_string(tlri_json_at(names, index));
        (void)tlr_reply_write(&request, name, strlen(name) + 1);
    }
    if (tlri_reply_finish(reply, request.status, "it is too large") >= 0)
        (void)tlri_decode(host, TLR_ENCODING_REGEX, request.bytes, request.size, reply);
    free(request.bytes);

    size_t strings = 0;
    for (size_t at = 0; at < reply->size; at++) strings += !reply->bytes[at];
    if (strings % 3 || (reply->size && reply->bytes[reply->size - 1]))
        return tlri_reply_fail(reply, TLR_ERROR_ARGUMENT, 0, "the decoder wrote part of a match");
    return reply->status;
}
