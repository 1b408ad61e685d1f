/*
 * A cache of movers, for a program that would rather give a unit's rules with each question than
 * manage movers and indexes. It keeps a mover for each set of rules, and builds and repairs that
 * mover's index when searches have taken as long as the work would. A path is the same before and
 * after, so no answer depends on earlier questions. docs/prepared.md has more.
 */
#ifndef TILELORE_MOVE_CACHE_H
#define TILELORE_MOVE_CACHE_H

#include <tilelore/move.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The movers of one world, found by their rules. */
typedef struct tlr_mover_cache tlr_mover_cache;

/* The limits of a cache of movers. Start from TLR_MOVER_CACHE_DEF. */
typedef struct tlr_mover_cache_def {
    size_t struct_size;
    /* Beyond this many movers that nothing else holds, the least recently used one is destroyed. */
    uint32_t max_movers;
    /*
     * The most memory that all the indexes may keep, or 0 for no indexes. The choice among equally
     * cheap paths depends on this limit, so give every player of a lockstep game the same one.
     */
    size_t max_index_bytes;
} tlr_mover_cache_def;

/* The default limits: 16 movers, and 512 MiB, which allows an index of 2^20 open cells. */
#define TLR_MOVER_CACHE_DEF                                                                        \
    { sizeof(tlr_mover_cache_def), 16, 536870912 }

/* Sets `*def`, a struct of `size` bytes, to the defaults in TLR_MOVER_CACHE_DEF. */
TLR_API tlr_status tlr_mover_cache_def_init(tlr_mover_cache_def *def, size_t size);

/* Creates an empty cache. `def` may be NULL. After a failure, tlr_world_error() gives the cause. */
TLR_API tlr_status tlr_mover_cache_create(tlr_world *world, const tlr_mover_cache_def *def,
                                          tlr_mover_cache **cache);

/* Destroys a cache, which may be NULL. Like an edit, this call needs the world to itself. */
TLR_API void tlr_mover_cache_destroy(tlr_mover_cache *cache);

/*
 * Finds or creates the mover for these rules, which may be NULL for the defaults. Call it before
 * each question or batch, because this is when an index is built or repaired. Like an edit, it
 * needs the world to itself. The mover lasts until `max_movers` other sets of rules have been asked
 * for. After a failure, tlr_world_error() gives the cause.
 */
TLR_API tlr_status tlr_mover_cache_get(tlr_mover_cache *cache, const tlr_mover_def *def,
                                       const tlr_mover **mover);

/*
 * Works like tlr_mover_cache_get(), and keeps the mover alive, even past the cache's end, until the
 * caller passes it to tlr_mover_destroy().
 */
TLR_API tlr_status tlr_mover_cache_hold(tlr_mover_cache *cache, const tlr_mover_def *def,
                                        tlr_mover **mover);

/* Returns the memory that the indexes which the cache has built now hold. */
TLR_API size_t tlr_mover_cache_index_bytes(const tlr_mover_cache *cache);

#ifdef __cplusplus
}
#endif

#endif
