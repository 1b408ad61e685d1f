/* The path kernels that use a mover's separator tree. */
#include "move/astar/astar.h"
#include "move/core/search_stats.h"
#include "move/index/goal_distances.h"
#include "move/index/index.h"
#include "move/index/tree_path.h"
#include "move/straighten/path_steps.h"

typedef struct tree_scratch {
    tlri_goal_distances distances; /* its search serves a plain path too */
    tlri_tree_path path;
    tlri_successors successors;
} tree_scratch;

static void release_tree_scratch(void *memory, const tlr_allocator *allocator) {
    tree_scratch *scratch = memory;
    tlri_goal_distances_release(&scratch->distances, allocator);
    TLRI_FREE_ALL(allocator, scratch->path.frames.items, scratch->path.vertices.items,
                  scratch->successors.items);
}

static const tlri_scratch_kind tree_scratch_kind = {sizeof(tree_scratch), release_tree_scratch};

/* Whether some path may cost so much that even wide lanes would take it for no path at all. */
static bool may_saturate(const tlri_separator_tree *tree, const tlr_world *world) {
    return tree->dearest_step / tree->unit >= TLRI_WIDE_INFINITE / world->cell_count;
}

bool tlri_tree_find(tlri_path_job *job) {
    const tlri_separator_tree *tree = tlri_tree_of(job->rules->options.mover);
    return tree && tlri_tree_find_in(job, tree);
}

bool tlri_tree_find_in(tlri_path_job *job, const tlri_separator_tree *tree) {
    tlri_rules *rules = job->rules;
    tree_scratch *scratch = tlri_query_scratch(job->query, &tree_scratch_kind);
    if (!scratch) return tlri_answer(job, tlri_rules_out_of_memory(rules));
    tlri_tree_search *search = &scratch->distances.search;
    tlri_tree_question question = {
        job->query, rules->options.mover, tree, rules->start, job->goal, false, true, job->ends};
    tlri_tree_search_run(search, &question);
    if (search->best == search->math->infinite && !search->wide && search->rules.status == TLR_OK) {
        question.wide = true;
        tlri_tree_search_run(search, &question);
    }
    tlri_count_expanded(job->query, search->work);
    if (search->rules.status < 0) return tlri_answer(job, tlri_rules_out_of_memory(rules));
    if (search->best == search->math->infinite)
        return !may_saturate(tree, rules->world) && tlri_answer(job, TLR_UNREACHABLE);
    if (job->max_cost != TLR_COST_INFINITE && !tlri_counts_diagonals(rules) &&
        search->best > job->max_cost / tree->unit)
        return tlri_answer(job, TLR_UNREACHABLE);
    if (search->best > TLR_MAX_COST / tree->unit)
        return tlri_answer(job, tlri_rules_overflow(rules));

    tlri_tree_path_write(&scratch->path, search, &job->raw->cells);
    job->raw->cost = search->best * tree->unit;
    job->raw->sparse = false;
    return tlri_answer(job, search->rules.status < 0 ? tlri_rules_out_of_memory(rules) : TLR_FOUND);
}

/* Whether the question's rules leave the mover's own shortest path as it is. */
static bool is_undisturbed(tlri_rules *rules, const tlri_raw_path *raw, tlri_successors *scratch) {
    const tlr_cell *cells = raw->cells.items;
    const tlr_cell_set *occupied = rules->profile.size == 1 ? rules->options.occupied : NULL;
    for (size_t i = 1; occupied && i < raw->cells.count; i++) {
        if (tlri_bit(occupied->words, cells[i]) && !tlri_can_stand(rules, cells[i])) return false;
    }
    tlr_cost left = raw->cost;
    for (size_t i = 1; i < raw->cells.count && left >= 0; i++)
        left -= tlri_step_between(rules, cells[i - 1], cells[i], scratch).cost;
    return left == 0;
}

/* Whether counted diagonal steps make the path as cheap as the tree's bound allows any to be. */
static bool meets_diagonal_bound(tlri_rules *rules, tlri_raw_path *raw) {
    tlr_cost half = rules->profile.straight / 2 * TLRI_FACTOR_ONE;
    raw->cost -= tlri_starts_odd(rules) ? 0 : half;
    return tlri_replay_path(raw, rules) == raw->cost;
}

static bool keeps_trees_path(tlri_rules *rules, tlri_raw_path *raw, tlri_successors *scratch) {
    if (tlri_prices_turning(rules)) return false;
    return tlri_counts_diagonals(rules) ? meets_diagonal_bound(rules, raw)
                                        : is_undisturbed(rules, raw, scratch);
}

typedef bool (*guided_kernel)(tlri_path_job *job, tlri_goal_distances *exact);

static bool find_with_guide(tlri_path_job *job, guided_kernel search) {
    tlri_rules *rules = job->rules;
    const tlri_separator_tree *tree = tlri_tree_for_bounds(rules);
    if (!tree) return false;
    tree_scratch *scratch = tlri_query_scratch(job->query, &tree_scratch_kind);
    if (!scratch) return tlri_answer(job, tlri_rules_out_of_memory(rules));
    if (!tlri_tree_find(job)) return false;
    if (job->status != TLR_FOUND || keeps_trees_path(rules, job->raw, &scratch->successors))
        return true;
    tlr_status status = tlri_goal_distances_begin(&scratch->distances, job->query, rules, tree,
                                                  rules->start, job->goal, job->ends);
    return status == TLR_OK ? search(job, &scratch->distances) : tlri_answer(job, status);
}

bool tlri_tree_guided_find(tlri_path_job *job) {
    return find_with_guide(job, tlri_astar_find_guided);
}

bool tlri_tree_guided_departure_find(tlri_path_job *job) {
    return tlri_departure_astar_applies(job) &&
           find_with_guide(job, tlri_departure_astar_find_guided);
}

/* ---- Searches other than the path kernels, which may be paused meanwhile ---- */

static void release_guide(void *memory, const tlr_allocator *allocator) {
    tlri_goal_distances_release(memory, allocator);
}

static const tlri_scratch_kind guide_kind = {sizeof(tlri_goal_distances), release_guide};

static tlr_cost dearest_door(const tlri_profile *profile) {
    tlr_cost dearest = 0;
    for (size_t kind = 1; kind <= TLR_MAX_DOOR_KIND; kind++) {
        if (profile->doors[kind] != TLR_COST_INFINITE)
            dearest = TLRI_MAX(dearest, profile->doors[kind]);
    }
    return dearest;
}

/* A bound on the cost of a step that is no link, and neither climbs nor opens a door. */
static tlr_cost dearest_walk(const tlri_rules *rules) {
    const tlri_profile *profile = &rules->profile;
    const tlri_edge_costs *edges = &rules->world->edge_costs;
    bool corners = profile->diagonals != TLR_DIAGONALS_NONE;
    int64_t length = corners ? profile->diagonal : profile->straight;
    if (profile->alternates) length = 2 * profile->straight;
    int32_t road = profile->ignores_roads ? 0 : edges->roads.most;
    tlr_cost toll = profile->ignores_tolls ? 0 : (tlr_cost)edges->tolls.most * TLRI_STRAIGHT;
    return length * TLRI_MAX(rules->factors.most, road) + (corners ? 2 * toll : toll);
}

/* Whether the rules alone show that no step costs more than their `step_cap`. */
static bool no_step_is_capped(const tlri_rules *rules) {
    if (rules->step_cap == TLR_COST_INFINITE) return true;
    const tlri_profile *profile = &rules->profile;
    uint32_t bounded = TLRI_RULE_EDGE_WALLS | TLRI_RULE_PORTS | TLRI_RULE_OCCUPIED |
                       TLRI_RULE_CALLBACK | TLRI_RULE_EDGE_COSTS | TLRI_RULE_ONE_WAY |
                       (profile->climb_cost ? 0 : TLRI_RULE_CLIMBING) |
                       (profile->size > 1 ? 0 : TLRI_RULE_DOORS);
    /* A step may open a door on its edge and another in its cell. */
    const tlri_doors *doors = &rules->world->doors;
    int opened = rules->reads_doors ? (doors->edge_count > 0) + (doors->cell_count > 0) : 0;
    return !(rules->active & ~bounded) &&
           dearest_walk(rules) + (opened ? opened * dearest_door(profile) : 0) <= rules->step_cap;
}

tlr_status tlri_tree_guide(tlri_heuristic *heuristic, tlr_query *query, tlri_rules *rules,
                           const tlri_unique_cells *ends) {
    const tlri_separator_tree *tree = tlri_tree_for_bounds(rules);
    if (!tree || !no_step_is_capped(rules) ||
        (!tree->settings.answers_all && tlri_is_short_trip(heuristic, rules->start)) ||
        !tlri_can_stand(rules, rules->start))
        return TLR_OK;
    tlri_goal_distances *distances = tlri_query_scratch(query, &guide_kind);
    if (!distances) return tlri_rules_out_of_memory(rules);
    tlri_heuristic_use_exact(heuristic, rules, distances);
    return tlri_goal_distances_begin(distances, query, rules, tree, rules->start, heuristic->goal,
                                     ends);
}
