#include "chunks.h"

#include <tilelore/world_file.h>

#include "choices.h"

tlr_coords cli_parse_pair(cli_call *call, const char *what, const char *text) {
    const char *y, *x = cli_split(call, text, ",", &y);
    if (!y) cli_usage_error(call, "%s takes two numbers, such as 16,-32", what);
    if (!y) return (tlr_coords){0, 0, 0};
    return (tlr_coords){(int32_t)cli_parse_integer(call, what, x, INT32_MIN, INT32_MAX),
                        (int32_t)cli_parse_integer(call, what, y, INT32_MIN, INT32_MAX), 0};
}

tlr_world *cli_load_chunk(cli_call *call, const char *path) {
    tlr_error error;
    const tlr_file_details *details = NULL;
    tlr_load_options options = TLR_LOAD_OPTIONS;
    options.error = &error, options.details = &details;
    tlr_world *chunk = NULL;
    if (cli_failed(call) || !cli_check(call, tlr_load(path, &options, &chunk), error.message))
        return NULL;
    cli_print_warnings(details, path);
    tlr_file_details_destroy(details);
    const char *name;
    for (size_t index = 0; (name = tlr_world_attachment_name(chunk, index)); index++)
        cli_warn("%s: only its cells are copied, and not its attachment \"%s\"", path, name);
    return chunk;
}

void cli_apply_origin(cli_call *call, tlr_world *world) {
    if (!cli_has(call, "origin")) return;
    tlr_coords origin = cli_parse_pair(call, "--origin", cli_text(call, "origin"));
    if (!cli_failed(call))
        cli_check(call, tlr_world_set_origin(world, origin.x, origin.y), tlr_world_error(world));
}
