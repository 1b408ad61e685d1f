/*
 * Replays api/golden.json, the answers that every binding must reproduce. api/README.md describes
 * the file. With TILELORE_RECORD set, the test writes the library's present answers into it.
 */
#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <tilelore/io.h>
#include <tilelore/tilelore.h>

#include "support/worlds.h"

#define GOLDEN_PATH TESTS_FOLDER "/../api/golden.json"

enum { MOST_ITEMS = 4096 };

typedef struct replay {
    tlr_world *world;
    tlr_query *query;
    tlr_mover_cache *movers;
    tlr_cell_set *occupied, *explored;
    tlr_fog *fog;
    tlr_crowd *crowd;
    const json_t *step;
} replay;

/* ---- Reading a step ---- */

static double number_in(const json_t *object, const char *key, double absent) {
    const json_t *value = json_object_get(object, key);
    return value ? json_number_value(value) : absent;
}

static const char *text_in(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static int word_in(const json_t *object, const char *key, const char *const *words, int absent) {
    if (!json_object_get(object, key)) return absent;
    for (int index = 0; words[index]; index++)
        if (strcmp(words[index], text_in(object, key)) == 0) return index;
    fail_msg("unknown %s", key);
    return absent;
}

static uint32_t whole(const replay *run, const char *key) {
    assert_non_null(json_object_get(run->step, key));
    return (uint32_t)number_in(run->step, key, 0);
}

static size_t cells_in(const json_t *object, const char *key, tlr_cell cells[MOST_ITEMS]) {
    const json_t *list = json_object_get(object, key);
    assert_true(json_array_size(list) <= MOST_ITEMS);
    for (size_t index = 0; index < json_array_size(list); index++)
        cells[index] = (tlr_cell)json_integer_value(json_array_get(list, index));
    return json_array_size(list);
}

static const tlr_cell_set *set_in(const json_t *rules, const char *key, tlr_cell_set *set) {
    tlr_cell cells[MOST_ITEMS];
    tlr_cell_set_clear(set);
    assert_ok(tlr_cell_set_add(set, cells, cells_in(rules, key, cells)));
    return json_object_get(rules, key) ? set : NULL;
}

static const tlr_mover *mover_of(const replay *run, const json_t *rules) {
    static const char *const diagonals[] = {"none", "strict", "one", "always", NULL};
    tlr_mover_def def = TLR_MOVER_DEF;
    def.diagonals = (tlr_diagonals)word_in(rules, "diagonals", diagonals, (int)def.diagonals);
    def.straight = (uint32_t)number_in(rules, "straight", def.straight);
    def.diagonal = (uint32_t)number_in(rules, "diagonal", def.diagonal);
    def.size = (uint32_t)number_in(rules, "size", def.size);
    def.max_climb = (int32_t)number_in(rules, "max_climb", def.max_climb);
    def.climb_cost = tlr_cost_from_steps(number_in(rules, "climb_cost", 0));
    double costs[TLR_MAX_TERRAINS];
    const json_t *list = json_object_get(rules, "terrain_costs");
    for (def.terrain_costs = costs; def.terrain_count < json_array_size(list);
         def.terrain_count++) {
        const json_t *cost = json_array_get(list, def.terrain_count);
        costs[def.terrain_count] = json_is_null(cost) ? TLR_IMPASSABLE : json_number_value(cost);
    }
    const tlr_mover *mover;
    assert_ok(tlr_mover_cache_get(run->movers, &def, &mover));
    return mover;
}

static tlr_path_options rules_of(const replay *run) {
    static const char *const looks[] = {"straight", "few-turns", "any", NULL};
    static const char *const unknowns[] = {"closed", "open", NULL};
    const json_t *rules = json_object_get(run->step, "rules");
    tlr_path_options options = TLR_PATH_OPTIONS;
    options.mover = mover_of(run, rules);
    options.occupied = set_in(rules, "occupied", run->occupied);
    options.explored = set_in(rules, "explored", run->explored);
    options.unknown = (tlr_unknown)word_in(rules, "unknown", unknowns, (int)options.unknown);
    options.look = (tlr_look)word_in(rules, "look", looks, (int)options.look);
    options.turn_cost = tlr_cost_from_steps(number_in(rules, "turn_cost", 0));
    options.nearest = json_is_true(json_object_get(rules, "nearest"));
    options.turning_points = json_is_true(json_object_get(rules, "turning_points"));
    return options;
}

static tlr_sight_options sight_of(const replay *run) {
    static const tlr_heights heights = TLR_HEIGHTS;
    const json_t *rules = json_object_get(run->step, "rules");
    tlr_sight_options options = TLR_SIGHT_OPTIONS;
    if (json_is_true(json_object_get(rules, "heights"))) options.heights = &heights;
    options.both_rays = json_is_true(json_object_get(rules, "both_rays"));
    return options;
}

/* ---- Writing an answer ---- */

static json_t *cost_value(tlr_cost cost) {
    return cost == TLR_COST_INFINITE ? json_null() : json_integer(cost);
}

static json_t *cell_list(const tlr_cell *cells, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, cells[i] == TLR_NO_CELL ? json_null() : json_integer(cells[i]));
    return list;
}

static json_t *set_list(const tlr_cell_set *set) {
    tlr_cell cells[MOST_ITEMS];
    assert_true(tlr_cell_set_count(set) <= MOST_ITEMS);
    return cell_list(cells, tlr_cell_set_list(set, cells, MOST_ITEMS));
}

static const char *outcome(tlr_status status) {
    assert_in_range(status, TLR_FOUND, TLR_UNREACHABLE);
    return status == TLR_FOUND ? "found" : status == TLR_PARTIAL ? "partial" : "unreachable";
}

/* ---- The steps. An edit has no answer. ---- */

static json_t *set_cells(replay *run) {
    tlr_cell cells[MOST_ITEMS] = {0};
    const char *name = text_in(run->step, "do");
    double value = number_in(run->step, "value", 0);
    for (size_t i = 0, count = cells_in(run->step, "cells", cells); i < count; i++) {
        if (strcmp(name, "set_blocks") == 0)
            assert_ok(tlr_world_set_blocks(run->world, cells[i], (uint32_t)value));
        else if (strcmp(name, "set_cost") == 0)
            assert_ok(tlr_world_set_cost(run->world, cells[i], value));
        else if (strcmp(name, "set_terrain") == 0)
            assert_ok(tlr_world_set_terrain(run->world, cells[i], (uint32_t)value));
        else
            assert_ok(tlr_world_set_elevation(run->world, cells[i], (int32_t)value));
    }
    return NULL;
}

static json_t *set_edge_blocks(replay *run) {
    assert_ok(tlr_world_set_edge_blocks(run->world, whole(run, "cell"), whole(run, "slot"),
                                        whole(run, "value")));
    return NULL;
}

static json_t *set_link(replay *run) {
    assert_ok(tlr_world_set_link(run->world, whole(run, "from"), whole(run, "to"),
                                 number_in(run->step, "length", 1)));
    return NULL;
}

static json_t *generate_world(replay *run) {
    tlr_gen_options options = TLR_GEN_OPTIONS;
    options.seed = whole(run, "seed");
    options.land_percent = whole(run, "land_percent");
    assert_ok(tlr_generate_world(run->world, &options));
    return NULL;
}

static json_t *generate_dungeon(replay *run) {
    static const char *const styles[] = {"caves", "rooms", NULL};
    tlr_dungeon_options options = TLR_DUNGEON_OPTIONS;
    options.seed = whole(run, "seed");
    options.style = (tlr_dungeon_style)word_in(run->step, "style", styles, 0);
    assert_ok(tlr_generate_dungeon(run->world, &options));
    return NULL;
}

static json_t *layer(replay *run) {
    static const char *const names[] = {"blocks_move", "elevation", "terrain", NULL};
    static const tlr_layer layers[] = {TLR_LAYER_BLOCKS_MOVE, TLR_LAYER_ELEVATION,
                                       TLR_LAYER_TERRAIN};
    int32_t values[MOST_ITEMS];
    assert_true(tlr_world_cell_count(run->world) <= MOST_ITEMS);
    assert_ok(tlr_world_get_layer(run->world, layers[word_in(run->step, "name", names, 0)], TLR_I32,
                                  values, 0, 0));
    json_t *list = json_array();
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(run->world); cell++)
        json_array_append_new(list, json_integer(values[cell]));
    return list;
}

static json_t *path(replay *run) {
    tlr_path_options rules = rules_of(run);
    const tlr_path *found;
    tlr_status status =
        tlr_find_path(run->query, whole(run, "from"), whole(run, "to"), &rules, &found);
    return json_pack("{sssoso}", "status", outcome(status), "cost", cost_value(found->cost),
                     "cells", cell_list(found->cells, found->count));
}

static json_t *range(replay *run) {
    tlr_path_options rules = rules_of(run);
    tlr_range *found;
    assert_ok(tlr_range_create(run->world, &found));
    assert_true(tlr_find_range(run->query, whole(run, "from"),
                               tlr_cost_from_steps(whole(run, "points")), NULL, &rules,
                               found) >= 0);
    json_t *cells = cell_list(tlr_range_cells(found), tlr_range_count(found));
    json_t *costs = json_array();
    for (size_t i = 0; i < tlr_range_count(found); i++)
        json_array_append_new(costs, cost_value(tlr_range_cost(found, tlr_range_cells(found)[i])));
    tlr_range_destroy(found);
    return json_pack("{soso}", "cells", cells, "costs", costs);
}

static json_t *turns(replay *run) {
    tlr_path_options rules = rules_of(run);
    const tlr_turns *found;
    tlr_status status =
        tlr_find_turns(run->query, whole(run, "from"), whole(run, "to"),
                       tlr_cost_from_steps(whole(run, "points")), NULL, &rules, &found);
    return json_pack("{sssososo}", "status", outcome(status), "points_left",
                     cost_value(found->points_left), "cells", cell_list(found->cells, found->count),
                     "turn_of", cell_list(found->turn_of, found->count));
}

static json_t *field(replay *run) {
    tlr_path_options rules = rules_of(run);
    tlr_cell cells[MOST_ITEMS], count = tlr_world_cell_count(run->world);
    tlr_field *found;
    assert_true(count <= MOST_ITEMS);
    assert_ok(tlr_field_create(run->world, &found));
    assert_true(tlr_find_field(run->query, cells, cells_in(run->step, "sources", cells), NULL,
                               &rules, found) >= 0);
    assert_true(tlr_field_flow(run->query, found, &rules, cells) >= 0);
    json_t *values = json_array();
    for (tlr_cell cell = 0; cell < count; cell++)
        json_array_append_new(values, cost_value(tlr_field_value(found, cell)));
    tlr_field_destroy(found);
    return json_pack("{soso}", "values", values, "flow", cell_list(cells, count));
}

static json_t *line_of_sight(replay *run) {
    tlr_sight_options options = sight_of(run);
    tlr_status status =
        tlr_line_of_sight(run->query, whole(run, "from"), whole(run, "to"), &options, NULL);
    assert_true(status >= 0);
    return json_boolean(status == TLR_VISIBLE);
}

static json_t *field_of_view(replay *run) {
    tlr_sight_options sight = sight_of(run);
    tlr_fov_options options = TLR_FOV_OPTIONS;
    const json_t *rules = json_object_get(run->step, "rules");
    options.sight = &sight;
    options.facing = number_in(rules, "facing", options.facing);
    options.arc = number_in(rules, "arc", options.arc);
    const tlr_fov *seen;
    assert_true(tlr_field_of_view(run->query, whole(run, "from"), (int32_t)whole(run, "radius"),
                                  &options, &seen) >= 0);
    return cell_list(seen->cells, seen->count);
}

static json_t *set_viewer(replay *run) {
    tlr_viewer viewer = {whole(run, "cell"), (int32_t)whole(run, "radius"), NULL};
    assert_ok(tlr_fog_set_viewer(run->fog, whole(run, "id"), &viewer));
    return NULL;
}

static json_t *update_fog(replay *run) {
    assert_ok(tlr_fog_update(run->query, run->fog, NULL));
    return json_pack("{soso}", "visible", set_list(tlr_fog_visible(run->fog)), "explored",
                     set_list(tlr_fog_explored(run->fog)));
}

static json_t *add_unit(replay *run) {
    tlr_unit unit;
    assert_ok(tlr_crowd_add(run->crowd, whole(run, "cell"), NULL, &unit));
    assert_ok(tlr_crowd_send(run->crowd, &unit, 1, whole(run, "goal"), TLR_FORMATION_GATHER));
    return NULL;
}

static json_t *tick(replay *run) {
    for (uint32_t count = whole(run, "count"); count--;) assert_ok(tlr_crowd_tick(run->crowd));
    json_t *cells = json_array();
    for (tlr_unit unit = 0; (unit = tlr_crowd_next(run->crowd, unit)) != TLR_NO_UNIT; unit++) {
        tlr_unit_info info;
        assert_ok(tlr_crowd_unit(run->crowd, unit, &info));
        json_array_append_new(cells, json_integer(info.cell));
    }
    return json_pack("{soso}", "cells", cells, "hash",
                     json_sprintf("%016" PRIx64, tlr_crowd_hash(run->crowd)));
}

static json_t *take_step(replay *run) {
#define STEP(name)                                                                                 \
    { #name, name }
    static const struct {
        const char *name;
        json_t *(*take)(replay *run);
    } kinds[] = {{"set_blocks", set_cells},
                 {"set_cost", set_cells},
                 {"set_terrain", set_cells},
                 {"set_elevation", set_cells},
                 STEP(set_edge_blocks),
                 STEP(set_link),
                 STEP(generate_world),
                 STEP(generate_dungeon),
                 STEP(layer),
                 STEP(path),
                 STEP(range),
                 STEP(turns),
                 STEP(field),
                 STEP(line_of_sight),
                 STEP(field_of_view),
                 STEP(set_viewer),
                 STEP(update_fog),
                 STEP(add_unit),
                 STEP(tick)};
    for (size_t index = 0; index < COUNT_OF(kinds); index++)
        if (strcmp(kinds[index].name, text_in(run->step, "do")) == 0) return kinds[index].take(run);
    fail_msg("unknown step %s", text_in(run->step, "do"));
    return NULL;
}

/* ---- The file ---- */

static replay open_case(const json_t *each) {
    tlr_memory_file files[8];
    tlr_error error;
    tlr_load_options options = TLR_LOAD_OPTIONS;
    options.error = &error, options.files = files;
    const char *name;
    json_t *text;
    json_object_foreach(json_object_get(each, "files"), name, text) {
        assert_true(options.file_count < COUNT_OF(files));
        files[options.file_count++] =
            (tlr_memory_file){name, json_string_value(text), json_string_length(text)};
    }
    replay run = {0};
    if (tlr_load(text_in(each, "load"), &options, &run.world) < 0) fail_msg("%s", error.message);
    run.query = make_query(run.world);
    assert_ok(tlr_mover_cache_create(run.world, NULL, &run.movers));
    assert_ok(tlr_cell_set_create(run.world, &run.occupied));
    assert_ok(tlr_cell_set_create(run.world, &run.explored));
    assert_ok(tlr_fog_create(run.world, &run.fog));
    assert_ok(tlr_crowd_create(run.world, NULL, &run.crowd));
    return run;
}

static void close_case(const replay *run) {
    tlr_crowd_destroy(run->crowd);
    tlr_fog_destroy(run->fog);
    tlr_cell_set_destroy(run->occupied);
    tlr_cell_set_destroy(run->explored);
    tlr_mover_cache_destroy(run->movers);
    tlr_query_destroy(run->query);
    tlr_world_destroy(run->world);
}

/* Returns how many answers it checked. */
static size_t replay_case(const json_t *each, bool records) {
    replay run = open_case(each);
    size_t index, answers = 0;
    json_t *step;
    json_array_foreach(json_object_get(each, "steps"), index, step) {
        run.step = step;
        json_t *answer = take_step(&run);
        if (answer && records) json_object_set(step, "answer", answer);
        const json_t *expected = json_object_get(step, "answer");
        if ((answer || expected) && !json_equal(answer, expected))
            fail_msg("%s, step %zu: %s", text_in(each, "load"), index,
                     json_dumps(answer, JSON_ENCODE_ANY));
        answers += answer != NULL;
        json_decref(answer);
    }
    close_case(&run);
    return answers;
}

/* Writes one step on each line, so that a change of one answer is a change of one line. */
static void write_golden(const json_t *cases) {
    FILE *file = fopen(GOLDEN_PATH, "w");
    assert_non_null(file);
    size_t number, index;
    json_t *each, *step;
    json_array_foreach(cases, number, each) {
        (void)fprintf(file, "%s{\"load\":\"%s\",\"files\":", number ? "]},\n" : "[\n",
                      text_in(each, "load"));
        assert_ok(json_dumpf(json_object_get(each, "files"), file, JSON_COMPACT));
        (void)fputs(",\"steps\":[", file);
        json_array_foreach(json_object_get(each, "steps"), index, step) {
            (void)fputs(index ? ",\n  " : "\n  ", file);
            assert_ok(json_dumpf(step, file, JSON_COMPACT));
        }
        (void)fputs("\n", file);
    }
    (void)fputs("]}\n]\n", file);
    assert_int_equal(fclose(file), 0);
}

static void the_library_gives_the_golden_answers(void **state) {
    (void)state;
    bool records = getenv("TILELORE_RECORD") != NULL;
    json_error_t error;
    json_t *cases = json_load_file(GOLDEN_PATH, 0, &error), *each;
    if (!cases) fail_msg("line %d: %s", error.line, error.text);
    size_t index, answers = 0;
    json_array_foreach(cases, index, each) answers += replay_case(each, records);
    assert_true(answers >= 100);
    if (records) write_golden(cases);
    json_decref(cases);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_library_gives_the_golden_answers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
