/*
 * Any-angle paths. A cheapest grid path settles what can be reached and by which links. Each part
 * between links then guides string pulling (string_pulling.c), which uses the funnel algorithm.
 * Where the ground is uneven, line-of-sight smoothing (shortcuts.c) follows.
 */
#include "move/any_angle/shortcuts.h"
#include "move/any_angle/string_pulling.h"
#include "move/goals/ends.h"

#include <tilelore/move_any_angle.h>

/* In fine units. Even a clearance of 0 leaves each waypoint strictly inside its cell. */
enum { LEAST_CLEARANCE = 4 };

typedef struct waypoint_search {
    tlri_rules rules;
    tlri_goal_ends ends;
    tlri_string_puller puller;
    tlri_successors successors;
    tlri_stops guide; /* the grid path since the last link */
    tlri_legs legs;
    TLRI_ARRAY(tlr_waypoint) items;
    tlr_cost cost; /* with a turn cost for each leg */
    tlr_waypoints answer;
} waypoint_search;

static const tlr_waypoints no_waypoints = {NULL, 0, TLR_COST_INFINITE, 0};

static void release_waypoint_search(void *scratch, const tlr_allocator *allocator) {
    waypoint_search *search = scratch;
    tlri_rules_release(&search->rules);
    tlri_goal_ends_release(&search->ends);
    tlri_string_puller_release(&search->puller, allocator);
    tlri_free(allocator, search->successors.items);
    tlri_free(allocator, search->guide.items);
    tlri_free(allocator, search->legs.items);
    tlri_free(allocator, search->items.items);
}

static const tlri_scratch_kind waypoint_scratch = {sizeof(waypoint_search),
                                                   release_waypoint_search};

/* ---- Stops ---- */

static tlri_stop centre_of_cell(const tlr_surface *surface, tlr_cell cell) {
    return tlri_centre_stop(surface, tlri_place_of(surface, cell), cell);
}

static bool is_well_inside(const tlri_lattice *lattice, const tlri_stop *stop) {
    for (int side = 0; side < 4; side++) {
        tlri_plane near = {stop->fine.x + (side == 0) - (side == 1),
                           stop->fine.y + (side == 2) - (side == 3)};
        tlri_place place = tlri_lattice_locate(lattice, near);
        if (place.x != stop->place.x || place.y != stop->place.y) return false;
    }
    return true;
}

/* Its cell is TLR_NO_CELL off the map. */
static tlr_status snap_stop(tlr_query *query, tlr_point point, int32_t level, const char *role,
                            tlri_stop *stop) {
    const tlr_surface *surface = query->world->surface;
    tlri_plane fine;
    tlr_status status = tlri_read_point(surface, point, level, role, &fine, &query->error);
    if (status < 0) return status;
    tlri_place place = tlri_lattice_locate(&surface->lattice, fine);
    tlri_stop centre = tlri_centre_stop(surface, place, tlri_cell_at(surface, place, level));
    *stop = (tlri_stop){fine, place, centre.cell};
    if (stop->cell == TLR_NO_CELL) return TLR_OK;
    while (!is_well_inside(&surface->lattice, stop)) {
        stop->fine.x += (centre.fine.x - stop->fine.x) / 1024;
        stop->fine.y += (centre.fine.y - stop->fine.y) / 1024;
    }
    *stop = tlri_moved_stop(surface, *stop, tlri_place_of(surface, stop->cell));
    return TLR_OK;
}

/* Leaves out a repeat of the last stop. */
static void add_stop(tlri_rules *rules, tlri_stops *stops, tlri_stop stop) {
    if (stops->count) {
        tlri_plane last = stops->items[stops->count - 1].fine;
        if (last.x == stop.fine.x && last.y == stop.fine.y) return;
    }
    if (!TLRI_PUSH(rules->allocator, stops, stop)) tlri_rules_out_of_memory(rules);
}

/* ---- From a grid path to waypoints ---- */

static void add_waypoint(waypoint_search *search, const tlri_stop *stop, const tlri_stop *before) {
    const tlr_surface *surface = search->rules.surface;
    tlri_stop on_map = tlri_moved_stop(surface, *stop, tlri_place_of(surface, stop->cell));
    tlri_plane leg = {stop->fine.x - before->fine.x, stop->fine.y - before->fine.y};
    tlr_waypoint waypoint = {tlri_lattice_point(&surface->lattice, on_map.fine),
                             tlri_lattice_point(&surface->lattice, leg), stop->cell,
                             stop == before && search->items.count};
    if (!TLRI_PUSH(search->rules.allocator, &search->items, waypoint)) {
        tlri_rules_out_of_memory(&search->rules);
    }
}

/* Whether a leg of an array runs on in the direction of the leg before, as one through a door may.
 */
static bool leg_runs_straight_on(const tlri_leg *leg) {
    tlri_plane a = {leg[-1].to.fine.x - leg[-2].to.fine.x, leg[-1].to.fine.y - leg[-2].to.fine.y};
    tlri_plane b = {leg->to.fine.x - leg[-1].to.fine.x, leg->to.fine.y - leg[-1].to.fine.y};
    return (a.x < 0) == (b.x < 0) && (a.y < 0) == (b.y < 0) &&
           !tlri_compare_products(a.x, b.y, a.y, b.x);
}

static void add_waypoints(waypoint_search *search, const tlri_leg *legs, size_t count) {
    tlr_cost cost = tlri_cost_of_legs(&search->rules, legs + 1, count - 1);
    for (size_t i = 2; i < count && cost < 2 * TLRI_BARRED; i++)
        cost -= leg_runs_straight_on(&legs[i]) ? search->rules.options.turn_cost : 0;
    search->cost = TLRI_MIN(search->cost + cost, 3 * TLR_MAX_COST);
    for (size_t i = 0; i < count; i++) add_waypoint(search, &legs[i].to, &legs[i ? i - 1 : 0].to);
}

/* Without `funnel`, the guide is only smoothed, which can never make it dearer. */
static void finish_guide(waypoint_search *search, bool funnel) {
    tlri_rules *rules = &search->rules;
    tlri_legs *legs = &search->legs;
    if (rules->status < 0) return;
    bool taut = false;
    if (funnel) {
        taut = tlri_pull_string(&search->puller, &search->guide, legs);
    } else {
        legs->count = 0;
        tlri_add_leg(rules, legs, (tlri_leg){search->guide.items[0], 0});
        tlri_add_legs_between(rules, legs, search->guide.items, search->guide.count);
    }
    if (rules->status < 0) return;
    if (!taut || rules->options.turn_cost)
        tlri_take_shortcuts(rules, legs, search->puller.clearance);
    add_waypoints(search, legs->items, legs->count);
    search->guide.count = 0;
}

/* The grid path from `from`, and then on to `to` within its last cell, unless that is NULL. */
typedef struct grid_guide {
    const tlr_path *path;
    const tlri_stop *from, *to;
} grid_guide;

static const tlri_successor *link_between(waypoint_search *search, tlr_cell from, tlr_cell to) {
    tlri_rules *rules = &search->rules;
    if (!tlri_link_count(rules->world) || !tlri_first_link(rules->world, from, TLRI_OUT))
        return NULL;
    const tlri_successor *move = tlri_find_successor(rules, from, to, &search->successors);
    return move && move->out == TLRI_BY_LINK ? move : NULL;
}

static void follow_grid_path(waypoint_search *search, const grid_guide *grid, bool funnel) {
    tlri_rules *rules = &search->rules;
    const tlr_surface *surface = rules->surface;
    const tlr_cell *cells = grid->path->cells;
    tlri_place place = grid->from->place, on_map = place;
    search->items.count = search->guide.count = 0;
    search->cost = 0;
    add_stop(rules, &search->guide, *grid->from);
    add_stop(rules, &search->guide, centre_of_cell(surface, cells[0]));
    for (size_t i = 1; i < grid->path->count && rules->status == TLR_OK; i++) {
        const tlri_successor *link = link_between(search, cells[i - 1], cells[i]);
        tlri_place before = on_map;
        on_map = tlri_place_of(surface, cells[i]);
        if (link) {
            search->cost += link->cost + rules->options.turn_cost;
            finish_guide(search, funnel);
            place = on_map;
        } else {
            tlri_place after = tlri_nearest_image(surface, before, on_map);
            place.x += after.x - before.x, place.y += after.y - before.y;
        }
        add_stop(rules, &search->guide, tlri_centre_stop(surface, place, cells[i]));
    }
    if (grid->to) add_stop(rules, &search->guide, tlri_moved_stop(surface, *grid->to, place));
    finish_guide(search, funnel);
}

static tlr_cost cost_to_centre(tlri_rules *rules, const tlri_stop *stop) {
    tlri_stop centre = tlri_centre_stop(rules->surface, stop->place, stop->cell);
    bool centred = centre.fine.x == stop->fine.x && centre.fine.y == stop->fine.y;
    return centred ? 0 : tlri_leg_cost(rules, stop, &centre);
}

/* Whether the waypoints cost more than the grid path would with diagonals of their true length. */
static bool costs_more_than_grid(waypoint_search *search, const grid_guide *grid) {
    tlri_rules *rules = &search->rules;
    tlr_cost most = grid->path->cost;
    int64_t true_diagonal = rules->profile.straight / TLRI_STRAIGHT * TLRI_DIAGONAL;
    if (rules->profile.diagonals != TLR_DIAGONALS_NONE && rules->profile.diagonal < true_diagonal)
        most = (most / rules->profile.diagonal + 1) * true_diagonal;
    return search->cost > most &&
           search->cost - most >
               cost_to_centre(rules, grid->from) + (grid->to ? cost_to_centre(rules, grid->to) : 0);
}

/* Keeping clear of corners can cost more than cutting them, and so can the bends of a string. */
static void make_waypoints(waypoint_search *search, const grid_guide *grid) {
    follow_grid_path(search, grid, true);
    if (search->rules.status < 0 ||
        !(search->rules.options.turn_cost || costs_more_than_grid(search, grid))) {
        return;
    }
    tlr_cost by_funnel = search->cost;
    follow_grid_path(search, grid, false);
    if (by_funnel <= search->cost) follow_grid_path(search, grid, true);
}

/* On even ground nothing beats a clear line. */
static bool go_straight(waypoint_search *search, tlri_stop from, tlri_stop to) {
    tlri_rules *rules = &search->rules;
    const tlr_surface *surface = rules->surface;
    if (!tlri_rules_uniform(rules) || from.cell == to.cell || !tlri_can_stand(rules, from.cell) ||
        tlri_has_goal_rules(&rules->options) || tlri_is_on_ally(rules, to.cell) ||
        tlri_coords(surface, from.cell).level != tlri_coords(surface, to.cell).level) {
        return false;
    }
    tlri_stop ends[2] = {
        from, tlri_moved_stop(surface, to, tlri_nearest_image(surface, from.place, to.place))};
    tlri_leg legs[2] = {{from, 0}, {ends[1], tlri_direct_leg_cost(&search->puller, ends)}};
    if (legs[1].cost == TLRI_BARRED || legs[1].cost > rules->options.max_cost) return false;
    search->items.count = 0;
    search->cost = 0;
    add_waypoints(search, legs, 2);
    return true;
}

/* ---- Questions ---- */

static tlr_status read_clearance(waypoint_search *search) {
    tlri_rules *rules = &search->rules;
    double clearance = rules->options.clearance;
    if (clearance > 0.25 && !tlri_is_square_grid(rules->surface)) {
        return TLRI_FAIL(rules->error, TLR_ERROR_LIMIT,
                         "a clearance above 0.25 needs a square grid: use a bigger mover");
    }
    tlri_plane fine = {0, 0};
    tlri_lattice_snap(&rules->surface->lattice, (tlr_point){clearance, clearance}, &fine);
    search->puller.clearance =
        (tlri_plane){TLRI_MAX(fine.x, LEAST_CLEARANCE), TLRI_MAX(fine.y, LEAST_CLEARANCE)};
    search->puller.corridor.rules = rules;
    return TLR_OK;
}

/* Scans of the walls' bit rows reach any distance. Other scans need a guide that is nearly
 * straight. */
static tlr_path_options grid_options_of(const tlri_rules *rules) {
    tlr_path_options options = rules->options;
    options.occupied = rules->given_occupied;
    bool by_bits = tlri_wall_bits_decide(rules);
    options.pause_after = 0;
    options.look = by_bits ? TLR_LOOK_ANY : TLR_LOOK_STRAIGHT;
    options.turning_points =
        by_bits && !rules->active && rules->profile.diagonals != TLR_DIAGONALS_ALWAYS;
    return options;
}

static tlr_status find_waypoints(tlr_query *query, tlri_stop from, tlri_stop to,
                                 const tlr_path_options *options, const tlr_waypoints **waypoints) {
    waypoint_search *search = tlri_query_scratch(query, &waypoint_scratch);
    if (!search) return TLRI_OUT_OF_MEMORY(&query->error);
    tlri_rules *rules = &search->rules;
    tlr_status status = tlri_rules_resolve(rules, query, options, from.cell);
    search->puller.query = query;
    if (status >= 0) status = tlri_refuse_grid_rules(rules, "an any-angle path");
    if (status >= 0) status = read_clearance(search);
    if (status >= 0 && rules->options.attack)
        status = tlri_find_targets(&search->ends, rules, &to.cell, 1);
    if (status < 0) return status;
    if (go_straight(search, from, to)) {
        tlri_note_kernel(query, TLR_KERNEL_STRAIGHT_LINE);
        status = TLR_FOUND;
    } else {
        if (rules->status < 0) return rules->status;
        tlr_path_options steps = grid_options_of(rules);
        const tlr_path *path;
        status = tlr_find_path(query, from.cell, to.cell, &steps, &path);
        if (status != TLR_FOUND && status != TLR_PARTIAL) return status;
        /* A unit that is in range already stays where it is in its cell. */
        const tlri_stop *end = status != TLR_FOUND     ? NULL
                               : rules->options.within ? (path->count == 1 ? &from : NULL)
                               : path->cells[path->count - 1] == to.cell ? &to
                                                                         : NULL;
        make_waypoints(search, &(grid_guide){path, &from, end});
    }
    if (search->cost > TLR_MAX_COST) tlri_rules_overflow(rules);
    if (rules->status < 0) return rules->status;
    tlr_cost cost = search->cost - (search->items.count > 1 ? rules->options.turn_cost : 0);
    if (cost > rules->options.max_cost) return TLR_UNREACHABLE;
    search->answer = (tlr_waypoints){search->items.items, search->items.count, cost,
                                     (double)cost / (double)TLR_COST_ONE};
    *waypoints = &search->answer;
    return status;
}

static tlr_status check_waypoint_question(tlr_query *query, const tlr_waypoints **waypoints) {
    if (waypoints) *waypoints = &no_waypoints;
    tlr_status status = tlri_check_question(query, waypoints, "the waypoints");
    if (status < 0 || query->world->surface->info.flat) return status;
    return TLRI_FAIL(&query->error, TLR_ERROR_UNSUPPORTED, "any-angle paths need a flat world");
}

tlr_status tlr_find_waypoints(tlr_query *query, tlr_cell from, tlr_cell to,
                              const tlr_path_options *rules, const tlr_waypoints **waypoints) {
    tlr_status status = check_waypoint_question(query, waypoints);
    if (status == TLR_OK) status = tlri_check_ends(query, from, to);
    if (status < 0) return status;
    const tlr_surface *surface = query->world->surface;
    return find_waypoints(query, centre_of_cell(surface, from), centre_of_cell(surface, to), rules,
                          waypoints);
}

tlr_status tlr_find_waypoints_between(tlr_query *query, tlr_point from, int32_t from_level,
                                      tlr_point to, int32_t to_level, const tlr_path_options *rules,
                                      const tlr_waypoints **waypoints) {
    tlri_stop start, goal;
    tlr_path_options options = TLR_PATH_OPTIONS;
    tlr_status status = check_waypoint_question(query, waypoints);
    if (status == TLR_OK) status = snap_stop(query, from, from_level, "the start", &start);
    if (status == TLR_OK) status = snap_stop(query, to, to_level, "the goal", &goal);
    if (status == TLR_OK) status = tlri_read_options(&options, rules, &query->error);
    if (status != TLR_OK) return status;
    if (start.cell == TLR_NO_CELL || (goal.cell == TLR_NO_CELL && !options.nearest)) {
        return TLRI_FAIL(&query->error, TLR_ERROR_OFF_MAP, "the %s is off the map",
                         start.cell == TLR_NO_CELL ? "start" : "goal");
    }
    if (goal.cell != TLR_NO_CELL) return find_waypoints(query, start, goal, rules, waypoints);

    tlr_cell nearest = start.cell;
    status = tlr_find_nearest_open_to_point(query, to, to_level, rules, &nearest);
    if (status < 0) return status;
    goal = centre_of_cell(query->world->surface, status == TLR_FOUND ? nearest : start.cell);
    status = find_waypoints(query, start, goal, rules, waypoints);
    return status == TLR_FOUND ? TLR_PARTIAL : status;
}
