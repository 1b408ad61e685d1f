/* The roll: all objects by level, y, x and age. It is both the draw order and the spatial index. */
#ifndef TLRI_ROLL_H
#define TLRI_ROLL_H

#include "base/memory.h"
#include "surface/surface.h"

#include <tilelore/scene.h>

/* A handle is a serial number above its slot, so handles rise with age. */
enum { TLRI_SLOT_BITS = 24 };

TLRI_INLINE uint32_t tlri_slot_of(tlr_object object) {
    return (uint32_t)object & ((UINT32_C(1) << TLRI_SLOT_BITS) - 1);
}

typedef struct tlri_entry {
    uint64_t key; /* level, y and x, side by side */
    tlr_object object;
} tlri_entry;

/* What the roll holds for a slot, and what it should. TLR_NO_OBJECT stands for nothing. */
typedef struct tlri_filing {
    tlri_entry filed, wanted;
    uint32_t slot;
} tlri_filing;

/* Changes are only noted, and the roll is settled when it is next read. */
typedef struct tlri_roll {
    int x_bits, y_bits;
    TLRI_ARRAY(tlri_entry) entries, fresh, spare;
    TLRI_ARRAY(tlri_filing) changed;
    TLRI_ARRAY(uint8_t) is_changed; /* by slot */
    TLRI_ARRAY(uint32_t) change_of; /* by slot, for those that are */
} tlri_roll;

void tlri_roll_init(tlri_roll *roll, const tlr_surface *surface);
void tlri_roll_release(tlri_roll *roll, const tlr_allocator *allocator);

/* After this, nothing that is done with that many slots can fail. */
bool tlri_roll_reserve(tlri_roll *roll, const tlr_allocator *allocator, size_t slots);

TLRI_INLINE uint64_t tlri_roll_key(const tlri_roll *roll, tlri_plane at, int32_t level) {
    return ((uint64_t)level << roll->y_bits | (uint64_t)at.y) << roll->x_bits | (uint64_t)at.x;
}

/* One of the two entries is an object's. */
TLRI_INLINE void tlri_roll_note(tlri_roll *roll, tlri_entry before, tlri_entry after) {
    uint32_t slot = tlri_slot_of(before.object | after.object);
    if (roll->is_changed.items[slot]) {
        roll->changed.items[roll->change_of.items[slot]].wanted = after;
        return;
    }
    roll->change_of.items[slot] = (uint32_t)roll->changed.count;
    roll->changed.items[roll->changed.count++] = (tlri_filing){before, after, slot};
    roll->is_changed.items[slot] = true;
}

void tlri_roll_settle(tlri_roll *roll);

/* How many entries come before this one. */
size_t tlri_roll_find(const tlri_roll *roll, tlri_entry entry);

#endif
