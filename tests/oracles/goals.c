/* Where a path may end, by brute force through the public interface. */
#include "oracles/paths.h"

#include <stdlib.h>

enum { MOST_COVERED = 512, FAR = INT32_MAX };

static void *zeroed(size_t count, size_t size) {
    void *items = calloc(count, size);
    if (!items) abort();
    return items;
}

bool oracle_is_on_ally(const path_rules *rules, tlr_cell start, tlr_cell cell) {
    if (!rules->options.allies) return false;
    tlr_cell covered[MOST_COVERED], own[MOST_COVERED];
    size_t own_count = start == TLR_NO_CELL ? 0 : oracle_footprint(rules, start, own);
    for (size_t i = oracle_footprint(rules, cell, covered); i-- > 0;) {
        bool is_ally =
            covered[i] != TLR_NO_CELL && tlr_cell_set_has(rules->options.allies, covered[i]);
        for (size_t k = 0; k < own_count; k++) is_ally &= own[k] != covered[i];
        if (is_ally) return true;
    }
    return false;
}

/* The fewest steps from any of the sources to each cell, with walls ignored. free() it. */
static int32_t *count_steps(const tlr_world *world, const tlr_cell *sources, size_t count,
                            bool corners) {
    const tlr_surface *surface = tlr_world_surface(world);
    uint32_t cells = tlr_world_cell_count(world);
    int32_t *steps = zeroed(cells, sizeof *steps);
    tlr_cell *queue = zeroed(cells + count, sizeof *queue);
    for (tlr_cell cell = 0; cell < cells; cell++) steps[cell] = FAR;
    for (size_t i = 0; i < count; i++) steps[queue[i] = sources[i]] = 0;
    for (size_t i = 0; i < count; i++) {
        for (uint32_t out = 0; out < 2 * tlr_surface_degree(surface, queue[i]);
             out += corners ? 1 : 2) {
            tlr_cell next =
                (out % 2 ? tlr_surface_diagonal : tlr_surface_step)(surface, queue[i], out / 2)
                    .cell;
            if (next != TLR_NO_CELL && steps[next] == FAR)
                steps[queue[count++] = next] = steps[queue[i]] + 1;
        }
    }
    free(queue);
    return steps;
}

/* ---- Ranges ---- */

static bool *find_targets(const path_rules *rules, const tlr_cell *goals, size_t count) {
    const tlr_surface *surface = tlr_world_surface(rules->world);
    const tlr_cell_set *footprints = rules->options.footprints;
    bool *targets = zeroed(tlr_world_cell_count(rules->world), sizeof *targets);
    for (size_t i = 0; i < count; i++) targets[goals[i]] = true;
    for (bool grew = footprints; grew;) {
        grew = false;
        for (tlr_cell cell = 0; cell < tlr_world_cell_count(rules->world); cell++) {
            for (uint32_t slot = 0; targets[cell] && slot < tlr_surface_degree(surface, cell);
                 slot++) {
                tlr_cell next = tlr_surface_step(surface, cell, slot).cell;
                if (next != TLR_NO_CELL && !targets[next] && tlr_cell_set_has(footprints, cell) &&
                    tlr_cell_set_has(footprints, next))
                    targets[next] = grew = true;
            }
        }
    }
    return targets;
}

/* A copy of the world in which each unexplored cell is what the unit takes it for. */
static tlr_world *world_as_known(const path_rules *rules) {
    const tlr_cell_set *explored = rules->options.explored;
    tlr_world *known;
    assert_ok(tlr_world_clone(rules->world, &known));
    const tlr_surface *surface = tlr_world_surface(known);
    for (tlr_cell cell = 0; explored && cell < tlr_world_cell_count(known); cell++) {
        if (tlr_cell_set_has(explored, cell)) continue;
        assert_ok(tlr_world_set_blocks(
            known, cell, rules->options.unknown == TLR_UNKNOWN_OPEN ? 0 : TLR_BLOCKS_BOTH));
        for (uint32_t slot = 0; slot < tlr_surface_degree(surface, cell); slot++) {
            tlr_cell next = tlr_surface_step(surface, cell, slot).cell;
            if (next != TLR_NO_CELL && !tlr_cell_set_has(explored, next))
                assert_ok(tlr_world_set_edge_blocks(known, cell, slot, 0));
        }
    }
    return known;
}

static bool *find_cells_in_range(const path_rules *rules, const tlr_cell *goals, size_t count) {
    const tlr_path_options *options = &rules->options;
    uint32_t cells = tlr_world_cell_count(rules->world);
    bool *targets = find_targets(rules, goals, count), *in_range = zeroed(cells, sizeof *in_range);
    tlr_world *known = options->in_sight ? world_as_known(rules) : NULL;
    tlr_query *query = known ? make_query(known) : NULL;
    for (tlr_cell target = 0; target < cells; target++) {
        int32_t *steps = targets[target] ? count_steps(rules->world, &target, 1, true) : NULL;
        for (tlr_cell cell = 0; steps && cell < cells; cell++) {
            in_range[cell] |= steps[cell] != FAR && (uint32_t)steps[cell] <= options->within &&
                              (!known || tlr_line_of_sight(query, cell, target, options->sight,
                                                           NULL) == TLR_VISIBLE);
        }
        free(steps);
    }
    tlr_query_destroy(query);
    tlr_world_destroy(known);
    free(targets);
    return in_range;
}

bool *oracle_ends(const path_rules *rules, const tlr_cell *goals, size_t count) {
    const tlr_path_options *options = &rules->options;
    bool *in_range = find_cells_in_range(rules, goals, count);
    if (!options->within && !options->footprints && !options->attack) return in_range;
    bool *ends = zeroed(tlr_world_cell_count(rules->world), sizeof *ends);
    for (tlr_cell cell = 0; cell < tlr_world_cell_count(rules->world); cell++) {
        tlr_cell covered[MOST_COVERED];
        for (size_t i = oracle_footprint(rules, cell, covered); i-- > 0;)
            ends[cell] |= covered[i] != TLR_NO_CELL && in_range[covered[i]];
    }
    free(in_range);
    return ends;
}

/* ---- Nearest ---- */

static bool can_stop(const path_rules *rules, tlr_cell from, tlr_cell cell) {
    return oracle_can_stand(rules, from, cell) && !oracle_is_on_ally(rules, from, cell);
}

/* Whether every shortest way from the cell to a goal goes on through blocked cells alone. */
static bool has_only_rock_ahead(const tlr_surface *surface, const int32_t *steps, const bool *solid,
                                tlr_cell cell) {
    for (uint32_t slot = 0; slot < tlr_surface_degree(surface, cell); slot++) {
        tlr_cell next = tlr_surface_step(surface, cell, slot).cell;
        if (next != TLR_NO_CELL && steps[next] < steps[cell] && !solid[next]) return false;
    }
    return true;
}

/* Returns false if the goals have no side in reach. */
static bool assert_ends_on_best_side(const path_rules *rules, tlr_cell from, const tlr_cell *goals,
                                     size_t count, tlr_cell end, const tlr_cost *costs) {
    for (size_t i = 0; i < count; i++) {
        if (can_stop(rules, from, goals[i]) ||
            (rules->options.explored && !tlr_cell_set_has(rules->options.explored, goals[i])))
            return false;
    }
    uint32_t cells = tlr_world_cell_count(rules->world);
    uint32_t straight = rules->options.mover ? rules->def.straight : rules->options.straight;
    int32_t *steps = count_steps(rules->world, goals, count, false);
    bool *solid = zeroed(cells, sizeof *solid);
    tlr_cost best = TLR_COST_INFINITE, at_end = TLR_COST_INFINITE;
    for (int32_t ring = 0, last = 64; ring <= last; ring++) {
        for (tlr_cell cell = 0; cell < cells; cell++) {
            if (steps[cell] != ring ||
                !has_only_rock_ahead(tlr_world_surface(rules->world), steps, solid, cell))
                continue;
            solid[cell] = !can_stop(rules, from, cell);
            if (!solid[cell] && 2 * ring + 16 < last) last = 2 * ring + 16;
            if (solid[cell] || costs[cell] == TLR_COST_INFINITE) continue;
            tlr_cost score = costs[cell] + 2 * TLR_COST_ONE * ring * (straight ? straight : 1);
            if (score < best) best = score;
            if (cell == end) at_end = score;
        }
    }
    free(steps);
    free(solid);
    assert_int_equal(at_end, best);
    return best != TLR_COST_INFINITE;
}

void assert_ends_nearest(const path_rules *rules, tlr_cell from, const tlr_cell *goals,
                         size_t count, tlr_cell end, const tlr_cost *costs) {
    assert_true(can_stop(rules, from, end));
    if (assert_ends_on_best_side(rules, from, goals, count, end, costs)) return;
    uint32_t cells = tlr_world_cell_count(rules->world);
    int64_t *nearness = oracle_nearness(rules->world, goals[0]);
    for (size_t i = 1; i < count; i++) {
        int64_t *other = oracle_nearness(rules->world, goals[i]);
        for (tlr_cell cell = 0; cell < cells; cell++) {
            if (other[cell] < nearness[cell]) nearness[cell] = other[cell];
        }
        free(other);
    }
    for (tlr_cell cell = 0; cell < cells; cell++) {
        if (costs[cell] == TLR_COST_INFINITE || oracle_is_on_ally(rules, from, cell)) continue;
        assert_true(nearness[cell] >= nearness[end]);
        assert_true(nearness[cell] > nearness[end] || costs[cell] >= costs[end]);
    }
    free(nearness);
}
