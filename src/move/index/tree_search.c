/*
 * The search over a separator tree. The overlay part is A* with ALT landmarks, but its heap holds
 * regions and not vertices. A region's distances are always closed under its matrix. When its turn
 * comes, it sends the best of them to the other slots of their cells, and each region that gains by
 * one relaxes a whole row of its matrix with SIMD. It sends a band of keys at a time, as in
 * delta-stepping, so that the rows are fetched together; a slot is sent again if it falls again.
 */
#include "move/index/tree_search.h"

#include "move/mover/mover.h"

/* A band is as wide as its least key divided by this. */
enum { BANDS_PER_PATH = 128 };

void tlri_tree_search_release(tlri_tree_search *search, const tlr_allocator *allocator) {
    tlri_rules_release(&search->rules);
    TLRI_FREE_ALL(allocator, search->rows.items, search->widened.items,
                  search->region_numbers.items, search->regions.items, search->offers.items,
                  search->heap.items, search->successors.items, search->more_goals.items);
}

static bool succeeded(tlri_tree_search *search, bool allocated) {
    if (!allocated) tlri_rules_out_of_memory(&search->rules);
    return search->rules.status == TLR_OK;
}

size_t tlri_tree_search_new_row(tlri_tree_search *search, size_t count) {
    size_t offset = search->rows.count, lanes = tlri_padded(count) + TLRI_LANE_GROUP;
    size_t end = offset + lanes * search->math->lane_bytes;
    if (!succeeded(search, TLRI_RESERVE(search->rules.allocator, &search->rows, end)))
        return SIZE_MAX;
    search->rows.count = end;
    tlri_fill_lanes(search->wide, tlri_search_row(search, offset), 0, lanes,
                    search->math->infinite);
    return offset;
}

/* The least a[i] + b[i]. `b` is padded with `infinite`. */
static int64_t least_sum(const tlri_tree_search *search, const void *a, const void *b,
                         size_t count) {
    tlri_lane_buffer least;
    tlri_set_lane(search->wide, &least, 0, search->math->infinite);
    search->math->dot_rows(&least, a, 1, b, count);
    return tlri_lane(search->wide, &least, 0);
}

/* ---- The two ends ---- */

static uint32_t first_leaf_of(const tlri_tree_search *search, tlr_cell cell) {
    uint32_t room[4];
    size_t count;
    return tlri_leaves_of(&search->tree->partition, search->rules.surface, cell, room, &count)[0];
}

static void locate_end(tlri_tree_search *search, tlri_tree_end *end, tlr_cell cell) {
    const tlri_separator_tree *tree = search->tree;
    end->cell = cell;
    end->is_merged = false;
    end->leaf = first_leaf_of(search, cell);
    end->top = end->bottom = tlri_part_of(tree, end->leaf)->depth;
    end->nodes[end->top] = end->leaf;
    tlri_block graph = tree->nodes[end->leaf].graph;
    tlri_prefetch_bytes(tlri_block_bytes(&tree->pool, graph), (size_t)graph.size * TLRI_BLOCK_UNIT);
    TLRI_PREFETCH(tlri_leaf_tables_of(tree, end->leaf).costs);
    for (size_t i = 0; i < tree->nodes[end->leaf].cells; i++) end->cells[i] = TLRI_WIDE_INFINITE;
}

static void add_cell_to_end(const tlri_tree_search *search, tlri_tree_end *end, tlr_cell cell) {
    end->place = tlri_leaf_find(search->tree, end->leaf, cell);
    TLRI_ASSERT(end->place != TLRI_NO_VERTEX);
    end->cells[end->place] = 0;
}

static bool search_leaf(tlri_tree_search *search, tlri_tree_end *end, tlri_step_direction way) {
    const tlri_separator_tree *tree = search->tree;
    const tlri_tree_node *node = &tree->nodes[end->leaf];
    add_cell_to_end(search, end, end->cell);
    end->graph = tlri_leaf_graph_of(tree, end->leaf);
    tlri_settle_graph(&end->graph, way == TLRI_OUT, end->cells);
    if ((end->rows[end->top] = tlri_tree_search_new_row(search, node->boundary)) == SIZE_MAX)
        return false;
    void *row = tlri_search_row(search, end->rows[end->top]);
    const uint8_t *boundary = tlri_leaf_of(tree, end->leaf).boundary_cells;
    for (size_t i = 0; i < node->boundary; i++)
        tlri_set_lane(search->wide, row, i,
                      TLRI_MIN(end->cells[boundary[i]], search->math->infinite));
    return true;
}

static bool is_at_region(const tlri_tree_search *search, const tlri_tree_end *end) {
    return search->tree->nodes[end->nodes[end->top]].overlay.size != 0;
}

/* Carries an end's distances from a node to its parent. */
static bool climb(tlri_tree_search *search, tlri_tree_end *end, tlri_step_direction way) {
    const tlri_separator_tree *tree = search->tree;
    uint32_t child = end->nodes[end->top], parent = tlri_part_of(tree, child)->parent;
    size_t side = child - tlri_part_of(tree, parent)->children;
    size_t count = tree->nodes[parent].vertices, pivots = tree->nodes[parent].pivots;
    tlri_inner_tables tables = tlri_inner_tables_of(tree, parent);
    const void *table = way == TLRI_OUT ? tables.to_vertex : tables.from_vertex;
    tlri_prefetch_bytes(table, TLRI_MIN(count * pivots * tree->math->lane_bytes, 1024));
    size_t offset = tlri_tree_search_new_row(search, count);
    if (offset == SIZE_MAX) return false;

    const void *below = tlri_search_row(search, end->rows[end->top]);
    void *row = tlri_search_row(search, offset);
    for (size_t i = 0; i < count; i++) {
        size_t in_child = tables.in_child[i][side];
        if (in_child != TLRI_NO_VERTEX)
            tlri_set_lane(search->wide, row, i, tlri_lane(search->wide, below, in_child));
    }
    tlri_lane_buffer at_pivots;
    memcpy(&at_pivots, tlri_lane_address(search->math, row, count - pivots),
           tlri_padded(pivots) * search->math->lane_bytes);
    search->math->dot_rows(row, tlri_table_lanes(search, table, 0, count * pivots), count,
                           &at_pivots, pivots);
    end->nodes[--end->top] = parent;
    end->rows[end->top] = offset;
    return true;
}

static const void *top_row(const tlri_tree_search *search, tlri_step_direction way) {
    const tlri_tree_end *end = &search->ends[way];
    return tlri_search_row(search, end->rows[end->top]);
}

static uint32_t top_node(const tlri_tree_search *search, tlri_step_direction way) {
    return search->ends[way].nodes[search->ends[way].top];
}

/* The boundary vertex that lies nearest to an end, or TLRI_NO_VERTEX if it reaches none. */
static uint32_t nearest_exit(const tlri_tree_search *search, tlri_step_direction way,
                             int64_t *distance) {
    uint32_t nearest = TLRI_NO_VERTEX, count = search->tree->nodes[top_node(search, way)].boundary;
    const void *row = top_row(search, way);
    int64_t least = search->math->infinite;
    for (uint32_t i = 0; i < count; i++) {
        int64_t value = tlri_lane(search->wide, row, i);
        nearest = value < least ? i : nearest;
        least = TLRI_MIN(least, value);
    }
    *distance = least;
    return nearest;
}

/* Notes the best path inside a node through which both the start and a goal have climbed. */
static void meet_in_node(tlri_tree_search *search, uint32_t node) {
    int64_t inside =
        tlri_is_leaf(search->tree, node)
            ? tlri_goals_in_leaf(search, node)->cells[search->ends[TLRI_OUT].place]
            : least_sum(search, tlri_end_row(search, TLRI_OUT, node),
                        tlri_end_row(search, TLRI_IN, node), search->tree->nodes[node].vertices);
    search->best = TLRI_MIN(search->best, inside);
}

/* Both ends are at one node. Notes the best path inside it, and whether leaving it could tie. */
static void meet(tlri_tree_search *search) {
    meet_in_node(search, top_node(search, TLRI_IN));
    int64_t out, in;
    nearest_exit(search, TLRI_OUT, &out);
    nearest_exit(search, TLRI_IN, &in);
    search->local = search->best < out + in;
}

/* The deeper end climbs first, so that the two pass their common ancestors together. */
static bool climb_both_ends(tlri_tree_search *search, bool may_stay_local) {
    tlri_tree_end *ends = search->ends;
    for (;;) {
        if (top_node(search, TLRI_OUT) == top_node(search, TLRI_IN)) meet(search);
        search->local &= may_stay_local;
        bool start_done = is_at_region(search, &ends[TLRI_OUT]),
             goal_done = is_at_region(search, &ends[TLRI_IN]);
        if (search->local || (start_done && goal_done)) return true;
        bool start_next = goal_done || (!start_done && ends[TLRI_OUT].top > ends[TLRI_IN].top);
        tlri_step_direction way = start_next ? TLRI_OUT : TLRI_IN;
        if (!climb(search, &ends[way], way)) return false;
    }
}

/* ---- Goals in several leaves ---- */

/* The ends of the goals are numbered from 0 to more_goals.count. */
static tlri_tree_end *goal_end(tlri_tree_search *search, size_t number) {
    return number ? &search->more_goals.items[number - 1] : &search->ends[TLRI_IN];
}

/* Gives each goal to the end of its leaf. The first has been located. */
static bool locate_more_goals(tlri_tree_search *search, const tlri_cell_array *goals) {
    for (size_t i = 1; i < goals->count; i++) {
        uint32_t leaf = first_leaf_of(search, goals->items[i]);
        size_t number = search->more_goals.count + 1;
        while (number && goal_end(search, number - 1)->leaf != leaf) number--;
        if (number) {
            add_cell_to_end(search, goal_end(search, number - 1), goals->items[i]);
            continue;
        }
        size_t count = search->more_goals.count + 1;
        if (!succeeded(search, TLRI_RESERVE(search->rules.allocator, &search->more_goals, count)))
            return false;
        search->more_goals.count = count;
        locate_end(search, goal_end(search, count), goals->items[i]);
    }
    return true;
}

/* If two ends have the same top node, the earlier takes over that row, and the later stops below
 * it. */
static void merge_goal_end(tlri_tree_search *search, size_t number) {
    const tlri_tree_end *end = goal_end(search, number);
    uint32_t node = end->nodes[end->top];
    for (size_t other = 0; other <= search->more_goals.count; other++) {
        tlri_tree_end *kept = goal_end(search, TLRI_MIN(number, other)),
                      *merged = goal_end(search, TLRI_MAX(number, other));
        if (other == number || kept->nodes[kept->top] != merged->nodes[merged->top]) continue;
        search->math->relax(tlri_search_row(search, kept->rows[kept->top]),
                            tlri_search_row(search, merged->rows[merged->top]), 0,
                            search->tree->nodes[node].vertices);
        merged->top++;
        merged->is_merged = true;
        return;
    }
}

/* The deepest end climbs first, so that ends reach a common ancestor before either leaves it. */
static bool climb_all_goals(tlri_tree_search *search) {
    for (;;) {
        size_t deepest = SIZE_MAX;
        for (size_t i = 0; i <= search->more_goals.count; i++) {
            const tlri_tree_end *end = goal_end(search, i);
            if (end->is_merged || is_at_region(search, end)) continue;
            if (deepest == SIZE_MAX || end->top > goal_end(search, deepest)->top) deepest = i;
        }
        if (deepest == SIZE_MAX) return true;
        if (!climb(search, goal_end(search, deepest), TLRI_IN)) return false;
        merge_goal_end(search, deepest);
    }
}

/* Climbs from the start to its region, and meets the goals that have climbed that way before. */
static bool climb_start_past_goals(tlri_tree_search *search) {
    tlri_tree_end *start = &search->ends[TLRI_OUT];
    for (;;) {
        uint32_t node = start->nodes[start->top];
        if (tlri_end_row(search, TLRI_IN, node)) meet_in_node(search, node);
        if (is_at_region(search, start)) return true;
        if (!climb(search, start, TLRI_OUT)) return false;
    }
}

/* ---- The heuristic ---- */

/* Picks the landmarks that give the best bounds between the exits nearest to the two ends. */
static void choose_landmarks(tlri_tree_search *search) {
    const tlri_separator_tree *tree = search->tree;
    int64_t distance, bounds[TLRI_INDEX_LANDMARKS];
    uint32_t from = nearest_exit(search, TLRI_OUT, &distance);
    uint32_t to = nearest_exit(search, TLRI_IN, &distance);
    if (from == TLRI_NO_VERTEX || to == TLRI_NO_VERTEX || search->widens) return;
    tlri_region start = tlri_region_of(tree, top_node(search, TLRI_OUT));
    tlri_region goal = tlri_region_of(tree, top_node(search, TLRI_IN));
    for (size_t i = 0; i < TLRI_INDEX_LANDMARKS; i++) {
        bounds[i] = tlri_lane(search->wide, tlri_potentials(tree, &start, i), from) -
                    tlri_lane(search->wide, tlri_potentials(tree, &goal, i), to);
    }
    for (size_t chosen = 0; chosen < TLRI_ACTIVE_LANDMARKS; chosen++) {
        size_t best = chosen % 2;
        for (size_t i = best + 2; i < TLRI_INDEX_LANDMARKS; i += 2)
            best = bounds[i] > bounds[best] ? i : best;
        bounds[best] = INT64_MIN;
        search->landmarks[search->landmark_count++] = best;
        tlri_prefetch_bytes(tlri_potentials(tree, &start, best),
                            start.count * tree->math->lane_bytes);
    }
    /* A potential row's padding is infinite, so it hides the pivots that follow the boundary. */
    for (size_t i = 0; i < search->landmark_count; i++) {
        search->start_potentials[i] =
            least_sum(search, top_row(search, TLRI_OUT),
                      tlri_potentials(tree, &start, search->landmarks[i]), start.count);
    }
}

/* ---- The overlay ---- */

/* The region's place in search->regions, or UINT32_MAX after a failure. */
static TLRI_NOINLINE uint32_t add_region(tlri_tree_search *search, uint32_t node) {
    const tlri_separator_tree *tree = search->tree;
    tlri_reached_region region = {node, .key = search->math->infinite,
                                  .slots = tlri_region_of(tree, node),
                                  .matrix = tlri_matrix_of(tree, node)};
    size_t count = region.slots.count, padded = tlri_padded(count);
    for (size_t i = 0; i < search->landmark_count; i++) {
        tlri_prefetch_bytes(tlri_potentials(tree, &region.slots, search->landmarks[i]),
                            count * tree->math->lane_bytes);
    }
    tlri_prefetch_bytes(region.slots.levels, count * (1 + sizeof *region.slots.rings));
    region.labels = tlri_tree_search_new_row(search, 3 * padded);
    if (region.labels == SIZE_MAX ||
        !succeeded(search, TLRI_PUSH(search->rules.allocator, &search->regions, region)))
        return UINT32_MAX;
    tlri_labels labels = tlri_labels_of(search, &region);
    /* This clears the heuristic, and the padding of `sent` so that those lanes are never open. */
    memset(tlri_lane_address(search->math, labels.sent, count), 0,
           (2 * padded - count) * search->math->lane_bytes);
    for (size_t i = 0; i < search->landmark_count; i++) {
        search->math->raise(labels.heuristic,
                            tlri_potentials(tree, &region.slots, search->landmarks[i]),
                            search->start_potentials[i], count);
    }
    search->region_numbers.items[node] = (uint32_t)search->regions.count;
    return (uint32_t)search->regions.count - 1;
}

/* Returns the next slot of the same cell. */
TLRI_INLINE uint32_t offer_to_slot(tlri_tree_search *search, uint32_t slot, int64_t distance,
                                   bool shared) {
    uint32_t number = search->region_numbers.items[tlri_slot_node(slot)] - 1;
    if (number == UINT32_MAX && (number = add_region(search, tlri_slot_node(slot))) == UINT32_MAX)
        return UINT32_MAX;
    const tlri_reached_region *region = &search->regions.items[number];
    uint32_t vertex = tlri_slot_vertex(slot);
    tlri_offer offer = {distance, number, vertex, shared};
    if (!succeeded(search, TLRI_PUSH(search->rules.allocator, &search->offers, offer)))
        return UINT32_MAX;
    if (distance < tlri_lane(search->wide, tlri_search_row(search, region->labels), vertex)) {
        size_t row_bytes = region->slots.count * search->tree->math->lane_bytes;
        tlri_prefetch_bytes((const char *)region->matrix + vertex * row_bytes, row_bytes);
    }
    return region->slots.rings[vertex];
}

static void offer_to_predecessors(tlri_tree_search *search, tlr_cell cell, int64_t distance) {
    tlri_list_successors(&search->rules, cell, TLRI_IN, &search->successors);
    for (size_t i = 0; i < search->successors.count; i++) {
        const tlri_successor *step = &search->successors.items[i];
        const uint32_t *slot = tlri_map_find(&search->tree->slots, step->cell);
        int64_t infinite = search->math->infinite;
        int64_t total = distance + tlri_in_units(search->tree, step->cost, infinite);
        if (slot && total < infinite) offer_to_slot(search, *slot, total, false);
    }
}

static void send_band(tlri_tree_search *search, uint32_t number, int64_t limit) {
    const tlri_reached_region region = search->regions.items[number];
    tlri_labels labels = tlri_labels_of(search, &region);
    uint16_t vertices[TLRI_MAX_VERTICES];
    size_t count = search->math->list_open(&labels, limit, vertices);
    for (size_t i = 0; i < count; i++) {
        labels = tlri_labels_of(search, &region);
        uint32_t own = tlri_slot(region.node, vertices[i]);
        int64_t distance = tlri_lane(search->wide, labels.distance, vertices[i]);
        tlri_set_lane(search->wide, labels.sent, vertices[i], distance);
        for (uint32_t slot = region.slots.rings[vertices[i]]; slot != own && slot != UINT32_MAX;)
            slot = offer_to_slot(search, slot, distance, true);
        if (region.slots.levels[vertices[i]] == TLRI_PINNED)
            offer_to_predecessors(search, region.slots.cells[vertices[i]], distance);
    }
}

/* Puts a region whose labels have changed back in the heap. */
static void requeue(tlri_tree_search *search, uint32_t number) {
    tlri_reached_region *region = &search->regions.items[number];
    tlri_labels labels = tlri_labels_of(search, region);
    region->changed = false;
    int64_t key = search->math->least_open(&labels);
    if (key != region->key && key < search->math->infinite)
        succeeded(search, tlri_heap_push(&search->heap, search->rules.allocator, key, number));
    region->key = key;
    if (search->has_start && region->node == top_node(search, TLRI_OUT)) {
        int64_t total = least_sum(search, labels.distance, &search->start_exits, labels.count);
        search->best = TLRI_MIN(search->best, total);
    }
}

static void accept_offers(tlri_tree_search *search) {
    const tlri_offer *first = search->offers.items;
    for (size_t i = 0; i < search->offers.count; i++) {
        const tlri_offer *offer = &first[i];
        tlri_reached_region *region = &search->regions.items[offer->region];
        tlri_labels labels = tlri_labels_of(search, region);
        int64_t known = tlri_lane(search->wide, labels.distance, offer->vertex);
        if (offer->distance > known) continue;
        if (offer->shared) tlri_set_lane(search->wide, labels.sent, offer->vertex, offer->distance);
        region->changed = true;
        if (offer->distance == known) continue;
        const void *row =
            tlri_table_lanes(search, region->matrix, offer->vertex * labels.count, labels.count);
        search->math->relax(labels.distance, row, offer->distance, labels.count);
        region->version++;
        search->work++;
    }
    for (size_t i = 0; i < search->offers.count; i++) {
        if (search->regions.items[first[i].region].changed) requeue(search, first[i].region);
    }
    search->offers.count = 0;
}

/* With `to_best`, the horizon is the cost of the best path so far. */
static void search_overlay(tlri_tree_search *search, int64_t horizon, bool to_best) {
    while (search->heap.count && search->rules.status == TLR_OK) {
        if (to_best) horizon = search->best;
        if (search->heap.items[0].key > horizon) return;
        tlri_heap_entry least = tlri_heap_pop(&search->heap);
        if (least.key != search->regions.items[least.value].key) continue;
        search->regions.items[least.value].key = search->math->infinite;
        send_band(search, least.value, TLRI_MIN(least.key + least.key / BANDS_PER_PATH, horizon));
        search->regions.items[least.value].changed = true;
        accept_offers(search);
        if (search->regions.items[least.value].changed) requeue(search, least.value);
    }
}

void tlri_tree_search_extend(tlri_tree_search *search, int64_t horizon) {
    search_overlay(search, horizon, false);
}

/* Copies an end's distances to its region's boundary, and pads them. */
static void copy_exits(const tlri_tree_search *search, const tlri_tree_end *end, void *exits) {
    size_t count = search->tree->nodes[end->nodes[end->top]].boundary;
    memcpy(exits, tlri_search_row(search, end->rows[end->top]), count * search->math->lane_bytes);
    tlri_fill_lanes(search->wide, exits, count, tlri_padded(count), search->math->infinite);
}

static void enter_overlay(tlri_tree_search *search) {
    if (search->has_start) {
        copy_exits(search, &search->ends[TLRI_OUT], &search->start_exits);
        choose_landmarks(search);
    }
    for (size_t i = 0; i <= search->more_goals.count; i++) {
        const tlri_tree_end *goal = goal_end(search, i);
        if (goal->is_merged) continue;
        uint32_t number = add_region(search, goal->nodes[goal->top]);
        if (number == UINT32_MAX) return;
        copy_exits(search, goal, tlri_labels_of(search, &search->regions.items[number]).distance);
        requeue(search, number);
    }
}

static bool reset_search(tlri_tree_search *search, const tlri_tree_question *question) {
    tlr_query *query = question->query;
    tlri_rules_of_mover(&search->rules, question->mover, &query->allocator, &query->error);
    search->tree = question->tree;
    search->widens = question->wide && !tlri_is_wide(search->tree->math);
    search->wide = question->wide || tlri_is_wide(search->tree->math);
    search->math = tlri_min_plus_kernels(search->wide, TLRI_USES_SIMD(query));
    search->has_start = question->start != TLR_NO_CELL;
    search->best = search->math->infinite;
    search->local = false;
    search->work = 0;
    for (size_t i = 0; i < search->regions.count; i++)
        search->region_numbers.items[search->regions.items[i].node] = 0;
    search->regions.count = search->offers.count = search->heap.count = 0;
    search->rows.count = search->landmark_count = search->more_goals.count = 0;

    size_t nodes = search->tree->partition.parts.count;
    size_t widest = (size_t)TLRI_MAX_VERTICES * TLRI_MAX_VERTICES + TLRI_LANE_GROUP;
    if (!TLRI_RESERVE(&query->allocator, &search->region_numbers, nodes)) return false;
    while (search->region_numbers.count < nodes)
        search->region_numbers.items[search->region_numbers.count++] = 0;
    return !search->widens || TLRI_RESERVE(&query->allocator, &search->widened, widest);
}

static bool search_leaves(tlri_tree_search *search, const tlri_tree_question *question) {
    const tlri_cell_array *goals = question->ends ? &question->ends->cells : NULL;
    locate_end(search, &search->ends[TLRI_IN], goals ? goals->items[0] : question->goal);
    if (search->has_start) locate_end(search, &search->ends[TLRI_OUT], question->start);
    if (goals && !locate_more_goals(search, goals)) return false;
    for (size_t i = 0; i <= search->more_goals.count; i++) {
        if (!search_leaf(search, goal_end(search, i), TLRI_IN)) return false;
    }
    return !search->has_start || search_leaf(search, &search->ends[TLRI_OUT], TLRI_OUT);
}

void tlri_tree_search_run(tlri_tree_search *search, const tlri_tree_question *question) {
    if (!succeeded(search, reset_search(search, question)) || !search_leaves(search, question))
        return;
    search->goals = question->ends;
    bool climbed =
        search->has_start && !search->more_goals.count
            ? climb_both_ends(search, question->may_stay_local)
            : climb_all_goals(search) && (!search->has_start || climb_start_past_goals(search));
    if (!climbed || search->local) return;
    enter_overlay(search);
    if (search->has_start) search_overlay(search, 0, true);
}
