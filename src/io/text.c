#include "io/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_blank(char letter) {
    return letter == ' ' || letter == '\t';
}

tlri_text tlri_text_of(const char *string) {
    return (tlri_text){string, string + strlen(string)};
}

tlri_text tlri_trim_end(tlri_text text) {
    while (text.start < text.end && is_blank(text.end[-1])) text.end--;
    return text;
}

tlri_text tlri_trim(tlri_text text) {
    while (text.start < text.end && is_blank(*text.start)) text.start++;
    return tlri_trim_end(text);
}

static bool is_separator(char letter, const char *separators) {
    while (*separators && *separators != letter) separators++;
    return *separators || is_blank(letter);
}

bool tlri_take_word(tlri_text *text, const char *separators, tlri_text *word) {
    const char *at = text->start;
    while (at < text->end && is_separator(*at, separators)) at++;
    word->start = at;
    while (at < text->end && !is_separator(*at, separators)) at++;
    word->end = text->start = at;
    return word->start < word->end;
}

tlri_text tlri_take_until(tlri_text *text, char mark) {
    const char *found = memchr(text->start, mark, tlri_text_size(*text));
    tlri_text before = {text->start, found ? found : text->end};
    text->start = found ? found + 1 : text->end;
    return before;
}

bool tlri_text_is(tlri_text text, const char *word) {
    size_t size = tlri_text_size(text);
    return size == strlen(word) && tlri_ncasecmp(text.start, word, size) == 0;
}

int tlri_find_word(tlri_text text, const char *words) {
    size_t size = tlri_text_size(text);
    tlri_text rest = tlri_text_of(words), word;
    for (int place = 0; tlri_take_word(&rest, "|", &word); place++)
        if (tlri_text_size(word) == size && tlri_ncasecmp(word.start, text.start, size) == 0)
            return place;
    return -1;
}

void tlri_append_name(char *list, size_t size, const char *name) {
    size_t used = strlen(list);
    (void)snprintf(list + used, size - used, "%s%s", used ? ", " : "", name);
}

bool tlri_parse_integer(tlri_text text, int64_t *value) {
    const int64_t most = INT64_C(1) << 62;
    const char *at = text.start;
    if (at < text.end && (*at == '-' || *at == '+')) at++;
    if (at == text.end) return false;
    int64_t size = 0;
    for (; at < text.end; at++) {
        if (*at < '0' || *at > '9') return false;
        size = size < most / 10 ? size * 10 + (*at - '0') : most;
    }
    *value = *text.start == '-' ? -size : size;
    return true;
}

/*
 * A fast path. Up to 15 digits and their power of ten are exact doubles, so one division rounds
 * exactly as strtod() does.
 */
static bool parse_short_decimal(tlri_text text, double *value) {
    bool negative = text.start < text.end && *text.start == '-', after_point = false;
    int64_t digits = 0, count = 0, unit = 1;
    for (const char *at = text.start + negative; at < text.end; at++) {
        if (*at == '.' && !after_point) {
            after_point = true;
            continue;
        }
        if (*at < '0' || *at > '9' || ++count > 15) return false;
        digits = digits * 10 + (*at - '0');
        if (after_point) unit *= 10;
    }
    *value = (double)digits / (double)(negative ? -unit : unit);
    return count > 0;
}

/* Replaces the first `old` in a string that has room for the change. */
static void replace_mark(char *text, const char *old, const char *mark) {
    char *at = strstr(text, old);
    if (!at) return;
    memmove(at + strlen(mark), at + strlen(old), strlen(at + strlen(old)) + 1);
    while (*mark) *at++ = *mark++;
}

/* Gives the locale's decimal mark. localeconv() would not be safe among threads. */
static const char *decimal_mark(char sample[8]) {
    (void)snprintf(sample, 8, "%.1f", 0.5);
    sample[strlen(sample) - 1] = '\0';
    return sample + 1;
}

bool tlri_parse_decimal(tlri_text text, double *value) {
    if (parse_short_decimal(text, value)) return true;
    char sample[8], copy[128 + sizeof sample], *end;
    size_t size = tlri_text_size(text);
    if (size == 0 || size >= sizeof copy - sizeof sample) return false;
    memcpy(copy, text.start, size);
    copy[size] = '\0';
    if (strspn(copy, "0123456789+-.abcdefpxABCDEFPX \t\r\n") != size) return false;
    if (strchr(copy, '.')) replace_mark(copy, ".", decimal_mark(sample));
    *value = strtod(copy, &end);
    return !*end && isfinite(*value);
}

void tlri_print_decimal(double value, char text[32]) {
    char sample[8];
    (void)snprintf(text, 32, "%.15g", value);
    if (text[strspn(text, "0123456789+-e")]) replace_mark(text, decimal_mark(sample), ".");
}
