/*
 * The separator tree through edits. Each cost must equal that of the plain Dijkstra oracle, and
 * each path must have the very cells of a fresh tree that is cut, merged and computed in another
 * way.
 */
#include "move/index/goal_distances.h"
#include "move/index/index.h"
#include "support/shapes.h"
#include "support/sweep.h"

#include <stdlib.h>
#include <tilelore/move_turns.h>
#include <tilelore/surface_custom.h>

static void prepare_with(tlr_mover *mover, bool simd, uint32_t merge_limit) {
    tlri_tree_settings settings = {simd && tlri_cpu_has_simd(), merge_limit, true};
    assert_ok(tlri_index_build_tree(mover, &(tlr_prepare_options)TLR_PREPARE_OPTIONS, settings));
}

/* Low limits give a small world many regions. */
static void prepare_somehow(tlr_mover *mover, rng *random) {
    static const uint32_t limits[] = {0, 60, 90, 130, TLRI_USUAL_MERGE_LIMIT};
    prepare_with(mover, rng_percent(random, 70), limits[rng_below(random, COUNT_OF(limits))]);
}

/* A world of several leaves or more, of any shape. */
static tlr_world *world_of_many_leaves(rng *random) {
    for (;;) {
        tlr_world_def def =
            rng_percent(random, 25) ? random_curved_def(random, 30) : random_flat_def(random, 70);
        tlr_world *world = make_world(&def);
        if (tlr_world_cell_count(world) >= 600 && tlr_world_cell_count(world) <= 4000) return world;
        tlr_world_destroy(world);
    }
}

static void assert_same_path(tlr_query *query, tlr_query *other, tlr_cell from, tlr_cell to,
                             const tlr_path_options *options, const tlr_mover *twin) {
    tlr_path_options twin_options = *options;
    twin_options.mover = twin;
    const tlr_path *path, *same;
    assert_int_equal(tlr_find_path(query, from, to, options, &path),
                     tlr_find_path(other, from, to, &twin_options, &same));
    assert_int_equal(path->count, same->count);
    assert_memory_equal(path->cells, same->cells, path->count * sizeof *path->cells);
}

static void check_against_fresh_tree(const rule_mix *mix, tlr_query *query, rng *random) {
    assert_non_null(tlri_tree_of(mix->mover));
    tlr_mover *twin;
    assert_ok(tlr_mover_create(mix->rules.world, &mix->rules.def, &twin));
    prepare_somehow(twin, random);
    tlri_index_of(twin)->tree.settings.answers_all = tlri_tree_of(mix->mover)->settings.answers_all;
    tlr_query *other = make_query(mix->rules.world);
    other->simd &= rng_percent(random, 50);
    tlr_cell from = rule_mix_cell(mix, random);
    tlr_cost *costs = oracle_path_costs(&mix->rules, from);
    for (int i = 0; i < 24; i++) {
        tlr_cell to = rule_mix_cell(mix, random);
        if (i < 8) assert_finds_cheapest_path(&mix->rules, query, from, to, costs);
        assert_same_path(query, other, i < 8 ? from : rule_mix_cell(mix, random), to,
                         &mix->rules.options, twin);
    }
    free(costs);
    tlr_query_destroy(other);
    tlr_mover_destroy(twin);
}

/* Keeps, triples or forbids a step. */
static tlr_cost raised_cost(void *context, tlr_cell from, tlr_cell to, tlr_cost usual) {
    (void)context;
    uint32_t choice = (from * 2654435761U + to * 40503U) >> 16 & 31;
    return choice == 0 ? TLR_COST_INFINITE : choice < 4 ? 3 * usual : usual;
}

/* A run of cells in a row is opened or walled, which moves the boundaries of several nodes. */
static void edit_a_run(const rule_mix *mix, rng *random) {
    uint32_t cells = tlr_world_cell_count(mix->rules.world), first = rng_below(random, cells);
    uint32_t blocks = rng_percent(random, 30) ? TLR_BLOCKS_MOVE : 0;
    for (tlr_cell cell = first; cell < cells && cell < first + 30; cell++)
        assert_ok(tlr_world_set_blocks(mix->rules.world, cell, blocks));
}

static void edit_some(rule_mix *mix, tlr_query *query, rng *random) {
    tlr_world *world = mix->rules.world;
    bool batch = rng_percent(random, 40);
    if (batch) assert_ok(tlr_world_begin_edits(world));
    for (uint32_t edits = 1 + rng_below(random, 30); edits > 0; edits--) rule_mix_edit(mix, random);
    if (rng_percent(random, 25)) edit_a_run(mix, random);
    /* These need a finer unit, and soon wide lanes. */
    static const double odd_costs[] = {0.2, 0.25, 1.001, 900};
    if (rng_percent(random, 8))
        assert_ok(
            tlr_world_set_cost(world, rule_mix_cell(mix, random), odd_costs[rng_below(random, 4)]));
    if (batch && rng_percent(random, 20)) {
        tlr_cell from = rule_mix_cell(mix, random);
        tlr_cost *costs = oracle_path_costs(&mix->rules, from);
        assert_finds_cheapest_path(&mix->rules, query, from, rule_mix_cell(mix, random), costs);
        free(costs);
    }
    if (batch) assert_ok(tlr_world_end_edits(world));
}

static void edit_and_check(tlr_world *world, rng *random, uint32_t features, int rounds) {
    rule_mix mix;
    rule_mix_create(&mix, world, random, features);
    tlr_path_options *options = &mix.rules.options;
    options->mover = mix.mover;
    if (rng_percent(random, 70)) options->look = TLR_LOOK_ANY;
    if (options->step_cost) options->step_cost = raised_cost, options->least_share = 1;
    prepare_somehow(mix.mover, random);
    tlri_index_of(mix.mover)->tree.settings.answers_all = rng_percent(random, 85);
    tlr_query *query = make_query(world);
    for (; rounds > 0; rounds--) {
        check_against_fresh_tree(&mix, query, random);
        edit_some(&mix, query, random);
    }
    tlr_query_destroy(query);
    rule_mix_destroy(&mix);
}

static void a_repaired_tree_equals_dijkstra_and_a_fresh_tree(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(60); seed++) {
        rng random = {seed};
        edit_and_check(world_of_many_leaves(&random), &random, MIX_MOVERS_OWN, 6);
    }
}

static void the_tree_guides_searches_that_only_raise_costs(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(30); seed++) {
        rng random = {seed + 1000};
        edit_and_check(world_of_many_leaves(&random), &random, MIX_ALL & ~MIX_FOG, 2);
    }
}

static void paths_in_turns_take_as_long_as_without_the_tree(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(30); seed++) {
        rng random = {seed + 2000};
        rule_mix mix;
        rule_mix_create(&mix, world_of_many_leaves(&random), &random,
                        MIX_MOVERS_OWN | MIX_OCCUPIED | MIX_TURNS);
        tlr_path_options guided = mix.rules.options, plain = guided;
        tlr_mover *unprepared;
        assert_ok(tlr_mover_create(mix.rules.world, &mix.rules.def, &unprepared));
        guided.mover = mix.mover, plain.mover = unprepared;
        prepare_somehow(mix.mover, &random);
        tlr_query *query = make_query(mix.rules.world), *other = make_query(mix.rules.world);
        for (int i = 0; i < 10; i++) {
            tlr_turn_options options = TLR_TURN_OPTIONS;
            options.shortfall = i % 2 ? TLR_SHORTFALL_WAIT : TLR_SHORTFALL_FIRST_STEP;
            tlr_cost points = TLR_COST_ONE << rng_below(&random, 9);
            tlr_cell from = rule_mix_cell(&mix, &random), to = rule_mix_cell(&mix, &random);
            const tlr_turns *turns, *same;
            assert_int_equal(tlr_find_turns(query, from, to, points, &options, &guided, &turns),
                             tlr_find_turns(other, from, to, points, &options, &plain, &same));
            assert_int_equal(turns->turns, same->turns);
            assert_int_equal(turns->points_left, same->points_left);
        }
        tlr_query_destroy(query), tlr_query_destroy(other);
        tlr_mover_destroy(unprepared);
        rule_mix_destroy(&mix);
    }
}

/* Cell i has the neighbours i - offset and i + offset, round a circle. Few cuts are small. */
static tlr_world *circulant_world(rng *random, uint32_t count) {
    enum { OFFSETS = 4, DEGREE = 2 * OFFSETS };
    uint32_t *first = malloc((count + 1) * sizeof *first), offsets[OFFSETS];
    tlr_cell *neighbours = malloc((size_t)count * DEGREE * sizeof *neighbours);
    for (uint32_t i = 0; i < OFFSETS; i++)
        offsets[i] = 1 + i * (count / 9) + rng_below(random, count / 9);
    for (uint32_t cell = 0; cell <= count; cell++) first[cell] = cell * DEGREE;
    for (uint32_t slot = 0; slot < count * DEGREE; slot++) {
        uint32_t offset = offsets[slot % OFFSETS];
        neighbours[slot] =
            (slot / DEGREE + (slot % DEGREE < OFFSETS ? offset : count - offset)) % count;
    }
    tlr_graph_def def = TLR_GRAPH_DEF;
    def.cell_count = count, def.first_slot = first, def.neighbours = neighbours;
    tlr_surface *surface;
    tlr_world *world;
    assert_ok(tlr_surface_create_graph(&def, &surface));
    assert_ok(tlr_world_create_on(surface, &world));
    tlr_surface_destroy(surface);
    free(first), free(neighbours);
    return world;
}

static void a_graph_with_no_small_separator_is_still_exact(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(3); seed++) {
        rng random = {seed};
        edit_and_check(circulant_world(&random, 700), &random, MIX_COSTS | MIX_LINKS, 2);
    }
}

static void goal_distances_are_exact_from_every_cell(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(12); seed++) {
        rng random = {seed};
        rule_mix mix;
        rule_mix_create(&mix, world_of_many_leaves(&random), &random, MIX_MOVERS_OWN);
        mix.rules.options.mover = mix.mover;
        prepare_somehow(mix.mover, &random);
        tlr_query *query = make_query(mix.rules.world);
        tlri_rules *rules = tlri_mover_rules(mix.mover);
        tlri_goal_distances distances = {0};
        tlr_cell goal = rule_mix_cell(&mix, &random);
        bool is_open = tlri_can_stand(rules, goal);
        if (is_open) {
            assert_ok(tlri_goal_distances_begin(&distances, query, rules, tlri_tree_of(mix.mover),
                                                TLR_NO_CELL, goal, NULL));
        }
        for (int i = 0; i < 8 && is_open; i++) {
            tlr_cell from = rule_mix_cell(&mix, &random);
            tlr_cost *costs = oracle_path_costs(&mix.rules, from);
            assert_int_equal(tlri_goal_distance(&distances, from, 0),
                             TLRI_MIN(costs[goal], TLR_MAX_COST));
            free(costs);
        }
        tlri_goal_distances_release(&distances, &query->allocator);
        tlr_query_destroy(query);
        rule_mix_destroy(&mix);
    }
}

/* ---- One strip of squares with costs ---- */

typedef struct strip {
    counting_allocator counter;
    rule_mix mix;
    tlr_query *query;
    tlr_cell last;
} strip;

static void open_strip(strip *place, int32_t width, int32_t height, uint32_t merge_limit) {
    counting_allocator_init(&place->counter);
    tlr_world_def def = TLR_WORLD_DEF;
    def.width = width, def.height = height, def.allocator = &place->counter.hook;
    tlr_world *world = make_world(&def);
    place->last = tlr_world_cell_count(world) - 1;
    for (tlr_cell cell = 5; cell < place->last; cell += 1 + cell % 13)
        assert_ok(cell % 4 ? tlr_world_set_cost(world, cell, 2)
                           : tlr_world_set_blocks(world, cell, TLR_BLOCKS_MOVE));
    place->mix = (rule_mix){.rules = plain_path_rules(world)};
    assert_ok(tlr_mover_create(world, NULL, &place->mix.mover));
    place->mix.rules.options.mover = place->mix.mover;
    prepare_with(place->mix.mover, true, merge_limit);
    place->query = make_query(world);
}

static void close_strip(strip *place) {
    tlr_query_destroy(place->query);
    rule_mix_destroy(&place->mix);
    assert_int_equal(place->counter.live_blocks, 0);
}

static void assert_crosses(const strip *place, tlr_kernel kernel) {
    tlr_cost *costs = oracle_path_costs(&place->mix.rules, 0);
    assert_finds_cheapest_path(&place->mix.rules, place->query, 0, place->last, costs);
    free(costs);
    const tlr_path *path;
    assert_int_equal(tlr_find_path(place->query, 0, place->last, &place->mix.rules.options, &path),
                     TLR_FOUND);
    assert_int_equal(tlr_query_kernel(place->query, NULL) == TLR_KERNEL_INDEX,
                     kernel == TLR_KERNEL_INDEX);
}

static void occupy_some(strip *place) {
    assert_ok(tlr_cell_set_create(place->mix.rules.world, &place->mix.occupied));
    for (tlr_cell cell = 7; cell < place->last; cell += 31)
        assert_ok(tlr_cell_set_add(place->mix.occupied, &cell, 1));
    place->mix.rules.options.occupied = place->mix.occupied;
}

static void a_path_too_long_for_narrow_lanes_is_exact(void **state) {
    (void)state;
    strip place;
    open_strip(&place, 700, 6, 0);
    tlr_world *world = place.mix.rules.world;
    assert_ok(tlr_world_begin_edits(world));
    for (tlr_cell cell = 0; cell <= place.last; cell++)
        assert_ok(tlr_world_set_cost(world, cell, 60 + cell % 2));
    assert_ok(tlr_world_end_edits(world));
    assert_false(tlri_is_wide(tlri_tree_of(place.mix.mover)->math));
    rng random = {1};
    for (int occupied = 0; occupied < 2; occupied++) {
        if (occupied) occupy_some(&place);
        assert_crosses(&place, TLR_KERNEL_INDEX);
        check_against_fresh_tree(&place.mix, place.query, &random);
    }
    close_strip(&place);
}

static void batches_nest_and_repair_at_the_end(void **state) {
    (void)state;
    strip place;
    open_strip(&place, 60, 30, 90);
    tlr_world *world = place.mix.rules.world;
    assert_int_equal(tlr_world_begin_edits(NULL), TLR_ERROR_ARGUMENT);
    assert_int_equal(tlr_world_end_edits(NULL), TLR_ERROR_ARGUMENT);
    assert_int_equal(tlr_world_end_edits(world), TLR_ERROR_ARGUMENT);
    assert_mentions(tlr_world_error(world), "no batch");
    assert_ok(tlr_world_begin_edits(world));
    assert_ok(tlr_world_begin_edits(world));
    assert_crosses(&place, TLR_KERNEL_INDEX);
    for (int32_t y = 0; y < 25; y++)
        assert_ok(tlr_world_set_blocks(world, tlr_cell_at(world, 40, y), TLR_BLOCKS_MOVE));
    assert_ok(tlr_world_end_edits(world));
    assert_crosses(&place, TLR_KERNEL_ASTAR);
    assert_ok(tlr_world_end_edits(world));
    assert_crosses(&place, TLR_KERNEL_INDEX);

    static const uint8_t open[60 * 30];
    assert_ok(tlr_world_set_layer(world, TLR_LAYER_BLOCKS_MOVE, TLR_U8, open, 0, 0));
    assert_crosses(&place, TLR_KERNEL_INDEX);
    close_strip(&place);
}

static void a_guided_search_pauses_and_outlives_its_index(void **state) {
    (void)state;
    strip place;
    open_strip(&place, 200, 20, 90);
    occupy_some(&place);
    tlr_cost *costs = oracle_path_costs(&place.mix.rules, 0);
    tlr_path_options options = place.mix.rules.options;
    options.pause_after = 20;
    for (int drops = 0; drops < 2; drops++) {
        const tlr_path *path;
        tlr_status status = tlr_find_path(place.query, 0, place.last, &options, &path);
        assert_int_equal(status, TLR_PAUSED);
        assert_int_equal(tlr_query_kernel(place.query, NULL), TLR_KERNEL_INDEX);
        if (drops) tlr_mover_drop_index(place.mix.mover);
        while (status == TLR_PAUSED) status = tlr_resume_path(place.query, 20, &path);
        assert_int_equal(status, TLR_FOUND);
        assert_int_equal(path->cost, costs[place.last]);
    }
    free(costs);
    close_strip(&place);
}

static void a_cloned_tree_is_repaired_on_its_own(void **state) {
    (void)state;
    strip place;
    open_strip(&place, 60, 30, 90);
    rule_mix copy = {.features = MIX_COSTS};
    tlr_world *world;
    assert_ok(tlr_world_begin_edits(place.mix.rules.world));
    assert_ok(tlr_world_set_cost(place.mix.rules.world, 100, 7));
    tlr_status status = TLR_ERROR_MEMORY;
    for (size_t calls = 1; status == TLR_ERROR_MEMORY; calls++) {
        place.counter.fail_only = place.counter.calls + calls;
        status = tlr_world_clone_with_movers(place.mix.rules.world, &place.mix.mover, 1, &world,
                                             &copy.mover);
        place.counter.fail_only = 0;
        if (status != TLR_OK || tlri_tree_of(copy.mover)) continue;
        tlr_mover_destroy(copy.mover), tlr_world_destroy(world); /* the clone's repair failed */
        status = TLR_ERROR_MEMORY;
    }
    assert_ok(status);
    assert_ok(tlr_world_end_edits(place.mix.rules.world));
    copy.rules = plain_path_rules(world);
    copy.rules.options.mover = copy.mover;
    tlr_query *query = make_query(world);
    rng random = {1};
    for (int round = 0; round < 3; round++) {
        edit_some(&copy, query, &random);
        check_against_fresh_tree(&copy, query, &random);
    }
    assert_crosses(&place, TLR_KERNEL_INDEX);
    tlr_query_destroy(query);
    rule_mix_destroy(&copy);
    close_strip(&place);
}

/* A tree that memory fails is out of date until the next edit, and paths are searched for. */
static void each_allocation_of_a_repair_may_fail(void **state) {
    (void)state;
    for (size_t failing = 1, used = 1; failing <= used; failing++) {
        strip place;
        open_strip(&place, 44, 20, 60);
        tlr_world *world = place.mix.rules.world;
        assert_ok(tlr_world_begin_edits(world));
        assert_ok(tlr_world_set_link(world, 2, place.last - 3, 9));
        for (tlr_cell cell = 0; cell < 300; cell++) assert_ok(tlr_world_set_blocks(world, cell, 0));
        assert_ok(tlr_world_set_cost(world, 50, 0.25));
        size_t before = place.counter.calls;
        place.counter.fail_only = before + failing;
        assert_ok(tlr_world_end_edits(world));
        used = place.counter.calls - before;
        place.counter.fail_only = 0;
        assert_crosses(&place, failing <= used ? TLR_KERNEL_ASTAR : TLR_KERNEL_INDEX);
        used += failing <= used;
        assert_ok(tlr_world_set_cost(world, 51, 3));
        assert_crosses(&place, TLR_KERNEL_INDEX);
        close_strip(&place);
    }
}

static void each_allocation_of_a_question_may_fail_and_a_warm_one_has_none(void **state) {
    (void)state;
    strip place;
    open_strip(&place, 70, 30, 60);
    const tlr_path_options *options = &place.mix.rules.options;
    const tlr_path *path;
    for (int occupied = 0; occupied < 2; occupied++) {
        if (occupied) occupy_some(&place);
        tlr_status status = TLR_ERROR_MEMORY;
        for (size_t calls = 1; status == TLR_ERROR_MEMORY; calls++) {
            tlr_query_destroy(place.query);
            place.query = make_query(place.mix.rules.world);
            place.counter.fail_only = place.counter.calls + calls;
            status = tlr_find_path(place.query, 0, place.last, options, &path);
            place.counter.fail_only = 0;
            assert_true(status == TLR_FOUND || status == TLR_ERROR_MEMORY);
            assert_int_equal(tlr_find_path(place.query, 0, place.last, options, &path), TLR_FOUND);
        }
        size_t warm = place.counter.calls;
        assert_crosses(&place, TLR_KERNEL_INDEX);
        assert_int_equal(place.counter.calls, warm);
    }
    close_strip(&place);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_repaired_tree_equals_dijkstra_and_a_fresh_tree),
        cmocka_unit_test(the_tree_guides_searches_that_only_raise_costs),
        cmocka_unit_test(paths_in_turns_take_as_long_as_without_the_tree),
        cmocka_unit_test(a_graph_with_no_small_separator_is_still_exact),
        cmocka_unit_test(goal_distances_are_exact_from_every_cell),
        cmocka_unit_test(a_path_too_long_for_narrow_lanes_is_exact),
        cmocka_unit_test(batches_nest_and_repair_at_the_end),
        cmocka_unit_test(a_guided_search_pauses_and_outlives_its_index),
        cmocka_unit_test(a_cloned_tree_is_repaired_on_its_own),
        cmocka_unit_test(each_allocation_of_a_repair_may_fail),
        cmocka_unit_test(each_allocation_of_a_question_may_fail_and_a_warm_one_has_none)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
