/* Reads the disk through POSIX, and chooses the decoder for each encoding. */
#include "io/system/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/system/decoders.h"

static tlr_status fail_with_errno(tlr_reply *reply) {
    return tlri_reply_fail(reply, TLR_ERROR_FILE, 0, strerror(errno));
}

static tlr_status read_open_file(int descriptor, size_t size, tlr_reply *reply) {
    char *bytes = tlri_reply_reserve(reply, size);
    if (!bytes) return reply->status;
    size_t done = 0;
    while (done < size) {
        ssize_t got = read(descriptor, bytes + done, size - done);
        if (got == 0) break;
        if (got > 0) done += (size_t)got;
        if (got < 0 && errno != EINTR) return fail_with_errno(reply);
    }
    return tlri_reply_commit(reply, done);
}

static tlr_status read_file(void *context, const char *path, tlr_reply *reply) {
    (void)context;
    struct stat facts;
    if (stat(path, &facts) != 0) return fail_with_errno(reply);
    if (!S_ISREG(facts.st_mode))
        return tlri_reply_fail(reply, TLR_ERROR_FILE, 0, "not a regular file");
    if ((uint64_t)facts.st_size > reply->limit)
        return tlri_reply_fail(reply, TLR_ERROR_LIMIT, 0, "it is too large: the limit is 8 GiB");

    /* O_NONBLOCK prevents a hang if a pipe has replaced the file since the call of stat(). */
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return fail_with_errno(reply);
    tlr_status status = read_open_file(descriptor, (size_t)facts.st_size, reply);
    (void)close(descriptor);
    return status;
}

static tlr_status list_folder(void *context, const char *path, tlr_reply *reply) {
    (void)context;
    DIR *folder = opendir(path);
    if (!folder) return fail_with_errno(reply);
    for (const struct dirent *entry; (entry = readdir(folder));)
        (void)tlr_reply_write(reply, entry->d_name, strlen(entry->d_name) + 1);
    (void)closedir(folder);
    return reply->status;
}

static bool identify(const char *path, char identity[TLRI_PATH_BYTES]) {
    _Static_assert(PATH_MAX <= TLRI_PATH_BYTES, "realpath() writes up to PATH_MAX bytes");
    return realpath(*path ? path : ".", identity) != NULL;
}

static tlr_status decode(void *context, tlr_encoding encoding, const void *bytes, size_t size,
                         size_t limit, tlr_reply *reply) {
    static tlri_decoder *const decoders[] = {
        [TLR_ENCODING_XML] = tlri_decode_xml,        [TLR_ENCODING_JSON] = tlri_decode_json,
        [TLR_ENCODING_ZLIB] = tlri_decode_zlib,      [TLR_ENCODING_GZIP] = tlri_decode_gzip,
        [TLR_ENCODING_ZSTD] = tlri_decode_zstd,      [TLR_ENCODING_BZIP2] = tlri_decode_bzip2_or_xz,
        [TLR_ENCODING_XZ] = tlri_decode_bzip2_or_xz, [TLR_ENCODING_PNG] = tlri_decode_png,
        [TLR_ENCODING_REGEX] = tlri_decode_regex};
    (void)context, (void)limit;
    return decoders[encoding](bytes, size, reply);
}

static void *enter_c_locale(void) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : plain;
}

static void leave_c_locale(void *previous) {
    if (previous) freelocale(uselocale(previous));
}

const tlri_system_calls tlri_system = {read_file, list_folder,    identify,
                                       decode,    enter_c_locale, leave_c_locale};
