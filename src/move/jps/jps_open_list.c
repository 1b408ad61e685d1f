#include "move/jps/jps_open_list.h"

/* Buckets are at most a sixteenth of a step wide, and at most one record in four is taken. */
enum { JPS_BUCKETS_PER_STEP_BITS = 4, JPS_LOAD_FACTOR_BITS = 2, JPS_LEAST_RECORD_BITS = 10 };

static const uint64_t jps_stamp_step = UINT64_C(1) << 32;

void tlri_jps_open_list_release(void *open, const tlr_allocator *allocator) {
    tlri_jps_open_list *self = open;
    tlri_free(allocator, self->nodes.items);
    tlri_free(allocator, self->records);
}

void tlri_jps_open_list_begin(tlri_jps_open_list *open, tlr_cost floor, tlr_cost step) {
    open->nodes.count = 1;
    open->stamp += jps_stamp_step;
    if (open->stamp == 0) {
        memset(open->records, 0, sizeof *open->records << open->record_bits);
        open->stamp = jps_stamp_step;
    }
    open->floor = floor;
    open->shift = (unsigned)tlri_highest_bit((uint64_t)step >> JPS_BUCKETS_PER_STEP_BITS | 1);
    for (; open->used_words; open->used_words &= open->used_words - 1) {
        open->used[tlri_lowest_bit(open->used_words)] = 0;
    }
}

static bool jps_rehash(tlri_jps_open_list *open, const tlr_allocator *allocator, unsigned bits) {
    if (bits > 31) return false;
    tlri_jps_record *old = open->records;
    tlri_jps_record *records = tlri_alloc_zero(allocator, (size_t)1 << bits, sizeof *records);
    if (!records) return false;
    open->records = records;
    open->record_bits = bits;
    for (size_t i = 1; i < open->nodes.count; i++) {
        tlri_jps_node *node = &open->nodes.items[i];
        if (!node->directions) continue; /* a bend on the path to another node has no record */
        tlri_jps_record record = old[node->record];
        node->record = tlri_jps_open_list_find(open, (tlr_cell)record.key);
        records[node->record] = record;
    }
    tlri_free(allocator, old);
    return true;
}

bool tlri_jps_open_list_grow(tlri_jps_open_list *open, const tlr_allocator *allocator,
                             size_t more) {
    size_t wanted = open->nodes.count + more;
    if (!TLRI_RESERVE(allocator, &open->nodes, wanted)) return false;
    unsigned bits = (unsigned)tlri_highest_bit(wanted) + 1 + JPS_LOAD_FACTOR_BITS;
    bits = TLRI_MAX(bits, JPS_LEAST_RECORD_BITS);
    if (bits > open->record_bits && !jps_rehash(open, allocator, bits)) return false;
    size_t recordable = ((size_t)1 << (open->record_bits - JPS_LOAD_FACTOR_BITS)) - 1;
    open->room = TLRI_MIN(open->nodes.capacity, recordable);
    return true;
}

void tlri_jps_open_list_spread_overflow(tlri_jps_open_list *open) {
    const tlri_jps_node *nodes = open->nodes.items;
    uint32_t first = open->heads[TLRI_JPS_OVERFLOW_BUCKET];
    open->floor = TLR_COST_INFINITE;
    for (uint32_t index = first; index; index = nodes[index].next) {
        open->floor = TLRI_MIN(open->floor, nodes[index].estimate);
    }
    open->used[TLRI_JPS_OVERFLOW_BUCKET / 64] = open->used_words = 0;
    for (uint32_t index = first, next; index; index = next) {
        next = nodes[index].next;
        tlri_jps_open_list_push(open, index);
    }
}

void tlri_jps_open_list_cells(const void *nodes, tlri_cell_output *output) {
    const tlri_jps_open_list *open = nodes;
    for (size_t at = 0; at < (size_t)1 << open->record_bits; at++) {
        uint64_t key = open->records[at].key;
        if (key >= open->stamp) tlri_output_cell(output, open->first_cell + (tlr_cell)key);
    }
}
