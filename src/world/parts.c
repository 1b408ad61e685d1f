#include "world/parts.h"

const tlri_part *const tlri_parts[TLRI_PART_COUNT + 1] = {
    &tlri_walls_part,    &tlri_edges_part, &tlri_values_part,
    &tlri_terrain_part,  &tlri_named_part, &tlri_links_part,
    &tlri_features_part, &tlri_spans_part, NULL,
};
