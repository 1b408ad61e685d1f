/* MegaMek boards: a size, then hexes row by row, each with a level and a list of terrains. */
#include <inttypes.h>
#include <string.h>

#include <tilelore/world_features.h>

#include "io/choices.h"
#include "io/lines.h"

/*
 * The terrain types that are read. A hex's terrain is the first of these, up to ROAD, that it has.
 */
typedef enum board_terrain {
    BUILDING,
    FUEL_TANK,
    INDUSTRY,
    WOODS,
    JUNGLE,
    WATER,
    MAGMA,
    SWAMP,
    RUBBLE,
    ROUGH,
    FIELDS,
    ICE,
    SNOW,
    MUD,
    SAND,
    TUNDRA,
    PAVEMENT,
    ROAD,
    BUILDING_HEIGHT,
    TANK_HEIGHT,
    FOLIAGE_HEIGHT,
    SMOKE,
    SCREEN,
    GEYSER,
    IMPASSABLE,
    TERRAIN_COUNT
} board_terrain;

static const char *const terrain_words[TERRAIN_COUNT] = {"building",
                                                         "fuel_tank",
                                                         "heavy_industrial",
                                                         "woods",
                                                         "jungle",
                                                         "water",
                                                         "magma",
                                                         "swamp",
                                                         "rubble",
                                                         "rough",
                                                         "planted_fields",
                                                         "ice",
                                                         "snow",
                                                         "mud",
                                                         "sand",
                                                         "tundra",
                                                         "pavement",
                                                         "road",
                                                         "bldg_elev",
                                                         "fuel_tank_elev",
                                                         "foliage_elev",
                                                         "smoke",
                                                         "screen",
                                                         "geyser",
                                                         "impassable"};

enum { ABSENT = -1, ERUPTING = 2 };

typedef struct board_hex {
    int32_t level;
    int32_t terrains[TERRAIN_COUNT]; /* the level of each, or ABSENT */
} board_hex;

typedef struct board_reader {
    tlri_loading *loading;
    tlri_lines lines;
    size_t size_line;
    tlr_cell next;
} board_reader;

/* An entry is type:level or type:level:exits. */
static tlr_status read_terrain(const tlri_lines *lines, tlri_text entry, board_hex *hex) {
    tlri_text rest = entry, type = tlri_trim(tlri_take_until(&rest, ':'));
    int64_t level, exits;
    bool has_level = tlri_parse_integer(tlri_trim(tlri_take_until(&rest, ':')), &level);
    rest = tlri_trim(rest);
    if (!has_level || !tlri_text_size(type) ||
        (tlri_text_size(rest) && !tlri_parse_integer(rest, &exits)))
        return TLRI_BAD_LINE(lines, "the terrain '%.*s' is not type:level or type:level:exits",
                             TLRI_QUOTE(entry));
    for (int terrain = 0; terrain < TERRAIN_COUNT; terrain++) {
        if (!tlri_text_is(type, terrain_words[terrain])) continue;
        if (level < 0 || level > TLR_MAX_ELEVATION)
            return TLRI_BAD_LINE(lines, "the level of '%.*s' must be from 0 to %" PRId32,
                                 TLRI_QUOTE(entry), TLR_MAX_ELEVATION);
        hex->terrains[terrain] = (int32_t)level;
    }
    return TLR_OK;
}

/* Takes a word, or what stands between quotes. False if the quotes do not close. */
static bool take_field(tlri_text *text, tlri_text *field) {
    *text = tlri_trim(*text);
    *field = *text;
    if (!tlri_text_size(*text)) return true;
    if (*text->start != '"') return tlri_take_word(text, "", field);
    text->start++;
    bool closes = memchr(text->start, '"', tlri_text_size(*text)) != NULL;
    *field = tlri_take_until(text, '"');
    return closes;
}

/* The XXYY label is not used, because it is ambiguous past 99 columns or rows. */
static tlr_status read_hex(const tlri_lines *lines, tlri_text rest, board_hex *hex) {
    tlri_text label, level, terrains, theme;
    if (!take_field(&rest, &label) || !take_field(&rest, &level) || !take_field(&rest, &terrains) ||
        !take_field(&rest, &theme))
        return TLRI_BAD_LINE(lines, "a quote is not closed");
    int64_t value;
    if (!tlri_parse_integer(level, &value))
        return TLRI_BAD_LINE(lines,
                             "a hex is 'hex XXYY level \"terrains\" \"theme\"', and the "
                             "level '%.*s' is not a whole number",
                             TLRI_QUOTE(level));
    if (value < -TLR_MAX_ELEVATION || value > TLR_MAX_ELEVATION)
        return TLRI_BAD_LINE(lines, "the level %.*s is more than %" PRId32 " from 0",
                             TLRI_QUOTE(level), TLR_MAX_ELEVATION);
    if (tlri_text_size(tlri_trim(rest)))
        return TLRI_BAD_LINE(lines, "'%.*s' follows the hex's theme", TLRI_QUOTE(tlri_trim(rest)));

    hex->level = (int32_t)value;
    for (int terrain = 0; terrain < TERRAIN_COUNT; terrain++) hex->terrains[terrain] = ABSENT;
    tlr_status status = TLR_OK;
    while (status >= 0 && tlri_text_size(terrains)) {
        tlri_text entry = tlri_trim(tlri_take_until(&terrains, ';'));
        if (tlri_text_size(entry)) status = read_terrain(lines, entry, hex);
    }
    return status;
}

/*
 * Woods and jungle in one hex count once, as the denser. Foliage is one level high where the hex
 * says so, and otherwise as high as its density makes it.
 */
static tlr_feature foliage_of(const int32_t *terrains) {
    bool is_jungle = terrains[JUNGLE] > terrains[WOODS];
    int32_t density = terrains[is_jungle ? JUNGLE : WOODS], height = density >= 3 ? 3 : 2;
    if (terrains[FOLIAGE_HEIGHT] != ABSENT && terrains[FOLIAGE_HEIGHT] < 2)
        height = terrains[FOLIAGE_HEIGHT];
    return (tlr_feature){is_jungle ? TLR_FEATURE_JUNGLE : TLR_FEATURE_WOODS, height, false,
                         (uint32_t)(density < 3 ? density : 3), 0};
}

/* Smoke of level 2 is heavy. The levels above it are special kinds of light smoke. */
static size_t list_features(const int32_t *terrains, tlr_feature *features) {
    size_t count = 0;
    if (terrains[BUILDING_HEIGHT] > 0)
        features[count++] =
            (tlr_feature){TLR_FEATURE_BUILDING, terrains[BUILDING_HEIGHT], true, 0, 0};
    if (terrains[TANK_HEIGHT] > 0)
        features[count++] = (tlr_feature){TLR_FEATURE_FUEL_TANK, terrains[TANK_HEIGHT], true, 0, 0};
    if (terrains[WOODS] > 0 || terrains[JUNGLE] > 0) features[count++] = foliage_of(terrains);
    if (terrains[SMOKE] > 0)
        features[count++] =
            (tlr_feature){TLR_FEATURE_SMOKE, 2, false, terrains[SMOKE] == 2 ? 2 : 1, 0};
    if (terrains[INDUSTRY] > 0)
        features[count++] = (tlr_feature){TLR_FEATURE_INDUSTRY, terrains[INDUSTRY], false, 1, 3};
    if (terrains[FIELDS] != ABSENT)
        features[count++] = (tlr_feature){TLR_FEATURE_FIELDS, 1, false, 1, 6};
    if (terrains[SCREEN] != ABSENT)
        features[count++] = (tlr_feature){TLR_FEATURE_SCREEN, TLR_MAX_ELEVATION, false, 1, 1};
    if (terrains[GEYSER] == ERUPTING)
        features[count++] = (tlr_feature){TLR_FEATURE_GEYSER, 3, false, 3, 0};
    if (terrains[WATER] != ABSENT)
        features[count++] = (tlr_feature){TLR_FEATURE_WATER, terrains[WATER], false, 0, 0};
    return count;
}

static tlr_status place_hex(tlr_world *world, tlr_cell cell, const board_hex *hex) {
    tlr_feature features[TLR_MAX_FEATURES_IN_CELL];
    uint32_t first = 0;
    while (first <= ROAD && hex->terrains[first] == ABSENT) first++;
    tlr_status status = tlr_world_set_elevation(world, cell, hex->level);
    if (status >= 0 && first <= ROAD) status = tlr_world_set_terrain(world, cell, first + 1);
    if (status >= 0 && hex->terrains[IMPASSABLE] != ABSENT)
        status = tlr_world_set_blocks(world, cell, TLR_BLOCKS_MOVE);
    if (status < 0) return status;
    return tlr_world_set_features(world, cell, features, list_features(hex->terrains, features));
}

static tlr_status read_hex_line(board_reader *reader, tlri_text rest) {
    const tlri_lines *lines = &reader->lines;
    tlr_world *world = reader->loading->world;
    if (!world) return TLRI_BAD_LINE(lines, "a hex comes before the line 'size WIDTH HEIGHT'");
    if (reader->next == tlr_world_cell_count(world))
        return TLRI_BAD_LINE(lines, "there are more hexes than the %" PRIu32 " that line %zu gives",
                             reader->next, reader->size_line);
    board_hex hex;
    tlr_status status = read_hex(lines, rest, &hex);
    if (status < 0) return status;
    return tlri_loading_check_edit(reader->loading, lines->number,
                                   place_hex(world, reader->next++, &hex));
}

static tlr_status name_terrains(tlr_world *world) {
    tlr_status status = tlr_world_define_terrain(world, 0, "clear", 0);
    for (uint32_t terrain = 0; terrain <= ROAD && status >= 0; terrain++)
        status = tlr_world_define_terrain(world, terrain + 1, terrain_words[terrain],
                                          terrain == WATER ? TLR_TERRAIN_WATER : 0);
    return status;
}

static tlr_status read_size_line(board_reader *reader, tlri_text rest) {
    enum { MOST_HEXES = 1 << 24 };
    const tlri_lines *lines = &reader->lines;
    if (reader->size_line)
        return TLRI_BAD_LINE(lines, "the size was already given on line %zu", reader->size_line);
    reader->size_line = lines->number;
    tlri_text word;
    int64_t width, height;
    if (!tlri_take_word(&rest, "", &word) || !tlri_parse_integer(word, &width) ||
        !tlri_parse_integer(tlri_trim(rest), &height) || width < 1 || height < 1)
        return TLRI_BAD_LINE(lines, "the size must be two whole numbers above 0, not '%.*s'",
                             TLRI_QUOTE(lines->line));
    if (width > MOST_HEXES / height)
        return TLRI_REFUSE_AT(lines->source, lines->number, TLR_ERROR_LIMIT,
                              "the board is too large: the limit is %d hexes", MOST_HEXES);

    tlr_world_def def = TLR_WORLD_DEF;
    def.pattern = TLR_HEX, def.layout = TLR_ODD_Q;
    def.width = (int32_t)width, def.height = (int32_t)height;
    tlr_status status = tlri_loading_create(reader->loading, def);
    if (status < 0) return status;
    status = tlr_world_set_height_rule(reader->loading->world, TLR_HEIGHTS_TABLETOP);
    if (status >= 0) status = name_terrains(reader->loading->world);
    return tlri_loading_check_edit(reader->loading, lines->number, status);
}

/*
 * Unknown lines are skipped, because newer boards may have them. But an unknown line among the
 * hexes is refused as a damaged hex: skipping it would shift every later hex by one cell.
 */
static tlr_status skip_other_line(const board_reader *reader, tlri_text key, tlri_text rest) {
    if (tlri_find_word(key, "option tag description note background") >= 0) return TLR_OK;
    tlri_text word;
    int64_t number;
    bool is_like_hex = tlri_take_word(&rest, "", &word) && tlri_parse_integer(word, &number);
    if (*key.start == '#' || !reader->size_line || (!reader->next && !is_like_hex)) return TLR_OK;
    return TLRI_BAD_LINE(&reader->lines, "a hex or 'end' belongs here, not '%.*s'",
                         TLRI_QUOTE(key));
}

static tlr_status finish_board(const board_reader *reader, bool has_end) {
    const tlri_lines *lines = &reader->lines;
    if (!reader->size_line)
        return TLRI_REFUSE_AT(lines->source, 1, TLR_ERROR_FORMAT,
                              "no line says 'size WIDTH HEIGHT', with which a board starts");
    uint32_t count = tlr_world_cell_count(reader->loading->world);
    if (reader->next == count) return TLR_OK;
    if (!has_end)
        return TLRI_BAD_LINE(
            lines, "the file is cut short: it has %" PRIu32 " of %" PRIu32 " hexes, and no 'end'",
            reader->next, count);
    tlri_note(reader->loading->details, "the last %" PRIu32 " hexes are missing, and left blank",
              count - reader->next);
    return TLR_OK;
}

tlr_status tlri_read_board(tlri_loading *loading) {
    board_reader reader = {.loading = loading};
    tlr_status status = tlri_lines_start(&reader.lines, &loading->source);
    bool has_end = false;
    while (status >= 0 && !has_end && tlri_next_nonblank_line(&reader.lines, 0)) {
        tlri_text key, rest;
        status = tlri_take_key(&reader.lines, "size hex", &key, &rest);
        if (status < 0) break;
        if (tlri_text_is(key, "hex"))
            status = read_hex_line(&reader, rest);
        else if (tlri_text_is(key, "size"))
            status = read_size_line(&reader, rest);
        else if (tlri_text_is(key, "end"))
            has_end = true;
        else
            status = skip_other_line(&reader, key, rest);
    }
    if (status < 0) return status;
    tlri_note(loading->details, "sight follows the tabletop rule of heights; only impassable hexes "
                                "block movement");
    tlri_note_unread(loading->details,
                     "themes, exits, options, descriptions, and the terrain types and levels that "
                     "affect neither movement nor sight here");
    status = finish_board(&reader, has_end);
    return status < 0 ? status : tlri_offer_terrains(loading);
}
