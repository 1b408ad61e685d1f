/* Reads a Freeciv map's terrain. A save names its terrains, but their costs are in the ruleset. */
#include <stdlib.h>
#include <string.h>

#include "io/freeciv/map.h"

typedef struct letter_meaning {
    bool known;
    uint8_t terrain, cost, blocks;
} letter_meaning;

typedef struct terrain_legend {
    letter_meaning of_letter[256];
    uint32_t count, unknown_count; /* of all terrains, and of those whose cost is unknown */
    tlri_text first_unknown;
} terrain_legend;

static bool is_water(tlri_text name) {
    for (tlri_text word; tlri_take_word(&name, "", &word);)
        if (tlri_text_is(word, "Ocean") || tlri_text_is(word, "Lake")) return true;
    return false;
}

static tlr_status add_terrain(tlri_loading *loading, terrain_legend *legend, tlri_text name,
                              tlri_text letter, size_t line) {
    if (tlri_text_size(letter) != 1 || legend->of_letter[(uint8_t)*letter.start].known)
        return TLRI_REFUSE_AT(&loading->source, line, TLR_ERROR_FORMAT,
                              "the terrain '%.*s' needs one letter of its own, not '%.*s'",
                              TLRI_QUOTE(name), TLRI_QUOTE(letter));
    const tlri_freeciv_terrain *known = tlri_freeciv_terrain_named(name);
    if (!known && !legend->unknown_count++) legend->first_unknown = name;
    uint8_t cost = known ? known->cost : 1;
    bool water = is_water(name);
    legend->of_letter[(uint8_t)*letter.start] =
        (letter_meaning){true, (uint8_t)legend->count, cost == TLRI_FREECIV_IMPASSABLE ? 1 : cost,
                         water || cost == TLRI_FREECIV_IMPASSABLE};

    /*
     * Keeps one byte more than a name may have, so that the world refuses a name that is too long.
     */
    char copy[TLR_MAX_NAME_BYTES + 2] = "";
    memcpy(copy, name.start,
           tlri_text_size(name) <= TLR_MAX_NAME_BYTES ? tlri_text_size(name)
                                                      : TLR_MAX_NAME_BYTES + 1);
    return tlri_loading_check_edit(loading, line,
                                   tlr_world_define_terrain(loading->world, legend->count++, copy,
                                                            water ? TLR_TERRAIN_WATER : 0));
}

static tlr_status read_legend(const tlri_freeciv_map *map, terrain_legend *legend) {
    tlri_pairs pairs = tlri_pairs_of(tlri_find_entry(&map->registry, TLRI_SAVEFILE, "terrident"),
                                     "name", "identifier");
    tlr_status status = TLR_OK;
    for (tlri_text pair[2]; status >= 0 && tlri_next_pair(&pairs, pair);)
        status = add_terrain(map->loading, legend, pair[0], pair[1], pairs.line);
    if (legend->unknown_count)
        tlri_warn(map->loading->details,
                  "no known ruleset has the terrain '%.*s'%s, so a step there costs 1",
                  TLRI_QUOTE(legend->first_unknown),
                  legend->unknown_count > 1 ? ", among others" : "");
    if (status < 0 || legend->count) return status;
    tlri_note(map->loading->details, "the file has no legend, so the %s letters are used",
              map->ruleset->name);
    for (const tlri_freeciv_terrain *at = map->ruleset->terrains; status >= 0 && at->name; at++)
        status = add_terrain(map->loading, legend, tlri_text_of(at->name),
                             (tlri_text){&at->letter, &at->letter + 1}, 0);
    return status;
}

static tlr_status read_rows(const tlri_freeciv_map *map, const terrain_legend *legend,
                            letter_meaning *cells) {
    for (size_t y = 0; y < map->height; y++) {
        const tlri_entry *row = tlri_freeciv_row(map, "t", y);
        const char *letters = tlri_entry_text(row).start;
        for (size_t x = 0; x < map->width; x++) {
            letter_meaning meaning = legend->of_letter[(uint8_t)letters[x]];
            if (!meaning.known)
                return TLRI_REFUSE_AT(&map->loading->source, row->line, TLR_ERROR_FORMAT,
                                      "tile %zu,%zu is '%c', which is not a terrain in the legend",
                                      x, y,
                                      letters[x] >= ' ' && letters[x] <= '~' ? letters[x] : '?');
            cells[tlri_freeciv_cell(map, x, y)] = meaning;
        }
    }
    return TLR_OK;
}

static tlr_status set_layers(tlr_world *world, const letter_meaning *cells) {
    const ptrdiff_t stride = sizeof *cells;
    tlr_status status =
        tlr_world_set_layer(world, TLR_LAYER_TERRAIN, TLR_U8, &cells->terrain, stride, 0);
    if (status >= 0)
        status = tlr_world_set_layer(world, TLR_LAYER_COST, TLR_U8, &cells->cost, stride, 0);
    if (status < 0) return status;
    return tlr_world_set_layer(world, TLR_LAYER_BLOCKS_MOVE, TLR_U8, &cells->blocks, stride, 0);
}

tlr_status tlri_read_freeciv_terrain(const tlri_freeciv_map *map) {
    tlri_loading *loading = map->loading;
    terrain_legend legend = {0};
    tlr_status status = read_legend(map, &legend);
    if (status < 0) return status;
    letter_meaning *cells = calloc(map->width * map->height, sizeof *cells);
    if (!cells) return TLRI_NO_MEMORY(loading->source.error);
    status = read_rows(map, &legend, cells);
    if (status >= 0)
        status = tlri_loading_check_edit(loading, 0, set_layers(loading->world, cells));
    free(cells);
    tlri_note(loading->details, "%s movement; costs are the %s ruleset's",
              loading->options->open_water ? "inaccessible tiles block"
                                           : "oceans, lakes and inaccessible tiles block",
              map->ruleset->name);
    return status;
}
