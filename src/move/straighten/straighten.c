/*
 * Path straightening on any surface and under any rules. A grid has many equally cheap paths, and a
 * search returns one with needless bends. This is string pulling that keeps to the grid: it
 * replaces parts of the path by digital lines (digital_line.c) that are legal and cost exactly the
 * same.
 *
 * From an anchor, an exponential and then a binary search find a long part that one line can
 * replace, and the end of that part is the next anchor. That end overshoots the corner that stopped
 * the line, so a second pass runs backwards and pulls the path tight.
 *
 * With movement points, turn costs or counted diagonals, a line must also arrive at the same time,
 * so it is replayed under the turn rules. straighten_lattice.c is a faster form for squares and
 * hexes, and straighten_grid.c a still faster one for sparse paths.
 */
#include "move/straighten/straighten.h"

#include "move/straighten/path_steps.h"
#include "surface/spacing.h"

static bool unfold_by_rules(tlri_raw_path *raw, tlri_rules *rules) {
    tlri_unfolded_cell *unfolded = raw->unfolded.items;
    for (size_t i = 1; i < raw->cells.count; i++) {
        tlri_successor successor =
            tlri_step_between(rules, unfolded[i - 1].cell, raw->cells.items[i], &raw->successors);
        if (successor.cost == TLR_COST_INFINITE) return false;
        unfolded[i] = tlri_unfold_step(rules->surface, &unfolded[i - 1], &successor);
    }
    return true;
}

static void unfold_on_grid(tlri_raw_path *raw, const tlri_rules *rules) {
    static const uint8_t bearings[9] = {7, 0, 1, 6, 0, 2, 5, 4, 3};
    tlri_unfolded_cell here = raw->unfolded.items[0];
    tlri_place place = tlri_place_of(rules->surface, here.cell);
    for (size_t i = 1; i < raw->cells.count; i++) {
        here.cell = raw->cells.items[i];
        tlri_place next = tlri_place_of(rules->surface, here.cell);
        int32_t dx = next.x - place.x, dy = next.y - place.y;
        here.cost +=
            (dx && dy ? rules->profile.diagonal : rules->profile.straight) * rules->factors.least;
        here.at.x -= dy, here.at.y += dx, here.bearing = bearings[3 * dy + dx + 4];
        raw->unfolded.items[i] = here;
        place = next;
    }
}

/* A section of the path that one unfolding covers: it has no link and no irregular cell. */
typedef struct path_section {
    tlri_raw_path *raw;
    tlri_rules *rules;
    tlri_turn_rules *turn_rules; /* NULL unless turns or changes of direction count */
    tlri_unfolded_cell *first, *last;
} path_section;

/* The same time and cost, and the same heading unless the unit may end here with any. */
static bool same_arrival(const tlri_arrival *a, const tlri_arrival *b, bool at_end) {
    return a->time == b->time && a->cost == b->cost &&
           (at_end || tlri_same_heading(a->heading, b->heading));
}

/*
 * Replays `count` new steps after `from`, and says whether the unit rejoins the path on schedule. A
 * new heading can affect the next two steps as well. With `record` it updates raw->arrivals.
 */
static bool keeps_schedule(const path_section *section, const tlri_unfolded_cell *from,
                           const tlri_unfolded_cell *steps, size_t count, bool record) {
    tlri_raw_path *raw = section->raw;
    size_t first = (size_t)(from - raw->unfolded.items), left = raw->cells.count - 1 - first;
    tlri_arrival *schedule = raw->arrivals.items + first, now = schedule[0];
    tlr_cell cell = from->cell;
    bool ends_freely = section->rules->options.end_facing == TLR_ANY_FACING;
    for (size_t i = 1; i <= TLRI_MIN(left, count + 2); i++) {
        tlr_cell next = i <= count ? steps[i - 1].cell : from[i].cell;
        if (!tlri_step_onto(section->turn_rules, cell, next, &raw->successors, &now)) return false;
        bool rejoined = i >= count && same_arrival(&now, &schedule[i], i == left && ends_freely);
        if (record) schedule[i] = now;
        if (rejoined) return true;
        cell = next;
    }
    return false;
}

/* Whether a line is legal, joins the two cells, and changes neither cost nor schedule. */
static bool line_fits_section(const path_section *section, const tlri_unfolded_cell *first,
                              const tlri_unfolded_cell *last, const tlri_digital_line *line) {
    /* Round the far side of a pole, a line reaches the same cell with another orientation. */
    tlri_unfolded_cell end = *last, *trial = section->raw->undo.items;
    if (!tlri_digital_line_walk(section->rules, first, line, &end, NULL) ||
        end.zero != last->zero || end.mirrored != last->mirrored) {
        return false;
    }
    return !section->turn_rules ||
           (tlri_digital_line_walk(section->rules, first, line, &end, trial) &&
            keeps_schedule(section, first, trial, (size_t)line->steps, false));
}

/* Finds a line that can replace the steps between two cells. */
static bool find_replacing_line(const path_section *section, const tlri_unfolded_cell *first,
                                const tlri_unfolded_cell *last, tlri_digital_line *line) {
    int64_t edges =
        (int64_t)TLRI_ABS(last->at.x - first->at.x) + TLRI_ABS(last->at.y - first->at.y);
    *line = tlri_digital_line_to(first, last->at, last - first < edges);
    if (line->steps != last - first) return false;
    line->in_two_runs = tlri_look_of(section->rules) == TLR_LOOK_FEW_TURNS;
    bool swapped = line->in_two_runs && first->bearing == line->strides[1][first->degree == 3];
    for (int tries = line->in_two_runs ? 2 : 1; tries--; swapped = true) {
        if (swapped) {
            tlri_digital_line was = *line;
            for (int i = 0; i < 2; i++) {
                memcpy(line->strides[i], was.strides[!i], sizeof was.strides[i]);
                line->counts[i] = was.counts[!i];
            }
        }
        if (line_fits_section(section, first, last, line)) return true;
    }
    return false;
}

/* Counts the changes of direction that involve the steps from `from` to `to`. */
static size_t turns_touching(const path_section *section, const tlri_unfolded_cell *from,
                             const tlri_unfolded_cell *to) {
    ptrdiff_t stride = from->degree == 3 ? 2 : 1;
    ptrdiff_t end = TLRI_MIN(to - section->first + stride, section->last - section->first);
    size_t turns = 0;
    for (ptrdiff_t i = TLRI_MAX(from - section->first, stride) + 1; i <= end; i++) {
        turns += section->first[i].bearing != section->first[i - stride].bearing;
    }
    return turns;
}

/* Replaces the steps after `from` by the line, unless a line in two runs would add turns. */
static void replace_by_line(const path_section *section, tlri_unfolded_cell *from,
                            const tlri_digital_line *line) {
    tlri_unfolded_cell *to = from + line->steps, end = *to, *before = section->raw->undo.items;
    size_t size = (size_t)line->steps * sizeof *from;
    size_t turns = line->in_two_runs ? turns_touching(section, from, to) : 0;
    if (line->in_two_runs || !tlri_is_uniform_rectangle(section->rules))
        memcpy(before, from + 1, size);
    bool drawn = tlri_digital_line_walk(section->rules, from, line, &end, from + 1);
    if (!drawn || (line->in_two_runs && turns_touching(section, from, to) > turns)) {
        memcpy(from + 1, before, size);
    } else if (section->turn_rules) {
        keeps_schedule(section, from, from + 1, (size_t)line->steps, true);
    }
}

/* Straightens as many steps as it can from the anchor, and counts them. `sign` is -1 to go back. */
static ptrdiff_t pull_from(const path_section *section, tlri_unfolded_cell *anchor,
                           ptrdiff_t sign) {
    ptrdiff_t room = sign > 0 ? section->last - anchor : anchor - section->first;
    ptrdiff_t good = 1, bad = room + 1;
    bool doubling = true;
    tlri_digital_line best, line;
    while (good + 1 + good / 16 < bad || (doubling && good < room)) {
        ptrdiff_t span = doubling ? TLRI_MIN(4 * good, room) : (good + bad) / 2;
        if (find_replacing_line(section, sign > 0 ? anchor : anchor - span,
                                sign > 0 ? anchor + span : anchor, &line)) {
            good = span, best = line;
        } else {
            bad = span, doubling = false;
        }
    }
    if (good > 1) replace_by_line(section, sign > 0 ? anchor : anchor - good, &best);
    return good;
}

static void straighten_section(const path_section *section) {
    tlri_digital_line whole;
    if (section->last - section->first < 2) return;
    if (find_replacing_line(section, section->first, section->last, &whole)) {
        replace_by_line(section, section->first, &whole);
        return;
    }
    for (tlri_unfolded_cell *anchor = section->first; anchor < section->last;)
        anchor += pull_from(section, anchor, 1);
    for (tlri_unfolded_cell *anchor = section->last; anchor > section->first;)
        anchor -= pull_from(section, anchor, -1);
}

static void list_cells(tlri_raw_path *raw) {
    for (size_t i = 0; i < raw->cells.count; i++) raw->cells.items[i] = raw->unfolded.items[i].cell;
}

void tlri_straighten_path(tlri_raw_path *raw, tlri_rules *rules, tlri_turn_rules *turn_rules) {
    size_t count = raw->cells.count;
    if (!TLRI_RESERVE(rules->allocator, &raw->unfolded, count) ||
        !TLRI_RESERVE(rules->allocator, &raw->undo, count)) {
        tlri_rules_out_of_memory(rules);
        return;
    }
    tlri_unfolded_cell *unfolded = raw->unfolded.items;
    unfolded[0] = tlri_unfold_start(rules->surface, raw->cells.items[0], 0);
    if (tlri_is_uniform_rectangle(rules)) {
        unfold_on_grid(raw, rules);
    } else if (!unfold_by_rules(raw, rules)) {
        return;
    }
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && unfolded[end].bearing != TLRI_NO_BEARING) end++;
        straighten_section(
            &(path_section){raw, rules, turn_rules, unfolded + first, unfolded + end - 1});
    }
    list_cells(raw);
}

static bool take_unfolded_line(tlri_raw_path *raw, tlri_rules *rules, tlr_cell to, tlr_cost least) {
    const tlr_surface *surface = rules->surface;
    tlri_unfolded_cell start = tlri_unfold_start(surface, rules->start, 0),
                       end = tlri_unfold_start(surface, to, least);
    tlri_digital_line line =
        tlri_digital_line_to(&start, tlri_unfold_flat(surface, rules->start, to),
                             rules->profile.diagonals != TLR_DIAGONALS_NONE);
    line.in_two_runs = rules->options.look == TLR_LOOK_FEW_TURNS;
    if (!tlri_digital_line_walk(rules, &start, &line, &end, NULL)) return false;
    size_t count = (size_t)line.steps + 1;
    if (!TLRI_RESERVE(rules->allocator, &raw->unfolded, count) ||
        !TLRI_RESERVE(rules->allocator, &raw->cells, count)) {
        tlri_rules_out_of_memory(rules);
        return false;
    }
    raw->unfolded.items[0] = start;
    if (!tlri_digital_line_walk(rules, &start, &line, &end, raw->unfolded.items + 1)) return false;
    raw->cells.count = count;
    list_cells(raw);
    return true;
}

bool tlri_take_direct_line(tlri_raw_path *raw, tlri_rules *rules, tlr_cell to, tlr_cost least) {
    const tlr_surface *surface = rules->surface;
    if (tlri_coords(surface, rules->start).level != tlri_coords(surface, to).level) return false;
    bool on_lattice =
        rules->options.look != TLR_LOOK_FEW_TURNS && tlri_can_straighten_on_lattice(rules);
    if (!(on_lattice ? tlri_take_line_on_lattice : take_unfolded_line)(raw, rules, to, least))
        return false;
    raw->cost = least;
    raw->sparse = false;
    raw->styled = true;
    return true;
}
