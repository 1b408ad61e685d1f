/* Parses the rules, and matches them against layers, tiles and objects. */
#include <ctype.h>
#include <string.h>

#include "base/invariant.h"
#include "io/tiled/rules.h"

#define DEFAULT_PROPERTY(effect, name, value)                                                      \
    { TLR_TILED_##effect, TMX_BY_PROPERTY, name, value, 0, NULL }

static const tmx_rule default_rules[] = {
    {TLR_TILED_SOLID, TMX_BY_COLLISION_WORD, "", NULL, 0, NULL},
    {TLR_TILED_SOLID, TMX_BY_WALL_WORD, "", NULL, 0, NULL},
    {TLR_TILED_SOLID, TMX_BY_SHAPES, "", NULL, 0, NULL},
    DEFAULT_PROPERTY(SOLID, "collides", NULL),
    DEFAULT_PROPERTY(SOLID, "collide", NULL),
    DEFAULT_PROPERTY(SOLID, "collision", NULL),
    DEFAULT_PROPERTY(SOLID, "collidable", NULL),
    DEFAULT_PROPERTY(SOLID, "solid", NULL),
    DEFAULT_PROPERTY(SOLID, "blocked", NULL),
    DEFAULT_PROPERTY(SOLID, "blocking", NULL),
    DEFAULT_PROPERTY(SOLID, "obstacle", NULL),
    DEFAULT_PROPERTY(SOLID, "wall", NULL),
    DEFAULT_PROPERTY(IMPASSABLE, "impassable", NULL),
    DEFAULT_PROPERTY(IMPASSABLE, "blocks_move", NULL),
    DEFAULT_PROPERTY(IMPASSABLE, "walkable", "false"),
    DEFAULT_PROPERTY(IMPASSABLE, "passable", "false"),
    DEFAULT_PROPERTY(OPAQUE, "opaque", NULL),
    DEFAULT_PROPERTY(OPAQUE, "blocks_sight", NULL),
    DEFAULT_PROPERTY(COSTLY, "cost", NULL),
    DEFAULT_PROPERTY(COSTLY, "move_cost", NULL),
    DEFAULT_PROPERTY(COSTLY, "movement_cost", NULL),
};

enum { DEFAULT_COUNT = sizeof default_rules / sizeof *default_rules };
_Static_assert(DEFAULT_COUNT + TLR_MAX_TILED_RULES <= 64, "each rule has a bit");

static void add_rule(tmx_rules *rules, tmx_rule rule) {
    TLRI_ASSERT(rules->count < 64);
    uint64_t bit = UINT64_C(1) << rules->count;
    rules->all[rules->count++] = rule;
    rules->with_effect[rule.effect] |= bit;
    if (rule.match_by == TMX_BY_SHAPES) rules->of_shapes |= bit;
    if (!rule.written && rule.effect <= TLR_TILED_IMPASSABLE) rules->default_blocking |= bit;
}

static void add_given_rule(tmx_reading *reading, const tlr_tiled_rule *given, tmx_rules *rules) {
    static const char *const prefixes[] = {"layer:", "class:", "property:"};
    tmx_rule rule = {.effect = given->effect,
                     .match_by = TMX_BY_LAYER | TMX_BY_CLASS | TMX_BY_PROPERTY,
                     .name = given->what,
                     .cost = given->cost,
                     .written = given->what};
    if (strcmp(given->what, "shapes") == 0) rule.match_by = TMX_BY_SHAPES;
    for (unsigned index = 0; index < sizeof prefixes / sizeof *prefixes; index++) {
        if (tlri_ncasecmp(given->what, prefixes[index], strlen(prefixes[index])) != 0) continue;
        rule.match_by = 1U << index;
        rule.name += strlen(prefixes[index]);
    }
    const char *equals = rule.match_by == TMX_BY_PROPERTY ? strchr(rule.name, '=') : NULL;
    char *name = equals ? tlri_tmx_allocate(reading, strlen(rule.name), 1) : NULL;
    if (name) {
        rule.name = memcpy(name, rule.name, (size_t)(equals - rule.name));
        rule.value = equals + 1;
    }
    bool has_cost = rule.cost >= TLR_MIN_MULTIPLIER && rule.cost <= TLR_MAX_MULTIPLIER;
    if (rule.effect == TLR_TILED_COSTLY && rule.cost == 0 && rule.match_by & TMX_BY_PROPERTY)
        rule.match_by = TMX_BY_PROPERTY;
    else if (rule.effect == TLR_TILED_COSTLY && !has_cost)
        tlri_tmx_refuse(reading->document, NULL, TLR_ERROR_ARGUMENT,
                        "the rule \"%s\" needs a cost from %g to %g", given->what,
                        TLR_MIN_MULTIPLIER, TLR_MAX_MULTIPLIER);
    if (!*rule.name)
        tlri_tmx_refuse(reading->document, NULL, TLR_ERROR_ARGUMENT, "the rule \"%s\" lacks a name",
                        given->what);
    add_rule(rules, rule);
}

void tlri_tmx_read_rules(tmx_reading *reading, const tlr_tiled_options *options, tmx_rules *rules) {
    *rules = (tmx_rules){.must_match = options->must_match};
    if (options->rule_count > TLR_MAX_TILED_RULES) {
        TMX_OVER_LIMIT(reading->document, NULL, "more than %d rules", TLR_MAX_TILED_RULES);
        return;
    }
    unsigned replaced = 0, kept = 0;
    for (size_t index = 0; index < options->rule_count; index++) {
        const tlr_tiled_rule *given = options->rules ? &options->rules[index] : NULL;
        if (!given || !given->what || (unsigned)given->effect > TLR_TILED_COSTLY) {
            tlri_tmx_refuse(reading->document, NULL, TLR_ERROR_ARGUMENT,
                            "rule %zu is NULL, or its effect is unknown", index);
            return;
        }
        replaced |= 1U << given->effect;
        if (strcmp(given->what, "usual") == 0)
            kept |= 1U << given->effect;
        else if (strcmp(given->what, "none") != 0)
            add_given_rule(reading, given, rules);
    }
    for (size_t index = 0; index < DEFAULT_COUNT; index++)
        if ((kept | ~replaced) >> default_rules[index].effect & 1)
            add_rule(rules, default_rules[index]);
}

/* ---- Names ---- */

static bool is_among(tlri_text word, const char *words) {
    return tlri_find_word(word, words) >= 0;
}

/* Matches the stem in several languages: "colliders", "Kollision", "colisiones". */
static bool is_collision_word(tlri_text word) {
    tlri_text stems = tlri_text_of("collis collid colis kollis"), stem;
    while (tlri_take_word(&stems, "", &stem))
        if (tlri_ncasecmp(word.start, stem.start, tlri_text_size(stem)) == 0)
            return !is_among(word, "collisionless collisionfree coliseum coliseo coliseu");
    return false;
}

/*
 * Finds the keywords in a name. A wall keyword counts only at the end, so "HouseWalls 2" matches
 * and "Wall shadows" does not. A negation cancels only the words after it, so "no collision" does
 * not match and "collision (do not edit)" does.
 */
static unsigned keywords_in(const char *name) {
    /* Many objects may inherit one name, so a long one is not read to its end. */
    enum { LAST_START = 100, LONGEST_WORD = 32 };
    const char *end = name + tlri_length_within(name, LAST_START + LONGEST_WORD);
    unsigned found = 0;
    for (const char *at = name; *at && at - name < LAST_START;) {
        tlri_text word = {at, at + 1};
        if (tlri_is_letter(*at++)) {
            while (at < end && isupper((unsigned char)*at) && !islower((unsigned char)at[1])) at++;
            while (at < end && islower((unsigned char)*at)) at++;
            word.end = at;
            if (is_among(word, "no non not without")) return found & TMX_BY_COLLISION_WORD;
            if (is_among(word, "layer level objects tiles")) continue;
            found &= ~(unsigned)TMX_BY_WALL_WORD;
            if (is_collision_word(word)) found |= TMX_BY_COLLISION_WORD;
            if (is_among(word, "wall walls obstacle obstacles solid solids blocked blocking "
                               "blockers barriers impassable unwalkable"))
                found |= TMX_BY_WALL_WORD;
        }
    }
    return found;
}

/* ---- Choosing ---- */

enum { LONGEST_ENUM = 1024 }; /* in bytes; many objects may inherit one value */

/* Many maps mark a tile by giving it a property, such as "blocked", with no value at all. */
static bool is_true(const tlr_tiled_property *property) {
    if (property->type >= TLR_TILED_CLASS || property->number != 0) return true;
    if (!*property->text) return property->type == TLR_TILED_STRING && !*property->custom_type;
    double zero;
    tlri_text text = {property->text, property->text + tlri_length_within(property->text, 32)};
    return !is_among(text, "false no off none") && !tlri_parse_decimal(text, &zero);
}

/* A list matches if any item does. The value "false" matches every value that is not true. */
static bool has_value(const tlr_tiled_property *property, const char *value) {
    if (!value || tlri_casecmp(value, "true") == 0) return is_true(property);
    if (tlri_casecmp(value, "false") == 0) return !is_true(property);
    for (size_t index = 0; index < property->members.count; index++)
        if (has_value(property->members.items[index], value)) return true;
    double number;
    if (property->number != 0 && tlri_parse_decimal(tlri_text_of(value), &number))
        return number == property->number;
    /* An enum that allows several values separates them with commas. */
    size_t size = *property->custom_type ? tlri_length_within(property->text, LONGEST_ENUM) : 0;
    tlri_text rest = {property->text, property->text + size};
    while (rest.start < rest.end)
        if (tlri_text_is(tlri_take_until(&rest, ','), value)) return true;
    return tlri_casecmp(property->text, value) == 0;
}

/* Caches each result, because many objects may inherit one long list. */
static bool meets_rule(const tlr_tiled_property *api, const tmx_rules *rules, size_t index) {
    tmx_property *property = (tmx_property *)api;
    uint64_t bit = UINT64_C(1) << index;
    if (!(property->rules_tried & bit) && has_value(api, rules->all[index].value))
        property->rules_met |= bit;
    property->rules_tried |= bit;
    return property->rules_met & bit;
}

typedef struct candidate {
    const char *layer_name, *class_name, *tileset_class;
    const tlr_tiled_properties *properties;
    const tmx_tile *tile;
} candidate;

static double cost_in(tmx_reading *reading, tmx_rules *rules, const tmx_rule *rule,
                      const tlr_tiled_property *property) {
    if (property->number >= TLR_MIN_MULTIPLIER && property->number <= TLR_MAX_MULTIPLIER)
        return property->number;
    if (!*property->text && property->type == TLR_TILED_STRING) return 0;
    if (rule->written)
        TMX_BAD(reading->document, NULL,
                "the property \"%s\" is \"%.40s\", not a cost from %g to %g", rule->name,
                property->text, TLR_MIN_MULTIPLIER, TLR_MAX_MULTIPLIER);
    else if (!rules->noted_cost)
        tlri_note(reading->details,
                  "skipped the property \"%s\" of \"%.40s\", which is not a valid cost", rule->name,
                  property->text);
    rules->noted_cost = true;
    return 0;
}

static tmx_match match_candidate(tmx_reading *reading, tmx_rules *rules, candidate item) {
    tmx_match match = {0};
    unsigned marks = keywords_in(item.layer_name) | keywords_in(item.class_name);
    if (item.tile && item.tile->shape_count) marks |= TMX_BY_SHAPES;
    for (size_t index = 0; index < rules->count; index++) {
        const tmx_rule *rule = &rules->all[index];
        const tlr_tiled_property *property =
            rule->match_by & TMX_BY_PROPERTY ? tlr_tiled_find_property(item.properties, rule->name)
                                             : NULL;
        bool matches = rule->match_by & marks || (property && meets_rule(property, rules, index));
        if (rule->match_by & TMX_BY_LAYER)
            matches |= tlri_casecmp(item.layer_name, rule->name) == 0;
        if (rule->match_by & TMX_BY_CLASS)
            matches |= tlri_casecmp(item.class_name, rule->name) == 0 ||
                       tlri_casecmp(item.tileset_class, rule->name) == 0;
        if (property && !matches && rules->default_blocking >> index & 1) match.exempt = true;
        if (matches && rule->effect == TLR_TILED_COSTLY) {
            double cost =
                property && rule->cost == 0 ? cost_in(reading, rules, rule, property) : rule->cost;
            matches = cost > 0;
            if (matches) match.cost = cost;
        }
        if (matches) match.rules |= UINT64_C(1) << index;
    }
    rules->matched |= match.rules;
    return match;
}

/* Gives the default rules that guess from names or shapes. An explicit property overrules them. */
static uint64_t heuristic_rules(const tmx_rules *rules) {
    uint64_t guesses = 0;
    for (size_t index = 0; index < rules->count; index++)
        if (rules->all[index].match_by != TMX_BY_PROPERTY) guesses |= UINT64_C(1) << index;
    return guesses & rules->default_blocking;
}

tmx_match tlri_tmx_combine_matches(const tmx_rules *rules, tmx_match outer, tmx_match inner) {
    if (inner.exempt) outer.rules &= ~rules->default_blocking;
    tmx_match both = {outer.rules | inner.rules, inner.cost > 0 ? inner.cost : outer.cost,
                      outer.exempt || inner.exempt};
    if (both.exempt) both.rules &= ~heuristic_rules(rules);
    return both;
}

/* If a map has a collision layer, then a layer called "walls" is only art. */
static void drop_wall_words(const tmx_map *map, tmx_rules *rules) {
    bool has_collision_layer = false;
    for (size_t index = 0; index < map->api.layer_count; index++)
        has_collision_layer |= map->api.layers[index]->kind != TLR_TILED_IMAGE_LAYER &&
                               keywords_in(map->api.layers[index]->name) & TMX_BY_COLLISION_WORD;
    for (size_t index = 0; has_collision_layer && index < rules->count; index++)
        rules->all[index].match_by &= ~(unsigned)TMX_BY_WALL_WORD;
}

static void match_tile(tmx_reading *reading, tmx_rules *rules, tmx_tile *tile) {
    tile->match = match_candidate(reading, rules,
                                  (candidate){"", tile->api.class_name, tile->tileset->class_name,
                                              &tile->api.properties, tile});
}

void tlri_tmx_match_rules(tmx_reading *reading, tmx_rules *rules) {
    const tmx_map *map = reading->map;
    drop_wall_words(map, rules);
    for (size_t index = 0; index < map->layers.count; index++) {
        tmx_layer *layer = map->layers.items[index];
        const tmx_layer *group = (const tmx_layer *)layer->api.group;
        tlr_tiled_properties own = layer->api.properties;
        own.inherited = NULL;
        layer->match = tlri_tmx_combine_matches(
            rules, group ? group->match : (tmx_match){0},
            match_candidate(reading, rules,
                            (candidate){layer->api.name, layer->api.class_name, "", &own, NULL}));
    }
    for (size_t index = 0; index < map->tilesets.count; index++) {
        tmx_tileset *tileset = map->tilesets.items[index];
        match_tile(reading, rules, &tileset->plain);
        for (size_t tile = 0; tile < tileset->tile_count; tile++)
            match_tile(reading, rules, &tileset->tiles[tile]);
    }
}

tmx_match tlri_tmx_match_object(tmx_reading *reading, tmx_rules *rules, const tmx_object *object) {
    const tlr_tiled_object *api = &object->api;
    const tmx_tile *tile = (const tmx_tile *)api->tile;
    candidate item = {"", api->class_name, tile ? tile->tileset->class_name : "", &api->properties,
                      tile};
    return tlri_tmx_combine_matches(rules, ((const tmx_layer *)api->layer)->match,
                                    match_candidate(reading, rules, item));
}
