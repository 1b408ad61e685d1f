/* shot: whether one unit sees another, and the target's cover from that direction. */
#include <tilelore/move.h>
#include <tilelore/sight_tactics.h>

#include "footprint.h"
#include "heights.h"
#include "sight_flags.h"

static const cli_flag shot_flags[] = {
    {"shooter-size", "N", "the size of the unit on A (default 1)"},
    {"target-size", "N", "the size of the unit on B (default 1)"},
    {"lean", NULL, "units of one cell may lean out beside full cover"},
    {0}};

static tlr_combatant read_combatant(cli_call *call, size_t argument, const char *size_flag) {
    tlr_combatant unit = {.cell = cli_cell(call, argument)};
    unit.size = (uint32_t)cli_integer(call, size_flag, 1, 1, TLR_MAX_UNIT_SIZE);
    unit.leans = unit.size == 1 && cli_has(call, "lean");
    return unit;
}

static void run_shot(cli_call *call) {
    static const char *const cover_names[] = {"none", "half", "full"};
    tlr_combatant shooter = read_combatant(call, 0, "shooter-size");
    tlr_combatant target = read_combatant(call, 1, "target-size");
    tlr_sight_options options = cli_sight_options(call);
    options.heights = cli_heights(call);
    tlr_shot shot;
    const tlr_sight *why;
    if (cli_failed(call) ||
        !cli_check_query(call, tlr_find_shot(call->query, shooter, target, &options, &shot)) ||
        !cli_check_query(call,
                         tlr_line_of_sight(call->query, shot.from, shot.to, &options, &why))) {
        return;
    }
    cli_put_boolean(call, "visible", shot.visible);
    cli_put_string(call, "cover", cover_names[shot.cover]);
    cli_put_cell(call, "from", shot.from);
    cli_put_cell(call, "to", shot.to);
    cli_put_cell(call, "blocker", why->blocker);
    cli_headline(call, "%s %s %s; cover: %s", cli_format_cell(call, shot.from).text,
                 shot.visible ? "sees" : "does not see", cli_format_cell(call, shot.to).text,
                 cover_names[shot.cover]);
    tlr_picture_tint(call->picture, why->cells, why->reached, TLR_INK_SKY);
    if (why->blocker != TLR_NO_CELL)
        tlr_picture_marker(call->picture, why->blocker, 'X', TLR_INK_RED);
    cli_draw_footprint(call, shooter.cell, shooter.size, TLR_INK_BLUE);
    cli_draw_footprint(call, target.cell, target.size, TLR_INK_ORANGE);
    if (shot.cover_cell != TLR_NO_CELL) {
        tlr_picture_edge(call->picture, shot.cover_cell, shot.cover_slot,
                         shot.cover == TLR_SHELTER_FULL ? TLR_INK_GREEN : TLR_INK_YELLOW);
    }
    if (shot.from != shooter.cell) tlr_picture_marker(call->picture, shot.from, 'a', TLR_INK_GREEN);
    if (shot.to != target.cell) tlr_picture_marker(call->picture, shot.to, 'b', TLR_INK_ORANGE);
    tlr_picture_marker(call->picture, shooter.cell, 'A', TLR_INK_GREEN);
    tlr_picture_marker(call->picture, target.cell, 'B', TLR_INK_ORANGE);
}

const cli_verb verb_shot = {
    .name = "shot",
    .arguments = "WORLD A B",
    .summary = "test a shot, and find the target's cover",
    .details = "Tells whether the unit on A sees the unit on B, and whether what stands next to B "
               "gives it no cover, half cover or full cover from that direction.",
    .example = "examples/maps/keep.txt 2,2 12,4 --lean",
    .flags = {shot_flags, cli_sight_flags, cli_heights_flags},
    .run = run_shot,
};
