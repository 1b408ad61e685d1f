/* Many paths at once, over the workers of a batch. */
#ifndef TILELORE_MOVE_BATCH_H
#define TILELORE_MOVE_BATCH_H

#include <tilelore/move.h>
#include <tilelore/world_batch.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tlr_path_request {
    tlr_cell from, to;
    const tlr_path_options *rules; /* its callback is called from several threads at once */
} tlr_path_request;

typedef struct tlr_path_answers {
    const tlr_status *statuses;
    const tlr_path *const *paths; /* empty where the status is an error */
    size_t count;
} tlr_path_answers;

/*
 * Gives each request the very answer that tlr_find_path() would, but never pauses. The answers last
 * until the batch next runs. A bad request fails alone: the others are answered, and the status is
 * that of the first bad one.
 */
TLR_API tlr_status tlr_find_paths(tlr_batch *batch, const tlr_path_request *requests, size_t count,
                                  const tlr_path_answers **answers);

#ifdef __cplusplus
}
#endif

#endif
