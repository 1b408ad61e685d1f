#include "move/sectors/step_table.h"

#include "move/rules/edge_rules.h"
#include "move/sectors/sector_planes.h"

static uint64_t open_cells_beyond(const tlri_bit_plane *blocked, int32_t y, tlri_offset step) {
    uint64_t open = ~blocked->rows[y + step.y];
    return step.x < 0 ? open << 1 : open >> step.x;
}

/* The cells of a row whose lanes are shifted. */
static uint64_t shifted_cells(const tlri_sector *sector, const tlri_lanes *lanes, int32_t y) {
    if (!lanes->transposed) return tlri_lane_shift(lanes, sector->corner.y + y) ? UINT64_MAX : 0;
    return UINT64_MAX / 3 << tlri_lane_shift(lanes, sector->corner.x + 1);
}

/* For each direction, the cells of a row from which that step is legal. */
static void find_row_exits(const tlri_sector *sector, const tlri_lanes *lanes, int32_t y,
                           const tlri_sector_key *key, uint64_t exits[8]) {
    const tlri_bit_plane *blocked = &sector->blocked;
    const tlri_bit_plane *corners = key->slips_past_units ? &sector->ground : blocked;
    tlr_diagonals diagonals = key->profile.diagonals;
    uint64_t shifted = shifted_cells(sector, lanes, y);
    for (uint32_t direction = 0; direction < lanes->directions; direction++) {
        exits[direction] =
            (open_cells_beyond(blocked, y, tlri_step_in_cells(lanes, direction, 0)) & ~shifted) |
            (open_cells_beyond(blocked, y, tlri_step_in_cells(lanes, direction, lanes->hexes)) &
             shifted);
    }
    for (uint32_t direction = 1; !lanes->hexes && direction < 8; direction += 2) {
        uint64_t left = open_cells_beyond(corners, y, tlri_step_in_cells(lanes, direction - 1, 0));
        uint64_t right =
            open_cells_beyond(corners, y, tlri_step_in_cells(lanes, (direction + 1) % 8, 0));
        exits[direction] &= diagonals == TLR_DIAGONALS_NONE     ? 0
                            : diagonals == TLR_DIAGONALS_STRICT ? left & right
                            : diagonals == TLR_DIAGONALS_ONE    ? left | right
                                                                : UINT64_MAX;
    }
}

/* Turns each of eight bits into the lowest bit of a byte. */
static uint64_t bits_to_bytes(uint64_t bits) {
    const uint64_t ones = UINT64_MAX / 255;
    return (((bits & 255) * ones & UINT64_C(0x8040201008040201)) + 127 * ones) >> 7 & ones;
}

static void fill_exits(const tlri_sector *sector, const tlri_lanes *lanes,
                       const tlri_sector_key *key, uint8_t *table) {
    for (int32_t y = 1; y <= TLRI_SECTOR_SIDE; y++) {
        uint64_t exits[8] = {0}, listed = ~(sector->blocked.rows[y] | sector->by_rules.rows[y]);
        find_row_exits(sector, lanes, y, key, exits);
        for (int32_t x = 0; x < TLRI_WINDOW; x += 8) {
            uint64_t bytes = 0;
            for (uint32_t direction = 0; direction < lanes->directions; direction++)
                bytes |= bits_to_bytes((exits[direction] & listed) >> x) << direction;
            memcpy(table + y * TLRI_WINDOW + x, &bytes, sizeof bytes);
        }
    }
}

/* ---- Irregular cells ---- */

/* The planes count an occupied start as blocked, but the rules let the unit cut its corner. */
static bool has_occupied_start(const tlri_rules *rules) {
    return rules->options.occupied && rules->profile.size == 1 &&
           tlri_bit(rules->options.occupied->words, rules->start);
}

static void forget_steps_near_start(const tlri_rules *rules, tlri_sector *sector) {
    tlr_coords start = tlri_coords(rules->surface, rules->start);
    for (int32_t i = 0; i < 9 && start.level == sector->corner.level; i++) {
        int32_t x = start.x - sector->corner.x + i % 3 - 1,
                y = start.y - sector->corner.y + i / 3 - 1;
        if ((uint32_t)x >= TLRI_WINDOW || (uint32_t)y >= TLRI_WINDOW ||
            !tlri_plane_bit(&sector->by_rules, x, y))
            continue;
        /* Making the table again in the next search frees the rows of these cells. */
        if (tlri_plane_bit(&sector->step_table->priced, x, y))
            sector->parts &= ~(uint32_t)TLRI_HAS_EXITS;
        sector->step_table->exits[y * TLRI_WINDOW + x] = 0;
        sector->step_table->priced.rows[y] &= ~(UINT64_C(1) << x);
    }
}

static bool steps_can_be_kept(const tlri_rules *rules, tlr_cell cell, tlri_place at) {
    const tlr_surface_info *info = &rules->surface->info;
    if ((info->wraps_x && (at.x == 0 || at.x == info->width - 1)) ||
        (info->wraps_y && (at.y == 0 || at.y == info->height - 1)) ||
        (tlri_first_link(rules->world, cell, TLRI_OUT) && tlri_is_explored(rules, cell)))
        return false;
    if (!has_occupied_start(rules)) return true;
    tlri_place start = tlri_place_of(rules->surface, rules->start);
    return TLRI_ABS(start.x - at.x) > 1 || TLRI_ABS(start.y - at.y) > 1;
}

bool tlri_learn_steps(const tlri_sectors *sectors, tlri_sector *sector, const tlri_lanes *lanes,
                      uint32_t index, tlri_successors *successors) {
    tlri_rules *rules = sectors->rules;
    tlri_step_table *table = sector->step_table;
    int32_t x = (int32_t)(index % TLRI_WINDOW), y = (int32_t)(index / TLRI_WINDOW);
    tlri_place at = {sector->corner.x + x, sector->corner.y + y};
    tlr_cell cell = tlri_cell_at(rules->surface, at, sector->corner.level);
    if (!tlri_plane_bit(&sector->by_rules, x, y) || !steps_can_be_kept(rules, cell, at))
        return false;
    tlri_list_successors(rules, cell, TLRI_OUT, successors);
    if (rules->status < 0) return false;

    tlri_priced_steps row;
    for (size_t direction = 0; direction < 8; direction++) row.costs[direction] = TLRI_NO_STEP;
    int32_t shift = tlri_lane_shift(lanes, lanes->transposed ? at.x : at.y);
    uint32_t exits = 0;
    bool usual = successors->count > 0;
    for (size_t i = 0; i < successors->count; i++) {
        const tlri_successor *step = &successors->items[i];
        uint32_t direction = tlri_lane_direction(lanes, step);
        tlri_offset offset = tlri_step_in_cells(lanes, direction, shift);
        int64_t length = step->out % 2 ? rules->profile.diagonal : rules->profile.straight;
        usual &= step->cost == length * table->factors[(y + offset.y) * TLRI_WINDOW + x + offset.x];
        /* A toll may make up for a road at this length of a diagonal step, and not at another. */
        if (rules->reads_edges && step->out % 2)
            usual &= !tlri_effects_between(rules, cell, step->cell).road;
        exits |= 1U << direction;
        row.costs[direction] = step->cost;
    }
    if (usual) {
        table->exits[index] = (uint8_t)exits;
        return true;
    }
    table->row_of[index] = (uint16_t)sector->priced_steps.count;
    if (!TLRI_PUSH(rules->allocator, &sector->priced_steps, row)) {
        tlri_rules_out_of_memory(rules);
        return false;
    }
    tlri_set_bit(table->priced.rows, index);
    return true;
}

/* ---- The table ---- */

const tlri_step_table *tlri_step_table_of(const tlri_sectors *sectors, tlri_sector *sector,
                                          const tlri_lanes *lanes) {
    const tlri_rules *rules = sectors->rules;
    if (!sector->step_table)
        sector->step_table = tlri_alloc(rules->allocator, 1, sizeof *sector->step_table);
    tlri_step_table *table = sector->step_table;
    if (!table) return NULL;
    if (!(sector->parts & TLRI_HAS_FACTORS))
        tlri_read_window_factors(sectors, sector, table->factors);
    if (!(sector->parts & TLRI_HAS_EXITS)) {
        fill_exits(sector, lanes, &sectors->key, table->exits);
        table->priced = (tlri_bit_plane){0};
        sector->priced_steps.count = 0;
    }
    if (rules->status < 0) return NULL;
    sector->parts |= TLRI_HAS_FACTORS | TLRI_HAS_EXITS;
    if (has_occupied_start(rules)) forget_steps_near_start(rules, sector);
    return table;
}
