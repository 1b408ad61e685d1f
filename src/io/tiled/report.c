/* Writes the notes that say which layers, classes and properties each rule matched. */
#include <string.h>

#include "io/tiled/rules.h"

static const char *const effect_names[] = {"blocking",        "blocking movement", "blocking sight",
                                           "always passable", "the floor",         "a cost"};

typedef struct name_list {
    char text[300];
} name_list;

/*
 * Lists the layers that any of `rules` matches, except inside a matched group. 0 lists all. The
 * maps of a world repeat their layers' names, and each name is listed once.
 */
static name_list name_layers(const tmx_map *map, uint64_t rules) {
    name_list list = {""};
    for (size_t index = 0; index < map->layers.count; index++) {
        const tmx_layer *layer = map->layers.items[index];
        const tmx_layer *group = (const tmx_layer *)layer->api.group;
        if (rules && (!(layer->match.rules & rules) || (group && group->match.rules & rules)))
            continue;
        char quoted[100];
        (void)snprintf(quoted, sizeof quoted, "\"%.96s\"", layer->api.name);
        if ((!rules && layer == layer->part->group) || strstr(list.text, quoted)) continue;
        bool fits = strlen(list.text) + strlen(quoted) + 10 <= sizeof list.text;
        tlri_append_name(list.text, sizeof list.text, fits ? quoted : "...");
        if (!fits) break;
    }
    return list;
}

static void note_taken(tmx_reading *reading, const tmx_rule *rule) {
    const char *effect = rule->sides ? "shut on one side" : effect_names[rule->effect];
    tlri_details *details = reading->details;
    name_list layers = name_layers(reading->map, rule->bit);
    if (*layers.text) tlri_note(details, "taken as %s: layer %s", effect, layers.text);
    if (rule->match_by == TMX_BY_SHAPES)
        tlri_note(details, "taken as %s: the collision shapes of tiles", effect);
    else if (rule->match_by == TMX_BY_PROPERTY)
        tlri_note(details, "taken as %s: property \"%s\"%s%s", effect, rule->property,
                  rule->value ? " = " : "", rule->value ? rule->value : "");
    else if (rule->match_by == TMX_BY_WALL_NAME)
        tlri_note(details, "taken as %s: objects with a name such as \"wall\"", effect);
    else if (!*layers.text && rule->written)
        tlri_note(details, "taken as %s: tiles and objects of \"%s\"", effect, rule->written);
    else if (!*layers.text)
        tlri_note(details,
                  "taken as %s: a class, type, terrain or value with a name such as \"%s\"", effect,
                  rule->match_by == TMX_BY_WALL_WORD ? "wall" : "collision");
}

void tlri_tmx_report(tmx_reading *reading, const tmx_rules *rules) {
    for (const tmx_rule *rule = rules->all; rule < rules->all + rules->count; rule++) {
        /* tlr_load() reports a selector that matched nothing, with all the choices. */
        if (rule->selector) rule->selector->has_matched = rule->has_matched;
        if (rule->selector && (rule->selector->opens || !rule->has_matched)) continue;
        if (rule->has_matched && rules->used & rule->bit) {
            note_taken(reading, rule);
        } else if (rule->written && rules->must_match && !rule->has_matched) {
            name_list layers = name_layers(reading->map, 0);
            tlri_tmx_refuse(reading->document, NULL, TLR_ERROR_ARGUMENT,
                            "nothing in the map matches \"%.80s\" (its layers: %s)", rule->written,
                            *layers.text ? layers.text : "none");
        } else if (rule->written) {
            tlri_note(reading->details, "no tile or object matches \"%s\"", rule->written);
        }
    }
}
