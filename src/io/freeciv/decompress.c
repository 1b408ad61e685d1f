/* Decompresses a Freeciv file, which uses gzip, bzip2, xz, zstd or no compression. */
#include <stdlib.h>

#include "io/freeciv/registry.h"

static tlr_status refuse_size(const tlri_source *source) {
    return TLRI_REFUSE_AT(source, 0, TLR_ERROR_LIMIT,
                          "the file inflates to more than the limit of 512 MiB");
}

tlr_status tlri_freeciv_decompress(tlri_source *source) {
    tlr_encoding encoding;
    if (tlri_find_compression(source->bytes, source->size, &encoding)) {
        tlr_reply reply = {.limit = TLR_MAX_FREECIV_BYTES};
        tlr_status status =
            tlri_decode(source->host, encoding, source->bytes, source->size, &reply);
        free(source->bytes);
        source->bytes = reply.bytes;
        source->size = reply.size;
        if (status == TLR_ERROR_LIMIT) return refuse_size(source);
        if (status < 0)
            return tlri_refuse_reply(source, 0, &reply,
                                     "the compressed data is damaged or cut short");
    }
    if (!source->size) return TLRI_REFUSE_AT(source, 0, TLR_ERROR_FORMAT, "the file is empty");
    return source->size > TLR_MAX_FREECIV_BYTES ? refuse_size(source) : TLR_OK;
}
