/* Matches the rules against layers, tiles, collision shapes and objects. */
#include <string.h>

#include "io/tiled/rules.h"
#include "io/tiled/words.h"

/* ---- Properties ---- */

enum { LONGEST_ENUM = 1024, LONG_LIST = 64 }; /* many objects may inherit one value */

static bool is_blank(const tlr_tiled_property *property) {
    return !*property->text && property->type == TLR_TILED_STRING;
}

/* Many maps mark a tile by giving it a property, such as "blocked", with no value at all. */
bool tlri_tmx_is_true(const tlr_tiled_property *property) {
    if (property->type >= TLR_TILED_CLASS || property->number != 0) return true;
    if (!*property->text) return is_blank(property) && !*property->custom_type;
    double zero;
    tlri_text text = {property->text, property->text + tlri_length_within(property->text, 32)};
    return tlri_find_word(text, "false f no n off none") < 0 && !tlri_parse_decimal(text, &zero);
}

/* A list matches if any item does. The value "false" matches every value that is not true. */
static bool has_value(const tlr_tiled_property *property, const char *value) {
    if (!value || tlri_casecmp(value, "true") == 0) return tlri_tmx_is_true(property);
    if (tlri_casecmp(value, "false") == 0) return !tlri_tmx_is_true(property);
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

/* Caches the results of a list or class, because many objects may inherit a long one. */
static bool meets_rule(tmx_reading *reading, const tmx_rules *rules, const tmx_rule *rule,
                       const tlr_tiled_property *api) {
    enum { UNTRIED, FAILED, MET };
    tmx_property *property = (tmx_property *)api;
    if (property->size > LONG_LIST && !property->results)
        property->results = tlri_tmx_allocate(reading, rules->count, 1);
    if (!property->results) return has_value(api, rule->value);
    uint8_t *result = &property->results[rule - rules->all];
    if (*result == UNTRIED) *result = has_value(api, rule->value) ? MET : FAILED;
    return *result == MET;
}

/* A class declares its members, so an empty default marks nothing. */
static const tlr_tiled_property *property_for(const tmx_rule *rule,
                                              const tlr_tiled_properties *properties) {
    if (!(rule->match_by & TMX_BY_PROPERTY)) return NULL;
    const tlr_tiled_property *property = tlr_tiled_find_property(properties, rule->property);
    bool is_unset = property && ((const tmx_property *)property)->is_declared && is_blank(property);
    return is_unset ? NULL : property;
}

static double cost_in(tmx_reading *reading, tmx_rules *rules, const tmx_rule *rule,
                      const tlr_tiled_property *property) {
    if (property->number >= TLR_MIN_MULTIPLIER && property->number <= TLR_MAX_MULTIPLIER)
        return property->number;
    if (is_blank(property)) return 0;
    if (rule->written)
        TMX_BAD(reading->document, NULL,
                "the property \"%s\" is \"%.40s\", not a cost from %g to %g", rule->property,
                property->text, TLR_MIN_MULTIPLIER, TLR_MAX_MULTIPLIER);
    else if (!rules->noted_cost)
        tlri_note(reading->details,
                  "skipped the property \"%s\" of \"%.40s\", which is not a valid cost",
                  rule->property, property->text);
    rules->noted_cost = true;
    return 0;
}

/* ---- One layer, tile, shape or object ---- */

typedef struct candidate {
    const char *layer_name, *class_name, *name; /* each may be NULL */
    const tlr_tiled_properties *properties;
    const tmx_tile *tile;
    unsigned marks; /* the TMX_BY_* of the default rules that it meets */
    bool exempt;
} candidate;

static unsigned marks_of(unsigned keywords) {
    return (keywords & TMX_WORD_COLLISION ? TMX_BY_COLLISION_WORD : 0U) |
           (keywords & TMX_WORD_WALL ? TMX_BY_WALL_WORD : 0U);
}

static bool is_named(const char *name, const tmx_rule *rule) {
    return name && tlri_casecmp(name, rule->name) == 0;
}

static bool has_terrain(const candidate *item, const tmx_rule *rule) {
    const tmx_tile *tile = item->tile;
    for (size_t index = 0; index < tile->wang_count; index++)
        if (is_named(tile->wang[index]->name, rule) || is_named(tile->wang[index]->set_name, rule))
            return true;
    return is_named(tlri_tmx_terrain_name(tile), rule);
}

/* Gives the ids in "SET:IDS" or "IDS" if the rule applies to this tileset, or NULL. */
static const char *ids_for(const tmx_rule *rule, const tmx_tileset *tileset) {
    if (!(rule->match_by & (tileset->is_int_grid ? TMX_BY_VALUE : TMX_BY_TILE))) return NULL;
    const char *colon = strrchr(rule->name, ':');
    if (!colon) return tileset->is_int_grid || rule->match_by == TMX_BY_TILE ? rule->name : NULL;
    return tlri_text_is((tlri_text){rule->name, colon}, tileset->plain.api.tileset) ? colon + 1
                                                                                    : NULL;
}

static bool has_value_name(const candidate *item, const tmx_rule *rule) {
    const char *names = ids_for(rule, item->tile->tileset);
    return names && *item->class_name && tlri_selects(names, TLR_CHOICE_VALUE, item->class_name);
}

static bool has_name(const candidate *item, const tmx_rule *rule) {
    const tmx_tileset *tileset = item->tile ? item->tile->tileset : NULL;
    unsigned by = rule->match_by;
    if (tileset && tileset->is_int_grid && has_value_name(item, rule)) return true;
    return (by & TMX_BY_LAYER && is_named(item->layer_name, rule)) ||
           (by & TMX_BY_NAME && is_named(item->name, rule)) ||
           (by & TMX_BY_CLASS && is_named(item->class_name, rule)) ||
           (by & TMX_BY_CLASS && tileset && is_named(tileset->class_name, rule)) ||
           (by & TMX_BY_TERRAIN && tileset && has_terrain(item, rule));
}

static void add_to_match(tmx_match *match, tmx_rule *rule, double cost) {
    if (rule->effect == TLR_TILED_COSTLY && cost == 0) return;
    rule->has_matched = true;
    match->rules |= rule->bit;
    if (rule->bit) match->sides |= rule->sides;
    if (rule->effect == TLR_TILED_COSTLY) match->cost = cost;
}

/* Before tiles and layers had classes, games said what they were in a property such as "type". */
static unsigned keywords_of_class(const candidate *item) {
    static const char *const names[] = {"type", "kind", "tileType", "tile_type"};
    if (item->class_name && *item->class_name) return tlri_tmx_keywords(item->class_name);
    for (size_t index = 0; index < sizeof names / sizeof *names; index++) {
        const tlr_tiled_property *type = tlr_tiled_find_property(item->properties, names[index]);
        unsigned keywords = type ? tlri_tmx_keywords(type->text) : 0;
        if (keywords & TMX_WORD_JUST_WALL) return keywords;
    }
    return 0;
}

static tmx_match match_candidate(tmx_reading *reading, tmx_rules *rules, candidate item) {
    unsigned keywords = keywords_of_class(&item);
    tmx_match match = {.exempt = item.exempt || keywords & TMX_WORD_SENSOR};
    item.marks |= marks_of(keywords);
    for (tmx_rule *rule = rules->all; rule < rules->all + rules->count; rule++) {
        const tlr_tiled_property *property = property_for(rule, item.properties);
        bool matches = rule->match_by & item.marks || (rule->written && has_name(&item, rule)) ||
                       (property && meets_rule(reading, rules, rule, property));
        match.exempt |= property && !matches && rule->exempts;
        bool reads_cost = rule->effect == TLR_TILED_COSTLY && rule->cost == 0 && rule->bit;
        if (matches)
            add_to_match(&match, rule,
                         property && reads_cost ? cost_in(reading, rules, rule, property)
                                                : rule->cost);
    }
    return match;
}

static void match_id(tmx_rules *rules, const tmx_tileset *tileset, uint32_t id, tmx_match *match) {
    if (!rules->has_ids) return;
    char digits[16];
    (void)snprintf(digits, sizeof digits, "%lu", (unsigned long)id);
    for (tmx_rule *rule = rules->all; rule < rules->all + rules->count; rule++) {
        const char *ids = ids_for(rule, tileset);
        if (ids && tlri_selects(ids, TLR_CHOICE_VALUE, digits))
            add_to_match(match, rule, rule->cost);
    }
}

tmx_match tlri_tmx_match_tile(tmx_rules *rules, const tmx_tile *tile, uint32_t id) {
    tmx_match match = tile->match;
    match_id(rules, tile->tileset, id, &match);
    return match;
}

tmx_match tlri_tmx_combine_matches(const tmx_rules *rules, const tmx_layer *layer, tmx_match outer,
                                   tmx_match inner) {
    if (inner.exempt) outer.rules &= ~rules->default_blocking;
    tmx_match both = {(outer.rules | inner.rules) & ~layer->ignored_rules,
                      inner.cost > 0 ? inner.cost : outer.cost, inner.sides,
                      outer.exempt || inner.exempt};
    if (both.exempt) both.rules &= ~rules->guesses;
    if (!(both.rules & rules->openers)) return both;
    both.rules &= ~(rules->with_effect[TLR_TILED_SOLID] | rules->default_blocking |
                    (rules->with_effect[TLR_TILED_OPAQUE] & rules->defaults));
    both.sides = 0;
    return both;
}

/* ---- Tiles ---- */

static candidate candidate_of_tile(const tmx_tile *tile) {
    candidate item = {
        .class_name = tile->api.class_name, .properties = &tile->api.properties, .tile = tile};
    for (size_t index = 0; index < tile->wang_count; index++)
        item.marks |= marks_of(tlri_tmx_keywords(tile->wang[index]->name));
    if (!tile->tileset->is_int_grid) return item;

    /* One IntGrid layer, whatever its name, often holds the walls, the ladders and the water. */
    unsigned keywords = tlri_tmx_keywords(tile->api.class_name);
    if (keywords & TMX_WORD_ANY_WALL) item.marks |= TMX_BY_WALL_WORD;
    item.exempt = keywords & (TMX_WORD_OPEN | TMX_WORD_SOFT) &&
                  !(keywords & (TMX_WORD_ANY_WALL | TMX_WORD_COLLISION));
    return item;
}

/* A sensor is not a collision shape, though other rules may choose it. */
static void match_shape(tmx_reading *reading, tmx_rules *rules, tmx_tile *tile, tmx_object *shape) {
    const tlr_tiled_object *api = &shape->api;
    candidate item = {.class_name = api->class_name,
                      .name = api->name,
                      .properties = &api->properties,
                      .marks = TMX_BY_SHAPES};
    shape->match = match_candidate(reading, rules, item);
    shape->is_sensor = shape->match.exempt;
    if (shape->is_sensor) shape->match.rules &= ~rules->of_shapes;
    tile->has_solid_shape |= !shape->is_sensor;
}

static void match_tile(tmx_reading *reading, tmx_rules *rules, tmx_tile *tile) {
    tile->match = match_candidate(reading, rules, candidate_of_tile(tile));
    for (size_t index = 0; index < tile->shape_count; index++)
        match_shape(reading, rules, tile, &tile->shapes[index]);
}

static void match_tileset(tmx_reading *reading, tmx_rules *rules, tmx_tileset *tileset) {
    match_tile(reading, rules, &tileset->plain);
    for (size_t index = 0; index < tileset->tile_count; index++) {
        tmx_tile *tile = &tileset->tiles[index];
        match_tile(reading, rules, tile);
        if (!tileset->is_int_grid) continue;
        tileset->names_walls |=
            (tlri_tmx_match_tile(rules, tile, tile->id).rules & rules->default_blocking) != 0;
    }
    /* A tile that this map does not use is no mistake, as the next map may use it. */
    for (tmx_rule *rule = rules->all; rule < rules->all + rules->count; rule++) {
        const char *ids = tileset->is_int_grid ? NULL : ids_for(rule, tileset);
        rule->has_matched |= ids && *ids && !ids[strspn(ids, "0123456789., ")];
    }
}

/* ---- Layers and objects ---- */

/*
 * Beside a collision layer, a layer called "walls" is only art. So are an LDtk level's tiles beside
 * an IntGrid that has walls.
 */
static void ignore_art(const tmx_map *map, const tmx_rules *rules, const tmx_part *part) {
    bool has_collision_layer = false, has_wall_values = false;
    for (size_t index = part->first_layer; index < part->layer_end; index++) {
        const tmx_layer *layer = map->layers.items[index];
        if (layer->api.kind == TLR_TILED_IMAGE_LAYER || layer->name_says_nothing) continue;
        unsigned keywords = tlri_tmx_keywords(layer->api.name);
        has_collision_layer |= (keywords & TMX_WORD_COLLISION) != 0;
        if (layer->values)
            has_wall_values |=
                layer->values->names_walls || keywords & (TMX_WORD_WALL | TMX_WORD_COLLISION);
    }
    for (size_t index = part->first_layer; index < part->layer_end; index++) {
        tmx_layer *layer = map->layers.items[index];
        if (has_collision_layer) layer->ignored_rules = rules->of_wall_words;
        if (has_wall_values && layer->api.kind == TLR_TILED_TILE_LAYER && !layer->values)
            layer->ignored_rules = rules->guesses;
    }
}

static void match_layer(tmx_reading *reading, tmx_rules *rules, tmx_layer *layer) {
    const tmx_layer *group = (const tmx_layer *)layer->api.group;
    /* What the layer inherits from its group is in the group's match. */
    tlr_tiled_properties own = layer->api.properties, defaults = {0};
    if (layer->class_defaults) defaults = *layer->class_defaults;
    own.inherited = &defaults;
    defaults.inherited = NULL;
    candidate item = {.layer_name = layer->api.name};
    if (layer != layer->part->group) {
        item.class_name = layer->api.class_name;
        item.properties = &own;
    }
    if (!layer->name_says_nothing) item.marks = marks_of(tlri_tmx_keywords(layer->api.name));
    layer->match = tlri_tmx_combine_matches(rules, layer, group ? group->match : (tmx_match){0},
                                            match_candidate(reading, rules, item));
}

static void match_object(tmx_reading *reading, tmx_rules *rules, tmx_object *object) {
    const tlr_tiled_object *api = &object->api;
    const tmx_layer *layer = (const tmx_layer *)api->layer;
    const tmx_tile *tile = (const tmx_tile *)api->tile;
    candidate item = tile ? candidate_of_tile(tile) : (candidate){0};
    item.class_name = api->class_name, item.name = api->name, item.properties = &api->properties;

    /* A class says what an object is, and its name is then free text, as in "to the north wall". */
    unsigned keywords = *api->class_name ? 0 : tlri_tmx_keywords(api->name);
    bool is_label = tmx_is_point(api) || api->shape == TLR_TILED_TEXT;
    if (keywords & TMX_WORD_JUST_WALL && !is_label)
        item.marks |= tile ? TMX_BY_WALL_WORD : TMX_BY_WALL_NAME;
    item.exempt = keywords & TMX_WORD_SENSOR;
    tmx_match own = match_candidate(reading, rules, item), inherited = layer->match;
    if (tile) match_id(rules, tile->tileset, api->tile_id, &own);
    if (is_label) inherited.rules &= ~rules->default_blocking;
    object->match = tlri_tmx_combine_matches(rules, layer, inherited, own);
}

void tlri_tmx_match_rules(tmx_reading *reading, tmx_rules *rules) {
    const tmx_map *map = reading->map;
    for (size_t index = 0; index < map->tilesets.count; index++)
        match_tileset(reading, rules, map->tilesets.items[index]);
    for (size_t index = 0; index < map->parts.count; index++)
        ignore_art(map, rules, map->parts.items[index]);
    for (size_t index = 0; index < map->layers.count; index++)
        match_layer(reading, rules, map->layers.items[index]);
    for (size_t index = 0; index < map->objects.count; index++)
        match_object(reading, rules, map->objects.items[index]);
}
