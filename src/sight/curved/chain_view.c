/*
 * Field of view on surfaces where every ray is a chain of cells (ray/cell_chains.c): donuts, meshes
 * and graphs.
 *
 *   1. A breadth-first search gives the directed acyclic graph of all shortest paths.
 *   2. One pass over it counts the paths from the viewer to each cell, and finds the cells whose
 *      paths are all clear or all blocked.
 *   3. The other cells need their own chains, and so the counts of paths back from them. Those are
 *      summed for 32 cells at once, in loops that compilers vectorize (chain_walks.c).
 *   4. The 32 chains then take a step each in turn, so that no step waits for the one before.
 *
 * Most nodes have one or two arcs each way. Arcs to a spare node, which has no paths, pad each list
 * to two, and so a loop over arcs is seldom mispredicted.
 */
#include "sight/curved/chain_walks.h"
#include "sight/ray/chart.h"

static void dag_release(void *memory, const tlr_allocator *allocator) {
    tlri_dag_scratch *scratch = memory;
    TLRI_FREE_ALL(allocator, scratch->nodes.items, scratch->arcs[0].items, scratch->arcs[1].items,
                  scratch->forks[0].items, scratch->forks[1].items, scratch->targets.items,
                  scratch->back.items, scratch->chains.items);
}

static bool dag_reserve(const tlri_dag_view *view) {
    const tlr_allocator *allocator = &view->query->allocator;
    const tlri_visited_cell *cells = view->bfs->cells.items;
    tlri_dag_scratch *scratch = view->scratch;
    size_t count = view->bfs->cells.count;
    size_t arcs = count * (view->rule.world->surface->info.max_degree + TLRI_DAG_LEAST_ARCS);
    if (!TLRI_RESERVE(allocator, &scratch->nodes, count + 1) ||
        !TLRI_RESERVE(allocator, &scratch->arcs[TLRI_DAG_BACK], arcs) ||
        !TLRI_RESERVE(allocator, &scratch->arcs[TLRI_DAG_ONWARD], arcs) ||
        !TLRI_RESERVE(allocator, &scratch->forks[TLRI_DAG_BACK], count) ||
        !TLRI_RESERVE(allocator, &scratch->forks[TLRI_DAG_ONWARD], count) ||
        !TLRI_RESERVE(allocator, &scratch->targets, count) ||
        !TLRI_RESERVE(allocator, &scratch->back, count + 2) ||
        !TLRI_RESERVE(allocator, &scratch->chains, 2 * ((size_t)cells[count - 1].steps + 1))) {
        return false;
    }
    return true;
}

/* Pads the arcs from `first` to `end`, and returns their new end. */
TLRI_INLINE uint32_t dag_pad_arcs(tlri_dag_arc *arcs, uint32_t first, uint32_t end,
                                  uint32_t spare) {
    const tlri_dag_arc padding = {(uint16_t)spare, false, 0};
    arcs[end] = padding, arcs[end + 1] = padding;
    return TLRI_MAX(end, first + TLRI_DAG_LEAST_ARCS);
}

/* The search lists cells ring by ring, so an index tells whether a neighbour is nearer or further.
 */
static void dag_list_arcs(const tlri_dag_view *view) {
    const tlr_world *world = view->rule.world;
    const uint32_t *neighbours = world->surface->neighbours, *positions = view->bfs->positions;
    const uint32_t *first_edge = world->surface->first_edge;
    const uint64_t *edge_walls = view->rule.edges ? world->edges[TLRI_SIGHT].bits : NULL;
    const tlri_visited_cell *cells = view->bfs->cells.items;
    const uint32_t count = (uint32_t)view->bfs->cells.count;
    tlri_dag_node *nodes = view->scratch->nodes.items;
    tlri_dag_arc *back = view->scratch->arcs[TLRI_DAG_BACK].items;
    tlri_dag_arc *onward = view->scratch->arcs[TLRI_DAG_ONWARD].items;
    uint32_t backs = 0, onwards = 0;
    for (uint32_t i = 0, ring = 0, ring_end = 1; i < count; i++) {
        if (i == ring_end) {
            for (ring = i; ring_end < count && cells[ring_end].steps == cells[i].steps;) ring_end++;
        }
        const tlr_cell cell = cells[i].cell;
        const uint32_t first_back = backs, first_onward = onwards;
        nodes[i] = (tlri_dag_node){.cell = cell, .first = {backs, onwards}};
        for (uint32_t edge = first_edge[cell], end = first_edge[cell + 1]; edge < end; edge++) {
            if (neighbours[edge] == TLR_NO_CELL) continue;
            uint32_t position = positions[neighbours[edge] & ~TLRI_MIRRORED];
            tlri_dag_arc arc = {(uint16_t)(position - 1), edge_walls && tlri_bit(edge_walls, edge),
                                edge};
            back[backs] = arc, onward[onwards] = arc;
            backs += position - 1 < ring, onwards += position > ring_end;
        }
        backs = dag_pad_arcs(back, first_back, backs, count);
        onwards = dag_pad_arcs(onward, first_onward, onwards, count);
    }
    nodes[count] = (tlri_dag_node){.first = {backs, onwards}, .highest = INT32_MIN};
}

/* Sets `highest`, and returns whether anything on a node's paths rises above the lower head. */
static bool dag_may_be_low(const tlri_dag_view *view, tlri_dag_node *node) {
    const tlr_world *world = view->rule.world;
    const tlri_dag_node *nodes = view->scratch->nodes.items;
    const tlri_dag_arc *arcs = view->scratch->arcs[TLRI_DAG_BACK].items;
    int32_t before = INT32_MIN, ground = tlri_elevation(world, node->cell);
    for (uint32_t i = node->first[TLRI_DAG_BACK]; i < node[1].first[TLRI_DAG_BACK]; i++)
        before = TLRI_MAX(before, nodes[arcs[i].node].highest);
    if (view->rule.has_objects && tlri_has_cover(world, node->cell)) before = INT32_MAX;
    node->highest = TLRI_MAX(before, ground);
    return before > TLRI_MIN(tlri_elevation(world, nodes->cell) + view->rule.heights.eye,
                             ground + view->rule.heights.target);
}

/* Counts paths, sets flags and lists the targets. Returns false if a count is too large. */
static bool dag_classify(const tlri_dag_view *view) {
    const tlri_flat_rule *rule = &view->rule;
    const tlri_dag_arc *arcs = view->scratch->arcs[TLRI_DAG_BACK].items;
    const uint32_t both = TLRI_DAG_SOME_CLEAR | TLRI_DAG_SOME_BLOCKED;
    /* With `peek` a chain may pass a wall, so no cell is known to be hidden. */
    const uint32_t past_wall = rule->options->peek ? both : TLRI_DAG_SOME_BLOCKED;
    const bool has_heights = rule->elevation || rule->has_objects;
    tlri_dag_node *nodes = view->scratch->nodes.items;
    uint32_t *targets = view->scratch->targets.items;
    nodes->paths = 1, nodes->flags = TLRI_DAG_SOME_CLEAR | TLRI_DAG_IN_SIGHT,
    nodes->passed = TLRI_DAG_SOME_CLEAR;
    bool is_enclosed = rule->has_objects && tlri_encloses_unit(rule->world, nodes->cell);
    nodes->highest = is_enclosed ? INT32_MAX : INT32_MIN;
    for (uint32_t index = 1; index < view->bfs->cells.count; index++) {
        tlri_dag_node *node = &nodes[index];
        uint64_t paths = 0;
        uint32_t flags = 0;
        for (uint32_t i = node->first[TLRI_DAG_BACK]; i < node[1].first[TLRI_DAG_BACK]; i++) {
            const tlri_dag_node *before = &nodes[arcs[i].node];
            flags |= arcs[i].has_wall ? TLRI_DAG_SOME_BLOCKED : before->passed;
            paths += before->paths;
        }
        if (paths >> TLRI_COUNT_BITS) return false;
        bool needs_chains = flags == both;
        bool is_wall = rule->walls && tlri_bit(rule->walls, node->cell);
        node->passed = is_wall ? (flags | TLRI_DAG_SOME_BLOCKED) & past_wall : flags;
        flags |= TLRI_DAG_WALL * (uint32_t)is_wall;
        if (has_heights && dag_may_be_low(view, node)) {
            flags |= TLRI_DAG_MAY_BE_LOW;
            needs_chains = flags & (TLRI_DAG_SOME_CLEAR | TLRI_DAG_WALL);
        }
        node->paths = (uint32_t)paths, node->flags = flags;
        *targets = index;
        targets += needs_chains;
    }
    *targets = 0;
    view->scratch->targets.count = (size_t)(targets - view->scratch->targets.items);
    return true;
}

/* A wall is lit if a neighbour that is one step nearer is open and has sight. */
static bool dag_is_lit(const tlri_dag_view *view, const tlri_dag_node *node) {
    const tlri_dag_arc *arcs = view->scratch->arcs[TLRI_DAG_BACK].items;
    for (uint32_t i = node->first[TLRI_DAG_BACK]; i < node[1].first[TLRI_DAG_BACK]; i++) {
        uint32_t flags = view->scratch->nodes.items[arcs[i].node].flags;
        if ((flags & (TLRI_DAG_IN_SIGHT | TLRI_DAG_WALL)) == TLRI_DAG_IN_SIGHT && !arcs[i].has_wall)
            return true;
    }
    return false;
}

/*
 * Adds a node's cell if it shows, and returns false when memory runs out. If it is a target, `lane`
 * is its lane, and `clear_lanes` is from tlri_dag_test_lanes().
 */
TLRI_INLINE bool dag_add_cell(const tlri_dag_view *view, uint32_t index, uint32_t lane,
                              uint32_t clear_lanes, tlri_fov_result *seen) {
    const tlr_sight_options *options = view->rule.options;
    tlri_dag_node *node = &view->scratch->nodes.items[index];
    const bool is_mixed = tlri_dag_is_mixed(node);
    /* The tabletop rule needs both chains to be clear, even on level ground. */
    const bool may_be_low = (node->flags & TLRI_DAG_MAY_BE_LOW) ||
                            (view->rule.heights.rule == TLR_HEIGHTS_TABLETOP && is_mixed);
    tlri_visible_cell found = {
        node->cell,
        ((node->flags & TLRI_DAG_SOME_BLOCKED) == 0) | (is_mixed & (clear_lanes >> lane)), 0};
    tlri_rays rays = {NULL, 0};
    if (options->peek && is_mixed) {
        if (!tlri_dag_trace_rays(view, index, lane, may_be_low, &rays)) return false;
        found.has_sight = tlri_test_rays(view->rule.world, &rays, options).sight.visible;
    }
    node->flags |= TLRI_DAG_IN_SIGHT * (uint32_t)found.has_sight;
    bool shows = found.has_sight;
    if (node->flags & TLRI_DAG_WALL) shows |= dag_is_lit(view, node);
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
        if (!rays.count && !tlri_dag_trace_rays(view, index, lane, true, &rays)) return false;
        tlr_status status = tlri_filter_rays_by_heights(view->query, &rays, options, &found);
        if (status != TLR_VISIBLE) return status >= 0;
    }
    tlri_fov_add_cell(seen, found.cell, found.has_sight);
    return true;
}

static bool dag_add_cells(const tlri_dag_view *view, tlri_fov_result *seen) {
    const tlri_dag_scratch *scratch = view->scratch;
    const uint32_t *targets = scratch->targets.items;
    tlri_fov_add_cell(seen, view->request->viewer, true);
    if (scratch->targets.count) tlri_dag_prepare_walks(view);
    uint32_t next = 0, clear_lanes = 0;
    for (uint32_t index = 1; index < view->bfs->cells.count; index++) {
        uint32_t lane = next % TLRI_DAG_LANES;
        bool is_target = targets[next] == index;
        if (lane == 0 && is_target) {
            clear_lanes = tlri_dag_test_lanes(
                view, targets + next, TLRI_MIN(scratch->targets.count - next, TLRI_DAG_LANES));
        }
        next += is_target;
        if (!dag_add_cell(view, index, lane, clear_lanes, seen)) return false;
    }
    return true;
}

bool tlri_try_chain_view(tlr_query *query, const tlri_fov_request *request, tlri_fov_result *seen,
                         tlr_status *status) {
    static const tlri_scratch_kind kind = {sizeof(tlri_dag_scratch), dag_release};
    if (tlri_has_chart(request->world->surface) || request->metric == TLR_METRIC_KING) return false;
    tlri_dag_view view = {.query = query, .request = request};
    tlri_make_flat_rule(&view.rule, request->world, &request->rule);
    view.scratch = tlri_query_scratch(query, &kind);
    view.bfs = tlri_search_steps(query, request->viewer, (uint32_t)request->radius, TLR_NO_CELL);
    if (view.bfs && view.bfs->cells.count > TLRI_DAG_MOST_NODES) return false;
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
