/* A growing string of SVG. After memory runs out it ignores all that is added. */
#ifndef TILELORE_DRAW_MARKUP_H
#define TILELORE_DRAW_MARKUP_H

#include "files/common.h"

/* Empty when zeroed. The owner frees `text`. */
typedef struct tlri_markup {
    char *text; /* followed by a NUL */
    size_t size, capacity;
    bool out_of_memory;
} tlri_markup;

void tlri_markup_add(tlri_markup *markup, const char *text, size_t size);
void tlri_markup_print(tlri_markup *markup, const char *format, ...) TLRI_FORMATS(2);

/* Adds `before`, and a number to two decimal places, with a point whatever the locale. */
void tlri_markup_number(tlri_markup *markup, const char *before, double number);

/* Adds a user's text, so that it stays text. */
void tlri_markup_escape(tlri_markup *markup, const char *text);

#endif
