#include "cmocka.h"

#include <float.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

typedef enum verdict { PASSED, FAILED, SKIPPED } verdict;

static jmp_buf end_of_test;

void runner_fail(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    printf("%s:%d: ", file, line);
    vprintf(format, arguments);
    printf("\n");
    va_end(arguments);
    longjmp(end_of_test, FAILED);
}

void skip(void) {
    longjmp(end_of_test, SKIPPED);
}

void runner_compare(uintmax_t a, uintmax_t b, bool equal, const char *file, int line) {
    if ((a == b) != equal) runner_fail(file, line, "%#jx %s %#jx", a, equal ? "!=" : "==", b);
}

void runner_in_range(uintmax_t value, uintmax_t least, uintmax_t most, const char *file, int line) {
    if (value < least || value > most) {
        runner_fail(file, line, "%ju is not from %ju to %ju", value, least, most);
    }
}

void runner_floats_equal(float a, float b, float margin, const char *file, int line) {
    float allowed = fmaxf(margin, fmaxf(fabsf(a), fabsf(b)) * FLT_EPSILON);
    if (!(fabsf(a - b) <= allowed)) runner_fail(file, line, "%.9g != %.9g", a, b);
}

void runner_strings_equal(const char *a, const char *b, const char *file, int line) {
    if (strcmp(a, b) != 0) runner_fail(file, line, "\"%s\" != \"%s\"", a, b);
}

static verdict run_one(const struct CMUnitTest *test) {
    switch (setjmp(end_of_test)) {
    case FAILED: return FAILED;
    case SKIPPED: return SKIPPED;
    default: break;
    }
    void *state = NULL;
    if (test->setup && test->setup(&state)) return FAILED;
    test->run(&state);
    return test->teardown && test->teardown(&state) ? FAILED : PASSED;
}

int runner_run(const struct CMUnitTest *tests, size_t count) {
    static const char *const words[] = {"      OK", " FAILED ", " SKIPPED"};
    int failures = 0;
    for (size_t i = 0; i < count; i++) {
        verdict result = run_one(&tests[i]);
        printf("[ %s ] %s\n", words[result], tests[i].name);
        (void)fflush(stdout); /* so that a crash shows how far it got */
        failures += result == FAILED;
    }
    return failures;
}
