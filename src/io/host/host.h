/*
 * A reader's only way to files and decoders. They come from the caller's options, or else from
 * src/io/system, which a binding's build leaves out.
 */
#ifndef TILELORE_IO_HOST_HOST_H
#define TILELORE_IO_HOST_HOST_H

#include "io/host/paths.h"
#include "io/host/reply.h"
#include "io/tree.h"

/* The files and decoders of one load. */
typedef struct tlri_host {
    tlr_host api;
    bool is_disk;
    const tlr_memory_file *files;
    size_t file_count;
    tlri_json_pool tree;     /* owns the three objects below */
    tlri_json *file_numbers; /* from a path to its index in `files` */
    tlri_json *listings;     /* from a folder to its names */
    tlri_json *found;        /* has each path that is known to be a file */
    /* A file's existence is tested by reading it, and its bytes are kept for the read that follows.
     */
    const char *held_path;
    tlr_reply held;
} tlri_host;

/* Close the host even if this fails. `options` may be NULL. */
tlr_status tlri_host_open(tlri_host *host, const tlr_load_options *options, tlr_error *error);
void tlri_host_close(tlri_host *host);

/* Reads a whole file. The caller frees `reply->bytes`, which is NULL after an error. */
tlr_status tlri_host_read(tlri_host *host, const char *path, tlr_reply *reply);

/* Tests whether a file can be read. If not, `failure->cause` says why. */
tlr_status tlri_host_probe(tlri_host *host, const char *path, tlr_reply *failure);

/* Gives the one name that all spellings of a path share. Returns false if there is none. */
bool tlri_host_identify(const tlri_host *host, const char *path, char identity[TLRI_PATH_BYTES]);

/*
 * Gives the names of a folder's files and folders as a sorted array of strings, which the host
 * keeps. A folder that cannot be listed is empty. Returns NULL only if memory runs out.
 */
const tlri_json *tlri_list_folder(tlri_host *host, const char *folder);

/* Runs the decoder. After an error, `reply->cause` and `reply->line` say why. */
tlr_status tlri_decode(const tlri_host *host, tlr_encoding encoding, const void *bytes, size_t size,
                       tlr_reply *reply);

/* Finds the compression that the first bytes announce. zlib has no such signature. */
bool tlri_find_compression(const void *bytes, size_t size, tlr_encoding *encoding);

/*
 * Searches each of an array's strings for a Perl-style regular expression. The reply then holds
 * three strings for each match, each with its NUL: the name, and what groups 1 and 2 captured. The
 * caller frees `reply->bytes`.
 */
tlr_status tlri_match_names(const tlri_host *host, const char *pattern, const tlri_json *names,
                            tlr_reply *reply);

/* Where tlri_locate() found a file. */
typedef struct tlri_location {
    char path[TLRI_PATH_BYTES];
    bool left_drive;   /* the name was on a Windows drive, and was found beside the file instead */
    tlr_reply failure; /* its `cause` says why the file was not found */
} tlri_location;

/*
 * Finds the file that the file at `beside` calls `name`, which may have backslashes, a drive, or
 * the wrong letter case.
 */
tlr_status tlri_locate(tlri_host *host, const char *beside, const char *name, tlri_location *found);

#endif
