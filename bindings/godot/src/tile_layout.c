/*
 *   Godot's shape           Its layout          The lattice
 *   square                  any                 squares
 *   isometric               diamond, stairs     squares, whose x and y run along the tile's edges
 *   isometric               stacked             staggered squares
 *   hexagon, half-offset    any                 hexes in offset coordinates
 */
#include "tile_layout.h"

#include <stdio.h>

enum { SQUARE, ISOMETRIC, HALF_OFFSET_SQUARE, HEXAGON };
enum { STACKED, STACKED_OFFSET, STAIRS_RIGHT, STAIRS_DOWN, DIAMOND_RIGHT, DIAMOND_DOWN };
enum { HORIZONTAL, VERTICAL };

/* A world keeps 16 bytes for each cell, to know what its layers last said. */
#define MOST_CELLS (INT64_C(1) << 26)
/* Godot saves a coordinate in 16 bits, and so does the array from which the tiles are read. */
#define LONGEST_SIDE (INT64_C(1) << 16)

tlg_tile_layout tlg_layout_of(const gd_variant *tile_set) {
    tlg_tile_layout layout = {.shape = (int32_t)gd_ask(tile_set, "get_tile_shape")};
    if (layout.shape != SQUARE) {
        layout.layout = (int32_t)gd_ask(tile_set, "get_tile_layout");
        layout.offset_axis = (int32_t)gd_ask(tile_set, "get_tile_offset_axis");
    }
    gd_pool pool = {0};
    gd_copy_out(GD_GET(&pool, tile_set, "get_tile_size"), GD_TYPE(VECTOR2I), &layout.tile_size);
    gd_drain(&pool);
    return layout;
}

static bool is_stacked(const tlg_tile_layout *layout) {
    return layout->layout == STACKED || layout->layout == STACKED_OFFSET;
}

static bool has_hexes(const tlg_tile_layout *layout) {
    return layout->shape == HEXAGON || layout->shape == HALF_OFFSET_SQUARE;
}

/* For hexes the matrix gives doubled coordinates, which count half tiles along the offset axis. */
tlg_axes tlg_axes_of(const tlg_tile_layout *layout) {
    if (is_stacked(layout)) return TLG_PLAIN_AXES;
    if (!has_hexes(layout)) {
        if (layout->layout == STAIRS_RIGHT) return (tlg_axes){1, 0, 1, 1, false, false};
        if (layout->layout == STAIRS_DOWN) return (tlg_axes){1, 1, 0, 1, false, false};
        return TLG_PLAIN_AXES;
    }
    bool rows = layout->offset_axis == HORIZONTAL;
    switch (layout->layout) {
    case STAIRS_RIGHT: return (tlg_axes){2, 1, 0, 1, rows, !rows};
    case STAIRS_DOWN: return (tlg_axes){1, 0, 1, 2, rows, !rows};
    case DIAMOND_RIGHT: return (tlg_axes){1, 1, -1, 1, rows, !rows};
    default: return (tlg_axes){1, -1, 1, 1, rows, !rows};
    }
}

tlg_bounds tlg_bounds_of(const tlg_axes *axes, gd_rect2i region) {
    tlg_place first = tlg_place_of(axes, region.position);
    tlg_bounds bounds = {first, first};
    for (int corner = 1; corner < 4; corner++) {
        gd_vector2i coords = {region.position.x + (corner & 1 ? region.size.x - 1 : 0),
                              region.position.y + (corner & 2 ? region.size.y - 1 : 0)};
        tlg_place place = tlg_place_of(axes, coords);
        if (place.x < bounds.least.x) bounds.least.x = place.x;
        if (place.y < bounds.least.y) bounds.least.y = place.y;
        if (place.x > bounds.most.x) bounds.most.x = place.x;
        if (place.y > bounds.most.y) bounds.most.y = place.y;
    }
    return bounds;
}

static tlr_layout shifted_lines(const tlg_tile_layout *layout, tlg_place origin) {
    if (layout->shape == SQUARE || (layout->shape == ISOMETRIC && !is_stacked(layout)))
        return TLR_LAYOUT_DEFAULT;
    bool rows = layout->offset_axis == HORIZONTAL;
    bool starts_odd = (rows ? origin.y : origin.x) & 1;
    bool shifts_first = starts_odd != (layout->layout == STACKED_OFFSET);
    if (rows) return shifts_first ? TLR_EVEN_R : TLR_ODD_R;
    return shifts_first ? TLR_EVEN_Q : TLR_ODD_Q;
}

tlr_status tlg_create_lattice(const tlg_tile_layout *layout, tlg_bounds bounds, tlr_world **world,
                              tlr_error *error) {
    int64_t width = bounds.most.x - bounds.least.x + 1, height = bounds.most.y - bounds.least.y + 1;
    if (width > LONGEST_SIDE || height > LONGEST_SIDE || width * height > MOST_CELLS) {
        (void)snprintf(error->message, sizeof error->message,
                       "the tiles span %.0f by %.0f cells, and the limits are 65536 on a side and "
                       "2^26 in all; give a smaller \"region\"",
                       (double)width, (double)height);
        return TLR_ERROR_LIMIT;
    }
    tlr_world_def def = TLR_WORLD_DEF;
    def.pattern = has_hexes(layout) ? TLR_HEX : TLR_SQUARE;
    def.layout = shifted_lines(layout, bounds.least);
    def.width = (int32_t)width, def.height = (int32_t)height, def.error = error;
    tlr_status status = tlr_world_create(&def, world);
    if (status < 0) return status;
    status = tlr_world_set_origin(*world, (int32_t)bounds.least.x, (int32_t)bounds.least.y);
    if (status < 0) tlr_world_destroy(*world);
    return status;
}

void tlg_fit_to_layer(tlg_frame *frame, const tlg_tile_layout *layout, const gd_variant *layer) {
    frame->axes = tlg_axes_of(layout);
    frame->has_bricks = layout->shape == HALF_OFFSET_SQUARE;
    tlg_place places[3];
    gd_vector2 pixels[3] = {{0, 0}};
    tlg_frame_samples(frame, places);
    gd_pool pool = {0};
    for (int i = 0; i < 3; i++) {
        gd_vector2i coords = tlg_coords_at(&frame->axes, places[i]);
        gd_variant *cell = gd_value(&pool, GD_TYPE(VECTOR2I), &coords);
        gd_copy_out(GD_CALL(&pool, layer, "map_to_local", cell), GD_TYPE(VECTOR2), &pixels[i]);
    }
    gd_drain(&pool);
    tlg_frame_fit(frame, pixels);
}
