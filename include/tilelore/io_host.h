/*
 * Callbacks through which a program gives tlr_load() its files, such as those of a pack file, or
 * its own decoders. Each callback handles a whole file or a whole layer in one call.
 */
#ifndef TILELORE_IO_HOST_H
#define TILELORE_IO_HOST_H

#include <tilelore/io.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Receives the bytes that a host's callback produces. It is valid only during that callback. */
typedef struct tlr_reply tlr_reply;

/*
 * Appends a copy of the bytes to a reply. After an error, such as too many bytes, the callback
 * should stop, and the load fails whatever the callback returns.
 */
TLR_API tlr_status tlr_reply_write(tlr_reply *reply, const void *bytes, size_t size);

/*
 * Says why a callback is about to return an error. `line` is the line of the input that is at
 * fault, counted from 1, or 0. The load's message adds the file's name.
 */
TLR_API void tlr_reply_explain(tlr_reply *reply, size_t line, const char *cause);

/*
 * Writes a file's bytes to the reply, or the names in a folder, each followed by a NUL. Returns
 * TLR_ERROR_FILE if there is no such file or folder. The path has forward slashes, and ".." only at
 * its start. The folder of a path that has no slash is "".
 */
typedef tlr_status (*tlr_read_fn)(void *context, const char *path, tlr_reply *reply);

/* The kind of data that a decoder is given. docs/formats.md says what each must reply. */
typedef enum tlr_encoding {
    TLR_ENCODING_XML,
    TLR_ENCODING_JSON,
    TLR_ENCODING_ZLIB,
    TLR_ENCODING_GZIP,
    TLR_ENCODING_ZSTD,
    TLR_ENCODING_BZIP2,
    TLR_ENCODING_XZ,
    TLR_ENCODING_PNG,
    TLR_ENCODING_REGEX /* A regular expression, and the file names to match it against. */
} tlr_encoding;

/*
 * Decodes the bytes and writes the result to the reply, which refuses more than `limit` bytes.
 * Returns TLR_ERROR_FORMAT for damaged data, or TLR_ERROR_UNSUPPORTED for an encoding that it
 * lacks.
 */
typedef tlr_status (*tlr_decode_fn)(void *context, tlr_encoding encoding, const void *bytes,
                                    size_t size, size_t limit, tlr_reply *reply);

/* The callbacks of one load, which calls them on its own thread. Any of them may be NULL. */
typedef struct tlr_host {
    size_t struct_size;
    void *context;
    tlr_read_fn read_file; /* Reads a file. If it is set, the load never reads the disk. */
    /* Lists a folder of the files that `read_file` reads. Without it, such folders seem empty. */
    tlr_read_fn list_folder;
    tlr_decode_fn decode; /* Replaces all of the library's own decoders. */
} tlr_host;

#define TLR_HOST                                                                                   \
    { sizeof(tlr_host), NULL, NULL, NULL, NULL }

/* Sets `*host`, a struct of `size` bytes, to the defaults in TLR_HOST. */
TLR_API tlr_status tlr_host_init(tlr_host *host, size_t size);

#ifdef __cplusplus
}
#endif

#endif
