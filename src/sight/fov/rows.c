/*
 * Shadowcasting on squares, a quarter at a time and a bit row at a time. What is not yet in shadow
 * is a list of beams. Each row's blockers, found by counting zeros, cut them into the next list.
 */
#include "sight/fov/slopes.h"
#include "sight/fov/strip.h"

typedef struct beam {
    tlri_slope low, high;
} beam;

/* 64 columns of one row of a quarter. To the viewer's left, the highest bit is the nearest. */
typedef struct row_word {
    uint64_t walls;
    uint64_t shut;   /* diamonds whose two neighbours towards the viewer both block */
    uint64_t opaque; /* either */
    uint64_t touched, sighted;
    tlri_strip strip;
} row_word;

typedef struct row_scratch {
    TLRI_ARRAY(beam) beams;
    TLRI_ARRAY(row_word) words;
    TLRI_ARRAY(int32_t) widths; /* for each row so far, the last column within the radius, or -1 */
} row_scratch;

typedef struct quarter {
    const tlri_outlook *outlook;
    tlri_seen *seen;
    row_scratch *scratch;
    row_word *words;
    int32_t step_x, step_y;
    int32_t last_x, last_y; /* where the map ends, or the other way round gets shorter */
    tlri_slope margin;      /* how far inside a beam a centre must lie to have sight */
    tlri_slope thinnest;    /* 0 where a ray may pass between two corners that meet */
    uint64_t shuts_hide;
} quarter;

/* The compiler makes a kernel of its own for each mix of these. */
typedef struct variant {
    bool left, whole;
} variant;

static void release_row_scratch(void *memory, const tlr_allocator *allocator) {
    row_scratch *scratch = memory;
    tlri_free(allocator, scratch->beams.items);
    tlri_free(allocator, scratch->words.items);
    tlri_free(allocator, scratch->widths.items);
}

/* ---- Columns as bits ---- */

TLRI_INLINE uint64_t outward(uint64_t bits, int32_t count, variant form) {
    return form.left ? bits >> count : bits << count;
}

TLRI_INLINE uint64_t inward(uint64_t bits, int32_t count, variant form) {
    return form.left ? bits << count : bits >> count;
}

TLRI_INLINE uint64_t columns_from(int32_t x, variant form) {
    return outward(UINT64_MAX, x & 63, form);
}

TLRI_INLINE uint64_t columns_to(int32_t x, variant form) {
    return inward(UINT64_MAX, ~x & 63, form);
}

TLRI_INLINE int32_t nearest_column(uint64_t bits, variant form) {
    return form.left ? 63 - tlri_highest_bit(bits) : tlri_lowest_bit(bits);
}

/* The first column from `first` that is opaque, or clear if `flip` is all ones; or last + 1. */
TLRI_INLINE int32_t find_column(const row_word *words, int32_t first, int32_t last, uint64_t flip,
                                variant form) {
    int32_t word = first >> 6;
    uint64_t bits = (words[word].opaque ^ flip) & columns_from(first, form);
    while (TLRI_UNLIKELY(word < last >> 6) && !bits) bits = words[++word].opaque ^ flip;
    int32_t found = bits ? word * 64 + nearest_column(bits, form) : INT32_MAX;
    return TLRI_MIN(found, last + 1);
}

/* Sets `touched` or `sighted` from one column to another, which may be just before it. */
TLRI_INLINE void mark_columns(row_word *words, bool sighted, int32_t first, int32_t last,
                              variant form) {
    int32_t word = first >> 6;
    uint64_t bits = columns_from(first, form);
    if (TLRI_UNLIKELY(word != last >> 6)) {
        if (first > last) return;
        for (; word < last >> 6; word++, bits = UINT64_MAX) {
            *(sighted ? &words[word].sighted : &words[word].touched) |= bits;
        }
    }
    *(sighted ? &words[word].sighted : &words[word].touched) |= bits & columns_to(last, form);
}

/* ---- The radius ---- */

static void add_width(row_scratch *scratch, const tlri_outlook *outlook) {
    int64_t y = (int64_t)scratch->widths.count, radius = outlook->radius;
    int64_t x = y ? scratch->widths.items[y - 1] : TLRI_MIN(radius, TLRI_SLOPE_REACH);
    if (y > radius) {
        x = -1;
    } else if (outlook->metric == TLR_METRIC_STEPS) {
        x = TLRI_MIN(x, radius - y);
    } else if (outlook->metric != TLR_METRIC_KING) {
        int64_t room = radius * (radius + (outlook->metric == TLR_METRIC_ROUNDED)) - y * y;
        while (x * x > room) x--;
    }
    scratch->widths.items[scratch->widths.count++] = (int32_t)x;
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

/* A row as far as beams fall on it. */
typedef struct row_part {
    int32_t y, first_word, last_word;
    int32_t limit; /* the last column that matters: one past the radius may close a corner */
    tlr_cell start, inner_start;
} row_part;

TLRI_INLINE void load_row(const quarter *part, const row_part *row, variant form) {
    const uint64_t *cells = part->outlook->world->walls[TLRI_SIGHT].cells;
    uint64_t carried = 0;
    for (int32_t i = row->first_word; i <= row->last_word; i++) {
        row_word *word = part->words + i;
        uint64_t walls = tlri_strip_load(word->strip, cells, row->start);
        uint64_t inner = form.whole ? 0 : tlri_strip_load(word->strip, cells, row->inner_start);
        word->walls = walls;
        word->shut = (outward(walls, 1, form) | carried) & inner & part->shuts_hide;
        word->opaque = walls | word->shut;
        word->touched = word->sighted = 0;
        carried = inward(walls, 63, form);
    }
}

TLRI_INLINE void store_row(const quarter *part, const row_part *row, int32_t last, variant form) {
    for (int32_t i = row->first_word; i <= row->last_word; i++) {
        const row_word *word = part->words + i;
        uint64_t within = i < last >> 6 ? UINT64_MAX : i == last >> 6 ? columns_to(last, form) : 0;
        uint64_t in_sight = word->sighted & ~word->shut & within;
        tlri_strip_store(word->strip, part->seen, row->start,
                         in_sight | (word->touched & word->walls & within), in_sight);
        for (uint64_t corners = word->touched & word->shut; corners; corners &= corners - 1) {
            int32_t bit = tlri_lowest_bit(corners);
            light_corner(part, i * 64 + (form.left ? 63 - bit : bit), row->y);
        }
    }
}

/*
 * Lights a run of diamonds after its first. Where the beam is shallow each stands partly behind the
 * one before, and past a slope of 2 its centre does.
 */
TLRI_INLINE void light_run(const quarter *part, beam light, int32_t y, int32_t first, int32_t last,
                           variant form) {
    int32_t last_lit = tlri_first_met(light.high - TLRI_SLOPE_NUDGE, y, false);
    int32_t last_centre = tlri_column_at(light.high - part->margin, 2 * y, 0);
    last_centre = TLRI_MIN(last_centre, 2 * y - (part->margin > 0));
    last = TLRI_MAX(first, TLRI_MIN(last, last_lit));
    mark_columns(part->words, false, first, last, form);
    mark_columns(part->words, true, first + 1, TLRI_MIN(last, last_centre), form);
}

/* Marks what one beam shows of a row, writes what is left of it to `out`, and returns the end. */
TLRI_INLINE beam *cut_beam(const quarter *part, const row_part *row, beam light, beam *out,
                           variant form) {
    int32_t y = row->y, x = tlri_first_met(light.low + TLRI_SLOPE_NUDGE, y, form.whole);
    int32_t last =
        TLRI_MIN(tlri_last_met(light.high - TLRI_SLOPE_NUDGE, y, form.whole), row->limit);
    int32_t last_centre = TLRI_MIN(tlri_column_at(light.high - part->margin, 2 * y, 0), last);
    if (x > row->limit) return out;
    do {
        int32_t blocker = find_column(part->words, x, last, 0, form);
        int32_t first_centre = tlri_column_at(light.low + part->margin, 2 * y, 2);
        mark_columns(part->words, true, first_centre, TLRI_MIN(blocker, last_centre), form);
        if (blocker > last) break;

        *out = (beam){light.low, tlri_shadow_start(blocker, y, form.whole)};
        out += out->high - out->low >= part->thinnest;
        if (form.whole) {
            x = blocker + 1;
            if (light.low < light.high) mark_columns(part->words, false, blocker, blocker, form);
            light_corners_beside(part, light, blocker, y);
        } else {
            x = find_column(part->words, blocker, last, UINT64_MAX, form);
            light_run(part, light, y, blocker, x - 1, form);
        }
        light.low = tlri_shadow_end(x - 1, y, form.whole);
    } while (x <= last && light.high - light.low >= part->thinnest);
    *out = light;
    return out + (light.high - light.low >= part->thinnest);
}

/* The viewer's own row, as far as its first blocker. Returns the beam that passes in front. */
TLRI_INLINE beam cast_first_row(const quarter *part, variant form) {
    int32_t last = last_column(part, 0), blocker = 0;
    row_part row = {.start = tlri_row_start(part->outlook, 0), .inner_start = TLR_NO_CELL};
    for (int32_t x = 0; x <= last + 1 && blocker >= x; x += 64) {
        int32_t end = TLRI_MIN(x + 63, last + 1);
        row.first_word = row.last_word = x >> 6;
        load_row(part, &row, form);
        blocker = find_column(part->words, TLRI_MAX(x, 1), end, 0, form);
        mark_columns(part->words, true, x, TLRI_MIN(blocker, end), form);
        store_row(part, &row, last, form);
    }
    beam light = {TLRI_SLOPE_LEAST, TLRI_SLOPE_MOST};
    if (blocker > last + 1) return light;
    if (form.whole) light_corners_beside(part, light, blocker, 0);
    light.high = tlri_shadow_start(blocker, 0, form.whole);
    return light;
}

TLRI_INLINE void cast_quarter(const quarter *part, variant form) {
    beam *beams = part->scratch->beams.items, *next = beams + part->scratch->beams.count;
    *beams = cast_first_row(part, form);
    row_part row = {.start = tlri_row_start(part->outlook, 0)};
    int32_t last = last_column(part, 0);
    for (beam *end = beams + 1; end > beams && last >= 0;) {
        row.y++;
        row.limit = last + 1;
        row.inner_start = row.start;
        row.start = tlri_row_start(part->outlook, part->step_y * row.y);
        if (row.start == TLR_NO_CELL) return;
        int32_t from = tlri_first_met(beams->low + TLRI_SLOPE_NUDGE, row.y, form.whole);
        int32_t to = tlri_last_met(end[-1].high - TLRI_SLOPE_NUDGE, row.y, form.whole);
        row.first_word = TLRI_MAX(from - 1, 0) >> 6;
        row.last_word = TLRI_MIN(to, row.limit) >> 6;
        load_row(part, &row, form);
        beam *out = next;
        for (const beam *light = beams; light < end; light++) {
            out = cut_beam(part, &row, *light, out, form);
        }
        last = last_column(part, row.y);
        store_row(part, &row, last, form);
        beam *spare = beams;
        beams = next, end = out, next = spare;
    }
}

/* How far the answer may go from the viewer along one axis, in the direction `step`. */
static int32_t extent_from(int32_t at, int32_t size, bool wraps, int32_t step) {
    if (wraps) return size / 2;
    return step < 0 ? at : size - 1 - at;
}

TLRI_INLINE void cast_side(quarter *part, variant form) {
    const tlri_outlook *outlook = part->outlook;
    const tlr_surface_info *info = &outlook->world->surface->info;
    part->step_x = form.left ? -1 : 1;
    part->last_x = extent_from(outlook->at.x, info->width, info->wraps_x, part->step_x);
    int32_t last = TLRI_MIN(part->last_x, outlook->radius) + 2;
    for (int32_t x = 0; x <= last; x += 64) {
        part->words[x >> 6].strip = tlri_strip_at(outlook, form.left ? -x - 63 : x, 0, 63);
    }
    for (part->step_y = -1; part->step_y <= 1; part->step_y += 2) {
        part->last_y = extent_from(outlook->at.y, info->height, info->wraps_y, part->step_y);
        cast_quarter(part, form);
    }
}

TLRI_INLINE void cast_sides(quarter *part) {
    if (part->outlook->rule.whole_squares) {
        cast_side(part, (variant){true, true});
        cast_side(part, (variant){false, true});
    } else {
        cast_side(part, (variant){true, false});
        cast_side(part, (variant){false, false});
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

bool tlri_cast_rows(tlr_query *query, const tlri_outlook *outlook, tlri_seen *seen) {
    static const tlri_scratch_kind kind = {sizeof(row_scratch), release_row_scratch};
    row_scratch *scratch = tlri_query_scratch(query, &kind);
    /* Shadows part the beams, and none is narrower than 1 / (4 * size) of a quarter turn. */
    size_t size = (size_t)furthest_offset(outlook) + 4;
    if (!scratch || !TLRI_RESERVE(&query->allocator, &scratch->beams, 8 * size) ||
        !TLRI_RESERVE(&query->allocator, &scratch->words, size / 64 + 1) ||
        !TLRI_RESERVE(&query->allocator, &scratch->widths, size)) {
        return false;
    }
    scratch->beams.count = 4 * size;
    scratch->widths.count = 0;
    const tlr_sight_options *rule = &outlook->rule;
    bool grazes = rule->whole_squares && rule->peek;
    quarter part = {.outlook = outlook,
                    .seen = seen,
                    .scratch = scratch,
                    .words = scratch->words.items,
                    .margin = rule->both_rays && !grazes ? TLRI_SLOPE_NUDGE : -TLRI_SLOPE_NUDGE,
                    .thinnest = !grazes,
                    .shuts_hide = rule->peek ? 0 : UINT64_MAX};
#if TLRI_HAS_AVX2
    if (query->simd) {
        cast_sides_avx2(&part);
        return true;
    }
#endif
    cast_sides(&part);
    return true;
}
