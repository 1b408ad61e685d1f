/* How true views of curved surfaces are. It prints the figures of docs/views.md. */
#include "support/shapes.h"

#include <math.h>
#include <stdio.h>

#include <tilelore/surface_geometry.h>
#include <tilelore/view.h>

enum { CENTRES = 16 };
static const double pi = 3.14159265358979323846;

static tlr_cell nth_centre(const tlr_surface *surface, uint32_t n) {
    return n * 2654435761U % tlr_surface_describe(surface)->cell_count;
}

static double mean_step(const tlr_surface *surface) {
    double sum = 0, count = 0;
    for (tlr_cell cell = 0; cell < tlr_surface_describe(surface)->cell_count; cell++) {
        for (uint32_t slot = 0; slot < tlr_surface_degree(surface, cell); slot++, count++) {
            tlr_vector a, b;
            assert_ok(tlr_surface_position(surface, cell, &a));
            assert_ok(
                tlr_surface_position(surface, tlr_surface_step(surface, cell, slot).cell, &b));
            sum += hypot(hypot(a.x - b.x, a.y - b.y), a.z - b.z);
        }
    }
    return sum / count;
}

/* The textbook's azimuthal equidistant projection, in radians, with y down. */
static tlr_point azimuthal(const tlr_surface *sphere, tlr_cell centre, tlr_cell cell) {
    double latitude[2], longitude[2];
    for (int i = 0; i < 2; i++) {
        assert_ok(tlr_surface_latitude(sphere, i ? cell : centre, &latitude[i]));
        assert_ok(tlr_sphere_longitude(sphere, i ? cell : centre, &longitude[i]));
    }
    double from = latitude[0] * pi / 180, to = latitude[1] * pi / 180,
           east = (longitude[1] - longitude[0]) * pi / 180;
    double arc = acos(fmin(1, sin(from) * sin(to) + cos(from) * cos(to) * cos(east)));
    double bearing =
        atan2(cos(to) * sin(east), cos(from) * sin(to) - sin(from) * cos(to) * cos(east));
    return (tlr_point){arc * sin(bearing), -arc * cos(bearing)};
}

/* In steps, out to 60 degrees, after the best rotation. */
static double error_of(const tlr_surface *sphere, const tlr_view *view, double radius) {
    double along = 0, across = 0, squares = 0, count = 0;
    for (tlr_cell cell = 0; cell < tlr_surface_describe(sphere)->cell_count; cell++) {
        tlr_point a = azimuthal(sphere, view->tiles[0].cell, cell);
        if (hypot(a.x, a.y) > pi / 3) continue;
        assert_int_not_equal(tlr_view_tile_of(view, cell), TLR_NO_TILE);
        tlr_point b = view->tiles[tlr_view_tile_of(view, cell)].centre;
        a = (tlr_point){a.x * radius, a.y * radius};
        along += a.x * b.x + a.y * b.y, across += a.x * b.y - a.y * b.x;
        squares += a.x * a.x + a.y * a.y + b.x * b.x + b.y * b.y, count++;
    }
    return sqrt(fabs(squares - 2 * hypot(along, across)) / count);
}

static void check_sphere(int32_t radius, tlr_view_projection projection, double allowed) {
    tlr_surface_def def = TLR_SURFACE_DEF;
    def.shape = TLR_SPHERE, def.pattern = TLR_HEX, def.radius = radius;
    tlr_surface *sphere = make_surface(&def);
    tlr_vector pole;
    assert_ok(tlr_surface_position(sphere, 0, &pole));
    double steps = hypot(hypot(pole.x, pole.y), pole.z) / mean_step(sphere), best = INFINITY,
           worst = 0;
    tlr_projector *projector = NULL;
    assert_ok(tlr_projector_create(sphere, NULL, &projector));
    tlr_view_options options = TLR_VIEW_OPTIONS;
    options.width = options.height = 2.5 * steps, options.projection = projection;
    for (uint32_t n = 0; n < CENTRES; n++) {
        const tlr_view *view = NULL;
        assert_ok(tlr_view_create(projector, nth_centre(sphere, n), &options, &view));
        double error = error_of(sphere, view, steps);
        best = fmin(best, error), worst = fmax(worst, error);
        tlr_view_destroy(view);
    }
    printf("%u cells, projection %d: %.4f to %.4f tiles RMS\n",
           tlr_surface_describe(sphere)->cell_count, projection, best, worst);
    assert_true(worst <= allowed);
    tlr_projector_destroy(projector);
    tlr_surface_destroy(sphere);
}

static void spheres_are_near_the_true_projection(void **state) {
    (void)state;
    check_sphere(13, TLR_VIEW_BEST, 0.01);
    check_sphere(13, TLR_VIEW_GRAPH, 0.4);
    check_sphere(26, TLR_VIEW_GRAPH, 0.75);
}

static bool touches(const tlr_tile *tile, const tlr_tile *other) {
    for (const tlr_point *at = tile->polygon; at < tile->polygon + tile->corner_count; at++) {
        double own = hypot(at->x - tile->centre.x, at->y - tile->centre.y);
        if (fabs(own - hypot(at->x - other->centre.x, at->y - other->centre.y)) < 1e-6) return true;
    }
    return false;
}

/* Of the edges of the cells that are two steps or more inside a window of 31 by 21. */
static void check_touching(tlr_surface_def def, double least_percent) {
    tlr_surface *surface = make_surface(&def);
    tlr_projector *projector = NULL;
    assert_ok(tlr_projector_create(surface, NULL, &projector));
    double edges = 0, touching = 0;
    for (uint32_t n = 0; n < 2 * CENTRES; n++) {
        const tlr_view *view = NULL;
        assert_ok(tlr_view_create(projector, nth_centre(surface, n), NULL, &view));
        for (const tlr_tile *tile = view->tiles; tile < view->tiles + view->tile_count; tile++) {
            if (fabs(tile->centre.x) > view->width / 2 - 2 ||
                fabs(tile->centre.y) > view->height / 2 - 2)
                continue;
            edges += tlr_surface_degree(surface, tile->cell);
            for (uint32_t i = 0; i < tile->neighbour_count; i++)
                touching += touches(tile, &view->tiles[tile->neighbours[i]]);
        }
        tlr_view_destroy(view);
    }
    printf("%s: %.2f%% touch\n", shape_text(&def), 100 * touching / edges);
    assert_true(100 * touching >= least_percent * edges);
    tlr_projector_destroy(projector);
    tlr_surface_destroy(surface);
}

static void neighbours_still_touch(void **state) {
    (void)state;
    for (tlr_pattern pattern = TLR_SQUARE; pattern <= TLR_TRIANGLE; pattern++) {
        tlr_surface_def plain = TLR_SURFACE_DEF, def;
        plain.pattern = pattern;
        def = plain, def.shape = TLR_SPHERE, def.radius = 13;
        check_touching(def, 100);
        def = plain, def.shape = TLR_BLOCK, def.width = def.height = def.depth = 20;
        check_touching(def, 100);
        def = plain, def.shape = TLR_DONUT, def.radius = 14, def.tube = 6;
        check_touching(def, 99.1);
        def = plain, def.shape = TLR_KLEIN, def.radius = 30, def.hole_size = 4,
        def.hole_spacing = 20;
        check_touching(def, 96);
        def.holes = TLR_HOLES_TUNNEL;
        check_touching(def, 97);
    }
}

static void check_spacing(const tlr_view *view) {
    for (const tlr_tile *tile = view->tiles; tile < view->tiles + view->tile_count; tile++) {
        for (const tlr_tile *other = view->tiles; other < tile; other++) {
            assert_true(hypot(other->centre.x - tile->centre.x, other->centre.y - tile->centre.y) >
                        0.2);
        }
    }
}

static void a_whole_small_block_is_not_crushed(void **state) {
    (void)state;
    static const int32_t sizes[][3] = {{8, 6, 5}, {30, 2, 2}, {1, 1, 1}};
    for (size_t i = 0; i < 9; i++) {
        tlr_surface_def def = TLR_SURFACE_DEF;
        def.shape = TLR_BLOCK, def.pattern = (tlr_pattern)(TLR_SQUARE + i % 3);
        def.width = sizes[i / 3][0], def.height = sizes[i / 3][1], def.depth = sizes[i / 3][2];
        tlr_surface *block = make_surface(&def);
        tlr_projector *projector = NULL;
        assert_ok(tlr_projector_create(block, NULL, &projector));
        for (uint32_t n = 0; n < CENTRES; n++) {
            const tlr_view *view = NULL;
            tlr_cell centre = nth_centre(block, n);
            assert_ok(tlr_view_create(projector, centre, NULL, &view));
            assert_int_equal(view->tiles[0].neighbour_count, tlr_surface_degree(block, centre));
            check_spacing(view);
            tlr_view_destroy(view);
        }
        tlr_projector_destroy(projector);
        tlr_surface_destroy(block);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spheres_are_near_the_true_projection),
        cmocka_unit_test(neighbours_still_touch),
        cmocka_unit_test(a_whole_small_block_is_not_crushed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
