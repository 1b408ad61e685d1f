/* Listing what a camera shows, drawing it, and picking from it. */
#include "scene/lens.h"

typedef struct shown_copy {
    tlr_object object;
    tlr_point pixel;
} shown_copy;

typedef struct tlri_studio {
    tlri_depth_sorter sorter;
    TLRI_ARRAY(shown_copy) shown;
    TLRI_ARRAY(tlr_point) pixels;

    /* A stack of the lists whose callbacks are running, since those may ask for lists too. */
    TLRI_ARRAY(shown_copy) calling;
} tlri_studio;

void tlri_studio_destroy(tlr_scene *scene) {
    tlri_studio *studio = scene->studio;
    if (!studio) return;
    tlri_depth_sorter_release(&studio->sorter, scene->allocator);
    TLRI_FREE_ALL(scene->allocator, studio->shown.items, studio->pixels.items,
                  studio->calling.items, studio);
}

/* ---- Lists ---- */

static tlr_status list_all(tlr_scene *scene) {
    const tlri_entry *entries = scene->roll.entries.items;
    size_t count = scene->roll.entries.count;
    if (!TLRI_RESERVE(scene->allocator, &scene->listed, count)) {
        return TLRI_OUT_OF_MEMORY(&scene->error);
    }
    tlr_object *objects = scene->listed.items;
    for (size_t i = 0; i < count; i++) objects[i] = entries[i].object;
    scene->answer = (tlr_objects){objects, count, NULL};
    return TLR_OK;
}

/* Goes through the levels that have objects. */
static tlr_status gather_levels(tlr_scene *scene, const tlri_lens *lens) {
    const tlri_roll *roll = &scene->roll;
    int32_t highest = TLRI_MIN(lens->camera.highest_level, scene->surface->info.levels - 1);
    for (int32_t level = TLRI_MAX(lens->camera.lowest_level, 0); level <= highest; level++) {
        tlri_plane least = {0, 0}, most;
        size_t first = tlri_roll_find(roll, (tlri_entry){tlri_roll_key(roll, least, level), 0});
        if (first == roll->entries.count) break;
        level = (int32_t)(roll->entries.items[first].key >> (roll->x_bits + roll->y_bits));
        if (level > highest) break;
        tlri_lens_reach(lens, scene, level, &least, &most);
        tlr_status status = tlri_scene_gather(scene, least, most, level);
        if (status < 0) return status;
    }
    return TLR_OK;
}

static bool cull_copies(tlr_scene *scene, const tlri_lens *lens) {
    tlri_studio *studio = scene->studio;
    bool by_depth = lens->camera.order == TLR_ORDER_BEHIND;
    size_t most = scene->copies.count, count = 0;
    if (!TLRI_RESERVE(scene->allocator, &studio->shown, most) ||
        !TLRI_RESERVE(scene->allocator, &studio->pixels, most) ||
        !TLRI_RESERVE(scene->allocator, &scene->listed, most) ||
        !TLRI_RESERVE(scene->allocator, &studio->sorter.boxes, by_depth ? most : 1)) {
        return false;
    }
    tlri_box frame =
        tlri_lens_frame(lens, lens->camera.least, lens->camera.most, lens->camera.margin);
    for (size_t i = 0; i < most; i++) {
        const tlri_copy *copy = &scene->copies.items[i];
        if (i + 8 < most) TLRI_PREFETCH(&scene->objects.items[tlri_slot_of(copy[8].object)].pose);
        const tlri_pose *pose = &scene->objects.items[tlri_slot_of(copy->object)].pose;
        tlri_box *box = &studio->sorter.boxes.items[by_depth ? count : 0];
        tlr_point pixel = tlri_lens_pixel(lens, pose, copy->at);
        tlri_lens_outline(lens, pose, pixel, box);
        if (!tlri_outlines_meet(box, &frame)) continue;
        if (by_depth) tlri_lens_depth(lens, pose, copy->at, box);
        studio->shown.items[count++] = (shown_copy){copy->object, pixel};
    }
    studio->shown.count = studio->sorter.boxes.count = count;
    return true;
}

static tlr_status list_shown(tlr_scene *scene, const tlri_lens *lens) {
    if (!scene->studio) scene->studio = tlri_alloc_zero(scene->allocator, 1, sizeof(tlri_studio));
    tlri_studio *studio = scene->studio;
    if (!studio) return TLRI_OUT_OF_MEMORY(&scene->error);
    tlr_status status = gather_levels(scene, lens);
    if (status < 0) return status;
    if (!cull_copies(scene, lens)) return TLRI_OUT_OF_MEMORY(&scene->error);
    tlri_depth_sorter *sorter = &studio->sorter;
    bool by_depth = lens->camera.order == TLR_ORDER_BEHIND;
    if (by_depth) {
        sorter->sees_along[0] = lens->towards.x != 0;
        sorter->sees_along[1] = lens->towards.y != 0;
        sorter->sees_along[2] = true;
        status = tlri_sort_by_depth(sorter, scene->allocator, &scene->error);
        if (status < 0) return status;
    }
    for (size_t i = 0; i < studio->shown.count; i++) {
        const shown_copy *copy = &studio->shown.items[by_depth ? sorter->order.items[i] : i];
        scene->listed.items[i] = copy->object;
        studio->pixels.items[i] = copy->pixel;
    }
    scene->answer = (tlr_objects){scene->listed.items, studio->shown.count, studio->pixels.items};
    return TLR_OK;
}

tlr_status tlr_scene_order(tlr_scene *scene, const tlr_scene_camera *camera,
                           const tlr_objects **shown) {
    tlri_lens lens;
    tlr_status status = tlri_scene_begin_list(scene, shown);
    if (status >= 0 && camera) status = tlri_lens_init(&lens, scene, camera);
    if (status >= 0) status = camera ? list_shown(scene, &lens) : list_all(scene);
    if (status >= 0) *shown = &scene->answer;
    return status;
}

/* ---- Callbacks ---- */

/* Pushes what the camera shows on to the stack, from `*first`, and lets callbacks run. */
static tlr_status begin_calls(tlr_scene *scene, const tlr_scene_camera *camera, tlri_lens *lens,
                              size_t *first) {
    const tlr_objects *shown;
    tlr_status status = tlri_scene_begin_list(scene, &shown);
    if (status < 0) return status;
    if (!camera) return TLRI_FAIL(&scene->error, TLR_ERROR_ARGUMENT, "the camera is NULL");
    status = tlri_lens_init(lens, scene, camera);
    if (status >= 0) status = list_shown(scene, lens);
    if (status < 0) return status;
    tlri_studio *studio = scene->studio;
    shown = &scene->answer;
    *first = studio->calling.count;
    if (!TLRI_RESERVE(scene->allocator, &studio->calling, *first + shown->count)) {
        return TLRI_OUT_OF_MEMORY(&scene->error);
    }
    for (size_t i = 0; i < shown->count; i++) {
        studio->calling.items[studio->calling.count++] =
            (shown_copy){shown->objects[i], shown->pixels[i]};
    }
    tlri_scene_enter(scene);
    return TLR_OK;
}

static void end_calls(tlr_scene *scene, size_t first) {
    scene->studio->calling.count = first;
    tlri_scene_exit(scene);
}

tlr_status tlr_scene_draw(tlr_scene *scene, const tlr_scene_camera *camera, void *context) {
    tlri_lens lens;
    size_t first = 0;
    tlr_status status = begin_calls(scene, camera, &lens, &first);
    if (status < 0) return status;
    for (size_t i = first; i < scene->studio->calling.count; i++) {
        shown_copy copy = scene->studio->calling.items[i];
        const tlr_object_kind *kind = &tlri_role_of(scene, copy.object)->kind;
        if (!kind->draw || !tlri_object_of(scene, copy.object)) continue;
        tlr_object_call call = tlri_call_for(scene, copy.object, context);
        call.pixel = copy.pixel;
        kind->draw(&call);
    }
    end_calls(scene, first);
    return TLR_OK;
}

static bool is_hit(tlr_scene *scene, const tlri_lens *lens, shown_copy copy, tlr_point pointer,
                   void *context) {
    const tlri_object *object = tlri_object_of(scene, copy.object);
    if (!object) return false;
    const tlr_object_kind *kind = &tlri_role_of(scene, copy.object)->kind;
    tlri_box box,
        spot = tlri_lens_frame(lens, pointer, pointer, kind->hit ? lens->camera.margin : 0);
    tlri_lens_outline(lens, &object->pose, copy.pixel, &box);
    if (!tlri_outlines_meet(&box, &spot)) return false;
    tlr_object_call call = tlri_call_for(scene, copy.object, context);
    call.pixel = copy.pixel, call.pointer = pointer;
    return !kind->hit || (kind->hit(&call) && tlri_object_of(scene, copy.object));
}

tlr_status tlr_scene_pick(tlr_scene *scene, const tlr_scene_camera *camera, tlr_point pointer,
                          void *context, tlr_object *object) {
    if (object) *object = TLR_NO_OBJECT;
    if (!scene) return TLR_ERROR_ARGUMENT;
    if (!object || !(TLRI_ABS(pointer.x) + TLRI_ABS(pointer.y) <= 0x1p40)) {
        return TLRI_FAIL(&scene->error, TLR_ERROR_ARGUMENT, "%s",
                         object ? "the pointer is not a pixel"
                                : "the place for the object is NULL");
    }
    tlri_lens lens;
    size_t first = 0;
    tlr_status status = begin_calls(scene, camera, &lens, &first);
    if (status < 0) return status;
    for (size_t i = scene->studio->calling.count; i > first && !*object; i--) {
        shown_copy copy = scene->studio->calling.items[i - 1];
        if (is_hit(scene, &lens, copy, pointer, context)) *object = copy.object;
    }
    end_calls(scene, first);
    return TLR_OK;
}
