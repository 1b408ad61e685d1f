/* Islands on worlds that span several chunks, through edits, against a union-find of legal steps.
 */
#include "oracles/edge_mixes.h"
#include "oracles/paths.h"
#include "support/shapes.h"
#include "support/sweep.h"

#include <stdlib.h>

static uint32_t root_of(const uint32_t *parents, uint32_t cell) {
    while (parents[cell] != cell) cell = parents[cell];
    return cell;
}

static void unite(uint32_t *parents, uint32_t *sizes, tlr_cell a, tlr_cell b) {
    a = root_of(parents, a), b = root_of(parents, b);
    if (a == b) return;
    tlr_cell big = sizes[a] < sizes[b] ? b : a, small = a + b - big;
    parents[small] = big, sizes[big] += sizes[small];
}

static void assert_islands_are_right(const rule_mix *mix, const tlr_mover *mover) {
    path_rules rules = mix->rules;
    rules.options.mover = mix->mover;
    if (rules.def.max_climb < rules.def.max_drop) rules.def.max_climb = rules.def.max_drop;
    rules.def.max_drop = rules.def.max_climb;
    rules.world = two_way_twin(rules.world);
    const tlr_surface *surface = tlr_world_surface(rules.world);
    uint32_t count = tlr_world_cell_count(rules.world), islands = 0;
    uint32_t *parents = calloc(2 * (size_t)count, sizeof *parents), *sizes = parents + count;
    assert_non_null(parents);
    for (tlr_cell cell = 0; cell < count; cell++)
        parents[cell] = cell, sizes[cell] = oracle_can_stand(&rules, cell, cell);
    for (tlr_cell cell = 0; cell < count; cell++) {
        for (uint32_t out = 0; sizes[cell] && out < 2 * tlr_surface_degree(surface, cell); out++) {
            tlr_cell next =
                (out % 2 ? tlr_surface_diagonal : tlr_surface_step)(surface, cell, out / 2).cell;
            if (next < cell && sizes[next] && root_of(parents, next) != root_of(parents, cell) &&
                oracle_step_cost(&rules, cell, cell, next) != TLR_COST_INFINITE) {
                unite(parents, sizes, cell, next);
            }
        }
    }
    for (tlr_cell cell = 0; cell < count; cell++) {
        assert_int_equal(tlr_mover_island_size(mover, cell), sizes[root_of(parents, cell)]);
        islands += parents[cell] == cell && sizes[cell];
    }
    assert_int_equal(tlr_mover_island_count(mover), islands);
    free(parents);
    tlr_world_destroy(rules.world);
}

static tlr_world *world_of_several_chunks(rng *random) {
    static const int32_t sides[][2] = {{140, 8}, {8, 140}, {68, 70}, {64, 66}, {130, 36}};
    tlr_world_def def = random_flat_def(random, 8);
    const int32_t *side = sides[rng_below(random, COUNT_OF(sides))];
    def.width = side[0], def.height = side[1];
    tlr_world *world = make_world(&def);
    if (!rng_percent(random, 20)) return world;
    tlr_world *twin = stored_twin(world);
    tlr_world_destroy(world);
    return twin;
}

static void islands_stay_right_through_thousands_of_edits(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(40); seed++) {
        rng random = {seed};
        rule_mix mix;
        rule_mix_create(&mix, world_of_several_chunks(&random), &random,
                        MIX_MOVERS_OWN & ~MIX_LINKS);
        tlr_mover *mover, *clone;
        mix.rules.def.islands = true;
        assert_ok(tlr_mover_create(mix.rules.world, &mix.rules.def, &mover));
        for (int round = 0; round < 3; round++) {
            for (int edit = 0; edit < 1000; edit++) rule_mix_edit(&mix, &random);
            assert_islands_are_right(&mix, mover);

            /* The next round edits a clone, which must have copied all that repairs rely on. */
            tlr_world *world;
            assert_ok(tlr_world_clone_with_movers(mix.rules.world, &mover, 1, &world, &clone));
            tlr_mover_destroy(mover);
            tlr_world_destroy(mix.rules.world);
            mix.rules.world = world, mover = clone;
        }
        tlr_mover_destroy(mover);
        rule_mix_destroy(&mix);
    }
}

/* A failed repair leaves the mover without islands until a later edit, and never with wrong ones.
 */
static void islands_survive_each_failed_allocation(void **state) {
    (void)state;
    counting_allocator counter;
    for (size_t failure = 1;; failure++) {
        counting_allocator_init(&counter);
        tlr_world_def def = TLR_WORLD_DEF;
        def.width = 130, def.height = 3, def.allocator = &counter.hook;
        tlr_world *world = make_world(&def), *copy;
        assert_ok(tlr_world_set_blocks(world, 0, TLR_BLOCKS_MOVE));
        tlr_mover *mover, *clone;
        assert_ok(tlr_mover_create(world, NULL, &mover));
        counter.fail_only = counter.calls + failure;
        for (tlr_cell y = 0; y < 3; y++)
            assert_ok(tlr_world_set_blocks(world, y * 130 + 70, TLR_BLOCKS_MOVE));
        uint32_t size = tlr_mover_island_size(mover, 129);
        assert_true(size == 0 || size == 3 * 59);
        if (tlr_world_clone_with_movers(world, &mover, 1, &copy, &clone) == TLR_OK)
            assert_int_equal(tlr_mover_island_size(clone, 129), 3 * 59);
        bool failed = counter.calls >= counter.fail_only;
        counter.fail_only = 0;
        assert_ok(tlr_world_set_blocks(world, 70, 0));
        assert_int_equal(tlr_mover_island_size(mover, 129), 3 * 130 - 3);
        tlr_mover_destroy(clone), tlr_world_destroy(copy);
        tlr_mover_destroy(mover), tlr_world_destroy(world);
        assert_int_equal(counter.live_blocks, 0);
        if (!failed) break;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(islands_stay_right_through_thousands_of_edits),
        cmocka_unit_test(islands_survive_each_failed_allocation)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
