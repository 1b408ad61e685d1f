/* What roads, tolls, one-way edges and doors do to one step. */
#ifndef TLRI_RULES_EDGE_RULES_H
#define TLRI_RULES_EDGE_RULES_H

#include "move/rules/successors.h"
#include "world/edge_costs.h"

/* ---- Roads, tolls and one-way edges ---- */

typedef struct tlri_edge_effects {
    int32_t road; /* the factor that takes the place of the ground's, or 0 */
    bool barred;
    tlr_cost toll;
} tlri_edge_effects;

/* What an edge does to a step along it, if the unit knows of the edge. */
TLRI_INLINE tlri_edge_effects tlri_effects_of_edge(const tlri_profile *profile,
                                                   const tlri_edge_entry *edge) {
    return (tlri_edge_effects){profile->ignores_roads ? 0 : edge->road, edge->no_exit,
                               profile->ignores_tolls ? 0 : (tlr_cost)edge->toll * TLRI_STRAIGHT};
}

tlri_edge_effects tlri_effects_of_big_unit(tlri_rules *rules, tlr_cell from, tlr_cell to);

/* For a step between neighbours, under rules->reads_edges. An edge shows from either of its cells.
 */
TLRI_INLINE tlri_edge_effects tlri_effects_between(tlri_rules *rules, tlr_cell from, tlr_cell to) {
    if (rules->profile.size > 1) return tlri_effects_of_big_unit(rules, from, to);
    if (!tlri_has_edges(rules->world, from) ||
        !(tlri_is_explored(rules, from) || tlri_is_explored(rules, to)))
        return (tlri_edge_effects){0, false, 0};
    return tlri_effects_of_edge(&rules->profile, tlri_edge_between(rules->world, from, to));
}

/* ---- Doors ---- */

/* As a direction, this is a straight step whose own edge is known to have no shut door. */
enum { TLRI_PAST_NO_DOOR = TLRI_BY_LINK - 1 };

typedef TLRI_ARRAY(tlr_opened_door) tlri_door_list;

typedef struct tlri_opening {
    tlr_cost cost; /* cut to TLR_MAX_COST + 1 */
    uint32_t count;
} tlri_opening;

/*
 * The shut doors that a legal step opens, under rules->reads_doors. `out` is the step's direction
 * from `from`. The doors are added to `list` unless it is NULL. A failure goes to rules->status.
 */
tlri_opening tlri_doors_of_step(tlri_rules *rules, tlr_cell from, tlr_cell to, uint32_t out,
                                tlri_door_list *list);

/* ---- Both ---- */

TLRI_INLINE bool tlri_has_edge_rules(const tlri_rules *rules) {
    return rules->reads_edges | rules->reads_doors;
}

/* Whether an edge's cost or a door that may matter lies on or beside a cell, fog or no fog. */
TLRI_INLINE bool tlri_is_marked(const tlri_rules *rules, tlr_cell cell) {
    return (rules->reads_edges && tlri_bit(rules->world->edge_costs.marked, cell)) ||
           (rules->reads_doors && tlri_bit(rules->world->doors.marked, cell));
}

/* False only if no edge's cost and no door changes what the step between two cells costs. */
TLRI_INLINE bool tlri_step_may_be_marked(const tlri_rules *rules, tlr_cell from, tlr_cell to) {
    if (!tlri_has_edge_rules(rules)) return false;
    if (rules->profile.size == 1) return tlri_is_marked(rules, from) || tlri_is_marked(rules, to);
    const int32_t *marks = rules->footprint_layers[TLRI_FOOTPRINT_MARKS];
    return !marks || marks[from] || marks[to];
}

#endif
