/* Sets up the search that fills a field, picks its kernel, and hands its result to the field. */
#include "move/field/field_search.h"

static void release_field_search(void *scratch, const tlr_allocator *allocator) {
    tlri_field_search *search = scratch;
    tlri_rules_release(&search->rules);
    tlri_bucket_queue_release(&search->queue);
    tlri_label_search_release(&search->labels, allocator);
    tlri_free(allocator, search->successors.items);
    tlri_free(allocator, search->occupied.words);
    TLRI_FREE_ALL(allocator, search->frontiers[0].items, search->frontiers[1].items,
                  search->delayed.items);
    tlri_unique_cells_release(&search->nearby);
    tlri_free(allocator, search->first_steps.items);
    tlri_goal_ends_release(&search->goal_sources.ends);
    TLRI_FREE_ALL(allocator, search->goal_sources.cells.items,
                  search->goal_sources.head_starts.items, search->goal_sources.first_end.items);
    tlri_field_ground_release(&search->ground, allocator);
    tlri_paged_values_release(&search->values, allocator);
    tlri_owner_map_release(&search->owners, allocator);
    tlri_paged_values_release(&search->costs, allocator);
}

static const tlri_scratch_kind field_search_kind = {sizeof(tlri_field_search),
                                                    release_field_search};

tlr_status tlri_field_search_open(tlr_query *query, const tlr_field *field,
                                  const tlr_path_options *rules, tlr_cell start,
                                  tlri_field_search **search) {
    if (!query) return TLR_ERROR_ARGUMENT;
    if (!field || field->world != query->world) {
        return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT,
                         "the field is NULL or belongs to another world");
    }
    *search = tlri_query_scratch(query, &field_search_kind);
    if (!*search) return TLRI_OUT_OF_MEMORY(&query->error);
    (*search)->query = query;
    (*search)->has_costs = false;
    tlr_status status = tlri_rules_resolve(&(*search)->rules, query, rules, start);
    if (status < 0 || !(*search)->rules.options.max_expanded) return status;
    return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT,
                     "a field cannot obey max_expanded: bound its work with a limit on cost");
}

tlr_status tlri_field_search_open_filled(tlr_query *query, const tlr_field *field,
                                         const tlr_path_options *rules, tlr_cell start,
                                         tlri_field_search **search) {
    tlr_path_options room;
    tlr_status status =
        query && field ? tlri_recall_unit(&field->unit, &rules, &room, &query->error) : TLR_OK;
    if (status >= 0) status = tlri_field_search_open(query, field, rules, start, search);
    if (status < 0 || field->max_cost <= (*search)->rules.options.max_cost) return status;
    return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT,
                     "max_cost limits the search that fills a field, and this field was filled "
                     "without that limit");
}

/*
 * A lower bound on the cost of any step but one by a very cheap road, such as a railway. A bound
 * that is too low only makes the search slower.
 */
static tlr_cost cheapest_step(const tlri_rules *rules) {
    int64_t factor = TLRI_CLAMP(rules->least_road, rules->factors.least / 4, rules->factors.least);
    if (tlri_link_count(rules->world)) {
        const tlri_links *links = rules->world->links;
        int64_t shortest = TLRI_FACTOR_ONE;
        for (size_t i = 1; i < links->pool.count; i++) {
            shortest = TLRI_MIN(shortest, links->pool.items[i].factor);
        }
        factor = TLRI_MIN(factor, TLRI_FACTOR_ONE) * shortest / TLRI_FACTOR_ONE;
    }
    return rules->profile.straight * (factor * rules->least_share / TLRI_FACTOR_ONE);
}

static bool clear_or_create(tlri_paged_values *values, const tlri_rules *rules) {
    if (values->cells) {
        tlri_paged_values_clear(values);
    } else if (!tlri_paged_values_create(values, rules->allocator, rules->world->cell_count)) {
        tlri_paged_values_release(values, rules->allocator);
    }
    return values->cells != NULL;
}

bool tlri_field_search_clear(tlri_field_search *search) {
    search->claimants = NULL;
    return clear_or_create(&search->values, &search->rules);
}

/* Gives the search `costs`, with no values yet. A failure goes to rules.status, and gives false. */
static bool add_costs_to_search(tlri_field_search *search) {
    search->has_costs = clear_or_create(&search->costs, &search->rules);
    if (!search->has_costs) tlri_rules_out_of_memory(&search->rules);
    return search->has_costs;
}

bool tlri_field_search_begin(tlri_field_search *search, tlri_step_direction way, tlr_cost lowest,
                             tlr_cost limit, tlr_cell near, bool may_flood) {
    tlri_rules *rules = &search->rules;
    search->way = way;
    search->limit = limit;
    search->ground.floods = false;
    if (tlri_states_of(rules)) {
        tlri_label_search_init(&search->labels, rules);
        search->labels.way = way, search->labels.limit = limit;
        return tlri_label_search_begin_values(&search->labels) &&
               (tlri_prices_turning(rules) ||
                tlri_bucket_queue_begin(&search->queue, rules->allocator, cheapest_step(rules),
                                        lowest));
    }
    search->ground.may_survey_all = may_flood && limit == TLR_COST_INFINITE;
    bool floods = may_flood && rules->profile.diagonals == TLR_DIAGONALS_NONE;
    return tlri_bucket_queue_begin(&search->queue, rules->allocator, cheapest_step(rules),
                                   lowest) &&
           tlri_field_ground_begin(&search->ground, rules, &search->values, way, near, floods);
}

/* The label search knows no background, so it is stopped once it can lower no more values. */
static void spread_labels(tlri_field_search *search) {
    tlri_label_search *labels = &search->labels;
    tlri_paged_values *values = &search->values;
    size_t above_background = 0;
    TLRI_FOR_LIVE_CELLS(values, cell) {
        above_background +=
            values->cells[cell] > values->background && tlri_can_stand(&search->rules, cell);
    }
    for (uint32_t index; (index = tlri_label_search_next(labels, TLR_COST_INFINITE));) {
        const tlri_search_label *label = &labels->labels.items[index];
        tlr_cost *value = tlri_value_to_write(values, label->cell);
        above_background -= *value > values->background;
        *value = TLRI_MIN(*value, label->arrival.time);
        if (!above_background && label->arrival.time >= values->background) break;
    }
}

/* The finished labels give the costs, and the earliest ones the values that a walk follows. */
static void spread_finished_labels(tlri_field_search *search) {
    tlri_label_search *labels = &search->labels;
    if (!add_costs_to_search(search)) return;
    for (uint32_t index; (index = tlri_label_search_next(labels, TLR_COST_INFINITE));) {
        const tlri_search_label *label = &labels->labels.items[index];
        *tlri_value_to_write(&search->costs, label->cell) = label->arrival.time;
    }
    for (size_t index = 1; index < labels->labels.count; index++) {
        const tlri_search_label *label = &labels->labels.items[index];
        tlr_cost *value = tlri_value_to_write(&search->values, label->cell);
        *value = TLRI_MIN(*value, label->arrival.time);
    }
}

void tlri_field_search_run(tlri_field_search *search) {
    tlri_note_kernel(search->query, TLR_KERNEL_DIJKSTRA);
    if (tlri_states_of(&search->rules) == TLRI_PARITY_STATE && !search->claimants) {
        if (add_costs_to_search(search)) tlri_run_parity_dijkstra(search);
    } else if (tlri_states_of(&search->rules)) {
        (search->labels.finishes ? spread_finished_labels : spread_labels)(search);
        tlri_count_expanded(search->query, UINT64_MAX - search->labels.budget);
        if (search->claimants) tlri_find_owners(search, true);
    } else {
        tlri_run_dijkstra(search);
        if (search->claimants) tlri_find_owners(search, false);
        tlri_field_ground_end(&search->ground);
    }
}

void tlri_field_search_round(tlri_field_search *search) {
    if (!add_costs_to_search(search)) return;
    const tlri_rules rules = search->rules; /* a copy, which the stores below cannot alias */
    for (uint32_t i = 0; i < search->values.live_count; i++) {
        tlr_cell first = search->values.live[i] * TLRI_VALUE_PAGE;
        const tlr_cost *averages = search->values.cells + first;
        tlr_cost *costs = tlri_value_to_write(&search->costs, first);
        for (size_t k = 0; k < TLRI_VALUE_PAGE; k++) {
            if (averages[k] != TLR_COST_INFINITE)
                costs[k] = tlri_round_average(&rules, averages[k]);
        }
    }
}

tlr_status tlri_field_search_commit(tlri_field_search *search, tlr_field *field) {
    if (search->rules.status < 0) return search->rules.status;
    tlri_swap_values(&field->values, &search->values);
    if (search->has_costs) tlri_swap_values(&field->costs, &search->costs);
    field->has_costs = search->has_costs;
    if (search->claimants) {
        tlri_owner_map spare_owners = field->owners;
        field->owners = search->owners;
        search->owners = spare_owners;
    } else {
        field->owners.result.of_cell = NULL;
    }
    field->outward = search->way == TLRI_OUT;
    field->settled = true;
    field->unit = tlri_remember_unit(&search->rules.options);
    field->limited_scale = search->limit == TLR_COST_INFINITE ? 0 : TLRI_FACTOR_ONE;
    for (uint32_t i = 0; i < field->values.live_count; i++)
        field->minima[field->values.live[i]] = 0;
    return TLR_OK;
}
