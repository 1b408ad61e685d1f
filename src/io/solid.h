/* Parses the load option `solid`, and matches its selectors against what a file holds. */
#ifndef TILELORE_IO_SOLID_H
#define TILELORE_IO_SOLID_H

#include <tilelore/io.h>

enum { TLRI_CHOICE_KINDS = TLR_CHOICE_SHAPES + 1, TLRI_MAX_SELECTORS = 1024 };

/* One line of the option, other than "usual" and "none". */
typedef struct tlri_selector {
    const char *written; /* the line without "not:", such as "layer:Walls" */
    const char *body;    /* `written` without its kind, such as "Walls" */
    uint32_t kinds;      /* a bit for each tlr_choice_kind: one of them, or all for a bare text */
    bool opens;          /* the line began with "not:" */
    bool has_matched;    /* tlr_load() reports each selector that has not */
} tlri_selector;

typedef struct tlri_solid {
    char *lines;
    tlri_selector *selectors;
    size_t count;
    bool is_given;
    bool replaces_usual; /* the reader's own guess at the walls no longer applies */
    bool is_obeyed;      /* set by the reader; without it, tlr_load() refuses the option */
} tlri_solid;

/* `option` may be NULL. The caller must call tlri_solid_release() even if this fails. */
tlr_status tlri_solid_parse(tlri_solid *solid, const char *option, tlr_error *error);
void tlri_solid_release(tlri_solid *solid);

/* The result points into `line`. */
tlri_selector tlri_parse_selector(const char *line);

/* Whether a selector's body, such as "1,4..7", names the character, value or colour `text`. */
bool tlri_selects(const char *body, tlr_choice_kind kind, const char *text);

/*
 * Returns what a character, value, colour or terrain blocks under the option. `usual` is what it
 * blocks without the option. Water, which blocks only movement, stays so unless it is selected.
 */
uint32_t tlri_solid_blocks(tlri_solid *solid, tlr_choice_kind kind, const char *text,
                           uint32_t usual);

/* Returns the word that starts a selector of this kind, such as "layer". */
const char *tlri_choice_word(tlr_choice_kind kind);

#endif
