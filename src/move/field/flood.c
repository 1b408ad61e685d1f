/*
 * Dijkstra's search over a whole world. Inside a square grid a cell's steps come from the bit rows.
 * Cells on the rim, cells with links and all other worlds list their steps by the rules.
 */
#include "move/field/field.h"

/* Steps are bits of a 3 by 3 mask, as in tlri_grid_exits(). */
enum { ALL_HEADINGS = 0757, CORNER_HEADINGS = 0505 };

/*
 * On even ground each cheapest path has a twin that takes its diagonal steps first. So a cell need
 * only pass the wave on `ahead`, and round a corner wherever a `probe` step is barred.
 */
typedef struct flood_pruning {
    uint32_t ahead, probes[2], rounded[2];
} flood_pruning;

typedef struct flood_grid {
    const tlri_bitgrid *rows;
    const uint64_t *linked;
    int32_t offsets[9];
    tlr_cost lengths[9];
    flood_pruning pruning[9];
} flood_grid;

static uint32_t heading_bit(int32_t x, int32_t y) {
    return 1U << (3 * (y + 1) + x + 1);
}

static flood_pruning prune_heading(const tlri_rules *rules, int32_t x, int32_t y) {
    const tlri_gait *gait = &rules->gait;
    bool canonical = rules->factors.least == rules->factors.most &&
                     gait->diagonals != TLR_DIAGONALS_NONE && gait->straight < gait->diagonal &&
                     gait->diagonal < 2 * gait->straight;
    if (!canonical || (!x && !y)) return (flood_pruning){.ahead = ~heading_bit(-x, -y)};
    bool strict = gait->diagonals == TLR_DIAGONALS_STRICT;
    flood_pruning pruning = {.ahead = heading_bit(x, y)};
    if (x && y) {
        pruning.ahead |= heading_bit(x, 0) | heading_bit(0, y);
        if (strict) return pruning;
        return (flood_pruning){pruning.ahead,
                               {heading_bit(-x, 0), heading_bit(0, -y)},
                               {heading_bit(-x, y), heading_bit(x, -y)}};
    }
    for (int side = 0; side < 2; side++) {
        int32_t side_x = side ? y : -y, side_y = side ? x : -x;
        uint32_t beside = heading_bit(side_x, side_y);
        pruning.probes[side] = strict ? heading_bit(side_x - x, side_y - y) : beside;
        pruning.rounded[side] = heading_bit(side_x + x, side_y + y) | beside;
    }
    return pruning;
}

static void init_flood_grid(flood_grid *grid, const tlri_tide *flood) {
    const tlri_rules *rules = &flood->rules;
    grid->rows = rules->walls->rows.memory ? &rules->walls->rows : NULL;
    grid->linked = rules->extras ? rules->world->links->linked[flood->way] : NULL;
    for (int32_t heading = 0; heading < 9; heading++) {
        int32_t x = heading % 3 - 1, y = heading / 3 - 1;
        grid->offsets[heading] = y * rules->surface->info.width + x;
        grid->lengths[heading] = x && y ? rules->gait.diagonal : rules->gait.straight;
        grid->pruning[heading] = prune_heading(rules, x, y);
    }
}

static void spread_by_rules(tlri_tide *flood, tlri_ripple ripple) {
    tlri_list_moves(&flood->rules, ripple.cell, flood->way, &flood->moves);
    for (size_t i = 0; i < flood->moves.count; i++) {
        tlri_move move = flood->moves.items[i];
        tlr_cost value = ripple.value + move.cost;
        if (value >= flood->values[move.cell] || value > flood->limit) continue;
        flood->values[move.cell] = value;
        tlri_wave_push(&flood->wave, value, move.cell, TLRI_ANY_HEADING);
    }
}

/* The steps that are worth trying from a cell inside the rim. */
TLRI_INLINE uint32_t onward_headings(const flood_grid *grid, tlr_diagonals diagonals, tlr_coords at,
                                     uint32_t heading) {
    uint32_t exits = ALL_HEADINGS & ~(diagonals == TLR_DIAGONALS_NONE ? CORNER_HEADINGS : 0U);
    if (grid->rows) {
        exits = tlri_grid_exits(tlri_bitgrid_row(grid->rows, at.y, at.level), grid->rows->stride,
                                at.x, diagonals);
    }
    const flood_pruning *pruning = &grid->pruning[heading];
    return exits & (pruning->ahead | (exits & pruning->probes[0] ? 0 : pruning->rounded[0]) |
                    (exits & pruning->probes[1] ? 0 : pruning->rounded[1]));
}

/* Of uneven ground's eight steps few lower anything, and no branch predictor can tell which. */
TLRI_INLINE uint32_t lowering_headings(const tlr_cost *here, int32_t width, tlr_cost straight,
                                       tlr_cost diagonal) {
    const tlr_cost *above = here - width, *below = here + width;
    return (uint32_t)((above[-1] > diagonal) | (above[0] > straight) << 1 |
                      (above[1] > diagonal) << 2 | (here[-1] > straight) << 3 |
                      (here[1] > straight) << 5 | (below[-1] > diagonal) << 6 |
                      (below[0] > straight) << 7 | (below[1] > diagonal) << 8);
}

TLRI_INLINE void spread_on_grid(tlri_tide *flood, const flood_grid *grid, tlri_ripple ripple,
                                bool even) {
    const tlri_rules *rules = &flood->rules;
    const tlr_surface_info *info = &rules->surface->info;
    tlr_coords at = tlri_coords(rules->surface, ripple.cell);
    if (TLRI_UNLIKELY(at.x == 0 || at.x == info->width - 1 || at.y == 0 ||
                      at.y == info->height - 1 ||
                      (grid->linked && tlri_bit(grid->linked, ripple.cell)))) {
        spread_by_rules(flood, ripple);
        return;
    }
    uint32_t headings = onward_headings(grid, rules->gait.diagonals, at, ripple.heading);
    int32_t factor = rules->factors.least;
    if (!even) {
        if (flood->way == TLRI_IN) factor = tlri_entry_factor(rules, ripple.cell);
        headings &= lowering_headings(&flood->values[ripple.cell], info->width,
                                      ripple.value + rules->gait.straight * factor,
                                      ripple.value + rules->gait.diagonal * factor);
    }
    for (; headings; headings &= headings - 1) {
        uint32_t heading = (uint32_t)tlri_lowest_bit(headings);
        tlr_cell next = ripple.cell + (uint32_t)grid->offsets[heading];
        if (!even && flood->way == TLRI_OUT) factor = tlri_entry_factor(rules, next);
        tlr_cost value = ripple.value + grid->lengths[heading] * factor;
        if (value >= flood->values[next] || value > flood->limit) continue;
        flood->values[next] = value;
        tlri_wave_push(&flood->wave, value, next, heading);
    }
}

void tlri_tide_spread(tlri_tide *flood) {
    tlri_rules *rules = &flood->rules;
    bool on_grid =
        tlri_is_square_grid(rules->surface) && !(rules->extras & ~(uint32_t)TLRI_EXTRA_LINKS);
    bool even = rules->factors.least == rules->factors.most;
    flood_grid grid = {0};
    if (on_grid) init_flood_grid(&grid, flood);

    tlri_ripple ripples[TLRI_WAVE_BLOCK];
    for (size_t count; (count = tlri_wave_take(&flood->wave, ripples)) > 0;) {
        size_t live = 0;
        for (size_t i = 0; i < count; i++) {
            bool lowered_since = flood->values[ripples[i].cell] != ripples[i].value;
            if (TLRI_UNLIKELY(!lowered_since & (ripples[i].value > TLR_MAX_COST))) {
                tlri_rules_overflow(rules);
                lowered_since = true;
            }
            ripples[live] = ripples[i];
            live += !lowered_since;
        }
        if (!on_grid) {
            for (size_t i = 0; i < live; i++) spread_by_rules(flood, ripples[i]);
        } else if (even) {
            for (size_t i = 0; i < live; i++) spread_on_grid(flood, &grid, ripples[i], true);
        } else {
            for (size_t i = 0; i < live; i++) spread_on_grid(flood, &grid, ripples[i], false);
        }
    }
    if (flood->wave.out_of_memory) tlri_rules_out_of_memory(rules);
}
