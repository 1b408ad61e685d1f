/*
 * Walking: an object that is sent somewhere walks there as tlr_scene_update() lets time pass. It
 * never enters a cell where it cannot stand, and finds a new path when its own is blocked. Walkers
 * that block movement form a crowd, in which they queue and make way for each other. The others
 * follow any-angle paths, and pass through other walkers. The same calls give the same positions on
 * every platform.
 */
#ifndef TILELORE_SCENE_WALK_H
#define TILELORE_SCENE_WALK_H

#include <tilelore/crowd.h>
#include <tilelore/move_any_angle.h>
#include <tilelore/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TLR_MIN_SPEED 0.001
#define TLR_MAX_SPEED 10000.0

typedef struct tlr_walk_options {
    size_t struct_size;
    double speed; /* in steps a second; in a crowd, a walker takes at most 60 */

    /*
     * The rules of movement, or NULL. They are copied, but their mover, sets and context must
     * outlive the walk. `nearest` is taken as set unless there is a `max_cost`. `attack` and
     * `max_expanded` are refused, and `step_cost` must not change the scene. An object whose
     * footprint is over 1 needs a mover that is big enough to hold it.
     */
    const tlr_path_options *rules;

    /*
     * How many seconds the walker waits, as near as it can get, if its way is shut after it has set
     * out. It then stops short. From 0 to TLR_MAX_UPDATE_SECONDS.
     */
    double patience;
    bool slowed_by_cost; /* Ground that costs twice as much takes twice as long. */

    /* These three matter among walkers that block movement. They last until the next order. */
    bool holds;       /* Once the walk has ended, the walker makes way for nobody. */
    int16_t priority; /* A walker with a higher priority has the right of way. */
    uint16_t side;    /* A walker makes way only for walkers of its own side. */
} tlr_walk_options;

#define TLR_WALK_OPTIONS                                                                           \
    { sizeof(tlr_walk_options), 4, NULL, 5, false, false, 0, 0 }

/* Sets `*options`, a struct of `size` bytes, to the defaults in TLR_WALK_OPTIONS. */
TLR_API tlr_status tlr_walk_options_init(tlr_walk_options *options, size_t size);

/*
 * Sends an object to a point of a flat world. Returns:
 *
 *   TLR_FOUND         it is on its way, or there already
 *   TLR_PARTIAL       it goes to the nearest place that it can reach; the goal may be off the map
 *   TLR_UNREACHABLE   it stops, because the goal lies beyond `max_cost`, or because it is on ground
 *                     where it cannot stand: see tlr_scene_nudge()
 *
 * The call may be repeated in each frame while a button is held. The same goal keeps the path as it
 * is, and a goal that drifts keeps the path until another is clearly shorter, or ends clearly
 * nearer.
 */
TLR_API tlr_status tlr_scene_walk_to(tlr_scene *scene, tlr_object object, tlr_point goal,
                                     int32_t level, const tlr_walk_options *options);

/*
 * Sends `count` objects to a cell of any world, as one group. Those that block movement share one
 * search, and gather round the goal or keep their formation. Returns TLR_OK; each object's `walk`
 * tells later whether it arrived. If memory runs out, some of the objects may have been sent.
 */
TLR_API tlr_status tlr_scene_send(tlr_scene *scene, const tlr_object *objects, size_t count,
                                  tlr_cell goal, tlr_formation formation,
                                  const tlr_walk_options *options);

/* Ends an object's walk where it stands. A walker in a crowd first finishes its step to a cell. */
TLR_API tlr_status tlr_scene_stop(tlr_scene *scene, tlr_object object);

/* Turns an object to a facing, in eighths of a turn clockwise from north. */
TLR_API tlr_status tlr_scene_face(tlr_scene *scene, tlr_object object, uint32_t facing);

/*
 * Returns how many waypoints lie ahead of a walking object, the end included, or 0 if it is not
 * walking. Writes up to `capacity` of them, as positions that the object will have. In a crowd
 * they are the cells that the walker has planned so far, and then its goal.
 */
TLR_API size_t tlr_scene_way(const tlr_scene *scene, tlr_object object, tlr_waypoint *waypoints,
                             size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
