/* The calls that change a world, a mover or a set. */
#include <stdlib.h>

#include "fuzz/calls.h"

static tlr_status generate_world(game *play) {
    tlr_gen_options options = TLR_GEN_OPTIONS;
    options.seed = pick(play, 256);
    if (pick(play, 2)) options.stages = pick(play, 128);
    options.land_percent = pick_number(play) * 12.5;
    options.river_percent = pick_number(play) * 12.5;
    options.continents = (uint32_t)pick_integer(play);
    options.polar_land = pick(play, 2);
    options.polar_sea = pick(play, 2);
    options.players = (uint32_t)pick_integer(play);
    options.min_continent = (uint32_t)pick_integer(play);
    options.start_spacing = (uint32_t)pick_integer(play);
    return tlr_generate_world(play->world, &options);
}

static tlr_status generate_dungeon(game *play) {
    tlr_dungeon_options options = TLR_DUNGEON_OPTIONS;
    options.seed = pick(play, 256);
    options.style = (tlr_dungeon_style)pick(play, 2);
    options.open_percent = pick_number(play) * 12.5;
    options.min_room = (uint32_t)pick_integer(play);
    options.max_room = options.min_room + (uint32_t)pick_integer(play);
    return tlr_generate_dungeon(play->world, &options);
}

static tlr_status edit_column(game *play, tlr_cell cell, int32_t value) {
    tlr_world *world = play->world;
    int32_t height = pick_integer(play);
    uint32_t flags = pick(play, 8), item = pick(play, 4);
    tlr_span span = {cell, value, height, flags, item};
    tlr_prefab_span prefab = {value, height, 0, 2, flags};
    tlr_feature feature = {flags + 2, height, item % 2, (uint32_t)value, item};
    switch (pick(play, 6)) {
    case 0: return tlr_world_add_spans(world, &span, 1);
    case 1: return tlr_world_remove_spans(world, &span, 1);
    case 2: return tlr_world_set_item(world, item, &span, 1);
    case 3: return tlr_world_remove_item(world, item);
    case 4: return tlr_world_place_prefab(world, item, &prefab, 1, cell, pick_integer(play));
    default: return tlr_world_set_features(world, cell, &feature, flags != 0);
    }
}

static tlr_status fill_layer(game *play, tlr_layer layer, int32_t value) {
    uint32_t count = tlr_world_cell_count(play->world), period = 1 + pick(play, 9);
    int32_t *values = malloc(count * sizeof *values), other = pick_integer(play);
    assert_non_null(values);
    for (tlr_cell cell = 0; cell < count; cell++) values[cell] = cell % period ? other : value;
    tlr_status status = tlr_world_set_layer(play->world, layer, TLR_I32, values, 0, 0);
    free(values);
    return status;
}

static tlr_status edit_edge(game *play, tlr_cell cell, tlr_cell other, int32_t value) {
    tlr_world *world = play->world;
    uint32_t slot = pick(play, 8);
    if (slot < 6)
        other = (slot < 4 ? tlr_surface_step : tlr_surface_diagonal)(tlr_world_surface(world), cell,
                                                                     slot % 4)
                    .cell;
    switch (pick(play, 4)) {
    case 0: return tlr_world_set_edge_cost(world, cell, other, pick_number(play));
    case 1: return tlr_world_set_edge_toll(world, cell, other, pick_number(play));
    case 2: return tlr_world_set_one_way(world, cell, other, value % 2);
    default:
        return tlr_world_set_door(world, cell, slot < 5 ? slot : TLR_WHOLE_CELL, (uint32_t)value);
    }
}

static tlr_status make_edit(game *play) {
    static const char *const names[] = {"river", "start", "moisture", "temperature"};
    tlr_world *world = play->world;
    tlr_cell cell = pick_cell(play), other = pick_cell(play);
    int32_t value = pick_integer(play);
    tlr_layer named = TLR_LAYER_FIRST_NAMED + other % 4;
    switch (pick(play, 18)) {
    case 0: return tlr_world_set_edge_blocks(world, cell, (uint32_t)value, other % 4);
    case 1: return tlr_world_set_cost(world, cell, pick_number(play));
    case 2: return tlr_world_set_elevation(world, cell, value);
    case 3: return tlr_world_set_terrain(world, cell, (uint32_t)value);
    case 4: return tlr_world_set_link(world, cell, other, pick_number(play));
    case 5: return tlr_world_remove_link(world, cell, other);
    case 6: return tlr_world_add_layer(world, names[other % 4], NULL);
    case 7: return tlr_world_set_value(world, named, cell, value);
    case 8: return fill_layer(play, cell % 6 < 5 ? cell % 6 : named, value);
    case 9: return tlr_world_copy_cells(world, play->memory, (tlr_cell[]){cell, other}, 2);
    case 10: return generate_world(play);
    case 11: return generate_dungeon(play);
    case 12:
    case 13: return edit_column(play, cell, value);
    case 14:
    case 15: return edit_edge(play, cell, other, value);
    default: return tlr_world_set_blocks(world, cell, (uint32_t)value % 5);
    }
}

/* An edit that fails must change nothing. */
void edit_world(game *play) {
    size_t size, size_after;
    uint8_t *before = saved_bytes(play->world, &size);
    if (make_edit(play) < 0) {
        uint8_t *after = saved_bytes(play->world, &size_after);
        assert_int_equal(size, size_after);
        assert_memory_equal(before, after, size);
        free(after);
    }
    free(before);
}

void replace_mover(game *play) {
    tlr_mover_destroy(play->mover);
    play->mover = NULL;
    tlr_mover_def def = TLR_MOVER_DEF;
    uint32_t changes = pick(play, 256);
    def.diagonals = (tlr_diagonals)pick(play, 4);
    def.islands = changes & 1;
    if (changes & 2) def.size = (uint32_t)pick_integer(play);
    if (changes & 4) def.max_climb = pick_integer(play);
    if (changes & 8) def.max_drop = pick_integer(play);
    if (changes & 16) def.climb_cost = pick_cost(play);
    if (changes & 32) {
        def.straight = (uint32_t)pick_integer(play);
        def.diagonal = def.straight + pick(play, 3) * (def.straight / 2);
    }
    play->door_cost = (tlr_door_cost){1, def.climb_cost};
    if (changes & 128) def.opens = &play->door_cost, def.open_count = 1;
    if (changes & 64) {
        def.terrain_costs = play->terrain_costs;
        def.terrain_count = COUNT_OF(play->terrain_costs);
        for (uint32_t i = 0; i < def.terrain_count; i++) play->terrain_costs[i] = pick_number(play);
    }
    play->def = def;
    if (tlr_mover_create(play->world, &def, &play->mover) < 0) assert_null(play->mover);
}

void edit_mover(game *play) {
    tlr_prepare_options options = TLR_PREPARE_OPTIONS;
    options.table_bytes = (size_t)pick(play, 8) * 2000;
    if (pick(play, 2))
        (void)tlr_mover_keep_regions(play->mover);
    else if (tlr_world_cell_count(play->world) < 150)
        (void)tlr_mover_prepare_index(play->mover, &options);
}

void edit_set(game *play) {
    tlr_cell_set *set = play->sets[pick(play, 2)];
    tlr_cell first = pick_cell(play);
    uint32_t count = pick(play, 256), stride = 1 + pick(play, 4);
    for (uint32_t i = 0; i < count / 2; i++) {
        tlr_cell cell = first + i * stride;
        (void)(count % 4 ? tlr_cell_set_add : tlr_cell_set_remove)(set, &cell, 1);
    }
}
