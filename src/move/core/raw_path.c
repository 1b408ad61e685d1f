#include "move/core/raw_path.h"

#include "move/core/heading.h"
#include "move/straighten/path_steps.h"
#include "move/straighten/straighten.h"
#include "move/turns/expand_runs.h"
#include "surface/spacing.h"

void tlri_raw_path_release(tlri_raw_path *raw, const tlr_allocator *allocator) {
    tlri_free(allocator, raw->cells.items);
    tlri_free(allocator, raw->arrivals.items);
    tlri_free(allocator, raw->spare.items);
    tlri_free(allocator, raw->unfolded.items);
    tlri_free(allocator, raw->undo.items);
    tlri_free(allocator, raw->bends.items);
    tlri_free(allocator, raw->points.items);
    tlri_free(allocator, raw->successors.items);
}

bool tlri_raw_path_copy(tlri_raw_path *raw, const tlri_raw_path *source,
                        const tlr_allocator *allocator) {
    raw->cost = source->cost;
    raw->sparse = source->sparse;
    raw->styled = source->styled;
    return TLRI_COPY_ARRAY(allocator, &raw->cells, &source->cells) &&
           TLRI_COPY_ARRAY(allocator, &raw->arrivals, &source->arrivals);
}

static bool fill_run(const tlri_rules *rules, tlr_cell from, tlr_cell to, tlri_cell_array *cells) {
    const tlr_surface *surface = rules->surface;
    tlr_coords at = tlri_coords(surface, from);
    tlri_place end =
        tlri_nearest_image(surface, (tlri_place){at.x, at.y}, tlri_place_of(surface, to));
    int32_t dx = (end.x > at.x) - (end.x < at.x), dy = (end.y > at.y) - (end.y < at.y);
    int32_t steps = TLRI_MAX(dx * (end.x - at.x), dy * (end.y - at.y));
    if (!TLRI_RESERVE(rules->allocator, cells, cells->count + (size_t)steps)) return false;
    tlr_cell *next = cells->items + cells->count,
             stride = (tlr_cell)(dy * surface->info.width + dx);
    cells->count += (size_t)steps;
    if (from + (tlr_cell)steps * stride == to) {
        for (int32_t i = 0; i < steps; i++) next[i] = from += stride;
        return true;
    }
    for (int32_t i = 1; i <= steps; i++) {
        *next++ = tlri_cell_at(surface, (tlri_place){at.x + i * dx, at.y + i * dy}, at.level);
    }
    return true;
}

static bool fill_runs(tlri_raw_path *raw, const tlri_rules *rules) {
    bool filled = TLRI_COPY_ARRAY(rules->allocator, &raw->spare, &raw->cells);
    tlri_cell_array ends = raw->spare;
    raw->cells.count = 1;
    raw->sparse = false;
    for (size_t i = 1; filled && i < ends.count; i++) {
        filled = fill_run(rules, ends.items[i - 1], ends.items[i], &raw->cells);
    }
    return filled;
}

static void keep_grid_turning_points(tlri_cell_array *path) {
    tlr_cell *cells = path->items, stride = 0;
    size_t kept = 0;
    for (size_t i = 0; i + 1 < path->count; i++) {
        tlr_cell next_stride = cells[i + 1] - cells[i];
        cells[kept] = cells[i];
        kept += next_stride != stride;
        stride = next_stride;
    }
    cells[kept] = cells[path->count - 1];
    path->count = kept + 1;
}

static bool some_link_leaves_path(const tlri_raw_path *raw, const tlri_rules *rules) {
    for (size_t i = 0; tlri_link_count(rules->world) && i + 1 < raw->cells.count; i++) {
        if (tlri_link_leaves(rules, raw->cells.items[i])) return true;
    }
    return false;
}

/* Whether equal differences between the numbers of cells mean equal directions. */
static bool strides_tell_directions(const tlri_raw_path *raw, const tlri_rules *rules) {
    const tlr_surface_info *info = &rules->surface->info;
    /* In two columns, east and south-west add the same to a cell's number. */
    return tlri_is_square_grid(rules->surface) && info->shape == TLR_RECTANGLE && info->width > 2 &&
           !some_link_leaves_path(raw, rules);
}

static bool known_link_joins(const tlri_rules *rules, tlr_cell from, tlr_cell to) {
    if (!tlri_link_leaves(rules, from)) return false;
    const tlri_link *link = tlri_first_link(rules->world, from, TLRI_OUT);
    while (link && link->ends[TLRI_IN] != to) link = tlri_next_link(rules->world, link, TLRI_OUT);
    return link != NULL;
}

/* A path that is being thinned in place. The cells from `kept` on are still as they were. */
typedef struct thinned_path {
    const tlri_rules *rules;
    tlr_cell *cells;
    uint32_t *turn_of; /* may be NULL */
    size_t kept, last_kept;
} thinned_path;

/* Whether the ends of a run could also mean a link, or another run round a curved surface. */
static bool run_is_ambiguous(const thinned_path *path, size_t end) {
    const tlri_rules *rules = path->rules;
    tlr_cell from = path->cells[path->kept - 1], to = path->cells[end];
    tlri_straight_run run = {from, path->cells[path->last_kept + 1], to, end - path->last_kept};
    return known_link_joins(rules, from, to) ||
           tlri_run_has_rival(rules->surface, rules->profile.diagonals, run);
}

/* Keeps the cell at which a run ends. An ambiguous run is cut in halves. */
static void keep_end_of_run(thinned_path *path, size_t end) {
    while (end > path->last_kept + 1 && run_is_ambiguous(path, end))
        keep_end_of_run(path, (path->last_kept + end) / 2);
    if (path->turn_of) path->turn_of[path->kept] = path->turn_of[end];
    path->cells[path->kept++] = path->cells[end];
    path->last_kept = end;
}

void tlri_keep_turning_points(tlri_raw_path *raw, tlri_rules *rules, uint32_t *turn_of) {
    if (!turn_of && strides_tell_directions(raw, rules)) {
        keep_grid_turning_points(&raw->cells);
        return;
    }
    tlr_cell *cells = raw->cells.items;
    thinned_path path = {.rules = rules, .cells = cells};
    path.turn_of = turn_of;
    size_t run = 0, last = raw->cells.count - 1;
    uint32_t back = TLRI_BY_LINK;
    for (size_t i = 0; i < last; i++) {
        tlri_successor move = tlri_directions_between(rules, cells[i], cells[i + 1]);
        if (move.out == TLRI_BY_LINK)
            move = tlri_step_between(rules, cells[i], cells[i + 1], &raw->successors);
        if (turn_of && turn_of[i] != turn_of[i + 1]) move.out = TLRI_BY_LINK;
        if (tlri_is_turning_point(rules->surface, cells[i], back, move.out, &run))
            keep_end_of_run(&path, i);
        back = move.back;
    }
    keep_end_of_run(&path, last);
    raw->cells.count = path.kept;
}

tlr_cost tlri_replay_path(tlri_raw_path *raw, tlri_rules *rules) {
    if (!TLRI_RESERVE(rules->allocator, &raw->arrivals, raw->cells.count)) {
        tlri_rules_out_of_memory(rules);
        return TLR_COST_INFINITE;
    }
    tlri_turn_rules turn_rules = {0};
    tlri_turn_rules_init(&turn_rules, rules);
    const tlr_cell *cells = raw->cells.items;
    tlri_arrival now = raw->arrivals.items[0] = tlri_arrival_at_start(&turn_rules, cells[0]);
    for (size_t i = 1; i < raw->cells.count; i++) {
        if (!tlri_step_onto(&turn_rules, cells[i - 1], cells[i], &raw->successors, &now))
            return TLR_COST_INFINITE;
        raw->arrivals.items[i] = now;
    }
    tlr_cell last = cells[raw->cells.count - 1];
    tlri_turn_on_the_spot(&turn_rules, last,
                          tlri_direction_of_facing(rules, last, rules->options.end_facing, false),
                          &now);
    return now.cost;
}

/* Straightens a path whose steps are priced by the unit's heading or parity. */
static void straighten_with_states(tlri_raw_path *raw, tlri_rules *rules) {
    /* Where two steps or links join the same cells, the replay may take the wrong one. */
    if (tlri_replay_path(raw, rules) != raw->cost) return;
    tlri_turn_rules turn_rules = {0};
    tlri_turn_rules_init(&turn_rules, rules);
    tlri_straighten_path(raw, rules, &turn_rules);
}

/* Lists every cell, by the fastest method that applies. Returns false when memory runs out. */
static bool straighten_and_list(tlri_raw_path *raw, tlri_rules *rules) {
    if (tlri_states_of(rules)) {
        straighten_with_states(raw, rules);
        return true;
    }
    if (tlri_straighten_runs(raw, rules)) return true;
    if (raw->sparse && !fill_runs(raw, rules)) return false;
    if (tlri_look_of(rules) == TLR_LOOK_STRAIGHT && tlri_can_straighten_on_lattice(rules))
        return tlri_straighten_on_lattice(raw, rules);
    tlri_straighten_path(raw, rules, NULL);
    return true;
}

static void post_process_path(tlri_raw_path *raw, tlri_rules *rules) {
    const tlr_path_options *options = &rules->options;
    bool straighten = options->look != TLR_LOOK_ANY && !raw->styled;
    if (raw->sparse && options->turning_points && !straighten && !some_link_leaves_path(raw, rules))
        return;
    if (!(straighten ? straighten_and_list(raw, rules) : !raw->sparse || fill_runs(raw, rules))) {
        tlri_rules_out_of_memory(rules);
    } else if (options->turning_points) {
        tlri_keep_turning_points(raw, rules, NULL);
    }
}

tlr_status tlri_raw_path_finish(tlri_raw_path *raw, tlri_rules *rules, tlr_status status,
                                const tlr_path **path) {
    bool found = status == TLR_FOUND || status == TLR_PARTIAL;
    if (found && rules->status == TLR_OK) post_process_path(raw, rules);
    raw->styled = false;
    raw->path = (tlr_path){NULL, 0, TLR_COST_INFINITE, 0};
    *path = &raw->path;
    if (rules->status < 0) return rules->status;
    if (found) {
        raw->path = (tlr_path){raw->cells.items, raw->cells.count, raw->cost,
                               (double)raw->cost / (double)TLR_COST_ONE};
    }
    return status;
}
