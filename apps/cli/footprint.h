/* Draws the cells that a big unit covers. */
#ifndef CLI_FOOTPRINT_H
#define CLI_FOOTPRINT_H

#include "call.h"

/* Outlines the footprint of a unit above size 1. The result of the call's query stays valid. */
void cli_draw_footprint(cli_call *call, tlr_cell anchor, uint32_t size, tlr_ink ink);

#endif
