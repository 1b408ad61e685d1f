/*
 * The search behind every question of turn-based play. Its measure is time: the points gone since
 * the first turn began, those lost included. Setting out later never arrives sooner, so Dijkstra's
 * order is exact. It hands out cells one at a time, and each question decides when to stop.
 */
#ifndef TLRI_MARCH_H
#define TLRI_MARCH_H

#include "move/estimate.h"
#include "move/heading.h"
#include "move/queue.h"

#include <tilelore/move_turns.h>

enum { TLRI_MAX_AIMS = 8 };

/* The earliest way to a cell with one heading. Arrival 0 stands for "none". */
typedef struct tlri_arrival {
    tlr_cost time;
    tlr_cost cost; /* of the steps alone, cut to TLR_MAX_COST + 1 */
    tlr_cell cell;
    uint32_t key;          /* its cell or, on a track, its place along that */
    uint32_t parent, next; /* `next` has the same key */
    tlri_heading heading;
    bool in_zone, closed;
} tlri_arrival;

typedef struct tlri_march {
    tlri_rules rules;
    tlr_turn_options options;
    tlr_cost points;

    /* A question may set these between tlri_march_open() and tlri_march_start(). */
    tlr_cost limit;        /* on time */
    const tlr_cell *track; /* the only cells to visit, in this order */
    size_t track_length;
    size_t aim_count;
    tlri_estimate aims[TLRI_MAX_AIMS]; /* the search leans towards these goals */

    bool cut_short;   /* a step was left out for passing the limit */
    uint32_t pending; /* handed out, and not yet expanded */
    TLRI_ARRAY(tlri_arrival) arrivals;
    tlri_nodes nodes; /* by key: `parent` starts the chain, and a closed `cost` is the earliest */
    tlri_queue queue;
    tlri_moves moves;
    tlri_footprint footprint;
} tlri_march;

/* Checks a question, whose `place` for its answer must not be NULL, and readies the march. */
tlr_status tlri_march_open(tlr_query *query, tlr_cell from, tlr_cost points,
                           const tlr_turn_options *options, const tlr_path_options *rules,
                           const void *place, tlri_march **march);

/* From here on, failures go to rules.status. */
void tlri_march_start(tlri_march *march);

/*
 * The earliest arrival at a further cell, or 0 when none is left whose time and estimate come to
 * `bound` or less.
 */
uint32_t tlri_march_next(tlri_march *march, tlr_cost bound);

/* The earliest arrival at a cell that was handed out. */
uint32_t tlri_march_arrival_at(const tlri_march *march, tlr_cell cell);

/* Replaces `cells` with the way to an arrival. */
bool tlri_march_trace(tlri_march *march, uint32_t last, tlri_cell_array *cells);

#endif
