/* The usual hex line: interpolate cube coordinates, and round. It skips hexes that it clips. */
#ifndef BENCH_ROUNDED_LINE_H
#define BENCH_ROUNDED_LINE_H

#include <tilelore/base.h>

/* On an odd-q map. Writes both ends and the cells between, and returns how many. */
size_t bench_rounded_line(uint32_t width, tlr_cell from, tlr_cell to, tlr_cell *cells);

#endif
