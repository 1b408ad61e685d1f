/* batch: answers many queries about one world, through a pipe. */
#include <errno.h>
#include <string.h>

#include "call_state.h"
#include "execute.h"
#include "split_words.h"
#include "verb.h"

enum { LONGEST_LINE = 1 << 20 };

/* Stops at the line's end, because the other process may be waiting for the answer. */
static bool read_line(char *line, const char **fault) {
    size_t size = 0;
    int byte;
    *fault = NULL;
    while ((byte = getchar_unlocked()) != EOF && byte != '\n' && byte != '\r') {
        if (byte == '\0') *fault = "the line holds a NUL byte: send UTF-8 text";
        if (size == LONGEST_LINE)
            *fault = "the line is longer than the limit of 1 MiB";
        else
            line[size++] = (char)byte;
    }
    line[size] = '\0';
    return byte != EOF || size > 0;
}

/* PowerShell's > writes UTF-16, with a byte order mark. Without one, each second byte is NUL. */
static bool is_utf16(const char *line) {
    return strncmp(line, "\xFF\xFE", 2) == 0 || strncmp(line, "\xFE\xFF", 2) == 0 ||
           (line[0] && !line[1] && line[2] && !line[3]) ||
           (!line[0] && line[1] && !line[2] && line[3]);
}

static void run_batch(cli_call *call) {
    char *line = cli_allocate(call, LONGEST_LINE + 1, 1);
    char **words = cli_allocate(call, LONGEST_LINE / 2 + 2, sizeof *words);
    if (!line || !words) return;
    const char *fault;
    for (bool is_first = true; !ferror(stdout) && read_line(line, &fault); is_first = false) {
        if (is_first && is_utf16(line)) {
            cli_fail(call, "the input is UTF-16; save it as UTF-8");
            return;
        }
        size_t count = fault ? 0 : cli_split_words(line, words, &fault);
        if (fault)
            cli_print_error_line(fault);
        else if (count)
            (void)cli_execute(call->state->session, true, words, count);
    }
    if (ferror(stdin)) cli_fail(call, "cannot read standard input");
    /* Lines are left unread, so -o would save only some of the edits. */
    if (ferror(stdout)) cli_fail(call, "cannot write the answers: %s", strerror(errno));
}

const cli_verb verb_batch = {
    .name = "batch",
    .arguments = "WORLD",
    .summary = "run many commands from standard input",
    .details = "Loads the world once, and reads one question or edit a line from standard input: "
               "a verb and its arguments, without WORLD. Each gets one line of JSON at once. A bad "
               "line answers {\"error\": \"...\"} and the rest go on. Blank lines and # comments "
               "get no answer. With -o, the world is saved when the input ends.",
    .example = "examples/maps/keep.txt < questions.txt",
    .traits = CLI_NOT_IN_BATCH | CLI_PRINTS_ITSELF,
    .run = run_batch,
};
