/* The inside of a query: scratch memory, which each kernel attaches on first use. */
#ifndef TLRI_QUERY_H
#define TLRI_QUERY_H

#include "base/simd/cpu.h"
#include "world/world.h"

/* A kernel defines one of these as a constant, whose address is the key to its scratch. */
typedef struct tlri_scratch_kind {
    size_t size;
    void (*release)(void *scratch, const tlr_allocator *allocator); /* frees what it points at */
} tlri_scratch_kind;

/* Releases a scratch whose first member is a TLRI_ARRAY, and which owns nothing else. */
void tlri_release_array(void *scratch, const tlr_allocator *allocator);

typedef struct tlri_scratch {
    const tlri_scratch_kind *kind;
    void *memory;
} tlri_scratch;

struct tlr_query {
    const tlr_world *world;
    tlr_allocator allocator;
    bool simd;                   /* tests clear this to reach the scalar kernels */
    bool ignores_moving_objects; /* for a scene's walkers, which deal with each other themselves */
    bool is_metered;   /* for a crowd, whose course depends on how many nodes each search expands */
    uint32_t kernel;   /* the tlr_kernel that answered the last question of movement */
    uint64_t expanded; /* the nodes that this question expanded */
    TLRI_ARRAY(tlri_scratch) scratch;
    tlr_error error;
};

/* A WebAssembly module that has vectors always uses them, so it can leave out the scalar kernels.
 */
#if defined(__wasm_simd128__)
#define TLRI_USES_SIMD(query) ((void)(query), true)
#else
#define TLRI_USES_SIMD(query) (query)->simd
#endif

void *tlri_query_attach(tlr_query *query, const tlri_scratch_kind *kind);

/* The query's scratch of this kind, zeroed at first. NULL when memory runs out. */
TLRI_INLINE void *tlri_query_scratch(tlr_query *query, const tlri_scratch_kind *kind) {
    for (size_t i = 0; i < query->scratch.count; i++) {
        if (query->scratch.items[i].kind == kind) return query->scratch.items[i].memory;
    }
    return tlri_query_attach(query, kind);
}

/* The first checks of a question that writes its `answer`, such as "the path", to `place`. */
TLRI_INLINE tlr_status tlri_check_question(tlr_query *query, const void *place,
                                           const char *answer) {
    if (!query) return TLR_ERROR_ARGUMENT;
    if (place) return TLR_OK;
    return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT, "the place for %s is NULL", answer);
}

TLRI_INLINE tlr_status tlri_check_ends(tlr_query *query, tlr_cell start, tlr_cell goal) {
    tlr_status status = tlri_check_cell(query->world, start, "the start", &query->error);
    return status < 0 ? status : tlri_check_cell(query->world, goal, "the goal", &query->error);
}

#endif
