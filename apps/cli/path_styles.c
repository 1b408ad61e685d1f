#include "path_styles.h"

#include <string.h>
#include <tilelore/move_any_angle.h>
#include <tilelore/move_coarse.h>

const cli_flag cli_path_style_flags[] = {
    {"any-angle", NULL, "any-angle path: waypoints joined by straight lines, on a flat world"},
    {"clearance", "STEPS", "how far an any-angle path keeps from corners (default 0.02)"},
    {"coarse", NULL, "plan a route with the prepared index, and walk it a leg at a time"},
    {0}};

/* A path that grows by legs, each of which starts where the one before ended. */
typedef struct joined_path {
    tlr_cell *cells;
    size_t count, capacity;
    tlr_cost cost;
    json_t *points; /* of an any-angle path, if the answer is JSON */
} joined_path;

bool cli_has_path_style(const cli_call *call) {
    return cli_has(call, "any-angle") || cli_has(call, "coarse");
}

/* Where the leg's cells go, or NULL after a failure. */
static tlr_cell *join_leg(cli_call *call, joined_path *path, size_t count, tlr_cost cost) {
    size_t first = path->count ? path->count - 1 : 0;
    if (cost > TLR_MAX_COST - path->cost) cli_fail(call, "the sum of costs would overflow");
    if (first + count > path->capacity) {
        tlr_cell *cells = cli_allocate(call, path->capacity = 2 * (first + count), sizeof *cells);
        if (cells && first) memcpy(cells, path->cells, first * sizeof *cells);
        path->cells = cells;
    }
    if (cli_failed(call)) return NULL;
    path->count = first + count;
    path->cost += cost;
    return path->cells + first;
}

static void show_waypoints(cli_call *call, json_t *points, const tlr_waypoints *way) {
    for (size_t i = 0; i < way->count; i++) {
        const tlr_waypoint *item = &way->items[i];
        if (points && (i || !json_array_size(points)))
            (void)json_array_append_new(points, json_pack("[ff]", item->point.x, item->point.y));
        tlr_picture_tint(call->picture, &item->cell, 1, TLR_INK_BLUE);
        if (!i || item->by_link) continue;
        tlr_point from = item[-1].point, to = {from.x + item->leg.x, from.y + item->leg.y};
        tlr_picture_segment(call->picture, from, to, tlr_cell_coords(call->world, item->cell).level,
                            TLR_INK_BLUE);
    }
}

static tlr_status join_waypoints(cli_call *call, joined_path *path, tlr_cell from, tlr_cell to,
                                 const tlr_path_options *options) {
    const tlr_waypoints *way;
    tlr_status status = tlr_find_waypoints(call->query, from, to, options, &way);
    if (!cli_check_query(call, status) || !way->count) return status;
    show_waypoints(call, path->points, way);
    tlr_cell *cells = join_leg(call, path, way->count, way->cost);
    for (size_t i = 0; cells && i < way->count; i++) cells[i] = way->items[i].cell;
    return status;
}

static void join_steps(cli_call *call, joined_path *path, const tlr_path *leg) {
    tlr_cell *cells = leg->count ? join_leg(call, path, leg->count, leg->cost) : NULL;
    if (cells) memcpy(cells, leg->cells, leg->count * sizeof *cells);
}

static void join_route(cli_call *call, joined_path *path, tlr_route *route, tlr_cell at,
                       const tlr_path_options *options) {
    for (tlr_status status = TLR_PARTIAL; status == TLR_PARTIAL && !cli_failed(call);) {
        const tlr_path *leg;
        status = tlr_refine_route(call->query, route, at, options, &leg);
        if (!cli_check_query(call, status) || !leg->count) return;
        at = leg->cells[leg->count - 1];
        if (cli_has(call, "any-angle")) {
            /* The leg's end has been chosen already. Only the last leg can attack. */
            tlr_path_options exact = *options;
            exact.within = 0, exact.footprints = NULL, exact.attack &= status == TLR_FOUND;
            join_waypoints(call, path, leg->cells[0], at, &exact);
        } else {
            join_steps(call, path, leg);
        }
    }
}

static tlr_status join_coarsely(cli_call *call, joined_path *path, tlr_cell from, tlr_cell to,
                                tlr_path_options options) {
    tlr_mover *mover = cli_mover(call);
    tlr_route *route;
    if (!mover || !cli_check_world(call, tlr_mover_keep_regions(mover)) ||
        !cli_check(call, tlr_route_create(call->world, &route), NULL)) {
        return TLR_OK;
    }
    options.mover = mover;
    tlr_status status = tlr_find_route(call->query, from, to, &options, route);
    const tlr_path *outline = tlr_route_outline(route);
    cli_put_cells(call, "outline", outline->cells, outline->count);
    tlr_picture_tint(call->picture, outline->cells, outline->count, TLR_INK_ORANGE);
    if (cli_check_query(call, status) && outline->count) {
        /* No leg sees the heading or parity that the last one left, and the plan is exact anyway.
         */
        bool joins_matter = options.turn_cost || options.rotation_cost ||
                            options.diagonal == TLR_ALTERNATE_DIAGONALS;
        if (joins_matter && !cli_has(call, "any-angle")) {
            const tlr_path *whole;
            cli_check_query(call, tlr_find_path(call->query, from, to, &options, &whole));
            join_steps(call, path, whole);
        } else if (joins_matter) {
            join_waypoints(call, path, from, to, &options);
        } else {
            join_route(call, path, route, from, &options);
        }
    }
    tlr_route_destroy(route);
    return status;
}

tlr_status cli_find_styled_path(cli_call *call, tlr_cell from, tlr_cell to,
                                const tlr_path_options *options, tlr_path *path) {
    if (options->pause_after) cli_usage_error(call, "only a plain search can take --pause-after");
    if (cli_failed(call)) return TLR_ERROR_ARGUMENT;
    joined_path joined = {0};
    if (call->json && cli_has(call, "any-angle")) joined.points = json_array();
    tlr_status status = cli_has(call, "coarse") ? join_coarsely(call, &joined, from, to, *options)
                                                : join_waypoints(call, &joined, from, to, options);
    if (joined.points) (void)json_object_set_new(call->json, "points", joined.points);
    *path = (tlr_path){joined.cells, joined.count, joined.count ? joined.cost : TLR_COST_INFINITE,
                       tlr_cost_to_steps(joined.cost)};
    return cli_failed(call) ? TLR_ERROR_ARGUMENT : status;
}
