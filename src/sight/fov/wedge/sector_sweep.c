/*
 * Shadowcasting with a bit for each sector, for walls in cells and on edges of every pattern. The
 * method is our own, and it is exact.
 *
 * The directions of all corners and centres split the wedge into sectors, so every ray of a sector
 * meets the same sides. The sweep starts with all of them lit, and visits the cells nearest first.
 * It reads the two sectors beside a cell's centre, which are the two nudged rays. Then each wall
 * clears the sectors that it covers:
 *
 *     lit sectors         1 1 1 1 0 1 1 1 1 1
 *     a cell's exits          |-a-|--b--|          a wall on side b
 *     lit sectors         1 1 1 1 0 0 0 1 1 1
 *
 * A word holds 32 sectors of each lane. A long sweep skips the walls that lie in the dark.
 */
#include "sight/fov/wedge/sectors.h"

#if TLRI_HAS_VECTORS

enum { SOLID_FLAGS = TLRI_CELL_WALL | TLRI_CELL_OFF_MAP };

/* With which shape a blocking cell stops light. */
typedef enum blocker_shape {
    BLOCKS_WITH_DIAMOND,
    BLOCKS_WITH_OUTLINE,
    BLOCKS_WITH_INSIDE /* the outline without the rays that touch it; this lights no wall */
} blocker_shape;

typedef struct sector_sweep {
    const tlri_wedge_view *view;
    const tlri_sector_table *table;
    const tlri_lanes32 *edge_bits;
    const tlri_wedge_cell *cells;
    tlri_lanes32 *flags, *rays;
    bool shuts_corners, tracks_border;
} sector_sweep;

TLRI_VECTOR_CODE TLRI_INLINE tlri_vec sectors_below(const uint32_t *below, uint32_t sector) {
    return tlri_vec_broadcast32((int32_t)below[sector]);
}

/* Clears sectors `start` to `end` of a cell in some lanes. Returns which of those had any lit. */
TLRI_VECTOR_CODE TLRI_INLINE tlri_vec clear_sectors(const tlri_sector_table *table,
                                                    tlri_lanes32 *words,
                                                    const tlri_cell_sectors *cell, uint32_t start,
                                                    uint32_t end, tlri_vec lanes) {
    const uint32_t *below = table->below;
    tlri_vec cleared = tlri_vec_zero();
    words += cell->first_word;
    /* Two words at a time leave fewer loops to mispredict. A word past the cell is unchanged. */
    for (const tlri_lanes32 *last = words + cell->word_count; words < last;) {
        for (int i = 0; i < 2; i++, words++, below -= TLRI_SECTORS_IN_WORD) {
            tlri_vec range =
                tlri_vec_and_not(sectors_below(below, end), sectors_below(below, start));
            tlri_vec word = tlri_vec_load(words),
                     hit = tlri_vec_and(word, tlri_vec_and(range, lanes));
            tlri_vec_store(words, tlri_vec_xor(word, hit));
            cleared = tlri_vec_or(cleared, hit);
        }
    }
    return tlri_vec_greater32(tlri_vec_min_u32(cleared, tlri_vec_broadcast32(1)), tlri_vec_zero());
}

/* Lights a cell in those of `lanes` in which it is a wall. */
TLRI_VECTOR_CODE TLRI_INLINE void light_wall(tlri_lanes32 *flags, tlri_vec lanes) {
    tlri_vec lit = tlri_vec_and(lanes, tlri_vec_broadcast32(TLRI_CELL_LIT));
    tlri_lanes_add_bits(flags, tlri_vec_and(lit, tlri_vec_shift_left32(tlri_vec_load(flags), 2)));
}

/* Stops the light that cuts a blocking square at a shut corner; see shadowcast_general.h. */
TLRI_VECTOR_CODE TLRI_INLINE void shut_corners(const sector_sweep *sweep, uint32_t number) {
    const tlri_wedge_cell *cut = &sweep->view->wedge->cells[number];
    const tlri_cell_sectors *cell = &sweep->table->cells[number];
    const tlri_vec off_map = tlri_vec_broadcast32(TLRI_CELL_OFF_MAP);
    const tlri_vec wall = tlri_vec_broadcast32(TLRI_CELL_WALL), all = tlri_vec_broadcast32(-1);
    tlri_lanes32 *flags = sweep->flags;
    tlri_vec own = tlri_vec_load(flags + number);
    for (int last = 0; last < 2; last++) {
        tlri_vec beside = tlri_vec_load(flags + cut->beside[last]);
        tlri_vec around = tlri_vec_or(beside, tlri_vec_load(flags + cut->behind[last]));
        tlri_vec on_map = tlri_lanes_without(tlri_vec_or(around, own), off_map);
        tlri_vec is_open = tlri_vec_and(
            tlri_lanes_without(beside, tlri_shutting_flags(sweep->view, cut, last)), on_map);
        tlri_vec shut = tlri_where_set(tlri_vec_xor(is_open, all), own, SOLID_FLAGS);

        tlri_vec stopped = clear_sectors(sweep->table, sweep->table->lit, cell,
                                         last ? cell->diamond[1] : cell->corners[0],
                                         last ? cell->corners[4] : cell->diamond[0], shut);
        bool is_whole = sweep->view->rule.options->whole_squares;
        light_wall(flags + number, is_whole ? stopped : tlri_vec_and(stopped, on_map));
        stopped = tlri_vec_and_not(tlri_vec_and(stopped, on_map), tlri_lanes_without(beside, wall));
        light_wall(flags + cut->beside[last], stopped);
        light_wall(flags + cut->behind[last], stopped);
    }
}

/* Applies a cell's own wall, and lights the wall if light meets it. */
TLRI_VECTOR_CODE TLRI_INLINE void cast_cell_shadow(const sector_sweep *sweep, uint32_t number,
                                                   tlri_vec solid, blocker_shape shape) {
    const tlri_cell_sectors *cell = &sweep->table->cells[number];
    uint32_t start = shape == BLOCKS_WITH_DIAMOND ? cell->diamond[0] : cell->corners[0];
    uint32_t end = shape == BLOCKS_WITH_DIAMOND ? cell->diamond[1] : cell->corners[4];
    uint32_t inset = shape == BLOCKS_WITH_INSIDE;
    tlri_vec met =
        clear_sectors(sweep->table, sweep->table->lit, cell, start + inset, end - inset, solid);
    if (shape != BLOCKS_WITH_INSIDE) light_wall(sweep->flags + number, met);
}

/* Applies the walls on a cell's exits. */
TLRI_VECTOR_CODE TLRI_INLINE void cast_edge_shadows(const sector_sweep *sweep, uint32_t number,
                                                    tlri_vec flags, uint32_t exits) {
    const tlri_cell_sectors cell = sweep->table->cells[number];
    tlri_vec open[4];
    for (uint32_t i = 0; i < exits; i++)
        open[i] = tlri_lanes_without(flags, tlri_vec_load(sweep->edge_bits + cell.slots[i]));
    const uint32_t *below = sweep->table->below;
    tlri_lanes32 *word = sweep->table->lit + cell.first_word, *end = word + cell.word_count;
    do {
        tlri_vec shadow = tlri_vec_zero();
        for (uint32_t i = 0; i < exits; i++) {
            tlri_vec side = tlri_vec_xor(sectors_below(below, cell.corners[i]),
                                         sectors_below(below, cell.corners[i + 1]));
            shadow = tlri_vec_or(shadow, tlri_vec_and_not(side, open[i]));
        }
        tlri_vec_store(word, tlri_vec_and_not(tlri_vec_load(word), shadow));
        below -= TLRI_SECTORS_IN_WORD;
    } while (++word < end);
}

/* A comparison: lanes in which no light is near a cell. A wide cell is not worth the test. */
TLRI_VECTOR_CODE TLRI_INLINE tlri_vec dark_lanes(const tlri_sector_table *table,
                                                 const tlri_cell_sectors *cell) {
    const tlri_lanes32 *words = table->lit + cell->first_word;
    tlri_vec lit = tlri_vec_broadcast32(cell->word_count > TLRI_NARROW_CELL_WORDS);
    for (int i = 0; i < TLRI_NARROW_CELL_WORDS; i++)
        lit = tlri_vec_or(lit, tlri_vec_load(words + i));
    return tlri_vec_equal32(lit, tlri_vec_zero());
}

/* Whether a blocking square has anything beside it that might shut a corner which light can cut. */
TLRI_VECTOR_CODE TLRI_INLINE bool may_shut_corners(const sector_sweep *sweep, uint32_t number,
                                                   tlri_vec flags, tlri_vec is_ragged) {
    const tlri_wedge_cell *cut = &sweep->cells[number];
    tlri_vec beside = tlri_vec_or(tlri_vec_load(sweep->flags + cut->beside[0]),
                                  tlri_vec_load(sweep->flags + cut->beside[1]));
    return tlri_vec_any(tlri_where_set(tlri_vec_or(beside, is_ragged), flags, TLRI_CELL_WALL));
}

TLRI_VECTOR_CODE TLRI_INLINE tlri_vec centre_bits(const tlri_lanes32 *words,
                                                  const tlri_cell_sectors *cell) {
    tlri_vec word =
        tlri_vec_shift_right32(tlri_vec_load(words + cell->centre_word), cell->centre_shift);
    return tlri_vec_and(word, tlri_vec_broadcast32(TLRI_BOTH_RAYS));
}

/* Near a ragged border: notes which of a target's rays have left the map, and which now do. */
TLRI_VECTOR_CODE TLRI_INLINE void track_border(const sector_sweep *sweep, uint32_t number) {
    const tlri_sector_table *table = sweep->table;
    const tlri_cell_sectors *cell = &table->cells[number];
    tlri_vec gone =
        tlri_vec_xor(centre_bits(table->on_map, cell), tlri_vec_broadcast32(TLRI_BOTH_RAYS));
    tlri_lanes_add_bits(sweep->rays + number, tlri_vec_shift_left32(gone, TLRI_RAYS_OFF_MAP));
    tlri_vec off_map = tlri_where_set(tlri_vec_broadcast32(-1),
                                      tlri_vec_load(sweep->flags + number), TLRI_CELL_OFF_MAP);
    if (!tlri_vec_any(off_map)) return;
    clear_sectors(table, table->on_map, cell, cell->corners[0], cell->corners[4], off_map);
    if (sweep->view->wedge->lattice->degree != 4) return;
    clear_sectors(table, table->lit, cell, cell->corners[0], cell->corners[4], off_map);
}

TLRI_VECTOR_CODE TLRI_SPECIALISED void sweep_cells(const sector_sweep *given, uint32_t first,
                                                   uint32_t end, uint32_t degree,
                                                   blocker_shape shape, bool is_short) {
    /* Copies, which stay in registers. */
    const tlri_sector_table table = *given->table;
    sector_sweep sweep = *given;
    sweep.table = &table;
    /* At a ragged border, the cell behind a corner may be off the map by itself. */
    const tlri_vec is_ragged = tlri_vec_broadcast32(sweep.tracks_border);
    const bool shuts_corners = degree == 4 && shape != BLOCKS_WITH_INSIDE && sweep.shuts_corners;
    /* A short sweep finds its corners first, so that a mispredicted one is known at once. */
    uint64_t corners = 0;
    TLRI_ASSERT(!is_short || degree != 4 || end - first <= 64);
    for (uint32_t i = end; is_short && shuts_corners && i-- > first;)
        corners =
            2 * corners + may_shut_corners(&sweep, i, tlri_vec_load(sweep.flags + i), is_ragged);
    for (uint32_t i = first; i < end; i++, corners /= 2) {
        tlri_vec flags = tlri_vec_load(sweep.flags + i);
        tlri_vec_store(sweep.rays + i, centre_bits(table.lit, table.cells + i));
        if (sweep.tracks_border) track_border(&sweep, i);
        if (!is_short) flags = tlri_vec_and_not(flags, dark_lanes(&table, table.cells + i));
        tlri_vec solid = tlri_vec_greater32(flags, tlri_vec_broadcast32(TLRI_CELL_WALL - 1));
        /* Where half of the cells have a wall in some lane, a branch costs more than it saves. */
        if (is_short || tlri_vec_mask32(solid)) {
            if (is_short ? corners & 1
                         : shuts_corners && may_shut_corners(&sweep, i, flags, is_ragged))
                shut_corners(&sweep, i);
            cast_cell_shadow(&sweep, i, solid, shape);
        }
        if (tlri_vec_any(tlri_vec_and(flags, tlri_vec_broadcast32(TLRI_CELL_WALL - 1))))
            cast_edge_shadows(&sweep, i, flags, degree == 6 ? 4 : degree - 1);
    }
}

TLRI_VECTOR_CODE static void sweep_by_shape(const sector_sweep *sweep, uint32_t first, uint32_t end,
                                            blocker_shape shape) {
    uint32_t degree = sweep->view->wedge->lattice->degree;
    bool is_short = sweep->view->reach <= TLRI_SHORT_SWEEP;
    if (degree == 6) {
        sweep_cells(sweep, first, end, 6, BLOCKS_WITH_OUTLINE, is_short);
    } else if (degree == 3) {
        sweep_cells(sweep, first, end, 3, BLOCKS_WITH_OUTLINE, is_short);
    } else if (shape != BLOCKS_WITH_DIAMOND) {
        sweep_cells(sweep, first, end, 4, shape, is_short);
    } else if (is_short) {
        sweep_cells(sweep, first, end, 4, BLOCKS_WITH_DIAMOND, true);
    } else {
        sweep_cells(sweep, first, end, 4, BLOCKS_WITH_DIAMOND, false);
    }
}

TLRI_VECTOR_CODE static void light_all_sectors(const tlri_sector_table *table, tlri_lanes32 *words,
                                               uint32_t degree) {
    static const int32_t in_use[TLRI_LANES + 2] = {-1, -1, -1, -1, -1, -1, -1, -1, 0, 0};
    tlri_vec lanes = tlri_vec_load(in_use + TLRI_LANES - tlri_lane_count(degree));
    const uint32_t *below = table->below;
    for (uint32_t i = 0; i < table->word_count; i++, below -= TLRI_SECTORS_IN_WORD)
        tlri_vec_store(words + i, tlri_vec_and(lanes, sectors_below(below, table->sector_count)));
}

TLRI_VECTOR_CODE static bool any_sector_is_lit(const tlri_sector_table *table) {
    tlri_vec lit = tlri_vec_zero();
    for (uint32_t i = 0; i < table->word_count; i++)
        lit = tlri_vec_or(lit, tlri_vec_load(table->lit + i));
    return tlri_vec_any(lit);
}

/* Returns the distance within which the light has ended and lit its last wall, or INT32_MAX. */
TLRI_VECTOR_CODE static int32_t sweep_until_dark(const sector_sweep *sweep, blocker_shape shape) {
    const tlri_wedge_view *view = sweep->view;
    const uint32_t *ends = view->wedge->ends;
    light_all_sectors(sweep->table, sweep->table->lit, view->wedge->lattice->degree);
    if (sweep->tracks_border)
        light_all_sectors(sweep->table, sweep->table->on_map, view->wedge->lattice->degree);
    for (int32_t done = 0, reach = 6;; done = reach, reach += reach / 2) {
        reach = TLRI_MIN(reach, view->reach);
        bool is_dark = done && !any_sector_is_lit(sweep->table);
        if (is_dark) reach = done + 1;
        sweep_by_shape(sweep, done ? ends[done] : 0, ends[reach], shape);
        if (is_dark) return reach;
        if (reach == view->reach) return INT32_MAX;
    }
}

TLRI_VECTOR_CODE static void pass_all_rays(const tlri_wedge_view *view) {
    static const tlri_lanes32 rays[2] = {{{3, 3, 3, 3, 3, 3, 0, 0}}, {{3, 3, 3, 3, 3, 3, 3, 3}}};
    tlri_vec passing = tlri_vec_load(rays + (view->wedge->lattice->degree == 4));
    for (tlri_lanes32 *cell = view->rays, *end = cell + view->count; cell < end; cell++)
        tlri_vec_store(cell, passing);
}

tlri_sweep_end tlri_sweep_sectors(tlri_wedge_view *view) {
    bool is_ragged = view->meets_border && !tlri_is_square_grid(view->rule.world->surface);
    if (!view->rule.walls && !view->rule.edges && !is_ragged) {
        pass_all_rays(view);
        return TLRI_SWEEP_LIT;
    }
    const tlr_sight_options *options = view->rule.options;
    tlri_wedge *wedge = view->wedge;
    bool whole = options->whole_squares || wedge->lattice->degree != 4;
    bool grazes = whole && options->peek && wedge->lattice->degree == 4;
    const tlri_sector_table *table = wedge->sectors[grazes];
    if (!table) table = tlri_build_sector_table(wedge, &view->query->allocator, grazes);
    if (!table) return TLRI_SWEEP_FAILED;
    bool needs_border = view->rule.needs_both_rays || view->rule.elevation ||
                        view->rule.has_objects || wedge->lattice->degree == 4;
    sector_sweep sweep = {view,
                          table,
                          (const tlri_lanes32 *)view->images->edge_bits,
                          wedge->cells,
                          view->flags,
                          view->rays,
                          whole || !options->peek,
                          needs_border && is_ragged};
    int32_t reach = sweep_until_dark(&sweep, whole ? BLOCKS_WITH_OUTLINE : BLOCKS_WITH_DIAMOND);
    if (grazes) reach = sweep_until_dark(&sweep, BLOCKS_WITH_INSIDE);
    if (reach == INT32_MAX) return TLRI_SWEEP_LIT;
    view->reach = reach;
    view->count = wedge->ends[reach];
    return TLRI_SWEEP_DARK;
}

#else
typedef int tlri_no_sector_sweep; /* C allows no empty file */
#endif
