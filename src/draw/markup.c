#include "draw/markup.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "files/escape.h"

/* Gives room for `size` more bytes and a NUL, and counts the bytes as written. */
static char *extend(tlri_markup *markup, size_t size) {
    if (markup->out_of_memory ||
        !tlri_make_room(&markup->text, markup->size + size, &markup->capacity, 1)) {
        markup->out_of_memory = true;
        return NULL;
    }
    markup->size += size;
    markup->text[markup->size] = '\0';
    return markup->text + markup->size - size;
}

void tlri_markup_add(tlri_markup *markup, const char *text, size_t size) {
    char *room = extend(markup, size);
    if (room && size) memcpy(room, text, size);
}

void tlri_markup_print(tlri_markup *markup, const char *format, ...) {
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    char *room = extend(markup, size);
    if (room) (void)vsnprintf(room, size + 1, format, again);
    va_end(again);
    va_end(arguments);
}

void tlri_markup_number(tlri_markup *markup, const char *before, double number) {
    char digits[16], *end = digits + sizeof digits, *start = end;
    long hundredths = lround(fmin(fabs(number), 1e7) * 100);
    for (int place = 0; place < 3 || hundredths; place++, hundredths /= 10) {
        if (place == 2 && start < end) *--start = '.';
        if (place >= 2 || start < end || hundredths % 10) *--start = (char)('0' + hundredths % 10);
    }
    if (number < 0) *--start = '-';
    tlri_markup_add(markup, before, strlen(before));
    tlri_markup_add(markup, start, (size_t)(end - start));
}

void tlri_markup_escape(tlri_markup *markup, const char *text) {
    size_t size = tlri_escape_text(text, strlen(text), NULL, 0);
    char *safe = malloc(size + 1);
    markup->out_of_memory |= !safe;
    if (safe) (void)tlri_escape_text(text, strlen(text), safe, size + 1);
    for (char *at = safe; at && *at; at++) {
        /* XML allows neither U+FFFE nor U+FFFF, which become U+FFFD. */
        if (strncmp(at, "\xEF\xBF", 2) == 0 && (unsigned char)at[2] > 0xBD) at[2] = '\xBD';
        if (strchr("<>&", *at))
            tlri_markup_print(markup, "&#%d;", *at);
        else
            tlri_markup_add(markup, at, 1);
    }
    free(safe);
}
