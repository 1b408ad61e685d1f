/*
 * The first of these that a map has are its walls:
 *
 *   1. | and - round rooms of dots, as in Rogue and NetHack, where # is a corridor
 *   2. #
 *   3. block and box-drawing characters
 *   4. | and - together, with + at their corners
 *   5. the commonest of X, x, % and 1
 *   6. the character that makes up half of the map's border
 */
#include "io/text_map/walls.h"

#include <string.h>

typedef struct census {
    tlri_symbol_grid *grid;
    uint64_t on_border[TLRI_SYMBOLS], border;
} census;

static void count_border(census *map) {
    const tlri_symbol_grid *grid = map->grid;
    for (size_t y = 0; y < grid->height; y++) {
        size_t step = y == 0 || y + 1 == grid->height || grid->width == 1 ? 1 : grid->width - 1;
        for (size_t x = 0; x < grid->width; x += step)
            map->on_border[grid->cells[y * grid->width + x]]++, map->border++;
    }
}

static bool lines_border(const census *map, unsigned symbol) {
    return 2 * map->on_border[symbol] >= map->border;
}

static bool has_pair(const tlri_symbol_grid *grid, uint8_t left, uint8_t right) {
    for (size_t cell = 1; grid->counts[left] && cell < grid->width * grid->height; cell++)
        if (grid->cells[cell - 1] == left && grid->cells[cell] == right) return true;
    return false;
}

/* The light shade is often the floor of a map that is drawn with blocks. */
static bool is_ground(const tlri_symbol_grid *grid, unsigned symbol) {
    return symbol == TLRI_OUTSIDE ||
           strstr(" .,0_\xC2\xB7\xE2\x96\x91\xE2\xAC\x9C", grid->texts[symbol]);
}

/* Box drawing and block elements are U+2500 to U+259F. The black squares are U+25A0 and U+2B1B. */
static bool is_drawn_wall(const tlri_symbol_grid *grid, unsigned symbol) {
    const char *text = grid->texts[symbol];
    return !is_ground(grid, symbol) &&
           ((strcmp(text, "\xE2\x94\x80") >= 0 && strcmp(text, "\xE2\x96\xA0") <= 0) ||
            strcmp(text, "\xE2\xAC\x9B") == 0);
}

static void take_as_walls(tlri_symbol_grid *grid, const char *letters) {
    for (; *letters; letters++) grid->blocks[(uint8_t)*letters] = TLR_BLOCKS_BOTH;
}

static bool take_drawn_walls(tlri_symbol_grid *grid) {
    bool found = false;
    for (unsigned symbol = TLRI_FIRST_WIDE; symbol < TLRI_SYMBOLS; symbol++) {
        if (!is_drawn_wall(grid, symbol)) continue;
        grid->blocks[symbol] = TLR_BLOCKS_BOTH;
        found = true;
    }
    return found;
}

static bool has_rooms_of_lines(const census *map) {
    const tlri_symbol_grid *grid = map->grid;
    return has_pair(grid, '|', '.') && has_pair(grid, '.', '|') && has_pair(grid, '-', '-') &&
           !lines_border(map, '#');
}

/* Another character may block if it is common, or if it looks like a wall and outnumbers #. */
static const char *doubt_about_hashes(const census *map) {
    enum { MANY_MARKS = 16 }; /* more than a level has of players, doors or stairs */
    const tlri_symbol_grid *grid = map->grid;
    for (unsigned symbol = 0; symbol < TLRI_SYMBOLS; symbol++) {
        uint64_t count = grid->counts[symbol];
        if (symbol == '#' || !count || is_ground(grid, symbol)) continue;
        bool is_like_wall = is_drawn_wall(grid, symbol) || lines_border(map, symbol) ||
                            strstr("Xx%|-", grid->texts[symbol]);
        if ((is_like_wall && count > grid->counts['#']) ||
            (count >= MANY_MARKS && count > grid->counts['#'] / 8))
            return "only # is taken as a wall, but another common character may block too";
    }
    return NULL;
}

/* Returns false if the character is not one that games often use for walls. */
static bool take_likeliest_letter(const census *map) {
    tlri_symbol_grid *grid = map->grid;
    uint8_t best = 'X';
    for (const char *at = "x%1"; *at; at++)
        if (grid->counts[(uint8_t)*at] > grid->counts[best]) best = (uint8_t)*at;
    for (unsigned symbol = 0; symbol < TLRI_SYMBOLS; symbol++) {
        if (is_ground(grid, symbol) || !lines_border(map, symbol) ||
            grid->counts[symbol] <= grid->counts[best])
            continue;
        grid->blocks[symbol] = TLR_BLOCKS_BOTH;
        return strstr("@*Ww=", grid->texts[symbol]) != NULL;
    }
    grid->blocks[best] = TLR_BLOCKS_BOTH;
    /* As in a table, other digits are other kinds of wall. */
    bool has_digits = false;
    for (char digit = '2'; best == '1' && grid->counts['1'] && digit <= '9'; digit++) {
        grid->blocks[(uint8_t)digit] = TLR_BLOCKS_BOTH;
        has_digits |= grid->counts[(uint8_t)digit] > 0;
    }
    return !has_digits;
}

/* A few marks are players and treasure. Many may be walls of another kind. */
static bool has_many_marks(const tlri_symbol_grid *grid) {
    uint64_t walls = 0, marks = 0;
    for (unsigned symbol = 0; symbol < TLRI_SYMBOLS; symbol++)
        if (!is_ground(grid, symbol))
            *(grid->blocks[symbol] ? &walls : &marks) += grid->counts[symbol];
    return 4 * marks > walls;
}

const char *tlri_guess_walls(tlri_symbol_grid *grid) {
    census map = {.grid = grid};
    count_border(&map);
    bool has_lines = grid->counts['|'] && grid->counts['-'];
    if (has_lines && grid->counts['#'] && has_rooms_of_lines(&map)) {
        take_as_walls(grid, "|- ");
        return "the map is read as Rogue and NetHack draw theirs, where # is a corridor and a "
               "space is rock";
    }
    if (grid->counts['#']) {
        take_as_walls(grid, "#");
        return doubt_about_hashes(&map);
    }
    bool is_usual = take_drawn_walls(grid);
    if (!is_usual && has_lines) {
        /* A + that is no corner is a door. */
        take_as_walls(grid, has_pair(grid, '+', '-') || has_pair(grid, '-', '+') ? "|-+" : "|-");
        is_usual = true;
    }
    if (!is_usual) is_usual = take_likeliest_letter(&map);
    return is_usual && !has_many_marks(grid) ? NULL : "the map has no #, so its walls are a guess";
}
