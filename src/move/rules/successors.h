/* Successors: the steps that the rules let a unit take from a cell, and what each one costs. */
#ifndef TLRI_RULES_SUCCESSORS_H
#define TLRI_RULES_SUCCESSORS_H

#include "move/rules/passability.h"

/* A direction counts half slots: 2 * slot crosses that edge, and one more the corner after it. */
enum { TLRI_BY_LINK = UINT16_MAX };

typedef struct tlri_successor {
    tlr_cost cost;      /* above 0, and cut to TLR_MAX_COST + 1 */
    tlr_cell cell;      /* the other end */
    uint16_t out, back; /* the directions to the other end and back from it, or TLRI_BY_LINK */
} tlri_successor;

typedef TLRI_ARRAY(tlri_successor) tlri_successors;

TLRI_INLINE bool tlri_is_diagonal_step(const tlri_successor *step) {
    return step->out != TLRI_BY_LINK && step->out % 2;
}

/* ---- Costs ---- */

/* The factor of one explored cell: its cost times its terrain's. */
TLRI_INLINE int32_t tlri_cell_factor(const tlri_rules *rules, tlr_cell cell) {
    int32_t factor = tlri_factor(rules->world, cell);
    if (!rules->profile.terrain) return factor;
    return tlri_factor_product(factor, rules->profile.terrain[tlri_terrain(rules->world, cell)]);
}

/* The factor of a step onto a cell. For a big unit it holds only where `walls` does. */
TLRI_INLINE int32_t tlri_entry_factor(const tlri_rules *rules, tlr_cell cell) {
    const int32_t *factors = rules->footprint_layers[TLRI_FOOTPRINT_FACTOR];
    return factors ? factors[cell] : tlri_cell_factor(rules, cell);
}

/* The one layer that holds every tlri_entry_factor(), or NULL if there is none. */
TLRI_INLINE const int32_t *tlri_factor_layer(const tlri_rules *rules) {
    const int32_t *factors = rules->footprint_layers[TLRI_FOOTPRINT_FACTOR];
    return factors || rules->profile.terrain ? factors : rules->world->cost.cells;
}

/* Whether an explored cell is a port. */
TLRI_INLINE bool tlri_is_port(const tlri_rules *rules, tlr_cell cell) {
    return rules->profile.has_ports &&
           tlri_bit(rules->profile.ports, tlri_terrain(rules->world, cell));
}

tlri_ground tlri_ground_under_big_unit(tlri_rules *rules, tlr_cell anchor);

TLRI_INLINE tlri_ground tlri_ground_under(tlri_rules *rules, tlr_cell cell) {
    if (rules->profile.size > 1) return tlri_ground_under_big_unit(rules, cell);
    if (!tlri_is_explored(rules, cell)) return (tlri_ground){.factor = TLRI_FACTOR_ONE};
    return (tlri_ground){tlri_cell_factor(rules, cell), tlri_elevation(rules->world, cell), true,
                         tlri_is_port(rules, cell)};
}

/* What a link costs when it leads to a cell with this factor. */
TLRI_INLINE tlr_cost tlri_link_cost(const tlri_rules *rules, const tlri_link *link,
                                    int32_t factor) {
    return rules->profile.straight * tlri_factor_product(link->factor, factor);
}

/* The least that a callback may make of a cost. */
TLRI_INLINE tlr_cost tlri_least_share_of(const tlri_rules *rules, tlr_cost cost) {
    return cost / TLRI_FACTOR_ONE * rules->least_share +
           cost % TLRI_FACTOR_ONE * rules->least_share / TLRI_FACTOR_ONE;
}

/* ---- Steps ---- */

/* Whether every edge that a big unit's front or back crosses in a step lets it by. */
bool tlri_big_unit_may_step(tlri_rules *rules, tlr_cell from, tlr_cell to);

/*
 * Replaces `successors` with the legal steps out of a cell (TLRI_OUT) or into it (TLRI_IN), in a
 * fixed order. The unit can stand on `cell`. One neighbour may come up twice. Free
 * successors->items with rules->allocator. A failure leaves some out, and sets rules->status.
 */
void tlri_list_successors(tlri_rules *rules, tlr_cell cell, tlri_step_direction way,
                          tlri_successors *successors);

/* The cheapest legal step between two cells, by way of `successors`, or NULL. */
const tlri_successor *tlri_find_successor(tlri_rules *rules, tlr_cell from, tlr_cell to,
                                          tlri_successors *successors);

/* The one step out of `from` in a direction. Its cost is TLR_COST_INFINITE if it is not legal. */
tlri_successor tlri_successor_towards(tlri_rules *rules, tlr_cell from, uint32_t direction);

/* The toll that a legal step out of `from` pays. */
tlr_cost tlri_toll_of_step(tlri_rules *rules, tlr_cell from, const tlri_successor *step);

/* The tolls and the doors' prices in a legal step: the part of its cost that has no length. */
tlr_cost tlri_fees_of_step(tlri_rules *rules, tlr_cell from, const tlri_successor *step);

/*
 * The legal steps from (x, y) on a square grid that has only walls, read from its bit rows. The
 * result is a 9-bit mask of the neighbours, written in octal with one digit a row. It ignores wrap.
 *
 *     bits       0202 upright   0050 level   0505 corners
 *     0 1 2        . # .          . . .         # . #
 *     3 . 5        . . .          # . #         . . .
 *     6 7 8        . # .          . . .         # . #
 */
TLRI_INLINE uint32_t tlri_grid_exits(const uint8_t *row, ptrdiff_t stride, int32_t x,
                                     tlr_diagonals diagonals) {
    uint32_t open = ~(uint32_t)((tlri_row_bits(row - stride, x - 1) & 7) |
                                (tlri_row_bits(row, x - 1) & 7) << 3 |
                                (tlri_row_bits(row + stride, x - 1) & 7) << 6);
    uint32_t upright = open & 0202, level = open & 0050;
    uint32_t beside = upright << 1 | upright >> 1, above = level << 3 | level >> 3;
    uint32_t corners = diagonals == TLR_DIAGONALS_STRICT ? beside & above
                       : diagonals == TLR_DIAGONALS_ONE  ? beside | above
                       : diagonals == TLR_DIAGONALS_NONE ? 0
                                                         : 0505;
    return open & (0252 | corners);
}

#endif
