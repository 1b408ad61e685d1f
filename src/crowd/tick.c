/* One tick: finish the steps that are due, plan within the budget, and let the units decide. */
#include "crowd/groups.h"
#include "crowd/homes.h"
#include "crowd/occupancy.h"
#include "crowd/pibt.h"
#include "crowd/planner.h"
#include "crowd/right_of_way.h"

/*
 * PIBT alone can go round in circles where units are big or some never give way. So a unit stops
 * once it has wasted this many steps, and tries again later, after twice as long each time.
 */
enum { MOST_WASTED_EFFORT = 160 };

/* With this many cells left, a unit is close to its place. */
enum { NEAR_HOME = 12 };

/* The default budget is so much for each second, and so much more for each unit. */
enum { WORK_A_SECOND = 120000, WORK_A_SECOND_PER_UNIT = 60 };

static int64_t budget_of_tick(const tlr_crowd *crowd) {
    if (crowd->budget) return crowd->budget == UINT32_MAX ? INT64_C(1) << 50 : crowd->budget;
    return (WORK_A_SECOND + (int64_t)WORK_A_SECOND_PER_UNIT * crowd->unit_count) /
           crowd->ticks_per_second;
}

static void sleep_until(tlr_crowd *crowd, const tlri_unit *unit, int64_t tick) {
    crowd->wake.items[tlri_unit_number(crowd, unit)] = tick;
}

/* Whether the ground, as the unit sees it, may have changed since its route was last checked. */
static bool ground_may_have_changed(const tlr_crowd *crowd, const tlri_unit *unit) {
    const tlri_rules *rules = &tlri_kind_of(crowd, unit)->rules;
    return crowd->last_edit > unit->checked || rules->active & TLRI_QUESTION_RULES ||
           rules->options.allies;
}

/* A route that has a wall on it at two checks in a row is replaced before the unit gets there. */
static void check_route(tlr_crowd *crowd, tlri_unit *unit) {
    if (crowd->now < unit->checked + tlri_patience(crowd) || crowd->work >= crowd->work_limit ||
        !(unit->route_is_broken || ground_may_have_changed(crowd, unit))) {
        return;
    }
    tlri_rules *rules = &tlri_kind_of(crowd, unit)->rules;
    bool broken = unit->home != TLR_NO_CELL && !tlri_may_rest_on(crowd, unit, unit->home);
    for (tlri_route_stack cursor = unit->route; cursor.count && !broken;)
        broken = !tlri_can_stand(rules, tlri_route_read(&crowd->routes, &cursor));
    crowd->work += unit->route.count / 16;
    if (broken && unit->route_is_broken && unit->group == TLRI_NO_INDEX)
        tlri_request_route(crowd, unit, false);
    unit->route_is_broken = broken;
    unit->checked = crowd->now;
}

/* ---- Units that are not under way ---- */

static void arrive(tlr_crowd *crowd, tlri_unit *unit) {
    bool reached = unit->nearest == TLR_NO_CELL;
    if (unit->cell != unit->home) {
        tlri_request_route(crowd, unit, true);
    } else {
        unit->ticket = unit->refine_at = 0;
        unit->state = reached ? TLR_UNIT_ARRIVED : TLR_UNIT_BLOCKED;
        unit->hindered_since = TLRI_NEVER;
        /* A way may have opened since its search, so it tries again soon. */
        unit->checked = unit->avoids_units ? crowd->now : 0;
    }
}

static void retry_if_due(tlr_crowd *crowd, tlri_unit *unit) {
    /* Units that hold or oppose come and go with no edit, so those are tried again by the clock. */
    bool due = unit->avoids_units
                   ? crowd->now >= unit->checked + (tlri_patience(crowd) << unit->retries)
                   : ground_may_have_changed(crowd, unit);
    if (due) tlri_request_route(crowd, unit, false);
}

static void rest(tlr_crowd *crowd, tlri_unit *unit) {
    if (unit->home != unit->cell) tlri_settle_here(crowd, unit);
    if (unit->state != TLR_UNIT_BLOCKED) {
        sleep_until(crowd, unit, TLRI_NEVER);
        return;
    }
    retry_if_due(crowd, unit);
    sleep_until(crowd, unit, crowd->now + tlri_patience(crowd) / 4 + 1);
}

/* A unit that was pushed aside comes back once nobody has passed over its home for a while. */
static bool waits_for_traffic(tlr_crowd *crowd, tlri_unit *unit) {
    if (unit->home == TLR_NO_CELL) return false;
    tlri_covered_cells covered = tlri_cells_covered(crowd, unit, unit->home);
    for (size_t i = 0; i < covered.count; i++) {
        const tlri_crowd_cell *cell = &crowd->cells[covered.cells[i]];
        const tlri_unit *other = tlri_marked_unit(crowd, cell->owner ? cell->owner : cell->leaver);
        if (!other || other->state != TLR_UNIT_MOVING) continue;
        sleep_until(crowd, unit, crowd->now + 3 * tlri_ticks_per_step(crowd, other));
        return true;
    }
    return false;
}

/* The unit stays where it is. It tries again later, unless it is among a gathering or close by. */
static void give_up(tlr_crowd *crowd, tlri_unit *unit) {
    const tlri_unit_kind *kind = tlri_kind_of(crowd, unit);
    bool is_far =
        unit->home != TLR_NO_CELL && !tlri_is_in_gathering(unit) &&
        tlri_free_distance(kind, unit->cell, unit->home) > 2 * kind->diagonal * kind->size;
    if (tlri_is_under_way(unit) || (unit->state == TLR_UNIT_ARRIVED && is_far)) {
        tlri_leave_group(crowd, unit);
        unit->state = TLR_UNIT_BLOCKED;
        unit->ticket = 0;
        unit->nearest = unit->cell;
        unit->checked = crowd->now;
        unit->avoids_units = true;
        unit->rank = ++crowd->serial;
    }
    unit->wasted_effort = 0;
    unit->yields_to = TLR_NO_UNIT;
    tlri_settle_here(crowd, unit);
}

/* ---- One unit ---- */

/* Patience differs a little between units, so that two who obstruct each other do not both turn
 * back. */
static void note_hindrance(tlr_crowd *crowd, tlri_unit *unit, tlri_step_outcome outcome) {
    if (unit->hindered_since == TLRI_NEVER) unit->hindered_since = crowd->now;
    int64_t patience = tlri_patience(crowd);
    patience +=
        (int64_t)(tlri_mix((uint64_t)(unit->rank + unit->hindered_since)) % (uint64_t)patience);
    if (crowd->now < unit->hindered_since + patience ||
        (unit->ticket && unit->ticket < TLRI_LOW_URGENCY))
        return;
    if (!tlri_is_under_way(unit)) {
        give_up(crowd, unit);
        return;
    }
    if (outcome == TLRI_JAMMED || tlri_unit_in_the_way(crowd, unit, unit->obstacle))
        unit->avoids_units = true;
    if (outcome != TLRI_JAMMED) unit->blocker = TLR_NO_UNIT;
    /* A new route that gave it no step counts too, or it could ask for that route for ever. */
    bool stood_before = unit->arrives + tlri_patience(crowd) <= unit->hindered_since;
    if (unit->avoids_units || stood_before) tlri_waste_effort(unit, TLRI_EFFORT_OF_HINDRANCE);
    tlri_leave_group(crowd, unit);
    tlri_request_route(crowd, unit, true);
}

/* A unit that is jammed by resting units, close to its place in a gathering, has arrived. */
static bool finds_gathering_full(const tlr_crowd *crowd, const tlri_unit *unit) {
    const tlri_unit *blocker = tlri_find_unit(crowd, unit->blocker);
    return unit->state == TLR_UNIT_MOVING && tlri_is_in_gathering(unit) &&
           unit->nearest == TLR_NO_CELL && unit->group == TLRI_NO_INDEX &&
           unit->route.count <= NEAR_HOME && unit->wasted_effort >= TLRI_EFFORT_OF_HINDRANCE &&
           blocker && blocker->state == TLR_UNIT_ARRIVED;
}

static void update_unit(tlr_crowd *crowd, tlri_unit *unit) {
    if (tlri_is_stepping(unit)) return;
    /* A place in a gathering is not worth as much effort as a goal. */
    bool has_gathered = unit->state == TLR_UNIT_ARRIVED && tlri_is_in_gathering(unit);
    if (unit->wasted_effort >= MOST_WASTED_EFFORT / (has_gathered ? 5 : 1)) give_up(crowd, unit);
    bool yields = unit->yields_to != TLR_NO_UNIT;
    if (!tlri_is_under_way(unit) && !yields) {
        if (unit->route.count && unit->state == TLR_UNIT_BLOCKED) retry_if_due(crowd, unit);
        if (!unit->route.count) rest(crowd, unit);
        if (!unit->route.count || waits_for_traffic(crowd, unit)) return;
    }
    if (unit->state == TLR_UNIT_MOVING) check_route(crowd, unit);
    if (unit->state == TLR_UNIT_MOVING && unit->route.count && unit->route.count <= unit->refine_at)
        tlri_request_route(crowd, unit, false);
    tlri_step_outcome outcome = tlri_pibt_advance(crowd, unit);
    if (outcome == TLRI_JAMMED && finds_gathering_full(crowd, unit)) {
        unit->state = TLR_UNIT_ARRIVED;
        unit->ticket = 0;
        tlri_settle_here(crowd, unit);
    }
    if (outcome >= TLRI_JAMMED && !yields && unit->route.count)
        note_hindrance(crowd, unit, outcome);
    if (outcome == TLRI_UNDECIDED && unit->state == TLR_UNIT_PLANNING && !unit->route.count)
        sleep_until(crowd, unit, TLRI_NEVER);
}

/* ---- The tick ---- */

static void finish_due_steps(tlr_crowd *crowd) {
    crowd->ready.count = 0;
    for (tlr_unit number = 0; number < crowd->wake.count; number++) {
        if (crowd->wake.items[number] > crowd->now) continue;
        tlri_unit *unit = &crowd->units.items[number];
        if (tlri_is_stepping(unit)) tlri_finish_step(crowd, unit);
        if (unit->state == TLR_UNIT_MOVING && !unit->route.count && unit->group == TLRI_NO_INDEX) {
            arrive(crowd, unit);
        }
        tlri_heap_push(&crowd->ready, crowd->allocator, tlri_right_of_way(crowd, unit), number);
    }
}

static tlr_status prepare_tick(tlr_crowd *crowd) {
    for (size_t i = 0; i < crowd->kinds.count; i++) {
        tlri_unit_kind *kind = &crowd->kinds.items[i];
        tlr_status status = kind->users ? tlri_resolve_kind(crowd, kind) : TLR_OK;
        if (status != TLR_OK) return status;
    }
    if (crowd->revision != tlri_terrain_revision(crowd->world)) {
        crowd->revision = tlri_terrain_revision(crowd->world);
        crowd->last_edit = crowd->now;
        crowd->paused.slices = 0;
    }
    return crowd->status = TLR_OK;
}

tlr_status tlr_crowd_tick(tlr_crowd *crowd) {
    if (!crowd) return TLR_ERROR_ARGUMENT;
    tlr_status status = prepare_tick(crowd);
    if (status != TLR_OK) return status;

    /* Local searches get up to half of the budget, and the planner what they left of the last. */
    int64_t budget = budget_of_tick(crowd);
    crowd->credit = TLRI_MIN(crowd->credit, 0) + budget;
    tlri_run_planner(crowd);
    crowd->work = 0;
    crowd->work_limit = (budget + 1) / 2;
    finish_due_steps(crowd);
    while (crowd->ready.count)
        update_unit(crowd, &crowd->units.items[tlri_heap_pop(&crowd->ready).value]);
    tlri_pibt_finish(crowd);
    crowd->credit = TLRI_MIN(crowd->credit, 0) - TLRI_MIN(crowd->work, budget / 2);
    crowd->now++;

    for (size_t i = 0; i < crowd->kinds.count && crowd->status == TLR_OK; i++) {
        if (crowd->kinds.items[i].users) crowd->status = crowd->kinds.items[i].rules.status;
    }
    return crowd->status;
}
