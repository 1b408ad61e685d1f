/* Special resources go wherever none is near yet, so they neither clump nor leave voids. */
#include "gen/land.h"
#include "gen/regions.h"

tlr_status tlri_gen_specials(tlri_land *land) {
    tlri_gen_job *job = &land->job;
    uint32_t spacing = land->options.special_spacing;
    uint32_t *distance = tlri_gen_distances(job, spacing);
    const uint32_t *order = tlri_gen_shuffled(job, job->count, TLRI_STREAM_SPECIALS, 0);
    if (job->failed) return TLR_OK;
    int32_t *special = land->layers[TLRI_SPECIAL];
    memset(special, 0, job->count * sizeof *special);
    for (uint32_t i = 0; i < job->count; i++) {
        tlr_cell cell = order[i];
        if (distance[cell] < spacing) continue;
        const tlr_terrain_rule *rule = land->rule_of[land->terrain[cell]];
        uint32_t kinds = rule ? rule->specials : !land->water[cell];
        if (!kinds) continue;
        special[cell] = 1 + (int32_t)(tlri_gen_random(job, TLRI_STREAM_SPECIALS, 1, cell) % kinds);
        job->queue[0] = cell;
        tlri_gen_spread(job, 1, distance);
    }
    return TLR_OK;
}
