/* A picture as text for a terminal. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <tilelore/world_buildings.h>
#include <tilelore/world_edges.h>

#include "draw/flat_map.h"
#include "draw/renderer.h"
#include "draw/system/cairo_pen.h"

typedef struct glyph {
    char letter; /* 0 where there is no cell */
    tlri_colour ink, paper;
} glyph;

/*
 * One level in characters. A cell takes `wide` by `tall` of them, half of which is the shift of a
 * hex's row or column. On a map that does not fit, one character stands for `skip` cells instead.
 */
typedef struct text_grid {
    const tlri_palette *palette;
    tlri_flat_map map;
    bool colour;
    int32_t level, wide, tall, skip_x, skip_y, width, height;
    glyph *glyphs;
} text_grid;

static int32_t divide_up(int32_t count, int32_t by) {
    return (count - 1) / by + 1;
}

static void fit_grid(text_grid *grid, const tlr_print_options *options) {
    tlri_flat_map *map = &grid->map;
    tlr_layout layout = map->picture->info->layout;
    bool shifted = layout != TLR_LAYOUT_DEFAULT;
    grid->tall = layout == TLR_ODD_Q || layout == TLR_EVEN_Q ? 2 : 1;
    grid->wide = shifted || (options->colour && map->columns <= options->columns / 2) ? 2 : 1;
    if (options->colour && grid->tall == 2 && map->columns < options->columns / 4) grid->wide = 4;
    int32_t columns = (options->columns - shifted) / grid->wide;
    int32_t rows = (options->rows - shifted) / grid->tall;
    if (!options->whole && (map->columns > columns || map->rows > rows))
        tlri_crop_to_marks(map, columns, rows);

    grid->skip_x = grid->skip_y = 1;
    if (map->columns > columns || map->rows > rows) {
        /* A character is twice as tall as it is wide. */
        grid->wide = grid->tall = 1;
        grid->skip_y = (int32_t)fmax(divide_up(map->rows, options->rows),
                                     2.0 * map->columns / options->columns);
        grid->skip_x =
            (int32_t)fmax(divide_up(map->columns, options->columns), divide_up(grid->skip_y, 2));
    }
    grid->width = divide_up(map->columns, grid->skip_x) * grid->wide + 1;
    grid->height = divide_up(map->rows, grid->skip_y) * grid->tall + 1;
}

/* The first character of a cell, or NULL if it is not shown. */
static glyph *glyph_of(const text_grid *grid, tlr_cell cell) {
    const tlri_flat_map *map = &grid->map;
    tlr_coords at = tlr_cell_coords(map->picture->world, cell);
    int32_t x = at.x - map->left, y = at.y - map->top;
    if (at.level != grid->level || x < 0 || y < 0 || x >= map->columns || y >= map->rows)
        return NULL;
    x = x / grid->skip_x * grid->wide;
    y = y / grid->skip_y * grid->tall;
    tlr_layout layout = grid->wide > 1 ? map->picture->info->layout : TLR_LAYOUT_DEFAULT;
    if (layout == TLR_ODD_R || layout == TLR_EVEN_R) x += (at.y & 1) == (layout == TLR_ODD_R);
    if (layout == TLR_ODD_Q || layout == TLR_EVEN_Q) y += (at.x & 1) == (layout == TLR_ODD_Q);
    return &grid->glyphs[y * grid->width + x];
}

static char ground_letter(const text_grid *grid, tlr_cell cell) {
    const tlri_palette *palette = grid->palette;
    const tlr_world *world = palette->picture->world;
    if (tlri_in_shadow(palette, cell)) return ' ';
    if (tlri_is_water(world, cell)) return '~';
    uint32_t blocks = tlr_world_blocks(world, cell);
    if (blocks == TLR_BLOCKS_MOVE && !tlr_world_has_floor(world, cell)) return '/';
    if (tlr_world_door(world, cell, TLR_WHOLE_CELL)) return blocks & TLR_BLOCKS_MOVE ? 'D' : '\'';
    if (blocks) return " =\"#"[blocks];
    if (tlr_world_links(world, cell, NULL, 0)) return '>';
    int32_t rise = tlr_world_elevation(world, cell) - palette->lowest;
    if (rise && palette->highest - palette->lowest <= 9) return (char)('0' + rise);
    double cost = tlr_world_cost(world, cell);
    tlr_edge edges[8];
    size_t count = tlr_world_edges(world, cell, edges, 8);
    for (size_t i = 0; i < count && i < 8; i++)
        if (edges[i].cost != TLR_NO_ROAD) cost = fmin(cost, edges[i].cost);
    return (char)(cost > 1 ? ':' : cost < 1 ? '_' : '.');
}

static void put_cell(const text_grid *grid, tlr_cell cell, glyph look) {
    glyph *first = glyph_of(grid, cell);
    if (!first) return;
    for (int32_t part = 0; part < grid->wide * grid->tall; part++)
        first[part / grid->wide * grid->width + part % grid->wide] =
            (glyph){' ', look.ink, look.paper};
    first[(grid->wide - 1) / 2] = look;
}

static void put_ground(const text_grid *grid, tlr_cell cell) {
    tlri_colour paper = tlri_cell_colour(grid->palette, cell);
    glyph look = {ground_letter(grid, cell), tlri_mix(paper, TLRI_WALL, 0.4), paper};
    if (grid->colour && look.letter == '#') look.letter = ' ';
    put_cell(grid, cell, look);
}

static void put_mark(const text_grid *grid, tlr_cell cell, char letter, tlr_ink ink) {
    put_cell(grid, cell, (glyph){letter, TLRI_PAGE, tlri_ink_colour(ink)});
}

static void put_route(const text_grid *grid, const tlri_mark *route) {
    const tlr_picture *picture = grid->map.picture;
    for (size_t index = 0; index < route->count; index++) {
        tlr_cell to = route->cells[index], from = route->cells[index - (index > 0)];
        put_mark(grid, to, '*', route->ink);
        int32_t level = tlr_cell_coords(picture->world, from).level;
        if (level != tlr_cell_coords(picture->world, to).level) continue;
        tlr_point start = tlri_flat_map_centre(&grid->map, from);
        tlr_point run = tlri_flat_map_offset(&grid->map, from, to);
        int32_t steps = (int32_t)fmin(fmax(fabs(run.x), fabs(run.y)) + 0.5, 4096);
        for (int32_t step = 1; step < steps; step++) {
            tlr_point at = {start.x + run.x * step / steps, start.y + run.y * step / steps};
            put_mark(grid, tlr_surface_cell_at_point(picture->surface, at, level), '*', route->ink);
        }
    }
}

/* Without colour an area needs a letter, and on a scaled map its cells might all be skipped. */
static void put_areas(const text_grid *grid) {
    static const char ink_letters[] = "*++x?o+-";
    for (size_t index = 0; index < grid->palette->overlay_count; index++) {
        const tlri_overlay *overlay = &grid->palette->overlays[index];
        if (grid->skip_x > 1 || grid->skip_y > 1) put_ground(grid, overlay->cell);
        if (grid->colour || overlay->mark->kind == TLRI_LIGHT) continue;
        put_mark(grid, overlay->cell, ink_letters[overlay->mark->ink], overlay->mark->ink);
    }
}

static void fill_grid(const text_grid *grid) {
    const tlri_flat_map *map = &grid->map;
    const tlr_picture *picture = map->picture;
    for (int32_t y = 0; y < map->rows; y += grid->skip_y)
        for (int32_t x = 0; x < map->columns; x += grid->skip_x)
            put_ground(grid, tlr_surface_cell_at(picture->surface, map->left + x, map->top + y,
                                                 grid->level));
    put_areas(grid);
    TLRI_EACH_MARK(route, picture, TLRI_ROUTE) put_route(grid, route);
    TLRI_EACH_MARK(path, picture, TLRI_TIMED_PATH) put_route(grid, path);
    TLRI_EACH_MARK(path, picture, TLRI_TIMED_PATH) put_mark(grid, path->cells[0], '@', path->ink);
    TLRI_EACH_MARK(marker, picture, TLRI_MARKER) {
        put_mark(grid, marker->cells[0], marker->text[0], marker->ink);
    }
}

static void print_colours(FILE *file, tlri_colour ink, tlri_colour paper) {
    (void)fprintf(file, "\033[38;2;%u;%u;%u;48;2;%u;%u;%um", ink >> 16, ink >> 8 & 255, ink & 255,
                  paper >> 16, paper >> 8 & 255, paper & 255);
}

static void print_row(FILE *file, const glyph *row, int32_t count, bool colour) {
    while (count && (!row[count - 1].letter || (!colour && row[count - 1].letter == ' '))) count--;
    for (int32_t x = 0; x < count; x++) {
        bool changes = !x || row[x].ink != row[x - 1].ink || row[x].paper != row[x - 1].paper;
        if (colour && changes && row[x].letter) print_colours(file, row[x].ink, row[x].paper);
        if (colour && changes && !row[x].letter) (void)fputs("\033[0m", file);
        (void)fputc(row[x].letter ? row[x].letter : ' ', file);
    }
    (void)fputs(colour ? "\033[0m\n" : "\n", file);
}

static void print_extent(const text_grid *grid, FILE *file) {
    const tlri_flat_map *map = &grid->map;
    const tlr_surface_info *info = map->picture->info;
    tlr_coords origin = tlr_world_origin(map->picture->world);
    long long left = (long long)origin.x + map->left, top = (long long)origin.y + map->top;
    if (map->columns < info->width || map->rows < info->height)
        (void)fprintf(file, "(showing %lld,%lld to %lld,%lld)\n", left, top,
                      left + map->columns - 1, top + map->rows - 1);
    if (grid->skip_x > 1 || grid->skip_y > 1)
        (void)fprintf(file, "(a character is %dx%d cells)\n", grid->skip_x, grid->skip_y);
}

static tlr_status print_flat(const tlri_palette *palette, FILE *file,
                             const tlr_print_options *options) {
    text_grid grid = {
        .palette = palette, .map = tlri_flat_map_of(palette->picture), .colour = options->colour};
    fit_grid(&grid, options);
    for (int32_t panel = 0; panel < grid.map.level_count; panel++) {
        grid.level = grid.map.levels[panel];
        grid.glyphs = calloc((size_t)grid.width * (size_t)grid.height, sizeof *grid.glyphs);
        if (!grid.glyphs) return TLRI_NO_MEMORY(options->error);
        fill_grid(&grid);
        if (palette->picture->info->levels > 1) (void)fprintf(file, "level %d\n", grid.level);
        for (int32_t y = 0; y < grid.height - (grid.tall == 1 || !grid.colour); y++)
            print_row(file, &grid.glyphs[y * grid.width], grid.width, grid.colour);
        free(grid.glyphs);
    }
    print_extent(&grid, file);
    return TLR_OK;
}

/* Prints two pixels as one half-block character. The terminal's background replaces white. */
static void print_pixel_pair(FILE *file, tlri_colour upper, tlri_colour lower) {
    if (upper != TLRI_PAGE && lower != TLRI_PAGE) {
        print_colours(file, upper, lower);
        (void)fputs("\u2580", file);
    } else if (upper == lower) {
        (void)fputs("\033[0m ", file);
    } else {
        tlri_colour ink = upper == TLRI_PAGE ? lower : upper;
        (void)fprintf(file, "\033[0;38;2;%u;%u;%um%s", ink >> 16, ink >> 8 & 255, ink & 255,
                      ink == upper ? "\u2580" : "\u2584");
    }
}

static tlr_status print_pixels(const tlri_palette *palette, FILE *file,
                               const tlr_print_options *options) {
    enum { MOST_PIXELS = 64 };
    tlri_renderer *renderer;
    int32_t size = (int32_t)fmin(MOST_PIXELS, fmin(options->columns, 2 * options->rows));
    tlr_status status = tlri_renderer_create(palette, size, false, &renderer, options->error);
    if (status < 0) return status;
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, renderer->width, renderer->height + 1);
    tlri_cairo_pen pen = tlri_cairo_pen_open(image, true);
    status = tlri_render(renderer, &pen.pen, options->error);
    status = tlri_cairo_pen_close(&pen, status, options->error);
    cairo_surface_flush(image);
    for (int32_t y = 0; status >= 0 && y < renderer->height; y += 2) {
        for (int32_t x = 0; x < renderer->width; x++)
            print_pixel_pair(file, tlri_pixel_row(image, y)[x] & 0xFFFFFF,
                             tlri_pixel_row(image, y + 1)[x] & 0xFFFFFF);
        (void)fputs("\033[0m\n", file);
    }
    cairo_surface_destroy(image);
    renderer->destroy(renderer);
    return status;
}

tlr_status tlr_picture_print(const tlr_picture *picture, FILE *file,
                             const tlr_print_options *options) {
    enum { LEAST_ROOM = 8, MOST_ROOM = 4096 };
    tlr_print_options chosen = TLR_PRINT_OPTIONS;
    if (!tlri_overlay_options(&chosen, options)) return TLR_ERROR_ARGUMENT;
    tlr_status status = tlri_check_picture(picture, chosen.error);
    if (status < 0) return status;
    if (!file) return TLRI_REFUSE(chosen.error, TLR_ERROR_ARGUMENT, "the file is NULL");
    if (chosen.columns < LEAST_ROOM || chosen.rows < LEAST_ROOM || chosen.columns > MOST_ROOM ||
        chosen.rows > MOST_ROOM)
        return TLRI_REFUSE(chosen.error, TLR_ERROR_ARGUMENT, "columns and rows are from %d to %d",
                           LEAST_ROOM, MOST_ROOM);

    tlri_palette palette;
    status = tlri_palette_init(&palette, picture, chosen.error);
    bool as_letters = picture->info->flat && !picture->view;
    if (status >= 0 && as_letters) status = print_flat(&palette, file, &chosen);
    if (status >= 0 && !as_letters && chosen.colour) status = print_pixels(&palette, file, &chosen);
    tlri_palette_release(&palette);
    if (status < 0 || !ferror(file)) return status;
    return TLRI_REFUSE(chosen.error, TLR_ERROR_FILE, "cannot write the map: %s", strerror(errno));
}
