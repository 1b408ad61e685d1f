/* Copying, saving and loading spans. docs/world-file.md gives the bytes. */
#include "world/columns.h"
#include "world/layer_table.h"

/* The first cell at or after `cell` that has spans, or the number of cells. */
static tlr_cell next_cell_with_spans(const tlr_world *world, tlr_cell cell) {
    const tlri_spans *spans = world->spans;
    while (spans && cell < world->cell_count) {
        uint32_t region = cell >> TLRI_REGION_SHIFT;
        if (spans->regions[region].used == 0) {
            cell = (region + 1) << TLRI_REGION_SHIFT;
        } else if (tlri_first_span(spans, cell)) {
            return cell;
        } else {
            cell++;
        }
    }
    return world->cell_count;
}

/* ---- Copying ---- */

/* The first span from `node` on that a copy into `world` takes. See memory_of() in objects.c. */
static uint32_t next_to_copy(const tlr_world *world, const tlri_spans *source, tlr_cell cell,
                             uint32_t node) {
    while (node && world->objects.has_had_scene && !tlri_span_is_live(source, node) &&
           tlri_span_of(source, cell, node).flags & TLR_SPAN_OBJECT) {
        node = tlri_next_span(source, node);
    }
    return node;
}

#define EACH_SPAN_TO_COPY(node, world, source, cell)                                               \
    for (uint32_t node = next_to_copy(world, source, cell, tlri_first_span(source, cell)); node;   \
         (node) = next_to_copy(world, source, cell, tlri_next_span(source, node)))

static uint32_t skip_live(const tlri_spans *spans, uint32_t node) {
    while (node && tlri_span_is_live(spans, node)) node = tlri_next_span(spans, node);
    return node;
}

static bool copy_changes_column(const tlr_world *world, const tlri_spans *source, tlr_cell from,
                                tlr_cell cell) {
    const tlri_spans *spans = world->spans;
    uint32_t own = skip_live(spans, tlri_first_span(spans, cell));
    EACH_SPAN_TO_COPY(node, world, source, from) {
        if (!own) return true;
        tlr_span kept = tlri_span_of(spans, cell, own), wanted = tlri_span_of(source, cell, node);
        if (tlri_compare_spans(&kept, &wanted) != 0) return true;
        own = skip_live(spans, tlri_next_span(spans, own));
    }
    return own != 0;
}

static uint32_t span_after(const tlri_spans *spans, tlr_cell cell, uint32_t previous) {
    return previous ? tlri_next_span(spans, previous) : tlri_first_span(spans, cell);
}

/* Unlinks the cell's spans that have all of `flags` and are not live. False if there is none. */
static bool unlink_spans_with(tlri_spans *spans, tlr_cell cell, uint32_t flags) {
    bool any = false;
    for (uint32_t previous = 0, node; (node = span_after(spans, cell, previous)) != 0;) {
        if (tlri_span_is_live(spans, node) || flags & ~tlri_span_of(spans, cell, node).flags) {
            previous = node;
        } else {
            tlri_unlink_span(spans, cell, previous);
            any = true;
        }
    }
    return any;
}

/* Merges the source's sorted list with the cell's live spans, in place of the cell's others. */
static void copy_column(tlr_world *world, const tlri_spans *source, tlr_cell from, tlr_cell cell) {
    tlri_spans *spans = world->spans;
    unlink_spans_with(spans, cell, 0);
    uint32_t last = 0;
    EACH_SPAN_TO_COPY(node, world, source, from) {
        tlr_span span = tlri_span_of(source, cell, node);
        for (uint32_t live; (live = span_after(spans, cell, last)) != 0; last = live) {
            tlr_span other = tlri_span_of(spans, cell, live);
            if (tlri_compare_spans(&other, &span) >= 0) break;
        }
        last = tlri_link_span(spans, last, &span, false);
    }
    tlri_update_column_bits(spans, cell);
}

tlr_status tlri_spans_check_copy(tlr_world *world, const tlri_cell_copy *copy) {
    const tlri_spans *spans = world->spans;
    for (size_t i = 0; spans && world->objects.has_had_scene && i < copy->count; i++) {
        size_t total = 0;
        for (uint32_t node = 0; (node = span_after(spans, copy->to[i], node)) != 0;) {
            total += tlri_span_is_live(spans, node);
        }
        EACH_SPAN_TO_COPY(node, world, copy->source->spans, copy->from[i]) total++;
        if (total <= TLR_MAX_SPANS_IN_CELL) continue;
        return TLRI_FAIL(&world->error, TLR_ERROR_LIMIT,
                         "cell %u would hold more than %d spans, with those of its objects",
                         copy->to[i], TLR_MAX_SPANS_IN_CELL);
    }
    return TLR_OK;
}

static bool clone_spans(tlr_world *world, const tlr_world *source) {
    const tlri_spans *from = source->spans;
    if (tlri_span_count(source) == 0) return true;
    if (!tlri_spans_reserve(world, from->nodes.used, from->pieces.used, from->items.count)) {
        return false;
    }
    for (tlr_cell cell = next_cell_with_spans(source, 0); cell < source->cell_count;
         cell = next_cell_with_spans(source, cell + 1)) {
        if (!tlri_column_reserve(world, cell)) return false;
        copy_column(world, from, cell, cell);
    }
    return true;
}

static bool reserve_span_copy(tlr_world *world, const tlri_cell_copy *copy) {
    const tlr_world *source = copy->source;
    const tlri_spans *from = source->spans;
    if (tlri_span_count(source) == 0) return true;
    if (!tlri_spans_reserve(world, 0, 0, 0)) return false;
    uint64_t total = 0;
    for (size_t i = 0; i < copy->count; i++) {
        size_t here = tlr_world_spans(source, copy->from[i], NULL, 0);
        if (here && !tlri_column_reserve(world, copy->to[i])) return false;
        total += here;
    }
    return tlri_spans_reserve(world, (size_t)TLRI_MIN(total, from->nodes.used),
                              (size_t)TLRI_MIN(total, from->pieces.used),
                              (size_t)TLRI_MIN(total, from->items.count));
}

static void copy_span_cells(tlr_world *world, const tlri_cell_copy *copy) {
    if (!world->spans) return;
    for (size_t i = 0; i < copy->count; i++) {
        tlr_cell cell = copy->to[i];
        if (!copy_changes_column(world, copy->source->spans, copy->from[i], cell)) continue;
        copy_column(world, copy->source->spans, copy->from[i], cell);
        tlri_world_changed(world, TLRI_CHANGED_COVER, cell, TLR_NO_CELL);
    }
}

void tlri_spans_forget_objects(tlr_world *world) {
    for (tlr_cell cell = next_cell_with_spans(world, 0); cell < world->cell_count;
         cell = next_cell_with_spans(world, cell + 1)) {
        if (!unlink_spans_with(world->spans, cell, TLR_SPAN_OBJECT)) continue;
        tlri_update_column_bits(world->spans, cell);
        tlri_world_changed(world, TLRI_CHANGED_COVER, cell, TLR_NO_CELL);
    }
}

/* ---- Saving and loading ---- */

enum { LEFT_OUT = TLR_SPAN_UNSAVED | TLR_SPAN_OBJECT };

static uint32_t saved_spans_in(const tlri_spans *spans, tlr_cell cell) {
    uint32_t count = 0;
    for (uint32_t node = tlri_first_span(spans, cell); node; node = tlri_next_span(spans, node)) {
        count += !(tlri_span_of(spans, cell, node).flags & LEFT_OUT);
    }
    return count;
}

static void save_spans(const tlr_world *world, tlri_writer *writer) {
    const tlri_spans *spans = world->spans;
    uint64_t total = 0;
    for (tlr_cell cell = next_cell_with_spans(world, 0); cell < world->cell_count;
         cell = next_cell_with_spans(world, cell + 1)) {
        total += saved_spans_in(spans, cell);
    }
    if (total == 0) return;
    tlri_write_number(writer, total);
    tlr_cell after = 0;
    for (tlr_cell cell = next_cell_with_spans(world, 0); cell < world->cell_count;
         cell = next_cell_with_spans(world, cell + 1)) {
        uint32_t count = saved_spans_in(spans, cell);
        if (count == 0) continue;
        tlri_write_number(writer, cell - after);
        tlri_write_number(writer, count);
        for (uint32_t node = tlri_first_span(spans, cell); node;
             node = tlri_next_span(spans, node)) {
            tlr_span span = tlri_span_of(spans, cell, node);
            if (span.flags & LEFT_OUT) continue;
            tlri_write_signed(writer, span.z);
            tlri_write_number(writer, (uint64_t)span.height);
            tlri_write_number(writer, span.flags);
            tlri_write_number(writer, span.item);
        }
        after = cell + 1;
    }
}

/* False when memory runs out. */
static bool load_column(tlr_world *world, tlri_reader *reader, tlr_cell cell, uint64_t count) {
    if (!tlri_column_reserve(world, cell)) return false;
    tlr_span below = {cell, INT32_MIN, 0, 0, TLR_NO_ITEM};
    uint32_t last = 0;
    for (uint64_t i = 0; i < count; i++) {
        tlr_span span = {.cell = cell};
        span.z = (int32_t)tlri_read_signed(reader, -TLR_MAX_ELEVATION, TLR_MAX_ELEVATION);
        span.height = (int32_t)tlri_read_number(reader, (uint64_t)(TLR_MAX_ELEVATION - span.z));
        span.flags = (uint32_t)tlri_read_number(reader, TLR_SPAN_UNSAVED - 1);
        span.item = (tlr_item)tlri_read_number(reader, TLR_MAX_ITEM);
        if (tlri_compare_spans(&below, &span) > 0) reader->failed = true;
        if (reader->failed) break;
        if (span.item && !tlri_spans_reserve(world, 1, 1, 1)) return false;
        last = tlri_link_span(world->spans, last, &span, false);
        below = span;
    }
    tlri_update_column_bits(world->spans, cell);
    return true;
}

static tlr_status load_spans(tlr_world *world, tlri_reader *reader) {
    enum { LEAST_SPAN_BYTES = 4 };
    uint64_t left = tlri_read_number(reader, reader->left / LEAST_SPAN_BYTES);
    if (left && !tlri_spans_reserve(world, (size_t)left, 0, 0)) return TLR_ERROR_MEMORY;
    for (uint64_t cell = 0; left && !reader->failed; cell++) {
        cell += tlri_read_number(reader, world->cell_count);
        uint64_t count = tlri_read_number(reader, TLRI_MIN(left, TLR_MAX_SPANS_IN_CELL));
        if (count == 0 || cell >= world->cell_count) {
            reader->failed = true;
        } else if (!load_column(world, reader, (tlr_cell)cell, count)) {
            return TLR_ERROR_MEMORY;
        }
        left -= count;
    }
    return TLR_OK;
}

const tlri_layer_ops tlri_span_layer_ops = {
    "SPAN",          tlri_spans_destroy, clone_spans, reserve_span_copy,
    copy_span_cells, save_spans,         load_spans};
