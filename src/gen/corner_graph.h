/* The corners of the land as a graph, whose edges are those between two cells of land. */
#ifndef TLRI_GEN_CORNER_GRAPH_H
#define TLRI_GEN_CORNER_GRAPH_H

#include "gen/context.h"

/* An edge is named by its cell and its slot, in these low bits. Later slots are left out. */
enum { TLRI_SLOT_NAME_BITS = 5, TLRI_NAMED_SLOTS = 31 };

typedef struct tlri_corner_graph {
    tlri_graph graph;
    uint32_t *edges;   /* for each entry of graph.next, the name of the edge that leads there */
    tlr_cell *cells;   /* for each corner, the lowest in height of the cells of land round it */
    uint8_t *is_shore; /* for each corner, whether any of its cells is water */
} tlri_corner_graph;

/* On a failure it sets gen->failed. */
tlri_corner_graph tlri_corners_of_land(tlri_gen_context *gen, const uint8_t *water,
                                       const int32_t *heights);

#endif
