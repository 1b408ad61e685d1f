/* The metrics of a field of view's radius on flat worlds, in exact integer arithmetic. */
#include "sight/fov/metric.h"

#include "base/real_sqrt.h"
#include "sight/fov/request.h"

/* How many of the lattice's three families of lines pass between the centres of two triangles. */
static int64_t triangle_steps(tlri_plane from, tlri_plane to) {
    int64_t rows = tlri_floor_div(to.y, 3) - tlri_floor_div(from.y, 3);
    int64_t rising =
        tlri_floor_div(3 * to.x + to.y + 3, 6) - tlri_floor_div(3 * from.x + from.y + 3, 6);
    int64_t falling =
        tlri_floor_div(3 * to.x - to.y + 3, 6) - tlri_floor_div(3 * from.x - from.y + 3, 6);
    return TLRI_ABS(rows) + TLRI_ABS(rising) + TLRI_ABS(falling);
}

static int64_t steps_between(const tlr_surface *surface, tlr_metric metric, tlri_plane from,
                             tlri_plane to) {
    int64_t x = TLRI_ABS(to.x - from.x), y = TLRI_ABS(to.y - from.y);
    if (surface->info.pattern == TLR_TRIANGLE) return triangle_steps(from, to);
    if (surface->info.pattern == TLR_HEX) {
        int64_t across = (surface->lattice.parity.x ? x : y) / 3;
        int64_t along = surface->lattice.parity.x ? y : x;
        return TLRI_MAX(across, (across + along) / 2);
    }
    bool king = metric == TLR_METRIC_KING;
    if (tlri_is_square_grid(surface)) return (king ? TLRI_MAX(x, y) : x + y) / 2;
    return king ? (x + y) / 2 : TLRI_MAX(x, y);
}

/* Returns 12 * (length^2 - a * b). The terms may overflow, as long as their sum fits. */
static int64_t squared_excess(tlri_offset weight, uint64_t x, uint64_t y, uint64_t a, uint64_t b) {
    return (int64_t)((uint64_t)weight.x * x * x + (uint64_t)weight.y * y * y - 12 * a * b);
}

bool tlri_within_radius(const tlri_fov_request *request, tlri_plane from, tlri_plane to) {
    if (request->metric >= TLR_METRIC_STEPS) {
        return steps_between(request->world->surface, request->metric, from, to) <= request->radius;
    }
    tlri_offset weight = request->world->surface->lattice.weight;
    uint64_t x = (uint64_t)TLRI_ABS(to.x - from.x), y = (uint64_t)TLRI_ABS(to.y - from.y);
    uint64_t radius = (uint64_t)request->radius;
    /* The high bits alone decide every case in which the exact sum would overflow. */
    int64_t coarse = squared_excess(weight, x >> 16, y >> 16, radius >> 16, radius >> 16);
    if (TLRI_ABS(coarse) > 1 << 24) return coarse < 0;
    uint64_t other = radius + (request->metric == TLR_METRIC_ROUNDED);
    return squared_excess(weight, x, y, radius, other) <= 0;
}

int64_t tlri_least_radius(const tlri_fov_request *request, tlri_plane from, tlri_plane to) {
    if (request->metric >= TLR_METRIC_STEPS)
        return steps_between(request->world->surface, request->metric, from, to);
    tlri_offset weight = request->world->surface->lattice.weight;
    uint64_t x = (uint64_t)TLRI_ABS(to.x - from.x), y = (uint64_t)TLRI_ABS(to.y - from.y);
    uint64_t radius = tlri_sqrt((uint64_t)squared_excess(weight, x, y, 0, 0) / 12);
    uint64_t other = radius + (request->metric == TLR_METRIC_ROUNDED);
    return (int64_t)radius + (squared_excess(weight, x, y, radius, other) > 0);
}

double tlri_metric_distance(const tlr_surface *surface, tlr_metric metric, tlri_plane from,
                            tlri_plane to) {
    if (metric >= TLR_METRIC_STEPS) return (double)steps_between(surface, metric, from, to);
    tlri_offset weight = surface->lattice.weight;
    double x = (double)(to.x - from.x), y = (double)(to.y - from.y);
    double length = tlri_real_sqrt((weight.x * x * x + weight.y * y * y) / 12);
    /* A squared length is a whole number, so it is at most R * (R + 1) if it rounds to R. */
    return metric == TLR_METRIC_ROUNDED ? (double)tlri_round(length) : length;
}

uint32_t tlri_fov_reach(const tlri_fov_request *request) {
    uint64_t radius = (uint64_t)request->radius;
    if (request->metric == TLR_METRIC_KING) return (uint32_t)((radius * 99 + 69) / 70);
    return (uint32_t)radius + (request->metric == TLR_METRIC_ROUNDED);
}

int32_t tlri_row_width(const tlri_fov_request *request, int32_t y, int32_t most) {
    int64_t radius = request->radius, x = TLRI_MIN(most, radius);
    if (y > radius) return -1;
    if (request->metric == TLR_METRIC_KING) return (int32_t)x;
    if (request->metric == TLR_METRIC_STEPS) return (int32_t)TLRI_MIN(x, radius - y);
    int64_t room = radius * (radius + (request->metric == TLR_METRIC_ROUNDED)) - (int64_t)y * y;
    while (x * x > room) x--;
    return (int32_t)x;
}
