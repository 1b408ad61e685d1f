/*
 * Coarse routes, which a game refines a leg at a time, as it would with HPA*. The mover's index
 * (index/index.c) finds a shortest path, and the route keeps every few cells of it as an outline.
 * A leg is the first half of a shortest path to a cell of the outline well ahead, so it can go
 * round obstacles that the plan did not know of. That target only ever moves on, and each leg
 * brings it nearer, so the unit arrives.
 */
#include "move/routes.h"

#include "move/index/index.h"

enum { OUTLINE_STRIDE = 12, STEPS_AHEAD = 4 * OUTLINE_STRIDE };

/* A question works on a draft, which goes into the route only if all went well. */
typedef struct route_work {
    tlr_query *query;
    tlri_rules rules;
    tlri_route_plan draft;
} route_work;

static const tlr_path no_outline = {NULL, 0, TLR_COST_INFINITE, 0};

static void release_plan(tlri_route_plan *plan, const tlr_allocator *allocator) {
    TLRI_FREE_ALL(allocator, plan->cells.items, plan->leg.items);
}

static void release_route_work(void *scratch, const tlr_allocator *allocator) {
    route_work *work = scratch;
    tlri_rules_release(&work->rules);
    release_plan(&work->draft, allocator);
}

static const tlri_scratch_kind route_scratch = {sizeof(route_work), release_route_work};

tlr_status tlr_route_create(const tlr_world *world, tlr_route **route) {
    if (route) *route = NULL;
    if (!world || !route) return TLR_ERROR_ARGUMENT;
    tlr_route *made = tlri_alloc_zero(&world->allocator, 1, sizeof *made);
    if (!made) return TLR_ERROR_MEMORY;
    *made = (tlr_route){
        .world = tlri_world_share(world), .plan = {.outline = no_outline}, .goal = TLR_NO_CELL};
    *route = made;
    return TLR_OK;
}

void tlr_route_destroy(tlr_route *route) {
    if (!route) return;
    tlr_world *world = route->world;
    release_plan(&route->plan, &world->allocator);
    tlri_free(&world->allocator, route);
    tlr_world_destroy(world);
}

const tlr_path *tlr_route_outline(const tlr_route *route) {
    return route ? &route->plan.outline : &no_outline;
}

/* ---- Plans ---- */

/* Takes each `stride`th cell, and the last. */
static bool copy_cells(const tlr_allocator *allocator, tlri_cell_array *copy, const tlr_cell *cells,
                       size_t count, size_t stride) {
    if (!TLRI_RESERVE(allocator, copy, count / stride + 2)) return false;
    copy->count = 0;
    for (size_t i = 0; i + 1 < count; i += stride) copy->items[copy->count++] = cells[i];
    if (count) copy->items[copy->count++] = cells[count - 1];
    return true;
}

/* A failure leaves `copy` as it was. */
static bool copy_plan(const tlr_allocator *allocator, tlri_route_plan *copy,
                      const tlri_route_plan *plan) {
    if (!TLRI_RESERVE(allocator, &copy->leg, plan->leg.count + 2) ||
        !copy_cells(allocator, &copy->cells, plan->cells.items, plan->cells.count, 1)) {
        return false;
    }
    copy_cells(allocator, &copy->leg, plan->leg.items, plan->leg.count, 1);
    copy->outline = plan->outline;
    copy->outline.cells = copy->cells.items;
    copy->status = plan->status;
    copy->for_question = plan->for_question;
    copy->target = plan->target;
    copy->beyond = plan->beyond;
    return true;
}

/* The question's options, for a search that lists every cell and runs to its end. */
static tlr_path_options plain_options(const route_work *work, bool nearest) {
    tlr_path_options options = work->rules.options;
    options.occupied = work->rules.given_occupied;
    options.pause_after = 0;
    options.turning_points = false;
    options.look = TLR_LOOK_ANY;
    options.nearest = nearest;
    return options;
}

static tlr_path_options movers_options(const route_work *work, bool nearest) {
    tlr_path_options options = TLR_PATH_OPTIONS;
    options.mover = work->rules.options.mover;
    options.look = TLR_LOOK_ANY;
    options.nearest = nearest;
    return options;
}

/* Whether the options bear on where the whole trip ends, so that no plan can set them aside. */
static bool shapes_the_plan(const tlr_path_options *options) {
    return tlri_has_goal_rules(options) || tlri_has_limits(options) || options->allies;
}

static tlr_status draft_plan(route_work *work, tlr_cell from, tlr_cell to, bool nearest,
                             bool for_question) {
    tlr_path_options options = (for_question ? plain_options : movers_options)(work, nearest);
    const tlr_path *path;
    work->query->ignores_moving_objects = !for_question;
    tlr_status status = tlr_find_path(work->query, from, to, &options, &path);
    work->query->ignores_moving_objects = work->rules.ignores_moving_objects;
    if (status < 0) return status;
    tlri_route_plan *draft = &work->draft;
    if (!copy_cells(work->rules.allocator, &draft->cells, path->cells, path->count, OUTLINE_STRIDE))
        return tlri_rules_out_of_memory(&work->rules);
    draft->outline = (tlr_path){draft->cells.items, draft->cells.count, path->cost, path->length};
    draft->target = draft->leg.count = 0;
    draft->for_question = for_question && (!tlri_rules_are_movers(&work->rules) ||
                                           shapes_the_plan(&work->rules.options));
    return draft->status = status;
}

static tlr_status open_route_work(tlr_query *query, const tlr_route *route, tlr_cell start,
                                  const tlr_path_options *rules, route_work **work) {
    if (!query) return TLR_ERROR_ARGUMENT;
    if (!route || route->world != query->world) {
        return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT,
                         "the route is NULL or belongs to another world");
    }
    tlr_status status = tlri_check_cell(query->world, start, "the start", &query->error);
    if (status < 0) return status;
    *work = tlri_query_scratch(query, &route_scratch);
    if (!*work) return TLRI_OUT_OF_MEMORY(&query->error);
    (*work)->query = query;
    return tlri_rules_resolve(&(*work)->rules, query, rules, start);
}

static tlr_status adopt_draft(route_work *work, tlr_route *route, tlr_status status) {
    if (status < 0) return status;
    if (!copy_plan(&route->world->allocator, &route->plan, &work->draft)) {
        return tlri_rules_out_of_memory(&work->rules);
    }
    route->revision = route->world->revision;
    return status;
}

tlr_status tlr_find_route(tlr_query *query, tlr_cell from, tlr_cell to,
                          const tlr_path_options *rules, tlr_route *route) {
    route_work *work = NULL;
    tlr_status status = open_route_work(query, route, from, rules, &work);
    if (status != TLR_OK) return status;
    bool nearest = work->rules.options.nearest;
    tlri_remembered_unit unit = tlri_remember_unit(&work->rules.options);
    status = adopt_draft(work, route, draft_plan(work, from, to, nearest, true));
    if (status >= 0) route->goal = to, route->nearest = nearest, route->unit = unit;
    return status;
}

/* ---- Legs ---- */

/* The steps left to the target, or SIZE_MAX for a unit that has strayed. */
static size_t steps_to_target(const tlri_route_plan *plan, tlr_cell at) {
    if (!plan->leg.count) return plan->cells.count && plan->cells.items[0] == at ? 0 : SIZE_MAX;
    for (size_t left = 0; left < plan->leg.count; left++) {
        if (plan->leg.items[plan->leg.count - 1 - left] == at) return left + plan->beyond;
    }
    return SIZE_MAX;
}

static tlr_status keep_plan(route_work *work, const tlri_route_plan *plan) {
    return copy_plan(work->rules.allocator, &work->draft, plan)
               ? TLR_OK
               : tlri_rules_out_of_memory(&work->rules);
}

/*
 * The plan sets aside occupied cells, a callback and turn costs where it can, since the legs obey
 * them anyway. Legs that go round those could undo each other for ever if each had a new plan. So a
 * plan yields only when the shortest path between its own ends has changed, and one that needed the
 * question's rules goes on using them.
 */
static tlr_status plan_again(route_work *work, const tlr_route *route, tlr_cell at) {
    const tlri_rules *rules = &work->rules;
    const tlri_route_plan *plan = &route->plan;
    uint32_t set_aside = TLRI_RULE_OCCUPIED | TLRI_RULE_CALLBACK;
    if (tlri_rules_are_movers(rules) || !tlri_tree_of(rules->options.mover) || plan->for_question ||
        shapes_the_plan(&rules->options) || rules->active & TLRI_QUESTION_RULES & ~set_aside)
        return draft_plan(work, at, route->goal, route->nearest, true);
    if (steps_to_target(plan, at) != SIZE_MAX) {
        const tlri_cell_array *cells = &work->draft.cells;
        tlr_status status =
            draft_plan(work, plan->cells.items[0], route->goal, route->nearest, false);
        if (status < 0) return status;
        if (cells->count == plan->cells.count && work->draft.outline.cost == plan->outline.cost &&
            memcmp(cells->items, plan->cells.items, cells->count * sizeof *cells->items) == 0)
            return keep_plan(work, plan);
    }
    return draft_plan(work, at, route->goal, route->nearest, false);
}

static void move_target_on(tlri_route_plan *plan, tlri_rules *rules, tlr_cell at) {
    size_t steps = steps_to_target(plan, at);
    for (; plan->target + 1 < plan->cells.count; plan->target++, steps += OUTLINE_STRIDE) {
        tlr_cell target = plan->cells.items[plan->target];
        if (steps >= STEPS_AHEAD && target != at && tlri_can_stop(rules, target)) break;
    }
}

static tlr_status find_leg(route_work *work, tlr_cell at, tlr_cell goal, const tlr_path **leg) {
    tlri_route_plan *plan = &work->draft;
    if (plan->status == TLR_UNREACHABLE) return TLR_UNREACHABLE;
    move_target_on(plan, &work->rules, at);
    tlr_cell end = plan->cells.items[plan->target];
    tlr_path_options options = plain_options(work, false);
    bool last = plan->target + 1 == plan->cells.count;
    plan->beyond = 0;
    if (last && plan->status == TLR_FOUND) {
        end = goal;
    } else {
        tlri_drop_goal_rules(&options);
    }
    if (!last) {
        options.end_facing = TLR_ANY_FACING;
        const tlr_path *path;
        tlr_status status = tlr_find_path(work->query, at, end, &options, &path);
        if (status != TLR_FOUND) return status;
        size_t middle = path->count / 2;
        while (tlri_is_on_ally(&work->rules, path->cells[middle])) middle++;
        end = path->cells[middle];
        plan->beyond = path->count - 1 - middle;
    }
    options.look = work->rules.options.look;
    tlr_status status = tlr_find_path(work->query, at, end, &options, leg);
    if (status != TLR_FOUND) return status;
    if (!copy_cells(work->rules.allocator, &plan->leg, (*leg)->cells, (*leg)->count, 1)) {
        return tlri_rules_out_of_memory(&work->rules);
    }
    /* The plan needs every cell, to know a unit that is still on its way. */
    options.turning_points = work->rules.options.turning_points;
    if (options.turning_points) status = tlr_find_path(work->query, at, end, &options, leg);
    return status == TLR_FOUND && !last ? TLR_PARTIAL : status;
}

tlr_status tlr_refine_route(tlr_query *query, tlr_route *route, tlr_cell at,
                            const tlr_path_options *rules, const tlr_path **leg) {
    route_work *work = NULL;
    if (leg) *leg = &no_outline;
    tlr_path_options room;
    tlr_status status =
        query && route ? tlri_recall_unit(&route->unit, &rules, &room, &query->error) : TLR_OK;
    if (status >= 0) status = open_route_work(query, route, at, rules, &work);
    if (status != TLR_OK) return status;
    if (!leg || route->goal == TLR_NO_CELL) {
        return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT, "%s",
                         leg ? "the route has not been planned" : "the place for the leg is NULL");
    }
    /* Under fog the unit learns as it goes, and an edit that it cannot see must change nothing. */
    if (route->revision != query->world->revision || work->rules.options.explored ||
        steps_to_target(&route->plan, at) == SIZE_MAX) {
        status = plan_again(work, route, at);
    } else {
        status = keep_plan(work, &route->plan);
    }
    if (status >= 0) status = find_leg(work, at, route->goal, leg);
    if (status == TLR_UNREACHABLE && work->draft.status != TLR_UNREACHABLE) {
        status = draft_plan(work, at, route->goal, route->nearest, true);
        if (status >= 0) status = find_leg(work, at, route->goal, leg);
    }
    status = adopt_draft(work, route, status);
    if (status < 0) *leg = &no_outline;
    return status;
}
