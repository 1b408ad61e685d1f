/*
 * Flow fields: for each cell, the next cell downhill on a field. The step is the steepest one,
 * which falls furthest for its cost. On a distance map that is a step of a cheapest path, since
 * such a step falls by exactly its cost and any other by less. straighten/tie_break.c chooses among
 * equally steep steps.
 *
 * A step is worked out from the values when it is asked for, under the rules of that question. So
 * it avoids units and walls that the field's search never knew of, and a unit that has no step left
 * is either at a minimum or blocked.
 */
#include "move/field/field_search.h"
#include "move/field/relaxation.h"
#include "move/rules/plain_cells.h"
#include "move/straighten/tie_break.h"

/* The best step found so far, which falls by `drop` for its `cost`. */
typedef struct descent {
    tlr_cell cell;
    tlr_cost drop, cost;
    uint32_t ties; /* the directions of the steps that are just as steep */
} descent;

/* Positive for a step that is steeper than the best so far, and 0 for one that is as steep. */
static int compare_slope(tlr_cost drop, tlr_cost cost, const descent *best) {
    /* On distances a step of a cheapest path falls by just its cost, and any other by less. */
    if (best->drop == best->cost) return (drop > cost) - (drop < cost);
    if (best->drop < best->cost && drop >= cost) return 1;
    return tlri_compare_products(drop, best->cost, best->drop, cost);
}

static void list_downhill_steps(tlri_field_search *search, const tlr_field *field, tlr_cell cell) {
    tlri_list_successors(&search->rules, cell, field->outward ? TLRI_IN : TLRI_OUT,
                         &search->successors);
}

/* What the unit pays to turn from its `start_facing` into a step, on a walk to the sources. */
static tlr_cost first_turn_cost(const tlri_rules *rules, const tlr_field *field, tlr_cell cell,
                                uint32_t out) {
    if (rules->options.start_facing == TLR_ANY_FACING || field->outward) return 0;
    tlri_heading heading = {
        .back = tlri_direction_of_facing(rules, cell, rules->options.start_facing, true)};
    int32_t veer;
    return tlri_cost_of_turning(rules, cell, heading, out, &veer);
}

static bool has_lower_neighbour(const tlri_rules *rules, const tlr_field *field, tlr_cell cell) {
    uint32_t stride = rules->profile.diagonals == TLR_DIAGONALS_NONE ? 2 : 1;
    for (uint32_t out = 0; out < 2 * tlri_degree(rules->surface, cell); out += stride) {
        tlr_cell next = tlri_step_towards(rules->surface, cell, out).cell;
        if (next != TLR_NO_CELL &&
            tlri_value_at(&field->values, next) < tlri_value_at(&field->values, cell))
            return true;
    }
    return false;
}

TLRI_INLINE bool is_known_minimum(const tlr_field *field, tlr_cell cell) {
    return field->settled &&
           (!field->values.is_live[cell / TLRI_VALUE_PAGE] || tlri_bit(field->minima, cell));
}

/* Whether a step onto the cell would end the walk on an ally. */
static bool ends_walk_on_ally(tlri_rules *rules, const tlr_field *field, tlr_cell cell) {
    return tlri_is_on_ally(rules, cell) &&
           (field->settled ? is_known_minimum(field, cell)
                           : !has_lower_neighbour(rules, field, cell));
}

static descent steepest_descent(tlri_field_search *search, const tlr_field *field, tlr_cell cell) {
    descent best = {TLR_NO_CELL, 0, 1, 0};
    list_downhill_steps(search, field, cell);
    tlr_cost value = tlri_value_at(&field->values, cell);
    for (size_t i = 0; i < search->successors.count; i++) {
        tlri_successor move = search->successors.items[i];
        tlr_cost lower = tlri_value_at(&field->values, move.cell);
        if (lower >= value || ends_walk_on_ally(&search->rules, field, move.cell)) continue;
        tlr_cost drop = value - lower;
        move.cost += first_turn_cost(&search->rules, field, cell, move.out);
        int order = compare_slope(drop, move.cost, &best);
        if (order > 0) best = (descent){move.cell, drop, move.cost, 0};
        if (order >= 0) best.ties |= tlri_tie_bit(move.out);
    }
    return best;
}

/*
 * The common case, read from the bit rows: inside a grid of uniform cost, the steps that fall by
 * just their cost. Returns their directions, or 0 if there are none or another step is steeper.
 */
static uint32_t steepest_on_grid(const tlri_rules *rules, const tlr_field *field, tlr_cell cell,
                                 tlr_cell targets[8]) {
    static const uint8_t mask_bits[8] = {1, 2, 5, 8, 7, 6, 3, 0}; /* clockwise from north */
    const tlr_surface_info *info = &rules->surface->info;
    tlr_coords at = tlri_coords(rules->surface, cell);
    if (!at.x || !at.y || at.x == info->width - 1 || at.y == info->height - 1) return 0;
    const tlri_bitgrid *rows = &rules->walls->rows;
    uint32_t exits = rules->profile.diagonals == TLR_DIAGONALS_NONE ? 0252 : 0757;
    if (rules->walls->count)
        exits = tlri_grid_exits(tlri_bitgrid_row(rows, at.y, at.level), rows->stride, at.x,
                                rules->profile.diagonals);
    tlr_cost level[2] = {
        tlri_value_at(&field->values, cell) - rules->profile.straight * rules->factors.least,
        tlri_value_at(&field->values, cell) - rules->profile.diagonal * rules->factors.least};
    uint32_t ties = 0, steeper = 0;
    for (uint32_t direction = 0; direction < 8; direction++) {
        int32_t bit = mask_bits[direction];
        targets[direction] = cell + (tlr_cell)((bit / 3 - 1) * info->width + bit % 3 - 1);
        tlr_cost value = tlri_value_at(&field->values, targets[direction]);
        ties |= (exits >> bit & (value == level[direction % 2])) << direction;
        steeper |= exits >> bit & (value < level[direction % 2]);
    }
    return steeper ? 0 : ties;
}

static bool flows_by_bits(const tlri_rules *rules) {
    return tlri_is_uniform_rectangle(rules) && rules->options.start_facing == TLR_ANY_FACING &&
           !rules->options.allies;
}

/* Under these rules a whole flow is read from the bit rows too, and then mended near the edges. */
#define FLOW_MENDED_RULES                                                                          \
    (TLRI_RULE_EDGE_WALLS | TLRI_RULE_EDGE_COSTS | TLRI_RULE_ONE_WAY | TLRI_RULE_DOORS)

static bool flows_by_rows(const tlri_rules *rules) {
    if (rules->profile.size > 1) return flows_by_bits(rules);
    tlri_rules without_edges = *rules;
    without_edges.active &= ~(uint32_t)FLOW_MENDED_RULES;
    return flows_by_bits(&without_edges);
}

static tlr_cost value_of_field(const void *values, tlr_cell cell) {
    return tlri_value_at(values, cell);
}

/* The steepest step down that suits the look, or TLR_NO_CELL if no legal step leads down. */
static tlr_cell step_downhill(tlri_field_search *search, const tlr_field *field, tlr_cell cell,
                              tlri_probe_cache *cache) {
    const tlri_rules *rules = &search->rules;
    const tlri_paged_values *values = &field->values;
    bool is_whole =
        values->live_count == values->page_count || tlri_load_published(&values->filled);
    tlri_value_map map = {rules->surface, is_whole ? values->cells : NULL, value_of_field, values};
    tlr_look look = tlri_look_of(rules);
    if (flows_by_bits(rules)) {
        tlr_cell targets[8];
        uint32_t ties = steepest_on_grid(rules, field, cell, targets);
        if (ties) return targets[tlri_break_tie_cached(&map, cell, ties, look, cache)];
    }
    descent best = steepest_descent(search, field, cell);
    if (look == TLR_LOOK_ANY || !(best.ties & (best.ties - 1))) return best.cell;
    uint32_t direction = tlri_break_tie_cached(&map, cell, best.ties, look, cache);
    const tlri_successor *move = search->successors.items;
    while (move->out != direction) move++;
    return move->cell;
}

/* Lists a cell that has no value, with the unit's first step towards it. */
static void add_nearby_cell(tlri_field_search *search, tlr_cell cell, tlr_cell first_step) {
    if (tlri_unique_cells_has(&search->nearby, cell)) return;
    if (!TLRI_PUSH(search->rules.allocator, &search->first_steps, first_step) ||
        !tlri_unique_cells_add(&search->nearby, cell))
        tlri_rules_out_of_memory(&search->rules);
}

/*
 * A field that was filled round a unit has no value under it and, for a big unit, none on the cells
 * where it would overlap itself. A breadth-first search finds the fewest steps onto the field, and
 * of those the best last step. Each step of a unit thus brings it nearer to the field.
 */
static tlr_cell step_onto_field(tlri_field_search *search, const tlr_field *field, tlr_cell cell) {
    tlri_rules *rules = &search->rules;
    if (!tlri_unique_cells_begin(&search->nearby, rules->allocator, rules->surface)) {
        tlri_rules_out_of_memory(rules);
        return TLR_NO_CELL;
    }
    search->first_steps.count = 0;
    add_nearby_cell(search, cell, cell);
    tlr_cell best = TLR_NO_CELL;
    tlr_cost least = TLR_COST_INFINITE;
    uint32_t steps_left = rules->profile.size == 1 ? 1 : 2 * rules->profile.size;
    for (size_t index = 0; steps_left-- && best == TLR_NO_CELL;) {
        for (size_t end = search->nearby.cells.count; index < end && rules->status == TLR_OK;
             index++) {
            list_downhill_steps(search, field, search->nearby.cells.items[index]);
            for (size_t i = 0; i < search->successors.count; i++) {
                tlri_successor move = search->successors.items[i];
                tlr_cell first_step = index ? search->first_steps.items[index] : move.cell;
                tlr_cost value = tlri_value_at(&field->values, move.cell);
                if (value == TLR_COST_INFINITE) {
                    if (steps_left) add_nearby_cell(search, move.cell, first_step);
                } else if (value + move.cost < least) {
                    best = first_step, least = value + move.cost;
                }
            }
        }
    }
    return best;
}

/* Whether the unit's own body, as an occupied cell or an object, kept a search off its cell. */
static bool is_on_occupied_cell(const tlri_rules *rules, tlr_cell cell) {
    const tlr_cell_set *occupied = rules->options.occupied;
    if (cell != rules->start) return false;
    if (rules->active & TLRI_RULE_OWN_OBJECTS) return true;
    if (!occupied) return false;
    if (rules->profile.size == 1) return tlri_bit(occupied->words, cell);
    for (size_t i = 0; i < rules->own.cells.count; i++) {
        tlr_cell covered = rules->own.cells.items[i];
        if (tlri_bit(occupied->words, covered)) return true;
    }
    return false;
}

/*
 * Whether a cell with no legal step down is no true minimum. A settled field knows its minima. On
 * any other, either a unit or a callback is in the way, or an edit has shut the way to a lower
 * cell.
 */
static bool descent_is_blocked(tlri_field_search *search, const tlr_field *field, tlr_cell cell) {
    tlri_rules *rules = &search->rules;
    if (field->settled) return true;
    if (!tlr_field_is_current(field) && has_lower_neighbour(rules, field, cell)) return true;
    tlr_path_options given = rules->options;
    if (!given.occupied && !given.step_cost && !given.allies) return false;
    rules->options.occupied = rules->options.allies = NULL, rules->options.step_cost = NULL;
    tlri_rules_move_start(rules, rules->start);
    bool blocked = steepest_descent(search, field, cell).cell != TLR_NO_CELL;
    rules->options = given;
    tlri_rules_move_start(rules, rules->start);
    return blocked;
}

static bool may_meet_units(const tlri_rules *rules) {
    return rules->options.occupied || rules->options.allies ||
           rules->world->objects.blocked[TLRI_MOVE];
}

/* Lets a unit that attacks step onto each minimum beside it. Returns whether there is any. */
static bool attack_minima_beside(tlri_field_search *search, const tlr_field *field, tlr_cell cell) {
    tlri_rules *rules = &search->rules;
    tlri_unique_cells *covered = &search->nearby;
    tlr_cost value = tlri_value_at(&field->values, cell);
    bool any = false;
    for (uint32_t out = 0; out < 2 * tlri_degree(rules->surface, cell); out++) {
        tlr_cell next = tlri_step_towards(rules->surface, cell, out).cell;
        if (next == TLR_NO_CELL || tlri_value_at(&field->values, next) >= value ||
            !is_known_minimum(field, next))
            continue;
        any = true;
        if (tlri_footprint_find(covered, rules->allocator, rules->surface, rules->profile.size,
                                next)) {
            tlri_rules_attack(rules, covered->cells.items, covered->cells.count);
        } else {
            tlri_rules_out_of_memory(rules);
        }
    }
    return any;
}

/* Returns a status of tlr_field_step(), and sets `next` as the flow field has it. */
static tlr_status next_on_field(tlri_field_search *search, const tlr_field *field, tlr_cell cell,
                                tlri_probe_cache *cache, tlr_cell *next) {
    *next = TLR_NO_CELL;
    if (!tlri_can_stand(&search->rules, cell)) return TLR_UNREACHABLE;
    if (tlri_value_at(&field->values, cell) == TLR_COST_INFINITE) {
        if (is_on_occupied_cell(&search->rules, cell)) *next = step_onto_field(search, field, cell);
        return *next == TLR_NO_CELL ? TLR_UNREACHABLE : TLR_PARTIAL;
    }
    if (!is_known_minimum(field, cell)) {
        bool attacks = search->rules.options.attack && attack_minima_beside(search, field, cell);
        *next = step_downhill(search, field, cell, cache);
        if (attacks) tlri_rules_move_start(&search->rules, search->rules.start);
        if (*next != TLR_NO_CELL) return TLR_PARTIAL;
        if (descent_is_blocked(search, field, cell)) return TLR_BLOCKED;
    }
    *next = cell;
    return TLR_FOUND;
}

tlr_status tlr_field_step(tlr_query *query, const tlr_field *field, tlr_cell cell,
                          const tlr_path_options *rules, tlr_cell *next) {
    tlri_field_search *search = NULL;
    if (next) *next = TLR_NO_CELL;
    tlr_status status = tlri_field_search_open_filled(query, field, rules, cell, &search);
    if (status < 0) return status;
    status = tlri_check_cell(query->world, cell, "the unit's cell", &query->error);
    if (status < 0) return status;
    if (!next)
        return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT, "the place for the step is NULL");
    tlri_average_diagonals(&search->rules);
    tlr_cell found;
    status = next_on_field(search, field, cell, NULL, &found);
    if (search->rules.status < 0) return search->rules.status;
    *next = status == TLR_BLOCKED ? cell : found;
    return status;
}

/* Turns a mask of 3 by 3 bits into a mask of directions, clockwise from north. */
TLRI_INLINE uint32_t directions_of_steps(uint32_t steps) {
    return (steps >> 1 & 0x23) | (steps >> 3 & 0x14) | (steps >> 5 & 0x08) | (steps << 3 & 0x40) |
           (steps << 7 & 0x80);
}

/*
 * The flow of the inner cells of one row of a uniform rectangle, from the whole array of values.
 * It does the work of steepest_on_grid() with the comparisons of relaxation.h, and leaves each
 * cell that has no such step to next_on_field().
 */
TLRI_INLINE void flow_along_row(tlri_field_search *search, const tlr_field *field,
                                const tlri_value_grid *grid, tlr_cell first, tlr_cell *next,
                                tlri_steps_above_fn steps_above) {
    const tlri_rules *rules = &search->rules;
    tlr_diagonals diagonals = rules->profile.diagonals;
    const tlr_cost *values = grid->values;
    tlr_coords at = tlri_coords(rules->surface, first);
    const uint8_t *row =
        rules->walls->count ? tlri_bitgrid_row(&rules->walls->rows, at.y, at.level) : NULL;
    ptrdiff_t stride = rules->walls->rows.stride;
    int32_t width = grid->width;
    const int32_t offsets[8] = {-width, 1 - width, 1, width + 1, width, width - 1, -1, -width - 1};
    for (int32_t x = 1; x < width - 1; x++) {
        tlr_cell cell = first + (tlr_cell)x;
        tlr_cost value = values[cell];
        next[cell] = TLR_NO_CELL;
        if (value == TLR_COST_INFINITE || tlri_in_walls(rules->walls, cell)) continue;
        uint32_t exits = row ? tlri_grid_exits(row, stride, x, diagonals)
                         : diagonals == TLR_DIAGONALS_NONE ? 0252
                                                           : 0757;
        tlr_cost straight = value - grid->drops[0], diagonal = value - grid->drops[1];
        uint32_t ties = exits & 0757 & ~steps_above(values + cell, width, straight, diagonal);
        uint32_t steeper = ties & ~steps_above(values + cell, width, straight - 1, diagonal - 1);
        if (!ties || steeper || is_known_minimum(field, cell)) {
            next_on_field(search, field, cell, grid->cache, &next[cell]);
            continue;
        }
        ties = directions_of_steps(ties);
        uint32_t direction = ties & (ties - 1) ? tlri_break_tie_on_grid(grid, cell, x, at.y, ties)
                                               : (uint32_t)tlri_lowest_bit(ties);
        next[cell] = cell + (tlr_cell)offsets[direction];
    }
}

/* The flow of the cells from `first` up to `end`, under any rules. */
static void flow_by_rules(tlri_field_search *search, const tlr_field *field, tlr_cell first,
                          tlr_cell end, tlr_cell *next) {
    tlri_rules *rules = &search->rules;
    bool has_units = may_meet_units(rules);
    for (tlr_cell cell = first; cell < end; cell++) {
        next[cell] = TLR_NO_CELL;
        if (!has_units && tlri_value_at(&field->values, cell) == TLR_COST_INFINITE) continue;
        /* A unit is never in its own way. */
        bool occupied = has_units && !tlri_can_stop(rules, cell);
        if (occupied) tlri_rules_move_start(rules, cell);
        next_on_field(search, field, cell, &search->rays, &next[cell]);
        if (occupied) tlri_rules_move_start(rules, TLR_NO_CELL);
    }
}

/* Works out again the flow of those inner cells of a row that have an edge's rule near them. */
static void mend_flow_of_row(tlri_field_search *search, const tlr_field *field, tlr_cell first,
                             tlr_cell end, tlr_cell *next) {
    enum { RUN_CELLS = 14 };
    tlr_cell width = end - first;
    for (tlr_cell cell = first + 1; cell < end - 1; cell += RUN_CELLS) {
        uint32_t count = TLRI_MIN((uint32_t)RUN_CELLS, end - 1 - cell);
        tlri_cell_run run = {cell - 1 - width, count + 2, cell};
        for (int row = 0; row < 3; row++, run.first += width) {
            if (tlri_rules_are_absent(&search->rules, run, FLOW_MENDED_RULES)) continue;
            flow_by_rules(search, field, cell, cell + count, next);
            break;
        }
    }
}

TLRI_INLINE void flow_on_grid(tlri_field_search *search, const tlr_field *field, tlr_cell *next,
                              tlri_steps_above_fn steps_above) {
    const tlri_rules *rules = &search->rules;
    const tlr_surface_info *info = &rules->surface->info;
    tlri_value_grid grid = {tlri_whole_array(&field->values),
                            info->width,
                            info->height,
                            {rules->profile.straight * rules->factors.least,
                             rules->profile.diagonal * rules->factors.least},
                            tlri_look_of(rules),
                            &search->rays};
    for (tlr_cell first = 0, end; first < info->cell_count; first = end) {
        int32_t y = tlri_coords(rules->surface, first).y;
        end = first + (tlr_cell)info->width;
        if (y == 0 || y == info->height - 1) {
            flow_by_rules(search, field, first, end, next);
            continue;
        }
        flow_by_rules(search, field, first, first + 1, next);
        flow_along_row(search, field, &grid, first, next, steps_above);
        if (rules->active) mend_flow_of_row(search, field, first, end, next);
        flow_by_rules(search, field, end - 1, end, next);
    }
}

#if TLRI_HAS_VECTORS
TLRI_VECTOR_CODE static void flow_on_grid_simd(tlri_field_search *search, const tlr_field *field,
                                               tlr_cell *next) {
    flow_on_grid(search, field, next, tlri_steps_above_simd);
}
#endif

static void flow_on_uniform_rectangle(tlri_field_search *search, const tlr_field *field,
                                      tlr_cell *next) {
#if TLRI_HAS_VECTORS
    if (TLRI_USES_SIMD(search->query)) {
        flow_on_grid_simd(search, field, next);
        return;
    }
#endif
    flow_on_grid(search, field, next, tlri_steps_above);
}

tlr_status tlr_field_flow(tlr_query *query, const tlr_field *field, const tlr_path_options *rules,
                          tlr_cell *next) {
    tlri_field_search *search = NULL;
    tlr_status status = tlri_field_search_open_filled(query, field, rules, TLR_NO_CELL, &search);
    if (status < 0) return status;
    if (!next)
        return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT, "the place for the flow is NULL");
    tlri_average_diagonals(&search->rules);
    const tlri_rules *resolved = &search->rules;
    bool is_dense = field->values.live_count > field->values.page_count / 8;
    if (is_dense) tlri_whole_array(&field->values);
    memset(&search->rays, 0, sizeof search->rays);
    if (is_dense && flows_by_rows(resolved) && !may_meet_units(resolved)) {
        flow_on_uniform_rectangle(search, field, next);
    } else {
        flow_by_rules(search, field, 0, query->world->cell_count, next);
    }
    return resolved->status;
}
