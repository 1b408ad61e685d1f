/* Parses each line of a .graph file. graph.c checks that the lines agree with each other. */
#ifndef TILELORE_IO_GRAPH_PARSER_H
#define TILELORE_IO_GRAPH_PARSER_H

#include "io/custom_surface.h"

typedef struct tlri_graph_slot {
    tlr_cell cell;
    uint8_t back;
    bool mirrored;
} tlri_graph_slot;

/* One statement about a cell: its neighbours, an edge, its position, or that it is blocked. */
typedef struct tlri_graph_row {
    size_t line;
    tlr_cell cell;
    union {
        struct {
            size_t first, count; /* in the text's slots */
        } list;
        tlr_cell other;
        tlr_vector position;
    } is;
} tlri_graph_row;

typedef struct tlri_graph_rows {
    tlri_graph_row *items;
    size_t count, capacity;
} tlri_graph_rows;

typedef struct tlri_graph_text {
    tlri_lines lines;
    tlri_graph_rows lists, edges, positions, walls;
    tlri_graph_slot *slots;
    size_t slot_count, slot_capacity;
    int64_t stated_cells;
    size_t stated_line; /* of "cells N", or 0 */
    size_t label_line;  /* of the first edge with a label, or 0 */
} tlri_graph_text;

/* `text` starts zeroed, and is released after a failure too. */
tlr_status tlri_parse_graph(tlri_loading *loading, tlri_graph_text *text);
void tlri_release_graph_text(tlri_graph_text *text);

#endif
