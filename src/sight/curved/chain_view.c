/*
 * Field of view on surfaces where every ray is a chain of cells (ray/cell_chains.c): donuts, meshes
 * and graphs.
 *
 *   1. A breadth-first search gives the directed acyclic graph of all shortest paths.
 *   2. One pass over it counts the paths from the viewer to each cell, and finds the cells whose
 *      paths are all clear or all blocked.
 *   3. The other cells need their own chains, and so the counts of paths back from them. Those
 *      are summed for 32 cells at once, one to a lane, in loops that compilers vectorize.
 *   4. The 32 chains then take a step each in turn, so that no step waits for the one before.
 *
 * Most nodes have one or two arcs each way. Arcs to a spare node, which has no paths, pad each list
 * to two, and so a loop over arcs is seldom mispredicted.
 */
#include "base/simd/simd.h"
#include "sight/curved/curved_sight.h"
#include "sight/ray/cell_chains.h"
#include "sight/ray/chart.h"

/* Time grows with the square of the nodes, so the general code is faster for very many. */
enum { DAG_LANES = 32, DAG_MOST_NODES = 8192, DAG_LEAST_ARCS = 2 };
enum { DAG_BACK, DAG_ONWARD };

enum {
    DAG_SOME_CLEAR = 1, /* of its shortest paths, without heights */
    DAG_SOME_BLOCKED = 2,
    DAG_WALL = 4,       /* never the viewer's cell */
    DAG_MAY_BE_LOW = 8, /* heights may hide it */
    DAG_IN_SIGHT = 16   /* without heights */
};

typedef struct dag_node {
    tlr_cell cell;
    uint32_t paths;    /* from the viewer */
    uint32_t first[2]; /* its arcs each way run up to the next node's first */
    int32_t highest;   /* of all that stands on its paths, itself included */
    uint32_t flags;
    uint32_t passed; /* the DAG_SOME_ flags of the paths that go on from it */
    uint32_t unused; /* makes the size a power of two */
} dag_node;

typedef struct dag_arc {
    uint16_t node;
    uint16_t has_wall;
    uint32_t edge;
} dag_arc;

/* A node's first three arcs one way, which take no loop. They are sorted by cell number. */
typedef struct dag_fork {
    uint16_t next[3];
    bool is_wall;
    bool needs_arcs; /* there are more, or one has a wall */
} dag_fork;

typedef struct dag_lanes {
    uint32_t paths[DAG_LANES];
} dag_lanes;

typedef struct dag_scratch {
    TLRI_ARRAY(dag_node) nodes; /* by index in the search, and then the spare */
    TLRI_ARRAY(dag_arc) arcs[2];
    TLRI_ARRAY(dag_fork) forks[2];
    TLRI_ARRAY(uint32_t) targets; /* the nodes that may need their chains, and then 0 */
    TLRI_ARRAY(dag_lanes) back;   /* from a cache line on: each node's paths to each target */
    TLRI_ARRAY(tlri_ray_cell) chains;
} dag_scratch;

typedef struct dag_view {
    tlr_query *query;
    const tlri_fov_request *request;
    const tlri_step_search *bfs;
    const tlri_chain_direction *directions; /* NULL without a cone */
    dag_scratch *scratch;
    tlri_flat_rule rule;
} dag_view;

static void dag_release(void *memory, const tlr_allocator *allocator) {
    dag_scratch *scratch = memory;
    TLRI_FREE_ALL(allocator, scratch->nodes.items, scratch->arcs[0].items, scratch->arcs[1].items,
                  scratch->forks[0].items, scratch->forks[1].items, scratch->targets.items,
                  scratch->back.items, scratch->chains.items);
}

static bool dag_reserve(const dag_view *view) {
    const tlr_allocator *allocator = &view->query->allocator;
    const tlri_visited_cell *cells = view->bfs->cells.items;
    dag_scratch *scratch = view->scratch;
    size_t count = view->bfs->cells.count;
    size_t arcs = count * (view->rule.world->surface->info.max_degree + DAG_LEAST_ARCS);
    if (!TLRI_RESERVE(allocator, &scratch->nodes, count + 1) ||
        !TLRI_RESERVE(allocator, &scratch->arcs[DAG_BACK], arcs) ||
        !TLRI_RESERVE(allocator, &scratch->arcs[DAG_ONWARD], arcs) ||
        !TLRI_RESERVE(allocator, &scratch->forks[DAG_BACK], count) ||
        !TLRI_RESERVE(allocator, &scratch->forks[DAG_ONWARD], count) ||
        !TLRI_RESERVE(allocator, &scratch->targets, count) ||
        !TLRI_RESERVE(allocator, &scratch->back, count + 2) ||
        !TLRI_RESERVE(allocator, &scratch->chains, 2 * ((size_t)cells[count - 1].steps + 1))) {
        return false;
    }
    return true;
}

/* Pads the arcs from `first` to `end`, and returns their new end. */
TLRI_INLINE uint32_t dag_pad_arcs(dag_arc *arcs, uint32_t first, uint32_t end, uint32_t spare) {
    const dag_arc padding = {(uint16_t)spare, false, 0};
    arcs[end] = padding, arcs[end + 1] = padding;
    return TLRI_MAX(end, first + DAG_LEAST_ARCS);
}

/* The search lists cells ring by ring, so an index tells whether a neighbour is nearer or further.
 */
static void dag_list_arcs(const dag_view *view) {
    const tlr_world *world = view->rule.world;
    const uint32_t *neighbours = world->surface->neighbours, *positions = view->bfs->positions;
    const uint32_t *first_edge = world->surface->first_edge;
    const uint64_t *edge_walls = view->rule.edges ? world->edges[TLRI_SIGHT].bits : NULL;
    const tlri_visited_cell *cells = view->bfs->cells.items;
    const uint32_t count = (uint32_t)view->bfs->cells.count;
    dag_node *nodes = view->scratch->nodes.items;
    dag_arc *back = view->scratch->arcs[DAG_BACK].items;
    dag_arc *onward = view->scratch->arcs[DAG_ONWARD].items;
    uint32_t backs = 0, onwards = 0;
    for (uint32_t i = 0, ring = 0, ring_end = 1; i < count; i++) {
        if (i == ring_end) {
            for (ring = i; ring_end < count && cells[ring_end].steps == cells[i].steps;) ring_end++;
        }
        const tlr_cell cell = cells[i].cell;
        const uint32_t first_back = backs, first_onward = onwards;
        nodes[i] = (dag_node){.cell = cell, .first = {backs, onwards}};
        for (uint32_t edge = first_edge[cell], end = first_edge[cell + 1]; edge < end; edge++) {
            if (neighbours[edge] == TLR_NO_CELL) continue;
            uint32_t position = positions[neighbours[edge] & ~TLRI_MIRRORED];
            dag_arc arc = {(uint16_t)(position - 1), edge_walls && tlri_bit(edge_walls, edge),
                           edge};
            back[backs] = arc, onward[onwards] = arc;
            backs += position - 1 < ring, onwards += position > ring_end;
        }
        backs = dag_pad_arcs(back, first_back, backs, count);
        onwards = dag_pad_arcs(onward, first_onward, onwards, count);
    }
    nodes[count] = (dag_node){.first = {backs, onwards}, .highest = INT32_MIN};
}

/* Sets `highest`, and returns whether anything on a node's paths rises above the lower head. */
static bool dag_may_be_low(const dag_view *view, dag_node *node) {
    const tlr_world *world = view->rule.world;
    const dag_node *nodes = view->scratch->nodes.items;
    const dag_arc *arcs = view->scratch->arcs[DAG_BACK].items;
    int32_t before = INT32_MIN, ground = tlri_elevation(world, node->cell);
    for (uint32_t i = node->first[DAG_BACK]; i < node[1].first[DAG_BACK]; i++)
        before = TLRI_MAX(before, nodes[arcs[i].node].highest);
    if (view->rule.has_objects && tlri_has_cover(world, node->cell)) before = INT32_MAX;
    node->highest = TLRI_MAX(before, ground);
    return before > TLRI_MIN(tlri_elevation(world, nodes->cell) + view->rule.heights.eye,
                             ground + view->rule.heights.target);
}

/* Counts paths, sets flags and lists the targets. Returns false if a count is too large. */
static bool dag_classify(const dag_view *view) {
    const tlri_flat_rule *rule = &view->rule;
    const dag_arc *arcs = view->scratch->arcs[DAG_BACK].items;
    const uint32_t both = DAG_SOME_CLEAR | DAG_SOME_BLOCKED;
    /* With `peek` a chain may pass a wall, so no cell is known to be hidden. */
    const uint32_t past_wall = rule->options->peek ? both : DAG_SOME_BLOCKED;
    const bool has_heights = rule->elevation || rule->has_objects;
    dag_node *nodes = view->scratch->nodes.items;
    uint32_t *targets = view->scratch->targets.items;
    nodes->paths = 1, nodes->flags = DAG_SOME_CLEAR | DAG_IN_SIGHT, nodes->passed = DAG_SOME_CLEAR;
    bool is_enclosed = rule->has_objects && tlri_encloses_unit(rule->world, nodes->cell);
    nodes->highest = is_enclosed ? INT32_MAX : INT32_MIN;
    for (uint32_t index = 1; index < view->bfs->cells.count; index++) {
        dag_node *node = &nodes[index];
        uint64_t paths = 0;
        uint32_t flags = 0;
        for (uint32_t i = node->first[DAG_BACK]; i < node[1].first[DAG_BACK]; i++) {
            const dag_node *before = &nodes[arcs[i].node];
            flags |= arcs[i].has_wall ? DAG_SOME_BLOCKED : before->passed;
            paths += before->paths;
        }
        if (paths >> TLRI_COUNT_BITS) return false;
        bool needs_chains = flags == both;
        bool is_wall = rule->walls && tlri_bit(rule->walls, node->cell);
        node->passed = is_wall ? (flags | DAG_SOME_BLOCKED) & past_wall : flags;
        flags |= DAG_WALL * (uint32_t)is_wall;
        if (has_heights && dag_may_be_low(view, node)) {
            flags |= DAG_MAY_BE_LOW;
            needs_chains = flags & (DAG_SOME_CLEAR | DAG_WALL);
        }
        node->paths = (uint32_t)paths, node->flags = flags;
        *targets = index;
        targets += needs_chains;
    }
    *targets = 0;
    view->scratch->targets.count = (size_t)(targets - view->scratch->targets.items);
    return true;
}

static void dag_list_forks(const dag_view *view, int way) {
    const dag_node *nodes = view->scratch->nodes.items;
    const dag_arc *arcs = view->scratch->arcs[way].items;
    dag_fork *forks = view->scratch->forks[way].items;
    const uint32_t count = (uint32_t)view->bfs->cells.count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first = nodes[i].first[way], arc_count = nodes[i + 1].first[way] - first;
        /* With two arcs, the second comes twice. */
        const dag_arc *three[] = {arcs + first, arcs + first + 1,
                                  arcs + first + 1 + (arc_count > 2)};
        uint64_t keys[3];
        for (int k = 0; k < 3; k++)
            keys[k] = (uint64_t)nodes[three[k]->node].cell << 16 | three[k]->node;
        uint64_t least = TLRI_MIN(keys[0], keys[1]), most = TLRI_MAX(keys[0], keys[1]);
        least = TLRI_MIN(least, keys[2]), most = TLRI_MAX(most, keys[2]);
        forks[i].next[0] = (uint16_t)least;
        forks[i].next[1] = (uint16_t)(keys[0] ^ keys[1] ^ keys[2] ^ least ^ most);
        forks[i].next[2] = (uint16_t)most;
        forks[i].is_wall = nodes[i].flags & DAG_WALL;
        forks[i].needs_arcs =
            (arc_count > 3) | three[0]->has_wall | three[1]->has_wall | three[2]->has_wall;
    }
}

/* Masks keep the compiler from making a branch of this. */
TLRI_INLINE uint32_t dag_clamp(uint32_t node, uint32_t most) {
    return node ^ ((node ^ most) & (0U - (node > most)));
}

TLRI_INLINE void dag_sum_lanes(uint32_t *restrict sum, const uint32_t *restrict a,
                               const uint32_t *restrict b) {
    for (int lane = 0; lane < DAG_LANES; lane++) sum[lane] = a[lane] + b[lane];
}

TLRI_INLINE void dag_add_lanes(uint32_t *restrict sum, const uint32_t *restrict more) {
    for (int lane = 0; lane < DAG_LANES; lane++) sum[lane] += more[lane];
}

/*
 * Counts the paths from each node to each of up to DAG_LANES targets, which are in rising order.
 * Nodes after the last target have none, so the first of those stands for them all.
 */
TLRI_INLINE void dag_count_back(const dag_scratch *scratch, const uint32_t *targets, size_t count) {
    const dag_node *nodes = scratch->nodes.items;
    const dag_arc *arcs = scratch->arcs[DAG_ONWARD].items;
    dag_lanes *back = tlri_align_to_cache_line(scratch->back.items);
    const uint32_t last = targets[count - 1];
    back[last + 1] = (dag_lanes){{0}};
    for (uint32_t index = last + 1; index--;) {
        uint32_t i = nodes[index].first[DAG_ONWARD], end = nodes[index + 1].first[DAG_ONWARD];
        dag_sum_lanes(back[index].paths, back[dag_clamp(arcs[i].node, last + 1)].paths,
                      back[dag_clamp(arcs[i + 1].node, last + 1)].paths);
        for (i += DAG_LEAST_ARCS; i < end; i++)
            dag_add_lanes(back[index].paths, back[dag_clamp(arcs[i].node, last + 1)].paths);
        if (count && targets[count - 1] == index) back[index].paths[--count] = 1;
    }
}

/* The same code, compiled with wider vectors. */
TLRI_VECTOR_CODE static void dag_count_back_with_simd(const dag_scratch *scratch,
                                                      const uint32_t *targets, size_t count) {
    dag_count_back(scratch, targets, count);
}

/* A chain runs from the end with the lower cell number. */
typedef struct dag_walk {
    const dag_arc *arcs;
    const dag_fork *forks;
    const uint32_t *back; /* its lane of the first node's counts */
    uint32_t way, target, at;
    uint32_t steps, is_blocked;
} dag_walk;

TLRI_INLINE void dag_start_walk(dag_walk *walk, const dag_view *view, uint32_t target,
                                uint32_t lane) {
    const dag_scratch *scratch = view->scratch;
    uint32_t way =
        view->request->viewer < scratch->nodes.items[target].cell ? DAG_ONWARD : DAG_BACK;
    walk->arcs = scratch->arcs[way].items, walk->forks = scratch->forks[way].items;
    walk->back = (const uint32_t *)tlri_align_to_cache_line(scratch->back.items) + lane;
    walk->way = way, walk->target = target, walk->at = way == DAG_ONWARD ? 0 : target;
    walk->steps = view->bfs->cells.items[target].steps;
    walk->is_blocked = false;
}

TLRI_INLINE void dag_offer_arc(tlri_chain_choice *choice, const dag_node *nodes,
                               const dag_walk *walk, uint32_t arc, bool highest) {
    uint32_t next = walk->arcs[arc].node;
    uint32_t onward = walk->back[(size_t)TLRI_MIN(next, walk->target + 1) * DAG_LANES];
    tlri_offer_step(choice, nodes[next].paths * onward, nodes[next].cell, arc, highest);
}

/* Takes a step, and returns the choice, whose `step` is the arc. */
TLRI_INLINE tlri_chain_choice dag_step(const dag_node *nodes, dag_walk *walk, bool highest) {
    tlri_chain_choice choice = {0};
    uint32_t arc = nodes[walk->at].first[walk->way], end = nodes[walk->at + 1].first[walk->way];
    dag_offer_arc(&choice, nodes, walk, arc, highest);
    dag_offer_arc(&choice, nodes, walk, arc + 1, highest);
    for (arc += DAG_LEAST_ARCS; arc < end; arc++) dag_offer_arc(&choice, nodes, walk, arc, highest);
    walk->at = walk->arcs[choice.step].node;
    return choice;
}

/* The node to which a chain goes from a fork. `back` is its lane of the first node's counts. */
TLRI_INLINE size_t dag_choose(const dag_fork *fork, const dag_node *nodes, const uint32_t *back,
                              bool highest) {
    size_t best = fork->next[highest ? 2 : 0];
    uint32_t most = nodes[best].paths * back[best * DAG_LANES];
    TLRI_UNROLL(2)
    for (int i = 1; i < 3; i++) {
        size_t next = fork->next[highest ? 2 - i : i];
        uint32_t paths = nodes[next].paths * back[next * DAG_LANES];
        best ^= (best ^ next) & ((size_t)0 - (paths > most));
        most = TLRI_MAX(most, paths);
    }
    return best;
}

/* Takes any step but the last, and notes whether a wall stops it. */
TLRI_INLINE void dag_step_among_walls(const dag_node *nodes, dag_walk *walk, bool highest) {
    const dag_fork *fork = &walk->forks[walk->at];
    if (TLRI_UNLIKELY(fork->needs_arcs)) {
        walk->is_blocked |= walk->arcs[dag_step(nodes, walk, highest).step].has_wall;
    } else {
        walk->at = (uint32_t)dag_choose(fork, nodes, walk->back, highest);
    }
    walk->is_blocked |= walk->forks[walk->at].is_wall;
}

/* Returns those of some lanes whose chain meets no wall, which without `peek` gives sight. */
TLRI_INLINE uint32_t dag_clear_chains(const dag_view *view, const uint32_t *targets, uint32_t lanes,
                                      bool highest) {
    const dag_node *nodes = view->scratch->nodes.items;
    dag_walk walks[DAG_LANES], *end = walks;
    for (uint32_t left = lanes; left; left &= left - 1) {
        uint32_t lane = (uint32_t)tlri_lowest_bit(left);
        dag_start_walk(end++, view, targets[lane], lane);
    }
    /* The shorter walks come first. Each goes on past a wall, which costs less than a branch. */
    dag_walk *unfinished = walks;
    for (uint32_t step = 1; unfinished < end; step++) {
        while (unfinished < end && unfinished->steps == step) unfinished++;
        for (dag_walk *walk = unfinished; walk < end; walk++)
            dag_step_among_walls(nodes, walk, highest);
    }
    uint32_t clear = 0;
    for (dag_walk *walk = walks; lanes; walk++, lanes &= lanes - 1) {
        /* Only a wall on an edge can block a last step. */
        if (view->rule.edges)
            walk->is_blocked |= walk->arcs[dag_step(nodes, walk, highest).step].has_wall;
        clear |= (uint32_t)!walk->is_blocked << tlri_lowest_bit(lanes);
    }
    return clear;
}

/* Whether a node has both clear and blocked paths. */
TLRI_INLINE bool dag_is_mixed(const dag_node *node) {
    return (~node->flags & (DAG_SOME_CLEAR | DAG_SOME_BLOCKED)) == 0;
}

/*
 * Counts the paths to up to DAG_LANES targets. Without `peek`, it returns the lanes that have
 * sight, among those whose paths are neither all clear nor all blocked.
 */
static uint32_t dag_test_lanes(const dag_view *view, const uint32_t *targets, size_t count) {
    if (TLRI_USES_SIMD(view->query)) {
        dag_count_back_with_simd(view->scratch, targets, count);
    } else {
        dag_count_back(view->scratch, targets, count);
    }
    if (view->rule.options->peek) return 0;
    uint32_t lanes = 0;
    for (size_t lane = 0; lane < count; lane++)
        lanes |= (uint32_t)dag_is_mixed(&view->scratch->nodes.items[targets[lane]]) << lane;
    uint32_t clear = dag_clear_chains(view, targets, lanes, false);
    bool needs_both = view->rule.options->both_rays;
    uint32_t other = dag_clear_chains(view, targets, needs_both ? clear : lanes & ~clear, true);
    return needs_both ? other : clear | other;
}

static bool dag_trace_rays(const dag_view *view, uint32_t target, uint32_t lane,
                           bool with_fractions, tlri_rays *rays) {
    const tlr_surface *surface = view->rule.world->surface;
    const dag_node *nodes = view->scratch->nodes.items;
    dag_walk start;
    dag_start_walk(&start, view, target, lane);
    tlri_traced_chains chains = {view->scratch->chains.items, start.steps + 1, false};
    tlri_ray_cell *cell = chains.cells;
    for (int highest = 0; highest <= chains.tied; highest++, cell++) {
        dag_walk walk = start;
        *cell = (tlri_ray_cell){nodes[walk.at].cell, 0, 0, 0};
        for (uint32_t step = 0; step < walk.steps; step++, cell++) {
            tlri_chain_choice choice = dag_step(nodes, &walk, highest);
            uint32_t edge = walk.arcs[choice.step].edge;
            chains.tied |= tlri_choice_is_tied(choice);
            cell->exit = (uint8_t)(edge - surface->first_edge[cell->cell]);
            cell[1] = (tlri_ray_cell){nodes[walk.at].cell, surface->backs[edge], 0, 0};
        }
    }
    return tlri_rays_from_traced_chains(view->query, chains, with_fractions, start.way == DAG_BACK,
                                        rays);
}

/* A wall is lit if a neighbour that is one step nearer is open and has sight. */
static bool dag_is_lit(const dag_view *view, const dag_node *node) {
    const dag_arc *arcs = view->scratch->arcs[DAG_BACK].items;
    for (uint32_t i = node->first[DAG_BACK]; i < node[1].first[DAG_BACK]; i++) {
        uint32_t flags = view->scratch->nodes.items[arcs[i].node].flags;
        if ((flags & (DAG_IN_SIGHT | DAG_WALL)) == DAG_IN_SIGHT && !arcs[i].has_wall) return true;
    }
    return false;
}

/*
 * Adds a node's cell if it shows, and returns false when memory runs out. If it is a target, `lane`
 * is its lane, and `clear_lanes` is from dag_test_lanes().
 */
TLRI_INLINE bool dag_add_cell(const dag_view *view, uint32_t index, uint32_t lane,
                              uint32_t clear_lanes, tlri_fov_result *seen) {
    const tlr_sight_options *options = view->rule.options;
    dag_node *node = &view->scratch->nodes.items[index];
    const bool is_mixed = dag_is_mixed(node);
    /* The tabletop rule needs both chains to be clear, even on level ground. */
    const bool may_be_low = (node->flags & DAG_MAY_BE_LOW) ||
                            (view->rule.heights.rule == TLR_HEIGHTS_TABLETOP && is_mixed);
    tlri_visible_cell found = {
        node->cell, ((node->flags & DAG_SOME_BLOCKED) == 0) | (is_mixed & (clear_lanes >> lane)),
        0};
    tlri_rays rays = {NULL, 0};
    if (options->peek && is_mixed) {
        if (!dag_trace_rays(view, index, lane, may_be_low, &rays)) return false;
        found.has_sight = tlri_test_rays(view->rule.world, &rays, options).sight.visible;
    }
    node->flags |= DAG_IN_SIGHT * (uint32_t)found.has_sight;
    bool shows = found.has_sight;
    if (node->flags & DAG_WALL) shows |= dag_is_lit(view, node);
    if (!view->directions && !may_be_low) {
        tlri_fov_add_word(seen, (ptrdiff_t)(found.cell / 64), (uint64_t)shows << found.cell % 64,
                          (uint64_t)found.has_sight << found.cell % 64);
        return true;
    }
    if (!shows) return true;
    if (view->directions) {
        const tlri_chain_direction *way = &view->directions[index];
        if (!tlri_cone_holds(view->request->cone, tlri_atan2(way->right, way->ahead))) return true;
    }
    if (may_be_low) {
        if (!rays.count && !dag_trace_rays(view, index, lane, true, &rays)) return false;
        tlr_status status = tlri_filter_rays_by_heights(view->query, &rays, options, &found);
        if (status != TLR_VISIBLE) return status >= 0;
    }
    tlri_fov_add_cell(seen, found.cell, found.has_sight);
    return true;
}

static bool dag_add_cells(const dag_view *view, tlri_fov_result *seen) {
    const dag_scratch *scratch = view->scratch;
    const uint32_t *targets = scratch->targets.items;
    tlri_fov_add_cell(seen, view->request->viewer, true);
    if (scratch->targets.count) {
        dag_list_forks(view, DAG_BACK);
        dag_list_forks(view, DAG_ONWARD);
        dag_lanes *back = tlri_align_to_cache_line(scratch->back.items);
        back[view->bfs->cells.count] = (dag_lanes){{0}};
    }
    uint32_t next = 0, clear_lanes = 0;
    for (uint32_t index = 1; index < view->bfs->cells.count; index++) {
        uint32_t lane = next % DAG_LANES;
        bool is_target = targets[next] == index;
        if (lane == 0 && is_target) {
            clear_lanes = dag_test_lanes(view, targets + next,
                                         TLRI_MIN(scratch->targets.count - next, DAG_LANES));
        }
        next += is_target;
        if (!dag_add_cell(view, index, lane, clear_lanes, seen)) return false;
    }
    return true;
}

bool tlri_try_chain_view(tlr_query *query, const tlri_fov_request *request, tlri_fov_result *seen,
                         tlr_status *status) {
    static const tlri_scratch_kind kind = {sizeof(dag_scratch), dag_release};
    if (tlri_has_chart(request->world->surface) || request->metric == TLR_METRIC_KING) return false;
    dag_view view = {.query = query, .request = request};
    tlri_make_flat_rule(&view.rule, request->world, &request->rule);
    view.scratch = tlri_query_scratch(query, &kind);
    view.bfs = tlri_search_steps(query, request->viewer, (uint32_t)request->radius, TLR_NO_CELL);
    if (view.bfs && view.bfs->cells.count > DAG_MOST_NODES) return false;
    bool has_memory = view.scratch && view.bfs && dag_reserve(&view);
    if (has_memory) {
        dag_list_arcs(&view);
        if (!dag_classify(&view)) return false;
    }
    if (has_memory && !tlri_cone_is_full(request->cone))
        has_memory = (view.directions = tlri_chain_directions(query, view.bfs)) != NULL;
    *status = has_memory && dag_add_cells(&view, seen) ? TLR_OK : TLRI_OUT_OF_MEMORY(&query->error);
    return true;
}
