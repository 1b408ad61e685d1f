#include "scene/lens.h"

static bool is_pixel(double value) {
    return TLRI_ABS(value) <= 0x1p36;
}

static tlr_status check_camera(const tlr_scene_camera *camera, tlr_error *error) {
    if (!is_pixel(camera->least.x) || !is_pixel(camera->least.y) || !is_pixel(camera->most.x) ||
        !is_pixel(camera->most.y) || camera->least.x > camera->most.x ||
        camera->least.y > camera->most.y) {
        return TLRI_FAIL(
            error, TLR_ERROR_ARGUMENT,
            "the camera's rectangle must run from `least` to `most`, within 2^36 of 0");
    }
    if (!(camera->z_pixels > 0 && camera->z_pixels <= TLR_MAX_CELL_PIXELS)) {
        return TLRI_FAIL(error, TLRI_RANGE_FAULT(camera->z_pixels > 0),
                         "z_pixels must be above 0, and at most %d", TLR_MAX_CELL_PIXELS);
    }
    if (!is_pixel(camera->margin) || camera->margin < 0) {
        return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "the margin must be a number from 0 to 2^36");
    }
    if ((unsigned)camera->order <= TLR_ORDER_BEHIND) return TLR_OK;
    return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "%d is not an order", (int)camera->order);
}

/* Measured over two whole cells, where even hexes with sides of their own are linear. */
static tlr_status measure_axis(const tlri_lens *lens, tlri_offset axis, tlr_point *pixels) {
    const tlri_lattice *lattice = &lens->surface->lattice;
    tlri_plane far = {2 * TLRI_FINE * axis.x * lattice->pitch.x,
                      2 * TLRI_FINE * axis.y * lattice->pitch.y};
    tlr_screen screen = lens->screen;
    screen.origin = (tlr_point){0, 0};
    tlr_status status =
        tlr_point_to_pixel(lens->surface, &screen, tlri_lattice_point(lattice, far), 0, pixels);
    *pixels = (tlr_point){pixels->x / (double)(far.x + far.y), pixels->y / (double)(far.x + far.y)};
    return status;
}

static double size_of(tlr_point vector) {
    return TLRI_MAX(TLRI_ABS(vector.x), TLRI_ABS(vector.y));
}

static tlr_point normal_to(tlr_point axis) {
    return (tlr_point){-axis.y / size_of(axis), axis.x / size_of(axis)};
}

static double determinant_of(const tlri_lens *lens) {
    return lens->across.x * lens->down.y - lens->across.y * lens->down.x;
}

/* The vector of the ground, in fine units, that is drawn as these pixels. */
static tlr_point ground_of(const tlri_lens *lens, double x, double y) {
    double determinant = determinant_of(lens);
    return (tlr_point){(x * lens->down.y - y * lens->down.x) / determinant,
                       (y * lens->across.x - x * lens->across.y) / determinant};
}

static double with_sign_of(double sign, double size) {
    return sign > 0 ? size : sign < 0 ? -size : 0;
}

tlr_status tlri_lens_init(tlri_lens *lens, tlr_scene *scene, const tlr_scene_camera *camera) {
    *lens =
        (tlri_lens){.surface = scene->surface, .camera = TLR_SCENE_CAMERA, .screen = TLR_SCREEN};
    tlr_point origin;
    tlr_status status = tlri_read_options(&lens->camera, camera, &scene->error);
    if (status >= 0) status = check_camera(&lens->camera, &scene->error);
    if (status >= 0) status = tlri_read_options(&lens->screen, lens->camera.screen, &scene->error);
    lens->screen.error = &scene->error;
    if (status >= 0) status = tlr_cell_to_pixel(lens->surface, &lens->screen, 0, &origin);
    if (status >= 0) status = measure_axis(lens, (tlri_offset){1, 0}, &lens->across);
    if (status >= 0) status = measure_axis(lens, (tlri_offset){0, 1}, &lens->down);
    if (status < 0) return status;
    if (!is_pixel(origin.x) || !is_pixel(origin.y)) {
        return TLRI_FAIL(&scene->error, TLR_ERROR_ARGUMENT,
                         "the screen's origin must lie within 2^36 of 0");
    }
    if (lens->camera.order == TLR_ORDER_DEFAULT) {
        bool tilted = lens->screen.projection == TLR_ISOMETRIC;
        lens->camera.order = tilted ? TLR_ORDER_BEHIND : TLR_ORDER_ROWS;
    }
    lens->uneven =
        lens->surface->info.pattern == TLR_HEX && lens->screen.hex_side != TLR_REGULAR_HEX;
    lens->normals[0] = (tlr_point){1, 0};
    lens->normals[1] = normal_to(lens->across);
    lens->normals[2] = normal_to(lens->down);

    /* A ray to the viewer rises by a pixel for each pixel that its ground moves down the screen. */
    tlr_point ray = ground_of(lens, 0, 1);
    lens->towards = (tlr_point){with_sign_of(ray.x, size_of(lens->across)),
                                with_sign_of(ray.y, size_of(lens->down))};
    return TLR_OK;
}

static int64_t to_fine(double value) {
    return (int64_t)TLRI_CLAMP(value, -0x1p50, 0x1p50);
}

void tlri_lens_reach(const tlri_lens *lens, const tlr_scene *scene, int32_t level,
                     tlri_plane *least, tlri_plane *most) {
    const tlr_scene_camera *camera = &lens->camera;
    const tlr_screen *screen = &lens->screen;
    double top = (double)level * screen->level_height - screen->origin.y;
    double xs[2] = {camera->least.x - camera->margin, camera->most.x + camera->margin};
    double ys[2] = {camera->least.y - camera->margin + scene->altitude.least * camera->z_pixels,
                    camera->most.y + camera->margin + scene->altitude.most * camera->z_pixels};
    *least = (tlri_plane){INT64_MAX, INT64_MAX}, *most = (tlri_plane){INT64_MIN, INT64_MIN};
    for (int corner = 0; corner < 4; corner++) {
        tlr_point at = ground_of(lens, xs[corner % 2] - screen->origin.x, ys[corner / 2] + top);
        *least = (tlri_plane){TLRI_MIN(least->x, to_fine(at.x)), TLRI_MIN(least->y, to_fine(at.y))};
        *most = (tlri_plane){TLRI_MAX(most->x, to_fine(at.x)), TLRI_MAX(most->y, to_fine(at.y))};
    }
    int64_t slack = lens->uneven ? 3 * TLRI_FINE : 2;
    least->x -= scene->widest.x + slack, least->y -= scene->widest.y + slack;
    most->x += scene->widest.x + slack, most->y += scene->widest.y + slack;
}

static double lift_of(const tlri_lens *lens, const tlri_pose *pose) {
    return (double)pose->level * lens->screen.level_height +
           (pose->z + pose->ground) * lens->camera.z_pixels;
}

tlr_point tlri_lens_pixel(const tlri_lens *lens, const tlri_pose *pose, tlri_plane at) {
    double x = (double)at.x, y = (double)at.y;
    tlr_point pixel = {lens->screen.origin.x + x * lens->across.x + y * lens->down.x,
                       lens->screen.origin.y + x * lens->across.y + y * lens->down.y};
    if (lens->uneven) {
        tlr_point point = tlri_lattice_point(&lens->surface->lattice, at), exact;
        if (tlr_point_to_pixel(lens->surface, &lens->screen, point, 0, &exact) >= 0) pixel = exact;
    }
    return (tlr_point){pixel.x, pixel.y - lift_of(lens, pose)};
}

TLRI_INLINE double along(tlr_point direction, tlr_point vector) {
    return direction.x * vector.x + direction.y * vector.y;
}

/* The shadow on a direction of what reaches both ways from `middle` by any mix of three arms. */
TLRI_INLINE tlri_interval shadow(tlr_point direction, tlr_point middle, const tlr_point arms[3]) {
    double reach = 0;
    for (int i = 0; i < 3; i++) {
        double part = along(direction, arms[i]);
        reach += TLRI_MAX(part, -part);
    }
    return (tlri_interval){along(direction, middle) - reach, along(direction, middle) + reach};
}

TLRI_INLINE void cast_shadows(const tlri_lens *lens, tlr_point middle, const tlr_point arms[3],
                              tlri_box *box) {
    for (int i = 0; i < 3; i++) box->outline[i] = shadow(lens->normals[i], middle, arms);
    box->rows = shadow((tlr_point){0, 1}, middle, arms);
}

void tlri_lens_outline(const tlri_lens *lens, const tlri_pose *pose, tlr_point pixel,
                       tlri_box *box) {
    double rise = pose->height * lens->camera.z_pixels / 2;
    tlr_point arms[3] = {{lens->across.x * pose->half.x, lens->across.y * pose->half.x},
                         {lens->down.x * pose->half.y, lens->down.y * pose->half.y},
                         {0, rise}};
    cast_shadows(lens, (tlr_point){pixel.x, pixel.y - rise}, arms, box);
}

tlri_box tlri_lens_frame(const tlri_lens *lens, tlr_point least, tlr_point most, double margin) {
    tlr_point arms[3] = {{(most.x - least.x) / 2 + margin, 0},
                         {0, (most.y - least.y) / 2 + margin}};
    tlri_box frame = {0};
    cast_shadows(lens, (tlr_point){(least.x + most.x) / 2, (least.y + most.y) / 2}, arms, &frame);
    return frame;
}

static tlri_interval depth_along(int64_t at, int32_t half, double towards) {
    double middle = (double)at * towards, reach = half * TLRI_ABS(towards);
    return (tlri_interval){middle - reach, middle + reach};
}

void tlri_lens_depth(const tlri_lens *lens, const tlri_pose *pose, tlri_plane at, tlri_box *box) {
    double bottom = lift_of(lens, pose);
    box->depth[0] = depth_along(at.x, pose->half.x, lens->towards.x);
    box->depth[1] = depth_along(at.y, pose->half.y, lens->towards.y);
    box->depth[2] = (tlri_interval){bottom, bottom + pose->height * lens->camera.z_pixels};
    box->layer = lens->screen.level_height ? 0 : pose->level;
}
