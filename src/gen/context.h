/*
 * What one run of a generator shares: the surface as adjacency lists, random numbers and memory.
 *
 * Random numbers are counter-based: each is a hash of the seed, a stream, a round and a cell, so no
 * result depends on the order in which they are drawn. Memory is a stack of blocks, which each
 * stage frees as it ends.
 */
#ifndef TLRI_GEN_CONTEXT_H
#define TLRI_GEN_CONTEXT_H

#include "base/bfs.h"
#include "world/world.h"

#include <tilelore/gen.h>

typedef struct tlri_gen_context {
    tlr_world *world;
    uint32_t count;
    uint64_t seed;
    tlri_graph graph;
    uint32_t *queue; /* scratch with room for every cell, for any search */
    TLRI_ARRAY(void *) blocks;
    bool failed; /* memory ran out: all later requests fail too, so one check serves several */
} tlri_gen_context;

/* Each use of randomness has its own stream. These numbers are part of each version's output. */
typedef enum tlri_stream {
    TLRI_STREAM_BASE = 1,
    TLRI_STREAM_RIDGES,
    TLRI_STREAM_UPLIFT,
    TLRI_STREAM_WARMTH,
    TLRI_STREAM_RAIN,
    TLRI_STREAM_MEANDER,
    TLRI_STREAM_SPECIALS,
    TLRI_STREAM_STARTS,
    TLRI_STREAM_CAVES,
    TLRI_STREAM_ROOMS,
    TLRI_STREAM_LOOPS,
    TLRI_STREAM_STAIRS,
    TLRI_STREAM_PYRAMID,
    TLRI_STREAM_TEMPLATES,
    TLRI_STREAM_GATES
} tlri_stream;

/* A stream has up to 256 rounds. */
TLRI_INLINE uint64_t tlri_gen_random(const tlri_gen_context *gen, tlri_stream stream,
                                     uint32_t round, uint32_t cell) {
    return tlri_hash(gen->seed, (uint64_t)stream << 40 | (uint64_t)round << 32 | cell);
}

/* Checks the version and the size of the world. Call tlri_gen_end() whatever this returns. */
tlr_status tlri_gen_start(tlri_gen_context *gen, tlr_world *world, uint32_t version, uint64_t seed);
void tlri_gen_end(tlri_gen_context *gen);

/* Allocates `count` + 1 zeroed items. Returns NULL once any allocation has failed. */
void *tlri_gen_alloc(tlri_gen_context *gen, size_t count, size_t size);
#define TLRI_PER_CELL(gen, type) ((type *)tlri_gen_alloc(gen, (gen)->count, sizeof(type)))

/* Allocates numbers without zeroing them, so that pages that are never written cost nothing. */
uint32_t *tlri_gen_alloc_unfilled(tlri_gen_context *gen, size_t count);

/* Frees all that was allocated since gen->blocks.count was `mark`. */
void tlri_gen_free_since(tlri_gen_context *gen, size_t mark);

/* Returns that percentage of `count`, rounded to the nearest. */
uint32_t tlri_gen_share(uint32_t count, double percent);

typedef struct tlri_gen_limit {
    const char *name;
    double value;
    int32_t least, most;
} tlri_gen_limit;

/* An error that names the first value outside its limits. */
tlr_status tlri_gen_check(tlr_world *world, const tlri_gen_limit *limits, size_t count);

/*
 * Returns the numbers below `count` in eight ascending sweeps, each number in a random sweep. That
 * looks random among neighbours, and is friendly to the cache.
 */
uint32_t *tlri_gen_shuffled(tlri_gen_context *gen, uint32_t count, tlri_stream stream,
                            uint32_t round);

/* Returns all the cells in a random order, by a full Fisher-Yates shuffle, or NULL. */
uint32_t *tlri_gen_permutation(tlri_gen_context *gen, tlri_stream stream);

#endif
