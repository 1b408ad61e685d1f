/* Finds and reads the external files, such as tilesets and templates, that a file refers to. */
#include <stdlib.h>
#include <string.h>

#include "io/tiled/model.h"

/* The maps of a world often lack the same file, which is named once. */
static void warn_of_missing(tmx_reading *reading, const char *name, const tmx_file_kind *kind,
                            const char *cause) {
    enum { MOST_NAMED = 8 };
    tlri_json_pool *tree = &reading->document->source.host->tree;
    size_t count = tlri_json_key_count(reading->missing_files);
    if (count > MOST_NAMED || tlri_json_get(reading->missing_files, name)) return;
    if (!count) reading->missing_files = tlri_json_new(tree, TLRI_JSON_OBJECT);
    if (!tlri_json_put(tree, reading->missing_files, tlri_json_copy_text(tree, name, strlen(name)),
                       reading->missing_files))
        TMX_NO_MEMORY(reading->document);
    if (count < MOST_NAMED)
        tlri_warn(reading->details, "cannot read the %s %.200s (%s), so %s", kind->name, name,
                  cause, kind->loss);
    else
        tlri_warn(reading->details, "more files cannot be read, such as the %s %.200s", kind->name,
                  name);
}

/*
 * Caches the path, because thousands of objects may name a template and a search reads folders.
 * The path of a file that may be missing, and is, is empty.
 */
static const char *locate_once(tmx_reading *reading, const tlri_json *node, const char *name,
                               const tmx_file_kind *kind) {
    tmx_document *document = reading->document;
    const char *known = tlri_tmx_text(document->resolved_paths, name, NULL);
    if (known) return known;
    tlri_location found;
    tlr_status status = tlri_locate(document->source.host, document->source.path, name, &found);
    if (status == TLR_ERROR_FILE && kind->loss) {
        warn_of_missing(reading, name, kind, found.failure.cause);
        *found.path = '\0', found.left_drive = false;
    } else if (status < 0) {
        tlri_tmx_refuse(document, node, status, "cannot read the %s %.200s: %s", kind->name, name,
                        found.failure.cause);
        return NULL;
    }
    if (found.left_drive && !reading->noted_drive)
        tlri_note(reading->details, "took %s for %s", found.path, name);
    reading->noted_drive |= found.left_drive;
    tlri_json_pool *tree = &document->tree;
    if (!document->resolved_paths) document->resolved_paths = tlri_json_new(tree, TLRI_JSON_OBJECT);
    tlri_json *path = tlri_json_new_string(tree, found.path, strlen(found.path));
    tlri_tmx_put(document, document->resolved_paths, tlri_json_copy_text(tree, name, strlen(name)),
                 path);
    return tmx_failed(document) ? NULL : tlri_json_string(path);
}

static void number_file(tmx_reading *reading, const char *key, size_t number) {
    tlri_json_pool *tree = &reading->document->source.host->tree;
    if (!reading->file_numbers) reading->file_numbers = tlri_json_new(tree, TLRI_JSON_OBJECT);
    if (!tlri_json_put(tree, reading->file_numbers, tlri_json_copy_text(tree, key, strlen(key)),
                       tlri_json_new_integer(tree, number)))
        TMX_NO_MEMORY(reading->document);
}

static void *read_file(tmx_reading *reading, const tlri_json *node, const char *path,
                       const tmx_file_kind *kind) {
    tmx_document *outer = reading->document;
    tmx_document inner = {
        .source = {.path = path, .error = outer->source.error, .host = outer->source.host},
        .status = outer->status};
    tlr_status status = tlri_source_read(&inner.source);
    if (status < 0) {
        tlri_tmx_refuse(outer, node, status, "its %s: %s", kind->name, inner.source.error->message);
        return NULL;
    }
    reading->document = &inner;
    reading->file_depth++;
    void *contents = tlri_tmx_parse(&inner, kind->name) ? kind->read(reading, inner.root) : NULL;
    reading->file_depth--;
    reading->document = outer;
    tlri_tmx_close(&inner);
    free(inner.source.bytes);
    return tmx_failed(outer) ? NULL : contents;
}

void *tlri_tmx_read_external(tmx_reading *reading, const tlri_json *node, const char *name,
                             const tmx_file_kind *kind) {
    const tmx_document *document = reading->document;
    const char *path = tmx_failed(document) ? NULL : locate_once(reading, node, name, kind);
    if (!path || !*path) return NULL;
    /* The kind is part of the key, so that a tileset is never returned as a template. */
    char key[16 + TLRI_PATH_BYTES];
    int prefix = snprintf(key, 16, "%.14s:", kind->name);
    if (!tlri_host_identify(document->source.host, path, key + prefix)) {
        tlri_tmx_refuse(document, node, TLR_ERROR_FILE, "cannot read the %s %.200s", kind->name,
                        name);
        return NULL;
    }

    const tlri_json *known = tlri_json_get(reading->file_numbers, key);
    size_t number = known ? (size_t)tlri_json_number(known) : reading->files.count;
    if (known && !reading->files.items[number])
        TMX_BAD(document, node, "the %s %.200s leads back to itself: a cycle", kind->name, name);
    if (known) return reading->files.items[number];

    if (number == TMX_MAX_FILES)
        TMX_OVER_LIMIT(document, node, "it refers to more than %d files", TMX_MAX_FILES);
    if (reading->file_depth == TMX_MAX_FILE_DEPTH)
        TMX_OVER_LIMIT(document, node, "templates are nested more than %d deep",
                       TMX_MAX_FILE_DEPTH);
    number_file(reading, key, number);
    if (tmx_failed(document) || !tlri_tmx_append(reading, &reading->files, NULL)) return NULL;
    void *contents = read_file(reading, node, path, kind);
    return reading->files.items[number] = contents;
}

const tlri_json *tlri_tmx_list_beside(tmx_reading *reading, const char *path,
                                      const char *relative) {
    char folder[TLRI_PATH_BYTES];
    int size =
        snprintf(folder, sizeof folder, "%.*s%s.", (int)tlri_folder_length(path), path, relative);
    if (size < 0 || size >= (int)sizeof folder) return NULL;
    const tlri_json *names = tlri_list_folder(reading->document->source.host, folder);
    if (!names) TMX_NO_MEMORY(reading->document);
    return names;
}
