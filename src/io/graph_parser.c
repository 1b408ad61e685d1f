#include "io/graph_parser.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* With these separators, CSV rows, JSON lists and Graphviz statements all split into words. */
static const char separators[] = ",;\"[]()";

static bool holds(tlri_text text, char mark) {
    return memchr(text.start, mark, tlri_text_size(text)) != NULL;
}

static tlr_status add_row(tlri_graph_text *text, tlri_graph_rows *rows, tlri_graph_row row) {
    if (!tlri_make_room(&rows->items, rows->count, &rows->capacity, sizeof row))
        return TLRI_NO_MEMORY(text->lines.source->error);
    row.line = text->lines.number;
    rows->items[rows->count++] = row;
    return TLR_OK;
}

/* NumPy and pandas write whole numbers with a point. */
static tlr_status parse_cell(const tlri_graph_text *text, tlri_text word, tlr_cell *cell) {
    int64_t whole;
    double number;
    if (tlri_parse_integer(word, &whole))
        number = (double)whole;
    else if (!tlri_parse_decimal(word, &number) || number != floor(number))
        number = -1;
    if (number < 0)
        return TLRI_BAD_LINE(
            &text->lines, "'%.*s' is not a cell: cells are numbers from 0, and # starts a comment",
            TLRI_QUOTE(word));
    if (number >= TLR_MAX_STORED_CELLS)
        return TLRI_REFUSE_AT(text->lines.source, text->lines.number, TLR_ERROR_LIMIT,
                              "cell %.*s is past the limit of 2^26 cells", TLRI_QUOTE(word));
    *cell = (tlr_cell)number;
    return TLR_OK;
}

/* Parses CELL, CELL/RETURN_SLOT, either with ~ for mirrored, or "-" or "-1" for a boundary. */
static tlr_status parse_slot(const tlri_graph_text *text, tlri_text word, tlri_graph_slot *slot) {
    *slot = (tlri_graph_slot){TLR_NO_CELL, TLR_FIND_BACK, word.end[-1] == '~'};
    if (tlri_text_is(word, "-") || tlri_text_is(word, "-1")) return TLR_OK;
    word.end -= slot->mirrored;
    if (!holds(word, '/')) return parse_cell(text, word, &slot->cell);
    tlri_text cell = tlri_take_until(&word, '/');
    int64_t back;
    if (!tlri_parse_integer(word, &back) || back < 0 || back >= TLR_MAX_DEGREE)
        return TLRI_BAD_LINE(&text->lines, "a return slot is from 0 to %d, not '%.*s'",
                             TLR_MAX_DEGREE - 1, TLRI_QUOTE(word));
    slot->back = (uint8_t)back;
    return parse_cell(text, cell, &slot->cell);
}

static tlr_status parse_list(tlri_graph_text *text, tlr_cell cell, tlri_text rest) {
    tlri_graph_row row = {.cell = cell, .is.list.first = text->slot_count};
    for (tlri_text word; tlri_take_word(&rest, separators, &word); text->slot_count++) {
        if (++row.is.list.count > TLR_MAX_DEGREE || text->slot_count >= UINT32_MAX - 1)
            return TLRI_REFUSE_AT(text->lines.source, text->lines.number, TLR_ERROR_LIMIT,
                                  "cell %u has too many neighbours: the limit is %d", cell,
                                  TLR_MAX_DEGREE);
        if (!tlri_make_room(&text->slots, text->slot_count, &text->slot_capacity,
                            sizeof *text->slots))
            return TLRI_NO_MEMORY(text->lines.source->error);
        tlr_status status = parse_slot(text, word, &text->slots[text->slot_count]);
        if (status < 0) return status;
    }
    return add_row(text, &text->lists, row);
}

/* A label such as "taxi" may follow an edge, and NetworkX ends each edge with "{}". */
static bool take_label(tlri_graph_text *text, tlri_text rest) {
    tlri_text word;
    if (!tlri_take_word(&rest, separators, &word) || tlri_text_is(word, "{}")) return true;
    if (!text->label_line) text->label_line = text->lines.number;
    return tlri_is_letter(*word.start) && !tlri_take_word(&rest, separators, &word);
}

static tlr_status parse_edge(tlri_graph_text *text, tlr_cell cell, tlri_text rest) {
    tlri_graph_row row = {.cell = cell};
    tlri_text word;
    bool found = tlri_take_word(&rest, separators, &word);
    if (found && (tlri_text_is(word, "-") || tlri_text_is(word, "--")))
        found = tlri_take_word(&rest, separators, &word);
    if (!found || !take_label(text, rest))
        return TLRI_BAD_LINE(&text->lines,
                             "'%.*s' is neither an edge, such as '0 1', nor a cell with its "
                             "neighbours, such as '0: 1 2 3'",
                             TLRI_QUOTE(text->lines.line));
    tlr_status status = parse_cell(text, word, &row.is.other);
    return status < 0 ? status : add_row(text, &text->edges, row);
}

static tlr_status expect_end(const tlri_graph_text *text, tlri_text rest) {
    tlri_text word;
    if (!tlri_take_word(&rest, separators, &word)) return TLR_OK;
    return TLRI_BAD_LINE(&text->lines, "unexpected '%.*s'", TLRI_QUOTE(word));
}

static tlr_status parse_position(tlri_graph_text *text, tlr_cell cell, tlri_text rest) {
    tlri_graph_row row = {.cell = cell};
    tlr_status status = tlri_take_vector(&text->lines, &rest, separators, &row.is.position);
    if (status >= 0) status = expect_end(text, rest);
    return status < 0 ? status : add_row(text, &text->positions, row);
}

static tlr_status parse_cell_line(tlri_graph_text *text) {
    tlri_text position = text->lines.line, word;
    bool has_position = holds(position, '@');
    tlri_text list = tlri_take_until(&position, '@');
    bool is_list = holds(list, ':');
    tlri_text head = tlri_take_until(&list, ':');
    (void)tlri_take_word(&head, separators, &word);
    if (!is_list && isdigit((unsigned char)*word.start) && holds(word, '-')) {
        /* "0-1" */
        head.start = word.start;
        word = tlri_take_until(&head, '-');
    }
    tlr_cell cell = 0;
    tlr_status status = parse_cell(text, word, &cell);
    if (status < 0) return status;
    if (!is_list && !has_position) return parse_edge(text, cell, head);
    status = expect_end(text, head);
    if (status >= 0 && is_list) status = parse_list(text, cell, list);
    return status >= 0 && has_position ? parse_position(text, cell, position) : status;
}

static tlr_status parse_walls(tlri_graph_text *text, tlri_text rest) {
    tlr_status status = TLR_OK;
    for (tlri_text word; status >= 0 && tlri_take_word(&rest, ",;\"[]():", &word);) {
        tlri_graph_row row = {0};
        status = parse_cell(text, word, &row.cell);
        if (status >= 0) status = add_row(text, &text->walls, row);
    }
    return status;
}

static tlr_status parse_count(tlri_graph_text *text, tlri_text rest) {
    tlri_text word;
    (void)tlri_take_word(&rest, ",;\":=", &word);
    if (text->stated_line || !tlri_parse_integer(word, &text->stated_cells))
        return TLRI_BAD_LINE(&text->lines, "'cells' comes once, with a number after it");
    text->stated_line = text->lines.number;
    return expect_end(text, rest);
}

/* A title or header is mostly words. A line such as "NaN,1" is treated as a damaged edge. */
static bool is_heading(const tlri_graph_text *text, tlri_text first) {
    if (text->lists.count || text->edges.count || isdigit((unsigned char)*first.start))
        return false;
    size_t words = 0, numbers = 0;
    for (tlri_text rest = text->lines.line, word; tlri_take_word(&rest, ",;\"[]():", &word);
         words++) {
        double number;
        numbers += tlri_parse_decimal(word, &number);
    }
    return 2 * numbers < words;
}

tlr_status tlri_parse_graph(tlri_loading *loading, tlri_graph_text *text) {
    tlr_status status = tlri_lines_start(&text->lines, &loading->source);
    size_t last_heading = 0;
    while (status >= 0 && tlri_next_nonblank_line(&text->lines, '#')) {
        tlri_text rest = text->lines.line, first;
        if (!tlri_take_word(&rest, ",;\":=", &first)) continue;
        if (tlri_text_is(first, "blocked"))
            status = parse_walls(text, rest);
        else if (tlri_text_is(first, "cells"))
            status = parse_count(text, rest);
        else if (is_heading(text, first))
            last_heading = text->lines.number;
        else
            status = parse_cell_line(text);
    }
    if (text->label_line) {
        tlri_warn(loading->details,
                  "labels such as that in line %zu are skipped, so all edges are alike",
                  text->label_line);
        tlri_note_unread(loading->details, "the labels of its edges");
    }
    if (last_heading)
        tlri_note(loading->details, "the text up to line %zu is taken as a title", last_heading);
    if (last_heading || tlri_has_user_comment(&loading->source))
        tlri_note_unread(loading->details, "its title and comments");
    return status;
}

void tlri_release_graph_text(tlri_graph_text *text) {
    free(text->lists.items);
    free(text->edges.items);
    free(text->positions.items);
    free(text->walls.items);
    free(text->slots);
}
