/* The paths that are not a cheapest chain of steps: any-angle waypoints and coarse routes. */
#ifndef CLI_PATH_STYLES_H
#define CLI_PATH_STYLES_H

#include "movement.h"

extern const cli_flag cli_path_style_flags[];

bool cli_has_path_style(const cli_call *call);

/* Answers as tlr_find_path() would, and adds the style's own keys. An error has failed the call. */
tlr_status cli_find_styled_path(cli_call *call, tlr_cell from, tlr_cell to,
                                const tlr_path_options *options, tlr_path *path);

#endif
