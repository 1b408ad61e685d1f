#ifndef CLI_DOORS_H
#define CLI_DOORS_H

#include "movement.h"

/* Writes the costs that --opens gives, by rising kind, and counts them. */
uint32_t cli_read_door_costs(cli_call *call, tlr_door_cost costs[TLR_MAX_DOOR_KIND]);

/*
 * With --opens, says which doors a path opens, marks them in the picture, and lists them under the
 * key `doors` of `object`, which may be NULL.
 */
void cli_report_doors(cli_call *call, json_t *object, const tlr_cell *cells, size_t count,
                      const tlr_path_options *rules);

#endif
