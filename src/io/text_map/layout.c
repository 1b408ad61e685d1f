#include "io/text_map/layout.h"

#include <string.h>

static size_t count_characters(tlri_text text) {
    uint8_t all_bits = 0;
    for (const char *at = text.start; at < text.end; at++) all_bits |= (uint8_t)*at;
    if (all_bits < 0x80) return tlri_text_size(text);
    size_t count = 0;
    for (const char *at = text.start; at < text.end; at++) count += tlri_starts_character(*at);
    return count;
}

static size_t trimmed_width(tlri_text row) {
    return count_characters(tlri_trim_end(row));
}

static bool is_blank_line(tlri_text line) {
    return !tlri_text_size(tlri_trim(line));
}

static bool holds(tlri_text text, char mark) {
    return memchr(text.start, mark, tlri_text_size(text)) != NULL;
}

/* ---- Text that is not part of the map ---- */

/* Whether the line has three different letters in a row, unlike map symbols such as "TTT". */
static bool holds_word(tlri_text line) {
    for (const char *at = line.start; at + 2 < line.end; at++)
        if (tlri_is_letter(at[0]) && tlri_is_letter(at[1]) && tlri_is_letter(at[2]) &&
            at[0] != at[1] && at[1] != at[2] && at[0] != at[2])
            return true;
    return false;
}

/* A comment starts with "# " or "//" and has a word. A row between walls ends with '#' too. */
static bool is_comment(tlri_text line) {
    return (strncmp(line.start, "# ", 2) == 0 || strncmp(line.start, "//", 2) == 0) &&
           tlri_trim_end(line).end[-1] != *line.start && holds_word(line);
}

/*
 * Prose starts with a letter or a semicolon, and is not as wide as the row above. Unless a blank
 * line sets it apart, it must have a word too.
 */
static bool is_prose(tlri_text line, size_t width_above, bool is_apart) {
    char first = *tlri_trim(line).start;
    return (tlri_is_letter(first) || first == ';') && trimmed_width(line) != width_above &&
           (is_apart || holds_word(line)) &&
           (holds(tlri_trim(line), ' ') || holds(line, ':') || holds(line, ','));
}

/* Ends the rows at the first prose below two of them, such as a legend. Returns its line, or 0. */
static size_t cut_footer(tlri_lines *lines) {
    size_t rows = 0, line_above = 0;
    tlri_text above = {0};
    for (tlri_lines scan = *lines; tlri_next_line(&scan);) {
        if (is_blank_line(scan.line) || is_comment(scan.line)) continue;
        if (rows >= 2 && tlri_text_size(scan.line) != tlri_text_size(above) &&
            is_prose(scan.line, trimmed_width(above), scan.number > line_above + 1)) {
            lines->rest.end = scan.line.start;
            return scan.number;
        }
        rows += rows >= 2 || !holds_word(scan.line);
        above = scan.line, line_above = scan.number;
    }
    return 0;
}

/* A line above the map is a title if it has a word and its width differs from the last row's. */
static void skip_title(tlri_lines *lines) {
    tlri_text last = {0};
    for (tlri_lines scan = *lines; tlri_next_line(&scan);)
        if (!is_blank_line(scan.line)) last = scan.line;
    for (tlri_lines scan = *lines; tlri_next_line(&scan);) {
        if (is_blank_line(scan.line)) continue;
        if (!holds_word(scan.line) || trimmed_width(scan.line) == trimmed_width(last)) break;
        *lines = scan;
    }
}

/* In a code page such as Latin-1, a middle dot would look like a UTF-8 continuation byte. */
static tlr_status check_encoding(tlri_lines lines) {
    while (tlri_next_line(&lines)) {
        if (count_characters(lines.line) == tlri_text_size(lines.line)) continue;
        for (const char *at = lines.line.start; at < lines.line.end; at++)
            if (!tlri_starts_character(*at) && (at == lines.line.start || (uint8_t)at[-1] < 0x80))
                return TLRI_BAD_LINE(&lines, "the text is not UTF-8; save it as UTF-8");
    }
    return TLR_OK;
}

/* ---- Rows ---- */

/* A line of spaces is a row if it is as wide as the map. A comment is not, unless it is so too. */
bool tlri_next_text_row(const tlri_text_layout *layout, tlri_lines *lines) {
    while (tlri_next_line(lines)) {
        tlri_text line = lines->line;
        if (is_blank_line(line)) {
            if (tlri_text_size(line) >= layout->columns && !holds(line, '\t')) return true;
        } else if (!is_comment(line) || count_characters(line) == layout->columns) {
            return true;
        }
    }
    return false;
}

/* Whether each row has the same number of numbers, or has single characters between tabs. */
static bool measure_table(tlri_text_layout *layout) {
    size_t first_count = 0, rows = 0;
    bool has_tabs = false, is_numbers = true;
    for (tlri_lines lines = layout->rows; tlri_next_line(&lines);) {
        if (is_blank_line(lines.line) || is_comment(lines.line)) continue;
        has_tabs |= holds(tlri_trim_end(lines.line), '\t');
        size_t count = 0;
        for (tlri_text rest = lines.line, word; tlri_take_word(&rest, ",;\"", &word); count++) {
            double number;
            if (tlri_parse_decimal(word, &number)) continue;
            if (!has_tabs || tlri_text_size(word) > 1) return false;
            is_numbers = false;
        }
        if (!first_count) first_count = count;
        is_numbers &= count == first_count && count > 1;
        if (!has_tabs && !is_numbers) return false;
        rows++;
    }
    layout->width = first_count, layout->height = rows;
    return layout->is_table = first_count > 0;
}

/* Whether the rows are single characters between commas. A comma alone may be grass. */
static bool has_marks_between_commas(tlri_lines lines) {
    size_t first_count = 0, rows = 0;
    for (; tlri_next_nonblank_line(&lines, 0); rows++) {
        size_t count = 0;
        for (tlri_text rest = lines.line; tlri_text_size(rest); count++) {
            size_t size = tlri_text_size(tlri_trim(tlri_take_until(&rest, ',')));
            if (size > 1 || (!size && !rows)) return false;
        }
        if (!rows) first_count = count;
        if (count != first_count) return false;
    }
    return rows > 1 && first_count > 2;
}

/* Where a row's characters other than spaces stand. */
typedef struct row_spacing {
    unsigned parities; /* a bit for the even columns, and a bit for the odd */
    bool is_dense;     /* it has two or more, and no two spaces together between them */
} row_spacing;

static row_spacing spacing_of(tlri_text row) {
    row_spacing spacing = {0};
    size_t column = 0, marks = 0;
    for (const char *at = row.start; at < row.end && spacing.parities != 3; at++) {
        if (!tlri_starts_character(*at)) continue;
        if (*at != ' ') spacing.parities |= 1U << column % 2, marks++;
        column++;
    }
    spacing.is_dense = marks > 1 && count_characters(tlri_trim(row)) == 2 * marks - 1;
    return spacing;
}

/*
 * A map is spaced if no two characters stand side by side. So that a few scattered walls do not
 * pass for that, all rows must be dense and differ in their characters, or else a dense top row
 * must close a map whose ground is spaces.
 */
static void find_spacing(tlri_text_layout *layout) {
    unsigned parities = 0;
    bool all_dense = true, top_is_dense = false, is_varied = false;
    char top_mark = 0;
    for (tlri_lines lines = layout->rows; tlri_next_text_row(layout, &lines);) {
        row_spacing row = spacing_of(lines.line);
        if (row.parities == 3) return;
        if (!top_mark) top_mark = *tlri_trim(lines.line).start, top_is_dense = row.is_dense;
        for (const char *at = lines.line.start; at < lines.line.end && !is_varied; at++)
            is_varied = *at != ' ' && *at != top_mark;
        parities |= row.parities;
        all_dense &= row.is_dense;
    }
    layout->is_spaced =
        all_dense ? is_varied && layout->height > 1
                  : top_is_dense && parities != 3 && layout->columns > 4 && layout->height > 2;
    layout->is_staggered = layout->is_spaced && parities == 3;
    if (!layout->is_spaced) return;
    layout->width = 0;
    for (tlri_lines lines = layout->rows; tlri_next_text_row(layout, &lines);)
        if ((trimmed_width(lines.line) + 1) / 2 > layout->width)
            layout->width = (trimmed_width(lines.line) + 1) / 2;
}

/*
 * Trailing spaces are not cells, unless the map has no dots and so draws its ground with spaces. In
 * that case the map is at least as wide as its shortest row. Lines of spaces above and below the
 * map are rows only if it has no dots, or has spaces among its other cells.
 */
static void measure_rows(tlri_text_layout *layout) {
    size_t narrowest = SIZE_MAX;
    bool has_dots = false, has_spaces = false;
    tlri_lines first = layout->rows, last = first;
    for (tlri_lines scan = first, before = scan; tlri_next_line(&scan); before = scan) {
        if (is_blank_line(scan.line) || is_comment(scan.line)) continue;
        tlri_text row = tlri_trim_end(scan.line);
        size_t trimmed = count_characters(row), whole = trimmed + (size_t)(scan.line.end - row.end);
        if (!layout->columns) first = before;
        if (trimmed > layout->columns) layout->columns = trimmed;
        if (whole < narrowest) narrowest = whole;
        has_dots |= holds(row, '.'), has_spaces |= holds(row, ' ');
        layout->is_indented |= *row.start == ' ';
        last = scan;
    }
    if (!layout->columns) return;
    if (!has_dots && narrowest > layout->columns) layout->columns = narrowest;
    if (has_dots && !has_spaces) layout->rows = first, layout->rows.rest.end = last.rest.start;
    for (tlri_lines scan = layout->rows; tlri_next_text_row(layout, &scan);) layout->height++;
    layout->width = layout->columns;
    find_spacing(layout);
}

/* ---- A size above the rows ---- */

typedef struct stated_size {
    int64_t numbers[3];
    size_t count;
} stated_size;

/* Adds the next line's numbers. Returns false if the line has anything else, or too many. */
static bool take_size_line(tlri_lines *lines, stated_size *size) {
    if (!tlri_next_nonblank_line(lines, 0)) return false;
    for (tlri_text rest = lines->line, word; tlri_take_word(&rest, ",xX", &word); size->count++)
        if (size->count == 3 || !tlri_parse_integer(word, &size->numbers[size->count]))
            return false;
    return true;
}

/* One number is the height. Of three, the first or the last may be the level's number. */
static bool fits_size(const tlri_text_layout *layout, const stated_size *size) {
    int64_t width = (int64_t)layout->width, height = (int64_t)layout->height;
    const int64_t *numbers = size->numbers;
    bool fits = size->count == 1 && numbers[0] == height;
    for (size_t at = 0; at + 1 < size->count; at++)
        fits |= (numbers[at] == width && numbers[at + 1] == height) ||
                (numbers[at] == height && numbers[at + 1] == width);
    return fits && width;
}

/*
 * Many games start a level with its size, as "20 15" or "1 13 31", on one line or two. The rows
 * must bear that out. Digits that are as wide as the map are its first row.
 */
static bool measure_below_size(tlri_text_layout *layout) {
    stated_size size = {0};
    tlri_lines lines = layout->rows;
    for (int line = 0; line < 2 && take_size_line(&lines, &size); line++) {
        tlri_text_layout below = {.rows = lines, .has_size = true};
        if (!measure_table(&below)) measure_rows(&below);
        bool is_row = size.count == (size_t)line + 1 && tlri_text_size(lines.line) == below.columns;
        if (!is_row && fits_size(&below, &size)) *layout = below;
    }
    return layout->has_size;
}

/* ---- The whole file ---- */

/* U+FE0F follows some emoji, such as the black and white squares, and is not a cell. */
static void drop_variation_selectors(tlri_source *source) {
    static const char selector[] = "\xEF\xB8\x8F";
    char *kept = strstr(source->bytes, selector), *end = source->bytes + source->size;
    if (!kept) return;
    for (const char *at = kept; at < end;) {
        if (strncmp(at, selector, sizeof selector - 1) == 0)
            at += sizeof selector - 1;
        else
            *kept++ = *at++;
    }
    *kept = '\0';
    source->size = (size_t)(kept - source->bytes);
}

tlr_status tlri_find_text_layout(tlri_loading *loading, tlri_text_layout *layout) {
    *layout = (tlri_text_layout){0};
    drop_variation_selectors(&loading->source);
    tlr_status status = tlri_lines_start(&layout->rows, &loading->source);
    if (status < 0) return status;
    size_t footer = cut_footer(&layout->rows);
    skip_title(&layout->rows);
    layout->is_table = measure_table(layout) || has_marks_between_commas(layout->rows);
    if (layout->is_table) return TLR_OK;
    status = check_encoding(layout->rows);
    if (status < 0) return status;

    bool has_title = layout->rows.number > 0;
    if (!measure_below_size(layout)) measure_rows(layout);
    if (!layout->width)
        return TLRI_REFUSE_AT(&loading->source, 0, TLR_ERROR_FORMAT, "the file is empty");
    if (has_title || layout->has_size) {
        tlri_note(loading->details, "the rows start after a title, at line %zu",
                  layout->rows.number + 1);
        tlri_note_unread(loading->details, "the title");
    }
    if (footer) {
        tlri_warn(loading->details, "the text from line %zu on is not read as rows", footer);
        tlri_note_unread(loading->details, "the text below the rows");
    }
    return TLR_OK;
}
