/* Temperature follows latitude and height. Moisture follows the belts of wind, and the sea. */
#include "gen/land.h"
#include "gen/ranks.h"
#include "gen/regions.h"
#include "surface/north.h"

int32_t *tlri_land_height_ranks(tlri_land *land) {
    int32_t *ranks = TLRI_PER_CELL(&land->job, int32_t);
    if (!ranks) return NULL;
    memcpy(ranks, land->elevation, land->job.count * sizeof *ranks);
    tlri_gen_rank(&land->job, ranks, land->water);
    return ranks;
}

int32_t tlri_gen_polarity(const tlri_gen_job *job, tlr_cell cell) {
    int32_t latitude = tlri_latitude(job->world->surface, cell);
    int32_t polarity = TLRI_ABS(latitude) / (int32_t)(TLRI_QUARTER_TURN / TLRI_RANK_ONE);
    return TLRI_MIN(polarity, TLRI_RANK_ONE - 1);
}

static int32_t *inland_ranks(tlri_land *land) {
    tlri_gen_job *job = &land->job;
    uint32_t *distance = tlri_gen_distances(job, job->count);
    if (!distance) return NULL;
    uint32_t shores = 0;
    for (tlr_cell cell = 0; cell < job->count; cell++) {
        bool on_shore = false;
        if (land->water[cell]) {
            distance[cell] = 0;
            continue;
        }
        TLRI_EACH_NEIGHBOUR(next, &job->graph, cell) on_shore |= land->water[*next];
        if (on_shore) job->queue[shores++] = cell;
    }
    tlri_gen_spread(job, shores, distance);
    tlri_gen_rank(job, (int32_t *)distance, land->water);
    return (int32_t *)distance;
}

/* Wet at the equator and at 55 degrees, dry at 25 degrees and at the poles. */
static int32_t belt_rain(int32_t polarity) {
    static const int32_t percent_by_ten_degrees[] = {100, 80, 15, 5, 45, 70, 70, 50, 35, 30};
    int32_t belt = polarity * 9 / TLRI_RANK_ONE, beyond = polarity * 9 % TLRI_RANK_ONE;
    return (percent_by_ten_degrees[belt] * (TLRI_RANK_ONE - beyond) +
            percent_by_ten_degrees[belt + 1] * beyond) /
           100;
}

tlr_status tlri_gen_climate(tlri_land *land) {
    tlri_gen_job *job = &land->job;
    const int32_t one = TLRI_RANK_ONE;
    uint32_t patches = TLRI_MAX(200, 32 * tlri_sqrt(job->count));
    int32_t *warmth =
        tlri_gen_noise(job, &land->pyramid, (tlri_noise){TLRI_STREAM_WARMTH, patches, 2});
    int32_t *rain = tlri_gen_noise(job, &land->pyramid, (tlri_noise){TLRI_STREAM_RAIN, patches, 1});
    const int32_t *height = tlri_land_height_ranks(land), *inland = inland_ranks(land);
    if (job->failed) return TLR_OK;
    tlri_gen_rank(job, warmth, NULL);
    tlri_gen_rank(job, rain, NULL);

    for (tlr_cell cell = 0; cell < job->count; cell++) {
        int32_t polarity = tlri_gen_polarity(job, cell);
        int32_t chill = (int32_t)((int64_t)height[cell] * height[cell] / one / 12);
        int32_t heat = one - polarity + (warmth[cell] - one / 2) / 7 - chill;
        land->layers[TLRI_TEMPERATURE][cell] = TLRI_CLAMP(heat * 100 / one, 0, 100);
        rain[cell] = 4 * rain[cell] + 4 * belt_rain(polarity) - inland[cell];
    }
    tlri_gen_rank(job, rain, land->water);
    for (tlr_cell cell = 0; cell < job->count; cell++) {
        land->layers[TLRI_MOISTURE][cell] = land->water[cell] ? 100 : rain[cell] * 100 / one;
    }
    return TLR_OK;
}
