/*
 * The frame round saved data, which lets a reader refuse damaged bytes before it reads any of them.
 *
 *     magic (8 bytes)   version (4)   cell count (4)   whole size (8)   body   checksum (8)
 *
 * All but a world file store their surface's signature in place of its cell count.
 */
#ifndef TLRI_FRAME_H
#define TLRI_FRAME_H

#include "base/bytes.h"

typedef struct tlri_frame_format {
    char letter; /* the one byte of the magic that tells the formats apart */
    uint32_t version;
    const char *name; /* for messages, such as "world file" */
} tlri_frame_format;

/* Starts to write at `bytes`, or only to measure if that is NULL. */
tlri_writer tlri_frame_begin(const tlri_frame_format *format, uint32_t cell_count, void *bytes,
                             size_t capacity);

/* Writes the size and the checksum, and sets `size`. TLR_ERROR_LIMIT if the bytes did not fit. */
tlr_status tlri_frame_end(tlri_writer *writer, size_t *size);

/* Checks the frame, leaves the reader on the body, and gives the header's number of cells. */
tlr_status tlri_frame_open(const tlri_frame_format *format, tlri_reader *reader,
                           uint32_t *cell_count, tlr_error *error);

#endif
