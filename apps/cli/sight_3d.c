/* Sight in three dimensions: reads its two ends and its flags, and reports its answer. */
#include <math.h>
#include <string.h>

#include <tilelore/world_buildings.h>

#include "heights.h"
#include "sight_flags.h"

static const char ignorable[] = "ground|walls|features";

const cli_flag cli_3d_flags[] = {
    {"method", "exact|stepped", "in 3D: the true segment (default), or POL's Bresenham line"},
    {"range", "N", "in 3D: the most steps, with diagonals as 1 (default 20 if stepped, else any)"},
    {"see-through", NULL, "in 3D: the viewer ignores obstacles"},
    {"ignore", ignorable, "in 3D: leave these out; may be repeated"},
    {0}};

static const char item_prefix[] = "item:";

/* False for a plain cell. A z between whole numbers lies in the voxel below. */
static bool read_party(cli_call *call, const char *text, tlr_party *party) {
    if (strncmp(text, item_prefix, strlen(item_prefix)) == 0) {
        const char *id = text + strlen(item_prefix);
        *party =
            tlr_party_of((tlr_item)cli_parse_integer(call, "an item's id", id, 1, TLR_MAX_ITEM));
        return true;
    }
    cli_place place = cli_parse_place(call, text);
    if (place.has_z && !(fabs(place.z) <= TLR_MAX_ELEVATION))
        cli_fail(call, "the z of %s must lie within %d of 0", text, (int)TLR_MAX_ELEVATION);
    if (!cli_failed(call)) *party = tlr_party_at(place.cell, (int32_t)floor(place.z));
    return place.has_z;
}

static uint32_t read_ignored(cli_call *call) {
    uint32_t ignore = 0;
    const char *text;
    for (size_t nth = 0; (text = cli_nth_text(call, "ignore", nth)) != NULL; nth++)
        ignore |= 1U << cli_parse_choice(call, "--ignore", text, ignorable);
    return ignore;
}

const tlr_sight_3d *cli_query_3d(cli_call *call) {
    tlr_party from, to;
    int spatial_ends = 0;
    for (size_t i = 0; i < 2 && !cli_has(call, "points"); i++)
        spatial_ends += read_party(call, call->arguments[i], i ? &to : &from);
    if (spatial_ends == 0) {
        cli_forbid(call, cli_3d_flags, "needs ends in three dimensions: x,y,z or item:ID");
        return NULL;
    }
    if (spatial_ends == 1) cli_usage_error(call, "give both ends a z, or neither");
    cli_forbid(call, cli_heights_flags, "has no meaning for ends in three dimensions");
    cli_forbid(call, cli_sight_flags, "has no meaning for ends in three dimensions");

    tlr_sight_3d_options options = TLR_SIGHT_3D_OPTIONS;
    options.method = (tlr_sight_3d_method)cli_choice(call, "method", TLR_3D_EXACT);
    options.range = (int32_t)cli_integer(call, "range", TLR_DEFAULT_RANGE, 0, INT32_MAX);
    options.see_through = cli_has(call, "see-through");
    options.ignore = read_ignored(call);
    const tlr_sight_3d *why = NULL;
    if (!cli_failed(call))
        (void)cli_check_query(call, tlr_line_of_sight_3d(call->query, &from, &to, &options, &why));
    return why;
}

static void tell_span(cli_call *call, const tlr_span *span) {
    cli_put(call, "span",
            json_pack("{s:i,s:i,s:o}", "z", (int)span->z, "height", (int)span->height, "item",
                      cli_json_item(span->item)));
    char owner[32] = "fixed scenery";
    if (span->item) (void)snprintf(owner, sizeof owner, "item %u", (unsigned)span->item);
    cli_headline(call, "the span is %s, at z %d with height %d", owner, (int)span->z,
                 (int)span->height);
}

static bool share_column(const tlr_world *world, tlr_cell one, tlr_cell other) {
    tlr_coords a = tlr_cell_coords(world, one), b = tlr_cell_coords(world, other);
    return tlr_world_storey_height(world) ? a.x == b.x && a.y == b.y : one == other;
}

/* Where the ray comes to the blocker's cell, or to its z if that is later. */
static tlr_ray_extent find_stop(const tlr_world *world, const tlr_sight_3d *why, double *stop) {
    const tlr_sight *sight = why->sight;
    tlr_ray_extent extent = why->extents[sight->reached];
    if (!share_column(world, sight->cells[sight->reached], sight->blocker))
        extent.leave = extent.enter;
    double rise = fabs((double)why->to_z - why->from_z);
    double by_z = rise > 0 ? (fabs((double)why->z - why->from_z) - 0.5) / rise : 0;
    *stop = fmin(fmax(extent.enter, by_z), extent.leave);
    return extent;
}

void cli_report_3d(cli_call *call, const tlr_sight_3d *why) {
    const tlr_sight *sight = why->sight;
    json_t *heights = json_array();
    for (size_t i = 0; i < sight->count; i++)
        json_array_append_new(
            heights, json_pack("[i,i]", (int)why->passages[i].enter, (int)why->passages[i].leave));
    cli_put(call, "z", heights);
    bool has_blocker = sight->blocker != TLR_NO_CELL;
    cli_put(call, "blocker_z", has_blocker ? json_integer(why->z) : json_null());
    char stopped[32] = "";
    if (has_blocker) (void)snprintf(stopped, sizeof stopped, ", stopped at z %d", (int)why->z);
    cli_headline(call, "from z %d to z %d%s", (int)why->from_z, (int)why->to_z, stopped);
    if (sight->obstacle == TLR_OBSTACLE_SPAN) tell_span(call, &why->span);

    cli_profile profile = {sight,
                           why->extents,
                           why->from_z + 0.5,
                           why->to_z + 0.5,
                           1,
                           why->span,
                           cli_level_of_heights(call, why->from.cell, why->to.cell)};
    tlr_ray_extent extent =
        has_blocker ? find_stop(call->world, why, &profile.stop) : (tlr_ray_extent){0, 0};
    cli_draw_profile(call, &profile);
    const tlr_span *span = &why->span;
    double base = span->cell == TLR_NO_CELL ? 0 : cli_floor_in_profile(call, &profile, span->cell);
    if (span->cell != TLR_NO_CELL)
        cli_mark_profile(call, &profile, extent, base + span->z - !span->height,
                         base + span->z + span->height, TLR_INK_RED, NULL);
    else if (sight->obstacle == TLR_OBSTACLE_GROUND)
        cli_mark_profile(call, &profile, extent, why->z, why->z + 1, TLR_INK_RED, NULL);
}
