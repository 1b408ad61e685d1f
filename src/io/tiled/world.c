/* Reads a .world file: maps that are listed with their places, or found by a pattern of names. */
#include <stdlib.h>
#include <string.h>

#include "io/tiled/model.h"

enum { MOST_PATTERNS = 64, LONGEST_PATTERN = 1024 };

/* The maps number their tiles each from 1, and the world gives each map a range of its own. */
typedef struct world_reader {
    tmx_reading *reading;
    tmx_numbered_tileset *sets;
    size_t set_count, set_capacity;
    uint32_t next_gid;
} world_reader;

/* A map's name is that of its file, without the folder and the extension. */
static void *read_named_map(tmx_reading *reading, const tlri_json *root) {
    (void)root;
    const char *path = reading->document->source.path;
    const char *file = path + tlri_folder_length(path), *dot = strrchr(file, '.');
    char name[256];
    (void)snprintf(name, sizeof name, "%.*s", (int)(dot ? (size_t)(dot - file) : strlen(file)),
                   file);
    return tlri_tmx_read_map(reading, name);
}

static void add_set(world_reader *job, tmx_numbered_tileset set) {
    if (tlri_make_room(&job->sets, job->set_count, &job->set_capacity, sizeof set))
        job->sets[job->set_count++] = set;
    else
        TMX_NO_MEMORY(job->reading->document);
}

/* Adds `base` to each gid, and returns the highest gid that the chunk had. */
static uint32_t renumber_chunk(const tlr_tiled_chunk *chunk, uint32_t base) {
    uint32_t *gids = (uint32_t *)chunk->gids, highest = 0;
    size_t count = (size_t)chunk->width * (size_t)chunk->height;
    for (size_t index = 0; index < count; index++) {
        uint32_t gid = gids[index] & ~TLR_TILED_FLIPS;
        if (gid > highest) highest = gid;
        gids[index] += gid ? base : 0;
    }
    return highest;
}

static void renumber_part(world_reader *job, const tmx_part *part) {
    const tmx_map *map = job->reading->map;
    uint32_t base = job->next_gid, highest = 0;
    add_set(job, (tmx_numbered_tileset){base, NULL});
    for (size_t index = 0; index < map->numbering.count; index++) {
        tmx_numbered_tileset set = map->numbering.sets[index];
        highest = set.first_gid;
        add_set(job, (tmx_numbered_tileset){base + set.first_gid, set.tileset});
    }
    for (size_t index = part->first_layer; index < part->layer_end; index++) {
        const tlr_tiled_layer *layer = map->layers.items[index];
        for (size_t chunk = 0; chunk < layer->chunk_count; chunk++) {
            uint32_t gid = renumber_chunk(&layer->chunks[chunk], base);
            if (gid > highest) highest = gid;
        }
    }
    job->next_gid += highest + 1;
    if (job->next_gid & TLR_TILED_FLIPS)
        TMX_OVER_LIMIT(job->reading->document, NULL, "its maps need more than 2^28 tile ids");
}

/* A map that is named twice stays in its first place, as it does in Tiled. */
static void add_map(world_reader *job, const tlri_json *node, const char *file,
                    tlr_point position) {
    static const tmx_file_kind kind = {"map", read_named_map, "its cells block"};
    tmx_reading *reading = job->reading;
    size_t known = reading->map->parts.count;
    tmx_part *part = tlri_tmx_read_external(reading, node, file, &kind);
    if (!part || reading->map->parts.count == known) return;
    part->position = position;
    renumber_part(job, part);
}

static tlr_point read_pair(const tmx_document *document, const tlri_json *node, const char *x,
                           const char *y, double absent) {
    return (tlr_point){tlri_tmx_number(document, node, x, absent),
                       tlri_tmx_number(document, node, y, absent)};
}

static void add_listed_maps(world_reader *job) {
    const tmx_document *document = job->reading->document;
    const tlri_json *list = tlri_tmx_list(document, document->root, "maps");
    if (tlri_json_count(list) > TLR_MAX_TILED_PARTS)
        TMX_OVER_LIMIT(document, NULL, "more than %d maps", TLR_MAX_TILED_PARTS);
    for (size_t index = 0; index < tlri_json_count(list) && !tmx_failed(document); index++) {
        const tlri_json *node = tlri_json_at(list, index);
        const char *file = tlri_tmx_text(node, "fileName", "");
        if (!*file) TMX_BAD(document, node, "map %zu has no fileName", index + 1);
        add_map(job, node, file, read_pair(document, node, "x", "y", 0));
    }
}

static const char *next_string(const char *text) {
    return text + strlen(text) + 1;
}

/* `matches` has three strings for each file: its name, and the two numbers in that name. */
static void add_matched_maps(world_reader *job, const tlri_json *node, const tlr_reply *matches) {
    const tmx_document *document = job->reading->document;
    tlr_point step = read_pair(document, node, "multiplierX", "multiplierY", 1);
    tlr_point offset = read_pair(document, node, "offsetX", "offsetY", 0);
    if (step.x == 0 || step.y == 0) TMX_BAD(document, node, "a pattern's multiplier is 0");
    for (size_t at = 0; at < matches->size && !tmx_failed(document);) {
        const char *file = matches->bytes + at, *x = next_string(file), *y = next_string(x);
        at = (size_t)(next_string(y) - matches->bytes);
        /* A pattern often has no end, and then also matches each map's picture or backup. */
        if (!tlri_has_extension(file, ".tmx") && !tlri_has_extension(file, ".tmj") &&
            !tlri_has_extension(file, ".json") && !tlri_has_extension(file, ".xml"))
            continue;
        int64_t column = 0, row = 0;
        if (!tlri_parse_integer(tlri_text_of(x), &column) ||
            !tlri_parse_integer(tlri_text_of(y), &row))
            TMX_BAD(document, node, "a pattern must capture two numbers, and does not in %.100s",
                    file);
        add_map(job, node, file,
                (tlr_point){(double)column * step.x + offset.x, (double)row * step.y + offset.y});
    }
}

static void add_pattern(world_reader *job, const tlri_json *node, const tlri_json *names) {
    const tmx_document *document = job->reading->document;
    const char *pattern = tlri_tmx_text(node, "regexp", "");
    if (!*pattern) TMX_BAD(document, node, "a pattern has no regexp");
    if (strlen(pattern) > LONGEST_PATTERN)
        TMX_OVER_LIMIT(document, node, "a pattern has more than %d bytes", LONGEST_PATTERN);
    if (tmx_failed(document)) return;
    tlr_reply matches = {0};
    tlr_status status = tlri_match_names(document->source.host, pattern, names, &matches);
    if (status < 0)
        tlri_tmx_refuse(document, node, status, "the pattern \"%.100s\": %s", pattern,
                        matches.cause);
    else if (!matches.size)
        tlri_warn(job->reading->details, "no file matches the pattern \"%.100s\"", pattern);
    else
        add_matched_maps(job, node, &matches);
    free(matches.bytes);
}

static void add_patterns(world_reader *job) {
    const tmx_document *document = job->reading->document;
    const tlri_json *list = tlri_tmx_list(document, document->root, "patterns");
    if (tlri_json_count(list) > MOST_PATTERNS)
        TMX_OVER_LIMIT(document, NULL, "more than %d patterns", MOST_PATTERNS);
    const tlri_json *names = tlri_json_count(list)
                                 ? tlri_tmx_list_beside(job->reading, document->source.path, "")
                                 : NULL;
    for (size_t index = 0; index < tlri_json_count(list) && !tmx_failed(document); index++)
        add_pattern(job, tlri_json_at(list, index), names);
}

void tlri_tmx_read_world(tmx_reading *reading) {
    tmx_map *map = reading->map;
    const tmx_document *document = reading->document;
    world_reader job = {.reading = reading};
    map->api.properties = tlri_tmx_read_properties(reading, document->root);
    add_listed_maps(&job);
    add_patterns(&job);
    const tlri_string_list *warnings = &reading->details->warnings;
    if (!map->parts.count)
        TMX_BAD(document, NULL, "the world has no maps%s%s", warnings->count ? ": " : "",
                warnings->count ? warnings->items[0] : "");
    tmx_numbered_tileset *sets = tlri_tmx_allocate(reading, job.set_count, sizeof *sets);
    if (sets && job.sets)
        map->numbering =
            (tmx_numbering){memcpy(sets, job.sets, job.set_count * sizeof *sets), job.set_count};
    free(job.sets);
}
