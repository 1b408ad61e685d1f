/* tlr_find_field(): lays out the sources of a Dijkstra map, which dijkstra_map.c then fills. */
#include "move/field/field_search.h"

/* Checks the sources, and finds the lowest of their values. */
static tlr_status check_field_sources(tlr_query *query, const tlr_cell *sources, size_t count,
                                      const tlr_cost *head_starts, tlr_cost *lowest) {
    if (count && !sources) {
        return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT, "the sources are NULL");
    }
    *lowest = TLR_MAX_COST;
    for (size_t i = 0; i < count; i++) {
        tlr_status status = tlri_check_cell(query->world, sources[i], "a source", &query->error);
        if (status < 0) return status;
        tlr_cost value = head_starts ? head_starts[i] : 0;
        if (!tlri_fits_field(value)) {
            return TLRI_FAIL(&query->error, TLR_ERROR_LIMIT,
                             "head start %lu does not lie within TLR_MAX_COST of 0",
                             (unsigned long)i);
        }
        *lowest = TLRI_MIN(*lowest, value);
    }
    return TLR_OK;
}

/* A source is most often a unit, such as the player, so what a unit covers there counts as free. */
static bool vacate_sources(tlri_field_search *search, const tlr_cell *sources, size_t count) {
    tlri_rules *rules = &search->rules;
    const tlr_cell_set *given = rules->options.occupied;
    if (!given) return true;
    if (count == 1) {
        tlri_rules_move_start(rules, sources[0]);
        return rules->status == TLR_OK;
    }
    size_t words = tlri_words_for(given->cell_count);
    tlr_cell_set *own = &search->occupied;
    own->cell_count = given->cell_count;
    if (!own->words) own->words = tlri_alloc(rules->allocator, words, sizeof *own->words);
    if (!own->words) return false;
    memcpy(own->words, given->words, words * sizeof *own->words);
    rules->options.occupied = NULL;
    tlri_unique_cells *covered = &rules->footprint;
    for (size_t i = 0; i < count; i++) {
        if (!tlri_unit_fits(rules, sources[i])) continue;
        if (!tlri_footprint_find(covered, rules->allocator, rules->surface, rules->profile.size,
                                 sources[i]))
            return false;
        for (size_t k = 0; k < covered->cells.count; k++)
            tlri_clear_bit(own->words, covered->cells.items[k]);
    }
    rules->options.occupied = own;
    return true;
}

/* Rounding keeps the order of the values only if the head starts are whole steps too. */
static bool field_may_average(const tlri_rules *rules, const tlr_cost *head_starts, size_t count) {
    if (!tlri_can_average_diagonals(rules)) return false;
    for (size_t i = 0; head_starts && i < count; i++) {
        if (head_starts[i] % (2 * tlri_half_step(rules))) return false;
    }
    return true;
}

/* A value is a head start plus a cost, so only equal head starts let a limit on values bound costs.
 */
static tlr_status limit_field_by_cost(const tlri_rules *rules, const tlri_field_sources *sources,
                                      tlr_cost lowest, tlr_cost *limit) {
    if (rules->options.max_cost == TLR_COST_INFINITE) return TLR_OK;
    *limit = TLRI_MIN(*limit, lowest + rules->options.max_cost);
    for (size_t i = 0; sources->head_starts && i < sources->count; i++) {
        if (sources->head_starts[i] != lowest) {
            return TLRI_FAIL(
                rules->error, TLR_ERROR_ARGUMENT,
                "a field whose head starts differ cannot obey max_cost: give it a limit");
        }
    }
    return TLR_OK;
}

/* Makes the sources the cells where walks end, and lets the unit stand there. */
static tlr_status prepare_field_sources(tlri_field_search *search, tlri_field_sources *sources) {
    tlri_rules *rules = &search->rules;
    if (tlri_has_goal_rules(&rules->options)) return tlri_replace_sources_by_ends(search, sources);
    for (size_t i = 0; i < sources->count; i++)
        tlri_rules_add_own_objects(rules, sources->cells[i]);
    return vacate_sources(search, sources->cells, sources->count) ? TLR_OK
                                                                  : tlri_rules_out_of_memory(rules);
}

static tlr_status spread_from_sources(tlri_field_search *search, const tlri_field_sources *sources,
                                      tlr_field_options options, tlr_cost lowest) {
    const tlr_cell *cells = sources->cells;
    bool averages = field_may_average(&search->rules, sources->head_starts, sources->count);
    if (averages) {
        tlri_average_diagonals(&search->rules);
        options.limit = tlri_average_limit(&search->rules, options.limit);
    }
    if (!tlri_field_search_clear(search) ||
        !tlri_field_search_begin(search, options.outward ? TLRI_OUT : TLRI_IN, lowest,
                                 options.limit, sources->count ? cells[0] : 0, true)) {
        return tlri_rules_out_of_memory(&search->rules);
    }
    if (search->ground.floods)
        tlri_flood_field(search, cells, sources->count, sources->head_starts, lowest);
    for (size_t i = 0; i < sources->count; i++) {
        tlr_cost value = sources->head_starts ? sources->head_starts[i] : 0;
        if (value >= tlri_value_at(&search->values, cells[i]) || value > options.limit) continue;
        if (!tlri_can_stand(&search->rules, cells[i])) continue;
        *tlri_value_to_write(&search->values, cells[i]) = value;
        tlri_field_search_add_source(search, cells[i]);
    }
    if (options.flags & TLR_FIELD_OWNERS) search->claimants = sources;
    tlri_field_search_run(search);
    if (search->claimants && tlri_has_goal_rules(&search->rules.options))
        tlri_give_owners_to_goals(search);
    if (averages) tlri_field_search_round(search);
    return TLR_OK;
}

tlr_status tlr_find_field(tlr_query *query, const tlr_cell *sources, size_t count,
                          const tlr_field_options *options, const tlr_path_options *rules,
                          tlr_field *field) {
    tlri_field_search *search = NULL;
    tlr_field_options chosen = TLR_FIELD_OPTIONS;
    tlr_cost lowest = 0;
    tlr_status status = tlri_field_search_open(query, field, rules, TLR_NO_CELL, &search);
    if (status < 0) return status;
    status = tlri_read_options(&chosen, options, &query->error);
    if (status < 0) return status;
    if (chosen.flags > TLR_FIELD_OWNERS)
        return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT, "a field's flags are unknown");
    tlri_field_sources list = {sources, chosen.head_starts, count};
    status = check_field_sources(query, sources, count, chosen.head_starts, &lowest);
    if (status == TLR_OK)
        status = limit_field_by_cost(&search->rules, &list, lowest, &chosen.limit);
    if (status == TLR_OK) status = prepare_field_sources(search, &list);
    if (status == TLR_OK) status = spread_from_sources(search, &list, chosen, lowest);
    if (status == TLR_OK) status = tlri_field_search_commit(search, field);
    if (status < 0) return status;
    field->revision = query->world->revision;
    field->max_cost = search->rules.options.max_cost;
    for (size_t i = 0; i < list.count; i++) {
        if (tlri_value_at(&field->values, list.cells[i]) ==
            (list.head_starts ? list.head_starts[i] : 0))
            tlri_set_bit(field->minima, list.cells[i]);
    }
    return TLR_OK;
}
