#include "io/host/paths.h"

#include <string.h>

size_t tlri_folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

size_t tlri_root_length(const char *path) {
    size_t first = strcspn(path, "/\\");
    return first && path[first - 1] != ':' ? 0 : first + strspn(path + first, "/\\");
}

bool tlri_normalise_path(const char *path, char normal[TLRI_PATH_BYTES]) {
    if (strlen(path) >= TLRI_PATH_BYTES) return false;
    size_t root = tlri_root_length(path), size = root;
    size_t kept = root; /* the root, or the ".." parts at the start */
    for (size_t at = 0; at < root; at++) normal[at] = (char)(path[at] == '\\' ? '/' : path[at]);
    for (const char *part = path + root; *part; part += strspn(part, "/\\")) {
        size_t length = strcspn(part, "/\\");
        bool is_up = length == 2 && strncmp(part, "..", 2) == 0;
        if (is_up && size > kept) {
            while (size > kept && normal[--size] != '/') continue;
        } else if (is_up ? !root : length > 1 || *part != '.') {
            if (size > root) normal[size++] = '/';
            memcpy(normal + size, part, length);
            size += length;
            if (is_up) kept = size;
        }
        part += length;
    }
    normal[size] = '\0';
    return true;
}
