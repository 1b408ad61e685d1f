/* What a path kernel is given, and how it answers. select.c chooses among the kernels. */
#ifndef TLRI_CORE_PATH_JOB_H
#define TLRI_CORE_PATH_JOB_H

#include "move/core/raw_path.h"

/* One search from rules->start. The unit can stand on both ends, which differ except for A*. */
typedef struct tlri_path_job {
    tlr_query *query;
    tlri_rules *rules;
    tlr_cell goal;
    tlri_raw_path *raw; /* the kernel writes a path that it finds here */
    uint64_t budget;    /* how many more nodes may be expanded before a pause; kernels lower it */
    tlr_status status;  /* TLR_FOUND, TLR_UNREACHABLE, TLR_PAUSED or an error */
} tlri_path_job;

/* Returns false to decline the job, so that the next kernel is tried. Otherwise sets the status. */
typedef bool (*tlri_path_kernel_fn)(tlri_path_job *job);

/* Sets the job's status, for a kernel to return. */
TLRI_INLINE bool tlri_answer(tlri_path_job *job, tlr_status status) {
    job->status = status;
    return true;
}

#endif
