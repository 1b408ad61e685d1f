#include "world/layer_table.h"

const tlri_layer_ops *const tlri_layer_table[TLRI_LAYER_KINDS + 1] = {
    &tlri_wall_layer_ops,      &tlri_edge_layer_ops,
    &tlri_value_layer_ops,     &tlri_terrain_layer_ops,
    &tlri_named_layer_ops,     &tlri_link_layer_ops,
    &tlri_feature_layer_ops,   &tlri_span_layer_ops,
    &tlri_low_wall_layer_ops,  &tlri_storey_layer_ops,
    &tlri_edge_cost_layer_ops, &tlri_door_layer_ops,
    &tlri_attachment_ops,      NULL,
};
