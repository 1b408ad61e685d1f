/* A game that the input plays: its bytes choose each call and its arguments, good and bad. */
#ifndef TESTS_FUZZ_CALLS_H
#define TESTS_FUZZ_CALLS_H

#include <tilelore/tilelore.h>

#include "fuzz/targets.h"

typedef struct game {
    const uint8_t *input;
    size_t left;
    tlr_world *world, *memory;
    tlr_query *query;
    tlr_mover *mover;
    tlr_mover_def def; /* the mover's */
    double terrain_costs[4];
    tlr_door_cost door_cost;
    tlr_cell_set *sets[2];
    tlr_field *field;
    tlr_range *range;
    tlr_route *route;
    tlr_projector *projector;
    const tlr_view *view;
} game;

enum { MOST_CALLS = 40 };

/* False, with nothing to end, if the input names no world. */
bool begin_game(game *play);
void end_game(game *play);

/* Each reads the input, and gives an ordinary value more often than an extreme or a bad one. */
uint32_t pick(game *play, uint32_t bound);
int32_t pick_integer(game *play);
double pick_number(game *play);
tlr_cost pick_cost(game *play);
tlr_cell pick_cell(game *play);
tlr_point pick_point(game *play);

typedef void game_call(game *play);

game_call edit_world, replace_mover, edit_mover, edit_set;
game_call ask_path, ask_any_angle, ask_route, ask_turns, ask_field;
game_call ask_sight, ask_line, ask_fov, ask_view;

#endif
