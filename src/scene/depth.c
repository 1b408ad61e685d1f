/*
 * Orders boxes so that each follows those behind it. Tarjan's search gives the groups that form
 * cycles, back to front. Each group is then searched anew from its last member, so that where its
 * cycles break does not depend on the way by which the search came to it.
 */
#include "scene/depth.h"

#include "base/integers.h"

#include <string.h>

typedef struct tlri_visit {
    uint32_t found; /* when the search came here, counted from 1, or one of the marks below */
    uint32_t low;   /* the earliest pending box that it leads to */
    uint32_t next;  /* of its overlaps */
} tlri_visit;

#define PLACED UINT32_MAX
#define IN_GROUP (UINT32_MAX - 1)

void tlri_depth_sorter_release(tlri_depth_sorter *sorter, const tlr_allocator *allocator) {
    TLRI_FREE_ALL(allocator, sorter->boxes.items, sorter->order.items, sorter->overlaps.items,
                  sorter->spare.items, sorter->tiles.items, sorter->visits.items,
                  sorter->starts.items, sorter->path.items, sorter->members.items,
                  sorter->pending.items);
}

/* A stable counting sort. Afterwards the run of box b is from starts[b] to starts[b + 1]. */
static void sort_overlaps(const tlri_depth_sorter *sorter, const tlri_overlap *from,
                          tlri_overlap *to, int end) {
    uint32_t *starts = sorter->starts.items;
    size_t count = sorter->overlaps.count;
    memset(starts, 0, (sorter->boxes.count + 1) * sizeof *starts);
    for (size_t i = 0; i < count; i++) starts[from[i].ends[end] + 1]++;
    tlri_counts_to_starts(starts + 1, sorter->boxes.count);
    for (size_t i = 0; i < count; i++) to[starts[from[i].ends[end] + 1]++] = from[i];
}

/* The search's path ends at `depth`; this uses the room above it. */
static void place_group(tlri_depth_sorter *sorter, const uint32_t *group, size_t size,
                        size_t depth) {
    tlri_visit *visits = sorter->visits.items;
    const uint32_t *starts = sorter->starts.items;
    uint32_t *path = sorter->path.items + depth, last = 0;
    for (size_t i = 0; i < size; i++) {
        visits[group[i]] = (tlri_visit){IN_GROUP, 0, starts[group[i]]};
        last = TLRI_MAX(last, group[i]);
    }
    visits[last].found = PLACED;
    path[0] = last;
    for (size_t length = 1; length;) {
        uint32_t box = path[length - 1];
        if (visits[box].next == starts[box + 1]) {
            sorter->order.items[sorter->order.count++] = box;
            length--;
            continue;
        }
        uint32_t behind = sorter->overlaps.items[visits[box].next++].ends[0];
        if (visits[behind].found != IN_GROUP) continue;
        visits[behind].found = PLACED;
        path[length++] = behind;
    }
}

static void close_group(tlri_depth_sorter *sorter, uint32_t root, size_t depth) {
    const uint32_t *pending = sorter->pending.items;
    size_t end = sorter->pending.count, start = end - 1;
    while (pending[start] != root) start--;
    sorter->pending.count = start;
    if (end - start > 1) {
        place_group(sorter, pending + start, end - start, depth);
        return;
    }
    sorter->visits.items[root].found = PLACED;
    sorter->order.items[sorter->order.count++] = root;
}

static void search_behind(tlri_depth_sorter *sorter, uint32_t first) {
    tlri_visit *visits = sorter->visits.items;
    const uint32_t *starts = sorter->starts.items;
    const tlri_overlap *overlaps = sorter->overlaps.items;
    uint32_t *path = sorter->path.items, clock = 0;
    path[0] = first;
    for (size_t depth = 1; depth;) {
        uint32_t box = path[depth - 1];
        tlri_visit *visit = &visits[box];
        if (!visit->found) {
            clock++;
            *visit = (tlri_visit){clock, clock, starts[box]};
            sorter->pending.items[sorter->pending.count++] = box;
        }
        for (; visit->next < starts[box + 1]; visit->next++) {
            const tlri_visit *behind = &visits[overlaps[visit->next].ends[0]];
            if (!behind->found) break;
            if (behind->found != PLACED) visit->low = TLRI_MIN(visit->low, behind->low);
        }
        if (visit->next < starts[box + 1]) {
            path[depth++] = overlaps[visit->next].ends[0];
        } else if (depth--, visit->low == visit->found) {
            close_group(sorter, box, depth);
        }
    }
}

tlr_status tlri_sort_by_depth(tlri_depth_sorter *sorter, const tlr_allocator *allocator,
                              tlr_error *error) {
    size_t count = sorter->boxes.count;
    sorter->order.count = 0;
    if (!count) return TLR_OK;
    tlr_status status = tlri_find_overlaps(sorter, allocator, error);
    if (status < 0) return status;
    if (!TLRI_RESERVE(allocator, &sorter->spare, sorter->overlaps.count) ||
        !TLRI_RESERVE(allocator, &sorter->starts, count + 1) ||
        !TLRI_RESERVE(allocator, &sorter->visits, count) ||
        !TLRI_RESERVE(allocator, &sorter->path, count) ||
        !TLRI_RESERVE(allocator, &sorter->pending, count) ||
        !TLRI_RESERVE(allocator, &sorter->order, count)) {
        return TLRI_OUT_OF_MEMORY(error);
    }
    sort_overlaps(sorter, sorter->overlaps.items, sorter->spare.items, 0);
    sort_overlaps(sorter, sorter->spare.items, sorter->overlaps.items, 1);
    memset(sorter->visits.items, 0, count * sizeof(tlri_visit));
    for (uint32_t box = 0; box < count; box++) {
        if (!sorter->visits.items[box].found) search_behind(sorter, box);
    }
    return TLR_OK;
}
