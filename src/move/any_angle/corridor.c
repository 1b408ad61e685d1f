/*
 * Builds the corridor that the funnel algorithm pulls a string through. Wherever a path goes from
 * one band to the next, a scan to each side finds the gap that is open in both bands. Those gaps
 * admit every path that passes the obstacles on the same sides.
 *
 *     band 0    # . . a . . . . #
 *     line 1        [-------]         the gap
 *     band 1    . # . . b . # . .
 *
 * "Open" means that the unit can stand there, that the ground has the corridor's cost, and that no
 * rule stops or reprices the steps in between. So any line through the corridor is legal, and costs
 * its length times that one factor. On a square grid with only walls, a gap takes two bit scans.
 * Hexes and other rules scan the bits of sectors (open_lanes.c), and the rest go cell by cell.
 */
#include "move/any_angle/corridor.h"

#include "move/rules/edge_rules.h"
#include "move/rules/plain_cells.h"

enum { SCAN_BITS = 56, SLOPE_BITS = 16 };

/* ---- Cell by cell ---- */

typedef struct band_piece {
    tlri_place place;
    tlr_cell cell;
} band_piece;

TLRI_INLINE band_piece piece_at(const tlri_corridor *corridor, int64_t band, int32_t lane) {
    tlri_place place = tlri_place_of_piece(&corridor->bands, band, lane);
    return (band_piece){place, tlri_cell_at(corridor->rules->surface, place, corridor->level)};
}

TLRI_INLINE bool piece_is_open(const tlri_corridor *corridor, band_piece piece) {
    tlri_rules *rules = corridor->rules;
    if (piece.cell == TLR_NO_CELL) return false;
    return tlri_can_stand(rules, piece.cell) &&
           (rules->factors.least == rules->factors.most ||
            tlri_ground_under(rules, piece.cell).factor == corridor->factor);
}

/* Whether no rule bears on the steps between two open pieces. It holds if they share no edge. */
static bool edge_is_free(const tlri_corridor *corridor, band_piece a, band_piece b) {
    tlri_rules *rules = corridor->rules;
    const tlri_lattice *lattice = &rules->surface->lattice;
    const tlri_cell_kind *shape = tlri_kind_at(lattice, a.place);
    uint32_t slot = 0;
    while (shape->move[slot].x != b.place.x - a.place.x ||
           shape->move[slot].y != b.place.y - a.place.y) {
        if (++slot == lattice->degree) return true;
    }
    if (!tlri_steps_have_own_rules(rules)) return !tlri_edge_shut(rules, a.cell, slot, b.cell);
    if (tlri_has_plain_cells(rules) &&
        tlri_cells_are_plain(rules, (tlri_cell_run){a.cell, 1, a.cell}) &&
        tlri_cells_are_plain(rules, (tlri_cell_run){b.cell, 1, a.cell})) {
        return true;
    }
    tlr_cost usual = rules->profile.straight * corridor->factor;
    if (rules->reads_doors &&
        (tlri_doors_of_step(rules, a.cell, b.cell, 2 * slot, NULL).count ||
         tlri_doors_of_step(rules, b.cell, a.cell, 2U * shape->back[slot], NULL).count))
        return false;
    return tlri_successor_towards(rules, a.cell, 2 * slot).cost == usual &&
           tlri_successor_towards(rules, b.cell, 2U * shape->back[slot]).cost == usual;
}

TLRI_INLINE bool pieces_are_joined(const tlri_corridor *corridor, band_piece a, band_piece b) {
    const tlri_rules *rules = corridor->rules;
    return !(rules->active & TLRI_RULES_WITH(TLRI_CHANGES_STEPS)) || edge_is_free(corridor, a, b);
}

/* Whether a lane leads across a line. `pair` receives its pieces before and after that line. */
TLRI_INLINE bool lane_is_open(const tlri_corridor *corridor, int64_t line, int32_t lane,
                              band_piece pair[2]) {
    pair[0] = piece_at(corridor, line - 1, lane);
    pair[1] = piece_at(corridor, line, lane);
    return piece_is_open(corridor, pair[0]) && piece_is_open(corridor, pair[1]) &&
           pieces_are_joined(corridor, pair[0], pair[1]);
}

/* Moves one end of a gap outwards, by up to the corridor's reach. */
static void widen_by_cells(const tlri_corridor *corridor, tlri_gap *gap, int side) {
    int32_t lane = gap->ends[side], step = 2 * side - 1, limit = lane + step * corridor->reach;
    band_piece inner[2] = {piece_at(corridor, gap->line - 1, lane),
                           piece_at(corridor, gap->line, lane)};
    for (band_piece outer[2]; lane != limit; lane += step) {
        if (!lane_is_open(corridor, gap->line, lane + step, outer) ||
            !pieces_are_joined(corridor, inner[0], outer[0]) ||
            !pieces_are_joined(corridor, inner[1], outer[1])) {
            break;
        }
        inner[0] = outer[0], inner[1] = outer[1];
    }
    gap->ends[side] = lane;
    gap->cut_short[side] = lane == limit;
}

/* Takes what the sectors' bits settle, and goes on cell by cell from an irregular one. */
static bool scan_cells(const tlri_corridor *corridor, tlri_gap *gap) {
    const tlri_bands *bands = &corridor->bands;
    int32_t lane = gap->ends[0];
    tlri_lane_stop stops[2] = {TLRI_AT_IRREGULAR_CELL, TLRI_AT_IRREGULAR_CELL};
    if (!corridor->scanner || !tlri_scan_open_lanes(corridor->scanner, bands, gap->line, lane,
                                                    corridor->bounds, gap->ends, stops)) {
        band_piece pair[2];
        if (stops[0] == TLRI_AT_OBSTACLE || !lane_is_open(corridor, gap->line, lane, pair))
            return false;
        stops[1] = TLRI_AT_IRREGULAR_CELL;
    }
    for (int side = 0; side < 2; side++) {
        if (stops[side] == TLRI_AT_IRREGULAR_CELL) widen_by_cells(corridor, gap, side);
    }

    /* Two triangles may touch only at their tips. */
    return gap->ends[0] < gap->ends[1] ||
           tlri_border_x(bands, gap->line, lane) < tlri_border_x(bands, gap->line, lane + 1);
}

/* ---- By bit rows ---- */

TLRI_INLINE const tlri_bitgrid *wall_rows_of(const tlri_corridor *corridor) {
    const tlri_walls *walls = corridor->rules->walls;
    return corridor->bands.transposed ? &walls->columns : &walls->rows;
}

TLRI_INLINE bool scan_bit_rows(const tlri_corridor *corridor, tlri_gap *gap) {
    const tlri_bitgrid *rows = wall_rows_of(corridor);
    const uint8_t *after = tlri_bitgrid_row(rows, (int32_t)gap->line, corridor->level);
    const uint8_t *before = after - rows->stride;
    int32_t low = gap->ends[0], high = low;
    uint64_t walls = tlri_row_bits(before, high) | tlri_row_bits(after, high);
    if (walls & 1) return false;
    while (!(walls << (64 - SCAN_BITS)) && high + SCAN_BITS <= corridor->bounds[1]) {
        high += SCAN_BITS;
        walls = tlri_row_bits(before, high) | tlri_row_bits(after, high);
    }
    high += tlri_lowest_bit(walls | UINT64_C(1) << SCAN_BITS) - 1;
    do {
        low -= SCAN_BITS;
        walls = (tlri_row_bits(before, low) | tlri_row_bits(after, low)) << (64 - SCAN_BITS);
    } while (!walls && low > corridor->bounds[0]);
    low += tlri_highest_bit(walls | UINT64_C(1) << (63 - SCAN_BITS)) - (63 - SCAN_BITS);
    gap->ends[0] = TLRI_MAX(low, corridor->bounds[0]);
    gap->ends[1] = TLRI_MIN(high, corridor->bounds[1]);
    return true;
}

/* ---- Following a line. `by_wall_bits` is a constant, so the compiler drops the other half. ----
 */

/* Whether the unit can walk along a band to a lane. `joined` grows to hold that lane. */
TLRI_INLINE bool walk_along_band(const tlri_corridor *corridor, int64_t band, int32_t lane,
                                 int32_t joined[2], bool by_wall_bits) {
    if (lane >= joined[0] && lane <= joined[1]) return true;
    int side = lane > joined[1];
    if (by_wall_bits) {
        if (lane < corridor->bounds[0] || lane > corridor->bounds[1]) return false;
        const uint8_t *row =
            tlri_bitgrid_row(wall_rows_of(corridor), (int32_t)band, corridor->level);
        if (!tlri_row_is_clear(row, side ? joined[1] : lane, side ? lane : joined[0])) return false;
        joined[side] = lane;
        return true;
    }
    for (band_piece at = piece_at(corridor, band, joined[side]); joined[side] != lane;) {
        band_piece next = piece_at(corridor, band, joined[side] + 2 * side - 1);
        if (!piece_is_open(corridor, next) || !pieces_are_joined(corridor, at, next)) return false;
        joined[side] += 2 * side - 1;
        at = next;
    }
    return true;
}

/* Finds the gap that is nearest to the lane `wanted`, and leaves `joined` set for the next band. */
TLRI_INLINE bool cross_line(const tlri_corridor *corridor, tlri_gap *gap, int32_t wanted,
                            int32_t swerve, int32_t joined[2], bool by_wall_bits) {
    int64_t band = gap->line - (gap->direction > 0);
    for (int32_t aside = 0; aside >= -swerve; aside = aside < 0 ? -aside : -aside - 1) {
        gap->ends[0] = gap->ends[1] = wanted + aside;
        if (walk_along_band(corridor, band, wanted + aside, joined, by_wall_bits) &&
            (by_wall_bits ? scan_bit_rows(corridor, gap) : scan_cells(corridor, gap))) {
            joined[0] = gap->ends[0], joined[1] = gap->ends[1];
            return true;
        }
    }
    return false;
}

TLRI_INLINE bool follow_line(tlri_corridor *corridor, tlri_plane to, int32_t swerve,
                             bool by_wall_bits) {
    tlri_bands bands = corridor->bands;
    if (by_wall_bits) bands.pitch = bands.height = 2, bands.zigzag = false;
    tlri_plane from = corridor->end;
    int64_t first = tlri_band_of_y(&bands, from.y), last = tlri_band_of_y(&bands, to.y);
    size_t count = corridor->gaps.count, total = count + (size_t)TLRI_ABS(last - first);
    int32_t joined[2] = {corridor->joined[0], corridor->joined[1]};
    if (!TLRI_RESERVE(corridor->rules->allocator, &corridor->gaps, total)) {
        tlri_rules_out_of_memory(corridor->rules);
        return false;
    }
    if (count < total) {
        int32_t direction = last > first ? 1 : -1;
        int64_t line = first + (last > first);
        int64_t slope = (to.x - from.x) * (1 << SLOPE_BITS) / (to.y - from.y);
        for (; count < total; count++, line += direction) {
            int64_t y = tlri_line_y(&bands, line);
            tlri_plane crossing = {from.x + ((y - from.y) * slope >> SLOPE_BITS), y};
            tlri_gap *gap = &corridor->gaps.items[count];
            *gap = (tlri_gap){.line = line, .direction = direction};
            if (!cross_line(corridor, gap, tlri_lane_of_point(&bands, crossing), swerve, joined,
                            by_wall_bits))
                return false;
        }
    }
    if (!walk_along_band(corridor, last, tlri_lane_of_point(&bands, to), joined, by_wall_bits))
        return false;
    corridor->gaps.count = total;
    corridor->end = to;
    corridor->joined[0] = joined[0], corridor->joined[1] = joined[1];
    return true;
}

void tlri_corridor_begin(tlri_corridor *corridor, tlri_plane start) {
    corridor->gaps.count = 0;
    corridor->start = corridor->end = tlri_transpose_if(corridor->bands.transposed, start);
    corridor->joined[0] = corridor->joined[1] =
        tlri_lane_of_point(&corridor->bands, corridor->start);
}

bool tlri_corridor_extend(tlri_corridor *corridor, tlri_plane to, int32_t swerve) {
    to = tlri_transpose_if(corridor->bands.transposed, to);
    return tlri_wall_bits_decide(corridor->rules) ? follow_line(corridor, to, swerve, true)
                                                  : follow_line(corridor, to, swerve, false);
}

/* ---- Finishing ---- */

TLRI_INLINE bool are_one_gap(const tlri_gap *a, const tlri_gap *b) {
    return a->line == b->line && a->ends[0] <= b->ends[1] && b->ends[0] <= a->ends[1];
}

/*
 * The centre of a hex lies on a line, and a string from there must not run along the walls that
 * touch that line. So such an end counts as crossing its own gap: the start if `direction` is 1,
 * and the end if it is -1.
 */
static void add_gap_of_end(tlri_corridor *corridor, tlri_plane point, int32_t direction) {
    const tlri_bands *bands = &corridor->bands;
    int32_t lane = tlri_lane_of_point(bands, point);
    tlri_gap own = {tlri_band_of_y(bands, point.y), {lane, lane}, direction, {false, false}};
    if (point.y != tlri_line_y(bands, own.line) || !scan_cells(corridor, &own)) return;
    tlri_gap *gaps = corridor->gaps.items;
    size_t count = corridor->gaps.count;
    tlri_gap *nearest = &gaps[direction > 0 || !count ? 0 : count - 1];
    if (count && are_one_gap(nearest, &own)) {
        for (int side = 0; side < 2; side++) {
            if ((own.ends[side] > nearest->ends[side]) != side) continue;
            nearest->ends[side] = own.ends[side];
            nearest->cut_short[side] = own.cut_short[side];
        }
        return;
    }
    if (direction > 0) memmove(gaps + 1, gaps, count * sizeof *gaps);
    gaps[direction > 0 ? 0 : count] = own;
    corridor->gaps.count++;
}

bool tlri_corridor_finish(tlri_corridor *corridor) {
    if (!TLRI_RESERVE(corridor->rules->allocator, &corridor->gaps, corridor->gaps.count + 2))
        return false;
    tlri_gap *gaps = corridor->gaps.items;
    size_t kept = 0;
    for (size_t i = 0; i < corridor->gaps.count; i++) {
        if (kept && are_one_gap(&gaps[kept - 1], &gaps[i])) {
            kept--;
        } else {
            gaps[kept++] = gaps[i];
        }
    }
    corridor->gaps.count = kept;
    if (corridor->bands.halves) {
        add_gap_of_end(corridor, corridor->start, 1);
        add_gap_of_end(corridor, corridor->end, -1);
    }
    return true;
}
