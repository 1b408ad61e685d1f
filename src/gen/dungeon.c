/* Checks a dungeon's options, digs it, adds stairs between its pieces, and stores it. */
#include "gen/dungeon.h"

#include "gen/new_walls.h"
#include "gen/regions.h"
#include "world/links.h"
#include "world/named.h"
#include "world/values.h"

typedef struct stairway {
    tlr_cell top, bottom;
} stairway;

/* Where a piece's stairs lead down: at random, but on open ground or at least off the rim. */
static tlr_cell *choose_landings(tlri_dungeon *dungeon, const tlri_regions *pieces) {
    tlri_gen_job *job = &dungeon->job;
    tlr_cell *landing = tlri_gen_take(job, pieces->count, sizeof *landing);
    uint64_t *best = tlri_gen_take(job, pieces->count, sizeof *best);
    if (job->failed) return NULL;
    for (tlr_cell cell = 0; cell < job->count; cell++) {
        uint64_t merit = dungeon->blocks[cell] == TLRI_OPEN ? 3 : 1U + (dungeon->inset[cell] > 0);
        merit = merit << 32 | tlri_gen_random(job, TLRI_STREAM_STAIRS, 0, cell) >> 32;
        uint32_t piece = pieces->of_cell[cell];
        if (merit <= best[piece]) continue;
        best[piece] = merit;
        landing[piece] = cell;
    }
    return landing;
}

/* Opens a cell in every piece. Returns the stairs, and sets their count. */
static stairway *dig_stairs(tlri_dungeon *dungeon, uint32_t *count) {
    tlri_gen_job *job = &dungeon->job;
    const tlr_surface_info *info = &job->world->surface->info;
    const uint8_t *all_alike = TLRI_PER_CELL(job, uint8_t);
    tlri_regions pieces = tlri_gen_regions(job, all_alike, 0);
    stairway *stairs = tlri_gen_take(job, pieces.count, sizeof *stairs);
    const tlr_cell *landing = choose_landings(dungeon, &pieces);
    if (job->failed) return NULL;
    bool straight_down = info->flat && pieces.count == (uint32_t)info->levels;
    dungeon->blocks[landing[1]] = TLRI_OPEN;
    for (*count = 0; *count + 1 < pieces.count; ++*count) {
        tlr_cell top = landing[*count + 1];
        tlr_cell bottom = straight_down ? top + job->count / pieces.count : landing[*count + 2];
        dungeon->blocks[top] = dungeon->blocks[bottom] = TLRI_OPEN;
        stairs[*count] = (stairway){top, bottom};
    }
    return stairs;
}

static bool store_dungeon(tlri_dungeon *dungeon, const stairway *stairs, uint32_t count) {
    tlr_world *world = dungeon->job.world;
    bool has_rooms = dungeon->options.style == TLR_DUNGEON_ROOMS;
    tlri_new_walls walls;
    if ((has_rooms && !tlri_named_reserve(world, "room", true)) ||
        !tlri_links_reserve(world, 2 * (size_t)count) ||
        !tlri_new_walls_prepare(&walls, world, dungeon->blocks)) {
        tlri_named_cancel(world);
        return false;
    }
    tlri_named_show(world);
    if (has_rooms) tlri_values_assign(world, tlr_world_find_layer(world, "room"), dungeon->rooms);
    tlri_new_walls_commit(&walls, world);
    for (uint32_t i = 0; i < count; i++) {
        tlr_world_set_link(world, stairs[i].top, stairs[i].bottom, 1);
        tlr_world_set_link(world, stairs[i].bottom, stairs[i].top, 1);
    }
    return true;
}

static bool dig_dungeon(tlri_dungeon *dungeon) {
    tlri_gen_job *job = &dungeon->job;
    dungeon->blocks = TLRI_PER_CELL(job, uint8_t);
    dungeon->inset = tlri_gen_insets(job, TLRI_INLAND);
    dungeon->rooms = TLRI_PER_CELL(job, int32_t);
    if (job->failed) return false;
    dungeon->wanted = tlri_gen_share(job->count, dungeon->options.open_percent);
    memset(dungeon->blocks, TLRI_ROCK, job->count);
    size_t mark = job->blocks.count;
    (dungeon->options.style == TLR_DUNGEON_CAVES ? tlri_dig_caves : tlri_dig_rooms)(dungeon);
    tlri_gen_rewind(job, mark);
    uint32_t count = 0;
    const stairway *stairs = dig_stairs(dungeon, &count);
    tlri_dig_tunnels(dungeon);
    return !job->failed && store_dungeon(dungeon, stairs, count);
}

tlr_status tlr_generate_dungeon(tlr_world *world, const tlr_dungeon_options *options) {
    if (!world) return TLR_ERROR_ARGUMENT;
    tlri_dungeon dungeon = {.options = TLR_DUNGEON_OPTIONS};
    const tlr_dungeon_options *whole = &dungeon.options;
    tlr_status status = tlri_read_options(&dungeon.options, options, &world->error);
    if (status < 0) return status;
    const tlri_gen_limit limits[] = {
        {"the style", whole->style, TLR_DUNGEON_CAVES, TLR_DUNGEON_ROOMS},
        {"the percentage of open cells", whole->open_percent, 0, 100},
        {"the size of the smallest room", whole->min_room, 1, 64},
        {"the size of the largest room", whole->max_room, (int32_t)whole->min_room, 64},
        {"the percentage of loops", whole->loop_percent, 0, 100}};
    status = tlri_gen_check(world, limits, TLRI_COUNT_OF(limits));
    bool adds_layer =
        whole->style == TLR_DUNGEON_ROOMS && tlr_world_find_layer(world, "room") == TLR_NO_LAYER;
    if (status >= 0) status = tlri_named_check_room(world, adds_layer);
    if (status < 0) return status;
    status = tlri_gen_start(&dungeon.job, world, whole->version, whole->seed);
    if (status >= 0 && !dig_dungeon(&dungeon)) status = TLRI_OUT_OF_MEMORY(&world->error);
    tlri_gen_end(&dungeon.job);
    return status;
}
