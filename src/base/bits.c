#include "base/bits.h"

uint64_t tlri_next_bit(const uint64_t *words, uint64_t from, uint64_t end) {
    while (from < end) {
        uint64_t word = words[from / 64] >> (from % 64);
        if (word) {
            from += (uint64_t)tlri_lowest_bit(word);
            break;
        }
        from = (from | 63) + 1;
    }
    return from < end ? from : end;
}

uint64_t tlri_count_words(const uint64_t *words, size_t word_count) {
    uint64_t count = 0;
    for (size_t i = 0; i < word_count; i++) count += (uint64_t)tlri_count_bits(words[i]);
    return count;
}
