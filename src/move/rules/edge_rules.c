/*
 * A big unit on roads, tolls and one-way edges, and the doors that any unit opens. A big unit's
 * step is described by the cells that it covers before and after:
 *
 *     b # a        b  only before    #  both    a  only after: the unit's front
 *     b # a
 */
#include "move/rules/edge_rules.h"

#include "world/objects.h"

/*
 * Puts the two footprints into rules->footprint and rules->next_footprint. Returns false if nothing
 * is marked under either, or memory runs out.
 */
static bool find_marked_footprints(tlri_rules *rules, tlr_cell from, tlr_cell to) {
    if (!tlri_step_may_be_marked(rules, from, to)) return false;
    uint32_t size = rules->profile.size;
    if (tlri_footprint_find(&rules->footprint, rules->allocator, rules->surface, size, from) &&
        tlri_footprint_find(&rules->next_footprint, rules->allocator, rules->surface, size, to))
        return true;
    tlri_rules_out_of_memory(rules);
    return false;
}

/* ---- Roads, tolls and one-way edges ---- */

/*
 * Adds the tolls and bars on the edges that lead from the old footprint to a cell of the new one.
 * Returns the factor of the cheapest road among those edges, or 0.
 */
static int32_t cross_into_cell(const tlri_rules *rules, tlr_cell cell,
                               tlri_edge_effects *crossing) {
    int32_t road = 0;
    if (!tlri_has_edges(rules->world, cell)) return road;
    bool is_front = !tlri_unique_cells_has(&rules->footprint, cell);
    TLRI_FOR_EDGES(edge, rules->world, cell) {
        if (!tlri_unique_cells_has(&rules->footprint, edge->to) ||
            !(tlri_is_explored(rules, cell) || tlri_is_explored(rules, edge->to)))
            continue;
        tlri_edge_effects part = tlri_effects_of_edge(&rules->profile, edge);
        if (part.road && (!road || part.road < road)) road = part.road;
        if (is_front) crossing->toll = TLRI_MAX(crossing->toll, part.toll);
        if (edge->no_entry &&
            (is_front || !tlri_unique_cells_has(&rules->next_footprint, edge->to)))
            crossing->barred = true;
    }
    return road;
}

tlri_edge_effects tlri_effects_of_big_unit(tlri_rules *rules, tlr_cell from, tlr_cell to) {
    tlri_edge_effects crossing = {0, false, 0};
    if (!find_marked_footprints(rules, from, to)) return crossing;
    const tlri_cell_array *after = &rules->next_footprint.cells;
    for (size_t i = 0; i < after->count; i++) {
        tlr_cell cell = after->items[i];
        int32_t factor = cross_into_cell(rules, cell, &crossing);
        if (!factor)
            factor =
                tlri_is_explored(rules, cell) ? tlri_cell_factor(rules, cell) : TLRI_FACTOR_ONE;
        crossing.road = TLRI_MAX(crossing.road, factor);
    }
    return crossing;
}

/* ---- Doors ---- */

typedef struct door_tally {
    tlri_rules *rules;
    tlr_cell from, to;
    tlri_door_list *list;
    tlri_opening opening;
} door_tally;

static void tally_door(door_tally *tally, tlr_cell cell, uint32_t slot, uint32_t kind) {
    tlri_rules *rules = tally->rules;
    tlr_cost cost = rules->profile.doors[kind];
    if (cost == TLR_COST_INFINITE) return;
    tally->opening.cost = TLRI_MIN(tally->opening.cost + cost, TLR_MAX_COST + 1);
    tally->opening.count++;
    tlr_opened_door door = {tally->from, tally->to, cell, slot, kind};
    if (tally->list && !TLRI_PUSH(rules->allocator, tally->list, door))
        tlri_rules_out_of_memory(rules);
}

static void tally_door_in_cell(door_tally *tally, tlr_cell cell) {
    const tlr_world *world = tally->rules->world;
    uint32_t kind = tlri_cell_door(world, cell);
    if (kind && tlri_ground_blocks(world, cell) & TLR_BLOCKS_MOVE &&
        tlri_is_explored(tally->rules, cell))
        tally_door(tally, cell, TLR_WHOLE_CELL, kind);
}

static void tally_door_on_edge(door_tally *tally, tlr_cell cell, uint32_t slot, tlr_cell next) {
    if (tlri_edge_shut(tally->rules, cell, slot, next))
        tally_door(tally, cell, slot, tlri_edge_door(tally->rules->world, cell, slot));
}

/*
 * The doors in a cell of a big unit's front, and on the edges from there to the rest of the unit.
 * A disc that walks also crosses the edges that lead there from the cells that it leaves.
 */
static void tally_doors_at_front(door_tally *tally, tlr_cell cell, bool from_left_cells) {
    const tlri_rules *rules = tally->rules;
    for (uint32_t slot = 0; slot < tlri_degree(rules->surface, cell); slot++) {
        tlr_step step = tlri_step(rules->surface, cell, slot);
        if (step.cell == TLR_NO_CELL) continue;
        bool was_covered = tlri_unique_cells_has(&rules->footprint, step.cell);
        bool is_covered = tlri_unique_cells_has(&rules->next_footprint, step.cell);
        bool comes_first = step.cell > cell || (step.cell == cell && step.back >= slot);
        if (was_covered ? is_covered || from_left_cells : is_covered && comes_first)
            tally_door_on_edge(tally, cell, slot, step.cell);
    }
    tally_door_in_cell(tally, cell);
}

tlri_opening tlri_doors_of_step(tlri_rules *rules, tlr_cell from, tlr_cell to, uint32_t out,
                                tlri_door_list *list) {
    door_tally tally = {rules, from, to, list, {0, 0}};
    if (rules->profile.size == 1) {
        if (!tlri_bit(rules->world->doors.marked, to)) return tally.opening;
        if (out % 2 == 0 && out != TLRI_PAST_NO_DOOR) tally_door_on_edge(&tally, from, out / 2, to);
        tally_door_in_cell(&tally, to);
    } else if (find_marked_footprints(rules, from, to)) {
        bool disc_walks = out != TLRI_BY_LINK && !tlri_is_square_grid(rules->surface);
        const tlri_cell_array *after = &rules->next_footprint.cells;
        for (size_t i = 0; i < after->count; i++) {
            if (!tlri_unique_cells_has(&rules->footprint, after->items[i]))
                tally_doors_at_front(&tally, after->items[i], disc_walks);
        }
    }
    return tally.opening;
}
