/* Every reader of text against every way in which people save text. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/layers.h"
#include "support/loading.h"

/* In a sample, '_' stands for a blank that may as well be a tab or several. */
static const char *const samples[][2] = {
    {".txt", ".#.\n..#\n"},
    {".map", "type_octile\nheight_2\nwidth_3\nmap\n.@.\n..T\n"},
    {".scen", "version_1\n0_my café.map_3_2_0_0_1_1_1.414\n1_my café.map_3_2_2_0_0_1_3.5\n"},
    {".graph", "cells_3\n0:_1_-\n1:_0_2\n2:_1_-\nblocked_1\n"},
    {".graph", "0_1\n1_2\n2_0\n"},
    {".obj", "v_0_0_0\nv_1_0_0\nv_1_1_0\nv_0_1.5_0\nf_1_2_3\nf_1_3_4\n"},
    {".board", "size_2_1\nhex_0101_1_\"woods:1;water:2\"_\"\"\nhex_0201_-2_\"\"_\"snow\"\nend\n"},
    {".csv", "0,_1,_0\n0,_0,_1\n"},
    {".sav", "[map]\nwidth_=_3\nt0000_=_\"+: \"\nt0001=\" :+\"\nstartpos={\"x\",_\"y\"\n1,_1\n}\n"},
};

typedef struct habit {
    const char *name, *before, *line_end, *blank, *after;
    bool capitals;
} habit;

static const habit clean = {"clean", "", "\n", " ", "", false};

static const habit habits[] = {
    {"CRLF", "", "\r\n", " ", "", false},
    {"CR", "", "\r", " ", "", false},
    {"a byte order mark", "\xEF\xBB\xBF", "\r\n", " ", "", false},
    {"capitals", "", "\n", " ", "", true},
    {"tabs", "", "\n", "\t", "", false},
    {"aligned columns", "", "\n", "   ", "", false},
    {"trailing blanks", "", " \t\n", " ", "", false},
    {"blank lines", "\n\n", "\n\n", " ", "\n  \n", false},
    {"a title", "Château d'été, level 2\n\n", "\n", " ", "", false},
    {"a title in Latin-1", "Ch\xE2teau, 20\xB0 north\n", "\n", " ", "", false},
    {"all at once", "\xEF\xBB\xBFMy Dungeon\r\n", " \r\n", "\t", "\r\n", true},
};

static const char *save_as(const char *const sample[2], const habit *way, const char *stem) {
    char text[1024], name[64];
    FILE *file = fmemopen(text, sizeof text, "w");
    (void)fputs(way->before, file);
    for (const char *at = sample[1]; *at; at++) {
        if (*at == '\n' || *at == '_')
            (void)fputs(*at == '_' ? way->blank : way->line_end, file);
        else
            (void)fputc(way->capitals ? toupper((uint8_t)*at) : *at, file);
    }
    (void)fputs(way->after, file);
    assert_int_equal(fclose(file), 0);
    (void)snprintf(name, sizeof name, "%s%s", stem, sample[0]);
    for (char *at = name; way->capitals && *at; at++) *at = (char)toupper((uint8_t)*at);
    return scratch_write_text(name, text);
}

/* What a file reads as, for the caller to free(): the world's bytes, or the trips in words. */
static uint8_t *read_back(const char *path, size_t *size, tlr_error *error) {
    tlr_load_options options = TLR_LOAD_OPTIONS;
    options.error = error;
    tlr_world *world;
    uint8_t *bytes = NULL;
    const tlr_scenario *scenario;
    bool is_world = tlr_format_of(path) != NULL;
    if (tlr_load(is_world ? path : "rectangle:width=3,height=2", &options, &world) < 0) return NULL;
    if (is_world) {
        bytes = saved_bytes(world, size);
    } else if (tlr_scenario_load(path, world, &scenario, error) == TLR_OK) {
        FILE *file = open_memstream((char **)&bytes, size);
        for (const tlr_trip *trip = scenario->trips; trip < scenario->trips + scenario->count;
             trip++)
            (void)fprintf(file, "%u %u %u %g;", trip->bucket, trip->from, trip->to, trip->length);
        assert_int_equal(fclose(file), 0);
        tlr_scenario_destroy(scenario);
    }
    tlr_world_destroy(world);
    return bytes;
}

static void assert_reads_as(const char *const sample[2], const char *const saved[2],
                            const habit *way) {
    size_t size = 0, other_size = 0;
    tlr_error error = {0};
    uint8_t *expected = read_back(save_as(sample, &clean, "clean"), &size, &error);
    uint8_t *got = read_back(save_as(saved, way, "carte d'été (2)"), &other_size, &error);
    if (!expected || !got || size != other_size || memcmp(expected, got, size) != 0)
        fail_msg("%s with %s differs: %s", sample[0], way->name, error.message);
    free(expected);
    free(got);
}

static void every_habit_gives_the_clean_result(void **state) {
    (void)state;
    for (size_t sample = 0; sample < COUNT_OF(samples); sample++)
        for (size_t index = 0; index < COUNT_OF(habits); index++)
            assert_reads_as(samples[sample], samples[sample], &habits[index]);
}

static void scenarios_survive_a_spreadsheet(void **state) {
    (void)state;
    const char *const saved[][2] = {
        {".scen", "version 1;;;\n0;my café.map;3;2;0;0;1;1;1,414\n;;;\n1;a;3;2;2;0;0;1;3,5\n"},
        {".scen",
         "\"version 1\",,\nBucket,Map\n0,\"a, b\",3,2,0,0,1,1,1.414\n1,a,3,2,2,0,0,1,3.5\n"}};
    for (size_t index = 0; index < COUNT_OF(saved); index++)
        assert_reads_as(samples[2], saved[index], &clean);
}

static void semicolons_give_the_clean_result_or_are_named(void **state) {
    (void)state;
    const habit semicolons = {"semicolons", "", "\n", ";", "", false};
    for (size_t sample = 0; sample < 7; sample++) {
        size_t size;
        tlr_error error;
        uint8_t *bytes = read_back(save_as(samples[sample], &semicolons, "a"), &size, &error);
        if (bytes)
            assert_reads_as(samples[sample], samples[sample], &semicolons);
        else
            assert_mentions(error.message, "semicolons");
        free(bytes);
    }
}

static void other_encodings_are_named(void **state) {
    (void)state;
    for (size_t sample = 0; sample < COUNT_OF(samples); sample++) {
        char wide[512] = "\xFF\xFE", name[16];
        size_t size = 2;
        for (const char *at = samples[sample][1]; *at; at++, size += 2) wide[size] = *at;
        (void)snprintf(name, sizeof name, "wide%s", samples[sample][0]);
        tlr_error error;
        assert_null(read_back(scratch_write(name, wide, size), &size, &error));
        assert_mentions(error.message, "UTF-16; save it as UTF-8");
    }
    assert_refused(scratch_write_text("a.txt", "#\xB7#\n#\xB7#\n"),
                   "line 1: the text is not UTF-8");
    assert_noted(scratch_write_text("a.txt", "0 1\n1 0\n"), NULL, "every number but 0 blocks");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_habit_gives_the_clean_result),
        cmocka_unit_test(scenarios_survive_a_spreadsheet),
        cmocka_unit_test(semicolons_give_the_clean_result_or_are_named),
        cmocka_unit_test(other_encodings_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
