/* The inside of a route. routes.c describes how it is planned. */
#ifndef TLRI_MOVE_ROUTES_H
#define TLRI_MOVE_ROUTES_H

#include "move/rules/remembered_unit.h"
#include "world/world.h"

#include <tilelore/move_coarse.h>

typedef struct tlri_route_plan {
    tlri_cell_array cells; /* of the outline */
    tlr_path outline;
    tlr_status status;
    bool for_question; /* it obeys a question's rules, and not only the mover's */
    size_t target;     /* in `cells` */
    tlri_cell_array leg;
    size_t beyond; /* the steps from the leg's end to the target */
} tlri_route_plan;

struct tlr_route {
    tlr_world *world;
    tlri_route_plan plan;
    tlr_cell goal; /* TLR_NO_CELL until it is planned */
    bool nearest;
    uint64_t revision;
    tlri_remembered_unit unit; /* It is not saved. */
};

#endif
