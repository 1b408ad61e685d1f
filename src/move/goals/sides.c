/* A breadth-first search outwards from the goal, which ends where the rock does. */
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

typedef struct ring_search {
    tlri_goal_sides *sides;
    tlri_rules *rules;
    size_t first, end; /* the positions of the present ring */

    /*
     * Round one goal on a square grid with no seam, each cell that lies between the goal and a
     * neighbour of the rock also touches the rock. So the rings need not spread over open ground.
     */
    bool keeps_to_rock;
} ring_search;

/* Passes a cell's state on to its neighbours in the next ring. False when memory runs out. */
static bool spread_to_next_ring(const ring_search *search, size_t from) {
    tlri_goal_sides *sides = search->sides;
    const tlr_surface *surface = search->rules->surface;
    tlr_cell cell = sides->rings.cells.items[from];
    bool is_open = sides->is_behind_open.items[from];
    for (uint32_t slot = 0; slot < tlri_degree(surface, cell); slot++) {
        tlr_cell next = tlri_step(surface, cell, slot).cell;
        if (next == TLR_NO_CELL) continue;
        uint32_t position = tlri_unique_cells_position(&sides->rings, next);
        if (position != TLR_NO_CELL) {
            if (position >= search->end) sides->is_behind_open.items[position] |= is_open;
        } else if (!(is_open && search->keeps_to_rock) &&
                   !(tlri_unique_cells_add(&sides->rings, next) &&
                     TLRI_PUSH(search->rules->allocator, &sides->is_behind_open, is_open))) {
            return false;
        }
    }
    return true;
}

/* Lists the sides in the present ring, which then count as open. False when memory runs out. */
static bool list_sides_of_ring(const ring_search *search, tlr_cost penalty, bool *has_rock) {
    tlri_goal_sides *sides = search->sides;
    *has_rock = false;
    for (size_t i = search->first; i < search->end; i++) {
        tlr_cell cell = sides->rings.cells.items[i];
        if (sides->is_behind_open.items[i]) continue;
        bool is_side = sides->is_behind_open.items[i] = tlri_can_stop(search->rules, cell);
        *has_rock |= !is_side;
        if (is_side ? !(TLRI_PUSH(search->rules->allocator, &sides->penalties, penalty) &&
                        tlri_unique_cells_add(&sides->cells, cell))
                    : !spread_to_next_ring(search, i))
            return false;
    }
    return true;
}

static bool search_rings_for_sides(tlri_goal_sides *sides, tlri_rules *rules) {
    tlr_cost per_ring = PENALTY_STEPS * rules->profile.straight * TLRI_FACTOR_ONE;
    ring_search search = {sides, rules, 0, 0,
                          sides->rings.cells.count == 1 && tlri_is_square_grid(rules->surface) &&
                              rules->surface->info.shape == TLR_RECTANGLE};
    bool has_rock = true;
    for (int64_t ring = 0, last = FURTHEST_RING; has_rock && ring <= last; ring++) {
        search.first = search.end, search.end = sides->rings.cells.count;
        if (!list_sides_of_ring(&search, ring * per_ring, &has_rock)) return false;
        if (sides->penalties.count) last = TLRI_MIN(last, 2 * ring + SPARE_RINGS);
        for (size_t i = search.first; has_rock && i < search.end; i++) {
            if (sides->is_behind_open.items[i] && !spread_to_next_ring(&search, i)) return false;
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
