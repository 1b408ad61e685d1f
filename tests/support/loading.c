#include "support/loading.h"

#include <stdlib.h>
#include <string.h>

static tlr_world *try_load(const char *source, const tlr_grid_options *grid, tlr_error *error,
                           const tlr_file_details **details) {
    tlr_load_options options = TLR_LOAD_OPTIONS;
    options.error = error, options.details = details, options.grid = grid;
    tlr_world *world;
    tlr_status status = tlr_load(source, &options, &world);
    assert_int_equal(status < 0, world == NULL);
    return world;
}

tlr_world *load_grid(const char *source, const tlr_grid_options *grid) {
    tlr_error error;
    tlr_world *world = try_load(source, grid, &error, NULL);
    if (!world) fail_msg("%s", error.message);
    return world;
}

tlr_world *load(const char *source) {
    return load_grid(source, NULL);
}

void assert_grid_refused(const char *source, const tlr_grid_options *grid, const char *cause) {
    tlr_error error;
    if (try_load(source, grid, &error, NULL)) fail_msg("loaded, despite: %s", cause);
    assert_mentions(error.message, cause);
}

void assert_refused(const char *source, const char *cause) {
    assert_grid_refused(source, NULL, cause);
}

static void assert_said(const char *source, const tlr_grid_options *grid, const char *part,
                        bool is_warning) {
    tlr_error error;
    const tlr_file_details *details;
    tlr_world *world = try_load(source, grid, &error, &details);
    if (!world) fail_msg("%s", error.message);
    bool found = false;
    const char *const *sentences = is_warning ? details->warnings : details->notes;
    for (size_t index = is_warning ? details->warning_count : details->note_count; index--;)
        found |= strstr(sentences[index], part) != NULL;
    if (!found) fail_msg("no %s says: %s", is_warning ? "warning" : "note", part);
    tlr_file_details_destroy(details);
    tlr_world_destroy(world);
}

void assert_noted(const char *source, const tlr_grid_options *grid, const char *part) {
    assert_said(source, grid, part, false);
}

void assert_warned(const char *source, const tlr_grid_options *grid, const char *part) {
    assert_said(source, grid, part, true);
}
