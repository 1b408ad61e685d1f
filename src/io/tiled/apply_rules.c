/*
 * Applies the matched rules to the world's cells, layer by layer from the bottom. What a gid does
 * on a layer is computed once and cached, including the stamp of its collision shapes.
 */
#include <math.h>
#include <stdlib.h>

#include "io/tiled/census.h"
#include "io/tiled/stamps.h"
#include "io/tiled/words.h"

enum { SMALL_CACHE = 1 << 10, LARGE_CACHE = 1 << 16 };

/* What one gid does on one layer: to the whole tile, and under its collision shapes. */
typedef struct tile_effect {
    tmx_layer *layer;
    uint32_t gid, uses;
    tmx_effect whole;
    tmx_stamp *stamp; /* NULL if the tile has none */
} tile_effect;

typedef struct rule_pass {
    tmx_painter painter;
    tmx_census census;
    tmx_site *tile_sites; /* the cells of the map's first tile */
    size_t tile_site_count;
    tile_effect *cache; /* a direct-mapped cache, indexed by a hash of the gid */
    size_t cache_size;
    bool has_unknown_tiles; /* some gid belongs to no tileset */
    bool has_floor_tiles, has_overlaps;
    char unclear_value[200]; /* describes the first IntGrid value that may be misread */
} rule_pass;

/* ---- The cache ---- */

static void count_stamp(rule_pass *job, const tmx_stamp *stamp, uint64_t uses) {
    size_t sites = stamp->run_count ? stamp->runs[stamp->run_count - 1].site_end : 0;
    tlri_tmx_count_shapes(&job->census, uses * (sites ? sites : 1),
                          tmx_blocks_of(stamp->all_flags));
}

static void retire_entry(rule_pass *job, tile_effect *entry) {
    const tmx_map *map = job->painter.map;
    if (!(entry->gid & ~TLR_TILED_FLIPS)) return;
    uint32_t id = 0;
    tmx_tile *tile = (tmx_tile *)tlri_tmx_find_tile(&map->numbering, entry->gid, &id);
    double scale = (double)entry->layer->api.tile_width * map->api.subdivide / map->api.tile_width;
    tmx_stamp stamp = entry->stamp ? *entry->stamp : (tmx_stamp){0};
    if (stamp.all_flags & TMX_ONE_WAY) stamp.all_flags = 0;
    tlri_tmx_count_tiles(&job->census, entry->layer, tile, id,
                         (uint64_t)ceil(entry->uses * scale * scale),
                         tmx_blocks_of(entry->whole.flags | stamp.all_flags));
    if (tile && tile->has_solid_shape) count_stamp(job, &stamp, entry->uses);
    tlri_tmx_free_stamp(&stamp);
    free(entry->stamp);
}

/* Whether only its game can say if an IntGrid value blocks, such as water or a nameless value. */
static bool is_unclear(const tmx_rules *rules, const tmx_layer *layer, const tmx_tile *tile) {
    if (!tile->tileset->is_int_grid || tile->match.rules & rules->default_blocking) return false;
    bool is_on_walls = layer->match.rules & rules->guesses;
    if (!*tile->api.class_name) return !is_on_walls || tile->tileset->tile_count > 1;
    unsigned keywords = tlri_tmx_keywords(tile->api.class_name);
    return keywords & TMX_WORD_SOFT || (is_on_walls && keywords & TMX_WORD_UNSURE);
}

static void describe_unclear(rule_pass *job, const tmx_tile *tile, uint32_t id, tmx_effect effect) {
    const char *name = tile->api.class_name;
    (void)snprintf(job->unclear_value, sizeof job->unclear_value,
                   "the IntGrid value %.40s:%lu (%.40s) was %s, which may not be so in its game",
                   tile->api.tileset, (unsigned long)id, *name ? name : "no name",
                   effect.flags & TMX_STOPS_MOVE ? "taken to block" : "left open");
}

static void compute_entry(rule_pass *job, tmx_layer *layer, uint32_t gid, tile_effect *entry) {
    tmx_painter *painter = &job->painter;
    tmx_rules *rules = painter->rules;
    retire_entry(job, entry);
    *entry = (tile_effect){.layer = layer, .gid = gid};
    if (!(gid & ~TLR_TILED_FLIPS)) return;
    uint32_t id;
    const tmx_tile *tile = tlri_tmx_find_tile(&painter->map->numbering, gid, &id);
    tmx_match match = tlri_tmx_combine_matches(
        rules, layer, layer->match, tile ? tlri_tmx_match_tile(rules, tile, id) : (tmx_match){0});
    uint64_t whole = match.rules & ~tlri_tmx_rules_under_shapes(painter, tile);
    entry->whole = tlri_tmx_make_effect(painter, whole, match.cost, tile);
    job->has_unknown_tiles |= !tile;
    job->has_floor_tiles |= (match.rules & rules->guessed_floor) != 0;
    if (!tile) return;
    if (!*job->unclear_value && is_unclear(rules, layer, tile))
        describe_unclear(job, tile, id, entry->whole);

    tmx_stamp stamp = tlri_tmx_stamp_of_tile(painter, layer, tile, gid & TLR_TILED_FLIPS, match);
    if (!stamp.run_count) return;
    entry->stamp = malloc(sizeof stamp);
    if (entry->stamp) {
        *entry->stamp = stamp;
    } else {
        tlri_tmx_free_stamp(&stamp);
        painter->raster.status = TLR_ERROR_MEMORY;
    }
}

static inline const tile_effect *use_tile(rule_pass *job, tmx_layer *layer, uint32_t gid) {
    /* Tilesets in LDtk start at multiples of 2^16, and the flips are the top four bits. */
    tile_effect *entry =
        &job->cache[(gid + (gid >> 16) * 61 + (gid >> 28) * 4159) & (job->cache_size - 1)];
    if (entry->gid != gid || entry->layer != layer) compute_entry(job, layer, gid, entry);
    entry->uses++;
    return entry;
}

/* ---- Tiles ---- */

static tlr_cell first_cell_of(const tmx_map *map, const tmx_part *part) {
    return (tlr_cell)(part->api.level * map->grid.cells.width * map->grid.cells.height);
}

/* Gives the site of the first cell of one of a part's tiles. */
static tmx_site site_of_tile(const tmx_map *map, const tmx_part *part, int32_t x, int32_t y) {
    tmx_site site = tmx_site_at(part->layout, x, y), origin = map->grid.origin_tile;
    return (tmx_site){(site.u + part->shift.u - origin.u) * map->api.subdivide,
                      (site.v + part->shift.v - origin.v) * map->api.subdivide};
}

/* Whether each of a part's rows is a row of cells, which it is unless the stagger differs. */
static bool rows_are_rows(const tmx_map *map, const tmx_part *part) {
    if (map->api.subdivide > 1) return false;
    tlr_layout layout = map->grid.cells.layout;
    tlr_coords first = tmx_coords_of(layout, site_of_tile(map, part, 0, 0)),
               next = tmx_coords_of(layout, site_of_tile(map, part, 1, 1));
    return next.x == first.x + 1 && next.y == first.y + 1;
}

static tmx_box clip_to_part(const tmx_part *part, const tlr_tiled_chunk *chunk) {
    tmx_box box = {chunk->x, chunk->y, chunk->x + chunk->width, chunk->y + chunk->height};
    if (box.left < part->box.left) box.left = part->box.left;
    if (box.top < part->box.top) box.top = part->box.top;
    if (box.right > part->box.right) box.right = part->box.right;
    if (box.bottom > part->box.bottom) box.bottom = part->box.bottom;
    return box;
}

static void apply_chunk(rule_pass *job, tmx_layer *layer, const tlr_tiled_chunk *chunk) {
    tmx_painter *painter = &job->painter;
    const tmx_map *map = painter->map;
    const tmx_part *part = layer->part;
    tmx_site shift = tlri_tmx_layer_shift(map, layer);
    bool tiles_are_cells = rows_are_rows(map, part) && !shift.u && !shift.v;
    tlr_cell first = first_cell_of(map, part);
    tmx_box box = clip_to_part(part, chunk);
    for (int32_t y = box.top; y < box.bottom && box.left < box.right; y++) {
        const uint32_t *gids = chunk->gids + (size_t)(y - chunk->y) * (size_t)chunk->width;
        size_t cell =
            (size_t)first + tmx_cell_of(&map->grid.cells, site_of_tile(map, part, box.left, y));
        for (int32_t x = box.left; x < box.right; x++, cell++) {
            const tile_effect *effect = use_tile(job, layer, gids[x - chunk->x]);
            if (tiles_are_cells) tmx_paint(&painter->canvas, cell, effect->whole);
            if (tiles_are_cells && !effect->stamp) continue;
            tmx_site at = site_of_tile(map, part, x, y);
            if (!tiles_are_cells)
                tlri_tmx_paint_sites(painter, job->tile_sites, job->tile_site_count,
                                     (tmx_site){at.u + shift.u, at.v + shift.v}, first,
                                     effect->whole);
            if (effect->stamp) tlri_tmx_paint_stamp(painter, effect->stamp, at, first);
        }
        if (painter->raster.status < 0) return;
    }
}

typedef struct cell_range {
    int32_t first, end;
} cell_range;

/* Gives those of `count` cells whose centres lie in an interval, or else its middle cell. */
static cell_range cells_under(double start, double length, int32_t count) {
    double first = ceil(start - 0.5), end = ceil(start + length - 0.5);
    if (first >= end) first = floor(start + length / 2), end = first + 1;
    return (cell_range){(int32_t)fmin(fmax(first, 0), count), (int32_t)fmin(fmax(end, 0), count)};
}

/* An LDtk layer may have larger or smaller tiles than the map. They are cut to their level. */
static void apply_scaled_chunk(rule_pass *job, tmx_layer *layer, const tlr_tiled_chunk *chunk) {
    tmx_painter *painter = &job->painter;
    const tmx_map *map = painter->map;
    const tmx_part *part = layer->part;
    int32_t parts = map->api.subdivide;
    double cells_a_pixel = (double)parts / map->api.tile_width;
    double side = layer->api.tile_width * cells_a_pixel;
    tlr_point offset = tmx_own_offset(layer);
    size_t corner = first_cell_of(map, part) +
                    (size_t)tmx_cell_of(&map->grid.cells, site_of_tile(map, part, 0, 0));
    const uint32_t *gid = chunk->gids;
    for (int32_t y = chunk->y; y < chunk->y + chunk->height; y++) {
        cell_range rows =
            cells_under(y * side + offset.y * cells_a_pixel, side, part->box.bottom * parts);
        for (int32_t x = chunk->x; x < chunk->x + chunk->width; x++) {
            tmx_effect effect = use_tile(job, layer, *gid++)->whole;
            if (tmx_is_empty(effect)) continue;
            cell_range columns =
                cells_under(x * side + offset.x * cells_a_pixel, side, part->box.right * parts);
            int64_t work = (int64_t)(rows.end - rows.first) * (columns.end - columns.first + 1);
            if (!tlri_tmx_raster_spend(&painter->raster, work)) return;
            for (int32_t row = rows.first; row < rows.end; row++)
                for (int32_t column = columns.first; column < columns.end; column++)
                    tmx_paint(&painter->canvas,
                              corner + (size_t)(row * map->grid.cells.width + column), effect);
        }
    }
}

/* Marks the cells of one map of a world, or those on the tiles of a subdivided staggered map. */
static void mark_part(rule_pass *job, const tmx_part *part) {
    tmx_painter *painter = &job->painter;
    const tmx_map *map = painter->map;
    const tmx_box box = part->box;
    uint8_t *flags = painter->canvas.flags + first_cell_of(map, part);
    int64_t row_work = (int64_t)(box.right - box.left) * (int64_t)job->tile_site_count;
    for (int32_t y = box.top; y < box.bottom; y++) {
        if (!tlri_tmx_raster_spend(&painter->raster, row_work)) return;
        for (int32_t x = box.left; x < box.right; x++) {
            tmx_site at = site_of_tile(map, part, x, y);
            for (size_t index = 0; index < job->tile_site_count; index++) {
                tmx_site site = {at.u + job->tile_sites[index].u, at.v + job->tile_sites[index].v};
                tlr_cell cell = tmx_cell_of(&map->grid.cells, site);
                if (cell == TLR_NO_CELL) continue;
                job->has_overlaps |= (flags[cell] & TMX_ON_A_TILE) != 0;
                flags[cell] |= TMX_ON_A_TILE;
            }
        }
    }
}

/* ---- Objects, and the whole map ---- */

/* An object that no rule matches is not rasterised, so it counts as its bounding box. */
static void apply_object(rule_pass *job, const tmx_object *object) {
    tmx_painter *painter = &job->painter;
    const tmx_tile *tile = (const tmx_tile *)object->api.tile;
    const tmx_part *part = ((const tmx_layer *)object->api.layer)->part;
    tmx_stamp stamp = tlri_tmx_stamp_of_object(painter, object);
    tlri_tmx_paint_stamp(painter, &stamp, (tmx_site){0, 0}, first_cell_of(painter->map, part));
    double area = round(object->api.size.x * object->api.size.y);
    tlri_tmx_count_object(&job->census, object,
                          (uint64_t)fmax(1, fmin(area, (double)painter->canvas.cell_count)),
                          tmx_blocks_of(stamp.all_flags));
    if (tile && tile->has_solid_shape) count_stamp(job, &stamp, 1);
    tlri_tmx_free_stamp(&stamp);
}

static void apply_layers(rule_pass *job) {
    tmx_painter *painter = &job->painter;
    tmx_raster *raster = &painter->raster;
    const tmx_map *map = painter->map;
    tlri_tmx_rasterize_first_tile(raster, map->api.subdivide);
    job->tile_sites = raster->sites, job->tile_site_count = raster->count;
    raster->sites = NULL, raster->count = raster->capacity = 0;

    for (size_t index = 0; index < map->layers.count; index++)
        job->census.skips_tiles |= map->api.layers[index]->is_int_grid;
    painter->canvas.needs_tile =
        map->parts.count > 1 || (map->grid.tiles.layout && map->api.subdivide > 1);
    for (size_t index = 0; painter->canvas.needs_tile && index < map->parts.count; index++)
        mark_part(job, map->parts.items[index]);

    for (size_t index = 0; index < map->layers.count && raster->status >= 0; index++) {
        tmx_layer *layer = map->layers.items[index];
        bool is_scaled = layer->api.tile_width != map->api.tile_width;
        for (size_t chunk = 0; layer->api.filled && chunk < layer->api.chunk_count; chunk++)
            (is_scaled ? apply_scaled_chunk : apply_chunk)(job, layer, &layer->api.chunks[chunk]);
        for (size_t object = 0; object < layer->object_count; object++)
            apply_object(job, map->objects.items[layer->first_object + object]);
    }
}

/* Decides whether cells need floor, and says where the defaults may be wrong. */
static void review(rule_pass *job, tmx_reading *reading, tlri_loading *loading) {
    const unsigned choosing =
        1U << TLR_TILED_SOLID | 1U << TLR_TILED_IMPASSABLE | 1U << TLR_TILED_FLOOR;
    tmx_canvas *canvas = &job->painter.canvas;
    tmx_rules *rules = job->painter.rules;
    const tmx_map *map = job->painter.map;
    bool has_walls = canvas->all_flags & TMX_STOPS_MOVE || canvas->edge_count;
    bool guesses_floor = job->has_floor_tiles && !has_walls;
    if (!guesses_floor) rules->used &= ~rules->guessed_floor;
    canvas->needs_floor = guesses_floor || rules->with_effect[TLR_TILED_FLOOR] & ~rules->defaults;
    if (job->has_unknown_tiles) tlri_note(loading->details, "some tiles belong to no tileset");
    if (job->has_overlaps && map->parts.count > 1)
        tlri_warn(loading->details,
                  "some maps overlap, and a cell blocks if it does in any of them");
    if (rules->given & choosing || tlri_tmx_is_own_map(map)) return;

    loading->expects_walls = !canvas->edge_count;
    if (guesses_floor)
        loading->doubt = "the map marks only what is walkable, so all else was taken to block";
    else if (!has_walls)
        loading->doubt = "nothing blocks";
    else if (*job->unclear_value)
        loading->doubt = tlri_tmx_copy_string(reading, job->unclear_value);
}

void tlri_tmx_apply_rules(tmx_reading *reading, tlri_loading *loading, tmx_rules *rules) {
    const tmx_document *document = reading->document;
    rule_pass job = {.cache_size = reading->tile_count > LARGE_CACHE ? LARGE_CACHE : SMALL_CACHE};
    tmx_painter *painter = &job.painter;
    size_t cell_count = tlr_world_cell_count(loading->world);
    *painter = (tmx_painter){reading->map, rules,
                             .canvas = {.cell_count = cell_count, .flags = calloc(cell_count, 1)},
                             .raster = tlri_tmx_raster_start(&reading->map->grid)};
    job.cache = calloc(job.cache_size, sizeof *job.cache);
    bool out_of_memory = !painter->canvas.flags || !job.cache;
    tlr_status status = tlri_tmx_read_terrain_and_starts(reading, loading->world);
    if (!out_of_memory && status >= 0) {
        apply_layers(&job);
        review(&job, reading, loading);
        if (painter->raster.status >= 0)
            status = tlri_tmx_write_canvas(&painter->canvas, loading->world, &out_of_memory);
    }
    if (out_of_memory || painter->raster.status == TLR_ERROR_MEMORY) TMX_NO_MEMORY(document);
    if (painter->raster.status < 0)
        TMX_OVER_LIMIT(document, NULL,
                       "its shapes are past the limit of covering the map 64 times");
    if (!tmx_failed(document)) *document->status = tlri_loading_check_edit(loading, 0, status);

    for (size_t index = 0; job.cache && index < job.cache_size; index++)
        retire_entry(&job, &job.cache[index]);
    tlri_tmx_finish_census(&job.census, reading);
    tlri_tmx_report(reading, rules);
    free(job.cache);
    free(job.tile_sites);
    tlri_tmx_free_canvas(&painter->canvas);
    tlri_tmx_raster_end(&painter->raster);
}
