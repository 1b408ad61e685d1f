#include "move/core/search_stats.h"

tlr_kernel tlr_query_kernel(const tlr_query *query, uint64_t *expanded) {
    if (expanded) *expanded = query ? query->expanded : 0;
    return query ? (tlr_kernel)query->kernel : TLR_KERNEL_NONE;
}

const char *tlr_kernel_name(tlr_kernel kernel) {
    switch (kernel) {
    case TLR_KERNEL_NONE: break;
    case TLR_KERNEL_STRAIGHT_LINE: return "straight line";
    case TLR_KERNEL_INDEX: return "index";
    case TLR_KERNEL_JPS: return "JPS";
    case TLR_KERNEL_ASTAR: return "A*";
    case TLR_KERNEL_DIJKSTRA: return "Dijkstra";
    case TLR_KERNEL_CANONICAL_ASTAR: return "canonical A*";
    }
    return "none";
}
