/* Seeded plans on every shape, pattern and mix of rules, against the oracles of plans.h. */
#include "oracles/plans.h"
#include "support/shapes.h"
#include "support/sweep.h"

#include <stdlib.h>

/* Three kinds of unit on one world: the mix's own, a plain one, and one of size 2. */
typedef struct mixed_crowd {
    rule_mix mix;
    path_rules kinds[3];
    tlr_mover *big;
    plan_case problem;
    uint64_t lower_bound;
} mixed_crowd;

static void create_mixed_crowd(mixed_crowd *crowd, tlr_world *world, rng *random) {
    rule_mix_create(&crowd->mix, world, random, (MIX_ALL & ~MIX_TURNS) | MIX_ALTERNATE);
    crowd->kinds[0] = crowd->mix.rules;
    crowd->kinds[1] = crowd->kinds[2] = plain_path_rules(world);
    crowd->kinds[1].options.diagonals = (tlr_diagonals)rng_below(random, 4);
    crowd->kinds[2].def.size = 2;
    assert_ok(tlr_mover_create(world, &crowd->kinds[2].def, &crowd->big));
    crowd->kinds[2].options.mover = crowd->big;
    crowd->problem.world = world;
    crowd->problem.count = 0;
    crowd->lower_bound = 0;
}

static void destroy_mixed_crowd(mixed_crowd *crowd) {
    tlr_mover_destroy(crowd->big);
    rule_mix_destroy(&crowd->mix);
}

static bool has_room(const plan_case *problem, const path_rules *rules, tlr_cell cell, bool goal) {
    if (!oracle_can_stand(rules, TLR_NO_CELL, cell)) return false;
    unit_cells own = oracle_unit_cells(rules, cell);
    for (size_t i = 0; i < problem->count; i++) {
        const tlr_path_request *request = &problem->requests[i];
        unit_cells other = oracle_unit_cells(problem->rules[i], goal ? request->to : request->from);
        if (unit_cells_overlap(&own, &other)) return false;
    }
    return true;
}

/* Adds a unit that could reach its goal alone, if the random cells allow one. */
static void try_to_add_unit(mixed_crowd *crowd, const path_rules *rules, rng *random) {
    plan_case *problem = &crowd->problem;
    uint32_t cells = tlr_world_cell_count(problem->world);
    tlr_cell from = rng_below(random, cells);
    if (!has_room(problem, rules, from, false)) return;
    unit_cells own = oracle_unit_cells(rules, from);
    for (size_t i = 0; crowd->mix.occupied && i < own.count; i++) {
        if (tlr_cell_set_has(crowd->mix.occupied, own.cells[i])) return;
    }
    uint32_t *steps = oracle_step_counts(rules, from);
    for (int tries = 0; tries < 8; tries++) {
        tlr_cell to = rng_below(random, cells);
        if (steps[to] == UINT32_MAX || !has_room(problem, rules, to, true)) continue;
        problem->rules[problem->count] = rules;
        problem->requests[problem->count++] = (tlr_path_request){from, to, &rules->options};
        crowd->lower_bound += steps[to];
        break;
    }
    free(steps);
}

static void add_units(mixed_crowd *crowd, rng *random, size_t wanted) {
    uint32_t kinds = 1 + rng_below(random, 3);
    for (size_t tries = 0; tries < 4 * wanted && crowd->problem.count < wanted; tries++)
        try_to_add_unit(crowd, &crowd->kinds[rng_below(random, kinds)], random);
}

/* Checks a first plan, and then that an improved one is legal and no dearer. */
static tlr_status check_plans(const mixed_crowd *crowd, uint64_t budget, uint64_t *saved) {
    const plan_case *problem = &crowd->problem;
    tlr_query *query = make_query(problem->world);
    tlr_crowd_plan_options options = TLR_CROWD_PLAN_OPTIONS;
    options.search_budget = budget, options.improve_budget = 0;
    const tlr_crowd_plan *plan;
    tlr_status status = tlr_plan_crowd(query, problem->requests, problem->count, &options, &plan);
    assert_int_equal(plan->lower_bound, crowd->lower_bound);
    assert_true(plan->search_work <= budget);
    if (status == TLR_UNREACHABLE) {
        assert_int_equal(plan->failure, TLR_PLAN_IMPOSSIBLE);
    } else {
        assert_plan_is_legal(problem, plan, status);
    }
    if (status == TLR_FOUND) {
        uint64_t first_cost = plan->cost;
        options.improve_budget = 10000;
        status = tlr_plan_crowd(query, problem->requests, problem->count, &options, &plan);
        assert_plan_is_legal(problem, plan, status);
        assert_in_range(plan->cost, plan->lower_bound, first_cost);
        assert_true(plan->cost == plan->lower_bound || plan->improve_work == 10000 ||
                    first_cost >= 10000);
        *saved += first_cost - plan->cost;
    }
    tlr_query_destroy(query);
    return status;
}

static void every_step_is_legal_on_all_shapes(void **state) {
    (void)state;
    static mixed_crowd crowd;
    uint64_t seeds = sweep_seeds(7 * SMALL_SHAPE_COUNT), found = 0, saved = 0;
    for (uint64_t seed = 0; seed < seeds; seed++) {
        rng random = {seed};
        tlr_world_def def = small_shape_def(seed % SMALL_SHAPE_COUNT);
        bool any_world = seed / SMALL_SHAPE_COUNT % 2;
        create_mixed_crowd(&crowd, any_world ? random_empty_world(&random, 20) : make_world(&def),
                           &random);
        add_units(&crowd, &random, 2 + rng_below(&random, seed % 4 ? 20 : 70));
        found += check_plans(&crowd, 100000, &saved) == TLR_FOUND;
        destroy_mixed_crowd(&crowd);
    }
    assert_true(found > seeds * 3 / 4 && saved > seeds);
}

/* A big unit may step diagonally off a door, but the step back would cut the door's corner. */
static void a_door_makes_a_big_units_diagonal_steps_one_way(void **state) {
    (void)state;
    static const tlr_door_cost key = {1, TLR_COST_ONE};
    static mixed_crowd crowd;
    tlr_world *world = make_rectangle(6, 6);
    assert_ok(tlr_world_set_door(world, tlr_cell_at(world, 3, 2), TLR_WHOLE_CELL, key.kind));
    assert_ok(tlr_world_set_blocks(world, tlr_cell_at(world, 3, 2), TLR_BLOCKS_MOVE));
    path_rules rules = plain_path_rules(world);
    rules.def.size = 2, rules.def.diagonals = TLR_DIAGONALS_STRICT;
    rules.def.opens = &key, rules.def.open_count = 1;
    assert_ok(tlr_mover_create(world, &rules.def, &crowd.big));
    rules.options.mover = crowd.big;
    tlr_cell off = tlr_cell_at(world, 1, 1), on = tlr_cell_at(world, 2, 2);
    assert_int_equal(oracle_step_cost(&rules, TLR_NO_CELL, off, on), TLR_COST_INFINITE);
    assert_int_not_equal(oracle_step_cost(&rules, TLR_NO_CELL, on, off), TLR_COST_INFINITE);

    crowd.problem = (plan_case){.world = world, .count = 1, .rules = {&rules}};
    uint64_t saved = 0;
    for (tlr_cell from = 0; from < 36; from++) {
        if (!oracle_can_stand(&rules, TLR_NO_CELL, from)) continue;
        uint32_t *steps = oracle_step_counts(&rules, from);
        for (tlr_cell to = 0; to < 36; to++) {
            if (steps[to] == UINT32_MAX) continue;
            crowd.problem.requests[0] = (tlr_path_request){from, to, &rules.options};
            crowd.lower_bound = steps[to];
            assert_int_equal(check_plans(&crowd, 100000, &saved), TLR_FOUND);
        }
        free(steps);
    }
    tlr_mover_destroy(crowd.big);
    tlr_world_destroy(world);
}

static tlr_world *tiny_world(rng *random) {
    tlr_world_def def = TLR_WORLD_DEF;
    def.pattern = rng_percent(random, 60) ? TLR_SQUARE : (tlr_pattern)rng_below(random, 3);
    def.width = rng_between(random, 3, 5);
    def.height = rng_between(random, 1, 3);
    if (def.width == 4 && rng_percent(random, 50)) def.shape = TLR_CYLINDER;
    return make_world(&def);
}

static void a_plan_is_found_exactly_when_one_exists(void **state) {
    (void)state;
    static mixed_crowd crowd;
    uint64_t seeds = sweep_seeds(3000), found = 0, saved = 0;
    for (uint64_t seed = 0; seed < seeds; seed++) {
        rng random = {seed};
        create_mixed_crowd(&crowd, tiny_world(&random), &random);
        add_units(&crowd, &random, tlr_world_cell_count(crowd.problem.world) > 9 ? 3 : 4);
        bool exists = oracle_plan_exists(&crowd.problem);
        assert_int_equal(check_plans(&crowd, UINT64_MAX, &saved),
                         exists ? TLR_FOUND : TLR_UNREACHABLE);
        found += exists;
        destroy_mixed_crowd(&crowd);
    }
    assert_in_range(found, seeds / 4, seeds * 9 / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_door_makes_a_big_units_diagonal_steps_one_way),
        cmocka_unit_test(every_step_is_legal_on_all_shapes),
        cmocka_unit_test(a_plan_is_found_exactly_when_one_exists)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
