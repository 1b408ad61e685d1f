/*
 * How spans are stored. A cell's spans are a sorted linked list. Its column holds the head of that
 * list, and a bitmask of the heights that are opaque, so that one load tells a ray that nothing is
 * in its way.
 *
 * Most cells of a large world have no spans. So cells are grouped in regions of 2^15, and a cell
 * holds only the 16-bit number of a column within its region. Column 0 of each region is empty.
 *
 *   column_of[cell] -> column -> node -> node      (by rising z)
 *                                 |
 *            items[id] -> piece -> piece           (only for an item's spans, newest first)
 */
#ifndef TLRI_COLUMNS_H
#define TLRI_COLUMNS_H

#include "world/pool.h"
#include "world/world.h"

#include <tilelore/world_spans.h>

enum {
    TLRI_REGION_SHIFT = 15,
    TLRI_COLUMN_BITS = 128,
    TLRI_COLUMN_RUN = 32,
    TLRI_SPAN_FLAG_BITS = 5,
    TLRI_SPAN_LIVE = 1 << TLRI_SPAN_FLAG_BITS, /* it belongs to an object of this world's scenes */
    TLRI_SPAN_HEIGHT_SHIFT = TLRI_SPAN_FLAG_BITS + 1
};

typedef struct tlri_column {
    /*
     * Bit z mod 128 is set if an opaque span fills z. The first 32 bits are repeated at the end, so
     * that one load reads across the wrap.
     */
    uint8_t opaque[(TLRI_COLUMN_BITS + TLRI_COLUMN_RUN) / 8];
    /*
     * For the 128 heights from this z up, the bits are exact. TLRI_NO_WINDOW if the opaque spans
     * are too far apart for that.
     */
    int32_t window;
    uint32_t first;
} tlri_column;

#define TLRI_NO_WINDOW (4 * TLR_MAX_ELEVATION)

typedef struct tlri_span_node {
    uint32_t next;
    int32_t z;
    uint32_t shape; /* the height, above TLRI_SPAN_LIVE and the flags */
    uint32_t piece; /* 0 for fixed scenery */
} tlri_span_node;

/* A node in the doubly linked list of an item's spans. */
typedef struct tlri_item_piece {
    uint32_t next, previous;
    tlr_item item;
    tlr_cell cell;
    uint32_t node;
} tlri_item_piece;

typedef struct tlri_spans {
    uint16_t *column_of;
    tlri_pool *regions; /* of tlri_column */
    uint32_t region_count;
    tlri_pool nodes, pieces;
    tlri_map items; /* to the piece that was added last */
} tlri_spans;

TLRI_INLINE uint32_t tlri_span_count(const tlr_world *world) {
    return world->spans ? world->spans->nodes.used : 0;
}

TLRI_INLINE tlri_column *tlri_column_at(const tlri_spans *spans, tlr_cell cell) {
    tlri_column *columns = spans->regions[cell >> TLRI_REGION_SHIFT].records;
    return &columns[spans->column_of[cell]];
}

/* Returns TLRI_COLUMN_RUN bits, with that of `z` lowest. The load stays within the column. */
TLRI_INLINE uint32_t tlri_column_bits(const tlri_column *column, int32_t z) {
    uint32_t at = (uint32_t)z % TLRI_COLUMN_BITS;
    return (uint32_t)(tlri_load_word((const uint8_t *)column + at / 8) >> at % 8);
}

TLRI_INLINE tlri_span_node *tlri_span_node_at(const tlri_spans *spans, uint32_t node) {
    return (tlri_span_node *)spans->nodes.records + node;
}

TLRI_INLINE tlri_item_piece *tlri_item_piece_at(const tlri_spans *spans, uint32_t piece) {
    return (tlri_item_piece *)spans->pieces.records + piece;
}

/* A cell's lowest span and each next one, as node numbers that end with 0. `spans` may be NULL. */
TLRI_INLINE uint32_t tlri_first_span(const tlri_spans *spans, tlr_cell cell) {
    return spans ? tlri_column_at(spans, cell)->first : 0;
}

TLRI_INLINE uint32_t tlri_next_span(const tlri_spans *spans, uint32_t node) {
    return tlri_span_node_at(spans, node)->next;
}

TLRI_INLINE tlr_span tlri_span_of(const tlri_spans *spans, tlr_cell cell, uint32_t node) {
    const tlri_span_node *kept = tlri_span_node_at(spans, node);
    return (tlr_span){cell, kept->z, (int32_t)(kept->shape >> TLRI_SPAN_HEIGHT_SHIFT),
                      kept->shape & ((1U << TLRI_SPAN_FLAG_BITS) - 1),
                      kept->piece ? tlri_item_piece_at(spans, kept->piece)->item : TLR_NO_ITEM};
}

/* Whether a scene put the span there. Only that scene may take it away. */
TLRI_INLINE bool tlri_span_is_live(const tlri_spans *spans, uint32_t node) {
    return tlri_span_node_at(spans, node)->shape & TLRI_SPAN_LIVE;
}

/* Returns the head of the list of an item's spans, or 0. */
TLRI_INLINE uint32_t tlri_newest_piece(const tlr_world *world, tlr_item item) {
    if (!world->spans || item > TLR_MAX_ITEM) return 0;
    const uint32_t *piece = tlri_map_find(&world->spans->items, item);
    return piece ? *piece : 0;
}

/* The lowest and the highest z that a span fills. */
TLRI_INLINE tlri_min_max tlri_span_fill(const tlr_span *span) {
    return (tlri_min_max){span->z - (span->height == 0), span->z + span->height - 1};
}

/* Orders by cell, z, height, flags and item. */
int tlri_compare_spans(const tlr_span *a, const tlr_span *b);

/* TLR_OK, or an error whose sentence calls the span `role`. */
tlr_status tlri_check_span(const tlr_world *world, const tlr_span *span, const char *role,
                           tlr_error *error);

/* ---- Edits. None of them tells the world's observers. ---- */

/* Makes room for `more` spans, of which `pieces` belong to at most `items` new items. */
bool tlri_spans_reserve(tlr_world *world, size_t more, size_t pieces, size_t items);

/* Gives a cell its own column, which stays empty until a span is linked into it. */
bool tlri_column_reserve(tlr_world *world, tlr_cell cell);

/*
 * The first links a span in after the node `previous`, or at the head for 0, and returns its node.
 * The second unlinks the node at that place. Call tlri_update_column_bits() afterwards.
 */
uint32_t tlri_link_span(tlri_spans *spans, uint32_t previous, const tlr_span *span, bool live);
void tlri_unlink_span(tlri_spans *spans, tlr_cell cell, uint32_t previous);

/* Sets the column's bits from its list, or frees the column if the list is empty. */
void tlri_update_column_bits(tlri_spans *spans, tlr_cell cell);

void tlri_spans_destroy(tlr_world *world);

/* ---- Edits that do tell the observers ---- */

/* tlr_world_add_spans() for a scene's object, and its reverse for one span. */
tlr_status tlri_add_live_spans(tlr_world *world, const tlr_span *spans, size_t count);
void tlri_remove_live_span(tlr_world *world, const tlr_span *span);

/* Refuses a copy that would overfill a cell, together with the live spans that stay there. */
struct tlri_cell_copy;
tlr_status tlri_spans_check_copy(tlr_world *world, const struct tlri_cell_copy *copy);

/* Removes the spans of remembered objects. */
void tlri_spans_forget_objects(tlr_world *world);

#endif
