/*
 * Field of view by SIMD rows, for diamonds on a square grid up to a radius of 21. It is
 * shadowcasting as dynamic programming over intervals of slopes, with no branch on a cell. The
 * method is our own.
 *
 * Within an octant, a diamond's shadow is wider than any cell behind it. So the light that reaches
 * a cell is always one interval of slopes, and it comes from two cells of the row before:
 *
 *     axis
 *      @
 *      .  .
 *      .  i  o          c gets the light of the inner cell i and of the cell o in its own column,
 *      .  .  c  .       clipped to the slopes that c spans
 *
 * A slope is stored as its rank in one byte (simd_row_tables.h), so 16 byte lanes hold a row of an
 * octant. The octants to the left and right run on the transposed walls, and are transposed back.
 */
#include "sight/fov/radius_table.h"
#include "sight/fov/simd_row_tables.h"

#if TLRI_HAS_VECTORS

enum {
    SIDE = TLRI_SIMD_ROW_SIDE,
    MIDDLE = 24, /* the viewer's row, and its bit in each */
    ROW_BYTES = sizeof(tlri_fov_row),
    BITS_BYTE = offsetof(tlri_fov_row, bits)
};

typedef struct simd_row_work {
    tlri_simd_row_tables tables;
    /*
     * The result of the left and right octants: for each byte of a tlri_fov_row, a lane for each
     * row.
     */
    int8_t sideways[ROW_BYTES][TLRI_SIMD_ROW_LANES];
    tlri_fov_row rows[2 * MIDDLE];
} simd_row_work;

typedef struct simd_row_scratch {
    simd_row_work *work; /* within `room`, once its tables are filled */
    uint64_t room[(sizeof(simd_row_work) + TLRI_CACHE_LINE) / sizeof(uint64_t)];
} simd_row_scratch;

/* Rows above and below the viewer's. */
typedef struct row_span {
    int32_t up, down;
} row_span;

/* The one or two octants that a register holds, and where their walls are. */
typedef struct octants {
    tlri_reg bytes, bits; /* where each lane is in a row's word; no bit if it is off the map */
    tlri_reg passes_corners;
    const uint8_t *walls; /* the word of the viewer's row */
    ptrdiff_t stride;
    int32_t lane; /* the first lane that the register holds */
    bool sideways, both_rays;
} octants;

/*
 * The light in each cell of a row. In a dark cell `low` is not below `high`, and neither reaches
 * into any cell behind it.
 */
typedef struct slope_intervals {
    tlri_reg low, high;
} slope_intervals;

TLRI_VECTOR_CODE TLRI_INLINE tlri_reg is_zero(tlri_reg bytes) {
    return tlri_reg_equal8(bytes, tlri_reg_zero());
}

/* The cells of row y that hold no wall. */
TLRI_VECTOR_CODE TLRI_INLINE tlri_reg clear_cells(const octants *octant, int32_t y) {
    tlri_reg word =
        tlri_reg_broadcast64((int64_t)tlri_load_word(octant->walls + y * octant->stride));
    return is_zero(tlri_reg_and(tlri_reg_shuffle8(word, octant->bytes), octant->bits));
}

/* Adds cells to the member of row y's tlri_fov_row that starts at `byte`. */
TLRI_VECTOR_CODE TLRI_INLINE void add_cells(simd_row_work *work, const octants *octant, int32_t y,
                                            size_t byte, tlri_reg cells) {
    static const int32_t bit_in_each_byte[8] = {0x01010101, 0x02020202, 0x04040404, 0x08080808,
                                                0x10101010, 0x20202020, 0x40404040, ~0x7F7F7F7F};
    uint32_t row = (uint32_t)(MIDDLE + y);
    if (octant->sideways) {
        int8_t *lanes = work->sideways[byte + row / 8] + octant->lane;
        tlri_reg bit = tlri_reg_broadcast32(bit_in_each_byte[row % 8]);
        tlri_reg_store(lanes, tlri_reg_or(tlri_reg_load(lanes), tlri_reg_and(cells, bit)));
        return;
    }
    cells = tlri_reg_shuffle8(cells, tlri_reg_load(work->tables.one_axis + octant->lane));
    uint64_t *bits = (uint64_t *)((char *)(work->rows + row) + byte);
    *bits |= (uint64_t)tlri_reg_mask8(cells) << (MIDDLE - TLRI_OCTANT_LANES + octant->lane);
}

/* Takes the light into the next row, and returns the cells that it touches. */
TLRI_VECTOR_CODE TLRI_INLINE tlri_reg propagate_intervals(slope_intervals *light,
                                                          slope_intervals cells, tlri_reg outward) {
    slope_intervals inner = {tlri_reg_shuffle8(light->low, outward),
                             tlri_reg_shuffle8(light->high, outward)};
    tlri_reg from_inner = tlri_reg_greater8(inner.high, cells.low);
    tlri_reg from_own = tlri_reg_greater8(cells.high, light->low);
    light->low = tlri_reg_select(from_inner, tlri_reg_max8(inner.low, cells.low), light->low);
    light->high = tlri_reg_select(from_own, tlri_reg_min8(light->high, cells.high), inner.high);
    return tlri_reg_or(from_inner, from_own);
}

/* Every slope in the cells that light passes through, and an empty interval in the rest. */
TLRI_VECTOR_CODE TLRI_INLINE slope_intervals all_or_nothing(tlri_reg passed) {
    return (slope_intervals){tlri_reg_xor(passed, tlri_reg_broadcast8(INT8_MAX)),
                             tlri_reg_xor(passed, tlri_reg_broadcast8(INT8_MIN))};
}

/* The cells whose light includes either nudged ray to their centre, or both if the rule says so. */
TLRI_VECTOR_CODE TLRI_INLINE tlri_reg lit_centres(const octants *octant, const tlri_row_slopes *row,
                                                  slope_intervals light) {
    tlri_reg above_low = tlri_reg_load(row->centre[!octant->both_rays] + octant->lane);
    tlri_reg below_high = tlri_reg_load(row->centre[octant->both_rays] + octant->lane);
    return tlri_reg_and_not(tlri_reg_greater8(above_low, light.low),
                            tlri_reg_greater8(below_high, light.high));
}

/* Goes `step` rows at a time, up to row `end`. Returns the last row that light fell on. */
TLRI_VECTOR_CODE TLRI_INLINE int32_t cast_rows(simd_row_work *work, const octants *octant,
                                               int32_t step, int32_t end) {
    const tlri_simd_row_tables *tables = &work->tables;
    const int32_t lane = octant->lane;
    const tlri_reg outward = tlri_reg_load(tables->outward + lane);
    const tlri_reg inward = tlri_reg_load(tables->inward + lane);
    const tlri_row_slopes *row = tables->rows;
    tlri_reg shown = is_zero(tlri_reg_load(tables->columns + lane));
    tlri_reg clear = tlri_reg_or(clear_cells(octant, 0), shown), passed = shown;
    slope_intervals light = all_or_nothing(passed);
    int32_t y = 0;
    while (y != end && tlri_reg_mask8(passed)) {
        y += step, row++;
        slope_intervals cells = {tlri_reg_load(row->low + lane), tlri_reg_load(row->high + lane)};
        tlri_reg part_lit = propagate_intervals(&light, cells, outward), clear_before = clear;
        clear = clear_cells(octant, y);

        /* Light that stops at a closed corner shows both of the corner's walls. */
        tlri_reg has_opening = tlri_reg_or(tlri_reg_shuffle8(clear, outward),
                                           tlri_reg_or(clear_before, octant->passes_corners));
        tlri_reg open = tlri_reg_and(part_lit, has_opening);
        tlri_reg corners = tlri_reg_xor(part_lit, open);
        tlri_reg in_sight = tlri_reg_and(open, lit_centres(octant, row, light));
        add_cells(work, octant, y, 0, in_sight);
        add_cells(work, octant, y - step, BITS_BYTE, tlri_reg_or(shown, corners));
        shown = tlri_reg_or(tlri_reg_or(in_sight, tlri_reg_and_not(part_lit, clear)),
                            tlri_reg_shuffle8(corners, inward));

        /* A dark cell is empty already. So the bounds need not wait for this row's light. */
        passed = tlri_reg_and(open, clear);
        slope_intervals bounds = all_or_nothing(tlri_reg_and(has_opening, clear));
        light = (slope_intervals){tlri_reg_max8(light.low, bounds.low),
                                  tlri_reg_min8(light.high, bounds.high)};
    }
    add_cells(work, octant, y, BITS_BYTE, shown);
    return y;
}

/* Works out which byte and which bit of a row's word hold the wall of each lane. */
TLRI_VECTOR_CODE TLRI_INLINE void locate_walls(octants *octant, tlri_reg columns, int32_t x,
                                               int32_t width) {
    const tlri_reg powers = tlri_reg_broadcast64((int64_t)0x8040201008040201),
                   seven = tlri_reg_broadcast8(7);
    tlri_reg off_map =
        tlri_reg_or(tlri_reg_greater8(tlri_reg_broadcast8(-TLRI_MIN(x, SIDE)), columns),
                    tlri_reg_greater8(columns, tlri_reg_broadcast8(TLRI_MIN(width - 1 - x, SIDE))));
    tlri_reg places = tlri_reg_add8(columns, tlri_reg_broadcast8(SIDE + ((x - SIDE) & 7)));
    octant->bytes = tlri_reg_and(tlri_reg_shift_right64(places, 3), seven);
    octant->bits =
        tlri_reg_and_not(tlri_reg_shuffle8(powers, tlri_reg_and(places, seven)), off_map);
}

/* Casts along one axis, in both directions. `at` is the viewer's place in `grid`. */
TLRI_VECTOR_CODE TLRI_INLINE row_span cast_axis(simd_row_work *work,
                                                const tlri_fov_request *request,
                                                const tlri_bitgrid *grid, tlr_coords at,
                                                bool sideways) {
    int32_t last = request->radius + 1; /* a corner past the radius may light a wall within it */
    int32_t ends[2] = {-TLRI_MIN(last, at.y), TLRI_MIN(last, grid->height - 1 - at.y)};
    if (!tlri_cone_is_full(request->cone)) {
        tlri_angle back = sideways ? 3 * TLRI_QUARTER_TURN : 0;
        if (!tlri_cone_needs_axis(request->cone, back)) ends[0] = 0;
        if (!tlri_cone_needs_axis(request->cone, back + TLRI_HALF_TURN)) ends[1] = 0;
    }
    int32_t lit[2] = {0, 0};
    octants octant = {.passes_corners = tlri_reg_broadcast8(-(int32_t)request->rule.peek),
                      .walls = tlri_bitgrid_row(grid, at.y, at.level) + ((at.x - SIDE) >> 3),
                      .stride = grid->stride,
                      .sideways = sideways,
                      .both_rays = request->rule.both_rays};
    for (; octant.lane < TLRI_SIMD_ROW_LANES; octant.lane += TLRI_REG_BYTES) {
        locate_walls(&octant, tlri_reg_load(work->tables.columns + octant.lane), at.x, grid->width);
        for (int32_t side = 0, step = -1; side < 2; side++, step = 1) {
            int32_t rows = step * cast_rows(work, &octant, step, ends[side]);
            lit[side] = TLRI_MAX(lit[side], rows);
        }
    }
    return (row_span){lit[0], lit[1]};
}

/* Transposes each square of 16 by 16 bytes, in four rounds of a perfect shuffle. */
TLRI_VECTOR_CODE TLRI_INLINE void transpose_bytes(tlri_reg lines[ROW_BYTES]) {
    for (int round = 0; round < 4; round++) {
        tlri_reg zipped[ROW_BYTES];
        for (size_t i = 0; i < ROW_BYTES / 2; i++) {
            zipped[2 * i] = tlri_reg_zip_low8(lines[i], lines[i + ROW_BYTES / 2]);
            zipped[2 * i + 1] = tlri_reg_zip_high8(lines[i], lines[i + ROW_BYTES / 2]);
        }
        for (size_t i = 0; i < ROW_BYTES; i++) lines[i] = zipped[i];
    }
}

/* Moves `work->sideways` into `work->rows`, and returns the span of the rows that are not empty. */
TLRI_VECTOR_CODE TLRI_INLINE row_span take_sideways(simd_row_work *work) {
    uint32_t dark = 0;
    for (int32_t lane = 0; lane < TLRI_SIMD_ROW_LANES; lane += TLRI_REG_BYTES) {
        tlri_reg lines[ROW_BYTES], any = tlri_reg_zero();
        TLRI_UNROLL(16)
        for (size_t i = 0; i < ROW_BYTES; i++) {
            lines[i] = tlri_reg_zero();
            if (i % sizeof(uint64_t) >= 2 * MIDDLE / 8) continue; /* no column lies in this byte */
            lines[i] = tlri_reg_load(work->sideways[i] + lane);
            any = tlri_reg_or(any, lines[i]);
            tlri_reg_store(work->sideways[i] + lane, tlri_reg_zero());
        }
        dark |= tlri_reg_mask8(is_zero(any)) << lane;
        transpose_bytes(lines);
        TLRI_UNROLL(32)
        for (int32_t i = 0; i < TLRI_REG_BYTES; i++) {
            int32_t y = lane + i - SIDE - (lane + i) / TLRI_OCTANT_LANES;
            const char *line = (const char *)(lines + i % TLRI_OCTANT_LANES);
            memcpy(work->rows + MIDDLE + y, line + i / TLRI_OCTANT_LANES * ROW_BYTES, ROW_BYTES);
        }
    }
    for (int32_t y = SIDE + 1; y <= TLRI_SIMD_ROW_REACH; y++) {
        work->rows[MIDDLE + y] = work->rows[MIDDLE - y] = (tlri_fov_row){0, 0};
    }
    return (row_span){SIDE - tlri_lowest_bit(~dark), tlri_highest_bit(~dark) - TLRI_OCTANT_LANES};
}

TLRI_VECTOR_CODE TLRI_INLINE row_span cast_octants(simd_row_work *work,
                                                   const tlri_fov_request *request) {
    const tlri_walls *walls = &request->world->walls[TLRI_SIGHT];
    tlr_coords at = request->at;
    cast_axis(work, request, &walls->columns, (tlr_coords){at.y, at.x, at.level}, true);
    row_span sideways = take_sideways(work);
    work->rows[MIDDLE].in_sight |= UINT64_C(1) << MIDDLE;
    row_span lit = cast_axis(work, request, &walls->rows, at, false);
    return (row_span){TLRI_MAX(lit.up, sideways.up), TLRI_MAX(lit.down, sideways.down)};
}

/* Whether a rectangle has no wall. Its columns start `west` of the viewer. */
TLRI_INLINE bool is_open_ground(const tlri_fov_request *request, row_span rows, int32_t west,
                                int32_t columns) {
    const tlri_bitgrid *grid = &request->world->walls[TLRI_SIGHT].rows;
    if (!request->world->walls[TLRI_SIGHT].count) return true;
    const uint8_t *row = tlri_bitgrid_row(grid, request->at.y - rows.up, request->at.level);
    for (int32_t y = -rows.up; y <= rows.down; y++, row += grid->stride) {
        if (tlri_row_bits(row, request->at.x - west) << (64 - columns)) return false;
    }
    return true;
}

TLRI_VECTOR_CODE static void cast_simd_rows(simd_row_work *work, const tlri_fov_request *request,
                                            tlri_fov_result *seen) {
    const tlr_surface_info *info = &request->world->surface->info;
    tlr_coords at = request->at;
    int32_t radius = request->radius, west = TLRI_MIN(at.x, radius);
    int32_t columns = west + 1 + TLRI_MIN(info->width - 1 - at.x, radius);
    row_span span = {TLRI_MIN(at.y, radius), TLRI_MIN(info->height - 1 - at.y, radius)};
    if (is_open_ground(request, span, west, columns)) {
        memset(work->rows, 0xFF, sizeof work->rows);
    } else {
        row_span lit = cast_octants(work, request);
        span = (row_span){TLRI_MIN(span.up, lit.up), TLRI_MIN(span.down, lit.down)};
    }
    tlri_fov_row *rows = work->rows + MIDDLE - span.up;
    const uint64_t *disc = tlri_radius_masks(request->radius_table) - span.up;
    const uint64_t on_map = tlri_low_bits(columns) << (MIDDLE - west);
    tlri_fov_block block = {rows, (size_t)(span.up + 1 + span.down),
                            request->viewer - (tlr_cell)(span.up * info->width + west),
                            (uint32_t)info->width, (uint32_t)columns};
    for (size_t i = 0; i < block.row_count; i++) {
        uint64_t within = disc[i] >> (TLRI_WINDOW_MIDDLE - MIDDLE) & on_map;
        rows[i] = (tlri_fov_row){(rows[i].in_sight & within) >> (MIDDLE - west),
                                 (rows[i].bits & within) >> (MIDDLE - west)};
    }
    if (!tlri_fov_put_block(seen, block)) tlri_fov_add_rows(seen, block, 0);
}

bool tlri_try_simd_rows(tlr_query *query, const tlri_fov_request *request, tlri_fov_result *seen) {
    static const tlri_scratch_kind kind = {sizeof(simd_row_scratch), NULL};
    if (!TLRI_USES_SIMD(query) || tlri_fov_reach(request) > TLRI_SIMD_ROW_REACH ||
        !tlri_has_plain_diamonds(request, request->radius + 1)) {
        return false;
    }
    simd_row_scratch *scratch = tlri_query_scratch(query, &kind);
    if (!scratch) return false;
    if (!scratch->work) {
        scratch->work = tlri_align_to_cache_line(scratch->room);
        tlri_fill_simd_row_tables(&scratch->work->tables);
    }
    cast_simd_rows(scratch->work, request, seen);
    return true;
}

#else
bool tlri_try_simd_rows(tlr_query *query, const tlri_fov_request *request, tlri_fov_result *seen) {
    (void)query, (void)request, (void)seen;
    return false;
}
#endif
