/* Makes the list of rules: from the user's options, and from the properties that the map has. */
#include "io/tiled/rules.h"

#include <string.h>

#include "io/tiled/words.h"

enum {
    OWN_BITS = 55, /* the other bits are shared */
    SIDES_BIT = 55,
    FIRST_DEFAULT_BIT = 56,                              /* one for each effect */
    SHAPES_BIT = FIRST_DEFAULT_BIT + TLR_TILED_PASSABLE, /* nothing is passable by default */
    SELECTORS_BIT = 62,
    OPENERS_BIT = 63,
    GUESS_COUNT = 4,
    MOST_DEFAULTS = 256
};

_Static_assert(TLR_MAX_TILED_RULES + GUESS_COUNT <= OWN_BITS, "each guess has its own bit");

static uint64_t take_bit(tmx_rules *rules, size_t shared) {
    return UINT64_C(1) << (rules->own_bits < OWN_BITS ? rules->own_bits++ : shared);
}

static void add_rule(tmx_rules *rules, tmx_rule rule) {
    rules->all[rules->count++] = rule;
    rules->has_ids |= (rule.match_by & (TMX_BY_TILE | TMX_BY_VALUE)) != 0;
    if (rule.bit & rules->openers || rule.sides) return;
    rules->with_effect[rule.effect] |= rule.bit;
    if (rule.match_by == TMX_BY_SHAPES) rules->of_shapes |= rule.bit;
}

static void split_property(tmx_reading *reading, tmx_rule *rule) {
    const char *equals = strchr(rule->name, '=');
    char *name = equals ? tlri_tmx_allocate(reading, strlen(rule->name), 1) : NULL;
    rule->property = name ? memcpy(name, rule->name, (size_t)(equals - rule->name)) : rule->name;
    rule->value = name ? equals + 1 : NULL;
}

static tmx_rule parse_rule(tmx_reading *reading, const tlr_tiled_rule *given) {
    tlri_selector parsed = tlri_parse_selector(given->what);
    tmx_rule rule = {.effect = given->effect,
                     .match_by = parsed.kinds & (TMX_BY_SHAPES - 1),
                     .name = parsed.body,
                     .cost = given->cost,
                     .written = given->what};
    if (strcmp(given->what, "shapes") == 0) rule.match_by = TMX_BY_SHAPES;
    split_property(reading, &rule);
    bool has_cost = rule.cost >= TLR_MIN_MULTIPLIER && rule.cost <= TLR_MAX_MULTIPLIER;
    if (rule.effect == TLR_TILED_COSTLY && rule.cost == 0 && rule.match_by & TMX_BY_PROPERTY)
        rule.match_by = TMX_BY_PROPERTY;
    else if (rule.effect == TLR_TILED_COSTLY && !has_cost)
        tlri_tmx_refuse(reading->document, NULL, TLR_ERROR_ARGUMENT,
                        "the rule \"%s\" needs a cost from %g to %g", given->what,
                        TLR_MIN_MULTIPLIER, TLR_MAX_MULTIPLIER);
    if (!*rule.name || (rule.match_by == TMX_BY_PROPERTY && !*rule.property))
        tlri_tmx_refuse(reading->document, NULL, TLR_ERROR_ARGUMENT, "the rule \"%s\" lacks a name",
                        given->what);
    if (parsed.opens)
        tlri_tmx_refuse(reading->document, NULL, TLR_ERROR_ARGUMENT,
                        "the rule \"%s\": only --solid (in C, the option `solid`) takes \"not:\"",
                        given->what);
    return rule;
}

/* Returns a bit for each effect whose defaults the user has asked to keep. */
static unsigned add_given_rules(tmx_reading *reading, const tlr_tiled_options *options,
                                tmx_rules *rules) {
    unsigned kept = 0;
    for (size_t index = 0; index < options->rule_count; index++) {
        const tlr_tiled_rule *given = options->rules ? &options->rules[index] : NULL;
        if (!given || !given->what || (unsigned)given->effect > TLR_TILED_COSTLY) {
            tlri_tmx_refuse(reading->document, NULL, TLR_ERROR_ARGUMENT,
                            "rule %zu is NULL, or its effect is unknown", index);
            break;
        }
        rules->given |= 1U << given->effect;
        if (strcmp(given->what, "usual") == 0) {
            kept |= 1U << given->effect;
        } else if (strcmp(given->what, "none") != 0) {
            tmx_rule rule = parse_rule(reading, given);
            rule.bit = take_bit(rules, SELECTORS_BIT);
            add_rule(rules, rule);
        }
    }
    return kept;
}

static void add_selector(tmx_reading *reading, tlri_selector *selector, tmx_rules *rules) {
    tmx_rule rule = parse_rule(reading, &(tlr_tiled_rule){TLR_TILED_SOLID, selector->written, 0});
    rule.selector = selector;
    if (selector->opens && rule.match_by == TMX_BY_SHAPES) {
        rules->ignores_shapes = true;
    } else if (selector->opens) {
        rule.bit = rules->openers;
    } else if (rule.match_by == TMX_BY_SHAPES) {
        rule.bit = UINT64_C(1) << SHAPES_BIT;
    } else {
        bool has_spare_bits = rules->own_bits < TLR_MAX_TILED_RULES;
        rule.bit = has_spare_bits ? take_bit(rules, SELECTORS_BIT) : UINT64_C(1) << SELECTORS_BIT;
    }
    add_rule(rules, rule);
}

void tlri_tmx_read_rules(tmx_reading *reading, const tlr_tiled_options *options, tlri_solid *solid,
                         tmx_rules *rules) {
    *rules = (tmx_rules){.must_match = options->must_match, .openers = UINT64_C(1) << OPENERS_BIT};
    if (options->rule_count > TLR_MAX_TILED_RULES)
        TMX_OVER_LIMIT(reading->document, NULL, "more than %d rules", TLR_MAX_TILED_RULES);
    rules->all = tlri_tmx_allocate(reading, options->rule_count + solid->count + MOST_DEFAULTS,
                                   sizeof *rules->all);
    if (!rules->all) return;
    unsigned kept = add_given_rules(reading, options, rules);
    rules->replaced = rules->given & ~kept;
    solid->is_obeyed = true;
    if (solid->is_given) rules->given |= 1U << TLR_TILED_SOLID;
    if (solid->replaces_usual) rules->replaced |= ~kept & 1U << TLR_TILED_SOLID;
    for (size_t index = 0; index < solid->count; index++)
        add_selector(reading, &solid->selectors[index], rules);
}

/* ---- Defaults ---- */

size_t tlri_tmx_list_member_flags(const tlr_tiled_property *outer,
                                  const tlr_tiled_property *flags[TMX_MOST_MEMBERS]) {
    size_t count = 0, seen = 0;
    if (outer->type != TLR_TILED_CLASS || !*outer->name) return 0;
    for (const tlr_tiled_properties *own = &outer->members; own; own = own->inherited) {
        for (size_t index = 0; index < own->count && seen++ < TMX_MOST_MEMBERS; index++) {
            const tlr_tiled_property *member = own->items[index];
            if (member->type == TLR_TILED_BOOL &&
                tlr_tiled_find_property(&outer->members, member->name) == member)
                flags[count++] = member;
        }
    }
    return count;
}

/* A replaced rule stays in the list with no bit, so that a sensor is never a collision shape. */
static uint64_t add_default(tmx_rules *rules, tmx_rule rule) {
    if (!(rules->replaced >> rule.effect & 1))
        rule.bit =
            take_bit(rules, rule.sides ? SIDES_BIT : FIRST_DEFAULT_BIT + (size_t)rule.effect);
    rules->defaults |= rule.bit;
    if (rule.effect <= TLR_TILED_IMPASSABLE) rules->default_blocking |= rule.bit;
    add_rule(rules, rule);
    return rule.bit;
}

static uint64_t add_guess(tmx_rules *rules, unsigned match_by) {
    uint64_t bit = add_default(rules, (tmx_rule){.effect = TLR_TILED_SOLID, .match_by = match_by});
    rules->guesses |= bit;
    return bit;
}

static void add_property_rule(tmx_rules *rules, const char *name, tmx_meaning meaning) {
    const unsigned blocking = 1U << TLR_TILED_SOLID | 1U << TLR_TILED_IMPASSABLE;
    tmx_rule rule = {.match_by = TMX_BY_PROPERTY, .name = name, .property = name};
    if (meaning == TMX_MEANS_WALKABLE && !(rules->given & (blocking | 1U << TLR_TILED_FLOOR))) {
        rule.effect = TLR_TILED_FLOOR;
        rules->guessed_floor |= add_default(rules, rule);
    }
    rule.effect = meaning == TMX_MEANS_COST         ? TLR_TILED_COSTLY
                  : meaning == TMX_MEANS_OPAQUE     ? TLR_TILED_OPAQUE
                  : meaning == TMX_MEANS_IMPASSABLE ? TLR_TILED_IMPASSABLE
                  : meaning == TMX_MEANS_WALKABLE   ? TLR_TILED_IMPASSABLE
                                                    : TLR_TILED_SOLID;
    if (meaning == TMX_MEANS_WALKABLE || meaning == TMX_MEANS_SENSOR) rule.value = "false";
    if (meaning >= TMX_MEANS_SHUT_ABOVE)
        rule.sides = (uint8_t)(1U << (meaning - TMX_MEANS_SHUT_ABOVE));
    rule.exempts = rule.effect <= TLR_TILED_IMPASSABLE && !rule.sides;
    if (meaning == TMX_MEANS_SENSOR)
        add_rule(rules, rule);
    else
        (void)add_default(rules, rule);
}

static bool has_property_rule(const tmx_rules *rules, size_t first, const char *name) {
    for (size_t index = first; index < rules->count; index++)
        if (tlri_casecmp(rules->all[index].property, name) == 0) return true;
    return false;
}

/* Each spelling of a known property gets a rule, so that matching looks up only those names. */
static void add_spelling(tmx_reading *reading, tmx_rules *rules, size_t first, const char *name,
                         tmx_meaning meaning) {
    if (has_property_rule(rules, first, name)) return;
    if (rules->count + 2 <= first + MOST_DEFAULTS - GUESS_COUNT)
        add_property_rule(rules, tlri_tmx_copy_string(reading, name), meaning);
    else
        TMX_OVER_LIMIT(reading->document, NULL,
                       "its properties spell what blocks in more than %d ways",
                       (MOST_DEFAULTS - GUESS_COUNT) / 2);
}

/* A flag in a class property counts too, as "body.solid". A cost there may be a price. */
static void add_member_spellings(tmx_reading *reading, tmx_rules *rules, size_t first,
                                 const tlr_tiled_property *outer) {
    const tlr_tiled_property *flags[TMX_MOST_MEMBERS];
    for (size_t index = tlri_tmx_list_member_flags(outer, flags); index--;) {
        tmx_meaning meaning = tlri_tmx_meaning_of(flags[index]);
        char name[128];
        if (meaning && meaning != TMX_MEANS_COST &&
            (size_t)snprintf(name, sizeof name, "%s.%s", outer->name, flags[index]->name) <
                sizeof name)
            add_spelling(reading, rules, first, name, meaning);
    }
}

void tlri_tmx_add_default_rules(tmx_reading *reading, tmx_rules *rules) {
    (void)add_guess(rules, TMX_BY_COLLISION_WORD);
    rules->of_wall_words = add_guess(rules, TMX_BY_WALL_WORD);
    rules->of_wall_names = add_guess(rules, TMX_BY_WALL_NAME);
    if (!rules->ignores_shapes) (void)add_guess(rules, TMX_BY_SHAPES);

    const size_t first = rules->count;
    for (size_t index = 0; index < reading->properties.count && !tmx_failed(reading->document);
         index++) {
        const tlr_tiled_property *property = reading->properties.items[index];
        tmx_meaning meaning = tlri_tmx_meaning_of(property);
        if (meaning) add_spelling(reading, rules, first, property->name, meaning);
        add_member_spellings(reading, rules, first, property);
    }
}
