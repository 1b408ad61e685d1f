/*
 * A chunk of endless land. Every value is a function of the seed and the cell's place on the
 * endless map, so no step may rank or search the whole world as the usual stages do:
 *
 *   land       where the noise of the continents ranks above sea level
 *   height     the distance above sea level, plus ridges along the middle contour of a second noise
 *   climate    two more noises, as the map has no poles
 *   rivers     the edges of low land across which a noise passes its middle, which form long curves
 *   specials   the cells whose random number is the highest nearby (a Matern hard-core process)
 */
#include "gen/land.h"
#include "gen/order_statistics.h"
#include "gen/plane_noise.h"
#include "surface/spacing.h"

/* Rivers rise below this rank of height, which is that of the lowest hills. */
enum { HIGHEST_RIVER = TLRI_RANK_ONE * 81 / 100 };

/* What the cells of the chunk and of a margin round it need of each other. */
typedef struct endless_cell {
    int32_t height; /* its rank among all land, or -1 for water */
    int8_t bank;    /* which side of the rivers it lies on, 1 or -1; 0 where no river runs */
} endless_cell;

typedef struct endless_level {
    tlri_land *land;
    const tlr_surface *surface;
    int32_t level, sea_level;
    tlri_plane_noise base, ridges, warmth, rain, rivers;
    endless_cell *cells;
    uint8_t *grounds;
    int32_t *heights;
} endless_level;

static endless_cell *endless_cell_at(const endless_level *work, tlri_place at) {
    return &work->cells[(size_t)(at.y + 1) * (size_t)(work->surface->info.width + 2) +
                        (size_t)(at.x + 1)];
}

static uint64_t level_key(const endless_level *work, tlri_stream stream) {
    return tlri_gen_random(&work->land->gen, stream, 0, (uint32_t)work->level);
}

static void start_endless_noises(endless_level *work) {
    const tlr_gen_options *options = &work->land->options;
    int32_t scale = (int32_t)tlri_round(options->endless_scale);
    /* The contours lie further apart for a smaller share of rivers. */
    int32_t valleys =
        (int32_t)(TLRI_RANK_ONE * UINT32_C(2) /
                  TLRI_MAX(tlri_gen_share(TLRI_RANK_ONE, options->river_percent), 16));
    const tlr_surface *surface = work->surface;
    tlri_plane_noise_init(&work->base, surface, level_key(work, TLRI_STREAM_BASE), scale, 3);
    tlri_plane_noise_init(&work->ridges, surface, level_key(work, TLRI_STREAM_RIDGES),
                          scale / 2 + 2, 3);
    tlri_plane_noise_init(&work->warmth, surface, level_key(work, TLRI_STREAM_WARMTH), 4 * scale,
                          scale / 8 + 2);
    tlri_plane_noise_init(&work->rain, surface, level_key(work, TLRI_STREAM_RAIN), scale / 4 + 2,
                          3);
    tlri_plane_noise_init(&work->rivers, surface, level_key(work, TLRI_STREAM_MEANDER), valleys,
                          valleys / 4 + 1);
}

/* The rank of the sum of two ranks that are independent. */
static int32_t rank_of_sum(int64_t one, int64_t other) {
    int64_t sum = one + other, rest = 2 * (int64_t)TLRI_RANK_ONE - sum;
    return (int32_t)(sum < TLRI_RANK_ONE ? sum * sum / 2 / TLRI_RANK_ONE
                                         : TLRI_RANK_ONE - 1 - rest * rest / 2 / TLRI_RANK_ONE);
}

static endless_cell shape_endless_cell(const endless_level *work, tlri_place place) {
    const tlr_gen_options *options = &work->land->options;
    int64_t above_sea = tlri_noise_rank_at(&work->base, place) - work->sea_level;
    if (above_sea < 0) return (endless_cell){-1, 0};
    int32_t fold = 2 * tlri_noise_rank_at(&work->ridges, place) + 1 - TLRI_RANK_ONE;
    endless_cell cell = {rank_of_sum(above_sea * TLRI_RANK_ONE / (TLRI_RANK_ONE - work->sea_level),
                                     TLRI_RANK_ONE - TLRI_ABS(fold)),
                         0};
    if (options->stages & TLR_GEN_RIVERS && options->river_percent > 0 &&
        cell.height < HIGHEST_RIVER)
        cell.bank = tlri_noise_rank_at(&work->rivers, place) < TLRI_RANK_ONE / 2 ? -1 : 1;
    return cell;
}

/* Whether no cell within the spacing has a higher random number. Nearer cells are tried first. */
static bool wins_special(const endless_level *work, uint64_t key, tlri_place place) {
    const tlr_surface *surface = work->surface;
    int32_t steps = (int32_t)work->land->options.special_spacing - 1;
    uint64_t own = tlri_random_at(key, place);
    for (int32_t reach = 1; reach <= steps; reach++) {
        for (int32_t y = -reach; y <= reach; y++) {
            for (int32_t x = -reach; x <= reach; x += TLRI_ABS(y) == reach ? 1 : 2 * reach) {
                tlri_place other = {place.x + x, place.y + y};
                if (tlri_random_at(key, other) > own &&
                    tlri_lattice_spacing(surface, place, other).edges <= steps)
                    return false;
            }
        }
    }
    return true;
}

static void add_endless_special(const endless_level *work, tlr_cell cell, tlri_place place) {
    const tlri_land *land = work->land;
    uint32_t kinds = land->options.rules[land->terrain[cell]].specials;
    uint64_t key = level_key(work, TLRI_STREAM_SPECIALS);
    if (kinds && wins_special(work, key, place))
        land->layers[TLRI_SPECIAL][cell] = 1 + (int32_t)(tlri_random_at(key + 1, place) % kinds);
}

static void describe_endless_cell(const endless_level *work, tlr_cell cell, tlr_coords at) {
    tlri_land *land = work->land;
    const tlri_lattice *lattice = &work->surface->lattice;
    tlri_place local = {at.x, at.y}, place = tlri_endless_place(land->gen.world, at);
    endless_cell here = *endless_cell_at(work, local);
    bool water = here.height < 0, touches_land = false;
    land->water[cell] = water;
    for (uint32_t slot = 0; slot < lattice->degree; slot++) {
        endless_cell next = *endless_cell_at(work, tlri_lattice_move(lattice, local, slot));
        touches_land |= next.height >= 0;
        if (here.bank * next.bank < 0) land->layers[TLRI_RIVER_EDGES][cell] |= 1 << slot;
    }
    work->grounds[cell] = !water         ? TLR_GROUND_LAND
                          : touches_land ? TLR_GROUND_COAST
                                         : TLR_GROUND_OCEAN;
    int64_t height = work->heights[cell] = water ? 0 : here.height;
    land->elevation[cell] = water ? 0 : tlri_elevation_of_rise(height * height / TLRI_RANK_ONE);
    int64_t heat = tlri_noise_rank_at(&work->warmth, place) - height * height / TLRI_RANK_ONE / 12;
    land->layers[TLRI_TEMPERATURE][cell] = (int32_t)(10 + heat * 90 / TLRI_RANK_ONE);
    land->layers[TLRI_MOISTURE][cell] =
        water ? 100 : tlri_noise_rank_at(&work->rain, place) * 100 / TLRI_RANK_ONE;
}

static void shape_endless_level(endless_level *work) {
    const tlr_world *world = work->land->gen.world;
    const tlr_surface_info *info = &work->surface->info;
    start_endless_noises(work);
    for (tlr_coords at = {0, -1, work->level}; at.y <= info->height; at.y++) {
        for (at.x = -1; at.x <= info->width; at.x++) {
            *endless_cell_at(work, (tlri_place){at.x, at.y}) =
                shape_endless_cell(work, tlri_endless_place(world, at));
        }
    }
    tlr_cell area = (tlr_cell)(info->width * info->height), first = area * (tlr_cell)work->level;
    for (tlr_cell cell = first; cell < first + area; cell++)
        describe_endless_cell(work, cell, tlri_coords(work->surface, cell));
}

void tlri_gen_endless_land(tlri_land *land) {
    tlri_gen_context *gen = &land->gen;
    const tlr_surface_info *info = &gen->world->surface->info;
    endless_level work = {.land = land, .surface = gen->world->surface};
    work.sea_level =
        TLRI_RANK_ONE - (int32_t)tlri_gen_share(TLRI_RANK_ONE, land->options.land_percent);
    work.cells = tlri_gen_alloc(gen, (size_t)(info->width + 2) * (size_t)(info->height + 2),
                                sizeof *work.cells);
    work.grounds = TLRI_PER_CELL(gen, uint8_t);
    work.heights = TLRI_PER_CELL(gen, int32_t);
    if (gen->failed) return;
    for (; work.level < info->levels; work.level++) shape_endless_level(&work);
    tlri_choose_terrains(land, work.grounds, work.heights);
    for (tlr_cell cell = 0; land->options.stages & TLR_GEN_SPECIALS && cell < gen->count; cell++) {
        tlr_coords at = tlri_coords(work.surface, cell);
        work.level = at.level;
        add_endless_special(&work, cell, tlri_endless_place(gen->world, at));
    }
}

tlr_status tlri_check_endless_land(tlr_world *world, const tlr_gen_options *options) {
    static const tlr_gen_options usual = TLR_GEN_OPTIONS;
    const uint32_t needed = TLR_GEN_HEIGHT | TLR_GEN_CONTINENTS | TLR_GEN_CLIMATE | TLR_GEN_TERRAIN;
    const char *fault = NULL;
    if (options->version < 2) fault = "needs version 2 or later of the generator";
    if ((options->stages & needed) != needed) fault = "needs all the stages up to terrain at once";
    if (options->players) fault = "has no start positions, so it takes no players";
    if (options->polar_land || options->polar_sea) fault = "has no poles";
    if (options->continents != usual.continents)
        fault = "takes a scale, and no number of continents";
    if (fault) return TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT, "endless land %s", fault);
    return tlri_check_chunk(world, options->endless_scale);
}
