/*
 * The inside of a crowd. Each unit follows a route of its own, which ignores the other units.
 *
 *     planner.c       finds routes, in order and within the budget
 *     rough_routes.c  gets units moving when the planner falls behind
 *     groups.c        gives many units one search, and a lane each beside its path
 *     homes.c         gives each unit a place to rest that no other unit has
 *     local_search.c  bends the next few cells of a route round whatever is in the way
 *     right_of_way.c  says who decides first, and keeps a channel open for them
 *     pibt.c          decides who steps, who waits and who is pushed aside
 *     side_steps.c    ranks the steps of a unit that is pushed
 *     occupancy.c     knows who is on each cell, and keeps steps from colliding
 *
 * Whatever outlasts a tick and can affect a later one is in crowd_file.c too.
 */
#ifndef TLRI_CROWD_CROWD_H
#define TLRI_CROWD_CROWD_H

#include "base/heap.h"
#include "crowd/route_stack.h"
#include "move/astar/heuristic.h"
#include "move/core/raw_path.h"
#include "move/goals/ends.h"
#include "world/objects.h"

#include <tilelore/crowd.h>

/* For the index of a kind or a group. */
#define TLRI_NO_INDEX UINT32_MAX

/* A tick that never comes. */
#define TLRI_NEVER INT64_MAX

enum {
    TLRI_SPEED_ONE = 1000,         /* a speed of one step a second */
    TLRI_MOST_RETRIES = 8,         /* that are counted */
    TLRI_EFFORT_OF_HINDRANCE = 32, /* the steps that a long wait for another unit counts as */
    TLRI_EFFORT_OF_EVICTION = 8,   /* and being pushed from home by a unit on its way home */
    TLRI_CROWD_QUERIES = 4,
    TLRI_MAX_TICK_RATE = 10000,  /* ticks a second */
    TLRI_LOCAL_COST_SHIFT = 16,  /* local searches drop these low bits of a cost */
    TLRI_TICK_PARTS = 1 << 16,   /* the fractions of a tick that are carried from step to step */
    TLRI_LONGEST_STEP = 1 << 30, /* in ticks */
};

/* The units that have the same rules of movement. */
typedef struct tlri_unit_kind {
    tlr_path_options options;
    uint32_t users; /* its units; 0 for a free entry */
    uint32_t size;

    /* These are resolved at the start of each tick. */
    tlri_rules rules;
    tlri_heuristic heuristic;   /* only for its spacings */
    int64_t straight, diagonal; /* the local costs of steps on plain ground */
    bool on_plain_grid;
    tlri_successor grid_steps[9]; /* there: lengths and offsets, by the bits of tlri_grid_exits() */
} tlri_unit_kind;

/* What came of a unit's attempt to step. */
typedef enum tlri_step_outcome {
    TLRI_UNDECIDED,
    TLRI_DECIDING, /* the unit is pushing others, further up the call stack */
    TLRI_STEPPED,
    TLRI_DELAYED,   /* a unit that is moving will soon be out of the way */
    TLRI_JAMMED,    /* a unit in the way would give way, but has nowhere to go */
    TLRI_OBSTRUCTED /* a wall, or a unit that never gives way, is in the way */
} tlri_step_outcome;

typedef struct tlri_unit {
    tlr_cell cell, from; /* they are equal while the unit stands */
    tlri_route_stack route;
    uint32_t kind; /* TLRI_NO_INDEX for a free number */
    uint32_t speed;
    int16_t priority;
    uint16_t side;
    uint8_t state; /* a tlr_unit_state */
    bool holds, slowed_by_cost;

    /* The step that the unit is taking. */
    uint16_t direction; /* as in tlri_successor */
    bool odd;           /* its next diagonal step is a long one, if those alternate */
    uint16_t carry;     /* the part of a tick that earlier steps were rounded down by */
    int64_t departed, arrives;

    /* These hold only in the tick `decided`. */
    uint8_t outcome; /* a tlri_step_outcome */
    bool tried_aside;
    tlr_cell obstacle; /* for TLRI_OBSTRUCTED: the cell that could not be entered */
    int64_t decided;

    /* The order. */
    tlr_cell goal;
    tlr_cell home;      /* where the unit rests, and comes back to; may be TLR_NO_CELL */
    tlr_cell nearest;   /* if the goal is out of reach, the cell that is nearest to it */
    int64_t rank;       /* among units of one priority, the lowest has the right of way */
    int64_t ticket;     /* its place in the planner's queue, or 0 */
    uint32_t refine_at; /* with this many cells left, a rough route is due for refining; or 0 */
    uint32_t group, guide_index;
    tlri_offset offset; /* from the middle of the units that were sent with it */
    bool sent_together; /* its order was for several units */
    bool keeps_place;   /* it is in a formation, and so trades homes with nobody */

    /* Getting past what is in the way. */
    bool avoids_units;      /* its searches go round the units that never give way */
    bool route_is_ragged;   /* it was pushed, so its route may retrace its steps */
    bool route_is_broken;   /* the last check found a wall on its route */
    uint8_t detours;        /* in a row, while it stood still or was pushed */
    uint8_t retries;        /* how often it has set off again after stopping short */
    uint16_t wasted_effort; /* grows with each step that gains nothing, and shrinks with the rest */
    uint32_t least_left;    /* the fewest cells that it has had left to walk since its search */
    tlr_unit yields_to;     /* the unit for which it is leaving a dead end, or TLR_NO_UNIT */
    tlr_unit blocker;       /* the unit that last jammed it, or TLR_NO_UNIT */
    int64_t hindered_since; /* when it became jammed or obstructed, or TLRI_NEVER */
    int64_t next_detour;    /* the first tick in which it may search for a detour */
    int64_t checked;        /* when its route was last found or checked */
} tlri_unit;

/* Each is a unit's number plus 1, or 0 for none. */
typedef struct tlri_crowd_cell {
    uint32_t owner;    /* the unit that covers the cell or is stepping onto it */
    uint32_t leaver;   /* the unit that is stepping off it */
    uint32_t reserver; /* the unit that wants it, for this tick only */
    uint32_t resident; /* the unit whose home covers it */
} tlri_crowd_cell;

/* The units of one kind that were sent by one order. */
typedef struct tlri_unit_group {
    uint32_t members; /* 0 for a free entry */
    tlr_cell start, goal;
    tlri_offset start_offset; /* from the middle of the whole formation to `start` */
    uint32_t rough_from;      /* the guide is yet to be refined from here on, or TLRI_NO_INDEX */
    int32_t half_width;       /* how far its lanes lie to either side of the guide */
    tlri_cell_array guide;    /* the path from `start`; empty until it is found */
} tlri_unit_group;

/* The search that the planner has paused. */
typedef struct tlri_paused_search {
    int64_t ticket; /* 0 if there is none */
    tlr_cell from, to;
    uint32_t slices; /* how many it has run */
    bool odd;        /* the parity of the unit's diagonal steps when it began */
    bool in_query;   /* false after loading, until those slices have been run again */
} tlri_paused_search;

/* A step that a unit might take, with how little it wants to. */
typedef struct tlri_step_choice {
    tlri_successor step;
    int64_t score;
} tlri_step_choice;

struct tlr_crowd {
    tlr_world *world;
    const tlr_allocator *allocator;
    uint32_t ticks_per_second, budget;
    int64_t now;
    int64_t serial;    /* the last rank or ticket that was given out */
    int64_t last_edit; /* the last tick before which the world was edited */
    uint64_t revision; /* the terrain's, as of the last tick */

    TLRI_ARRAY(tlri_unit) units;
    TLRI_ARRAY(int64_t) wake; /* for each unit, the next tick in which it has anything to do */
    uint32_t unit_count, first_free_unit;
    TLRI_ARRAY(tlri_unit_kind) kinds;
    TLRI_ARRAY(tlri_unit_group) groups;
    tlri_route_pool routes;
    tlri_crowd_cell *cells;
    tlr_cell_set *occupied;

    /* The planner. */
    tlr_query *queries[TLRI_CROWD_QUERIES]; /* a query caches data for the last mover that it saw */
    tlri_heap queue; /* tickets and their units; an entry is stale if the unit has another */
    tlri_paused_search paused;
    tlr_cell_set *avoided;
    tlri_raw_path rough_path;
    tlri_goal_ends range; /* scratch: the cells in range of a goal */
    int64_t credit;       /* the work that it may still do; below 0 after a search that overran */

    /* Scratch for one tick. */
    tlr_status status; /* the tick's first failure */
    int64_t work;      /* of local searches */
    int64_t work_limit;
    tlri_heap ready, open;
    tlri_node_pool nodes;
    tlri_cell_array reserved, trace, members;
    tlri_successors successors;
    TLRI_ARRAY(tlri_step_choice) choices;
    tlri_unique_cells swath; /* the cells that the unit `swath_of` is about to pass over */
    tlr_unit swath_of;
    bool has_pushed; /* the unit that is deciding has made another step aside */
    tlr_cell *footprint;
    size_t footprint_capacity;
    uint64_t *in_footprint; /* all clear between calls */

    tlr_error error;
};

TLRI_INLINE tlr_unit tlri_unit_number(const tlr_crowd *crowd, const tlri_unit *unit) {
    return (tlr_unit)(unit - crowd->units.items);
}

/* How a tlri_crowd_cell names a unit. */
TLRI_INLINE uint32_t tlri_unit_mark(const tlr_crowd *crowd, const tlri_unit *unit) {
    return tlri_unit_number(crowd, unit) + 1;
}

TLRI_INLINE tlri_unit *tlri_marked_unit(const tlr_crowd *crowd, uint32_t mark) {
    return mark ? &crowd->units.items[mark - 1] : NULL;
}

/* The unit with this number, or NULL. */
TLRI_INLINE tlri_unit *tlri_find_unit(const tlr_crowd *crowd, tlr_unit number) {
    if (number >= crowd->units.count) return NULL;
    return crowd->units.items[number].kind == TLRI_NO_INDEX ? NULL : &crowd->units.items[number];
}

TLRI_INLINE tlri_unit_kind *tlri_kind_of(const tlr_crowd *crowd, const tlri_unit *unit) {
    return &crowd->kinds.items[unit->kind];
}

TLRI_INLINE bool tlri_is_stepping(const tlri_unit *unit) {
    return unit->from != unit->cell;
}

/* Whether the unit is carrying out an order. If not, its route can only lead back to its home. */
TLRI_INLINE bool tlri_is_under_way(const tlri_unit *unit) {
    return unit->state == TLR_UNIT_MOVING || unit->state == TLR_UNIT_PLANNING;
}

TLRI_INLINE bool tlri_gives_way_to(const tlri_unit *unit, const tlri_unit *other) {
    return unit->side == other->side && (!unit->holds || tlri_is_under_way(unit));
}

/* Whether two units were sent to gather at one goal, and either could take the other's place. */
TLRI_INLINE bool tlri_are_interchangeable(const tlri_unit *a, const tlri_unit *b) {
    return a->goal == b->goal && a->goal != TLR_NO_CELL && a->kind == b->kind &&
           a->side == b->side && !a->keeps_place && !b->keeps_place;
}

/* Whether the unit is one of several round a goal, and has no exact place that it must reach. */
TLRI_INLINE bool tlri_is_in_gathering(const tlri_unit *unit) {
    return unit->goal != TLR_NO_CELL && !unit->keeps_place &&
           (unit->sent_together || unit->home != unit->goal);
}

/* Has the unit looked at in this tick or the next, or else when its step ends. */
TLRI_INLINE void tlri_wake_unit(tlr_crowd *crowd, const tlri_unit *unit) {
    crowd->wake.items[tlri_unit_number(crowd, unit)] =
        tlri_is_stepping(unit) ? unit->arrives : crowd->now;
}

TLRI_INLINE void tlri_clear_route(tlr_crowd *crowd, tlri_unit *unit) {
    tlri_route_drop(&crowd->routes, &unit->route, unit->route.count);
}

/* The ticks of one straight step on plain ground, rounded up. */
TLRI_INLINE int64_t tlri_ticks_per_step(const tlr_crowd *crowd, const tlri_unit *unit) {
    return (crowd->ticks_per_second * TLRI_SPEED_ONE + unit->speed - 1) / unit->speed;
}

/* How long a unit waits for a door or a holder before it looks for another way: two seconds. */
TLRI_INLINE int64_t tlri_patience(const tlr_crowd *crowd) {
    return 2 * (int64_t)crowd->ticks_per_second;
}

/* The cells that the unit has left to walk, counting the rest of its group's guide. */
TLRI_INLINE uint32_t tlri_cells_left(const tlr_crowd *crowd, const tlri_unit *unit) {
    size_t guide = unit->group == TLRI_NO_INDEX ? 0 : crowd->groups.items[unit->group].guide.count;
    return unit->route.count + (uint32_t)(guide - TLRI_MIN(guide, unit->guide_index));
}

/* Effort is counted in steps. tick.c stops a unit that has wasted too much. */
TLRI_INLINE void tlri_waste_effort(tlri_unit *unit, uint32_t effort) {
    unit->wasted_effort = (uint16_t)TLRI_MIN(unit->wasted_effort + effort, UINT16_MAX);
}

TLRI_INLINE tlr_query *tlri_query_for(const tlr_crowd *crowd, const tlri_unit *unit) {
    return crowd->queries[unit->kind % TLRI_CROWD_QUERIES];
}

/*
 * The work of a query's last search, in units of one node of A*. The index's count of nodes depends
 * on past edits, which a loaded world does not have, so the index is charged a flat rate.
 */
TLRI_INLINE int64_t tlri_work_of_search(const tlr_query *query, const tlr_path *path) {
    uint64_t expanded;
    bool indexed = tlr_query_kernel(query, &expanded) == TLR_KERNEL_INDEX;
    return 32 + (int64_t)path->count + (indexed ? 640 : (int64_t)expanded);
}

/* Records the tick's failure, unless one came before. Returns false. */
TLRI_INLINE bool tlri_crowd_out_of_memory(tlr_crowd *crowd) {
    if (crowd->status == TLR_OK) crowd->status = TLRI_OUT_OF_MEMORY(&crowd->error);
    return false;
}

/* Makes room to put `cells` cells on a route, or records the failure. */
TLRI_INLINE bool tlri_reserve_route(tlr_crowd *crowd, size_t cells) {
    return tlri_route_pool_reserve(&crowd->routes, crowd->allocator, cells) ||
           tlri_crowd_out_of_memory(crowd);
}

/* Makes room for this many units, so that a tick need not. */
TLRI_INLINE bool tlri_reserve_units(tlr_crowd *crowd, size_t count) {
    return TLRI_RESERVE(crowd->allocator, &crowd->units, count) &&
           TLRI_RESERVE(crowd->allocator, &crowd->wake, count) &&
           TLRI_RESERVE(crowd->allocator, &crowd->ready, count);
}

/* ---- steps.c ---- */

void tlri_prepare_grid_steps(tlri_unit_kind *kind);

/* Replaces crowd->successors with the legal steps from a cell. */
void tlri_list_unit_steps(tlr_crowd *crowd, tlri_unit_kind *kind, tlr_cell cell);

/* The unit's cheapest step to a cell. Its cost is infinite if the rules allow none. */
tlri_successor tlri_unit_step_to(tlr_crowd *crowd, const tlri_unit *unit, tlr_cell next);

/* ---- kinds.c ---- */

/* Whether units with these rules would be of this kind. NULL stands for the default rules. */
bool tlri_kind_has_rules(const tlri_unit_kind *kind, const tlr_path_options *rules);

/* Finds or makes the kind with these rules, and resolves it. The caller counts its users. */
tlr_status tlri_find_kind(tlr_crowd *crowd, const tlr_path_options *rules, uint32_t *index);

/* Brings a kind's rules up to date with the world. */
tlr_status tlri_resolve_kind(tlr_crowd *crowd, tlri_unit_kind *kind);

/* The local cost between two cells, on plain ground with nothing in the way. */
TLRI_INLINE int64_t tlri_free_distance(const tlri_unit_kind *kind, tlr_cell a, tlr_cell b) {
    const tlr_surface *surface = kind->rules.surface;
    tlri_spacing spacing =
        surface->info.flat
            ? tlri_flat_spacing(surface, tlri_place_of(surface, a), tlri_place_of(surface, b))
            : tlri_spacing_between(&kind->heuristic, a, b);
    int64_t per_edge = kind->diagonal - kind->straight;
    return TLRI_MIN(spacing.edges, 1 << 20) * per_edge +
           TLRI_MIN(spacing.steps, 1 << 20) * (kind->straight - per_edge);
}

/* The local cost of a step if the ground were plain. */
TLRI_INLINE int64_t tlri_step_length(const tlri_unit_kind *kind, const tlri_successor *step) {
    return tlri_is_diagonal_step(step) ? kind->diagonal : kind->straight;
}

#endif
