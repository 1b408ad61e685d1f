/* The steps of a path that is known only by its cells: their directions and their cost. */
#ifndef TLRI_STRAIGHTEN_PATH_STEPS_H
#define TLRI_STRAIGHTEN_PATH_STEPS_H

#include "move/turns/turn_rules.h"

/* Whether a link that the unit knows of leaves the cell. */
TLRI_INLINE bool tlri_link_leaves(const tlri_rules *rules, tlr_cell cell) {
    return tlri_link_count(rules->world) && tlri_bit(rules->world->links->linked[TLRI_OUT], cell) &&
           tlri_is_explored(rules, cell);
}

/*
 * The directions of the step between two cells, if the surface alone settles them. Otherwise `out`
 * is TLRI_BY_LINK: the cells may be joined by a link, by two edges, or by a stored corner.
 */
tlri_successor tlri_directions_between(const tlri_rules *rules, tlr_cell from, tlr_cell to);

/* Like tlri_find_successor(), but it seldom lists them. The cost is infinite if there is none. */
tlri_successor tlri_step_between(tlri_rules *rules, tlr_cell from, tlr_cell to,
                                 tlri_successors *scratch);

/* Advances `arrival` by the step between two cells. Returns false if the unit cannot make it. */
bool tlri_step_onto(tlri_turn_rules *turn_rules, tlr_cell from, tlr_cell to,
                    tlri_successors *scratch, tlri_arrival *arrival);

/*
 * The cost of a walk over `steps` + 1 cells of a square grid or of flat hexes, or TLR_COST_INFINITE
 * if a step is not legal. The walk must already be clear of walls. Only a step that is near an
 * irregular rule is put to the rules.
 */
tlr_cost tlri_cost_of_clear_walk(tlri_rules *rules, const tlr_cell *cells, size_t steps,
                                 tlri_successors *scratch);

#endif
