/* tlr_query_kernel() says which algorithm answered a question, and how much work that took. */
#include "support/worlds.h"

#include <stdlib.h>
#include <tilelore/tilelore.h>

static const char map[] = "..........#.\n"
                          ".....#....#.\n"
                          ".....#....#.\n"
                          ".....#....#.\n"
                          "..........#.\n";
enum { START = 24, IN_VIEW = 27, BEHIND_WALL = 32, CUT_OFF = 35 };

static uint64_t expanded_by(tlr_kernel kernel, tlr_query *query, tlr_cell goal,
                            const tlr_path_options *options) {
    const tlr_path *path;
    tlr_status status = tlr_find_path(query, START, goal, options, &path);
    while (status == TLR_PAUSED) status = tlr_resume_path(query, 1, &path);
    assert_true(status > 0);
    uint64_t expanded;
    assert_string_equal(tlr_kernel_name(tlr_query_kernel(query, &expanded)),
                        tlr_kernel_name(kernel));
    return expanded;
}

static tlr_cost usual_cost(void *context, tlr_cell from, tlr_cell to, tlr_cost usual) {
    (void)context, (void)from, (void)to;
    return usual;
}

static void each_question_names_its_kernel(void **state) {
    (void)state;
    tlr_world *world = world_from_text(map);
    tlr_query *query = make_query(world);
    tlr_mover *mover;
    assert_ok(tlr_mover_create(world, NULL, &mover));
    tlr_path_options options = TLR_PATH_OPTIONS;
    options.mover = mover;

    assert_int_equal(tlr_query_kernel(query, NULL), TLR_KERNEL_NONE);
    assert_int_equal(expanded_by(TLR_KERNEL_STRAIGHT_LINE, query, IN_VIEW, &options), 0);
    uint64_t jumps = expanded_by(TLR_KERNEL_JPS, query, BEHIND_WALL, &options);
    assert_int_equal(expanded_by(TLR_KERNEL_NONE, query, CUT_OFF, &options), 0);

    options.step_cost = usual_cost;
    uint64_t cells = expanded_by(TLR_KERNEL_ASTAR, query, BEHIND_WALL, &options);
    assert_true(jumps > 0 && cells > jumps);
    options.pause_after = 1;
    assert_int_equal(expanded_by(TLR_KERNEL_ASTAR, query, BEHIND_WALL, &options), cells);

    /* With no islands to ask, A* expands all 47 cells that the start can reach. */
    options.mover = NULL;
    assert_int_equal(expanded_by(TLR_KERNEL_ASTAR, query, CUT_OFF, &options), 47);
    assert_int_equal(tlr_query_searched_cells(query, NULL, 0), 47);

    tlr_mover_destroy(mover);
    tlr_query_destroy(query);
    tlr_world_destroy(world);
}

static void a_goal_that_is_shut_in_takes_little_work_on_a_large_map(void **state) {
    (void)state;
    enum { SIDE = 512, GOAL = 256 * SIDE + 256 };
    tlr_world *world = make_rectangle(SIDE, SIDE);
    rng random = {1};
    scatter_walls(world, &random, 5);
    tlr_cell_set *units;
    assert_ok(tlr_cell_set_create(world, &units));
    for (int i = 0; i < 81; i++) {
        int dx = i % 9 - 4, dy = i / 9 - 4;
        tlr_cell cell = (tlr_cell)(GOAL + dy * SIDE + dx);
        assert_ok(tlr_world_set_blocks(world, cell, 0));
        if (abs(dx) <= 2 && abs(dy) <= 2 && (abs(dx) == 2 || abs(dy) == 2))
            assert_ok(tlr_cell_set_add(units, &cell, 1));
    }
    tlr_query *query = make_query(world);
    tlr_path_options options = TLR_PATH_OPTIONS;
    options.occupied = units;
    const tlr_path *path;
    uint64_t expanded;
    assert_int_equal(tlr_find_path(query, GOAL - 4, GOAL, &options, &path), TLR_UNREACHABLE);
    tlr_query_kernel(query, &expanded);
    assert_in_range(expanded, 1, 1000);
    assert_int_equal(tlr_check_reach(query, GOAL - 4, GOAL, &options), TLR_UNREACHABLE);
    tlr_query_kernel(query, &expanded);
    assert_in_range(expanded, 1, 1000);

    options.nearest = true;
    assert_int_equal(tlr_find_path(query, GOAL - 4, GOAL, &options, &path), TLR_PARTIAL);
    assert_int_equal(path->cells[path->count - 1], GOAL - 3);
    tlr_query_kernel(query, &expanded);
    assert_in_range(expanded, 1, 2000);
    tlr_cell_set_destroy(units);
    tlr_query_destroy(query);
    tlr_world_destroy(world);
}

static void a_goal_that_is_shut_in_ends_a_search_in_turns_early(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(200, 200);
    tlr_query *query = make_query(world);
    tlr_cell goals[] = {0, 199}, from = tlr_cell_at(world, 100, 100), walls[] = {1, 200, 198, 399};
    for (size_t i = 0; i < COUNT_OF(walls); i++)
        assert_ok(tlr_world_set_blocks(world, walls[i], TLR_BLOCKS_MOVE));
    uint64_t expanded;
    const tlr_turns *turns;
    const tlr_path *path;
    assert_int_equal(tlr_find_turns(query, from, 0, 5 * TLR_COST_ONE, NULL, NULL, &turns),
                     TLR_UNREACHABLE);
    tlr_query_kernel(query, &expanded);
    assert_in_range(expanded, 1, 1000);
    assert_int_equal(tlr_find_path_to_any(query, from, goals, 2, NULL, &path), TLR_UNREACHABLE);
    tlr_query_kernel(query, &expanded);
    assert_in_range(expanded, 1, 1000);
    assert_ok(tlr_world_set_blocks(world, 1, 0));
    assert_int_equal(tlr_find_path_to_any(query, from, goals, 2, NULL, &path), TLR_FOUND);
    tlr_query_destroy(query);
    tlr_world_destroy(world);
}

/* Checks that the searched cells are open, distinct, on the start's level and include the start. */
static size_t check_searched_cells(const tlr_world *world, tlr_query *query, tlr_cell from) {
    size_t count = tlr_query_searched_cells(query, NULL, 0);
    tlr_cell *cells = malloc((count + 1) * sizeof *cells);
    assert_int_equal(tlr_query_searched_cells(query, cells, count / 2), count);
    assert_int_equal(tlr_query_searched_cells(query, cells, count), count);
    tlr_cell_set *set;
    assert_ok(tlr_cell_set_create(world, &set));
    assert_ok(tlr_cell_set_add(set, cells, count));
    assert_int_equal(tlr_cell_set_count(set), count);
    for (size_t i = 0; i < count; i++) {
        assert_false(tlr_world_blocks(world, cells[i]) & TLR_BLOCKS_MOVE);
        assert_int_equal(tlr_cell_coords(world, cells[i]).level,
                         tlr_cell_coords(world, from).level);
    }
    uint64_t expanded;
    tlr_query_kernel(query, &expanded);
    assert_int_equal(tlr_cell_set_has(set, from), expanded > 0);
    tlr_cell_set_destroy(set);
    free(cells);
    return count;
}

static void each_kernel_lists_the_cells_that_it_searched(void **state) {
    (void)state;
    size_t cells_by_kernel[TLR_KERNEL_CANONICAL_ASTAR + 1] = {0};
    rng random = {2};
    for (uint32_t round = 0; round < 200; round++) {
        tlr_world_def def = random_flat_def(&random, 90);
        tlr_world *world = make_world(&def);
        tlr_query *query = make_query(world);
        scatter_walls(world, &random, 15);
        uint32_t count = tlr_world_cell_count(world);
        for (tlr_cell cell = 0; round % 2 && cell < count; cell += 3)
            assert_ok(tlr_world_set_cost(world, cell, 2));
        tlr_path_options options = TLR_PATH_OPTIONS;
        options.pause_after = 200;
        options.turn_cost = round % 5 ? 0 : TLR_COST_ONE;
        if (round % 3 == 0 && def.pattern == TLR_SQUARE)
            options.straight = 1, options.diagonal = TLR_ALTERNATE_DIAGONALS;
        tlr_cell from = count - 1 - round % 4, to = from - (round * 97) % (count / 2 + 1);
        const tlr_path *path;
        tlr_status status = tlr_find_path(query, from, to, &options, &path);
        for (; status == TLR_PAUSED; status = tlr_resume_path(query, 200, &path))
            check_searched_cells(world, query, from);
        assert_true(status > 0);
        cells_by_kernel[tlr_query_kernel(query, NULL)] += check_searched_cells(world, query, from);
        tlr_query_destroy(query);
        tlr_world_destroy(world);
    }
    assert_true(cells_by_kernel[TLR_KERNEL_JPS] && cells_by_kernel[TLR_KERNEL_ASTAR]);
    assert_int_equal(cells_by_kernel[TLR_KERNEL_STRAIGHT_LINE], 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_goal_that_is_shut_in_ends_a_search_in_turns_early),
        cmocka_unit_test(each_kernel_lists_the_cells_that_it_searched),
        cmocka_unit_test(each_question_names_its_kernel),
        cmocka_unit_test(a_goal_that_is_shut_in_takes_little_work_on_a_large_map)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
