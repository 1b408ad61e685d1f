#include "crowd/groups.h"

#include "crowd/homes.h"
#include "crowd/local_search.h"
#include "crowd/rough_routes.h"

enum {
    LEG_LENGTH = 8,    /* in cells of the guide */
    TANGENT_SPAN = 6,  /* the guide's direction is taken over this many cells each way */
    WIDEST_GROUP = 24, /* the most steps from the guide to a lane, before it is shifted */
    LEG_LIMIT = 160,   /* expansions, to join the lane */
    GUIDE_LIMIT = 1024 /* expansions, to join the guide itself or to reach home */
};

/* Lengths count this many to one unit of world space, and a lattice's weights are 12 to one. */
enum { LENGTH_ONE = 64, WEIGHT_ONE = 12 };

/* ---- Offsets, which are in the plane of a flat surface and 0 on any other ---- */

static tlri_offset offset_between(const tlr_surface *surface, tlr_cell from, tlr_cell to) {
    if (!surface->info.flat) return (tlri_offset){0, 0};
    tlri_place start = tlri_place_of(surface, from);
    tlri_plane gap = tlri_plane_between(
        surface, start, tlri_nearest_image(surface, start, tlri_place_of(surface, to)));
    return (tlri_offset){(int32_t)TLRI_CLAMP(gap.x, -(1 << 20), 1 << 20),
                         (int32_t)TLRI_CLAMP(gap.y, -(1 << 20), 1 << 20)};
}

static tlri_offset offset_minus(tlri_offset a, tlri_offset b) {
    return (tlri_offset){a.x - b.x, a.y - b.y};
}

static int64_t offset_dot(const tlr_surface *surface, tlri_offset a, tlri_offset b) {
    return (int64_t)surface->lattice.weight.x * a.x * b.x +
           (int64_t)surface->lattice.weight.y * a.y * b.y;
}

static int64_t offset_length(const tlr_surface *surface, tlri_offset offset) {
    return tlri_sqrt((uint64_t)offset_dot(surface, offset, offset) * LENGTH_ONE * LENGTH_ONE /
                     WEIGHT_ONE);
}

/* A direction in the plane. Its length is never 0. */
typedef struct plane_axis {
    tlri_offset direction;
    int64_t length;
} plane_axis;

static int64_t along_axis(const tlr_surface *surface, plane_axis axis, tlri_offset offset) {
    return offset_dot(surface, axis.direction, offset) * LENGTH_ONE * LENGTH_ONE /
           (WEIGHT_ONE * axis.length);
}

static tlri_offset offset_on_axis(plane_axis axis, int64_t length) {
    return (tlri_offset){(int32_t)(axis.direction.x * length / axis.length),
                         (int32_t)(axis.direction.y * length / axis.length)};
}

/* The directions along the guide and across it, at one of its cells. */
typedef struct guide_axes {
    plane_axis forward, across;
} guide_axes;

static guide_axes axes_of_guide(const tlr_surface *surface, const tlri_cell_array *guide,
                                size_t index) {
    size_t last = guide->count - 1, span = TANGENT_SPAN * (index == 0 || index == last ? 2 : 1);
    tlri_offset forward = offset_between(surface, guide->items[index - TLRI_MIN(index, span)],
                                         guide->items[TLRI_MIN(index + span, last)]);
    if ((!forward.x && !forward.y) || TLRI_ABS(forward.x) + TLRI_ABS(forward.y) > 1024)
        forward = (tlri_offset){1, 0}; /* the guide stays where it is, or takes a link */
    tlri_offset across = {-forward.y * surface->lattice.weight.y,
                          forward.x * surface->lattice.weight.x};
    return (guide_axes){{forward, offset_length(surface, forward)},
                        {across, offset_length(surface, across)}};
}

/*
 * Walks from a cell along an offset, across edges only. Returns whether it got to the end. It stops
 * short at a step that the rules forbid, or at ground whose factor is above `dearest`.
 */
static bool walk_along_offset(tlr_crowd *crowd, tlri_rules *rules, tlr_cell *cell,
                              tlri_offset offset, int32_t dearest) {
    const tlr_surface *surface = crowd->world->surface;
    const tlri_lattice *lattice = &surface->lattice;
    tlri_place start = tlri_place_of(surface, *cell), place = start;
    for (int64_t left = offset_dot(surface, offset, offset);; crowd->work++) {
        uint32_t best = lattice->degree;
        int64_t least_drift = INT64_MAX, best_left = 0;
        for (uint32_t slot = 0; slot < lattice->degree; slot++) {
            tlri_plane at =
                tlri_plane_between(surface, start, tlri_lattice_move(lattice, place, slot));
            tlri_offset rest = {offset.x - (int32_t)at.x, offset.y - (int32_t)at.y};
            int64_t drift = TLRI_ABS(at.x * offset.y - at.y * offset.x);
            if (offset_dot(surface, rest, rest) >= left || drift >= least_drift) continue;
            best = slot, least_drift = drift, best_left = offset_dot(surface, rest, rest);
        }
        if (best == lattice->degree) return true;
        tlri_successor step = tlri_successor_towards(rules, *cell, 2 * best);
        if (step.cost == TLR_COST_INFINITE || tlri_ground_under(rules, step.cell).factor > dearest)
            return false;
        *cell = step.cell;
        place = tlri_lattice_move(lattice, place, best);
        left = best_left;
    }
}

/* ---- Forming ---- */

bool tlri_reserve_groups(tlr_crowd *crowd, size_t unit_count) {
    return TLRI_RESERVE(crowd->allocator, &crowd->groups,
                        crowd->groups.count + TLRI_MIN(unit_count, crowd->kinds.count));
}

static uint32_t new_group(tlr_crowd *crowd) {
    size_t index = 0;
    while (index < crowd->groups.count && crowd->groups.items[index].members) index++;
    if (index == crowd->groups.count)
        crowd->groups.items[crowd->groups.count++] = (tlri_unit_group){0};
    crowd->groups.items[index].guide.count = 0;
    crowd->groups.items[index].rough_from = TLRI_NO_INDEX;
    return (uint32_t)index;
}

/* Sets each unit's offset from the middle of them all. */
static void measure_formation(tlr_crowd *crowd, const tlr_unit *units, size_t count) {
    const tlr_surface *surface = crowd->world->surface;
    tlr_cell first = crowd->units.items[units[0]].cell;
    tlri_plane sum = {0, 0};
    for (size_t i = 0; i < count; i++) {
        tlri_offset offset = offset_between(surface, first, crowd->units.items[units[i]].cell);
        sum.x += offset.x, sum.y += offset.y;
    }
    tlri_offset mean = {(int32_t)(sum.x / (int64_t)count), (int32_t)(sum.y / (int64_t)count)};

    /* The middle is a unit's cell, so that offsets from it lead from cell to cell. */
    tlr_cell middle = first;
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < count; i++) {
        tlr_cell cell = crowd->units.items[units[i]].cell;
        tlri_offset gap = offset_minus(offset_between(surface, first, cell), mean);
        if (offset_dot(surface, gap, gap) < least)
            least = offset_dot(surface, gap, gap), middle = cell;
    }
    for (size_t i = 0; i < count; i++) {
        tlri_unit *unit = &crowd->units.items[units[i]];
        unit->offset = offset_between(surface, middle, unit->cell);
    }
}

/* Groups the units that have the kind of the first. Its start is the one nearest to the middle. */
static void form_group(tlr_crowd *crowd, const tlr_unit *units, size_t count, tlr_cell goal) {
    const tlr_surface *surface = crowd->world->surface;
    uint32_t index = new_group(crowd);
    tlri_unit_group *group = &crowd->groups.items[index];
    uint32_t kind = crowd->units.items[units[0]].kind;
    group->goal = goal;
    for (size_t i = 0; i < count; i++) {
        tlri_unit *unit = &crowd->units.items[units[i]];
        if (unit->kind != kind || unit->group == index) continue;
        if (!group->members || offset_dot(surface, unit->offset, unit->offset) <
                                   offset_dot(surface, group->start_offset, group->start_offset)) {
            group->start = unit->cell;
            group->start_offset = unit->offset;
        }
        unit->group = index;
        unit->guide_index = 0;
        group->members++;
    }
}

void tlri_form_groups(tlr_crowd *crowd, const tlr_unit *units, size_t count, tlr_cell goal) {
    if (!count) return;
    measure_formation(crowd, units, count);
    for (size_t i = 0; i < count; i++) {
        if (crowd->units.items[units[i]].group == TLRI_NO_INDEX)
            form_group(crowd, units + i, count - i, goal);
    }
}

void tlri_leave_group(tlr_crowd *crowd, tlri_unit *unit) {
    if (unit->group != TLRI_NO_INDEX) crowd->groups.items[unit->group].members--;
    unit->group = TLRI_NO_INDEX;
}

/* ---- Homes ---- */

/* How the units at the start, and the homes at the end, lie along the guide and across it. */
typedef struct home_matching {
    guide_axes start, end;
    tlr_cell end_cell;
} home_matching;

/* Sorts units, or else homes, along one axis. The heap has room. */
static void sort_along_axis(tlr_crowd *crowd, const home_matching *matching, uint32_t *items,
                            size_t count, bool are_units, bool across) {
    const tlr_surface *surface = crowd->world->surface;
    const guide_axes *axes = are_units ? &matching->start : &matching->end;
    tlri_offset direction = (across ? axes->across : axes->forward).direction;
    crowd->open.count = 0;
    for (size_t i = 0; i < count; i++) {
        tlri_offset at = are_units ? crowd->units.items[items[i]].offset
                                   : offset_between(surface, matching->end_cell, items[i]);
        tlri_heap_push(&crowd->open, crowd->allocator, offset_dot(surface, at, direction),
                       items[i]);
    }
    for (size_t i = 0; i < count; i++) items[i] = tlri_heap_pop(&crowd->open).value;
    crowd->work += (int64_t)count / 2;
}

/* Matches units to homes by median cuts, so that they keep their order and few lanes cross. */
static void match_homes(tlr_crowd *crowd, const home_matching *matching, tlr_unit *units,
                        tlr_cell *homes, size_t count, bool across) {
    if (count < 2) return;
    sort_along_axis(crowd, matching, units, count, true, across);
    sort_along_axis(crowd, matching, homes, count, false, across);
    size_t half = count / 2;
    match_homes(crowd, matching, units, homes, half, !across);
    match_homes(crowd, matching, units + half, homes + half, count - half, !across);
}

static void gather_round(tlr_crowd *crowd, const tlri_cell_array *guide) {
    const tlr_surface *surface = crowd->world->surface;
    tlr_cell end = guide->items[guide->count - 1];
    tlr_unit *units = crowd->members.items;
    tlr_cell *homes = crowd->trace.items;
    size_t count = tlri_take_homes_near(crowd, units, crowd->members.count, end);
    for (size_t i = 0; i < count; i++) {
        homes[i] = crowd->units.items[units[i]].home;
        tlri_set_home(crowd, &crowd->units.items[units[i]], TLR_NO_CELL);
    }
    if (surface->info.flat) {
        home_matching matching = {axes_of_guide(surface, guide, 0),
                                  axes_of_guide(surface, guide, guide->count - 1), end};
        match_homes(crowd, &matching, units, homes, count, true);
    }
    for (size_t i = 0; i < count; i++)
        tlri_set_home(crowd, &crowd->units.items[units[i]], homes[i]);
}

/* The units whose own places are free take them first. The others take what is nearest. */
static void keep_formation(tlr_crowd *crowd, tlr_cell end) {
    for (size_t i = 0; i < crowd->members.count; i++) {
        tlri_unit *unit = &crowd->units.items[crowd->members.items[i]];
        tlr_cell *place = &crowd->trace.items[i];
        *place = end;
        if (walk_along_offset(crowd, &tlri_kind_of(crowd, unit)->rules, place, unit->offset,
                              INT32_MAX) &&
            tlri_may_rest_on(crowd, unit, *place)) {
            tlri_set_home(crowd, unit, *place);
        }
    }
    for (size_t i = 0; i < crowd->members.count; i++) {
        tlri_unit *unit = &crowd->units.items[crowd->members.items[i]];
        if (unit->home == TLR_NO_CELL) tlri_take_home_near(crowd, unit, crowd->trace.items[i]);
    }
}

/* Finds how far the members lie to either side of the guide, at its start and at its end. */
static void measure_width(tlr_crowd *crowd, tlri_unit_group *group) {
    const tlr_surface *surface = crowd->world->surface;
    group->half_width = 0;
    if (!surface->info.flat) return;
    size_t last = group->guide.count - 1;
    guide_axes start = axes_of_guide(surface, &group->guide, 0),
               end = axes_of_guide(surface, &group->guide, last);
    int64_t widest = 0;
    for (size_t i = 0; i < crowd->members.count; i++) {
        const tlri_unit *unit = &crowd->units.items[crowd->members.items[i]];
        if (unit->home == TLR_NO_CELL) continue;
        int64_t first =
            along_axis(surface, start.across, offset_minus(unit->offset, group->start_offset));
        int64_t final = along_axis(surface, end.across,
                                   offset_between(surface, group->guide.items[last], unit->home));
        widest = TLRI_MAX(widest, TLRI_MAX(TLRI_ABS(first), TLRI_ABS(final)));
    }
    group->half_width = (int32_t)TLRI_MIN(widest, WIDEST_GROUP * LENGTH_ONE);
}

bool tlri_set_guide(tlr_crowd *crowd, uint32_t index, const tlr_path *path, bool reaches_goal) {
    tlri_unit_group *group = &crowd->groups.items[index];
    if (!TLRI_RESERVE(crowd->allocator, &group->guide, path->count) ||
        !TLRI_RESERVE(crowd->allocator, &crowd->members, group->members) ||
        !TLRI_RESERVE(crowd->allocator, &crowd->trace, group->members) ||
        !TLRI_RESERVE(crowd->allocator, &crowd->open, group->members)) {
        return tlri_crowd_out_of_memory(crowd);
    }
    memcpy(group->guide.items, path->cells, path->count * sizeof *path->cells);
    group->guide.count = path->count;
    tlr_cell end = path->cells[path->count - 1];
    crowd->members.count = 0;
    for (tlr_unit number = 0; number < crowd->units.count; number++) {
        tlri_unit *unit = tlri_find_unit(crowd, number);
        if (!unit || unit->group != index) continue;
        crowd->members.items[crowd->members.count++] = number;
        unit->nearest = reaches_goal ? TLR_NO_CELL : end;
        tlri_set_home(crowd, unit, TLR_NO_CELL);
    }
    if (crowd->units.items[crowd->members.items[0]].keeps_place &&
        crowd->world->surface->info.flat) {
        keep_formation(crowd, end);
    } else {
        gather_round(crowd, &group->guide);
    }
    measure_width(crowd, group);
    return true;
}

/* ---- Lanes ---- */

/* Where a unit is in its group: how far to the side of the guide, and how many cells ahead. */
typedef struct place_in_group {
    int64_t across, ahead;
} place_in_group;

static place_in_group place_at(const tlr_surface *surface, const tlri_unit_group *group,
                               size_t index, tlri_offset offset) {
    if (!group->half_width) return (place_in_group){0, 0};
    guide_axes axes = axes_of_guide(surface, &group->guide, index);
    int64_t across = along_axis(surface, axes.across, offset);
    return (place_in_group){TLRI_CLAMP(across, -group->half_width, group->half_width),
                            along_axis(surface, axes.forward, offset) / LENGTH_ONE};
}

/* The open ground to one side of the guide, up to `most`, at its narrowest near this index. */
static int64_t room_beside(tlr_crowd *crowd, tlri_rules *rules, const tlri_cell_array *guide,
                           size_t index, plane_axis across, int64_t most) {
    const tlr_surface *surface = crowd->world->surface;
    for (size_t i = index - LEG_LENGTH / 2; i <= index + LEG_LENGTH / 2; i += LEG_LENGTH / 2) {
        tlr_cell cell = guide->items[i];
        if (!tlri_can_stand(rules, cell)) continue;
        if (!walk_along_offset(crowd, rules, &cell, offset_on_axis(across, most),
                               tlri_ground_under(rules, cell).factor)) {
            most = along_axis(surface, across, offset_between(surface, guide->items[i], cell));
        }
    }
    return most;
}

/* The lanes move over if one side lacks room, as at a corner, and close up if both sides do. */
static tlr_cell lane_cell(tlr_crowd *crowd, const tlri_unit *unit, const tlri_unit_group *group,
                          int64_t across) {
    tlri_rules *rules = &tlri_kind_of(crowd, unit)->rules;
    tlr_cell cell = group->guide.items[unit->guide_index];
    int64_t half = group->half_width, narrow = half * 3 / 2;
    if (!half || !tlri_can_stand(rules, cell)) return cell;
    plane_axis axis = axes_of_guide(crowd->world->surface, &group->guide, unit->guide_index).across;
    const tlri_cell_array *guide = &group->guide;
    int64_t high = room_beside(crowd, rules, guide, unit->guide_index, axis, half);
    int64_t low =
        room_beside(crowd, rules, guide, unit->guide_index, axis, -TLRI_MAX(half, narrow - high));
    if (low + narrow > half && high == half)
        high = room_beside(crowd, rules, guide, unit->guide_index, axis, low + narrow);
    int64_t lane = low + (high - low) * (across + half) / (2 * half);
    walk_along_offset(crowd, rules, &cell, offset_on_axis(axis, lane), INT32_MAX);
    return cell;
}

static bool follow_lane(tlr_crowd *crowd, tlri_unit *unit, const tlri_unit_group *group,
                        bool *is_near_home) {
    const tlr_surface *surface = crowd->world->surface;
    int64_t last = (int64_t)group->guide.count - 1;
    if (last < 2 * LEG_LENGTH) return false;
    place_in_group start =
        place_at(surface, group, 0, offset_minus(unit->offset, group->start_offset));
    place_in_group end = place_at(surface, group, (size_t)last,
                                  offset_between(surface, group->guide.items[last], unit->home));
    int64_t index = unit->guide_index ? unit->guide_index : TLRI_MAX(start.ahead, -LEG_LENGTH / 2);
    for (int tries = 0; tries < 2; tries++) {
        index += LEG_LENGTH;
        if (index + LEG_LENGTH > last + TLRI_MIN(end.ahead, 0)) return false;
        unit->guide_index = (uint32_t)index;
        int64_t across = (start.across * (last - index) + end.across * index) / last;
        uint32_t replaced = unit->route.count;
        if (tlri_reroute(crowd, unit, lane_cell(crowd, unit, group, across), replaced, LEG_LIMIT) ||
            tlri_reroute(crowd, unit, group->guide.items[index], replaced, GUIDE_LIMIT)) {
            return true;
        }
    }
    return *is_near_home = false;
}

bool tlri_plan_leg(tlr_crowd *crowd, tlri_unit *unit) {
    tlri_unit_group *group = &crowd->groups.items[unit->group];
    /* Refining would end a paused search, so it waits for that. */
    if (unit->guide_index + 3 * LEG_LENGTH >= group->rough_from && !crowd->paused.ticket)
        tlri_refine_guide(crowd, unit, group);
    bool is_near_home = unit->home != TLR_NO_CELL;
    if (is_near_home && follow_lane(crowd, unit, group, &is_near_home)) return true;
    tlri_leave_group(crowd, unit);
    return is_near_home && tlri_reroute(crowd, unit, unit->home, unit->route.count, GUIDE_LIMIT);
}
