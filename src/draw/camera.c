/* Aims the camera: tries a set of directions, and keeps the one that shows the marks best. */
#include "draw/camera.h"

#include <stdlib.h>

#include "draw/palette.h"

enum { TRIAL_SIZE = 72, MOST_CELLS_FOR_TRIALS = 20000, MOST_SAMPLES = 200 };

/* Degrees round from z towards x, and up from the equator. */
typedef struct bearing {
    double round, up;
} bearing;

static tlri_camera camera_at(const tlri_model *model, bearing from, int32_t size) {
    double round = from.round * TLRI_PI / 180, up = from.up * TLRI_PI / 180;
    tlri_camera camera = {.model = model,
                          .right = {cos(round), 0, -sin(round)},
                          .back = {sin(round) * cos(up), sin(up), cos(round) * cos(up)},
                          .origin = {size / 2.0, size / 2.0},
                          .scale = size / 2.0,
                          .width = size,
                          .height = size};
    camera.up = tlri_vector_cross(camera.back, camera.right);
    return camera;
}

/* From 0 for a cell that is hidden or edge on, to 1 for one that faces the viewer. */
static double cell_score(const tlri_camera *camera, tlr_cell cell) {
    const tlri_model *model = camera->model;
    double facing = tlri_vector_dot(tlri_model_normal(model, cell), camera->back);
    bool seen = camera->pixels ? tlri_camera_sees(camera, cell) : facing > 0 || !model->two_sided;
    return seen ? sqrt(fabs(facing)) : 0;
}

/* The mean over the marks, in which a marker counts for a fifth of a route or an area. */
static double marks_score(const tlri_camera *camera, const tlr_picture *picture) {
    double sum = 0, weights = 0;
    for (size_t index = 0; index < picture->mark_count && index < MOST_SAMPLES; index++) {
        const tlri_mark *mark = &picture->marks[index];
        if (mark->kind == TLRI_LABEL) continue;
        size_t stride = mark->count / MOST_SAMPLES + 1;
        for (size_t at = 0; at < mark->count; at += stride) {
            double weight = mark->count == 1 ? 0.2 : (double)stride / (double)mark->count;
            sum += weight * cell_score(camera, mark->cells[at]);
            weights += weight;
        }
    }
    return weights > 0 ? sum / weights : 0;
}

/*
 * The mean normal of the land: where an open sheet or a globe's land faces. It is 0 on a bare
 * solid.
 */
static tlr_vector mean_normal(const tlri_model *model, const tlr_world *world) {
    tlr_vector sum = {0, 0, 0};
    for (tlr_cell cell = 0; cell < model->cell_count; cell++)
        if (!tlri_is_water(world, cell))
            sum = tlri_vector_add(sum, tlri_model_normal(model, cell), 1.0 / model->cell_count);
    return sum;
}

static bool has_marked_cells(const tlr_picture *picture) {
    for (size_t index = 0; index < picture->mark_count; index++)
        if (picture->marks[index].count) return true;
    return false;
}

/* A diagram is seen along the axis on which it is thinnest. */
static bearing diagram_bearing(const tlri_model *model) {
    tlr_vector spread = {0, 0, 0};
    for (const tlr_vector *at = model->centres; at < model->centres + model->cell_count; at++)
        spread = tlri_vector_add(spread, (tlr_vector){fabs(at->x), fabs(at->y), fabs(at->z)}, 1);
    if (spread.z <= spread.x && spread.z <= spread.y) return (bearing){0, 0};
    return spread.y <= spread.x ? (bearing){0, 90} : (bearing){90, 0};
}

static bearing best_bearing(const tlri_model *model, const tlr_picture *picture) {
    static const double tilts[] = {1, -1, 2.2, -2.2, 0.3, -0.3, 1.6, -1.6, 3, -3};
    tlr_shape shape = picture->info->shape;
    bool convex = shape == TLR_SPHERE || shape == TLR_BLOCK;
    bool uses_depth_buffer =
        !convex && model->cell_count <= MOST_CELLS_FOR_TRIALS && has_marked_cells(picture);
    /* Seen straight at a face, a block would look flat. */
    int rounds = shape == TLR_SPHERE ? 36 : shape == TLR_BLOCK ? 4 : 8;
    int tilt_count = shape == TLR_SPHERE ? 10 : 4;
    bearing usual = {32, shape == TLR_DONUT || shape == TLR_MOBIUS ? 36 : 25}, best = usual;
    if (shape == TLR_KLEIN) usual = best = (bearing){14, 14}; /* the loop of its neck shows */
    tlr_vector front = mean_normal(model, picture->world);
    if (tlri_vector_dot(front, front) > 0.99) /* a plane */
        return (bearing){fabs(front.y) > 0.99 ? 0 : atan2(front.x, front.z) * 180 / TLRI_PI,
                         atan2(front.y, hypot(front.x, front.z)) * 180 / TLRI_PI};
    double pull = shape == TLR_KLEIN ? 0 : has_marked_cells(picture) ? 0.2 : 2;
    double best_score = -INFINITY;
    for (int trial = 0; trial < rounds * tilt_count; trial++) {
        bearing from = {usual.round + 360.0 * (trial % rounds) / rounds,
                        usual.up * tilts[trial / rounds]};
        tlri_camera camera = camera_at(model, from, TRIAL_SIZE);
        if (uses_depth_buffer) (void)tlri_fill_depth_buffer(&camera);
        double score = marks_score(&camera, picture) + pull * tlri_vector_dot(front, camera.back);
        free(camera.pixels);
        /* The usual direction gets a bonus, so that only a clearly better direction replaces it. */
        if (!convex && trial < rounds) score += 0.08;
        if (trial == 0) score += 0.02;
        if (score > best_score) best = from, best_score = score;
    }
    return best;
}

tlr_status tlri_aim_camera(tlri_camera *camera, const tlri_model *model, const tlr_picture *picture,
                           int32_t size, tlr_error *error) {
    *camera = camera_at(
        model, model->is_diagram ? diagram_bearing(model) : best_bearing(model, picture), 2);
    tlr_point least = {INFINITY, INFINITY}, most = {-INFINITY, -INFINITY};
    size_t corners = model->is_diagram ? 0 : model->first_corner[model->cell_count];
    for (size_t index = 0; index < corners + model->cell_count; index++) {
        tlr_vector at = tlri_project(camera, index < corners ? tlri_model_corner(model, index)
                                                             : model->centres[index - corners]);
        least = (tlr_point){fmin(least.x, at.x), fmin(least.y, at.y)};
        most = (tlr_point){fmax(most.x, at.x), fmax(most.y, at.y)};
    }
    double margin = size * (model->is_diagram ? 0.06 : 0.03);
    double scale = (size - 2 * margin) / fmax(fmax(most.x - least.x, most.y - least.y), 0.5);
    camera->scale = scale;
    camera->origin = (tlr_point){margin + (1 - least.x) * scale, margin + (1 - least.y) * scale};
    camera->width = (int32_t)((most.x - least.x) * scale + 2 * margin + 0.5);
    camera->height = (int32_t)((most.y - least.y) * scale + 2 * margin + 0.5);
    return tlri_fill_depth_buffer(camera) ? TLR_OK : TLRI_NO_MEMORY(error);
}
