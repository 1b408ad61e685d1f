/*
 * Fast voxel traversal on a square grid, after Amanatides and Woo, "A Fast Voxel Traversal
 * Algorithm for Ray Tracing" (1987). `next_x` and `next_y` are their tMaxX and tMaxY, and
 * `period_x` and `period_y` their tDeltas. Ours differs in three ways:
 *
 *   - The ray's parameter is its z, in fixed point, so each crossing also gives the height there.
 *   - It steps from column to column, and tests a whole run of z against a column's bits at once.
 *   - Ties at the edges of voxels are detected exactly. The hard ones go to voxel_traversal.c.
 *
 *     z ^          ___--+
 *       |    +__--'     |       one step for each column, from the z at which the
 *       +--''|          |       ray enters it to the z at which it leaves
 *       start   next_x    next_x + period_x
 *
 * The stepped method is a 3D DDA in the same fixed point. Both loops have one branch in a step.
 */
#include "sight/voxel/grid_traversal.h"

#include "world/features.h"

/*
 * Positions have 32 bits of fraction. Within TLRI_GRID_REACH their error stays below half of
 * EPSILON, and a position that is not whole misses a whole number by at least four times EPSILON.
 */
#define FIXED_ONE (INT64_C(1) << 32)
#define EPSILON (INT64_C(1) << 20)

static int32_t whole_part(int64_t fixed) {
    return (int32_t)(fixed >> 32);
}

/* What a world holds, so that each loop is compiled to read no more than that. */
typedef enum grid_content { ONLY_SPANS, SPANS_AND_GROUND, ANYTHING } grid_content;

typedef struct grid_layers {
    const tlr_world *world;
    const uint16_t *column_of;
    const tlri_pool *regions;
    const int32_t *ground;
} grid_layers;

TLRI_INLINE grid_content read_layers(const tlri_line_3d *line, grid_layers *layers) {
    const tlr_world *world = line->world;
    *layers = (grid_layers){world, NULL, NULL, world->elevation.cells};
    if (!world->spans) return ANYTHING;
    layers->column_of = world->spans->column_of;
    layers->regions = world->spans->regions;
    if (world->storeys.hole_count) return ANYTHING;
    bool has_walls =
        world->walls[TLRI_SIGHT].count || world->edges[TLRI_SIGHT].count || world->low_walls.count;
    if (has_walls && !(line->ignore & TLR_IGNORE_WALLS)) return ANYTHING;
    if (tlri_feature_count(world) && !(line->ignore & TLR_IGNORE_FEATURES)) return ANYTHING;
    if (line->ignore & TLR_IGNORE_GROUND) return ONLY_SPANS;
    if (world->elevation.count) return SPANS_AND_GROUND;
    return (line->from.z | line->to.z) < 0 ? ANYTHING : ONLY_SPANS;
}

TLRI_INLINE const tlri_column *column_in(const grid_layers *layers, tlr_cell cell) {
    const tlri_column *columns = layers->regions[cell >> TLRI_REGION_SHIFT].records;
    return &columns[layers->column_of[cell]];
}

/* How many voxels from `z` up are certain to be free of spans. */
TLRI_INLINE int32_t free_run(const tlri_column *column, int32_t z) {
    return tlri_lowest_bit(tlri_column_bits(column, z) | UINT64_C(1) << TLRI_COLUMN_RUN);
}

TLRI_INLINE bool has_edge_wall(const tlr_world *world, tlr_cell cell) {
    return (world->edges[TLRI_SIGHT].count &&
            ((const uint8_t *)world->edges[TLRI_SIGHT].bits)[cell]) ||
           tlri_low_wall_may_reach(world, cell);
}

/* Whether things of other storeys may reach into a cell. */
TLRI_INLINE bool adjoins_hole(const tlr_world *world, tlr_cell cell) {
    if (!world->storeys.hole_count) return false;
    tlr_cell above = cell + tlri_cells_of_a_level(world);
    return tlri_lacks_floor(world, cell) ||
           (world->spans && above < world->cell_count && tlri_lacks_floor(world, above));
}

/* False only if nothing is solid from `low` to `high`, and no edge of the cell has a wall. */
TLRI_INLINE bool may_block(const grid_layers *layers, grid_content content, tlr_cell cell,
                           int32_t low, int32_t high) {
    if (content == ANYTHING) {
        const tlr_world *world = layers->world;
        return low < tlri_elevation(world, cell) || tlri_blocked(world, TLRI_SIGHT, cell) ||
               has_edge_wall(world, cell) || tlri_first_feature(world, cell) ||
               adjoins_hole(world, cell) ||
               (world->spans && free_run(column_in(layers, cell), low) <= high - low);
    }
    const tlri_column *column = column_in(layers, cell);
    if (content == SPANS_AND_GROUND && TLRI_UNLIKELY(low < layers->ground[cell])) return true;
    return TLRI_UNLIKELY(free_run(column, low) <= high - low);
}

/*
 * Whether a run of voxels holds a solid. The column's bits usually decide: they are exact within
 * its window, but do not say which item owns a span.
 */
TLRI_INLINE bool does_block(const tlri_line_3d *line, const grid_layers *layers,
                            grid_content content, tlr_cell cell, int32_t low, int32_t high) {
    if (content != ANYTHING && cell != line->from.cell && cell != line->to.cell) {
        if (content == SPANS_AND_GROUND && low < layers->ground[cell]) return true;
        const tlri_column *column = column_in(layers, cell);
        int32_t run = free_run(column, low);
        if (run > high - low) return false;
        bool is_exact = (uint32_t)(low + run - column->window) < TLRI_COLUMN_BITS;
        if (is_exact && run < TLRI_COLUMN_RUN && !line->has_wide_party) return true;
    }
    tlri_voxel_hit solid;
    return tlri_find_solid(line, cell, (tlr_ray_passage){low, high}, &solid);
}

/* ---- Exact ---- */

/*
 * The segment, from its lower end. A point on it is identified by its z plus EPSILON. The slope is
 * rounded up, so that z rises even on a level ray and can order the crossings.
 */
typedef struct grid_segment {
    tlr_cell first, last;
    int32_t step_x, step_y; /* from cell number to cell number */
    int64_t start, end;
    int64_t next_x, next_y, period_x, period_y; /* of the crossings from cell to cell */
} grid_segment;

TLRI_INLINE grid_segment make_segment(const tlri_line_3d *line, tlri_offset offset) {
    int32_t rise = line->to.z - line->from.z, sign = rise >> 31 | 1;
    int32_t across = TLRI_ABS(offset.x), along = TLRI_ABS(offset.y);
    /* The segment is divided into ticks, so that each crossing falls on a whole tick. */
    int32_t half_x = along + !along, half_y = across + !across, ticks = 2 * half_x * half_y;
    int64_t slope = (int64_t)((uint64_t)(rise * sign) * FIXED_ONE / (uint32_t)ticks) + 1;
    int64_t start = TLRI_MIN(line->from.z, line->to.z) * FIXED_ONE + FIXED_ONE / 2 + EPSILON;
    tlr_cell swap = (line->from.cell ^ line->to.cell) & (tlr_cell)(rise >> 31);
    return (grid_segment){line->from.cell ^ swap,
                          line->to.cell ^ swap,
                          (offset.x >> 31 | 1) * sign,
                          (offset.y >> 31 | 1) * sign * line->world->surface->info.width,
                          start,
                          start + ticks * slope,
                          start + (half_x + !across * ticks) * slope,
                          start + (half_y + !along * ticks) * slope,
                          slope * 2 * half_x,
                          slope * 2 * half_y};
}

/* The voxels just before and just after a point. They differ where its z is whole. */
TLRI_INLINE tlri_min_max voxels_at(int64_t point) {
    return (tlri_min_max){whole_part(point - 2 * EPSILON), whole_part(point)};
}

/*
 * A segment may graze one solid. Two at the same point may block it, which the general kernel
 * decides.
 */
typedef struct graze_state {
    int64_t grazed_at;
    bool is_unsure;
} graze_state;

TLRI_INLINE bool stops_segment(const tlri_line_3d *line, const grid_layers *layers,
                               grid_content content, const grid_segment *segment, tlr_cell cell,
                               int64_t entered, int64_t left, graze_state *grazes) {
    tlri_min_max enter = voxels_at(entered), leave = voxels_at(left);
    if (entered == left) {
        tlr_cell beside = cell - (tlr_cell)segment->step_x + (tlr_cell)segment->step_y;
        grazes->is_unsure |= may_block(layers, content, beside, enter.least, enter.most);
        return false;
    }
    if (does_block(line, layers, content, cell, enter.most, leave.least)) return true;
    grazes->is_unsure |= enter.least != enter.most && grazes->grazed_at == entered;
    grazes->grazed_at = left;
    /* At a corner, the side cell that comes next answers for the edges. */
    if (content != ANYTHING || cell == segment->last || segment->next_x == segment->next_y ||
        !has_edge_wall(layers->world, cell))
        return false;
    uint32_t exit = segment->next_y < segment->next_x ? (segment->step_y > 0 ? 2 : 0)
                                                      : (segment->step_x > 0 ? 1 : 3);
    tlri_voxel_hit solid;
    return tlri_find_edge_wall(line, cell, exit, leave.most, leave.most, &solid);
}

/* Through a corner it steps along x first, and leaves that side cell as soon as it enters. */
TLRI_INLINE tlr_status walk_segment(const tlri_line_3d *line, const grid_layers *layers,
                                    grid_content content, tlri_offset offset) {
    grid_segment segment = make_segment(line, offset);
    graze_state grazes = {INT64_MIN, false};
    tlr_cell cell = segment.first;
    for (int64_t entered = segment.start;;) {
        int64_t left = TLRI_MIN(segment.next_x, segment.next_y);
        if (may_block(layers, content, cell, voxels_at(entered).least, voxels_at(left).most) &&
            stops_segment(line, layers, content, &segment, cell, entered,
                          TLRI_MIN(left, segment.end), &grazes)) {
            return TLR_HIDDEN;
        }
        if (cell == segment.last) return grazes.is_unsure ? TLR_OK : TLR_VISIBLE;
        int64_t along = (segment.next_y - segment.next_x) >> 63;
        cell += (tlr_cell)(segment.step_x + ((segment.step_y - segment.step_x) & along));
        segment.next_x += segment.period_x & ~along;
        segment.next_y += segment.period_y & along;
        entered = left;
    }
}

/* ---- Stepped ---- */

typedef struct grid_axis {
    int64_t at, step;
} grid_axis;

/* `rounding` decides which way an exact half goes. */
TLRI_INLINE grid_axis make_axis(int32_t start, int32_t delta, int64_t share, int64_t rounding) {
    return (grid_axis){start * FIXED_ONE + FIXED_ONE / 2 + (delta >> 31 | 1) * rounding,
                       delta * share};
}

TLRI_INLINE tlr_status walk_steps(const tlri_line_3d *line, const grid_layers *layers,
                                  grid_content content, tlri_offset offset) {
    int32_t rise = line->to.z - line->from.z, width = line->world->surface->info.width;
    int32_t steps = TLRI_MAX(TLRI_MAX(TLRI_ABS(offset.x), TLRI_ABS(offset.y)), TLRI_ABS(rise));
    if (steps > TLRI_GRID_REACH || steps == 0) return TLR_OK;
    int64_t share = UINT32_MAX / (uint32_t)steps;
    int64_t rounding = EPSILON - 2 * EPSILON * tlri_steps_backwards(line, offset.x, offset.y);
    grid_axis x = make_axis(0, offset.x, share, rounding),
              y = make_axis(0, offset.y, share, rounding);
    grid_axis z = make_axis(line->from.z, rise, share, rounding);

    tlr_cell start = line->from.cell;
    if (content == ANYTHING && has_edge_wall(layers->world, start)) return TLR_OK;
    while (--steps) {
        x.at += x.step, y.at += y.step, z.at += z.step;
        tlr_cell cell = start + (tlr_cell)(whole_part(y.at) * width + whole_part(x.at));
        int32_t height = whole_part(z.at);
        if (!may_block(layers, content, cell, height, height)) continue;
        if (does_block(line, layers, content, cell, height, height)) return TLR_HIDDEN;
        if (content == ANYTHING && has_edge_wall(layers->world, cell)) return TLR_OK;
    }
    return content == ANYTHING && has_edge_wall(layers->world, line->to.cell) ? TLR_OK
                                                                              : TLR_VISIBLE;
}

/* ---- Each loop, compiled for each content and for each kind of processor ---- */

TLRI_INLINE tlr_status walk_content(const tlri_line_3d *line, const grid_layers *layers,
                                    grid_content content, tlri_offset offset) {
    return line->method == TLR_3D_STEPPED ? walk_steps(line, layers, content, offset)
                                          : walk_segment(line, layers, content, offset);
}

TLRI_INLINE tlr_status walk_grid(const tlri_line_3d *line, tlri_offset offset) {
    grid_layers layers;
    switch (read_layers(line, &layers)) {
    case ONLY_SPANS: return walk_content(line, &layers, ONLY_SPANS, offset);
    case SPANS_AND_GROUND: return walk_content(line, &layers, SPANS_AND_GROUND, offset);
    default: return walk_content(line, &layers, ANYTHING, offset);
    }
}

tlr_status tlri_traverse_grid(const tlri_line_3d *line, tlri_offset offset) {
    return walk_grid(line, offset);
}

#if TLRI_HAS_AVX2
TLRI_VECTOR_CODE tlr_status tlri_traverse_grid_bmi(const tlri_line_3d *line, tlri_offset offset) {
    return walk_grid(line, offset);
}
#endif
