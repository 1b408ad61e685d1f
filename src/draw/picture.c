/* Creates pictures, and adds marks to them. */
#include "draw/picture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

tlr_status tlr_picture_create(const tlr_world *world, tlr_picture **picture) {
    if (picture) *picture = NULL;
    if (!world || !picture) return TLR_ERROR_ARGUMENT;
    *picture = calloc(1, sizeof **picture);
    if (!*picture) return TLR_ERROR_MEMORY;
    (*picture)->world = world;
    (*picture)->surface = tlr_world_surface(world);
    (*picture)->info = tlr_surface_describe(tlr_world_surface(world));
    return TLR_OK;
}

void tlr_picture_set_view(tlr_picture *picture, const tlr_view *view) {
    if (picture) picture->view = view;
}

void tlr_picture_set_projection(tlr_picture *picture, tlr_projection projection) {
    if (picture) picture->projection = projection;
}

static void release_mark(tlri_mark *mark) {
    free(mark->cells);
    free(mark->values);
    free(mark->edges);
    free(mark->text);
}

void tlr_picture_destroy(tlr_picture *picture) {
    if (!picture) return;
    for (size_t index = 0; index < picture->mark_count; index++)
        release_mark(&picture->marks[index]);
    free(picture->marks);
    free(picture->svg);
    tlr_query_destroy(picture->query);
    free(picture);
}

const tlri_mark *tlri_next_mark(const tlr_picture *picture, tlri_mark_kind kind,
                                const tlri_mark *previous) {
    size_t index = previous ? (size_t)(previous - picture->marks) + 1 : 0;
    for (; index < picture->mark_count; index++)
        if (picture->marks[index].kind == kind) return &picture->marks[index];
    return NULL;
}

tlr_status tlri_check_picture(const tlr_picture *picture, tlr_error *error) {
    if (!picture) return TLRI_REFUSE(error, TLR_ERROR_ARGUMENT, "the picture is NULL");
    if (picture->fault.status < 0 && error) *error = picture->fault;
    return picture->fault.status;
}

/* Returns true if the picture is sound and `condition` holds. Otherwise it records the cause. */
static bool accepts(tlr_picture *picture, bool condition, const char *cause) {
    if (!picture || picture->fault.status < 0) return false;
    if (!condition) tlri_explain(&picture->fault, TLR_ERROR_ARGUMENT, "%s", cause);
    return condition;
}

static void *copy_of(const void *items, size_t count, size_t size) {
    void *copy = items ? calloc(count + 1, size) : NULL;
    return copy ? memcpy(copy, items, count * size) : NULL;
}

static bool is_near(tlr_point point) {
    return fabs(point.x) < 1e12 && fabs(point.y) < 1e12;
}

static void add_mark(tlr_picture *picture, tlri_mark mark, const tlr_cell *cells,
                     const double *values, const char *text) {
    if (!accepts(picture, cells || !mark.count, "a mark's cells are NULL") ||
        !accepts(picture, (unsigned)mark.ink <= TLR_INK_GREY, "a mark's ink is unknown") ||
        !accepts(picture, is_near(mark.from) && is_near(mark.to), "a mark's point is too far out"))
        return;
    for (size_t index = 0; index < mark.count; index++)
        if (!accepts(picture, cells[index] < picture->info->cell_count,
                     "a mark's cell is off the map"))
            return;

    mark.cells = copy_of(cells, mark.count, sizeof *cells);
    mark.values = copy_of(values, mark.count, sizeof *values);
    mark.text = text ? copy_of(text, strlen(text) + 1, 1) : NULL;
    if ((cells && !mark.cells) || (values && !mark.values) || (text && !mark.text) ||
        !tlri_make_room(&picture->marks, picture->mark_count, &picture->mark_capacity,
                        sizeof mark)) {
        release_mark(&mark);
        (void)TLRI_NO_MEMORY(&picture->fault);
        return;
    }
    picture->marks[picture->mark_count++] = mark;
}

void tlr_picture_tint(tlr_picture *picture, const tlr_cell *cells, size_t count, tlr_ink ink) {
    add_mark(picture, (tlri_mark){.kind = TLRI_TINT, .ink = ink, .count = count}, cells, NULL,
             NULL);
}

void tlr_picture_shade(tlr_picture *picture, const tlr_cell *cells, const double *values,
                       size_t count, tlr_ink ink) {
    if (!accepts(picture, values || !count, "a shade's values are NULL")) return;
    add_mark(picture, (tlri_mark){.kind = TLRI_SHADE, .ink = ink, .count = count}, cells, values,
             NULL);
}

void tlr_picture_light(tlr_picture *picture, const tlr_cell *cells, size_t count) {
    add_mark(picture, (tlri_mark){.kind = TLRI_LIGHT, .ink = TLR_INK_YELLOW, .count = count}, cells,
             NULL, NULL);
}

/* The mark's values are the colours. */
void tlr_picture_coloured_light(tlr_picture *picture, const tlr_cell *cells,
                                const uint32_t *colours, size_t count) {
    if (!accepts(picture, colours || !count, "a light's colours are NULL")) return;
    double *values = calloc(count + 1, sizeof *values);
    if (!values) {
        (void)TLRI_NO_MEMORY(&picture->fault);
        return;
    }
    for (size_t index = 0; index < count; index++) values[index] = colours[index] & 0xFFFFFF;
    add_mark(picture, (tlri_mark){.kind = TLRI_LIGHT, .ink = TLR_INK_YELLOW, .count = count}, cells,
             values, NULL);
    free(values);
}

void tlr_picture_route(tlr_picture *picture, const tlr_cell *cells, size_t count, tlr_ink ink) {
    add_mark(picture, (tlri_mark){.kind = TLRI_ROUTE, .ink = ink, .count = count}, cells, NULL,
             NULL);
}

void tlr_picture_timed_path(tlr_picture *picture, const tlr_cell *cells, size_t count,
                            uint32_t size, tlr_ink ink) {
    if (!accepts(picture, size >= 1, "a unit's size is 0") || count == 0) return;
    add_mark(picture,
             (tlri_mark){.kind = TLRI_TIMED_PATH, .ink = ink, .count = count, .unit_size = size},
             cells, NULL, NULL);
}

void tlr_picture_segment(tlr_picture *picture, tlr_point from, tlr_point to, int32_t level,
                         tlr_ink ink) {
    if (!picture || !accepts(picture, level >= 0 && level < picture->info->levels,
                             "a segment needs a flat world, and one of its levels"))
        return;
    tlri_mark mark = {.kind = TLRI_SEGMENT, .ink = ink, .from = from, .to = to, .level = level};
    tlr_cell ends[2];
    for (int end = 0; end < 2; end++) {
        ends[mark.count] = tlr_surface_cell_at_point(picture->surface, end ? to : from, level);
        mark.count += ends[mark.count] != TLR_NO_CELL;
    }
    add_mark(picture, mark, ends, NULL, NULL);
}

void tlr_picture_edge(tlr_picture *picture, tlr_cell cell, uint32_t slot, tlr_ink ink) {
    if (!picture || !accepts(picture, slot < tlr_surface_degree(picture->surface, cell),
                             "a marked edge is not on the map"))
        return;
    add_mark(picture, (tlri_mark){.kind = TLRI_EDGE, .ink = ink, .count = 1, .slot = slot}, &cell,
             NULL, NULL);
}

static void add_border(tlr_picture *picture, const tlr_outline_edge *edges, size_t count,
                       tlr_ink ink) {
    tlr_cell *cells = calloc(count, sizeof *cells);
    tlr_outline_edge *copy = copy_of(edges, count, sizeof *edges);
    for (size_t index = 0; cells && index < count; index++) cells[index] = edges[index].cell;
    if (!cells || !copy) (void)TLRI_NO_MEMORY(&picture->fault);
    add_mark(picture, (tlri_mark){.kind = TLRI_BORDER, .ink = ink, .count = count}, cells, NULL,
             NULL);
    free(cells);
    if (picture->fault.status < 0) {
        free(copy);
    } else {
        picture->marks[picture->mark_count - 1].edges = copy;
    }
}

void tlr_picture_outline(tlr_picture *picture, const tlr_cell *cells, size_t count, tlr_ink ink) {
    if (!accepts(picture, cells || !count, "a mark's cells are NULL")) return;
    if (!picture->query && tlr_query_create(picture->world, &picture->query) < 0) {
        (void)TLRI_NO_MEMORY(&picture->fault);
        return;
    }
    const tlr_outline *outline = NULL;
    tlr_status status = tlr_find_outline(picture->query, cells, count, &outline);
    if (status < 0) tlri_explain(&picture->fault, status, "%s", tlr_query_error(picture->query));
    for (size_t index = 0; picture->fault.status >= 0 && index < outline->loop_count; index++) {
        tlr_outline_loop loop = outline->loops[index];
        add_border(picture, outline->edges + loop.first, loop.count, ink);
    }
}

void tlr_picture_marker(tlr_picture *picture, tlr_cell cell, char letter, tlr_ink ink) {
    if (!accepts(picture, letter >= ' ' && letter <= '~', "a marker's letter is not ASCII")) return;
    add_mark(picture, (tlri_mark){.kind = TLRI_MARKER, .ink = ink, .count = 1}, &cell, NULL,
             (char[]){letter, '\0'});
}

void tlr_picture_label(tlr_picture *picture, tlr_cell cell, const char *text) {
    if (!accepts(picture, text, "a label is NULL")) return;
    add_mark(picture, (tlri_mark){.kind = TLRI_LABEL, .count = 1}, &cell, NULL, text);
}

void tlr_picture_caption(tlr_picture *picture, const char *text) {
    if (!accepts(picture, text, "a caption is NULL")) return;
    add_mark(picture, (tlri_mark){.kind = TLRI_CAPTION}, NULL, NULL, text);
}

void tlr_picture_side_box(tlr_picture *picture, tlr_point corner, tlr_point opposite, tlr_ink ink,
                          const char *text) {
    add_mark(picture,
             (tlri_mark){.kind = TLRI_SIDE_BOX, .ink = ink, .from = corner, .to = opposite}, NULL,
             NULL, text);
}

void tlr_picture_side_ray(tlr_picture *picture, tlr_point from, tlr_point to, tlr_ink ink) {
    add_mark(picture, (tlri_mark){.kind = TLRI_SIDE_RAY, .ink = ink, .from = from, .to = to}, NULL,
             NULL, NULL);
}
