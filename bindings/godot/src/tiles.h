/* What each kind of tile in a layer means: its walls, cost, terrain and elevation. */
#ifndef TLG_TILES_H
#define TLG_TILES_H

#include "extras.h"

typedef enum tlg_datum {
    TLG_SOLID,
    TLG_WALKABLE,
    TLG_OPAQUE,
    TLG_MULTIPLIER,
    TLG_TERRAIN,
    TLG_ELEVATION,
    TLG_DATUM_COUNT
} tlg_datum;

enum {
    TLG_HAS_TILE = 1,
    TLG_BRIDGES = 2,  /* a walkable tile, which opens the ground under it */
    TLG_OVERHANGS = 4 /* a polygon covers this cell and another */
};

/* What the tiles say about one cell. All zeros is open, plain ground. */
typedef struct tlg_ground {
    float cost; /* 0 means 1 */
    int32_t elevation;
    uint8_t terrain;
    uint8_t blocks;
    uint8_t move_edges, sight_edges; /* a bit for each slot that has a thin wall */
    uint8_t flags;
} tlg_ground;

/* A wall that a big tile puts on another cell, whose centre lies `leg` away in the world's space.
 */
typedef struct tlg_overhang {
    tlr_point leg;
    uint8_t blocks;
} tlg_overhang;

typedef struct tlg_tile {
    uint64_t key; /* 0 in a free entry of the table */
    tlg_ground ground;
    tlg_overhang *overhangs;
    size_t overhang_count;
} tlg_tile;

/* A tile of a TileSet, as the 16-bit numbers that a layer stores. */
typedef struct tlg_tile_id {
    uint16_t source, atlas_x, atlas_y, alternative;
} tlg_tile_id;

#define TLG_NO_SOURCE UINT16_MAX

/* The kinds of tile that one layer has shown so far, and the settings by which they are read. */
typedef struct tlg_tiles {
    int data_layers[TLG_DATUM_COUNT]; /* -1 where there is none */
    uint64_t physics_layers;          /* a bit for each one whose polygons are walls */
    int occlusion_layer_count;
    tlg_tile *table; /* open addressing; the capacity is a power of 2 */
    size_t count, capacity;
} tlg_tiles;

/* Forgets the kinds of tile, and reads the settings again. A NULL name means the default. */
void tlg_tiles_reset(tlg_tiles *tiles, const gd_variant *layer, const gd_variant *tile_set,
                     char *const names[TLG_DATUM_COUNT], uint32_t collision_mask);

void tlg_tiles_clear(tlg_tiles *tiles);

/*
 * Returns the meaning of the tile `id`, which lies at `coords`, or NULL if memory runs out. It
 * lasts until the next call. A value that is out of range is clamped, and described in `error`.
 */
const tlg_tile *tlg_tile_of(tlg_tiles *tiles, const tlg_frame *frame, const gd_variant *layer,
                            gd_vector2i coords, tlg_tile_id id, tlr_error *error);

#endif
