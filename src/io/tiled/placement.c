/* Computes where Tiled draws objects and tiles, with their flips, rotation and alignment. */
#include <math.h>
#include <stdlib.h>

#include "io/tiled/model.h"

enum { QUARTER_POINTS = 9, CURVE_POINTS = 4 * QUARTER_POINTS };

static const tmx_matrix identity = {{1, 0}, {0, 1}, {0, 0}};

static tmx_matrix rotation_matrix(double degrees, tlr_point then_moved) {
    double angle = fmod(degrees, 360) * TLRI_PI / 180;
    if (angle == 0) return tmx_scaling(1, 1, then_moved);
    return (tmx_matrix){{cos(angle), sin(angle)}, {-sin(angle), cos(angle)}, then_moved};
}

/* Gives the transform from a tile's own pixels to the box of `size` in which it is drawn. */
static tmx_matrix tile_draw_matrix(const tmx_map *map, const tmx_tile *tile, uint32_t flips,
                                   tlr_point size) {
    const tmx_tileset *tileset = tile->tileset;
    tlr_point scale = {size.x / tile->api.width, size.y / tile->api.height};
    if (tileset->keeps_aspect) scale.x = scale.y = fmin(scale.x, scale.y);
    tlr_point middle = {size.x / 2 + tileset->offset.x * scale.x,
                        size.y / 2 + tileset->offset.y * scale.y};
    bool across = flips & TMX_FLIPPED_ACROSS, down = flips & TMX_FLIPPED_DOWN;
    double degrees = 0;
    if (map->grid.geometry.orientation == TMX_HEXAGONAL) {
        degrees = (flips & TMX_FLIPPED_DIAGONALLY ? 60 : 0) + (flips & TMX_TURNED_120 ? 120 : 0);
    } else if (flips & TMX_FLIPPED_DIAGONALLY) {
        /* A quarter turn and a mirror, which keep the bottom left corner of the box in place. */
        degrees = 90;
        across = flips & TMX_FLIPPED_DOWN;
        down = !(flips & TMX_FLIPPED_ACROSS);
        middle.x += (size.y - size.x) / 2;
        middle.y += (size.y - size.x) / 2;
    }
    scale = (tlr_point){across ? -scale.x : scale.x, down ? -scale.y : scale.y};
    tlr_point corner = {-scale.x * tile->api.width / 2, -scale.y * tile->api.height / 2};
    return tmx_compose(tmx_scaling(scale.x, scale.y, corner), rotation_matrix(degrees, middle));
}

tmx_matrix tlri_tmx_tile_matrix(const tmx_map *map, const tmx_tile *tile, uint32_t flips,
                                tlr_point offset) {
    tlr_point size = {tile->api.width, tile->api.height}, bottom_left = map->grid.first_tile_corner;
    if (tile->tileset->drawn_at_grid_size)
        size = (tlr_point){map->api.tile_width, map->api.tile_height};
    tlr_point corner = {bottom_left.x + offset.x, bottom_left.y + offset.y - size.y};
    return tmx_compose(tile_draw_matrix(map, tile, flips, size), tmx_scaling(1, 1, corner));
}

/* Gives the transform from a tile object's box to the map's pixels. */
static tmx_matrix box_matrix(const tmx_map *map, const tlr_tiled_object *object) {
    enum { BOTTOM_LEFT = 7, BOTTOM = 8 };
    const tmx_tile *tile = (const tmx_tile *)object->tile;
    int alignment = tile ? tile->tileset->alignment : 0;
    if (!alignment)
        alignment = map->grid.geometry.orientation == TMX_ISOMETRIC ? BOTTOM : BOTTOM_LEFT;
    int column = (alignment - 1) % 3, row = (alignment - 1) / 3;
    tlr_point corner = {-object->width * column / 2, -object->height * row / 2};
    return tmx_compose(tmx_scaling(1, 1, corner),
                       rotation_matrix(object->rotation, object->anchor));
}

/* Approximates an ellipse or a capsule as a box whose corners are quarter ellipses. */
static void build_curve(const tlr_tiled_object *object, tlr_point *points) {
    tlr_point half = {object->width / 2, object->height / 2};
    tlr_point radius = {fabs(half.x), fabs(half.y)};
    if (object->shape == TLR_TILED_CAPSULE) radius.x = radius.y = fmin(radius.x, radius.y);
    for (int index = 0; index < CURVE_POINTS; index++) {
        int quarter = index / QUARTER_POINTS;
        double angle = (index - quarter) * TLRI_PI / 2 / (QUARTER_POINTS - 1);
        double right = quarter == 0 || quarter == 3 ? 1 : -1, below = quarter < 2 ? 1 : -1;
        points[index] =
            (tlr_point){half.x + right * (fabs(half.x) - radius.x) + radius.x * cos(angle),
                        half.y + below * (fabs(half.y) - radius.y) + radius.y * sin(angle)};
    }
}

static void build_outline(tmx_reading *reading, tmx_object *object, tmx_matrix to_pixels) {
    tlr_tiled_object *api = &object->api;
    bool curved = api->shape == TLR_TILED_ELLIPSE || api->shape == TLR_TILED_CAPSULE;
    bool listed = api->shape == TLR_TILED_POLYGON || api->shape == TLR_TILED_POLYLINE;
    size_t count = listed ? object->point_count : curved ? CURVE_POINTS : 4;
    if (api->shape == TLR_TILED_POINT) count = 1;
    if ((reading->point_count += count) > TMX_MAX_POINTS)
        TMX_OVER_LIMIT(reading->document, NULL, "the objects have more than 2^24 points in all");
    tlr_point *points = tlri_tmx_allocate(reading, count, sizeof *points);
    if (!points) return;
    const tlr_point corners[] = {
        {0, 0}, {api->width, 0}, {api->width, api->height}, {0, api->height}};
    if (curved) build_curve(api, points);
    const tlr_point *own = listed ? object->points : curved ? points : corners;
    for (size_t index = 0; index < count; index++) points[index] = tmx_apply(to_pixels, own[index]);
    api->outline = points;
    api->outline_count = count;
}

/* A shape lies on the ground, so it is projected, and then turned on the screen. */
static tmx_matrix ground_matrix(const tlr_tiled_object *object, tmx_matrix projection) {
    projection.origin = (tlr_point){0, 0};
    return tmx_compose(object->shape == TLR_TILED_TEXT ? identity : projection,
                       rotation_matrix(object->rotation, object->anchor));
}

void tlri_tmx_place_shape(tmx_reading *reading, const tmx_tile *tile, tmx_object *shape) {
    tlr_point grid = tile->tileset->isometric_grid;
    tmx_matrix projection = identity;
    if (grid.y > 0)
        projection = (tmx_matrix){{grid.x / grid.y / 2, 0.5},
                                  {-grid.x / grid.y / 2, 0.5},
                                  {floor(grid.x / 2), tile->api.height - grid.y}};
    shape->api.anchor = tmx_apply(projection, shape->written);
    build_outline(reading, shape, ground_matrix(&shape->api, projection));
}

/* An image on an isometric map stands upright, and most of it is not on the ground. */
static bool stands_upright(const tmx_map *map, const tlr_tiled_object *object) {
    return object->shape == TLR_TILED_TILE && (map->grid.geometry.orientation == TMX_ISOMETRIC ||
                                               map->grid.geometry.orientation == TMX_STAGGERED);
}

static void extend(tlr_point *least, tlr_point *most, tlr_point at, bool first) {
    *least = first ? at : (tlr_point){fmin(least->x, at.x), fmin(least->y, at.y)};
    *most = first ? at : (tlr_point){fmax(most->x, at.x), fmax(most->y, at.y)};
}

static tlr_point place_tile_object(tmx_reading *reading, tmx_object *object) {
    const tmx_map *map = reading->map;
    tlr_tiled_object *api = &object->api;
    const tmx_tile *tile = (const tmx_tile *)api->tile;
    if (api->width == 0) api->width = tile ? tile->api.width : map->api.tile_width;
    if (api->height == 0) api->height = tile ? tile->api.height : map->api.tile_height;
    tmx_matrix matrix = box_matrix(map, api);
    if (tile) {
        tlr_point shift = {tile->tileset->offset.x * api->width / tile->api.width,
                           tile->tileset->offset.y * api->height / tile->api.height};
        matrix = tmx_compose(tmx_scaling(1, 1, shift), matrix);
    }
    build_outline(reading, object, matrix);
    double rise = fmin(api->height, map->api.tile_height) / 2;
    return tmx_apply(matrix, (tlr_point){api->width / 2, api->height - rise});
}

static tlr_point place_on_ground(tmx_reading *reading, tmx_object *object) {
    const tlr_tiled_object *api = &object->api;
    tmx_matrix matrix = ground_matrix(api, reading->map->grid.projection);
    tlr_point corner = {-object->pivot.x * api->width, -object->pivot.y * api->height};
    matrix.origin = tmx_apply(matrix, corner);
    build_outline(reading, object, matrix);
    if (!api->outline_count) return api->anchor;
    if (api->shape == TLR_TILED_POINT || api->shape == TLR_TILED_POLYLINE) return api->outline[0];
    tlr_point least = {0, 0}, most = {api->width, api->height};
    for (size_t index = 0; api->shape == TLR_TILED_POLYGON && index < object->point_count; index++)
        extend(&least, &most, object->points[index], index == 0);
    return tmx_apply(matrix, (tlr_point){(least.x + most.x) / 2, (least.y + most.y) / 2});
}

/* Gives the world-space size of the bounding box of some pixels. */
static tlr_point size_of(const tmx_map *map, const tlr_surface *surface, const tlr_point *pixels,
                         size_t count) {
    tlr_point least = {0, 0}, most = {0, 0};
    for (size_t index = 0; index < count; index++) {
        double scale = map->api.screen_scale;
        tlr_point at = least, pixel = {pixels[index].x * scale, pixels[index].y * scale};
        (void)tlr_pixel_to_point(surface, map->api.screen, pixel, 0, &at);
        extend(&least, &most, at, index == 0);
    }
    return (tlr_point){most.x - least.x, most.y - least.y};
}

/*
 * A tile object's base is as wide as its image and at most a tile deep. If upright, it is a tile.
 */
static tlr_point size_of_base(const tmx_map *map, const tlr_tiled_object *object) {
    double cells = map->api.subdivide;
    if (stands_upright(map, object)) return (tlr_point){cells, cells};
    return (tlr_point){cells * fabs(object->width) / map->api.tile_width,
                       cells * fmin(fabs(object->height) / map->api.tile_height, 1)};
}

void tlri_tmx_outline_object(tmx_reading *reading, tmx_object *object) {
    tlr_tiled_object *api = &object->api;
    tlr_point at = tmx_apply(reading->map->grid.projection, object->written);
    api->anchor = (tlr_point){at.x + api->layer->offset.x, at.y + api->layer->offset.y};
    api->pixel = api->shape == TLR_TILED_TILE ? place_tile_object(reading, object)
                                              : place_on_ground(reading, object);
}

/* Rounds to the screen's 1/256 pixel, so that rounding errors cannot move a point across an edge.
 */
static tlr_point on_screen(const tmx_map *map, tlr_point pixel) {
    double scale = 256.0 * map->api.screen_scale;
    return (tlr_point){round(pixel.x * scale) / 256, round(pixel.y * scale) / 256};
}

/* LDtk puts an entity in the cell of its pivot, which at the right or bottom is a pixel inside. */
static tlr_point pixel_of_cell(const tmx_object *object) {
    if (!object->is_entity) return object->api.pixel;
    return (tlr_point){object->api.anchor.x - (object->pivot.x == 1),
                       object->api.anchor.y - (object->pivot.y == 1)};
}

void tlri_tmx_locate_object(const tmx_map *map, const tlr_surface *surface, tmx_object *object) {
    tlr_tiled_object *api = &object->api;
    const tlr_screen *screen = map->api.screen;
    (void)tlr_pixel_to_point(surface, screen, on_screen(map, api->pixel), 0, &api->point);
    (void)tlr_pixel_to_cell(surface, screen, on_screen(map, pixel_of_cell(object)),
                            api->layer->level, false, &api->cell);
    api->size = api->shape == TLR_TILED_TILE
                    ? size_of_base(map, api)
                    : size_of(map, surface, api->outline, api->outline_count);
}

tmx_matrix tlri_tmx_object_matrix(const tmx_map *map, const tmx_object *object) {
    const tlr_tiled_object *api = &object->api;
    tlr_point size = {api->width, api->height};
    return tmx_compose(tile_draw_matrix(map, (const tmx_tile *)api->tile, api->flips, size),
                       box_matrix(map, api));
}

/* A rectangle with no width or no height is a line, and so is a polygon of two points. */
void tlri_tmx_rasterize_shape(tmx_raster *raster, const tlr_tiled_object *shape,
                              tmx_matrix to_pixels) {
    bool is_line =
        shape->shape == TLR_TILED_POLYLINE || shape->outline_count == 2 ||
        (shape->shape == TLR_TILED_RECTANGLE && (shape->width == 0 || shape->height == 0));
    tlri_tmx_rasterize_outline(raster, shape->outline, shape->outline_count, !is_line, to_pixels);
}

static tlr_cell cells_a_level(const tmx_map *map) {
    return (tlr_cell)(map->grid.cells.width * map->grid.cells.height);
}

void tlri_tmx_rasterize_object(tmx_raster *raster, const tmx_map *map, const tmx_object *object) {
    const tlr_tiled_object *api = &object->api;
    const tmx_tile *tile = api->shape == TLR_TILED_TILE ? (const tmx_tile *)api->tile : NULL;
    if (tile && tile->has_solid_shape) {
        tmx_matrix to_pixels = tlri_tmx_object_matrix(map, object);
        for (size_t index = 0; index < tile->shape_count; index++)
            if (!tile->shapes[index].is_sensor)
                tlri_tmx_rasterize_shape(raster, &tile->shapes[index].api, to_pixels);
    } else if (!stands_upright(map, api) && !tmx_is_point(api)) {
        tlri_tmx_rasterize_shape(raster, api, identity);
    } else if (api->cell != TLR_NO_CELL) {
        const tmx_grid_size *cells = &map->grid.cells;
        int32_t cell = (int32_t)(api->cell % cells_a_level(map));
        tlri_tmx_raster_add(raster,
                            tmx_site_at(cells->layout, cell % cells->width, cell / cells->width));
    }
}

static int compare_sites(const void *one, const void *other) {
    const tmx_site *a = one, *b = other;
    return (a->u > b->u) - (a->u < b->u);
}

tlr_status tlr_tiled_footprint(const tlr_tiled_map *map, const tlr_tiled_object *object,
                               tlr_cell *cells, size_t capacity, size_t *count) {
    if (!map || !object || !count || (capacity && !cells)) return TLR_ERROR_ARGUMENT;
    const tmx_map *whole = (const tmx_map *)map;
    tmx_raster raster = tlri_tmx_raster_start(&whole->grid);
    tlri_tmx_raster_clear(&raster, false);
    tlri_tmx_rasterize_object(&raster, whole, (const tmx_object *)object);
    size_t found = 0;
    tlr_cell first = (tlr_cell)object->layer->level * cells_a_level(whole);
    /* Reuse the array: overwrite `u` with the cell number of each site that is on the map. */
    for (size_t index = 0; raster.status >= 0 && index < raster.count; index++) {
        tlr_cell cell = tmx_cell_of(&whole->grid.cells, raster.sites[index]);
        if (cell != TLR_NO_CELL) raster.sites[found++].u = (int32_t)(first + cell);
    }
    if (found) qsort(raster.sites, found, sizeof *raster.sites, compare_sites);
    *count = 0;
    for (size_t index = 0; index < found; index++) {
        if (index && raster.sites[index].u == raster.sites[index - 1].u) continue;
        if (*count < capacity) cells[*count] = (tlr_cell)raster.sites[index].u;
        ++*count;
    }
    tlri_tmx_raster_end(&raster);
    return raster.status;
}
