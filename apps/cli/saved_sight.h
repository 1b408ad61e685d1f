/* The fogs of war and the lights that a batch keeps, and that a world file carries. */
#ifndef CLI_SAVED_SIGHT_H
#define CLI_SAVED_SIGHT_H

#include <tilelore/sight_fog.h>
#include <tilelore/sight_light.h>

#include "verb.h"

/* A fog, and a number above the ids of all its viewers. */
typedef struct cli_side_fog {
    tlr_fog *fog;
    uint32_t viewers;
} cli_side_fog;

/* These two return NULL after a failure. A fog's name is "fog", or "fog/" and a side. */
cli_side_fog *cli_fog_named(cli_call *call, const char *name);
tlr_light_map *cli_lights(cli_call *call);

/*
 * Opens an attachment that holds a fog or the lights, so that it follows the world's edits. Returns
 * false, and does nothing, for an attachment of any other name.
 */
bool cli_open_saved_sight(cli_call *call, const char *name);

#endif
