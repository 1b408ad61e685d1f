/* The flag --solid, the choices that it selects from, and the warnings about a loaded file. */
#ifndef CLI_CHOICES_H
#define CLI_CHOICES_H

#include "call.h"

/* Joins the values of --solid into the load option `solid`, or returns NULL if there are none. */
const char *cli_solid_option(cli_call *call);

/* Prints the file's warnings on standard error. */
void cli_print_warnings(const tlr_file_details *file, const char *source);

/* Adds the file's warnings to the JSON answer. */
void cli_put_warnings(cli_call *call);

/* Adds the file's choices to the answer. The text has only the commonest of each kind. */
void cli_describe_choices(cli_call *call);

#endif
