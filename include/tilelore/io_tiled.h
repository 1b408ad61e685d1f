/*
 * Tiled maps and worlds, and LDtk projects, which are described in Tiled's terms. tlr_load() reads
 * them: tlr_load_options.tiled says what blocks and what costs, and tlr_file_details.tiled gives
 * the layers, the objects and the screen, which last as long as the details do. Later versions add
 * members at the end of a map, layer, object, tile or property.
 */
#ifndef TILELORE_IO_TILED_H
#define TILELORE_IO_TILED_H

#include <tilelore/io.h>
#include <tilelore/surface_layout.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- What blocks, and what costs ---- */

/* Says what a rule does to the cells under the tiles and objects that it matches. */
typedef enum tlr_tiled_effect {
    TLR_TILED_SOLID,      /* The cells block movement and sight. */
    TLR_TILED_IMPASSABLE, /* The cells block only movement. */
    TLR_TILED_OPAQUE,     /* The cells block only sight. */
    TLR_TILED_PASSABLE,   /* The cells are walkable whatever else is there, as on a bridge. */
    TLR_TILED_FLOOR,      /* The cells are floor, and every cell without floor blocks movement. */
    TLR_TILED_COSTLY      /* The cells get a movement cost. The topmost layer's cost counts. */
} tlr_tiled_effect;

/*
 * A rule applies an effect to the tiles and objects that `what` matches, ignoring ASCII letter
 * case.
 *
 *   layer:NAME            everything on the layer, or in the group, of that name
 *   class:NAME            a tile, object, layer or tileset of that class
 *   property:NAME         any of those whose property is not false or 0; it may be empty
 *   property:NAME=VALUE   any of those whose property has that value
 *   name:NAME             an object or a collision shape of that name
 *   terrain:NAME          a tile of that terrain, or of a terrain set of that name
 *   tile:TILESET:IDS      tiles by their ids, such as "4,10..19"; "TILESET:" may be left out
 *   value:LAYER:VALUES    LDtk's IntGrid values, by number or by name; "LAYER:" may be left out
 *   NAME                  a layer, class, property, object, terrain or IntGrid value of that name
 *   shapes                the collision shapes of tiles, other than sensors
 *   usual                 whatever the effect matches by default
 *   none                  nothing
 */
typedef struct tlr_tiled_rule {
    tlr_tiled_effect effect;
    const char *what;
    double cost; /* For TLR_TILED_COSTLY: a multiplier, or 0 to use the property's value. */
} tlr_tiled_rule;

#define TLR_MAX_TILED_RULES 40
#define TLR_MAX_TILED_SUBDIVISION 64
#define TLR_MAX_TILED_CELLS (UINT32_C(1) << 28) /* after subdividing */
#define TLR_MAX_TILED_PARTS 16384               /* the maps of a world, or LDtk's levels */
#define TLR_MAX_INT_GRID_VALUE 65535            /* in LDtk */

/* Says how tlr_load() turns a Tiled map into walls and costs. */
typedef struct tlr_tiled_options {
    size_t struct_size;
    const tlr_tiled_rule *rules; /* A rule replaces the default rules for its effect. */
    size_t rule_count;
    int32_t subdivide; /* The number of cells along each side of a tile. */
    bool must_match;   /* Makes a rule that matches nothing an error instead of a note. */
} tlr_tiled_options;

#define TLR_TILED_OPTIONS                                                                          \
    { sizeof(tlr_tiled_options), NULL, 0, 1, false }

/* Sets `*options`, a struct of `size` bytes, to the defaults in TLR_TILED_OPTIONS. */
TLR_API tlr_status tlr_tiled_options_init(tlr_tiled_options *options, size_t size);

/* ---- Properties. No string in a map is NULL. ---- */

/* The type of a custom property. */
typedef enum tlr_tiled_type {
    TLR_TILED_STRING,
    TLR_TILED_INT,
    TLR_TILED_FLOAT,
    TLR_TILED_BOOL,
    TLR_TILED_COLOUR,
    TLR_TILED_FILE,
    TLR_TILED_OBJECT, /* The value is an object's id. */
    TLR_TILED_CLASS,
    TLR_TILED_LIST
} tlr_tiled_type;

/* The custom properties of a map, layer, tile or object, or the members of a class or list. */
typedef struct tlr_tiled_properties {
    const struct tlr_tiled_property *const *items; /* Sorted by name, except in a list. */
    size_t count;
    /* An object inherits from its template, tile, class and tileset; a layer from its group. */
    const struct tlr_tiled_properties *inherited;
} tlr_tiled_properties;

/* One custom property. Its value is given both as text and as a number. */
typedef struct tlr_tiled_property {
    const char *name;
    tlr_tiled_type type;
    const char *custom_type; /* The name of the property's class or enum. */
    const char *text;
    double number;                /* True is 1, and text that is not a number is 0. */
    tlr_tiled_properties members; /* The members of a class, or the items of a list. */
} tlr_tiled_property;

/*
 * Finds a property by name, among inherited properties too, or returns NULL. The name "body.mass"
 * finds the member "mass" of the class property "body".
 */
TLR_API const tlr_tiled_property *tlr_tiled_find_property(const tlr_tiled_properties *properties,
                                                          const char *name);

/* ---- Layers, tiles and objects ---- */

#define TLR_TILED_FLIPS UINT32_C(0xF0000000) /* These bits of a gid flip and rotate its tile. */

/* A tile of a tileset. All of a tileset's tiles that have no data of their own share one struct. */
typedef struct tlr_tiled_tile {
    const char *tileset, *class_name;
    const char *image;    /* The path of the tile's or the tileset's image, as in the file. */
    double width, height; /* The tile's size in pixels. */
    tlr_tiled_properties properties;
} tlr_tiled_tile;

/* A rectangle of a tile layer's data. */
typedef struct tlr_tiled_chunk {
    int32_t x, y, width, height; /* The rectangle, in Tiled's tile coordinates. */
    const uint32_t *gids;        /* The global tile ids, row by row. */
} tlr_tiled_chunk;

typedef enum tlr_tiled_layer_kind {
    TLR_TILED_TILE_LAYER,
    TLR_TILED_OBJECT_LAYER,
    TLR_TILED_IMAGE_LAYER,
    TLR_TILED_GROUP
} tlr_tiled_layer_kind;

/* A layer of a Tiled map, or a group of layers. */
typedef struct tlr_tiled_layer {
    const char *name, *class_name;
    tlr_tiled_layer_kind kind;
    const struct tlr_tiled_layer *group; /* The enclosing group, or NULL. */
    bool visible;                        /* False if the layer or any enclosing group is hidden. */
    tlr_point offset;                    /* The offset in pixels, including the groups' offsets. */
    tlr_tiled_properties properties;
    const tlr_tiled_chunk *chunks; /* In a finite map, a tile layer is a single chunk. */
    size_t chunk_count;
    size_t filled; /* The number of tiles that are not empty. */
    int32_t level; /* The level of the world that the layer is on. */
    /* The layer's grid in pixels, which in LDtk may differ from the map's. */
    int32_t tile_width, tile_height;
    /* True for an LDtk IntGrid layer. The low 16 bits of each gid are then the value. */
    bool is_int_grid;
} tlr_tiled_layer;

/* One map of a Tiled world, or one level of an LDtk project. */
typedef struct tlr_tiled_part {
    const char *name;  /* The map's file name without its extension, or the level's identifier. */
    const char *world; /* The name of its world in an LDtk project of several worlds, or empty. */
    /* The group of the part's layers, which has its properties and its offset. */
    const tlr_tiled_layer *group;
    int32_t x, y, width, height; /* The bounds in the whole map's tiles. */
    int32_t level;               /* The level of the world that the part is on. */
} tlr_tiled_part;

typedef enum tlr_tiled_shape {
    TLR_TILED_RECTANGLE,
    TLR_TILED_ELLIPSE,
    TLR_TILED_CAPSULE,
    TLR_TILED_POINT,
    TLR_TILED_POLYGON,
    TLR_TILED_POLYLINE,
    TLR_TILED_TEXT,
    TLR_TILED_TILE
} tlr_tiled_shape;

/* An object, with its template applied. Pixels are where Tiled draws them, in every orientation. */
typedef struct tlr_tiled_object {
    uint32_t id;
    const char *name, *class_name, *text;
    tlr_tiled_shape shape;
    const tlr_tiled_layer *layer;
    bool visible;
    tlr_tiled_properties properties;
    const tlr_tiled_tile *tile; /* The tile of a tile object, or NULL. */
    uint32_t tile_id, flips;    /* The tile's id in its tileset, and its TLR_TILED_FLIPS bits. */
    double width, height, rotation;
    tlr_point anchor;         /* The pixel of the object's x and y, about which it rotates. */
    const tlr_point *outline; /* The outline in pixels. A curve has 32 or more points. */
    size_t outline_count;
    tlr_point pixel; /* The position: a shape's centre, a line's start or a tile's base. */
    tlr_point point; /* The object's position in world space. */
    tlr_cell cell;   /* The cell at the object's position, or TLR_NO_CELL off the map. */
    tlr_point size;  /* The world-space size of a shape's bounding box or a tile's base. */
    const char *iid; /* An LDtk entity's unique identifier, or empty. */
} tlr_tiled_object;

/* A loaded Tiled map, which lasts until its tlr_file_details are destroyed. */
typedef struct tlr_tiled_map {
    const char *orientation, *class_name;
    bool infinite;
    int32_t x, y, width, height; /* The bounds in tiles. An infinite map's enclose its contents. */
    int32_t tile_width, tile_height;
    int32_t subdivide;
    /* Maps cells to Tiled's pixels times `screen_scale`, which is 1 if cells have whole pixels. */
    const tlr_screen *screen;
    int32_t screen_scale;
    tlr_tiled_properties properties;
    const tlr_tiled_layer *const *layers; /* In file order. A group precedes its layers. */
    size_t layer_count;
    const tlr_tiled_object *const *objects; /* The objects are in file order. */
    size_t object_count;
    /* The maps of a Tiled world, or the levels of an LDtk project. A lone Tiled map has none. */
    const tlr_tiled_part *const *parts;
    size_t part_count;
} tlr_tiled_map;

/* Returns the tile that a global tile id refers to, or NULL if it is 0 or in no tileset. */
TLR_API const tlr_tiled_tile *tlr_tiled_find_tile(const tlr_tiled_map *map, uint32_t gid);

/*
 * Finds the first object with this name, or returns NULL. An exact match is preferred to a match in
 * another ASCII letter case. If no name matches, "id:12" finds the object whose id is 12, and an
 * LDtk iid finds its entity. "Cave/door" finds "door" in the part named "Cave".
 */
TLR_API const tlr_tiled_object *tlr_tiled_find_object(const tlr_tiled_map *map, const char *name);

/*
 * Lists the cells that an object covers. A line along the edges of cells covers those on one side
 * of it. Writes up to `capacity` of them in ascending order, and sets `count` to their total
 * number.
 */
TLR_API tlr_status tlr_tiled_footprint(const tlr_tiled_map *map, const tlr_tiled_object *object,
                                       tlr_cell *cells, size_t capacity, size_t *count);

#ifdef __cplusplus
}
#endif

#endif
