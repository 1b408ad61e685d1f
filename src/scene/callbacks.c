/*
 * Deferred destruction. A callback may remove any object or destroy the scene, so slots and the
 * scene's memory are freed only when the outermost callback has returned.
 */
#include "scene/walk.h"

static void free_scene(tlr_scene *scene) {
    const tlr_allocator *allocator = scene->allocator;
    tlr_world *world = scene->world;
    tlri_draw_lists *lists = &scene->lists;
    tlri_depth_sorter_release(&lists->sorter, allocator);
    TLRI_FREE_ALL(allocator, lists->shown.items, lists->pixels.items, lists->calling.items);
    tlr_crowd_destroy(scene->crowd);
    tlri_nudger_destroy(scene);
    TLRI_FREE_ALL(allocator, scene->candidate->legs.items, scene->candidate);
    tlri_rules_release(&scene->rules);
    tlri_sorted_index_release(&scene->index, allocator);
    tlr_query_destroy(scene->query);
    TLRI_FREE_ALL(allocator, scene->objects.items, scene->records.items, scene->old_cover.items,
                  scene->new_cover.items, scene->successors.items, scene->copies.items,
                  scene->listed.items, scene->group.items, scene);
    (void)tlri_release(&world->scenes_and_crowds);
    tlr_world_destroy(world);
}

tlr_object_call tlri_call_for(tlr_scene *scene, tlr_object handle, void *context) {
    return (tlr_object_call){.scene = scene,
                             .object = handle,
                             .data = tlri_object_record_of(scene, handle)->info.data,
                             .context = context};
}

static void free_slot(tlr_scene *scene, uint32_t slot) {
    tlri_object_record *records = scene->records.items, *record = &records[slot];
    *(record->older == TLRI_NO_SLOT ? &scene->oldest : &records[record->older].younger) =
        record->younger;
    *(record->younger == TLRI_NO_SLOT ? &scene->youngest : &records[record->younger].older) =
        record->older;
    record->next = scene->first_free;
    scene->first_free = slot;
}

void tlri_begin_callbacks(tlr_scene *scene) {
    scene->callback_depth++;
}

void tlri_end_callbacks(tlr_scene *scene) {
    while (scene->callback_depth == 1 && scene->first_removed != TLRI_NO_SLOT) {
        uint32_t slot = scene->first_removed;
        const tlri_object_record *record = &scene->records.items[slot];
        scene->first_removed = record->next;
        tlr_object_call call = tlri_call_for(scene, record->handle, NULL);
        if (record->kind.release) record->kind.release(&call);
        free_slot(scene, slot);
    }
    if (--scene->callback_depth == 0 && scene->destroying) free_scene(scene);
}
