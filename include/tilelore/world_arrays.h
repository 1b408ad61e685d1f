/*
 * Conversions of whole arrays, for programs and languages that keep masks of bytes and costs in
 * floating point. One call here replaces a call for each cell.
 */
#ifndef TILELORE_WORLD_ARRAYS_H
#define TILELORE_WORLD_ARRAYS_H

#include <tilelore/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Writes up to `capacity` of a set's cells in rising order, and returns how many the set has. */
TLR_API size_t tlr_cell_set_list(const tlr_cell_set *set, tlr_cell *cells, size_t capacity);

/*
 * Writes a byte for each cell of the world: 1 if the set holds the cell, and otherwise 0. A `count`
 * other than the world's number of cells is TLR_ERROR_ARGUMENT.
 */
TLR_API tlr_status tlr_cell_set_get_mask(const tlr_cell_set *set, uint8_t *mask, size_t count);

/*
 * Makes a set hold exactly the cells whose bytes are not 0. A `count` other than the world's number
 * of cells is TLR_ERROR_ARGUMENT.
 */
TLR_API tlr_status tlr_cell_set_load_mask(tlr_cell_set *set, const uint8_t *mask, size_t count);

/* Converts each of `count` costs as tlr_cost_to_steps() does. */
TLR_API void tlr_costs_to_steps(const tlr_cost *costs, size_t count, double *steps);

/* Converts each of `count` numbers of straight steps as tlr_cost_from_steps() does. */
TLR_API void tlr_costs_from_steps(const double *steps, size_t count, tlr_cost *costs);

#ifdef __cplusplus
}
#endif

#endif
