#include "move/search.h"

void tlri_search_release(tlri_search *search, const tlr_allocator *allocator) {
    tlri_nodes_release(&search->nodes);
    tlri_queue_release(&search->queue);
    tlri_free(allocator, search->moves.items);
    tlri_free(allocator, search->stances.items);
}

static bool offer_cell(tlri_search *search, tlr_cell cell, tlr_cost cost, tlr_cell parent) {
    tlri_node *node = tlri_node_for(&search->nodes, cell);
    if (!node) return false;
    return !tlri_node_improve(&search->nodes, node, cost, parent) ||
           tlri_queue_push(&search->queue, cost + tlri_estimate_from(&search->estimate, cell),
                           cell);
}

tlr_status tlri_search_begin(tlri_search *search, tlr_cell from) {
    tlri_rules *rules = search->rules;
    if (!tlri_nodes_begin(&search->nodes, rules->allocator, rules->world->cell_count) ||
        !tlri_queue_begin(&search->queue, rules->allocator)) {
        return tlri_rules_out_of_memory(rules);
    }
    if (rules->options.turn_cost) return tlri_stances_begin(search, from);
    return offer_cell(search, from, 0, TLR_NO_CELL) ? TLR_OK : tlri_rules_out_of_memory(rules);
}

static bool expand_by_rules(tlri_search *search, tlr_cell cell, tlr_cost cost) {
    tlri_list_moves(search->rules, cell, TLRI_OUT, &search->moves);
    for (size_t i = 0; i < search->moves.count; i++) {
        tlri_move move = search->moves.items[i];
        if (!offer_cell(search, move.cell, cost + move.cost, cell)) return false;
    }
    return search->rules->status == TLR_OK;
}

tlr_status tlri_search_run(tlri_search *search) {
    if (search->rules->options.turn_cost) return tlri_stances_run(search);
    for (tlr_cell cell; search->budget;) {
        if (!tlri_queue_pop(&search->queue, &cell)) return TLR_UNREACHABLE;
        tlri_node *node = tlri_node_of(&search->nodes, cell);
        if (tlri_node_closed(&search->nodes, node)) continue;
        tlri_node_close(&search->nodes, node);
        if (node->cost > TLR_MAX_COST) return tlri_rules_overflow(search->rules);
        if (cell == search->goal) return TLR_FOUND;
        search->budget--;
        if (!expand_by_rules(search, cell, node->cost))
            return tlri_rules_out_of_memory(search->rules);
    }
    return TLR_PAUSED;
}

tlr_status tlri_search_trace(const tlri_search *search, tlr_cell last, tlri_route *route) {
    route->cost = tlri_node_of(&search->nodes, last)->cost;
    route->sparse = false;
    bool traced = search->rules->options.turn_cost
                      ? tlri_stances_trace(search, last, &route->cells)
                      : tlri_nodes_trace(&search->nodes, last, &route->cells);
    return traced ? TLR_FOUND : tlri_rules_out_of_memory(search->rules);
}
