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

/* A hash table with linear probing. Once half of it is used, it takes no more keys. */
enum { TLRI_TALLY_BITS = 11, TLRI_TALLY_SLOTS = 1 << TLRI_TALLY_BITS };

typedef struct tlri_tally {
    tlri_tally_entry slots[TLRI_TALLY_SLOTS], unlisted;
    size_t used;
} tlri_tally;

/* Counts a cell. If the entry's count is then 1, the caller must set its `text` and `blocks`. */
static inline tlri_tally_entry *tlri_tally_add(tlri_tally *tally, uint64_t key) {
    size_t slot =
        (size_t)((key ^ key >> 32) * UINT64_C(0x9E3779B97F4A7C15) >> (64 - TLRI_TALLY_BITS));
    while (tally->slots[slot].count && tally->slots[slot].key != key)
        slot = (slot + 1) % TLRI_TALLY_SLOTS;
    tlri_tally_entry *entry = &tally->slots[slot];
    if (!entry->count && tally->used++ >= TLRI_TALLY_SLOTS / 2) {
        entry = &tally->unlisted;
        entry->count = 0;
    }
    entry->key = key;
    entry->count++;
    return entry;
}

#endif
