/* Which source owns each cell of a field. owners.c fills it. */
#ifndef TLRI_FIELD_OWNER_MAP_H
#define TLRI_FIELD_OWNER_MAP_H

#include "base/memory.h"

#include <tilelore/move_field.h>

/* Empty when zeroed. */
typedef struct tlri_owner_map {
    uint32_t *of_cell;     /* TLR_NO_OWNER, except on `cells` */
    tlri_cell_array cells; /* source after source */
    TLRI_ARRAY(uint32_t) first_of_source;
    tlr_owners result; /* its `of_cell` is NULL unless the field's last search found owners */
} tlri_owner_map;

static inline void tlri_owner_map_release(tlri_owner_map *map, const tlr_allocator *allocator) {
    TLRI_FREE_ALL(allocator, map->of_cell, map->cells.items, map->first_of_source.items);
}

#endif
