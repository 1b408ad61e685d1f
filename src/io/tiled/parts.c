/*
 * Lays out the parts of a world on one lattice of tiles, and finds their bounds. A part is a Tiled
 * map or an LDtk level. A lone map is a world of one part.
 */
#include <math.h>

#include "io/tiled/model.h"

static const tmx_box no_box = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};

static bool is_empty_box(tmx_box box) {
    return box.left >= box.right;
}

static void extend_box(tmx_box *box, int32_t x, int32_t y) {
    if (x < box->left) box->left = x;
    if (y < box->top) box->top = y;
    if (x >= box->right) box->right = x + 1;
    if (y >= box->bottom) box->bottom = y + 1;
}

static double area_of(tmx_box box) {
    return ((double)box.right - box.left) * ((double)box.bottom - box.top);
}

/* ---- Adding and arranging ---- */

tmx_layer *tlri_tmx_add_layer(tmx_reading *reading, const char *name, tlr_tiled_layer_kind kind,
                              const tmx_layer *group) {
    tmx_map *map = reading->map;
    tmx_layer *layer = tlri_tmx_allocate(reading, 1, sizeof *layer);
    if (!layer || !tlri_tmx_append(reading, &map->layers, layer)) return NULL;
    layer->api = (tlr_tiled_layer){.name = tlri_tmx_copy_string(reading, name),
                                   .class_name = "",
                                   .kind = kind,
                                   .group = group ? &group->api : NULL,
                                   .visible = true,
                                   .tile_width = map->api.tile_width,
                                   .tile_height = map->api.tile_height};
    layer->part = reading->part;
    layer->first_object = map->objects.count;
    reading->part->layer_end = map->layers.count;
    return layer;
}

tmx_part *tlri_tmx_add_part(tmx_reading *reading, const char *name) {
    tmx_map *map = reading->map;
    if (map->parts.count == TLR_MAX_TILED_PARTS)
        TMX_OVER_LIMIT(reading->document, NULL, "more than %d maps or levels", TLR_MAX_TILED_PARTS);
    tmx_part *part = reading->part = tlri_tmx_allocate(reading, 1, sizeof *part);
    if (!part || !tlri_tmx_append(reading, &map->parts, part)) return NULL;
    part->first_layer = part->layer_end = map->layers.count;
    if (!name) return part;
    part->group = tlri_tmx_add_layer(reading, name, TLR_TILED_GROUP, NULL);
    if (!part->group) return NULL;
    part->group->name_says_nothing = true;
    part->api =
        (tlr_tiled_part){.name = part->group->api.name, .world = "", .group = &part->group->api};
    return part;
}

/* Moves the part to the nearest place where its tiles are the world's. Returns whether it moved. */
static bool arrange_part(tmx_reading *reading, tmx_part *part) {
    tmx_map *map = reading->map;
    const tmx_part *first = map->parts.items[0];
    tmx_matrix lattice = tlri_tmx_tile_lattice(&map->grid, first->layout);
    tlr_point centre = tlri_tmx_tile_lattice(&map->grid, part->layout).origin;
    tlr_point wanted = {part->position.x + part->isometric_top - first->isometric_top,
                        part->position.y};
    tlr_point site =
        tmx_apply(tmx_inverse(lattice), (tlr_point){wanted.x + centre.x, wanted.y + centre.y});
    site = (tlr_point){floor(site.x + 0.5 + 1e-9), floor(site.y + 0.5 + 1e-9)};
    if (!(fabs(site.x) <= TMX_FARTHEST && fabs(site.y) <= TMX_FARTHEST)) {
        TMX_OVER_LIMIT(reading->document, NULL, "\"%.60s\" lies more than 2^24 tiles from 0,0",
                       part->api.name);
        return false;
    }
    part->shift = (tmx_site){(int32_t)site.x, (int32_t)site.y};
    tlr_point placed = tmx_apply(lattice, site);
    part->offset = (tlr_point){placed.x - centre.x, placed.y - centre.y};
    for (size_t index = part->first_layer; index < part->layer_end; index++) {
        tlr_tiled_layer *layer = map->layers.items[index];
        layer->offset.x += part->offset.x;
        layer->offset.y += part->offset.y;
        layer->level = part->api.level;
    }
    return part->offset.x != wanted.x || part->offset.y != wanted.y;
}

void tlri_tmx_arrange_parts(tmx_reading *reading) {
    const tmx_map *map = reading->map;
    const char *moved = NULL;
    size_t moved_count = 0;
    for (size_t index = 0; index < map->parts.count; index++) {
        tmx_part *part = map->parts.items[index];
        if (part->group && arrange_part(reading, part) && !moved_count++) moved = part->api.name;
    }
    if (moved)
        tlri_note(reading->details, "moved %zu of the maps onto the grid, such as \"%.60s\"",
                  moved_count, moved);
}

/* ---- The bounds of an infinite map ---- */

static void extend_to_tiles(tmx_box *box, const tlr_tiled_chunk *chunk) {
    for (int32_t row = 0; row < chunk->height && chunk->width; row++) {
        const uint32_t *gids = chunk->gids + (size_t)row * (size_t)chunk->width;
        int32_t first = 0, last = chunk->width - 1;
        while (first <= last && !(gids[first] & ~TLR_TILED_FLIPS)) first++;
        if (first > last) continue;
        while (!(gids[last] & ~TLR_TILED_FLIPS)) last--;
        extend_box(box, chunk->x + first, chunk->y + row);
        extend_box(box, chunk->x + last, chunk->y + row);
    }
}

/* Extends the box to the part's tile under a pixel, which is moved a little towards `inwards`. */
static void extend_to_pixel(const tmx_map *map, const tmx_part *part, tmx_box *box, tlr_point pixel,
                            tlr_point inwards) {
    const double nudge = 1.0 / 512;
    pixel.x += (inwards.x < pixel.x ? -nudge : nudge) - part->offset.x;
    pixel.y += (inwards.y < pixel.y ? -nudge : nudge) - part->offset.y;
    tlr_coords tile =
        tmx_coords_of(part->layout, tlri_tmx_tile_under(&map->grid, part->layout, pixel));
    extend_box(box, tile.x, tile.y);
}

/*
 * A shape that no rule matches does not widen the map if nothing names it, or if it is wider or
 * taller than all the tiles, like a kill zone below a level.
 */
static void extend_to_object(const tmx_map *map, const tmx_part *part, const tmx_object *object,
                             tmx_box tiles, tmx_box *box) {
    const tlr_tiled_object *api = &object->api;
    tmx_box own = no_box;
    extend_to_pixel(map, part, &own, api->pixel, api->pixel);
    if (own.left >= tiles.left && own.right <= tiles.right && own.top >= tiles.top &&
        own.bottom <= tiles.bottom)
        return;
    bool is_place = tmx_is_point(api) || api->shape == TLR_TILED_TILE;
    for (size_t index = 0; !is_place && index < api->outline_count; index++)
        extend_to_pixel(map, part, &own, api->outline[index], api->pixel);
    if (!is_place && !object->match.rules && !is_empty_box(tiles) &&
        ((!*api->name && !*api->class_name) || own.right - own.left > tiles.right - tiles.left ||
         own.bottom - own.top > tiles.bottom - tiles.top))
        return;
    extend_box(box, own.left, own.top);
    extend_box(box, own.right - 1, own.bottom - 1);
}

/* A lone map with no tiles keeps its declared size, so that it has somewhere to stand. */
static void measure_infinite_part(tmx_reading *reading, tmx_part *part) {
    const tmx_map *map = reading->map;
    tmx_box tiles = no_box;
    for (size_t index = part->first_layer; index < part->layer_end; index++) {
        const tlr_tiled_layer *layer = map->layers.items[index];
        for (size_t chunk = 0; chunk < layer->chunk_count; chunk++)
            extend_to_tiles(&tiles, &layer->chunks[chunk]);
    }
    tmx_box declared = {0, 0, part->box.right ? part->box.right : 1,
                        part->box.bottom ? part->box.bottom : 1};
    tmx_box least = is_empty_box(tiles) ? declared : tiles, box = least;
    part->is_blank = is_empty_box(tiles);
    for (size_t index = part->first_layer; index < part->layer_end; index++) {
        const tmx_layer *layer = map->layers.items[index];
        part->is_blank &= !layer->object_count;
        for (size_t at = 0; at < layer->object_count; at++)
            extend_to_object(map, part, map->objects.items[layer->first_object + at], tiles, &box);
    }
    double cells = area_of(box) * map->api.subdivide * map->api.subdivide;
    bool is_too_far = cells > TLR_MAX_TILED_CELLS && area_of(box) > area_of(least);
    part->box = is_too_far ? least : box;
    if (is_too_far)
        tlri_warn(reading->details,
                  "some objects are off the map: they lie too far from its tiles");
}

/* ---- The bounds of the world ---- */

/* Two neighbouring rows or columns differ in their stagger, so both are looked at on each side. */
static tmx_box box_in_world(const tmx_part *part, tlr_layout layout) {
    const tmx_box own = part->box;
    int32_t inner_x = own.right - own.left > 1, inner_y = own.bottom - own.top > 1;
    const int32_t xs[] = {own.left, own.left + inner_x, own.right - 1};
    const int32_t ys[] = {own.top, own.top + inner_y, own.bottom - 1};
    tmx_box box = no_box;
    for (int at = 0; at < 9; at++) {
        tmx_site site = tmx_site_at(part->layout, xs[at % 3], ys[at / 3]);
        tlr_coords tile =
            tmx_coords_of(layout, (tmx_site){site.u + part->shift.u, site.v + part->shift.v});
        extend_box(&box, tile.x, tile.y);
    }
    return box;
}

void tlri_tmx_measure_parts(tmx_reading *reading) {
    tmx_map *map = reading->map;
    const tmx_part *first = map->parts.items[0];
    tmx_box all = no_box;
    for (size_t index = 0; index < map->parts.count; index++) {
        tmx_part *part = map->parts.items[index];
        if (part->is_infinite) measure_infinite_part(reading, part);
        tmx_box box = box_in_world(part, first->layout);
        part->api.x = box.left, part->api.width = box.right - box.left;
        part->api.y = box.top, part->api.height = box.bottom - box.top;
        extend_box(&all, box.left, box.top);
        extend_box(&all, box.right - 1, box.bottom - 1);
        if (part->api.level >= map->grid.levels) map->grid.levels = part->api.level + 1;
        map->api.infinite |= part->is_infinite;
    }
    map->api.x = all.left, map->api.width = all.right - all.left;
    map->api.y = all.top, map->api.height = all.bottom - all.top;
    map->grid.tiles = (tmx_grid_size){map->api.width, map->api.height, first->layout};
    if (first->group || !first->is_blank) return;
    tlri_note(reading->details,
              "the infinite map has no tiles, so its box is empty; questions use its declared "
              "size, %d by %d",
              map->api.width, map->api.height);
    map->api.width = map->api.height = 0;
}
