/* The rules that decide what blocks and what costs, and how they match a map's contents. */
#ifndef TILELORE_IO_TILED_RULES_H
#define TILELORE_IO_TILED_RULES_H

#include "io/loading.h"
#include "io/tiled/model.h"

/* What a rule compares. The rules that a user writes have a bit for each tlr_choice_kind. */
enum {
    TMX_BY_VALUE = 1 << TLR_CHOICE_VALUE,
    TMX_BY_LAYER = 1 << TLR_CHOICE_LAYER,
    TMX_BY_CLASS = 1 << TLR_CHOICE_CLASS,
    TMX_BY_PROPERTY = 1 << TLR_CHOICE_PROPERTY,
    TMX_BY_NAME = 1 << TLR_CHOICE_NAME,
    TMX_BY_TILE = 1 << TLR_CHOICE_TILE,
    TMX_BY_TERRAIN = 1 << TLR_CHOICE_TERRAIN,
    TMX_BY_SHAPES = 1 << TLR_CHOICE_SHAPES,
    TMX_BY_COLLISION_WORD = 1 << 16, /* in the name of a layer, class or terrain */
    TMX_BY_WALL_WORD = 1 << 17,
    TMX_BY_WALL_NAME = 1 << 18 /* of an object */
};

typedef struct tmx_rule {
    tlr_tiled_effect effect;
    unsigned match_by;
    const char *name;             /* the user's text after its prefix */
    const char *property, *value; /* a NULL `value` matches any true value */
    double cost;
    const char *written;     /* the user's text, or NULL for a default rule */
    tlri_selector *selector; /* the line of the option `solid` that the rule came from, or NULL */
    uint64_t bit;            /* 0 for a default rule that the user has replaced */
    uint8_t sides;           /* the sides of a tile that the rule shuts */
    bool exempts;            /* a property that fails the rule says that nothing blocks here */
    bool has_matched;
} tmx_rule;

/* Each uint64_t is a set of rules. Rules of one effect share a bit once the bits run out. */
typedef struct tmx_rules {
    tmx_rule *all;
    size_t count, own_bits;
    uint64_t with_effect[TLR_TILED_COSTLY + 1];
    uint64_t of_shapes, of_wall_words, of_wall_names;
    uint64_t defaults, default_blocking;
    uint64_t guesses;         /* the default rules that go by names or shapes */
    uint64_t guessed_floor;   /* counts only if nothing else blocks */
    uint64_t openers;         /* the selectors with "not:" */
    uint64_t used;            /* matched by a tile or object that is on the map */
    unsigned given, replaced; /* a bit for each effect that has rules, and that has no defaults */
    bool has_ids;             /* some rule names tiles or IntGrid values by number */
    bool ignores_shapes, must_match, noted_cost;
} tmx_rules;

/* Reads the user's rules. The defaults come later, as they depend on the map's properties. */
void tlri_tmx_read_rules(tmx_reading *reading, const tlr_tiled_options *options, tlri_solid *solid,
                         tmx_rules *rules);
void tlri_tmx_add_default_rules(tmx_reading *reading, tmx_rules *rules);

/* Fills in the `match` of each layer, tile, collision shape and object. */
void tlri_tmx_match_rules(tmx_reading *reading, tmx_rules *rules);

/* Gives the match of the tile with this id, which many ids share if they have no data. */
tmx_match tlri_tmx_match_tile(tmx_rules *rules, const tmx_tile *tile, uint32_t id);

/* Combines the match of a layer, tile or object with that of something on it or within it. */
tmx_match tlri_tmx_combine_matches(const tmx_rules *rules, const tmx_layer *layer, tmx_match outer,
                                   tmx_match inner);

/* Whether a property that only marks something, such as "solid", is set. */
bool tlri_tmx_is_true(const tlr_tiled_property *property);

/* Notes what each rule matched, and refuses or notes each user's rule that matched nothing. */
void tlri_tmx_report(tmx_reading *reading, const tmx_rules *rules);

/* Lays out the map's grid, and makes the loading's world. */
void tlri_tmx_make_world(tmx_reading *reading, tlri_loading *loading);
void tlri_tmx_apply_rules(tmx_reading *reading, tlri_loading *loading, tmx_rules *rules);

/* Whether the map has only the tileset that tilelore writes. */
bool tlri_tmx_is_own_map(const tmx_map *map);

/* Records what the map holds besides its world: objects, art, layers and orientation. */
void tlri_tmx_note_unread(const tmx_map *map, tlri_details *details);

/* Gives tiles their terrain and river values, and marks the objects that are players' starts. */
tlr_status tlri_tmx_read_terrain_and_starts(tmx_reading *reading, tlr_world *world);

/* Lists the flags among the first members of a class property, and returns their number. */
enum { TMX_MOST_MEMBERS = 32 };
size_t tlri_tmx_list_member_flags(const tlr_tiled_property *outer,
                                  const tlr_tiled_property *flags[TMX_MOST_MEMBERS]);

#endif
