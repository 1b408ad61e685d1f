/* Movement by brute force, through the public interface alone, and random mixes of its rules. */
#ifndef TESTS_ORACLE_PATHS_H
#define TESTS_ORACLE_PATHS_H

#include "support/worlds.h"

#include <tilelore/move.h>

/* `def` describes options.mover, and is ignored without one. */
typedef struct path_rules {
    tlr_world *world;
    tlr_path_options options;
    tlr_mover_def def;
} path_rules;

path_rules plain_path_rules(tlr_world *world);

/* `start` is where the unit stands now, which is never occupied. It may be TLR_NO_CELL. */
bool oracle_can_stand(const path_rules *rules, tlr_cell start, tlr_cell cell);

/* Writes the cells that the unit covers, which are at most 512, and returns their number. */
size_t oracle_footprint(const path_rules *rules, tlr_cell cell, tlr_cell *cells);

/* The cheapest single step, turns aside, or TLR_COST_INFINITE. */
tlr_cost oracle_step_cost(const path_rules *rules, tlr_cell start, tlr_cell from, tlr_cell to);

/* The movement points that the step takes: its cost, less what a free road adds to that. */
tlr_cost oracle_step_points(const path_rules *rules, tlr_cell start, tlr_cell from, tlr_cell to);

/* The cost in a range of a cell where the unit has `left` of its `points`, in a turn from 0. */
tlr_cost oracle_points_gone(tlr_cost points, int64_t turn, tlr_cost left);

/* The tolls and the doors' prices in that step, which must be legal. */
tlr_cost oracle_step_fees(const path_rules *rules, tlr_cell start, tlr_cell from, tlr_cell to);

/* The shut doors that the step opens. Where two steps join the cells, it is the cheaper. */
size_t oracle_step_doors(const path_rules *rules, tlr_cell start, tlr_cell from, tlr_cell to);
/* A unit on a cell: the direction that it came from, its last veer, and its odd diagonal step. */
typedef struct oracle_pose {
    tlr_cell cell;
    int back, veer, odd;
} oracle_pose;

typedef struct oracle_move {
    tlr_cost cost;   /* with the turn that comes before the step */
    tlr_cost points; /* the part of that cost that takes movement points */
    oracle_pose to;
    bool pays_toll;
} oracle_move;

enum { ORACLE_MOST_MOVES = 600 };

oracle_pose oracle_first_pose(const path_rules *rules, tlr_cell cell);
size_t oracle_moves(const path_rules *rules, tlr_cell start, oracle_pose from, oracle_move *moves);

/* The cost of turning to the rules' `end_facing`. */
tlr_cost oracle_last_turn(const path_rules *rules, oracle_pose pose);

/* The poses of one cell are numbered from 0, and there are fewer than oracle_pose_count(). */
size_t oracle_pose_count(const path_rules *rules);
size_t oracle_pose_number(oracle_pose pose);

/* The least cost to each cell, turns included, or TLR_COST_INFINITE. free() it. */
tlr_cost *oracle_path_costs(const path_rules *rules, tlr_cell from);

/* Fails unless each step of a path that lists every cell is legal, and they add up to its cost. */
void assert_path_is_legal(const path_rules *rules, const tlr_path *path);

/* Asks tlr_find_path() and checks all of its answer against oracle_path_costs() from `from`. */
void assert_finds_cheapest_path(const path_rules *rules, tlr_query *query, tlr_cell from,
                                tlr_cell to, const tlr_cost *costs);

/* Orders the cells by how near they are to `target`, as tlr_find_nearest_open() does. free() it. */
int64_t *oracle_nearness(const tlr_world *world, tlr_cell target);

/* ---- Goals, in goals.c ---- */

/* Whether the unit would cover an ally there. `start` is as in oracle_can_stand(). */
bool oracle_is_on_ally(const path_rules *rules, tlr_cell start, tlr_cell cell);

/* Whether a unit that can stand on each cell would be at its goal there, allies aside. free() it.
 */
bool *oracle_ends(const path_rules *rules, const tlr_cell *goals, size_t count);

/* Fails unless `nearest` may lead to `end`. `costs` is infinite for each cell that is out of reach.
 */
void assert_ends_nearest(const path_rules *rules, tlr_cell from, const tlr_cell *goals,
                         size_t count, tlr_cell end, const tlr_cost *costs);

/* ---- Random mixes ---- */

enum {
    MIX_COSTS = 1,
    MIX_TERRAIN = 2,
    MIX_EDGES = 4,
    MIX_LINKS = 8,
    MIX_CLIMBING = 16,
    MIX_SIZE = 32,
    MIX_FOG = 64,
    MIX_OCCUPIED = 128,
    MIX_CALLBACK = 256,
    MIX_TURNS = 512,
    MIX_ROADS = 1 << 16, /* with tolls and one-way edges */
    MIX_DOORS = 1 << 17,
    /* All that belongs to the world and the mover, and not to a question. */
    MIX_MOVERS_OWN = 63 | MIX_ROADS | MIX_DOORS,
    MIX_ALL = 1023 | MIX_MOVERS_OWN,

    /* Some calls refuse these, so a test must ask for them. Ports come with MIX_TERRAIN. */
    MIX_ALTERNATE = 1 << 24,
    MIX_ROTATION = 1 << 25,
    MIX_TRIP_STATE = 1 << 26, /* facings, and the diagonal steps taken so far */
    MIX_TURN_RULES = MIX_ALTERNATE | MIX_ROTATION | MIX_TRIP_STATE
};

typedef struct rule_mix {
    path_rules rules;
    uint32_t features; /* those that were drawn */
    tlr_mover *mover;  /* never NULL, though rules.options sometimes does without it */
    tlr_cell_set *explored, *occupied;
    double terrain_costs[4];
} rule_mix;

/* A small, empty world of any shape and pattern. Flat ones have sides of up to `longest_side`. */
tlr_world *random_empty_world(rng *random, int32_t longest_side);

/*
 * Takes over an empty world and gives it walls, a corner rule, step lengths, a mover and a random
 * few of the `allowed` features. The mix points into itself, so do not copy it.
 */
void rule_mix_create(rule_mix *mix, tlr_world *world, rng *random, uint32_t allowed);
void rule_mix_destroy(rule_mix *mix);

/* One random edit of a wall, or of a layer among the mix's features. */
void rule_mix_edit(rule_mix *mix, rng *random);

/* A random cell, most often one where the unit can stand. */
tlr_cell rule_mix_cell(const rule_mix *mix, rng *random);

#endif
