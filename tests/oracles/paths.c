#include "oracles/paths.h"

#include <math.h>
#include <stdlib.h>

enum { PARTS = 36000, MOST_STEPS = ORACLE_MOST_MOVES, MOST_COVERED = 512, NO_WAY = -1 };

path_rules plain_path_rules(tlr_world *world) {
    return (path_rules){world, TLR_PATH_OPTIONS, TLR_MOVER_DEF};
}

static tlr_mover_def unit_of(const path_rules *rules) {
    if (rules->options.mover) return rules->def;
    tlr_mover_def def = TLR_MOVER_DEF;
    def.diagonals = rules->options.diagonals;
    def.straight = rules->options.straight, def.diagonal = rules->options.diagonal;
    return def;
}

static bool known(const path_rules *rules, tlr_cell cell) {
    return !rules->options.explored || tlr_cell_set_has(rules->options.explored, cell);
}

static double listed_terrain_cost(const path_rules *rules, tlr_cell cell) {
    tlr_mover_def unit = unit_of(rules);
    uint32_t terrain = tlr_world_terrain(rules->world, cell);
    return terrain < unit.terrain_count ? unit.terrain_costs[terrain] : 1;
}

static double terrain_cost(const path_rules *rules, tlr_cell cell) {
    double cost = listed_terrain_cost(rules, cell);
    return cost == TLR_PORT ? 1 : cost;
}

static bool fenced(const path_rules *rules, tlr_cell cell, uint32_t slot) {
    tlr_cell next = tlr_surface_step(tlr_world_surface(rules->world), cell, slot).cell;
    return tlr_world_edge_blocks(rules->world, cell, slot) & TLR_BLOCKS_MOVE &&
           (known(rules, cell) || known(rules, next));
}

/* What it costs to open the door on an edge or in TLR_WHOLE_CELL, or TLR_COST_INFINITE. */
static tlr_cost key_cost(const path_rules *rules, tlr_cell cell, uint32_t slot) {
    tlr_mover_def unit = unit_of(rules);
    for (uint32_t i = 0; i < unit.open_count; i++) {
        if (unit.opens[i].kind == tlr_world_door(rules->world, cell, slot))
            return unit.opens[i].cost;
    }
    return TLR_COST_INFINITE;
}

static bool locked(const path_rules *rules, tlr_cell cell, uint32_t slot) {
    return fenced(rules, cell, slot) && key_cost(rules, cell, slot) == TLR_COST_INFINITE;
}

static bool too_steep(const path_rules *rules, tlr_cell from, tlr_cell to) {
    if (!known(rules, from) || !known(rules, to)) return false;
    int32_t rise = tlr_world_elevation(rules->world, to) - tlr_world_elevation(rules->world, from);
    return rise > unit_of(rules).max_climb || -rise > unit_of(rules).max_drop;
}

/* ---- Standing ---- */

typedef struct cover {
    tlr_cell cells[MOST_COVERED]; /* TLR_NO_CELL among them if the unit hangs over an edge */
    size_t count;
} cover;

static bool covers(const cover *unit, tlr_cell cell) {
    for (size_t i = 0; i < unit->count; i++) {
        if (unit->cells[i] == cell) return true;
    }
    return false;
}

static void add_covered(cover *unit, tlr_cell cell) {
    if (covers(unit, cell)) return;
    assert_true(unit->count < MOST_COVERED);
    unit->cells[unit->count++] = cell;
}

static bool units_are_squares(const tlr_surface *surface) {
    const tlr_surface_info *info = tlr_surface_describe(surface);
    return info->flat && info->pattern == TLR_SQUARE && info->layout == TLR_LAYOUT_DEFAULT;
}

static void find_cover(const path_rules *rules, tlr_cell cell, cover *unit) {
    const tlr_surface *surface = tlr_world_surface(rules->world);
    int32_t size = (int32_t)unit_of(rules).size;
    unit->cells[0] = cell, unit->count = 1;
    if (units_are_squares(surface)) {
        tlr_coords at = tlr_surface_coords(surface, cell);
        for (int32_t i = 1; i < size * size; i++) {
            add_covered(unit,
                        tlr_surface_cell_at(surface, at.x + i % size, at.y + i / size, at.level));
        }
        return;
    }
    for (int32_t round = 1; round < size; round++) {
        for (size_t i = 0, count = unit->count; i < count; i++) {
            for (uint32_t slot = 0; slot < tlr_surface_degree(surface, unit->cells[i]); slot++) {
                add_covered(unit, tlr_surface_step(surface, unit->cells[i], slot).cell);
            }
        }
    }
}

size_t oracle_footprint(const path_rules *rules, tlr_cell cell, tlr_cell *cells) {
    cover unit;
    find_cover(rules, cell, &unit);
    for (size_t i = 0; i < unit.count; i++) cells[i] = unit.cells[i];
    return unit.count;
}

static bool ground_is_free(const path_rules *rules, tlr_cell start, tlr_cell cell) {
    if (cell == TLR_NO_CELL) return false;
    if (rules->options.occupied && tlr_cell_set_has(rules->options.occupied, cell)) {
        if (start == TLR_NO_CELL) return false;
        cover own;
        find_cover(rules, start, &own);
        if (!covers(&own, cell)) return false;
    }
    if (!known(rules, cell)) return rules->options.unknown == TLR_UNKNOWN_OPEN;
    return (!(tlr_world_blocks(rules->world, cell) & TLR_BLOCKS_MOVE) ||
            key_cost(rules, cell, TLR_WHOLE_CELL) != TLR_COST_INFINITE) &&
           terrain_cost(rules, cell) != TLR_IMPASSABLE;
}

bool oracle_can_stand(const path_rules *rules, tlr_cell start, tlr_cell cell) {
    const tlr_surface *surface = tlr_world_surface(rules->world);
    if (!ground_is_free(rules, start, cell)) return false;
    if (unit_of(rules).size == 1) return true;
    cover unit;
    find_cover(rules, cell, &unit);
    for (size_t i = 0; i < unit.count; i++) {
        tlr_cell part = unit.cells[i];
        if (!ground_is_free(rules, start, part)) return false;
        for (uint32_t slot = 0; slot < tlr_surface_degree(surface, part); slot++) {
            tlr_cell next = tlr_surface_step(surface, part, slot).cell;
            if (!covers(&unit, next)) continue;
            if (locked(rules, part, slot)) return false;
            if (too_steep(rules, part, next) && too_steep(rules, next, part)) return false;
        }
    }
    return true;
}

/* ---- Steps ---- */

/* `out` and `back` count half slots, and are NO_WAY on a link. */
typedef struct way {
    tlr_cost cost;
    tlr_cell to;
    int out, back;
    bool mirrored;
    tlr_cost toll, door_costs; /* as parts of `cost` */
    size_t doors;
} way;

static int64_t product_in_parts(int64_t parts, double multiplier) {
    int64_t product = (parts * llround(multiplier * PARTS) + PARTS / 2) / PARTS;
    return product < PARTS / 1000    ? PARTS / 1000
           : product > PARTS * 10000 ? PARTS * 10000
                                     : product;
}

/* The edge from one cell to another, as far as the unit knows of it and heeds it. */
static tlr_edge edge_between(const path_rules *rules, tlr_cell from, tlr_cell to) {
    tlr_edge edges[2 * TLR_MAX_DEGREE];
    for (size_t i = tlr_world_edges(rules->world, from, edges, COUNT_OF(edges)); i-- > 0;) {
        if (edges[i].to != to || (!known(rules, from) && !known(rules, to))) continue;
        if (unit_of(rules).ignores_roads) edges[i].cost = TLR_NO_ROAD;
        if (unit_of(rules).ignores_tolls) edges[i].toll = 0;
        return edges[i];
    }
    return (tlr_edge){.to = to, .cost = TLR_NO_ROAD};
}

/* The highest toll that the unit's front crosses, or TLR_COST_INFINITE against a one-way edge. */
static tlr_cost toll_between(const path_rules *rules, tlr_cell from, tlr_cell to) {
    tlr_edge_counts counts = tlr_world_count_edges(rules->world);
    if (!counts.tolls && !counts.one_ways) return 0;
    cover before, after;
    find_cover(rules, from, &before);
    find_cover(rules, to, &after);
    tlr_cost highest = 0;
    for (size_t i = 0; i < before.count * after.count; i++) {
        tlr_cell a = before.cells[i / after.count], b = after.cells[i % after.count];
        tlr_edge edge = edge_between(rules, a, b);
        if (edge.no_exit && !(covers(&before, b) && covers(&after, a))) return TLR_COST_INFINITE;
        tlr_cost toll = llround(edge.toll * PARTS) * (TLR_COST_ONE / PARTS);
        if (!covers(&before, b) && toll > highest) highest = toll;
    }
    return highest;
}

/* Adds the shut doors that lie under the unit after a step and not before, or that it crosses. */
static void open_doors(const path_rules *rules, tlr_cell from, way *step) {
    const tlr_surface *surface = tlr_world_surface(rules->world);
    if (!unit_of(rules).open_count) return;
    cover before, after;
    find_cover(rules, from, &before);
    find_cover(rules, step->to, &after);
    bool small = unit_of(rules).size == 1;
    bool sweeps = !small && step->out != NO_WAY && !units_are_squares(surface);
    size_t halves = 0; /* an edge between two new cells is met from both */
    tlr_cost half_costs = 0;
    for (size_t i = 0; i < after.count; i++) {
        tlr_cell cell = after.cells[i];
        if (!small && covers(&before, cell)) continue;
        if (known(rules, cell) && tlr_world_ground_blocks(rules->world, cell) & TLR_BLOCKS_MOVE &&
            key_cost(rules, cell, TLR_WHOLE_CELL) != TLR_COST_INFINITE)
            halves += 2, half_costs += 2 * key_cost(rules, cell, TLR_WHOLE_CELL);
        for (uint32_t slot = 0; slot < tlr_surface_degree(surface, cell); slot++) {
            tlr_cell next = tlr_surface_step(surface, cell, slot).cell;
            if (!fenced(rules, cell, slot) || locked(rules, cell, slot)) continue;
            bool met = small ? step->back == 2 * (int)slot
                             : covers(&after, next) || (sweeps && covers(&before, next));
            int shares = !met ? 0 : small || covers(&before, next) ? 2 : 1;
            halves += (size_t)shares, half_costs += shares * key_cost(rules, cell, slot);
        }
    }
    step->doors = halves / 2, step->door_costs = half_costs / 2;
}

/* `before` is where the unit steps from, or NULL for a link, which no road serves. */
static int64_t dearest_part(const path_rules *rules, const cover *before, const cover *unit) {
    int64_t dearest = 0;
    for (size_t i = 0; i < unit->count; i++) {
        tlr_cell part = unit->cells[i];
        int64_t parts = !known(rules, part)
                            ? PARTS
                            : product_in_parts(llround(tlr_world_cost(rules->world, part) * PARTS),
                                               terrain_cost(rules, part));
        double road = INFINITY;
        for (size_t j = 0;
             before && tlr_world_edges(rules->world, part, NULL, 0) && j < before->count; j++) {
            double cost = edge_between(rules, before->cells[j], part).cost;
            if (cost != TLR_NO_ROAD) road = fmin(road, cost);
        }
        if (isfinite(road)) parts = road > 0 ? llround(road * PARTS) : 1;
        if (parts > dearest) dearest = parts;
    }
    return dearest;
}

/* TLR_NO_CELL if any part is unexplored. */
static tlr_cell highest_part(const path_rules *rules, const cover *unit) {
    tlr_cell highest = unit->cells[0];
    for (size_t i = 0; i < unit->count; i++) {
        tlr_cell part = unit->cells[i];
        if (!known(rules, part)) return TLR_NO_CELL;
        if (tlr_world_elevation(rules->world, part) > tlr_world_elevation(rules->world, highest))
            highest = part;
    }
    return highest;
}

/* Tries each edge between the two footprints that does not lie inside both. */
static bool parts_get_across(const path_rules *rules, const cover *before, const cover *after) {
    const tlr_surface *surface = tlr_world_surface(rules->world);
    for (size_t i = 0; i < after->count; i++) {
        tlr_cell to = after->cells[i];
        for (uint32_t slot = 0; slot < tlr_surface_degree(surface, to); slot++) {
            tlr_cell from = tlr_surface_step(surface, to, slot).cell;
            if (!covers(before, from) || (covers(before, to) && covers(after, from))) continue;
            bool round_the_world = !covers(before, to) && !covers(after, from);
            if (round_the_world && units_are_squares(surface)) continue;
            if (locked(rules, to, slot) || too_steep(rules, from, to)) return false;
        }
    }
    return true;
}

static bool lies_in_port(const path_rules *rules, const cover *unit) {
    for (size_t i = 0; i < unit->count; i++) {
        tlr_cell part = unit->cells[i];
        if (known(rules, part) && listed_terrain_cost(rules, part) == TLR_PORT) return true;
    }
    return false;
}

static tlr_cost step_length(const path_rules *rules, bool diagonal) {
    tlr_mover_def unit = unit_of(rules);
    tlr_cost straight = TLR_COST_ONE * (unit.straight ? unit.straight : 1);
    if (!diagonal) return straight;
    if (unit.diagonal == TLR_ALTERNATE_DIAGONALS)
        return rules->options.diagonals_taken % 2 ? 2 * straight : straight;
    return unit.straight ? TLR_COST_ONE * unit.diagonal : TLR_COST_SQRT2;
}

static tlr_cost price(const path_rules *rules, tlr_cell from, way step, double link_length) {
    tlr_mover_def unit = unit_of(rules);
    cover before, after;
    find_cover(rules, from, &before);
    find_cover(rules, step.to, &after);
    bool link = step.out == NO_WAY, diagonal = !link && step.out % 2;
    int64_t parts = dearest_part(rules, link ? NULL : &before, &after);
    if (!link && lies_in_port(rules, &before) && lies_in_port(rules, &after))
        return TLR_COST_INFINITE;
    tlr_cost length = step_length(rules, diagonal);
    tlr_cost cost = length / PARTS * (link ? product_in_parts(parts, link_length) : parts);
    if (step.toll == TLR_COST_INFINITE) return step.toll;
    cost += step.toll + step.door_costs;
    if (!link && unit.size > 1 && !parts_get_across(rules, &before, &after))
        return TLR_COST_INFINITE;
    tlr_cell left = highest_part(rules, &before), entered = highest_part(rules, &after);
    if (!link && left != TLR_NO_CELL && entered != TLR_NO_CELL) {
        if (too_steep(rules, left, entered)) return TLR_COST_INFINITE;
        int32_t rise =
            tlr_world_elevation(rules->world, entered) - tlr_world_elevation(rules->world, left);
        if (rise > 0) cost += rise * unit.climb_cost;
    }
    if (!rules->options.step_cost || !known(rules, from) || !known(rules, step.to)) return cost;
    return rules->options.step_cost(rules->options.context, from, step.to, cost);
}

static bool walks_straight(const path_rules *rules, tlr_cell start, tlr_cell from, tlr_cell to) {
    path_rules seen = *rules;
    if (!rules->options.units_block_corners) seen.options.occupied = NULL;
    return oracle_can_stand(&seen, start, to) &&
           price(rules, from, (way){.to = to}, 0) != TLR_COST_INFINITE;
}

static bool opens_no_door(const path_rules *rules, tlr_cell from, tlr_cell to) {
    way step = {.to = to, .back = NO_WAY};
    open_doors(rules, from, &step);
    return !step.doors;
}

/*
 * A way round a corner is open when the unit could walk it in two straight steps, with no door to
 * open on the way. Returns the tolls of the cheaper open way, or TLR_COST_INFINITE.
 */
static tlr_cost corner_toll(const path_rules *rules, tlr_cell start, tlr_cell cell,
                            uint32_t corner) {
    const tlr_surface *surface = tlr_world_surface(rules->world);
    tlr_diagonals rule = unit_of(rules).diagonals;
    tlr_cost least = TLR_COST_INFINITE;
    if (rule == TLR_DIAGONALS_NONE) return least;
    int open = 0;
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t slot = (corner + side) % 4;
        tlr_step first = tlr_surface_step(surface, cell, slot);
        uint32_t onward = (first.back + ((side == 1) != first.mirrored ? 1U : 3U)) % 4;
        tlr_cell across = tlr_surface_step(surface, first.cell, onward).cell;
        tlr_cost tolls[2] = {toll_between(rules, cell, first.cell),
                             toll_between(rules, first.cell, across)};
        bool is_open =
            tolls[0] != TLR_COST_INFINITE && tolls[1] != TLR_COST_INFINITE &&
            !fenced(rules, cell, slot) && !fenced(rules, first.cell, onward) &&
            (rule == TLR_DIAGONALS_ALWAYS || (walks_straight(rules, start, cell, first.cell) &&
                                              opens_no_door(rules, cell, first.cell) &&
                                              walks_straight(rules, start, first.cell, across)));
        if (is_open && tolls[0] + tolls[1] < least) least = tolls[0] + tolls[1];
        open += is_open;
    }
    return open >= (rule == TLR_DIAGONALS_STRICT ? 2 : 1) ? least : TLR_COST_INFINITE;
}

static size_t list_ways(const path_rules *rules, tlr_cell start, tlr_cell cell, way *ways) {
    const tlr_surface *surface = tlr_world_surface(rules->world);
    size_t count = 0;
    for (uint32_t out = 0; out < 2 * tlr_surface_degree(surface, cell); out++) {
        tlr_step step = (out % 2 ? tlr_surface_diagonal : tlr_surface_step)(surface, cell, out / 2);
        if (!oracle_can_stand(rules, start, step.cell)) continue;
        if (out % 2 == 0 && locked(rules, cell, out / 2)) continue;
        tlr_cost toll = toll_between(rules, cell, step.cell);
        tlr_cost round = out % 2 ? corner_toll(rules, start, cell, out / 2) : 0;
        ways[count] = (way){.to = step.cell,
                            .out = (int)out,
                            .back = 2 * step.back + (int)out % 2,
                            .mirrored = step.mirrored,
                            .toll = toll > round ? toll : round};
        open_doors(rules, cell, &ways[count]);
        ways[count].cost = price(rules, cell, ways[count], 0);
        count += ways[count].cost != TLR_COST_INFINITE;
    }
    tlr_link links[64];
    size_t link_count = known(rules, cell) ? tlr_world_links(rules->world, cell, links, 64) : 0;
    assert_true(link_count <= 64);
    for (size_t i = 0; i < link_count; i++) {
        if (!oracle_can_stand(rules, start, links[i].to)) continue;
        ways[count] = (way){.to = links[i].to, .out = NO_WAY, .back = NO_WAY};
        open_doors(rules, cell, &ways[count]);
        ways[count].cost = price(rules, cell, ways[count], links[i].length);
        count += ways[count].cost != TLR_COST_INFINITE;
    }
    return count;
}

static way cheapest_way(const path_rules *rules, tlr_cell start, tlr_cell from, tlr_cell to) {
    way ways[MOST_STEPS], least = {.cost = TLR_COST_INFINITE};
    for (size_t i = list_ways(rules, start, from, ways); i-- > 0;) {
        if (ways[i].to == to && ways[i].cost <= least.cost) least = ways[i];
    }
    return least;
}

tlr_cost oracle_step_cost(const path_rules *rules, tlr_cell start, tlr_cell from, tlr_cell to) {
    return cheapest_way(rules, start, from, to).cost;
}

tlr_cost oracle_step_fees(const path_rules *rules, tlr_cell start, tlr_cell from, tlr_cell to) {
    way step = cheapest_way(rules, start, from, to);
    return step.toll + step.door_costs < step.cost ? step.toll + step.door_costs : step.cost;
}

static bool joined_by_free_roads(const path_rules *rules, tlr_cell from, tlr_cell to) {
    if (!tlr_world_count_edges(rules->world).roads) return false;
    cover before, after;
    find_cover(rules, from, &before);
    find_cover(rules, to, &after);
    return dearest_part(rules, &before, &after) == 1;
}

static tlr_cost points_of_way(const path_rules *rules, tlr_cell from, way step) {
    if (step.cost == TLR_COST_INFINITE || step.out == NO_WAY ||
        !joined_by_free_roads(rules, from, step.to))
        return step.cost;
    tlr_cost points = step.cost - step_length(rules, step.out % 2) / PARTS;
    return points > 0 ? points : 0;
}

tlr_cost oracle_step_points(const path_rules *rules, tlr_cell start, tlr_cell from, tlr_cell to) {
    return points_of_way(rules, from, cheapest_way(rules, start, from, to));
}

tlr_cost oracle_points_gone(tlr_cost points, int64_t turn, tlr_cost left) {
    return (turn + 1) * points - left + (turn && left == points);
}

size_t oracle_step_doors(const path_rules *rules, tlr_cell start, tlr_cell from, tlr_cell to) {
    return cheapest_way(rules, start, from, to).doors;
}

/* ---- Poses ---- */

static bool pays_to_turn(const path_rules *rules) {
    return rules->options.turn_cost || rules->options.rotation_cost;
}

static int degree_of(const path_rules *rules, tlr_cell cell) {
    return (int)tlr_surface_degree(tlr_world_surface(rules->world), cell);
}

oracle_pose oracle_first_pose(const path_rules *rules, tlr_cell cell) {
    int degree = degree_of(rules, cell), facing = rules->options.start_facing;
    bool faces = pays_to_turn(rules) && facing != TLR_ANY_FACING;
    return (oracle_pose){cell, faces ? (facing + degree) % (2 * degree) : NO_WAY, 0,
                         (int)(rules->options.diagonals_taken % 2)};
}

/* `veer` gets the side, clockwise, if the unit cannot go straighter than that. */
static tlr_cost price_turn(const path_rules *rules, oracle_pose pose, int out, int *veer) {
    *veer = 0;
    if (pose.back == NO_WAY || out == NO_WAY) return 0;
    int degree = degree_of(rules, pose.cell);
    int side = (out - pose.back + 2 * degree) % (2 * degree) - degree;
    if (degree % 2 && degree > 1 && abs(side) == 1) *veer = side;
    if (*veer ? side != pose.veer : side == 0) return 0;
    tlr_cost rotation = rules->options.rotation_cost;
    return rules->options.turn_cost + (*veer ? rotation / 3 : rotation / degree * abs(side));
}

tlr_cost oracle_last_turn(const path_rules *rules, oracle_pose pose) {
    int veer, facing = rules->options.end_facing;
    if (facing == TLR_ANY_FACING) return 0;
    return price_turn(rules, pose, facing % (2 * degree_of(rules, pose.cell)), &veer);
}

size_t oracle_moves(const path_rules *rules, tlr_cell start, oracle_pose from, oracle_move *moves) {
    path_rules now = *rules;
    now.options.diagonals_taken = (uint32_t)from.odd;
    bool alternates = unit_of(rules).diagonal == TLR_ALTERNATE_DIAGONALS;
    way ways[MOST_STEPS];
    size_t count = list_ways(&now, start, from.cell, ways);
    for (size_t i = 0; i < count; i++) {
        way step = ways[i];
        int veer;
        moves[i].cost = step.cost + price_turn(rules, from, step.out, &veer);
        moves[i].points = moves[i].cost - step.cost + points_of_way(&now, from.cell, step);
        moves[i].pays_toll = step.toll > 0;
        bool flips = alternates && step.out != NO_WAY && step.out % 2;
        moves[i].to = (oracle_pose){step.to, pays_to_turn(rules) ? step.back : NO_WAY,
                                    step.mirrored ? -veer : veer, from.odd != flips};
    }
    return count;
}

size_t oracle_pose_count(const path_rules *rules) {
    size_t degree = tlr_surface_describe(tlr_world_surface(rules->world))->max_degree;
    return pays_to_turn(rules) ? 12 * degree + 6 : 6;
}

size_t oracle_pose_number(oracle_pose pose) {
    int number = 2 * (3 * pose.back + pose.veer + 4) + pose.odd;
    return (size_t)number;
}

/* ---- Dijkstra ---- */

/* A stage is a cell or, when one path is being priced, a place along it. */
typedef struct state {
    tlr_cost cost;
    size_t stage;
    oracle_pose pose;
} state;

typedef struct agenda {
    state *items; /* dearest first */
    size_t count, capacity;
} agenda;

static void agenda_add(agenda *open, state added) {
    if (open->count == open->capacity) {
        state *items = realloc(open->items, (open->capacity = 2 * open->count + 64) * sizeof added);
        if (!items) abort();
        open->items = items;
    }
    size_t at = open->count++;
    for (; at && open->items[at - 1].cost < added.cost; at--) open->items[at] = open->items[at - 1];
    open->items[at] = added;
}

static tlr_cost *infinite_costs(size_t count) {
    tlr_cost *costs = calloc(count + 1, sizeof *costs);
    if (!costs) abort();
    for (size_t i = 0; i < count; i++) costs[i] = TLR_COST_INFINITE;
    return costs;
}

/* Over the whole world, or along `only`. */
static tlr_cost *dijkstra(const path_rules *rules, tlr_cell from, const tlr_path *only) {
    const tlr_surface_info *info = tlr_surface_describe(tlr_world_surface(rules->world));
    size_t stages = only ? only->count : info->cell_count;
    size_t poses = oracle_pose_count(rules);
    tlr_cost *costs = infinite_costs(stages), *best = infinite_costs(stages * poses);
    agenda open = {NULL, 0, 0};
    if (oracle_can_stand(rules, from, from))
        agenda_add(&open, (state){0, only ? 0 : from, oracle_first_pose(rules, from)});
    while (open.count) {
        state here = open.items[--open.count];
        if (best[here.stage * poses + oracle_pose_number(here.pose)] < here.cost) continue;
        tlr_cost whole = here.cost + oracle_last_turn(rules, here.pose);
        if (whole < costs[here.stage]) costs[here.stage] = whole;
        oracle_move moves[MOST_STEPS];
        for (size_t i = oracle_moves(rules, from, here.pose, moves); i-- > 0;) {
            oracle_pose to = moves[i].to;
            state next = {here.cost + moves[i].cost, only ? here.stage + 1 : to.cell, to};
            if (only && (next.stage == stages || only->cells[next.stage] != to.cell)) continue;
            tlr_cost *record = &best[next.stage * poses + oracle_pose_number(to)];
            if (next.cost >= *record) continue;
            *record = next.cost;
            agenda_add(&open, next);
        }
    }
    free(open.items);
    free(best);
    return costs;
}

tlr_cost *oracle_path_costs(const path_rules *rules, tlr_cell from) {
    return dijkstra(rules, from, NULL);
}

void assert_path_is_legal(const path_rules *rules, const tlr_path *path) {
    assert_true(path->count > 0);
    tlr_cost *costs = dijkstra(rules, path->cells[0], path);
    tlr_cost total = costs[path->count - 1];
    free(costs);
    assert_int_equal(total, path->cost);
    assert_true(path->length == (double)total / (double)TLR_COST_ONE);
}

/* ---- Nearness ---- */

static int64_t flat_nearness(const tlr_surface *surface, tlr_cell a, tlr_cell b) {
    const tlr_surface_info *info = tlr_surface_describe(surface);
    tlr_point p, q, origin, along;
    assert_ok(tlr_surface_centre(surface, a, &p));
    assert_ok(tlr_surface_centre(surface, b, &q));
    assert_ok(tlr_surface_centre(surface, 0, &origin));
    double dx = fabs(p.x - q.x), dy = fabs(p.y - q.y);
    if (info->wraps_x) {
        assert_ok(tlr_surface_centre(surface, tlr_surface_cell_at(surface, 2, 0, 0), &along));
        dx = fmin(dx, fabs((along.x - origin.x) / 2 * info->width - dx));
    }
    if (info->wraps_y) {
        assert_ok(tlr_surface_centre(surface, tlr_surface_cell_at(surface, 0, 2, 0), &along));
        dy = fmin(dy, fabs((along.y - origin.y) / 2 * info->height - dy));
    }
    int64_t levels =
        abs(tlr_surface_coords(surface, a).level - tlr_surface_coords(surface, b).level);
    return (levels << 40) + llround(12 * (dx * dx + dy * dy));
}

int64_t *oracle_nearness(const tlr_world *world, tlr_cell target) {
    const tlr_surface *surface = tlr_world_surface(world);
    uint32_t count = tlr_world_cell_count(world);
    int64_t *nearness = infinite_costs(count);
    nearness[target] = 0;
    if (tlr_surface_describe(surface)->flat) {
        for (tlr_cell cell = 0; cell < count; cell++)
            nearness[cell] = flat_nearness(surface, cell, target);
        return nearness;
    }
    for (int64_t steps = 0, reached = 0; reached == steps; steps++) {
        for (tlr_cell cell = 0; cell < count; cell++) {
            for (uint32_t slot = 0;
                 nearness[cell] == steps && slot < tlr_surface_degree(surface, cell); slot++) {
                tlr_cell next = tlr_surface_step(surface, cell, slot).cell;
                if (next != TLR_NO_CELL && nearness[next] > steps)
                    nearness[next] = reached = steps + 1;
            }
        }
    }
    return nearness;
}

void assert_finds_cheapest_path(const path_rules *rules, tlr_query *query, tlr_cell from,
                                tlr_cell to, const tlr_cost *costs) {
    const tlr_path *path;
    tlr_status status = tlr_find_path(query, from, to, &rules->options, &path);
    while (status == TLR_PAUSED) status = tlr_resume_path(query, rules->options.pause_after, &path);
    if (status < 0) fail_msg("no answer: %s", tlr_query_error(query));
    bool partial = rules->options.nearest && costs[from] != TLR_COST_INFINITE;
    assert_int_equal(status, costs[to] != TLR_COST_INFINITE ? TLR_FOUND
                             : partial                      ? TLR_PARTIAL
                                                            : TLR_UNREACHABLE);
    if (status == TLR_UNREACHABLE) {
        assert_true(path->count == 0 && path->cost == TLR_COST_INFINITE);
        return;
    }
    tlr_cell end = path->cells[path->count - 1];
    assert_int_equal(path->cells[0], from);
    assert_int_equal(path->cost, costs[end]);
    if (status == TLR_FOUND) assert_int_equal(end, to);
    if (status == TLR_PARTIAL) assert_ends_nearest(rules, from, &to, 1, end, costs);
    if (!rules->options.turning_points) assert_path_is_legal(rules, path);
}
