/* The one reader of text: UTF-8 with or without a byte order mark, and any line ends. */
#ifndef TILELORE_IO_LINES_H
#define TILELORE_IO_LINES_H

#include <locale.h>

#include "io/format.h"

/* A stretch of the source. It has no NUL of its own: print it with "%.*s" and TLRI_QUOTE. */
typedef struct tlri_text {
    const char *start, *end;
} tlri_text;

static inline size_t tlri_text_size(tlri_text text) {
    return (size_t)(text.end - text.start);
}

#define TLRI_QUOTE(text) (int)(tlri_text_size(text) < 40 ? tlri_text_size(text) : 40), (text).start

/* Reading changes nothing but this struct, so a copy of it is a bookmark. */
typedef struct tlri_lines {
    const tlri_source *source;
    tlri_text rest;
    tlri_text line; /* the current one, without its line end */
    size_t number;  /* of the current line, from 1 */
} tlri_lines;

/* Refuses a file that is not text. */
tlr_status tlri_lines_start(tlri_lines *lines, const tlri_source *source);
bool tlri_next_line(tlri_lines *lines);

/* The next line that holds anything, trimmed, and cut at `comment` unless that is 0. */
bool tlri_next_filled_line(tlri_lines *lines, char comment);

/* Says "path: line N: cause", or "path: cause" when `line` is 0. */
void tlri_explain_at(const tlri_source *source, size_t line, tlr_status status, const char *format,
                     ...) TLRI_FORMATS(4);
#define TLRI_REFUSE_AT(source, line, status, ...)                                                  \
    (tlri_explain_at(source, line, status, __VA_ARGS__), (status))
#define TLRI_BAD_LINE(lines, ...)                                                                  \
    TLRI_REFUSE_AT((lines)->source, (lines)->number, TLR_ERROR_FORMAT, __VA_ARGS__)

tlri_text tlri_text_of(const char *string);
tlri_text tlri_trim(tlri_text text);
tlri_text tlri_trim_end(tlri_text text);

/* Takes the first word off `text`. Blanks, and any of `separators`, part words. */
bool tlri_take_word(tlri_text *text, const char *separators, tlri_text *word);

/* Takes what stands before the first `mark` off `text`, and the mark too; all, if it has none. */
tlri_text tlri_take_until(tlri_text *text, char mark);

/* Splits the line after its first word. Refuses one of `keys` with a ';' or ',' after it. */
tlr_status tlri_take_key(const tlri_lines *lines, const char *keys, tlri_text *key,
                         tlri_text *rest);

/* Whatever the letter case. */
bool tlri_text_is(tlri_text text, const char *word);

/* Each is false unless all of `text` is one number. An integer past 2^62 reads as 2^62. */
bool tlri_parse_integer(tlri_text text, int64_t *value);
bool tlri_parse_decimal(tlri_text text, double *value);

/* Between these, this thread reads and writes decimal points, whatever the program's locale. */
locale_t tlri_enter_plain_locale(void);
void tlri_leave_plain_locale(locale_t previous);

#endif
