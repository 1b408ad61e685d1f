/* Sets of cells, against arrays of bools. */
#include "support/worlds.h"

enum { MOST_CELLS = 200 };

typedef struct twin_sets {
    tlr_cell_set *set;
    bool has[MOST_CELLS];
    uint32_t cells;
} twin_sets;

/* The set outlives its world. */
static twin_sets random_twins(uint32_t cells, rng *random) {
    twin_sets twins = {.cells = cells};
    tlr_world *world = make_rectangle((int32_t)cells, 1);
    assert_ok(tlr_cell_set_create(world, &twins.set));
    tlr_world_destroy(world);
    for (uint32_t edit = 0; edit < 2 * cells; edit++) {
        tlr_cell cell = rng_below(random, cells);
        twins.has[cell] = rng_percent(random, 60);
        assert_ok((twins.has[cell] ? tlr_cell_set_add : tlr_cell_set_remove)(twins.set, &cell, 1));
    }
    return twins;
}

static void assert_agree(const twin_sets *twins) {
    uint64_t words[MOST_CELLS / 64 + 1] = {0};
    uint32_t count = 0;
    tlr_cell next = TLR_NO_CELL;
    for (tlr_cell cell = MOST_CELLS; cell-- > 0;) {
        if (twins->has[cell]) count++, next = cell, words[cell / 64] |= UINT64_C(1) << cell % 64;
        assert_int_equal(tlr_cell_set_has(twins->set, cell), twins->has[cell]);
        assert_int_equal(tlr_cell_set_next(twins->set, cell), next);
    }
    assert_int_equal(tlr_cell_set_count(twins->set), count);
    size_t word_count = 1 + (twins->cells - 1) / 64;
    assert_int_equal(tlr_cell_set_word_count(twins->set), word_count);
    assert_memory_equal(tlr_cell_set_words(twins->set), words, word_count * sizeof *words);
}

static tlr_status load_from(tlr_cell_set *set, const tlr_cell_set *other) {
    return tlr_cell_set_load_words(set, tlr_cell_set_words(other), tlr_cell_set_word_count(other));
}

static const struct {
    tlr_status (*combine)(tlr_cell_set *set, const tlr_cell_set *other);
    bool result[2][2]; /* by whether the set has a cell, and whether the other has */
} operations[] = {{tlr_cell_set_copy, {{false, true}, {false, true}}},
                  {load_from, {{false, true}, {false, true}}},
                  {tlr_cell_set_merge, {{false, true}, {true, true}}},
                  {tlr_cell_set_intersect, {{false, false}, {false, true}}},
                  {tlr_cell_set_subtract, {{false, false}, {true, false}}}};

static void combine_both(size_t operation, twin_sets *twins, const twin_sets *other) {
    assert_ok(operations[operation].combine(twins->set, other->set));
    for (tlr_cell cell = 0; cell < twins->cells; cell++) {
        twins->has[cell] = operations[operation].result[twins->has[cell]][other->has[cell]];
    }
    assert_agree(twins);
    assert_agree(other);
}

static void sets_of_every_size_combine_as_their_members_do(void **state) {
    (void)state;
    rng random = {1};
    for (uint32_t cells = 1; cells < MOST_CELLS; cells++) {
        for (size_t i = 0; i < COUNT_OF(operations); i++) {
            twin_sets twins = random_twins(cells, &random), other = random_twins(cells, &random);
            combine_both(i, &twins, &other);
            combine_both(i, &other, &other);
            (i % 2 ? tlr_cell_set_fill : tlr_cell_set_clear)(twins.set);
            for (tlr_cell cell = 0; cell < cells; cell++) twins.has[cell] = i % 2;
            assert_agree(&twins);
            tlr_cell_set_destroy(twins.set);
            tlr_cell_set_destroy(other.set);
        }
    }
}

static void a_refused_call_changes_nothing(void **state) {
    (void)state;
    rng random = {2};
    twin_sets twins = random_twins(70, &random), larger = random_twins(130, &random);
    for (size_t i = 0; i < COUNT_OF(operations); i++) {
        assert_int_equal(operations[i].combine(twins.set, larger.set), TLR_ERROR_ARGUMENT);
        assert_int_equal(operations[i].combine(twins.set, NULL), TLR_ERROR_ARGUMENT);
        assert_int_equal(operations[i].combine(NULL, twins.set), TLR_ERROR_ARGUMENT);
    }
    const uint64_t past_the_end[] = {0, UINT64_C(1) << 6};
    assert_int_equal(tlr_cell_set_load_words(twins.set, past_the_end, 2), TLR_ERROR_OFF_MAP);
    assert_int_equal(tlr_cell_set_load_words(twins.set, past_the_end, 1), TLR_ERROR_ARGUMENT);
    const tlr_cell cells[] = {0, 1, 2, 3, 4, 5, 70};
    assert_int_equal(tlr_cell_set_add(twins.set, cells, 7), TLR_ERROR_OFF_MAP);
    assert_int_equal(tlr_cell_set_remove(twins.set, cells, 7), TLR_ERROR_OFF_MAP);
    assert_int_equal(tlr_cell_set_add(twins.set, NULL, 1), TLR_ERROR_ARGUMENT);
    assert_agree(&twins);
    tlr_cell_set_destroy(twins.set);
    tlr_cell_set_destroy(larger.set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sets_of_every_size_combine_as_their_members_do),
        cmocka_unit_test(a_refused_call_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
