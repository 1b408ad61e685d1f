/*
 * Starts are fair because they come from one band of worth, and far apart because each goes where
 * there is most room left. Several bands are tried, and wider ones only if none of those will do.
 */
#include "gen/sites.h"

enum { AMPLE_ROOM = 30 * 30 };

typedef struct seating {
    tlr_cell *cells;
    uint32_t count;
    uint64_t least_room;
} seating;

typedef struct seating_search {
    tlri_land *land;
    tlri_sites sites;
    uint32_t *distance;  /* from the nearest start */
    uint32_t *residents; /* by continent */
    seating best, trial;
} seating_search;

/* An area: what the nearest rival leaves or, if less, the player's share of the continent. */
static uint64_t room_at(const seating_search *search, const tlri_site *site) {
    uint64_t distance = search->distance[site->cell];
    uint64_t share =
        search->sites.continents.size[site->continent] / (search->residents[site->continent] + 1);
    return TLRI_MIN(distance * distance, 2 * share);
}

static const tlri_site *roomiest(const seating_search *search, uint32_t first, uint32_t end) {
    const tlri_site *best = NULL;
    uint64_t most_room = 0;
    for (const tlri_site *site = search->sites.items + first; site < search->sites.items + end;
         site++) {
        uint32_t distance = search->distance[site->cell];
        if (distance < search->land->options.start_spacing) continue;
        uint64_t room = room_at(search, site);
        if (best && room <= most_room &&
            (room < most_room || distance <= search->distance[best->cell]))
            continue;
        best = site;
        most_room = room;
    }
    return best;
}

/* Seats players on the sites from `first` that are worth at least `percent` of that one. */
static void try_band(seating_search *search, uint32_t first, uint32_t percent) {
    tlri_gen_job *job = &search->land->job;
    const tlri_sites *sites = &search->sites;
    uint32_t end = first;
    while (end < sites->count &&
           sites->items[end].worth * 100 >= sites->items[first].worth * percent)
        end++;
    for (tlr_cell cell = 0; cell < job->count; cell++) search->distance[cell] = job->count;
    memset(search->residents, 0, (sites->continents.count + 1) * sizeof *search->residents);

    seating trial = {search->trial.cells, 0, UINT64_MAX};
    for (const tlri_site *site; (site = roomiest(search, first, end));) {
        trial.least_room = TLRI_MIN(trial.least_room, room_at(search, site));
        trial.cells[trial.count++] = site->cell;
        if (trial.count == search->land->options.players) break;
        search->residents[site->continent]++;
        job->queue[0] = site->cell;
        tlri_gen_spread(job, 1, search->distance);
    }
    if (trial.count < search->best.count) return;
    if (trial.count == search->best.count && trial.least_room <= search->best.least_room) return;
    search->trial = search->best;
    search->best = trial;
}

static void seat_players(seating_search *search) {
    static const uint32_t fairness[] = {80, 65, 50, 0};
    static const uint32_t fifths_richer[] = {1, 0, 2};
    uint32_t players = search->land->options.players;
    for (size_t i = 0; i < TLRI_COUNT_OF(fairness) && search->best.count < players; i++) {
        for (size_t band = 0; band < TLRI_COUNT_OF(fifths_richer); band++) {
            try_band(search, search->sites.count * fifths_richer[band] / 5, fairness[i]);
            if (search->best.count == players && search->best.least_room >= AMPLE_ROOM) return;
        }
    }
}

tlr_status tlri_gen_starts(tlri_land *land) {
    tlri_gen_job *job = &land->job;
    uint32_t players = land->options.players;
    memset(land->layers[TLRI_START], 0, job->count * sizeof(int32_t));
    if (!players) return TLR_OK;
    seating_search search = {.land = land, .sites = tlri_land_sites(land)};
    search.distance = TLRI_PER_CELL(job, uint32_t);
    search.residents = tlri_gen_take(job, search.sites.continents.count, sizeof(uint32_t));
    search.best.cells = tlri_gen_take(job, players, sizeof(tlr_cell));
    search.trial.cells = tlri_gen_take(job, players, sizeof(tlr_cell));
    if (job->failed) return TLR_OK;
    seat_players(&search);
    if (search.best.count < players) {
        return TLRI_FAIL(&job->world->error, TLR_ERROR_LIMIT,
                         "the land holds %u players, not %u: a start needs good ground on a "
                         "continent of %u cells, %u steps from the next start",
                         search.best.count, players, land->options.min_continent,
                         land->options.start_spacing);
    }
    for (uint32_t player = 0; player < players; player++) {
        land->layers[TLRI_START][search.best.cells[player]] = (int32_t)player + 1;
    }
    return TLR_OK;
}

size_t tlr_world_starts(const tlr_world *world, tlr_cell *starts, size_t capacity) {
    tlr_layer layer = tlr_world_find_layer(world, "start");
    size_t count = 0, all = tlr_world_count_in_layer(world, layer);
    for (tlr_cell cell = 0; starts && count < TLRI_MIN(all, capacity); cell++) {
        if (tlr_world_value(world, layer, cell)) starts[count++] = cell;
    }
    return all;
}
