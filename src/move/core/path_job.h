/* What a path kernel is given, and how it answers. select.c chooses among the kernels. */
#ifndef TLRI_CORE_PATH_JOB_H
#define TLRI_CORE_PATH_JOB_H

#include "move/core/raw_path.h"
#include "move/core/searched_cells.h"

/*
 * One search from rules->start to `goal` or, if there are `ends`, to the cheapest of those. The
 * unit can stand on the start and on each cell where the path may end. Only A* is given a job whose
 * start is such a cell.
 */
typedef struct tlri_path_job {
    tlr_query *query;
    tlri_rules *rules;
    tlr_cell goal;
    tlri_raw_path *raw; /* the kernel writes a path that it finds here */
    uint64_t budget;    /* how many more nodes may be expanded before a pause; kernels lower it */
    tlr_status status;  /* TLR_FOUND, TLR_UNREACHABLE, TLR_PAUSED or an error */

    /* NULL, or at least two cells. Heuristics still aim at `goal`, which may then be blocked. */
    const tlri_unique_cells *ends;

    /* No dearer path need be searched for. select.c drops any that a kernel finds all the same. */
    tlr_cost max_cost;

    tlri_searched_cells searched; /* the nodes of the last kernel that searched cell by cell */
} tlri_path_job;

/* Returns false to decline the job, so that the next kernel is tried. Otherwise sets the status. */
typedef bool (*tlri_path_kernel_fn)(tlri_path_job *job);

/* The cells where a path may end. They last as long as the job stays as it is. */
typedef struct tlri_end_list {
    const tlr_cell *cells;
    size_t count;
} tlri_end_list;

TLRI_INLINE tlri_end_list tlri_ends_of(const tlri_path_job *job) {
    return job->ends ? (tlri_end_list){job->ends->cells.items, job->ends->cells.count}
                     : (tlri_end_list){&job->goal, 1};
}

/* Adds to a limit, which may be TLR_COST_INFINITE. */
TLRI_INLINE tlr_cost tlri_limit_plus(tlr_cost limit, tlr_cost more) {
    return limit == TLR_COST_INFINITE ? limit : limit + more;
}

/* Sets the job's status, for a kernel to return. */
TLRI_INLINE bool tlri_answer(tlri_path_job *job, tlr_status status) {
    job->status = status;
    return true;
}

#endif
