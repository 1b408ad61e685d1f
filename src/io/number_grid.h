/* Turns a number for each cell into walls, costs or heights, for images and tables. */
#ifndef TILELORE_IO_NUMBER_GRID_H
#define TILELORE_IO_NUMBER_GRID_H

#include <math.h>

#include "io/format.h"
#include "io/tally.h"

/* Every cell starts as open ground at elevation 0. A grid of costs needs a value for every cell. */
typedef struct tlri_grid {
    tlri_loading *loading;
    size_t width, height;
    tlr_choice_kind kind; /* of the values in the tally */
    tlri_tally *tally;
    uint8_t *walls;
    double *costs;    /* only if the file holds costs */
    int32_t *heights; /* only if it holds heights */
} tlri_grid;

/* The caller must call tlri_grid_finish() even if this fails. */
tlr_status tlri_grid_start(tlri_grid *grid, tlri_loading *loading, tlr_choice_kind kind,
                           size_t width, size_t height);

/*
 * Sets whether a new entry of the tally blocks, from its text and from whether it does so by
 * default. Among costs and heights, the option `solid` adds to the default walls.
 */
static inline void tlri_grid_choose(tlri_grid *grid, tlri_tally_entry *entry, bool usual) {
    tlri_loading *loading = grid->loading;
    entry->blocks = usual;
    if (!loading->solid.is_given) return;
    uint32_t wall = loading->grid.meaning == TLR_GRID_WALLS ? TLR_BLOCKS_BOTH : TLR_BLOCKS_MOVE;
    entry->blocks = tlri_solid_blocks(&loading->solid, grid->kind, entry->text, usual ? wall : 0);
}

/* Whether the walls are the reader's own guess, which no option has changed. */
bool tlri_grid_guesses_walls(const tlri_grid *grid);

/* Sets a cell. `value` is a cost or a height. Returns false if it is outside the world's limits. */
static inline bool tlri_grid_put(tlri_grid *grid, size_t cell, bool blocks, double value) {
    grid->walls[cell] = blocks;
    if (grid->costs) {
        grid->costs[cell] = blocks ? 1 : value;
        return blocks || (value >= TLR_MIN_MULTIPLIER && value <= TLR_MAX_MULTIPLIER);
    }
    if (!grid->heights) return true;
    if (!(fabs(value) <= TLR_MAX_ELEVATION)) return blocks;
    grid->heights[cell] = (int32_t)lround(value);
    return true;
}

static inline const char *tlri_grid_limits(const tlri_grid *grid) {
    return grid->costs ? "a cost is from 0.001 to 10000" : "an elevation is within 2^24 of 0";
}

/* Makes the world unless `status` is an error, and releases the grid. */
tlr_status tlri_grid_finish(tlri_grid *grid, tlr_status status);

#endif
