/* What is fuzzed. A target takes any bytes at all, and fails as a test does. */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include "base/bytes.h"
#include "support/layers.h"

typedef void input_taker(const uint8_t *bytes, size_t size);

typedef struct fuzz_target {
    const char *name;
    bool is_text;
    input_taker *run;
    void (*make_seeds)(input_taker *take); /* NULL if all of them are files */
} fuzz_target;

/* NULL past the last. */
const fuzz_target *fuzz_target_at(size_t index);

/* Hands over the target's made seeds, and then its files in inputs/NAME. */
void for_each_input(const fuzz_target *target, input_taker *take);

/*
 * Swaps a number in the text for one at the edge of a type or a limit, which mutations of bytes
 * would seldom spell. Returns the new size.
 */
size_t swap_number(uint8_t *bytes, size_t size, size_t capacity, rng *random);

input_taker fuzz_txt, fuzz_map, fuzz_scen, fuzz_graph, fuzz_obj, fuzz_board, fuzz_csv, fuzz_sav;
input_taker fuzz_tmx, fuzz_tmj, fuzz_world, fuzz_ldtk, fuzz_shape, fuzz_png, fuzz_tlw, fuzz_index;
input_taker fuzz_calls, fuzz_scenes, fuzz_saved_game, fuzz_words;
input_taker fuzz_crowd, fuzz_fog_and_light;

void seed_shape(input_taker *take);
void seed_words(input_taker *take);
void seed_png(input_taker *take);
void seed_tlw(input_taker *take);
void seed_index(input_taker *take);
void seed_saved_game(input_taker *take);
void seed_fog_and_light(input_taker *take);
void seed_crowd(input_taker *take);
void seed_calls(input_taker *take);

/* ---- What targets share ---- */

/* Refuses to hold more than a few megabytes, since a few bytes can rightly name a huge world. */
extern const tlr_allocator capped_allocator;

/* Makes the capped allocator refuse its `nth` request from now, and no other. 0 is for none. */
void refuse_allocation(uint32_t nth);

/* A copy of data in the frame of base/frame.h, with its size and its checksum made right. */
tlri_writer repair_frame(const uint8_t *bytes, size_t size);

/* Loads the bytes as a file of this name. What loads must pass check_world(). */
void fuzz_file(const char *name, const uint8_t *bytes, size_t size);

/* Asks a small world a few questions, and checks that saving and loading agree. */
void check_world(tlr_world *world, rng *random);
void check_saving(const tlr_world *world);

#endif
