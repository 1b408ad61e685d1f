/*
 * A* (Hart, Nilsson and Raphael, 1968, "A Formal Basis for the Heuristic Determination of Minimum
 * Cost Paths"). It takes the open cell whose cost so far plus heuristic is least, closes it, and
 * opens its successors, until it takes the goal. The heuristic (heuristic.h) is consistent, so a
 * closed cell is never opened again.
 *
 * Ours is one loop that the compiler specialises by the form of the surface and by the kind of
 * ground. Where only walls and costs lie near a cell, the loop reads its successors straight from
 * the world's layers (expand.h). Everywhere else it asks the rules (rules/successors.c).
 */
#include "move/astar/expand.h"
#include "move/astar/slack.h"

typedef enum search_form { BY_RULES, ON_GRID, ON_LATTICE, ON_GRAPH } search_form;

void tlri_astar_release(tlri_astar *search, const tlr_allocator *allocator) {
    tlri_node_pool_release(&search->nodes);
    tlri_open_list_release(&search->queue);
    tlri_free(allocator, search->successors.items);
    tlri_label_search_release(&search->labels, allocator);
}

static bool relax_cell(tlri_astar *search, tlr_cell cell, tlr_cost cost, tlr_cell parent) {
    tlri_node *node = tlri_node_for(&search->nodes, cell);
    if (!node) return false;
    return !tlri_node_improve(&search->nodes, node, cost, parent) ||
           tlri_open_list_push(&search->queue,
                               cost + tlri_heuristic_after(&search->heuristic, cell, cost), cell);
}

static tlr_status begin_with_headings(tlri_astar *search) {
    tlri_label_search_init(&search->labels, search->rules);
    search->labels.heuristics = &search->heuristic;
    search->labels.heuristic_count = 1;
    search->labels.slack = search->slack;
    search->labels.max_cost = search->max_cost;
    tlri_label_search_begin(&search->labels);
    return search->rules->status;
}

TLRI_INLINE bool is_astar_end(const tlri_astar *search, tlr_cell cell) {
    return search->ends ? tlri_unique_cells_has(search->ends, cell) : cell == search->goal;
}

static tlr_status run_with_headings(tlri_astar *search) {
    tlri_label_search *labels = &search->labels;
    uint32_t index;
    labels->budget = search->budget;
    do {
        index = tlri_label_search_next(labels, tlri_limit_plus(search->bound, -search->slack));
    } while (index && !is_astar_end(search, labels->labels.items[index].cell));
    if (index) search->last = labels->labels.items[index].cell;
    search->budget = labels->budget;
    if (search->rules->status < 0) return search->rules->status;
    return index ? TLR_FOUND : search->budget ? TLR_UNREACHABLE : TLR_PAUSED;
}

static tlr_status begin_astar(tlri_astar *search, tlr_cell from) {
    tlri_rules *rules = search->rules;
    if (tlri_states_of(rules)) return begin_with_headings(search);
    if (!tlri_node_pool_begin(&search->nodes, rules->allocator, rules->world->cell_count) ||
        !tlri_open_list_begin(&search->queue, rules->allocator)) {
        return tlri_rules_out_of_memory(rules);
    }
    return relax_cell(search, from, 0, TLR_NO_CELL) ? TLR_OK : tlri_rules_out_of_memory(rules);
}

static TLRI_NOINLINE bool expand_by_rules(tlri_astar *search, tlr_cell cell, tlr_cost cost) {
    tlri_list_successors(search->rules, cell, TLRI_OUT, &search->successors);
    for (size_t i = 0; i < search->successors.count; i++) {
        tlri_successor move = search->successors.items[i];
        if (!relax_cell(search, move.cell, cost + move.cost, cell)) return false;
    }
    return search->rules->status == TLR_OK;
}

TLRI_INLINE bool expand_cell(tlri_astar *search, tlr_cell cell, tlr_cost cost, search_form form,
                             search_ground ground) {
    const tlri_rules *rules = search->rules;
    bool plain =
        form != BY_RULES && (ground != GUARDED || !tlri_first_link(rules->world, cell, TLRI_OUT));
    if (form == ON_GRAPH) {
        if (plain && (ground != GUARDED || is_plain_on_graph(search, cell)))
            return expand_on_graph(search, cell, cost, ground);
    } else if (plain) {
        tlr_coords at = tlri_coords(rules->surface, cell);
        if (!is_on_border(rules->surface, at) &&
            (ground != GUARDED || is_plain_on_lattice(rules, cell))) {
            return form == ON_GRID ? expand_on_grid(search, cell, at, cost, ground)
                                   : expand_on_lattice(search, cell, at, cost, ground);
        }
    }
    return expand_by_rules(search, cell, cost);
}

/* Returns whether no other end can be cheaper. */
static TLRI_NOINLINE bool note_astar_end(tlri_astar *search, tlr_cell cell, tlr_cost cost) {
    if (cost + search->slack <= search->bound)
        search->last = cell, search->bound = cost + search->slack - 1;
    return search->queue.least.key > search->bound;
}

TLRI_INLINE tlr_status run_search(tlri_astar *search, search_form form, search_ground ground) {
    for (tlr_cell cell; search->budget;) {
        if (!tlri_open_list_pop(&search->queue, &cell) || search->queue.least.key > search->bound)
            return search->last == TLR_NO_CELL ? TLR_UNREACHABLE : TLR_FOUND;
        tlri_node *node = tlri_node_of(&search->nodes, cell);
        if (tlri_node_closed(&search->nodes, node)) continue;
        tlri_node_close(&search->nodes, node);
        TLRI_ASSERT(tlri_can_stand(search->rules, cell) || search->rules->status < 0);
        if (node->cost > search->max_cost) continue;
        if (node->cost > TLR_MAX_COST) return tlri_rules_overflow(search->rules);
        if (TLRI_UNLIKELY(is_astar_end(search, cell))) {
            if (note_astar_end(search, cell, node->cost)) return TLR_FOUND;
            continue;
        }
        search->budget--;
        if (!expand_cell(search, cell, node->cost, form, ground))
            return tlri_rules_out_of_memory(search->rules);
    }
    return TLR_PAUSED;
}

TLRI_INLINE tlr_status run_form(tlri_astar *search, search_form form) {
    if (search->rules->active) return run_search(search, form, GUARDED);
    return tlri_rules_uniform(search->rules) ? run_search(search, form, UNIFORM)
                                             : run_search(search, form, WEIGHTED);
}

static tlr_status run_astar(tlri_astar *search) {
    const tlri_rules *rules = search->rules;
    if (tlri_states_of(rules)) return run_with_headings(search);
    if (tlri_has_plain_cells(rules)) {
        if (tlri_is_square_grid(rules->surface)) return run_form(search, ON_GRID);
        if (!rules->surface->info.flat) return run_form(search, ON_GRAPH);
        if (!search->heuristic.corners) return run_form(search, ON_LATTICE);
    }
    return run_search(search, BY_RULES, GUARDED);
}

tlr_status tlri_astar_trace(const tlri_astar *search, tlr_cell last, tlri_raw_path *raw) {
    if (tlri_states_of(search->rules)) {
        uint32_t label = tlri_best_label(&search->labels, last);
        return tlri_label_search_trace(&search->labels, label, raw) ? TLR_FOUND
                                                                    : search->rules->status;
    }
    raw->cost = tlri_node_of(&search->nodes, last)->cost;
    raw->sparse = false;
    bool traced = tlri_node_pool_trace(&search->nodes, last, &raw->cells);
    return traced ? TLR_FOUND : tlri_rules_out_of_memory(search->rules);
}

/* ---- The path kernel ---- */

static void release_astar_scratch(void *scratch, const tlr_allocator *allocator) {
    tlri_astar_release(scratch, allocator);
}

static const tlri_scratch_kind astar_kind = {sizeof(tlri_astar), release_astar_scratch};

tlri_astar *tlri_astar_of(tlr_query *query) {
    return tlri_query_scratch(query, &astar_kind);
}

bool tlri_astar_resume(tlri_path_job *job) {
    tlri_astar *search = tlri_astar_of(job->query);
    search->budget = job->budget;
    job->searched = (tlri_searched_cells){tlri_list_pooled_cells, tlri_astar_nodes(search)};
    tlr_status status = run_astar(search);
    tlri_count_expanded(job->query, job->budget - search->budget);
    job->budget = search->budget;
    return tlri_answer(job, status == TLR_FOUND ? tlri_astar_trace(search, search->last, job->raw)
                                                : status);
}

/* The heuristic aims at the job's goal, even in a flood, which has no end. */
static bool start_astar_job(tlri_path_job *job, bool floods, struct tlri_goal_distances *exact) {
    tlri_astar *search = tlri_astar_of(job->query);
    if (!search) return tlri_answer(job, tlri_rules_out_of_memory(job->rules));
    search->rules = job->rules;
    search->goal = floods ? TLR_NO_CELL : job->goal;
    search->ends = floods ? NULL : job->ends;
    search->last = TLR_NO_CELL;
    search->max_cost = job->max_cost;
    tlr_status status = (exact ? tlri_heuristic_init : tlri_search_heuristic_init)(
        &search->heuristic, job->query, job->rules, job->goal);
    if (status != TLR_OK) return tlri_answer(job, status);
    if (exact) tlri_heuristic_use_exact(&search->heuristic, job->rules, exact);
    search->slack = tlri_slack_of(&search->heuristic, 1, search->ends);
    search->bound = floods ? TLR_COST_INFINITE : tlri_limit_plus(job->max_cost, search->slack);
    status = begin_astar(search, job->rules->start);
    return status == TLR_OK ? tlri_astar_resume(job) : tlri_answer(job, status);
}

bool tlri_astar_find(tlri_path_job *job) {
    return start_astar_job(job, false, NULL);
}

bool tlri_astar_find_guided(tlri_path_job *job, struct tlri_goal_distances *exact) {
    return start_astar_job(job, false, exact);
}

bool tlri_astar_flood(tlri_path_job *job) {
    return start_astar_job(job, true, NULL);
}
