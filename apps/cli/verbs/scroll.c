/* scroll: moves the world over an endless map. */
#include <tilelore/world_blocks.h>
#include <tilelore/world_file.h>

#include "chunks.h"
#include "saved_sight.h"

/* A fog or a light map moves with the world only while it is open. */
static void open_attachments(cli_call *call) {
    const char *name;
    for (size_t i = 0; !cli_failed(call) && (name = tlr_world_attachment_name(call->world, i));
         i++) {
        if (!cli_open_saved_sight(call, name))
            cli_warn("the attachment \"%s\" is kept as it is, so its cells do not move", name);
    }
}

static void run_scroll(cli_call *call) {
    tlr_coords by = cli_parse_pair(call, "the scroll", call->arguments[0]);
    size_t count = call->argument_count - 1;
    tlr_world **chunks = cli_allocate(call, count + 1, sizeof(tlr_world *));
    if (!chunks) return;
    for (size_t i = 0; i < count; i++) chunks[i] = cli_load_chunk(call, call->arguments[i + 1]);
    open_attachments(call);
    if (!cli_failed(call) &&
        cli_check_world(call, tlr_world_scroll(call->world, by.x, by.y,
                                               (const tlr_world *const *)chunks, count)))
        cli_say(call, "the top left cell is now %s", cli_format_cell(call, 0).text);
    for (size_t i = 0; i < count; i++) tlr_world_destroy(chunks[i]);
}

const cli_verb verb_scroll = {
    .name = "scroll",
    .arguments = "WORLD DX,DY [FILE...]",
    .summary = "move the world over an endless map",
    .details = "Moves the world's origin, so that the cells which stay keep their coordinates. The "
               "cells that come into view are taken from each FILE, at that file's own origin, and "
               "are otherwise open ground. Saved fogs of war and lights move with their cells.",
    .example = "examples/maps/keep.txt 20,0 -o map.tlw",
    .traits = CLI_EDITS,
    .run = run_scroll,
};
