/*
 * Cuts a field of view to a vision cone. The cone is the intersection of two half-planes or, if it
 * is wider than 180 degrees, their union. A half-plane's edge crosses a row of cells at one place,
 * so one division gives the mask for 64 cells.
 *
 *     0 0 \ 1 1 1 1 1 / 0 0
 *     0 0 0 \ 1 1 1 / 0 0 0
 *     0 0 0 0 \ 1 / 0 0 0 0
 *     0 0 0 0 0 @ 0 0 0 0 0
 */
#include "sight/fov/cone.h"

#include "sight/ray/chart.h"

/* More than the error of the trigonometry, so that a centre on the cone's very edge is inside. */
enum { CONE_SLACK = 64 };

/* In degrees, for a cone that is given a facing alone. */
enum { DEFAULT_ARC = 90 };

static tlri_angle angle_of_degrees(double degrees) {
    return (tlri_angle)tlri_round(degrees * (4294967296.0 / 360));
}

tlr_status tlri_make_cone(double facing, double arc, tlri_cone *cone, tlr_error *error) {
    if (arc == TLR_NO_ANGLE) arc = DEFAULT_ARC;
    if (facing == TLR_NO_ANGLE) facing = 0;
    if (!(arc >= 0 && arc <= 360)) {
        return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "the arc must be 0 to 360 degrees, not %g",
                         arc);
    }
    if (!(facing >= -1e6 && facing <= 1e6)) {
        return TLRI_FAIL(error, TLR_ERROR_ARGUMENT,
                         "the facing must lie within a million degrees of 0, not %g", facing);
    }
    tlri_angle half_arc = angle_of_degrees(arc / 2) + CONE_SLACK;
    *cone = (tlri_cone){angle_of_degrees(facing), TLRI_MIN(half_arc, TLRI_HALF_TURN)};
    return TLR_OK;
}

/* The square root of a lattice's weight, times 2^28 and rounded down. */
static int64_t root_of_weight(int32_t weight) {
    static const uint32_t roots[] = {
        [1] = 268435456, [3] = 464943848, [6] = 657529896, [9] = 805306368};
    TLRI_ASSERT(roots[weight] != 0);
    return roots[weight];
}

/* The vector whose dot product is positive for what lies within a quarter turn of `direction`. */
static tlri_plane normal_towards(tlri_angle direction, tlri_offset weight) {
    return (tlri_plane){tlri_times(tlri_sin(direction), root_of_weight(weight.x)),
                        tlri_times(-tlri_cos(direction), root_of_weight(weight.y))};
}

/* The bits i for which at_first + i * step is not negative. */
TLRI_INLINE uint64_t bits_where(int64_t at_first, int64_t step) {
    bool first = at_first >= 0, last = at_first + 63 * step >= 0;
    if (first == last) return first ? UINT64_MAX : 0;
    if (first) return UINT64_MAX >> (63 - at_first / -step);
    return UINT64_MAX << (step - 1 - at_first) / step;
}

/* Which of 64 centres lie in the cone. They start at `first` from the viewer, `pitch` apart. */
TLRI_INLINE uint64_t bits_in_cone(const tlri_cone_edges *edges, tlri_plane first, int64_t pitch) {
    uint64_t shortest = UINT64_MAX, inside[2];
    if (edges->period.x) {
        shortest = bits_where(edges->period.x + 2 * first.x, 2 * pitch) &
                   bits_where(edges->period.x - 2 * first.x, -2 * pitch);
    }
    if (!shortest || (edges->period.y && 2 * TLRI_ABS(first.y) > edges->period.y)) return 0;
    for (int i = 0; i < 2; i++) {
        tlri_plane normal = edges->normal[i];
        inside[i] = bits_where(normal.x * first.x + normal.y * first.y, normal.x * pitch);
    }
    return shortest & (edges->convex ? inside[0] & inside[1] : inside[0] | inside[1]);
}

/* Like bits_in_cone(), but tries each copy of the cells on a wrapped world. */
TLRI_INLINE uint64_t bits_across_wraps(const tlri_cone_edges *edges, tlri_plane first,
                                       int64_t pitch) {
    if (!edges->period.x && !edges->period.y) return bits_in_cone(edges, first, pitch);
    int64_t wraps_x = edges->period.x != 0, wraps_y = edges->period.y != 0;
    uint64_t bits = 0;
    for (int64_t y = -wraps_y; y <= wraps_y; y++) {
        for (int64_t x = -wraps_x; x <= wraps_x; x++) {
            tlri_plane offset = {first.x + x * edges->period.x, first.y + y * edges->period.y};
            bits |= bits_in_cone(edges, offset, pitch);
        }
    }
    return bits;
}

/*
 * Which of the 64 columns from a place lie in the cone. Where even and odd columns are staggered,
 * each kind lies on a line of its own.
 */
TLRI_INLINE uint64_t row_in_cone(const tlri_cone_edges *edges, const tlri_lattice *lattice,
                                 tlri_place from) {
    uint64_t bits = 0, of_kind = lattice->parity.x ? UINT64_C(0x5555555555555555) : UINT64_MAX;
    for (int32_t kind = 0; kind <= lattice->parity.x; kind++) {
        tlri_plane centre = tlri_lattice_centre(lattice, (tlri_place){from.x + kind, from.y});
        tlri_plane first = {centre.x - edges->origin.x, centre.y - edges->origin.y};
        bits |= (bits_across_wraps(edges, first, lattice->pitch.x) & of_kind) << kind;
    }
    return bits;
}

/* Cuts the rows of a block, writes them again, and drops the empty ones at its ends. */
static void cut_block(tlri_fov_result *seen, const tlri_cone_edges *edges,
                      const tlr_surface *surface, tlr_coords viewer) {
    tlri_fov_block block = seen->block;
    tlr_coords at = tlri_coords(surface, block.first);
    size_t first = block.row_count, last = 0;
    for (size_t i = 0; i < block.row_count; i++, at.y++) {
        if (!block.rows[i].bits) continue;
        uint64_t inside = row_in_cone(edges, &surface->lattice, (tlri_place){at.x, at.y});
        if (at.y == viewer.y) inside |= UINT64_C(1) << (viewer.x - at.x);
        block.rows[i].bits &= inside, block.rows[i].in_sight &= inside;
        if (block.rows[i].bits) first = TLRI_MIN(first, i), last = i;
    }
    seen->result.count = tlri_fov_write_block(seen, block, false);
    seen->block.rows += first, seen->block.first += (tlr_cell)first * block.stride;
    seen->block.row_count = last + 1 - first;
}

uint64_t tlri_row_in_cone(const tlri_cone_edges *edges, const tlri_lattice *lattice,
                          tlri_place from) {
    return row_in_cone(edges, lattice, from);
}

tlri_cone_edges tlri_edges_of_cone(const tlr_surface *surface, tlr_coords viewer, tlri_cone cone) {
    const tlri_lattice *lattice = &surface->lattice;
    tlri_angle inward = TLRI_QUARTER_TURN - cone.half_arc;
    return (tlri_cone_edges){{normal_towards(cone.facing + inward, lattice->weight),
                              normal_towards(cone.facing - inward, lattice->weight)},
                             cone.half_arc <= TLRI_QUARTER_TURN,
                             tlri_lattice_centre(lattice, (tlri_place){viewer.x, viewer.y}),
                             tlri_wrap_period(surface)};
}

void tlri_cut_to_cone(tlri_fov_result *seen, const tlr_surface *surface, tlr_cell viewer,
                      tlri_cone cone) {
    const tlri_lattice *lattice = &surface->lattice;
    tlr_coords at = tlri_coords(surface, viewer);
    tlri_cone_edges edges = tlri_edges_of_cone(surface, at, cone);
    if (seen->block.row_count) {
        cut_block(seen, &edges, surface, at);
        return;
    }
    for (size_t i = 0; i < seen->used_count; i++) {
        uint32_t word = seen->used[i];
        for (uint64_t left = seen->set.words[word]; left;) {
            int bit = tlri_lowest_bit(left);
            at = tlri_coords(surface, word * 64 + (tlr_cell)bit);
            uint64_t row = tlri_low_bits(surface->info.width - at.x) << bit;
            uint64_t inside = row_in_cone(&edges, lattice, (tlri_place){at.x, at.y}) << bit;
            tlri_fov_remove(seen, word, row & ~inside);
            left &= ~row;
        }
    }
    tlri_fov_drop_empty_words(seen);
    tlri_fov_add_cell(seen, viewer, true);
}
