/*
 * Of all equally short paths, the search follows only those that take their diagonal steps first.
 * From a node it sweeps a quadrant: it walks the diagonal, and scans the row and the column of each
 * cell on it. Only where a scan stops short of a wall is there a new node. With four directions
 * the sweep walks a column instead, and scans each row both ways.
 *
 * A sweep or a scan that runs far ends in a node that will carry it on, if the queue ever gets to
 * it. So the work follows the length of the path and not the size of the world. Seams of a wrapped
 * world end them in the same way.
 */
#include "move/jump/frontier.h"
#include "move/jump/jump.h"
#include "move/jump/legs.h"
#include "move/jump/scan.h"

/* A way is a bit of the 3 by 3 cells round a place. A diagonal one stands for its quadrant. */
#define JUMP_WAY(dx, dy) (3 * ((dy) + 1) + (dx) + 1)
enum { JUMP_STRAIGHT_WAYS = 0252, JUMP_QUADRANTS = 0505, JUMP_CENTRE = JUMP_WAY(0, 0) };

enum {
    JUMP_LEAST_REACH = 64,
    JUMP_MOST_REACH = 512,
    JUMP_LONGEST_SWEEP = 127,
    JUMP_MOST_HITS = 4 * (2 * (JUMP_LONGEST_SWEEP + 1) + 1) + 1,
    JUMP_NODES_PER_HIT = 4
};

/* Where a scan or a sweep ended, and the way that it was going. */
typedef struct jump_hit {
    int32_t x, y, way;
} jump_hit;

typedef struct jump_scratch {
    tlri_frontier frontier;
    jump_hit hits[JUMP_MOST_HITS];
} jump_scratch;

static const tlri_scratch_kind jump_scratch_kind = {sizeof(jump_scratch), tlri_frontier_release};

/* The rows or the columns of one level. */
typedef struct jump_lines {
    const uint8_t *origin;
    ptrdiff_t stride;
    int32_t count;
    bool wraps; /* the last line lies next to the first */
} jump_lines;

typedef struct jump_search {
    jump_lines rows, columns;
    tlri_stride stride;
    tlri_place goal;
    int32_t reach, overshoot; /* how far a scan goes, and a sweep past the goal */
    int64_t best;             /* the length of the best path so far */
    uint32_t last;            /* its last node */
    tlri_frontier *frontier;
    const tlr_allocator *allocator;
} jump_search;

/* What the compiler specialises the search for. */
typedef struct jump_form {
    bool simd, wraps;
} jump_form;

TLRI_INLINE int32_t jump_wrap(const jump_lines *lines, int32_t index, jump_form form) {
    if (!form.wraps || !lines->wraps) return index;
    return index < 0 ? index + lines->count : index >= lines->count ? index - lines->count : index;
}

TLRI_INLINE tlri_place jump_wrap_place(const jump_search *search, int32_t x, int32_t y,
                                       jump_form form) {
    return (tlri_place){jump_wrap(&search->columns, x, form), jump_wrap(&search->rows, y, form)};
}

TLRI_INLINE tlri_lane jump_lane(const jump_lines *lines, int32_t index, jump_form form) {
    return (tlri_lane){lines->origin + jump_wrap(lines, index - 1, form) * lines->stride,
                       lines->origin + index * lines->stride,
                       lines->origin + jump_wrap(lines, index + 1, form) * lines->stride};
}

TLRI_INLINE uint32_t jump_three_walls(const jump_lines *columns, const uint8_t *row, int32_t x,
                                      jump_form form) {
    if (!form.wraps || (x > 0 && x < columns->count - 1)) return tlri_row_bits(row, x - 1) & 7;
    return (uint32_t)(tlri_row_bit(row, jump_wrap(columns, x - 1, form)) |
                      tlri_row_bit(row, x) << 1 |
                      tlri_row_bit(row, jump_wrap(columns, x + 1, form)) << 2);
}

TLRI_INLINE uint32_t jump_walls_round(const jump_search *search, tlri_place place, jump_form form) {
    tlri_lane lane = jump_lane(&search->rows, place.y, form);
    return jump_three_walls(&search->columns, lane.low, place.x, form) |
           jump_three_walls(&search->columns, lane.middle, place.x, form) << 3 |
           jump_three_walls(&search->columns, lane.high, place.x, form) << 6;
}

/* ---- Scans and sweeps. Each appends to the hits, and returns their new end. ---- */

/* Scans a row if `dx` is not 0, or else a column. */
TLRI_INLINE tlri_stop jump_scan(const jump_search *search, tlri_place at, int dx, int dy,
                                jump_form form) {
    const jump_lines *along = dx ? &search->columns : &search->rows;
    tlri_lane lane = jump_lane(dx ? &search->rows : &search->columns, dx ? at.y : at.x, form);
    int32_t from = dx ? at.x : at.y;
    tlri_stop stop = tlri_scan(lane, from, dx + dy, search->reach, form.simd);
    if (form.wraps) {
        stop.wall =
            tlri_row_bit(lane.middle, jump_wrap(along, from + (dx + dy) * stop.distance, form));
    }
    return stop;
}

/* Always writes the hit, and counts it or not: a branch here would be wrong half the time. */
TLRI_INLINE jump_hit *jump_straight(const jump_search *search, jump_hit *hit, tlri_place at, int dx,
                                    int dy, jump_form form) {
    tlri_stop stop = jump_scan(search, at, dx, dy, form);
    *hit = (jump_hit){at.x + dx * stop.distance, at.y + dy * stop.distance, JUMP_WAY(dx, dy)};
    return hit + (!stop.wall | (search->stride.diagonals == TLR_DIAGONALS_ALWAYS));
}

/* Notes a path if the goal lies in the clear along the row or the column of a cell of a sweep. */
static TLRI_NOINLINE void jump_try_goal(jump_search *search, uint32_t index, tlri_place origin,
                                        tlri_place at) {
    const jump_form form = {false, true};
    tlri_place goal = search->goal;
    const tlri_jump_node *node = &search->frontier->nodes.items[index];
    if (node->estimate >= search->best) return;
    bool in_row = goal.y == at.y;
    int32_t ahead = in_row ? goal.x - at.x : goal.y - at.y;
    tlri_lane lane =
        in_row ? jump_lane(&search->rows, at.y, form) : jump_lane(&search->columns, at.x, form);
    tlri_stop stop =
        tlri_scan(lane, in_row ? at.x : at.y, ahead < 0 ? -1 : 1, search->reach, false);
    if (stop.distance < TLRI_ABS(ahead)) return;
    int64_t length = node->cost + tlri_free_length(&search->stride, TLRI_ABS(goal.x - origin.x),
                                                   TLRI_ABS(goal.y - origin.y));
    if (length < search->best) search->best = length, search->last = index;
}

TLRI_INLINE jump_hit *jump_run(jump_search *search, jump_hit *hit, uint32_t index, tlri_place at,
                               int dx, int dy, jump_form form) {
    if (dx ? search->goal.y == at.y : search->goal.x == at.x) jump_try_goal(search, index, at, at);
    return jump_straight(search, hit, at, dx, dy, form);
}

/* Whether no wall touches the step. A step past a wall is found by a scan, where it is legal. */
TLRI_INLINE bool jump_step_is_clear(const jump_search *search, tlri_place at, int dx, int dy,
                                    jump_form form) {
    uint32_t touched = 1U << JUMP_WAY(dx, 0) | 1U << JUMP_WAY(0, dy) | 1U << JUMP_WAY(dx, dy);
    if (form.wraps) return !(jump_walls_round(search, at, form) & touched);
    const uint8_t *row = search->rows.origin + at.y * search->rows.stride;
    ptrdiff_t byte = (at.x >> 3) - (dx < 0 ? 7 : 0); /* the words that the scan has just loaded */
    uint64_t walls =
        tlri_load_word(row + byte) | tlri_load_word(row + dy * search->rows.stride + byte);
    return !(walls >> ((at.x & 7) + (dx < 0 ? 55 : 0)) & (dx ? 3 : 1));
}

/* How many steps a sweep takes at most: a little past the goal's line, and never over a seam. */
TLRI_INLINE int32_t jump_sweep_limit(const jump_search *search, tlri_place at, int dx, int dy,
                                     int32_t to_goal, jump_form form) {
    int32_t limit = TLRI_MIN(TLRI_MAX(to_goal, 0) + search->overshoot, JUMP_LONGEST_SWEEP);
    if (!form.wraps) return limit;
    if (dx) limit = TLRI_MIN(limit, dx < 0 ? at.x : search->columns.count - 1 - at.x);
    return TLRI_MIN(limit, dy < 0 ? at.y : search->rows.count - 1 - at.y);
}

TLRI_INLINE jump_hit *jump_sweep(jump_search *search, jump_hit *hit, uint32_t index,
                                 tlri_place origin, int dx, int dy, jump_form form) {
    int32_t to_goal = TLRI_MIN((search->goal.x - origin.x) * dx, (search->goal.y - origin.y) * dy);
    int32_t limit = jump_sweep_limit(search, origin, dx, dy, to_goal, form), steps = 0;
    for (tlri_place at = origin;; steps++) {
        hit = jump_straight(search, hit, at, dx, 0, form);
        hit = jump_straight(search, hit, at, 0, dy, form);
        if (!jump_step_is_clear(search, at, dx, dy, form)) break;
        at.x += dx, at.y += dy;
        if (steps == limit) {
            *hit++ = (jump_hit){at.x, at.y, JUMP_WAY(dx, dy)};
            break;
        }
    }
    if (TLRI_UNLIKELY((uint32_t)to_goal <= (uint32_t)steps)) {
        tlri_place bend = {origin.x + dx * to_goal, origin.y + dy * to_goal};
        jump_try_goal(search, index, origin, bend);
    }
    return hit;
}

/* The sweep of four directions. The origin's own row is not part of it. */
TLRI_INLINE jump_hit *jump_sweep_column(jump_search *search, jump_hit *hit, uint32_t index,
                                        tlri_place origin, int dy, jump_form form) {
    int32_t to_goal = (search->goal.y - origin.y) * dy;
    int32_t limit = jump_sweep_limit(search, origin, 0, dy, to_goal, form), steps = 0;
    for (tlri_place at = origin; jump_step_is_clear(search, at, 0, dy, form); steps++) {
        at.y += dy;
        if (steps == limit) {
            *hit++ = (jump_hit){at.x, at.y, JUMP_WAY(0, dy)};
            break;
        }
        hit = jump_straight(search, hit, at, 1, 0, form);
        hit = jump_straight(search, hit, at, -1, 0, form);
    }
    if (TLRI_UNLIKELY((uint32_t)to_goal <= (uint32_t)steps)) {
        jump_try_goal(search, index, origin, (tlri_place){origin.x, search->goal.y});
    }
    return hit;
}

TLRI_INLINE jump_hit *jump_upright(jump_search *search, jump_hit *hit, uint32_t index,
                                   tlri_place at, int dy, jump_form form) {
    if (search->stride.diagonals == TLR_DIAGONALS_NONE) {
        return jump_sweep_column(search, hit, index, at, dy, form);
    }
    return jump_run(search, hit, index, at, 0, dy, form);
}

TLRI_INLINE jump_hit *jump_follow(jump_search *search, jump_hit *hit, uint32_t index, tlri_place at,
                                  int way, jump_form form) {
    switch (way) {
    case JUMP_WAY(-1, -1): return jump_sweep(search, hit, index, at, -1, -1, form);
    case JUMP_WAY(1, -1): return jump_sweep(search, hit, index, at, 1, -1, form);
    case JUMP_WAY(-1, 1): return jump_sweep(search, hit, index, at, -1, 1, form);
    case JUMP_WAY(1, 1): return jump_sweep(search, hit, index, at, 1, 1, form);
    case JUMP_WAY(-1, 0): return jump_run(search, hit, index, at, -1, 0, form);
    case JUMP_WAY(1, 0): return jump_run(search, hit, index, at, 1, 0, form);
    case JUMP_WAY(0, -1): return jump_upright(search, hit, index, at, -1, form);
    default: return jump_upright(search, hit, index, at, 1, form);
    }
}

/* ---- From hits to nodes ---- */

TLRI_INLINE int32_t jump_gap(const jump_lines *lines, int32_t a, int32_t b, jump_form form) {
    int32_t gap = TLRI_ABS(a - b);
    return form.wraps && lines->wraps ? TLRI_MIN(gap, lines->count - gap) : gap;
}

TLRI_INLINE int64_t jump_estimate(const jump_search *search, tlri_place place, jump_form form) {
    return tlri_free_length(&search->stride,
                            jump_gap(&search->columns, place.x, search->goal.x, form),
                            jump_gap(&search->rows, place.y, search->goal.y, form));
}

/* Moves a mask of ways one step along `way`. */
TLRI_INLINE uint32_t jump_shift(uint32_t ways, int32_t way) {
    return ways << way >> JUMP_CENTRE;
}

/* The clear cells beside a straight way that have a wall behind them. */
TLRI_INLINE uint32_t jump_openings(uint32_t walls, int32_t way) {
    static const uint8_t beside[9] = {0, 0050, 0, 0202, 0, 0202, 0, 0050, 0};
    return beside[way] & ~walls & jump_shift(walls, way);
}

TLRI_INLINE uint32_t jump_ways_on(const jump_search *search, tlri_place place, int32_t way,
                                  jump_form form) {
    uint32_t ahead = 1U << way;
    if (search->stride.diagonals > TLR_DIAGONALS_STRICT) return ahead;
    uint32_t openings = jump_openings(jump_walls_round(search, place, form), way);
    if (search->stride.diagonals == TLR_DIAGONALS_STRICT) {
        return openings ? jump_shift(openings, way) : ahead;
    }
    return ahead | (ahead & 0202 ? 0050 : openings);
}

TLRI_INLINE void jump_offer(const jump_search *search, jump_hit hit, uint32_t parent, int64_t cost,
                            jump_form form) {
    tlri_frontier *frontier = search->frontier;
    tlri_place place = jump_wrap_place(search, hit.x, hit.y, form);
    tlr_cell cell = (tlr_cell)(place.y * search->columns.count + place.x);
    uint32_t at = tlri_frontier_find(frontier, cell);
    tlri_jump_record *record = &frontier->records[at];
    if ((record->key >= frontier->stamp) & (record->cost <= cost)) return;
    *record = (tlri_jump_record){frontier->stamp | cell, cost};
    uint32_t index = (uint32_t)frontier->nodes.count++;
    frontier->nodes.items[index] =
        (tlri_jump_node){cost, cost + jump_estimate(search, place, form), hit.x, hit.y, parent, 0,
                         at,   jump_ways_on(search, place, hit.way, form)};
    tlri_frontier_push(frontier, index);
}

/* Where corners may be cut, a path leaves its line one cell before an opening, on a diagonal. */
static TLRI_NOINLINE void jump_cut_corners(const jump_search *search, jump_hit hit, uint32_t parent,
                                           int64_t cost) {
    const jump_form form = {false, true};
    tlri_place place = jump_wrap_place(search, hit.x, hit.y, form);
    if ((uint32_t)place.x >= (uint32_t)search->columns.count) return;
    if ((uint32_t)place.y >= (uint32_t)search->rows.count) return;
    uint32_t walls = jump_walls_round(search, place, form);
    if (!(walls >> JUMP_CENTRE & 1)) jump_offer(search, hit, parent, cost, form);
    uint32_t turns = jump_shift(jump_openings(walls, hit.way), hit.way);
    if (!turns) return;

    tlri_frontier *frontier = search->frontier;
    uint32_t bend = (uint32_t)frontier->nodes.count++;
    int32_t x = hit.x - (hit.way % 3 - 1), y = hit.y - (hit.way / 3 - 1);
    frontier->nodes.items[bend] = (tlri_jump_node){.x = x, .y = y, .parent = parent};
    for (; turns; turns &= turns - 1) {
        int32_t way = tlri_lowest_bit(turns);
        jump_hit beyond = {x + way % 3 - 1, y + way / 3 - 1, way};
        jump_offer(search, beyond, bend, cost + search->stride.slant, form);
    }
}

/* False when memory runs out. */
TLRI_INLINE bool jump_explore(jump_search *search, jump_hit *hits, jump_form form) {
    tlri_frontier *frontier = search->frontier;
    for (uint32_t index; (index = tlri_frontier_pop(frontier, search->best)) != 0;) {
        tlri_jump_node node = frontier->nodes.items[index];
        if ((frontier->records[node.record].cost < node.cost) | (node.estimate >= search->best)) {
            continue;
        }
        tlri_place at = jump_wrap_place(search, node.x, node.y, form);
        jump_hit *end = hits;
        for (uint32_t ways = node.ways; ways; ways &= ways - 1) {
            end = jump_follow(search, end, index, at, tlri_lowest_bit(ways), form);
        }
        size_t most = (size_t)(end - hits) * JUMP_NODES_PER_HIT;
        if (!tlri_frontier_reserve(frontier, search->allocator, most)) return false;
        for (const jump_hit *hit = hits; hit < end; hit++) {
            int64_t cost = node.cost + tlri_free_length(&search->stride, TLRI_ABS(hit->x - at.x),
                                                        TLRI_ABS(hit->y - at.y));
            if (search->stride.diagonals > TLR_DIAGONALS_STRICT) {
                jump_cut_corners(search, *hit, index, cost);
            } else {
                jump_offer(search, *hit, index, cost, form);
            }
        }
    }
    return true;
}

static bool jump_explore_scalar(jump_search *search, jump_hit *hits, bool wraps) {
    return wraps ? jump_explore(search, hits, (jump_form){false, true})
                 : jump_explore(search, hits, (jump_form){false, false});
}

#if TLRI_HAS_AVX2
static TLRI_AVX2 bool jump_explore_simd(jump_search *search, jump_hit *hits, bool wraps) {
    return wraps ? jump_explore(search, hits, (jump_form){true, true})
                 : jump_explore(search, hits, (jump_form){true, false});
}
#else
#define jump_explore_simd jump_explore_scalar
#endif

/* ---- The whole search ---- */

static bool jump_start(jump_search *search, tlri_place start) {
    const jump_form form = {false, true};
    tlri_frontier *frontier = search->frontier;
    int32_t span = TLRI_MAX(jump_gap(&search->columns, start.x, search->goal.x, form),
                            jump_gap(&search->rows, start.y, search->goal.y, form));
    search->reach = TLRI_MAX(JUMP_LEAST_REACH, TLRI_MIN(span, JUMP_MOST_REACH / 4) * 4);
    search->overshoot = TLRI_MIN(4 + span / 8, 32);
    tlri_frontier_begin(frontier, jump_estimate(search, start, form), search->stride.straight);
    if (!tlri_frontier_reserve(frontier, search->allocator, 1)) return false;
    jump_offer(search, (jump_hit){start.x, start.y, JUMP_CENTRE}, 0, 0, form);
    bool four = search->stride.diagonals == TLR_DIAGONALS_NONE;
    frontier->nodes.items[1].ways = four ? JUMP_STRAIGHT_WAYS : JUMP_QUADRANTS;
    return true;
}

static void jump_trace(const jump_search *search, tlri_legs *legs) {
    tlri_jump_node *nodes = search->frontier->nodes.items;
    nodes[search->last].next = 0;
    uint32_t index = search->last;
    for (; nodes[index].parent; index = nodes[index].parent)
        nodes[nodes[index].parent].next = index;
    for (; index; index = nodes[index].next) {
        const tlri_jump_node *node = &nodes[index];
        tlri_place from = jump_wrap_place(search, node->x, node->y, (jump_form){false, true});
        tlri_place to = search->goal;
        if (node->next) to = (tlri_place){nodes[node->next].x, nodes[node->next].y};
        tlri_legs_add(legs, (tlri_offset){to.x - from.x, to.y - from.y});
    }
}

/* The shorter way from one line to another. */
static int32_t jump_way_round(int32_t from, int32_t to, int32_t count, bool wraps) {
    int32_t gap = to - from;
    if (!wraps || TLRI_ABS(gap) <= count / 2) return gap;
    return gap < 0 ? gap + count : gap - count;
}

bool tlri_jump_applies(const tlri_rules *rules) {
    const tlr_surface_info *info = &rules->surface->info;
    /* Round fewer than three cells, no run is shorter than half the way. */
    return tlri_is_square_grid(rules->surface) && tlri_rules_uniform(rules) &&
           (!info->wraps_x || info->width >= 3) && (!info->wraps_y || info->height >= 3);
}

tlr_status tlri_jump_find(tlr_query *query, tlri_rules *rules, tlr_cell from, tlr_cell to,
                          tlri_route *route) {
    const tlr_surface_info *info = &rules->surface->info;
    tlr_coords start = tlri_coords(rules->surface, from), goal = tlri_coords(rules->surface, to);
    if (start.level != goal.level) return TLR_UNREACHABLE;
    tlri_stride stride = tlri_stride_of(&rules->gait);
    tlri_legs legs;
    tlri_legs_begin(&legs, route, rules, from);
    if (!rules->walls->count) {
        tlri_offset gap = {jump_way_round(start.x, goal.x, info->width, info->wraps_x),
                           jump_way_round(start.y, goal.y, info->height, info->wraps_y)};
        tlri_legs_add(&legs, gap);
        return tlri_legs_end(&legs, tlri_free_length(&stride, TLRI_ABS(gap.x), TLRI_ABS(gap.y)));
    }

    jump_scratch *scratch = tlri_query_scratch(query, &jump_scratch_kind);
    if (!scratch) return tlri_rules_out_of_memory(rules);
    const tlri_bitgrid *rows = &rules->walls->rows, *columns = &rules->walls->columns;
    jump_search search = {
        .rows = {tlri_bitgrid_row(rows, 0, start.level), rows->stride, info->height, info->wraps_y},
        .columns = {tlri_bitgrid_row(columns, 0, start.level), columns->stride, info->width,
                    info->wraps_x},
        .stride = stride,
        .goal = {goal.x, goal.y},
        .best = TLR_COST_INFINITE,
        .frontier = &scratch->frontier,
        .allocator = &query->allocator};
    bool wraps = info->wraps_x || info->wraps_y;
    if (!jump_start(&search, (tlri_place){start.x, start.y}) ||
        !(query->simd ? jump_explore_simd : jump_explore_scalar)(&search, scratch->hits, wraps)) {
        return tlri_rules_out_of_memory(rules);
    }
    if (!search.last) return TLR_UNREACHABLE;
    jump_trace(&search, &legs);
    return tlri_legs_end(&legs, search.best);
}
