/* Passability: where a unit can stand, worked out from the world and the question's rules. */
#include "move/rules/passability.h"

#include "world/objects.h"

/* Whether a set of units holds the cell, and it is not the unit's own or one that it attacks. */
static bool holds_other_unit(const tlri_rules *rules, const tlr_cell_set *units, tlr_cell cell) {
    if (!units || !tlri_bit(units->words, cell) || cell == rules->start) return false;
    return (rules->profile.size == 1 && !rules->attacks) ||
           !tlri_unique_cells_has(&rules->own, cell);
}

bool tlri_only_door_blocks(const tlri_rules *rules, tlr_cell cell) {
    return tlri_opens_kind(rules, tlri_cell_door(rules->world, cell)) &&
           !tlri_holds_fixed_object(rules->world, cell);
}

bool tlri_ground_is_open(const tlri_rules *rules, tlr_cell cell) {
    if (holds_other_unit(rules, rules->options.occupied, cell)) return false;
    if (!tlri_is_explored(rules, cell)) return rules->options.unknown == TLR_UNKNOWN_OPEN;
    bool blocked =
        tlri_blocked(rules->world, TLRI_MOVE, cell) && !tlri_only_door_blocks(rules, cell) &&
        !(rules->active & TLRI_RULE_OWN_OBJECTS && tlri_only_own_objects_block(rules, cell));
    return !blocked && tlri_terrain_is_passable(rules, cell);
}

static bool edge_divides_footprint(const tlri_rules *rules, tlr_cell cell) {
    if (!tlri_has_dividing_edges(rules)) return false;
    for (uint32_t slot = 0; slot < tlri_degree(rules->surface, cell); slot++) {
        tlr_cell next = tlri_step(rules->surface, cell, slot).cell;
        if (next != TLR_NO_CELL && tlri_unique_cells_has(&rules->footprint, next) &&
            tlri_edge_divides(rules, cell, slot, next)) {
            return true;
        }
    }
    return false;
}

/* The cells of a row that may not be open, for a unit that no terrain stops. */
static uint64_t doubtful_cells_from(const tlri_rules *rules, tlr_cell first) {
    const tlr_path_options *options = &rules->options;
    const uint64_t *walls = rules->world->walls[TLRI_MOVE].cells;
    return (walls ? tlri_bits_from(walls, first) : 0) |
           (options->explored ? ~tlri_bits_from(options->explored->words, first) : 0) |
           (options->occupied ? tlri_bits_from(options->occupied->words, first) : 0);
}

/* On a square grid, for a unit that lies across no seam or boundary. */
static bool square_fits(const tlri_rules *rules, tlr_cell corner) {
    enum { EAST = 1, SOUTH = 2 };
    uint32_t size = rules->profile.size, width = (uint32_t)rules->surface->info.width;
    for (tlr_cell row = 0, first = corner; row < size; row++, first += width) {
        uint64_t doubtful = rules->profile.terrain ? UINT64_MAX : doubtful_cells_from(rules, first);
        for (doubtful &= (UINT64_C(1) << size) - 1; doubtful; doubtful &= doubtful - 1) {
            if (!tlri_ground_is_open(rules, first + (tlr_cell)tlri_lowest_bit(doubtful)))
                return false;
        }
        for (tlr_cell cell = first; tlri_has_dividing_edges(rules) && cell < first + size; cell++) {
            if (cell + 1 < first + size && tlri_edge_divides(rules, cell, EAST, cell + 1))
                return false;
            if (row + 1 < size && tlri_edge_divides(rules, cell, SOUTH, cell + width)) return false;
        }
    }
    return true;
}

static bool lies_within_grid(const tlri_rules *rules, tlr_cell corner) {
    if (!tlri_is_square_grid(rules->surface)) return false;
    tlr_coords at = tlri_coords(rules->surface, corner);
    int32_t size = (int32_t)rules->profile.size;
    return at.x + size < rules->surface->info.width && at.y + size < rules->surface->info.height;
}

bool tlri_unit_fits(tlri_rules *rules, tlr_cell cell) {
    if (!tlri_ground_is_open(rules, cell)) return false;
    if (rules->profile.size == 1) return true;
    if (lies_within_grid(rules, cell)) return square_fits(rules, cell);
    tlri_unique_cells *footprint = &rules->footprint;
    if (!tlri_footprint_find(footprint, rules->allocator, rules->surface, rules->profile.size,
                             cell)) {
        tlri_rules_out_of_memory(rules);
        return false;
    }
    if (footprint->met_boundary) return false;
    for (size_t i = 0; i < footprint->cells.count; i++) {
        tlr_cell covered = footprint->cells.items[i];
        if (!tlri_ground_is_open(rules, covered) || edge_divides_footprint(rules, covered))
            return false;
    }
    return true;
}

bool tlri_can_stand_slowly(tlri_rules *rules, tlr_cell cell) {
    uint32_t cached = TLRI_RULES_WITH(TLRI_CHANGES_STANDING) & ~(uint32_t)TLRI_RULE_STALE_MOVER;
    if (rules->profile.size == 1 || !(rules->active & cached)) return tlri_unit_fits(rules, cell);
    tlri_anchor_facts *facts = tlri_facts_of_anchor(rules, cell);
    if (facts && !facts->has_fit) {
        facts->fits = tlri_unit_fits(rules, cell);
        facts->has_fit = true;
    }
    return facts && facts->fits;
}

bool tlri_can_stand_without_units(tlri_rules *rules, tlr_cell cell) {
    if (!(rules->active & TLRI_RULES_WITH(TLRI_CHANGES_STANDING) & ~(uint32_t)TLRI_RULE_OCCUPIED))
        return !tlri_in_walls(rules->walls, cell);
    const tlr_cell_set *occupied = rules->options.occupied;
    rules->options.occupied = NULL;
    bool fits = tlri_unit_fits(rules, cell);
    rules->options.occupied = occupied;
    return fits;
}

bool tlri_covers_ally(tlri_rules *rules, tlr_cell cell) {
    const tlr_cell_set *allies = rules->options.allies;
    if (rules->profile.size == 1) return holds_other_unit(rules, allies, cell);
    tlri_unique_cells *footprint = &rules->footprint;
    if (!tlri_footprint_find(footprint, rules->allocator, rules->surface, rules->profile.size,
                             cell)) {
        tlri_rules_out_of_memory(rules);
        return false;
    }
    for (size_t i = 0; i < footprint->cells.count; i++) {
        if (holds_other_unit(rules, allies, footprint->cells.items[i])) return true;
    }
    return false;
}
