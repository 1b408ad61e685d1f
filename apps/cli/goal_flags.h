/* The flags that say where a path may end, and how far its search may go. */
#ifndef CLI_GOAL_FLAGS_H
#define CLI_GOAL_FLAGS_H

#include "movement.h"
#include "sight_flags.h"

/* --within and the like. A verb that lists them lists cli_sight_flags too, for --in-sight. */
extern const cli_flag cli_goal_flags[];

/* Whether any of those flags lets a path end elsewhere than on a free goal. */
bool cli_has_goal_flags(const cli_call *call);

/* Reads those flags, and the flags of allies and limits. */
void cli_read_goal_rules(cli_call *call, tlr_path_options *options);

#endif
