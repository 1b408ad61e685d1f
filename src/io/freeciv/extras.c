/*
 * Reads Freeciv's extras: rivers, roads, huts and resources. An extras plane has one hex digit for
 * each tile, and the digit's four bits stand for four consecutive names in a list.
 */
#include <stdio.h>
#include <stdlib.h>

#include "io/freeciv/map.h"

typedef struct extra {
    const char *name, *layer;
    int32_t value;
    char letter; /* in the plane of resources, which Freeciv 2.1 to 2.6 have */
    tlri_freeciv_way way;
} extra;

/* Freeciv's rivers have no direction. Special1 and Special2 are bits in files from before 2.1. */
static const extra extras[] = {{"River", "river", -1, 0, TLRI_WAY_RIVER},
                               {"Green River", "river", -1, 0, TLRI_WAY_GREEN_RIVER},
                               {"Brown River", "river", -1, 0, TLRI_WAY_BROWN_RIVER},
                               {"Icy Oil", "special", 20, 0, TLRI_NO_WAY},
                               {"Road", "road", 1, 0, TLRI_WAY_ROAD},
                               {"Highway", "road", 2, 0, TLRI_WAY_HIGHWAY},
                               {"Railroad", "road", 2, 0, TLRI_WAY_RAILROAD},
                               {"Maglev", "road", 3, 0, TLRI_WAY_MAGLEV},
                               {"Hut", "hut", 1, 0, TLRI_NO_WAY},
                               {"Gold", "special", 1, '$', TLRI_NO_WAY},
                               {"Iron", "special", 2, '/', TLRI_NO_WAY},
                               {"Game", "special", 3, 'e', TLRI_NO_WAY},
                               {"Furs", "special", 4, 'u', TLRI_NO_WAY},
                               {"Coal", "special", 5, 'c', TLRI_NO_WAY},
                               {"Fish", "special", 6, 'y', TLRI_NO_WAY},
                               {"Fruit", "special", 7, 'f', TLRI_NO_WAY},
                               {"Gems", "special", 8, 'g', TLRI_NO_WAY},
                               {"Buffalo", "special", 9, 'b', TLRI_NO_WAY},
                               {"Wheat", "special", 10, 'j', TLRI_NO_WAY},
                               {"Oasis", "special", 11, 'o', TLRI_NO_WAY},
                               {"Peat", "special", 12, 'a', TLRI_NO_WAY},
                               {"Pheasant", "special", 13, 'p', TLRI_NO_WAY},
                               {"Resources", "special", 14, 'r', TLRI_NO_WAY},
                               {"Ivory", "special", 15, 'i', TLRI_NO_WAY},
                               {"Silk", "special", 16, 's', TLRI_NO_WAY},
                               {"Spice", "special", 17, 't', TLRI_NO_WAY},
                               {"Whales", "special", 18, 'v', TLRI_NO_WAY},
                               {"Wine", "special", 19, 'w', TLRI_NO_WAY},
                               {"Oil", "special", 20, 'x', TLRI_NO_WAY},
                               {"Horses", "special", 21, 0, TLRI_NO_WAY},
                               {"Seals", "special", 22, 0, TLRI_NO_WAY},
                               {"Thermal vent", "special", 23, 0, TLRI_NO_WAY},
                               {"Glowing Rocks", "special", 24, 0, TLRI_NO_WAY},
                               {"Huge plant", "special", 25, 0, TLRI_NO_WAY},
                               {"Alien Mine", "special", 26, 0, TLRI_NO_WAY},
                               {"Special1", "special", 27, 0, TLRI_NO_WAY},
                               {"Special2", "special", 28, 0, TLRI_NO_WAY}};

enum { EXTRA_COUNT = sizeof extras / sizeof extras[0], PLANE_BITS = 4 };

/* A named layer is added to the world only when some tile has a value for it. */
typedef struct extras_reader {
    const tlri_freeciv_map *map;
    tlr_layer layers[EXTRA_COUNT]; /* 0 until the layer is added */
    uint8_t *ways;                 /* for each cell, a bit for each tlri_freeciv_way */
} extras_reader;

static const extra *extra_named(tlri_text name) {
    for (size_t index = 0; index < EXTRA_COUNT; index++)
        if (tlri_text_is(name, extras[index].name)) return &extras[index];
    return NULL;
}

/* A later extra overwrites an earlier extra in the same layer, as a railroad does a road. */
static tlr_status put_extra(extras_reader *reader, const extra *kind, size_t x, size_t y) {
    tlri_loading *loading = reader->map->loading;
    tlr_cell cell = tlri_freeciv_cell(reader->map, x, y);
    if (kind->way) reader->ways[cell] |= (uint8_t)(1U << kind->way);
    tlr_layer *layer = &reader->layers[kind - extras];
    tlr_status status = *layer ? TLR_OK : tlr_world_add_layer(loading->world, kind->layer, layer);
    if (status >= 0) status = tlr_world_set_value(loading->world, *layer, cell, kind->value);
    return tlri_loading_check_edit(loading, 0, status);
}

/* Parses a hex digit, or returns -1. Old files write a space for 0. */
static int bits_of(char digit) {
    if (digit >= '0' && digit <= '9') return digit - '0';
    if ((digit | ' ') >= 'a' && (digit | ' ') <= 'f') return (digit | ' ') - 'a' + 10;
    return digit == ' ' ? 0 : -1;
}

static tlr_status read_bit_row(extras_reader *reader, const tlri_entry *row, size_t y,
                               const extra *const kinds[PLANE_BITS]) {
    const char *digits;
    tlr_status status = tlri_freeciv_letters(reader->map, row, &digits);
    for (size_t x = 0; status >= 0 && x < reader->map->width; x++) {
        int bits = bits_of(digits[x]);
        if (bits < 0)
            return TLRI_REFUSE_AT(&reader->map->loading->source, row->line, TLR_ERROR_FORMAT,
                                  "tile %zu,%zu is not a hex digit", x, y);
        for (int bit = 0; status >= 0 && bits >> bit; bit++)
            if (bits >> bit & 1 && kinds[bit]) status = put_extra(reader, kinds[bit], x, y);
    }
    return status;
}

/* Takes the plane's four names off the list. The plane may be absent. */
static tlr_status read_bit_plane(extras_reader *reader, const char *plane, tlri_text *names) {
    const extra *kinds[PLANE_BITS] = {0};
    bool wanted = false;
    tlri_text name;
    for (size_t bit = 0; bit < PLANE_BITS && tlri_take_item(names, &name); bit++) {
        kinds[bit] = extra_named(name);
        wanted |= kinds[bit] != NULL;
    }
    if (!wanted || !tlri_freeciv_row(reader->map, plane, 0)) return TLR_OK;
    tlr_status status = TLR_OK;
    for (size_t y = 0; status >= 0 && y < reader->map->height; y++) {
        const tlri_entry *row = tlri_freeciv_row(reader->map, plane, y);
        if (!row)
            return TLRI_REFUSE_AT(&reader->map->loading->source, 0, TLR_ERROR_FORMAT,
                                  "row %zu of the map's plane '%s' is missing", y, plane);
        status = read_bit_row(reader, row, y, kinds);
    }
    return status;
}

static tlr_status read_listed_planes(extras_reader *reader, const char *list, const char *prefix) {
    const tlri_entry *entry = tlri_find_entry(&reader->map->registry, TLRI_SAVEFILE, "%s", list);
    if (!entry) return TLR_OK;
    tlr_status status = TLR_OK;
    tlri_text names = entry->value, name;
    for (size_t index = 0; status >= 0; index++) {
        tlri_text ahead = names;
        if (!tlri_take_item(&ahead, &name)) break;
        char plane[32];
        (void)snprintf(plane, sizeof plane, "%s%02zu_", prefix, index);
        status = read_bit_plane(reader, plane, &names);
    }
    return status;
}

static tlr_status read_resources(extras_reader *reader) {
    const extra *of_letter[256] = {0};
    for (size_t index = 0; index < EXTRA_COUNT; index++)
        if (extras[index].letter) of_letter[(uint8_t)extras[index].letter] = &extras[index];
    tlr_status status = TLR_OK;
    for (size_t y = 0; status >= 0 && y < reader->map->height; y++) {
        const tlri_entry *row = tlri_freeciv_row(reader->map, "res", y);
        const char *letters;
        if (!row) continue;
        status = tlri_freeciv_letters(reader->map, row, &letters);
        for (size_t x = 0; status >= 0 && x < reader->map->width; x++)
            if (of_letter[(uint8_t)letters[x]])
                status = put_extra(reader, of_letter[(uint8_t)letters[x]], x, y);
    }
    return status;
}

/* The oldest files have three planes whose bits have fixed meanings. */
static tlr_status read_fixed_planes(extras_reader *reader) {
    tlri_text names = tlri_text_of("Special1,Road,Irrigation,Railroad,Mine,Pollution,Hut,Fortress,"
                                   "Special2,River,Farmland,Airbase");
    tlr_status status = read_bit_plane(reader, "l", &names);
    if (status >= 0) status = read_bit_plane(reader, "u", &names);
    return status < 0 ? status : read_bit_plane(reader, "n", &names);
}

tlr_status tlri_read_freeciv_extras(const tlri_freeciv_map *map) {
    static const struct {
        const char *list, *prefix;
    } families[] = {{"extras_vector", "e"},
                    {"roads_vector", "r"},
                    {"specials_vector", "spe"},
                    {"specials", "spe"}};
    extras_reader reader = {.map = map, .ways = calloc(map->width * map->height, 1)};
    if (!reader.ways) return TLRI_NO_MEMORY(map->loading->source.error);
    tlr_status status = TLR_OK;
    for (size_t index = 0; status >= 0 && index < sizeof families / sizeof families[0]; index++)
        status = read_listed_planes(&reader, families[index].list, families[index].prefix);
    if (status >= 0) status = read_fixed_planes(&reader);
    if (status >= 0) status = read_resources(&reader);
    if (status >= 0) status = tlri_join_freeciv_ways(map, reader.ways);
    free(reader.ways);
    return status;
}
