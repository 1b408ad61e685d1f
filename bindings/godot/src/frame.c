#include "frame.h"

#include <math.h>

static bool shifts_rows(const tlr_surface_info *info) {
    return info->layout == TLR_ODD_R || info->layout == TLR_EVEN_R;
}

static bool is_staggered(const tlr_surface_info *info) {
    return info->pattern == TLR_SQUARE && info->layout != TLR_LAYOUT_DEFAULT;
}

static tlr_point pitch_of(const tlr_surface_info *info) {
    if (info->pattern == TLR_TRIANGLE) return (tlr_point){sqrt(3) / 2, 1.5};
    tlr_point rows = {1, 1};
    if (info->pattern == TLR_HEX) rows = (tlr_point){1, sqrt(3) / 2};
    if (is_staggered(info)) rows = (tlr_point){sqrt(2), sqrt(2) / 2};
    return shifts_rows(info) ? rows : (tlr_point){rows.y, rows.x};
}

tlg_frame tlg_plain_frame(void) {
    return (tlg_frame){.axes = TLG_PLAIN_AXES, .across = {1, 0}, .down = {0, 1}};
}

void tlg_frame_attach(tlg_frame *frame, const tlr_world *world) {
    frame->surface = tlr_world_surface(world);
    frame->info = tlr_surface_describe(frame->surface);
    frame->origin = tlr_world_origin(world);
    frame->pitch = pitch_of(frame->info);
}

/* The samples lie near zero, where Godot's floats are exact, and are shifted as the origin is. */
void tlg_frame_samples(const tlg_frame *frame, tlg_place places[3]) {
    tlg_place first = {frame->origin.x & 1, frame->origin.y & 1};
    places[0] = first;
    places[1] = (tlg_place){first.x + 2, first.y};
    places[2] = (tlg_place){first.x, first.y + 2};
}

static tlr_point slope(gd_vector2 from, gd_vector2 to, double run) {
    return (tlr_point){((double)to.x - from.x) / run, ((double)to.y - from.y) / run};
}

void tlg_frame_fit(tlg_frame *frame, const gd_vector2 pixels[3]) {
    frame->across = slope(pixels[0], pixels[1], 2 * frame->pitch.x);
    frame->down = slope(pixels[0], pixels[2], 2 * frame->pitch.y);
    tlr_point first;
    tlr_surface_centre(frame->surface, 0, &first);
    first.x += (frame->origin.x & 1) * frame->pitch.x;
    first.y += (frame->origin.y & 1) * frame->pitch.y;
    tlr_point offset = tlg_leg_to_pixels(frame, first);
    frame->corner = (tlr_point){pixels[0].x - offset.x, pixels[0].y - offset.y};
}

/* ---- Cells ---- */

static int64_t floor_half(int64_t number) {
    return (number - (number & 1)) / 2;
}

tlg_place tlg_place_of(const tlg_axes *axes, gd_vector2i coords) {
    int64_t x = (int64_t)axes->xx * coords.x + (int64_t)axes->xy * coords.y;
    int64_t y = (int64_t)axes->yx * coords.x + (int64_t)axes->yy * coords.y;
    return (tlg_place){axes->halves_x ? floor_half(x) : x, axes->halves_y ? floor_half(y) : y};
}

/* The matrix's determinant is 2 if an axis is halved, and 1 otherwise. */
gd_vector2i tlg_coords_at(const tlg_axes *axes, tlg_place place) {
    int64_t u = axes->halves_x ? 2 * place.x + (place.y & 1) : place.x;
    int64_t v = axes->halves_y ? 2 * place.y + (place.x & 1) : place.y;
    int64_t x = axes->yy * u - axes->xy * v, y = axes->xx * v - axes->yx * u;
    if (axes->halves_x || axes->halves_y) x /= 2, y /= 2;
    return (gd_vector2i){(int32_t)x, (int32_t)y};
}

tlr_cell tlg_cell_of(const tlg_frame *frame, gd_vector2i coords) {
    const tlr_surface_info *info = frame->info;
    if (!info->flat)
        return !coords.y && (uint32_t)coords.x < info->cell_count ? (tlr_cell)coords.x
                                                                  : TLR_NO_CELL;
    if (coords.x == INT32_MIN) return TLR_NO_CELL;
    tlg_place place = tlg_place_of(&frame->axes, coords);
    int64_t x = place.x - frame->origin.x, y = place.y - frame->origin.y;
    if (info->wraps_x) x = (x % info->width + info->width) % info->width;
    if (info->wraps_y && info->levels == 1) y = (y % info->height + info->height) % info->height;
    if (x < 0 || x >= info->width || y < 0 || y >= (int64_t)info->height * info->levels)
        return TLR_NO_CELL;
    return (tlr_cell)(y * info->width + x);
}

gd_vector2i tlg_coords_of(const tlg_frame *frame, tlr_cell cell) {
    const tlr_surface_info *info = frame->info;
    if (cell >= info->cell_count) return TLG_NO_COORDS;
    if (!info->flat) return (gd_vector2i){(int32_t)cell, 0};
    uint32_t width = (uint32_t)info->width;
    tlg_place place = {(int64_t)(cell % width) + frame->origin.x,
                       (int64_t)(cell / width) + frame->origin.y};
    return tlg_coords_at(&frame->axes, place);
}

/* ---- Points ---- */

tlr_point tlg_leg_to_pixels(const tlg_frame *frame, tlr_point leg) {
    return (tlr_point){leg.x * frame->across.x + leg.y * frame->down.x,
                       leg.x * frame->across.y + leg.y * frame->down.y};
}

tlr_point tlg_pixels_to_leg(const tlg_frame *frame, tlr_point pixels) {
    tlr_point across = frame->across, down = frame->down;
    double determinant = across.x * down.y - across.y * down.x;
    return (tlr_point){(pixels.x * down.y - pixels.y * down.x) / determinant,
                       (pixels.y * across.x - pixels.x * across.y) / determinant};
}

/* Drops the error of the square roots, so that a centre equals Godot's own even where it is 0. */
static double drop_noise(double pixels) {
    return (pixels + 0x1p24) - 0x1p24;
}

tlr_point tlg_point_to_pixel(const tlg_frame *frame, tlr_point point) {
    point.x += frame->origin.x * frame->pitch.x;
    point.y += frame->origin.y * frame->pitch.y;
    tlr_point leg = tlg_leg_to_pixels(frame, point);
    return (tlr_point){drop_noise(frame->corner.x + leg.x), drop_noise(frame->corner.y + leg.y)};
}

tlr_point tlg_pixel_to_point(const tlg_frame *frame, tlr_point pixel) {
    tlr_point point =
        tlg_pixels_to_leg(frame, (tlr_point){pixel.x - frame->corner.x, pixel.y - frame->corner.y});
    return (tlr_point){point.x - frame->origin.x * frame->pitch.x,
                       point.y - frame->origin.y * frame->pitch.y};
}

tlr_point tlg_centre_of(const tlg_frame *frame, tlr_cell cell) {
    tlr_point centre;
    if (tlr_surface_centre(frame->surface, cell, &centre) < 0) return (tlr_point){NAN, NAN};
    return tlg_point_to_pixel(frame, centre);
}

static double nearest_line(double at, double first, double pitch) {
    return first + floor((at - first) / pitch + 0.5) * pitch;
}

/* A brick and its hex cover the same part of the line through their centre. */
tlr_cell tlg_cell_under(const tlg_frame *frame, tlr_point point) {
    if (frame->has_bricks) {
        tlr_point first;
        tlr_surface_centre(frame->surface, 0, &first);
        if (shifts_rows(frame->info))
            point.y = nearest_line(point.y, first.y, frame->pitch.y);
        else
            point.x = nearest_line(point.x, first.x, frame->pitch.x);
    }
    return tlr_surface_cell_at_point(frame->surface, point, 0);
}

tlr_point tlg_slot_direction(const tlg_frame *frame, uint32_t slot) {
    const tlr_surface_info *info = frame->info;
    bool is_turned = info->pattern == TLR_HEX ? shifts_rows(info) : is_staggered(info);
    double angle = (slot + (is_turned ? 0.5 : 0)) * 2 * acos(-1) / info->max_degree;
    return (tlr_point){sin(angle), -cos(angle)};
}
