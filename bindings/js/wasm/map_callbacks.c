/* The callbacks through which the map readers reach JavaScript's files and decoders. */
#include <tilelore/io_host.h>

#include "javascript.h"

IMPORT("readFile") tlr_status host_read_file(void *context, const char *path, tlr_reply *reply);
IMPORT("listFolder") tlr_status host_list_folder(void *context, const char *path, tlr_reply *reply);
IMPORT("decode")
tlr_status host_decode(void *context, tlr_encoding encoding, const void *bytes, size_t size,
                       size_t limit, tlr_reply *reply);

EXPORT("hostPointer") const tlr_host *host_pointer(void);

const tlr_host *host_pointer(void) {
    static const tlr_host host = {sizeof host, NULL, host_read_file, host_list_folder, host_decode};
    return &host;
}
