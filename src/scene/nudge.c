/* Moving an object out of walls. */
#include "move/any_angle/leg.h"
#include "scene/walk.h"
#include "surface/spacing.h"

bool tlri_unit_holds(const tlr_scene *scene, uint32_t size, const tlri_pose *pose) {
    if (!pose->wide) return true;
    const tlr_surface *surface = scene->surface;
    double across = tlri_is_square_grid(surface) ? size : 2 * size - 1;
    tlri_plane half;
    tlri_lattice_snap(&surface->lattice, (tlr_point){across / 2, across / 2}, &half);
    return size > 1 && pose->half.x <= half.x && pose->half.y <= half.y;
}

/* An object that its unit holds goes where the unit can stand. */
static tlr_status nudge_unit(tlr_scene *scene, tlri_pose *pose) {
    const tlr_surface *surface = scene->surface;
    int64_t offset = tlri_unit_offset(scene, scene->rules.gait.size);
    tlri_plane at = {pose->at.x - offset, pose->at.y - offset};
    tlr_cell cell = tlri_cell_at(surface, tlri_lattice_locate(&surface->lattice, at), pose->level);
    if (cell != TLR_NO_CELL && tlri_can_stand(&scene->rules, cell)) return TLR_OK;
    tlr_status status =
        tlr_find_nearest_open_to_point(scene->query, tlri_lattice_point(&surface->lattice, at),
                                       pose->level, &scene->rules.options, &cell);
    if (status != TLR_FOUND) return tlri_scene_relay(scene, status, &scene->query->error);
    at = tlri_centre_stop(surface, tlri_place_of(surface, cell), cell).fine;
    tlri_pose_put(scene, pose, (tlri_plane){at.x + offset, at.y + offset},
                  tlri_coords(surface, cell).level);
    return TLR_FOUND;
}

static bool is_open_ground(void *context, tlr_cell cell) {
    return cell != TLR_NO_CELL && tlri_ground_is_open(context, cell);
}

typedef struct berth_search {
    tlr_scene *scene;
    tlri_pose start, best;
    tlri_place origin;
    tlr_cost distance; /* of the best */
} berth_search;

/* The footprint keeps its offset from the centre of its cell, and so its shape. */
static void try_berth(berth_search *search, tlri_place place) {
    tlr_scene *scene = search->scene;
    tlri_plane shift = tlri_plane_between(scene->surface, search->origin, place);
    shift.x *= TLRI_FINE, shift.y *= TLRI_FINE;
    tlri_plane at = {search->start.at.x + shift.x, search->start.at.y + shift.y};
    tlr_cost distance = tlri_length_of(scene->surface, shift);
    tlri_pose pose = search->start;
    if (distance > search->distance || !tlri_pose_put(scene, &pose, at, pose.level)) return;
    if (distance == search->distance && pose.cell >= search->best.cell) return;
    if (!tlri_ground_is_open(&scene->rules, pose.cell)) return;
    if (!tlri_each_covered(scene, &pose, is_open_ground, &scene->rules)) return;
    search->best = pose;
    search->distance = distance;
}

/* Tries rings of columns and rows. On each pattern, ring r is at least r / 2 steps away. */
static tlr_status nudge_footprint(tlr_scene *scene, tlri_pose *pose) {
    const tlr_surface_info *info = &scene->surface->info;
    berth_search search = {scene, *pose, *pose,
                           tlri_lattice_locate(&scene->surface->lattice, pose->at),
                           TLR_COST_INFINITE};
    tlri_place origin = search.origin;
    for (int32_t ring = 0; ring <= TLRI_MAX(info->width, info->height) &&
                           (int64_t)ring * TLRI_STEP_LENGTH / 2 <= search.distance;
         ring++) {
        int32_t across = TLRI_MIN(ring, info->width), down = TLRI_MIN(ring, info->height);
        for (int32_t x = -across; ring == down && x <= across; x++) {
            try_berth(&search, (tlri_place){origin.x + x, origin.y - ring});
            try_berth(&search, (tlri_place){origin.x + x, origin.y + ring});
        }
        for (int32_t y = -down; ring == across && y <= down; y++) {
            try_berth(&search, (tlri_place){origin.x - ring, origin.y + y});
            try_berth(&search, (tlri_place){origin.x + ring, origin.y + y});
        }
    }
    if (search.distance == TLR_COST_INFINITE) return TLR_UNREACHABLE;
    *pose = search.best;
    return search.distance ? TLR_FOUND : TLR_OK;
}

tlr_status tlri_pose_nudge(tlr_scene *scene, tlri_pose *pose, const tlr_path_options *rules) {
    tlr_status status = tlri_scene_rules(scene, rules, TLR_NO_CELL);
    if (status < 0) return status;
    status = tlri_unit_holds(scene, scene->rules.gait.size, pose) ? nudge_unit(scene, pose)
                                                                  : nudge_footprint(scene, pose);
    return scene->rules.status < 0 ? scene->rules.status : status;
}

tlr_status tlr_scene_nudge(tlr_scene *scene, tlr_object object, const tlr_path_options *rules) {
    tlri_object *found = tlri_object_of(scene, object);
    if (!found) return tlri_no_such_object(scene, object);
    tlri_pose pose = found->pose;
    tlri_object_lift(scene, found, true);
    tlr_status status = tlri_pose_nudge(scene, &pose, rules);
    tlri_object_lift(scene, found, false);
    if (status != TLR_FOUND) return status;
    status = tlri_object_place(scene, found, &pose);
    if (status < 0) return status;
    tlri_end_walk(found);
    return TLR_FOUND;
}
