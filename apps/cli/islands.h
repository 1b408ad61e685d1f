/* Counts a world's islands for `info`. */
#ifndef CLI_ISLANDS_H
#define CLI_ISLANDS_H

#include "call.h"

/* Returns 0 after a failure. */
uint32_t cli_count_islands(cli_call *call);

#endif
