/* One line of sight in three dimensions, as its kernels share it. */
#ifndef TLRI_VOXEL_H
#define TLRI_VOXEL_H

#include "world/buildings.h"
#include "world/columns.h"
#include "world/query.h"

#include <tilelore/sight_3d.h>

typedef struct tlri_eye {
    tlr_cell cell;
    int32_t z;
    const tlr_party *party;
} tlri_eye;

/*
 * A checked query: its two ends and its resolved options. With storeys a line still runs over the
 * cells of one level, from whose floor its heights count, and a voxel's z tells its storey.
 */
typedef struct tlri_line_3d {
    const tlr_world *world;
    tlr_sight_3d_method method;
    uint32_t ignore;
    bool sees_through;
    bool has_wide_party; /* either party may own spans outside its own cell */
    tlri_eye from, to;
    int32_t level; /* with storeys, that of its cells */
} tlri_line_3d;

/* How many storeys above the line's level a voxel lies. The lowest and the highest are endless. */
TLRI_INLINE int32_t tlri_storey_of_voxel(const tlri_line_3d *line, int32_t z) {
    int32_t height = line->world->storeys.height;
    if (!height || (uint32_t)z < (uint32_t)height) return 0;
    int32_t storey = (int32_t)tlri_floor_div(z, height);
    return TLRI_CLAMP(storey, -line->level, line->world->surface->info.levels - 1 - line->level);
}

/* The cell that lies so many storeys above one of the line's. */
TLRI_INLINE tlr_cell tlri_cell_on_storey(const tlri_line_3d *line, tlr_cell cell, int32_t storey) {
    return cell + (tlr_cell)storey * tlri_cells_of_a_level(line->world);
}

/* What stops a ray. */
typedef struct tlri_voxel_hit {
    tlr_obstacle obstacle;
    tlr_cell cell, beside;
    uint32_t slot;
    int32_t z;
    tlr_span span;
} tlri_voxel_hit;

/* Whether any voxel that a ray takes in a cell is solid. If so, `solid` receives the first. */
bool tlri_find_solid(const tlri_line_3d *line, tlr_cell cell, tlr_ray_passage passage,
                     tlri_voxel_hit *solid);

/* Whether a floor lies between two voxels of a cell that touch. If so, `solid` receives it. */
bool tlri_find_floor(const tlri_line_3d *line, tlr_cell cell, tlr_ray_passage step,
                     tlri_voxel_hit *solid);

/*
 * Whether an edge that a ray crosses at `z` has a wall. If so, `solid` receives it. A low wall
 * must reach `highest`, which is above `z` if the ray changes its z at that edge.
 */
bool tlri_find_edge_wall(const tlri_line_3d *line, tlr_cell cell, uint32_t slot, int32_t z,
                         int32_t highest, tlri_voxel_hit *solid);

/* The cells and voxels that one ray takes, recorded for an explanation. */
typedef struct tlri_trace_3d {
    tlri_cell_array cells;
    TLRI_ARRAY(tlr_ray_passage) passages;
    TLRI_ARRAY(tlr_ray_extent) extents;
    size_t reached;
    tlri_voxel_hit solid;
} tlri_trace_3d;

/* Both calls accept a NULL trace. Adding returns false when memory runs out. */
void tlri_trace_3d_clear(tlri_trace_3d *trace);
bool tlri_trace_3d_add(tlri_trace_3d *trace, const tlr_allocator *allocator, tlr_cell cell,
                       tlr_ray_passage passage, tlr_ray_extent extent, bool is_reached);

/*
 * The exact and the stepped method. Each returns TLR_VISIBLE, TLR_HIDDEN or TLR_ERROR_MEMORY.
 * `trace` may be NULL. Of equally short rays around a wrap, it receives a clear one, or else the
 * last.
 */
tlr_status tlri_traverse_voxels(tlr_query *query, const tlri_line_3d *line, tlri_trace_3d *trace);
tlr_status tlri_bresenham_3d(tlr_query *query, const tlri_line_3d *line, tlri_trace_3d *trace);

/* TLR_VISIBLE if the two cells are within range, else TLR_HIDDEN, or TLR_ERROR_MEMORY. */
tlr_status tlri_within_range(tlr_query *query, tlr_cell from, tlr_cell to, int32_t range);

/*
 * Whether `stepped` draws its line from the target. As in POL, it starts at the end with the lower
 * y, and then the lower feet. The lower eye, and then the lower x, settle what POL leaves one-way.
 */
TLRI_INLINE bool tlri_steps_backwards(const tlri_line_3d *line, int64_t dx, int64_t dy) {
    int32_t dz = line->to.party->z - line->from.party->z;
    if (dz == 0) dz = line->to.z - line->from.z;
    return (dy < 0) | ((dy == 0) & ((dz < 0) | ((dz == 0) & (dx < 0))));
}

#endif
