/* The manual page and the shells' completions, made from the table of commands. */
#pragma once

#include "app/cli/cli.h"

extern const CliCommand *const cli_commands[]; /* ends with NULL */
extern const CliCommand cli_describe;

/* text with a backslash before each of these characters. */
char *cli_escaped(const char *text, const char *special);

void cli_print_bash_completion(void);
void cli_print_zsh_completion(void);
void cli_print_fish_completion(void);
