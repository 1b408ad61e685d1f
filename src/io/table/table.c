/* Tables of numbers: each number as a wall, a cost or a height. */
#include "io/table/table.h"

#include <math.h>
#include <string.h>

#include "io/number_grid.h"
#include "io/table/layout.h"

typedef struct table_reader {
    tlri_table table;
    tlri_grid grid;
    bool holds_tiles; /* the values are Tiled's tile ids, and -1 is an empty cell */
    size_t empty, rounded, letters;
    size_t kinds_of_wall;
} table_reader;

/* Many programs use -1 for a wall and 0 for the ground. Of the two, the commoner is open. */
static bool holds_tiles(const tlri_table *table, const tlr_grid_options *rule) {
    return rule->meaning == TLR_GRID_WALLS && !table->non_tiles &&
           (table->minus_ones > table->zeros || (table->minus_ones && table->flipped_tiles));
}

static bool blocks_by_default(const table_reader *reader, tlri_field field) {
    const tlr_grid_options *rule = &reader->grid.loading->grid;
    bool has_value = field.kind != TLRI_NO_VALUE, limited = tlri_is_set(rule->walls_at);
    bool is_high = has_value && limited && field.value >= rule->walls_at;
    if (rule->meaning != TLR_GRID_WALLS)
        return !has_value || is_high || isinf(field.value) ||
               (rule->meaning == TLR_GRID_COSTS && field.value <= 0);
    double ground = reader->holds_tiles ? -1 : 0;
    return (limited ? is_high : has_value && field.value != ground) != rule->invert;
}

/* A number's key is its bits. A word's key is its first letter, within the bits of a NaN. */
static uint64_t key_of(tlri_field field, tlri_text text) {
    uint64_t key;
    double value = field.value + 0; /* which turns -0 into 0 */
    memcpy(&key, &value, sizeof key);
    if (field.kind == TLRI_NUMBER) return key;
    return field.kind == TLRI_NO_VALUE ? UINT64_MAX
                                       : ~(uint64_t)(uint8_t)tlri_to_lower(*text.start);
}

static void name_value(tlri_tally_entry *entry, tlri_field field, tlri_text text,
                       bool is_as_written) {
    if (field.kind == TLRI_NO_VALUE) text = tlri_text_of("empty");
    if (is_as_written && field.mark != ',' && tlri_text_size(text) < sizeof entry->text) {
        memcpy(entry->text, text.start, tlri_text_size(text));
        entry->text[tlri_text_size(text)] = '\0';
    } else {
        tlri_print_decimal(field.value, entry->text);
    }
}

static bool put_field(table_reader *reader, size_t cell, tlri_text text) {
    tlri_grid *grid = &reader->grid;
    const tlr_grid_options *rule = &grid->loading->grid;
    tlri_field field = tlri_read_field(text);
    bool is_flipped = reader->holds_tiles && tlri_is_flipped_tile(field.value);
    if (is_flipped) field.value = (uint32_t)(int64_t)field.value & ((UINT32_C(1) << 28) - 1);
    tlri_tally_entry *entry = tlri_tally_add(grid->tally, key_of(field, text));
    if (entry->count == 1) {
        name_value(entry, field, text, !is_flipped);
        tlri_grid_choose(grid, entry, blocks_by_default(reader, field));
        reader->kinds_of_wall += field.kind == TLRI_NUMBER && field.value != 0;
        reader->letters += field.kind == TLRI_WORD;
    }
    double value = field.value * (tlri_is_set(rule->scale) ? rule->scale : 1);
    reader->empty += field.kind == TLRI_NO_VALUE;
    reader->rounded += rule->meaning == TLR_GRID_HEIGHTS && fabs(value - round(value)) > 1e-6;
    return tlri_grid_put(grid, cell, entry->blocks, rule->invert ? -value : value);
}

static tlr_status fill_row(table_reader *reader, const tlri_lines *lines, size_t y) {
    const tlri_table *table = &reader->table;
    tlri_text line = lines->line, text;
    for (size_t column = 0; column < table->first_column + table->width; column++) {
        if (!tlri_take_field(&line, table->separator, &text)) text = tlri_text_of("");
        if (column < table->first_column) continue;
        if (!put_field(reader, y * table->width + column - table->first_column, text))
            return TLRI_REFUSE_AT(lines->source, lines->number, TLR_ERROR_LIMIT,
                                  "column %zu holds '%.*s', but after scaling %s", column + 1,
                                  TLRI_QUOTE(text), tlri_grid_limits(&reader->grid));
    }
    return TLR_OK;
}

static void note_rule(tlri_loading *loading, bool holds_tiles) {
    const tlr_grid_options *rule = &loading->grid;
    tlri_details *details = loading->details;
    double scale = tlri_is_set(rule->scale) ? rule->scale : 1;
    if (rule->meaning == TLR_GRID_COSTS)
        tlri_note(details, "costs are the numbers times %.10g; 0 or less, and inf, block", scale);
    if (rule->meaning == TLR_GRID_HEIGHTS)
        tlri_note(details, "elevations are the numbers times %.10g; inf blocks",
                  rule->invert ? -scale : scale);
    if (holds_tiles) tlri_note(details, "the numbers are Tiled's tile ids, and -1 is no tile");
    bool holds_walls = rule->meaning == TLR_GRID_WALLS, swapped = rule->invert && holds_walls;
    if (holds_walls && loading->solid.replaces_usual) return;
    if (tlri_is_set(rule->walls_at))
        tlri_note(details, "numbers %s %.10g block movement and sight",
                  swapped ? "below" : "of at least", rule->walls_at);
    else if (holds_walls)
        tlri_note(details, "%s%d blocks movement and sight", swapped ? "" : "every number but ",
                  -holds_tiles);
}

static void note_values(const table_reader *reader) {
    const tlri_loading *loading = reader->grid.loading;
    bool holds_walls = loading->grid.meaning == TLR_GRID_WALLS;
    tlri_details *details = loading->details;
    if (reader->empty && !loading->solid.is_given)
        tlri_note(details, "%zu cells have no number, and %s", reader->empty,
                  holds_walls && !loading->grid.invert ? "are open" : "block");
    if (holds_walls && (reader->kinds_of_wall > 1 || reader->letters))
        tlri_note_unread(details, "the numbers, which become open cells or walls");
    if (!reader->rounded) return;
    tlri_note_unread(details, "the fractions of %zu heights", reader->rounded);
    tlri_note(details, "%zu heights were rounded to whole numbers; a larger scale keeps more",
              reader->rounded);
}

/* Whether the first row is 0, 1, 2... or 1, 2, 3..., as a data frame's header with no corner is. */
static bool first_row_counts_up(const tlri_table *table) {
    tlri_lines lines = table->rows;
    return table->width > 2 && tlri_next_table_row(table, &lines) &&
           tlri_counts_up(lines.line, table->separator);
}

static const char *doubt_about_values(const table_reader *reader) {
    const tlri_table *table = &reader->table;
    if (reader->letters) return "only x, # and w are taken as walls, and other letters are open";
    if (!reader->holds_tiles && reader->kinds_of_wall > 1)
        return "the numbers vary, so they may be kinds of tile, costs or heights; all but 0 are "
               "taken as walls";
    if (!table->minus_ones || table->flipped_tiles) return NULL;
    if (!table->zeros && 2 * table->minus_ones >= table->width * table->height) return NULL;
    return reader->holds_tiles
               ? "-1 is taken as an empty cell, as Tiled writes it, but may be a wall"
               : "-1 is taken as a wall, but may be an empty cell, as Tiled writes it";
}

tlr_status tlri_read_table_rows(tlri_loading *loading, tlri_lines rows) {
    table_reader reader = {.table = {.rows = rows}};
    const tlri_table *table = &reader.table;
    tlr_status status = tlri_find_table_layout(loading, &reader.table);
    if (status < 0) return status;
    reader.holds_tiles = holds_tiles(table, &loading->grid);
    status = tlri_grid_start(&reader.grid, loading, TLR_CHOICE_VALUE, table->width, table->height);
    tlri_lines lines = table->rows;
    for (size_t y = 0; status >= 0 && tlri_next_table_row(table, &lines); y++)
        status = fill_row(&reader, &lines, y);
    note_rule(loading, reader.holds_tiles);
    note_values(&reader);
    if (table->height > 1 && first_row_counts_up(table))
        tlri_warn(loading->details, "the first row counts up like a header, but is taken as cells");
    if (tlri_grid_guesses_walls(&reader.grid)) loading->doubt = doubt_about_values(&reader);
    return tlri_grid_finish(&reader.grid, status);
}

tlr_status tlri_read_table(tlri_loading *loading) {
    tlri_lines rows;
    tlr_status status = tlri_lines_start(&rows, &loading->source);
    return status < 0 ? status : tlri_read_table_rows(loading, rows);
}
