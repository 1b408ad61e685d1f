/*
 * The sides of a blocked goal, among which `nearest` chooses. A side is a cell where the unit may
 * stop, and to which every shortest way from the goal runs through blocked cells alone. Those ways
 * cross edges, and ignore walls.
 *
 *     . . . . s . .        G  the goal, in a rock
 *     . # # # # # .        s  its sides, 1, 2, 2 and 4 steps from it
 *     s # # # G # s
 *     . # # # # # .
 *     . . . . s . .
 *
 * The path goes to the side for which its cost plus a penalty for each of those steps is least. So
 * a unit walks round the rock only if that takes it much nearer. It never stops short of the rock,
 * as it would in a maze if every cell had such a score.
 */
#ifndef TLRI_GOALS_SIDES_H
#define TLRI_GOALS_SIDES_H

#include "move/rules/successors.h"

/* Zero it before its first use. */
typedef struct tlri_goal_sides {
    tlri_unique_cells cells;        /* the nearest first */
    TLRI_ARRAY(tlr_cost) penalties; /* for each of those */
    tlri_unique_cells rings;
    TLRI_ARRAY(bool) is_behind_open; /* for each cell of the rings */
} tlri_goal_sides;

void tlri_goal_sides_release(tlri_goal_sides *sides, const tlr_allocator *allocator);

/*
 * Lists the sides of the goals. There are none if any goal is unexplored, or is a cell where the
 * unit may stop. Failures go to rules->status, which is returned.
 */
tlr_status tlri_find_sides(tlri_goal_sides *sides, tlri_rules *rules, const tlr_cell *goals,
                           size_t count);

TLRI_INLINE tlr_cost tlri_penalty_of_side(const tlri_goal_sides *sides, tlr_cell side) {
    return sides->penalties.items[tlri_unique_cells_position(&sides->cells, side)];
}

#endif
