/* Counts the paths back from 32 targets at once, and follows their chains. See chain_view.c. */
#include "sight/curved/chain_walks.h"

#include "base/simd/simd.h"

static void dag_list_forks(const tlri_dag_view *view, int way) {
    const tlri_dag_node *nodes = view->scratch->nodes.items;
    const tlri_dag_arc *arcs = view->scratch->arcs[way].items;
    tlri_dag_fork *forks = view->scratch->forks[way].items;
    const uint32_t count = (uint32_t)view->bfs->cells.count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first = nodes[i].first[way], arc_count = nodes[i + 1].first[way] - first;
        /* With two arcs, the second comes twice. */
        const tlri_dag_arc *three[] = {arcs + first, arcs + first + 1,
                                       arcs + first + 1 + (arc_count > 2)};
        uint64_t keys[3];
        for (int k = 0; k < 3; k++)
            keys[k] = (uint64_t)nodes[three[k]->node].cell << 16 | three[k]->node;
        uint64_t least = TLRI_MIN(keys[0], keys[1]), most = TLRI_MAX(keys[0], keys[1]);
        least = TLRI_MIN(least, keys[2]), most = TLRI_MAX(most, keys[2]);
        forks[i].next[0] = (uint16_t)least;
        forks[i].next[1] = (uint16_t)(keys[0] ^ keys[1] ^ keys[2] ^ least ^ most);
        forks[i].next[2] = (uint16_t)most;
        forks[i].is_wall = nodes[i].flags & TLRI_DAG_WALL;
        forks[i].needs_arcs =
            (arc_count > 3) | three[0]->has_wall | three[1]->has_wall | three[2]->has_wall;
    }
}

void tlri_dag_prepare_walks(const tlri_dag_view *view) {
    dag_list_forks(view, TLRI_DAG_BACK);
    dag_list_forks(view, TLRI_DAG_ONWARD);
    tlri_dag_lanes *back = tlri_align_to_cache_line(view->scratch->back.items);
    back[view->bfs->cells.count] = (tlri_dag_lanes){{0}};
}

/* Masks keep the compiler from making a branch of this. */
TLRI_INLINE uint32_t dag_clamp(uint32_t node, uint32_t most) {
    return node ^ ((node ^ most) & (0U - (node > most)));
}

TLRI_INLINE void dag_sum_lanes(uint32_t *restrict sum, const uint32_t *restrict a,
                               const uint32_t *restrict b) {
    for (int lane = 0; lane < TLRI_DAG_LANES; lane++) sum[lane] = a[lane] + b[lane];
}

TLRI_INLINE void dag_add_lanes(uint32_t *restrict sum, const uint32_t *restrict more) {
    for (int lane = 0; lane < TLRI_DAG_LANES; lane++) sum[lane] += more[lane];
}

/*
 * Counts the paths from each node to each of up to TLRI_DAG_LANES targets, which are in rising
 * order. Nodes after the last target have none, so the first of those stands for them all.
 */
TLRI_INLINE void dag_count_back(const tlri_dag_scratch *scratch, const uint32_t *targets,
                                size_t count) {
    const tlri_dag_node *nodes = scratch->nodes.items;
    const tlri_dag_arc *arcs = scratch->arcs[TLRI_DAG_ONWARD].items;
    tlri_dag_lanes *back = tlri_align_to_cache_line(scratch->back.items);
    const uint32_t last = targets[count - 1];
    back[last + 1] = (tlri_dag_lanes){{0}};
    for (uint32_t index = last + 1; index--;) {
        uint32_t i = nodes[index].first[TLRI_DAG_ONWARD],
                 end = nodes[index + 1].first[TLRI_DAG_ONWARD];
        dag_sum_lanes(back[index].paths, back[dag_clamp(arcs[i].node, last + 1)].paths,
                      back[dag_clamp(arcs[i + 1].node, last + 1)].paths);
        for (i += TLRI_DAG_LEAST_ARCS; i < end; i++)
            dag_add_lanes(back[index].paths, back[dag_clamp(arcs[i].node, last + 1)].paths);
        if (count && targets[count - 1] == index) back[index].paths[--count] = 1;
    }
}

/* The same code, compiled with wider vectors. */
TLRI_VECTOR_CODE static void dag_count_back_with_simd(const tlri_dag_scratch *scratch,
                                                      const uint32_t *targets, size_t count) {
    dag_count_back(scratch, targets, count);
}

/* A chain runs from the end with the lower cell number. */
typedef struct dag_walk {
    const tlri_dag_arc *arcs;
    const tlri_dag_fork *forks;
    const uint32_t *back; /* its lane of the first node's counts */
    uint32_t way, target, at;
    uint32_t steps, is_blocked;
} dag_walk;

TLRI_INLINE void dag_start_walk(dag_walk *walk, const tlri_dag_view *view, uint32_t target,
                                uint32_t lane) {
    const tlri_dag_scratch *scratch = view->scratch;
    uint32_t way =
        view->request->viewer < scratch->nodes.items[target].cell ? TLRI_DAG_ONWARD : TLRI_DAG_BACK;
    walk->arcs = scratch->arcs[way].items, walk->forks = scratch->forks[way].items;
    walk->back = (const uint32_t *)tlri_align_to_cache_line(scratch->back.items) + lane;
    walk->way = way, walk->target = target, walk->at = way == TLRI_DAG_ONWARD ? 0 : target;
    walk->steps = view->bfs->cells.items[target].steps;
    walk->is_blocked = false;
}

TLRI_INLINE void dag_offer_arc(tlri_chain_choice *choice, const tlri_dag_node *nodes,
                               const dag_walk *walk, uint32_t arc, bool highest) {
    uint32_t next = walk->arcs[arc].node;
    uint32_t onward = walk->back[(size_t)TLRI_MIN(next, walk->target + 1) * TLRI_DAG_LANES];
    tlri_offer_step(choice, nodes[next].paths * onward, nodes[next].cell, arc, highest);
}

/* Takes a step, and returns the choice, whose `step` is the arc. */
TLRI_INLINE tlri_chain_choice dag_step(const tlri_dag_node *nodes, dag_walk *walk, bool highest) {
    tlri_chain_choice choice = {0};
    uint32_t arc = nodes[walk->at].first[walk->way], end = nodes[walk->at + 1].first[walk->way];
    dag_offer_arc(&choice, nodes, walk, arc, highest);
    dag_offer_arc(&choice, nodes, walk, arc + 1, highest);
    for (arc += TLRI_DAG_LEAST_ARCS; arc < end; arc++)
        dag_offer_arc(&choice, nodes, walk, arc, highest);
    walk->at = walk->arcs[choice.step].node;
    return choice;
}

/* The node to which a chain goes from a fork. `back` is its lane of the first node's counts. */
TLRI_INLINE size_t dag_choose(const tlri_dag_fork *fork, const tlri_dag_node *nodes,
                              const uint32_t *back, bool highest) {
    size_t best = fork->next[highest ? 2 : 0];
    uint32_t most = nodes[best].paths * back[best * TLRI_DAG_LANES];
    TLRI_UNROLL(2)
    for (int i = 1; i < 3; i++) {
        size_t next = fork->next[highest ? 2 - i : i];
        uint32_t paths = nodes[next].paths * back[next * TLRI_DAG_LANES];
        best ^= (best ^ next) & ((size_t)0 - (paths > most));
        most = TLRI_MAX(most, paths);
    }
    return best;
}

/* Takes any step but the last, and notes whether a wall stops it. */
TLRI_INLINE void dag_step_among_walls(const tlri_dag_node *nodes, dag_walk *walk, bool highest) {
    const tlri_dag_fork *fork = &walk->forks[walk->at];
    if (TLRI_UNLIKELY(fork->needs_arcs)) {
        walk->is_blocked |= walk->arcs[dag_step(nodes, walk, highest).step].has_wall;
    } else {
        walk->at = (uint32_t)dag_choose(fork, nodes, walk->back, highest);
    }
    walk->is_blocked |= walk->forks[walk->at].is_wall;
}

/* Returns those of some lanes whose chain meets no wall, which without `peek` gives sight. */
TLRI_INLINE uint32_t dag_clear_chains(const tlri_dag_view *view, const uint32_t *targets,
                                      uint32_t lanes, bool highest) {
    const tlri_dag_node *nodes = view->scratch->nodes.items;
    dag_walk walks[TLRI_DAG_LANES], *end = walks;
    for (uint32_t left = lanes; left; left &= left - 1) {
        uint32_t lane = (uint32_t)tlri_lowest_bit(left);
        dag_start_walk(end++, view, targets[lane], lane);
    }
    /* The shorter walks come first. Each goes on past a wall, which costs less than a branch. */
    dag_walk *unfinished = walks;
    for (uint32_t step = 1; unfinished < end; step++) {
        while (unfinished < end && unfinished->steps == step) unfinished++;
        for (dag_walk *walk = unfinished; walk < end; walk++)
            dag_step_among_walls(nodes, walk, highest);
    }
    uint32_t clear = 0;
    for (dag_walk *walk = walks; lanes; walk++, lanes &= lanes - 1) {
        /* Only a wall on an edge can block a last step. */
        if (view->rule.edges)
            walk->is_blocked |= walk->arcs[dag_step(nodes, walk, highest).step].has_wall;
        clear |= (uint32_t)!walk->is_blocked << tlri_lowest_bit(lanes);
    }
    return clear;
}

uint32_t tlri_dag_test_lanes(const tlri_dag_view *view, const uint32_t *targets, size_t count) {
    if (TLRI_USES_SIMD(view->query)) {
        dag_count_back_with_simd(view->scratch, targets, count);
    } else {
        dag_count_back(view->scratch, targets, count);
    }
    if (view->rule.options->peek) return 0;
    uint32_t lanes = 0;
    for (size_t lane = 0; lane < count; lane++)
        lanes |= (uint32_t)tlri_dag_is_mixed(&view->scratch->nodes.items[targets[lane]]) << lane;
    uint32_t clear = dag_clear_chains(view, targets, lanes, false);
    bool needs_both = view->rule.options->both_rays;
    uint32_t other = dag_clear_chains(view, targets, needs_both ? clear : lanes & ~clear, true);
    return needs_both ? other : clear | other;
}

bool tlri_dag_trace_rays(const tlri_dag_view *view, uint32_t target, uint32_t lane,
                         bool with_fractions, tlri_rays *rays) {
    const tlr_surface *surface = view->rule.world->surface;
    const tlri_dag_node *nodes = view->scratch->nodes.items;
    dag_walk start;
    dag_start_walk(&start, view, target, lane);
    tlri_traced_chains chains = {view->scratch->chains.items, start.steps + 1, false};
    tlri_ray_cell *cell = chains.cells;
    for (int highest = 0; highest <= chains.tied; highest++, cell++) {
        dag_walk walk = start;
        *cell = (tlri_ray_cell){nodes[walk.at].cell, 0, 0, 0};
        for (uint32_t step = 0; step < walk.steps; step++, cell++) {
            tlri_chain_choice choice = dag_step(nodes, &walk, highest);
            uint32_t edge = walk.arcs[choice.step].edge;
            chains.tied |= tlri_choice_is_tied(choice);
            cell->exit = (uint8_t)(edge - surface->first_edge[cell->cell]);
            cell[1] = (tlri_ray_cell){nodes[walk.at].cell, surface->backs[edge], 0, 0};
        }
    }
    return tlri_rays_from_traced_chains(view->query, chains, with_fractions,
                                        start.way == TLRI_DAG_BACK, rays);
}
