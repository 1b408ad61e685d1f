/* Ties a question's two ends to the hierarchy, and turns the nodes of its answer into a route. */
#include "move/index/index.h"

#include "move/index/climb.h"
#include "move/index/prepared.h"

typedef struct index_scratch {
    tlri_climb climb;
    tlri_sightings sightings;
    tlri_moves moves;
} index_scratch;

static void release_index_scratch(void *memory, const tlr_allocator *allocator) {
    index_scratch *scratch = memory;
    tlri_climb_release(&scratch->climb, allocator);
    tlri_free(allocator, scratch->sightings.items);
    tlri_free(allocator, scratch->moves.items);
}

static const tlri_scratch_kind index_scratch_kind = {sizeof(index_scratch), release_index_scratch};

typedef struct index_question {
    const tlri_prepared *index;
    index_scratch *scratch;
    tlri_rules *rules;
    tlr_cell ends[2];
    tlr_cost per_length; /* in the index's units */
    bool hops;           /* whether a step may cross a seam or take a link */
} index_question;

static tlr_cost cost_of_length(const index_question *question, int64_t length) {
    /* No factor reaches 2^29, so the first test spares nearly every length a division. */
    bool fits = length < TLR_MAX_COST >> 29 || length <= TLR_MAX_COST / question->per_length;
    return fits ? length * question->per_length : TLR_MAX_COST + 1;
}

static bool find_footholds(const index_question *question, tlri_way way) {
    const tlri_prepared *index = question->index;
    const tlri_rules *rules = question->rules;
    tlri_footholds *ends = &question->scratch->climb.ends[way];
    ends->count = 0;
    const uint32_t *own = tlri_map_find(&index->nodes, question->ends[way]);
    if (own) return TLRI_PUSH(rules->allocator, ends, ((tlri_foothold){0, *own}));

    tlri_sightings *seen = &question->scratch->sightings;
    tlr_coords at = tlri_coords(rules->surface, question->ends[way]);
    if (!tlri_subgoals_round(&index->subgoals, rules, at, seen) ||
        !TLRI_RESERVE(rules->allocator, ends, seen->count)) {
        return false;
    }
    for (size_t i = 0; i < seen->count; i++) {
        ends->items[i] = (tlri_foothold){cost_of_length(question, seen->items[i].length),
                                         *tlri_map_find(&index->nodes, seen->items[i].cell)};
    }
    ends->count = seen->count;
    return true;
}

/* The cost of walking straight from one cell to another, or TLR_COST_INFINITE. */
static tlr_cost cost_of_walk(const index_question *question, tlr_cell from, tlr_cell to) {
    const tlri_subgoals *subgoals = &question->index->subgoals;
    const tlr_surface *surface = question->rules->surface;
    tlr_coords a = tlri_coords(surface, from), b = tlri_coords(surface, to);
    if (!tlri_subgoals_clear_between(subgoals, a, b)) return TLR_COST_INFINITE;
    return cost_of_length(
        question, tlri_free_length(&subgoals->stride, TLRI_ABS(b.x - a.x), TLRI_ABS(b.y - a.y)));
}

/* ---- Routes ---- */

static void write_legs(const index_question *question, tlri_route *route) {
    const tlri_cell_array *nodes = &question->scratch->climb.cells;
    tlri_legs legs;
    tlri_legs_begin(&legs, route, question->rules, question->ends[TLRI_OUT]);
    tlri_legs_visit(&legs, nodes->items, nodes->count);
    tlri_legs_visit(&legs, &question->ends[TLRI_IN], 1);
}

static bool write_walk(const index_question *question, tlr_cell from, tlr_cell to,
                       tlri_cell_array *cells) {
    const tlr_surface *surface = question->rules->surface;
    bool diagonal = question->index->subgoals.stride.diagonals != TLR_DIAGONALS_NONE;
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
static bool write_hop(const index_question *question, tlr_cell to, tlri_cell_array *cells) {
    tlri_rules *rules = question->rules;
    tlr_cell from = cells->items[cells->count - 1];
    if (from == to) return true;
    if (question->index->by_subgoals) {
        const tlri_move *move = tlri_find_move(rules, from, to, &question->scratch->moves);
        if (!move || move->cost / question->index->unit > cost_of_walk(question, from, to)) {
            return rules->status == TLR_OK && write_walk(question, from, to, cells);
        }
    }
    return TLRI_PUSH(rules->allocator, cells, to);
}

static void write_every_cell(const index_question *question, tlri_route *route) {
    const tlri_cell_array *nodes = &question->scratch->climb.cells;
    route->sparse = false;
    route->cells.count = 0;
    bool written = TLRI_PUSH(question->rules->allocator, &route->cells, question->ends[TLRI_OUT]);
    for (size_t i = 0; written && i < nodes->count; i++) {
        written = write_hop(question, nodes->items[i], &route->cells);
    }
    if (!written || !write_hop(question, question->ends[TLRI_IN], &route->cells)) {
        tlri_rules_out_of_memory(question->rules);
    }
}

/* ---- The whole question ---- */

/* Leaves the cost and the nodes of the path in the climb. */
static tlr_status find_nodes(const index_question *question) {
    tlri_climb *climb = &question->scratch->climb;
    climb->allocator = question->rules->allocator;
    climb->cells.count = 0;
    climb->cost = TLR_COST_INFINITE;
    if (question->index->by_subgoals) {
        climb->cost = cost_of_walk(question, question->ends[TLRI_OUT], question->ends[TLRI_IN]);
    }
    bool walks = climb->cost != TLR_COST_INFINITE;
    if (walks && !question->hops) return TLR_FOUND;
    if (!find_footholds(question, TLRI_OUT) || !find_footholds(question, TLRI_IN)) {
        return TLR_ERROR_MEMORY;
    }
    tlr_status status = tlri_climb_find(climb, &question->index->hierarchy);
    return status == TLR_UNREACHABLE && walks ? TLR_FOUND : status;
}

tlr_status tlri_index_find(tlr_query *query, tlri_rules *rules, tlr_cell from, tlr_cell to,
                           tlri_route *route) {
    const tlri_prepared *index =
        tlri_rules_are_movers(rules) ? tlri_prepared_of(rules->options.mover) : NULL;
    if (!index) return TLR_OK;
    const tlr_surface_info *info = &rules->surface->info;
    index_question question = {.index = index,
                               .scratch = tlri_query_scratch(query, &index_scratch_kind),
                               .rules = rules,
                               .ends = {from, to},
                               .per_length = rules->factors.least / index->unit,
                               .hops = !index->by_subgoals || rules->extras || info->wraps_x ||
                                       info->wraps_y};
    tlr_status status = question.scratch ? find_nodes(&question) : TLR_ERROR_MEMORY;
    if (status == TLR_ERROR_MEMORY) return tlri_rules_out_of_memory(rules);
    if (status != TLR_FOUND) return status == TLR_ERROR_LIMIT ? TLR_OK : status;

    tlr_cost cost = question.scratch->climb.cost;
    if (cost > TLR_MAX_COST / index->unit) return tlri_rules_overflow(rules);
    route->cost = cost * index->unit;
    (question.hops ? write_every_cell : write_legs)(&question, route);
    return rules->status < 0 ? rules->status : TLR_FOUND;
}
