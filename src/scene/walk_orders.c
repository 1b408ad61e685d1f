/* The public calls that send, stop and turn walkers, and that list the way ahead. */
#include "scene/walk.h"

#include <tilelore/scene_walk.h>

/* ---- Reading an order into scene->candidate ---- */

static tlr_status read_walk_options(tlr_scene *scene, const tlr_walk_options *options) {
    tlr_walk_options given = TLR_WALK_OPTIONS;
    tlr_status status = tlri_read_options(&given, options, &scene->error);
    if (status >= 0) status = tlri_scene_rules(scene, given.rules, TLR_NO_CELL);
    if (status < 0) return status;
    if (!(given.speed >= TLR_MIN_SPEED && given.speed <= TLR_MAX_SPEED)) {
        return TLRI_FAIL(&scene->error, TLRI_RANGE_FAULT(given.speed > 0),
                         "the speed must be a number from 0.001 to 10000");
    }
    if (!(given.patience >= 0 && given.patience <= TLR_MAX_UPDATE_SECONDS)) {
        return TLRI_FAIL(&scene->error, TLRI_RANGE_FAULT(given.patience > 0),
                         "the patience must be a number of seconds from 0 to %d",
                         TLR_MAX_UPDATE_SECONDS);
    }
    tlri_walk *order = scene->candidate;
    order->rules = scene->rules.options;
    order->size = scene->rules.profile.size;
    order->speed = tlri_round(given.speed * TLRI_STEP_LENGTH);
    order->traits =
        (tlri_walk_traits){tlri_round(given.patience * TLRI_MICROSECONDS), given.slowed_by_cost,
                           given.holds, given.priority, given.side};
    return TLR_OK;
}

static void aim_at_point(const tlr_scene *scene, tlri_walk *order, tlri_plane anchor,
                         int32_t level) {
    order->goal = order->latest_goal = tlri_scene_wrap(scene, anchor);
    order->goal_level = level;
    order->goal_cell = tlri_stop_at(scene->surface, order->goal, level).cell;
}

static void aim_at_cell(const tlr_scene *scene, tlri_walk *order, tlr_cell cell) {
    order->goal = order->latest_goal = tlri_cell_centre(scene->surface, cell);
    order->goal_level = tlri_cell_level(scene->surface, cell);
    order->goal_cell = cell;
}

/* ---- Giving an order to one object ---- */

/* The first order takes an object out of the terrain. */
static tlr_status make_walker(tlr_scene *scene, tlri_object *object) {
    if (object->pose.moving) return TLR_OK;
    if (!object->walk) object->walk = tlri_alloc_zero(scene->allocator, 1, sizeof(tlri_walk));
    if (!object->walk) return TLRI_OUT_OF_MEMORY(&scene->error);
    tlri_object_pose pose = object->pose;
    pose.moving = true;
    tlr_status status = tlri_object_place(scene, object, &pose);
    if (status < 0) return status;
    tlri_walk *walk = object->walk;
    *walk = (tlri_walk){.walker.mover = walk->walker.mover,
                        .legs = {walk->legs.items, 0, walk->legs.capacity}};
    tlri_walk_copy_order(walk, scene->candidate);
    tlri_walk_hold_mover(walk);
    return TLR_OK;
}

static bool has_same_rules(const tlri_walk *walk, const tlri_walk *order) {
    return walk->state != TLR_STANDING && tlri_walk_rules_match(&walk->rules, &order->rules);
}

static bool has_same_point(const tlri_walk *walk, const tlri_walk *order) {
    return walk->latest_goal.x == order->latest_goal.x &&
           walk->latest_goal.y == order->latest_goal.y && walk->goal_level == order->goal_level &&
           walk->goal_cell == order->goal_cell;
}

static bool has_same_manner(const tlri_walk *walk, const tlri_walk *order) {
    const tlri_walk_traits *a = &walk->traits, *b = &order->traits;
    return walk->speed == order->speed && a->slowed_by_cost == b->slowed_by_cost &&
           a->holds == b->holds && a->priority == b->priority && a->side == b->side;
}

/* Whether the last outcome holds for the same goal. One out of reach may have come within it. */
static bool outcome_holds(const tlr_scene *scene, const tlri_walk *walk) {
    if (walk->outcome == TLR_FOUND && walk->state != TLR_STOPPED_SHORT) return true;
    return walk->planned == tlri_terrain_revision(scene->world) &&
           !tlri_rules_change_without_edits(&walk->rules);
}

static tlr_status order_own_path(tlr_scene *scene, tlri_object *object) {
    tlri_walk *walk = object->walk, *order = scene->candidate;
    bool same_rules =
        has_same_rules(walk, order) && (walk->state != TLR_WALKING || walk->legs.count);
    bool same_goal = same_rules && has_same_point(walk, order);
    if (same_goal && outcome_holds(scene, walk)) {
        walk->speed = order->speed, walk->traits = order->traits;
        return walk->outcome;
    }
    tlri_walk before = *walk;
    tlr_status status;
    if (!same_goal) walk->walker.had_way = false;
    if (walk->state == TLR_WALKING && !walk->legs.count) walk->state = TLR_STANDING;
    if (scene->surface->info.flat) {
        status = tlri_walk_plan(scene, object, same_rules);
    } else {
        tlri_walk_copy_order(walk, order);
        status = tlri_plan_cells(scene, object);
    }
    if (status < 0) *walk = before;
    if (status >= 0) walk->walker.pending = true;
    tlri_walk_hold_mover(walk);
    return status;
}

/* What tlr_scene_walk_to() returns for a walker in the crowd, whose own search comes later. */
static tlr_status foresee_outcome(tlr_scene *scene, const tlri_walk *walk, const tlri_walk *order) {
    tlr_unit_info unit;
    tlr_crowd_unit(scene->crowd, walk->walker.unit, &unit);
    tlr_status status = tlri_scene_rules(scene, &order->rules, unit.cell);
    if (status < 0) return status;
    if (!tlri_can_stand(&scene->rules, unit.cell)) return TLR_UNREACHABLE;
    tlr_status out_of_reach = tlri_walks_to_nearest(&order->rules) ? TLR_PARTIAL : TLR_UNREACHABLE;
    if (order->goal_cell == TLR_NO_CELL) return out_of_reach;
    status = tlr_check_reach(scene->query, unit.cell, order->goal_cell, &order->rules);
    if (status == TLR_UNREACHABLE) return out_of_reach;
    return tlri_scene_forward_error(scene, status, &scene->query->error);
}

static void adopt_order(tlr_scene *scene, tlri_walk *walk, tlr_status outcome) {
    tlri_walk_copy_order(walk, scene->candidate);
    tlri_walk_hold_mover(walk);
    walk->state = TLR_WALKING;
    walk->outcome = outcome;
    walk->planned = tlri_terrain_revision(scene->world);
}

static tlr_status order_unit(tlr_scene *scene, tlri_walk *walk) {
    const tlri_walk *order = scene->candidate;
    bool same_cell = has_same_rules(walk, order) && walk->goal_cell == order->goal_cell;
    bool known = same_cell && outcome_holds(scene, walk);
    tlr_status outcome = known ? walk->outcome : foresee_outcome(scene, walk, order);
    if (outcome < 0) return outcome;
    if (!same_cell) walk->walker.had_way = false, walk->walker.waited = 0;
    adopt_order(scene, walk, outcome);
    walk->walker.pending = true;
    if (outcome == TLR_FOUND) walk->walker.had_way = true;
    if (outcome == TLR_UNREACHABLE) tlri_end_walk(scene, walk, TLR_STOPPED_SHORT);
    return outcome;
}

/* Brings the walker's unit up to date with the order's rules and traits, if it should have one. */
static tlr_status ready_unit(tlr_scene *scene, tlri_object *object) {
    const tlri_walk *walk = object->walk;
    tlri_walk *order = scene->candidate;
    if (!tlri_belongs_in_crowd(scene, object)) return TLR_OK;
    if (walk->walker.in_crowd && walk->state == TLR_WALKING && has_same_rules(walk, order) &&
        has_same_manner(walk, order))
        return TLR_OK;
    order->state = TLR_WALKING;
    return tlri_join_crowd(scene, object, order);
}

static tlr_status give_order(tlr_scene *scene, tlri_object *object) {
    tlri_walk *walk = object->walk;
    const tlri_walk *order = scene->candidate;
    if (walk->walker.in_crowd && has_same_rules(walk, order) && has_same_point(walk, order) &&
        has_same_manner(walk, order) && outcome_holds(scene, walk)) {
        walk->traits = order->traits;
        return walk->outcome;
    }
    tlr_status status = ready_unit(scene, object);
    if (status < 0) return status;
    if (!walk->walker.in_crowd) return order_own_path(scene, object);
    status = order_unit(scene, walk);

    /* The unit has the rules of the failed order. It joins again with its old ones. */
    if (status < 0) tlri_leave_crowd(scene, walk);
    return status;
}

tlr_status tlr_scene_walk_to(tlr_scene *scene, tlr_object object, tlr_point goal, int32_t level,
                             const tlr_walk_options *options) {
    tlri_object *found = tlri_object_of(scene, object);
    if (!found) return tlri_no_such_object(scene, object);
    tlri_plane at;
    tlr_status status = tlri_scene_snap(scene, goal, "the goal", &at);
    if (status >= 0) status = tlri_scene_check_level(scene, level);
    if (status >= 0) status = read_walk_options(scene, options);
    if (status >= 0) status = tlri_check_walker(scene, scene->candidate->size, &found->pose);
    if (status < 0) return status;
    int64_t offset = tlri_unit_offset(scene, scene->candidate->size);
    aim_at_point(scene, scene->candidate, (tlri_plane){at.x - offset, at.y - offset}, level);
    status = make_walker(scene, found);
    return status < 0 ? status : give_order(scene, found);
}

/* ---- Group orders ---- */

static tlr_status check_group(tlr_scene *scene, const tlr_object *objects, size_t count,
                              tlr_formation formation) {
    if (count && !objects)
        return TLRI_FAIL(&scene->error, TLR_ERROR_ARGUMENT, "the objects are NULL");
    if ((unsigned)formation > TLR_FORMATION_KEEP)
        return TLRI_FAIL(&scene->error, TLR_ERROR_ARGUMENT, "%d is no formation", (int)formation);
    if (formation == TLR_FORMATION_KEEP && !scene->surface->info.flat)
        return TLRI_FAIL(&scene->error, TLR_ERROR_UNSUPPORTED,
                         "to keep a formation needs a flat world");
    for (size_t i = 0; i < count; i++) {
        const tlri_object *object = tlri_object_of(scene, objects[i]);
        if (!object) return tlri_no_such_object(scene, objects[i]);
        tlr_status status = tlri_check_walker(scene, scene->candidate->size, &object->pose);
        if (status < 0) return status;
    }
    return TLRI_RESERVE(scene->allocator, &scene->group, count) ? TLR_OK
                                                                : TLRI_OUT_OF_MEMORY(&scene->error);
}

static tlri_plane middle_of(const tlr_scene *scene, const tlr_object *objects, size_t count) {
    tlri_plane first = tlri_object_of(scene, objects[0])->pose.at, sum = {0, 0};
    for (size_t i = 1; i < count; i++) {
        tlri_plane gap = tlri_scene_gap(scene, first, tlri_object_of(scene, objects[i])->pose.at);
        sum.x += gap.x, sum.y += gap.y;
    }
    return (tlri_plane){first.x + sum.x / (int64_t)count, first.y + sum.y / (int64_t)count};
}

/* A walker in the crowd joins scene->group. Any other is sent alone, to its own place. */
static tlr_status enlist(tlr_scene *scene, tlri_object *object, const tlri_walk *order,
                         const tlri_plane *middle) {
    tlri_walk *walk = object->walk;
    tlri_walk_copy_order(scene->candidate, order);
    tlr_status status = ready_unit(scene, object);
    if (status < 0) return status;
    if (!walk->walker.in_crowd) {
        if (middle) {
            tlri_plane gap = tlri_scene_gap(scene, *middle, object->pose.at);
            aim_at_point(scene, scene->candidate,
                         (tlri_plane){order->goal.x + gap.x, order->goal.y + gap.y},
                         order->goal_level);
        }
        return order_own_path(scene, object);
    }
    adopt_order(scene, walk, TLR_PARTIAL);
    walk->planned = TLRI_NO_REVISION; /* whether the goal can be reached is not known */
    tlri_walker *walker = &walk->walker;
    walker->pending = true; /* until the crowd has taken the group's order */
    walker->had_way = walker->goal_is_inexact = false;
    walker->rest_cell = TLR_NO_CELL;
    scene->group.items[scene->group.count++] = walker->unit;
    return TLR_OK;
}

tlr_status tlr_scene_send(tlr_scene *scene, const tlr_object *objects, size_t count, tlr_cell goal,
                          tlr_formation formation, const tlr_walk_options *options) {
    if (!scene) return TLR_ERROR_ARGUMENT;
    tlr_status status = tlri_check_cell(scene->world, goal, "the goal", &scene->error);
    if (status >= 0) status = read_walk_options(scene, options);
    if (status >= 0) status = check_group(scene, objects, count, formation);
    if (status < 0 || !count) return status;
    aim_at_cell(scene, scene->candidate, goal);
    tlr_world_begin_edits(scene->world);
    for (size_t i = 0; status >= 0 && i < count; i++)
        status = make_walker(scene, tlri_object_of(scene, objects[i]));
    tlr_world_end_edits(scene->world);

    tlri_walk order = *scene->candidate;
    tlri_plane middle = middle_of(scene, objects, count);
    scene->group.count = 0;
    for (size_t i = 0; status >= 0 && i < count; i++) {
        status = enlist(scene, tlri_object_of(scene, objects[i]), &order,
                        formation == TLR_FORMATION_KEEP ? &middle : NULL);
    }
    if (status < 0 || !scene->group.count) return TLRI_MIN(status, TLR_OK);
    status = tlr_crowd_send(scene->crowd, scene->group.items, scene->group.count, goal, formation);
    for (size_t i = 0; status >= 0 && i < count; i++) {
        tlri_walker *walker = &tlri_object_of(scene, objects[i])->walk->walker;
        if (walker->in_crowd) walker->pending = false;
    }
    return tlri_forward_crowd_error(scene, status);
}

/* ---- Stopping, turning and asking ---- */

tlr_status tlr_scene_stop(tlr_scene *scene, tlr_object object) {
    tlri_object *found = tlri_object_of(scene, object);
    if (!found) return tlri_no_such_object(scene, object);
    if (found->walk) tlri_end_walk(scene, found->walk, TLR_STANDING);
    return TLR_OK;
}

tlr_status tlr_scene_face(tlr_scene *scene, tlr_object object, uint32_t facing) {
    if (!tlri_object_of(scene, object)) return tlri_no_such_object(scene, object);
    if (facing > 7) {
        return TLRI_FAIL(&scene->error, TLR_ERROR_ARGUMENT, "a facing is from 0 to 7, not %lu",
                         (unsigned long)facing);
    }
    tlri_object_record_of(scene, object)->info.facing = facing;
    return TLR_OK;
}

static tlr_waypoint waypoint_at(const tlr_scene *scene, const tlri_object *object, tlri_plane from,
                                const tlri_stop *to, bool by_link) {
    const tlr_surface *surface = scene->surface;
    if (!surface->info.flat) return (tlr_waypoint){{0, 0}, {0, 0}, to->cell, by_link};
    int64_t offset = tlri_unit_offset(scene, object->walk->size);
    tlri_object_pose pose = object->pose;
    tlri_pose_put(scene, &pose, (tlri_plane){to->fine.x + offset, to->fine.y + offset},
                  tlri_cell_level(surface, to->cell));
    tlri_plane along =
        by_link ? (tlri_plane){0, 0} : (tlri_plane){to->fine.x - from.x, to->fine.y - from.y};
    return (tlr_waypoint){tlri_lattice_point(&surface->lattice, pose.at),
                          tlri_lattice_point(&surface->lattice, along), pose.cell, by_link};
}

/* Lists the cell of the unit's step, those that it has planned after that, and its goal. */
static size_t list_units_way(const tlr_scene *scene, const tlri_object *object,
                             tlr_waypoint *waypoints, size_t capacity) {
    enum { MOST_CELLS = 256 };
    const tlri_walk *walk = object->walk;
    tlr_unit_info unit;
    tlr_crowd_unit(scene->crowd, walk->walker.unit, &unit);
    tlr_cell cells[MOST_CELLS + 2] = {unit.cell};
    size_t planned = walk->walker.pending
                         ? 0
                         : tlr_crowd_route(scene->crowd, walk->walker.unit, cells + 1, MOST_CELLS);
    size_t count = 1 + TLRI_MIN(planned, MOST_CELLS);
    tlr_cell end = walk->walker.pending || unit.destination == TLR_NO_CELL ? walk->goal_cell
                                                                           : unit.destination;
    if (end != TLR_NO_CELL && end != cells[count - 1]) cells[count++] = end;
    tlri_plane from = tlri_anchor_of(scene, &object->pose, walk->size).fine;
    for (size_t i = 0; i < TLRI_MIN(count, capacity); i++) {
        bool is_goal = cells[i] == walk->goal_cell && i + 1 == count;
        tlri_plane gap = tlri_scene_gap(
            scene, from, is_goal ? walk->latest_goal : tlri_cell_centre(scene->surface, cells[i]));
        tlri_stop to = {.fine = {from.x + gap.x, from.y + gap.y}, .cell = cells[i]};
        waypoints[i] =
            waypoint_at(scene, object, from, &to,
                        tlri_link_between(scene->world, i ? cells[i - 1] : unit.from, cells[i]));
        from = to.fine;
    }
    return count;
}

size_t tlr_scene_way(const tlr_scene *scene, tlr_object object, tlr_waypoint *waypoints,
                     size_t capacity) {
    const tlri_object *found = tlri_object_of(scene, object);
    if (!found || tlri_walk_state_of(found) != TLR_WALKING) return 0;
    const tlri_walk *walk = found->walk;
    if (!waypoints) capacity = 0;
    if (walk->walker.in_crowd) return list_units_way(scene, found, waypoints, capacity);
    if (walk->leg == walk->legs.count) {
        tlri_stop here = tlri_anchor_of(scene, &found->pose, walk->size);
        if (here.cell == TLR_NO_CELL) here.cell = found->pose.cell;
        if (capacity) *waypoints = waypoint_at(scene, found, here.fine, &here, false);
        return 1;
    }
    size_t count = walk->legs.count - walk->leg;
    for (size_t i = 0; i < TLRI_MIN(count, capacity); i++) {
        const tlri_walk_leg *leg = &walk->legs.items[walk->leg + i];
        waypoints[i] =
            waypoint_at(scene, found, i ? leg->from.fine : walk->at.fine, &leg->to, leg->by_link);
    }
    return count;
}
