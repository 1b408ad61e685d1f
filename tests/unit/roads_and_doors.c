/* Roads, tolls, one-way edges and doors: worked examples, bad input, and the layers themselves. */
#include "oracles/edge_mixes.h"
#include "support/layers.h"
#include "support/scenes.h"
#include "support/shapes.h"

#include <math.h>
#include <stdlib.h>
#include <tilelore/tilelore.h>

enum { EAST = 1, SOUTH = 2 };

static const tlr_door_cost key = {1, 2 * TLR_COST_ONE};

static tlr_mover_def opener_def(void) {
    tlr_mover_def def = TLR_MOVER_DEF;
    def.opens = &key, def.open_count = 1;
    return def;
}

/* In thousandths of a step, or -1 if there is no path. */
static long length_for(tlr_world *world, const tlr_mover *mover, tlr_cell from, tlr_cell to) {
    tlr_query *query = make_query(world);
    tlr_path_options rules = TLR_PATH_OPTIONS;
    rules.mover = mover;
    const tlr_path *path;
    tlr_status status = tlr_find_path(query, from, to, &rules, &path);
    long length = status == TLR_FOUND ? lround(1000 * path->length) : -1;
    assert_int_equal(tlr_check_reach(query, from, to, &rules), status);
    tlr_query_destroy(query);
    return length;
}

static long length_of(tlr_world *world, tlr_mover_def def, tlr_cell from, tlr_cell to) {
    tlr_mover *mover;
    assert_ok(tlr_mover_create(world, &def, &mover));
    long length = length_for(world, mover, from, to);
    tlr_mover_destroy(mover);
    return length;
}

static void a_road_serves_only_the_steps_along_it(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(3, 2);
    tlr_mover_def def = TLR_MOVER_DEF;
    for (tlr_cell cell = 0; cell < 6; cell++) assert_ok(tlr_world_set_cost(world, cell, 3));
    assert_ok(tlr_world_set_edge_cost(world, 0, 1, 0.5));
    assert_ok(tlr_world_set_edge_cost(world, 5, 1, 0));
    assert_int_equal(length_of(world, def, 0, 1), 500);
    assert_int_equal(length_of(world, def, 5, 0), 500);
    assert_int_equal(length_of(world, def, 4, 1), 3000);
    def.ignores_roads = true;
    assert_int_equal(length_of(world, def, 0, 1), 3000);
    assert_ok(tlr_world_set_edge_cost(world, 1, 0, TLR_NO_ROAD));
    assert_int_equal(length_for(world, NULL, 0, 1), 3000);
    tlr_world_destroy(world);
}

static void a_river_is_paid_once_however_it_is_crossed(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(6, 4);
    for (tlr_cell cell = 2; cell < 24; cell += 6)
        assert_ok(tlr_world_set_edge_toll(world, cell, cell + 1, 5));
    tlr_mover_def def = TLR_MOVER_DEF;
    assert_int_equal(length_of(world, def, 2, 3), 6000);
    assert_int_equal(length_of(world, def, 9, 2), 6414);
    def.size = 2;
    assert_int_equal(length_of(world, def, 0, 4), 9000);
    def.ignores_tolls = true;
    assert_int_equal(length_of(world, def, 0, 4), 4000);
    tlr_world_destroy(world);
}

static void no_diagonal_slips_back_past_one_way_edges(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(2, 2);
    assert_ok(tlr_world_set_one_way(world, 0, 1, true));
    assert_ok(tlr_world_set_one_way(world, 2, 3, true));
    tlr_mover_def def = TLR_MOVER_DEF;
    def.diagonals = TLR_DIAGONALS_ALWAYS;
    assert_int_equal(length_of(world, def, 0, 3), 1414);
    assert_int_equal(length_of(world, def, 3, 0), -1);
    assert_ok(tlr_world_set_one_way(world, 1, 0, false));
    assert_int_equal(length_of(world, def, 3, 0), 1414);
    tlr_world_destroy(world);
}

static void a_door_is_a_wall_to_all_but_its_openers(void **state) {
    (void)state;
    for (int in_cell = 0; in_cell < 2; in_cell++) {
        tlr_world *world = make_rectangle(4, 1);
        tlr_query *query = make_query(world);
        tlr_mover *opener;
        tlr_mover_def def = opener_def();
        assert_ok(tlr_mover_create(world, &def, &opener));
        uint32_t slot = in_cell ? TLR_WHOLE_CELL : EAST;
        assert_ok(tlr_world_set_door(world, 1, slot, 1));
        assert_int_equal(length_for(world, NULL, 0, 3), -1);
        assert_int_equal(length_for(world, opener, 3, 0), 5000);
        assert_int_equal(tlr_line_of_sight(query, 0, 3, NULL, NULL), TLR_HIDDEN);

        assert_ok(in_cell ? tlr_world_set_blocks(world, 1, 0)
                          : tlr_world_set_edge_blocks(world, 1, slot, 0));
        assert_int_equal(length_for(world, opener, 3, 0), 3000);
        assert_int_equal(tlr_line_of_sight(query, 0, 3, NULL, NULL), TLR_VISIBLE);
        assert_int_equal(tlr_world_door(world, 1, slot), 1);

        assert_ok(tlr_world_set_door(world, 1, slot, 2));
        assert_int_equal(length_for(world, opener, 0, 3), -1);
        assert_ok(tlr_world_set_door(world, 1, slot, 0));
        assert_int_equal(length_for(world, NULL, 0, 3), 3000);
        assert_int_equal(tlr_world_count_edges(world).doors, 0);
        tlr_mover_destroy(opener);
        tlr_query_destroy(query);
        tlr_world_destroy(world);
    }
}

static void an_object_on_a_door_stops_its_openers(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(3, 1), *clone;
    tlr_mover *opener, *twin;
    tlr_mover_def def = opener_def();
    assert_ok(tlr_world_set_door(world, 1, TLR_WHOLE_CELL, 1));
    assert_ok(tlr_mover_create(world, &def, &opener));
    assert_ok(tlr_mover_prepare_index(opener, NULL));
    tlr_scene *scene = make_scene(world);
    tlr_point centre;
    assert_ok(tlr_surface_centre(tlr_world_surface(world), 1, &centre));
    tlr_object crate = add_object(scene, centre, 0, make_body(0.8, 0.8, 0, 1, TLR_BLOCKS_MOVE));
    assert_int_equal(length_for(world, opener, 0, 2), -1);
    assert_ok(tlr_scene_remove(scene, crate));
    assert_int_equal(length_for(world, opener, 0, 2), 4000);
    assert_ok(tlr_world_clone_with_movers(world, &opener, 1, &clone, &twin));
    tlr_scene_destroy(scene);
    tlr_mover_destroy(opener);
    assert_int_equal(length_for(clone, twin, 0, 2), 4000);
    tlr_mover_destroy(twin);
    tlr_world_destroy(clone);
    tlr_world_destroy(world);
}

#define assert_refused(world, call, status, cause)                                                 \
    (assert_int_equal(call, status), assert_mentions(tlr_world_error(world), cause))

static void bad_input_names_its_cause_and_changes_nothing(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(4, 4);
    uint64_t before = file_digest(world);
    const tlr_status bad = TLR_ERROR_ARGUMENT;
    assert_refused(world, tlr_world_set_edge_toll(world, 0, 1, -1), bad, "the toll is -1");
    assert_refused(world, tlr_world_set_edge_toll(world, 0, 1, NAN), bad, "the toll");
    assert_refused(world, tlr_world_set_edge_toll(world, 0, 1, 1e5), TLR_ERROR_LIMIT, "10000");
    assert_refused(world, tlr_world_set_edge_cost(world, 0, 1, -0.5), bad, "cost is -0.5");
    assert_refused(world, tlr_world_set_edge_cost(world, 0, 2, 1), bad, "not neighbours");
    assert_refused(world, tlr_world_set_one_way(world, 3, 4, true), bad, "not neighbours");
    assert_refused(world, tlr_world_set_edge_toll(world, 5, 5, 1), bad, "not neighbours");
    assert_refused(world, tlr_world_set_one_way(world, 3, 16, true), TLR_ERROR_OFF_MAP,
                   "off the map");
    assert_refused(world, tlr_world_set_door(world, 0, EAST, 256), TLR_ERROR_LIMIT,
                   "no kind of door");
    assert_refused(world, tlr_world_set_door(world, 0, 4, 1), bad, "no slot 4");
    assert_int_equal(file_digest(world), before);

    static const struct {
        tlr_door_cost opens[2];
        const char *cause;
    } defs[] = {{{{1, 0}, {0, 0}}, "0 is no kind"},
                {{{256, 0}}, "256 is no kind"},
                {{{1, -1}}, "between 0"},
                {{{7, 1}, {7, 2}}, "two costs"}};
    for (size_t i = 0; i < COUNT_OF(defs); i++) {
        tlr_mover *mover;
        tlr_mover_def def = TLR_MOVER_DEF;
        def.opens = defs[i].opens, def.open_count = 2;
        assert_refused(world, tlr_mover_create(world, &def, &mover), bad, defs[i].cause);
    }
    tlr_world_destroy(world);
}

static void scatter_roads_and_doors(tlr_world *world, rng *random) {
    for (int edit = 0; edit < 150; edit++) {
        tlr_cell cell = rng_below(random, tlr_world_cell_count(world));
        edit % 3 ? edit_random_road(world, random, cell)
                 : edit_random_door(world, random, cell, 30);
    }
}

static tlr_edge_counts count_by_hand(const tlr_world *world) {
    tlr_edge_counts halves = {0};
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        tlr_edge edges[16];
        for (size_t i = tlr_world_edges(world, cell, edges, COUNT_OF(edges)); i-- > 0;) {
            halves.roads += edges[i].cost != TLR_NO_ROAD, halves.tolls += edges[i].toll > 0;
            halves.one_ways += edges[i].no_exit || edges[i].no_entry;
        }
        halves.doors += tlr_world_door(world, cell, TLR_WHOLE_CELL) ? 2 : 0;
        for (uint32_t slot = 0; slot < tlr_surface_degree(tlr_world_surface(world), cell); slot++) {
            halves.doors += tlr_world_door(world, cell, slot) != 0;
            bool is_boundary =
                tlr_surface_step(tlr_world_surface(world), cell, slot).cell == TLR_NO_CELL;
            if (tlr_world_edge_blocks(world, cell, slot) & TLR_BLOCKS_MOVE)
                halves.walls += is_boundary ? 2 : 1;
        }
    }
    return (tlr_edge_counts){halves.roads / 2, halves.tolls / 2, halves.one_ways / 2,
                             halves.doors / 2, halves.walls / 2};
}

static void assert_same_world(tlr_world *copy, const tlr_world *world) {
    tlr_edge_counts counted = count_by_hand(world), kept = tlr_world_count_edges(copy);
    assert_memory_equal(&counted, &kept, sizeof kept);
    assert_int_equal(file_digest(copy), file_digest(world));
    tlr_world_destroy(copy);
}

static void the_layers_are_saved_cloned_and_copied(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 60; seed++) {
        rng random = {seed};
        tlr_world_def def =
            seed % 3 ? random_flat_def(&random, 12) : random_curved_def(&random, 10);
        tlr_world *world = make_world(&def), *copy;
        scatter_roads_and_doors(world, &random);
        size_t size;
        uint8_t *bytes = saved_bytes(world, &size);
        assert_ok(tlr_world_load(bytes, size, NULL, &copy));
        free(bytes);
        assert_same_world(copy, world);
        assert_ok(tlr_world_clone(world, &copy));
        assert_same_world(copy, world);
        assert_ok(tlr_world_create_on(tlr_world_surface(world), &copy));
        scatter_roads_and_doors(copy, &random);
        for (tlr_cell cell = tlr_world_cell_count(world); cell-- > 0;)
            assert_ok(tlr_world_copy_cells(copy, world, &cell, 1));
        assert_same_world(copy, world);
        tlr_world_destroy(world);
    }
}

static uint64_t nodes_expanded(tlr_query *query, tlr_cell from, tlr_cell to, tlr_kernel kernel) {
    const tlr_path *path;
    uint64_t expanded;
    assert_int_equal(tlr_find_path(query, from, to, NULL, &path), TLR_FOUND);
    assert_int_equal(tlr_query_kernel(query, &expanded), kernel);
    return expanded;
}

static void a_far_railway_changes_no_search(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(200, 200);
    tlr_query *query = make_query(world);
    for (int32_t y = 150; y < 190; y++)
        assert_ok(tlr_world_set_blocks(world, tlr_cell_at(world, 170, y), TLR_BLOCKS_BOTH));
    tlr_cell from = tlr_cell_at(world, 150, 165), to = tlr_cell_at(world, 190, 170);
    uint64_t before = nodes_expanded(query, from, to, TLR_KERNEL_JPS);
    for (tlr_cell cell = 0; cell < 30; cell++)
        assert_ok(tlr_world_set_edge_cost(world, cell, cell + 1, 0));
    assert_int_equal(nodes_expanded(query, from, to, TLR_KERNEL_JPS), before);
    nodes_expanded(query, from, from + 5, TLR_KERNEL_STRAIGHT_LINE);
    tlr_query_destroy(query);
    tlr_world_destroy(world);
}

/* Each cell is expanded about once, though a bucket of the queues holds the whole network. */
static void a_net_of_free_railways_is_searched_once(void **state) {
    (void)state;
    enum { SIDE = 120, CELLS = SIDE * SIDE };
    tlr_world *world = make_rectangle(SIDE, SIDE);
    tlr_query *query = make_query(world);
    for (tlr_cell cell = 0; cell < CELLS - SIDE - 1; cell++) {
        if (cell % SIDE == SIDE - 1) continue;
        assert_ok(tlr_world_set_edge_cost(world, cell, cell + 1, 0));
        assert_ok(tlr_world_set_edge_cost(world, cell, cell + SIDE, 0));
        assert_ok(tlr_world_set_edge_cost(world, cell, cell + SIDE + 1, 0));
    }
    assert_in_range(nodes_expanded(query, 5, CELLS - 9, TLR_KERNEL_ASTAR), 1, 2 * CELLS);
    tlr_field *field;
    uint64_t expanded;
    assert_ok(tlr_field_create(world, &field));
    assert_ok(tlr_find_field(query, &(tlr_cell){5}, 1, NULL, NULL, field));
    tlr_query_kernel(query, &expanded);
    assert_in_range(expanded, CELLS, 2 * CELLS);
    tlr_field_destroy(field);
    tlr_query_destroy(query);
    tlr_world_destroy(world);
}

/* How far a walker that feels costs gets in a second, at one step a second. */
static double walked_in_a_second(tlr_world *world, uint32_t blocks, bool by_road) {
    tlr_scene *scene = make_scene(world);
    tlr_point start, goal;
    assert_ok(tlr_surface_centre(tlr_world_surface(world), by_road ? 0 : 60, &start));
    goal = (tlr_point){start.x + 11, start.y};
    tlr_object walker = add_object(scene, start, 0, make_body(0.5, 0.5, 0, 1, blocks));
    tlr_walk_options options = TLR_WALK_OPTIONS;
    options.speed = 1, options.slowed_by_cost = true;
    assert_int_equal(tlr_scene_walk_to(scene, walker, goal, 0, &options), TLR_FOUND);
    for (int frame = 0; frame < 50; frame++) assert_ok(tlr_scene_update(scene, 0.02, NULL));
    double walked = object_info(scene, walker).position.x - start.x;
    tlr_scene_destroy(scene);
    return walked;
}

static void a_walker_is_quicker_on_a_road(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(12, 6);
    for (tlr_cell cell = 0; cell < 11; cell++)
        assert_ok(tlr_world_set_edge_cost(world, cell, cell + 1, 0.25));
    assert_true(fabs(walked_in_a_second(world, 0, true) - 4) < 0.3);
    assert_true(fabs(walked_in_a_second(world, 0, false) - 1) < 0.3);
    tlr_world_destroy(world);
}

static uint64_t nodes_for(tlr_query *query, const tlr_mover *mover, tlr_cell from, tlr_cell to) {
    tlr_path_options rules = TLR_PATH_OPTIONS;
    rules.mover = mover;
    const tlr_turns *turns;
    assert_int_equal(tlr_find_turns(query, from, to, 12 * TLR_COST_ONE, NULL, &rules, &turns),
                     TLR_FOUND);
    uint64_t nodes;
    tlr_query_kernel(query, &nodes);
    return nodes;
}

static void railways_on_land_do_not_slow_a_ship(void **state) {
    (void)state;
    enum { SIDE = 40, SEA = 0, LAND = 1, PORT = 2, FROM = 20 * SIDE, TO = SIDE + 39 };
    static const double sails[] = {[SEA] = 1, [LAND] = TLR_IMPASSABLE, [PORT] = TLR_PORT};
    tlr_world *world = make_rectangle(SIDE, SIDE);
    for (tlr_cell cell = 0; cell < SIDE; cell++)
        assert_ok(tlr_world_set_terrain(world, cell, cell < 37 ? LAND : PORT));
    tlr_mover_def def = TLR_MOVER_DEF;
    def.terrain_costs = sails, def.terrain_count = 3;
    tlr_mover *ship;
    assert_ok(tlr_mover_create(world, &def, &ship));
    tlr_query *query = make_query(world);
    uint64_t without = nodes_for(query, ship, FROM, TO);
    for (tlr_cell cell = 1; cell < SIDE; cell++)
        assert_ok(tlr_world_set_edge_cost(world, cell - 1, cell, 0));
    assert_ok(tlr_world_set_edge_toll(world, 3, 4, 1));
    assert_int_equal(nodes_for(query, ship, FROM, TO), without);
    assert_ok(tlr_world_set_edge_toll(world, 3, 4, 0));

    /* A flooded railway is one that the ship can use. */
    for (tlr_cell cell = 0; cell < 37; cell++) assert_ok(tlr_world_set_terrain(world, cell, SEA));
    assert_int_equal(length_for(world, ship, SIDE, SIDE + 36), 2001);
    for (tlr_cell cell = 0; cell < 37; cell++) assert_ok(tlr_world_set_terrain(world, cell, LAND));
    assert_int_equal(nodes_for(query, ship, FROM, TO), without);
    tlr_query_destroy(query);
    tlr_mover_destroy(ship);
    tlr_world_destroy(world);
}

static void the_index_guides_turns_among_roads_rivers_and_doors(void **state) {
    (void)state;
    enum { SIDE = 80, FROM = 40 * SIDE, TO = FROM + SIDE - 1 };
    tlr_world *world = make_rectangle(SIDE, SIDE);
    for (tlr_cell y = 1; y < SIDE; y++) {
        assert_ok(tlr_world_set_blocks(world, y * SIDE + 60, TLR_BLOCKS_MOVE));
        assert_ok(tlr_world_set_edge_toll(world, y * SIDE + 20, y * SIDE + 21, 2));
        assert_ok(tlr_world_set_edge_cost(world, y * SIDE + 70, y * SIDE + 70 - SIDE, 0.5));
    }
    assert_ok(tlr_world_set_door(world, 60, EAST, key.kind));
    tlr_mover_def def = opener_def();
    tlr_mover *mover;
    assert_ok(tlr_mover_create(world, &def, &mover));
    tlr_query *query = make_query(world);
    uint64_t unguided = nodes_for(query, mover, FROM, TO);
    assert_ok(tlr_mover_prepare_index(mover, NULL));
    uint64_t guided = nodes_for(query, mover, FROM, TO);
    assert_true(2 * guided < unguided);

    /* A step that costs more than a turn takes less time than the index says. */
    assert_ok(tlr_world_set_edge_toll(world, SIDE * SIDE - 2, SIDE * SIDE - 1, 50));
    assert_int_equal(nodes_for(query, mover, FROM, TO), unguided);
    assert_ok(tlr_world_set_edge_toll(world, SIDE * SIDE - 2, SIDE * SIDE - 1, 0));
    assert_int_equal(nodes_for(query, mover, FROM, TO), guided);
    tlr_query_destroy(query);
    tlr_mover_destroy(mover);
    tlr_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_road_serves_only_the_steps_along_it),
        cmocka_unit_test(a_river_is_paid_once_however_it_is_crossed),
        cmocka_unit_test(no_diagonal_slips_back_past_one_way_edges),
        cmocka_unit_test(a_door_is_a_wall_to_all_but_its_openers),
        cmocka_unit_test(an_object_on_a_door_stops_its_openers),
        cmocka_unit_test(bad_input_names_its_cause_and_changes_nothing),
        cmocka_unit_test(the_layers_are_saved_cloned_and_copied),
        cmocka_unit_test(a_far_railway_changes_no_search),
        cmocka_unit_test(a_net_of_free_railways_is_searched_once),
        cmocka_unit_test(railways_on_land_do_not_slow_a_ship),
        cmocka_unit_test(the_index_guides_turns_among_roads_rivers_and_doors),
        cmocka_unit_test(a_walker_is_quicker_on_a_road)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
