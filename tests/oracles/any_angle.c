#include "oracles/any_angle.h"

#include <math.h>
#include <stdlib.h>
#include <tilelore/surface_layout.h>

/* Waypoints lie on a fine grid, so a line that passes a corner this closely goes through it. */
#define TOUCHING 1e-11

static tlr_point corner_of(const tlr_surface *surface, tlr_cell cell, uint32_t corner) {
    tlr_point pixel, at;
    corner %= tlr_surface_degree(surface, cell);
    assert_ok(tlr_corner_to_pixel(surface, NULL, cell, corner, &pixel));
    int32_t level = (int32_t)(cell / (tlr_surface_describe(surface)->cell_count /
                                      (uint32_t)tlr_surface_describe(surface)->levels));
    assert_ok(tlr_pixel_to_point(surface, NULL, pixel, level, &at));
    return at;
}

static tlr_point minus(tlr_point a, tlr_point b) {
    return (tlr_point){a.x - b.x, a.y - b.y};
}

static double cross(tlr_point a, tlr_point b) {
    return a.x * b.y - a.y * b.x;
}

/* ---- Legs ---- */

typedef struct traced_leg {
    const path_rules *rules;
    tlr_cell start;
    double multipliers, steps, fees;
} traced_leg;

/* The edge by which a ray leaves a cell, and how many times `along` it has gone by then. */
static uint32_t exit_of(const tlr_surface *surface, tlr_cell cell, tlr_point from, tlr_point along,
                        double *share) {
    uint32_t slot = 0;
    *share = INFINITY;
    for (uint32_t i = 0; i < tlr_surface_degree(surface, cell); i++) {
        tlr_point a = corner_of(surface, cell, i), edge = minus(corner_of(surface, cell, i + 1), a);
        if (cross(along, edge) < 1e-13) continue;
        double here = cross(minus(a, from), edge) / cross(along, edge);
        if (here < *share) *share = here, slot = i;
    }
    return slot;
}

static void take_step(traced_leg *leg, tlr_cell from, tlr_cell to, bool diagonal) {
    const tlr_path_options *options = &leg->rules->options;
    assert_int_not_equal(to, TLR_NO_CELL);
    tlr_cost cost = oracle_step_cost(leg->rules, leg->start, from, to);
    assert_true(cost != TLR_COST_INFINITE);
    double ratio = options->straight ? (double)options->diagonal / options->straight : sqrt(2);
    tlr_cost fees = oracle_step_fees(leg->rules, leg->start, from, to);
    leg->fees += tlr_cost_to_steps(fees);
    leg->multipliers += (double)(cost - fees) / (double)TLR_COST_ONE / (diagonal ? ratio : 1);
    leg->steps++;
}

/* Follows the leg from polygon to polygon, moved a hair's breadth to one side. */
static void trace_leg(traced_leg *leg, const tlr_waypoint *end, double side) {
    const tlr_surface *surface = tlr_world_surface(leg->rules->world);
    bool diagonals = tlr_surface_describe(surface)->pattern == TLR_SQUARE &&
                     leg->rules->options.diagonals != TLR_DIAGONALS_NONE;
    tlr_point along = end->leg;
    double length = hypot(along.x, along.y), shift = side * TOUCHING / 2 / length, share;
    tlr_point from = {end[-1].point.x - along.y * shift, end[-1].point.y + along.x * shift};
    tlr_cell cell = end[-1].cell;
    for (uint32_t slot; slot = exit_of(surface, cell, from, along, &share), share < 1;) {
        tlr_step step = tlr_surface_step(surface, cell, slot);
        uint32_t shared = slot, entry = step.back + 1U;
        bool diagonal = false;
        for (uint32_t corner = slot; diagonals && corner <= slot + 1; corner++) {
            if (fabs(cross(along, minus(corner_of(surface, cell, corner), from))) >
                TOUCHING * length)
                continue;
            step = tlr_surface_diagonal(surface, cell, (corner + 3) % 4);
            shared = corner, entry = step.back + 1U, diagonal = true;
        }
        take_step(leg, cell, step.cell, diagonal);

        /* Across a seam, the same corner lies elsewhere. */
        tlr_point seam =
            minus(corner_of(surface, cell, shared), corner_of(surface, step.cell, entry));
        if (hypot(seam.x, seam.y) > 0.1) from = minus(from, seam);
        cell = step.cell;
    }
    assert_int_equal(cell, end->cell);
    assert_true(hypot(from.x + along.x - end->point.x, from.y + along.y - end->point.y) < 1e-9);
}

double oracle_leg_cost(const path_rules *rules, tlr_cell start, const tlr_waypoint *end) {
    traced_leg leg = {rules, start, 0, 0, 0};
    if (end->by_link) {
        assert_true(tlr_world_links(rules->world, end[-1].cell, NULL, 0) > 0);
        take_step(&leg, end[-1].cell, end->cell, false);
        return leg.multipliers + leg.fees;
    }
    trace_leg(&leg, end, 1);
    trace_leg(&leg, end, -1);
    return leg.steps > 0
               ? hypot(end->leg.x, end->leg.y) * leg.multipliers / leg.steps + leg.fees / 2
               : (double)NAN;
}

/* ---- Clearance ---- */

static double distance_to_segment(tlr_point point, tlr_point a, tlr_point b) {
    tlr_point along = minus(b, a), away = minus(point, a);
    double share = (away.x * along.x + away.y * along.y) / (along.x * along.x + along.y * along.y);
    share = fmax(0, fmin(1, share));
    return hypot(away.x - share * along.x, away.y - share * along.y);
}

static bool is_wall(const tlr_world *world, tlr_cell cell) {
    return tlr_world_blocks(world, cell) & TLR_BLOCKS_MOVE;
}

double oracle_leg_clearance(const tlr_world *world, const tlr_waypoint *end) {
    const tlr_surface *surface = tlr_world_surface(world);
    int32_t level = tlr_cell_coords(world, end->cell).level;
    double least = INFINITY;
    for (tlr_cell cell = 0; cell < tlr_surface_describe(surface)->cell_count; cell++) {
        if (!is_wall(world, cell) || tlr_cell_coords(world, cell).level != level) continue;
        for (uint32_t i = 0; i < tlr_surface_degree(surface, cell); i++) {
            tlr_point a = corner_of(surface, cell, i), b = corner_of(surface, cell, i + 1);
            least = fmin(least, distance_to_segment(a, end[-1].point, end->point));
            least = fmin(least, distance_to_segment(end->point, a, b));
        }
    }
    return least;
}

/* ---- The visibility graph, in sixty-fourths of a step ---- */

typedef struct vertex {
    int64_t x, y;
    double length;
    bool done;
} vertex;

static vertex centre_of(const tlr_world *world, tlr_cell cell) {
    tlr_coords at = tlr_cell_coords(world, cell);
    return (vertex){at.x * 64 + 32, at.y * 64 + 32, INFINITY, false};
}

static vertex corner_of_box(vertex centre, int64_t half, int corner) {
    return (vertex){centre.x + (corner % 2 ? half : -half), centre.y + (corner / 2 ? half : -half),
                    INFINITY, false};
}

/* Whether a segment enters the inside of a box: no axis, and not the segment's line, parts them. */
static bool enters_box(vertex a, vertex b, vertex centre, int64_t half) {
    if ((a.x <= centre.x - half && b.x <= centre.x - half) ||
        (a.x >= centre.x + half && b.x >= centre.x + half) ||
        (a.y <= centre.y - half && b.y <= centre.y - half) ||
        (a.y >= centre.y + half && b.y >= centre.y + half)) {
        return false;
    }
    bool left = false, right = false;
    for (int i = 0; i < 4; i++) {
        vertex corner = corner_of_box(centre, half, i);
        int64_t side = (b.x - a.x) * (corner.y - a.y) - (b.y - a.y) * (corner.x - a.x);
        left |= side<0, right |= side> 0;
    }
    return left && right;
}

static bool sees(vertex a, vertex b, const vertex *walls, size_t wall_count, int64_t half) {
    for (size_t i = 0; i < wall_count; i++) {
        if (enters_box(a, b, walls[i], half)) return false;
    }
    return true;
}

double oracle_shortest_length(const tlr_world *world, tlr_cell from, tlr_cell to,
                              int sixty_fourths) {
    const tlr_surface_info *info = tlr_surface_describe(tlr_world_surface(world));
    vertex *walls = calloc(info->cell_count, sizeof *walls);
    vertex *graph = calloc(4 * (size_t)info->cell_count + 2, sizeof *graph);
    size_t wall_count = 0, count = 2;
    int64_t half = 32 + sixty_fourths;
    graph[0] = centre_of(world, from), graph[1] = centre_of(world, to);
    for (tlr_cell cell = 0; cell < info->cell_count; cell++) {
        if (!is_wall(world, cell)) continue;
        walls[wall_count++] = centre_of(world, cell);
        for (int i = 0; i < 4; i++) {
            vertex corner = graph[count] = corner_of_box(centre_of(world, cell), half, i);
            count += corner.x > 0 && corner.y > 0 && corner.x < info->width * 64 &&
                     corner.y < info->height * 64;
        }
    }
    graph[0].length = 0;
    for (vertex *near = graph; near && near != &graph[1];) {
        vertex *next = NULL;
        near->done = true;
        for (vertex *other = graph; other < graph + count; other++) {
            if (other->done) continue;
            double length =
                near->length + hypot((double)(other->x - near->x), (double)(other->y - near->y));
            if (length < other->length && sees(*near, *other, walls, wall_count, half))
                other->length = length;
            if (other->length < (next ? next->length : (double)INFINITY)) next = other;
        }
        near = next;
    }
    double length = graph[1].length / 64;
    free(walls);
    free(graph);
    return length;
}
