/*
 * Fills a Dijkstra map, which holds each cell's cost to its best source. It runs Dijkstra's
 * algorithm from all the sources at once, on a bucket queue (bucket_queue.c).
 *
 * Inside a square grid, a cell's steps come from the bit rows of walls, as a mask of 3 by 3 bits.
 * Cells that are not easy (field_ground.h) take their successors from the rules.
 *
 *     bit  0 1 2      0757: all eight steps      0505: the diagonal steps
 *          3 . 5
 *          6 7 8
 *
 * Where every cell costs the same, the search follows the canonical ordering of jump point search,
 * as canonical Dijkstra does (Sturtevant and Rabin, 2016, "Canonical Orderings on Grids"): it tries
 * only natural and forced neighbours, and fills straight runs without queueing their cells. Where
 * costs vary, a vector comparison (relaxation.h) finds the few steps that can improve a neighbour.
 *
 * Ours expands a block of 64 cells at a time, in passes that have no branch on a value.
 */
#include "move/field/field_search.h"
#include "move/field/relaxation.h"
#include "surface/spacing.h"

/* A step is named by its bit in the mask. SPARE_STEP fills a slot that is written but not used. */
enum { ALL_EIGHT_STEPS = 0757, DIAGONAL_STEPS = 0505, SPARE_STEP = 8, LONGEST_RUN = 24 };

/* What the compiler specialises the search for. Outward, a step's cost lies in the next cell. */
typedef enum cost_pattern { UNIFORM_COST, VARIED_INWARD, VARIED_OUTWARD } cost_pattern;

/*
 * On uniform ground, each cheapest path has a twin that takes its diagonal steps first. So a cell
 * needs to try only its `natural` steps, and the `forced` ones on each side whose `trigger` step is
 * blocked. After a step east, with the strict rule for corners:
 *
 *     # f f      # a wall, so the trigger step north-west is blocked
 *     > c n      c the cell, n its natural neighbour, f its forced neighbours
 */
typedef struct canonical_steps {
    uint32_t natural, triggers[2], forced[2];
} canonical_steps;

typedef struct field_grid {
    tlri_bitgrid rows;
    const int32_t *factors; /* the cost factor of each cell, or NULL if no one layer holds it */
    int32_t offsets[9];
    tlr_cost lengths[9]; /* of each step; on uniform ground, its whole cost */
    canonical_steps pruning[9];
    tlr_cost runs_below; /* a run that starts below this value cannot overflow */
    uint32_t runs;       /* the mask of the steps along which a run may be filled */
} field_grid;

static uint32_t grid_step_bit(int32_t x, int32_t y) {
    return 1U << (3 * (y + 1) + x + 1);
}

static bool takes_diagonals_first(const tlri_profile *profile) {
    return profile->diagonals != TLR_DIAGONALS_NONE && profile->straight < profile->diagonal &&
           profile->diagonal < 2 * profile->straight;
}

static canonical_steps canonical_steps_after(const tlri_rules *rules, int32_t x, int32_t y) {
    const tlri_profile *profile = &rules->profile;
    if (!takes_diagonals_first(profile) || (!x && !y))
        return (canonical_steps){.natural = ~grid_step_bit(-x, -y)};
    bool strict = profile->diagonals == TLR_DIAGONALS_STRICT;
    canonical_steps pruning = {.natural = grid_step_bit(x, y)};
    if (x && y) {
        pruning.natural |= grid_step_bit(x, 0) | grid_step_bit(0, y);
        if (strict) return pruning;
        return (canonical_steps){pruning.natural,
                                 {grid_step_bit(-x, 0), grid_step_bit(0, -y)},
                                 {grid_step_bit(-x, y), grid_step_bit(x, -y)}};
    }
    for (int side = 0; side < 2; side++) {
        int32_t side_x = side ? y : -y, side_y = side ? x : -x;
        uint32_t beside = grid_step_bit(side_x, side_y);
        pruning.triggers[side] = strict ? grid_step_bit(side_x - x, side_y - y) : beside;
        pruning.forced[side] = grid_step_bit(side_x + x, side_y + y) | beside;
    }
    return pruning;
}

static void init_field_grid(field_grid *grid, const tlri_field_search *search) {
    const tlri_rules *rules = &search->rules;
    grid->rows = rules->walls->rows;
    grid->factors = tlri_factor_layer(rules);
    grid->runs = takes_diagonals_first(&rules->profile) ? ALL_EIGHT_STEPS & ~DIAGONAL_STEPS : 0;
    grid->runs_below = TLR_MAX_COST - LONGEST_RUN * rules->profile.straight * search->ground.factor;
    for (int32_t step = 0; step < 9; step++) {
        int32_t x = step % 3 - 1, y = step / 3 - 1;
        grid->offsets[step] = y * rules->surface->info.width + x;
        grid->lengths[step] = x && y ? rules->profile.diagonal : rules->profile.straight;
        if (search->ground.factor) grid->lengths[step] *= search->ground.factor;
        grid->pruning[step] = canonical_steps_after(rules, x, y);
    }
}

TLRI_INLINE bool lower_value(tlri_field_search *search, tlr_cell cell, tlr_cost value) {
    if (value >= search->values.cells[cell] || value > search->limit) return false;
    search->values.cells[cell] = value;
    return true;
}

TLRI_INLINE void offer_value(tlri_field_search *search, tlr_cell cell, tlr_cost value) {
    if (lower_value(search, cell, value))
        tlri_bucket_queue_push(&search->queue, value, cell, TLRI_NO_GRID_STEP);
}

static void expand_entry_by_rules(tlri_field_search *search, tlri_bucket_entry entry) {
    tlri_list_successors(&search->rules, entry.cell, search->way, &search->successors);
    for (size_t i = 0; i < search->successors.count; i++) {
        tlri_successor move = search->successors.items[i];
        tlri_touch_page(&search->values, move.cell / TLRI_VALUE_PAGE);
        if (lower_value(search, move.cell, entry.value + move.cost))
            tlri_bucket_queue_push_any(&search->queue, entry.value + move.cost, move.cell);
    }
}

/* For hexes, triangles, and staggered squares without diagonal steps. */
static void expand_entry_on_lattice(tlri_field_search *search, tlri_bucket_entry entry) {
    if (!tlri_cell_is_easy(&search->ground, entry.cell)) {
        expand_entry_by_rules(search, entry);
        return;
    }
    const tlri_rules *rules = &search->rules;
    const tlr_surface *surface = rules->surface;
    const tlri_offset *moves =
        tlri_kind_at(&surface->lattice, tlri_place_of(surface, entry.cell))->move;
    int32_t factor = search->ground.factor;
    if (!factor && search->way == TLRI_IN) factor = tlri_entry_factor(rules, entry.cell);
    tlr_cost least =
        entry.value + rules->profile.straight * (factor ? factor : rules->factors.least);
    tlr_cell cells[6];
    uint32_t better = 0;
    for (uint32_t slot = 0; slot < surface->lattice.degree; slot++) {
        tlr_cell next = cells[slot] =
            entry.cell + (tlr_cell)(moves[slot].y * surface->info.width + moves[slot].x);
        better |=
            (uint32_t)((least < search->values.cells[next]) & !tlri_in_walls(rules->walls, next))
            << slot;
    }
    for (; better; better &= better - 1) {
        tlr_cell next = cells[tlri_lowest_bit(better)];
        offer_value(search, next,
                    factor
                        ? least
                        : entry.value + rules->profile.straight * tlri_entry_factor(rules, next));
    }
}

/* The steps that are worth trying from a cell that is not on the border. */
TLRI_INLINE uint32_t steps_to_try(const field_grid *grid, tlr_diagonals diagonals, tlr_coords at,
                                  uint32_t step, bool uniform) {
    uint32_t exits = ALL_EIGHT_STEPS & ~(diagonals == TLR_DIAGONALS_NONE ? DIAGONAL_STEPS : 0U);
    if (grid->rows.memory) {
        exits = tlri_grid_exits(tlri_bitgrid_row(&grid->rows, at.y, at.level), grid->rows.stride,
                                at.x, diagonals);
    }
    if (!uniform) return exits;
    const canonical_steps *pruning = &grid->pruning[step];
    return exits &
           (pruning->natural | (pruning->forced[0] & -(uint32_t) !(exits & pruning->triggers[0])) |
            (pruning->forced[1] & -(uint32_t) !(exits & pruning->triggers[1])));
}

/* The number of cells in a straight run before a wall or a forced neighbour, up to LONGEST_RUN. */
TLRI_INLINE int32_t run_length(const tlri_bitgrid *lines, tlr_coords at, bool forward,
                               bool strict) {
    const uint8_t *line = tlri_bitgrid_row(lines, at.y, at.level);
    int32_t first = forward ? at.x : at.x - LONGEST_RUN;
    uint64_t own = tlri_row_bits(line, first), one = tlri_row_bits(line - lines->stride, first);
    uint64_t other = tlri_row_bits(line + lines->stride, first);
    if (forward) {
        uint64_t opens = (one & ~(one >> 1)) | (other & ~(other >> 1));
        return tlri_lowest_bit(own >> 1 | opens << strict | UINT64_C(1) << LONGEST_RUN);
    }
    uint64_t opens = (one & ~(one << 1)) | (other & ~(other << 1));
    uint64_t stops = (own << 1 | opens >> strict | 1) & ((UINT64_C(2) << LONGEST_RUN) - 1);
    return LONGEST_RUN - tlri_highest_bit(stops);
}

/*
 * Fills a straight run of easy cells at once, and queues only its last cell. If a cheaper path to
 * those cells turns up later, it lowers them again.
 */
TLRI_INLINE void jump_along_run(tlri_field_search *search, const field_grid *grid,
                                tlri_bucket_entry entry, tlr_coords at, bool strict) {
    bool vertical = entry.step % 3 == 1, forward = entry.step > TLRI_NO_GRID_STEP;
    if (vertical) at = (tlr_coords){at.y, at.x, at.level};
    int32_t clear = !grid->rows.memory
                        ? LONGEST_RUN
                        : run_length(vertical ? &search->rules.walls->columns : &grid->rows, at,
                                     forward, strict);
    tlr_cost *values = search->values.cells, value = entry.value;
    tlr_cost length = grid->lengths[entry.step], limit = search->limit;
    const uint64_t *easy = search->ground.easy;
    tlr_cell cell = entry.cell, offset = (tlr_cell)grid->offsets[entry.step];
    do {
        cell += offset, value += length;
        if (value >= values[cell] || value > limit) return;
        values[cell] = value;
    } while (--clear > 0 && (tlri_bit(easy, cell) || tlri_cell_is_easy(&search->ground, cell)));
    tlri_bucket_queue_push(&search->queue, value, cell, entry.step);
}

/* Takes the lowest step out of the mask and writes its candidate, which counts if there is one. */
TLRI_INLINE tlri_bucket_entry *add_candidate(const field_grid *grid, tlri_bucket_entry *candidate,
                                             tlr_cell from, uint32_t *step_mask, tlr_cost value,
                                             int64_t factor) {
    uint32_t step = (uint32_t)tlri_lowest_bit(*step_mask | 1U << SPARE_STEP);
    *candidate = (tlri_bucket_entry){.value = value + grid->lengths[step] * factor,
                                     .cell = from + (uint32_t)grid->offsets[step],
                                     .step = step};
    candidate += *step_mask != 0;
    *step_mask &= *step_mask - 1;
    return candidate;
}

/* With VARIED_OUTWARD a candidate's value does not yet include the cost of its step. */
TLRI_INLINE size_t list_candidates(tlri_field_search *search, const field_grid *grid,
                                   const tlri_bucket_entry *entries, size_t count,
                                   tlri_bucket_entry *candidates, cost_pattern ground,
                                   tlr_diagonals diagonals,
                                   tlri_improving_steps_fn improving_steps) {
    const tlri_rules *rules = &search->rules;
    const tlr_surface *surface = rules->surface;
    tlri_bucket_entry *candidate = candidates;
    for (size_t i = 0; i < count; i++) {
        tlri_bucket_entry entry = entries[i];
        tlr_coords at = tlri_coords(surface, entry.cell);
        if (!tlri_cell_is_easy(&search->ground, entry.cell)) {
            expand_entry_by_rules(search, entry);
            continue;
        }
        uint32_t step_mask = steps_to_try(grid, diagonals, at, entry.step, ground == UNIFORM_COST);
        if (ground == UNIFORM_COST && step_mask == (grid->runs & 1U << entry.step) && step_mask &&
            entry.value < grid->runs_below) {
            jump_along_run(search, grid, entry, at, diagonals == TLR_DIAGONALS_STRICT);
            continue;
        }
        int64_t factor =
            ground == VARIED_INWARD ? tlri_entry_factor(rules, entry.cell) : rules->factors.least;
        if (ground != UNIFORM_COST) {
            const int32_t *entered =
                ground == VARIED_OUTWARD && grid->factors ? &grid->factors[entry.cell] : NULL;
            step_mask &= improving_steps(&search->values.cells[entry.cell], entered, factor,
                                         surface->info.width, &rules->profile, entry.value);
        }
        factor = ground == UNIFORM_COST ? 1 : ground == VARIED_INWARD ? factor : 0;
        do {
            candidate = add_candidate(grid, candidate, entry.cell, &step_mask, entry.value, factor);
            candidate = add_candidate(grid, candidate, entry.cell, &step_mask, entry.value, factor);
            candidate = add_candidate(grid, candidate, entry.cell, &step_mask, entry.value, factor);
        } while (step_mask);
    }
    return (size_t)(candidate - candidates);
}

/*
 * Expands a block in three passes: list the candidates, keep those that lower a value, and queue
 * them. No branch depends on a value, so none is mispredicted and many loads are under way at once.
 */
TLRI_INLINE void expand_block_on_grid(tlri_field_search *search, const field_grid *grid,
                                      const tlri_bucket_entry *entries, size_t count,
                                      cost_pattern ground,
                                      tlri_improving_steps_fn improving_steps) {
    tlri_bucket_entry *candidates = search->candidates;
    tlr_diagonals diagonals = search->rules.profile.diagonals;
    count = diagonals == TLR_DIAGONALS_STRICT
                ? list_candidates(search, grid, entries, count, candidates, ground,
                                  TLR_DIAGONALS_STRICT, improving_steps)
                : list_candidates(search, grid, entries, count, candidates, ground, diagonals,
                                  improving_steps);
    tlr_cost *values = search->values.cells, limit = search->limit;
    const int32_t *factors = grid->factors;
    size_t taken = 0;
    for (size_t i = 0; i < count; i++) {
        tlri_bucket_entry candidate = candidates[i];
        if (ground == VARIED_OUTWARD) {
            candidate.value += grid->lengths[candidate.step] *
                               (factors ? factors[candidate.cell]
                                        : tlri_entry_factor(&search->rules, candidate.cell));
        }
        tlr_cost known = values[candidate.cell];
        tlr_cost lowers = (candidate.value < known) & (candidate.value <= limit);
        values[candidate.cell] = known ^ ((known ^ candidate.value) & -lowers);
        candidates[taken] = candidate;
        taken += (size_t)lowers;
    }
    for (size_t i = 0; i < taken; i++) {
        tlri_bucket_queue_push(&search->queue, candidates[i].value, candidates[i].cell,
                               candidates[i].step);
    }
}

/* Drops the entries whose cells were lowered after they were queued, and counts the rest. */
TLRI_INLINE size_t drop_stale_entries(tlri_field_search *search, tlri_bucket_entry *entries,
                                      size_t count) {
    size_t live = 0;
    for (size_t i = 0; i < count; i++) {
        tlri_bucket_entry entry = entries[i];
        bool is_current = search->values.cells[entry.cell] == entry.value;
        if (TLRI_UNLIKELY(entry.value > TLR_MAX_COST)) {
            if (is_current) tlri_rules_overflow(&search->rules);
            continue;
        }
        entries[live] = entry;
        live += is_current;
    }
    return live;
}

TLRI_INLINE void run_dijkstra(tlri_field_search *search, tlri_improving_steps_fn improving_steps) {
    tlri_rules *rules = &search->rules;
    bool has_easy_cells = rules->surface->info.flat && search->ground.has_regular_cells;
    bool on_grid = has_easy_cells && tlri_is_square_grid(rules->surface);
    bool on_lattice = has_easy_cells && !on_grid && rules->profile.diagonals == TLR_DIAGONALS_NONE;
    field_grid grid = {0};
    if (on_grid) init_field_grid(&grid, search);

    tlri_bucket_entry entries[TLRI_BUCKET_BLOCK];
    for (size_t count; (count = tlri_bucket_queue_take(&search->queue, entries)) > 0;) {
        count = drop_stale_entries(search, entries, count);
        tlri_count_expanded(search->query, count);
        if (on_lattice) {
            for (size_t i = 0; i < count; i++) expand_entry_on_lattice(search, entries[i]);
        } else if (!on_grid) {
            for (size_t i = 0; i < count; i++) expand_entry_by_rules(search, entries[i]);
        } else if (search->ground.factor) {
            expand_block_on_grid(search, &grid, entries, count, UNIFORM_COST, improving_steps);
        } else if (search->way == TLRI_IN) {
            expand_block_on_grid(search, &grid, entries, count, VARIED_INWARD, improving_steps);
        } else {
            expand_block_on_grid(search, &grid, entries, count, VARIED_OUTWARD, improving_steps);
        }
    }
    if (search->queue.out_of_memory) tlri_rules_out_of_memory(rules);
}

#if TLRI_HAS_VECTORS
TLRI_VECTOR_CODE static void run_dijkstra_simd(tlri_field_search *search) {
    run_dijkstra(search, tlri_improving_steps_simd);
}
#endif

void tlri_run_dijkstra(tlri_field_search *search) {
#if TLRI_HAS_VECTORS
    if (TLRI_USES_SIMD(search->query)) {
        run_dijkstra_simd(search);
        return;
    }
#endif
    run_dijkstra(search, tlri_improving_steps);
}
