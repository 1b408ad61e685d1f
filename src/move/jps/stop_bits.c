#include "move/jps/stop_bits.h"

#include "move/core/segments.h"
#include "move/sectors/sector_planes.h"

/* ---- The pruning rules ---- */

static uint32_t turned_direction(const tlri_pruning *pruning, uint32_t direction, int turns) {
    int count = pruning->lanes.hexes ? 6 : 8;
    return (uint32_t)(((int)direction + count + turns) % count);
}

static bool has_diagonal_steps(const tlri_pruning *pruning) {
    return !pruning->lanes.hexes && pruning->spacing == 1;
}

/* The arrival is direction 0 in `blocked` and in the result. */
static uint8_t pruned_successors(const tlri_pruning *pruning, bool leads, uint32_t blocked) {
    tlri_forcing forcing = pruning->forcing[leads];
    uint32_t successors = 1;
    for (int side = -1; side <= 1; side += 2) {
        uint32_t beside = 1U << turned_direction(pruning, 0, side * (int)pruning->spacing);
        uint32_t forced = 1U << turned_direction(pruning, 0, side * (int)forcing.open);
        uint32_t wall = 1U << turned_direction(pruning, 0, side * (int)forcing.blocked);
        if (leads) successors |= beside;
        if (forcing.open && blocked & wall && !(blocked & forced)) successors |= forced | beside;
    }
    if (pruning->spacing == 2) return (uint8_t)(successors & ~blocked);
    /* A sweep scans from its first cell too, so it covers the two directions beside it. */
    uint32_t sweeps = successors & (leads ? 0x55 : 0xaa);
    return (uint8_t)(sweeps ? sweeps : successors);
}

static void fill_pruning_tables(tlri_pruning *pruning) {
    const tlri_lanes *lanes = &pruning->lanes;
    memset(pruning->box_directions, 0, sizeof pruning->box_directions);
    for (uint32_t direction = 0; direction < lanes->directions; direction++) {
        tlri_lane_place step = lanes->steps[direction];
        for (int32_t shift = 0; shift < 2; shift++) {
            uint8_t *row = pruning->box_directions[shift][step.lane + 1];
            for (uint32_t bits = 0; bits < 8; bits++)
                row[bits] |= (uint8_t)((bits >> ((2 + shift + step.along) >> 1) & 1) << direction);
        }
    }
    for (uint32_t blocked = 0; blocked < 1U << lanes->directions; blocked++) {
        pruning->successors[0][blocked] = pruned_successors(pruning, false, blocked);
        pruning->successors[1][blocked] = pruned_successors(pruning, true, blocked);
    }
}

void tlri_pruning_init(tlri_pruning *pruning, const tlri_rules *rules) {
    tlr_diagonals diagonals = tlri_grid_metric_of(&rules->profile).diagonals;
    if (pruning->spacing && pruning->diagonals == diagonals) return;
    tlri_lanes_init(&pruning->lanes, rules->surface);
    bool hexes = pruning->lanes.hexes, cuts_corners = diagonals > TLR_DIAGONALS_STRICT;
    pruning->diagonals = diagonals;
    pruning->spacing = !hexes && diagonals == TLR_DIAGONALS_NONE ? 2 : 1;
    pruning->all_directions = pruning->spacing == 2 ? 0x55 : hexes ? 0x2a : 0xaa;
    pruning->forcing[0] = hexes || cuts_corners ? (tlri_forcing){1, 2} : (tlri_forcing){2, 3};
    pruning->forcing[1] = cuts_corners ? (tlri_forcing){2, 3} : (tlri_forcing){0, 0};
    for (uint32_t direction = 0; direction < pruning->lanes.directions; direction++)
        pruning->directions[direction] = tlri_jump_direction_of(hexes, pruning->spacing, direction);
    fill_pruning_tables(pruning);
}

/* ---- A sector's planes ---- */

TLRI_INLINE uint64_t rotated_left(uint64_t word, int32_t bits) {
    return word << (bits & 63) | word >> (-bits & 63);
}

static uint64_t reversed_bits(uint64_t word) {
    uint64_t low = UINT32_MAX;
    TLRI_UNROLL(6)
    for (int half = 32; half; half /= 2, low ^= low << half)
        word = (word >> half & low) | (word & low) << half;
    return word;
}

/* The planes of blocked neighbours, one for each direction. The first and last rows are not set. */
static void find_blocked_neighbours(const tlri_stop_bits *bits, const tlri_lanes *lanes,
                                    tlri_bit_plane *neighbours) {
    for (uint32_t direction = 0; direction < lanes->directions; direction++) {
        tlri_lane_place step = lanes->steps[direction];
        const uint64_t *beyond = bits->blocked.rows + 1 + step.lane;
        uint64_t *rows = neighbours[direction].rows + 1;
        int32_t odd = (tlri_lane_shift(lanes, bits->corner.lane + 1) + step.along) >> 1;
        int32_t even = (tlri_lane_shift(lanes, bits->corner.lane) + step.along) >> 1;
        for (int32_t i = 0; i < TLRI_SECTOR_SIDE; i += 2) {
            rows[i] = rotated_left(beyond[i], -odd);
            rows[i + 1] = rotated_left(beyond[i + 1], -even);
        }
    }
}

static void find_stops(const tlri_stop_bits *bits, const tlri_pruning *pruning, uint32_t direction,
                       const tlri_bit_plane *neighbours, uint64_t *restrict rows) {
    bool leads = pruning->directions[direction].leads;
    rows[0] = rows[TLRI_WINDOW - 1] = UINT64_MAX;
    for (size_t i = 1; i <= TLRI_SECTOR_SIDE; i++)
        rows[i] = bits->blocked.rows[i] | bits->irregular.rows[i] | 1 | UINT64_C(1) << 63;
    tlri_forcing forcing = pruning->forcing[leads];
    for (int side = -1; forcing.open && side <= 1; side += 2) {
        const uint64_t *open =
            neighbours[turned_direction(pruning, direction, side * (int)forcing.open)].rows;
        const uint64_t *blocked =
            neighbours[turned_direction(pruning, direction, side * (int)forcing.blocked)].rows;
        for (size_t i = 1; i <= TLRI_SECTOR_SIDE; i++) rows[i] |= blocked[i] & ~open[i];
    }
    if (!leads || !has_diagonal_steps(pruning) || pruning->diagonals == TLR_DIAGONALS_ALWAYS)
        return;
    /* The diagonal step into a cell may be illegal because of the corners that it passes. */
    const uint64_t *left = neighbours[turned_direction(pruning, direction, -3)].rows;
    const uint64_t *right = neighbours[turned_direction(pruning, direction, 3)].rows;
    uint64_t either = pruning->diagonals == TLR_DIAGONALS_STRICT ? UINT64_MAX : 0;
    for (size_t i = 1; i <= TLRI_SECTOR_SIDE; i++)
        rows[i] |= (left[i] & right[i]) | ((left[i] | right[i]) & either);
}

/* Moves each bit of `rows` to where tlri_stop_index_of() says. */
static void rotate_to_lines(const tlri_stop_bits *bits, const tlri_lanes *lanes, uint32_t direction,
                            const uint64_t *restrict rows, uint64_t *restrict lines) {
    tlri_lane_place step = lanes->steps[direction];
    int32_t flip = step.lane < 0 ? TLRI_WINDOW - 1 : 0, slant = step.along * step.lane;
    if (step.lane) {
        for (int32_t lane = 0; lane < TLRI_WINDOW; lane++) {
            int32_t shift = tlri_lane_shift(lanes, bits->corner.lane + lane);
            lines[lane ^ flip] = rotated_left(rows[lane], (shift - slant * lane) >> 1);
        }
        tlri_transpose_bits(lines);
    } else if (step.along < 0) {
        for (size_t i = 0; i < TLRI_WINDOW; i++) lines[i] = reversed_bits(rows[i]);
    } else {
        memcpy(lines, rows, TLRI_WINDOW * sizeof *lines);
    }
    memcpy(lines + TLRI_WINDOW, lines, sizeof(tlri_line_plane) - TLRI_WINDOW * sizeof *lines);
}

static tlri_crossings find_crossings(const tlri_line_plane *stops,
                                     const tlri_line_plane *dead_ends) {
    tlri_crossings crossings = {0, 0};
    for (int line = 1; line <= TLRI_SECTOR_SIDE; line++) {
        uint64_t ahead = stops->lines[line] & ~UINT64_C(1);
        uint64_t open_stop = ahead & (0 - ahead) & ~dead_ends->lines[line];
        crossings.stopped |= (uint64_t)(open_stop << 1 != 0) << line;
        crossings.crossed |= open_stop >> 63 << line;
    }
    return crossings;
}

/* Pruning takes a blocked cell to shut its corners, so it is not valid beside a unit that does not.
 */
static void mark_cells_beside_units(const tlri_sector *sector, tlri_bit_plane *irregular) {
    tlri_bit_plane units;
    for (size_t y = 0; y < TLRI_WINDOW; y++)
        units.rows[y] = sector->blocked.rows[y] & ~sector->ground.rows[y];
    tlri_add_boxes_of_plane(&units, irregular);
}

tlri_stop_bits *tlri_make_stop_bits(tlri_sector *sector, const tlri_pruning *pruning,
                                    const tlri_rules *rules) {
    const tlr_allocator *allocator = rules->allocator;
    if (!sector->stop_bits) sector->stop_bits = tlri_alloc(allocator, 1, sizeof *sector->stop_bits);
    tlri_stop_bits *bits = sector->stop_bits;
    if (!bits) return NULL;
    const tlri_lanes *lanes = &pruning->lanes;
    bits->corner = tlri_to_lanes(lanes, (tlri_place){sector->corner.x, sector->corner.y});
    bits->corner.along &= ~1;
    bits->level = sector->corner.level;
    bits->blocked = sector->blocked;
    for (size_t y = 0; y < TLRI_WINDOW; y++)
        bits->irregular.rows[y] =
            sector->irregular_count ? sector->by_rules.rows[y] | sector->uneven.rows[y] : 0;
    if (tlri_slips_past_units(rules)) mark_cells_beside_units(sector, &bits->irregular);
    if (lanes->transposed) tlri_transpose_bits(bits->blocked.rows);
    if (lanes->transposed && sector->irregular_count) tlri_transpose_bits(bits->irregular.rows);

    tlri_bit_plane neighbours[8], stops;
    find_blocked_neighbours(bits, lanes, neighbours);
    for (uint32_t direction = 0; direction < lanes->directions; direction += pruning->spacing) {
        find_stops(bits, pruning, direction, neighbours, stops.rows);
        rotate_to_lines(bits, lanes, direction, stops.rows, bits->stops[direction].lines);
        if (pruning->directions[direction].leads) continue;
        tlri_line_plane *dead_ends = &bits->dead_ends[direction / 2];
        rotate_to_lines(bits, lanes, direction, bits->blocked.rows, dead_ends->lines);
        if (!pruning->directions[direction].slanted)
            bits->crossings[direction / 2] = find_crossings(&bits->stops[direction], dead_ends);
    }
    sector->parts |= TLRI_HAS_STOPS;
    return bits;
}
