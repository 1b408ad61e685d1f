/* Each fuzz target on its seeds, on the inputs that once broke it, and on seeded mutations. */
#include <stdlib.h>
#include <string.h>

#include "fuzz/targets.h"
#include "support/sweep.h"

static const fuzz_target *current;
static uint64_t mutations_of_each, input_count;

static void count_input(const uint8_t *bytes, size_t size) {
    (void)bytes, (void)size;
    input_count++;
}

/* Returns the new size, which is never larger. */
static size_t mutate(uint8_t *bytes, size_t size, rng *random) {
    uint32_t at = rng_below(random, (uint32_t)size), other = rng_below(random, (uint32_t)size);
    switch (rng_below(random, 8)) {
    case 0: return at + 1;
    case 1: memmove(bytes + at, bytes + at + 1, size - at - 1); return size - (size > 1);
    case 2:
    case 3: bytes[at] = bytes[other]; return size;
    case 4: bytes[at] = (uint8_t)rng_below(random, 256); return size;
    default: bytes[at] ^= (uint8_t)(1U << rng_below(random, 4)); return size;
    }
}

static void replay_and_mutate(const uint8_t *bytes, size_t size) {
    current->run(bytes, size);
    rng random = {size};
    for (uint64_t i = 0; size && i < mutations_of_each; i++) {
        uint8_t *copy = malloc(2 * size);
        assert_non_null(copy);
        memcpy(copy, bytes, size);
        size_t left = current->is_text && i % 2 ? swap_number(copy, size, 2 * size, &random)
                                                : mutate(copy, size, &random);
        current->run(copy, left);
        free(copy);
    }
}

static void survives(void **state) {
    current = *state;
    input_count = 0;
    for_each_input(current, count_input);
    assert_true(input_count > 0);
    mutations_of_each = (sweep_seeds(60) + input_count - 1) / input_count;
    for_each_input(current, replay_and_mutate);
}

int main(void) {
    int failures = 0;
    const fuzz_target *target;
    for (size_t index = 0; (target = fuzz_target_at(index)); index++) {
        fuzz_target state = *target;
        const struct CMUnitTest tests[] = {{target->name, survives, NULL, NULL, &state}};
        failures += cmocka_run_group_tests(tests, NULL, NULL);
    }
    return failures != 0;
}
