#include "io/lines.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

tlr_status tlri_lines_start(tlri_lines *lines, const tlri_source *source) {
    tlri_text all = {source->bytes, source->bytes + source->size};
    if (strncmp(all.start, "\xEF\xBB\xBF", 3) == 0) all.start += 3;
    *lines = (tlri_lines){.source = source, .rest = all, .line = {all.start, all.start}};
    if (!memchr(source->bytes, '\0', source->size)) return TLR_OK;
    return TLRI_REFUSE_AT(source, 0, TLR_ERROR_FORMAT,
                          "the file holds NUL bytes, so it is binary or UTF-16; save it as UTF-8");
}

bool tlri_next_line(tlri_lines *lines) {
    const char *start = lines->rest.start;
    if (start == lines->rest.end) return false;
    const char *end = start + strcspn(start, "\r\n");
    lines->line = (tlri_text){start, end};
    lines->number++;
    if (*end == '\r') end++;
    if (*end == '\n') end++;
    lines->rest.start = end;
    return true;
}

bool tlri_next_filled_line(tlri_lines *lines, char comment) {
    while (tlri_next_line(lines)) {
        tlri_text line = lines->line;
        lines->line = tlri_trim(comment ? tlri_take_until(&line, comment) : line);
        if (tlri_text_size(lines->line)) return true;
    }
    return false;
}

void tlri_explain_at(const tlri_source *source, size_t line, tlr_status status, const char *format,
                     ...) {
    char cause[sizeof source->error->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);

    /* A long path gives up its start, so that the cause always fits. */
    enum { LONGEST_PATH = 240 };
    size_t length = strlen(source->path);
    const char *dots = length > LONGEST_PATH ? "..." : "";
    const char *path = source->path + (*dots ? length - LONGEST_PATH : 0);
    if (line)
        tlri_explain(source->error, status, "%s%s: line %zu: %s", dots, path, line, cause);
    else
        tlri_explain(source->error, status, "%s%s: %s", dots, path, cause);
}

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

static bool parts_words(char letter, const char *separators) {
    while (*separators && *separators != letter) separators++;
    return *separators || is_blank(letter);
}

bool tlri_take_word(tlri_text *text, const char *separators, tlri_text *word) {
    const char *at = text->start;
    while (at < text->end && parts_words(*at, separators)) at++;
    word->start = at;
    while (at < text->end && !parts_words(*at, separators)) at++;
    word->end = text->start = at;
    return word->start < word->end;
}

tlri_text tlri_take_until(tlri_text *text, char mark) {
    const char *found = memchr(text->start, mark, tlri_text_size(*text));
    tlri_text before = {text->start, found ? found : text->end};
    text->start = found ? found + 1 : text->end;
    return before;
}

tlr_status tlri_take_key(const tlri_lines *lines, const char *keys, tlri_text *key,
                         tlri_text *rest) {
    *rest = lines->line;
    (void)tlri_take_word(rest, "", key);
    size_t size = 0;
    while (size < tlri_text_size(*key) && key->start[size] != ';' && key->start[size] != ',')
        size++;
    if (size == tlri_text_size(*key)) return TLR_OK;
    for (tlri_text others = tlri_text_of(keys), known; tlri_take_word(&others, "", &known);)
        if (tlri_text_size(known) == size && strncasecmp(known.start, key->start, size) == 0)
            return TLRI_BAD_LINE(lines, "blanks must part the fields, not semicolons or commas");
    return TLR_OK;
}

bool tlri_text_is(tlri_text text, const char *word) {
    size_t size = tlri_text_size(text);
    return size == strlen(word) && strncasecmp(text.start, word, size) == 0;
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

/* Up to 15 digits and their power of ten are exact, so one division rounds as strtod() does. */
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

bool tlri_parse_decimal(tlri_text text, double *value) {
    if (parse_short_decimal(text, value)) return true;
    char copy[128], *end;
    size_t size = tlri_text_size(text);
    if (size == 0 || size >= sizeof copy) return false;
    memcpy(copy, text.start, size);
    copy[size] = '\0';
    *value = strtod(copy, &end);
    return end == copy + size && isfinite(*value);
}

locale_t tlri_enter_plain_locale(void) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : plain;
}

void tlri_leave_plain_locale(locale_t previous) {
    if (previous) freelocale(uselocale(previous));
}
