/*
 * A dungeon's floor plan, by connected-component labelling. A region is a flood fill of open cells
 * that have the same value in the layer "room", and a passage is a step or a link between two
 * regions.
 */
#include <tilelore/gen_rooms.h>

#include "world/doors.h"
#include "world/links.h"
#include "world/objects.h"
#include "world/query.h"
#include "world/value_layers.h"

#include <stdlib.h>

typedef struct plan_scratch {
    const tlr_world *world;
    const int32_t *rooms; /* NULL if the world has none */
    uint32_t *region_of;
    tlr_cell *cells, *queue;
    uint64_t *queued; /* clear between regions */
    TLRI_ARRAY(tlr_region) regions;
    TLRI_ARRAY(tlr_passage) passages;
    tlr_floor_plan result;
} plan_scratch;

static void release_floor_plan(void *memory, const tlr_allocator *allocator) {
    plan_scratch *plan = memory;
    TLRI_FREE_ALL(allocator, plan->region_of, plan->cells, plan->queue, plan->queued,
                  plan->regions.items, plan->passages.items);
}

static plan_scratch *begin_floor_plan(tlr_query *query) {
    static const tlri_scratch_kind kind = {sizeof(plan_scratch), release_floor_plan};
    const tlr_world *world = query->world;
    plan_scratch *plan = tlri_query_scratch(query, &kind);
    if (!plan) return NULL;
    uint32_t **arrays[] = {&plan->region_of, &plan->cells, &plan->queue};
    for (size_t i = 0; i < TLRI_COUNT_OF(arrays); i++) {
        if (!*arrays[i]) *arrays[i] = tlri_alloc(&query->allocator, world->cell_count, 4);
        if (!*arrays[i]) return NULL;
    }
    if (!plan->queued) plan->queued = tlri_new_cell_bits(world);
    if (!plan->queued) return NULL;
    /* A caller adds `first_passage` to this array, so it is never NULL. */
    if (!TLRI_RESERVE(&world->allocator, &plan->passages, 1)) return NULL;
    const tlri_values *rooms = tlri_values_of(world, tlr_world_find_layer(world, "room"));
    plan->world = world;
    plan->rooms = rooms ? rooms->cells : NULL;
    plan->regions.count = plan->passages.count = 0;
    memset(plan->region_of, 0xFF, world->cell_count * sizeof *plan->region_of);
    return plan;
}

TLRI_INLINE int32_t room_at(const plan_scratch *plan, tlr_cell cell) {
    return plan->rooms ? plan->rooms[cell] : 0;
}

TLRI_INLINE bool is_floor(const tlr_world *world, tlr_cell cell) {
    return !(tlri_ground_blocks(world, cell) & TLR_BLOCKS_MOVE) || tlri_cell_door(world, cell);
}

/* The cell across a slot, or TLR_NO_CELL unless it is floor and at most a door lies between. */
TLRI_INLINE tlr_cell floor_across(const tlr_world *world, tlr_cell cell, uint32_t slot) {
    tlr_cell next = tlri_step(world->surface, cell, slot).cell;
    bool shut =
        tlri_edge_blocked(world, TLRI_MOVE, cell, slot) && !tlri_edge_door(world, cell, slot);
    return next == TLR_NO_CELL || shut || !is_floor(world, next) ? TLR_NO_CELL : next;
}

/* ---- Regions ---- */

/* Lists the region of `seed` in `cells` from `first` on. Its cells get the region 0 for now. */
static tlr_region flood_region(plan_scratch *plan, tlr_cell seed, uint32_t first) {
    tlr_region region = {.room = room_at(plan, seed), .first_cell = first, .cell_count = 1};
    tlr_cell *cells = plan->cells + first;
    plan->region_of[cells[0] = seed] = 0;
    for (uint32_t head = 0; head < region.cell_count; head++) {
        for (uint32_t slot = 0; slot < tlri_degree(plan->world->surface, cells[head]); slot++) {
            tlr_cell next = floor_across(plan->world, cells[head], slot);
            if (next == TLR_NO_CELL || plan->region_of[next] != TLR_NO_REGION ||
                room_at(plan, next) != region.room)
                continue;
            plan->region_of[next] = 0;
            cells[region.cell_count++] = next;
        }
    }
    return region;
}

/* Rooms come first. Equal ones keep the order in which they were found. */
static uint64_t region_key(const tlr_region *region) {
    uint64_t room =
        region->room ? (uint32_t)((int64_t)region->room - INT32_MIN) : UINT64_C(1) << 32;
    return room << 31 | region->first_cell;
}

static int compare_regions(const void *a, const void *b) {
    return (region_key(a) > region_key(b)) - (region_key(a) < region_key(b));
}

/* Returns the number of cells in all regions, or UINT32_MAX when memory runs out. */
static uint32_t find_regions(plan_scratch *plan) {
    const tlr_world *world = plan->world;
    uint32_t count = 0;
    for (tlr_cell cell = 0; cell < world->cell_count; cell++) {
        if (plan->region_of[cell] != TLR_NO_REGION || !is_floor(world, cell)) continue;
        tlr_region region = flood_region(plan, cell, count);
        if (!TLRI_PUSH(&world->allocator, &plan->regions, region)) return UINT32_MAX;
        count += region.cell_count;
    }
    if (count) qsort(plan->regions.items, plan->regions.count, sizeof(tlr_region), compare_regions);
    tlr_cell *sorted = plan->queue;
    for (uint32_t index = 0, first = 0; index < plan->regions.count; index++) {
        tlr_region *region = &plan->regions.items[index];
        for (uint32_t i = 0; i < region->cell_count; i++)
            plan->region_of[sorted[first + i] = plan->cells[region->first_cell + i]] = index;
        region->first_cell = first;
        first += region->cell_count;
    }
    plan->queue = plan->cells;
    plan->cells = sorted;
    return count;
}

static bool is_on_rim_of_region(const plan_scratch *plan, tlr_cell cell) {
    for (uint32_t slot = 0; slot < tlri_degree(plan->world->surface, cell); slot++) {
        tlr_cell next = floor_across(plan->world, cell, slot);
        if (next == TLR_NO_CELL || plan->region_of[next] != plan->region_of[cell]) return true;
    }
    return false;
}

/* On a flat world, the cell of a list that is nearest to their mean. */
static tlr_cell middle_of_cells(const tlr_surface *surface, const tlr_cell *cells, uint32_t count) {
    if (!surface->info.flat) return cells[count / 2];
    tlri_plane sum = {0, 0};
    for (uint32_t i = 0; i < count; i++) {
        tlr_coords at = tlri_coords(surface, cells[i]);
        sum = (tlri_plane){sum.x + at.x, sum.y + at.y};
    }
    tlr_cell middle = cells[0];
    for (int64_t i = 0, least = INT64_MAX; i < count; i++) {
        tlr_coords at = tlri_coords(surface, cells[i]);
        int64_t away =
            TLRI_ABS((int64_t)at.x * count - sum.x) + TLRI_ABS((int64_t)at.y * count - sum.y);
        if (away < least) least = away, middle = cells[i];
    }
    return middle;
}

/* Searches inwards from the rim, and takes the middle of the innermost ring. */
static tlr_cell centre_of_region(plan_scratch *plan, const tlr_region *region) {
    const tlr_cell *cells = plan->cells + region->first_cell;
    tlr_cell *queue = plan->queue;
    uint32_t count = 0, innermost = 0;
    for (uint32_t i = 0; i < region->cell_count; i++) {
        if (is_on_rim_of_region(plan, cells[i]))
            tlri_set_bit(plan->queued, queue[count++] = cells[i]);
    }
    for (uint32_t head = 0, ring_end = count; head < count; head++) {
        if (head == ring_end) innermost = head, ring_end = count;
        for (uint32_t slot = 0; slot < tlri_degree(plan->world->surface, queue[head]); slot++) {
            tlr_cell next = floor_across(plan->world, queue[head], slot);
            if (next != TLR_NO_CELL && plan->region_of[next] == plan->region_of[cells[0]] &&
                !tlri_bit(plan->queued, next))
                tlri_set_bit(plan->queued, queue[count++] = next);
        }
    }
    for (uint32_t i = 0; i < count; i++) tlri_clear_bit(plan->queued, queue[i]);
    return count ? middle_of_cells(plan->world->surface, queue + innermost, count - innermost)
                 : cells[0];
}

/* ---- Passages. False means that memory ran out. ---- */

static bool add_passage(plan_scratch *plan, tlr_cell from, tlr_cell to, bool by_link) {
    if (to == TLR_NO_CELL || plan->region_of[to] == TLR_NO_REGION ||
        plan->region_of[to] == plan->region_of[from])
        return true;
    tlr_passage passage = {from, to, plan->region_of[to], by_link};
    return plan->passages.count < UINT32_MAX &&
           TLRI_PUSH(&plan->world->allocator, &plan->passages, passage);
}

static bool add_passages_of_cell(plan_scratch *plan, tlr_cell cell) {
    const tlr_world *world = plan->world;
    bool added = true;
    for (uint32_t slot = 0; added && slot < tlri_degree(world->surface, cell); slot++)
        added = add_passage(plan, cell, floor_across(world, cell, slot), false);
    for (const tlri_link *link = tlri_first_link(world, cell, TLRI_OUT); added && link;
         link = tlri_next_link(world, link, TLRI_OUT))
        added = add_passage(plan, cell, link->ends[1], true);
    return added;
}

static bool describe_region(plan_scratch *plan, tlr_region *region) {
    region->centre = centre_of_region(plan, region);
    region->first_passage = (uint32_t)plan->passages.count;
    for (uint32_t i = 0; i < region->cell_count; i++) {
        if (!add_passages_of_cell(plan, plan->cells[region->first_cell + i])) return false;
    }
    region->passage_count = (uint32_t)plan->passages.count - region->first_passage;
    return true;
}

tlr_status tlr_find_floor_plan(tlr_query *query, const tlr_floor_plan **plan) {
    if (plan) *plan = NULL;
    tlr_status status = tlri_check_question(query, plan, "the floor plan");
    if (status < 0) return status;
    plan_scratch *scratch = begin_floor_plan(query);
    uint32_t cell_count = scratch ? find_regions(scratch) : UINT32_MAX;
    if (cell_count == UINT32_MAX) return TLRI_OUT_OF_MEMORY(&query->error);
    size_t room_count = 0;
    for (size_t i = 0; i < scratch->regions.count; i++) {
        if (!describe_region(scratch, &scratch->regions.items[i]))
            return TLRI_OUT_OF_MEMORY(&query->error);
        room_count += scratch->regions.items[i].room != 0;
    }
    scratch->result = (tlr_floor_plan){scratch->regions.items,  scratch->regions.count, room_count,
                                       scratch->region_of,      scratch->cells,         cell_count,
                                       scratch->passages.items, scratch->passages.count};
    *plan = &scratch->result;
    return TLR_OK;
}
