/* Tells whether a Tiled file is XML or JSON, parses it, and checks what kind of file it is. */
#include <string.h>

#include "io/tiled/document.h"

/* LDtk's files have no type, nor has JSON from before Tiled 1.0. Tiled ignores a world's type. */
static const char *kind_of(const tlri_json *root) {
    static const char *const telling_keys[][2] = {{"layers", "map"},
                                                  {"object", "template"},
                                                  {"tilewidth", "tileset"},
                                                  {"maps", "world"},
                                                  {"patterns", "world"},
                                                  {"defs", TMX_LDTK_PROJECT},
                                                  {"layerInstances", TMX_LDTK_LEVEL}};
    const char *implied = "";
    for (size_t index = sizeof telling_keys / sizeof *telling_keys; index--;)
        if (tlri_json_get(root, telling_keys[index][0])) implied = telling_keys[index][1];
    return strcmp(implied, "world") == 0 ? implied : tlri_tmx_text(root, "type", implied);
}

static bool is_from_ldtk(const char *kind) {
    return strncmp(kind, "LDtk", 4) == 0;
}

bool tlri_tmx_parse(tmx_document *document, const char *kind) {
    const char *article = is_from_ldtk(kind) ? "an" : "a Tiled";
    if (is_from_ldtk(kind)) document->tile_key = "intGridCsv";
    tlri_text text = {document->source.bytes, document->source.bytes + document->source.size};
    if (strncmp(text.start, "\xEF\xBB\xBF", 3) == 0) text.start += 3;
    size_t line = 1;
    for (; *text.start && strchr(" \t\r\n", *text.start); text.start++) line += *text.start == '\n';

    if (text.start == text.end)
        TMX_BAD(document, NULL, "the file is empty");
    else if (*text.start == '{' || *text.start == '[')
        tlri_tmx_parse_json(document, text, line);
    else if (*text.start == '<' ||
             (unsigned char)*text.start >= 0xFE) /* a UTF-16 byte order mark */
        tlri_tmx_parse_xml(document, text, line);
    else
        TMX_BAD(document, NULL, "line %zu: %s %s starts with %s{", line, article, kind,
                is_from_ldtk(kind) ? "" : "< or ");

    /* Nothing marks a project or a class list, and any of their members may be left out. */
    const char *found = kind_of(document->root);
    bool is_marked = strcmp(kind, "project") != 0 && strcmp(kind, "class list") != 0;
    if (is_marked && tlri_casecmp(found, kind) != 0)
        TMX_BAD(document, NULL, "this is not %s %s%s%.40s", article, kind,
                !*found               ? ""
                : is_from_ldtk(found) ? ", but an "
                                      : ", but a ",
                found);
    return !tmx_failed(document);
}
