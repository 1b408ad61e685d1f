/* The stage of a world that is not flat: a shaded solid or, for a loose graph, a diagram. */
#include <stdlib.h>

#include "draw/box.h"
#include "draw/camera.h"
#include "draw/stage.h"

typedef struct solid_stage {
    tlri_stage stage;
    tlri_body body;
    tlri_camera camera;
    bool is_folded; /* a block of hexes, whose cells bend round its edges */
    tlri_box box;
} solid_stage;

static tlr_point pixel_of(const solid_stage *solid, tlr_vector point) {
    tlr_vector at = tlri_project(&solid->camera, point);
    return (tlr_point){at.x, at.y};
}

static double disc_radius(const solid_stage *solid) {
    return solid->stage.step * 0.3;
}

static tlr_point corner_pixel(const solid_stage *solid, size_t index) {
    tlr_vector corner = tlri_body_corner(&solid->body, index);
    return pixel_of(solid, solid->is_folded ? tlri_box_show(&solid->box, corner) : corner);
}

static tlri_presence solid_outline(const tlri_stage *stage, tlr_cell cell, tlri_outline *outline) {
    const solid_stage *solid = (const solid_stage *)stage;
    const tlri_body *body = &solid->body;
    tlr_point centre = outline->centre = pixel_of(solid, body->centres[cell]);
    outline->count = tlr_surface_degree(stage->palette->picture->surface, cell);
    for (uint32_t corner = 0; corner < outline->count; corner++) {
        double angle = 2 * M_PI * corner / outline->count, radius = disc_radius(solid);
        outline->corners[corner] =
            body->is_diagram
                ? (tlr_point){centre.x + radius * sin(angle), centre.y - radius * cos(angle)}
                : corner_pixel(solid, body->first_corner[cell] + corner);
    }
    outline->corners[outline->count] = outline->corners[0];
    return tlri_camera_sees(&solid->camera, cell) ? TLRI_IN_SIGHT : TLRI_BEHIND;
}

static tlr_vector halfway(tlr_vector a, tlr_vector b) {
    return tlri_vector_add(a, tlri_vector_add(b, a, -1), 0.5);
}

/* Whether two cells lie far apart, as the ends of a tunnel or a link do. */
static bool is_leap(const tlri_body *body, tlr_cell from, tlr_cell to) {
    if (body->is_diagram) return false;
    tlr_vector a = body->centres[from], b = body->centres[to];
    return tlri_vector_distance(a, b) >
           2 * (tlri_vector_distance(a, tlri_body_corner(body, body->first_corner[from])) +
                tlri_vector_distance(b, tlri_body_corner(body, body->first_corner[to])));
}

/* A step bends at the edge that it crosses, so it stays on the surface round a block's corner. */
static tlr_point exit_point(const solid_stage *solid, tlr_cell from, tlr_cell to) {
    const tlri_body *body = &solid->body;
    size_t first = body->first_corner[from], count = body->first_corner[from + 1] - first;
    for (uint32_t slot = 0; slot < count; slot++)
        if (tlr_surface_step(solid->stage.palette->picture->surface, from, slot).cell == to)
            return pixel_of(solid, halfway(tlri_body_corner(body, first + slot),
                                           tlri_body_corner(body, first + (slot + 1) % count)));
    tlr_vector centre = body->centres[from];
    return pixel_of(solid, is_leap(body, from, to) ? centre : halfway(centre, body->centres[to]));
}

static void solid_leg(const tlri_stage *stage, cairo_t *pen, tlr_cell from, tlr_cell to,
                      tlri_presence part) {
    const solid_stage *solid = (const solid_stage *)stage;
    tlr_point leaves = exit_point(solid, from, to), enters = exit_point(solid, to, from);
    if (tlri_camera_sees(&solid->camera, from) == (part == TLRI_IN_SIGHT))
        tlri_trace_line(pen, pixel_of(solid, solid->body.centres[from]), leaves);
    if (part == TLRI_BEHIND && is_leap(&solid->body, from, to))
        tlri_trace_line(pen, leaves, enters);
    if (tlri_camera_sees(&solid->camera, to) == (part == TLRI_IN_SIGHT))
        tlri_trace_line(pen, enters, pixel_of(solid, solid->body.centres[to]));
}

/* A warm lamp above the viewer's left shoulder. Bare ground looks like clay. */
static tlri_colour lit_colour(const solid_stage *solid, tlr_vector normal, tlri_colour colour) {
    const tlri_camera *camera = &solid->camera;
    double facing = tlri_vector_dot(normal, camera->back), side = facing < 0 ? -1 : 1;
    double lamp = 0.76 * fabs(facing) + side * (0.5 * tlri_vector_dot(normal, camera->up) -
                                                0.42 * tlri_vector_dot(normal, camera->right));
    double shade = 0.68 * tanh(pow(fmax(0, 1 - lamp), 1.15));
    colour = solid->stage.palette->has_terrain
                 ? tlri_mix(colour, 0x14284B, shade)
                 : tlri_mix(tlri_mix(colour, 0xF5B85A, 0.16), 0x6B3226, shade);
    return tlri_mix(colour, 0xFFFDF4, 0.16 * pow(fmax(0, lamp), 14));
}

static tlri_colour sample_exposure(const tlri_stage *stage, int32_t unused, int32_t x, int32_t y) {
    const solid_stage *solid = (const solid_stage *)stage;
    (void)unused;
    tlr_cell cell = solid->camera.pixels[y * stage->width + x].cell;
    return cell == TLR_NO_CELL ? TLRI_PAGE
                               : lit_colour(solid, tlri_body_normal(&solid->body, cell),
                                            tlri_distant_colour(stage->palette, cell));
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

/* Fills `cells` with those that show at all, farthest first, and returns how many they are. */
static size_t sort_faces(const solid_stage *solid, face *faces, tlr_cell *cells) {
    const tlri_camera *camera = &solid->camera;
    for (int32_t pixel = 0; pixel < camera->width * camera->height; pixel++)
        if (camera->pixels[pixel].cell != TLR_NO_CELL) cells[camera->pixels[pixel].cell] = true;
    size_t count = 0;
    for (tlr_cell cell = 0; cell < solid->body.cell_count; cell++)
        if (cells[cell] || tlri_camera_sees(camera, cell))
            faces[count++] = (face){(float)tlri_nearness(camera, cell), cell};
    qsort(faces, count, sizeof *faces, compare_faces);
    for (size_t index = 0; index < count; index++) cells[index] = faces[index].cell;
    return count;
}

static void paint_lit(const solid_stage *solid, cairo_t *pen, tlr_cell cell, tlr_vector normal,
                      tlri_outline *outline) {
    (void)solid_outline(&solid->stage, cell, outline);
    tlri_colour colour = lit_colour(solid, normal, tlri_cell_colour(solid->stage.palette, cell));
    tlri_paint_cell(&solid->stage, pen, outline, colour,
                    solid->stage.palette->has_terrain ? 0.1 : 0.3);
    tlri_paint_symbol(&solid->stage, pen, outline, cell, colour);
}

static void stroke_crease(const solid_stage *solid, cairo_t *pen) {
    tlri_stroke(pen, 0x4A342C, 1, fmax(1, solid->stage.width / 600.0));
}

static void paint_face(const solid_stage *solid, cairo_t *pen, tlr_cell cell) {
    tlri_outline outline;
    tlr_vector normal = tlri_body_normal(&solid->body, cell);
    paint_lit(solid, pen, cell, normal, &outline);

    /* Boundaries, creases and tunnels get a line, without which two sheets run together. */
    for (uint32_t slot = 0; slot < outline.count; slot++) {
        tlr_step step = tlr_surface_step(solid->stage.palette->picture->surface, cell, slot);
        double bend = step.cell == TLR_NO_CELL
                          ? 0
                          : tlri_vector_dot(normal, tlri_body_normal(&solid->body, step.cell));
        if ((step.mirrored ? -bend : bend) > 0.1 && !is_leap(&solid->body, cell, step.cell))
            continue;
        tlri_trace_line(pen, outline.corners[slot], outline.corners[slot + 1]);
        stroke_crease(solid, pen);
    }
}

static void trace_side(const solid_stage *solid, cairo_t *pen, int side) {
    for (int corner = 0; corner < 4; corner++) {
        tlr_point at = pixel_of(solid, tlri_box_corner(&solid->box, side, corner));
        cairo_line_to(pen, at.x, at.y);
    }
    cairo_close_path(pen);
}

/* The polygon of a cell on a corner of the box stops short of the tip. */
static void paint_tips(const solid_stage *solid, cairo_t *pen, int side) {
    const tlri_body *body = &solid->body;
    for (int corner = 0; corner < 4; corner++) {
        tlr_vector tip = tlri_box_corner(&solid->box, side, corner);
        tlr_cell cell = 0;
        for (tlr_cell other = 1; other < body->cell_count; other++) {
            if (tlri_vector_distance(body->centres[other], tip) <
                tlri_vector_distance(body->centres[cell], tip))
                cell = other;
        }
        tlri_colour colour = tlri_cell_colour(solid->stage.palette, cell);
        tlri_trace_disc(pen, pixel_of(solid, tip), 1.5 * body->step * solid->camera.scale);
        tlri_use_colour(pen, lit_colour(solid, solid->box.normals[side], colour), 1);
        cairo_fill(pen);
    }
}

/* A side at a time, so that a cell on an edge is cut there and each half gets its own light. */
static void paint_folded(const solid_stage *solid, cairo_t *pen) {
    for (int side = 0; side < TLRI_SHOWN_SIDES; side++) {
        cairo_save(pen);
        trace_side(solid, pen, side);
        cairo_clip(pen);
        paint_tips(solid, pen, side);
        for (tlr_cell cell = 0; cell < solid->body.cell_count; cell++) {
            tlri_outline outline;
            if (tlri_box_depth(&solid->box, side, solid->body.centres[cell]) < solid->box.margin)
                paint_lit(solid, pen, cell, solid->box.normals[side], &outline);
        }
        cairo_restore(pen);
    }
    for (int side = 0; side < TLRI_SHOWN_SIDES; side++) {
        trace_side(solid, pen, side);
        stroke_crease(solid, pen);
    }
}

static void paint_diagram(const solid_stage *solid, cairo_t *pen) {
    const tlri_stage *stage = &solid->stage;
    const tlr_surface *surface = stage->palette->picture->surface;
    for (tlr_cell cell = 0; cell < solid->body.cell_count; cell++) {
        for (uint32_t slot = tlr_surface_degree(surface, cell); slot--;) {
            tlr_cell other = tlr_surface_step(surface, cell, slot).cell;
            if (other < cell) solid_leg(stage, pen, cell, other, TLRI_IN_SIGHT);
        }
        tlri_stroke(pen, tlri_ink_colour(TLR_INK_GREY), 1, fmax(0.5, stage->step / 30));
    }
    for (tlr_cell cell = 0; cell < solid->body.cell_count; cell++) {
        tlri_trace_disc(pen, pixel_of(solid, solid->body.centres[cell]), disc_radius(solid));
        tlri_use_colour(pen, tlri_cell_colour(stage->palette, cell), 1);
        cairo_fill_preserve(pen);
        tlri_stroke(pen, TLRI_WALL, 1, fmax(0.5, stage->step / 50));
    }
}

static tlr_status solid_ground(const tlri_stage *stage, cairo_t *pen, tlr_error *error) {
    const solid_stage *solid = (const solid_stage *)stage;
    if (solid->body.is_diagram)
        paint_diagram(solid, pen);
    else if (stage->step < TLRI_LEAST_FOR_OUTLINES ||
             solid->body.cell_count > 2 * TLRI_MOST_OUTLINES)
        return tlri_paint_pixels(stage, pen, (tlri_patch){{0, 0}, stage->width, stage->height, 0},
                                 sample_exposure, error);

    face *faces = calloc(solid->body.cell_count, sizeof *faces);
    tlr_cell *cells = calloc(solid->body.cell_count, sizeof *cells);
    tlr_status status = faces && cells ? TLR_OK : TLRI_NO_MEMORY(error);
    size_t count = status >= 0 ? sort_faces(solid, faces, cells) : 0;
    if (solid->is_folded) paint_folded(solid, pen);
    for (size_t index = 0; !solid->body.is_diagram && !solid->is_folded && index < count; index++)
        paint_face(solid, pen, cells[index]);
    tlri_paint_features(stage, pen, cells, count);
    free(faces);
    free(cells);
    return status;
}

static void destroy_solid(tlri_stage *stage) {
    solid_stage *solid = (solid_stage *)stage;
    tlri_body_release(&solid->body);
    free(solid->camera.pixels);
    free(solid);
}

tlr_status tlri_stage_solid(const tlri_palette *palette, int32_t size, tlri_stage **stage,
                            tlr_error *error) {
    solid_stage *solid = calloc(1, sizeof *solid);
    if (!solid) return TLRI_NO_MEMORY(error);
    tlr_status status = tlri_body_init(&solid->body, palette->picture->surface, error);
    if (status >= 0)
        status = tlri_aim_camera(&solid->camera, &solid->body, palette->picture, size, error);
    if (status < 0) {
        destroy_solid(&solid->stage);
        return status;
    }
    const tlr_surface_info *info = palette->picture->info;
    solid->is_folded = info->shape == TLR_BLOCK && info->pattern == TLR_HEX;
    if (solid->is_folded) solid->box = tlri_box_round(&solid->body, solid->camera.back);
    solid->stage = (tlri_stage){.palette = palette,
                                .width = solid->camera.width,
                                .height = solid->camera.height,
                                .step = fmin(solid->body.step * solid->camera.scale, size / 11.0),
                                .paint_ground = solid_ground,
                                .outline = solid_outline,
                                .trace_leg = solid_leg,
                                .destroy = destroy_solid};
    *stage = &solid->stage;
    return TLR_OK;
}
