/*
 * A multi-agent pathfinding problem, compiled from the world and the rules. The world cannot change
 * during a plan, so each set of rules is asked about each cell once, and the solvers read arrays.
 *
 * Vertices number the cells in blocks of 64. On a flat surface a block is 8 by 8 cells, so that one
 * word holds a compact patch of the map. Blocks with no open cell are left out.
 */
#ifndef TLRI_PLAN_PROBLEM_H
#define TLRI_PLAN_PROBLEM_H

#include "base/invariant.h"
#include "move/rules/successors.h"

/* No vertex, unit, edge or time. */
#define TLRI_PLAN_NONE UINT32_MAX

typedef TLRI_ARRAY(uint32_t) tlri_plan_numbers;
typedef TLRI_ARRAY(uint64_t) tlri_plan_words;

/* One of the caller's sets, without the cells that the units start on. */
typedef struct tlri_plan_set {
    tlr_cell_set set;
    tlri_plan_words words;
} tlri_plan_set;

/* Gives an array `wanted` items whose bytes are all `byte`. False when memory runs out. */
#define TLRI_PLAN_FILL(allocator, array, wanted, byte)                                             \
    (TLRI_RESERVE(allocator, array, (size_t)(wanted) + 1) &&                                       \
     memset((array)->items, byte, ((array)->count = (wanted)) * sizeof *(array)->items))

/* The two other cells at the corner that a diagonal step crosses, or TLRI_PLAN_NONE for both. */
typedef struct tlri_plan_corner {
    uint32_t sides[2];
} tlri_plan_corner;

/* The steps of one kind of unit, in compressed sparse row form. Cheaper steps come first. */
typedef struct tlri_plan_graph {
    tlri_rules rules;
    tlri_plan_set occupied, allies;

    tlri_plan_numbers first, targets;
    TLRI_ARRAY(uint8_t) ranks; /* for each edge: 0 for its vertex's cheapest, and so on */
    TLRI_ARRAY(tlri_plan_corner) corners; /* for each edge; empty if no step can be diagonal */
    tlri_plan_words narrow;               /* the vertices of corridors and dead ends */
    bool directed;                        /* some step has no reverse */

    /* A big unit's footprints are listed on first use: a length, and then that many vertices. */
    tlri_plan_numbers footprint_starts, footprints;
} tlri_plan_graph;

typedef struct tlri_plan_unit {
    tlri_plan_graph *graph;
    struct tlri_plan_distances *distances;
    uint64_t *table; /* of distances to the goal; see distances.h */
    uint32_t kind;   /* the index of `graph` */
    uint32_t start, goal;
    uint32_t distance; /* from the start to the goal, or TLRI_PLAN_NONE */
} tlri_plan_unit;

/* Zero it before its first use. It reuses its memory for each plan. */
typedef struct tlri_plan_problem {
    const tlr_allocator *allocator;
    const tlr_surface *surface;
    TLRI_ARRAY(tlri_plan_unit) units;
    TLRI_ARRAY(tlri_plan_graph) graphs; /* those past `count` keep their memory */
    uint32_t unit_count, vertex_count;
    tlri_plan_numbers vertex_of_cell, cell_of_vertex;
    uint32_t most_edges; /* of any vertex */
    bool has_big_units;
    bool failed;     /* memory ran out while a footprint was listed */
    uint64_t random; /* the state of the generator that breaks ties */
    tlri_successors successors;
} tlri_plan_problem;

void tlri_plan_problem_release(tlri_plan_problem *problem, const tlr_allocator *allocator);

/* Numbers the vertices and builds each graph from its rules. */
tlr_status tlri_plan_compile(tlri_plan_problem *problem, tlr_error *error);

/* A range of graph->footprints or, for a unit of one cell, of the vertex numbers themselves. */
typedef struct tlri_plan_span {
    uint32_t first, end;
} tlri_plan_span;

tlri_plan_span tlri_plan_big_footprint(tlri_plan_problem *problem, tlri_plan_graph *graph,
                                       uint32_t anchor);

/* `any_big` may be false only if no unit is big. As a constant, it removes the code for those. */
TLRI_INLINE bool tlri_plan_is_big(const tlri_plan_graph *graph, bool any_big) {
    return any_big && graph->rules.profile.size > 1;
}

TLRI_INLINE tlri_plan_span tlri_plan_footprint(tlri_plan_problem *problem, tlri_plan_graph *graph,
                                               uint32_t anchor, bool any_big) {
    if (tlri_plan_is_big(graph, any_big)) return tlri_plan_big_footprint(problem, graph, anchor);
    return (tlri_plan_span){anchor, anchor + 1};
}

/* The vertex at an index of a footprint's span. */
TLRI_INLINE uint32_t tlri_plan_covered(const tlri_plan_graph *graph, uint32_t index, bool any_big) {
    return tlri_plan_is_big(graph, any_big) ? graph->footprints.items[index] : index;
}

/* The edge between two vertices, or TLRI_PLAN_NONE. */
TLRI_INLINE uint32_t tlri_plan_find_edge(const tlri_plan_graph *graph, uint32_t from, uint32_t to) {
    for (uint32_t edge = graph->first.items[from]; edge < graph->first.items[from + 1]; edge++) {
        if (graph->targets.items[edge] == to) return edge;
    }
    return TLRI_PLAN_NONE;
}

/* The high half of a linear congruential generator, with Knuth's constants. */
TLRI_INLINE uint32_t tlri_plan_random(tlri_plan_problem *problem) {
    problem->random =
        problem->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(problem->random >> 32);
}

TLRI_INLINE uint32_t tlri_plan_random_below(tlri_plan_problem *problem, uint32_t bound) {
    return (uint32_t)((uint64_t)tlri_plan_random(problem) * bound >> 32);
}

/* ---- Solutions ---- */

/* A unit's vertex at each step from 0 to `arrival`, kept in a slice of an array that all share. */
typedef struct tlri_plan_path {
    size_t first;
    uint32_t arrival, capacity;
} tlri_plan_path;

typedef struct tlri_plan_solution {
    TLRI_ARRAY(tlri_plan_path) paths;
    tlri_plan_numbers vertices;
} tlri_plan_solution;

TLRI_INLINE uint32_t tlri_plan_position(const tlri_plan_solution *solution, uint32_t unit,
                                        uint32_t time) {
    const tlri_plan_path *path = &solution->paths.items[unit];
    return solution->vertices.items[path->first + TLRI_MIN(time, path->arrival)];
}

#endif
