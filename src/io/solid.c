#include "io/solid.h"

#include <stdlib.h>
#include <string.h>

#include "files/common.h"
#include "io/text.h"

const char *tlri_choice_word(tlr_choice_kind kind) {
    static const char *const words[TLRI_CHOICE_KINDS] = {"character", "value",    "colour", "layer",
                                                         "class",     "property", "name",   "tile",
                                                         "terrain",   "shapes"};
    return words[kind];
}

/* Removes "WORD:" from the start of a line, if it is there. */
static bool take_prefix(const char **line, const char *word) {
    const char *colon = strchr(*line, ':');
    if (!colon || !tlri_text_is((tlri_text){*line, colon}, word)) return false;
    *line = colon + 1;
    return true;
}

tlri_selector tlri_parse_selector(const char *line) {
    tlri_selector selector = {.opens = take_prefix(&line, "not"), .kinds = UINT32_MAX};
    selector.written = selector.body = line;
    for (tlr_choice_kind kind = 0; kind < TLR_CHOICE_SHAPES && selector.body == line; kind++)
        if (take_prefix(&selector.body, tlri_choice_word(kind))) selector.kinds = 1U << kind;
    return selector;
}

tlr_status tlri_solid_parse(tlri_solid *solid, const char *option, tlr_error *error) {
    *solid = (tlri_solid){0};
    if (!option) return TLR_OK;
    size_t size = strlen(option) + 1, capacity = 0;
    solid->lines = malloc(size);
    if (!solid->lines) return TLRI_NO_MEMORY(error);
    memcpy(solid->lines, option, size);

    bool keeps_usual = false;
    for (char *line = solid->lines, *next; line < solid->lines + size; line = next) {
        next = line + strcspn(line, "\r\n");
        *next++ = '\0';
        if (!*line) continue;
        solid->is_given = true;
        bool is_usual = strcmp(line, "usual") == 0;
        tlri_selector selector = tlri_parse_selector(line);
        keeps_usual |= is_usual;
        solid->replaces_usual |= !selector.opens;
        if (is_usual || strcmp(line, "none") == 0) continue;
        if (!*selector.body)
            return TLRI_REFUSE(error, TLR_ERROR_ARGUMENT, "the rule \"%s\" lacks a name", line);
        if (solid->count == TLRI_MAX_SELECTORS)
            return TLRI_REFUSE(error, TLR_ERROR_LIMIT, "more than %d rules say what is solid",
                               TLRI_MAX_SELECTORS);
        if (!tlri_make_room(&solid->selectors, solid->count, &capacity, sizeof selector))
            return TLRI_NO_MEMORY(error);
        solid->selectors[solid->count++] = selector;
    }
    solid->replaces_usual &= !keeps_usual;
    return TLR_OK;
}

void tlri_solid_release(tlri_solid *solid) {
    free(solid->lines);
    free(solid->selectors);
}

/* An item is a number, or a range such as "3..7", "3.." or "..7". */
static bool range_holds(tlri_text item, double number) {
    tlri_text low = item, high = item;
    for (const char *at = item.start; at + 1 < item.end && low.end == item.end; at++)
        if (at[0] == '.' && at[1] == '.') low.end = at, high.start = at + 2;
    double least = number, most = number;
    return tlri_text_size(item) && (!tlri_text_size(low) || tlri_parse_decimal(low, &least)) &&
           (!tlri_text_size(high) || tlri_parse_decimal(high, &most)) && least <= number &&
           number <= most;
}

/* Characters stand side by side in a selector. Commas separate values and colours. */
bool tlri_selects(const char *body, tlr_choice_kind kind, const char *text) {
    if (kind == TLR_CHOICE_CHARACTER) return strstr(body, text) != NULL;
    if (tlri_text_is(tlri_text_of(body), text)) return true;
    double number = 0;
    bool is_number = kind == TLR_CHOICE_VALUE && tlri_parse_decimal(tlri_text_of(text), &number);
    for (tlri_text rest = tlri_text_of(body); tlri_text_size(rest);) {
        tlri_text item = tlri_trim(tlri_take_until(&rest, ','));
        if (is_number ? range_holds(item, number) : tlri_text_is(item, text)) return true;
        if (kind == TLR_CHOICE_COLOUR && *text == '#' && tlri_text_is(item, text + 1)) return true;
    }
    return false;
}

uint32_t tlri_solid_blocks(tlri_solid *solid, tlr_choice_kind kind, const char *text,
                           uint32_t usual) {
    solid->is_obeyed = true;
    uint32_t blocks = solid->replaces_usual && usual == TLR_BLOCKS_BOTH ? 0 : usual;
    bool is_opened = false;
    for (size_t index = 0; index < solid->count; index++) {
        tlri_selector *selector = &solid->selectors[index];
        if (!(selector->kinds >> kind & 1) || !tlri_selects(selector->body, kind, text)) continue;
        selector->has_matched = true;
        is_opened |= selector->opens;
        blocks = TLR_BLOCKS_BOTH;
    }
    return is_opened ? 0 : blocks;
}
