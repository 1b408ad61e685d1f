/*
 * Homes: the places where units come to rest. No two homes overlap, so units that are sent to one
 * goal never compete for it, and a unit that was pushed aside can always have its place back.
 */
#ifndef TLRI_CROWD_HOMES_H
#define TLRI_CROWD_HOMES_H

#include "crowd/crowd.h"

/* Whether no other unit's home overlaps the unit's footprint on `anchor`. */
bool tlri_home_is_free(tlr_crowd *crowd, const tlri_unit *unit, tlr_cell anchor);

/* Whether the unit may choose `anchor` as its home: it is free, and no ally stands there. */
bool tlri_may_rest_on(tlr_crowd *crowd, const tlri_unit *unit, tlr_cell anchor);

/* Moves the unit's home to a place that is free, or takes it away with TLR_NO_CELL. */
void tlri_set_home(tlr_crowd *crowd, tlri_unit *unit, tlr_cell anchor);

/* Drops the unit's route. Its home becomes its own cell, or none if that is another's home. */
void tlri_settle_here(tlr_crowd *crowd, tlri_unit *unit);

/*
 * Gives units of one kind the free homes that are the shortest walks from a cell where they can
 * stand. If their goal has a range, the homes in it come first. Returns how many units got a home;
 * the rest have none.
 */
size_t tlri_take_homes_near(tlr_crowd *crowd, const tlr_unit *units, size_t count, tlr_cell cell);

/* tlri_take_homes_near() for one unit, which gets the cell itself if that is free. */
bool tlri_take_home_near(tlr_crowd *crowd, tlri_unit *unit, tlr_cell cell);

/*
 * Target swapping (Okumura and Defago, "Solving Simultaneous Target Assignment and Path Planning
 * Efficiently with Time-Independent Execution", 2022). If a unit of the same order has arrived on
 * the next cell, it takes over the rest of the route, and its home goes to the unit behind it.
 */
void tlri_trade_homes(tlr_crowd *crowd, tlri_unit *unit, tlri_unit *other, tlr_cell next);

#endif
