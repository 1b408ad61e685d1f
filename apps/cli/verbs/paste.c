/* paste: copies another map into the world. */
#include <tilelore/world_blocks.h>

#include "chunks.h"

static const cli_flag paste_flags[] = {
    {"origin", "X,Y", "where the top left cell of FILE goes; by default, its own origin"}, {0}};

static void run_paste(cli_call *call) {
    tlr_world *chunk = cli_load_chunk(call, call->arguments[0]);
    if (!chunk) return;
    cli_apply_origin(call, chunk);
    if (!cli_failed(call) && cli_check_world(call, tlr_world_paste(call->world, chunk)))
        cli_say(call, "pasted %s", call->arguments[0]);
    tlr_world_destroy(chunk);
}

const cli_verb verb_paste = {
    .name = "paste",
    .arguments = "WORLD FILE",
    .summary = "copy another map into the world",
    .details =
        "Copies all that is on the cells of FILE which lie in the world. In a batch the edit "
        "holds for the lines after it; as a command, -o saves the edited world.",
    .example = "rectangle:width=100,height=60 examples/maps/keep.txt --origin 10,12 -o map.tlw",
    .flags = {paste_flags},
    .traits = CLI_EDITS,
    .run = run_paste,
};
