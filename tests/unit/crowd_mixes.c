/* Seeded games with a crowd on every shape, under the referee, and saved at random ticks. */
#include "support/crowd_games.h"
#include "support/shapes.h"
#include "support/sweep.h"

#include <stdlib.h>

static void start_game(crowd_game *game, uint64_t seed) {
    rng random = {seed};
    tlr_world_def def = small_shape_def(seed % SMALL_SHAPE_COUNT);
    if (seed / SMALL_SHAPE_COUNT % 2) def = random_flat_def(&random, seed % 4 ? 16 : 60);
    crowd_game_create(game, make_world(&def), seed,
                      seed % 3 ? MIX_MOVERS_OWN : MIX_ALL | MIX_ALTERNATE | MIX_ROTATION);
}

static void every_tick_is_legal_and_all_come_to_rest(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(2 * SMALL_SHAPE_COUNT); seed++) {
        crowd_game game;
        start_game(&game, seed);
        for (int tick = 0; tick < 200; tick++) crowd_game_tick(&game);
        if (!referee_run(game.referee, 50000)) fail_msg("seed %d never rests", (int)seed);
        crowd_game_destroy(&game);
    }
}

static void replace_by_copy(crowd_game *game, bool by_cloning) {
    tlr_crowd *copy, **crowd = &game->referee->crowd;
    tlr_world *world = game->mix.rules.world;
    if (by_cloning) {
        assert_ok(tlr_crowd_clone(*crowd, world, NULL, NULL, 0, &copy));
    } else {
        size_t size;
        uint8_t *bytes = crowd_game_save(game, &size);
        assert_ok(tlr_crowd_load(world, game->rules, GAME_KINDS, bytes, size, &copy));
        free(bytes);
    }
    tlr_crowd_destroy(*crowd);
    *crowd = copy;
}

static void a_loaded_crowd_plays_on_as_the_saved_one_does(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < sweep_seeds(2 * SMALL_SHAPE_COUNT); seed++) {
        crowd_game straight, reloaded;
        start_game(&straight, seed);
        start_game(&reloaded, seed);
        for (uint64_t tick = 0; tick < 200; tick++) {
            if ((tick + seed) % 3 == 0) replace_by_copy(&reloaded, tick % 2);
            crowd_game_tick(&straight);
            crowd_game_tick(&reloaded);
            assert_int_equal(tlr_crowd_hash(straight.referee->crowd),
                             tlr_crowd_hash(reloaded.referee->crowd));
        }
        crowd_game_destroy(&straight);
        crowd_game_destroy(&reloaded);
    }
}

static void damaged_bytes_are_refused(void **state) {
    (void)state;
    crowd_game game;
    start_game(&game, 0);
    for (int tick = 0; tick < 40; tick++) crowd_game_tick(&game);
    tlr_world *world = game.mix.rules.world;
    size_t size;
    uint8_t *bytes = crowd_game_save(&game, &size);
    tlr_crowd *crowd;
    for (size_t at = 0; at < size; at++) {
        assert_int_equal(tlr_crowd_load(world, game.rules, GAME_KINDS, bytes, at, &crowd),
                         TLR_ERROR_FORMAT);
        bytes[at] ^= 4;
        assert_int_equal(tlr_crowd_load(world, game.rules, GAME_KINDS, bytes, size, &crowd),
                         TLR_ERROR_FORMAT);
        assert_null(crowd);
        bytes[at] ^= 4;
    }
    assert_int_equal(tlr_crowd_load(world, NULL, 0, bytes, size, &crowd), TLR_ERROR_ARGUMENT);
    assert_mentions(tlr_world_error(world), "rules");
    tlr_world *other = make_rectangle(3, 3);
    assert_int_equal(tlr_crowd_load(other, NULL, 0, bytes, size, &crowd), TLR_ERROR_ARGUMENT);
    assert_mentions(tlr_world_error(other), "another shape or size");
    tlr_world_destroy(other);

    crowd = game.referee->crowd;
    assert_int_equal(tlr_crowd_save(crowd, game.rules, GAME_KINDS, bytes, size - 1, &size),
                     TLR_ERROR_LIMIT);
    assert_int_equal(tlr_crowd_save(crowd, NULL, 0, NULL, 0, &size), TLR_ERROR_ARGUMENT);
    free(bytes);
    crowd_game_destroy(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_tick_is_legal_and_all_come_to_rest),
        cmocka_unit_test(a_loaded_crowd_plays_on_as_the_saved_one_does),
        cmocka_unit_test(damaged_bytes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
