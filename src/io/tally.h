/* Counts the cells of each value or colour of a grid, and lists them as choices. */
#ifndef TILELORE_IO_TALLY_H
#define TILELORE_IO_TALLY_H

#include "io/loading.h"

typedef struct tlri_tally_entry {
    uint64_t key;
    double value; /* an image keeps the cost or height here */
    uint32_t count;
    bool blocks;
    char text[32];
} tlri_tally_entry;

/*
 * The first TLRI_TALLY_ENTRIES keys are listed. They are found through a sparse hash table with
 * linear probing, so that a key which is not listed nearly always meets an empty slot at once.
 */
enum { TLRI_TALLY_ENTRIES = 1 << 10, TLRI_TALLY_BITS = 15 };

typedef struct tlri_tally {
    tlri_tally_entry entries[TLRI_TALLY_ENTRIES], unlisted;
    size_t count;
    uint16_t slots[1 << TLRI_TALLY_BITS]; /* an entry's index plus 1, or 0 */
} tlri_tally;

/* Counts a cell. If the entry's count is then 1, the caller must set its `text` and `blocks`. */
static inline tlri_tally_entry *tlri_tally_add(tlri_tally *tally, uint64_t key) {
    size_t slot =
        (size_t)((key ^ key >> 32) * UINT64_C(0x9E3779B97F4A7C15) >> (64 - TLRI_TALLY_BITS));
    for (; tally->slots[slot]; slot = (slot + 1) % (1 << TLRI_TALLY_BITS)) {
        tlri_tally_entry *listed = &tally->entries[tally->slots[slot] - 1];
        if (listed->key != key) continue;
        listed->count++;
        return listed;
    }
    tlri_tally_entry *entry = &tally->unlisted;
    if (tally->count < TLRI_TALLY_ENTRIES) {
        entry = &tally->entries[tally->count++];
        tally->slots[slot] = (uint16_t)tally->count;
    }
    entry->key = key, entry->count = 1;
    return entry;
}

#endif
