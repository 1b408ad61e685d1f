/* Published MegaMek boards. The counts come from their text, and each case is worked from its
 * hexes. */
#include "support/terrains.h"

#include <stdio.h>

#include <tilelore/io.h>
#include <tilelore/sight_cover.h>

static tlr_world *load_board(const char *name) {
    char path[64];
    (void)snprintf(path, sizeof path, "megamek/%s.board", name);
    tlr_world *world;
    assert_ok(tlr_load(data_path(path), NULL, &world));
    return world;
}

static void all_eight_load_and_are_symmetric(void **state) {
    (void)state;
    static const struct {
        const char *name;
        int32_t width, height;
        size_t features;
        int64_t level_sum; /* each level times 1 + its hex's number mod 7 */
    } boards[] = {{"busy-city", 35, 35, 757, 17},       {"canyon", 16, 17, 48, -1559},
                  {"fire-and-ice", 16, 17, 41, 3434},   {"lake-and-woods", 16, 17, 182, -438},
                  {"lunar-crater", 115, 90, 7, 111779}, {"puddling-furnace", 11, 11, 23, 425},
                  {"valley-farms", 30, 15, 266, 1497},  {"valley-long", 30, 150, 1006, 16633}};
    rng random = {1};
    for (size_t i = 0; i < COUNT_OF(boards); i++) {
        tlr_world *world = load_board(boards[i].name);
        const tlr_surface_info *info = tlr_surface_describe(tlr_world_surface(world));
        assert_true(info->pattern == TLR_HEX && info->layout == TLR_ODD_Q);
        assert_true(info->width == boards[i].width && info->height == boards[i].height);
        assert_int_equal(tlr_world_feature_count(world), boards[i].features);
        int64_t sum = 0;
        for (tlr_cell cell = 0; cell < info->cell_count; cell++)
            sum += tlr_world_elevation(world, cell) * (int64_t)(cell % 7 + 1);
        assert_int_equal(sum, boards[i].level_sum);

        tlr_query *query = make_query(world);
        tlr_heights heights = TLR_HEIGHTS;
        tlr_sight_options options = TLR_SIGHT_OPTIONS;
        heights.rule = TLR_HEIGHTS_TABLETOP, options.heights = &heights;
        for (int pair = 0; pair < 1000; pair++) {
            tlr_cell a = random_cell(world, &random), b = random_cell(world, &random);
            assert_int_equal(tlr_line_of_sight(query, a, b, &options, NULL),
                             tlr_line_of_sight(query, b, a, NULL, NULL));
        }
        tlr_query_destroy(query);
        tlr_world_destroy(world);
    }
}

typedef struct unit {
    int32_t x, y, height;
} unit;

enum { TANK, MEK, CLEAR = -1 };

typedef struct worked_case {
    const char *board;
    tlr_height_rule rule;
    unit from, to;
    int kind;     /* of what blocks, or CLEAR */
    int32_t x, y; /* of that, or else of the last thing that intervenes */
    uint32_t obscurance;
    bool covered;
} worked_case;

#define LAKE "lake-and-woods"
#define FURNACE "puddling-furnace"
#define FIRE "fire-and-ice"
#define FARMS "valley-farms"
#define TABLETOP TLR_HEIGHTS_TABLETOP
#define GEOMETRIC TLR_HEIGHTS_GEOMETRIC

static const worked_case cases[] = {
    /* Light woods, heavy woods, and the two together. */
    {LAKE, TABLETOP, {1, 3, MEK}, {1, 5, MEK}, CLEAR, 1, 4, 1, false},
    {LAKE, TABLETOP, {2, 6, MEK}, {2, 8, MEK}, CLEAR, 2, 7, 2, false},
    {LAKE, TABLETOP, {6, 2, MEK}, {6, 5, MEK}, TLR_FEATURE_WOODS, 6, 4, 3, false},
    /* Along the edge of light woods: the defender takes that side, and otherwise nobody does. */
    {LAKE, TABLETOP, {0, 7, MEK}, {2, 7, MEK}, CLEAR, 1, 7, 1, false},
    {LAKE, GEOMETRIC, {0, 7, MEK}, {2, 7, MEK}, CLEAR, -1, -1, 0, false},
    /* A hill of level 2 blocks. One of level 1 covers a mek, but not from above, and hides a tank.
     */
    {LAKE, TABLETOP, {8, 9, MEK}, {8, 13, MEK}, TLR_FEATURE_GROUND, 8, 11, 0, false},
    {LAKE, TABLETOP, {0, 4, MEK}, {0, 0, MEK}, CLEAR, 0, 1, 0, true},
    {LAKE, TABLETOP, {0, 4, 2}, {0, 0, MEK}, CLEAR, -1, -1, 0, false},
    {LAKE, TABLETOP, {0, 4, MEK}, {0, 0, TANK}, TLR_FEATURE_GROUND, 0, 1, 0, false},
    /* Two buildings of one level on ground of level 1. */
    {FURNACE, TABLETOP, {8, 0, MEK}, {8, 3, MEK}, TLR_FEATURE_BUILDING, 8, 1, 0, false},
    {FURNACE, TABLETOP, {8, 0, 2}, {8, 3, 2}, CLEAR, 8, 2, 0, true},
    /* From a cliff, a fuel tank hides only the hex behind it, though the true line meets it. */
    {FURNACE, TABLETOP, {2, 10, MEK}, {2, 3, MEK}, TLR_FEATURE_FUEL_TANK, 2, 4, 0, false},
    {FURNACE, TABLETOP, {2, 10, MEK}, {2, 0, MEK}, CLEAR, -1, -1, 0, false},
    {FURNACE, GEOMETRIC, {2, 10, MEK}, {2, 0, MEK}, TLR_FEATURE_FUEL_TANK, 2, 4, 0, false},
    /* Smoke next to the lower unit counts, and the woods beyond it lie too low. A bridge never
       does. */
    {FIRE, TABLETOP, {2, 16, MEK}, {2, 13, MEK}, CLEAR, 2, 15, 1, false},
    {FIRE, TABLETOP, {12, 5, MEK}, {12, 8, MEK}, CLEAR, -1, -1, 0, false},
    /* Six planted fields hide tanks from each other, but not meks. */
    {FARMS, TABLETOP, {9, 5, TANK}, {9, 11, TANK}, CLEAR, 9, 10, 0, false},
    {FARMS, TABLETOP, {9, 5, TANK}, {9, 12, TANK}, TLR_FEATURE_FIELDS, 9, 11, 0, false},
    {FARMS, TABLETOP, {9, 5, MEK}, {9, 12, MEK}, CLEAR, -1, -1, 0, false},
};

static void worked_cases_hold(void **state) {
    (void)state;
    for (const worked_case *worked = cases; worked < cases + COUNT_OF(cases); worked++) {
        tlr_world *world = load_board(worked->board);
        tlr_query *query = make_query(world);
        tlr_heights heights = TLR_HEIGHTS;
        heights.rule = worked->rule, heights.eye = worked->from.height,
        heights.target = worked->to.height;
        tlr_sight_options options = TLR_SIGHT_OPTIONS;
        options.heights = &heights;
        const tlr_sight *why;
        assert_int_equal(
            tlr_line_of_sight(query, tlr_cell_at(world, worked->from.x, worked->from.y),
                              tlr_cell_at(world, worked->to.x, worked->to.y), &options, &why),
            worked->kind == CLEAR ? TLR_VISIBLE : TLR_HIDDEN);
        assert_int_equal(why->cover->obscurance, worked->obscurance);
        assert_int_equal(why->cover->target_covered, worked->covered);
        assert_int_equal(why->cover->count == 0, worked->x < 0);
        if (why->cover->count) {
            const tlr_intervening *last = &why->cover->intervening[why->cover->count - 1];
            assert_int_equal(last->cell, tlr_cell_at(world, worked->x, worked->y));
            if (worked->kind != CLEAR) assert_int_equal(last->feature.kind, worked->kind);
        }
        tlr_query_destroy(query);
        tlr_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_eight_load_and_are_symmetric),
        cmocka_unit_test(worked_cases_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
