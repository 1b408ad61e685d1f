#include "sight/ray_walker.h"

/* A corner that lies on the ray itself is to the right of the left nudge, and the other way about.
 */
static bool walker_passes_left_of(const tlri_ray_walker *walker, int64_t side) {
    return side >= (int64_t)walker->nudge;
}

static bool walker_misses_diamond(const tlri_ray_walker *walker, const int64_t *sides) {
    int to_the_right = 0;
    for (int i = 0; i < 4; i++)
        to_the_right += walker_passes_left_of(walker, sides[i] + sides[i + 1]);
    return to_the_right % 4 == 0;
}

/* Corners run clockwise, so the ray leaves between one to its left and the next, to its right. */
static bool walker_look(tlri_ray_walker *walker, const tlri_chart *chart) {
    tlri_vector corners[TLRI_MOST_SIDES + 1];
    int64_t sides[TLRI_MOST_SIDES + 1] = {0};
    uint32_t count = tlri_tile_outline(chart, walker->tile, corners);
    for (uint32_t i = 0; i <= count; i++) sides[i] = tlri_side_of(walker->normal, corners[i]);
    bool left = false, right = false;
    walker->exit = walker->along = TLRI_NO_SIDE;
    for (uint32_t i = 0; i < count; i++) {
        left |= sides[i] < 0;
        right |= sides[i] > 0;
        walker->met_corner |= sides[i] == 0;
        if (sides[i] == 0 && sides[i + 1] == 0) walker->along = (uint8_t)i;
        if (!walker_passes_left_of(walker, sides[i]) &&
            walker_passes_left_of(walker, sides[i + 1])) {
            walker->exit = (uint8_t)i;
        }
    }
    if (walker->exit == TLRI_NO_SIDE) return false;
    walker->at_corner = sides[walker->exit] == 0 || sides[walker->exit + 1] == 0;
    walker->flags = !(left && right) && walker->along == TLRI_NO_SIDE ? TLRI_RAY_TOUCHED : 0;
    if (chart->surface->info.pattern == TLR_SQUARE && count == 4) {
        if (walker_misses_diamond(walker, sides)) walker->flags |= TLRI_RAY_CUT;
        for (int i = 0; i < 4; i++) walker->met_corner |= sides[i] + sides[i + 1] == 0;
    }
    return true;
}

static bool walker_is_at(const tlri_ray_walker *walker, const tlri_chart *chart,
                         const tlri_aim *aim) {
    return chart->lattice ? tlri_same_place(walker->tile.place, aim->place)
                          : walker->tile.cell == aim->cell;
}

bool tlri_ray_start(tlri_ray_walker *walker, const tlri_chart *chart, const tlri_aim *aim,
                    tlri_nudge nudge) {
    *walker = (tlri_ray_walker){.tile = chart->start,
                                .normal = tlri_ray_normal(chart, aim->direction),
                                .nudge = nudge,
                                .along = TLRI_NO_SIDE};
    walker->arrived = walker_is_at(walker, chart, aim);
    if (walker->arrived) return true;
    if (chart->scale != 1) {
        tlri_ray_walker at_end = *walker;
        at_end.tile.place = aim->place;
        if (!walker_look(&at_end, chart)) return false;
    }
    if (!walker_look(walker, chart)) return false;
    walker->flags = 0;
    return true;
}

bool tlri_ray_advance(tlri_ray_walker *walker, const tlri_chart *chart, const tlri_aim *aim) {
    bool flat = chart->surface->info.flat;
    bool nudged_left = walker->nudge == TLRI_NUDGE_LEFT;
    if (walker->at_corner && tlri_is_cone_point(chart, walker->tile, walker->exit, nudged_left)) {
        return false;
    }
    uint32_t entry = 0;
    walker->tile = tlri_tile_step(chart, walker->tile, walker->exit, &entry);
    walker->entry = (uint8_t)entry;
    if (!flat && walker->tile.cell == TLR_NO_CELL) return false;
    if (!walker_look(walker, chart)) return false;
    walker->arrived = walker_is_at(walker, chart, aim);
    if (!walker->arrived) return true;
    walker->flags = 0;
    return walker->tile.cell == aim->cell;
}

bool tlri_ray_touches(const tlri_ray_walker *walker, const tlri_chart *chart, tlri_tile tile) {
    tlri_ray_walker there = {.tile = tile, .normal = walker->normal, .nudge = TLRI_NUDGE_LEFT};
    if (!walker_look(&there, chart)) {
        there.nudge = TLRI_NUDGE_RIGHT;
        walker_look(&there, chart);
    }
    return there.flags & TLRI_RAY_TOUCHED;
}

tlri_ray_cell tlri_ray_here(const tlri_ray_walker *walker, const tlri_chart *chart) {
    uint32_t entry = tlri_tile_slot(chart, walker->tile, walker->entry);
    uint32_t exit = walker->arrived ? 0 : tlri_tile_slot(chart, walker->tile, walker->exit);
    return (tlri_ray_cell){walker->tile.cell, (uint8_t)entry, (uint8_t)exit, walker->flags};
}

tlri_fraction tlri_ray_exit_fraction(const tlri_ray_walker *walker, const tlri_chart *chart,
                                     const tlri_aim *aim) {
    if (walker->arrived) return (tlri_fraction){1, 1};
    tlri_vector corners[TLRI_MOST_SIDES + 1];
    tlri_tile_outline(chart, walker->tile, corners);
    tlri_vector first = corners[walker->exit], second = corners[walker->exit + 1];
    if (chart->lattice) {
        tlri_vector outward = {(second.y - first.y) / chart->scale,
                               (first.x - second.x) / chart->scale, 0};
        return (tlri_fraction){tlri_dot(outward, first), tlri_dot(outward, aim->direction)};
    }
    /* The share of the chord that lies before the plane of the edge's great circle. */
    tlri_vector plane = tlri_cross(first, second);
    int64_t before = tlri_dot(plane, tlri_tile_centre(chart, chart->start));
    int64_t after = tlri_dot(plane, aim->direction);
    before = TLRI_ABS(before) / (1 << 14) + 1;
    return (tlri_fraction){before, before + TLRI_ABS(after) / (1 << 14) + 1};
}
