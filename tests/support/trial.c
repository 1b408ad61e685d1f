#include "support/trial.h"

#include "support/layers.h"

#include <stdlib.h>
#include <string.h>

void trial_begin(trial *run) {
    *run = (trial){.world = NULL};
    counting_allocator_init(&run->memory);
}

void trial_end(trial *run) {
    trial_close(run);
    assert_int_equal(run->memory.live_blocks, 0);
    free(run->answers.values);
    free(run->states.values);
}

void trial_open(trial *run, tlr_world_def def) {
    def.allocator = &run->memory.hook;
    run->world = make_world(&def);
    run->query = make_query(run->world);
}

void trial_close(trial *run) {
    tlr_query_destroy(run->query);
    tlr_world_destroy(run->world);
    run->query = NULL, run->world = NULL;
}

static void expect(const trial *run, bool holds, const char *fault) {
    if (holds) return;
    fail_msg("%s, at line %d, when allocation %lu fails%s", fault, run->line,
             (unsigned long)run->doomed, run->lasting ? " with all that follow" : "");
}

static void record(trial_record *list, uint64_t value) {
    uint64_t *values = realloc(list->values, (list->count + 1) * sizeof value);
    if (!values) abort();
    list->values = values;
    values[list->count++] = value;
}

static bool is_next(const trial_record *list, uint64_t value) {
    return list->next < list->count && list->values[list->next] == value;
}

void note(trial *run, uint64_t answer) {
    if (!run->doomed) record(&run->answers, answer);
    expect(run, is_next(&run->answers, answer), "an answer differs");
    run->answers.next++;
}

void note_cells(trial *run, const tlr_cell *cells, size_t count) {
    note(run, bytes_digest(cells, count * sizeof *cells));
}

static uint64_t state_of(const trial *run) {
    return (run->world ? file_digest(run->world) : 0) + (run->kept ? run->kept(run->handles) : 0);
}

void begin_attempt(trial *run, int line) {
    run->line = line;
    if (!run->doomed) record(&run->states, state_of(run));
    run->memory.calls = run->allocations;
    if (run->reported) return;
    *(run->lasting ? &run->memory.fail_from : &run->memory.fail_only) = run->doomed;
}

bool end_attempt(trial *run, tlr_status status, const char *cause) {
    run->allocations = run->memory.calls;
    run->memory.fail_from = run->memory.fail_only = 0;
    if (status >= 0) {
        note(run, (uint64_t)status);
        run->states.next++;
        return true;
    }
    expect(run, status == TLR_ERROR_MEMORY, cause ? cause : tlr_status_text(status));
    expect(run, run->doomed && run->allocations >= run->doomed && !run->reported,
           "a call lacks memory that was there");
    expect(run, !cause || strstr(cause, "memory"), "the cause is not given");
    expect(run, is_next(&run->states, state_of(run)), "a failed call changes something");
    run->reported = true;
    return false;
}

static void tell(trial *run, void (*story)(trial *, const void *), const void *plot) {
    size_t blocks = run->memory.live_blocks;
    run->allocations = run->answers.next = run->states.next = 0;
    run->reported = false;
    story(run, plot);
    run->kept = NULL;
    if (run->query) {
        tlr_query_destroy(run->query);
        run->query = make_query(run->world);
    }
    expect(run, run->answers.next == run->answers.count, "answers are missing");
    expect(run, run->memory.live_blocks == blocks, "memory leaks");
}

void fail_each_allocation(trial *run, void (*story)(trial *, const void *), const void *plot) {
    run->doomed = run->answers.count = run->states.count = 0;
    tell(run, story, plot);
    size_t allocations = run->allocations;
    for (size_t telling = 0; telling < 2 * allocations; telling++) {
        run->doomed = 1 + telling / 2, run->lasting = telling % 2;
        tell(run, story, plot);
        expect(run, run->allocations >= run->doomed, "the story takes another course");
    }
}
