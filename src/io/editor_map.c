/*
 * The reader of Tiled's and LDtk's files. Each is read into one model of parts, layers, tiles and
 * objects. The rules are then matched against that model, and applied to a new world.
 */
#include <stdlib.h>
#include <string.h>

#include "io/ldtk/ldtk.h"
#include "io/tiled/rules.h"

/* LDtk can save its project as .json too. A Tiled map has a "tilewidth", and LDtk never does. */
static bool is_ldtk_json(const tlri_source *source) {
    return tlri_has_extension(source->path, ".json") && !strstr(source->bytes, "\"tilewidth\"") &&
           strstr(source->bytes, "\"jsonVersion\"");
}

static void read_model(tmx_reading *reading) {
    tmx_document *document = reading->document;
    const char *path = document->source.path;
    if (tlri_has_extension(path, ".ldtk") || is_ldtk_json(&document->source)) {
        reading->details->api.format = TMX_LDTK_PROJECT;
        if (tlri_tmx_parse(document, TMX_LDTK_PROJECT)) tlri_ldtk_read_project(reading);
    } else if (tlri_has_extension(path, ".ldtkl")) {
        if (tlri_tmx_parse(document, TMX_LDTK_LEVEL)) tlri_ldtk_read_lone_level(reading);
    } else if (tlri_has_extension(path, ".world")) {
        if (tlri_tmx_parse(document, "world")) tlri_tmx_read_world(reading);
    } else if (tlri_tmx_parse(document, "map")) {
        (void)tlri_tmx_read_map(reading, NULL);
    }
    tlri_tmx_close(document);
    if (reading->first_map_path && !tmx_failed(document)) tlri_tmx_read_classes(reading);
}

static void publish_lists(tmx_map *map) {
    tlr_tiled_map *api = &map->api;
    api->layers = (const tlr_tiled_layer *const *)map->layers.items;
    api->layer_count = map->layers.count;
    api->objects = (const tlr_tiled_object *const *)map->objects.items;
    api->object_count = map->objects.count;
    if (!((const tmx_part *)map->parts.items[0])->group) return;
    api->parts = (const tlr_tiled_part *const *)map->parts.items;
    api->part_count = map->parts.count;
}

/* An infinite map's bounds depend on its objects' outlines, and on the rules that they match. */
static void build_world(tmx_reading *reading, tlri_loading *loading, tmx_rules *rules) {
    tmx_map *map = reading->map;
    const tmx_document *document = reading->document;
    publish_lists(map);
    tlri_tmx_size_tiles(reading);
    if (!tmx_failed(document)) tlri_tmx_arrange_parts(reading);
    for (size_t index = 0; index < map->objects.count && !tmx_failed(document); index++)
        tlri_tmx_outline_object(reading, map->objects.items[index]);
    if (!tmx_failed(document)) tlri_tmx_add_default_rules(reading, rules);
    if (!tmx_failed(document)) tlri_tmx_match_rules(reading, rules);
    if (!tmx_failed(document)) tlri_tmx_measure_parts(reading);
    if (!tmx_failed(document)) tlri_tmx_make_world(reading, loading);
    if (tmx_failed(document)) return;
    for (size_t index = 0; index < map->objects.count; index++)
        tlri_tmx_locate_object(map, tlr_world_surface(loading->world), map->objects.items[index]);
    tlri_tmx_apply_rules(reading, loading, rules);
    if (!tmx_failed(document)) tlri_tmx_note_unread(map, reading->details);
}

static tlr_status take_options(const tlri_loading *loading, tlr_tiled_options *options) {
    if (!tlri_overlay_options(options, loading->options->tiled))
        return TLRI_REFUSE(loading->source.error, TLR_ERROR_ARGUMENT,
                           "the Tiled options' struct_size is unset, or newer than this library");
    if (options->subdivide >= 1 && options->subdivide <= TLR_MAX_TILED_SUBDIVISION) return TLR_OK;
    return TLRI_REFUSE(
        loading->source.error, options->subdivide > 0 ? TLR_ERROR_LIMIT : TLR_ERROR_ARGUMENT,
        "subdivide must be from 1 to %d, not %d", TLR_MAX_TILED_SUBDIVISION, options->subdivide);
}

tlr_status tlri_read_tiled(tlri_loading *loading) {
    tlr_tiled_options options = TLR_TILED_OPTIONS;
    tlr_status status = take_options(loading, &options);
    if (status < 0) return status;
    tmx_map *map = calloc(1, sizeof *map);
    if (!map) return TLRI_NO_MEMORY(loading->source.error);
    map->api.class_name = "";
    map->api.subdivide = options.subdivide;
    loading->details->api.tiled = &map->api;
    loading->details->destroy_tiled = tlri_tiled_map_destroy;

    tmx_document document = {.source = loading->source, .status = &status};
    tmx_reading reading = {.map = map,
                           .details = loading->details,
                           .document = &document,
                           .read_tileset = tlri_tmx_read_tileset};
    tmx_rules rules;
    tlri_tmx_read_rules(&reading, &options, &loading->solid, &rules);
    if (status >= 0) read_model(&reading);
    if (status >= 0) build_world(&reading, loading, &rules);
    free(reading.files.items);
    free(reading.properties.items);
    free(reading.class_links.items);
    return status;
}
