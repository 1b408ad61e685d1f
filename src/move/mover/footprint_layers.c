/*
 * Greyscale dilation. Each round gives a cell the maximum of itself and its neighbours, so after
 * size - 1 rounds a cell holds the maximum over the footprint that is anchored on it. That takes
 * time in proportion to the unit's size, where reading each footprint would take its area.
 */
#include "move/mover/footprint_layers.h"

#include "move/rules/edge_rules.h"

static int32_t cell_steepness(const tlri_rules *rules, tlr_cell cell) {
    const tlr_world *world = rules->world;
    bool disc = !tlri_is_square_grid(rules->surface),
         limited = tlri_limits_climbing(&rules->profile);
    int32_t steepest = 0;
    for (uint32_t slot = 0; slot < tlri_degree(rules->surface, cell); slot++) {
        tlr_cell next = tlri_step(rules->surface, cell, slot).cell;
        if (next == TLR_NO_CELL) continue;
        if (disc && tlri_edge_blocked(world, TLRI_MOVE, cell, slot)) return INT32_MAX;
        int32_t rise = limited ? tlri_elevation(world, next) - tlri_elevation(world, cell) : 0;
        steepest = TLRI_MAX(steepest, TLRI_ABS(rise));
    }
    return steepest;
}

static int32_t cell_value(const tlri_rules *rules, tlri_footprint_layer layer, tlr_cell cell) {
    switch (layer) {
    case TLRI_FOOTPRINT_FACTOR: return tlri_cell_factor(rules, cell);
    case TLRI_FOOTPRINT_ELEVATION: return tlri_elevation(rules->world, cell);
    case TLRI_FOOTPRINT_PORT: return tlri_is_port(rules, cell);
    case TLRI_FOOTPRINT_MARKS:
        return tlri_has_edges(rules->world, cell) ||
               (rules->reads_doors && tlri_bit(rules->world->doors.marked, cell));
    default: return cell_steepness(rules, cell);
    }
}

static bool layer_is_needed(const tlri_rules *rules, tlri_footprint_layer layer) {
    switch (layer) {
    case TLRI_FOOTPRINT_FACTOR: return rules->factors.least != rules->factors.most;
    case TLRI_FOOTPRINT_ELEVATION: return rules->active & TLRI_RULE_CLIMBING;
    case TLRI_FOOTPRINT_PORT: return rules->active & TLRI_RULE_PORTS;
    case TLRI_FOOTPRINT_MARKS: return tlri_has_edge_rules(rules);
    default: return rules->sweeps_edges;
    }
}

/* The cells to dilate: those of `region` in its order, or all of the world's if it is NULL. */
typedef struct dilation {
    const tlri_rules *rules;
    const tlri_unique_cells *region;
    size_t count;
} dilation;

static tlr_cell dilated_cell(const dilation *area, size_t position) {
    return area->region ? area->region->cells.items[position] : (tlr_cell)position;
}

static void dilate_once(const dilation *area, const int32_t *values, int32_t *dilated) {
    for (size_t i = 0; i < area->count; i++) {
        tlr_cell next[TLR_MAX_DEGREE];
        int32_t most = values[i];
        uint32_t count =
            tlri_footprint_growth(area->rules->surface, dilated_cell(area, i), TLRI_OUT, next);
        for (uint32_t j = 0; j < count; j++) {
            if (next[j] == TLR_NO_CELL) continue;
            uint32_t position =
                area->region ? tlri_unique_cells_position(area->region, next[j]) : next[j];
            if (position != TLR_NO_CELL) most = TLRI_MAX(most, values[position]);
        }
        dilated[i] = most;
    }
}

/* Leaves the result in `values`. `spare` has the same length. */
static void dilate(const dilation *area, tlri_footprint_layer layer, int32_t *values,
                   int32_t *spare) {
    uint32_t rounds = area->rules->profile.size - 1;
    int32_t *buffers[2] = {values, spare};
    for (size_t i = 0; i < area->count; i++)
        buffers[rounds % 2][i] = cell_value(area->rules, layer, dilated_cell(area, i));
    for (; rounds > 0; rounds--) dilate_once(area, buffers[rounds % 2], buffers[1 - rounds % 2]);
}

static bool map_layer(tlr_mover *mover, tlri_footprint_layer layer) {
    const tlri_rules *rules = &mover->rules;
    dilation area = {rules, NULL, mover->world->cell_count};
    int32_t **values = &mover->footprint_layers[layer];
    if (!*values) *values = tlri_alloc(rules->allocator, area.count, sizeof **values);
    int32_t *spare = tlri_alloc(rules->allocator, area.count, sizeof *spare);
    bool allocated = *values && spare;
    if (allocated) dilate(&area, layer, *values, spare);
    tlri_free(rules->allocator, spare);
    return allocated;
}

bool tlri_footprint_layers_map(tlr_mover *mover) {
    const tlri_rules *rules = tlri_mover_rules(mover);
    for (tlri_footprint_layer layer = 0; layer < TLRI_FOOTPRINT_LAYERS; layer++) {
        bool wanted = mover->footprint_layers[layer] || layer_is_needed(rules, layer);
        if (wanted && !map_layer(mover, layer)) return false;
    }
    return true;
}

/* The rim of the region gets wrong values, but they move only one cell inward in each round. */
static bool repair_layer(tlr_mover *mover, tlri_footprint_layer layer, const tlr_cell *anchors,
                         size_t count) {
    const tlri_rules *rules = &mover->rules;
    tlri_unique_cells *region = &mover->covered;
    if (!tlri_footprint_find_all(region, rules->allocator, rules->surface, rules->profile.size,
                                 anchors, count) ||
        !TLRI_RESERVE(rules->allocator, &mover->dilated, 2 * region->cells.count)) {
        return false;
    }
    dilation area = {rules, region, region->cells.count};
    int32_t *values = mover->dilated.items;
    dilate(&area, layer, values, values + area.count);
    for (size_t i = 0; i < count; i++)
        mover->footprint_layers[layer][anchors[i]] =
            values[tlri_unique_cells_position(region, anchors[i])];
    return true;
}

bool tlri_footprint_layers_repair(tlr_mover *mover, const tlr_cell *anchors, size_t count) {
    const tlri_rules *rules = tlri_mover_rules(mover);
    for (tlri_footprint_layer layer = 0; layer < TLRI_FOOTPRINT_LAYERS; layer++) {
        bool done = mover->footprint_layers[layer]
                        ? repair_layer(mover, layer, anchors, count)
                        : !layer_is_needed(rules, layer) || map_layer(mover, layer);
        if (!done) return false;
    }
    return true;
}

void tlri_footprint_layers_destroy(tlr_mover *mover) {
    const tlr_allocator *allocator = &mover->world->allocator;
    for (tlri_footprint_layer layer = 0; layer < TLRI_FOOTPRINT_LAYERS; layer++)
        tlri_free(allocator, mover->footprint_layers[layer]);
    tlri_free(allocator, mover->dilated.items);
}
