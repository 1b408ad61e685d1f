/*
 * libFuzzer's way in. FUZZ_TARGET names the target; without it the program lists them. With
 * FUZZ_CORPUS, the target's seeds are first written to that folder.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tilelore/io.h>

#include "fuzz/targets.h"

int LLVMFuzzerInitialize(const int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);

static const fuzz_target *chosen;
static const char *corpus;

static void write_seed(const uint8_t *bytes, size_t size) {
    static int number;
    char path[4096];
    snprintf(path, sizeof path, "%s/seed-%d", corpus, number++);
    assert_ok(tlr_save_bytes(path, bytes, size, NULL));
}

int LLVMFuzzerInitialize(const int *count, char ***arguments) {
    (void)count, (void)arguments;
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    const char *name = getenv("FUZZ_TARGET");
    for (size_t index = 0; (chosen = fuzz_target_at(index)); index++) {
        if (!name) puts(chosen->name);
        if (name && strcmp(name, chosen->name) == 0) break;
    }
    if (name && !chosen) fprintf(stderr, "there is no target %s\n", name);
    if (!chosen) exit(name ? 2 : 0);
    corpus = getenv("FUZZ_CORPUS");
    if (corpus) for_each_input(chosen, write_seed);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    chosen->run(bytes, size);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed) {
    rng random = {seed};
    if (chosen->is_text && size && rng_percent(&random, 50))
        return swap_number(bytes, size, capacity, &random);
    return LLVMFuzzerMutate(bytes, size, capacity);
}
