#include "gen/start_sites.h"

#include <stdlib.h>

enum { FIT_TO_LIVE = 2, RIVER_WORTH = 2, SPECIAL_WORTH = 4, UNKNOWN_LAND_WORTH = 4 };

static uint32_t terrain_worth(const tlri_land *land, tlr_cell cell) {
    const tlr_terrain_rule *rule = land->rule_of[land->terrain[cell]];
    if (rule) return rule->worth;
    return land->water[cell] ? 1 : UNKNOWN_LAND_WORTH;
}

static uint32_t worth_once(const tlri_land *land, tlr_cell cell, tlr_cell site) {
    uint32_t *counted_for = land->gen.queue;
    if (counted_for[cell] == site) return 0;
    counted_for[cell] = site;
    bool has_river = land->layers[TLRI_RIVER][cell] || land->layers[TLRI_RIVER_EDGES][cell];
    return terrain_worth(land, cell) + (has_river ? RIVER_WORTH : 0) +
           (land->layers[TLRI_SPECIAL][cell] ? SPECIAL_WORTH : 0);
}

static uint32_t site_worth(const tlri_land *land, tlr_cell site) {
    const tlri_graph *graph = &land->gen.graph;
    uint32_t worth = worth_once(land, site, site);
    for (uint32_t edge = graph->first[site]; edge < graph->first[site + 1]; edge++) {
        worth += worth_once(land, graph->next[edge], site);
        TLRI_EACH_NEIGHBOUR(far, graph, graph->next[edge]) worth += worth_once(land, *far, site);
    }
    return worth;
}

static int richer_first(const void *first, const void *second) {
    const tlri_site *a = first, *b = second;
    if (a->worth != b->worth) return a->worth > b->worth ? -1 : 1;
    return (a->cell > b->cell) - (a->cell < b->cell);
}

tlri_sites tlri_land_sites(tlri_land *land) {
    tlri_gen_context *gen = &land->gen;
    tlri_sites sites = {0};
    uint8_t *usable = TLRI_PER_CELL(gen, uint8_t);
    if (!usable) return sites;
    for (tlr_cell cell = 0; cell < gen->count; cell++) {
        usable[cell] = !land->water[cell] && !(land->blocks[cell] & TLR_BLOCKS_MOVE);
    }
    sites.continents = tlri_gen_components(gen, usable, 1);
    if (gen->failed) return sites;

    uint32_t all = 0;
    for (tlr_cell cell = 0; cell < gen->count; cell++) {
        uint32_t size = sites.continents.size[sites.continents.of_cell[cell]];
        usable[cell] &=
            size >= land->options.min_continent && terrain_worth(land, cell) >= FIT_TO_LIVE;
        all += usable[cell];
    }
    uint32_t one_in = 1 + all / (8192 + 64 * land->options.players);
    for (tlr_cell cell = 0; cell < gen->count; cell++) {
        if (usable[cell] && tlri_gen_random(gen, TLRI_STREAM_STARTS, 0, cell) % one_in)
            usable[cell] = 0;
        sites.count += usable[cell];
        gen->queue[cell] = TLR_NO_CELL;
    }
    sites.items = tlri_gen_alloc(gen, sites.count, sizeof *sites.items);
    if (gen->failed) return sites;
    tlri_site *site = sites.items;
    for (tlr_cell cell = 0; cell < gen->count; cell++) {
        if (usable[cell])
            *site++ = (tlri_site){cell, sites.continents.of_cell[cell], site_worth(land, cell)};
    }
    qsort(sites.items, sites.count, sizeof *sites.items, richer_first);
    return sites;
}
