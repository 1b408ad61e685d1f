/* Builds a world from TileMapLayers, and keeps it current. */
#ifndef TLG_TILE_MAP_H
#define TLG_TILE_MAP_H

#include "tile_layout.h"
#include "tiles.h"
#include "watcher.h"

typedef struct tlg_layer {
    gd_variant node, tile_set;
    GDObjectInstanceID id;
    bool is_read; /* it is enabled, and has a tile set of the world's layout */
    tlg_tiles tiles;
    tlg_watcher *watcher, *tile_set_watcher; /* NULL once the node has been freed */
    uint64_t signals, logged;                /* how much of the watchers' news has been read */
    bool logs_cells;
    gd_variant snapshot; /* the tiles as they were last compared, where no log can be had */
} tlg_layer;

typedef struct tlg_tile_map {
    tlg_tile_layout layout;
    gd_rect2i region;
    bool grows, follows, empty_blocks;
    uint32_t collision_mask;
    char *names[TLG_DATUM_COUNT];
    tlg_ground *applied; /* what the layers last said about each cell */
    int64_t compared_in; /* the frame in which the snapshots were last compared */
    bool has_outgrown;   /* some tiles lie outside, as the world could not grow */
    tlr_error error;     /* the last fault of the present update */
    size_t layer_count;
    tlg_layer layers[];
} tlg_tile_map;

void tlg_tile_map_destroy(tlg_tile_map *map);

/* Takes up the changes that the layers have reported. Only the main thread does so. */
void tlg_tile_map_follow(tlg_world *world);

void tlg_describe_fault(tlg_tile_map *map, tlr_status status, const char *message);

/* ---- In region.c ---- */

bool tlg_is_near_zero(gd_rect2i rect);

/* Returns the map's region, widened to hold all the tiles. */
gd_rect2i tlg_region_with_tiles(tlg_tile_map *map);

/* Returns the name of something that has the world's present size, or NULL. */
const char *tlg_obstacle_to_growth(const tlg_world *world);

/* Makes the world hold all the tiles, or describes why it cannot. */
void tlg_grow_to_tiles(tlg_world *world);

/* Returns why a cell that has a tile is off the map, as the end of a message, or else "". */
const char *tlg_explain_off_map(const tlg_tile_map *map, gd_vector2i coords);

/* Fails the call if its world was built from layers, whose coordinates it must keep. */
bool tlg_may_move_origin(tlg_call *call);

/* ---- In ground.c. Each writes only what the layers have changed, so other edits stay. ---- */

/* Reads all the layers. */
void tlg_read_all_ground(tlg_world *world);

/* Reads one cell of all the layers. Returns false if that is not enough, as for a big tile. */
bool tlg_read_ground_at(tlg_world *world, gd_vector2i coords);

bool tlg_is_in_region(gd_rect2i region, gd_vector2i coords);

#endif
