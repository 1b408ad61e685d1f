/*
 * The SIMD layer. A kernel that is written on it runs with AVX2, SSE4.2, NEON and WebAssembly SIMD,
 * and compiles with GCC, Clang and MSVC. There are two types:
 *
 *   tlri_vec   Always 256 bits: one AVX2 register, or two registers of another backend (vec.h).
 *   tlri_reg   One register of TLRI_REG_BYTES bytes, 32 or 16, for a kernel that would run out of
 *              registers with pairs (x86.h, neon.h, wasm.h).
 *
 * The operations are tlri_vec_NAME() and tlri_reg_NAME(). A number in a name is the width of a lane
 * in bits. Lane 0 lies at the lowest address, no address need be aligned, and a "half" is 128 bits.
 * A comparison sets all bits of a lane or none. Those marked * exist for tlri_reg alone.
 *
 *   zero, load, store, broadcast8*, broadcast32, broadcast64
 *   and, or, xor, and_not       and_not(a, b) is a & ~b
 *   select(mask, a, b)          a where the comparison `mask` holds, and b elsewhere
 *   any(a)                      whether any bit is set
 *   add8*, add32, add64, sub16, sub32, sub64, mul32
 *   mul_fraction16(a, b)        a * b / 2^15, rounded to the nearest; b is never negative
 *   mul_wide                    the unsigned products of the low 32 bits of each 64-bit lane
 *   min8*, max8*, min16, min32, max32       signed; min_u32 is unsigned
 *   equal8*, equal32, equal64, greater8*, greater32, greater64      signed
 *   keep_where32(a, b)          a where b is positive, and 0 where b is 0; b is never negative
 *   shift_left32, shift_right32, shift_left64, shift_right64        logical, by less than the width
 *   mask8*(comparison)          a bit for each lane; tlri_vec has mask32 and mask64
 *   zero_bytes(a, sign)         how many bytes are 0 at the low end, or the high end if sign < 0
 *
 * These work within each half, and are shown for one half:
 *
 *   shuffle8(a, indexes)        a[indexes[i]], for indexes from 0 to 15; TLRI_NO_LANE gives 0
 *   zip_low8*, zip_low32, zip_low64         a[0], b[0], a[1], b[1] and so on
 *   zip_high8*, zip_high32, zip_high64      the same, from the middle of a and of b
 *   alternate64                 a[0], b[1]
 *   straddle64                  a[1], b[0]
 *   repeat_even32(a)            a[0], a[0], a[2], a[2]
 *
 * vec.h lists the operations that move whole halves. Put code that uses the layer under
 * `#if TLRI_HAS_VECTORS`, mark each of its functions TLRI_VECTOR_CODE, and call it only if
 * tlri_cpu_has_simd(). tests/support/simd_checks.h states each operation in scalar code.
 */
#ifndef TLRI_SIMD_H
#define TLRI_SIMD_H

#include "base/simd/vec.h"

enum { TLRI_NO_LANE = -128, TLRI_CACHE_LINE = 64 };

/* Vectors load faster from there. `memory` needs TLRI_CACHE_LINE bytes to spare. */
TLRI_INLINE void *tlri_align_to_cache_line(void *memory) {
    return (char *)memory + (0 - (uintptr_t)memory) % TLRI_CACHE_LINE;
}

/*
 * tlri_max_difference16(a, b) is the greatest |a[i] - b[i]| over 16 integers that are not negative.
 * Each backend defines it with instructions that need no detection, so any function may call it.
 */
#if !TLRI_HAS_VECTORS
TLRI_INLINE int32_t tlri_max_difference16(const int16_t *a, const int16_t *b) {
    int32_t most = 0;
    for (int i = 0; i < 16; i++) {
        int32_t difference = a[i] > b[i] ? a[i] - b[i] : b[i] - a[i];
        if (difference > most) most = difference;
    }
    return most;
}
#endif

#endif
