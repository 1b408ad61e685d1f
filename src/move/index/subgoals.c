#include "move/index/subgoals.h"

bool tlri_subgoals_apply(const tlri_rules *rules) {
    return tlri_is_square_grid(rules->surface) && !(rules->extras & ~(uint32_t)TLRI_EXTRA_LINKS) &&
           rules->factors.least == rules->factors.most;
}

/* ---- Looking round from a cell ---- */

typedef struct lookout {
    const uint8_t *rows, *columns, *walls; /* line 0 of the level */
    ptrdiff_t row_stride, column_stride;
    int32_t width, height;
    tlri_stride stride;
    tlri_place origin;
    tlr_cell first_cell; /* of the level */
} lookout;

TLRI_INLINE lookout lookout_at(const tlri_subgoals *subgoals, tlr_coords at) {
    const tlri_bitgrid *rows = &subgoals->rows;
    return (lookout){tlri_bitgrid_row(rows, 0, at.level),
                     tlri_bitgrid_row(&subgoals->columns, 0, at.level),
                     tlri_bitgrid_row(&subgoals->walls, 0, at.level),
                     rows->stride,
                     subgoals->columns.stride,
                     rows->width,
                     rows->height,
                     subgoals->stride,
                     {at.x, at.y},
                     (tlr_cell)(at.level * rows->height * rows->width)};
}

TLRI_INLINE bool is_wall(const lookout *look, int32_t x, int32_t y) {
    return tlri_row_bit(look->walls + y * look->row_stride, x);
}

TLRI_INLINE bool is_stop(const lookout *look, int32_t x, int32_t y) {
    return tlri_row_bit(look->rows + y * look->row_stride, x);
}

/* How many steps along a row or a column lead to the first stop, or else more than `most`. */
TLRI_INLINE int32_t steps_to_stop(const lookout *look, tlri_place at, int dx, int dy,
                                  int32_t most) {
    const uint8_t *line =
        dx ? look->rows + at.y * look->row_stride : look->columns + at.x * look->column_stride;
    int32_t from = dx ? at.x : at.y;
    for (int32_t steps = 1;; steps += 56) {
        if (dx + dy > 0) {
            uint64_t stops = tlri_row_bits(line, from + steps);
            if (stops) return steps + tlri_lowest_bit(stops);
        } else {
            int32_t next = from - steps;
            uint64_t stops = tlri_load_word(line + (next >> 3) - 7) << (~next & 7);
            if (stops) return steps + 63 - tlri_highest_bit(stops);
        }
        if (steps + 56 > most) return steps + 56;
    }
}

TLRI_INLINE tlri_sighting sighting_of(const lookout *look, int32_t x, int32_t y) {
    return (tlri_sighting){
        tlri_free_length(&look->stride, TLRI_ABS(x - look->origin.x), TLRI_ABS(y - look->origin.y)),
        look->first_cell + (tlr_cell)(y * look->width + x)};
}

/* Notes a subgoal within `*clear` steps, which it cuts to the cells before the stop. */
TLRI_INLINE tlri_sighting *look_along(const lookout *look, tlri_sighting *next, tlri_place at,
                                      int dx, int dy, int32_t *clear) {
    int32_t steps = steps_to_stop(look, at, dx, dy, *clear);
    if (steps > *clear) return next;
    *clear = steps - 1;
    int32_t x = at.x + dx * steps, y = at.y + dy * steps;
    *next = sighting_of(look, x, y);
    return next + !is_wall(look, x, y);
}

TLRI_INLINE bool may_cross_corner(const lookout *look, tlri_place at, int dx, int dy) {
    return !(is_wall(look, at.x + dx, at.y) | is_wall(look, at.x, at.y + dy));
}

TLRI_INLINE tlri_sighting *look_across(const lookout *look, tlri_sighting *next, int dx, int dy,
                                       int32_t in_row, int32_t in_column) {
    for (tlri_place at = look->origin; may_cross_corner(look, at, dx, dy);) {
        at.x += dx, at.y += dy;
        if (is_stop(look, at.x, at.y)) {
            *next = sighting_of(look, at.x, at.y);
            return next + !is_wall(look, at.x, at.y);
        }
        next = look_along(look, next, at, dx, 0, &in_row);
        next = look_along(look, next, at, 0, dy, &in_column);
    }
    return next;
}

/* With four directions: the rows of the `count` clear cells above or below. */
TLRI_INLINE tlri_sighting *look_beside(const lookout *look, tlri_sighting *next, int dy,
                                       int32_t count, int32_t left, int32_t right) {
    for (tlri_place at = look->origin; count > 0; count--) {
        at.y += dy;
        next = look_along(look, next, at, -1, 0, &left);
        next = look_along(look, next, at, 1, 0, &right);
    }
    return next;
}

bool tlri_subgoals_round(const tlri_subgoals *subgoals, const tlri_rules *rules, tlr_coords at,
                         tlri_sightings *found) {
    const lookout look = lookout_at(subgoals, at);
    /* Each sighting shortens the scans of its octant, and each scan has a line to itself. */
    size_t most = 8 * (size_t)TLRI_MIN(look.width, look.height) + 16;
    if (!TLRI_RESERVE(rules->allocator, found, most)) return false;
    int32_t left = INT32_MAX, right = INT32_MAX, up = INT32_MAX, down = INT32_MAX;
    tlri_sighting *next = found->items;
    next = look_along(&look, next, look.origin, -1, 0, &left);
    next = look_along(&look, next, look.origin, 1, 0, &right);
    next = look_along(&look, next, look.origin, 0, -1, &up);
    next = look_along(&look, next, look.origin, 0, 1, &down);
    if (look.stride.diagonals == TLR_DIAGONALS_NONE) {
        next = look_beside(&look, next, -1, up, left, right);
        next = look_beside(&look, next, 1, down, left, right);
    } else {
        next = look_across(&look, next, -1, -1, left, up);
        next = look_across(&look, next, 1, -1, right, up);
        next = look_across(&look, next, -1, 1, left, down);
        next = look_across(&look, next, 1, 1, right, down);
    }
    found->count = (size_t)(next - found->items);
    return true;
}

bool tlri_subgoals_clear_between(const tlri_subgoals *subgoals, tlr_coords from, tlr_coords to) {
    if (from.level != to.level) return false;
    const lookout look = lookout_at(subgoals, from);
    int dx = to.x < from.x ? -1 : 1, dy = to.y < from.y ? -1 : 1;
    bool diagonal = look.stride.diagonals != TLR_DIAGONALS_NONE;
    tlri_place at = look.origin;
    while (at.x != to.x && at.y != to.y) {
        if (diagonal && !may_cross_corner(&look, at, dx, dy)) return false;
        at.x += diagonal * dx, at.y += dy;
        if (is_stop(&look, at.x, at.y)) return at.x == to.x && at.y == to.y;
    }
    int32_t rest = (to.x - at.x) * dx + (to.y - at.y) * dy;
    return (at.y == to.y ? steps_to_stop(&look, at, dx, 0, rest)
                         : steps_to_stop(&look, at, 0, dy, rest)) >= rest;
}

/* ---- The graph ---- */

/* Whether a wall lies between two open sides, or the rule allows a step that cuts a corner. */
static bool is_outer_corner(const uint8_t *row, ptrdiff_t stride, int32_t x, tlr_diagonals rule) {
    uint32_t exits = tlri_grid_exits(row, stride, x, TLR_DIAGONALS_STRICT);
    uint32_t upright = exits & 0202, level = exits & 0050;
    uint32_t between = (upright << 1 | upright >> 1) & (level << 3 | level >> 3);
    return (between & ~exits) || (tlri_grid_exits(row, stride, x, rule) & ~exits);
}

static bool is_subgoal(const tlri_subgoals *subgoals, const tlri_rules *rules, tlr_cell cell) {
    const tlr_surface_info *info = &rules->surface->info;
    const tlri_bitgrid *walls = &subgoals->walls;
    tlr_coords at = tlri_coords(rules->surface, cell);
    return is_outer_corner(tlri_bitgrid_row(walls, at.y, at.level), walls->stride, at.x,
                           subgoals->stride.diagonals) ||
           (info->wraps_x && (at.x == 0 || at.x == info->width - 1)) ||
           (info->wraps_y && (at.y == 0 || at.y == info->height - 1)) ||
           tlri_first_link(rules->world, cell, TLRI_OUT) ||
           tlri_first_link(rules->world, cell, TLRI_IN);
}

static bool create_grids(tlri_subgoals *subgoals, const tlri_rules *rules) {
    const tlr_surface_info *info = &rules->surface->info;
    const tlr_allocator *allocator = rules->allocator;
    if (!tlri_bitgrid_create(&subgoals->walls, allocator, info->width, info->height,
                             info->levels) ||
        !tlri_bitgrid_create(&subgoals->rows, allocator, info->width, info->height, info->levels) ||
        !tlri_bitgrid_create(&subgoals->columns, allocator, info->height, info->width,
                             info->levels)) {
        return false;
    }
    if (rules->walls->cells) {
        tlri_bitgrid_fill(&subgoals->walls, rules->walls->cells);
        tlri_bitgrid_fill(&subgoals->rows, rules->walls->cells);
    }
    return true;
}

static void join_subgoals(const tlri_subgoals *subgoals, tlri_graph *graph, tlri_rules *rules) {
    tlri_moves moves = {0};
    tlri_sightings found = {0};
    for (size_t node = 0; node < graph->cells.count && rules->status >= 0; node++) {
        tlri_graph_add_steps(graph, rules, &moves);
        tlr_coords at = tlri_coords(rules->surface, graph->cells.items[node]);
        if (!tlri_subgoals_round(subgoals, rules, at, &found)) tlri_rules_out_of_memory(rules);
        for (size_t i = 0; i < found.count; i++) {
            int64_t length =
                TLRI_MIN(found.items[i].length, TLR_MAX_COST / rules->factors.least + 1);
            tlri_graph_add_edge(graph, rules, *tlri_map_find(&graph->nodes, found.items[i].cell),
                                length * rules->factors.least);
        }
    }
    tlri_free(rules->allocator, moves.items);
    tlri_free(rules->allocator, found.items);
}

void tlri_subgoals_create(tlri_subgoals *subgoals, tlri_graph *graph, tlri_rules *rules) {
    subgoals->stride = tlri_stride_of(&rules->gait);
    if (!create_grids(subgoals, rules)) tlri_rules_out_of_memory(rules);
    for (tlr_cell cell = 0; cell < rules->world->cell_count && rules->status >= 0; cell++) {
        if (tlri_in_walls(rules->walls, cell) || !is_subgoal(subgoals, rules, cell)) continue;
        tlr_coords at = tlri_coords(rules->surface, cell);
        tlri_bitgrid_flip(&subgoals->rows, at.x, at.y, at.level);
        tlri_graph_add_node(graph, rules, cell);
    }
    if (rules->status < 0) return;
    tlri_bitgrid_transpose(&subgoals->columns, &subgoals->rows);
    join_subgoals(subgoals, graph, rules);
    tlri_graph_finish(graph, rules, rules->factors.least);
}

void tlri_subgoals_release(tlri_subgoals *subgoals, const tlr_allocator *allocator) {
    tlri_bitgrid_destroy(&subgoals->walls, allocator);
    tlri_bitgrid_destroy(&subgoals->rows, allocator);
    tlri_bitgrid_destroy(&subgoals->columns, allocator);
}
