/* Freeciv compresses its files with gzip, bzip2, xz or zstd, or not at all. */
#include <archive.h>
#include <errno.h>
#include <stdlib.h>

#include "io/freeciv/registry.h"

static tlr_status refuse_damaged(const tlri_source *source, struct archive *reader) {
    if (archive_errno(reader) == ENOMEM) return TLRI_NO_MEMORY(source->error);
    const char *cause = archive_error_string(reader);
    return TLRI_REFUSE_AT(source, 0, TLR_ERROR_FORMAT,
                          "the compressed data is damaged or cut short (%s)",
                          cause ? cause : "it ends early");
}

static tlr_status read_all(const tlri_source *source, struct archive *reader, tlri_source *whole) {
    for (size_t capacity = 0;;) {
        if (whole->size + 1 >= capacity) {
            capacity = 2 * capacity + source->size + 4096;
            if (capacity > TLR_MAX_FREECIV_BYTES) capacity = (size_t)TLR_MAX_FREECIV_BYTES + 2;
            char *bytes = realloc(whole->bytes, capacity);
            if (!bytes) return TLRI_NO_MEMORY(source->error);
            whole->bytes = bytes;
        }
        la_ssize_t got =
            archive_read_data(reader, whole->bytes + whole->size, capacity - 1 - whole->size);
        if (got < 0) return refuse_damaged(source, reader);
        whole->size += (size_t)got;
        whole->bytes[whole->size] = '\0';
        if (got == 0) return TLR_OK;
        if (whole->size > TLR_MAX_FREECIV_BYTES)
            return TLRI_REFUSE_AT(source, 0, TLR_ERROR_LIMIT,
                                  "the file inflates to more than the limit of 512 MiB");
    }
}

tlr_status tlri_inflate_save(tlri_source *source) {
    if (!source->size) return TLRI_REFUSE_AT(source, 0, TLR_ERROR_FORMAT, "the file is empty");
    struct archive *reader = archive_read_new();
    if (!reader) return TLRI_NO_MEMORY(source->error);
    /* Not all filters: libarchive runs other programs for some. */
    (void)archive_read_support_filter_gzip(reader);
    (void)archive_read_support_filter_bzip2(reader);
    (void)archive_read_support_filter_xz(reader);
    (void)archive_read_support_filter_zstd(reader);
    (void)archive_read_support_format_raw(reader);
    struct archive_entry *entry;
    tlri_source whole = {.path = source->path, .error = source->error};
    tlr_status status =
        archive_read_open_memory(reader, source->bytes, source->size) == ARCHIVE_OK &&
                archive_read_next_header(reader, &entry) == ARCHIVE_OK
            ? read_all(source, reader, &whole)
            : refuse_damaged(source, reader);
    (void)archive_read_free(reader);
    free(source->bytes);
    *source = whole;
    return status;
}
