/* Creates the world for a map's orientation, and the tlr_screen that matches Tiled's pixels. */
#include <stdlib.h>

#include "io/tiled/rules.h"

const char *const tlri_tmx_orientations[] = {"orthogonal", "isometric", "oblique",
                                             "staggered",  "hexagonal", NULL};

static tlr_layout layout_of(bool columns, bool even) {
    return columns ? (even ? TLR_EVEN_Q : TLR_ODD_Q) : (even ? TLR_EVEN_R : TLR_ODD_R);
}

/* Gives the pixels from one row or column of a staggered grid to the next. */
static double pitch_of(const tlr_screen *screen, bool columns) {
    return ((columns ? screen->cell_width : screen->cell_height) + screen->hex_side) / 2.0;
}

/* Tiled rounds the slanted part of each axis down to whole pixels. */
static void lay_out_staggered(const tmx_document *document, tmx_map *map, tlr_screen *screen) {
    static const char *const axes[] = {"y", "x", NULL}, *const indices[] = {"odd", "even", NULL};
    const tlri_node *root = document->root;
    tmx_grid *grid = &map->grid;
    bool columns = tlri_tmx_choice(document, root, "staggeraxis", axes);
    bool even = tlri_tmx_choice(document, root, "staggerindex", indices);
    int32_t side = 0, x = map->api.x, y = map->api.y;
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
    grid->first_tile_corner =
        (tlr_point){screen->origin.x + (columns ? 0 : shift),
                    screen->origin.y + (columns ? shift : 0) + screen->cell_height};
}

static int32_t read_skew(const tmx_document *document, const char *key) {
    const int most = TLR_MAX_CELL_PIXELS;
    return (int32_t)tlri_tmx_integer(document, document->root, key, 0, -most, most);
}

/* Gives the screen on which one cell is one whole tile. */
static tlr_screen lay_out_tiles(const tmx_document *document, tmx_map *map) {
    tmx_grid *grid = &map->grid;
    tlr_screen screen = TLR_SCREEN;
    screen.cell_width = map->api.tile_width;
    screen.cell_height = map->api.tile_height;
    screen.hex_side = 0;
    grid->projection = tmx_scaling(1, 1, (tlr_point){0, 0});
    double width = screen.cell_width, height = screen.cell_height;
    if (grid->orientation >= TMX_STAGGERED) {
        lay_out_staggered(document, map, &screen);
    } else if (grid->orientation == TMX_ISOMETRIC) {
        /*
         * Isometric objects measure both axes in tile heights. The top corner of the map lies half
         * a tile to the right for each declared row.
         */
        int64_t rows = tlri_tmx_integer(document, document->root, "height", 0, 0, INT32_MAX);
        int64_t top = rows * screen.cell_width / 2;
        screen.projection = TLR_ISOMETRIC;
        grid->projection =
            (tmx_matrix){{width / height / 2, 0.5}, {-width / height / 2, 0.5}, {(double)top, 0}};
        screen.origin = (tlr_point){(double)top + (map->api.x - map->api.y) * width / 2,
                                    (map->api.x + map->api.y) * height / 2};
        grid->first_tile_corner =
            (tlr_point){screen.origin.x - width / 2, screen.origin.y + height};
    } else {
        if (grid->orientation == TMX_OBLIQUE) {
            screen.skew_x = read_skew(document, "skewx");
            screen.skew_y = read_skew(document, "skewy");
        }
        grid->projection.across.y = screen.skew_y / width;
        grid->projection.down.x = screen.skew_x / height;
        double x = map->api.x, y = map->api.y;
        screen.origin = (tlr_point){x * width + y * screen.skew_x, y * height + x * screen.skew_y};
        grid->first_tile_corner =
            (tlr_point){screen.origin.x + screen.skew_x, screen.origin.y + height};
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

/* Subdivided staggered cells fill the tiles' bounding box, so some at its edge are in no tile. */
static void lay_out_cells(tmx_map *map, const tlr_screen *tiles) {
    tmx_grid *grid = &map->grid;
    int32_t parts = map->api.subdivide, scale = 0;
    do grid->screen = *tiles;
    while (!scale_cells(&grid->screen, ++scale, parts));
    grid->screen.origin = (tlr_point){tiles->origin.x * scale, tiles->origin.y * scale};
    map->api.screen = &grid->screen;
    map->api.screen_scale = scale;

    tlr_layout layout = grid->tiles.layout;
    grid->cells = (tmx_grid_size){grid->tiles.width * parts, grid->tiles.height * parts, layout};
    if (!layout || parts == 1) return;
    bool columns = tmx_shifts_columns(layout);
    int32_t length = columns ? tiles->cell_width : tiles->cell_height;
    int32_t two_pitches = length + tiles->hex_side;
    *(columns ? &grid->cells.height : &grid->cells.width) += parts / 2;
    *(columns ? &grid->cells.width : &grid->cells.height) +=
        ((2 * parts - 1) * length + two_pitches - 1) / two_pitches - parts;
    if (parts % 2 == 0) grid->cells.layout = layout_of(columns, true);
}

/* Gives the transform from lattice sites to the pixels of `screen`. Site (0, 0) is at `first`. */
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

static tlr_surface_def definition_of(tlr_pattern pattern, tmx_grid_size sample) {
    tlr_surface_def def = TLR_SURFACE_DEF;
    def.pattern = pattern;
    def.layout = sample.layout;
    def.width = sample.width;
    def.height = sample.height;
    return def;
}

static void refuse_size(tmx_reading *reading) {
    const tlr_tiled_map *map = &reading->map->api;
    const tmx_grid_size *tiles = &reading->map->grid.tiles;
    TMX_OVER_LIMIT(reading->document, NULL, "%d by %d tiles%s are past the limit of 2^28 cells",
                   tiles->width, tiles->height, map->subdivide > 1 ? ", subdivided," : "");
}

void tlri_tmx_make_world(tmx_reading *reading, tlri_loading *loading) {
    const tmx_document *document = reading->document;
    tmx_map *map = reading->map;
    tmx_grid *grid = &map->grid;
    int64_t parts = map->api.subdivide;
    tlr_screen screen = lay_out_tiles(document, map);
    if (!screen.cell_width || !screen.cell_height)
        TMX_BAD(document, NULL, "staggered tiles must be at least 2 pixels each way");
    if ((int64_t)grid->tiles.width * grid->tiles.height > TLR_MAX_TILED_CELLS / (parts * parts))
        refuse_size(reading);
    if (llabs(map->api.x * parts) > INT32_MAX / 2 || llabs(map->api.y * parts) > INT32_MAX / 2)
        TMX_OVER_LIMIT(document, NULL, "the tiles lie too far from 0,0 to be subdivided");
    if (tmx_failed(document)) return;
    lay_out_cells(map, &screen);

    tlr_status status = tlri_loading_create(loading, definition_of(grid->pattern, grid->cells));
    if (status >= 0)
        status = tlri_loading_check_edit(loading, 0,
                                         tlr_world_set_origin(loading->world,
                                                              (int32_t)(map->api.x * parts),
                                                              (int32_t)(map->api.y * parts)));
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
    double scale = map->api.screen_scale;
    grid->to_lattice = tmx_compose(tmx_scaling(scale, scale, (tlr_point){0, 0}),
                                   inverse_of(lattice_of(&screen, grid->cells.layout, first)));
}

/* Finds the cells of the middle tile of a 5 by 5 sample map, as offsets from the first tile. */
static void rasterize_staggered_tile(tmx_raster *raster, int32_t subdivide) {
    enum { SIDE = 5, MIDDLE = 2 };
    const tmx_grid *grid = raster->grid;
    tlr_screen cells = grid->screen;
    cells.origin = (tlr_point){0, 0};
    tlr_screen tiles = cells;
    (void)scale_cells(&tiles, subdivide, 1);
    tlr_surface *sample = NULL;
    tlr_surface_def def =
        definition_of(grid->pattern, (tmx_grid_size){SIDE, SIDE, grid->tiles.layout});
    raster->status = tlr_surface_create(&def, &sample);

    bool columns = tmx_shifts_columns(grid->cells.layout),
         even = tmx_stagger_offset(grid->cells.layout, 1);
    tlr_point first = {cells.cell_width * (even && !columns ? 1 : 0.5),
                       cells.cell_height * (even && columns ? 1 : 0.5)};
    tmx_matrix lattice = lattice_of(&cells, grid->cells.layout, first);
    tmx_site middle = tmx_site_at(grid->tiles.layout, MIDDLE, MIDDLE);
    for (int32_t v = -subdivide; v < 2 * subdivide && raster->status >= 0; v++) {
        for (int32_t u = -2 * subdivide; u < 2 * subdivide; u++) {
            tlr_point site = {u + middle.u * subdivide, v + middle.v * subdivide};
            tlr_cell tile;
            if (tlr_pixel_to_cell(sample, &tiles, tmx_apply(lattice, site), 0, true, &tile) < 0)
                raster->status = TLR_ERROR_LIMIT;
            if (tile == MIDDLE * SIDE + MIDDLE) tlri_tmx_raster_add(raster, (tmx_site){u, v});
        }
    }
    tlr_surface_destroy(sample);
}

void tlri_tmx_rasterize_first_tile(tmx_raster *raster, int32_t subdivide) {
    if (raster->grid->tiles.layout && subdivide > 1) {
        rasterize_staggered_tile(raster, subdivide);
        return;
    }
    for (int32_t v = 0; v < subdivide; v++)
        for (int32_t u = 0; u < subdivide; u++) tlri_tmx_raster_add(raster, (tmx_site){u, v});
}
