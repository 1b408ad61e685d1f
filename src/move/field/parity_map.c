/*
 * Dijkstra's algorithm over pairs of a cell and a parity, for a field with alternating diagonals on
 * uneven ground (rules/diagonals.h). It keeps no labels, so it cannot price turning or find owners.
 *
 * The search's `costs` hold the parity that the unit starts with, and its `values` the other one.
 * At the end, `values` takes the lesser of the two, which always falls along a cheapest path.
 */
#include "move/field/field_search.h"

/* Set in the cell of a queue's entry if that entry has the odd parity. */
#define ODD_ENTRY (UINT32_C(1) << 31)

TLRI_INLINE tlri_paged_values *layer_of_parity(tlri_field_search *search, bool odd) {
    return odd == tlri_starts_odd(&search->rules) ? &search->costs : &search->values;
}

/* A unit leaves its source with its own parity, but may reach one with either. */
static void queue_parity_sources(tlri_field_search *search) {
    tlr_cell own = tlri_starts_odd(&search->rules) ? ODD_ENTRY : 0;
    TLRI_FOR_LIVE_CELLS(&search->values, cell) {
        tlr_cost *value = &search->values.cells[cell];
        if (*value == TLR_COST_INFINITE) continue;
        *tlri_value_to_write(&search->costs, cell) = *value;
        tlri_bucket_queue_push(&search->queue, *value, cell | own, TLRI_NO_GRID_STEP);
        if (search->way == TLRI_OUT) {
            *value = TLR_COST_INFINITE;
        } else {
            tlri_bucket_queue_push(&search->queue, *value, cell | (own ^ ODD_ENTRY),
                                   TLRI_NO_GRID_STEP);
        }
    }
}

TLRI_INLINE void expand_parity(tlri_field_search *search, tlr_cell cell, bool odd, tlr_cost value) {
    tlri_paged_values *layers[2] = {layer_of_parity(search, false), layer_of_parity(search, true)};
    tlri_list_steps_by_parity(&search->rules, cell, odd, search->way, &search->successors);
    for (size_t i = 0; i < search->successors.count; i++) {
        const tlri_successor *step = &search->successors.items[i];
        bool next_odd = odd != tlri_is_diagonal_step(step);
        tlr_cost *known = tlri_value_to_write(layers[next_odd], step->cell);
        tlr_cost offer = value + step->cost;
        if (offer >= *known || offer > search->limit) continue;
        *known = offer;
        tlr_cell entry = step->cell | (next_odd ? ODD_ENTRY : 0);
        if (step->cost >> search->queue.shift) {
            tlri_bucket_queue_push(&search->queue, offer, entry, TLRI_NO_GRID_STEP);
        } else {
            tlri_bucket_queue_push_any(&search->queue, offer, entry);
        }
    }
}

static void run_parity_queue(tlri_field_search *search) {
    tlri_rules *rules = &search->rules;
    tlri_bucket_entry entries[TLRI_BUCKET_BLOCK];
    for (size_t taken; (taken = tlri_bucket_queue_take(&search->queue, entries)) > 0;) {
        for (const tlri_bucket_entry *entry = entries; entry < entries + taken; entry++) {
            tlr_cell cell = entry->cell & ~ODD_ENTRY;
            bool odd = entry->cell & ODD_ENTRY;
            if (layer_of_parity(search, odd)->cells[cell] != entry->value) continue;
            if (entry->value > TLR_MAX_COST) tlri_rules_overflow(rules);
            if (rules->status < 0) continue;
            tlri_count_expanded(search->query, 1);
            expand_parity(search, cell, odd, entry->value);
        }
    }
    if (search->queue.out_of_memory) tlri_rules_out_of_memory(rules);
}

void tlri_run_parity_dijkstra(tlri_field_search *search) {
    queue_parity_sources(search);
    run_parity_queue(search);
    TLRI_FOR_LIVE_CELLS(&search->costs, cell) {
        tlr_cost *value = tlri_value_to_write(&search->values, cell);
        *value = TLRI_MIN(*value, search->costs.cells[cell]);
    }
    /* A unit that comes from a source may arrive with either parity. */
    search->has_costs = search->way == TLRI_IN;
}
