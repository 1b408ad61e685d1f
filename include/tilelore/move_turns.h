/*
 * These calls serve turn-based play: they find movement ranges and zones of control, split paths
 * into turns, and choose a goal. Every call takes the options of tlr_find_path(), and runs to its
 * end whatever `pause_after` says. Movement points are costs. docs/turns.md has examples.
 */
#ifndef TILELORE_MOVE_TURNS_H
#define TILELORE_MOVE_TURNS_H

#include <tilelore/move.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Points and zones of control ---- */

/* A shortfall is a step that costs more than the points that the unit has left in its turn. */
typedef enum tlr_shortfall {
    /* The unit waits for the next turn. It never makes a step that costs more than a whole turn. */
    TLR_SHORTFALL_WAIT,
    /* The unit waits for the next turn, and a whole turn always buys one step. */
    TLR_SHORTFALL_FIRST_STEP,
    /* Any points at all buy the step, and the turn ends. */
    TLR_SHORTFALL_ALLOW
} tlr_shortfall;

/* These options say how a unit spends its movement points. Start from TLR_TURN_OPTIONS. */
typedef struct tlr_turn_options {
    size_t struct_size;
    tlr_cost spent;          /* The unit has already spent this many points of its first turn. */
    tlr_shortfall shortfall; /* This rule decides a step that costs more than the points left. */
    uint32_t turns;          /* A range spans this many turns. */

    /* These cells are in a zone of control. A big unit is in a zone when any of its cells is. */
    const tlr_cell_set *zones;
    bool zones_stop;         /* A step into a zone of control ends the turn. */
    bool zones_bar_sliding;  /* No step may lead from a zone of control straight into a zone. */
    tlr_cost zone_exit_cost; /* This cost is added to each step that starts in a zone of control. */

    /* A step ends the turn if the unit then covers one of these cells, such as a ford. */
    const tlr_cell_set *stops;

    /* A step from a zone of control straight into a zone ends the turn. */
    bool zones_stop_sliding;

    /* A step from land onto a terrain that has the flag TLR_TERRAIN_WATER ends the turn. */
    bool embarking_stops;

    /* A step from a terrain that has the flag TLR_TERRAIN_WATER onto land ends the turn. */
    bool landing_stops;

    /* A step that pays the toll of an edge, as for crossing a river, ends the turn. */
    bool tolls_stop;
} tlr_turn_options;

/* By default a range spans one turn, a whole turn buys any one step, and zones end the turn. */
#define TLR_TURN_OPTIONS                                                                           \
    {                                                                                              \
        sizeof(tlr_turn_options), 0, TLR_SHORTFALL_FIRST_STEP, 1, NULL, true, false, 0, NULL,      \
            false, false, false, false                                                             \
    }

/* Sets `*options`, a struct of `size` bytes, to the defaults in TLR_TURN_OPTIONS. */
TLR_API tlr_status tlr_turn_options_init(tlr_turn_options *options, size_t size);

/* Adds to `zones` the cells that these units could cover after one step. Links spread no zone. */
TLR_API tlr_status tlr_find_zones(tlr_query *query, const tlr_cell *units, size_t count,
                                  const tlr_path_options *rules, tlr_cell_set *zones);

/* ---- Ranges ---- */

/*
 * A range holds the cells that one unit can reach, and a path to each cell. Its memory follows the
 * number of those cells.
 */
typedef struct tlr_range tlr_range;

/* Creates an empty range, which the game keeps and may fill again and again. */
TLR_API tlr_status tlr_range_create(const tlr_world *world, tlr_range **range);

/* Destroys a range, which may be NULL. */
TLR_API void tlr_range_destroy(tlr_range *range);

/*
 * Fills `range` with the cells that a unit with `points` a turn can reach. The range is empty if
 * the unit cannot stand at `from`. A range ends at TLR_MAX_COST, and more points than that count as
 * that many. It leaves out the cells of allies, though its paths may pass through them. Returns
 * TLR_OK, or TLR_PARTIAL with the earliest cells if the search spends `max_expanded`.
 */
TLR_API tlr_status tlr_find_range(tlr_query *query, tlr_cell from, tlr_cost points,
                                  const tlr_turn_options *options, const tlr_path_options *rules,
                                  tlr_range *range);

/* Returns the number of cells in the range, the start included. */
TLR_API size_t tlr_range_count(const tlr_range *range);

/*
 * Returns the range's cells by rising cost, so the start comes first unless the unit has to turn
 * there. The array lasts until the range is filled again.
 */
TLR_API const tlr_cell *tlr_range_cells(const tlr_range *range);

/*
 * Returns the points that are gone when the unit arrives on `cell`, including those lost to a zone
 * or at the end of a turn. Outside the range it returns TLR_COST_INFINITE.
 */
TLR_API tlr_cost tlr_range_cost(const tlr_range *range, tlr_cell cell);

/*
 * Returns the number of cells on the path to `cell`, both ends included, or 0 outside the range.
 * Writes the first `capacity` of them. The path follows the `look` and `turning_points` that the
 * range was filled with.
 */
TLR_API size_t tlr_range_path(const tlr_range *range, tlr_cell cell, tlr_cell *cells,
                              size_t capacity);

/* Returns false if the world has been edited since the range was filled. */
TLR_API bool tlr_range_is_current(const tlr_range *range);

/* ---- Paths in turns ---- */

/* A path in turns belongs to the query, and lasts until that query's next question. */
typedef struct tlr_turns {
    const tlr_cell *cells; /* The cells are in order, and include the start and the goal. */

    /* This array gives the turn in which the unit reaches each cell. The present turn is 0. */
    const uint32_t *turn_of;

    size_t count; /* This is the number of cells, or 0 if there is no path. */

    /* The path takes this many turns, counting the present turn, or 0 if the unit need not move. */
    uint32_t turns;

    tlr_cost points_left; /* The unit has this many points left in the path's last turn. */

    /* This is the path's cost without lost points, or TLR_COST_INFINITE if there is no path. */
    tlr_cost cost;
} tlr_turns;

/*
 * Finds the path that arrives in the fewest turns, and then with the most points left. It need not
 * be the cheapest, since points that a turn leaves over are lost. `look` straightens it wherever
 * that changes neither its cost nor its arrival, and `turning_points` also keeps the last cell of
 * each turn. The statuses are those of tlr_find_path().
 */
TLR_API tlr_status tlr_find_turns(tlr_query *query, tlr_cell from, tlr_cell to, tlr_cost points,
                                  const tlr_turn_options *options, const tlr_path_options *rules,
                                  const tlr_turns **turns);

/*
 * Splits a path that the game already has into turns. Returns TLR_FOUND, or TLR_PARTIAL with the
 * longest part that can be walked now and ends on no ally, or TLR_UNREACHABLE if the unit cannot
 * stand at its start. With `turning_points`, the path may leave out the cells that it runs straight
 * through, and the answer does too.
 */
TLR_API tlr_status tlr_split_path(tlr_query *query, const tlr_cell *cells, size_t count,
                                  tlr_cost points, const tlr_turn_options *options,
                                  const tlr_path_options *rules, const tlr_turns **turns);

/* ---- Choosing a goal ---- */

/*
 * Finds a cheapest path to whichever goal is cheapest to reach. The lowest cell wins a tie. If no
 * goal can be reached it returns TLR_UNREACHABLE or, with `nearest`, TLR_PARTIAL and a path to the
 * reachable cell that lies nearest to any goal.
 */
TLR_API tlr_status tlr_find_path_to_any(tlr_query *query, tlr_cell from, const tlr_cell *goals,
                                        size_t count, const tlr_path_options *rules,
                                        const tlr_path **path);

/* A score function returns this value for a cell that is no goal at all. */
#define TLR_NO_SCORE INT64_MIN

/*
 * A score function returns what a cell is worth, or TLR_NO_SCORE. A score has the unit of costs,
 * and lies within TLR_MAX_COST of 0.
 */
typedef tlr_cost (*tlr_score_fn)(void *context, tlr_cell cell);

/*
 * Finds a cheapest path to the cell whose score minus its cost is highest. The lowest cell wins a
 * tie. No score may exceed `top_score`, so the search can end once distance rules out anything
 * better. Returns TLR_FOUND, or TLR_UNREACHABLE if no cell in reach has a score. If the search
 * spends `max_expanded`, it returns TLR_PARTIAL with the best cell so far.
 */
TLR_API tlr_status tlr_find_best(tlr_query *query, tlr_cell from, tlr_score_fn score, void *context,
                                 tlr_cost top_score, const tlr_path_options *rules,
                                 const tlr_path **path);

#ifdef __cplusplus
}
#endif

#endif
