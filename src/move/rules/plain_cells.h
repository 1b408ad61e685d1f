/*
 * Whether walls and costs are the only rules on a run of cells, so that a search may read steps
 * among them straight from the world's layers. Under fog the answer depends on explored cells
 * alone.
 */
#ifndef TLRI_RULES_PLAIN_CELLS_H
#define TLRI_RULES_PLAIN_CELLS_H

#include "move/rules/successors.h"

/* Up to 32 cells with consecutive numbers, and the cell that steps lead to them from. */
typedef struct tlri_cell_run {
    tlr_cell first;
    uint32_t count;
    tlr_cell centre;
} tlri_cell_run;

TLRI_INLINE uint64_t tlri_bits_of_run(const uint64_t *bits, tlri_cell_run run, bool inverted) {
    uint64_t word = tlri_bits_from(bits, run.first);
    return (inverted ? ~word : word) & ((UINT64_C(1) << run.count) - 1);
}

TLRI_INLINE bool tlri_run_holds_only(const int32_t *layer, tlri_cell_run run, int32_t value) {
    for (tlr_cell cell = run.first; cell < run.first + run.count; cell++) {
        if (layer[cell] != value) return false;
    }
    return true;
}

/* A big unit's front may meet a cliff or an edge wall that lies far from its anchor. */
TLRI_INLINE bool tlri_footprints_are_level(const tlri_rules *rules, tlri_cell_run run) {
    return !rules->sweeps_edges ||
           tlri_run_holds_only(rules->footprint_layers[TLRI_FOOTPRINT_STEEPNESS], run, 0);
}

TLRI_INLINE bool edge_walls_rule_is_absent(const tlri_rules *rules, tlri_cell_run run) {
    const tlri_edge_walls *walls = &rules->world->edges[TLRI_MOVE];
    if (!walls->count) return true;
    if (!tlri_footprints_are_level(rules, run)) return false;
    uint64_t edge = tlri_edge_index(rules->surface, run.first, 0);
    uint64_t end = tlri_edge_index(rules->surface, run.first + run.count, 0);
    if (end - edge >= 64) return tlri_next_bit(walls->bits, edge, end) == end;
    return !(tlri_bits_from(walls->bits, edge) & ((UINT64_C(1) << (end - edge)) - 1));
}

/* A link changes no step between neighbours. A search checks for links on the cell it expands. */
TLRI_INLINE bool links_rule_is_absent(const tlri_rules *rules, tlri_cell_run run) {
    (void)rules, (void)run;
    return true;
}

TLRI_INLINE bool climbing_rule_is_absent(const tlri_rules *rules, tlri_cell_run run) {
    if (!rules->world->elevation.count || !tlri_reads_elevation(&rules->profile)) return true;
    const int32_t *highest = rules->footprint_layers[TLRI_FOOTPRINT_ELEVATION];
    const int32_t *elevations = highest ? highest : rules->world->elevation.cells;
    return tlri_run_holds_only(elevations, run, elevations[run.centre]) &&
           tlri_footprints_are_level(rules, run);
}

TLRI_INLINE bool ports_rule_is_absent(const tlri_rules *rules, tlri_cell_run run) {
    if (!rules->profile.has_ports) return true;
    const int32_t *ports = rules->footprint_layers[TLRI_FOOTPRINT_PORT];
    if (ports) return tlri_run_holds_only(ports, run, 0);
    for (tlr_cell cell = run.first; cell < run.first + run.count; cell++) {
        if (tlri_is_port(rules, cell)) return false;
    }
    return true;
}

/* Whether no cell that the unit covers, anywhere on the run, has a bit in `marked`. */
TLRI_INLINE bool tlri_run_is_unmarked(const tlri_rules *rules, tlri_cell_run run,
                                      const uint64_t *marked) {
    if (rules->profile.size == 1) return !tlri_bits_of_run(marked, run, false);
    const int32_t *marks = rules->footprint_layers[TLRI_FOOTPRINT_MARKS];
    return marks && tlri_run_holds_only(marks, run, 0);
}

TLRI_INLINE bool edge_costs_rule_is_absent(const tlri_rules *rules, tlri_cell_run run) {
    return !rules->reads_edges || tlri_run_is_unmarked(rules, run, rules->world->edge_costs.marked);
}

/* The rule of edges' costs covers the one-way edges too. */
TLRI_INLINE bool one_way_rule_is_absent(const tlri_rules *rules, tlri_cell_run run) {
    (void)rules, (void)run;
    return true;
}

TLRI_INLINE bool doors_rule_is_absent(const tlri_rules *rules, tlri_cell_run run) {
    return !rules->reads_doors || tlri_run_is_unmarked(rules, run, rules->world->doors.marked);
}

TLRI_INLINE bool fog_rule_is_absent(const tlri_rules *rules, tlri_cell_run run) {
    const tlr_cell_set *explored = rules->options.explored;
    return !explored || !tlri_bits_of_run(explored->words, run, true);
}

TLRI_INLINE bool occupied_rule_is_absent(const tlri_rules *rules, tlri_cell_run run) {
    const tlr_cell_set *occupied = rules->options.occupied;
    return !occupied || !tlri_bits_of_run(occupied->words, run, false);
}

TLRI_INLINE bool callback_rule_is_absent(const tlri_rules *rules, tlri_cell_run run) {
    (void)run;
    return !rules->options.step_cost;
}

TLRI_INLINE bool own_objects_rule_is_absent(const tlri_rules *rules, tlri_cell_run run) {
    if (!(rules->active & TLRI_RULE_OWN_OBJECTS)) return true;
    uint64_t walls = tlri_bits_of_run(rules->world->walls[TLRI_MOVE].cells, run, false);
    for (; walls; walls &= walls - 1) {
        if (tlri_only_own_objects_block(rules, run.first + (tlr_cell)tlri_lowest_bit(walls)))
            return false;
    }
    return true;
}

TLRI_INLINE bool stale_mover_rule_is_absent(const tlri_rules *rules, tlri_cell_run run) {
    (void)run;
    return !(rules->active & TLRI_RULE_STALE_MOVER);
}

/* Whether any cell can be plain. A big unit meets a question's rules far from its anchor. */
TLRI_INLINE bool tlri_has_plain_cells(const tlri_rules *rules) {
    uint32_t everywhere = TLRI_RULE_CALLBACK | TLRI_RULE_STALE_MOVER;
    if (rules->profile.size > 1) everywhere |= TLRI_RULES_WITH(TLRI_CHANGES_STANDING);
    return !(rules->active & everywhere);
}

/* Whether all the rules in a mask of tlri_rule leave the run alone. */
TLRI_INLINE bool tlri_rules_are_absent(const tlri_rules *rules, tlri_cell_run run, uint32_t mask) {
#define TLRI_RULE_IS_ABSENT(unused, NAME, name, traits, edits)                                     \
    &&(!(mask & TLRI_RULE_##NAME) || name##_rule_is_absent(rules, run))
    return true TLRI_RULE_TABLE(TLRI_RULE_IS_ABSENT, 0);
#undef TLRI_RULE_IS_ABSENT
}

/* Call it only if tlri_has_plain_cells(). */
TLRI_INLINE bool tlri_cells_are_plain(const tlri_rules *rules, tlri_cell_run run) {
    return tlri_rules_are_absent(rules, run, TLRI_ALL_RULES);
}

#endif
