/* Breadth-first searches over a generator's graph: distances, and connected regions. */
#ifndef TLRI_GEN_REGIONS_H
#define TLRI_GEN_REGIONS_H

#include "gen/job.h"

/*
 * Lowers each cell's `distance` to its steps from the nearest source, where that is less. The
 * sources are the first `count` of job->queue. Filling `distance` with n first limits it to n
 * steps.
 */
void tlri_gen_spread(tlri_gen_job *job, uint32_t count, uint32_t *distance);

/* `far` for each cell, or NULL. */
uint32_t *tlri_gen_distances(tlri_gen_job *job, uint32_t far);

/* Each cell's steps from the surface's boundary, up to `far`. Or NULL. */
uint32_t *tlri_gen_insets(tlri_gen_job *job, uint32_t far);

/* Regions count from 1, by their lowest cells. */
typedef struct tlri_regions {
    uint32_t count;
    uint32_t *of_cell; /* 0 outside them all */
    uint32_t *size;
} tlri_regions;

/* The connected groups of the cells whose `kind` is `wanted`. */
tlri_regions tlri_gen_regions(tlri_gen_job *job, const uint8_t *kind, uint8_t wanted);

/* The root of a node in a union-find forest. */
uint32_t tlri_gen_root(uint32_t *parent, uint32_t cell);

#endif
