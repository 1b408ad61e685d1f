/*
 * Rooms, by rejection sampling: a room of random size is tried at each cell in a random order, and
 * is kept if it leaves a margin of rock to every other room. tunnels.c then joins the rooms.
 */
#include "gen/dungeon.h"
#include "gen/graph_search.h"

typedef struct room_plan {
    tlri_dungeon *dungeon;
    uint32_t count; /* of the room's cells, which are in gen->queue */
    uint32_t number;
} room_plan;

/* Adds a cell to the room. Returns false if the room may not have that cell. */
static bool claim_cell(room_plan *plan, tlr_cell cell) {
    tlri_dungeon *dungeon = plan->dungeon;
    if (cell == TLR_NO_CELL || !dungeon->boundary_distance[cell] ||
        dungeon->room_distance[cell] <= TLRI_ROOM_MARGIN)
        return false;
    if (!dungeon->layers[TLRI_ROOMS][cell]) dungeon->gen.queue[plan->count++] = cell;
    dungeon->layers[TLRI_ROOMS][cell] = (int32_t)plan->number;
    return true;
}

typedef struct heading {
    tlr_cell cell;
    uint32_t ahead, aside; /* slots */
} heading;

/* One step ahead across squares, with both directions carried over any seam. */
static heading walk_on(const tlr_surface *surface, heading at) {
    tlr_step step = tlri_step(surface, at.cell, at.ahead);
    if (step.cell == TLR_NO_CELL || tlri_degree(surface, step.cell) != 4) {
        return (heading){TLR_NO_CELL, 0, 0};
    }
    uint32_t ahead = step.back + 2U,
             turn = step.mirrored ? at.ahead - at.aside : at.aside - at.ahead;
    return (heading){step.cell, ahead % 4, (ahead + turn) % 4};
}

static bool claim_rectangle(room_plan *plan, tlr_cell corner, uint32_t width, uint32_t height) {
    const tlr_surface *surface = plan->dungeon->gen.world->surface;
    heading row = {corner, 2, 1};
    for (uint32_t y = 0; y < height; y++, row = walk_on(surface, row)) {
        heading at = {row.cell, row.aside, row.ahead};
        for (uint32_t x = 0; x < width; x++, at = walk_on(surface, at)) {
            if (!claim_cell(plan, at.cell)) return false;
        }
    }
    return true;
}

static bool claim_disc(room_plan *plan, tlr_cell centre, uint32_t radius) {
    const tlri_gen_context *gen = &plan->dungeon->gen;
    if (!claim_cell(plan, centre)) return false;
    /* Where a graph fans out faster than a plane, a disc would swallow it whole. */
    uint32_t most = 4 * (radius + 1) * (radius + 1);
    for (uint32_t ring = 0, head = 0; ring < radius; ring++) {
        for (uint32_t end = plan->count; head < end && plan->count < most; head++) {
            TLRI_EACH_NEIGHBOUR(next, &gen->graph, gen->queue[head]) {
                if (!claim_cell(plan, *next)) return false;
            }
        }
    }
    return true;
}

static bool claim_room(room_plan *plan, tlr_cell cell, uint32_t longest) {
    const tlri_gen_context *gen = &plan->dungeon->gen;
    const tlr_surface *surface = gen->world->surface;
    uint32_t least = plan->dungeon->options.min_room, sizes = longest - least + 1;
    uint64_t chance = tlri_gen_random(gen, TLRI_STREAM_ROOMS, 1, cell);
    uint32_t width = least + (uint32_t)chance % sizes,
             height = least + (uint32_t)(chance >> 32) % sizes;
    if (surface->info.pattern == TLR_SQUARE && tlri_degree(surface, cell) == 4) {
        return claim_rectangle(plan, cell, width, height);
    }
    return claim_disc(plan, cell, surface->info.pattern == TLR_TRIANGLE ? width - 1 : width / 2);
}

void tlri_dig_rooms(tlri_dungeon *dungeon) {
    tlri_gen_context *gen = &dungeon->gen;
    room_plan plan = {dungeon, 0, dungeon->room_count + 1};
    /* Digging may stop early, so the order must not favour one end of the world. */
    const uint32_t *order = tlri_gen_permutation(gen, TLRI_STREAM_ROOMS);
    if (gen->failed) return;
    for (uint32_t i = 0, open = dungeon->room_cells; i < gen->count && open < dungeon->wanted;
         i++) {
        plan.count = 0;
        bool fits = claim_room(&plan, order[i], dungeon->options.max_room);
        for (uint32_t k = 0; k < plan.count; k++) {
            if (fits)
                dungeon->blocks[gen->queue[k]] = TLRI_OPEN;
            else
                dungeon->layers[TLRI_ROOMS][gen->queue[k]] = 0;
        }
        if (!fits) continue;
        tlri_gen_bfs(gen, plan.count, dungeon->room_distance);
        open += plan.count;
        plan.number++;
    }
}
