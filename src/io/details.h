/* The notes and warnings that a load or a save collects about a file. */
#ifndef TILELORE_IO_DETAILS_H
#define TILELORE_IO_DETAILS_H

#include <tilelore/io.h>

#include "files/common.h"

typedef struct tlri_string_list {
    char **items;
    size_t count, capacity;
} tlri_string_list;

/* The private struct behind tlr_file_details. */
typedef struct tlri_details {
    tlr_file_details api;
    tlri_string_list notes, warnings;
    tlr_choice *choices; /* each owns its selector, and its text lies within that */
    size_t choice_capacity;
    tlri_string_list unread; /* what the file holds and its world does not */
    void (*destroy_tiled)(const struct tlr_tiled_map *map);
    bool out_of_memory; /* a note was lost, so the call must fail */
} tlri_details;

tlri_details *tlri_details_create(const char *format);

/* Gives the details to `receiver` if it is not NULL and the call succeeded, or destroys them. */
void tlri_details_finish(tlri_details *details, tlr_status status,
                         const tlr_file_details **receiver);

/* Adds a sentence for the user. Control characters in it are escaped. */
void tlri_note(tlri_details *details, const char *format, ...) TLRI_FORMATS(2);

/* Adds a warning: a sentence that the command line prints on every verb, and not only on `info`. */
void tlri_warn(tlri_details *details, const char *format, ...) TLRI_FORMATS(2);

/* Records content of the file that the world does not hold, which a later save then names. */
void tlri_note_unread(tlri_details *details, const char *format, ...) TLRI_FORMATS(2);

#endif
