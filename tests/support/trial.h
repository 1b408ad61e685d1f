/*
 * Fails every allocation of a story in turn. A story is a function that makes public calls, each
 * within TRY(), and passes their answers to note(). It is told once with memory to spare, and then
 * twice for each allocation: that one alone fails, or it and all that follow until a call says so.
 *
 * A call that says so must leave the world's saved bytes and `kept` as they were. It is then made
 * again on the same handles, and every answer must be that of the first telling. Nothing may leak.
 */
#ifndef TESTS_TRIAL_H
#define TESTS_TRIAL_H

#include "support/worlds.h"

typedef struct trial_record {
    uint64_t *values;
    size_t count, next;
} trial_record;

typedef struct trial {
    counting_allocator memory; /* never fails outside TRY() */
    tlr_world *world;
    tlr_query *query; /* new in each telling */

    /* Optional, and set by the story: a digest of whatever else a failed call must not change. */
    uint64_t (*kept)(const void *handles);
    const void *handles;

    trial_record answers, states;
    size_t allocations, doomed; /* within TRY(), and which of them fails; 0 in the first telling */
    bool lasting, reported;
    int line;
} trial;

void trial_begin(trial *run);
void trial_end(trial *run);

/* Makes and destroys `world` and `query`. A story that edits its world makes its own. */
void trial_open(trial *run, tlr_world_def def);
void trial_close(trial *run);

void fail_each_allocation(trial *run, void (*story)(trial *run, const void *plot),
                          const void *plot);

/* `cause` is the sentence that explains a failure. The status is noted as an answer. */
#define TRY_WITH_CAUSE(run, call, cause)                                                           \
    do {                                                                                           \
        begin_attempt(run, __LINE__);                                                              \
    } while (!end_attempt(run, call, cause))

#define TRY(run, call) TRY_WITH_CAUSE(run, call, NULL)
#define TRY_QUESTION(run, call) TRY_WITH_CAUSE(run, call, tlr_query_error((run)->query))
#define TRY_EDIT(run, call) TRY_WITH_CAUSE(run, call, tlr_world_error((run)->world))

void begin_attempt(trial *run, int line);
bool end_attempt(trial *run, tlr_status status, const char *cause);

void note(trial *run, uint64_t answer);
void note_cells(trial *run, const tlr_cell *cells, size_t count);

#endif
