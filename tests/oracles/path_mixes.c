#include "oracles/edge_mixes.h"
#include "oracles/paths.h"
#include "support/shapes.h"

tlr_world *random_empty_world(rng *random, int32_t longest_side) {
    if (rng_percent(random, 30)) {
        tlr_world_def curved = random_curved_def(random, longest_side < 12 ? longest_side : 12);
        return make_world(&curved);
    }
    tlr_world_def def = random_flat_def(random, longest_side);
    if (rng_percent(random, 30)) def.pattern = TLR_SQUARE, def.layout = TLR_LAYOUT_DEFAULT;
    tlr_world *world = make_world(&def);
    if (!rng_percent(random, 10)) return world;
    tlr_world *twin = stored_twin(world);
    tlr_world_destroy(world);
    return twin;
}

static tlr_cell any_cell(const rule_mix *mix, rng *random) {
    return rng_below(random, tlr_world_cell_count(mix->rules.world));
}

static void edit_link(const rule_mix *mix, rng *random, tlr_cell cell) {
    static const double lengths[] = {0.5, 1, 1, 3, 12};
    tlr_world *world = mix->rules.world;
    tlr_link link;
    tlr_cell to = any_cell(mix, random);
    if (tlr_world_links(world, cell, &link, 1)) {
        assert_ok(tlr_world_remove_link(world, cell, link.to));
    } else if (to != cell && rng_percent(random, mix->features & MIX_COSTS ? 5 : 20)) {
        assert_ok(tlr_world_set_link(world, cell, to, lengths[rng_below(random, 5)]));
    }
}

static void edit_feature(const rule_mix *mix, rng *random, uint32_t feature) {
    static const double costs[] = {1, 1, 1.0 / 3, 1.5, 2, 7};
    tlr_world *world = mix->rules.world;
    const tlr_surface *surface = tlr_world_surface(world);
    tlr_cell cell = any_cell(mix, random);
    if (feature == MIX_COSTS) {
        assert_ok(tlr_world_set_cost(world, cell, costs[rng_below(random, 6)]));
    } else if (feature == MIX_TERRAIN) {
        assert_ok(tlr_world_set_terrain(world, cell, rng_below(random, 5)));
    } else if (feature == MIX_CLIMBING) {
        bool level = mix->features & MIX_SIZE && rng_percent(random, 70);
        assert_ok(tlr_world_set_elevation(world, cell, level ? 0 : rng_between(random, -2, 2)));
    } else if (feature == MIX_LINKS) {
        edit_link(mix, random, cell);
    } else if (feature == MIX_ROADS) {
        edit_random_road(world, random, cell);
    } else if (feature == MIX_DOORS) {
        edit_random_door(world, random, cell, mix->features & MIX_SIZE ? 3 : 20);
    } else if (feature == MIX_EDGES) {
        uint32_t slot = rng_below(random, tlr_surface_degree(surface, cell));
        uint32_t blocks =
            rng_percent(random, mix->features & MIX_SIZE ? 10 : 70) ? TLR_BLOCKS_MOVE : 0;
        if (tlr_surface_step(surface, cell, slot).cell == TLR_NO_CELL) return;
        assert_ok(tlr_world_set_edge_blocks(world, cell, slot, blocks));
    } else {
        bool wall = rng_percent(random, mix->features & MIX_SIZE ? 15 : 45);
        assert_ok(tlr_world_set_blocks(world, cell, wall ? TLR_BLOCKS_BOTH : 0));
    }
}

static const uint32_t layer_features[] = {MIX_COSTS,    MIX_TERRAIN, MIX_EDGES, MIX_LINKS,
                                          MIX_CLIMBING, MIX_ROADS,   MIX_DOORS};

void rule_mix_edit(rule_mix *mix, rng *random) {
    size_t layer = rng_below(random, COUNT_OF(layer_features) + 2);
    edit_feature(mix, random,
                 layer < COUNT_OF(layer_features) ? mix->features & layer_features[layer] : 0);
}

/* Halves, keeps, triples or forbids a step, by its two cells. */
static tlr_cost whimsical_cost(void *context, tlr_cell from, tlr_cell to, tlr_cost usual) {
    (void)context;
    uint32_t whim = (from * 2654435761U + to * 40503U) >> 16 & 15;
    return whim == 0 ? TLR_COST_INFINITE : whim < 3 ? usual / 2 : whim < 6 ? 3 * usual : usual;
}

static tlr_cell_set *random_set(const rule_mix *mix, rng *random, uint32_t percent) {
    tlr_cell_set *set;
    assert_ok(tlr_cell_set_create(mix->rules.world, &set));
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(mix->rules.world); cell++) {
        if (rng_percent(random, percent)) assert_ok(tlr_cell_set_add(set, &cell, 1));
    }
    return set;
}

static void draw_mover(rule_mix *mix, rng *random) {
    static const uint32_t pairs[][2] = {{0, 0}, {0, 0}, {0, 0}, {10, 14}, {1, 1}, {1, 2}, {2, 3}};
    static const double terrains[] = {1, 0.5, 2.5, 1, TLR_IMPASSABLE};
    tlr_mover_def *def = &mix->rules.def;
    const uint32_t *pair = pairs[rng_below(random, COUNT_OF(pairs))];
    def->straight = pair[0], def->diagonal = pair[1];
    def->diagonals = (tlr_diagonals)rng_below(random, 4);
    if (mix->features & MIX_ALTERNATE) def->diagonal = TLR_ALTERNATE_DIAGONALS;
    def->islands = rng_percent(random, 80);
    if (mix->features & MIX_SIZE) def->size = rng_percent(random, 80) ? 2 : 3;
    if (mix->features & MIX_TERRAIN) {
        for (uint32_t i = 0; i < 4; i++)
            mix->terrain_costs[i] = terrains[rng_below(random, i == 3 ? 5 : 4)];
        def->terrain_costs = mix->terrain_costs, def->terrain_count = 4;
        if (def->size == 1 && rng_percent(random, 40)) mix->terrain_costs[1] = TLR_IMPASSABLE;
        if (rng_percent(random, 40)) mix->terrain_costs[2] = TLR_PORT;
    }
    if (mix->features & MIX_CLIMBING) {
        if (rng_percent(random, 80)) def->max_climb = rng_between(random, 0, 2);
        if (rng_percent(random, 70)) def->max_drop = rng_percent(random, 50) ? def->max_climb : 2;
        def->climb_cost = rng_below(random, 3) * (TLR_COST_ONE / 2);
    }
    if (mix->features & MIX_ROADS)
        def->ignores_roads = rng_percent(random, 15), def->ignores_tolls = rng_percent(random, 15);
    if (mix->features & MIX_DOORS && rng_percent(random, 90)) draw_door_costs(def, random);
    assert_ok(tlr_mover_create(mix->rules.world, def, &mix->mover));
}

static void draw_turn_rules(rule_mix *mix, rng *random) {
    tlr_path_options *options = &mix->rules.options;
    if (mix->features & MIX_ROTATION)
        options->rotation_cost = rng_between(random, 1, 12) * (TLR_COST_ONE / 2);
    if (!(mix->features & MIX_TRIP_STATE)) return;
    uint32_t directions = 2 * tlr_surface_describe(tlr_world_surface(mix->rules.world))->max_degree;
    if (rng_percent(random, 70)) options->start_facing = (int32_t)rng_below(random, directions);
    if (rng_percent(random, 70)) options->end_facing = (int32_t)rng_below(random, directions);
    if (mix->features & MIX_ALTERNATE) options->diagonals_taken = rng_below(random, 4);
}

static void draw_question(rule_mix *mix, rng *random) {
    tlr_path_options *options = &mix->rules.options;
    const tlr_mover_def *def = &mix->rules.def;
    bool big = mix->features & MIX_SIZE;
    if (mix->features & (MIX_SIZE | MIX_TERRAIN | MIX_CLIMBING | MIX_DOORS) ||
        rng_percent(random, 70))
        options->mover = mix->mover;
    options->diagonals = def->diagonals;
    options->straight = def->straight, options->diagonal = def->diagonal;
    options->look = (tlr_look)rng_below(random, 3);
    if (mix->features & MIX_FOG) {
        options->unknown = (tlr_unknown)rng_below(random, 2);
        uint32_t percent = options->unknown == TLR_UNKNOWN_OPEN ? 60 : big ? 98 : 88;
        options->explored = mix->explored = random_set(mix, random, percent);
    }
    if (mix->features & MIX_OCCUPIED) {
        options->occupied = mix->occupied = random_set(mix, random, big ? 2 : 8);
        options->units_block_corners = tlr_cell_set_count(mix->occupied) % 3;
    }
    if (mix->features & MIX_CALLBACK) {
        options->step_cost = whimsical_cost;
        options->least_share = rng_percent(random, 70) ? 0.5 : 0;
    }
    if (mix->features & MIX_TURNS)
        options->turn_cost = rng_between(random, 1, 12) * (TLR_COST_ONE / 4);
}

void rule_mix_create(rule_mix *mix, tlr_world *world, rng *random, uint32_t allowed) {
    *mix = (rule_mix){.rules = plain_path_rules(world)};
    uint32_t chance = 5 + 15 * rng_below(random, 4);
    for (uint32_t feature = 1; feature < MIX_ALL; feature *= 2) {
        if (rng_percent(random, chance)) mix->features |= feature & allowed;
    }
    for (uint32_t feature = MIX_ALTERNATE; feature <= MIX_TRIP_STATE; feature *= 2) {
        if (allowed & feature && rng_percent(random, 60)) mix->features |= feature;
    }
    scatter_walls(world, random, rng_below(random, mix->features & MIX_SIZE ? 6 : 38));
    for (size_t layer = 0; layer < COUNT_OF(layer_features); layer++) {
        uint32_t feature = layer_features[layer];
        uint32_t edits = 1 + rng_below(random, tlr_world_cell_count(world) / 2 + 1);
        /* Roads come both singly and in whole networks. */
        if (feature == MIX_ROADS) edits = rng_percent(random, 30) ? 1 + edits % 8 : 4 * edits;
        while (mix->features & feature && edits--) edit_feature(mix, random, feature);
    }
    draw_mover(mix, random);
    draw_question(mix, random);
    draw_turn_rules(mix, random);
}

void rule_mix_destroy(rule_mix *mix) {
    tlr_mover_destroy(mix->mover);
    tlr_cell_set_destroy(mix->explored);
    tlr_cell_set_destroy(mix->occupied);
    tlr_world_destroy(mix->rules.world);
}

tlr_cell rule_mix_cell(const rule_mix *mix, rng *random) {
    tlr_cell cell = any_cell(mix, random);
    for (int tries = 0; tries < 3 && !oracle_can_stand(&mix->rules, cell, cell); tries++)
        cell = any_cell(mix, random);
    return cell;
}
