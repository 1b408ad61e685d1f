/* Finds a file by the name that a map gives it, which may have been written on another system. */
#include <string.h>

#include "files/ascii.h"
#include "io/host/host.h"

/* Gives `name`, the last part of the path, the letter case that it has in its folder. */
static tlr_status match_case(tlri_host *host, char *path, char *name) {
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0) return TLR_OK;
    char first = *name;
    *name = '\0';
    const tlri_json *listing = tlri_list_folder(host, path);
    *name = first;
    if (!listing) return TLR_ERROR_MEMORY;
    const char *spelling = NULL;
    size_t matches = 0;
    for (size_t index = 0; index < tlri_json_count(listing); index++) {
        const char *entry = tlri_json_string(tlri_json_at(listing, index));
        if (tlri_casecmp(entry, name) != 0) continue;
        if (strcmp(entry, name) == 0) return TLR_OK;
        spelling = entry;
        matches++;
    }
    if (matches == 1) memcpy(name, spelling, strlen(name));
    return matches == 1 ? TLR_OK : TLR_ERROR_FILE;
}

/* Windows and macOS ignore letter case, so a map from there may spell a path as it likes. */
static tlr_status find_in_any_case(tlri_host *host, char *part, tlri_location *found) {
    tlr_status status = tlri_host_probe(host, found->path, &found->failure);
    if (status != TLR_ERROR_FILE) return status;
    for (status = TLR_OK; status >= 0 && *(part += strspn(part, "/"));) {
        char *end = part + strcspn(part, "/"), after = *end;
        *end = '\0';
        status = match_case(host, found->path, part);
        *end = after;
        part = end;
    }
    return status < 0 ? status : tlri_host_probe(host, found->path, &found->failure);
}

static tlr_status find_beside(tlri_host *host, const char *beside, const char *name,
                              tlri_location *found) {
    size_t folder = *name == '/' ? 0 : tlri_folder_length(beside), length = strlen(name);
    if (folder + length >= sizeof found->path)
        return tlri_reply_fail(&found->failure, TLR_ERROR_FILE, 0, "the path is too long");
    memcpy(found->path, beside, folder);
    memcpy(found->path + folder, name, length + 1);
    for (char *at = found->path + folder; (at = strchr(at, '\\'));) *at = '/';
    return find_in_any_case(host, found->path + folder, found);
}

/* A path on a Windows drive is looked up beside the file, using its longest suffix that exists. */
static tlr_status find_suffix(tlri_host *host, const char *beside, const char *name,
                              tlri_location *found) {
    tlr_status status = TLR_ERROR_FILE;
    if (strlen(name) >= sizeof found->path) return status;
    for (const char *end = name; status == TLR_ERROR_FILE && (end = strpbrk(end, "/\\"));) {
        end += strspn(end, "/\\");
        status = find_beside(host, beside, end, found);
    }
    return status;
}

tlr_status tlri_locate(tlri_host *host, const char *beside, const char *name,
                       tlri_location *found) {
    found->failure = (tlr_reply){0};
    found->left_drive =
        (tlri_is_letter(name[0]) && name[1] == ':') || strncmp(name, "\\\\", 2) == 0;
    tlr_status status = found->left_drive ? find_suffix(host, beside, name, found)
                                          : find_beside(host, beside, name, found);
    if (status == TLR_ERROR_MEMORY) found->failure = (tlr_reply){0};
    (void)tlri_reply_finish(&found->failure, status, "there is no such file");
    return status;
}
