/*
 * Each count is appended to a list, which is sorted and merged whenever it has doubled. Tiles and
 * layers keep their own totals, so that their properties are listed once.
 */
#include "io/tiled/census.h"

#include <stdlib.h>
#include <string.h>

#include "io/choices.h"
#include "io/tiled/rules.h"

enum { LONGEST_TEXT = 100, MOST_PROPERTIES = 32, FIRST_MERGE = 1 << 10, MOST_ENTRIES = 1 << 16 };

typedef struct tmx_census_entry {
    tlr_choice_kind kind;
    uint32_t id;              /* of a tile or an IntGrid value */
    const char *name, *value; /* `value` is empty except for a property */
    tmx_tally tally;
    const char *member; /* the flag within a class property, or NULL */
} tmx_census_entry;

static void add_tally(tmx_tally *total, tmx_tally more) {
    total->cells += more.cells;
    total->open |= more.open;
}

static int compare_entries(const void *one, const void *other) {
    const tmx_census_entry *a = one, *b = other;
    if (a->kind != b->kind) return a->kind < b->kind ? -1 : 1;
    if (a->id != b->id) return a->id < b->id ? -1 : 1;
    int order = a->name == b->name ? 0 : tlri_casecmp(a->name, b->name);
    if (!order) order = tlri_casecmp(a->member ? a->member : "", b->member ? b->member : "");
    return order ? order : tlri_casecmp(a->value, b->value);
}

static void merge_entries(tmx_census *census) {
    tmx_census_entry *entries = census->entries;
    size_t kept = 0;
    if (census->count) qsort(entries, census->count, sizeof *entries, compare_entries);
    for (size_t index = 0; index < census->count; index++) {
        tmx_census_entry *last = kept ? &entries[kept - 1] : NULL;
        if (!last || compare_entries(last, &entries[index]) != 0) {
            entries[kept++] = entries[index];
            continue;
        }
        add_tally(&last->tally, entries[index].tally);
        /* The spelling that is kept must not depend on how qsort() orders equal entries. */
        if (strcmp(entries[index].name, last->name) < 0) last->name = entries[index].name;
        if (strcmp(entries[index].value, last->value) < 0) last->value = entries[index].value;
        if (last->member && strcmp(entries[index].member, last->member) < 0)
            last->member = entries[index].member;
    }
    census->count = census->merged_count = kept;
}

/* A selector is one short line. */
static bool can_be_selected(const char *text) {
    return tlri_length_within(text, LONGEST_TEXT) < LONGEST_TEXT && !strpbrk(text, "\r\n");
}

/* Once the list is full of distinct entries, only layers are added. */
static void add_entry(tmx_census *census, tmx_census_entry entry) {
    bool is_full = census->merged_count >= MOST_ENTRIES && entry.kind != TLR_CHOICE_LAYER;
    if (is_full || !can_be_selected(entry.name) || !can_be_selected(entry.value)) return;
    if (tlri_make_room(&census->entries, census->count, &census->capacity, sizeof entry))
        census->entries[census->count++] = entry;
    else
        census->out_of_memory = true;
    if (census->count >= FIRST_MERGE + 2 * census->merged_count) merge_entries(census);
}

static void add_name(tmx_census *census, tlr_choice_kind kind, const char *name, tmx_tally tally) {
    if (name && *name) add_entry(census, (tmx_census_entry){kind, 0, name, "", tally, NULL});
}

static void add_member_flags(tmx_census *census, const tlr_tiled_property *outer, tmx_tally tally) {
    const tlr_tiled_property *flags[TMX_MOST_MEMBERS];
    for (size_t index = tlri_tmx_list_member_flags(outer, flags); index--;) {
        const char *member = flags[index]->name;
        if (*member && can_be_selected(member) && !strchr(member, '=') &&
            tlri_tmx_is_true(flags[index]))
            add_entry(census,
                      (tmx_census_entry){TLR_CHOICE_PROPERTY, 0, outer->name, "", tally, member});
    }
}

static void add_property(tmx_census *census, const tlr_tiled_property *property, tmx_tally tally) {
    if (!*property->name || strchr(property->name, '=')) return;
    add_member_flags(census, property, tally);
    bool is_plain = property->type == TLR_TILED_STRING || property->type == TLR_TILED_INT ||
                    property->type == TLR_TILED_BOOL;
    if (!is_plain) return;
    bool is_mark = property->type == TLR_TILED_BOOL || !*property->text;
    if (!*property->text && ((const tmx_property *)property)->is_declared) return;
    const char *value = !is_mark ? property->text : tlri_tmx_is_true(property) ? "" : "false";
    add_entry(census,
              (tmx_census_entry){TLR_CHOICE_PROPERTY, 0, property->name, value, tally, NULL});
}

/* Lists the properties that are not overridden, as far along the inherited ones as `end`. */
static void add_properties(tmx_census *census, const tlr_tiled_properties *all,
                           const tlr_tiled_properties *end, tmx_tally tally) {
    size_t seen = 0;
    for (const tlr_tiled_properties *own = all; own && own != end; own = own->inherited)
        for (size_t index = 0; index < own->count && seen++ < MOST_PROPERTIES; index++) {
            const tlr_tiled_property *property = own->items[index];
            if (can_be_selected(property->name) &&
                tlr_tiled_find_property(all, property->name) == property)
                add_property(census, property, tally);
        }
}

static void add_terrains(tmx_census *census, const tmx_tile *tile, tmx_tally tally) {
    add_name(census, TLR_CHOICE_CLASS, tile->tileset->class_name, tally);
    for (size_t index = 0; index < tile->wang_count; index++)
        add_name(census, TLR_CHOICE_TERRAIN, tile->wang[index]->name, tally);
}

static void add_id(tmx_census *census, const tmx_tileset *tileset, uint32_t id, tmx_tally tally) {
    tlr_choice_kind kind = tileset->is_int_grid ? TLR_CHOICE_VALUE : TLR_CHOICE_TILE;
    if (kind == TLR_CHOICE_TILE && census->skips_tiles) return;
    add_entry(census, (tmx_census_entry){kind, id, tileset->plain.api.tileset, "", tally, NULL});
}

static tmx_tally tally_of(uint64_t cells, uint32_t blocks) {
    return (tmx_tally){cells, TLR_BLOCKS_BOTH & ~blocks};
}

void tlri_tmx_count_tiles(tmx_census *census, tmx_layer *layer, tmx_tile *tile, uint32_t id,
                          uint64_t cells, uint32_t blocks) {
    tmx_tally tally = tally_of(cells, blocks);
    add_tally(&layer->tally, tally);
    if (!tile) return;
    add_tally(&tile->tally, tally);
    add_id(census, tile->tileset, id, tally);
}

void tlri_tmx_count_object(tmx_census *census, const tmx_object *object, uint64_t cells,
                           uint32_t blocks) {
    const tlr_tiled_object *api = &object->api;
    const tmx_tile *tile = (const tmx_tile *)api->tile;
    tmx_tally tally = tally_of(cells, blocks);
    add_tally(&((tmx_layer *)api->layer)->tally, tally);
    add_name(census, TLR_CHOICE_CLASS, api->class_name, tally);
    if (api->name != api->class_name) add_name(census, TLR_CHOICE_NAME, api->name, tally);
    add_properties(census, &api->properties, NULL, tally);
    if (!tile) return;
    add_terrains(census, tile, tally);
    add_id(census, tile->tileset, api->tile_id, tally);
}

void tlri_tmx_count_shapes(tmx_census *census, uint64_t cells, uint32_t blocks) {
    add_name(census, TLR_CHOICE_SHAPES, "shapes", tally_of(cells, blocks));
}

static void add_tile(tmx_census *census, const tmx_tile *tile) {
    if (!tile->tally.cells) return;
    add_name(census, TLR_CHOICE_CLASS, tile->api.class_name, tile->tally);
    add_properties(census, &tile->api.properties, NULL, tile->tally);
    add_terrains(census, tile, tile->tally);
}

/* A group precedes its layers, so going backwards gives each group its total in time. */
static void add_layers(tmx_census *census, const tmx_map *map) {
    for (size_t index = map->layers.count; index--;) {
        const tmx_layer *layer = map->layers.items[index];
        tmx_layer *group = (tmx_layer *)layer->api.group;
        if (!layer->tally.cells || layer == layer->part->group) continue;
        if (group) add_tally(&group->tally, layer->tally);
        add_name(census, TLR_CHOICE_LAYER, layer->api.name, layer->tally);
        add_name(census, TLR_CHOICE_CLASS, layer->api.class_name, layer->tally);
        add_properties(census, &layer->api.properties, group ? &group->api.properties : NULL,
                       layer->tally);
    }
}

static void add_choice(tlri_details *details, const tmx_census_entry *entry) {
    char text[2 * LONGEST_TEXT + 16];
    if (entry->kind == TLR_CHOICE_TILE || entry->kind == TLR_CHOICE_VALUE)
        (void)snprintf(text, sizeof text, "%s:%lu", entry->name, (unsigned long)entry->id);
    else if (entry->member)
        (void)snprintf(text, sizeof text, "%s.%s", entry->name, entry->member);
    else
        (void)snprintf(text, sizeof text, "%s%s%s", entry->name, *entry->value ? "=" : "",
                       entry->value);
    tlri_add_choice(details, entry->kind, text, entry->tally.cells,
                    TLR_BLOCKS_BOTH & ~entry->tally.open);
}

void tlri_tmx_finish_census(tmx_census *census, tmx_reading *reading) {
    const tmx_map *map = reading->map;
    add_layers(census, map);
    for (size_t index = 0; index < map->tilesets.count; index++) {
        const tmx_tileset *tileset = map->tilesets.items[index];
        add_tile(census, &tileset->plain);
        for (size_t tile = 0; tile < tileset->tile_count; tile++)
            add_tile(census, &tileset->tiles[tile]);
    }
    merge_entries(census);
    for (size_t index = 0; index < census->count; index++)
        add_choice(reading->details, &census->entries[index]);
    if (census->out_of_memory) TMX_NO_MEMORY(reading->document);
    free(census->entries);
}
