/*
 * A* with a bucket queue, for long trips over terrain on squares and hexes. Like delta-stepping
 * (Meyer and Sanders, 2003), it expands the cells of one bucket in any order, expands a cell again
 * if that lowers its cost, and ends when no bucket is left that could hold a cheaper path.
 *
 * Because order within a bucket does not matter, cells are handled in batches, by three loops that
 * take almost no branches: drop the stale entries, list the steps that lower a cost, and take them.
 *
 * Costs lie in one page for each sector (sectors.h), so a neighbour is at a fixed offset. A cost
 * that is lowered in the rim of a page is passed on to the page that owns the cell. No parents are
 * kept: the path is traced back from the goal, along steps whose costs add up exactly.
 *
 * Where diagonal steps are counted (rules/diagonals.h), a sector has two pages, one for each
 * parity. A diagonal step leads to the other page.
 */
#include "move/astar/astar.h"
#include "move/astar/bucket_ring.h"
#include "move/astar/slack.h"
#include "move/sectors/step_table.h"

enum {
    BATCH_CELLS = 128,
    BUCKET_ASTAR_LEAST_STEPS = 24, /* a shorter trip would not repay the pages */
    MOST_COST_PAGES = 1 << 19
};

/* It is a constant at each use. */
typedef enum page_form { ON_SQUARES, ON_HEXES, BY_PARITY } page_form;

typedef struct cost_page {
    const tlri_step_table *table;
    tlri_sector *sector;
    tlr_coords corner;
} cost_page;

typedef struct direction_list {
    uint8_t directions[8], count;
} direction_list;

/* A node is TLRI_WINDOW_CELLS times its page's number, plus its index in the window. */
typedef struct bucket_astar {
    tlri_rules *rules;
    tlri_sectors *sectors;
    tlri_lanes lanes;
    tlri_lane_heuristic heuristic;
    int32_t offsets[2][8]; /* to a node's neighbours, by the parity of its lane in the window */
    int64_t lengths[2];    /* of a straight and of a diagonal step */
    uint32_t parity_bit;   /* in a node that has the odd parity; 0 unless diagonals are counted */
    TLRI_ARRAY(uint32_t) ends; /* their nodes, with each parity in turn */
    size_t best_end;           /* the cheapest of those, when they were last compared */
    size_t cells_since_ends;   /* expanded since then */
    tlr_cost slack, bound; /* no estimate above the bound can lead to a path within `max_cost` */
    bool declined, start_is_occupied;
    tlr_coords start;
    bool oldest_first; /* whether a bucket is emptied as a queue, and not as a stack */
    size_t taken;      /* how many entries of the current bucket have then been taken */
    TLRI_ARRAY(cost_page) pages;
    TLRI_ARRAY(tlr_cost) costs;
    tlri_bucket_ring queue;
    tlri_successors successors;

    /* A pause may fall within a batch, so that it does not change the order of the search. */
    uint32_t batch[BATCH_CELLS];
    size_t batch_count, expanded_count, offer_count;

    /* The steps that would lower a cost: each has a cell of the batch, and a direction. */
    uint8_t offer_cells[8 * BATCH_CELLS], offer_directions[8 * BATCH_CELLS];
    direction_list direction_lists[256]; /* by their mask */
} bucket_astar;

static void release_bucket_astar(void *scratch, const tlr_allocator *allocator) {
    bucket_astar *search = scratch;
    tlri_bucket_ring_release(&search->queue, allocator);
    TLRI_FREE_ALL(allocator, search->pages.items, search->costs.items, search->successors.items,
                  search->ends.items);
}

static const tlri_scratch_kind bucket_astar_kind = {sizeof(bucket_astar), release_bucket_astar};

/* ---- Pages ---- */

#define NO_NODE UINT32_MAX

static bool add_cost_page(bucket_astar *search, tlri_sector *sector) {
    const tlr_allocator *allocator = search->rules->allocator;
    cost_page page = {tlri_step_table_of(search->sectors, sector, &search->lanes), sector,
                      sector->corner};
    size_t number = search->pages.count, first = number * TLRI_WINDOW_CELLS;
    size_t nodes = TLRI_WINDOW_CELLS + search->parity_bit;
    if (!page.table || number == MOST_COST_PAGES ||
        !TLRI_RESERVE(allocator, &search->costs, first + nodes) ||
        !TLRI_PUSH(allocator, &search->pages, page) ||
        (search->parity_bit && !TLRI_PUSH(allocator, &search->pages, page))) {
        return false;
    }
    memset(search->costs.items + first, 0x7f, nodes * sizeof(tlr_cost));
    sector->page = (uint32_t)number + 1;
    return true;
}

static uint32_t node_in_sector(const tlri_sector *sector, tlr_coords at) {
    return (sector->page - 1) * TLRI_WINDOW_CELLS +
           (uint32_t)((at.y - sector->corner.y) * TLRI_WINDOW + at.x - sector->corner.x);
}

/* Returns NO_NODE when memory runs out. */
static uint32_t owner_node(bucket_astar *search, tlr_coords at) {
    tlri_sector *sector = tlri_sector_at(search->sectors, at);
    return sector && (sector->page || add_cost_page(search, sector)) ? node_in_sector(sector, at)
                                                                     : NO_NODE;
}

TLRI_INLINE tlr_coords coords_of_node(const bucket_astar *search, uint32_t node) {
    tlr_coords corner = search->pages.items[node / TLRI_WINDOW_CELLS].corner;
    return (tlr_coords){corner.x + (int32_t)(node % TLRI_WINDOW),
                        corner.y + (int32_t)(node / TLRI_WINDOW % TLRI_WINDOW), corner.level};
}

/* The parity after a step from a node, as that bit of a node. */
static uint32_t parity_after(const bucket_astar *search, uint32_t node,
                             const tlri_successor *step) {
    return (tlri_is_diagonal_step(step) ? ~node : node) & search->parity_bit;
}

/* The cheaper of the goal's nodes. */
/* ---- The search. False means that memory ran out. ---- */

/* So that no key is negative, all keys lie the heuristic's `even_discount` too high. */
TLRI_INLINE bool queue_node(bucket_astar *search, uint32_t node, tlr_cost cost, page_form form) {
    bool hexes = form == ON_HEXES;
    const tlri_lanes *lanes = &search->lanes;
    tlr_coords at = coords_of_node(search, node);
    tlri_lane_place place =
        hexes ? tlri_to_lanes(lanes, (tlri_place){at.x, at.y}) : (tlri_lane_place){2 * at.x, at.y};
    tlr_cost estimate = cost + tlri_lane_heuristic_at(&search->heuristic, lanes, place, hexes);
    if (form == BY_PARITY && node & TLRI_WINDOW_CELLS)
        estimate += search->heuristic.base.even_discount;
    return tlri_bucket_ring_push(&search->queue, search->rules->allocator, estimate,
                                 (tlri_queued_node){node, (uint32_t)cost});
}

static page_form form_of_pages(const bucket_astar *search) {
    return search->lanes.hexes ? ON_HEXES : search->parity_bit ? BY_PARITY : ON_SQUARES;
}

static TLRI_NOINLINE bool relax_in_owner(bucket_astar *search, tlr_coords at, uint32_t parity,
                                         tlr_cost cost) {
    uint32_t node = owner_node(search, at);
    if (node == NO_NODE) return false;
    node |= parity;
    if (search->costs.items[node] <= cost) return true;
    search->costs.items[node] = cost;
    return queue_node(search, node, cost, form_of_pages(search));
}

/*
 * Takes the newest entries of the current bucket, which are still in the cache. Among roads far
 * cheaper than a bucket is wide, that order would lower each cell again and again.
 */
TLRI_INLINE void take_batch(bucket_astar *search) {
    tlri_ring_bucket *bucket = tlri_current_bucket(&search->queue);
    size_t length = TLRI_MIN(bucket->count - search->taken, BATCH_CELLS), count = 0;
    size_t first = search->oldest_first ? search->taken : bucket->count - length;
    const tlr_cost *costs = search->costs.items;
    for (size_t i = first; i < first + length; i++) {
        tlri_queued_node entry = bucket->items[i];
        search->batch[count] = entry.node;
        count += (uint32_t)costs[entry.node] == entry.cost;
    }
    if (!search->oldest_first) {
        bucket->count = first;
    } else if ((search->taken += length) == bucket->count) {
        bucket->count = search->taken = 0;
    }
    search->batch_count = count;
    search->expanded_count = 0;
}

TLRI_INLINE const int32_t *neighbour_offsets(const bucket_astar *search, uint32_t node,
                                             page_form form) {
    static const int32_t on_squares[8] = {-64, -63, 1, 65, 64, 63, -1, -65};
    return form == ON_HEXES ? search->offsets[node >> (search->lanes.transposed ? 0 : 6) & 1]
                            : on_squares;
}

/* The node on the same cell, in the page that a step from `node` in this direction leads to. */
TLRI_INLINE uint32_t page_after(uint32_t node, uint32_t direction, page_form form) {
    return form == BY_PARITY ? node ^ direction % 2 * TLRI_WINDOW_CELLS : node;
}

TLRI_INLINE int64_t length_from(const bucket_astar *search, uint32_t node, uint32_t direction,
                                page_form form) {
    if (form == BY_PARITY) return search->lengths[0] << (direction & node / TLRI_WINDOW_CELLS & 1);
    return search->lengths[form == ON_SQUARES && direction % 2];
}

/* Sectors count an occupied start as blocked, but a path may come back to it to change parity. */
TLRI_INLINE bool is_beside_occupied_start(const bucket_astar *search, uint32_t node) {
    if (!search->start_is_occupied) return false;
    tlr_coords at = coords_of_node(search, node);
    return TLRI_ABS(at.x - search->start.x) <= 1 && TLRI_ABS(at.y - search->start.y) <= 1;
}

TLRI_INLINE bool is_on_rim_of_page(uint32_t node) {
    return (node + 1) % TLRI_WINDOW < 2 || (node / TLRI_WINDOW + 1) % TLRI_WINDOW < 2;
}

TLRI_INLINE bool lower_node(bucket_astar *search, uint32_t node, tlr_cost cost, page_form form) {
    search->costs.items[node] = cost;
    return TLRI_UNLIKELY(is_on_rim_of_page(node))
               ? relax_in_owner(search, coords_of_node(search, node), node & search->parity_bit,
                                cost)
               : queue_node(search, node, cost, form);
}

static TLRI_NOINLINE bool expand_node_by_rules(bucket_astar *search, uint32_t node) {
    tlri_rules *rules = search->rules;
    tlr_coords at = coords_of_node(search, node);
    tlr_cost cost = search->costs.items[node];
    tlri_list_steps_by_parity(rules,
                              tlri_cell_at(rules->surface, (tlri_place){at.x, at.y}, at.level),
                              node & search->parity_bit, TLRI_OUT, &search->successors);
    for (size_t i = 0; i < search->successors.count; i++) {
        tlri_successor step = search->successors.items[i];
        if (!relax_in_owner(search, tlri_coords(rules->surface, step.cell),
                            parity_after(search, node, &step), cost + step.cost))
            return false;
    }
    return rules->status == TLR_OK;
}

TLRI_INLINE bool take_priced_steps(bucket_astar *search, uint32_t node, const tlr_cost *prices,
                                   page_form form) {
    const int32_t *offsets = neighbour_offsets(search, node, form);
    const tlr_cost *costs = search->costs.items + node, cost = *costs;
    uint32_t lower = 0;
    TLRI_UNROLL(8)
    for (int direction = form == ON_HEXES ? 5 : 7; direction >= 0; direction--) {
        lower += lower + ((uint64_t)cost + (uint64_t)prices[direction] <
                          (uint64_t)costs[offsets[direction]]);
    }
    for (; lower; lower &= lower - 1) {
        int direction = tlri_lowest_bit(lower);
        if (!lower_node(search, node + (uint32_t)offsets[direction], cost + prices[direction],
                        form))
            return false;
    }
    return true;
}

/*
 * For a node without exits. If the table gives it exits now, the caller is to expand it by those.
 * A row of priced steps holds for one parity only.
 */
TLRI_INLINE bool expand_irregular_node(bucket_astar *search, uint32_t node, bool by_rules,
                                       page_form form) {
    tlri_sector *sector = search->pages.items[node / TLRI_WINDOW_CELLS].sector;
    const tlri_step_table *table = sector->step_table;
    uint32_t index = node % TLRI_WINDOW_CELLS;
    if (TLRI_UNLIKELY(!tlri_bit(table->priced.rows, index)) && !by_rules) {
        by_rules =
            !tlri_learn_steps(search->sectors, sector, &search->lanes, index, &search->successors);
        if (table->exits[index]) return true;
    }
    if (by_rules || form == BY_PARITY) return expand_node_by_rules(search, node);
    return take_priced_steps(search, node, sector->priced_steps.items[table->row_of[index]].costs,
                             form);
}

/* Lists the steps that would lower a cost. It writes eight offers each time, and counts the real.
 */
TLRI_INLINE bool expand_batch(bucket_astar *search, size_t end, page_form form) {
    const int64_t straight = search->lengths[0];
    const int directions = form == ON_HEXES ? 6 : 8;
    size_t count = search->offer_count;
    for (size_t i = search->expanded_count; i < end; i++) {
        uint32_t node = search->batch[i];
        const tlri_step_table *table = search->pages.items[node / TLRI_WINDOW_CELLS].table;
        uint32_t exits = table->exits[node % TLRI_WINDOW_CELLS], lower = 0;
        bool by_rules = form == BY_PARITY && is_beside_occupied_start(search, node);
        if (TLRI_UNLIKELY(!exits || by_rules)) {
            if (!expand_irregular_node(search, node, by_rules, form)) return false;
            if (by_rules || !(exits = table->exits[node % TLRI_WINDOW_CELLS])) continue;
        }
        const int32_t *factors = table->factors + node % TLRI_WINDOW_CELLS;
        const int32_t *offsets = neighbour_offsets(search, node, form);
        const tlr_cost *costs = search->costs.items + node;
        const tlr_cost *across = search->costs.items + page_after(node, 1, form);
        const int64_t diagonal = length_from(search, node, 1, form);
        TLRI_UNROLL(8)
        for (int direction = directions - 1; direction >= 0; direction--) {
            int32_t offset = offsets[direction];
            tlr_cost cost = *costs + (direction % 2 ? diagonal : straight) * factors[offset];
            lower += lower + ((uint64_t)cost < (uint64_t)(direction % 2 ? across : costs)[offset]);
        }
        const direction_list *list = &search->direction_lists[lower & exits];
        memcpy(search->offer_directions + count, list->directions, 8);
        memset(search->offer_cells + count, (int)i, 8);
        count += list->count;
    }
    search->offer_count = count;
    search->expanded_count = end;
    return true;
}

TLRI_INLINE bool take_offers(bucket_astar *search, page_form form) {
    for (size_t i = 0, count = search->offer_count; i < count; i++) {
        uint32_t from = search->batch[search->offer_cells[i]],
                 direction = search->offer_directions[i];
        uint32_t node = page_after(from, direction, form) +
                        (uint32_t)neighbour_offsets(search, from, form)[direction];
        const tlri_step_table *table = search->pages.items[node / TLRI_WINDOW_CELLS].table;
        tlr_cost *costs = search->costs.items;
        tlr_cost cost = costs[from] + length_from(search, from, direction, form) *
                                          table->factors[node % TLRI_WINDOW_CELLS];
        if (TLRI_UNLIKELY(cost >= costs[node])) continue;
        /* The row beyond is read when the cell is expanded, and is seldom in the cache by then. */
        uint32_t beyond = (2 * node - from) % TLRI_WINDOW_CELLS;
        TLRI_PREFETCH(costs + (node - node % TLRI_WINDOW_CELLS + beyond));
        TLRI_PREFETCH(table->factors + beyond);
        if (!lower_node(search, node, cost, form)) return false;
    }
    search->offer_count = 0;
    return true;
}

TLRI_INLINE tlr_cost cost_of_best_end(const bucket_astar *search) {
    return search->costs.items[search->ends.items[search->best_end]];
}

static void compare_ends(bucket_astar *search) {
    search->cells_since_ends = 0;
    for (size_t i = 0; i < search->ends.count; i++) {
        if (search->costs.items[search->ends.items[i]] < cost_of_best_end(search))
            search->best_end = i;
    }
}

/* Returns TLR_OK when the search is over or declined. */
TLRI_INLINE tlr_status run_batches(bucket_astar *search, uint64_t *budget, page_form form) {
    tlri_bucket_ring *queue = &search->queue;
    for (;;) {
        size_t count = (size_t)TLRI_MIN(search->batch_count - search->expanded_count, *budget);
        *budget -= count;
        if (!expand_batch(search, search->expanded_count + count, form)) break;
        if (search->expanded_count < search->batch_count) return TLR_PAUSED;
        if (!take_offers(search, form)) break;
        if (!tlri_current_bucket(queue)->count &&
            !tlri_bucket_ring_advance(queue, search->rules->allocator))
            break;
        if (!tlri_current_bucket(queue)->count) return TLR_OK;
        tlr_cost least =
            (queue->current << queue->width_bits) - search->heuristic.base.even_discount;
        /* Comparing the ends this seldom takes no longer than the search itself. */
        if ((search->cells_since_ends += search->batch_count) >= search->ends.count)
            compare_ends(search);
        if (least - search->slack >= cost_of_best_end(search) || least > search->bound)
            return TLR_OK;
        search->declined = least > TLR_MAX_COST;
        if (search->declined) return TLR_OK;
        take_batch(search);
    }
    return tlri_rules_out_of_memory(search->rules);
}

/* ---- Tracing ---- */

/* A cell of the path, and the unit's parity there, as that bit of a node. */
typedef struct traced_cell {
    tlr_cell cell;
    uint32_t parity;
} traced_cell;

static uint32_t parity_at_start(const bucket_astar *search) {
    return tlri_starts_odd(search->rules) ? search->parity_bit : 0;
}

static tlr_cost cost_of_reaching(const bucket_astar *search, traced_cell place) {
    tlr_coords at = tlri_coords(search->rules->surface, place.cell);
    const tlri_sector *sector = *tlri_sector_entry(search->sectors, at);
    if (!sector || sector->search != search->sectors->search || !sector->page)
        return TLR_COST_INFINITE;
    return search->costs.items[node_in_sector(sector, at) | place.parity];
}

/* Finds the cell before this one in its page. Steps near a regular cell can be reversed. */
static traced_cell predecessor_in_page(const bucket_astar *search, traced_cell place) {
    const tlr_surface *surface = search->rules->surface;
    tlr_coords at = tlri_coords(surface, place.cell);
    const tlri_sector *sector = *tlri_sector_entry(search->sectors, at);
    uint32_t node = node_in_sector(sector, at) | place.parity;
    if (tlri_bit(sector->by_rules.rows, node % TLRI_WINDOW_CELLS))
        return (traced_cell){TLR_NO_CELL, 0};
    page_form form = form_of_pages(search);
    const int32_t *offsets = neighbour_offsets(search, node, form);
    const tlr_cost *costs = search->costs.items;
    int64_t factor = sector->step_table->factors[node % TLRI_WINDOW_CELLS];
    for (uint32_t exits = sector->step_table->exits[node % TLRI_WINDOW_CELLS]; exits;
         exits &= exits - 1) {
        uint32_t direction = (uint32_t)tlri_lowest_bit(exits);
        uint32_t from = page_after(node, direction, form) + (uint32_t)offsets[direction];
        if (costs[from] != costs[node] - length_from(search, from, direction, form) * factor)
            continue;
        tlr_coords before = coords_of_node(search, from);
        return (traced_cell){tlri_cell_at(surface, (tlri_place){before.x, before.y}, before.level),
                             from & search->parity_bit};
    }
    return (traced_cell){TLR_NO_CELL, 0};
}

/* The cell before this one on a cheapest path. TLR_NO_CELL when memory runs out. */
static traced_cell tight_predecessor(bucket_astar *search, traced_cell place) {
    traced_cell before = predecessor_in_page(search, place);
    if (before.cell != TLR_NO_CELL) return before;
    tlr_cost cost = cost_of_reaching(search, place);
    tlri_list_steps_by_parity(search->rules, place.cell, place.parity, TLRI_IN,
                              &search->successors);
    for (size_t i = 0; i < search->successors.count; i++) {
        const tlri_successor *step = &search->successors.items[i];
        before = (traced_cell){step->cell, parity_after(search, place.parity, step)};
        if (cost_of_reaching(search, before) == cost - step->cost) return before;
    }
    TLRI_ASSERT(search->rules->status < 0);
    return (traced_cell){TLR_NO_CELL, 0};
}

static tlr_status trace_bucket_astar(bucket_astar *search, tlr_cell goal, tlri_raw_path *raw) {
    tlri_rules *rules = search->rules;
    uint32_t last = search->ends.items[search->best_end];
    raw->cost = cost_of_best_end(search);
    raw->sparse = false;
    raw->cells.count = 0;
    for (traced_cell at = {goal, last & search->parity_bit};; at = tight_predecessor(search, at)) {
        if (at.cell == TLR_NO_CELL || !TLRI_PUSH(rules->allocator, &raw->cells, at.cell))
            return tlri_rules_out_of_memory(rules);
        if (at.cell == rules->start && at.parity == parity_at_start(search)) break;
    }
    TLRI_REVERSE(tlr_cell, raw->cells.items, raw->cells.count);
    return TLR_FOUND;
}

/* ---- The path kernel ---- */

/* A cell on the rim of a page is listed by the page that owns it. */
static void list_paged_cells(const void *nodes, tlri_cell_output *output) {
    const bucket_astar *search = nodes;
    const tlr_surface *surface = search->rules->surface;
    const tlr_cost *costs = search->costs.items;
    for (uint32_t node = 0; node < search->pages.count * TLRI_WINDOW_CELLS; node++) {
        if (node & search->parity_bit || is_on_rim_of_page(node) ||
            TLRI_MIN(costs[node], costs[node | search->parity_bit]) >= 4 * TLR_MAX_COST)
            continue;
        tlr_coords at = coords_of_node(search, node);
        tlri_output_cell(output, tlri_cell_at(surface, (tlri_place){at.x, at.y}, at.level));
    }
}

bool tlri_bucket_astar_resume(tlri_path_job *job) {
    bucket_astar *search = tlri_query_scratch(job->query, &bucket_astar_kind);
    uint64_t budget = job->budget;
    job->searched = (tlri_searched_cells){list_paged_cells, search};
    page_form form = form_of_pages(search);
    tlr_status status = form == ON_HEXES     ? run_batches(search, &budget, ON_HEXES)
                        : form == ON_SQUARES ? run_batches(search, &budget, ON_SQUARES)
                                             : run_batches(search, &budget, BY_PARITY);
    tlri_count_expanded(job->query, job->budget - budget);
    job->budget = budget;
    if (status != TLR_OK) return tlri_answer(job, status);
    compare_ends(search);
    tlr_cost cost = cost_of_best_end(search);
    if (!search->declined && cost <= TLRI_MIN(job->max_cost, TLR_MAX_COST)) {
        tlr_cell end = tlri_ends_of(job).cells[search->best_end / (search->parity_bit ? 2 : 1)];
        return tlri_answer(job, trace_bucket_astar(search, end, job->raw));
    }
    if (!search->declined && job->max_cost != TLR_COST_INFINITE)
        return tlri_answer(job, TLR_UNREACHABLE);
    /* The plain A* reports an overflow, and leaves the nodes from which the nearest cell is chosen.
     */
    if (search->declined || cost < 4 * TLR_MAX_COST || job->rules->options.nearest) return false;
    return tlri_answer(job, TLR_UNREACHABLE);
}

static void list_directions(direction_list lists[256]) {
    for (uint32_t mask = 0; mask < 256; mask++) {
        for (uint32_t left = mask; left; left &= left - 1)
            lists[mask].directions[lists[mask].count++] = (uint8_t)tlri_lowest_bit(left);
    }
}

static void find_node_offsets(bucket_astar *search) {
    const tlri_lanes *lanes = &search->lanes;
    for (int32_t parity = 0; parity < 2; parity++) {
        for (uint32_t direction = 0; direction < lanes->directions; direction++) {
            /* Every window starts on an odd lane. */
            tlri_offset step =
                tlri_step_in_cells(lanes, direction, tlri_lane_shift(lanes, parity + 1));
            search->offsets[parity][direction] = step.y * TLRI_WINDOW + step.x;
        }
    }
}

/* A bucket is about as wide as the cheapest step, unless that is far cheaper than plain ground. */
unsigned tlri_bucket_width_bits(const tlri_rules *rules) {
    int64_t factor =
        TLRI_MAX(rules->factors.least, TLRI_MIN(rules->factors.most, TLRI_FACTOR_ONE) / 2);
    return (unsigned)tlri_highest_bit((uint64_t)(factor * rules->profile.straight));
}

static bool add_end_nodes(bucket_astar *search, tlri_end_list ends) {
    search->ends.count = search->best_end = search->cells_since_ends = 0;
    for (size_t i = 0; i < ends.count; i++) {
        uint32_t node = owner_node(search, tlri_coords(search->rules->surface, ends.cells[i]));
        if (node == NO_NODE || !TLRI_PUSH(search->rules->allocator, &search->ends, node) ||
            (search->parity_bit &&
             !TLRI_PUSH(search->rules->allocator, &search->ends, node | search->parity_bit)))
            return false;
    }
    return true;
}

static tlr_status begin_bucket_astar(bucket_astar *search, const tlri_path_job *job) {
    tlri_rules *rules = search->rules = job->rules;
    tlri_lanes_init(&search->lanes, rules->surface);
    find_node_offsets(search);
    if (!search->direction_lists[1].count) list_directions(search->direction_lists);
    search->lengths[0] = rules->profile.straight, search->lengths[1] = rules->profile.diagonal;
    tlr_status status =
        tlri_lane_heuristic_init(&search->heuristic, &search->lanes, job->query, rules, job->goal);
    if (status != TLR_OK) return status;
    search->parity_bit = tlri_counts_diagonals(rules) ? TLRI_WINDOW_CELLS : 0;
    search->declined = false;
    search->start = tlri_coords(rules->surface, rules->start);
    search->start_is_occupied = tlr_cell_set_has(rules->options.occupied, rules->start);
    search->oldest_first = rules->least_road < TLRI_FACTOR_ONE / 8;
    search->taken = 0;
    search->slack = tlri_slack_of(&search->heuristic.base, 1, job->ends);
    search->bound = tlri_limit_plus(job->max_cost, search->slack);
    search->pages.count = search->batch_count = search->expanded_count = search->offer_count = 0;
    tlri_bucket_ring_begin(&search->queue, tlri_bucket_width_bits(rules),
                           tlri_heuristic_at(&search->heuristic.base, rules->start));
    bool begun = (search->sectors = tlri_sectors_begin(job->query, rules)) &&
                 add_end_nodes(search, tlri_ends_of(job)) &&
                 relax_in_owner(search, search->start, parity_at_start(search), 0);
    return begun ? TLR_OK : tlri_rules_out_of_memory(rules);
}

bool tlri_bucket_astar_find(tlri_path_job *job) {
    tlri_rules *rules = job->rules;
    const tlr_surface *surface = rules->surface;
    if (!tlri_sectors_fit(surface)) return false;
    tlri_spacing trip = tlri_flat_spacing(surface, tlri_place_of(surface, rules->start),
                                          tlri_place_of(surface, job->goal));
    if (trip.steps < BUCKET_ASTAR_LEAST_STEPS) return false;
    bucket_astar *search = tlri_query_scratch(job->query, &bucket_astar_kind);
    tlr_status status = search ? begin_bucket_astar(search, job) : tlri_rules_out_of_memory(rules);
    return status == TLR_OK ? tlri_bucket_astar_resume(job) : tlri_answer(job, status);
}
