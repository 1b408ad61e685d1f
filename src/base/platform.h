/* Everything that differs between compilers and processors. */
#ifndef TLRI_PLATFORM_H
#define TLRI_PLATFORM_H

#include <stdbool.h>

#if defined(__GNUC__)
/* Kernels are specialised by inlining, which costs bytes and, under a sanitizer, minutes. */
#if defined(TLRI_SANITIZED) || defined(TLRI_SMALL_CODE)
#define TLRI_INLINE static inline
#else
#define TLRI_INLINE static inline __attribute__((always_inline))
#endif
#define TLRI_NOINLINE __attribute__((noinline))
#define TLRI_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define TLRI_PREFETCH(address) __builtin_prefetch(address)
#define TLRI_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define TLRI_INLINE static __forceinline
#define TLRI_NOINLINE __declspec(noinline)
#define TLRI_UNLIKELY(condition) (condition)
#define TLRI_PREFETCH(address) ((void)(address))
#define TLRI_PRINTF(text, first)
#endif

/* A function marked TLRI_AVX2 may be called only where tlri_cpu_has_simd() said yes. */
#if defined(__x86_64__) && defined(__GNUC__)
#define TLRI_HAS_AVX2 1
#define TLRI_AVX2 __attribute__((target("avx2,bmi,bmi2,lzcnt,popcnt")))
#elif defined(_M_X64)
#define TLRI_HAS_AVX2 1
#define TLRI_AVX2
#else
#define TLRI_HAS_AVX2 0
#endif

#define TLRI_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Whether this processor runs the vector kernels that were compiled in. */
bool tlri_cpu_has_simd(void);

/* Reference counts, which threads may change at once. Release says whether it was the last. */
void tlri_retain(long *references);
bool tlri_release(long *references);

#endif
