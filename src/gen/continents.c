/* Sea level is a quantile of the height, so the share of land is exact. */
#include "gen/land.h"
#include "gen/ranks.h"
#include "gen/regions.h"
#include "surface/north.h"

enum { SURELY_LAND = 1 << 29, SURELY_SEA = -SURELY_LAND, SEA_RING = 2 };

/* Steps from the nearer pole, up to one past the ring of sea. */
static uint32_t *polar_rings(tlri_gen_job *job) {
    const tlr_surface *surface = job->world->surface;
    uint32_t *ring = tlri_gen_distances(job, SEA_RING + 1);
    int32_t *latitude = TLRI_PER_CELL(job, int32_t);
    if (job->failed) return NULL;
    for (tlr_cell cell = 0; cell < job->count; cell++) {
        /* A row of a flat map is one ring, even where it zigzags. */
        latitude[cell] =
            surface->info.flat ? tlri_coords(surface, cell).y : tlri_latitude(surface, cell);
    }
    tlri_range range = tlri_gen_range(job, latitude, NULL);
    uint32_t poles = 0;
    for (tlr_cell cell = 0; cell < job->count; cell++) {
        if (latitude[cell] == range.least || latitude[cell] == range.most)
            job->queue[poles++] = cell;
    }
    tlri_gen_spread(job, poles, ring);
    return ring;
}

static tlr_status apply_polar_rules(tlri_land *land, int32_t *claim, uint32_t dry) {
    tlri_gen_job *job = &land->job;
    const uint32_t *ring = polar_rings(job);
    uint32_t caps = 0, moats = 0;
    for (tlr_cell cell = 0; ring && cell < job->count; cell++) {
        if (land->options.polar_land && ring[cell] == 0) claim[cell] = SURELY_LAND, caps++;
        if (land->options.polar_sea && ring[cell] == SEA_RING) claim[cell] = SURELY_SEA, moats++;
    }
    if (caps <= dry && moats <= job->count - dry) return TLR_OK;
    return TLRI_FAIL(&job->world->error, TLR_ERROR_ARGUMENT,
                     "the polar rules need %u cells of land and %u of sea, but this share of land "
                     "gives %u and %u",
                     caps, moats, dry, job->count - dry);
}

/* Squaring makes broad lowlands and steep peaks. */
static void level_to_sea(tlri_land *land, const int32_t *claim) {
    int64_t shore = INT32_MAX, peak = INT32_MIN;
    for (tlr_cell cell = 0; cell < land->job.count; cell++) {
        if (land->water[cell] || claim[cell] == SURELY_LAND) continue;
        shore = TLRI_MIN(shore, claim[cell]);
        peak = TLRI_MAX(peak, claim[cell]);
    }
    for (tlr_cell cell = 0; cell < land->job.count; cell++) {
        int64_t rise = TLRI_MAX(0, TLRI_MIN(land->elevation[cell], peak) - shore);
        rise = rise * TLRI_RANK_ONE / TLRI_MAX(peak - shore, 1);
        rise = (rise + 2 * rise * rise / TLRI_RANK_ONE) / 3;
        land->elevation[cell] =
            land->water[cell] ? 0 : 1 + (int32_t)(rise * (TLRI_HIGHEST_LAND - 1) / TLRI_RANK_ONE);
    }
}

tlr_status tlri_gen_continents(tlri_land *land) {
    tlri_gen_job *job = &land->job;
    uint32_t dry = tlri_gen_share(job->count, land->options.land_percent);
    int32_t *claim = TLRI_PER_CELL(job, int32_t);
    if (job->failed) return TLR_OK;
    memcpy(claim, land->elevation, job->count * sizeof *claim);
    if (land->options.polar_land || land->options.polar_sea) {
        tlr_status status = apply_polar_rules(land, claim, dry);
        if (status < 0) return status;
    }
    memset(land->water, 1, job->count);
    tlri_gen_mark_top(job, claim, dry, land->water, 0);
    level_to_sea(land, claim);

    const size_t plain[2] = {tlri_land_last_rule(&land->options, TLR_GROUND_LAND),
                             tlri_land_last_rule(&land->options, TLR_GROUND_OCEAN)};
    for (tlr_cell cell = 0; cell < job->count; cell++) {
        land->terrain[cell] = (uint8_t)plain[land->water[cell]];
    }
    return TLR_OK;
}
