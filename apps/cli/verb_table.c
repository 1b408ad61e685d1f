/* The verbs, from a list that CMake writes. */
#include <string.h>

#include "frame.h"

#define CLI_VERB(name) extern const cli_verb verb_##name;
#include "verb_list.inc"
#undef CLI_VERB

#define CLI_VERB(name) &verb_##name,
static const cli_verb *const verbs[] = {
#include "verb_list.inc"
};

const cli_verb *cli_verb_at(size_t index) {
    return index < sizeof verbs / sizeof(const cli_verb *) ? verbs[index] : NULL;
}

const cli_verb *cli_find_verb(const char *name) {
    const cli_verb *verb;
    for (size_t index = 0; (verb = cli_verb_at(index)); index++)
        if (strcmp(verb->name, name) == 0) break;
    return verb;
}
