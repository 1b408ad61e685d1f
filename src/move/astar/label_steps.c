#include "move/astar/label_steps.h"

#include "move/straighten/tie_break.h"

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
 * points, a change of direction may put a step off and so cost more time than its price. Headings
 * can then be compared only in the last turn, and only where one change decides.
 */
TLRI_INLINE bool is_dominated(const tlri_label_search *search, tlr_cell cell,
                              const tlri_arrival *arrival, bool by_cost) {
    const tlri_rules *rules = search->rules;
    const tlri_node *node = tlri_node_of(&search->nodes, cell);
    if (!tlri_node_reached(&search->nodes, node)) return false;
    if (!tlri_states_of(rules)) return arrival->time - !by_cost >= node->cost;
    const tlri_search_label *labels = search->labels.items;
    uint32_t degree = tlri_degree(rules->surface, cell);
    bool compares_headings = tlri_prices_turning(rules) && (by_cost || degree % 2 == 0);
    for (uint32_t index = node->parent; index; index = labels[index].sibling) {
        const tlri_arrival *other = &labels[index].arrival;
        if (other->time > arrival->time || other->heading.odd != arrival->heading.odd ||
            labels[index].unfinished)
            continue;
        if (tlri_same_heading(other->heading, arrival->heading)) return other->time < arrival->time;
        if (compares_headings && (by_cost || other->time >= search->last_turn) &&
            arrival->time - other->time - !by_cost >=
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
        int order = tlri_compare_labels(search, &label, &labels[index]);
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

bool tlri_add_label(tlri_label_search *search, const tlri_search_label *label) {
    return relax_label(search, *label);
}

/*
 * How much later than a cell's earliest label any arrival is sure to be dominated, for the steps of
 * one label. It is TLR_COST_INFINITE if only is_dominated() can tell.
 */
TLRI_INLINE tlr_cost dominating_lead(const tlri_label_search *search, bool by_cost) {
    const tlri_rules *rules = search->rules;
    if (tlri_counts_diagonals(rules) || search->turn_rules.has_free_roads) return TLR_COST_INFINITE;
    if (!tlri_prices_turning(rules)) return !by_cost;
    bool even_degrees = rules->surface->info.flat && rules->surface->info.pattern != TLR_TRIANGLE;
    return even_degrees && (by_cost || !search->last_turn)
               ? rules->options.turn_cost + rules->options.rotation_cost + 1
               : TLR_COST_INFINITE;
}

/* Most steps lead to a cell that was reached sooner. This finds them before they are priced. */
TLRI_INLINE bool comes_too_late(const tlri_label_search *search, tlr_cell cell, tlr_cost soonest,
                                tlr_cost lead, bool ignores_allies) {
    const tlri_node *node = tlri_node_of(&search->nodes, cell);
    return tlri_node_reached(&search->nodes, node) && soonest - node->cost >= lead &&
           (ignores_allies || !tlri_is_on_ally(search->rules, cell));
}

/* What a search counts besides cost. It is a constant at each use. */
typedef enum step_form {
    COST_ALONE,
    POINTS_ALONE, /* no other rule bears on a step's time, and a cell has one label */
    POINTS_AND_RULES,
    AFTER_WAITING /* the same, but the turn ends first and only the steps onto allies are taken */
} step_form;

TLRI_INLINE void relax_successors(tlri_label_search *search, uint32_t index, step_form form) {
    bool by_cost = form == COST_ALONE, plain = form == POINTS_ALONE, waits = form == AFTER_WAITING;
    tlri_turn_rules *turn_rules = &search->turn_rules;
    const tlr_cell *fixed_path = plain ? NULL : search->fixed_path;
    tlri_search_label here = search->labels.items[index];
    /* A range takes a tie to lead to the parent's earliest label, and leaves out the allies. */
    bool earliest_is_best = !fixed_path && (by_cost || plain || !keeps_cheaper_labels(search));
    bool is_best =
        !here.arrival.on_ally &&
        (earliest_is_best || here.arrival.time == tlri_node_of(&search->nodes, here.node)->cost);
    if (waits) here.arrival.time = tlri_turn_end(turn_rules, here.arrival.time);
    tlr_cost turn_end = tlri_turn_end(turn_rules, here.arrival.time);
    tlr_cost lead = plain              ? 1
                    : earliest_is_best ? dominating_lead(search, by_cost)
                                       : TLR_COST_INFINITE;
    for (size_t i = 0; i < search->successors.count; i++) {
        const tlri_successor *step = &search->successors.items[i];
        tlr_cost soonest = TLRI_MIN(here.arrival.time + step->cost, turn_end);
        if (lead != TLR_COST_INFINITE &&
            comes_too_late(search, step->cell, soonest, lead, by_cost || plain))
            continue;
        if (fixed_path && step->cell != fixed_path[here.node + 1]) continue;
        tlri_arrival arrival = here.arrival;
        if (plain) {
            tlri_pay_for_step(turn_rules, step->cost, 0, turn_end, false, &arrival);
        } else if (!tlri_take_step(turn_rules, here.cell, step, turn_end, &arrival) ||
                   arrival.cost > search->max_cost || (waits && !arrival.on_ally)) {
            continue;
        }
        if (tlri_is_past_limit(search, arrival.time)) continue;
        if (!plain && earliest_is_best && !arrival.on_ally &&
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

void tlri_expand_label(tlri_label_search *search, uint32_t index) {
    const tlri_search_label *label = &search->labels.items[index];
    search->budget--;
    if (!search->turn_rules.points ||
        (search->fixed_path && label->node + 1 == search->fixed_count))
        return;
    /* A path has the same turns from either end, so the search may run against the steps. */
    tlri_list_steps_by_parity(search->rules, label->cell, label->arrival.heading.odd, search->way,
                              &search->successors);
    if (!tlri_counts_points(&search->turn_rules)) {
        relax_successors(search, index, COST_ALONE);
    } else if (search->counts_points_alone) {
        relax_successors(search, index, POINTS_ALONE);
    } else {
        bool may_wait = may_wait_for_allies(search, &label->arrival);
        relax_successors(search, index, POINTS_AND_RULES);
        if (may_wait) relax_successors(search, index, AFTER_WAITING);
    }
}
