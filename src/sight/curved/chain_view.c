/*
 * Field of view on surfaces where every ray is a chain of cells (ray/cell_chains.c): donuts, meshes
 * and graphs.
 *
 *   1. A breadth-first search gives the directed acyclic graph of all shortest paths.
 *   2. One pass over it counts the paths from the viewer to each cell, and finds the cells whose
 *      paths are all clear or all blocked.
 *   3. The other cells need their own chains, and so the counts of paths back from them. Those
 *      are summed for 32 cells at once, one to a lane, in loops that compilers vectorize.
 */
#include "sight/curved/curved_sight.h"
#include "sight/ray/cell_chains.h"
#include "sight/ray/chart.h"

/* Time grows with the square of the nodes, so the general code is faster for very many. */
enum { DAG_LANES = 32, DAG_MOST_NODES = 8192 };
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
} dag_node;

typedef struct dag_arc {
    uint32_t node, edge;
} dag_arc;

typedef struct dag_lanes {
    uint32_t paths[DAG_LANES];
} dag_lanes;

typedef struct dag_scratch {
    TLRI_ARRAY(dag_node) nodes; /* by index in the search, and one more */
    TLRI_ARRAY(dag_arc) arcs[2];
    TLRI_ARRAY(uint32_t) targets; /* the nodes that may need their chains */
    TLRI_ARRAY(dag_lanes) back;   /* for each node, its paths to each lane's target */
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
                  scratch->targets.items, scratch->back.items, scratch->chains.items);
}

static bool dag_reserve(const dag_view *view) {
    const tlr_allocator *allocator = &view->query->allocator;
    const tlri_visited_cell *cells = view->bfs->cells.items;
    dag_scratch *scratch = view->scratch;
    size_t count = view->bfs->cells.count;
    size_t arcs = count * view->rule.world->surface->info.max_degree + 1;
    if (!TLRI_RESERVE(allocator, &scratch->nodes, count + 1) ||
        !TLRI_RESERVE(allocator, &scratch->arcs[DAG_BACK], arcs) ||
        !TLRI_RESERVE(allocator, &scratch->arcs[DAG_ONWARD], arcs) ||
        !TLRI_RESERVE(allocator, &scratch->targets, count) ||
        !TLRI_RESERVE(allocator, &scratch->back, count + 1) ||
        !TLRI_RESERVE(allocator, &scratch->chains, 2 * ((size_t)cells[count - 1].steps + 1))) {
        return false;
    }
    return true;
}

/* The search lists cells ring by ring, so an index tells whether a neighbour is nearer or further.
 */
static void dag_list_arcs(const dag_view *view) {
    const tlr_surface *surface = view->rule.world->surface;
    const uint32_t *neighbours = surface->neighbours, *positions = view->bfs->positions;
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
        nodes[i] = (dag_node){.cell = cells[i].cell, .first = {backs, onwards}};
        uint32_t edge = surface->first_edge[cells[i].cell];
        for (uint32_t end = surface->first_edge[cells[i].cell + 1]; edge < end; edge++) {
            if (neighbours[edge] == TLR_NO_CELL) continue;
            uint32_t position = positions[neighbours[edge] & ~TLRI_MIRRORED];
            if (position - 1 < ring) back[backs++] = (dag_arc){position - 1, edge};
            if (position > ring_end) onward[onwards++] = (dag_arc){position - 1, edge};
        }
    }
    nodes[count] = (dag_node){.first = {backs, onwards}};
}

TLRI_INLINE bool dag_edge_blocks(const dag_view *view, uint32_t edge) {
    return view->rule.edges && tlri_bit(view->rule.world->edges[TLRI_SIGHT].bits, edge);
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
    nodes->paths = 1, nodes->flags = DAG_SOME_CLEAR | DAG_IN_SIGHT;
    bool is_enclosed = rule->has_objects && tlri_encloses_unit(rule->world, nodes->cell);
    nodes->highest = is_enclosed ? INT32_MAX : INT32_MIN;
    for (uint32_t index = 1; index < view->bfs->cells.count; index++) {
        dag_node *node = &nodes[index];
        uint64_t paths = 0;
        uint32_t flags = 0;
        for (uint32_t i = node->first[DAG_BACK]; i < node[1].first[DAG_BACK]; i++) {
            const dag_node *before = &nodes[arcs[i].node];
            uint32_t passed = before->flags & both;
            if (before->flags & DAG_WALL) passed = (passed | DAG_SOME_BLOCKED) & past_wall;
            flags |= dag_edge_blocks(view, arcs[i].edge) ? DAG_SOME_BLOCKED : passed;
            paths += before->paths;
        }
        if (paths >> TLRI_COUNT_BITS) return false;
        bool needs_chains = flags == both;
        if (rule->walls) flags |= DAG_WALL * (uint32_t)tlri_bit(rule->walls, node->cell);
        if (has_heights && dag_may_be_low(view, node)) {
            flags |= DAG_MAY_BE_LOW;
            needs_chains = flags & (DAG_SOME_CLEAR | DAG_WALL);
        }
        node->paths = (uint32_t)paths, node->flags = flags;
        *targets = index;
        targets += needs_chains;
    }
    view->scratch->targets.count = (size_t)(targets - view->scratch->targets.items);
    return true;
}

TLRI_INLINE void dag_add_lanes(dag_lanes *sum, const dag_lanes *a, const dag_lanes *b) {
    dag_lanes result;
    for (int lane = 0; lane < DAG_LANES; lane++)
        result.paths[lane] = a->paths[lane] + b->paths[lane];
    *sum = result;
}

/*
 * Counts the paths from each node to each of up to DAG_LANES targets, which are in rising order.
 * Nodes after the last target have none, so the first of those stands for them all.
 */
static void dag_count_back(const dag_scratch *scratch, const uint32_t *targets, size_t count) {
    const dag_node *nodes = scratch->nodes.items;
    const dag_arc *arcs = scratch->arcs[DAG_ONWARD].items;
    dag_lanes *back = scratch->back.items;
    const uint32_t last = targets[count - 1];
    back[last + 1] = (dag_lanes){{0}};
    for (uint32_t index = last + 1; index--;) {
        uint32_t i = nodes[index].first[DAG_ONWARD], end = nodes[index + 1].first[DAG_ONWARD];
        /* Most nodes have up to two arcs, which take no branch. */
        const dag_lanes *first = &back[TLRI_MIN(i < end ? arcs[i].node : UINT32_MAX, last + 1)];
        const dag_lanes *second =
            &back[TLRI_MIN(i + 1 < end ? arcs[i + 1].node : UINT32_MAX, last + 1)];
        dag_add_lanes(&back[index], first, second);
        for (i += 2; i < end; i++) {
            const dag_lanes sum = back[index];
            dag_add_lanes(&back[index], &sum, &back[TLRI_MIN(arcs[i].node, last + 1)]);
        }
        if (count && targets[count - 1] == index) back[index].paths[--count] = 1;
    }
}

/* A chain runs from the end with the lower cell number. */
typedef struct dag_walk {
    const dag_node *nodes;
    const dag_arc *arcs;
    const dag_lanes *back;
    size_t lane;
    int way;
    uint32_t target, start, end;
} dag_walk;

static dag_walk dag_walk_to(const dag_scratch *scratch, uint32_t target, size_t lane) {
    const dag_node *nodes = scratch->nodes.items;
    int way = nodes->cell < nodes[target].cell ? DAG_ONWARD : DAG_BACK;
    return (dag_walk){
        nodes,  scratch->arcs[way].items,       scratch->back.items,           lane, way,
        target, way == DAG_ONWARD ? 0 : target, way == DAG_ONWARD ? target : 0};
}

TLRI_INLINE dag_arc dag_step(const dag_walk *walk, uint32_t from, bool highest, bool *tied) {
    const dag_node *nodes = walk->nodes;
    tlri_chain_choice choice = {0};
    for (uint32_t i = nodes[from].first[walk->way]; i < nodes[from + 1].first[walk->way]; i++) {
        uint32_t next = walk->arcs[i].node;
        uint32_t onward = walk->back[TLRI_MIN(next, walk->target + 1)].paths[walk->lane];
        tlri_offer_step(&choice, nodes[next].paths * onward, nodes[next].cell, i, highest);
    }
    *tied |= tlri_choice_is_tied(choice);
    return walk->arcs[choice.step];
}

/* Without `peek`, any wall stops a chain. On the way back, a node's flags may settle the rest. */
static bool dag_chains_are_clear(const dag_view *view, const dag_walk *walk) {
    const bool needs_both = view->rule.options->both_rays;
    for (bool highest = false, tied = false;; highest = true) {
        bool clear = true;
        for (uint32_t at = walk->start; clear && at != walk->end;) {
            dag_arc arc = dag_step(walk, at, highest, &tied);
            uint32_t flags = walk->nodes[at = arc.node].flags;
            clear = !dag_edge_blocks(view, arc.edge) && (at == walk->end || !(flags & DAG_WALL));
            if (walk->way == DAG_ONWARD) continue;
            clear &= (flags & DAG_SOME_CLEAR) != 0;
            if (!(flags & DAG_SOME_BLOCKED)) break;
        }
        if (highest || !tied || clear != needs_both) return clear;
    }
}

static bool dag_trace_rays(const dag_view *view, const dag_walk *walk, bool with_fractions,
                           tlri_rays *rays) {
    const tlr_surface *surface = view->rule.world->surface;
    tlri_traced_chains chains = {view->scratch->chains.items, 0, false};
    tlri_ray_cell *cell = chains.cells;
    for (int highest = 0; highest <= chains.tied; highest++, cell++) {
        *cell = (tlri_ray_cell){walk->nodes[walk->start].cell, 0, 0, 0};
        for (uint32_t at = walk->start; at != walk->end; cell++) {
            dag_arc arc = dag_step(walk, at, highest, &chains.tied);
            cell->exit = (uint8_t)(arc.edge - surface->first_edge[cell->cell]);
            cell[1] =
                (tlri_ray_cell){walk->nodes[at = arc.node].cell, surface->backs[arc.edge], 0, 0};
        }
        if (!highest) chains.length = (size_t)(cell - chains.cells) + 1;
    }
    return tlri_rays_from_traced_chains(view->query, chains, with_fractions, walk->way == DAG_BACK,
                                        rays);
}

/* A wall is lit if a neighbour that is one step nearer is open and has sight. */
static bool dag_is_lit(const dag_view *view, const dag_node *node) {
    const dag_arc *arcs = view->scratch->arcs[DAG_BACK].items;
    for (uint32_t i = node->first[DAG_BACK]; i < node[1].first[DAG_BACK]; i++) {
        uint32_t flags = view->scratch->nodes.items[arcs[i].node].flags;
        if ((flags & (DAG_IN_SIGHT | DAG_WALL)) == DAG_IN_SIGHT &&
            !dag_edge_blocks(view, arcs[i].edge))
            return true;
    }
    return false;
}

/* Adds a node's cell if it shows. `lane` is its lane, if it is a target. False without memory. */
TLRI_INLINE bool dag_add_cell(const dag_view *view, uint32_t index, size_t lane,
                              tlri_fov_result *seen) {
    const tlr_sight_options *options = view->rule.options;
    dag_node *node = &view->scratch->nodes.items[index];
    bool may_be_low = node->flags & DAG_MAY_BE_LOW;
    tlri_visible_cell found = {node->cell, node->flags & DAG_SOME_CLEAR, 0};
    tlri_rays rays = {NULL, 0};
    dag_walk walk = dag_walk_to(view->scratch, index, lane);
    if (found.has_sight && (node->flags & DAG_SOME_BLOCKED)) {
        /* The tabletop rule needs both chains to be clear, even on level ground. */
        may_be_low |= view->rule.heights.rule == TLR_HEIGHTS_TABLETOP;
        if (options->peek && !dag_trace_rays(view, &walk, may_be_low, &rays)) return false;
        found.has_sight = options->peek
                              ? tlri_test_rays(view->rule.world, &rays, options).sight.visible
                              : dag_chains_are_clear(view, &walk);
    }
    node->flags |= found.has_sight ? DAG_IN_SIGHT : 0;
    if (!found.has_sight && !((node->flags & DAG_WALL) && dag_is_lit(view, node))) return true;
    if (view->directions) {
        const tlri_chain_direction *way = &view->directions[index];
        if (!tlri_cone_holds(view->request->cone, tlri_atan2(way->right, way->ahead))) return true;
    }
    if (may_be_low) {
        if (!rays.count && !dag_trace_rays(view, &walk, true, &rays)) return false;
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
    size_t next = 0;
    for (uint32_t index = 1; index < view->bfs->cells.count; index++) {
        size_t lane = next % DAG_LANES;
        if (next < scratch->targets.count && targets[next] == index) {
            if (lane == 0) {
                dag_count_back(scratch, targets + next,
                               TLRI_MIN(scratch->targets.count - next, DAG_LANES));
            }
            next++;
        }
        if (!dag_add_cell(view, index, lane, seen)) return false;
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
