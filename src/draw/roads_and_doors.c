/* Painting roads, tolls, one-way edges and doors. Each cell paints its own half of an edge. */
#include <math.h>

#include <tilelore/world_edges.h>

#include "draw/renderer.h"

enum { ROAD_COLOUR = 0x8A5A2B, DOOR_COLOUR = 0xC27A2C };

/* A road at most this dear is drawn as a railway. */
#define RAILWAY_COST 0.2

/* Where an edge leaves its cell: along one side, or at one corner, which is then both ends. */
typedef struct edge_place {
    tlr_point ends[2], middle;
} edge_place;

static tlr_point between(tlr_point a, tlr_point b, double share) {
    return (tlr_point){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

static edge_place place_of_edge(const tlr_world *world, const tlri_outline *outline, tlr_cell cell,
                                tlr_cell to) {
    const tlr_surface *surface = tlr_world_surface(world);
    edge_place place = {{outline->centre, outline->centre}, outline->centre};
    for (uint32_t slot = 0; slot < outline->count; slot++) {
        tlr_point a = outline->corners[slot], b = outline->corners[slot + 1];
        if (tlr_surface_step(surface, cell, slot).cell == to)
            return (edge_place){{a, b}, between(a, b, 0.5)};
        if (tlr_surface_diagonal(surface, cell, slot).cell == to) place = (edge_place){{b, b}, b};
    }
    return place;
}

/* A Freeciv river speeds units up as a road does, but is already drawn as a river. */
static bool is_river_alone(const tlri_palette *palette, tlr_cell a, tlr_cell b) {
    const tlr_world *world = palette->picture->world;
    return tlri_river_through(palette, a) < 0 && tlri_river_through(palette, b) < 0 &&
           !(tlr_world_value(world, palette->roads, a) &&
             tlr_world_value(world, palette->roads, b));
}

static void paint_road(const tlri_renderer *renderer, tlri_pen *pen, tlr_cell cell, tlr_point from,
                       tlr_point to, double cost) {
    const tlri_palette *palette = renderer->palette;
    bool is_railway = cost <= RAILWAY_COST;
    tlri_trace_line(pen, from, to);
    tlri_stroke(pen, tlri_shaded(palette, cell, is_railway ? TLRI_PRINT : ROAD_COLOUR), 1,
                renderer->step * 0.22);
    if (!is_railway) return;
    tlri_trace_line(pen, between(from, to, 0.35), between(from, to, 0.65));
    tlri_stroke(pen, tlri_shaded(palette, cell, TLRI_PAGE), 1, renderer->step * 0.09);
}

/* An arrowhead whose tip lies on the edge. */
static void paint_arrow(const tlri_renderer *renderer, tlri_pen *pen, tlr_point from,
                        tlr_point tip) {
    double length = hypot(tip.x - from.x, tip.y - from.y);
    if (length <= 0) return;
    double scale = fmin(renderer->step * 0.3, length) / length;
    tlr_point back = {(from.x - tip.x) * scale, (from.y - tip.y) * scale};
    tlri_move_to(pen, tip.x, tip.y);
    tlri_line_to(pen, tip.x + back.x + back.y * 0.7, tip.y + back.y - back.x * 0.7);
    tlri_line_to(pen, tip.x + back.x - back.y * 0.7, tip.y + back.y + back.x * 0.7);
    tlri_use_colour(pen, tlri_ink_colour(TLR_INK_RED), 1);
    tlri_fill(pen);
}

void tlri_paint_edges(const tlri_renderer *renderer, tlri_pen *pen, const tlri_outline *outline,
                      tlr_cell cell, tlri_edge_part part) {
    const tlri_palette *palette = renderer->palette;
    tlr_edge edges[2 * TLR_MAX_DEGREE];
    size_t count =
        tlr_world_edges(palette->picture->world, cell, edges, 2 * (size_t)TLR_MAX_DEGREE);
    for (const tlr_edge *edge = edges; edge < edges + count; edge++) {
        edge_place place = place_of_edge(palette->picture->world, outline, cell, edge->to);
        if (part == TLRI_TOLLS && edge->toll > 0) {
            tlri_trace_line(pen, place.ends[0], place.ends[1]);
            tlri_stroke(pen, tlri_shaded(palette, cell, TLRI_RIVER), 1, renderer->step * 0.2);
        }
        if (part == TLRI_ROADS && edge->cost != TLR_NO_ROAD &&
            !is_river_alone(palette, cell, edge->to))
            paint_road(renderer, pen, cell, outline->centre, place.middle, edge->cost);
        if (part == TLRI_ARROWS && edge->no_entry)
            paint_arrow(renderer, pen, outline->centre, place.middle);
    }
}

/* A shut door is a filled square with its kind, and an open door is the square's outline. */
static void paint_door_in_cell(const tlri_renderer *renderer, tlri_pen *pen, tlr_point at,
                               tlri_colour colour, uint32_t kind, bool shut) {
    double step = renderer->step;
    tlri_rectangle(pen, at.x - step * 0.26, at.y - step * 0.26, step * 0.52, step * 0.52);
    if (!shut) {
        tlri_stroke(pen, colour, 1, step * 0.08);
        return;
    }
    tlri_use_colour(pen, colour, 1);
    tlri_fill(pen);
    if (step < 14) return;
    char text[16];
    (void)snprintf(text, sizeof text, "%u", (unsigned)kind);
    tlri_write(pen, at, text,
               (tlri_text_style){step * 0.36, step * 0.48, 0.5, TLRI_PAGE, true, false});
}

void tlri_paint_doors(const tlri_renderer *renderer, tlri_pen *pen, const tlri_outline *outline,
                      tlr_cell cell) {
    const tlr_world *world = renderer->palette->picture->world;
    tlri_colour colour = tlri_shaded(renderer->palette, cell, DOOR_COLOUR);
    uint32_t kind = tlr_world_door(world, cell, TLR_WHOLE_CELL);
    if (kind) {
        paint_door_in_cell(renderer, pen, outline->centre, colour, kind,
                           tlr_world_ground_blocks(world, cell) & TLR_BLOCKS_MOVE);
    }
    for (uint32_t slot = 0; slot < outline->count; slot++) {
        if (!tlr_world_door(world, cell, slot)) continue;
        /* An open door leaves only its posts. */
        double leaf = tlr_world_edge_blocks(world, cell, slot) & TLR_BLOCKS_MOVE ? 0.5 : 0.15;
        tlr_point a = outline->corners[slot], b = outline->corners[slot + 1];
        tlri_trace_line(pen, between(a, b, 0.12), between(a, b, leaf));
        tlri_trace_line(pen, between(b, a, 0.12), between(b, a, leaf));
        tlri_stroke(pen, colour, 1, renderer->step * 0.2);
    }
}
