#include "crowd/plan/problem.h"

void tlri_plan_problem_release(tlri_plan_problem *problem, const tlr_allocator *allocator) {
    for (size_t i = 0; i < problem->graphs.capacity; i++) {
        tlri_plan_graph *graph = &problem->graphs.items[i];
        tlri_rules_release(&graph->rules);
        TLRI_FREE_ALL(allocator, graph->occupied.words.items, graph->allies.words.items,
                      graph->first.items, graph->targets.items, graph->ranks.items,
                      graph->corners.items, graph->narrow.items, graph->footprint_starts.items,
                      graph->footprints.items);
    }
    TLRI_FREE_ALL(allocator, problem->units.items, problem->graphs.items,
                  problem->vertex_of_cell.items, problem->cell_of_vertex.items,
                  problem->successors.items);
}

/* ---- Vertices ---- */

static bool is_open_to_any_unit(const tlri_plan_problem *problem, tlr_cell cell) {
    for (size_t i = 0; i < problem->graphs.count; i++) {
        if (tlri_ground_is_open(&problem->graphs.items[i].rules, cell)) return true;
    }
    return false;
}

/* Numbers 64 cells, of which any may be TLR_NO_CELL, unless none of them is open. */
static bool add_vertex_block(tlri_plan_problem *problem, const tlr_cell cells[64]) {
    bool is_open = false;
    for (int i = 0; i < 64 && !is_open; i++)
        is_open = cells[i] != TLR_NO_CELL && is_open_to_any_unit(problem, cells[i]);
    if (!is_open) return true;
    tlri_plan_numbers *list = &problem->cell_of_vertex;
    if (list->count > TLR_MAX_CELLS || !TLRI_RESERVE(problem->allocator, list, list->count + 64))
        return false;
    for (int i = 0; i < 64; i++) {
        if (cells[i] != TLR_NO_CELL)
            problem->vertex_of_cell.items[cells[i]] = (uint32_t)list->count;
        list->items[list->count++] = cells[i];
    }
    return true;
}

/* Takes the cells as rows of `width`, and cuts those into blocks of `block_width` columns. */
static bool number_vertices(tlri_plan_problem *problem) {
    const tlr_surface_info *info = &problem->surface->info;
    uint32_t width = info->flat ? (uint32_t)info->width : info->cell_count;
    uint32_t rows = info->cell_count / width;
    uint32_t shift = info->flat ? 3 : 6, block_width = 1U << shift;
    problem->cell_of_vertex.count = 0;
    if (!TLRI_PLAN_FILL(problem->allocator, &problem->vertex_of_cell, info->cell_count, 0xff))
        return false;
    for (uint32_t top = 0; top < rows; top += 64 >> shift) {
        for (uint32_t left = 0; left < width; left += block_width) {
            tlr_cell cells[64];
            for (uint32_t i = 0; i < 64; i++) {
                uint32_t x = left + (i & (block_width - 1)), y = top + (i >> shift);
                cells[i] = x < width && y < rows ? y * width + x : TLR_NO_CELL;
            }
            if (!add_vertex_block(problem, cells)) return false;
        }
    }
    problem->vertex_count = (uint32_t)problem->cell_of_vertex.count;
    return true;
}

/* ---- Edges ---- */

/* A link between diagonal neighbours crosses their corner as a step would. */
static tlri_plan_corner corner_crossed(const tlri_plan_problem *problem, tlr_cell cell,
                                       const tlri_successor *step) {
    bool by_link = step->out == TLRI_BY_LINK;
    uint32_t slot = by_link ? 0 : step->out / 2U;
    uint32_t end = by_link ? tlri_degree(problem->surface, cell) : slot + step->out % 2U;
    for (; slot < end; slot++) {
        tlri_diagonal diagonal;
        if (!tlri_find_diagonal(problem->surface, cell, slot, &diagonal) ||
            diagonal.across.cell != step->cell)
            continue;
        tlri_plan_corner corner = {{problem->vertex_of_cell.items[diagonal.side[0]],
                                    problem->vertex_of_cell.items[diagonal.side[1]]}};
        if (corner.sides[0] != TLRI_PLAN_NONE && corner.sides[1] != TLRI_PLAN_NONE) return corner;
    }
    return (tlri_plan_corner){{TLRI_PLAN_NONE, TLRI_PLAN_NONE}};
}

/* Links come in the order of the edits that made them, so they are ordered by their cells. */
static bool step_goes_before(const tlri_successor *a, const tlri_successor *b) {
    if (a->cost != b->cost) return a->cost < b->cost;
    return a->out != b->out ? a->out < b->out : a->cell < b->cell;
}

static void sort_steps_by_cost(tlri_successors *steps) {
    for (size_t i = 1; i < steps->count; i++) {
        tlri_successor step = steps->items[i];
        size_t place = i;
        for (; place > 0 && step_goes_before(&step, &steps->items[place - 1]); place--)
            steps->items[place] = steps->items[place - 1];
        steps->items[place] = step;
    }
}

static bool may_cross_corners(const tlri_rules *rules) {
    return rules->profile.diagonals != TLR_DIAGONALS_NONE || tlri_link_count(rules->world);
}

/* Appends the edges of the graph's last vertex, with no loop and no repeat. */
static bool add_vertex_edges(tlri_plan_problem *problem, tlri_plan_graph *graph, uint32_t vertex) {
    tlr_cell cell = problem->cell_of_vertex.items[vertex];
    if (cell == TLR_NO_CELL || !tlri_can_stand(&graph->rules, cell)) return true;
    tlri_successors *steps = &problem->successors;
    tlri_list_successors(&graph->rules, cell, TLRI_OUT, steps);
    sort_steps_by_cost(steps);
    size_t most = graph->targets.count + steps->count;
    bool has_corners = may_cross_corners(&graph->rules);
    if (most > INT32_MAX || !TLRI_RESERVE(problem->allocator, &graph->targets, most) ||
        !TLRI_RESERVE(problem->allocator, &graph->ranks, most) ||
        (has_corners && !TLRI_RESERVE(problem->allocator, &graph->corners, most)))
        return false;
    uint8_t rank = 0;
    for (size_t i = 0; i < steps->count; i++) {
        const tlri_successor *step = &steps->items[i];
        uint32_t target = problem->vertex_of_cell.items[step->cell];
        if (i > 0 && step->cost > step[-1].cost && rank < UINT8_MAX) rank++;
        if (target == vertex || tlri_plan_find_edge(graph, vertex, target) != TLRI_PLAN_NONE)
            continue;
        if (has_corners)
            graph->corners.items[graph->corners.count++] = corner_crossed(problem, cell, step);
        graph->ranks.items[graph->targets.count] = rank;
        graph->targets.items[graph->targets.count++] = target;
        graph->first.items[vertex + 1]++;
    }
    problem->most_edges = TLRI_MAX(problem->most_edges, (uint32_t)steps->count);
    return true;
}

/* Finds one-way edges, and the vertices with at most two neighbours that are not dead ends. */
static void classify_vertices(tlri_plan_graph *graph, uint32_t vertex_count) {
    const uint32_t *first = graph->first.items;
    bool may_be_directed = graph->rules.active & TLRI_RULES_WITH(TLRI_MAY_BE_ONE_WAY);
    graph->directed = false;
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++) {
        uint32_t ways_on = 0;
        for (uint32_t edge = first[vertex]; edge < first[vertex + 1]; edge++) {
            uint32_t target = graph->targets.items[edge];
            ways_on += first[target + 1] - first[target] > 1;
            if (may_be_directed && tlri_plan_find_edge(graph, target, vertex) == TLRI_PLAN_NONE)
                graph->directed = true;
            TLRI_ASSERT(may_be_directed ||
                        tlri_plan_find_edge(graph, target, vertex) != TLRI_PLAN_NONE);
        }
        if (ways_on <= 2) tlri_set_bit(graph->narrow.items, vertex);
    }
}

static bool build_step_graph(tlri_plan_problem *problem, tlri_plan_graph *graph) {
    const tlr_allocator *allocator = problem->allocator;
    uint32_t count = problem->vertex_count;
    bool is_big = graph->rules.profile.size > 1;
    problem->has_big_units |= is_big;
    graph->targets.count = graph->corners.count = graph->footprints.count = 0;
    if (!TLRI_PLAN_FILL(allocator, &graph->first, count + 1, 0) ||
        !TLRI_RESERVE(allocator, &graph->targets, 1) ||
        !TLRI_PLAN_FILL(allocator, &graph->narrow, count / 64, 0) ||
        (is_big && !TLRI_PLAN_FILL(allocator, &graph->footprint_starts, count, 0)))
        return false;
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        graph->first.items[vertex + 1] = graph->first.items[vertex];
        if (!add_vertex_edges(problem, graph, vertex)) return false;
    }
    return true;
}

tlr_status tlri_plan_compile(tlri_plan_problem *problem, tlr_error *error) {
    problem->most_edges = 0;
    problem->has_big_units = problem->failed = false;
    if (!number_vertices(problem)) return TLRI_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < problem->graphs.count; i++) {
        tlri_plan_graph *graph = &problem->graphs.items[i];
        if (!build_step_graph(problem, graph)) return TLRI_OUT_OF_MEMORY(error);
        if (graph->rules.status < 0) return graph->rules.status;
        classify_vertices(graph, problem->vertex_count);
    }
    return TLR_OK;
}

/* ---- Footprints ---- */

static bool list_anchor_footprint(tlri_plan_problem *problem, tlri_plan_graph *graph,
                                  uint32_t anchor) {
    tlri_unique_cells *found = &graph->rules.footprint;
    tlri_plan_numbers *list = &graph->footprints;
    if (list->count > INT32_MAX ||
        !tlri_footprint_find(found, problem->allocator, problem->surface, graph->rules.profile.size,
                             problem->cell_of_vertex.items[anchor]) ||
        !TLRI_RESERVE(problem->allocator, list, list->count + found->cells.count + 1))
        return false;
    list->items[list->count++] = (uint32_t)found->cells.count;
    graph->footprint_starts.items[anchor] = (uint32_t)list->count;
    for (size_t i = 0; i < found->cells.count; i++) {
        uint32_t vertex = problem->vertex_of_cell.items[found->cells.items[i]];
        TLRI_ASSERT(vertex != TLRI_PLAN_NONE);
        list->items[list->count++] = vertex;
    }
    return true;
}

tlri_plan_span tlri_plan_big_footprint(tlri_plan_problem *problem, tlri_plan_graph *graph,
                                       uint32_t anchor) {
    if (!graph->footprint_starts.items[anchor] &&
        (problem->failed || !list_anchor_footprint(problem, graph, anchor))) {
        problem->failed = true;
        return (tlri_plan_span){0, 0};
    }
    uint32_t first = graph->footprint_starts.items[anchor];
    return (tlri_plan_span){first, first + graph->footprints.items[first - 1]};
}
