/* The kernels of jump point search. All can pause, and none needs anything prepared. */
#ifndef TLRI_JPS_JPS_H
#define TLRI_JPS_JPS_H

#include "move/core/path_job.h"

/* Whether the rules leave nothing but walls on a square grid. */
bool tlri_jps_applies(const tlri_rules *rules);

/* The kernel for uniform squares. It declines unless tlri_jps_applies(). Its paths are sparse. */
bool tlri_jps_find(tlri_path_job *job);
bool tlri_jps_resume(tlri_path_job *job);

/* The kernel for squares where these rules, and dear cells, are rare. It may decline after a pause.
 */
#define TLRI_RELAXED_RULES                                                                         \
    ((uint32_t)(TLRI_RULE_EDGE_WALLS | TLRI_RULE_CLIMBING | TLRI_RULE_PORTS |                      \
                TLRI_RULE_EDGE_COSTS | TLRI_RULE_ONE_WAY | TLRI_RULE_DOORS))
bool tlri_relaxed_jps_find(tlri_path_job *job);
bool tlri_relaxed_jps_resume(tlri_path_job *job);

/* The kernel for hexes and for other rules. It may decline even after a pause. */
bool tlri_sector_jps_find(tlri_path_job *job);
bool tlri_sector_jps_resume(tlri_path_job *job);

#endif
