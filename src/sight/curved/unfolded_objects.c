/*
 * Copies features, spans and low walls into an unfolded window. Only what differs from the last
 * view is written, so that a repeated view allocates nothing.
 */
#include "sight/curved/unfolded_window.h"
#include "world/buildings.h"
#include "world/columns.h"
#include "world/features.h"

/* A cell of the curved world, or TLR_NO_CELL off its map, and its place in the window's world. */
typedef struct object_copy {
    const tlr_world *source;
    tlr_world *flat;
    tlri_square from;
    tlr_cell place;
} object_copy;

static bool copy_cell_features(const object_copy *copy) {
    tlr_cell cell = copy->from.cell;
    if (!tlri_first_feature(copy->flat, copy->place) &&
        (cell == TLR_NO_CELL || !tlri_first_feature(copy->source, cell)))
        return true;
    tlr_feature features[TLR_MAX_FEATURES_IN_CELL];
    size_t count = tlr_world_features(copy->source, cell, features, TLRI_COUNT_OF(features));
    return tlri_cell_has_features(copy->flat, copy->place, features, count) ||
           tlr_world_set_features(copy->flat, copy->place, features, count) >= 0;
}

/* Returns the first node from this one on whose span is opaque, or 0. */
static uint32_t skip_clear_spans(const tlri_spans *spans, uint32_t node) {
    while (node && !(tlri_span_node_at(spans, node)->shape & TLR_SPAN_OPAQUE))
        node = tlri_next_span(spans, node);
    return node;
}

static uint32_t next_opaque_span(const tlri_spans *spans, uint32_t node) {
    return skip_clear_spans(spans, tlri_next_span(spans, node));
}

static tlr_span span_for_window(const object_copy *copy, uint32_t node) {
    tlr_span span = tlri_span_of(copy->source->spans, copy->from.cell, node);
    return (tlr_span){copy->place, span.z, span.height, TLR_SPAN_OPAQUE, TLR_NO_ITEM};
}

static bool place_has_spans(const object_copy *copy, uint32_t node) {
    const tlri_spans *present = copy->flat->spans;
    uint32_t kept = tlri_first_span(present, copy->place);
    for (; node && kept; kept = tlri_next_span(present, kept)) {
        tlr_span wanted = span_for_window(copy, node),
                 old = tlri_span_of(present, copy->place, kept);
        if (tlri_compare_spans(&wanted, &old)) return false;
        node = next_opaque_span(copy->source->spans, node);
    }
    return !node && !kept;
}

static bool copy_cell_spans(const object_copy *copy) {
    const tlri_spans *spans = copy->source->spans;
    uint32_t node = copy->from.cell == TLR_NO_CELL
                        ? 0
                        : skip_clear_spans(spans, tlri_first_span(spans, copy->from.cell));
    if (place_has_spans(copy, node)) return true;
    for (tlr_span old; tlr_world_spans(copy->flat, copy->place, &old, 1);) {
        if (tlr_world_remove_spans(copy->flat, &old, 1) < 0) return false;
    }
    for (; node; node = next_opaque_span(spans, node)) {
        tlr_span span = span_for_window(copy, node);
        if (tlr_world_add_spans(copy->flat, &span, 1) < 0) return false;
    }
    return true;
}

/* A square sets only its north and west edges, so that the two sides of a slit cannot disagree. */
static bool copy_cell_low_walls(const object_copy *copy, uint32_t degree) {
    const tlr_cell cell = copy->from.cell;
    for (uint32_t side = 0; side < degree; side += degree == 4 ? 3 : 1) {
        uint32_t slot = tlri_unfolded_slot(copy->from, side, degree);
        uint32_t stored = cell == TLR_NO_CELL ? 0 : tlri_stored_low_wall(copy->source, cell, slot);
        if (stored && ((stored & TLRI_SEE_THROUGH) ||
                       tlri_step(copy->source->surface, cell, slot).cell == TLR_NO_CELL))
            stored = 0;
        if (stored != tlri_stored_low_wall(copy->flat, copy->place, side) &&
            tlr_world_set_low_wall(copy->flat, copy->place, side,
                                   (tlr_low_wall){(int32_t)stored, false}) < 0)
            return false;
    }
    return true;
}

bool tlri_unfold_objects(const tlri_unfolded_window *window, const tlr_world *source,
                         uint32_t count) {
    tlr_world *flat = window->world;
    const bool features = tlri_feature_count(source) || tlri_feature_count(flat),
               spans = tlri_span_count(source) || tlri_span_count(flat),
               low_walls = source->low_walls.count || flat->low_walls.count;
    if (!features && !spans && !low_walls) return true;
    for (uint32_t i = 0; i < count; i++) {
        object_copy copy = {source, flat, window->copies[i].square, window->places[i].cell};
        if ((features && !copy_cell_features(&copy)) || (spans && !copy_cell_spans(&copy)) ||
            (low_walls && !copy_cell_low_walls(&copy, flat->surface->lattice.degree)))
            return false;
    }
    return true;
}
