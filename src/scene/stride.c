/* Moving a walker along its way. Before each change of cell it looks whether the way is open. */
#include "base/bits.h"
#include "base/trig.h"
#include "scene/walk.h"

/* ---- Points of a leg ---- */

static int64_t share_of(int64_t along, int64_t part, int64_t whole) {
    int64_t share = (TLRI_ABS(along) * part + whole / 2) / whole;
    return along < 0 ? -share : share;
}

static tlri_plane point_along(const tlri_way_leg *leg, int64_t walked) {
    tlri_plane from = leg->from.fine, along = {leg->to.fine.x - from.x, leg->to.fine.y - from.y};
    int shift = TLRI_MAX(2 * tlri_highest_bit((uint64_t)leg->length) - 58, 0);
    return (tlri_plane){from.x + share_of(along.x, walked >> shift, leg->length >> shift),
                        from.y + share_of(along.y, walked >> shift, leg->length >> shift)};
}

typedef enum contact { MISSES, RUNS_ALONG, CROSSES } contact;

static contact contact_with(const tlri_lattice *lattice, const tlri_way_leg *leg,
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

static bool share_place(const tlri_stop *a, const tlri_stop *b) {
    return a->place.x == b->place.x && a->place.y == b->place.y;
}

/* Where a stride ends. */
typedef struct footfall {
    tlri_stop at;
    bool changes_cell, crosses;
} footfall;

/* Next to a corner, rounding can put a point in a cell that the line misses. It then falls back. */
static footfall footfall_at(const tlr_surface *surface, const tlri_walk *walk, int64_t walked) {
    const tlri_way_leg *leg = &walk->legs.items[walk->leg];
    if (walked == leg->length) {
        return (footfall){leg->to, leg->by_link || !share_place(&leg->to, &walk->at), true};
    }
    for (int64_t back = 0; !leg->by_link && walked - back > walk->walked; back = 2 * back + 1) {
        tlri_stop at = walk->at;
        at.fine = point_along(leg, walked - back);
        at.place = tlri_lattice_locate(&surface->lattice, at.fine);
        if (share_place(&at, &walk->at)) return (footfall){at, false, false};
        contact met = contact_with(&surface->lattice, leg, at.place);
        at.cell = tlri_cell_at(surface, at.place, tlri_coords(surface, leg->from.cell).level);
        if (met != MISSES) return (footfall){at, true, met == CROSSES};
    }
    return (footfall){walk->at, false, false};
}

/* ---- Facing ---- */

/* A walker keeps its facing until the way is well past halfway to the next. */
static uint32_t facing_along(const tlri_lattice *lattice, tlri_plane way, uint32_t facing) {
    const uint32_t eighth = UINT32_C(1) << 29, leeway = eighth / 2 + eighth / 8;
    int64_t east = way.x * tlri_sqrt((uint64_t)lattice->weight.x << 20);
    int64_t north = -way.y * tlri_sqrt((uint64_t)lattice->weight.y << 20);
    uint32_t bearing = tlri_atan2(east, north);
    if (bearing - facing * eighth + leeway <= 2 * leeway) return facing;
    return (bearing + eighth / 2) / eighth;
}

/*
 * A walker turns as it starts a leg, and looks past a short one to the next. A mere shuffle does
 * not turn it, but many in one direction do, as when it keeps up with a slow goal.
 */
static void turn_walker(const tlr_surface *surface, tlri_walk *walk, uint32_t *facing) {
    const tlri_way_leg *leg = &walk->legs.items[walk->leg];
    if (leg->length < TLRI_STEP_LENGTH / 2 && walk->leg + 1 < walk->legs.count) leg++;
    if (leg->by_link) return;
    tlri_plane way = {leg->to.fine.x - leg->from.fine.x, leg->to.fine.y - leg->from.fine.y};
    if (leg->length < TLRI_STEP_LENGTH / 8) {
        way = walk->shuffled;
        if (tlri_length_of(surface, way) < TLRI_STEP_LENGTH / 4) return;
    }
    walk->shuffled = (tlri_plane){0, 0};
    *facing = facing_along(&surface->lattice, way, *facing);
}

/* ---- Looking ahead ---- */

typedef enum outlook { WAY_OPEN, WAY_BLOCKED, WAY_BUMPS } outlook;

/* Fog may hide a wall from the plan, but not from the walker's feet. */
static bool bumps(tlr_scene *scene, const tlri_walk *walk, const footfall *next) {
    tlri_rules *rules = &scene->rules;
    const tlri_way_leg *leg = &walk->legs.items[walk->leg];
    if (!tlri_can_stand(rules, next->at.cell)) return true;
    return !leg->by_link && next->crosses &&
           tlri_cost_between(rules, leg, walk->crossed, next->at) == TLRI_BARRED;
}

static tlr_status look_ahead(tlr_scene *scene, const tlri_object *object, const footfall *next,
                             bool trusted, outlook *seen) {
    const tlri_walk *walk = object->walk;
    tlr_status status = TLR_OK;
    tlri_object_lift(scene, object, true);
    if (!trusted) {
        status = tlri_scene_rules(scene, &walk->rules, walk->at.cell);
        if (status >= 0 && tlri_walk_cost_left(scene, walk) >= TLRI_BARRED) *seen = WAY_BLOCKED;
        if (status >= 0) status = scene->rules.status;
    }
    if (status >= 0 && *seen == WAY_OPEN && walk->rules.explored) {
        tlr_path_options truth = walk->rules;
        truth.explored = NULL, truth.step_cost = NULL, truth.occupied = NULL;
        status = tlri_scene_rules(scene, &truth, walk->at.cell);
        if (status >= 0 && bumps(scene, walk, next)) *seen = WAY_BUMPS;
        if (status >= 0) status = scene->rules.status;
    }
    tlri_object_lift(scene, object, false);
    return status;
}

/* ---- Strides ---- */

/* The state of one walker's turn. */
typedef struct outing {
    tlr_scene *scene;
    tlri_object *object;
    int64_t left;
    bool trusted; /* the rest of the way is known to be open */
} outing;

static tlr_status set_foot(outing *turn, const footfall *next, int64_t walked) {
    tlr_scene *scene = turn->scene;
    tlri_walk *walk = turn->object->walk;
    const tlri_way_leg *leg = &walk->legs.items[walk->leg];
    int64_t offset = tlri_unit_offset(scene, walk->size);
    tlri_pose pose = turn->object->pose;
    tlri_pose_put(scene, &pose, (tlri_plane){next->at.fine.x + offset, next->at.fine.y + offset},
                  tlri_coords(scene->surface, next->at.cell).level);
    tlr_status status = tlri_object_place(scene, turn->object, &pose);
    if (status < 0) return status;
    if (!walk->walked) {
        turn_walker(scene->surface, walk, &tlri_role_of(scene, turn->object->handle)->info.facing);
    }
    if (!leg->by_link && leg->length < TLRI_STEP_LENGTH / 8) {
        walk->shuffled.x += next->at.fine.x - walk->at.fine.x;
        walk->shuffled.y += next->at.fine.y - walk->at.fine.y;
    }
    turn->left -= walked - walk->walked;
    walk->walked = walked;
    walk->at = next->at;
    if (next->crosses) walk->crossed = next->at;
    if (walked < leg->length) return TLR_OK;
    walk->walked = 0;
    if (++walk->leg < walk->legs.count) walk->at = walk->crossed = leg[1].from;
    return TLR_OK;
}

static tlr_status plan_again(outing *turn) {
    tlr_status status = tlri_walk_replan(turn->scene, turn->object);
    turn->trusted = status >= 0;
    return status;
}

/* What barred the goal may have gone while the walker made for the nearest place. */
static tlr_status end_way(outing *turn) {
    tlri_walk *walk = turn->object->walk;
    bool short_of_goal = walk->outcome != TLR_FOUND;
    walk->state = short_of_goal ? TLR_STOPPED_SHORT : TLR_ARRIVED;
    if (walk->loose_end) return plan_again(turn);
    bool changed = walk->planned != turn->scene->world->revision;
    if (!short_of_goal || !(changed || tlri_rules_may_drift(&walk->rules))) return TLR_OK;
    turn->left = 0;
    return plan_again(turn);
}

static tlr_status take_stride(outing *turn) {
    tlri_walk *walk = turn->object->walk;
    const tlri_way_leg *leg = &walk->legs.items[walk->leg];

    /* In fog it feels its way, so that a long frame still takes it right up to a hidden wall. */
    bool gropes = walk->rules.explored && !leg->by_link;
    int64_t stride = gropes ? TLRI_MIN(turn->left, TLRI_STEP_LENGTH / 4) : turn->left;
    int64_t walked = TLRI_MIN(walk->walked + stride, leg->length);
    footfall next = footfall_at(turn->scene->surface, walk, walked);
    outlook seen = WAY_OPEN;
    if (next.changes_cell && (!turn->trusted || walk->rules.explored)) {
        tlr_status status = look_ahead(turn->scene, turn->object, &next, turn->trusted, &seen);
        if (status < 0) return status;
        turn->trusted = seen != WAY_BLOCKED;
    }
    if (seen == WAY_BLOCKED) return plan_again(turn);
    if (seen == WAY_BUMPS) {
        walk->state = TLR_STOPPED_SHORT;
        return TLR_OK;
    }
    tlr_status status = set_foot(turn, &next, walked);
    return status >= 0 && walk->leg == walk->legs.count ? end_way(turn) : status;
}

tlr_status tlri_walk_advance(tlr_scene *scene, tlri_object *object, int64_t microseconds) {
    tlri_walk *walk = object->walk;
    int64_t millionths = walk->speed * microseconds + walk->remainder;
    walk->remainder = millionths % TLRI_MICROSECONDS;
    outing turn = {scene, object, millionths / TLRI_MICROSECONDS,
                   walk->checked == scene->world->revision && !tlri_rules_may_drift(&walk->rules)};
    tlr_status status = TLR_OK;
    while (status >= 0 && turn.left > 0 && walk->state == TLR_WALKING) status = take_stride(&turn);
    if (turn.trusted) walk->checked = scene->world->revision;
    return status;
}
