/* The compact forms in which layers are saved. docs/world-file.md describes them. */
#ifndef TLRI_PACKING_H
#define TLRI_PACKING_H

#include "base/bytes.h"

/* A set of `count` bits, fetched a word at a time. Those past the end are clear. */
typedef struct tlri_bit_source {
    uint64_t (*word)(const void *context, size_t index);
    const void *context;
    uint64_t count;
} tlri_bit_source;

/* Reading needs `words` to be clear. */
void tlri_pack_bits(tlri_writer *writer, const tlri_bit_source *source);
void tlri_unpack_bits(tlri_reader *reader, uint64_t *words, uint64_t count);

/* An array of uint8_t or of int32_t, as `size` says. Reading checks each value's bounds. */
void tlri_pack_values(tlri_writer *writer, const void *values, size_t size, uint32_t count);
void tlri_unpack_values(tlri_reader *reader, void *values, size_t size, uint32_t count,
                        int32_t least, int32_t most);

/* A name of 1 to TLR_MAX_NAME_BYTES bytes. `name` has room for them and the closing zero. */
void tlri_pack_name(tlri_writer *writer, const char *name);
void tlri_unpack_name(tlri_reader *reader, char *name);

#endif
