#include "execute.h"

#include <stdlib.h>
#include <string.h>

#include "answer.h"
#include "choices.h"
#include "flags.h"
#include "help.h"
#include "load.h"
#include "output.h"
#include "parse_flags.h"
#include "ship.h"
#include "terminal.h"
#include "tiled.h"

static const cli_verb *find_verb(const cli_verb *const *verbs, const char *name) {
    while (*verbs && strcmp((*verbs)->name, name) != 0) verbs++;
    return *verbs;
}

/* Flags may stand before the verb, so it is the first word that is neither a flag nor its value. */
static void move_verb_to_front(cli_call *call, char **words, size_t count) {
    for (size_t index = 0; index < count; index++) {
        char *word = words[index];
        call->state->verb = find_verb(call->state->session->verbs, word);
        if (call->state->verb) {
            memmove(words + 1, words, index * sizeof *words);
            words[0] = word;
            return;
        }
        if (word[0] != '-' && (index == 0 || words[index - 1][0] != '-')) {
            cli_usage_error(call, "unknown verb '%s'", word);
            return;
        }
    }
    cli_usage_error(call, "no verb was given with %s", words[0]);
}

static void check_argument_count(cli_call *call) {
    const cli_verb *verb = call->state->verb;
    const char *names = verb->arguments;
    if (call->in_batch) names += strcspn(names, " ");
    names += *names == ' ';

    const char *name = names;
    for (size_t given = 0; *name && given < call->argument_count; given++) {
        name += strcspn(name, " ");
        name += *name == ' ';
        if (!*name && given + 1 < call->argument_count && !strstr(names, "..."))
            cli_usage_error(call, "unexpected argument '%s': %s takes %s",
                            call->arguments[given + 1], verb->name, names);
    }
    if (!*names && call->argument_count)
        cli_usage_error(call, "unexpected argument '%s'", call->arguments[0]);
    if (*name && *name != '[')
        cli_usage_error(call, "missing %s: %s takes %s", name, verb->name, names);
}

static void start_answer(cli_call *call, bool draws) {
    cli_call_state *state = call->state;
    if (call->in_batch || cli_has(call, "json"))
        call->json = json_object();
    else
        state->text_stream = open_memstream(&state->text, &state->text_size);
    if (!call->json && !state->text_stream) cli_fail(call, "out of memory");
    if (draws || state->text_stream)
        (void)cli_check(call, tlr_picture_create(call->world, &call->picture), NULL);
    if (call->file && call->file->tiled)
        tlr_picture_set_projection(call->picture, call->file->tiled->screen->projection);
}

static void print_answer(cli_call *call) {
    cli_call_state *state = call->state;
    if (call->json) {
        cli_print_json_line(call->json);
        return;
    }
    if (!cli_has(call, "output") && !(state->verb->traits & CLI_NO_MAP)) {
        tlr_error error;
        tlr_print_options options = cli_terminal_options();
        options.error = &error;
        options.whole = cli_has(call, "whole");
        if (!cli_check(call, tlr_picture_print(call->picture, stdout, &options), error.message))
            return;
    }
    (void)fputs(state->text, stdout);
}

static void answer(cli_call *call) {
    cli_call_state *state = call->state;
    const cli_verb *verb = state->verb;
    if (call->in_batch && (verb->traits & CLI_NOT_IN_BATCH || cli_has(call, "help")))
        cli_usage_error(call, "a batch cannot hold %s",
                        cli_has(call, "help") ? "--help" : verb->name);
    if (call->in_batch)
        cli_forbid(call, cli_load_flags, "says how the world is read: give it to batch itself");
    check_argument_count(call);
    bool draws = cli_check_output_names(call);
    int64_t image_size =
        cli_integer(call, "image-size", 0, TLR_MIN_PICTURE_SIZE, TLR_MAX_PICTURE_SIZE);
    if (!cli_failed(call) && !call->in_batch) {
        cli_session_open(state->session, call, *call->arguments++);
        call->argument_count--;
    }
    call->world = state->session->world;
    call->query = state->session->query;
    call->file = state->session->file;
    /* Before the verb runs, so that a refusal cannot waste a long run or lose a batch's edits. */
    if (!cli_failed(call)) cli_check_overwrites(call);
    if (!cli_failed(call)) start_answer(call, draws);
    if (cli_failed(call)) return;

    cli_run_verb(call);
    cli_clear_progress(call);
    if (cli_failed(call)) return;
    if (verb->traits & CLI_EDITS) {
        cli_put_boolean(call, "ok", true);
        if (!call->in_batch && !cli_saves_world(call))
            cli_warn("nothing was saved: an edit is not saved without -o and a world file, such as "
                     "-o map.tlw");
    }
    cli_write_outputs(call, (int32_t)image_size);
    if (verb->traits & CLI_PRINTS_ITSELF) return;
    if (!call->in_batch && call->file->warning_count) cli_put_warnings(call);
    cli_check_memory(call);
    if (!cli_failed(call)) print_answer(call);
}

static void report_failure(const cli_call *call) {
    const cli_call_state *state = call->state;
    if (call->in_batch) {
        cli_print_error_line(state->error);
        return;
    }
    cli_warn("%s", state->error);
    if (state->status == CLI_USAGE_ERROR)
        (void)fprintf(stderr, "See 'tilelore %s%s--help'.\n", state->verb ? state->verb->name : "",
                      state->verb ? " " : "");
}

static void release_call(cli_call *call) {
    cli_call_state *state = call->state;
    json_decref(call->json);
    tlr_picture_destroy(call->picture);
    if (state->text_stream) (void)fclose(state->text_stream);
    free(state->text);
    for (size_t index = 0; index < state->allocations.count; index++)
        free(state->allocations.items[index]);
    free(state->allocations.items);
}

int cli_execute(cli_session *session, bool in_batch, char **words, size_t count) {
    cli_call_state state = {.session = session, .started = cli_seconds()};
    cli_call call = {.in_batch = in_batch, .state = &state};
    cli_watch_memory();
    move_verb_to_front(&call, words, count);
    if (state.verb) cli_parse_flags(&call, words, count);
    if (state.verb && !in_batch && cli_has(&call, "help")) {
        state.status = CLI_ANSWERED;
        cli_print_help(state.verb);
    } else if (state.verb && !cli_failed(&call)) {
        answer(&call);
    }
    if (cli_failed(&call)) report_failure(&call);
    release_call(&call);
    return state.status;
}
