/*
 * A label-correcting A* for paths whose steps are priced by the unit's heading or parity. It is
 * several times as fast as label_search.c, but knows no movement points and no veering.
 *
 * For each parity, a cell has one row of departure costs: the least cost of standing there, ready
 * to leave in each direction. An arrival lowers the whole row at once, by its cost plus each turn:
 *
 *     arrives eastwards for 10,       N   NE  E   SE  S   SW  W   NW
 *     and 45 degrees cost 1           12  11  10  11  12  13  14  13
 *
 * So one comparison rejects an arrival that cannot help, and one expansion serves all the headings
 * of a cell. Rows wait in a bucket queue, as in bucket_astar.c, and are expanded again when they
 * have been lowered. No parents are kept: the path is traced back along steps whose costs add up
 * exactly.
 */
#include "move/astar/astar.h"
#include "move/astar/bucket_ring.h"
#include "move/astar/slack.h"

enum {
    MOST_DEPARTURES = 8,
    DEPARTURE_LEAST_STEPS = 16 /* a shorter trip is quick anyway */
};

/* Above any sum that the search makes, and yet safe to add a step and a turn to. */
#define NO_DEPARTURE (4 * TLR_MAX_COST)

typedef struct departure_row {
    tlr_cost waiting; /* its least arrival since it was last expanded, or NO_DEPARTURE */
    tlr_cost estimate;
    tlr_cell cell;
    uint8_t lowered; /* a bit for each direction whose cost has fallen since then */
    bool odd, is_end;
} departure_row;

typedef struct departure_astar {
    tlri_rules *rules;
    tlri_heuristic heuristic;
    tlr_cell goal;
    const tlri_unique_cells *ends; /* as in the job */
    tlr_cost slack, bound;

    uint32_t directions, shift; /* a row's length, and half slots >> shift give its index */
    uint32_t parities;
    tlr_cost turns[MOST_DEPARTURES + 1][MOST_DEPARTURES]; /* the last row is for no heading */
    tlr_cost first_turns[MOST_DEPARTURES];

    tlri_node_pool nodes; /* `parent` is the cell's first row */
    TLRI_ARRAY(departure_row) rows;
    TLRI_ARRAY(tlr_cost) costs; /* `directions` for each row */
    tlri_bucket_ring queue;
    size_t taken; /* from the current bucket */
    tlri_successors successors;

    tlr_cost best; /* the cheapest finish so far, and its row and direction */
    uint32_t best_row, best_direction;
    bool overflowed;
} departure_astar;

static void release_departure_astar(void *scratch, const tlr_allocator *allocator) {
    departure_astar *search = scratch;
    tlri_node_pool_release(&search->nodes);
    tlri_bucket_ring_release(&search->queue, allocator);
    TLRI_FREE_ALL(allocator, search->rows.items, search->costs.items, search->successors.items);
}

static const tlri_scratch_kind departure_astar_kind = {sizeof(departure_astar),
                                                       release_departure_astar};

/* ---- Rows. `count` is a constant at each use, and equals search->directions. ---- */

TLRI_INLINE tlr_cost *departures_of(const departure_astar *search, uint32_t row, uint32_t count) {
    return search->costs.items + (size_t)row * count;
}

static uint32_t cheapest_departure(const departure_astar *search, uint32_t row) {
    const tlr_cost *costs = departures_of(search, row, search->directions);
    uint32_t best = 0;
    for (uint32_t i = 1; i < search->directions; i++) best = costs[i] < costs[best] ? i : best;
    return best;
}

/* Makes the rows of a cell that a path reaches for `cost`. Here and below, false means no memory.
 */
static TLRI_NOINLINE bool add_departure_rows(departure_astar *search, tlr_cell cell,
                                             tlr_cost cost) {
    const tlr_allocator *allocator = search->rules->allocator;
    size_t first = search->rows.count, end = first + search->parities;
    tlri_node *node = tlri_node_for(&search->nodes, cell);
    if (!node || !TLRI_RESERVE(allocator, &search->rows, end) ||
        !TLRI_RESERVE(allocator, &search->costs, end * search->directions))
        return false;
    tlri_node_improve(&search->nodes, node, 0, (uint32_t)first);
    tlr_cost estimate =
        tlri_heuristic_after(&search->heuristic, cell, TLRI_MIN(cost, TLR_MAX_COST));
    bool is_end = search->ends ? tlri_unique_cells_has(search->ends, cell) : cell == search->goal;
    for (size_t row = first; row < end; row++) {
        tlr_cost discount = row == first ? search->heuristic.even_discount : 0;
        search->rows.items[row] = (departure_row){
            NO_DEPARTURE, TLRI_MAX(estimate - discount, 0), cell, 0, row > first, is_end};
    }
    for (size_t i = first * search->directions; i < end * search->directions; i++)
        search->costs.items[i] = NO_DEPARTURE;
    search->rows.count = end;
    return true;
}

static void note_finish(departure_astar *search, uint32_t row) {
    int32_t facing = search->rules->options.end_facing;
    uint32_t direction = search->directions == 1 || facing == TLR_ANY_FACING
                             ? cheapest_departure(search, row)
                             : (uint32_t)facing >> search->shift;
    tlr_cost cost = departures_of(search, row, search->directions)[direction];
    if (cost < search->best)
        search->best = cost, search->best_row = row, search->best_direction = direction;
}

/* Lowers a row by an arrival, and queues the row unless it already waits with a lower one. */
TLRI_INLINE bool lower_departures(departure_astar *search, uint32_t number, tlr_cost cost,
                                  const tlr_cost *turns, uint32_t count) {
    tlr_cost *costs = departures_of(search, number, count);
    departure_row *row = &search->rows.items[number];
    uint32_t lowered = 0;
    for (uint32_t i = 0; i < count; i++) {
        lowered |= (uint32_t)(cost + turns[i] < costs[i]) << i;
        costs[i] = TLRI_MIN(costs[i], cost + turns[i]);
    }
    row->lowered |= (uint8_t)lowered;
    if (TLRI_UNLIKELY(row->is_end)) note_finish(search, number);
    if (!lowered || cost >= row->waiting) return true;
    row->waiting = cost;
    tlri_bucket_ring *queue = &search->queue;
    /* A heuristic that has run out of memory gives 0. */
    tlr_cost key = TLRI_MAX(cost + row->estimate, queue->current << queue->width_bits);
    return tlri_bucket_ring_push(queue, search->rules->allocator, key,
                                 (tlri_queued_node){number, (uint32_t)cost});
}

/* ---- The search ---- */

TLRI_INLINE bool parity_beyond(const departure_astar *search, bool odd,
                               const tlri_successor *step) {
    return search->parities == 2 && odd != tlri_is_diagonal_step(step);
}

TLRI_INLINE bool expand_departures(departure_astar *search, uint32_t number, uint32_t count) {
    departure_row *row = &search->rows.items[number];
    uint32_t lowered = row->lowered;
    bool odd = row->odd;
    row->lowered = 0, row->waiting = NO_DEPARTURE;
    tlri_list_steps_by_parity(search->rules, row->cell, odd, TLRI_OUT, &search->successors);
    for (size_t i = 0; i < search->successors.count; i++) {
        const tlri_successor *step = &search->successors.items[i];
        bool by_link = step->out == TLRI_BY_LINK;
        uint32_t direction = count == 1 ? 0
                             : by_link  ? cheapest_departure(search, number)
                                        : (uint32_t)step->out >> search->shift;
        if (!(lowered >> direction & 1)) continue;
        tlr_cost cost = departures_of(search, number, count)[direction] + step->cost;
        search->overflowed |= cost > TLR_MAX_COST;
        if (TLRI_UNLIKELY(cost > TLR_MAX_COST)) continue;
        if (!tlri_node_reached(&search->nodes, tlri_node_of(&search->nodes, step->cell)) &&
            !add_departure_rows(search, step->cell, cost))
            return false;
        uint32_t next =
            tlri_node_of(&search->nodes, step->cell)->parent + parity_beyond(search, odd, step);
        if ((by_link || cost < departures_of(search, next, count)[direction]) &&
            !lower_departures(search, next, cost,
                              search->turns[by_link ? MOST_DEPARTURES : direction], count))
            return false;
    }
    return search->rules->status == TLR_OK;
}

/* Returns TLR_OK when the search is over. */
TLRI_INLINE tlr_status run_departures(departure_astar *search, uint64_t *budget, uint32_t count) {
    tlri_bucket_ring *queue = &search->queue;
    while (*budget) {
        if (!tlri_current_bucket(queue)->count &&
            !tlri_bucket_ring_advance(queue, search->rules->allocator))
            return tlri_rules_out_of_memory(search->rules);
        tlri_ring_bucket *bucket = tlri_current_bucket(queue);
        tlr_cost least = queue->current << queue->width_bits;
        if (!bucket->count || least - search->slack >= search->best || least > search->bound)
            return TLR_OK;
        /* The oldest entries go first, or each row of a bucket would be lowered again and again. */
        for (; search->taken < bucket->count && *budget; search->taken++) {
            tlri_queued_node entry = bucket->items[search->taken];
            const departure_row *row = &search->rows.items[entry.node];
            if (!row->lowered || (uint32_t)row->waiting != entry.cost) continue;
            --*budget;
            if (!expand_departures(search, entry.node, count))
                return tlri_rules_out_of_memory(search->rules);
        }
        if (search->taken == bucket->count) bucket->count = search->taken = 0;
    }
    return TLR_PAUSED;
}

/* ---- Tracing ---- */

typedef struct departure {
    uint32_t row, direction;
} departure;

/* The departure that a cheapest path to this one made from the cell before. False on a failure. */
static bool find_earlier_departure(departure_astar *search, departure *at) {
    const departure_row *row = &search->rows.items[at->row];
    tlr_cost cost = departures_of(search, at->row, search->directions)[at->direction];
    tlri_list_steps_by_parity(search->rules, row->cell, row->odd, TLRI_IN, &search->successors);
    for (size_t i = 0; i < search->successors.count; i++) {
        const tlri_successor *step = &search->successors.items[i];
        const tlri_node *node = tlri_node_of(&search->nodes, step->cell);
        if (!tlri_node_reached(&search->nodes, node)) continue;
        departure before = {node->parent + parity_beyond(search, row->odd, step), 0};
        bool turns = search->directions > 1 && step->back != TLRI_BY_LINK;
        before.direction =
            turns ? (uint32_t)step->back >> search->shift : cheapest_departure(search, before.row);
        tlr_cost turn = turns ? search->turns[before.direction][at->direction] : 0;
        if (departures_of(search, before.row, search->directions)[before.direction] !=
            cost - turn - step->cost)
            continue;
        *at = before;
        return true;
    }
    return false;
}

/* No step adds up only if the steps are no longer those that the search took. */
static tlr_status refuse_changed_steps(tlri_rules *rules) {
    if (rules->status == TLR_OK)
        rules->status = TLRI_FAIL(rules->error, TLR_ERROR_ARGUMENT,
                                  "the answers of step_cost, or a set of cells in the rules, "
                                  "changed during the search");
    return rules->status;
}

static tlr_status trace_departures(departure_astar *search, tlri_raw_path *raw) {
    tlri_rules *rules = search->rules;
    raw->cost = search->best;
    raw->sparse = false;
    raw->cells.count = 0;
    departure at = {search->best_row, search->best_direction};
    /* The start has the first rows. */
    for (uint32_t start = tlri_starts_odd(rules) && search->parities == 2;;) {
        if (!TLRI_PUSH(rules->allocator, &raw->cells, search->rows.items[at.row].cell))
            return tlri_rules_out_of_memory(rules);
        if (at.row == start && departures_of(search, start, search->directions)[at.direction] ==
                                   search->first_turns[at.direction])
            break;
        if (!find_earlier_departure(search, &at)) return refuse_changed_steps(rules);
    }
    TLRI_REVERSE(tlr_cell, raw->cells.items, raw->cells.count);
    return TLR_FOUND;
}

/* ---- The path kernel ---- */

bool tlri_departure_astar_resume(tlri_path_job *job) {
    departure_astar *search = tlri_query_scratch(job->query, &departure_astar_kind);
    uint64_t budget = job->budget;
    job->searched = (tlri_searched_cells){tlri_list_pooled_cells, &search->nodes};
    tlr_status status = search->directions == 1   ? run_departures(search, &budget, 1)
                        : search->directions == 6 ? run_departures(search, &budget, 6)
                                                  : run_departures(search, &budget, 8);
    tlri_count_expanded(job->query, job->budget - budget);
    job->budget = budget;
    if (status != TLR_OK) return tlri_answer(job, status);
    if (search->best <= TLRI_MIN(job->max_cost, TLR_MAX_COST))
        return tlri_answer(job, trace_departures(search, job->raw));
    /* The label search reports an overflow, and leaves the nodes for choosing the nearest cell. */
    bool too_dear = search->overflowed || search->best < NO_DEPARTURE;
    if (job->max_cost == TLR_COST_INFINITE && (too_dear || job->rules->options.nearest))
        return false;
    return tlri_answer(job, TLR_UNREACHABLE);
}

/* On a flat surface a step leaves the unit facing the direction that it left by. */
static void price_departures(departure_astar *search) {
    const tlri_rules *rules = search->rules;
    uint32_t degree = tlri_degree(rules->surface, rules->start);
    search->shift = degree == 6;
    search->directions = tlri_prices_turning(rules) ? 2 * degree >> search->shift : 1;
    search->parities = 1U + tlri_counts_diagonals(rules);
    tlri_heading first = {
        .back = tlri_direction_of_facing(rules, rules->start, rules->options.start_facing, true)};
    int32_t veer;
    for (uint32_t to = 0; to < search->directions; to++) {
        uint32_t out = to << search->shift;
        search->first_turns[to] = tlri_cost_of_turning(rules, rules->start, first, out, &veer);
        for (uint32_t from = 0; from < search->directions; from++) {
            tlri_heading heading = {
                .back = tlri_direction_of_facing(rules, rules->start,
                                                 (int32_t)(from << search->shift), true)};
            search->turns[from][to] =
                tlri_cost_of_turning(rules, rules->start, heading, out, &veer);
        }
    }
}

static tlr_status begin_departures(departure_astar *search, const tlri_path_job *job,
                                   struct tlri_goal_distances *exact) {
    tlri_rules *rules = search->rules = job->rules;
    tlr_status status = (exact ? tlri_heuristic_init : tlri_search_heuristic_init)(
        &search->heuristic, job->query, rules, job->goal);
    if (status != TLR_OK) return status;
    if (exact) tlri_heuristic_use_exact(&search->heuristic, rules, exact);
    search->goal = job->goal, search->ends = job->ends;
    search->slack = tlri_slack_of(&search->heuristic, 1, job->ends);
    search->bound = tlri_limit_plus(job->max_cost, search->slack);
    search->best = NO_DEPARTURE;
    search->overflowed = false;
    search->rows.count = search->taken = 0;
    price_departures(search);
    if (!tlri_node_pool_begin(&search->nodes, rules->allocator, rules->world->cell_count) ||
        !add_departure_rows(search, rules->start, 0))
        return tlri_rules_out_of_memory(rules);
    uint32_t start = tlri_starts_odd(rules) && search->parities == 2;
    tlri_bucket_ring_begin(&search->queue, tlri_bucket_width_bits(rules),
                           search->rows.items[start].estimate);
    return lower_departures(search, start, 0, search->first_turns, search->directions)
               ? TLR_OK
               : tlri_rules_out_of_memory(rules);
}

bool tlri_departure_astar_applies(const tlri_path_job *job) {
    const tlri_rules *rules = job->rules;
    const tlr_surface *surface = rules->surface;
    if (!tlri_states_of(rules)) return false;
    if (!surface->info.flat) return !tlri_prices_turning(rules);
    /* A row has no entry for the corners of a hex. */
    if (surface->info.pattern == TLR_TRIANGLE ||
        (surface->info.pattern == TLR_HEX && rules->options.end_facing % 2 == 1))
        return false;
    tlri_spacing trip = tlri_flat_spacing(surface, tlri_place_of(surface, rules->start),
                                          tlri_place_of(surface, job->goal));
    return trip.steps >= DEPARTURE_LEAST_STEPS;
}

bool tlri_departure_astar_find_guided(tlri_path_job *job, struct tlri_goal_distances *exact) {
    departure_astar *search = tlri_query_scratch(job->query, &departure_astar_kind);
    tlr_status status =
        search ? begin_departures(search, job, exact) : tlri_rules_out_of_memory(job->rules);
    return status == TLR_OK ? tlri_departure_astar_resume(job) : tlri_answer(job, status);
}

bool tlri_departure_astar_find(tlri_path_job *job) {
    return tlri_departure_astar_applies(job) && tlri_departure_astar_find_guided(job, NULL);
}
