/*
 * Labelling islands takes four bytes a cell, and an infinite Tiled map of a few chunks may have
 * hundreds of millions of cells. Among squares, a run of open rows joins the same cells as one open
 * row does. So such a map is labelled in a copy that has only one row of each run.
 */
#include "islands.h"

#include <math.h>

#include <tilelore/io_tiled.h>
#include <tilelore/move.h>
#include <tilelore/world_edges.h>

static uint32_t label_islands(cli_call *call, tlr_world *world) {
    tlr_mover *walker;
    if (!cli_check(call, tlr_mover_create(world, NULL, &walker), tlr_world_error(world))) return 0;
    uint32_t islands = tlr_mover_island_count(walker);
    tlr_mover_destroy(walker);
    return islands;
}

typedef struct row_set {
    bool *has;
    int32_t height, count;
} row_set;

/* Adds the rows from `top` to `bottom`, with a margin for the open row that follows them. */
static void add_rows(row_set *rows, double top, double bottom) {
    int32_t first = (int32_t)fmin(fmax(top - 2, 0), rows->height);
    for (int32_t y = first; y < rows->height && y < bottom + 2; y++) {
        rows->count += !rows->has[y];
        rows->has[y] = true;
    }
}

/* Guesses which rows may have walls. Gives up, with a count of 0, once they are many. */
static row_set find_drawn_rows(cli_call *call, const tlr_tiled_map *map, int32_t height) {
    row_set rows = {cli_allocate(call, (size_t)height, sizeof(bool)), height, 0};
    if (!rows.has) return rows;
    const int32_t most = height / 8, origin = tlr_world_origin(call->world).y;
    for (size_t index = 0; index < map->layer_count; index++) {
        const tlr_tiled_layer *layer = map->layers[index];
        for (size_t at = 0; at < layer->chunk_count && rows.count <= most; at++) {
            double top = (double)layer->chunks[at].y * map->subdivide - origin;
            add_rows(&rows, top, top + (double)layer->chunks[at].height * map->subdivide);
        }
    }
    for (size_t index = 0; index < map->object_count && rows.count <= most; index++) {
        const tlr_tiled_object *object = map->objects[index];
        if (object->cell == TLR_NO_CELL) continue;
        uint32_t row = object->cell / (tlr_world_cell_count(call->world) / (uint32_t)height);
        add_rows(&rows, row - object->size.y, row + object->size.y + 1);
    }
    add_rows(&rows, 0, 0);
    if (rows.count > most) rows.count = 0;
    return rows;
}

/*
 * Copies the walls of some rows. Returns NULL unless those are all the walls, and an open row of
 * the copy stands for each run of rows that it leaves out.
 */
static tlr_world *copy_rows(const tlr_world *world, row_set rows, int32_t width) {
    tlr_world_def def = TLR_WORLD_DEF;
    def.width = width, def.height = rows.count;
    tlr_world *copy;
    if (!rows.count || tlr_world_create(&def, &copy) < 0) return NULL;
    bool is_exact = true;
    tlr_cell to = 0;
    for (int32_t y = 0; y < rows.height && is_exact; y++) {
        if (!rows.has[y]) continue;
        bool precedes_gap = y + 1 < rows.height && !rows.has[y + 1];
        for (int32_t x = 0; x < width; x++, to++)
            if (tlr_world_blocks(world, (tlr_cell)(y * width + x)) & TLR_BLOCKS_MOVE)
                is_exact &= !precedes_gap && tlr_world_set_blocks(copy, to, TLR_BLOCKS_MOVE) >= 0;
    }
    if (is_exact && tlr_world_count_in_layer(copy, TLR_LAYER_BLOCKS_MOVE) ==
                        tlr_world_count_in_layer(world, TLR_LAYER_BLOCKS_MOVE))
        return copy;
    tlr_world_destroy(copy);
    return NULL;
}

uint32_t cli_count_islands(cli_call *call) {
    const tlr_surface_info *info = tlr_surface_describe(tlr_world_surface(call->world));
    tlr_edge_counts edges = tlr_world_count_edges(call->world);
    bool is_plain = !edges.walls && !edges.one_ways && info->flat && info->levels == 1 &&
                    info->pattern != TLR_TRIANGLE && info->width > 1 && info->height > 1;
    if (is_plain && !tlr_world_count_in_layer(call->world, TLR_LAYER_BLOCKS_MOVE)) return 1;

    /* An earlier line of a batch may have added links. */
    const tlr_tiled_map *map = call->file->tiled;
    tlr_world *copy = NULL;
    if (is_plain && map && map->infinite && !call->in_batch && info->pattern == TLR_SQUARE &&
        info->layout == TLR_LAYOUT_DEFAULT)
        copy = copy_rows(call->world, find_drawn_rows(call, map, info->height), info->width);
    uint32_t islands = label_islands(call, copy ? copy : call->world);
    tlr_world_destroy(copy);
    return islands;
}
