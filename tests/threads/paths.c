/* Two threads ask one world, one mover and the same sets at once. */
#include "oracles/paths.h"

#include <tilelore/move_index.h>

#include <pthread.h>

enum { QUESTIONS = 40 };

typedef struct asker {
    const path_rules *rules;
    uint64_t digest; /* of all its answers, or 0 after a failure */
} asker;

static void *ask_questions(void *context) {
    asker *self = context;
    tlr_query *query;
    if (tlr_query_create(self->rules->world, &query) < 0) return NULL;
    tlr_path_options options = self->rules->options;
    uint32_t count = tlr_world_cell_count(self->rules->world);
    rng random = {count};
    self->digest = 1;
    for (int i = 0; i < QUESTIONS && self->digest; i++) {
        tlr_cell from = rng_below(&random, count), to = rng_below(&random, count), open;
        const tlr_path *path;
        options.nearest = i % 2;
        tlr_status status = tlr_find_path(query, from, to, &options, &path);
        for (size_t k = 0; k < path->count; k++) self->digest = self->digest * 31 + path->cells[k];
        self->digest += (uint64_t)tlr_check_reach(query, from, to, &options);
        if (status < 0 || tlr_find_nearest_open(query, to, &options, &open) < 0) self->digest = 0;
    }
    tlr_query_destroy(query);
    return NULL;
}

static void two_threads_get_the_answers_of_one(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 40; seed++) {
        rng random = {seed};
        rule_mix mix;
        rule_mix_create(&mix, random_empty_world(&random, 24), &random,
                        seed % 4 == 1 ? MIX_MOVERS_OWN : MIX_ALL);
        if (seed % 2) assert_ok(tlr_mover_prepare_index(mix.mover, NULL));
        asker askers[3] = {{&mix.rules, 0}, {&mix.rules, 0}, {&mix.rules, 0}};
        pthread_t threads[2];
        for (int i = 0; i < 2; i++)
            assert_int_equal(pthread_create(&threads[i], NULL, ask_questions, &askers[i]), 0);
        for (int i = 0; i < 2; i++) assert_int_equal(pthread_join(threads[i], NULL), 0);
        ask_questions(&askers[2]);
        assert_int_not_equal(askers[2].digest, 0);
        assert_int_equal(askers[0].digest, askers[2].digest);
        assert_int_equal(askers[1].digest, askers[2].digest);
        rule_mix_destroy(&mix);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(two_threads_get_the_answers_of_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
