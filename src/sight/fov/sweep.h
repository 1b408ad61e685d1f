/* The inner loop of shadow masks. It treats the four quarters alike and never branches on a cell.
 */
#ifndef TLRI_SWEEP_H
#define TLRI_SWEEP_H

#include "sight/fov/fan.h"
#include "sight/fov/lanes.h"

/* A quarter's two lanes of `met`. */
enum { TLRI_SIGHTED, TLRI_TOUCHED };

/* Rows outward from the viewer. Those past the reach may be read and written, and mean nothing. */
typedef struct tlri_sweep {
    tlri_quarters opaque[TLRI_FAN_ROWS]; /* the same in both lanes */
    tlri_quarters met[TLRI_FAN_ROWS];    /* cells whose centre, and whose any part, light reaches */
} tlri_sweep;

/* Adds to `met`. */
void tlri_sweep_fan(tlri_sweep *sweep, const tlri_fan *fan, int32_t reach, bool simd);

/* Replaces what the beams said of sight with what a fan of rays says. */
void tlri_sweep_rays(tlri_sweep *sweep, const tlri_fan *rays, const tlri_lattice *lattice,
                     int32_t reach, bool simd);

#endif
