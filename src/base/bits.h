/* Words, and sets of bits kept in arrays of words. */
#ifndef TLRI_BITS_H
#define TLRI_BITS_H

#include "base/platform.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* tlri_lowest_bit() and tlri_highest_bit() need a word that is not zero. */
#if TLRI_GNU
TLRI_INLINE int tlri_lowest_bit(uint64_t word) {
    return __builtin_ctzll(word);
}

TLRI_INLINE int tlri_highest_bit(uint64_t word) {
    return 63 - __builtin_clzll(word);
}

TLRI_INLINE int tlri_count_bits(uint64_t word) {
    return __builtin_popcountll(word);
}
#elif defined(_M_X64)
TLRI_INLINE int tlri_lowest_bit(uint64_t word) {
    unsigned long index;
    _BitScanForward64(&index, word);
    return (int)index;
}

TLRI_INLINE int tlri_highest_bit(uint64_t word) {
    unsigned long index;
    _BitScanReverse64(&index, word);
    return (int)index;
}

TLRI_INLINE int tlri_count_bits(uint64_t word) {
    return (int)__popcnt64(word);
}
#else
/* These are the only scans that MSVC has for every processor. */
TLRI_INLINE int tlri_lowest_bit(uint64_t word) {
    unsigned long index;
    if (_BitScanForward(&index, (uint32_t)word)) return (int)index;
    _BitScanForward(&index, (uint32_t)(word >> 32));
    return 32 + (int)index;
}

TLRI_INLINE int tlri_highest_bit(uint64_t word) {
    unsigned long index;
    if (_BitScanReverse(&index, (uint32_t)(word >> 32))) return 32 + (int)index;
    _BitScanReverse(&index, (uint32_t)word);
    return (int)index;
}

TLRI_INLINE int tlri_count_bits(uint64_t word) {
    word -= word >> 1 & UINT64_MAX / 3;
    word = (word & UINT64_MAX / 5) + (word >> 2 & UINT64_MAX / 5);
    return (int)(((word + (word >> 4)) & UINT64_MAX / 17) * (UINT64_MAX / 255) >> 56);
}
#endif

/* Eight bytes from any address. tilelore runs on little-endian processors only. */
TLRI_INLINE uint64_t tlri_load_word(const void *address) {
    uint64_t word;
    memcpy(&word, address, sizeof word);
    return word;
}

/* The words of a set of `bits` bits, with one to spare so that tlri_bits_from() stays inside. */
TLRI_INLINE size_t tlri_words_for(uint64_t bits) {
    return (size_t)((bits + 63) / 64) + 1;
}

TLRI_INLINE bool tlri_bit(const uint64_t *words, uint64_t index) {
    return (words[index / 64] >> (index % 64)) & 1;
}

TLRI_INLINE void tlri_set_bit(uint64_t *words, uint64_t index) {
    words[index / 64] |= UINT64_C(1) << (index % 64);
}

TLRI_INLINE void tlri_clear_bit(uint64_t *words, uint64_t index) {
    words[index / 64] &= ~(UINT64_C(1) << (index % 64));
}

TLRI_INLINE void tlri_flip_bit(uint64_t *words, uint64_t index) {
    words[index / 64] ^= UINT64_C(1) << (index % 64);
}

/* The 64 bits that start at `index`. */
TLRI_INLINE uint64_t tlri_bits_from(const uint64_t *words, uint64_t index) {
    const uint64_t *word = words + index / 64;
    unsigned shift = (unsigned)(index % 64);
    return word[0] >> shift | word[1] << 1 << (63 - shift);
}

/* The first set bit in [from, end), or `end`. */
uint64_t tlri_next_bit(const uint64_t *words, uint64_t from, uint64_t end);

uint64_t tlri_count_words(const uint64_t *words, size_t word_count);

#endif
