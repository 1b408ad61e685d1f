/* Finds which lines of a text file are a map's rows, and how their characters make cells. */
#ifndef TILELORE_IO_TEXT_MAP_LAYOUT_H
#define TILELORE_IO_TEXT_MAP_LAYOUT_H

#include "io/lines.h"

typedef struct tlri_text_layout {
    tlri_lines rows;      /* stands before the first row, and ends after the last */
    size_t columns;       /* the characters of the widest row */
    size_t width, height; /* in cells */
    bool is_spaced;       /* a space follows each cell, as in "# . #" */
    bool is_staggered;    /* the map is spaced, and some rows are indented by half a cell */
    bool is_indented;     /* some row starts with a space */
    bool has_size;        /* the lines above the rows state their size */
    bool is_table; /* tabs, commas or spaces separate the cells, so the table reader applies */
} tlri_text_layout;

/* Refuses a file that is empty or is not UTF-8. It notes the text that it skips. */
tlr_status tlri_find_text_layout(tlri_loading *loading, tlri_text_layout *layout);

/* Moves `lines`, which starts as layout->rows, to the next row. */
bool tlri_next_text_row(const tlri_text_layout *layout, tlri_lines *lines);

static inline bool tlri_starts_character(char byte) {
    return ((uint8_t)byte & 0xC0) != 0x80;
}

#endif
