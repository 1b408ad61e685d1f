/* Order statistics of a value a cell, in linear time. Values lie within 2^30 of 0. */
#ifndef TLRI_GEN_RANKS_H
#define TLRI_GEN_RANKS_H

#include "gen/job.h"

enum { TLRI_RANK_ONE = 1 << 16 };

/*
 * Replaces each value by its rank, from 0 up to TLRI_RANK_ONE, to within a 2048th of their range.
 * Cells where `skip` is not zero are left out, and get 0. It may be NULL.
 */
void tlri_gen_rank(const tlri_gen_job *job, int32_t *values, const uint8_t *skip);

/* Marks exactly the `count` greatest values with `mark`. The lower cell wins a tie. */
void tlri_gen_mark_top(const tlri_gen_job *job, const int32_t *values, uint32_t count,
                       uint8_t *marks, uint8_t mark);

tlri_range tlri_gen_range(const tlri_gen_job *job, const int32_t *values, const uint8_t *skip);

#endif
