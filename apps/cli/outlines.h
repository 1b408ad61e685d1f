/* Outlines in answers. */
#ifndef CLI_OUTLINES_H
#define CLI_OUTLINES_H

#include "verb.h"

/* The loops round some cells, each with `hole` and `edges`. Returns NULL after a failure. */
json_t *cli_json_outline(cli_call *call, const tlr_cell *cells, size_t count);

#endif
