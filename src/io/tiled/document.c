#include "io/tiled/document.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void tlri_tmx_refuse(const tmx_document *document, const tlri_json *node, tlr_status status,
                     const char *format, ...) {
    if (tmx_failed(document)) return;
    char cause[sizeof document->source.error->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    size_t line = node ? node->line : 0;
    const char *name = tlri_tmx_text(node, "__identifier", tlri_tmx_text(node, "identifier", ""));
    name = tlri_tmx_text(node, "name", name);
    if (*name)
        tlri_explain_at(&document->source, line, status, "\"%.60s\": %s", name, cause);
    else
        tlri_explain_at(&document->source, line, status, "%s", cause);
    *document->status = status;
}

void tlri_tmx_close(tmx_document *document) {
    tlri_json_free_pool(&document->tree);
    free(document->owned_tile_text);
    document->root = document->resolved_paths = NULL;
    document->owned_tile_text = NULL;
}

void tlri_tmx_read_tokens(const tmx_document *document, tlr_encoding encoding, tlri_text text,
                          size_t line, tlri_token_reader *read_token, void *context) {
    tlr_reply reply = {.limit = TLRI_NO_LIMIT, .read_token = read_token, .context = context};
    const tlri_source *source = &document->source;
    tlr_status status =
        tlri_decode(source->host, encoding, text.start, tlri_text_size(text), &reply);
    if (status < 0 && !tmx_failed(document))
        *document->status = tlri_refuse_reply(
            source, line, &reply, encoding == TLR_ENCODING_XML ? "bad XML" : "bad JSON");
}

void tlri_tmx_put(tmx_document *document, tlri_json *object, const char *key, tlri_json *value) {
    if (!tlri_json_put(&document->tree, object, key, value)) TMX_NO_MEMORY(document);
}

const char *tlri_tmx_text(const tlri_json *node, const char *key, const char *absent) {
    const char *text = tlri_json_string(tlri_json_get(node, key));
    return text ? text : absent;
}

double tlri_tmx_number(const tmx_document *document, const tlri_json *node, const char *key,
                       double absent) {
    const tlri_json *value = tlri_json_get(node, key);
    if (!value || tlri_json_is(value, TLRI_JSON_NULL)) return absent;
    double number = tlri_json_number(value);
    const char *text = tlri_tmx_text(node, key, "");
    bool good = tlri_json_is(value, TLRI_JSON_NUMBER) ||
                tlri_parse_decimal(tlri_trim(tlri_text_of(text)), &number);
    if (good && fabs(number) <= 0x1p32) return number;
    if (good)
        TMX_BAD(document, node, "%s is out of range: %g", key, number);
    else
        TMX_BAD(document, node, "%s must be a number, not \"%.40s\"", key, text);
    return absent;
}

int64_t tlri_tmx_integer(const tmx_document *document, const tlri_json *node, const char *key,
                         int64_t absent, int64_t least, int64_t most) {
    double number = tlri_tmx_number(document, node, key, (double)absent);
    if (number == floor(number) && number >= (double)least && number <= (double)most)
        return (int64_t)number;
    if (tlri_json_get(node, key))
        TMX_BAD(document, node, "%s must be a whole number from %lld to %lld, not %.12g", key,
                (long long)least, (long long)most, number);
    else
        TMX_BAD(document, node, "%s is missing", key);
    return least;
}

bool tlri_tmx_flag(const tmx_document *document, const tlri_json *node, const char *key,
                   bool absent) {
    const tlri_json *value = tlri_json_get(node, key);
    const char *text = tlri_tmx_text(node, key, "");
    if (tlri_json_is(value, TLRI_JSON_TRUE) || tlri_casecmp(text, "true") == 0) return true;
    if (tlri_json_is(value, TLRI_JSON_FALSE) || tlri_casecmp(text, "false") == 0) return false;
    return tlri_tmx_number(document, node, key, absent) != 0;
}

int tlri_tmx_choice(const tmx_document *document, const tlri_json *node, const char *key,
                    const char *const *words) {
    const char *text = tlri_tmx_text(node, key, "");
    tlri_text trimmed = tlri_trim(tlri_text_of(text));
    if (!tlri_text_size(trimmed)) return 0;
    char known[160] = "";
    for (int index = 0; words[index]; index++) {
        if (tlri_text_is(trimmed, words[index])) return index;
        tlri_append_name(known, sizeof known, words[index]);
    }
    TMX_BAD(document, node, "unknown %s \"%.40s\" (Tiled has %s)", key, text, known);
    return 0;
}

const tlri_json *tlri_tmx_list(const tmx_document *document, const tlri_json *node,
                               const char *key) {
    const tlri_json *list = tlri_json_get(node, key);
    bool good = !list || tlri_json_is(list, TLRI_JSON_NULL) || tlri_json_is(list, TLRI_JSON_ARRAY);
    for (size_t index = 0; good && index < tlri_json_count(list); index++)
        good = tlri_json_is(tlri_json_at(list, index), TLRI_JSON_OBJECT);
    if (!good) TMX_BAD(document, node, "%s must be a list of objects", key);
    return tmx_failed(document) ? NULL : list;
}
