/* Copying and sorting. The C library's take 5 KB of code, and copy without SIMD. */
#include <stdlib.h>
#include <string.h>
#include <wasm_simd128.h>

enum { WIDE = sizeof(v128_t) };

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the library's are reserved

void *memmove(void *target, const void *source, size_t size) {
    char *to = target;
    const char *from = source;
    if ((uintptr_t)to - (uintptr_t)from >= size) {
        size_t i = 0;
        for (; i + WIDE <= size; i += WIDE) wasm_v128_store(to + i, wasm_v128_load(from + i));
        for (; i < size; i++) to[i] = from[i];
    } else {
        for (; size >= WIDE; size -= WIDE) {
            wasm_v128_store(to + size - WIDE, wasm_v128_load(from + size - WIDE));
        }
        while (size--) to[size] = from[size];
    }
    return target;
}

void *memcpy(void *restrict target, const void *restrict source, size_t size) {
    return memmove(target, source, size);
}

static void swap(char *a, char *b, size_t size) {
    while (size--) {
        char held = a[size];
        a[size] = b[size];
        b[size] = held;
    }
}

/* Heapsort: it builds the heap from `root` down to 0, and then takes it apart. */
void qsort(void *items, size_t count, size_t size, int (*order)(const void *, const void *)) {
    char *all = items;
    for (size_t root = count / 2; count > 1;) {
        if (root) {
            root--;
        } else {
            swap(all, all + --count * size, size);
        }
        for (size_t at = root, child; (child = 2 * at + 1) < count; at = child) {
            child += child + 1 < count && order(all + child * size, all + (child + 1) * size) < 0;
            if (order(all + at * size, all + child * size) >= 0) break;
            swap(all + at * size, all + child * size, size);
        }
    }
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
