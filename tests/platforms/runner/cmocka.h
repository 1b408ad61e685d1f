/* The calls of cmocka that the core's tests use, for platforms that have no package of it. */
#ifndef TESTS_RUNNER_CMOCKA_H
#define TESTS_RUNNER_CMOCKA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

struct CMUnitTest {
    const char *name;
    void (*run)(void **state);
    int (*setup)(void **state), (*teardown)(void **state);
};

/* Returns how many failed. */
int runner_run(const struct CMUnitTest *tests, size_t count);

_Noreturn void runner_fail(const char *file, int line, const char *format, ...);
_Noreturn void skip(void);

void runner_compare(uintmax_t a, uintmax_t b, bool equal, const char *file, int line);
void runner_in_range(uintmax_t value, uintmax_t least, uintmax_t most, const char *file, int line);
void runner_floats_equal(float a, float b, float margin, const char *file, int line);
void runner_strings_equal(const char *a, const char *b, const char *file, int line);

#define cmocka_unit_test(test) cmocka_unit_test_setup_teardown(test, NULL, NULL)
#define cmocka_unit_test_setup_teardown(test, setup, teardown)                                     \
    { #test, test, setup, teardown }

/* Pasting makes any group fixture but NULL an error, where it would else be silently left out. */
#define cmocka_run_group_tests(tests, setup, teardown) RUNNER_##setup##_##teardown(tests)
#define RUNNER_NULL_NULL(tests) runner_run(tests, sizeof(tests) / sizeof((tests)[0]))

#define print_message printf
#define fail_msg(...) runner_fail(__FILE__, __LINE__, __VA_ARGS__)
#define fail() fail_msg("failed")

#define assert_true(claim) ((claim) ? (void)0 : fail_msg("%s", #claim))
#define assert_false(claim) assert_true(!(claim))
#define assert_null(pointer) assert_true((pointer) == NULL)
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#define assert_ptr_equal(a, b) assert_true((const void *)(a) == (const void *)(b))
#define assert_ptr_not_equal(a, b) assert_true((const void *)(a) != (const void *)(b))
#define assert_memory_equal(a, b, size) assert_true(memcmp(a, b, size) == 0)
#define assert_memory_not_equal(a, b, size) assert_true(memcmp(a, b, size) != 0)
#define assert_string_equal(a, b) runner_strings_equal(a, b, __FILE__, __LINE__)
#define assert_string_not_equal(a, b) assert_true(strcmp(a, b) != 0)

#define assert_int_equal(a, b)                                                                     \
    runner_compare((uintmax_t)(a), (uintmax_t)(b), true, __FILE__, __LINE__)
#define assert_int_not_equal(a, b)                                                                 \
    runner_compare((uintmax_t)(a), (uintmax_t)(b), false, __FILE__, __LINE__)
#define assert_in_range(value, least, most)                                                        \
    runner_in_range((uintmax_t)(value), (uintmax_t)(least), (uintmax_t)(most), __FILE__, __LINE__)
#define assert_float_equal(a, b, margin)                                                           \
    runner_floats_equal((float)(a), (float)(b), (float)(margin), __FILE__, __LINE__)

#endif
