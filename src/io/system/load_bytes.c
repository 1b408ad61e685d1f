#include "io/source.h"

tlr_status tlr_load_bytes(const char *path, void **bytes, size_t *size, tlr_error *error) {
    if (!path || !bytes || !size)
        return TLRI_REFUSE(error, TLR_ERROR_ARGUMENT, "the path, bytes or size is NULL");
    tlr_error discarded_error;
    tlri_host host;
    tlri_source source = {.path = path, .error = error ? error : &discarded_error, .host = &host};
    tlr_status status = tlri_host_open(&host, NULL, error);
    if (status >= 0) status = tlri_source_read(&source);
    tlri_host_close(&host);
    *bytes = source.bytes;
    *size = source.size;
    return status;
}
