/* The inside of a query: scratch memory that the rooms above attach to it on first use. */
#ifndef TLRI_QUERY_H
#define TLRI_QUERY_H

#include "world/world.h"

/* A kernel defines one of these as a constant, whose address is the key to its scratch. */
typedef struct tlri_scratch_kind {
    size_t size;
    void (*release)(void *scratch, const tlr_allocator *allocator); /* frees what it points at */
} tlri_scratch_kind;

typedef struct tlri_scratch {
    const tlri_scratch_kind *kind;
    void *memory;
} tlri_scratch;

struct tlr_query {
    const tlr_world *world;
    tlr_allocator allocator;
    bool simd; /* tests clear this to reach the scalar kernels */
    TLRI_ARRAY(tlri_scratch) scratch;
    tlr_error error;
};

void *tlri_query_attach(tlr_query *query, const tlri_scratch_kind *kind);

/* The query's scratch of this kind, zeroed at first. NULL when memory runs out. */
TLRI_INLINE void *tlri_query_scratch(tlr_query *query, const tlri_scratch_kind *kind) {
    for (size_t i = 0; i < query->scratch.count; i++) {
        if (query->scratch.items[i].kind == kind) return query->scratch.items[i].memory;
    }
    return tlri_query_attach(query, kind);
}

#endif
