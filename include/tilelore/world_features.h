/* What stands on a cell's ground: buildings, woods, smoke. sight_cover.h asks the questions. */
#ifndef TILELORE_WORLD_FEATURES_H
#define TILELORE_WORLD_FEATURES_H

#include <tilelore/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The kinds of feature. Except for a geyser and water, a kind is a label with no effect on sight.
 */
enum {
    TLR_FEATURE_GROUND, /* stands for the ground itself in an answer */
    TLR_FEATURE_SPAN,   /* and this for a span */
    TLR_FEATURE_BUILDING,
    TLR_FEATURE_FUEL_TANK,
    TLR_FEATURE_WOODS,
    TLR_FEATURE_JUNGLE,
    TLR_FEATURE_SMOKE,
    TLR_FEATURE_INDUSTRY,
    TLR_FEATURE_FIELDS,
    TLR_FEATURE_SCREEN,
    TLR_FEATURE_GEYSER,   /* also obscures a unit that stands in its cell, below its top */
    TLR_FEATURE_LOW_WALL, /* stands for a low wall on an edge in an answer */
    /* Water reaches its height down from the cell's elevation, and a unit stands on its bed. With
     * `solid` or `obscurance`, this kind is only a label. */
    TLR_FEATURE_WATER,
    TLR_FEATURE_FIRST_OWN = 256 /* the game's own kinds count up from here */
};

#define TLR_MAX_FEATURES_IN_CELL 16
#define TLR_MAX_OBSCURANCE 65535

typedef struct tlr_feature {
    uint32_t kind;
    int32_t height;      /* above the cell's elevation, from 0 to TLR_MAX_ELEVATION */
    bool solid;          /* blocks sight, and gives cover */
    uint32_t obscurance; /* the points that it adds to a line, if it is not solid */
    /*
     * With 0 those points join the line's common sum. Otherwise they are summed apart, with those
     * of the same kind and threshold, and block when they reach it.
     */
    uint32_t threshold;
} tlr_feature;

/* Replaces a cell's features. They keep their order. */
TLR_API tlr_status tlr_world_set_features(tlr_world *world, tlr_cell cell,
                                          const tlr_feature *features, size_t count);

/* Writes up to `capacity` of a cell's features, and returns how many exist. */
TLR_API size_t tlr_world_features(const tlr_world *world, tlr_cell cell, tlr_feature *features,
                                  size_t capacity);

/* Returns how many features the whole world has. */
TLR_API size_t tlr_world_feature_count(const tlr_world *world);

/* Returns the name of a TLR_FEATURE_* kind, such as "woods", or NULL for one of the game's own. */
TLR_API const char *tlr_feature_name(uint32_t kind);

/* When the ground or a feature stands in the way of a line between two units. */
typedef enum tlr_height_rule {
    TLR_HEIGHTS_IGNORED,
    TLR_HEIGHTS_GEOMETRIC, /* its top is above the sloping line, anywhere over its cell */
    TLR_HEIGHTS_TABLETOP,  /* its top is above both units, or above a unit that it is next to */
    TLR_HEIGHTS_DEFAULT    /* in a tlr_heights: the world's own rule, or geometric if it has none */
} tlr_height_rule;

/*
 * Sets the height rule that line of sight and field of view follow unless their options name
 * another. A new world has TLR_HEIGHTS_IGNORED. The rule is cloned and saved with the world.
 */
TLR_API tlr_status tlr_world_set_height_rule(tlr_world *world, tlr_height_rule rule);

/* Returns the height rule of a world. */
TLR_API tlr_height_rule tlr_world_height_rule(const tlr_world *world);

#ifdef __cplusplus
}
#endif

#endif
