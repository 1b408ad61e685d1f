/* Converts Tiled's XML into the tree of its JSON format. Unknown elements are skipped. */
#include <stdlib.h>
#include <string.h>

#include "io/tiled/document.h"

typedef enum json_mapping {
    IN_LIST, /* added to the parent's list `key` */
    AS_KEY,  /* the parent's member `key` */
    AS_FLAG, /* the parent's `key` is true */
    MERGED, /* its children and attributes go to the parent, the attributes with the prefix `key` */
    AS_GID  /* one number of the parent's data */
} json_mapping;

typedef enum content { NO_TEXT, TILE_TEXT, VALUE_TEXT } content;

typedef struct element {
    const char *name;
    const char *parents; /* the allowed parents, each between spaces */
    json_mapping place;
    content holds;
    const char *key, *type;
} element;

#define LAYER_HOLDERS " map group "
#define PROPERTY_HOLDERS                                                                           \
    " map tileset tile layer objectgroup imagelayer group object property item wangcolor terrain "

static const element elements[] = {
    {"tile", " data chunk ", AS_GID, NO_TEXT, NULL, NULL},
    {"object", " objectgroup ", IN_LIST, NO_TEXT, "objects", NULL},
    {"property", " properties objecttype ", IN_LIST, VALUE_TEXT, "properties", NULL},
    {"properties", PROPERTY_HOLDERS, MERGED, NO_TEXT, "#", NULL},
    {"item", " property item ", IN_LIST, VALUE_TEXT, "properties", NULL},
    {"chunk", " data ", IN_LIST, TILE_TEXT, "chunks", NULL},
    {"data", " layer ", MERGED, TILE_TEXT, "", NULL},
    {"layer", LAYER_HOLDERS, IN_LIST, NO_TEXT, "layers", "tilelayer"},
    {"objectgroup", LAYER_HOLDERS, IN_LIST, NO_TEXT, "layers", "objectgroup"},
    {"imagelayer", LAYER_HOLDERS, IN_LIST, NO_TEXT, "layers", "imagelayer"},
    {"group", LAYER_HOLDERS, IN_LIST, NO_TEXT, "layers", "group"},
    {"tileset", " map ", IN_LIST, NO_TEXT, "tilesets", NULL},
    {"tile", " tileset ", IN_LIST, NO_TEXT, "tiles", NULL},
    {"objectgroup", " tile ", AS_KEY, NO_TEXT, "objectgroup", NULL},
    {"image", " tileset tile ", MERGED, NO_TEXT, "image", NULL},
    {"tileoffset", " tileset ", AS_KEY, NO_TEXT, "tileoffset", NULL},
    {"grid", " tileset ", AS_KEY, NO_TEXT, "grid", NULL},
    {"wangsets", " tileset ", MERGED, NO_TEXT, "#", NULL},
    {"wangset", " wangsets ", IN_LIST, NO_TEXT, "wangsets", NULL},
    {"wangcolor", " wangset ", IN_LIST, NO_TEXT, "colors", NULL},
    {"wangedgecolor", " wangset ", IN_LIST, NO_TEXT, "edgecolors", NULL},
    {"wangcornercolor", " wangset ", IN_LIST, NO_TEXT, "cornercolors", NULL},
    {"wangtile", " wangset ", IN_LIST, NO_TEXT, "wangtiles", NULL},
    {"terraintypes", " tileset ", MERGED, NO_TEXT, "#", NULL},
    {"terrain", " terraintypes ", IN_LIST, NO_TEXT, "terrains", NULL},
    {"objecttype", " objecttypes ", IN_LIST, NO_TEXT, "objecttypes", NULL},
    {"tileset", " template ", AS_KEY, NO_TEXT, "tileset", NULL},
    {"object", " template ", AS_KEY, NO_TEXT, "object", NULL},
    {"ellipse", " object ", AS_FLAG, NO_TEXT, "ellipse", NULL},
    {"capsule", " object ", AS_FLAG, NO_TEXT, "capsule", NULL},
    {"point", " object ", AS_FLAG, NO_TEXT, "point", NULL},
    {"polygon", " object ", AS_KEY, NO_TEXT, "polygon", NULL},
    {"polyline", " object ", AS_KEY, NO_TEXT, "polyline", NULL},
    {"text", " object ", AS_KEY, VALUE_TEXT, "text", NULL},
};

typedef struct open_element {
    char name[16]; /* between spaces; empty for an element that is skipped */
    tlri_json *node;
    content holds;
    bool is_gid;
    size_t text_start;
} open_element;

typedef struct xml_reader {
    tmx_document *document;
    size_t first_line, line, element_count, depth;
    size_t text_size, text_capacity; /* of the document's owned_tile_text */
    const char *prefix; /* for the keys of the newest element's attributes, or NULL to skip them */
    bool has_type;      /* the newest element's type comes from its name */
    char key[64];       /* of the attribute whose value comes next, or empty to skip it */
    open_element open[TMX_MAX_DEPTH + 1];
} xml_reader;

static void add_text(xml_reader *job, const char *text, size_t size) {
    char **tile_text = &job->document->owned_tile_text;
    if (!tlri_make_room(tile_text, job->text_size + size, &job->text_capacity, 1)) {
        TMX_NO_MEMORY(job->document);
        return;
    }
    memcpy(*tile_text + job->text_size, text, size);
    job->text_size += size;
}

static void put_text(xml_reader *job, tlri_json *node, const char *key, const char *text,
                     size_t size) {
    tlri_tmx_put(job->document, node, key, tlri_json_new_string(&job->document->tree, text, size));
}

static void lower_case(char *name) {
    for (char *at = name; *at; at++) *at = tlri_to_lower(*at);
}

static void on_attribute_name(xml_reader *job, tlri_text name) {
    *job->key = '\0';
    if (!job->prefix || (job->has_type && tlri_text_is(name, "type"))) return;
    size_t prefix_size = strlen(job->prefix), size = tlri_text_size(name);
    if (prefix_size && tlri_text_is(name, "source")) size = 0;
    if (prefix_size + size >= sizeof job->key) return;
    memcpy(job->key, job->prefix, prefix_size);
    memcpy(job->key + prefix_size, name.start, size);
    job->key[prefix_size + size] = '\0';
    lower_case(job->key);
}

static void on_attribute_value(xml_reader *job, const char *text, size_t size) {
    const open_element *newest = &job->open[job->depth];
    if (!*job->key) return;
    if (!newest->is_gid)
        put_text(job, newest->node,
                 tlri_json_copy_text(&job->document->tree, job->key, strlen(job->key)), text, size);
    else if (strcmp(job->key, "gid") == 0 && job->text_size == newest->text_start)
        add_text(job, text, size);
}

static tlri_json *start_node(xml_reader *job, tlri_text type) {
    tlri_json *node = tlri_json_new(&job->document->tree, TLRI_JSON_OBJECT);
    if (node) node->line = (uint32_t)job->line;
    job->prefix = "";
    job->has_type = tlri_text_size(type) > 0;
    if (job->has_type) put_text(job, node, "type", type.start, tlri_text_size(type));
    if (++job->element_count > TMX_MAX_ELEMENTS)
        TMX_OVER_LIMIT(job->document, NULL, "more than %d elements", TMX_MAX_ELEMENTS);
    return node;
}

/* Adds the element to the tree, and returns the node that its attributes and children go to. */
static tlri_json *place(xml_reader *job, const element *known, tlri_json *parent) {
    tmx_document *document = job->document;
    tlri_json_pool *tree = &document->tree;
    if (known->place == AS_GID) job->prefix = "";
    if (known->place == AS_FLAG)
        tlri_tmx_put(document, parent, known->key, tlri_json_new(tree, TLRI_JSON_TRUE));
    if (known->place == MERGED) job->prefix = known->key;
    if (known->place != IN_LIST && known->place != AS_KEY) return parent;

    tlri_json *node = start_node(job, tlri_text_of(known->type ? known->type : ""));
    if (known->place == AS_KEY) {
        tlri_tmx_put(document, parent, known->key, node);
        return node;
    }
    tlri_json *list = tlri_json_get(parent, known->key);
    if (!tlri_json_is(list, TLRI_JSON_ARRAY))
        tlri_tmx_put(document, parent, known->key, list = tlri_json_new(tree, TLRI_JSON_ARRAY));
    if (!tlri_json_append(tree, list, node)) TMX_NO_MEMORY(document);
    return node;
}

static void name_element(open_element *opened, tlri_text name) {
    size_t size = tlri_text_size(name);
    if (size + 3 > sizeof opened->name) return;
    memcpy(opened->name + 1, name.start, size);
    opened->name[0] = opened->name[size + 1] = ' ';
    lower_case(opened->name);
}

static void on_start(xml_reader *job, tlri_text name) {
    if (job->depth == TMX_MAX_DEPTH) {
        TMX_OVER_LIMIT(job->document, NULL, "line %zu: nested more than %d deep", job->line,
                       TMX_MAX_DEPTH);
        return;
    }
    open_element *parent = &job->open[job->depth], *opened = &job->open[++job->depth];
    *opened = (open_element){.text_start = job->text_size};
    job->has_type = false;
    if (job->depth == 1) {
        job->document->root = opened->node = start_node(job, name);
        name_element(opened, name);
    }
    for (size_t index = 0; *parent->name && index < sizeof elements / sizeof *elements; index++) {
        const element *known = &elements[index];
        if (!tlri_text_is(name, known->name) || !strstr(known->parents, parent->name)) continue;
        opened->node = place(job, known, parent->node);
        opened->holds = known->holds;
        opened->is_gid = known->place == AS_GID;
        if (opened->is_gid) return;
        name_element(opened, name);
        parent->holds = NO_TEXT;
        return;
    }
}

static void on_end(xml_reader *job) {
    tmx_document *document = job->document;
    const open_element *closed = &job->open[job->depth--];
    size_t start = closed->text_start, size = job->text_size - start;
    if (closed->is_gid) add_text(job, size ? "," : "0,", size ? 1 : 2);
    if (closed->holds == TILE_TEXT) {
        tlri_json *data = tlri_json_new(&document->tree, TLRI_JSON_OBJECT);
        tlri_tmx_put(document, data, "#at", tlri_json_new_integer(&document->tree, start));
        tlri_tmx_put(document, data, "#size", tlri_json_new_integer(&document->tree, size));
        tlri_tmx_put(document, closed->node, "data", data);
    }
    if (closed->holds != VALUE_TEXT || !size) return;
    const char *key = strcmp(closed->name, " text ") == 0 ? "text" : "value";
    if (!tlri_json_get(closed->node, key))
        put_text(job, closed->node, key, document->owned_tile_text + start, size);
    job->text_size = start;
}

static tlr_status read_xml_token(void *context, char kind, const char *text, size_t size) {
    xml_reader *job = context;
    tlri_text whole = {text, text + size};
    int64_t line;
    if (kind != ':' && kind != '=') job->prefix = NULL, *job->key = '\0';
    if (kind == '"') {
        if (job->open[job->depth].holds != NO_TEXT) add_text(job, text, size);
    } else if (kind == '@' && tlri_parse_integer(whole, &line)) {
        job->line = job->first_line + (size_t)line - 1;
    } else if (kind == '<') {
        on_start(job, whole);
    } else if (kind == ':') {
        on_attribute_name(job, whole);
    } else if (kind == '=') {
        on_attribute_value(job, text, size);
    } else if (kind == '>' && job->depth) {
        on_end(job);
    } else {
        TMX_BAD_TOKEN(job->document, kind);
    }
    return *job->document->status;
}

void tlri_tmx_parse_xml(tmx_document *document, tlri_text text, size_t line) {
    xml_reader job = {.document = document, .first_line = line};
    tlri_tmx_read_tokens(document, TLR_ENCODING_XML, text, line, read_xml_token, &job);
    if (job.depth || !document->root) TMX_BAD(document, NULL, "bad XML: it ends early");
    const char *tile_text = document->owned_tile_text ? document->owned_tile_text : "";
    document->tile_text = (tlri_text){tile_text, tile_text + job.text_size};
}
