#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static void *system_reallocate(void *context, void *block, size_t size) {
    (void)context;
    if (size) return realloc(block, size);
    free(block);
    return NULL;
}

/* Never 0, which would mean "free", unless the product overflows. */
static size_t bytes_for(size_t count, size_t size) {
    if (!count || !size) return 1;
    return count > (size_t)PTRDIFF_MAX / size ? 0 : count * size;
}

tlr_allocator tlri_allocator(const tlr_allocator *given) {
    return given && given->reallocate ? *given : (tlr_allocator){system_reallocate, NULL};
}

void *tlri_alloc(const tlr_allocator *allocator, size_t count, size_t size) {
    size_t bytes = bytes_for(count, size);
    return bytes ? allocator->reallocate(allocator->context, NULL, bytes) : NULL;
}

void *tlri_alloc_zero(const tlr_allocator *allocator, size_t count, size_t size) {
    size_t bytes = bytes_for(count, size);
    if (bytes && allocator->reallocate == system_reallocate) return calloc(1, bytes);
    void *block = tlri_alloc(allocator, count, size);
    return block ? memset(block, 0, bytes) : NULL;
}

void *tlri_duplicate(const tlr_allocator *allocator, const void *block, size_t count, size_t size) {
    void *copy = tlri_alloc(allocator, count, size);
    return copy && count ? memcpy(copy, block, count * size) : copy;
}

void tlri_free(const tlr_allocator *allocator, void *block) {
    if (block) allocator->reallocate(allocator->context, block, 0);
}

void tlri_free_all(const tlr_allocator *allocator, void *const *blocks, size_t count) {
    for (size_t i = 0; i < count; i++) tlri_free(allocator, blocks[i]);
}

bool tlri_grow(const tlr_allocator *allocator, void *items, size_t *capacity, size_t wanted,
               size_t size) {
    if (wanted <= *capacity) return true;
    size_t grown = *capacity ? *capacity * 2 : 8;
    if (grown < wanted) grown = wanted;
    size_t bytes = bytes_for(grown, size);
    void *block;
    memcpy(&block, items, sizeof block);
    block = bytes ? allocator->reallocate(allocator->context, block, bytes) : NULL;
    if (!block) return false;
    memcpy(items, &block, sizeof block);
    *capacity = grown;
    return true;
}
