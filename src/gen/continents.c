/*
 * Land and sea, by thresholding the height map. Sea level is a quantile of the heights, so the
 * share of land is exact.
 */
#include "gen/graph_search.h"
#include "gen/land.h"
#include "gen/order_statistics.h"
#include "surface/north.h"

enum { SURELY_LAND = 1 << 29, SURELY_SEA = -SURELY_LAND, SEA_RING = 2 };

/* Steps from the nearer pole, up to one past the ring of sea. */
static uint32_t *polar_rings(tlri_gen_context *gen) {
    const tlr_surface *surface = gen->world->surface;
    uint32_t *ring = tlri_gen_distances(gen, SEA_RING + 1);
    int32_t *latitude = TLRI_PER_CELL(gen, int32_t);
    if (gen->failed) return NULL;
    for (tlr_cell cell = 0; cell < gen->count; cell++) {
        /* A row of a flat map is one ring, even where it zigzags. */
        latitude[cell] =
            surface->info.flat ? tlri_coords(surface, cell).y : tlri_latitude(surface, cell);
    }
    tlri_min_max range = tlri_gen_range(gen, latitude, NULL);
    uint32_t poles = 0;
    for (tlr_cell cell = 0; cell < gen->count; cell++) {
        if (latitude[cell] == range.least || latitude[cell] == range.most)
            gen->queue[poles++] = cell;
    }
    tlri_gen_bfs(gen, poles, ring);
    return ring;
}

static tlr_status apply_polar_rules(tlri_land *land, int32_t *land_priority, uint32_t dry) {
    tlri_gen_context *gen = &land->gen;
    const uint32_t *ring = polar_rings(gen);
    uint32_t cap_cells = 0, sea_ring_cells = 0;
    for (tlr_cell cell = 0; ring && cell < gen->count; cell++) {
        if (land->options.polar_land && ring[cell] == 0)
            land_priority[cell] = SURELY_LAND, cap_cells++;
        if (land->options.polar_sea && ring[cell] == SEA_RING)
            land_priority[cell] = SURELY_SEA, sea_ring_cells++;
    }
    if (cap_cells <= dry && sea_ring_cells <= gen->count - dry) return TLR_OK;
    return TLRI_FAIL(&gen->world->error, TLR_ERROR_ARGUMENT,
                     "the polar rules need %u cells of land and %u of sea, but this share of land "
                     "gives %u and %u",
                     cap_cells, sea_ring_cells, dry, gen->count - dry);
}

static void rescale_above_sea(tlri_land *land, const int32_t *land_priority) {
    int64_t shore = INT32_MAX, peak = INT32_MIN;
    for (tlr_cell cell = 0; cell < land->gen.count; cell++) {
        if (land->water[cell] || land_priority[cell] == SURELY_LAND) continue;
        shore = TLRI_MIN(shore, land_priority[cell]);
        peak = TLRI_MAX(peak, land_priority[cell]);
    }
    for (tlr_cell cell = 0; cell < land->gen.count; cell++) {
        int64_t rise = TLRI_MAX(0, TLRI_MIN(land->elevation[cell], peak) - shore);
        rise = rise * TLRI_RANK_ONE / TLRI_MAX(peak - shore, 1);
        land->elevation[cell] = land->water[cell] ? 0 : tlri_elevation_of_rise(rise);
    }
}

tlr_status tlri_gen_continents(tlri_land *land) {
    tlri_gen_context *gen = &land->gen;
    uint32_t dry = tlri_gen_share(gen->count, land->options.land_percent);
    int32_t *land_priority = TLRI_PER_CELL(gen, int32_t);
    if (gen->failed) return TLR_OK;
    memcpy(land_priority, land->elevation, gen->count * sizeof *land_priority);
    if (land->options.polar_land || land->options.polar_sea) {
        tlr_status status = apply_polar_rules(land, land_priority, dry);
        if (status < 0) return status;
    }
    memset(land->water, 1, gen->count);
    tlri_gen_mark_top(gen, land_priority, dry, land->water, 0);
    rescale_above_sea(land, land_priority);

    const size_t plain[2] = {tlri_land_last_rule(&land->options, TLR_GROUND_LAND),
                             tlri_land_last_rule(&land->options, TLR_GROUND_OCEAN)};
    for (tlr_cell cell = 0; cell < gen->count; cell++) {
        land->terrain[cell] = (uint8_t)plain[land->water[cell]];
    }
    return TLR_OK;
}
