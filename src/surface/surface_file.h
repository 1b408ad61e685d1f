/* A surface as bytes, for the world file. docs/surfaces.md describes them. */
#ifndef TLRI_SURFACE_FILE_H
#define TLRI_SURFACE_FILE_H

#include "base/bytes.h"

#include <tilelore/surface.h>

void tlri_surface_save(const tlr_surface *surface, tlri_writer *writer);

/* Damaged data is TLR_ERROR_FORMAT. The allocator may be NULL. */
tlr_status tlri_surface_load(tlri_reader *reader, const tlr_allocator *allocator,
                             tlr_surface **surface, tlr_error *error);

#endif
