/*
 * Settling a field, and flee maps. Settling runs Dijkstra's algorithm again, with every cell as a
 * source at its present value. A flee map is a distance map that is first scaled by a negative
 * number. A dead end is then no minimum if a way past the hunter leads far enough to pay for
 * itself.
 *
 * The cells that share the background value (paged_values.h) cannot lower each other, so only those
 * next to a higher cell are sources. Fleeing within a limit then costs what the limit holds.
 */
#include "move/field/field_search.h"

typedef struct value_span {
    tlr_cost lowest, highest;
} value_span;

TLRI_INLINE tlr_cost weigh_value(tlri_field_search *search, tlr_cost value, int32_t factor,
                                 value_span *span) {
    value = tlri_apply_weight(value, factor);
    if (!tlri_fits_field(value)) tlri_rules_overflow(&search->rules);
    *span = (value_span){TLRI_MIN(span->lowest, value), TLRI_MAX(span->highest, value)};
    return value;
}

uint64_t tlri_shut_cells_of_page(tlri_field_search *search, uint32_t page) {
    tlri_rules *rules = &search->rules;
    const tlr_path_options *options = &rules->options;
    uint32_t by_bits = rules->profile.size == 1 ? TLRI_RULE_FOG | TLRI_RULE_OCCUPIED : 0;
    uint64_t shut = rules->walls->count ? rules->walls->cells[page] : 0;
    if (rules->active & TLRI_RULES_WITH(TLRI_CHANGES_STANDING) & ~by_bits) {
        tlr_cell first = page * TLRI_VALUE_PAGE;
        uint64_t doubtful =
            tlri_can_dilate_occupied(rules) ? tlri_anchors_over_occupied(rules, first) : UINT64_MAX;
        doubtful &= UINT64_MAX >> (first + TLRI_VALUE_PAGE - tlri_page_end(&search->values, page));
        for (shut &= ~doubtful; doubtful; doubtful &= doubtful - 1) {
            int bit = tlri_lowest_bit(doubtful);
            shut |= (uint64_t)!tlri_can_stand(rules, first + (tlr_cell)bit) << bit;
        }
        return shut;
    }
    uint64_t hidden = options->explored ? ~options->explored->words[page] : 0;
    shut = options->unknown == TLR_UNKNOWN_OPEN ? shut & ~hidden : shut | hidden;
    return options->occupied ? shut | options->occupied->words[page] : shut;
}

/* Gives a value to each cell outside the live pages on which the unit can stand. */
static void set_open_background(tlri_field_search *search, tlr_cost value) {
    tlri_paged_values *values = &search->values;
    const tlri_rules *rules = &search->rules;
    if (!values->holes)
        values->holes = tlri_alloc(rules->allocator, values->page_count, sizeof *values->holes);
    if (!values->holes) {
        tlri_rules_out_of_memory(&search->rules);
        return;
    }
    bool by_walls = !(rules->active & TLRI_RULES_WITH(TLRI_CHANGES_STANDING));
    if (by_walls && rules->walls->count)
        memcpy(values->holes, rules->walls->cells, values->page_count * sizeof *values->holes);
    for (uint32_t page = 0; !by_walls && page < values->page_count; page++)
        values->holes[page] = tlri_shut_cells_of_page(search, page);
    tlri_set_background(values, value, !by_walls || rules->walls->count, TLR_COST_INFINITE);
}

/* Starts a search from the field's values times `factor`, on the cells where the unit can stand. */
static value_span weigh_sources(tlri_field_search *search, const tlr_field *field, int32_t factor) {
    const tlri_paged_values *given = tlri_shown_values(field);
    tlri_paged_values *values = &search->values;
    value_span span = {TLR_MAX_COST, -TLR_MAX_COST};
    bool has_background = given->background != TLR_COST_INFINITE;
    /* The holes may no longer be where the unit cannot stand. */
    bool all = given->has_holes ||
               (has_background && !tlri_fits_field(tlri_apply_weight(given->background, factor)));
    tlri_paged_values_clear(values);
    for (uint32_t i = 0; i < (all ? given->page_count : given->live_count); i++)
        tlri_touch_page(values, all ? i : given->live[i]);
    TLRI_FOR_LIVE_CELLS(values, cell) {
        tlr_cost value = tlri_value_at(given, cell);
        if (value != TLR_COST_INFINITE && tlri_can_stand(&search->rules, cell))
            values->cells[cell] = weigh_value(search, value, factor, &span);
    }
    if (has_background && values->live_count < values->page_count)
        set_open_background(search, weigh_value(search, given->background, factor, &span));
    return span;
}

/* False only if no step out of the cell can lead to a cell with the background value. */
static bool may_border_background(const tlri_field_search *search, tlr_cell cell) {
    const tlr_surface *surface = search->rules.surface;
    const tlr_world *world = search->rules.world;
    if (!surface->info.flat ||
        (tlri_link_count(world) && tlri_bit(world->links->linked[TLRI_OUT], cell)))
        return true;
    /* On staggered squares a diagonal step goes two rows or columns. */
    int32_t reach = surface->info.pattern == TLR_SQUARE && !tlri_is_square_grid(surface) ? 2 : 1;
    tlr_coords at = tlri_coords(surface, cell);
    for (int32_t y = at.y - reach; y <= at.y + reach; y++) {
        for (int32_t x = at.x - reach; x <= at.x + reach; x++) {
            tlr_cell next = tlri_cell_at(surface, (tlri_place){x, y}, at.level);
            if (next != TLR_NO_CELL &&
                tlri_value_at(&search->values, next) == search->values.background)
                return true;
        }
    }
    return false;
}

static void add_background_sources_around(tlri_field_search *search, tlr_cell cell) {
    if (!tlri_can_stand(&search->rules, cell) || !may_border_background(search, cell)) return;
    tlri_list_successors(&search->rules, cell, TLRI_OUT, &search->successors);
    for (size_t i = 0; i < search->successors.count; i++) {
        tlr_cell next = search->successors.items[i].cell;
        if (*tlri_value_to_write(&search->values, next) == search->values.background)
            tlri_field_search_add_source(search, next);
    }
}

/* Searches from every cell that has a value. No value is below `lowest`. */
static void spread_from_all(tlri_field_search *search, tlri_step_direction way, tlr_cost lowest,
                            tlr_cost limit) {
    tlri_rules *rules = &search->rules;
    tlri_paged_values *values = &search->values;
    if (rules->status < 0) return;
    tlr_cell near = values->live_count ? values->live[0] * TLRI_VALUE_PAGE : 0;
    if (!tlri_field_search_begin(search, way, lowest, limit, near, false)) {
        tlri_rules_out_of_memory(rules);
        return;
    }
    TLRI_FOR_LIVE_CELLS(values, cell) {
        tlr_cost value = values->cells[cell];
        if (value > values->background) add_background_sources_around(search, cell);
        if (value != values->background && value != TLR_COST_INFINITE)
            tlri_field_search_add_source(search, cell);
    }
    tlri_field_search_run(search);
}

/*
 * Like weigh_sources(), for a field whose limit cut off the values that would now be the lowest, as
 * in fleeing. The cells beyond the limit become sources with the lowest value, which is returned.
 * Some cells within the limit have no value either, such as those where units stood. To tell the
 * two kinds apart, a first search spreads the original distances as far as they reached before.
 */
static tlr_cost weigh_sources_beyond_limit(tlri_field_search *search, const tlr_field *field,
                                           int32_t factor) {
    tlr_cost lowest = weigh_sources(search, field, factor).lowest;
    int32_t unscale = (int32_t)((int64_t)TLRI_FACTOR_ONE * TLRI_FACTOR_ONE / field->limited_scale);
    value_span distances = weigh_sources(search, field, unscale);
    if (distances.lowest > distances.highest) return lowest;
    spread_from_all(search, field->outward ? TLRI_OUT : TLRI_IN, distances.lowest,
                    distances.highest);
    tlri_paged_values *values = &search->values;
    TLRI_FOR_LIVE_CELLS(values, cell) {
        if (!tlri_can_stand(&search->rules, cell)) continue;
        tlr_cost *value = &values->cells[cell],
                 given = tlri_value_at(tlri_shown_values(field), cell);
        if (given != TLR_COST_INFINITE) {
            *value = tlri_apply_weight(given, factor);
        } else {
            *value = *value == TLR_COST_INFINITE ? lowest : TLR_COST_INFINITE;
        }
    }
    set_open_background(search, lowest);
    return lowest;
}

static tlr_status settle_weighted(tlr_query *query, tlr_field *field, double weight,
                                  const tlr_path_options *rules) {
    tlri_field_search *search = NULL;
    int32_t factor = 0;
    tlr_status status = tlri_field_search_open_filled(query, field, rules, TLR_NO_CELL, &search);
    if (status < 0) return status;
    status = tlri_make_weight(weight, &factor, &query->error);
    if (status == TLR_OK) status = tlri_refuse_trip_state(&search->rules, "a settled field");
    if (status < 0) return status;
    tlri_average_diagonals(&search->rules);
    if (!tlri_field_search_clear(search)) return TLRI_OUT_OF_MEMORY(&query->error);

    bool lowest_beyond = (int64_t)field->limited_scale * factor < 0;
    tlr_cost lowest = lowest_beyond ? weigh_sources_beyond_limit(search, field, factor)
                                    : weigh_sources(search, field, factor).lowest;
    spread_from_all(search, TLRI_IN, lowest, TLR_COST_INFINITE);
    const tlri_paged_values *old = field->has_costs ? &field->costs : &search->values;
    status = tlri_field_search_commit(search, field);
    if (status < 0) return status;
    field->revision = TLRI_MIN(field->revision, query->world->revision);
    TLRI_FOR_LIVE_CELLS(&field->values, cell) {
        tlr_cost value = field->values.cells[cell];
        if (value == TLR_COST_INFINITE) continue;
        tlr_cost before = tlri_value_at(old, cell);
        if (value == (before == TLR_COST_INFINITE ? lowest : tlri_apply_weight(before, factor)))
            tlri_set_bit(field->minima, cell);
    }
    return TLR_OK;
}

tlr_status tlr_field_settle(tlr_query *query, tlr_field *field, const tlr_path_options *rules) {
    return settle_weighted(query, field, 1.0, rules);
}

tlr_status tlr_field_flee(tlr_query *query, tlr_field *field, double daring,
                          const tlr_path_options *rules) {
    if (!query) return TLR_ERROR_ARGUMENT;
    if (!(daring > 0 && daring <= TLR_MAX_MULTIPLIER)) {
        return TLRI_FAIL(&query->error, TLRI_RANGE_FAULT(daring > 0),
                         "daring lies above 0 and up to %g, and %g does not", TLR_MAX_MULTIPLIER,
                         daring);
    }
    return settle_weighted(query, field, -daring, rules);
}
