/*
 * A* that returns the very path that the index would (index/tree_path.c): from each cell, go to the
 * lowest-numbered cell that continues a cheapest path.
 *
 * A* goes on past the goal until it has closed every cell whose key equals the path's cost. The
 * heuristic is consistent, so those include all cells of all cheapest paths. A walk back from the
 * goal then finds the steps that are on such a path, and each cell keeps the lowest of its own.
 */
#include "move/astar/astar.h"
#include "move/core/unique_cells.h"

static void release_tight_cells(void *memory, const tlr_allocator *allocator) {
    (void)allocator;
    tlri_unique_cells_release(memory);
}

static const tlri_scratch_kind tight_cells_kind = {sizeof(tlri_unique_cells), release_tight_cells};

static tlr_status close_ties(tlri_path_job job, tlri_astar *search, tlr_cost cost) {
    TLRI_ASSERT(!job.ends && !search->slack);
    search->last = TLR_NO_CELL;
    search->bound = cost;
    (void)tlri_astar_resume(&job);
    return job.status;
}

/* Sets the `parent` of each cell on a cheapest path to its next cell. */
static bool choose_next_cells(tlri_astar *search, tlri_unique_cells *tight, tlr_cell goal) {
    tlri_rules *rules = search->rules;
    if (!tlri_unique_cells_begin(tight, rules->allocator, rules->surface) ||
        !tlri_unique_cells_add(tight, goal))
        return false;
    for (size_t done = 0; done < tight->cells.count; done++) {
        tlr_cell cell = tight->cells.items[done];
        tlr_cost cost = tlri_node_of(&search->nodes, cell)->cost;
        tlri_list_successors(rules, cell, TLRI_IN, &search->successors);
        for (size_t i = 0; i < search->successors.count; i++) {
            tlri_successor step = search->successors.items[i];
            tlri_node *before = tlri_node_of(&search->nodes, step.cell);
            if (!tlri_node_closed(&search->nodes, before) || before->cost + step.cost != cost)
                continue;
            if (!tlri_unique_cells_has(tight, step.cell) || cell < before->parent)
                before->parent = cell;
            if (!tlri_unique_cells_add(tight, step.cell)) return false;
        }
    }
    return rules->status == TLR_OK;
}

static bool follow_next_cells(const tlri_astar *search, tlr_cell goal, tlri_cell_array *cells) {
    cells->count = 0;
    for (tlr_cell cell = search->rules->start;; cell = tlri_node_of(&search->nodes, cell)->parent) {
        if (!TLRI_PUSH(search->rules->allocator, cells, cell)) return false;
        if (cell == goal) return true;
    }
}

bool tlri_canonical_astar_find(tlri_path_job *job) {
    tlri_path_job whole = *job;
    whole.budget = UINT64_MAX;
    (void)tlri_astar_find(&whole);
    job->searched = whole.searched;
    if (whole.status != TLR_FOUND) return tlri_answer(job, whole.status);
    tlri_astar *search = tlri_astar_of(job->query);
    tlr_status status = close_ties(whole, search, job->raw->cost);
    if (status < 0) return tlri_answer(job, status);
    tlri_unique_cells *tight = tlri_query_scratch(job->query, &tight_cells_kind);
    bool done = tight && choose_next_cells(search, tight, job->goal) &&
                follow_next_cells(search, job->goal, &job->raw->cells);
    return tlri_answer(job, done ? TLR_FOUND : tlri_rules_out_of_memory(job->rules));
}
