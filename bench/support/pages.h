/* For benchmarks that compare a small job with a large one. */
#ifndef BENCH_PAGES_H
#define BENCH_PAGES_H

#include <stdlib.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

/*
 * Gives freed memory back to the system. Else the small job would reuse the pages of the round
 * before, and only the large one would pay for new pages, as both do in a real program.
 */
static inline void bench_return_pages(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

#endif
