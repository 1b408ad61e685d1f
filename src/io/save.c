/* Saving: a format's writer, run into a file that replaces the old one at once. */
#include "files/replace.h"
#include "io/lines.h"

typedef struct saving {
    const tlr_world *world;
    const tlri_format *format;
    const char *path;
} saving;

static tlr_status write_world(FILE *file, const void *context, tlr_error *error) {
    const saving *job = context;
    locale_t callers = tlri_enter_plain_locale();
    tlr_status status = job->format->write_at
                            ? job->format->write_at(job->world, job->path, file, error)
                            : job->format->write(job->world, file, error);
    tlri_leave_plain_locale(callers);
    return status;
}

tlr_status tlr_save(const tlr_world *world, const char *path, const tlr_save_options *options) {
    tlr_save_options chosen = TLR_SAVE_OPTIONS;
    if (!tlri_overlay_options(&chosen, options)) return TLR_ERROR_ARGUMENT;
    if (chosen.details) *chosen.details = NULL;
    if (!world || !path)
        return TLRI_REFUSE(chosen.error, TLR_ERROR_ARGUMENT, "the world or the path is NULL");

    saving job = {world, tlri_choose_format(path, true, chosen.error), path};
    if (!job.format) return TLR_ERROR_UNSUPPORTED;
    tlri_details *details = tlri_details_create(job.format->shown.name);
    if (!details) return TLRI_NO_MEMORY(chosen.error);
    if (chosen.details) tlri_note_losses(details, world, job.format->keeps);
    tlr_status status = details->out_of_memory
                            ? TLRI_NO_MEMORY(chosen.error)
                            : tlri_replace_file(path, write_world, &job, chosen.error);
    tlri_details_hand_over(details, status, chosen.details);
    return status;
}

typedef struct block {
    const void *bytes;
    size_t size;
} block;

static tlr_status write_block(FILE *file, const void *context, tlr_error *error) {
    const block *given = context;
    (void)error;
    if (given->size) (void)fwrite(given->bytes, 1, given->size, file);
    return TLR_OK;
}

tlr_status tlr_save_bytes(const char *path, const void *bytes, size_t size, tlr_error *error) {
    if (!path || (size && !bytes))
        return TLRI_REFUSE(error, TLR_ERROR_ARGUMENT, "the path or the bytes are NULL");
    return tlri_replace_file(path, write_block, &(block){bytes, size}, error);
}
