/*
 * The legal steps of a unit, and their costs. `plain` is a constant at each use. It says that only
 * walls and costs matter, so that the compiler drops the code of every other rule.
 *
 *     cell   | side 0        A diagonal step from `cell` to `across` has two ways round the corner,
 *     -------+-------        one through each side. A way is open if the unit could walk it in two
 *     side 1 | across        straight steps. The rule for diagonals says how many must be open.
 *                            The step pays the tolls of the cheaper open way.
 */
#include "move/rules/edge_rules.h"
#include "move/rules/plain_cells.h"

#define DEAREST_STEP (TLR_MAX_COST + 1)

/* A cell whose steps are being listed. */
typedef struct step_origin {
    tlri_rules *rules;
    tlr_cell cell;
    tlri_step_direction way;
    uint32_t degree;
    tlri_place place; /* these two on a flat surface only */
    int32_t level;
} step_origin;

TLRI_INLINE step_origin origin_at(tlri_rules *rules, tlr_cell cell, tlri_step_direction way) {
    step_origin here = {rules, cell, way, tlri_degree(rules->surface, cell), {0, 0}, 0};
    if (rules->surface->info.flat) {
        tlr_coords at = tlri_coords(rules->surface, cell);
        here.place = (tlri_place){at.x, at.y};
        here.level = at.level;
    }
    return here;
}

static tlr_cost with_climb(const tlri_profile *profile, int32_t rise, tlr_cost cost) {
    if (!tlri_may_climb(profile, rise)) return TLR_COST_INFINITE;
    if (rise <= 0 || !profile->climb_cost) return cost;
    return rise > (DEAREST_STEP - cost) / profile->climb_cost ? DEAREST_STEP
                                                              : cost + rise * profile->climb_cost;
}

TLRI_INLINE tlr_cost with_callback(tlri_rules *rules, tlr_cell from, tlr_cell to, tlr_cost usual) {
    if (!rules->options.step_cost || usual == TLR_COST_INFINITE || !tlri_is_explored(rules, from) ||
        !tlri_is_explored(rules, to)) {
        return usual;
    }
    tlr_cost cost = rules->options.step_cost(rules->options.context, from, to, usual);
    if (cost == TLR_COST_INFINITE) return cost;
    if (cost > 0 && cost >= tlri_least_share_of(rules, usual)) return TLRI_MIN(cost, DEAREST_STEP);
    if (rules->status == TLR_OK) {
        rules->status = TLRI_FAIL(
            rules->error, TLR_ERROR_ARGUMENT,
            "the callback gave the step from cell %u to %u a cost of %lld, %s", (unsigned)from,
            (unsigned)to, (long long)cost,
            cost > 0 ? "less than least_share promised" : "but a cost must be above zero");
    }
    return TLR_COST_INFINITE;
}

TLRI_INLINE int64_t length_towards(const tlri_profile *profile, uint32_t out) {
    return out % 2 ? profile->diagonal : profile->straight;
}

TLRI_INLINE tlr_cost with_doors(tlri_rules *rules, tlr_cell from, tlr_cell to, uint32_t out,
                                tlr_cost cost) {
    if (!rules->reads_doors) return cost;
    return TLRI_MIN(cost + tlri_doors_of_step(rules, from, to, out, NULL).cost, DEAREST_STEP);
}

/*
 * The cost of a step between cells where the unit can stand, with no edge wall between them that
 * the unit cannot open. `out` is its direction, and `corner_toll` is that of its way round a
 * corner.
 */
static tlr_cost price_walk(tlri_rules *rules, tlr_cell from, tlr_cell to, uint32_t out,
                           tlr_cost corner_toll) {
    if (rules->sweeps_edges && !tlri_big_unit_may_step(rules, from, to)) return TLR_COST_INFINITE;
    tlri_ground entered = tlri_ground_under(rules, to);
    if (entered.in_port && tlri_ground_under(rules, from).in_port) return TLR_COST_INFINITE;
    int64_t length = length_towards(&rules->profile, out);
    tlr_cost cost = length * entered.factor;
    if (rules->reads_edges) {
        tlri_edge_effects crossing = tlri_effects_between(rules, from, to);
        if (crossing.barred) return TLR_COST_INFINITE;
        cost =
            (crossing.road ? length * crossing.road : cost) + TLRI_MAX(crossing.toll, corner_toll);
    }
    cost = with_doors(rules, from, to, out, cost);
    if (entered.explored && tlri_reads_elevation(&rules->profile)) {
        tlri_ground left = tlri_ground_under(rules, from);
        if (left.explored)
            cost = with_climb(&rules->profile, entered.elevation - left.elevation, cost);
    }
    return with_callback(rules, from, to, cost);
}

static tlr_cost price_link(tlri_rules *rules, const tlri_link *link) {
    tlr_cell from = link->ends[0], to = link->ends[1];
    tlr_cost cost = tlri_link_cost(rules, link, tlri_ground_under(rules, to).factor);
    return with_callback(rules, from, to, with_doors(rules, from, to, TLRI_BY_LINK, cost));
}

TLRI_INLINE tlr_cost price_step(const step_origin *here, const tlri_successor *move,
                                tlr_cost corner_toll, bool plain) {
    tlri_rules *rules = here->rules;
    bool outward = here->way == TLRI_OUT;
    tlr_cell from = outward ? here->cell : move->cell, to = outward ? move->cell : here->cell;
    return plain ? length_towards(&rules->profile, move->out) * tlri_entry_factor(rules, to)
                 : price_walk(rules, from, to, outward ? move->out : move->back, corner_toll);
}

TLRI_INLINE bool stands_on(tlri_rules *rules, tlr_cell cell, bool plain) {
    return plain ? !tlri_in_walls(rules->walls, cell) : tlri_can_stand(rules, cell);
}

TLRI_INLINE tlri_successor straight_successor(const step_origin *here, uint32_t slot, bool plain) {
    tlri_rules *rules = here->rules;
    const tlr_surface *surface = rules->surface;
    tlr_step step;
    if (surface->info.flat) {
        step.cell = tlri_cell_at(surface, tlri_lattice_move(&surface->lattice, here->place, slot),
                                 here->level);
        step.back = tlri_kind_at(&surface->lattice, here->place)->back[slot];
    } else {
        step = tlri_step(surface, here->cell, slot);
    }
    tlri_successor move = {TLR_COST_INFINITE, step.cell, (uint16_t)(2 * slot),
                           (uint16_t)(2 * step.back)};
    if (step.cell != TLR_NO_CELL && stands_on(rules, step.cell, plain) &&
        (plain || !tlri_edge_bars(rules, here->cell, slot, step.cell))) {
        move.cost = price_step(here, &move, 0, plain);
    }
    return move;
}

/* tlri_find_diagonal(), but with no division on a flat surface. */
TLRI_INLINE bool corner_after(const step_origin *here, uint32_t slot, tlri_diagonal *corner) {
    const tlr_surface *surface = here->rules->surface;
    if (!surface->info.flat) return tlri_find_diagonal(surface, here->cell, slot, corner);
    const tlri_lattice *lattice = &surface->lattice;
    uint32_t next = (slot + 1) % 4;
    tlri_place side = tlri_lattice_move(lattice, here->place, slot);
    *corner = (tlri_diagonal){
        {tlri_cell_at(surface, tlri_lattice_move(lattice, side, next), here->level),
         (uint8_t)((slot + 2) % 4), false},
        {tlri_cell_at(surface, side, here->level),
         tlri_cell_at(surface, tlri_lattice_move(lattice, here->place, next), here->level)},
        {next, slot}};
    return corner->across.cell != TLR_NO_CELL && corner->side[0] != TLR_NO_CELL &&
           corner->side[1] != TLR_NO_CELL;
}

/* Whether the unit could make both straight steps between the cell and `across` through `side`. */
static bool may_walk_round(const step_origin *here, tlr_cell side, tlr_cell across) {
    tlri_rules *rules = here->rules;
    tlr_cell from = here->way == TLRI_OUT ? here->cell : across;
    tlr_cell to = here->way == TLRI_OUT ? across : here->cell;
    return price_walk(rules, from, side, TLRI_PAST_NO_DOOR, 0) != TLR_COST_INFINITE &&
           price_walk(rules, side, to, TLRI_PAST_NO_DOOR, 0) != TLR_COST_INFINITE;
}

/* Whether the way round the corner through one of its side cells lets a diagonal step by. */
TLRI_INLINE bool way_round_is_open(const step_origin *here, uint32_t slot,
                                   const tlri_diagonal *corner, uint32_t which, bool plain) {
    tlri_rules *rules = here->rules;
    tlr_cell side = corner->side[which];
    if (!plain && (tlri_edge_shut(rules, here->cell, (slot + which) % here->degree, side) ||
                   tlri_edge_shut(rules, side, corner->onward[which], corner->across.cell))) {
        return false;
    }
    if (rules->profile.diagonals == TLR_DIAGONALS_ALWAYS) return true;
    return (stands_on(rules, side, plain) || (!plain && tlri_slips_past_units(rules) &&
                                              tlri_can_stand_without_units(rules, side))) &&
           (plain || !rules->refuses_steps || may_walk_round(here, side, corner->across.cell));
}

/* The tolls on a way that is otherwise open. A one-way edge or a shut door in `side` shuts it. */
static tlr_cost toll_through_side(const step_origin *here, tlr_cell side, tlr_cell across) {
    tlri_rules *rules = here->rules;
    tlr_cell from = here->way == TLRI_OUT ? here->cell : across;
    tlr_cell to = here->way == TLRI_OUT ? across : here->cell;
    if (rules->reads_doors && rules->profile.diagonals != TLR_DIAGONALS_ALWAYS &&
        tlri_doors_of_step(rules, from, side, TLRI_PAST_NO_DOOR, NULL).count)
        return TLR_COST_INFINITE;
    if (!rules->reads_edges) return 0;
    tlri_edge_effects first = tlri_effects_between(rules, from, side);
    tlri_edge_effects second = tlri_effects_between(rules, side, to);
    return first.barred || second.barred ? TLR_COST_INFINITE : first.toll + second.toll;
}

TLRI_INLINE tlr_cost toll_of_way_round(const step_origin *here, uint32_t slot,
                                       const tlri_diagonal *corner, uint32_t which, bool plain) {
    if (!way_round_is_open(here, slot, corner, which, plain)) return TLR_COST_INFINITE;
    if (plain || !tlri_has_edge_rules(here->rules)) return 0;
    return toll_through_side(here, corner->side[which], corner->across.cell);
}

/* The toll for crossing a corner, which is TLR_COST_INFINITE if too few ways round it are open. */
TLRI_INLINE tlr_cost toll_of_corner(const step_origin *here, uint32_t slot,
                                    const tlri_diagonal *corner, bool plain) {
    bool strict = here->rules->profile.diagonals == TLR_DIAGONALS_STRICT;
    tlr_cost first = toll_of_way_round(here, slot, corner, 0, plain);
    if (first == (strict ? TLR_COST_INFINITE : 0)) return first;
    tlr_cost second = toll_of_way_round(here, slot, corner, 1, plain);
    return strict && second == TLR_COST_INFINITE ? second : TLRI_MIN(first, second);
}

TLRI_INLINE tlri_successor diagonal_successor(const step_origin *here, uint32_t slot, bool plain) {
    tlri_rules *rules = here->rules;
    tlri_successor move = {TLR_COST_INFINITE, TLR_NO_CELL, (uint16_t)(2 * slot + 1), 0};
    tlri_diagonal corner;
    if (!corner_after(here, slot, &corner) || !stands_on(rules, corner.across.cell, plain))
        return move;
    move.cell = corner.across.cell;
    move.back = (uint16_t)(2 * corner.across.back + 1);
    tlr_cost toll = toll_of_corner(here, slot, &corner, plain);
    if (toll != TLR_COST_INFINITE) move.cost = price_step(here, &move, toll, plain);
    return move;
}

TLRI_INLINE void list_steps(const step_origin *here, tlri_successors *successors, bool plain) {
    tlri_successor *next = successors->items;
    for (uint32_t slot = 0; slot < here->degree; slot++) {
        *next = straight_successor(here, slot, plain);
        next += next->cost != TLR_COST_INFINITE;
    }
    if (here->rules->profile.diagonals != TLR_DIAGONALS_NONE) {
        for (uint32_t slot = 0; slot < here->degree; slot++) {
            *next = diagonal_successor(here, slot, plain);
            next += next->cost != TLR_COST_INFINITE;
        }
    }
    successors->count = (size_t)(next - successors->items);
}

/* Whether apply_edge_costs() can take care of the roads and tolls around a cell. */
TLRI_INLINE bool reprices_by_edges(const tlri_rules *rules) {
    return rules->reads_edges && rules->profile.size == 1 && !rules->options.step_cost;
}

/*
 * Whether the cell lies inside a square grid, with only walls and costs around it, and either a
 * callback or the costs of edges.
 */
TLRI_INLINE bool is_plain_inside_grid(const step_origin *here) {
    const tlri_rules *rules = here->rules;
    const tlr_surface_info *info = &rules->surface->info;
    if (!tlri_is_square_grid(rules->surface) || !here->place.x || !here->place.y ||
        here->place.x == info->width - 1 || here->place.y == info->height - 1)
        return false;
    if (tlri_steps_are_plain(rules)) return true;
    if (rules->profile.size == 1 && rules->active == TLRI_RULE_CALLBACK) return true;
    if (rules->profile.size > 1 && !tlri_has_plain_cells(rules)) return false;
    tlri_cell_run run = {here->cell - 1 - (tlr_cell)info->width, 3, here->cell};
    uint32_t applied = reprices_by_edges(rules) ? TLRI_RULE_EDGE_COSTS : TLRI_RULE_CALLBACK;
    for (int row = 0; row < 3; row++, run.first += (tlr_cell)info->width) {
        if (!tlri_rules_are_absent(rules, run, TLRI_ALL_RULES & ~applied)) return false;
    }
    return true;
}

/* list_steps() for such a cell, from the bit rows of walls. */
static void list_steps_on_grid(const step_origin *here, tlri_successors *successors) {
    static const uint8_t directions[8] = {0, 2, 4, 6, 1, 3, 5, 7},
                         bits[8] = {1, 5, 7, 3, 2, 8, 6, 0};
    const tlri_rules *rules = here->rules;
    const tlri_bitgrid *rows = &rules->walls->rows;
    uint32_t exits = rules->profile.diagonals == TLR_DIAGONALS_NONE ? 0252 : 0757;
    if (rules->walls->count) {
        exits = tlri_grid_exits(tlri_bitgrid_row(rows, here->place.y, here->level), rows->stride,
                                here->place.x, rules->profile.diagonals);
    }
    bool varies = here->way == TLRI_OUT && rules->factors.least != rules->factors.most;
    int32_t factor = rules->factors.least;
    if (here->way == TLRI_IN) factor = tlri_entry_factor(rules, here->cell);
    tlri_successor *next = successors->items;
    TLRI_UNROLL(8)
    for (int i = 0; i < 8; i++) {
        tlr_cell cell = here->cell + (tlr_cell)((bits[i] / 3 - 1) * rules->surface->info.width +
                                                bits[i] % 3 - 1);
        int64_t length = i < 4 ? rules->profile.straight : rules->profile.diagonal;
        *next = (tlri_successor){length * (varies ? tlri_entry_factor(rules, cell) : factor), cell,
                                 directions[i], (uint16_t)((directions[i] + 4) % 8)};
        next += exits >> bits[i] & 1;
    }
    successors->count = (size_t)(next - successors->items);
}

/* Asks the callback about the straight step between `near` and `far`, in the search's direction. */
static bool callback_allows(const step_origin *here, tlr_cell near, tlr_cell far) {
    tlri_rules *rules = here->rules;
    tlr_cell from = here->way == TLRI_OUT ? near : far, to = here->way == TLRI_OUT ? far : near;
    tlr_cost usual = rules->profile.straight * tlri_entry_factor(rules, to);
    return with_callback(rules, from, to, usual) != TLR_COST_INFINITE;
}

/* `sides` holds the cells that straight steps reach, by slot, and TLR_NO_CELL for the others. */
static bool callback_opens_corner(const step_origin *here, const tlr_cell sides[4],
                                  const tlri_successor *move) {
    tlr_diagonals rule = here->rules->profile.diagonals;
    if (rule == TLR_DIAGONALS_ALWAYS) return true;
    tlr_cell first = sides[move->out / 2], second = sides[(move->out / 2 + 1) % 4];
    bool open = first != TLR_NO_CELL && callback_allows(here, first, move->cell);
    if (open != (rule == TLR_DIAGONALS_STRICT)) return open;
    return second != TLR_NO_CELL && callback_allows(here, second, move->cell);
}

/* Reprices the steps of list_steps_on_grid(), in which the straight ones come first. */
static void apply_callback(const step_origin *here, tlri_successors *successors) {
    tlr_cell sides[4] = {TLR_NO_CELL, TLR_NO_CELL, TLR_NO_CELL, TLR_NO_CELL};
    size_t kept = 0;
    for (size_t i = 0; i < successors->count; i++) {
        tlri_successor move = successors->items[i];
        if (move.out % 2 && !callback_opens_corner(here, sides, &move)) continue;
        move.cost = here->way == TLRI_OUT
                        ? with_callback(here->rules, here->cell, move.cell, move.cost)
                        : with_callback(here->rules, move.cell, here->cell, move.cost);
        if (move.cost == TLR_COST_INFINITE) continue;
        if (move.out % 2 == 0) sides[move.out / 2] = move.cell;
        successors->items[kept++] = move;
    }
    successors->count = kept;
}

/* The toll of an edge. If the edge is one-way, it sets `one_way`. */
TLRI_INLINE int32_t toll_of_edge(const tlri_edge_entry *edge, bool *one_way) {
    *one_way |= edge->no_exit | edge->no_entry;
    return edge->toll;
}

/*
 * Reprices the steps of list_steps_on_grid() by their roads and tolls, which are the same both
 * ways. Returns false if a one-way edge is near, which it leaves to list_steps().
 */
static bool apply_edge_costs(const step_origin *here, tlri_successors *successors) {
    const tlri_rules *rules = here->rules;
    const tlr_world *world = rules->world;
    const tlr_cell width = (tlr_cell)rules->surface->info.width, cell = here->cell;
    const tlr_cell sides[4] = {cell - width, cell + 1, cell + width, cell - 1};
    bool marked = tlri_has_edges(world, cell), one_way = false;
    uint32_t open = rules->profile.diagonals == TLR_DIAGONALS_ALWAYS ? 15 : 0;
    for (size_t i = 0; i < successors->count; i++) {
        tlri_successor *move = &successors->items[i];
        if (move->out % 2 == 0) open |= 1U << move->out / 2;
        if (!marked && !tlri_has_edges(world, move->cell)) continue;
        const tlri_edge_entry *edge = tlri_edge_between(world, cell, move->cell);
        int32_t toll = toll_of_edge(edge, &one_way), way_round = move->out % 2 ? INT32_MAX : 0;
        for (uint32_t turn = 0; move->out % 2 && turn < 2; turn++) {
            uint32_t slot = (move->out / 2 + turn) % 4;
            if (!(open >> slot & 1)) continue;
            int32_t first = toll_of_edge(tlri_edge_between(world, cell, sides[slot]), &one_way);
            int32_t second =
                toll_of_edge(tlri_edge_between(world, move->cell, sides[slot]), &one_way);
            way_round = TLRI_MIN(way_round, first + second);
        }
        if (edge->road && !rules->profile.ignores_roads)
            move->cost = length_towards(&rules->profile, move->out) * edge->road;
        if (!rules->profile.ignores_tolls)
            move->cost += (tlr_cost)TLRI_MAX(toll, way_round) * TLRI_STRAIGHT;
    }
    return !one_way;
}

/* A link shows from the cell that it leaves. */
static void list_links(const step_origin *here, tlri_successors *successors) {
    tlri_rules *rules = here->rules;
    for (const tlri_link *link = tlri_first_link(rules->world, here->cell, here->way); link;
         link = tlri_next_link(rules->world, link, here->way)) {
        tlr_cell other = link->ends[here->way == TLRI_OUT];
        if (!tlri_is_explored(rules, link->ends[0]) || !tlri_can_stand(rules, other)) continue;
        tlri_successor move = {price_link(rules, link), other, TLRI_BY_LINK, TLRI_BY_LINK};
        if (move.cost != TLR_COST_INFINITE && !TLRI_PUSH(rules->allocator, successors, move)) {
            tlri_rules_out_of_memory(rules);
        }
    }
}

/* Lowers the diagonal steps into dear ground to the bound that diagonals.h describes. */
static TLRI_NOINLINE void bound_diagonal_steps(const step_origin *here, tlri_successors *steps) {
    tlri_profile *profile = &here->rules->profile;
    int64_t average = profile->diagonal;
    tlr_cost half = (average - profile->straight) * TLRI_FACTOR_ONE;
    profile->diagonal = profile->straight;
    for (size_t i = 0; i < steps->count; i++) {
        tlri_successor *step = &steps->items[i];
        if (step->out % 2 == 0 || step->cost <= average * TLRI_FACTOR_ONE) continue;
        tlr_cost first = diagonal_successor(here, step->out / 2U, false).cost;
        step->cost = TLRI_MIN(step->cost - half, first) + half;
    }
    profile->diagonal = average;
}

void tlri_list_successors(tlri_rules *rules, tlr_cell cell, tlri_step_direction way,
                          tlri_successors *successors) {
    step_origin here = origin_at(rules, cell, way);
    if (!TLRI_RESERVE(rules->allocator, successors, 2 * here.degree + 1)) {
        successors->count = 0;
        tlri_rules_out_of_memory(rules);
    } else if (is_plain_inside_grid(&here)) {
        list_steps_on_grid(&here, successors);
        if (rules->options.step_cost) apply_callback(&here, successors);
        if (reprices_by_edges(rules) && !apply_edge_costs(&here, successors))
            list_steps(&here, successors, false);
    } else if (!tlri_steps_are_plain(rules)) {
        list_steps(&here, successors, false);
    } else {
        list_steps(&here, successors, true);
    }
    if (TLRI_UNLIKELY(rules->pricing == TLRI_DIAGONALS_BOUNDED))
        bound_diagonal_steps(&here, successors);
    if (rules->active & (TLRI_RULE_LINKS | TLRI_RULE_FOG)) list_links(&here, successors);
}

const tlri_successor *tlri_find_successor(tlri_rules *rules, tlr_cell from, tlr_cell to,
                                          tlri_successors *successors) {
    tlri_list_successors(rules, from, TLRI_OUT, successors);
    const tlri_successor *best = NULL;
    for (size_t i = 0; i < successors->count; i++) {
        const tlri_successor *move = &successors->items[i];
        if (move->cell == to && (!best || move->cost < best->cost)) best = move;
    }
    return best;
}

tlri_successor tlri_successor_towards(tlri_rules *rules, tlr_cell from, uint32_t direction) {
    step_origin here = origin_at(rules, from, TLRI_OUT);
    if (direction % 2 == 0) return straight_successor(&here, direction / 2, false);
    if (rules->profile.diagonals != TLR_DIAGONALS_NONE)
        return diagonal_successor(&here, direction / 2, false);
    return (tlri_successor){TLR_COST_INFINITE, TLR_NO_CELL, (uint16_t)direction, 0};
}

tlr_cost tlri_toll_of_step(tlri_rules *rules, tlr_cell from, const tlri_successor *step) {
    if (!rules->reads_edges || step->out == TLRI_BY_LINK ||
        !tlri_step_may_be_marked(rules, from, step->cell))
        return 0;
    tlr_cost toll = tlri_effects_between(rules, from, step->cell).toll;
    step_origin here = origin_at(rules, from, TLRI_OUT);
    tlri_diagonal corner;
    if (step->out % 2 == 0 || !corner_after(&here, step->out / 2U, &corner)) return toll;
    tlr_cost way_round = toll_of_corner(&here, step->out / 2U, &corner, false);
    return way_round == TLR_COST_INFINITE ? toll : TLRI_MAX(toll, way_round);
}

tlr_cost tlri_fees_of_step(tlri_rules *rules, tlr_cell from, const tlri_successor *step) {
    tlr_cost fees =
        with_doors(rules, from, step->cell, step->out, tlri_toll_of_step(rules, from, step));
    return TLRI_MIN(fees, step->cost); /* which a callback may have lowered */
}
