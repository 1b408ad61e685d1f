/* Counting islands. A mover knows them, but at 4 bytes a cell; plain squares need only two rows. */
#include <stdlib.h>

#include <tilelore/move.h>

#include "cli.h"

enum { NORTH = 0, WEST = 3, NO_GROUP = 0 };

/* Groups of open cells, numbered from 1. Each points to an earlier one that it has met. */
typedef struct tally {
    const tlr_world *world;
    uint32_t *parents;
    size_t count, capacity;
    uint32_t islands;
} tally;

static uint32_t root_of(const tally *groups, uint32_t group) {
    uint32_t *parents = groups->parents;
    for (; parents[group] != group; group = parents[group])
        parents[group] = parents[parents[group]];
    return group;
}

/* NO_GROUP for want of memory. */
static uint32_t new_group(tally *groups) {
    if (groups->count + 1 >= groups->capacity) {
        size_t capacity = 2 * groups->capacity + 64;
        uint32_t *parents = realloc(groups->parents, capacity * sizeof *parents);
        if (!parents) return NO_GROUP;
        groups->parents = parents, groups->capacity = capacity;
    }
    uint32_t group = (uint32_t)++groups->count;
    groups->islands++;
    return groups->parents[group] = group;
}

/* The group of a cell, once it has met the group beyond one of its edges. */
static uint32_t meet(tally *groups, uint32_t group, tlr_cell cell, uint32_t slot, uint32_t beyond) {
    if (!beyond || beyond == group || tlr_world_edge(groups->world, cell, slot) & TLR_BLOCKS_MOVE)
        return group;
    if (!group) return beyond;
    uint32_t one = root_of(groups, group), other = root_of(groups, beyond);
    groups->islands -= one != other;
    return groups->parents[one > other ? one : other] = one < other ? one : other;
}

/* `row` comes in with the groups of the row above. */
static bool tally_row(tally *groups, const tlr_surface_info *info, tlr_cell first, uint32_t *row) {
    for (uint32_t x = 0, left = NO_GROUP; x < (uint32_t)info->width; row[x++] = left) {
        tlr_cell cell = first + x;
        if (tlr_world_blocks(groups->world, cell) & TLR_BLOCKS_MOVE) {
            left = NO_GROUP;
            continue;
        }
        left = meet(groups, meet(groups, NO_GROUP, cell, WEST, left), cell, NORTH, row[x]);
        if (!left) left = new_group(groups);
        if (!left) return false;
    }
    if (info->wraps_x && row[0]) (void)meet(groups, row[0], first, WEST, row[info->width - 1]);
    return true;
}

static uint32_t count_in_rows(cli_call *call, const tlr_surface_info *info) {
    uint32_t width = (uint32_t)info->width, height = (uint32_t)info->height;
    uint32_t *row = cli_allocate(call, width, sizeof *row);
    uint32_t *top = cli_allocate(call, width, sizeof *top);
    tally groups = {.world = call->world};
    for (tlr_cell first = 0; row && top && first < info->cell_count; first += width) {
        uint32_t y = first / width % height;
        for (uint32_t x = 0; y == 0 && x < width; x++) row[x] = NO_GROUP;
        if (!tally_row(&groups, info, first, row)) {
            cli_fail(call, "out of memory");
            break;
        }
        for (uint32_t x = 0; info->wraps_y && y == 0 && x < width; x++) top[x] = row[x];
        for (uint32_t x = 0; info->wraps_y && y == height - 1 && x < width; x++)
            if (top[x]) (void)meet(&groups, top[x], first - y * width + x, NORTH, row[x]);
        if (y % 64 == 0) cli_progress(call, "counting islands", first, info->cell_count);
    }
    free(groups.parents);
    return groups.islands;
}

uint32_t cli_count_islands(cli_call *call) {
    const tlr_surface_info *info = tlr_surface_describe(tlr_world_surface(call->world));
    if (info->flat && info->pattern == TLR_SQUARE && info->layout == TLR_LAYOUT_DEFAULT)
        return count_in_rows(call, info);
    tlr_mover *mover;
    if (!cli_edited(call, tlr_mover_create(call->world, NULL, &mover))) return 0;
    uint32_t islands = tlr_mover_island_count(mover);
    tlr_mover_destroy(mover);
    return islands;
}
