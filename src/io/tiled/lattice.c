/* Creates the world for a map's orientation, and the tlr_screen that matches Tiled's pixels. */
#include <math.h>
#include <stdlib.h>

#include "io/tiled/rules.h"

const char *const tlri_tmx_orientations[] = {"orthogonal", "isometric", "oblique",
                                             "staggered",  "hexagonal", NULL};

void tlri_tmx_set_geometry(tmx_map *map, tmx_geometry geometry) {
    map->grid.geometry = geometry;
    map->api.orientation = tlri_tmx_orientations[geometry.orientation];
    map->api.tile_width = geometry.width;
    map->api.tile_height = geometry.height;
}

/* Gives the pixels from one row or column of a staggered grid to the next. */
static double pitch_of(const tlr_screen *screen, bool columns) {
    return ((columns ? screen->cell_width : screen->cell_height) + screen->hex_side) / 2.0;
}

/* Tiled rounds the slanted part of each axis down to whole pixels. */
static void size_staggered(tmx_geometry tile, tlr_screen *screen) {
    int32_t *staggered = tile.shifts_columns ? &screen->cell_width : &screen->cell_height;
    int32_t *other = tile.shifts_columns ? &screen->cell_height : &screen->cell_width;
    int32_t slant = (*staggered - tile.hex_side) / 2;
    screen->hex_side = slant < 0 ? tile.hex_side + slant : tile.hex_side;
    *staggered = screen->hex_side + (slant < 0 ? 0 : 2 * slant);
    *other -= *other % 2;
}

void tlri_tmx_size_tiles(tmx_reading *reading) {
    tmx_grid *grid = &reading->map->grid;
    const tmx_geometry tile = grid->geometry;
    const tmx_part *first = reading->map->parts.items[0];
    tlr_screen screen = TLR_SCREEN;
    screen.cell_width = tile.width, screen.cell_height = tile.height;
    screen.skew_x = tile.skew_x, screen.skew_y = tile.skew_y;
    screen.hex_side = 0;
    double width = tile.width, height = tile.height;
    grid->projection = (tmx_matrix){{1, tile.skew_y / width}, {tile.skew_x / height, 1}, {0, 0}};
    if (tile.orientation == TMX_ISOMETRIC) {
        /* Isometric objects measure both axes in tile heights. */
        screen.projection = TLR_ISOMETRIC;
        grid->projection = (tmx_matrix){
            {width / height / 2, 0.5}, {-width / height / 2, 0.5}, {first->isometric_top, 0}};
    }
    if (tile.orientation == TMX_HEXAGONAL) grid->pattern = TLR_HEX;
    if (tile.orientation >= TMX_STAGGERED) size_staggered(tile, &screen);
    if (!screen.cell_width || !screen.cell_height)
        TMX_BAD(reading->document, NULL, "staggered tiles must be at least 2 pixels each way");
    grid->tile_screen = screen;
}

static void place_staggered(tmx_grid *grid, int32_t x, int32_t y) {
    tlr_screen *screen = &grid->tile_screen;
    bool columns = grid->geometry.shifts_columns;
    bool even = (tmx_stagger_offset(grid->tiles.layout, 1) ^ (columns ? x : y)) & 1;
    grid->tiles.layout = tmx_layout_of(columns, even);
    double other = columns ? screen->cell_height : screen->cell_width;
    double pitch = pitch_of(screen, columns), shift = even ? other / 2 : 0;
    screen->origin = (tlr_point){x * (columns ? pitch : other), y * (columns ? other : pitch)};
    grid->first_tile_corner =
        (tlr_point){screen->origin.x + (columns ? 0 : shift),
                    screen->origin.y + (columns ? shift : 0) + screen->cell_height};
}

/* Makes Tiled's tile x,y the first tile of the world. */
static void place_tiles(tmx_grid *grid, int32_t x, int32_t y) {
    tlr_screen *screen = &grid->tile_screen;
    double width = screen->cell_width, height = screen->cell_height;
    grid->origin_tile = tmx_site_at(grid->tiles.layout, x, y);
    if (grid->tiles.layout) {
        place_staggered(grid, x, y);
    } else if (screen->projection == TLR_ISOMETRIC) {
        screen->origin =
            (tlr_point){grid->projection.origin.x + (x - y) * width / 2, (x + y) * height / 2};
        grid->first_tile_corner =
            (tlr_point){screen->origin.x - width / 2, screen->origin.y + height};
    } else {
        screen->origin = (tlr_point){x * width + (double)y * screen->skew_x,
                                     y * height + (double)x * screen->skew_y};
        grid->first_tile_corner =
            (tlr_point){screen->origin.x + screen->skew_x, screen->origin.y + height};
    }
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
    if (parts % 2 == 0) grid->cells.layout = tmx_layout_of(columns, true);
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

/* Gives the centre of cell 0,0 of a staggered screen whose origin is 0,0. */
static tlr_point first_staggered_centre(const tlr_screen *screen, tlr_layout layout) {
    bool columns = tmx_shifts_columns(layout), even = tmx_stagger_offset(layout, 1);
    return (tlr_point){screen->cell_width * (even && !columns ? 1 : 0.5),
                       screen->cell_height * (even && columns ? 1 : 0.5)};
}

tmx_matrix tlri_tmx_tile_lattice(const tmx_grid *grid, tlr_layout layout) {
    const tlr_screen *screen = &grid->tile_screen;
    if (layout) return lattice_of(screen, layout, first_staggered_centre(screen, layout));
    tmx_matrix corners = lattice_of(screen, layout, grid->projection.origin);
    corners.origin = tmx_apply(corners, (tlr_point){0.5, 0.5});
    return corners;
}

/* Gives 1 for a point on the outline of a diamond or hex round 0,0, and less for one inside. */
static double staggered_norm(const tlr_screen *screen, bool columns, tlr_point at) {
    double length = columns ? screen->cell_width : screen->cell_height;
    double breadth = columns ? screen->cell_height : screen->cell_width;
    double along = fabs(columns ? at.x : at.y), across = fabs(columns ? at.y : at.x);
    return 2 * fmax(across / breadth,
                    (along + across * (length - screen->hex_side) / breadth) / length);
}

tmx_site tlri_tmx_tile_under(const tmx_grid *grid, tlr_layout layout, tlr_point pixel) {
    tmx_matrix lattice = tlri_tmx_tile_lattice(grid, layout);
    tlr_point at = tmx_apply(tmx_inverse(lattice), pixel);
    tlr_point middle = {floor(at.x + 0.5), floor(at.y + 0.5)}, nearest = middle;
    double best = INFINITY;
    for (int index = 0; layout && index < 9; index++) {
        int column = index % 3 - 1, row = index / 3 - 1;
        tlr_point site = {middle.x + column, middle.y + row}, centre = tmx_apply(lattice, site);
        double norm = staggered_norm(&grid->tile_screen, tmx_shifts_columns(layout),
                                     (tlr_point){pixel.x - centre.x, pixel.y - centre.y});
        if (norm < best) best = norm, nearest = site;
    }
    return (tmx_site){(int32_t)fmin(fmax(nearest.x, -0x1p28), 0x1p28),
                      (int32_t)fmin(fmax(nearest.y, -0x1p28), 0x1p28)};
}

/* Rounds to the nearest whole cell, with halves rounded towards zero. */
static int32_t whole_cells(double cells) {
    return (int32_t)copysign(fmin(ceil(fabs(cells) - 0.5 - 1e-9), 0x1p29), cells);
}

tmx_site tlri_tmx_layer_shift(const tmx_map *map, const tmx_layer *layer) {
    tlr_point offset = tmx_apply_linear(map->grid.to_lattice, tmx_own_offset(layer));
    return (tmx_site){whole_cells(offset.x), whole_cells(offset.y)};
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
    const tmx_map *map = reading->map;
    char levels[32] = "";
    if (map->grid.levels > 1)
        (void)snprintf(levels, sizeof levels, " on %d levels", map->grid.levels);
    TMX_OVER_LIMIT(reading->document, NULL, "%d by %d tiles%s%s are past the limit of 2^28 cells",
                   map->grid.tiles.width, map->grid.tiles.height, levels,
                   map->api.subdivide > 1 ? ", subdivided," : "");
}

void tlri_tmx_make_world(tmx_reading *reading, tlri_loading *loading) {
    const tmx_document *document = reading->document;
    tmx_map *map = reading->map;
    tmx_grid *grid = &map->grid;
    int64_t parts = map->api.subdivide;
    if ((int64_t)grid->tiles.width * grid->tiles.height >
        TLR_MAX_TILED_CELLS / (parts * parts * grid->levels))
        refuse_size(reading);
    if (llabs(map->api.x * parts) > INT32_MAX / 2 || llabs(map->api.y * parts) > INT32_MAX / 2)
        TMX_OVER_LIMIT(document, NULL, "the tiles lie too far from 0,0 to be subdivided");
    if (tmx_failed(document)) return;
    place_tiles(grid, map->api.x, map->api.y);
    lay_out_cells(map, &grid->tile_screen);

    tlr_surface_def def = definition_of(grid->pattern, grid->cells);
    def.levels = grid->levels;
    tlr_status status = tlri_loading_create(loading, def);
    if (status >= 0)
        status = tlri_loading_check_edit(loading, 0,
                                         tlr_world_set_origin(loading->world,
                                                              (int32_t)(map->api.x * parts),
                                                              (int32_t)(map->api.y * parts)));
    *document->status = status;
    if (status < 0) return;

    tlr_error error;
    tlr_point first = {0, 0};
    tlr_screen screen = grid->screen;
    screen.error = &error;
    if (tlr_cell_to_pixel(tlr_world_surface(loading->world), &screen, 0, &first) < 0) {
        TMX_BAD(document, NULL, "%s", error.message);
        return;
    }
    double scale = map->api.screen_scale;
    grid->to_lattice = tmx_compose(tmx_scaling(scale, scale, (tlr_point){0, 0}),
                                   tmx_inverse(lattice_of(&screen, grid->cells.layout, first)));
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

    tmx_matrix lattice =
        lattice_of(&cells, grid->cells.layout, first_staggered_centre(&cells, grid->cells.layout));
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
