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
    status = check_field_sources(query, sources, count, chosen.head_starts, &lowest);
    if (status < 0) return status;
    for (size_t i = 0; i < count; i++) tlri_rules_add_own_objects(&search->rules, sources[i]);
    bool averages = field_may_average(&search->rules, chosen.head_starts, count);
    if (averages) {
        tlri_average_diagonals(&search->rules);
        chosen.limit = tlri_average_limit(&search->rules, chosen.limit);
    }
    if (!tlri_field_search_clear(search) || !vacate_sources(search, sources, count) ||
        !tlri_field_search_begin(search, chosen.outward ? TLRI_OUT : TLRI_IN, lowest, chosen.limit,
                                 count ? sources[0] : 0, true)) {
        return TLRI_OUT_OF_MEMORY(&query->error);
    }

    if (search->ground.floods) tlri_flood_field(search, sources, count, chosen.head_starts, lowest);
    for (size_t i = 0; i < count; i++) {
        tlr_cost value = chosen.head_starts ? chosen.head_starts[i] : 0;
        if (value >= tlri_value_at(&search->values, sources[i]) || value > chosen.limit) continue;
        if (!tlri_can_stand(&search->rules, sources[i])) continue;
        *tlri_value_to_write(&search->values, sources[i]) = value;
        tlri_field_search_add_source(search, sources[i]);
    }
    tlri_field_sources claimants = {sources, chosen.head_starts, count};
    if (chosen.flags & TLR_FIELD_OWNERS) search->claimants = &claimants;
    tlri_field_search_run(search);
    if (averages) tlri_field_search_round(search);
    status = tlri_field_search_commit(search, field);
    if (status < 0) return status;
    field->revision = query->world->revision;
    for (size_t i = 0; i < count; i++) {
        tlr_cost value = chosen.head_starts ? chosen.head_starts[i] : 0;
        if (tlri_value_at(&field->values, sources[i]) == value)
            tlri_set_bit(field->minima, sources[i]);
    }
    return TLR_OK;
}
