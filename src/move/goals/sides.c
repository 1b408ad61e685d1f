/* A breadth-first search outwards from the goal, which ends with the last ring that has rock in
 * view. */
#include "move/goals/sides.h"

enum {
    PENALTY_STEPS = 2, /* plain steps of walking, for each step between a side and the goal */
    SPARE_RINGS =
        16, /* sides count up to twice as far as the nearest lies, and this much further */
    FURTHEST_RING = 64
};

void tlri_goal_sides_release(tlri_goal_sides *sides, const tlr_allocator *allocator) {
    tlri_unique_cells_release(&sides->cells);
    tlri_unique_cells_release(&sides->rings);
    TLRI_FREE_ALL(allocator, sides->penalties.items, sides->is_behind_open.items);
}

/* Adds a cell's neighbours to the ring that starts at `next_ring`. False when memory runs out. */
static bool spread_to_next_ring(tlri_goal_sides *sides, const tlri_rules *rules, tlr_cell cell,
                                size_t next_ring, bool is_open) {
    for (uint32_t slot = 0; slot < tlri_degree(rules->surface, cell); slot++) {
        tlr_cell next = tlri_step(rules->surface, cell, slot).cell;
        if (next == TLR_NO_CELL) continue;
        uint32_t position = tlri_unique_cells_position(&sides->rings, next);
        if (position == TLR_NO_CELL) {
            if (!tlri_unique_cells_add(&sides->rings, next) ||
                !TLRI_PUSH(rules->allocator, &sides->is_behind_open, is_open))
                return false;
        } else if (position >= next_ring) {
            sides->is_behind_open.items[position] |= is_open;
        }
    }
    return true;
}

static bool search_rings_for_sides(tlri_goal_sides *sides, tlri_rules *rules) {
    tlr_cost per_ring = PENALTY_STEPS * rules->profile.straight * TLRI_FACTOR_ONE;
    size_t next = 0;
    bool has_rock = true;
    for (int64_t ring = 0, last = FURTHEST_RING; has_rock && ring <= last; ring++) {
        has_rock = false;
        for (size_t end = sides->rings.cells.count; next < end; next++) {
            tlr_cell cell = sides->rings.cells.items[next];
            bool is_behind = sides->is_behind_open.items[next];
            bool is_side = !is_behind && tlri_can_stop(rules, cell);
            has_rock |= !is_behind && !is_side;
            if (is_side) last = TLRI_MIN(last, 2 * ring + SPARE_RINGS);
            if ((is_side && !(TLRI_PUSH(rules->allocator, &sides->penalties, ring * per_ring) &&
                              tlri_unique_cells_add(&sides->cells, cell))) ||
                !spread_to_next_ring(sides, rules, cell, end, is_behind || is_side))
                return false;
        }
    }
    return true;
}

tlr_status tlri_find_sides(tlri_goal_sides *sides, tlri_rules *rules, const tlr_cell *goals,
                           size_t count) {
    sides->penalties.count = sides->is_behind_open.count = 0;
    if (!tlri_unique_cells_begin(&sides->cells, rules->allocator, rules->surface))
        return tlri_rules_out_of_memory(rules);
    for (size_t i = 0; i < count; i++) {
        if (!tlri_is_explored(rules, goals[i]) || tlri_can_stop(rules, goals[i]))
            return rules->status;
    }
    bool searched =
        tlri_unique_cells_set(&sides->rings, rules->allocator, rules->surface, goals, count);
    while (searched && sides->is_behind_open.count < sides->rings.cells.count)
        searched = TLRI_PUSH(rules->allocator, &sides->is_behind_open, false);
    return searched && search_rings_for_sides(sides, rules) ? rules->status
                                                            : tlri_rules_out_of_memory(rules);
}
