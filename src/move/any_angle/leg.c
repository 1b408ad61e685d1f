/*
 * The length and the cost of a straight line on any flat lattice. The line is traced from cell to
 * cell by the signs of cross products, and the rules are asked about each step that it makes.
 */
#include "move/any_angle/leg.h"

#include "move/rules/edge_rules.h"

/* ---- Lengths ---- */

enum { ROOT_BITS = 28, LONGEST_LEG_BITS = 38 };

tlr_cost tlri_length_at_rate(const tlri_lattice *lattice, tlri_plane vector, tlr_cost rate) {
    uint64_t x = (uint64_t)TLRI_ABS(vector.x), y = (uint64_t)TLRI_ABS(vector.y);
    int bits = tlri_highest_bit(x | y | 1);
    if (bits > LONGEST_LEG_BITS) return TLRI_BARRED;

    /* Scaled to fill a word, the root keeps 28 bits, and is exact along a row of cells. */
    int up = TLRI_MAX(ROOT_BITS - bits, 0), down = TLRI_MAX(bits - ROOT_BITS, 0);
    x = x << up >> down, y = y << up >> down;
    uint64_t root =
        tlri_sqrt(((uint64_t)lattice->weight.x * x * x + (uint64_t)lattice->weight.y * y * y) / 12);
    int shift = tlri_highest_bit(TLRI_FINE) + up - down;
    uint64_t high = ((uint64_t)rate >> 32) * root, low = (uint32_t)rate * root;
    if (shift >= 32) return (tlr_cost)TLRI_MIN((high + (low >> 32)) >> (shift - 32), TLRI_BARRED);
    if (high > (uint64_t)TLR_MAX_COST >> (32 - shift)) return TLRI_BARRED;
    return (tlr_cost)TLRI_MIN((high << (32 - shift)) + (low >> shift), TLRI_BARRED);
}

/* ---- Any line, a step at a time ---- */

typedef struct leg_walk {
    tlri_rules *rules;
    const tlri_stop *from, *to;
    tlri_plane along;
    int64_t margin;   /* a corner whose leg_side() is nearer to 0 lies within the clearance */
    bool near[2];     /* whether each end of the edge that the line leaves by does */
    bool grazed;      /* it met a corner that no diagonal step crosses */
    bool opens_doors; /* whether it may */
    int64_t factors, steps;
    tlr_cost fees; /* tolls and the prices of doors, which do not grow with the length */
} leg_walk;

/* Positive on the line's right. */
TLRI_INLINE int64_t leg_side(const leg_walk *walk, int64_t x, int64_t y) {
    return walk->along.x * y - walk->along.y * x;
}

/*
 * Corners run clockwise, so the line leaves by the edge that starts on its left and ends on its
 * right. `lean`, 1 or -1, is the side given to a corner that lies on the line.
 */
static uint32_t leg_exit(leg_walk *walk, tlri_place place, int64_t centre_side, int lean) {
    const tlri_lattice *lattice = &walk->rules->surface->lattice;
    const tlri_offset *corner = tlri_kind_at(lattice, place)->corner;
    int64_t start = centre_side + leg_side(walk, corner[0].x, corner[0].y) * TLRI_FINE, end;
    uint32_t slot = 0;
    for (;; slot++, start = end) {
        bool last = slot + 1 == lattice->degree;
        tlri_offset next = corner[last ? 0 : slot + 1];
        end = centre_side + leg_side(walk, next.x, next.y) * TLRI_FINE;
        if (last || ((start ? start : lean) < 0 && (end ? end : lean) > 0)) break;
    }
    walk->near[0] = TLRI_ABS(start) < walk->margin;
    walk->near[1] = TLRI_ABS(end) < walk->margin;
    if (start && end) return 2 * slot;
    if (walk->rules->profile.diagonals != TLR_DIAGONALS_NONE) return (2 * slot + (end ? 7 : 1)) % 8;
    walk->grazed = true;
    return 2 * slot;
}

/* Whether the unit could walk all the way round a corner of its cell. */
static bool corner_is_open(tlri_rules *rules, tlr_cell cell, uint32_t corner) {
    uint32_t degree = rules->surface->lattice.degree, cells_round = 2 * degree / (degree - 2);
    for (uint32_t i = 0; i < cells_round; i++) {
        tlri_successor move = tlri_successor_towards(rules, cell, 2 * (corner % degree));
        if (move.cost == TLR_COST_INFINITE) return false;
        cell = move.cell, corner = move.back / 2U + 1;
    }
    return true;
}

/* A line exactly through a corner of squares is left to the rule for diagonals. */
TLRI_INLINE bool keeps_clearance(const leg_walk *walk, tlr_cell cell, uint32_t direction) {
    return direction % 2 ||
           ((!walk->near[0] || corner_is_open(walk->rules, cell, direction / 2)) &&
            (!walk->near[1] || corner_is_open(walk->rules, cell, direction / 2 + 1)));
}

static bool walk_leg(leg_walk *walk, int lean) {
    tlri_rules *rules = walk->rules;
    const tlri_lattice *lattice = &rules->surface->lattice;
    tlri_place place = walk->from->place, end = walk->to->place;
    tlri_plane centre = tlri_lattice_centre(lattice, place);
    int64_t side = leg_side(walk, centre.x * TLRI_FINE - walk->from->fine.x,
                            centre.y * TLRI_FINE - walk->from->fine.y);
    for (tlr_cell cell = walk->from->cell; place.x != end.x || place.y != end.y; walk->steps++) {
        uint32_t direction = leg_exit(walk, place, side, lean);
        tlri_successor move = tlri_successor_towards(rules, cell, direction);
        if (move.cost == TLR_COST_INFINITE || walk->factors > TLR_MAX_COST) return false;
        if (!keeps_clearance(walk, cell, direction)) return false;
        tlr_cost fees = tlri_has_edge_rules(rules) ? tlri_fees_of_step(rules, cell, &move) : 0;
        if (rules->reads_doors && !walk->opens_doors &&
            tlri_doors_of_step(rules, cell, move.cell, direction, NULL).count)
            return false;
        walk->fees = TLRI_MIN(walk->fees + fees, TLRI_BARRED);
        walk->factors += (move.cost - fees) /
                         (direction % 2 ? rules->profile.diagonal : rules->profile.straight);
        cell = move.cell;
        place = tlri_place_towards(lattice, place, direction);
        tlri_plane next = tlri_lattice_centre(lattice, place);
        side += leg_side(walk, next.x - centre.x, next.y - centre.y) * TLRI_FINE;
        centre = next;
    }
    return true;
}

static tlr_cost price_leg(tlri_rules *rules, const tlri_stop *from, const tlri_stop *to,
                          tlri_plane clearance, bool opens_doors) {
    const tlr_surface *surface = rules->surface;
    tlri_plane along = {to->fine.x - from->fine.x, to->fine.y - from->fine.y};
    leg_walk walk = {.rules = rules,
                     .from = from,
                     .to = to,
                     .along = along,
                     .opens_doors = opens_doors,
                     .margin = TLRI_ABS(along.x) * clearance.y + TLRI_ABS(along.y) * clearance.x};
    if (!walk_leg(&walk, 1) || (walk.grazed && !walk_leg(&walk, -1))) return TLRI_BARRED;
    if (!walk.steps) {
        walk.steps = 1;
        walk.factors = tlri_ground_under(rules, to->cell).factor;
    }
    int64_t straight = rules->profile.straight;
    tlr_cost rate =
        walk.factors / walk.steps * straight + walk.factors % walk.steps * straight / walk.steps;
    /* A line that grazes a corner was walked on both sides of it. */
    tlr_cost fees = walk.grazed && walk.fees < TLRI_BARRED ? walk.fees / 2 : walk.fees;
    return TLRI_MIN(tlri_leg_at_rate(&surface->lattice, from, to, rate) + fees, TLRI_BARRED);
}

tlr_cost tlri_clear_leg_cost(tlri_rules *rules, const tlri_stop *from, const tlri_stop *to,
                             tlri_plane clearance) {
    return price_leg(rules, from, to, clearance, false);
}

tlr_cost tlri_leg_cost(tlri_rules *rules, const tlri_stop *from, const tlri_stop *to) {
    return price_leg(rules, from, to, (tlri_plane){0, 0}, true);
}

/* ---- Chains of legs ---- */

void tlri_add_leg(tlri_rules *rules, tlri_legs *legs, tlri_leg leg) {
    if (!TLRI_PUSH(rules->allocator, legs, leg)) tlri_rules_out_of_memory(rules);
}

/* Whether a door is opened on the way to a stop of an array, or on the way from it. */
static bool stop_is_at_door(tlri_rules *rules, const tlri_stop *stop) {
    return rules->reads_doors &&
           tlri_clear_leg_cost(rules, stop - 1, stop + 1, (tlri_plane){0, 0}) == TLRI_BARRED;
}

void tlri_add_legs_between(tlri_rules *rules, tlri_legs *legs, const tlri_stop *stops,
                           size_t count) {
    for (size_t from = 0, to = 1; to < count; to++) {
        if (to + 1 < count && tlri_runs_straight_through(&stops[to]) &&
            !stop_is_at_door(rules, &stops[to]))
            continue;
        tlri_add_leg(rules, legs,
                     (tlri_leg){stops[to], tlri_leg_cost(rules, &stops[from], &stops[to])});
        from = to;
    }
}

tlr_cost tlri_cost_of_legs(const tlri_rules *rules, const tlri_leg *legs, size_t count) {
    tlr_cost cost = 0;
    for (size_t i = 0; i < count; i++)
        cost = TLRI_MIN(cost + legs[i].cost + rules->options.turn_cost, 2 * TLRI_BARRED);
    return cost;
}
