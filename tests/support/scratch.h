/* Files for tests of formats, in a folder that goes when the program ends. */
#ifndef TESTS_SCRATCH_H
#define TESTS_SCRATCH_H

#include "support/harness.h"

/* Valid until the next call. */
const char *scratch_path(const char *name);

/* Each returns or uses the file's scratch_path(). */
const char *scratch_write(const char *name, const void *bytes, size_t size);
const char *scratch_write_text(const char *name, const char *text);

#endif
