/*
 * The index of a cached mover. Only select.c knows of it, and uses canonical_astar.c in its place
 * whenever it is missing or out of date, so its presence changes no answer.
 *
 * When to build is the ski rental problem. Each question earns credit: the nodes that it searched,
 * or a typical search's if the index spared it that. Building or repairing waits until the credit
 * covers the price, so upkeep never takes much longer than the searches that it serves.
 */
#ifndef TLRI_INDEX_AUTOMATIC_INDEX_H
#define TLRI_INDEX_AUTOMATIC_INDEX_H

#include "move/index/index.h"

typedef struct tlri_automatic_index {
    tlri_attachment attachment;
    size_t max_bytes;
    tlri_tree_state state; /* never TLRI_TREE_OUTDATED: such a tree is freed */
    tlri_separator_tree tree;
    uint64_t marked_edits;
    long credit; /* in nodes of A*. Questions on several threads add to it, and may lose a sum. */
} tlri_automatic_index;

/* Attaches an index with no tree yet. Returns NULL when memory runs out. */
tlri_automatic_index *tlri_automatic_index_attach(tlr_mover *mover, size_t max_bytes);

/* Whether the mover has such an index, and the size of its world suits one. */
bool tlri_automatic_index_fits(const tlri_rules *rules);

/* The memory that the tree is likely to need, and the memory that it has. */
uint64_t tlri_automatic_index_estimate(tlr_mover *mover);
size_t tlri_automatic_index_bytes(const tlri_automatic_index *index, const tlr_world *world);

/* Whether the tree is missing or out of date, and questions have paid for the work. */
bool tlri_automatic_index_is_due(const tlri_automatic_index *index, tlr_mover *mover);

/* Builds or repairs the tree. If memory runs out, the index is left with none. */
void tlri_automatic_index_update(tlri_automatic_index *index, tlr_mover *mover);
void tlri_automatic_index_drop_tree(tlri_automatic_index *index, const tlr_world *world);

/* Path kernels, for a mover whose index fits. The first declines unless the tree is current. */
bool tlri_automatic_index_find(tlri_path_job *job);
bool tlri_automatic_index_search(tlri_path_job *job);

#endif
