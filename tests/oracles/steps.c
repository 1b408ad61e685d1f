#include "oracles/steps.h"

#include <stdlib.h>

/* Every cell that a step from `cell` could lead to, and some more than once. */
static size_t list_candidates(const tlr_world *world, tlr_cell cell, tlr_cell *cells) {
    const tlr_surface *surface = tlr_world_surface(world);
    tlr_link links[16];
    size_t count = tlr_world_links(world, cell, links, COUNT_OF(links));
    assert_true(count <= COUNT_OF(links));
    for (size_t i = 0; i < count; i++) cells[i] = links[i].to;
    for (uint32_t slot = 0; slot < tlr_surface_degree(surface, cell); slot++) {
        cells[count++] = tlr_surface_step(surface, cell, slot).cell;
        cells[count++] = tlr_surface_diagonal(surface, cell, slot).cell;
    }
    return count;
}

step_table oracle_steps(const path_rules *rules, tlr_cell start) {
    enum { MOST_CANDIDATES = 64 };
    uint32_t cell_count = tlr_world_cell_count(rules->world);
    step_table table = {malloc((size_t)cell_count * MOST_CANDIDATES * sizeof(oracle_step)), 0};
    for (tlr_cell from = 0; from < cell_count; from++) {
        if (!oracle_can_stand(rules, start, from)) continue;
        tlr_cell others[MOST_CANDIDATES];
        for (size_t i = list_candidates(rules->world, from, others); i-- > 0;) {
            if (others[i] == TLR_NO_CELL) continue;
            tlr_cost cost = oracle_step_cost(rules, start, from, others[i]);
            if (cost != TLR_COST_INFINITE)
                table.steps[table.count++] = (oracle_step){from, others[i], cost};
        }
    }
    return table;
}

void oracle_settle(const step_table *table, bool outward, tlr_cost limit, tlr_cost *values) {
    for (bool lowered = true; lowered;) {
        lowered = false;
        for (const oracle_step *step = table->steps; step < table->steps + table->count; step++) {
            tlr_cost known = values[outward ? step->from : step->to];
            tlr_cost *other = &values[outward ? step->to : step->from];
            if (known == TLR_COST_INFINITE || known + step->cost >= *other) continue;
            if (known + step->cost > limit) continue;
            *other = known + step->cost;
            lowered = true;
        }
    }
}
