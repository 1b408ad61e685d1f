#include "tiles.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Godot's TileSetAtlasSource.TRANSFORM_* bits of an alternative tile. */
enum { FLIP_H = 1 << 12, FLIP_V = 1 << 13, TRANSPOSE = 1 << 14 };

enum { MOST_PHYSICS_LAYERS = 64, FURTHEST_OVERHANG = 32 };

/* A polygon within this many steps of a centre makes the whole cell a wall. */
#define CENTRE_RADIUS 0.125
/* A polygon that ends on a cell's edge still crosses the way to that edge. */
#define PAST_THE_EDGE 0.501

/* ---- Settings ---- */

void tlg_tiles_clear(tlg_tiles *tiles) {
    for (size_t i = 0; i < tiles->capacity; i++) free(tiles->table[i].overhangs);
    free(tiles->table);
    *tiles = (tlg_tiles){0};
}

/* Only a layer of bools, ints or floats counts, or one that has no type. */
static int find_data_layer(const gd_variant *tile_set, const char *name) {
    int found = -1;
    gd_pool pool = {0};
    for (int i = (int)gd_ask(tile_set, "get_custom_data_layers_count"); *name && i--;) {
        if (gd_ask_at(tile_set, "get_custom_data_layer_type", i) > GD_TYPE(FLOAT)) continue;
        gd_variant *each = GD_CALL(&pool, tile_set, "get_custom_data_layer_name", gd_int(&pool, i));
        if (!gd_is_true(GD_CALL(&pool, each, "nocasecmp_to", gd_str(&pool, name)))) found = i;
        gd_drain(&pool);
    }
    return found;
}

void tlg_tiles_reset(tlg_tiles *tiles, const gd_variant *layer, const gd_variant *tile_set,
                     char *const names[TLG_DATUM_COUNT], uint32_t collision_mask) {
    static const char *const usual[] = {"solid", "walkable", "opaque",
                                        "cost",  "terrain",  "elevation"};
    tlg_tiles_clear(tiles);
    for (int i = 0; i < TLG_DATUM_COUNT; i++)
        tiles->data_layers[i] = find_data_layer(tile_set, names[i] ? names[i] : usual[i]);
    int count = (int)gd_ask(tile_set, "get_physics_layers_count");
    if (!gd_ask(layer, "is_collision_enabled")) count = 0;
    for (int i = 0; i < count && i < MOST_PHYSICS_LAYERS; i++) {
        uint32_t bits = (uint32_t)gd_ask_at(tile_set, "get_physics_layer_collision_layer", i);
        if (bits & collision_mask) tiles->physics_layers |= UINT64_C(1) << i;
    }
    tiles->occlusion_layer_count = (int)gd_ask(tile_set, "get_occlusion_layers_count");
}

/* ---- Polygons, in the world's space round the tile's centre ---- */

typedef struct polygon {
    tlr_point *corners;
    size_t count;
} polygon;

static double cross(tlr_point origin, tlr_point a, tlr_point b) {
    return (a.x - origin.x) * (b.y - origin.y) - (a.y - origin.y) * (b.x - origin.x);
}

static double distance_to_segment(tlr_point point, tlr_point a, tlr_point b) {
    double dx = b.x - a.x, dy = b.y - a.y, squared = dx * dx + dy * dy;
    double share = squared > 0 ? ((point.x - a.x) * dx + (point.y - a.y) * dy) / squared : 0;
    share = fmin(fmax(share, 0), 1);
    return hypot(a.x + share * dx - point.x, a.y + share * dy - point.y);
}

static bool covers(const polygon *shape, tlr_point centre) {
    bool is_inside = false;
    for (size_t i = 0; i < shape->count; i++) {
        tlr_point a = shape->corners[i], b = shape->corners[(i + 1) % shape->count];
        if (distance_to_segment(centre, a, b) < CENTRE_RADIUS) return true;
        if ((a.y > centre.y) != (b.y > centre.y) && (cross(a, b, centre) > 0) == (b.y > a.y))
            is_inside = !is_inside;
    }
    return is_inside;
}

/* Returns whether a polygon crosses the way from the tile's centre to the middle of an edge. */
static bool bars(const polygon *shape, tlr_point direction) {
    tlr_point centre = {0, 0}, end = {direction.x * PAST_THE_EDGE, direction.y * PAST_THE_EDGE};
    for (size_t i = 0; i < shape->count; i++) {
        tlr_point a = shape->corners[i], b = shape->corners[(i + 1) % shape->count];
        if ((cross(centre, end, a) > 0) != (cross(centre, end, b) > 0) &&
            (cross(a, b, centre) > 0) != (cross(a, b, end) > 0))
            return true;
    }
    return false;
}

/* The steps across the first two slots span the lattice. */
static bool add_overhangs(tlg_tile *tile, const tlg_frame *frame, const polygon *shape,
                          uint8_t blocks) {
    double furthest = 0;
    for (size_t i = 0; i < shape->count; i++)
        furthest = fmax(furthest, hypot(shape->corners[i].x, shape->corners[i].y));
    int reach = (int)fmin((furthest + CENTRE_RADIUS) * 2 / sqrt(3), FURTHEST_OVERHANG);
    tlr_point u = tlg_slot_direction(frame, 0), v = tlg_slot_direction(frame, 1);
    for (int i = -reach; i <= reach; i++) {
        for (int j = -reach; j <= reach; j++) {
            tlr_point leg = {i * u.x + j * v.x, i * u.y + j * v.y};
            if ((!i && !j) || !covers(shape, leg)) continue;
            tlg_overhang *more =
                realloc(tile->overhangs, (tile->overhang_count + 1) * sizeof *more);
            if (!more) return false;
            more[tile->overhang_count++] = (tlg_overhang){leg, blocks};
            tile->overhangs = more;
            tile->ground.flags |= TLG_OVERHANGS;
        }
    }
    return true;
}

static void add_walls(tlg_ground *ground, const tlg_frame *frame, const polygon *shape,
                      uint8_t blocks) {
    if (covers(shape, (tlr_point){0, 0})) {
        ground->blocks |= blocks;
        return;
    }
    for (uint32_t slot = 0; slot < frame->info->max_degree; slot++) {
        if (!bars(shape, tlg_slot_direction(frame, slot))) continue;
        if (blocks & TLR_BLOCKS_MOVE) ground->move_edges |= (uint8_t)(1 << slot);
        if (blocks & TLR_BLOCKS_SIGHT) ground->sight_edges |= (uint8_t)(1 << slot);
    }
}

static bool add_polygon(tlg_tile *tile, const tlg_frame *frame, const gd_variant *points,
                        uint16_t alternative, uint8_t blocks) {
    const gd_vector2 *pixels = gd_items(points);
    if (!pixels) return true;
    polygon shape = {calloc(gd_length(points), sizeof(tlr_point)), gd_length(points)};
    if (!shape.corners) return false;
    for (size_t i = 0; i < shape.count; i++) {
        tlr_point at = {pixels[i].x, pixels[i].y};
        if (alternative & TRANSPOSE) at = (tlr_point){at.y, at.x};
        if (alternative & FLIP_H) at.x = -at.x;
        if (alternative & FLIP_V) at.y = -at.y;
        shape.corners[i] = tlg_pixels_to_leg(frame, at);
    }
    add_walls(&tile->ground, frame, &shape, blocks);
    bool is_added = add_overhangs(tile, frame, &shape, blocks);
    free(shape.corners);
    return is_added;
}

/* Adds the polygons of one physics layer or, for walls that block only sight, one occlusion layer.
 */
static bool add_polygons(tlg_tile *tile, const tlg_frame *frame, const gd_variant *data, int layer,
                         uint16_t alternative, uint8_t blocks) {
    bool occludes = blocks == TLR_BLOCKS_SIGHT, is_added = true;
    const char *counter = occludes ? "get_occluder_polygons_count" : "get_collision_polygons_count";
    gd_pool pool = {0};
    for (int i = (int)gd_ask_at(data, counter, layer); is_added && i--;) {
        const gd_variant *points =
            GD_CALL(&pool, data, occludes ? "get_occluder_polygon" : "get_collision_polygon_points",
                    gd_int(&pool, layer), gd_int(&pool, i));
        if (gd_object_of(points)) points = GD_GET(&pool, points, "get_polygon");
        is_added = add_polygon(tile, frame, points, alternative, blocks);
        gd_drain(&pool);
    }
    return is_added;
}

/* ---- Custom data ---- */

static double clamped(double value, double least, double most, const char *what, gd_vector2i coords,
                      tlr_error *error) {
    if (value >= least && value <= most) return value;
    error->status = TLR_ERROR_ARGUMENT;
    (void)snprintf(error->message, sizeof error->message,
                   "the tile at (%d, %d) has the %s %g, which must be from %g to %g", coords.x,
                   coords.y, what, value, least, most);
    return value > most ? most : least;
}

static void add_data(tlg_ground *ground, const tlg_tiles *tiles, const gd_variant *data,
                     uint8_t wall, gd_vector2i coords, tlr_error *error) {
    double values[TLG_DATUM_COUNT] = {0};
    gd_pool pool = {0};
    for (int i = 0; i < TLG_DATUM_COUNT; i++) {
        if (tiles->data_layers[i] < 0) continue;
        const gd_variant *layer = gd_int(&pool, tiles->data_layers[i]);
        values[i] = gd_number(GD_CALL(&pool, data, "get_custom_data_by_layer_id", layer));
    }
    gd_drain(&pool);
    double cost = values[TLG_MULTIPLIER];
    if (values[TLG_SOLID] != 0) ground->blocks |= wall;
    if (values[TLG_OPAQUE] != 0) ground->blocks |= TLR_BLOCKS_SIGHT;
    if (values[TLG_WALKABLE] != 0)
        ground->flags |= TLG_BRIDGES;
    else if (tiles->data_layers[TLG_WALKABLE] >= 0)
        ground->blocks |= TLR_BLOCKS_MOVE;
    if (cost < 0 || cost == INFINITY)
        ground->blocks |= TLR_BLOCKS_MOVE;
    else if (cost != 0)
        ground->cost =
            (float)clamped(cost, TLR_MIN_MULTIPLIER, TLR_MAX_MULTIPLIER, "cost", coords, error);
    ground->terrain =
        (uint8_t)clamped(values[TLG_TERRAIN], 0, TLR_MAX_TERRAINS - 1, "terrain", coords, error);
    ground->elevation = (int32_t)round(clamped(values[TLG_ELEVATION], -TLR_MAX_ELEVATION,
                                               TLR_MAX_ELEVATION, "elevation", coords, error));
}

/* Sight is blocked by the "opaque" data, or else by occluders, or else by walls. */
static bool read_tile(tlg_tile *tile, const tlg_tiles *tiles, const tlg_frame *frame,
                      const gd_variant *data, gd_vector2i coords, uint16_t alternative,
                      tlr_error *error) {
    bool has_opaque_data = tiles->data_layers[TLG_OPAQUE] >= 0;
    int occlusion_layers = has_opaque_data ? 0 : tiles->occlusion_layer_count;
    uint8_t wall = has_opaque_data || occlusion_layers ? TLR_BLOCKS_MOVE : TLR_BLOCKS_BOTH;
    add_data(&tile->ground, tiles, data, wall, coords, error);
    for (int layer = 0; layer < MOST_PHYSICS_LAYERS; layer++) {
        if (tiles->physics_layers >> layer & 1 &&
            !add_polygons(tile, frame, data, layer, alternative, wall))
            return false;
    }
    for (int layer = 0; layer < occlusion_layers; layer++)
        if (!add_polygons(tile, frame, data, layer, alternative, TLR_BLOCKS_SIGHT)) return false;
    return true;
}

/* ---- The table ---- */

static tlg_tile *entry_for(tlg_tile *table, size_t capacity, uint64_t key) {
    size_t at = (size_t)(key * UINT64_C(0x9E3779B97F4A7C15) >> 40) & (capacity - 1);
    while (table[at].key && table[at].key != key) at = (at + 1) & (capacity - 1);
    return &table[at];
}

static bool make_room(tlg_tiles *tiles) {
    if (2 * tiles->count < tiles->capacity) return true;
    size_t capacity = tiles->capacity ? 2 * tiles->capacity : 64;
    tlg_tile *table = calloc(capacity, sizeof *table);
    if (!table) return false;
    for (size_t i = 0; i < tiles->capacity; i++)
        if (tiles->table[i].key) *entry_for(table, capacity, tiles->table[i].key) = tiles->table[i];
    free(tiles->table);
    tiles->table = table, tiles->capacity = capacity;
    return true;
}

const tlg_tile *tlg_tile_of(tlg_tiles *tiles, const tlg_frame *frame, const gd_variant *layer,
                            gd_vector2i coords, tlg_tile_id id, tlr_error *error) {
    uint64_t key = (uint64_t)(id.source + 1) | (uint64_t)id.atlas_x << 16 |
                   (uint64_t)id.atlas_y << 32 | (uint64_t)id.alternative << 48;
    if (!make_room(tiles)) return NULL;
    tlg_tile *tile = entry_for(tiles->table, tiles->capacity, key);
    if (tile->key) return tile;
    *tile = (tlg_tile){.key = key, .ground.flags = TLG_HAS_TILE};
    tiles->count++;
    gd_pool pool = {0};
    const gd_variant *data =
        GD_CALL(&pool, layer, "get_cell_tile_data", gd_value(&pool, GD_TYPE(VECTOR2I), &coords));
    bool is_read =
        !gd_object_of(data) || read_tile(tile, tiles, frame, data, coords, id.alternative, error);
    gd_drain(&pool);
    return is_read ? tile : NULL;
}
