/* Freeciv's scenarios and saves: the map's size, topology and start positions. */
#include "io/freeciv/map.h"

#include <stdlib.h>

#include "io/choices.h"
#include "io/wall_grid.h"

/* Finds a setting's current value. The column `gamestart` holds an older value, and is not used. */
static bool find_setting(const tlri_freeciv_map *map, const char *name, tlri_text *value,
                         size_t *line) {
    tlri_pairs pairs =
        tlri_pairs_of(tlri_find_entry(&map->registry, TLRI_SETTINGS, "set"), "name", "value");
    for (tlri_text pair[2]; tlri_next_pair(&pairs, pair);) {
        if (!tlri_text_is(pair[0], name)) continue;
        *value = pair[1];
        *line = pairs.line;
        return true;
    }
    return false;
}

/* Before Freeciv 2.3 the map's settings were entries of its own section. */
static bool find_map_setting(const tlri_freeciv_map *map, const char *name, const char *old_key,
                             tlri_text *value, size_t *line) {
    if (find_setting(map, name, value, line)) return true;
    const tlri_entry *entry = tlri_find_entry(&map->registry, TLRI_MAP, "%s", old_key);
    *value = tlri_entry_text(entry);
    *line = entry ? entry->line : 0;
    return entry != NULL;
}

static tlr_status read_side(const tlri_freeciv_map *map, const char *name, const char *old_key,
                            size_t *side) {
    tlri_text text;
    size_t line;
    int64_t value;
    if (!find_map_setting(map, name, old_key, &text, &line)) return TLR_OK;
    if (!tlri_parse_integer(text, &value) || value < 1 || value > TLR_MAX_CELLS)
        return TLRI_REFUSE_AT(&map->loading->source, line, TLR_ERROR_FORMAT,
                              "%s must be a whole number from 1 to 2^30, not '%.*s'", name,
                              TLRI_QUOTE(text));
    *side = (size_t)value;
    return TLR_OK;
}

/* Checks every row now, so that a false size in the file can never cause a huge allocation. */
static tlr_status measure(tlri_freeciv_map *map) {
    const tlri_source *source = &map->loading->source;
    map->width = tlri_text_size(tlri_entry_text(tlri_freeciv_row(map, "t", 0)));
    if (!map->width)
        return TLRI_REFUSE_AT(source, 0, TLR_ERROR_FORMAT, "%s",
                              map->registry.count
                                  ? "the file has no map; Freeciv makes one when its game starts"
                                  : "not a Freeciv file: it has no [savefile] or [map] section");
    size_t rows = 0;
    while (tlri_freeciv_row(map, "t", rows)) rows++;
    map->height = rows;
    tlr_status status = read_side(map, "xsize", "width", &map->width);
    if (status >= 0) status = read_side(map, "ysize", "height", &map->height);
    if (status >= 0 && map->height != rows)
        return TLRI_REFUSE_AT(source, tlri_freeciv_row(map, "t", rows - 1)->line, TLR_ERROR_FORMAT,
                              "the terrain ends after %zu rows, but the map is %zu high", rows,
                              map->height);
    const char *letters;
    for (size_t y = 0; status >= 0 && y < rows; y++)
        status = tlri_freeciv_letters(map, tlri_freeciv_row(map, "t", y), &letters);
    return status < 0 ? status : tlri_check_rectangle(source, 0, map->width, map->height);
}

/* The bits of an old file's topology_id. */
enum { WRAP_X = 1, WRAP_Y = 2, ISO = 4, HEX = 8, FLAG_COUNT = 4 };

static tlr_status add_flags(const tlri_freeciv_map *map, tlri_text text, size_t line,
                            uint32_t *flags) {
    int64_t number;
    if (tlri_parse_integer(text, &number) && number >= 0 && number < 1 << FLAG_COUNT) {
        *flags |= (uint32_t)number;
        return TLR_OK;
    }
    for (tlri_text word; tlri_take_word(&text, "|", &word);) {
        int bit = tlri_find_word(word, "WRAPX WRAPY ISO HEX");
        if (bit < 0)
            return TLRI_REFUSE_AT(&map->loading->source, line, TLR_ERROR_FORMAT,
                                  "the topology '%.*s' is none of WRAPX, WRAPY, ISO and HEX",
                                  TLRI_QUOTE(word));
        *flags |= 1U << bit;
    }
    return TLR_OK;
}

static tlr_status read_topology(const tlri_freeciv_map *map, uint32_t *flags) {
    tlri_text text;
    size_t line;
    bool stated = find_map_setting(map, "topology", "topology_id", &text, &line);
    tlr_status status = add_flags(map, text, line, flags);
    /* Freeciv 3.2 made the wrap a setting of its own. */
    if (status >= 0 && find_setting(map, "wrap", &text, &line))
        return add_flags(map, text, line, flags);
    if (stated) return status;
    *flags = WRAP_X;
    tlri_note(map->loading->details, "no topology is given, so squares wrap east-west");
    return status;
}

/*
 * Freeciv shifts the odd rows of an isometric or hex map to the right. Diamonds touch the rows
 * above and below; hexes touch their own row too; and isometric hexes touch the rows two away
 * instead, which makes each pair of rows one zigzag row of flat-topped hexes.
 */
static tlr_status create_world(tlri_freeciv_map *map, uint32_t flags) {
    static const tlr_shape shapes[] = {TLR_RECTANGLE, TLR_CYLINDER, TLR_CYLINDER_Y, TLR_BICYLINDER};
    tlr_world_def def = TLR_WORLD_DEF;
    def.shape = shapes[flags & (WRAP_X | WRAP_Y)];
    def.pattern = flags & HEX ? TLR_HEX : TLR_SQUARE;
    def.layout = flags & (ISO | HEX) ? TLR_ODD_R : TLR_LAYOUT_DEFAULT;
    def.width = (int32_t)map->width, def.height = (int32_t)map->height;
    map->interleaved = flags & ISO && flags & HEX;
    if (map->interleaved) {
        if (map->height % 2)
            return TLRI_REFUSE_AT(&map->loading->source, 0, TLR_ERROR_FORMAT,
                                  "isometric hexes need an even height, not %zu", map->height);
        def.layout = TLR_ODD_Q;
        def.width *= 2, def.height /= 2;
        map->loading->details->api.interleaved = true;
        tlri_note(map->loading->details, "isometric hexes: in C, and once converted, the file's "
                                         "tile x,y is the odd-q cell 2x + y mod 2, y div 2");
    }
    return tlri_loading_create(map->loading, def);
}

static tlr_status add_start(const tlri_freeciv_map *map, const tlri_text place[2], size_t line,
                            int32_t player) {
    int64_t x, y;
    if (!tlri_parse_integer(place[0], &x) || !tlri_parse_integer(place[1], &y) ||
        (uint64_t)x >= map->width || (uint64_t)y >= map->height)
        return TLRI_REFUSE_AT(&map->loading->source, line, TLR_ERROR_FORMAT,
                              "the start position %.*s,%.*s is not on the map of %zu by %zu",
                              TLRI_QUOTE(place[0]), TLRI_QUOTE(place[1]), map->width, map->height);
    tlr_world *world = map->loading->world;
    tlr_cell cell = tlri_freeciv_cell(map, (size_t)x, (size_t)y);
    tlr_layer layer;
    tlr_status status = tlr_world_add_layer(world, "start", &layer);
    if (status >= 0 && !tlr_world_value(world, layer, cell))
        status = tlr_world_set_value(world, layer, cell, 1 + player);
    return tlri_loading_check_edit(map->loading, line, status);
}

/* Start positions are a table, or entries such as startpos0.x, or r0sx before Freeciv 2.3. */
static tlr_status read_starts(const tlri_freeciv_map *map) {
    const tlri_registry *file = &map->registry;
    tlri_pairs pairs = tlri_pairs_of(tlri_find_entry(file, TLRI_MAP, "startpos"), "x", "y");
    tlr_status status = TLR_OK;
    for (int32_t player = 0; status >= 0; player++) {
        tlri_text place[2];
        if (tlri_next_pair(&pairs, place)) {
            status = add_start(map, place, pairs.line, player);
            continue;
        }
        const tlri_entry *x = tlri_find_entry(file, TLRI_MAP, "startpos%d.x", player);
        const tlri_entry *y = tlri_find_entry(file, TLRI_MAP, x ? "startpos%d.y" : "r%dsy", player);
        if (!x) x = tlri_find_entry(file, TLRI_MAP, "r%dsx", player);
        if (!x) break;
        place[0] = tlri_entry_text(x), place[1] = tlri_entry_text(y);
        status = add_start(map, place, x->line, player);
    }
    return status;
}

/* Before Freeciv 2.3, the game's section named the ruleset. */
static void choose_ruleset(tlri_freeciv_map *map) {
    const tlri_entry *entry = tlri_find_entry(&map->registry, TLRI_SAVEFILE, "rulesetdir");
    if (!entry) entry = tlri_find_entry(&map->registry, TLRI_GAME, "rulesetdir");
    tlri_text name = tlri_entry_text(entry);
    map->ruleset = tlri_freeciv_ruleset_named(name);
    if (map->ruleset) return;
    map->ruleset = tlri_freeciv_ruleset_named(tlri_entry_text(NULL));
    tlri_warn(map->loading->details,
              "the ruleset '%.*s' is unknown, so terrain, roads and rivers have the classic "
              "ruleset's costs, which may be wrong",
              TLRI_QUOTE(name));
}

tlr_status tlri_read_freeciv(tlri_loading *loading) {
    tlri_freeciv_map map = {.loading = loading};
    uint32_t flags = 0;
    tlr_status status = tlri_freeciv_decompress(&loading->source);
    if (status >= 0) status = tlri_registry_read(&map.registry, &loading->source);
    if (status >= 0) status = measure(&map);
    if (status >= 0) status = read_topology(&map, &flags);
    if (status >= 0) status = create_world(&map, flags);
    if (status >= 0) choose_ruleset(&map);
    if (status >= 0) status = tlri_read_freeciv_terrain(&map);
    if (status >= 0) status = tlri_read_freeciv_extras(&map);
    if (status >= 0) status = read_starts(&map);
    if (status >= 0) status = tlri_offer_terrains(loading);
    tlri_note_unread(loading->details, "cities, units, players, settings, and extras other than "
                                       "rivers, roads, huts and resources");
    free(map.registry.entries);
    return status;
}
