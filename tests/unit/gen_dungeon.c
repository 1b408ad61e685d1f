/* Caves and rooms are connected on every shape. */
#include "support/generated.h"
#include "support/trial.h"

#include <stdlib.h>
#include <string.h>

#include <tilelore/gen.h>
#include <tilelore/gen_rooms.h>
#include <tilelore/world_edges.h>

static bool is_rock(const tlr_world *world, tlr_cell cell) {
    return tlr_world_blocks(world, cell) != 0;
}

/* Returns how many cells are open. */
static uint32_t check_connected(const tlr_world *world) {
    tlr_cell first = 0;
    while (first < tlr_world_cell_count(world) && is_rock(world, first)) first++;
    assert_true(first < tlr_world_cell_count(world));
    uint32_t *steps = steps_from(world, &first, 1, is_rock), open = 0;
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        assert_int_equal(tlr_world_blocks(world, cell),
                         steps[cell] == UINT32_MAX ? TLR_BLOCKS_BOTH : 0);
        open += !is_rock(world, cell);
    }
    free(steps);
    return open;
}

static void check_rim_is_rock(const tlr_world *world) {
    const tlr_surface *surface = tlr_world_surface(world);
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        for (uint32_t slot = 0; slot < tlr_surface_degree(surface, cell); slot++) {
            assert_true(is_rock(world, cell) ||
                        tlr_surface_step(surface, cell, slot).cell != TLR_NO_CELL);
        }
    }
}

static void every_shape_is_connected_and_pinned(void **state) {
    (void)state;
    uint64_t digest = 0;
    for (size_t shape = 0; shape < ROOMY_SHAPES; shape++) {
        tlr_world_def def = roomy_shape(shape);
        tlr_world *world = make_world(&def);
        tlr_dungeon_options options = TLR_DUNGEON_OPTIONS;
        for (options.version = 1; options.seed < 6; options.seed++) {
            options.style = options.seed % 2 ? TLR_DUNGEON_ROOMS : TLR_DUNGEON_CAVES;
            assert_ok(tlr_generate_dungeon(world, &options));
            assert_in_range(check_connected(world) * 100 / tlr_world_cell_count(world), 20, 60);
            check_rim_is_rock(world);
            digest = digest * 31 + file_digest(world);
        }
        tlr_world_destroy(world);
    }
    assert_int_equal(digest, UINT64_C(0x2d70e7ec796d12a5));
}

static void small_worlds_and_levels_are_connected(void **state) {
    (void)state;
    rng random = {3};
    for (int round = 0; round < 600; round++) {
        tlr_world_def def = random_flat_def(&random, 24);
        if (round % 4 == 0) def.shape = TLR_RECTANGLE, def.width = 1 + round % 3, def.levels = 3;
        tlr_world *world = make_world(&def);
        tlr_dungeon_options options = TLR_DUNGEON_OPTIONS;
        options.seed = (uint64_t)round, options.style = (tlr_dungeon_style)rng_below(&random, 2);
        options.open_percent = rng_below(&random, 101),
        options.loop_percent = rng_below(&random, 101);
        options.min_room = 1 + rng_below(&random, 9);
        assert_ok(tlr_generate_dungeon(world, &options));
        check_connected(world);
        tlr_world_destroy(world);
    }
}

static void rooms_on_squares_are_rectangles_of_the_given_size(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(60, 40);
    tlr_dungeon_options options = TLR_DUNGEON_OPTIONS;
    options.style = TLR_DUNGEON_ROOMS, options.min_room = options.max_room = 4;
    assert_ok(tlr_generate_dungeon(world, &options));
    tlr_layer rooms = tlr_world_find_layer(world, "room");
    uint32_t corners = 0;
    for (tlr_cell cell = 61; cell < 2400; cell++) {
        int32_t room = tlr_world_value(world, rooms, cell);
        if (!room || tlr_world_value(world, rooms, cell - 1) ||
            tlr_world_value(world, rooms, cell - 60))
            continue;
        for (tlr_cell i = 0; i < 16; i++)
            assert_int_equal(tlr_world_value(world, rooms, cell + i / 4 * 60 + i % 4), room);
        corners++;
    }
    assert_true(corners > 20);
    assert_int_equal(tlr_world_count_in_layer(world, rooms), corners * 16);

    options.max_room = 3;
    assert_int_equal(tlr_generate_dungeon(world, &options), TLR_ERROR_ARGUMENT);
    assert_mentions(tlr_world_error(world), "largest room must be from 4 to 64");
    tlr_world_destroy(world);
}

/* ---- Floor plans ---- */

static int32_t value_in(const tlr_world *world, const char *layer, tlr_cell cell) {
    return tlr_world_value(world, tlr_world_find_layer(world, layer), cell);
}

static bool is_solid_rock(const tlr_world *world, tlr_cell cell) {
    return tlr_world_blocks(world, cell) & TLR_BLOCKS_MOVE &&
           !tlr_world_door(world, cell, TLR_WHOLE_CELL);
}

/* Gives each open cell the lowest cell that it is joined to within its room, by relaxation. */
static tlr_cell *lowest_cells_of_regions(const tlr_world *world) {
    uint32_t count = tlr_world_cell_count(world);
    tlr_cell *lowest = calloc(count, sizeof *lowest), next[8];
    for (tlr_cell cell = 0; cell < count; cell++)
        lowest[cell] = is_solid_rock(world, cell) ? TLR_NO_CELL : cell;
    for (bool fell = true; fell;) {
        fell = false;
        for (tlr_cell cell = 0; cell < count; cell++) {
            size_t left = lowest[cell] == TLR_NO_CELL
                              ? 0
                              : tlr_surface_neighbours(tlr_world_surface(world), cell, next, 8);
            while (left--) {
                if (lowest[next[left]] >= lowest[cell] ||
                    value_in(world, "room", next[left]) != value_in(world, "room", cell))
                    continue;
                lowest[cell] = lowest[next[left]], fell = true;
            }
        }
    }
    return lowest;
}

static void check_region(const tlr_world *world, const tlr_floor_plan *plan, uint32_t index,
                         const tlr_cell *lowest) {
    tlr_region region = plan->regions[index];
    assert_int_equal(plan->region_of[region.centre], index);
    assert_int_equal(region.room != 0, index < plan->room_count);
    assert_true(!index || !region.room || region.room >= plan->regions[index - 1].room);
    const tlr_passage *passage = plan->passages + region.first_passage,
                      *end = passage + region.passage_count;
    for (uint32_t i = 0; i < region.cell_count; i++) {
        tlr_cell cell = plan->cells[region.first_cell + i], next[16];
        assert_int_equal(plan->region_of[cell], index);
        assert_int_equal(lowest[cell], plan->cells[region.first_cell]);
        assert_int_equal(value_in(world, "room", cell), region.room);
        tlr_link links[8];
        size_t steps = tlr_surface_neighbours(tlr_world_surface(world), cell, next, 8);
        size_t count = steps + tlr_world_links(world, cell, links, 8);
        for (size_t k = 0; k < count; k++) {
            tlr_cell to = k < steps ? next[k] : links[k - steps].to;
            if (lowest[to] == TLR_NO_CELL || lowest[to] == lowest[cell]) continue;
            assert_true(passage < end && passage->from == cell && passage->to == to);
            assert_true(passage->by_link == (k >= steps) && passage->region == plan->region_of[to]);
            passage++;
        }
    }
    assert_ptr_equal(passage, end);
}

static void check_floor_plan(const tlr_world *world, tlr_query *query) {
    const tlr_floor_plan *plan;
    assert_ok(tlr_find_floor_plan(query, &plan));
    tlr_cell *lowest = lowest_cells_of_regions(world);
    size_t regions = 0, open = 0, listed = 0;
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        assert_int_equal(plan->region_of[cell] == TLR_NO_REGION, lowest[cell] == TLR_NO_CELL);
        regions += lowest[cell] == cell, open += lowest[cell] != TLR_NO_CELL;
    }
    assert_int_equal(plan->region_count, regions);
    for (uint32_t index = 0; index < regions; listed += plan->regions[index++].cell_count)
        check_region(world, plan, index, lowest);
    assert_true(plan->cell_count == open && listed == open);
    free(lowest);
}

static void a_floor_plan_has_every_region_and_passage(void **state) {
    (void)state;
    rng random = {5};
    for (size_t shape = 0; shape < 2 * ROOMY_SHAPES; shape++) {
        tlr_world_def def =
            shape < ROOMY_SHAPES ? roomy_shape(shape) : random_flat_def(&random, 40);
        tlr_world *world = make_world(&def);
        tlr_query *query = make_query(world);
        tlr_dungeon_options options = TLR_DUNGEON_OPTIONS;
        options.seed = shape, options.style = shape % 7 ? TLR_DUNGEON_ROOMS : TLR_DUNGEON_CAVES;
        assert_ok(tlr_generate_dungeon(world, &options));
        check_floor_plan(world, query);
        for (uint32_t edit = 0; edit < 40; edit++) {
            tlr_cell cell = rng_below(&random, tlr_world_cell_count(world));
            assert_ok(edit % 2 ? tlr_world_set_door(world, cell, TLR_WHOLE_CELL, 1)
                               : tlr_world_set_blocks(world, cell, edit % 3));
        }
        check_floor_plan(world, query);
        tlr_query_destroy(query);
        tlr_world_destroy(world);
    }
}

static void a_thin_wall_parts_regions_unless_it_is_a_door(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(10, 5);
    tlr_query *query = make_query(world);
    for (tlr_cell cell = 4; cell < 50; cell += 10)
        assert_ok(tlr_world_set_edge_blocks(world, cell, 1, TLR_BLOCKS_MOVE));
    const tlr_floor_plan *plan;
    assert_ok(tlr_find_floor_plan(query, &plan));
    assert_true(plan->region_count == 2 && !plan->passage_count);
    assert_true(plan->regions[0].centre == 22 && plan->regions[1].centre == 27);
    assert_ok(tlr_world_set_door(world, 14, 1, 3));
    assert_ok(tlr_find_floor_plan(query, &plan));
    assert_int_equal(plan->region_count, 1);
    tlr_query_destroy(query);
    tlr_world_destroy(world);
}

/* ---- Templates ---- */

/* The walls are thick enough to be whole on each pattern. */
static const char shrine[] =
    "#########\r\n#########\r\n##A...+++\r\n##....+++\r\n##B..C###\r\n#########\r\n#########\r\n";

static bool is_outside_floor(const tlr_world *world, tlr_cell cell) {
    return !value_in(world, "template", cell) || !value_in(world, "room", cell);
}

/* Each copy has the steps between its markers that the text has on a flat world. */
static void check_shrines(const tlr_world *world, const tlr_world *flat, uint32_t copies,
                          bool upright) {
    uint32_t count = tlr_world_cell_count(world), found = 0, cells = 0, floor = 0, open = 0;
    uint32_t *expected = steps_from(flat, (tlr_cell[]){2 * 10 + 2}, 1, NULL);
    for (tlr_cell cell = 0; cell < count; cell++) {
        cells += value_in(world, "template", cell) != 0, floor += !is_outside_floor(world, cell);
        open += value_in(world, "template", cell) && !is_rock(world, cell);
        if (value_in(world, "marker", cell) != 'A') continue;
        uint32_t *steps = steps_from(world, &cell, 1, is_outside_floor);
        for (tlr_cell other = 0; other < count; other++) {
            int32_t marker = value_in(world, "marker", other);
            if (marker <= 'A' || value_in(world, "room", other) != value_in(world, "room", cell))
                continue;
            assert_int_equal(steps[other], expected[marker == 'B' ? 42 : 45]);
            if (upright && marker == 'B')
                assert_int_equal(tlr_cell_coords(world, other).x, tlr_cell_coords(world, cell).x);
            found++;
        }
        free(steps);
    }
    assert_true(found == 2 * copies && cells == 63 * copies && floor == 12 * copies);
    /* Tunnels dig only the cells of '+'. */
    assert_in_range(open, 13 * copies, 18 * copies);
    free(expected);
}

static void templates_keep_their_shape_on_every_surface(void **state) {
    (void)state;
    for (size_t round = 0; round < 2 * ROOMY_SHAPES; round++) {
        tlr_world_def def = roomy_shape(round / 2), plain = TLR_WORLD_DEF;
        if (round < 6) def.levels = 2;
        plain.pattern = def.pattern, plain.width = plain.height = 10;
        tlr_world *world = make_world(&def), *flat = make_world(&plain);
        tlr_room_template templates[] = {{shrine, 3, round % 2}};
        tlr_dungeon_options options = TLR_DUNGEON_OPTIONS;
        options.seed = round, options.style = round % 5 ? TLR_DUNGEON_ROOMS : TLR_DUNGEON_CAVES;
        options.templates = templates, options.template_count = 1;
        if (tlr_generate_dungeon(world, &options) < 0) fail_msg("%s", tlr_world_error(world));
        check_connected(world);
        check_shrines(world, flat, 3, def.shape <= TLR_BICYLINDER && !templates[0].turns);
        assert_ok(tlr_generate_dungeon(world, NULL));
        assert_int_equal(tlr_world_count_in_layer(world, tlr_world_find_layer(world, "room")), 0);
        tlr_world_destroy(flat);
        tlr_world_destroy(world);
    }
}

static void bad_templates_name_their_cause(void **state) {
    (void)state;
    char wide[66] = "";
    const struct {
        tlr_room_template room;
        tlr_status status;
        const char *cause;
    } faults[] = {{{NULL, 1, false}, TLR_ERROR_ARGUMENT, "template 0: its rows are NULL"},
                  {{"##\n+#", 1, false}, TLR_ERROR_ARGUMENT, "no floor"},
                  {{". .", 1, false}, TLR_ERROR_ARGUMENT, "not all joined"},
                  {{".\t.", 1, false}, TLR_ERROR_ARGUMENT, "printable ASCII"},
                  {{memset(wide, '.', 65), 1, false}, TLR_ERROR_ARGUMENT, "64 columns"},
                  {{shrine, 9, true}, TLR_ERROR_LIMIT, "not for 9"}};
    tlr_world *world = make_rectangle(20, 20);
    uint64_t before = file_digest(world);
    tlr_dungeon_options options = TLR_DUNGEON_OPTIONS;
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        options.templates = &faults[i].room, options.template_count = 1;
        assert_int_equal(tlr_generate_dungeon(world, &options), faults[i].status);
        assert_mentions(tlr_world_error(world), faults[i].cause);
        assert_int_equal(file_digest(world), before);
    }
    tlr_world_destroy(world);
}

static void dig_and_find_plan(trial *run, const void *plot) {
    trial_open(run, *(const tlr_world_def *)plot);
    tlr_dungeon_options options = TLR_DUNGEON_OPTIONS;
    options.style = TLR_DUNGEON_ROOMS;
    options.templates = &(tlr_room_template){shrine, 1, true}, options.template_count = 1;
    TRY_EDIT(run, tlr_generate_dungeon(run->world, &options));
    const tlr_floor_plan *plan;
    TRY_QUESTION(run, tlr_find_floor_plan(run->query, &plan));
    note_cells(run, plan->cells, plan->cell_count);
    trial_close(run);
}

static void running_out_of_memory_changes_nothing(void **state) {
    (void)state;
    tlr_world_def def = TLR_WORLD_DEF;
    def.width = def.height = 24;
    trial run;
    trial_begin(&run);
    fail_each_allocation(&run, dig_and_find_plan, &def);
    trial_end(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_is_connected_and_pinned),
        cmocka_unit_test(small_worlds_and_levels_are_connected),
        cmocka_unit_test(rooms_on_squares_are_rectangles_of_the_given_size),
        cmocka_unit_test(a_floor_plan_has_every_region_and_passage),
        cmocka_unit_test(a_thin_wall_parts_regions_unless_it_is_a_door),
        cmocka_unit_test(templates_keep_their_shape_on_every_surface),
        cmocka_unit_test(bad_templates_name_their_cause),
        cmocka_unit_test(running_out_of_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
