/* The manual page and the shells' completions, made from the table of commands. */
#pragma once

#include "app/cli/cli.h"

extern const CliCommand *const cli_commands[]; /* ends with NULL */
extern const CliCommand cli_describe;
