/* Loading from memory, through a host's callbacks, and with a host's decoders. */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tilelore/io_host.h>

#include "io/host/host.h"
#include "support/loading.h"

#define TEXT_FILE(path, text) ((tlr_memory_file){path, text, sizeof(text) - 1})
#define MAP_WITH(body) "<map width='2' height='1' tilewidth='8' tileheight='8'>\n" body "</map>"
#define MAP_USING(tileset)                                                                         \
    MAP_WITH("<tileset source='" tileset "'/><layer><data encoding='csv'>0,1</data></layer>")
#define WALLS                                                                                      \
    "<tileset><tile id='0'><properties><property name='collides' value='true'/></properties>"      \
    "</tile></tileset>"

static tlr_error error;

static tlr_world *try_load(const char *source, const tlr_memory_file *files, size_t count,
                           const tlr_host *host) {
    tlr_load_options options = TLR_LOAD_OPTIONS;
    options.error = &error, options.files = files, options.file_count = count, options.host = host;
    tlr_world *world;
    tlr_status status = tlr_load(source, &options, &world);
    assert_int_equal(status < 0, !world);
    return world;
}

static void assert_second_cell_blocks(tlr_world *world) {
    if (!world) fail_msg("%s", error.message);
    assert_false(tlr_world_blocks(world, 0));
    assert_true(tlr_world_blocks(world, 1));
    tlr_world_destroy(world);
}

static void assert_failed(const tlr_world *world, tlr_status status, const char *cause) {
    assert_null(world);
    assert_mentions(error.message, cause);
    assert_int_equal(error.status, status);
}

/* A map whose tileset or template is missing still loads, and says why the file is missing. */
static void assert_warns_of_missing_file(tlr_memory_file map, const tlr_host *host,
                                         const char *cause) {
    const tlr_file_details *details;
    tlr_load_options options = TLR_LOAD_OPTIONS;
    options.files = &map, options.file_count = 1, options.host = host, options.details = &details;
    tlr_world *world;
    assert_ok(tlr_load(map.path, &options, &world));
    assert_true(details->warning_count > 0);
    assert_mentions(details->warnings[0], cause);
    tlr_file_details_destroy(details);
    tlr_world_destroy(world);
}

static bool compare_with_disk(const char *seed, const char *name) {
    void *bytes;
    size_t size;
    assert_ok(tlr_load_bytes(seed, &bytes, &size, NULL));
    tlr_world *from_disk = try_load(scratch_write(name, bytes, size), NULL, 0, NULL);
    tlr_world *from_memory = try_load(name, &(tlr_memory_file){name, bytes, size}, 1, NULL);
    bool loaded = from_disk != NULL;
    assert_int_equal(from_memory != NULL, loaded);
    if (loaded) assert_int_equal(file_digest(from_memory), file_digest(from_disk));
    tlr_world_destroy(from_disk);
    tlr_world_destroy(from_memory);
    free(bytes);
    return loaded;
}

static void memory_gives_what_the_disk_gives(void **state) {
    (void)state;
    size_t loaded = 0;
    for (size_t index = 0; tlr_format_at(index); index++) {
        const char *extension = tlr_format_at(index)->extension;
        char text[512];
        (void)snprintf(text, sizeof text, TESTS_FOLDER "/fuzz/inputs/%s/*", extension + 1);
        glob_t found = {0};
        (void)glob(text, 0, NULL, &found);
        (void)snprintf(text, sizeof text, "seed%s", extension);
        for (size_t at = 0; at < found.gl_pathc; at++)
            loaded += compare_with_disk(found.gl_pathv[at], text);
        globfree(&found);
    }
    assert_true(loaded >= 10);
}

static void references_are_found_in_any_spelling(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"a.tmx", MAP_USING("w.tsx"), "./w.tsx"},
        {"maps/a.tmx", MAP_USING("../tiles/w.tsx"), "tiles/w.tsx"},
        {"maps\\a.tmx", MAP_USING("..\\Tiles\\.\\W.TSX"), "tiles//w.tsx"},
        {"a.tmx", MAP_USING("../../w.tsx"), "x/../../../w.tsx"},
        {"/maps/a.tmx", MAP_USING("../../TILES/w.tsx"), "/tiles/w.tsx"},
        {"res://maps/a.tmx", MAP_USING("../W.tsx"), "res://w.tsx"},
        {"C:\\game\\a.tmx", MAP_USING("D:/art/tiles/w.tsx"), "C:/game/tiles/w.tsx"}};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        const char *const *each = cases[index];
        tlr_memory_file files[] = {{each[0], each[1], strlen(each[1])}, TEXT_FILE(each[2], WALLS)};
        assert_second_cell_blocks(try_load(each[0], files, 2, NULL));
    }
}

static void the_disk_is_not_read(void **state) {
    (void)state;
    char path[512];
    scratch_write_text("w.tsx", WALLS);
    (void)snprintf(path, sizeof path, "%s", scratch_write_text("a.tmx", MAP_USING("w.tsx")));
    assert_second_cell_blocks(try_load(path, NULL, 0, NULL));
    assert_warns_of_missing_file(TEXT_FILE(path, MAP_USING("w.tsx")), NULL,
                                 "cannot read the tileset w.tsx (it is not among the files");
    assert_failed(try_load(path, &TEXT_FILE("b.tmx", ""), 1, NULL), TLR_ERROR_FILE, "not among");
}

static void bad_files_are_refused(void **state) {
    (void)state;
    tlr_memory_file twice[] = {TEXT_FILE("a.txt", ".#"), TEXT_FILE("./a.txt", "#.")};
    assert_failed(try_load("a.txt", twice, 2, NULL), TLR_ERROR_ARGUMENT, "two files have the path");
    assert_failed(try_load("a.txt", NULL, 1, NULL), TLR_ERROR_ARGUMENT, "NULL");
    assert_failed(try_load("a.txt", &(tlr_memory_file){"a.txt", NULL, 1}, 1, NULL),
                  TLR_ERROR_ARGUMENT, "NULL");
    assert_failed(try_load("a.tmx", &(tlr_memory_file){"a.tmx", NULL, 0}, 1, NULL),
                  TLR_ERROR_FORMAT, "empty");
    assert_failed(try_load("a.txt", twice, 1, &(tlr_host){0}), TLR_ERROR_ARGUMENT, "struct_size");
}

/* A pack that holds one template, and counts how often it is read. */
static tlr_status read_pack(void *reads, const char *path, tlr_reply *reply) {
    static const char template[] =
        "<template><object type='wall' width='8' height='8'/></template>";
    if (strcmp(path, "Art/wall.tx") != 0) {
        tlr_reply_explain(reply, 0, "the pack lacks it");
        return TLR_ERROR_FILE;
    }
    ++*(int *)reads;
    assert_ok(tlr_reply_write(reply, template, 9));
    return tlr_reply_write(reply, template + 9, sizeof template - 10);
}

static tlr_status list_pack(void *context, const char *path, tlr_reply *reply) {
    (void)context;
    if (strcmp(path, "Art") == 0) return tlr_reply_write(reply, "wall.tx", sizeof "wall.tx");
    return *path ? TLR_ERROR_FILE : tlr_reply_write(reply, "Music\0Art", sizeof "Music\0Art");
}

static void a_pack_is_asked_once_for_each_file(void **state) {
    (void)state;
    tlr_memory_file map = TEXT_FILE(
        "a.tmx", MAP_WITH("<objectgroup name='collision'><object x='8' template='art/WALL.tx'/>"
                          "<object x='8' template='./Art/wall.tx'/></objectgroup>"));
    int reads = 0;
    tlr_host host;
    assert_ok(tlr_host_init(&host, sizeof host));
    host.context = &reads, host.read_file = read_pack;
    assert_warns_of_missing_file(map, &host, "WALL.tx (the pack lacks it)");
    host.list_folder = list_pack, reads = 0;
    assert_second_cell_blocks(try_load("a.tmx", &map, 1, &host));
    assert_int_equal(reads, 1);
}

/* Replies with the context, a string in which each '|' stands for a NUL. */
static tlr_status recite(void *context, tlr_encoding encoding, const void *bytes, size_t size,
                         size_t limit, tlr_reply *reply) {
    (void)encoding, (void)bytes, (void)size, (void)limit;
    char text[512];
    size_t length = (size_t)snprintf(text, sizeof text, "%s", (const char *)context);
    for (size_t at = 0; at < length; at++)
        if (text[at] == '|') text[at] = '\0';
    if (strcmp(text, "none") == 0) return TLR_ERROR_UNSUPPORTED;
    if (strcmp(text, "bad") == 0) tlr_reply_explain(reply, 3, "a\nfault");
    (void)tlr_reply_write(reply, text, strcmp(text, "bad") == 0 ? 0 : length);
    return strcmp(text, "bad") == 0 ? TLR_ERROR_FORMAT : TLR_OK;
}

static tlr_world *decode_as(tlr_memory_file file, const char *reply) {
    tlr_host host = TLR_HOST;
    host.context = (void *)reply, host.decode = recite;
    return try_load(file.path, &file, 1, &host);
}

#define XML_FILE TEXT_FILE("a.tmx", "\n<")
#define JSON_FILE TEXT_FILE("a.tmj", "{")
#define PNG_FILE TEXT_FILE("a.png", "\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\0\2\0\0\0\1")
#define SIZES ":width|=2|:height|=1|:tilewidth|=8|:tileheight|=8|"

static void a_host_decodes(void **state) {
    (void)state;
    assert_second_cell_blocks(
        decode_as(XML_FILE, "<map|" SIZES "<layer|:name|=collision|<data|\"0|\",1|>|>|>|"));
    assert_second_cell_blocks(
        decode_as(JSON_FILE, "{|" SIZES ":layers|[|{|:name|\"collision|:data|[|=0|=1.0|>|>|>|>|"));
    assert_second_cell_blocks(decode_as(PNG_FILE, "\1\1\xFF\1"));
    assert_failed(decode_as(XML_FILE, "bad"), TLR_ERROR_FORMAT, "a.tmx: line 4: bad XML: a\\u000A");
    assert_failed(decode_as(XML_FILE, "@7|<map|:width|=x|>|"), TLR_ERROR_FORMAT, "line 8: width");
    assert_failed(decode_as(TEXT_FILE("a.sav.xz", "\xFD\x37zXZ"), "none"), TLR_ERROR_UNSUPPORTED,
                  "a.sav.xz: this program has no decoder for xz");
}

static void a_faulty_decoder_is_refused(void **state) {
    (void)state;
    assert_failed(decode_as(XML_FILE, "<map"), TLR_ERROR_ARGUMENT, "part of a token");
    assert_failed(decode_as(XML_FILE, ">|"), TLR_ERROR_ARGUMENT, "misplaced");
    assert_failed(decode_as(JSON_FILE, "{|=1|>|"), TLR_ERROR_ARGUMENT, "misplaced");
    assert_failed(decode_as(JSON_FILE, "[|=NaN|>|"), TLR_ERROR_ARGUMENT, "misplaced");
    assert_failed(decode_as(JSON_FILE, "{|"), TLR_ERROR_FORMAT, "ends early");
    assert_failed(decode_as(PNG_FILE, "\1\1\xFF"), TLR_ERROR_ARGUMENT, "does not fit");
    assert_failed(decode_as(PNG_FILE, "\4\2 more than sixteen bytes"), TLR_ERROR_LIMIT,
                  "too large");

    static const char *const tokens[] = {"<map|", "<layer|", "<data|", "<tile|", ":gid|", ":data|",
                                         "=1|",   "\"1,|",   "{|",     "[|",     ">|",    "@-1|"};
    rng random = {1};
    for (int round = 0; round < 5000; round++) {
        char text[256] = "";
        for (size_t count = rng_below(&random, 12), size = 0; count--;)
            size +=
                (size_t)sprintf(text + size, "%s", tokens[rng_below(&random, COUNT_OF(tokens))]);
        assert_null(decode_as(round % 2 ? XML_FILE : JSON_FILE, text));
    }
}

static void a_folder_is_matched_against_a_pattern(void **state) {
    (void)state;
    const tlr_memory_file files[] = {TEXT_FILE("w/m-2_10.tmx", ""), TEXT_FILE("w/m-1_.tmx", ""),
                                     TEXT_FILE("w/art/a.png", ""), TEXT_FILE("w/art/b.png", ""),
                                     TEXT_FILE("wide/m-3_4.tmx", "")};
    tlr_load_options options = TLR_LOAD_OPTIONS;
    options.files = files, options.file_count = COUNT_OF(files);
    tlri_host host;
    assert_ok(tlri_host_open(&host, &options, NULL));
    const tlri_json *names = tlri_list_folder(&host, "w/");
    assert_int_equal(tlri_json_count(names), 3);
    tlr_reply reply;
    static const char expected[] = "m-1_.tmx\0-1\0\0m-2_10.tmx\0-2\0"
                                   "10";
    assert_ok(tlri_match_names(&host, "m(-?\\d+)_(\\d+)?\\.", names, &reply));
    assert_int_equal(reply.size, sizeof expected);
    assert_memory_equal(reply.bytes, expected, sizeof expected);
    free(reply.bytes);
    assert_int_equal(tlri_match_names(&host, "(", names, &reply), TLR_ERROR_FORMAT);
    assert_mentions(reply.cause, "parenthesis");
    tlri_host_close(&host);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(memory_gives_what_the_disk_gives),
                                       cmocka_unit_test(references_are_found_in_any_spelling),
                                       cmocka_unit_test(the_disk_is_not_read),
                                       cmocka_unit_test(bad_files_are_refused),
                                       cmocka_unit_test(a_pack_is_asked_once_for_each_file),
                                       cmocka_unit_test(a_folder_is_matched_against_a_pattern),
                                       cmocka_unit_test(a_host_decodes),
                                       cmocka_unit_test(a_faulty_decoder_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
