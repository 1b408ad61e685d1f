/* Each worker copies its paths into its own query's scratch, so no two write to one array. */
#include "world/batch.h"

#include <tilelore/move_batch.h>

typedef struct batched_path {
    tlr_path path;
    const tlri_cell_array *store; /* may move while it grows, so `cells` is set at the end */
    size_t first;
} batched_path;

/* Every worker uses `cells`, and the first one's holds the answers too. */
typedef struct path_batch {
    tlri_cell_array cells;
    const tlr_path_request *requests;
    TLRI_ARRAY(batched_path) found;
    TLRI_ARRAY(const tlr_path *) paths;
    TLRI_ARRAY(tlr_status) statuses;
    tlr_path_answers answers;
} path_batch;

static void release_path_batch(void *scratch, const tlr_allocator *allocator) {
    path_batch *work = scratch;
    tlri_free(allocator, work->cells.items);
    tlri_free(allocator, work->found.items);
    tlri_free(allocator, work->paths.items);
    tlri_free(allocator, work->statuses.items);
}

static const tlri_scratch_kind path_batch_scratch = {sizeof(path_batch), release_path_batch};

static tlr_status find_and_keep(tlr_query *query, const tlr_path_request *request,
                                batched_path *found) {
    *found = (batched_path){.path.cost = TLR_COST_INFINITE};
    tlr_path_options options = TLR_PATH_OPTIONS;
    tlr_status status = tlri_read_options(&options, request->rules, &query->error);
    if (status < 0) return status;
    options.pause_after = 0;
    const tlr_path *path;
    status = tlr_find_path(query, request->from, request->to, &options, &path);
    if (status < 0 || !path->count) return status;

    path_batch *own = tlri_query_scratch(query, &path_batch_scratch);
    if (!own || !TLRI_RESERVE(&query->allocator, &own->cells, own->cells.count + path->count)) {
        return TLRI_OUT_OF_MEMORY(&query->error);
    }
    *found = (batched_path){*path, &own->cells, own->cells.count};
    memcpy(own->cells.items + own->cells.count, path->cells, path->count * sizeof *path->cells);
    own->cells.count += path->count;
    return status;
}

static tlr_status answer_request(void *context, tlr_query *query, size_t index) {
    path_batch *work = context;
    return work->statuses.items[index] =
               find_and_keep(query, &work->requests[index], &work->found.items[index]);
}

/* Empties each worker's cells, and returns the first one's scratch with room for the answers. */
static path_batch *ready_path_batch(tlr_batch *batch, size_t count) {
    path_batch *work = NULL;
    for (uint32_t i = batch->jobs.workers; i-- > 0;) {
        work = tlri_query_scratch(batch->workers[i].query, &path_batch_scratch);
        if (!work) return NULL;
        work->cells.count = 0;
    }
    bool ready = work && TLRI_RESERVE(&batch->allocator, &work->found, count) &&
                 /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers. */
                 TLRI_RESERVE(&batch->allocator, &work->paths, count) &&
                 TLRI_RESERVE(&batch->allocator, &work->statuses, count);
    return ready ? work : NULL;
}

tlr_status tlr_find_paths(tlr_batch *batch, const tlr_path_request *requests, size_t count,
                          const tlr_path_answers **answers) {
    static const tlr_path_answers none = {NULL, NULL, 0};
    if (answers) *answers = &none;
    if (!batch) return TLR_ERROR_ARGUMENT;
    if (!answers || (count && !requests)) {
        return TLRI_FAIL(&batch->error, TLR_ERROR_ARGUMENT,
                         "the requests or the place for the answers is NULL");
    }
    path_batch *work = ready_path_batch(batch, count);
    if (!work) return TLRI_OUT_OF_MEMORY(&batch->error);
    work->requests = requests;
    if (count) work->statuses.items[0] = TLR_OK;
    tlr_status status = tlr_batch_run(batch, answer_request, work, count);
    /* No path has the status TLR_OK, so the job system ran nothing. */
    if (count && work->statuses.items[0] == TLR_OK) return status;

    for (size_t i = 0; i < count; i++) {
        batched_path *found = &work->found.items[i];
        if (found->store) found->path.cells = found->store->items + found->first;
        work->paths.items[i] = &found->path;
    }
    work->answers = (tlr_path_answers){work->statuses.items, work->paths.items, count};
    *answers = &work->answers;
    return status;
}
