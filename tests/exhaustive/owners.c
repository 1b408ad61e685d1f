/* A field's owners against one search from each source, and distances to walls by relaxation. */
#include "oracles/steps.h"
#include "support/sweep.h"
#include "support/trial.h"

#include <stdlib.h>
#include <tilelore/move_field.h>

enum { MOST_CELLS = 8192, MOST_SOURCES = 6 };

static void check_territories(const tlr_owners *owners, uint32_t cells, size_t sources) {
    bool listed[MOST_CELLS] = {false};
    assert_int_equal(owners->source_count, sources);
    assert_int_equal(owners->first_of_source[0], 0);
    assert_int_equal(owners->first_of_source[sources], owners->count);
    for (uint32_t source = 0; source < sources; source++) {
        for (uint32_t i = owners->first_of_source[source]; i < owners->first_of_source[source + 1];
             i++) {
            assert_int_equal(owners->of_cell[owners->cells[i]], source);
            assert_false(listed[owners->cells[i]]);
            listed[owners->cells[i]] = true;
        }
    }
    for (tlr_cell cell = 0; cell < cells; cell++)
        assert_int_equal(listed[cell], owners->of_cell[cell] != TLR_NO_OWNER);
}

static bool has_poses(const path_rules *rules) {
    return rules->options.turn_cost || rules->options.rotation_cost ||
           rules->options.diagonal == TLR_ALTERNATE_DIAGONALS;
}

/* Each cell's value if this were the only source. With poses, the field must be outward. */
static void values_from_source(const path_rules *rules, const step_table *steps, tlr_cell source,
                               tlr_cost head_start, bool outward, tlr_cost *values) {
    uint32_t cells = tlr_world_cell_count(rules->world);
    tlr_cost *costs = has_poses(rules) ? oracle_path_costs(rules, source) : NULL;
    for (tlr_cell cell = 0; cell < cells; cell++) {
        values[cell] = costs && costs[cell] != TLR_COST_INFINITE ? costs[cell] + head_start
                                                                 : TLR_COST_INFINITE;
    }
    if (!costs && oracle_can_stand(rules, TLR_NO_CELL, source)) {
        values[source] = head_start;
        oracle_settle(steps, outward, TLR_COST_INFINITE, values);
    }
    free(costs);
}

static void check_owners(rule_mix *mix, tlr_query *query, rng *random) {
    static tlr_cost alone[MOST_SOURCES][MOST_CELLS];
    const path_rules *rules = &mix->rules;
    uint32_t cells = tlr_world_cell_count(rules->world),
             count = rng_below(random, MOST_SOURCES + 1);
    assert_true(cells <= MOST_CELLS);
    tlr_cell sources[MOST_SOURCES];
    tlr_cost head_starts[MOST_SOURCES];
    tlr_field_options options = TLR_FIELD_OPTIONS;
    options.flags = TLR_FIELD_OWNERS;
    options.outward = has_poses(rules) || rng_percent(random, 50);
    if (rng_percent(random, 40)) options.head_starts = head_starts;
    if (rng_percent(random, 25)) options.limit = rng_between(random, 0, 9) * TLR_COST_ONE;
    /* A source frees the occupied cells under it, which the tests of fields check. */
    if (mix->occupied && rules->def.size > 1) tlr_cell_set_clear(mix->occupied);
    for (uint32_t i = 0; i < count; i++) {
        sources[i] = i && rng_percent(random, 10) ? sources[0] : rule_mix_cell(mix, random);
        head_starts[i] = options.head_starts ? rng_between(random, -3, 3) * TLR_COST_ONE : 0;
        if (mix->occupied) assert_ok(tlr_cell_set_remove(mix->occupied, &sources[i], 1));
    }
    step_table steps = oracle_steps(rules, TLR_NO_CELL);
    for (uint32_t i = 0; i < count; i++)
        values_from_source(rules, &steps, sources[i], head_starts[i], options.outward, alone[i]);
    free(steps.steps);

    tlr_field *field;
    assert_ok(tlr_field_create(rules->world, &field));
    /* The first two searches leave other owners in both the field's memory and the query's. */
    for (uint32_t skipped = count < 2 ? 1 : 3; skipped--;) {
        assert_ok(tlr_find_field(query, sources + skipped, count - skipped, &options,
                                 &rules->options, field));
    }
    const tlr_owners *owners = tlr_field_owners(field);
    check_territories(owners, cells, count);
    for (tlr_cell cell = 0; cell < cells; cell++) {
        uint32_t best = TLR_NO_OWNER, owner = owners->of_cell[cell];
        for (uint32_t i = 0; i < count; i++) {
            if (alone[i][cell] == TLR_COST_INFINITE || alone[i][cell] > options.limit) continue;
            if (best == TLR_NO_OWNER || alone[i][cell] < alone[best][cell]) best = i;
        }
        bool may_tie = has_poses(rules) && best != TLR_NO_OWNER && owner != TLR_NO_OWNER;
        if (!may_tie || alone[owner][cell] != alone[best][cell]) assert_int_equal(owner, best);
    }
    tlr_path_options unit = TLR_PATH_OPTIONS;
    unit.mover = rules->options.mover;
    assert_ok(tlr_field_settle(query, field, &unit));
    assert_null(tlr_field_owners(field));
    tlr_field_destroy(field);
}

static void the_first_of_the_nearest_sources_owns_each_cell(void **state) {
    (void)state;
    run_sweep((sweep){200, 14, false, MIX_ALL, check_owners});
    run_sweep((sweep){100, 10, false, MIX_ALL | MIX_TURN_RULES, check_owners});
    run_sweep((sweep){100, 26, true, MIX_COSTS | MIX_TERRAIN | MIX_EDGES, check_owners});
}

/* One round of Bellman and Ford's relaxation over the surface. Returns whether a value fell. */
static bool relax_wall_distances(const path_rules *rules, tlr_cost *values) {
    const tlr_surface *surface = tlr_world_surface(rules->world);
    const tlr_path_options *options = &rules->options;
    uint32_t straight = options->mover ? rules->def.straight : options->straight;
    uint32_t diagonal = options->mover ? rules->def.diagonal : options->diagonal;
    bool corners =
        (options->mover ? rules->def.diagonals : options->diagonals) != TLR_DIAGONALS_NONE;
    tlr_cost lengths[2] = {straight ? straight * TLR_COST_ONE : TLR_COST_ONE,
                           straight ? diagonal * TLR_COST_ONE : TLR_COST_SQRT2};
    bool fell = false;
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(rules->world); cell++) {
        for (uint32_t slot = 0; values[cell] && slot < tlr_surface_degree(surface, cell); slot++) {
            tlr_cell next = tlr_surface_step(surface, cell, slot).cell;
            tlr_cell across =
                corners ? tlr_surface_diagonal(surface, cell, slot).cell : TLR_NO_CELL;
            tlr_cost offer = next == TLR_NO_CELL ? lengths[0] : TLR_COST_INFINITE;
            if (next != TLR_NO_CELL && values[next] != TLR_COST_INFINITE)
                offer = values[next] + lengths[0];
            if (across != TLR_NO_CELL && values[across] < offer - lengths[1])
                offer = values[across] + lengths[1];
            if (next != TLR_NO_CELL && values[cell] > lengths[0] && offer > lengths[0] &&
                oracle_step_cost(rules, TLR_NO_CELL, cell, next) == TLR_COST_INFINITE)
                offer = lengths[0];
            fell |= offer < values[cell];
            if (offer < values[cell]) values[cell] = offer;
        }
    }
    return fell;
}

static void check_wall_distances(rule_mix *mix, tlr_query *query, rng *random) {
    static tlr_cost values[MOST_CELLS];
    const path_rules *rules = &mix->rules;
    const tlr_surface_info *info = tlr_surface_describe(tlr_world_surface(rules->world));
    /* On a tiny world the oracle would take another step to the same cell for the one across. */
    if (info->cell_count < 30) return;
    if (rng_percent(random, 70)) scatter_walls(rules->world, random, rng_below(random, 4));
    for (tlr_cell cell = 0; cell < info->cell_count; cell++)
        values[cell] = oracle_can_stand(rules, TLR_NO_CELL, cell) ? TLR_COST_INFINITE : 0;
    while (relax_wall_distances(rules, values)) continue;
    tlr_field *field;
    assert_ok(tlr_field_create(rules->world, &field));
    assert_ok(tlr_find_wall_distances(query, &rules->options, field));
    for (tlr_cell cell = 0; cell < info->cell_count; cell++)
        assert_int_equal(tlr_field_value(field, cell), values[cell]);
    assert_true(tlr_field_is_current(field));
    tlr_field_destroy(field);
}

static void distances_to_walls_equal_brute_force(void **state) {
    (void)state;
    run_sweep((sweep){150, 14, false, MIX_ALL & ~MIX_LINKS, check_wall_distances});
    run_sweep((sweep){150, 24, true, MIX_COSTS, check_wall_distances});
}

static void find_owners_and_walls(trial *run, const void *plot) {
    tlr_path_options rules = TLR_PATH_OPTIONS;
    rules.turn_cost = *(const tlr_cost *)plot;
    tlr_field_options options = TLR_FIELD_OPTIONS;
    options.flags = TLR_FIELD_OWNERS;
    tlr_field *field;
    TRY(run, tlr_field_create(run->world, &field));
    TRY_QUESTION(run, tlr_find_field(run->query, (tlr_cell[]){3, 90}, 2, &options, &rules, field));
    note_cells(run, tlr_field_owners(field)->cells, tlr_field_owners(field)->count);
    TRY_QUESTION(run, tlr_find_wall_distances(run->query, &rules, field));
    note(run, (uint64_t)tlr_field_value(field, 66));
    tlr_field_destroy(field);
}

static void running_out_of_memory_changes_nothing(void **state) {
    (void)state;
    tlr_world_def def = TLR_WORLD_DEF;
    def.shape = TLR_CYLINDER, def.width = 12, def.height = 10;
    for (tlr_cost turn_cost = 0; turn_cost <= TLR_COST_ONE; turn_cost += TLR_COST_ONE) {
        trial run;
        trial_begin(&run);
        trial_open(&run, def);
        fail_each_allocation(&run, find_owners_and_walls, &turn_cost);
        trial_end(&run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_of_the_nearest_sources_owns_each_cell),
        cmocka_unit_test(distances_to_walls_equal_brute_force),
        cmocka_unit_test(running_out_of_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
