/*
 * A walker's order, its path, and how far along that path it is. For a big unit on a square grid,
 * the points are those of its top left cell. A walker is moved in one of three ways:
 *
 *   walk_crowd.c     as a unit of the scene's crowd, if it blocks movement and is not alone in that
 *   walk_advance.c   along an any-angle path of its own, on a flat world
 *   walk_cells.c     along a path of cells of its own, on a curved world
 *
 * walk_orders.c takes the game's orders, and walk_update.c chooses among the three in each update.
 */
#ifndef TLRI_SCENE_WALK_H
#define TLRI_SCENE_WALK_H

#include "move/any_angle/leg.h"
#include "scene/scene.h"

enum { TLRI_MICROSECONDS = 1000000 };

/* A revision that no world has. */
#define TLRI_NO_REVISION UINT64_MAX

typedef struct tlri_walk_leg {
    tlri_stop from, to;
    int64_t length;
    bool by_link; /* the walker waits at `from` for as long as the link is */
} tlri_walk_leg;

/* The options of the last order, apart from its rules and speed. */
typedef struct tlri_walk_traits {
    int64_t patience; /* in microseconds */
    bool slowed_by_cost, holds;
    int16_t priority;
    uint16_t side;
} tlri_walk_traits;

/* What a walker keeps when it gets a new path. */
typedef struct tlri_walker {
    tlr_mover *mover; /* a reference, since it makes way for others after its walk has ended */
    bool had_way;     /* a way has led to this goal, so the walker waits if that way is shut */
    int64_t waited;   /* the microseconds for which it has stood with no way */
    bool pending;     /* the crowd, or its own planner, has yet to hear of its order */

    bool in_crowd;
    tlr_unit unit;
    bool goal_is_inexact; /* the crowd was sent to the open cell nearest to the goal */
    tlr_cell faced;       /* the end of the step that it last turned for */
    tlri_plane offset;    /* from where the crowd has it to where it is */
    tlri_plane bend;      /* the offset that cuts the corner at the end of that step */

    /* The offset that it wants whenever it rests on this cell, with no other walker near. */
    tlr_cell rest_cell;
    tlri_plane rest_offset;
} tlri_walker;

typedef struct tlri_walk {
    tlri_walker walker;
    tlri_walk_traits traits;
    tlr_walk_state state;
    tlr_path_options rules;
    uint32_t size;
    int64_t speed;          /* in 1 / TLRI_STEP_LENGTH of a step, each second */
    tlri_plane goal;        /* that the path was planned for */
    tlri_plane latest_goal; /* differs from `goal` while it jitters out of reach */
    int32_t goal_level;
    tlr_cell goal_cell; /* of `latest_goal`; TLR_NO_CELL off the map */

    TLRI_ARRAY(tlri_walk_leg) legs;
    tlr_status outcome;     /* of the plan */
    tlr_cost cost;          /* of the plan */
    tlri_stop compared_end; /* the path's end when last compared with a fresh plan */
    bool goal_drifted;      /* the goal has drifted a little from the end of the last leg */

    size_t leg;
    int64_t walked;         /* along that leg */
    int64_t remainder;      /* in millionths of a length, so that no time is lost to rounding */
    tlri_plane short_moves; /* the sum of its moves on legs too short to turn it */
    tlri_stop at;           /* where it is */
    tlri_stop crossed;      /* the last cell whose inside the leg's line crossed */
    uint64_t checked;       /* the world's revision when the path was last found open */
    uint64_t planned;       /* the world's revision when the path was planned */
} tlri_walk;

TLRI_INLINE bool tlri_is_walking(const tlri_object *object) {
    return object->walk && object->walk->state == TLR_WALKING;
}

/* Whether a walker with a path of its own has come to its end, and waits for a way to open. */
TLRI_INLINE bool tlri_is_waiting(const tlri_walk *walk) {
    return walk->state == TLR_STOPPED_SHORT && walk->walker.had_way &&
           walk->walker.waited < walk->traits.patience;
}

/* The state that the game sees. */
TLRI_INLINE tlr_walk_state tlri_walk_state_of(const tlri_object *object) {
    if (!object->walk) return TLR_STANDING;
    return tlri_is_waiting(object->walk) ? TLR_WALKING : object->walk->state;
}

TLRI_INLINE tlri_stop tlri_stop_at(const tlr_surface *surface, tlri_plane fine, int32_t level) {
    tlri_place place = tlri_lattice_locate(&surface->lattice, fine);
    return (tlri_stop){fine, place, tlri_cell_at(surface, place, level)};
}

/* The position of the cell that names where a unit of this size stands. */
TLRI_INLINE tlri_stop tlri_anchor_of(const tlr_scene *scene, const tlri_object_pose *pose,
                                     uint32_t size) {
    if (!scene->surface->info.flat) return (tlri_stop){.cell = pose->cell};
    int64_t offset = tlri_unit_offset(scene, size);
    return tlri_stop_at(scene->surface, (tlri_plane){pose->at.x - offset, pose->at.y - offset},
                        pose->level);
}

TLRI_INLINE int64_t tlri_scale_coordinate(int64_t along, int64_t part, int64_t whole) {
    int64_t share = (TLRI_ABS(along) * part + whole / 2) / whole;
    return along < 0 ? -share : share;
}

TLRI_INLINE int64_t tlri_length_of(const tlr_surface *surface, tlri_plane vector) {
    return tlri_length_at_rate(&surface->lattice, vector, TLRI_STEP_LENGTH);
}

/* The vector from one point to another, the short way round where the world wraps. */
TLRI_INLINE tlri_plane tlri_scene_gap(const tlr_scene *scene, tlri_plane a, tlri_plane b) {
    tlri_plane gap = tlri_scene_wrap(scene, (tlri_plane){b.x - a.x, b.y - a.y});
    if (2 * gap.x > scene->period.x) gap.x -= scene->period.x;
    if (2 * gap.y > scene->period.y) gap.y -= scene->period.y;
    return gap;
}

TLRI_INLINE int64_t tlri_scene_distance(const tlr_scene *scene, tlri_plane a, tlri_plane b) {
    return tlri_length_of(scene->surface, tlri_scene_gap(scene, a, b));
}

/* The link from one cell to another, or NULL. */
TLRI_INLINE const tlri_link *tlri_link_between(const tlr_world *world, tlr_cell from, tlr_cell to) {
    const tlri_link *link = tlri_first_link(world, from, TLRI_OUT);
    while (link && link->ends[1] != to) link = tlri_next_link(world, link, TLRI_OUT);
    return link;
}

/* How far a walker goes in this time. What is left over is kept for the next call. */
TLRI_INLINE int64_t tlri_take_distance(tlri_walk *walk, int64_t microseconds) {
    int64_t millionths = walk->speed * microseconds + walk->remainder;
    walk->remainder = millionths % TLRI_MICROSECONDS;
    return millionths / TLRI_MICROSECONDS;
}

/* Whether the rules can change with no edit of the world. */
TLRI_INLINE bool tlri_rules_change_without_edits(const tlr_path_options *rules) {
    return rules->explored || rules->occupied || rules->step_cost || rules->allies ||
           rules->footprints || rules->sight;
}

/* The rules without what the game may free once a walk has ended. */
TLRI_INLINE tlr_path_options tlri_rules_at_rest(const tlr_path_options *rules) {
    tlr_path_options kept = TLR_PATH_OPTIONS;
    if (!tlri_rules_change_without_edits(rules)) return *rules;
    kept.mover = rules->mover, kept.diagonals = rules->diagonals;
    kept.straight = rules->straight, kept.diagonal = rules->diagonal;
    return kept;
}

/* Resolves scene->rules for a walk. Keeping clear of other walkers is left to the crowd. */
TLRI_INLINE tlr_status tlri_scene_rules(tlr_scene *scene, const tlr_path_options *options,
                                        tlr_cell start) {
    scene->rules.ignores_moving_objects = true;
    tlr_status status = tlri_rules_init(&scene->rules, scene->world, scene->allocator, options,
                                        start, &scene->error);
    if (status == TLR_OK) status = tlri_refuse_attack_and_budget(&scene->rules, "a scene's walker");
    return status == TLR_OK ? tlri_refuse_grid_rules(&scene->rules, "a scene's walker") : status;
}

/* ---- walk_plan.c ---- */

void tlri_walk_destroy(tlri_walk *walk, const tlr_allocator *allocator);
tlr_status tlri_check_walker(tlr_scene *scene, uint32_t size, const tlri_object_pose *pose);

bool tlri_walk_rules_match(const tlr_path_options *a, const tlr_path_options *b);

/* Takes a reference to the mover of the walk's rules, and gives back the one before. */
void tlri_walk_hold_mover(tlri_walk *walk);

tlri_walk_leg tlri_straight_leg(const tlr_surface *surface, tlri_stop from, tlri_stop to);

/* Gives a walk the order that `source` holds: its rules, traits and goal. */
void tlri_walk_copy_order(tlri_walk *walk, const tlri_walk *source);

/* Plans for the order in scene->candidate. With `may_keep`, a path that is as good stays. */
tlr_status tlri_walk_plan(tlr_scene *scene, tlri_object *object, bool may_keep);

/* Plans again for the same goal. A failure leaves the old path. */
tlr_status tlri_walk_replan(tlr_scene *scene, tlri_object *object);

/*
 * Returns the cost of the rest of the path by scene->rules: TLRI_BARRED or more if it is blocked.
 */
tlr_cost tlri_walk_cost_left(tlr_scene *scene, const tlri_walk *walk);

/* ---- walk_advance.c ---- */

tlr_status tlri_walk_advance(tlr_scene *scene, tlri_object *object, int64_t microseconds);

/* The facing of a walker that had `facing`, and now heads in `direction`. */
uint32_t tlri_facing_along(const tlri_lattice *lattice, tlri_plane direction, uint32_t facing);

/* Whether the line of a straight leg meets the cell at a place. */
bool tlri_leg_meets(const tlri_lattice *lattice, const tlri_walk_leg *leg, tlri_place place);

/* ---- walk_cells.c ---- */

/* Plans for the walk's own order. A failure leaves the old path. */
tlr_status tlri_plan_cells(tlr_scene *scene, tlri_object *object);
tlr_status tlri_advance_by_cells(tlr_scene *scene, tlri_object *object, int64_t microseconds);

/* ---- walk_crowd.c ---- */

TLRI_INLINE bool tlri_belongs_in_crowd(const tlr_scene *scene, const tlri_object *object) {
    return tlri_is_blocking_walker(&object->pose) &&
           (scene->crowd || scene->blocking_walkers > 1 || !scene->surface->info.flat);
}

/*
 * Makes the walker a unit with the rules and traits of `order`, or gives those to the unit that it
 * is. A walker in a wall, deep in an object or on another unit stays outside, with TLR_OK.
 */
tlr_status tlri_join_crowd(tlr_scene *scene, tlri_object *object, const tlri_walk *order);

/* `walk` may be NULL, or outside the crowd. A walk that is under way goes on by itself. */
void tlri_leave_crowd(tlr_scene *scene, tlri_walk *walk);

/* Ends a walk in `state`. A walker in the crowd finishes its step. */
void tlri_end_walk(tlr_scene *scene, tlri_walk *walk, tlr_walk_state state);

/* Ends the walk, if any, of an object that the game has put somewhere else. */
void tlri_displace_walker(tlr_scene *scene, tlri_object *object);

/* Returns a status of a call on the crowd, and takes its message if it is an error. */
tlr_status tlri_forward_crowd_error(tlr_scene *scene, tlr_status status);

/* Brings walkers into the crowd, gives it their orders, and runs the ticks that this time begins.
 */
tlr_status tlri_advance_crowd(tlr_scene *scene, int64_t microseconds);

/* Moves a walker to where its unit is. */
tlr_status tlri_follow_unit(tlr_scene *scene, tlri_object *object, int64_t microseconds);

/* ---- walk_update.c ---- */

tlr_status tlri_update_walker(tlr_scene *scene, tlri_object *object, int64_t microseconds);

/* Returns the cost of the part of `leg` that lies between two of its cells. */
TLRI_INLINE tlr_cost tlri_cost_between(tlri_rules *rules, const tlri_walk_leg *leg, tlri_stop from,
                                       tlri_stop to) {
    from.fine = leg->from.fine, to.fine = leg->to.fine;
    return tlri_leg_cost(rules, &from, &to);
}

#endif
