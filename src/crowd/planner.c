#include "crowd/planner.h"

#include "crowd/groups.h"
#include "crowd/homes.h"
#include "crowd/occupancy.h"
#include "crowd/rough_routes.h"

enum {
    SLICE_NODES = 512,
    LONG_QUEUE = 16, /* with this many later orders, the planner has fallen behind */
    JOIN_WINDOW = 24 /* a unit that has moved on joins a path within this many cells */
};

void tlri_request_route(tlr_crowd *crowd, tlri_unit *unit, bool urgent) {
    if (unit->ticket && (!urgent || unit->ticket < TLRI_LOW_URGENCY)) return;
    int64_t ticket = (crowd->serial + 1) | (urgent ? 0 : TLRI_LOW_URGENCY);
    if (!tlri_heap_push(&crowd->queue, crowd->allocator, ticket, tlri_unit_number(crowd, unit))) {
        tlri_crowd_out_of_memory(crowd);
        return;
    }
    crowd->serial++;
    unit->ticket = ticket;
}

/* ---- One search ---- */

/* Lists the cells of the standing units that will not or cannot make way for this unit. */
static void list_avoided_cells(tlr_crowd *crowd, const tlri_unit *unit) {
    const tlr_cell_set *given = tlri_kind_of(crowd, unit)->options.occupied;
    tlr_cell_set_clear(crowd->avoided);
    if (given) tlr_cell_set_merge(crowd->avoided, given);
    for (tlr_unit number = 0; number < crowd->units.count; number++) {
        const tlri_unit *other = tlri_find_unit(crowd, number);
        if (!other || other == unit || tlri_is_stepping(other)) continue;
        bool jams = number == unit->blocker && !tlri_is_under_way(other);
        if (tlri_gives_way_to(other, unit) && !jams) continue;
        tlri_covered_cells covered = tlri_cells_covered(crowd, other, other->cell);
        tlr_cell_set_add(crowd->avoided, covered.cells, covered.count);
    }
    crowd->credit -= crowd->unit_count / 8 + crowd->world->cell_count / 4096;
}

/* A search may not be paused while the game could change its sets or its callback's answers. */
static uint64_t slice_for(const tlr_crowd *crowd, const tlr_path_options *options) {
    bool may_change = options->explored || options->occupied || options->step_cost ||
                      options->allies || tlri_has_goal_rules(options);
    return may_change || crowd->budget == UINT32_MAX ? 0 : SLICE_NODES;
}

static tlr_status start_crowd_search(tlr_crowd *crowd, const tlri_unit *unit, bool may_pause,
                                     const tlr_path **path) {
    tlr_path_options options = tlri_kind_of(crowd, unit)->options;
    options.pause_after = may_pause ? slice_for(crowd, &options) : 0;
    /* A unit that has a home and has not stopped short searches for that very cell. */
    if (unit->home != TLR_NO_CELL && unit->state != TLR_UNIT_BLOCKED)
        tlri_drop_goal_rules(&options);
    if (unit->avoids_units) options.occupied = crowd->avoided;
    options.diagonals_taken =
        tlri_kind_of(crowd, unit)->rules.profile.alternates && crowd->paused.odd;
    crowd->paused.in_query = true;
    return tlr_find_path(tlri_query_for(crowd, unit), crowd->paused.from, crowd->paused.to,
                         &options, path);
}

/*
 * A search ignores the units and objects on the cells that it starts from, and a crowd's steps do
 * not. A search starts on such a cell only if no step leads off it, so no unit can follow its path.
 */
static bool starts_trapped(tlr_crowd *crowd, const tlri_unit *unit, const tlr_path *path) {
    return path->count > 1 && !tlri_can_stand(&tlri_kind_of(crowd, unit)->rules, path->cells[0]);
}

/* Returns TLR_PAUSED, with crowd->paused set, if the credit runs out first. */
static tlr_status search_route(tlr_crowd *crowd, const tlri_unit *unit, tlr_cell from, tlr_cell to,
                               const tlr_path **path) {
    tlri_paused_search *paused = &crowd->paused;
    bool resumes = paused->ticket == unit->ticket && paused->to == to;
    tlr_status status = TLR_PAUSED;
    if (!resumes || !paused->slices) {
        /* A search that an edit has cut short runs to its end, or edits could starve it. */
        *paused = (tlri_paused_search){unit->ticket, from, to, 0, unit->odd, false};
        if (unit->avoids_units) list_avoided_cells(crowd, unit);
        status = start_crowd_search(crowd, unit, !resumes, path);
    } else {
        if (!paused->in_query) {
            status = start_crowd_search(crowd, unit, true, path);
            for (uint32_t i = 1; i < paused->slices && status == TLR_PAUSED; i++)
                status = tlr_resume_path(tlri_query_for(crowd, unit), SLICE_NODES, path);
        }
        if (status == TLR_PAUSED)
            status = tlr_resume_path(tlri_query_for(crowd, unit), SLICE_NODES, path);
    }
    while (status == TLR_PAUSED) {
        paused->slices++;
        if ((crowd->credit -= SLICE_NODES) <= 0) return status;
        status = tlr_resume_path(tlri_query_for(crowd, unit), SLICE_NODES, path);
    }
    int64_t unpaid = tlri_work_of_search(tlri_query_for(crowd, unit), *path) -
                     (int64_t)paused->slices * SLICE_NODES;
    crowd->credit -= TLRI_MAX(unpaid, 0);
    paused->ticket = 0;
    if (status < 0 && crowd->status == TLR_OK)
        crowd->status =
            TLRI_FAIL(&crowd->error, status, "%s", tlr_query_error(tlri_query_for(crowd, unit)));
    bool has_path = status == TLR_FOUND || status == TLR_PARTIAL;
    return has_path && starts_trapped(crowd, unit, *path) ? TLR_UNREACHABLE : status;
}

/* A unit on whom a wall was built starts from a cell that it can step out to. */
static tlr_cell start_of_search(tlr_crowd *crowd, tlri_unit_kind *kind, tlr_cell cell) {
    if (tlri_can_stand(&kind->rules, cell)) return cell;
    tlri_list_unit_steps(crowd, kind, cell);
    return crowd->successors.count ? crowd->successors.items[0].cell : cell;
}

/* ---- A unit's route ---- */

static void set_moving(tlr_crowd *crowd, tlri_unit *unit) {
    unit->state = TLR_UNIT_MOVING;
    unit->least_left = tlri_cells_left(crowd, unit);
    unit->route_is_broken = false;
    unit->refine_at = 0;
    unit->hindered_since = TLRI_NEVER;
    unit->checked = crowd->now;
    tlri_wake_unit(crowd, unit);
}

static void stop_short(tlr_crowd *crowd, tlri_unit *unit) {
    tlri_settle_here(crowd, unit);
    unit->state = TLR_UNIT_BLOCKED;
    if (unit->nearest == TLR_NO_CELL) unit->nearest = unit->cell;
    unit->checked = crowd->now;
    tlri_wake_unit(crowd, unit);
}

/* The unit may have moved while the search was paused. A detour then bridges any gap. */
static bool follow_path(tlr_crowd *crowd, tlri_unit *unit, const tlr_path *path) {
    if (!tlri_reserve_route(crowd, path->count)) return false;
    const tlri_unit_kind *kind = tlri_kind_of(crowd, unit);
    size_t join = 0;
    for (size_t i = 1; i < TLRI_MIN(path->count, JOIN_WINDOW) && path->cells[join] != unit->cell;
         i++) {
        if (tlri_free_distance(kind, unit->cell, path->cells[i]) <
            tlri_free_distance(kind, unit->cell, path->cells[join])) {
            join = i;
        }
    }
    join += path->cells[join] == unit->cell;
    tlri_clear_route(crowd, unit);
    tlri_route_prepend(&crowd->routes, &unit->route, path->cells + join, path->count - join);
    set_moving(crowd, unit);
    return true;
}

/* Each of the functions below returns whether the unit's request has been served. */

static bool go_as_near_as_possible(tlr_crowd *crowd, tlri_unit *unit, const tlr_path *path) {
    tlr_cell end = path->cells[path->count - 1];
    /* What blocks the route may be a door, so the unit walks on and waits there first. */
    if (unit->state == TLR_UNIT_MOVING && unit->route.count && unit->route_is_broken &&
        unit->hindered_since == TLRI_NEVER) {
        return true;
    }
    bool was_short = unit->nearest != TLR_NO_CELL;
    unit->nearest = end;
    if (!was_short && tlri_take_home_near(crowd, unit, end) && unit->home != end) return false;

    /* Even the home that it chose may be out of reach. It then stops on the path itself. */
    tlr_path shortened = *path;
    while (shortened.count && !tlri_may_rest_on(crowd, unit, path->cells[shortened.count - 1]))
        shortened.count--;
    if (!shortened.count) {
        stop_short(crowd, unit);
        return true;
    }
    tlri_set_home(crowd, unit, path->cells[shortened.count - 1]);
    return follow_path(crowd, unit, &shortened);
}

/* A unit that has stopped short sets off again if it can now get clearly nearer. */
static bool retry_goal(tlr_crowd *crowd, tlri_unit *unit, tlr_cell from) {

    unit->blocker = TLR_NO_UNIT; /* it may have room to give way by now */
    const tlr_path *path;
    tlr_status status = search_route(crowd, unit, from, unit->goal, &path);
    if (status == TLR_PAUSED || status < 0) return false;
    unit->checked = crowd->now;
    if (status == TLR_UNREACHABLE) return true;
    const tlri_unit_kind *kind = tlri_kind_of(crowd, unit);
    tlr_cell end = path->cells[path->count - 1];
    if (status == TLR_PARTIAL && unit->nearest != TLR_NO_CELL &&
        tlri_free_distance(kind, end, unit->goal) + 2 * kind->straight >
            tlri_free_distance(kind, unit->nearest, unit->goal)) {
        return true;
    }
    if (!tlri_take_home_near(crowd, unit, end)) {
        stop_short(crowd, unit);
        return true;
    }
    unit->nearest = status == TLR_FOUND ? TLR_NO_CELL : end;
    unit->state = TLR_UNIT_PLANNING;
    if (unit->retries < TLRI_MOST_RETRIES) unit->retries++;
    tlri_clear_route(crowd, unit);
    return unit->home == end && follow_path(crowd, unit, path);
}

/* Whether the queue is long, or an edit has cut this unit's search short. */
static bool is_in_a_hurry(const tlr_crowd *crowd, const tlri_unit *unit) {
    if (crowd->paused.ticket == unit->ticket) return !crowd->paused.slices;
    int64_t comrades = unit->group == TLRI_NO_INDEX ? 0 : crowd->groups.items[unit->group].members;
    return crowd->budget != UINT32_MAX &&
           crowd->serial - unit->ticket % TLRI_LOW_URGENCY > LONG_QUEUE + comrades;
}

/* If not, only a search can tell where the unit will come to rest. */
static bool goal_is_an_end(tlri_unit_kind *kind, tlr_cell goal) {
    return !tlri_has_goal_rules(&kind->options) && tlri_can_stop(&kind->rules, goal);
}

/* The first cell on the straight way from a blocked goal to `from` that the unit can stop on. */
static tlr_cell near_side_of_goal(tlri_unit_kind *kind, tlr_cell goal, tlr_cell from) {
    enum { MOST_NEIGHBOURS = 16 };
    tlr_cell cell = goal, neighbours[MOST_NEIGHBOURS];
    while (!tlri_can_stop(&kind->rules, cell)) {
        size_t count =
            tlr_surface_neighbours(kind->rules.surface, cell, neighbours, MOST_NEIGHBOURS);
        tlr_cell best = cell;
        for (size_t i = 0; i < TLRI_MIN(count, MOST_NEIGHBOURS); i++)
            if (tlri_free_distance(kind, neighbours[i], from) <
                tlri_free_distance(kind, best, from))
                best = neighbours[i];
        if (best == cell) return TLR_NO_CELL;
        cell = best;
    }
    return cell;
}

/*
 * Where a rough route is to end, or TLR_NO_CELL. A search finds the best side of a blocked goal.
 * If an edit has cut that search short, the side is estimated, as a second search cannot pause.
 */
static tlr_cell end_of_rough_route(tlr_crowd *crowd, const tlri_unit *unit, tlr_cell from) {
    tlri_unit_kind *kind = tlri_kind_of(crowd, unit);
    if (unit->home != TLR_NO_CELL) return unit->home;
    if (crowd->paused.ticket != unit->ticket || tlri_has_goal_rules(&kind->options))
        return TLR_NO_CELL;
    tlr_cell side = near_side_of_goal(kind, unit->goal, from);
    return side != TLR_NO_CELL && tlri_may_rest_on(crowd, unit, side) ? side : TLR_NO_CELL;
}

static bool plan_roughly(tlr_crowd *crowd, tlri_unit *unit, tlr_cell from) {
    if (unit->state == TLR_UNIT_MOVING && unit->refine_at && unit->ticket >= TLRI_LOW_URGENCY &&
        !unit->route_is_broken) {
        tlri_refine_route(crowd, unit, NULL);
        return true;
    }
    tlr_cell to = end_of_rough_route(crowd, unit, from);
    const tlr_path *path = to == TLR_NO_CELL ? NULL : tlri_find_rough_path(crowd, unit, from, to);
    if (!path || !follow_path(crowd, unit, path)) return false;
    if (unit->home == TLR_NO_CELL) {
        if (to != unit->goal) unit->nearest = to;
        tlri_set_home(crowd, unit, to);
    }
    crowd->work += (int64_t)path->count;
    unit->refine_at = unit->route.count;
    if (!unit->avoids_units) return true;
    list_avoided_cells(crowd, unit);
    /* Only a unit that is hindered a second time is worth a search of the whole map. */
    return tlri_refine_route(crowd, unit, crowd->avoided) ||
           unit->wasted_effort < 2 * TLRI_EFFORT_OF_HINDRANCE;
}

static bool plan_alone(tlr_crowd *crowd, tlri_unit *unit) {
    tlri_unit_kind *kind = tlri_kind_of(crowd, unit);
    tlr_cell from = start_of_search(crowd, kind, unit->cell);
    if (unit->state == TLR_UNIT_BLOCKED) return retry_goal(crowd, unit, from);
    if (unit->home != TLR_NO_CELL &&
        (!tlri_can_stand(&kind->rules, unit->home) || !tlri_may_rest_on(crowd, unit, unit->home)))
        tlri_set_home(crowd, unit, TLR_NO_CELL);
    if (unit->home == TLR_NO_CELL && goal_is_an_end(kind, unit->goal))
        tlri_take_home_near(crowd, unit, unit->goal);
    if (is_in_a_hurry(crowd, unit) && plan_roughly(crowd, unit, from)) return true;
    const tlr_path *path;
    tlr_cell to = unit->home == TLR_NO_CELL ? unit->goal : unit->home;
    tlr_status status = search_route(crowd, unit, from, to, &path);
    if (status == TLR_PAUSED || status < 0) return false;
    if (status == TLR_UNREACHABLE) {
        stop_short(crowd, unit);
        return true;
    }
    if (status == TLR_FOUND && unit->home != TLR_NO_CELL) return follow_path(crowd, unit, path);
    tlr_cell end = path->cells[path->count - 1];
    if (status == TLR_FOUND && tlri_has_goal_rules(&kind->options) &&
        tlri_take_home_near(crowd, unit, end)) {
        unit->nearest = TLR_NO_CELL;
        return unit->home == end && follow_path(crowd, unit, path);
    }
    return go_as_near_as_possible(crowd, unit, path);
}

static bool plan_in_group(tlr_crowd *crowd, tlri_unit *unit) {
    tlri_unit_group *group = &crowd->groups.items[unit->group];
    if (group->guide.count) {
        if (!tlri_plan_leg(crowd, unit)) return false;
        set_moving(crowd, unit);
        return true;
    }
    const tlr_path *path;
    tlr_cell from = start_of_search(crowd, tlri_kind_of(crowd, unit), group->start);
    path = is_in_a_hurry(crowd, unit) && goal_is_an_end(tlri_kind_of(crowd, unit), group->goal)
               ? tlri_find_rough_path(crowd, unit, from, group->goal)
               : NULL;
    if (path) {
        if (tlri_set_guide(crowd, unit->group, path, true)) group->rough_from = 0;
        return false;
    }
    tlr_status status = search_route(crowd, unit, from, group->goal, &path);
    if (status == TLR_UNREACHABLE) tlri_leave_group(crowd, unit);
    if (status == TLR_FOUND || status == TLR_PARTIAL)
        tlri_set_guide(crowd, unit->group, path, status == TLR_FOUND);
    return false;
}

void tlri_run_planner(tlr_crowd *crowd) {
    while (crowd->queue.count && crowd->status == TLR_OK) {
        tlri_heap_entry first = crowd->queue.items[0];
        tlri_unit *unit = tlri_find_unit(crowd, first.value);
        if (unit && unit->ticket == first.key) {
            if (crowd->credit <= 0) return;
            if (crowd->paused.ticket != unit->ticket) crowd->paused.ticket = 0;
            crowd->work = 1;
            bool served = (unit->group == TLRI_NO_INDEX ? plan_alone : plan_in_group)(crowd, unit);
            crowd->credit -= crowd->work;
            if (!served) continue;
            TLRI_ASSERT(unit->state != TLR_UNIT_PLANNING);
            unit->ticket = 0;
        }
        tlri_heap_pop(&crowd->queue);
    }
    crowd->paused.ticket = 0;
}
