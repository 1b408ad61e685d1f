/* Decodes a layer's tile data: CSV or base64, with zlib, gzip or zstd, up to its declared size. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/base64.h"
#include "io/tiled/document.h"

typedef struct layer_decoder {
    const tmx_document *document;
    const tlri_json *layer;
    uint32_t *gids;
    size_t count;
} layer_decoder;

static void refuse_length(const layer_decoder *job, size_t found) {
    TMX_BAD(job->document, job->layer, "the data has the wrong length: %zu tiles, not %zu", found,
            job->count);
}

static bool is_blank(char mark) {
    return mark == ' ' || mark == '\n' || mark == '\r' || mark == '\t';
}

static void read_numbers(const layer_decoder *job, tlri_text text) {
    uint32_t *gids = job->gids;
    size_t found = 0, count = job->count;
    for (const char *at = text.start; at < text.end;) {
        uint64_t gid = (uint64_t)(unsigned char)*at - '0';
        if (gid > 9 && (*at == ',' || is_blank(*at))) {
            at++;
            continue;
        }
        const char *start = at;
        if (gid > 9) gid = UINT64_MAX;
        for (unsigned digit; ++at < text.end && gid <= UINT32_MAX;) {
            if ((digit = (unsigned)(unsigned char)*at - '0') > 9) break;
            gid = gid * 10 + digit;
        }
        if (gid > UINT32_MAX) {
            tlri_text rest = {start, text.end}, word = rest;
            (void)tlri_take_word(&rest, ",\r\n", &word);
            TMX_BAD(job->document, job->layer, "after %zu tiles, \"%.*s\" is not a tile's number",
                    found, TLRI_QUOTE(word));
            return;
        }
        if (found < count) gids[found] = (uint32_t)gid;
        found++;
        at += at < text.end && *at == ',';
    }
    if (found != count) refuse_length(job, found);
}

/* Reads a JSON array whose numbers are not plain integers, such as [1.0, 2.0]. */
static void read_array(const layer_decoder *job, const tlri_json *array) {
    if (tlri_json_count(array) != job->count) refuse_length(job, tlri_json_count(array));
    for (size_t index = 0; index < job->count && !tmx_failed(job->document); index++) {
        const tlri_json *value = tlri_json_at(array, index);
        double gid = tlri_json_is(value, TLRI_JSON_NUMBER) ? tlri_json_number(value) : -1;
        if (gid >= 0 && gid <= UINT32_MAX && gid == floor(gid))
            job->gids[index] = (uint32_t)gid;
        else
            TMX_BAD(job->document, job->layer, "value %zu is not a tile's number", index + 1);
    }
}

/* Returns the size of the output. */
static size_t run_decoder(const layer_decoder *job, tlr_encoding encoding,
                          const uint8_t *compressed, size_t size) {
    tlr_reply reply = {
        .limit = 4 * job->count, .bytes = (char *)job->gids, .capacity = 4 * (job->count + 1)};
    tlr_status status = tlri_decode(job->document->source.host, encoding, compressed, size, &reply);
    if (status == TLR_ERROR_LIMIT)
        TMX_BAD(job->document, job->layer, "the data inflates past its declared size of %zu tiles",
                job->count);
    else if (status < 0)
        tlri_tmx_refuse(job->document, job->layer, status, "%s%s",
                        status == TLR_ERROR_FORMAT ? "the compressed data is damaged: " : "",
                        reply.cause);
    return reply.size;
}

static void decompress(const layer_decoder *job, const uint8_t *compressed, size_t size) {
    enum { NONE, ZLIB, GZIP, ZSTD };
    static const char *const names[] = {"none", "zlib", "gzip", "zstd", NULL};
    int compression = tlri_tmx_choice(job->document, job->layer, "compression", names);
    /* Like Tiled, accept either header under the names zlib and gzip. */
    tlr_encoding encoding = size && *compressed == 0x1F ? TLR_ENCODING_GZIP : TLR_ENCODING_ZLIB;
    if (compression == ZSTD) encoding = TLR_ENCODING_ZSTD;
    if (compression != NONE) size = run_decoder(job, encoding, compressed, size);
    if (size % 4) TMX_BAD(job->document, job->layer, "the data's length is not 4 bytes a tile");
    if (size != 4 * job->count) refuse_length(job, size / 4);
    if (tmx_failed(job->document)) return;

    if (compression == NONE) memcpy(job->gids, compressed, size);
    for (size_t index = 0, count = job->count; index < count; index++) {
        const uint8_t *bytes = (const uint8_t *)&job->gids[index];
        job->gids[index] = (uint32_t)bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 |
                           (uint32_t)bytes[3] << 24;
    }
}

static void read_base64(const layer_decoder *job, tlri_text text) {
    uint8_t *compressed = malloc(tlri_text_size(text) / 4 * 3 + 4);
    size_t size = 0;
    if (!compressed)
        TMX_NO_MEMORY(job->document);
    else if (tlri_decode_base64(text, compressed, &size))
        decompress(job, compressed, size);
    else
        TMX_BAD(job->document, job->layer, "the data is not base64");
    free(compressed);
}

static tlri_text text_of_data(const tmx_document *document, const tlri_json *data) {
    if (tlri_json_is(data, TLRI_JSON_STRING)) return tlri_text_of(tlri_json_string(data));
    double at = tlri_json_number(tlri_json_get(data, "#at"));
    double size = tlri_json_number(tlri_json_get(data, "#size"));
    if (at < 0 || size < 0 || at + size > (double)tlri_text_size(document->tile_text))
        return tlri_text_of("");
    const char *start = document->tile_text.start + (size_t)at;
    return (tlri_text){start, start + (size_t)size};
}

bool tlri_tmx_has_data(const tmx_document *document, const tlri_json *holder) {
    const tlri_json *data = tlri_json_get(holder, tmx_tile_key(document));
    tlri_text text = text_of_data(document, data);
    while (text.start < text.end && is_blank(*text.start)) text.start++;
    return text.start < text.end || tlri_json_count(data);
}

void tlri_tmx_decode(const tmx_document *document, const tlri_json *layer, const tlri_json *holder,
                     uint32_t *gids, size_t count) {
    static const char *const encodings[] = {"csv", "base64", NULL};
    layer_decoder job = {document, layer, NULL, count};
    job.gids = gids;
    const tlri_json *data = tlri_json_get(holder, tmx_tile_key(document));
    if (tlri_tmx_choice(document, layer, "encoding", encodings) == 1)
        read_base64(&job, text_of_data(document, data));
    else if (tlri_json_is(data, TLRI_JSON_ARRAY))
        read_array(&job, data);
    else
        read_numbers(&job, text_of_data(document, data));
}
