/*
 * Line of sight in three dimensions: the public calls, their checks, and the choice of kernel. On a
 * square grid, a query with no explanation tries grid_traversal.c first. All else goes to
 * voxel_traversal.c for the exact method, or to bresenham_3d.c for the stepped one.
 */
#include "sight/los.h"
#include "sight/storeys/storeys.h"
#include "sight/voxel/grid_traversal.h"

enum { POL_RANGE = 20 };

TLRI_INLINE tlr_status check_3d_options(tlr_query *query, const tlr_sight_3d_options *options) {
    tlr_error *error = &query->error;
    if ((uint32_t)options->method > TLR_3D_STEPPED) {
        return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "%d is no method of sight in three dimensions",
                         (int)options->method);
    }
    if (options->range < 0) {
        return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "the range is negative: %ld",
                         (long)options->range);
    }
    if (options->ignore > (TLR_IGNORE_GROUND | TLR_IGNORE_WALLS | TLR_IGNORE_FEATURES)) {
        return TLRI_FAIL(error, TLR_ERROR_ARGUMENT, "`ignore` is %#lx, which is not TLR_IGNORE_*",
                         (unsigned long)options->ignore);
    }
    if (options->method == TLR_3D_STEPPED && !tlri_is_square_grid(query->world->surface)) {
        return TLRI_FAIL(
            error, TLR_ERROR_UNSUPPORTED,
            "the stepped method needs flat squares in straight rows; use the exact one");
    }
    return TLR_OK;
}

TLRI_INLINE tlr_status read_3d_options(tlr_query *query, const tlr_sight_3d_options *given,
                                       tlr_sight_3d_options *options) {
    if (given && given->struct_size == sizeof *given) {
        *options = *given;
    } else {
        *options = (tlr_sight_3d_options)TLR_SIGHT_3D_OPTIONS;
        tlr_status status = tlri_read_options(options, given, &query->error);
        if (status < 0) return status;
    }
    if (options->range == TLR_DEFAULT_RANGE) {
        options->range = options->method == TLR_3D_STEPPED ? POL_RANGE : TLR_ANY_RANGE;
    }
    return check_3d_options(query, options);
}

/*
 * Returns the span of an item that reaches highest. Ties go by the order of spans, so the history
 * of edits plays no part.
 */
static tlr_span highest_span(const tlri_spans *spans, uint32_t piece) {
    tlr_span highest = {.cell = TLR_NO_CELL, .z = INT32_MIN};
    while (piece) {
        const tlri_item_piece *kept = tlri_item_piece_at(spans, piece);
        tlr_span span = tlri_span_of(spans, kept->cell, kept->node);
        int32_t top = span.z + span.height, best = highest.z + highest.height;
        if (top > best || (top == best && tlri_compare_spans(&span, &highest) < 0)) highest = span;
        piece = kept->next;
    }
    return highest;
}

/*
 * Checks a party and looks up its item. Sets `has_wide_party` if the item has spans outside the
 * party's cell.
 */
static tlr_status find_party(tlr_query *query, tlr_party *party, const char *role,
                             bool *has_wide_party) {
    const tlr_world *world = query->world;
    bool has_item = party->item != TLR_NO_ITEM && party->item <= TLR_MAX_ITEM;
    uint32_t piece = tlri_newest_piece(world, party->item);
    if (has_item && party->cell == TLR_NO_CELL) {
        if (!piece) {
            return TLRI_FAIL(&query->error, TLR_ERROR_STALE, "%s is item %lu, and there is none",
                             role, (unsigned long)party->item);
        }
        if (party->z || party->height) {
            return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT,
                             "%s has a z or a height but no cell; an item brings its own", role);
        }
        uint32_t flags = party->flags;
        *party = highest_span(world->spans, piece);
        party->flags |= flags;
    }
    if (piece) {
        const tlri_item_piece *kept = tlri_item_piece_at(world->spans, piece);
        *has_wide_party |= kept->next || kept->cell != party->cell;
    }
    return tlri_check_span(world, party, role, &query->error);
}

/* Whether a party is valid as it stands, and has no item to look up. */
TLRI_INLINE bool is_plain_party(const tlr_world *world, const tlr_party *party) {
    const uint32_t reach = 2 * TLR_MAX_ELEVATION;
    uint32_t rise = (uint32_t)party->z + TLR_MAX_ELEVATION;
    return party->cell < world->cell_count && rise <= reach &&
           (uint32_t)party->height <= reach - rise && party->flags >> TLRI_SPAN_FLAG_BITS == 0 &&
           party->item == TLR_NO_ITEM;
}

TLRI_INLINE tlr_status find_pair(tlr_query *query, tlr_party_pair *pair, bool *has_wide_party) {
    *has_wide_party = false;
    if (!is_plain_party(query->world, &pair->from) || !is_plain_party(query->world, &pair->to)) {
        tlr_status status = find_party(query, &pair->from, "the viewer", has_wide_party);
        if (status == TLR_OK) status = find_party(query, &pair->to, "the target", has_wide_party);
        if (status < 0) return status;
    }
    return TLR_OK;
}

/* Moves two parties on different storeys to level 0, where their z takes the storeys' heights. */
TLRI_INLINE tlr_party_pair on_one_level(const tlr_world *world, tlr_party_pair pair) {
    if (!tlri_is_between_storeys(world, pair.from.cell, pair.to.cell)) return pair;
    for (int unit = 0; unit < TLRI_UNITS; unit++) {
        tlr_party *party = unit == TLRI_VIEWER ? &pair.from : &pair.to;
        party->z += tlri_storey_base(world, party->cell);
        party->cell %= tlri_cells_of_a_level(world);
    }
    return pair;
}

TLRI_INLINE tlri_eye eye_of(const tlr_party *party, tlr_sight_3d_method method) {
    int32_t top = method == TLR_3D_STEPPED ? party->height : TLRI_MAX(party->height - 1, 0);
    int32_t z = party->z + (party->flags & TLR_SPAN_CHARACTER ? top : party->height >> 1);
    return (tlri_eye){party->cell, z, party};
}

TLRI_INLINE tlri_line_3d line_of(const tlr_world *world, const tlr_party_pair *pair,
                                 bool has_wide_party, const tlr_sight_3d_options *options) {
    return (tlri_line_3d){world,
                          options->method,
                          options->ignore,
                          options->see_through || (pair->from.flags & TLR_SPAN_SEES_THROUGH),
                          has_wide_party,
                          eye_of(&pair->from, options->method),
                          eye_of(&pair->to, options->method),
                          world->storeys.height ? tlri_coords(world->surface, pair->from.cell).level
                                                : 0};
}

static tlr_status test_on_any_surface(tlr_query *query, const tlri_line_3d *line,
                                      const tlr_sight_3d_options *options, tlri_trace_3d *trace) {
    tlr_status status = tlri_within_range(query, line->from.cell, line->to.cell, options->range);
    if (status == TLR_HIDDEN && trace) trace->solid.obstacle = TLR_OBSTACLE_RANGE;
    if (status != TLR_VISIBLE) return status;
    return options->method == TLR_3D_STEPPED ? tlri_bresenham_3d(query, line, trace)
                                             : tlri_traverse_voxels(query, line, trace);
}

/* Returns TLR_OK if the general kernel must decide. */
TLRI_INLINE tlr_status test_on_grid(const tlr_query *query, const tlri_line_3d *line,
                                    const tlr_sight_3d_options *options) {
    const tlr_surface *surface = query->world->surface;
    if (!tlri_is_square_grid(surface)) return TLR_OK;
    tlr_coords from = tlri_coords(surface, line->from.cell),
               to = tlri_coords(surface, line->to.cell);
    tlri_offset offset = {to.x - from.x, to.y - from.y};
    int32_t across = TLRI_ABS(offset.x), along = TLRI_ABS(offset.y);
    if (surface->info.wraps_x && across >= surface->info.width - across) return TLR_OK;
    if (surface->info.wraps_y && along >= surface->info.height - along) return TLR_OK;
    if (from.level != to.level || TLRI_MAX(across, along) > options->range) return TLR_HIDDEN;
    if (line->sees_through) return TLR_VISIBLE;
    if (TLRI_MAX(across, along) > TLRI_GRID_REACH) return TLR_OK;
    if (tlri_storey_of_voxel(line, line->from.z) || tlri_storey_of_voxel(line, line->to.z))
        return TLR_OK;
#if TLRI_HAS_AVX2
    if (TLRI_USES_SIMD(query)) return tlri_traverse_grid_bmi(line, offset);
#endif
    return tlri_traverse_grid(line, offset);
}

TLRI_INLINE tlr_status test_line(tlr_query *query, const tlri_line_3d *line,
                                 const tlr_sight_3d_options *options) {
    tlr_status status = test_on_grid(query, line, options);
    return status == TLR_OK ? test_on_any_surface(query, line, options, NULL) : status;
}

typedef struct explanation_3d {
    tlri_trace_3d trace;
    tlr_sight sight;
    tlr_sight_3d shown;
} explanation_3d;

static void release_explanation(void *memory, const tlr_allocator *allocator) {
    explanation_3d *explanation = memory;
    tlri_free(allocator, explanation->trace.cells.items);
    tlri_free(allocator, explanation->trace.passages.items);
    tlri_free(allocator, explanation->trace.extents.items);
}

/* Lists each cell on the storey where the ray enters it, and the last on the target's. */
static void lift_to_storeys(const tlri_line_3d *line, tlri_trace_3d *trace) {
    for (size_t i = 0; i < trace->cells.count; i++) {
        tlr_ray_passage passage = trace->passages.items[i];
        int32_t z = i && i + 1 == trace->cells.count ? passage.leave : passage.enter;
        trace->cells.items[i] =
            tlri_cell_on_storey(line, trace->cells.items[i], tlri_storey_of_voxel(line, z));
    }
}

static tlr_status explain_line(tlr_query *query, const tlri_line_3d *line, tlr_party_pair pair,
                               const tlr_sight_3d_options *options, const tlr_sight_3d **why) {
    static const tlri_scratch_kind kind = {sizeof(explanation_3d), release_explanation};
    explanation_3d *explanation = tlri_query_scratch(query, &kind);
    if (!explanation) return TLRI_OUT_OF_MEMORY(&query->error);
    tlri_trace_3d *trace = &explanation->trace;
    tlri_voxel_hit solid = {TLR_OBSTACLE_NO_RAY,  TLR_NO_CELL, TLR_NO_CELL, 0, 0,
                            {.cell = TLR_NO_CELL}};
    tlri_trace_3d_clear(trace);
    trace->solid = solid;
    tlr_status status = test_on_any_surface(query, line, options, trace);
    if (status < 0) return status;

    lift_to_storeys(line, trace);
    solid.obstacle = TLR_OBSTACLE_NONE;
    if (status == TLR_HIDDEN) solid = trace->solid;
    explanation->sight = (tlr_sight){.visible = status == TLR_VISIBLE,
                                     .obstacle = solid.obstacle,
                                     .blocker = solid.cell,
                                     .beside = solid.beside,
                                     .slot = solid.slot,
                                     .cells = trace->cells.items,
                                     .count = trace->cells.count,
                                     .reached = trace->reached};
    explanation->shown = (tlr_sight_3d){&explanation->sight,
                                        trace->passages.items,
                                        trace->extents.items,
                                        pair.from,
                                        pair.to,
                                        line->from.z,
                                        line->to.z,
                                        solid.z,
                                        solid.span};
    *why = &explanation->shown;
    return status;
}

tlr_status tlr_line_of_sight_3d(tlr_query *query, const tlr_party *from, const tlr_party *to,
                                const tlr_sight_3d_options *options, const tlr_sight_3d **why) {
    if (why) *why = NULL;
    if (!query) return TLR_ERROR_ARGUMENT;
    if (!from || !to) {
        return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT, "the viewer or the target is NULL");
    }
    tlr_sight_3d_options read;
    tlr_party_pair pair = {*from, *to};
    bool has_wide_party = false;
    tlr_status status = read_3d_options(query, options, &read);
    if (status == TLR_OK) status = find_pair(query, &pair, &has_wide_party);
    if (status < 0) return status;
    tlr_party_pair level_pair = on_one_level(query->world, pair);
    tlri_line_3d line = line_of(query->world, &level_pair, has_wide_party, &read);
    return why ? explain_line(query, &line, pair, &read, why) : test_line(query, &line, &read);
}

/* Puts the pair's index in front of the error message. */
static tlr_status name_bad_pair(tlr_query *query, tlr_status status, size_t index) {
    tlr_error cause = query->error;
    return TLRI_FAIL(&query->error, status, "pair %lu: %.400s", (unsigned long)index,
                     cause.message);
}

tlr_status tlr_lines_of_sight_3d(tlr_query *query, const tlr_party_pair *pairs, size_t count,
                                 const tlr_sight_3d_options *options, bool *visible) {
    if (!query) return TLR_ERROR_ARGUMENT;
    if (count && (!pairs || !visible)) {
        return TLRI_FAIL(&query->error, TLR_ERROR_ARGUMENT, "the pairs or the answers are NULL");
    }
    tlr_sight_3d_options read;
    tlr_status status = read_3d_options(query, options, &read);
    if (status < 0 || count == 0) return status;
    bool *results = tlri_reserve_results(query, count);
    if (!results) return TLRI_OUT_OF_MEMORY(&query->error);
    for (size_t i = 0; i < count; i++) {
        tlr_party_pair pair = pairs[i];
        bool has_wide_party;
        status = find_pair(query, &pair, &has_wide_party);
        if (status < 0) return name_bad_pair(query, status, i);
        pair = on_one_level(query->world, pair);
        tlri_line_3d line = line_of(query->world, &pair, has_wide_party, &read);
        status = test_line(query, &line, &read);
        if (status < 0) return status;
        results[i] = status == TLR_VISIBLE;
    }
    memcpy(visible, results, count * sizeof *visible);
    return TLR_OK;
}
