/* The small flat world into which unfolded_view.c unfolds a disc, and the order in which it does.
 */
#ifndef TLRI_UNFOLDED_WINDOW_H
#define TLRI_UNFOLDED_WINDOW_H

#include "sight/curved/square_atlas.h"
#include "world/query.h"

enum { TLRI_LARGEST_WINDOW = 132 }; /* its radius; places are numbered in 16 bits */

/* A step into a place from one that is nearer to the viewer. */
typedef struct tlri_unfolding {
    uint16_t parent;
    uint8_t side, entry; /* of the parent, and of the place */
} tlri_unfolding;

typedef struct tlri_unfolded_place {
    uint32_t cell;          /* of the window */
    tlri_unfolding ways[2]; /* a hex takes the second if a ragged border cuts off the first */
    uint16_t distance;      /* squared */
    uint16_t steps;
    int16_t x, y; /* from the viewer */
} tlri_unfolded_place;

/* What one view finds at a place. */
typedef struct tlri_unfolded_copy {
    tlri_square square;
    uint16_t steps; /* to its cell, if it is a nearest copy; set only if some cell repeats */
} tlri_unfolded_copy;

typedef struct tlri_unfolded_window {
    int32_t half; /* the viewer's column and row, which is even; 0 until the window is made */
    tlr_world *world;
    tlr_query *query;
    tlri_unfolded_place *places; /* by rising distance */
    uint16_t *place_at;          /* for each cell of the window within the disc */
    uint32_t *ends;              /* for each squared distance, the number of places within it */
    tlri_unfolded_copy *copies;  /* for each place */
    uint64_t *walls;
} tlri_unfolded_window;

TLRI_INLINE uint32_t tlri_window_cell(const tlri_unfolded_window *window, int32_t x, int32_t y) {
    return (uint32_t)((y + window->half) * (2 * window->half + 1) + x + window->half);
}

/* Makes a window that holds a disc, unless it is there. Returns false when memory runs out. */
bool tlri_open_unfolded_window(tlri_unfolded_window *window, const tlr_allocator *allocator,
                               tlr_pattern pattern, int32_t radius);
void tlri_close_unfolded_window(tlri_unfolded_window *window, const tlr_allocator *allocator);

/* Copies the features, spans and low walls of the first `count` places. False if memory runs out.
 */
bool tlri_unfold_objects(const tlri_unfolded_window *window, const tlr_world *source,
                         uint32_t count);

#endif
