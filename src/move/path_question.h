/* The state of one call of tlr_find_path(), which lasts while the call is paused. */
#ifndef TLRI_MOVE_PATH_QUESTION_H
#define TLRI_MOVE_PATH_QUESTION_H

#include "move/core/goal_flood.h"
#include "move/goals/ends.h"
#include "move/goals/sides.h"
#include "move/nearest.h"
#include "move/rules/diagonals.h"
#include "move/select.h"

/* A question tries these in order until one finds a path. Only `nearest` gets past the first. */
typedef enum tlri_path_stage {
    TLRI_TO_GOAL,    /* the goal's own ends */
    TLRI_TO_SIDES,   /* the sides of a blocked goal */
    TLRI_TO_NEAREST, /* the cells that tie as nearest to the goal, of those that may be in reach */
    TLRI_FLOODING    /* all that is in reach */
} tlri_path_stage;

typedef struct tlri_path_question {
    tlri_rules rules;
    tlr_cell goal;
    tlri_path_stage stage;
    tlri_raw_path best, trial; /* `trial` leads to a side */

    tlri_goal_ends ends; /* its `cells` serve every stage */
    tlri_goal_sides sides;
    tlr_cost best_score; /* the cost of `best` plus its side's penalty */
    tlri_reachable_islands islands;
    tlri_nearest nearest;

    tlri_goal_flood goal_flood;
    bool shut_in;      /* the flood has found the pocket of the last search's ends */
    bool has_searched; /* the last search failed only after it had covered all that it could */

    tlri_path_job job;
    tlri_path_starter start_job;
    const tlri_path_kernel *paused_kernel; /* NULL unless a search for ends has paused */
    uint64_t nodes_left;                   /* of `max_expanded` */
    bool flood_has_begun, paused;
    uint64_t revision; /* from revision_seen_by(), at the pause */
} tlri_path_question;

/* The kernels may price diagonal steps that alternate by their average. */
TLRI_INLINE tlr_cost tlri_limit_for_kernels(const tlri_rules *rules, tlr_cost limit) {
    return rules->pricing == TLRI_DIAGONALS_AVERAGED ? tlri_average_limit(rules, limit) : limit;
}

TLRI_INLINE tlr_cost tlri_true_cost(const tlri_rules *rules, tlr_cost cost) {
    return rules->pricing == TLRI_DIAGONALS_AVERAGED ? tlri_round_average(rules, cost) : cost;
}

/* ---- path_search.c ---- */

/* Runs or resumes the search for the job's ends. A job with none has TLR_NO_CELL as its goal. */
tlr_status tlri_search_ends(tlri_path_question *question, tlri_raw_path *raw);

/* Makes the cells of question->ends those of the job. */
void tlri_aim_at_ends(tlri_path_question *question);

/* What the mover's islands tell of the job's ends. Unless they are joined, a flood watches them. */
tlri_reach tlri_watch_ends(tlri_path_question *question);

/* Makes the goal's own ends those of the job. The unit can stand on the start. */
tlri_reach tlri_aim_at_goal(tlri_path_question *question);

/* ---- path_nearest.c ---- */

/* Aims at the sides whose penalty is under `below`, and no further than could beat the best. */
void tlri_aim_at_sides(tlri_path_question *question, tlr_cost below);

/* Each search finds the cheapest side that is left. Only a nearer side can then score better. */
tlr_status tlri_search_sides(tlri_path_question *question);

/* Looks round the goal, but not for longer than it would take to flood all that is in reach. */
void tlri_aim_at_nearest_cells(tlri_path_question *question);

/* The path goes to the cheapest of the nearest cells that A* has reached. */
tlr_status tlri_path_to_nearest_reached(tlri_path_question *question);

/* Runs or resumes A* over all that is in reach, and then leads to the nearest cell of that. */
tlr_status tlri_flood_for_nearest(tlri_path_question *question);

#endif
