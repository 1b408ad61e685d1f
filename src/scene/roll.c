#include "scene/roll.h"

#include "base/bits.h"

#include <string.h>

/* Shifted rows and the tips of cells stick out by at most two units of the plane. */
static int bits_along(int32_t cells, int32_t pitch) {
    return tlri_highest_bit(((uint64_t)cells * (uint64_t)pitch + 2) * TLRI_FINE) + 1;
}

void tlri_roll_init(tlri_roll *roll, const tlr_surface *surface) {
    *roll = (tlri_roll){.x_bits = bits_along(surface->info.width, surface->lattice.pitch.x),
                        .y_bits = bits_along(surface->info.height, surface->lattice.pitch.y)};
}

void tlri_roll_release(tlri_roll *roll, const tlr_allocator *allocator) {
    TLRI_FREE_ALL(allocator, roll->entries.items, roll->fresh.items, roll->spare.items,
                  roll->change_of.items, roll->is_changed.items, roll->changed.items);
}

bool tlri_roll_reserve(tlri_roll *roll, const tlr_allocator *allocator, size_t slots) {
    if (!TLRI_RESERVE(allocator, &roll->entries, slots + 1) ||
        !TLRI_RESERVE(allocator, &roll->fresh, slots + 1) ||
        !TLRI_RESERVE(allocator, &roll->spare, slots + 1) ||
        !TLRI_RESERVE(allocator, &roll->change_of, slots) ||
        !TLRI_RESERVE(allocator, &roll->is_changed, slots) ||
        !TLRI_RESERVE(allocator, &roll->changed, slots)) {
        return false;
    }
    while (roll->is_changed.count < slots) roll->is_changed.items[roll->is_changed.count++] = false;
    return true;
}

TLRI_INLINE bool comes_before(tlri_entry a, tlri_entry b) {
    return TLRI_UNLIKELY(a.key == b.key) ? a.object < b.object : a.key < b.key;
}

size_t tlri_roll_find(const tlri_roll *roll, tlri_entry entry) {
    size_t low = 0, high = roll->entries.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (comes_before(roll->entries.items[middle], entry)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* ---- Sorting ---- */

enum { SHORT_RUN = 16, MOST_BUCKET_BITS = 11 };

TLRI_INLINE uint64_t digits_of(tlri_entry entry, bool by_age) {
    return by_age ? entry.object : entry.key;
}

/* Deals entries into buckets, and those again, until none lies SHORT_RUN from its place. */
static void deal_entries(tlri_entry *entries, tlri_entry *spare, size_t count, bool by_age) {
    uint64_t least = UINT64_MAX, most = 0;
    for (size_t i = 0; i < count; i++) {
        least = TLRI_MIN(least, digits_of(entries[i], by_age));
        most = TLRI_MAX(most, digits_of(entries[i], by_age));
    }
    if (least == most) {
        deal_entries(entries, spare, count, true);
        return;
    }
    int bits = TLRI_MIN(tlri_highest_bit(count) + 2, MOST_BUCKET_BITS);
    int shift = TLRI_MAX(tlri_highest_bit(most - least) + 1 - bits, 0);
    size_t buckets = (size_t)((most - least) >> shift) + 1;
    uint32_t ends[1 << MOST_BUCKET_BITS];
    memset(ends, 0, buckets * sizeof *ends);
    for (size_t i = 0; i < count; i++) ends[(digits_of(entries[i], by_age) - least) >> shift]++;
    uint32_t largest = 0;
    for (size_t bucket = 0; bucket < buckets; bucket++) largest = TLRI_MAX(largest, ends[bucket]);
    tlri_counts_to_starts(ends, buckets);
    for (size_t i = 0; i < count; i++) {
        spare[ends[(digits_of(entries[i], by_age) - least) >> shift]++] = entries[i];
    }
    memcpy(entries, spare, count * sizeof *entries);
    if (largest <= SHORT_RUN) return;
    for (size_t bucket = 0, start = 0; bucket < buckets; start = ends[bucket++]) {
        size_t size = ends[bucket] - start;
        if (size > SHORT_RUN) deal_entries(entries + start, spare, size, by_age);
    }
}

static void sort_entries(tlri_entry *entries, tlri_entry *spare, size_t count) {
    if (count > SHORT_RUN) deal_entries(entries, spare, count, false);
    for (size_t i = 1; i < count; i++) {
        tlri_entry entry = entries[i];
        size_t at = i;
        for (; at && comes_before(entry, entries[at - 1]); at--) entries[at] = entries[at - 1];
        entries[at] = entry;
    }
}

/* ---- Settling ---- */

/* Shifts only the entries between the old place and the new. */
static void refile_one(tlri_roll *roll, const tlri_filing *filing) {
    tlri_entry *entries = roll->entries.items;
    if (!filing->filed.object && !filing->wanted.object) return;
    size_t count = roll->entries.count;
    size_t from = filing->filed.object ? tlri_roll_find(roll, filing->filed) : count;
    size_t to = filing->wanted.object ? tlri_roll_find(roll, filing->wanted) : count;
    if (to > from) {
        memmove(entries + from, entries + from + 1, (--to - from) * sizeof *entries);
    } else {
        memmove(entries + to + 1, entries + to, (from - to) * sizeof *entries);
    }
    entries[to] = filing->wanted;
    roll->entries.count = count + !filing->filed.object - !filing->wanted.object;
}

/* Sorts the new entries, and then merges them in and drops the old ones in a single pass. */
static void refile_all(tlri_roll *roll) {
    tlri_entry *fresh = roll->fresh.items, *fresh_end = fresh, *out = roll->spare.items;
    for (size_t i = 0, count = roll->changed.count; i < count; i++) {
        *fresh_end = roll->changed.items[i].wanted;
        fresh_end += fresh_end->object != TLR_NO_OBJECT;
    }
    sort_entries(fresh, out, (size_t)(fresh_end - fresh));
    const uint8_t *is_changed = roll->is_changed.items;
    tlri_entry *old = roll->entries.items;
    old[roll->entries.count] = *fresh_end = (tlri_entry){UINT64_MAX, TLR_NO_OBJECT}; /* stoppers */
    for (const tlri_entry *entry = old;; *out++ = *fresh++) {
        for (tlri_entry next = *fresh; comes_before(*entry, next); entry++) {
            *out = *entry;
            out += !is_changed[tlri_slot_of(entry->object)];
        }
        if (fresh == fresh_end) break;
    }
    size_t capacity = roll->entries.capacity;
    roll->entries.items = roll->spare.items, roll->entries.capacity = roll->spare.capacity;
    roll->entries.count = (size_t)(out - roll->entries.items);
    roll->spare.items = old, roll->spare.capacity = capacity;
}

void tlri_roll_settle(tlri_roll *roll) {
    enum { FEW_CHANGES = 8 };
    bool few = roll->changed.count <= FEW_CHANGES;
    if (!few) refile_all(roll);
    for (size_t i = 0, count = roll->changed.count; i < count; i++) {
        if (few) refile_one(roll, &roll->changed.items[i]);
        roll->is_changed.items[roll->changed.items[i].slot] = false;
    }
    roll->changed.count = 0;
}
