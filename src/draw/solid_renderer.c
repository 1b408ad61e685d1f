/*
 * Renders a curved world as a shaded solid, by the painter's algorithm: the visible cells are
 * sorted by depth, and painted from back to front. A depth buffer says which cells are visible. A
 * graph without faces is drawn as a node-link diagram instead.
 */
#include <stdlib.h>

#include "draw/block_sides.h"
#include "draw/camera.h"
#include "draw/renderer.h"

typedef struct solid_renderer {
    tlri_renderer renderer;
    tlri_model model;
    tlri_camera camera;
    bool is_folded; /* a block of hexes, whose cells bend round its edges */
    tlri_box box;
} solid_renderer;

static tlr_point pixel_of(const solid_renderer *solid, tlr_vector point) {
    tlr_vector at = tlri_project(&solid->camera, point);
    return (tlr_point){at.x, at.y};
}

static double disc_radius(const solid_renderer *solid) {
    return solid->renderer.step * 0.3;
}

static tlr_point corner_pixel(const solid_renderer *solid, size_t index) {
    tlr_vector corner = tlri_model_corner(&solid->model, index);
    return pixel_of(solid, solid->is_folded ? tlri_box_show(&solid->box, corner) : corner);
}

static tlri_visibility solid_outline(const tlri_renderer *renderer, tlr_cell cell,
                                     tlri_outline *outline) {
    const solid_renderer *solid = (const solid_renderer *)renderer;
    const tlri_model *model = &solid->model;
    tlr_point centre = outline->centre = pixel_of(solid, model->centres[cell]);
    outline->count = tlr_surface_degree(renderer->palette->picture->surface, cell);
    for (uint32_t corner = 0; corner < outline->count; corner++) {
        double angle = 2 * TLRI_PI * corner / outline->count, radius = disc_radius(solid);
        outline->corners[corner] =
            model->is_diagram
                ? (tlr_point){centre.x + radius * sin(angle), centre.y - radius * cos(angle)}
                : corner_pixel(solid, model->first_corner[cell] + corner);
    }
    outline->corners[outline->count] = outline->corners[0];
    return tlri_camera_sees(&solid->camera, cell) ? TLRI_IN_FRONT : TLRI_BEHIND;
}

static tlr_vector halfway(tlr_vector a, tlr_vector b) {
    return tlri_vector_add(a, tlri_vector_add(b, a, -1), 0.5);
}

/* Whether two cells lie far apart, as the ends of a tunnel or a link do. */
static bool is_jump(const tlri_model *model, tlr_cell from, tlr_cell to) {
    if (model->is_diagram) return false;
    tlr_vector a = model->centres[from], b = model->centres[to];
    return tlri_vector_distance(a, b) >
           2 * (tlri_vector_distance(a, tlri_model_corner(model, model->first_corner[from])) +
                tlri_vector_distance(b, tlri_model_corner(model, model->first_corner[to])));
}

/* A step bends at the edge that it crosses, so it stays on the surface round a block's corner. */
static tlr_point exit_point(const solid_renderer *solid, tlr_cell from, tlr_cell to) {
    const tlri_model *model = &solid->model;
    size_t first = model->first_corner[from], count = model->first_corner[from + 1] - first;
    for (uint32_t slot = 0; slot < count; slot++)
        if (tlr_surface_step(solid->renderer.palette->picture->surface, from, slot).cell == to)
            return pixel_of(solid, halfway(tlri_model_corner(model, first + slot),
                                           tlri_model_corner(model, first + (slot + 1) % count)));
    tlr_vector centre = model->centres[from];
    return pixel_of(solid, is_jump(model, from, to) ? centre : halfway(centre, model->centres[to]));
}

static void solid_leg(const tlri_renderer *renderer, tlri_pen *pen, tlr_cell from, tlr_cell to,
                      tlri_visibility part) {
    const solid_renderer *solid = (const solid_renderer *)renderer;
    tlr_point leaves = exit_point(solid, from, to), enters = exit_point(solid, to, from);
    if (tlri_camera_sees(&solid->camera, from) == (part == TLRI_IN_FRONT))
        tlri_trace_line(pen, pixel_of(solid, solid->model.centres[from]), leaves);
    if (part == TLRI_BEHIND && is_jump(&solid->model, from, to))
        tlri_trace_line(pen, leaves, enters);
    if (tlri_camera_sees(&solid->camera, to) == (part == TLRI_IN_FRONT))
        tlri_trace_line(pen, enters, pixel_of(solid, solid->model.centres[to]));
}

/* Shades a colour with a warm light from above left of the viewer. Bare ground is clay-coloured. */
static tlri_colour lit_colour(const solid_renderer *solid, tlr_vector normal, tlri_colour colour) {
    const tlri_camera *camera = &solid->camera;
    double facing = tlri_vector_dot(normal, camera->back), side = facing < 0 ? -1 : 1;
    double lamp = 0.76 * fabs(facing) + side * (0.5 * tlri_vector_dot(normal, camera->up) -
                                                0.42 * tlri_vector_dot(normal, camera->right));
    double shade = 0.68 * tanh(pow(fmax(0, 1 - lamp), 1.15));
    colour = solid->renderer.palette->has_terrain
                 ? tlri_mix(colour, 0x14284B, shade)
                 : tlri_mix(tlri_mix(colour, 0xF5B85A, 0.16), 0x6B3226, shade);
    return tlri_mix(colour, 0xFFFDF4, 0.16 * pow(fmax(0, lamp), 14));
}

static tlri_colour sample_depth_buffer(const tlri_renderer *renderer, int32_t unused, int32_t x,
                                       int32_t y) {
    const solid_renderer *solid = (const solid_renderer *)renderer;
    (void)unused;
    tlr_cell cell = solid->camera.pixels[y * renderer->width + x].cell;
    return cell == TLR_NO_CELL ? TLRI_PAGE
                               : lit_colour(solid, tlri_model_normal(&solid->model, cell),
                                            tlri_distant_colour(renderer->palette, cell));
}

typedef struct face {
    float nearness;
    tlr_cell cell;
} face;

static int compare_faces(const void *one, const void *other) {
    const face *a = one, *b = other;
    if (a->nearness != b->nearness) return a->nearness < b->nearness ? -1 : 1;
    return (a->cell > b->cell) - (a->cell < b->cell);
}

/* Fills `cells` with the visible cells, farthest first, and returns their number. */
static size_t sort_faces(const solid_renderer *solid, face *faces, tlr_cell *cells) {
    const tlri_camera *camera = &solid->camera;
    for (int32_t pixel = 0; pixel < camera->width * camera->height; pixel++)
        if (camera->pixels[pixel].cell != TLR_NO_CELL) cells[camera->pixels[pixel].cell] = true;
    size_t count = 0;
    for (tlr_cell cell = 0; cell < solid->model.cell_count; cell++)
        if (cells[cell] || tlri_camera_sees(camera, cell))
            faces[count++] = (face){(float)tlri_nearness(camera, cell), cell};
    qsort(faces, count, sizeof *faces, compare_faces);
    for (size_t index = 0; index < count; index++) cells[index] = faces[index].cell;
    return count;
}

static void paint_lit(const solid_renderer *solid, tlri_pen *pen, tlr_cell cell, tlr_vector normal,
                      tlri_outline *outline) {
    (void)solid_outline(&solid->renderer, cell, outline);
    tlri_colour colour = lit_colour(solid, normal, tlri_cell_colour(solid->renderer.palette, cell));
    tlri_paint_cell(&solid->renderer, pen, outline, colour,
                    solid->renderer.palette->has_terrain ? 0.1 : 0.3);
    tlri_paint_symbol(&solid->renderer, pen, outline, cell, colour);
}

static void stroke_crease(const solid_renderer *solid, tlri_pen *pen) {
    tlri_stroke(pen, 0x4A342C, 1, fmax(1, solid->renderer.width / 600.0));
}

static void paint_face(const solid_renderer *solid, tlri_pen *pen, tlr_cell cell) {
    tlri_outline outline;
    tlr_vector normal = tlri_model_normal(&solid->model, cell);
    paint_lit(solid, pen, cell, normal, &outline);

    /* Boundaries, creases and tunnels get a line, without which two sheets run together. */
    for (uint32_t slot = 0; slot < outline.count; slot++) {
        tlr_step step = tlr_surface_step(solid->renderer.palette->picture->surface, cell, slot);
        double bend = step.cell == TLR_NO_CELL
                          ? 0
                          : tlri_vector_dot(normal, tlri_model_normal(&solid->model, step.cell));
        if ((step.mirrored ? -bend : bend) > 0.1 && !is_jump(&solid->model, cell, step.cell))
            continue;
        tlri_trace_line(pen, outline.corners[slot], outline.corners[slot + 1]);
        stroke_crease(solid, pen);
    }
}

static void trace_side(const solid_renderer *solid, tlri_pen *pen, int side) {
    for (int corner = 0; corner < 4; corner++) {
        tlr_point at = pixel_of(solid, tlri_box_corner(&solid->box, side, corner));
        tlri_line_to(pen, at.x, at.y);
    }
    tlri_close_path(pen);
}

/* The polygon of a cell on a corner of the box stops short of the tip. */
static void paint_tips(const solid_renderer *solid, tlri_pen *pen, int side) {
    const tlri_model *model = &solid->model;
    for (int corner = 0; corner < 4; corner++) {
        tlr_vector tip = tlri_box_corner(&solid->box, side, corner);
        tlr_cell cell = 0;
        for (tlr_cell other = 1; other < model->cell_count; other++) {
            if (tlri_vector_distance(model->centres[other], tip) <
                tlri_vector_distance(model->centres[cell], tip))
                cell = other;
        }
        tlri_colour colour = tlri_cell_colour(solid->renderer.palette, cell);
        tlri_trace_disc(pen, pixel_of(solid, tip), 1.5 * model->step * solid->camera.scale);
        tlri_use_colour(pen, lit_colour(solid, solid->box.normals[side], colour), 1);
        tlri_fill(pen);
    }
}

/* Paints a block one side at a time, so that a cell on an edge is cut there and lit in halves. */
static void paint_folded(const solid_renderer *solid, tlri_pen *pen) {
    for (int side = 0; side < TLRI_SHOWN_SIDES; side++) {
        trace_side(solid, pen, side);
        tlri_begin_clip(pen);
        paint_tips(solid, pen, side);
        for (tlr_cell cell = 0; cell < solid->model.cell_count; cell++) {
            tlri_outline outline;
            if (tlri_box_depth(&solid->box, side, solid->model.centres[cell]) < solid->box.margin)
                paint_lit(solid, pen, cell, solid->box.normals[side], &outline);
        }
        tlri_end_clip(pen);
    }
    for (int side = 0; side < TLRI_SHOWN_SIDES; side++) {
        trace_side(solid, pen, side);
        stroke_crease(solid, pen);
    }
}

static void paint_diagram(const solid_renderer *solid, tlri_pen *pen) {
    const tlri_renderer *renderer = &solid->renderer;
    const tlr_surface *surface = renderer->palette->picture->surface;
    for (tlr_cell cell = 0; cell < solid->model.cell_count; cell++) {
        for (uint32_t slot = tlr_surface_degree(surface, cell); slot--;) {
            tlr_cell other = tlr_surface_step(surface, cell, slot).cell;
            if (other < cell) solid_leg(renderer, pen, cell, other, TLRI_IN_FRONT);
        }
        tlri_stroke(pen, tlri_ink_colour(TLR_INK_GREY), 1, fmax(0.5, renderer->step / 30));
    }
    for (tlr_cell cell = 0; cell < solid->model.cell_count; cell++) {
        tlri_trace_disc(pen, pixel_of(solid, solid->model.centres[cell]), disc_radius(solid));
        tlri_use_colour(pen, tlri_cell_colour(renderer->palette, cell), 1);
        tlri_fill_preserve(pen);
        tlri_stroke(pen, TLRI_WALL, 1, fmax(0.5, renderer->step / 50));
    }
}

static tlr_status solid_ground(const tlri_renderer *renderer, tlri_pen *pen, tlr_error *error) {
    const solid_renderer *solid = (const solid_renderer *)renderer;
    if (solid->model.is_diagram)
        paint_diagram(solid, pen);
    else if (renderer->step < TLRI_LEAST_FOR_OUTLINES ||
             solid->model.cell_count > 2 * TLRI_MOST_OUTLINES)
        return tlri_paint_pixels(renderer, pen,
                                 (tlri_pixel_area){{0, 0}, renderer->width, renderer->height, 0},
                                 sample_depth_buffer, error);

    face *faces = calloc(solid->model.cell_count, sizeof *faces);
    tlr_cell *cells = calloc(solid->model.cell_count, sizeof *cells);
    tlr_status status = faces && cells ? TLR_OK : TLRI_NO_MEMORY(error);
    size_t count = status >= 0 ? sort_faces(solid, faces, cells) : 0;
    if (solid->is_folded) paint_folded(solid, pen);
    for (size_t index = 0; !solid->model.is_diagram && !solid->is_folded && index < count; index++)
        paint_face(solid, pen, cells[index]);
    tlri_paint_features(renderer, pen, cells, count);
    free(faces);
    free(cells);
    return status;
}

static void destroy_solid(tlri_renderer *renderer) {
    solid_renderer *solid = (solid_renderer *)renderer;
    tlri_model_release(&solid->model);
    free(solid->camera.pixels);
    free(solid);
}

tlr_status tlri_solid_renderer_create(const tlri_palette *palette, int32_t size,
                                      tlri_renderer **renderer, tlr_error *error) {
    solid_renderer *solid = calloc(1, sizeof *solid);
    if (!solid) return TLRI_NO_MEMORY(error);
    tlr_status status = tlri_model_init(&solid->model, palette->picture->surface, error);
    if (status >= 0)
        status = tlri_aim_camera(&solid->camera, &solid->model, palette->picture, size, error);
    if (status < 0) {
        destroy_solid(&solid->renderer);
        return status;
    }
    const tlr_surface_info *info = palette->picture->info;
    solid->is_folded = info->shape == TLR_BLOCK && info->pattern == TLR_HEX;
    if (solid->is_folded) solid->box = tlri_box_round(&solid->model, solid->camera.back);
    solid->renderer =
        (tlri_renderer){.palette = palette,
                        .width = solid->camera.width,
                        .height = solid->camera.height,
                        .step = fmin(solid->model.step * solid->camera.scale, size / 11.0),
                        .paint_ground = solid_ground,
                        .outline = solid_outline,
                        .trace_leg = solid_leg,
                        .destroy = destroy_solid};
    *renderer = &solid->renderer;
    return TLR_OK;
}
