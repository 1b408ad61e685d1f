/* Checks the options of a world's generation, and runs its stages in order. */
#include "gen/land.h"

static tlr_status (*const land_stages[])(tlri_land *) = {
    tlri_gen_height, tlri_gen_continents, tlri_gen_climate, tlri_gen_terrain,
    tlri_gen_rivers, tlri_gen_specials,   tlri_gen_starts};

static tlr_status check_land_options(tlr_world *world, const tlr_gen_options *options) {
    if (options->players > TLR_MAX_PLAYERS || options->rule_count > TLR_MAX_TERRAINS) {
        return TLRI_FAIL(&world->error, TLR_ERROR_LIMIT,
                         "there may be at most %d players and %d terrain rules", TLR_MAX_PLAYERS,
                         TLR_MAX_TERRAINS);
    }
    const tlri_gen_limit limits[] = {{"the mix of stages", options->stages, 1, TLR_GEN_ALL},
                                     {"the percentage of land", options->land_percent, 0, 100},
                                     {"the number of continents", options->continents, 1, 100000},
                                     {"the percentage of rivers", options->river_percent, 0, 100},
                                     {"the toll of a river", options->river_toll, 0, 10000},
                                     {"the spacing of specials", options->special_spacing, 1, 100},
                                     {"the spacing of starts", options->start_spacing, 1, 100000}};
    tlr_status status = tlri_gen_check(world, limits, TLRI_COUNT_OF(limits));
    if (status >= 0 && options->version == 1 && options->river_toll != 1) {
        return TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT,
                         "the rivers of version 1 run through cells, and take no toll");
    }
    if (status >= 0) status = tlri_land_check_layer_limit(world, options);
    if (status >= 0 && options->endless_scale != 0)
        status = tlri_check_endless_land(world, options);
    return status < 0 ? status : tlri_land_check_rules(world, options);
}

static tlr_status run_stages(tlri_land *land) {
    tlri_gen_context *gen = &land->gen;
    tlri_land_load(land);
    uint32_t stages = land->options.endless_scale == 0 ? land->options.stages : 0;
    if (!stages) tlri_gen_endless_land(land);
    if (stages & (TLR_GEN_HEIGHT | TLR_GEN_CLIMATE)) tlri_pyramid_build(gen, &land->pyramid);
    for (size_t i = 0; i < TLRI_COUNT_OF(land_stages) && !gen->failed; i++) {
        size_t mark = gen->blocks.count;
        tlr_status status = stages >> i & 1 ? land_stages[i](land) : TLR_OK;
        if (status < 0) return status;
        tlri_gen_free_since(gen, mark);
    }
    if (gen->failed || !tlri_land_store(land)) return TLRI_OUT_OF_MEMORY(&gen->world->error);
    return TLR_OK;
}

tlr_status tlr_generate_world(tlr_world *world, const tlr_gen_options *options) {
    if (!world) return TLR_ERROR_ARGUMENT;
    tlri_land land = {.options = TLR_GEN_OPTIONS};
    tlr_status status = tlri_read_options(&land.options, options, &world->error);
    if (status < 0) return status;
    if (!land.options.rules)
        land.options.rules = tlr_default_terrain_rules(&land.options.rule_count);
    status = check_land_options(world, &land.options);
    if (status < 0) return status;
    status = tlri_gen_start(&land.gen, world, land.options.version, land.options.seed);
    if (status >= 0) status = run_stages(&land);
    tlri_gen_end(&land.gen);
    return status;
}
