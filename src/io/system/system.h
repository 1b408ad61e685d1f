/* What tilelore-io gets from POSIX and from other libraries when it loads a map. */
#ifndef TILELORE_IO_SYSTEM_SYSTEM_H
#define TILELORE_IO_SYSTEM_SYSTEM_H

#include "io/host/paths.h"
#include "io/host/reply.h"

/* In a binding's build, every member is NULL. */
typedef struct tlri_system_calls {
    tlr_read_fn read_file, list_folder;
    bool (*identify)(const char *path, char identity[TLRI_PATH_BYTES]);
    tlr_decode_fn decode;
    /* Between these two calls the thread uses the C locale, so that notes have decimal points. */
    void *(*enter_c_locale)(void);
    void (*leave_c_locale)(void *previous);
} tlri_system_calls;

extern const tlri_system_calls tlri_system;

#endif
