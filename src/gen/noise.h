/*
 * Fractal noise on any graph, in linear time. The graph is merged into ever coarser ones. Noise is
 * drawn on each, and smoothed on the way down, so it knows of no seam, pole or axis.
 */
#ifndef TLRI_GEN_NOISE_H
#define TLRI_GEN_NOISE_H

#include "gen/job.h"

enum { TLRI_MOST_TIERS = 32 };

typedef struct tlri_pyramid {
    uint32_t tiers;
    tlri_graph graph[TLRI_MOST_TIERS]; /* the first is the surface's */
    uint32_t *parent[TLRI_MOST_TIERS]; /* each node's node in the next tier */
} tlri_pyramid;

void tlri_pyramid_build(tlri_gen_job *job, tlri_pyramid *pyramid);

typedef struct tlri_noise {
    tlri_stream stream;
    uint32_t features; /* how many of the strongest bumps there are on the whole surface */
    uint32_t fade;     /* detail with n times as many bumps is n^(fade / 8) times weaker */
} tlri_noise;

/* Values that lie within 2^20 of 0, or NULL. */
int32_t *tlri_gen_noise(tlri_gen_job *job, const tlri_pyramid *pyramid, tlri_noise noise);

#endif
