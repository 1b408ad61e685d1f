/*
 * The rules of turn-based movement: what one step does to a unit's points, heading and zone of
 * control. Time is the number of points gone since the first turn began, lost points included.
 *
 *   5 points a turn, steps of 2:   time  0   2   4 5   7   9 10
 *                                        |--->--->.|--->--->.|      . is a lost point
 *
 * A free road takes no points, but only a unit that has some may use it. So the end of one turn
 * must differ from the start of the next. A unit that begins a later turn on free roads is one unit
 * of cost into that turn, and its next step gets that unit back.
 */
#ifndef TLRI_TURNS_TURN_RULES_H
#define TLRI_TURNS_TURN_RULES_H

#include "move/core/heading.h"
#include "move/rules/diagonals.h"

#include <tilelore/move_turns.h>

/* The state of a unit as it arrives on a cell. */
typedef struct tlri_arrival {
    tlr_cost time;
    tlr_cost cost; /* of the steps alone, cut to TLR_MAX_COST + 1 */
    tlri_heading heading;
    bool in_zone;
    bool on_ally; /* so the turn cannot end here */
} tlri_arrival;

/* Zero it before its first use, and release `footprint` after its last. */
typedef struct tlri_turn_rules {
    tlri_rules *rules;
    tlr_turn_options options;
    tlr_cost points;             /* in one turn, or TLR_COST_INFINITE if time is simply cost */
    bool has_stops;              /* a step may end the turn for another cause than a zone */
    bool has_free_roads;         /* and the unit counts points */
    tlri_unique_cells footprint; /* scratch for the tests of a big unit's cells */
} tlri_turn_rules;

/* Sets up rules with no movement points and no zones, under which time equals cost. */
void tlri_turn_rules_init(tlri_turn_rules *turn_rules, tlri_rules *rules);

/* Reads and checks a question's points and turn options. */
tlr_status tlri_turn_rules_read(tlri_turn_rules *turn_rules, tlr_cost points,
                                const tlr_turn_options *options, tlr_query *query);

/* Whether any cell of the unit lies in a zone. The options have zones. */
bool tlri_unit_in_zone(tlri_turn_rules *turn_rules, tlr_cell cell);

/* Whether a move out of `cell` enters a stop, embarks, lands or pays a toll that ends the turn. */
bool tlri_step_stops_unit(tlri_turn_rules *turn_rules, tlr_cell cell, const tlri_successor *move);

/* The part of a move's cost that takes no points, as its road is free. `odd` is the unit's parity.
 */
tlr_cost tlri_free_part_of_step(tlri_rules *rules, tlr_cell cell, const tlri_successor *move,
                                bool odd);

TLRI_INLINE bool tlri_counts_points(const tlri_turn_rules *turn_rules) {
    return turn_rules->points != TLR_COST_INFINITE;
}

TLRI_INLINE tlri_arrival tlri_arrival_at_start(tlri_turn_rules *turn_rules, tlr_cell cell) {
    const tlri_rules *rules = turn_rules->rules;
    tlri_heading heading = {
        tlri_direction_of_facing(rules, cell, rules->options.start_facing, true), 0,
        tlri_starts_odd(rules)};
    return (tlri_arrival){turn_rules->options.spent, 0, heading,
                          turn_rules->options.zones && tlri_unit_in_zone(turn_rules, cell), false};
}

/* The end of the turn in which a step would set out at `time`. The unit has points. */
TLRI_INLINE tlr_cost tlri_turn_end(const tlri_turn_rules *turn_rules, tlr_cost time) {
    if (!tlri_counts_points(turn_rules)) return TLR_COST_INFINITE;
    return time - time % turn_rules->points + turn_rules->points;
}

/* The turn, counted from 0, in which a step that arrives at `time` was made. */
TLRI_INLINE int64_t tlri_turn_at(const tlri_turn_rules *turn_rules, tlr_cost time) {
    return (time - 1) / turn_rules->points;
}

/* The points that are left at `time`, in the turn that ends at `turn_end`. */
TLRI_INLINE tlr_cost tlri_points_left(const tlri_turn_rules *turn_rules, tlr_cost time,
                                      tlr_cost turn_end) {
    tlr_cost left = turn_end - time;
    return left + (turn_rules->has_free_roads && left == turn_rules->points - 1);
}

/* When a step arrives, or TLR_COST_INFINITE if the unit can never afford it. */
TLRI_INLINE tlr_cost tlri_time_after(const tlri_turn_rules *turn_rules, tlr_cost time,
                                     tlr_cost turn_end, tlr_cost cost, bool ends_turn) {
    tlr_cost points = turn_rules->points;
    if (!tlri_counts_points(turn_rules)) return time + cost;
    if (TLRI_UNLIKELY(turn_rules->has_free_roads)) {
        if (!cost && !ends_turn) return time + (time && turn_end - time == points);
        time = turn_end - tlri_points_left(turn_rules, time, turn_end);
    }
    if (cost > turn_end - time) {
        if (turn_rules->options.shortfall == TLR_SHORTFALL_ALLOW) return turn_end;
        if (cost > points && turn_rules->options.shortfall == TLR_SHORTFALL_WAIT)
            return TLR_COST_INFINITE;
        if (turn_end - time < points) time = turn_end, turn_end += points;
    }
    return ends_turn ? turn_end : TLRI_MIN(time + cost, turn_end);
}

/* Adds a step's cost to `arrival`, and takes all but its `free_part` off the unit's points. */
TLRI_INLINE void tlri_pay_for_step(const tlri_turn_rules *turn_rules, tlr_cost cost,
                                   tlr_cost free_part, tlr_cost turn_end, bool ends_turn,
                                   tlri_arrival *arrival) {
    arrival->cost = TLRI_MIN(arrival->cost + cost, TLR_MAX_COST + 1);
    arrival->time =
        tlri_time_after(turn_rules, arrival->time, turn_end, cost - free_part, ends_turn);
}

/*
 * Advances `arrival` by a move out of `cell`, which was priced for the arrival's parity. Returns
 * false if the zones forbid the move, or if the turn would first have to end on an ally.
 */
TLRI_INLINE bool tlri_take_step(tlri_turn_rules *turn_rules, tlr_cell cell,
                                const tlri_successor *move, tlr_cost turn_end,
                                tlri_arrival *arrival) {
    const tlr_turn_options *options = &turn_rules->options;
    tlri_rules *rules = turn_rules->rules;
    tlr_cost departure = arrival->time;
    bool leaves_zone = arrival->in_zone;
    arrival->in_zone = options->zones && tlri_unit_in_zone(turn_rules, move->cell);
    if (leaves_zone && arrival->in_zone && options->zones_bar_sliding) return false;
    tlr_cost free_part = TLRI_UNLIKELY(turn_rules->has_free_roads)
                             ? tlri_free_part_of_step(rules, cell, move, arrival->heading.odd)
                             : 0;
    tlr_cost cost = move->cost + (leaves_zone ? options->zone_exit_cost : 0) +
                    tlri_update_heading(turn_rules->rules, cell, move, &arrival->heading);
    bool ends_turn = (arrival->in_zone &&
                      (options->zones_stop || (leaves_zone && options->zones_stop_sliding))) ||
                     (turn_rules->has_stops && tlri_step_stops_unit(turn_rules, cell, move));
    tlri_pay_for_step(turn_rules, cost, free_part, turn_end, ends_turn, arrival);
    if (!rules->options.allies || !tlri_counts_points(turn_rules)) return true;
    bool leaves_ally = arrival->on_ally;
    arrival->on_ally = tlri_covers_ally(rules, move->cell);
    return !leaves_ally ||
           tlri_turn_at(turn_rules, departure) == tlri_turn_at(turn_rules, arrival->time);
}

/*
 * Advances `arrival` by turning on the spot, to a direction or to none if that is TLRI_BY_LINK. The
 * points are paid as for a step, and the time is TLR_COST_INFINITE if they never suffice.
 */
void tlri_turn_on_the_spot(const tlri_turn_rules *turn_rules, tlr_cell cell, uint32_t direction,
                           tlri_arrival *arrival);

#endif
