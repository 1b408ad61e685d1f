/* Fields against Bellman and Ford, and their flow against the steps that are legal. */
#include "oracles/edge_mixes.h"
#include "oracles/steps.h"
#include "support/sweep.h"
#include "world/query.h"

#include <stdlib.h>
#include <string.h>
#include <tilelore/move_field.h>

enum { MOST_CELLS = 8192, MOST_SOURCES = 4 };

static void assert_values(const tlr_field *field, const tlr_cost *values, uint32_t count) {
    for (tlr_cell cell = 0; cell < count; cell++) {
        assert_int_equal(tlr_field_value(field, cell), values[cell]);
    }
}

/* The cheapest step that a walk downhill takes between two cells, for the unit on the first. */
static tlr_cost downhill_cost(const path_rules *rules, tlr_cell cell, tlr_cell next, bool outward) {
    if (!oracle_can_stand(rules, cell, next)) return TLR_COST_INFINITE;
    return oracle_step_cost(rules, cell, outward ? next : cell, outward ? cell : next);
}

/* The status that a step from the cell must have. `before` has the values that the search began
 * with. */
static tlr_status expected_status(const path_rules *rules, const tlr_cost *values,
                                  const tlr_cost *before, tlr_cell cell, bool outward) {
    if (!oracle_can_stand(rules, cell, cell)) return TLR_UNREACHABLE;
    bool valued = values[cell] != TLR_COST_INFINITE;
    if (valued && values[cell] == before[cell]) return TLR_FOUND;
    if (!valued && oracle_can_stand(rules, TLR_NO_CELL, cell)) return TLR_UNREACHABLE;
    tlr_cell others[ORACLE_MOST_NEIGHBOURS];
    size_t count = oracle_neighbours(rules->world, cell, outward, others);
    for (size_t i = 0; i < count; i++) {
        if (values[others[i]] < values[cell] &&
            downhill_cost(rules, cell, others[i], outward) != TLR_COST_INFINITE)
            return TLR_PARTIAL;
    }
    return valued ? TLR_BLOCKED : TLR_UNREACHABLE;
}

/* For few turns, a walk uses up its steps across edges before it crosses a corner. */
static void check_edges_come_first(const path_rules *rules, const tlr_cost *values, tlr_cell cell,
                                   tlr_cell next, bool outward) {
    const tlr_surface *surface = tlr_world_surface(rules->world);
    bool by_edge = false, edge_would_do = false;
    for (uint32_t slot = 0; slot < tlr_surface_degree(surface, cell); slot++) {
        tlr_cell other = tlr_surface_step(surface, cell, slot).cell;
        if (other == TLR_NO_CELL || values[other] >= values[cell]) continue;
        if (tlr_world_links(rules->world, outward ? other : cell, NULL, 0)) return;
        by_edge |= other == next;
        edge_would_do |= values[cell] - values[other] == downhill_cost(rules, cell, other, outward);
    }
    assert_int_equal(by_edge, edge_would_do);
}

/* `exact` says that the rules are those of the search, so each step falls by just its cost. */
static void check_flow(const path_rules *rules, tlr_query *query, const tlr_field *field,
                       const tlr_cost *before, bool outward, bool exact) {
    static tlr_cell flow[MOST_CELLS];
    const tlr_cost *values = tlr_field_values(field);
    assert_ok(tlr_field_flow(query, field, &rules->options, flow));
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(rules->world); cell++) {
        tlr_cell next;
        tlr_status status = tlr_field_step(query, field, cell, &rules->options, &next);
        bool on_slope = exact && values[cell] < before[cell] && !rules->options.occupied;
        /* a_big_unit_steps_onto_a_field_that_was_filled_round_it() checks these steps further. */
        if (status == TLR_PARTIAL && values[next] == TLR_COST_INFINITE) {
            assert_true(rules->def.size > 1 && !oracle_can_stand(rules, TLR_NO_CELL, cell));
            assert_true(values[cell] == TLR_COST_INFINITE && flow[cell] == next);
            assert_true(downhill_cost(rules, cell, next, outward) != TLR_COST_INFINITE);
            assert_int_equal(expected_status(rules, values, before, cell, outward),
                             TLR_UNREACHABLE);
            continue;
        }
        assert_int_equal(status, on_slope ? TLR_PARTIAL
                                          : expected_status(rules, values, before, cell, outward));
        assert_int_equal(flow[cell], status == TLR_BLOCKED ? TLR_NO_CELL : next);
        if (status != TLR_PARTIAL) {
            assert_int_equal(next, status == TLR_UNREACHABLE ? TLR_NO_CELL : cell);
            continue;
        }
        tlr_cost cost = downhill_cost(rules, cell, next, outward);
        assert_true(cost != TLR_COST_INFINITE && values[next] < values[cell]);
        if (!exact || !oracle_can_stand(rules, TLR_NO_CELL, cell)) continue;
        assert_int_equal(values[cell] - values[next], cost);
        if (rules->options.look == TLR_LOOK_FEW_TURNS)
            check_edges_come_first(rules, values, cell, next, outward);
    }
}

static void check_settled(const path_rules *rules, tlr_query *query, const tlr_field *field,
                          tlr_cost *before, tlr_field_options options) {
    static tlr_cost values[MOST_CELLS];
    uint32_t count = tlr_world_cell_count(rules->world);
    for (tlr_cell cell = 0; cell < count; cell++) {
        if (before[cell] > options.limit || !oracle_can_stand(rules, TLR_NO_CELL, cell)) {
            before[cell] = TLR_COST_INFINITE;
        }
        values[cell] = before[cell];
    }
    step_table table = oracle_steps(rules, TLR_NO_CELL);
    oracle_settle(&table, options.outward, options.limit, values);
    free(table.steps);
    assert_values(field, values, count);
    check_flow(rules, query, field, before, options.outward, true);
}

/* The occupied cells that no unit on a source would cover. Occupying a covered cell unseats it. */
static tlr_cell_set *occupied_beside_sources(const path_rules *rules, const tlr_cell *sources,
                                             size_t count) {
    if (!rules->options.occupied) return NULL;
    tlr_cell_set *rest, *one;
    assert_ok(tlr_cell_set_create(rules->world, &rest));
    assert_ok(tlr_cell_set_create(rules->world, &one));
    path_rules probe = *rules;
    probe.options.occupied = one;
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(rules->world); cell++) {
        if (!tlr_cell_set_has(rules->options.occupied, cell)) continue;
        tlr_cell_set_clear(one);
        assert_ok(tlr_cell_set_add(one, &cell, 1));
        bool covered = false;
        for (size_t i = 0; i < count; i++) {
            covered |= oracle_can_stand(&probe, sources[i], sources[i]) &&
                       !oracle_can_stand(&probe, TLR_NO_CELL, sources[i]);
        }
        if (!covered) assert_ok(tlr_cell_set_add(rest, &cell, 1));
    }
    tlr_cell_set_destroy(one);
    return rest;
}

/* What fleeing starts from. Beyond a limit, a unit is as safe as anywhere within it. */
static void weigh_for_fleeing(const path_rules *rules, const tlr_cost *distances,
                              tlr_field_options options, tlr_cost *before) {
    static tlr_cost within[MOST_CELLS];
    uint32_t count = tlr_world_cell_count(rules->world);
    tlr_cost farthest = INT64_MIN;
    for (tlr_cell cell = 0; cell < count; cell++) {
        within[cell] = before[cell] = TLR_COST_INFINITE;
        if (distances[cell] == TLR_COST_INFINITE || !oracle_can_stand(rules, TLR_NO_CELL, cell))
            continue;
        within[cell] = distances[cell], before[cell] = -2 * distances[cell];
        if (within[cell] > farthest) farthest = within[cell];
    }
    if (options.limit == TLR_COST_INFINITE || farthest == INT64_MIN) return;
    step_table table = oracle_steps(rules, TLR_NO_CELL);
    oracle_settle(&table, options.outward, farthest, within);
    free(table.steps);
    for (tlr_cell cell = 0; cell < count; cell++) {
        if (within[cell] == TLR_COST_INFINITE) before[cell] = -2 * farthest;
    }
}

static void check_fields(rule_mix *mix, tlr_query *query, rng *random) {
    static tlr_cost before[MOST_CELLS];
    const path_rules *rules = &mix->rules;
    uint32_t cells = tlr_world_cell_count(rules->world),
             count = rng_below(random, MOST_SOURCES + 1);
    assert_true(cells <= MOST_CELLS);
    tlr_cell sources[MOST_SOURCES];
    tlr_cost head_starts[MOST_SOURCES];
    tlr_field_options options = TLR_FIELD_OPTIONS;
    options.outward = rng_percent(random, 40);
    if (rng_percent(random, 50)) options.head_starts = head_starts;
    if (rng_percent(random, 25)) options.limit = rng_between(random, -2, 20) * TLR_COST_ONE;
    tlr_cost unit = rng_percent(random, 20) ? 3000 * TLR_COST_ONE : TLR_COST_ONE / 2;
    for (tlr_cell cell = 0; cell < cells; cell++) before[cell] = TLR_COST_INFINITE;
    for (uint32_t i = 0; i < count; i++) {
        sources[i] = rule_mix_cell(mix, random);
        head_starts[i] = options.head_starts ? rng_between(random, -9, 9) * unit : 0;
        if (head_starts[i] < before[sources[i]]) before[sources[i]] = head_starts[i];
    }
    if (mix->occupied && count) assert_ok(tlr_cell_set_add(mix->occupied, sources, 1));
    path_rules searched = *rules;
    tlr_cell_set *others = occupied_beside_sources(rules, sources, count);
    searched.options.occupied = others;
    tlr_field *field;
    assert_ok(tlr_field_create(rules->world, &field));
    assert_ok(tlr_find_field(query, sources, count, &options, &rules->options, field));
    check_settled(&searched, query, field, before, options);
    if (others) check_flow(rules, query, field, before, options.outward, false);
    tlr_cell_set_destroy(others);

    weigh_for_fleeing(rules, tlr_field_values(field), options, before);
    assert_ok(tlr_field_flee(query, field, 2, &rules->options));
    check_settled(rules, query, field, before, (tlr_field_options)TLR_FIELD_OPTIONS);
    if (rng_percent(random, 30)) {
        for (int edit = 0; edit < 12; edit++) rule_mix_edit(mix, random);
        check_flow(rules, query, field, before, false, false);
    }
    tlr_field_destroy(field);
}

static void any_mix_of_rules_equals_brute_force(void **state) {
    (void)state;
    run_sweep((sweep){200, 14, false, MIX_ALL & ~MIX_TURNS, check_fields});
}

/* Lowers each value to that of a cheapest path to a source, or from one if `outward`. */
static void settle_by_paths(const path_rules *rules, const tlr_cost *sources,
                            tlr_field_options options, tlr_cost *values) {
    uint32_t cells = tlr_world_cell_count(rules->world);
    for (tlr_cell cell = 0; cell < cells; cell++) values[cell] = TLR_COST_INFINITE;
    for (tlr_cell from = 0; from < cells; from++) {
        tlr_cost *costs = oracle_path_costs(rules, from);
        for (tlr_cell to = 0; to < cells; to++) {
            tlr_cost start = sources[options.outward ? from : to];
            tlr_cost *value = &values[options.outward ? to : from];
            if (start == TLR_COST_INFINITE || costs[to] == TLR_COST_INFINITE) continue;
            if (start + costs[to] < *value && start + costs[to] <= options.limit)
                *value = start + costs[to];
        }
        free(costs);
    }
}

static void check_turning_fields(rule_mix *mix, tlr_query *query, rng *random) {
    enum { MOST_CELLS_FOR_ALL_PAIRS = 100 };
    static tlr_cost before[MOST_CELLS], values[MOST_CELLS];
    path_rules rules = mix->rules;
    uint32_t cells = tlr_world_cell_count(rules.world);
    if (cells > MOST_CELLS_FOR_ALL_PAIRS) return;
    rules.options.turn_cost = rng_between(random, 1, 12) * (TLR_COST_ONE / 4);
    tlr_cell sources[] = {rule_mix_cell(mix, random), rule_mix_cell(mix, random)};
    tlr_cost head_starts[] = {0, rng_between(random, -4, 0) * TLR_COST_ONE};
    tlr_field_options options = TLR_FIELD_OPTIONS;
    options.head_starts = head_starts;
    options.outward = rng_percent(random, 40);
    if (rng_percent(random, 25)) options.limit = rng_between(random, -2, 9) * TLR_COST_ONE;
    for (tlr_cell cell = 0; cell < cells; cell++) before[cell] = TLR_COST_INFINITE;
    before[sources[0]] = head_starts[0], before[sources[1]] = head_starts[1];

    tlr_field *field;
    assert_ok(tlr_field_create(rules.world, &field));
    assert_ok(tlr_find_field(query, sources, 2, &options, &rules.options, field));
    settle_by_paths(&rules, before, options, values);
    assert_values(field, values, cells);
    for (tlr_cell cell = 0; cell < cells; cell++) {
        if (values[cell] == TLR_COST_INFINITE) continue;
        tlr_cell next;
        tlr_status status = tlr_field_step(query, field, cell, &rules.options, &next);
        assert_int_equal(status, values[cell] == before[cell] ? TLR_FOUND : TLR_PARTIAL);
        assert_true(status == TLR_FOUND || values[next] < values[cell]);
    }

    options.limit = TLR_COST_INFINITE;
    assert_ok(tlr_find_field(query, sources, 2, &options, &rules.options, field));
    weigh_for_fleeing(&rules, tlr_field_values(field), options, before);
    assert_ok(tlr_field_flee(query, field, 2, &rules.options));
    settle_by_paths(&rules, before, (tlr_field_options)TLR_FIELD_OPTIONS, values);
    assert_values(field, values, cells);
    options.limit = rng_between(random, 1, 4) * TLR_COST_ONE;
    assert_ok(tlr_find_field(query, sources, 2, &options, &rules.options, field));
    assert_ok(tlr_field_cap(field, options.limit));
    assert_ok(tlr_field_scale(field, -2));
    for (tlr_cell cell = 0; cell < cells; cell++) before[cell] = tlr_field_value(field, cell);
    assert_ok(tlr_field_settle(query, field, &rules.options));
    settle_by_paths(&rules, before, (tlr_field_options)TLR_FIELD_OPTIONS, values);
    assert_values(field, values, cells);
    tlr_field_destroy(field);
    check_fields(mix, query, random); /* the query keeps nothing of the turns */
}

static void turns_cost_in_a_field_as_in_a_path(void **state) {
    (void)state;
    run_sweep((sweep){60, 7, false, MIX_ALL & ~(MIX_OCCUPIED | MIX_TURNS), check_turning_fields});
}

/* These take the bit rows, and on even ground leave out most steps. */
static void plain_squares_equal_brute_force(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(200); seed++) {
        rng random = {seed};
        rule_mix mix;
        rule_mix_create(&mix, make_rectangle(seed % 2 ? 45 : 9, seed % 2 ? 9 : 45), &random,
                        MIX_COSTS | MIX_LINKS | MIX_TERRAIN);
        if (seed % 3 == 0) scatter_walls(mix.rules.world, &random, 3);
        tlr_query *query = make_query(mix.rules.world);
        query->simd &= seed % 4 < 2;
        check_fields(&mix, query, &random);
        tlr_query_destroy(query);
        rule_mix_destroy(&mix);
    }
}

/* tlr_field_flow() works by rows and shares its measurements. tlr_field_step() does neither. */
static void the_flow_of_even_ground_equals_its_single_steps(void **state) {
    (void)state;
    static tlr_cell flow[MOST_CELLS];
    static const tlr_diagonals diagonals[] = {TLR_DIAGONALS_NONE, TLR_DIAGONALS_STRICT,
                                              TLR_DIAGONALS_ONE, TLR_DIAGONALS_ALWAYS};
    for (uint64_t seed = 0; seed < sweep_seeds(240); seed++) {
        rng random = {seed};
        tlr_world *world = make_rectangle(1 + (int32_t)rng_below(&random, 90),
                                          1 + (int32_t)rng_below(&random, 90));
        uint32_t count = tlr_world_cell_count(world);
        for (uint32_t walls = count * rng_below(&random, 3) / 16; walls--;)
            assert_ok(tlr_world_set_blocks(world, rng_below(&random, count), TLR_BLOCKS_MOVE));
        for (uint32_t edges = seed % 7 < 3 ? 1 + count / 100 : 0; edges--;) {
            edit_random_road(world, &random, rng_below(&random, count));
            edit_random_door(world, &random, rng_below(&random, count), 10);
        }
        tlr_query *query = make_query(world);
        query->simd &= seed % 8 < 4;
        tlr_path_options rules = TLR_PATH_OPTIONS;
        rules.diagonals = diagonals[seed % 4];
        tlr_field *field;
        assert_ok(tlr_field_create(world, &field));
        tlr_cell sources[2];
        for (size_t i = 0; i < 2; i++) sources[i] = rng_below(&random, count);
        assert_ok(tlr_find_field(query, sources, 2, NULL, &rules, field));
        if (seed % 3 == 0) assert_ok(tlr_field_flee(query, field, 1.2, &rules));
        if (seed % 5 == 0)
            assert_ok(tlr_world_set_blocks(world, rng_below(&random, count), TLR_BLOCKS_MOVE));
        assert_ok(tlr_field_flow(query, field, &rules, flow));
        for (tlr_cell cell = 0, next; cell < count; cell++) {
            tlr_status status = tlr_field_step(query, field, cell, &rules, &next);
            assert_int_equal(flow[cell], status == TLR_BLOCKED ? TLR_NO_CELL : next);
        }
        tlr_field_destroy(field);
        tlr_query_destroy(query);
        tlr_world_destroy(world);
    }
}

/* A world of many pages, with even ground but for a few cells under each rule. */
static void make_nearly_plain(rule_mix *mix, rng *random, uint64_t seed) {
    tlr_world_def def = TLR_WORLD_DEF;
    def.pattern = seed % 8 < 5 ? TLR_SQUARE : seed % 8 < 7 ? TLR_HEX : TLR_TRIANGLE;
    if (def.pattern == TLR_HEX) def.layout = (tlr_layout)(TLR_ODD_Q + rng_below(random, 4));
    def.shape = rng_percent(random, 20) ? TLR_BICYLINDER : TLR_RECTANGLE;
    def.width = rng_percent(random, 30) ? rng_between(random, 64, 140) : rng_between(random, 9, 45);
    def.height = 1400 / def.width;
    if (def.shape != TLR_RECTANGLE) def.width &= ~1, def.height &= ~1;
    tlr_world *world = make_world(&def);
    rule_mix_create(mix, world, random, MIX_SIZE | MIX_OCCUPIED | MIX_FOG);
    uint32_t cells = tlr_world_cell_count(world);
    for (tlr_cell cell = 0; cell < cells; cell++) {
        if (rng_percent(random, 80)) assert_ok(tlr_world_set_blocks(world, cell, 0));
        if (mix->occupied && rng_percent(random, 90))
            assert_ok(tlr_cell_set_remove(mix->occupied, &cell, 1));
        if (mix->explored && cell % 400 > 50) assert_ok(tlr_cell_set_add(mix->explored, &cell, 1));
    }
    for (uint32_t edits = rng_below(random, 8); edits; edits--) {
        tlr_cell cell = rng_below(random, cells), other = rng_below(random, cells);
        uint32_t kind = rng_below(random, 3);
        if (kind == 0) assert_ok(tlr_world_set_cost(world, cell, rng_between(random, 1, 9) / 3.0));
        if (kind == 1 && cell != other) assert_ok(tlr_world_set_link(world, cell, other, 1));
        if (kind == 2 && tlr_surface_step(tlr_world_surface(world), cell, 1).cell != TLR_NO_CELL)
            assert_ok(tlr_world_set_edge_blocks(world, cell, 1, TLR_BLOCKS_MOVE));
    }
}

static void a_few_irregular_cells_equal_brute_force(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(24); seed++) {
        rng random = {seed};
        rule_mix mix;
        make_nearly_plain(&mix, &random, seed);
        tlr_query *query = make_query(mix.rules.world);
        query->simd &= rng_percent(&random, 50);
        for (int i = 0; i < 2; i++) check_fields(&mix, query, &random);
        tlr_query_destroy(query);
        rule_mix_destroy(&mix);
    }
}

/* One random change to a field that has most cells in its background, and the same to `model`. */
static void change_sparse_field(const path_rules *rules, tlr_query *query, rng *random,
                                const step_table *table, tlr_field *field, tlr_cost *model,
                                const tlr_field *other, const tlr_cost *other_model) {
    static tlr_cost before[MOST_CELLS];
    uint32_t cells = tlr_world_cell_count(rules->world), change = rng_below(random, 6);
    tlr_cost most = rng_between(random, -9, 9) * TLR_COST_ONE;
    tlr_cell source = rng_below(random, cells);
    tlr_field_options options = TLR_FIELD_OPTIONS;
    options.limit = 4 * TLR_COST_ONE;
    if (change < 2) {
        assert_ok(tlr_find_field(query, &source, 1, &options, &rules->options, field));
        for (tlr_cell cell = 0; cell < cells; cell++) model[cell] = TLR_COST_INFINITE;
        if (oracle_can_stand(rules, TLR_NO_CELL, source)) model[source] = 0;
        oracle_settle(table, false, options.limit, model);
    }
    if (change == 1) {
        assert_ok(tlr_field_flee(query, field, 2, &rules->options));
        weigh_for_fleeing(rules, model, options, before);
        memcpy(model, before, cells * sizeof *model);
    }
    if (change == 2) assert_ok(tlr_field_cap(field, most));
    if (change == 3) assert_ok(tlr_field_add(field, other, -1));
    if (change == 4) assert_ok(tlr_field_set_values(field, other_model));
    if (change == 5) assert_ok(tlr_field_cap(field, most));
    if (change == 5) assert_ok(tlr_field_scale(field, -1));
    if (change == 5) assert_ok(tlr_field_settle(query, field, &rules->options));
    for (tlr_cell cell = 0; cell < cells; cell++) {
        tlr_cost *value = &model[cell], term = other_model[cell];
        if ((change == 2 || change == 5) && *value > most) *value = most;
        if (change == 3 && *value != TLR_COST_INFINITE)
            *value = term == TLR_COST_INFINITE ? term : *value - term;
        if (change == 4) *value = term;
        if (change == 5) *value = -*value;
        if (change % 4 == 1 && !oracle_can_stand(rules, TLR_NO_CELL, cell))
            *value = TLR_COST_INFINITE;
    }
    if (change % 4 == 1) oracle_settle(table, false, TLR_COST_INFINITE, model);
}

static void sparse_fields_equal_plain_arrays(void **state) {
    (void)state;
    static tlr_cost models[2][MOST_CELLS];
    for (uint64_t seed = 0; seed < sweep_seeds(8); seed++) {
        rng random = {seed};
        rule_mix mix;
        make_nearly_plain(&mix, &random, seed);
        mix.rules.options.occupied = NULL;
        uint32_t cells = tlr_world_cell_count(mix.rules.world);
        step_table table = oracle_steps(&mix.rules, TLR_NO_CELL);
        tlr_query *query = make_query(mix.rules.world);
        tlr_field *fields[2];
        for (int i = 0; i < 2; i++) {
            assert_ok(tlr_field_create(mix.rules.world, &fields[i]));
            for (tlr_cell cell = 0; cell < cells; cell++) models[i][cell] = TLR_COST_INFINITE;
        }
        for (int change = 0; change < 40; change++) {
            uint32_t i = rng_below(&random, 2), k = rng_percent(&random, 80) ? !i : i;
            change_sparse_field(&mix.rules, query, &random, &table, fields[i], models[i], fields[k],
                                models[k]);
            assert_values(fields[i], models[i], cells);
            if (rng_percent(&random, 40))
                assert_memory_equal(tlr_field_values(fields[i]), models[i],
                                    cells * sizeof(tlr_cost));
        }
        for (int i = 0; i < 2; i++) tlr_field_destroy(fields[i]);
        free(table.steps);
        tlr_query_destroy(query);
        rule_mix_destroy(&mix);
    }
}

static void a_big_unit_steps_onto_a_field_that_was_filled_round_it(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(24, 24);
    tlr_query *query = make_query(world);
    tlr_field *field;
    tlr_cell_set *body;
    assert_ok(tlr_field_create(world, &field));
    assert_ok(tlr_cell_set_create(world, &body));
    for (uint32_t size = 2; size <= 4; size++) {
        tlr_mover_def def = TLR_MOVER_DEF;
        def.size = size;
        tlr_mover *mover;
        assert_ok(tlr_mover_create(world, &def, &mover));
        tlr_path_options rules = TLR_PATH_OPTIONS;
        rules.mover = mover, rules.occupied = body;
        tlr_cell goal = 0, unit = tlr_cell_at(world, 14, 12);
        for (int steps = 0; unit != goal; steps++) {
            tlr_cell_set_clear(body);
            for (tlr_cell i = 0; i < size * size; i++)
                assert_ok(tlr_cell_set_add(body, (tlr_cell[]){unit + i / size * 24 + i % size}, 1));
            if (!steps) assert_ok(tlr_find_field(query, &goal, 1, NULL, &rules, field));
            assert_int_equal(tlr_field_step(query, field, unit, &rules, &unit), TLR_PARTIAL);
            assert_true(steps < 14);
        }
        tlr_mover_destroy(mover);
    }
    tlr_cell_set_destroy(body);
    tlr_field_destroy(field);
    tlr_query_destroy(query);
    tlr_world_destroy(world);
}

/* No walk leads closer to the hunter, even if the field was filled round units that have left. */
static void fleeing_within_a_limit_leads_away(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(21, 21);
    tlr_query *query = make_query(world);
    tlr_cell hunter = tlr_cell_at(world, 10, 10), prey = hunter + 2, next;
    tlr_field *distances, *flight;
    tlr_cell_set *units;
    assert_ok(tlr_field_create(world, &distances));
    assert_ok(tlr_field_create(world, &flight));
    assert_ok(tlr_cell_set_create(world, &units));
    assert_ok(tlr_cell_set_add(units, (tlr_cell[]){hunter, prey}, 2));
    assert_ok(tlr_find_field(query, &hunter, 1, NULL, NULL, distances));
    tlr_field_options options = TLR_FIELD_OPTIONS;
    options.limit = 6 * TLR_COST_ONE;
    tlr_path_options rules = TLR_PATH_OPTIONS;
    for (int run = 0; run < 4; run++) {
        rules.occupied = run / 2 ? units : NULL;
        assert_ok(tlr_find_field(query, &hunter, 1, &options, &rules, flight));
        if (run % 2) assert_ok(tlr_field_scale(flight, -1.5));
        assert_ok(run % 2 ? tlr_field_settle(query, flight, NULL)
                          : tlr_field_flee(query, flight, 1.5, NULL));
        for (tlr_cell cell = 0; cell < 21 * 21; cell++) {
            tlr_status status = tlr_field_step(query, flight, cell, NULL, &next);
            tlr_cost distance = tlr_field_value(distances, cell);
            assert_true(tlr_field_value(distances, next) >= distance);
            if (distance < 4 * TLR_COST_ONE) assert_int_equal(status, TLR_PARTIAL);
            if (distance > options.limit) assert_int_equal(status, TLR_FOUND);
        }
    }
    tlr_cell_set_destroy(units);
    tlr_field_destroy(distances);
    tlr_field_destroy(flight);
    tlr_query_destroy(query);
    tlr_world_destroy(world);
}

/* Arithmetic leaves a field without a record of its minima. */
static void a_blocked_unit_has_not_arrived_on_a_scaled_field(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(5, 1);
    tlr_query *query = make_query(world);
    tlr_field *field;
    tlr_cell_set *units;
    tlr_cell next;
    assert_ok(tlr_field_create(world, &field));
    assert_ok(tlr_cell_set_create(world, &units));
    assert_ok(tlr_cell_set_add(units, (tlr_cell[]){1, 2}, 2));
    assert_ok(tlr_find_field(query, (tlr_cell[]){0}, 1, NULL, NULL, field));
    assert_ok(tlr_field_scale(field, 2));
    tlr_path_options rules = TLR_PATH_OPTIONS;
    rules.occupied = units;
    assert_int_equal(tlr_field_step(query, field, 2, &rules, &next), TLR_BLOCKED);
    assert_int_equal(tlr_field_step(query, field, 0, &rules, &next), TLR_FOUND);
    assert_ok(tlr_world_set_blocks(world, 3, TLR_BLOCKS_MOVE));
    assert_int_equal(tlr_field_step(query, field, 4, NULL, &next), TLR_BLOCKED);
    assert_int_equal(tlr_field_step(query, field, 0, NULL, &next), TLR_FOUND);
    tlr_cell_set_destroy(units);
    tlr_field_destroy(field);
    tlr_query_destroy(query);
    tlr_world_destroy(world);
}

static void fields_add_scale_and_cap(void **state) {
    (void)state;
    const tlr_cost one = TLR_COST_ONE, none = TLR_COST_INFINITE;
    tlr_world *world = world_from_text("...#.\n");
    tlr_query *query = make_query(world);
    tlr_field *field, *other;
    assert_ok(tlr_field_create(world, &field));
    assert_ok(tlr_field_create(world, &other));
    assert_ok(tlr_find_field(query, (tlr_cell[]){0}, 1, NULL, NULL, field));
    assert_ok(tlr_field_set_values(other, (tlr_cost[]){9 * one, none, -3 * one, 0, 0}));
    assert_ok(tlr_field_scale(field, -1.5));
    assert_values(field, (tlr_cost[]){0, -3 * one / 2, -3 * one, none, none}, 5);
    assert_ok(tlr_field_add(field, other, 1.0 / 3));
    assert_values(field, (tlr_cost[]){3 * one, none, -4 * one, none, none}, 5);
    assert_ok(tlr_field_cap(field, one));
    assert_values(field, (tlr_cost[]){one, one, -4 * one, one, one}, 5);
    tlr_cell next;
    assert_int_equal(tlr_field_step(query, field, 0, NULL, &next), TLR_FOUND);
    assert_ok(tlr_field_settle(query, field, NULL));
    assert_values(field, (tlr_cost[]){-2 * one, -3 * one, -4 * one, none, one}, 5);
    assert_int_equal(tlr_field_step(query, field, 0, NULL, &next), TLR_PARTIAL);
    assert_int_equal(next, 1);

    assert_ok(tlr_field_set_values(other, (tlr_cost[]){0, 0, TLR_MAX_COST, 0, 0}));
    assert_int_equal(tlr_field_add(field, other, -10000), TLR_ERROR_LIMIT);
    assert_mentions(tlr_field_error(field), "overflow");
    assert_int_equal(tlr_field_value(field, 0), -2 * one);
    assert_true(tlr_field_is_current(field));
    assert_ok(tlr_world_set_blocks(world, 3, 0));
    assert_false(tlr_field_is_current(field));
    tlr_field_destroy(field);
    tlr_field_destroy(other);
    tlr_query_destroy(query);
    tlr_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_mix_of_rules_equals_brute_force),
        cmocka_unit_test(turns_cost_in_a_field_as_in_a_path),
        cmocka_unit_test(plain_squares_equal_brute_force),
        cmocka_unit_test(the_flow_of_even_ground_equals_its_single_steps),
        cmocka_unit_test(a_big_unit_steps_onto_a_field_that_was_filled_round_it),
        cmocka_unit_test(a_few_irregular_cells_equal_brute_force),
        cmocka_unit_test(sparse_fields_equal_plain_arrays),
        cmocka_unit_test(fleeing_within_a_limit_leads_away),
        cmocka_unit_test(a_blocked_unit_has_not_arrived_on_a_scaled_field),
        cmocka_unit_test(fields_add_scale_and_cap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
