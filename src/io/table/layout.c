#include "io/table/layout.h"

#include <math.h>
#include <string.h>

/* Columns count from 0. A field is filled if it has any text, even NaN. */
typedef struct row_stats {
    size_t fields, filled, first_filled, past_filled;
    size_t numbers, words;
    bool starts_with_word;
} row_stats;

/* A failed formula such as #DIV/0!, or an odd minus as in (1), is a bad number and not a title. */
static bool is_bad_number(tlri_text text) {
    size_t digits = 0, letters = 0;
    for (const char *at = text.start; at < text.end; at++)
        digits += *at >= '0' && *at <= '9', letters += tlri_is_letter(*at);
    return *text.start == '#' || (digits && !letters && tlri_text_size(text) < 8);
}

static void count_field(row_stats *row, tlri_text text, tlri_field_kind kind) {
    row->fields++;
    if (!tlri_text_size(text)) return;
    if (!row->filled++)
        row->first_filled = row->fields - 1,
        row->starts_with_word = kind == TLRI_WORD && !is_bad_number(text);
    row->past_filled = row->fields;
    row->numbers += kind != TLRI_WORD;
    row->words += kind == TLRI_WORD;
}

static row_stats scan_row(tlri_text line, char separator) {
    row_stats row = {0};
    for (tlri_text text; tlri_take_field(&line, separator, &text);)
        count_field(&row, text, tlri_read_field(text).kind);
    return row;
}

bool tlri_next_table_row(const tlri_table *table, tlri_lines *lines) {
    while (tlri_next_line(lines)) {
        size_t fields = 1;
        for (const char *at = lines->line.start; at < lines->line.end; at++) {
            fields += *at == table->separator && *at != ' ';
            if (*at != table->separator && *at != ' ' && *at != '\t' && *at != '"') return true;
        }
        if (table->keeps_empty_rows && fields > 1 && fields >= table->width) return true;
    }
    return false;
}

/* ---- Above and beside the numbers ---- */

/* A spreadsheet may name its separator in a first line. */
static void find_separator(tlri_table *table) {
    tlri_lines first = table->rows;
    if (tlri_next_line(&first) && tlri_text_size(first.line) == 5 &&
        tlri_text_is((tlri_text){first.line.start, first.line.end - 1}, "sep=")) {
        table->separator = first.line.end[-1];
        table->rows = first;
    } else {
        table->separator = tlri_find_separator(table->rows);
    }
}

bool tlri_counts_up(tlri_text line, char separator) {
    int64_t count = 0, first = 0, number;
    for (tlri_text text; tlri_take_field(&line, separator, &text); count++) {
        if (!tlri_parse_integer(text, &number)) return false;
        if (!count) first = number;
        if (first < 0 || first > 1 || number != first + count) return false;
    }
    return count >= 2;
}

/* A data frame's header is an empty corner, and then the numbers of its columns. */
static bool is_numbered_header(tlri_text line, char separator) {
    tlri_text corner;
    return tlri_take_field(&line, separator, &corner) && !tlri_text_size(corner) &&
           tlri_counts_up(line, separator);
}

/* Skips titles and headers, and returns the statistics of the last line that it skipped. */
static row_stats skip_heading(tlri_table *table) {
    row_stats header = {0};
    for (tlri_lines lines = table->rows; tlri_next_table_row(table, &lines);) {
        row_stats row = scan_row(lines.line, table->separator);
        bool is_words = row.starts_with_word && row.words >= row.numbers;
        bool is_comment = strncmp(lines.line.start, "# ", 2) == 0 && row.words;
        if (!is_words && !is_comment && !is_numbered_header(lines.line, table->separator)) break;
        table->rows = lines;
        header = row;
    }
    /* Empty rows under a title are spacing, not cells. */
    for (tlri_lines lines = table->rows; header.filled == 1 && tlri_next_line(&lines) &&
                                         !scan_row(lines.line, table->separator).filled;)
        table->rows = lines;
    return header;
}

/* Rows have labels if all start with a word, or if they start under a header's empty corner. */
static void skip_labels(tlri_table *table, const row_stats *header) {
    tlri_lines lines = table->rows;
    if (!tlri_next_table_row(table, &lines)) return;
    row_stats first = scan_row(lines.line, table->separator), row = first;
    bool labelled = first.first_filled + 1 == header->first_filled &&
                    first.past_filled == header->past_filled &&
                    header->filled == header->past_filled - header->first_filled;
    while (!labelled && row.starts_with_word && row.first_filled == first.first_filled) {
        labelled = !tlri_next_table_row(table, &lines);
        if (!labelled) row = scan_row(lines.line, table->separator);
    }
    if (labelled) table->first_column = first.first_filled + 1;
}

/* ---- The numbers ---- */

typedef struct first_example {
    tlri_text text;
    size_t line; /* 0 if there was none */
} first_example;

typedef struct table_stats {
    first_example point, comma, letter;
    first_example grouping[2]; /* a point, and a comma, that may separate thousands */
    row_stats first;           /* of the first row, past its label */
    size_t first_line, rows;
    bool has_wall_marks;
    bool has_gaps; /* a gap is an empty cell that is not part of an empty column at the side */
    size_t ragged_line, ragged_fields;
} table_stats;

static void remember(first_example *example, tlri_text text, size_t line) {
    if (!example->line) *example = (first_example){text, line};
}

/* Where semicolons separate the fields, a point may group thousands too. */
static void count_number(tlri_table *table, table_stats *stats, tlri_field field, tlri_text text,
                         size_t line) {
    if (field.may_group && (field.mark == ',' || table->separator == ';'))
        remember(&stats->grouping[field.mark == ','], text, line);
    else if (field.mark)
        remember(field.mark == ',' ? &stats->comma : &stats->point, text, line);
    bool is_flipped = tlri_is_flipped_tile(field.value);
    table->minus_ones += field.value == -1;
    table->zeros += field.value == 0;
    table->flipped_tiles += is_flipped;
    table->non_tiles += field.value != floor(field.value) ||
                        (!is_flipped && (field.value < -1 || field.value > UINT32_MAX));
}

static tlr_status scan_data_row(tlri_table *table, bool holds_walls, const tlri_lines *lines,
                                table_stats *stats) {
    row_stats row = {0};
    tlri_text line = lines->line, text;
    for (size_t column = 0; tlri_take_field(&line, table->separator, &text); column++) {
        if (column < table->first_column) continue;
        tlri_field field = tlri_read_field(text);
        bool is_symbol = field.kind == TLRI_WORD || field.kind == TLRI_GROUND_MARK;
        if (is_symbol && (!holds_walls || tlri_text_size(text) > 1))
            return TLRI_BAD_LINE(lines, "column %zu holds '%.*s', which is not a plain number",
                                 column + 1, TLRI_QUOTE(text));
        if (field.kind == TLRI_WORD) remember(&stats->letter, text, lines->number);
        count_field(&row, text, field.kind);
        stats->has_wall_marks |= field.kind == TLRI_WALL_MARK;
        if (field.kind == TLRI_NUMBER)
            count_number(table, stats, field, text, lines->number);
        else
            table->non_tiles += field.kind != TLRI_NO_VALUE;
    }
    if (!stats->rows++) stats->first = row, stats->first_line = lines->number;
    stats->has_gaps |= row.first_filled != stats->first.first_filled ||
                       row.past_filled != stats->first.past_filled ||
                       row.filled != row.past_filled - row.first_filled;
    if (row.fields != stats->first.fields && !stats->ragged_line)
        stats->ragged_line = lines->number, stats->ragged_fields = row.fields;
    return TLR_OK;
}

/* Letters such as S for a start are cells only where some mark or option names the walls. */
static tlr_status check_fields(tlri_loading *loading, const table_stats *stats) {
    const tlri_source *source = &loading->source;
    if (stats->letter.line && !stats->has_wall_marks && !loading->solid.is_given)
        return TLRI_REFUSE_AT(source, stats->letter.line, TLR_ERROR_FORMAT,
                              "'%.*s' is not a number; if letters are cells, say which block with "
                              "--solid (in C, the option `solid`)",
                              TLRI_QUOTE(stats->letter.text));
    if (stats->comma.line && stats->point.line)
        return TLRI_REFUSE_AT(source, stats->comma.line, TLR_ERROR_FORMAT,
                              "'%.*s' has a decimal comma, but '%.*s' in line %zu has a point",
                              TLRI_QUOTE(stats->comma.text), TLRI_QUOTE(stats->point.text),
                              stats->point.line);
    if (stats->comma.line) tlri_note(loading->details, "commas are decimal marks");
    for (int is_comma = 0; is_comma < 2; is_comma++) {
        const first_example *doubtful = &stats->grouping[is_comma];
        if (!doubtful->line || (is_comma ? stats->comma.line : stats->point.line)) continue;
        return TLRI_REFUSE_AT(source, doubtful->line, TLR_ERROR_FORMAT,
                              "the mark in '%.*s' may be decimal or may separate thousands; save "
                              "the numbers without grouping, or with other than three decimals",
                              TLRI_QUOTE(doubtful->text));
    }
    return TLR_OK;
}

/*
 * Empty rows and columns round a full table are left out, because spreadsheets add them. They count
 * as cells in a table that has gaps, and in a table of walls with no 0 or -1, where an empty field
 * is how the author wrote open ground.
 */
static tlr_status measure(tlri_table *table, const table_stats *stats, tlri_loading *loading) {
    bool has_empty = stats->has_gaps || stats->first.filled < stats->first.fields;
    bool empty_means_ground =
        loading->grid.meaning == TLR_GRID_WALLS && !table->zeros && !table->minus_ones && has_empty;
    if (!stats->has_gaps && !empty_means_ground) {
        if (has_empty) tlri_note(loading->details, "empty columns beside the numbers are left out");
        table->first_column += stats->first.first_filled;
        table->width = stats->first.filled;
        table->height = stats->rows;
        return TLR_OK;
    }
    if (stats->ragged_line)
        return TLRI_REFUSE_AT(&loading->source, stats->ragged_line, TLR_ERROR_FORMAT,
                              "the row has %zu cells, but line %zu has %zu", stats->ragged_fields,
                              stats->first_line, stats->first.fields);
    table->width = stats->first.fields;
    table->keeps_empty_rows = true;
    for (tlri_lines lines = table->rows; tlri_next_table_row(table, &lines);) table->height++;
    return TLR_OK;
}

tlr_status tlri_find_table_layout(tlri_loading *loading, tlri_table *table) {
    find_separator(table);
    row_stats header = skip_heading(table);
    skip_labels(table, &header);
    if (header.filled)
        tlri_note(loading->details, "the rows start after a title or header, at line %zu",
                  table->rows.number + 1);
    if (table->first_column)
        tlri_note(loading->details, "column %zu holds the rows' labels", table->first_column);

    if (header.filled || table->first_column)
        tlri_note_unread(loading->details, "the title, header and row labels");

    table_stats stats = {0};
    tlr_status status = TLR_OK;
    for (tlri_lines lines = table->rows; status >= 0 && tlri_next_table_row(table, &lines);)
        status = scan_data_row(table, loading->grid.meaning == TLR_GRID_WALLS, &lines, &stats);
    if (status >= 0) status = check_fields(loading, &stats);
    if (status >= 0) status = measure(table, &stats, loading);
    if (status < 0 || (table->width && table->height)) return status;
    return TLRI_REFUSE_AT(&loading->source, 0, TLR_ERROR_FORMAT, "the file has no row of numbers");
}
