/*
 * Plans a walker's any-angle path. A game may send a walker to the pointer in every frame, so
 * replanning has hysteresis: the old path stays until a new one is clearly better.
 */
#include "move/mover/mover.h"
#include "scene/walk.h"

#include <tilelore/scene_walk.h>

/* A goal that moves less than this is taken to jitter, not to move on purpose. */
enum { JITTER = TLRI_STEP_LENGTH / 4 };

void tlri_walk_destroy(tlri_walk *walk, const tlr_allocator *allocator) {
    if (!walk) return;
    tlr_mover_destroy(walk->walker.mover);
    TLRI_FREE_ALL(allocator, walk->legs.items, walk);
}

void tlri_walk_hold_mover(tlri_walk *walk) {
    tlr_mover *mover = (tlr_mover *)walk->rules.mover;
    if (mover) tlri_retain(&mover->references);
    tlr_mover_destroy(walk->walker.mover);
    walk->walker.mover = mover;
}

void tlri_walk_copy_order(tlri_walk *walk, const tlri_walk *source) {
    walk->rules = source->rules, walk->traits = source->traits;
    walk->size = source->size, walk->speed = source->speed;
    walk->goal = source->goal, walk->latest_goal = source->latest_goal;
    walk->goal_level = source->goal_level, walk->goal_cell = source->goal_cell;
}

bool tlri_walk_rules_match(const tlr_path_options *a, const tlr_path_options *b) {
    return a->mover == b->mover && a->diagonals == b->diagonals && a->straight == b->straight &&
           a->diagonal == b->diagonal && a->explored == b->explored && a->unknown == b->unknown &&
           a->occupied == b->occupied && a->step_cost == b->step_cost && a->context == b->context &&
           a->least_share == b->least_share && a->turn_cost == b->turn_cost && a->look == b->look &&
           a->clearance == b->clearance && tlri_same_goal_rules(a, b);
}

tlr_status tlri_check_walker(tlr_scene *scene, uint32_t size, const tlri_object_pose *pose) {
    if (tlri_unit_holds(scene, size, pose)) return TLR_OK;
    return TLRI_FAIL(&scene->error, TLR_ERROR_ARGUMENT,
                     "the footprint is too big for a unit of size %lu: walk it with a bigger mover",
                     (unsigned long)size);
}

/* ---- Legs ---- */

static tlri_stop stop_of(const tlr_surface *surface, const tlr_waypoint *waypoint) {
    tlri_plane fine = {0, 0};
    tlri_lattice_snap(&surface->lattice, waypoint->point, &fine);
    return tlri_stop_at(surface, fine, tlri_coords(surface, waypoint->cell).level);
}

tlri_walk_leg tlri_straight_leg(const tlr_surface *surface, tlri_stop from, tlri_stop to) {
    tlr_cost length = tlri_leg_at_rate(&surface->lattice, &from, &to, TLRI_STEP_LENGTH);
    return (tlri_walk_leg){from, to, TLRI_MAX(length, 1), false};
}

static tlri_walk_leg leg_to(const tlr_scene *scene, const tlr_waypoint *waypoint) {
    const tlr_surface *surface = scene->surface;
    tlri_stop from = stop_of(surface, waypoint - 1), to = stop_of(surface, waypoint);
    if (waypoint->by_link) {
        const tlri_link *link = tlri_link_between(scene->world, from.cell, to.cell);
        int64_t length = (int64_t)link->factor * TLRI_STEP_LENGTH / TLRI_FACTOR_ONE;
        return (tlri_walk_leg){from, to, length, true};
    }
    tlri_plane along = {0, 0};
    tlri_lattice_snap(&surface->lattice, waypoint->leg, &along);
    tlri_plane end = {from.fine.x + along.x, from.fine.y + along.y};
    return tlri_straight_leg(surface, from,
                             tlri_stop_at(surface, end, tlri_coords(surface, to.cell).level));
}

tlr_cost tlri_walk_cost_left(tlr_scene *scene, const tlri_walk *walk) {
    tlri_rules *rules = &scene->rules;
    tlr_cost total = 0;
    for (size_t i = walk->leg; i < walk->legs.count && total < TLRI_BARRED; i++) {
        const tlri_walk_leg *leg = &walk->legs.items[i];
        if (leg->by_link) {
            const tlri_successor *move =
                tlri_find_successor(rules, leg->from.cell, leg->to.cell, &scene->successors);
            total += move ? move->cost : TLRI_BARRED;
            continue;
        }
        bool begun = i == walk->leg;
        tlr_cost cost = tlri_cost_between(rules, leg, begun ? walk->crossed : leg->from, leg->to);
        if (begun && cost < TLRI_BARRED) cost = cost / leg->length * (leg->length - walk->walked);
        total += cost + (begun ? 0 : rules->options.turn_cost);
    }
    return total;
}

/* ---- Plans ---- */

static tlr_status find_walk_path(tlr_scene *scene, const tlri_walk *candidate,
                                 const tlri_stop *from, const tlr_waypoints **path) {
    const tlr_surface *surface = scene->surface;
    tlr_path_options rules = candidate->rules;
    rules.nearest = tlri_walks_to_nearest(&rules);
    if (!rules.nearest &&
        tlri_stop_at(surface, candidate->goal, candidate->goal_level).cell == TLR_NO_CELL)
        return TLR_UNREACHABLE;
    return tlr_find_waypoints_between(scene->query,
                                      tlri_lattice_point(&surface->lattice, from->fine),
                                      tlri_coords(surface, from->cell).level,
                                      tlri_lattice_point(&surface->lattice, candidate->goal),
                                      candidate->goal_level, &rules, path);
}

/* Fills in the path of scene->candidate, whose rules and goal are set. */
static tlr_status plan_candidate(tlr_scene *scene, const tlri_object_pose *pose) {
    tlri_walk *candidate = scene->candidate;
    candidate->at = tlri_anchor_of(scene, pose, candidate->size);
    candidate->legs.count = candidate->leg = 0;
    candidate->walked = 0;
    candidate->goal_drifted = false;
    if (candidate->at.cell == TLR_NO_CELL) return TLR_UNREACHABLE;
    tlr_status status = tlri_scene_rules(scene, &candidate->rules, candidate->at.cell);
    if (status < 0) return status;
    const tlr_waypoints *path = NULL;
    status = find_walk_path(scene, candidate, &candidate->at, &path);
    if (status != TLR_FOUND && status != TLR_PARTIAL) {
        return tlri_scene_forward_error(scene, status, &scene->query->error);
    }
    if (!TLRI_RESERVE(scene->allocator, &candidate->legs, path->count)) {
        return TLRI_OUT_OF_MEMORY(&scene->error);
    }
    for (size_t i = 1; i < path->count; i++) {
        candidate->legs.items[candidate->legs.count++] = leg_to(scene, &path->items[i]);
        candidate->compared_end = candidate->legs.items[i - 1].to;
    }
    candidate->at = candidate->crossed = stop_of(scene->surface, path->items);
    candidate->cost = path->cost;
    return status;
}

/* The same point of the same cell, in the copy of the map that lies nearest to `near`. */
static tlri_stop stop_near(const tlr_surface *surface, tlri_stop stop, tlri_place near) {
    tlri_place place = tlri_nearest_image(surface, near, tlri_place_of(surface, stop.cell));
    return tlri_moved_stop(surface, stop, place);
}

static bool share_level(const tlr_surface *surface, const tlri_stop *a, const tlri_stop *b) {
    return tlri_coords(surface, a->cell).level == tlri_coords(surface, b->cell).level;
}

/* Points the last leg at a new end, unless the path then costs more than `most`. */
static bool retarget_last_leg(tlr_scene *scene, tlri_walk *walk, tlri_stop end, tlr_cost most) {
    tlri_walk_leg *last = &walk->legs.items[walk->legs.count - 1], before = *last;
    tlri_walk retargeted = *walk;
    tlri_stop from = last->from;
    if (walk->leg + 1 == walk->legs.count) {
        from = retargeted.at = retargeted.crossed =
            stop_near(scene->surface, scene->candidate->at, walk->at.place);
        retargeted.walked = 0;
    }
    *last = tlri_straight_leg(scene->surface, from, end);
    retargeted.goal_drifted = false;
    if (tlri_walk_cost_left(scene, &retargeted) > most) {
        *last = before;
        return false;
    }
    *walk = retargeted;
    return true;
}

/*
 * Two paths round an obstacle can cost about the same, and a line can just touch a corner or just
 * miss it. A jittering goal would flip between them. So the old path stays, with its last leg
 * pointed at the new end if possible, until that end has moved a quarter of a step and a straight
 * or clearly cheaper path exists.
 */
static bool keep_old_path(tlr_scene *scene, tlri_walk *walk, const tlri_walk *candidate) {
    const tlr_surface *surface = scene->surface;
    const tlri_walk_leg *last = &walk->legs.items[walk->legs.count - 1];
    if (!candidate->legs.count || last->by_link) return false;
    tlri_stop end =
        stop_near(surface, candidate->legs.items[candidate->legs.count - 1].to, last->to.place);
    if (!share_level(surface, &end, &last->to)) return false;
    if (tlri_straight_leg(surface, walk->compared_end, end).length < JITTER) {
        if (retarget_last_leg(scene, walk, end, TLR_MAX_COST)) return true;
        if (tlri_walk_cost_left(scene, walk) > TLR_MAX_COST) return false;
        walk->goal_drifted = true;
        return true;
    }
    tlr_cost most = candidate->cost + scene->rules.profile.straight * TLRI_FACTOR_ONE / 2;
    if (candidate->legs.count == 1 || !retarget_last_leg(scene, walk, end, most)) return false;
    walk->compared_end = end;
    return true;
}

static bool is_about_as_near(const tlr_scene *scene, const tlri_stop *old, const tlri_stop *fresh,
                             tlri_plane to) {
    return tlri_scene_distance(scene, old->fine, to) <
           tlri_scene_distance(scene, fresh->fine, to) + JITTER;
}

static const tlri_stop *end_of(const tlri_walk *walk) {
    return walk->leg < walk->legs.count && walk->state == TLR_WALKING
               ? &walk->legs.items[walk->legs.count - 1].to
               : &walk->at;
}

static bool ends_are_about_as_near(const tlr_scene *scene, const tlri_walk *walk,
                                   const tlri_walk *candidate) {
    const tlri_stop *old = end_of(walk), *fresh = end_of(candidate);
    if (!share_level(scene->surface, old, fresh)) return false;

    /*
     * The path search measures nearness to the goal's cell, and by that measure the ends may tie.
     */
    tlri_place place = tlri_lattice_locate(&scene->surface->lattice, walk->goal);
    tlri_plane centre = tlri_centre_stop(scene->surface, place, TLR_NO_CELL).fine;
    return is_about_as_near(scene, old, fresh, candidate->goal) ||
           is_about_as_near(scene, old, fresh, centre);
}

/*
 * Which side of a blocked goal is best depends on where the search starts. If a search from the
 * start of the old path still gives the old end, then only the walker's own progress has changed.
 */
static bool old_start_gives_old_end(tlr_scene *scene, const tlri_walk *walk,
                                    const tlri_walk *candidate) {
    if (walk->state != TLR_WALKING || !walk->legs.count) return false;
    const tlr_waypoints *path = NULL;
    return find_walk_path(scene, candidate, &walk->legs.items[0].from, &path) == TLR_PARTIAL &&
           path->items[path->count - 1].cell == end_of(walk)->cell;
}

/*
 * As an unreachable goal jitters, the nearest reachable place jumps from one side of an obstacle to
 * another. So the old end stays until the new one is a quarter of a step nearer.
 */
static bool keep_old_end(tlr_scene *scene, const tlri_walk *walk, const tlri_walk *candidate) {
    if (walk->outcome == TLR_UNREACHABLE || walk->goal_level != candidate->goal_level) return false;
    int64_t drift = tlri_scene_distance(scene, walk->goal, candidate->goal);
    if (drift >= JITTER || (drift == 0 && walk->state != TLR_WALKING)) return false;
    return ends_are_about_as_near(scene, walk, candidate) ||
           old_start_gives_old_end(scene, walk, candidate);
}

/* A walker whose new path starts with the link that it is waiting at does not wait again. */
static void resume_link(const tlri_walk *walk, tlri_walk *candidate) {
    const tlri_walk_leg *old = &walk->legs.items[walk->leg];
    for (size_t i = 0; old->by_link && i < candidate->legs.count; i++) {
        const tlri_walk_leg *leg = &candidate->legs.items[i];
        if (leg->from.cell != old->from.cell) return;
        if (!leg->by_link || leg->to.cell != old->to.cell) continue;
        candidate->leg = i;
        candidate->walked = TLRI_MIN(walk->walked, leg->length - 1);
    }
}

static void adopt_candidate(tlr_scene *scene, tlri_object *object) {
    tlri_walk *candidate = scene->candidate, old = *object->walk;
    candidate->remainder = tlri_is_walking(object) ? old.remainder : 0;
    candidate->walker = old.walker;
    candidate->short_moves = old.short_moves;
    if (tlri_is_walking(object)) resume_link(&old, candidate);
    *object->walk = *candidate, *candidate = old;
}

tlr_status tlri_walk_plan(tlr_scene *scene, tlri_object *object, bool may_keep) {
    tlri_walk *walk = object->walk, *candidate = scene->candidate;
    tlr_status status = plan_candidate(scene, &object->pose);
    candidate->state = candidate->legs.count ? TLR_WALKING
                       : status == TLR_FOUND ? TLR_ARRIVED
                                             : TLR_STOPPED_SHORT;
    bool same_end = status == TLR_PARTIAL && may_keep && keep_old_end(scene, walk, candidate);
    bool same_path = status >= 0 && may_keep && !same_end && tlri_is_walking(object) &&
                     keep_old_path(scene, walk, candidate);
    if (status < 0) return status;
    if (same_end || same_path) {
        if (same_path || walk->outcome == TLR_FOUND) walk->goal = candidate->goal;
        walk->latest_goal = candidate->latest_goal, walk->goal_level = candidate->goal_level;
        walk->goal_cell = candidate->goal_cell;
        walk->speed = candidate->speed, walk->traits = candidate->traits;
        if (walk->state == TLR_ARRIVED) walk->state = TLR_STOPPED_SHORT;
    } else {
        adopt_candidate(scene, object);
    }
    walk->outcome = status;
    if (status == TLR_FOUND) walk->walker.had_way = true, walk->walker.waited = 0;
    walk->planned = tlri_terrain_revision(scene->world);
    if (!same_end) walk->checked = walk->planned;
    return status;
}

tlr_status tlri_walk_replan(tlr_scene *scene, tlri_object *object) {
    tlri_walk_copy_order(scene->candidate, object->walk);
    return tlri_walk_plan(scene, object, false);
}
