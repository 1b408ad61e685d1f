#include "move/estimate.h"

tlri_spacing tlri_spacing_between(const tlri_estimate *estimate, tlr_cell a, tlr_cell b) {
    const tlr_surface *surface = estimate->surface;
    const tlri_landmarks *landmarks = estimate->landmarks;
    if (!landmarks)
        return tlri_flat_spacing(surface, tlri_place_of(surface, a), tlri_place_of(surface, b));
    int64_t edges = tlri_bearings_apart(&landmarks->edges[a], &landmarks->edges[b]);
    if (!estimate->corners) return (tlri_spacing){edges, edges};
    return (tlri_spacing){edges, tlri_bearings_apart(&landmarks->steps[a], &landmarks->steps[b])};
}

static tlr_cost walk_between(const tlri_estimate *estimate, tlr_cell a, tlr_cell b) {
    return tlri_cost_of_spacing(estimate, tlri_spacing_between(estimate, a, b));
}

/* A path that beats walking takes a last shortcut and walks on from its end. Stairs are none. */
static void find_shortcuts(tlri_estimate *estimate, const tlri_rules *rules) {
    const tlri_links *links = rules->world->links;
    for (size_t i = 1; i < links->pool.count; i++) {
        const tlri_link *link = &links->pool.items[i];
        if (!link->factor || !tlri_known(rules, link->ends[0])) continue;
        tlr_cost cost =
            tlri_least_share_of(rules, tlri_link_cost(rules, link, rules->factors.least));
        if (cost >= walk_between(estimate, link->ends[0], link->ends[1])) continue;
        cost += walk_between(estimate, link->ends[1], estimate->goal);
        estimate->by_shortcut = TLRI_MIN(estimate->by_shortcut, cost);
        if (estimate->shortcut_count < TLRI_MAX_SHORTCUTS) {
            estimate->shortcuts[estimate->shortcut_count] = link->ends[0];
        }
        estimate->shortcut_count++;
    }
}

tlr_status tlri_estimate_init(tlri_estimate *estimate, tlr_query *query, const tlri_rules *rules,
                              tlr_cell goal) {
    const tlri_gait *gait = &rules->gait;
    int64_t factor = (int64_t)rules->factors.least * rules->least_share / TLRI_FACTOR_ONE;
    bool corners = gait->diagonals != TLR_DIAGONALS_NONE;
    int64_t per_edge = corners ? gait->diagonal - gait->straight : gait->straight;
    *estimate = (tlri_estimate){.surface = rules->surface,
                                .corners = corners,
                                .goal = goal,
                                .per_edge = per_edge * factor,
                                .per_step = (gait->straight - per_edge) * factor,
                                .farthest = TLR_MAX_COST / (gait->straight * factor + 1),
                                .by_shortcut = TLR_MAX_COST};
    if (rules->surface->info.flat) {
        estimate->goal_place = tlri_place_of(rules->surface, goal);
    } else if (!(estimate->landmarks = tlri_landmarks_of(query, corners))) {
        return TLRI_OUT_OF_MEMORY(rules->error);
    }
    if (tlri_link_count(rules->world)) find_shortcuts(estimate, rules);
    return TLR_OK;
}

tlr_cost tlri_estimate_from(const tlri_estimate *estimate, tlr_cell cell) {
    const tlr_surface *surface = estimate->surface;
    tlr_cost best = estimate->landmarks
                        ? walk_between(estimate, cell, estimate->goal)
                        : tlri_cost_of_spacing(
                              estimate, tlri_flat_spacing(surface, tlri_place_of(surface, cell),
                                                          estimate->goal_place));
    if (best <= estimate->by_shortcut) return best;
    if (estimate->shortcut_count > TLRI_MAX_SHORTCUTS) return estimate->by_shortcut;
    for (size_t i = 0; i < estimate->shortcut_count; i++) {
        tlr_cost cost =
            walk_between(estimate, cell, estimate->shortcuts[i]) + estimate->by_shortcut;
        best = TLRI_MIN(best, cost);
    }
    return best;
}
