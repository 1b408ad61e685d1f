/* The scratch memory and the first and last steps that every question of turn-based play shares. */
#ifndef TLRI_TURNS_TURN_SEARCH_H
#define TLRI_TURNS_TURN_SEARCH_H

#include "move/astar/label_search.h"
#include "move/core/goal_flood.h"
#include "move/goals/ends.h"
#include "move/goals/sides.h"
#include "move/nearest.h"

/* With more goals than this, a heuristic for each would cost more time than it saves. */
enum { TLRI_MAX_HEURISTICS = 8 };

typedef struct tlri_turn_search {
    tlr_query *query;
    tlri_rules rules;
    tlri_label_search labels;
    tlri_heuristic heuristics[TLRI_MAX_HEURISTICS];
    tlri_goal_ends ends;
    tlri_goal_sides sides;
    tlri_goal_flood goal_flood;
    tlri_nearest nearest;
    tlri_raw_path raw;
} tlri_turn_search;

/* Checks a question, and sets up a search by cost alone. `answer` is only tested for NULL. */
tlr_status tlri_turn_search_open(tlr_query *query, tlr_cell from, const tlr_path_options *rules,
                                 const void *answer, tlri_turn_search **search);

/* Makes the search count movement points, with these turn options. */
tlr_status tlri_turn_search_count_points(tlri_turn_search *search, tlr_cost points,
                                         const tlr_turn_options *options);

/* Starts the search. From here on, failures go to rules.status. */
void tlri_turn_search_begin(tlri_turn_search *search);

/* tlri_label_search_next(), with the expanded labels counted in the query. */
uint32_t tlri_turn_search_next(tlri_turn_search *search, tlr_cost bound);

TLRI_INLINE const tlri_search_label *tlri_label_numbered(const tlri_turn_search *search,
                                                         uint32_t index) {
    TLRI_ASSERT(index && index < search->labels.labels.count);
    return &search->labels.labels.items[index];
}

/* ---- turn_goals.c ---- */

/*
 * Runs the whole search towards the ends of some valid goals, and writes the label at which the
 * path ends. Returns TLR_FOUND, TLR_PARTIAL under `nearest`, or TLR_UNREACHABLE with the label 0.
 * Failures go to rules.status. Without movement points, the lowest cell wins a tie.
 */
tlr_status tlri_turn_search_to_goals(tlri_turn_search *search, const tlr_cell *goals, size_t count,
                                     uint32_t *last);

#endif
