/*
 * Bresenham's line in three dimensions: the method TLR_3D_STEPPED, which gives the voxels of the
 * POL server's line (realmlos.cpp). The longest axis moves in every step, and the other two are
 * rounded.
 *
 * POL visits each voxel. Ours uses the closed form to jump from column to column, and tests a whole
 * run of z at once, so a tall line costs no more than a level one. It always walks from the viewer,
 * and chooses the rounding of halves that POL's own start would give (tlri_steps_backwards()).
 */
#include "sight/ray/geodesics.h"
#include "sight/voxel/voxel.h"

enum { AXIS_X, AXIS_Y, AXIS_Z };
enum { SLOT_NORTH, SLOT_EAST, SLOT_SOUTH, SLOT_WEST };

typedef struct digital_line {
    int64_t delta[3], steps;
    int64_t half; /* added before dividing, so that halves round away from POL's start */
} digital_line;

/* How far the line has moved along an axis after `step` steps. */
static int64_t moved_by(const digital_line *digital, int axis, int64_t step) {
    return (2 * step * TLRI_ABS(digital->delta[axis]) + digital->half) /
           (2 * TLRI_MAX(digital->steps, 1));
}

static int32_t offset_at(const digital_line *digital, int axis, int64_t step) {
    int64_t moved = moved_by(digital, axis, step);
    return (int32_t)(digital->delta[axis] < 0 ? -moved : moved);
}

/* The first step after `step` at which an axis moves, or one past the last. */
static int64_t next_move(const digital_line *digital, int axis, int64_t step) {
    int64_t length = TLRI_ABS(digital->delta[axis]), moved = moved_by(digital, axis, step);
    if (moved == length) return digital->steps + 1;
    return (2 * digital->steps * (moved + 1) - digital->half + 2 * length - 1) / (2 * length);
}

static tlr_ray_extent extent_of_steps(const digital_line *digital, int64_t first, int64_t end) {
    double steps = (double)digital->steps;
    return (tlr_ray_extent){first ? ((double)first - 0.5) / steps : 0,
                            end > digital->steps ? 1 : ((double)end - 0.5) / steps};
}

static bool meets_edge(const tlri_line_3d *line, tlr_cell cell, uint32_t slot, tlr_ray_passage z,
                       tlri_voxel_hit *solid) {
    /* A step that changes storey crosses the edge on the upper one, whichever way it runs. */
    int32_t highest = TLRI_MAX(z.enter, z.leave);
    bool changes = tlri_storey_of_voxel(line, z.enter) != tlri_storey_of_voxel(line, z.leave);
    return tlri_find_edge_wall(line, cell, slot, changes ? highest : z.leave, highest, solid);
}

static bool meets_edges(const tlri_line_3d *line, tlr_cell cell, uint32_t first, uint32_t second,
                        tlr_ray_passage z, tlri_voxel_hit *solid) {
    tlr_cell side = tlri_step(line->world->surface, cell, first).cell;
    return meets_edge(line, cell, first, z, solid) || meets_edge(line, side, second, z, solid);
}

/*
 * A diagonal step is stopped only if both ways round its corner have a wall on an edge. `z` holds
 * the heights before and after the step.
 */
static bool step_meets_edge(const tlri_line_3d *line, tlr_cell cell, tlri_offset move,
                            tlr_ray_passage z, tlri_voxel_hit *solid) {
    uint32_t across = move.x > 0 ? SLOT_EAST : SLOT_WEST;
    uint32_t along = move.y > 0 ? SLOT_SOUTH : SLOT_NORTH;
    if (!move.x || !move.y) return meets_edge(line, cell, move.x ? across : along, z, solid);
    tlri_voxel_hit unused;
    return meets_edges(line, cell, along, across, z, &unused) &&
           meets_edges(line, cell, across, along, z, solid);
}

/* A step to another cell and storey at once is stopped only if both cells have that floor. */
static bool step_meets_floor(const tlri_line_3d *line, tlr_cell from, tlr_cell to,
                             tlr_ray_passage z, tlri_voxel_hit *solid) {
    return tlri_find_floor(line, from, z, solid) && tlri_find_floor(line, to, z, solid);
}

static tlr_status follow_steps(tlr_query *query, const tlri_line_3d *line, tlri_place goal,
                               tlri_trace_3d *trace) {
    const tlr_surface *surface = line->world->surface;
    tlr_coords start = tlri_coords(surface, line->from.cell);
    int64_t dx = (int64_t)goal.x - start.x, dy = (int64_t)goal.y - start.y;
    int64_t dz = (int64_t)line->to.z - line->from.z;
    int64_t steps = TLRI_MAX(TLRI_MAX(TLRI_ABS(dx), TLRI_ABS(dy)), TLRI_ABS(dz));
    digital_line digital = {{dx, dy, dz}, steps, steps - tlri_steps_backwards(line, dx, dy)};

    tlri_voxel_hit solid;
    bool clear = true;
    tlri_place last = {start.x, start.y};
    int32_t last_z = line->from.z;
    for (int64_t step = 0, next; step <= steps && (clear || trace); step = next) {
        next = TLRI_MIN(next_move(&digital, AXIS_X, step), next_move(&digital, AXIS_Y, step));
        tlri_place place = {start.x + offset_at(&digital, AXIS_X, step),
                            start.y + offset_at(&digital, AXIS_Y, step)};
        tlr_ray_passage passage = {line->from.z + offset_at(&digital, AXIS_Z, step),
                                   line->from.z + offset_at(&digital, AXIS_Z, next - 1)};
        tlr_cell cell = tlri_cell_at(surface, place, start.level);
        if (clear && step > 0) {
            tlri_offset move = {place.x - last.x, place.y - last.y};
            tlr_cell before = tlri_cell_at(surface, last, start.level);
            tlr_ray_passage z = {last_z, passage.enter};
            clear = !step_meets_edge(line, before, move, z, &solid) &&
                    !step_meets_floor(line, before, cell, z, &solid);
        }
        clear = clear && !tlri_find_solid(line, cell, passage, &solid);
        if (!tlri_trace_3d_add(trace, &query->allocator, cell, passage,
                               extent_of_steps(&digital, step, next), clear)) {
            return TLRI_OUT_OF_MEMORY(&query->error);
        }
        last = place, last_z = passage.leave;
    }
    if (trace && !clear) trace->solid = solid;
    return clear ? TLR_VISIBLE : TLR_HIDDEN;
}

tlr_status tlri_bresenham_3d(tlr_query *query, const tlri_line_3d *line, tlri_trace_3d *trace) {
    tlri_chart chart;
    tlri_flat_targets aims;
    tlri_chart_cell(&chart, line->world->surface, line->from.cell, NULL);
    tlri_targets_of_cell(&chart, line->to.cell, &aims);
    tlr_status status = TLR_HIDDEN;
    for (size_t i = 0; i < aims.count && status == TLR_HIDDEN; i++) {
        tlri_trace_3d_clear(trace);
        status = follow_steps(query, line, aims.items[i].place, trace);
    }
    return status;
}
