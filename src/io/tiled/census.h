/* Counts the cells of each layer, class, property, name, tile and terrain, for the user's choices.
 */
#ifndef TILELORE_IO_TILED_CENSUS_H
#define TILELORE_IO_TILED_CENSUS_H

#include "io/tiled/model.h"

typedef struct tmx_census {
    struct tmx_census_entry *entries;
    size_t count, capacity;
    size_t merged_count; /* the entries that were left by the last merge */
    bool skips_tiles;    /* beside an IntGrid, the ids of tiles would only bury the real choices */
    bool out_of_memory;
} tmx_census;

/* Each counts some cells, which block any mix of TLR_BLOCKS_*. `tile` may be NULL. */
void tlri_tmx_count_tiles(tmx_census *census, tmx_layer *layer, tmx_tile *tile, uint32_t id,
                          uint64_t cells, uint32_t blocks);
void tlri_tmx_count_object(tmx_census *census, const tmx_object *object, uint64_t cells,
                           uint32_t blocks);
void tlri_tmx_count_shapes(tmx_census *census, uint64_t cells, uint32_t blocks);

/* Adds the choices to the file's details, and frees the census. */
void tlri_tmx_finish_census(tmx_census *census, tmx_reading *reading);

#endif
