#include "move/mover/clearance.h"

#include "world/wall_bits.h"

/* Obstacles are spread this many at a time, which bounds the memory that spreading needs. */
enum { CLEARANCE_BATCH = 1 << 14 };

bool tlri_clearance_create(tlr_mover *mover) {
    return tlri_wall_bits_create(&mover->walls, mover->world) && tlri_clearance_map(mover);
}

void tlri_clearance_destroy(tlr_mover *mover) {
    tlri_wall_bits_destroy(&mover->walls, mover->world);
    tlri_unique_cells_release(&mover->covered);
    for (size_t kind = 0; kind < TLRI_OBSTACLE_KINDS; kind++)
        tlri_unique_cells_release(&mover->grown[kind]);
}

static bool is_closed_ground(const tlri_rules *rules, tlr_cell cell) {
    return !tlri_ground_is_open(rules, cell);
}

static bool is_on_boundary(const tlri_rules *rules, tlr_cell cell) {
    for (uint32_t slot = 0; slot < tlri_degree(rules->surface, cell); slot++) {
        if (tlri_step(rules->surface, cell, slot).cell == TLR_NO_CELL) return true;
    }
    return false;
}

static bool has_dividing_edge(const tlri_rules *rules, tlr_cell cell) {
    if (!tlri_has_dividing_edges(rules)) return false;
    for (uint32_t slot = 0; slot < tlri_degree(rules->surface, cell); slot++) {
        tlr_cell next = tlri_step(rules->surface, cell, slot).cell;
        if (next != TLR_NO_CELL && tlri_edge_divides(rules, cell, slot, next)) return true;
    }
    return false;
}

/* A kind of cell that keeps units away. */
typedef struct obstacle_kind {
    bool (*is_at)(const tlri_rules *rules, tlr_cell cell);
    uint32_t size; /* the obstacle matters to the anchors whose footprint of this size holds it */
    bool certain;  /* if not, the unit may still fit on such an anchor */
} obstacle_kind;

enum { CLOSED_GROUND, BOUNDARY, DIVIDING_EDGE };

/* The kinds for a disc, which overhangs just when a boundary cell lies inside its rim. */
static void list_obstacle_kinds(const tlr_mover *mover, obstacle_kind list[TLRI_OBSTACLE_KINDS]) {
    uint32_t size = mover->profile.size;
    list[CLOSED_GROUND] = (obstacle_kind){is_closed_ground, size, true};
    list[BOUNDARY] = (obstacle_kind){is_on_boundary, size - 1, true};
    list[DIVIDING_EDGE] = (obstacle_kind){has_dividing_edge, size, false};
}

static bool block_anchors_around(tlr_mover *mover, obstacle_kind kind) {
    tlri_rules *rules = &mover->rules;
    tlri_unique_cells *near = &mover->touched;
    uint32_t cell_count = mover->world->cell_count;
    for (tlr_cell cell = 0; cell < cell_count;) {
        if (!tlri_unique_cells_begin(near, rules->allocator, rules->surface)) return false;
        for (; cell < cell_count && near->cells.count < CLEARANCE_BATCH; cell++) {
            if (kind.is_at(rules, cell) && !tlri_unique_cells_add(near, cell)) return false;
        }
        if (!tlri_footprint_spread(near, rules->surface, kind.size, TLRI_IN)) return false;
        for (size_t i = 0; i < near->cells.count; i++) {
            tlr_cell anchor = near->cells.items[i];
            if (kind.certain ||
                (!tlri_bit(mover->walls.cells, anchor) && !tlri_unit_fits(rules, anchor))) {
                tlri_set_bit(mover->walls.cells, anchor);
            }
        }
    }
    return rules->status == TLR_OK;
}

static void mark_closed_ground(const tlri_rules *rules, uint64_t *closed) {
    const tlr_world *world = rules->world;
    const uint64_t *walls = world->walls[TLRI_MOVE].cells;
    for (size_t word = 0; word < tlri_words_for(world->cell_count); word++)
        closed[word] = walls ? walls[word] : 0;
    for (tlr_cell cell = 0; rules->reads_doors && cell < world->cell_count; cell++) {
        cell = (tlr_cell)tlri_next_bit(world->doors.marked, cell, world->cell_count);
        if (cell < world->cell_count && tlri_only_door_blocks(rules, cell))
            tlri_clear_bit(closed, cell);
    }
    for (tlr_cell cell = 0; rules->profile.terrain && cell < world->cell_count; cell++)
        closed[cell / 64] |= (uint64_t)!tlri_terrain_is_passable(rules, cell) << cell % 64;
}

/* Closes each cell that lies `offset` before a closed cell, 64 cells at a time. */
static void close_cells_before(uint64_t *closed, uint32_t cell_count, uint32_t offset) {
    for (uint64_t cell = 0; cell + offset < cell_count; cell += 64)
        closed[cell / 64] |= tlri_bits_from(closed, cell + offset);
}

/* Shifting the bits is wrong for the anchors whose squares cross a seam or the map's edge. */
static void grow_squares(tlri_rules *rules, uint64_t *closed) {
    const tlr_surface_info *info = &rules->surface->info;
    int32_t reach = (int32_t)rules->profile.size - 1;
    for (int32_t round = 0; round < reach; round++) {
        close_cells_before(closed, info->cell_count, 1);
        close_cells_before(closed, info->cell_count, (uint32_t)info->width);
    }
    for (int32_t row = 0; row < info->height * info->levels; row++) {
        bool whole_row = row % info->height + reach >= info->height;
        for (int32_t x = whole_row ? 0 : TLRI_MAX(info->width - reach, 0); x < info->width; x++) {
            tlr_cell anchor = (tlr_cell)(row * info->width + x);
            if (tlri_bit(closed, anchor) == tlri_unit_fits(rules, anchor))
                tlri_flip_bit(closed, anchor);
        }
    }
}

bool tlri_clearance_map(tlr_mover *mover) {
    tlri_rules *rules = tlri_mover_rules(mover);
    tlri_walls *walls = &mover->walls;
    mark_closed_ground(rules, walls->cells);
    obstacle_kind kinds[TLRI_OBSTACLE_KINDS];
    list_obstacle_kinds(mover, kinds);
    if (mover->profile.size > 1) {
        if (tlri_is_square_grid(rules->surface)) {
            grow_squares(rules, walls->cells);
        } else if (!block_anchors_around(mover, kinds[CLOSED_GROUND]) ||
                   !block_anchors_around(mover, kinds[BOUNDARY])) {
            return false;
        }
        if (tlri_has_dividing_edges(rules) && !block_anchors_around(mover, kinds[DIVIDING_EDGE]))
            return false;
    }
    tlri_wall_bits_replaced(walls, mover->world);
    return rules->status == TLR_OK;
}

/* Grows the obstacles that units anchored on `cells` could cover, one list for each kind. */
static bool grow_obstacles(tlr_mover *mover, const tlr_cell *cells, size_t count,
                           const obstacle_kind *kinds) {
    const tlri_rules *rules = &mover->rules;
    tlri_unique_cells *covered = &mover->covered;
    bool fits = tlri_footprint_find_all(covered, rules->allocator, rules->surface,
                                        rules->profile.size, cells, count);
    for (size_t kind = 0; fits && kind < TLRI_OBSTACLE_KINDS; kind++) {
        tlri_unique_cells *grown = &mover->grown[kind];
        fits = tlri_unique_cells_begin(grown, rules->allocator, rules->surface);
        for (size_t i = 0; fits && i < covered->cells.count; i++) {
            tlr_cell cell = covered->cells.items[i];
            fits = !kinds[kind].is_at(rules, cell) || tlri_unique_cells_add(grown, cell);
        }
        fits = fits && tlri_footprint_spread(grown, rules->surface, kinds[kind].size, TLRI_IN);
    }
    return fits;
}

static bool is_inside_grown_obstacle(tlr_mover *mover, const obstacle_kind *kinds, tlr_cell cell) {
    for (size_t kind = 0; kind < TLRI_OBSTACLE_KINDS; kind++) {
        if (tlri_unique_cells_has(&mover->grown[kind], cell))
            return kinds[kind].certain || !tlri_unit_fits(&mover->rules, cell);
    }
    return false;
}

bool tlri_clearance_repair(tlr_mover *mover, const tlr_cell *cells, size_t count) {
    tlri_rules *rules = tlri_mover_rules(mover);
    /* Testing a disc on each anchor would take time in the square of its area. */
    obstacle_kind kinds[TLRI_OBSTACLE_KINDS];
    list_obstacle_kinds(mover, kinds);
    bool by_growing = mover->profile.size > 1 && !tlri_is_square_grid(rules->surface);
    if (by_growing && !grow_obstacles(mover, cells, count, kinds)) return false;
    tlri_walls *walls = &mover->walls;
    for (size_t i = 0; i < count; i++) {
        bool closed = by_growing ? is_inside_grown_obstacle(mover, kinds, cells[i])
                                 : !tlri_unit_fits(rules, cells[i]);
        if (closed != tlri_bit(walls->cells, cells[i]))
            tlri_wall_bits_flip(walls, mover->world, cells[i]);
    }
    return rules->status == TLR_OK;
}
