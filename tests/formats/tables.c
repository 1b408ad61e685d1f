/* Tables of numbers and PNG images as walls, costs and heights. */
#include <math.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/loading.h"

static tlr_grid_options as(tlr_grid_meaning meaning) {
    tlr_grid_options grid = TLR_GRID_OPTIONS;
    grid.meaning = meaning;
    return grid;
}

/* `values` are the costs or the heights, or NULL. */
static void assert_reads(const char *path, tlr_grid_options grid, const char *walls,
                         const char *values) {
    tlr_world *world = load_grid(path, &grid);
    assert_layer(world, TLR_LAYER_BLOCKS_MOVE, walls);
    assert_layer(world, TLR_LAYER_BLOCKS_SIGHT, walls);
    if (values)
        assert_layer(world, grid.meaning == TLR_GRID_COSTS ? TLR_LAYER_COST : TLR_LAYER_ELEVATION,
                     values);
    tlr_world_destroy(world);
}

static const char *table(const char *text) {
    return scratch_write_text("table.csv", text);
}

/* ---- Tables ---- */

static void walls_are_found_in_any_spelling(void **state) {
    (void)state;
    const char *const spellings[] = {"0,1,0\n0,0,1\n",
                                     "0;1;0\r\n0;0;1",
                                     "0\t1\t0\r0\t0\t1\r",
                                     "0|1|0\n0|0|1\n",
                                     "  0  1  0\n  0  0  1\n",
                                     "0,\t1,\t0\n0,\t0,\t1\n",
                                     "0,1,0,\n0,0,1\n",
                                     "sep=:\n0:1:0\n0:0:1\n",
                                     "\"0\",\"1\",\" 0\"\n\"0\",\"0\",\"1\"\n",
                                     "0.0e+00 1.0e+00 0.0e+00\n-0.0 0.0 2.5e+02\n",
                                     "False,TRUE,false\nFALSE,False,True\n",
                                     "Cave; 2nd floor\n\na,b,c\n0,1,0\n\n0,0,1\n,,\n,,\n",
                                     "Level,2\n0,1,0\n0,0,1\n",
                                     "# 0,1,2\n0,1,0\n0,0,1\n",
                                     ",,,,\n,Caf\xE9,,,\n,0,1,0,\n,0,0,1,\n",
                                     ",0,1,2\n0,0,1,0\n1,0,0,1\n",
                                     "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0,1,0\n\"2\",0,0,1\n",
                                     "row,a,b,c\n\"north, far\",0,1,0\nsouth,0,0,1\n",
                                     ",1,\n,,1\n",
                                     "\t1\t\n\t\t1\n",
                                     "0,1,NaN\n,0,1\n"};
    for (size_t index = 0; index < COUNT_OF(spellings); index++)
        assert_reads(table(spellings[index]), as(TLR_GRID_WALLS), "0 1 0/0 0 1", NULL);
    assert_reads(scratch_write_text("a.TSV", "1\n0\n"), as(TLR_GRID_WALLS), "1/0", NULL);
    assert_reads(table(",,\n,1,\n,,\n"), as(TLR_GRID_WALLS), "0 0 0/0 1 0/0 0 0", NULL);
    assert_reads(table("Isles,\n,\n1,\n,\n2,3\n"), as(TLR_GRID_HEIGHTS), "0 1/1 1/0 0",
                 "1 0/0 0/2 3");
}

static void decimal_marks_are_read_where_they_are_plain(void **state) {
    (void)state;
    const char *const spellings[] = {"1.5,1200\n0.125,2.125\n",
                                     "1,5;1200\n0,125;2,125\n",
                                     "1,5\t1200\n0,125\t2,125\n",
                                     "1.5,\"1200\"\n.125,2.125\n",
                                     "\"1,5\",1200\n\"0,125\",\"2,125\"\n",
                                     "1,5;1200,0\n1,25e-1;2,125\n"};
    for (size_t index = 0; index < COUNT_OF(spellings); index++)
        assert_reads(table(spellings[index]), as(TLR_GRID_COSTS), "0 0/0 0",
                     "1.5 1200/0.125 2.125");
}

static void options_choose_what_numbers_mean(void **state) {
    (void)state;
    const char *path = table("-1,0,2\n5,,inf\n");
    tlr_grid_options grid = as(TLR_GRID_WALLS);
    assert_reads(path, grid, "1 0 1/1 0 1", NULL);
    assert_noted(path, &grid, "every number but 0 blocks");
    assert_warned(path, &grid, "the numbers vary");
    assert_noted(path, &grid, "1 cells have no number, and are open");
    grid.walls_at = 0;
    assert_reads(path, grid, "0 1 1/1 0 1", NULL);
    grid.invert = true;
    assert_reads(path, grid, "1 0 0/0 1 0", NULL);
    assert_noted(path, &grid, "numbers below 0 block");

    grid = as(TLR_GRID_COSTS);
    assert_reads(path, grid, "1 1 0/0 1 1", "1 1 2/5 1 1");
    grid.walls_at = 5, grid.scale = 0.25;
    assert_reads(path, grid, "1 1 0/1 1 1", "1 1 0.5/1 1 1");

    grid = as(TLR_GRID_HEIGHTS);
    assert_reads(path, grid, "0 0 0/0 1 1", "-1 0 2/5 0 0");
    grid.walls_at = 5, grid.scale = 1.3, grid.invert = true;
    assert_reads(path, grid, "0 0 0/1 1 1", "1 0 -3/-7 0 0");
    assert_noted(path, &grid, "3 heights were rounded");

    path = table("0,1,2\n1,0,0\n2,0,0\n");
    assert_warned(path, NULL, "the first row counts up");
}

static void low_ground_becomes_water(void **state) {
    (void)state;
    tlr_grid_options grid = as(TLR_GRID_HEIGHTS);
    grid.sea_level = 1;
    tlr_world *world = load_grid(table("-1,0,1\n5,,0\n"), &grid);
    assert_layer(world, TLR_LAYER_TERRAIN, "1 1 0/0 0 1");
    assert_layer(world, TLR_LAYER_BLOCKS_MOVE, "1 1 0/0 1 1");
    assert_layer(world, TLR_LAYER_BLOCKS_SIGHT, "0 0 0/0 1 0");
    assert_int_equal(tlr_world_terrain_flags(world, 1), TLR_TERRAIN_WATER);
    tlr_world_destroy(world);
}

static void bad_tables_are_refused_with_the_cause(void **state) {
    (void)state;
    const char *const tables[][2] = {
        {"", "no row of numbers"},
        {"a,b\n", "no row of numbers"},
        {"0,1,0\n0,1\n0,1,0\n", "line 2: the row has 2 cells, but line 1 has 3"},
        {"0,1\n0,y\n", "line 2: column 2 holds 'y'"},
        {"1;1.200,5\n", "line 1: column 2 holds '1.200,5', which is not a plain number"},
        {"1.5,\"1,200\"\n", "line 1: the mark in '1,200' may be decimal"},
        {"1,5\t1.200\n", "'1,5' has a decimal comma, but '1.200'"},
        {"(1),(2)\n1,2\n", "line 1: column 1 holds '(1)'"},
        {"O,1,0\n0,1,0\n", "line 1: column 1 holds 'O'"},
        {"#DIV/0!,1\n0,1\n", "line 1: column 1 holds '#DIV/0!'"},
        {"0,1\n1,0\nSource: a survey\n", "line 3: column 1 holds 'Source"},
        {"1;1.2.3\n", "'1.2.3'"},
        {"1,\"2\n", "'\"2'"},
        {"1;1,234\n", "line 1: the mark in '1,234' may be decimal"},
        {"1;1.234\n", "line 1: the mark in '1.234' may be decimal"},
        {"1.5;2\n1,5;2\n", "line 2: '1,5' has a decimal comma, but '1.5' in line 1"},
        {"1,10001\n", "line 1: column 2 holds '10001', but after scaling a cost is from"}};
    tlr_grid_options grid = as(TLR_GRID_COSTS);
    for (size_t index = 0; index < COUNT_OF(tables); index++)
        assert_grid_refused(table(tables[index][0]), &grid, tables[index][1]);
    grid = as(TLR_GRID_HEIGHTS);
    assert_grid_refused(table("1e30\n"), &grid, "within 2^24");
}

static void rows_of_any_format_take_a_pattern_and_a_wrap(void **state) {
    (void)state;
    const char *const files[][2] = {{"a.csv", "0,0,0\n0,1,0\n"},
                                    {"a.txt", "...\n.#.\n"},
                                    {"a.map", "height 2\nwidth 3\nmap\n...\n.@.\n"}};
    tlr_grid_options grid = TLR_GRID_OPTIONS;
    grid.shape = TLR_CYLINDER, grid.pattern = TLR_HEX, grid.layout = TLR_EVEN_R;
    for (size_t index = 0; index < COUNT_OF(files); index++) {
        tlr_world *world = load_grid(scratch_write_text(files[index][0], files[index][1]), &grid);
        const tlr_surface_info *info = tlr_surface_describe(tlr_world_surface(world));
        assert_true(info->wraps_x && !info->wraps_y);
        assert_true(info->pattern == TLR_HEX && info->layout == TLR_EVEN_R);
        assert_layer(world, TLR_LAYER_BLOCKS_MOVE, "0 0 0/0 1 0");
        tlr_world_destroy(world);
    }
    assert_grid_refused("sphere:radius=2", &grid, "of its own");
    grid.layout = TLR_ODD_Q;
    assert_grid_refused(table("0,0,0\n"), &grid, "odd");
}

static void bad_options_are_refused_with_the_cause(void **state) {
    (void)state;
    const char *const causes[] = {"struct_size", "flat",      "meaning",   "finite",   "above 0",
                                  "a scale is",  "sea level", "one pixel", "an image", "inverted"};
    tlr_grid_options grids[COUNT_OF(causes)];
    for (size_t index = 0; index < COUNT_OF(grids); index++) grids[index] = as(TLR_GRID_WALLS);
    grids[0].struct_size = 0;
    grids[1].shape = TLR_SPHERE;
    grids[2].meaning = (tlr_grid_meaning)3;
    grids[3].walls_at = NAN;
    grids[4].scale = 0;
    grids[5].scale = 2;
    grids[6].sea_level = 2;
    grids[7].cell_pixels = 0;
    grids[8].cell_pixels = 2;
    grids[9].meaning = TLR_GRID_COSTS, grids[9].invert = true;
    for (size_t index = 0; index < COUNT_OF(grids); index++)
        assert_grid_refused(table("1\n"), &grids[index], causes[index]);
    assert_grid_refused(scratch_write_text("a.txt", "#\n"), &grids[9], "an image or a table");
}

/* ---- Images ---- */

typedef struct png_kind {
    int colour, depth;
    bool interlaced;
} png_kind;

/* Two rows, with a byte for each sample of 8 bits or fewer. Its gamma must change nothing. */
static const char *write_png(png_kind kind, uint32_t width, const char *samples) {
    const char *path = scratch_path("image.PNG");
    FILE *file = fopen(path, "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, width, 2, kind.depth, kind.colour, kind.interlaced, 0, 0);
    png_set_gAMA(png, info, 0.3);
    if (kind.colour == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, (png_color[]){{0, 0, 0}, {255, 255, 255}, {0, 0, 200}}, 3);
        png_set_tRNS(png, info, (png_byte[]){0}, 1, NULL);
    }
    size_t row_bytes = (size_t)width * png_get_channels(png, info) * (kind.depth > 8 ? 2 : 1);
    png_set_rows(png, info, (png_bytep[]){(png_bytep)samples, (png_bytep)samples + row_bytes});
    png_write_png(png, info, PNG_TRANSFORM_PACKING, NULL);
    png_destroy_write_struct(&png, &info);
    assert_int_equal(fclose(file), 0);
    return path;
}

static const png_kind grey = {PNG_COLOR_TYPE_GRAY, 8, false};

static void dark_pixels_block_in_every_kind_of_image(void **state) {
    (void)state;
    const struct {
        png_kind kind;
        const char *samples, *heights;
    } images[] = {
        {{PNG_COLOR_TYPE_GRAY, 1, false}, "\0\1\1\0", "0 255/255 0"},
        {{PNG_COLOR_TYPE_GRAY, 4, true}, "\7\10\17\0", "119 136/255 0"},
        {grey, "\x7F\x80\xFF\0", "127 128/255 0"},
        {{PNG_COLOR_TYPE_GRAY, 16, true}, "\x7F\xFF\x80\0\xFF\xFE\1\2", "32767 32768/65534 258"},
        {{PNG_COLOR_TYPE_GRAY_ALPHA, 8, false}, "\x20\x80\xF0\xFF\0\x7F\0\xFF", "32 240/0 0"},
        {{PNG_COLOR_TYPE_PALETTE, 2, false}, "\2\1\0\2", "23 255/0 23"},
        {{PNG_COLOR_TYPE_RGB, 8, false}, "\xFF\0\0\0\xFF\0\xFF\xFF\xFF\0\0\xFF", "76 150/255 29"},
        {{PNG_COLOR_TYPE_RGB_ALPHA, 16, false},
         "\1\0\1\0\1\0\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\0\0\0\0\0\0\0\xFF\0\0\0\0\0\0\x80\0",
         "256 65535/0 0"}};
    for (size_t index = 0; index < COUNT_OF(images); index++) {
        png_kind kind = images[index].kind;
        const char *path = write_png(kind, 2, images[index].samples);
        bool clear = kind.colour & PNG_COLOR_MASK_ALPHA || kind.colour == PNG_COLOR_TYPE_PALETTE;
        assert_reads(path, as(TLR_GRID_WALLS), "1 0/0 1", NULL);
        assert_reads(path, as(TLR_GRID_HEIGHTS), clear ? "0 0/1 0" : "0 0/0 0",
                     images[index].heights);
    }
}

static void options_choose_what_pixels_mean(void **state) {
    (void)state;
    const char *path = write_png(grey, 3, "\0\x33\x66\x99\xCC\xFF");
    tlr_grid_options grid = as(TLR_GRID_WALLS);
    assert_noted(path, &grid, "a brightness of 127 or less, out of 255, block");
    grid.invert = true, grid.walls_at = 51;
    assert_reads(path, grid, "0 0 0/0 1 1", NULL);
    grid = as(TLR_GRID_WALLS);
    grid.cell_pixels = 2, grid.walls_at = 204;
    assert_reads(path, grid, "1 0", NULL);

    grid = as(TLR_GRID_COSTS);
    assert_reads(path, grid, "1 0 0/0 0 0", "1 8.2 6.4/4.6 2.8 1");
    grid.scale = 6, grid.walls_at = -1, grid.invert = true;
    assert_reads(path, grid, "0 0 0/0 0 0", "1 2 3/4 5 6");

    grid = as(TLR_GRID_HEIGHTS);
    grid.scale = 0.1, grid.walls_at = 204;
    assert_reads(path, grid, "0 0 0/0 1 1", "0 5 10/15 20 26");
    grid.scale = 1e6;
    assert_grid_refused(path, &grid, "cell 1,0 is outside the limits");
}

static const png_kind colour = {PNG_COLOR_TYPE_RGB, 8, false};

/* Loads with the option `solid`, and checks the walls. The caller destroys the details. */
static const tlr_file_details *load_solid(const char *path, const char *solid, const char *walls) {
    const tlr_file_details *details;
    tlr_load_options options = TLR_LOAD_OPTIONS;
    options.details = &details, options.solid = solid;
    tlr_world *world;
    assert_ok(tlr_load(path, &options, &world));
    assert_layer(world, TLR_LAYER_BLOCKS_MOVE, walls);
    tlr_world_destroy(world);
    return details;
}

static void colours_are_choices(void **state) {
    (void)state;
    const char *path = write_png(colour, 2, "\0\0\0\xFF\0\xFF\0\0\0\x20\x20\xFF");
    const tlr_file_details *details = load_solid(path, NULL, "1 0/1 0");
    assert_true(details->needs_choice && details->warning_count == 1 && details->choice_count == 3);
    assert_mentions(details->warnings[0], "colour \"#000000\" (2 cells, blocks), \"#2020ff\" (1)");
    tlr_choice last = details->choices[2];
    assert_true(last.kind == TLR_CHOICE_COLOUR && last.cell_count == 1 && last.blocks == 0);
    assert_string_equal(last.text, "#ff00ff");
    const tlr_file_details *chosen = load_solid(path, last.selector, "0 1/0 0");
    assert_true(!chosen->needs_choice && chosen->warning_count == 0);
    tlr_file_details_destroy(chosen);
    tlr_file_details_destroy(details);
    tlr_file_details_destroy(load_solid(path, "usual\nFF00FF, #2020FF\nnot:#000000", "0 1/0 1"));

    assert_warned(write_png(grey, 2, "\x10\x70\x90\xF0"), NULL, "costs or heights");
    assert_warned(write_png(grey, 2, "\xFF\xFF\xFF\xFF"), NULL, "nothing blocks");
    assert_warned(write_png(grey, 2, "\0\0\0\0"), NULL, "every cell blocks");
}

static void only_the_commonest_choices_are_listed(void **state) {
    (void)state;
    enum { VALUES = 3000 };
    static char text[VALUES * 5 + 16] = "7,7";
    for (int value = 1; value <= VALUES; value++) (void)sprintf(text + strlen(text), ",%d", value);
    const tlr_file_details *details;
    tlr_load_options options = TLR_LOAD_OPTIONS;
    options.details = &details, options.solid = "2990..";
    tlr_world *world;
    assert_ok(tlr_load(table(text), &options, &world));
    assert_int_equal(tlr_world_count_in_layer(world, TLR_LAYER_BLOCKS_MOVE), 11);
    tlr_world_destroy(world);
    assert_int_equal(details->choice_count, TLR_MAX_CHOICES_OF_KIND);
    assert_string_equal(details->choices[0].selector, "value:7");
    assert_int_equal(details->choices[0].cell_count, 3);
    tlr_file_details_destroy(details);
}

static void bad_images_are_refused_with_the_cause(void **state) {
    (void)state;
    enum { END_CHUNK_BYTES = 12 };
    void *bytes;
    size_t size;
    assert_ok(tlr_load_bytes(write_png(grey, 2, "abcd"), &bytes, &size, NULL));
    for (size_t cut = 0; cut < size - END_CHUNK_BYTES; cut++)
        assert_refused(scratch_write("cut.png", bytes, cut), "cut short");
    ((uint8_t *)bytes)[size - END_CHUNK_BYTES - 1] ^= 1;
    assert_refused(scratch_write("a.png", bytes, size), "CRC");
    free(bytes);
    assert_refused(scratch_write_text("a.png", "GIF89a, renamed"), "not a valid PNG");
    const char huge[] =
        "\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\1\0\0\0\1\0\0\10\0\0\0\0\x49\xEF\x6F\x3F\0\0\0\1IDAT";
    assert_refused(scratch_write("a.png", huge, sizeof huge), "65536 by 65536 is too large");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walls_are_found_in_any_spelling),
        cmocka_unit_test(decimal_marks_are_read_where_they_are_plain),
        cmocka_unit_test(options_choose_what_numbers_mean),
        cmocka_unit_test(low_ground_becomes_water),
        cmocka_unit_test(bad_tables_are_refused_with_the_cause),
        cmocka_unit_test(rows_of_any_format_take_a_pattern_and_a_wrap),
        cmocka_unit_test(bad_options_are_refused_with_the_cause),
        cmocka_unit_test(dark_pixels_block_in_every_kind_of_image),
        cmocka_unit_test(options_choose_what_pixels_mean),
        cmocka_unit_test(colours_are_choices),
        cmocka_unit_test(only_the_commonest_choices_are_listed),
        cmocka_unit_test(bad_images_are_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
