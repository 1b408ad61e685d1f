/*
 * One Tiled file as a JSON tree. XML is converted to the same tree, so one reader serves both. The
 * first error is recorded in `status`, and the accessors then return harmless values.
 */
#ifndef TILELORE_IO_TILED_DOCUMENT_H
#define TILELORE_IO_TILED_DOCUMENT_H

#include "io/lines.h"

enum { TMX_MAX_DEPTH = 200, TMX_MAX_ELEMENTS = 1 << 21 };

/* Tile data is not in the tree. The tree has {"#at": offset, "#size": bytes} into `tile_text`. */
typedef struct tmx_document {
    tlri_source source;
    tlr_status *status;   /* shared by a map and all the files that it names */
    const char *tile_key; /* in JSON, the name of the members that hold tile data; NULL is "data" */
    tlri_json_pool tree;
    tlri_json *root;
    tlri_json *resolved_paths; /* a cache from each file name in this document to its path */
    tlri_text tile_text;
    char *owned_tile_text;
} tmx_document;

#define TMX_LDTK_PROJECT "LDtk project"
#define TMX_LDTK_LEVEL "LDtk level"

/*
 * Parses `source`. `kind` is what it must hold: "map", "tileset", "template", "world", "project",
 * "class list", or one of LDtk's two kinds.
 */
bool tlri_tmx_parse(tmx_document *document, const char *kind);
void tlri_tmx_close(tmx_document *document);

/* `text` starts on line `line` of the source. */
void tlri_tmx_parse_xml(tmx_document *document, tlri_text text, size_t line);
void tlri_tmx_parse_json(tmx_document *document, tlri_text text, size_t line);

static inline const char *tmx_tile_key(const tmx_document *document) {
    return document->tile_key ? document->tile_key : "data";
}

static inline bool tmx_failed(const tmx_document *document) {
    return *document->status < 0;
}

/* Records an error that names the file, and the line or name of `node`, which may be NULL. */
void tlri_tmx_refuse(const tmx_document *document, const tlri_json *node, tlr_status status,
                     const char *format, ...) TLRI_FORMATS(4);
#define TMX_BAD(document, node, ...) tlri_tmx_refuse(document, node, TLR_ERROR_FORMAT, __VA_ARGS__)
#define TMX_OVER_LIMIT(document, node, ...)                                                        \
    tlri_tmx_refuse(document, node, TLR_ERROR_LIMIT, __VA_ARGS__)
#define TMX_NO_MEMORY(document) tlri_tmx_refuse(document, NULL, TLR_ERROR_MEMORY, "out of memory")
#define TMX_BAD_TOKEN(document, kind)                                                              \
    tlri_tmx_refuse(document, NULL, TLR_ERROR_ARGUMENT, "the decoder misplaced a %c token", kind)

/* Runs the XML or JSON decoder on `text`, which starts on `line`, and records any error. */
void tlri_tmx_read_tokens(const tmx_document *document, tlr_encoding encoding, tlri_text text,
                          size_t line, tlri_token_reader *read_token, void *context);

/* Adds a member to an object, or records that memory ran out. `key` must last. */
void tlri_tmx_put(tmx_document *document, tlri_json *object, const char *key, tlri_json *value);

/* Each reads a member. XML stores numbers and flags as strings, so these accept strings too. */
const char *tlri_tmx_text(const tlri_json *node, const char *key, const char *absent);
double tlri_tmx_number(const tmx_document *document, const tlri_json *node, const char *key,
                       double absent);
int64_t tlri_tmx_integer(const tmx_document *document, const tlri_json *node, const char *key,
                         int64_t absent, int64_t least, int64_t most);
bool tlri_tmx_flag(const tmx_document *document, const tlri_json *node, const char *key,
                   bool absent);

/* Gives the index of the member's value in `words`, which ends with NULL. The default is 0. */
int tlri_tmx_choice(const tmx_document *document, const tlri_json *node, const char *key,
                    const char *const *words);

/* Gives a member that is an array of objects, or NULL. */
const tlri_json *tlri_tmx_list(const tmx_document *document, const tlri_json *node,
                               const char *key);

/* Decodes the tile data of `holder`, a layer or a chunk. `gids` needs one spare item at its end. */
void tlri_tmx_decode(const tmx_document *document, const tlri_json *layer, const tlri_json *holder,
                     uint32_t *gids, size_t count);

/* Whether `holder` has any tile data other than white space. */
bool tlri_tmx_has_data(const tmx_document *document, const tlri_json *holder);

#endif
