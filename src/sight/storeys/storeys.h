/*
 * Sight between storeys. Seen from above, a ray between two levels is the ordinary ray between the
 * two columns. It changes level where the sloping line between the two heads crosses a floor:
 *
 *     level 1    A . # . . .
 *                ===.===
 *     level 0    . . . . B
 *
 * The ray is cut into one part for each level. Walls and edges on that level stop a part as they
 * stop any ray. Where the ray changes level, the upper cell must have no floor.
 *
 * With heights, the ground and all that stands on it rise through the missing floors above, and
 * end at the first floor. So a line over a hole meets the tall things of the storeys below, even if
 * both of its ends are on one storey.
 *
 * Without heights each head is half way up its storey. A line that crosses a floor exactly on the
 * edge of a cell passes if it can do so through the cell before that edge, or the cell after it.
 */
#ifndef TLRI_STOREYS_STOREYS_H
#define TLRI_STOREYS_STOREYS_H

#include "sight/ray/flat_sight.h"

TLRI_INLINE bool tlri_is_between_storeys(const tlr_world *world, tlr_cell from, tlr_cell to) {
    return world->storeys.height &&
           tlri_coords(world->surface, from).level != tlri_coords(world->surface, to).level;
}

/* The line from head to head. Heights count from the floor of level 0. */
typedef struct tlri_storey_line {
    int32_t levels[TLRI_UNITS], heads[TLRI_UNITS];
    int32_t storey_height;
} tlri_storey_line;

TLRI_INLINE tlri_storey_line tlri_storey_line_between(const tlri_flat_rule *rule, tlr_cell from,
                                                      tlr_cell to, int32_t first, int32_t last) {
    if (!tlri_uses_heights(rule->options))
        return (tlri_storey_line){{first, last}, {2 * first + 1, 2 * last + 1}, 2};
    int32_t height = rule->world->storeys.height;
    return (tlri_storey_line){
        {first, last},
        {first * height + tlri_feet_on(rule->world, from) + rule->heights.eye,
         last * height + tlri_feet_on(rule->world, to) + rule->heights.target},
        height};
}

/* Where the line crosses the floor of `level`. A head beyond it crosses it at its own end. */
TLRI_INLINE tlri_fraction tlri_floor_crossing(const tlri_storey_line *line, int32_t level) {
    bool rises = line->levels[TLRI_TARGET] > line->levels[TLRI_VIEWER];
    int64_t low = line->heads[!rises], high = line->heads[rises];
    int64_t floor = (int64_t)level * line->storey_height;
    tlri_fraction upward = floor <= low    ? (tlri_fraction){0, 1}
                           : floor >= high ? (tlri_fraction){1, 1}
                                           : (tlri_fraction){floor - low, high - low};
    return rises ? upward : (tlri_fraction){upward.under - upward.over, upward.under};
}

/*
 * Finds the rays between cells of two storeys, with their fractions, under resolved options. Fails
 * only when memory runs out. The rays last until the query next traces any.
 */
tlr_status tlri_find_storey_rays(tlr_query *query, tlr_cell from, tlr_cell to,
                                 const tlr_sight_options *options, tlri_rays *rays);

/* A quick test that rejects the lines that meet a floor far from any hole. False proves nothing. */
bool tlri_floors_surely_hide(const tlr_world *world, const tlri_storey_line *line, tlri_place start,
                             tlri_place end);

/* Makes the rule of tlri_storey_sight(), which is never the tabletop rule. False without memory. */
bool tlri_make_storey_rule(tlri_flat_rule *rule, tlr_query *query,
                           const tlr_sight_options *options);

/* Yes-or-no line of sight between two storeys: TLRI_CLEAR, TLRI_BLOCKED or TLRI_NEEDS_RAYS. */
tlri_verdict tlri_storey_sight(const tlri_flat_rule *rule, tlr_coords from, tlr_coords to);

#endif
