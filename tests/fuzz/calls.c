#include "fuzz/calls.h"

#include <math.h>

#include "support/shapes.h"

uint32_t pick(game *play, uint32_t bound) {
    if (!play->left) return 0;
    play->left--;
    return *play->input++ % bound;
}

int32_t pick_integer(game *play) {
    static const int32_t extremes[] = {-1,    INT32_MIN,     INT32_MAX, 1 << 24, -(1 << 24), 1000,
                                       65535, INT32_MAX - 1, 32,        64,      100,        255};
    uint32_t choice = pick(play, 128);
    return choice < 128 - COUNT_OF(extremes) ? (int32_t)choice % 8 : extremes[127 - choice];
}

double pick_number(game *play) {
    static const double extremes[] = {0,    -1,    NAN,    INFINITY, -INFINITY, 1e300,
                                      1e-9, 0.001, 10000., 360,      100,       4e9};
    uint32_t choice = pick(play, 128);
    return choice < 128 - COUNT_OF(extremes) ? (choice % 32 + 1) / 4.0 : extremes[127 - choice];
}

tlr_cost pick_cost(game *play) {
    static const tlr_cost extremes[] = {1,         -1,        TLR_MAX_COST,    -TLR_MAX_COST,
                                        INT64_MAX, INT64_MIN, TLR_MAX_COST / 3};
    uint32_t choice = pick(play, 64);
    return choice < 64 - COUNT_OF(extremes) ? choice % 12 * TLR_COST_ONE / 2
                                            : extremes[63 - choice];
}

tlr_cell pick_cell(game *play) {
    uint32_t choice = pick(play, 256), count = tlr_world_cell_count(play->world);
    return choice == 255 ? TLR_NO_CELL : choice == 254 ? count : choice * count / 254;
}

tlr_point pick_point(game *play) {
    double x = pick_number(play);
    return (tlr_point){x, pick_number(play)};
}

static void clone_world(game *play) {
    tlr_world *clone;
    if (tlr_world_clone(play->world, &clone) < 0) return;
    assert_int_equal(world_digest(clone), world_digest(play->world));
    tlr_world_destroy(play->memory);
    play->memory = clone;
}

bool begin_game(game *play) {
    size_t shape = pick(play, SMALL_SHAPE_COUNT + 25);
    rng random = {pick(play, 256)};
    tlr_world_def def = TLR_WORLD_DEF;
    if (shape < SMALL_SHAPE_COUNT) {
        def = resized_shape_def(shape, &random, 8);
    } else {
        /* Down to one cell, and across the end of a word of bits. */
        def.shape = shape % 2 ? TLR_RECTANGLE : (tlr_shape)rng_below(&random, 4);
        def.width = rng_between(&random, 1, shape % 5 ? 12 : 70);
        def.height = rng_between(&random, 1, 8);
    }
    def.allocator = &capped_allocator;
    if (tlr_world_create(&def, &play->world) < 0) return false;
    scatter_walls(play->world, &random, pick(play, 40));
    play->query = make_query(play->world);
    assert_ok(tlr_cell_set_create(play->world, &play->sets[0]));
    assert_ok(tlr_cell_set_create(play->world, &play->sets[1]));
    assert_ok(tlr_field_create(play->world, &play->field));
    assert_ok(tlr_range_create(play->world, &play->range));
    assert_ok(tlr_route_create(play->world, &play->route));
    return true;
}

/* The world goes first, since handles may be destroyed in any order. */
void end_game(game *play) {
    tlr_world_destroy(play->world);
    tlr_query_destroy(play->query);
    tlr_mover_destroy(play->mover);
    tlr_projector_destroy(play->projector);
    tlr_view_destroy(play->view);
    tlr_cell_set_destroy(play->sets[0]);
    tlr_cell_set_destroy(play->sets[1]);
    tlr_field_destroy(play->field);
    tlr_range_destroy(play->range);
    tlr_route_destroy(play->route);
    tlr_world_destroy(play->memory);
}

void fuzz_calls(const uint8_t *bytes, size_t size) {
    static game_call *const calls[] = {
        edit_world, edit_world, edit_world, edit_world, replace_mover, edit_mover,
        edit_set,   ask_path,   ask_path,   ask_route,  ask_any_angle, ask_turns,
        ask_field,  ask_sight,  ask_line,   ask_fov,    ask_view,      clone_world};
    game play = {.input = bytes, .left = size};
    if (!begin_game(&play)) return;
    for (int count = 0; play.left && count < MOST_CALLS; count++) {
        uint32_t choice = pick(&play, 256);
        refuse_allocation(choice >= 240 ? 1 + pick(&play, 24) : 0);
        calls[choice % COUNT_OF(calls)](&play);
    }
    refuse_allocation(0);
    check_saving(play.world);
    end_game(&play);
}

void seed_calls(input_taker *take) {
    rng random = {1};
    for (int seed = 0; seed < 20; seed++) {
        uint8_t bytes[160];
        for (size_t at = 0; at < sizeof bytes; at++) bytes[at] = (uint8_t)rng_below(&random, 256);
        take(bytes, sizeof bytes);
    }
}
