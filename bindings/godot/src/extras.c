/* The short methods of extras.h. */
#include "extras.h"

#include <math.h>
#include <stdlib.h>

#include "prepared.h"

/* ---- Worlds ---- */

tlr_status tlg_world_from_region(tlg_call *call, gd_rect2i region, tlr_point cell_size,
                                 gd_world *world) {
    (void)world;
    if (!(cell_size.x > 0 && cell_size.y > 0 && isfinite(cell_size.x * cell_size.y))) {
        tlg_fail(call, TLR_ERROR_ARGUMENT, "cell_size must be above 0");
        return call->status;
    }
    tlr_world_def def;
    tlr_world_def_init(&def, sizeof def);
    def.width = region.size.x, def.height = region.size.y, def.error = &call->error;
    tlr_world *made;
    tlr_status status = tlr_world_create(&def, &made);
    if (status < 0) return status;
    status = tlr_world_set_origin(made, region.position.x, region.position.y);
    tlg_check(call, status, tlr_world_error(made));
    tlg_world *owner = tlg_return_world(call, made);
    if (owner) owner->frame.across.x = cell_size.x, owner->frame.down.y = cell_size.y;
    return status;
}

const tlr_file_details *tlg_world_file_details(const tlg_world *world) {
    return world->details;
}

tlr_status tlg_world_tiled_footprint(tlg_call *call, const tlg_world *world, uint32_t object,
                                     tlr_cell *cells, size_t capacity, size_t *size) {
    const tlr_tiled_map *map = world->details ? world->details->tiled : NULL;
    if (map && object < map->object_count)
        return tlr_tiled_footprint(map, map->objects[object], cells, capacity, size);
    tlg_fail(call, TLR_ERROR_ARGUMENT, "the world has no Tiled object %u", object);
    return call->status;
}

bool tlg_world_has_cell(tlr_cell cell) {
    return cell != TLR_NO_CELL;
}

int32_t tlg_world_cell_index(tlr_cell cell) {
    return cell == TLR_NO_CELL ? -1 : (int32_t)cell;
}

tlr_cell tlg_world_cell_of_index(int64_t index) {
    return index >= 0 && index < TLR_MAX_CELLS ? (tlr_cell)index : TLR_NO_CELL;
}

tlr_status tlg_world_map_to_local(const tlg_world *world, tlr_cell cell, tlr_point *point) {
    return tlr_surface_centre(world->frame.surface, cell, point);
}

tlr_cell tlg_world_local_to_map(const tlg_world *world, tlr_point point) {
    return tlg_cell_under(&world->frame, point);
}

tlr_status tlg_world_set_layer(tlg_call *call, tlr_world *world, tlr_layer layer,
                               const double *values, size_t count) {
    if (!tlg_expect_length(call, count, tlr_world_cell_count(world))) return call->status;
    return tlr_world_set_layer(world, layer, TLR_F64, values, 0, 0);
}

tlr_status tlg_world_get_layer(const tlr_world *world, tlr_layer layer, double *values,
                               size_t capacity, size_t *size) {
    *size = tlr_world_cell_count(world);
    return capacity < *size ? TLR_OK : tlr_world_get_layer(world, layer, TLR_F64, values, 0, 0);
}

tlr_status tlg_world_set_cache_limits(tlg_world *world, const tlr_mover_cache_def *limits) {
    tlr_mover_cache *movers;
    tlr_status status = tlr_mover_cache_create(world->world, limits, &movers);
    if (status < 0) return status;
    tlg_release_prepared(world);
    tlr_mover_cache_destroy(world->movers);
    world->movers = movers;
    world->limits = limits ? *limits : (tlr_mover_cache_def)TLR_MOVER_CACHE_DEF;
    return tlg_prepare_again(world);
}

/* ---- Searches in slices ---- */

struct tlg_search {
    tlr_query *query;
    tlr_cell from, to;
    tlr_path_options rules;
    bool is_paused;
};

tlr_status tlg_world_create_search(const tlr_world *world, tlr_cell from, tlr_cell to,
                                   const tlr_path_options *rules, tlg_search **search) {
    tlr_query *query;
    tlr_status status = tlr_query_create(world, &query);
    if (status < 0) return status;
    *search = malloc(sizeof **search);
    if (*search) {
        **search = (tlg_search){query, from, to, *rules, false};
        return TLR_OK;
    }
    tlr_query_destroy(query);
    return TLR_ERROR_MEMORY;
}

void tlg_search_destroy(tlg_search *search) {
    tlr_query_destroy(search->query);
    free(search);
}

tlr_status tlg_search_advance(tlg_call *call, tlg_search *search, uint32_t nodes,
                              const tlr_path **path) {
    search->rules.pause_after = nodes;
    tlr_status status = search->is_paused ? tlr_resume_path(search->query, nodes, path)
                                          : tlr_find_path(search->query, search->from, search->to,
                                                          &search->rules, path);
    search->is_paused = status == TLR_PAUSED && !call->has_failed;
    tlg_check(call, status, tlr_query_error(search->query));
    return status;
}

/* ---- Fog, crowds and views ---- */

tlr_status tlg_fog_set_viewer(tlr_fog *fog, uint32_t id, tlr_cell cell, int32_t radius,
                              const tlr_fov_options *options) {
    return tlr_fog_set_viewer(fog, id, &(tlr_viewer){cell, radius, options});
}

tlr_status tlg_fog_remove_viewer(tlr_fog *fog, uint32_t id) {
    return tlr_fog_set_viewer(fog, id, NULL);
}

bool tlg_fog_is_visible(const tlr_fog *fog, tlr_cell cell) {
    return tlr_cell_set_has(tlr_fog_visible(fog), cell);
}

bool tlg_fog_is_explored(const tlr_fog *fog, tlr_cell cell) {
    return tlr_cell_set_has(tlr_fog_explored(fog), cell);
}

/* Where the world wraps, a step goes the short way round. */
static double along_step(double from, double to, double share, bool wraps, double period) {
    return to - (1 - share) * (wraps ? remainder(to - from, period) : to - from);
}

tlr_status tlg_crowd_position(tlg_call *call, const tlr_crowd *crowd, tlr_unit unit,
                              double fraction, tlr_point *point) {
    const tlg_frame *frame = &call->world->frame;
    const tlr_surface_info *size = frame->info;
    tlr_unit_info info;
    tlr_point from, to;
    tlr_status status = tlr_crowd_unit(crowd, unit, &info);
    if (status >= 0) status = tlr_surface_centre(frame->surface, info.from, &from);
    if (status >= 0) status = tlr_surface_centre(frame->surface, info.cell, &to);
    if (status < 0) return status;
    double share = (info.elapsed - 1 + fraction) / info.duration;
    point->x = along_step(from.x, to.x, share, size->wraps_x, size->width * frame->pitch.x);
    point->y = along_step(from.y, to.y, share, size->wraps_y, size->height * frame->pitch.y);
    return TLR_OK;
}

const tlg_view_contents *tlg_view_describe(const tlr_view *view) {
    return view;
}
