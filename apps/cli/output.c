#include "output.h"

#include <string.h>
#include <sys/stat.h>

#include "answer.h"
#include "call_state.h"
#include "flags.h"
#include "session.h"

static bool is_world_file(const cli_call *call, const char *path) {
    const char *source = call->in_batch         ? call->state->session->source
                         : call->argument_count ? call->arguments[0]
                                                : "";
    struct stat one, other;
    return stat(source, &one) == 0 && stat(path, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

bool cli_check_output_names(cli_call *call) {
    const cli_verb *verb = call->state->verb;
    if (verb->traits & CLI_NEEDS_OUTPUT && !cli_has(call, "output"))
        cli_usage_error(call, "%s needs -o FILE", verb->name);
    bool draws = false;
    const char *path;
    for (size_t index = 0; (path = cli_nth_text(call, "output", index)); index++) {
        const tlr_format *format = tlr_format_of(path);
        if (tlr_is_image_path(path) && is_world_file(call, path) && !cli_has(call, "force"))
            cli_usage_error(call, "-o %s: the picture would replace the map itself", path);
        else if (tlr_is_image_path(path))
            draws = true;
        else if (!format || !format->writable)
            cli_usage_error(
                call, "-o %s: the extension must be .png, .svg, or a world's such as .tlw", path);
    }
    return draws;
}

tlr_save_options cli_save_options(const cli_call *call, tlr_error *error) {
    tlr_save_options options = TLR_SAVE_OPTIONS;
    options.error = error;
    options.force = cli_has(call, "force");
    return options;
}

void cli_check_overwrites(cli_call *call) {
    tlr_error error;
    tlr_save_options options = cli_save_options(call, &error);
    options.dry_run = true;
    const char *path;
    for (size_t index = 0; (path = cli_nth_text(call, "output", index)); index++)
        if (!tlr_is_image_path(path))
            (void)cli_check(call, tlr_save(call->world, path, &options), error.message);
}

bool cli_saves_world(const cli_call *call) {
    const char *path;
    for (size_t index = 0; (path = cli_nth_text(call, "output", index)); index++)
        if (!tlr_is_image_path(path)) return true;
    return false;
}

void cli_save_world(cli_call *call, const char *path) {
    if (!cli_attach_saved_objects(call)) return;
    tlr_error error;
    const tlr_file_details *details;
    tlr_save_options options = cli_save_options(call, &error);
    options.details = &details;
    options.source = call->file;
    if (!cli_check(call, tlr_save(call->world, path, &options), error.message)) return;
    for (size_t index = 0; index < details->note_count; index++)
        cli_warn("%s: %s", path, details->notes[index]);
    tlr_file_details_destroy(details);
    if (cli_has(call, "json") && cli_has(call, "output") &&
        strcmp(tlr_format_of(path)->extension, ".json") == 0)
        cli_warn("%s is the world as a Tiled map; to keep the answer, redirect it with >", path);
    cli_say(call, "saved %s", path);
}

void cli_write_outputs(cli_call *call, int32_t image_size) {
    tlr_error error;
    tlr_image_options options = TLR_IMAGE_OPTIONS;
    options.error = &error;
    options.whole = cli_has(call, "whole");
    options.force = cli_has(call, "force");
    if (image_size) options.size = image_size;
    const char *path;
    for (size_t index = 0; !cli_failed(call) && (path = cli_nth_text(call, "output", index));
         index++) {
        if (!tlr_is_image_path(path))
            cli_save_world(call, path);
        else if (cli_check(call, tlr_picture_save(call->picture, path, &options), error.message))
            cli_say(call, "drew %s", path);
    }
}
