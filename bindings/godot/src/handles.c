#include "handles.h"

#include <stdlib.h>

#include "followers.h"
#include "prepared.h"
#include "tile_map.h"

/* Its address tells the add-on's instance bindings from all others. */
static char handle_token;

/* ---- Worlds ---- */

static void close_world(const tlg_world *world) {
    tlr_batch_destroy(world->batch);
    tlr_mover_cache_destroy(world->movers);
    tlr_query_destroy(world->query);
    tlr_world_destroy(world->world);
}

bool tlg_world_replace(tlg_world *world, tlr_world *grown) {
    tlg_world opened = {.world = grown};
    if (tlr_query_create(grown, &opened.query) < 0 ||
        tlr_mover_cache_create(grown, &world->limits, &opened.movers) < 0) {
        close_world(&opened);
        return false;
    }
    tlg_release_prepared(world);
    close_world(world);
    world->world = grown, world->query = opened.query, world->movers = opened.movers;
    world->batch = NULL;
    tlg_frame_attach(&world->frame, grown);
    return true;
}

static tlg_handle *new_handle(const tlg_class *of_class, tlg_world *world) {
    tlg_handle *handle = calloc(1, sizeof *handle);
    if (!handle) return NULL;
    atomic_init(&handle->references, 1);
    handle->of_class = of_class, handle->world = world;
    return handle;
}

tlg_handle *tlg_world_handle(tlr_world *opened) {
    tlg_world *world = malloc(sizeof *world);
    tlg_handle *handle = new_handle(&tlg_class_world, world);
    tlg_lock *lock = tlg_lock_create();
    if (world && handle && lock) {
        *world = (tlg_world){.limits = TLR_MOVER_CACHE_DEF, .handle = handle, .lock = lock};
        world->frame = tlg_plain_frame();
        if (tlg_world_replace(world, opened)) return handle;
    } else {
        tlr_world_destroy(opened);
    }
    tlg_lock_destroy(lock);
    free(handle);
    free(world);
    return NULL;
}

static void destroy_world(tlg_handle *handle) {
    tlg_world *world = handle->world;
    if (world->tile_map) tlg_remove_follower(world);
    tlg_forget_prepared(world);
    tlg_tile_map_destroy(world->tile_map);
    tlr_file_details_destroy(world->details);
    close_world(world);
    tlg_lock_destroy(world->lock);
    free(world);
    free(handle);
}

/* ---- Other handles ---- */

tlg_handle *tlg_child_handle(tlg_handle *parent, const tlg_class *of_class, void *pointer) {
    tlg_handle *handle = new_handle(of_class, parent->world);
    if (!handle) return NULL;
    handle->pointer = pointer, handle->parent = parent;
    tlg_retain(parent);
    handle->link = &parent->world->dependants;
    handle->next_dependant = *handle->link, *handle->link = handle;
    if (handle->next_dependant) handle->next_dependant->link = &handle->next_dependant;
    return handle;
}

/* The caller keeps the world's own handle alive, so its lock outlasts this. */
static void destroy_child(tlg_handle *handle) {
    if (!handle->is_borrowed) handle->of_class->destroy(handle->pointer);
    *handle->link = handle->next_dependant;
    if (handle->next_dependant) handle->next_dependant->link = handle->link;
    tlg_drop_kept(handle->kept);
    free(handle->unit);
    tlg_release(handle->parent);
    free(handle);
}

static void destroy_doomed(tlg_world *world) {
    while (world->doomed) {
        tlg_handle *handle = world->doomed;
        world->doomed = handle->next_doomed;
        destroy_child(handle);
    }
}

void tlg_retain(tlg_handle *handle) {
    atomic_fetch_add_explicit(&handle->references, 1, memory_order_relaxed);
}

bool tlg_retain_if_alive(tlg_handle *handle) {
    size_t count = atomic_load(&handle->references);
    while (count)
        if (atomic_compare_exchange_weak(&handle->references, &count, count + 1)) return true;
    return false;
}

void tlg_release(tlg_handle *handle) {
    if (atomic_fetch_sub_explicit(&handle->references, 1, memory_order_acq_rel) > 1) return;
    tlg_world *world = handle->world;
    if (handle->of_class == &tlg_class_world) {
        destroy_world(handle);
        return;
    }
    tlg_handle *owner = world->handle;
    tlg_retain(owner);
    tlg_lock_take(world->lock);
    handle->next_doomed = world->doomed, world->doomed = handle;
    if (!world->depth) destroy_doomed(world);
    tlg_lock_release(world->lock);
    tlg_release(owner);
}

void tlg_let_go(const tlg_hold *hold) {
    switch (hold->kind) {
    case TLG_HOLD_MOVER: tlr_mover_destroy(hold->pointer); break;
    case TLG_HOLD_HANDLE: tlg_release(hold->pointer); break;
    case TLG_HOLD_CALLABLE: gd_clear(hold->pointer); /* fall through */
    case TLG_HOLD_MEMORY: free(hold->pointer); break;
    case TLG_HOLD_SET: tlr_cell_set_destroy(hold->pointer); break;
    case TLG_HOLD_WRITING: ((tlg_handle *)hold->pointer)->writers--; break;
    case TLG_HOLD_VISIT: tlg_leave(hold->pointer); break;
    }
}

void tlg_drop_kept(tlg_hold *kept) {
    while (kept) {
        tlg_hold *next = kept->next;
        tlg_let_go(kept);
        free(kept);
        kept = next;
    }
}

/* ---- Calls ---- */

void tlg_enter(tlg_world *world) {
    if (world->depth++) return;
    world->frame.origin = tlr_world_origin(world->world);
    if (world->tile_map) tlg_tile_map_follow(world);
}

void tlg_leave(tlg_world *world) {
    if (!--world->depth) destroy_doomed(world);
    tlg_lock_release(world->lock);
}

/* ---- Godot's objects ---- */

void tlg_wrap_handle(tlg_handle *handle, gd_variant *object) {
    static const GDExtensionInstanceBindingCallbacks no_callbacks;
    GDExtensionObjectPtr made = gd_construct("RefCounted");
    gd_extend(made, handle->of_class->name, handle);
    gd.object_set_instance_binding(made, &handle_token, handle, &no_callbacks);
    gd_finish_object(object, made);
}

tlg_handle *tlg_handle_of(const gd_variant *value) {
    GDExtensionObjectPtr object = gd_object_of(value);
    return object ? gd.object_get_instance_binding(object, &handle_token, NULL) : NULL;
}
