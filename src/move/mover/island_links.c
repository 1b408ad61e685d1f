/* Links are followed when a question is asked, by a depth-first search from island to island. */
#include "move/mover/island_links.h"

typedef struct link_search {
    tlri_node_pool labels;           /* `parent` is the first link that leaves the island */
    TLRI_ARRAY(uint32_t) next_links; /* for each link, the next that leaves the same island */
    TLRI_ARRAY(uint32_t) stack;
} link_search;

static void release_link_search(void *scratch, const tlr_allocator *allocator) {
    link_search *search = scratch;
    tlri_node_pool_release(&search->labels);
    tlri_free(allocator, search->next_links.items);
    tlri_free(allocator, search->stack.items);
}

static const tlri_scratch_kind link_search_kind = {sizeof(link_search), release_link_search};

/* Under fog, islands would leak hidden terrain. A unit's own object may divide them. */
static const tlri_islands *islands_for(const tlri_rules *rules) {
    const tlr_mover *mover = rules->options.mover;
    if (!mover || !mover->islands || !mover->islands->current || rules->options.explored ||
        rules->active & TLRI_RULE_OWN_OBJECTS)
        return NULL;
    return mover->islands;
}

static bool list_links_by_island(link_search *search, const tlr_world *world,
                                 const tlri_islands *islands) {
    for (uint32_t i = 1; i < world->links->pool.count; i++) {
        const tlri_link *link = &world->links->pool.items[i];
        if (!link->factor) continue;
        uint32_t from = tlri_island_of(islands, link->ends[0]),
                 to = tlri_island_of(islands, link->ends[1]);
        if (!from || !to || from == to) continue;
        tlri_node *island = tlri_node_for(&search->labels, from);
        if (!island) return false;
        tlri_node_improve(&search->labels, island, 0, 0);
        search->next_links.items[i] = island->parent;
        island->parent = i;
    }
    return true;
}

static bool follow_links(link_search *search, const tlr_world *world,
                         tlri_reachable_islands *found) {
    const tlri_islands *islands = found->islands;
    found->cell_count = 0;
    search->stack.items[0] = found->start;
    for (size_t waiting = 1; waiting;) {
        uint32_t label = search->stack.items[--waiting];
        tlri_node *island = tlri_node_for(&search->labels, label);
        if (!island) return false;
        if (tlri_node_closed(&search->labels, island)) continue;
        tlri_node_improve(&search->labels, island, 0, 0);
        tlri_node_close(&search->labels, island);
        found->cell_count += islands->island_cells.items[label];
        for (uint32_t i = island->parent; i; i = search->next_links.items[i]) {
            search->stack.items[waiting++] =
                tlri_island_of(islands, world->links->pool.items[i].ends[1]);
        }
    }
    found->linked = &search->labels;
    return true;
}

tlri_reachable_islands tlri_reachable_islands_from(tlr_query *query, const tlri_rules *rules,
                                                   tlr_cell from) {
    const tlr_world *world = rules->world;
    const tlri_islands *islands = islands_for(rules);
    tlri_reachable_islands unknown = {NULL, 0, NULL, world->cell_count};
    if (!islands) return unknown;
    uint32_t start = tlri_island_of(islands, from);
    tlri_reachable_islands found = {islands, start, NULL, islands->island_cells.items[start]};
    if (!tlri_link_count(world)) return found;

    link_search *search = tlri_query_scratch(query, &link_search_kind);
    size_t links = world->links->pool.count;
    bool followed = search &&
                    tlri_node_pool_begin(&search->labels, &query->allocator,
                                         (uint32_t)islands->islands.sizes.count) &&
                    TLRI_RESERVE(&query->allocator, &search->next_links, links) &&
                    TLRI_RESERVE(&query->allocator, &search->stack, links) &&
                    list_links_by_island(search, world, islands) &&
                    follow_links(search, world, &found);
    return followed ? found : unknown;
}

bool tlri_reachable_islands_may_hold(const tlri_reachable_islands *reachable, tlr_cell cell) {
    if (!reachable->islands) return true;
    uint32_t label = tlri_island_of(reachable->islands, cell);
    const tlri_node_pool *linked = reachable->linked;
    return linked ? tlri_node_closed(linked, tlri_node_of(linked, label))
                  : label == reachable->start;
}

tlri_reach tlri_islands_reach(tlr_query *query, const tlri_rules *rules, tlr_cell from,
                              tlr_cell to) {
    const tlri_islands *islands = islands_for(rules);
    if (!islands) return TLRI_PERHAPS;
    if (tlri_island_of(islands, from) != tlri_island_of(islands, to)) {
        tlri_reachable_islands reachable = tlri_reachable_islands_from(query, rules, from);
        if (!reachable.islands) return TLRI_PERHAPS;
        if (!tlri_reachable_islands_may_hold(&reachable, to)) return TLRI_CUT_OFF;
    }
    bool ledges =
        rules->active & TLRI_RULE_CLIMBING && rules->profile.max_climb != rules->profile.max_drop;
    return ledges || rules->active & (TLRI_QUESTION_RULES | TLRI_RULE_ONE_WAY) ? TLRI_PERHAPS
                                                                               : TLRI_JOINED;
}

/* ---- Counting ---- */

static bool has_current_islands(const tlr_mover *mover) {
    return mover && mover->islands && mover->islands->current;
}

/* Union-find with path halving. A root's parent is 0. */
static uint32_t root_label(uint32_t *parents, uint32_t label) {
    for (; parents[label]; label = parents[label]) {
        if (parents[parents[label]]) parents[label] = parents[parents[label]];
    }
    return label;
}

uint32_t tlr_mover_island_count(const tlr_mover *mover) {
    if (!has_current_islands(mover)) return 0;
    const tlri_islands *islands = mover->islands;
    const tlr_world *world = mover->world;
    uint32_t count = islands->islands.count;
    if (count < 2 || !tlri_link_count(world)) return count;
    uint32_t *parents =
        tlri_alloc_zero(&world->allocator, islands->islands.sizes.count, sizeof *parents);
    if (!parents) return 0;
    for (size_t i = 1; i < world->links->pool.count; i++) {
        const tlri_link *link = &world->links->pool.items[i];
        if (!link->factor) continue;
        uint32_t from = root_label(parents, tlri_island_of(islands, link->ends[0]));
        uint32_t to = root_label(parents, tlri_island_of(islands, link->ends[1]));
        if (from && to && from != to) parents[from] = to, count--;
    }
    tlri_free(&world->allocator, parents);
    return count;
}

uint32_t tlr_mover_island_size(const tlr_mover *mover, tlr_cell cell) {
    if (!has_current_islands(mover) || cell >= tlr_world_cell_count(mover->world)) return 0;
    uint32_t label = tlri_island_of(mover->islands, cell);
    return label ? mover->islands->island_cells.items[label] : 0;
}
