/* Our geometry against the pictures that Tiled's own tmxrasterizer draws of our maps. */
#include "support/scratch.h"

#include <math.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <tilelore/io_tiled.h>

enum { WIDTH = 7, HEIGHT = 6, MARKER = 0xFF00FF };

typedef struct layout {
    const char *orientation, *axis, *index;
    int width, height, side;
    bool infinite;
} layout;

static const layout layouts[] = {
    {"orthogonal", "y", "odd", 32, 24, 0, false}, {"isometric", "y", "odd", 48, 24, 0, false},
    {"staggered", "y", "odd", 48, 24, 0, false},  {"staggered", "y", "even", 48, 24, 0, false},
    {"staggered", "x", "odd", 48, 24, 0, false},  {"staggered", "x", "even", 32, 32, 0, false},
    {"hexagonal", "y", "odd", 28, 32, 16, false}, {"hexagonal", "y", "even", 36, 32, 6, false},
    {"hexagonal", "x", "odd", 32, 28, 12, false}, {"hexagonal", "x", "even", 40, 24, 24, false},
    {"orthogonal", "y", "odd", 32, 32, 0, true},  {"isometric", "y", "odd", 48, 24, 0, true},
    {"staggered", "y", "odd", 48, 24, 0, true},   {"hexagonal", "x", "even", 32, 28, 16, true}};

typedef struct picture {
    int width, height;
    uint8_t *pixels;
    int left, top; /* where Tiled's pixel 0,0 is */
} picture;

static picture blank_picture(int width, int height) {
    picture made = {width, height, calloc((size_t)width * (size_t)height, 4), 0, 0};
    assert_non_null(made.pixels);
    return made;
}

static void set_pixel(picture *image, int x, int y, uint32_t colour) {
    uint8_t parts[] = {colour >> 16 & 255, colour >> 8 & 255, colour & 255, 255};
    memcpy(image->pixels + 4 * (size_t)(y * image->width + x), parts, 4);
}

/* 0xAARRGGBB, and 0 outside. */
static uint32_t pixel_at(const picture *image, int x, int y) {
    if (x < 0 || y < 0 || x >= image->width || y >= image->height) return 0;
    const uint8_t *at = image->pixels + 4 * (size_t)(y * image->width + x);
    return (uint32_t)at[3] << 24 | (uint32_t)(at[0] << 16 | at[1] << 8 | at[2]);
}

static void save_picture(picture image, const char *name) {
    png_image png = {.version = PNG_IMAGE_VERSION, .format = PNG_FORMAT_RGBA};
    png.width = (uint32_t)image.width, png.height = (uint32_t)image.height;
    assert_true(png_image_write_to_file(&png, scratch_path(name), 0, image.pixels, 0, NULL));
    free(image.pixels);
}

static picture rasterize(const char *name) {
    char map[1024];
    (void)snprintf(map, sizeof map, "%s", scratch_path(name));
    const char *drawn = scratch_path("drawn.png");
    pid_t child = fork();
    if (child == 0) {
        (void)setenv("QT_QPA_PLATFORM", "offscreen", 1);
        (void)execlp("tmxrasterizer", "tmxrasterizer", "--no-smoothing", map, drawn, (char *)NULL);
        _exit(127);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (status != 0) fail_msg("tmxrasterizer, from the package tiled, failed or is missing");
    png_image png = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&png, drawn));
    png.format = PNG_FORMAT_RGBA;
    picture image = blank_picture((int)png.width, (int)png.height);
    assert_true(png_image_finish_read(&png, NULL, image.pixels, 0, NULL));
    for (int at = 0; at < image.width * image.height; at++)
        if (pixel_at(&image, at % image.width, at / image.width) == (0xFF000000 | MARKER))
            image.left = at % image.width, image.top = at / image.width;
    return image;
}

static FILE *start_map(const layout *kind) {
    FILE *file = fopen(scratch_path("map.tmx"), "w");
    assert_non_null(file);
    (void)fprintf(file,
                  "<map orientation='%s' staggeraxis='%s' staggerindex='%s' tilewidth='%d' "
                  "tileheight='%d' hexsidelength='%d' infinite='%d' width='%d' height='%d'>\n",
                  kind->orientation, kind->axis, kind->index, kind->width, kind->height, kind->side,
                  kind->infinite, WIDTH, HEIGHT);
    return file;
}

static void write_layer(FILE *file, const layout *kind, const uint32_t *gids) {
    (void)fprintf(file, "<layer name='tiles' width='%d' height='%d'><data encoding='csv'>", WIDTH,
                  HEIGHT);
    if (kind->infinite)
        (void)fprintf(file, "<chunk x='-3' y='-1' width='%d' height='%d'>", WIDTH, HEIGHT);
    for (int index = 0; index < WIDTH * HEIGHT; index++)
        (void)fprintf(file, "%s%u", index ? "," : "", gids[index]);
    (void)fprintf(file, "%s</data></layer>\n", kind->infinite ? "</chunk>" : "");
}

static tlr_world *load(const char *name, const tlr_tiled_options *tiled,
                       const tlr_file_details **details) {
    tlr_error error;
    tlr_load_options options = TLR_LOAD_OPTIONS;
    options.error = &error, options.details = details, options.tiled = tiled;
    tlr_world *world;
    if (tlr_load(scratch_path(name), &options, &world) < 0) fail_msg("%s", error.message);
    return world;
}

/* One magenta pixel shows where 0,0 is in the picture. */
static picture finish_map(FILE *file) {
    picture marker = blank_picture(1, 1);
    set_pixel(&marker, 0, 0, MARKER);
    save_picture(marker, "marker.png");
    (void)fputs("<imagelayer name='marker'><image source='marker.png'/></imagelayer></map>", file);
    assert_int_equal(fclose(file), 0);
    return rasterize("map.tmx");
}

/* Whether a pixel of a tile's image is in the grid's cell, and not on its very edge. */
static bool is_in_cell(const layout *kind, int x, int y) {
    if (kind->orientation[0] == 'o') return true;
    bool columns = kind->orientation[0] == 'h' && kind->axis[0] == 'x';
    double length = columns ? kind->width : kind->height;
    double breadth = columns ? kind->height : kind->width;
    double along = fabs((columns ? x : y) + 0.5 - length / 2);
    double across = fabs((columns ? y : x) + 0.5 - breadth / 2);
    return along < length / 2 - across * (length - kind->side) / breadth - 0.01;
}

static void check_cells(const layout *kind) {
    picture sheet = blank_picture(kind->width * WIDTH * HEIGHT, kind->height);
    uint32_t gids[WIDTH * HEIGHT] = {0};
    int expected = 0, seen = 0;
    for (int at = 0; at < sheet.width * sheet.height; at++) {
        int x = at % sheet.width, y = at / sheet.width, tile = x / kind->width;
        gids[tile] = (uint32_t)tile + 1;
        if (!is_in_cell(kind, x % kind->width, y)) continue;
        set_pixel(&sheet, x, y, (uint32_t)tile);
        expected++;
    }
    save_picture(sheet, "sheet.png");
    FILE *file = start_map(kind);
    (void)fprintf(file,
                  "<tileset firstgid='1' name='t' tilewidth='%d' tileheight='%d'>"
                  "<image source='sheet.png'/></tileset>\n",
                  kind->width, kind->height);
    write_layer(file, kind, gids);
    picture drawn = finish_map(file);

    const tlr_file_details *details;
    tlr_world *world = load("map.tmx", NULL, &details);
    for (int at = 0; at < drawn.width * drawn.height; at++) {
        int x = at % drawn.width, y = at / drawn.width;
        uint32_t colour = pixel_at(&drawn, x, y);
        if (!colour || (colour & 0xFFFFFF) == MARKER) continue;
        tlr_point pixel = {x - drawn.left + 0.5, y - drawn.top + 0.5};
        tlr_cell cell;
        (void)tlr_pixel_to_cell(tlr_world_surface(world), details->tiled->screen, pixel, 0, false,
                                &cell);
        if (cell != (colour & 0xFFFFFF))
            fail_msg("layout %td: %g,%g is in cell %u, but Tiled draws %u", kind - layouts, pixel.x,
                     pixel.y, cell, colour & 0xFFFFFF);
        seen++;
    }
    assert_in_range(seen, expected - 1, expected);
    free(drawn.pixels);
    tlr_file_details_destroy(details);
    tlr_world_destroy(world);
}

static void every_drawn_pixel_is_in_the_cell_of_its_tile(void **state) {
    (void)state;
    for (size_t index = 0; index < COUNT_OF(layouts); index++) check_cells(&layouts[index]);
}

/* A tile whose image is its collision shape: a triangle with no symmetry. */
static void write_wedge(FILE *file) {
    picture wedge = blank_picture(40, 28);
    for (int at = 0; at < 40 * 28; at++) {
        int x = at % 40, y = at / 40;
        if ((x + 0.5) / 36 + (y + 0.5) / 24 < 1) set_pixel(&wedge, x, y, 0x008000);
    }
    save_picture(wedge, "wedge.png");
    for (int gid = 1; gid <= 2; gid++)
        (void)fprintf(
            file,
            "<tileset firstgid='%d' name='t' tilewidth='40' tileheight='28' %s"
            "<image source='wedge.png'/><tile id='0'><objectgroup><object x='36' y='0'>"
            "<polygon points='0,0 -36,0 -36,24'/></object></objectgroup></tile></tileset>",
            gid, gid == 1 ? ">" : "objectalignment='right'><tileoffset x='7' y='-5'/>");
}

static void write_shapes(FILE *file, const layout *kind, rng *random) {
    uint32_t gids[WIDTH * HEIGHT] = {0};
    for (int index = 0; index < WIDTH * HEIGHT; index++) {
        bool at_an_end = index == 0 || index == WIDTH * HEIGHT - 1;
        if (at_an_end || rng_percent(random, 30))
            gids[index] = rng_below(random, 16) << 28 | (1 + rng_below(random, 2));
    }
    (void)fputs("<group name='outer' offsetx='9' offsety='-4'><group offsety='11'>", file);
    write_layer(file, kind, gids);
    (void)fputs("<objectgroup name='collision' offsetx='-5'>", file);
    static const char *const shapes[] = {
        "width='50' height='24'><ellipse/>", "width='44' height='20'>",
        "><polygon points='0,0 50,-10 20,10 30,45'/>", "gid='1' width='60' height='35'>",
        "gid='2147483650' width='40' height='56'>"};
    /* On an isometric map Tiled draws a frame round an ellipse. */
    for (size_t index = kind->orientation[0] == 'i'; index < COUNT_OF(shapes); index++)
        (void)fprintf(file, "<object x='%d' y='%d' rotation='%d' %s</object>\n",
                      rng_between(random, 20, 120) - 50 * kind->infinite,
                      rng_between(random, 20, 90), rng_between(random, -180, 180), shapes[index]);
    (void)fputs("</objectgroup></group></group>", file);
}

/* How many of the 9 by 9 pixels round a point are painted. */
static int painted_near(const picture *drawn, tlr_point pixel) {
    int count = 0, x = (int)floor(pixel.x) + drawn->left, y = (int)floor(pixel.y) + drawn->top;
    for (int at = 0; at < 81; at++) count += pixel_at(drawn, x + at % 9 - 4, y + at / 9 - 4) != 0;
    return count;
}

/* Outlines are drawn thick, and may fill a narrow gap. */
static bool is_by_a_wall(const tlr_world *world, tlr_cell cell) {
    for (uint32_t slot = 0; slot < 6; slot++)
        if (tlr_world_blocks(world, tlr_surface_step(tlr_world_surface(world), cell, slot).cell) ==
            TLR_BLOCKS_SIGHT)
            return true;
    return false;
}

/* Whether anything is painted within a tile's width and height of a point. */
static bool is_painted_within_a_tile(const picture *drawn, const layout *kind, tlr_point pixel) {
    for (int y = -kind->height; y <= kind->height; y += 4)
        for (int x = -kind->width; x <= kind->width; x += 4)
            if (painted_near(drawn, (tlr_point){pixel.x + x, pixel.y + y})) return true;
    return false;
}

/* With whole tiles for cells, a cell blocks if its centre is painted, and only near paint. */
static void check_whole_cells(const picture *drawn, const layout *kind, tlr_tiled_options options) {
    const tlr_file_details *details;
    options.subdivide = 1;
    tlr_world *world = load("map.tmx", &options, &details);
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        tlr_point at;
        assert_ok(tlr_cell_to_pixel(tlr_world_surface(world), details->tiled->screen, cell, &at));
        if (tlr_world_blocks(world, cell) ? !is_painted_within_a_tile(drawn, kind, at)
                                          : painted_near(drawn, at) == 81)
            fail_msg("layout %td: the whole cell at %g,%g is misread", kind - layouts, at.x, at.y);
    }
    tlr_file_details_destroy(details);
    tlr_world_destroy(world);
}

static void check_shapes(const layout *kind, rng *random) {
    FILE *file = start_map(kind);
    write_wedge(file);
    write_shapes(file, kind, random);
    picture drawn = finish_map(file);

    /* Cells of no tile block both, so the shapes block sight alone. */
    tlr_tiled_rule rules[] = {{TLR_TILED_SOLID, "none", 0},
                              {TLR_TILED_OPAQUE, "shapes", 0},
                              {TLR_TILED_OPAQUE, "collision", 0}};
    tlr_tiled_options options = TLR_TILED_OPTIONS;
    options.rules = rules, options.rule_count = COUNT_OF(rules), options.subdivide = 13;
    const tlr_file_details *details;
    tlr_world *world = load("map.tmx", &options, &details);
    int inside = 0, outside = 0, scale = details->tiled->screen_scale;
    uint32_t on_tiles = 0;
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        uint32_t blocks = tlr_world_blocks(world, cell);
        if (blocks == TLR_BLOCKS_BOTH) continue;
        on_tiles++;
        tlr_point at;
        assert_ok(tlr_cell_to_pixel(tlr_world_surface(world), details->tiled->screen, cell, &at));
        at = (tlr_point){at.x / scale, at.y / scale};
        if (at.x + drawn.left > drawn.width - 4 || at.y + drawn.top > drawn.height - 4) continue;
        int painted = painted_near(&drawn, at);
        if (blocks ? painted == 0 : painted == 81 && !is_by_a_wall(world, cell))
            fail_msg("layout %td: the cell at %g,%g blocks %u", kind - layouts, at.x, at.y, blocks);
        inside += painted == 81, outside += painted == 0;
    }
    /* A centre on the very rim of a map of hexes has no cell. */
    int all = details->tiled->width * details->tiled->height * 13 * 13;
    assert_in_range(on_tiles, all - (kind->side ? details->tiled->width * 13 : 0), all);
    check_whole_cells(&drawn, kind, options);
    assert_true(inside > 100 && outside > 100);
    free(drawn.pixels);
    tlr_file_details_destroy(details);
    tlr_world_destroy(world);
}

static void flipped_tiles_and_turned_objects_block_where_they_are_drawn(void **state) {
    (void)state;
    rng random = {5};
    for (size_t index = 0; index < COUNT_OF(layouts); index++)
        check_shapes(&layouts[index], &random);
}

/* Gives an object's x and y for a pixel. */
static tlr_point unproject(const layout *kind, tlr_point pixel) {
    if (kind->orientation[0] != 'i') return pixel;
    double across = (pixel.x - HEIGHT * kind->width / 2.0) * kind->height / kind->width;
    return (tlr_point){pixel.y + across, pixel.y - across};
}

/* Draws a line round a cell from corner 0 along `count` edges, which alone must become walls. */
static void check_edge_line(const layout *kind, const tlr_surface *surface,
                            const tlr_screen *screen, uint32_t count) {
    const tlr_cell middle = 3 * WIDTH + 3;
    FILE *file = start_map(kind);
    (void)fputs("<objectgroup name='collision'><object><polyline points='", file);
    for (uint32_t corner = 0; corner <= count; corner++) {
        tlr_point at;
        assert_ok(tlr_corner_to_pixel(surface, screen, middle,
                                      corner % tlr_surface_degree(surface, middle), &at));
        (void)fprintf(file, "%g,%g ", unproject(kind, at).x, unproject(kind, at).y);
    }
    (void)fputs("'/></object></objectgroup></map>", file);
    assert_int_equal(fclose(file), 0);
    tlr_world *world = load("map.tmx", NULL, NULL);
    uint32_t walls = 0;
    for (tlr_cell cell = 0; cell < WIDTH * HEIGHT; cell++) {
        assert_int_equal(tlr_world_blocks(world, cell), 0);
        for (uint32_t slot = 0; slot < tlr_surface_degree(surface, cell); slot++) {
            if (tlr_surface_step(surface, cell, slot).cell == TLR_NO_CELL) continue;
            uint32_t blocks = tlr_world_edge_blocks(world, cell, slot);
            walls += blocks != 0;
            if (cell == middle) assert_int_equal(blocks, slot < count ? TLR_BLOCKS_BOTH : 0);
        }
    }
    assert_int_equal(walls, 2 * count);
    tlr_world_destroy(world);
}

static void lines_along_edges_are_edge_walls_on_every_grid(void **state) {
    (void)state;
    for (const layout *kind = layouts; !kind->infinite; kind++) {
        FILE *file = start_map(kind);
        (void)fputs("</map>", file);
        assert_int_equal(fclose(file), 0);
        const tlr_file_details *details;
        tlr_world *world = load("map.tmx", NULL, &details);
        const tlr_surface *surface = tlr_world_surface(world);
        for (uint32_t count = 1; count <= tlr_surface_degree(surface, 0); count++)
            check_edge_line(kind, surface, details->tiled->screen, count);
        tlr_file_details_destroy(details);
        tlr_world_destroy(world);
    }
}

/* Each tile is a mark in the middle of its cell. Returns how many tiles the map has. */
static int write_marked_map(const layout *kind, rng *random, const char *name) {
    uint32_t gids[WIDTH * HEIGHT];
    int count = 0;
    for (int index = 0; index < WIDTH * HEIGHT; index++) {
        gids[index] = rng_below(random, 2);
        count += (int)gids[index];
    }
    FILE *file = start_map(kind);
    (void)fprintf(file,
                  "<tileset firstgid='1' name='t' tilewidth='%d' tileheight='%d'>"
                  "<image source='mark.png'/></tileset>\n",
                  kind->width, kind->height);
    write_layer(file, kind, gids);
    (void)fputs("</map>", file);
    assert_int_equal(fclose(file), 0);
    char written[1024];
    (void)snprintf(written, sizeof written, "%s", scratch_path("map.tmx"));
    assert_int_equal(rename(written, scratch_path(name)), 0);
    return count;
}

/* The second map has the other stagger, and lies an odd number of rows or columns away. */
static void write_world(const layout *kind) {
    bool is_staggered = kind->orientation[0] == 's' || kind->orientation[0] == 'h';
    int x = 9 * kind->width, y = kind->height;
    if (is_staggered && kind->axis[0] == 'y') y = (kind->height + kind->side) / 2;
    if (is_staggered && kind->axis[0] == 'x') x = 17 * (kind->width + kind->side) / 2;
    char text[200];
    (void)snprintf(
        text, sizeof text,
        "{\"maps\":[{\"fileName\":\"a.tmx\"},{\"fileName\":\"b.tmx\",\"x\":%d,\"y\":%d}]}", x, y);
    scratch_write_text("two.world", text);
}

static void check_world(const layout *kind, rng *random) {
    picture mark = blank_picture(kind->width, kind->height);
    for (int at = 0; at < 16; at++)
        set_pixel(&mark, kind->width / 2 - 2 + at % 4, kind->height / 2 - 2 + at / 4, 0x008000);
    save_picture(mark, "mark.png");
    layout other = *kind;
    other.index = kind->index[0] == 'o' ? "even" : "odd";
    int count = write_marked_map(kind, random, "a.tmx") + write_marked_map(&other, random, "b.tmx");
    write_world(kind);
    picture drawn = rasterize("two.world");

    tlr_tiled_options options = TLR_TILED_OPTIONS;
    options.rules = &(tlr_tiled_rule){TLR_TILED_OPAQUE, "tiles", 0}, options.rule_count = 1;
    const tlr_file_details *details;
    tlr_world *world = load("two.world", &options, &details);
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(world); cell++) {
        tlr_point at;
        assert_ok(tlr_cell_to_pixel(tlr_world_surface(world), details->tiled->screen, cell, &at));
        bool is_marked = tlr_world_blocks(world, cell) == TLR_BLOCKS_SIGHT;
        if (is_marked != (pixel_at(&drawn, (int)at.x, (int)at.y) != 0))
            fail_msg("layout %td: the world differs at %g,%g", kind - layouts, at.x, at.y);
        count -= is_marked;
    }
    assert_int_equal(count, 0);
    free(drawn.pixels);
    tlr_file_details_destroy(details);
    tlr_world_destroy(world);
}

static void the_maps_of_a_world_lie_where_they_are_drawn(void **state) {
    (void)state;
    rng random = {3};
    for (const layout *kind = layouts; !kind->infinite; kind++) check_world(kind, &random);
}

/* Tiled draws these only from 1.12 on, so the published rule stands in for a picture. */
static void oblique_cells_shift_with_each_row_and_column(void **state) {
    (void)state;
    scratch_write_text("oblique.tmx",
                       "<map orientation='oblique' skewx='-11' skewy='5' tilewidth='32' "
                       "tileheight='20' infinite='1' width='1' height='1'><layer><data>"
                       "<chunk x='-2' y='3' width='2' height='2'><tile gid='1'/><tile/><tile/>"
                       "<tile gid='1'/></chunk></data></layer><objectgroup name='collision'>"
                       "<object x='-32' y='60' width='32' height='20'/></objectgroup></map>");
    const tlr_file_details *details;
    tlr_world *world = load("oblique.tmx", NULL, &details);
    for (int at = 0; at < 20 * 20; at++) {
        int column = at % 20, row = at / 20;
        double x = -2 + (column + 0.5) / 10, y = 3 + (row + 0.5) / 10;
        tlr_cell cell;
        assert_ok(tlr_pixel_to_cell(tlr_world_surface(world), details->tiled->screen,
                                    (tlr_point){32 * x - 11 * y, 20 * y + 5 * x}, 0, false, &cell));
        assert_int_equal(cell, row / 10 * 2 + column / 10);
        assert_int_equal(tlr_world_blocks(world, cell), cell == 1 ? TLR_BLOCKS_BOTH : 0);
    }
    tlr_file_details_destroy(details);
    tlr_world_destroy(world);
}

static void check_written(tlr_world_def def, int32_t origin, const char *name) {
    rng random = {9};
    tlr_world *world;
    assert_ok(tlr_world_create(&def, &world));
    assert_ok(tlr_world_set_origin(world, origin, origin));
    assert_ok(tlr_world_define_terrain(world, 1, "<\"Côte\" & sea>", TLR_TERRAIN_WATER));
    for (tlr_cell cell = 0; cell < WIDTH * HEIGHT; cell++) {
        assert_ok(tlr_world_set_blocks(world, cell, rng_below(&random, 4)));
        assert_ok(tlr_world_set_terrain(world, cell, rng_below(&random, 2)));
        assert_ok(tlr_world_set_cost(world, cell, (1 + rng_below(&random, 9)) / 3.0));
    }
    assert_ok(tlr_save(world, scratch_path(name), NULL));
    const tlr_file_details *details;
    tlr_world *loaded = load(name, NULL, &details);
    picture drawn = rasterize(name);
    const tlr_surface *surface = tlr_world_surface(loaded);
    assert_int_equal(tlr_surface_describe(surface)->layout, def.layout);
    assert_int_equal(tlr_world_origin(loaded).y, origin);
    assert_string_equal(tlr_world_terrain_name(loaded, 1), tlr_world_terrain_name(world, 1));
    for (tlr_cell cell = 0; cell < WIDTH * HEIGHT; cell++) {
        assert_int_equal(tlr_world_blocks(loaded, cell), tlr_world_blocks(world, cell));
        assert_int_equal(tlr_world_terrain(loaded, cell), tlr_world_terrain(world, cell));
        assert_true(tlr_world_cost(loaded, cell) == tlr_world_cost(world, cell));
        tlr_point at;
        assert_ok(tlr_cell_to_pixel(surface, details->tiled->screen, cell, &at));
        bool is_dark = pixel_at(&drawn, (int)at.x, (int)at.y) == 0xFF394150;
        if (!origin) assert_int_equal(is_dark, tlr_world_blocks(world, cell) == TLR_BLOCKS_BOTH);
    }
    free(drawn.pixels);
    tlr_file_details_destroy(details);
    tlr_world_destroy(loaded);
    tlr_world_destroy(world);
}

static void tiled_draws_a_written_world_and_it_loads_again(void **state) {
    (void)state;
    for (int index = 0; index < 9; index++) {
        tlr_world_def def = TLR_WORLD_DEF;
        def.width = WIDTH, def.height = HEIGHT;
        def.pattern = index < 5 ? TLR_SQUARE : TLR_HEX;
        def.layout = (tlr_layout)(index < 5 ? index : index - 4);
        check_written(def, index % 3 == 2 ? -3 : 0, index % 2 ? "été & co.tmj" : "été & co.tmx");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_drawn_pixel_is_in_the_cell_of_its_tile),
        cmocka_unit_test(flipped_tiles_and_turned_objects_block_where_they_are_drawn),
        cmocka_unit_test(lines_along_edges_are_edge_walls_on_every_grid),
        cmocka_unit_test(the_maps_of_a_world_lie_where_they_are_drawn),
        cmocka_unit_test(oblique_cells_shift_with_each_row_and_column),
        cmocka_unit_test(tiled_draws_a_written_world_and_it_loads_again)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
