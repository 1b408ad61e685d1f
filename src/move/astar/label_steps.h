/* The relaxation step of the label search: which new labels are worth keeping, and their keys. */
#ifndef TLRI_ASTAR_LABEL_STEPS_H
#define TLRI_ASTAR_LABEL_STEPS_H

#include "move/astar/label_search.h"

/* Negative if `a` is the better label: the earlier, and then the cheaper. */
TLRI_INLINE int tlri_compare_labels(const tlri_label_search *search, const tlri_search_label *a,
                                    const tlri_search_label *b) {
    if (a->arrival.time != b->arrival.time) return a->arrival.time < b->arrival.time ? -1 : 1;
    if (a->arrival.cost != b->arrival.cost) return a->arrival.cost < b->arrival.cost ? -1 : 1;
    if (!search->prefers_edges) return 0;
    return (a->diagonals > b->diagonals) - (a->diagonals < b->diagonals);
}

TLRI_INLINE bool tlri_is_past_limit(tlri_label_search *search, tlr_cost time) {
    if (time <= search->limit) return false;
    /* A step that not even the longest turn can buy would overflow. */
    search->hit_limit |= time != TLR_COST_INFINITE || search->turn_rules.points == TLR_MAX_COST;
    return true;
}

/* Opens a label, unless its node has a better one. Returns false when memory runs out. */
bool tlri_add_label(tlri_label_search *search, const tlri_search_label *label);

/* Adds a label for each step out of a closed label that is worth taking. */
void tlri_expand_label(tlri_label_search *search, uint32_t index);

#endif
