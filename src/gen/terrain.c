/*
 * Biomes by table look-up, as in a Whittaker diagram: each cell takes the first terrain rule that
 * its height, temperature and moisture fit. Connected components tell seas from lakes.
 */
#include "gen/graph_search.h"
#include "gen/land.h"
#include "gen/order_statistics.h"

uint8_t *tlri_land_grounds(tlri_land *land) {
    tlri_gen_context *gen = &land->gen;
    uint8_t *ground = TLRI_PER_CELL(gen, uint8_t);
    size_t mark = gen->blocks.count;
    tlri_component_map waters = tlri_gen_components(gen, land->water, 1);
    if (gen->failed) return NULL;

    /* A lake is under a 50th of the largest sea. */
    uint32_t largest = 0;
    for (uint32_t i = 1; i <= waters.count; i++) largest = TLRI_MAX(largest, waters.size[i]);
    for (tlr_cell cell = 0; cell < gen->count; cell++) {
        if (!land->water[cell]) continue;
        uint8_t all_water = 1;
        TLRI_EACH_NEIGHBOUR(next, &gen->graph, cell) all_water &= land->water[*next];
        ground[cell] = all_water ? TLR_GROUND_OCEAN : TLR_GROUND_COAST;
        if (waters.size[waters.of_cell[cell]] <= largest / 50) ground[cell] = TLR_GROUND_LAKE;
    }
    tlri_gen_free_since(gen, mark);
    return ground;
}

static bool within(tlr_percent_range range, int32_t value) {
    return value >= range.least && value <= range.most;
}

static size_t choose_rule(const tlri_land *land, tlr_cell cell, size_t last, int32_t height) {
    const tlr_terrain_rule *rules = land->options.rules;
    for (size_t i = 0; i < last; i++) {
        if (rules[i].ground == rules[last].ground && within(rules[i].height, height) &&
            within(rules[i].temperature, land->layers[TLRI_TEMPERATURE][cell]) &&
            within(rules[i].moisture, land->layers[TLRI_MOISTURE][cell])) {
            return i;
        }
    }
    return last;
}

void tlri_choose_terrains(tlri_land *land, const uint8_t *ground, const int32_t *height) {
    size_t last[TLR_GROUND_LAKE + 1];
    for (int kind = 0; kind <= TLR_GROUND_LAKE; kind++) {
        last[kind] = tlri_land_last_rule(&land->options, (tlr_ground)kind);
        if (last[kind] == SIZE_MAX)
            last[kind] = tlri_land_last_rule(&land->options, TLR_GROUND_OCEAN);
    }
    uint32_t water_blocks = land->options.water_blocks ? TLR_BLOCKS_MOVE : 0;
    for (tlr_cell cell = 0; cell < land->gen.count; cell++) {
        size_t rule =
            choose_rule(land, cell, last[ground[cell]], height[cell] * 100 / TLRI_RANK_ONE);
        land->terrain[cell] = (uint8_t)rule;
        land->blocks[cell] =
            (uint8_t)(land->options.rules[rule].blocks | (land->water[cell] ? water_blocks : 0));
    }
}

tlr_status tlri_gen_terrain(tlri_land *land) {
    const uint8_t *ground = tlri_land_grounds(land);
    const int32_t *height = tlri_land_height_ranks(land);
    if (!land->gen.failed) tlri_choose_terrains(land, ground, height);
    return TLR_OK;
}
