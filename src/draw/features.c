/* Painting what a world has besides the colours of its cells. */
#include <math.h>

#include "draw/stage.h"

typedef struct painting {
    const tlri_stage *stage;
    cairo_t *pen;
    const tlr_world *world;
    const tlr_surface *surface;
    tlr_cell cell;
    tlri_outline outline;
} painting;

static tlr_cell across(const painting *job, uint32_t slot) {
    return tlr_surface_step(job->surface, job->cell, slot).cell;
}

static void trace_edge(const painting *job, uint32_t slot) {
    tlri_trace_line(job->pen, job->outline.corners[slot], job->outline.corners[slot + 1]);
}

/* Only where heights come in a few steps, as on a board: a smooth field would be all lines. */
static void paint_contours(const painting *job) {
    enum { MOST_STEPS = 32 };
    const tlri_palette *palette = job->stage->palette;
    if (palette->highest == palette->lowest || palette->highest - palette->lowest > MOST_STEPS)
        return;
    for (uint32_t slot = 0; slot < job->outline.count; slot++) {
        tlr_cell other = across(job, slot);
        if (other == TLR_NO_CELL) continue;
        int32_t drop =
            tlr_world_elevation(job->world, job->cell) - tlr_world_elevation(job->world, other);
        if (drop <= 0) continue;
        trace_edge(job, slot);
        tlri_stroke(job->pen, 0x5A3D1E, 0.75, job->stage->step * (drop > 1 ? 0.09 : 0.045));
    }
}

/* A river runs to the middle of each edge with a river beyond it, and to one with water. */
static void paint_river(const painting *job) {
    tlr_layer rivers = job->stage->palette->rivers;
    if (!tlr_world_value(job->world, rivers, job->cell)) return;
    const tlri_outline *outline = &job->outline;
    bool has_mouth = false;
    tlri_trace_line(job->pen, outline->centre, outline->centre);
    for (uint32_t slot = 0; slot < outline->count; slot++) {
        tlr_cell other = across(job, slot);
        if (other == TLR_NO_CELL) continue;
        bool is_mouth = !has_mouth && tlri_is_water(job->world, other);
        if (!is_mouth && !tlr_world_value(job->world, rivers, other)) continue;
        has_mouth |= is_mouth;
        tlr_point a = outline->corners[slot], b = outline->corners[slot + 1];
        tlri_trace_line(job->pen, outline->centre, (tlr_point){(a.x + b.x) / 2, (a.y + b.y) / 2});
    }
    tlri_stroke(job->pen, TLRI_RIVER, 1, job->stage->step * 0.2);
}

static void paint_edge_walls(const painting *job) {
    for (uint32_t slot = 0; slot < job->outline.count; slot++) {
        uint32_t blocks = tlr_world_edge(job->world, job->cell, slot);
        if (!blocks) continue;
        trace_edge(job, slot);
        tlri_stroke(job->pen, tlri_mix(tlri_blocks_colour(blocks), TLRI_WALL, 0.25), 1,
                    job->stage->step * 0.16);
    }
}

static void paint_links(const painting *job) {
    enum { MOST_DRAWN = 8 };
    tlr_link links[MOST_DRAWN];
    size_t count = tlr_world_links(job->world, job->cell, links, MOST_DRAWN);
    if (!count) return;
    tlri_colour colour = tlri_ink_colour(TLR_INK_ORANGE);
    for (size_t index = 0; index < count && index < MOST_DRAWN; index++) {
        tlri_outline end;
        if (job->stage->outline(job->stage, links[index].to, &end) != TLRI_ABSENT)
            tlri_trace_line(job->pen, job->outline.centre, end.centre);
    }
    tlri_stroke_dashed(job->pen, colour, 0.5, 1.2);
    tlri_trace_disc(job->pen, job->outline.centre, job->stage->step * 0.27);
    tlri_stroke(job->pen, colour, 1, job->stage->step * 0.12);
}

static void paint_special(const painting *job) {
    if (!tlr_world_value(job->world, job->stage->palette->specials, job->cell)) return;
    tlri_trace_disc(job->pen, job->outline.centre, job->stage->step * 0.14);
    tlri_use_colour(job->pen, 0xFFD54A, 1);
    cairo_fill_preserve(job->pen);
    tlri_stroke(job->pen, TLRI_PRINT, 0.6, job->stage->step * 0.04);
}

static void paint_start(const painting *job) {
    int32_t player = tlr_world_value(job->world, job->stage->palette->starts, job->cell);
    if (!player) return;
    char text[16];
    (void)snprintf(text, sizeof text, "%d", player);
    tlri_paint_badge(job->stage, job->pen, job->cell, text, 0xB3261E);
}

void tlri_paint_features(const tlri_stage *stage, cairo_t *pen, const tlr_cell *cells,
                         size_t count) {
    static void (*const layers[])(const painting *) = {
        paint_contours, paint_river, paint_edge_walls, paint_links, paint_special, paint_start};
    const tlr_picture *picture = stage->palette->picture;
    painting job = {
        .stage = stage, .pen = pen, .world = picture->world, .surface = picture->surface};
    for (size_t layer = 0; layer < sizeof layers / sizeof layers[0]; layer++)
        for (size_t index = 0; index < count; index++) {
            job.cell = cells[index];
            if (stage->outline(stage, job.cell, &job.outline) == TLRI_IN_SIGHT) layers[layer](&job);
        }
}
