/*
 * A label-setting search: A* (Hart, Nilsson and Raphael, 1968) over the states (cell, heading), or
 * Dijkstra's algorithm if it has no heuristic. It serves turn costs and alternating diagonals in
 * paths and fields, and every question of turn-based play.
 *
 * A cell has one label for each heading that it was entered with, and only one if turns cost
 * nothing. A heading includes the parity of the unit's diagonal steps. The labels of a cell form a
 * list:
 *
 *     node of the cell -> label (from the west) -> label (from the north) -> 0
 *
 * Labels are ordered by time, which turns/turn_rules.h defines. Without movement points, time is
 * just cost. With them, the time that a step takes depends on when it starts, but starting later
 * never arrives sooner. So the first label to be closed on a cell is still the earliest.
 *
 * Two rules break that order, and give a cell more labels. A turn cannot end on an ally, so a unit
 * that enters one later, with a fresh turn, may get further: an ally's cell has a label for each
 * turn. And under a limit on cost, a later arrival is kept if it is cheaper.
 *
 * A unit may have to end in a given state: it must turn to a facing or, in a search against the
 * steps, have the facing and the parity that it starts with. Each closed label then gets a finished
 * copy, which has paid for that turn and is never expanded.
 *
 * Unlike astar.c, it returns after each cell that it reaches, and its caller decides when to stop.
 */
#include "move/astar/label_steps.h"

void tlri_label_search_init(tlri_label_search *search, tlri_rules *rules) {
    search->rules = rules;
    tlri_turn_rules_init(&search->turn_rules, rules);
    search->way = TLRI_OUT;
    search->limit = search->last_turn = TLR_COST_INFINITE;
    search->budget = UINT64_MAX;
    search->heuristic_count = 0;
    search->slack = 0;
    search->hit_limit = false;
    search->max_cost = TLR_COST_INFINITE;
    search->fixed_path = NULL;
    search->prefers_edges = false;
}

void tlri_label_search_release(tlri_label_search *search, const tlr_allocator *allocator) {
    tlri_unique_cells_release(&search->turn_rules.footprint);
    tlri_node_pool_release(&search->nodes);
    tlri_open_list_release(&search->open);
    tlri_open_list_release(&search->tied);
    tlri_free(allocator, search->labels.items);
    tlri_free(allocator, search->successors.items);
}

/* ---- Finishing ---- */

/* The heading of every finished label, so that a node keeps only one. */
enum { FINISHED_HEADING = TLRI_BY_LINK - 1 };

/* The facing that the unit has where the search begins, or where it ends. */
static int32_t facing_at(const tlri_label_search *search, bool at_source) {
    const tlr_path_options *options = &search->rules->options;
    return at_source == (search->way == TLRI_OUT) ? options->start_facing : options->end_facing;
}

static bool ends_in_given_state(const tlri_label_search *search) {
    return (tlri_prices_turning(search->rules) && facing_at(search, false) != TLR_ANY_FACING) ||
           (tlri_counts_diagonals(search->rules) && search->way == TLRI_IN);
}

TLRI_INLINE bool must_finish(const tlri_label_search *search, const tlri_search_label *label) {
    return search->finishes && !label->unfinished &&
           (!search->fixed_path || label->node + 1 == search->fixed_count);
}

static void add_finished_copy(tlri_label_search *search, uint32_t index) {
    tlri_rules *rules = search->rules;
    tlri_search_label label = search->labels.items[index];
    bool backwards = search->way == TLRI_IN;
    if (backwards && label.arrival.heading.odd != tlri_starts_odd(rules)) return;
    uint32_t direction =
        tlri_direction_of_facing(rules, label.cell, facing_at(search, false), backwards);
    tlri_turn_on_the_spot(&search->turn_rules, label.cell, direction, &label.arrival);
    if (label.arrival.cost > search->max_cost || tlri_is_past_limit(search, label.arrival.time))
        return;
    /* An odd parity gets the heuristic's full value, so the key of the copy cannot fall. */
    label.arrival.heading = (tlri_heading){FINISHED_HEADING, 0, true};
    label.unfinished = index;
    label.closed = false;
    if (!tlri_add_label(search, &label)) tlri_rules_out_of_memory(rules);
}

/* ---- The search ---- */

static bool has_rules_beyond_points(const tlri_label_search *search) {
    const tlri_turn_rules *turn_rules = &search->turn_rules;
    return tlri_states_of(search->rules) || search->rules->options.allies || search->fixed_path ||
           search->max_cost != TLR_COST_INFINITE || turn_rules->options.zones ||
           turn_rules->has_stops || turn_rules->has_free_roads;
}

static bool clear_labels(tlri_label_search *search, bool from_values) {
    const tlri_rules *rules = search->rules;
    search->from_values = from_values;
    search->counts_points_alone = !has_rules_beyond_points(search);
    search->finishes = ends_in_given_state(search);
    search->hit_limit = false;
    search->unexpanded = 0;
    search->labels.count = 1;
    uint32_t nodes = search->fixed_path ? (uint32_t)search->fixed_count : rules->world->cell_count;
    return tlri_node_pool_begin(&search->nodes, rules->allocator, nodes) &&
           tlri_open_list_begin(&search->open, rules->allocator) &&
           (!search->turn_rules.has_free_roads ||
            tlri_open_list_begin(&search->tied, rules->allocator));
}

static bool add_source_label(tlri_label_search *search, tlr_cell cell, tlri_arrival arrival) {
    tlri_search_label source = {.arrival = arrival,
                                .cell = cell,
                                .node = search->fixed_path ? 0 : cell,
                                .out = TLRI_BY_LINK,
                                .back = TLRI_BY_LINK};
    return tlri_add_label(search, &source);
}

void tlri_label_search_begin(tlri_label_search *search) {
    tlri_rules *rules = search->rules;
    tlr_cell start = rules->start;
    if (!clear_labels(search, false) ||
        (tlri_can_stand(rules, start) &&
         !add_source_label(search, start, tlri_arrival_at_start(&search->turn_rules, start)))) {
        tlri_rules_out_of_memory(rules);
    }
}

/* Free roads make whole networks equally early. Taking the cheapest first keeps a ride short. */
static bool pop_cheapest_of_tied(tlri_label_search *search, tlr_cost bound, uint32_t *index) {
    if (tlri_open_list_peek(&search->tied) == TLR_COST_INFINITE)
        search->tied_key = tlri_open_list_peek(&search->open);
    if (search->tied_key > bound) return false;
    while (tlri_open_list_peek(&search->open) == search->tied_key &&
           tlri_open_list_pop(&search->open, index)) {
        if (!tlri_open_list_push(&search->tied, search->labels.items[*index].arrival.cost, *index))
            tlri_rules_out_of_memory(search->rules);
    }
    return search->rules->status == TLR_OK && tlri_open_list_pop(&search->tied, index);
}

TLRI_INLINE bool pop_label(tlri_label_search *search, tlr_cost bound, uint32_t *index) {
    if (TLRI_UNLIKELY(search->turn_rules.has_free_roads))
        return pop_cheapest_of_tied(search, bound, index);
    return tlri_open_list_peek(&search->open) <= bound && tlri_open_list_pop(&search->open, index);
}

uint32_t tlri_label_search_next(tlri_label_search *search, tlr_cost bound) {
    for (uint32_t index; search->rules->status == TLR_OK;) {
        if (search->unexpanded) tlri_expand_label(search, search->unexpanded);
        search->unexpanded = 0;
        if (!search->budget || !pop_label(search, bound, &index)) break;
        tlri_search_label *label = &search->labels.items[index];
        if (label->closed) continue;
        label->closed = true;
        if (label->arrival.time > TLR_MAX_COST) {
            tlri_rules_overflow(search->rules);
            break;
        }
        search->unexpanded = label->unfinished ? 0 : index;
        if (must_finish(search, label)) {
            add_finished_copy(search, index);
            continue;
        }
        tlri_node *node = tlri_node_of(&search->nodes, label->node);
        if (tlri_node_closed(&search->nodes, node)) continue;
        TLRI_ASSERT(label->arrival.time == node->cost || tlri_states_of(search->rules) ||
                    search->rules->status < 0);
        tlri_node_close(&search->nodes, node);
        return index;
    }
    return 0;
}

bool tlri_label_search_begin_values(tlri_label_search *search) {
    return clear_labels(search, true);
}

void tlri_label_search_add_value(tlri_label_search *search, tlr_cell cell, tlr_cost value) {
    tlri_rules *rules = search->rules;
    bool outward = search->way == TLRI_OUT;
    tlri_heading heading = {tlri_direction_of_facing(rules, cell, facing_at(search, true), outward),
                            0, tlri_starts_odd(rules)};
    bool added = add_source_label(search, cell, (tlri_arrival){.time = value, .heading = heading});
    /* A unit may reach its goal with either parity. */
    heading.odd = !heading.odd;
    if (added && !outward && tlri_counts_diagonals(rules))
        added = add_source_label(search, cell, (tlri_arrival){.time = value, .heading = heading});
    if (!added) tlri_rules_out_of_memory(rules);
}

/* ---- Results ---- */

uint32_t tlri_best_label(const tlri_label_search *search, tlr_cell cell) {
    const tlri_search_label *labels = search->labels.items;
    const tlri_node *node = tlri_node_of(&search->nodes, cell);
    TLRI_ASSERT(!search->fixed_path && tlri_node_reached(&search->nodes, node));
    uint32_t best = node->parent;
    for (uint32_t index = best; index; index = labels[index].sibling) {
        if (labels[index].unfinished) return index;
        if (tlri_compare_labels(search, &labels[index], &labels[best]) < 0) best = index;
    }
    return best;
}

bool tlri_label_search_trace(const tlri_label_search *search, uint32_t last, tlri_raw_path *raw) {
    const tlri_search_label *labels = search->labels.items;
    size_t count = 0;
    for (uint32_t index = last; index; index = labels[index].parent) count++;
    if (!TLRI_RESERVE(search->rules->allocator, &raw->cells, count) ||
        !TLRI_RESERVE(search->rules->allocator, &raw->arrivals, count)) {
        tlri_rules_out_of_memory(search->rules);
        return false;
    }
    raw->cells.count = raw->arrivals.count = count;
    raw->cost = labels[last].arrival.cost;
    raw->sparse = false;
    if (labels[last].unfinished) last = labels[last].unfinished;
    for (uint32_t index = last; index; index = labels[index].parent) {
        raw->cells.items[--count] = labels[index].cell;
        raw->arrivals.items[count] = labels[index].arrival;
    }
    return true;
}
