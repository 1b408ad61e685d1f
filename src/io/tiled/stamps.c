#include "io/tiled/stamps.h"

#include <stdlib.h>

enum { EDGE_WORK = 16 };

tmx_effect tlri_tmx_make_effect(tmx_painter *painter, uint64_t matched, double cost,
                                const tmx_tile *tile) {
    tmx_rules *rules = painter->rules;
    tmx_effect made = {.terrain = tile ? tile->terrain : 0,
                       .river = (int8_t)(tile ? tile->river : 0)};
    for (int effect = 0; effect < TLR_TILED_COSTLY; effect++)
        if (matched & rules->with_effect[effect]) made.flags |= (uint8_t)(1 << effect);
    if (matched & rules->with_effect[TLR_TILED_COSTLY]) made.cost = cost;
    rules->used |= matched;
    if (tlri_tmx_prepare_canvas(&painter->canvas, made)) return made;
    painter->raster.status = TLR_ERROR_MEMORY;
    return (tmx_effect){0};
}

/* ---- Making stamps ---- */

/* Gives an effect to what has been rasterised since the last run. */
static void end_run(tmx_painter *painter, tmx_stamp *stamp, tmx_effect effect) {
    tmx_run run = {effect, painter->raster.count, painter->raster.edge_count};
    stamp->all_flags |= effect.flags;
    if (tlri_make_room(&stamp->runs, stamp->run_count, &stamp->run_capacity, sizeof run))
        stamp->runs[stamp->run_count++] = run;
    else
        painter->raster.status = TLR_ERROR_MEMORY;
}

/* Takes ownership of the rasteriser's output. */
static tmx_stamp finish_stamp(tmx_raster *raster, tmx_stamp stamp) {
    if (!stamp.run_count) return stamp;
    stamp.sites = raster->sites, stamp.edges = raster->edges;
    raster->sites = NULL, raster->edges = NULL;
    raster->capacity = raster->edge_capacity = 0;
    return stamp;
}

/* Only a wall can stand on an edge. Any other effect of a line falls on the cells beside it. */
static bool begin_run(tmx_raster *raster, tmx_effect effect) {
    raster->finds_edges = (effect.flags & TMX_STOPS) != 0;
    return !tmx_is_empty(effect);
}

/* Each shape applies its own rules, and those of `outer` unless it is a sensor. */
static void add_shapes(tmx_painter *painter, tmx_stamp *stamp, const tmx_layer *layer,
                       const tmx_tile *tile, tmx_match outer, tmx_matrix to_pixels) {
    tmx_raster *raster = &painter->raster;
    for (size_t index = 0; index < tile->shape_count && tlri_tmx_raster_spend(raster, 4); index++) {
        const tmx_object *shape = &tile->shapes[index];
        tmx_match around = outer;
        if (shape->is_sensor) around.rules &= painter->rules->openers;
        tmx_match match = tlri_tmx_combine_matches(painter->rules, layer, around, shape->match);
        tmx_effect effect = tlri_tmx_make_effect(painter, match.rules, match.cost, NULL);
        if (!begin_run(raster, effect)) continue;
        tlri_tmx_rasterize_shape(raster, &shape->api, to_pixels);
        end_run(painter, stamp, effect);
    }
}

/* Adds the edges by which a square tile cannot be entered. */
static void add_shut_sides(tmx_painter *painter, tmx_stamp *stamp, tmx_site corner,
                           unsigned sides) {
    static const tmx_site outwards[] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
    int32_t last = painter->map->api.subdivide - 1;
    for (int side = 0; side < 4; side++) {
        tmx_site out = outwards[side];
        for (int32_t at = 0; sides >> side & 1 && at <= last; at++) {
            tmx_site inside = {corner.u + (out.u ? (out.u > 0) * last : at),
                               corner.v + (out.v ? (out.v > 0) * last : at)};
            tlri_tmx_raster_add_edge(&painter->raster,
                                     (tmx_edge){{inside.u + out.u, inside.v + out.v}, inside});
        }
    }
    end_run(painter, stamp, (tmx_effect){.flags = 1 << TLR_TILED_IMPASSABLE | TMX_ONE_WAY});
}

uint64_t tlri_tmx_rules_under_shapes(const tmx_painter *painter, const tmx_tile *tile) {
    const uint64_t *with_effect = painter->rules->with_effect;
    if (painter->map->api.subdivide == 1 || !tile || !tile->has_solid_shape) return 0;
    return with_effect[TLR_TILED_SOLID] | with_effect[TLR_TILED_IMPASSABLE] |
           with_effect[TLR_TILED_OPAQUE];
}

tmx_stamp tlri_tmx_stamp_of_tile(tmx_painter *painter, const tmx_layer *layer, const tmx_tile *tile,
                                 uint32_t flips, tmx_match match) {
    const tmx_map *map = painter->map;
    tmx_stamp stamp = {0};
    tlri_tmx_raster_clear(&painter->raster, true);
    match.rules &= tlri_tmx_rules_under_shapes(painter, tile) | painter->rules->openers;
    if (tile->shape_count)
        add_shapes(painter, &stamp, layer, tile, match,
                   tlri_tmx_tile_matrix(map, tile, flips, tmx_own_offset(layer)));
    if (match.sides && !map->grid.tiles.layout)
        add_shut_sides(painter, &stamp, tlri_tmx_layer_shift(map, layer), match.sides);
    return finish_stamp(&painter->raster, stamp);
}

tmx_stamp tlri_tmx_stamp_of_object(tmx_painter *painter, const tmx_object *object) {
    const tmx_tile *tile = (const tmx_tile *)object->api.tile;
    tmx_raster *raster = &painter->raster;
    tmx_stamp stamp = {0};
    tlri_tmx_raster_clear(raster, false);
    if (tile && tile->shape_count)
        add_shapes(painter, &stamp, (const tmx_layer *)object->api.layer, tile, object->match,
                   tlri_tmx_object_matrix(painter->map, object));
    if (tile && tile->has_solid_shape) return finish_stamp(raster, stamp);
    tmx_effect effect =
        tlri_tmx_make_effect(painter, object->match.rules, object->match.cost, NULL);
    if (begin_run(raster, effect)) {
        tlri_tmx_rasterize_object(raster, painter->map, object);
        end_run(painter, &stamp, effect);
    }
    return finish_stamp(raster, stamp);
}

void tlri_tmx_free_stamp(tmx_stamp *stamp) {
    free(stamp->sites);
    free(stamp->edges);
    free(stamp->runs);
}

/* ---- Painting ---- */

static tlr_cell cell_at(const tmx_grid_size *cells, tmx_site site, tmx_site at) {
    return tmx_cell_of(cells, (tmx_site){at.u + site.u, at.v + site.v});
}

void tlri_tmx_paint_sites(tmx_painter *painter, const tmx_site *sites, size_t count, tmx_site at,
                          tlr_cell first, tmx_effect effect) {
    if (tmx_is_empty(effect) || !tlri_tmx_raster_spend(&painter->raster, (int64_t)count)) return;
    const tmx_grid_size cells = painter->map->grid.cells;
    for (size_t index = 0; index < count; index++) {
        tlr_cell cell = cell_at(&cells, sites[index], at);
        if (cell != TLR_NO_CELL) tmx_paint(&painter->canvas, first + cell, effect);
    }
}

/* An edge on the map's border needs no wall. */
static void paint_edge(tmx_painter *painter, tmx_edge edge, tmx_site at, tlr_cell first,
                       tmx_effect effect) {
    const tmx_grid_size *cells = &painter->map->grid.cells;
    tlr_cell from = cell_at(cells, edge.from, at), to = cell_at(cells, edge.to, at);
    if (!tlri_tmx_raster_spend(&painter->raster, EDGE_WORK)) return;
    if (from == TLR_NO_CELL || to == TLR_NO_CELL) return;
    if (!tlri_tmx_add_edge_wall(&painter->canvas,
                                (tmx_edge_wall){first + from, first + to, effect.flags}))
        painter->raster.status = TLR_ERROR_MEMORY;
    effect.flags &= (uint8_t) ~(TMX_STOPS | TMX_ONE_WAY);
    tmx_paint(&painter->canvas, first + to, effect);
}

void tlri_tmx_paint_stamp(tmx_painter *painter, const tmx_stamp *stamp, tmx_site at,
                          tlr_cell first) {
    if (!tlri_tmx_raster_spend(&painter->raster, (int64_t)stamp->run_count)) return;
    size_t site = 0, edge = 0;
    for (size_t index = 0; index < stamp->run_count; index++) {
        const tmx_run *run = &stamp->runs[index];
        if (site < run->site_end)
            tlri_tmx_paint_sites(painter, stamp->sites + site, run->site_end - site, at, first,
                                 run->effect);
        for (site = run->site_end; edge < run->edge_end; edge++)
            paint_edge(painter, stamp->edges[edge], at, first, run->effect);
    }
}
