/*
 * The inside of a world, as the kernels read it. A layer is NULL until it is first used. Choose a
 * kernel by a layer's count and not by its pointer: the pointer stays once the layer is empty
 * again, so answers would depend on past edits.
 */
#ifndef TLRI_WORLD_H
#define TLRI_WORLD_H

#include "base/bitgrid.h"
#include "base/error.h"
#include "base/map.h"
#include "base/memory.h"
#include "surface/surface.h"
#include "world/cell_set.h"
#include "world/pool.h"

#include <tilelore/world.h>

/*
 * A multiplier is kept as a whole number of 1/TLRI_FACTOR_ONE. A step costs its factor times one of
 * the two lengths below, whose ratio is a convergent of the square root of 2. So nothing is
 * rounded.
 */
enum { TLRI_FACTOR_ONE = 36000, TLRI_STRAIGHT = 80782, TLRI_DIAGONAL = 114243 };

/* Indexes the arrays of two below. TLR_BLOCKS_* is 1 << kind. */
typedef enum tlri_wall_kind { TLRI_MOVE, TLRI_SIGHT, TLRI_WALL_KINDS } tlri_wall_kind;

/* The cells that block, whether by their ground or by an object on them. */
typedef struct tlri_walls {
    uint64_t *cells;
    uint32_t count;
    tlri_bitgrid rows, columns; /* the same bits again, on a square grid only */
} tlri_walls;

/* What keeps a scene's objects apart from the ground. world/objects.h describes it. */
typedef struct tlri_objects {
    tlri_map record_of; /* from a cell to its tlri_object_cell, where an object blocks anything */
    tlri_pool records;
    uint32_t blocked[TLRI_WALL_KINDS]; /* cells that objects block and their ground does not */
    uint32_t last_id;
    uint64_t solid_arrivals; /* how often a cell has come to hold an object that blocks both */
    tlr_cell last_solid;     /* the latest such cell */
    bool has_had_scene;

    tlr_cell_set moving;   /* the cells that moving objects block; its words are NULL until used */
    uint32_t moving_count; /* of those cells */
    uint64_t moving_changes; /* the part of the world's revision that moving objects account for */
} tlri_objects;

typedef struct tlri_edge_walls {
    uint64_t *bits; /* by tlri_edge_index(), set on both sides */
    uint64_t count;
} tlri_edge_walls;

typedef struct tlri_values {
    int32_t *cells;
    uint32_t count; /* cells that differ from plain ground */
} tlri_values;

typedef struct tlri_min_max {
    int32_t least, most;
} tlri_min_max;

typedef struct tlri_terrain_kind {
    char *name;
    char *reserved_name; /* made ready for a copy of cells, which may yet fail */
    uint32_t flags;
    uint32_t count; /* cells of this terrain */
} tlri_terrain_kind;

typedef struct tlri_named_layer {
    char *name;
    tlri_values values;
} tlri_named_layer;

/* What an edit changed. The first two equal TLR_BLOCKS_*. */
typedef enum tlri_change {
    TLRI_CHANGED_MOVE = 1,
    TLRI_CHANGED_SIGHT = 2,
    TLRI_CHANGED_MOVE_EDGE = 4,
    TLRI_CHANGED_SIGHT_EDGE = 8,
    TLRI_CHANGED_COST = 16,
    TLRI_CHANGED_ELEVATION = 32,
    TLRI_CHANGED_TERRAIN = 64,
    TLRI_CHANGED_LINK = 128,
    TLRI_CHANGED_COVER = 256,     /* features and spans */
    TLRI_CHANGED_EDGE_COST = 512, /* roads, tolls and one-way edges */
    TLRI_CHANGED_DOOR = 1024,     /* its kind, or what else blocks its cell */
    TLRI_CHANGED_ALL = 1 << 15    /* any layer at all, anywhere */
} tlri_change;

typedef struct tlri_edit {
    tlri_change change;
    tlr_cell cell;  /* TLR_NO_CELL when the whole layer was replaced */
    tlr_cell other; /* the far end of an edge or a link, else TLR_NO_CELL */
} tlri_edit;

/*
 * An observer is told of each change, just after it is made. It cannot refuse a change: an observer
 * that runs out of memory marks itself out of date, and its questions fall back to searching.
 */
typedef struct tlri_observer {
    void (*changed)(struct tlri_observer *observer, const tlri_edit *edit);

    /* Called when the outermost batch of edits ends, for work that was put off. It may be NULL. */
    void (*batch_ended)(struct tlri_observer *observer);

    /* Called when the world has scrolled, just before TLRI_CHANGED_ALL. It may be NULL. */
    void (*scrolled)(struct tlri_observer *observer, tlri_offset by);
    struct tlri_observer *next;
} tlri_observer;

enum { TLRI_LOGGED_EDITS = 256 };

/* The cells of the latest edits that bear on movement, so that a query can repair what it caches.
 */
typedef struct tlri_edit_log {
    uint64_t count;                    /* of all such edits so far */
    tlr_cell cells[TLRI_LOGGED_EDITS]; /* a ring; TLR_NO_CELL stands for a whole layer */
} tlri_edit_log;

/* Low walls: an entry for each edge index, in the form that buildings.h gives. */
typedef struct tlri_low_walls {
    uint16_t *edges;
    uint64_t count;
} tlri_low_walls;

/* How many edges have a road, or a toll, and the bounds of their factors if there are any. */
typedef struct tlri_edge_tally {
    uint32_t count;
    int32_t least, most;
    tlri_map by_factor; /* how many have each factor */
} tlri_edge_tally;

/* Roads, tolls and one-way edges, which world/edge_costs.h reads. */
typedef struct tlri_edge_costs {
    tlri_pool pool;         /* of tlri_edge_entry, two for each edge */
    uint32_t *first;        /* the head of each cell's list */
    uint64_t *marked;       /* a bit for each cell that has a list */
    uint64_t *marked_words; /* a bit for each word of `marked` that is not 0 */
    tlri_edge_tally roads, tolls;
    uint32_t one_ways;
} tlri_edge_costs;

/* The kinds of doors, which world/doors.h reads. */
typedef struct tlri_doors {
    uint8_t *cells, *edges; /* by cell, and by tlri_edge_index() */
    uint64_t cell_count, edge_count;
    uint64_t *marked; /* a bit for each cell that has a door in it or on one of its edges */
} tlri_doors;

typedef struct tlri_storeys {
    int32_t height; /* 0 if the levels are separate */
    uint32_t hole_count;
    uint64_t *holes; /* a bit for each cell without a floor */
} tlri_storeys;

typedef struct tlri_named_bytes {
    char *name; /* one block, which holds the bytes after the name's NUL */
    size_t size;
} tlri_named_bytes;

struct tlr_world {
    long references;
    tlr_allocator allocator;
    tlr_surface *surface;
    uint32_t cell_count;
    uint64_t revision; /* rises with each change, so that a paused search can tell */
    /* Rises likewise, except for cover and for an object's arrival, which open no cell or step. */
    uint64_t opening_revision;
    uint64_t index_revision; /* rises when an index is made or dropped, which a search may read */
    tlri_observer *observers;
    tlri_edit_log edit_log;
    uint64_t open_batches;  /* how deeply tlr_world_begin_edits() is nested */
    long scenes_and_crowds; /* they hold cells, so the world cannot scroll while it has any */

    tlri_walls walls[TLRI_WALL_KINDS];
    tlri_objects objects;
    tlri_edge_walls edges[TLRI_WALL_KINDS];
    tlri_values cost;        /* factors */
    tlri_min_max cost_range; /* exact, over all cells */
    tlri_min_max *cost_tree; /* the min-max tree of cost_bounds.h */
    tlri_values elevation;
    uint8_t *terrain;
    tlri_terrain_kind *terrain_kinds; /* TLR_MAX_TERRAINS of them, made with `terrain` */
    TLRI_ARRAY(tlri_named_layer) named;
    size_t named_pending; /* further items of `named`, made ready for a copy of cells */
    struct tlri_links *links;
    struct tlri_features *features;
    struct tlri_spans *spans;
    tlri_low_walls low_walls;
    tlri_storeys storeys;
    tlri_edge_costs edge_costs;
    tlri_doors doors;
    tlri_offset origin;
    TLRI_ARRAY(tlri_named_bytes) attachments; /* by name */

    tlr_error error;
};

/*
 * Returns another reference, for tlr_world_destroy() to give back. Whatever points at a world holds
 * one.
 */
tlr_world *tlri_world_share(const tlr_world *world);

/* Allocates a clear bit for each cell. Returns NULL on failure. */
uint64_t *tlri_new_cell_bits(const tlr_world *world);

/* Adding or removing an observer needs the world to itself, as an edit does. */
void tlri_world_add_observer(tlr_world *world, tlri_observer *observer);
void tlri_world_remove_observer(tlr_world *world, tlri_observer *observer);

/* Counts an edit, and tells the observers of it. */
void tlri_world_changed(tlr_world *world, tlri_change change, tlr_cell cell, tlr_cell other);

/* Tells the observers of an edit, and leaves the revisions to the caller. */
void tlri_world_notify(tlr_world *world, tlri_edit edit);

/*
 * Whether a new whole layer should be reported cell by cell. A game may set a whole layer in each
 * turn with few changes, and observers can then repair just those.
 */
TLRI_INLINE bool tlri_is_small_edit(const tlr_world *world, uint64_t changed_cells) {
    return changed_cells <= world->cell_count / 32;
}

/* Reports a cell that is off the map. The message calls the cell `role`, such as "the goal". */
tlr_status tlri_cell_error(const tlr_world *world, tlr_cell cell, const char *role,
                           tlr_error *error);

TLRI_INLINE tlr_status tlri_check_cell(const tlr_world *world, tlr_cell cell, const char *role,
                                       tlr_error *error) {
    return cell < world->cell_count ? TLR_OK : tlri_cell_error(world, cell, role, error);
}

/* Checks that the cell is on the map and has the slot. */
tlr_status tlri_check_edge(const tlr_world *world, tlr_cell cell, uint32_t slot, tlr_error *error);

/* Rounds a multiplier to a factor, or fails with a message about `role` that gives the limits. */
tlr_status tlri_make_factor(double multiplier, const char *role, int32_t *factor, tlr_error *error);

TLRI_INLINE bool tlri_blocked(const tlr_world *world, tlri_wall_kind kind, tlr_cell cell) {
    return world->walls[kind].cells && tlri_bit(world->walls[kind].cells, cell);
}

TLRI_INLINE bool tlri_edge_blocked(const tlr_world *world, tlri_wall_kind kind, tlr_cell cell,
                                   uint32_t slot) {
    return world->edges[kind].count &&
           tlri_bit(world->edges[kind].bits, tlri_edge_index(world->surface, cell, slot));
}

TLRI_INLINE int32_t tlri_factor(const tlr_world *world, tlr_cell cell) {
    return world->cost.cells ? world->cost.cells[cell] : TLRI_FACTOR_ONE;
}

TLRI_INLINE int32_t tlri_elevation(const tlr_world *world, tlr_cell cell) {
    return world->elevation.cells ? world->elevation.cells[cell] : 0;
}

TLRI_INLINE uint32_t tlri_terrain(const tlr_world *world, tlr_cell cell) {
    return world->terrain ? world->terrain[cell] : 0;
}

#endif
