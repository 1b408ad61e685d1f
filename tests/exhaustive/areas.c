/* Distances by relaxation and by geometry, and areas of effect by a line of sight to each cell. */
#include "oracles/tiling.h"
#include "support/shapes.h"
#include "support/sweep.h"

#include <math.h>
#include <tilelore/sight_areas.h>
#include <tilelore/world_buildings.h>

enum { MOST_CELLS = 4096, REACH = 30, SIDE = 2 * REACH + 1 };

/* Breadth-first search over the endless tiling. Each cell takes the least of its copies. */
static void flat_steps(const tlr_surface *surface, tlr_cell centre, bool king, double *distances) {
    static oracle_tile queue[SIDE * SIDE];
    const tlr_surface_info *info = tlr_surface_describe(surface);
    int steps[SIDE][SIDE] = {{0}};
    tlr_coords at = tlr_surface_coords(surface, centre);
    queue[0] = oracle_tile_at(info, at.x, at.y);
    steps[REACH][REACH] = 1;
    for (size_t head = 0, count = 1; head < count; head++) {
        oracle_tile tile = queue[head];
        int here = steps[tile.y - at.y + REACH][tile.x - at.x + REACH];
        tlr_cell cell = tlr_surface_cell_at(surface, tile.x, tile.y, at.level);
        if (cell != TLR_NO_CELL && distances[cell] < 0) distances[cell] = here - 1;
        for (int way = 0; way < (king ? 8 : tile.sides); way++) {
            oracle_tile next = oracle_tile_across(info, &tile, way % tile.sides);
            if (way >= tile.sides) next = oracle_tile_across(info, &next, (way + 1) % 4);
            int x = next.x - at.x + REACH, y = next.y - at.y + REACH;
            if (x < 0 || y < 0 || x >= SIDE || y >= SIDE || steps[y][x]) continue;
            steps[y][x] = here + 1;
            queue[count++] = next;
        }
    }
}

static void curved_steps(const tlr_surface *surface, tlr_cell centre, bool king,
                         double *distances) {
    static tlr_cell queue[MOST_CELLS];
    distances[queue[0] = centre] = 0;
    for (size_t head = 0, count = 1; head < count; head++) {
        tlr_cell cell = queue[head];
        for (uint32_t way = 0; way < 2 * tlr_surface_degree(surface, cell); way += king ? 1 : 2) {
            tlr_cell next =
                (way % 2 ? tlr_surface_diagonal : tlr_surface_step)(surface, cell, way / 2).cell;
            if (next != TLR_NO_CELL && distances[next] < 0)
                distances[queue[count++] = next] = distances[cell] + 1;
        }
    }
}

static oracle_point centre_of(const tlr_surface *surface, tlr_cell cell) {
    tlr_coords at = tlr_surface_coords(surface, cell);
    return oracle_tile_at(tlr_surface_describe(surface), at.x, at.y).centre;
}

static double straight_distance(const tlr_surface *surface, tlr_cell from, tlr_cell to,
                                bool rounded) {
    const tlr_surface_info *info = tlr_surface_describe(surface);
    oracle_point start = centre_of(surface, from), copies[4];
    oracle_nearest_copies(info, start, centre_of(surface, to), copies);
    double square = (double)oracle_length(info, start, copies[0]) / 12 / ORACLE_UNIT / ORACLE_UNIT;
    int radius = 0;
    while (square > radius * (radius + 1)) radius++;
    return rounded ? radius : sqrt(square);
}

/* Sets -1 for the cells of other levels or pieces. */
static void measure_all(const tlr_surface *surface, tlr_cell centre, tlr_metric metric,
                        double *distances) {
    const tlr_surface_info *info = tlr_surface_describe(surface);
    bool squares = info->pattern == TLR_SQUARE;
    if (metric == TLR_METRIC_DEFAULT)
        metric = squares && info->flat ? TLR_METRIC_EUCLIDEAN : TLR_METRIC_STEPS;
    for (tlr_cell cell = 0; cell < info->cell_count; cell++) {
        bool level =
            tlr_surface_coords(surface, cell).level == tlr_surface_coords(surface, centre).level;
        distances[cell] =
            metric >= TLR_METRIC_STEPS || !level
                ? -1
                : straight_distance(surface, centre, cell, metric == TLR_METRIC_ROUNDED);
    }
    if (metric >= TLR_METRIC_STEPS) {
        (info->flat ? flat_steps : curved_steps)(surface, centre,
                                                 squares && metric == TLR_METRIC_KING, distances);
    }
}

/* Whether any shortest direction to a cell of a flat world lies in the cone. */
static bool lies_in_cone(const tlr_surface *surface, tlr_cell centre, tlr_cell cell,
                         const tlr_fov_options *cone) {
    const tlr_surface_info *info = tlr_surface_describe(surface);
    oracle_point start = centre_of(surface, centre), copies[4];
    bool inside = cell == centre;
    for (int i = oracle_nearest_copies(info, start, centre_of(surface, cell), copies); i--;) {
        tlr_point from = oracle_world_point(info, start), to = oracle_world_point(info, copies[i]);
        double bearing = atan2(to.x - from.x, from.y - to.y) * 45 / atan(1);
        inside |= fabs(remainder(bearing - cone->facing, 360)) <= cone->arc / 2 + 1e-7;
    }
    return inside;
}

static void flood_round_corners(const tlr_world *world, tlr_cell centre, const bool *whole,
                                bool *reached) {
    const tlr_surface *surface = tlr_world_surface(world);
    for (bool grew = true; grew;) {
        grew = false;
        for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
            bool is_wall = cell != centre && tlr_world_blocks(world, cell) & TLR_BLOCKS_SIGHT;
            for (uint32_t slot = 0; reached[cell] && !is_wall && slot < 8; slot++) {
                tlr_cell next = tlr_surface_step(surface, cell, slot).cell;
                if (next == TLR_NO_CELL || reached[next] || !whole[next] ||
                    tlr_world_edge_blocks(world, cell, slot) & TLR_BLOCKS_SIGHT)
                    continue;
                grew = reached[next] = true;
            }
        }
    }
}

static void assert_area(const tlr_area *area, const bool *expected, const double *distances,
                        uint32_t cells) {
    size_t count = 0;
    for (tlr_cell cell = 0; cell < cells; cell++) {
        if (!expected[cell]) continue;
        assert_true(count < area->count);
        assert_int_equal(area->cells[count], cell);
        assert_true(fabs(area->distances[count++] - distances[cell]) < 1e-12);
    }
    assert_int_equal(area->count, count);
}

static void check_areas(const tlr_world *world, tlr_query *query, rng *random) {
    static double distances[MOST_CELLS];
    static bool whole[MOST_CELLS], reached[MOST_CELLS];
    const tlr_surface *surface = tlr_world_surface(world);
    bool flat = tlr_surface_describe(surface)->flat, has_cone = rng_percent(random, 40);
    uint32_t cells = tlr_world_cell_count(world);
    tlr_cell centre = rng_below(random, cells);
    int32_t radius = rng_percent(random, 10) ? TLR_ANY_RADIUS : rng_between(random, 0, 7);
    tlr_fov_options options = TLR_FOV_OPTIONS;
    options.metric = (tlr_metric)rng_between(random, flat ? 0 : TLR_METRIC_STEPS, TLR_METRIC_KING);
    if (has_cone) options.facing = rng_below(random, 360), options.arc = rng_below(random, 361);
    measure_all(surface, centre, options.metric, distances);

    const tlr_area *area;
    assert_ok(tlr_find_area(query, centre, radius, TLR_SPREAD_THROUGH_WALLS, &options, &area));
    for (tlr_cell cell = 0, listed = 0; cell < cells; cell++) {
        bool is_listed = listed < area->count && area->cells[listed] == cell;
        listed += is_listed;
        /* The tests of fields of view check the directions on a curved surface. */
        bool in_cone =
            !has_cone || (flat ? lies_in_cone(surface, centre, cell, &options) : is_listed);
        whole[cell] = distances[cell] >= 0 && distances[cell] <= radius && in_cone;
    }
    assert_area(area, whole, distances, cells);
    for (tlr_cell cell = 0; cell < cells; cell++) {
        double distance;
        assert_int_equal(tlr_measure_distance(query, centre, cell, options.metric, &distance),
                         distances[cell] < 0 ? TLR_UNREACHABLE : TLR_FOUND);
        assert_true(fabs(distance - distances[cell]) < 1e-12);
        assert_int_equal(distance <= radius, distances[cell] <= radius);
        reached[cell] =
            whole[cell] && tlr_line_of_sight(query, centre, cell, NULL, NULL) == TLR_VISIBLE;
    }
    assert_ok(tlr_find_area(query, centre, radius, TLR_SPREAD_IN_SIGHT, &options, &area));
    if (flat || !has_cone) assert_area(area, reached, distances, cells);
    for (tlr_cell cell = 0; cell < cells; cell++) reached[cell] = false;
    for (size_t i = 0; i < area->count; i++) reached[area->cells[i]] = true;
    flood_round_corners(world, centre, whole, reached);
    assert_ok(tlr_find_area(query, centre, radius, TLR_SPREAD_ROUND_CORNERS, &options, &area));
    assert_area(area, reached, distances, cells);
}

static void distances_and_areas_equal_brute_force(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(240); seed++) {
        rng random = {seed};
        tlr_world_def def = seed % 2 ? random_flat_def(&random, 12) : random_shape_def(&random, 10);
        tlr_world *world = make_world(&def);
        tlr_query *query = make_query(world);
        scatter_walls(world, &random, rng_below(&random, 30));
        for (uint32_t walls = seed % 3 ? 0 : 12; walls--;) {
            assert_ok(tlr_world_set_edge_blocks(world,
                                                rng_below(&random, tlr_world_cell_count(world)),
                                                rng_below(&random, 3), rng_below(&random, 4)));
        }
        for (int round = 0; round < 2; round++) check_areas(world, query, &random);
        tlr_query_destroy(query);
        tlr_world_destroy(world);
    }
}

static void a_blast_falls_through_a_hole_and_bad_input_is_refused(void **state) {
    (void)state;
    tlr_world_def def = TLR_WORLD_DEF;
    def.width = 3, def.height = 1, def.levels = 2;
    tlr_world *world = make_world(&def);
    tlr_query *query = make_query(world);
    assert_ok(tlr_world_set_storey_height(world, 3));
    assert_ok(tlr_world_set_floor(world, 3, false));
    const tlr_area *area;
    assert_ok(tlr_find_area(query, 3, 0, TLR_SPREAD_ROUND_CORNERS, NULL, &area));
    assert_area(area, (bool[]){true, false, false, true}, (double[4]){0}, 4);
    double distance;
    assert_int_equal(tlr_measure_distance(query, 3, 2, TLR_METRIC_STEPS, &distance), TLR_FOUND);
    assert_true(distance == 2);

    assert_int_equal(tlr_find_area(query, 0, -1, TLR_SPREAD_THROUGH_WALLS, NULL, &area),
                     TLR_ERROR_ARGUMENT);
    assert_mentions(tlr_query_error(query), "radius");
    assert_int_equal(tlr_find_area(query, 0, 1, (tlr_spread)3, NULL, &area), TLR_ERROR_ARGUMENT);
    assert_int_equal(tlr_find_area(query, 6, 1, TLR_SPREAD_IN_SIGHT, NULL, &area),
                     TLR_ERROR_OFF_MAP);
    assert_int_equal(tlr_measure_distance(query, 0, 1, (tlr_metric)9, &distance),
                     TLR_ERROR_ARGUMENT);
    tlr_query_destroy(query);
    tlr_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distances_and_areas_equal_brute_force),
        cmocka_unit_test(a_blast_falls_through_a_hole_and_bad_input_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
