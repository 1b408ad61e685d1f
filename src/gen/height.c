/* Relief: broad swells for continents, and ridges on them for ranges of mountains. */
#include "gen/land.h"
#include "gen/ranks.h"

static int64_t clamp_share(int64_t value) {
    return TLRI_MAX(0, TLRI_MIN(value, TLRI_RANK_ONE));
}

tlr_status tlri_gen_height(tlri_land *land) {
    tlri_gen_job *job = &land->job;
    const int64_t one = TLRI_RANK_ONE;
    uint32_t swells = 24 * land->options.continents;
    uint32_t ranges = TLRI_MAX(swells, tlri_sqrt(job->count));
    int32_t *base = tlri_gen_noise(job, &land->pyramid, (tlri_noise){TLRI_STREAM_BASE, swells, 3});
    int32_t *fold =
        tlri_gen_noise(job, &land->pyramid, (tlri_noise){TLRI_STREAM_RIDGES, ranges, 4});
    int32_t *uplift =
        tlri_gen_noise(job, &land->pyramid, (tlri_noise){TLRI_STREAM_UPLIFT, 2 * ranges, 1});
    if (job->failed) return TLR_OK;
    tlri_gen_rank(job, base, NULL);
    tlri_gen_rank(job, fold, NULL);
    tlri_gen_rank(job, uplift, NULL);

    int64_t dry = TLRI_MAX(tlri_gen_share(TLRI_RANK_ONE, land->options.land_percent), one / 16);
    for (tlr_cell cell = 0; cell < job->count; cell++) {
        /* Ridges follow a contour of `fold`, so they are long and thin. They die out offshore. */
        int64_t crest = clamp_share(one - 4 * TLRI_ABS(fold[cell] - one / 2));
        int64_t inland = clamp_share((base[cell] - (one - dry) + dry / 4) * 2 * one / dry);
        int64_t lift = crest * crest / one * (one / 2 + uplift[cell]) / one + uplift[cell] / 4;
        land->elevation[cell] = (int32_t)(base[cell] + lift * inland / one * 2 * dry / one);
    }
    return TLR_OK;
}
