/*
 * The steps of a unit that covers several cells. The unit pays for the dearest cell under it and
 * stands as high as the highest, and each edge that its front or its back crosses must let it by.
 */
#include "move/rules/successors.h"

/* Reads the whole footprint. An unexplored cell counts as plain ground of unknown height. */
static tlri_ground read_ground(tlri_rules *rules, tlr_cell anchor) {
    tlri_unique_cells *footprint = &rules->footprint;
    tlri_ground ground = {0, INT32_MIN, true, false};
    if (!tlri_footprint_find(footprint, rules->allocator, rules->surface, rules->profile.size,
                             anchor)) {
        tlri_rules_out_of_memory(rules);
        return (tlri_ground){.factor = TLRI_FACTOR_ONE};
    }
    for (size_t i = 0; i < footprint->cells.count; i++) {
        tlr_cell cell = footprint->cells.items[i];
        bool known = tlri_is_explored(rules, cell);
        int32_t factor = known ? tlri_cell_factor(rules, cell) : TLRI_FACTOR_ONE;
        ground.factor = TLRI_MAX(ground.factor, factor);
        ground.elevation = TLRI_MAX(ground.elevation, tlri_elevation(rules->world, cell));
        ground.explored &= known;
        ground.in_port |= known && tlri_is_port(rules, cell);
    }
    return ground;
}

static tlri_ground cached_ground(tlri_rules *rules, tlr_cell anchor) {
    tlri_anchor_facts *facts = tlri_facts_of_anchor(rules, anchor);
    if (!facts) return (tlri_ground){.factor = TLRI_FACTOR_ONE};
    if (!facts->has_ground) {
        facts->ground = read_ground(rules, anchor);
        facts->has_ground = true;
    }
    return facts->ground;
}

tlri_ground tlri_ground_under_big_unit(tlri_rules *rules, tlr_cell anchor) {
    if (rules->options.explored) {
        const tlr_world *world = rules->world;
        bool varies = world->cost.count || rules->profile.terrain ||
                      (world->elevation.count && tlri_reads_elevation(&rules->profile));
        return varies ? cached_ground(rules, anchor)
                      : (tlri_ground){TLRI_FACTOR_ONE, 0, true, false};
    }
    if (rules->active & TLRI_RULE_STALE_MOVER) return read_ground(rules, anchor);
    const int32_t *elevations = rules->footprint_layers[TLRI_FOOTPRINT_ELEVATION];
    const int32_t *ports = rules->footprint_layers[TLRI_FOOTPRINT_PORT];
    return (tlri_ground){tlri_entry_factor(rules, anchor), elevations ? elevations[anchor] : 0,
                         true, ports && ports[anchor]};
}

static bool edge_can_be_crossed(const tlri_rules *rules, tlr_cell cell, uint32_t slot,
                                tlr_cell next) {
    if (tlri_edge_bars(rules, cell, slot, next)) return false;
    return !tlri_is_explored(rules, cell) || !tlri_is_explored(rules, next) ||
           tlri_may_climb(&rules->profile,
                          tlri_elevation(rules->world, next) - tlri_elevation(rules->world, cell));
}

bool tlri_big_unit_may_step(tlri_rules *rules, tlr_cell from, tlr_cell to) {
    const tlri_profile *profile = &rules->profile;
    const int32_t *steepness = rules->footprint_layers[TLRI_FOOTPRINT_STEEPNESS];
    if (steepness && steepness[from] < INT32_MAX &&
        steepness[from] <= TLRI_MIN(profile->max_climb, profile->max_drop)) {
        return true;
    }
    tlri_unique_cells *before = &rules->footprint, *after = &rules->next_footprint;
    if (!tlri_footprint_find(before, rules->allocator, rules->surface, profile->size, from) ||
        !tlri_footprint_find(after, rules->allocator, rules->surface, profile->size, to)) {
        tlri_rules_out_of_memory(rules);
        return false;
    }
    bool square = tlri_is_square_grid(rules->surface);
    for (size_t i = 0; i < before->cells.count; i++) {
        tlr_cell cell = before->cells.items[i];
        bool vacated = !tlri_unique_cells_has(after, cell);
        for (uint32_t slot = 0; slot < tlri_degree(rules->surface, cell); slot++) {
            tlr_cell next = tlri_step(rules->surface, cell, slot).cell;
            if (next == TLR_NO_CELL || !tlri_unique_cells_has(after, next)) continue;
            /* A square's back touches its front only round a narrow world, and never crosses to it.
             */
            bool entered = !tlri_unique_cells_has(before, next);
            bool crossed = square ? vacated != entered : vacated || entered;
            if (crossed && !edge_can_be_crossed(rules, cell, slot, next)) return false;
        }
    }
    return true;
}
