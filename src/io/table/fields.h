/* The fields of a table's lines, and numbers as spreadsheets write them. */
#ifndef TILELORE_IO_TABLE_FIELDS_H
#define TILELORE_IO_TABLE_FIELDS_H

#include "io/lines.h"

/* Detects the separator: a tab, ';', '|' or ',', or ' ' for runs of white space. */
char tlri_find_separator(tlri_lines lines);

/* Takes the next field off `line`, without its quotes and blanks. False when none is left. */
bool tlri_take_field(tlri_text *line, char separator, tlri_text *field);

typedef enum tlri_field_kind {
    TLRI_NO_VALUE,
    TLRI_NUMBER,
    TLRI_WALL_MARK,   /* x, #, w or wall; its value is infinite */
    TLRI_GROUND_MARK, /* a dot; its value is 0 */
    TLRI_WORD
} tlri_field_kind;

typedef struct tlri_field {
    tlri_field_kind kind;
    double value;
    char mark;      /* the '.' or ',' in a number, which is read as a decimal mark; or 0 */
    bool may_group; /* the mark could also separate thousands, as in 1,234 */
} tlri_field;

tlri_field tlri_read_field(tlri_text text);

#endif
