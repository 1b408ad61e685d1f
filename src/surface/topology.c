#include "surface/topology.h"

#include "base/bits.h"

bool tlri_corner_walk_step(const tlr_surface *surface, tlri_corner_walk *walk) {
    tlr_step step = tlri_step(surface, walk->cell, walk->slot);
    if (step.cell == TLR_NO_CELL) return false;
    *walk =
        tlri_other_edge_at_corner(surface, step.cell, step.back, walk->at_start != step.mirrored);
    return true;
}

static void spread_number(const tlr_surface *surface, tlri_corner_walk walk, uint32_t number,
                          uint32_t *numbers) {
    while (tlri_corner_walk_step(surface, &walk)) {
        uint32_t edge = tlri_corner_walk_edge(surface, walk);
        if (numbers[edge] == number) return;
        numbers[edge] = number;
    }
}

uint32_t *tlri_number_corners(const tlr_surface *surface, uint32_t *corner_count) {
    size_t edge_count = surface->first_edge[surface->info.cell_count];
    uint32_t *numbers = tlri_alloc(&surface->allocator, edge_count, sizeof *numbers);
    if (!numbers) return NULL;
    memset(numbers, 0xff, edge_count * sizeof *numbers);
    uint32_t count = 0;
    for (tlr_cell cell = 0; cell < surface->info.cell_count; cell++) {
        uint32_t *own = numbers + surface->first_edge[cell];
        for (uint32_t slot = 0; slot < tlri_degree(surface, cell); slot++) {
            if (own[slot] != UINT32_MAX) continue;
            own[slot] = count;
            spread_number(surface, (tlri_corner_walk){cell, slot, true}, count, numbers);
            spread_number(surface, tlri_other_edge_at_corner(surface, cell, slot, false), count++,
                          numbers);
        }
    }
    *corner_count = count;
    return numbers;
}

bool tlri_walk_boundary(const tlr_surface *surface, tlr_cell cell, uint32_t slot, uint64_t *walked,
                        tlri_cell_array *cells) {
    tlri_corner_walk gap = {cell, slot, true};
    while (!tlri_bit(walked, surface->first_edge[gap.cell] + gap.slot)) {
        tlri_set_bit(walked, surface->first_edge[gap.cell] + gap.slot);
        gap = tlri_other_edge_at_corner(surface, gap.cell, gap.slot, gap.at_start);
        do {
            if (cells && !TLRI_PUSH(&surface->allocator, cells, gap.cell)) return false;
        } while (tlri_corner_walk_step(surface, &gap));
    }
    return true;
}

uint32_t tlri_flood_fill_piece(const tlr_surface *surface, tlr_cell start, tlr_cell *cells,
                               uint8_t *sides, bool *orientable) {
    tlri_graph graph = tlri_stored_graph(surface);
    uint32_t count = 1;
    cells[0] = start;
    sides[start] = TLRI_SAME_ORIENTATION;
    for (uint32_t next = 0; next < count; next++) {
        tlr_cell cell = cells[next];
        tlri_graph_prefetch(&graph, cells + next, count - next);
        for (uint32_t edge = surface->first_edge[cell]; edge < surface->first_edge[cell + 1];
             edge++) {
            tlr_step step = tlri_stored_step(surface, edge);
            if (step.cell == TLR_NO_CELL) continue;
            bool turned = (sides[cell] == TLRI_OPPOSITE_ORIENTATION) != step.mirrored;
            uint8_t side = turned ? TLRI_OPPOSITE_ORIENTATION : TLRI_SAME_ORIENTATION;
            if (sides[step.cell] == TLRI_UNVISITED) {
                sides[step.cell] = side;
                cells[count++] = step.cell;
            }
            if (sides[step.cell] != side) *orientable = false;
        }
    }
    return count;
}

static bool count_pieces(const tlr_surface *surface, tlr_topology *topology) {
    uint32_t count = surface->info.cell_count;
    tlr_cell *cells = tlri_alloc(&surface->allocator, count, sizeof *cells);
    uint8_t *sides = tlri_alloc_zero(&surface->allocator, count, 1);
    bool allocated = cells && sides;
    for (tlr_cell cell = 0; allocated && cell < count; cell++) {
        if (sides[cell] != TLRI_UNVISITED) continue;
        tlri_flood_fill_piece(surface, cell, cells, sides, &topology->orientable);
        topology->pieces++;
    }
    tlri_free(&surface->allocator, cells);
    tlri_free(&surface->allocator, sides);
    return allocated;
}

bool tlri_derive_topology(tlr_surface *surface) {
    uint32_t cell_count = surface->info.cell_count, corner_count;
    uint32_t *numbers = tlri_number_corners(surface, &corner_count);
    if (!numbers) return false;
    tlri_free(&surface->allocator, numbers);

    int64_t edge_sides = surface->first_edge[cell_count];
    uint64_t *walked =
        tlri_alloc_zero(&surface->allocator, tlri_words_for((uint64_t)edge_sides), sizeof *walked);
    if (!walked) return false;
    tlr_topology *topology = &surface->topology;
    *topology = (tlr_topology){.orientable = true};
    for (tlr_cell cell = 0; cell < cell_count; cell++) {
        uint32_t first = surface->first_edge[cell];
        for (uint32_t edge = first; edge < surface->first_edge[cell + 1]; edge++) {
            if (surface->neighbours[edge] != TLR_NO_CELL) continue;
            edge_sides++;
            topology->boundaries += !tlri_bit(walked, edge);
            tlri_walk_boundary(surface, cell, edge - first, walked, NULL);
        }
    }
    tlri_free(&surface->allocator, walked);
    topology->euler = corner_count - edge_sides / 2 + cell_count;
    return count_pieces(surface, topology);
}

const tlr_topology *tlr_surface_topology(const tlr_surface *surface) {
    return surface ? &surface->topology : NULL;
}
