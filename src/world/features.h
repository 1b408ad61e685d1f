/* The features of each cell, as a list in the order given. */
#ifndef TLRI_FEATURES_H
#define TLRI_FEATURES_H

#include "world/pool.h"
#include "world/world.h"

#include <tilelore/world_features.h>

typedef struct tlri_feature_node {
    uint32_t next;
    tlr_feature feature;
} tlri_feature_node;

typedef struct tlri_features {
    uint32_t *first; /* for each cell; NULL until one has a feature */
    tlri_pool nodes;
    tlr_height_rule rule;
} tlri_features;

TLRI_INLINE uint32_t tlri_feature_count(const tlr_world *world) {
    return world->features ? world->features->nodes.used : 0;
}

TLRI_INLINE const tlri_feature_node *tlri_feature_node_at(const tlr_world *world, uint32_t node) {
    return node ? (const tlri_feature_node *)world->features->nodes.records + node : NULL;
}

TLRI_INLINE const tlri_feature_node *tlri_first_feature(const tlr_world *world, tlr_cell cell) {
    if (tlri_feature_count(world) == 0) return NULL;
    return tlri_feature_node_at(world, world->features->first[cell]);
}

TLRI_INLINE const tlri_feature_node *tlri_next_feature(const tlr_world *world,
                                                       const tlri_feature_node *node) {
    return tlri_feature_node_at(world, node->next);
}

/* Whether a cell has exactly these features, in this order. */
bool tlri_cell_has_features(const tlr_world *world, tlr_cell cell, const tlr_feature *features,
                            size_t count);

TLRI_INLINE bool tlri_feature_is_water(const tlr_feature *feature) {
    return feature->kind == TLR_FEATURE_WATER && !feature->solid && !feature->obscurance;
}

/* Returns a cell's first feature that is water, or NULL. */
TLRI_INLINE const tlr_feature *tlri_water_in(const tlr_world *world, tlr_cell cell) {
    const tlri_feature_node *node = tlri_first_feature(world, cell);
    while (node && !tlri_feature_is_water(&node->feature)) node = tlri_next_feature(world, node);
    return node ? &node->feature : NULL;
}

TLRI_INLINE int32_t tlri_water_depth(const tlr_world *world, tlr_cell cell) {
    const tlr_feature *water = tlri_water_in(world, cell);
    return water ? water->height : 0;
}

#endif
