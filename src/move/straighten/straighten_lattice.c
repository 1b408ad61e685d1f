/*
 * String pulling on a square grid or on flat hexes, for a path that lists every cell. It keeps the
 * path on the grid and at the same cost, under any rules that price a step by the cell it enters.
 *
 * The path is cut into sections over which that price does not change. A part of a section that
 * makes no detour can be replaced by a Bresenham line (Bresenham, 1965) over cells of the same
 * price. From each anchor the longest such part is tried first, and then a binary search follows.
 * The line that it finds overshoots the corner that stops a longer one, so the next anchor lies at
 * that corner and not at the line's end.
 *
 * The search reads only walls and costs. The line that it picks is then checked once against the
 * other rules (path_steps.h). If one of them is in the way, that search is repeated with the check.
 *
 * Hexes use doubled coordinates, which count half cells along each lane, so that a step has the
 * same offset everywhere. With lanes that are columns:
 *
 *                (0, -2)
 *      (-1, -1)          (1, -1)
 *      (-1,  1)          (1,  1)
 *                (0,  2)
 */
#include "move/rules/edge_rules.h"
#include "move/straighten/path_steps.h"
#include "move/straighten/straighten.h"
#include "surface/spacing.h"

typedef struct lattice_puller {
    tlri_rules *rules;
    tlri_raw_path *raw;
    const uint64_t *walls, *explored; /* either may be NULL */
    const int32_t *factors;           /* NULL unless one layer holds every cell's factor */
    tlri_offset doubled;              /* 1 for the coordinate that counts half cells */
    int32_t shifted_parity;           /* of the lanes that lie half a cell further along */
    bool hexes, diagonals, varied;
    bool irregular;             /* a rule other than walls, costs and links may be in force */
    int32_t factor;             /* of the section that is being straightened */
    int32_t stopped_at;         /* the step at which the latest line that failed was stopped */
    tlr_cell *trial, *accepted; /* the cells of the latest line, and of the best so far */
} lattice_puller;

/* A line mixes two strides evenly. */
typedef struct lattice_line {
    tlri_offset strides[2];
    int32_t counts[2];
} lattice_line;

bool tlri_can_straighten_on_lattice(const tlri_rules *rules) {
    const tlr_surface_info *info = &rules->surface->info;
    const tlri_profile *profile = &rules->profile;
    bool lattice = tlri_is_square_grid(rules->surface) || (info->flat && info->pattern == TLR_HEX);
    bool two_kinds_of_line =
        profile->diagonals != TLR_DIAGONALS_NONE && profile->diagonal == 2 * profile->straight;
    bool priced_by_cell =
        !(rules->active & (TLRI_RULE_CALLBACK | TLRI_RULE_STALE_MOVER)) &&
        !(profile->climb_cost && rules->active & (TLRI_RULE_CLIMBING | TLRI_RULE_FOG));
    return lattice && priced_by_cell && !two_kinds_of_line && info->width > 4 && info->height > 4 &&
           TLRI_MAX(info->width, info->height) < 1 << 24 &&
           !(profile->size > 1 && rules->active & TLRI_RULE_FOG);
}

/* It needs room in raw->spare for two lines of `count` cells. */
static lattice_puller puller_for(tlri_raw_path *raw, tlri_rules *rules, size_t count) {
    const tlr_surface *surface = rules->surface;
    return (lattice_puller){
        .rules = rules,
        .raw = raw,
        .walls = rules->walls->count ? rules->walls->cells : NULL,
        .explored = rules->options.explored ? rules->options.explored->words : NULL,
        .factors = tlri_factor_layer(rules),
        .doubled = {surface->lattice.parity.y, surface->lattice.parity.x},
        .shifted_parity = surface->info.layout == TLR_ODD_Q || surface->info.layout == TLR_ODD_R,
        .hexes = surface->info.pattern == TLR_HEX,
        .diagonals = rules->profile.diagonals != TLR_DIAGONALS_NONE,
        .varied = rules->factors.least != rules->factors.most,
        .irregular = !tlri_steps_are_plain(rules),
        .trial = raw->spare.items,
        .accepted = raw->spare.items + count};
}

/* ---- Geometry ---- */

TLRI_INLINE tlri_place doubled_place(const lattice_puller *puller, tlri_place place) {
    tlri_offset doubled = puller->doubled;
    int32_t shift = ((doubled.y ? place.x : place.y) & 1) == puller->shifted_parity;
    return (tlri_place){place.x + ((place.x + shift) & -doubled.x),
                        place.y + ((place.y + shift) & -doubled.y)};
}

TLRI_INLINE lattice_line line_of_gap(const lattice_puller *puller, int32_t dx, int32_t dy) {
    int32_t sx = dx < 0 ? -1 : 1, sy = dy < 0 ? -1 : 1, x = TLRI_ABS(dx), y = TLRI_ABS(dy);
    if (!puller->hexes) {
        if (!puller->diagonals) return (lattice_line){{{sx, 0}, {0, sy}}, {x, y}};
        return (lattice_line){{{x > y ? sx : 0, x > y ? 0 : sy}, {sx, sy}},
                              {TLRI_ABS(x - y), TLRI_MIN(x, y)}};
    }
    tlri_offset along = {puller->doubled.x * 2 * sx, puller->doubled.y * 2 * sy};
    int32_t lanes = along.y ? x : y, halves = along.y ? y : x;
    if (halves >= lanes) return (lattice_line){{along, {sx, sy}}, {(halves - lanes) / 2, lanes}};
    return (lattice_line){{{sx - along.x, sy - along.y}, {sx, sy}},
                          {(lanes - halves) / 2, (lanes + halves) / 2}};
}

/* Whether the path between two points has the steps of a line, or steps that cost the same. */
TLRI_INLINE bool makes_no_detour(const lattice_puller *puller, const tlri_path_point *a,
                                 const tlri_path_point *b) {
    int32_t x = TLRI_ABS(b->at.x - a->at.x), y = TLRI_ABS(b->at.y - a->at.y);
    ptrdiff_t steps = b - a;
    if (puller->hexes) return steps == TLRI_MAX(puller->doubled.y ? x : y, (x + y) / 2);
    if (!puller->diagonals) return steps == x + y;
    const tlri_profile *profile = &puller->rules->profile;
    return (steps == TLRI_MAX(x, y)) &
           ((b->edges - a->edges == x + y) | (profile->diagonal == profile->straight));
}

/* ---- Testing a line ---- */

TLRI_INLINE bool is_hidden(const lattice_puller *puller, tlr_cell cell, bool fog) {
    return fog && !tlri_bit(puller->explored, cell);
}

TLRI_INLINE int is_shut(const lattice_puller *puller, tlr_cell cell, bool fog) {
    if (is_hidden(puller, cell, fog)) return puller->rules->options.unknown == TLR_UNKNOWN_CLOSED;
    return puller->walls && tlri_bit(puller->walls, cell);
}

TLRI_INLINE int32_t factor_on_lattice(const lattice_puller *puller, tlr_cell cell, bool fog) {
    if (is_hidden(puller, cell, fog)) return TLRI_FACTOR_ONE;
    return puller->factors ? puller->factors[cell] : tlri_cell_factor(puller->rules, cell);
}

/* The walls include a unit's own objects, which do not stop it. */
static bool passes_own_objects(const lattice_puller *puller, tlr_cell from, tlr_cell to) {
    return puller->rules->active & TLRI_RULE_OWN_OBJECTS &&
           tlri_step_between(puller->rules, from, to, &puller->raw->successors).cost !=
               TLR_COST_INFINITE;
}

/* Which tests a walk makes. It is a constant at each use, and the others are compiled out. */
enum { TEST_CORNERS = 1, TEST_FACTORS = 2, TEST_ALL = 4 };

TLRI_INLINE int wall_on_walk(const lattice_puller *puller, tlr_cell cell, int tests) {
    return tests & TEST_ALL ? is_shut(puller, cell, puller->explored)
                            : tlri_bit(puller->walls, cell);
}

/*
 * Writes the line's cells to `trial` for as long as walls and costs allow, and counts those steps.
 * An `inner` line stays off the map's border.
 */
TLRI_INLINE int32_t walk_on_lattice(const lattice_puller *shared, tlr_cell cell, tlri_place at,
                                    int32_t level, const lattice_line *line, bool inner,
                                    int tests) {
    const lattice_puller puller = *shared;
    const tlr_surface *surface = puller.rules->surface;
    tlri_offset first = line->strides[0];
    tlri_offset change = {line->strides[1].x - first.x, line->strides[1].y - first.y};
    int32_t steps = line->counts[0] + line->counts[1], gain = 2 * line->counts[1], error = -steps;
    int32_t width = surface->info.width, base = level * surface->info.height * width;
    int32_t ahead = first.y * width + first.x, aside = change.y * width + change.x;
    int32_t most_shut = (int32_t)puller.rules->profile.diagonals;
    bool corners = tests & TEST_CORNERS;
    puller.trial[0] = cell;
    for (int32_t step = 0; step < steps; step++) {
        error += gain;
        int32_t second = -(error >= 0);
        error -= 2 * steps & second;
        tlr_cell from = cell;
        tlri_place was = at;
        at.x += first.x + (change.x & second), at.y += first.y + (change.y & second);
        tlri_place place = {at.x >> puller.doubled.x, at.y >> puller.doubled.y};
        cell = !inner    ? tlri_cell_at(surface, place, level)
               : corners ? from + (tlr_cell)(ahead + (aside & second))
                         : (tlr_cell)(base + place.y * width + place.x);
        if (!inner && cell == TLR_NO_CELL) return step;
        if (tests & TEST_ALL ? puller.varied && factor_on_lattice(&puller, cell, puller.explored) !=
                                                    puller.factor
                             : tests & TEST_FACTORS && puller.factors[cell] != puller.factor)
            return step;
        int stopped = wall_on_walk(&puller, cell, tests);
        if (corners) {
            /* The two sides of a straight step are its own ends, which saves a branch. */
            tlr_cell one = inner ? from + (tlr_cell)ahead
                                 : tlri_cell_at(surface, (tlri_place){at.x, was.y}, level);
            tlr_cell other = inner ? cell - (tlr_cell)ahead
                                   : tlri_cell_at(surface, (tlri_place){was.x, at.y}, level);
            stopped |= wall_on_walk(&puller, one, tests) + wall_on_walk(&puller, other, tests) >=
                       most_shut;
        }
        if (TLRI_UNLIKELY(stopped) && !(tests & TEST_ALL && passes_own_objects(shared, from, cell)))
            return step;
        puller.trial[step + 1] = cell;
    }
    return steps;
}

static int32_t count_allowed_steps(const lattice_puller *puller, tlr_cell from,
                                   const lattice_line *line) {
    const tlr_surface_info *info = &puller->rules->surface->info;
    tlr_coords start = tlri_coords(puller->rules->surface, from);
    tlri_place at = doubled_place(puller, (tlri_place){start.x, start.y}), end = at;
    for (int i = 0; i < 2; i++)
        end.x += line->strides[i].x * line->counts[i],
            end.y += line->strides[i].y * line->counts[i];
    end.x >>= puller->doubled.x, end.y >>= puller->doubled.y;
    int32_t margin = puller->hexes;
    bool inner = TLRI_MIN(TLRI_MIN(start.x, end.x), TLRI_MIN(start.y, end.y)) >= margin &&
                 TLRI_MAX(start.x, end.x) < info->width - margin &&
                 TLRI_MAX(start.y, end.y) < info->height - margin;
#define WALK(inner, tests) walk_on_lattice(puller, from, at, start.level, line, inner, tests)
    if (!inner) return WALK(false, TEST_ALL | puller->diagonals);
    if (!puller->walls || puller->explored || (puller->varied && !puller->factors) ||
        puller->rules->active & TLRI_RULE_OWN_OBJECTS)
        return puller->diagonals ? WALK(true, TEST_ALL | TEST_CORNERS) : WALK(true, TEST_ALL);
    if (puller->varied)
        return puller->diagonals ? WALK(true, TEST_FACTORS | TEST_CORNERS)
                                 : WALK(true, TEST_FACTORS);
    return puller->diagonals ? WALK(true, TEST_CORNERS) : WALK(true, 0);
#undef WALK
}

static bool walls_and_costs_allow(lattice_puller *puller, tlr_cell from, const lattice_line *line) {
    int32_t allowed = count_allowed_steps(puller, from, line);
    if (allowed == line->counts[0] + line->counts[1]) return true;
    puller->stopped_at = allowed;
    return false;
}

static tlr_cost cost_of_line(const lattice_puller *puller, const lattice_line *line) {
    const tlri_profile *profile = &puller->rules->profile;
    int64_t length = line->counts[0] * profile->straight +
                     line->counts[1] * (puller->diagonals ? profile->diagonal : profile->straight);
    return length > TLR_MAX_COST / puller->factor ? TLR_MAX_COST + 1 : length * puller->factor;
}

static bool other_rules_allow(const lattice_puller *puller, const tlr_cell *cells,
                              const lattice_line *line) {
    return !puller->irregular ||
           tlri_cost_of_clear_walk(puller->rules, cells,
                                   (size_t)line->counts[0] + (size_t)line->counts[1],
                                   &puller->raw->successors) == cost_of_line(puller, line);
}

/* ---- String pulling ---- */

TLRI_INLINE tlr_cell *cell_of_point(const lattice_puller *puller, const tlri_path_point *point) {
    return puller->raw->cells.items + (point - puller->raw->points.items);
}

static void replace_by_accepted(const lattice_puller *puller, tlri_path_point *point,
                                const lattice_line *line) {
    int32_t steps = line->counts[0] + line->counts[1], error = -steps;
    memcpy(cell_of_point(puller, point), puller->accepted, (size_t)steps * sizeof(tlr_cell));
    tlri_path_point here = *point;
    for (int32_t i = 1; i < steps; i++) {
        error += 2 * line->counts[1];
        bool second = error >= 0;
        error -= second ? 2 * steps : 0;
        here.at.x += line->strides[second].x, here.at.y += line->strides[second].y;
        here.edges += 1 + second;
        point[i] = here;
    }
}

/* The most steps from the anchor, up to `room`, that make no detour. `good` steps make none. */
static ptrdiff_t span_without_detour(const lattice_puller *puller, const tlri_path_point *anchor,
                                     ptrdiff_t good, ptrdiff_t room) {
    if (makes_no_detour(puller, anchor, anchor + room)) return room;
    for (ptrdiff_t left = room - good; left > 1; left -= left / 2)
        good += left / 2 & -(ptrdiff_t)makes_no_detour(puller, anchor, anchor + good + left / 2);
    return good;
}

/*
 * Straightens as many steps as it can from the anchor, and counts them. The first `straight` steps
 * are a line already. It leaves in `stopped_at` where the next anchor should lie.
 */
static ptrdiff_t pull_on_lattice(lattice_puller *puller, tlri_path_point *anchor,
                                 ptrdiff_t straight, ptrdiff_t room, bool careful) {
    ptrdiff_t good = straight, span = span_without_detour(puller, anchor, good, room),
              bad = span + 1;
    lattice_line best = {0};
    puller->stopped_at = (int32_t)span;
    for (ptrdiff_t slack = 0; good + 1 + slack < bad; span = (good + bad) / 2, slack = good / 16) {
        const tlri_path_point *last = anchor + span;
        lattice_line line =
            line_of_gap(puller, last->at.x - anchor->at.x, last->at.y - anchor->at.y);
        bool is_one_run =
            !line.counts[0] ||
            (!line.counts[1] && (!puller->diagonals || last->edges - anchor->edges == span));
        if (is_one_run) {
            good = span, best.counts[0] = 0;
        } else if (!walls_and_costs_allow(puller, *cell_of_point(puller, anchor), &line)) {
            bad = span;
        } else if (careful && !other_rules_allow(puller, puller->trial, &line)) {
            bad = span, puller->stopped_at = (int32_t)span / 2;
        } else {
            tlr_cell *cells = puller->trial;
            puller->trial = puller->accepted, puller->accepted = cells;
            good = span, best = line;
        }
    }
    if (!best.counts[0]) return good;
    if (!careful && !other_rules_allow(puller, puller->accepted, &best))
        return pull_on_lattice(puller, anchor, straight, room, true);
    replace_by_accepted(puller, anchor, &best);
    return good;
}

static void straighten_lattice_section(lattice_puller *puller, tlri_path_point *anchor,
                                       const tlri_path_point *last) {
    for (ptrdiff_t straight = 1; anchor + straight < last;) {
        ptrdiff_t good = pull_on_lattice(puller, anchor, straight, last - anchor, false);
        /* Moving on by a share of the line bounds how often each cell is tested. */
        ptrdiff_t advance = TLRI_MIN(good, TLRI_MAX(puller->stopped_at + 1, good / 8 + 1));
        anchor += advance;
        straight = TLRI_MAX(good - advance, 1);
    }
}

/* The offset of a step in columns and rows. No link leaves `from`. */
TLRI_INLINE tlri_offset offset_of_step(const tlr_surface *surface, tlr_cell from, tlr_cell to,
                                       bool wraps) {
    if (!wraps) {
        int32_t stride = (int32_t)(to - from), dy = (stride > 1) - (stride < -1);
        return (tlri_offset){stride - dy * surface->info.width, dy};
    }
    tlri_place a = tlri_place_of(surface, from), b = tlri_place_of(surface, to);
    int32_t dx = b.x - a.x, dy = b.y - a.y;
    return (tlri_offset){dx > 1 ? -1 : dx < -1 ? 1 : dx, dy > 1 ? -1 : dy < -1 ? 1 : dy};
}

/* A big unit's factor layer does not hold where its own objects stand. */
TLRI_INLINE bool step_is_fixed(const tlri_rules *rules, tlr_cell from, tlr_cell to) {
    return tlri_link_leaves(rules, from) ||
           (rules->active & TLRI_RULE_OWN_OBJECTS &&
            rules->footprint_layers[TLRI_FOOTPRINT_FACTOR] && tlri_in_walls(rules->walls, to));
}

/* Whether a road, a toll or a door gives a step another cost than its ground would. */
static bool step_is_repriced(const lattice_puller *puller, tlr_cell from, tlr_cell to) {
    const tlri_profile *profile = &puller->rules->profile;
    tlri_successor step = tlri_step_between(puller->rules, from, to, &puller->raw->successors);
    return step.cost != (step.out % 2 ? profile->diagonal : profile->straight) * puller->factor;
}

/* Writes the points of the section that starts at cell `first`, and returns its last cell. */
TLRI_INLINE size_t lay_out_section(lattice_puller *shared, size_t first, bool special, bool hexes) {
    const lattice_puller puller = *shared;
    const tlr_surface *surface = puller.rules->surface;
    const tlr_cell *cells = puller.raw->cells.items;
    tlri_path_point *points = puller.raw->points.items;
    bool wraps = special && (surface->info.wraps_x || surface->info.wraps_y),
         fog = special && puller.explored;
    int32_t factor = shared->factor = puller.varied
                                          ? factor_on_lattice(&puller, cells[first + 1], fog)
                                          : puller.rules->factors.least;
    tlri_place place = tlri_place_of(surface, cells[first]);
    points[first] = (tlri_path_point){doubled_place(&puller, place), 0};
    size_t last = first, end = TLRI_MIN(puller.raw->cells.count - 1, first + (1 << 24));
    for (int32_t edges = 0; last < end;) {
        tlr_cell from = cells[last], to = cells[last + 1];
        if (special && step_is_fixed(puller.rules, from, to)) break;
        if (puller.varied && factor_on_lattice(&puller, to, fog) != factor) break;
        if (special && tlri_step_may_be_marked(puller.rules, from, to) &&
            step_is_repriced(shared, from, to))
            break;
        tlri_offset step = offset_of_step(surface, from, to, wraps);
        place.x += step.x, place.y += step.y;
        edges += (step.x & 1) + (step.y & 1);
        points[++last] = (tlri_path_point){hexes ? doubled_place(&puller, place) : place, edges};
    }
    return last;
}

bool tlri_straighten_on_lattice(tlri_raw_path *raw, tlri_rules *rules) {
    size_t count = raw->cells.count;
    if (!TLRI_RESERVE(rules->allocator, &raw->points, count) ||
        !TLRI_RESERVE(rules->allocator, &raw->spare, 2 * count))
        return false;
    lattice_puller puller = puller_for(raw, rules, count);
    bool special = rules->active & (TLRI_RULE_LINKS | TLRI_RULE_FOG | TLRI_RULE_OWN_OBJECTS) ||
                   tlri_has_edge_rules(rules) || rules->surface->info.wraps_x ||
                   rules->surface->info.wraps_y;
    for (size_t first = 0; first + 2 < count;) {
        size_t last = special        ? lay_out_section(&puller, first, true, puller.hexes)
                      : puller.hexes ? lay_out_section(&puller, first, false, true)
                                     : lay_out_section(&puller, first, false, false);
        if (last > first + 1)
            straighten_lattice_section(&puller, raw->points.items + first,
                                       raw->points.items + last);
        first = TLRI_MAX(last, first + 1);
    }
    return true;
}

bool tlri_take_line_on_lattice(tlri_raw_path *raw, tlri_rules *rules, tlr_cell to, tlr_cost least) {
    const tlr_surface *surface = rules->surface;
    tlri_place start = tlri_place_of(surface, rules->start);
    tlri_place end = tlri_nearest_image(surface, start, tlri_place_of(surface, to));
    size_t room = (size_t)TLRI_ABS(end.x - start.x) + (size_t)TLRI_ABS(end.y - start.y) + 1;
    if (!TLRI_RESERVE(rules->allocator, &raw->spare, room) ||
        !TLRI_RESERVE(rules->allocator, &raw->cells, room)) {
        tlri_rules_out_of_memory(rules);
        return false;
    }
    lattice_puller puller = puller_for(raw, rules, 0);
    puller.factor = rules->factors.least;
    puller.trial = raw->cells.items;
    start = doubled_place(&puller, start), end = doubled_place(&puller, end);
    lattice_line line = line_of_gap(&puller, end.x - start.x, end.y - start.y);
    raw->cells.count = (size_t)line.counts[0] + (size_t)line.counts[1] + 1;
    return least <= TLR_MAX_COST && cost_of_line(&puller, &line) == least &&
           walls_and_costs_allow(&puller, rules->start, &line) &&
           other_rules_allow(&puller, puller.trial, &line);
}
