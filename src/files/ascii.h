/* Letters and letter case in ASCII, whatever the locale. C11 lacks most of these. */
#ifndef TILELORE_FILES_ASCII_H
#define TILELORE_FILES_ASCII_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline char tlri_to_lower(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

static inline bool tlri_is_letter(char letter) {
    return tlri_to_lower(letter) >= 'a' && tlri_to_lower(letter) <= 'z';
}

/* Works like strncmp(), and ignores letter case. */
static inline int tlri_ncasecmp(const char *one, const char *other, size_t most) {
    for (; most; most--, one++, other++) {
        int order = (unsigned char)tlri_to_lower(*one) - (unsigned char)tlri_to_lower(*other);
        if (order || !*one) return order;
    }
    return 0;
}

static inline int tlri_casecmp(const char *one, const char *other) {
    return tlri_ncasecmp(one, other, SIZE_MAX);
}

/* Gives the length of a string, or `most` if the string is longer. */
static inline size_t tlri_length_within(const char *text, size_t most) {
    size_t length = 0;
    while (length < most && text[length]) length++;
    return length;
}

#endif
