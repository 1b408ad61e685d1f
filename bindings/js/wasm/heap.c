/*
 * The module's heap, in a tenth of the code of the C library's. A block knows its own size and that
 * of the one before, so free neighbours join, and free blocks wait in lists by size.
 */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct block {
    size_t size_before;
    size_t size : 31, is_free : 1;
    struct block *next, **link; /* while it is free; `link` is what points to it */
} block;

enum {
    HEADER = offsetof(block, next),
    GRAIN = 16,
    PAGE = 1 << 16,
    LISTS = 4 * 32, /* four for each power of two */
    MOST_TRIES = 16,
    MOST_BYTES = INT32_MAX - 2 * PAGE
};

static block *lists[LISTS];
static block *end; /* an empty block that is never free, at the top of the memory */

static block *block_at(void *start, ptrdiff_t offset) {
    return (block *)((char *)start + offset);
}

static block *after(block *one) {
    return block_at(one, (ptrdiff_t)one->size);
}

static block *before(block *one) {
    return block_at(one, -(ptrdiff_t)one->size_before);
}

static size_t size_for(size_t bytes) {
    return (bytes + HEADER + GRAIN - 1) / GRAIN * GRAIN;
}

static block **list_for(size_t size) {
    size_t power = 31 - (size_t)__builtin_clzl(size);
    return lists + 4 * power + (size >> (power - 2)) % 4;
}

static void resize(block *one, size_t size) {
    one->size = size;
    after(one)->size_before = size;
}

static void take(block *one) {
    one->is_free = false;
    *one->link = one->next;
    if (one->next) one->next->link = one->link;
}

static void join_next(block *one) {
    block *next = after(one);
    if (!next->is_free) return;
    take(next);
    resize(one, (size_t)one->size + next->size);
}

static void release(block *one) {
    one->is_free = false;
    join_next(one);
    block *earlier = before(one); /* the first block is its own */
    if (earlier->is_free) {
        take(earlier);
        resize(earlier, (size_t)earlier->size + one->size);
        one = earlier;
    }
    one->is_free = true;
    one->link = list_for(one->size);
    one->next = *one->link;
    if (one->next) one->next->link = &one->next;
    *one->link = one;
}

/* Keeps so much of a block that is in use. */
static void *trim(block *one, size_t size) {
    size_t spare = one->size - size;
    if (spare) {
        resize(one, size);
        resize(after(one), spare);
        release(after(one));
    }
    return block_at(one, HEADER);
}

/* Adds memory until the last block is free and has this size. */
static bool grow(size_t size) {
    size_t held = end && before(end)->is_free ? before(end)->size : 0;
    if (held >= size) return true;
    size_t pages = (size - held + GRAIN) / PAGE + 1, first = __builtin_wasm_memory_grow(0, pages);
    if (first == SIZE_MAX) return false;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a page's number is all that the engine gives
    char *start = (char *)(first * PAGE);
    block *added = end ? end : block_at(start, GRAIN - HEADER);
    end = block_at(start, (ptrdiff_t)(pages * PAGE - HEADER));
    resize(added, (size_t)((char *)end - (char *)added));
    release(added);
    return true;
}

static block *find(size_t size) {
    for (block **list = list_for(size); list < lists + LISTS; list++) {
        block *one = *list;
        for (int tries = 0; one && tries < MOST_TRIES; tries++, one = one->next) {
            if (one->size >= size) return one;
        }
    }
    return grow(size) ? before(end) : NULL;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the library's are reserved

void *malloc(size_t bytes) {
    block *one = bytes > MOST_BYTES ? NULL : find(size_for(bytes));
    if (!one) return NULL;
    take(one);
    return trim(one, size_for(bytes));
}

void free(void *memory) {
    if (memory) release(block_at(memory, -HEADER));
}

void *calloc(size_t count, size_t each) {
    uint64_t bytes = (uint64_t)count * each;
    void *memory = bytes > MOST_BYTES ? NULL : malloc((size_t)bytes);
    return memory ? memset(memory, 0, (size_t)bytes) : NULL;
}

void *realloc(void *memory, size_t bytes) {
    if (!memory || bytes > MOST_BYTES) return malloc(bytes);
    block *one = block_at(memory, -HEADER), *next = after(one);
    size_t size = size_for(bytes), held = one->size;
    if (held + (next->is_free ? (size_t)next->size : 0) >= size ||
        ((next->is_free ? after(next) : next) == end && grow(size - held))) {
        join_next(one);
        return trim(one, size);
    }
    void *moved = malloc(bytes);
    if (!moved) return NULL;
    memcpy(moved, memory, held - HEADER);
    release(one);
    return moved;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
