/* Which way a unit is going, and what counts as a turn, on any surface. */
#ifndef TLRI_HEADING_H
#define TLRI_HEADING_H

#include "move/rules.h"

/*
 * A cell with an odd number of edges has none straight ahead, so the way on veers left or right.
 * Veering is a turn only when the step before veered to the same side.
 */
typedef struct tlri_heading {
    uint16_t back; /* the direction that it came from; TLRI_BY_LINK at the start, too */
    int16_t veer;  /* -1, 0 or 1, clockwise as this cell sees it */
} tlri_heading;

#define TLRI_NO_HEADING ((tlri_heading){TLRI_BY_LINK, 0})

/* Whether clockwise changes its meaning over a step that exists. */
TLRI_INLINE bool tlri_step_mirrors(const tlr_surface *surface, tlr_cell cell, uint32_t direction) {
    if (surface->info.flat) return false;
    if (direction % 2) return tlr_surface_diagonal(surface, cell, direction / 2).mirrored;
    return tlri_step(surface, cell, direction / 2).mirrored;
}

/* Half slots clockwise from straight on, for a way through a cell. Neither end is a link. */
TLRI_INLINE int32_t tlri_swerve(uint32_t degree, uint32_t back, uint32_t out) {
    int32_t apart = (int32_t)out - (int32_t)back;
    return apart < 0 ? apart + (int32_t)degree : apart - (int32_t)degree;
}

/* Takes a move out of `cell`, and says whether that was a turn. A link is never one. */
TLRI_INLINE bool tlri_steer(const tlr_surface *surface, tlr_cell cell, const tlri_move *move,
                            tlri_heading *heading) {
    tlri_heading before = *heading;
    *heading = (tlri_heading){move->back, 0};
    if (before.back == TLRI_BY_LINK || move->out == TLRI_BY_LINK) return false;
    uint32_t degree = tlri_degree(surface, cell);
    int32_t swerve = tlri_swerve(degree, before.back, move->out);
    if (degree % 2 == 0 || TLRI_ABS(swerve) != 1 || move->out == before.back) return swerve != 0;
    heading->veer = (int16_t)(tlri_step_mirrors(surface, cell, move->out) ? -swerve : swerve);
    return swerve == before.veer;
}

#endif
