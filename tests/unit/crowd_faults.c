/* Turns, fields, routes, waypoints and batches: bad input, warm queries and fog. */
#include "support/sweep.h"

#include <math.h>
#include <tilelore/tilelore.h>

enum { QUESTION_KINDS = 10 };

/* One of everything that a game keeps. */
typedef struct kit {
    tlr_query *query;
    tlr_range *range;
    tlr_field *field;
    tlr_route *route;
    tlr_batch *batch;
    tlr_cell_set *zones;
    uint32_t cell_count;
    uint64_t digest; /* of the answers */
} kit;

static bool make_kit(kit *kept, const tlr_world *world) {
    *kept = (kit){.cell_count = tlr_world_cell_count(world)};
    return tlr_query_create(world, &kept->query) == TLR_OK &&
           tlr_range_create(world, &kept->range) == TLR_OK &&
           tlr_field_create(world, &kept->field) == TLR_OK &&
           tlr_route_create(world, &kept->route) == TLR_OK &&
           tlr_batch_create(world, NULL, &kept->batch, NULL) == TLR_OK &&
           tlr_cell_set_create(world, &kept->zones) == TLR_OK;
}

static void destroy_kit(kit *kept) {
    tlr_query_destroy(kept->query);
    tlr_range_destroy(kept->range);
    tlr_field_destroy(kept->field);
    tlr_route_destroy(kept->route);
    tlr_batch_destroy(kept->batch);
    tlr_cell_set_destroy(kept->zones);
}

static void digest(kit *kept, const tlr_cell *cells, size_t count, tlr_cost cost) {
    kept->digest = kept->digest * 31 + (uint64_t)cost;
    for (size_t i = 0; i < count; i++) kept->digest = kept->digest * 31 + cells[i];
}

static uint64_t digest_of_kept(const kit *kept) {
    kit copy = *kept;
    copy.digest = tlr_cell_set_count(kept->zones);
    const tlr_path *outline = tlr_route_outline(kept->route);
    digest(&copy, outline->cells, outline->count, outline->cost);
    digest(&copy, tlr_range_cells(kept->range), tlr_range_count(kept->range), 0);
    for (tlr_cell cell = 0; cell < kept->cell_count; cell++) {
        digest(&copy, NULL, 0, tlr_field_value(kept->field, cell));
    }
    return copy.digest;
}

static tlr_status ask(kit *kept, int kind, tlr_cell from, tlr_cell to,
                      const tlr_path_options *rules) {
    tlr_query *query = kept->query;
    tlr_turn_options turn = TLR_TURN_OPTIONS;
    turn.zones = kept->zones;
    const tlr_path *path = NULL;
    const tlr_turns *turns = NULL;
    const tlr_waypoints *way = NULL;
    const tlr_path_answers *answers = NULL;
    tlr_status status;
    switch (kind) {
    case 0: return tlr_find_zones(query, &from, 1, rules, kept->zones);
    case 1: return tlr_find_range(query, from, 40 * TLR_COST_ONE, &turn, rules, kept->range);
    case 2: return tlr_find_field(query, (tlr_cell[]){from, to}, 2, NULL, rules, kept->field);
    case 3: return tlr_field_flee(query, kept->field, 1.2, rules);
    case 4: return tlr_find_route(query, from, to, rules, kept->route);
    case 5: status = tlr_refine_route(query, kept->route, from, rules, &path); break;
    case 6: status = tlr_find_path_to_any(query, from, &to, 1, rules, &path); break;
    case 7:
        status = tlr_find_turns(query, from, to, 30 * TLR_COST_ONE, &turn, rules, &turns);
        break;
    case 8: status = tlr_find_waypoints(query, from, to, rules, &way); break;
    default:
        status = tlr_find_paths(kept->batch, &(tlr_path_request){from, to, rules}, 1, &answers);
    }
    if (status < 0) return status;
    if (answers) path = answers->paths[0];
    if (path) digest(kept, path->cells, path->count, path->cost);
    if (turns) digest(kept, turns->cells, turns->count, turns->cost);
    for (size_t i = 0; way && i < way->count; i++) digest(kept, &way->items[i].cell, 1, way->cost);
    return status;
}

static uint64_t ask_all(kit *kept, tlr_cell from, tlr_cell to, const tlr_path_options *rules) {
    kept->digest = 0;
    tlr_cell_set_clear(kept->zones);
    for (int kind = 0; kind < QUESTION_KINDS; kind++)
        digest(kept, NULL, 0, ask(kept, kind, from, to, rules));
    return kept->digest ^ digest_of_kept(kept);
}

/* ---- Memory ---- */

static void a_warm_query_allocates_nothing(void **state) {
    (void)state;
    counting_allocator counter;
    counting_allocator_init(&counter);
    tlr_world_def def = TLR_WORLD_DEF;
    def.width = def.height = 60, def.allocator = &counter.hook;
    tlr_world *world = make_world(&def);
    for (tlr_cell cell = 10; cell < 3500; cell += 17)
        assert_ok(tlr_world_set_blocks(world, cell, 1));
    tlr_mover *mover;
    assert_ok(tlr_mover_create(world, NULL, &mover));
    assert_ok(tlr_mover_keep_regions(mover));
    tlr_path_options rules = TLR_PATH_OPTIONS;
    rules.mover = mover;
    kit kept;
    assert_true(make_kit(&kept, world));
    uint64_t answers = ask_all(&kept, 0, 3599, &rules);
    for (int round = 0; round < 2; round++) ask_all(&kept, 0, 3599, &rules);
    size_t calls = counter.calls;
    assert_int_equal(ask_all(&kept, 0, 3599, &rules), answers);
    assert_int_equal(counter.calls, calls);
    destroy_kit(&kept);
    tlr_mover_destroy(mover);
    tlr_world_destroy(world);
}

/* ---- Fog and history ---- */

static void change_the_unknown(rule_mix *mix, rng *random) {
    tlr_world *world = mix->rules.world;
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        if (tlr_cell_set_has(mix->explored, cell) || rng_percent(random, 70)) continue;
        assert_ok(tlr_world_set_blocks(world, cell, rng_below(random, 2)));
        assert_ok(tlr_world_set_cost(world, cell, rng_between(random, 1, 30) / 10.0));
        assert_ok(tlr_world_set_elevation(world, cell, rng_between(random, -3, 3)));
        if (cell && rng_percent(random, 20))
            assert_ok(tlr_world_set_link(world, cell, rng_below(random, cell), 0.1));
    }
}

static void check_same_answers(rule_mix *mix, tlr_query *query, rng *random) {
    (void)query;
    kit fresh, used;
    assert_true(make_kit(&fresh, mix->rules.world));
    assert_true(make_kit(&used, mix->rules.world));
    tlr_path_options *rules = &mix->rules.options;
    rules->nearest = rng_percent(random, 50);
    tlr_cell from = rule_mix_cell(mix, random), to = rule_mix_cell(mix, random);
    uint64_t answers = ask_all(&fresh, from, to, rules);
    ask_all(&used, to, from, rules);
    if (mix->explored) change_the_unknown(mix, random);
    assert_int_equal(ask_all(&used, from, to, rules), answers);
    destroy_kit(&fresh);
    destroy_kit(&used);
}

static void answers_tell_nothing_of_fog_or_of_earlier_questions(void **state) {
    (void)state;
    run_sweep((sweep){150, 16, false, MIX_ALL, check_same_answers});
}

/* ---- Bad input ---- */

#define assert_refused(call, status, cause)                                                        \
    do {                                                                                           \
        assert_int_equal(call, status);                                                            \
        assert_mentions(tlr_query_error(query), cause);                                            \
    } while (0)

static tlr_cost score_too_high(void *context, tlr_cell cell) {
    (void)context;
    return cell + 1;
}

static void bad_arguments_have_a_cause(void **state) {
    (void)state;
    const tlr_status bad = TLR_ERROR_ARGUMENT;
    tlr_world *world = make_rectangle(5, 5), *other = make_rectangle(6, 6);
    kit kept, alien, none = {0};
    assert_true(make_kit(&kept, world));
    assert_true(make_kit(&alien, other));
    tlr_query *query = kept.query, *own = alien.query;
    const tlr_path *path;
    const tlr_turns *turns;
    const tlr_waypoints *way;
    assert_refused(tlr_refine_route(query, kept.route, 0, NULL, &path), bad, "not been planned");
    alien.query = query;
    for (int kind = 0; kind < QUESTION_KINDS; kind++) {
        assert_int_equal(ask(&none, kind, 0, 1, NULL), bad);
        if (kind != 3) assert_int_equal(ask(&kept, kind, 25, 1, NULL), TLR_ERROR_OFF_MAP);
        if (kind < 6) assert_refused(ask(&alien, kind, 0, 1, NULL), bad, "world");
    }
    alien.query = own;
    assert_refused(tlr_find_range(query, 0, -1, NULL, NULL, kept.range), bad, "negative");
    tlr_turn_options turn = TLR_TURN_OPTIONS;
    turn.spent = 2;
    assert_refused(tlr_find_turns(query, 0, 1, 1, &turn, NULL, &turns), bad, "spent");
    turn.turns = 0;
    assert_refused(tlr_find_range(query, 0, 9, &turn, NULL, kept.range), bad, "one turn");
    assert_refused(tlr_split_path(query, NULL, 0, 9, NULL, NULL, &turns), bad, "empty");
    assert_refused(tlr_find_best(query, 0, score_too_high, NULL, 0, NULL, &path), bad, "above");
    assert_refused(tlr_find_best(query, 0, NULL, NULL, 0, NULL, &path), bad, "NULL");
    assert_refused(tlr_field_flee(query, kept.field, NAN, NULL), bad, "daring");
    assert_int_equal(tlr_field_add(kept.field, alien.field, 1), bad);
    assert_int_equal(tlr_field_scale(kept.field, INFINITY), TLR_ERROR_LIMIT);
    tlr_point point = {1, 1}, no_point = {NAN, 0};
    assert_refused(tlr_find_waypoints_between(query, no_point, 0, point, 0, NULL, &way), bad,
                   "start");
    assert_refused(tlr_find_waypoints_between(query, point, 0, point, 1, NULL, &way),
                   TLR_ERROR_OFF_MAP, "level");
    destroy_kit(&kept);
    destroy_kit(&alien);
    tlr_world_destroy(world);
    tlr_world_destroy(other);
}

static void rules_that_cannot_be_obeyed_are_refused(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(5, 5);
    kit kept;
    assert_true(make_kit(&kept, world));
    tlr_query *query = kept.query;
    tlr_mover_def def = TLR_MOVER_DEF;
    def.diagonals = TLR_DIAGONALS_ONE, def.straight = 2, def.diagonal = 3;
    tlr_mover *mover;
    assert_ok(tlr_mover_create(world, &def, &mover));
    for (int kind = 0; kind < QUESTION_KINDS; kind++) {
        tlr_path_options rules = TLR_PATH_OPTIONS;
        rules.mover = mover;
        assert_true(ask(&kept, kind, 0, 9, &rules) >= 0);
        rules.diagonals = TLR_DIAGONALS_NONE;
        assert_refused(ask(&kept, kind, 0, 9, &rules), TLR_ERROR_ARGUMENT,
                       kind < 9 ? "diagonals" : "");
        rules.diagonals = def.diagonals, rules.straight = rules.diagonal = 2;
        assert_refused(ask(&kept, kind, 0, 9, &rules), TLR_ERROR_ARGUMENT,
                       kind < 9 ? "lengths" : "");
        rules.diagonal = def.diagonal;
        assert_true(ask(&kept, kind, 0, 9, &rules) >= 0);
    }
    tlr_mover_destroy(mover);
    destroy_kit(&kept);
    tlr_world_destroy(world);
}

static void searches_report_their_kernel(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(9, 1);
    kit kept;
    assert_true(make_kit(&kept, world));
    static const struct {
        int kind;
        tlr_kernel kernel;
        uint64_t expanded;
    } cases[] = {{1, TLR_KERNEL_DIJKSTRA, 9},
                 {2, TLR_KERNEL_DIJKSTRA, 9},
                 {6, TLR_KERNEL_ASTAR, 4},
                 {7, TLR_KERNEL_ASTAR, 4}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint64_t expanded;
        assert_true(ask(&kept, cases[i].kind, 0, 4, NULL) >= 0);
        assert_int_equal(tlr_query_kernel(kept.query, &expanded), cases[i].kernel);
        assert_int_equal(expanded, cases[i].expanded);
    }
    destroy_kit(&kept);
    tlr_world_destroy(world);
}

static tlr_cost huge_cost(void *context, tlr_cell from, tlr_cell to, tlr_cost usual) {
    (void)context, (void)from, (void)to, (void)usual;
    return TLR_MAX_COST / 3;
}

static void a_sum_that_would_overflow_is_an_error(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(30, 1);
    kit kept;
    assert_true(make_kit(&kept, world));
    tlr_query *query = kept.query;
    tlr_path_options rules = TLR_PATH_OPTIONS;
    rules.step_cost = huge_cost;
    const int kinds[] = {2, 4, 6, 8};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        assert_refused(ask(&kept, kinds[i], 0, 29, &rules), TLR_ERROR_LIMIT, "overflow");
    }
    const tlr_turns *turns;
    assert_refused(tlr_find_turns(query, 0, 29, TLR_COST_INFINITE, NULL, &rules, &turns),
                   TLR_ERROR_LIMIT, "overflow");
    destroy_kit(&kept);
    tlr_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_warm_query_allocates_nothing),
        cmocka_unit_test(answers_tell_nothing_of_fog_or_of_earlier_questions),
        cmocka_unit_test(bad_arguments_have_a_cause),
        cmocka_unit_test(rules_that_cannot_be_obeyed_are_refused),
        cmocka_unit_test(searches_report_their_kernel),
        cmocka_unit_test(a_sum_that_would_overflow_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
