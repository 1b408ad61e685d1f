/* Checks a tlr_heights, resolves its rule against the world's, and places the two units. */
#include "sight/heights/cell_effects.h"
#include "sight/storeys/storeys.h"
#include "world/buildings.h"

static tlr_status check_unit_height(int32_t height, const char *role, tlr_error *error) {
    if (height < 0) {
        return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "the %s's height is negative: %ld", role,
                         (long)height);
    }
    if (height <= TLR_MAX_ELEVATION) return TLR_OK;
    return TLRI_FAIL(error, TLR_ERROR_LIMIT, "the %s's height is at most %ld, not %ld", role,
                     (long)TLR_MAX_ELEVATION, (long)height);
}

tlr_status tlri_resolve_heights(const tlr_world *world, tlr_sight_options *options,
                                tlr_error *error) {
    static const tlr_heights defaults = TLR_HEIGHTS;
    if (!options->heights) {
        if (tlr_world_height_rule(world) != TLR_HEIGHTS_IGNORED) options->heights = &defaults;
        return TLR_OK;
    }
    tlr_heights read = defaults;
    tlr_status status = TLRI_READ_OPTIONS(&read, options->heights, error);
    if (status < 0) return status;
    if ((uint32_t)read.rule > TLR_HEIGHTS_DEFAULT) {
        return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "%d is no height rule", (int)read.rule);
    }
    if (read.rule == TLR_HEIGHTS_IGNORED) options->heights = NULL;
    status = check_unit_height(read.eye, "eye", error);
    return status < 0 ? status : check_unit_height(read.target, "target", error);
}

tlri_cover_line tlri_start_cover_line(const tlr_world *world, const tlr_sight_options *options,
                                      bool wants_cover) {
    tlri_cover_line line = {.world = world, .wants_cover = wants_cover};
    tlri_read_heights(world, options, &line.heights);
    return line;
}

void tlri_place_units(tlri_cover_line *line, tlr_cell viewer, tlr_cell target) {
    int32_t depths[] = {tlri_water_depth(line->world, viewer),
                        tlri_water_depth(line->world, target)};
    line->feet[TLRI_VIEWER] = tlri_elevation(line->world, viewer) - depths[TLRI_VIEWER];
    line->feet[TLRI_TARGET] = tlri_elevation(line->world, target) - depths[TLRI_TARGET];
    line->immersion[TLRI_VIEWER] = tlri_immersion_of(depths[TLRI_VIEWER], line->heights.eye);
    line->immersion[TLRI_TARGET] = tlri_immersion_of(depths[TLRI_TARGET], line->heights.target);
    line->medium = tlri_medium_between(line->immersion[TLRI_VIEWER], line->immersion[TLRI_TARGET]);
    line->crosses_storeys = tlri_is_between_storeys(line->world, viewer, target);
    if (line->crosses_storeys) {
        line->heights.rule = TLR_HEIGHTS_GEOMETRIC;
        line->feet[TLRI_VIEWER] += tlri_storey_base(line->world, viewer);
        line->feet[TLRI_TARGET] += tlri_storey_base(line->world, target);
    }
    line->head[TLRI_VIEWER] = line->feet[TLRI_VIEWER] + line->heights.eye;
    line->head[TLRI_TARGET] = line->feet[TLRI_TARGET] + line->heights.target;
}
