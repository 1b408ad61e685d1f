/*
 * Procedural generation of worlds and dungeons, on any surface. One seed and one version give the
 * same cells on every platform and in every release. A failure changes nothing, and
 * tlr_world_error() says why.
 */
#ifndef TILELORE_GEN_H
#define TILELORE_GEN_H

#include <tilelore/world.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TLR_GEN_VERSION 2 /* the newest; what each version generates never changes */
#define TLR_MAX_GEN_CELLS (UINT32_C(1) << 26)
#define TLR_MAX_PLAYERS 1024

/* ---- Worlds ---- */

/* The stages, in the order that they run, and the layers that each writes. */
enum {
    TLR_GEN_HEIGHT = 1,     /* elevation, with no sea yet */
    TLR_GEN_CONTINENTS = 2, /* elevation (water 0, land 1 to 1000); one terrain for each */
    TLR_GEN_CLIMATE = 4,    /* "temperature" and "moisture", from 0 to 100 */
    TLR_GEN_TERRAIN = 8,    /* terrain, its legend, cost and blocks */
    TLR_GEN_RIVERS = 16,    /* tolls, and "river_edges": a bit for each slot that has a river */
    TLR_GEN_SPECIALS = 32,  /* "special": 1 + its kind */
    TLR_GEN_STARTS = 64,    /* "start": 1 + the player */
    TLR_GEN_ALL = 127
};

typedef enum tlr_ground {
    TLR_GROUND_LAND,
    TLR_GROUND_OCEAN,
    TLR_GROUND_COAST, /* sea next to land */
    TLR_GROUND_LAKE
} tlr_ground;

/* A range of percentages, with both ends included. */
typedef struct tlr_percent_range {
    int32_t least, most;
} tlr_percent_range;

/*
 * A cell takes the first rule of its ground that it fits, or else the last rule of its ground.
 * Without rules of their own, coasts and lakes count as ocean. Rule n makes terrain n.
 */
typedef struct tlr_terrain_rule {
    const char *name;
    tlr_ground ground;
    /* Height and moisture are ranks among the land: a height of 94 to 100 is its top 6%. */
    tlr_percent_range height, temperature, moisture;
    uint32_t blocks;
    double cost;
    uint32_t worth;    /* to a settler nearby, from 0 to 100; nobody starts on less than 2 */
    uint32_t specials; /* how many kinds of special resource it may have */
} tlr_terrain_rule;

/* Returns the thirteen default terrain rules, to copy and change. `count` may be NULL. */
TLR_API const tlr_terrain_rule *tlr_default_terrain_rules(size_t *count);

typedef struct tlr_gen_options {
    size_t struct_size;
    uint32_t version;
    uint64_t seed;
    uint32_t stages; /* any mix of TLR_GEN_*; each reads what earlier ones left in the world */

    double land_percent; /* exact, to the nearest cell */
    uint32_t continents; /* roughly how many; more gives smaller ones */
    bool polar_land;     /* the outermost ring of cells at each pole is land */
    bool polar_sea;      /* the third ring is sea */

    const tlr_terrain_rule *rules; /* NULL for the default ones */
    size_t rule_count;
    bool water_blocks; /* water blocks movement; clear it where movers tell ships from walkers */

    double river_percent;     /* of the land, at most */
    uint32_t special_spacing; /* the fewest steps between two specials, from 1 to 100 */

    uint32_t players;
    uint32_t min_continent; /* the fewest cells of the land that a player starts on */
    uint32_t start_spacing; /* the fewest steps between two starts; most get far more */

    /*
     * A river adds this many straight steps to each step across it, and the layer "river" holds -1
     * on both of its banks. Version 1 has no tolls: its rivers run through cells, and "river" holds
     * 1 + the slot that each leaves by.
     */
    double river_toll;

    /*
     * If this is not 0, the world is a chunk of an endless map, at the place that its origin gives.
     * Continents are then about this many cells across, from 4 to 4096.
     */
    double endless_scale;
} tlr_gen_options;

#define TLR_GEN_OPTIONS                                                                            \
    {                                                                                              \
        sizeof(tlr_gen_options), TLR_GEN_VERSION, 0, TLR_GEN_ALL, 30.0, 5, false, false, NULL, 0,  \
            true, 7.0, 5, 0, 25, 3, 1.0, 0.0                                                       \
    }

/* Sets `*options`, a struct of `size` bytes, to the defaults in TLR_GEN_OPTIONS. */
TLR_API tlr_status tlr_gen_options_init(tlr_gen_options *options, size_t size);

/*
 * Generates continents, climate, terrain, rivers, resources and start positions, or the stages that
 * the options choose. More players than the land can hold is TLR_ERROR_LIMIT.
 */
TLR_API tlr_status tlr_generate_world(tlr_world *world, const tlr_gen_options *options);

/* Writes up to `capacity` cells of the "start" layer, in cell order, and returns how many exist. */
TLR_API size_t tlr_world_starts(const tlr_world *world, tlr_cell *starts, size_t capacity);

/* ---- Dungeons ---- */

typedef enum tlr_dungeon_style {
    TLR_DUNGEON_CAVES,
    TLR_DUNGEON_ROOMS /* rectangles on squares, else discs; "room" holds 1 + each one's number */
} tlr_dungeon_style;

/* A room of the caller's own design, such as a vault or a throne room. */
typedef struct tlr_room_template {
    /*
     * The room as lines of text, at most 64 by 64, with a character for each cell. '.' is floor,
     * '#' is a wall that tunnels go round, '+' is rock through which a tunnel may enter, and a
     * space is outside the room. Any other character is floor, and its code goes into the layer
     * "marker".
     */
    const char *rows;
    uint32_t count; /* How many rooms to make from the template. */
    bool turns;     /* Each room may be rotated and mirrored. */
} tlr_room_template;

typedef struct tlr_dungeon_options {
    size_t struct_size;
    uint32_t version;
    uint64_t seed;
    tlr_dungeon_style style;
    double open_percent;         /* the share of open cells, before tunnels are dug */
    uint32_t min_room, max_room; /* cells across, from 1 to 64 */
    uint32_t loop_percent;       /* the share of needless tunnels that are dug, as loops */

    /*
     * If this is not 0, the world is a chunk of endless caves, at the place that its origin gives.
     * Chambers are then about this many cells across, from 4 to 4096.
     */
    double endless_scale;

    /*
     * These rooms are placed first, in either style, and the layer "template" holds 1 + the index
     * of each one's template. More of them than there is space for is TLR_ERROR_LIMIT.
     */
    const tlr_room_template *templates;
    size_t template_count;
} tlr_dungeon_options;

#define TLR_DUNGEON_OPTIONS                                                                        \
    {                                                                                              \
        sizeof(tlr_dungeon_options), TLR_GEN_VERSION, 0, TLR_DUNGEON_CAVES, 40.0, 3, 9, 15, 0.0,   \
            NULL, 0                                                                                \
    }

/* Sets `*options`, a struct of `size` bytes, to the defaults in TLR_DUNGEON_OPTIONS. */
TLR_API tlr_status tlr_dungeon_options_init(tlr_dungeon_options *options, size_t size);

/*
 * Digs caves or rooms, in place of the cells that block movement and sight. Steps across edges join
 * all open cells. Links, as stairs, are added between the levels or separate pieces of the surface.
 */
TLR_API tlr_status tlr_generate_dungeon(tlr_world *world, const tlr_dungeon_options *options);

#ifdef __cplusplus
}
#endif

#endif
