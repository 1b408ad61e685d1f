/*
 * Jump point search (Harabor and Grastien, 2011) for hexes, and for squares under rules other than
 * walls. It jumps (sector_jumps.h) over the bit planes of sectors, in which occupied cells, fog and
 * the unit's size have all become blocked cells.
 *
 * Pruning is valid only at a regular cell: one whose neighbours have its cost, and near which no
 * other rule applies. So every jump stops at an irregular cell, and the search takes all of that
 * cell's successors from the rules, as A* would. A region of any one cost is jumped over. JPSW
 * (Carlson, Moghadam, Harabor, Stuckey and Ebrahimi, 2023) instead prunes at the borders of costs.
 *
 *     . . . . . . . .
 *     N-----i i i . .        N  a node that jumps east    m  mud
 *     . . . i m i . .        i  the irregular cells around it
 *     . . . i i i . .
 *
 * Where much of the ground is irregular, the search declines the job, and A* takes it.
 */
#include "move/jps/sector_jps.h"

#include "move/astar/slack.h"
#include "move/jps/jps.h"
#include "move/jps/sector_jumps.h"

enum {
    SECTOR_LEAST_REACH = 32,
    SECTOR_MOST_REACH = 2048,

    /* Two sectors are rough if more cells than this, and an eighth of the open ones, are irregular.
     */
    ROUGH_SECTOR_CELLS = 64,

    /* For each sector, A* takes as long as the expansion of about this many irregular cells. */
    IRREGULAR_NODES_PER_SECTOR = 128
};

/* The dearest step with which no jump can overflow a cost. */
#define DEAREST_JUMP_STEP (INT64_C(1) << 49)

/* A word of stop bits as it was before an end was set in it. */
typedef struct saved_stops {
    uint64_t *word, bits;
} saved_stops;

typedef struct sector_jps {
    tlri_jps_open_list open;
    tlri_successors successors;
    tlri_pruning pruning;
    tlri_lane_heuristic heuristic;
    tlri_rules *rules;
    tlri_sectors *sectors;
    tlr_cell along_stride, lane_stride, level_stride;
    int32_t reach;                 /* as in tlri_jump_origin */
    const tlri_unique_cells *ends; /* as in tlri_path_job */
    TLRI_ARRAY(saved_stops) saved;
    tlr_cost slack;
    tlr_cost best; /* the cost of the best path so far, or just over the limit, plus the slack */
    uint32_t last; /* its last node */
    uint64_t expanded, irregular;
    bool declined;
    tlri_jump_point points[TLRI_MOST_JUMP_POINTS];
} sector_jps;

static void release_sector_jps(void *scratch, const tlr_allocator *allocator) {
    sector_jps *search = scratch;
    tlri_jps_open_list_release(&search->open, allocator);
    TLRI_FREE_ALL(allocator, search->successors.items, search->saved.items);
}

static const tlri_scratch_kind sector_jps_kind = {sizeof(sector_jps), release_sector_jps};

/* Room for the node must have been reserved. */
TLRI_INLINE void relax_in_sectors(sector_jps *search, tlr_cell cell, tlri_lane_place at,
                                  tlr_cost cost, uint32_t parent, uint32_t arrival, bool hexes) {
    tlri_jps_open_list *open = &search->open;
    uint32_t found = tlri_jps_open_list_find(open, cell);
    tlri_jps_record *record = &open->records[found];
    if ((record->key >= open->stamp) & (record->cost <= cost)) return;
    *record = (tlri_jps_record){open->stamp | cell, cost};
    uint32_t index = (uint32_t)open->nodes.count++;
    tlr_cost estimate =
        cost + tlri_lane_heuristic_at(&search->heuristic, &search->pruning.lanes, at, hexes);
    open->nodes.items[index] =
        (tlri_jps_node){cost, estimate, at.along, at.lane, parent, 0, found, arrival};
    bool is_end = search->ends ? tlri_unique_cells_has(search->ends, cell)
                               : cell == search->heuristic.base.goal;
    if (!TLRI_UNLIKELY(is_end)) {
        tlri_jps_open_list_push(open, index);
    } else if (cost + search->slack < search->best) {
        search->best = cost + search->slack, search->last = index;
    }
}

/* ---- Expanding a node ---- */

/* Turns a mask of directions, so that direction 0 becomes `by`. */
TLRI_INLINE uint32_t turned_mask(uint32_t mask, uint32_t by, bool hexes) {
    uint32_t count = hexes ? 6 : 8;
    return (mask << by | mask >> (count - by)) & ((1U << count) - 1);
}

TLRI_INLINE uint32_t blocked_directions(const tlri_jump_origin *from) {
    const uint64_t *rows = from->bits->blocked.rows + from->local.lane;
    const uint8_t(*table)[8] = from->pruning->box_directions[from->local.along & 1];
    int32_t left = (from->local.along >> 1) - 1;
    return (uint32_t)table[0][rows[-1] >> left & 7] | table[1][rows[0] >> left & 7] |
           table[2][rows[1] >> left & 7];
}

TLRI_INLINE uint32_t directions_to_jump(const tlri_jump_origin *from, uint32_t arrival,
                                        bool hexes) {
    const tlri_pruning *pruning = from->pruning;
    if (TLRI_UNLIKELY(arrival & TLRI_ARRIVAL_OTHER)) return pruning->all_directions;
    uint32_t last = arrival & TLRI_ARRIVAL_DIRECTION;
    uint32_t blocked = turned_mask(blocked_directions(from), (hexes ? 6 : 8) - last, hexes);
    return turned_mask(pruning->successors[pruning->directions[last].leads][blocked], last, hexes);
}

TLRI_INLINE bool expand_regular(sector_jps *search, const tlri_jump_origin *from, uint32_t index,
                                tlr_cell cell, tlri_jump_form form) {
    tlri_rules *rules = search->rules;
    const tlri_jps_node node = search->open.nodes.items[index];
    int64_t factor = rules->factors.least == rules->factors.most
                         ? rules->factors.least
                         : tlri_ground_under(rules, cell).factor;
    const tlri_jump_point *end = tlri_jump_from(
        from, directions_to_jump(from, node.directions, form.hexes), search->points, form);
    tlr_cost straight = factor * rules->profile.straight,
             diagonal = factor * rules->profile.diagonal;
    if (TLRI_UNLIKELY(diagonal > DEAREST_JUMP_STEP)) return search->declined = true;
    if (!tlri_jps_open_list_reserve(&search->open, rules->allocator,
                                    (size_t)(end - search->points)))
        return false;
    tlr_cell first_of_level = (tlr_cell)from->bits->level * search->level_stride;
    for (const tlri_jump_point *point = search->points; point < end; point++) {
        tlr_cell reached = first_of_level +
                           (tlr_cell)(point->at.along >> 1) * search->along_stride +
                           (tlr_cell)point->at.lane * search->lane_stride;
        relax_in_sectors(search, reached, point->at,
                         node.cost + point->straight * straight + point->diagonal * diagonal, index,
                         point->arrival, form.hexes);
    }
    return true;
}

/* After a jump, the regular cell before has its own, cheaper steps to the neighbours it shares. */
static uint32_t directions_behind(const tlri_jump_origin *from, uint32_t arrival) {
    if (!(arrival & TLRI_ARRIVAL_BY_JUMP)) return 0;
    bool hexes = from->pruning->lanes.hexes;
    /* With the arrival as direction 0, the three directions that lead back. */
    uint32_t last = arrival & TLRI_ARRIVAL_DIRECTION, behind = hexes ? 0x1c : 0x38;
    if (!hexes && from->pruning->spacing == 1 && last % 2 == 0) {
        /* That cell reaches a side diagonally, if the corner between them is open. */
        uint32_t open = ~turned_mask(blocked_directions(from), 8 - last, false);
        behind |= (open & 0x08) >> 1 | (open & 0x20) << 1;
    }
    return turned_mask(behind, last, hexes);
}

static TLRI_NOINLINE bool expand_irregular(sector_jps *search, uint32_t index, tlr_cell cell,
                                           uint32_t pruned) {
    const tlri_lanes *lanes = &search->pruning.lanes;
    tlri_rules *rules = search->rules;
    tlr_cost cost = search->open.nodes.items[index].cost;
    tlri_list_successors(rules, cell, TLRI_OUT, &search->successors);
    if (!tlri_jps_open_list_reserve(&search->open, rules->allocator, search->successors.count))
        return false;
    for (size_t i = 0; i < search->successors.count; i++) {
        const tlri_successor *step = &search->successors.items[i];
        uint32_t arrival = TLRI_ARRIVAL_OTHER;
        if (step->out != TLRI_BY_LINK) {
            uint32_t direction = tlri_lane_direction(lanes, step);
            if (pruned >> direction & 1) continue;
            if (direction % search->pruning.spacing == 0)
                arrival = direction | TLRI_ARRIVAL_BY_STEP;
        }
        relax_in_sectors(search, step->cell,
                         tlri_to_lanes(lanes, tlri_place_of(rules->surface, step->cell)),
                         cost + step->cost, index, arrival, lanes->hexes);
    }
    search->irregular++;
    search->declined =
        search->irregular > (uint64_t)IRREGULAR_NODES_PER_SECTOR * (search->sectors->loaded + 1) &&
        8 * search->irregular > search->expanded;
    return true;
}

/* Returns false when memory runs out. */
TLRI_INLINE bool expand_in_sectors(sector_jps *search, uint32_t index, tlri_jump_form form) {
    const tlri_jps_node *node = &search->open.nodes.items[index];
    /* The plain A* reports an overflow. */
    if (TLRI_UNLIKELY(node->cost > TLR_MAX_COST)) return search->declined = true;
    tlr_cell cell = (tlr_cell)search->open.records[node->record].key;
    int32_t level = cell < search->level_stride ? 0 : (int32_t)(cell / search->level_stride);
    tlri_lane_place at = {node->x, node->y};
    const tlri_stop_bits *bits =
        tlri_stop_bits_at(search->sectors, &search->pruning, at, level, form.hexes);
    if (!bits) return false;
    tlri_jump_origin from = {
        search->sectors,        &search->pruning, bits, at, tlri_lane_move(at, bits->corner, -1),
        search->heuristic.goal, search->reach};
    if (TLRI_UNLIKELY(tlri_window_bit(&bits->irregular, from.local) ||
                      tlri_window_bit(&bits->blocked, from.local)))
        return expand_irregular(search, index, cell, directions_behind(&from, node->directions));
    return expand_regular(search, &from, index, cell, form);
}

/* Returns TLR_OK when the search is over or declined. */
TLRI_INLINE tlr_status run_in_sectors(sector_jps *search, uint64_t *budget, tlri_jump_form form) {
    tlri_jps_open_list *open = &search->open;
    while (!search->declined) {
        if (!*budget) return TLR_PAUSED;
        uint32_t index = tlri_jps_open_list_pop(open, search->best);
        if (!index) break;
        const tlri_jps_node *node = &open->nodes.items[index];
        if ((open->records[node->record].cost < node->cost) | (node->estimate >= search->best))
            continue;
        --*budget, search->expanded++;
        if (!expand_in_sectors(search, index, form) || search->rules->status < 0)
            return tlri_rules_out_of_memory(search->rules);
    }
    return TLR_OK;
}

static tlr_status run_in_sectors_scalar(sector_jps *search, uint64_t *budget) {
    return run_in_sectors(search, budget,
                          (tlri_jump_form){search->pruning.lanes.hexes, false, false});
}

#if TLRI_HAS_VECTORS
static TLRI_VECTOR_CODE tlr_status run_in_sectors_simd(sector_jps *search, uint64_t *budget) {
    if (search->pruning.spacing == 2)
        return run_in_sectors(search, budget, (tlri_jump_form){false, true, false});
    return search->pruning.lanes.hexes
               ? run_in_sectors(search, budget, (tlri_jump_form){true, true, true})
               : run_in_sectors(search, budget, (tlri_jump_form){false, true, true});
}
#else
#define run_in_sectors_simd run_in_sectors_scalar
#endif

/* ---- The path kernel ---- */

/* While the search runs, each end is a stop. Room to save the word must have been reserved. */
static void set_end_bit(sector_jps *search, uint64_t *word, int32_t bit) {
    if (*word >> bit & 1) return;
    search->saved.items[search->saved.count++] = (saved_stops){word, *word};
    *word |= UINT64_C(1) << bit;
}

static bool add_end_stops(sector_jps *search, tlr_cell cell) {
    enum { MOST_WORDS = 3 * 8 };
    const tlri_pruning *pruning = &search->pruning;
    tlr_coords at = tlri_coords(search->rules->surface, cell);
    tlri_lane_place end = tlri_to_lanes(&pruning->lanes, (tlri_place){at.x, at.y});
    tlri_stop_bits *bits =
        tlri_stop_bits_at(search->sectors, pruning, end, at.level, pruning->lanes.hexes);
    if (!bits ||
        !TLRI_RESERVE(search->rules->allocator, &search->saved, search->saved.count + MOST_WORDS))
        return false;
    end = tlri_lane_move(end, bits->corner, -1);
    for (uint32_t number = 0; number < pruning->lanes.directions; number += pruning->spacing) {
        const tlri_jump_direction *direction = &pruning->directions[number];
        tlri_stop_index index = tlri_stop_index_of(direction, end);
        int32_t line = index.line >> 1 & (TLRI_WINDOW - 1);
        for (int32_t copy = line; copy < TLRI_WINDOW + 3; copy += TLRI_WINDOW)
            set_end_bit(search, &bits->stops[number].lines[copy], index.bit >> 1);
        if (!direction->leads && !direction->slanted)
            set_end_bit(search, &bits->crossings[number / 2].stopped, line);
    }
    return true;
}

static tlr_status run_with_end_stops(sector_jps *search, const tlri_path_job *job,
                                     uint64_t *budget) {
    tlri_end_list ends = tlri_ends_of(job);
    tlr_status status = TLR_OK;
    for (size_t i = 0; status == TLR_OK && i < ends.count; i++) {
        if (!add_end_stops(search, ends.cells[i])) status = tlri_rules_out_of_memory(search->rules);
    }
    if (status == TLR_OK)
        status = (TLRI_USES_SIMD(job->query) ? run_in_sectors_simd : run_in_sectors_scalar)(search,
                                                                                            budget);
    while (search->saved.count) {
        saved_stops saved = search->saved.items[--search->saved.count];
        *saved.word = saved.bits;
    }
    return status;
}

bool tlri_sector_jps_resume(tlri_path_job *job) {
    sector_jps *search = tlri_query_scratch(job->query, &sector_jps_kind);
    tlri_rules *rules = job->rules;
    uint64_t budget = job->budget;
    job->searched = (tlri_searched_cells){tlri_jps_open_list_cells, &search->open};
    tlr_status status = run_with_end_stops(search, job, &budget);
    tlri_count_expanded(job->query, job->budget - budget);
    job->budget = budget;

    if (status != TLR_OK) return tlri_answer(job, status);
    if (search->declined || (search->last && search->best - search->slack > TLR_MAX_COST))
        return false;
    if (!search->last) return tlri_answer(job, TLR_UNREACHABLE);
    bool traced =
        tlri_sector_jps_trace(&search->open, search->last, &search->pruning, rules, job->raw);
    return tlri_answer(job, traced ? TLR_FOUND : tlri_rules_out_of_memory(rules));
}

/* Whether the sectors of the two ends have so many irregular cells that jumps would not pay. */
static bool ends_are_rough(tlri_sectors *sectors, tlr_cell goal) {
    tlri_rules *rules = sectors->rules;
    const tlri_sector *first = tlri_sector_at(sectors, tlri_coords(rules->surface, rules->start));
    const tlri_sector *last = tlri_sector_at(sectors, tlri_coords(rules->surface, goal));
    if (!first || !last) {
        tlri_rules_out_of_memory(rules);
        return false;
    }
    return first->irregular_count + last->irregular_count >
           TLRI_MAX(ROUGH_SECTOR_CELLS, (first->open_count + last->open_count) / 8);
}

static tlr_status begin_sector_jps(sector_jps *search, const tlri_path_job *job) {
    tlri_rules *rules = search->rules = job->rules;
    const tlri_lanes *lanes = &search->pruning.lanes;
    tlri_pruning_init(&search->pruning, rules);
    tlr_status status =
        tlri_lane_heuristic_init(&search->heuristic, lanes, job->query, rules, job->goal);
    if (status != TLR_OK) return status;
    tlr_cell width = (tlr_cell)rules->surface->info.width;
    search->along_stride = lanes->transposed ? width : 1;
    search->lane_stride = lanes->transposed ? 1 : width;
    search->level_stride = width * (tlr_cell)rules->surface->info.height;

    tlri_lane_place start = tlri_to_lanes(lanes, tlri_place_of(rules->surface, rules->start));
    int32_t span =
        (int32_t)tlri_lane_spacing(lanes, start, search->heuristic.goal, lanes->hexes).steps;
    search->reach = TLRI_MAX(SECTOR_LEAST_REACH, TLRI_MIN(span, SECTOR_MOST_REACH));
    search->ends = job->ends;
    search->slack = tlri_slack_of(&search->heuristic.base, 1, job->ends);
    search->best = tlri_limit_plus(job->max_cost, search->slack + 1);
    search->last = 0;
    search->expanded = search->irregular = 0;
    search->declined = false;
    const tlri_heuristic *heuristic = &search->heuristic.base;
    tlri_jps_open_list_begin(&search->open, tlri_heuristic_at(heuristic, rules->start),
                             heuristic->per_edge + heuristic->per_step);
    if (!tlri_jps_open_list_reserve(&search->open, rules->allocator, 1))
        return tlri_rules_out_of_memory(rules);
    relax_in_sectors(search, rules->start, start, 0, 0, TLRI_ARRIVAL_OTHER, lanes->hexes);
    return TLR_OK;
}

bool tlri_sector_jps_find(tlri_path_job *job) {
    tlri_rules *rules = job->rules;
    const tlri_profile *profile = &rules->profile;
    /* A diagonal as long as two straight steps ties with them, and each would prune the other. */
    bool ties =
        profile->diagonals == TLR_DIAGONALS_ALWAYS && profile->diagonal == 2 * profile->straight;
    if (ties || !tlri_sectors_fit(rules->surface)) return false;
    sector_jps *search = tlri_query_scratch(job->query, &sector_jps_kind);
    if (!search || !(search->sectors = tlri_sectors_begin(job->query, rules)))
        return tlri_answer(job, tlri_rules_out_of_memory(rules));
    if (ends_are_rough(search->sectors, job->goal)) return false;
    tlr_status status = rules->status < 0 ? rules->status : begin_sector_jps(search, job);
    return status == TLR_OK ? tlri_sector_jps_resume(job) : tlri_answer(job, status);
}
