/* Draws a ray from the side. The horizontal unit is about one cell. */
#include <math.h>

#include <tilelore/world_buildings.h>

#include "heights.h"

static tlr_point profile_point(const cli_profile *profile, double share, double z) {
    return (tlr_point){share * fmax((double)profile->sight->count - 1, 1), z};
}

static tlr_point ray_point(const cli_profile *profile, double share) {
    return profile_point(profile, share,
                         profile->from_z + share * (profile->to_z - profile->from_z));
}

/* A cell that the ray only touches still gets some width. */
void cli_mark_profile(cli_call *call, const cli_profile *profile, tlr_ray_extent extent,
                      double bottom, double top, tlr_ink ink, const char *text) {
    tlr_point corner = profile_point(profile, extent.enter, bottom);
    tlr_point opposite = profile_point(profile, extent.leave, top);
    if (extent.enter == extent.leave) corner.x -= 0.1, opposite.x += 0.1;
    tlr_picture_side_box(call->picture, corner, opposite, ink, text);
}

double cli_floor_in_profile(const cli_call *call, const cli_profile *profile, tlr_cell cell) {
    int32_t storey = tlr_world_storey_height(call->world);
    return storey ? storey * (tlr_cell_coords(call->world, cell).level - profile->level) : 0;
}

int32_t cli_level_of_heights(const cli_call *call, tlr_cell from, tlr_cell to) {
    if (!tlr_world_storey_height(call->world)) return 0;
    int32_t level = tlr_cell_coords(call->world, from).level;
    return level == tlr_cell_coords(call->world, to).level ? level : 0;
}

/* `top` counts from the cell's own floor, which lies at `base`. */
static bool is_left_out(const cli_profile *profile, tlr_cell cell, double base, int32_t top,
                        int32_t height) {
    const tlr_cover *cover = profile->sight->cover;
    for (size_t i = 0; cover && i < cover->count; i++) {
        const tlr_intervening *thing = &cover->intervening[i];
        if (thing->cell == cell && thing->top == base + top && thing->feature.height == height)
            return true;
    }
    const tlr_span *span = &profile->blocker;
    return span->cell == cell && span->z + span->height == top && span->height == height;
}

static bool is_water(const tlr_feature *feature) {
    return feature->kind == TLR_FEATURE_WATER && !feature->solid && !feature->obscurance;
}

static int32_t depth_of_water(const tlr_world *world, tlr_cell cell) {
    tlr_feature features[TLR_MAX_FEATURES_IN_CELL];
    size_t count = tlr_world_features(world, cell, features, TLR_MAX_FEATURES_IN_CELL);
    for (const tlr_feature *at = features; at < features + count; at++)
        if (is_water(at)) return at->height;
    return 0;
}

static void draw_contents(cli_call *call, const cli_profile *profile, tlr_cell cell,
                          tlr_ray_extent extent, tlr_span *spans) {
    double base = cli_floor_in_profile(call, profile, cell);
    int32_t ground = tlr_world_elevation(call->world, cell);
    tlr_feature features[TLR_MAX_FEATURES_IN_CELL];
    size_t count = tlr_world_features(call->world, cell, features, TLR_MAX_FEATURES_IN_CELL);
    for (size_t i = 0; i < count; i++)
        if (!is_water(&features[i]) &&
            !is_left_out(profile, cell, base, ground + features[i].height, features[i].height))
            cli_mark_profile(call, profile, extent, base + ground,
                             base + ground + features[i].height,
                             features[i].solid ? TLR_INK_BLUE : TLR_INK_GREEN, NULL);

    count = tlr_world_spans(call->world, cell, spans, TLR_MAX_SPANS_IN_CELL);
    for (size_t i = 0; i < count; i++)
        if (!is_left_out(profile, cell, base, spans[i].z + spans[i].height, spans[i].height))
            cli_mark_profile(call, profile, extent, base + spans[i].z - !spans[i].height,
                             base + spans[i].z + spans[i].height,
                             spans[i].flags & TLR_SPAN_OPAQUE ? TLR_INK_BLUE : TLR_INK_SKY, NULL);
}

/* Draws one storey of the ray's cell `index`. The ground of the lowest reaches down to `bottom`. */
static void draw_storey(cli_call *call, const cli_profile *profile, size_t index, tlr_cell cell,
                        double bottom, tlr_span *spans) {
    const tlr_sight *sight = profile->sight;
    tlr_ray_extent extent = profile->extents[index];
    int32_t storey = tlr_world_storey_height(call->world);
    double base = cli_floor_in_profile(call, profile, cell);
    double ground = base + tlr_world_elevation(call->world, cell);
    if (storey && tlr_cell_coords(call->world, cell).level) bottom = base;
    double bed = ground - depth_of_water(call->world, cell);
    if (!storey || tlr_world_has_floor(call->world, cell))
        cli_mark_profile(call, profile, extent, fmin(bottom, bed), bed, TLR_INK_GREY, NULL);
    if (bed < ground) cli_mark_profile(call, profile, extent, bed, ground, TLR_INK_SKY, NULL);
    bool is_end = cell == sight->cells[0] || cell == sight->cells[sight->count - 1];
    double top = storey ? base + storey : fmax(fmax(profile->from_z, profile->to_z), ground) + 2;
    if (!is_end && (tlr_world_blocks(call->world, cell) & TLR_BLOCKS_SIGHT))
        cli_mark_profile(call, profile, extent, ground, top,
                         cell == sight->blocker ? TLR_INK_RED : TLR_INK_BLUE, "wall");
    draw_contents(call, profile, cell, extent, spans);
}

/* With storeys, a column is drawn from level 0 up to the highest that the ray visits. */
void cli_draw_profile(cli_call *call, const cli_profile *profile) {
    const tlr_sight *sight = profile->sight;
    if (!call->picture || sight->count == 0) return;
    tlr_span *spans = cli_allocate(call, TLR_MAX_SPANS_IN_CELL, sizeof *spans);
    if (!spans) return;
    const tlr_surface_info *info = tlr_surface_describe(tlr_world_surface(call->world));
    tlr_cell of_level = tlr_world_storey_height(call->world)
                            ? (tlr_cell)(info->width * info->height)
                            : info->cell_count;
    tlr_cell end = 0;
    double bottom = fmin(profile->from_z, profile->to_z);
    for (size_t i = 0; i < sight->count; i++) {
        tlr_cell lowest = sight->cells[i] % of_level;
        if (sight->cells[i] >= end) end = sight->cells[i] - lowest + of_level;
        bottom = fmin(bottom, cli_floor_in_profile(call, profile, lowest) +
                                  tlr_world_elevation(call->world, lowest) -
                                  depth_of_water(call->world, lowest));
    }
    for (size_t i = 0; i < sight->count; i++)
        for (tlr_cell cell = sight->cells[i] % of_level; cell < end; cell += of_level)
            draw_storey(call, profile, i, cell, bottom - 1, spans);

    tlr_point stop = ray_point(profile, profile->stop);
    tlr_picture_side_ray(call->picture, ray_point(profile, 0), stop, TLR_INK_BLUE);
    if (!sight->visible)
        tlr_picture_side_ray(call->picture, stop, ray_point(profile, 1), TLR_INK_RED);
}
