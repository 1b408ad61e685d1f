/* The scratch memory and the steps that all searches of a field share. */
#ifndef TLRI_FIELD_FIELD_SEARCH_H
#define TLRI_FIELD_FIELD_SEARCH_H

#include "base/heap.h"
#include "move/astar/label_search.h"
#include "move/core/search_stats.h"
#include "move/field/bucket_queue.h"
#include "move/field/field.h"
#include "move/field/field_ground.h"
#include "move/goals/ends.h"
#include "move/straighten/tie_break.h"

typedef struct tlri_field_sources {
    const tlr_cell *cells;
    const tlr_cost *head_starts; /* may be NULL */
    size_t count;
} tlri_field_sources;

/* The ends of a field's goals, each with its goal's head start. */
typedef struct tlri_goal_sources {
    tlri_goal_ends ends;
    tlri_cell_array cells;
    TLRI_ARRAY(tlr_cost) head_starts;
    tlri_cell_array first_end; /* for each goal and one more, where its ends start in `cells` */
} tlri_goal_sources;

typedef struct tlri_field_search {
    tlr_query *query;
    tlri_rules rules;
    tlri_successors successors;
    tlri_bucket_queue queue;
    tlri_label_search labels; /* takes over where a node is more than a cell */
    tlr_cell_set occupied;    /* the question's occupied cells, less those under the sources */
    tlri_field_ground ground;
    tlri_goal_sources goal_sources;
    tlri_cell_array frontiers[2]; /* of a flood */
    tlri_unique_cells nearby;    /* the cells without a value around a unit that is off the field */
    tlri_cell_array first_steps; /* the unit's first step towards each of those */
    tlri_heap delayed;           /* the cells that a flood will reach by irregular steps */
    tlri_paged_values values;    /* swapped with the field's own, once the search has succeeded */
    tlri_paged_values costs;     /* likewise, if the search `has_costs`, as in a field */
    bool has_costs;
    tlri_step_direction way; /* TLRI_IN for costs to the sources, TLRI_OUT for costs from them */
    tlr_cost limit;
    const tlri_field_sources *claimants; /* if not NULL, the search finds the cells of each */
    tlri_owner_map owners;               /* swapped like `values` */
    tlri_probe_cache rays;               /* of a flow field */
    tlri_bucket_entry candidates[8 * TLRI_BUCKET_BLOCK]; /* the neighbours of one block */
} tlri_field_search;

/* Checks the query, the field and the rules of a question about a field. */
tlr_status tlri_field_search_open(tlr_query *query, const tlr_field *field,
                                  const tlr_path_options *rules, tlr_cell start,
                                  tlri_field_search **search);

/* The same, for a call that reads the field. It refuses a `max_cost` that the field may exceed. */
tlr_status tlri_field_search_open_filled(tlr_query *query, const tlr_field *field,
                                         const tlr_path_options *rules, tlr_cell start,
                                         tlri_field_search **search);

/* Takes all `values` away. Returns false when memory runs out. */
bool tlri_field_search_clear(tlri_field_search *search);

/*
 * Starts a search whose sources are at least `lowest`, and lie near `near`. Returns false when
 * memory runs out. Otherwise the search must be run.
 */
bool tlri_field_search_begin(tlri_field_search *search, tlri_step_direction way, tlr_cost lowest,
                             tlr_cost limit, tlr_cell near, bool may_flood);

/* Makes a cell of a live page a source, with the value that it has in `values`. */
TLRI_INLINE void tlri_field_search_add_source(tlri_field_search *search, tlr_cell cell) {
    tlr_cost value = search->values.cells[cell];
    if (tlri_states_of(&search->rules)) {
        tlri_label_search_add_value(&search->labels, cell, value);
    } else {
        tlri_bucket_queue_push(&search->queue, value, cell, TLRI_NO_GRID_STEP);
    }
}

/* Lowers each value to the least that a path from a source gives. Failures go to rules.status. */
void tlri_field_search_run(tlri_field_search *search);

/* Makes the true costs from values in which alternating diagonal steps were averaged. */
void tlri_field_search_round(tlri_field_search *search);

/* Gives the values to the field, unless the search failed. The caller then marks the minima. */
tlr_status tlri_field_search_commit(tlri_field_search *search, tlr_field *field);

/* If ground.floods is set, call this before adding the sources. It is in breadth_first.c. */
void tlri_flood_field(tlri_field_search *search, const tlr_cell *sources, size_t count,
                      const tlr_cost *head_starts, tlr_cost lowest);

/* The kernel behind tlri_field_search_run() where a node is a cell, in dijkstra_map.c. */
void tlri_run_dijkstra(tlri_field_search *search);

/* Its kernel where diagonal steps are counted, turning is free and no owners are wanted. */
void tlri_run_parity_dijkstra(tlri_field_search *search);

/* In owners.c. Fills `owners` after the search, while its labels or its ground are still there. */
void tlri_find_owners(tlri_field_search *search, bool by_labels);

/* In settle.c. A bit for each cell of the page where the unit cannot stand. */
uint64_t tlri_shut_cells_of_page(tlri_field_search *search, uint32_t page);

/* ---- goal_sources.c. Failures go to rules.status. ---- */

tlr_status tlri_replace_sources_by_ends(tlri_field_search *search, tlri_field_sources *sources);

/* After a search from those ends, makes each cell's owner the goal of the end that owns it. */
void tlri_give_owners_to_goals(tlri_field_search *search);

#endif
