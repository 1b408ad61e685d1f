/*
 * Field of view on diamonds, a row of cells at a time and with no branch on a cell. Within an
 * octant each shadow is wider than any cell behind it, so the light in a cell is one slit, from a
 * low slope to a high one. It comes from two cells of the row before: the one in the same column,
 * and the one nearer the axis. The octants to the left and right take columns for rows.
 */
#include "sight/fov/outlook.h"
#include "sight/fov/slit_tables.h"

#if TLRI_HAS_LANES

enum {
    SIDE = TLRI_SLIT_SIDE,
    MIDDLE = 24, /* the viewer's row, and its bit in each */
    ROW_BYTES = sizeof(tlri_seen_row),
    BITS_BYTE = offsetof(tlri_seen_row, bits)
};

typedef struct slit_disc {
    tlr_metric metric; /* TLR_METRIC_DEFAULT until it is filled */
    uint64_t rows[2 * MIDDLE];
} slit_disc;

typedef struct slit_work {
    tlri_slit_tables tables;
    /* What the octants to the left and right show: for each byte of a row, a lane for each row. */
    int8_t sideways[ROW_BYTES][TLRI_SLIT_LANES];
    tlri_seen_row rows[2 * MIDDLE];
    slit_disc discs[TLRI_SLIT_REACH + 1];
} slit_work;

typedef struct slit_scratch {
    slit_work *work; /* within `room`, once its tables are filled */
    uint64_t room[(sizeof(slit_work) + TLRI_CACHE_LINE) / sizeof(uint64_t)];
} slit_scratch;

/* Rows above and below the viewer's. */
typedef struct row_span {
    int32_t up, down;
} row_span;

/* The octants whose lanes are in hand, and where their walls lie. */
typedef struct octants {
    tlri_bytes bytes, bits; /* of each lane, in a word of a row; no bit if it is off the map */
    tlri_bytes passes_corners;
    const uint8_t *walls; /* the word of the viewer's row */
    ptrdiff_t stride;
    int32_t lane; /* the first */
    bool sideways, both_rays;
} octants;

/* A dark cell's `low` is not below its `high`, and neither reaches into any cell behind it. */
typedef struct slits {
    tlri_bytes low, high;
} slits;

TLRI_LANES_CODE TLRI_INLINE tlri_bytes clear_cells(const octants *part, int32_t y) {
    tlri_bytes word = tlri_bytes_repeat(part->walls + y * part->stride);
    return (tlri_bytes_pick(word, part->bytes) & part->bits) == 0;
}

/* Adds cells to the part of row y that starts at `byte`. */
TLRI_LANES_CODE TLRI_INLINE void show_cells(slit_work *work, const octants *part, int32_t y,
                                            size_t byte, tlri_bytes cells) {
    uint32_t row = (uint32_t)(MIDDLE + y);
    if (part->sideways) {
        TLRI_BYTES_AT(work->sideways[byte + row / 8] + part->lane) |=
            cells & (int8_t)(1 << row % 8);
        return;
    }
    cells = tlri_bytes_pick(cells, TLRI_BYTES_AT(work->tables.one_axis + part->lane));
    uint64_t *bits = (uint64_t *)((char *)(work->rows + row) + byte);
    *bits |= (uint64_t)tlri_bytes_bits(cells) << (MIDDLE - TLRI_BYTE_GROUP + part->lane);
}

/* Takes the light into the next row, and returns the cells that it touches. */
TLRI_LANES_CODE TLRI_INLINE tlri_bytes pass_light(slits *light, slits cells, tlri_bytes outward) {
    slits inner = {tlri_bytes_pick(light->low, outward), tlri_bytes_pick(light->high, outward)};
    tlri_bytes from_inner = inner.high > cells.low, from_own = light->low < cells.high;
    light->low = tlri_bytes_choose(from_inner, tlri_bytes_most(inner.low, cells.low), light->low);
    light->high =
        tlri_bytes_choose(from_own, tlri_bytes_least(light->high, cells.high), inner.high);
    return from_inner | from_own;
}

/* Goes `step` rows at a time, up to row `end`. Returns the last row that light fell on. */
TLRI_LANES_CODE TLRI_INLINE int32_t shine(slit_work *work, const octants *part, int32_t step,
                                          int32_t end) {
    const tlri_slit_tables *tables = &work->tables;
    const int32_t lane = part->lane;
    const tlri_bytes outward = TLRI_BYTES_AT(tables->outward + lane);
    const tlri_bytes inward = TLRI_BYTES_AT(tables->inward + lane);
    const tlri_slit_row *row = tables->rows;
    tlri_bytes shown = TLRI_BYTES_AT(tables->columns + lane) == 0;
    tlri_bytes clear = clear_cells(part, 0) | shown, passed = shown;
    slits light = {passed ^ INT8_MAX, passed ^ INT8_MIN};
    int32_t y = 0;
    while (y != end && tlri_bytes_bits(passed)) {
        y += step, row++;
        slits cells = {TLRI_BYTES_AT(row->low + lane), TLRI_BYTES_AT(row->high + lane)};
        tlri_bytes touched = pass_light(&light, cells, outward), before = clear;
        clear = clear_cells(part, y);
        /* A cell is shut if both its neighbours towards the viewer block. Light shows both. */
        tlri_bytes open =
            touched & (tlri_bytes_pick(clear, outward) | before | part->passes_corners);
        tlri_bytes corners = touched ^ open;
        tlri_bytes in_sight = open &
                              (light.low < TLRI_BYTES_AT(row->centre[!part->both_rays] + lane)) &
                              ~(light.high < TLRI_BYTES_AT(row->centre[part->both_rays] + lane));
        show_cells(work, part, y, 0, in_sight);
        show_cells(work, part, y - step, BITS_BYTE, shown | corners);
        shown = in_sight | (touched & ~clear) | tlri_bytes_pick(corners, inward);
        passed = open & clear;
        light.low = tlri_bytes_most(light.low, passed ^ INT8_MAX);
        light.high = tlri_bytes_least(light.high, passed ^ INT8_MIN);
    }
    show_cells(work, part, y, BITS_BYTE, shown);
    return y;
}

/* Casts along one axis, both ways. `at` is the viewer's place in `grid`. */
TLRI_LANES_CODE TLRI_INLINE row_span cast_axis(slit_work *work, const tlri_outlook *outlook,
                                               const tlri_bitgrid *grid, tlr_coords at,
                                               bool sideways) {
    const uint64_t powers = UINT64_C(0x8040201008040201);
    int32_t last = outlook->radius + 1; /* a corner past the radius may light a wall within it */
    int32_t ends[2] = {-TLRI_MIN(last, at.y), TLRI_MIN(last, grid->height - 1 - at.y)};
    int32_t lit[2] = {0, 0};
    octants part = {.passes_corners = (tlri_bytes){0} - (int8_t)outlook->rule.peek,
                    .walls = tlri_bitgrid_row(grid, at.y, at.level) + ((at.x - SIDE) >> 3),
                    .stride = grid->stride,
                    .sideways = sideways,
                    .both_rays = outlook->rule.both_rays};
    for (; part.lane < TLRI_SLIT_LANES; part.lane += TLRI_BYTE_LANES) {
        tlri_bytes columns = TLRI_BYTES_AT(work->tables.columns + part.lane);
        tlri_bytes off_map = (columns < (int8_t)-TLRI_MIN(at.x, SIDE)) |
                             (columns > (int8_t)TLRI_MIN(grid->width - 1 - at.x, SIDE));
        tlri_bytes places = columns + (int8_t)(SIDE + ((at.x - SIDE) & 7));
        part.bytes = (tlri_bytes)((tlri_byte_words)places >> 3) & 7;
        part.bits = tlri_bytes_pick(tlri_bytes_repeat(&powers), places & 7) & ~off_map;
        for (int32_t way = 0, step = -1; way < 2; way++, step = 1) {
            int32_t rows = step * shine(work, &part, step, ends[way]);
            lit[way] = TLRI_MAX(lit[way], rows);
        }
    }
    return (row_span){lit[0], lit[1]};
}

/* Each round deals the bytes of the two halves out in turn, and four of them transpose a group. */
TLRI_LANES_CODE TLRI_INLINE void transpose_groups(tlri_bytes lines[ROW_BYTES]) {
    for (int round = 0; round < 4; round++) {
        tlri_bytes dealt[ROW_BYTES];
        for (size_t i = 0; i < ROW_BYTES / 2; i++) {
            dealt[2 * i] = tlri_bytes_zip_low(lines[i], lines[i + ROW_BYTES / 2]);
            dealt[2 * i + 1] = tlri_bytes_zip_high(lines[i], lines[i + ROW_BYTES / 2]);
        }
        for (size_t i = 0; i < ROW_BYTES; i++) lines[i] = dealt[i];
    }
}

/* Starts the rows with what shows sideways, which it clears. Returns those that are not empty. */
TLRI_LANES_CODE TLRI_INLINE row_span take_sideways(slit_work *work) {
    uint32_t dark = 0;
    for (int32_t lane = 0; lane < TLRI_SLIT_LANES; lane += TLRI_BYTE_LANES) {
        tlri_bytes lines[ROW_BYTES], any = {0};
        for (size_t i = 0; i < ROW_BYTES; i++) {
            any |= lines[i] = TLRI_BYTES_AT(work->sideways[i] + lane);
            TLRI_BYTES_AT(work->sideways[i] + lane) = (tlri_bytes){0};
        }
        dark |= tlri_bytes_bits(any == 0) << lane;
        transpose_groups(lines);
        for (int32_t i = 0; i < TLRI_BYTE_LANES; i++) {
            int32_t y = lane + i - SIDE - (lane + i) / TLRI_BYTE_GROUP;
            const char *line = (const char *)(lines + i % TLRI_BYTE_GROUP);
            memcpy(work->rows + MIDDLE + y, line + i / TLRI_BYTE_GROUP * ROW_BYTES, ROW_BYTES);
        }
    }
    for (int32_t y = SIDE + 1; y <= TLRI_SLIT_REACH; y++) {
        work->rows[MIDDLE + y] = work->rows[MIDDLE - y] = (tlri_seen_row){0, 0};
    }
    return (row_span){SIDE - tlri_lowest_bit(~dark), tlri_highest_bit(~dark) - TLRI_BYTE_GROUP};
}

TLRI_LANES_CODE TLRI_INLINE row_span cast_octants(slit_work *work, const tlri_outlook *outlook) {
    const tlri_walls *walls = &outlook->world->walls[TLRI_SIGHT];
    tlr_coords at = outlook->at;
    cast_axis(work, outlook, &walls->columns, (tlr_coords){at.y, at.x, at.level}, true);
    row_span sideways = take_sideways(work);
    work->rows[MIDDLE].in_sight |= UINT64_C(1) << MIDDLE;
    row_span lit = cast_axis(work, outlook, &walls->rows, at, false);
    return (row_span){TLRI_MAX(lit.up, sideways.up), TLRI_MAX(lit.down, sideways.down)};
}

/* Whether none of the columns, which count from `west` of the viewer's, has a wall in the rows. */
TLRI_INLINE bool is_open_ground(const tlri_outlook *outlook, row_span rows, int32_t west,
                                int32_t columns) {
    const tlri_bitgrid *grid = &outlook->world->walls[TLRI_SIGHT].rows;
    if (!outlook->world->walls[TLRI_SIGHT].count) return true;
    const uint8_t *row = tlri_bitgrid_row(grid, outlook->at.y - rows.up, outlook->at.level);
    for (int32_t y = -rows.up; y <= rows.down; y++, row += grid->stride) {
        if (tlri_row_bits(row, outlook->at.x - west) << (64 - columns)) return false;
    }
    return true;
}

TLRI_LANES_CODE static void cast_slits(slit_work *work, const tlri_outlook *outlook,
                                       tlri_seen *seen) {
    const tlr_surface_info *info = &outlook->world->surface->info;
    tlr_coords at = outlook->at;
    int32_t radius = outlook->radius, west = TLRI_MIN(at.x, radius);
    int32_t columns = west + 1 + TLRI_MIN(info->width - 1 - at.x, radius);
    row_span span = {TLRI_MIN(at.y, radius), TLRI_MIN(info->height - 1 - at.y, radius)};
    if (is_open_ground(outlook, span, west, columns)) {
        memset(work->rows, 0xFF, sizeof work->rows);
    } else {
        row_span lit = cast_octants(work, outlook);
        span = (row_span){TLRI_MIN(span.up, lit.up), TLRI_MIN(span.down, lit.down)};
    }
    tlri_seen_row *rows = work->rows + MIDDLE - span.up;
    const uint64_t *disc = work->discs[radius].rows + MIDDLE - span.up;
    const uint64_t on_map = tlri_low_bits(columns) << (MIDDLE - west);
    tlri_seen_block block = {rows, (size_t)(span.up + 1 + span.down),
                             outlook->viewer - (tlr_cell)(span.up * info->width + west),
                             (uint32_t)info->width, (uint32_t)columns};
    for (size_t i = 0; i < block.row_count; i++) {
        uint64_t within = disc[i] & on_map;
        rows[i] = (tlri_seen_row){(rows[i].in_sight & within) >> (MIDDLE - west),
                                  (rows[i].bits & within) >> (MIDDLE - west)};
    }
    if (!tlri_seen_put_block(seen, block)) tlri_seen_add_rows(seen, block, 0);
}

static void fill_slit_disc(slit_disc *disc, const tlri_outlook *outlook) {
    disc->metric = outlook->metric;
    for (int32_t y = 0, width = outlook->radius; y <= outlook->radius; y++) {
        width = tlri_row_width(outlook, y, width);
        disc->rows[MIDDLE + y] = disc->rows[MIDDLE - y] = tlri_low_bits(2 * width + 1)
                                                          << (MIDDLE - width);
    }
}

bool tlri_try_slits(tlr_query *query, const tlri_outlook *outlook, tlri_seen *seen) {
    static const tlri_scratch_kind kind = {sizeof(slit_scratch), NULL};
    if (!query->simd || tlri_outlook_reach(outlook) > TLRI_SLIT_REACH ||
        !tlri_has_plain_diamonds(outlook, outlook->radius + 1)) {
        return false;
    }
    slit_scratch *scratch = tlri_query_scratch(query, &kind);
    if (!scratch) return false;
    if (!scratch->work) {
        scratch->work = tlri_align_to_cache_line(scratch->room);
        tlri_fill_slit_tables(&scratch->work->tables);
    }
    slit_disc *disc = &scratch->work->discs[outlook->radius];
    if (disc->metric != outlook->metric) fill_slit_disc(disc, outlook);
    cast_slits(scratch->work, outlook, seen);
    return true;
}

#else
bool tlri_try_slits(tlr_query *query, const tlri_outlook *outlook, tlri_seen *seen) {
    (void)query, (void)outlook, (void)seen;
    return false;
}
#endif
