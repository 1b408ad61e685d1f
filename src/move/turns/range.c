/*
 * Movement ranges: Dijkstra's algorithm (astar/label_search.c) up to a limit on time. The range
 * keeps a copy of the search's labels, which form a shortest-path tree, so a path to any cell needs
 * no search and outlives edits. Each label also records all of its equally good parents, and a path
 * chooses among those by its look (straighten/tie_break.c).
 */
#include "move/straighten/path_steps.h"
#include "move/straighten/tie_break.h"
#include "move/turns/expand_runs.h"
#include "move/turns/turn_search.h"

typedef struct range_label {
    tlr_cost time, cost;
    tlr_cell cell;
    uint32_t parent;
    uint32_t twin;            /* for a cell's best label, that of the other parity if it has one */
    uint16_t out, back, ties; /* as in tlri_search_label */
    bool odd;                 /* the parity of its diagonal steps, if they are counted */
} range_label;

struct tlr_range {
    tlr_world *world;
    uint64_t revision;
    tlri_cell_array cells;
    tlr_look look; /* TLR_LOOK_ANY if a path simply follows the parents */
    bool turning_points, counts_diagonals;

    /* These tell which runs `turning_points` must cut. The links are those known to leave a label.
     */
    tlr_diagonals diagonals;
    TLRI_ARRAY(tlr_cell_pair) links;

    /* Numbered as in the search. Where turns cost or diagonals alternate, a cell may have several.
     */
    TLRI_ARRAY(range_label) labels;
    tlri_map earliest; /* from each cell to its best label */
};

tlr_status tlr_range_create(const tlr_world *world, tlr_range **range) {
    if (range) *range = NULL;
    if (!world || !range) return TLR_ERROR_ARGUMENT;
    *range = tlri_alloc_zero(&world->allocator, 1, sizeof **range);
    if (!*range) return TLR_ERROR_MEMORY;
    (*range)->world = tlri_world_share(world);
    (*range)->revision = world->revision;
    return TLR_OK;
}

void tlr_range_destroy(tlr_range *range) {
    if (!range) return;
    tlr_world *world = range->world;
    tlri_free(&world->allocator, range->cells.items);
    tlri_free(&world->allocator, range->labels.items);
    tlri_free(&world->allocator, range->links.items);
    tlri_map_destroy(&range->earliest, &world->allocator);
    tlri_free(&world->allocator, range);
    tlr_world_destroy(world);
}

/* Counts the known links that leave the search's cells, and writes them unless `pairs` is NULL. */
static size_t list_range_links(const tlri_turn_search *search, tlr_cell_pair *pairs) {
    const tlri_rules *rules = &search->rules;
    size_t count = 0;
    for (uint32_t i = 1; rules->options.turning_points && i < search->labels.labels.count; i++) {
        const tlri_search_label *label = tlri_label_numbered(search, i);
        if (label->sibling || !tlri_link_leaves(rules, label->cell)) continue;
        for (const tlri_link *link = tlri_first_link(rules->world, label->cell, TLRI_OUT); link;
             link = tlri_next_link(rules->world, link, TLRI_OUT), count++) {
            if (pairs) pairs[count] = (tlr_cell_pair){label->cell, link->ends[TLRI_IN]};
        }
    }
    return count;
}

/* A small range must not pay for the table that a large one has left behind. */
static void forget_earliest_labels(tlr_range *range) {
    enum { ENTRIES_CLEARED_PER_REMOVAL = 32 };
    if (range->earliest.capacity <= ENTRIES_CLEARED_PER_REMOVAL * range->cells.count)
        tlri_map_clear(&range->earliest);
    for (size_t i = 0; range->earliest.count; i++)
        tlri_map_remove(&range->earliest, range->cells.items[i]);
}

static bool fill_range(tlr_range *range, const tlri_turn_search *search,
                       const tlri_cell_array *cells) {
    const tlr_allocator *allocator = &range->world->allocator;
    if (!TLRI_RESERVE(allocator, &range->cells, cells->count) ||
        !TLRI_RESERVE(allocator, &range->labels, search->labels.labels.count) ||
        !TLRI_RESERVE(allocator, &range->links, list_range_links(search, NULL)) ||
        !tlri_map_reserve(&range->earliest, allocator, cells->count)) {
        return false;
    }
    forget_earliest_labels(range);
    for (size_t i = 1; i < search->labels.labels.count; i++) {
        const tlri_search_label *label = tlri_label_numbered(search, (uint32_t)i);
        range->labels.items[i] =
            (range_label){label->arrival.time, label->arrival.cost, label->cell,
                          label->parent,       label->sibling,      label->out,
                          label->back,         label->ties,         label->arrival.heading.odd};
    }
    for (size_t i = 0; i < cells->count; i++) {
        tlr_cell cell = range->cells.items[i] = cells->items[i];
        uint32_t newest = tlri_node_of(&search->labels.nodes, cell)->parent;
        uint32_t best = tlri_label_numbered(search, newest)->sibling
                            ? tlri_best_label(&search->labels, cell)
                            : newest;
        if (newest != best) range->labels.items[best].twin = newest;
        tlri_map_put(&range->earliest, cell, best);
    }
    const tlr_path_options *options = &search->rules.options;
    /* Under a limit on cost, a cell may have more labels than one for each parity. */
    bool has_twins_only =
        !tlri_counts_diagonals(&search->rules) || options->max_cost == TLR_COST_INFINITE;
    range->look =
        tlri_prices_turning(&search->rules) || !has_twins_only ? TLR_LOOK_ANY : options->look;
    range->counts_diagonals = tlri_counts_diagonals(&search->rules);
    range->diagonals = search->rules.profile.diagonals;
    range->links.count = list_range_links(search, range->links.items);
    range->turning_points = options->turning_points;
    range->cells.count = cells->count;
    range->revision = range->world->revision;
    return true;
}

/* Cells wait here until nothing more can fail. */
static const tlri_scratch_kind gathered_scratch = {sizeof(tlri_cell_array), tlri_release_array};

tlr_status tlr_find_range(tlr_query *query, tlr_cell from, tlr_cost points,
                          const tlr_turn_options *options, const tlr_path_options *rules,
                          tlr_range *range) {
    tlri_turn_search *search = NULL;
    tlr_status status = tlri_turn_search_open(query, from, rules, range, &search);
    if (status == TLR_OK) status = tlri_turn_search_count_points(search, points, options);
    if (status != TLR_OK) return status;
    if (range->world != query->world) {
        return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT, "the range belongs to another world");
    }
    tlri_cell_array *cells = tlri_query_scratch(query, &gathered_scratch);
    if (!cells) return TLRI_OUT_OF_MEMORY(&query->error);
    const tlri_turn_rules *turn_rules = &search->labels.turn_rules;
    if (turn_rules->points <= TLR_MAX_COST / turn_rules->options.turns) {
        search->labels.limit = turn_rules->points * turn_rules->options.turns;
        search->labels.last_turn = search->labels.limit - turn_rules->points;
    }
    /* Where turns cost, a path cannot change parents afterwards, so the search sees to its look. */
    search->labels.prefers_edges =
        tlri_prices_turning(&search->rules) && search->rules.options.look != TLR_LOOK_ANY;
    cells->count = 0;
    tlri_turn_search_begin(search);
    for (uint32_t index; (index = tlri_turn_search_next(search, TLR_COST_INFINITE));) {
        const tlri_search_label *label = tlri_label_numbered(search, index);
        if (!label->arrival.on_ally && !TLRI_PUSH(&query->allocator, cells, label->cell))
            tlri_rules_out_of_memory(&search->rules);
    }
    if (search->rules.status < 0) return search->rules.status;
    if (!fill_range(range, search, cells)) return TLRI_OUT_OF_MEMORY(&query->error);
    return search->labels.budget ? TLR_OK : TLR_PARTIAL;
}

size_t tlr_range_count(const tlr_range *range) {
    return range ? range->cells.count : 0;
}

const tlr_cell *tlr_range_cells(const tlr_range *range) {
    return range ? range->cells.items : NULL;
}

static uint32_t earliest_label(const tlr_range *range, tlr_cell cell) {
    const uint32_t *label =
        range && cell != TLR_NO_CELL ? tlri_map_find(&range->earliest, cell) : NULL;
    return label ? *label : 0;
}

tlr_cost tlr_range_cost(const tlr_range *range, tlr_cell cell) {
    uint32_t label = earliest_label(range, cell);
    return label ? range->labels.items[label].time : TLR_COST_INFINITE;
}

static tlr_cost cost_of_steps(const void *context, tlr_cell cell) {
    const tlr_range *range = context;
    uint32_t label = earliest_label(range, cell);
    return label ? range->labels.items[label].cost : TLR_COST_INFINITE;
}

/* Returns a label whose parent is the one, of those equally good, that suits the look. */
static range_label choose_parent(const tlr_range *range, uint32_t index, tlri_line_memory *line) {
    range_label label = range->labels.items[index];
    if (range->look == TLR_LOOK_ANY || !(label.ties & (label.ties - 1))) return label;
    tlri_value_map map = {range->world->surface, NULL, cost_of_steps, range};
    uint32_t back = tlri_break_tie(&map, label.cell, label.ties, range->look, line);
    tlr_step to_parent = tlri_step_towards(map.surface, label.cell, back);
    label.parent = earliest_label(range, to_parent.cell);
    const range_label *parent = &range->labels.items[label.parent];
    if (range->counts_diagonals && parent->odd != (label.odd != back % 2))
        label.parent = parent->twin;
    label.out = (uint16_t)(2U * to_parent.back + back % 2);
    label.back = (uint16_t)back;
    return label;
}

/* A place on a path that is traced from its end. */
typedef struct range_cursor {
    range_label label; /* with the parent that the look has chosen */
    tlri_line_memory line;
} range_cursor;

static void step_back_in_range(const tlr_range *range, range_cursor *cursor) {
    cursor->label = choose_parent(range, cursor->label.parent, &cursor->line);
}

/* Counts a path's cells from its end. Given their `total`, it writes the first `capacity`. */
typedef struct range_trace {
    const tlr_range *range;
    tlr_cell *cells;
    size_t count, total, capacity;
} range_trace;

static void keep_range_cell(range_trace *trace, tlr_cell cell) {
    if (trace->total - ++trace->count < trace->capacity)
        trace->cells[trace->total - trace->count] = cell;
}

static bool is_ambiguous_in_range(const tlr_range *range, tlri_straight_run run) {
    for (size_t i = 0; i < range->links.count; i++) {
        if (range->links.items[i].a == run.first && range->links.items[i].b == run.last)
            return true;
    }
    return tlri_run_has_rival(range->world->surface, range->diagonals, run);
}

/* Steps back over a straight run, and keeps its first cell. An ambiguous run is cut in halves. */
static void keep_start_of_run(range_trace *trace, range_cursor *cursor, size_t steps) {
    range_cursor end = *cursor;
    tlri_straight_run run = {.last = end.label.cell, .steps = steps};
    for (size_t i = 0; i < steps; i++) {
        run.second = cursor->label.cell;
        step_back_in_range(trace->range, cursor);
    }
    run.first = cursor->label.cell;
    if (steps == 1 || !is_ambiguous_in_range(trace->range, run)) {
        keep_range_cell(trace, run.first);
        return;
    }
    keep_start_of_run(trace, &end, steps - steps / 2);
    keep_start_of_run(trace, &end, steps / 2);
}

/* Counts the steps back from a cell that is kept to the turning point before it. */
static size_t steps_of_run(const tlr_range *range, range_cursor cursor) {
    for (size_t steps = 1, run = 1;; steps++) {
        uint32_t out = cursor.label.out;
        step_back_in_range(range, &cursor);
        if (tlri_is_turning_point(range->world->surface, cursor.label.cell, cursor.label.back, out,
                                  &run))
            return steps;
    }
}

static size_t trace_range(range_trace trace, uint32_t last) {
    range_cursor cursor = {.line = {.error = 0}};
    cursor.label = choose_parent(trace.range, last, &cursor.line);
    keep_range_cell(&trace, cursor.label.cell);
    while (cursor.label.parent)
        keep_start_of_run(&trace, &cursor,
                          trace.range->turning_points ? steps_of_run(trace.range, cursor) : 1);
    return trace.count;
}

size_t tlr_range_path(const tlr_range *range, tlr_cell cell, tlr_cell *cells, size_t capacity) {
    uint32_t last = earliest_label(range, cell);
    size_t count = last ? trace_range((range_trace){range, NULL, 0, 0, 0}, last) : 0;
    if (cells && last) trace_range((range_trace){range, cells, 0, count, capacity}, last);
    return count;
}

bool tlr_range_is_current(const tlr_range *range) {
    return range && range->revision == range->world->revision;
}
