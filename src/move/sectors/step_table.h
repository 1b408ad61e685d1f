/*
 * A sector's steps and their cost factors, cell by cell, for a search that visits every cell. The
 * rules are asked about an irregular cell when a search first expands it, and the table keeps their
 * answer: as exits if the steps have their usual costs, and otherwise as a row of priced steps.
 */
#ifndef TLRI_SECTORS_STEP_TABLE_H
#define TLRI_SECTORS_STEP_TABLE_H

#include "move/sectors/lanes.h"
#include "move/sectors/sectors.h"

/* A cell's index is 64 * row + column, within the window. */
typedef struct tlri_step_table {
    int32_t factors[TLRI_WINDOW_CELLS];
    uint8_t exits[TLRI_WINDOW_CELLS]; /* a bit for each legal direction; 0 for any other cell */
    tlri_bit_plane priced;            /* the cells that have a row in sector->priced_steps */
    uint16_t row_of[TLRI_WINDOW_CELLS];
} tlri_step_table;

/* Brings the sector's table up to date. Returns NULL when memory runs out. */
const tlri_step_table *tlri_step_table_of(const tlri_sectors *sectors, tlri_sector *sector,
                                          const tlri_lanes *lanes);

/* The cost of a priced step that is not legal. Unsigned, any cost can be added to it. */
#define TLRI_NO_STEP TLR_COST_INFINITE

/*
 * Asks the rules about a cell that has neither exits nor a row, with `successors` as scratch.
 * The table keeps its steps unless one is a link or crosses a seam, or they depend on the
 * start. Returns whether it has. A failure goes to rules->status.
 */
bool tlri_learn_steps(const tlri_sectors *sectors, tlri_sector *sector, const tlri_lanes *lanes,
                      uint32_t index, tlri_successors *successors);

/* A direction's step in columns and rows, from a cell in a lane with this shift. */
TLRI_INLINE tlri_offset tlri_step_in_cells(const tlri_lanes *lanes, uint32_t direction,
                                           int32_t shift) {
    tlri_place step = tlri_from_lanes(
        lanes, tlri_lane_move((tlri_lane_place){shift, 0}, lanes->steps[direction], 1));
    return (tlri_offset){step.x, step.y};
}

#endif
