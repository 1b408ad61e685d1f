/*
 * The methods that only Godot has. generate.py binds this file as it binds the library's headers,
 * and its comments become the editor's documentation. tlg_CLASS_NAME is the method NAME.
 */
#ifndef TLG_EXTRAS_H
#define TLG_EXTRAS_H

#include <tilelore/crowd.h>
#include <tilelore/io_tiled.h>
#include <tilelore/sight_fog.h>
#include <tilelore/surface_layout.h>
#include <tilelore/view.h>

#include "call.h"

/* A Variant argument of any type, and results that a method writes itself. */
typedef gd_variant gd_any, gd_world, gd_array_mesh;

/* A view as a Dictionary, and not as an object. */
typedef tlr_view tlg_view_contents;

bool tlg_is_main_thread(void);

/* ---- Bound from here on ---- */

/* How a world is read from its layers. Names of custom data layers may be in any letter case. */
typedef struct tlg_tile_map_options {
    /* The cells that the world holds. By default it holds all tiles, and grows with them. */
    gd_rect2i region;
    /* Whether a cell with no tile blocks movement. Turn it off if only the walls are tiles. */
    bool empty_blocks;
    /* The collision layers whose polygons are walls. By default they all are, and 0 means none. */
    uint32_t collision_mask;
    /* The custom data that makes a tile a wall. By default it is "solid", if that exists. */
    const char *solid_data;
    /* The custom data without which a tile blocks movement only. By default it is "walkable". */
    const char *walkable_data;
    /* The custom data that alone says which tiles block sight. By default it is "opaque". */
    const char *opaque_data;
    /* The custom data with a tile's cost multiplier, where 0 means 1. By default it is "cost". */
    const char *cost_data;
    /* The custom data with a tile's terrain, from 0 to 255. By default it is "terrain". */
    const char *terrain_data;
    /* The custom data with a tile's elevation. By default it is "elevation". */
    const char *elevation_data;
    /* Whether the world follows later changes of the layers. It does by default. */
    bool follows;
} tlg_tile_map_options;

void tlg_tile_map_options_init(tlg_tile_map_options *options, size_t size);

/* A pathfinding search that runs a slice at a time. */
typedef struct tlg_search tlg_search;

void tlg_search_destroy(tlg_search *search);

/* Returns the status of this thread's last call of any tilelore method. */
tlr_status tlg_main_last_status(tlg_call *call);

/* Returns why this thread's last call of any tilelore method failed, or "" if it did not. */
const char *tlg_main_last_error(tlg_call *call);

/*
 * Builds a world from a TileMapLayer, or from an Array of layers that runs from the bottom up.
 * Walls come from collision polygons and custom data, and costs from custom data. The world takes
 * up changed tiles when the layer does, at the end of the frame, or at once with sync().
 */
tlr_status tlg_world_from_tile_map(tlg_call *call, const gd_any *layers,
                                   const tlg_tile_map_options *options, gd_world *world);

/*
 * Creates a world of open squares, as an AStarGrid2D does from its region. The cell (0, 0) covers
 * the pixels from the origin to `cell_size`.
 */
tlr_status tlg_world_from_region(tlg_call *call, gd_rect2i region, tlr_point cell_size,
                                 gd_world *world);

/*
 * Loads a world from a shape, such as "sphere:radius=30,pattern=hex", or from a map file, such as
 * "res://cave.tmx". Warnings go to Godot's output, and file_details() has them too.
 */
tlr_status tlg_world_load_map(tlg_call *call, const char *source, const tlr_load_options *options,
                              gd_world *world);

/*
 * Reads changed tiles now, and not at the end of the frame. It reads the given cell or Array of
 * cells, or else all the layers.
 */
tlr_status tlg_world_sync(tlg_call *call, tlg_world *world, const gd_any *changed);

/* Describes the file that the world was loaded from, with the layers and objects of a Tiled map. */
const tlr_file_details *tlg_world_file_details(const tlg_world *world);

/* Returns the cells under the Tiled object that has this index in file_details(). */
tlr_status tlg_world_tiled_footprint(tlg_call *call, const tlg_world *world, uint32_t object,
                                     tlr_cell *cells, size_t capacity, size_t *size);

/* Returns whether a cell is on the map. */
bool tlg_world_has_cell(tlr_cell cell);

/* Returns a cell's index in the arrays that have a value for each cell, or -1 off the map. */
int32_t tlg_world_cell_index(tlr_cell cell);

/* Returns the cell that has an index in the arrays that have a value for each cell. */
tlr_cell tlg_world_cell_of_index(int64_t index);

/* Returns the pixel at a cell's centre, as TileMapLayer.map_to_local() does. */
tlr_status tlg_world_map_to_local(const tlg_world *world, tlr_cell cell, tlr_point *point);

/* Returns the cell under a pixel, as TileMapLayer.local_to_map() does, or TLR_NO_CELL. */
tlr_cell tlg_world_local_to_map(const tlg_world *world, tlr_point point);

/* Sets a whole layer, such as TLR_LAYER_COST, from an array with a number for each cell. */
tlr_status tlg_world_set_layer(tlg_call *call, tlr_world *world, tlr_layer layer,
                               const double *values, size_t count);

/* Returns a whole layer, such as TLR_LAYER_ELEVATION, with a number for each cell. */
tlr_status tlg_world_get_layer(const tlr_world *world, tlr_layer layer, double *values,
                               size_t capacity, size_t *size);

/*
 * Limits the memory that the world spends on remembering rules and on their indexes. It builds the
 * usual index anew for all prepared rules, so call it before prepare_index().
 */
tlr_status tlg_world_set_cache_limits(tlg_world *world, const tlr_mover_cache_def *limits);

/*
 * Builds a mesh of the whole surface, such as a globe. Each cell has vertices of its own, whose UV
 * has the cell's index as its x. `colors` is a PackedColorArray with a colour for each cell.
 */
tlr_status tlg_world_to_array_mesh(tlg_call *call, const tlr_surface *surface, const gd_any *colors,
                                   gd_array_mesh *mesh);

/* Starts a search that can be spread over several frames. */
tlr_status tlg_world_create_search(const tlr_world *world, tlr_cell from, tlr_cell to,
                                   const tlr_path_options *rules, tlg_search **search);

/*
 * Expands up to `nodes` more nodes, or all if that is 0. The status is TLR_PAUSED until the search
 * is over, and then that of a path. After an edit of the world the search starts again.
 */
tlr_status tlg_search_advance(tlg_call *call, tlg_search *search, uint32_t nodes,
                              const tlr_path **path);

/* Adds or moves the viewer with this id. The change shows after the next update(). */
tlr_status tlg_fog_set_viewer(tlr_fog *fog, uint32_t id, tlr_cell cell, int32_t radius,
                              const tlr_fov_options *options);

/* Removes the viewer with this id. The change shows after the next update(). */
tlr_status tlg_fog_remove_viewer(tlr_fog *fog, uint32_t id);

/* Returns whether some viewer saw the cell at the last update. */
bool tlg_fog_is_visible(const tlr_fog *fog, tlr_cell cell);

/* Returns whether the cell has ever been visible. */
bool tlg_fog_is_explored(const tlr_fog *fog, tlr_cell cell);

/*
 * Returns the pixel at which to draw a unit of a flat world. A `fraction` below 1 goes back towards
 * the tick before the last, for frames that fall between two ticks.
 */
tlr_status tlg_crowd_position(tlg_call *call, const tlr_crowd *crowd, tlr_unit unit,
                              double fraction, tlr_point *point);

/* Returns the view's tiles, masks and size. */
const tlg_view_contents *tlg_view_describe(const tlr_view *view);

#endif
