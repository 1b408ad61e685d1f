/* Reads Moving AI scenarios. Each line is: bucket, map, width, height, x, y, x, y and length. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/table/fields.h"

typedef struct scenario_store {
    tlr_scenario api;
    tlr_trip *trips;
    size_t capacity;
} scenario_store;

enum { MAP_WIDTH, MAP_HEIGHT, FROM_X, FROM_Y, TO_X, TO_Y, LENGTH, TAIL_FIELDS };

static const char *const field_names[TAIL_FIELDS] = {
    "map's width", "map's height", "start's x", "start's y", "goal's x", "goal's y", "length"};

/* Spaces always separate fields. A scenario saved by a spreadsheet may use semicolons or commas. */
static const char *separators_of(tlri_text line) {
    size_t commas = 0;
    for (const char *at = line.start; at < line.end; at++) commas += *at == ',';
    return commas > TAIL_FIELDS ? "\";," : "\";";
}

/* Whether the line is only separators, a comment, or the columns' names. */
static bool holds_no_trip(tlri_text line) {
    tlri_text word;
    return !tlri_take_word(&line, "\";,", &word) || *word.start == '#' ||
           tlri_text_is(word, "bucket");
}

static bool parse_length(tlri_text text, double *length) {
    tlri_field field = tlri_read_field(text);
    *length = field.value;
    return field.kind == TLRI_NUMBER && *length >= 0 && isfinite(*length);
}

/* The map's name may hold spaces, so the numbers are counted from the line's end. */
static bool split_trip(tlri_text line, tlri_text *bucket, tlri_text tail[TAIL_FIELDS]) {
    const char *separators = separators_of(line);
    size_t count = 0;
    tlri_text word;
    for (tlri_text rest = line; tlri_take_word(&rest, separators, &word);) count++;
    if (count < TAIL_FIELDS + 2) return false;
    (void)tlri_take_word(&line, separators, bucket);
    for (; count > TAIL_FIELDS + 1; count--) (void)tlri_take_word(&line, separators, &word);
    for (size_t field = 0; field < TAIL_FIELDS; field++)
        (void)tlri_take_word(&line, separators, &tail[field]);
    return true;
}

static tlr_status place_end(const tlri_lines *lines, const tlr_surface_info *info,
                            const int64_t *place, tlr_cell *cell) {
    int64_t x = place[0], y = place[1];
    if (x < 0 || x >= info->width || y < 0 || y >= info->height)
        return TLRI_REFUSE_AT(lines->source, lines->number, TLR_ERROR_OFF_MAP,
                              "the cell %" PRId64 ",%" PRId64 " is off the map", x, y);
    *cell = (tlr_cell)(y * info->width + x);
    return TLR_OK;
}

static tlr_status read_trip(const tlri_lines *lines, const tlr_surface_info *info, tlr_trip *trip) {
    tlri_text first, tail[TAIL_FIELDS];
    int64_t bucket, values[LENGTH];
    if (!split_trip(lines->line, &first, tail) || !tlri_parse_integer(first, &bucket) ||
        bucket < 0 || bucket > UINT32_MAX)
        return TLRI_BAD_LINE(lines, "a query has 9 fields: bucket, map, width, height, the start's "
                                    "x and y, the goal's x and y, and length");
    for (size_t field = 0; field < TAIL_FIELDS; field++) {
        if (field == LENGTH ? !parse_length(tail[field], &trip->length)
                            : !tlri_parse_integer(tail[field], &values[field]))
            return TLRI_BAD_LINE(lines, "the %s cannot be '%.*s'", field_names[field],
                                 TLRI_QUOTE(tail[field]));
    }
    if (values[MAP_WIDTH] != info->width || values[MAP_HEIGHT] != info->height)
        return TLRI_BAD_LINE(lines,
                             "the query is for a map of %" PRId64 " by %" PRId64
                             ", and this one is %" PRId32 " by %" PRId32,
                             values[MAP_WIDTH], values[MAP_HEIGHT], info->width, info->height);
    trip->bucket = (uint32_t)bucket;
    trip->line = (uint32_t)lines->number;
    tlr_status status = place_end(lines, info, &values[FROM_X], &trip->from);
    return status < 0 ? status : place_end(lines, info, &values[TO_X], &trip->to);
}

/* Moves past the "version" line and any title above it. */
static bool skip_version(tlri_lines *lines) {
    for (tlri_lines scan = *lines; tlri_next_nonblank_line(&scan, '#');) {
        tlri_text rest = scan.line, word, tail[TAIL_FIELDS];
        int64_t bucket;
        if (split_trip(rest, &word, tail) && tlri_parse_integer(word, &bucket)) return true;
        if (tlri_take_word(&rest, "\";,", &word) && tlri_text_is(word, "version")) {
            *lines = scan;
            return true;
        }
    }
    return false;
}

static tlr_status read_trips(const tlri_source *source, const tlr_surface_info *info,
                             scenario_store *store) {
    tlri_lines lines;
    tlr_status status = tlri_lines_start(&lines, source);
    if (status >= 0 && !skip_version(&lines))
        return TLRI_REFUSE_AT(source, 1, TLR_ERROR_FORMAT, "a scenario starts with 'version 1'");
    while (status >= 0 && tlri_next_nonblank_line(&lines, 0)) {
        if (holds_no_trip(lines.line)) continue;
        if (!tlri_make_room(&store->trips, store->api.count, &store->capacity, sizeof(tlr_trip)))
            return TLRI_NO_MEMORY(source->error);
        status = read_trip(&lines, info, &store->trips[store->api.count++]);
    }
    store->api.trips = store->trips;
    return status;
}

tlr_status tlr_scenario_load(const char *path, const tlr_world *world,
                             const tlr_scenario **scenario, tlr_error *error) {
    if (!path || !world || !scenario)
        return TLRI_REFUSE(error, TLR_ERROR_ARGUMENT, "the path, world or scenario is NULL");
    *scenario = NULL;
    const tlr_surface_info *info = tlr_surface_describe(tlr_world_surface(world));
    if (!info->flat)
        return TLRI_REFUSE(error, TLR_ERROR_UNSUPPORTED, "a scenario needs a flat world");
    scenario_store *store = calloc(1, sizeof *store);
    if (!store) return TLRI_NO_MEMORY(error);

    tlr_error discarded_error;
    tlri_source source = {.path = path, .error = error ? error : &discarded_error};
    void *bytes;
    tlr_status status = tlr_load_bytes(path, &bytes, &source.size, source.error);
    source.bytes = bytes;
    if (status >= 0) status = read_trips(&source, info, store);
    free(source.bytes);
    if (status < 0)
        tlr_scenario_destroy(&store->api);
    else
        *scenario = &store->api;
    return status;
}

void tlr_scenario_destroy(const tlr_scenario *scenario) {
    scenario_store *store = (scenario_store *)scenario;
    if (store) free(store->trips);
    free(store);
}
