#include "crowd/homes.h"

#include "crowd/local_search.h"
#include "crowd/occupancy.h"

bool tlri_home_is_free(tlr_crowd *crowd, const tlri_unit *unit, tlr_cell anchor) {
    tlri_covered_cells covered = tlri_cells_covered(crowd, unit, anchor);
    for (size_t i = 0; i < covered.count; i++) {
        uint32_t resident = crowd->cells[covered.cells[i]].resident;
        if (resident && resident != tlri_unit_mark(crowd, unit)) return false;
    }
    return true;
}

static void mark_home(tlr_crowd *crowd, const tlri_unit *unit, uint32_t resident) {
    if (unit->home == TLR_NO_CELL) return;
    tlri_covered_cells covered = tlri_cells_covered(crowd, unit, unit->home);
    for (size_t i = 0; i < covered.count; i++) crowd->cells[covered.cells[i]].resident = resident;
}

void tlri_set_home(tlr_crowd *crowd, tlri_unit *unit, tlr_cell anchor) {
    TLRI_ASSERT(anchor == TLR_NO_CELL || tlri_home_is_free(crowd, unit, anchor));
    mark_home(crowd, unit, 0);
    unit->home = anchor;
    mark_home(crowd, unit, tlri_unit_mark(crowd, unit));
}

void tlri_settle_here(tlr_crowd *crowd, tlri_unit *unit) {
    tlri_clear_route(crowd, unit);
    tlri_set_home(crowd, unit,
                  tlri_home_is_free(crowd, unit, unit->cell) ? unit->cell : TLR_NO_CELL);
    unit->hindered_since = TLRI_NEVER;
}

bool tlri_may_rest_on(tlr_crowd *crowd, const tlri_unit *unit, tlr_cell anchor) {
    return tlri_home_is_free(crowd, unit, anchor) &&
           (anchor == unit->cell || !tlri_is_on_ally(&tlri_kind_of(crowd, unit)->rules, anchor));
}

/* The next cell of the flood that tlri_local_search_begin() started, or TLR_NO_CELL. */
static tlr_cell flood_one_cell(tlr_crowd *crowd, tlri_unit_kind *kind) {
    tlr_cell cell = tlri_local_search_next(crowd, kind);
    for (size_t i = 0; cell != TLR_NO_CELL && i < crowd->successors.count; i++) {
        const tlri_successor *step = &crowd->successors.items[i];
        if (step->out != TLRI_BY_LINK)
            tlri_local_search_relax(crowd, cell, step->cell, tlri_step_length(kind, step), 0);
    }
    return cell;
}

/* Unless `range` is NULL, only its cells count, and the flood covers a few times as many at most.
 */
static size_t flood_for_homes(tlr_crowd *crowd, const tlr_unit *units, size_t count, tlr_cell from,
                              const tlri_unique_cells *range) {
    enum { FLOOD_PER_CELL_IN_RANGE = 8, SPARE_FLOOD = 64 };
    size_t housed = 0,
           left = range ? FLOOD_PER_CELL_IN_RANGE * range->cells.count + SPARE_FLOOD : SIZE_MAX;
    if (count) tlri_local_search_begin(crowd, from);
    for (; housed < count && left; left--) {
        tlri_unit *unit = &crowd->units.items[units[housed]];
        tlr_cell cell = flood_one_cell(crowd, tlri_kind_of(crowd, unit));
        if (cell == TLR_NO_CELL) break;
        if ((range && !tlri_unique_cells_has(range, cell)) || !tlri_may_rest_on(crowd, unit, cell))
            continue;
        tlri_set_home(crowd, unit, cell);
        housed++;
    }
    return housed;
}

/* The cells in range of the unit's goal, or NULL if it has no range. A failure goes to its rules.
 */
static const tlri_unique_cells *range_of_goal(tlr_crowd *crowd, const tlri_unit *unit) {
    tlri_rules *rules = &tlri_kind_of(crowd, unit)->rules;
    if (!tlri_has_goal_rules(&rules->options) || unit->keeps_place ||
        tlri_find_targets(&crowd->range, rules, &unit->goal, 1) < 0 ||
        tlri_list_all_ends(&crowd->range, tlri_query_for(crowd, unit), rules) < 0)
        return NULL;
    crowd->work += (int64_t)crowd->range.cells.cells.count / 4;
    return &crowd->range.cells;
}

size_t tlri_take_homes_near(tlr_crowd *crowd, const tlr_unit *units, size_t count, tlr_cell cell) {
    const tlri_unique_cells *range = range_of_goal(crowd, &crowd->units.items[units[0]]);
    size_t housed = range ? flood_for_homes(crowd, units, count, cell, range) : 0;
    housed += flood_for_homes(crowd, units + housed, count - housed, cell, NULL);
    for (size_t i = housed; i < count; i++)
        tlri_set_home(crowd, &crowd->units.items[units[i]], TLR_NO_CELL);
    return housed;
}

bool tlri_take_home_near(tlr_crowd *crowd, tlri_unit *unit, tlr_cell cell) {
    if (!tlri_may_rest_on(crowd, unit, cell))
        return tlri_take_homes_near(crowd, &(tlr_unit){tlri_unit_number(crowd, unit)}, 1, cell);
    tlri_set_home(crowd, unit, cell);
    return true;
}

static bool has_gathered(const tlri_unit *unit) {
    return unit->state == TLR_UNIT_ARRIVED && tlri_is_in_gathering(unit);
}

/* Where gatherings overlap in a full room, their units mix rather than push for ever. */
static bool may_trade_homes(const tlri_unit *unit, const tlri_unit *other) {
    if (tlri_are_interchangeable(unit, other))
        return (other->nearest == TLR_NO_CELL) == (unit->nearest == TLR_NO_CELL);
    return unit->wasted_effort >= 2 * TLRI_EFFORT_OF_EVICTION && has_gathered(unit) &&
           has_gathered(other) && unit->kind == other->kind && unit->side == other->side;
}

void tlri_trade_homes(tlr_crowd *crowd, tlri_unit *unit, tlri_unit *other, tlr_cell next) {
    bool is_resting = other->home == next && other->from == next && other->cell == next &&
                      !tlri_is_under_way(other) && !other->ticket;
    bool leads_home = unit->home != TLR_NO_CELL && unit->route.count >= 2 &&
                      unit->group == TLRI_NO_INDEX && (!unit->ticket || unit->refine_at);
    if (!is_resting || !leads_home || !may_trade_homes(unit, other) ||
        !tlri_reserve_route(crowd, 1))
        return;
    tlr_cell home = unit->home;
    tlri_set_home(crowd, other, TLR_NO_CELL);
    tlri_set_home(crowd, unit, next);
    tlri_set_home(crowd, other, home);
    tlri_clear_route(crowd, other);
    other->route = unit->route;
    tlri_route_drop(&crowd->routes, &other->route, 1);
    unit->route = (tlri_route_stack){0};
    tlri_route_prepend(&crowd->routes, &unit->route, &next, 1);
    if (tlri_is_under_way(unit)) {
        other->state = TLR_UNIT_MOVING;
        other->checked = crowd->now;
    }
    other->least_left = other->route.count;
    other->wasted_effort = TLRI_MAX(other->wasted_effort, unit->wasted_effort);

    tlri_wake_unit(crowd, other);
}
