#ifndef MUST_H
#define MUST_H

#include <stdio.h>
#include <stdlib.h>
#include <tilelore/tilelore.h>

/* Passes an outcome on, and ends the program at an error. */
#define MUST(call) must(call, #call)

static inline tlr_status must(tlr_status status, const char *call) {
    if (status >= 0) return status;
    fprintf(stderr, "%s: %s\n", call, tlr_status_text(status));
    exit(1);
}

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#endif
