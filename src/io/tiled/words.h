/* What the names that games give to layers, classes, objects and properties say about blocking. */
#ifndef TILELORE_IO_TILED_WORDS_H
#define TILELORE_IO_TILED_WORDS_H

#include <tilelore/io_tiled.h>

/* The keywords of a name, as a bit each. */
enum {
    TMX_WORD_COLLISION = 1 << 0, /* anywhere: "collision (do not edit)" */
    TMX_WORD_WALL = 1 << 1,      /* at the end: "HouseWalls 2", but not "Wall shadows" */
    TMX_WORD_ANY_WALL = 1 << 2,  /* anywhere: "wall_top" */
    TMX_WORD_JUST_WALL = 1 << 3, /* "wall_left" or "invisible wall", but not "Sign on the wall" */
    /* The rest are in the last word. */
    TMX_WORD_SENSOR = 1 << 4, /* detects a unit, and lets it pass */
    TMX_WORD_OPEN = 1 << 5,   /* never solid: "ladder" */
    TMX_WORD_SOFT = 1 << 6,   /* seldom solid, though a game may keep units out: "lava" */
    TMX_WORD_WATER = 1 << 7,
    TMX_WORD_UNSURE = 1 << 8 /* solid seen from the side, and open seen from above: "floor" */
};

unsigned tlri_tmx_keywords(const char *name);

typedef enum tmx_meaning {
    TMX_MEANS_NOTHING,
    TMX_MEANS_SOLID,
    TMX_MEANS_IMPASSABLE,
    TMX_MEANS_WALKABLE,
    TMX_MEANS_OPAQUE,
    TMX_MEANS_COST,
    TMX_MEANS_SENSOR,
    /* The tile cannot be entered from this side. The sides are in clockwise order. */
    TMX_MEANS_SHUT_ABOVE,
    TMX_MEANS_SHUT_RIGHT,
    TMX_MEANS_SHUT_BELOW,
    TMX_MEANS_SHUT_LEFT
} tmx_meaning;

/* Reads a property's name, in any of its spellings: "solid", "isSolid", "IS_SOLID". */
tmx_meaning tlri_tmx_meaning_of(const tlr_tiled_property *property);

#endif
