/* Reads a world's layers for the stages, and writes back those that they made. */
#include "gen/land.h"
#include "gen/wall_layers.h"
#include "world/named_layers.h"
#include "world/names.h"
#include "world/objects.h"
#include "world/terrain.h"
#include "world/value_layers.h"

static const struct {
    const char *name;
    uint32_t stage;
    int32_t missing; /* what the stages assume where the world has no such layer */
} named_layers[TLRI_LAND_LAYERS] = {
    {"temperature", TLR_GEN_CLIMATE, 50}, {"moisture", TLR_GEN_CLIMATE, 50},
    {"river", TLR_GEN_RIVERS, 0},         {"river_edges", TLR_GEN_RIVERS, 0},
    {"special", TLR_GEN_SPECIALS, 0},     {"start", TLR_GEN_STARTS, 0}};

enum { MAKES_TERRAIN = TLR_GEN_CONTINENTS | TLR_GEN_TERRAIN };
enum { MAKES_ELEVATION = TLR_GEN_HEIGHT | TLR_GEN_CONTINENTS | TLR_GEN_RIVERS };

/* Version 1 writes "river_edges" only if the world has that layer, and so clears it. */
static bool stores_land_layer(const tlr_world *world, const tlr_gen_options *options, int layer) {
    return options->stages & named_layers[layer].stage &&
           (layer != TLRI_RIVER_EDGES || options->version > 1 ||
            tlr_world_find_layer(world, named_layers[layer].name) != TLR_NO_LAYER);
}

static int lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static const tlr_terrain_rule *rule_named(const tlr_gen_options *options, const char *name) {
    for (size_t i = 0; name && i < options->rule_count; i++) {
        const char *a = name, *b = options->rules[i].name;
        while (*a && lower_case(*a) == lower_case(*b)) a++, b++;
        if (!*a && !*b) return &options->rules[i];
    }
    return NULL;
}

/* Water is what the legend calls water or, in a world with only heights, all at 0 or below. */
static void load_ground(tlri_land *land) {
    const tlr_world *world = land->gen.world;
    bool has_legend = false;
    for (uint32_t terrain = 0; terrain < TLR_MAX_TERRAINS; terrain++) {
        const char *name = tlr_world_terrain_name(world, terrain);
        has_legend |= name != NULL;
        land->rule_of[terrain] = rule_named(&land->options, name);
        if (land->options.stages & MAKES_TERRAIN && terrain < land->options.rule_count) {
            land->rule_of[terrain] = &land->options.rules[terrain];
        }
    }
    bool has_sea_level = world->elevation.count > 0;
    for (tlr_cell cell = 0; cell < world->cell_count; cell++) {
        land->elevation[cell] = tlri_elevation(world, cell);
        land->terrain[cell] = (uint8_t)tlri_terrain(world, cell);
        land->blocks[cell] = (uint8_t)tlri_ground_blocks(world, cell);
        land->water[cell] =
            has_legend ? (world->terrain_kinds[land->terrain[cell]].flags & TLR_TERRAIN_WATER) != 0
                       : has_sea_level && land->elevation[cell] <= 0;
    }
}

void tlri_land_load(tlri_land *land) {
    tlri_gen_context *gen = &land->gen;
    land->elevation = TLRI_PER_CELL(gen, int32_t);
    land->water = TLRI_PER_CELL(gen, uint8_t);
    land->terrain = TLRI_PER_CELL(gen, uint8_t);
    land->blocks = TLRI_PER_CELL(gen, uint8_t);
    for (int i = 0; i < TLRI_LAND_LAYERS; i++) land->layers[i] = TLRI_PER_CELL(gen, int32_t);
    if (gen->failed) return;
    load_ground(land);
    for (int i = 0; i < TLRI_LAND_LAYERS; i++) {
        tlr_layer layer = tlr_world_find_layer(gen->world, named_layers[i].name);
        if (layer == TLR_NO_LAYER && land->options.stages & TLR_GEN_TERRAIN) {
            land->options.stages |= named_layers[i].stage & TLR_GEN_CLIMATE;
        }
        if (land->options.stages & named_layers[i].stage) continue;
        for (tlr_cell cell = 0; cell < gen->count; cell++) {
            land->layers[i][cell] = layer == TLR_NO_LAYER ? named_layers[i].missing
                                                          : tlri_value(gen->world, layer, cell);
        }
    }
}

tlr_status tlri_land_check_layer_limit(tlr_world *world, const tlr_gen_options *options) {
    size_t more = 0;
    for (int i = 0; i < TLRI_LAND_LAYERS; i++) {
        more += stores_land_layer(world, options, i) &&
                tlr_world_find_layer(world, named_layers[i].name) == TLR_NO_LAYER;
    }
    return tlri_named_check_limit(world, more);
}

/* What is allocated in advance, so that storing cannot fail. */
typedef struct land_reserve {
    char *names[TLR_MAX_TERRAINS];
    tlri_wall_layers walls;
} land_reserve;

static bool reserve_layers(tlri_land *land, land_reserve *reserve) {
    tlr_world *world = land->gen.world;
    uint32_t stages = land->options.stages;
    if (stages & MAKES_ELEVATION && !tlri_values_reserve(world, TLR_LAYER_ELEVATION)) return false;
    for (int i = 0; i < TLRI_LAND_LAYERS; i++) {
        if (!stores_land_layer(world, &land->options, i)) continue;
        if (!tlri_named_reserve(world, named_layers[i].name, true)) return false;
    }
    if (stages & TLR_GEN_RIVERS && !tlri_river_tolls_reserve(land)) return false;
    if (!(stages & MAKES_TERRAIN)) return true;
    for (size_t i = 0; i < land->options.rule_count; i++) {
        reserve->names[i] = tlri_copy_name(world, land->options.rules[i].name);
        if (!reserve->names[i]) return false;
    }
    if (!tlri_terrain_reserve(world)) return false;
    return !(stages & TLR_GEN_TERRAIN) ||
           (tlri_values_reserve(world, TLR_LAYER_COST) &&
            tlri_wall_layers_prepare(&reserve->walls, world, land->blocks));
}

/* Leaves the old names in `names`, for the caller to free. */
static void store_terrain(tlri_land *land, char **names) {
    tlr_world *world = land->gen.world;
    for (size_t i = 0; i < TLR_MAX_TERRAINS; i++) {
        tlri_terrain_kind *kind = &world->terrain_kinds[i];
        char *old_name = kind->name;
        kind->name = names[i];
        kind->flags =
            names[i] && land->options.rules[i].ground != TLR_GROUND_LAND ? TLR_TERRAIN_WATER : 0;
        names[i] = old_name;
    }
    if (memcmp(world->terrain, land->terrain, world->cell_count) == 0) return;
    memcpy(world->terrain, land->terrain, world->cell_count);
    tlri_terrain_replaced(world);
}

static void store_costs(tlri_land *land) {
    tlr_world *world = land->gen.world;
    int32_t factors[TLR_MAX_TERRAINS] = {0};
    for (size_t i = 0; i < land->options.rule_count; i++) {
        tlri_make_factor(land->options.rules[i].cost, "a cost", &factors[i], NULL);
    }
    int32_t *costs = (int32_t *)land->gen.queue;
    for (tlr_cell cell = 0; cell < world->cell_count; cell++) {
        costs[cell] = factors[land->terrain[cell]];
    }
    tlri_values_assign(world, TLR_LAYER_COST, costs);
}

/* In the layer "river", a negative value is a river with no direction. */
static void mark_river_banks(tlri_land *land) {
    for (tlr_cell cell = 0; cell < land->gen.count; cell++)
        land->layers[TLRI_RIVER][cell] = land->layers[TLRI_RIVER_EDGES][cell] ? -1 : 0;
}

bool tlri_land_store(tlri_land *land) {
    tlr_world *world = land->gen.world;
    uint32_t stages = land->options.stages;
    if (stages & TLR_GEN_RIVERS && land->options.version > 1) mark_river_banks(land);
    land_reserve reserve = {0};
    bool reserved = reserve_layers(land, &reserve);
    if (reserved) {
        tlri_named_commit(world);
        tlr_world_begin_edits(world);
        if (stores_land_layer(world, &land->options, TLRI_RIVER_EDGES))
            tlri_river_tolls_store(
                land, tlr_world_find_layer(world, named_layers[TLRI_RIVER_EDGES].name));
        for (int i = 0; i < TLRI_LAND_LAYERS; i++) {
            if (!stores_land_layer(world, &land->options, i)) continue;
            tlri_values_assign(world, tlr_world_find_layer(world, named_layers[i].name),
                               land->layers[i]);
        }
        if (stages & MAKES_ELEVATION)
            tlri_values_assign(world, TLR_LAYER_ELEVATION, land->elevation);
        if (stages & MAKES_TERRAIN) store_terrain(land, reserve.names);
        if (stages & TLR_GEN_TERRAIN) store_costs(land);
        if (stages & TLR_GEN_TERRAIN) tlri_wall_layers_commit(&reserve.walls, world);
        tlr_world_end_edits(world);
    }
    tlri_named_cancel(world);
    for (size_t i = 0; i < TLR_MAX_TERRAINS; i++) tlri_free(&world->allocator, reserve.names[i]);
    return reserved;
}
