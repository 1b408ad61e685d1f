/* A caller's room template, read from its text. */
#ifndef TLRI_GEN_ROOM_TEMPLATE_H
#define TLRI_GEN_ROOM_TEMPLATE_H

#include "gen/context.h"

enum { TLRI_TEMPLATE_SIDE = 64, TLRI_TEMPLATE_PLACES = TLRI_TEMPLATE_SIDE * TLRI_TEMPLATE_SIDE };

/* In place of the number of a part. */
#define TLRI_NO_PART UINT16_MAX

/* One character of a template that is not a space. */
typedef struct tlri_template_part {
    char letter;
    uint8_t x, y;
    uint8_t backs[6];       /* the slot that leads back, by slot */
    uint16_t neighbours[6]; /* the part across each slot, or TLRI_NO_PART */
} tlri_template_part;

/* The parts are in breadth-first order, so each but the first has a neighbour before it. */
typedef struct tlri_template {
    tlri_lattice lattice;
    uint32_t count;
    tlri_template_part parts[TLRI_TEMPLATE_PLACES];
} tlri_template;

TLRI_INLINE bool tlri_is_template_floor(char letter) {
    return letter != '#' && letter != '+';
}

/* Reads a template onto the surface's pattern. Returns NULL, or what is wrong with its text. */
const char *tlri_read_template(tlri_template *room, const tlr_surface *surface, const char *rows);

#endif
