/*
 * Jump point search on a relaxed problem. Edge walls, doors, tolls, climbing, ports and dear cells
 * only forbid steps or raise their costs. So if the cheapest path that ignores them meets none of
 * them, it is also the cheapest path that obeys them. Where they are rare, this kernel searches the
 * walls alone and then checks each step. It declines if a step fails, and the search over sectors
 * takes the job. Roads do lower costs, so it also declines unless they all lie too far from the
 * ends to help.
 */
#include "move/astar/slack.h"
#include "move/jps/jps.h"
#include "move/mover/mover.h"
#include "move/rules/plain_cells.h"
#include "move/straighten/straighten.h"
#include "surface/spacing.h"

/* The attempt is made if a line as long as the trip has about one chance in this many to fail. */
enum { RELAXED_ODDS = 8 };

/* It is not made if cheap roads could help a path that is this many times as long as the line. */
enum { LONG_DETOUR = 5 };

/*
 * At most this many cells and edges are dearer than the cheapest ground, or hold a rule. Ports are
 * left out, as only two that touch forbid a step.
 */
static uint64_t count_irregular(const tlri_rules *rules) {
    const tlr_world *world = rules->world;
    uint64_t count = world->edges[TLRI_MOVE].count;
    if (rules->reads_edges) count += world->edge_costs.pool.used / 2;
    if (rules->reads_doors) count += world->doors.cell_count;
    if (rules->active & TLRI_RULE_CLIMBING) count += world->elevation.count;
    if (world->cost_range.least != world->cost_range.most)
        count += world->cost_range.least == TLRI_FACTOR_ONE ? world->cost.count : world->cell_count;
    const int32_t *factors = world->terrain ? rules->profile.terrain : NULL;
    for (size_t terrain = 0; factors && terrain < TLR_MAX_TERRAINS; terrain++) {
        if (factors[terrain] > rules->options.mover->terrain_range.least)
            count += world->terrain_kinds[terrain].count;
    }
    return count;
}

/* Whether the rules allow a step of `dx` columns to `to`, at the cost of the cheapest ground. */
TLRI_INLINE bool step_costs_least(tlri_path_job *job, tlr_cell from, tlr_cell to, int32_t dx) {
    tlri_rules *rules = job->rules;
    if (tlri_entry_factor(rules, to) != rules->factors.least) return false;
    uint32_t columns = 1 + (dx != 0);
    if (!rules->active ||
        (tlri_rules_are_absent(rules, (tlri_cell_run){from - (dx < 0), columns, from},
                               TLRI_RELAXED_RULES) &&
         tlri_rules_are_absent(rules, (tlri_cell_run){to - (dx > 0), columns, from},
                               TLRI_RELAXED_RULES))) {
        return true;
    }
    const tlri_successor *step = tlri_find_successor(rules, from, to, &job->raw->successors);
    bool diagonal = dx && to != from + (tlr_cell)dx;
    return step && step->cost == (diagonal ? rules->profile.diagonal : rules->profile.straight) *
                                     rules->factors.least;
}

/* The path may be sparse or list every cell. */
static bool path_costs_least(tlri_path_job *job) {
    const tlr_surface *surface = job->rules->surface;
    const tlri_cell_array *cells = &job->raw->cells;
    tlri_place at = tlri_place_of(surface, cells->items[0]);
    for (size_t i = 1; i < cells->count; i++) {
        tlri_place next = tlri_place_of(surface, cells->items[i]);
        int32_t dx = (next.x > at.x) - (next.x < at.x), dy = (next.y > at.y) - (next.y < at.y);
        tlr_cell stride = (tlr_cell)(dy * surface->info.width + dx);
        for (tlr_cell cell = cells->items[i - 1]; cell != cells->items[i]; cell += stride) {
            if (!step_costs_least(job, cell, cell + stride, dx)) return false;
        }
        at = next;
    }
    return true;
}

/* Whether every path by a cheap road costs at least `cost`, in getting to the roads and back. */
static bool roads_lie_beyond(const tlri_path_job *job, tlr_cost cost) {
    const tlri_rules *rules = job->rules;
    if (rules->least_road >= rules->factors.least) return true;
    /* The step onto the road may be cheap already. */
    cost += rules->profile.diagonal * rules->factors.least;
    tlri_heuristic ground;
    tlri_heuristic_init_with_factor(&ground, job->query, rules, job->goal, rules->factors.least);
    cost += tlri_slack_of(&ground, 1, job->ends);
    cost -= tlri_distance_to_roads(&ground, rules, 0, cost);
    if (cost <= 0) return true;
    tlri_heuristic_init_with_factor(&ground, job->query, rules, rules->start, rules->factors.least);
    return tlri_distance_to_roads(&ground, rules, cost, cost) == cost;
}

/* Runs a kernel of uniform squares as if only walls mattered, and may straighten its path so too.
 */
static bool run_on_walls_alone(tlri_path_job *job, tlri_path_kernel_fn run, bool straighten) {
    tlri_rules *rules = job->rules;
    uint32_t active = rules->active;
    int32_t most = rules->factors.most;
    rules->active = 0, rules->factors.most = rules->factors.least;
    bool answered = run(job);
    job->raw->styled =
        straighten && answered && job->status == TLR_FOUND && tlri_straighten_runs(job->raw, rules);
    rules->active = active, rules->factors.most = most;
    return answered;
}

static bool run_relaxed(tlri_path_job *job, tlri_path_kernel_fn run) {
    if (!run_on_walls_alone(job, run, true)) return false;
    if (job->status != TLR_FOUND || job->rules->status < 0) return true;
    if (!roads_lie_beyond(job, job->raw->cost)) return false;
    if (path_costs_least(job)) return true;
    /* The path had other cells before it was straightened. A finished search writes it again. */
    return job->raw->styled && run_on_walls_alone(job, tlri_jps_resume, false) &&
           (job->status != TLR_FOUND || path_costs_least(job));
}

bool tlri_relaxed_jps_resume(tlri_path_job *job) {
    return run_relaxed(job, tlri_jps_resume);
}

bool tlri_relaxed_jps_find(tlri_path_job *job) {
    const tlri_rules *rules = job->rules;
    const tlr_surface *surface = rules->surface;
    if (!tlri_is_square_grid(surface) || surface->info.shape != TLR_RECTANGLE) return false;
    /* With no walls the path would be the straight line, which has been tried. */
    if (!rules->walls->count) return false;
    tlri_spacing trip = tlri_flat_spacing(surface, tlri_place_of(surface, rules->start),
                                          tlri_place_of(surface, job->goal));
    uint64_t most =
        rules->world->cell_count / RELAXED_ODDS / rules->profile.size / (uint64_t)(trip.steps + 1);
    tlr_cost winding = LONG_DETOUR * trip.steps * rules->profile.straight * rules->factors.least;
    return count_irregular(rules) <= most && roads_lie_beyond(job, winding) &&
           run_relaxed(job, tlri_jps_find);
}
