/* Checks a dungeon's options, digs it, adds stairs between its pieces, and stores it. */
#include "gen/dungeon.h"

#include "gen/graph_search.h"
#include "gen/plane_noise.h"
#include "gen/wall_layers.h"
#include "world/links.h"
#include "world/named_layers.h"
#include "world/value_layers.h"

static const char *const dungeon_layer_names[TLRI_DUNGEON_LAYERS] = {"room", "template", "marker"};

/* A layer that an earlier dungeon left is cleared, so that it never describes rooms that are gone.
 */
static bool stores_dungeon_layer(const tlr_world *world, const tlr_dungeon_options *options,
                                 int layer) {
    if (options->template_count || (layer == TLRI_ROOMS && options->style == TLR_DUNGEON_ROOMS))
        return true;
    return options->version > 1 &&
           tlr_world_find_layer(world, dungeon_layer_names[layer]) != TLR_NO_LAYER;
}

/* Whether stairs from the cell would come down in a template, where they could break its wall. */
static bool lies_over_template(const tlri_dungeon *dungeon, tlr_cell cell) {
    const tlr_surface_info *info = &dungeon->gen.world->surface->info;
    tlr_cell below = cell + (tlr_cell)(info->width * info->height);
    return dungeon->options.template_count && info->flat && below < info->cell_count &&
           dungeon->layers[TLRI_TEMPLATES][below];
}

/*
 * Chooses where each piece's stairs lead down: at random, but on open ground or at least off the
 * boundary.
 */
static tlr_cell *choose_stair_cells(tlri_dungeon *dungeon, const tlri_component_map *pieces) {
    tlri_gen_context *gen = &dungeon->gen;
    tlr_cell *stair_cell = tlri_gen_alloc(gen, pieces->count, sizeof *stair_cell);
    uint64_t *best = tlri_gen_alloc(gen, pieces->count, sizeof *best);
    if (gen->failed) return NULL;
    for (tlr_cell cell = 0; cell < gen->count; cell++) {
        uint64_t priority =
            dungeon->blocks[cell] == TLRI_OPEN ? 3 : 1U + (dungeon->boundary_distance[cell] > 0);
        if (lies_over_template(dungeon, cell)) priority = 0;
        priority = priority << 32 | tlri_gen_random(gen, TLRI_STREAM_STAIRS, 0, cell) >> 32;
        uint32_t piece = pieces->of_cell[cell];
        if (priority <= best[piece]) continue;
        best[piece] = priority;
        stair_cell[piece] = cell;
    }
    return stair_cell;
}

/* Opens a cell in every piece. */
static void dig_stairs(tlri_dungeon *dungeon) {
    tlri_gen_context *gen = &dungeon->gen;
    const tlr_surface_info *info = &gen->world->surface->info;
    const uint8_t *all_alike = TLRI_PER_CELL(gen, uint8_t);
    tlri_component_map pieces = tlri_gen_components(gen, all_alike, 0);
    dungeon->stairs = tlri_gen_alloc(gen, pieces.count, sizeof *dungeon->stairs);
    const tlr_cell *stair_cell = choose_stair_cells(dungeon, &pieces);
    if (gen->failed) return;
    bool straight_down = info->flat && pieces.count == (uint32_t)info->levels;
    dungeon->blocks[stair_cell[1]] = TLRI_OPEN;
    for (uint32_t piece = 1; piece < pieces.count; piece++) {
        tlr_cell top = stair_cell[piece];
        tlr_cell bottom = straight_down ? top + gen->count / pieces.count : stair_cell[piece + 1];
        dungeon->blocks[top] = dungeon->blocks[bottom] = TLRI_OPEN;
        dungeon->stairs[dungeon->stair_count++] = (tlri_stairway){top, bottom};
    }
}

static bool store_dungeon(tlri_dungeon *dungeon) {
    tlr_world *world = dungeon->gen.world;
    tlri_wall_layers walls;
    bool reserved = true;
    for (int i = 0; i < TLRI_DUNGEON_LAYERS; i++)
        reserved = reserved &&
                   (!dungeon->layers[i] || tlri_named_reserve(world, dungeon_layer_names[i], true));
    if (!reserved || !tlri_links_reserve(world, 2 * (size_t)dungeon->stair_count) ||
        !tlri_wall_layers_prepare(&walls, world, dungeon->blocks)) {
        tlri_named_cancel(world);
        return false;
    }
    tlri_named_commit(world);
    tlr_world_begin_edits(world);
    for (int i = 0; i < TLRI_DUNGEON_LAYERS; i++) {
        if (dungeon->layers[i])
            tlri_values_assign(world, tlr_world_find_layer(world, dungeon_layer_names[i]),
                               dungeon->layers[i]);
    }
    tlri_wall_layers_commit(&walls, world);
    for (uint32_t i = 0; i < dungeon->stair_count; i++) {
        tlri_stairway stairs = dungeon->stairs[i];
        tlr_world_set_link(world, stairs.top, stairs.bottom, 1);
        tlr_world_set_link(world, stairs.bottom, stairs.top, 1);
    }
    tlr_world_end_edits(world);
    return true;
}

/* Templates are stamped over caves, and other rooms keep clear of them. */
static tlr_status dig_whole_dungeon(tlri_dungeon *dungeon) {
    tlri_gen_context *gen = &dungeon->gen;
    dungeon->boundary_distance = tlri_gen_boundary_distances(gen, TLRI_INTERIOR);
    dungeon->room_distance = tlri_gen_distances(gen, TLRI_ROOM_MARGIN + 1);
    if (gen->failed) return TLR_OK;
    dungeon->wanted = tlri_gen_share(gen->count, dungeon->options.open_percent);
    memset(dungeon->blocks, TLRI_ROCK, gen->count);
    size_t mark = gen->blocks.count;
    if (dungeon->options.style == TLR_DUNGEON_CAVES) tlri_dig_caves(dungeon);
    tlr_status status = tlri_place_templates(dungeon);
    if (status < 0) return status;
    if (dungeon->options.style == TLR_DUNGEON_ROOMS) tlri_dig_rooms(dungeon);
    tlri_gen_free_since(gen, mark);
    dig_stairs(dungeon);
    tlri_dig_tunnels(dungeon);
    return TLR_OK;
}

static tlr_status dig_dungeon(tlri_dungeon *dungeon) {
    tlri_gen_context *gen = &dungeon->gen;
    dungeon->blocks = TLRI_PER_CELL(gen, uint8_t);
    for (int i = 0; i < TLRI_DUNGEON_LAYERS; i++) {
        if (stores_dungeon_layer(gen->world, &dungeon->options, i))
            dungeon->layers[i] = TLRI_PER_CELL(gen, int32_t);
    }
    tlr_status status = TLR_OK;
    if (dungeon->options.endless_scale == 0) {
        status = dig_whole_dungeon(dungeon);
    } else {
        tlri_dig_endless_caves(dungeon);
    }
    if (status < 0) return status;
    return gen->failed || !store_dungeon(dungeon) ? TLRI_OUT_OF_MEMORY(&gen->world->error) : TLR_OK;
}

static tlr_status check_dungeon_options(tlr_world *world, const tlr_dungeon_options *options) {
    const tlri_gen_limit limits[] = {
        {"the style", options->style, TLR_DUNGEON_CAVES, TLR_DUNGEON_ROOMS},
        {"the percentage of open cells", options->open_percent, 0, 100},
        {"the size of the smallest room", options->min_room, 1, 64},
        {"the size of the largest room", options->max_room, (int32_t)options->min_room, 64},
        {"the percentage of loops", options->loop_percent, 0, 100},
        {"the number of templates", (double)options->template_count, 0, 4096}};
    tlr_status status = tlri_gen_check(world, limits, TLRI_COUNT_OF(limits));
    if (status < 0) return status;
    if (options->template_count && !options->templates)
        return TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT, "the room templates are NULL");
    size_t more = 0;
    for (int i = 0; i < TLRI_DUNGEON_LAYERS; i++) {
        more += stores_dungeon_layer(world, options, i) &&
                tlr_world_find_layer(world, dungeon_layer_names[i]) == TLR_NO_LAYER;
    }
    status = tlri_named_check_limit(world, more);
    if (status < 0 || options->endless_scale == 0) return status;
    if (options->style != TLR_DUNGEON_CAVES || options->template_count) {
        return TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT,
                         "an endless dungeon has only caves, and no rooms or templates");
    }
    return tlri_check_chunk(world, options->endless_scale);
}

tlr_status tlr_generate_dungeon(tlr_world *world, const tlr_dungeon_options *options) {
    if (!world) return TLR_ERROR_ARGUMENT;
    tlri_dungeon dungeon = {.options = TLR_DUNGEON_OPTIONS};
    tlr_status status = tlri_read_options(&dungeon.options, options, &world->error);
    if (status >= 0) status = check_dungeon_options(world, &dungeon.options);
    if (status < 0) return status;
    status = tlri_gen_start(&dungeon.gen, world, dungeon.options.version, dungeon.options.seed);
    if (status >= 0) status = dig_dungeon(&dungeon);
    tlri_gen_end(&dungeon.gen);
    return status;
}
