/* A path and a field of view on top of a picture that is not about either. */
#ifndef CLI_SHOWCASE_H
#define CLI_SHOWCASE_H

#include "cli.h"

extern const cli_flag cli_showcase_flags[];

/* `from` is where both start unless the flags say otherwise, or TLR_NO_CELL. */
void cli_showcase(cli_call *call, tlr_cell from);

#endif
