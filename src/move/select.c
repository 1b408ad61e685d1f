/*
 * The one table that picks a path kernel. The first row that supports every active rule gets the
 * job, and passes it to the next row if it declines. A new rule is in no row's mask until someone
 * adds it there, so it goes to A*, which asks the rules about every step.
 *
 * The choice depends only on the surface, the rules and the world's contents. It never depends on
 * earlier questions or on the order of edits, because kernels break ties differently. The one
 * exception is a cached mover's index, whose stand-in gives the same paths.
 */
#include "move/select.h"

#include "base/invariant.h"
#include "move/astar/astar.h"
#include "move/index/automatic_index.h"
#include "move/jps/jps.h"
#include "move/sectors/sectors.h"
#include "move/straighten/straighten.h"
#include "world/edge_costs.h"

struct tlri_path_kernel {
    tlr_kernel id;              /* TLR_KERNEL_NONE if it passes the job to other rows */
    uint32_t rules;             /* the rules that it supports */
    uint32_t states;            /* the tlri_unit_state that its nodes can have */
    tlri_path_kernel_fn run;    /* it may still decline, for the surface or the costs */
    tlri_path_kernel_fn resume; /* goes on after a pause, and may decline too */
};

static bool try_straight_line(tlri_path_job *job);
static bool search_before_index(tlri_path_job *job);
static bool try_automatic_index(tlri_path_job *job);
static bool search_like_index(tlri_path_job *job);

/* The `resume` of a kernel that is so quick that it may ignore the budget. */
static bool never_pauses(tlri_path_job *job) {
    return tlri_answer(job, job->status);
}

#define MOVER_RULES (TLRI_ALL_RULES & ~TLRI_QUESTION_RULES)
#define ANY_STATE (TLRI_HEADING_STATE | TLRI_PARITY_STATE)
#define GUIDED_RULES (MOVER_RULES | TLRI_RULE_OCCUPIED | TLRI_RULE_CALLBACK)

enum {
    STRAIGHT_LINE_ROW,
    STATIC_INDEX_ROW,
    BRIEF_SEARCH_ROW,
    INDEX_ROW,
    GUIDED_DEPARTURE_ROW,
    GUIDED_ROW,
    AUTOMATIC_INDEX_ROW,
    CANONICAL_ROW,
    JPS_ROW,
    RELAXED_JPS_ROW,
    SECTOR_JPS_ROW,
    BUCKET_ASTAR_ROW,
    DEPARTURE_ROW,
    ASTAR_ROW,
    PATH_KERNELS
};

static const tlri_path_kernel path_kernels[PATH_KERNELS] = {
    [STRAIGHT_LINE_ROW] = {TLR_KERNEL_STRAIGHT_LINE, TLRI_ALL_RULES, 0, try_straight_line,
                           never_pauses},
    [STATIC_INDEX_ROW] = {TLR_KERNEL_INDEX, MOVER_RULES, 0, tlri_static_index_find, never_pauses},
    [BRIEF_SEARCH_ROW] = {TLR_KERNEL_NONE, GUIDED_RULES, ANY_STATE, search_before_index,
                          never_pauses},
    [INDEX_ROW] = {TLR_KERNEL_INDEX, MOVER_RULES, 0, tlri_tree_find, never_pauses},
    [GUIDED_DEPARTURE_ROW] = {TLR_KERNEL_INDEX, GUIDED_RULES, ANY_STATE,
                              tlri_tree_guided_departure_find, tlri_departure_astar_resume},
    [GUIDED_ROW] = {TLR_KERNEL_INDEX, GUIDED_RULES, ANY_STATE, tlri_tree_guided_find,
                    tlri_astar_resume},
    [AUTOMATIC_INDEX_ROW] = {TLR_KERNEL_INDEX, MOVER_RULES, 0, try_automatic_index, never_pauses},
    [CANONICAL_ROW] = {TLR_KERNEL_CANONICAL_ASTAR, MOVER_RULES, 0, search_like_index, never_pauses},
    [JPS_ROW] = {TLR_KERNEL_JPS, 0, 0, tlri_jps_find, tlri_jps_resume},
    [RELAXED_JPS_ROW] = {TLR_KERNEL_JPS, TLRI_RELAXED_RULES, 0, tlri_relaxed_jps_find,
                         tlri_relaxed_jps_resume},
    [SECTOR_JPS_ROW] = {TLR_KERNEL_JPS, TLRI_SECTOR_RULES, 0, tlri_sector_jps_find,
                        tlri_sector_jps_resume},
    [BUCKET_ASTAR_ROW] = {TLR_KERNEL_ASTAR, TLRI_SECTOR_RULES, TLRI_PARITY_STATE,
                          tlri_bucket_astar_find, tlri_bucket_astar_resume},
    [DEPARTURE_ROW] = {TLR_KERNEL_ASTAR, TLRI_ALL_RULES, ANY_STATE, tlri_departure_astar_find,
                       tlri_departure_astar_resume},
    [ASTAR_ROW] = {TLR_KERNEL_ASTAR, TLRI_ALL_RULES, ANY_STATE, tlri_astar_find, tlri_astar_resume},
};

static bool kernel_supports(const tlri_path_kernel *kernel, const tlri_rules *rules) {
    return !(rules->active & ~kernel->rules) && !(tlri_states_of(rules) & ~kernel->states);
}

static bool jps_would_answer(const tlri_rules *rules) {
    return kernel_supports(&path_kernels[JPS_ROW], rules) && tlri_jps_applies(rules);
}

/* The end to which a straight line would cost least. On a tie, the one most nearly straight ahead.
 */
static tlr_cell likeliest_end(const tlri_path_job *job, const tlri_heuristic *prices,
                              tlr_cost *least) {
    const tlri_cell_array *ends = &job->ends->cells;
    tlr_cell best = TLR_NO_CELL;
    int64_t fewest_edges = 0;
    for (size_t i = 0; i < ends->count; i++) {
        tlri_spacing spacing = tlri_spacing_between(prices, job->rules->start, ends->items[i]);
        tlr_cost cost = tlri_cost_of_spacing(prices, spacing);
        if (i && (cost > *least || (cost == *least && spacing.edges >= fewest_edges))) continue;
        best = ends->items[i], *least = cost, fewest_edges = spacing.edges;
    }
    return best;
}

/* The heuristic's scan for roads takes longer than a look at the line, which mostly fails. */
static bool line_fails_without_roads(tlri_path_job *job) {
    tlri_rules *rules = job->rules;
    tlri_heuristic ground;
    if (rules->least_road >= rules->factors.least || tlri_counts_diagonals(rules) ||
        tlri_has_edges(rules->world, rules->start))
        return false;
    return tlri_heuristic_init_with_factor(&ground, job->query, rules, job->goal,
                                           rules->factors.least) != TLR_OK ||
           !tlri_take_direct_line(job->raw, rules, job->goal,
                                  tlri_heuristic_at(&ground, rules->start));
}

/* A legal line that costs no more than the heuristic is a cheapest path. */
static bool try_straight_line(tlri_path_job *job) {
    tlri_rules *rules = job->rules;
    /* JPS is as quick as this check, which then pays only by sparing the straightening. */
    if (rules->options.look == TLR_LOOK_ANY && jps_would_answer(rules)) return false;
    tlri_heuristic heuristic;
    if (!rules->surface->info.flat || line_fails_without_roads(job) ||
        tlri_heuristic_init(&heuristic, job->query, rules, job->goal) != TLR_OK)
        return false;
    /* The bound allows for shortcuts and roads only on the way to the goal itself. */
    if (job->ends && heuristic.plain_up_to != TLR_MAX_COST) return false;
    tlr_cost least = tlri_heuristic_at(&heuristic, rules->start);
    tlr_cell end = job->ends ? likeliest_end(job, &heuristic, &least) : job->goal;
    if (least > job->max_cost) return tlri_answer(job, TLR_UNREACHABLE);
    return tlri_take_direct_line(job->raw, rules, end, least) && tlri_answer(job, TLR_FOUND);
}

static bool starts_on_end(const tlri_path_job *job) {
    tlr_cell start = job->rules->start;
    return job->ends ? tlri_unique_cells_has(job->ends, start) : job->goal == start;
}

static const tlri_path_kernel *note_answer(const tlri_path_kernel *kernel, tlri_path_job *job) {
    if (kernel->id != TLR_KERNEL_NONE) tlri_note_kernel(job->query, kernel->id);
    if (job->status == TLR_FOUND && job->raw->cost > job->max_cost) job->status = TLR_UNREACHABLE;
    return kernel;
}

static const tlri_path_kernel *run_from_row(tlri_path_job *job, size_t row) {
    TLRI_ASSERT(!starts_on_end(job) || row == ASTAR_ROW);
    for (const tlri_path_kernel *kernel = &path_kernels[row];; kernel++) {
        job->raw->styled = false; /* a kernel that declines may have straightened a path */
        TLRI_ASSERT(kernel < path_kernels + PATH_KERNELS); /* A* never declines */
        if (kernel_supports(kernel, job->rules) && kernel->run(job))
            return note_answer(kernel, job);
    }
}

/* Whether at most one cell in `share` differs from ground of one cost with no edge walls. */
static bool is_nearly_uniform(const tlri_rules *rules, uint32_t share) {
    const tlr_world *world = rules->world;
    const tlri_min_max *terrains = &rules->options.mover->terrain_range;
    uint64_t irregular = world->edges[TLRI_MOVE].count +
                         (rules->reads_edges ? world->edge_costs.pool.used : 0) +
                         (rules->reads_doors ? world->doors.cell_count : 0) +
                         (rules->factors.least == rules->factors.most ? 0 : world->cost.count) +
                         (rules->active & TLRI_RULE_CLIMBING ? world->elevation.count : 0);
    return terrains->least == terrains->most && irregular <= world->cell_count / share;
}

static bool suits_jumps(const tlri_rules *rules) {
    return kernel_supports(&path_kernels[SECTOR_JPS_ROW], rules) &&
           tlri_sectors_fit(rules->surface) && is_nearly_uniform(rules, 1024);
}

/*
 * Whether a cached mover answers as its index would. This must not depend on whether the index is
 * built yet, so questions that could tell from their pauses or their work do without. So do
 * those with several ends, among which canonical A* does not choose.
 */
static bool follows_automatic_index(const tlri_path_job *job) {
    const tlri_rules *rules = job->rules;
    bool holds_only_bounds = rules->profile.alternates && rules->factors.most > TLRI_FACTOR_ONE;
    return tlri_automatic_index_fits(rules) && !holds_only_bounds && !rules->options.pause_after &&
           !rules->options.max_expanded && !job->query->is_metered && !job->ends &&
           kernel_supports(&path_kernels[CANONICAL_ROW], rules) && !suits_jumps(rules);
}

static bool try_automatic_index(tlri_path_job *job) {
    return follows_automatic_index(job) && tlri_automatic_index_find(job);
}

static bool search_like_index(tlri_path_job *job) {
    return follows_automatic_index(job) && tlri_automatic_index_search(job);
}

/* How many nodes a search may expand before the index is asked instead. */
static uint64_t brief_search_budget(const tlri_rules *rules, const tlri_heuristic *heuristic) {
    enum { JUMPS = 1500, NEAR_CELLS = 600, CELLS_PER_STEP = 32 };
    if (suits_jumps(rules)) return JUMPS;
    /* On open ground with no roads, the heuristic is nearly exact already. */
    bool open = rules->walls->count <= rules->world->cell_count / 32 &&
                is_nearly_uniform(rules, 32) && rules->least_road >= rules->factors.least &&
                (rules->factors.least == rules->factors.most ||
                 rules->world->cost_range.least == TLRI_FACTOR_ONE);
    int64_t steps = open ? tlri_spacing_between(heuristic, rules->start, heuristic->goal).steps : 0;
    return (tlri_is_short_trip(heuristic, rules->start) ? NEAR_CELLS : 0) +
           CELLS_PER_STEP * (uint64_t)steps;
}

/*
 * The index takes about as long for any trip, so a search wins where the goal is near, JPS applies
 * or the ground is open. The search gets about the time that the index would take.
 */
static bool search_before_index(tlri_path_job *job) {
    enum { GUIDED_SLOWDOWN = 4 };
    tlri_rules *rules = job->rules;
    const tlri_separator_tree *tree = tlri_tree_for_bounds(rules);
    if (tree ? tree->settings.answers_all : !follows_automatic_index(job)) return false;
    tlri_heuristic heuristic;
    tlr_status status = tlri_heuristic_init_with_factor(&heuristic, job->query, rules, job->goal,
                                                        rules->factors.least);
    if (status < 0) return tlri_answer(job, status);
    uint64_t brief = brief_search_budget(rules, &heuristic), budget = job->budget;
    if (!brief) return false;
    job->budget =
        tlri_rules_are_movers(rules) && !tlri_states_of(rules) ? brief : GUIDED_SLOWDOWN * brief;
    run_from_row(job, JPS_ROW);
    job->budget = budget;
    return job->status != TLR_PAUSED;
}

const tlri_path_kernel *tlri_run_path_job(tlri_path_job *job) {
    return run_from_row(job, starts_on_end(job) ? ASTAR_ROW : 0);
}

const tlri_path_kernel *tlri_resume_path_job(const tlri_path_kernel *kernel, tlri_path_job *job) {
    TLRI_ASSERT(job->status == TLR_PAUSED);
    if (!kernel->resume(job)) return run_from_row(job, (size_t)(kernel - path_kernels) + 1);
    return note_answer(kernel, job);
}

bool tlri_kernel_keeps_astar_nodes(const tlri_path_kernel *kernel) {
    return kernel->resume == tlri_astar_resume;
}

/* Costs do not change what can be reached, so JPS may search as if they were all equal. */
const tlri_path_kernel *tlri_run_reach_job(tlri_path_job *job) {
    if (starts_on_end(job)) return tlri_run_path_job(job);
    tlri_rules *rules = job->rules;
    tlri_min_max factors = rules->factors;
    rules->factors = (tlri_min_max){1, 1};
    bool by_jps = jps_would_answer(rules);
    if (!by_jps) rules->factors = factors;
    return run_from_row(job, by_jps ? JPS_ROW : 0);
}
