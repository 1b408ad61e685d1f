/*
 * One set of coordinates for squares and for all four layouts of hexes. A lane is a row, or a
 * column where the layout shifts columns. Positions along a lane count half cells, so each
 * direction is the same step from every cell ("doubled coordinates").
 *
 *     lane 0    0   2   4   6          squares    0   2   4   6
 *     lane 1      1   3   5   7                   0   2   4   6
 *
 * Directions are numbered in order around a cell: eight for squares, from north, and six for hexes.
 */
#ifndef TLRI_SECTORS_LANES_H
#define TLRI_SECTORS_LANES_H

#include "move/astar/heuristic.h"

typedef struct tlri_lane_place {
    int32_t along, lane;
} tlri_lane_place;

typedef struct tlri_lanes {
    bool hexes, transposed; /* lanes are columns if it is transposed */
    int32_t even;           /* 1 if the even lanes are the shifted ones */
    uint32_t directions;
    tlri_lane_place steps[8];
    tlri_lane_place period; /* of a wrapped axis; INT32_MAX for another */
} tlri_lanes;

TLRI_INLINE tlri_lane_place tlri_lane_step(bool hexes, uint32_t direction) {
    static const tlri_lane_place steps[2][8] = {
        {{0, -1}, {2, -1}, {2, 0}, {2, 1}, {0, 1}, {-2, 1}, {-2, 0}, {-2, -1}},
        {{1, -1}, {2, 0}, {1, 1}, {-1, 1}, {-2, 0}, {-1, -1}}};
    return steps[hexes][direction];
}

/* The direction of a successor that is no link. Swapping the axes mirrors the order of slots. */
TLRI_INLINE uint32_t tlri_lane_direction(const tlri_lanes *lanes, const tlri_successor *step) {
    if (!lanes->hexes) return step->out;
    return lanes->transposed ? (10U - step->out / 2U) % 6 : step->out / 2U;
}

/* 1 for a lane that is shifted by half a cell. */
TLRI_INLINE int32_t tlri_lane_shift(const tlri_lanes *lanes, int32_t lane) {
    return (lane ^ lanes->even) & (int32_t)lanes->hexes;
}

TLRI_INLINE tlri_lane_place tlri_to_lanes(const tlri_lanes *lanes, tlri_place place) {
    int32_t lane = lanes->transposed ? place.x : place.y;
    return (tlri_lane_place){
        2 * (lanes->transposed ? place.y : place.x) + tlri_lane_shift(lanes, lane), lane};
}

TLRI_INLINE tlri_place tlri_from_lanes(const tlri_lanes *lanes, tlri_lane_place at) {
    return lanes->transposed ? (tlri_place){at.lane, at.along >> 1}
                             : (tlri_place){at.along >> 1, at.lane};
}

TLRI_INLINE tlri_lane_place tlri_lane_move(tlri_lane_place at, tlri_lane_place step,
                                           int32_t count) {
    return (tlri_lane_place){at.along + count * step.along, at.lane + count * step.lane};
}

void tlri_lanes_init(tlri_lanes *lanes, const tlr_surface *surface);

/* A heuristic, with its places in lanes so that no cell number has to be divided. */
typedef struct tlri_lane_heuristic {
    tlri_heuristic base;
    tlri_lane_place goal, shortcuts[TLRI_MAX_SHORTCUTS];
    bool is_simple; /* no seam bears on it, and no distance can overflow */
} tlri_lane_heuristic;

tlr_status tlri_lane_heuristic_init(tlri_lane_heuristic *heuristic, const tlri_lanes *lanes,
                                    tlr_query *query, const tlri_rules *rules, tlr_cell goal);

TLRI_INLINE tlri_spacing tlri_spacing_of_gaps(int32_t along, int32_t across, bool hexes) {
    if (!hexes) return (tlri_spacing){(along >> 1) + across, TLRI_MAX(along >> 1, across)};
    int32_t steps = TLRI_MAX(across, (along + across) >> 1);
    return (tlri_spacing){steps, steps};
}

TLRI_INLINE tlri_spacing tlri_lane_spacing(const tlri_lanes *lanes, tlri_lane_place a,
                                           tlri_lane_place b, bool hexes) {
    int32_t along = TLRI_ABS(a.along - b.along), across = TLRI_ABS(a.lane - b.lane);
    return tlri_spacing_of_gaps(TLRI_MIN(along, lanes->period.along - along),
                                TLRI_MIN(across, lanes->period.lane - across), hexes);
}

tlr_cost tlri_lane_heuristic_in_full(const tlri_lane_heuristic *heuristic, const tlri_lanes *lanes,
                                     tlri_lane_place at);

/* Equal to tlri_heuristic_at(). `hexes` is a constant at each use. */
TLRI_INLINE tlr_cost tlri_lane_heuristic_at(const tlri_lane_heuristic *heuristic,
                                            const tlri_lanes *lanes, tlri_lane_place at,
                                            bool hexes) {
    if (!heuristic->is_simple) return tlri_lane_heuristic_in_full(heuristic, lanes, at);
    tlri_spacing spacing = tlri_spacing_of_gaps(TLRI_ABS(at.along - heuristic->goal.along),
                                                TLRI_ABS(at.lane - heuristic->goal.lane), hexes);
    tlr_cost cost = spacing.edges * heuristic->base.per_edge +
                    (hexes ? 0 : spacing.steps * heuristic->base.per_step);
    return TLRI_UNLIKELY(cost > heuristic->base.plain_up_to)
               ? tlri_lane_heuristic_in_full(heuristic, lanes, at)
               : cost;
}

#endif
