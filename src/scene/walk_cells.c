/*
 * Path following on a curved world, which has no straight lines to walk. Each leg is one step
 * between the centres of two cells, and is checked as the walker begins it.
 */
#include "scene/walk.h"

static tlri_walk_leg leg_between(tlr_cell from, tlr_cell to) {
    return (tlri_walk_leg){{.cell = from}, {.cell = to}, TLRI_STEP_LENGTH, false};
}

/* Sets the length of the leg that the walker is about to begin, or to 0 if that step is shut. */
static tlr_status measure_leg(tlr_scene *scene, const tlri_walk *walk, tlri_walk_leg *leg) {
    tlri_rules *rules = &scene->rules;
    tlr_status status = tlri_scene_rules(scene, &walk->rules, leg->from.cell);
    if (status < 0) return status;
    const tlri_successor *step =
        tlri_find_successor(rules, leg->from.cell, leg->to.cell, &scene->successors);
    leg->length = 0;
    if (!step) return rules->status;
    leg->by_link = step->out == TLRI_BY_LINK;
    int64_t plain =
        !leg->by_link && step->out % 2 ? rules->profile.diagonal : rules->profile.straight;
    tlr_cost cost =
        leg->by_link || walk->traits.slowed_by_cost ? step->cost : plain * TLRI_FACTOR_ONE;
    int64_t length = cost / (rules->profile.straight * TLRI_FACTOR_ONE / TLRI_STEP_LENGTH);
    leg->length = TLRI_MAX(TLRI_MIN(length, INT32_MAX), 1);
    return TLR_OK;
}

/* Fog may hide a wall from the plan, but the walker must not enter that wall. */
static tlr_status check_for_hidden_wall(tlr_scene *scene, tlri_walk *walk,
                                        const tlri_walk_leg *leg) {
    if (!walk->rules.explored) return TLR_OK;
    tlr_path_options truth = tlri_rules_at_rest(&walk->rules);
    tlr_status status = tlr_check_step(scene->query, leg->from.cell, leg->to.cell, &truth, NULL);
    if (status == TLR_UNREACHABLE) walk->state = TLR_STOPPED_SHORT, walk->walker.had_way = false;
    return tlri_scene_forward_error(scene, status, &scene->query->error);
}

tlr_status tlri_plan_cells(tlr_scene *scene, tlri_object *object) {
    tlri_walk *walk = object->walk;
    tlri_cell_step under_way = object->pose.step;
    tlr_path_options rules = walk->rules;
    rules.nearest = tlri_walks_to_nearest(&rules), rules.turning_points = false,
    rules.pause_after = 0;
    const tlr_path *path;
    tlr_status status = tlr_find_path(scene->query, under_way.to, walk->goal_cell, &rules, &path);
    if (status < 0) return tlri_scene_forward_error(scene, status, &scene->query->error);
    if (!TLRI_RESERVE(scene->allocator, &walk->legs, path->count + 1))
        return TLRI_OUT_OF_MEMORY(&scene->error);

    /* A step that has been begun is finished first. */
    tlri_walk_leg *legs = walk->legs.items;
    size_t count = under_way.progress > 0;
    if (count && walk->state == TLR_WALKING && walk->leg < walk->legs.count && walk->walked) {
        legs[0] = legs[walk->leg];
    } else {
        legs[0] = leg_between(under_way.from, under_way.to);
        walk->walked = under_way.progress;
    }
    for (size_t i = 1; i < path->count; i++)
        legs[count++] = leg_between(path->cells[i - 1], path->cells[i]);
    walk->legs.count = count, walk->leg = 0;
    walk->state = count ? TLR_WALKING : status == TLR_FOUND ? TLR_ARRIVED : TLR_STOPPED_SHORT;
    walk->planned = tlri_terrain_revision(scene->world);
    if (status == TLR_FOUND) walk->walker.had_way = true, walk->walker.waited = 0;
    return walk->outcome = status;
}

/* Walks as much of the current leg as `left` allows. */
static tlr_status walk_leg(tlr_scene *scene, tlri_object *object, int64_t *left) {
    tlri_walk *walk = object->walk;
    const tlri_walk_leg *leg = &walk->legs.items[walk->leg];
    int64_t walked = TLRI_MIN(walk->walked + *left, leg->length);
    int64_t progress =
        leg->by_link && walked < leg->length ? 0 : walked * TLRI_STEP_LENGTH / leg->length;
    tlri_object_pose pose = object->pose;
    tlri_pose_put_on_step(scene, &pose,
                          (tlri_cell_step){leg->from.cell, leg->to.cell, (int32_t)progress});
    tlr_status status = tlri_object_place(scene, object, &pose);
    if (status < 0) return status;
    *left -= walked - walk->walked;
    walk->walked = walked % leg->length;
    if (walk->walked || ++walk->leg < walk->legs.count) return TLR_OK;
    walk->state = walk->outcome == TLR_FOUND ? TLR_ARRIVED : TLR_STOPPED_SHORT;
    return TLR_OK;
}

tlr_status tlri_advance_by_cells(tlr_scene *scene, tlri_object *object, int64_t microseconds) {
    tlri_walk *walk = object->walk;
    tlr_status status = TLR_OK;
    for (int64_t left = tlri_take_distance(walk, microseconds);
         status >= 0 && left > 0 && walk->state == TLR_WALKING;) {
        if (!walk->walked) {
            tlri_walk_leg leg = walk->legs.items[walk->leg];
            status = measure_leg(scene, walk, &leg);
            if (status < 0) return status;
            if (!leg.length) return tlri_plan_cells(scene, object);
            walk->legs.items[walk->leg] = leg;
            status = check_for_hidden_wall(scene, walk, &leg);
        }
        if (status >= 0 && walk->state == TLR_WALKING) status = walk_leg(scene, object, &left);
    }
    return status;
}
