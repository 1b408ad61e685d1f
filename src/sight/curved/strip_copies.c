/*
 * A strip or a bottle without holes has no cone points. It is the plane, divided by a glide
 * reflection and, for a bottle, by a translation too. So the copies of a cell follow from its place
 * on the sheet, and the nearest lie on the sheet itself or on one that touches it:
 *
 *     +-------+-------+-------+
 *     | b     |       | b     |      The sheets to the left and right are upside down.
 *     |       | p   @ |       |
 *     +-------+-------+-------+
 */
#include "sight/curved/strip_copies.h"

#include "sight/ray/lattice_ray.h"
#include "surface/shapes/strip.h"

/* From a cell's centre to that of its neighbour. */
static tlri_plane strip_step(const tlri_cell_kind *kind, uint32_t slot) {
    return (tlri_plane){kind->corner[slot].x + kind->corner[slot + 1].x,
                        kind->corner[slot].y + kind->corner[slot + 1].y};
}

/* A chart is turned so that its first cell's slots are those of the lattice's first kind. */
static tlri_offset place_on_chart(const tlri_chart *chart, const tlri_cell_kind *start,
                                  tlri_plane apart) {
    tlri_plane first = strip_step(start, 0), second = strip_step(start, 1);
    int64_t area = tlri_plane_cross(first, second);
    int64_t a = tlri_plane_cross(apart, second) / area, b = tlri_plane_cross(first, apart) / area;
    first = strip_step(chart->lattice->kinds, 0), second = strip_step(chart->lattice->kinds, 1);
    tlri_plane centre = {chart->origin.x + a * first.x + b * second.x,
                         chart->origin.y + a * first.y + b * second.y};
    tlri_place place = tlri_lattice_locate(
        chart->lattice, (tlri_plane){centre.x * TLRI_FINE, centre.y * TLRI_FINE});
    return (tlri_offset){place.x, place.y};
}

static tlri_place place_on_sheet(const tlri_strip *strip, tlr_cell cell) {
    return (tlri_place){(int32_t)cell % strip->width, (int32_t)cell / strip->width};
}

bool tlri_find_strip_copies(tlr_query *query, const tlri_chart *chart, tlr_cell to,
                            tlri_nearest_copies *copies) {
    static const tlri_scratch_kind kind = {sizeof(tlri_strip), NULL};
    tlri_strip *strip = tlri_query_scratch(query, &kind);
    if (!strip) return false;
    if (!strip->width) (void)tlri_size_strip(&chart->surface->def, strip, NULL);
    const tlri_lattice *lattice = &strip->lattice;
    tlri_place from = place_on_sheet(strip, chart->start.cell);
    tlri_plane start = tlri_lattice_centre(lattice, from);
    tlri_plane goal = tlri_lattice_centre(lattice, place_on_sheet(strip, to));
    tlri_plane nearest[TLRI_COUNT_OF(copies->items)];
    int64_t least = INT64_MAX;
    copies->count = 0;
    for (int64_t across = -1; across <= 1; across++) {
        int64_t x = goal.x + across * strip->span.x - start.x;
        int64_t y = (across ? strip->mirror - goal.y : goal.y) - start.y;
        for (int64_t down = -(int64_t)strip->is_bottle; down <= strip->is_bottle; down++) {
            tlri_plane apart = {x, y + down * strip->span.y};
            int64_t distance = lattice->weight.x * x * x + lattice->weight.y * apart.y * apart.y;
            if (distance < least) least = distance, copies->count = 0;
            if (distance == least) nearest[copies->count++] = apart;
        }
    }
    for (size_t i = 0; i < copies->count; i++)
        copies->items[i] = place_on_chart(chart, tlri_kind_at(lattice, from), nearest[i]);
    return true;
}
