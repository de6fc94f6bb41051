/* The command line's commands, and what they share. */
#pragma once

#include "core/eval/engine.h"

/* An error of this domain, like one of GOption's, is wrong usage: exit 2. Any other is exit 1. */
#define CLI_USAGE G_OPTION_ERROR, G_OPTION_ERROR_FAILED

typedef struct {
    const char *name;
    const char *operands; /* for the usage line: one word each */
    const char *summary;
    const GOptionEntry *options;
    bool evaluates; /* takes --set, --device and --memory */
    bool (*run)(char **operands, GError **error);
} CliCommand;

extern const CliCommand cli_new, cli_dump, cli_load, cli_pack, cli_check, cli_layers, cli_eval,
    cli_build, cli_submit, cli_render, cli_palette, cli_nodes, cli_devices, cli_bench, cli_lock,
    cli_merge;

extern const GOptionEntry cli_evaluation_options[];

bool cli_require(const char *value, const char *option, GError **error);

bool cli_apply_assignments(TarnGraph *graph, GError **error); /* each --set */

/* Reads a project and applies each --set. Sealed. */
TarnGraph *cli_read_project(const char *path, GError **error);

bool cli_parse_pair(const char *text, int least, int most, int pair[2]); /* "N" gives {N, 0} */

/* Numbers with commas between. Returns how many, or 0 if the text is anything else. */
int cli_parse_numbers(const char *text, double *numbers, int most);

/* Splits NODE[.PORT]. The strings are interned. */
TarnPortName cli_parse_port(const char *text);

TarnEngine *cli_open_engine(GError **error);

/* All that a command needs in order to evaluate a project. */
typedef struct {
    TarnShelf *shelf;
    TarnSnapshot *snapshot;
    TarnEngine *engine;
    TarnGrid grid;
    TarnRequest options; /* shows progress on a terminal, and cancels on a signal */
} CliSession;

CliSession *cli_session_new(const char *project, const char *size, GError **error);
CliSession *cli_session_for(const TarnGraph *sealed, const char *size, GError **error);
void cli_session_free(CliSession *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CliSession, cli_session_free)

/* Prints text as it is, whatever the locale. */
void cli_print(const char *format, ...) G_GNUC_PRINTF(1, 2);
void cli_warn(const char *format, ...) G_GNUC_PRINTF(1, 2);
