/* Finds the tile that a global tile id (gid) refers to. */
#include <stdlib.h>

#include "io/tiled/model.h"

int tlri_tmx_compare_tiles(const void *one, const void *other) {
    const tmx_tile *a = one, *b = other;
    return (a->id > b->id) - (a->id < b->id);
}

const tmx_tile *tlri_tmx_find_tile(const tmx_numbering *numbering, uint32_t gid, uint32_t *id) {
    gid &= ~TLR_TILED_FLIPS;
    size_t below = 0;
    for (size_t past = numbering->count; below < past;) {
        size_t middle = (below + past) / 2;
        if (numbering->sets[middle].first_gid <= gid)
            below = middle + 1;
        else
            past = middle;
    }
    if (!gid || !below) return NULL;
    const tmx_tileset *tileset = numbering->sets[below - 1].tileset;
    if (!tileset) return NULL;
    tmx_tile sought = {.id = *id = gid - numbering->sets[below - 1].first_gid};
    const tmx_tile *tile = bsearch(&sought, tileset->tiles, tileset->tile_count, sizeof sought,
                                   tlri_tmx_compare_tiles);
    return tile ? tile : &tileset->plain;
}

const tlr_tiled_tile *tlr_tiled_find_tile(const tlr_tiled_map *map, uint32_t gid) {
    uint32_t id;
    const tmx_tile *tile =
        map ? tlri_tmx_find_tile(&((const tmx_map *)map)->numbering, gid, &id) : NULL;
    return tile ? &tile->api : NULL;
}
