/* What the rules have done to each cell and edge so far, before it is written to the world. */
#ifndef TILELORE_IO_TILED_CANVAS_H
#define TILELORE_IO_TILED_CANVAS_H

#include <tilelore/io_tiled.h>

#include "base/invariant.h"

/* A cell's flags have a bit for each tlr_tiled_effect, and TMX_ON_A_TILE if a map contains it. */
enum {
    TMX_STOPS_MOVE = 1 << TLR_TILED_SOLID | 1 << TLR_TILED_IMPASSABLE,
    TMX_STOPS_SIGHT = 1 << TLR_TILED_SOLID | 1 << TLR_TILED_OPAQUE,
    TMX_STOPS = TMX_STOPS_MOVE | TMX_STOPS_SIGHT,
    TMX_ONE_WAY = 1 << 6, /* on an edge: it stops only the step from `from` to `to` */
    TMX_ON_A_TILE = 1 << 7
};

typedef struct tmx_effect {
    uint8_t flags; /* in each member, 0 leaves the cell as it is */
    int8_t river;
    uint16_t terrain; /* 1 + the terrain number */
    double cost;
} tmx_effect;

typedef struct tmx_edge_wall {
    tlr_cell from, to;
    uint8_t flags;
} tmx_edge_wall;

typedef struct tmx_canvas {
    size_t cell_count;
    uint8_t *flags, *terrains; /* `terrains`, `rivers` and `costs` are allocated on first use */
    int8_t *rivers;
    double *costs;
    tmx_edge_wall *edges;
    size_t edge_count, edge_capacity;
    uint8_t all_flags;
    bool needs_floor, needs_tile; /* cells that lack the flag block */
} tmx_canvas;

static inline bool tmx_is_empty(tmx_effect effect) {
    return !effect.flags && !effect.terrain && !effect.river && effect.cost == 0;
}

static inline uint32_t tmx_blocks_of(unsigned flags) {
    return (flags & TMX_STOPS_MOVE && !(flags >> TLR_TILED_PASSABLE & 1) ? TLR_BLOCKS_MOVE : 0U) |
           (flags & TMX_STOPS_SIGHT ? TLR_BLOCKS_SIGHT : 0U);
}

/* The canvas must have been prepared for the effect. */
static inline void tmx_paint(const tmx_canvas *canvas, size_t cell, tmx_effect effect) {
    TLRI_ASSERT(cell < canvas->cell_count);
    canvas->flags[cell] |= effect.flags;
    if (effect.terrain) canvas->terrains[cell] = (uint8_t)(effect.terrain - 1);
    if (effect.river) canvas->rivers[cell] = effect.river;
    if (effect.cost > 0) canvas->costs[cell] = effect.cost;
}

/* Each returns false if memory runs out. The first allocates what the effect writes to. */
bool tlri_tmx_prepare_canvas(tmx_canvas *canvas, tmx_effect effect);
bool tlri_tmx_add_edge_wall(tmx_canvas *canvas, tmx_edge_wall wall);

/* Writes the canvas to the world, and spoils it. Only `*out_of_memory` leaves no world error. */
tlr_status tlri_tmx_write_canvas(tmx_canvas *canvas, tlr_world *world, bool *out_of_memory);
void tlri_tmx_free_canvas(tmx_canvas *canvas);

#endif
