/* Reads a table that is only part of its file. */
#ifndef TILELORE_IO_TABLE_TABLE_H
#define TILELORE_IO_TABLE_TABLE_H

#include "io/lines.h"

/* Reads `rows` as tlri_read_table() reads a whole file. */
tlr_status tlri_read_table_rows(tlri_loading *loading, tlri_lines rows);

#endif
