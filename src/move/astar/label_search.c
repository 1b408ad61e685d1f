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
#include "move/astar/label_search.h"

#include "move/straighten/tie_break.h"

void tlri_label_search_init(tlri_label_search *search, tlri_rules *rules) {
    search->rules = rules;
    tlri_turn_rules_init(&search->turn_rules, rules);
    search->way = TLRI_OUT;
    search->limit = TLR_COST_INFINITE;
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
    tlri_free(allocator, search->labels.items);
    tlri_free(allocator, search->successors.items);
}

/* ---- Relaxing ---- */

/* A field's values may be negative, and a key of the open list may not. */
#define LABEL_KEY_OFFSET TLR_MAX_COST

TLRI_INLINE tlr_cost label_key(const tlri_label_search *search, const tlri_search_label *label) {
    tlr_cost ahead = search->heuristic_count ? TLR_MAX_COST : 0;
    for (size_t i = 0; i < search->heuristic_count; i++) {
        tlr_cost estimate =
            tlri_heuristic_after(&search->heuristics[i], label->cell, label->arrival.cost);
        if (!label->arrival.heading.odd)
            estimate = TLRI_MAX(estimate - search->heuristics[i].even_discount, 0);
        ahead = TLRI_MIN(ahead, estimate);
    }
    ahead = TLRI_MAX(ahead - search->slack, 0);
    return label->arrival.time + ahead + (search->from_values ? LABEL_KEY_OFFSET : 0);
}

/* Negative if `a` is the better label: the earlier, and then the cheaper. */
TLRI_INLINE int compare_labels(const tlri_label_search *search, const tlri_search_label *a,
                               const tlri_search_label *b) {
    if (a->arrival.time != b->arrival.time) return a->arrival.time < b->arrival.time ? -1 : 1;
    if (a->arrival.cost != b->arrival.cost) return a->arrival.cost < b->arrival.cost ? -1 : 1;
    if (!search->prefers_edges) return 0;
    return (a->diagonals > b->diagonals) - (a->diagonals < b->diagonals);
}

/*
 * The most that a unit with the heading `own` can save on one with the heading `other`. That is the
 * turn between the two or, on a cell with an odd number of edges, the unit's next two turns.
 */
TLRI_INLINE tlr_cost most_saved_by(const tlri_rules *rules, uint32_t degree, tlri_heading own,
                                   tlri_heading other) {
    tlr_cost dearest_turn = rules->options.turn_cost + rules->options.rotation_cost;
    if (degree % 2) return 2 * dearest_turn;
    if (other.back == TLRI_BY_LINK) return 0;
    if (own.back == TLRI_BY_LINK) return dearest_turn;
    int32_t apart = TLRI_ABS(own.back - other.back);
    return tlri_cost_of_angle(rules, degree, TLRI_MIN(apart, 2 * (int32_t)degree - apart));
}

/*
 * Whether another label of the cell leads everywhere as soon as this arrival could. With movement
 * points, a turn may cost more time than its price, so headings cannot be compared.
 */
TLRI_INLINE bool is_dominated(const tlri_label_search *search, tlr_cell cell,
                              const tlri_arrival *arrival, bool by_cost) {
    const tlri_rules *rules = search->rules;
    const tlri_node *node = tlri_node_of(&search->nodes, cell);
    if (!tlri_node_reached(&search->nodes, node)) return false;
    if (!tlri_states_of(rules)) return arrival->time - !by_cost >= node->cost;
    bool compares_headings = by_cost && tlri_prices_turning(rules);
    const tlri_search_label *labels = search->labels.items;
    uint32_t degree = tlri_degree(rules->surface, cell);
    for (uint32_t index = node->parent; index; index = labels[index].sibling) {
        const tlri_arrival *other = &labels[index].arrival;
        if (other->time > arrival->time || other->heading.odd != arrival->heading.odd ||
            labels[index].unfinished)
            continue;
        if (tlri_same_heading(other->heading, arrival->heading)) return other->time < arrival->time;
        if (compares_headings && arrival->time - other->time >=
                                     most_saved_by(rules, degree, arrival->heading, other->heading))
            return true;
    }
    return false;
}

/* With movement points, the earliest arrival need not be the one that keeps within `max_cost`. */
TLRI_INLINE bool keeps_cheaper_labels(const tlri_label_search *search) {
    return search->max_cost != TLR_COST_INFINITE && tlri_counts_points(&search->turn_rules);
}

/* Whether only the better of two labels of one node needs to be kept. */
TLRI_INLINE bool labels_compete(const tlri_label_search *search, const tlri_search_label *known,
                                const tlri_search_label *label) {
    const tlri_arrival *a = &known->arrival, *b = &label->arrival;
    if (!tlri_same_heading(a->heading, b->heading)) return false;
    if (label->unfinished) return true;
    if (b->on_ally &&
        tlri_turn_at(&search->turn_rules, a->time) != tlri_turn_at(&search->turn_rules, b->time))
        return false;
    return !keeps_cheaper_labels(search) || (a->time <= b->time && a->cost <= b->cost) ||
           (!known->closed && b->time <= a->time && b->cost <= a->cost);
}

/* Returns false when memory runs out. */
TLRI_INLINE bool relax_label(tlri_label_search *search, tlri_search_label label) {
    tlri_node *node = tlri_node_for(&search->nodes, label.node);
    if (!node) return false;
    if (!tlri_node_reached(&search->nodes, node))
        tlri_node_improve(&search->nodes, node, label.arrival.time, 0);
    node->cost = TLRI_MIN(node->cost, label.arrival.time);

    tlri_search_label *labels = search->labels.items;
    uint32_t index = node->parent;
    while (index && !labels_compete(search, &labels[index], &label)) index = labels[index].sibling;
    if (index) {
        int order = compare_labels(search, &label, &labels[index]);
        if (order == 0) labels[index].ties |= label.ties;
        if (order >= 0 || labels[index].closed) return true;
        label.sibling = labels[index].sibling;
        labels[index] = label;
    } else {
        index = (uint32_t)search->labels.count;
        label.sibling = node->parent;
        if (index == UINT32_MAX || !TLRI_PUSH(search->rules->allocator, &search->labels, label))
            return false;
        node->parent = index;
    }
    return tlri_open_list_push(&search->open, label_key(search, &label), index);
}

TLRI_INLINE bool is_past_limit(tlri_label_search *search, tlr_cost time) {
    if (time <= search->limit) return false;
    /* A step that not even the longest turn can buy would overflow. */
    search->hit_limit |= time != TLR_COST_INFINITE || search->turn_rules.points == TLR_MAX_COST;
    return true;
}

/*
 * `by_cost` is a constant at each use, and says that there are no movement points. So is `waits`,
 * which ends the turn first and takes only the steps onto allies.
 */
TLRI_INLINE void relax_successors(tlri_label_search *search, uint32_t index, bool by_cost,
                                  bool waits) {
    tlri_turn_rules *turn_rules = &search->turn_rules;
    const tlr_cell *fixed_path = search->fixed_path;
    tlri_search_label here = search->labels.items[index];
    /* A range takes a tie to lead to the parent's earliest label, and leaves out the allies. */
    bool earliest_is_best = !fixed_path && (by_cost || !keeps_cheaper_labels(search));
    bool is_best =
        !here.arrival.on_ally &&
        (earliest_is_best || here.arrival.time == tlri_node_of(&search->nodes, here.node)->cost);
    if (waits) here.arrival.time = tlri_turn_end(turn_rules, here.arrival.time);
    tlr_cost turn_end = tlri_turn_end(turn_rules, here.arrival.time);
    for (size_t i = 0; i < search->successors.count; i++) {
        const tlri_successor *step = &search->successors.items[i];
        if (fixed_path && step->cell != fixed_path[here.node + 1]) continue;
        tlri_arrival arrival = here.arrival;
        if (!tlri_take_step(turn_rules, here.cell, step, turn_end, &arrival)) continue;
        if (arrival.cost > search->max_cost || (waits && !arrival.on_ally)) continue;
        if (is_past_limit(search, arrival.time)) continue;
        if (earliest_is_best && !arrival.on_ally &&
            is_dominated(search, step->cell, &arrival, by_cost))
            continue;
        bool diagonal = tlri_is_diagonal_step(step);
        tlri_search_label next = {.arrival = arrival,
                                  .cell = step->cell,
                                  .node = fixed_path ? here.node + 1 : step->cell,
                                  .parent = index,
                                  .diagonals = here.diagonals + diagonal,
                                  .out = step->out,
                                  .back = step->back,
                                  .ties = (uint16_t)(is_best ? tlri_tie_bit(step->back) : 0)};
        if (!relax_label(search, next)) tlri_rules_out_of_memory(search->rules);
    }
}

/* A unit that lacks the points to get past its allies may do so with those of the next turn. */
static bool may_wait_for_allies(const tlri_label_search *search, const tlri_arrival *arrival) {
    return search->rules->options.allies && !arrival->on_ally &&
           arrival->time % search->turn_rules.points &&
           tlri_turn_end(&search->turn_rules, arrival->time) < search->limit;
}

static void expand_label(tlri_label_search *search, uint32_t index) {
    const tlri_search_label *label = &search->labels.items[index];
    search->budget--;
    if (!search->turn_rules.points ||
        (search->fixed_path && label->node + 1 == search->fixed_count))
        return;
    /* A path has the same turns from either end, so the search may run against the steps. */
    tlri_list_steps_by_parity(search->rules, label->cell, label->arrival.heading.odd, search->way,
                              &search->successors);
    if (tlri_counts_points(&search->turn_rules)) {
        bool may_wait = may_wait_for_allies(search, &label->arrival);
        relax_successors(search, index, false, false);
        if (may_wait) relax_successors(search, index, false, true);
    } else {
        relax_successors(search, index, true, false);
    }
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
    if (label.arrival.cost > search->max_cost || is_past_limit(search, label.arrival.time)) return;
    /* An odd parity gets the heuristic's full value, so the key of the copy cannot fall. */
    label.arrival.heading = (tlri_heading){FINISHED_HEADING, 0, true};
    label.unfinished = index;
    label.closed = false;
    if (!relax_label(search, label)) tlri_rules_out_of_memory(rules);
}

/* ---- The search ---- */

static bool clear_labels(tlri_label_search *search, bool from_values) {
    const tlri_rules *rules = search->rules;
    search->from_values = from_values;
    search->finishes = ends_in_given_state(search);
    search->hit_limit = false;
    search->unexpanded = 0;
    search->labels.count = 1;
    uint32_t nodes = search->fixed_path ? (uint32_t)search->fixed_count : rules->world->cell_count;
    return tlri_node_pool_begin(&search->nodes, rules->allocator, nodes) &&
           tlri_open_list_begin(&search->open, rules->allocator);
}

static bool add_source_label(tlri_label_search *search, tlr_cell cell, tlri_arrival arrival) {
    tlri_search_label source = {.arrival = arrival,
                                .cell = cell,
                                .node = search->fixed_path ? 0 : cell,
                                .out = TLRI_BY_LINK,
                                .back = TLRI_BY_LINK};
    return relax_label(search, source);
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

uint32_t tlri_label_search_next(tlri_label_search *search, tlr_cost bound) {
    for (uint32_t index; search->rules->status == TLR_OK;) {
        if (search->unexpanded) expand_label(search, search->unexpanded);
        search->unexpanded = 0;
        if (!search->budget || tlri_open_list_peek(&search->open) > bound ||
            !tlri_open_list_pop(&search->open, &index))
            break;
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
        if (compare_labels(search, &labels[index], &labels[best]) < 0) best = index;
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
