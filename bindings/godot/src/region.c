/* The region of cells that a world of layers holds, and its growth. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tilelore/world_blocks.h>
#include <tilelore/world_file.h>

#include "tile_map.h"

/* The furthest that a region may reach from 0, so that no sum of coordinates overflows. */
#define FURTHEST_COORDINATE (1 << 28)

bool tlg_is_near_zero(gd_rect2i rect) {
    return llabs(rect.position.x) <= FURTHEST_COORDINATE && rect.size.x <= FURTHEST_COORDINATE &&
           llabs(rect.position.y) <= FURTHEST_COORDINATE && rect.size.y <= FURTHEST_COORDINATE &&
           rect.size.x >= 0 && rect.size.y >= 0;
}

gd_rect2i tlg_region_with_tiles(tlg_tile_map *map) {
    gd_rect2i region = map->region;
    gd_pool pool = {0};
    for (size_t i = 0; i < map->layer_count; i++) {
        if (!map->layers[i].is_read) continue;
        const gd_variant *rect = GD_GET(&pool, &map->layers[i].node, "get_used_rect");
        gd_rect2i used = {{0, 0}, {0, 0}};
        gd_copy_out(rect, GD_TYPE(RECT2I), &used);
        if (!tlg_is_near_zero(used))
            tlg_describe_fault(map, TLR_ERROR_LIMIT,
                               "a tile lies more than 2^28 cells from (0, 0)");
        else if (!region.size.x)
            region = used;
        else if (used.size.x)
            gd_copy_out(GD_CALL(&pool, rect, "merge", gd_value(&pool, GD_TYPE(RECT2I), &region)),
                        GD_TYPE(RECT2I), &region);
        gd_drain(&pool);
    }
    return region;
}

const char *tlg_obstacle_to_growth(const tlg_world *world) {
    const tlg_handle *handle = world->dependants;
    if (handle) return (handle->is_borrowed ? handle->parent : handle)->of_class->name;
    return tlr_world_attachment_name(world->world, 0) ? "file attachment" : NULL;
}

const char *tlg_explain_off_map(const tlg_tile_map *map, gd_vector2i coords) {
    bool has_tile = false;
    for (size_t i = 0; i < map->layer_count && tlg_is_main_thread(); i++) {
        const gd_variant *node = &map->layers[i].node;
        if (!map->layers[i].is_read || !gd_object_of(node)) continue;
        gd_pool pool = {0};
        const gd_variant *cell = gd_value(&pool, GD_TYPE(VECTOR2I), &coords);
        has_tile |= gd_number(GD_CALL(&pool, node, "get_cell_source_id", cell)) >= 0;
        gd_drain(&pool);
    }
    if (!has_tile) return "";
    if (!map->grows) return ", because its tile lies outside the \"region\"";
    if (map->has_outgrown) return ", because the world could not grow to hold its tile";
    return ", because its tile is new; call sync() first";
}

bool tlg_may_move_origin(tlg_call *call) {
    return !call->world->tile_map ||
           tlg_fail(call, TLR_ERROR_UNSUPPORTED,
                    "a world that was built from layers keeps their coordinates");
}

/* The edges of the old boundary are new, so their thin walls count as not yet written. */
static void copy_applied(const tlg_frame *old, const tlg_ground *applied, const tlr_world *grown,
                         tlg_ground *copy) {
    tlr_coords origin = tlr_world_origin(grown);
    for (tlr_cell cell = 0; cell < old->info->cell_count; cell++) {
        tlr_coords at = tlr_surface_coords(old->surface, cell);
        tlr_cell moved =
            tlr_cell_at(grown, at.x + old->origin.x - origin.x, at.y + old->origin.y - origin.y);
        if (moved == TLR_NO_CELL) continue;
        copy[moved] = applied[cell];
        for (uint32_t slot = 0;
             copy[moved].move_edges | copy[moved].sight_edges && slot < old->info->max_degree;
             slot++) {
            if (tlr_surface_step(old->surface, cell, slot).cell != TLR_NO_CELL) continue;
            copy[moved].move_edges &= (uint8_t) ~(1 << slot);
            copy[moved].sight_edges &= (uint8_t) ~(1 << slot);
        }
    }
}

/* Moves the world into a larger one. Its origin moves by even numbers, so the rows stay in line. */
static void grow(tlg_world *world, gd_rect2i region) {
    tlg_tile_map *map = world->tile_map;
    tlg_bounds bounds = tlg_bounds_of(&world->frame.axes, region);
    bounds.least.x -= (bounds.least.x - world->frame.origin.x) & 1;
    bounds.least.y -= (bounds.least.y - world->frame.origin.y) & 1;
    tlr_world *grown;
    tlr_status status = tlg_create_lattice(&map->layout, bounds, &grown, &map->error);
    if (status < 0) {
        map->error.status = status;
        return;
    }
    tlg_ground *applied = calloc(tlr_world_cell_count(grown), sizeof *applied);
    status = applied ? tlr_world_paste(grown, world->world) : TLR_ERROR_MEMORY;
    if (status >= 0)
        copy_applied(&world->frame, map->applied, grown, applied);
    else
        tlr_world_destroy(grown);
    if (status < 0 || !tlg_world_replace(world, grown)) {
        map->error = (tlr_error){status < 0 ? status : TLR_ERROR_MEMORY, ""};
        free(applied);
        return;
    }
    free(map->applied);
    map->applied = applied, map->region = region;
}

void tlg_grow_to_tiles(tlg_world *world) {
    tlg_tile_map *map = world->tile_map;
    gd_rect2i region = tlg_region_with_tiles(map);
    bool had_outgrown = map->has_outgrown;
    map->has_outgrown = false;
    if (memcmp(&region, &map->region, sizeof region) == 0) return;
    const char *obstacle = tlg_obstacle_to_growth(world);
    if (!obstacle) {
        grow(world, region);
        return;
    }
    map->has_outgrown = true;
    if (had_outgrown) return;
    map->error.status = TLR_ERROR_OFF_MAP;
    (void)snprintf(map->error.message, sizeof map->error.message,
                   "a tile lies outside the world, which cannot grow while it has a %s; give "
                   "from_tile_map() a \"region\" that holds every tile",
                   obstacle);
}
