/* Formats with checksums. Each target repairs them, so that mutations reach what they guard. */
#include <stdlib.h>
#include <string.h>
#include <tilelore/move_index.h>
#include <tilelore/world_file.h>
#include <zlib.h>

#include "base/bytes.h"
#include "fuzz/targets.h"
#include "support/crowd_games.h"
#include "support/shapes.h"
#include "support/terrains.h"

enum { CHECKSUM_BYTES = 8 };

/* A copy with room for a checksum after it. */
static tlri_writer copy_input(const uint8_t *bytes, size_t size) {
    tlri_writer copy = {malloc(size + CHECKSUM_BYTES), size + CHECKSUM_BYTES, 0};
    assert_non_null(copy.bytes);
    tlri_write_bytes(&copy, bytes, size);
    return copy;
}

static void append_checksum(tlri_writer *copy) {
    tlri_write_fixed(copy, tlri_checksum(copy->bytes, (size_t)copy->size), CHECKSUM_BYTES);
}

tlri_writer repair_frame(const uint8_t *bytes, size_t size) {
    enum { SIZE_AT = 16 };
    tlri_writer file = copy_input(bytes, size);
    tlri_write_fixed(&(tlri_writer){file.bytes, size, SIZE_AT}, file.capacity, 8);
    append_checksum(&file);
    return file;
}

/* ---- World files, less their checksum ---- */

void fuzz_tlw(const uint8_t *bytes, size_t size) {
    tlri_writer file = repair_frame(bytes, size);
    tlr_error error = {0};
    tlr_world_load_options options = TLR_WORLD_LOAD_OPTIONS;
    options.allocator = &capped_allocator;
    options.error = &error;
    tlr_world *world;
    if (tlr_world_load(file.bytes, file.capacity, &options, &world) < 0) {
        assert_true(!world && *error.message);
    } else {
        assert_string_equal(error.message, "");
        check_world(world, &(rng){tlri_checksum(bytes, size)});
        tlr_world_destroy(world);
    }
    free(file.bytes);
}

static void take_world(input_taker *take, tlr_world *world, rng *random) {
    for (int i = 0; i < 25; i++) assert_true(edit_any_layer(world, random) >= 0);
    scatter_spans(world, random, 9, 6);
    scatter_features(world, random, 9, 6);
    assert_ok(tlr_world_attach(world, "note", "some bytes", rng_below(random, 4)));
    size_t size;
    uint8_t *bytes = saved_bytes(world, &size);
    take(bytes, size - CHECKSUM_BYTES);
    free(bytes);
    tlr_world_destroy(world);
}

void seed_tlw(input_taker *take) {
    rng random = {1};
    for (size_t index = 0; index < SMALL_SHAPE_COUNT; index += 4) {
        tlr_world_def def = resized_shape_def(index, &random, 6);
        tlr_world *world = make_world(&def);
        if (tlr_world_cell_count(world) < 60) take_world(take, stored_twin(world), &random);
        take_world(take, world, &random);
    }
}

/* ---- A byte that chooses a world and its rules, and then a saved crowd less its checksum ---- */

enum { CROWD_WORLDS = 8 };

static void make_crowd_game(crowd_game *game, uint8_t choice) {
    tlr_world_def def = small_shape_def((size_t)5 * (choice % CROWD_WORLDS));
    crowd_game_create(game, make_world(&def), choice % CROWD_WORLDS, MIX_MOVERS_OWN);
}

/* A crowd that was altered and still loads must tick, keep its units apart, and save again. */
void fuzz_crowd(const uint8_t *bytes, size_t size) {
    if (!size) return;
    crowd_game game;
    make_crowd_game(&game, bytes[0]);
    tlr_world *world = game.mix.rules.world;
    tlri_writer file = repair_frame(bytes + 1, size - 1);
    tlr_crowd *crowd, *clone;
    if (tlr_crowd_load(world, game.rules, GAME_KINDS, file.bytes, file.capacity, &crowd) < 0) {
        assert_true(!crowd && *tlr_world_error(world));
    } else {
        for (int tick = 0; tick < 30; tick++) assert_ok(tlr_crowd_tick(crowd));
        assert_ok(tlr_crowd_clone(crowd, world, NULL, NULL, 0, &clone));
        assert_int_equal(tlr_crowd_hash(clone), tlr_crowd_hash(crowd));
        tlr_crowd_destroy(clone);
        tlr_crowd_destroy(crowd);
    }
    free(file.bytes);
    crowd_game_destroy(&game);
}

void seed_crowd(input_taker *take) {
    for (uint8_t choice = 0; choice < (uint8_t)CROWD_WORLDS; choice++) {
        crowd_game game;
        make_crowd_game(&game, choice);
        for (int tick = 0; tick < 40; tick++) crowd_game_tick(&game);
        size_t size;
        uint8_t *bytes = crowd_game_save(&game, &size);
        memmove(bytes + 1, bytes, size - CHECKSUM_BYTES);
        bytes[0] = choice;
        take(bytes, 1 + size - CHECKSUM_BYTES);
        free(bytes);
        crowd_game_destroy(&game);
    }
}

/* ---- A byte that chooses a world and a mover, and then their index less its checksum ---- */

enum { INDEXED_WORLDS = 12 };

static void make_indexed_mix(rule_mix *mix, uint8_t choice) {
    rng random = {choice % INDEXED_WORLDS};
    bool plain = choice % INDEXED_WORLDS < 4;
    tlr_world_def def = random_flat_def(&random, 6);
    rule_mix_create(mix, plain ? make_rectangle(9, 8) : make_world(&def), &random,
                    plain ? 0 : MIX_MOVERS_OWN);
    mix->rules.options.mover = mix->mover;
}

/* An index that was altered and still loads may give dearer paths, but never illegal ones. */
void fuzz_index(const uint8_t *bytes, size_t size) {
    if (!size) return;
    rule_mix mix;
    make_indexed_mix(&mix, bytes[0]);
    tlri_writer file = copy_input(bytes + 1, size - 1);
    append_checksum(&file);
    if (tlr_mover_load_index(mix.mover, file.bytes, file.capacity) >= 0) {
        tlr_query *query = make_query(mix.rules.world);
        rng random = {tlri_checksum(bytes, size)};
        for (int i = 0; i < 12; i++) {
            tlr_cell from = rule_mix_cell(&mix, &random), to = rule_mix_cell(&mix, &random);
            const tlr_path *path;
            if (tlr_find_path(query, from, to, &mix.rules.options, &path) != TLR_FOUND) continue;
            assert_true(path->cells[0] == from && path->cells[path->count - 1] == to);
            assert_path_is_legal(&mix.rules, path);
        }
        tlr_query_destroy(query);
    }
    free(file.bytes);
    rule_mix_destroy(&mix);
}

void seed_index(input_taker *take) {
    static uint8_t bytes[1 << 16];
    for (bytes[0] = 0; bytes[0] < INDEXED_WORLDS; bytes[0]++) {
        rule_mix mix;
        make_indexed_mix(&mix, bytes[0]);
        tlr_prepare_options options = TLR_PREPARE_OPTIONS;
        if (bytes[0] % 3) options.table_bytes = bytes[0] % 3 == 1 ? 0 : 600;
        size_t size;
        assert_ok(tlr_mover_prepare_index(mix.mover, &options));
        assert_ok(tlr_mover_save_index(mix.mover, bytes + 1, sizeof bytes - 1, &size));
        take(bytes, 1 + size - CHECKSUM_BYTES);
        rule_mix_destroy(&mix);
    }
}

/* ---- Images: a header, a palette and its alphas each after a byte of length, and raw rows ---- */

enum { PNG_HEADER_BYTES = 13 };

static void write_big_endian(tlri_writer *file, uint64_t number) {
    for (int shift = 24; shift >= 0; shift -= 8) tlri_write_fixed(file, number >> shift, 1);
}

static void write_chunk(tlri_writer *file, const char *type, const uint8_t *body, size_t size) {
    write_big_endian(file, size);
    const uint8_t *start = file->bytes + file->size;
    tlri_write_bytes(file, type, 4);
    tlri_write_bytes(file, body, size);
    write_big_endian(file, crc32(0, start, (uInt)size + 4));
}

void fuzz_png(const uint8_t *bytes, size_t size) {
    tlri_reader input = {bytes, size, false};
    const uint8_t *header = tlri_read_bytes(&input, PNG_HEADER_BYTES);
    size_t palette_size = (size_t)tlri_read_fixed(&input, 1);
    const uint8_t *palette = tlri_read_bytes(&input, palette_size);
    size_t alphas_size = (size_t)tlri_read_fixed(&input, 1);
    const uint8_t *alphas = tlri_read_bytes(&input, alphas_size);
    if (input.failed) {
        fuzz_file("in.png", bytes, size);
        return;
    }
    uLongf rows_size = compressBound(input.left);
    uint8_t *rows = malloc(rows_size);
    tlri_writer file = {malloc(rows_size + 1024), rows_size + 1024, 0};
    assert_true(rows && file.bytes);
    assert_int_equal(compress2(rows, &rows_size, input.at, input.left, Z_NO_COMPRESSION), Z_OK);
    tlri_write_bytes(&file, "\x89PNG\r\n\x1a\n", 8);
    write_chunk(&file, "IHDR", header, PNG_HEADER_BYTES);
    if (palette_size) write_chunk(&file, "PLTE", palette, palette_size);
    if (alphas_size) write_chunk(&file, "tRNS", alphas, alphas_size);
    write_chunk(&file, "IDAT", rows, rows_size);
    write_chunk(&file, "IEND", NULL, 0);
    fuzz_file("in.png", file.bytes, (size_t)file.size);
    free(file.bytes);
    free(rows);
}

void seed_png(input_taker *take) {
    static const uint8_t depths_and_colours[][2] = {{1, 0},  {16, 0}, {8, 2}, {2, 3},
                                                    {16, 4}, {8, 6},  {8, 0}};
    rng random = {1};
    for (size_t index = 0; index < 2 * COUNT_OF(depths_and_colours); index++) {
        const uint8_t *kind = depths_and_colours[index / 2];
        uint8_t bytes[200] = {0, 0, 0, 4, 0, 0, 0, 4, kind[0], kind[1], 0, 0, index % 2};
        /* Any byte below 5 can start a row, as its filter. */
        for (size_t at = PNG_HEADER_BYTES + 2; at < sizeof bytes; at++)
            bytes[at] = (uint8_t)rng_below(&random, 5);
        if (kind[1] == 3) bytes[PNG_HEADER_BYTES] = 12;
        take(bytes, sizeof bytes);
    }
}
