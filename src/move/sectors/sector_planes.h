/* Makes the planes of a sector from the world, the mover and the question's sets. */
#ifndef TLRI_SECTORS_SECTOR_PLANES_H
#define TLRI_SECTORS_SECTOR_PLANES_H

#include "move/sectors/sectors.h"

/*
 * Reads 64 columns of `count` rows from a set of cells, which may be NULL for none. A place off the
 * map is read across the seam if there is one, and is clear if there is not.
 */
void tlri_read_cell_bits(const tlr_surface *surface, const uint64_t *cells, tlr_coords corner,
                         int32_t count, uint64_t *rows);

enum { TLRI_MOST_SET_WORDS = 4 * TLRI_WINDOW };

/* Reads a set of cells around a sector, in the form of tlri_set_window(). */
void tlri_read_set_window(const tlri_sectors *sectors, const tlri_sector *sector,
                          const uint64_t *cells, uint64_t *words);

/* Makes `ground`, `by_rules`, `uneven` and the counts. A failure goes to rules->status. */
void tlri_make_ground_planes(tlri_sectors *sectors, tlri_sector *sector);

/* Writes the cost factor of each cell of the window, row by row, with 0 where `ground` is set. */
void tlri_read_window_factors(const tlri_sectors *sectors, const tlri_sector *sector,
                              int32_t *factors);

/* Adds to `boxes` each owned cell that has one of `cells` in the 3 by 3 box around it. */
void tlri_add_boxes_of_plane(const tlri_bit_plane *cells, tlri_bit_plane *boxes);

#endif
