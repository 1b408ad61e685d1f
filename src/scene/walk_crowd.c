/*
 * Walkers that block movement, as units of a crowd (see src/crowd). The crowd decides in fixed
 * ticks who steps where. It runs up to one tick ahead of the scene's clock, and each walker is
 * placed between the centres of its unit's two cells, so that it glides at any frame rate.
 *
 * The crowd keeps bodies apart only along those lines. A walker has an offset from its unit when it
 * starts or ends off a centre, and when it cuts a corner to straighten a zigzag. The offset shrinks
 * to nothing whenever another unit comes within two cells, at the speed of the fastest walker, and
 * so is gone before that unit can arrive.
 *
 *     +-------+-------+-------+
 *     |       |       |  goal |
 *     |   o---|---o---|-->o   |      o  the unit
 *     |  /    |       |    \  |      *  the walker, at its start and at its end
 *     | *     |       |     * |
 *     +-------+-------+-------+
 */
#include "crowd/crowd.h"
#include "move/mover/mover.h"
#include "scene/walk.h"

#include <tilelore/scene_walk.h>

enum { TICKS_PER_SECOND = 60, ELBOW_ROOM = 2 };

tlr_status tlri_forward_crowd_error(tlr_scene *scene, tlr_status status) {
    return status < 0 ? TLRI_FAIL(&scene->error, status, "%s", tlr_crowd_error(scene->crowd))
                      : status;
}

/* ---- Joining and leaving ---- */

static tlr_unit_def unit_def_of(const tlri_walk *order, const tlr_path_options *rules) {
    tlr_unit_def def = TLR_UNIT_DEF;
    def.rules = rules;
    def.speed = TLRI_MAX((double)order->speed / TLRI_STEP_LENGTH, TLR_MIN_SPEED);
    def.slowed_by_cost = order->traits.slowed_by_cost, def.holds = order->traits.holds;
    def.priority = order->traits.priority, def.side = order->traits.side;
    return def;
}

/* Whether an object covers this cell so widely that no single step leads out of the object. */
static bool is_deep_in_object(tlr_scene *scene, const tlr_path_options *options, tlr_cell cell) {
    tlri_rules *rules = &scene->rules;
    if (tlri_scene_rules(scene, options, TLR_NO_CELL) < 0 || tlri_can_stand(rules, cell))
        return false;
    tlri_list_successors(rules, cell, TLRI_OUT, &scene->successors);
    return !scene->successors.count && tlri_scene_rules(scene, options, cell) >= 0 &&
           tlri_can_stand(rules, cell);
}

static tlr_status add_unit(tlr_scene *scene, tlri_object *object, uint32_t size,
                           const tlr_unit_def *def) {
    tlri_walker *walker = &object->walk->walker;
    tlri_stop anchor = tlri_anchor_of(scene, &object->pose, size);
    if (anchor.cell == TLR_NO_CELL || is_deep_in_object(scene, def->rules, anchor.cell))
        return TLR_OK;
    if (!scene->crowd) {
        tlr_crowd_def settings = TLR_CROWD_DEF;
        settings.ticks_per_second = TICKS_PER_SECOND;
        tlr_status status = tlr_crowd_create(scene->world, &settings, &scene->crowd);
        if (status < 0) return tlri_scene_forward_error(scene, status, &scene->world->error);
    }
    tlr_status status = tlr_crowd_add(scene->crowd, anchor.cell, def, &walker->unit);
    if (status == TLR_ERROR_ARGUMENT) return TLR_OK;
    if (status < 0) return tlri_forward_crowd_error(scene, status);
    walker->in_crowd = true;
    walker->bend = (tlri_plane){0, 0};
    walker->rest_cell = walker->faced = anchor.cell;
    walker->offset = walker->rest_offset =
        tlri_scene_gap(scene, tlri_cell_centre(scene->surface, anchor.cell), anchor.fine);
    object->walk->legs.count = object->walk->leg = 0;
    return TLR_OK;
}

tlr_status tlri_join_crowd(tlr_scene *scene, tlri_object *object, const tlri_walk *order) {
    tlri_walk *walk = object->walk;
    tlr_path_options rules =
        order->state == TLR_WALKING ? order->rules : tlri_rules_at_rest(&order->rules);
    tlr_unit_def def = unit_def_of(order, &rules);
    if (walk->size != order->size) tlri_leave_crowd(scene, walk);
    scene->top_speed = TLRI_MAX(scene->top_speed, order->speed);
    if (!walk->walker.in_crowd) return add_unit(scene, object, order->size, &def);
    return tlri_forward_crowd_error(scene, tlr_crowd_change(scene->crowd, walk->walker.unit, &def));
}

void tlri_leave_crowd(tlr_scene *scene, tlri_walk *walk) {
    if (!walk || !walk->walker.in_crowd) return;
    tlr_crowd_remove(scene->crowd, walk->walker.unit);
    walk->walker.in_crowd = false;
    walk->outcome = TLR_UNREACHABLE; /* it has no path to keep */
    walk->planned = TLRI_NO_REVISION;
}

void tlri_end_walk(tlr_scene *scene, tlri_walk *walk, tlr_walk_state state) {
    tlri_walker *walker = &walk->walker;
    walk->state = state;
    walker->pending = walker->had_way = false;
    if (!walker->in_crowd) return;
    if (state != TLR_ARRIVED) tlr_crowd_stop(scene->crowd, walker->unit);
    if (!tlri_rules_change_without_edits(&walk->rules)) return;
    tlr_path_options rules = tlri_rules_at_rest(&walk->rules);
    tlr_unit_def def = unit_def_of(walk, &rules);

    /* The unit must not keep the game's sets. If memory is short, it joins again later. */
    if (tlr_crowd_change(scene->crowd, walker->unit, &def) < 0) tlri_leave_crowd(scene, walk);
}

void tlri_displace_walker(tlr_scene *scene, tlri_object *object) {
    if (!object->walk) return;
    tlri_leave_crowd(scene, object->walk);
    tlri_end_walk(scene, object->walk, TLR_STANDING);
}

/* ---- Ticks ---- */

/* Replaces a blocked goal with the cell on its near side, unless the unit cannot even set out. */
static tlr_status find_near_side(tlr_scene *scene, const tlri_walk *walk, tlr_cell *goal) {
    tlr_unit_info unit;
    tlr_crowd_unit(scene->crowd, walk->walker.unit, &unit);
    tlr_path_options rules = walk->rules;
    rules.nearest = tlri_walks_to_nearest(&rules);
    rules.look = TLR_LOOK_ANY, rules.pause_after = 0;
    const tlr_path *path;
    tlr_status status = tlr_find_path(scene->query, unit.cell, *goal, &rules, &path);
    if (path->count) *goal = path->cells[path->count - 1];
    return status < 0 ? status : TLR_OK;
}

/* Finds the cell to send a unit to. A goal off the map stands for the open cell nearest to it. */
static tlr_status find_open_goal(tlr_scene *scene, const tlri_walk *walk, tlr_cell *goal) {
    *goal = walk->goal_cell;
    tlr_status status = tlri_scene_rules(scene, &walk->rules, TLR_NO_CELL);
    if (status < 0 || !scene->surface->info.flat) return status;
    if (*goal == TLR_NO_CELL) {
        tlr_point point = tlri_lattice_point(&scene->surface->lattice, walk->latest_goal);
        status = tlr_find_nearest_open_to_point(scene->query, point, walk->goal_level, &walk->rules,
                                                goal);
    } else if (!tlri_has_goal_rules(&walk->rules) && !tlri_can_stand(&scene->rules, *goal)) {
        status = find_near_side(scene, walk, goal);
    }
    return tlri_scene_forward_error(scene, status, &scene->query->error);
}

/* Orders wait for the update, since an object on the goal may be sent away in the same frame. */
static tlr_status send_unit(tlr_scene *scene, tlri_walk *walk) {
    tlri_walker *walker = &walk->walker;
    tlr_cell goal;
    tlr_status status = find_open_goal(scene, walk, &goal);
    if (status < 0) return status;
    if (status == TLR_UNREACHABLE) {
        tlri_end_walk(scene, walk, TLR_STOPPED_SHORT);
        return TLR_OK;
    }
    status = tlr_crowd_send(scene->crowd, &walker->unit, 1, goal, TLR_FORMATION_GATHER);
    if (status < 0) return tlri_forward_crowd_error(scene, status);
    walker->pending = false;
    walker->goal_is_inexact = goal != walk->goal_cell;
    walker->rest_cell = walker->goal_is_inexact ? TLR_NO_CELL : goal;
    walker->rest_offset = (tlri_plane){0, 0};
    if (!walker->goal_is_inexact)
        walker->rest_offset =
            tlri_scene_gap(scene, tlri_cell_centre(scene->surface, goal), walk->latest_goal);
    return TLR_OK;
}

static tlr_status prepare_unit(tlr_scene *scene, tlri_object *object) {
    tlri_walk *walk = object->walk;
    if (!walk->walker.in_crowd) {
        tlri_walk order = *walk;
        if (walk->walker.pending || tlri_is_waiting(walk)) order.state = TLR_WALKING;
        tlr_status status = tlri_join_crowd(scene, object, &order);
        if (!walk->walker.in_crowd) return status;
        walk->state = order.state;
        walk->walker.pending = order.state == TLR_WALKING;
    }
    return walk->walker.pending ? send_unit(scene, walk) : TLR_OK;
}

tlr_status tlri_advance_crowd(tlr_scene *scene, int64_t microseconds) {
    tlr_status status = TLR_OK;
    for (uint32_t slot = scene->blocking_walkers ? scene->oldest : TLRI_NO_SLOT;
         slot != TLRI_NO_SLOT; slot = scene->records.items[slot].younger) {
        tlri_object *object = &scene->objects.items[slot];
        tlr_status prepared =
            tlri_belongs_in_crowd(scene, object) ? prepare_unit(scene, object) : TLR_OK;
        if (prepared < 0) status = prepared;
    }
    if (!scene->crowd) return status;
    for (scene->crowd_lead -= microseconds * TICKS_PER_SECOND; scene->crowd_lead < 0;
         scene->crowd_lead += TLRI_MICROSECONDS) {
        tlr_status ticked = tlr_crowd_tick(scene->crowd);
        if (status >= 0) status = tlri_forward_crowd_error(scene, ticked);
    }
    return status;
}

/* ---- Placing walkers ---- */

static tlri_cell_step step_of(const tlr_scene *scene, const tlr_unit_info *unit) {
    if (unit->from == unit->cell) return (tlri_cell_step){unit->cell, unit->cell, 0};

    /* A walker waits at the mouth of a link, unless the next unit needs that cell. */
    if (tlri_link_between(scene->world, unit->from, unit->cell) ||
        tlri_cell_level(scene->surface, unit->from) !=
            tlri_cell_level(scene->surface, unit->cell)) {
        tlr_cell cell =
            tlr_crowd_unit_at(scene->crowd, unit->from) == TLR_NO_UNIT ? unit->from : unit->cell;
        return (tlri_cell_step){cell, cell, 0};
    }
    int64_t passed = (int64_t)unit->elapsed * TLRI_MICROSECONDS - scene->crowd_lead;
    int64_t millionths = passed / unit->duration;
    return (tlri_cell_step){unit->from, unit->cell,
                            (int32_t)(millionths * TLRI_STEP_LENGTH / TLRI_MICROSECONDS)};
}

static bool has_elbow_room(const tlr_scene *scene, const tlri_walk *walk, tlr_cell cell) {
    const tlr_surface *surface = scene->surface;
    tlr_coords at = tlri_coords(surface, cell);
    int32_t down = ELBOW_ROOM + (int32_t)walk->size - 1;
    int32_t across = surface->info.pattern == TLR_TRIANGLE ? 2 * down : down;
    for (int32_t y = at.y - down; y <= at.y + down; y++) {
        for (int32_t x = at.x - across; x <= at.x + across; x++) {
            tlr_cell near = tlri_cell_at(surface, (tlri_place){x, y}, at.level);
            tlr_unit unit =
                near == TLR_NO_CELL ? TLR_NO_UNIT : tlr_crowd_unit_at(scene->crowd, near);
            if (unit != TLR_NO_UNIT && unit != walk->walker.unit) return false;
        }
    }
    return true;
}

/* Moves the walker's offset towards the one that it should have. Returns whether it has that. */
static bool adjust_offset(const tlr_scene *scene, tlri_walk *walk, const tlr_unit_info *unit,
                          int64_t microseconds) {
    tlri_walker *walker = &walk->walker;
    bool resting = unit->from == unit->cell;
    bool settles = resting && unit->cell == walker->rest_cell;
    tlri_plane *offset = &walker->offset,
               wanted = settles ? walker->rest_offset : (tlri_plane){0, 0};
    if (!resting) wanted = walker->bend;
    if (!offset->x && !offset->y && !wanted.x && !wanted.y) return true;
    int64_t speed = resting ? walk->speed : walk->speed / 2;
    bool has_room = has_elbow_room(scene, walk, unit->cell);
    if (!has_room) wanted = (tlri_plane){0, 0}, speed = scene->top_speed;
    tlri_plane gap = {wanted.x - offset->x, wanted.y - offset->y};
    int64_t length = tlri_length_of(scene->surface, gap);
    int64_t move = TLRI_MAX(speed * microseconds / TLRI_MICROSECONDS, microseconds ? 16 : 0);
    if (has_room && !resting) { /* the change is spread over the rest of the step */
        int64_t left =
            ((int64_t)(unit->duration - unit->elapsed) * TLRI_MICROSECONDS + scene->crowd_lead) /
            TICKS_PER_SECOND;
        move = TLRI_MIN(move, length * microseconds / (left + microseconds + 1) + 1);
    }
    if (move >= length) {
        *offset = wanted;
        return true;
    }
    offset->x += tlri_scale_coordinate(gap.x, move, length),
        offset->y += tlri_scale_coordinate(gap.y, move, length);
    return false;
}

/* Whether the cells beside each step are open, so that a walker may stray a quarter of a step. */
static bool may_cut_corners(const tlr_scene *scene, const tlri_walk *walk) {
    const tlr_mover *mover = walk->rules.mover;
    tlr_diagonals diagonals = mover ? mover->profile.diagonals : walk->rules.diagonals;
    tlr_pattern pattern = scene->surface->info.pattern;
    return pattern == TLR_HEX ||
           (tlri_is_square_grid(scene->surface) && diagonals == TLR_DIAGONALS_STRICT);
}

/*
 * A path of cells zigzags along a slope, so the walker also looks at the cell after the next. It
 * faces between the two steps, and aims at the mean of the three centres with weights 1, 2 and 1.
 */
static void turn_for_step(tlr_scene *scene, const tlri_object *object, tlri_cell_step step,
                          tlri_plane along) {
    const tlr_surface *surface = scene->surface;
    tlri_walker *walker = &object->walk->walker;
    if (step.to == walker->faced) return;
    walker->faced = step.to;
    walker->bend = (tlri_plane){0, 0};
    tlr_cell next;
    if (tlr_crowd_route(scene->crowd, walker->unit, &next, 1) &&
        !tlri_link_between(scene->world, step.to, next)) {
        tlri_plane onward = tlri_scene_gap(scene, tlri_cell_centre(surface, step.to),
                                           tlri_cell_centre(surface, next));
        tlri_plane turn = {onward.x - along.x, onward.y - along.y};
        bool is_gentle = tlri_length_of(surface, turn) < TLRI_STEP_LENGTH * 9 / 8 &&
                         along.x * onward.x * surface->lattice.weight.x +
                                 along.y * onward.y * surface->lattice.weight.y >
                             0;
        if (is_gentle && may_cut_corners(scene, object->walk))
            walker->bend = (tlri_plane){turn.x / 4, turn.y / 4};
        if (is_gentle) along = (tlri_plane){along.x + onward.x, along.y + onward.y};
    }
    uint32_t *facing = &tlri_object_record_of(scene, object->handle)->info.facing;
    *facing = tlri_facing_along(&surface->lattice, along, *facing);
}

/* Returns whether the walker's offset has settled. */
static bool put_between_centres(tlr_scene *scene, const tlri_object *object,
                                const tlr_unit_info *unit, int64_t microseconds,
                                tlri_object_pose *pose) {
    const tlr_surface *surface = scene->surface;
    tlri_cell_step step = step_of(scene, unit);
    tlri_plane at = tlri_cell_centre(surface, step.from);
    if (step.from != step.to) {
        tlri_plane along = tlri_scene_gap(scene, at, tlri_cell_centre(surface, step.to));
        at.x += tlri_scale_coordinate(along.x, step.progress, TLRI_STEP_LENGTH);
        at.y += tlri_scale_coordinate(along.y, step.progress, TLRI_STEP_LENGTH);
        turn_for_step(scene, object, step, along);
    }
    bool settled = adjust_offset(scene, object->walk, unit, microseconds);
    tlri_plane offset = object->walk->walker.offset;
    int64_t to_middle = tlri_unit_offset(scene, object->walk->size);
    at = (tlri_plane){at.x + offset.x + to_middle, at.y + offset.y + to_middle};
    tlri_pose_put(scene, pose, at, tlri_cell_level(surface, step.from));

    /* A diagonal may graze a wall's corner. The walker then stays where it was for this update. */
    if (step.from != step.to && pose->cell != step.from && pose->cell != step.to && !to_middle &&
        tlri_blocked(scene->world, TLRI_MOVE, pose->cell))
        *pose = object->pose;
    return settled;
}

static void note_progress(tlr_scene *scene, tlri_walk *walk, const tlr_unit_info *unit,
                          bool settled, int64_t microseconds) {
    tlri_walker *walker = &walk->walker;
    bool resting = unit->from == unit->cell;
    if (unit->state == TLR_UNIT_MOVING) walker->had_way = true;
    walker->waited = resting && unit->state == TLR_UNIT_BLOCKED ? walker->waited + microseconds : 0;
    if (!resting || !settled) return;
    if (unit->state == TLR_UNIT_ARRIVED) {
        tlri_end_walk(scene, walk, walker->goal_is_inexact ? TLR_STOPPED_SHORT : TLR_ARRIVED);
    } else if (unit->state == TLR_UNIT_BLOCKED) {
        /* One that never had a way may still be queueing for the nearest place. */
        int64_t grace = unit->cell == unit->destination ? 0 : TLRI_MICROSECONDS;
        int64_t patience = walker->had_way ? walk->traits.patience : 0;
        /* A jam of units may clear, and the crowd's retries come further and further apart. */
        if (scene->crowd->units.items[walker->unit].avoids_units) patience *= 4;
        if (walker->waited >= TLRI_MAX(patience, grace))
            tlri_end_walk(scene, walk, TLR_STOPPED_SHORT);
    }
}

tlr_status tlri_follow_unit(tlr_scene *scene, tlri_object *object, int64_t microseconds) {
    tlri_walk *walk = object->walk;
    tlr_unit_info unit;
    tlr_crowd_unit(scene->crowd, walk->walker.unit, &unit);
    tlri_object_pose pose = object->pose;
    bool settled = true;
    if (scene->surface->info.flat) {
        settled = put_between_centres(scene, object, &unit, microseconds, &pose);
    } else {
        tlri_pose_put_on_step(scene, &pose, step_of(scene, &unit));
    }
    tlr_status status = tlri_object_place(scene, object, &pose);
    if (status < 0 || walk->state != TLR_WALKING || walk->walker.pending) return status;
    bool may_be_covered = walk->size > 1 || tlri_blocked(scene->world, TLRI_MOVE, unit.cell);
    if (may_be_covered && unit.from == unit.cell &&
        is_deep_in_object(scene, &walk->rules, unit.cell)) {
        tlri_leave_crowd(scene, walk); /* it walks out on a path of its own, and then rejoins */
    } else {
        note_progress(scene, walk, &unit, settled, microseconds);
    }
    return status;
}
