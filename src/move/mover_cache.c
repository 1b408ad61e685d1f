/* A cache of movers by their rules, with least-recently-used eviction of movers and of indexes. */
#include "move/index/automatic_index.h"

#include <tilelore/move_cache.h>

/* Every member of tlr_mover_def, in order. An array comes with its count. */
#define MOVER_DEF_MEMBERS(VALUE, ARRAY)                                                            \
    VALUE(struct_size)                                                                             \
    VALUE(diagonals)                                                                               \
    VALUE(straight)                                                                                \
    VALUE(diagonal)                                                                                \
    VALUE(size)                                                                                    \
    ARRAY(terrain_costs, terrain_count)                                                            \
    VALUE(max_climb)                                                                               \
    VALUE(max_drop)                                                                                \
    VALUE(climb_cost)                                                                              \
    VALUE(islands)                                                                                 \
    ARRAY(opens, open_count)                                                                       \
    VALUE(ignores_roads)                                                                           \
    VALUE(ignores_tolls)

typedef struct cached_mover {
    tlr_mover_def def; /* its arrays are the cache's own */
    tlr_mover *mover;
    tlri_automatic_index *index;
    uint64_t last_use;
} cached_mover;

struct tlr_mover_cache {
    tlr_world *world;
    tlr_mover_cache_def limits;
    TLRI_ARRAY(cached_mover) movers;
    size_t latest; /* the mover that was asked for last, which is tried first */
    uint64_t uses;
};

/* ---- Rules as keys ---- */

static bool same_terrain_costs(const double *kept, const double *given, size_t count) {
    return memcmp(kept, given, count * sizeof *kept) == 0;
}

static bool same_opens(const tlr_door_cost *kept, const tlr_door_cost *given, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (kept[i].kind != given[i].kind || kept[i].cost != given[i].cost) return false;
    }
    return true;
}

TLRI_INLINE bool is_same_mover_def(const tlr_mover_def *kept, const tlr_mover_def *given) {
#define SAME_VALUE(name) kept->name == given->name &&
#define SAME_ARRAY(name, count)                                                                    \
    kept->count == given->count &&                                                                 \
        (!kept->count || (given->name && same_##name(kept->name, given->name, kept->count))) &&
    return MOVER_DEF_MEMBERS(SAME_VALUE, SAME_ARRAY) true;
}

static void *copy_def_array(const tlr_allocator *allocator, const void *items, size_t bytes,
                            bool *copied) {
    void *copy = bytes ? tlri_alloc_zero(allocator, 1, bytes) : NULL;
    *copied &= copy || !bytes;
    return copy ? memcpy(copy, items, bytes) : NULL;
}

/* If this fails to compile, a member of tlr_mover_def is missing from MOVER_DEF_MEMBERS. */
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wmissing-field-initializers"
#endif
static tlr_mover_def copy_mover_def(const tlr_mover_def *def, const tlr_allocator *allocator,
                                    bool *copied) {
#define COPY_VALUE(name) def->name,
#define COPY_ARRAY(name, count)                                                                    \
    copy_def_array(allocator, def->name, def->count * sizeof *def->name, copied), def->count,
    tlr_mover_def copy = {MOVER_DEF_MEMBERS(COPY_VALUE, COPY_ARRAY)};
    return copy;
}
#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif

static void release_cached_mover(const tlr_world *world, const cached_mover *cached) {
#define KEEP_VALUE(name)
#define FREE_ARRAY(name, count) tlri_free(&world->allocator, (void *)cached->def.name);
    MOVER_DEF_MEMBERS(KEEP_VALUE, FREE_ARRAY)
    if (cached->index) tlri_automatic_index_drop_tree(cached->index, world);
    tlr_mover_destroy(cached->mover);
}

/* ---- Limits ---- */

/* A mover that a game, a crowd or a scene holds stays, and does not count. */
static void evict_movers(tlr_mover_cache *cache) {
    for (;;) {
        cached_mover *oldest = NULL;
        size_t unheld = 0;
        for (size_t i = 0; i < cache->movers.count; i++) {
            cached_mover *cached = &cache->movers.items[i];
            if (tlri_load_shared(&cached->mover->references) > 1) continue;
            unheld++;
            if (!oldest || cached->last_use < oldest->last_use) oldest = cached;
        }
        if (!oldest || unheld < cache->limits.max_movers) return;
        release_cached_mover(cache->world, oldest);
        *oldest = cache->movers.items[--cache->movers.count];
    }
}

size_t tlr_mover_cache_index_bytes(const tlr_mover_cache *cache) {
    size_t bytes = 0;
    for (size_t i = 0; cache && i < cache->movers.count; i++)
        bytes += tlri_automatic_index_bytes(cache->movers.items[i].index, cache->world);
    return bytes;
}

/* Drops trees until `more` bytes would fit. */
static void evict_indexes(tlr_mover_cache *cache, uint64_t more) {
    while (tlr_mover_cache_index_bytes(cache) + more > cache->limits.max_index_bytes) {
        const cached_mover *oldest = NULL;
        for (size_t i = 0; i < cache->movers.count; i++) {
            const cached_mover *cached = &cache->movers.items[i];
            if (cached->index->state == TLRI_NO_TREE) continue;
            if (!oldest || cached->last_use < oldest->last_use) oldest = cached;
        }
        if (!oldest) return;
        tlri_automatic_index_drop_tree(oldest->index, cache->world);
    }
}

static TLRI_NOINLINE void keep_index_current(tlr_mover_cache *cache, const cached_mover *cached) {
    if (!tlri_automatic_index_is_due(cached->index, cached->mover)) return;
    if (cached->index->state == TLRI_NO_TREE)
        evict_indexes(cache, tlri_automatic_index_estimate(cached->mover));
    tlri_automatic_index_update(cached->index, cached->mover);
    evict_indexes(cache, 0);
}

/* ---- Looking up ---- */

static tlr_status add_cached_mover(tlr_mover_cache *cache, const tlr_mover_def *def) {
    tlr_world *world = cache->world;
    cached_mover cached = {0};
    tlr_status status = tlr_mover_create(world, def, &cached.mover);
    if (status != TLR_OK) return status;
    bool copied = true;
    cached.def = copy_mover_def(def, &world->allocator, &copied);
    cached.index = tlri_automatic_index_attach(cached.mover, cache->limits.max_index_bytes);
    if (!copied || !cached.index ||
        !TLRI_RESERVE(&world->allocator, &cache->movers, cache->movers.count + 1)) {
        release_cached_mover(world, &cached);
        return TLRI_OUT_OF_MEMORY(&world->error);
    }
    evict_movers(cache);
    cache->latest = cache->movers.count++;
    cache->movers.items[cache->latest] = cached;
    return TLR_OK;
}

/* Makes the mover for these rules the latest. */
static TLRI_NOINLINE tlr_status find_cached_mover(tlr_mover_cache *cache,
                                                  const tlr_mover_def *def) {
    tlr_mover_def whole = TLR_MOVER_DEF;
    if (def->struct_size != sizeof whole) {
        tlr_status status = tlri_read_options(&whole, def, &cache->world->error);
        if (status != TLR_OK) return status;
        whole.struct_size = sizeof whole;
        def = &whole;
    }
    for (size_t i = 0; i < cache->movers.count; i++) {
        if (!is_same_mover_def(&cache->movers.items[i].def, def)) continue;
        cache->latest = i;
        return TLR_OK;
    }
    return add_cached_mover(cache, def);
}

tlr_status tlr_mover_cache_get(tlr_mover_cache *cache, const tlr_mover_def *def,
                               const tlr_mover **mover) {
    static const tlr_mover_def usual = TLR_MOVER_DEF;
    if (mover) *mover = NULL;
    if (!cache) return TLR_ERROR_ARGUMENT;
    if (!mover)
        return TLRI_FAIL(&cache->world->error, TLR_ERROR_ARGUMENT,
                         "the place for the mover is NULL");
    if (!def) def = &usual;
    if (!cache->movers.count || !is_same_mover_def(&cache->movers.items[cache->latest].def, def)) {
        tlr_status status = find_cached_mover(cache, def);
        if (status != TLR_OK) return status;
    }
    cached_mover *cached = &cache->movers.items[cache->latest];
    cached->last_use = ++cache->uses;
    if (cached->index->state != TLRI_TREE_CURRENT && cached->index->credit)
        keep_index_current(cache, cached);
    *mover = cached->mover;
    return TLR_OK;
}

tlr_status tlr_mover_cache_hold(tlr_mover_cache *cache, const tlr_mover_def *def,
                                tlr_mover **mover) {
    const tlr_mover *found = NULL;
    tlr_status status = tlr_mover_cache_get(cache, def, mover ? &found : NULL);
    if (mover) *mover = (tlr_mover *)found;
    if (found) tlri_retain(&(*mover)->references);
    return status;
}

/* ---- The cache itself ---- */

tlr_status tlr_mover_cache_create(tlr_world *world, const tlr_mover_cache_def *def,
                                  tlr_mover_cache **cache) {
    if (cache) *cache = NULL;
    if (!world) return TLR_ERROR_ARGUMENT;
    if (!cache)
        return TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT, "the place for the cache is NULL");
    tlr_mover_cache_def limits = TLR_MOVER_CACHE_DEF;
    tlr_status status = tlri_read_options(&limits, def, &world->error);
    if (status != TLR_OK) return status;
    if (!limits.max_movers)
        return TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT, "max_movers must be at least 1");
    *cache = tlri_alloc_zero(&world->allocator, 1, sizeof **cache);
    if (!*cache) return TLRI_OUT_OF_MEMORY(&world->error);
    (*cache)->world = tlri_world_share(world);
    (*cache)->limits = limits;
    return TLR_OK;
}

void tlr_mover_cache_destroy(tlr_mover_cache *cache) {
    if (!cache) return;
    tlr_world *world = cache->world;
    for (size_t i = 0; i < cache->movers.count; i++)
        release_cached_mover(world, &cache->movers.items[i]);
    TLRI_FREE_ALL(&world->allocator, cache->movers.items, cache);
    tlr_world_destroy(world);
}
