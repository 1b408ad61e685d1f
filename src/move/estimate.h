/* A lower bound on the cost to one goal, which no step lowers by more than that step's cost. */
#ifndef TLRI_ESTIMATE_H
#define TLRI_ESTIMATE_H

#include "move/landmarks.h"
#include "move/rules.h"

enum { TLRI_MAX_SHORTCUTS = 8 };

typedef struct tlri_estimate {
    const tlr_surface *surface;
    const tlri_landmarks *landmarks; /* NULL on a flat surface */
    bool corners;                    /* whether diagonal steps count */
    tlr_cell goal;
    tlri_place goal_place;

    /* A straight step is one of each, and a diagonal one is two edges and one step. */
    tlr_cost per_edge, per_step;
    int64_t farthest; /* spacings are cut to this, so that no product overflows */

    /* Links that beat walking: the least cost from taking one on, and where they start if few. */
    tlr_cost by_shortcut;
    size_t shortcut_count;
    tlr_cell shortcuts[TLRI_MAX_SHORTCUTS];
} tlri_estimate;

/* On a stored surface, a query's first estimate measures the surface's landmarks. */
tlr_status tlri_estimate_init(tlri_estimate *estimate, tlr_query *query, const tlri_rules *rules,
                              tlr_cell goal);

/* At most TLR_MAX_COST. */
tlr_cost tlri_estimate_from(const tlri_estimate *estimate, tlr_cell cell);

tlri_spacing tlri_spacing_between(const tlri_estimate *estimate, tlr_cell a, tlr_cell b);

TLRI_INLINE tlr_cost tlri_cost_of_spacing(const tlri_estimate *estimate, tlri_spacing spacing) {
    return TLRI_MIN(spacing.edges, estimate->farthest) * estimate->per_edge +
           TLRI_MIN(spacing.steps, estimate->farthest) * estimate->per_step;
}

#endif
