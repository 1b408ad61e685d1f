/* Loading files in tests of formats. */
#ifndef TESTS_LOADING_H
#define TESTS_LOADING_H

#include <tilelore/io.h>

#include "support/layers.h"
#include "support/scratch.h"

/* Each fails the test with the library's message. `grid` may be NULL. */
tlr_world *load(const char *source);
tlr_world *load_grid(const char *source, const tlr_grid_options *grid);

/* The message must mention `cause`. */
void assert_refused(const char *source, const char *cause);
void assert_grid_refused(const char *source, const tlr_grid_options *grid, const char *cause);

/* One of the file's notes must mention `part`. */
void assert_noted(const char *source, const tlr_grid_options *grid, const char *part);

/* One of the file's warnings must mention `part`. */
void assert_warned(const char *source, const tlr_grid_options *grid, const char *part);

#endif
