/* Up to 64 columns of a flat world as a word a row, whatever edges and seams lie among them. */
#ifndef TLRI_STRIP_H
#define TLRI_STRIP_H

#include "sight/fov/outlook.h"

typedef struct tlri_strip {
    uint64_t on_map; /* the bits that stand for cells */
    int32_t column;  /* that of bit `skipped` */
    int32_t width;
    unsigned skipped;
    bool wraps; /* a seam crosses it */
} tlri_strip;

/* Bit 0 lies `offset` columns from the viewer. Only bits `first` to `last` will be used. */
TLRI_INLINE tlri_strip tlri_strip_at(const tlri_outlook *outlook, int32_t offset, int32_t first,
                                     int32_t last) {
    const tlr_surface_info *info = &outlook->world->surface->info;
    int32_t x = outlook->at.x + offset;
    if (info->wraps_x && (x + first < 0 || x + last >= info->width)) {
        return (tlri_strip){UINT64_MAX, (int32_t)tlri_floor_mod(x, info->width), info->width, 0,
                            true};
    }
    first = TLRI_MAX(first, -x);
    last = TLRI_MIN(last, info->width - 1 - x);
    if (first > last) return (tlri_strip){0, 0, info->width, 0, false};
    return (tlri_strip){tlri_low_bits(last - first + 1) << first, x + first, info->width,
                        (unsigned)first, false};
}

/* The first cell of the row that lies `offset` rows from the viewer, or TLR_NO_CELL. */
TLRI_INLINE tlr_cell tlri_row_start(const tlri_outlook *outlook, int32_t offset) {
    tlri_place place = {0, outlook->at.y + offset};
    return tlri_cell_at(outlook->world->surface, place, outlook->at.level);
}

uint64_t tlri_strip_load_wrapped(tlri_strip strip, const uint64_t *cells, tlr_cell row);
void tlri_strip_store_wrapped(tlri_strip strip, tlri_seen *seen, tlr_cell row, uint64_t bits,
                              uint64_t in_sight);

/* `cells` is NULL on a world that never had a wall. Off the map, bits are clear. */
TLRI_INLINE uint64_t tlri_strip_load(tlri_strip strip, const uint64_t *cells, tlr_cell row) {
    if (!cells || row == TLR_NO_CELL) return 0;
    if (TLRI_UNLIKELY(strip.wraps)) return tlri_strip_load_wrapped(strip, cells, row);
    return tlri_bits_from(cells, row + (tlr_cell)strip.column) << strip.skipped & strip.on_map;
}

/* Bits off the map are dropped. */
TLRI_INLINE void tlri_strip_store(tlri_strip strip, tlri_seen *seen, tlr_cell row, uint64_t bits,
                                  uint64_t in_sight) {
    if (row == TLR_NO_CELL) return;
    if (TLRI_UNLIKELY(strip.wraps)) {
        tlri_strip_store_wrapped(strip, seen, row, bits, in_sight);
        return;
    }
    tlri_seen_add_row(seen, (ptrdiff_t)row + strip.column, (bits & strip.on_map) >> strip.skipped,
                      (in_sight & strip.on_map) >> strip.skipped);
}

#endif
