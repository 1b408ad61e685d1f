/*
 * One loop, which the compiler specialises for each form of search. A form lists a cell's steps
 * straight from the world's layers where it can, and else asks the rules.
 */
#include "move/search.h"

typedef enum search_form { BY_RULES, ON_GRID, ON_LATTICE, ON_STORED } search_form;

void tlri_search_release(tlri_search *search, const tlr_allocator *allocator) {
    tlri_nodes_release(&search->nodes);
    tlri_queue_release(&search->queue);
    tlri_free(allocator, search->moves.items);
    tlri_free(allocator, search->stances.items);
}

static bool offer_cell(tlri_search *search, tlr_cell cell, tlr_cost cost, tlr_cell parent) {
    tlri_node *node = tlri_node_for(&search->nodes, cell);
    if (!node) return false;
    return !tlri_node_improve(&search->nodes, node, cost, parent) ||
           tlri_queue_push(&search->queue, cost + tlri_estimate_from(&search->estimate, cell),
                           cell);
}

tlr_status tlri_search_begin(tlri_search *search, tlr_cell from) {
    tlri_rules *rules = search->rules;
    if (!tlri_nodes_begin(&search->nodes, rules->allocator, rules->world->cell_count) ||
        !tlri_queue_begin(&search->queue, rules->allocator)) {
        return tlri_rules_out_of_memory(rules);
    }
    if (rules->options.turn_cost) return tlri_stances_begin(search, from);
    return offer_cell(search, from, 0, TLR_NO_CELL) ? TLR_OK : tlri_rules_out_of_memory(rules);
}

/* ---- Expanding a cell. Each returns false after a failure. ---- */

static TLRI_NOINLINE bool expand_by_rules(tlri_search *search, tlr_cell cell, tlr_cost cost) {
    tlri_list_moves(search->rules, cell, TLRI_OUT, &search->moves);
    for (size_t i = 0; i < search->moves.count; i++) {
        tlri_move move = search->moves.items[i];
        if (!offer_cell(search, move.cell, cost + move.cost, cell)) return false;
    }
    return search->rules->status == TLR_OK;
}

TLRI_INLINE int64_t factor_into(const tlri_rules *rules, tlr_cell cell, bool weighted) {
    return weighted ? tlri_entry_factor(rules, cell) : rules->factors.least;
}

/* With no branch, which would be wrong too often. A cell that is not reached costs "infinity". */
TLRI_INLINE uint32_t would_improve(const tlri_nodes *nodes, const tlri_node *node, tlr_cost cost) {
    return (uint32_t)(!tlri_node_reached(nodes, node) | (cost < node->cost));
}

TLRI_INLINE bool open_cell(tlri_search *search, tlr_cell cell, tlr_cost cost, tlr_cell parent,
                           tlr_cost estimate) {
    tlri_node *node = tlri_node_for(&search->nodes, cell);
    if (!node) return false;
    *node = (tlri_node){cost, parent, search->nodes.stamp};
    return tlri_queue_push(&search->queue, cost + estimate, cell);
}

/* What lies beyond a cell just opened is read when that cell's turn comes, and is seldom cached. */
TLRI_INLINE void prefetch_cell(const tlri_search *search, tlr_cell cell, bool weighted) {
    const tlr_world *world = search->rules->world;
    cell = TLRI_MIN(cell, world->cell_count - 1);
    TLRI_PREFETCH(tlri_node_of(&search->nodes, cell));
    if (weighted && world->cost.cells) TLRI_PREFETCH(&world->cost.cells[cell]);
}

TLRI_INLINE bool is_on_border(const tlr_surface *surface, tlr_coords at) {
    return TLRI_UNLIKELY(at.x == 0 || at.y == 0 || at.x == surface->info.width - 1 ||
                         at.y == surface->info.height - 1);
}

TLRI_INLINE tlr_cost estimate_on_grid(const tlri_estimate *estimate, int32_t x, int32_t y) {
    const tlr_surface_info *info = &estimate->surface->info;
    int32_t across = TLRI_ABS(x - estimate->goal_place.x),
            down = TLRI_ABS(y - estimate->goal_place.y);
    if (info->wraps_x) across = TLRI_MIN(across, info->width - across);
    if (info->wraps_y) down = TLRI_MIN(down, info->height - down);
    return tlri_cost_of_spacing(estimate, (tlri_spacing){across + down, TLRI_MAX(across, down)});
}

/* Prices the steps into three cells side by side, and returns a bit for each that would improve. */
TLRI_INLINE uint32_t weigh_row(const tlri_search *search, tlr_cell middle, tlr_cost cost,
                               int64_t side_length, int64_t middle_length, tlr_cost costs[3],
                               bool weighted) {
    const tlri_nodes *nodes = &search->nodes;
    costs[0] = cost + side_length * factor_into(search->rules, middle - 1, weighted);
    costs[1] = cost + middle_length * factor_into(search->rules, middle, weighted);
    costs[2] = cost + side_length * factor_into(search->rules, middle + 1, weighted);
    const tlri_node *here = tlri_node_of(nodes, middle), *left = here - 1, *right = here + 1;
    if (TLRI_UNLIKELY((middle + 1) % TLRI_PAGE_CELLS < 2)) {
        left = tlri_node_of(nodes, middle - 1), right = tlri_node_of(nodes, middle + 1);
    }
    return would_improve(nodes, left, costs[0]) | would_improve(nodes, here, costs[1]) << 1 |
           would_improve(nodes, right, costs[2]) << 2;
}

TLRI_INLINE bool expand_on_grid(tlri_search *search, tlr_cell cell, tlr_cost cost, bool weighted) {
    static const int8_t dx[9] = {-1, 0, 1, -1, 0, 1, -1, 0, 1},
                        dy[9] = {-1, -1, -1, 0, 0, 0, 1, 1, 1};
    const tlri_rules *rules = search->rules;
    const tlri_gait *gait = &rules->gait;
    tlr_coords at = tlri_coords(rules->surface, cell);
    if (is_on_border(rules->surface, at)) return expand_by_rules(search, cell, cost);
    const tlri_bitgrid *rows = &rules->walls->rows;
    uint32_t better = gait->diagonals == TLR_DIAGONALS_NONE ? 0252 : 0757;
    if (rules->walls->count)
        better = tlri_grid_exits(tlri_bitgrid_row(rows, at.y, at.level), rows->stride, at.x,
                                 gait->diagonals);
    tlr_cell width = (tlr_cell)rules->surface->info.width;
    tlr_cost costs[9];
    better &=
        weigh_row(search, cell - width, cost, gait->diagonal, gait->straight, costs, weighted) |
        weigh_row(search, cell, cost, gait->straight, 0, costs + 3, weighted) << 3 |
        weigh_row(search, cell + width, cost, gait->diagonal, gait->straight, costs + 6, weighted)
            << 6;
    for (; better; better &= better - 1) {
        int way = tlri_lowest_bit(better);
        tlr_cell ahead = (tlr_cell)dy[way] * width + (tlr_cell)dx[way];
        prefetch_cell(search, cell + 2 * ahead, weighted);
        if (!open_cell(search, cell + ahead, costs[way], cell,
                       estimate_on_grid(&search->estimate, at.x + dx[way], at.y + dy[way])))
            return false;
    }
    return true;
}

TLRI_INLINE bool expand_on_lattice(tlri_search *search, tlr_cell cell, tlr_cost cost,
                                   bool weighted) {
    const tlri_rules *rules = search->rules;
    const tlr_surface *surface = rules->surface;
    tlr_coords at = tlri_coords(surface, cell);
    if (is_on_border(surface, at)) return expand_by_rules(search, cell, cost);
    const tlri_offset *moves = tlri_kind_at(&surface->lattice, (tlri_place){at.x, at.y})->move;
    tlr_cell cells[6];
    tlr_cost costs[6];
    uint32_t better = 0;
    for (uint32_t slot = 0; slot < surface->lattice.degree; slot++) {
        tlr_cell next = cells[slot] =
            cell + (tlr_cell)(moves[slot].y * surface->info.width + moves[slot].x);
        costs[slot] = cost + rules->gait.straight * factor_into(rules, next, weighted);
        better |= (would_improve(&search->nodes, tlri_node_of(&search->nodes, next), costs[slot]) &
                   !tlri_in_walls(rules->walls, next))
                  << slot;
    }
    for (; better; better &= better - 1) {
        int slot = tlri_lowest_bit(better);
        tlri_place place = {at.x + moves[slot].x, at.y + moves[slot].y};
        tlr_cost estimate = tlri_cost_of_spacing(
            &search->estimate, tlri_flat_spacing(surface, place, search->estimate.goal_place));
        if (!open_cell(search, cells[slot], costs[slot], cell, estimate)) return false;
    }
    return true;
}

TLRI_INLINE bool expand_on_stored(tlri_search *search, tlr_cell cell, tlr_cost cost,
                                  bool weighted) {
    const tlri_rules *rules = search->rules;
    const tlr_surface *surface = rules->surface;
    const tlri_bearings *bearings = search->estimate.landmarks->edges;
    tlr_cell cells[TLR_MAX_DEGREE + 1];
    size_t count = 0;
    for (uint32_t edge = surface->first_edge[cell]; edge < surface->first_edge[cell + 1]; edge++) {
        if (TLRI_UNLIKELY(surface->neighbours[edge] == TLR_NO_CELL)) continue;
        tlr_cell next = cells[count] = surface->neighbours[edge] & ~TLRI_MIRRORED;
        count += would_improve(&search->nodes, tlri_node_of(&search->nodes, next),
                               cost + rules->gait.straight * factor_into(rules, next, weighted)) &
                 !tlri_in_walls(rules->walls, next);
    }
    for (size_t i = 0; i < count; i++) {
        tlr_cell next = cells[i];
        TLRI_PREFETCH(&surface->neighbours[surface->first_edge[next]]);
        int64_t steps = tlri_bearings_apart(&bearings[next], &bearings[search->estimate.goal]);
        if (!open_cell(search, next,
                       cost + rules->gait.straight * factor_into(rules, next, weighted), cell,
                       tlri_cost_of_spacing(&search->estimate, (tlri_spacing){steps, 0})))
            return false;
    }
    return true;
}

/* ---- The loop ---- */

TLRI_INLINE tlr_status run_search(tlri_search *search, search_form form, bool weighted) {
    const tlri_links *links = search->rules->extras ? search->rules->world->links : NULL;
    for (tlr_cell cell; search->budget;) {
        if (!tlri_queue_pop(&search->queue, &cell)) return TLR_UNREACHABLE;
        tlri_node *node = tlri_node_of(&search->nodes, cell);
        if (tlri_node_closed(&search->nodes, node)) continue;
        tlri_node_close(&search->nodes, node);
        if (node->cost > TLR_MAX_COST) return tlri_rules_overflow(search->rules);
        if (cell == search->goal) return TLR_FOUND;
        search->budget--;
        bool expanded = form == BY_RULES || (links && tlri_bit(links->linked[TLRI_OUT], cell))
                            ? expand_by_rules(search, cell, node->cost)
                        : form == ON_GRID    ? expand_on_grid(search, cell, node->cost, weighted)
                        : form == ON_LATTICE ? expand_on_lattice(search, cell, node->cost, weighted)
                                             : expand_on_stored(search, cell, node->cost, weighted);
        if (!expanded) return tlri_rules_out_of_memory(search->rules);
    }
    return TLR_PAUSED;
}

TLRI_INLINE tlr_status run_form(tlri_search *search, search_form form) {
    const tlri_range *factors = &search->rules->factors;
    return factors->least == factors->most ? run_search(search, form, false)
                                           : run_search(search, form, true);
}

tlr_status tlri_search_run(tlri_search *search) {
    const tlri_rules *rules = search->rules;
    if (rules->options.turn_cost) return tlri_stances_run(search);
    bool plain = !(rules->extras & ~(uint32_t)TLRI_EXTRA_LINKS) && !search->estimate.shortcut_count;
    if (plain && tlri_is_square_grid(rules->surface)) return run_form(search, ON_GRID);
    if (!plain || search->estimate.corners) return run_search(search, BY_RULES, true);
    return rules->surface->info.flat ? run_form(search, ON_LATTICE) : run_form(search, ON_STORED);
}

tlr_status tlri_search_trace(const tlri_search *search, tlr_cell last, tlri_route *route) {
    route->cost = tlri_node_of(&search->nodes, last)->cost;
    route->sparse = false;
    bool traced = search->rules->options.turn_cost
                      ? tlri_stances_trace(search, last, &route->cells)
                      : tlri_nodes_trace(&search->nodes, last, &route->cells);
    return traced ? TLR_FOUND : tlri_rules_out_of_memory(search->rules);
}
