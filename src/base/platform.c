#include "base/platform.h"

#if defined(_MSC_VER)
#include <intrin.h>
#endif

#if TLRI_GNU
/* NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes through it */
long tlri_take_ticket(long *counter) {
    return __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): likewise */
bool tlri_release(long *references) {
    return __atomic_sub_fetch(references, 1, __ATOMIC_ACQ_REL) == 0;
}
#else
long tlri_take_ticket(long *counter) {
    return _InterlockedExchangeAdd(counter, 1);
}

bool tlri_release(long *references) {
    return _InterlockedDecrement(references) == 0;
}
#endif

void tlri_retain(long *references) {
    tlri_take_ticket(references);
}

/* Every processor with AVX2 and BMI2 has the rest of TLRI_AVX2. */
bool tlri_cpu_has_simd(void) {
#if TLRI_HAS_AVX2 && defined(_MSC_VER)
    enum { SYSTEM_SAVES_STATE = 1 << 27, WIDE_STATE = 6, AVX2_AND_BMI2 = 1 << 5 | 1 << 8 };
    int registers[4];
    __cpuid(registers, 1);
    if (!(registers[2] & SYSTEM_SAVES_STATE) || (_xgetbv(0) & WIDE_STATE) != WIDE_STATE) {
        return false;
    }
    __cpuidex(registers, 7, 0);
    return (registers[1] & AVX2_AND_BMI2) == AVX2_AND_BMI2;
#elif TLRI_HAS_AVX2
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
#elif defined(__wasm_simd128__)
    return true; /* an engine without it refuses the whole module */
#else
    return TLRI_HAS_NEON;
#endif
}
