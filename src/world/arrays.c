/* Converts sets of cells to and from lists and masks, and costs to and from floating point. */
#include "world/world.h"

#include <tilelore/world_arrays.h>

size_t tlr_cell_set_list(const tlr_cell_set *set, tlr_cell *cells, size_t capacity) {
    size_t count = 0, words = tlr_cell_set_word_count(set);
    for (size_t word = 0; cells && word < words && count < capacity; word++) {
        for (uint64_t bits = set->words[word]; bits && count < capacity; bits &= bits - 1)
            cells[count++] = (tlr_cell)(64 * word) + (tlr_cell)tlri_lowest_bit(bits);
    }
    return cells && count < capacity ? count : tlr_cell_set_count(set);
}

tlr_status tlr_cell_set_get_mask(const tlr_cell_set *set, uint8_t *mask, size_t count) {
    if (!set || !mask || count != set->cell_count) return TLR_ERROR_ARGUMENT;
    memset(mask, 0, count);
    for (size_t word = 0; 64 * word < count; word++) {
        for (uint64_t bits = set->words[word]; bits; bits &= bits - 1)
            mask[64 * word + (size_t)tlri_lowest_bit(bits)] = 1;
    }
    return TLR_OK;
}

tlr_status tlr_cell_set_load_mask(tlr_cell_set *set, const uint8_t *mask, size_t count) {
    if (!set || !mask || count != set->cell_count) return TLR_ERROR_ARGUMENT;
    for (size_t first = 0; first < count; first += 64) {
        uint64_t bits = 0;
        for (size_t bit = 0, end = TLRI_MIN(64, count - first); bit < end; bit++)
            bits |= (uint64_t)(mask[first + bit] != 0) << bit;
        set->words[first / 64] = bits;
    }
    return TLR_OK;
}

void tlr_costs_to_steps(const tlr_cost *costs, size_t count, double *steps) {
    for (size_t i = 0; costs && steps && i < count; i++) steps[i] = tlr_cost_to_steps(costs[i]);
}

void tlr_costs_from_steps(const double *steps, size_t count, tlr_cost *costs) {
    for (size_t i = 0; steps && costs && i < count; i++) costs[i] = tlr_cost_from_steps(steps[i]);
}
