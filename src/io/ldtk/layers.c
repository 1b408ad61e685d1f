/* Reads the layers of an LDtk level. */
#include <math.h>
#include <string.h>

#include "io/ldtk/ldtk.h"

enum { UNKNOWN_ID_COUNT = 1 << 20 };

static tmx_layer *add_layer(ldtk_reader *job, const tlri_json *node, const char *suffix,
                            tlr_tiled_layer_kind kind) {
    tmx_reading *reading = job->reading;
    const tmx_document *document = reading->document;
    char name[TLR_MAX_NAME_BYTES + 1];
    (void)snprintf(name, sizeof name, "%.240s%s", tlri_tmx_text(node, "__identifier", ""), suffix);
    tmx_layer *layer = tlri_tmx_add_layer(reading, name, kind, reading->part->group);
    if (!layer) return NULL;
    tlr_tiled_layer *api = &layer->api;
    api->visible = tlri_tmx_flag(document, node, "visible", true);
    api->tile_width = api->tile_height = (int32_t)tlri_tmx_integer(
        document, node, "__gridSize", job->default_grid, 1, TLR_MAX_CELL_PIXELS);
    api->offset = (tlr_point){tlri_tmx_number(document, node, "__pxTotalOffsetX",
                                              tlri_tmx_number(document, node, "pxOffsetX", 0)),
                              tlri_tmx_number(document, node, "__pxTotalOffsetY",
                                              tlri_tmx_number(document, node, "pxOffsetY", 0))};
    return layer;
}

/* The first chunk is the whole layer, and is empty. There is room for `spare` more chunks. */
static tlr_tiled_chunk *add_chunks(tmx_reading *reading, const tlri_json *node, tmx_layer *layer,
                                   size_t spare) {
    const tmx_document *document = reading->document;
    tlr_tiled_chunk whole = {
        .width = (int32_t)tlri_tmx_integer(document, node, "__cWid", -1, 0, TMX_FARTHEST),
        .height = (int32_t)tlri_tmx_integer(document, node, "__cHei", -1, 0, TMX_FARTHEST)};
    whole.gids = tlri_tmx_allocate_gids(reading, node, &whole);
    tlr_tiled_chunk *chunks = tlri_tmx_allocate(reading, 1 + spare, sizeof *chunks);
    if (!chunks) return NULL;
    *chunks = whole;
    layer->api.chunks = chunks, layer->api.chunk_count = 1;
    return chunks;
}

/* ---- IntGrid ---- */

/* Before LDtk 0.8, a layer listed the cells that had values, and counted the values from 0. */
static void read_listed_values(const tmx_document *document, const tlri_json *node,
                               uint32_t *values, size_t count) {
    const tlri_json *list = tlri_tmx_list(document, node, "intGrid");
    for (size_t index = 0; index < tlri_json_count(list); index++) {
        const tlri_json *item = tlri_json_at(list, index);
        int64_t cell = tlri_tmx_integer(document, item, "coordId", -1, 0, (int64_t)count - 1);
        int64_t value = tlri_tmx_integer(document, item, "v", -2, -1, TLR_MAX_INT_GRID_VALUE - 1);
        if (!tmx_failed(document)) values[cell] = (uint32_t)(value + 1);
    }
}

static void read_int_grid(ldtk_reader *job, const tlri_json *node, const ldtk_definition *defined) {
    tmx_reading *reading = job->reading;
    const tmx_document *document = reading->document;
    tmx_layer *layer = add_layer(job, node, "", TLR_TILED_TILE_LAYER);
    tlr_tiled_chunk *chunk = layer ? add_chunks(reading, node, layer, 0) : NULL;
    if (!chunk) return;
    ldtk_definition set =
        defined && defined->tileset
            ? *defined
            : tlri_ldtk_add_tileset(job, layer->api.name, 1, layer->api.tile_width);
    if (!set.tileset) return;
    set.tileset->is_int_grid = layer->api.is_int_grid = true;
    layer->values = set.tileset;

    uint32_t *gids = (uint32_t *)chunk->gids, all_bits = 0;
    size_t count = (size_t)chunk->width * (size_t)chunk->height, filled = 0;
    if (tlri_json_get(node, "intGridCsv"))
        tlri_tmx_decode(document, node, node, gids, count);
    else
        read_listed_values(document, node, gids, count);
    if (tmx_failed(document)) return;
    for (size_t index = 0; index < count; index++) {
        all_bits |= gids[index];
        filled += gids[index] != 0;
        gids[index] += gids[index] ? set.first_gid : 0;
    }
    layer->api.filled = filled;
    if (all_bits > TLR_MAX_INT_GRID_VALUE)
        TMX_OVER_LIMIT(document, node, "an IntGrid value is more than %d", TLR_MAX_INT_GRID_VALUE);
}

/* ---- Tiles ---- */

/* Before LDtk 0.6 the tile's id was last in "d". Before 0.4 it was "tileId". */
static uint32_t read_gid(const tmx_document *document, const tlri_json *node,
                         const ldtk_definition *set) {
    const tlri_json *data = tlri_json_get(node, "d");
    double old = tlri_json_number(tlri_json_at(data, tlri_json_count(data) - 1));
    int64_t id =
        tlri_tmx_integer(document, node, tlri_json_get(node, "tileId") ? "tileId" : "t",
                         old >= 0 && old < set->id_count ? (int64_t)old : 0, 0, set->id_count - 1);
    int64_t flips =
        tlri_tmx_integer(document, node, tlri_json_get(node, "flips") ? "flips" : "f", 0, 0, 3);
    return (set->first_gid + (uint32_t)id) | (flips & 1 ? TMX_FLIPPED_ACROSS : 0) |
           (flips & 2 ? TMX_FLIPPED_DOWN : 0);
}

/* A rule may move its tiles by some pixels, so a tile belongs to the cell under its middle. */
static tlr_point read_cell(const tmx_document *document, const tlri_json *node,
                           const tmx_layer *layer) {
    double side = layer->api.tile_width, width = layer->api.chunks->width;
    double old = tlri_tmx_number(document, node, "coordId", -1);
    if (old >= 0 && width > 0) return (tlr_point){floor(fmod(old, width)), floor(old / width)};
    tlr_point pixel = tlri_ldtk_read_pair(document, node, "px",
                                          (tlr_point){tlri_tmx_number(document, node, "__x", 0),
                                                      tlri_tmx_number(document, node, "__y", 0)});
    return (tlr_point){floor(pixel.x / side + 0.5), floor(pixel.y / side + 0.5)};
}

/* A tile that is stacked on another becomes a chunk of its own. */
static void add_tiles(tmx_reading *reading, const tlri_json *node, const tlri_json *list,
                      const ldtk_definition *set, tmx_layer *layer) {
    const tmx_document *document = reading->document;
    size_t count = tlri_json_count(list);
    tlr_tiled_chunk *chunks = add_chunks(reading, node, layer, count);
    uint32_t *stacked = tlri_tmx_allocate(reading, count, sizeof *stacked);
    for (size_t index = 0; chunks && stacked && index < count; index++) {
        uint32_t gid = read_gid(document, tlri_json_at(list, index), set);
        tlr_point cell = read_cell(document, tlri_json_at(list, index), layer);
        if (cell.x < 0 || cell.y < 0 || cell.x >= chunks->width || cell.y >= chunks->height)
            continue;
        uint32_t *slot = (uint32_t *)chunks->gids + (size_t)(cell.y * chunks->width + cell.x);
        if (*slot) {
            slot = stacked++;
            chunks[layer->api.chunk_count++] =
                (tlr_tiled_chunk){(int32_t)cell.x, (int32_t)cell.y, 1, 1, slot};
        }
        *slot = gid;
        layer->api.filled++;
    }
}

/* Appends the `tiles` of a rule, or of one place where a rule matched, which holds their flips. */
static void gather_tiles(tmx_document *document, const tlri_json *owner, tlri_json *all) {
    const tlri_json *tiles = tlri_tmx_list(document, owner, "tiles");
    tlri_json *flips = tlri_json_get(owner, "flips");
    for (size_t index = 0; index < tlri_json_count(tiles) && !tmx_failed(document); index++) {
        tlri_json *tile = tlri_json_at(tiles, index);
        if (flips && tlri_json_is(tile, TLRI_JSON_OBJECT))
            tlri_tmx_put(document, tile, "flips", flips);
        if (!tlri_json_append(&document->tree, all, tile)) TMX_NO_MEMORY(document);
    }
}

/* Before LDtk 0.4, auto-tiles were grouped by their rule, and in 0.3 also by the rule's results. */
static const tlri_json *list_tiles(tmx_document *document, const tlri_json *layer) {
    const tlri_json *list = tlri_tmx_list(document, layer, "gridTiles");
    if (!tlri_json_count(list)) list = tlri_tmx_list(document, layer, "autoLayerTiles");
    const tlri_json *rules = tlri_tmx_list(document, layer, "autoTiles");
    if (tlri_json_count(list) || !tlri_json_count(rules)) return list;
    tlri_json *all = tlri_json_new(&document->tree, TLRI_JSON_ARRAY);
    if (!all) TMX_NO_MEMORY(document);
    for (size_t index = 0; index < tlri_json_count(rules); index++) {
        const tlri_json *rule = tlri_json_at(rules, index);
        const tlri_json *results = tlri_tmx_list(document, rule, "results");
        gather_tiles(document, rule, all);
        for (size_t at = 0; at < tlri_json_count(results); at++)
            gather_tiles(document, tlri_json_at(results, at), all);
    }
    return all;
}

static void read_tiles(ldtk_reader *job, const tlri_json *node, const ldtk_definition *defined,
                       bool is_on_int_grid) {
    const tmx_document *document = job->reading->document;
    const tlri_json *list = list_tiles(job->reading->document, node);
    if (is_on_int_grid && !tlri_json_count(list)) return;
    tmx_layer *layer = add_layer(job, node, is_on_int_grid ? ".tiles" : "", TLR_TILED_TILE_LAYER);
    if (!layer || !tlri_json_count(list)) return;
    /* The tiles that are painted over "Collisions" spill into cells that have no collision. */
    layer->name_says_nothing = is_on_int_grid;
    double uid =
        tlri_tmx_number(document, node, "__tilesetDefUid", defined ? defined->tileset_uid : -1);
    const ldtk_definition *found = tlri_ldtk_find(job, LDTK_TILESET, uid);
    ldtk_definition set = found ? *found
                                : tlri_ldtk_add_tileset(job, layer->api.name, UNKNOWN_ID_COUNT,
                                                        layer->api.tile_width);
    if (set.tileset) add_tiles(job->reading, node, list, &set, layer);
}

static void read_entities(ldtk_reader *job, const tlri_json *node) {
    const tlri_json *list = tlri_tmx_list(job->reading->document, node, "entityInstances");
    tmx_layer *layer = add_layer(job, node, "", TLR_TILED_OBJECT_LAYER);
    for (size_t index = 0; layer && index < tlri_json_count(list); index++)
        tlri_ldtk_read_entity(job, tlri_json_at(list, index), layer);
}

/* LDtk lists the top layer first, and Tiled the bottom layer. */
void tlri_ldtk_read_layers(ldtk_reader *job, const tlri_json *level) {
    enum { INT_GRID, ENTITIES };
    tmx_reading *reading = job->reading;
    const tmx_document *document = reading->document;
    tmx_layer *group = reading->part->group;
    group->api.tile_width = group->api.tile_height = job->default_grid;
    group->api.properties = tlri_ldtk_read_fields(job, level, group);
    const tlri_json *list = tlri_tmx_list(document, level, "layerInstances");
    for (size_t index = tlri_json_count(list); index-- && !tmx_failed(document);) {
        const tlri_json *node = tlri_json_at(list, index);
        const ldtk_definition *defined =
            tlri_ldtk_find(job, LDTK_LAYER, tlri_tmx_number(document, node, "layerDefUid", -1));
        const char *type = tlri_tmx_text(node, "__type", "");
        int kind = tlri_find_word(tlri_text_of(type), "IntGrid Entities Tiles AutoLayer");
        if (kind < 0) TMX_BAD(document, node, "unknown type of layer \"%.40s\"", type);
        if (kind == INT_GRID) read_int_grid(job, node, defined);
        if (kind == ENTITIES)
            read_entities(job, node);
        else
            read_tiles(job, node, defined, kind == INT_GRID);
    }
}
