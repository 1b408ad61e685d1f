#include "io/source.h"

#include <stdarg.h>

void tlri_explain_at(const tlri_source *source, size_t line, tlr_status status, const char *format,
                     ...) {
    char cause[sizeof source->error->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);

    tlri_short_path path = tlri_shorten(source->path);
    if (line)
        tlri_explain(source->error, status, "%s: line %zu: %s", path.text, line, cause);
    else
        tlri_explain(source->error, status, "%s: %s", path.text, cause);
}

tlr_status tlri_refuse_reply(const tlri_source *source, size_t first_line, const tlr_reply *reply,
                             const char *damage) {
    size_t line = first_line && reply->line ? first_line + reply->line - 1 : 0;
    if (reply->status != TLR_ERROR_FORMAT)
        return TLRI_REFUSE_AT(source, line, reply->status, "%s", reply->cause);
    return TLRI_REFUSE_AT(source, line, reply->status, "%s: %s", damage, reply->cause);
}

tlr_status tlri_source_read(tlri_source *source) {
    tlr_reply reply;
    if (tlri_host_read(source->host, source->path, &reply) < 0)
        return TLRI_REFUSE(source->error, reply.status, "cannot read %s: %s",
                           tlri_shorten(source->path).text, reply.cause);
    source->bytes = reply.bytes;
    source->size = reply.size;
    return TLR_OK;
}
