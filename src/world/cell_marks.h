/*
 * A scratch set of cells that remembers the span of its words in use, so that listing it in rising
 * order and clearing it take no time for the rest of the world.
 */
#ifndef TLRI_WORLD_CELL_MARKS_H
#define TLRI_WORLD_CELL_MARKS_H

#include "world/world.h"

/* Zero it before its first use, and free `words` with tlri_free(). */
typedef struct tlri_cell_marks {
    uint64_t *words;
    tlr_cell first, end; /* every marked cell is at least `first`, and below `end` */
} tlri_cell_marks;

/* Empties the set. Returns false when memory runs out. */
TLRI_INLINE bool tlri_cell_marks_begin(tlri_cell_marks *marks, const tlr_world *world) {
    if (!marks->words) marks->words = tlri_new_cell_bits(world);
    if (!marks->words) return false;
    if (marks->first < marks->end) {
        size_t first = marks->first / 64, last = (marks->end - 1) / 64;
        memset(marks->words + first, 0, (last - first + 1) * sizeof *marks->words);
    }
    marks->first = TLR_NO_CELL, marks->end = 0;
    return true;
}

TLRI_INLINE void tlri_mark_cell(tlri_cell_marks *marks, tlr_cell cell) {
    tlri_set_bit(marks->words, cell);
    marks->first = TLRI_MIN(marks->first, cell);
    marks->end = TLRI_MAX(marks->end, cell + 1);
}

/* Loops over the marked cells in rising order. */
#define TLRI_FOR_MARKED_CELLS(marks, cell)                                                         \
    for (tlr_cell cell = (marks)->first; (cell) < (marks)->end;                                    \
         (cell) = (tlr_cell)tlri_next_bit((marks)->words, (cell) + 1, (marks)->end))

#endif
