/*
 * Islands: the connected components of the cells where a mover can stand, kept current through
 * edits. Two cells on different islands have no path between them, except by a link.
 *
 * The labels have two levels, so that splitting a huge island does not relabel half of its cells.
 * The world is cut into chunks of 4,096 cells. A piece is a connected component within one chunk,
 * and an island is a connected component of the graph of pieces. components.h repairs both levels.
 *
 *     +-------+-----+     Four pieces in two chunks. Pieces 1, 3 and 4 are one island, and
 *     | 1 1 1 | 3 3 |     piece 2 is another. A wall between pieces 1 and 4 changes the
 *     | # # 1 | # # |     island of piece 4, and the label of no cell.
 *     | 2 # 1 | 4 4 |
 *     +-------+-----+
 *
 * A ledge or an edge that can be passed only one way joins its two sides. Links join nothing here.
 */
#ifndef TLRI_MOVER_ISLANDS_H
#define TLRI_MOVER_ISLANDS_H

#include "move/mover/components.h"
#include "move/mover/mover.h"

/* An entry in a piece's list of the pieces of other chunks that it touches. */
typedef struct tlri_piece_contact {
    uint32_t piece, next; /* `next` is TLR_NO_CELL at the list's end */
} tlri_piece_contact;

typedef struct tlri_island_chunk {
    TLRI_ARRAY(tlri_piece_contact) contacts;
    uint64_t stamp; /* numbers the last listing of its contacts; 0 once they are out of date */
} tlri_island_chunk;

typedef struct tlri_piece {
    uint64_t stamp; /* `first_contact` counts only if this equals its chunk's */
    uint32_t chunk, first_contact;
} tlri_piece;

typedef struct tlri_islands {
    bool current; /* false after memory ran out, until an edit can label afresh */
    tlri_rules *rules;

    tlri_components pieces;  /* the nodes are cells, and a label is a piece */
    tlri_components islands; /* the nodes are pieces, and a label is an island */
    TLRI_ARRAY(tlri_piece) piece_details;
    TLRI_ARRAY(uint32_t) island_of_piece; /* the memory of islands.labels */
    TLRI_ARRAY(uint32_t) island_cells;    /* for each island, how many cells it has */

    tlri_island_chunk *chunks;
    uint32_t chunk_count, chunks_across, chunks_down; /* the last two on a flat surface */
    uint64_t last_stamp;

    tlri_successors successors;
    tlri_cell_array ends;
} tlri_islands;

/* Both return false when memory runs out. tlri_islands_destroy() must follow in any case. */
bool tlri_islands_create(tlr_mover *mover);
bool tlri_islands_clone(tlr_mover *mover, const tlr_mover *source);
void tlri_islands_destroy(tlr_mover *mover);

/* `may_part` is false for an edit that can only have added steps. */
void tlri_islands_repair(tlr_mover *mover, const tlri_mover_edit *edit, bool may_part);

/* The number of a cell's island, or 0 where the mover cannot stand. */
TLRI_INLINE uint32_t tlri_island_of(const tlri_islands *islands, tlr_cell cell) {
    return islands->islands.labels[islands->pieces.labels[cell]];
}

#endif
