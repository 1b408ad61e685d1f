/*
 * The rules of one question, resolved from its options, its mover and the world as it is now.
 * passability.h says where they let a unit stand, and successors.h where it may step and at what
 * cost. Every search either asks those two or is tested against them.
 */
#ifndef TLRI_RULES_RULES_H
#define TLRI_RULES_RULES_H

#include "move/core/search_stats.h"
#include "move/rules/footprint.h"
#include "move/rules/rule_table.h"
#include "world/cell_set.h"
#include "world/links.h"
#include "world/query.h"

#include <tilelore/move.h>

/* A movement profile: a mover's definition, checked. A question without a mover has one too. */
typedef struct tlri_profile {
    tlr_diagonals diagonals;    /* TLR_DIAGONALS_NONE where the pattern has no corners to cross */
    int64_t straight, diagonal; /* a step costs its length times the factor of the cell entered */
    uint32_t size;
    const int32_t *terrain; /* TLR_MAX_TERRAINS factors, 0 for impassable; NULL if all are 1 */
    int32_t max_climb, max_drop;
    tlr_cost climb_cost;
    bool alternates; /* diagonal steps are 1, 2, 1, 2 straight ones long, as diagonals.h explains */
    bool has_ports;
    uint64_t ports[TLR_MAX_TERRAINS / 64]; /* a bit for each terrain that is a port */
    const tlr_cost *doors; /* the price of each kind, infinite if it stays shut; NULL if all do */
    bool ignores_roads, ignores_tolls;
} tlri_profile;

/* How alternating diagonal steps are priced. diagonals.h explains each way. */
typedef enum tlri_diagonal_pricing {
    TLRI_DIAGONALS_FIXED, /* they do not alternate */
    TLRI_DIAGONALS_COUNTED,
    TLRI_DIAGONALS_AVERAGED,
    TLRI_DIAGONALS_BOUNDED
} tlri_diagonal_pricing;

/* The layers of footprint_layers.h. Steepness is the greatest rise or fall over a cell's edges. */
typedef enum tlri_footprint_layer {
    TLRI_FOOTPRINT_FACTOR,
    TLRI_FOOTPRINT_ELEVATION,
    TLRI_FOOTPRINT_STEEPNESS, /* INT32_MAX at an edge wall, unless the unit is a square */
    TLRI_FOOTPRINT_PORT,      /* 1 over a port, and otherwise 0 */
    TLRI_FOOTPRINT_MARKS,     /* 1 at the end of an edge with costs, or at a door if it opens any */
    TLRI_FOOTPRINT_LAYERS
} tlri_footprint_layer;

/* What a unit stands on. */
typedef struct tlri_ground {
    int32_t factor, elevation;
    bool explored; /* all of it; if not, the elevation means nothing */
    bool in_port;  /* some explored part of it is a port */
} tlri_ground;

typedef struct tlri_anchor_facts {
    tlri_ground ground;
    bool fits;
    bool has_ground, has_fit; /* whether each has been worked out yet */
} tlri_anchor_facts;

/* Zero it before its first use. It owns memory, which it reuses each time that it is resolved. */
typedef struct tlri_rules {
    const tlr_world *world;
    const tlr_surface *surface;
    const tlr_allocator *allocator;
    tlr_error *error;

    /* The first failure (memory, a bad callback) while steps were listed. Check it at the end. */
    tlr_status status;

    tlr_path_options options; /* checked, with defaults filled in */
    tlri_profile profile;
    tlri_diagonal_pricing pricing;
    tlr_cell start;  /* whose footprint is never occupied; may be TLR_NO_CELL */
    uint32_t active; /* a mask of tlri_rule; under fog, FOG stands in for the world's own rules */

    /* Where the unit cannot stand, by walls, terrain and size. Its arrays may be NULL if empty. */
    const tlri_walls *walls;

    /* Bounds on the cost factors of cells. Under fog they follow from explored cells alone. */
    tlri_min_max factors;
    int32_t least_road;  /* a step by road may have this factor, even below those; or INT32_MAX */
    int32_t least_share; /* of a callback, as a factor; TLRI_FACTOR_ONE without one */
    tlr_cost step_cap;   /* the heuristic counts no step as dearer than this */

    /* Whether a cliff or an edge wall can stop a big unit between two cells where it fits. */
    bool sweeps_edges;
    bool refuses_steps;            /* that, or a limit on climbing, ports or a callback */
    bool reads_edges, reads_doors; /* TLRI_RULE_EDGE_COSTS and TLRI_RULE_DOORS, even under fog */
    const int32_t *footprint_layers[TLRI_FOOTPRINT_LAYERS]; /* the mover's, or NULL */

    tlri_unique_cells footprint, next_footprint; /* scratch for a big unit's tests */

    /* Cells whose units do not count: those under a big unit at the start, and those it attacks. */
    tlri_unique_cells own;
    bool attacks; /* `own` holds attacked cells, so it counts for a unit of one cell too */

    /* When the mover's layers do not hold for a question, a big unit's facts are cached here. */
    tlri_unique_cells cached_anchors;
    TLRI_ARRAY(tlri_anchor_facts) cache;

    tlri_map own_cells, own_objects; /* the sets of own_objects.c */

    /*
     * A scene's moving objects count as occupied cells, so `options.occupied` may be the world's
     * set of them, or `merged`. Neither may be kept beyond the question.
     */
    bool ignores_moving_objects; /* set it before tlri_rules_init() */
    const tlr_cell_set *given_occupied;
    tlr_cell_set merged;
    tlri_cell_array uncovered; /* the cells of the unit's own moving object, cleared in `merged` */
} tlri_rules;

/* Checks the options, which are NULL for defaults, and `start`. Keeps `allocator` and `error`. */
tlr_status tlri_rules_init(tlri_rules *rules, const tlr_world *world,
                           const tlr_allocator *allocator, const tlr_path_options *options,
                           tlr_cell start, tlr_error *error);

TLRI_INLINE tlr_status tlri_rules_resolve(tlri_rules *rules, tlr_query *query,
                                          const tlr_path_options *options, tlr_cell start) {
    query->kernel = TLR_KERNEL_NONE;
    query->expanded = 0;
    rules->ignores_moving_objects = query->ignores_moving_objects;
    return tlri_rules_init(rules, query->world, &query->allocator, options, start, &query->error);
}

/* A mover's own rules, with nothing of a question. Resolve them again after each edit. */
void tlri_rules_of_mover(tlri_rules *rules, const tlr_mover *mover, const tlr_allocator *allocator,
                         tlr_error *error);

void tlri_rules_release(tlri_rules *rules);

/* The mask of rules, with those that fog hides. It may spare work, but must not change an answer.
 */
uint32_t tlri_rules_in_force(const tlri_rules *rules);

/* The cache's entry for an anchor, valid until the next call, or NULL when memory runs out. */
tlri_anchor_facts *tlri_facts_of_anchor(tlri_rules *rules, tlr_cell anchor);

/* Puts the unit on another cell, or on TLR_NO_CELL. A failure goes to rules->status. */
void tlri_rules_move_start(tlri_rules *rules, tlr_cell start);

/* Whether a change of direction costs anything. */
TLRI_INLINE bool tlri_prices_turning(const tlri_rules *rules) {
    return rules->options.turn_cost || rules->options.rotation_cost;
}

TLRI_INLINE bool tlri_counts_diagonals(const tlri_rules *rules) {
    return rules->pricing == TLRI_DIAGONALS_COUNTED;
}

/* What a search must know of a unit, apart from its cell, to price the unit's next step. */
typedef enum tlri_unit_state { TLRI_HEADING_STATE = 1, TLRI_PARITY_STATE = 2 } tlri_unit_state;

/* A mask of tlri_unit_state. */
TLRI_INLINE uint32_t tlri_states_of(const tlri_rules *rules) {
    return (tlri_prices_turning(rules) ? TLRI_HEADING_STATE : 0U) |
           (tlri_counts_diagonals(rules) ? TLRI_PARITY_STATE : 0U);
}

/*
 * Refuses the options that describe one unit at the ends of one trip: its facings, and the diagonal
 * steps that it has taken. `subject` begins the message, as in "a crowd".
 */
tlr_status tlri_refuse_trip_state(const tlri_rules *rules, const char *subject);

/* Refuses the rules that price steps by the grid's directions, for a `subject` that has others. */
tlr_status tlri_refuse_grid_rules(const tlri_rules *rules, const char *subject);

/* Whether a path may end on other cells than its goal, or on a goal that is occupied. */
TLRI_INLINE bool tlri_has_goal_rules(const tlr_path_options *options) {
    return options->within || options->footprints || options->attack;
}

TLRI_INLINE bool tlri_has_limits(const tlr_path_options *options) {
    return options->max_cost != TLR_COST_INFINITE || options->max_expanded;
}

/* Makes the options lead to exactly one cell, such as an end that an earlier search chose. */
TLRI_INLINE void tlri_drop_goal_rules(tlr_path_options *options) {
    options->within = 0;
    options->footprints = NULL;
    options->attack = options->in_sight = false;
}

/* Refuses `attack` and `max_expanded`, for a `subject` whose units never overlap and that paces its
 * own searches. */
tlr_status tlri_refuse_attack_and_budget(const tlri_rules *rules, const char *subject);

/* A crowd's unit or a walker goes as near as it can, unless a limit on cost is to keep it at home.
 */
TLRI_INLINE bool tlri_walks_to_nearest(const tlr_path_options *options) {
    return options->max_cost >= TLR_MAX_COST;
}

/* Whether two sets of options agree about allies, corners beside units, goals and limits. */
TLRI_INLINE bool tlri_same_goal_rules(const tlr_path_options *a, const tlr_path_options *b) {
    return a->allies == b->allies && a->units_block_corners == b->units_block_corners &&
           a->attack == b->attack && a->in_sight == b->in_sight && a->within == b->within &&
           a->sight == b->sight && a->footprints == b->footprints &&
           TLRI_MIN(a->max_cost, TLR_MAX_COST) == TLRI_MIN(b->max_cost, TLR_MAX_COST) &&
           a->max_expanded == b->max_expanded;
}

/* Whether some diagonal steps pass an occupied cell, though they could not pass a wall there. */
TLRI_INLINE bool tlri_slips_past_units(const tlri_rules *rules) {
    return !rules->options.units_block_corners && rules->options.occupied &&
           (rules->profile.diagonals == TLR_DIAGONALS_STRICT ||
            rules->profile.diagonals == TLR_DIAGONALS_ONE);
}

/* A digital line turns at almost every step, so a turn cost asks for long runs instead. */
TLRI_INLINE tlr_look tlri_look_of(const tlri_rules *rules) {
    tlr_look look = rules->options.look;
    return look == TLR_LOOK_STRAIGHT && tlri_prices_turning(rules) ? TLR_LOOK_FEW_TURNS : look;
}

/* Checks and converts the rules that a mover and a question share. */
tlr_status tlri_profile_init(tlri_profile *profile, const tlr_surface *surface,
                             tlr_diagonals diagonals, uint32_t straight, uint32_t diagonal,
                             tlr_error *error);

/* Each records the failure, unless one came before, and returns rules->status. */
tlr_status tlri_rules_out_of_memory(tlri_rules *rules);
tlr_status tlri_rules_overflow(tlri_rules *rules); /* a sum passed TLR_MAX_COST */

/* Whether only `walls` matters, and each step costs its length times factors.least. */
TLRI_INLINE bool tlri_rules_uniform(const tlri_rules *rules) {
    return !rules->active && rules->factors.least == rules->factors.most;
}

/* Whether a diagonal step may pass when 0, 1 or 2 of the cells beside it are shut. */
TLRI_INLINE bool tlri_corner_is_passable(tlr_diagonals diagonals, int shut_sides) {
    return shut_sides < (int)diagonals;
}

/* Uniform rules on a square grid that does not wrap. */
TLRI_INLINE bool tlri_is_uniform_rectangle(const tlri_rules *rules) {
    return tlri_rules_uniform(rules) && tlri_is_square_grid(rules->surface) &&
           rules->surface->info.shape == TLR_RECTANGLE;
}

/* Whether the question adds nothing to its mover's rules, so that the mover's own data holds. */
TLRI_INLINE bool tlri_rules_are_movers(const tlri_rules *rules) {
    return rules->options.mover && !tlri_prices_turning(rules) &&
           !(rules->active & TLRI_QUESTION_RULES);
}

/* Whether walls and costs alone decide the steps between neighbours. There may be links too. */
TLRI_INLINE bool tlri_steps_are_plain(const tlri_rules *rules) {
    return !(rules->active & TLRI_RULES_WITH(TLRI_CHANGES_STANDING | TLRI_CHANGES_STEPS));
}

TLRI_INLINE bool tlri_limits_climbing(const tlri_profile *profile) {
    return profile->max_climb != TLR_ANY_HEIGHT || profile->max_drop != TLR_ANY_HEIGHT;
}

TLRI_INLINE bool tlri_reads_elevation(const tlri_profile *profile) {
    return tlri_limits_climbing(profile) || profile->climb_cost;
}

TLRI_INLINE bool tlri_may_climb(const tlri_profile *profile, int32_t rise) {
    return rise <= profile->max_climb && -rise <= profile->max_drop;
}

/* Two multipliers make a third, rounded and limited like any other. */
TLRI_INLINE int32_t tlri_factor_product(int32_t a, int32_t b) {
    int64_t product = ((int64_t)a * b + TLRI_FACTOR_ONE / 2) / TLRI_FACTOR_ONE;
    return (int32_t)TLRI_MAX(TLRI_FACTOR_ONE / 1000, TLRI_MIN(product, TLRI_FACTOR_ONE * 10000));
}

#endif
