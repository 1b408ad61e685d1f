/* The triangle method: a hex's sixths, their dots, and lines over them. */
#include "support/sights.h"

#include <math.h>
#include <stdlib.h>

#include <tilelore/sight_sixths.h>

enum { SIDE = 6, CELLS = SIDE * SIDE };

static tlr_world *make_hexes(tlr_shape shape, tlr_layout layout) {
    tlr_world_def def = TLR_WORLD_DEF;
    def.shape = shape, def.pattern = TLR_HEX, def.layout = layout, def.width = def.height = SIDE;
    return make_world(&def);
}

static void assert_same_sixth(tlr_sixth a, tlr_sixth b) {
    assert_int_equal(a.cell * 6 + a.slot, b.cell * 6 + b.slot);
}

static tlr_dot dot_of(const tlr_surface *surface, tlr_sixth sixth) {
    tlr_dot dot;
    assert_ok(tlr_sixth_dot(surface, sixth, &dot));
    return dot;
}

static void check_sixth(const tlr_surface *surface, tlr_sixth sixth) {
    const tlr_surface_info *info = tlr_surface_describe(surface);
    tlr_coords at = tlr_surface_coords(surface, sixth.cell);
    oracle_tile hex = oracle_tile_at(info, at.x, at.y);
    oracle_point a = hex.corner[sixth.slot], b = hex.corner[sixth.slot + 1];
    tlr_point middle = oracle_world_point(
        info, (oracle_point){(a.x + b.x + hex.centre.x), (a.y + b.y + hex.centre.y)});
    tlr_point point;
    tlr_sixth found;
    assert_ok(tlr_sixth_at_point(surface, (tlr_point){middle.x / 3, middle.y / 3}, 0, &found));
    assert_same_sixth(found, sixth);
    assert_ok(tlr_sixth_point(surface, sixth, &point));
    /* The middle of a triangle's height lies a sixth of that height from its centre of gravity. */
    assert_true(fabs(hypot(point.x - middle.x / 3, point.y - middle.y / 3) - 0.5 / 6) < 1e-9);
    assert_ok(tlr_sixth_at_point(surface, point, 0, &found));
    assert_same_sixth(found, sixth);
    assert_ok(tlr_sixth_at_dot(surface, dot_of(surface, sixth), &found));
    assert_same_sixth(found, sixth);
}

static void sixths_dots_and_points_convert_both_ways(void **state) {
    (void)state;
    for (tlr_layout layout = TLR_ODD_Q; layout <= TLR_EVEN_R; layout++) {
        tlr_world *world = make_hexes(TLR_RECTANGLE, layout);
        const tlr_surface *surface = tlr_world_surface(world);
        for (uint32_t i = 0; i < 6 * CELLS; i++) check_sixth(surface, (tlr_sixth){i / 6, i % 6});
        int on_the_map = 0;
        for (int64_t i = 0; i < 30 * 30; i++) {
            tlr_sixth sixth;
            on_the_map +=
                tlr_sixth_at_dot(surface, (tlr_dot){i % 30 - 3, i / 30 - 3, 0}, &sixth) == TLR_OK;
        }
        assert_int_equal(on_the_map, 6 * CELLS);
        tlr_world_destroy(world);
    }
}

static void dots_wrap_with_the_world(void **state) {
    (void)state;
    tlr_world *world = make_hexes(TLR_BICYLINDER, TLR_ODD_Q);
    tlr_sixth sixth;
    assert_ok(tlr_sixth_at_dot(tlr_world_surface(world),
                               (tlr_dot){-1, 2 * SIDE * INT64_C(1000000000), 0}, &sixth));
    assert_same_sixth(sixth, (tlr_sixth){CELLS - 1, 2});
    tlr_world_destroy(world);
}

static void check_line_of_sixths(tlr_query *query, tlr_query *other, const tlr_surface *surface,
                                 tlr_sixth from, tlr_sixth to) {
    const tlr_sixths *there, *back;
    assert_ok(tlr_find_sixths(query, from, to, &there));
    assert_ok(tlr_find_sixths(other, to, from, &back));
    tlr_dot start = dot_of(surface, from), end = dot_of(surface, to);
    int64_t dx = end.x - start.x, dy = end.y - start.y,
            length = llabs(dx) > llabs(dy) ? llabs(dx) : llabs(dy);
    assert_int_equal(there->count, length + 1);
    assert_int_equal(back->count, length + 1);
    for (int64_t i = 0; i <= length; i++) {
        tlr_dot dot = dot_of(surface, there->sixths[i]);
        assert_same_sixth(there->sixths[i], back->sixths[length - i]);
        assert_true(2 * llabs((dot.x - start.x) * length - i * dx) <= length);
        assert_true(2 * llabs((dot.y - start.y) * length - i * dy) <= length);
    }
}

static bool are_neighbours(const tlr_surface *surface, tlr_cell a, tlr_cell b) {
    bool found = false;
    for (uint32_t slot = 0; slot < 6; slot++) found |= tlr_surface_step(surface, a, slot).cell == b;
    return found;
}

static void lines_run_over_the_dots_and_leave_no_gap(void **state) {
    (void)state;
    tlr_line_options options = TLR_LINE_OPTIONS;
    options.method = TLR_LINE_TRIANGLES;
    for (tlr_layout layout = TLR_ODD_Q; layout <= TLR_EVEN_R; layout++) {
        tlr_world *world = make_hexes(TLR_RECTANGLE, layout);
        const tlr_surface *surface = tlr_world_surface(world);
        tlr_query *query = make_query(world), *other = make_query(world);
        for (uint32_t i = 0; i < 6 * 6 * 4; i++) {
            check_line_of_sixths(query, other, surface, (tlr_sixth){SIDE + 2, i % 6},
                                 (tlr_sixth){4 * SIDE + 1 + i / 36, i / 6 % 6});
        }
        for (tlr_cell pair = 0; pair < CELLS * CELLS; pair++) {
            const tlr_line *line;
            assert_ok(tlr_find_line(query, pair / CELLS, pair % CELLS, &options, &line));
            assert_int_equal(line->cells[0] * CELLS + line->cells[line->count - 1], pair);
            for (size_t i = 1; i < line->count; i++)
                assert_true(are_neighbours(surface, line->cells[i - 1], line->cells[i]));
        }
        tlr_query_destroy(query);
        tlr_query_destroy(other);
        tlr_world_destroy(world);
    }
}

static void bad_sixths_are_refused(void **state) {
    (void)state;
    tlr_world *hexes = make_hexes(TLR_RECTANGLE, TLR_ODD_R), *squares = make_rectangle(2, 2);
    const tlr_surface *surface = tlr_world_surface(hexes);
    tlr_query *query = make_query(hexes);
    tlr_sixth first = {0, 0}, found;
    const tlr_sixths *line;
    tlr_dot dot;
    assert_int_equal(tlr_sixth_dot(tlr_world_surface(squares), first, &dot), TLR_ERROR_UNSUPPORTED);
    assert_int_equal(tlr_sixth_dot(NULL, first, &dot), TLR_ERROR_ARGUMENT);
    assert_int_equal(tlr_sixth_at_dot(surface, (tlr_dot){INT64_MAX, 0, 0}, &found),
                     TLR_ERROR_OFF_MAP);
    assert_int_equal(tlr_sixth_at_dot(surface, (tlr_dot){0, 0, 1}, &found), TLR_ERROR_OFF_MAP);
    assert_int_equal(tlr_sixth_at_point(surface, (tlr_point){NAN, 1}, 0, &found),
                     TLR_ERROR_ARGUMENT);
    assert_int_equal(tlr_sixth_at_point(surface, (tlr_point){0, 0}, 0, &found), TLR_ERROR_OFF_MAP);
    assert_int_equal(tlr_find_sixths(query, first, (tlr_sixth){0, 6}, &line), TLR_ERROR_ARGUMENT);
    assert_mentions(tlr_query_error(query), "slot");
    assert_int_equal(tlr_find_sixths(query, (tlr_sixth){CELLS, 0}, first, &line),
                     TLR_ERROR_OFF_MAP);
    tlr_query_destroy(query);
    tlr_world_destroy(hexes);
    tlr_world_destroy(squares);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sixths_dots_and_points_convert_both_ways),
        cmocka_unit_test(dots_wrap_with_the_world),
        cmocka_unit_test(lines_run_over_the_dots_and_leave_no_gap),
        cmocka_unit_test(bad_sixths_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
