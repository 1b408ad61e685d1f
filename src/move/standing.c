/* Where a unit can stand, worked out from the world. */
#include "move/rules.h"

static bool is_occupied(const tlri_rules *rules, tlr_cell cell) {
    const tlr_cell_set *occupied = rules->options.occupied;
    if (!occupied || !tlri_bit(occupied->words, cell)) return false;
    return rules->gait.size == 1 ? cell != rules->start : !tlri_footprint_has(&rules->own, cell);
}

bool tlri_ground_is_open(const tlri_rules *rules, tlr_cell cell) {
    if (is_occupied(rules, cell)) return false;
    if (!tlri_known(rules, cell)) return rules->options.unknown == TLR_UNKNOWN_OPEN;
    return !tlri_blocked(rules->world, TLRI_MOVE, cell) &&
           (!rules->gait.terrain || rules->gait.terrain[tlri_terrain(rules->world, cell)]);
}

static bool wall_cuts_footprint(const tlri_rules *rules, tlr_cell cell) {
    if (!rules->world->edges[TLRI_MOVE].count) return false;
    for (uint32_t slot = 0; slot < tlri_degree(rules->surface, cell); slot++) {
        tlr_cell next = tlri_step(rules->surface, cell, slot).cell;
        if (next != TLR_NO_CELL && tlri_footprint_has(&rules->footprint, next) &&
            tlri_edge_shut(rules, cell, slot, next)) {
            return true;
        }
    }
    return false;
}

bool tlri_unit_fits(tlri_rules *rules, tlr_cell cell) {
    if (!tlri_ground_is_open(rules, cell)) return false;
    if (rules->gait.size == 1) return true;
    tlri_footprint *footprint = &rules->footprint;
    if (!tlri_footprint_find(footprint, rules->allocator, rules->surface, rules->gait.size, cell)) {
        tlri_rules_out_of_memory(rules);
        return false;
    }
    if (footprint->overhangs) return false;
    for (size_t i = 0; i < footprint->cells.count; i++) {
        tlr_cell covered = footprint->cells.items[i];
        if (!tlri_ground_is_open(rules, covered) || wall_cuts_footprint(rules, covered))
            return false;
    }
    return true;
}

bool tlri_can_stand_slowly(tlri_rules *rules, tlr_cell cell) {
    bool remembers = rules->gait.size > 1 && (rules->options.explored || rules->options.occupied);
    if (!remembers) return tlri_unit_fits(rules, cell);
    tlri_node *known = tlri_node_for(&rules->fits, cell);
    if (!known) {
        tlri_rules_out_of_memory(rules);
        return false;
    }
    if (!tlri_node_reached(&rules->fits, known)) {
        tlri_node_improve(&rules->fits, known, tlri_unit_fits(rules, cell), TLR_NO_CELL);
    }
    return known->cost != 0;
}
