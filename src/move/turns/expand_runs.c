/*
 * A curved surface has no coordinates that tell which way a run goes. So every direction is tried,
 * to a length that doubles until one of them reaches the next point.
 */
#include "move/turns/expand_runs.h"

#include "move/core/heading.h"

enum { FIRST_RUN_LENGTH = 16 };

/* Moves one step along a straight line. Returns false where no line runs on through the cell. */
static bool run_straight_on(const tlr_surface *surface, tlr_cell *cell, uint32_t *direction) {
    tlr_step step = tlri_step_towards(surface, *cell, *direction);
    *cell = step.cell;
    if (step.cell == TLR_NO_CELL) return false;
    uint32_t degree = tlri_degree(surface, step.cell);
    *direction = tlri_rotate_direction(degree, 2U * step.back + *direction % 2, (int32_t)degree);
    return degree % 2 == 0;
}

/*
 * The direction of the shortest straight run between two cells, walls ignored, or TLRI_BY_LINK.
 * Runs of up to `likely_steps`, which is above 0, are tried first.
 */
static uint32_t find_straight_run(const tlr_surface *surface, tlr_diagonals diagonals,
                                  tlr_cell from, tlr_cell to, uint64_t likely_steps) {
    uint32_t spacing = diagonals == TLR_DIAGONALS_NONE ? 2 : 1, found = TLRI_BY_LINK;
    uint64_t longest = likely_steps, fewest = 0;
    for (bool unfinished = true; unfinished && found == TLRI_BY_LINK; longest *= 2) {
        unfinished = false;
        for (uint32_t first = 0; first < 2 * tlri_degree(surface, from); first += spacing) {
            tlr_cell cell = from;
            uint64_t steps = 0;
            bool runs_on = true;
            for (uint32_t direction = first; runs_on && cell != to && steps < longest; steps++)
                runs_on = run_straight_on(surface, &cell, &direction) && cell != from;
            /* After a diagonal run, a run across edges may still tie in steps, and is shorter. */
            if (cell == to && (found == TLRI_BY_LINK || steps < fewest || first % 2 == 0))
                found = first, fewest = steps, longest = steps - (first % 2 == 0);
            unfinished |= runs_on && longest < surface->info.cell_count;
        }
    }
    return found;
}

bool tlri_run_has_rival(const tlr_surface *surface, tlr_diagonals diagonals,
                        tlri_straight_run run) {
    if (surface->info.flat) return false;
    uint32_t out = find_straight_run(surface, diagonals, run.first, run.last, run.steps);
    return out == TLRI_BY_LINK || tlri_step_towards(surface, run.first, out).cell != run.second;
}

bool tlri_expand_runs(tlri_rules *rules, const tlr_cell *points, size_t count,
                      tlri_successors *scratch, tlri_cell_array *cells) {
    cells->count = 0;
    for (size_t i = 0; i < count; i++) {
        tlr_cell cell = points[i ? i - 1 : 0];
        bool has_gap = cell != points[i] && tlri_can_stand(rules, cell) &&
                       !tlri_find_successor(rules, cell, points[i], scratch);
        uint32_t direction = has_gap ? find_straight_run(rules->surface, rules->profile.diagonals,
                                                         cell, points[i], FIRST_RUN_LENGTH)
                                     : TLRI_BY_LINK;
        while (direction != TLRI_BY_LINK && run_straight_on(rules->surface, &cell, &direction) &&
               cell != points[i]) {
            if (!TLRI_PUSH(rules->allocator, cells, cell)) return false;
        }
        if (cells->count >= TLR_MAX_CELLS || !TLRI_PUSH(rules->allocator, cells, points[i]))
            return false;
    }
    return true;
}
