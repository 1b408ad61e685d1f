/* Our own format, whose bytes the core makes and reads. */
#include <stdlib.h>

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
