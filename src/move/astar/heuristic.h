/*
 * A*'s heuristic: a lower bound on the cost to one goal. It is consistent, which means that no step
 * lowers it by more than the step's cost.
 *
 * It is the distance with nothing in the way, times the cheapest multiplier. That distance is the
 * octile, Manhattan, hex or triangle distance on a flat surface, and comes from landmarks
 * (alt_landmarks.h) on any other. A link that is cheaper than walking, such as a portal, is called
 * a shortcut here, and the heuristic allows for a path that ends by way of one.
 *
 * A few roads would weaken that bound everywhere. So a search prices the distance as plain ground,
 * and discounts only the rings around the goal in which a cheap cell lies. Every path crosses each
 * ring, and can do so cheaply only there.
 *
 *     goal |    |    |road|    |    | cell        1 + 1 + 1/3 + 1 + 1
 *
 * Roads on edges are discounted in the same way. Where there are no rings, the heuristic still
 * prices the distance as ground up to the nearest road, and discounts only the rest.
 */
#ifndef TLRI_ASTAR_HEURISTIC_H
#define TLRI_ASTAR_HEURISTIC_H

#include "move/astar/alt_landmarks.h"
#include "move/rules/successors.h"

enum { TLRI_MAX_SHORTCUTS = 8 };

enum { TLRI_MOST_RINGS = 1024, TLRI_DISCOUNT_BITS = 8 };

/* Rings of equal width around the goal. All that lies beyond the last one counts as cheap. */
typedef struct tlri_cheap_rings {
    unsigned width_bits;
    uint32_t count;

    /* A ring's discount is the share of its cost that it saves. These are their running sums. */
    uint32_t discounts_before[TLRI_MOST_RINGS + 2];
} tlri_cheap_rings;

typedef struct tlri_heuristic {
    const tlr_surface *surface;
    const tlri_landmarks *landmarks; /* NULL on a flat surface */
    bool corners;                    /* whether diagonal steps count */
    tlr_cell goal;
    tlri_place goal_place;

    /* A straight step crosses one edge in one step, and a diagonal crosses two edges in one step.
     */
    tlr_cost per_edge, per_step;

    /*
     * Where diagonal steps are counted, the heuristic is that of a unit whose next diagonal step is
     * long. A search takes this much off for a unit whose next one is short. Otherwise it is 0.
     */
    tlr_cost even_discount;
    int64_t farthest; /* spacings are cut to this, so that no product overflows */

    /* The least cost to the goal from the start of a shortcut, and those starts if they are few. */
    tlr_cost by_shortcut;
    size_t shortcut_count;
    tlr_cell shortcuts[TLRI_MAX_SHORTCUTS];

    const tlri_cheap_rings *rings; /* NULL if there are none */
    tlr_cost roads_from;           /* without rings, a priced distance beyond this is discounted */
    int64_t road_discount;
    tlr_cost plain_up_to; /* a priced distance up to this needs no shortcut and no discount */

    /* Distances from a prepared index, which replace all of the above. NULL without them. */
    struct tlri_goal_distances *exact;
} tlri_heuristic;

/* On a stored surface, the first heuristic measures its landmarks, unless a mover has. */
tlr_status tlri_heuristic_init(tlri_heuristic *heuristic, tlr_query *query, const tlri_rules *rules,
                               tlr_cell goal);

/*
 * Prices the distance as if every cell had this factor, and every diagonal step were short. It is a
 * bound only if no cell is cheaper.
 */
tlr_status tlri_heuristic_init_with_factor(tlri_heuristic *heuristic, tlr_query *query,
                                           const tlri_rules *rules, tlr_cell goal, int64_t factor);

/*
 * A heuristic for a search from rules->start, which a few cheap cells do not weaken. It lasts until
 * the query's next such heuristic.
 */
tlr_status tlri_search_heuristic_init(tlri_heuristic *heuristic, tlr_query *query,
                                      const tlri_rules *rules, tlr_cell goal);

/*
 * A lower bound on the priced distance from the goal to the nearest road that is cheaper than all
 * ground, shortcuts aside. It looks no farther than `limit`, and gives 0 if it is below `least`.
 */
tlr_cost tlri_distance_to_roads(const tlri_heuristic *heuristic, const tlri_rules *rules,
                                tlr_cost least, tlr_cost limit);

/* The heuristic's value at a cell, which is at most TLR_MAX_COST. */
tlr_cost tlri_heuristic_at(const tlri_heuristic *heuristic, tlr_cell cell);

/* The same, or the `exact` distance, at a cell that a path from the start reaches for `reached`. */
tlr_cost tlri_heuristic_after(const tlri_heuristic *heuristic, tlr_cell cell, tlr_cost reached);

/* Makes tlri_heuristic_after() give these distances, which were begun for the same goal. */
TLRI_INLINE void tlri_heuristic_use_exact(tlri_heuristic *heuristic, const tlri_rules *rules,
                                          struct tlri_goal_distances *exact) {
    heuristic->exact = exact;
    if (tlri_counts_diagonals(rules))
        heuristic->even_discount = rules->profile.straight / 2 * TLRI_FACTOR_ONE;
    heuristic->plain_up_to = -1; /* so that no search trusts its own quick estimate */
}

tlri_spacing tlri_spacing_between(const tlri_heuristic *heuristic, tlr_cell a, tlr_cell b);

TLRI_INLINE tlr_cost tlri_cost_of_spacing(const tlri_heuristic *heuristic, tlri_spacing spacing) {
    return TLRI_MIN(spacing.edges, heuristic->farthest) * heuristic->per_edge +
           TLRI_MIN(spacing.steps, heuristic->farthest) * heuristic->per_step;
}

/* The share of the cost of `plain` ground that a lower factor saves, rounded up in fixed point. */
TLRI_INLINE int64_t tlri_discount_of(int32_t factor, int32_t plain) {
    return (((int64_t)(plain - factor) << TLRI_DISCOUNT_BITS) + plain - 1) / plain;
}

TLRI_INLINE tlr_cost tlri_saving(tlr_cost cost, int64_t discount) {
    const tlr_cost fraction = (1 << TLRI_DISCOUNT_BITS) - 1;
    return (cost >> TLRI_DISCOUNT_BITS) * discount +
           (((cost & fraction) * discount + fraction) >> TLRI_DISCOUNT_BITS);
}

/* Takes the savings of the cheap rings off a priced distance. Rounding down keeps it consistent. */
TLRI_INLINE tlr_cost tlri_discounted(const tlri_heuristic *heuristic, tlr_cost cost) {
    const tlri_cheap_rings *rings = heuristic->rings;
    if (!rings) {
        if (cost <= heuristic->roads_from) return cost;
        return cost - tlri_saving(cost - heuristic->roads_from, heuristic->road_discount);
    }
    tlr_cost ring = TLRI_MIN(cost >> rings->width_bits, (tlr_cost)rings->count);
    tlr_cost before = rings->discounts_before[ring], within = cost - (ring << rings->width_bits);
    return cost - (before << (rings->width_bits - TLRI_DISCOUNT_BITS)) -
           tlri_saving(within, rings->discounts_before[ring + 1] - before);
}

#endif
