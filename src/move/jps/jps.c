/*
 * Jump point search (Harabor and Grastien, 2011, "Online Graph Pruning for Pathfinding on Grid
 * Maps"), with the block-based scans and the skipping of intermediate jump points from their
 * "Improving Jump Point Search" (2014).
 *
 * It is an A* whose successors are jump points: cells where a wall forces a shortest path to turn.
 * jumps.h finds them, by scanning the world's wall bits a word at a time (block_scan.h). This file
 * relaxes them, and traces the path.
 *
 * Ours differs in four ways. A SIMD pre-check skips most scans (diagonal_precheck.h). Long jumps
 * are cut short, so that the work follows the length of the path. The open list is a bucket queue
 * (jps_open_list.h). And it serves all four rules for diagonals, and wrapped worlds.
 */
#include "move/jps/jps.h"
#include "move/jps/jumps.h"

typedef struct jps_scratch {
    tlri_jps_open_list open;
    jps_search search;
    TLRI_ARRAY(tlri_place) ends;
    jps_jump_point points[JPS_MOST_JUMP_POINTS];
} jps_scratch;

static void release_jps_scratch(void *memory, const tlr_allocator *allocator) {
    jps_scratch *scratch = memory;
    tlri_jps_open_list_release(&scratch->open, allocator);
    tlri_free(allocator, scratch->ends.items);
}

static const tlri_scratch_kind jps_scratch_kind = {sizeof(jps_scratch), release_jps_scratch};

/* ---- From jump points to nodes ---- */

/* The gap between a line and the nearest of those from `low` to `high`. */
TLRI_INLINE int32_t jps_gap(const jps_lines *lines, int32_t at, int32_t low, int32_t high,
                            jps_form form) {
    int32_t gap = TLRI_MAX(TLRI_MAX(low - at, at - high), 0);
    return form.wraps && lines->wraps ? TLRI_MIN(gap, lines->count - (high - low) - gap) : gap;
}

TLRI_INLINE tlri_offset jps_gap_to_ends(const jps_search *search, tlri_place place, jps_form form) {
    return (tlri_offset){jps_gap(&search->columns, place.x, search->low.x, search->high.x, form),
                         jps_gap(&search->rows, place.y, search->low.y, search->high.y, form)};
}

TLRI_INLINE int64_t jps_heuristic(const jps_search *search, tlri_place place, jps_form form) {
    tlri_offset gap = jps_gap_to_ends(search, place, form);
    return tlri_octile_length(&search->metric, gap.x, gap.y);
}

/* Moves a mask of the 3 by 3 cells one step in a direction. */
TLRI_INLINE uint32_t jps_shift_directions(uint32_t directions, int32_t direction) {
    return directions << direction >> JPS_CENTRE;
}

/* The forced neighbours of a straight step: open cells beside it that have a wall behind them. */
TLRI_INLINE uint32_t jps_forced_directions(uint32_t walls, int32_t direction) {
    static const uint8_t beside[9] = {0, 0050, 0, 0202, 0, 0202, 0, 0050, 0};
    return beside[direction] & ~walls & jps_shift_directions(walls, direction);
}

TLRI_INLINE uint32_t jps_successor_directions(const jps_search *search, tlri_place place,
                                              int32_t direction, jps_form form) {
    uint32_t ahead = 1U << direction;
    if (jps_cuts_corners(search, form)) return ahead;
    uint32_t forced = jps_forced_directions(jps_walls_around(search, place, form), direction);
    if (search->metric.diagonals == TLR_DIAGONALS_STRICT) {
        return forced ? jps_shift_directions(forced, direction) : ahead;
    }
    return ahead | (ahead & 0202 ? 0050 : forced);
}

TLRI_INLINE void jps_relax(const jps_search *search, jps_jump_point point, uint32_t parent,
                           int64_t cost, jps_form form) {
    tlri_jps_open_list *open = search->open;
    tlri_place place = jps_wrap_place(search, point.x, point.y, form);
    tlr_cell cell = (tlr_cell)(place.y * search->columns.count + place.x);
    uint32_t at = tlri_jps_open_list_find(open, cell);
    tlri_jps_record *record = &open->records[at];
    if ((record->key >= open->stamp) & (record->cost <= cost)) return;
    *record = (tlri_jps_record){open->stamp | cell, cost};
    uint32_t index = (uint32_t)open->nodes.count++;
    open->nodes.items[index] =
        (tlri_jps_node){cost,    cost + jps_heuristic(search, place, form),
                        point.x, point.y,
                        parent,  0,
                        at,      jps_successor_directions(search, place, point.direction, form)};
    tlri_jps_open_list_push(open, index);
}

/* Where corners may be cut, a path turns diagonally one cell before a forced neighbour. */
TLRI_INLINE void jps_cut_corners(const jps_search *search, jps_jump_point point, uint32_t parent,
                                 int64_t cost, jps_form form) {
    tlri_place place = jps_wrap_place(search, point.x, point.y, form);
    uint32_t walls = jps_walls_around(search, place, form);
    if (!(walls >> JPS_CENTRE & 1)) jps_relax(search, point, parent, cost, form);
    uint32_t turns =
        jps_shift_directions(jps_forced_directions(walls, point.direction), point.direction);
    if (!turns) return;

    tlri_jps_open_list *open = search->open;
    uint32_t bend = (uint32_t)open->nodes.count++;
    int32_t x = point.x - (point.direction % 3 - 1), y = point.y - (point.direction / 3 - 1);
    open->nodes.items[bend] = (tlri_jps_node){.x = x, .y = y, .parent = parent};
    for (; turns; turns &= turns - 1) {
        int32_t direction = tlri_lowest_bit(turns);
        jps_jump_point beyond = {x + direction % 3 - 1, y + direction / 3 - 1, direction};
        jps_relax(search, beyond, bend, cost + search->metric.diagonal_extra, form);
    }
}

/* False when memory runs out. */
TLRI_INLINE bool jps_run(jps_search *search, jps_jump_point *points, jps_form form) {
    tlri_jps_open_list *open = search->open;
    for (uint32_t index;
         search->budget && (index = tlri_jps_open_list_pop(open, search->best)) != 0;) {
        tlri_jps_node node = open->nodes.items[index];
        if ((open->records[node.record].cost < node.cost) | (node.estimate >= search->best)) {
            continue;
        }
        search->budget--;
        tlri_place at = jps_wrap_place(search, node.x, node.y, form);
        jps_jump_point *end = points;
        for (uint32_t directions = node.directions; directions; directions &= directions - 1) {
            end = jps_jump(search, end, index, at, tlri_lowest_bit(directions), form);
        }
        size_t most = (size_t)(end - points) * JPS_NODES_PER_JUMP_POINT;
        if (!tlri_jps_open_list_reserve(open, search->allocator, most)) return false;
        for (const jps_jump_point *point = points; point < end; point++) {
            int64_t cost =
                node.cost + tlri_octile_length(&search->metric, TLRI_ABS(point->x - at.x),
                                               TLRI_ABS(point->y - at.y));
            if (jps_cuts_corners(search, form)) {
                jps_cut_corners(search, *point, index, cost, form);
            } else {
                jps_relax(search, *point, index, cost, form);
            }
        }
    }
    return true;
}

static bool jps_run_scalar(jps_search *search, jps_jump_point *points, bool wraps) {
    return wraps ? jps_run(search, points, JPS_GENERAL_FORM)
                 : jps_run(search, points, (jps_form){false, false, true});
}

#if TLRI_HAS_VECTORS
static TLRI_VECTOR_CODE bool jps_run_simd(jps_search *search, jps_jump_point *points, bool wraps) {
    const jps_form cutting = {true, false, true};
    if (wraps) return jps_run(search, points, (jps_form){true, true, true});
    if (jps_cuts_corners(search, cutting)) return jps_run(search, points, cutting);
    return jps_run(search, points, (jps_form){true, false, false});
}
#else
#define jps_run_simd jps_run_scalar
#endif

/* ---- The whole search ---- */

static bool jps_start(jps_search *search, tlri_place start) {
    const jps_form form = JPS_GENERAL_FORM;
    tlri_jps_open_list *open = search->open;
    tlri_offset gap = jps_gap_to_ends(search, start, form);
    int32_t span = TLRI_MAX(gap.x, gap.y);
    search->reach = TLRI_MAX(JPS_LEAST_REACH, TLRI_MIN(span, JPS_MOST_REACH / 4) * 4);
    search->overshoot = 7 + span / 4;
    tlri_jps_open_list_begin(open, jps_heuristic(search, start, form), search->metric.straight);
    if (!tlri_jps_open_list_reserve(open, search->allocator, 1)) return false;
    jps_relax(search, (jps_jump_point){start.x, start.y, JPS_CENTRE}, 0, 0, form);
    bool four = search->metric.diagonals == TLR_DIAGONALS_NONE;
    open->nodes.items[1].directions = four ? JPS_STRAIGHT_DIRECTIONS : JPS_QUADRANTS;
    return true;
}

static void jps_trace(const jps_search *search, tlri_segments *segments) {
    tlri_jps_node *nodes = search->open->nodes.items;
    nodes[search->last].next = 0;
    uint32_t index = search->last;
    for (; nodes[index].parent; index = nodes[index].parent)
        nodes[nodes[index].parent].next = index;
    for (; index; index = nodes[index].next) {
        const tlri_jps_node *node = &nodes[index];
        tlri_place from = jps_wrap_place(search, node->x, node->y, JPS_GENERAL_FORM);
        tlri_place to = search->goal;
        if (node->next) to = (tlri_place){nodes[node->next].x, nodes[node->next].y};
        tlri_segments_add(segments, (tlri_offset){to.x - from.x, to.y - from.y});
    }
}

/* The offset from one row or column to another, across the seam if that is shorter. */
static int32_t jps_wrapped_offset(int32_t from, int32_t to, int32_t count, bool wraps) {
    int32_t gap = to - from;
    if (!wraps || TLRI_ABS(gap) <= count / 2) return gap;
    return gap < 0 ? gap + count : gap - count;
}

bool tlri_jps_applies(const tlri_rules *rules) {
    const tlr_surface_info *info = &rules->surface->info;
    /* A sparse path needs runs that are shorter than half of a wrapped side. */
    return tlri_is_square_grid(rules->surface) && tlri_rules_uniform(rules) &&
           (!info->wraps_x || info->width >= 3) && (!info->wraps_y || info->height >= 3);
}

bool tlri_jps_resume(tlri_path_job *job) {
    jps_scratch *scratch = tlri_query_scratch(job->query, &jps_scratch_kind);
    jps_search search = scratch->search;
    search.budget = job->budget;
    job->searched = (tlri_searched_cells){tlri_jps_open_list_cells, &scratch->open};
    bool wraps = search.rows.wraps || search.columns.wraps;
    if (!(TLRI_USES_SIMD(job->query) ? jps_run_simd : jps_run_scalar)(&search, scratch->points,
                                                                      wraps))
        return tlri_answer(job, tlri_rules_out_of_memory(job->rules));
    tlri_count_expanded(job->query, job->budget - search.budget);
    job->budget = search.budget;
    scratch->search = search;
    if (!search.budget) return tlri_answer(job, TLR_PAUSED);
    if (!search.last) return tlri_answer(job, TLR_UNREACHABLE);
    tlri_segments segments;
    tlri_segments_begin(&segments, job->raw, job->rules, job->rules->start);
    jps_trace(&search, &segments);
    return tlri_answer(job, tlri_segments_end(&segments, search.best));
}

static tlr_status jps_cross_empty_world(tlri_path_job *job, const jps_search *search,
                                        tlri_place start) {
    tlri_offset best = {0, 0};
    int64_t least = TLR_COST_INFINITE;
    for (const tlri_place *end = search->ends; end < search->ends + search->end_count; end++) {
        tlri_offset gap = {
            jps_wrapped_offset(start.x, end->x, search->columns.count, search->columns.wraps),
            jps_wrapped_offset(start.y, end->y, search->rows.count, search->rows.wraps)};
        int64_t length = tlri_octile_length(&search->metric, TLRI_ABS(gap.x), TLRI_ABS(gap.y));
        if (length < least) least = length, best = gap;
    }
    tlri_segments segments;
    tlri_segments_begin(&segments, job->raw, job->rules, job->rules->start);
    tlri_segments_add(&segments, best);
    return tlri_segments_end(&segments, least);
}

/* Lists the ends that lie on the start's level, and finds their box. False when memory runs out. */
static bool jps_list_ends(jps_scratch *scratch, const tlri_path_job *job, int32_t level) {
    jps_search *search = &scratch->search;
    tlri_end_list ends = tlri_ends_of(job);
    if (!TLRI_RESERVE(search->allocator, &scratch->ends, ends.count)) return false;
    search->ends = scratch->ends.items;
    search->low = (tlri_place){INT32_MAX, INT32_MAX};
    for (size_t i = 0; i < ends.count; i++) {
        tlr_coords at = tlri_coords(job->rules->surface, ends.cells[i]);
        if (at.level != level) continue;
        scratch->ends.items[search->end_count++] = (tlri_place){at.x, at.y};
        search->low = (tlri_place){TLRI_MIN(search->low.x, at.x), TLRI_MIN(search->low.y, at.y)};
        search->high = (tlri_place){TLRI_MAX(search->high.x, at.x), TLRI_MAX(search->high.y, at.y)};
    }
    return true;
}

bool tlri_jps_find(tlri_path_job *job) {
    tlri_rules *rules = job->rules;
    if (!tlri_jps_applies(rules)) return false;
    const tlr_surface_info *info = &rules->surface->info;
    tlr_coords start = tlri_coords(rules->surface, rules->start);
    jps_scratch *scratch = tlri_query_scratch(job->query, &jps_scratch_kind);
    if (!scratch) return tlri_answer(job, tlri_rules_out_of_memory(rules));
    jps_search *search = &scratch->search;
    *search = (jps_search){.rows = {.count = info->height, .wraps = info->wraps_y},
                           .columns = {.count = info->width, .wraps = info->wraps_x},
                           .metric = tlri_grid_metric_of(&rules->profile),
                           .best = job->max_cost == TLR_COST_INFINITE
                                       ? TLR_COST_INFINITE
                                       : job->max_cost / rules->factors.least + 1,
                           .open = &scratch->open,
                           .allocator = &job->query->allocator};
    if (!jps_list_ends(scratch, job, start.level))
        return tlri_answer(job, tlri_rules_out_of_memory(rules));
    if (!search->end_count) return tlri_answer(job, TLR_UNREACHABLE);
    tlri_place place = {start.x, start.y};
    if (!rules->walls->count) return tlri_answer(job, jps_cross_empty_world(job, search, place));

    const tlri_bitgrid *rows = &rules->walls->rows, *columns = &rules->walls->columns;
    search->rows.origin = tlri_bitgrid_row(rows, 0, start.level);
    search->columns.origin = tlri_bitgrid_row(columns, 0, start.level);
    search->rows.stride = rows->stride, search->columns.stride = columns->stride;
    scratch->open.first_cell = tlri_cell_at(rules->surface, (tlri_place){0, 0}, start.level);
    if (!jps_start(search, place)) return tlri_answer(job, tlri_rules_out_of_memory(rules));
    return tlri_jps_resume(job);
}
