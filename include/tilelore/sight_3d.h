/*
 * Line of sight in three dimensions, by voxel traversal through the columns of world_spans.h. A
 * voxel is the part of a cell from z to z + 1. It is solid below the cell's elevation, within an
 * opaque span, within a solid feature, and at any height in a cell that blocks sight. Walls on
 * edges are infinitely high too. The viewer and the target never block. Swapping them gives the
 * same answer, unless one of them sees through obstacles.
 *
 * Storeys are one space of voxels. There each z counts from the floor of its own cell's storey,
 * walls are as high as their storey, and a line passes between storeys where a floor is missing.
 */
#ifndef TILELORE_SIGHT_3D_H
#define TILELORE_SIGHT_3D_H

#include <tilelore/sight_cover.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * A viewer or a target. It is a span, which need not be in the world, and one of height 0 is a
 * point. Its eye is at half its height or, with TLR_SPAN_CHARACTER, at its top. The spans of its
 * `item` never block its sight. If `cell` is TLR_NO_CELL, the party is the span of `item` that
 * reaches highest, with `flags` added to that span's own; `z` and `height` must then be 0.
 */
typedef tlr_span tlr_party;

/* Returns a viewer or a target that is the point at height `z` in a cell. */
TLR_API tlr_party tlr_party_at(tlr_cell cell, int32_t z);

/* Returns a viewer or a target that is an item, wherever that stands when the question is asked. */
TLR_API tlr_party tlr_party_of(tlr_item item);

/* How the line between two eyes is traced. */
typedef enum tlr_sight_3d_method {
    /*
     * Sight is clear if the segment between the centres of the two eyes' voxels enters no solid,
     * and passes between no two solids that meet at an edge. A character's eye is the highest voxel
     * that it fills.
     */
    TLR_3D_EXACT,
    /*
     * Sight follows Bresenham's line, as in the POL server, and needs a square grid. A character's
     * eye is at z + height. The line leaks through diagonal walls and stepped floors.
     */
    TLR_3D_STEPPED
} tlr_sight_3d_method;

/*
 * The kinds of solid that a line can ignore: the ground and floors for cellars, or walls that are
 * also spans.
 */
enum { TLR_IGNORE_GROUND = 1, TLR_IGNORE_WALLS = 2, TLR_IGNORE_FEATURES = 4 };

#define TLR_ANY_RANGE INT32_MAX
#define TLR_DEFAULT_RANGE INT32_MIN /* 20 for TLR_3D_STEPPED, as in POL; otherwise no limit */

/* The options of a line of sight in three dimensions. Start from TLR_SIGHT_3D_OPTIONS. */
typedef struct tlr_sight_3d_options {
    size_t struct_size;
    tlr_sight_3d_method method;
    int32_t range;    /* in steps over the map; on flat squares a diagonal step counts 1 */
    uint32_t ignore;  /* TLR_IGNORE_* */
    bool see_through; /* as if each viewer had TLR_SPAN_SEES_THROUGH; the range still holds */
} tlr_sight_3d_options;

#define TLR_SIGHT_3D_OPTIONS                                                                       \
    { sizeof(tlr_sight_3d_options), TLR_3D_EXACT, TLR_DEFAULT_RANGE, 0, false }

/* Sets `*options`, a struct of `size` bytes, to the defaults in TLR_SIGHT_3D_OPTIONS. */
TLR_API tlr_status tlr_sight_3d_options_init(tlr_sight_3d_options *options, size_t size);

/* The first and the last voxel that a ray takes in one cell. */
typedef struct tlr_ray_passage {
    int32_t enter, leave;
} tlr_ray_passage;

/*
 * The explanation of a line of sight in 3D. It is valid until the query's next question. If the
 * parties stand on two storeys, then `passages`, `from_z`, `to_z` and `z` count from level 0.
 */
typedef struct tlr_sight_3d {
    const tlr_sight *sight;          /* the obstacle, its cell, and the ray's cells */
    const tlr_ray_passage *passages; /* the voxels in each of the ray's cells */
    const tlr_ray_extent *extents;   /* the part of the ray over each of its cells */
    tlr_party from, to;              /* the two parties, with their items looked up */
    int32_t from_z, to_z;            /* the heights of the two eyes */
    int32_t z;                       /* the height of the voxel that stopped the ray */
    tlr_span span; /* the span that stopped the ray, or the space that a feature fills */
} tlr_sight_3d;

/*
 * Tests line of sight between two parties. Returns TLR_VISIBLE or TLR_HIDDEN, or TLR_ERROR_STALE
 * for an item that is not in the world. `why` may be NULL, which is many times faster.
 */
TLR_API tlr_status tlr_line_of_sight_3d(tlr_query *query, const tlr_party *from,
                                        const tlr_party *to, const tlr_sight_3d_options *options,
                                        const tlr_sight_3d **why);

/* A viewer and its target, for tlr_lines_of_sight_3d(). */
typedef struct tlr_party_pair {
    tlr_party from, to;
} tlr_party_pair;

/*
 * Tests line of sight in three dimensions for many pairs, and writes one answer for each to
 * `visible`. If any party is invalid, the call fails and writes nothing.
 */
TLR_API tlr_status tlr_lines_of_sight_3d(tlr_query *query, const tlr_party_pair *pairs,
                                         size_t count, const tlr_sight_3d_options *options,
                                         bool *visible);

#ifdef __cplusplus
}
#endif

#endif
