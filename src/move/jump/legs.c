#include "move/jump/legs.h"

void tlri_legs_begin(tlri_legs *legs, tlri_route *route, tlri_rules *rules, tlr_cell from) {
    bool diagonal = tlri_stride_of(&rules->gait).diagonals != TLR_DIAGONALS_NONE;
    *legs = (tlri_legs){route, rules, diagonal, tlri_coords(rules->surface, from), 0, 0};
    route->cells.count = 0;
    route->sparse = true;
    if (!TLRI_PUSH(rules->allocator, &route->cells, from)) tlri_rules_out_of_memory(rules);
}

/* Cuts a leg into runs that are shorter than half the way round. */
static void legs_run_wrapped(tlri_legs *legs, tlri_offset step, int32_t count) {
    const tlr_surface *surface = legs->rules->surface;
    int32_t longest = INT32_MAX;
    if (step.x && surface->info.wraps_x) longest = (surface->info.width - 1) / 2;
    if (step.y && surface->info.wraps_y)
        longest = TLRI_MIN(longest, (surface->info.height - 1) / 2);
    int32_t heading = 3 * step.y + step.x;
    while (count > 0) {
        if (heading == legs->heading && legs->run < longest) {
            legs->route->cells.count--;
        } else {
            legs->heading = heading, legs->run = 0;
        }
        int32_t part = TLRI_MIN(count, longest - legs->run);
        tlri_place end = {legs->at.x + part * step.x, legs->at.y + part * step.y};
        tlr_cell cell = tlri_cell_at(surface, end, legs->at.level);
        if (!TLRI_PUSH(legs->rules->allocator, &legs->route->cells, cell)) {
            tlri_rules_out_of_memory(legs->rules);
            return;
        }
        legs->at = tlri_coords(surface, cell);
        legs->run += part, count -= part;
    }
}

/* Room for one more cell has been reserved. Legs of no steps are too common to be worth a test. */
TLRI_INLINE void legs_run(tlri_legs *legs, tlri_offset step, int32_t count) {
    const tlr_surface_info *info = &legs->rules->surface->info;
    if (TLRI_UNLIKELY(info->wraps_x || info->wraps_y)) {
        legs_run_wrapped(legs, step, count);
        return;
    }
    tlri_cell_array *cells = &legs->route->cells;
    int32_t heading = count ? 3 * step.y + step.x : legs->heading;
    tlr_cell end =
        cells->items[cells->count - 1] + (tlr_cell)(count * (step.y * info->width + step.x));
    cells->count += heading != legs->heading;
    cells->items[cells->count - 1] = end;
    legs->heading = heading;
}

void tlri_legs_add(tlri_legs *legs, tlri_offset offset, bool reversed) {
    tlri_cell_array *cells = &legs->route->cells;
    if (legs->rules->status < 0) return;
    if (!TLRI_RESERVE(legs->rules->allocator, cells, cells->count + 2)) {
        tlri_rules_out_of_memory(legs->rules);
        return;
    }
    int32_t across = TLRI_ABS(offset.x), down = TLRI_ABS(offset.y);
    tlri_offset sign = {offset.x < 0 ? -1 : 1, offset.y < 0 ? -1 : 1};
    tlri_offset steps[2] = {{0, sign.y}, {sign.x, 0}};
    int32_t counts[2] = {down, across};
    if (legs->diagonal) {
        steps[0] = sign,
        steps[1] = (tlri_offset){sign.x * (across > down), sign.y * (across < down)};
        counts[0] = TLRI_MIN(across, down), counts[1] = TLRI_ABS(across - down);
    }
    legs_run(legs, steps[reversed], counts[reversed]);
    legs_run(legs, steps[!reversed], counts[!reversed]);
}

tlr_status tlri_legs_end(tlri_legs *legs, int64_t length) {
    tlri_rules *rules = legs->rules;
    if (rules->status < 0) return rules->status;
    if (length > TLR_MAX_COST / rules->factors.least) return tlri_rules_overflow(rules);
    legs->route->cost = length * rules->factors.least;
    return TLR_FOUND;
}
