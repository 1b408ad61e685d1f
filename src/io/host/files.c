/* Reads files and lists folders: from the caller's memory, through its callbacks, or on the disk.
 */
#include <stdlib.h>
#include <string.h>

#include "io/host/host.h"
#include "io/system/system.h"

static const char *keep_path(tlri_host *host, const char *path) {
    return tlri_json_copy_text(&host->tree, path, strlen(path));
}

static tlr_status add_memory_file(tlri_host *host, size_t index, tlr_error *error) {
    const tlr_memory_file *file = &host->files[index];
    char path[TLRI_PATH_BYTES];
    if (!file->path || (file->size && !file->bytes))
        return TLRI_REFUSE(error, TLR_ERROR_ARGUMENT, "the path or bytes of file %zu are NULL",
                           index);
    if (!tlri_normalise_path(file->path, path))
        return TLRI_REFUSE(error, TLR_ERROR_LIMIT, "the path of file %zu is too long", index);
    if (tlri_json_get(host->file_numbers, path))
        return TLRI_REFUSE(error, TLR_ERROR_ARGUMENT, "two files have the path %s",
                           tlri_shorten(path).text);
    tlri_json *number = tlri_json_new_integer(&host->tree, index);
    bool added = tlri_json_put(&host->tree, host->file_numbers, keep_path(host, path), number);
    return added ? TLR_OK : TLRI_NO_MEMORY(error);
}

tlr_status tlri_host_open(tlri_host *host, const tlr_load_options *options, tlr_error *error) {
    *host = (tlri_host){.api = TLR_HOST};
    if (options) host->files = options->files, host->file_count = options->file_count;
    if (!tlri_overlay_options(&host->api, options ? options->host : NULL))
        return TLRI_REFUSE(error, TLR_ERROR_ARGUMENT,
                           "the host's struct_size is unset, or newer than this library");
    if (host->file_count && !host->files)
        return TLRI_REFUSE(error, TLR_ERROR_ARGUMENT, "the files are NULL");
    if (host->api.list_folder && !host->api.read_file)
        return TLRI_REFUSE(error, TLR_ERROR_ARGUMENT, "the host has list_folder but no read_file");
    host->is_disk = !host->files && !host->api.read_file && tlri_system.read_file;
    if (host->is_disk) {
        host->api.read_file = tlri_system.read_file;
        host->api.list_folder = tlri_system.list_folder;
    }
    if (!host->api.decode) host->api.decode = tlri_system.decode;

    host->file_numbers = tlri_json_new(&host->tree, TLRI_JSON_OBJECT);
    host->listings = tlri_json_new(&host->tree, TLRI_JSON_OBJECT);
    host->found = tlri_json_new(&host->tree, TLRI_JSON_OBJECT);
    tlr_status status =
        host->file_numbers && host->listings && host->found ? TLR_OK : TLRI_NO_MEMORY(error);
    for (size_t index = 0; status >= 0 && index < host->file_count; index++)
        status = add_memory_file(host, index, error);
    return status;
}

void tlri_host_close(tlri_host *host) {
    tlri_json_free_pool(&host->tree);
    free(host->held.bytes);
}

/* On the disk "link/.." is not ".", so only the system can say what a path means. */
bool tlri_host_identify(const tlri_host *host, const char *path, char identity[TLRI_PATH_BYTES]) {
    return host->is_disk ? tlri_system.identify(path, identity)
                         : tlri_normalise_path(path, identity);
}

static tlr_status read_anew(const tlri_host *host, const char *path, tlr_reply *reply) {
    const tlri_json *number = tlri_json_get(host->file_numbers, path);
    if (number) {
        const tlr_memory_file *file = &host->files[(size_t)number->number];
        return tlr_reply_write(reply, file->bytes, file->size);
    }
    return host->api.read_file ? host->api.read_file(host->api.context, path, reply)
                               : TLR_ERROR_FILE;
}

tlr_status tlri_host_read(tlri_host *host, const char *path, tlr_reply *reply) {
    const uint64_t most = SIZE_MAX / 2;
    *reply = (tlr_reply){.limit = (size_t)(most < TLR_MAX_FILE_BYTES ? most : TLR_MAX_FILE_BYTES)};
    char identity[TLRI_PATH_BYTES];
    bool has_identity = tlri_host_identify(host, path, identity);
    if (has_identity && host->held_path && strcmp(host->held_path, identity) == 0) {
        *reply = host->held;
        host->held_path = host->held.bytes = NULL;
        return TLR_OK;
    }
    tlr_status status = host->is_disk  ? read_anew(host, path, reply)
                        : has_identity ? read_anew(host, identity, reply)
                                       : TLR_ERROR_FILE;
    status = tlri_reply_finish(reply, status, "it is not among the files that were given");
    if (status >= 0 && tlri_reply_reserve(reply, 0)) return tlri_reply_commit(reply, 0);
    free(reply->bytes);
    reply->bytes = NULL;
    return reply->status;
}

tlr_status tlri_host_probe(tlri_host *host, const char *path, tlr_reply *failure) {
    char identity[TLRI_PATH_BYTES] = "";
    if (tlri_host_identify(host, path, identity) && tlri_json_get(host->found, identity))
        return TLR_OK;
    tlr_reply reply;
    if (tlri_host_read(host, path, &reply) < 0) {
        *failure = reply;
        return reply.status;
    }
    free(host->held.bytes);
    host->held = reply;
    host->held_path = keep_path(host, identity);
    if (tlri_json_put(&host->tree, host->found, host->held_path, host->found)) return TLR_OK;
    *failure = (tlr_reply){0};
    return tlri_reply_finish(failure, TLR_ERROR_MEMORY, NULL);
}

/* ---- Folders ---- */

/* Writes the part of each file's path that follows the folder. The names may repeat. */
static void list_memory_files(const tlri_host *host, const char *folder, tlr_reply *names) {
    size_t length = strlen(folder), root = tlri_root_length(folder);
    for (size_t index = 0; index < tlri_json_key_count(host->file_numbers); index++) {
        const char *path = tlri_json_key_at(host->file_numbers, index);
        if (strncmp(path, folder, length) != 0 || tlri_root_length(path) != root) continue;
        const char *name = path + length;
        if (length > root && *name++ != '/') continue;
        (void)tlr_reply_write(names, name, strcspn(name, "/"));
        (void)tlr_reply_write(names, "", 1);
    }
}

static int compare_names(const void *one, const void *other) {
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

static tlri_json *sort_names(tlri_json_pool *tree, const tlr_reply *names) {
    const char **sorted = NULL;
    size_t count = 0, capacity = 0;
    tlri_json *array = tlri_json_new(tree, TLRI_JSON_ARRAY);
    for (size_t at = 0; array && at < names->size; at += strlen(names->bytes + at) + 1) {
        const char *name = names->bytes + at;
        if (!*name || strcmp(name, ".") == 0 || strcmp(name, "..") == 0) continue;
        if (tlri_make_room(&sorted, count, &capacity, sizeof *sorted))
            sorted[count++] = name;
        else
            array = NULL;
    }
    if (count) qsort(sorted, count, sizeof *sorted, compare_names);
    for (size_t index = 0; array && index < count; index++) {
        if (index && strcmp(sorted[index], sorted[index - 1]) == 0) continue;
        tlri_json *name = tlri_json_new_string(tree, sorted[index], strlen(sorted[index]));
        if (!tlri_json_append(tree, array, name)) array = NULL;
    }
    free(sorted);
    return array;
}

const tlri_json *tlri_list_folder(tlri_host *host, const char *folder) {
    static const tlri_json empty = {.kind = TLRI_JSON_ARRAY};
    char identity[TLRI_PATH_BYTES];
    if (!tlri_host_identify(host, folder, identity)) return &empty;
    tlri_json *listing = tlri_json_get(host->listings, identity);
    if (listing) return listing;

    tlr_reply names = {.limit = TLRI_NO_LIMIT};
    list_memory_files(host, identity, &names);
    tlr_status status =
        host->api.list_folder ? host->api.list_folder(host->api.context, identity, &names) : TLR_OK;
    if (tlri_reply_finish(&names, status, "") != TLR_ERROR_MEMORY)
        listing = sort_names(&host->tree, &names);
    free(names.bytes);
    return tlri_json_put(&host->tree, host->listings, keep_path(host, identity), listing) ? listing
                                                                                          : NULL;
}
