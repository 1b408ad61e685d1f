/* The decoders of tilelore-io, each of which calls one library. */
#ifndef TILELORE_IO_SYSTEM_DECODERS_H
#define TILELORE_IO_SYSTEM_DECODERS_H

#include "io/host/reply.h"

typedef tlr_status tlri_decoder(const char *bytes, size_t size, tlr_reply *reply);

tlri_decoder tlri_decode_xml, tlri_decode_json, tlri_decode_png, tlri_decode_regex;
tlri_decoder tlri_decode_zlib, tlri_decode_gzip, tlri_decode_zstd, tlri_decode_bzip2_or_xz;

/* Gives one token to the reply's reader. A decoder in this library need not write its bytes. */
static inline tlr_status tlri_send_token(tlr_reply *reply, char kind, const char *text,
                                         size_t size) {
    if (reply->status >= 0) reply->status = reply->read_token(reply->context, kind, text, size);
    return reply->status;
}

#endif
