/* Whether one given step is legal, and what it costs. */
#include "move/turns/turn_rules.h"

typedef struct step_scratch {
    tlri_rules rules;
    tlri_successors successors;
} step_scratch;

static void release(void *memory, const tlr_allocator *allocator) {
    step_scratch *scratch = memory;
    tlri_rules_release(&scratch->rules);
    tlri_free(allocator, scratch->successors.items);
}

static const tlri_scratch_kind step_kind = {sizeof(step_scratch), release};

/* The cheapest step from the start to `to`, with the turns at its ends, or TLR_COST_INFINITE. */
static tlr_cost cheapest_step_to(step_scratch *scratch, tlr_cell to) {
    tlri_rules *rules = &scratch->rules;
    tlri_turn_rules turn_rules = {0};
    tlri_turn_rules_init(&turn_rules, rules);
    tlri_arrival start = tlri_arrival_at_start(&turn_rules, rules->start);
    uint32_t facing = tlri_direction_of_facing(rules, to, rules->options.end_facing, false);
    tlri_list_steps_by_parity(rules, rules->start, start.heading.odd, TLRI_OUT,
                              &scratch->successors);
    tlr_cost least = TLR_COST_INFINITE;
    for (size_t i = 0; i < scratch->successors.count; i++) {
        const tlri_successor *move = &scratch->successors.items[i];
        if (move->cell != to) continue;
        tlri_arrival end = start;
        tlri_take_step(&turn_rules, rules->start, move, TLR_COST_INFINITE, &end);
        tlri_turn_on_the_spot(&turn_rules, to, facing, &end);
        least = TLRI_MIN(least, end.cost);
    }
    return least;
}

tlr_status tlr_check_step(tlr_query *query, tlr_cell from, tlr_cell to,
                          const tlr_path_options *rules, tlr_cost *cost) {
    if (cost) *cost = TLR_COST_INFINITE;
    if (!query) return TLR_ERROR_ARGUMENT;
    step_scratch *scratch = tlri_query_scratch(query, &step_kind);
    if (!scratch) return TLRI_OUT_OF_MEMORY(&query->error);
    tlri_rules *resolved = &scratch->rules;
    tlr_status status = tlri_check_ends(query, from, to);
    if (status == TLR_OK) status = tlri_rules_resolve(resolved, query, rules, from);
    if (status != TLR_OK) return status;

    if (resolved->options.attack) tlri_rules_attack(resolved, &to, 1);
    tlr_cost least = tlri_can_stand(resolved, from) && !tlri_is_on_ally(resolved, to)
                         ? cheapest_step_to(scratch, to)
                         : TLR_COST_INFINITE;
    if (least != TLR_COST_INFINITE && least > TLR_MAX_COST) tlri_rules_overflow(resolved);
    if (resolved->status < 0) return resolved->status;
    if (least > resolved->options.max_cost) least = TLR_COST_INFINITE;
    if (cost) *cost = least;
    return least == TLR_COST_INFINITE ? TLR_UNREACHABLE : TLR_FOUND;
}
