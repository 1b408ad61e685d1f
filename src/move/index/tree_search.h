/*
 * One question to a separator tree. Each end is searched within its leaf, and its distances are
 * carried up to its region. Then A* runs backwards over the overlay graph, from the goal's region
 * to the start's. A question may have several goals: those of each leaf are one end, and two ends
 * merge where they climb to the same node. What it leaves behind serves tree_path.c and
 * goal_distances.c.
 */
#ifndef TLRI_INDEX_TREE_SEARCH_H
#define TLRI_INDEX_TREE_SEARCH_H

#include "move/index/tree_tables.h"

enum { TLRI_ACTIVE_LANDMARKS = 6 };

/* The start, with distances from it, or the goal, with distances to it. */
typedef struct tlri_tree_end {
    tlr_cell cell;
    uint32_t leaf, place;
    tlri_leaf_graph graph;
    int64_t cells[TLRI_LEAF_CELLS]; /* within the leaf, in wide lanes */

    /* By depth, from `top` down to the leaf: the nodes, and the rows of their vertices. */
    uint32_t top, bottom;
    uint32_t nodes[TLRI_MAX_TREE_DEPTH];
    size_t rows[TLRI_MAX_TREE_DEPTH];
    bool is_merged; /* above `top`, the rows of another end hold its distances too */
} tlri_tree_end;

/* A region that the overlay search has reached. */
typedef struct tlri_reached_region {
    uint32_t node;
    uint32_t version; /* rises whenever a distance falls */
    int64_t key;      /* under which it waits in the heap */
    size_t labels;    /* its three rows */
    bool changed;     /* `key` is out of date */
    tlri_region slots;
    const void *matrix;
} tlri_reached_region;

/* A distance on its way from one region to another. */
typedef struct tlri_offer {
    int64_t distance;
    uint32_t region, vertex;
    bool shared; /* every slot of the cell is getting it */
} tlri_offer;

/* Empty when zeroed. */
typedef struct tlri_tree_search {
    const tlri_separator_tree *tree;
    tlri_rules rules; /* the mover's own; its status tells of a failure */

    /* Its lanes are as wide as the tree's, or wider for a path too long for those. */
    const tlri_min_plus *math;
    bool wide, widens;

    tlri_tree_end ends[2];                /* the start at TLRI_OUT, and the goal at TLRI_IN */
    TLRI_ARRAY(tlri_tree_end) more_goals; /* for the goals in other leaves */
    const tlri_unique_cells *goals;       /* the question's `ends` */
    bool has_start;
    tlri_lane_buffer start_exits; /* from the start to the boundary of its region */
    int64_t best;                 /* the cost of the best path so far, in units */
    bool local;                   /* that path stays inside the node at the top of both ends */
    uint64_t work;                /* how many rows of matrices it has read */

    size_t landmark_count;
    size_t landmarks[TLRI_ACTIVE_LANDMARKS];
    int64_t start_potentials[TLRI_ACTIVE_LANDMARKS];

    TLRI_ARRAY(char) rows; /* rows are named by their offsets, since this moves as it grows */
    TLRI_ARRAY(int64_t) widened;
    TLRI_ARRAY(uint32_t) region_numbers; /* for each node, 1 more than its place in `regions` */
    TLRI_ARRAY(tlri_reached_region) regions;
    TLRI_ARRAY(tlri_offer) offers;
    tlri_heap heap;
    tlri_successors successors;
} tlri_tree_search;

void tlri_tree_search_release(tlri_tree_search *search, const tlr_allocator *allocator);

/* What a search is asked. The unit can stand on both cells. */
typedef struct tlri_tree_question {
    tlr_query *query;
    const tlr_mover *mover;
    const tlri_separator_tree *tree;
    tlr_cell start, goal; /* the start may be TLR_NO_CELL */
    bool wide;            /* use wide lanes even on a narrow tree */
    bool may_stay_local;  /* only the path is wanted */
    const tlri_unique_cells
        *ends; /* if not NULL, these cells are the goals, and `goal` is unused */
} tlri_tree_question;

/* Sets `best`, and settles every slot on a path of that cost. A failure is in rules.status. */
void tlri_tree_search_run(tlri_tree_search *search, const tlri_tree_question *question);

/* Goes on until it has settled every slot whose distance + heuristic is at most `horizon`. */
void tlri_tree_search_extend(tlri_tree_search *search, int64_t horizon);

/* The offset of `count` new lanes and their padding, all infinite. SIZE_MAX after a failure. */
size_t tlri_tree_search_new_row(tlri_tree_search *search, size_t count);

TLRI_INLINE void *tlri_search_row(const tlri_tree_search *search, size_t offset) {
    return search->rows.items + offset;
}

TLRI_INLINE const void *tlri_row_of_end(const tlri_tree_search *search, const tlri_tree_end *end,
                                        uint32_t node) {
    uint32_t depth = tlri_part_of(search->tree, node)->depth;
    bool climbed = depth >= end->top && depth <= end->bottom && end->nodes[depth] == node;
    return climbed ? tlri_search_row(search, end->rows[depth]) : NULL;
}

/* The row of the start or of the goals for a node, or NULL if no such end climbed through it. */
TLRI_INLINE const void *tlri_end_row(const tlri_tree_search *search, tlri_step_direction way,
                                     uint32_t node) {
    const void *row = tlri_row_of_end(search, &search->ends[way], node);
    for (size_t i = 0; way == TLRI_IN && !row && i < search->more_goals.count; i++)
        row = tlri_row_of_end(search, &search->more_goals.items[i], node);
    return row;
}

/* The end that holds the goals of a leaf, or NULL if the leaf has none. */
TLRI_INLINE const tlri_tree_end *tlri_goals_in_leaf(const tlri_tree_search *search, uint32_t leaf) {
    if (search->ends[TLRI_IN].leaf == leaf) return &search->ends[TLRI_IN];
    for (size_t i = 0; i < search->more_goals.count; i++) {
        if (search->more_goals.items[i].leaf == leaf) return &search->more_goals.items[i];
    }
    return NULL;
}

/* NULL for a region that the search has not reached. */
TLRI_INLINE tlri_reached_region *tlri_reached(const tlri_tree_search *search, uint32_t node) {
    uint32_t number = search->region_numbers.items[node];
    return number ? &search->regions.items[number - 1] : NULL;
}

TLRI_INLINE tlri_labels tlri_labels_of(const tlri_tree_search *search,
                                       const tlri_reached_region *region) {
    size_t bytes = tlri_padded(region->slots.count) * search->math->lane_bytes;
    char *first = tlri_search_row(search, region->labels);
    return (tlri_labels){first, first + bytes, first + 2 * bytes, region->slots.count};
}

/* One lane of one of the tree's tables. */
TLRI_INLINE int64_t tlri_table_lane(const tlri_tree_search *search, const void *table, size_t i) {
    int64_t value = tlri_lane(search->wide && !search->widens, table, i);
    return search->widens && value == TLRI_NARROW_INFINITE ? TLRI_WIDE_INFINITE : value;
}

/* `count` lanes of one of the tree's tables, in the search's width. They last until the next call.
 */
TLRI_INLINE const void *tlri_table_lanes(const tlri_tree_search *search, const void *table,
                                         size_t first, size_t count) {
    if (!TLRI_UNLIKELY(search->widens)) return tlri_lane_address(search->math, table, first);
    for (size_t i = 0; i < count + TLRI_LANE_GROUP; i++)
        search->widened.items[i] =
            i < count ? tlri_table_lane(search, table, first + i) : TLRI_WIDE_INFINITE;
    return search->widened.items;
}

TLRI_INLINE void tlri_prefetch_bytes(const void *first, size_t count) {
    for (size_t at = 0; at < count; at += TLRI_CACHE_LINE) TLRI_PREFETCH((const char *)first + at);
}

#endif
