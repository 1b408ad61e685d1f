/* What line of sight shares with field of view and 3D sight. */
#ifndef TLRI_LOS_H
#define TLRI_LOS_H

#include "sight/heights/heights.h"

/* Checks the caller's options, which may be NULL, and fills in their defaults. */
TLRI_INLINE tlr_status tlri_read_sight_rule(tlr_query *query, const tlr_sight_options *given,
                                            tlr_sight_options *rule) {
    *rule = (tlr_sight_options)TLR_SIGHT_OPTIONS;
    tlr_status status = TLRI_READ_OPTIONS(rule, given, &query->error);
    if (status < 0 || (!rule->heights && !query->world->features)) return status;
    const tlr_heights *heights = rule->heights;
    bool is_ready = heights && heights->struct_size == sizeof *heights &&
                    heights->rule != TLR_HEIGHTS_IGNORED &&
                    (uint32_t)heights->rule <= TLR_HEIGHTS_DEFAULT &&
                    ((uint32_t)heights->eye | (uint32_t)heights->target) <= TLR_MAX_ELEVATION;
    return is_ready ? TLR_OK : tlri_resolve_heights(query->world, rule, &query->error);
}

/* tlr_line_of_sight() for valid cells, and options that tlri_read_sight_rule() has resolved. */
tlr_status tlri_sight_between_cells(tlr_query *query, tlr_cell from, tlr_cell to,
                                    const tlr_sight_options *options, const tlr_sight **why);

/*
 * Returns the query's array for the results of a batch, or NULL when memory runs out. Results are
 * gathered there, so that a failure part of the way leaves the caller's array unchanged.
 */
bool *tlri_reserve_results(tlr_query *query, size_t count);

#endif
