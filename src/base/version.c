#include <tilelore/base.h>

#define QUOTED(major, minor, patch) #major "." #minor "." #patch
#define EXPANDED_AND_QUOTED(major, minor, patch) QUOTED(major, minor, patch)

const char *tlr_version(void) {
    return EXPANDED_AND_QUOTED(TLR_VERSION_MAJOR, TLR_VERSION_MINOR, TLR_VERSION_PATCH);
}
