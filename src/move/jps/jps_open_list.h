/*
 * The nodes of a jump point search, its open list, and a hash table of records that hold the best
 * cost of each cell that has a node. All three grow with the search and not with the world.
 *
 * The open list is a bucket queue (Dial, 1969) whose buckets are narrow and unsorted, so it never
 * compares keys. A node can therefore be expanded a little early, and again when a cheaper path
 * reaches it. That is rare, and the search stays exact because it ends only when no bucket could
 * hold a cheaper path.
 */
#ifndef TLRI_JPS_JPS_OPEN_LIST_H
#define TLRI_JPS_JPS_OPEN_LIST_H

#include "base/bits.h"
#include "base/integers.h"
#include "base/memory.h"
#include "move/core/searched_cells.h"

/* Node 0 stands for "none". The last bucket takes every estimate beyond the others. */
enum { TLRI_JPS_BUCKETS = 4096, TLRI_JPS_OVERFLOW_BUCKET = TLRI_JPS_BUCKETS - 1 };

typedef struct tlri_jps_node {
    tlr_cost cost, estimate; /* g and f: from the start, and that plus the heuristic */
    int32_t x, y;            /* one cell off the map when the jump crossed a seam */
    uint32_t parent, next;
    uint32_t record;
    uint32_t directions; /* the directions to search from here */
} tlri_jps_node;

typedef struct tlri_jps_record {
    uint64_t key; /* the search's number above the cell; any lower number marks a free record */
    tlr_cost cost;
} tlri_jps_record;

typedef struct tlri_jps_open_list {
    TLRI_ARRAY(tlri_jps_node) nodes;
    size_t room; /* how many nodes fit before the array or the records must grow */

    tlri_jps_record *records;
    unsigned record_bits;
    uint64_t stamp;
    tlr_cell first_cell; /* the records count their cells from this one */

    tlr_cost floor; /* the least estimate of bucket 0 */
    unsigned shift;
    uint64_t used_words, used[TLRI_JPS_BUCKETS / 64];
    uint32_t heads[TLRI_JPS_BUCKETS];
} tlri_jps_open_list;

void tlri_jps_open_list_release(void *open, const tlr_allocator *allocator);

/* Starts a search whose estimates are `floor` or more, and whose shortest step is `step`. */
void tlri_jps_open_list_begin(tlri_jps_open_list *open, tlr_cost floor, tlr_cost step);

/* The `list` of tlri_searched_cells: the cells that have a record. */
void tlri_jps_open_list_cells(const void *nodes, tlri_cell_output *output);

bool tlri_jps_open_list_grow(tlri_jps_open_list *open, const tlr_allocator *allocator, size_t more);

/* When only the overflow bucket has nodes, raises the floor to them and sorts them into buckets. */
void tlri_jps_open_list_spread_overflow(tlri_jps_open_list *open);

/* Makes room for `more` nodes. */
TLRI_INLINE bool tlri_jps_open_list_reserve(tlri_jps_open_list *open,
                                            const tlr_allocator *allocator, size_t more) {
    return open->nodes.count + more <= open->room || tlri_jps_open_list_grow(open, allocator, more);
}

/* The cell's record, or the free one that it would take. */
TLRI_INLINE uint32_t tlri_jps_open_list_find(const tlri_jps_open_list *open, tlr_cell cell) {
    uint32_t at = (uint32_t)(cell * UINT64_C(0x9e3779b97f4a7c15) >> (64 - open->record_bits));
    /* One comparison tells whether this search has given the record to another cell. */
    while (TLRI_UNLIKELY((open->records[at].key ^ (open->stamp | cell)) - 1 < UINT32_MAX)) {
        at = (at + 1) & (uint32_t)((UINT64_C(1) << open->record_bits) - 1);
    }
    return at;
}

TLRI_INLINE void tlri_jps_open_list_push(tlri_jps_open_list *open, uint32_t index) {
    tlri_jps_node *node = &open->nodes.items[index];
    uint64_t bucket = (uint64_t)(node->estimate - open->floor) >> open->shift;
    bucket = TLRI_MIN(bucket, TLRI_JPS_OVERFLOW_BUCKET);
    node->next = open->heads[bucket] & (0U - tlri_bit(open->used, bucket));
    open->heads[bucket] = index;
    tlri_set_bit(open->used, bucket);
    open->used_words |= UINT64_C(1) << (bucket / 64);
}

TLRI_INLINE uint32_t tlri_jps_open_list_first_bucket(const tlri_jps_open_list *open) {
    int word = tlri_lowest_bit(open->used_words);
    return (uint32_t)(word * 64 + tlri_lowest_bit(open->used[word]));
}

/* Returns the next node, or 0 when no node is left whose estimate could be less than `bound`. */
TLRI_INLINE uint32_t tlri_jps_open_list_pop(tlri_jps_open_list *open, tlr_cost bound) {
    if (!open->used_words) return 0;
    uint32_t bucket = tlri_jps_open_list_first_bucket(open);
    if (TLRI_UNLIKELY(bucket == TLRI_JPS_OVERFLOW_BUCKET)) {
        tlri_jps_open_list_spread_overflow(open);
        bucket = 0;
    }
    if (open->floor + ((tlr_cost)bucket << open->shift) >= bound) return 0;
    uint32_t index = open->heads[bucket];
    uint32_t next = open->nodes.items[index].next;
    open->heads[bucket] = next;
    uint64_t *used = &open->used[bucket / 64];
    *used ^= (uint64_t)(next == 0) << (bucket % 64);
    open->used_words ^= (uint64_t)(*used == 0) << (bucket / 64);
    return index;
}

#endif
