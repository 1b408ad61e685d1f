/* The in-memory model of a Tiled map or world, with its tilesets and templates. */
#ifndef TILELORE_IO_TILED_MODEL_H
#define TILELORE_IO_TILED_MODEL_H

#include <tilelore/io_tiled.h>

#include "io/tiled/document.h"
#include "io/tiled/lattice.h"

/* The TLR_TILED_FLIPS bits of a gid. */
#define TMX_FLIPPED_ACROSS UINT32_C(0x80000000)
#define TMX_FLIPPED_DOWN UINT32_C(0x40000000)
#define TMX_FLIPPED_DIAGONALLY UINT32_C(0x20000000) /* on hexes, turned by 60 degrees */
#define TMX_TURNED_120 UINT32_C(0x10000000)

enum {
    TMX_MAX_TILES = 1 << 29,  /* on all layers */
    TMX_MAX_POINTS = 1 << 24, /* in the outlines of all objects */
    TMX_MAX_FILES = 1 << 15,
    TMX_MAX_FILE_DEPTH = 16,
    TMX_MAX_TILE_TERRAINS = 8,
    TMX_FARTHEST = 1 << 24 /* tiles from 0,0 */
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
    uint8_t sides; /* a bit for each side that cannot be entered, clockwise from the top */
    bool exempt;   /* a property says that it does not block, so the default rules skip it */
} tmx_match;

/* A number of cells, and the TLR_BLOCKS_* that some of them lack. */
typedef struct tmx_tally {
    uint64_t cells;
    uint32_t open;
} tmx_tally;

/* A terrain of a tileset, which Tiled's files call a Wang colour. */
typedef struct tmx_wang_terrain {
    const char *name, *set_name, *class_name;
    tlr_tiled_properties properties;
} tmx_wang_terrain;

/* Each struct starts with its public counterpart, so a pointer converts either way. */
typedef struct tmx_property {
    tlr_tiled_property api;
    size_t size;      /* its members, and all of theirs */
    uint8_t *results; /* by rule, if it is large: whether it meets the rule */
    bool is_declared; /* it is there whether or not the user set it, like a member of a class */
} tmx_property;

typedef struct tmx_tile {
    tlr_tiled_tile api;
    const struct tmx_tileset *tileset;
    uint32_t id;
    struct tmx_object *shapes;
    size_t shape_count;
    bool has_solid_shape; /* one that is not a sensor */
    const tmx_wang_terrain **wang;
    size_t wang_count;
    tmx_match match;
    tmx_tally tally;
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
    bool is_int_grid;         /* its ids are the values of an LDtk IntGrid layer */
    bool names_walls;         /* some of those values block by default */
} tmx_tileset;

/* Gives a tile that has no data of its own yet. */
static inline tmx_tile tmx_bare_tile(const tmx_tileset *tileset, uint32_t id) {
    tmx_tile tile = tileset->plain;
    tile.id = id;
    tile.api.properties = (tlr_tiled_properties){.inherited = &tileset->plain.api.properties};
    return tile;
}

typedef struct tmx_numbered_tileset {
    uint32_t first_gid;
    const tmx_tileset *tileset; /* NULL if the gids mean nothing */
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
    tmx_match match; /* of a map's object, with that of its layer */
    bool is_sensor;  /* a tile's shape that does not collide */
    bool is_entity;  /* from LDtk: its x and y are at `pivot`, a fraction of its size */
    tlr_point pivot;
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
    const struct tmx_part *part;
    size_t first_object, object_count;
    const tlr_tiled_properties *class_defaults; /* or NULL */
    const tmx_tileset *values;                  /* of an LDtk IntGrid, or NULL */
    bool name_says_nothing;                     /* about what blocks */
    uint64_t ignored_rules;
    tmx_match match;
    tmx_tally tally;
} tmx_layer;

/* A rectangle of tiles, without its right column and its bottom row. */
typedef struct tmx_box {
    int32_t left, top, right, bottom;
} tmx_box;

/* A Tiled map or an LDtk level. */
typedef struct tmx_part {
    tlr_tiled_part api;
    tmx_layer *group; /* NULL for a lone map */
    size_t first_layer, layer_end;
    tmx_box box; /* in its own tiles */
    tlr_layout layout;
    bool is_infinite, is_blank;
    double isometric_top; /* the x of an isometric map's top corner, in its own pixels */
    tlr_point position;   /* in the world's pixels, as the file gives it */
    tlr_point offset;     /* what is added to its layers' offsets, to put it on the grid there */
    tmx_site shift;       /* from the sites of its own tiles to those of the world's */
} tmx_part;

static inline tlr_point tmx_own_offset(const tmx_layer *layer) {
    return (tlr_point){layer->api.offset.x - layer->part->offset.x,
                       layer->api.offset.y - layer->part->offset.y};
}

typedef struct tmx_map {
    tlr_tiled_map api;
    tmx_grid grid;
    tmx_numbering numbering;
    tmx_list parts, layers, objects, tilesets;
    tmx_list blocks; /* the arena's blocks */
    char *spare;
    size_t spare_size;
} tmx_map;

/* A link in a chain of properties, which is given a class's default values once those are known. */
typedef struct tmx_class_link {
    tlr_tiled_properties members;
    const char *name;
} tmx_class_link;

typedef struct tmx_reading {
    tmx_map *map;
    tlri_details *details;
    tmx_document *document;   /* the file that is being read */
    tlri_json *file_numbers;  /* from a file's real path to its index in `files` */
    tmx_list files;           /* each file's contents, or NULL while it is being read */
    tlri_json *missing_files; /* has each name that a warning has been given for */
    tmx_part *part;           /* the part that is being read */
    const char *first_map_path;
    tmx_list properties;  /* all that have been read */
    tmx_list class_links; /* each tmx_class_link */
    void *context;        /* for the readers of LDtk's external files */
    size_t file_depth, tile_count, point_count;
    bool noted_drive;
    /* A template may name a tileset, whose tiles have objects that may name templates. */
    tmx_numbered_tileset (*read_tileset)(struct tmx_reading *reading, const tlri_json *node);
} tmx_reading;

/* Each records an error if memory runs out. The map owns the memory that they return. */
void *tlri_tmx_allocate(tmx_reading *reading, size_t count, size_t size); /* zeroed */
const char *tlri_tmx_copy_string(tmx_reading *reading, const char *text);
bool tlri_tmx_append(tmx_reading *reading, tmx_list *list, void *item);

tlr_tiled_properties tlri_tmx_read_properties(tmx_reading *reading, const tlri_json *node);
/* Reads properties in the form before Tiled 1.2: an object of values and an object of types. */
tlr_tiled_properties tlri_tmx_read_members(tmx_reading *reading, const tlri_json *values,
                                           const tlri_json *types);

/* Reads an array of properties that each have a name, a type and a value. */
tlr_tiled_properties tlri_tmx_read_list(tmx_reading *reading, const tlri_json *list);

/* The steps of those. `type` is as Tiled declares it, or empty. `items` may be NULL. */
tlr_tiled_property *tlri_tmx_read_property(tmx_reading *reading, const char *name, const char *type,
                                           const tlri_json *value);
const tlr_tiled_property **tlri_tmx_allocate_properties(tmx_reading *reading, size_t count);
tlr_tiled_properties tlri_tmx_finish_properties(tmx_reading *reading,
                                                const tlr_tiled_property **items, size_t count,
                                                bool by_name);

/*
 * Each inserts a link after `last` in its chain, and returns the new link: a copy of `more`, or the
 * default values of a class. They return `last` if there is nothing to insert.
 */
tlr_tiled_properties *tlri_tmx_inherit(tmx_reading *reading, tlr_tiled_properties *last,
                                       const tlr_tiled_properties *more);
tlr_tiled_properties *tlri_tmx_inherit_class(tmx_reading *reading, tlr_tiled_properties *last,
                                             const char *name);

/* Finds Tiled's project file, and fills in the default values of the classes that were used. */
void tlri_tmx_read_classes(tmx_reading *reading);

/* Reads a class, which different versions of Tiled write as "class" or as "type". */
const char *tlri_tmx_read_class(tmx_reading *reading, const tlri_json *node, const char *absent);

typedef void *tmx_file_reader(tmx_reading *reading, const tlri_json *root);

typedef struct tmx_file_kind {
    const char *name; /* as tlri_tmx_parse() takes it */
    tmx_file_reader *read;
    const char *loss; /* what follows if the file is missing, or NULL if that is an error */
} tmx_file_kind;

/* Reads an external file, once for each file. Returns NULL if it is missing, or on failure. */
void *tlri_tmx_read_external(tmx_reading *reading, const tlri_json *node, const char *name,
                             const tmx_file_kind *kind);

/* Lists the folder `relative`, which is empty or ends with a slash, from the file at `path`. */
const tlri_json *tlri_tmx_list_beside(tmx_reading *reading, const char *path, const char *relative);

/* Reads the document as a map. `name` is NULL unless the map is one of a world. */
tmx_part *tlri_tmx_read_map(tmx_reading *reading, const char *name);
void tlri_tmx_read_world(tmx_reading *reading);

/* Starts a part, with a group of this name unless that is NULL. Layers are added to that part. */
tmx_part *tlri_tmx_add_part(tmx_reading *reading, const char *name);
tmx_layer *tlri_tmx_add_layer(tmx_reading *reading, const char *name, tlr_tiled_layer_kind kind,
                              const tmx_layer *group);

/* Allocates a chunk's gids, all 0, within the limits. */
uint32_t *tlri_tmx_allocate_gids(tmx_reading *reading, const tlri_json *node,
                                 const tlr_tiled_chunk *chunk);

/* Sets the shape of the map's tiles, and later works out their screen and projection. */
void tlri_tmx_set_geometry(tmx_map *map, tmx_geometry geometry);
void tlri_tmx_size_tiles(tmx_reading *reading);

/* Puts each part on the grid. Once its objects have outlines and matches, finds all the bounds. */
void tlri_tmx_arrange_parts(tmx_reading *reading);
void tlri_tmx_measure_parts(tmx_reading *reading);

/* Gives the whole cells by which a layer's offset moves its tiles. */
tmx_site tlri_tmx_layer_shift(const tmx_map *map, const tmx_layer *layer);

tmx_tileset *tlri_tmx_add_tileset(tmx_reading *reading, const char *name, tlr_point tile_size);
void tlri_tmx_read_wang_terrains(tmx_reading *reading, const tlri_json *node, tmx_tileset *tileset);

/* Gives the name of the world's terrain that a tile stands for, or NULL. */
const char *tlri_tmx_terrain_name(const tmx_tile *tile);

tmx_numbered_tileset tlri_tmx_read_tileset(tmx_reading *reading, const tlri_json *node);
tmx_numbering tlri_tmx_read_tilesets(tmx_reading *reading, const tlri_json *map);

/* Orders tiles by id, for qsort() and bsearch(). */
int tlri_tmx_compare_tiles(const void *one, const void *other);

/* `id` receives the tile's id within its tileset. */
const tmx_tile *tlri_tmx_find_tile(const tmx_numbering *numbering, uint32_t gid, uint32_t *id);

void tlri_tmx_read_object(tmx_reading *reading, const tlri_json *node,
                          const tmx_numbering *numbering, tmx_object *object);
void tlri_tmx_read_layers(tmx_reading *reading, const tlri_json *node, const tmx_layer *group);

/* Each computes an outline in pixels: of a tile's collision shape, or of a map's object. */
void tlri_tmx_place_shape(tmx_reading *reading, const tmx_tile *tile, tmx_object *shape);
void tlri_tmx_outline_object(tmx_reading *reading, tmx_object *object);

/* Finds an object's cell, and its point and size in world space. */
void tlri_tmx_locate_object(const tmx_map *map, const tlr_surface *surface, tmx_object *object);

/* Gives the transform from a tile's image to the map's pixels, for a layer's first position. */
tmx_matrix tlri_tmx_tile_matrix(const tmx_map *map, const tmx_tile *tile, uint32_t flips,
                                tlr_point offset);

/* Gives the transform from a tile object's image to the map's pixels. */
tmx_matrix tlri_tmx_object_matrix(const tmx_map *map, const tmx_object *object);

/* Each outputs the cells that one shape or object covers. */
void tlri_tmx_rasterize_shape(tmx_raster *raster, const tlr_tiled_object *shape,
                              tmx_matrix to_pixels);
void tlri_tmx_rasterize_object(tmx_raster *raster, const tmx_map *map, const tmx_object *object);

#endif
