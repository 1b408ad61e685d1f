/* Reads and writes .tlw files. The core encodes and decodes their bytes. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include <tilelore/world_file.h>

#include "io/lines.h"

tlr_status tlri_read_world_file(tlri_loading *loading) {
    const tlri_source *source = &loading->source;
    tlr_world_load_options options = TLR_WORLD_LOAD_OPTIONS;
    options.allocator = loading->options->allocator;
    options.error = source->error;
    tlr_status status = tlr_world_load(source->bytes, source->size, &options, &loading->world);
    return status >= 0 ? status : TLRI_REFUSE_AT(source, 0, status, "%s", source->error->message);
}

tlr_status tlri_write_world_file(const tlr_world *world, FILE *file, tlr_error *error) {
    size_t size = 0;
    tlr_status status = tlr_world_save(world, NULL, 0, &size);
    void *bytes = status >= 0 ? malloc(size) : NULL;
    if (status >= 0) status = bytes ? tlr_world_save(world, bytes, size, &size) : TLR_ERROR_MEMORY;
    if (status >= 0) (void)fwrite(bytes, 1, size, file);
    free(bytes);
    return status >= 0 ? status : TLRI_REFUSE(error, status, "%s", tlr_status_text(status));
}

static uint64_t little_endian(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    while (size--) value = value << 8 | bytes[size];
    return value;
}

/* Walks the section headers, which is far quicker than building the world of a large globe. */
bool tlri_has_only_known_sections(FILE *file) {
    enum { HEADER_BYTES = 24, SECTION_HEADER_BYTES = 12, CHECKSUM_BYTES = 8 };
    static const char magic_and_version[12] = "\x89TLW\r\n\x1A\n\1\0\0\0";
    static const char known_tags[] = "SURFWALLEDGEGRNDTERRGAMELINKFEATSPANLOWWSTRYROADDOORATCH";
    uint8_t header[HEADER_BYTES];
    if (fseek(file, 0, SEEK_SET) != 0 || fread(header, sizeof header, 1, file) != 1 ||
        memcmp(header, magic_and_version, sizeof magic_and_version) != 0)
        return false;
    uint64_t size = little_endian(header + 16, 8), at = HEADER_BYTES;
    while (size <= TLR_MAX_FILE_BYTES && size <= LONG_MAX && at + CHECKSUM_BYTES < size) {
        if (fseek(file, (long)at, SEEK_SET) != 0 ||
            fread(header, SECTION_HEADER_BYTES, 1, file) != 1)
            return false;
        const char *tag = known_tags;
        while (*tag && memcmp(tag, header, 4) != 0) tag += 4;
        uint64_t section_size = little_endian(header + 4, 8);
        if (!*tag || section_size > size) return false;
        at += SECTION_HEADER_BYTES + section_size;
    }
    return at + CHECKSUM_BYTES == size && fseek(file, 0, SEEK_END) == 0 &&
           ftell(file) == (long)size;
}
