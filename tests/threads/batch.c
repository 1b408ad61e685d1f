/* Batches ask each question once, on any job system, and report the same failure on all. */
#include "support/sweep.h"

#include <tilelore/move_batch.h>
#include <tilelore/move_coarse.h>
#include <tilelore/threads.h>

enum { QUESTIONS = 5000 };

typedef struct tally {
    int asked[QUESTIONS];
    size_t fail_every;
    tlr_batch *inner;
} tally;

static tlr_status count_question(void *context, tlr_query *query, size_t index) {
    tally *counts = context;
    counts->asked[index] += query != NULL;
    if (counts->fail_every && (index + 1) % counts->fail_every == 0) return TLR_ERROR_OFF_MAP;
    return TLR_FOUND;
}

static void run_backwards(void *context, tlr_task_fn task, void *work, uint32_t count) {
    (void)context;
    while (count-- > 0) task(work, count);
}

static void run_nothing(void *context, tlr_task_fn task, void *work, uint32_t count) {
    (void)context, (void)task, (void)work, (void)count;
}

static void check_jobs(const tlr_jobs *jobs) {
    tlr_world *world = make_rectangle(4, 4);
    tlr_batch *batch;
    assert_ok(tlr_batch_create(world, jobs, &batch, NULL));
    tlr_world_destroy(world);
    const size_t sizes[] = {0, 1, 2, 3, 127, 513, QUESTIONS};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        tally counts = {.fail_every = 700};
        assert_int_equal(tlr_batch_run(batch, count_question, &counts, sizes[i]),
                         sizes[i] < 700 ? TLR_OK : TLR_ERROR_OFF_MAP);
        for (size_t k = 0; k < QUESTIONS; k++) assert_int_equal(counts.asked[k], k < sizes[i]);
    }
    assert_mentions(tlr_batch_error(batch), "question 699: ");
    tlr_batch_destroy(batch);
}

static void every_question_is_asked_once(void **state) {
    (void)state;
    check_jobs(NULL);
    check_jobs(&(tlr_jobs){sizeof(tlr_jobs), 7, run_backwards, NULL});
    for (uint32_t workers = 0; workers <= 4; workers++) {
        tlr_threads *threads;
        assert_ok(tlr_threads_create(workers, &threads, NULL));
        check_jobs(tlr_threads_jobs(threads));
        tlr_threads_destroy(threads);
    }
}

static tlr_status run_inner_batch(void *context, tlr_query *query, size_t index) {
    (void)query;
    tally *counts = (tally *)context + index;
    return tlr_batch_run(counts->inner, count_question, counts, QUESTIONS);
}

static void a_batch_may_run_inside_another(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(4, 4);
    tlr_threads *threads;
    tlr_batch *outer;
    tally counts[3] = {0};
    assert_ok(tlr_threads_create(3, &threads, NULL));
    assert_ok(tlr_batch_create(world, tlr_threads_jobs(threads), &outer, NULL));
    for (size_t i = 0; i < 3; i++) {
        assert_ok(tlr_batch_create(world, tlr_threads_jobs(threads), &counts[i].inner, NULL));
    }
    assert_ok(tlr_batch_run(outer, run_inner_batch, counts, 3));
    for (size_t i = 0; i < 3; i++) {
        for (size_t k = 0; k < QUESTIONS; k++) assert_int_equal(counts[i].asked[k], 1);
        tlr_batch_destroy(counts[i].inner);
    }
    tlr_batch_destroy(outer);
    tlr_threads_destroy(threads);
    tlr_world_destroy(world);
}

enum { REQUESTS = 40 };

static void check_paths(rule_mix *mix, tlr_query *query, rng *random) {
    tlr_threads *threads;
    tlr_batch *batch;
    assert_ok(tlr_threads_create(3, &threads, NULL));
    assert_ok(tlr_batch_create(mix->rules.world, tlr_threads_jobs(threads), &batch, NULL));
    tlr_path_options pausing = mix->rules.options;
    pausing.pause_after = 1;
    tlr_path_request requests[REQUESTS];
    for (size_t i = 0; i < REQUESTS; i++) {
        requests[i].from = rule_mix_cell(mix, random);
        requests[i].to = i == 7 ? TLR_NO_CELL : rule_mix_cell(mix, random);
        requests[i].rules = i % 5 ? &pausing : NULL;
    }
    const tlr_path_answers *answers;
    assert_int_equal(tlr_find_paths(batch, requests, REQUESTS, &answers), TLR_ERROR_OFF_MAP);
    assert_mentions(tlr_batch_error(batch), "question 7: ");
    assert_int_equal(answers->count, REQUESTS);
    for (size_t i = 0; i < REQUESTS; i++) {
        const tlr_path *path, *batched = answers->paths[i];
        const tlr_path_options *options = requests[i].rules ? &mix->rules.options : NULL;
        assert_int_equal(answers->statuses[i],
                         tlr_find_path(query, requests[i].from, requests[i].to, options, &path));
        assert_int_equal(batched->cost, path->cost);
        assert_int_equal(batched->count, path->count);
        if (path->count)
            assert_memory_equal(batched->cells, path->cells, path->count * sizeof *path->cells);
    }
    tlr_batch_destroy(batch);
    tlr_threads_destroy(threads);
}

static void batched_paths_equal_single_ones(void **state) {
    (void)state;
    run_sweep((sweep){30, 20, false, MIX_ALL, check_paths});
}

typedef struct route_orders {
    tlr_path_options rules;
    tlr_route *routes[REQUESTS];
} route_orders;

static tlr_status plan_route(void *context, tlr_query *query, size_t index) {
    route_orders *orders = context;
    return tlr_find_route(query, 0, (tlr_cell)index, &orders->rules, orders->routes[index]);
}

static void threads_share_a_movers_regions(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(REQUESTS, 1);
    tlr_mover *mover;
    tlr_threads *threads;
    tlr_batch *batch;
    assert_ok(tlr_mover_create(world, NULL, &mover));
    assert_ok(tlr_mover_keep_regions(mover));
    assert_ok(tlr_threads_create(3, &threads, NULL));
    assert_ok(tlr_batch_create(world, tlr_threads_jobs(threads), &batch, NULL));
    route_orders orders = {.rules = TLR_PATH_OPTIONS};
    orders.rules.mover = mover;
    for (size_t i = 0; i < REQUESTS; i++) assert_ok(tlr_route_create(world, &orders.routes[i]));
    assert_ok(tlr_batch_run(batch, plan_route, &orders, REQUESTS));
    for (tlr_cost i = 0; i < REQUESTS; i++) {
        assert_int_equal(tlr_route_outline(orders.routes[i])->cost, i * TLR_COST_ONE);
        tlr_route_destroy(orders.routes[i]);
    }
    tlr_batch_destroy(batch);
    tlr_threads_destroy(threads);
    tlr_mover_destroy(mover);
    tlr_world_destroy(world);
}

static void bad_arguments_have_a_cause(void **state) {
    (void)state;
    tlr_world *world = make_rectangle(4, 4);
    tlr_batch *batch;
    tlr_threads *threads;
    tlr_error error;
    tlr_jobs jobs = {sizeof jobs, 0, run_nothing, NULL};
    assert_int_equal(tlr_batch_create(world, &jobs, &batch, &error), TLR_ERROR_ARGUMENT);
    assert_mentions(error.message, "workers");
    assert_int_equal(tlr_batch_create(NULL, NULL, &batch, NULL), TLR_ERROR_ARGUMENT);
    assert_int_equal(tlr_threads_create(TLR_MAX_WORKERS + 1, &threads, &error), TLR_ERROR_LIMIT);
    assert_mentions(error.message, "1024");

    jobs.workers = 2;
    assert_ok(tlr_batch_create(world, &jobs, &batch, NULL));
    assert_int_equal(tlr_batch_run(batch, NULL, NULL, 9), TLR_ERROR_ARGUMENT);
    assert_int_equal(tlr_batch_run(batch, count_question, NULL, 9), TLR_ERROR_ARGUMENT);
    assert_mentions(tlr_batch_error(batch), "without running");
    tlr_batch_destroy(batch);
    tlr_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_question_is_asked_once),
        cmocka_unit_test(a_batch_may_run_inside_another),
        cmocka_unit_test(batched_paths_equal_single_ones),
        cmocka_unit_test(threads_share_a_movers_regions),
        cmocka_unit_test(bad_arguments_have_a_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
