/* feature: put woods, smoke or a building on a cell. */
#include <tilelore/world_features.h>

#include "verb.h"

/* The kinds are in the order of TLR_FEATURE_*, from the building on, and then water. */
static const cli_flag feature_flags[] = {
    {"kind", "building|fuel_tank|woods|jungle|smoke|industry|fields|screen|geyser|water",
     "a label (default building, or woods if it obscures)"},
    {"height", "H", "above the cell's elevation; for water, its depth"},
    {"obscurance", "N", "the points that it adds to a line; without this it is solid"},
    {"remove", NULL, "first take away all of the cell's features"},
    {0}};

static void run_feature(cli_call *call) {
    tlr_cell cell = cli_cell(call, 0);
    tlr_feature added = {.solid = !cli_has(call, "obscurance")};
    int usual = added.solid ? 0 : TLR_FEATURE_WOODS - TLR_FEATURE_BUILDING;
    added.kind = (uint32_t)(TLR_FEATURE_BUILDING + cli_choice(call, "kind", usual));
    if (added.kind > TLR_FEATURE_GEYSER) added.kind = TLR_FEATURE_WATER, added.solid = false;
    added.height = (int32_t)cli_integer(call, "height", 0, INT32_MIN, INT32_MAX);
    added.obscurance = (uint32_t)cli_integer(call, "obscurance", 0, 0, TLR_MAX_OBSCURANCE);
    bool removes = cli_has(call, "remove");
    if (!removes || !added.solid || cli_has(call, "kind")) cli_require(call, "height");
    if (cli_failed(call)) return;

    tlr_feature features[TLR_MAX_FEATURES_IN_CELL + 1];
    size_t count =
        removes ? 0 : tlr_world_features(call->world, cell, features, TLR_MAX_FEATURES_IN_CELL);
    if (cli_has(call, "height")) features[count++] = added;
    if (!cli_check_world(call, tlr_world_set_features(call->world, cell, features, count))) return;
    cli_say(call, "features at %s: %zu", cli_format_cell(call, cell).text, count);
    tlr_picture_marker(call->picture, cell, 'A', TLR_INK_GREEN);
}

const cli_verb verb_feature = {
    .name = "feature",
    .arguments = "WORLD A",
    .summary = "put woods, smoke or a building on a cell",
    .details =
        "Adds a feature to the cell A, for `los` and `fov` with heights. In a batch the edit "
        "holds for the lines after it; as a command, -o saves the edited world.",
    .example = "rectangle:width=9,height=9 4,4 --height 2 --obscurance 1 -o copse.tlw",
    .flags = {feature_flags},
    .traits = CLI_EDITS,
    .run = run_feature,
};
