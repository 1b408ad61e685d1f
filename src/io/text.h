/* Parses words and numbers in a string view. */
#ifndef TILELORE_IO_TEXT_H
#define TILELORE_IO_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "files/ascii.h"

/* A string view, which does not end with a NUL. Print it with "%.*s" and TLRI_QUOTE. */
typedef struct tlri_text {
    const char *start, *end;
} tlri_text;

static inline size_t tlri_text_size(tlri_text text) {
    return (size_t)(text.end - text.start);
}

#define TLRI_QUOTE(text) (int)(tlri_text_size(text) < 40 ? tlri_text_size(text) : 40), (text).start

tlri_text tlri_text_of(const char *string);
tlri_text tlri_trim(tlri_text text);
tlri_text tlri_trim_end(tlri_text text);

/* Removes the first word from `text`. Spaces, tabs and any of `separators` separate words. */
bool tlri_take_word(tlri_text *text, const char *separators, tlri_text *word);

/* Removes and returns the text before the first `mark`, or all of it. The mark is removed too. */
tlri_text tlri_take_until(tlri_text *text, char mark);

/* Compares text with a word, ignoring letter case. */
bool tlri_text_is(tlri_text text, const char *word);

/*
 * Finds the text's index among `words`, which spaces or '|' separate, ignoring case; or gives -1.
 */
int tlri_find_word(tlri_text text, const char *words);

/* Appends a name to a comma-separated list for a message. */
void tlri_append_name(char *list, size_t size, const char *name);

/*
 * Each returns false unless all of `text` is one number. An integer past 2^62 is clamped to 2^62.
 */
bool tlri_parse_integer(tlri_text text, int64_t *value);
bool tlri_parse_decimal(tlri_text text, double *value);

/* Prints a number with 15 digits, and with a decimal point whatever the locale. */
void tlri_print_decimal(double value, char text[32]);

#endif
