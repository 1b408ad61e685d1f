/*
 * A bucket queue, as in Dial's algorithm (Dial, 1969): a ring of buckets, each for a span of
 * values.
 *
 * No bucket is wider than the cheapest step. A cell can then never lower another in its own bucket,
 * so a bucket needs no order and a push is one store. Values too far ahead for the ring wait in an
 * exact priority queue, and move into the ring when their bucket comes up.
 *
 * The exception is a step by railway. A cell that it lowers within the current bucket waits for a
 * next round, like the light edges of delta-stepping (Meyer and Sanders, 2003).
 *
 * A bucket is a stack of blocks of 64 entries. The first entry of each block is its header, which
 * links to the block beneath it, or to the next free block:
 *
 *     tops[bucket] ---------------.
 *                                 v
 *     [ link | entry entry entry . . . ]  --link-->  [ link | 63 entries ]  --link-->  0
 */
#include "move/field/bucket_queue.h"

#include "base/bits.h"
#include "base/invariant.h"

bool tlri_bucket_queue_begin(tlri_bucket_queue *queue, const tlr_allocator *allocator,
                             tlr_cost least_step, tlr_cost least_value) {
    if (queue->out_of_memory) {
        memset(queue->tops, 0, sizeof queue->tops);
        memset(queue->filled, 0, sizeof queue->filled);
    }
    queue->allocator = allocator;
    queue->out_of_memory = false;
    queue->shift = (unsigned)tlri_highest_bit((uint64_t)least_step | 1);
    queue->current = tlri_bucket_of(queue, least_value);
    queue->pool.count = queue->next_round.count = 0;
    queue->free_block = 0;
    return tlri_open_list_begin(&queue->overflow, allocator);
}

void tlri_bucket_queue_release(tlri_bucket_queue *queue) {
    if (!queue->allocator) return;
    TLRI_FREE_ALL(queue->allocator, queue->pool.items, queue->next_round.items);
    tlri_open_list_release(&queue->overflow);
}

/* A block is named by the index just after its header, which is never 0. Returns 0 on a failure. */
static uint32_t new_bucket_block(tlri_bucket_queue *queue) {
    uint32_t block = queue->free_block;
    if (block) {
        queue->free_block = queue->pool.items[block - 1].link;
        return block;
    }
    size_t count = queue->pool.count + TLRI_BUCKET_BLOCK;
    if (count > INT32_MAX || !TLRI_RESERVE(queue->allocator, &queue->pool, count)) return 0;
    queue->pool.count = count;
    return (uint32_t)(count - TLRI_BUCKET_BLOCK + 1);
}

void tlri_bucket_queue_push_slowly(tlri_bucket_queue *queue, tlr_cost value, tlr_cell cell,
                                   uint32_t step) {
    uint64_t bucket = tlri_bucket_of(queue, value);
    TLRI_ASSERT(bucket >= queue->current || queue->out_of_memory);
    if (bucket - queue->current >= TLRI_BUCKET_COUNT) {
        if (!tlri_open_list_push(&queue->overflow, value + TLR_MAX_COST, cell))
            queue->out_of_memory = true;
        return;
    }
    uint32_t block = new_bucket_block(queue), *top = &queue->tops[bucket % TLRI_BUCKET_COUNT];
    if (!block) {
        queue->out_of_memory = true;
        return;
    }
    queue->pool.items[block - 1].link = *top;
    queue->pool.items[block] = (tlri_bucket_entry){.value = value, .cell = cell, .step = step};
    *top = block + 1;
    tlri_set_bit(queue->filled, bucket % TLRI_BUCKET_COUNT);
}

void tlri_bucket_queue_push_any(tlri_bucket_queue *queue, tlr_cost value, tlr_cell cell) {
    tlri_bucket_entry entry = {.value = value, .cell = cell, .step = TLRI_NO_GRID_STEP};
    if (tlri_bucket_of(queue, value) != queue->current) {
        tlri_bucket_queue_push(queue, value, cell, entry.step);
    } else if (!TLRI_PUSH(queue->allocator, &queue->next_round, entry)) {
        queue->out_of_memory = true;
    }
}

/* The lowest bucket of the ring that holds anything, or UINT64_MAX. */
static uint64_t next_filled_bucket(const tlri_bucket_queue *queue) {
    uint64_t here = queue->current % TLRI_BUCKET_COUNT;
    uint64_t next = tlri_next_bit(queue->filled, here, TLRI_BUCKET_COUNT);
    if (next < TLRI_BUCKET_COUNT) return queue->current + (next - here);
    next = tlri_next_bit(queue->filled, 0, here);
    return next < here ? queue->current + (TLRI_BUCKET_COUNT + next - here) : UINT64_MAX;
}

static bool advance_to_next_bucket(tlri_bucket_queue *queue) {
    while (queue->next_round.count) {
        tlri_bucket_entry entry = queue->next_round.items[--queue->next_round.count];
        tlri_bucket_queue_push(queue, entry.value, entry.cell, entry.step);
    }
    uint64_t next = next_filled_bucket(queue);
    for (tlr_cost key; (key = tlri_open_list_peek(&queue->overflow)) != TLR_COST_INFINITE;) {
        tlr_cell cell;
        if ((uint64_t)key >> queue->shift > next || !tlri_open_list_pop(&queue->overflow, &cell))
            break;
        queue->current = next = (uint64_t)key >> queue->shift;
        tlri_bucket_queue_push(queue, key - TLR_MAX_COST, cell, TLRI_NO_GRID_STEP);
    }
    queue->current = next;
    return next != UINT64_MAX;
}

size_t tlri_bucket_queue_take(tlri_bucket_queue *queue,
                              tlri_bucket_entry entries[TLRI_BUCKET_BLOCK]) {
    if (!queue->tops[queue->current % TLRI_BUCKET_COUNT] && !advance_to_next_bucket(queue))
        return 0;
    if (queue->out_of_memory) return 0;
    uint32_t *top = &queue->tops[queue->current % TLRI_BUCKET_COUNT];
    uint32_t count = (*top - 1) % TLRI_BUCKET_BLOCK, block = *top - count;
    memcpy(entries, &queue->pool.items[block], count * sizeof *entries);
    *top = queue->pool.items[block - 1].link;
    if (!*top) tlri_clear_bit(queue->filled, queue->current % TLRI_BUCKET_COUNT);
    queue->pool.items[block - 1].link = queue->free_block;
    queue->free_block = block;
    return count;
}
