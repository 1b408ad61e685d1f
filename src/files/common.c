#include "files/common.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "files/escape.h"

void tlri_explain(tlr_error *error, tlr_status status, const char *format, ...) {
    if (!error) return;
    /* The arguments may include the message that this one replaces. */
    char raw[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    /* clang-tidy 14 forgets va_start() when it reads this file again for the second library. */
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized)
    (void)vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    *error = (tlr_error){.status = status};
    (void)tlri_escape_text(raw, strlen(raw), error->message, sizeof error->message);
}

bool tlri_overlay_options(void *defaults, const void *given) {
    if (!given) return true;
    size_t ours = *(size_t *)defaults, theirs = *(const size_t *)given;
    if (theirs <= sizeof(size_t) || theirs > ours) return false;
    memcpy(defaults, given, theirs);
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
    return length >= tail && tlri_casecmp(path + length - tail, extension) == 0;
}

tlri_short_path tlri_shorten(const char *path) {
    tlri_short_path shown;
    size_t length = strlen(path), kept = sizeof shown.text - sizeof "...";
    if (length > kept)
        (void)snprintf(shown.text, sizeof shown.text, "...%s", path + length - kept);
    else
        memcpy(shown.text, path, length + 1);
    return shown;
}
