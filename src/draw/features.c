/* Painting what a world has besides the colours of its cells. */
#include <math.h>

#include <tilelore/world_buildings.h>

#include <tilelore/world_edges.h>
#include <tilelore/world_features.h>
#include <tilelore/world_spans.h>

#include "draw/renderer.h"

typedef struct painting {
    const tlri_renderer *renderer;
    tlri_pen *pen;
    const tlr_world *world;
    const tlr_surface *surface;
    tlr_cell cell;
    tlri_outline outline;
} painting;

static tlr_cell across(const painting *job, uint32_t slot) {
    return tlr_surface_step(job->surface, job->cell, slot).cell;
}

static tlri_colour shaded(const painting *job, tlri_colour colour) {
    return tlri_shaded(job->renderer->palette, job->cell, colour);
}

static void trace_edge(const painting *job, uint32_t slot) {
    tlri_trace_line(job->pen, job->outline.corners[slot], job->outline.corners[slot + 1]);
}

/* Paints contour lines, but only if there are few heights. A smooth terrain would be all lines. */
static void paint_contours(const painting *job) {
    const tlri_palette *palette = job->renderer->palette;
    if (palette->highest == palette->lowest ||
        palette->highest - palette->lowest > TLRI_MOST_CONTOURS)
        return;
    for (uint32_t slot = 0; slot < job->outline.count; slot++) {
        tlr_cell other = across(job, slot);
        if (other == TLR_NO_CELL) continue;
        int32_t drop =
            tlr_world_elevation(job->world, job->cell) - tlr_world_elevation(job->world, other);
        if (drop <= 0) continue;
        trace_edge(job, slot);
        tlri_stroke(job->pen, 0x5A3D1E, 0.75, job->renderer->step * (drop > 1 ? 0.09 : 0.045));
    }
}

/*
 * A river's value is 1 + the slot that it flows out through. Where that is unknown it is negative,
 * and the river joins all rivers beside it, and one body of water.
 */
static void paint_river(const painting *job) {
    const tlri_palette *palette = job->renderer->palette;
    int32_t flow = tlri_river_through(palette, job->cell);
    if (!flow || tlri_is_water(job->world, job->cell)) return;
    const tlri_outline *outline = &job->outline;
    bool has_mouth = flow > 0;
    tlri_trace_line(job->pen, outline->centre, outline->centre);
    for (uint32_t slot = 0; slot < outline->count; slot++) {
        tlr_step step = tlr_surface_step(job->surface, job->cell, slot);
        if (step.cell == TLR_NO_CELL) continue;
        int32_t beyond = tlri_river_through(palette, step.cell);
        bool is_mouth = !has_mouth && tlri_is_water(job->world, step.cell);
        has_mouth |= is_mouth;
        if (!is_mouth && flow != (int32_t)slot + 1 && beyond != step.back + 1 &&
            (flow > 0 || beyond >= 0))
            continue;
        tlr_point a = outline->corners[slot], b = outline->corners[slot + 1];
        tlri_trace_line(job->pen, outline->centre, (tlr_point){(a.x + b.x) / 2, (a.y + b.y) / 2});
    }
    tlri_stroke(job->pen, shaded(job, TLRI_RIVER), 1, job->renderer->step * 0.2);
}

static void paint_coast(const painting *job) {
    if (!job->renderer->palette->has_terrain || !tlri_is_water(job->world, job->cell)) return;
    for (uint32_t slot = 0; slot < job->outline.count; slot++) {
        tlr_cell other = across(job, slot);
        if (other != TLR_NO_CELL && !tlri_is_water(job->world, other)) trace_edge(job, slot);
    }
    if (job->pen->has_current) tlri_stroke(job->pen, 0x24466B, 0.55, job->renderer->step * 0.08);
}

/*
 * Paints a building as a square with its height, water as its depth, and woods or smoke as dots,
 * more if denser.
 */
static void paint_feature(const painting *job) {
    tlr_feature feature;
    if (!tlr_world_features(job->world, job->cell, &feature, 1)) return;
    tlr_point at = job->outline.centre;
    double step = job->renderer->step;
    char height[16];
    (void)snprintf(height, sizeof height, "%d", feature.height);
    if (feature.kind == TLR_FEATURE_WATER && !feature.solid && !feature.obscurance) {
        tlri_text_style style = {step * 0.34, step * 0.5, 0.5, 0x24466B, false, false};
        if (feature.height) tlri_write(job->pen, at, height, style);
        return;
    }
    if (feature.solid) {
        tlri_rectangle(job->pen, at.x - step * 0.28, at.y - step * 0.28, step * 0.56, step * 0.56);
        tlri_use_colour(job->pen, shaded(job, 0x5E5A6B), 1);
        tlri_fill(job->pen);
        tlri_write(job->pen, at, height,
                   (tlri_text_style){step * 0.34, step * 0.5, 0.5, TLRI_PAGE, false, false});
        return;
    }
    bool is_green = feature.kind == TLR_FEATURE_WOODS || feature.kind == TLR_FEATURE_JUNGLE;
    int clumps = 2 + (int)fmin(feature.obscurance, 3);
    for (int clump = 0; clump < clumps; clump++) {
        double angle = 2 * TLRI_PI * clump / clumps;
        tlr_point centre = {at.x + step * 0.22 * sin(angle), at.y - step * 0.22 * cos(angle)};
        tlri_trace_disc(job->pen, centre, step * 0.14);
    }
    tlri_use_colour(job->pen, shaded(job, is_green ? 0x2C6136 : 0x7C8088), 0.7);
    tlri_fill(job->pen);
}

static void paint_spans(const painting *job) {
    if (!tlr_world_spans(job->world, job->cell, NULL, 0)) return;
    double half = job->renderer->step * 0.32;
    tlr_point at = job->outline.centre;
    tlri_rectangle(job->pen, at.x - half, at.y - half, 2 * half, 2 * half);
    tlri_use_colour(job->pen, TLRI_WALL, 0.35);
    tlri_fill(job->pen);
}

static void paint_edge_walls(const painting *job) {
    for (uint32_t slot = 0; slot < job->outline.count; slot++) {
        uint32_t blocks = tlr_world_edge_blocks(job->world, job->cell, slot);
        if (!blocks) continue;
        trace_edge(job, slot);
        tlri_stroke(job->pen, tlri_mix(tlri_blocks_colour(blocks), TLRI_WALL, 0.25), 1,
                    job->renderer->step * 0.16);
    }
}

/* Hatches a cell that has no floor, and draws the brink where a floor begins. */
static void paint_hole(const painting *job) {
    if (tlr_world_has_floor(job->world, job->cell)) return;
    const tlri_outline *outline = &job->outline;
    double step = job->renderer->step, gap = step / 3;
    for (uint32_t corner = 0; corner < outline->count; corner++)
        tlri_line_to(job->pen, outline->corners[corner].x, outline->corners[corner].y);
    tlri_begin_clip(job->pen);
    /* Along each line x + y is a multiple of the gap, so the lines of neighbours join. */
    double middle = round((outline->centre.x + outline->centre.y) / gap), y = outline->centre.y;
    for (int line = -4; line <= 4; line++) {
        double x = (middle + line) * gap - y;
        tlri_trace_line(job->pen, (tlr_point){x - step, y + step}, (tlr_point){x + step, y - step});
    }
    tlri_stroke(job->pen, TLRI_WALL, 0.3, step * 0.03);
    tlri_end_clip(job->pen);
    for (uint32_t slot = 0; slot < outline->count; slot++) {
        if (tlr_world_has_floor(job->world, across(job, slot))) trace_edge(job, slot);
    }
    tlri_stroke(job->pen, TLRI_WALL, 0.7, step * 0.04);
}

enum { TIMBER = 0x8A5A2B };

void tlri_paint_low_wall_height(const tlri_renderer *renderer, tlri_pen *pen,
                                const tlri_outline *outline, tlr_cell cell, uint32_t slot) {
    enum { LEAST_STEP_FOR_HEIGHTS = 20 };
    double step = renderer->step;
    tlr_low_wall wall = tlr_world_low_wall(renderer->palette->picture->world, cell, slot);
    if (!wall.height || step < LEAST_STEP_FOR_HEIGHTS) return;
    char height[16];
    (void)snprintf(height, sizeof height, "%d", wall.height);
    tlr_point a = outline->corners[slot], b = outline->corners[slot + 1];
    tlr_point middle = {(a.x + b.x) / 2, (a.y + b.y) / 2};
    tlri_trace_disc(pen, middle, step * 0.19);
    tlri_use_colour(pen, TIMBER, 1);
    tlri_fill(pen);
    tlri_write(pen, middle, height,
               (tlri_text_style){step * 0.28, step * 0.34, 0.5, TLRI_PAGE, true, false});
}

/* A low wall is a brown line, which is dashed if it is see-through, with its height on it. */
static void paint_low_walls(const painting *job) {
    double step = job->renderer->step;
    for (uint32_t slot = 0; slot < job->outline.count; slot++) {
        tlr_low_wall wall = tlr_world_low_wall(job->world, job->cell, slot);
        if (!wall.height) continue;
        tlr_point a = job->outline.corners[slot], b = job->outline.corners[slot + 1];
        for (int fifth = 0; fifth < 5; fifth += 1 + wall.see_through) {
            double from = fifth / 5.0, to = from + 0.2;
            tlri_trace_line(job->pen,
                            (tlr_point){a.x + from * (b.x - a.x), a.y + from * (b.y - a.y)},
                            (tlr_point){a.x + to * (b.x - a.x), a.y + to * (b.y - a.y)});
        }
        tlri_stroke(job->pen, TIMBER, 1, step * (wall.see_through ? 0.06 : 0.1));
        tlri_paint_low_wall_height(job->renderer, job->pen, &job->outline, job->cell, slot);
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
        if (job->renderer->outline(job->renderer, links[index].to, &end) != TLRI_ABSENT)
            tlri_trace_line(job->pen, job->outline.centre, end.centre);
    }
    tlri_stroke_dashed(job->pen, colour, 0.5, 1.2);
    tlri_trace_disc(job->pen, job->outline.centre, job->renderer->step * 0.27);
    tlri_stroke(job->pen, colour, 1, job->renderer->step * 0.12);
}

static void paint_special(const painting *job) {
    if (!tlr_world_value(job->world, job->renderer->palette->specials, job->cell)) return;
    tlri_trace_disc(job->pen, job->outline.centre, job->renderer->step * 0.14);
    tlri_use_colour(job->pen, shaded(job, 0xFFD54A), 1);
    tlri_fill_preserve(job->pen);
    tlri_stroke(job->pen, TLRI_PRINT, 0.6, job->renderer->step * 0.04);
}

static void paint_tolls(const painting *job) {
    tlri_paint_edges(job->renderer, job->pen, &job->outline, job->cell, TLRI_TOLLS);
}

static void paint_roads(const painting *job) {
    tlri_paint_edges(job->renderer, job->pen, &job->outline, job->cell, TLRI_ROADS);
}

static void paint_doors_and_arrows(const painting *job) {
    tlri_paint_doors(job->renderer, job->pen, &job->outline, job->cell);
    tlri_paint_edges(job->renderer, job->pen, &job->outline, job->cell, TLRI_ARROWS);
}

void tlri_paint_features(const tlri_renderer *renderer, tlri_pen *pen, const tlr_cell *cells,
                         size_t count) {
    /* Several passes, so that one cell's river or contour cannot cover the next cell's wall. */
    enum { PASSES = 3, MOST_PARTS = 7 };
    static void (*const passes[PASSES][MOST_PARTS])(const painting *) = {
        {paint_hole, paint_contours, paint_coast, paint_river, paint_tolls, paint_feature,
         paint_spans},
        {paint_roads, paint_edge_walls, paint_links, paint_special},
        {paint_low_walls, paint_doors_and_arrows}};
    const tlr_picture *picture = renderer->palette->picture;
    painting job = {
        .renderer = renderer, .pen = pen, .world = picture->world, .surface = picture->surface};
    for (int pass = 0; pass < PASSES; pass++)
        for (size_t index = 0; index < count; index++) {
            job.cell = cells[index];
            if (renderer->outline(renderer, job.cell, &job.outline) != TLRI_IN_FRONT) continue;
            for (int part = 0; part < MOST_PARTS && passes[pass][part]; part++)
                passes[pass][part](&job);
        }
}
