/* Generated worlds, checked through the public calls on every shape. */
#include "support/generated.h"

#include <stdlib.h>
#include <string.h>

#include <tilelore/gen.h>
#include <tilelore/surface_geometry.h>
#include <tilelore/world_edges.h>

static bool is_water(const tlr_world *world, tlr_cell cell) {
    return tlr_world_terrain_flags(world, tlr_world_terrain(world, cell)) & TLR_TERRAIN_WATER;
}

static bool is_terrain(const tlr_world *world, tlr_cell cell, const char *name) {
    return strcmp(tlr_world_terrain_name(world, tlr_world_terrain(world, cell)), name) == 0;
}

static int32_t value_in(const tlr_world *world, const char *layer, tlr_cell cell) {
    return tlr_world_value(world, tlr_world_find_layer(world, layer), cell);
}

static uint32_t count_land(const tlr_world *world) {
    uint32_t land = 0;
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++)
        land += !is_water(world, cell);
    return land;
}

static tlr_world *grown(const tlr_world_def *def, const tlr_gen_options *options) {
    tlr_world *world = make_world(def);
    if (tlr_generate_world(world, options) < 0) fail_msg("%s", tlr_world_error(world));
    return world;
}

static void check_ground(const tlr_world *world, double land_percent) {
    uint32_t count = tlr_world_cell_count(world);
    assert_int_equal(count_land(world), (uint32_t)(count * land_percent / 100 + 0.5));
    const tlr_terrain_rule *rules = tlr_default_terrain_rules(NULL);
    for (tlr_cell cell = 0; cell < count; cell++) {
        const tlr_terrain_rule *rule = &rules[tlr_world_terrain(world, cell)];
        bool water = is_water(world, cell);
        assert_in_range(tlr_world_elevation(world, cell), !water, water ? 0 : 1000);
        assert_int_equal(tlr_world_blocks(world, cell),
                         rule->blocks | (water ? TLR_BLOCKS_MOVE : 0));
        assert_true(tlr_world_cost(world, cell) == rule->cost);
    }
}

static void check_rivers_through_cells(const tlr_world *world) {
    uint32_t count = tlr_world_cell_count(world), on_land = 0;
    for (tlr_cell source = 0; source < count; source++) {
        if (!value_in(world, "river", source)) continue;
        on_land += !is_water(world, source);
        tlr_cell cell = source;
        for (uint32_t steps = 0; value_in(world, "river", cell); steps++) {
            uint32_t slot = (uint32_t)value_in(world, "river", cell) - 1;
            tlr_cell next = tlr_surface_step(tlr_world_surface(world), cell, slot).cell;
            assert_true(steps < count && next != TLR_NO_CELL);
            assert_true(is_water(world, cell) ||
                        tlr_world_elevation(world, next) <= tlr_world_elevation(world, cell));
            cell = next;
        }
        assert_true(is_terrain(world, cell, "coast"));
    }
    assert_in_range(on_land * 1000, count_land(world) * 10, count_land(world) * 71);
}

static bool has_river_on(const tlr_world *world, tlr_cell cell, uint32_t slot) {
    return value_in(world, "river_edges", cell) >> slot & 1;
}

static double toll_between(const tlr_world *world, tlr_cell cell, tlr_cell next) {
    tlr_edge edges[16];
    for (size_t i = tlr_world_edges(world, cell, edges, COUNT_OF(edges)); i--;) {
        if (edges[i].to == next) return edges[i].toll;
    }
    return 0;
}

static uint32_t joined_corner(const uint32_t *parent, const tlr_world *world, tlr_cell cell,
                              uint32_t corner) {
    uint32_t at = cell * 8 + corner % tlr_surface_degree(tlr_world_surface(world), cell);
    while (parent[at] != at) at = parent[at];
    return at;
}

/* Joins the cells' corners that meet, and then all the corners of water with those of `sea`. */
static void join_corners_and_waters(const tlr_world *world, uint32_t *parent, tlr_cell sea) {
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        for (uint32_t slot = 0; slot < tlr_surface_degree(tlr_world_surface(world), cell); slot++) {
            tlr_step step = tlr_surface_step(tlr_world_surface(world), cell, slot);
            for (uint32_t end = 0; end < 3; end++) {
                if (end == 2 ? !is_water(world, cell) : step.cell == TLR_NO_CELL) continue;
                uint32_t own = joined_corner(parent, world, cell, slot + end % 2);
                uint32_t other = end == 2 ? joined_corner(parent, world, sea, 0)
                                          : joined_corner(parent, world, step.cell,
                                                          step.back + (end == step.mirrored));
                parent[own > other ? own : other] = own > other ? other : own;
            }
        }
    }
}

/* With all water as one corner, the rivers form a tree that holds it: none runs from shore to
 * shore. */
static void check_rivers_on_edges(const tlr_world *world) {
    const tlr_surface *surface = tlr_world_surface(world);
    uint32_t count = tlr_world_cell_count(world), *parent = calloc(count, 8 * sizeof *parent),
             edges = 0;
    for (uint32_t i = 0; i < 8 * count; i++) parent[i] = i;
    tlr_cell sea = 0;
    while (!is_water(world, sea)) sea++;
    join_corners_and_waters(world, parent, sea);
    for (uint32_t i = 0; i < 8 * count; i++) {
        if (!has_river_on(world, i / 8, i % 8)) continue;
        tlr_step step = tlr_surface_step(surface, i / 8, i % 8);
        assert_true(has_river_on(world, step.cell, step.back) && !is_water(world, i / 8));
        assert_true(toll_between(world, i / 8, step.cell) == 1);
        if (step.cell < i / 8) continue;
        uint32_t start = joined_corner(parent, world, i / 8, i % 8),
                 end = joined_corner(parent, world, i / 8, i % 8 + 1);
        assert_int_not_equal(start, end);
        parent[start > end ? start : end] = start > end ? end : start;
        edges++;
    }
    for (uint32_t i = 0; i < 8 * count; i++) {
        if (has_river_on(world, i / 8, i % 8))
            assert_int_equal(joined_corner(parent, world, i / 8, i % 8),
                             joined_corner(parent, world, sea, 0));
    }
    assert_in_range(tlr_world_count_edges(world).tolls, edges - edges / 50, edges);
    assert_in_range(edges * 1000, count_land(world) * 3, count_land(world) * 145);
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++)
        assert_int_equal(value_in(world, "river", cell),
                         value_in(world, "river_edges", cell) ? -1 : 0);
    free(parent);
}

static void check_specials(const tlr_world *world) {
    uint32_t count = tlr_world_cell_count(world), found = 0;
    tlr_cell *specials = calloc(count, sizeof *specials);
    for (tlr_cell cell = 0; cell < count; cell++) {
        if (value_in(world, "special", cell)) specials[found++] = cell;
    }
    uint32_t *steps = steps_from(world, specials, found, NULL);
    for (tlr_cell cell = 0; cell < count; cell++)
        assert_true(is_water(world, cell) || steps[cell] < 5);
    free(steps);
    steps = steps_from(world, specials, 1, NULL);
    for (uint32_t i = 1; i < found; i++) assert_true(steps[specials[i]] >= 5);
    free(steps);
    free(specials);
}

static uint32_t worth_of(const tlr_world *world, tlr_cell cell) {
    return tlr_default_terrain_rules(NULL)[tlr_world_terrain(world, cell)].worth +
           (value_in(world, "river", cell) || value_in(world, "river_edges", cell) ? 2 : 0) +
           (value_in(world, "special", cell) ? 4 : 0);
}

static void check_starts(const tlr_world *world, uint32_t players) {
    tlr_cell starts[16];
    assert_int_equal(tlr_world_starts(world, starts, 16), players);
    uint32_t count = tlr_world_cell_count(world), poorest = UINT32_MAX, richest = 0, numbers = 0;
    for (uint32_t i = 0; i < players; i++) {
        uint32_t *steps = steps_from(world, &starts[i], 1, NULL);
        uint32_t *on_foot = steps_from(world, &starts[i], 1, is_water);
        uint32_t worth = 0, continent = 0;
        for (tlr_cell cell = 0; cell < count; cell++) {
            worth += steps[cell] <= 2 ? worth_of(world, cell) : 0;
            continent += on_foot[cell] != UINT32_MAX;
        }
        assert_true(continent >= 25 && !is_water(world, starts[i]));
        /* Each has at least a twentieth of an even share of the land to itself. */
        for (uint32_t k = 0; k < i; k++) {
            assert_true(steps[starts[k]] >= 3);
            assert_true(20 * steps[starts[k]] * steps[starts[k]] >= count_land(world) / players);
        }
        poorest = worth < poorest ? worth : poorest;
        richest = worth > richest ? worth : richest;
        numbers |= 1U << value_in(world, "start", starts[i]);
        free(steps);
        free(on_foot);
    }
    assert_int_equal(numbers, (2U << players) - 2);
    assert_true(poorest * 100 >= richest * 80);
}

static double polarity(const tlr_world *world, tlr_cell cell) {
    double degrees = tlr_cell_coords(world, cell).y;
    if (degrees < 0) assert_ok(tlr_surface_latitude(tlr_world_surface(world), cell, &degrees));
    return degrees;
}

static void check_poles(const tlr_world *world) {
    uint32_t count = tlr_world_cell_count(world), found = 0;
    double least = 1e9, most = -1e9;
    for (tlr_cell cell = 0; cell < count; cell++) {
        least = polarity(world, cell) < least ? polarity(world, cell) : least;
        most = polarity(world, cell) > most ? polarity(world, cell) : most;
    }
    tlr_cell *poles = calloc(count + 1, sizeof *poles);
    for (tlr_cell cell = 0; cell < count; cell++) {
        if (polarity(world, cell) == least || polarity(world, cell) == most) poles[found++] = cell;
    }
    uint32_t *ring = steps_from(world, poles, found, NULL);
    for (tlr_cell cell = 0; cell < count; cell++) {
        if (ring[cell] == 0 || ring[cell] == 2)
            assert_int_equal(is_water(world, cell), ring[cell] == 2);
    }
    free(ring);
    free(poles);
}

static void every_shape_keeps_the_promises(void **state) {
    (void)state;
    for (size_t shape = 0; shape < ROOMY_SHAPES; shape++) {
        tlr_world_def def = roomy_shape(shape);
        for (uint64_t seed = 0; seed < 6; seed++) {
            tlr_gen_options options = TLR_GEN_OPTIONS;
            options.seed = seed * 1000 + shape;
            options.version = seed % 3 ? 2 : 1;
            options.land_percent = 30 + 7.5 * (double)seed;
            options.players = 2 + (uint32_t)seed;
            options.polar_land = options.polar_sea = seed % 2;
            tlr_world *world = grown(&def, &options);
            check_ground(world, options.land_percent);
            (options.version == 1 ? check_rivers_through_cells : check_rivers_on_edges)(world);
            check_specials(world);
            check_starts(world, options.players);
            if (options.polar_land) check_poles(world);
            tlr_world_destroy(world);
        }
    }
}

static tlr_world_def small_cylinder(void) {
    tlr_world_def def = TLR_WORLD_DEF;
    def.shape = TLR_CYLINDER, def.width = 80, def.height = 50;
    return def;
}

static uint64_t digest_of_version(uint32_t version) {
    uint64_t digest = 0;
    for (size_t shape = 0; shape < ROOMY_SHAPES; shape++) {
        tlr_world_def def = roomy_shape(shape);
        tlr_gen_options options = TLR_GEN_OPTIONS;
        options.version = version, options.seed = 2024, options.players = 4;
        tlr_world *world = grown(&def, &options);
        digest = digest * 31 + file_digest(world);
        tlr_world_destroy(world);
    }
    return digest;
}

static void a_seed_gives_the_same_bytes_everywhere(void **state) {
    (void)state;
    assert_int_equal(digest_of_version(1), UINT64_C(0x324bd73df87bd595));
    assert_int_equal(digest_of_version(2), UINT64_C(0xf9e8b72475f7ee72));
}

static void new_rivers_replace_the_old_ones_and_no_other_toll(void **state) {
    (void)state;
    tlr_world_def def = small_cylinder();
    tlr_gen_options options = TLR_GEN_OPTIONS;
    tlr_world *world = grown(&def, &options);
    assert_ok(tlr_world_set_edge_toll(world, 0, 1, 5));
    options.version = 1;
    assert_ok(tlr_generate_world(world, &options));
    assert_int_equal(tlr_world_count_edges(world).tolls, 1);
    assert_ok(tlr_world_set_edge_toll(world, 0, 1, 0));
    options.version = 2, options.seed = 1;
    assert_ok(tlr_generate_world(world, &options));
    check_rivers_on_edges(world);
    tlr_world_destroy(world);
}

static void all_terrains_appear_and_no_seam_shows(void **state) {
    (void)state;
    tlr_world_def def = small_cylinder();
    tlr_gen_options options = TLR_GEN_OPTIONS;
    uint32_t seen = 0, shores_at_seam = 0, shores_inside = 0;
    for (; options.seed < 40; options.seed++) {
        tlr_world *world = grown(&def, &options);
        for (tlr_cell cell = 0; cell < 4000; cell++) {
            seen |= 1U << tlr_world_terrain(world, cell);
            bool shore =
                is_water(world, cell) != is_water(world, cell - cell % 80 + (cell + 1) % 80);
            *(cell % 80 == 79 ? &shores_at_seam : &shores_inside) += shore;
        }
        tlr_world_destroy(world);
    }
    assert_int_equal(seen, (1U << 13) - 1);
    assert_in_range(shores_at_seam * 79, shores_inside / 2, shores_inside * 3 / 2);
}

static void stages_alone_equal_stages_together(void **state) {
    (void)state;
    tlr_world_def def = small_cylinder();
    tlr_gen_options options = TLR_GEN_OPTIONS;
    options.seed = 5, options.players = 5;
    tlr_world *together = grown(&def, &options);
    options.seed = 6;
    tlr_world *alone = grown(&def, &options);
    options.seed = 5;
    for (options.stages = 1; options.stages < TLR_GEN_ALL; options.stages *= 2) {
        assert_ok(tlr_generate_world(alone, &options));
    }
    assert_int_equal(file_digest(alone), file_digest(together));
    tlr_world_destroy(alone);
    tlr_world_destroy(together);
}

static void stages_run_on_worlds_made_elsewhere(void **state) {
    (void)state;
    tlr_world *heights = make_rectangle(40, 40), *painted = make_rectangle(40, 40);
    assert_ok(tlr_world_define_terrain(painted, 0, "Steppe", 0));
    assert_ok(tlr_world_define_terrain(painted, 7, "Deep Sea", TLR_TERRAIN_WATER));
    assert_ok(tlr_world_define_terrain(painted, 9, "DESERT", 0));
    for (tlr_cell cell = 0; cell < 1600; cell++) {
        assert_ok(tlr_world_set_elevation(heights, cell, ((int32_t)cell % 40 - 9) * 500000));
        assert_ok(tlr_world_set_terrain(painted, cell, cell % 40 < 10 ? 7 : cell < 800 ? 9 : 0));
    }
    tlr_gen_options options = TLR_GEN_OPTIONS;
    options.stages = TLR_GEN_TERRAIN | TLR_GEN_RIVERS;
    assert_ok(tlr_generate_world(heights, &options));
    assert_int_equal(count_land(heights), 1200);
    assert_true(is_terrain(heights, tlr_cell_at(heights, 39, 20), "mountains"));
    check_rivers_on_edges(heights);

    options.stages = TLR_GEN_RIVERS | TLR_GEN_SPECIALS | TLR_GEN_STARTS, options.players = 3;
    assert_ok(tlr_generate_world(painted, &options));
    tlr_cell starts[3];
    assert_int_equal(tlr_world_starts(painted, starts, 3), 3);
    for (int i = 0; i < 3; i++) assert_true(is_terrain(painted, starts[i], "Steppe"));
    assert_int_equal(tlr_world_count_in_layer(painted, TLR_LAYER_ELEVATION), 0);
    tlr_world_destroy(heights);
    tlr_world_destroy(painted);
}

static void the_callers_rules_replace_the_table(void **state) {
    (void)state;
    tlr_terrain_rule rules[] = {
        {"crater", TLR_GROUND_LAND, {50, 100}, {0, 100}, {0, 100}, TLR_BLOCKS_BOTH, 2.5, 0, 0},
        {"dust", TLR_GROUND_LAND, {0, 0}, {0, 0}, {0, 0}, 0, 1, 5, 3},
        {"lava", TLR_GROUND_OCEAN, {0, 100}, {0, 100}, {0, 100}, 0, 9, 0, 0}};
    tlr_world_def def = small_cylinder();
    tlr_world *world = grown(&def, NULL);
    tlr_gen_options options = TLR_GEN_OPTIONS;
    options.rules = rules, options.rule_count = 3, options.water_blocks = false;
    assert_ok(tlr_generate_world(world, &options));
    assert_null(tlr_world_terrain_name(world, 3));
    assert_int_equal(count_land(world), 1200);
    assert_in_range(tlr_world_count_in_layer(world, TLR_LAYER_BLOCKS_MOVE), 590, 610);

    rules[1].cost = 0;
    assert_int_equal(tlr_generate_world(world, &options), TLR_ERROR_ARGUMENT);
    assert_mentions(tlr_world_error(world), "terrain rule 1: its cost");
    rules[1].cost = 1, options.rule_count = 2;
    assert_int_equal(tlr_generate_world(world, &options), TLR_ERROR_ARGUMENT);
    assert_mentions(tlr_world_error(world), "one for ocean");
    tlr_world_destroy(world);
}

static void refuses(tlr_gen_options options, tlr_status status, const char *cause) {
    tlr_world *world = make_rectangle(20, 20);
    uint64_t before = file_digest(world);
    assert_int_equal(tlr_generate_world(world, &options), status);
    assert_mentions(tlr_world_error(world), cause);
    assert_int_equal(file_digest(world), before);
    tlr_world_destroy(world);
}

static void bad_options_name_their_cause(void **state) {
    (void)state;
    const tlr_gen_options usual = TLR_GEN_OPTIONS;
    tlr_gen_options options = usual;
    options.players = 100;
    refuses(options, TLR_ERROR_LIMIT, "players, not 100");
    options.players = 1, options.land_percent = 0;
    refuses(options, TLR_ERROR_LIMIT, "holds 0 players");
    options.polar_land = true;
    refuses(options, TLR_ERROR_ARGUMENT, "need 40 cells of land");
    options.land_percent = 101;
    refuses(options, TLR_ERROR_ARGUMENT, "percentage of land must be from 0 to 100");
    options = usual, options.version = 3;
    refuses(options, TLR_ERROR_ARGUMENT, "version 3");
    options.version = 1, options.river_toll = 2;
    refuses(options, TLR_ERROR_ARGUMENT, "no toll");
    options.river_toll = -1;
    refuses(options, TLR_ERROR_ARGUMENT, "toll of a river");
    assert_int_equal(tlr_generate_world(NULL, NULL), TLR_ERROR_ARGUMENT);
}

static void tiny_worlds_and_extreme_shares_work(void **state) {
    (void)state;
    rng random = {11};
    for (int round = 0; round < 300; round++) {
        tlr_world_def def = random_flat_def(&random, 8);
        if (round % 3 == 0)
            def = (tlr_world_def)TLR_WORLD_DEF, def.width = 1 + round % 2,
            def.height = 1 + round % 5;
        tlr_gen_options options = TLR_GEN_OPTIONS;
        options.seed = (uint64_t)round, options.land_percent = rng_below(&random, 5) * 25;
        options.river_percent = rng_below(&random, 3) * 50;
        tlr_world *world = grown(&def, &options);
        check_ground(world, options.land_percent);
        tlr_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_keeps_the_promises),
        cmocka_unit_test(a_seed_gives_the_same_bytes_everywhere),
        cmocka_unit_test(new_rivers_replace_the_old_ones_and_no_other_toll),
        cmocka_unit_test(all_terrains_appear_and_no_seam_shows),
        cmocka_unit_test(stages_alone_equal_stages_together),
        cmocka_unit_test(stages_run_on_worlds_made_elsewhere),
        cmocka_unit_test(the_callers_rules_replace_the_table),
        cmocka_unit_test(bad_options_name_their_cause),
        cmocka_unit_test(tiny_worlds_and_extreme_shares_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
