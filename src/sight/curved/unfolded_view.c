/*
 * Field of view on a block, a Moebius strip or a Klein bottle. It unfolds the disc
 * around the viewer into a small flat world, runs a flat kernel there, and folds the answer back.
 * A cell may appear several times, and only its nearest copies count.
 *
 * Each square is unfolded from its neighbour along its longer coordinate. So a corner of a block,
 * where three squares meet, opens a slit that runs outward along that coordinate:
 *
 *          . . l|q . .       The squares q repeat those on the slit's other side, turned by a
 *          . . L|q . .       quarter. The slit lies within 45 degrees of the ray through the cone
 *          . . S*R . .       point *, and a copy that near to that ray is never the nearest.
 *          . . . . . .       So no ray to a nearest copy crosses the slit.
 *          @ . . . . .
 *
 * The general code takes the views that hold two close cone points or the rim of a hole, and the
 * few in which walls meet at a corner on the slit.
 */
#include "sight/curved/curved_sight.h"
#include "sight/curved/strip_copies.h"
#include "sight/curved/unfolded_window.h"
#include "surface/spacing.h"
#include "world/wall_bits.h"

enum { UNFOLD_NOT_NEAREST = UINT16_MAX };

/* Each view uses the smallest window that holds it. These are their radii. */
static const int32_t unfold_sizes[] = {10, 14, 19, 27, 43, 75, TLRI_LARGEST_WINDOW};

typedef struct unfold_scratch {
    tlri_unfolded_window windows[TLRI_COUNT_OF(unfold_sizes)];
    uint16_t *nearest; /* for each cell of the world, 1 + its first place; clear between views */
} unfold_scratch;

typedef struct unfold_view {
    tlr_query *query;
    const tlri_fov_request *request;
    tlri_unfolded_window *window;
    uint16_t *nearest;
    uint32_t count; /* of places */
    uint32_t degree;
    bool has_repeats, has_ties;
} unfold_view;

static void unfold_release(void *memory, const tlr_allocator *allocator) {
    unfold_scratch *scratch = memory;
    for (size_t i = 0; i < TLRI_COUNT_OF(unfold_sizes); i++)
        tlri_close_unfolded_window(&scratch->windows[i], allocator);
    tlri_free(allocator, scratch->nearest);
}

/* ---- Unfolding ---- */

TLRI_INLINE void unfold_places(const unfold_view *view, uint32_t degree) {
    const tlr_surface *whole = view->request->world->surface;
    const tlr_surface surface = {.neighbours = whole->neighbours, .backs = whole->backs};
    const tlri_unfolded_place *places = view->window->places;
    tlri_unfolded_copy *copies = view->window->copies;
    copies[0].square = (tlri_square){view->request->viewer, 0, 1};
    for (uint32_t i = 1, count = view->count; i < count; i++) {
        tlri_unfolding way = places[i].ways[0];
        if (degree == 6 && copies[way.parent].square.cell == TLR_NO_CELL) way = places[i].ways[1];
        tlri_square from = copies[way.parent].square;
        copies[i].square = from.cell == TLR_NO_CELL
                               ? from
                               : tlri_unfolded_step(&surface, from, way.side, way.entry, degree);
    }
}

/* Fills in the copies, and marks the first place of each cell. */
static void unfold_disc(unfold_view *view) {
    const tlri_unfolded_copy *copies = view->window->copies;
    uint16_t *nearest = view->nearest, repeats = 0;
    if (view->degree == 4) {
        unfold_places(view, 4);
    } else if (view->degree == 6) {
        unfold_places(view, 6);
    } else {
        unfold_places(view, 3);
    }
    for (uint32_t i = view->count; i--;) {
        tlr_cell cell = copies[i].square.cell;
        if (cell == TLR_NO_CELL) continue;
        repeats |= nearest[cell];
        nearest[cell] = (uint16_t)(i + 1);
    }
    view->has_repeats = repeats;
}

/* The fewest steps to a cell may lead to a copy that is not the nearest. */
static void unfold_choose_copies(unfold_view *view) {
    const tlri_unfolded_place *places = view->window->places;
    tlri_unfolded_copy *copies = view->window->copies;
    for (uint32_t i = 0; i < view->count; i++) {
        copies[i].steps = UNFOLD_NOT_NEAREST;
        if (copies[i].square.cell == TLR_NO_CELL) continue;
        uint32_t first = view->nearest[copies[i].square.cell] - 1U;
        copies[first].steps = (uint16_t)TLRI_MIN(copies[first].steps, places[i].steps);
        view->has_ties |= (first != i) & (places[first].distance == places[i].distance);
    }
    for (uint32_t i = 0; view->has_ties && i < view->count; i++) {
        if (copies[i].square.cell == TLR_NO_CELL) continue;
        uint32_t first = view->nearest[copies[i].square.cell] - 1U;
        if (places[first].distance == places[i].distance) copies[i].steps = copies[first].steps;
    }
}

/* The cone points in the disc, in half cells. */
typedef struct unfold_cones {
    tlri_offset items[4];
    size_t count;
} unfold_cones;

/* In half cells, a bound on how far from a cone point its slit and the repeated squares reach. */
static int32_t unfold_cone_reach(const unfold_view *view, tlri_offset at) {
    int32_t rest = 4 * view->window->places[view->count - 1].distance - at.x * at.x - at.y * at.y;
    return (int32_t)tlri_sqrt((uint64_t)TLRI_MAX(rest, 0)) + 5;
}

/* Returns false unless the cone point is known, or is clear of all the others. */
static bool unfold_add_cone(const unfold_view *view, unfold_cones *cones, tlri_offset at) {
    for (size_t i = 0; i < cones->count; i++) {
        int32_t x = cones->items[i].x - at.x, y = cones->items[i].y - at.y;
        if (!x && !y) return true;
        int32_t apart = unfold_cone_reach(view, at) + unfold_cone_reach(view, cones->items[i]);
        if (x * x + y * y <= apart * apart) return false;
    }
    if (cones->count == TLRI_COUNT_OF(cones->items)) return false;
    cones->items[cones->count++] = at;
    return true;
}

/* Returns false if two cone points lie too close together. */
static bool unfold_find_cones(const unfold_view *view, const uint8_t *cone_points,
                              unfold_cones *cones) {
    for (uint32_t i = 0; cone_points && i < view->count; i++) {
        tlri_square square = view->window->copies[i].square;
        if (square.cell == TLR_NO_CELL || !cone_points[square.cell]) continue;
        const tlri_unfolded_place *place = &view->window->places[i];
        for (uint32_t side = 0; side < 4; side++) {
            if (!(cone_points[square.cell] >> tlri_square_slot(square, side) & 1)) continue;
            tlri_offset out = tlri_square_move(side),
                        along = tlri_square_move((side - square.sense) % 4);
            tlri_offset at = {2 * place->x + out.x + along.x, 2 * place->y + out.y + along.y};
            if (!unfold_add_cone(view, cones, at)) return false;
        }
    }
    return true;
}

/* A bit for each slot of a cell that has a wall. */
TLRI_INLINE unsigned unfold_edge_walls(const tlr_world *world, tlr_cell cell, uint32_t degree) {
    if (!world->edges[TLRI_SIGHT].count) return 0;
    const uint64_t *bits = world->edges[TLRI_SIGHT].bits, first = (uint64_t)cell * degree;
    uint64_t slots = bits[first / 64] >> first % 64;
    if (first % 64 + degree > 64) slots |= bits[first / 64 + 1] << (64 - first % 64);
    return (unsigned)slots & ((1U << degree) - 1);
}

static bool unfold_obstructs(const tlr_world *world, tlr_cell cell) {
    return tlri_blocked(world, TLRI_SIGHT, cell) || unfold_edge_walls(world, cell, 4);
}

/* Returns NULL outside the disc. */
static const tlri_unfolded_copy *unfold_copy_at(const unfold_view *view, int32_t x, int32_t y) {
    const tlri_unfolded_window *window = view->window;
    if (x * x + y * y > window->places[view->count - 1].distance) return NULL;
    return &window->copies[window->place_at[tlri_window_cell(window, x, y)]];
}

/*
 * Whether a wall beside the slit meets another at a corner, in the window or on the surface. Only
 * then can the slit change which walls are lit.
 */
static bool unfold_slit_matters(const unfold_view *view, tlri_offset cone) {
    const tlr_world *world = view->request->world;
    uint32_t across = cone.x > 0 ? 1 : 3, along = cone.y > 0 ? 2 : 0;
    if (TLRI_ABS(cone.x) > TLRI_ABS(cone.y)) along = across, across = cone.y > 0 ? 2 : 0;
    tlri_offset at = {cone.x / 2, cone.y / 2};
    tlri_offset onward = tlri_square_move(along), aside = tlri_square_move(across);
    for (;; at.x += onward.x, at.y += onward.y) {
        const tlri_unfolded_copy *next = unfold_copy_at(view, at.x + onward.x, at.y + onward.y);
        const tlri_unfolded_copy *outer = unfold_copy_at(view, at.x + aside.x, at.y + aside.y);
        if (!next || !outer || (view->has_repeats && next->steps > view->request->radius))
            return false;
        tlri_square inner = unfold_copy_at(view, at.x, at.y)->square;
        if (unfold_obstructs(world, next->square.cell) &&
            (unfold_obstructs(world, outer->square.cell) ||
             unfold_obstructs(world, tlri_square_step(world->surface, inner, across).cell))) {
            return true;
        }
    }
}

/* Whether one nudge of a ray along the ragged border of hexes may leave the map, and that matters.
 */
static bool unfold_border_matters(const unfold_view *view) {
    const tlri_fov_request *request = view->request;
    if (view->degree != 6 || !(request->rule.both_rays || tlri_uses_heights(&request->rule)))
        return false;
    for (uint32_t slot = 0; slot < 6; slot++) {
        if (tlri_step(request->world->surface, request->viewer, slot).cell == TLR_NO_CELL)
            return true;
    }
    return false;
}

/* Whether a flat kernel gives the right answer on the unfolded cells. Only squares have an atlas.
 */
static bool unfold_is_faithful(unfold_view *view, const tlri_square_atlas *atlas) {
    const tlri_fov_request *request = view->request;
    unfold_cones cones = {.count = 0};
    if (unfold_border_matters(view) ||
        (atlas && !unfold_find_cones(view, tlri_atlas_cone_points(atlas), &cones)))
        return false;
    if (cones.count && request->world->surface->info.shape != TLR_BLOCK) return false;
    if (request->metric == TLR_METRIC_KING) return !cones.count && !view->has_repeats;
    if (view->has_repeats) unfold_choose_copies(view);
    if (view->has_ties && !tlri_cone_is_full(request->cone)) return false;
    for (size_t i = 0; i < cones.count; i++) {
        if (unfold_slit_matters(view, cones.items[i])) return false;
    }
    return true;
}

/* ---- Filling the window ---- */

/* Places off the map are open, except that the notches in a border of hexes stop light. */
static void unfold_copy_walls(const unfold_view *view) {
    const tlri_unfolded_window *window = view->window;
    const uint64_t *source = view->request->world->walls[TLRI_SIGHT].cells;
    tlri_walls *walls = &window->world->walls[TLRI_SIGHT];
    size_t words = tlri_words_for(window->world->cell_count);
    uint64_t *wanted = memset(window->walls, 0, words * sizeof *wanted);
    for (uint32_t i = 0, count = view->count; i < count; i++) {
        tlr_cell cell = window->copies[i].square.cell, place = window->places[i].cell;
        bool is_wall = cell == TLR_NO_CELL ? view->degree == 6 : source && tlri_bit(source, cell);
        wanted[place / 64] |= (uint64_t)is_wall << place % 64;
    }
    for (size_t word = 0; word < words; word++) {
        for (uint64_t left = wanted[word] ^ walls->cells[word]; left; left &= left - 1)
            tlri_wall_bits_flip(walls, window->world,
                                (tlr_cell)(64 * word) + (tlr_cell)tlri_lowest_bit(left));
    }
}

/*
 * A square sets only its north and west edges, so that the two sides of a slit cannot disagree. A
 * wall on the map's border stops nothing.
 */
static bool unfold_copy_edge_walls(const unfold_view *view) {
    const tlr_world *world = view->request->world;
    const tlri_unfolded_window *window = view->window;
    const tlri_edge_walls *present = &window->world->edges[TLRI_SIGHT];
    if (!world->edges[TLRI_SIGHT].count && !present->count) return true;
    for (uint32_t i = 0; i < view->count; i++) {
        tlri_square copy = window->copies[i].square;
        tlr_cell place = window->places[i].cell;
        unsigned slots =
            copy.cell == TLR_NO_CELL ? 0 : unfold_edge_walls(world, copy.cell, view->degree);
        if (!slots && !(present->count && ((const uint8_t *)present->bits)[place])) continue;
        for (uint32_t side = 0; side < view->degree; side += view->degree == 4 ? 3 : 1) {
            uint32_t slot = tlri_unfolded_slot(copy, side, view->degree);
            bool is_wall = (slots >> slot & 1) &&
                           tlri_step(world->surface, copy.cell, slot).cell != TLR_NO_CELL;
            if (is_wall != tlri_edge_blocked(window->world, TLRI_SIGHT, place, side) &&
                tlr_world_set_edge_blocks(window->world, place, side,
                                          is_wall ? TLR_BLOCKS_SIGHT : 0) < 0) {
                return false;
            }
        }
    }
    return true;
}

static bool unfold_copy_heights(const unfold_view *view) {
    const tlri_unfolded_window *window = view->window;
    for (uint32_t i = 0; i < view->count; i++) {
        tlr_cell cell = window->copies[i].square.cell, place = window->places[i].cell;
        int32_t ground = cell == TLR_NO_CELL ? 0 : tlri_elevation(view->request->world, cell);
        if (ground != tlri_elevation(window->world, place) &&
            tlr_world_set_elevation(window->world, place, ground) < 0) {
            return false;
        }
    }
    return tlri_unfold_objects(window, view->request->world, view->count);
}

/* ---- Folding the answer back ---- */

/* With `filters`, the flat view ignored heights, so each cell is tested by its own rays. */
static tlr_status unfold_add_cells(const unfold_view *view, const tlr_fov *flat, bool filters,
                                   tlri_fov_result *seen) {
    const tlri_fov_request *request = view->request;
    const tlri_unfolded_window *window = view->window;
    bool has_cone = !tlri_cone_is_full(request->cone);
    tlri_bearing_axes axes = {0};
    tlri_cone_filter cone = {0};
    if (has_cone) {
        tlri_chart chart;
        tlri_chart_cell(&chart, window->world->surface, 0, NULL);
        axes = tlri_chart_bearing_axes(&chart);
        cone = tlri_filter_of_cone(request->cone);
    }
    for (size_t word = 0; word < tlri_words_for(window->world->cell_count); word++) {
        for (uint64_t left = flat->set->words[word]; left; left &= left - 1) {
            int bit = tlri_lowest_bit(left);
            uint32_t index = window->place_at[64 * word + (size_t)bit];
            const tlri_unfolded_copy *copy = &window->copies[index];
            if (copy->square.cell == TLR_NO_CELL) continue;
            if (view->has_repeats && copy->steps > request->radius) continue;
            if (has_cone && index) {
                tlri_place place = {window->places[index].x, window->places[index].y};
                tlri_plane apart =
                    tlri_plane_between(window->world->surface, (tlri_place){0, 0}, place);
                tlri_vector direction = {apart.x, apart.y, 0};
                if (!tlri_cone_holds_direction(&cone, tlri_dot(axes.ahead, direction),
                                               tlri_dot(axes.right, direction)))
                    continue;
            }
            tlri_visible_cell found = {copy->square.cell, flat->in_sight->words[word] >> bit & 1,
                                       0};
            tlr_status status =
                filters && index
                    ? tlri_filter_by_heights(view->query, request->viewer, &request->rule, &found)
                    : TLR_VISIBLE;
            if (status < 0) return status;
            if (status == TLR_VISIBLE) tlri_fov_add_cell(seen, found.cell, found.has_sight);
        }
    }
    return TLR_OK;
}

static tlr_status unfold_run(const unfold_view *view, tlri_view_call *flat_view,
                             tlri_fov_result *seen) {
    const tlri_fov_request *request = view->request;
    const tlri_unfolded_window *window = view->window;
    tlri_flat_rule rule;
    tlri_make_flat_rule(&rule, request->world, &request->rule);
    bool has_heights = tlri_uses_heights(&request->rule);
    bool filters = has_heights && view->has_ties;
    tlr_sight_options sight = request->rule;
    sight.heights = has_heights && !filters ? &rule.heights : NULL;
    tlr_fov_options options = TLR_FOV_OPTIONS;
    options.sight = &sight, options.list = false;
    options.metric = view->has_repeats ? TLR_METRIC_EUCLIDEAN : request->metric;
    window->query->simd = view->query->simd;
    unfold_copy_walls(view);
    const tlr_fov *flat;
    if (!unfold_copy_edge_walls(view) || (sight.heights && !unfold_copy_heights(view)) ||
        flat_view(window->query, tlri_window_cell(window, 0, 0), request->radius, &options, &flat) <
            0) {
        return TLRI_OUT_OF_MEMORY(&view->query->error);
    }
    return unfold_add_cells(view, flat, filters, seen);
}

bool tlri_try_unfolded_view(tlr_query *query, const tlri_fov_request *request,
                            tlri_view_call *flat_view, tlri_fov_result *seen, tlr_status *status) {
    static const tlri_scratch_kind kind = {sizeof(unfold_scratch), unfold_release};
    const tlr_surface *surface = request->world->surface;
    int64_t reach = request->radius;
    if (request->metric == TLR_METRIC_KING) reach = reach * 10 / 7 + 1;
    bool has_atlas = tlri_has_square_atlas(surface);
    if (!(has_atlas || tlri_is_whole_strip(surface)) || reach + 2 > TLRI_LARGEST_WINDOW)
        return false;
    const tlri_square_atlas *atlas = has_atlas ? tlri_square_atlas_of(surface) : NULL;
    unfold_scratch *scratch = atlas || !has_atlas ? tlri_query_scratch(query, &kind) : NULL;
    if (scratch && !scratch->nearest)
        scratch->nearest = tlri_alloc_zero(&query->allocator, surface->info.cell_count, 2);
    size_t size = 0;
    while (unfold_sizes[size] < reach + 2) size++;
    if (!scratch || !scratch->nearest ||
        !tlri_open_unfolded_window(&scratch->windows[size], &query->allocator,
                                   surface->info.pattern, unfold_sizes[size])) {
        *status = TLRI_OUT_OF_MEMORY(&query->error);
        return true;
    }
    /* A diagonal neighbour of a cell in range can shut a corner, so the disc is 1.5 larger. */
    unfold_view view = {.query = query,
                        .request = request,
                        .window = &scratch->windows[size],
                        .nearest = scratch->nearest,
                        .degree = scratch->windows[size].world->surface->lattice.degree,
                        .count = scratch->windows[size].ends[(reach + 1) * (reach + 2)]};
    unfold_disc(&view);
    bool applies = unfold_is_faithful(&view, atlas);
    for (uint32_t i = 0; i < view.count; i++) {
        tlr_cell cell = view.window->copies[i].square.cell;
        if (cell != TLR_NO_CELL) view.nearest[cell] = 0;
    }
    if (applies) *status = unfold_run(&view, flat_view, seen);
    return applies;
}
