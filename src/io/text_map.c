/* Text maps: one character a cell, and '#' for a wall. */
#include <stdlib.h>
#include <string.h>

#include "io/wall_grid.h"

static bool starts_character(char byte) {
    return ((uint8_t)byte & 0xC0) != 0x80;
}

static size_t count_characters(tlri_text text) {
    size_t count = 0;
    for (const char *at = text.start; at < text.end; at++) count += starts_character(*at);
    return count;
}

static size_t trimmed_width(tlri_text row) {
    return count_characters(tlri_trim_end(row));
}

/* Whether the line has three different letters in a row, unlike map symbols such as "TTT". */
static bool holds_word(tlri_text line) {
    for (const char *at = line.start; at + 2 < line.end; at++)
        if (tlri_is_letter(at[0]) && tlri_is_letter(at[1]) && tlri_is_letter(at[2]) &&
            at[0] != at[1] && at[1] != at[2] && at[0] != at[2])
            return true;
    return false;
}

/* A line above the map is a title if it has a word and its width differs from the last row's. */
static void skip_title(tlri_lines *lines, tlri_details *details) {
    size_t last_width = 0;
    for (tlri_lines scan = *lines; tlri_next_line(&scan);)
        if (tlri_text_size(tlri_trim(scan.line))) last_width = trimmed_width(scan.line);
    for (tlri_lines scan = *lines; tlri_next_line(&scan);) {
        if (!tlri_text_size(tlri_trim(scan.line))) continue;
        if (!holds_word(scan.line) || trimmed_width(scan.line) == last_width) break;
        *lines = scan;
    }
    if (!lines->number) return;
    tlri_note(details, "the rows start after a title, at line %zu", lines->number + 1);
    tlri_note_unread(details, "the title");
}

/* In a code page such as Latin-1, a middle dot would look like a UTF-8 continuation byte. */
static tlr_status check_encoding(tlri_lines lines) {
    while (tlri_next_line(&lines))
        for (const char *at = lines.line.start; at < lines.line.end; at++)
            if (!starts_character(*at) && (at == lines.line.start || (uint8_t)at[-1] < 0x80))
                return TLRI_BAD_LINE(&lines, "the text is not UTF-8; save it as UTF-8");
    return TLR_OK;
}

typedef struct text_extent {
    size_t width, widest_line, height;
    bool spaces_are_ground;
} text_extent;

static bool next_row(tlri_lines *lines, const text_extent *extent) {
    while (tlri_next_line(lines))
        if (tlri_text_size(tlri_trim(lines->line)) ||
            (extent->spaces_are_ground && tlri_text_size(lines->line) >= extent->width))
            return true;
    return false;
}

/*
 * Trailing spaces are not cells, unless the map has no dots and so draws its ground with spaces. In
 * that case the map is at least as wide as its shortest row.
 */
static text_extent measure_rows(tlri_lines lines) {
    text_extent extent = {0};
    size_t narrowest = SIZE_MAX;
    for (tlri_lines scan = lines; next_row(&scan, &extent);) {
        size_t trimmed = trimmed_width(scan.line), whole = count_characters(scan.line);
        if (trimmed > extent.width) extent.width = trimmed, extent.widest_line = scan.number;
        if (whole < narrowest) narrowest = whole;
    }
    extent.spaces_are_ground = extent.width && !strchr(lines.rest.start, '.');
    if (extent.spaces_are_ground && narrowest > extent.width) extent.width = narrowest;
    while (next_row(&lines, &extent)) extent.height++;
    return extent;
}

/* Reports the row whose length differs from most others, even if it is the longest. */
static tlr_status refuse_ragged(tlri_lines rows, const tlri_lines *short_row,
                                const text_extent *extent) {
    size_t width = count_characters(short_row->line), agreeing = 0;
    while (next_row(&rows, extent)) agreeing += count_characters(rows.line) == width;
    if (agreeing > extent->height / 2)
        return TLRI_REFUSE_AT(rows.source, extent->widest_line, TLR_ERROR_FORMAT,
                              "the row is too long: it has %zu cells, and most rows have %zu",
                              extent->width, width);
    return TLRI_BAD_LINE(short_row, "the row is too short: it has %zu cells, and line %zu has %zu",
                         width, extent->widest_line, extent->width);
}

static tlr_status read_text_rows(tlri_lines rows, const text_extent *extent, uint8_t *walls,
                                 size_t *other_marks) {
    for (tlri_lines lines = rows; next_row(&lines, extent);) {
        size_t x = 0;
        for (const char *at = lines.line.start; at < lines.line.end && x < extent->width; at++) {
            if ((uint8_t)*at < ' ')
                return TLRI_BAD_LINE(&lines,
                                     "column %zu holds a tab or a control character, "
                                     "where one character must be one cell",
                                     x + 1);
            if (!starts_character(*at)) continue;
            *other_marks += *at != '#' && *at != '.' && *at != ' ';
            *walls++ = *at == '#';
            x++;
        }
        if (x < extent->width) return refuse_ragged(rows, &lines, extent);
    }
    return TLR_OK;
}

tlr_status tlri_read_text_map(tlri_loading *loading) {
    tlri_lines lines;
    tlr_status status = tlri_lines_start(&lines, &loading->source);
    if (status < 0) return status;
    skip_title(&lines, loading->details);
    status = check_encoding(lines);
    if (status < 0) return status;
    text_extent extent = measure_rows(lines);
    if (!extent.width)
        return TLRI_REFUSE_AT(&loading->source, 0, TLR_ERROR_FORMAT, "the file is empty");
    status = tlri_check_rectangle(&loading->source, 0, extent.width, extent.height);
    if (status < 0) return status;

    uint8_t *walls = malloc(tlri_text_size(lines.rest));
    if (!walls) return TLRI_NO_MEMORY(loading->source.error);
    size_t other_marks = 0;
    status = read_text_rows(lines, &extent, walls, &other_marks);
    if (status >= 0)
        status = tlri_create_walled_rectangle(loading, extent.width, extent.height, walls);
    free(walls);
    if (other_marks) {
        tlri_note(loading->details, "only # blocks: %zu cells with other marks are open",
                  other_marks);
        tlri_note_unread(loading->details,
                         "%zu characters other than # and ., which become open cells", other_marks);
    }
    if (!strchr(lines.rest.start, '#') && strchr(lines.rest.start, '1'))
        tlri_note(loading->details, "a table of numbers is read as one only if it is named .csv");
    return status;
}

tlr_status tlri_write_text_map(const tlr_world *world, FILE *file, tlr_error *error) {
    return tlri_write_wall_grid(world, '#', file, error);
}
