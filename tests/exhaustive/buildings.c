/*
 * Storeys and low walls, in two dimensions and in three. The oracle follows a line in floating
 * point, from each cell to the neighbour whose centre next becomes the nearest.
 */
#include "support/sights.h"
#include "support/sweep.h"

#include <math.h>
#include <stdlib.h>
#include <tilelore/tilelore.h>

enum { WIDTH = 13, HEIGHT = 11, LEVELS = 3, LEVEL_CELLS = WIDTH * HEIGHT, STOREY = 4 };

static tlr_world *empty_house(tlr_pattern pattern) {
    tlr_world_def def = TLR_WORLD_DEF;
    def.pattern = pattern, def.width = WIDTH, def.height = HEIGHT, def.levels = LEVELS;
    tlr_world *world = make_world(&def);
    assert_ok(tlr_world_set_storey_height(world, STOREY));
    return world;
}

static tlr_world *random_house(rng *random) {
    tlr_world *world = empty_house((tlr_pattern)rng_below(random, 3));
    uint32_t holes = rng_below(random, 100), clutter = rng_below(random, 10);
    int32_t tallest = rng_percent(random, 30) ? 3 : LEVELS * STOREY;
    for (tlr_cell cell = 0; cell < LEVELS * LEVEL_CELLS; cell++) {
        uint32_t slot = rng_below(random, tlr_surface_degree(tlr_world_surface(world), cell));
        tlr_low_wall wall = {rng_between(random, 1, tallest), rng_percent(random, 30)};
        tlr_feature tower = {TLR_FEATURE_BUILDING, rng_between(random, 1, tallest), true, 0, 0};
        if (rng_percent(random, clutter)) assert_ok(tlr_world_set_features(world, cell, &tower, 1));
        if (cell >= LEVEL_CELLS && rng_percent(random, holes))
            assert_ok(tlr_world_set_floor(world, cell, false));
        else if (rng_percent(random, clutter))
            assert_ok(tlr_world_set_elevation(world, cell, rng_between(random, 1, tallest - 1)));
        if (rng_percent(random, clutter))
            assert_ok(tlr_world_set_blocks(world, cell, TLR_BLOCKS_BOTH));
        if (rng_percent(random, clutter))
            assert_ok(tlr_world_set_low_wall(world, cell, slot, wall));
        if (rng_percent(random, clutter))
            assert_ok(tlr_world_set_edge_blocks(world, cell, slot, TLR_BLOCKS_SIGHT));
    }
    return world;
}

static tlr_cell at(int32_t x, int32_t y, int32_t level) {
    return (tlr_cell)(level * LEVEL_CELLS + y * WIDTH + x);
}

/* A line between two such cells stays on the map. */
static tlr_cell inner_cell(rng *random) {
    int32_t x = rng_between(random, 2, WIDTH - 3), y = rng_between(random, 1, HEIGHT - 2);
    return at(x, y, rng_between(random, 0, LEVELS - 1));
}

typedef struct plain_line {
    const tlr_world *world;
    const tlr_heights *heights;
    tlr_cell from, to;
    tlr_point start, along;
    double head, rise;
} plain_line;

static tlr_point centre_of(const tlr_world *world, tlr_cell cell) {
    tlr_point centre;
    assert_ok(tlr_surface_centre(tlr_world_surface(world), cell % LEVEL_CELLS, &centre));
    return centre;
}

static int32_t level_of(tlr_cell cell) {
    return (int32_t)(cell / LEVEL_CELLS);
}

static double ground_of(const tlr_world *world, tlr_cell cell) {
    return STOREY * level_of(cell) + tlr_world_elevation(world, cell);
}

/* Returns when the line leaves `cell` sideways, and by which slot. */
static double leaves_at(const plain_line *line, tlr_cell cell, uint32_t *exit) {
    const tlr_surface *surface = tlr_world_surface(line->world);
    tlr_point here = centre_of(line->world, cell);
    double first = 2;
    for (uint32_t slot = 0; slot < tlr_surface_degree(surface, cell); slot++) {
        tlr_cell next = tlr_surface_step(surface, cell, slot).cell;
        if (next == TLR_NO_CELL) continue;
        tlr_point there = centre_of(line->world, next);
        double x = there.x - here.x, y = there.y - here.y,
               speed = x * line->along.x + y * line->along.y;
        double when =
            (x * (here.x + x / 2 - line->start.x) + y * (here.y + y / 2 - line->start.y)) / speed;
        if (speed > 1e-9 && when < first) first = when, *exit = slot;
    }
    return first;
}

static bool is_below(const plain_line *line, double when, double top) {
    return line->heights && line->head + when * line->rise < top - 1e-3;
}

/* The top of all that is solid in a cell, or that rises into it through missing floors. */
static double top_of_column(const plain_line *line, tlr_cell cell, bool holes_have_ground) {
    const tlr_world *world = line->world;
    double top = -INFINITY;
    for (tlr_cell at = cell; at != line->from && at != line->to; at -= LEVEL_CELLS) {
        tlr_feature tower;
        bool has_floor = tlr_world_has_floor(world, at);
        double own =
            has_floor || (at == cell && holes_have_ground) ? ground_of(world, at) : -INFINITY;
        if (tlr_world_features(world, at, &tower, 1)) own = ground_of(world, at) + tower.height;
        if (at == cell || own > STOREY * level_of(cell)) top = fmax(top, own);
        if (has_floor) break;
    }
    return top;
}

/* The same for the low walls on an edge, which rise through the holes on either side. */
static double top_of_edge(const tlr_world *world, tlr_cell cell, uint32_t slot) {
    double top = -INFINITY, floor = STOREY * level_of(cell);
    bool is_open[2] = {true, true};
    for (tlr_cell at = cell; is_open[0] || is_open[1]; at -= LEVEL_CELLS) {
        tlr_cell next = tlr_surface_step(tlr_world_surface(world), at, slot).cell;
        tlr_low_wall wall = tlr_world_low_wall(world, at, slot);
        double own = fmax(ground_of(world, at), ground_of(world, next)) + wall.height;
        if (wall.height && !wall.see_through && own > floor) top = fmax(top, own);
        is_open[0] &= !tlr_world_has_floor(world, at),
            is_open[1] &= !tlr_world_has_floor(world, next);
    }
    return top;
}

/* `delay` moves each crossing of a floor a little along the line. */
static bool plain_ray_is_clear(const plain_line *line, double delay) {
    const tlr_world *world = line->world;
    int32_t step = level_of(line->to) > level_of(line->from) ? 1 : -1;
    double entered = 0;
    for (tlr_cell cell = line->from, next; cell != line->to; cell = next) {
        uint32_t slot = 0;
        double left = leaves_at(line, cell, &slot), floor_at = 3;
        if (level_of(cell) != level_of(line->to)) {
            double floor = STOREY * (level_of(cell) + (step > 0));
            double low = step > 0 ? line->head : line->head + line->rise, span = step * line->rise;
            double upward = floor <= low ? 0 : floor >= low + span ? 1 : (floor - low) / span;
            floor_at = (step > 0 ? upward : 1 - upward) + delay;
        }
        bool climbs = floor_at < left;
        left = fmin(left, floor_at);
        if (cell != line->from) {
            if (tlr_world_blocks(world, cell) & TLR_BLOCKS_SIGHT) return false;
            double top = top_of_column(line, cell, level_of(line->from) == level_of(line->to));
            if (is_below(line, entered, top) || is_below(line, left, top)) return false;
        }
        entered = left;
        if (climbs) {
            next = cell + (tlr_cell)(step * LEVEL_CELLS);
            if (tlr_world_has_floor(world, step > 0 ? next : cell)) return false;
            continue;
        }
        next = tlr_surface_step(tlr_world_surface(world), cell, slot).cell;
        if (tlr_world_edge_blocks(world, cell, slot) & TLR_BLOCKS_SIGHT) return false;
        if (is_below(line, left, top_of_edge(world, cell, slot))) return false;
    }
    return true;
}

static bool plain_sight(const tlr_world *world, tlr_cell from, tlr_cell to,
                        const tlr_heights *heights) {
    tlr_point a = centre_of(world, from), b = centre_of(world, to);
    plain_line line = {world, heights, from, to, a, {b.x - a.x, b.y - a.y}, 0, 0};
    line.head = heights ? ground_of(world, from) + heights->eye : STOREY * (level_of(from) + 0.5);
    line.rise = (heights ? ground_of(world, to) + heights->target : STOREY * (level_of(to) + 0.5)) -
                line.head;
    for (int i = 0; i < 4; i++) {
        double nudge = i % 2 ? 1e-9 : -1e-9;
        line.start = (tlr_point){a.x - nudge * line.along.y, a.y + nudge * line.along.x};
        if (plain_ray_is_clear(&line, i / 2 ? 1e-6 : -1e-6)) return true;
    }
    return false;
}

static tlr_heights random_heights(rng *random) {
    tlr_heights heights = TLR_HEIGHTS;
    heights.eye = rng_between(random, 0, 5), heights.target = rng_between(random, 0, 5);
    return heights;
}

static void lines_equal_the_oracle(void **state) {
    (void)state;
    size_t seen_across = 0;
    for (uint64_t seed = 0; seed < sweep_seeds(120); seed++) {
        rng random = {seed};
        tlr_world *world = random_house(&random);
        tlr_query *query = make_query(world);
        for (int i = 0; i < 400; i++) {
            tlr_heights heights = random_heights(&random);
            tlr_sight_options options = TLR_SIGHT_OPTIONS;
            options.whole_squares = true, options.heights = i % 2 ? &heights : NULL;
            tlr_cell from = inner_cell(&random), to = inner_cell(&random);
            bool expected = plain_sight(world, from, to, options.heights);
            const tlr_sight *why;
            assert_int_equal(tlr_line_of_sight(query, from, to, &options, NULL) == TLR_VISIBLE,
                             expected);
            assert_int_equal(tlr_line_of_sight(query, from, to, &options, &why) == TLR_VISIBLE,
                             expected);
            if (why->obstacle == TLR_OBSTACLE_FLOOR)
                assert_true(tlr_world_has_floor(world, why->blocker));
            seen_across += expected && level_of(from) != level_of(to);
        }
        tlr_query_destroy(query), tlr_world_destroy(world);
    }
    assert_true(seen_across > 10);
}

/* Views come from a clone that was saved and loaded, and lines from the world itself. */
static void views_threats_and_lines_agree(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(120); seed++) {
        rng random = {seed};
        tlr_world *world = random_house(&random), *clone, *loaded;
        assert_ok(tlr_world_clone(world, &clone));
        uint8_t bytes[8192];
        size_t size;
        assert_ok(tlr_world_save(clone, bytes, sizeof bytes, &size));
        assert_ok(tlr_world_load(bytes, size, NULL, &loaded));
        tlr_query *query = make_query(world), *other = make_query(loaded);
        tlr_heights heights = random_heights(&random);
        heights.rule = rng_percent(&random, 30) ? TLR_HEIGHTS_TABLETOP : TLR_HEIGHTS_GEOMETRIC;
        tlr_sight_options sight = random_sight_rule(&random);
        if (seed % 2) sight.heights = &heights;
        tlr_fov_options options = TLR_FOV_OPTIONS;
        options.sight = &sight;
        tlr_viewer viewer = {rng_below(&random, LEVELS * LEVEL_CELLS), TLR_ANY_RADIUS, &options};
        tlr_cell cells[LEVELS * LEVEL_CELLS];
        uint32_t threats[LEVELS * LEVEL_CELLS];
        for (tlr_cell cell = 0; cell < LEVELS * LEVEL_CELLS; cell++) cells[cell] = cell;
        assert_ok(tlr_count_threats(other, (tlr_viewer[]){viewer, viewer}, 2, cells,
                                    LEVELS * LEVEL_CELLS, threats));
        const tlr_fov *exposed;
        assert_ok(tlr_find_exposure(other, viewer.cell, viewer.radius, &options, &exposed));
        for (tlr_cell cell = 0; cell < LEVELS * LEVEL_CELLS; cell++) {
            bool sees = tlr_line_of_sight(query, viewer.cell, cell, &sight, NULL) == TLR_VISIBLE;
            bool is_seen = tlr_line_of_sight(query, cell, viewer.cell, &sight, NULL) == TLR_VISIBLE;
            assert_int_equal(threats[cell], 2 * sees);
            assert_int_equal(tlr_cell_set_has(exposed->in_sight, cell), is_seen);
        }
        tlr_query_destroy(query), tlr_query_destroy(other);
        tlr_world_destroy(world), tlr_world_destroy(clone), tlr_world_destroy(loaded);
    }
}

static tlr_world *house_of_any_shape(rng *random) {
    tlr_world_def def = TLR_WORLD_DEF;
    def.shape = (tlr_shape)rng_below(random, 4), def.pattern = (tlr_pattern)rng_below(random, 3);
    if (def.pattern != TLR_TRIANGLE) def.layout = (tlr_layout)rng_below(random, 5);
    def.width = 2 * rng_between(random, 4, 12), def.height = 2 * rng_between(random, 4, 12);
    if (rng_percent(random, 10)) def.width = 60;
    def.levels = LEVELS;
    tlr_world *world = make_world(&def);
    assert_ok(tlr_world_set_storey_height(world, STOREY));
    uint32_t holes = rng_below(random, 120);
    bool is_rough = rng_percent(random, 60);
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        tlr_feature woods = {TLR_FEATURE_WOODS, rng_between(random, 0, 9), rng_percent(random, 10),
                             1, 0};
        tlr_span beam = {cell, rng_between(random, -1, 8), rng_between(random, 0, 2),
                         TLR_SPAN_OPAQUE, TLR_NO_ITEM};
        tlr_low_wall fence = {rng_between(random, 1, 6), false};
        if (is_rough && rng_percent(random, 2)) assert_ok(tlr_world_add_spans(world, &beam, 1));
        if (is_rough && rng_percent(random, 5))
            assert_ok(tlr_world_set_elevation(world, cell, rng_between(random, -3, 7)));
        if (is_rough && rng_percent(random, 1))
            assert_ok(tlr_world_set_low_wall(world, cell, rng_below(random, 3), fence));
        if (tlr_cell_coords(world, cell).level && rng_percent(random, holes))
            assert_ok(tlr_world_set_floor(world, cell, false));
        if (rng_percent(random, 15)) assert_ok(tlr_world_set_features(world, cell, &woods, 1));
        if (rng_percent(random, 6)) assert_ok(tlr_world_set_blocks(world, cell, TLR_BLOCKS_BOTH));
        if (rng_percent(random, 3))
            assert_ok(
                tlr_world_set_edge_blocks(world, cell, rng_below(random, 3), TLR_BLOCKS_SIGHT));
    }
    return world;
}

/* A line that is explained is traced in full, with no quick test of floors and no cached ray. */
static void quick_lines_equal_explained_lines(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(200); seed++) {
        rng random = {seed};
        tlr_world *world = house_of_any_shape(&random);
        tlr_query *query = make_query(world);
        for (int i = 0; i < 500; i++) {
            tlr_heights heights = random_heights(&random);
            if (i % 4 == 1) heights.rule = TLR_HEIGHTS_TABLETOP;
            tlr_sight_options options = random_sight_rule(&random);
            if (i % 2) options.heights = &heights;
            tlr_cell from = rng_below(&random, tlr_world_cell_count(world));
            tlr_cell to = rng_below(&random, tlr_world_cell_count(world));
            const tlr_sight *why;
            assert_int_equal(tlr_line_of_sight(query, from, to, &options, NULL),
                             tlr_line_of_sight(query, from, to, &options, &why));
        }
        tlr_query_destroy(query), tlr_world_destroy(world);
    }
}

/* Each cell within the radius and the cone, as the first level's view of open ground gives them. */
static void views_of_any_shape_equal_explained_lines(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(150); seed++) {
        rng random = {seed};
        tlr_world *world = house_of_any_shape(&random), *open;
        assert_ok(tlr_world_create_on(tlr_world_surface(world), &open));
        tlr_query *query = make_query(world), *lines = make_query(world),
                  *ranges = make_query(open);
        tlr_heights heights = random_heights(&random);
        if (seed % 4 == 1) heights.rule = TLR_HEIGHTS_TABLETOP;
        tlr_sight_options sight = random_sight_rule(&random);
        if (seed % 4) sight.heights = &heights;
        tlr_fov_options options = TLR_FOV_OPTIONS;
        options.metric = (tlr_metric)rng_below(&random, 5);
        if (seed % 3 == 0)
            options.facing = rng_below(&random, 360), options.arc = rng_below(&random, 200);
        uint32_t count = tlr_world_cell_count(world), of_level = count / LEVELS;
        tlr_cell from = rng_below(&random, count);
        int32_t radius = rng_between(&random, 0, 30);
        const tlr_fov *range, *seen;
        assert_ok(tlr_field_of_view(ranges, from % of_level, radius, &options, &range));
        options.sight = &sight;
        assert_ok(tlr_field_of_view(query, from, radius, &options, &seen));
        for (tlr_cell cell = 0; cell < count; cell++) {
            const tlr_sight *why;
            bool expected = tlr_cell_set_has(range->set, cell % of_level) &&
                            tlr_line_of_sight(lines, from, cell, &sight, &why) == TLR_VISIBLE;
            assert_int_equal(tlr_cell_set_has(seen->in_sight, cell), expected);
        }
        tlr_query_destroy(query), tlr_query_destroy(lines), tlr_query_destroy(ranges);
        tlr_world_destroy(world), tlr_world_destroy(open);
    }
}

/* Two roofs with a street between them, and in the street a tree that is taller than a storey. */
static void a_tall_tree_rises_through_open_air_and_counts_once(void **state) {
    (void)state;
    tlr_world *world = empty_house(TLR_SQUARE);
    tlr_query *query = make_query(world);
    tlr_feature tree = {TLR_FEATURE_WOODS, STOREY + 2, false, 2, 0};
    assert_ok(tlr_world_set_features(world, at(5, 5, 0), &tree, 1));
    tlr_heights heights = TLR_HEIGHTS;
    tlr_sight_options options = TLR_SIGHT_OPTIONS;
    options.heights = &heights;
    const tlr_sight *why;
    assert_int_equal(tlr_line_of_sight(query, at(4, 5, 1), at(8, 5, 1), &options, &why),
                     TLR_VISIBLE);
    assert_int_equal(why->cover->obscurance, 0);
    assert_ok(tlr_world_set_floor(world, at(5, 5, 1), false));
    for (int32_t level = 0; level < 2; level++) {
        assert_int_equal(tlr_line_of_sight(query, at(4, 5, 1), at(8, 5, level), &options, &why),
                         TLR_VISIBLE);
        assert_int_equal(why->cover->obscurance, 2);
        assert_int_equal(why->cover->intervening[0].cell, at(5, 5, 0));
    }
    tree.solid = true;
    assert_ok(tlr_world_set_features(world, at(5, 5, 0), &tree, 1));
    assert_int_equal(tlr_line_of_sight(query, at(4, 5, 1), at(8, 5, 1), &options, &why),
                     TLR_HIDDEN);
    assert_int_equal(why->blocker, at(5, 5, 0));
    tlr_shelter shelter;
    assert_ok(tlr_find_shelter(query, at(4, 5, 1), 1, NULL, &shelter));
    assert_int_equal(shelter, TLR_SHELTER_FULL);
    tlr_query_destroy(query), tlr_world_destroy(world);
}

/* The lamp is 3 steps from the hole as seen from above, and 4 below it. */
static void light_fades_with_height(void **state) {
    (void)state;
    tlr_world *world = empty_house(TLR_SQUARE);
    tlr_query *query = make_query(world);
    for (int32_t x = 2; x <= 5; x++) assert_ok(tlr_world_set_floor(world, at(x, 5, 1), false));
    tlr_light_map *map;
    assert_ok(tlr_light_map_create(world, &map));
    static const struct {
        tlr_falloff falloff;
        int32_t radius, height_of_a_step;
        uint32_t red;
    } cases[] = {{TLR_FALLOFF_LINEAR, 9, 1, 500},
                 {TLR_FALLOFF_LINEAR, 5, 1000, 500},
                 {TLR_FALLOFF_NONE, 5, 1, 1000},
                 {TLR_FALLOFF_NONE, 4, 1, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tlr_light lamp = TLR_LIGHT;
        lamp.cell = at(2, 5, 0), lamp.red = 1000, lamp.radius = cases[i].radius;
        lamp.falloff = cases[i].falloff, lamp.height_of_a_step = cases[i].height_of_a_step;
        assert_ok(tlr_light_map_set(map, 0, &lamp));
        assert_ok(tlr_light_map_update(query, map, NULL));
        assert_int_equal(tlr_light_map_at(map, at(5, 5, 1), NULL).red, cases[i].red);
    }
    tlr_light_map_destroy(map), tlr_query_destroy(query), tlr_world_destroy(world);
}

static void fog_notices_an_edit_on_another_storey(void **state) {
    (void)state;
    tlr_world *world = empty_house(TLR_SQUARE);
    tlr_query *query = make_query(world);
    tlr_fog *fog;
    const tlr_fog_changes *changes;
    assert_ok(tlr_fog_create(world, &fog));
    assert_ok(tlr_fog_set_viewer(fog, 0, &(tlr_viewer){at(5, 5, 0), 4, NULL}));
    assert_ok(tlr_fog_update(query, fog, &changes));
    assert_false(tlr_cell_set_has(tlr_fog_visible(fog), at(7, 5, 1)));
    assert_ok(tlr_world_set_floor(world, at(6, 5, 1), false));
    assert_ok(tlr_fog_update(query, fog, &changes));
    assert_true(tlr_cell_set_has(tlr_fog_visible(fog), at(7, 5, 1)));
    tlr_fog_destroy(fog), tlr_query_destroy(query), tlr_world_destroy(world);
}

static void sight_in_3d_obeys_low_walls(void **state) {
    (void)state;
    tlr_world *world = empty_house(TLR_SQUARE);
    tlr_query *query = make_query(world);
    assert_ok(tlr_world_set_storey_height(world, 2 * STOREY));
    assert_ok(tlr_world_set_low_wall(world, at(3, 5, 0), 1, (tlr_low_wall){3, false}));
    for (int32_t west = 0; west < 6; west++) {
        for (int32_t east = 0; east < 6; east++) {
            /* The wall is half way, and a voxel's centre is half a unit above its z. */
            tlr_party a = {.cell = at(2, 5, 0), .z = west}, b = {.cell = at(5, 5, 0), .z = east};
            tlr_status expected = west + east + 1 >= 2 * 3 ? TLR_VISIBLE : TLR_HIDDEN;
            assert_int_equal(tlr_line_of_sight_3d(query, &a, &b, NULL, NULL), expected);
            assert_int_equal(tlr_line_of_sight_3d(query, &b, &a, NULL, NULL), expected);
        }
    }
    tlr_query_destroy(query), tlr_world_destroy(world);
}

static tlr_cell cell_of_voxel(tlr_cell column, double z) {
    return column + LEVEL_CELLS * (tlr_cell)fmin(floor(z / STOREY), LEVELS - 1);
}

static bool voxel_is_solid(const plain_line *line, tlr_cell column, double z) {
    tlr_cell cell = cell_of_voxel(column, z);
    bool is_first = column == line->from, is_last = column == line->to;
    double head = floor(line->head), last = floor(line->head + line->rise);
    if ((is_first && z == head) || (is_last && z == last)) return false;
    bool holds_eye = (is_first && cell == cell_of_voxel(column, head)) ||
                     (is_last && cell == cell_of_voxel(column, last));
    plain_line no_ends = {.world = line->world, .from = TLR_NO_CELL, .to = TLR_NO_CELL};
    return z < top_of_column(&no_ends, cell, false) ||
           (!holds_eye && tlr_world_blocks(line->world, cell) & TLR_BLOCKS_SIGHT);
}

/*
 * Visits each voxel of a line between two columns of level 0. Returns whether it is clear, and sets
 * `is_tie` if it comes near the edge of a voxel, where the rule for grazing would decide.
 */
static bool plain_voxels_are_clear(const plain_line *line, bool *is_tie, uint64_t *columns) {
    const tlr_world *world = line->world;
    double entered = 0, way = line->rise < 0 ? -1 : 1;
    bool clear = true;
    for (tlr_cell column = line->from;;) {
        uint32_t slot = 0;
        double left = column == line->to ? 1 : leaves_at(line, column, &slot);
        double exit = line->head + left * line->rise;
        *is_tie |= left - entered < 1e-6 || fabs(exit - round(exit)) < 1e-6;
        *columns = *columns * 1000 + column;
        for (double z = floor(line->head + entered * line->rise);; z += way) {
            clear &= !voxel_is_solid(line, column, z);
            if (way * z >= way * floor(exit)) break;
            tlr_cell here = cell_of_voxel(column, z), next = cell_of_voxel(column, z + way);
            clear &= here == next || !tlr_world_has_floor(world, way > 0 ? next : here);
        }
        if (column == line->to) return clear;
        tlr_cell cell = cell_of_voxel(column, exit);
        clear &= !(tlr_world_edge_blocks(world, cell, slot) & TLR_BLOCKS_SIGHT) &&
                 floor(exit) >= top_of_edge(world, cell, slot);
        column = tlr_surface_step(tlr_world_surface(world), column, slot).cell, entered = left;
    }
}

/* Returns TLR_OK for a tie. */
static tlr_status plain_sight_3d(const tlr_world *world, tlr_party from, tlr_party to) {
    tlr_point a = centre_of(world, from.cell), b = centre_of(world, to.cell);
    plain_line line = {
        world, NULL, from.cell % LEVEL_CELLS, to.cell % LEVEL_CELLS, a, {b.x - a.x, b.y - a.y},
        0,     0};
    line.head = STOREY * level_of(from.cell) + from.z + 0.5;
    line.rise = STOREY * level_of(to.cell) + to.z + 0.5 - line.head;
    bool is_tie = false, clear = false;
    uint64_t columns[2] = {0, 0};
    for (int i = 0; i < 2; i++) {
        double nudge = i ? 1e-9 : -1e-9;
        line.start = (tlr_point){a.x - nudge * line.along.y, a.y + nudge * line.along.x};
        clear = plain_voxels_are_clear(&line, &is_tie, &columns[i]);
    }
    return is_tie || columns[0] != columns[1] ? TLR_OK : clear ? TLR_VISIBLE : TLR_HIDDEN;
}

/* Asks in both directions, with and without an explanation. */
static tlr_status symmetric_sight_3d(tlr_query *query, tlr_party a, tlr_party b,
                                     tlr_sight_3d_method method) {
    tlr_sight_3d_options options = TLR_SIGHT_3D_OPTIONS;
    options.method = method;
    const tlr_sight_3d *why;
    tlr_status status = tlr_line_of_sight_3d(query, &a, &b, &options, &why);
    assert_true(status >= 0);
    assert_int_equal(tlr_line_of_sight_3d(query, &a, &b, &options, NULL), status);
    assert_int_equal(tlr_line_of_sight_3d(query, &b, &a, &options, NULL), status);
    return status;
}

static void sight_in_3d_passes_between_storeys(void **state) {
    (void)state;
    size_t seen_across = 0, hidden = 0;
    for (uint64_t seed = 0; seed < sweep_seeds(120); seed++) {
        rng random = {seed};
        tlr_world *world = random_house(&random);
        tlr_query *query = make_query(world);
        for (int i = 0; i < 400; i++) {
            tlr_party a = {.cell = inner_cell(&random)}, b = {.cell = inner_cell(&random)};
            a.z = rng_between(&random, 0, STOREY + 1), b.z = rng_between(&random, 0, STOREY + 1);
            tlr_status status = symmetric_sight_3d(query, a, b, TLR_3D_EXACT);
            tlr_status expected = plain_sight_3d(world, a, b);
            if (expected != TLR_OK) assert_int_equal(status, expected);
            seen_across += expected == TLR_VISIBLE && level_of(a.cell) != level_of(b.cell);
            hidden += expected == TLR_HIDDEN;
            if (tlr_surface_describe(tlr_world_surface(world))->pattern == TLR_SQUARE)
                symmetric_sight_3d(query, a, b, TLR_3D_STEPPED);
        }
        tlr_query_destroy(query), tlr_world_destroy(world);
    }
    assert_true(seen_across > 10 && hidden > 10);
}

static void a_floor_or_a_trapdoor_stops_both_methods(void **state) {
    (void)state;
    tlr_world *world = empty_house(TLR_SQUARE);
    tlr_query *query = make_query(world);
    tlr_party below = {.cell = at(2, 5, 0)}, above = {.cell = at(6, 5, 1), .z = 3};
    const tlr_sight_3d *why;
    assert_int_equal(tlr_line_of_sight_3d(query, &below, &above, NULL, &why), TLR_HIDDEN);
    assert_int_equal(why->sight->obstacle, TLR_OBSTACLE_FLOOR);
    assert_int_equal(why->sight->blocker, at(4, 5, 1));
    assert_int_equal(why->to_z, STOREY + 3);
    tlr_span trapdoor = {at(4, 5, 1), 0, 0, TLR_SPAN_OPAQUE, TLR_NO_ITEM};
    for (int stage = 0; stage < 3; stage++) {
        if (stage == 1) assert_ok(tlr_world_set_floor(world, trapdoor.cell, false));
        if (stage == 2) assert_ok(tlr_world_add_spans(world, &trapdoor, 1));
        tlr_status expected = stage == 1 ? TLR_VISIBLE : TLR_HIDDEN;
        assert_int_equal(symmetric_sight_3d(query, below, above, TLR_3D_EXACT), expected);
        assert_int_equal(symmetric_sight_3d(query, below, above, TLR_3D_STEPPED), expected);
    }
    assert_int_equal(tlr_world_set_floor(world, below.cell, false), TLR_ERROR_ARGUMENT);
    tlr_query_destroy(query), tlr_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_equal_the_oracle),
        cmocka_unit_test(views_threats_and_lines_agree),
        cmocka_unit_test(quick_lines_equal_explained_lines),
        cmocka_unit_test(fog_notices_an_edit_on_another_storey),
        cmocka_unit_test(sight_in_3d_obeys_low_walls),
        cmocka_unit_test(views_of_any_shape_equal_explained_lines),
        cmocka_unit_test(a_tall_tree_rises_through_open_air_and_counts_once),
        cmocka_unit_test(light_fades_with_height),
        cmocka_unit_test(sight_in_3d_passes_between_storeys),
        cmocka_unit_test(a_floor_or_a_trapdoor_stops_both_methods)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
