/*
 * The kind of unit that a field or a route was filled for. It holds no reference to a mover, since
 * letting go of one is an edit of the world, and fields are filled on several threads at once.
 */
#ifndef TLRI_RULES_REMEMBERED_UNIT_H
#define TLRI_RULES_REMEMBERED_UNIT_H

#include <tilelore/move.h>

typedef struct tlri_remembered_unit {
    bool is_set;      /* if not, the rest means nothing, and the unit is the default one */
    bool needs_mover; /* it has a rule that tlr_path_options cannot express */
    tlr_diagonals diagonals;
    uint32_t straight, diagonal;
} tlri_remembered_unit;

/* The unit of some options that a search has accepted. */
tlri_remembered_unit tlri_remember_unit(const tlr_path_options *options);

/*
 * Unless `*rules` has a mover, points it at a copy in `room` in which the unit's diagonal rule and
 * step lengths replace the defaults. It fails if only a mover can describe the unit.
 */
tlr_status tlri_recall_unit(const tlri_remembered_unit *unit, const tlr_path_options **rules,
                            tlr_path_options *room, tlr_error *error);

#endif
