#include "oracles/tiling.h"

#include <math.h>
#include <stdlib.h>

static bool shifts_columns(const tlr_surface_info *info) {
    return info->layout == TLR_ODD_Q || info->layout == TLR_EVEN_Q;
}

oracle_point oracle_pitch(const tlr_surface_info *info) {
    int64_t across = info->pattern == TLR_HEX ? 3 : 1;
    oracle_point pitch =
        shifts_columns(info) ? (oracle_point){across, 2} : (oracle_point){2, across};
    if (info->layout == TLR_LAYOUT_DEFAULT) pitch = (oracle_point){2, 2};
    if (info->pattern == TLR_TRIANGLE) pitch = (oracle_point){1, 3};
    return (oracle_point){pitch.x * ORACLE_UNIT, pitch.y * ORACLE_UNIT};
}

/* The centre of the top left cell, and then the corners about it. */
static const oracle_point *outline_of(const tlr_surface_info *info, bool odd) {
    static const oracle_point square[] = {{1, 1}, {-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    static const oracle_point diamond[] = {{1, 1}, {0, -1}, {1, 0}, {0, 1}, {-1, 0}};
    static const oracle_point flat[] = {{2, 1}, {-1, -1}, {1, -1}, {2, 0},
                                        {1, 1}, {-1, 1},  {-2, 0}};
    static const oracle_point pointed[] = {{1, 2}, {0, -2}, {1, -1}, {1, 1},
                                           {0, 2}, {-1, 1}, {-1, -1}};
    static const oracle_point up[] = {{1, 2}, {0, -2}, {1, 1}, {-1, 1}};
    static const oracle_point down[] = {{1, 1}, {-1, -1}, {1, -1}, {0, 2}};
    if (info->pattern == TLR_TRIANGLE) return odd ? down : up;
    if (info->pattern == TLR_HEX) return shifts_columns(info) ? flat : pointed;
    return info->layout == TLR_LAYOUT_DEFAULT ? square : diamond;
}

static oracle_point centre_of(const tlr_surface_info *info, int32_t x, int32_t y) {
    oracle_point pitch = oracle_pitch(info), first = outline_of(info, (x + y) & 1)[0];
    first.x += info->layout == (y & 1 ? TLR_ODD_R : TLR_EVEN_R);
    first.y += info->layout == (x & 1 ? TLR_ODD_Q : TLR_EVEN_Q);
    return (oracle_point){x * pitch.x + first.x * ORACLE_UNIT, y * pitch.y + first.y * ORACLE_UNIT};
}

oracle_tile oracle_tile_at(const tlr_surface_info *info, int32_t x, int32_t y) {
    const oracle_point *corners = outline_of(info, (x + y) & 1) + 1;
    oracle_tile tile = {x, y, centre_of(info, x, y), (int)info->max_degree, {{0, 0}}};
    for (int i = 0; i < tile.sides; i++) {
        tile.corner[i] = (oracle_point){tile.centre.x + corners[i].x * ORACLE_UNIT,
                                        tile.centre.y + corners[i].y * ORACLE_UNIT};
    }
    tile.corner[tile.sides] = tile.corner[0];
    return tile;
}

/* The middle of an edge lies half way between the two centres. */
oracle_tile oracle_tile_across(const tlr_surface_info *info, const oracle_tile *tile, int slot) {
    oracle_point a = tile->corner[slot], b = tile->corner[slot + 1];
    for (int32_t y = tile->y - 1; y <= tile->y + 1; y++) {
        for (int32_t x = tile->x - 1; x <= tile->x + 1; x++) {
            oracle_point centre = centre_of(info, x, y);
            if (centre.x + tile->centre.x == a.x + b.x && centre.y + tile->centre.y == a.y + b.y) {
                return oracle_tile_at(info, x, y);
            }
        }
    }
    abort();
}

oracle_tile oracle_tile_holding(const tlr_surface_info *info, oracle_point point) {
    oracle_point pitch = oracle_pitch(info);
    for (int around = 0; around < 16; around++) {
        oracle_tile tile = oracle_tile_at(info, (int32_t)(point.x / pitch.x) + 1 - around % 4,
                                          (int32_t)(point.y / pitch.y) + 1 - around / 4);
        bool inside = true;
        for (int i = 0; i < tile.sides; i++) {
            oracle_point a = tile.corner[i], b = tile.corner[i + 1];
            /* The point is moved right by 1/1000, and down by a hundredth of that. */
            inside &= 100000 * oracle_side(a, b, point) - 100 * (b.y - a.y) + (b.x - a.x) > 0;
        }
        if (inside) return tile;
    }
    abort();
}

int64_t oracle_length(const tlr_surface_info *info, oracle_point from, oracle_point to) {
    oracle_point weight = {3, 3};
    if (info->pattern == TLR_TRIANGLE) weight.x = 9;
    if (info->pattern == TLR_HEX)
        weight = shifts_columns(info) ? (oracle_point){1, 3} : (oracle_point){3, 1};
    if (info->pattern == TLR_SQUARE && info->layout != TLR_LAYOUT_DEFAULT)
        weight = (oracle_point){6, 6};
    int64_t x = to.x - from.x, y = to.y - from.y;
    return weight.x * x * x + weight.y * y * y;
}

tlr_point oracle_world_point(const tlr_surface_info *info, oracle_point point) {
    const oracle_point zero = {0, 0}, east = {1, 0}, south = {0, 1};
    return (tlr_point){
        (double)point.x * sqrt((double)oracle_length(info, zero, east) / 12) / ORACLE_UNIT,
        (double)point.y * sqrt((double)oracle_length(info, zero, south) / 12) / ORACLE_UNIT};
}

int oracle_nearest_copies(const tlr_surface_info *info, oracle_point from, oracle_point to,
                          oracle_point *copies) {
    oracle_point pitch = oracle_pitch(info);
    int64_t least = INT64_MAX;
    int count = 0;
    for (int y = -info->wraps_y; y <= info->wraps_y; y++) {
        for (int x = -info->wraps_x; x <= info->wraps_x; x++) {
            oracle_point copy = {to.x + x * pitch.x * info->width,
                                 to.y + y * pitch.y * info->height};
            int64_t length = oracle_length(info, from, copy);
            if (length < least) least = length, count = 0;
            if (length == least) copies[count++] = copy;
        }
    }
    return count;
}
