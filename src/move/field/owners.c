/*
 * The owners of a Dijkstra map's cells: a Voronoi diagram by the cost of paths.
 *
 * The search that fills the map knows nothing of owners, so it keeps its fast kernels. Afterwards
 * each source in turn floods along the "tight" steps, over which the value rises by just the step's
 * cost. Those are the steps of cheapest paths. A flood passes no cell that an earlier source took,
 * so each cell is visited once, and a tie goes to the first source.
 *
 * Where a node is more than a cell, a cell's value does not say which steps are tight. There each
 * cell follows its best label of the label search back to a source.
 */
#include "move/field/field_search.h"
#include "surface/cell_offsets.h"

static bool clear_owner_map(tlri_owner_map *map, const tlri_field_search *search, size_t sources) {
    const tlr_allocator *allocator = search->rules.allocator;
    size_t count = search->values.cell_count;
    bool is_new = !map->of_cell;
    if (is_new) map->of_cell = tlri_alloc(allocator, count, sizeof *map->of_cell);
    if (!map->of_cell) return false;
    if (is_new || map->cells.count > count / 16) {
        memset(map->of_cell, 0xFF, count * sizeof *map->of_cell);
    } else {
        for (size_t i = 0; i < map->cells.count; i++)
            map->of_cell[map->cells.items[i]] = TLR_NO_OWNER;
    }
    map->cells.count = 0;
    size_t valued = (size_t)search->values.live_count * TLRI_VALUE_PAGE;
    return sources < TLR_NO_OWNER && TLRI_RESERVE(allocator, &map->cells, valued + 1) &&
           TLRI_RESERVE(allocator, &map->first_of_source, sources + 1);
}

TLRI_INLINE void claim_for_owner(tlri_owner_map *map, tlr_cell cell, uint32_t owner) {
    if (map->of_cell[cell] != TLR_NO_OWNER) return;
    map->of_cell[cell] = owner;
    map->cells.items[map->cells.count++] = cell;
}

TLRI_INLINE tlr_cost head_start_of(const tlri_field_sources *sources, size_t index) {
    return sources->head_starts ? sources->head_starts[index] : 0;
}

/* ---- By tight steps ---- */

static void claim_by_rules(tlri_field_search *search, tlr_cell cell, uint32_t owner) {
    tlr_cost value = search->values.cells[cell];
    tlri_list_successors(&search->rules, cell, search->way, &search->successors);
    for (size_t i = 0; i < search->successors.count; i++) {
        tlri_successor move = search->successors.items[i];
        if (tlri_value_at(&search->values, move.cell) == value + move.cost)
            claim_for_owner(&search->owners, move.cell, owner);
    }
}

/* The legal steps from inside a square grid, with the bits in the order of tlri_cell_offsets. */
TLRI_INLINE uint32_t exits_by_offset(const tlri_rules *rules, tlr_coords at) {
    const tlri_bitgrid *rows = &rules->walls->rows;
    uint32_t exits = tlri_grid_exits(tlri_bitgrid_row(rows, at.y, at.level), rows->stride, at.x,
                                     rules->profile.diagonals);
    return 15 | (exits & 4) << 2 | (exits >> 3 & 32) | (exits & 64) | (exits & 1) << 7;
}

/* The cost factor of a step between an easy cell and the next one in the search. */
TLRI_INLINE int64_t factor_of_step(const tlri_field_search *search, tlr_cell cell, tlr_cell next) {
    return tlri_entry_factor(&search->rules, search->way == TLRI_IN ? cell : next);
}

/*
 * Expands the listed cells from `head` up to the first that is not known to be easy
 * (field_ground.h), and returns its index. A wall has no value, so only a diagonal step needs a
 * look at the walls. No branch depends on a value. `count`, of the offsets, and `uniform` are
 * constants.
 */
TLRI_INLINE size_t claim_from_easy_cells(tlri_field_search *search, const tlri_cell_offsets *all,
                                         uint32_t count, bool uniform, size_t head,
                                         uint32_t owner) {
    const tlri_rules *rules = &search->rules;
    const tlr_cost *values = search->values.cells;
    const uint64_t *easy = search->ground.easy;
    int64_t usual = uniform ? search->ground.factor : 1;
    tlr_cost lengths[2] = {rules->profile.straight * usual, rules->profile.diagonal * usual};
    uint32_t *of_cell = search->owners.of_cell;
    tlr_cell *cells = search->owners.cells.items;
    size_t tail = search->owners.cells.count;
    for (; head < tail && tlri_bit(easy, cells[head]); head++) {
        tlr_cell cell = cells[head];
        tlr_coords at = tlri_coords(rules->surface, cell);
        const tlr_cell *offsets =
            count == 8 ? all->of_kind[0] : tlri_offsets_at(all, rules->surface, at);
        uint32_t exits = count == 8 && rules->walls->count ? exits_by_offset(rules, at) : 0xFF;
        tlr_cost value = values[cell];
        TLRI_UNROLL(8)
        for (uint32_t i = 0; i < count; i++) {
            tlr_cell next = cells[tail] = cell + offsets[i];
            tlr_cost cost = lengths[count == 8 && i >= 4];
            if (!uniform) cost *= factor_of_step(search, cell, next);
            uint32_t before = of_cell[next];
            uint32_t claims =
                (values[next] == value + cost) & (before == TLR_NO_OWNER) & exits >> i;
            of_cell[next] = before & (owner | (claims - 1));
            tail += claims;
        }
    }
    search->owners.cells.count = tail;
    return head;
}

/* Floods from the cells that are listed from `head` on. With a `count` of 0, no cell is easy. */
TLRI_INLINE void flood_for_owner(tlri_field_search *search, const tlri_cell_offsets *offsets,
                                 uint32_t count, size_t head, uint32_t owner) {
    for (const tlri_cell_array *cells = &search->owners.cells; head < cells->count;) {
        if (!count || !tlri_cell_is_easy(&search->ground, cells->items[head])) {
            claim_by_rules(search, cells->items[head++], owner);
        } else if (search->ground.factor) {
            head = claim_from_easy_cells(search, offsets, count, true, head, owner);
        } else {
            head = claim_from_easy_cells(search, offsets, count, false, head, owner);
        }
    }
}

static void find_owners_by_tight_steps(tlri_field_search *search,
                                       const tlri_field_sources *sources) {
    tlri_owner_map *map = &search->owners;
    const tlr_surface *surface = search->rules.surface;
    tlri_cell_offsets offsets = {0};
    if (surface->info.flat && search->ground.has_regular_cells)
        offsets =
            tlri_make_cell_offsets(surface, search->rules.profile.diagonals != TLR_DIAGONALS_NONE);
    for (uint32_t owner = 0; owner < sources->count; owner++) {
        size_t head = map->cells.count;
        map->first_of_source.items[owner] = (uint32_t)head;
        tlr_cell cell = sources->cells[owner];
        if (tlri_value_at(&search->values, cell) == head_start_of(sources, owner))
            claim_for_owner(map, cell, owner);
        switch (offsets.margin == 1 ? offsets.count : 0) {
        case 3: flood_for_owner(search, &offsets, 3, head, owner); break;
        case 4: flood_for_owner(search, &offsets, 4, head, owner); break;
        case 6: flood_for_owner(search, &offsets, 6, head, owner); break;
        case 8: flood_for_owner(search, &offsets, 8, head, owner); break;
        default: flood_for_owner(search, &offsets, 0, head, owner);
        }
    }
    map->first_of_source.items[sources->count] = (uint32_t)map->cells.count;
}

/* ---- By labels ---- */

/* Follows a label's parents to the first that has an owner, and passes that owner back down. */
static uint32_t owner_of_label(const tlri_search_label *labels, uint32_t *owners, uint32_t label) {
    if (labels[label].unfinished) label = labels[label].unfinished;
    uint32_t known = label;
    while (owners[known] == TLR_NO_OWNER) known = labels[known].parent;
    for (; label != known; label = labels[label].parent) owners[label] = owners[known];
    return owners[known];
}

/* Gives an owner to each label that has no parent: the first source that it stands for. */
static void own_source_labels(const tlri_field_search *search, const tlri_field_sources *sources,
                              uint32_t *owners) {
    const tlri_label_search *labels = &search->labels;
    for (uint32_t owner = (uint32_t)sources->count; owner--;) {
        const tlri_node *node = tlri_node_of(&labels->nodes, sources->cells[owner]);
        uint32_t index = tlri_node_reached(&labels->nodes, node) ? node->parent : 0;
        for (; index; index = labels->labels.items[index].sibling) {
            const tlri_search_label *label = &labels->labels.items[index];
            if (!label->parent && label->arrival.time == head_start_of(sources, owner))
                owners[index] = owner;
        }
    }
}

static bool find_owners_by_labels(tlri_field_search *search, const tlri_field_sources *sources) {
    const tlri_label_search *labels = &search->labels;
    const tlri_paged_values *values = search->has_costs ? &search->costs : &search->values;
    tlri_owner_map *map = &search->owners;
    tlri_cell_array *of_label = &search->frontiers[0];
    if (!TLRI_RESERVE(search->rules.allocator, of_label, labels->labels.count)) return false;
    memset(of_label->items, 0xFF, labels->labels.count * sizeof *of_label->items);
    own_source_labels(search, sources, of_label->items);

    /* A counting sort, which leaves each source's start in the entry after its own at first. */
    uint32_t *first = map->first_of_source.items;
    memset(first, 0, (sources->count + 1) * sizeof *first);
    TLRI_FOR_LIVE_CELLS(values, cell) {
        if (values->cells[cell] == TLR_COST_INFINITE) continue;
        map->of_cell[cell] =
            owner_of_label(labels->labels.items, of_label->items, tlri_best_label(labels, cell));
        first[map->of_cell[cell] + 1]++;
    }
    tlri_counts_to_starts(first + 1, sources->count);
    TLRI_FOR_LIVE_CELLS(values, cell) {
        if (map->of_cell[cell] != TLR_NO_OWNER)
            map->cells.items[first[map->of_cell[cell] + 1]++] = cell;
    }
    map->cells.count = first[sources->count];
    return true;
}

void tlri_find_owners(tlri_field_search *search, bool by_labels) {
    const tlri_field_sources *sources = search->claimants;
    tlri_rules *rules = &search->rules;
    tlri_owner_map *map = &search->owners;
    if (rules->status < 0) return;
    bool has_memory = clear_owner_map(map, search, sources->count);
    if (has_memory && by_labels) {
        has_memory = find_owners_by_labels(search, sources);
    } else if (has_memory) {
        find_owners_by_tight_steps(search, sources);
    }
    if (!has_memory) tlri_rules_out_of_memory(rules);
    map->result = (tlr_owners){map->of_cell, map->cells.items, map->cells.count,
                               map->first_of_source.items, sources->count};
}

const tlr_owners *tlr_field_owners(const tlr_field *field) {
    return field && field->owners.result.of_cell ? &field->owners.result : NULL;
}
