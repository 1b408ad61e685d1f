/* Dijkstra's search from one cell to the hubs of the patches round it. */
#include "move/coarse/regions.h"

void tlri_scout_release(tlri_scout *scout, const tlr_allocator *allocator) {
    tlri_footprint_release(&scout->area);
    tlri_nodes_release(&scout->nodes);
    tlri_queue_release(&scout->queue);
    tlri_free(allocator, scout->moves.items);
    tlri_free(allocator, scout->roads.items);
}

bool tlri_gather_near(const tlri_regions *regions, const tlr_world *world, uint32_t patch,
                      tlri_way way, tlri_footprint *area) {
    const tlri_patches *patches = &regions->patches;
    for (uint32_t i = patches->first_near[patch]; i < patches->first_near[patch + 1]; i++) {
        if (!tlri_footprint_add(area, patches->near.items[i])) return false;
    }
    if (!tlri_link_count(world)) return true;
    for (uint32_t i = patches->first_cell[patch]; i < patches->first_cell[patch + 1]; i++) {
        for (const tlri_link *link = tlri_first_link(world, patches->cells[i], way); link;
             link = tlri_next_link(world, link, way)) {
            if (!tlri_footprint_add(area, patches->of[link->ends[way == TLRI_OUT]])) return false;
        }
    }
    return true;
}

bool tlri_scout_begin(tlri_scout *scout, const tlri_regions *regions, const tlri_rules *rules,
                      uint32_t patch, tlri_way way) {
    scout->roads.count = 0;
    return tlri_footprint_begin(&scout->area, rules->allocator, rules->surface) &&
           tlri_gather_near(regions, rules->world, patch, way, &scout->area);
}

/*
 * Keys are coarser than costs, so that many share one. On very cheap ground a cell may then close a
 * little too dear, but its cost is still that of a real path.
 */
TLRI_INLINE bool scout_reaches(tlri_scout *scout, tlr_cell cell, tlr_cost cost, int key_shift) {
    tlri_node *node = tlri_node_for(&scout->nodes, cell);
    return node && (tlri_node_closed(&scout->nodes, node) ||
                    !tlri_node_improve(&scout->nodes, node, cost, TLR_NO_CELL) ||
                    tlri_queue_push(&scout->queue, cost >> key_shift, cell));
}

void tlri_scout_from(tlri_scout *scout, const tlri_regions *regions, tlri_rules *rules,
                     tlr_cell cell, tlri_way way) {
    const tlri_patches *patches = &regions->patches;
    size_t hubs_left = 0;
    for (size_t i = 0; i < scout->area.cells.count; i++) {
        hubs_left += regions->districts[scout->area.cells.items[i]].hub_count;
    }
    int key_shift =
        tlri_highest_bit((uint64_t)(rules->gait.straight * tlri_entry_factor(rules, cell))) - 1;
    bool fine = tlri_nodes_begin(&scout->nodes, rules->allocator, rules->world->cell_count) &&
                tlri_queue_begin(&scout->queue, rules->allocator) &&
                TLRI_RESERVE(rules->allocator, &scout->roads, scout->roads.count + hubs_left) &&
                scout_reaches(scout, cell, 0, 0);
    while (fine && hubs_left && tlri_queue_pop(&scout->queue, &cell)) {
        tlri_node *node = tlri_node_of(&scout->nodes, cell);
        if (tlri_node_closed(&scout->nodes, node)) continue;
        tlri_node_close(&scout->nodes, node);
        tlr_cost cost = node->cost;
        if (regions->ranks[cell] & TLRI_HUB_MARK) {
            uint32_t rank = regions->ranks[cell] & TLRI_NO_RANK;
            scout->roads.items[scout->roads.count++] =
                (tlri_road){cost, rank * patches->count + patches->of[cell], cell};
            hubs_left--;
        }
        tlri_list_moves(rules, cell, way, &scout->moves);
        for (size_t i = 0; fine && i < scout->moves.count; i++) {
            tlri_move move = scout->moves.items[i];
            if (!tlri_footprint_has(&scout->area, patches->of[move.cell])) continue;
            fine = scout_reaches(scout, move.cell, TLRI_MIN(cost + move.cost, TLR_MAX_COST + 1),
                                 key_shift);
        }
    }
    if (!fine) tlri_rules_out_of_memory(rules);
}
