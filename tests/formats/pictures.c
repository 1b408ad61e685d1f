/* Pictures are read back, and held against the world that they show. */
#include <cairo/cairo.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <tilelore/draw.h>
#include <tilelore/io.h>

#include "support/scratch.h"
#include "support/worlds.h"

enum { WHITE = 0xFFFFFF, WALL = 0x394150, BLUE = 0x0072B2, GREEN = 0x009E73, RED = 0xD55E00 };

static tlr_world *load(const char *source) {
    tlr_world *world;
    assert_ok(tlr_load(source, NULL, &world));
    return world;
}

static tlr_picture *picture_of(const tlr_world *world) {
    tlr_picture *picture;
    assert_ok(tlr_picture_create(world, &picture));
    return picture;
}

/* Destroys the picture. */
static cairo_surface_t *render_image(tlr_picture *picture, int32_t size) {
    tlr_image_options options = TLR_IMAGE_OPTIONS;
    options.size = size;
    assert_ok(tlr_picture_save(picture, scratch_path("a.png"), &options));
    tlr_picture_destroy(picture);
    cairo_surface_t *image = cairo_image_surface_create_from_png(scratch_path("a.png"));
    assert_in_range(cairo_image_surface_get_width(image), 1, size);
    return image;
}

static uint32_t pixel_at(cairo_surface_t *image, int x, int y) {
    const uint32_t *pixels = (const uint32_t *)cairo_image_surface_get_data(image);
    return pixels[y * (cairo_image_surface_get_stride(image) / 4) + x] & WHITE;
}

/* How many pixels have a colour, or with `others` any other, and the box round them. */
typedef struct pixel_region {
    int count, left, top, right, bottom;
} pixel_region;

static pixel_region find_region(cairo_surface_t *image, uint32_t colour, bool others) {
    pixel_region found = {0, INT32_MAX, INT32_MAX, 0, 0};
    int width = cairo_image_surface_get_width(image),
        height = cairo_image_surface_get_height(image);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            if ((pixel_at(image, x, y) == colour) == others) continue;
            found =
                (pixel_region){found.count + 1, x < found.left ? x : found.left,
                               y < found.top ? y : found.top, x > found.right ? x : found.right, y};
        }
    return found;
}

static pixel_region rendered_region(tlr_picture *picture, int32_t size, uint32_t colour) {
    cairo_surface_t *image = render_image(picture, size);
    pixel_region found = find_region(image, colour, false);
    cairo_surface_destroy(image);
    return found;
}

/* The sheet is symmetric, so the least and the most of the centres add up to its size. */
static tlr_point sheet_size(const tlr_world *world) {
    tlr_point least = {INFINITY, INFINITY}, most = {0, 0}, at;
    for (tlr_cell cell = 0; tlr_surface_centre(tlr_world_surface(world), cell, &at) == TLR_OK;
         cell++) {
        least = (tlr_point){fmin(least.x, at.x), fmin(least.y, at.y)};
        most = (tlr_point){fmax(most.x, at.x), fmax(most.y, at.y)};
    }
    return (tlr_point){least.x + most.x, least.y + most.y};
}

static void walls_are_drawn_where_picking_finds_them(void **state) {
    (void)state;
    rng random = {1};
    for (int kind = 0; kind < 10; kind++) {
        tlr_world_def def = TLR_WORLD_DEF;
        def.width = 7, def.height = 6;
        def.pattern = kind < 5 ? TLR_SQUARE : kind < 9 ? TLR_HEX : TLR_TRIANGLE;
        def.layout = (tlr_layout)(kind < 5 ? kind : (kind - 4) % 5);
        tlr_world *world = make_world(&def);
        for (tlr_cell cell = 0; cell < 42; cell++)
            assert_ok(
                tlr_world_set_blocks(world, cell, rng_percent(&random, 50) * TLR_BLOCKS_BOTH));
        cairo_surface_t *image = render_image(picture_of(world), 400);
        pixel_region sheet = find_region(image, WHITE, true);
        tlr_point size = sheet_size(world);
        int agreeing = 0;
        for (int sample = 0; sample < 1000; sample++) {
            int x = rng_between(&random, sheet.left, sheet.right);
            int y = rng_between(&random, sheet.top, sheet.bottom);
            tlr_point at = {size.x * (x - sheet.left) / (sheet.right - sheet.left),
                            size.y * (y - sheet.top) / (sheet.bottom - sheet.top)};
            tlr_cell cell = tlr_surface_cell_at_point(tlr_world_surface(world), at, 0);
            bool is_wall = cell != TLR_NO_CELL && tlr_world_blocks(world, cell);
            agreeing += is_wall == (pixel_at(image, x, y) >> 16 < 0x90);
        }
        assert_in_range(agreeing, 960, 1000);
        cairo_surface_destroy(image);
        tlr_world_destroy(world);
    }
}

static void a_route_takes_the_short_way_across_a_seam(void **state) {
    (void)state;
    tlr_world *world = load("cylinder:width=20,height=3");
    tlr_picture *picture = picture_of(world);
    tlr_picture_route(picture, (tlr_cell[]){21, 38}, 2, TLR_INK_BLUE);
    cairo_surface_t *image = render_image(picture, 400);
    pixel_region route = find_region(image, BLUE, false);
    assert_true(route.left < 10 && route.right > 375);
    assert_int_not_equal(pixel_at(image, 200, (route.top + route.bottom) / 2), BLUE);
    cairo_surface_destroy(image);
    tlr_world_destroy(world);
}

static pixel_region route_in_view(const tlr_world *world, const tlr_view *view,
                                  const tlr_cell *cells, size_t count) {
    tlr_picture *picture = picture_of(world);
    tlr_picture_set_view(picture, view);
    tlr_picture_route(picture, cells, count, TLR_INK_BLUE);
    return rendered_region(picture, 400, BLUE);
}

static void a_long_leg_shows_in_a_view_where_its_steps_would(void **state) {
    (void)state;
    static const char *const sources[] = {"rectangle:width=20,height=9",
                                          "cylinder:width=20,height=9", "klein:width=20,height=19"};
    const tlr_cell steps[] = {81, 82, 83, 84, 85}, ends[] = {81, 85};
    for (size_t i = 0; i < 2 * COUNT_OF(sources); i++) {
        tlr_world *world = load(sources[i / 2]);
        tlr_projector *projector;
        assert_ok(tlr_projector_create(tlr_world_surface(world), NULL, &projector));
        tlr_view_options options = TLR_VIEW_OPTIONS;
        options.width = options.height = 13, options.north = 30, options.isometric = i % 2;
        const tlr_view *view;
        assert_ok(tlr_view_create(projector, 62, &options, &view));
        pixel_region stepped = route_in_view(world, view, steps, 5);
        pixel_region straight = route_in_view(world, view, ends, 2);
        assert_true(straight.count > 100);
        assert_true(abs(straight.left - stepped.left) + abs(straight.top - stepped.top) +
                        abs(straight.right - stepped.right) +
                        abs(straight.bottom - stepped.bottom) <=
                    4);
        tlr_view_destroy(view);
        tlr_projector_destroy(projector);
        tlr_world_destroy(world);
    }
}

static void a_large_map_is_cropped_to_its_marks(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(5000, 5000);
    tlr_cell wall = tlr_cell_at(world, 4000, 3000);
    assert_ok(tlr_world_set_blocks(world, wall, TLR_BLOCKS_BOTH));
    tlr_picture *picture = picture_of(world);
    tlr_picture_edge(picture, wall + 3, 0, TLR_INK_RED);
    assert_in_range(rendered_region(picture, 300, WALL).count, 64, 200);

    for (tlr_cell cell = 0; cell < 100 * 100; cell++)
        assert_ok(tlr_world_set_blocks(world, cell / 100 * 5000 + cell % 100, TLR_BLOCKS_BOTH));
    pixel_region corner = rendered_region(picture_of(world), 300, WALL);
    assert_true(corner.count >= 25 && corner.right < 12 && corner.bottom < 12);
    tlr_world_destroy(world);
}

static void a_solid_turns_to_show_any_cell(void **state) {
    (void)state;
    const char *shapes[] = {"sphere:radius=3,pattern=hex", "block:width=3,height=4,depth=5",
                            "donut:radius=5,tube=2", "mobius:width=24,height=4"};
    for (size_t shape = 0; shape < COUNT_OF(shapes); shape++) {
        tlr_world *world = load(shapes[shape]);
        uint32_t count = tlr_world_cell_count(world);
        for (tlr_cell cell = 0; cell < count; cell += count / 5) {
            tlr_picture *picture = picture_of(world);
            tlr_picture_marker(picture, cell, ' ', TLR_INK_GREEN);
            /* A hidden marker is pale, so none of its pixels is pure. */
            assert_true(rendered_region(picture, 200, GREEN).count > 0);
        }
        tlr_world_destroy(world);
    }
}

static void a_solid_hides_its_far_side(void **state) {
    (void)state;
    tlr_world *world = load("sphere:radius=2,pattern=hex");
    int count = (int)tlr_world_cell_count(world);
    tlr_picture *picture = picture_of(world);
    for (int cell = 0; cell < count; cell++)
        tlr_picture_marker(picture, (tlr_cell)cell, ' ', TLR_INK_GREEN);
    int shown = rendered_region(picture, 400, GREEN).count;
    picture = picture_of(world);
    tlr_picture_marker(picture, 0, ' ', TLR_INK_GREEN);
    assert_in_range(shown / rendered_region(picture, 400, GREEN).count, count * 3 / 10,
                    count * 2 / 3);
    tlr_world_destroy(world);
}

static void svg_text_is_drawn_in_memory(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(2, 1);
    assert_ok(tlr_world_set_blocks(world, 1, TLR_BLOCKS_BOTH));
    tlr_picture *picture = picture_of(world);
    tlr_picture_caption(picture, "<script>&\x1B\xFF\xEF\xBF\xBF");
    tlr_picture_timed_path(picture, (tlr_cell[]){0, 1}, 2, 1, TLR_INK_RED);
    const char *svg;
    assert_ok(tlr_picture_to_svg(picture, NULL, &svg));
    assert_mentions(svg, "fill=\"#394150\"");
    assert_mentions(svg, ">&#60;script&#62;&#38;\\u001B\\xFF\xEF\xBF\xBD</text>");
    assert_mentions(svg, "<animateMotion");
    assert_string_equal(strstr(svg, "</svg>"), "</svg>\n");
    tlr_picture_destroy(picture);
    tlr_world_destroy(world);

    world = make_rectangle(64, 64);
    picture = picture_of(world);
    tlr_image_options options = TLR_IMAGE_OPTIONS;
    options.size = 100;
    assert_ok(tlr_picture_to_svg(picture, &options, &svg));
    assert_mentions(svg, "base64,Qk");
    assert_mentions(svg, "3Ovx3Ovx3Ovx"); /* the bytes of plain ground, with blue first */
    options.size = 1;
    assert_int_equal(tlr_picture_to_svg(picture, &options, &svg), TLR_ERROR_LIMIT);
    tlr_picture_destroy(picture);
    tlr_world_destroy(world);
}

static void the_side_view_and_captions_lie_under_the_map(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(20, 2);
    tlr_picture *picture = picture_of(world);
    tlr_picture_side_box(picture, (tlr_point){0, 0}, (tlr_point){4, 2}, TLR_INK_GREY, "hill");
    tlr_picture_side_ray(picture, (tlr_point){0, 3}, (tlr_point){9, 3}, TLR_INK_RED);
    tlr_picture_label(picture, 3, "\xFF");
    tlr_picture_caption(picture, "<script>&");
    assert_ok(tlr_picture_save(picture, scratch_path("a.SVG"), NULL));
    void *svg;
    size_t size;
    assert_ok(tlr_load_bytes(scratch_path("a.SVG"), &svg, &size, NULL));
    assert_mentions(svg, "</svg>");
    assert_null(strstr(svg, "<script"));
    free(svg);
    pixel_region ray = rendered_region(picture, 1200, RED);
    assert_true(ray.top > 120 && ray.bottom - ray.top < 4 && ray.right - ray.left > 1000);
    tlr_world_destroy(world);
}

/* Destroys the picture. */
static void assert_prints(tlr_picture *picture, int32_t room, const char *expected) {
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    tlr_print_options options = TLR_PRINT_OPTIONS;
    options.columns = options.rows = room;
    assert_ok(tlr_picture_print(picture, file, &options));
    assert_int_equal(fclose(file), 0);
    assert_string_equal(text, expected);
    free(text);
    tlr_picture_destroy(picture);
}

static void text_shows_ground_and_marks(void **state) {
    (void)state;
    tlr_world *world = world_from_text("......\n.#....\n");
    assert_ok(tlr_world_set_cost(world, 8, 3));
    assert_ok(tlr_world_set_elevation(world, 9, 2));
    assert_ok(tlr_world_set_blocks(world, 10, TLR_BLOCKS_MOVE));
    tlr_picture *picture = picture_of(world);
    tlr_picture_route(picture, (tlr_cell[]){0, 4}, 2, TLR_INK_BLUE);
    tlr_picture_marker(picture, 0, 'A', TLR_INK_GREEN);
    tlr_picture_shade(picture, (tlr_cell[]){5, 11}, (double[]){1, 2}, 2, TLR_INK_SKY);
    assert_prints(picture, 8, "A****o\n.#:2=o\n");
    picture = picture_of(world);
    tlr_picture_light(picture, (tlr_cell[]){1, 7}, 2);
    assert_prints(picture, 8, " .\n #\n");
    tlr_world_destroy(world);

    const char *cases[][2] = {
        {"rectangle:width=2,height=2,pattern=hex,layout=odd-r", ". .\n . .\n"},
        {"rectangle:width=3,height=1,pattern=hex,layout=even-q", "  .\n.   .\n"},
        {"rectangle:width=1,height=1,levels=2", "level 0\n.\nlevel 1\n.\n"},
        {"rectangle:width=32,height=8", "........\n(a character is 4x8 cells)\n"}};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        world = load(cases[index][0]);
        assert_prints(picture_of(world), 8, cases[index][1]);
        tlr_world_destroy(world);
    }
}

static void a_bad_mark_is_reported_and_nothing_is_written(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(3, 3);
    tlr_error error;
    tlr_image_options options = TLR_IMAGE_OPTIONS;
    options.error = &error;
    const char *causes[] = {"off the map", "NULL", "ink", "edge", "ASCII", "levels", "too far"};
    for (size_t fault = 0; fault < COUNT_OF(causes); fault++) {
        tlr_picture *picture = picture_of(world);
        if (fault == 0) tlr_picture_marker(picture, 9, 'A', TLR_INK_RED);
        if (fault == 1) tlr_picture_tint(picture, NULL, 1, TLR_INK_RED);
        if (fault == 2) tlr_picture_marker(picture, 0, 'A', (tlr_ink)99);
        if (fault == 3) tlr_picture_edge(picture, 0, 4, TLR_INK_RED);
        if (fault == 4) tlr_picture_marker(picture, 0, '\n', TLR_INK_RED);
        if (fault >= 5)
            tlr_picture_segment(picture, (tlr_point){0, 0}, (tlr_point){NAN, 0}, fault == 5,
                                TLR_INK_RED);
        assert_int_equal(tlr_picture_save(picture, scratch_path("bad.png"), &options),
                         TLR_ERROR_ARGUMENT);
        assert_mentions(error.message, causes[fault]);
        assert_int_not_equal(access(scratch_path("bad.png"), F_OK), 0);
        tlr_picture_destroy(picture);
    }
    tlr_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walls_are_drawn_where_picking_finds_them),
        cmocka_unit_test(a_route_takes_the_short_way_across_a_seam),
        cmocka_unit_test(a_long_leg_shows_in_a_view_where_its_steps_would),
        cmocka_unit_test(a_large_map_is_cropped_to_its_marks),
        cmocka_unit_test(a_solid_turns_to_show_any_cell),
        cmocka_unit_test(a_solid_hides_its_far_side),
        cmocka_unit_test(svg_text_is_drawn_in_memory),
        cmocka_unit_test(the_side_view_and_captions_lie_under_the_map),
        cmocka_unit_test(text_shows_ground_and_marks),
        cmocka_unit_test(a_bad_mark_is_reported_and_nothing_is_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
