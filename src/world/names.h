/* The names of terrains and layers. */
#ifndef TLRI_NAMES_H
#define TLRI_NAMES_H

#include "world/world.h"

static inline tlr_status tlri_check_name(tlr_world *world, const char *name) {
    if (name && name[0] && strlen(name) <= TLR_MAX_NAME_BYTES) return TLR_OK;
    return TLRI_FAIL(&world->error, TLRI_RANGE_FAULT(name && name[0]), "a name has 1 to %d bytes",
                     TLR_MAX_NAME_BYTES);
}

static inline char *tlri_copy_name(const tlr_world *world, const char *name) {
    return tlri_duplicate(&world->allocator, name, strlen(name) + 1, 1);
}

#endif
