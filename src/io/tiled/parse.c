/* Tells whether a Tiled file is XML or JSON, parses it, and checks what kind of file it is. */
#include <string.h>

#include "io/tiled/document.h"

/* JSON from before Tiled 1.0 has no type. */
static const char *kind_of(const tlri_node *root) {
    const char *implied = tlri_node_get(root, "layers")      ? "map"
                          : tlri_node_get(root, "object")    ? "template"
                          : tlri_node_get(root, "tilewidth") ? "tileset"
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
    else if (*text.start == '<' ||
             (unsigned char)*text.start >= 0xFE) /* a UTF-16 byte order mark */
        tlri_tmx_parse_xml(document, text, line);
    else
        TMX_BAD(document, NULL, "line %zu: a Tiled %s starts with < or {", line, kind);

    const char *found = kind_of(document->root);
    if (tlri_casecmp(found, kind) != 0)
        TMX_BAD(document, NULL, "this is not a Tiled %s%s%.40s", kind, *found ? ", but a " : "",
                found);
    return !tmx_failed(document);
}
