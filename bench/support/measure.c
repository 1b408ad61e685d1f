#include "support/measure.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double clock_seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double bench_cpu_seconds(void) {
    return clock_seconds(CLOCK_THREAD_CPUTIME_ID);
}

double bench_wall_seconds(void) {
    return clock_seconds(CLOCK_MONOTONIC);
}

static int by_value(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

void bench_interleave(bench_work *works, size_t count, size_t rounds) {
    double *times = calloc(count * rounds + 1, sizeof *times);
    if (!times) abort();
    for (size_t round = 0; round < rounds; round++) {
        for (size_t i = 0; i < count; i++) {
            double start = bench_cpu_seconds();
            works[i].run(works[i].context);
            times[i * rounds + round] = bench_cpu_seconds() - start;
        }
    }
    for (size_t i = 0; i < count; i++) {
        qsort(times + i * rounds, rounds, sizeof *times, by_value);
        works[i].seconds = times[i * rounds + rounds / 2];
    }
    free(times);
}

double bench_geometric_mean(const double *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += log(values[i]);
    return exp(sum / (double)count);
}

/* Each block is preceded by its size. */
typedef union size_tag {
    size_t size;
    max_align_t alignment;
} size_tag;

static void *metered_reallocate(void *context, void *block, size_t size) {
    bench_meter *meter = context;
    size_tag *tag = block ? (size_tag *)block - 1 : NULL;
    meter->bytes += size - (tag ? tag->size : 0);
    if (meter->bytes > meter->peak_bytes) meter->peak_bytes = meter->bytes;
    if (!size) {
        free(tag);
        return NULL;
    }
    size_tag *moved = realloc(tag, sizeof *tag + size);
    if (!moved) abort();
    moved->size = size;
    return moved + 1;
}

void bench_meter_init(bench_meter *meter) {
    *meter = (bench_meter){.hook = {metered_reallocate, meter}};
}

void bench_report(const char *work, double figure, const char *unit, bench_goal goal,
                  double target) {
    int decimals = figure >= 100 ? 0 : figure >= 10 ? 1 : 2;
    printf("| %s | %.*f %s |", work, decimals, figure, unit);
    if (goal == BENCH_NO_TARGET) {
        printf(" | |\n");
    } else {
        bool met = goal == BENCH_AT_LEAST ? figure >= target : figure <= target;
        printf(" %s %g | %s |\n", goal == BENCH_AT_LEAST ? "at least" : "at most", target,
               met ? "met" : "**missed**");
    }
    fflush(stdout);
}

const char *bench_data_path(const char *relative) {
    static char path[4096];
    const char *folder = getenv("TILELORE_DATA");
    if (!folder) {
        fprintf(stderr, "skipped: TILELORE_DATA does not name the folder that holds %s\n",
                relative);
        exit(EXIT_FAILURE);
    }
    snprintf(path, sizeof path, "%s/%s", folder, relative);
    return path;
}

void bench_check(tlr_status status) {
    if (status >= 0) return;
    fprintf(stderr, "the benchmark failed: %s\n", tlr_status_text(status));
    exit(EXIT_FAILURE);
}

uint32_t bench_random(uint64_t *state, uint32_t bound) {
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((*state >> 32) * bound >> 32);
}
