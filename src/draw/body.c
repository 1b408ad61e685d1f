#include "draw/body.h"

#include <stdlib.h>

/* Where several cells meet, the mean of their centres. It is found by walking round the corner. */
static tlr_vector meeting_point(const tlri_body *body, const tlr_surface *surface, tlr_cell cell,
                                uint32_t corner) {
    enum { MOST_AT_CORNER = 12 };
    tlr_vector sum = body->centres[cell];
    int count = 1;
    for (int way = 0; way < 2; way++) {
        tlr_cell at = cell;
        uint32_t degree = tlr_surface_degree(surface, cell);
        uint32_t slot = way ? (corner + degree - 1) % degree : corner;
        for (bool clockwise = !way; count < MOST_AT_CORNER; count++) {
            tlr_step step = tlr_surface_step(surface, at, slot);
            if (step.cell == cell) way = 2;
            if (step.cell == cell || step.cell == TLR_NO_CELL) break;
            at = step.cell;
            sum = tlri_vector_add(sum, body->centres[at], 1);
            clockwise ^= step.mirrored;
            degree = tlr_surface_degree(surface, at);
            slot = (step.back + (clockwise ? 1 : degree - 1)) % degree;
        }
    }
    return tlri_vector_add((tlr_vector){0, 0, 0}, sum, 1.0 / count);
}

typedef struct fitting {
    tlr_vector middle;
    double scale;
} fitting;

static tlr_vector fitted(fitting fit, tlr_vector point) {
    return tlri_vector_add((tlr_vector){0, 0, 0}, tlri_vector_add(point, fit.middle, -1),
                           fit.scale);
}

static fitting find_fitting(const tlri_body *body, const tlr_surface *surface, bool has_corners) {
    tlr_vector least = body->centres[0], most = least;
    for (tlr_cell cell = 0; cell < body->cell_count; cell++) {
        tlr_vector at = body->centres[cell];
        least = (tlr_vector){fmin(least.x, at.x), fmin(least.y, at.y), fmin(least.z, at.z)};
        most = (tlr_vector){fmax(most.x, at.x), fmax(most.y, at.y), fmax(most.z, at.z)};
    }
    fitting fit = {tlri_vector_add(least, tlri_vector_add(most, least, -1), 0.5), 1};
    double radius = 0;
    for (tlr_cell cell = 0; cell < body->cell_count; cell++) {
        tlr_vector at = body->centres[cell];
        if (has_corners) (void)tlr_surface_corner(surface, cell, 0, &at);
        radius = fmax(radius, tlri_vector_distance(at, fit.middle));
    }
    if (radius > 1e-100) fit.scale = 1 / radius;
    return fit;
}

static double mean_step(const tlri_body *body, const tlr_surface *surface) {
    double sum = 0, count = 0;
    for (tlr_cell cell = 0; cell < body->cell_count; cell++)
        for (uint32_t slot = tlr_surface_degree(surface, cell); slot--;) {
            tlr_cell other = tlr_surface_step(surface, cell, slot).cell;
            if (other == TLR_NO_CELL) continue;
            sum += tlri_vector_distance(body->centres[cell], body->centres[other]);
            count++;
        }
    return sum > 0 ? sum / count : 1 / sqrt(body->cell_count);
}

static bool place_corners(tlri_body *body, const tlr_surface *surface, const fitting *fit) {
    size_t count = 0;
    for (tlr_cell cell = 0; cell < body->cell_count; body->first_corner[++cell] = count)
        count += tlr_surface_degree(surface, cell);
    body->corners = calloc(count + 1, sizeof *body->corners);
    for (tlr_cell cell = 0; body->corners && cell < body->cell_count; cell++)
        for (uint32_t corner = tlr_surface_degree(surface, cell); corner--;) {
            tlr_vector at;
            at = tlr_surface_corner(surface, cell, corner, &at) >= 0
                     ? fitted(*fit, at)
                     : meeting_point(body, surface, cell, corner);
            float *kept = body->corners[body->first_corner[cell] + corner];
            kept[0] = (float)at.x, kept[1] = (float)at.y, kept[2] = (float)at.z;
        }
    return body->corners != NULL;
}

/* Distances alone cannot tell a body from its mirror image, whose cells would face inward. */
static void face_outward(tlri_body *body) {
    double outward = 0;
    for (tlr_cell cell = 0; cell < body->cell_count; cell++)
        outward += tlri_vector_dot(tlri_body_normal(body, cell), body->centres[cell]);
    if (outward >= 0) return;
    for (tlr_cell cell = 0; cell < body->cell_count; cell++) body->centres[cell].x *= -1;
    for (size_t index = 0; index < body->first_corner[body->cell_count]; index++)
        body->corners[index][0] *= -1;
}

tlr_status tlri_body_init(tlri_body *body, const tlr_surface *surface, tlr_error *error) {
    const tlr_surface_info *info = tlr_surface_describe(surface);
    *body = (tlri_body){.cell_count = info->cell_count,
                        .two_sided = tlr_surface_topology(surface)->orientable,
                        .centres = calloc(info->cell_count, sizeof *body->centres),
                        .first_corner = calloc(info->cell_count + (size_t)1, sizeof(size_t))};
    if (!body->centres || !body->first_corner) return TLRI_NO_MEMORY(error);
    bool placed = true;
    for (tlr_cell cell = 0; cell < body->cell_count; cell++) {
        placed = placed && tlr_surface_position(surface, cell, &body->centres[cell]) >= 0;
        body->is_diagram |= info->shape == TLR_CUSTOM && tlr_surface_degree(surface, cell) < 3;
    }
    if (!placed && !tlri_embed(surface, body->centres)) return TLRI_NO_MEMORY(error);
    body->is_diagram |= !placed && body->cell_count <= TLRI_MOST_IN_PLANE;

    fitting fit = find_fitting(body, surface, placed && !body->is_diagram);
    for (tlr_cell cell = 0; cell < body->cell_count; cell++)
        body->centres[cell] = fitted(fit, body->centres[cell]);
    body->step = mean_step(body, surface);
    if (body->is_diagram) return TLR_OK;
    if (!place_corners(body, surface, &fit)) return TLRI_NO_MEMORY(error);
    if (!placed) face_outward(body);
    return TLR_OK;
}

void tlri_body_release(tlri_body *body) {
    free(body->centres);
    free(body->first_corner);
    free(body->corners);
}

tlr_vector tlri_body_normal(const tlri_body *body, tlr_cell cell) {
    tlr_vector sum = {0, 0, 0}, centre = body->centres[cell];
    size_t first = body->first_corner[cell], end = body->first_corner[cell + 1];
    for (size_t index = first, last = end - 1; index < end; last = index++)
        sum = tlri_vector_add(
            sum,
            tlri_vector_cross(tlri_vector_add(tlri_body_corner(body, index), centre, -1),
                              tlri_vector_add(tlri_body_corner(body, last), centre, -1)),
            1);
    return tlri_vector_unit(sum);
}
