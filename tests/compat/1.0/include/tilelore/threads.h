/* A ready-made job system on POSIX threads, for tlr_batch_create(). Link tilelore-threads. */
#ifndef TILELORE_THREADS_H
#define TILELORE_THREADS_H

#include <tilelore/world_batch.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tlr_threads tlr_threads;

/* The calling thread is one of the `workers`; 0 means one for each processor. Idle ones sleep. */
TLR_API tlr_status tlr_threads_create(uint32_t workers, tlr_threads **threads, tlr_error *error);

/* Once no batch runs on them any more. */
TLR_API void tlr_threads_destroy(tlr_threads *threads);

/* Batches may share it. One that starts while another runs does its work on its own thread. */
TLR_API const tlr_jobs *tlr_threads_jobs(const tlr_threads *threads);

#ifdef __cplusplus
}
#endif

#endif
