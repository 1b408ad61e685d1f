#include "move/sectors/lanes.h"

void tlri_lanes_init(tlri_lanes *lanes, const tlr_surface *surface) {
    const tlr_surface_info *info = &surface->info;
    lanes->hexes = info->pattern == TLR_HEX;
    lanes->transposed = info->layout == TLR_ODD_Q || info->layout == TLR_EVEN_Q;
    lanes->even = info->layout == TLR_EVEN_Q || info->layout == TLR_EVEN_R;
    lanes->directions = lanes->hexes ? 6 : 8;
    for (uint32_t direction = 0; direction < lanes->directions; direction++)
        lanes->steps[direction] = tlri_lane_step(lanes->hexes, direction);
    int32_t width = info->wraps_x ? info->width : 0, height = info->wraps_y ? info->height : 0;
    int32_t along = lanes->transposed ? height : width, across = lanes->transposed ? width : height;
    lanes->period = (tlri_lane_place){along ? 2 * along : INT32_MAX, across ? across : INT32_MAX};
}

tlr_status tlri_lane_heuristic_init(tlri_lane_heuristic *heuristic, const tlri_lanes *lanes,
                                    tlr_query *query, const tlri_rules *rules, tlr_cell goal) {
    const tlri_heuristic *base = &heuristic->base;
    tlr_status status = tlri_search_heuristic_init(&heuristic->base, query, rules, goal);
    if (status != TLR_OK) return status;
    const tlr_surface_info *info = &rules->surface->info;
    heuristic->is_simple =
        !info->wraps_x && !info->wraps_y && info->width + info->height <= base->farthest;
    heuristic->goal = tlri_to_lanes(lanes, base->goal_place);
    for (size_t i = 0; i < TLRI_MIN(base->shortcut_count, TLRI_MAX_SHORTCUTS); i++)
        heuristic->shortcuts[i] =
            tlri_to_lanes(lanes, tlri_place_of(rules->surface, base->shortcuts[i]));
    return TLR_OK;
}

tlr_cost tlri_lane_heuristic_in_full(const tlri_lane_heuristic *heuristic, const tlri_lanes *lanes,
                                     tlri_lane_place at) {
    const tlri_heuristic *base = &heuristic->base;
    tlr_cost best =
        tlri_cost_of_spacing(base, tlri_lane_spacing(lanes, at, heuristic->goal, lanes->hexes));
    if (base->shortcut_count > TLRI_MAX_SHORTCUTS)
        return tlri_discounted(base, TLRI_MIN(best, base->by_shortcut));
    for (size_t i = 0; i < base->shortcut_count; i++) {
        tlri_spacing spacing = tlri_lane_spacing(lanes, at, heuristic->shortcuts[i], lanes->hexes);
        tlr_cost cost = tlri_cost_of_spacing(base, spacing) + base->by_shortcut;
        best = TLRI_MIN(best, cost);
    }
    return tlri_discounted(base, best);
}
