#include "io/tiled/words.h"

#include <string.h>

#include "io/text.h"

static bool is_among(tlri_text word, const char *words) {
    return tlri_find_word(word, words) >= 0;
}

static bool is_lower(char letter) {
    return letter >= 'a' && letter <= 'z';
}

/* Matches the stem in several languages: "colliders", "Kollision", "colisiones". */
static bool is_collision_word(tlri_text word) {
    tlri_text stems = tlri_text_of("collis collid colis kollis"), stem;
    while (tlri_take_word(&stems, "", &stem))
        if (tlri_ncasecmp(word.start, stem.start, tlri_text_size(stem)) == 0)
            return !is_among(word, "collisionless collisionfree coliseum coliseo coliseu");
    return false;
}

static unsigned keywords_of_word(tlri_text word) {
    static const struct {
        unsigned keywords;
        const char *words;
    } table[] = {
        {TMX_WORD_WALL | TMX_WORD_ANY_WALL,
         "wall walls obstacle obstacles solid solids blocked blocking blocker blockers barrier "
         "barriers impassable unwalkable"},
        {TMX_WORD_SENSOR | TMX_WORD_OPEN, "sensor sensors trigger triggers"},
        {TMX_WORD_OPEN, "ladder ladders rope ropes vine vines stairs empty air none walkable "
                        "passable spawn start checkpoint"},
        {TMX_WORD_SOFT | TMX_WORD_WATER, "water"},
        {TMX_WORD_SOFT, "lava acid spike spikes hazard hazards oneway way"},
        {TMX_WORD_UNSURE, "floor floors path road grass platform platforms door doors pit hole"}};
    if (is_collision_word(word)) return TMX_WORD_COLLISION;
    for (size_t index = 0; index < sizeof table / sizeof *table; index++)
        if (is_among(word, table[index].words)) return table[index].keywords;
    return 0;
}

/* Removes the first word of letters. A capital starts a word, as in "HouseWalls" and "BGWall". */
static bool take_letters(tlri_text *rest, tlri_text *word) {
    const char *at = rest->start, *end = rest->end;
    while (at < end && !tlri_is_letter(*at)) at++;
    if (at == end) return false;
    word->start = at++;
    while (at < end && tlri_is_letter(*at) && !is_lower(*at) && !is_lower(at[1])) at++;
    while (at < end && is_lower(*at)) at++;
    word->end = rest->start = at;
    return true;
}

/* A negation cancels only the words after it, so "collision (do not edit)" still has a keyword. */
unsigned tlri_tmx_keywords(const char *name) {
    /* Many objects may inherit one name, so a long one is not read to its end. */
    enum { LONGEST_NAME = 132 };
    const unsigned lasting = TMX_WORD_COLLISION | TMX_WORD_ANY_WALL;
    tlri_text rest = {name, name + tlri_length_within(name, LONGEST_NAME)}, word;
    unsigned found = 0, nouns = 0, last_noun = 0;
    while (take_letters(&rest, &word)) {
        if (is_among(word, "no non not without")) return found & TMX_WORD_COLLISION;
        if (is_among(word, "layer level objects tiles")) continue;
        unsigned keywords = keywords_of_word(word);
        found = (found & lasting) | keywords;
        if (is_among(word, "left right top bottom north south east west box rect")) continue;
        nouns++;
        last_noun = keywords;
    }
    return found | (nouns <= 2 && last_noun & lasting ? TMX_WORD_JUST_WALL : 0);
}

/* ---- Properties ---- */

static tmx_meaning meaning_of_letters(tlri_text name, bool is_flag) {
    static const char *const names[] = {
        [TMX_MEANS_SOLID] = "collides collide collision collidable collideable solid blocked "
                            "blocking obstacle wall collisionenabled",
        [TMX_MEANS_IMPASSABLE] =
            "impassable impassible unpassable unwalkable nonwalkable "
            "notwalkable nowalk blocksmove blockmove blocksmovement blockmovement "
            "blockspath blockpath",
        [TMX_MEANS_WALKABLE] = "walkable passable traversable crossable canwalk canpass",
        [TMX_MEANS_OPAQUE] = "opaque blockssight blocksight blocksvision blockvision blocksview "
                             "blockslight blocklight blockslos",
        [TMX_MEANS_COST] = "cost movecost movementcost walkcost pathcost",
        [TMX_MEANS_SENSOR] = "sensor",
        [TMX_MEANS_SHUT_ABOVE] = "collideup collidesup",
        [TMX_MEANS_SHUT_RIGHT] = "collideright collidesright",
        [TMX_MEANS_SHUT_BELOW] = "collidedown collidesdown",
        [TMX_MEANS_SHUT_LEFT] = "collideleft collidesleft"};
    for (tmx_meaning meaning = TMX_MEANS_SOLID; meaning <= TMX_MEANS_SHUT_LEFT; meaning++)
        if (is_among(name, names[meaning])) return meaning;
    /* With any other value than a flag, these say what kind of thing is there, or how many. */
    if (is_flag && is_among(name, "trigger")) return TMX_MEANS_SENSOR;
    return is_flag && is_among(name, "block blocks blocker barrier collider colliders collisions "
                                     "colliding colision colisao kollision obstacles solids walls")
               ? TMX_MEANS_SOLID
               : TMX_MEANS_NOTHING;
}

tmx_meaning tlri_tmx_meaning_of(const tlr_tiled_property *property) {
    char letters[32];
    size_t size = 0;
    if (!*property->name || tlri_length_within(property->name, sizeof letters) == sizeof letters)
        return TMX_MEANS_NOTHING;
    for (const char *at = property->name; *at; at++)
        if (!strchr("_- ", *at)) letters[size++] = *at;
    tlri_text name = {letters, letters + size};
    bool is_flag = property->type == TLR_TILED_BOOL || tlri_casecmp(property->text, "true") == 0;
    tmx_meaning meaning = meaning_of_letters(name, is_flag);

    /* "ge" is the prefix of the Grid Engine library. */
    tlri_text prefixes = tlri_text_of("is has ge"), prefix;
    while (!meaning && tlri_take_word(&prefixes, "", &prefix)) {
        size_t length = tlri_text_size(prefix);
        if (size > length && tlri_ncasecmp(letters, prefix.start, length) == 0)
            meaning = meaning_of_letters((tlri_text){letters + length, name.end}, is_flag);
    }
    return meaning;
}
