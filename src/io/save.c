/* Saving: checks that the old file may be overwritten, then replaces it atomically. */
#include <stdlib.h>
#include <string.h>

#include "files/overwrite.h"
#include "files/replace.h"
#include "io/lines.h"
#include "io/losses.h"
#include "io/system/system.h"

typedef struct save_job {
    const tlr_world *world;
    const tlri_format *format;
    const char *path;
} save_job;

static tlr_status run_writer(const save_job *job, FILE *file, tlr_error *error) {
    void *previous_locale = tlri_system.enter_c_locale();
    tlr_status status = job->format->is_tiled ? tlri_write_tiled(job->world, job->path, file, error)
                                              : job->format->write(job->world, file, error);
    tlri_system.leave_c_locale(previous_locale);
    return status;
}

static tlr_status write_world(FILE *file, const void *context, tlr_error *error) {
    const save_job *job = context;
    tlr_status status = run_writer(job, file, error);
    if (status < 0 || job->format->is_tiled) return status;
    return tlri_append_checksum(file, job->format->checksum, error);
}

/* Writes the job's world to memory, and compares the result with the open file. */
static tlr_status compare_with_output(FILE *old, const save_job *job, bool *is_same) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&bytes, &size);
    if (!memory) return TLR_ERROR_MEMORY;
    tlr_status status = run_writer(job, memory, NULL);
    if (ferror(memory)) status = TLR_ERROR_MEMORY;
    if (fclose(memory) != 0 || !bytes) status = TLR_ERROR_MEMORY;
    FILE *output = status >= 0 ? fmemopen(bytes, size, "rb") : NULL;
    if (status >= 0 && !output) status = TLR_ERROR_MEMORY;
    if (output) {
        *is_same = tlri_have_same_text(old, output);
        (void)fclose(output);
    }
    free(bytes);
    return status;
}

/* A file is safe to overwrite if loading it and saving it again would reproduce it. */
static tlr_status survives_round_trip(FILE *old, const void *context, bool *is_safe) {
    const save_job *job = context;
    *is_safe = job->format->write == tlri_write_world_file && tlri_has_only_known_sections(old);
    if (*is_safe) return TLR_OK;
    tlr_world *old_world;
    tlr_status status = tlr_load(job->path, NULL, &old_world);
    if (status < 0) return status;
    status = compare_with_output(old, &(save_job){old_world, job->format, job->path}, is_safe);
    tlr_world_destroy(old_world);
    return status;
}

static tlr_status check_overwrite(const save_job *job, tlr_error *error) {
    if (job->format->is_tiled) return tlri_check_tiled_overwrite(job->path, error);
    return tlri_check_overwrite(job->path, job->format->checksum, survives_round_trip, job, error);
}

tlr_status tlr_save(const tlr_world *world, const char *path, const tlr_save_options *options) {
    tlr_save_options chosen = TLR_SAVE_OPTIONS;
    if (!tlri_overlay_options(&chosen, options)) return TLR_ERROR_ARGUMENT;
    if (chosen.details) *chosen.details = NULL;
    if (!world || !path)
        return TLRI_REFUSE(chosen.error, TLR_ERROR_ARGUMENT, "the world or the path is NULL");

    save_job job = {world, tlri_choose_format(path, true, chosen.error), path};
    if (!job.format) return TLR_ERROR_UNSUPPORTED;
    tlri_details *details = tlri_details_create(job.format->api.name);
    if (!details) return TLRI_NO_MEMORY(chosen.error);
    if (chosen.details) tlri_note_losses(details, world, job.format->keeps, chosen.source);
    tlr_status status = details->out_of_memory ? TLRI_NO_MEMORY(chosen.error) : TLR_OK;
    if (status >= 0 && !chosen.force) status = check_overwrite(&job, chosen.error);
    if (status >= 0 && !chosen.dry_run)
        status = tlri_replace_file(path, write_world, &job, chosen.error);
    tlri_details_finish(details, status, chosen.details);
    return status;
}

typedef struct byte_block {
    const void *bytes;
    size_t size;
} byte_block;

static tlr_status write_block(FILE *file, const void *context, tlr_error *error) {
    const byte_block *block = context;
    (void)error;
    if (block->size) (void)fwrite(block->bytes, 1, block->size, file);
    return TLR_OK;
}

/* The core's binary formats start with 0x89, "TL", a letter for the format, and four more bytes. */
enum { MAGIC_BYTES = 8 };

static bool is_core_format(const byte_block *block) {
    return block->size >= MAGIC_BYTES && memcmp(block->bytes, "\x89TL", 3) == 0;
}

static tlr_status has_same_magic(FILE *old, const void *context, bool *is_safe) {
    const byte_block *block = context;
    char magic[MAGIC_BYTES];
    *is_safe =
        fread(magic, sizeof magic, 1, old) == 1 && memcmp(magic, block->bytes, sizeof magic) == 0;
    return TLR_OK;
}

tlr_status tlr_save_bytes_with_options(const char *path, const void *bytes, size_t size,
                                       const tlr_save_options *options) {
    tlr_save_options chosen = TLR_SAVE_OPTIONS;
    if (!tlri_overlay_options(&chosen, options)) return TLR_ERROR_ARGUMENT;
    if (chosen.details) *chosen.details = NULL;
    if (!path || (size && !bytes))
        return TLRI_REFUSE(chosen.error, TLR_ERROR_ARGUMENT, "the path or the bytes are NULL");
    if (chosen.details || chosen.source)
        return TLRI_REFUSE(chosen.error, TLR_ERROR_ARGUMENT,
                           "the options `details` and `source` apply only to tlr_save()");
    byte_block block = {bytes, size};
    tlr_status status = TLR_OK;
    if (!chosen.force && is_core_format(&block))
        status = tlri_check_overwrite(path, TLRI_NO_CHECKSUM, has_same_magic, &block, chosen.error);
    if (status < 0 || chosen.dry_run) return status;
    return tlri_replace_file(path, write_block, &block, chosen.error);
}

tlr_status tlr_save_bytes(const char *path, const void *bytes, size_t size, tlr_error *error) {
    tlr_save_options options = TLR_SAVE_OPTIONS;
    options.error = error;
    return tlr_save_bytes_with_options(path, bytes, size, &options);
}
