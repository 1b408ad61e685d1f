/*
 * A field of view as it is built. Its two sets span the world, and it notes which of their words
 * are in use, so that clearing, counting and listing take time in proportion to the view.
 */
#ifndef TLRI_SEEN_H
#define TLRI_SEEN_H

#include "world/cell_set.h"
#include "world/query.h"

#include <tilelore/sight_fov.h>

typedef struct tlri_seen {
    tlr_cell_set set; /* first, so that a result leads back here */
    tlr_cell_set in_sight;
    uint32_t *used; /* each word of `set` that is not zero, once, in any order */
    size_t used_count;
    uint64_t *marks;         /* a bit for each word, to put `used` in order; clear between calls */
    uint8_t (*bit_lists)[8]; /* for each byte, where its set bits are */
    tlri_cell_array list;
    tlr_cells result;
} tlri_seen;

TLRI_INLINE uint64_t tlri_low_bits(int64_t count) {
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

/* Empties it. False when memory runs out; after that, adding cannot fail. */
bool tlri_seen_start(tlri_seen *seen, const tlr_query *query);
void tlri_seen_destroy(tlri_seen *seen, const tlr_allocator *allocator);

/* Adds cells of one word of the sets. `in_sight` is a part of `bits`. */
TLRI_INLINE void tlri_seen_add_word(tlri_seen *seen, ptrdiff_t word, uint64_t bits,
                                    uint64_t in_sight) {
    uint64_t before = seen->set.words[word];
    size_t count = seen->used_count;
    seen->used[count] = (uint32_t)word;
    seen->set.words[word] = before | bits;
    seen->in_sight.words[word] |= in_sight;
    seen->used_count = count + ((before == 0) & (bits != 0));
}

/* Adds among the 64 cells from `first`, which may be as low as -64 if no bit is off the map. */
TLRI_INLINE void tlri_seen_add_row(tlri_seen *seen, ptrdiff_t first, uint64_t bits,
                                   uint64_t in_sight) {
    unsigned shift = (unsigned)first & 63;
    ptrdiff_t word = first >> 6;
    tlri_seen_add_word(seen, word, bits << shift, in_sight << shift);
    tlri_seen_add_word(seen, word + 1, bits >> 1 >> (63 - shift), in_sight >> 1 >> (63 - shift));
}

TLRI_INLINE void tlri_seen_add_cell(tlri_seen *seen, tlr_cell cell, bool has_sight) {
    uint64_t bit = UINT64_C(1) << (cell % 64);
    tlri_seen_add_word(seen, (ptrdiff_t)(cell / 64), bit, has_sight ? bit : 0);
}

void tlri_seen_merge(tlri_seen *seen, const tlri_seen *other);

/* Adds its cells to a set of the same world. */
void tlri_seen_copy_to(const tlri_seen *seen, tlr_cell_set *set);

/* Takes cells out of one word. Call tlri_seen_tidy() before adding again or finishing. */
TLRI_INLINE void tlri_seen_remove(tlri_seen *seen, uint32_t word, uint64_t bits) {
    seen->set.words[word] &= ~bits;
    seen->in_sight.words[word] &= ~bits;
}

void tlri_seen_tidy(tlri_seen *seen);

/* Fills in `result`. False when memory runs out. */
bool tlri_seen_finish(tlri_seen *seen, const tlr_query *query, bool with_list);

#endif
