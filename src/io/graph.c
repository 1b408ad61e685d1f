/* Graph files: each cell's neighbours, or a bare list of edges. docs/formats.md has the grammar. */
#include <inttypes.h>
#include <stdlib.h>

#include "io/graph_parser.h"

static int compare_rows(const void *one, const void *other) {
    const tlri_graph_row *a = one, *b = other;
    if (a->cell != b->cell) return a->cell < b->cell ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

/* Sorts the rows, and checks that each of the `count` cells has exactly one row. */
static tlr_status check_one_each(const tlri_source *source, const tlri_graph_rows *rows,
                                 size_t count, const char *what) {
    qsort(rows->items, rows->count, sizeof *rows->items, compare_rows);
    for (size_t cell = 0; cell < count || cell < rows->count; cell++) {
        const tlri_graph_row *row = cell < rows->count ? &rows->items[cell] : NULL;
        if (row && row->cell < cell)
            return TLRI_REFUSE_AT(source, row->line, TLR_ERROR_FORMAT,
                                  "cell %u is repeated: line %zu has its %s already", row->cell,
                                  row[-1].line, what);
        if (row && cell >= count)
            return TLRI_REFUSE_AT(source, row->line, TLR_ERROR_FORMAT,
                                  "there is no cell %u: the last is %zu", row->cell, count - 1);
        if (!row || row->cell > cell)
            return TLRI_REFUSE_AT(source, row ? row->line : 0, TLR_ERROR_FORMAT,
                                  "cell %zu is missing its %s: cells count from 0, and skip none",
                                  cell, what);
    }
    return TLR_OK;
}

static tlr_status create_from_lists(tlri_loading *loading, const tlri_graph_text *text,
                                    const tlr_vector *positions) {
    size_t count = text->lists.count;
    uint32_t *first_slot = calloc(count + 1, sizeof *first_slot), culprit = TLR_NO_CULPRIT;
    tlr_cell *neighbours = calloc(text->slot_count + 1, sizeof *neighbours);
    uint8_t *backs = calloc(text->slot_count + 1, sizeof *backs);
    bool *mirrored = calloc(text->slot_count + 1, sizeof *mirrored);
    tlr_surface *surface = NULL;
    tlr_status status = first_slot && neighbours && backs && mirrored
                            ? TLR_OK
                            : TLRI_NO_MEMORY(loading->source.error);
    if (status >= 0) {
        for (uint32_t cell = 0, at = 0; cell < count; first_slot[++cell] = at) {
            const tlri_graph_row *row = &text->lists.items[cell];
            for (size_t index = 0; index < row->is.list.count; index++, at++) {
                tlri_graph_slot slot = text->slots[row->is.list.first + index];
                neighbours[at] = slot.cell, backs[at] = slot.back, mirrored[at] = slot.mirrored;
            }
        }
        tlr_graph_def def = {.struct_size = sizeof def,
                             .cell_count = (uint32_t)count,
                             .first_slot = first_slot,
                             .neighbours = neighbours,
                             .backs = backs,
                             .mirrored = mirrored,
                             .positions = positions,
                             .allocator = loading->options->allocator,
                             .error = loading->source.error,
                             .culprit = &culprit};
        status = tlr_surface_create_graph(&def, &surface);
    }
    free(first_slot);
    free(neighbours);
    free(backs);
    free(mirrored);
    return tlri_loading_create_on(loading, status, surface,
                                  culprit < count ? text->lists.items[culprit].line : 0);
}

/* Returns the highest cell if the edges use each cell from 1 up to it and not cell 0, or else 0. */
static uint32_t highest_from_one(const tlr_cell *ends, size_t count, bool *is_used) {
    uint32_t highest = 0, used = 0;
    for (size_t at = 0; at < count; at++) {
        if (ends[at] == 0 || ends[at] > count) return 0;
        used += !is_used[ends[at] - 1];
        is_used[ends[at] - 1] = true;
        if (ends[at] > highest) highest = ends[at];
    }
    return used == highest ? highest : 0;
}

static tlr_status create_from_edges(tlri_loading *loading, const tlri_graph_text *text,
                                    const tlr_vector *positions) {
    size_t count = text->edges.count;
    tlr_cell *ends = calloc(count, 2 * sizeof *ends);
    bool *is_used = calloc(count, 2 * sizeof *is_used);
    if (!ends || !is_used) {
        free(ends);
        free(is_used);
        return TLRI_NO_MEMORY(loading->source.error);
    }
    for (size_t edge = 0; edge < count; edge++) {
        ends[2 * edge] = text->edges.items[edge].cell;
        ends[2 * edge + 1] = text->edges.items[edge].is.other;
    }
    uint32_t culprit = TLR_NO_CULPRIT, highest = highest_from_one(ends, 2 * count, is_used);
    free(is_used);
    if (highest)
        tlri_note(loading->details, "the cells count from 1, so cell 0 is added with no edges");
    tlr_edge_list_def def = {.struct_size = sizeof def,
                             .cell_count = highest ? highest + 1 : 0,
                             .edge_count = (uint32_t)count,
                             .ends = ends,
                             .positions = positions,
                             .allocator = loading->options->allocator,
                             .error = loading->source.error,
                             .culprit = &culprit};
    tlr_surface *surface = NULL;
    tlr_status status = tlr_surface_create_edge_list(&def, &surface);
    free(ends);
    return tlri_loading_create_on(loading, status, surface,
                                  culprit < count ? text->edges.items[culprit].line : 0);
}

static size_t count_cells(const tlri_graph_text *text) {
    size_t count = text->lists.count;
    for (size_t edge = 0; edge < text->edges.count; edge++) {
        const tlri_graph_row *row = &text->edges.items[edge];
        if (row->cell >= count) count = row->cell + (size_t)1;
        if (row->is.other >= count) count = row->is.other + (size_t)1;
    }
    return count;
}

static tlr_status check_graph(const tlri_source *source, const tlri_graph_text *text,
                              size_t count) {
    if (!count)
        return TLRI_REFUSE_AT(source, 0, TLR_ERROR_FORMAT,
                              "the file has no cells: write lines such as '0: 1 2 3' or '0 1'");
    if (text->lists.count && text->edges.count)
        return TLRI_REFUSE_AT(source, text->edges.items[0].line, TLR_ERROR_FORMAT,
                              "this is a bare edge, but line %zu is a list of neighbours: a file "
                              "holds one kind or the other",
                              text->lists.items[0].line);
    tlr_status status = TLR_OK;
    if (text->lists.count) status = check_one_each(source, &text->lists, count, "list");
    if (status >= 0 && text->stated_line && text->stated_cells != (int64_t)count)
        return TLRI_REFUSE_AT(source, text->stated_line, TLR_ERROR_FORMAT,
                              "the header claims %" PRId64 " cells, but the file holds %zu",
                              text->stated_cells, count);
    if (status >= 0 && text->positions.count)
        status = check_one_each(source, &text->positions, count, "position");
    return status;
}

static tlr_status create_graph_world(tlri_loading *loading, const tlri_graph_text *text) {
    tlr_status status = check_graph(&loading->source, text, count_cells(text));
    if (status < 0) return status;
    size_t placed = text->positions.count;
    tlr_vector *positions = placed ? calloc(placed, sizeof *positions) : NULL;
    if (placed && !positions) return TLRI_NO_MEMORY(loading->source.error);
    for (size_t cell = 0; cell < placed; cell++)
        positions[cell] = text->positions.items[cell].is.position;
    status = text->lists.count ? create_from_lists(loading, text, positions)
                               : create_from_edges(loading, text, positions);
    free(positions);
    for (size_t index = 0; status >= 0 && index < text->walls.count; index++) {
        const tlri_graph_row *wall = &text->walls.items[index];
        status = tlri_loading_check_edit(
            loading, wall->line, tlr_world_set_blocks(loading->world, wall->cell, TLR_BLOCKS_BOTH));
    }
    return status;
}

tlr_status tlri_read_graph(tlri_loading *loading) {
    tlri_graph_text text = {0};
    tlr_status status = tlri_parse_graph(loading, &text);
    if (status >= 0) status = create_graph_world(loading, &text);
    tlri_release_graph_text(&text);
    return status;
}

/* The return slot is written only if the two cells share several edges. */
static void write_slot(const tlr_surface *surface, tlr_cell cell, uint32_t slot, FILE *file) {
    tlr_step step = tlr_surface_step(surface, cell, slot);
    if (step.cell == TLR_NO_CELL) {
        (void)fputs(" -", file);
        return;
    }
    uint32_t shared_edges = 0;
    for (uint32_t other = tlr_surface_degree(surface, cell); other--;)
        shared_edges += tlr_surface_step(surface, cell, other).cell == step.cell;
    (void)fprintf(file, " %" PRIu32, step.cell);
    if (shared_edges > 1) (void)fprintf(file, "/%d", step.back);
    if (step.mirrored) (void)fputc('~', file);
}

tlr_status tlri_write_graph(const tlr_world *world, FILE *file, tlr_error *error) {
    enum { WALLS_IN_LINE = 12 };
    (void)error;
    const tlr_surface *surface = tlr_world_surface(world);
    uint32_t count = tlr_world_cell_count(world), walls = 0;
    (void)fprintf(file,
                  "# A tilelore graph. Each line is CELL: its neighbours, clockwise @ X Y Z\n"
                  "# - is a boundary, N/S returns through slot S, and N~ is mirrored.\n"
                  "cells %" PRIu32,
                  count);
    for (tlr_cell cell = 0; cell < count; cell++) {
        (void)fprintf(file, "\n%" PRIu32 ":", cell);
        for (uint32_t slot = 0; slot < tlr_surface_degree(surface, cell); slot++)
            write_slot(surface, cell, slot, file);
        tlr_vector position;
        if (tlr_surface_position(surface, cell, &position) < 0) continue;
        (void)fputs(" @", file);
        tlri_write_vector(file, position);
    }
    for (tlr_cell cell = 0; cell < count; cell++)
        if (tlr_world_ground_blocks(world, cell) & TLR_BLOCKS_MOVE)
            (void)fprintf(file, "%s %" PRIu32, walls++ % WALLS_IN_LINE ? "" : "\nblocked", cell);
    (void)fputc('\n', file);
    return TLR_OK;
}
