#include "sight/chains.h"

#include "base/bits.h"

/* digits * 2^shift. The shift is 0 unless the digits fill their 30 bits. */
typedef struct tally {
    uint32_t digits, shift;
} tally;

enum { TALLY_BITS = 30 };
typedef enum chain_end { CHAIN_SOURCE, CHAIN_GOAL } chain_end;

/* A cell of a shortest chain, and how many of those reach it from each end. */
typedef struct chain_link {
    tlr_cell cell;
    uint32_t index; /* in the spread */
    tally from[2];
} chain_link;

typedef struct chain_room {
    TLRI_ARRAY(chain_link) links; /* by rising steps from the goal */
    TLRI_ARRAY(uint32_t) numbers; /* by index in the spread: 1 + that of the link, or 0 */
    TLRI_ARRAY(tlri_ray_cell) cells;
    const tlr_surface *surface;
    const tlri_spread *spread;
} chain_room;

static void chain_release(void *scratch, const tlr_allocator *allocator) {
    chain_room *room = scratch;
    tlri_free(allocator, room->links.items);
    tlri_free(allocator, room->numbers.items);
    tlri_free(allocator, room->cells.items);
}

static tally tally_of(uint64_t digits, uint32_t shift) {
    int excess = TLRI_MAX(tlri_highest_bit(digits | 1) + 1 - TALLY_BITS, 0);
    return (tally){(uint32_t)(digits >> excess), shift + (uint32_t)excess};
}

static tally tally_sum(tally a, tally b) {
    uint32_t shift = TLRI_MAX(a.shift, b.shift);
    return tally_of((uint64_t)(a.digits >> TLRI_MIN(shift - a.shift, TALLY_BITS)) +
                        (b.digits >> TLRI_MIN(shift - b.shift, TALLY_BITS)),
                    shift);
}

/* Rises with the number of shortest chains through the link, and is never 0. */
static uint64_t chain_traffic(const chain_link *link) {
    tally both = tally_of((uint64_t)link->from[0].digits * link->from[1].digits,
                          link->from[0].shift + link->from[1].shift);
    return (uint64_t)both.shift << TALLY_BITS | both.digits;
}

/* The index in the spread of the cell across an edge, if it is one step nearer to that end. */
static uint32_t chain_index_towards(const chain_room *room, const chain_link *link, uint32_t edge,
                                    chain_end end) {
    uint32_t index = tlri_spread_index(room->spread, tlri_stored_step(room->surface, edge).cell);
    if (index == TLRI_NOT_REACHED) return index;
    const tlri_reached *cells = room->spread->cells.items;
    uint32_t steps = cells[link->index].steps;
    return cells[index].steps == (end == CHAIN_GOAL ? steps + 1 : steps - 1) ? index
                                                                             : TLRI_NOT_REACHED;
}

static const chain_link *chain_link_towards(const chain_room *room, const chain_link *link,
                                            uint32_t edge, chain_end end) {
    uint32_t index = chain_index_towards(room, link, edge, end);
    if (index == TLRI_NOT_REACHED || !room->numbers.items[index]) return NULL;
    return &room->links.items[room->numbers.items[index] - 1];
}

static bool chain_add(chain_room *room, const tlr_allocator *allocator, uint32_t index) {
    chain_link link = {room->spread->cells.items[index].cell, index, {{1, 0}, {1, 0}}};
    if (!TLRI_PUSH(allocator, &room->links, link)) return false;
    room->numbers.items[index] = (uint32_t)room->links.count;
    return true;
}

/* Finds the cells of all shortest chains, by going back from the goal. */
static bool chain_gather(chain_room *room, const tlr_allocator *allocator, tlr_cell goal) {
    while (room->links.count) room->numbers.items[room->links.items[--room->links.count].index] = 0;
    size_t wanted = room->spread->cells.count;
    if (!TLRI_RESERVE(allocator, &room->numbers, wanted)) return false;
    while (room->numbers.count < wanted) room->numbers.items[room->numbers.count++] = 0;
    if (!chain_add(room, allocator, tlri_spread_index(room->spread, goal))) return false;
    for (size_t i = 0; i < room->links.count; i++) {
        chain_link link = room->links.items[i];
        const uint32_t *edges = &room->surface->first_edge[link.cell];
        for (uint32_t edge = edges[0]; edge < edges[1]; edge++) {
            uint32_t index = chain_index_towards(room, &link, edge, CHAIN_SOURCE);
            if (index == TLRI_NOT_REACHED || room->numbers.items[index]) continue;
            if (!chain_add(room, allocator, index)) return false;
        }
    }
    return true;
}

/* Each sum runs in the order of slots, so it is rounded alike whichever end the spread is from. */
static void chain_count(chain_room *room, chain_end end) {
    size_t count = room->links.count;
    for (size_t i = 1; i < count; i++) {
        chain_link *link = &room->links.items[end == CHAIN_GOAL ? i : count - 1 - i];
        const uint32_t *edges = &room->surface->first_edge[link->cell];
        tally sum = {0, 0};
        for (uint32_t edge = edges[0]; edge < edges[1]; edge++) {
            const chain_link *nearer = chain_link_towards(room, link, edge, end);
            if (nearer) sum = tally_sum(sum, nearer->from[end]);
        }
        link->from[end] = sum;
    }
}

/* Returns whether any cells tied on the way. */
static bool chain_trace(const chain_room *room, chain_end towards, bool highest,
                        tlri_ray_cell *cells) {
    const chain_link *link = &room->links.items[towards == CHAIN_GOAL ? room->links.count - 1 : 0];
    bool tied = false;
    for (*cells = (tlri_ray_cell){link->cell, 0, 0, 0};; cells++) {
        const uint32_t *edges = &room->surface->first_edge[link->cell];
        const chain_link *best = NULL;
        uint64_t most = 0;
        for (uint32_t edge = edges[0]; edge < edges[1]; edge++) {
            const chain_link *next = chain_link_towards(room, link, edge, towards);
            if (!next || next == best || chain_traffic(next) < most) continue;
            if (best && chain_traffic(next) == most) {
                tied = true;
                if ((next->cell > best->cell) != highest) continue;
            }
            best = next;
            most = chain_traffic(next);
            cells[0].exit = (uint8_t)(edge - edges[0]);
            cells[1] = (tlri_ray_cell){next->cell, room->surface->backs[edge], 0, 0};
        }
        if (!best) return tied;
        link = best;
    }
}

bool tlri_ray_store_chain(tlr_query *query, tlri_ray_store *store, const tlri_spread *spread,
                          tlr_cell goal) {
    static const tlri_scratch_kind kind = {sizeof(chain_room), chain_release};
    chain_room *room = tlri_query_scratch(query, &kind);
    size_t length = (size_t)tlri_spread_steps(spread, goal) + 1;
    if (!room || !TLRI_RESERVE(&query->allocator, &room->cells, 2 * length)) return false;
    room->surface = query->world->surface;
    room->spread = spread;
    if (!chain_gather(room, &query->allocator, goal)) return false;
    chain_count(room, CHAIN_SOURCE);
    chain_count(room, CHAIN_GOAL);

    chain_end towards = spread->cells.items[0].cell < goal ? CHAIN_GOAL : CHAIN_SOURCE;
    tlri_ray_cell *first = room->cells.items, *second = first + length;
    size_t chains = 1;
    if (chain_trace(room, towards, false, first)) {
        chain_trace(room, towards, true, second);
        for (size_t i = 0; i < length; i++) {
            if (first[i].cell != second[i].cell) chains = 2;
        }
    }
    return tlri_ray_store_chains(store, first, length, chains);
}

tlr_status tlri_find_chains(tlr_query *query, tlr_cell from, tlr_cell to, bool with_fractions,
                            tlri_rays *rays) {
    tlri_ray_store *store = tlri_ray_store_open(query, with_fractions);
    const tlri_spread *spread = tlri_spread_from(query, from, UINT32_MAX, to);
    if (!store || !spread ||
        (tlri_spread_index(spread, to) != TLRI_NOT_REACHED &&
         !tlri_ray_store_chain(query, store, spread, to))) {
        return TLRI_OUT_OF_MEMORY(&query->error);
    }
    tlri_ray_store_finish(store, from > to, rays);
    return TLR_OK;
}
