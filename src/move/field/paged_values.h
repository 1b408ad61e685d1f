/*
 * A value for each cell, whose time and memory follow the cells that are written. The array is
 * allocated whole but left untouched, so the system gives it no memory yet. A page of 64 cells is
 * initialized when it is first written, and is then "live". Every other cell has the background
 * value, which is usually TLR_COST_INFINITE.
 */
#ifndef TLRI_FIELD_PAGED_VALUES_H
#define TLRI_FIELD_PAGED_VALUES_H

#include "base/bits.h"
#include "base/integers.h"
#include "base/memory.h"

/* A page's bits in a set of cells are one word. */
enum { TLRI_VALUE_PAGE = 64 };

typedef struct tlri_paged_values {
    tlr_cost *cells;
    uint32_t cell_count, page_count, live_count;
    uint8_t *is_live; /* by page */
    uint32_t *live;   /* the live pages, in no order */

    /* A flee map has one background on open ground, and none in the `holes` that walls make. */
    tlr_cost background, hole_value;
    bool has_holes;
    uint64_t *holes; /* NULL until it is first needed */

    /* Not NULL once a thread has begun, and finished, writing the background into `cells`. */
    void *filler, *filled;
} tlri_paged_values;

/* No cell has a value at first. After a failure the values must still be released. */
bool tlri_paged_values_create(tlri_paged_values *values, const tlr_allocator *allocator,
                              uint32_t cell_count);
void tlri_paged_values_release(tlri_paged_values *values, const tlr_allocator *allocator);

/* Takes every cell's value away. */
void tlri_paged_values_clear(tlri_paged_values *values);

/* Sets the value of the cells in pages that are not live. The holes must be ready if it has any. */
void tlri_set_background(tlri_paged_values *values, tlr_cost background, bool has_holes,
                         tlr_cost hole_value);

/* Writes the background into the array, and returns the array. Threads may call this at once. */
const tlr_cost *tlri_whole_array(const tlri_paged_values *values);

void tlri_make_page_live(tlri_paged_values *values, uint32_t page);

TLRI_INLINE void tlri_swap_values(tlri_paged_values *a, tlri_paged_values *b) {
    tlri_paged_values spare = *a;
    *a = *b;
    *b = spare;
}

TLRI_INLINE void tlri_touch_page(tlri_paged_values *values, uint32_t page) {
    if (TLRI_UNLIKELY(!values->is_live[page])) tlri_make_page_live(values, page);
}

TLRI_INLINE tlr_cost *tlri_value_to_write(tlri_paged_values *values, tlr_cell cell) {
    tlri_touch_page(values, cell / TLRI_VALUE_PAGE);
    return &values->cells[cell];
}

TLRI_INLINE tlr_cost tlri_background_at(const tlri_paged_values *values, tlr_cell cell) {
    return values->has_holes && tlri_bit(values->holes, cell) ? values->hole_value
                                                              : values->background;
}

TLRI_INLINE tlr_cost tlri_value_at(const tlri_paged_values *values, tlr_cell cell) {
    if (TLRI_UNLIKELY(!values->is_live[cell / TLRI_VALUE_PAGE]))
        return tlri_background_at(values, cell);
    return values->cells[cell];
}

/* One past the last cell of a page. */
TLRI_INLINE tlr_cell tlri_page_end(const tlri_paged_values *values, uint32_t page) {
    return TLRI_MIN((page + 1) * TLRI_VALUE_PAGE, values->cell_count);
}

/* Loops over the cells of the live pages, including those that the loop's body makes live. */
#define TLRI_FOR_LIVE_CELLS(values, cell)                                                          \
    for (uint32_t live_index = 0; live_index < (values)->live_count; live_index++)                 \
        for (tlr_cell cell = (values)->live[live_index] * TLRI_VALUE_PAGE,                         \
                      page_end = tlri_page_end(values, (values)->live[live_index]);                \
             (cell) < page_end; (cell)++)

#endif
