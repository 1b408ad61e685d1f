#include "crowd/occupancy.h"

/* ---- Footprints ---- */

bool tlri_reserve_footprint(tlr_crowd *crowd, uint32_t size) {
    bool disc = size > 1 && !tlri_is_square_grid(crowd->world->surface);
    size_t most = disc ? crowd->world->cell_count : (size_t)size * size;
    if (disc && !crowd->in_footprint && !(crowd->in_footprint = tlri_new_cell_bits(crowd->world)))
        return false;
    return most <= crowd->footprint_capacity ||
           tlri_grow(crowd->allocator, &crowd->footprint, &crowd->footprint_capacity, most,
                     sizeof *crowd->footprint);
}

static size_t list_square_footprint(const tlr_surface *surface, int32_t size, tlr_cell *cells) {
    tlr_coords at = tlri_coords(surface, cells[0]);
    size_t count = 0;
    if (at.x + size <= surface->info.width && at.y + size <= surface->info.height) {
        for (tlr_cell row = cells[0]; count < (size_t)size * (size_t)size;
             row += (tlr_cell)surface->info.width) {
            for (tlr_cell x = 0; x < (tlr_cell)size; x++) cells[count++] = row + x;
        }
        return count;
    }
    for (int32_t y = at.y; y < at.y + size; y++) {
        for (int32_t x = at.x; x < at.x + size; x++) {
            cells[count] = tlri_cell_at(surface, (tlri_place){x, y}, at.level);
            count += cells[count] != TLR_NO_CELL;
        }
    }
    return count;
}

static size_t list_disc_footprint(tlr_crowd *crowd, uint32_t size) {
    tlr_cell *cells = crowd->footprint, next[TLR_MAX_DEGREE];
    size_t count = 1, grown = 0;
    tlri_set_bit(crowd->in_footprint, cells[0]);
    for (uint32_t round = 1; round < size; round++) {
        for (size_t end = count; grown < end; grown++) {
            uint32_t degree =
                tlri_footprint_growth(crowd->world->surface, cells[grown], TLRI_OUT, next);
            for (uint32_t i = 0; i < degree; i++) {
                if (next[i] == TLR_NO_CELL || tlri_bit(crowd->in_footprint, next[i])) continue;
                tlri_set_bit(crowd->in_footprint, next[i]);
                cells[count++] = next[i];
            }
        }
    }
    for (size_t i = 0; i < count; i++) tlri_clear_bit(crowd->in_footprint, cells[i]);
    return count;
}

size_t tlri_list_big_footprint(tlr_crowd *crowd, uint32_t size, tlr_cell anchor) {
    const tlr_surface *surface = crowd->world->surface;
    crowd->footprint[0] = anchor;
    return tlri_is_square_grid(surface)
               ? list_square_footprint(surface, (int32_t)size, crowd->footprint)
               : list_disc_footprint(crowd, size);
}

/* ---- Owners and leavers ---- */

tlri_unit *tlri_unit_in_the_way(tlr_crowd *crowd, const tlri_unit *unit, tlr_cell anchor) {
    tlri_covered_cells covered = tlri_cells_covered(crowd, unit, anchor);
    for (size_t i = 0; i < covered.count; i++) {
        tlri_unit *owner = tlri_marked_unit(crowd, crowd->cells[covered.cells[i]].owner);
        if (owner && owner != unit) return owner;
    }
    return NULL;
}

/* Gives up the unit's cells on `anchor`, and makes it their leaver if `leaver` is its mark. */
static void give_up_cells(tlr_crowd *crowd, const tlri_unit *unit, tlr_cell anchor,
                          uint32_t leaver) {
    tlri_covered_cells covered = tlri_cells_covered(crowd, unit, anchor);
    for (size_t i = 0; i < covered.count; i++) {
        tlri_crowd_cell *cell = &crowd->cells[covered.cells[i]];
        if (leaver) cell->leaver = leaver;
        if (cell->owner != tlri_unit_mark(crowd, unit)) continue;
        cell->owner = 0;
        tlri_clear_bit(crowd->occupied->words, covered.cells[i]);
    }
}

void tlri_occupy_cells(tlr_crowd *crowd, const tlri_unit *unit) {
    uint32_t mark = tlri_unit_mark(crowd, unit);
    if (tlri_is_stepping(unit)) give_up_cells(crowd, unit, unit->from, mark);
    tlri_covered_cells covered = tlri_cells_covered(crowd, unit, unit->cell);
    for (size_t i = 0; i < covered.count; i++) {
        tlri_crowd_cell *cell = &crowd->cells[covered.cells[i]];
        TLRI_ASSERT(!cell->owner || cell->owner == mark);
        cell->owner = mark;
        if (cell->leaver == mark) cell->leaver = 0;
        tlri_set_bit(crowd->occupied->words, covered.cells[i]);
    }
}

static void stop_leaving(tlr_crowd *crowd, const tlri_unit *unit) {
    tlri_covered_cells covered = tlri_cells_covered(crowd, unit, unit->from);
    for (size_t i = 0; i < covered.count; i++) {
        tlri_crowd_cell *cell = &crowd->cells[covered.cells[i]];
        if (cell->leaver == tlri_unit_mark(crowd, unit)) cell->leaver = 0;
    }
}

void tlri_vacate_cells(tlr_crowd *crowd, const tlri_unit *unit) {
    stop_leaving(crowd, unit);
    give_up_cells(crowd, unit, unit->cell, 0);
}

/* ---- Steps ---- */

bool tlri_steps_may_overlap(const tlr_crowd *crowd, const tlri_successor *onto, uint16_t off) {
    if (onto->out == TLRI_BY_LINK || off == TLRI_BY_LINK) return false;
    int32_t full_turn = 2 * (int32_t)tlri_degree(crowd->world->surface, onto->cell);
    int32_t angle = TLRI_ABS(onto->back - off);
    return 4 * TLRI_MIN(angle, full_turn - angle) >= full_turn;
}

static bool may_follow(const tlr_crowd *crowd, const tlri_unit *unit, const tlri_successor *step,
                       const tlri_unit *leaver) {
    if (tlri_kind_of(crowd, unit)->size == 1 && tlri_kind_of(crowd, leaver)->size == 1)
        return tlri_steps_may_overlap(crowd, step, leaver->direction);
    const tlr_surface_info *info = &crowd->world->surface->info;
    return info->flat && info->pattern != TLR_TRIANGLE && step->out == leaver->direction &&
           step->out != TLRI_BY_LINK;
}

/* Whether a unit is stepping along the other diagonal of the same corner. */
static bool crosses_a_step(const tlr_crowd *crowd, const tlri_unit *unit,
                           const tlri_successor *step) {
    tlri_diagonal corner;
    if (!tlri_is_diagonal_step(step) || tlri_kind_of(crowd, unit)->size > 1 ||
        !tlri_find_diagonal(crowd->world->surface, unit->cell, step->out / 2U, &corner)) {
        return false;
    }
    const tlri_crowd_cell *a = &crowd->cells[corner.side[0]], *b = &crowd->cells[corner.side[1]];
    return (a->leaver && a->leaver == b->owner) || (b->leaver && b->leaver == a->owner);
}

/* The time that a step takes, in TLRI_TICK_PARTS of a tick. */
static int64_t time_of_step(const tlr_crowd *crowd, const tlri_unit *unit,
                            const tlri_successor *step) {
    const tlri_profile *profile = &tlri_kind_of(crowd, unit)->rules.profile;
    int64_t length = tlri_is_diagonal_step(step) ? profile->diagonal : profile->straight;
    tlr_cost cost = unit->slowed_by_cost ? step->cost : length * TLRI_FACTOR_ONE;
    int64_t factor = TLRI_MIN(cost / profile->straight, INT64_C(16384) * TLRI_FACTOR_ONE);
    int64_t steps = factor * TLRI_TICK_PARTS / TLRI_FACTOR_ONE;
    return steps * crowd->ticks_per_second * TLRI_SPEED_ONE / unit->speed;
}

/* The time of a diagonal step that is short or long by the unit's parity, which it flips. */
static int64_t time_of_counted_step(tlr_crowd *crowd, tlri_unit *unit, const tlri_successor *step) {
    tlri_rules *rules = &tlri_kind_of(crowd, unit)->rules;
    tlri_count_diagonals(rules);
    tlri_set_parity(rules, unit->odd);
    tlri_successor counted = tlri_successor_towards(rules, unit->cell, step->out);
    int64_t time = time_of_step(crowd, unit, counted.cost == TLR_COST_INFINITE ? step : &counted);
    tlri_average_diagonals(rules);
    unit->odd = !unit->odd;
    return time;
}

/* Sets the unit off, to arrive no sooner than `earliest`. The caller marks its cells. */
static void set_off(tlr_crowd *crowd, tlri_unit *unit, const tlri_successor *step,
                    int64_t earliest) {
    bool counts =
        tlri_kind_of(crowd, unit)->rules.profile.alternates && tlri_is_diagonal_step(step);
    int64_t time = unit->carry + (counts ? time_of_counted_step(crowd, unit, step)
                                         : time_of_step(crowd, unit, step));
    unit->carry = (uint16_t)(time % TLRI_TICK_PARTS);
    unit->departed = crowd->now;
    unit->arrives = crowd->now + TLRI_MIN(time / TLRI_TICK_PARTS, TLRI_LONGEST_STEP);
    unit->arrives = TLRI_MAX(unit->arrives, earliest);
    unit->direction = step->out;
    unit->cell = step->cell;
}

bool tlri_begin_step(tlr_crowd *crowd, tlri_unit *unit, const tlri_successor *step) {
    int64_t earliest = crowd->now + 1;
    tlri_covered_cells covered = tlri_cells_covered(crowd, unit, step->cell);
    for (size_t i = 0; i < covered.count; i++) {
        const tlri_unit *leaver = tlri_marked_unit(crowd, crowd->cells[covered.cells[i]].leaver);
        if (!leaver) continue;
        if (!may_follow(crowd, unit, step, leaver)) return false;
        earliest = TLRI_MAX(earliest, leaver->arrives);
    }
    if (crosses_a_step(crowd, unit, step)) return false;
    set_off(crowd, unit, step, earliest);
    tlri_occupy_cells(crowd, unit);
    tlri_wake_unit(crowd, unit);
    return true;
}

/* A ring has at most one diagonal step, so that its own steps cannot cross. */
static bool ring_can_turn(const tlr_crowd *crowd, const tlri_intended_step *last) {
    uint32_t length = 0, diagonals = 0;
    for (const tlri_intended_step *at = last; at; at = at->pusher, length++) {
        const tlri_intended_step *behind = at->pusher ? at->pusher : last;
        diagonals += tlri_is_diagonal_step(&at->step);
        if (diagonals > 1 || tlri_kind_of(crowd, at->unit)->size > 1 ||
            behind->step.cell != at->unit->cell ||
            !tlri_steps_may_overlap(crowd, &behind->step, at->step.out) ||
            crosses_a_step(crowd, at->unit, &at->step)) {
            return false;
        }
    }
    return length > 2;
}

bool tlri_begin_rotation(tlr_crowd *crowd, const tlri_intended_step *last) {
    if (!ring_can_turn(crowd, last)) return false;
    int64_t arrives = crowd->now + 1;
    for (const tlri_intended_step *at = last; at; at = at->pusher) {
        tlri_vacate_cells(crowd, at->unit);
        set_off(crowd, at->unit, &at->step, arrives);
        arrives = at->unit->arrives;
    }
    for (const tlri_intended_step *at = last; at; at = at->pusher) {
        at->unit->arrives = arrives;
        tlri_occupy_cells(crowd, at->unit);
        tlri_wake_unit(crowd, at->unit);
    }
    return true;
}

void tlri_finish_step(tlr_crowd *crowd, tlri_unit *unit) {
    stop_leaving(crowd, unit);
    unit->from = unit->cell;
}
