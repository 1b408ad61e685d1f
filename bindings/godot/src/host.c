/* Gives tlr_load() Godot's files and decoders. docs/formats.md says what each must reply. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tilelore/io_host.h>

#include "extras.h"

/* Godot's XMLParser.NodeType, FileAccess.CompressionMode and Image.Format. */
enum { XML_ELEMENT = 1, XML_ELEMENT_END = 2, XML_TEXT = 3, XML_COMMENT = 4, XML_CDATA = 5 };
enum { DEFLATE = 1, ZSTD = 2, GZIP = 3 };
enum { IMAGE_L8 = 0, IMAGE_LA8 = 1, IMAGE_RGB8 = 4, IMAGE_RGBA8 = 5 };

enum { PNG_BIT_DEPTH_AT = 24 };

static tlr_status refuse(tlr_reply *reply, tlr_status status, int64_t line, const char *cause) {
    tlr_reply_explain(reply, (size_t)line, cause);
    return status;
}

static tlr_status reply_bytes(tlr_reply *reply, const gd_variant *bytes) {
    return gd_length(bytes) ? tlr_reply_write(reply, gd_items(bytes), gd_length(bytes)) : TLR_OK;
}

/* Writes a prefix, some text and a NUL. A reply remembers a failure, and the load then fails. */
static void reply_text(tlr_reply *reply, const char *prefix, const char *text) {
    size_t size = strlen(prefix) + (text ? strlen(text) : 0) + 1;
    char *token = text ? malloc(size) : NULL;
    if (token) (void)snprintf(token, size, "%s%s", prefix, text);
    tlr_reply_write(reply, token, size);
    free(token);
}

static void reply_value(tlr_reply *reply, const char *prefix, const gd_variant *value) {
    char *text = gd_utf8(value);
    reply_text(reply, prefix, text);
    free(text);
}

static void reply_result(tlr_reply *reply, const char *prefix, const gd_variant *self,
                         const char *method, int64_t index) {
    gd_pool pool = {0};
    reply_value(reply, prefix, GD_CALL(&pool, self, method, gd_int(&pool, index)));
    gd_drain(&pool);
}

/* ---- Files ---- */

static tlr_status read_file(void *context, const char *path, tlr_reply *reply) {
    (void)context;
    gd_pool pool = {0};
    gd_variant *name = gd_str(&pool, path);
    tlr_status status =
        gd_is_true(GD_STATIC(&pool, "FileAccess", "file_exists", name))
            ? reply_bytes(reply, GD_STATIC(&pool, "FileAccess", "get_file_as_bytes", name))
            : refuse(reply, TLR_ERROR_FILE, 0, "there is no such file");
    gd_drain(&pool);
    return status;
}

static tlr_status list_folder(void *context, const char *path, tlr_reply *reply) {
    (void)context;
    gd_pool pool = {0};
    gd_variant *folder = GD_STATIC(&pool, "DirAccess", "open", gd_str(&pool, *path ? path : "."));
    bool exists = gd_object_of(folder) != NULL;
    const gd_variant *names = exists ? GD_GET(&pool, folder, "get_files") : gd_temporary(&pool);
    for (size_t i = 0; i < gd_length(names); i++) reply_result(reply, "", names, "get", (int64_t)i);
    gd_drain(&pool);
    return exists ? TLR_OK : TLR_ERROR_FILE;
}

/* ---- XML ---- */

static void reply_element(tlr_reply *reply, const gd_variant *parser, const gd_variant *name) {
    char line[16];
    (void)snprintf(line, sizeof line, "%d", (int)gd_ask(parser, "get_current_line") + 1);
    reply_text(reply, "@", line);
    reply_value(reply, "<", name);
    for (int64_t i = 0, count = gd_ask(parser, "get_attribute_count"); i < count; i++) {
        reply_result(reply, ":", parser, "get_attribute_name", i);
        reply_result(reply, "=", parser, "get_attribute_value", i);
    }
}

/* Godot's parser does not match end tags, so `open` is the stack of open elements. */
static const char *reply_node(tlr_reply *reply, gd_pool *pool, const gd_variant *parser,
                              const gd_variant *open) {
    int type = (int)gd_ask(parser, "get_node_type");
    if (type == XML_TEXT) {
        if (gd_length(open)) reply_value(reply, "\"", GD_GET(pool, parser, "get_node_data"));
        return NULL;
    }
    const gd_variant *name = GD_GET(pool, parser, "get_node_name");
    if (type == XML_CDATA) reply_value(reply, "\"", name);
    /* Godot takes a DOCTYPE for a comment. */
    if (type == XML_COMMENT &&
        gd_is_true(GD_CALL(pool, name, "match", gd_str(pool, "DOCTYPE*<!ENTITY*"))))
        return "a DOCTYPE may not declare an entity";
    if (type == XML_ELEMENT) {
        reply_element(reply, parser, name);
        GD_CALL(pool, open, "push_back", name);
    }
    if (type == XML_ELEMENT_END || (type == XML_ELEMENT && gd_ask(parser, "is_empty"))) {
        name = GD_GET(pool, name, "strip_edges");
        if (!gd.variant_hash_compare(GD_GET(pool, open, "pop_back"), name)) return "mismatched tag";
        reply_text(reply, ">", "");
    }
    return NULL;
}

static tlr_status decode_xml(gd_pool *pool, const gd_variant *bytes, tlr_reply *reply) {
    const unsigned char *start = gd_items(bytes);
    if (gd_length(bytes) >= 2 && start[0] >= 0xFE)
        bytes = GD_GET(pool, GD_GET(pool, bytes, "get_string_from_utf16"), "to_utf8_buffer");
    gd_variant *parser = gd_new(pool, "XMLParser"), *open = gd_temporary(pool);
    gd_make(open, GD_TYPE(ARRAY));
    if (!gd_length(bytes) || gd_is_true(GD_CALL(pool, parser, "open_buffer", bytes)))
        return refuse(reply, TLR_ERROR_FORMAT, 1, "no element found");
    const char *fault = NULL;
    gd_pool round = {0};
    while (!fault && !gd_ask(parser, "read")) {
        fault = reply_node(reply, &round, parser, open);
        gd_drain(&round);
    }
    if (!fault && gd_length(open)) fault = "the document ends inside an element";
    if (!fault) return TLR_OK;
    return refuse(reply, TLR_ERROR_FORMAT, gd_ask(parser, "get_current_line") + 1, fault);
}

/* ---- JSON ---- */

static void reply_json(tlr_reply *reply, const gd_variant *value) {
    gd_type type = gd_type_of(value);
    gd_pool pool = {0};
    double number = gd_number(value);
    if (type == GD_TYPE(DICTIONARY) || type == GD_TYPE(ARRAY)) {
        bool is_object = type == GD_TYPE(DICTIONARY);
        const gd_variant *keys = is_object ? gd_items(GD_GET(&pool, value, "keys")) : NULL;
        const gd_variant *list = is_object ? GD_GET(&pool, value, "values") : value;
        const gd_variant *items = gd_items(list);
        reply_text(reply, is_object ? "{" : "[", "");
        for (size_t i = 0, count = gd_length(list); i < count; i++) {
            if (keys) reply_value(reply, ":", &keys[i]);
            reply_json(reply, &items[i]);
        }
        reply_text(reply, ">", "");
    } else if (type == GD_TYPE(STRING)) {
        reply_value(reply, "\"", value);
    } else if (type == GD_TYPE(FLOAT) && number == floor(number) && fabs(number) < 0x1p63) {
        reply_value(reply, "=", gd_int(&pool, (int64_t)number));
    } else {
        gd_variant *yes = gd_bool(&pool, true);
        reply_value(reply, "=",
                    GD_STATIC(&pool, "JSON", "stringify", value, gd_str(&pool, ""), yes, yes));
    }
    gd_drain(&pool);
}

static tlr_status decode_json(gd_pool *pool, const gd_variant *bytes, tlr_reply *reply) {
    gd_variant *json = gd_new(pool, "JSON");
    if (!gd_is_true(GD_CALL(pool, json, "parse", GD_GET(pool, bytes, "get_string_from_utf8")))) {
        reply_json(reply, GD_GET(pool, json, "get_data"));
        return TLR_OK;
    }
    char *cause = gd_utf8(GD_GET(pool, json, "get_error_message"));
    refuse(reply, TLR_ERROR_FORMAT, gd_ask(json, "get_error_line") + 1, cause ? cause : "");
    free(cause);
    return TLR_ERROR_FORMAT;
}

/* ---- The rest ---- */

static tlr_status decompress(gd_pool *pool, const gd_variant *bytes, int64_t mode, size_t limit,
                             tlr_reply *reply) {
    int64_t most = limit < INT32_MAX ? (int64_t)limit + 1 : INT32_MAX;
    const gd_variant *plain =
        GD_CALL(pool, bytes, mode == ZSTD ? "decompress" : "decompress_dynamic", gd_int(pool, most),
                gd_int(pool, mode));
    if (gd_length(plain)) return reply_bytes(reply, plain);
    return refuse(reply, TLR_ERROR_FORMAT, 0, "it is damaged, or holds too much");
}

static tlr_status decode_png(gd_pool *pool, const gd_variant *bytes, tlr_reply *reply) {
    const unsigned char *file = gd_items(bytes);
    if (gd_length(bytes) > PNG_BIT_DEPTH_AT && file[PNG_BIT_DEPTH_AT] > 8)
        return refuse(reply, TLR_ERROR_UNSUPPORTED, 0, "Godot cannot read 16-bit samples exactly");
    gd_variant *image = gd_new(pool, "Image");
    if (gd_is_true(GD_CALL(pool, image, "load_png_from_buffer", bytes)))
        return refuse(reply, TLR_ERROR_FORMAT, 0, "the image is damaged");
    int format = (int)gd_ask(image, "get_format");
    unsigned char layout[] = {format == IMAGE_L8 ? 1 : format == IMAGE_LA8 ? 2 : 3, 1};
    if (layout[0] == 3 && format != IMAGE_RGB8) {
        gd_ask_at(image, "convert", IMAGE_RGBA8);
        layout[0] = 4;
    }
    tlr_reply_write(reply, layout, sizeof layout);
    return reply_bytes(reply, GD_GET(pool, image, "get_data"));
}

static tlr_status match_names(gd_pool *pool, const char *texts, size_t size, tlr_reply *reply) {
    gd_variant *regex = gd_new(pool, "RegEx");
    if (gd_is_true(GD_CALL(pool, regex, "compile", gd_str(pool, texts))))
        return refuse(reply, TLR_ERROR_FORMAT, 0, "it is not a regular expression");
    gd_pool round = {0};
    for (const char *name = texts + strlen(texts) + 1; name < texts + size;
         name += strlen(name) + 1) {
        const gd_variant *found = GD_CALL(&round, regex, "search", gd_str(&round, name));
        if (gd_object_of(found)) {
            reply_text(reply, "", name);
            reply_result(reply, "", found, "get_string", 1);
            reply_result(reply, "", found, "get_string", 2);
        }
        gd_drain(&round);
    }
    return TLR_OK;
}

static tlr_status decode(void *context, tlr_encoding encoding, const void *data, size_t size,
                         size_t limit, tlr_reply *reply) {
    (void)context;
    gd_pool pool = {0};
    const gd_variant *bytes = gd_bytes(&pool, data, size);
    tlr_status status = TLR_ERROR_UNSUPPORTED;
    switch (encoding) {
    case TLR_ENCODING_XML: status = decode_xml(&pool, bytes, reply); break;
    case TLR_ENCODING_JSON: status = decode_json(&pool, bytes, reply); break;
    case TLR_ENCODING_ZLIB: status = decompress(&pool, bytes, DEFLATE, limit, reply); break;
    case TLR_ENCODING_GZIP: status = decompress(&pool, bytes, GZIP, limit, reply); break;
    case TLR_ENCODING_ZSTD: status = decompress(&pool, bytes, ZSTD, limit, reply); break;
    case TLR_ENCODING_PNG: status = decode_png(&pool, bytes, reply); break;
    case TLR_ENCODING_REGEX: status = match_names(&pool, data, size, reply); break;
    default: tlr_reply_explain(reply, 0, "Godot has no decoder for this compression");
    }
    gd_drain(&pool);
    return status;
}

tlr_status tlg_world_load_map(tlg_call *call, const char *source, const tlr_load_options *options,
                              gd_world *world) {
    (void)world;
    tlr_host host;
    tlr_host_init(&host, sizeof host);
    host.decode = decode;
    if (!options->files) host.read_file = read_file, host.list_folder = list_folder;
    const tlr_file_details *details = NULL;
    tlr_load_options with_host = *options;
    with_host.host = &host, with_host.details = &details;
    tlr_world *loaded;
    tlr_status status = tlr_load(source, &with_host, &loaded);
    tlg_world *owner = status < 0 ? NULL : tlg_return_world(call, loaded);
    if (!owner) {
        tlr_file_details_destroy(details);
        return status;
    }
    owner->details = details;
    for (size_t i = 0; i < details->warning_count; i++)
        gd.print_warning(details->warnings[i], "load_map", "tilelore", 0, false);
    return status;
}
