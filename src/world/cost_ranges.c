#include "world/cost_ranges.h"

/* The tree is stored tier by tier, from the ranges of a few cells each up to that of them all. */
enum { RANGE_FAN = 32 };

static uint32_t tier_above(uint32_t size) {
    return (size + RANGE_FAN - 1) / RANGE_FAN;
}

bool tlri_cost_ranges_reserve(tlr_world *world) {
    if (world->cost_ranges) return true;
    size_t total = 1;
    for (uint32_t size = tier_above(world->cell_count); size > 1; size = tier_above(size)) {
        total += size;
    }
    world->cost_ranges = tlri_alloc(&world->allocator, total, sizeof(tlri_range));
    if (!world->cost_ranges) return false;
    for (size_t i = 0; i < total; i++) world->cost_ranges[i] = world->cost_range;
    return true;
}

/* A tier of ranges is summed up as a plain run of numbers, two to a range. */
static tlri_range range_of(const int32_t *numbers, uint32_t count) {
    tlri_range range = {INT32_MAX, INT32_MIN};
    for (uint32_t i = 0; i < count; i++) {
        range.least = TLRI_MIN(range.least, numbers[i]);
        range.most = TLRI_MAX(range.most, numbers[i]);
    }
    return range;
}

void tlri_cost_ranges_update(tlr_world *world, tlr_cell first, tlr_cell last) {
    const int32_t *below = world->cost.cells;
    tlri_range *tier = world->cost_ranges;
    uint32_t size = world->cell_count, numbers_each = 1;
    do {
        first /= RANGE_FAN, last /= RANGE_FAN;
        for (uint32_t i = first; i <= last; i++) {
            uint32_t count = TLRI_MIN(size - i * RANGE_FAN, (uint32_t)RANGE_FAN);
            tier[i] = range_of(below + (size_t)i * RANGE_FAN * numbers_each, count * numbers_each);
        }
        below = (const int32_t *)tier;
        numbers_each = 2;
        size = tier_above(size);
        tier += size;
    } while (size > 1);
    world->cost_range = tier[-1];
}
