/* The list of what could block in a file, and the warnings that name it. */
#ifndef TILELORE_IO_CHOICES_H
#define TILELORE_IO_CHOICES_H

#include "io/loading.h"

/*
 * Lists a choice, with a copy of `text`. Its selector is "KIND:TEXT", or "shapes". Each choice must
 * be added once, in any order. `blocks` is the mix of TLR_BLOCKS_* that it was taken to block.
 */
void tlri_add_choice(tlri_details *details, tlr_choice_kind kind, const char *text,
                     uint64_t cell_count, uint32_t blocks);

/* Lists the terrains of loading->world as choices, and applies the option `solid` to their cells.
 */
tlr_status tlri_offer_terrains(tlri_loading *loading);

/*
 * Ends a load that has made its world. It sorts the choices, reports each selector that matched
 * nothing, and warns if the reader has a doubt, or if nothing or everything blocks.
 */
tlr_status tlri_review_choices(tlri_loading *loading);

#endif
