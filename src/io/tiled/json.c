/*
 * Parses Tiled's JSON. Tile arrays are cut out first and stay as text, because as JSON nodes they
 * would take 40 bytes a tile and most of the time.
 */
#include <stdlib.h>
#include <string.h>

#include "io/tiled/document.h"

#define BLANKS " \t\r\n"

/* Returns the position after the string that starts at `at`. The source ends with a NUL. */
static const char *past_string(const char *at) {
    for (at++;; at += 2) {
        at += strcspn(at, "\"\\");
        if (!*at || !at[1] || *at == '"') return at + (*at != '\0');
    }
}

/* JSON may escape a slash. The backslash is overwritten with a space, which base64 skips. */
static bool find_base64(const char *start, tlri_text *tiles) {
    const char *at = start;
    while (*(at += strcspn(at, "\"\\\n")) == '\\' && at[1] == '/') at += 2;
    if (*at != '"') return false;
    for (char *mark = (char *)start; (mark = memchr(mark, '\\', (size_t)(at - mark)));) *mark = ' ';
    *tiles = (tlri_text){start, at};
    return true;
}

/* Finds the tile data after the key that ends at `at`, if it is base64 or plain integers. */
static bool find_tiles(const char *at, tlri_text *tiles) {
    at += strspn(at, BLANKS);
    if (*at++ != ':') return false;
    at += strspn(at, BLANKS);
    if (*at == '"') return find_base64(at + 1, tiles);
    if (*at++ != '[') return false;
    *tiles = (tlri_text){at, at + strspn(at, "0123456789," BLANKS)};
    return *tiles->end == ']';
}

/* Writes the object that stands for the tile data, and as many line ends as the data has. */
static void write_reference(tlr_reply *skeleton, size_t offset, tlri_text tiles) {
    char object[64];
    int size = snprintf(object, sizeof object, "{\"#at\":%zu,\"#size\":%zu}", offset,
                        tlri_text_size(tiles));
    (void)tlr_reply_write(skeleton, object, (size_t)size);
    for (; (tiles.start = memchr(tiles.start, '\n', tlri_text_size(tiles))); tiles.start++)
        (void)tlr_reply_write(skeleton, "\n", 1);
}

/* Whether a quoted word is the key. */
static bool is_key(tlri_text word, const char *key) {
    return tlri_text_size(word) == strlen(key) + 2 &&
           strncmp(word.start + 1, key, strlen(key)) == 0;
}

/* Copies the text without its tile data. Line numbers are preserved for error messages. */
static void write_skeleton(tmx_document *document, tlri_text text, tlr_reply *skeleton) {
    const char *copied = text.start, *tile_key = tmx_tile_key(document);
    size_t depth = 0, elements = 0;
    size_t property_depth = 0; /* inside properties, "data" is a user's property name */
    for (const char *at = text.start; *(at += strcspn(at, "\"{}[],")) && !tmx_failed(document);) {
        if (*at != '"') {
            if (depth == property_depth && (*at == ',' || *at == '}')) property_depth = 0;
            if (*at == '}' || *at == ']')
                depth -= depth > 0;
            else if (++elements > 8 * (size_t)TMX_MAX_ELEMENTS)
                TMX_OVER_LIMIT(document, NULL, "more than %d values", 8 * TMX_MAX_ELEMENTS);
            else if (*at != ',' && ++depth > TMX_MAX_DEPTH)
                TMX_OVER_LIMIT(document, NULL, "nested more than %d deep", TMX_MAX_DEPTH);
            at++;
            continue;
        }
        tlri_text word = {at, past_string(at)};
        bool is_data = !property_depth && is_key(word, tile_key);
        at = word.end;
        if (!property_depth &&
            (tlri_text_is(word, "\"properties\"") || tlri_text_is(word, "\"tileproperties\"")))
            property_depth = depth;
        tlri_text tiles;
        if (!is_data || !find_tiles(at, &tiles)) continue;
        (void)tlr_reply_write(skeleton, copied, (size_t)(tiles.start - 1 - copied));
        write_reference(skeleton, (size_t)(tiles.start - text.start), tiles);
        at = copied = tiles.end + 1;
    }
    (void)tlr_reply_write(skeleton, copied, (size_t)(text.end - copied));
}

/* ---- Building the tree from the decoder's tokens ---- */

typedef struct json_reader {
    tmx_document *document;
    const char *key; /* of the next value */
    size_t depth;
    tlri_json *open[TMX_MAX_DEPTH + 1]; /* the reference to tile data adds a level */
} json_reader;

static bool parse_literal(tlri_text text, tlri_json *node) {
    if (tlri_text_is(text, "null")) return true;
    node->kind = tlri_text_is(text, "true") ? TLRI_JSON_TRUE : TLRI_JSON_FALSE;
    if (node->kind == TLRI_JSON_TRUE || tlri_text_is(text, "false")) return true;
    int64_t whole;
    node->kind = tlri_parse_integer(text, &whole) ? TLRI_JSON_INTEGER : TLRI_JSON_REAL;
    return tlri_parse_decimal(text, &node->number);
}

/* Returns false if the value has no place in the tree. */
static bool add_value(json_reader *job, tlri_json *value) {
    tmx_document *document = job->document;
    tlri_json *parent = job->depth ? job->open[job->depth - 1] : NULL;
    if (tlri_json_is(parent, TLRI_JSON_OBJECT) != (job->key != NULL) || (!parent && document->root))
        return false;
    if (!parent)
        document->root = value;
    else if (job->key)
        tlri_tmx_put(document, parent, job->key, value);
    else if (!tlri_json_append(&document->tree, parent, value))
        TMX_NO_MEMORY(document);
    job->key = NULL;
    if (!tlri_json_is(value, TLRI_JSON_ARRAY | TLRI_JSON_OBJECT)) return true;
    if (job->depth > TMX_MAX_DEPTH) return false;
    job->open[job->depth++] = value;
    return true;
}

static bool read_value(json_reader *job, char kind, const char *text, size_t size) {
    tlri_json_pool *tree = &job->document->tree;
    tlri_json *value = kind == '"'   ? tlri_json_new_string(tree, text, size)
                       : kind == '{' ? tlri_json_new(tree, TLRI_JSON_OBJECT)
                       : kind == '[' ? tlri_json_new(tree, TLRI_JSON_ARRAY)
                                     : tlri_json_new(tree, TLRI_JSON_NULL);
    if (!value) TMX_NO_MEMORY(job->document);
    if (tlri_json_is(value, TLRI_JSON_NULL) &&
        (kind != '=' || !parse_literal((tlri_text){text, text + size}, value)))
        return false;
    return value && add_value(job, value);
}

static tlr_status read_json_token(void *context, char kind, const char *text, size_t size) {
    json_reader *job = context;
    if (kind == ':' && !job->key) {
        job->key = tlri_json_copy_text(&job->document->tree, text, size);
        if (!job->key) TMX_NO_MEMORY(job->document);
    } else if (kind == '>' && job->depth && !job->key) {
        job->depth--;
    } else if (!read_value(job, kind, text, size)) {
        TMX_BAD_TOKEN(job->document, kind);
    }
    return *job->document->status;
}

void tlri_tmx_parse_json(tmx_document *document, tlri_text text, size_t line) {
    tlr_reply skeleton = {.limit = TLRI_NO_LIMIT};
    write_skeleton(document, text, &skeleton);
    if (skeleton.status < 0) TMX_NO_MEMORY(document);
    document->tile_text = text;
    json_reader job = {.document = document};
    if (!tmx_failed(document) && skeleton.size)
        tlri_tmx_read_tokens(document, TLR_ENCODING_JSON,
                             (tlri_text){skeleton.bytes, skeleton.bytes + skeleton.size}, line,
                             read_json_token, &job);
    if (job.depth || !document->root) TMX_BAD(document, NULL, "bad JSON: it ends early");
    free(skeleton.bytes);
}
