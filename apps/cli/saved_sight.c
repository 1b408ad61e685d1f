#include "saved_sight.h"

#include <string.h>

static void release_side(void *side) {
    tlr_fog_destroy(((cli_side_fog *)side)->fog);
    free(side);
}

static void *open_side(cli_call *call, const void *bytes, size_t size) {
    cli_side_fog side = {0};
    if (!cli_check_world(call, size ? tlr_fog_load(call->world, bytes, size, &side.fog)
                                    : tlr_fog_create(call->world, &side.fog)))
        return NULL;
    for (uint32_t id = 0; size && id < TLR_MAX_VIEWERS; id++)
        if (tlr_fog_viewer_cell(side.fog, id) != TLR_NO_CELL) side.viewers = id + 1;
    cli_side_fog *kept = malloc(sizeof side);
    if (kept) return memcpy(kept, &side, sizeof side);
    tlr_fog_destroy(side.fog);
    cli_fail(call, "out of memory");
    return NULL;
}

static tlr_status save_side(const void *side, void *bytes, size_t capacity, size_t *size) {
    return tlr_fog_save(((const cli_side_fog *)side)->fog, bytes, capacity, size);
}

cli_side_fog *cli_fog_named(cli_call *call, const char *name) {
    static const cli_saved_kind kind = {open_side, save_side, release_side};
    return cli_saved_object(call, name, &kind);
}

static void *open_lights(cli_call *call, const void *bytes, size_t size) {
    tlr_light_map *map;
    cli_check_world(call, size ? tlr_light_map_load(call->world, bytes, size, &map)
                               : tlr_light_map_create(call->world, &map));
    return map;
}

static tlr_status save_lights(const void *map, void *bytes, size_t capacity, size_t *size) {
    return tlr_light_map_save(map, bytes, capacity, size);
}

static void release_lights(void *map) {
    tlr_light_map_destroy(map);
}

tlr_light_map *cli_lights(cli_call *call) {
    static const cli_saved_kind kind = {open_lights, save_lights, release_lights};
    return cli_saved_object(call, "lights", &kind);
}

bool cli_open_saved_sight(cli_call *call, const char *name) {
    bool is_fog = strcmp(name, "fog") == 0 || strncmp(name, "fog/", strlen("fog/")) == 0;
    bool is_lights = strcmp(name, "lights") == 0;
    if (is_fog) (void)cli_fog_named(call, name);
    if (is_lights) (void)cli_lights(call);
    return is_fog || is_lights;
}
