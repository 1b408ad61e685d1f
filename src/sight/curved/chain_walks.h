/* The graph of shortest paths that chain_view.c builds, and the walks along its chains. */
#ifndef TLRI_CHAIN_WALKS_H
#define TLRI_CHAIN_WALKS_H

#include "sight/curved/curved_sight.h"
#include "sight/ray/cell_chains.h"

/* Time grows with the square of the nodes, so the general code is faster for very many. */
enum { TLRI_DAG_LANES = 32, TLRI_DAG_MOST_NODES = 8192, TLRI_DAG_LEAST_ARCS = 2 };
enum { TLRI_DAG_BACK, TLRI_DAG_ONWARD };

enum {
    TLRI_DAG_SOME_CLEAR = 1, /* of its shortest paths, without heights */
    TLRI_DAG_SOME_BLOCKED = 2,
    TLRI_DAG_WALL = 4,       /* never the viewer's cell */
    TLRI_DAG_MAY_BE_LOW = 8, /* heights may hide it */
    TLRI_DAG_IN_SIGHT = 16   /* without heights */
};

typedef struct tlri_dag_node {
    tlr_cell cell;
    uint32_t paths;    /* from the viewer */
    uint32_t first[2]; /* its arcs each way run up to the next node's first */
    int32_t highest;   /* of all that stands on its paths, itself included */
    uint32_t flags;
    uint32_t passed; /* the TLRI_DAG_SOME_ flags of the paths that go on from it */
    uint32_t unused; /* makes the size a power of two */
} tlri_dag_node;

typedef struct tlri_dag_arc {
    uint16_t node;
    uint16_t has_wall;
    uint32_t edge;
} tlri_dag_arc;

/* A node's first three arcs one way, which take no loop. They are sorted by cell number. */
typedef struct tlri_dag_fork {
    uint16_t next[3];
    bool is_wall;
    bool needs_arcs; /* there are more, or one has a wall */
} tlri_dag_fork;

typedef struct tlri_dag_lanes {
    uint32_t paths[TLRI_DAG_LANES];
} tlri_dag_lanes;

typedef struct tlri_dag_scratch {
    TLRI_ARRAY(tlri_dag_node) nodes; /* by index in the search, and then the spare */
    TLRI_ARRAY(tlri_dag_arc) arcs[2];
    TLRI_ARRAY(tlri_dag_fork) forks[2];
    TLRI_ARRAY(uint32_t) targets;    /* the nodes that may need their chains, and then 0 */
    TLRI_ARRAY(tlri_dag_lanes) back; /* from a cache line on: each node's paths to each target */
    TLRI_ARRAY(tlri_ray_cell) chains;
} tlri_dag_scratch;

typedef struct tlri_dag_view {
    tlr_query *query;
    const tlri_fov_request *request;
    const tlri_step_search *bfs;
    const tlri_chain_direction *directions; /* NULL without a cone */
    tlri_dag_scratch *scratch;
    tlri_flat_rule rule;
} tlri_dag_view;

/* Whether a node has both clear and blocked paths. */
TLRI_INLINE bool tlri_dag_is_mixed(const tlri_dag_node *node) {
    return (~node->flags & (TLRI_DAG_SOME_CLEAR | TLRI_DAG_SOME_BLOCKED)) == 0;
}

/* Call this once the nodes have their paths and flags, and before the two below. */
void tlri_dag_prepare_walks(const tlri_dag_view *view);

/*
 * Counts the paths to up to TLRI_DAG_LANES targets. Without `peek`, it returns the lanes that have
 * sight, among those whose paths are neither all clear nor all blocked.
 */
uint32_t tlri_dag_test_lanes(const tlri_dag_view *view, const uint32_t *targets, size_t count);

/* Makes the rays to a target of the last such call. Returns false when memory runs out. */
bool tlri_dag_trace_rays(const tlri_dag_view *view, uint32_t target, uint32_t lane,
                         bool with_fractions, tlri_rays *rays);

#endif
