/* The Tiled reader: parses a map, builds its model, creates the world and applies the rules. */
#include <stdlib.h>

#include "io/tiled/rules.h"

enum { LARGEST_SIDE = 1 << 24 };

typedef struct box {
    int32_t left, top, right, bottom;
} box;

static void extend_to_tiles(box *bounds, const tlr_tiled_chunk *chunk) {
    for (int32_t row = 0; row < chunk->height && chunk->width; row++) {
        const uint32_t *gids = chunk->gids + (size_t)row * (size_t)chunk->width;
        int32_t first = 0, last = chunk->width - 1, y = chunk->y + row;
        while (first <= last && !(gids[first] & ~TLR_TILED_FLIPS)) first++;
        if (first > last) continue;
        while (!(gids[last] & ~TLR_TILED_FLIPS)) last--;
        if (chunk->x + first < bounds->left) bounds->left = chunk->x + first;
        if (chunk->x + last > bounds->right) bounds->right = chunk->x + last;
        if (y < bounds->top) bounds->top = y;
        if (y > bounds->bottom) bounds->bottom = y;
    }
}

static void measure_infinite_map(tlr_tiled_map *map) {
    box bounds = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};
    for (size_t layer = 0; layer < map->layer_count; layer++)
        for (size_t chunk = 0; chunk < map->layers[layer]->chunk_count; chunk++)
            extend_to_tiles(&bounds, &map->layers[layer]->chunks[chunk]);
    if (bounds.left > bounds.right) bounds = (box){0, 0, -1, -1};
    map->x = bounds.left;
    map->y = bounds.top;
    map->width = bounds.right - bounds.left + 1;
    map->height = bounds.bottom - bounds.top + 1;
}

static void read_model(tmx_reading *reading) {
    const tmx_document *document = reading->document;
    const tlri_node *root = document->root;
    tmx_map *map = reading->map;
    tlr_tiled_map *api = &map->api;
    map->grid.orientation =
        (tmx_orientation)tlri_tmx_choice(document, root, "orientation", tlri_tmx_orientations);
    api->orientation = tlri_tmx_orientations[map->grid.orientation];
    api->class_name = tlri_tmx_copy_string(reading, tlri_tmx_text(root, "class", ""));
    api->infinite = tlri_tmx_flag(document, root, "infinite", false);
    int least = !api->infinite;
    api->width = (int32_t)tlri_tmx_integer(document, root, "width", 0, least, LARGEST_SIDE);
    api->height = (int32_t)tlri_tmx_integer(document, root, "height", 0, least, LARGEST_SIDE);
    const int most = TLR_MAX_CELL_PIXELS;
    api->tile_width = (int32_t)tlri_tmx_integer(document, root, "tilewidth", 0, 1, most);
    api->tile_height = (int32_t)tlri_tmx_integer(document, root, "tileheight", 0, 1, most);
    api->properties = tlri_tmx_read_properties(reading, root);
    map->numbering = tlri_tmx_read_tilesets(reading, root);
    tlri_tmx_read_layers(reading, root, NULL);
    if (tmx_failed(document)) return;

    api->layers = (const tlr_tiled_layer *const *)map->layers.items;
    api->layer_count = map->layers.count;
    api->objects = (const tlr_tiled_object *const *)map->objects.items;
    api->object_count = map->objects.count;
    map->grid.tiles = (tmx_grid_size){api->width ? api->width : 1, api->height ? api->height : 1,
                                      TLR_LAYOUT_DEFAULT};
    if (api->infinite) measure_infinite_map(api);
    if (api->width)
        map->grid.tiles = (tmx_grid_size){api->width, api->height, TLR_LAYOUT_DEFAULT};
    else
        tlri_note(reading->details,
                  "the infinite map has no tiles, so its box is empty; questions use its declared "
                  "size, %d by %d",
                  map->grid.tiles.width, map->grid.tiles.height);
}

static void build_world(tmx_reading *reading, tlri_loading *loading, tmx_rules *rules) {
    tmx_map *map = reading->map;
    const tmx_document *document = reading->document;
    read_model(reading);
    if (!tmx_failed(document)) tlri_tmx_make_world(reading, loading);
    tlri_tmx_close(reading->document);
    if (tmx_failed(document)) return;
    for (size_t index = 0; index < map->objects.count && !tmx_failed(document); index++)
        tlri_tmx_place_object(reading, tlr_world_surface(loading->world),
                              map->objects.items[index]);
    if (!tmx_failed(document)) tlri_tmx_apply_rules(reading, loading, rules);
    if (!tmx_failed(document)) tlri_tmx_note_unread(map, reading->details);
}

/* Appends the load option `solid` to the rules. `all` has room for TLR_MAX_TILED_RULES. */
static void add_solid_rules(tlri_solid *solid, tlr_tiled_options *options, tlr_tiled_rule *all) {
    size_t given = options->rule_count, count = given;
    solid->is_obeyed = true;
    options->rule_count += solid->count + 1;
    if (options->rule_count > TLR_MAX_TILED_RULES || (given && !options->rules)) return;
    for (size_t index = 0; index < given; index++) all[index] = options->rules[index];
    all[count++] = (tlr_tiled_rule){TLR_TILED_SOLID, solid->replaces_usual ? "none" : "usual", 0};
    for (tlri_selector *at = solid->selectors; at < solid->selectors + solid->count; at++) {
        all[count++] =
            (tlr_tiled_rule){at->opens ? TLR_TILED_PASSABLE : TLR_TILED_SOLID, at->written, 0};
        at->has_matched = true;
    }
    options->rules = all;
}

tlr_status tlri_read_tiled(tlri_loading *loading) {
    tlr_status status = TLR_OK;
    tmx_document document = {.source = loading->source, .status = &status};
    tlr_tiled_options options = TLR_TILED_OPTIONS;
    if (!tlri_overlay_options(&options, loading->options->tiled))
        return TLRI_REFUSE(loading->source.error, TLR_ERROR_ARGUMENT,
                           "the Tiled options' struct_size is unset, or newer than this library");
    if (options.subdivide < 1 || options.subdivide > TLR_MAX_TILED_SUBDIVISION)
        return TLRI_REFUSE(
            loading->source.error, options.subdivide > 0 ? TLR_ERROR_LIMIT : TLR_ERROR_ARGUMENT,
            "subdivide must be from 1 to %d, not %d", TLR_MAX_TILED_SUBDIVISION, options.subdivide);

    tlr_tiled_rule all_rules[TLR_MAX_TILED_RULES];
    if (!loading->options->tiled) options.must_match = true;
    if (loading->solid.is_given) add_solid_rules(&loading->solid, &options, all_rules);

    tmx_reading reading = {.map = calloc(1, sizeof(tmx_map)),
                           .details = loading->details,
                           .document = &document,
                           .read_tileset = tlri_tmx_read_tileset};
    tmx_rules rules;
    if (reading.map) {
        loading->details->api.tiled = &reading.map->api;
        loading->details->destroy_tiled = tlri_tiled_map_destroy;
        reading.map->api.subdivide = options.subdivide;
        tlri_tmx_read_rules(&reading, &options, &rules);
        if (status >= 0 && tlri_tmx_parse(&document, "map")) build_world(&reading, loading, &rules);
    } else {
        TMX_NO_MEMORY(&document);
    }
    tlri_tmx_close(&document);
    free(reading.files.items);
    return status;
}
