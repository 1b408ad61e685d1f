#include "draw/palette.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tilelore/world_edges.h>

#include <tilelore/world_buildings.h>

enum { SHADOW = 0x1B2333, LAMP = 0xFFC24D, MUD = 0x9C7444, ROAD = 0xE2B866, OPEN_AIR = 0xD9D6DE };

tlri_colour tlri_ink_colour(tlr_ink ink) {
    static const tlri_colour inks[] = {0x0072B2, 0x009E73, 0xCC79A7, 0xD55E00,
                                       0xE69F00, 0x56B4E9, 0xF0E442, 0x8A8F98};
    return inks[ink];
}

bool tlri_is_water(const tlr_world *world, tlr_cell cell) {
    return tlr_world_terrain_flags(world, tlr_world_terrain(world, cell)) & TLR_TERRAIN_WATER;
}

static void measure_elevation(tlri_palette *palette) {
    const tlr_world *world = palette->picture->world;
    if (!tlr_world_count_in_layer(world, TLR_LAYER_ELEVATION)) return;
    palette->lowest = palette->highest = tlr_world_elevation(world, 0);
    for (tlr_cell cell = tlr_world_cell_count(world); cell--;) {
        int32_t elevation = tlr_world_elevation(world, cell);
        if (elevation < palette->lowest) palette->lowest = elevation;
        if (elevation > palette->highest) palette->highest = elevation;
    }
}

static void add_overlays(tlri_palette *palette, const tlri_mark *mark) {
    double least = INFINITY, most = -INFINITY;
    for (size_t index = 0; mark->values && index < mark->count; index++)
        if (isfinite(mark->values[index]))
            least = fmin(least, mark->values[index]), most = fmax(most, mark->values[index]);
    for (size_t index = 0; index < mark->count; index++) {
        double strength = mark->kind == TLRI_LIGHT ? 0.22 : 0.55;
        tlri_colour colour = mark->kind == TLRI_LIGHT ? LAMP : tlri_ink_colour(mark->ink);
        if (mark->values && mark->kind == TLRI_LIGHT)
            colour = (tlri_colour)mark->values[index];
        else if (mark->values && most > least)
            strength = fmax(0.2, 0.85 - 0.65 * (mark->values[index] - least) / (most - least));
        palette->overlays[palette->overlay_count++] =
            (tlri_overlay){mark->cells[index], (float)strength, colour, mark};
    }
}

static int compare_overlays(const void *one, const void *other) {
    const tlri_overlay *a = one, *b = other;
    if (a->cell != b->cell) return a->cell < b->cell ? -1 : 1;
    return (a->mark > b->mark) - (a->mark < b->mark);
}

tlr_status tlri_palette_init(tlri_palette *palette, const tlr_picture *picture, tlr_error *error) {
    const tlr_world *world = picture->world;
    *palette = (tlri_palette){.picture = picture,
                              .has_light = tlri_next_mark(picture, TLRI_LIGHT, NULL),
                              .has_terrain = tlr_world_count_in_layer(world, TLR_LAYER_TERRAIN),
                              .rivers = tlr_world_find_layer(world, "river"),
                              .river_edges = tlr_world_find_layer(world, "river_edges"),
                              .roads = tlr_world_find_layer(world, "road"),
                              .specials = tlr_world_find_layer(world, "special"),
                              .starts = tlr_world_find_layer(world, "start")};
    for (uint32_t terrain = 0; terrain < TLR_MAX_TERRAINS; terrain++)
        palette->terrains[terrain] =
            tlri_terrain_colour(world, terrain, &palette->symbols[terrain]);
    measure_elevation(palette);
    palette->darkness = 0.55;
    TLRI_EACH_MARK(light, picture, TLRI_LIGHT) {
        if (light->values) palette->darkness = 0.85;
    }

    size_t count = 1;
    for (size_t index = 0; index < picture->mark_count; index++)
        if (picture->marks[index].kind <= TLRI_LIGHT) count += picture->marks[index].count;
    palette->overlays = calloc(count, sizeof *palette->overlays);
    if (!palette->overlays) return TLRI_NO_MEMORY(error);
    for (size_t index = 0; index < picture->mark_count; index++)
        if (picture->marks[index].kind <= TLRI_LIGHT) add_overlays(palette, &picture->marks[index]);
    qsort(palette->overlays, palette->overlay_count, sizeof *palette->overlays, compare_overlays);
    return TLR_OK;
}

void tlri_palette_release(tlri_palette *palette) {
    free(palette->overlays);
}

/* On a flat world of smooth heights, slopes that face the north-west catch the light. */
static tlri_colour with_relief(const tlri_palette *palette, tlr_cell cell, tlri_colour colour) {
    const tlr_picture *picture = palette->picture;
    double range = (double)palette->highest - palette->lowest;
    if (!picture->info->flat || range <= TLRI_MOST_CONTOURS) return colour;
    tlr_coords at = tlr_cell_coords(picture->world, cell);
    tlr_cell before = tlr_surface_cell_at(picture->surface, at.x - 1, at.y - 1, at.level);
    if (before == TLR_NO_CELL) return colour;
    double rise =
        tlr_world_elevation(picture->world, cell) - tlr_world_elevation(picture->world, before);
    double slope = tanh(rise / range * pow(picture->info->cell_count, 0.15));
    return slope > 0 ? tlri_mix(colour, TLRI_PAGE, slope * 0.3)
                     : tlri_mix(colour, SHADOW, -slope * 0.35);
}

static tlri_colour open_ground_colour(const tlri_palette *palette, tlr_cell cell) {
    const tlr_world *world = palette->picture->world;
    tlri_colour colour = palette->terrains[tlr_world_terrain(world, cell)];
    double height = 0;
    if (palette->highest > palette->lowest)
        height = ((double)tlr_world_elevation(world, cell) - palette->lowest) /
                 ((double)palette->highest - palette->lowest);
    if (palette->has_terrain && tlri_is_water(world, cell)) return colour;
    colour = with_relief(palette, cell, colour);
    if (palette->has_terrain) return tlri_mix(colour, 0x6B4F2E, 0.28 * height);

    colour = tlri_mix(colour, 0x9A6B3C, 0.75 * height);
    double cost = tlr_world_cost(world, cell);
    if (cost > 1) return tlri_mix(colour, MUD, fmin(0.8, 0.15 + 0.18 * log2(cost)));
    return cost < 1 ? tlri_mix(colour, ROAD, 0.6) : colour;
}

static tlri_colour ground_colour(const tlri_palette *palette, tlr_cell cell) {
    const tlr_world *world = palette->picture->world;
    uint32_t blocks = tlr_world_blocks(world, cell);
    if (blocks == TLR_BLOCKS_MOVE && !tlr_world_has_floor(world, cell)) return OPEN_AIR;
    if (!blocks) return open_ground_colour(palette, cell);
    uint32_t terrain = tlr_world_terrain(world, cell);
    if (!terrain && !tlr_world_terrain_name(world, 0)) return tlri_blocks_colour(blocks);
    double share = tlri_is_water(world, cell) ? 0 : blocks == TLR_BLOCKS_BOTH ? 0.7 : 0.3;
    return tlri_mix(open_ground_colour(palette, cell), TLRI_WALL, share);
}

/*
 * The cell's first overlay, by binary search. Its others follow, and a zeroed one ends the array.
 */
static const tlri_overlay *first_overlay(const tlri_palette *palette, tlr_cell cell) {
    size_t low = 0, high = palette->overlay_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (palette->overlays[middle].cell < cell)
            low = middle + 1;
        else
            high = middle;
    }
    return &palette->overlays[low];
}

bool tlri_in_shadow(const tlri_palette *palette, tlr_cell cell) {
    if (!palette->has_light) return false;
    for (const tlri_overlay *overlay = first_overlay(palette, cell);
         overlay->mark && overlay->cell == cell; overlay++)
        if (overlay->mark->kind == TLRI_LIGHT) return false;
    return true;
}

tlri_colour tlri_shaded(const tlri_palette *palette, tlr_cell cell, tlri_colour colour) {
    return tlri_in_shadow(palette, cell) ? tlri_mix(colour, SHADOW, palette->darkness) : colour;
}

/* Each channel of the light brings that channel of the ground out of the shadow. */
static tlri_colour under_light(const tlri_palette *palette, tlri_colour ground, tlri_colour light) {
    tlri_colour dark = tlri_mix(ground, SHADOW, palette->darkness), lit = 0;
    for (int shift = 0; shift < 24; shift += 8)
        lit |= tlri_mix(dark, ground, (light >> shift & 255) / 255.0) & 255U << shift;
    return lit;
}

tlri_colour tlri_cell_colour(const tlri_palette *palette, tlr_cell cell) {
    tlri_colour colour = tlri_shaded(palette, cell, ground_colour(palette, cell));
    for (const tlri_overlay *overlay = first_overlay(palette, cell);
         overlay->mark && overlay->cell == cell; overlay++) {
        bool coloured_light = overlay->mark->kind == TLRI_LIGHT && overlay->mark->values;
        colour = coloured_light ? under_light(palette, colour, overlay->colour)
                                : tlri_mix(colour, overlay->colour, overlay->strength);
    }
    return colour;
}

tlri_colour tlri_distant_colour(const tlri_palette *palette, tlr_cell cell) {
    tlri_colour colour = tlri_cell_colour(palette, cell);
    const tlr_world *world = palette->picture->world;
    tlr_edge edge = {.cost = TLR_NO_ROAD};
    tlr_world_edges(world, cell, &edge, 1);
    if (edge.toll > 0 ||
        (tlr_world_value(world, palette->rivers, cell) && !tlri_is_water(world, cell)))
        return tlri_mix(colour, tlri_shaded(palette, cell, TLRI_RIVER), 0.6);
    return edge.cost == TLR_NO_ROAD ? colour
                                    : tlri_mix(colour, tlri_shaded(palette, cell, MUD), 0.8);
}

int32_t tlri_river_through(const tlri_palette *palette, tlr_cell cell) {
    const tlr_world *world = palette->picture->world;
    return tlr_world_value(world, palette->river_edges, cell)
               ? 0
               : tlr_world_value(world, palette->rivers, cell);
}
