#include "move/core/goal_flood.h"

enum { FIRST_SLICE = 128, NODES_PER_FLOODED_CELL = 16 };

void tlri_goal_flood_begin(tlri_goal_flood *flood, tlr_cell goal, const tlri_unique_cells *ends) {
    flood->ends = ends;
    flood->goal = goal;
    flood->slice = flood->slice_left = FIRST_SLICE;
    flood->expanded = 0;
}

void tlri_goal_flood_release(tlri_goal_flood *flood, const tlr_allocator *allocator) {
    tlri_unique_cells_release(&flood->reached);
    tlri_free(allocator, flood->predecessors.items);
}

/* False when memory runs out. */
static bool flood_cells(tlri_goal_flood *flood, tlri_rules *rules, uint64_t count) {
    tlri_unique_cells *reached = &flood->reached;
    const tlri_cell_array *ends = flood->ends ? &flood->ends->cells : NULL;
    if (!flood->expanded &&
        !tlri_unique_cells_set(reached, rules->allocator, rules->surface,
                               ends ? ends->items : &flood->goal, ends ? ends->count : 1))
        return false;
    for (; count && flood->expanded < reached->cells.count; count--) {
        tlr_cell cell = reached->cells.items[flood->expanded++];
        tlri_list_successors(rules, cell, TLRI_IN, &flood->predecessors);
        for (size_t i = 0; i < flood->predecessors.count; i++) {
            if (!tlri_unique_cells_add(reached, flood->predecessors.items[i].cell)) return false;
        }
    }
    return true;
}

bool tlri_goal_is_shut_in(tlri_goal_flood *flood, tlri_rules *rules, uint64_t expanded) {
    if (!flood->slice) return false;
    flood->slice_left -= TLRI_MIN(expanded, flood->slice_left);
    if (flood->slice_left) return false;
    if (!flood_cells(flood, rules, flood->slice / NODES_PER_FLOODED_CELL))
        tlri_rules_out_of_memory(rules);
    if (rules->status < 0 || tlri_unique_cells_has(&flood->reached, rules->start)) {
        tlri_goal_flood_stop(flood);
        return false;
    }
    flood->slice_left = flood->slice *= 2;
    return flood->expanded == flood->reached.cells.count;
}
