/* Reads the worlds and levels of an LDtk project, chooses the grid, and lays out the levels. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/ldtk/ldtk.h"

typedef enum world_layout { FREE, GRID_VANIA, IN_A_ROW, IN_A_COLUMN } world_layout;

/* What is known of a level before the grid is chosen. */
typedef struct level_place {
    tmx_part *part;
    tlr_point size;
    size_t world;
    double depth;
    world_layout layout;
} level_place;

typedef struct project_reader {
    ldtk_reader shared;
    level_place *places;
    size_t count, capacity;
    const tlri_json *lone_level; /* the level that the user opened by itself, or NULL */
} project_reader;

/* ---- Levels ---- */

static void *read_level_file(tmx_reading *reading, const tlri_json *root) {
    project_reader *job = reading->context;
    tlri_ldtk_read_layers(&job->shared, root);
    return reading->part;
}

static void read_contents(project_reader *job, const tlri_json *level) {
    static const tmx_file_kind kind = {TMX_LDTK_LEVEL, read_level_file, NULL};
    tmx_reading *reading = job->shared.reading;
    const char *file = tlri_tmx_text(level, "externalRelPath", "");
    const tlri_json *layers = tlri_json_get(level, "layerInstances");
    if (!*file && tlri_json_is(layers, TLRI_JSON_NULL))
        TMX_BAD(reading->document, level, "the level has no layers, and names no file for them");
    else if (!*file || tlri_json_is(layers, TLRI_JSON_ARRAY))
        tlri_ldtk_read_layers(&job->shared, level);
    else if (tlri_tmx_read_external(reading, level, file, &kind) != reading->part)
        TMX_BAD(reading->document, level, "two levels have the file %.200s", file);
}

static void read_level(project_reader *job, const tlri_json *level, level_place place,
                       const char *world_name) {
    tmx_reading *reading = job->shared.reading;
    const tmx_document *document = reading->document;
    place.part = tlri_tmx_add_part(reading, tlri_tmx_text(level, "identifier", ""));
    if (!place.part) return;
    place.part->api.world = world_name;
    place.size = (tlr_point){(double)tlri_tmx_integer(document, level, "pxWid", 0, 1, INT32_MAX),
                             (double)tlri_tmx_integer(document, level, "pxHei", 0, 1, INT32_MAX)};
    if (place.layout < IN_A_ROW) {
        place.depth = tlri_tmx_number(document, level, "worldDepth", 0);
        place.part->position = (tlr_point){tlri_tmx_number(document, level, "worldX", 0),
                                           tlri_tmx_number(document, level, "worldY", 0)};
    }
    if (tlri_make_room(&job->places, job->count, &job->capacity, sizeof place))
        job->places[job->count++] = place;
    else
        TMX_NO_MEMORY(document);
    read_contents(job, level);
}

/* Before LDtk 0.6 levels had no places, and are laid out in a row. */
static void read_world(project_reader *job, const tlri_json *world, size_t number) {
    tmx_reading *reading = job->shared.reading;
    const tmx_document *document = reading->document;
    const tlri_json *levels = tlri_tmx_list(document, world, "levels");
    bool has_places = tlri_json_get(tlri_json_at(levels, 0), "worldX");
    const char *word =
        tlri_tmx_text(world, "worldLayout", has_places ? "Free" : "LinearHorizontal");
    int layout =
        tlri_find_word(tlri_text_of(word), "Free GridVania LinearHorizontal LinearVertical");
    if (layout < 0) TMX_BAD(document, world, "unknown worldLayout \"%.40s\"", word);
    const char *name = tlri_tmx_copy_string(reading, tlri_tmx_text(world, "identifier", ""));
    for (size_t index = 0; index < tlri_json_count(levels) && !tmx_failed(document); index++)
        read_level(job, tlri_json_at(levels, index),
                   (level_place){.world = number, .layout = (world_layout)layout}, name);
}

/* ---- Layout ---- */

/* The cells are those of the finest IntGrid that has values, or else of the finest tiles. */
static int32_t choose_grid(const project_reader *job) {
    const tmx_map *map = job->shared.reading->map;
    int32_t side = job->shared.default_grid, best_rank = 0;
    bool is_mixed = false;
    for (size_t index = 0; index < map->layers.count; index++) {
        const tlr_tiled_layer *layer = map->layers.items[index];
        int32_t rank = layer->is_int_grid ? (layer->filled ? 3 : 1) : (layer->filled ? 2 : 0);
        is_mixed |= rank == 3 && best_rank == 3 && layer->tile_width != side;
        if (rank > best_rank || (rank && rank == best_rank && layer->tile_width < side))
            side = layer->tile_width, best_rank = rank;
    }
    if (is_mixed)
        tlri_note(job->shared.reading->details,
                  "the IntGrid layers differ in grid size, so a tile is the smallest: %d pixels",
                  side);
    return side;
}

/* Levels in a row or a column follow each other with no gap, each a whole number of tiles. */
static void place_levels(const project_reader *job, int32_t side) {
    tlr_point next = {0, 0};
    for (size_t index = 0; index < job->count; index++) {
        const level_place *place = &job->places[index];
        tmx_part *part = place->part;
        tlr_point tiles = {ceil(place->size.x / side), ceil(place->size.y / side)};
        if (tiles.x > TMX_FARTHEST || tiles.y > TMX_FARTHEST) {
            TMX_OVER_LIMIT(job->shared.reading->document, NULL,
                           "\"%.60s\" is more than 2^24 tiles across", part->api.name);
            return;
        }
        part->box = (tmx_box){0, 0, (int32_t)tiles.x, (int32_t)tiles.y};
        if (index && place->world != place[-1].world) next = (tlr_point){0, 0};
        if (place->layout >= IN_A_ROW) part->position = next;
        if (place->layout == IN_A_ROW) next.x += tiles.x * side;
        if (place->layout == IN_A_COLUMN) next.y += tiles.y * side;
    }
}

static int compare_depths(const void *one, const void *other) {
    const level_place *a = one, *b = other;
    if (a->world != b->world) return a->world < b->world ? -1 : 1;
    return (a->depth > b->depth) - (a->depth < b->depth);
}

/* Each depth of each world that has a level becomes a level of the surface, from the lowest up. */
static void stack_depths(const project_reader *job) {
    enum { MOST_NOTES = 8 };
    level_place *places = job->places;
    qsort(places, job->count, sizeof *places, compare_depths);
    bool is_stacked = compare_depths(places, places + job->count - 1) != 0;
    int32_t level = -1;
    for (size_t index = 0; index < job->count; index++) {
        bool is_first = !index || compare_depths(&places[index - 1], &places[index]) != 0;
        const char *world = places[index].part->api.world;
        places[index].part->api.level = level += is_first;
        if (is_stacked && is_first && level < MOST_NOTES)
            tlri_note(job->shared.reading->details, "cells x,y@%d are depth %g%s%.60s", level,
                      places[index].depth, *world ? " of the world " : "", world);
    }
}

static void finish(project_reader *job) {
    tmx_reading *reading = job->shared.reading;
    if (!job->count) TMX_BAD(reading->document, NULL, "the project has no levels");
    if (job->count && !tmx_failed(reading->document)) {
        int32_t side = choose_grid(job);
        tlri_tmx_set_geometry(reading->map, (tmx_geometry){.width = side, .height = side});
        place_levels(job, side);
        stack_depths(job);
        tlri_ldtk_complete_fields(&job->shared);
    }
    free(job->places);
    free(job->shared.references.items);
    free(job->shared.points.items);
    reading->context = NULL;
}

void tlri_ldtk_read_project(tmx_reading *reading) {
    const tmx_document *document = reading->document;
    project_reader job = {.shared = {.reading = reading}};
    reading->context = &job;
    tlri_ldtk_read_definitions(&job.shared, document->root);
    const tlri_json *worlds = tlri_tmx_list(document, document->root, "worlds");
    if (!tlri_json_count(worlds)) read_world(&job, document->root, 0);
    for (size_t index = 0; index < tlri_json_count(worlds); index++)
        read_world(&job, tlri_json_at(worlds, index), index);
    finish(&job);
}

/* ---- A level by itself ---- */

static bool lists_level(const tlri_json *world, const tlri_json *level) {
    const tlri_json *levels = tlri_json_get(world, "levels");
    for (size_t index = 0; index < tlri_json_count(levels); index++) {
        const tlri_json *listed = tlri_json_at(levels, index);
        if (strcmp(tlri_tmx_text(listed, "iid", ""), tlri_tmx_text(level, "iid", "")) == 0 &&
            strcmp(tlri_tmx_text(listed, "identifier", ""),
                   tlri_tmx_text(level, "identifier", "")) == 0)
            return true;
    }
    return false;
}

static void *read_definitions_if_owner(tmx_reading *reading, const tlri_json *root) {
    project_reader *job = reading->context;
    const tlri_json *worlds = tlri_json_get(root, "worlds");
    bool is_owner = lists_level(root, job->lone_level);
    for (size_t index = 0; index < tlri_json_count(worlds); index++)
        is_owner |= lists_level(tlri_json_at(worlds, index), job->lone_level);
    if (is_owner) tlri_ldtk_read_definitions(&job->shared, root);
    return job;
}

/* LDtk keeps a project's levels in a folder beside the project, with the project's name. */
static void find_definitions(project_reader *job) {
    static const tmx_file_kind kind = {TMX_LDTK_PROJECT, read_definitions_if_owner, NULL};
    tmx_reading *reading = job->shared.reading;
    const tmx_document *document = reading->document;
    const tlri_json *names = tlri_tmx_list_beside(reading, document->source.path, "../");
    for (size_t index = 0; index < tlri_json_count(names) && !job->shared.definitions; index++) {
        char path[TLRI_PATH_BYTES];
        (void)snprintf(path, sizeof path, "../%s", tlri_json_string(tlri_json_at(names, index)));
        if (tlri_has_extension(path, ".ldtk"))
            (void)tlri_tmx_read_external(reading, NULL, path, &kind);
    }
    if (job->shared.definitions || tmx_failed(document)) return;
    tlri_warn(reading->details, "no project in the folder above has this level, so its IntGrid "
                                "values have no names and its tiles have no tags");
    tlri_ldtk_read_definitions(&job->shared, NULL);
}

void tlri_ldtk_read_lone_level(tmx_reading *reading) {
    project_reader job = {.shared = {.reading = reading}, .lone_level = reading->document->root};
    reading->context = &job;
    find_definitions(&job);
    read_level(&job, job.lone_level, (level_place){.layout = IN_A_ROW}, "");
    finish(&job);
}
