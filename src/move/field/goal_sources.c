/* The sources of a field under `within`, `footprints` and `attack`: each gives way to its ends. */
#include "move/field/field_search.h"

static bool add_ends_as_sources(tlri_goal_sources *list, const tlr_allocator *allocator,
                                tlr_cost head_start) {
    const tlri_cell_array *ends = &list->ends.cells.cells;
    for (size_t i = 0; i < ends->count; i++) {
        if (!TLRI_PUSH(allocator, &list->cells, ends->items[i]) ||
            !TLRI_PUSH(allocator, &list->head_starts, head_start))
            return false;
    }
    return list->cells.count < TLR_NO_OWNER &&
           TLRI_PUSH(allocator, &list->first_end, (uint32_t)list->cells.count);
}

tlr_status tlri_replace_sources_by_ends(tlri_field_search *search, tlri_field_sources *sources) {
    tlri_goal_sources *list = &search->goal_sources;
    tlri_rules *rules = &search->rules;
    list->cells.count = list->head_starts.count = list->first_end.count = 0;
    if (!TLRI_PUSH(rules->allocator, &list->first_end, 0)) return tlri_rules_out_of_memory(rules);
    /* A big unit that attacks one source may cover another, so all are freed first. */
    if (rules->options.attack)
        tlri_find_targets(&list->ends, rules, sources->cells, sources->count);
    for (size_t i = 0; i < sources->count && rules->status == TLR_OK; i++) {
        if (tlri_find_targets(&list->ends, rules, &sources->cells[i], 1) == TLR_OK &&
            tlri_list_all_ends(&list->ends, search->query, rules) == TLR_OK &&
            !add_ends_as_sources(list, rules->allocator,
                                 sources->head_starts ? sources->head_starts[i] : 0))
            tlri_rules_out_of_memory(rules);
    }
    *sources = (tlri_field_sources){list->cells.items, list->head_starts.items, list->cells.count};
    return rules->status;
}

void tlri_give_owners_to_goals(tlri_field_search *search) {
    tlri_owner_map *map = &search->owners;
    tlri_cell_array *first = &search->goal_sources.first_end;
    if (search->rules.status < 0) return;
    for (size_t goal = 0; goal < first->count; goal++)
        first->items[goal] = map->first_of_source.items[first->items[goal]];
    for (uint32_t goal = 0; goal + 1 < first->count; goal++) {
        for (uint32_t i = first->items[goal]; i < first->items[goal + 1]; i++)
            map->of_cell[map->cells.items[i]] = goal;
    }
    if (!TLRI_COPY_ARRAY(search->rules.allocator, &map->first_of_source, first))
        tlri_rules_out_of_memory(&search->rules);
    map->result = (tlr_owners){map->of_cell, map->cells.items, map->cells.count,
                               map->first_of_source.items, first->count - 1};
}
