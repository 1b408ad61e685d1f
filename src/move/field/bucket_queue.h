/* The priority queue of a Dijkstra map. bucket_queue.c says how it works. */
#ifndef TLRI_FIELD_BUCKET_QUEUE_H
#define TLRI_FIELD_BUCKET_QUEUE_H

#include "move/core/open_list.h"

#include <tilelore/move.h>

enum { TLRI_BUCKET_COUNT = 4096, TLRI_BUCKET_BLOCK = 64 };

/* The middle of a 3 by 3 mask, for a cell that was not reached from a neighbour on the grid. */
enum { TLRI_NO_GRID_STEP = 4 };

typedef struct tlri_bucket_entry {
    tlr_cost value;
    union {
        tlr_cell cell;
        uint32_t link; /* in a block's header */
    };
    uint32_t step; /* the step that reached the cell, as the number of its bit in a 3 by 3 mask */
} tlri_bucket_entry;

/* Zero it before its first use. */
typedef struct tlri_bucket_queue {
    const tlr_allocator *allocator;
    bool out_of_memory;
    unsigned shift;   /* a bucket spans 2^shift values */
    uint64_t current; /* the bucket being emptied, counted from the lowest value there can be */

    TLRI_ARRAY(tlri_bucket_entry) pool;
    uint32_t free_block;
    uint32_t tops[TLRI_BUCKET_COUNT]; /* one past each bucket's last entry; 0 when empty */
    uint64_t filled[TLRI_BUCKET_COUNT / 64 + 1]; /* a bit for each bucket that has entries */
    TLRI_ARRAY(tlri_bucket_entry) next_round; /* these join the current bucket once it is empty */
    tlri_open_list overflow;                  /* the entries that lie too far ahead for the ring */
} tlri_bucket_queue;

/* Empties the queue. Few steps will cost under `least_step`, and no value is under `least_value`.
 */
bool tlri_bucket_queue_begin(tlri_bucket_queue *queue, const tlr_allocator *allocator,
                             tlr_cost least_step, tlr_cost least_value);
void tlri_bucket_queue_release(tlri_bucket_queue *queue);

void tlri_bucket_queue_push_slowly(tlri_bucket_queue *queue, tlr_cost value, tlr_cell cell,
                                   uint32_t step);

TLRI_INLINE uint64_t tlri_bucket_of(const tlri_bucket_queue *queue, tlr_cost value) {
    return (uint64_t)(value + TLR_MAX_COST) >> queue->shift;
}

TLRI_INLINE void tlri_bucket_queue_push(tlri_bucket_queue *queue, tlr_cost value, tlr_cell cell,
                                        uint32_t step) {
    uint64_t bucket = tlri_bucket_of(queue, value);
    uint32_t *top = &queue->tops[bucket % TLRI_BUCKET_COUNT];
    if (TLRI_UNLIKELY(*top % TLRI_BUCKET_BLOCK == 0 ||
                      bucket - queue->current >= TLRI_BUCKET_COUNT)) {
        tlri_bucket_queue_push_slowly(queue, value, cell, step);
    } else {
        queue->pool.items[(*top)++] =
            (tlri_bucket_entry){.value = value, .cell = cell, .step = step};
    }
}

/* Like tlri_bucket_queue_push(), after a step that may be cheaper than a bucket is wide. */
void tlri_bucket_queue_push_any(tlri_bucket_queue *queue, tlr_cost value, tlr_cell cell);

/* Takes one block from the lowest bucket, and counts its entries. Returns 0 at the end. */
size_t tlri_bucket_queue_take(tlri_bucket_queue *queue,
                              tlri_bucket_entry entries[TLRI_BUCKET_BLOCK]);

#endif
