/* Where Tiled draws objects and tiles, and so which cells they cover. */
#include <math.h>
#include <stdlib.h>

#include "io/tiled/model.h"

enum { QUARTER_POINTS = 9, CURVE_POINTS = 4 * QUARTER_POINTS };

#define FLIPPED_ACROSS UINT32_C(0x80000000)
#define FLIPPED_DOWN UINT32_C(0x40000000)
#define FLIPPED_DIAGONALLY UINT32_C(0x20000000) /* on hexes, turned by 60 degrees */
#define TURNED_120 UINT32_C(0x10000000)

static const tmx_matrix unchanged = {{1, 0}, {0, 1}, {0, 0}};

static tmx_matrix turning(double degrees, tlr_point then_moved) {
    double angle = fmod(degrees, 360) * M_PI / 180;
    if (angle == 0) return tmx_scaling(1, 1, then_moved);
    return (tmx_matrix){{cos(angle), sin(angle)}, {-sin(angle), cos(angle)}, then_moved};
}

/* From a tile's own pixels to those of a box of `size`, in which it is drawn. */
static tmx_matrix drawing(const tmx_map *map, const tmx_tile *tile, uint32_t flips,
                          tlr_point size) {
    const tmx_tileset *tileset = tile->tileset;
    tlr_point scale = {size.x / tile->shown.width, size.y / tile->shown.height};
    if (tileset->keeps_aspect) scale.x = scale.y = fmin(scale.x, scale.y);
    tlr_point middle = {size.x / 2 + tileset->offset.x * scale.x,
                        size.y / 2 + tileset->offset.y * scale.y};
    bool across = flips & FLIPPED_ACROSS, down = flips & FLIPPED_DOWN;
    double degrees = 0;
    if (map->grid.orientation == TMX_HEXAGONAL) {
        degrees = (flips & FLIPPED_DIAGONALLY ? 60 : 0) + (flips & TURNED_120 ? 120 : 0);
    } else if (flips & FLIPPED_DIAGONALLY) {
        /* A quarter turn and a mirror, which keep the bottom left corner of the box in place. */
        degrees = 90;
        across = flips & FLIPPED_DOWN;
        down = !(flips & FLIPPED_ACROSS);
        middle.x += (size.y - size.x) / 2;
        middle.y += (size.y - size.x) / 2;
    }
    scale = (tlr_point){across ? -scale.x : scale.x, down ? -scale.y : scale.y};
    tlr_point corner = {-scale.x * tile->shown.width / 2, -scale.y * tile->shown.height / 2};
    return tmx_then(tmx_scaling(scale.x, scale.y, corner), turning(degrees, middle));
}

tmx_matrix tlri_tmx_tile_matrix(const tmx_map *map, const tmx_tile *tile, uint32_t flips,
                                tlr_point offset) {
    tlr_point size = {tile->shown.width, tile->shown.height}, foot = map->grid.first_foot;
    if (tile->tileset->drawn_at_grid_size)
        size = (tlr_point){map->shown.tile_width, map->shown.tile_height};
    tlr_point corner = {foot.x + offset.x, foot.y + offset.y - size.y};
    return tmx_then(drawing(map, tile, flips, size), tmx_scaling(1, 1, corner));
}

/* From the box of an object's tile to the map's pixels. */
static tmx_matrix box_matrix(const tmx_map *map, const tlr_tiled_object *object) {
    enum { BOTTOM_LEFT = 7, BOTTOM = 8 };
    const tmx_tile *tile = (const tmx_tile *)object->tile;
    int alignment = tile ? tile->tileset->alignment : 0;
    if (!alignment) alignment = map->grid.orientation == TMX_ISOMETRIC ? BOTTOM : BOTTOM_LEFT;
    int column = (alignment - 1) % 3, row = (alignment - 1) / 3;
    tlr_point corner = {-object->width * column / 2, -object->height * row / 2};
    return tmx_then(tmx_scaling(1, 1, corner), turning(object->rotation, object->anchor));
}

/* A box whose corners are quarters of an ellipse. */
static void trace_curve(const tlr_tiled_object *object, tlr_point *points) {
    tlr_point half = {object->width / 2, object->height / 2};
    tlr_point radius = {fabs(half.x), fabs(half.y)};
    if (object->shape == TLR_TILED_CAPSULE) radius.x = radius.y = fmin(radius.x, radius.y);
    for (int index = 0; index < CURVE_POINTS; index++) {
        int quarter = index / QUARTER_POINTS;
        double angle = (index - quarter) * M_PI / 2 / (QUARTER_POINTS - 1);
        double right = quarter == 0 || quarter == 3 ? 1 : -1, below = quarter < 2 ? 1 : -1;
        points[index] =
            (tlr_point){half.x + right * (fabs(half.x) - radius.x) + radius.x * cos(angle),
                        half.y + below * (fabs(half.y) - radius.y) + radius.y * sin(angle)};
    }
}

static void trace(tmx_reading *reading, tmx_object *object, tmx_matrix to_pixels) {
    tlr_tiled_object *shown = &object->shown;
    bool curved = shown->shape == TLR_TILED_ELLIPSE || shown->shape == TLR_TILED_CAPSULE;
    bool listed = shown->shape == TLR_TILED_POLYGON || shown->shape == TLR_TILED_POLYLINE;
    size_t count = listed ? object->point_count : curved ? CURVE_POINTS : 4;
    if (shown->shape == TLR_TILED_POINT) count = 1;
    if ((reading->point_count += count) > TMX_MAX_POINTS)
        TMX_TOO_MUCH(reading->document, NULL, "the objects have more than 2^24 points in all");
    tlr_point *points = tlri_tmx_allocate(reading, count, sizeof *points);
    if (!points) return;
    const tlr_point corners[] = {
        {0, 0}, {shown->width, 0}, {shown->width, shown->height}, {0, shown->height}};
    if (curved) trace_curve(shown, points);
    const tlr_point *own = listed ? object->points : curved ? points : corners;
    for (size_t index = 0; index < count; index++) points[index] = tmx_apply(to_pixels, own[index]);
    shown->outline = points;
    shown->outline_count = count;
}

/* A shape lies on the ground, so it is projected, and then turned on the screen. */
static tmx_matrix ground_matrix(const tlr_tiled_object *object, tmx_matrix projection) {
    projection.origin = (tlr_point){0, 0};
    return tmx_then(object->shape == TLR_TILED_TEXT ? unchanged : projection,
                    turning(object->rotation, object->anchor));
}

void tlri_tmx_place_shape(tmx_reading *reading, const tmx_tile *tile, tmx_object *shape) {
    tlr_point grid = tile->tileset->isometric_grid;
    tmx_matrix projection = unchanged;
    if (grid.y > 0)
        projection = (tmx_matrix){{grid.x / grid.y / 2, 0.5},
                                  {-grid.x / grid.y / 2, 0.5},
                                  {floor(grid.x / 2), tile->shown.height - grid.y}};
    shape->shown.anchor = tmx_apply(projection, shape->written);
    trace(reading, shape, ground_matrix(&shape->shown, projection));
}

/* An image on an isometric map stands upright, and most of it is not on the ground. */
static bool stands_upright(const tmx_map *map, const tlr_tiled_object *object) {
    return object->shape == TLR_TILED_TILE &&
           (map->grid.orientation == TMX_ISOMETRIC || map->grid.orientation == TMX_STAGGERED);
}

static void extend(tlr_point *least, tlr_point *most, tlr_point at, bool first) {
    *least = first ? at : (tlr_point){fmin(least->x, at.x), fmin(least->y, at.y)};
    *most = first ? at : (tlr_point){fmax(most->x, at.x), fmax(most->y, at.y)};
}

static tlr_point place_tile_object(tmx_reading *reading, tmx_object *object) {
    const tmx_map *map = reading->map;
    tlr_tiled_object *shown = &object->shown;
    const tmx_tile *tile = (const tmx_tile *)shown->tile;
    if (shown->width == 0) shown->width = tile ? tile->shown.width : map->shown.tile_width;
    if (shown->height == 0) shown->height = tile ? tile->shown.height : map->shown.tile_height;
    tmx_matrix matrix = box_matrix(map, shown);
    if (tile) {
        tlr_point shift = {tile->tileset->offset.x * shown->width / tile->shown.width,
                           tile->tileset->offset.y * shown->height / tile->shown.height};
        matrix = tmx_then(tmx_scaling(1, 1, shift), matrix);
    }
    trace(reading, object, matrix);
    double rise = fmin(shown->height, map->shown.tile_height) / 2;
    return tmx_apply(matrix, (tlr_point){shown->width / 2, shown->height - rise});
}

static tlr_point place_on_ground(tmx_reading *reading, tmx_object *object) {
    const tlr_tiled_object *shown = &object->shown;
    tmx_matrix matrix = ground_matrix(shown, reading->map->grid.projection);
    trace(reading, object, matrix);
    if (!shown->outline_count) return shown->anchor;
    if (shown->shape == TLR_TILED_POINT || shown->shape == TLR_TILED_POLYLINE)
        return shown->outline[0];
    tlr_point least = {0, 0}, most = {shown->width, shown->height};
    for (size_t index = 0; shown->shape == TLR_TILED_POLYGON && index < object->point_count;
         index++)
        extend(&least, &most, object->points[index], index == 0);
    return tmx_apply(matrix, (tlr_point){(least.x + most.x) / 2, (least.y + most.y) / 2});
}

/* The sides of the box in the world's space that holds some pixels. */
static tlr_point size_of(const tmx_map *map, const tlr_surface *surface, const tlr_point *pixels,
                         size_t count) {
    tlr_point least = {0, 0}, most = {0, 0};
    for (size_t index = 0; index < count; index++) {
        double scale = map->shown.screen_scale;
        tlr_point at = least, pixel = {pixels[index].x * scale, pixels[index].y * scale};
        (void)tlr_pixel_to_point(surface, map->shown.screen, pixel, 0, &at);
        extend(&least, &most, at, index == 0);
    }
    return (tlr_point){most.x - least.x, most.y - least.y};
}

/* A foot is as wide as the image and at most a tile deep; an upright image's is one tile. */
static tlr_point size_of_foot(const tmx_map *map, const tlr_tiled_object *object) {
    double cells = map->shown.subdivide;
    if (stands_upright(map, object)) return (tlr_point){cells, cells};
    return (tlr_point){cells * fabs(object->width) / map->shown.tile_width,
                       cells * fmin(fabs(object->height) / map->shown.tile_height, 1)};
}

void tlri_tmx_place_object(tmx_reading *reading, const tlr_surface *surface, tmx_object *object) {
    const tmx_map *map = reading->map;
    tlr_tiled_object *shown = &object->shown;
    tlr_point at = tmx_apply(map->grid.projection, object->written), offset = shown->layer->offset;
    shown->anchor = (tlr_point){at.x + offset.x, at.y + offset.y};
    shown->pixel = shown->shape == TLR_TILED_TILE ? place_tile_object(reading, object)
                                                  : place_on_ground(reading, object);
    /* On the screen's own 1/256ths, lest a rounding error cross the edge that it was put on. */
    double scale = 256.0 * map->shown.screen_scale;
    tlr_point pixel = {round(shown->pixel.x * scale) / 256, round(shown->pixel.y * scale) / 256};
    (void)tlr_pixel_to_point(surface, map->shown.screen, pixel, 0, &shown->point);
    (void)tlr_pixel_to_cell(surface, map->shown.screen, pixel, 0, false, &shown->cell);
    shown->size = shown->shape == TLR_TILED_TILE
                      ? size_of_foot(map, shown)
                      : size_of(map, surface, shown->outline, shown->outline_count);
}

static void cover_shape(tmx_cover *cover, const tlr_tiled_object *shape, tmx_matrix to_pixels) {
    tlri_tmx_cover_outline(cover, shape->outline, shape->outline_count,
                           shape->shape != TLR_TILED_POLYLINE, to_pixels);
}

void tlri_tmx_cover_tile(tmx_cover *cover, const tmx_tile *tile, tmx_matrix to_pixels) {
    for (size_t index = 0; index < tile->shape_count && tlri_tmx_cover_spend(cover, 4); index++)
        cover_shape(cover, &tile->shapes[index].shown, to_pixels);
}

void tlri_tmx_cover_object(tmx_cover *cover, const tmx_map *map, const tmx_object *object) {
    const tlr_tiled_object *shown = &object->shown;
    const tmx_tile *tile = shown->shape == TLR_TILED_TILE ? (const tmx_tile *)shown->tile : NULL;
    if (tile && tile->shape_count) {
        tlr_point size = {shown->width, shown->height};
        tlri_tmx_cover_tile(
            cover, tile, tmx_then(drawing(map, tile, shown->flips, size), box_matrix(map, shown)));
    } else if (!stands_upright(map, shown) && !tmx_is_point(shown)) {
        cover_shape(cover, shown, unchanged);
    } else if (shown->cell != TLR_NO_CELL) {
        const tmx_sheet *cells = &map->grid.cells;
        int32_t cell = (int32_t)shown->cell;
        tlri_tmx_cover_add(cover,
                           tmx_spot_at(cells->layout, cell % cells->width, cell / cells->width));
    }
}

static int compare_spots(const void *one, const void *other) {
    const tmx_spot *a = one, *b = other;
    return (a->u > b->u) - (a->u < b->u);
}

tlr_status tlr_tiled_footprint(const tlr_tiled_map *map, const tlr_tiled_object *object,
                               tlr_cell *cells, size_t capacity, size_t *count) {
    if (!map || !object || !count || (capacity && !cells)) return TLR_ERROR_ARGUMENT;
    const tmx_map *whole = (const tmx_map *)map;
    tmx_cover cover = tlri_tmx_cover_start(&whole->grid);
    tlri_tmx_cover_clear(&cover, false);
    tlri_tmx_cover_object(&cover, whole, (const tmx_object *)object);
    size_t found = 0;
    /* Each spot on the map gives way to its cell's number. */
    for (size_t index = 0; cover.status >= 0 && index < cover.count; index++) {
        tlr_cell cell = tmx_cell_of(&whole->grid.cells, cover.spots[index]);
        if (cell != TLR_NO_CELL) cover.spots[found++].u = (int32_t)cell;
    }
    if (found) qsort(cover.spots, found, sizeof *cover.spots, compare_spots);
    *count = 0;
    for (size_t index = 0; index < found; index++) {
        if (index && cover.spots[index].u == cover.spots[index - 1].u) continue;
        if (*count < capacity) cells[*count] = (tlr_cell)cover.spots[index].u;
        ++*count;
    }
    tlri_tmx_cover_end(&cover);
    return cover.status;
}
