/* A mover's prepared index, and the path kernels that use it. separator_tree.h says how it works.
 */
#ifndef TLRI_INDEX_H
#define TLRI_INDEX_H

#include "move/astar/heuristic.h"
#include "move/core/path_job.h"
#include "move/index/separator_tree.h"
#include "move/mover/mover.h"

typedef enum tlri_tree_state {
    TLRI_NO_TREE,
    TLRI_TREE_CURRENT,
    TLRI_TREE_MARKED,  /* some leaves wait for the end of a batch of edits */
    TLRI_TREE_OUTDATED /* a layer was replaced or memory ran out, so it must be built anew */
} tlri_tree_state;

typedef struct tlri_index {
    tlri_attachment attachment;
    tlri_tree_state state;
    tlri_separator_tree tree;

    /* The faster index for uniform squares, if it was asked for. The first edit drops it. */
    struct tlri_static_index *static_index;
} tlri_index;

/* NULL if the mover has never been prepared. */
tlri_index *tlri_index_of(const tlr_mover *mover);

/* The mover's tree, if it has one that is true to the world as it is now. Otherwise NULL. */
const tlri_separator_tree *tlri_tree_of(const tlr_mover *mover);

/* The same, if the tree's distances are also lower bounds under a question's rules. */
const tlri_separator_tree *tlri_tree_for_bounds(const tlri_rules *rules);

tlri_tree_settings tlri_usual_tree_settings(void);

/* Builds the mover's tree, and drops its static index. A failure changes nothing. */
tlr_status tlri_index_build_tree(tlr_mover *mover, const tlr_prepare_options *options,
                                 tlri_tree_settings settings);

/* Gives the mover a static index, and takes the reference to it even after a failure. */
tlr_status tlri_index_adopt_static(tlr_mover *mover, struct tlri_static_index *static_index);

/* ---- Path kernels, which decline if the mover has no index of their kind ---- */

bool tlri_static_index_find(tlri_path_job *job);
bool tlri_tree_find(tlri_path_job *job);
bool tlri_tree_find_in(tlri_path_job *job, const tlri_separator_tree *tree);

/* A* with the tree's distances as its heuristic. It pauses, and tlri_astar_resume() goes on. */
bool tlri_tree_guided_find(tlri_path_job *job);

/* The search of departure_astar.c, with the tree's distances as its heuristic. */
bool tlri_tree_guided_departure_find(tlri_path_job *job);

/* Gives a heuristic the tree's distances to `ends`, on which the unit can stand, if they hold under
 * these rules and would save time. */
tlr_status tlri_tree_guide(tlri_heuristic *heuristic, tlr_query *query, tlri_rules *rules,
                           const tlri_unique_cells *ends);

/* Whether the goal is so near that a search is likely to reach it before the tree could. */
TLRI_INLINE bool tlri_is_short_trip(const tlri_heuristic *heuristic, tlr_cell start) {
    return tlri_spacing_between(heuristic, start, heuristic->goal).steps <= 24;
}

#endif
