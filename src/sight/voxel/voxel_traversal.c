/*
 * Exact voxel traversal on any surface: the method TLR_3D_EXACT. Like Amanatides and Woo, "A Fast
 * Voxel Traversal Algorithm for Ray Tracing" (1987), it visits the voxels that a segment crosses,
 * in order. Ours takes the cells from the 2D rays (ray/rays.h), tests a whole run of z in each
 * column at once, and uses exact fractions, so that ties are decided by a rule and not by rounding:
 *
 *     # | .      A segment through the edge between voxels may pass on either side,
 *     --+--      so one solid does not block it, and two diagonal solids do.
 *     . | #
 *
 * Seen from above, the two nudged rays part at such a corner and meet again, and each time the
 * segment may take either branch. Where it changes z and cell at the same point, it may do either
 * first. It is clear if some such chain of free voxels, each sharing a face with the last, joins
 * the two eyes.
 */
#include "sight/line/sampler.h"
#include "sight/ray/fractions.h"
#include "sight/voxel/voxel.h"

/* The voxels just before and just after a point of the segment, and whether each can be reached. */
typedef struct ray_front {
    int32_t before, after;
    bool has_before, has_after;
    tlri_voxel_hit solid; /* the last solid that was hit */
} ray_front;

static bool is_reachable(const ray_front *front) {
    return front->has_before || front->has_after;
}

/*
 * Moves the front to a fraction of the segment. It counts in half voxels, since the segment starts
 * at the centre of one.
 */
static void move_front(const tlri_line_3d *line, tlri_fraction share, ray_front *front) {
    int64_t rise = (int64_t)line->to.z - line->from.z, halves = 2 * TLRI_ABS(rise);
    int32_t before = (int32_t)(-tlri_share_of(-halves, share) / 2);
    int32_t after = (int32_t)((tlri_share_of(halves, share) + 1) / 2);
    front->before = line->from.z + (rise < 0 ? -before : before);
    front->after = line->from.z + (rise < 0 ? -after : after);
}

static bool is_free(const tlri_line_3d *line, tlr_cell cell, int32_t first, int32_t last,
                    ray_front *front) {
    return !tlri_find_solid(line, cell, (tlr_ray_passage){first, last}, &front->solid);
}

static bool meets_floor(const tlri_line_3d *line, tlr_cell cell, ray_front *front) {
    return front->before != front->after &&
           tlri_find_floor(line, cell, (tlr_ray_passage){front->before, front->after},
                           &front->solid);
}

/* Takes the front through one cell of a ray, and returns the voxels whose inside it crosses. */
static tlr_ray_passage cross_cell(const tlri_line_3d *line, const tlri_ray *ray, size_t index,
                                  ray_front *front) {
    tlr_cell cell = ray->cells[index].cell;
    tlr_ray_passage passage = {front->after, front->after};
    bool by_before = front->has_before && is_free(line, cell, front->before, front->before, front);
    bool enters = front->has_after || (by_before && !meets_floor(line, cell, front));
    if (ray->cells[index].flags & TLRI_RAY_TOUCHED) {
        front->has_before = by_before;
    } else {
        move_front(line, ray->fractions[index + 1], front);
        passage.leave = front->before;
        enters = enters && is_free(line, cell, passage.enter, passage.leave, front);
        front->has_before = enters;
        enters = enters && !meets_floor(line, cell, front);
    }
    front->has_after = enters && is_free(line, cell, front->after, front->after, front);
    return passage;
}

static void cross_edge(const tlri_line_3d *line, tlri_ray_cell from, ray_front *front) {
    /* A ray that grazes the top of a low wall passes over it, whichever way it runs. */
    int32_t highest = TLRI_MAX(front->before, front->after);
    if (!is_reachable(front)) return;
    bool stops =
        tlri_find_edge_wall(line, from.cell, from.exit, front->after, highest, &front->solid);
    front->has_after &= !stops;
    if (tlri_storey_of_voxel(line, front->before) != tlri_storey_of_voxel(line, front->after))
        stops =
            tlri_find_edge_wall(line, from.cell, from.exit, front->before, highest, &front->solid);
    front->has_before &= !stops;
}

typedef struct traversal {
    const tlri_line_3d *line;
    const tlr_allocator *allocator;
    bool failed;
} traversal;

static void visit_cell(traversal *walk, const tlri_ray *ray, size_t index, ray_front *front,
                       tlri_trace_3d *trace) {
    tlr_ray_passage passage = cross_cell(walk->line, ray, index, front);
    if (!trace || (ray->cells[index].flags & TLRI_RAY_TOUCHED)) return;
    tlr_ray_extent extent = tlri_extent_between(ray->fractions[index], ray->fractions[index + 1]);
    if (!tlri_trace_3d_add(trace, walk->allocator, ray->cells[index].cell, passage, extent,
                           is_reachable(front))) {
        walk->failed = true;
    }
}

/* Follows one ray from the shared cell `from` up to, but not into, the next shared cell `to`. */
static ray_front follow_branch(traversal *walk, const tlri_ray *ray, size_t from, size_t to,
                               ray_front front, tlri_trace_3d *trace) {
    for (size_t i = from; i < to; i++) {
        if (i > from) visit_cell(walk, ray, i, &front, trace);
        cross_edge(walk->line, ray->cells[i], &front);
    }
    return front;
}

/* Moves both indices on to the next cell that the two rays share. They always share the last. */
static void find_next_shared_cell(const tlri_ray *rays, size_t at[2]) {
    for (at[0]++, at[1]++;;) {
        int order = tlri_compare_fractions(rays[0].fractions[at[0]], rays[1].fractions[at[1]]);
        if (order == 0 && rays[0].cells[at[0]].cell == rays[1].cells[at[1]].cell) return;
        if (order == 0) {
            order =
                tlri_compare_fractions(rays[0].fractions[at[0] + 1], rays[1].fractions[at[1] + 1]);
        }
        bool second_moves = at[0] + 1 == rays[0].count || (order > 0 && at[1] + 1 < rays[1].count);
        if (second_moves && at[1] + 1 == rays[1].count) return;
        at[second_moves]++;
    }
}

static ray_front follow_both_branches(traversal *walk, const tlri_ray *rays, size_t at[2],
                                      ray_front front, tlri_trace_3d *trace) {
    size_t from[2] = {at[0], at[1]};
    find_next_shared_cell(rays, at);
    ray_front sides[2];
    for (int side = 0; side < 2; side++) {
        sides[side] = follow_branch(walk, &rays[side], from[side], at[side], front, NULL);
    }
    int best = sides[1].has_after > sides[0].has_after ||
               is_reachable(&sides[1]) > is_reachable(&sides[0]);
    if (trace) (void)follow_branch(walk, &rays[best], from[best], at[best], front, trace);

    ray_front merged = sides[best];
    const tlri_voxel_hit *other = &sides[1 - best].solid;
    merged.has_before |= sides[1 - best].has_before;
    if (is_reachable(&front) && !is_reachable(&merged) && merged.solid.beside == TLR_NO_CELL &&
        other->cell != merged.solid.cell) {
        merged.solid.beside = other->cell;
    }
    return merged;
}

static bool traverse_pair(traversal *walk, const tlri_ray_pair *pair, tlri_trace_3d *trace) {
    const tlri_ray *ray = &pair->rays[0];
    ray_front front = {walk->line->from.z, walk->line->from.z, false, true, {0}};
    size_t at[2] = {0, 0};
    visit_cell(walk, ray, 0, &front, trace);
    while (at[0] + 1 < ray->count && (trace || is_reachable(&front))) {
        if (pair->count == 2) {
            front = follow_both_branches(walk, pair->rays, at, front, trace);
        } else {
            cross_edge(walk->line, ray->cells[at[0]++], &front);
        }
        visit_cell(walk, ray, at[0], &front, trace);
    }
    if (trace && !is_reachable(&front)) trace->solid = front.solid;
    return is_reachable(&front);
}

/* Samples one point in each step, which rejects most hidden lines without tracing their rays. */
static bool is_surely_hidden(const tlri_line_3d *line) {
    tlri_line_sampler sampler;
    ray_front front;
    if (!tlri_line_sampler_start(&sampler, line->world->surface, line->from.cell, line->to.cell)) {
        return false;
    }
    while (tlri_line_sampler_next(&sampler, line->world->surface)) {
        move_front(line, sampler.at, &front);
        if (sampler.cell == TLR_NO_CELL ||
            !is_free(line, sampler.cell, front.before, front.after, &front)) {
            return true;
        }
    }
    return false;
}

tlr_status tlri_traverse_voxels(tlr_query *query, const tlri_line_3d *line, tlri_trace_3d *trace) {
    if (!trace && is_surely_hidden(line)) return TLR_HIDDEN;
    tlri_rays rays;
    tlr_status status = tlri_find_rays(query, line->from.cell, line->to.cell, true, &rays);
    if (status < 0) return status;
    traversal walk = {line, &query->allocator, false};
    bool visible = false;
    for (size_t i = 0; i < rays.count && !visible; i++) {
        tlri_trace_3d_clear(trace);
        visible = traverse_pair(&walk, &rays.pairs[i], trace);
    }
    if (walk.failed) return TLRI_OUT_OF_MEMORY(&query->error);
    return visible ? TLR_VISIBLE : TLR_HIDDEN;
}
