#include "world/query.h"

tlr_status tlr_query_create(const tlr_world *world, tlr_query **query) {
    if (query) *query = NULL;
    if (!world || !query) return TLR_ERROR_ARGUMENT;
    tlr_query *made = tlri_alloc_zero(&world->allocator, 1, sizeof *made);
    if (!made) return TLR_ERROR_MEMORY;
    made->world = tlri_world_share(world);
    made->allocator = world->allocator;
    made->simd = tlri_cpu_has_simd();
    *query = made;
    return TLR_OK;
}

void tlr_query_destroy(tlr_query *query) {
    if (!query) return;
    tlr_allocator allocator = query->allocator;
    for (size_t i = 0; i < query->scratch.count; i++) {
        tlri_scratch scratch = query->scratch.items[i];
        if (scratch.kind->release) scratch.kind->release(scratch.memory, &allocator);
        tlri_free(&allocator, scratch.memory);
    }
    tlri_free(&allocator, query->scratch.items);
    tlr_world_destroy((tlr_world *)query->world);
    tlri_free(&allocator, query);
}

void tlri_release_array(void *scratch, const tlr_allocator *allocator) {
    void *items;
    memcpy(&items, scratch, sizeof items);
    tlri_free(allocator, items);
}

void *tlri_query_attach(tlr_query *query, const tlri_scratch_kind *kind) {
    if (!TLRI_RESERVE(&query->allocator, &query->scratch, query->scratch.count + 1)) return NULL;
    void *memory = tlri_alloc_zero(&query->allocator, 1, kind->size);
    if (memory) query->scratch.items[query->scratch.count++] = (tlri_scratch){kind, memory};
    return memory;
}

const char *tlr_query_error(const tlr_query *query) {
    return query ? query->error.message : "the query is NULL";
}
