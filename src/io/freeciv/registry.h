/* Freeciv's file syntax: [sections] of key=value entries, among them lists and {tables}. */
#ifndef TILELORE_IO_FREECIV_REGISTRY_H
#define TILELORE_IO_FREECIV_REGISTRY_H

#include "io/lines.h"

/* Replaces the source's bytes with their decompressed form. Plain text is unchanged. */
tlr_status tlri_freeciv_decompress(tlri_source *source);

/* The only sections that are kept. */
typedef enum tlri_section { TLRI_SAVEFILE, TLRI_SETTINGS, TLRI_MAP, TLRI_GAME } tlri_section;

typedef struct tlri_entry {
    tlri_section section;
    tlri_text key, value;
    size_t line;
} tlri_entry;

typedef struct tlri_registry {
    const tlri_source *source;
    tlri_entry *entries; /* sorted; the caller frees them, even after a failure */
    size_t count, capacity;
} tlri_registry;

tlr_status tlri_registry_read(tlri_registry *registry, const tlri_source *source);

/* Finds an entry, ignoring letter case, or returns NULL. */
const tlri_entry *tlri_find_entry(const tlri_registry *registry, tlri_section section,
                                  const char *key_format, ...) TLRI_FORMATS(3);

/* Takes the next item off a list, without its quotes. */
bool tlri_take_item(tlri_text *list, tlri_text *item);

/* Gives an entry's first item, which is usually its only item. A NULL entry gives empty text. */
tlri_text tlri_entry_text(const tlri_entry *entry);

/* Two named columns of a table, row by row. */
typedef struct tlri_pairs {
    tlri_text rest;
    size_t columns[2];
    size_t line, next_line; /* of the last row taken, and of `rest` */
} tlri_pairs;

/* There are no rows if the entry is NULL or lacks either column. */
tlri_pairs tlri_pairs_of(const tlri_entry *entry, const char *first, const char *second);
bool tlri_next_pair(tlri_pairs *pairs, tlri_text pair[2]);

#endif
