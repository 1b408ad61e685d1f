/* Decodes a PNG to raw samples with libpng. */
#include <png.h>
#include <string.h>

#include "io/system/decoders.h"

typedef struct png_input {
    const char *bytes;
    size_t size;
} png_input;

static void read_from_memory(png_structp png, png_bytep bytes, size_t size) {
    png_input *input = png_get_io_ptr(png);
    if (size > input->size) png_error(png, "the file is cut short");
    memcpy(bytes, input->bytes, size);
    input->bytes += size;
    input->size -= size;
}

static void on_png_error(png_structp png, png_const_charp cause) {
    tlr_reply_explain(png_get_error_ptr(png), 0, cause);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp warning) {
    (void)png, (void)warning;
}

static tlr_status read_pixels(png_structp png, png_infop info, tlr_reply *reply) {
    /* Skip text chunks and colour profiles, so that they are never decompressed. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    /* By default libpng drops a damaged transparency chunk, which would change the map. */
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_set_user_limits(png, TLR_MAX_IMAGE_SIDE, TLR_MAX_IMAGE_SIDE);
    png_read_info(png, info);
    png_set_expand(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    size_t height = png_get_image_height(png, info), row_bytes = png_get_rowbytes(png, info);
    png_bytep bytes = (png_bytep)tlri_reply_reserve(reply, 2 + height * row_bytes);
    if (!bytes) return reply->status;
    bytes[0] = png_get_channels(png, info);
    bytes[1] = png_get_bit_depth(png, info) / 8;
    while (passes--)
        for (size_t y = 0; y < height; y++) png_read_row(png, bytes + 2 + y * row_bytes, NULL);
    return tlri_reply_commit(reply, 2 + height * row_bytes);
}

static tlr_status read_catching_errors(png_structp png, png_infop info, tlr_reply *reply) {
    if (setjmp(png_jmpbuf(png))) return TLR_ERROR_FORMAT;
    return read_pixels(png, info, reply);
}

tlr_status tlri_decode_png(const char *bytes, size_t size, tlr_reply *reply) {
    png_input input = {bytes, size};
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, reply, on_png_error, ignore_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    if (info) png_set_read_fn(png, &input, read_from_memory);
    tlr_status status = info ? read_catching_errors(png, info, reply) : TLR_ERROR_MEMORY;
    png_destroy_read_struct(&png, &info, NULL);
    return status;
}
