#include "choices.h"

#include <string.h>

#include "answer.h"
#include "flags.h"

const char *cli_solid_option(cli_call *call) {
    const char *what;
    size_t size = 0, used = 0;
    for (size_t index = 0; (what = cli_nth_text(call, "solid", index)); index++) {
        if (!*what) cli_usage_error(call, "--solid is empty; to block nothing, give --solid none");
        size += strlen(what) + 1;
    }
    char *lines = size ? cli_allocate(call, size + 1, 1) : NULL;
    for (size_t index = 0; lines && (what = cli_nth_text(call, "solid", index)); index++)
        used += (size_t)snprintf(lines + used, size + 1 - used, "%s\n", what);
    return lines;
}

void cli_print_warnings(const tlr_file_details *file, const char *source) {
    for (size_t index = 0; index < file->warning_count; index++)
        cli_warn("warning: %s: %s", source, file->warnings[index]);
}

void cli_put_warnings(cli_call *call) {
    json_t *warnings = json_array();
    for (size_t index = 0; index < call->file->warning_count; index++)
        (void)json_array_append_new(warnings, cli_json_string(call->file->warnings[index]));
    cli_put(call, "warnings", warnings);
}

static json_t *json_of_choice(const tlr_choice *choice) {
    return json_pack("{ss%sososIsbsb}", "kind", choice->selector, strcspn(choice->selector, ":"),
                     "text", cli_json_string(choice->text), "selector",
                     cli_json_string(choice->selector), "cells", (json_int_t)choice->cell_count,
                     "blocks_move", choice->blocks & TLR_BLOCKS_MOVE, "blocks_sight",
                     choice->blocks & TLR_BLOCKS_SIGHT);
}

void cli_describe_choices(cli_call *call) {
    enum { MOST_LINES_OF_KIND = 24 };
    static const char *const effects[] = {"open", "blocks movement", "blocks sight", "solid"};
    const tlr_file_details *file = call->file;
    if (file->choice_count) cli_say(call, "choices for --solid, with their cells:");
    json_t *choices = json_array();
    for (size_t index = 0, rank = 0; index < file->choice_count; index++) {
        const tlr_choice *choice = &file->choices[index];
        (void)json_array_append_new(choices, json_of_choice(choice));
        rank = index && choice[-1].kind == choice->kind ? rank + 1 : 0;
        if (rank < MOST_LINES_OF_KIND)
            cli_say(call, "%10u \"%s\": %s", choice->cell_count, choice->selector,
                    effects[choice->blocks & TLR_BLOCKS_BOTH]);
        if (rank == MOST_LINES_OF_KIND) cli_say(call, "%10s and others, which --json lists", "");
    }
    cli_put(call, "choices", choices);
}
