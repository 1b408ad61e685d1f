/* Finds where a table's numbers are, and which separator they use. */
#ifndef TILELORE_IO_TABLE_LAYOUT_H
#define TILELORE_IO_TABLE_LAYOUT_H

#include "io/table/fields.h"

typedef struct tlri_table {
    tlri_lines rows; /* stands before the first row */
    char separator;
    size_t first_column, width, height;
    bool keeps_empty_rows; /* lines of separators alone are rows of empty cells */
    /* How often Tiled's CSV export shows in the values. */
    size_t minus_ones, zeros, flipped_tiles, non_tiles;
} tlri_table;

/* Tiled's CSV export sets the top bits of a flipped tile, and writes the result with a sign. */
static inline bool tlri_is_flipped_tile(double value) {
    return (value >= INT32_MIN && value < -(1 << 27)) || (value >= 1 << 28 && value <= UINT32_MAX);
}

/*
 * `table` starts with only its `rows` set. Refuses rows of unequal length, words among the numbers,
 * and ambiguous marks.
 */
tlr_status tlri_find_table_layout(tlri_loading *loading, tlri_table *table);

/* Whether a line's fields are 0, 1, 2 and so on, or 1, 2, 3 and so on. */
bool tlri_counts_up(tlri_text line, char separator);

/* Moves `lines`, which starts as table->rows, to the next row. */
bool tlri_next_table_row(const tlri_table *table, tlri_lines *lines);

#endif
