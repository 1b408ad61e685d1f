/* Chooses the kernel that answers a path job, from the one table in select.c. */
#ifndef TLRI_SELECT_H
#define TLRI_SELECT_H

#include "move/core/path_job.h"

typedef struct tlri_path_kernel tlri_path_kernel;

/* Runs the first kernel that takes the job, and returns that kernel. */
const tlri_path_kernel *tlri_run_path_job(tlri_path_job *job);

/* Goes on with a job that this kernel paused, and returns the kernel that has the job now. */
const tlri_path_kernel *tlri_resume_path_job(const tlri_path_kernel *kernel, tlri_path_job *job);

/* Whether a job that this kernel paused has left its nodes in the query's A*. */
bool tlri_kernel_keeps_astar_nodes(const tlri_path_kernel *kernel);

/* Like tlri_run_path_job(), for a job with no `max_cost` that asks only whether a path exists. */
const tlri_path_kernel *tlri_run_reach_job(tlri_path_job *job);

typedef const tlri_path_kernel *(*tlri_path_starter)(tlri_path_job *job);

#endif
