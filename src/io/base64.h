/* Decodes base64, as RFC 4648 defines it. */
#ifndef TILELORE_IO_BASE64_H
#define TILELORE_IO_BASE64_H

#include "io/text.h"

/* Skips white space. `bytes` needs room for three quarters of the text's size. */
bool tlri_decode_base64(tlri_text text, uint8_t *bytes, size_t *size);

#endif
