#include "tiled.h"

#include <ctype.h>

/* WHAT=COST. What follows the last = is the cost, so property:kind=mud=3 has both. */
static void split_cost(cli_call *call, tlr_tiled_rule *rule) {
    const char *cost;
    rule->what = cli_split(call, rule->what, "=", &cost);
    if (!cost) return;
    rule->cost = cli_parse_decimal(call, "the cost in --costly", cost, TLR_MIN_MULTIPLIER,
                                   TLR_MAX_MULTIPLIER);
}

const tlr_tiled_options *cli_tiled_options(cli_call *call) {
    static const char *const flags[] = {
        [TLR_TILED_IMPASSABLE] = "impassable", "opaque", "passable", "floor", "costly"};
    tlr_tiled_options *options = cli_allocate(call, 1, sizeof *options);
    tlr_tiled_rule *rules = cli_allocate(call, TLR_MAX_TILED_RULES, sizeof *rules);
    if (!options || !rules) return NULL;
    *options = (tlr_tiled_options)TLR_TILED_OPTIONS;
    options->rules = rules;
    options->must_match = true;
    options->subdivide = (int32_t)cli_integer(call, "subdivide", 1, 1, TLR_MAX_TILED_SUBDIVISION);
    for (tlr_tiled_effect effect = TLR_TILED_IMPASSABLE; effect <= TLR_TILED_COSTLY; effect++) {
        const char *what;
        for (size_t index = 0; (what = cli_nth_text(call, flags[effect], index)); index++) {
            if (options->rule_count == TLR_MAX_TILED_RULES) {
                cli_usage_error(call, "a map takes at most %d rules", TLR_MAX_TILED_RULES);
                return NULL;
            }
            tlr_tiled_rule *rule = &rules[options->rule_count++];
            *rule = (tlr_tiled_rule){effect, what, 0};
            if (effect == TLR_TILED_COSTLY) split_cost(call, rule);
        }
    }
    return options->rule_count || cli_has(call, "subdivide") ? options : NULL;
}

tlr_cell cli_object_cell(cli_call *call, const char *name) {
    const tlr_tiled_object *object = tlr_tiled_find_object(call->file->tiled, name);
    if (object && object->cell != TLR_NO_CELL) return object->cell;
    if (object)
        cli_fail(call, "the object '%s' is off the map", name);
    else if (!*name || *name == '-' || isdigit((unsigned char)*name))
        cli_usage_error(call, "'%s' is not a cell: on this world, write x,y or an object's name",
                        name);
    else
        cli_fail(call, "the map has no object '%s': 'tilelore objects' lists them", name);
    return 0;
}

const char *cli_part_of(const tlr_tiled_map *map, const tlr_tiled_layer *layer) {
    while (layer->group) layer = layer->group;
    return map->part_count ? layer->name : NULL;
}

static void describe_parts(cli_call *call) {
    const tlr_tiled_map *map = call->file->tiled;
    json_t *parts = json_array();
    for (size_t index = 0; index < map->part_count; index++) {
        const tlr_tiled_part *part = map->parts[index];
        int32_t scale = map->subdivide, x = part->x * scale, y = part->y * scale;
        (void)json_array_append_new(
            parts, json_pack("{so so s[ii] si si si}", "name", cli_json_string(part->name), "world",
                             cli_json_string(part->world), "origin", x, y, "level", part->level,
                             "width", part->width * scale, "height", part->height * scale));
        cli_say(call, "map \"%.200s\": %d by %d cells from %d,%d on level %d", part->name,
                part->width * scale, part->height * scale, x, y, part->level);
    }
    cli_put(call, "maps", parts);
}

void cli_describe_tiled(cli_call *call) {
    const tlr_tiled_map *map = call->file->tiled;
    cli_put_string(call, "orientation", map->orientation);
    cli_put_boolean(call, "infinite", map->infinite);
    cli_say(call, "%s: %s%s, with tiles of %d by %d pixels", call->file->format, map->orientation,
            map->infinite ? " and infinite" : "", map->tile_width, map->tile_height);
    if (map->part_count) describe_parts(call);
    json_t *layers = json_array();
    for (size_t index = 0; index < map->layer_count; index++) {
        const tlr_tiled_layer *layer = map->layers[index];
        if (layer->kind != TLR_TILED_TILE_LAYER) continue;
        const char *part = cli_part_of(map, layer);
        (void)json_array_append_new(layers,
                                    json_pack("{so sI so*}", "name", cli_json_string(layer->name),
                                              "filled", (json_int_t)layer->filled, "map",
                                              part ? cli_json_string(part) : NULL));
        if (!part) cli_say(call, "%10zu tiles on layer \"%s\"", layer->filled, layer->name);
    }
    cli_put(call, "layers", layers);
    cli_put_integer(call, "objects", (int64_t)map->object_count);
    cli_say(call, "objects: %zu", map->object_count);
}
