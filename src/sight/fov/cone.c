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

/* A half-plane's edge, which moves from row to row as in Bresenham's line, with no division. */
typedef struct cone_edge_walk {
    int64_t columns, rest; /* so many columns lie before the edge, and `rest` / `unit` more */
    int64_t gain, rest_gain, unit;
    uint64_t flip; /* all bits if the half-plane lies after the edge */
} cone_edge_walk;

/* Starts at a row whose first centre is `first` from the viewer. */
TLRI_INLINE cone_edge_walk start_edge_walk(tlri_plane normal, tlri_plane first, tlri_offset pitch) {
    int64_t at = normal.x * first.x + normal.y * first.y;
    int64_t across = normal.x * pitch.x, down = normal.y * pitch.y;
    bool flips = across > 0;
    if (flips) at = -at - 1, across = -across, down = -down;
    /* An edge along the rows becomes one that is too shallow to cross a row. */
    if (!across) at = 64 * at + 63, down *= 64, across = -1;
    int64_t unit = -across, last = tlri_floor_div(at, unit), gain = tlri_floor_div(down, unit);
    return (cone_edge_walk){last + 1, at - last * unit,      gain, down - gain * unit,
                            unit,     flips ? UINT64_MAX : 0};
}

/* Returns the half-plane's bits among the first 63 of a row, and moves to the next row. */
TLRI_INLINE uint64_t next_row_of_edge(cone_edge_walk *edge) {
    uint64_t bits = ((UINT64_C(1) << TLRI_CLAMP(edge->columns, 0, 63)) - 1) ^ edge->flip;
    edge->rest += edge->rest_gain;
    int64_t carry = edge->rest >= edge->unit;
    edge->columns += edge->gain + carry, edge->rest -= edge->unit & -carry;
    return bits;
}

/* Cuts the rows of a block on a square grid that does not wrap. Its first cell is `at`. */
TLRI_INLINE void cut_square_rows(tlri_fov_block block, const tlri_cone_edges *edges,
                                 const tlri_lattice *lattice, tlri_place at) {
    tlri_plane centre = tlri_lattice_centre(lattice, at);
    tlri_plane first = {centre.x - edges->origin.x, centre.y - edges->origin.y};
    cone_edge_walk left = start_edge_walk(edges->normal[0], first, lattice->pitch);
    cone_edge_walk right = start_edge_walk(edges->normal[1], first, lattice->pitch);
    /* A union is the complement of the intersection of the complements. */
    const uint64_t flip = edges->convex ? 0 : UINT64_MAX;
    left.flip ^= flip, right.flip ^= flip;
    for (tlri_fov_row *row = block.rows; row < block.rows + block.row_count; row++) {
        uint64_t inside = (next_row_of_edge(&left) & next_row_of_edge(&right)) ^ flip;
        row->bits &= inside, row->in_sight &= inside;
    }
}

static void cut_any_rows(tlri_fov_block block, const tlri_cone_edges *edges,
                         const tlri_lattice *lattice, tlri_place at) {
    for (tlri_fov_row *row = block.rows; row < block.rows + block.row_count; row++, at.y++) {
        uint64_t inside = row->bits ? row_in_cone(edges, lattice, at) : 0;
        row->bits &= inside, row->in_sight &= inside;
    }
}

/*
 * Cuts the rows of a block, writes them again, and drops the empty ones at its ends. The viewer
 * lies on both edges, and so stays.
 */
TLRI_INLINE void cut_block(tlri_fov_result *seen, const tlri_cone_edges *edges,
                           const tlr_surface *surface) {
    tlri_fov_block block = seen->block;
    tlr_coords at = tlri_coords(surface, block.first);
    if (tlri_is_square_grid(surface) && !edges->period.x && !edges->period.y) {
        cut_square_rows(block, edges, &surface->lattice, (tlri_place){at.x, at.y});
    } else {
        cut_any_rows(block, edges, &surface->lattice, (tlri_place){at.x, at.y});
    }
    seen->result.count = tlri_fov_write_block(seen, block, false);
    while (!block.rows[block.row_count - 1].bits) block.row_count--;
    while (!block.rows->bits) block.rows++, block.row_count--, block.first += block.stride;
    seen->block = block;
}

/* The same code, compiled with the instructions that count and shift bits. */
TLRI_VECTOR_CODE static void cut_block_with_popcount(tlri_fov_result *seen,
                                                     const tlri_cone_edges *edges,
                                                     const tlr_surface *surface) {
    cut_block(seen, edges, surface);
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

void tlri_cut_to_cone(tlri_fov_result *seen, const tlr_query *query, tlr_cell viewer,
                      tlri_cone cone) {
    const tlr_surface *surface = query->world->surface;
    const tlri_lattice *lattice = &surface->lattice;
    tlr_coords at = tlri_coords(surface, viewer);
    tlri_cone_edges edges = tlri_edges_of_cone(surface, at, cone);
    if (seen->block.row_count) {
        if (TLRI_USES_SIMD(query)) {
            cut_block_with_popcount(seen, &edges, surface);
        } else {
            cut_block(seen, &edges, surface);
        }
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
