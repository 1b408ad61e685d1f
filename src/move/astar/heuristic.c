#include "move/astar/heuristic.h"

#include "move/astar/cheap_roads.h"
#include "move/index/goal_distances.h"

tlri_spacing tlri_spacing_between(const tlri_heuristic *heuristic, tlr_cell a, tlr_cell b) {
    const tlr_surface *surface = heuristic->surface;
    const tlri_landmarks *landmarks = heuristic->landmarks;
    if (!landmarks)
        return tlri_flat_spacing(surface, tlri_place_of(surface, a), tlri_place_of(surface, b));
    return tlri_landmark_spacing(landmarks, heuristic->corners, a, b);
}

static tlr_cost free_cost_between(const tlri_heuristic *heuristic, tlr_cell a, tlr_cell b) {
    return tlri_cost_of_spacing(heuristic, tlri_spacing_between(heuristic, a, b));
}

/* The shortcuts, cached for as long as the world and the prices stay the same. */
typedef struct shortcut_list {
    TLRI_ARRAY(uint32_t) links;
    tlr_cost key[8];
} shortcut_list;

static const tlri_scratch_kind shortcut_list_kind = {sizeof(shortcut_list), tlri_release_array};

static tlr_cost least_link_cost(const tlri_rules *rules, const tlri_link *link) {
    tlr_cost cost = tlri_least_share_of(rules, tlri_link_cost(rules, link, rules->factors.least));
    return TLRI_MIN(cost, rules->step_cap);
}

static const shortcut_list *list_shortcuts(const tlri_heuristic *heuristic, tlr_query *query,
                                           const tlri_rules *rules) {
    shortcut_list *list = tlri_query_scratch(query, &shortcut_list_kind);
    const tlr_cost key[8] = {(tlr_cost)rules->world->revision,
                             rules->profile.straight,
                             rules->factors.least,
                             rules->least_share,
                             rules->step_cap,
                             heuristic->per_edge,
                             heuristic->per_step,
                             heuristic->corners};
    if (!list || memcmp(list->key, key, sizeof key) == 0) return list;
    const tlri_links *links = rules->world->links;
    if (!TLRI_RESERVE(&query->allocator, &list->links, links->count)) return NULL;
    memcpy(list->key, key, sizeof key);
    list->links.count = 0;
    for (uint32_t i = 1; i < links->pool.count; i++) {
        const tlri_link *link = &links->pool.items[i];
        if (link->factor && least_link_cost(rules, link) <
                                free_cost_between(heuristic, link->ends[0], link->ends[1])) {
            list->links.items[list->links.count++] = i;
        }
    }
    return list;
}

/* A path that is cheaper than walking takes a last shortcut, and walks on from its far end. */
static bool find_shortcuts(tlri_heuristic *heuristic, tlr_query *query, const tlri_rules *rules) {
    const shortcut_list *list = list_shortcuts(heuristic, query, rules);
    for (size_t i = 0; list && i < list->links.count; i++) {
        const tlri_link *link = &rules->world->links->pool.items[list->links.items[i]];
        if (!tlri_is_explored(rules, link->ends[0])) continue;
        tlr_cost cost = least_link_cost(rules, link) +
                        free_cost_between(heuristic, link->ends[1], heuristic->goal);
        heuristic->by_shortcut = TLRI_MIN(heuristic->by_shortcut, cost);
        if (heuristic->shortcut_count < TLRI_MAX_SHORTCUTS) {
            heuristic->shortcuts[heuristic->shortcut_count] = link->ends[0];
        }
        heuristic->shortcut_count++;
    }
    return list != NULL;
}

/* With `averages`, counted diagonal steps are priced halfway between a short and a long one. */
static tlr_status init_heuristic(tlri_heuristic *heuristic, tlr_query *query,
                                 const tlri_rules *rules, tlr_cell goal, int64_t factor,
                                 bool averages) {
    const tlri_profile *profile = &rules->profile;
    bool corners = profile->diagonals != TLR_DIAGONALS_NONE;
    tlr_cost straight = TLRI_MIN(profile->straight * factor, rules->step_cap);
    tlr_cost diagonal = TLRI_MIN(profile->diagonal * factor, rules->step_cap);
    tlr_cost half = averages ? (TLRI_MIN(2 * straight, rules->step_cap) - straight) / 2 : 0;
    tlr_cost per_edge = corners ? diagonal + half - straight : straight;
    *heuristic = (tlri_heuristic){.surface = rules->surface,
                                  .corners = corners,
                                  .goal = goal,
                                  .per_edge = per_edge,
                                  .per_step = straight - per_edge,
                                  .even_discount = half,
                                  .farthest = TLR_MAX_COST / (straight + 1),
                                  .by_shortcut = TLR_MAX_COST,
                                  .roads_from = TLR_COST_INFINITE};
    if (rules->surface->info.flat) {
        heuristic->goal_place = tlri_place_of(rules->surface, goal);
    } else if (!(heuristic->landmarks = tlri_landmarks_of(query, corners))) {
        return TLRI_OUT_OF_MEMORY(rules->error);
    }
    if (tlri_link_count(rules->world) && !find_shortcuts(heuristic, query, rules))
        return TLRI_OUT_OF_MEMORY(rules->error);
    heuristic->plain_up_to = heuristic->by_shortcut;
    return TLR_OK;
}

tlr_status tlri_heuristic_init_with_factor(tlri_heuristic *heuristic, tlr_query *query,
                                           const tlri_rules *rules, tlr_cell goal, int64_t factor) {
    return init_heuristic(heuristic, query, rules, goal, factor, false);
}

/* ---- Roads on edges ---- */

typedef struct nearest_road {
    const tlri_heuristic *heuristic;
    tlr_cost distance, least;
} nearest_road;

static bool note_nearer_road(void *context, tlr_cell cell, int32_t factor) {
    nearest_road *nearest = context;
    (void)factor;
    tlr_cost distance = free_cost_between(nearest->heuristic, cell, nearest->heuristic->goal);
    nearest->distance = TLRI_MIN(nearest->distance, distance);
    return distance >= nearest->least;
}

/* Scans ever larger boxes, for no longer than a small part of a search that spread as far. */
tlr_cost tlri_distance_to_roads(const tlri_heuristic *heuristic, const tlri_rules *rules,
                                tlr_cost least, tlr_cost limit) {
    enum { SPARE_CELLS = 128, CELLS_PER_STEP = 8, BOX_GROWTH = 4 };
    tlr_cost step = heuristic->per_edge + heuristic->per_step;
    if (!step) return 0;
    int64_t farthest = TLRI_MIN(limit / step + 1, TLRI_ALL_STEPS);
    nearest_road nearest = {heuristic, limit, least};
    tlri_road_scan scan = {rules, rules->factors.least, SPARE_CELLS + CELLS_PER_STEP * farthest,
                           note_nearer_road, &nearest};
    tlr_cost clear = 0;
    for (int64_t steps = rules->surface->info.flat ? least / step + 1 : farthest;
         clear < nearest.distance; steps *= BOX_GROWTH) {
        steps = TLRI_MIN(steps, TLRI_MIN(farthest, nearest.distance / step + 1));
        if (!tlri_scan_roads(&scan, heuristic->goal, steps))
            return nearest.distance < least ? 0 : clear;
        clear = steps == farthest ? limit : steps * step;
    }
    return nearest.distance;
}

/* False if a road comes so near the goal that the whole distance had better be priced as road. */
static bool discount_beyond_nearest_road(tlri_heuristic *heuristic, const tlri_rules *rules) {
    enum { LEAST_SHARE_OF_TRIP = 8 };
    if (rules->start == TLR_NO_CELL) return false;
    tlr_cost trip = free_cost_between(heuristic, rules->start, heuristic->goal);
    tlr_cost least = trip / LEAST_SHARE_OF_TRIP + 1;
    tlr_cost clear = tlri_distance_to_roads(heuristic, rules, least, 2 * trip);
    clear = TLRI_MIN(clear, heuristic->by_shortcut);
    if (clear < least) return false;
    heuristic->roads_from = heuristic->plain_up_to = clear;
    /* One part less leaves room for the rounding of a callback's share. */
    heuristic->road_discount = tlri_discount_of(rules->least_road - 1, rules->factors.least);
    return true;
}

static int64_t least_share_of_factor(const tlri_rules *rules, int32_t factor) {
    return (int64_t)factor * rules->least_share / TLRI_FACTOR_ONE;
}

tlr_status tlri_heuristic_init(tlri_heuristic *heuristic, tlr_query *query, const tlri_rules *rules,
                               tlr_cell goal) {
    bool counts = tlri_counts_diagonals(rules);
    int64_t ground = least_share_of_factor(rules, rules->factors.least);
    if (rules->least_road >= rules->factors.least)
        return init_heuristic(heuristic, query, rules, goal, ground, counts);
    /* A discount cannot allow for the parity of counted diagonal steps. */
    tlr_status status = init_heuristic(heuristic, query, rules, goal, ground, false);
    if (status != TLR_OK || discount_beyond_nearest_road(heuristic, rules)) return status;
    return init_heuristic(heuristic, query, rules, goal,
                          least_share_of_factor(rules, rules->least_road), counts);
}

/* ---- Values ---- */

static tlr_cost priced_distance(const tlri_heuristic *heuristic, tlr_cell cell) {
    const tlr_surface *surface = heuristic->surface;
    tlr_cost best = heuristic->landmarks
                        ? free_cost_between(heuristic, cell, heuristic->goal)
                        : tlri_cost_of_spacing(
                              heuristic, tlri_flat_spacing(surface, tlri_place_of(surface, cell),
                                                           heuristic->goal_place));
    if (best <= heuristic->by_shortcut) return best;
    if (heuristic->shortcut_count > TLRI_MAX_SHORTCUTS) return heuristic->by_shortcut;
    for (size_t i = 0; i < heuristic->shortcut_count; i++) {
        tlr_cost cost =
            free_cost_between(heuristic, cell, heuristic->shortcuts[i]) + heuristic->by_shortcut;
        best = TLRI_MIN(best, cost);
    }
    return best;
}

tlr_cost tlri_heuristic_at(const tlri_heuristic *heuristic, tlr_cell cell) {
    return tlri_discounted(heuristic, priced_distance(heuristic, cell));
}

tlr_cost tlri_heuristic_after(const tlri_heuristic *heuristic, tlr_cell cell, tlr_cost reached) {
    /* The index may price a path with counted diagonal steps that much too high. */
    reached += heuristic->even_discount;
    return heuristic->exact ? tlri_goal_distance(heuristic->exact, cell, reached)
                            : tlri_heuristic_at(heuristic, cell);
}
