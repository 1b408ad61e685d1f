#include "tile_map.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "followers.h"
#include "prepared.h"

void tlg_describe_fault(tlg_tile_map *map, tlr_status status, const char *message) {
    map->error.status = status;
    (void)snprintf(map->error.message, sizeof map->error.message, "%s", message);
}

/* ---- Layers ---- */

/* Returns false, and forgets the layer, once its node has been freed. */
static bool is_alive(tlg_layer *layer) {
    if (layer->watcher && gd.object_get_instance_from_id(layer->id)) return true;
    layer->watcher = NULL, layer->is_read = false;
    return false;
}

static uint64_t count_signals(const tlg_layer *layer) {
    return layer->watcher->signals +
           (layer->tile_set_watcher ? layer->tile_set_watcher->signals : 0);
}

static void read_settings(tlg_tile_map *map, tlg_layer *layer) {
    gd_pool pool = {0};
    gd_clear(&layer->tile_set);
    gd_clear(&layer->snapshot);
    gd.variant_new_copy(&layer->tile_set, GD_GET(&pool, &layer->node, "get_tile_set"));
    gd_drain(&pool);
    bool has_tile_set = gd_object_of(&layer->tile_set) != NULL;
    layer->tile_set_watcher = has_tile_set ? tlg_watch(&layer->tile_set) : NULL;
    layer->logs_cells = map->follows && tlg_watch_cells(&layer->node, layer->watcher);
    layer->signals = count_signals(layer), layer->logged = layer->watcher->logged;
    layer->is_read = false;
    if (!has_tile_set) return;
    tlg_tile_layout layout = tlg_layout_of(&layer->tile_set);
    if (memcmp(&layout, &map->layout, sizeof layout) != 0) {
        tlg_describe_fault(
            map, TLR_ERROR_ARGUMENT,
            "a layer's tiles differ from the world's in shape, layout, offset axis or "
            "size; from_tile_map() needs layers that agree, and a new shape needs a new world");
        return;
    }
    tlg_tiles_reset(&layer->tiles, &layer->node, &layer->tile_set, map->names, map->collision_mask);
    layer->is_read = gd_ask(&layer->node, "is_enabled");
}

/* Returns false if no layer is left. */
static bool read_all_settings(tlg_tile_map *map) {
    bool has_layer = false;
    for (size_t i = 0; i < map->layer_count; i++) {
        if (!is_alive(&map->layers[i])) continue;
        read_settings(map, &map->layers[i]);
        has_layer = true;
    }
    return has_layer;
}

/* Cells keep their coordinates when the first layer's tiles change size, so only the pixels move.
 */
static void adopt_tile_size(tlg_world *world) {
    tlg_tile_map *map = world->tile_map;
    tlg_layer *first = map->layers, *end = first + map->layer_count;
    while (first < end && !is_alive(first)) first++;
    if (first == end) return;
    gd_pool pool = {0};
    const gd_variant *tile_set = GD_GET(&pool, &first->node, "get_tile_set");
    tlg_tile_layout now = gd_object_of(tile_set) ? tlg_layout_of(tile_set) : map->layout;
    gd_drain(&pool);
    tlg_tile_layout resized = map->layout;
    resized.tile_size = now.tile_size;
    if (memcmp(&now, &map->layout, sizeof now) == 0 || memcmp(&now, &resized, sizeof now) != 0)
        return;
    map->layout = now;
    tlg_fit_to_layer(&world->frame, &now, &first->node);
}

/* The main thread may change a layer of the scene tree at any moment. */
static bool may_read(tlg_call *call, GDExtensionObjectPtr layer) {
    if (tlg_is_main_thread() || !layer || !tlg_is_in_tree(layer)) return true;
    return tlg_fail(call, TLR_ERROR_ARGUMENT,
                    "only the main thread may read a layer that is in the scene tree");
}

void tlg_tile_map_destroy(tlg_tile_map *map) {
    if (!map) return;
    for (size_t i = 0; i < map->layer_count; i++) {
        gd_clear(&map->layers[i].node);
        gd_clear(&map->layers[i].tile_set);
        gd_clear(&map->layers[i].snapshot);
        tlg_tiles_clear(&map->layers[i].tiles);
    }
    for (int i = 0; i < TLG_DATUM_COUNT; i++) free(map->names[i]);
    free(map->applied);
    free(map);
}

/* ---- Following ---- */

static void read_all_tiles(tlg_world *world) {
    if (world->tile_map->grows) tlg_grow_to_tiles(world);
    tlg_read_all_ground(world);
    tlr_status status = tlg_prepare_again(world);
    if (status < 0) tlg_describe_fault(world->tile_map, status, tlr_world_error(world->world));
}

static void read_everything(tlg_world *world) {
    adopt_tile_size(world);
    if (read_all_settings(world->tile_map)) read_all_tiles(world);
}

/* Returns false if the log is not enough. */
static bool read_log(tlg_world *world, tlg_layer *layer) {
    const tlg_watcher *watcher = layer->watcher;
    if (watcher->logged == layer->logged) return true;
    bool is_enough = watcher->logged - layer->logged <= TLG_LOG_LENGTH;
    gd_clear(&layer->snapshot);
    tlr_world_begin_edits(world->world);
    for (; is_enough && layer->logged < watcher->logged; layer->logged++)
        is_enough = tlg_read_ground_at(world, watcher->log[layer->logged % TLG_LOG_LENGTH]);
    tlr_world_end_edits(world->world);
    return is_enough;
}

static bool needs_comparing(const tlg_layer *layer) {
    return layer->is_read &&
           (!layer->logs_cells || !tlg_is_in_tree(gd.object_get_instance_from_id(layer->id)));
}

/* Takes a new snapshot, and returns whether it differs from the last one. */
static bool has_new_tiles(tlg_layer *layer) {
    gd_pool pool = {0};
    const gd_variant *now = GD_GET(&pool, &layer->node, "get_tile_map_data_as_array");
    size_t size = gd_length(now);
    bool differs = gd_type_of(&layer->snapshot) == GD_TYPE(NIL) ||
                   size != gd_length(&layer->snapshot) ||
                   (size && memcmp(gd_items(now), gd_items(&layer->snapshot), size) != 0);
    gd_clear(&layer->snapshot);
    gd.variant_new_copy(&layer->snapshot, now);
    gd_drain(&pool);
    return differs;
}

/* Compares the layers that keep no log, once in each frame. */
static bool compare_snapshots(tlg_tile_map *map) {
    bool differs = false;
    int64_t frame = map->compared_in;
    for (size_t i = 0; i < map->layer_count; i++) {
        if (!needs_comparing(&map->layers[i])) continue;
        frame = tlg_frame_number();
        if (frame == map->compared_in) break;
        differs |= has_new_tiles(&map->layers[i]);
    }
    map->compared_in = frame;
    return differs;
}

static bool have_settings_changed(tlg_tile_map *map) {
    bool have_changed = false;
    for (size_t i = 0; i < map->layer_count; i++) {
        tlg_layer *layer = &map->layers[i];
        if (layer->watcher)
            have_changed |= !is_alive(layer) || count_signals(layer) != layer->signals;
    }
    return have_changed;
}

static const char *take_fault(tlg_tile_map *map) {
    tlr_status status = map->error.status;
    map->error.status = TLR_OK;
    return *map->error.message ? map->error.message : tlr_status_text(status);
}

void tlg_tile_map_follow(tlg_world *world) {
    tlg_tile_map *map = world->tile_map;
    if (!map->follows || !tlg_is_main_thread()) return;
    bool is_current =
        !have_settings_changed(map) && !(map->has_outgrown && !tlg_obstacle_to_growth(world));
    for (size_t i = 0; is_current && i < map->layer_count; i++)
        if (map->layers[i].watcher) is_current = read_log(world, &map->layers[i]);
    if (!is_current)
        read_everything(world);
    else if (compare_snapshots(map))
        read_all_tiles(world);
    if (map->error.status < 0) gd.print_error(take_fault(map), "sync", "tilelore", 0, false);
}

static tlr_status report_fault(tlg_call *call, tlg_tile_map *map) {
    tlr_status status = map->error.status;
    if (status < 0) tlg_fail(call, status, "%s", take_fault(map));
    return status;
}

/* Returns false if reading these cells is not enough. */
static bool read_cells(tlg_call *call, tlg_world *world, const gd_variant *changed) {
    bool is_list = gd_type_of(changed) == GD_TYPE(ARRAY);
    const gd_variant *cells = is_list ? gd_items(changed) : changed;
    for (size_t i = 0, count = is_list ? gd_length(changed) : 1; i < count; i++) {
        if (gd_type_of(&cells[i]) != GD_TYPE(VECTOR2I))
            return !tlg_fail(call, TLR_ERROR_ARGUMENT, "changed must hold cells");
        if (!tlg_read_ground_at(world, *(gd_vector2i *)gd_inside(&cells[i], GD_TYPE(VECTOR2I))))
            return false;
    }
    return true;
}

tlr_status tlg_world_sync(tlg_call *call, tlg_world *world, const gd_any *changed) {
    tlg_tile_map *map = world->tile_map;
    if (!map) {
        tlg_fail(call, TLR_ERROR_UNSUPPORTED, "the world was not built from a TileMapLayer");
        return call->status;
    }
    for (size_t i = 0; i < map->layer_count; i++) {
        if (!may_read(call, gd_object_of(&map->layers[i].node))) return call->status;
        gd_clear(&map->layers[i].snapshot);
    }
    tlr_world_begin_edits(world->world);
    bool is_current = gd_type_of(changed) != GD_TYPE(NIL) && !have_settings_changed(map) &&
                      read_cells(call, world, changed);
    tlr_world_end_edits(world->world);
    if (!is_current) read_everything(world);
    return report_fault(call, map);
}

/* ---- Building ---- */

void tlg_tile_map_options_init(tlg_tile_map_options *options, size_t size) {
    (void)size;
    *options =
        (tlg_tile_map_options){.empty_blocks = true, .collision_mask = UINT32_MAX, .follows = true};
}

static bool add_layer(tlg_call *call, tlg_tile_map *map, const gd_variant *node) {
    if (!gd_is_class(node, "TileMapLayer"))
        return tlg_fail(call, TLR_ERROR_ARGUMENT,
                        "layers must be a TileMapLayer, or an Array of them");
    if (!may_read(call, gd_object_of(node))) return false;
    gd_pool pool = {0};
    const gd_variant *tile_set = GD_GET(&pool, node, "get_tile_set");
    bool has_tile_set = gd_object_of(tile_set) != NULL;
    if (has_tile_set && !map->layer_count) map->layout = tlg_layout_of(tile_set);
    gd_drain(&pool);
    if (!has_tile_set) return tlg_fail(call, TLR_ERROR_ARGUMENT, "a layer has no TileSet");
    tlg_layer *layer = &map->layers[map->layer_count++];
    gd.variant_new_copy(&layer->node, node);
    layer->id = gd.variant_get_object_instance_id(node);
    layer->watcher = tlg_watch(node);
    return layer->watcher || tlg_out_of_memory(call);
}

static bool copy_names(tlg_call *call, tlg_tile_map *map, const tlg_tile_map_options *options) {
    const char *const names[] = {options->solid_data,   options->walkable_data,
                                 options->opaque_data,  options->cost_data,
                                 options->terrain_data, options->elevation_data};
    for (int i = 0; i < TLG_DATUM_COUNT; i++) {
        if (!names[i]) continue;
        map->names[i] = malloc(strlen(names[i]) + 1);
        if (!map->names[i]) return tlg_out_of_memory(call);
        strcpy(map->names[i], names[i]);
    }
    return true;
}

/* An empty name turns a default off. */
static bool check_names(tlg_call *call, const tlg_tile_map *map) {
    for (int datum = 0; datum < TLG_DATUM_COUNT; datum++) {
        bool is_found = !map->names[datum] || !*map->names[datum];
        for (size_t i = 0; i < map->layer_count; i++)
            is_found |= map->layers[i].tiles.data_layers[datum] >= 0;
        if (!is_found)
            return tlg_fail(call, TLR_ERROR_ARGUMENT,
                            "no TileSet has the custom data \"%s\" as a bool or a number",
                            map->names[datum]);
    }
    return true;
}

static bool set_up(tlg_call *call, tlg_tile_map *map, const gd_variant *nodes, size_t count,
                   const tlg_tile_map_options *options) {
    static const gd_rect2i unset;
    map->grows = memcmp(&options->region, &unset, sizeof unset) == 0;
    map->region = options->region, map->follows = options->follows;
    map->empty_blocks = options->empty_blocks, map->collision_mask = options->collision_mask;
    map->compared_in = tlg_frame_number();
    if (!map->grows && !(tlg_is_near_zero(map->region) && map->region.size.x && map->region.size.y))
        return tlg_fail(call, TLR_ERROR_ARGUMENT, "region must have a size, and lie within 2^28");
    if (!count) return tlg_fail(call, TLR_ERROR_ARGUMENT, "there are no layers");
    for (size_t i = 0; i < count; i++)
        if (!add_layer(call, map, &nodes[i])) return false;
    if (!copy_names(call, map, options)) return false;
    read_all_settings(map);
    if (map->grows) map->region = tlg_region_with_tiles(map);
    if (!map->region.size.x) map->region = (gd_rect2i){{0, 0}, {1, 1}};
    return report_fault(call, map) >= 0 && check_names(call, map);
}

static tlg_world *create_world(tlg_call *call, tlg_tile_map *map) {
    tlg_axes axes = tlg_axes_of(&map->layout);
    tlr_world *lattice;
    tlr_status status =
        tlg_create_lattice(&map->layout, tlg_bounds_of(&axes, map->region), &lattice, &call->error);
    tlg_world *world = tlg_check(call, status, NULL) ? tlg_return_world(call, lattice) : NULL;
    if (!world) return NULL;
    tlg_fit_to_layer(&world->frame, &map->layout, &map->layers[0].node);
    map->applied = calloc(world->frame.info->cell_count, sizeof *map->applied);
    return map->applied || tlg_out_of_memory(call) ? world : NULL;
}

tlr_status tlg_world_from_tile_map(tlg_call *call, const gd_any *layers,
                                   const tlg_tile_map_options *options, gd_world *world) {
    (void)world;
    tlg_tile_map_options usual;
    tlg_tile_map_options_init(&usual, sizeof usual);
    bool is_list = gd_type_of(layers) == GD_TYPE(ARRAY);
    size_t count = is_list ? gd_length(layers) : 1;
    tlg_tile_map *map = calloc(1, sizeof *map + count * sizeof *map->layers);
    if (!map) return TLR_ERROR_MEMORY;
    const gd_variant *nodes = is_list ? gd_items(layers) : layers;
    tlg_world *built = set_up(call, map, nodes, count, options ? options : &usual)
                           ? create_world(call, map)
                           : NULL;
    if (!built) {
        tlg_tile_map_destroy(map);
        return call->status;
    }
    built->tile_map = map;
    tlg_read_all_ground(built);
    uint32_t cells = built->frame.info->cell_count;
    if (cells > 1 && tlr_world_count_in_layer(built->world, TLR_LAYER_BLOCKS_MOVE) == cells) {
        gd.print_warning("every cell blocks movement; if only the walls are tiles, give "
                         "{\"empty_blocks\": false}",
                         "from_tile_map", "tilelore", 0, false);
    }
    tlr_status status = report_fault(call, map);
    if (map->follows) tlg_add_follower(built);
    return status;
}
