/* Lists the shut doors that a path opens. It shares no scratch with the calls that find paths. */
#include "move/rules/edge_rules.h"
#include "move/turns/expand_runs.h"

typedef struct door_search {
    tlri_rules rules;
    tlri_successors successors;
    tlri_cell_array expanded; /* the path, with the cells between its turning points */
    tlri_door_list doors;
    tlr_opened_doors answer;
} door_search;

static void release_door_search(void *memory, const tlr_allocator *allocator) {
    door_search *search = memory;
    tlri_rules_release(&search->rules);
    TLRI_FREE_ALL(allocator, search->successors.items, search->expanded.items, search->doors.items);
}

static const tlri_scratch_kind door_search_kind = {sizeof(door_search), release_door_search};

static void list_doors_of_path(door_search *search, const tlr_cell *cells, size_t count) {
    tlri_rules *rules = &search->rules;
    if (rules->options.turning_points) {
        if (!tlri_expand_runs(rules, cells, count, &search->successors, &search->expanded)) {
            tlri_rules_out_of_memory(rules);
            return;
        }
        cells = search->expanded.items, count = search->expanded.count;
    }
    for (size_t i = 1; i < count; i++) {
        tlr_cell from = cells[i - 1], to = cells[i];
        if (!tlri_step_may_be_marked(rules, from, to) || !tlri_can_stand(rules, from)) continue;
        const tlri_successor *step = tlri_find_successor(rules, from, to, &search->successors);
        if (step) tlri_doors_of_step(rules, from, to, step->out, &search->doors);
    }
}

tlr_status tlr_find_opened_doors(tlr_query *query, const tlr_cell *cells, size_t count,
                                 const tlr_path_options *rules, const tlr_opened_doors **doors) {
    static const tlr_opened_doors none = {NULL, 0};
    if (doors) *doors = &none;
    tlr_status status = tlri_check_question(query, doors, "the doors");
    if (status < 0) return status;
    if (count && !cells) return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT, "the cells are NULL");
    for (size_t i = 0; i < count && status == TLR_OK; i++)
        status = tlri_check_cell(query->world, cells[i], "a cell of the path", &query->error);
    if (status < 0) return status;
    door_search *search = tlri_query_scratch(query, &door_search_kind);
    if (!search) return TLRI_OUT_OF_MEMORY(&query->error);

    /* Unlike tlri_rules_resolve(), this keeps what tlr_query_kernel() says of the path. */
    status = tlri_rules_init(&search->rules, query->world, &query->allocator, rules,
                             count ? cells[0] : TLR_NO_CELL, &query->error);
    if (status < 0) return status;
    search->doors.count = 0;
    if (search->rules.reads_doors) list_doors_of_path(search, cells, count);
    if (search->rules.status < 0) return search->rules.status;
    search->answer = (tlr_opened_doors){search->doors.items, search->doors.count};
    *doors = &search->answer;
    return TLR_OK;
}
