/*
 * Path following: moves a walker along its legs in fixed point. Before the walker changes cell, the
 * rest of its path is checked if the world or the rules may have changed, and is planned again if
 * it is blocked.
 */
#include "base/bits.h"
#include "base/trig.h"
#include "move/mover/mover.h"
#include "scene/walk.h"
#include "world/edge_costs.h"

/* ---- Points of a leg ---- */

static tlri_plane point_along(const tlri_walk_leg *leg, int64_t walked) {
    tlri_plane from = leg->from.fine, along = {leg->to.fine.x - from.x, leg->to.fine.y - from.y};
    int shift = TLRI_MAX(2 * tlri_highest_bit((uint64_t)leg->length) - 58, 0);
    return (tlri_plane){
        from.x + tlri_scale_coordinate(along.x, walked >> shift, leg->length >> shift),
        from.y + tlri_scale_coordinate(along.y, walked >> shift, leg->length >> shift)};
}

typedef enum contact { MISSES, RUNS_ALONG, CROSSES } contact;

static contact contact_with(const tlri_lattice *lattice, const tlri_walk_leg *leg,
                            tlri_place place) {
    tlri_plane from = leg->from.fine, to = leg->to.fine;
    uint32_t sides[3] = {0};
    for (uint32_t i = 0; i < lattice->degree; i++) {
        tlri_plane corner = tlri_lattice_corner(lattice, place, i);
        sides[1 + tlri_compare_products(to.x - from.x, corner.y * TLRI_FINE - from.y, to.y - from.y,
                                        corner.x * TLRI_FINE - from.x)]++;
    }
    return sides[0] && sides[2] ? CROSSES : sides[1] > 1 ? RUNS_ALONG : MISSES;
}

bool tlri_leg_meets(const tlri_lattice *lattice, const tlri_walk_leg *leg, tlri_place place) {
    return contact_with(lattice, leg, place) != MISSES;
}

static bool share_place(const tlri_stop *a, const tlri_stop *b) {
    return a->place.x == b->place.x && a->place.y == b->place.y;
}

/* Where a move along a leg ends. */
typedef struct step_end {
    tlri_stop at;
    bool changes_cell, crosses;
} step_end;

/*
 * Next to a corner, rounding can put a point in a cell that the line misses. The move is then
 * shortened until it ends in a cell that the line meets.
 */
static step_end step_end_at(const tlr_surface *surface, const tlri_walk *walk, int64_t walked) {
    const tlri_walk_leg *leg = &walk->legs.items[walk->leg];
    if (walked == leg->length) {
        return (step_end){leg->to, leg->by_link || !share_place(&leg->to, &walk->at), true};
    }
    for (int64_t back = 0; !leg->by_link && walked - back > walk->walked; back = 2 * back + 1) {
        tlri_stop at = walk->at;
        at.fine = point_along(leg, walked - back);
        at.place = tlri_lattice_locate(&surface->lattice, at.fine);
        if (share_place(&at, &walk->at)) return (step_end){at, false, false};
        contact met = contact_with(&surface->lattice, leg, at.place);
        at.cell = tlri_cell_at(surface, at.place, tlri_coords(surface, leg->from.cell).level);
        if (met != MISSES) return (step_end){at, true, met == CROSSES};
    }
    return (step_end){walk->at, false, false};
}

/* ---- Facing ---- */

/* A walker keeps its facing until its direction is well past halfway to the next facing. */
uint32_t tlri_facing_along(const tlri_lattice *lattice, tlri_plane direction, uint32_t facing) {
    const uint32_t eighth = UINT32_C(1) << 29, leeway = eighth / 2 + eighth / 8;
    int64_t east = direction.x * tlri_sqrt((uint64_t)lattice->weight.x << 20);
    int64_t north = -direction.y * tlri_sqrt((uint64_t)lattice->weight.y << 20);
    uint32_t bearing = tlri_atan2(east, north);
    if (bearing - facing * eighth + leeway <= 2 * leeway) return facing;
    return (bearing + eighth / 2) / eighth;
}

/*
 * A walker turns as it starts a leg, and looks past a short leg to the next. One tiny move does not
 * turn it, but many in one direction do, as when it keeps up with a slow goal.
 */
static void turn_walker(const tlr_surface *surface, tlri_walk *walk, uint32_t *facing) {
    const tlri_walk_leg *leg = &walk->legs.items[walk->leg];
    if (leg->length < TLRI_STEP_LENGTH / 2 && walk->leg + 1 < walk->legs.count) leg++;
    if (leg->by_link) return;
    tlri_plane direction = {leg->to.fine.x - leg->from.fine.x, leg->to.fine.y - leg->from.fine.y};
    if (leg->length < TLRI_STEP_LENGTH / 8) {
        direction = walk->short_moves;
        if (tlri_length_of(surface, direction) < TLRI_STEP_LENGTH / 4) return;
    }
    walk->short_moves = (tlri_plane){0, 0};
    *facing = tlri_facing_along(&surface->lattice, direction, *facing);
}

/* ---- Looking ahead ---- */

typedef enum path_state { PATH_OPEN, PATH_BLOCKED, PATH_HIDDEN_WALL } path_state;

/* Fog may hide a wall from the plan, but the walker must not pass through that wall. */
static bool hits_hidden_wall(tlr_scene *scene, const tlri_walk *walk, const step_end *next) {
    tlri_rules *rules = &scene->rules;
    const tlri_walk_leg *leg = &walk->legs.items[walk->leg];
    if (!tlri_can_stand(rules, next->at.cell)) return true;
    return !leg->by_link && next->crosses &&
           tlri_cost_between(rules, leg, walk->crossed, next->at) == TLRI_BARRED;
}

static tlr_status look_ahead(tlr_scene *scene, const tlri_object *object, const step_end *next,
                             bool path_checked, path_state *seen) {
    const tlri_walk *walk = object->walk;
    tlr_status status = TLR_OK;
    if (!path_checked) {
        status = tlri_scene_rules(scene, &walk->rules, walk->at.cell);
        if (status >= 0 && tlri_walk_cost_left(scene, walk) >= TLRI_BARRED) *seen = PATH_BLOCKED;
        if (status >= 0) status = scene->rules.status;
    }
    if (status >= 0 && *seen == PATH_OPEN && walk->rules.explored) {
        tlr_path_options without_fog = walk->rules;
        without_fog.explored = NULL, without_fog.step_cost = NULL, without_fog.occupied = NULL;
        status = tlri_scene_rules(scene, &without_fog, walk->at.cell);
        if (status >= 0 && hits_hidden_wall(scene, walk, next)) *seen = PATH_HIDDEN_WALL;
        if (status >= 0) status = scene->rules.status;
    }
    return status;
}

/* ---- Moving ---- */

/* The state of one walker during one update. */
typedef struct walk_tick {
    tlr_scene *scene;
    tlri_object *object;
    int64_t left;
    bool path_checked; /* the rest of the path is known to be open */
} walk_tick;

/* The factor of the road that the walker's leg runs along in its present cell, or 0. */
static int32_t road_under_walker(const tlr_world *world, const tlri_walk *walk) {
    const tlr_surface *surface = world->surface;
    const tlri_walk_leg *leg = &walk->legs.items[walk->leg];
    if (!tlri_has_edges(world, walk->at.cell) ||
        (walk->rules.mover && walk->rules.mover->profile.ignores_roads))
        return 0;
    /* The road leads to the cell that the walker is nearest to entering, or has just left. */
    int32_t level = tlri_coords(surface, walk->at.cell).level;
    for (int64_t reach = TLRI_STEP_LENGTH / 8; reach < TLRI_STEP_LENGTH;
         reach += TLRI_STEP_LENGTH / 8) {
        for (int sign = 1; sign >= -1; sign -= 2) {
            tlri_plane point =
                point_along(leg, TLRI_CLAMP(walk->walked + sign * reach, 0, leg->length));
            tlr_cell other =
                tlri_cell_at(surface, tlri_lattice_locate(&surface->lattice, point), level);
            if (other != walk->at.cell) return tlri_edge_between(world, walk->at.cell, other)->road;
        }
    }
    return 0;
}

/* The factor of the ground that slows the walker here. A link's length is its cost already. */
static int64_t slowing_factor(const tlr_world *world, const tlri_walk *walk) {
    if (!walk->traits.slowed_by_cost || walk->legs.items[walk->leg].by_link) return TLRI_FACTOR_ONE;
    int32_t road = road_under_walker(world, walk);
    if (road) return road;
    const int32_t *terrain = walk->rules.mover ? walk->rules.mover->profile.terrain : NULL;
    int32_t factor = tlri_factor(world, walk->at.cell);
    int32_t of_terrain = terrain ? terrain[tlri_terrain(world, walk->at.cell)] : 0;
    return of_terrain ? tlri_factor_product(factor, of_terrain) : factor;
}

static tlr_status move_walker(walk_tick *tick, const step_end *next, int64_t walked) {
    tlr_scene *scene = tick->scene;
    tlri_walk *walk = tick->object->walk;
    const tlri_walk_leg *leg = &walk->legs.items[walk->leg];
    int64_t offset = tlri_unit_offset(scene, walk->size);
    tlri_object_pose pose = tick->object->pose;
    tlri_pose_put(scene, &pose, (tlri_plane){next->at.fine.x + offset, next->at.fine.y + offset},
                  tlri_coords(scene->surface, next->at.cell).level);
    tlr_status status = tlri_object_place(scene, tick->object, &pose);
    if (status < 0) return status;
    if (!walk->walked) {
        turn_walker(scene->surface, walk,
                    &tlri_object_record_of(scene, tick->object->handle)->info.facing);
    }
    if (!leg->by_link && leg->length < TLRI_STEP_LENGTH / 8) {
        walk->short_moves.x += next->at.fine.x - walk->at.fine.x;
        walk->short_moves.y += next->at.fine.y - walk->at.fine.y;
    }
    int64_t spent = (walked - walk->walked) * slowing_factor(scene->world, walk);
    tick->left -= (spent + TLRI_FACTOR_ONE - 1) / TLRI_FACTOR_ONE;
    walk->walked = walked;
    walk->at = next->at;
    if (next->crosses) walk->crossed = next->at;
    if (walked < leg->length) return TLR_OK;
    walk->walked = 0;
    if (++walk->leg < walk->legs.count) walk->at = walk->crossed = leg[1].from;
    return TLR_OK;
}

static tlr_status plan_again(walk_tick *tick) {
    tlr_status status = tlri_walk_replan(tick->scene, tick->object);
    tick->path_checked = status >= 0;
    return status;
}

/* Whatever cut the goal off may have gone while the walker went to the nearest place. */
static tlr_status finish_path(walk_tick *tick) {
    tlri_walk *walk = tick->object->walk;
    bool short_of_goal = walk->outcome != TLR_FOUND;
    walk->state = short_of_goal ? TLR_STOPPED_SHORT : TLR_ARRIVED;
    if (walk->goal_drifted) return plan_again(tick);
    bool changed = walk->planned != tlri_terrain_revision(tick->scene->world);
    if (!short_of_goal || !(changed || tlri_rules_change_without_edits(&walk->rules)))
        return TLR_OK;
    tick->left = 0;
    return plan_again(tick);
}

static tlr_status take_step(walk_tick *tick) {
    tlri_walk *walk = tick->object->walk;
    const tlri_walk_leg *leg = &walk->legs.items[walk->leg];

    /* Short steps let a long frame lead right up to a hidden wall, and feel each cell's cost. */
    int64_t step = tick->left;
    if (!leg->by_link && (walk->rules.explored || walk->traits.slowed_by_cost)) {
        step =
            TLRI_MIN(step, INT32_MAX) * TLRI_FACTOR_ONE / slowing_factor(tick->scene->world, walk);
        step = TLRI_MAX(TLRI_MIN(step, TLRI_STEP_LENGTH / 4), 1);
    }
    int64_t walked = TLRI_MIN(walk->walked + step, leg->length);
    step_end next = step_end_at(tick->scene->surface, walk, walked);
    path_state seen = PATH_OPEN;
    if (next.changes_cell && (!tick->path_checked || walk->rules.explored)) {
        tlr_status status = look_ahead(tick->scene, tick->object, &next, tick->path_checked, &seen);
        if (status < 0) return status;
        tick->path_checked = seen != PATH_BLOCKED;
    }
    if (seen == PATH_BLOCKED) return plan_again(tick);
    if (seen == PATH_HIDDEN_WALL) {
        walk->state = TLR_STOPPED_SHORT;
        walk->walker.had_way = false;
        return TLR_OK;
    }
    tlr_status status = move_walker(tick, &next, walked);
    return status >= 0 && walk->leg == walk->legs.count ? finish_path(tick) : status;
}

tlr_status tlri_walk_advance(tlr_scene *scene, tlri_object *object, int64_t microseconds) {
    tlri_walk *walk = object->walk;
    walk_tick tick = {scene, object, tlri_take_distance(walk, microseconds),
                      walk->checked == tlri_terrain_revision(scene->world) &&
                          !tlri_rules_change_without_edits(&walk->rules)};
    tlr_status status = TLR_OK;
    while (status >= 0 && tick.left > 0 && walk->state == TLR_WALKING) status = take_step(&tick);
    if (tick.path_checked) walk->checked = tlri_terrain_revision(scene->world);
    return status;
}
