/*
 * The ends of a goal: the cells on which a path to it may end, under `within`, `in_sight`,
 * `footprints`, `attack` and `allies`. They are listed once for a question, and every kernel then
 * searches for all of them at once.
 *
 *     e e e e e        T  the targets: the goal, and the rest of its footprint
 *     e T T T #        e  the ends for `within` = 1
 *     e e a e e        #  a wall      a  an ally
 */
#ifndef TLRI_GOALS_ENDS_H
#define TLRI_GOALS_ENDS_H

#include "move/mover/island_links.h"

/* Zero it before its first use. */
typedef struct tlri_goal_ends {
    tlri_unique_cells cells; /* the answer */
    tlri_unique_cells targets;
    tlri_unique_cells in_range, disc; /* scratch */
    size_t goal_count;                /* the first targets are the goals themselves */
} tlri_goal_ends;

void tlri_goal_ends_release(tlri_goal_ends *ends);

/*
 * Lists the targets of valid goals and, under `attack`, lets the unit enter them. Here and below,
 * failures go to rules->status, which is returned.
 */
tlr_status tlri_find_targets(tlri_goal_ends *ends, tlri_rules *rules, const tlr_cell *goals,
                             size_t count);

/* Lists every end of those targets. */
tlr_status tlri_list_all_ends(tlri_goal_ends *ends, tlr_query *query, tlri_rules *rules);

/*
 * Lists enough of the ends for a search from rules->start, on which the unit can stand. It may
 * leave out those on other islands, and those that a path could reach only by way of another end.
 */
tlr_status tlri_list_ends_for_search(tlri_goal_ends *ends, tlr_query *query, tlri_rules *rules);

#endif
