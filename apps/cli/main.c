/* The tilelore command. */
#include <errno.h>
#include <signal.h>
#include <string.h>

#include "frame.h"

static bool is_either(const char *word, const char *one, const char *other) {
    return strcmp(word, one) == 0 || strcmp(word, other) == 0;
}

static int run_command(char **words, size_t count) {
    if (count == 0) {
        cli_print_overview(stderr);
        return CLI_WRONG_CALL;
    }
    if (is_either(words[0], "--version", "version")) {
        printf("tilelore %s\n", tlr_version());
        return CLI_ANSWERED;
    }
    if (is_either(words[0], "--manual", "--completion")) {
        (strcmp(words[0], "--manual") == 0 ? cli_print_manual : cli_print_completion)();
        return CLI_ANSWERED;
    }
    if (is_either(words[0], "--help", "-h") || strcmp(words[0], "help") == 0) {
        if (count == 1) {
            cli_print_overview(stdout);
            return CLI_ANSWERED;
        }
        words[0] = words[1];
        words[1] = "--help";
    }
    cli_session session = {0};
    int status = cli_execute(&session, false, words, count);
    cli_session_close(&session);
    return status;
}

int main(int count, char **words) {
    /* A write past `ulimit -f` then fails with a cause, as one to a full disk does. */
    (void)signal(SIGXFSZ, SIG_IGN);
    int status = run_command(words + 1, count > 0 ? (size_t)count - 1 : 0);
    if (status != CLI_ANSWERED || (fflush(stdout) == 0 && !ferror(stdout))) return status;
    cli_warn("cannot write the answer: %s", strerror(errno));
    return CLI_BAD_INPUT;
}
