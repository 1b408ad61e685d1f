#include "files/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

void tlri_explain(tlr_error *error, tlr_status status, const char *format, ...) {
    if (!error) return;
    /* The arguments may include the message that this one replaces. */
    tlr_error filled = {.status = status};
    va_list arguments;
    va_start(arguments, format);
    /* clang-tidy 14 forgets va_start() when it reads this file again for the second library. */
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized)
    (void)vsnprintf(filled.message, sizeof filled.message, format, arguments);
    va_end(arguments);
    *error = filled;
}

bool tlri_overlay_options(void *defaults, const void *given) {
    if (!given) return true;
    size_t ours = *(size_t *)defaults, theirs = *(const size_t *)given;
    if (theirs <= sizeof(size_t)) return false;
    memcpy(defaults, given, theirs < ours ? theirs : ours);
    return true;
}

bool tlri_make_room(void *items, size_t count, size_t *capacity, size_t item_size) {
    if (count < *capacity) return true;
    if (count > SIZE_MAX / 4 / item_size) return false;
    size_t wanted = 16 + count + count / 2;
    void *block;
    memcpy(&block, items, sizeof block);
    block = realloc(block, wanted * item_size);
    if (!block) return false;
    memcpy(items, &block, sizeof block);
    *capacity = wanted;
    return true;
}

bool tlri_has_extension(const char *path, const char *extension) {
    size_t length = strlen(path), tail = strlen(extension);
    return length >= tail && strcasecmp(path + length - tail, extension) == 0;
}

enum { DRAFT_NAME_BYTES = 64, DRAFT_ATTEMPTS = 1000 };

/* Not mkstemp(), whose files ignore the umask. The name is short, since the target's may not be. */
static FILE *open_draft(const char *target, char *draft) {
    const char *slash = strrchr(target, '/');
    size_t folder = slash ? (size_t)(slash + 1 - target) : 0;
    memcpy(draft, target, folder);
    for (int attempt = 0; attempt < DRAFT_ATTEMPTS; attempt++) {
        (void)snprintf(draft + folder, DRAFT_NAME_BYTES, ".tilelore-%ld-%d.part", (long)getpid(),
                       attempt);
        FILE *file = fopen(draft, "wbxe");
        if (file || errno != EEXIST) return file;
    }
    return NULL;
}

static tlr_status cannot_write(const char *path, tlr_error *error) {
    return TLRI_REFUSE(error, TLR_ERROR_FILE, "cannot write %s: %s", path, strerror(errno));
}

static tlr_status replace_target(const char *path, const char *target, char *draft,
                                 tlri_file_writer *writer, const void *context, tlr_error *error) {
    struct stat old;
    bool exists = stat(target, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return TLRI_REFUSE(error, TLR_ERROR_FILE, "cannot write %s: not a regular file", path);
    if (exists && access(target, W_OK) != 0) return cannot_write(path, error);
    FILE *file = open_draft(target, draft);
    if (!file) return cannot_write(path, error);
    if (exists) (void)fchmod(fileno(file), old.st_mode & 0777);

    tlr_status status = writer(file, context, error);
    if (ferror(file) || (status >= 0 && (fflush(file) != 0 || fsync(fileno(file)) != 0)))
        status = cannot_write(path, error);
    if (fclose(file) != 0 && status >= 0) status = cannot_write(path, error);
    if (status >= 0 && rename(draft, target) != 0) status = cannot_write(path, error);
    if (status < 0) (void)unlink(draft);
    return status;
}

tlr_status tlri_replace_file(const char *path, tlri_file_writer *writer, const void *context,
                             tlr_error *error) {
    /* A symbolic link stays, and the file behind it is replaced. */
    char *resolved = realpath(path, NULL);
    const char *target = resolved ? resolved : path;
    char *draft = malloc(strlen(target) + DRAFT_NAME_BYTES);
    tlr_status status =
        draft ? replace_target(path, target, draft, writer, context, error) : TLRI_NO_MEMORY(error);
    free(draft);
    free(resolved);
    return status;
}
