/* The public calls that create a scene, and add, change, describe and update its objects. */
#include "scene/walk.h"

tlr_status tlr_scene_create(tlr_world *world, tlr_scene **scene) {
    if (scene) *scene = NULL;
    if (!world) return TLR_ERROR_ARGUMENT;
    if (!scene) {
        return TLRI_FAIL(&world->error, TLR_ERROR_ARGUMENT, "the place for the scene is NULL");
    }
    const tlr_surface *surface = world->surface;
    tlr_scene *made = tlri_alloc_zero(&world->allocator, 1, sizeof *made);
    tlri_walk *candidate = tlri_alloc_zero(&world->allocator, 1, sizeof *candidate);
    if (!made || !candidate || tlr_query_create(world, &made->query) < 0) {
        TLRI_FREE_ALL(&world->allocator, made, candidate);
        return TLRI_OUT_OF_MEMORY(&world->error);
    }
    made->candidate = candidate;
    made->query->ignores_moving_objects = true;
    made->world = tlri_world_share(world);
    tlri_retain(&world->scenes_and_crowds);
    world->objects.has_had_scene = true;
    made->surface = surface;
    made->allocator = &world->allocator;
    const tlr_surface_info *info = &surface->info;
    if (info->flat && info->wraps_x)
        made->period.x = (int64_t)info->width * surface->lattice.pitch.x * TLRI_FINE;
    if (info->flat && info->wraps_y)
        made->period.y = (int64_t)info->height * surface->lattice.pitch.y * TLRI_FINE;
    made->oldest = made->youngest = made->first_free = made->first_removed = TLRI_NO_SLOT;
    tlri_sorted_index_init(&made->index, surface);
    *scene = made;
    return TLR_OK;
}

/* If a callback is running, the scene is freed only once that has returned. */
void tlr_scene_destroy(tlr_scene *scene) {
    if (!scene) return;
    scene->destroying = true;
    tlri_begin_callbacks(scene);
    for (uint32_t slot = scene->oldest; slot != TLRI_NO_SLOT;
         slot = scene->records.items[slot].younger) {
        tlr_object object = scene->objects.items[slot].handle;
        if (object) tlr_scene_remove(scene, object);
    }
    tlri_end_callbacks(scene);
}

const char *tlr_scene_error(const tlr_scene *scene) {
    return scene ? scene->error.message : "the scene is NULL";
}

/* ---- Adding and removing ---- */

tlr_status tlri_scene_append_slot(tlr_scene *scene) {
    size_t slot = scene->objects.count;
    if (slot >= TLR_MAX_OBJECTS) {
        return TLRI_FAIL(&scene->error, TLR_ERROR_LIMIT, "a scene holds at most %lu objects",
                         (unsigned long)TLR_MAX_OBJECTS);
    }
    if (!TLRI_RESERVE(scene->allocator, &scene->objects, slot + 1) ||
        !TLRI_RESERVE(scene->allocator, &scene->records, slot + 1) ||
        !tlri_sorted_index_reserve(&scene->index, scene->allocator, slot + 1)) {
        return TLRI_OUT_OF_MEMORY(&scene->error);
    }
    scene->objects.items[scene->objects.count++] = (tlri_object){0};
    scene->records.items[scene->records.count++] = (tlri_object_record){.next = TLRI_NO_SLOT};
    return TLR_OK;
}

/* Makes sure that a slot is free. */
static tlr_status reserve_slot(tlr_scene *scene) {
    if (scene->first_free != TLRI_NO_SLOT) return TLR_OK;
    tlr_status status = tlri_scene_append_slot(scene);
    if (status >= 0) scene->first_free = (uint32_t)scene->objects.count - 1;
    return status;
}

static tlr_status first_pose(tlr_scene *scene, const tlr_object_def *def, tlri_object_pose *pose) {
    *pose = (tlri_object_pose){.item = def->item};
    if (scene->destroying) {
        return TLRI_FAIL(&scene->error, TLR_ERROR_ARGUMENT, "the scene is being destroyed");
    }
    tlr_status status = tlri_pose_set_body(scene, pose, def->body);
    if (status >= 0) {
        status = def->cell == TLR_NO_CELL
                     ? tlri_pose_set_point(scene, pose, def->position, def->level)
                     : tlri_pose_set_cell(scene, pose, def->cell);
    }
    if (status >= 0 && def->nudge) status = tlri_pose_nudge(scene, pose, NULL);
    return status;
}

static void link_record(tlr_scene *scene, tlr_object handle, const tlr_object_def *def,
                        const tlr_object_kind *kind) {
    enum { SOUTH = 4 };
    scene->first_free = tlri_object_record_of(scene, handle)->next;
    tlr_object_info info = {.kind = def->kind, .data = def->data, .facing = SOUTH};
    tlri_link_youngest(scene, (tlri_object_record){.handle = handle, .kind = *kind, .info = info});
    scene->serial++;
}

tlr_status tlr_scene_add(tlr_scene *scene, const tlr_object_def *def, tlr_object *object) {
    if (object) *object = TLR_NO_OBJECT;
    if (!scene) return TLR_ERROR_ARGUMENT;
    tlr_object_def given = TLR_OBJECT_DEF;
    tlr_object_kind kind = TLR_OBJECT_KIND;
    tlri_object_pose pose;
    tlr_status status = tlri_read_options(&given, def, &scene->error);
    if (status >= 0) status = tlri_read_options(&kind, given.kind, &scene->error);
    if (status >= 0) status = first_pose(scene, &given, &pose);
    if (status >= 0) status = reserve_slot(scene);
    if (status < 0) return status;

    tlri_object made = {.handle = (scene->serial + 1) << TLRI_SLOT_BITS | scene->first_free,
                        .pose = TLRI_NOWHERE};
    status = tlri_object_place(scene, &made, &pose);
    if (status < 0) return status;
    scene->objects.items[scene->first_free] = made;
    link_record(scene, made.handle, &given, &kind);
    if (object) *object = made.handle;
    if (kind.start) {
        tlr_object_call call = tlri_call_for(scene, made.handle, NULL);
        tlri_begin_callbacks(scene);
        kind.start(&call);
        tlri_end_callbacks(scene);
    }
    return TLR_OK;
}

tlr_status tlr_scene_remove(tlr_scene *scene, tlr_object object) {
    tlri_object *found = tlri_object_of(scene, object);
    if (!found) return tlri_no_such_object(scene, object);
    uint32_t slot = tlri_slot_of(object);
    tlri_object_vacate(scene, found);
    tlri_leave_crowd(scene, found->walk);
    tlri_walk_destroy(found->walk, scene->allocator);
    tlri_sorted_index_change(&scene->index, tlri_sorted_entry_of(scene, found),
                             (tlri_sorted_entry){0, TLR_NO_OBJECT});
    *found = (tlri_object){0};
    scene->count--;

    tlri_begin_callbacks(scene);
    tlri_object_record *records = scene->records.items;
    records[slot].next = TLRI_NO_SLOT;
    *(scene->first_removed == TLRI_NO_SLOT ? &scene->first_removed
                                           : &records[scene->last_removed].next) = slot;
    scene->last_removed = slot;
    tlri_end_callbacks(scene);
    return TLR_OK;
}

/* ---- Changing and asking ---- */

tlr_status tlr_scene_move(tlr_scene *scene, tlr_object object, tlr_point position, int32_t level) {
    tlri_object *found = tlri_object_of(scene, object);
    if (!found) return tlri_no_such_object(scene, object);
    tlr_status status;
    if (tlri_pose_affects_world(&found->pose) || found->pose.follows_ground) {
        tlri_object_pose pose = found->pose;
        status = tlri_pose_set_point(scene, &pose, position, level);
        if (status >= 0) status = tlri_object_place(scene, found, &pose);
    } else {
        tlri_sorted_entry before = tlri_sorted_entry_of(scene, found);
        status = tlri_pose_set_point(scene, &found->pose, position, level);
        if (status >= 0)
            tlri_sorted_index_change(&scene->index, before, tlri_sorted_entry_of(scene, found));
    }
    if (status >= 0 && found->walk) tlri_displace_walker(scene, found);
    return status;
}

tlr_status tlr_scene_move_to_cell(tlr_scene *scene, tlr_object object, tlr_cell cell) {
    tlri_object *found = tlri_object_of(scene, object);
    if (!found) return tlri_no_such_object(scene, object);
    tlri_object_pose pose = found->pose;
    tlr_status status = tlri_pose_set_cell(scene, &pose, cell);
    if (status >= 0) status = tlri_object_place(scene, found, &pose);
    if (status >= 0) tlri_displace_walker(scene, found);
    return status;
}

tlr_status tlr_scene_set_body(tlr_scene *scene, tlr_object object, const tlr_body *body) {
    tlri_object *found = tlri_object_of(scene, object);
    if (!found) return tlri_no_such_object(scene, object);
    tlri_object_pose pose = found->pose;
    tlr_status status = tlri_pose_set_body(scene, &pose, body);
    if (status >= 0 && tlri_walk_state_of(found) == TLR_WALKING) {
        status = tlri_check_walker(scene, found->walk->size, &pose);
    }
    if (status < 0) return status;
    pose.ground = pose.follows_ground ? tlri_elevation(scene->world, pose.cell) : 0;
    pose.moving = pose.moving && tlri_unit_holds(scene, found->walk->size, &pose);
    status = tlri_object_place(scene, found, &pose);
    if (status >= 0 && !tlri_is_blocking_walker(&pose)) tlri_leave_crowd(scene, found->walk);
    if (status >= 0 && !pose.moving) tlri_displace_walker(scene, found);
    return status;
}

tlr_status tlr_scene_describe(tlr_scene *scene, tlr_object object, const tlr_object_info **info) {
    if (info) *info = NULL;
    const tlri_object *found = tlri_object_of(scene, object);
    if (!found) return tlri_no_such_object(scene, object);
    if (!info) {
        return TLRI_FAIL(&scene->error, TLR_ERROR_ARGUMENT, "the place for the answer is NULL");
    }
    const tlri_object_pose *pose = &found->pose;
    bool flat = scene->surface->info.flat;
    tlr_point size = tlri_pose_size(scene, pose);
    tlri_cell_step step = flat ? (tlri_cell_step){pose->cell, pose->cell, 0} : pose->step;
    tlr_object_info *made = &tlri_object_record_of(scene, object)->info;
    made->position =
        flat ? tlri_lattice_point(&scene->surface->lattice, pose->at) : (tlr_point){0, 0};
    made->level = pose->level, made->cell = pose->cell;
    made->width = size.x, made->depth = size.y;
    made->z = pose->z + pose->ground, made->height = pose->height;
    made->blocks = pose->blocks;
    made->walk = tlri_walk_state_of(found);
    made->from = step.from, made->to = step.to;
    made->progress = (double)step.progress / TLRI_STEP_LENGTH;
    *info = made;
    return TLR_OK;
}

bool tlr_scene_has(const tlr_scene *scene, tlr_object object) {
    return tlri_object_of(scene, object) != NULL;
}

size_t tlr_scene_count(const tlr_scene *scene) {
    return scene ? scene->count : 0;
}

/* ---- Time ---- */

/* The ground may have been raised or dug out under an object. */
static tlr_status follow_ground(tlr_scene *scene, tlri_object *object) {
    tlri_object_pose pose = object->pose;
    pose.ground = tlri_elevation(scene->world, pose.cell);
    return pose.ground == object->pose.ground ? TLR_OK : tlri_object_place(scene, object, &pose);
}

static void advance_objects(tlr_scene *scene, int64_t microseconds, tlr_error *first) {
    first->status = TLR_OK;
    if (tlri_advance_crowd(scene, microseconds) < 0) *first = scene->error;
    for (uint32_t slot = scene->oldest; slot != TLRI_NO_SLOT;
         slot = scene->records.items[slot].younger) {
        tlri_object *object = &scene->objects.items[slot];
        tlr_status status = object->pose.follows_ground ? follow_ground(scene, object) : TLR_OK;
        if (status >= 0 && object->walk) {
            status = tlri_update_walker(scene, object, microseconds);
        }
        if (status < 0 && first->status == TLR_OK) *first = scene->error;
    }
}

static void run_updates(tlr_scene *scene, double seconds, void *context) {
    uint32_t last = scene->youngest;
    for (uint32_t slot = scene->oldest; slot != TLRI_NO_SLOT;
         slot = slot == last ? TLRI_NO_SLOT : scene->records.items[slot].younger) {
        const tlri_object_record *record = &scene->records.items[slot];
        if (!record->kind.update || !scene->objects.items[slot].handle) continue;
        tlr_object_call call = tlri_call_for(scene, record->handle, context);
        call.seconds = seconds;
        record->kind.update(&call);
    }
}

tlr_status tlr_scene_update(tlr_scene *scene, double seconds, void *context) {
    if (!scene) return TLR_ERROR_ARGUMENT;
    if (!(seconds >= 0 && seconds <= TLR_MAX_UPDATE_SECONDS)) {
        return TLRI_FAIL(&scene->error, TLRI_RANGE_FAULT(seconds > 0),
                         "the time must be a number of seconds from 0 to %d",
                         TLR_MAX_UPDATE_SECONDS);
    }
    if (scene->updating) {
        return TLRI_FAIL(&scene->error, TLR_ERROR_ARGUMENT, "the scene is being updated already");
    }
    scene->updating = true;
    tlri_begin_callbacks(scene);
    tlr_error first;
    advance_objects(scene, tlri_round(seconds * TLRI_MICROSECONDS), &first);
    run_updates(scene, seconds, context);
    tlr_status status = tlri_scene_forward_error(scene, first.status, &first);
    scene->updating = false;
    tlri_end_callbacks(scene);
    return status;
}
