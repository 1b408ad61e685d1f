#include "io/tiled/document.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

void tlri_tmx_refuse(const tmx_document *document, const json_t *node, tlr_status status,
                     const char *format, ...) {
    if (tmx_failed(document)) return;
    char cause[sizeof document->source.error->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    json_int_t written = json_integer_value(json_object_get(node, "#line"));
    size_t line = written > 0 ? (size_t)written : 0;
    const char *name = tlri_tmx_text(node, "name", "");
    if (*name)
        tlri_explain_at(&document->source, line, status, "\"%.60s\": %s", name, cause);
    else
        tlri_explain_at(&document->source, line, status, "%s", cause);
    *document->status = status;
}

/* JSON from before Tiled 1.0 has no type. */
static const char *kind_of(const json_t *root) {
    const char *implied = json_object_get(root, "layers")      ? "map"
                          : json_object_get(root, "object")    ? "template"
                          : json_object_get(root, "tilewidth") ? "tileset"
                                                               : "";
    return tlri_tmx_text(root, "type", implied);
}

bool tlri_tmx_parse(tmx_document *document, const char *kind) {
    tlri_text text = {document->source.bytes, document->source.bytes + document->source.size};
    if (strncmp(text.start, "\xEF\xBB\xBF", 3) == 0) text.start += 3;
    size_t line = 1;
    for (; *text.start && strchr(" \t\r\n", *text.start); text.start++) line += *text.start == '\n';

    if (text.start == text.end)
        TMX_BAD(document, NULL, "the file is empty");
    else if (*text.start == '{' || *text.start == '[')
        tlri_tmx_parse_json(document, text, line);
    else if (*text.start == '<' || (unsigned char)*text.start >= 0xFE) /* UTF-16's mark */
        tlri_tmx_parse_xml(document, text, line);
    else
        TMX_BAD(document, NULL, "line %zu: a Tiled %s starts with < or {", line, kind);

    const char *found = kind_of(document->root);
    if (strcasecmp(found, kind) != 0)
        TMX_BAD(document, NULL, "this is not a Tiled %s%s%.40s", kind, *found ? ", but a " : "",
                found);
    return !tmx_failed(document);
}

void tlri_tmx_close(tmx_document *document) {
    json_decref(document->root);
    json_decref(document->located);
    free(document->owned_bulk);
    document->root = document->located = NULL;
    document->owned_bulk = NULL;
}

const char *tlri_tmx_text(const json_t *node, const char *key, const char *absent) {
    const char *text = json_string_value(json_object_get(node, key));
    return text ? text : absent;
}

double tlri_tmx_number(const tmx_document *document, const json_t *node, const char *key,
                       double absent) {
    const json_t *value = json_object_get(node, key);
    if (!value || json_is_null(value)) return absent;
    double number = json_number_value(value);
    const char *text = tlri_tmx_text(node, key, "");
    bool good = json_is_number(value) || tlri_parse_decimal(tlri_trim(tlri_text_of(text)), &number);
    if (good && fabs(number) <= 0x1p32) return number;
    if (good)
        TMX_BAD(document, node, "%s is out of range: %g", key, number);
    else
        TMX_BAD(document, node, "%s must be a number, not \"%.40s\"", key, text);
    return absent;
}

int64_t tlri_tmx_integer(const tmx_document *document, const json_t *node, const char *key,
                         int64_t absent, int64_t least, int64_t most) {
    double number = tlri_tmx_number(document, node, key, (double)absent);
    if (number == floor(number) && number >= (double)least && number <= (double)most)
        return (int64_t)number;
    if (json_object_get(node, key))
        TMX_BAD(document, node, "%s must be a whole number from %lld to %lld, not %.12g", key,
                (long long)least, (long long)most, number);
    else
        TMX_BAD(document, node, "%s is missing", key);
    return least;
}

bool tlri_tmx_flag(const tmx_document *document, const json_t *node, const char *key, bool absent) {
    const json_t *value = json_object_get(node, key);
    const char *text = tlri_tmx_text(node, key, "");
    if (json_is_true(value) || strcasecmp(text, "true") == 0) return true;
    if (json_is_false(value) || strcasecmp(text, "false") == 0) return false;
    return tlri_tmx_number(document, node, key, absent) != 0;
}

int tlri_tmx_choice(const tmx_document *document, const json_t *node, const char *key,
                    const char *const *words) {
    const char *text = tlri_tmx_text(node, key, "");
    tlri_text trimmed = tlri_trim(tlri_text_of(text));
    if (!tlri_text_size(trimmed)) return 0;
    char known[160] = "";
    for (int index = 0; words[index]; index++) {
        if (tlri_text_is(trimmed, words[index])) return index;
        tlri_list_name(known, sizeof known, words[index]);
    }
    TMX_BAD(document, node, "unknown %s \"%.40s\" (Tiled has %s)", key, text, known);
    return 0;
}

const json_t *tlri_tmx_list(const tmx_document *document, const json_t *node, const char *key) {
    const json_t *list = json_object_get(node, key);
    bool good = !list || json_is_null(list) || json_is_array(list);
    for (size_t index = 0; good && index < json_array_size(list); index++)
        good = json_is_object(json_array_get(list, index));
    if (!good) TMX_BAD(document, node, "%s must be a list of objects", key);
    return tmx_failed(document) ? NULL : list;
}
