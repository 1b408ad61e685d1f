/* An arena allocator for a map. All of its memory is freed at once. */
#include <stdlib.h>
#include <string.h>

#include "io/tiled/model.h"

enum { BLOCK_BYTES = 1 << 16, ALIGNMENT = 8 };

bool tlri_tmx_append(tmx_reading *reading, tmx_list *list, void *item) {
    if (!tlri_make_room(&list->items, list->count, &list->capacity, sizeof item)) {
        TMX_NO_MEMORY(reading->document);
        return false;
    }
    list->items[list->count++] = item;
    return true;
}

static void *add_block(tmx_reading *reading, size_t size) {
    void *block = calloc(size, 1);
    if (block && tlri_tmx_append(reading, &reading->map->blocks, block)) return block;
    free(block);
    TMX_NO_MEMORY(reading->document);
    return NULL;
}

void *tlri_tmx_allocate(tmx_reading *reading, size_t count, size_t size) {
    tmx_map *map = reading->map;
    if (count > SIZE_MAX / 2 / size) TMX_NO_MEMORY(reading->document);
    if (tmx_failed(reading->document)) return NULL;
    size_t bytes = (count * size + !count + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (bytes > BLOCK_BYTES / 8) return add_block(reading, bytes);
    if (bytes > map->spare_size) {
        char *block = add_block(reading, BLOCK_BYTES);
        if (!block) return NULL;
        map->spare = block;
        map->spare_size = BLOCK_BYTES;
    }
    map->spare += bytes;
    map->spare_size -= bytes;
    return map->spare - bytes;
}

const char *tlri_tmx_copy_string(tmx_reading *reading, const char *text) {
    char *kept = *text ? tlri_tmx_allocate(reading, strlen(text) + 1, 1) : NULL;
    return kept ? strcpy(kept, text) : "";
}

void tlri_tiled_map_destroy(const tlr_tiled_map *api) {
    tmx_map *map = (tmx_map *)api;
    if (!map) return;
    for (size_t index = 0; index < map->blocks.count; index++) free(map->blocks.items[index]);
    free(map->blocks.items);
    free(map->parts.items);
    free(map->layers.items);
    free(map->objects.items);
    free(map->tilesets.items);
    free(map);
}
