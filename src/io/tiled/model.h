/* The in-memory model of a Tiled map, with its tilesets and templates. */
#ifndef TILELORE_IO_TILED_MODEL_H
#define TILELORE_IO_TILED_MODEL_H

#include <tilelore/io_tiled.h>

#include "io/tiled/document.h"
#include "io/tiled/lattice.h"

enum {
    TMX_MAX_TILES = 1 << 29,  /* on all layers */
    TMX_MAX_POINTS = 1 << 24, /* in the outlines of all objects */
    TMX_MAX_FILES = 1 << 14,
    TMX_MAX_FILE_DEPTH = 16
};

/* A growing list of pointers. */
typedef struct tmx_list {
    void **items;
    size_t count, capacity;
} tmx_list;

/* The rules that match a layer, tile or object, as a bit each, and the cost that they set, or 0. */
typedef struct tmx_match {
    uint64_t rules;
    double cost;
    bool exempt; /* a property says that it does not block, so the default rules skip it */
} tmx_match;

/* Each struct starts with its public counterpart, so a pointer converts either way. */
typedef struct tmx_property {
    tlr_tiled_property api;
    uint64_t rules_tried, rules_met; /* a bit each */
} tmx_property;

typedef struct tmx_tile {
    tlr_tiled_tile api;
    const struct tmx_tileset *tileset;
    uint32_t id;
    struct tmx_object *shapes;
    size_t shape_count;
    tmx_match match;
    uint16_t terrain; /* 1 + its terrain number, or 0 if it has no terrain */
    int8_t river;     /* its value for the named layer "river", or 0 */
} tmx_tile;

typedef struct tmx_tileset {
    tmx_tile plain;
    tmx_tile *tiles; /* sorted by id */
    size_t tile_count;
    const char *class_name;
    tlr_point offset;
    int alignment; /* 0 for none, or 1 + 3 * row + column */
    bool drawn_at_grid_size, keeps_aspect;
    tlr_point isometric_grid; /* its size, or 0 */
} tmx_tileset;

typedef struct tmx_numbered_tileset {
    uint32_t first_gid;
    const tmx_tileset *tileset;
} tmx_numbered_tileset;

/* What the gids of one file mean. */
typedef struct tmx_numbering {
    tmx_numbered_tileset *sets; /* sorted by first gid */
    size_t count;
} tmx_numbering;

typedef struct tmx_object {
    tlr_tiled_object api;
    tlr_point written; /* its x and y in the file */
    const tlr_point *points;
    size_t point_count;
    const char *own_class; /* its own class, without the fallback to its tile's */
    const struct tmx_object *template;
} tmx_object;

/*
 * A shape of no size counts as a point. Old maps have no points, and a stray click makes such
 * shapes.
 */
static inline bool tmx_is_point(const tlr_tiled_object *object) {
    return object->shape == TLR_TILED_POINT ||
           (object->shape < TLR_TILED_POINT && object->width == 0 && object->height == 0);
}

typedef struct tmx_layer {
    tlr_tiled_layer api;
    size_t first_object, object_count;
    tmx_match match;
} tmx_layer;

typedef struct tmx_map {
    tlr_tiled_map api;
    tmx_grid grid;
    tmx_numbering numbering;
    tmx_list layers, objects, tilesets;
    tmx_list blocks; /* the arena's blocks */
    char *spare;
    size_t spare_size;
} tmx_map;

typedef struct tmx_reading {
    tmx_map *map;
    tlri_details *details;
    tmx_document *document;  /* the file that is being read */
    tlri_node *file_numbers; /* from a file's real path to its index in `files` */
    tmx_list files;          /* each file's contents, or NULL while it is being read */
    size_t file_depth, tile_count, point_count;
    bool noted_drive;
    /* A template may name a tileset, whose tiles have objects that may name templates. */
    tmx_numbered_tileset (*read_tileset)(struct tmx_reading *reading, const tlri_node *node);
} tmx_reading;

/* Each records an error if memory runs out. The map owns the memory that they return. */
void *tlri_tmx_allocate(tmx_reading *reading, size_t count, size_t size); /* zeroed */
const char *tlri_tmx_copy_string(tmx_reading *reading, const char *text);
bool tlri_tmx_append(tmx_reading *reading, tmx_list *list, void *item);

tlr_tiled_properties tlri_tmx_read_properties(tmx_reading *reading, const tlri_node *node);
/* Reads properties in the form before Tiled 1.2: an object of values and an object of types. */
tlr_tiled_properties tlri_tmx_read_members(tmx_reading *reading, const tlri_node *values,
                                           const tlri_node *types);

/* Reads a class, which different versions of Tiled write as "class" or as "type". */
const char *tlri_tmx_read_class(tmx_reading *reading, const tlri_node *node, const char *absent);

typedef void *tmx_file_reader(tmx_reading *reading, const tlri_node *root);

/* Runs `reader` on an external file, once for each file. Returns its result, or NULL on failure. */
void *tlri_tmx_read_external(tmx_reading *reading, const tlri_node *node, const char *name,
                             const char *kind, tmx_file_reader *reader);

tmx_numbered_tileset tlri_tmx_read_tileset(tmx_reading *reading, const tlri_node *node);
tmx_numbering tlri_tmx_read_tilesets(tmx_reading *reading, const tlri_node *map);

/* Orders tiles by id, for qsort() and bsearch(). */
int tlri_tmx_compare_tiles(const void *one, const void *other);

/* `id` receives the tile's id within its tileset. */
const tmx_tile *tlri_tmx_find_tile(const tmx_numbering *numbering, uint32_t gid, uint32_t *id);

void tlri_tmx_read_object(tmx_reading *reading, const tlri_node *node,
                          const tmx_numbering *numbering, tmx_object *object);
void tlri_tmx_read_layers(tmx_reading *reading, const tlri_node *node, const tmx_layer *group);

/* Each computes an outline in pixels: of a tile's collision shape, or of a map's object. */
void tlri_tmx_place_shape(tmx_reading *reading, const tmx_tile *tile, tmx_object *shape);
void tlri_tmx_place_object(tmx_reading *reading, const tlr_surface *surface, tmx_object *object);

/* Gives the transform from a tile's image to the map's pixels, for a layer's first position. */
tmx_matrix tlri_tmx_tile_matrix(const tmx_map *map, const tmx_tile *tile, uint32_t flips,
                                tlr_point offset);

/* Each outputs the cells that the shapes cover. */
void tlri_tmx_rasterize_tile(tmx_raster *raster, const tmx_tile *tile, tmx_matrix to_pixels);
void tlri_tmx_rasterize_object(tmx_raster *raster, const tmx_map *map, const tmx_object *object);

#endif
