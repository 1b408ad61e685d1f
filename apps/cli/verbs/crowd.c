/* crowd: plan the trips of a Moving AI scenario together, with no collisions. */
#include <math.h>
#include <string.h>
#include <time.h>

#include <tilelore/crowd_plan.h>

#include "goal_flags.h"

static const cli_flag crowd_flags[] = {
    {"units", "N", "plan the first N trips (default: all)"},
    {"plan", NULL, "list each unit's cell at every step"},
    {"improve", "WORK", "work to spend on lowering the cost, such as 20000000 (default 50000)"},
    {"search-budget", "WORK", "the most work for finding a first plan (default 30000000)"},
    {"seed", "N", "another seed breaks ties in another way (default 0)"},
    {0}};

static void refuse_costs(cli_call *call) {
    static const char *const about_cost[] = {"steps",           "climb-cost", "turn-cost",
                                             "rotation-cost",   "facing",     "end-facing",
                                             "diagonals-taken", "look",       "max-cost"};
    for (size_t i = 0; i < sizeof about_cost / sizeof *about_cost; i++) {
        if (cli_has(call, about_cost[i]))
            cli_usage_error(call, "--%s has no meaning in a plan, which counts steps",
                            about_cost[i]);
    }
    const char *text;
    for (size_t i = 0; (text = cli_nth_text(call, "terrain", i)); i++) {
        const char *cost = strrchr(text, '=');
        if (cost && strcmp(cost, "=no") != 0 && strcmp(cost, "=port") != 0)
            cli_usage_error(call,
                            "a plan counts steps, so --terrain takes only NAME=no or NAME=port");
    }
}

static tlr_crowd_plan_options read_plan_options(cli_call *call) {
    tlr_crowd_plan_options options = TLR_CROWD_PLAN_OPTIONS;
    options.search_budget =
        (uint64_t)cli_integer(call, "search-budget", (int64_t)options.search_budget, 0, INT64_MAX);
    options.improve_budget =
        (uint64_t)cli_integer(call, "improve", (int64_t)options.improve_budget, 0, INT64_MAX);
    options.seed = (uint64_t)cli_integer(call, "seed", 0, 0, INT64_MAX);
    return options;
}

static void explain_failure(cli_call *call, const tlr_crowd_plan *plan, const tlr_trip *trips) {
    static const char *const reasons[] = {[TLR_PLAN_START_BLOCKED] = "start_blocked",
                                          [TLR_PLAN_GOAL_CUT_OFF] = "goal_cut_off",
                                          [TLR_PLAN_GOALS_OVERLAP] = "goals_overlap",
                                          [TLR_PLAN_IMPOSSIBLE] = "impossible",
                                          [TLR_PLAN_BUDGET_SPENT] = "budget_spent"};
    cli_put_string(call, "reason", reasons[plan->failure]);
    const tlr_trip *trip = &trips[plan->unit];
    if (plan->failure == TLR_PLAN_BUDGET_SPENT) {
        cli_headline(call, "no plan yet: --search-budget ran out, and some units stop short");
        return;
    }
    if (plan->failure == TLR_PLAN_IMPOSSIBLE) {
        cli_headline(call, "no plan exists: the units cannot get past each other");
        return;
    }
    cli_put_integer(call, "unit", (int64_t)plan->unit);
    if (plan->failure == TLR_PLAN_START_BLOCKED) {
        cli_headline(call, "no plan exists: the unit of line %u cannot stand at %s", trip->line,
                     cli_format_cell(call, trip->from).text);
    } else if (plan->failure == TLR_PLAN_GOAL_CUT_OFF) {
        cli_headline(call, "no plan exists: the unit of line %u cannot reach %s", trip->line,
                     cli_format_cell(call, trip->to).text);
    } else {
        cli_put_integer(call, "other_unit", (int64_t)plan->other_unit);
        cli_headline(call, "no plan exists: the goals of lines %u and %u overlap", trip->line,
                     trips[plan->other_unit].line);
    }
    tlr_picture_marker(call->picture, trip->from, 'A', TLR_INK_GREEN);
    tlr_picture_marker(call->picture, trip->to, 'B', TLR_INK_RED);
}

/* In JSON every unit has a cell for each step of the plan, even after it has arrived. */
static void list_plan(cli_call *call, const tlr_crowd_plan *plan) {
    size_t length = (size_t)plan->steps + 1;
    tlr_cell *cells = cli_allocate(call, length, sizeof *cells);
    json_t *units = call->json ? json_array() : NULL;
    for (size_t unit = 0; cells && unit < plan->count; unit++) {
        const tlr_timed_path *path = &plan->paths[unit];
        for (size_t step = 0; step < length; step++)
            cells[step] = path->cells[step < path->count ? step : path->count - 1];
        if (units) json_array_append_new(units, cli_json_cells(call, cells, length));
        char label[32];
        (void)snprintf(label, sizeof label, "unit %zu", unit);
        cli_say_cells(call, label, path->cells, path->count);
    }
    cli_put(call, "plan", units);
}

static void answer_with_plan(cli_call *call, const tlr_crowd_plan *plan, const tlr_trip *trips,
                             double ms) {
    cli_put_boolean(call, "solved", plan->failure == TLR_PLAN_NO_FAILURE);
    cli_put_integer(call, "steps", plan->steps);
    cli_put_integer(call, "cost", (int64_t)plan->cost);
    cli_put_integer(call, "lower_bound", (int64_t)plan->lower_bound);
    cli_put_decimal(call, "ms", round(ms * 1000) / 1000);
    if (plan->failure == TLR_PLAN_NO_FAILURE) {
        cli_headline(call, "units: %zu, steps: %u, cost: %llu, lower bound: %llu", plan->count,
                     plan->steps, (unsigned long long)plan->cost,
                     (unsigned long long)plan->lower_bound);
        cli_say(call, "planned in %.1f ms", ms);
    } else {
        explain_failure(call, plan, trips);
    }
    if (cli_has(call, "plan")) list_plan(call, plan);

    static const tlr_ink inks[] = {TLR_INK_BLUE,   TLR_INK_RED,    TLR_INK_GREEN,
                                   TLR_INK_PURPLE, TLR_INK_ORANGE, TLR_INK_SKY};
    uint32_t size = (uint32_t)cli_integer(call, "size", 1, 1, TLR_MAX_UNIT_SIZE);
    for (size_t unit = 0; unit < plan->count; unit++) {
        tlr_picture_timed_path(call->picture, plan->paths[unit].cells, plan->paths[unit].count,
                               size, inks[unit % (sizeof inks / sizeof *inks)]);
    }
}

static void plan_scenario(cli_call *call, const tlr_scenario *scenario) {
    size_t count = (size_t)cli_integer(call, "units", (int64_t)scenario->count, 0, INT32_MAX);
    if (count > scenario->count) {
        cli_fail(call, "--units is %zu, but %s has only %zu trips", count, call->arguments[0],
                 scenario->count);
        return;
    }
    tlr_crowd_plan_options options = read_plan_options(call);
    clock_t began = clock();
    tlr_path_options rules = cli_path_options(call);
    tlr_path_request *requests = cli_allocate(call, count + 1, sizeof *requests);
    if (cli_failed(call)) return;
    for (size_t i = 0; i < count; i++)
        requests[i] = (tlr_path_request){scenario->trips[i].from, scenario->trips[i].to, &rules};
    const tlr_crowd_plan *plan;
    if (!cli_check_query(call, tlr_plan_crowd(call->query, requests, count, &options, &plan)))
        return;
    answer_with_plan(call, plan, scenario->trips, 1e3 * (double)(clock() - began) / CLOCKS_PER_SEC);
}

static void run_crowd(cli_call *call) {
    refuse_costs(call);
    if (cli_failed(call)) return;
    tlr_error error;
    const tlr_scenario *scenario;
    tlr_status status = tlr_scenario_load(call->arguments[0], call->world, &scenario, &error);
    if (!cli_check(call, status, error.message)) return;
    plan_scenario(call, scenario);
    tlr_scenario_destroy(scenario);
}

const cli_verb verb_crowd = {
    .name = "crowd",
    .arguments = "MAP SCENARIO",
    .summary = "plan many units together, with no collisions",
    .details = "Plans the trips of a Moving AI .scen file so that no two units overlap, swap "
               "places or cross on diagonals. Units are numbered from 0. A plan counts steps, so "
               "the flags that only set costs are refused. With -o it draws the plan, and an .svg "
               "is animated.",
    .example = "examples/maps/keep.txt examples/maps/keep.scen --units 20 --diagonals none",
    .flags = {crowd_flags, cli_goal_flags, cli_mover_flags, cli_question_flags, cli_sight_flags},
    .traits = CLI_NO_MAP,
    .run = run_crowd,
};
