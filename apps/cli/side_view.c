/* Draws a ray from the side. The horizontal unit is about one cell. */
#include <math.h>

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

static bool is_left_out(const cli_profile *profile, tlr_cell cell, int32_t top, int32_t height) {
    const tlr_cover *cover = profile->sight->cover;
    for (size_t i = 0; cover && i < cover->count; i++) {
        const tlr_intervening *thing = &cover->intervening[i];
        if (thing->cell == cell && thing->top == top && thing->feature.height == height)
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

static void draw_column(cli_call *call, const cli_profile *profile, size_t index, double floor,
                        tlr_span *spans) {
    tlr_cell cell = profile->sight->cells[index];
    tlr_ray_extent extent = profile->extents[index];
    int32_t ground = tlr_world_elevation(call->world, cell);
    bool is_end = index == 0 || index + 1 == profile->sight->count;
    bool is_wall = !is_end && (tlr_world_blocks(call->world, cell) & TLR_BLOCKS_SIGHT);
    int32_t bed = ground - depth_of_water(call->world, cell);
    cli_mark_profile(call, profile, extent, floor, bed, TLR_INK_GREY, NULL);
    if (bed < ground) cli_mark_profile(call, profile, extent, bed, ground, TLR_INK_SKY, NULL);
    if (is_wall)
        cli_mark_profile(call, profile, extent, ground,
                         fmax(fmax(profile->from_z, profile->to_z), ground) + 2,
                         cell == profile->sight->blocker ? TLR_INK_RED : TLR_INK_BLUE, "wall");

    tlr_feature features[TLR_MAX_FEATURES_IN_CELL];
    size_t count = tlr_world_features(call->world, cell, features, TLR_MAX_FEATURES_IN_CELL);
    for (size_t i = 0; i < count; i++)
        if (!is_water(&features[i]) &&
            !is_left_out(profile, cell, ground + features[i].height, features[i].height))
            cli_mark_profile(call, profile, extent, ground, ground + features[i].height,
                             features[i].solid ? TLR_INK_BLUE : TLR_INK_GREEN, NULL);

    count = tlr_world_spans(call->world, cell, spans, TLR_MAX_SPANS_IN_CELL);
    for (size_t i = 0; i < count; i++)
        if (!is_left_out(profile, cell, spans[i].z + spans[i].height, spans[i].height))
            cli_mark_profile(call, profile, extent, spans[i].z - !spans[i].height,
                             spans[i].z + spans[i].height,
                             spans[i].flags & TLR_SPAN_OPAQUE ? TLR_INK_BLUE : TLR_INK_SKY, NULL);
}

void cli_draw_profile(cli_call *call, const cli_profile *profile) {
    const tlr_sight *sight = profile->sight;
    if (!call->picture || sight->count == 0) return;
    tlr_span *spans = cli_allocate(call, TLR_MAX_SPANS_IN_CELL, sizeof *spans);
    if (!spans) return;
    double floor = fmin(profile->from_z, profile->to_z);
    for (size_t i = 0; i < sight->count; i++)
        floor = fmin(floor, tlr_world_elevation(call->world, sight->cells[i]) -
                                depth_of_water(call->world, sight->cells[i]));
    for (size_t i = 0; i < sight->count; i++) draw_column(call, profile, i, floor - 1, spans);

    tlr_point stop = ray_point(profile, profile->stop);
    tlr_picture_side_ray(call->picture, ray_point(profile, 0), stop, TLR_INK_BLUE);
    if (!sight->visible)
        tlr_picture_side_ray(call->picture, stop, ray_point(profile, 1), TLR_INK_RED);
}
