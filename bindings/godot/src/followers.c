#include "followers.h"

#include "tile_map.h"

/* The lock is never destroyed, because a leaked world may be freed after the add-on has closed. */
static tlg_lock *lock;
static tlg_world *first;

bool tlg_open_followers(void) {
    if (!lock) lock = tlg_lock_create();
    return lock != NULL;
}

void tlg_add_follower(tlg_world *world) {
    tlg_lock_take(lock);
    world->next_follower = first, first = world;
    tlg_lock_release(lock);
}

void tlg_remove_follower(const tlg_world *world) {
    tlg_lock_take(lock);
    tlg_world **link = &first;
    while (*link && *link != world) link = &(*link)->next_follower;
    if (*link) *link = world->next_follower;
    tlg_lock_release(lock);
}

static bool has_layer(const tlg_tile_map *map, GDObjectInstanceID layer) {
    for (size_t i = 0; i < map->layer_count; i++)
        if (map->layers[i].id == layer) return true;
    return false;
}

/* Returns the layer's next follower with a new reference, or its first if `world` is NULL. */
static tlg_world *retain_next(const tlg_world *world, GDObjectInstanceID layer) {
    tlg_lock_take(lock);
    tlg_world *next = world ? world->next_follower : first;
    while (next && !(has_layer(next->tile_map, layer) && tlg_retain_if_alive(next->handle)))
        next = next->next_follower;
    tlg_lock_release(lock);
    return next;
}

/* The list's lock is not held while waiting for a world, whose thread may be freeing another. */
void tlg_update_followers(GDObjectInstanceID layer) {
    for (tlg_world *world = retain_next(NULL, layer), *next; world; world = next) {
        tlg_lock_take(world->lock);
        tlg_enter(world);
        tlg_leave(world);
        next = retain_next(world, layer);
        tlg_release(world->handle);
    }
}
