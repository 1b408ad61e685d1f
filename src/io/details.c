#include "io/details.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "files/escape.h"

tlri_details *tlri_details_create(const char *format) {
    tlri_details *details = calloc(1, sizeof *details);
    if (details) details->api.format = format;
    return details;
}

static void free_strings(const tlri_string_list *list) {
    for (size_t index = 0; index < list->count; index++) free(list->items[index]);
    free(list->items);
}

void tlr_file_details_destroy(const tlr_file_details *details) {
    tlri_details *whole = (tlri_details *)details;
    if (!whole) return;
    free_strings(&whole->notes);
    free_strings(&whole->warnings);
    free_strings(&whole->unread);
    for (size_t index = 0; index < details->choice_count; index++)
        free((char *)whole->choices[index].selector);
    free(whole->choices);
    if (whole->destroy_tiled) whole->destroy_tiled(details->tiled);
    free(whole);
}

static bool append_sentence(tlri_string_list *list, const char *format, va_list arguments) {
    char raw[1536], escaped[1800];
    /* clang-tidy 14 forgets va_start() when it reads this file again for the second library. */
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized)
    (void)vsnprintf(raw, sizeof raw, format, arguments);
    (void)tlri_escape_text(raw, strlen(raw), escaped, sizeof escaped);
    size_t size = strlen(escaped) + 1;
    if (!tlri_make_room(&list->items, list->count, &list->capacity, sizeof(char *))) return false;
    char *copy = malloc(size);
    if (copy) list->items[list->count++] = memcpy(copy, escaped, size);
    return copy != NULL;
}

void tlri_note(tlri_details *details, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    details->out_of_memory |= !append_sentence(&details->notes, format, arguments);
    va_end(arguments);
    details->api.notes = (const char *const *)details->notes.items;
    details->api.note_count = details->notes.count;
}

void tlri_warn(tlri_details *details, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    details->out_of_memory |= !append_sentence(&details->warnings, format, arguments);
    va_end(arguments);
    details->api.warnings = (const char *const *)details->warnings.items;
    details->api.warning_count = details->warnings.count;
}

void tlri_note_unread(tlri_details *details, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    details->out_of_memory |= !append_sentence(&details->unread, format, arguments);
    va_end(arguments);
}

size_t tlr_escape_text(const char *text, size_t length, char *escaped, size_t capacity) {
    return tlri_escape_text(text, text ? length : 0, escaped, escaped ? capacity : 0);
}

void tlri_details_finish(tlri_details *details, tlr_status status,
                         const tlr_file_details **receiver) {
    if (receiver && status >= 0)
        *receiver = &details->api;
    else
        tlr_file_details_destroy(&details->api);
}
