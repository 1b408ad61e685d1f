/* The flags of heights and cover, and the report of what intervened on a line. */
#include "heights.h"

const cli_flag cli_heights_flags[] = {
    {"heights", "none|geometric|tabletop",
     "the rule for hills and features (default: the world's own, which is tabletop on a board; "
     "if it has none, geometric once a height is given)"},
    {"eye", "N", "the viewer's height above its cell (default 1)"},
    {"target", "N", "the target's height above its cell (default 1)"},
    {"threshold", "N", "the points of obscurance that block (default 3; 0 for none)"},
    {0}};

const tlr_heights *cli_heights(cli_call *call) {
    tlr_heights heights = TLR_HEIGHTS;
    bool has_height = cli_has(call, "eye") || cli_has(call, "target") || cli_has(call, "threshold");
    if (!has_height && !cli_has(call, "heights")) return NULL;
    heights.rule = (tlr_height_rule)cli_choice(call, "heights", (int)heights.rule);
    heights.eye = (int32_t)cli_integer(call, "eye", heights.eye, 0, TLR_MAX_ELEVATION);
    heights.target = (int32_t)cli_integer(call, "target", heights.target, 0, TLR_MAX_ELEVATION);
    heights.threshold = (uint32_t)cli_integer(call, "threshold", heights.threshold, 0, UINT32_MAX);
    if (heights.rule == TLR_HEIGHTS_IGNORED && has_height)
        cli_usage_error(call, "--eye, --target and --threshold need a rule of heights");
    tlr_heights *kept = cli_allocate(call, 1, sizeof *kept);
    if (kept) *kept = heights;
    return kept;
}

static const char *kind_name(const tlr_intervening *thing) {
    const char *name = tlr_feature_name(thing->feature.kind);
    return name ? name : "feature";
}

static json_t *intervening_json(const cli_call *call, const tlr_intervening *thing) {
    return json_pack("{s:o,s:o,s:o,s:i,s:i,s:b,s:b,s:b}", "cell", cli_json_cell(call, thing->cell),
                     "kind", cli_json_feature_kind(thing->feature.kind), "item",
                     cli_json_item(thing->item), "top", (int)thing->top, "obscurance",
                     thing->feature.solid ? 0 : (int)thing->feature.obscurance, "blocks",
                     (int)(thing->effects & TLR_EFFECT_BLOCKS), "covers_target",
                     (int)(thing->effects & TLR_EFFECT_COVERS_TARGET), "covers_viewer",
                     (int)(thing->effects & TLR_EFFECT_COVERS_VIEWER));
}

static void say_intervening(cli_call *call, const tlr_intervening *thing) {
    static const char *const covers[] = {"", " covers the target", " covers the viewer",
                                         " covers both"};
    char points[32] = "";
    bool blocks = thing->effects & TLR_EFFECT_BLOCKS;
    if (thing->effects & TLR_EFFECT_OBSCURES)
        (void)snprintf(points, sizeof points, " adds %u%s", (unsigned)thing->feature.obscurance,
                       blocks ? ", which" : "");
    cli_say(call, "  %s at %s, top %d,%s%s%s", kind_name(thing),
            cli_format_cell(call, thing->cell).text, (int)thing->top, points,
            blocks ? " blocks" : "", covers[thing->effects / TLR_EFFECT_COVERS_TARGET]);
}

static void draw_cover(cli_call *call, const tlr_sight *sight) {
    const tlr_cover *cover = sight->cover;
    cli_profile profile = {
        sight,
        cover->extents,
        cover->eye,
        cover->target,
        sight->visible ? 1 : cover->extents[sight->reached].enter,
        {.cell = TLR_NO_CELL},
        cli_level_of_heights(call, sight->cells[0], sight->cells[sight->count - 1])};
    cli_draw_profile(call, &profile);
    for (size_t i = 0; i < cover->count; i++) {
        const tlr_intervening *thing = &cover->intervening[i];
        bool blocks = thing->effects & TLR_EFFECT_BLOCKS;
        char text[16] = "";
        if (thing->effects & TLR_EFFECT_OBSCURES)
            (void)snprintf(text, sizeof text, "+%u", (unsigned)thing->feature.obscurance);
        int32_t height = thing->feature.height ? thing->feature.height : 1;
        cli_mark_profile(call, &profile, thing->extent, thing->top - height, thing->top,
                         blocks ? TLR_INK_RED : TLR_INK_ORANGE, *text ? text : NULL);
        if (!blocks) tlr_picture_tint(call->picture, &thing->cell, 1, TLR_INK_ORANGE);
    }
}

void cli_report_cover(cli_call *call, const tlr_sight *sight) {
    const tlr_cover *cover = sight->cover;
    if (!cover) return;
    const char *rule = cover->rule == TLR_HEIGHTS_TABLETOP ? "tabletop" : "geometric";
    cli_headline(call, "%s heights, from %d to %d: obscurance %u%s", rule, (int)cover->eye,
                 (int)cover->target, (unsigned)cover->obscurance,
                 cover->target_covered ? ", and the target has partial cover" : "");
    cli_put_string(call, "heights", rule);
    cli_put_integer(call, "obscurance", cover->obscurance);
    cli_put_boolean(call, "target_covered", cover->target_covered);
    cli_put_boolean(call, "viewer_covered", cover->viewer_covered);
    json_t *list = json_array();
    for (size_t i = 0; i < cover->count; i++) {
        json_array_append_new(list, intervening_json(call, &cover->intervening[i]));
        say_intervening(call, &cover->intervening[i]);
    }
    cli_put(call, "intervening", list);
    draw_cover(call, sight);
}
