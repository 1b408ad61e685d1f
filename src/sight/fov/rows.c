/*
 * Shadowcasting on squares, a quarter at a time and a bit row at a time. What is not yet in shadow
 * is a list of beams. Each row's blockers, found by counting zeros, cut them into the next list.
 */
#include "sight/fov/band.h"
#include "sight/fov/row_bits.h"
#include "sight/fov/slopes.h"

typedef struct beam {
    tlri_slope low, high;
} beam;

typedef struct row_scratch {
    TLRI_ARRAY(beam) beams;
    TLRI_ARRAY(tlri_row_word) words;
    TLRI_ARRAY(tlri_band) bands; /* where each word lies */
    /* For each row so far, the last column within the radius, or -1. It serves while that stays. */
    TLRI_ARRAY(int32_t) widths;
    int32_t radius;
    tlr_metric metric;
} row_scratch;

typedef struct quarter {
    const tlri_outlook *outlook;
    tlri_seen *seen;
    row_scratch *scratch;
    int32_t step_x, step_y;
    int32_t last_x, last_y; /* where the map ends, or the other way round gets shorter */
    int64_t margin;         /* how far inside a beam a centre must lie to have sight */
    tlri_slope thinnest;    /* 0 where a ray may pass between two corners that meet */
    uint64_t shuts_hide;
    unsigned wanted; /* of the quarters, by tlri_quarter_bit() */
} quarter;

/* A row, as far as beams fall on it. */
typedef struct row_front {
    beam *beams, *end, *spare;
    int32_t y, first_word, last_word;
    int32_t last;  /* the last column that may be in the answer, or -1 */
    int32_t limit; /* the last that matters: one past the radius may close a corner */
    tlr_cell start, inner_start;
} row_front;

static void release_row_scratch(void *memory, const tlr_allocator *allocator) {
    row_scratch *scratch = memory;
    tlri_free(allocator, scratch->beams.items);
    tlri_free(allocator, scratch->words.items);
    tlri_free(allocator, scratch->bands.items);
    tlri_free(allocator, scratch->widths.items);
}

/* ---- The radius ---- */

static void add_width(row_scratch *scratch, const tlri_outlook *outlook) {
    int32_t y = (int32_t)scratch->widths.count++;
    scratch->widths.items[y] =
        tlri_row_width(outlook, y, y ? scratch->widths.items[y - 1] : TLRI_SLOPE_REACH);
}

/* The last column of a row that may be in the answer, or -1. */
TLRI_INLINE int32_t last_column(const quarter *part, int32_t y) {
    if (y > part->last_y) return -1;
    while (part->scratch->widths.count <= (size_t)y) add_width(part->scratch, part->outlook);
    return TLRI_MIN(part->scratch->widths.items[y], part->last_x);
}

/* ---- Closed corners ---- */

/* TLR_NO_CELL unless the square is a blocker on the map. */
static tlr_cell blocker_at(const quarter *part, int32_t x, int32_t y) {
    const tlri_outlook *outlook = part->outlook;
    tlri_place place = {outlook->at.x + part->step_x * x, outlook->at.y + part->step_y * y};
    tlr_cell cell = tlri_cell_at(outlook->world->surface, place, outlook->at.level);
    bool blocks = cell != TLR_NO_CELL && tlri_blocked(outlook->world, TLRI_SIGHT, cell);
    return blocks ? cell : TLR_NO_CELL;
}

/* A beam has stopped at the corner in front of (x, y). */
static void light_corner(const quarter *part, int32_t x, int32_t y) {
    const tlri_place around[3] = {{x, y}, {x - 1, y}, {x, y - 1}};
    for (int i = 0; i < 3; i++) {
        if (around[i].x > last_column(part, around[i].y)) continue;
        tlr_cell cell = blocker_at(part, around[i].x, around[i].y);
        if (cell != TLR_NO_CELL) tlri_seen_add_cell(part->seen, cell, false);
    }
}

/* A whole square that stops a beam outside its diamond may be one side of a closed corner. */
static void light_corners_beside(const quarter *part, beam light, int32_t x, int32_t y) {
    if (light.low == light.high) return;
    if (y && blocker_at(part, x + 1, y - 1) != TLR_NO_CELL &&
        light.high > tlri_shadow_end(x, y, false)) {
        light_corner(part, x + 1, y);
    }
    if (x && blocker_at(part, x - 1, y + 1) != TLR_NO_CELL &&
        light.low < tlri_shadow_start(x, y, false)) {
        light_corner(part, x, y + 1);
    }
}

/* ---- Rows ---- */

TLRI_INLINE tlri_row_word word_of_walls(const quarter *part, uint64_t walls, uint64_t beside,
                                        uint64_t inner, tlri_row_form form) {
    uint64_t shut = form.whole ? 0 : beside & inner & part->shuts_hide;
    return (tlri_row_word){walls, walls | shut, shut, 0, 0};
}

TLRI_INLINE void load_row(const quarter *part, const row_front *row, tlri_row_word *words,
                          tlri_row_form form) {
    const uint64_t *cells = part->outlook->world->walls[TLRI_SIGHT].cells;
    uint64_t carried = 0;
    for (int32_t i = row->first_word; i <= row->last_word; i++) {
        tlri_band band = part->scratch->bands.items[i];
        uint64_t walls = tlri_band_load(band, cells, row->start);
        words[i] = word_of_walls(part, walls, tlri_shift_out(walls, 1, form) | carried,
                                 tlri_band_load(band, cells, row->inner_start), form);
        carried = tlri_shift_in(walls, 63, form);
    }
}

TLRI_INLINE void light_corners_of(const quarter *part, tlri_row_word word, int32_t x, int32_t y,
                                  tlri_row_form form) {
    for (uint64_t corners = word.touched & word.shut; corners; corners &= corners - 1) {
        int32_t bit = tlri_lowest_bit(corners);
        light_corner(part, x + (form.left ? 63 - bit : bit), y);
    }
}

TLRI_INLINE tlri_seen_row answer_of(tlri_row_word word, uint64_t within) {
    uint64_t in_sight = word.sighted & ~word.shut & within;
    return (tlri_seen_row){in_sight, in_sight | (word.touched & word.walls & within)};
}

TLRI_INLINE void store_row(const quarter *part, const row_front *row, const tlri_row_word *words,
                           tlri_row_form form) {
    for (int32_t i = row->first_word; i <= row->last_word; i++) {
        uint64_t within = i < row->last >> 6 ? UINT64_MAX : tlri_columns_to(row->last, form);
        tlri_seen_row answer = answer_of(words[i], i > row->last >> 6 ? 0 : within);
        tlri_band_store(part->scratch->bands.items[i], part->seen, row->start, answer.bits,
                        answer.in_sight);
        light_corners_of(part, words[i], i * 64, row->y, form);
    }
}

/*
 * Lights a run of diamonds. Where the beam is shallow each stands partly behind the one before,
 * and past a slope of 2 its centre does.
 */
TLRI_INLINE void light_run(const quarter *part, tlri_row_word *words, beam light, tlri_place first,
                           int32_t last, tlri_row_form form) {
    int32_t last_lit = tlri_first_met(light.high, first.y, -TLRI_NUDGE, false);
    int32_t last_centre = tlri_ray_column(light.high, first.y, -part->margin);
    last_centre = TLRI_MIN(last_centre, 2 * first.y - (part->margin > 0));
    last = TLRI_MAX(first.x, TLRI_MIN(last, last_lit));
    tlri_mark_columns(words, false, first.x, last, form);
    tlri_mark_columns(words, true, first.x + 1, TLRI_MIN(last, last_centre), form);
}

/* Marks the centres in a beam, up to a column. */
TLRI_INLINE void mark_centres(const quarter *part, tlri_row_word *words, beam light, int32_t y,
                              int32_t last, tlri_row_form form) {
    int32_t first = tlri_ray_column(light.low, y, TLRI_COLUMN + part->margin);
    last = TLRI_MIN(last, tlri_ray_column(light.high, y, -part->margin));
    tlri_mark_columns(words, true, TLRI_MIN(first, last + 1), last, form);
}

/* Cuts a beam at each blocker from the first, writes what is left to `out`, and returns the end. */
TLRI_INLINE beam *cut_beam(const quarter *part, tlri_row_word *words, beam light, tlri_place first,
                           int32_t last, beam *out, tlri_row_form form) {
    for (int32_t blocker = first.x, y = first.y, x;;) {
        *out = (beam){light.low, tlri_shadow_start(blocker, y, form.whole)};
        out += out->high - out->low >= part->thinnest;
        if (form.whole) {
            x = blocker + 1;
            if (light.low < light.high) tlri_mark_columns(words, false, blocker, blocker, form);
            light_corners_beside(part, light, blocker, y);
        } else {
            x = tlri_find_column(words, blocker, last, UINT64_MAX, form);
            light_run(part, words, light, (tlri_place){blocker, y}, x - 1, form);
        }
        light.low = tlri_shadow_end(x - 1, y, form.whole);
        if (x > last) {
            *out = light;
            return out + (light.high - light.low >= part->thinnest);
        }
        if (light.high - light.low < part->thinnest) return out;
        blocker = tlri_find_column(words, x, last, 0, form);
        mark_centres(part, words, light, y, TLRI_MIN(blocker, last), form);
        if (blocker > last) {
            *out = light;
            return out + 1;
        }
    }
}

/* Marks what the beams show of their row, and replaces them with what gets past it. */
TLRI_INLINE void shine_on_row(const quarter *part, row_front *row, tlri_row_word *words,
                              tlri_row_form form) {
    beam *next = row->spare, *out = next;
    for (const beam *light = row->beams; light < row->end; light++) {
        int32_t x = tlri_first_met(light->low, row->y, TLRI_NUDGE, form.whole);
        if (x > row->limit) break;
        int32_t last = TLRI_MIN(tlri_last_met(light->high, row->y, form.whole), row->limit);
        x = tlri_find_column(words, x, last, 0, form);
        mark_centres(part, words, *light, row->y, TLRI_MIN(x, last), form);
        if (TLRI_UNLIKELY(x <= last)) {
            out = cut_beam(part, words, *light, (tlri_place){x, row->y}, last, out, form);
        } else {
            *out++ = *light;
        }
    }
    row->spare = row->beams, row->beams = next, row->end = out;
}

/* The viewer's own row, as far as its first blocker. Returns its column, or 0 for none. */
TLRI_INLINE int32_t cast_first_row(const quarter *part, row_front row, tlri_row_form form) {
    tlri_row_word *words = part->scratch->words.items;
    int32_t blocker = 0;
    for (int32_t x = 0; x <= row.last + 1 && blocker >= x; x += 64) {
        int32_t end = TLRI_MIN(x + 63, row.last + 1);
        row.first_word = row.last_word = x >> 6;
        load_row(part, &row, words, form);
        blocker = tlri_find_column(words, TLRI_MAX(x, 1), end, 0, form);
        tlri_mark_columns(words, true, x, TLRI_MIN(blocker, end), form);
        store_row(part, &row, words, form);
    }
    return blocker > row.last + 1 ? 0 : blocker;
}

/* The last column that matters in the row after this. */
TLRI_INLINE int32_t next_extent(const row_front *row, tlri_row_form form) {
    return TLRI_MIN(tlri_last_met(row->end[-1].high, row->y + 1, form.whole), row->last + 1);
}

/* The usual rows: near the viewer, on this side of any seam, and with all beams in one word. */
TLRI_INLINE void cast_narrow_rows(const quarter *shared, row_front *row, tlri_row_form form) {
    enum { MOST_ROWS = 64 };
    const quarter part = *shared;
    const tlri_outlook *outlook = part.outlook;
    const uint64_t *cells = outlook->world->walls[TLRI_SIGHT].cells;
    tlri_band band = part.scratch->bands.items[0];
    int32_t to_edge =
        part.step_y < 0 ? outlook->at.y : outlook->world->surface->info.height - 1 - outlook->at.y;
    int32_t rows = TLRI_MIN(TLRI_MIN(MOST_ROWS, outlook->radius), TLRI_MIN(to_edge, part.last_y));
    if (band.wraps) return;
    last_column(shared, rows);
    const int32_t *widths = part.scratch->widths.items;
    tlri_seen_row answers[MOST_ROWS];
    int32_t stride = part.step_y * band.width;
    tlr_cell first = row->start + (tlr_cell)band.column, cell = first;
    tlri_row_word word = {.walls = tlri_band_load(band, cells, row->start)};
    while (row->y < rows && row->end > row->beams && next_extent(row, form) < 63) {
        row->y++, row->limit = row->last + 1, cell += (tlr_cell)stride;
        uint64_t walls = cells ? tlri_bits_from(cells, cell) << band.skipped & band.on_map : 0;
        word = word_of_walls(&part, walls, tlri_shift_out(walls, 1, form), word.walls, form);
        shine_on_row(&part, row, &word, form);
        row->last = TLRI_MIN(widths[row->y], part.last_x);
        answers[row->y - 1] = answer_of(word, tlri_columns_to(TLRI_MIN(row->last, 63), form));
        light_corners_of(shared, word, 0, row->y, form);
    }
    row->start = cell - (tlr_cell)band.column;
    tlri_seen_add_rows(
        part.seen,
        (tlri_seen_block){answers, (size_t)row->y, first + (tlr_cell)stride, (uint32_t)stride, 64},
        band.skipped);
}

TLRI_INLINE void cast_any_rows(const quarter *part, row_front *row, tlri_row_form form) {
    while (row->end > row->beams && row->last >= 0) {
        row->last_word = next_extent(row, form) >> 6;
        row->y++, row->limit = row->last + 1, row->inner_start = row->start;
        row->start = tlri_row_start(part->outlook, part->step_y * row->y);
        if (row->start == TLR_NO_CELL) return;
        int32_t from = tlri_first_met(row->beams->low, row->y, TLRI_NUDGE, form.whole);
        row->first_word = TLRI_MAX(from - 1, 0) >> 6;
        load_row(part, row, part->scratch->words.items, form);
        shine_on_row(part, row, part->scratch->words.items, form);
        row->last = last_column(part, row->y);
        store_row(part, row, part->scratch->words.items, form);
    }
}

TLRI_INLINE void cast_quarter(const quarter *part, int32_t blocker, row_front row,
                              tlri_row_form form) {
    row.beams = part->scratch->beams.items;
    row.end = row.beams + 1;
    row.spare = row.beams + part->scratch->beams.count;
    *row.beams = (beam){TLRI_SLOPE_LEAST, TLRI_SLOPE_MOST};
    if (blocker && form.whole) light_corners_beside(part, *row.beams, blocker, 0);
    if (blocker) row.beams->high = tlri_shadow_start(blocker, 0, form.whole);
    cast_narrow_rows(part, &row, (tlri_row_form){form.left, form.whole, true});
    cast_any_rows(part, &row, form);
}

/* How far the answer may go from the viewer along one axis, in the direction `step`. */
static int32_t extent_from(int32_t at, int32_t size, bool wraps, int32_t step) {
    if (wraps) return size / 2;
    return step < 0 ? at : size - 1 - at;
}

TLRI_INLINE void cast_side(quarter *part, tlri_row_form form) {
    const tlri_outlook *outlook = part->outlook;
    const tlr_surface_info *info = &outlook->world->surface->info;
    part->step_x = form.left ? -1 : 1;
    part->last_x = extent_from(outlook->at.x, info->width, info->wraps_x, part->step_x);
    int32_t last = TLRI_MIN(part->last_x, outlook->radius) + 2;
    for (int32_t x = 0; x <= last; x += 64) {
        part->scratch->bands.items[x >> 6] = tlri_band_at(outlook, form.left ? -x - 63 : x, 0, 63);
    }
    row_front row = {.last = last_column(part, 0),
                     .start = tlri_row_start(outlook, 0),
                     .inner_start = TLR_NO_CELL};
    int32_t blocker = cast_first_row(part, row, form);
    for (part->step_y = -1; part->step_y <= 1; part->step_y += 2) {
        part->last_y = extent_from(outlook->at.y, info->height, info->wraps_y, part->step_y);
        if (part->wanted & tlri_quarter_bit(form.left, part->step_y < 0)) {
            cast_quarter(part, blocker, row, form);
        }
    }
}

TLRI_INLINE void cast_sides(quarter *part) {
    if (part->outlook->rule.whole_squares) {
        cast_side(part, (tlri_row_form){true, true, false});
        cast_side(part, (tlri_row_form){false, true, false});
    } else {
        cast_side(part, (tlri_row_form){true, false, false});
        cast_side(part, (tlri_row_form){false, false, false});
    }
}

#if TLRI_HAS_AVX2
/* The same code, which gains by the instructions for shifting and counting bits. */
TLRI_AVX2 static void cast_sides_avx2(quarter *part) {
    cast_sides(part);
}
#endif

static int32_t furthest_offset(const tlri_outlook *outlook) {
    const tlr_surface_info *info = &outlook->world->surface->info;
    return TLRI_MIN(outlook->radius, TLRI_MAX(info->width, info->height));
}

bool tlri_rows_apply(const tlri_outlook *outlook) {
    return tlri_is_square_grid(outlook->world->surface) &&
           furthest_offset(outlook) <= TLRI_SLOPE_REACH;
}

bool tlri_cast_rows(tlr_query *query, const tlri_outlook *outlook, unsigned quarters,
                    tlri_seen *seen) {
    static const tlri_scratch_kind kind = {sizeof(row_scratch), release_row_scratch};
    row_scratch *scratch = tlri_query_scratch(query, &kind);
    /* Shadows part the beams, and none is narrower than 1 / (4 * size) of a quarter turn. */
    size_t size = (size_t)furthest_offset(outlook) + 4;
    if (!scratch || !TLRI_RESERVE(&query->allocator, &scratch->beams, 8 * size) ||
        !TLRI_RESERVE(&query->allocator, &scratch->words, size / 64 + 1) ||
        !TLRI_RESERVE(&query->allocator, &scratch->bands, size / 64 + 1) ||
        !TLRI_RESERVE(&query->allocator, &scratch->widths, size)) {
        return false;
    }
    scratch->beams.count = 4 * size;
    if (scratch->radius != outlook->radius || scratch->metric != outlook->metric) {
        scratch->widths.count = 0;
        scratch->radius = outlook->radius, scratch->metric = outlook->metric;
    }
    const tlr_sight_options *rule = &outlook->rule;
    bool grazes = rule->whole_squares && rule->peek;
    quarter part = {.outlook = outlook,
                    .seen = seen,
                    .scratch = scratch,
                    .margin = rule->both_rays && !grazes ? TLRI_NUDGE : -TLRI_NUDGE,
                    .thinnest = !grazes,
                    .shuts_hide = rule->peek ? 0 : UINT64_MAX,
                    .wanted = quarters};
#if TLRI_HAS_AVX2
    if (query->simd) {
        cast_sides_avx2(&part);
        return true;
    }
#endif
    cast_sides(&part);
    return true;
}
