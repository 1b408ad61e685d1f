#include "move/goals/ends.h"

#include "sight/los_in_fog.h"
#include "surface/spacing.h"

#include <tilelore/sight_fov.h>

/* From this range on, one field of view from a target is quicker than a ray from each cell. */
enum { LEAST_RANGE_FOR_VIEW = 4 };

void tlri_goal_ends_release(tlri_goal_ends *ends) {
    tlri_unique_cells_release(&ends->cells);
    tlri_unique_cells_release(&ends->targets);
    tlri_unique_cells_release(&ends->in_range);
    tlri_unique_cells_release(&ends->disc);
}

/* ---- Targets. Here and below, false means that memory ran out. ---- */

static bool spread_over_footprints(tlri_unique_cells *targets, const tlri_rules *rules) {
    const uint64_t *footprints = rules->options.footprints->words;
    for (size_t i = 0; i < targets->cells.count; i++) {
        tlr_cell cell = targets->cells.items[i];
        uint32_t degree = tlri_bit(footprints, cell) ? tlri_degree(rules->surface, cell) : 0;
        for (uint32_t slot = 0; slot < degree; slot++) {
            tlr_cell next = tlri_step(rules->surface, cell, slot).cell;
            if (next != TLR_NO_CELL && tlri_bit(footprints, next) &&
                !tlri_unique_cells_add(targets, next))
                return false;
        }
    }
    return true;
}

tlr_status tlri_find_targets(tlri_goal_ends *ends, tlri_rules *rules, const tlr_cell *goals,
                             size_t count) {
    tlri_unique_cells *targets = &ends->targets;
    if (!tlri_unique_cells_set(targets, rules->allocator, rules->surface, goals, count))
        return tlri_rules_out_of_memory(rules);
    ends->goal_count = targets->cells.count;
    if (rules->options.footprints && !spread_over_footprints(targets, rules))
        return tlri_rules_out_of_memory(rules);
    if (rules->options.attack) tlri_rules_attack(rules, targets->cells.items, targets->cells.count);
    return rules->status;
}

/* ---- Cells in range, with walls ignored ---- */

/* Whether coordinates give the fewest steps, even beside the map's edge. */
static bool has_range_formula(const tlr_surface *surface) {
    return tlri_is_square_grid(surface) || (surface->info.flat && surface->info.pattern == TLR_HEX);
}

static tlri_min_max lines_in_range(int32_t middle, int64_t range, int32_t count, bool wraps) {
    if (wraps && 2 * range < count)
        return (tlri_min_max){middle - (int32_t)range, middle + (int32_t)range};
    if (wraps) return (tlri_min_max){0, count - 1};
    return (tlri_min_max){(int32_t)TLRI_MAX(middle - range, 0),
                          (int32_t)TLRI_MIN(middle + range, count - 1)};
}

/* Along a row the distance changes by at most 1 a cell, so the scan skips what cannot be wanted. */
static bool add_disc_by_formula(tlri_unique_cells *list, const tlr_surface *surface,
                                tlr_cell centre, int64_t range, bool rim_only) {
    const tlr_surface_info *info = &surface->info;
    tlr_coords at = tlri_coords(surface, centre);
    tlri_min_max columns = lines_in_range(at.x, range, info->width, info->wraps_x);
    tlri_min_max rows = lines_in_range(at.y, range, info->height, info->wraps_y);
    for (int32_t y = rows.least; y <= rows.most; y++) {
        for (int64_t x = columns.least, beyond; x <= columns.most; x += TLRI_MAX(beyond, 1)) {
            tlri_place place = {(int32_t)x, y};
            beyond = tlri_flat_spacing(surface, (tlri_place){at.x, at.y}, place).steps - range;
            if (rim_only) beyond = TLRI_ABS(beyond);
            if (beyond <= 0 && !tlri_unique_cells_add(list, tlri_cell_at(surface, place, at.level)))
                return false;
        }
    }
    return true;
}

/* Adds the cells within `range` steps of the listed ones, by a breadth-first search. */
static bool grow_by_steps(tlri_unique_cells *list, const tlr_surface *surface, uint32_t range) {
    for (size_t grown = 0; range && grown < list->cells.count; range--) {
        size_t first = grown;
        grown = list->cells.count;
        if (!tlri_unique_cells_add_neighbours(list, surface, first)) return false;
    }
    return true;
}

/* A footprint's cell lies beside an earlier target, so only the rim of its disc can be new. */
static bool list_cells_in_range(tlri_goal_ends *ends, const tlri_rules *rules, bool rim_only) {
    const tlri_cell_array *targets = &ends->targets.cells;
    uint32_t range = rules->options.within;
    if (!range || !has_range_formula(rules->surface)) {
        return tlri_unique_cells_set(&ends->in_range, rules->allocator, rules->surface,
                                     targets->items, targets->count) &&
               grow_by_steps(&ends->in_range, rules->surface, range);
    }
    bool added = tlri_unique_cells_begin(&ends->in_range, rules->allocator, rules->surface);
    for (size_t i = 0; added && i < targets->count; i++) {
        added = add_disc_by_formula(&ends->in_range, rules->surface, targets->items[i], range,
                                    rim_only || i >= ends->goal_count);
    }
    return added;
}

/* ---- Cells in sight ---- */

typedef struct target_sight {
    tlr_query *query;
    tlri_rules *rules;
    tlr_sight_options options;
} target_sight;

static bool needs_sight(const tlri_rules *rules) {
    return rules->options.in_sight && rules->options.within;
}

/* The query reports the cause of a failure of sight, and the rules may report elsewhere. */
static bool sight_succeeded(const target_sight *sight, tlr_status status) {
    tlri_rules *rules = sight->rules;
    if (status < 0 && rules->status == TLR_OK) {
        rules->status = status;
        if (rules->error) *rules->error = sight->query->error;
    }
    return status >= 0;
}

static bool sees_target(const target_sight *sight, tlr_cell cell, tlr_cell target) {
    const tlr_path_options *options = &sight->rules->options;
    if (cell == target) return true;
    tlr_status status =
        options->explored
            ? tlri_sight_in_fog(sight->query, (tlr_cell_pair){cell, target}, &sight->options,
                                (tlri_known_cells){options->explored->words,
                                                   options->unknown == TLR_UNKNOWN_CLOSED})
            : tlri_sight_between_cells(sight->query, cell, target, &sight->options, NULL);
    return sight_succeeded(sight, status) && status == TLR_VISIBLE;
}

/* The cells that see the target, or NULL if each is to be asked. Heights make sight one-sided. */
static const tlr_cell_set *view_from_target(const target_sight *sight, tlr_cell target) {
    const tlr_path_options *rules = &sight->rules->options;
    if (rules->explored || tlri_uses_heights(&sight->options) ||
        rules->within < LEAST_RANGE_FOR_VIEW)
        return NULL;
    tlr_fov_options options = TLR_FOV_OPTIONS;
    options.sight = rules->sight, options.metric = TLR_METRIC_KING, options.list = false;
    int32_t radius = (int32_t)TLRI_MIN(rules->within, sight->rules->world->cell_count);
    const tlr_fov *view;
    return sight_succeeded(sight, tlr_field_of_view(sight->query, target, radius, &options, &view))
               ? view->in_sight
               : NULL;
}

static bool add_cells_in_sight(tlri_goal_ends *ends, const target_sight *sight, tlr_cell target) {
    const tlri_rules *rules = sight->rules;
    tlri_unique_cells *disc = &ends->disc;
    bool added =
        tlri_unique_cells_set(disc, rules->allocator, rules->surface, &target, 1) &&
        (has_range_formula(rules->surface)
             ? add_disc_by_formula(disc, rules->surface, target, rules->options.within, false)
             : grow_by_steps(disc, rules->surface, rules->options.within));
    const tlr_cell_set *view = view_from_target(sight, target);
    for (size_t i = 0; added && rules->status == TLR_OK && i < disc->cells.count; i++) {
        tlr_cell cell = disc->cells.items[i];
        if (view
                ? tlri_bit(view->words, cell)
                : !tlri_unique_cells_has(&ends->in_range, cell) && sees_target(sight, cell, target))
            added = tlri_unique_cells_add(&ends->in_range, cell);
    }
    return added;
}

static bool list_cells_in_sight(tlri_goal_ends *ends, const target_sight *sight) {
    const tlri_rules *rules = sight->rules;
    bool added = tlri_unique_cells_begin(&ends->in_range, rules->allocator, rules->surface);
    for (size_t i = 0; added && i < ends->targets.cells.count; i++)
        added = add_cells_in_sight(ends, sight, ends->targets.cells.items[i]);
    return added;
}

/* ---- Ends ---- */

static tlr_status list_ends(tlri_goal_ends *ends, const target_sight *sight,
                            const tlri_reachable_islands *islands, bool rim_only) {
    tlri_rules *rules = sight->rules;
    uint32_t size = tlri_has_goal_rules(&rules->options) ? rules->profile.size : 1;
    bool added = (needs_sight(rules) ? list_cells_in_sight(ends, sight)
                                     : list_cells_in_range(ends, rules, rim_only)) &&
                 tlri_footprint_spread(&ends->in_range, rules->surface, size, TLRI_IN) &&
                 tlri_unique_cells_begin(&ends->cells, rules->allocator, rules->surface);
    for (size_t i = 0; added && i < ends->in_range.cells.count; i++) {
        tlr_cell cell = ends->in_range.cells.items[i];
        if (tlri_can_stop(rules, cell) && tlri_reachable_islands_may_hold(islands, cell))
            added = tlri_unique_cells_add(&ends->cells, cell);
    }
    return added ? rules->status : tlri_rules_out_of_memory(rules);
}

static bool begin_target_sight(target_sight *sight, tlr_query *query, tlri_rules *rules) {
    *sight = (target_sight){.query = query, .rules = rules};
    return !needs_sight(rules) ||
           sight_succeeded(sight,
                           tlri_read_sight_rule(query, rules->options.sight, &sight->options));
}

tlr_status tlri_list_all_ends(tlri_goal_ends *ends, tlr_query *query, tlri_rules *rules) {
    target_sight sight;
    const tlri_reachable_islands anywhere = {0};
    return begin_target_sight(&sight, query, rules) ? list_ends(ends, &sight, &anywhere, false)
                                                    : rules->status;
}

static bool is_in_range_of_targets(const tlri_goal_ends *ends, const target_sight *sight,
                                   tlr_cell cell) {
    const tlri_rules *rules = sight->rules;
    tlr_coords at = tlri_coords(rules->surface, cell);
    for (size_t i = 0; i < ends->targets.cells.count; i++) {
        tlr_cell target = ends->targets.cells.items[i];
        tlr_coords to = tlri_coords(rules->surface, target);
        if (to.level == at.level &&
            tlri_flat_spacing(rules->surface, (tlri_place){at.x, at.y}, (tlri_place){to.x, to.y})
                    .steps <= rules->options.within &&
            (!needs_sight(rules) || sees_target(sight, cell, target)))
            return true;
    }
    return false;
}

static bool starts_in_range(tlri_goal_ends *ends, const target_sight *sight) {
    tlri_rules *rules = sight->rules;
    tlri_unique_cells *covered = &ends->disc;
    if (!tlri_footprint_find(covered, rules->allocator, rules->surface, rules->profile.size,
                             rules->start)) {
        tlri_rules_out_of_memory(rules);
        return false;
    }
    for (size_t i = 0; i < covered->cells.count; i++) {
        if (is_in_range_of_targets(ends, sight, covered->cells.items[i])) return true;
    }
    return false;
}

/*
 * A path ends where it first enters the range, unless an ally is in the way or the unit must take a
 * facing. That is on the rim, unless a link leads in.
 */
tlr_status tlri_list_ends_for_search(tlri_goal_ends *ends, tlr_query *query, tlri_rules *rules) {
    target_sight sight;
    if (!begin_target_sight(&sight, query, rules)) return rules->status;
    bool faces = tlri_prices_turning(rules) && rules->options.end_facing != TLR_ANY_FACING;
    if (!faces && rules->options.within && has_range_formula(rules->surface) &&
        starts_in_range(ends, &sight)) {
        bool listed =
            tlri_unique_cells_set(&ends->cells, rules->allocator, rules->surface, &rules->start, 1);
        return listed ? rules->status : tlri_rules_out_of_memory(rules);
    }
    tlri_reachable_islands islands = tlri_reachable_islands_from(query, rules, rules->start);
    bool rim_only =
        !faces && !rules->options.allies && !(rules->active & (TLRI_RULE_LINKS | TLRI_RULE_FOG));
    return list_ends(ends, &sight, &islands, rim_only);
}
