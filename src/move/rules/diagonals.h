/*
 * Alternating diagonals, or 5-10-5: diagonal steps are 1, 2, 1, 2 straight steps long. The price of
 * a step then depends on the parity of the unit's count of diagonal steps. rules->pricing says how
 * a search deals with that.
 *
 * COUNTED    A node is a cell and a parity. The search sets the length of a diagonal step before
 *            it lists a node's steps, so every other rule sees the true length. In between, that
 *            length is 1, which makes any cost that is read without a parity a lower bound.
 *
 * AVERAGED   Each diagonal step is 1.5 long. If every step costs its length times one multiplier, a
 *            path's true cost is its average cost rounded to whole steps. Rounding keeps the order
 *            of costs, so any kernel finds a cheapest path.
 *
 *                diagonal steps   1     2     3     4
 *                average          1.5   3     4.5   6
 *                true             1     3     4     6      rounded down, or up from an odd count
 *
 * BOUNDED    These are the mover's own steps, which its index holds. Up to the multiplier 1 they
 *            are the average. Above it, a diagonal step costs its multiplier plus 0.5, since every
 *            second one pays at least 1 more. So if no multiplier is below 1, a path's true cost is
 *            at least its bounded cost less half a step.
 */
#ifndef TLRI_RULES_DIAGONALS_H
#define TLRI_RULES_DIAGONALS_H

#include "move/rules/successors.h"

TLRI_INLINE void tlri_count_diagonals(tlri_rules *rules) {
    rules->pricing = TLRI_DIAGONALS_COUNTED;
    rules->profile.diagonal = rules->profile.straight;
}

/* It changes nothing unless diagonal steps alternate. */
TLRI_INLINE void tlri_average_diagonals(tlri_rules *rules) {
    if (!rules->profile.alternates) return;
    rules->pricing = TLRI_DIAGONALS_AVERAGED;
    rules->profile.diagonal = rules->profile.straight + rules->profile.straight / 2;
}

/* Whether the unit's first diagonal step is a long one. */
TLRI_INLINE bool tlri_starts_odd(const tlri_rules *rules) {
    return rules->profile.alternates && rules->options.diagonals_taken % 2;
}

/* Prices diagonal steps for a unit with this parity, if they are counted. Restore it with false. */
TLRI_INLINE void tlri_set_parity(tlri_rules *rules, bool odd) {
    if (tlri_counts_diagonals(rules)) rules->profile.diagonal = rules->profile.straight << odd;
}

/* tlri_list_successors() for a unit that has this parity while it stands on `cell`. */
TLRI_INLINE void tlri_list_steps_by_parity(tlri_rules *rules, tlr_cell cell, bool odd,
                                           tlri_step_direction way, tlri_successors *successors) {
    tlri_set_parity(rules, odd != (way == TLRI_IN));
    tlri_list_successors(rules, cell, way, successors);
    tlri_set_parity(rules, false);
}

/* Whether diagonal steps are counted, but their average would give exact costs too. */
bool tlri_can_average_diagonals(const tlri_rules *rules);

/* Half of a straight step's cost, where tlri_can_average_diagonals(). */
TLRI_INLINE tlr_cost tlri_half_step(const tlri_rules *rules) {
    return rules->profile.straight / 2 * rules->factors.least;
}

/* The true cost for an average one, which is a whole number of half steps. */
TLRI_INLINE tlr_cost tlri_round_average(const tlri_rules *rules, tlr_cost average) {
    tlr_cost half = tlri_half_step(rules);
    /* An odd multiple of a number has the lowest bit of that number set, and an even one has not.
     */
    if (!(average & half & -half)) return average;
    return tlri_starts_odd(rules) ? average + half : average - half;
}

/* The highest average cost whose true cost is at most `limit`. */
TLRI_INLINE tlr_cost tlri_average_limit(const tlri_rules *rules, tlr_cost limit) {
    if (limit < -TLR_MAX_COST || limit > TLR_MAX_COST) return limit;
    tlr_cost half = tlri_half_step(rules);
    return limit - tlri_floor_mod(limit, 2 * half) + (tlri_starts_odd(rules) ? 0 : half);
}

#endif
