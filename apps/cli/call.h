/*
 * A call is one command, or one line of a batch: its verb, its arguments and its first error.
 *
 * The first error is recorded in the call, and the functions that parse arguments then return
 * harmless values. So a verb can parse all of its arguments and check cli_failed() once.
 */
#ifndef CLI_CALL_H
#define CLI_CALL_H

#include <jansson.h>

#include <tilelore/draw.h>
#include <tilelore/io.h>

#define CLI_FORMATS(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

typedef struct cli_call cli_call;

/* ---- Declaring a verb ---- */

/* A list of flags ends with {0}. A verb names several lists, so that verbs can share them. */
typedef struct cli_flag {
    const char *name;  /* without its dashes */
    const char *value; /* NULL for a switch; a placeholder such as "N"; or choices: "yes|no" */
    const char *help;
} cli_flag;

enum { CLI_MAX_FLAG_LISTS = 8 };

/* A verb's traits. */
enum {
    CLI_EDITS = 1,          /* It changes the world, and answers {"ok": true}. */
    CLI_NOT_IN_BATCH = 2,   /* It cannot be a line of a batch. */
    CLI_NEEDS_OUTPUT = 4,   /* It is a usage error without -o. */
    CLI_NO_MAP = 8,         /* Its text answer has no map. */
    CLI_PRINTS_ITSELF = 16, /* It writes to standard output itself. */
    CLI_GENERATES = 32      /* It changes the world, and has an answer of its own. */
};

typedef struct cli_verb {
    const char *name;
    const char *arguments; /* "WORLD A B". The last may be "[B]", "B..." or "[B...]" */
    const char *summary;   /* a few words, for the list of verbs */
    const char *details;   /* for --help, which wraps it; may be NULL */
    const char *example;   /* what follows "tilelore NAME " */
    const cli_flag *flags[CLI_MAX_FLAG_LISTS];
    unsigned traits;
    void (*run)(cli_call *call);
} cli_verb;

/* ---- The call ---- */

/* Exit statuses. */
enum { CLI_ANSWERED = 0, CLI_BAD_INPUT = 1, CLI_USAGE_ERROR = 2 };

struct cli_call {
    tlr_world *world;
    tlr_query *query;
    const tlr_file_details *file; /* of the world's file or shape */
    const char *const *arguments; /* those after WORLD */
    size_t argument_count;
    bool in_batch;
    json_t *json;                 /* NULL unless JSON is wanted */
    tlr_picture *picture;         /* NULL unless a picture is wanted; tlr_picture_*() accept NULL */
    struct cli_call_state *state; /* see call_state.h */
};

/* Records bad input, such as a cell off the map: exit status 1. */
void cli_fail(cli_call *call, const char *format, ...) CLI_FORMATS(2);
/* Records a usage error, such as a word where a number belongs: exit status 2. */
void cli_usage_error(cli_call *call, const char *format, ...) CLI_FORMATS(2);
bool cli_failed(const cli_call *call);

/*
 * Each returns true unless `status` is an error. An error fails the call with the query's message,
 * the world's message, or `cause`.
 */
bool cli_check_query(cli_call *call, tlr_status status);
bool cli_check_world(cli_call *call, tlr_status status);
bool cli_check(cli_call *call, tlr_status status, const char *cause);

/* Returns zeroed memory that lasts until the call ends, or fails the call and returns NULL. */
void *cli_allocate(cli_call *call, size_t count, size_t size);

#endif
