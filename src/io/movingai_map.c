/* Moving AI maps: a header that ends in the word "map", then rows of letters. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "io/wall_grid.h"

typedef struct map_header {
    int64_t width, height;
    size_t width_line, height_line;
} map_header;

static tlr_status read_side(const tlri_lines *lines, tlri_text key, tlri_text value, int64_t *side,
                            size_t *line) {
    if (*line) return TLRI_BAD_LINE(lines, "the %.*s is given twice", TLRI_QUOTE(key));
    *line = lines->number;
    if (tlri_parse_integer(value, side) && *side > 0) return TLR_OK;
    return TLRI_BAD_LINE(lines, "the %.*s must be a whole number above 0, not '%.*s'",
                         TLRI_QUOTE(key), TLRI_QUOTE(value));
}

/* Wesnoth separates terrain codes such as "Gg" and "Ww^Bw|" with commas. */
static bool is_wesnoth_row(tlri_text line) {
    size_t fields = 0;
    for (; tlri_text_size(line); fields++) {
        tlri_text code = tlri_trim(tlri_take_until(&line, ','));
        if (tlri_text_size(code) < 2 || tlri_text_size(code) > 32) return false;
        if (!fields && code.start[0] != '_' && !tlri_is_letter(code.start[0]) &&
            code.start[1] != ' ')
            return false;
    }
    return fields > 1;
}

/* Several other games use the extension .map. */
static tlr_status refuse_other_map(const tlri_lines *lines, const map_header *header,
                                   tlri_text last) {
    const char *kind = is_wesnoth_row(last)                            ? "Wesnoth"
                       : strstr(lines->source->bytes, "\"classname\"") ? "Quake"
                                                                       : NULL;
    if (kind)
        return TLRI_REFUSE_AT(lines->source, 0, TLR_ERROR_UNSUPPORTED,
                              "this looks like a %s map, which tilelore does not read", kind);
    return TLRI_REFUSE_AT(lines->source, header->height_line ? header->height_line : 1,
                          TLR_ERROR_FORMAT,
                          "no line says 'map': a Moving AI map starts with the lines "
                          "'type octile', 'height H', 'width W' and 'map'. Name a plain grid of "
                          "characters .txt");
}

/* Other lines, such as a title, are skipped. */
static tlr_status read_header(tlri_lines *lines, map_header *header) {
    tlri_text last = tlri_text_of("");
    while (tlri_next_nonblank_line(lines, 0)) {
        tlri_text key, rest;
        last = lines->line;
        tlr_status status = tlri_take_key(lines, "width height", &key, &rest);
        rest = tlri_trim(rest);
        if (tlri_text_is(key, "width"))
            status = read_side(lines, key, rest, &header->width, &header->width_line);
        if (tlri_text_is(key, "height"))
            status = read_side(lines, key, rest, &header->height, &header->height_line);
        if (status < 0) return status;
        if (tlri_text_is(key, "type") && tlri_text_is(rest, "octile-corner"))
            return TLRI_REFUSE_AT(lines->source, lines->number, TLR_ERROR_UNSUPPORTED,
                                  "the type octile-corner, which has heights at the corners of "
                                  "its cells, is not read");
        if (!tlri_text_is(lines->line, "map")) continue;
        if (header->width && header->height) return TLR_OK;
        return TLRI_BAD_LINE(lines, "the header gives no %s", header->width ? "height" : "width");
    }
    return refuse_other_map(lines, header, last);
}

static const char known_letters[] = ".@TGSOWtgsow";

/* Copies the row to `cells`. If that is NULL, it checks the row's letters instead. */
static tlr_status read_row(const tlri_lines *lines, size_t width, uint8_t *cells) {
    size_t size = tlri_text_size(lines->line);
    size_t known = cells && size == width ? size : strspn(lines->line.start, known_letters);
    if (known < size && known < width) {
        char letter = lines->line.start[known];
        return TLRI_BAD_LINE(lines, "column %zu holds '%c', which is none of . G S @ O T W",
                             known + 1, letter >= ' ' && letter <= '~' ? letter : '?');
    }
    if (size != width)
        return TLRI_BAD_LINE(lines, "the row is too %s: it has %zu cells, and the width is %zu",
                             size < width ? "short" : "long", size, width);
    if (cells) memcpy(cells, lines->line.start, width);
    return TLR_OK;
}

/* Only checks the rows if `cells` is NULL. */
static tlr_status read_rows(tlri_lines lines, const map_header *header, uint8_t *cells) {
    size_t width = (size_t)header->width, height = (size_t)header->height;
    for (size_t y = 0; y < height; y++) {
        if (!tlri_next_nonblank_line(&lines, 0))
            return TLRI_BAD_LINE(&lines,
                                 "the file ends after %zu rows, but line %zu gives a height "
                                 "of %zu",
                                 y, header->height_line, height);
        tlr_status status = read_row(&lines, width, cells ? cells + y * width : NULL);
        if (status < 0) return status;
    }
    if (!tlri_next_nonblank_line(&lines, 0)) return TLR_OK;
    return TLRI_BAD_LINE(&lines, "there are more rows than the height of %zu", height);
}

static bool has_only_known_letters(const tlri_symbol_grid *grid) {
    uint64_t known = 0;
    for (const char *letter = known_letters; *letter; letter++)
        known += grid->counts[(uint8_t)*letter];
    return known == (uint64_t)grid->width * grid->height;
}

static tlr_status create_movingai_world(tlri_loading *loading, tlri_symbol_grid *grid) {
    for (const char *wall = "@OoTt"; *wall; wall++) grid->blocks[(uint8_t)*wall] = TLR_BLOCKS_BOTH;
    grid->blocks['W'] = grid->blocks['w'] = TLR_BLOCKS_MOVE;
    if (grid->counts['.'] + grid->counts['@'] < (uint64_t)grid->width * grid->height)
        tlri_note_unread(loading->details,
                         "the letters G, S, O, T and W, which become open cells, walls or water");
    if (!loading->solid.is_given)
        tlri_note(loading->details, "@, O and T block movement and sight; W is water, which blocks "
                                    "movement; ., G and S are open");
    return tlri_create_from_symbols(loading, grid);
}

tlr_status tlri_read_movingai(tlri_loading *loading) {
    tlri_lines lines;
    map_header header = {0};
    tlr_status status = tlri_lines_start(&lines, &loading->source);
    if (status >= 0) status = read_header(&lines, &header);
    if (status < 0) return status;

    uint64_t width = (uint64_t)header.width, height = (uint64_t)header.height;
    status = tlri_check_rectangle(&loading->source, header.height_line, width, height);
    /* Each cell takes a byte, so a file that is too short for its header has a bad row. */
    if (status >= 0 && width * height > tlri_text_size(lines.rest))
        status = read_rows(lines, &header, NULL);
    if (status < 0) return status;

    tlri_symbol_grid grid;
    status = tlri_symbols_start(&grid, loading, (size_t)width, (size_t)height);
    if (status >= 0) status = read_rows(lines, &header, grid.cells);
    if (status >= 0) tlri_count_symbols(&grid);
    if (status >= 0 && !has_only_known_letters(&grid)) status = read_rows(lines, &header, NULL);
    if (status >= 0) status = create_movingai_world(loading, &grid);
    free(grid.cells);
    return status;
}

tlr_status tlri_write_movingai(const tlr_world *world, FILE *file, tlr_error *error) {
    const tlr_surface_info *info = tlr_surface_describe(tlr_world_surface(world));
    (void)fprintf(file, "type octile\nheight %" PRId32 "\nwidth %" PRId32 "\nmap\n", info->height,
                  info->width);
    return tlri_write_wall_grid(world, '@', file, error);
}
