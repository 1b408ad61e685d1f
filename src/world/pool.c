#include "world/pool.h"

#include "base/integers.h"

#include <string.h>

/* A free record starts with the number of the next. */
static void *pool_record(const tlri_pool *pool, size_t size, uint32_t index) {
    return (uint8_t *)pool->records + index * size;
}

bool tlri_pool_reserve(tlri_pool *pool, const tlr_allocator *allocator, size_t size, size_t more) {
    uint64_t most = TLRI_MIN((uint64_t)UINT32_MAX, (uint64_t)(SIZE_MAX / size));
    if (more >= most - pool->used) return false;
    uint64_t wanted = (uint64_t)pool->used + more + 1;
    if (wanted <= pool->capacity) return true;

    uint64_t grown = (uint64_t)pool->capacity + pool->capacity / 8 + 4;
    size_t capacity = (size_t)TLRI_CLAMP(grown, wanted, most);
    void *records = allocator->reallocate(allocator->context, pool->records, capacity * size);
    if (!records) return false;
    memset(records, 0, size);
    pool->records = records;
    pool->capacity = (uint32_t)capacity;
    return true;
}

uint32_t tlri_pool_take(tlri_pool *pool, size_t size) {
    pool->used++;
    uint32_t index = pool->first_free;
    if (!index) return ++pool->touched;
    memcpy(&pool->first_free, pool_record(pool, size, index), sizeof pool->first_free);
    return index;
}

void tlri_pool_give_back(tlri_pool *pool, size_t size, uint32_t index) {
    pool->used--;
    memcpy(pool_record(pool, size, index), &pool->first_free, sizeof pool->first_free);
    pool->first_free = index;
}
