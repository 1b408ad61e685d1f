/* The static index's path kernel: it connects both ends, queries the hierarchy and lists cells. */
#include "move/index/index.h"

#include "move/index/subgoal/ch_query.h"
#include "move/index/subgoal/static_index.h"
#include "move/jps/jps.h"

/* An end may face a long seam, all of subgoals. Past this many, jump point search is quicker. */
enum { MOST_SOURCES = 100 };

/* So it is if more goals than this would have to be connected. */
enum { MOST_CONNECTED_GOALS = 200 };

typedef struct index_scratch {
    tlri_ch_query search;
    tlri_connection connection;
    tlri_successors successors;

    /* For a job with several ends. In the pool, a node's parent is the end that is cheapest from
     * it. */
    tlri_node_pool goal_of_node;
    tlri_ch_sources goal_sources;
} index_scratch;

static void release_index_scratch(void *memory, const tlr_allocator *allocator) {
    index_scratch *scratch = memory;
    tlri_ch_query_release(&scratch->search, allocator);
    tlri_free(allocator, scratch->connection.places.items);
    TLRI_FREE_ALL(allocator, scratch->successors.items, scratch->goal_sources.items);
    tlri_node_pool_release(&scratch->goal_of_node);
}

static const tlri_scratch_kind index_scratch_kind = {sizeof(index_scratch), release_index_scratch};

typedef struct index_question {
    const tlri_static_index *index;
    index_scratch *scratch;
    tlri_rules *rules;
    tlr_cell ends[2];
    tlr_cost per_length; /* in the index's units */
    bool has_long_steps; /* whether a step may cross a seam or take a link */
} index_question;

/* The cost of a walk with nothing in its way. */
TLRI_INLINE tlr_cost cost_of_walk(const index_question *question, tlr_coords from, tlri_place to) {
    int64_t length = tlri_octile_length(&question->index->subgoals.metric, TLRI_ABS(to.x - from.x),
                                        TLRI_ABS(to.y - from.y));
    /* No factor reaches 2^29, so the first test spares nearly every length a division. */
    bool fits = length < TLR_MAX_COST >> 29 || length <= TLR_MAX_COST / question->per_length;
    return fits ? length * question->per_length : TLR_MAX_COST + 1;
}

static bool connect_cell(const index_question *question, tlr_cell cell) {
    tlri_connection *connection = &question->scratch->connection;
    connection->jumps = &question->index->jumps;
    connection->subgoals = &question->index->subgoals;
    connection->origin = tlri_coords(question->rules->surface, cell);
    return tlri_connect_cell(connection, question->rules->allocator);
}

/* The cost from the connected cell to one that its scans reached, or TLR_COST_INFINITE. */
static tlr_cost cost_if_covered(const index_question *question, tlr_cell cell) {
    const tlri_connection *connection = &question->scratch->connection;
    tlr_coords at = tlri_coords(question->rules->surface, cell);
    tlri_place place = {at.x, at.y};
    bool covered =
        at.level == connection->origin.level && tlri_connection_covers(connection, place);
    return covered ? cost_of_walk(question, connection->origin, place) : TLR_COST_INFINITE;
}

/* ---- The two ends ---- */

static bool gather_sources(const index_question *question, tlri_step_direction way) {
    const tlri_connection *connection = &question->scratch->connection;
    const tlri_rules *rules = question->rules;
    tlri_ch_sources *ends = &question->scratch->search.ends[way];
    if (!TLRI_RESERVE(rules->allocator, ends, connection->places.count)) return false;
    tlr_coords far_end = tlri_coords(rules->surface, question->ends[!way]);
    for (size_t i = 0; i < connection->places.count; i++) {
        tlri_place place = connection->places.items[i];
        tlr_cell cell = tlri_cell_at(rules->surface, place, connection->origin.level);
        tlr_cost cost = cost_of_walk(question, connection->origin, place);
        ends->items[i] = (tlri_ch_source){cost, cost + cost_of_walk(question, far_end, place),
                                          *tlri_map_find(&question->index->nodes, cell)};
    }
    ends->count = connection->places.count;
    return true;
}

/* The sweeps from the start may pass over the goal. */
static bool connect_start(const index_question *question) {
    tlri_ch_query *search = &question->scratch->search;
    if (!connect_cell(question, question->ends[TLRI_OUT])) return false;
    search->cost = cost_if_covered(question, question->ends[TLRI_IN]);
    return gather_sources(question, TLRI_OUT);
}

/* The sweeps from the goal may pass over a subgoal of the start, the path's only node. */
static bool connect_goal(const index_question *question) {
    tlri_ch_query *search = &question->scratch->search;
    if (!connect_cell(question, question->ends[TLRI_IN])) return false;
    for (size_t i = 0; i < search->ends[TLRI_OUT].count; i++) {
        tlri_ch_source near = search->ends[TLRI_OUT].items[i];
        tlr_cell cell = question->index->hierarchy.cells[near.node];
        tlr_cost rest = cost_if_covered(question, cell);
        if (rest >= search->cost - near.cost || rest == TLR_COST_INFINITE) continue;
        search->cost = near.cost + rest;
        search->cells.count = 0;
        if (!TLRI_PUSH(search->allocator, &search->cells, cell)) return false;
    }
    return gather_sources(question, TLRI_IN);
}

static bool connect_end(const index_question *question, tlri_step_direction way) {
    const uint32_t *own = tlri_map_find(&question->index->nodes, question->ends[way]);
    if (!own) return way == TLRI_OUT ? connect_start(question) : connect_goal(question);
    tlri_ch_sources *ends = &question->scratch->search.ends[way];
    ends->count = 0;
    return TLRI_PUSH(question->rules->allocator, ends, ((tlri_ch_source){0, 0, *own}));
}

/* Leaves the cost and the nodes of the path in the query. TLR_ERROR_LIMIT means "search". */
static tlr_status find_nodes(const index_question *question) {
    tlri_ch_query *search = &question->scratch->search;
    search->allocator = question->rules->allocator;
    search->cells.count = 0;
    search->cost = TLR_COST_INFINITE;
    search->bounded = !question->has_long_steps;
    for (tlri_step_direction way = TLRI_OUT; way <= TLRI_IN; way++) {
        if (!connect_end(question, way)) return TLR_ERROR_MEMORY;
        if (way == TLRI_OUT && search->cost != TLR_COST_INFINITE && !question->has_long_steps)
            return TLR_FOUND;
        if (question->has_long_steps && search->ends[way].count > MOST_SOURCES &&
            tlri_jps_applies(question->rules)) {
            return TLR_ERROR_LIMIT;
        }
    }
    tlr_status status = tlri_ch_query_run(search, &question->index->hierarchy);
    return status == TLR_UNREACHABLE && search->cost != TLR_COST_INFINITE ? TLR_FOUND : status;
}

/* ---- Choosing among several ends, by one query from all of their subgoals ---- */

/* Keeps the cheapest end for each of the subgoals that `end` has just been connected to. */
static bool merge_goal_sources(const index_question *question, tlr_cell end) {
    index_scratch *scratch = question->scratch;
    const tlri_ch_sources *sources = &scratch->search.ends[TLRI_IN];
    for (const tlri_ch_source *source = sources->items; source < sources->items + sources->count;
         source++) {
        tlri_node *node = tlri_node_for(&scratch->goal_of_node, source->node);
        if (!node || (!tlri_node_reached(&scratch->goal_of_node, node) &&
                      !TLRI_PUSH(question->rules->allocator, &scratch->goal_sources, *source)))
            return false;
        tlri_node_improve(&scratch->goal_of_node, node, source->cost, end);
    }
    return true;
}

/* Connects every end. `best` receives the end of any path that needs no arc of the hierarchy. */
static bool connect_all_ends(index_question *question, tlri_end_list ends, tlr_cell *best) {
    tlri_ch_query *search = &question->scratch->search;
    question->ends[TLRI_IN] = *best = ends.cells[0];
    if (!connect_end(question, TLRI_OUT)) return false;
    bool start_has_sweeps = !tlri_map_find(&question->index->nodes, question->ends[TLRI_OUT]);
    for (size_t i = 1; start_has_sweeps && i < ends.count; i++) {
        tlr_cost cost = cost_if_covered(question, ends.cells[i]);
        if (cost < search->cost) search->cost = cost, *best = ends.cells[i];
    }
    for (size_t i = 0; i < ends.count; i++) {
        tlr_cost before = search->cost;
        question->ends[TLRI_IN] = ends.cells[i];
        if (!connect_end(question, TLRI_IN) || !merge_goal_sources(question, ends.cells[i]))
            return false;
        if (search->cost < before) *best = ends.cells[i];
    }
    return true;
}

/* Makes the cheapest of the ends the question's goal. The statuses are those of find_nodes(). */
static tlr_status choose_cheapest_end(index_question *question, tlri_end_list ends) {
    index_scratch *scratch = question->scratch;
    tlri_ch_query *search = &scratch->search;
    const tlri_hierarchy *hierarchy = &question->index->hierarchy;
    if (ends.count > MOST_CONNECTED_GOALS) return TLR_ERROR_LIMIT;
    search->allocator = question->rules->allocator;
    search->cost = TLR_COST_INFINITE;
    search->bounded = false;
    scratch->goal_sources.count = 0;
    tlr_cell best;
    if (!tlri_node_pool_begin(&scratch->goal_of_node, search->allocator,
                              hierarchy->node_count + 1) ||
        !connect_all_ends(question, ends, &best) ||
        !TLRI_COPY_ARRAY(search->allocator, &search->ends[TLRI_IN], &scratch->goal_sources))
        return TLR_ERROR_MEMORY;
    for (size_t i = 0; i < scratch->goal_sources.count; i++) {
        tlri_ch_source *source = &search->ends[TLRI_IN].items[i];
        source->cost = tlri_node_of(&scratch->goal_of_node, source->node)->cost;
    }
    tlr_status status = tlri_ch_query_run(search, hierarchy);
    if (status == TLR_FOUND) {
        uint32_t node =
            *tlri_map_find(&question->index->nodes, search->cells.items[search->cells.count - 1]);
        best = tlri_node_of(&scratch->goal_of_node, node)->parent;
    }
    question->ends[TLRI_IN] = best;
    return status == TLR_UNREACHABLE && search->cost != TLR_COST_INFINITE ? TLR_FOUND : status;
}

/* ---- From nodes to cells ---- */

/* The goal's sweep found the last node, so the path from there bends where it meets that sweep. */
static tlr_cell last_bend(const index_question *question) {
    const tlri_cell_array *nodes = &question->scratch->search.cells;
    tlr_cell goal = question->ends[TLRI_IN];
    if (!nodes->count || nodes->items[nodes->count - 1] == goal) return goal;
    const tlr_surface *surface = question->rules->surface;
    tlr_coords at = tlri_coords(surface, nodes->items[nodes->count - 1]);
    tlri_place bend =
        tlri_connection_bend(&question->scratch->connection, (tlri_place){at.x, at.y});
    return tlri_cell_at(surface, bend, at.level);
}

static void write_segments(const index_question *question, tlri_raw_path *raw) {
    const tlri_cell_array *nodes = &question->scratch->search.cells;
    tlri_segments segments;
    tlri_segments_begin(&segments, raw, question->rules, question->ends[TLRI_OUT]);
    tlri_segments_visit(&segments, nodes->items, nodes->count);
    tlri_segments_visit(&segments, (tlr_cell[]){last_bend(question), question->ends[TLRI_IN]}, 2);
}

static bool write_walk(const index_question *question, tlr_cell from, tlr_cell to,
                       tlri_cell_array *cells) {
    const tlr_surface *surface = question->rules->surface;
    bool diagonal = question->index->subgoals.metric.diagonals != TLR_DIAGONALS_NONE;
    tlr_coords at = tlri_coords(surface, from), end = tlri_coords(surface, to);
    while (from != to) {
        int32_t dy = (end.y > at.y) - (end.y < at.y);
        int32_t dx = diagonal || !dy ? (end.x > at.x) - (end.x < at.x) : 0;
        at.x += dx, at.y += dy;
        from += (tlr_cell)(dy * surface->info.width + dx);
        if (!TLRI_PUSH(question->rules->allocator, cells, from)) return false;
    }
    return true;
}

/* Between two subgoals, the graph kept the cheaper of a single step and a walk. */
static bool write_edge(const index_question *question, tlr_cell from, tlr_cell to,
                       tlri_cell_array *cells) {
    tlri_rules *rules = question->rules;
    const tlri_successor *step =
        tlri_find_successor(rules, from, to, &question->scratch->successors);
    bool by_link = step && step->out == TLRI_BY_LINK;
    if (rules->status < 0 || (by_link && !connect_cell(question, from))) return false;
    if (!step || (by_link && step->cost / question->index->unit > cost_if_covered(question, to)))
        return write_walk(question, from, to, cells);
    return TLRI_PUSH(rules->allocator, cells, to);
}

static void write_every_cell(const index_question *question, tlri_raw_path *raw) {
    const tlri_cell_array *nodes = &question->scratch->search.cells;
    tlri_cell_array *cells = &raw->cells;
    tlr_cell start = question->ends[TLRI_OUT], bend = last_bend(question);
    raw->sparse = false;
    cells->count = 0;
    bool written = TLRI_PUSH(question->rules->allocator, cells, start) &&
                   (!nodes->count || write_walk(question, start, nodes->items[0], cells));
    for (size_t i = 1; written && i < nodes->count; i++) {
        written = write_edge(question, nodes->items[i - 1], nodes->items[i], cells);
    }
    if (!written || !write_walk(question, cells->items[cells->count - 1], bend, cells) ||
        !write_walk(question, bend, question->ends[TLRI_IN], cells)) {
        tlri_rules_out_of_memory(question->rules);
    }
}

bool tlri_static_index_find(tlri_path_job *job) {
    tlri_rules *rules = job->rules;
    const tlri_index *owner =
        tlri_rules_are_movers(rules) ? tlri_index_of(rules->options.mover) : NULL;
    const tlri_static_index *index = owner ? owner->static_index : NULL;
    if (!index) return false;
    const tlr_surface_info *info = &rules->surface->info;
    index_question question = {.index = index,
                               .scratch = tlri_query_scratch(job->query, &index_scratch_kind),
                               .rules = rules,
                               .ends = {rules->start, job->goal},
                               .per_length = rules->factors.least / index->unit,
                               .has_long_steps = rules->active || info->wraps_x || info->wraps_y};
    tlr_status status = !question.scratch ? TLR_ERROR_MEMORY
                        : job->ends       ? choose_cheapest_end(&question, tlri_ends_of(job))
                                          : TLR_FOUND;
    if (status == TLR_FOUND) status = find_nodes(&question);
    if (status == TLR_ERROR_LIMIT) return false;
    if (status == TLR_ERROR_MEMORY) return tlri_answer(job, tlri_rules_out_of_memory(rules));
    if (status != TLR_FOUND) return tlri_answer(job, status);

    tlr_cost cost = question.scratch->search.cost;
    if (cost > TLR_MAX_COST / index->unit) return tlri_answer(job, tlri_rules_overflow(rules));
    job->raw->cost = cost * index->unit;
    (question.has_long_steps ? write_every_cell : write_segments)(&question, job->raw);
    return tlri_answer(job, rules->status < 0 ? rules->status : TLR_FOUND);
}
