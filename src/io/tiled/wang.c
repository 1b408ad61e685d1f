/*
 * Reads a tileset's terrains, which the file calls Wang colours, and gives each tile the terrains
 * that cover at least half of it. Before Tiled 1.5 there were two other forms: each tile listed the
 * terrains of its corners, or a Wang set had separate colours for edges and for corners.
 */
#include <stdlib.h>
#include <string.h>

#include "io/tiled/model.h"

enum { SLOTS = 8 }; /* a tile's edges and corners, clockwise from the top edge */

typedef struct terrain_list {
    tmx_wang_terrain *terrains;
    size_t count;
} terrain_list;

typedef struct terrain_set {
    terrain_list of_slot[2]; /* for the edges, which are the even slots, and for the corners */
    bool has_only_corners;
    int first; /* the number of the first terrain */
} terrain_set;

static terrain_list read_terrains(tmx_reading *reading, const tlri_json *node, const char *key,
                                  const char *set_name) {
    const tlri_json *list = tlri_tmx_list(reading->document, node, key);
    size_t count = tlri_json_count(list);
    tmx_wang_terrain *terrains = count ? tlri_tmx_allocate(reading, count, sizeof *terrains) : NULL;
    for (size_t index = 0; terrains && index < count; index++) {
        const tlri_json *item = tlri_json_at(list, index);
        terrains[index] = (tmx_wang_terrain){
            .name = tlri_tmx_copy_string(reading, tlri_tmx_text(item, "name", "")),
            .set_name = set_name,
            .class_name = tlri_tmx_copy_string(reading, tlri_tmx_text(item, "class", "")),
            .properties = tlri_tmx_read_properties(reading, item)};
    }
    return (terrain_list){terrains, terrains ? count : 0};
}

/*
 * Gives each slot's terrain, or NULL. JSON has an array of numbers, and XML has "1,0,2". Before
 * Tiled 1.5, XML had a hexadecimal digit for each slot, with the first slot in the lowest digit.
 */
static void read_slots(const tlri_json *node, const terrain_set *set,
                       const tmx_wang_terrain **slots) {
    const char *text = tlri_json_string(node);
    tlri_text rest = tlri_text_of(text ? text : "");
    bool is_packed = tlri_ncasecmp(rest.start, "0x", 2) == 0;
    unsigned long packed = is_packed ? strtoul(rest.start, NULL, 16) : 0;
    for (size_t slot = 0; slot < SLOTS; slot++) {
        const tlri_json *item = tlri_json_at(node, slot);
        double number = item ? tlri_json_number(item) : -1;
        if (is_packed)
            number = (double)(packed >> 4 * slot & 15);
        else if (text && !tlri_parse_decimal(tlri_trim(tlri_take_until(&rest, ',')), &number))
            number = -1;
        number -= set->first;
        terrain_list list = set->of_slot[slot % 2];
        slots[slot] =
            number >= 0 && number < (double)list.count ? &list.terrains[(size_t)number] : NULL;
    }
}

static void add_terrain(tmx_reading *reading, tmx_tile *tile, const tmx_wang_terrain *terrain) {
    if (!tile->wang)
        tile->wang = tlri_tmx_allocate(reading, TMX_MAX_TILE_TERRAINS, sizeof(tmx_wang_terrain *));
    for (size_t index = 0; index < tile->wang_count; index++)
        if (tile->wang[index] == terrain) return;
    if (tile->wang && tile->wang_count < TMX_MAX_TILE_TERRAINS)
        tile->wang[tile->wang_count++] = terrain;
}

/* A fence or a wall runs through the middle of its tile, so its unset edges do not count. */
static void add_terrains(tmx_reading *reading, tmx_tile *tile, const terrain_set *set,
                         const tlri_json *node) {
    const tmx_wang_terrain *slots[SLOTS];
    size_t set_slots = 0;
    read_slots(node, set, slots);
    for (size_t slot = 0; slot < SLOTS; slot++) set_slots += slots[slot] != NULL;
    for (size_t slot = 0; slot < SLOTS; slot++) {
        size_t same = 0;
        for (size_t other = 0; other < SLOTS; other++) same += slots[other] == slots[slot];
        if (slots[slot] && 2 * same >= (set->has_only_corners ? 4 : set_slots))
            add_terrain(reading, tile, slots[slot]);
    }
}

static tmx_tile *find_tile(const tmx_tileset *tileset, size_t count, uint32_t id) {
    tmx_tile sought = {.id = id};
    return bsearch(&sought, tileset->tiles, count, sizeof sought, tlri_tmx_compare_tiles);
}

static uint32_t read_id(const tmx_document *document, const tlri_json *node) {
    return (uint32_t)tlri_tmx_integer(document, node, "tileid", -1, 0, ~TLR_TILED_FLIPS);
}

/* A tile that has only a terrain is not in the tileset's list of tiles, so it is added. */
static void add_missing_tiles(tmx_reading *reading, const tlri_json *sets, tmx_tileset *tileset) {
    const tmx_document *document = reading->document;
    size_t listed = tileset->tile_count, most = listed, count = listed, kept = 0;
    for (size_t set = 0; set < tlri_json_count(sets); set++)
        most += tlri_json_count(tlri_tmx_list(document, tlri_json_at(sets, set), "wangtiles"));
    tmx_tile *tiles = most > listed ? tlri_tmx_allocate(reading, most, sizeof *tiles) : NULL;
    if (!tiles) return;
    memcpy(tiles, tileset->tiles, listed * sizeof *tiles);
    for (size_t set = 0; set < tlri_json_count(sets); set++) {
        const tlri_json *list = tlri_json_get(tlri_json_at(sets, set), "wangtiles");
        for (size_t index = 0; index < tlri_json_count(list); index++) {
            uint32_t id = read_id(document, tlri_json_at(list, index));
            if (!find_tile(tileset, listed, id)) tiles[count++] = tmx_bare_tile(tileset, id);
        }
    }
    qsort(tiles, count, sizeof *tiles, tlri_tmx_compare_tiles);
    for (size_t index = 0; index < count; index++)
        if (!kept || tiles[index].id != tiles[kept - 1].id) tiles[kept++] = tiles[index];
    tileset->tiles = tiles, tileset->tile_count = kept;
}

static void read_wang_set(tmx_reading *reading, const tlri_json *node, tmx_tileset *tileset) {
    const tmx_document *document = reading->document;
    const char *name = tlri_tmx_copy_string(reading, tlri_tmx_text(node, "name", ""));
    terrain_list all = read_terrains(reading, node, "colors", name);
    terrain_set set = {{all, all}, tlri_casecmp(tlri_tmx_text(node, "type", ""), "corner") == 0, 1};
    if (!all.count) {
        set.of_slot[0] = read_terrains(reading, node, "edgecolors", name);
        set.of_slot[1] = read_terrains(reading, node, "cornercolors", name);
        set.has_only_corners = !set.of_slot[0].count;
    }
    const tlri_json *list = tlri_tmx_list(document, node, "wangtiles");
    for (size_t index = 0; index < tlri_json_count(list); index++) {
        const tlri_json *item = tlri_json_at(list, index);
        tmx_tile *tile = find_tile(tileset, tileset->tile_count, read_id(document, item));
        if (tile) add_terrains(reading, tile, &set, tlri_json_get(item, "wangid"));
    }
}

/* Before Tiled 1.2, JSON kept the tiles in an object with their ids as keys. */
static void read_old_terrains(tmx_reading *reading, const tlri_json *node, tmx_tileset *tileset) {
    terrain_list all = read_terrains(reading, node, "terrains", "");
    terrain_set set = {{all, all}, true, 0};
    const tlri_json *tiles = tlri_json_get(node, "tiles");
    size_t listed = tlri_json_count(tiles), count = listed + tlri_json_key_count(tiles);
    for (size_t index = 0; all.count && index < count; index++) {
        const char *key = listed ? "" : tlri_json_key_at(tiles, index);
        const tlri_json *item = listed ? tlri_json_at(tiles, index) : tlri_json_get(tiles, key);
        int64_t id = 0;
        (void)tlri_parse_integer(tlri_text_of(key), &id);
        id = tlri_tmx_integer(reading->document, item, "id", id, 0, ~TLR_TILED_FLIPS);
        tmx_tile *tile = find_tile(tileset, tileset->tile_count, (uint32_t)id);
        if (tile) add_terrains(reading, tile, &set, tlri_json_get(item, "terrain"));
    }
}

void tlri_tmx_read_wang_terrains(tmx_reading *reading, const tlri_json *node,
                                 tmx_tileset *tileset) {
    const tlri_json *sets = tlri_tmx_list(reading->document, node, "wangsets");
    add_missing_tiles(reading, sets, tileset);
    for (size_t index = 0; index < tlri_json_count(sets); index++)
        read_wang_set(reading, tlri_json_at(sets, index), tileset);
    read_old_terrains(reading, node, tileset);
}
