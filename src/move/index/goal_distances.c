/*
 * Reverse resumable A* (Silver, 2005) on the overlay graph. The distances of a region's slots are
 * carried down to a leaf when one of its cells is first asked about, and swept over the leaf. The
 * overlay search goes on whenever an answer lies beyond the horizon up to which it is exact.
 */
#include "move/index/goal_distances.h"

/* The first horizon lies this many plain steps past the shortest path, and the margin doubles. */
enum { FIRST_MARGIN_STEPS = 16 };

void tlri_goal_distances_release(tlri_goal_distances *distances, const tlr_allocator *allocator) {
    tlri_tree_search_release(&distances->search, allocator);
    tlri_node_pool_release(&distances->cells);
    tlri_node_pool_release(&distances->nodes);
}

static tlr_cost exact_cost(const tlri_tree_search *search, int64_t units) {
    bool too_far = units >= search->math->infinite || units > TLR_MAX_COST / search->tree->unit;
    return too_far ? TLR_MAX_COST : units * search->tree->unit;
}

/* Narrow lanes are exact only below their `infinite`. Wide ones hold all that a path may cost. */
static void extend_to(tlri_goal_distances *distances, tlr_cost horizon) {
    tlri_tree_search *search = &distances->search;
    int64_t units = TLRI_MIN(horizon / search->tree->unit + 1, search->math->infinite - 1);
    tlri_tree_search_extend(search, units);
    if (!search->heap.count) units = search->math->infinite - 1;
    distances->horizon = exact_cost(search, units);
    if (distances->horizon == TLR_MAX_COST)
        distances->horizon = search->wide ? TLR_COST_INFINITE : TLR_MAX_COST - 1;
    distances->epoch++;
}

static tlr_cost shortest_cost(const tlri_tree_search *search) {
    return search->has_start ? exact_cost(search, search->best) : 0;
}

static tlr_status start_search(tlri_goal_distances *distances) {
    tlri_tree_search *search = &distances->search;
    const tlri_tree_question *question = &distances->question;
    const tlr_allocator *allocator = &question->query->allocator;
    tlri_tree_search_run(search, question);
    if (!tlri_node_pool_begin(&distances->cells, allocator, question->query->world->cell_count) ||
        !tlri_node_pool_begin(&distances->nodes, allocator,
                              (uint32_t)question->tree->partition.parts.count))
        return tlri_rules_out_of_memory(&search->rules);
    tlr_cost margin = FIRST_MARGIN_STEPS * search->rules.profile.straight * TLRI_FACTOR_ONE;
    if (search->rules.status == TLR_OK) extend_to(distances, shortest_cost(search) + margin);
    return search->rules.status;
}

tlr_status tlri_goal_distances_begin(tlri_goal_distances *distances, tlr_query *query,
                                     tlri_rules *rules, const tlri_separator_tree *tree,
                                     tlr_cell start, tlr_cell goal, const tlri_unique_cells *ends) {
    distances->question =
        (tlri_tree_question){query, rules->options.mover, tree, start, goal, false, false, ends};
    distances->rules = rules;
    distances->epoch = 0;
    return start_search(distances) == TLR_OK ? TLR_OK : tlri_rules_out_of_memory(rules);
}

/* ---- From a region down to a leaf ---- */

/* Fills in the distances of the pivots that are not on the boundary. */
static void reach_pivots(tlri_tree_search *search, uint32_t node, void *row) {
    const tlri_min_plus *math = search->math;
    const tlri_tree_node *sizes = &search->tree->nodes[node];
    size_t boundary = sizes->boundary, pivots = sizes->pivots, width = sizes->vertices - boundary;
    void *inner = tlri_lane_address(math, row, boundary);
    const void *to_goal = tlri_end_row(search, TLRI_IN, node);
    const void *table = tlri_table_lanes(search, tlri_inner_tables_of(search->tree, node).to_vertex,
                                         0, boundary * pivots);
    if (!width) return;
    tlri_fill_lanes(search->wide, inner, 0, tlri_padded(width), math->infinite);
    if (to_goal) math->relax(inner, tlri_lane_address(math, to_goal, boundary), 0, width);
    math->multiply((tlri_matrix){inner, 0}, (tlri_matrix){row, 0},
                   (tlri_matrix){tlri_lane_address(math, table, pivots - width), pivots}, 1,
                   boundary, width);
}

/* Writes the distances of a node's boundary. `above` is its parent's row, unless it is a region. */
static void read_boundary(const tlri_tree_search *search, uint32_t node, size_t above,
                          tlri_lane_buffer *boundary) {
    const tlri_separator_tree *tree = search->tree;
    size_t count = tree->nodes[node].boundary;
    if (tree->nodes[node].overlay.size) {
        const tlri_reached_region *region = tlri_reached(search, node);
        tlri_fill_lanes(search->wide, boundary, 0, count, search->math->infinite);
        if (region)
            memcpy(boundary, tlri_labels_of(search, region).distance,
                   count * search->math->lane_bytes);
        return;
    }
    uint32_t parent = tlri_part_of(tree, node)->parent;
    size_t side = node - tlri_part_of(tree, parent)->children;
    uint16_t(*in_child)[2] = tlri_inner_tables_of(tree, parent).in_child;
    const void *row = tlri_search_row(search, above);
    for (size_t i = 0; i < tree->nodes[parent].vertices; i++) {
        size_t vertex = TLRI_MIN(in_child[i][side], TLRI_MAX_VERTICES); /* a spare lane for none */
        tlri_set_lane(search->wide, boundary, vertex, tlri_lane(search->wide, row, i));
    }
}

static uint32_t region_version(const tlri_tree_search *search, uint32_t node) {
    while (!search->tree->nodes[node].overlay.size) node = tlri_part_of(search->tree, node)->parent;
    const tlri_reached_region *region = tlri_reached(search, node);
    return region ? region->version + 1 : 0;
}

/* Returns whether the row changed. It is kept out of line, since its caller recurses. */
static TLRI_NOINLINE bool refill_row(tlri_tree_search *search, uint32_t node, size_t above,
                                     size_t offset, bool is_new) {
    tlri_lane_buffer boundary;
    read_boundary(search, node, above, &boundary);
    size_t bytes = search->tree->nodes[node].boundary * search->math->lane_bytes;
    void *row = tlri_search_row(search, offset);
    if (!is_new && memcmp(row, &boundary, bytes) == 0) return false;
    memcpy(row, &boundary, bytes);
    if (!tlri_is_leaf(search->tree, node)) reach_pivots(search, node, row);
    return true;
}

/* Brings a node's row up to date, and returns its offset, or SIZE_MAX after a failure. */
static size_t update_row(tlri_goal_distances *distances, uint32_t node, uint32_t version,
                         bool *changed) {
    tlri_tree_search *search = &distances->search;
    const tlri_separator_tree *tree = search->tree;
    const tlri_node known = *tlri_node_of(&distances->nodes, node);
    bool is_new = !tlri_node_reached(&distances->nodes, &known), leaf = tlri_is_leaf(tree, node);
    *changed = false;
    if (!is_new && known.parent == version) return (size_t)known.cost;
    size_t above = tree->nodes[node].overlay.size
                       ? 0
                       : update_row(distances, tlri_part_of(tree, node)->parent, version, changed);
    size_t count = leaf ? tree->nodes[node].boundary : tree->nodes[node].vertices;
    size_t offset = is_new ? tlri_tree_search_new_row(search, count) : (size_t)known.cost;
    tlri_node *record = tlri_node_for(&distances->nodes, node);
    if (above == SIZE_MAX || offset == SIZE_MAX || !record) return SIZE_MAX;
    *record = (tlri_node){(tlr_cost)offset, version, distances->nodes.stamp};

    *changed = refill_row(search, node, above, offset, is_new);
    return offset;
}

static void sweep_leaf(const tlri_tree_search *search, uint32_t node, const void *boundary,
                       int64_t *values) {
    const tlri_tree_node *sizes = &search->tree->nodes[node];
    const uint8_t *places = tlri_leaf_of(search->tree, node).boundary_cells;
    const tlri_tree_end *goal = tlri_goals_in_leaf(search, node);
    for (size_t i = 0; i < sizes->cells; i++)
        values[i] = goal ? goal->cells[i] : TLRI_WIDE_INFINITE;
    for (size_t i = 0; i < sizes->boundary; i++) {
        int64_t value = tlri_lane(search->wide, boundary, i);
        if (value < search->math->infinite) values[places[i]] = TLRI_MIN(values[places[i]], value);
    }
    tlri_leaf_graph graph = tlri_leaf_graph_of(search->tree, node);
    tlri_settle_graph(&graph, false, values);
}

/* Brings the records of all the cells of one leaf to the current epoch. */
static bool update_leaf(tlri_goal_distances *distances, uint32_t node) {
    tlri_tree_search *search = &distances->search;
    const tlri_separator_tree *tree = search->tree;
    tlri_block graph = tree->nodes[node].graph;
    tlri_prefetch_bytes(tlri_block_bytes(&tree->pool, graph), (size_t)graph.size * TLRI_BLOCK_UNIT);
    bool changed;
    size_t offset = update_row(distances, node, region_version(search, node), &changed);
    if (offset == SIZE_MAX) return false;
    int64_t values[TLRI_LEAF_CELLS], unit = tree->unit, largest = TLR_MAX_COST / unit;
    if (changed) sweep_leaf(search, node, tlri_search_row(search, offset), values);
    const tlr_cell *cells = tlri_leaf_of(tree, node).cells;
    for (size_t i = 0, count = tree->nodes[node].cells; i < count; i++) {
        tlri_node *record = tlri_node_for(&distances->cells, cells[i]);
        if (!record) return false;
        if (changed) record->cost = values[i] > largest ? TLR_MAX_COST : values[i] * unit;
        record->parent = distances->epoch;
        record->stamp = distances->cells.stamp;
    }
    return true;
}

/* Moves the horizon out to at most `wanted`, or turns to wide lanes if narrow ones go no further.
 */
static void look_further(tlri_goal_distances *distances, tlr_cost wanted) {
    tlri_tree_search *search = &distances->search;
    tlr_cost horizon = distances->horizon;
    tlr_cost doubled = horizon + TLRI_MAX(horizon - shortest_cost(search), 1);
    extend_to(distances, search->has_start ? doubled : TLRI_MIN(wanted, doubled) + horizon / 4);
    if (distances->horizon > horizon || search->rules.status < 0) return;
    distances->question.wide = true;
    start_search(distances);
}

tlr_cost tlri_goal_distance_slowly(tlri_goal_distances *distances, tlr_cell cell,
                                   tlr_cost reached) {
    tlri_tree_search *search = &distances->search;
    if (!tlri_can_stand(&search->rules, cell)) return TLR_MAX_COST;
    uint32_t room[4];
    size_t count;
    uint32_t leaf =
        tlri_leaves_of(&search->tree->partition, search->rules.surface, cell, room, &count)[0];
    while (search->rules.status == TLR_OK) {
        if (!update_leaf(distances, leaf)) break;
        tlr_cost bound = tlri_node_of(&distances->cells, cell)->cost;
        if (reached + bound <= distances->horizon) return bound;
        look_further(distances, reached + bound);
    }
    tlri_rules_out_of_memory(&search->rules);
    tlri_rules_out_of_memory(distances->rules);
    return 0;
}
