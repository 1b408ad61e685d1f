/* Recovers the steps of a path from its cells, without listing each cell's successors. */
#include "move/straighten/path_steps.h"

#include "move/core/heading.h"
#include "move/rules/plain_cells.h"
#include "surface/spacing.h"

static tlri_successor directions_on_flat(const tlr_surface *surface, tlr_cell from, tlr_cell to) {
    tlri_successor step = {0, to, TLRI_BY_LINK, TLRI_BY_LINK};
    if (surface->info.width <= 4 || surface->info.height <= 4) return step;
    const tlri_lattice *lattice = &surface->lattice;
    tlri_place start = tlri_place_of(surface, from);
    tlri_place end = tlri_nearest_image(surface, start, tlri_place_of(surface, to));
    if (tlri_is_square_grid(surface)) {
        static const uint16_t directions[9] = {7, 0, 1, 6, 0, 2, 5, 4, 3};
        step.out = directions[3 * (end.y - start.y) + end.x - start.x + 4];
        step.back = (uint16_t)((step.out + 4) % 8);
        return step;
    }
    const tlri_cell_kind *kind = tlri_kind_at(lattice, start);
    for (uint32_t slot = 0; slot < lattice->degree; slot++) {
        if (kind->move[slot].x == end.x - start.x && kind->move[slot].y == end.y - start.y)
            step.out = (uint16_t)(2 * slot), step.back = (uint16_t)(2 * kind->back[slot]);
    }
    return step;
}

tlri_successor tlri_directions_between(const tlri_rules *rules, tlr_cell from, tlr_cell to) {
    const tlr_surface *surface = rules->surface;
    tlri_successor unsure = {0, to, TLRI_BY_LINK, TLRI_BY_LINK};
    if (tlri_link_leaves(rules, from)) return unsure;
    if (surface->info.flat) return directions_on_flat(surface, from, to);
    if (rules->profile.diagonals != TLR_DIAGONALS_NONE) return unsure;
    uint32_t first = surface->first_edge[from], found = first, matches = 0;
    for (uint32_t edge = first; edge < surface->first_edge[from + 1]; edge++) {
        bool match = (surface->neighbours[edge] & ~TLRI_MIRRORED) == to;
        matches += match;
        found = match ? edge : found;
    }
    if (matches != 1) return unsure;
    return (tlri_successor){0, to, (uint16_t)(2 * (found - first)),
                            (uint16_t)(2 * surface->backs[found])};
}

tlri_successor tlri_step_between(tlri_rules *rules, tlr_cell from, tlr_cell to,
                                 tlri_successors *scratch) {
    tlri_successor step = tlri_directions_between(rules, from, to);
    if (step.out != TLRI_BY_LINK) return tlri_successor_towards(rules, from, step.out);
    const tlri_successor *listed = tlri_find_successor(rules, from, to, scratch);
    step.cost = TLR_COST_INFINITE;
    return listed ? *listed : step;
}

bool tlri_step_onto(tlri_turn_rules *turn_rules, tlr_cell from, tlr_cell to,
                    tlri_successors *scratch, tlri_arrival *arrival) {
    tlri_set_parity(turn_rules->rules, arrival->heading.odd);
    tlri_successor step = tlri_step_between(turn_rules->rules, from, to, scratch);
    tlri_set_parity(turn_rules->rules, false);
    return step.cost != TLR_COST_INFINITE &&
           tlri_take_step(turn_rules, from, &step, tlri_turn_end(turn_rules, arrival->time),
                          arrival) &&
           arrival->time <= TLR_MAX_COST;
}

/* ---- The cost of a walk ---- */

/* A walk is checked in batches, with one bit for each cell and one tight loop for each rule. */
enum { BATCH_CELLS = 64 };

/*
 * The cells that a rule must leave alone, for a unit on some cell. On squares they include those to
 * its left and right, which are the cells that a diagonal step passes between.
 */
typedef struct unit_window {
    tlr_cell before; /* cells to the left of the unit's own */
    uint32_t columns, rows;
} unit_window;

TLRI_INLINE uint64_t cells_that_rule_touches(const tlri_rules *rules, uint32_t rule,
                                             unit_window window, const tlr_cell *cells,
                                             size_t count) {
    uint64_t touched = 0;
    tlr_cell previous = cells[0];
    for (size_t i = 0; i < count; previous = cells[i++]) {
        tlri_cell_run run = {cells[i] - window.before, window.columns, previous};
        for (uint32_t row = 0; row < window.rows; row++) {
            if (TLRI_UNLIKELY(!tlri_rules_are_absent(rules, run, rule)))
                touched |= UINT64_C(1) << i;
            run.first += (tlr_cell)rules->surface->info.width;
        }
    }
    return touched;
}

TLRI_INLINE uint64_t cells_that_rules_touch(const tlri_rules *rules, uint32_t mask,
                                            unit_window window, const tlr_cell *cells,
                                            size_t count) {
#define TOUCHED_BY(unused, NAME, name, traits, edits)                                              \
    | (mask & TLRI_RULE_##NAME                                                                     \
           ? cells_that_rule_touches(rules, TLRI_RULE_##NAME, window, cells, count)                \
           : 0)
    return 0 TLRI_RULE_TABLE(TOUCHED_BY, 0);
#undef TOUCHED_BY
}

/* The cells where a square unit's window meets a seam. */
static uint64_t cells_at_seams(const tlri_rules *rules, const tlr_cell *cells, size_t count) {
    const tlr_surface_info *info = &rules->surface->info;
    int32_t size = (int32_t)rules->profile.size;
    uint64_t found = 0;
    for (size_t i = 0; (info->wraps_x || info->wraps_y) && i < count; i++) {
        tlri_place at = tlri_place_of(rules->surface, cells[i]);
        if (!at.x || !at.y || at.x + size >= info->width || at.y + size >= info->height)
            found |= UINT64_C(1) << i;
    }
    return found;
}

/* A bit for each cell whose steps must be put to the rules. */
static uint64_t irregular_cells(const tlri_rules *rules, uint32_t mask, const tlr_cell *cells,
                                size_t count) {
    const tlr_surface_info *info = &rules->surface->info;
    uint32_t rows = mask & TLRI_RULES_WITH(TLRI_CHANGES_STANDING) ? rules->profile.size : 1;
    if (info->pattern != TLR_SQUARE) {
        return rows > 1 ? UINT64_MAX
                        : cells_that_rules_touch(rules, mask, (unit_window){0, 1, 1}, cells, count);
    }
    uint64_t seams = cells_at_seams(rules, cells, count);
    if (!mask) return seams;
    tlr_cell highest = 0; /* less 1, so that cell 0 counts as the highest */
    for (size_t i = 0; i < count; i++) highest = TLRI_MAX(highest, cells[i] - 1);
    if (rows > 30 ||
        highest + UINT64_C(1) + (rows - 1) * (uint64_t)info->width + rows >= info->cell_count)
        return UINT64_MAX;
    return seams |
           (rows == 1 ? cells_that_rules_touch(rules, mask, (unit_window){1, 3, 1}, cells, count)
                      : cells_that_rules_touch(rules, mask, (unit_window){1, rows + 2, rows}, cells,
                                               count));
}

/* What steps cost if no irregular rule bears on them and they cross no seam. */
static tlr_cost plain_cost_of_steps(const tlri_rules *rules, const tlr_cell *cells, size_t steps) {
    int32_t width = rules->surface->info.width, diagonals = 0;
    int64_t straight = rules->profile.straight;
    int64_t extra =
        rules->profile.diagonals == TLR_DIAGONALS_NONE ? 0 : rules->profile.diagonal - straight;
    if (rules->factors.least == rules->factors.most) {
        for (size_t i = 0; i < steps; i++) {
            int32_t stride = TLRI_ABS((int32_t)(cells[i + 1] - cells[i]));
            diagonals += (stride != 1) & (stride != width);
        }
        return ((int64_t)steps * straight + diagonals * extra) * rules->factors.least;
    }
    const int32_t *factors = rules->options.explored ? NULL : tlri_factor_layer(rules);
    int64_t all = 0, across = 0;
    for (size_t i = 0; i < steps; i++) {
        tlr_cell to = cells[i + 1];
        int32_t stride = TLRI_ABS((int32_t)(to - cells[i]));
        int64_t factor = factors                       ? factors[to]
                         : tlri_is_explored(rules, to) ? tlri_entry_factor(rules, to)
                                                       : TLRI_FACTOR_ONE;
        all += factor;
        across += factor & -(int64_t)((stride != 1) & (stride != width));
    }
    return all * straight + across * extra;
}

tlr_cost tlri_cost_of_clear_walk(tlri_rules *rules, const tlr_cell *cells, size_t steps,
                                 tlri_successors *scratch) {
    /* Fog hides which of the world's rules are in force. It adds no rule to a clear walk. */
    uint32_t mask = rules->active & TLRI_RULE_FOG ? TLRI_ALL_RULES : rules->active;
    mask &= TLRI_RULES_WITH(TLRI_CHANGES_STANDING | TLRI_CHANGES_STEPS) & ~(uint32_t)TLRI_RULE_FOG;
    tlr_cost total = 0;
    for (size_t batch; steps; steps -= batch, cells += batch) {
        batch = TLRI_MIN(steps, BATCH_CELLS - 1); /* whose costs cannot overflow */
        uint64_t irregular = irregular_cells(rules, mask, cells, batch + 1);
        irregular = (irregular | irregular >> 1) & ((UINT64_C(1) << batch) - 1);
        for (size_t done = 0; done < batch;) {
            size_t plain = (size_t)tlri_lowest_bit((irregular | UINT64_C(1) << batch) >> done);
            tlr_cost cost =
                plain ? plain_cost_of_steps(rules, cells + done, plain)
                      : tlri_step_between(rules, cells[done], cells[done + 1], scratch).cost;
            if (cost > TLR_MAX_COST - total) return TLR_COST_INFINITE;
            total += cost;
            done += TLRI_MAX(plain, 1);
        }
    }
    return total;
}
