/*
 * 256 bits as lanes of 64, 32 or 8, in plain functions that every compiler takes. A kernel that is
 * written on them runs with AVX2 and with NEON. Lane 0 lies at the lowest address, and a comparison
 * gives each lane all ones or none. vector_avx2.h says what each function does.
 *
 * Only a function marked TLRI_VECTOR_CODE may call them, and only if tlri_cpu_has_simd().
 */
#ifndef TLRI_VECTOR_H
#define TLRI_VECTOR_H

#include "base/vector_avx2.h"
#include "base/vector_neon.h"

#define TLRI_HAS_VECTORS (TLRI_HAS_AVX2 || TLRI_HAS_NEON)
#define TLRI_VECTOR_CODE TLRI_AVX2

enum { TLRI_VECTOR_BYTES = 32 };

#endif
