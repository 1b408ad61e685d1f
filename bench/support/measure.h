/* Clocks, a memory meter, and the rows of the table that every benchmark prints. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include <tilelore/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* This thread's processor time, which other work on the machine disturbs least. A call is slow. */
double bench_cpu_seconds(void);
double bench_wall_seconds(void);

typedef struct bench_work {
    void (*run)(void *context);
    void *context;
    double seconds; /* out: the median of its rounds */
} bench_work;

/* Times each work in turn, round after round, so that all meet the same machine. */
void bench_interleave(bench_work *works, size_t count, size_t rounds);

double bench_geometric_mean(const double *values, size_t count);

/* An allocator that knows how many bytes it has handed out. */
typedef struct bench_meter {
    tlr_allocator hook;
    size_t bytes, peak_bytes;
} bench_meter;

void bench_meter_init(bench_meter *meter);

typedef enum bench_goal { BENCH_AT_LEAST, BENCH_AT_MOST, BENCH_NO_TARGET } bench_goal;

/* Prints one row of a Markdown table: the work, the figure, its target, and whether it is met. */
void bench_report(const char *work, double figure, const char *unit, bench_goal goal,
                  double target);

/* The path of a public data file, valid until the next call. Exits if TILELORE_DATA is not set. */
const char *bench_data_path(const char *relative);

/* Exits with the status's sentence if it is an error. */
void bench_check(tlr_status status);

/* A seeded random number below `bound`. */
uint32_t bench_random(uint64_t *state, uint32_t bound);

#ifdef __cplusplus
}
#endif

#endif
