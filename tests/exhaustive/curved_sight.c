/* Lines and sight on surfaces that are not flat. */
#include "oracles/sight.h"
#include "sight/fov/shadowcast_general.h"
#include "support/shapes.h"
#include "support/sights.h"
#include "support/sweep.h"

#include <math.h>
#include <stdlib.h>

enum { LONGEST_SIDE = 12, MOST_CELLS = 16384 };

static bool share_a_corner(const tlr_surface *surface, tlr_cell a, tlr_cell b, int steps) {
    for (uint32_t slot = 0; steps && slot < tlr_surface_degree(surface, a); slot++) {
        tlr_cell next = tlr_surface_step(surface, a, slot).cell;
        if (next == b || share_a_corner(surface, next, b, steps - 1)) return true;
    }
    return false;
}

static void check_pair(tlr_query *query, tlr_query *other, tlr_cell from, tlr_cell to,
                       const tlr_sight_options *rule, uint8_t seen) {
    const tlr_world *world = query->world;
    const tlr_sight *why;
    tlr_status sight = tlr_line_of_sight(query, from, to, rule, &why);
    if (sight != (seen == ORACLE_IN_SIGHT ? TLR_VISIBLE : TLR_HIDDEN)) {
        fail_msg("%u views %u as %d, but its line of sight is %d", from, to, seen, sight);
    }
    assert_int_equal(tlr_line_of_sight(other, to, from, rule, NULL), sight);
    assert_true(seen != ORACLE_LIT || tlr_world_blocks(world, to));
    assert_explains(world, from, to, why);

    const tlr_line *there, *back;
    tlr_line_options options = TLR_LINE_OPTIONS;
    options.method = to % 2 ? TLR_LINE_EXACT : TLR_LINE_DEFAULT;
    if (to % 3) return;
    if (tlr_find_line(query, from, to, &options, &there) == TLR_UNREACHABLE) {
        assert_true(tlr_surface_topology(world->surface)->pieces > 1);
        assert_int_equal(why->obstacle, TLR_OBSTACLE_NO_RAY);
        return;
    }
    assert_int_not_equal(why->obstacle, TLR_OBSTACLE_NO_RAY);
    assert_ok(tlr_find_line(other, to, from, &options, &back));
    assert_lines_mirror(there, back);
    assert_int_equal(there->cells[0], from);
    assert_int_equal(back->cells[0], to);
    for (size_t i = 1; i < there->count; i++) {
        assert_true(share_a_corner(world->surface, there->cells[i - 1], there->cells[i], 3));
    }
}

static void check_world(tlr_world *world, rng *random) {
    tlr_query *query = make_query(world), *other = make_query(world);
    uint32_t cells = tlr_world_cell_count(world);
    assert_true(cells <= MOST_CELLS);
    scatter_blockers(world, random);
    tlr_sight_options rule = random_sight_rule(random);
    uint8_t seen[MOST_CELLS], near[MOST_CELLS];
    tlr_cell from = rng_below(random, cells);
    int32_t reach = rng_between(random, 0, 6);
    general_view(query, from, INT32_MAX, &rule, seen);
    general_view(query, from, reach, &rule, near);
    for (tlr_cell to = 0; to < cells; to++) {
        check_pair(query, other, from, to, &rule, seen[to]);
        assert_true(!near[to] || near[to] == seen[to]);
    }
    tlr_query_destroy(query);
    tlr_query_destroy(other);
    tlr_world_destroy(world);
}

static void every_shape_is_symmetric_and_its_view_agrees(void **state) {
    (void)state;
    for (size_t seed = 0; seed < sweep_seeds(6) * SMALL_SHAPE_COUNT; seed++) {
        rng random = {seed};
        tlr_world_def def = resized_shape_def(seed % SMALL_SHAPE_COUNT, &random, LONGEST_SIDE);
        check_world(make_world(&def), &random);
    }
}

static void random_graphs_are_symmetric_and_their_views_agree(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(60); seed++) {
        rng random = {seed};
        check_world(random_graph_world(&random), &random);
    }
}

/* A stored copy has no coordinates, so its rays are found by unfolding it. */
static void unfolded_copies_of_flat_worlds_match_the_oracle(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(100); seed++) {
        rng random = {seed};
        tlr_world_def def = random_flat_def(&random, 10);
        tlr_world *world = make_world(&def);
        scatter_blockers(world, &random);
        tlr_world *twin = stored_twin(world);
        tlr_query *query = make_query(twin);
        tlr_sight_options rule = random_sight_rule(&random);
        tlr_cell from = rng_below(&random, tlr_world_cell_count(world));
        uint8_t seen[MOST_CELLS], wanted[MOST_CELLS];
        general_view(query, from, INT32_MAX, &rule, seen);
        oracle_view(world, from, INT32_MAX, &rule, wanted);
        for (tlr_cell to = 0; to < tlr_world_cell_count(world); to++) {
            assert_int_equal(seen[to], wanted[to]);
            assert_int_equal(tlr_line_of_sight(query, from, to, &rule, NULL),
                             wanted[to] == ORACLE_IN_SIGHT ? TLR_VISIBLE : TLR_HIDDEN);
        }
        tlr_query_destroy(query);
        tlr_world_destroy(twin);
        tlr_world_destroy(world);
    }
}

static tlr_vector position_of(const tlr_surface *surface, tlr_cell cell) {
    tlr_vector position;
    assert_ok(tlr_surface_position(surface, cell, &position));
    return position;
}

static double dot(tlr_vector a, tlr_vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static bool line_has(const tlr_line *line, tlr_cell cell) {
    bool found = false;
    for (size_t i = 0; i < line->count; i++) found |= line->cells[i] == cell;
    return found;
}

/* A hex of a sphere is the region nearest to its centre, so samples of the chord name the cells. */
static void check_great_circle(const tlr_surface *sphere, tlr_cell from, tlr_cell to,
                               const tlr_line *line) {
    tlr_vector a = position_of(sphere, from), b = position_of(sphere, to);
    for (int sample = 0; sample <= 40; sample++) {
        double t = sample / 40.0, nearest = -INFINITY, nearest_on_line = -INFINITY;
        tlr_vector point = {a.x + t * (b.x - a.x), a.y + t * (b.y - a.y), a.z + t * (b.z - a.z)};
        for (tlr_cell cell = 0; cell < tlr_surface_describe(sphere)->cell_count; cell++) {
            double closeness = dot(point, position_of(sphere, cell));
            nearest = fmax(nearest, closeness);
            if (closeness > nearest_on_line && line_has(line, cell)) nearest_on_line = closeness;
        }
        assert_true(nearest - nearest_on_line < 1e-4);
    }
}

static void lines_on_a_sphere_are_great_circles(void **state) {
    (void)state;
    tlr_world_def def = TLR_WORLD_DEF;
    def.shape = TLR_SPHERE, def.pattern = TLR_HEX, def.radius = 4;
    tlr_world *world = make_world(&def);
    tlr_query *query = make_query(world);
    const tlr_surface *sphere = tlr_world_surface(world);
    tlr_vector eye = position_of(sphere, 37);
    tlr_cell antipode = tlr_surface_cell_near(sphere, (tlr_vector){-eye.x, -eye.y, -eye.z});
    for (tlr_cell to = 0; to < tlr_world_cell_count(world); to++) {
        const tlr_line *line;
        assert_int_equal(tlr_find_line(query, 37, to, NULL, &line), TLR_OK);
        if (to != antipode) check_great_circle(sphere, 37, to, line);
    }
    tlr_query_destroy(query);
    tlr_world_destroy(world);
}

static double degrees_apart(tlri_angle bearing, double radians) {
    return fabs(remainder(bearing * (360 / 4294967296.0) - radians * (180 / acos(-1)), 360));
}

/* The same cells as a bare graph, on which sight follows chains. */
static tlr_world *graph_twin(const tlr_world *world) {
    tlr_world *twin = stored_twin(world);
    twin->surface->is_lattice = false;
    return twin;
}

static void check_bearings(const tlr_world *flat, tlr_world *twin, double tolerance) {
    const tlr_surface *surface = tlr_world_surface(flat);
    tlr_query *query = make_query(twin);
    const tlr_sight_options rule = TLR_SIGHT_OPTIONS;
    tlr_cell from = tlr_cell_at(flat, 12, 12);
    tlr_point eye, ahead, at;
    assert_ok(tlr_surface_centre(surface, from, &eye));
    assert_ok(tlr_surface_centre(surface, tlr_surface_step(surface, from, 0).cell, &ahead));
    tlri_visible_cells shown;
    assert_ok(tlri_shadowcast_general(query, from, 10, &rule, true, &shown));
    assert_true(shown.count > 100);
    for (size_t i = 1; i < shown.count; i++) {
        assert_ok(tlr_surface_centre(surface, shown.items[i].cell, &at));
        double turn = atan2(at.y - eye.y, at.x - eye.x) - atan2(ahead.y - eye.y, ahead.x - eye.x);
        assert_true(degrees_apart(shown.items[i].bearing, turn) < tolerance);
    }
    tlr_query_destroy(query);
    tlr_world_destroy(twin);
}

static void bearings_are_those_of_the_plane(void **state) {
    (void)state;
    for (tlr_pattern pattern = TLR_SQUARE; pattern <= TLR_TRIANGLE; pattern++) {
        tlr_world_def def = TLR_WORLD_DEF;
        def.pattern = pattern, def.width = def.height = 25;
        tlr_world *flat = make_world(&def);
        check_bearings(flat, stored_twin(flat), 1e-4);
        check_bearings(flat, graph_twin(flat), pattern == TLR_TRIANGLE ? 31 : 1e-4);
        tlr_world_destroy(flat);
    }
}

/* The longest of these have more shortest chains than any integer holds. */
static void chains_on_a_grid_follow_the_straight_line(void **state) {
    (void)state;
    tlr_world *flat = make_rectangle(160, 90), *graph = graph_twin(flat);
    tlr_query *query = make_query(graph);
    for (int32_t x = 3; x < 160; x += 13) {
        int32_t y = x * 7 % 90;
        const tlr_line *line;
        assert_ok(tlr_find_line(query, tlr_cell_at(flat, x, y), 0, NULL, &line));
        assert_int_equal(line->count, x + y + 1);
        for (size_t i = 0; i < line->count; i++) {
            tlr_coords at = tlr_cell_coords(flat, line->cells[i]);
            assert_true(abs(at.x * y - at.y * x) < x + y);
        }
    }
    tlr_query_destroy(query);
    tlr_world_destroy(graph);
    tlr_world_destroy(flat);
}

static void a_chain_peeks_between_squares_that_meet_at_a_corner(void **state) {
    (void)state;
    tlr_world *flat = world_from_text("...#\n..#.\n.#..\n#...\n"), *graph = graph_twin(flat);
    tlr_query *query = make_query(graph);
    tlr_sight_options rule = TLR_SIGHT_OPTIONS;
    assert_int_equal(tlr_line_of_sight(query, 0, 15, &rule, NULL), TLR_HIDDEN);
    rule.peek = true;
    assert_int_equal(tlr_line_of_sight(query, 0, 15, &rule, NULL), TLR_VISIBLE);
    assert_int_equal(tlr_line_of_sight(query, 4, 7, &rule, NULL), TLR_HIDDEN);
    uint8_t seen[16];
    general_view(query, 0, INT32_MAX, &rule, seen);
    assert_int_equal(seen[15], ORACLE_IN_SIGHT);
    tlr_query_destroy(query);
    tlr_world_destroy(graph);
    tlr_world_destroy(flat);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_is_symmetric_and_its_view_agrees),
        cmocka_unit_test(random_graphs_are_symmetric_and_their_views_agree),
        cmocka_unit_test(unfolded_copies_of_flat_worlds_match_the_oracle),
        cmocka_unit_test(lines_on_a_sphere_are_great_circles),
        cmocka_unit_test(bearings_are_those_of_the_plane),
        cmocka_unit_test(chains_on_a_grid_follow_the_straight_line),
        cmocka_unit_test(a_chain_peeks_between_squares_that_meet_at_a_corner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
