/* cmocka, and the few helpers that most tests want. */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <tilelore/world.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define assert_ok(call) assert_int_equal((call), TLR_OK)

/* Fails unless `text` contains `part`. */
void assert_mentions(const char *text, const char *part);

/* A seeded stream of random numbers: start one as `rng random = {seed};`. */
typedef struct rng {
    uint64_t state;
} rng;

uint32_t rng_below(rng *random, uint32_t bound);
int32_t rng_between(rng *random, int32_t least, int32_t most);
bool rng_percent(rng *random, uint32_t chance);

/*
 * An allocator that counts. It fails each call from the one numbered `fail_from` on, and the one
 * numbered `fail_only`; 0 for neither.
 */
typedef struct counting_allocator {
    tlr_allocator hook;
    size_t calls, live_blocks, fail_from, fail_only;
} counting_allocator;

void counting_allocator_init(counting_allocator *counter);

/* The path of a public test file, valid until the next call. Skips the test without the data. */
const char *data_path(const char *relative);

#endif
