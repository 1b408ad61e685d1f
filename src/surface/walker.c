#include <tilelore/surface_walker.h>

#include "surface/surface.h"

static tlr_status check_walker(const tlr_surface *surface, const tlr_walker *walker) {
    if (!surface || !walker) return TLR_ERROR_ARGUMENT;
    if (walker->cell >= surface->info.cell_count) return TLR_ERROR_OFF_MAP;
    return walker->facing < tlri_degree(surface, walker->cell) ? TLR_OK : TLR_ERROR_ARGUMENT;
}

static void turn_right(const tlr_surface *surface, tlr_walker *walker, int64_t slots) {
    walker->facing = (uint8_t)tlri_floor_mod(walker->facing + (walker->mirrored ? -slots : slots),
                                             tlri_degree(surface, walker->cell));
}

/* From the way in to the way on. The same turn leads back, because the veer has changed sides. */
static void turn_about(const tlr_surface *surface, tlr_walker *walker) {
    uint32_t degree = tlri_degree(surface, walker->cell);
    turn_right(surface, walker, (degree + !walker->veers_left) / 2);
    if (degree % 2) walker->veers_left = !walker->veers_left;
}

/* Crosses the edge ahead, and ends facing it. */
static bool cross(const tlr_surface *surface, tlr_walker *walker) {
    tlr_step step = tlri_step(surface, walker->cell, walker->facing);
    if (step.cell == TLR_NO_CELL) return false;
    walker->cell = step.cell;
    walker->facing = step.back;
    walker->mirrored ^= step.mirrored;
    return true;
}

tlr_status tlr_walker_turn(const tlr_surface *surface, tlr_walker *walker, int32_t slots) {
    tlr_status status = check_walker(surface, walker);
    if (status >= 0) turn_right(surface, walker, slots);
    return status;
}

tlr_status tlr_walker_advance(const tlr_surface *surface, tlr_walker *walker) {
    tlr_status status = check_walker(surface, walker);
    if (status < 0) return status;
    if (!cross(surface, walker)) return TLR_UNREACHABLE;
    turn_about(surface, walker);
    return TLR_OK;
}

tlr_status tlr_walker_retreat(const tlr_surface *surface, tlr_walker *walker) {
    tlr_status status = check_walker(surface, walker);
    if (status < 0) return status;
    turn_about(surface, walker);
    if (cross(surface, walker)) return TLR_OK;
    turn_about(surface, walker);
    return TLR_UNREACHABLE;
}
