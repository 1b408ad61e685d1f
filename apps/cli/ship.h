/* The flags --ship and --port. */
#ifndef CLI_SHIP_H
#define CLI_SHIP_H

#include "call.h"

/* The terrain that the cells of --port have in a ship's world. */
enum { CLI_PORT_TERRAIN = TLR_MAX_TERRAINS - 1 };

/* Runs the call's verb. With --ship, the verb gets a world in which only water and ports are open.
 */
void cli_run_verb(cli_call *call);

#endif
