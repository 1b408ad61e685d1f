/* Yes-or-no line of sight between two cells on one level of a flat world, under any rule. */
#ifndef TLRI_FLAT_SIGHT_H
#define TLRI_FLAT_SIGHT_H

#include "sight/heights/cell_effects.h"
#include "world/columns.h"

/* The options of sight, resolved once for many lines. */
typedef struct tlri_flat_rule {
    const tlr_world *world;
    const tlr_sight_options *options;
    const uint64_t *walls; /* each of these layers is NULL if it is empty or ignored */
    const uint8_t *edges;
    const int32_t *elevation;
    const uint64_t *holes;        /* NULL too unless the levels are storeys */
    struct tlri_ray_cache *cache; /* NULL unless the caller supplies one */
    tlr_heights heights;          /* its rule is TLR_HEIGHTS_IGNORED without heights */
    bool has_objects;             /* features, spans or low walls count */
    bool needs_both_rays;
} tlri_flat_rule;

TLRI_INLINE bool tlri_has_objects(const tlr_world *world) {
    return tlri_feature_count(world) || tlri_span_count(world) || world->low_walls.count;
}

/* The options must have been through tlri_read_sight_rule(), and must outlast the rule. */
TLRI_INLINE void tlri_make_flat_rule(tlri_flat_rule *rule, const tlr_world *world,
                                     const tlr_sight_options *options) {
    const tlri_walls *walls = &world->walls[TLRI_SIGHT];
    const tlri_edge_walls *edges = &world->edges[TLRI_SIGHT];
    *rule = (tlri_flat_rule){
        .world = world,
        .options = options,
        .walls = walls->count ? walls->cells : NULL,
        .edges = edges->count ? (const uint8_t *)edges->bits : NULL,
        .holes = world->storeys.height && world->storeys.hole_count ? world->storeys.holes : NULL,
        .heights.rule = TLR_HEIGHTS_IGNORED,
        .needs_both_rays = options->both_rays};
    if (!tlri_uses_heights(options)) return;
    tlri_read_heights(world, options, &rule->heights);
    rule->elevation = world->elevation.count ? world->elevation.cells : NULL;
    rule->has_objects = tlri_has_objects(world);
    rule->needs_both_rays |= rule->heights.rule == TLR_HEIGHTS_TABLETOP;
}

typedef enum tlri_verdict {
    TLRI_CLEAR,
    TLRI_BLOCKED,
    TLRI_NO_RAY,    /* every ray leaves the map */
    TLRI_NEEDS_RAYS /* a rare case, which is left to the general code of rays.h */
} tlri_verdict;

/* Moves `to` to its nearest copy along a wrapped axis. False if two copies may be as near. */
TLRI_INLINE bool tlri_move_to_nearest_copy(int32_t from, int32_t *to, int32_t size) {
    int32_t apart = *to - from, excess = 2 * TLRI_ABS(apart) - size;
    if (excess > 0) *to += apart > 0 ? -size : size;
    return TLRI_ABS(excess) > 1;
}

/* Whether a line is the shortest between its ends, and strays across no border and no seam. */
TLRI_INLINE bool tlri_line_stays_inside(const tlr_surface *surface, tlri_place a, tlri_place b) {
    const tlr_surface_info *info = &surface->info;
    if ((info->wraps_x && 2 * TLRI_ABS(a.x - b.x) + 1 >= info->width) ||
        (info->wraps_y && 2 * TLRI_ABS(a.y - b.y) + 1 >= info->height)) {
        return false;
    }
    if (info->pattern == TLR_SQUARE) return info->layout == TLR_LAYOUT_DEFAULT;
    /* A ray can stray by one cell, and only along an axis that is shifted. */
    int32_t x = surface->lattice.parity.y, y = info->pattern == TLR_HEX && !x;
    return (TLRI_MIN(a.x, b.x) >= x) & (TLRI_MAX(a.x, b.x) < info->width - x) &
           (TLRI_MIN(a.y, b.y) >= y) & (TLRI_MAX(a.y, b.y) < info->height - y);
}

/* With `tests_walls` false only heights can block, which decides whether a lit wall shows. */
tlri_verdict tlri_flat_sight(const tlri_flat_rule *rule, tlr_cell from, tlr_cell to,
                             bool tests_walls);

/* tlri_filter_by_heights() for a flat world. */
tlr_status tlri_filter_flat_view(tlr_query *query, const tlri_flat_rule *rule, tlr_cell viewer,
                                 tlri_visible_cell *cell);

#endif
