/*
 * On squares of uniform cost, a shortest path bends only at the outer corners of walls. Those cells
 * are the subgoals, and two are joined when no wall and no other subgoal lies on any shortest way
 * between them (Uras, Koenig and Hernandez, 2013).
 *
 * That holds for a plain rectangle where no corner is cut. Every other step (across a seam, past a
 * corner, or by a link) makes subgoals of its two ends, and is an edge of its own.
 */
#ifndef TLRI_INDEX_SUBGOALS_H
#define TLRI_INDEX_SUBGOALS_H

#include "move/index/graph.h"
#include "move/jump/legs.h"

/* Empty when zeroed. */
typedef struct tlri_subgoals {
    tlri_bitgrid walls;
    tlri_bitgrid rows, columns; /* walls and subgoals, at which scans stop */
    tlri_stride stride;
} tlri_subgoals;

/* A cell and the length of the way to it. */
typedef struct tlri_sighting {
    int64_t length;
    tlr_cell cell;
} tlri_sighting;

typedef TLRI_ARRAY(tlri_sighting) tlri_sightings;

bool tlri_subgoals_apply(const tlri_rules *rules);

/* A failure is kept in rules->status. */
void tlri_subgoals_create(tlri_subgoals *subgoals, tlri_graph *graph, tlri_rules *rules);
void tlri_subgoals_release(tlri_subgoals *subgoals, const tlr_allocator *allocator);

/* Replaces `found` with the subgoals that are joined to the cell. False when memory runs out. */
bool tlri_subgoals_round(const tlri_subgoals *subgoals, const tlri_rules *rules, tlr_coords at,
                         tlri_sightings *found);

/* Whether tlri_legs_add() would lead from one to the other, past no wall and over no subgoal. */
bool tlri_subgoals_clear_between(const tlri_subgoals *subgoals, tlr_coords from, tlr_coords to);

#endif
