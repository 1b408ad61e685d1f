/* Decompresses zlib and gzip with zlib, zstd with its own library, and the rest with libarchive. */
#include <archive.h>
#include <errno.h>
#include <limits.h>
#include <zlib.h>
#include <zstd.h>

#include "io/system/decoders.h"

/* Reserves room for the next output, and at most one byte more than the reply may hold. */
static void *next_room(tlr_reply *reply, size_t input_size, size_t *size) {
    size_t allowed = reply->limit + 1 - reply->size;
    *size = reply->capacity > reply->size + 1 ? reply->capacity - reply->size - 1
                                              : reply->size + input_size + 4096;
    if (*size > allowed) *size = allowed;
    if (*size > INT_MAX) *size = INT_MAX;
    return tlri_reply_reserve(reply, *size);
}

static tlr_status refuse_damaged(tlr_reply *reply, const char *cause) {
    return tlri_reply_fail(reply, TLR_ERROR_FORMAT, 0, cause ? cause : "it ends early");
}

/* A gzip file may hold several members in a row, and zeros may pad its end. */
static tlr_status inflate_all(z_stream *stream, bool is_gzip, tlr_reply *reply) {
    for (size_t input_size = stream->avail_in, room;;) {
        stream->next_out = next_room(reply, input_size, &room);
        if (!stream->next_out) return reply->status;
        stream->avail_out = (uInt)room;
        int result = inflate(stream, Z_NO_FLUSH);
        if (result == Z_MEM_ERROR) return TLR_ERROR_MEMORY;
        if (tlri_reply_commit(reply, room - stream->avail_out) < 0) return reply->status;
        if (result == Z_OK) continue;
        if (result != Z_STREAM_END) return refuse_damaged(reply, stream->msg);
        while (is_gzip && stream->avail_in && !*stream->next_in)
            stream->next_in++, stream->avail_in--;
        if (!stream->avail_in) return TLR_OK;
        if (!is_gzip) return refuse_damaged(reply, "bytes follow its end");
        (void)inflateReset(stream);
    }
}

static tlr_status decode_deflate(const char *bytes, size_t size, bool is_gzip, tlr_reply *reply) {
    enum { GZIP_HEADER = 16 };
    z_stream stream = {.next_in = (const Bytef *)bytes,
                       .avail_in = size < UINT_MAX ? (uInt)size : UINT_MAX};
    if (inflateInit2(&stream, MAX_WBITS + (is_gzip ? GZIP_HEADER : 0)) != Z_OK)
        return TLR_ERROR_MEMORY;
    tlr_status status = inflate_all(&stream, is_gzip, reply);
    (void)inflateEnd(&stream);
    return status;
}

tlr_status tlri_decode_zlib(const char *bytes, size_t size, tlr_reply *reply) {
    return decode_deflate(bytes, size, false, reply);
}

/* libarchive does not verify gzip's CRC, so zlib reads that format too. */
tlr_status tlri_decode_gzip(const char *bytes, size_t size, tlr_reply *reply) {
    return decode_deflate(bytes, size, true, reply);
}

static tlr_status read_frames(ZSTD_DCtx *context, ZSTD_inBuffer input, tlr_reply *reply) {
    for (;;) {
        ZSTD_outBuffer output = {0};
        output.dst = next_room(reply, input.size, &output.size);
        if (!output.dst) return reply->status;
        size_t result = ZSTD_decompressStream(context, &output, &input);
        if (ZSTD_isError(result)) return refuse_damaged(reply, ZSTD_getErrorName(result));
        if (tlri_reply_commit(reply, output.pos) < 0) return reply->status;
        if (input.pos < input.size) continue;
        if (result == 0) return TLR_OK;
        if (output.pos < output.size) return refuse_damaged(reply, NULL);
    }
}

tlr_status tlri_decode_zstd(const char *bytes, size_t size, tlr_reply *reply) {
    ZSTD_DCtx *context = ZSTD_createDCtx();
    if (!context) return TLR_ERROR_MEMORY;
    tlr_status status = read_frames(context, (ZSTD_inBuffer){bytes, size, 0}, reply);
    (void)ZSTD_freeDCtx(context);
    return status;
}

static tlr_status refuse_archive(struct archive *archive, tlr_reply *reply) {
    if (archive_errno(archive) == ENOMEM) return TLR_ERROR_MEMORY;
    return refuse_damaged(reply, archive_error_string(archive));
}

static tlr_status read_archive(struct archive *archive, size_t input_size, tlr_reply *reply) {
    for (size_t room;;) {
        void *output = next_room(reply, input_size, &room);
        if (!output) return reply->status;
        la_ssize_t count = archive_read_data(archive, output, room);
        if (count < 0) return refuse_archive(archive, reply);
        if (tlri_reply_commit(reply, (size_t)count) < 0 || !count) return reply->status;
    }
}

tlr_status tlri_decode_bzip2_or_xz(const char *bytes, size_t size, tlr_reply *reply) {
    struct archive *archive = archive_read_new();
    if (!archive) return TLR_ERROR_MEMORY;
    /* Only these filters are enabled, because libarchive runs other programs for some. */
    (void)archive_read_support_filter_bzip2(archive);
    (void)archive_read_support_filter_xz(archive);
    (void)archive_read_support_format_raw(archive);
    struct archive_entry *entry;
    tlr_status status = archive_read_open_memory(archive, bytes, size) == ARCHIVE_OK &&
                                archive_read_next_header(archive, &entry) == ARCHIVE_OK
                            ? read_archive(archive, size, reply)
                            : refuse_archive(archive, reply);
    (void)archive_read_free(archive);
    return status;
}
