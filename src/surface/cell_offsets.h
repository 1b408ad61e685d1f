/* The neighbours of a cell inside a flat surface, as offsets from the cell's number. */
#ifndef TLRI_CELL_OFFSETS_H
#define TLRI_CELL_OFFSETS_H

#include "surface/surface.h"

typedef struct tlri_cell_offsets {
    uint32_t count;         /* the edges by slot and then, if asked for, the corners after them */
    int32_t margin;         /* the offsets hold for a cell this far from every side */
    tlr_cell of_kind[2][8]; /* for each kind of cell; adding one may wrap round 2^32 */
} tlri_cell_offsets;

/* `corners` asks for the diagonal steps too, which only squares have. */
TLRI_INLINE tlri_cell_offsets tlri_make_cell_offsets(const tlr_surface *surface, bool corners) {
    const tlri_lattice *lattice = &surface->lattice;
    tlri_cell_offsets offsets = {.count = corners ? 8 : lattice->degree,
                                 .margin = corners && !tlri_is_square_grid(surface) ? 2 : 1};
    for (int32_t kind = 0; kind < 2; kind++) {
        tlri_place from = {lattice->parity.x ? kind : 0, lattice->parity.x ? 0 : kind};
        for (uint32_t i = 0; i < offsets.count; i++) {
            tlri_place to = tlri_lattice_move(lattice, from, i % lattice->degree);
            if (i >= lattice->degree) to = tlri_lattice_move(lattice, to, (i + 1) % 4);
            offsets.of_kind[kind][i] =
                (tlr_cell)((int64_t)(to.y - from.y) * surface->info.width + to.x - from.x);
        }
    }
    return offsets;
}

TLRI_INLINE bool tlri_offsets_hold(const tlri_cell_offsets *offsets, const tlr_surface *surface,
                                   tlr_coords at) {
    int32_t margin = offsets->margin;
    return at.x >= margin && at.y >= margin && at.x < surface->info.width - margin &&
           at.y < surface->info.height - margin;
}

TLRI_INLINE const tlr_cell *tlri_offsets_at(const tlri_cell_offsets *offsets,
                                            const tlr_surface *surface, tlr_coords at) {
    tlri_offset parity = surface->lattice.parity;
    return offsets->of_kind[(at.x & parity.x) ^ (at.y & parity.y)];
}

#endif
