#include "io/table/fields.h"

#include <math.h>
#include <string.h>

/* In order of priority. The comma is last because it may be a decimal mark. */
static const char separators[] = "\t;|,";
enum { SEPARATOR_COUNT = sizeof separators - 1 };

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

/* Gives a bit for each kind of separator outside quotes. A tab after a separator is padding. */
static unsigned separators_in(tlri_text line) {
    unsigned found = 0;
    bool quoted = false, after_mark = false;
    for (const char *at = line.start; at < line.end; at++) {
        quoted ^= *at == '"';
        const char *mark = quoted || is_digit(*at) ? NULL : strchr(separators, *at);
        if (mark && !(after_mark && *at == '\t')) found |= 1U << (mark - separators);
        if (*at != ' ' && *at != '\t') after_mark = mark != NULL;
    }
    return found;
}

char tlri_find_separator(tlri_lines lines) {
    size_t holding[SEPARATOR_COUNT] = {0}, filled = 0;
    bool tab_leads = false;
    while (tlri_next_line(&lines)) {
        tlri_text line = tlri_trim(lines.line);
        if (!tlri_text_size(line)) continue;
        filled++;
        tab_leads |= *lines.line.start == '\t';
        unsigned found = separators_in(line);
        for (size_t index = 0; index < SEPARATOR_COUNT; index++)
            holding[index] += found >> index & 1;
    }
    size_t most = 0;
    for (size_t index = 0; index < SEPARATOR_COUNT; index++)
        if (holding[index] > most) most = holding[index];
    /* A separator that few lines have is taken to be punctuation in a title. */
    for (size_t index = 0; index < SEPARATOR_COUNT; index++)
        if (2 * holding[index] > most && 4 * holding[index] >= filled) return separators[index];
    return tab_leads ? '\t' : ' ';
}

bool tlri_take_field(tlri_text *line, char separator, tlri_text *field) {
    if (!line->start) return false;
    if (separator == ' ') {
        if (!tlri_take_word(line, "", field)) return false;
    } else {
        const char *at = line->start;
        for (bool quoted = false; at < line->end && (quoted || *at != separator); at++)
            quoted ^= *at == '"';
        *field = tlri_trim((tlri_text){line->start, at});
        line->start = at < line->end ? at + 1 : NULL;
    }
    if (tlri_text_size(*field) >= 2 && *field->start == '"' && field->end[-1] == '"')
        *field = tlri_trim((tlri_text){field->start + 1, field->end - 1});
    return true;
}

static tlri_field read_word(tlri_text text) {
    if (tlri_find_word(text, "x # w wall") >= 0)
        return (tlri_field){.kind = TLRI_WALL_MARK, .value = INFINITY};
    if (tlri_text_is(text, ".")) return (tlri_field){.kind = TLRI_GROUND_MARK};
    int place = tlri_find_word(text, "false true inf infinity");
    if (place >= 0)
        return (tlri_field){.kind = TLRI_NUMBER, .value = place < 2 ? (double)place : INFINITY};
    bool is_missing = tlri_find_word(text, "nan na n/a #n/a null") >= 0;
    return (tlri_field){.kind = is_missing ? TLRI_NO_VALUE : TLRI_WORD};
}

tlri_field tlri_read_field(tlri_text text) {
    tlri_field field = {.kind = TLRI_NUMBER};
    char plain[128];
    size_t size = tlri_text_size(text), mark = 0;
    if (!size) return (tlri_field){.kind = TLRI_NO_VALUE};
    int64_t whole;
    if (tlri_parse_integer(text, &whole))
        return (tlri_field){.kind = TLRI_NUMBER, .value = (double)whole};
    while (mark < size && text.start[mark] != '.' && text.start[mark] != ',') mark++;
    tlri_text number = text;
    if (mark < size) {
        size_t sign = *text.start == '-' || *text.start == '+';
        field.mark = text.start[mark];
        field.may_group =
            size == mark + 4 && mark > sign && mark <= sign + 3 && text.start[sign] != '0';
    }
    if (field.mark == ',' && size <= sizeof plain) {
        memcpy(plain, text.start, size);
        plain[mark] = '.';
        number = (tlri_text){plain, plain + size};
    }
    return tlri_parse_decimal(number, &field.value) ? field : read_word(text);
}
