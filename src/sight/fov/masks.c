/*
 * Field of view by shadow masks: the rows round the viewer are loaded into a window, a fan sweeps
 * its four quarters at once, and the rows of the answer are stored. Index 0 is down, and 1 is up.
 */
#include "sight/chart.h"
#include "sight/fov/strip.h"
#include "sight/fov/sweep.h"

enum { MIDDLE = TLRI_WINDOW_MIDDLE };
#define VIEWER_BIT (UINT64_C(1) << MIDDLE)
#define LEFT_HALF (VIEWER_BIT - 1)
#define RIGHT_HALF (~LEFT_HALF ^ VIEWER_BIT)

/* The cells of each row that lie within one radius, and at a shortest way round. */
typedef struct disc_rows {
    tlr_metric metric; /* TLR_METRIC_DEFAULT until it is filled */
    uint64_t rows[TLRI_FAN_ROWS];
} disc_rows;

typedef struct mask_scratch {
    tlri_fans fans[2][TLRI_FAN_KINDS]; /* diamonds, and whole cells */
    disc_rows discs[TLRI_FAN_REACH + 1];
} mask_scratch;

typedef struct mask_job {
    const tlri_outlook *outlook;
    const tlri_fan *beams;
    const tlri_fan *rays; /* NULL where the beams settle sight as well */
    const uint64_t *disc;
    int32_t reach;
} mask_job;

/* The answer for one row. */
typedef struct row_bits {
    uint64_t seen, in_sight;
} row_bits;

static void release_mask_scratch(void *memory, const tlr_allocator *allocator) {
    mask_scratch *scratch = memory;
    for (int kind = 0; kind < TLRI_FAN_KINDS; kind++) {
        tlri_free(allocator, scratch->fans[0][kind].store);
        tlri_free(allocator, scratch->fans[1][kind].store);
    }
}

static void fill_disc(disc_rows *disc, const tlri_outlook *outlook) {
    const tlri_lattice *lattice = &outlook->world->surface->lattice;
    tlri_plane period = tlri_wrap_period(outlook->world->surface), at;
    *disc = (disc_rows){.metric = outlook->metric};
    for (int32_t row = 0; row < TLRI_FAN_ROWS; row++) {
        for (int32_t column = 0; column < MIDDLE; column++) {
            if (!tlri_fan_centre(lattice, column, row, &at)) continue;
            if ((period.x && 2 * at.x > period.x) || (period.y && 2 * at.y > period.y)) break;
            if (!tlri_within_radius(outlook, (tlri_plane){0, 0}, at)) break;
            disc->rows[row] |=
                VIEWER_BIT << column | VIEWER_BIT >> column >> (row & lattice->parity.y);
        }
    }
}

TLRI_INLINE uint64_t both_sides(const tlri_quarters *row, int up) {
    return row->lane[2 * up] | row->lane[2 * up + 1];
}

TLRI_INLINE void start_row(tlri_sweep *sweep, int32_t row, uint64_t down, uint64_t up) {
    sweep->opaque[row] = (tlri_quarters){{down, down, up, up}};
    sweep->touched[row] = sweep->sighted[row] = (tlri_quarters){{0}};
}

/* Replaces what the beams said of sight. A ray along an axis must be clear in both its quarters. */
static void sweep_rays(tlri_sweep *sweep, const mask_job *job, int32_t last_row, bool simd) {
    const tlri_lattice *lattice = &job->outlook->world->surface->lattice;
    size_t size = (size_t)(last_row + 1) * sizeof(tlri_quarters);
    tlri_quarters touched[TLRI_FAN_ROWS];
    memcpy(touched, sweep->touched, size);
    memset(sweep->sighted, 0, size);
    tlri_sweep_fan(sweep, job->rays, job->reach, simd);
    memcpy(sweep->touched, touched, size);
    for (int32_t row = 0; row <= last_row; row += 1 + lattice->parity.y) {
        uint64_t *lanes = sweep->sighted[row].lane;
        for (int lane = 0; lane < 4; lane++) lanes[lane] &= lanes[lane ^ 1] | ~VIEWER_BIT;
    }
    uint64_t *level = sweep->sighted[0].lane;
    for (int lane = 0; lane < 4; lane++) level[lane] &= level[lane ^ 2];
}

/* ---- Squares ---- */

typedef struct square_window {
    uint64_t walls[2][MIDDLE];
    uint64_t shut[2][MIDDLE]; /* cells whose two neighbours towards the viewer both block */
    tlr_cell starts[2][MIDDLE];
} square_window;

TLRI_INLINE void load_squares(square_window *window, const tlri_outlook *outlook, tlri_strip strip,
                              int32_t last_row) {
    const uint64_t *cells = outlook->world->walls[TLRI_SIGHT].cells;
    for (int up = 0; up < 2; up++) {
        uint64_t inner = 0;
        for (int32_t row = 0; row <= last_row; row++) {
            tlr_cell start = tlri_row_start(outlook, up ? -row : row);
            uint64_t walls = tlri_strip_load(strip, cells, start);
            window->starts[up][row] = start;
            window->walls[up][row] = walls;
            window->shut[up][row] = ((walls << 1 & RIGHT_HALF) | (walls >> 1 & LEFT_HALF)) & inner;
            inner = walls;
        }
    }
}

TLRI_INLINE void store_squares(const square_window *window, const tlri_sweep *sweep,
                               const mask_job *job, tlri_strip strip, tlri_seen *seen) {
    const tlr_sight_options *rule = &job->outlook->rule;
    const tlri_quarters *corners = sweep->touched + (rule->whole_squares ? TLRI_CORNER_ROWS : 0);
    uint64_t shuts_light = rule->whole_squares || !rule->peek ? UINT64_MAX : 0;
    uint64_t shuts_hide = rule->whole_squares ? 0 : shuts_light;
    for (int32_t y = -job->outlook->radius; y <= job->outlook->radius; y++) {
        int up = y < 0;
        int32_t row = TLRI_ABS(y);
        const uint64_t *shut = window->shut[up];
        uint64_t corner = both_sides(corners + row, up) & shut[row];
        uint64_t sides = both_sides(corners + row + 1, up) & shut[row + 1];
        row_bits bits = {both_sides(sweep->touched + row, up),
                         both_sides(sweep->sighted + row, up) & ~(shut[row] & shuts_hide)};
        if (!row) {
            sides |= both_sides(corners + 1, 1) & window->shut[1][1];
            bits.seen |= both_sides(sweep->touched, 1);
            bits.in_sight |= both_sides(sweep->sighted, 1) | VIEWER_BIT;
        }
        sides |= (corner & RIGHT_HALF) >> 1 | (corner & LEFT_HALF) << 1;
        bits.seen = (bits.seen | ((corner | sides) & shuts_light)) & window->walls[up][row];
        bits.in_sight &= job->disc[row];
        tlri_strip_store(strip, seen, window->starts[up][row],
                         (bits.seen & job->disc[row]) | bits.in_sight, bits.in_sight);
    }
}

/* No beam comes back onto a map of squares, so the map's edge need not stop any. */
TLRI_INLINE void cast_squares(const mask_job *job, tlri_seen *seen, bool simd) {
    const tlri_outlook *outlook = job->outlook;
    int32_t last_row = job->reach + 1;
    tlri_strip strip = tlri_strip_at(outlook, -MIDDLE, MIDDLE - last_row, MIDDLE + last_row);
    square_window window;
    tlri_sweep sweep;
    load_squares(&window, outlook, strip, last_row);
    uint64_t shuts_hide = outlook->rule.whole_squares || outlook->rule.peek ? 0 : UINT64_MAX;
    for (int32_t row = 0; row <= last_row; row++) {
        start_row(&sweep, row, window.walls[0][row] | (window.shut[0][row] & shuts_hide),
                  window.walls[1][row] | (window.shut[1][row] & shuts_hide));
        if (outlook->rule.whole_squares) start_row(&sweep, TLRI_CORNER_ROWS + row, 0, 0);
    }
    tlri_sweep_fan(&sweep, job->beams, job->reach, simd);
    if (job->rays) sweep_rays(&sweep, job, last_row, simd);
    store_squares(&window, &sweep, job, strip, seen);
}

/* ---- Hexes ---- */

typedef struct hex_window {
    tlri_strip strips[2]; /* for even and odd rows */
    uint64_t walls[2][TLRI_FAN_ROWS];
    tlr_cell starts[2][TLRI_FAN_ROWS];
    int32_t last_row;
} hex_window;

TLRI_INLINE void load_hexes(hex_window *window, const tlri_outlook *outlook, int32_t reach) {
    const tlri_lattice *lattice = &outlook->world->surface->lattice;
    const uint64_t *cells = outlook->world->walls[TLRI_SIGHT].cells;
    const tlri_cell_kind *own = tlri_kind_at(lattice, (tlri_place){outlook->at.x, outlook->at.y});
    const tlri_cell_kind *other = &lattice->kinds[own == lattice->kinds];
    int32_t is_right = own->centre.x > other->centre.x, is_low = own->centre.y > other->centre.y;
    window->last_row = reach << lattice->parity.x;
    for (int32_t odd = 0; odd < 2; odd++) {
        window->strips[odd] =
            tlri_strip_at(outlook, (odd & is_right) - MIDDLE, MIDDLE - reach, MIDDLE + reach);
    }
    for (int32_t y = -window->last_row; y <= window->last_row; y++) {
        tlr_cell start = tlri_row_start(outlook, (y + is_low) >> lattice->parity.x);
        window->starts[y < 0][TLRI_ABS(y)] = start;
        window->walls[y < 0][TLRI_ABS(y)] = tlri_strip_load(window->strips[y & 1], cells, start);
    }
    window->starts[1][0] = window->starts[0][0];
    window->walls[1][0] = window->walls[0][0];
}

TLRI_INLINE uint64_t walls_or_void(const hex_window *window, int up, int32_t row) {
    if (window->starts[up][row] == TLR_NO_CELL) return UINT64_MAX;
    return window->walls[up][row] | ~window->strips[row & 1].on_map;
}

TLRI_INLINE void cast_hexes(const mask_job *job, tlri_seen *seen, bool simd) {
    hex_window window;
    tlri_sweep sweep;
    load_hexes(&window, job->outlook, job->reach);
    for (int32_t row = 0; row <= window.last_row; row++) {
        start_row(&sweep, row, walls_or_void(&window, 0, row), walls_or_void(&window, 1, row));
    }
    tlri_sweep_fan(&sweep, job->beams, job->reach, simd);
    if (job->rays) {
        /* Along the map's ragged edge, the ray that stays on the map decides alone. */
        for (int32_t row = 0; row <= window.last_row; row++) {
            uint64_t down = window.walls[0][row], up = window.walls[1][row];
            sweep.opaque[row] = (tlri_quarters){{down, down, up, up}};
        }
        sweep_rays(&sweep, job, window.last_row, simd);
    }
    for (int lane = 0; lane < 2; lane++) {
        sweep.touched[0].lane[lane] |= sweep.touched[0].lane[lane + 2];
        sweep.sighted[0].lane[lane] |= sweep.sighted[0].lane[lane + 2] | VIEWER_BIT;
    }
    for (int32_t y = -window.last_row; y <= window.last_row; y++) {
        int up = y < 0;
        int32_t row = TLRI_ABS(y);
        uint64_t in_sight = both_sides(sweep.sighted + row, up) & job->disc[row];
        uint64_t lit = both_sides(sweep.touched + row, up) & window.walls[up][row] & job->disc[row];
        tlri_strip_store(window.strips[row & 1], seen, window.starts[up][row], lit | in_sight,
                         in_sight);
    }
}

/* ---- Choosing ---- */

TLRI_INLINE void cast_window(const mask_job *job, tlri_seen *seen, bool simd) {
    if (job->outlook->world->surface->info.pattern == TLR_HEX) {
        cast_hexes(job, seen, simd);
    } else {
        cast_squares(job, seen, simd);
    }
}

#if TLRI_HAS_AVX2
TLRI_AVX2
#endif
static void cast_window_simd(const mask_job *job, tlri_seen *seen) {
    cast_window(job, seen, true);
}

/* In the fan's own measure. A circle round hexes bulges past the hexagon of as many steps. */
static int64_t reach_needed(const tlri_outlook *outlook) {
    int64_t reach = tlri_outlook_reach(outlook);
    bool is_hex = outlook->world->surface->info.pattern == TLR_HEX;
    return is_hex && outlook->metric != TLR_METRIC_STEPS ? reach * 15 / 13 + 1 : reach;
}

bool tlri_masks_apply(const tlr_query *query, const tlri_outlook *outlook) {
    const tlr_surface *surface = outlook->world->surface;
    if (reach_needed(outlook) > TLRI_FAN_REACH) return false;
    if (surface->info.pattern == TLR_HEX) return true;
    return TLRI_SWEEPS_VECTORS && query->simd && tlri_is_square_grid(surface);
}

bool tlri_cast_masks(tlr_query *query, const tlri_outlook *outlook, tlri_seen *seen) {
    static const tlri_scratch_kind kind = {sizeof(mask_scratch), release_mask_scratch};
    mask_scratch *scratch = tlri_query_scratch(query, &kind);
    if (!scratch) return false;
    const tlri_lattice *lattice = &outlook->world->surface->lattice;
    bool is_hex = lattice->degree == 6, whole = is_hex || outlook->rule.whole_squares;
    bool grazes = whole && !is_hex && outlook->rule.peek;
    tlri_fans *fans = scratch->fans[whole];
    disc_rows *disc = &scratch->discs[outlook->radius];
    if (disc->metric != outlook->metric) fill_disc(disc, outlook);

    mask_job job = {outlook, NULL, NULL, disc->rows, (int32_t)reach_needed(outlook)};
    job.beams = tlri_fan_for(fans, &query->allocator, lattice, whole, TLRI_FAN_BEAMS, job.reach);
    if (!job.beams) return false;
    if (grazes || outlook->rule.both_rays) {
        tlri_fan_kind rays = grazes ? TLRI_FAN_GRAZING_RAYS : TLRI_FAN_STOPPED_RAYS;
        job.rays = tlri_fan_for(fans + rays, &query->allocator, lattice, whole, rays, job.reach);
        if (!job.rays) return false;
    }
    if (query->simd) {
        cast_window_simd(&job, seen);
    } else {
        cast_window(&job, seen, false);
    }
    return true;
}
