/* Every shape in every pattern has its topology, at every small size that closes. */
#include "support/shapes.h"
#include "oracles/topology.h"

#include <stdlib.h>
#include <string.h>

/* As docs/surfaces.md counts them: a tunnel is one hole with two mouths. */
static int64_t count_holes(const tlr_surface_def *def) {
    if (!def->hole_size) return 0;
    int32_t columns = def->width / (def->hole_spacing * (def->pattern == TLR_TRIANGLE ? 2 : 1));
    int32_t rows = def->height / def->hole_spacing;
    if (def->holes == TLR_HOLES_TUNNEL) columns /= 2;
    return (int64_t)(columns ? columns : 1) * (rows ? rows : 1);
}

static tlr_topology table_row(const tlr_surface_def *def) {
    int64_t holes = count_holes(def);
    bool two_faces = holes && def->holes == TLR_HOLES_PAPER;
    switch (def->shape) {
    case TLR_RECTANGLE: return (tlr_topology){1, 1, 1, true};
    case TLR_CYLINDER:
    case TLR_CYLINDER_Y: return (tlr_topology){0, 2, 1, true};
    case TLR_BLOCK:
    case TLR_SPHERE: return (tlr_topology){2, 0, 1, true};
    case TLR_MOBIUS: return (tlr_topology){-2 * holes, two_faces ? 2 : 1, 1, two_faces};
    case TLR_KLEIN: return (tlr_topology){-2 * holes, 0, 1, two_faces};
    default: return (tlr_topology){0, 0, 1, true};
    }
}

static bool neighbours_differ(const tlr_surface *surface) {
    for (tlr_cell cell = 0; cell < tlr_surface_describe(surface)->cell_count; cell++) {
        for (uint32_t slot = 0; slot < tlr_surface_degree(surface, cell); slot++) {
            tlr_cell next = tlr_surface_step(surface, cell, slot).cell;
            for (uint32_t other = 0; other < slot && next != TLR_NO_CELL; other++) {
                if (tlr_surface_step(surface, cell, other).cell == next) return false;
            }
        }
    }
    return true;
}

static void check_shape(const tlr_surface_def *def) {
    static const uint32_t meeting[] = {[TLR_SQUARE] = 4, [TLR_HEX] = 3, [TLR_TRIANGLE] = 6};
    tlr_surface *surface = make_surface(def);
    oracle_shape found = oracle_topology(surface);
    tlr_topology expected = table_row(def);
    bool regular = def->pattern == TLR_HEX || (def->shape >= TLR_MOBIUS && !def->hole_size);
    if (found.topology.euler != expected.euler || !neighbours_differ(surface) ||
        (regular && found.most_meeting &&
         (found.fewest_meeting != meeting[def->pattern] ||
          found.most_meeting != meeting[def->pattern]))) {
        fail_msg("%s has the Euler number %d, and %u to %u cells at a corner", shape_text(def),
                 (int)found.topology.euler, found.fewest_meeting, found.most_meeting);
    }
    assert_topology_equal(&found.topology, &expected);
    assert_topology_equal(tlr_surface_topology(surface), &expected);
    tlr_surface_destroy(surface);
}

static void every_shape_has_its_row_of_the_table(void **state) {
    (void)state;
    rng random = {3};
    for (size_t index = 0; index < SMALL_SHAPE_COUNT; index++) {
        for (int32_t side = 4; side <= 40; side += 3) {
            tlr_surface_def def = resized_shape_def(index, &random, side);
            check_shape(&def);
        }
    }
}

static int32_t number_after(const char *text, const char *key) {
    assert_mentions(text, key);
    return (int32_t)strtol(strstr(text, key) + strlen(key), NULL, 10);
}

/* Checks the strip or, if it is refused, the one that the refusal names. */
static void check_strip_or_nearest(tlr_surface_def def) {
    tlr_error error;
    tlr_surface *surface;
    def.error = &error;
    if (tlr_surface_create(&def, &surface) < 0) {
        assert_int_equal(error.status, TLR_ERROR_ARGUMENT);
        def.width = number_after(error.message, "width=");
        def.height = number_after(error.message, "height=");
    }
    tlr_surface_destroy(surface);
    check_shape(&def);
}

static void small_strips_close_or_name_a_size_that_does(void **state) {
    (void)state;
    rng random = {4};
    for (size_t index = 3 * TLR_MOBIUS; index < SMALL_SHAPE_COUNT; index++) {
        tlr_surface_def def = small_shape_def(index);
        for (int32_t size = 0; size < 60; size++) {
            def.width = 1 + size % 10 * (def.hole_size ? 3 : 1), def.height = 1 + size / 10 * 3 / 2;
            if (def.pattern == TLR_HEX) def.layout = (tlr_layout)rng_below(&random, 5);
            if (def.hole_size) def.hole_size = rng_between(&random, 1, 4);
            def.hole_spacing = def.hole_size + 2;
            check_strip_or_nearest(def);
        }
    }
}

static void thin_flat_surfaces_know_their_topology(void **state) {
    (void)state;
    for (int mix = 0; mix < 4 * 3 * 5 * 5 * 5; mix++) {
        static const int32_t sides[] = {1, 2, 3, 4, 6};
        tlr_surface_def def = TLR_SURFACE_DEF;
        def.shape = (tlr_shape)(mix % 4), def.pattern = (tlr_pattern)(mix / 4 % 3);
        def.layout = (tlr_layout)(mix / 12 % 5), def.levels = 1 + mix % 7 / 6;
        def.width = sides[mix / 60 % 5], def.height = sides[mix / 300];
        tlr_surface *surface;
        if (tlr_surface_create(&def, &surface) < 0) continue;
        oracle_shape found = oracle_topology(surface);
        assert_topology_equal(tlr_surface_topology(surface), &found.topology);
        tlr_surface_destroy(surface);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_has_its_row_of_the_table),
        cmocka_unit_test(small_strips_close_or_name_a_size_that_does),
        cmocka_unit_test(thin_flat_surfaces_know_their_topology),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
