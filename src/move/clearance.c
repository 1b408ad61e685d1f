#include "move/clearance.h"

/* Obstacles are spread this many at a time, which bounds the memory that spreading needs. */
enum { CLEARANCE_BATCH = 1 << 14 };

bool tlri_clearance_create(tlr_mover *mover) {
    const tlr_allocator *allocator = &mover->world->allocator;
    const tlr_surface_info *info = &mover->world->surface->info;
    tlri_walls *walls = &mover->walls;
    walls->cells = tlri_alloc(allocator, tlri_words_for(info->cell_count), sizeof *walls->cells);
    if (!walls->cells) return false;
    if (tlri_is_square_grid(mover->world->surface) &&
        !(tlri_bitgrid_create(&walls->rows, allocator, info->width, info->height, info->levels) &&
          tlri_bitgrid_create(&walls->columns, allocator, info->height, info->width,
                              info->levels))) {
        return false;
    }
    return tlri_clearance_map(mover);
}

void tlri_clearance_destroy(tlr_mover *mover) {
    const tlr_allocator *allocator = &mover->world->allocator;
    tlri_free(allocator, mover->walls.cells);
    tlri_bitgrid_destroy(&mover->walls.rows, allocator);
    tlri_bitgrid_destroy(&mover->walls.columns, allocator);
}

static bool is_obstacle(const tlri_rules *rules, tlr_cell cell) {
    return !tlri_ground_is_open(rules, cell);
}

static bool has_hard_edge(const tlri_rules *rules, tlr_cell cell) {
    for (uint32_t slot = 0; slot < tlri_degree(rules->surface, cell); slot++) {
        if (tlri_edge_blocked(rules->world, TLRI_MOVE, cell, slot) ||
            tlri_step(rules->surface, cell, slot).cell == TLR_NO_CELL) {
            return true;
        }
    }
    return false;
}

/* Closes the cells from which the unit covers a suspect: all of them, or those where it does not
 * fit. */
static bool close_around(tlr_mover *mover, bool (*suspect)(const tlri_rules *, tlr_cell),
                         bool certain) {
    tlri_rules *rules = tlri_mover_rules(mover);
    tlri_footprint *near = &mover->touched;
    uint32_t cell_count = mover->world->cell_count;
    for (tlr_cell cell = 0; cell < cell_count;) {
        if (!tlri_footprint_begin(near, rules->allocator, rules->surface)) return false;
        for (; cell < cell_count && near->cells.count < CLEARANCE_BATCH; cell++) {
            if (suspect(rules, cell) && !tlri_footprint_add(near, cell)) return false;
        }
        if (!tlri_footprint_spread(near, rules->surface, rules->gait.size, TLRI_IN)) return false;
        for (size_t i = 0; i < near->cells.count; i++) {
            tlr_cell anchor = near->cells.items[i];
            if (certain ||
                (!tlri_bit(mover->walls.cells, anchor) && !tlri_unit_fits(rules, anchor))) {
                tlri_set_bit(mover->walls.cells, anchor);
            }
        }
    }
    return rules->status == TLR_OK;
}

bool tlri_clearance_map(tlr_mover *mover) {
    tlri_walls *walls = &mover->walls;
    size_t words = tlri_words_for(mover->world->cell_count);
    memset(walls->cells, 0, words * sizeof *walls->cells);
    if (!close_around(mover, is_obstacle, true)) return false;
    if (mover->gait.size > 1 && !close_around(mover, has_hard_edge, false)) return false;
    walls->count = (uint32_t)tlri_count_words(walls->cells, words);
    if (walls->rows.memory) {
        tlri_bitgrid_fill(&walls->rows, walls->cells);
        tlri_bitgrid_transpose(&walls->columns, &walls->rows);
    }
    return true;
}

bool tlri_clearance_repair(tlr_mover *mover, const tlr_cell *cells, size_t count) {
    tlri_rules *rules = tlri_mover_rules(mover);
    tlri_walls *walls = &mover->walls;
    for (size_t i = 0; i < count; i++) {
        bool closed = !tlri_unit_fits(rules, cells[i]);
        if (closed == tlri_bit(walls->cells, cells[i])) continue;
        tlri_flip_bit(walls->cells, cells[i]);
        walls->count = closed ? walls->count + 1 : walls->count - 1;
        if (!walls->rows.memory) continue;
        tlr_coords at = tlri_coords(rules->surface, cells[i]);
        tlri_bitgrid_flip(&walls->rows, at.x, at.y, at.level);
        tlri_bitgrid_flip(&walls->columns, at.y, at.x, at.level);
    }
    return rules->status == TLR_OK;
}
