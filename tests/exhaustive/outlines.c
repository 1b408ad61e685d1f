/* Outlines and neighbour masks, against classes of corners that union-find makes. */
#include "oracles/tiling.h"
#include "support/shapes.h"
#include "support/sweep.h"

#include <tilelore/world_outlines.h>

enum { MOST_CELLS = 4096, CORNERS = 8 };

typedef struct drawn_set {
    tlr_world *world;
    const tlr_surface *surface;
    const tlr_surface_info *info;
    bool has[MOST_CELLS];
    uint32_t parent[MOST_CELLS * CORNERS];
} drawn_set;

static uint32_t corner_class(const drawn_set *set, tlr_cell cell, uint32_t corner) {
    uint32_t at = cell * CORNERS + corner % tlr_surface_degree(set->surface, cell);
    while (set->parent[at] != at) at = set->parent[at];
    return at;
}

/* Joins the corners at both ends of every edge or, with `inner`, of those inside the set. */
static void join_corners(drawn_set *set, bool inner) {
    for (uint32_t i = 0; i < set->info->cell_count * CORNERS; i++) set->parent[i] = i;
    for (tlr_cell cell = 0; cell < set->info->cell_count; cell++) {
        for (uint32_t slot = 0; slot < tlr_surface_degree(set->surface, cell); slot++) {
            tlr_step step = tlr_surface_step(set->surface, cell, slot);
            if (step.cell == TLR_NO_CELL || (inner && !(set->has[cell] && set->has[step.cell])))
                continue;
            for (uint32_t end = 0; end < 2; end++) {
                uint32_t other = corner_class(set, step.cell, step.back + (end == step.mirrored));
                set->parent[corner_class(set, cell, slot + end)] = other;
            }
        }
    }
}

static void draw_set(drawn_set *set, rng *random) {
    tlr_world_def def =
        rng_percent(random, 50) ? random_flat_def(random, 12) : random_shape_def(random, 10);
    set->world = make_world(&def);
    set->surface = tlr_world_surface(set->world);
    set->info = tlr_surface_describe(set->surface);
    assert_true(set->info->cell_count <= MOST_CELLS && set->info->max_degree <= CORNERS);
    uint32_t percent = rng_below(random, 12) * 10;
    for (tlr_cell cell = 0; cell < set->info->cell_count; cell++)
        set->has[cell] = rng_percent(random, percent);
}

/* By the shoelace formula. A loop that does not close in the plane runs round the world. */
static bool runs_anticlockwise(const drawn_set *set, const tlr_outline_edge *edges, size_t count) {
    oracle_point at = {0, 0};
    int64_t area = 0;
    for (size_t i = 0; i < count; i++) {
        tlr_coords place = tlr_surface_coords(set->surface, edges[i].cell);
        oracle_tile tile = oracle_tile_at(set->info, place.x, place.y);
        oracle_point start = tile.corner[edges[i].start], end = tile.corner[edges[i].end];
        oracle_point next = {at.x + end.x - start.x, at.y + end.y - start.y};
        area += at.x * next.y - at.y * next.x;
        at = next;
    }
    return !at.x && !at.y && area < 0;
}

static void check_loop(const drawn_set *set, const tlr_outline *outline, tlr_outline_loop loop,
                       bool *traced) {
    const tlr_outline_edge *edges = outline->edges + loop.first;
    assert_int_equal(edges[0].start, edges[0].slot);
    for (uint32_t i = 0; i < loop.count; i++) {
        tlr_outline_edge edge = edges[i], next = edges[(i + 1) % loop.count];
        uint32_t after = (edge.slot + 1U) % tlr_surface_degree(set->surface, edge.cell);
        assert_true((edge.start == edge.slot && edge.end == after) ||
                    (edge.end == edge.slot && edge.start == after));
        assert_int_equal(corner_class(set, edge.cell, edge.end),
                         corner_class(set, next.cell, next.start));
        assert_true(edge.cell >= edges[0].cell);
        assert_false(traced[edge.cell * CORNERS + edge.slot]);
        traced[edge.cell * CORNERS + edge.slot] = true;
    }
    assert_int_equal(loop.hole, set->info->flat && runs_anticlockwise(set, edges, loop.count));
}

static void check_outline(drawn_set *set, tlr_query *query) {
    static tlr_cell cells[2 * MOST_CELLS];
    bool traced[MOST_CELLS * CORNERS] = {false};
    size_t count = 0, edges = 0;
    for (tlr_cell cell = set->info->cell_count; cell--;) {
        for (uint32_t repeat = 0; set->has[cell] && repeat <= cell % 2; repeat++)
            cells[count++] = cell;
    }
    const tlr_outline *outline;
    assert_ok(tlr_find_outline(query, cells, count, &outline));
    join_corners(set, true);
    for (size_t i = 0; i < outline->loop_count; edges += outline->loops[i++].count) {
        assert_int_equal(outline->loops[i].first, edges);
        check_loop(set, outline, outline->loops[i], traced);
    }
    assert_int_equal(outline->edge_count, edges);
    for (tlr_cell cell = 0; cell < set->info->cell_count; cell++) {
        for (uint32_t slot = 0; slot < tlr_surface_degree(set->surface, cell); slot++) {
            tlr_cell next = tlr_surface_step(set->surface, cell, slot).cell;
            assert_int_equal(traced[cell * CORNERS + slot],
                             set->has[cell] && (next == TLR_NO_CELL || !set->has[next]));
        }
    }
}

static void an_outline_is_each_outer_edge_in_order(void **state) {
    (void)state;
    static drawn_set set;
    for (uint64_t seed = 0; seed < sweep_seeds(400); seed++) {
        rng random = {seed};
        draw_set(&set, &random);
        tlr_query *query = make_query(set.world);
        check_outline(&set, query);
        for (tlr_cell cell = 0; cell < set.info->cell_count; cell++) set.has[cell] ^= true;
        check_outline(&set, query);
        tlr_query_destroy(query);
        tlr_world_destroy(set.world);
    }
}

static bool matches(const drawn_set *set, tlr_cell cell, tlr_cell other, bool boundary) {
    return other == TLR_NO_CELL ? boundary : set->has[other] == set->has[cell];
}

/* Tries every tile nearby, on the map or off it, for a corner at the same point. */
static bool flat_corner_matches(const drawn_set *set, tlr_cell cell, int corner, bool boundary) {
    tlr_coords at = tlr_surface_coords(set->surface, cell);
    oracle_point point = oracle_tile_at(set->info, at.x, at.y).corner[corner];
    bool all = true;
    for (int32_t near = 0; near < 25; near++) {
        oracle_tile tile = oracle_tile_at(set->info, at.x + near % 5 - 2, at.y + near / 5 - 2);
        tlr_cell other = tlr_surface_cell_at(set->surface, tile.x, tile.y, at.level);
        for (int i = 0; i < tile.sides; i++) {
            if (tile.corner[i].x == point.x && tile.corner[i].y == point.y)
                all &= matches(set, cell, other, boundary);
        }
    }
    return all;
}

static bool curved_corner_matches(const drawn_set *set, tlr_cell cell, uint32_t corner,
                                  bool boundary) {
    uint32_t wanted = corner_class(set, cell, corner);
    bool all = true;
    for (tlr_cell other = 0; other < set->info->cell_count && all; other++) {
        for (uint32_t slot = 0; slot < tlr_surface_degree(set->surface, other); slot++) {
            if (corner_class(set, other, slot) != wanted &&
                corner_class(set, other, slot + 1) != wanted)
                continue;
            all &= matches(set, cell, other, boundary) &&
                   matches(set, cell, tlr_surface_step(set->surface, other, slot).cell, boundary);
        }
    }
    return all;
}

static uint32_t expected_mask(const drawn_set *set, tlr_cell cell, bool boundary) {
    uint32_t degree = tlr_surface_degree(set->surface, cell), mask = 0;
    for (uint32_t slot = 0; slot < degree; slot++) {
        uint32_t corner = (slot + 1) % degree;
        bool by_edge =
            matches(set, cell, tlr_surface_step(set->surface, cell, slot).cell, boundary);
        bool by_corner = set->info->flat ? flat_corner_matches(set, cell, (int)corner, boundary)
                                         : curved_corner_matches(set, cell, corner, boundary);
        mask |= (uint32_t)by_edge << slot | (uint32_t)by_corner << (degree + slot);
    }
    return mask;
}

static void masks_match_by_a_set_or_by_any_layer(void **state) {
    (void)state;
    static drawn_set set;
    static uint32_t masks[MOST_CELLS];
    static uint8_t values[MOST_CELLS];
    for (uint64_t seed = 0; seed < sweep_seeds(140); seed++) {
        rng random = {seed};
        draw_set(&set, &random);
        join_corners(&set, false);
        tlr_query *query = make_query(set.world);
        tlr_cell_set *members;
        assert_ok(tlr_cell_set_create(set.world, &members));
        tlr_mask_options options = TLR_MASK_OPTIONS;
        options.boundary_matches = rng_percent(&random, 50);
        options.layer = seed % 7;
        if (options.layer > TLR_LAYER_TERRAIN)
            assert_ok(tlr_world_add_layer(set.world, "kind", &options.layer));
        for (tlr_cell cell = 0; cell < set.info->cell_count; cell++) {
            values[cell] = (uint8_t)(set.has[cell] + (options.layer > TLR_LAYER_BLOCKS_SIGHT));
            if (set.has[cell]) assert_ok(tlr_cell_set_add(members, &cell, 1));
        }
        if (seed % 7 == 6) options.set = members;
        if (!options.set)
            assert_ok(tlr_world_set_layer(set.world, options.layer, TLR_U8, values, 0, 0));
        assert_ok(tlr_find_neighbour_masks(query, NULL, set.info->cell_count, &options, masks));
        for (tlr_cell cell = 0; cell < set.info->cell_count; cell += set.info->flat ? 1 : 3) {
            uint32_t alone = 0;
            assert_ok(tlr_find_neighbour_masks(query, &cell, 1, &options, &alone));
            assert_int_equal(masks[cell], expected_mask(&set, cell, options.boundary_matches));
            assert_int_equal(alone, masks[cell]);
        }
        tlr_cell_set_destroy(members);
        tlr_query_destroy(query);
        tlr_world_destroy(set.world);
    }
}

static void squares_have_47_masks_and_bad_input_is_refused(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(3, 3);
    tlr_query *query = make_query(world);
    bool seen[256] = {false};
    uint32_t mask = 0, kinds = 0;
    for (uint32_t walls = 0; walls < 512; walls++) {
        for (tlr_cell cell = 0; cell < 9; cell++)
            assert_ok(tlr_world_set_blocks(world, cell, walls >> cell & 1));
        assert_ok(tlr_find_neighbour_masks(query, (tlr_cell[]){4}, 1, NULL, &mask));
        kinds += !seen[mask];
        seen[mask] = true;
    }
    assert_int_equal(kinds, 47);

    const tlr_outline *outline;
    assert_int_equal(tlr_find_outline(query, (tlr_cell[]){0, 9}, 2, &outline), TLR_ERROR_OFF_MAP);
    assert_int_equal(tlr_find_outline(query, NULL, 2, &outline), TLR_ERROR_ARGUMENT);
    assert_int_equal(tlr_find_neighbour_masks(query, NULL, 10, NULL, &mask), TLR_ERROR_OFF_MAP);
    tlr_mask_options options = TLR_MASK_OPTIONS;
    options.layer = TLR_NO_LAYER;
    assert_int_equal(tlr_find_neighbour_masks(query, NULL, 1, &options, &mask), TLR_ERROR_ARGUMENT);
    assert_mentions(tlr_query_error(query), "no layer");
    tlr_query_destroy(query);
    tlr_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_outline_is_each_outer_edge_in_order),
        cmocka_unit_test(masks_match_by_a_set_or_by_any_layer),
        cmocka_unit_test(squares_have_47_masks_and_bad_input_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
