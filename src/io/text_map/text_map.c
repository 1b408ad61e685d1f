/* Text maps: one character a cell. layout.c finds the rows, and walls.c guesses the walls. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "io/table/table.h"
#include "io/text_map/layout.h"
#include "io/text_map/walls.h"

/* Returns the symbol of a character outside ASCII, or TLRI_OUTSIDE if the legend is full. */
static uint8_t find_wide_symbol(tlri_symbol_grid *grid, const char *start) {
    char text[sizeof *grid->texts] = {*start};
    for (size_t size = 1; size + 1 < sizeof text && !tlri_starts_character(start[size]); size++)
        text[size] = start[size];
    for (unsigned symbol = TLRI_FIRST_WIDE; symbol < TLRI_SYMBOLS; symbol++) {
        if (!*grid->texts[symbol]) memcpy(grid->texts[symbol], text, sizeof text);
        if (memcmp(grid->texts[symbol], text, sizeof text) == 0) return (uint8_t)symbol;
    }
    return TLRI_OUTSIDE;
}

static bool is_printable_ascii(tlri_text text) {
    uint8_t others = 0;
    for (const char *at = text.start; at < text.end; at++) others |= (uint8_t)(*at - ' ') >= 96;
    return !others;
}

/* In a spaced map two columns make a cell, which is whichever of them is not a space. */
static tlr_status read_text_row(const tlri_lines *lines, bool is_spaced, tlri_symbol_grid *grid,
                                uint8_t *cells) {
    if (!is_spaced && is_printable_ascii(lines->line)) {
        size_t size = tlri_text_size(lines->line);
        memcpy(cells, lines->line.start, size < grid->width ? size : grid->width);
        return TLR_OK;
    }
    const size_t columns = grid->width << is_spaced;
    size_t column = 0;
    for (const char *at = lines->line.start; at < lines->line.end && column < columns; at++) {
        uint8_t symbol = (uint8_t)*at;
        if (symbol < ' ' && at >= tlri_trim_end(lines->line).end) break;
        if (symbol < ' ')
            return TLRI_BAD_LINE(lines,
                                 "column %zu holds a tab or a control character, "
                                 "where one character must be one cell",
                                 column + 1);
        if (!tlri_starts_character(*at)) continue;
        if (symbol >= TLRI_FIRST_WIDE && (symbol = find_wide_symbol(grid, at)) == TLRI_OUTSIDE)
            return TLRI_REFUSE_AT(lines->source, lines->number, TLR_ERROR_LIMIT,
                                  "the map has more than %d different characters outside ASCII",
                                  TLRI_SYMBOLS - TLRI_FIRST_WIDE);
        if (symbol != ' ' || !(is_spaced && column % 2)) cells[column >> is_spaced] = symbol;
        column++;
    }
    return TLR_OK;
}

/* Sets `short_line` to the first line that ends before the map's right side. */
static tlr_status read_text_rows(const tlri_text_layout *layout, tlri_symbol_grid *grid,
                                 size_t *short_line) {
    uint8_t *cells = grid->cells;
    for (tlri_lines lines = layout->rows; tlri_next_text_row(layout, &lines);
         cells += grid->width) {
        tlr_status status = read_text_row(&lines, layout->is_spaced, grid, cells);
        if (status < 0) return status;
        if (!*short_line && cells[grid->width - 1] == TLRI_OUTSIDE) *short_line = lines.number;
    }
    return TLR_OK;
}

/* Without this limit, one long line above many short ones would make a huge map of a small file. */
static tlr_status check_text_size(const tlri_source *source, const tlri_text_layout *layout) {
    tlr_status status = tlri_check_rectangle(source, 0, layout->width, layout->height);
    if (status < 0 || (uint64_t)layout->width * layout->height / 16 <= source->size + 4096)
        return status;
    return TLRI_REFUSE_AT(source, 0, TLR_ERROR_LIMIT,
                          "the rows fill less than a sixteenth of their %zu by %zu cells",
                          layout->width, layout->height);
}

/* A Sokoban level has a player and a box on a ground of spaces, and is ragged on purpose. */
static bool is_ragged_on_purpose(const tlri_text_layout *layout, const tlri_symbol_grid *grid) {
    const uint64_t *counts = grid->counts;
    return layout->is_indented ||
           (counts[' '] && counts['@'] + counts['+'] == 1 && counts['$'] + counts['*']);
}

static void report_layout(tlri_loading *loading, const tlri_text_layout *layout,
                          const tlri_symbol_grid *grid, size_t short_line) {
    tlri_details *details = loading->details;
    if (layout->is_spaced) tlri_note(details, "the space after each cell is not a cell");
    if (layout->is_staggered && loading->grid.pattern == TLR_SQUARE && !loading->grid.layout)
        tlri_warn(details, "some rows are indented by half a cell, but are read as plain squares; "
                           "for hexes, give the pattern hex and the layout odd-r or even-r");
    if (!short_line) return;
    uint64_t walls = 0;
    for (unsigned symbol = TLRI_OUTSIDE + 1; symbol < TLRI_SYMBOLS; symbol++)
        walls += grid->blocks[symbol] ? grid->counts[symbol] : 0;
    (is_ragged_on_purpose(layout, grid) ? tlri_note : tlri_warn)(
        details,
        "line %zu is shorter than the widest row, of %zu cells; what lies past a row's end is "
        "outside the map and counts as blocked (walls: %" PRIu64 ", cells outside: %" PRIu64 ")",
        short_line, grid->width, walls, grid->counts[TLRI_OUTSIDE]);
}

static void note_walls(tlri_details *details, const tlri_symbol_grid *grid) {
    char walls[TLRI_SYMBOLS * 8] = "";
    uint64_t others = 0, marks = 0;
    for (unsigned symbol = ' '; symbol < TLRI_SYMBOLS; symbol++) {
        if (grid->counts[symbol] && grid->blocks[symbol])
            tlri_append_name(walls, sizeof walls, symbol == ' ' ? "space" : grid->texts[symbol]);
        if (symbol == '#' || symbol == '.' || symbol == ' ') continue;
        others += grid->counts[symbol];
        marks += grid->blocks[symbol] ? 0 : grid->counts[symbol];
    }
    if (others && *walls) tlri_note(details, "the walls are %s", walls);
    if (marks) tlri_note(details, "%" PRIu64 " cells with other marks are open", marks);
    if (others)
        tlri_note_unread(details,
                         "%" PRIu64 " characters other than # and ., which become one of those",
                         others);
}

tlr_status tlri_read_text_map(tlri_loading *loading) {
    tlri_text_layout layout;
    tlr_status status = tlri_find_text_layout(loading, &layout);
    if (status >= 0)
        status = tlri_take_grid_options(loading,
                                        layout.is_table ? TLRI_GRID_NUMBERS : TLRI_GRID_LETTERS);
    if (status >= 0 && layout.is_table) {
        loading->details->api.format = "table of numbers";
        return layout.has_size ? tlri_read_table_rows(loading, layout.rows)
                               : tlri_read_table(loading);
    }
    if (status >= 0) status = check_text_size(&loading->source, &layout);
    if (status < 0) return status;

    tlri_symbol_grid grid;
    size_t short_line = 0;
    status = tlri_symbols_start(&grid, loading, layout.width, layout.height);
    if (status >= 0) status = read_text_rows(&layout, &grid, &short_line);
    if (status >= 0) {
        tlri_count_symbols(&grid);
        loading->doubt = tlri_guess_walls(&grid);
        status = tlri_create_from_symbols(loading, &grid);
        report_layout(loading, &layout, &grid, short_line);
        note_walls(loading->details, &grid);
    }
    free(grid.cells);
    return status;
}

tlr_status tlri_write_text_map(const tlr_world *world, FILE *file, tlr_error *error) {
    return tlri_write_wall_grid(world, '#', file, error);
}
