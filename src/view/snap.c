#include "view/snap.h"

#include "base/memory.h"

#include <string.h>

tlr_cell *tlri_snap_centres(const tlr_surface *surface, uint32_t steps) {
    const tlr_allocator *allocator = &surface->allocator;
    uint32_t count = surface->info.cell_count;
    tlr_cell *centre_of = tlri_alloc(allocator, count, sizeof *centre_of);
    tlr_cell *queue = tlri_alloc(allocator, count, sizeof *queue + 1);
    if (!centre_of || !queue) {
        tlri_free(allocator, centre_of);
        tlri_free(allocator, queue);
        return NULL;
    }
    uint8_t *distance = memset(queue + count, (int)steps + 1, count);
    for (tlr_cell centre = 0; centre < count; centre++) {
        if (distance[centre] <= steps) continue;
        distance[centre] = 0, queue[0] = centre;
        for (uint32_t head = 0, end = 1; head < end; head++) {
            tlr_cell cell = queue[head];
            centre_of[cell] = centre;
            for (uint32_t slot = 0; slot < tlri_degree(surface, cell); slot++) {
                tlr_cell next = tlri_step(surface, cell, slot).cell;
                if (next == TLR_NO_CELL || distance[next] <= distance[cell] + 1) continue;
                distance[next] = (uint8_t)(distance[cell] + 1);
                queue[end++] = next;
            }
        }
    }
    tlri_free(allocator, queue);
    return centre_of;
}

static int32_t snap_line(int32_t line, int32_t steps, int32_t side) {
    return TLRI_MIN(line - line % (2 * steps + 1) + steps, side - 1);
}

tlr_cell tlri_snap_flat(const tlr_surface *surface, tlr_cell cell, uint32_t steps) {
    tlr_coords at = tlri_coords(surface, cell);
    tlri_place place = {snap_line(at.x, (int32_t)steps, surface->info.width),
                        snap_line(at.y, (int32_t)steps, surface->info.height)};
    return tlri_cell_at(surface, place, at.level);
}
