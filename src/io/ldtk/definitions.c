/* Reads a project's definitions of IntGrid values, tilesets and entities. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/ldtk/ldtk.h"

enum { GID_STEP = TLR_MAX_INT_GRID_VALUE + 1, MOST_TILESETS = (1 << 28) / GID_STEP - 1 };

tlr_point tlri_ldtk_read_pair(const tmx_document *document, const tlri_json *node, const char *key,
                              tlr_point absent) {
    const tlri_json *pair = tlri_json_get(node, key);
    if (!pair || tlri_json_is(pair, TLRI_JSON_NULL)) return absent;
    const tlri_json *x = tlri_json_at(pair, 0), *y = tlri_json_at(pair, 1);
    tlr_point point = {tlri_json_number(x), tlri_json_number(y)};
    if (tlri_json_is(x, TLRI_JSON_NUMBER) && tlri_json_is(y, TLRI_JSON_NUMBER) &&
        fabs(point.x) <= 0x1p32 && fabs(point.y) <= 0x1p32)
        return point;
    TMX_BAD(document, node, "%s must be a pair of numbers", key);
    return absent;
}

tlr_tiled_property *tlri_ldtk_make_tag(tmx_reading *reading, const char *name) {
    static const tlri_json yes = {.kind = TLRI_JSON_TRUE};
    return tlri_tmx_read_property(reading, name, "", &yes);
}

tlr_tiled_properties tlri_ldtk_read_tags(tmx_reading *reading, const tlri_json *names) {
    size_t count = 0, most = tlri_json_count(names);
    const tlr_tiled_property **items = tlri_tmx_allocate_properties(reading, most);
    for (size_t index = 0; items && index < most; index++) {
        const char *name = tlri_json_string(tlri_json_at(names, index));
        if (name) items[count++] = tlri_ldtk_make_tag(reading, name);
    }
    return tlri_tmx_finish_properties(reading, items, count, true);
}

ldtk_definition tlri_ldtk_add_tileset(ldtk_reader *job, const char *name, double id_count,
                                      int32_t side) {
    tmx_reading *reading = job->reading;
    tmx_map *map = reading->map;
    double room = fmax(ceil(id_count / GID_STEP), 1) * GID_STEP;
    if (job->next_gid + room > 1 << 28)
        TMX_OVER_LIMIT(reading->document, NULL,
                       "its tilesets and IntGrid layers need more than 2^28 tile ids, at %d or "
                       "more each",
                       GID_STEP);
    tmx_tileset *tileset = tlri_tmx_add_tileset(reading, name, (tlr_point){side, side});
    if (!tileset) return (ldtk_definition){0};
    ldtk_definition made = {
        .tileset = tileset, .first_gid = job->next_gid, .id_count = (uint32_t)room};
    job->sets[map->numbering.count++] = (tmx_numbered_tileset){made.first_gid, tileset};
    job->next_gid += made.id_count;
    return made;
}

static int32_t read_side(const ldtk_reader *job, const tlri_json *node, const char *key) {
    return (int32_t)tlri_tmx_integer(job->reading->document, node, key, job->default_grid, 1,
                                     TLR_MAX_CELL_PIXELS);
}

/* ---- IntGrid values ---- */

typedef struct value_group {
    double uid;
    tlr_tiled_properties tag;
} value_group;

static int compare_groups(const void *one, const void *other) {
    const value_group *a = one, *b = other;
    return (a->uid > b->uid) - (a->uid < b->uid);
}

static value_group *read_groups(tmx_reading *reading, const tlri_json *list) {
    size_t count = tlri_json_count(list);
    value_group *groups = tlri_tmx_allocate(reading, count, sizeof *groups);
    for (size_t index = 0; groups && index < count; index++) {
        const tlri_json *node = tlri_json_at(list, index);
        const char *name = tlri_tmx_text(node, "identifier", NULL);
        const tlr_tiled_property **items = name ? tlri_tmx_allocate_properties(reading, 1) : NULL;
        if (items) *items = tlri_ldtk_make_tag(reading, name);
        groups[index] = (value_group){tlri_tmx_number(reading->document, node, "uid", -1),
                                      tlri_tmx_finish_properties(reading, items, 1, false)};
    }
    if (groups) qsort(groups, count, sizeof *groups, compare_groups);
    return groups;
}

/* Before LDtk 0.8 a value was its place in the list. */
static void read_values(tmx_reading *reading, const tlri_json *layer, tmx_tileset *tileset) {
    const tmx_document *document = reading->document;
    const tlri_json *list = tlri_tmx_list(document, layer, "intGridValues");
    const tlri_json *group_list = tlri_tmx_list(document, layer, "intGridValuesGroups");
    const value_group *groups = read_groups(reading, group_list);
    tmx_tile *tiles = tlri_tmx_allocate(reading, tlri_json_count(list), sizeof *tiles);
    if (!tiles || !groups) return;
    tileset->is_int_grid = true;
    tileset->tiles = tiles, tileset->tile_count = tlri_json_count(list);
    for (size_t index = 0; index < tileset->tile_count; index++) {
        const tlri_json *node = tlri_json_at(list, index);
        int64_t value = tlri_tmx_integer(document, node, "value", (int64_t)index + 1, 0,
                                         TLR_MAX_INT_GRID_VALUE);
        tiles[index] = tmx_bare_tile(tileset, (uint32_t)value);
        tiles[index].api.class_name =
            tlri_tmx_copy_string(reading, tlri_tmx_text(node, "identifier", ""));
        value_group sought = {.uid = tlri_tmx_number(document, node, "groupUid", 0)};
        const value_group *group =
            bsearch(&sought, groups, tlri_json_count(group_list), sizeof sought, compare_groups);
        if (group) tiles[index].api.properties = group->tag;
    }
    qsort(tiles, tileset->tile_count, sizeof *tiles, tlri_tmx_compare_tiles);
}

static ldtk_definition read_layer(ldtk_reader *job, const tlri_json *node) {
    const tmx_document *document = job->reading->document;
    ldtk_definition layer = {0};
    if (strcmp(tlri_tmx_text(node, "__type", tlri_tmx_text(node, "type", "")), "IntGrid") == 0)
        layer = tlri_ldtk_add_tileset(job, tlri_tmx_text(node, "identifier", ""), GID_STEP,
                                      read_side(job, node, "gridSize"));
    if (layer.tileset) read_values(job->reading, node, layer.tileset);
    layer.tileset_uid = tlri_tmx_number(document, node, "tilesetDefUid",
                                        tlri_tmx_number(document, node, "autoTilesetDefUid", -1));
    return layer;
}

/* ---- Tilesets ---- */

typedef struct tile_mark {
    uint32_t id;
    const tlr_tiled_property *property;
} tile_mark;

typedef struct mark_list {
    tile_mark *marks;
    size_t count, capacity;
} mark_list;

static void add_mark(tmx_reading *reading, mark_list *list, const tlri_json *id,
                     const tlr_tiled_property *property) {
    double number = tlri_json_is(id, TLRI_JSON_INTEGER) ? tlri_json_number(id) : -1;
    if (number < 0 || number > ~TLR_TILED_FLIPS)
        TMX_BAD(reading->document, NULL, "a tag or custom data has a bad tile id");
    else if (tlri_make_room(&list->marks, list->count, &list->capacity, sizeof *list->marks))
        list->marks[list->count++] = (tile_mark){(uint32_t)number, property};
    else
        TMX_NO_MEMORY(reading->document);
}

/* Custom data is the property "data". If it is one word, such as "solid", it is a tag as well. */
static void read_marks(tmx_reading *reading, const tlri_json *node, mark_list *list) {
    const tlri_json *tags = tlri_tmx_list(reading->document, node, "enumTags");
    for (size_t index = 0; index < tlri_json_count(tags); index++) {
        const tlri_json *tag = tlri_json_at(tags, index), *ids = tlri_json_get(tag, "tileIds");
        const tlr_tiled_property *property =
            tlri_ldtk_make_tag(reading, tlri_tmx_text(tag, "enumValueId", ""));
        for (size_t at = 0; at < tlri_json_count(ids); at++)
            add_mark(reading, list, tlri_json_at(ids, at), property);
    }
    const tlri_json *data = tlri_tmx_list(reading->document, node, "customData");
    for (size_t index = 0; index < tlri_json_count(data); index++) {
        const tlri_json *item = tlri_json_at(data, index), *id = tlri_json_get(item, "tileId");
        const char *text = tlri_tmx_text(item, "data", ""), *end = text;
        add_mark(reading, list, id,
                 tlri_tmx_read_property(reading, "data", "", tlri_json_get(item, "data")));
        while (tlri_is_letter(*end) || *end == '_') end++;
        if (*text && !*end) add_mark(reading, list, id, tlri_ldtk_make_tag(reading, text));
    }
}

static int compare_marks(const void *one, const void *other) {
    const tile_mark *a = one, *b = other;
    return (a->id > b->id) - (a->id < b->id);
}

static void add_marked_tiles(tmx_reading *reading, const mark_list *list, tmx_tileset *tileset) {
    const tile_mark *marks = list->marks;
    size_t tile_count = 0;
    qsort(list->marks, list->count, sizeof *marks, compare_marks);
    for (size_t at = 0; at < list->count; at++)
        tile_count += !at || marks[at].id != marks[at - 1].id;
    const tlr_tiled_property **items = tlri_tmx_allocate_properties(reading, list->count);
    tmx_tile *tiles = tlri_tmx_allocate(reading, tile_count, sizeof *tiles);
    if (!items || !tiles) return;
    tileset->tiles = tiles;
    for (size_t first = 0, end = 0; first < list->count; first = end) {
        for (; end < list->count && marks[end].id == marks[first].id; end++)
            items[end] = marks[end].property;
        tmx_tile *tile = &tiles[tileset->tile_count++];
        *tile = tmx_bare_tile(tileset, marks[first].id);
        tile->api.properties =
            tlri_tmx_finish_properties(reading, items + first, end - first, true);
    }
}

static ldtk_definition read_tileset(ldtk_reader *job, const tlri_json *node) {
    tmx_reading *reading = job->reading;
    const tmx_document *document = reading->document;
    int32_t side = read_side(job, node, "tileGridSize");
    double id_count = ceil(tlri_tmx_number(document, node, "pxWid", 0) / side) *
                      ceil(tlri_tmx_number(document, node, "pxHei", 0) / side);
    ldtk_definition made =
        tlri_ldtk_add_tileset(job, tlri_tmx_text(node, "identifier", ""), id_count, side);
    if (!made.tileset) return made;
    made.tileset->plain.api.image =
        tlri_tmx_copy_string(reading, tlri_tmx_text(node, "relPath", ""));
    mark_list list = {0};
    read_marks(reading, node, &list);
    if (list.count) add_marked_tiles(reading, &list, made.tileset);
    free(list.marks);
    return made;
}

/* ---- Entities, and the table of all definitions ---- */

static ldtk_definition read_entity(ldtk_reader *job, const tlri_json *node) {
    tmx_reading *reading = job->reading;
    const tmx_document *document = reading->document;
    return (ldtk_definition){
        .size = {tlri_tmx_number(document, node, "width", 0),
                 tlri_tmx_number(document, node, "height", 0)},
        .pivot = {tlri_tmx_number(document, node, "pivotX", 0),
                  tlri_tmx_number(document, node, "pivotY", 0)},
        .name = tlri_tmx_copy_string(reading, tlri_tmx_text(node, "identifier", "")),
        .tags = tlri_ldtk_read_tags(reading, tlri_json_get(node, "tags"))};
}

static int compare_definitions(const void *one, const void *other) {
    const ldtk_definition *a = one, *b = other;
    if (a->kind != b->kind) return a->kind < b->kind ? -1 : 1;
    return (a->uid > b->uid) - (a->uid < b->uid);
}

const ldtk_definition *tlri_ldtk_find(const ldtk_reader *job, ldtk_kind kind, double uid) {
    ldtk_definition sought = {.kind = kind, .uid = uid};
    return bsearch(&sought, job->definitions, job->definition_count, sizeof sought,
                   compare_definitions);
}

void tlri_ldtk_read_definitions(ldtk_reader *job, const tlri_json *project) {
    static const char *const keys[] = {"layers", "tilesets", "entities"};
    static ldtk_definition (*const readers[])(ldtk_reader *, const tlri_json *) = {
        read_layer, read_tileset, read_entity};
    tmx_reading *reading = job->reading;
    const tmx_document *document = reading->document;
    const tlri_json *all = tlri_json_get(project, "defs");
    size_t count = 0;
    for (ldtk_kind kind = LDTK_LAYER; kind <= LDTK_ENTITY; kind++)
        count += tlri_json_count(tlri_tmx_list(document, all, keys[kind]));
    job->default_grid = 16;
    job->default_grid = read_side(job, project, "defaultGridSize");
    job->next_gid = GID_STEP;
    job->sets = tlri_tmx_allocate(reading, MOST_TILESETS, sizeof *job->sets);
    job->definitions = tlri_tmx_allocate(reading, count, sizeof *job->definitions);
    reading->map->numbering = (tmx_numbering){job->sets, 0};
    for (ldtk_kind kind = LDTK_LAYER; kind <= LDTK_ENTITY; kind++) {
        const tlri_json *list = tlri_json_get(all, keys[kind]);
        for (size_t index = 0; index < tlri_json_count(list) && !tmx_failed(document); index++) {
            const tlri_json *node = tlri_json_at(list, index);
            ldtk_definition made = readers[kind](job, node);
            made.kind = kind, made.uid = tlri_tmx_number(document, node, "uid", -2);
            job->definitions[job->definition_count++] = made;
        }
    }
    if (job->definitions)
        qsort(job->definitions, job->definition_count, sizeof *job->definitions,
              compare_definitions);
}
