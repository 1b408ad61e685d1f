/*
 * Group orders. One search finds a guide path from the middle of the group to the goal. Each unit
 * walks a lane beside the guide, which it plans one short leg at a time. A lane's distance from the
 * guide blends from the unit's place at the start to its place at the goal. The lanes fit
 * themselves into the room between walls or dearer ground, so the group swings wide round a corner,
 * narrows at a gate, and fans out again.
 *
 *     a . . . . .   # #   . . . . . a
 *     b = = = = = = = = = = = = = = b       = the guide
 *     c . . . . .   # #   . . . . . c       . a lane
 *
 * A curved surface has no offsets. There all follow the guide, and spread by local searches alone.
 */
#ifndef TLRI_CROWD_GROUPS_H
#define TLRI_CROWD_GROUPS_H

#include "crowd/crowd.h"

/* Makes room for the groups of one order. */
bool tlri_reserve_groups(tlr_crowd *crowd, size_t unit_count);

/* Makes one group for each kind among the units, which are in no group yet. */
void tlri_form_groups(tlr_crowd *crowd, const tlr_unit *units, size_t count, tlr_cell goal);

void tlri_leave_group(tlr_crowd *crowd, tlri_unit *unit);

/* Gives a group its guide, and each member a home. False when memory runs out. */
bool tlri_set_guide(tlr_crowd *crowd, uint32_t index, const tlr_path *path, bool reaches_goal);

/*
 * Replaces the unit's route with the next leg of its lane. The unit leaves the group with its last
 * leg, or if it cannot join its lane. Then the result is false, and it needs a search of its own.
 */
bool tlri_plan_leg(tlr_crowd *crowd, tlri_unit *unit);

#endif
