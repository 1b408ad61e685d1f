#include "crowd/rough_routes.h"

#include "move/index/index.h"
#include "move/jps/jps.h"

enum {
    STRETCH_CELLS = 56,
    STRETCH_OVERLAP = 20, /* the next stretch is asked for this far before the end of the last */
    ROUGH_LIMIT = 4096,   /* nodes, for one search of either kind */
    WORK_OF_A_JUMP = 4
};

static bool has_quick_cheapest_paths(const tlri_rules *rules) {
    return tlri_rules_uniform(rules) ||
           (rules->options.mover && tlri_tree_of(rules->options.mover));
}

const tlr_path *tlri_find_rough_path(tlr_crowd *crowd, const tlri_unit *unit, tlr_cell from,
                                     tlr_cell to) {
    tlri_rules *rules = &tlri_kind_of(crowd, unit)->rules;
    if (has_quick_cheapest_paths(rules) || tlri_prices_turning(rules) ||
        tlri_has_limits(&rules->options) || from == to || !tlri_can_stand(rules, from) ||
        !tlri_can_stand(rules, to)) {
        return NULL;
    }
    /* With these bounds the kernel takes all ground to be plain. */
    tlri_min_max factors = rules->factors;
    rules->factors = (tlri_min_max){TLRI_FACTOR_ONE, TLRI_FACTOR_ONE};
    rules->start = from;
    tlri_path_job job = {.query = tlri_query_for(crowd, unit),
                         .rules = rules,
                         .goal = to,
                         .raw = &crowd->rough_path,
                         .budget = ROUGH_LIMIT,
                         .max_cost = TLR_COST_INFINITE};
    const tlr_path *path = NULL;
    if (tlri_jps_find(&job)) {
        if (job.status == TLR_FOUND)
            job.status = tlri_raw_path_finish(job.raw, rules, TLR_FOUND, &path);
        if (job.status < 0) tlri_crowd_out_of_memory(crowd);
        crowd->work += WORK_OF_A_JUMP * (ROUGH_LIMIT - (int64_t)job.budget);
    }
    rules->factors = factors;
    rules->start = TLR_NO_CELL;
    return job.status == TLR_FOUND ? path : NULL;
}

/* A cheapest path over one stretch, or NULL. */
static const tlr_path *find_stretch(tlr_crowd *crowd, const tlri_unit *unit, tlr_cell from,
                                    tlr_cell to, const tlr_cell_set *avoided) {
    tlr_path_options options = tlri_kind_of(crowd, unit)->options;
    options.nearest = false;
    options.allies = NULL;
    tlri_drop_goal_rules(&options);
    if (avoided) options.occupied = avoided;
    options.pause_after = 2 * ROUGH_LIMIT;
    tlr_query *query = tlri_query_for(crowd, unit);
    const tlr_path *path;
    tlr_status status = tlr_find_path(query, from, to, &options, &path);
    crowd->work += tlri_work_of_search(query, path);
    if (status < 0) tlri_crowd_out_of_memory(crowd);
    return status == TLR_FOUND ? path : NULL;
}

bool tlri_refine_route(tlr_crowd *crowd, tlri_unit *unit, const tlr_cell_set *avoided) {
    tlr_cell stretch[STRETCH_CELLS];
    uint32_t count = tlri_route_peek(&crowd->routes, unit->route, stretch, STRETCH_CELLS);
    uint32_t rest = unit->route.count - count;
    unit->refine_at = rest ? rest + STRETCH_OVERLAP : 0;
    const tlr_path *path =
        count ? find_stretch(crowd, unit, unit->cell, stretch[count - 1], avoided) : NULL;
    if (!path || !tlri_reserve_route(crowd, path->count)) return false;
    tlri_route_drop(&crowd->routes, &unit->route, count);
    tlri_route_prepend(&crowd->routes, &unit->route, path->cells + 1, path->count - 1);
    unit->least_left = unit->route.count;
    return true;
}

void tlri_refine_guide(tlr_crowd *crowd, const tlri_unit *unit, tlri_unit_group *group) {
    tlri_cell_array *guide = &group->guide;
    size_t first = group->rough_from, end = TLRI_MIN(first + STRETCH_CELLS, guide->count);
    size_t rest = guide->count - end;
    const tlr_path *path =
        find_stretch(crowd, unit, guide->items[first], guide->items[end - 1], NULL);
    if (path && !TLRI_RESERVE(crowd->allocator, guide, first + path->count + rest)) {
        tlri_crowd_out_of_memory(crowd);
    } else if (path) {
        memmove(guide->items + first + path->count, guide->items + end, rest * sizeof(tlr_cell));
        memcpy(guide->items + first, path->cells, path->count * sizeof(tlr_cell));
        end = first + path->count;
        guide->count = end + rest;
    }
    group->rough_from =
        rest ? (uint32_t)(end - TLRI_MIN(end - first - 1, STRETCH_OVERLAP)) : TLRI_NO_INDEX;
}
