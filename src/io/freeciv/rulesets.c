/* These figures are those of each ruleset's terrain.ruleset in Freeciv 3.0. */
#include "io/freeciv/rulesets.h"

#include <tilelore/world_edges.h>

static const tlri_freeciv_terrain classic_terrains[] = {
    {"Inaccessible", 'i', TLRI_FREECIV_IMPASSABLE},
    {"Lake", '+', 1},
    {"Ocean", ' ', 1},
    {"Deep Ocean", ':', 1},
    {"Glacier", 'a', 2},
    {"Desert", 'd', 1},
    {"Forest", 'f', 2},
    {"Grassland", 'g', 1},
    {"Hills", 'h', 2},
    {"Jungle", 'j', 2},
    {"Mountains", 'm', 3},
    {"Plains", 'p', 1},
    {"Swamp", 's', 2},
    {"Tundra", 't', 1},
    {0}};

static const tlri_freeciv_terrain alien_terrains[] = {
    {"Inaccessible", 'i', TLRI_FREECIV_IMPASSABLE},
    {"Grassland", 'g', 1},
    {"Alien Forest", 'f', 2},
    {"Radiating Rocks", 'd', 2},
    {"Hills", 'h', 2},
    {"Thick Mountains", 'm', 3},
    {"Ocean", ' ', 1},
    {"Boiling Ocean", 'b', 1},
    {0}};

/* The ruleset civ1 has its own name for glaciers. */
static const tlri_freeciv_terrain other_terrains[] = {{"Arctic", 'a', 2}, {0}};

#define NONE TLR_NO_ROAD
#define THIRD (1.0 / 3)

/* The classic ruleset comes first, and was once called "default". */
static const tlri_freeciv_ruleset rulesets[] = {
    /* no way, road, highway, railroad, maglev, river, green river, brown river */
    {"classic", classic_terrains, {NONE, THIRD, NONE, 0, 0, THIRD, NONE, NONE}},
    {"default", classic_terrains, {NONE, THIRD, NONE, 0, 0, THIRD, NONE, NONE}},
    {"multiplayer", classic_terrains, {NONE, THIRD, NONE, 0, 0, THIRD, NONE, NONE}},
    {"civ1", classic_terrains, {NONE, THIRD, NONE, 0, 0, NONE, NONE, NONE}},
    {"civ2", classic_terrains, {NONE, THIRD, NONE, 0, 0, THIRD, NONE, NONE}},
    {"civ2civ3", classic_terrains, {NONE, THIRD, NONE, 1.0 / 6, 0, THIRD, NONE, NONE}},
    {"sandbox", classic_terrains, {NONE, THIRD, NONE, 1.0 / 6, 0, THIRD, NONE, NONE}},
    {"experimental", classic_terrains, {NONE, THIRD, NONE, 1.0 / 9, 0, THIRD, NONE, NONE}},
    {"alien", alien_terrains, {NONE, 0.5, 0.25, NONE, 0, NONE, 0.5, 0.5}}};

const tlri_freeciv_ruleset *tlri_freeciv_ruleset_named(tlri_text name) {
    for (size_t index = 0; index < sizeof rulesets / sizeof rulesets[0]; index++)
        if (!tlri_text_size(name) || tlri_text_is(name, rulesets[index].name))
            return &rulesets[index];
    return NULL;
}

const tlri_freeciv_terrain *tlri_freeciv_terrain_named(tlri_text name) {
    static const tlri_freeciv_terrain *const lists[] = {classic_terrains, alien_terrains,
                                                        other_terrains};
    for (size_t index = 0; index < sizeof lists / sizeof lists[0]; index++)
        for (const tlri_freeciv_terrain *terrain = lists[index]; terrain->name; terrain++)
            if (tlri_text_is(name, terrain->name)) return terrain;
    return NULL;
}
