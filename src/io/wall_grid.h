/* Helpers for the formats that are a grid of walls and open cells. */
#ifndef TILELORE_IO_WALL_GRID_H
#define TILELORE_IO_WALL_GRID_H

#include "io/lines.h"

/* Refuses a size past the limit, before anything of that size is made. */
tlr_status tlri_check_rectangle(const tlri_source *source, size_t line, uint64_t width,
                                uint64_t height);

/*
 * `walls` has a byte for each cell, and any but 0 blocks movement and sight. The pattern and the
 * wrap come from loading->grid.
 */
tlr_status tlri_create_walled_rectangle(tlri_loading *loading, uint64_t width, uint64_t height,
                                        const uint8_t *walls);

/* A symbol is an ASCII character, a number given to another character, or TLRI_OUTSIDE. */
enum { TLRI_OUTSIDE = 0, TLRI_FIRST_WIDE = 128, TLRI_SYMBOLS = 256 };

/* A map with a character for each cell. */
typedef struct tlri_symbol_grid {
    size_t width, height;
    uint8_t *cells;
    char texts[TLRI_SYMBOLS][5];
    uint64_t counts[TLRI_SYMBOLS];
    uint8_t blocks[TLRI_SYMBOLS]; /* a symbol that blocks only movement is water */
} tlri_symbol_grid;

/* Starts a grid whose cells are all outside. The caller frees `cells`. */
tlr_status tlri_symbols_start(tlri_symbol_grid *grid, tlri_loading *loading, size_t width,
                              size_t height);
void tlri_count_symbols(tlri_symbol_grid *grid);

/* Applies the option `solid`, lists the choices and makes the world. It overwrites `cells`. */
tlr_status tlri_create_from_symbols(tlri_loading *loading, tlri_symbol_grid *grid);

/* Refuses a world that is not one level of plain squares. */
tlr_status tlri_write_wall_grid(const tlr_world *world, char wall, FILE *file, tlr_error *error);

#endif
