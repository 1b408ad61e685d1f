#include "gen/context.h"

static void *allocate_block(tlri_gen_context *gen, size_t count, size_t size, bool zeroed) {
    const tlr_allocator *allocator = &gen->world->allocator;
    void *block = NULL;
    if (!gen->failed && TLRI_RESERVE(allocator, &gen->blocks, gen->blocks.count + 1)) {
        block = (zeroed ? tlri_alloc_zero : tlri_alloc)(allocator, count + 1, size);
    }
    if (block) gen->blocks.items[gen->blocks.count++] = block;
    gen->failed = !block;
    return block;
}

void *tlri_gen_alloc(tlri_gen_context *gen, size_t count, size_t size) {
    return allocate_block(gen, count, size, true);
}

uint32_t *tlri_gen_alloc_unfilled(tlri_gen_context *gen, size_t count) {
    return allocate_block(gen, count, sizeof(uint32_t), false);
}

void tlri_gen_free_since(tlri_gen_context *gen, size_t mark) {
    while (gen->blocks.count > mark) {
        tlri_free(&gen->world->allocator, gen->blocks.items[--gen->blocks.count]);
    }
}

static void list_neighbours(tlri_gen_context *gen) {
    const tlr_surface *surface = gen->world->surface;
    size_t slots = surface->info.flat ? (size_t)gen->count * surface->lattice.degree
                                      : surface->first_edge[gen->count];
    uint32_t *first = TLRI_PER_CELL(gen, uint32_t);
    uint32_t *next = tlri_gen_alloc_unfilled(gen, slots);
    if (gen->failed) return;
    uint32_t edges = 0;
    for (tlr_cell cell = 0; cell < gen->count; cell++) {
        for (uint32_t slot = 0, degree = tlri_degree(surface, cell); slot < degree; slot++) {
            next[edges] = tlri_step(surface, cell, slot).cell;
            edges += next[edges] != TLR_NO_CELL;
        }
        first[cell + 1] = edges;
    }
    gen->graph = (tlri_graph){gen->count, first, next};
}

tlr_status tlri_gen_start(tlri_gen_context *gen, tlr_world *world, uint32_t version,
                          uint64_t seed) {
    *gen = (tlri_gen_context){.world = world, .count = world->cell_count, .seed = tlri_mix(seed)};
    if (version < 1 || version > TLR_GEN_VERSION) {
        return TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT,
                         "there is no generator of version %u; the latest is %d", version,
                         TLR_GEN_VERSION);
    }
    if (gen->count > TLR_MAX_GEN_CELLS) {
        return TLRI_FAIL(&world->error, TLR_ERROR_LIMIT,
                         "the world has %u cells, and a generator takes at most %u", gen->count,
                         TLR_MAX_GEN_CELLS);
    }
    list_neighbours(gen);
    gen->queue = TLRI_PER_CELL(gen, uint32_t);
    return gen->failed ? TLRI_OUT_OF_MEMORY(&world->error) : TLR_OK;
}

void tlri_gen_end(tlri_gen_context *gen) {
    tlri_gen_free_since(gen, 0);
    tlri_free(&gen->world->allocator, gen->blocks.items);
}

uint32_t tlri_gen_share(uint32_t count, double percent) {
    const int64_t whole = 100000000;
    return (uint32_t)((count * tlri_round(percent * 1e6) + whole / 2) / whole);
}

tlr_status tlri_gen_check(tlr_world *world, const tlri_gen_limit *limits, size_t count) {
    for (const tlri_gen_limit *limit = limits; limit < limits + count; limit++) {
        if (limit->value >= limit->least && limit->value <= limit->most) continue;
        return TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT, "%s must be from %d to %d", limit->name,
                         limit->least, limit->most);
    }
    return TLR_OK;
}

uint32_t *tlri_gen_shuffled(tlri_gen_context *gen, uint32_t count, tlri_stream stream,
                            uint32_t round) {
    enum { SWEEPS = 8 };
    uint32_t *order = tlri_gen_alloc_unfilled(gen, count);
    if (!order) return NULL;
    uint32_t place[SWEEPS + 1] = {0};
    for (uint32_t i = 0; i < count; i++)
        place[tlri_gen_random(gen, stream, round, i) % SWEEPS + 1]++;
    for (int sweep = 1; sweep < SWEEPS; sweep++) place[sweep] += place[sweep - 1];
    for (uint32_t i = 0; i < count; i++) {
        order[place[tlri_gen_random(gen, stream, round, i) % SWEEPS]++] = i;
    }
    return order;
}

uint32_t *tlri_gen_permutation(tlri_gen_context *gen, tlri_stream stream) {
    uint32_t *order = TLRI_PER_CELL(gen, uint32_t);
    for (uint32_t i = 0; order && i < gen->count; i++) {
        uint32_t other = (uint32_t)(tlri_gen_random(gen, stream, 0, i) % (i + 1));
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}
