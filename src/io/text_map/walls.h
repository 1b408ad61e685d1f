/* Guesses which characters of a text map are its walls. */
#ifndef TILELORE_IO_TEXT_MAP_WALLS_H
#define TILELORE_IO_TEXT_MAP_WALLS_H

#include "io/wall_grid.h"

/* Sets what each symbol blocks by default. Returns why that may be wrong, or NULL. */
const char *tlri_guess_walls(tlri_symbol_grid *grid);

#endif
