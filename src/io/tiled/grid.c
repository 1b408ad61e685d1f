/* The world that a map's orientation calls for, and the screen that draws it as Tiled does. */
#include <stdlib.h>

#include "io/tiled/rules.h"

const char *const tlri_tmx_orientations[] = {"orthogonal", "isometric", "oblique",
                                             "staggered",  "hexagonal", NULL};

static tlr_layout layout_of(bool columns, bool even) {
    return columns ? (even ? TLR_EVEN_Q : TLR_ODD_Q) : (even ? TLR_EVEN_R : TLR_ODD_R);
}

/* From one row or column of a staggered sheet to the next, in pixels. */
static double pitch_of(const tlr_screen *screen, bool columns) {
    return ((columns ? screen->cell_width : screen->cell_height) + screen->hex_side) / 2.0;
}

/* Tiled rounds the slanted part of each axis down to whole pixels. */
static void lay_staggered(const tmx_document *document, tmx_map *map, tlr_screen *screen) {
    static const char *const axes[] = {"y", "x", NULL}, *const indices[] = {"odd", "even", NULL};
    const json_t *root = document->root;
    tmx_grid *grid = &map->grid;
    bool columns = tlri_tmx_choice(document, root, "staggeraxis", axes);
    bool even = tlri_tmx_choice(document, root, "staggerindex", indices);
    int32_t side = 0, x = map->shown.x, y = map->shown.y;
    if (grid->orientation == TMX_HEXAGONAL) {
        grid->pattern = TLR_HEX;
        side =
            (int32_t)tlri_tmx_integer(document, root, "hexsidelength", 0, 0, TLR_MAX_CELL_PIXELS);
    }
    int32_t *staggered = columns ? &screen->cell_width : &screen->cell_height;
    int32_t *other = columns ? &screen->cell_height : &screen->cell_width;
    int32_t slant = (*staggered - side) / 2;
    screen->hex_side = slant < 0 ? side + slant : side;
    *staggered = screen->hex_side + (slant < 0 ? 0 : 2 * slant);
    *other -= *other % 2;

    even ^= (columns ? x : y) & 1;
    grid->tiles.layout = layout_of(columns, even);
    double pitch = pitch_of(screen, columns), shift = even ? *other / 2.0 : 0;
    screen->origin = (tlr_point){x * (columns ? pitch : *other), y * (columns ? *other : pitch)};
    grid->first_foot = (tlr_point){screen->origin.x + (columns ? 0 : shift),
                                   screen->origin.y + (columns ? shift : 0) + screen->cell_height};
}

static int32_t read_skew(const tmx_document *document, const char *key) {
    const int most = TLR_MAX_CELL_PIXELS;
    return (int32_t)tlri_tmx_integer(document, document->root, key, 0, -most, most);
}

/* The screen of whole tiles. */
static tlr_screen lay_tiles(const tmx_document *document, tmx_map *map) {
    tmx_grid *grid = &map->grid;
    tlr_screen screen = TLR_SCREEN;
    screen.cell_width = map->shown.tile_width;
    screen.cell_height = map->shown.tile_height;
    screen.hex_side = 0;
    grid->projection = tmx_scaling(1, 1, (tlr_point){0, 0});
    double width = screen.cell_width, height = screen.cell_height;
    if (grid->orientation >= TMX_STAGGERED) {
        lay_staggered(document, map, &screen);
    } else if (grid->orientation == TMX_ISOMETRIC) {
        /* Objects count both axes in tile heights, and the declared rows lie left of the top. */
        int64_t rows = tlri_tmx_integer(document, document->root, "height", 0, 0, INT32_MAX);
        int64_t top = rows * screen.cell_width / 2;
        screen.projection = TLR_ISOMETRIC;
        grid->projection =
            (tmx_matrix){{width / height / 2, 0.5}, {-width / height / 2, 0.5}, {(double)top, 0}};
        screen.origin = (tlr_point){(double)top + (map->shown.x - map->shown.y) * width / 2,
                                    (map->shown.x + map->shown.y) * height / 2};
        grid->first_foot = (tlr_point){screen.origin.x - width / 2, screen.origin.y + height};
    } else {
        if (grid->orientation == TMX_OBLIQUE) {
            screen.skew_x = read_skew(document, "skewx");
            screen.skew_y = read_skew(document, "skewy");
        }
        grid->projection.across.y = screen.skew_y / width;
        grid->projection.down.x = screen.skew_x / height;
        double x = map->shown.x, y = map->shown.y;
        screen.origin = (tlr_point){x * width + y * screen.skew_x, y * height + x * screen.skew_y};
        grid->first_foot = (tlr_point){screen.origin.x + screen.skew_x, screen.origin.y + height};
    }
    return screen;
}

/* Multiplies the lengths of a cell by `times` / `parts`. False unless all stay whole. */
static bool scale_cells(tlr_screen *screen, int32_t times, int32_t parts) {
    int32_t *lengths[] = {&screen->cell_width, &screen->cell_height, &screen->hex_side,
                          &screen->skew_x, &screen->skew_y};
    bool whole = true;
    for (size_t index = 0; index < sizeof lengths / sizeof *lengths; index++) {
        whole &= *lengths[index] * times % parts == 0;
        *lengths[index] = *lengths[index] * times / parts;
    }
    return whole;
}

/* Staggered cells fill the same box as the tiles, so some along its edge belong to no tile. */
static void lay_cells(tmx_map *map, const tlr_screen *tiles) {
    tmx_grid *grid = &map->grid;
    int32_t parts = map->shown.subdivide, scale = 0;
    do grid->screen = *tiles;
    while (!scale_cells(&grid->screen, ++scale, parts));
    grid->screen.origin = (tlr_point){tiles->origin.x * scale, tiles->origin.y * scale};
    map->shown.screen = &grid->screen;
    map->shown.screen_scale = scale;

    tlr_layout layout = grid->tiles.layout;
    grid->cells = (tmx_sheet){grid->tiles.width * parts, grid->tiles.height * parts, layout};
    if (!layout || parts == 1) return;
    bool columns = tmx_shifts_columns(layout);
    int32_t length = columns ? tiles->cell_width : tiles->cell_height;
    int32_t two_pitches = length + tiles->hex_side;
    *(columns ? &grid->cells.height : &grid->cells.width) += parts / 2;
    *(columns ? &grid->cells.width : &grid->cells.height) +=
        ((2 * parts - 1) * length + two_pitches - 1) / two_pitches - parts;
    if (parts % 2 == 0) grid->cells.layout = layout_of(columns, true);
}

/* From spots to the pixels of `screen`, where spot (0, 0) is at `first`. */
static tmx_matrix lattice_of(const tlr_screen *screen, tlr_layout layout, tlr_point first) {
    double width = screen->cell_width, height = screen->cell_height;
    if (tmx_shifts_columns(layout))
        return (tmx_matrix){{0, height}, {pitch_of(screen, true), height / 2}, first};
    if (layout) return (tmx_matrix){{width, 0}, {width / 2, pitch_of(screen, false)}, first};
    if (screen->projection == TLR_ISOMETRIC)
        return (tmx_matrix){{width / 2, height / 2}, {-width / 2, height / 2}, first};
    return (tmx_matrix){{width, screen->skew_y}, {screen->skew_x, height}, first};
}

static tmx_matrix inverse_of(tmx_matrix matrix) {
    double area = matrix.across.x * matrix.down.y - matrix.across.y * matrix.down.x;
    tmx_matrix inverse = {{matrix.down.y / area, -matrix.across.y / area},
                          {-matrix.down.x / area, matrix.across.x / area},
                          {0, 0}};
    inverse.origin = tmx_apply(inverse, (tlr_point){-matrix.origin.x, -matrix.origin.y});
    return inverse;
}

static tlr_surface_def definition_of(tlr_pattern pattern, tmx_sheet sheet) {
    tlr_surface_def def = TLR_SURFACE_DEF;
    def.pattern = pattern;
    def.layout = sheet.layout;
    def.width = sheet.width;
    def.height = sheet.height;
    return def;
}

static void refuse_size(tmx_reading *reading) {
    const tlr_tiled_map *map = &reading->map->shown;
    const tmx_sheet *tiles = &reading->map->grid.tiles;
    TMX_TOO_MUCH(reading->document, NULL, "%d by %d tiles%s are past the limit of 2^28 cells",
                 tiles->width, tiles->height, map->subdivide > 1 ? ", subdivided," : "");
}

void tlri_tmx_make_world(tmx_reading *reading, tlri_loading *loading) {
    const tmx_document *document = reading->document;
    tmx_map *map = reading->map;
    tmx_grid *grid = &map->grid;
    int64_t parts = map->shown.subdivide;
    tlr_screen screen = lay_tiles(document, map);
    if (!screen.cell_width || !screen.cell_height)
        TMX_BAD(document, NULL, "staggered tiles must be at least 2 pixels each way");
    if ((int64_t)grid->tiles.width * grid->tiles.height > TLR_MAX_TILED_CELLS / (parts * parts))
        refuse_size(reading);
    if (llabs(map->shown.x * parts) > INT32_MAX / 2 || llabs(map->shown.y * parts) > INT32_MAX / 2)
        TMX_TOO_MUCH(document, NULL, "the tiles lie too far from 0,0 to be subdivided");
    if (tmx_failed(document)) return;
    lay_cells(map, &screen);

    tlr_status status = tlri_loading_create(loading, definition_of(grid->pattern, grid->cells));
    if (status >= 0)
        status = tlri_loading_edited(loading, 0,
                                     tlr_world_set_origin(loading->world,
                                                          (int32_t)(map->shown.x * parts),
                                                          (int32_t)(map->shown.y * parts)));
    *document->status = status;
    if (status < 0) return;

    tlr_error error;
    tlr_point first = {0, 0};
    screen = grid->screen;
    screen.error = &error;
    if (tlr_cell_to_pixel(tlr_world_surface(loading->world), &screen, 0, &first) < 0) {
        TMX_BAD(document, NULL, "%s", error.message);
        return;
    }
    double scale = map->shown.screen_scale;
    grid->to_spots = tmx_then(tmx_scaling(scale, scale, (tlr_point){0, 0}),
                              inverse_of(lattice_of(&screen, grid->cells.layout, first)));
}

/* Finds the cells whose centres lie in a small sheet's middle tile, and moves them to the first. */
static void cover_staggered_tile(tmx_cover *cover, int32_t subdivide) {
    enum { SIDE = 5, MIDDLE = 2 };
    const tmx_grid *grid = cover->grid;
    tlr_screen cells = grid->screen;
    cells.origin = (tlr_point){0, 0};
    tlr_screen tiles = cells;
    (void)scale_cells(&tiles, subdivide, 1);
    tlr_surface *sheet = NULL;
    tlr_surface_def def = definition_of(grid->pattern, (tmx_sheet){SIDE, SIDE, grid->tiles.layout});
    cover->status = tlr_surface_create(&def, &sheet);

    bool columns = tmx_shifts_columns(grid->cells.layout), even = tmx_lag(grid->cells.layout, 1);
    tlr_point first = {cells.cell_width * (even && !columns ? 1 : 0.5),
                       cells.cell_height * (even && columns ? 1 : 0.5)};
    tmx_matrix lattice = lattice_of(&cells, grid->cells.layout, first);
    tmx_spot middle = tmx_spot_at(grid->tiles.layout, MIDDLE, MIDDLE);
    for (int32_t v = -subdivide; v < 2 * subdivide && cover->status >= 0; v++) {
        for (int32_t u = -2 * subdivide; u < 2 * subdivide; u++) {
            tlr_point spot = {u + middle.u * subdivide, v + middle.v * subdivide};
            tlr_cell tile;
            if (tlr_pixel_to_cell(sheet, &tiles, tmx_apply(lattice, spot), 0, true, &tile) < 0)
                cover->status = TLR_ERROR_LIMIT;
            if (tile == MIDDLE * SIDE + MIDDLE) tlri_tmx_cover_add(cover, (tmx_spot){u, v});
        }
    }
    tlr_surface_destroy(sheet);
}

void tlri_tmx_cover_first_tile(tmx_cover *cover, int32_t subdivide) {
    if (cover->grid->tiles.layout && subdivide > 1) {
        cover_staggered_tile(cover, subdivide);
        return;
    }
    for (int32_t v = 0; v < subdivide; v++)
        for (int32_t u = 0; u < subdivide; u++) tlri_tmx_cover_add(cover, (tmx_spot){u, v});
}
