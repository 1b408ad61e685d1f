/* Passability: where the rules let a unit stand. */
#ifndef TLRI_RULES_PASSABILITY_H
#define TLRI_RULES_PASSABILITY_H

#include "move/rules/rules.h"
#include "world/doors.h"

TLRI_INLINE bool tlri_in_walls(const tlri_walls *walls, tlr_cell cell) {
    return walls->cells && tlri_bit(walls->cells, cell);
}

TLRI_INLINE bool tlri_is_explored(const tlri_rules *rules, tlr_cell cell) {
    return !rules->options.explored || tlri_bit(rules->options.explored->words, cell);
}

/* A wall on the edge between `cell` and `next` shows from either of them. */
TLRI_INLINE bool tlri_edge_shut(const tlri_rules *rules, tlr_cell cell, uint32_t slot,
                                tlr_cell next) {
    return tlri_edge_blocked(rules->world, TLRI_MOVE, cell, slot) &&
           (tlri_is_explored(rules, cell) || tlri_is_explored(rules, next));
}

/* Whether the unit can open doors of a kind, which is 0 for a plain wall. */
TLRI_INLINE bool tlri_opens_kind(const tlri_rules *rules, uint32_t kind) {
    return rules->profile.doors && rules->profile.doors[kind] != TLR_COST_INFINITE;
}

/* Whether the edge is shut, and not by a door that the unit can open. */
TLRI_INLINE bool tlri_edge_bars(const tlri_rules *rules, tlr_cell cell, uint32_t slot,
                                tlr_cell next) {
    return tlri_edge_shut(rules, cell, slot, next) &&
           !tlri_opens_kind(rules, tlri_edge_door(rules->world, cell, slot));
}

/* For a blocked cell: whether only a door that the unit can open blocks it. */
bool tlri_only_door_blocks(const tlri_rules *rules, tlr_cell cell);

/* Lets the unit pass the scene's objects that stand where it does. Failures go to rules->status. */
void tlri_rules_add_own_objects(tlri_rules *rules, tlr_cell cell);
void tlri_rules_clear_own_objects(tlri_rules *rules);

/* Lets the unit pass the objects on exactly these cells, where the units of a plan start. */
void tlri_rules_add_own_cells(tlri_rules *rules, const tlr_cell *cells, size_t count);

/* Lets the unit pass the only object that blocks the cell. Failures go to rules->status. */
void tlri_rules_pass_sole_object(tlri_rules *rules, tlr_cell cell);

/* Adds the world's moving objects to the question's occupied cells. Returns rules->status. */
tlr_status tlri_rules_add_moving_objects(tlri_rules *rules);

/* For a blocked cell, under TLRI_RULE_OWN_OBJECTS: whether it is open to this unit after all. */
bool tlri_only_own_objects_block(const tlri_rules *rules, tlr_cell cell);

TLRI_INLINE bool tlri_terrain_is_passable(const tlri_rules *rules, tlr_cell cell) {
    return !rules->profile.terrain || rules->profile.terrain[tlri_terrain(rules->world, cell)];
}

/* Whether any part of the unit may lie on the cell. */
bool tlri_ground_is_open(const tlri_rules *rules, tlr_cell cell);

/* Whether the whole unit fits there, worked out from the world and not from `walls`. */
bool tlri_unit_fits(tlri_rules *rules, tlr_cell cell);

bool tlri_can_stand_slowly(tlri_rules *rules, tlr_cell cell);

TLRI_INLINE bool tlri_can_stand(tlri_rules *rules, tlr_cell cell) {
    if (rules->active & TLRI_RULES_WITH(TLRI_CHANGES_STANDING)) {
        return tlri_can_stand_slowly(rules, cell);
    }
    return !tlri_in_walls(rules->walls, cell);
}

/* Whether the unit could stand on the cell if no cell were occupied. */
bool tlri_can_stand_without_units(tlri_rules *rules, tlr_cell cell);

/* Whether the unit would cover an ally on this cell. The options have allies. */
bool tlri_covers_ally(tlri_rules *rules, tlr_cell cell);

TLRI_INLINE bool tlri_is_on_ally(tlri_rules *rules, tlr_cell cell) {
    return rules->options.allies && tlri_covers_ally(rules, cell);
}

/* Whether a move may end on the cell. */
TLRI_INLINE bool tlri_can_stop(tlri_rules *rules, tlr_cell cell) {
    return tlri_can_stand(rules, cell) && !tlri_is_on_ally(rules, cell);
}

/*
 * Lets the unit enter these cells whoever stands there, until its start is next moved. Failures go
 * to rules->status.
 */
void tlri_rules_attack(tlri_rules *rules, const tlr_cell *cells, size_t count);

/* Whether the world may have a cliff that the unit can pass neither way, and so cannot straddle. */
TLRI_INLINE bool tlri_has_cliffs(const tlri_rules *rules) {
    return rules->world->elevation.count && rules->profile.max_climb != TLR_ANY_HEIGHT &&
           rules->profile.max_drop != TLR_ANY_HEIGHT;
}

/* Whether a big unit cannot lie across an edge, because of an edge wall or such a cliff. */
TLRI_INLINE bool tlri_edge_divides(const tlri_rules *rules, tlr_cell cell, uint32_t slot,
                                   tlr_cell next) {
    if (tlri_edge_bars(rules, cell, slot, next)) return true;
    int32_t rise = tlri_elevation(rules->world, next) - tlri_elevation(rules->world, cell);
    return TLRI_ABS(rise) > TLRI_MAX(rules->profile.max_climb, rules->profile.max_drop) &&
           tlri_is_explored(rules, cell) && tlri_is_explored(rules, next);
}

TLRI_INLINE bool tlri_has_dividing_edges(const tlri_rules *rules) {
    return rules->world->edges[TLRI_MOVE].count || tlri_has_cliffs(rules);
}

#endif
