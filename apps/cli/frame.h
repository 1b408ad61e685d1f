/* The frame's own side of a call: what stands between a command's words and a verb. */
#ifndef CLI_FRAME_H
#define CLI_FRAME_H

#include "cli.h"

/* A growing list of pointers. */
typedef struct cli_list {
    void **items;
    size_t count, capacity;
} cli_list;

bool cli_list_add(cli_list *list, void *item);

/* The world, and all that lives as long as it does. */
typedef struct cli_session {
    const char *source; /* WORLD, as it was written */
    tlr_world *world;
    tlr_query *query;
    const tlr_file_details *file;
    cli_list kept;
} cli_session;

void cli_session_open(cli_session *session, cli_call *call, const char *source);
void cli_session_close(cli_session *session);

typedef struct cli_given_flag {
    const cli_flag *flag;
    const char *value;
} cli_given_flag;

typedef struct cli_frame {
    cli_session *session;
    const cli_verb *verb;
    cli_given_flag *given;
    size_t given_count;

    int status;
    char error[1024];
    FILE *speech; /* the sentences so far; NULL when JSON is wanted */
    char *spoken;
    size_t spoken_size;
    cli_list blocks;

    double started, bar_tried; /* in cli_seconds() */
    bool bar_shows;
} cli_frame;

/* Answers one command or one line of a batch, and returns its exit status. It reorders `words`. */
int cli_execute(cli_session *session, bool in_batch, char **words, size_t count);

/* The second fails the call if any part of its answer has been lost since the first. */
void cli_watch_memory(void);
void cli_check_memory(cli_call *call);

/* Prints {"error": cause} and a line end. */
void cli_print_error_line(const char *cause);

/* The flags that every verb takes. */
extern const cli_flag cli_common_flags[];

/* The flags that say how WORLD is read. Every verb takes them, but no line of a batch. */
extern const cli_flag cli_load_flags[];
void cli_read_load_flags(cli_call *call, tlr_load_options *options);

/* Runs the call's verb; with --ship, on the world as a ship finds it. */
void cli_run_verb(cli_call *call);

/* NULL past the last. */
const cli_verb *cli_verb_at(size_t index);
const cli_verb *cli_find_verb(const char *name);

/* Sorts words into flags and arguments. words[0] is the verb. */
void cli_sort_words(cli_call *call, char **words, size_t count);

void cli_print_overview(FILE *file);
void cli_print_help(const cli_verb *verb);
void cli_print_manual(void);
void cli_print_completion(void);

extern const char *const cli_shape_names[]; /* for each tlr_shape */
extern const char cli_shapes_help[];

/* The room on the terminal, or a fixed room if standard output is none. */
tlr_print_options cli_terminal(void);
void cli_clear_progress(cli_call *call);

#endif
