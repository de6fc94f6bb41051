#include "app/cli/describe.h"

#include "nodes/nodes.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

enum { EXIT_USAGE = 2 };

const CliCommand *const cli_commands[] = {
    &cli_new,   &cli_dump,  &cli_load,    &cli_pack,   &cli_check,    &cli_layers,
    &cli_eval,  &cli_build, &cli_submit,  &cli_render, &cli_palette,  &cli_lock,
    &cli_merge, &cli_nodes, &cli_devices, &cli_bench,  &cli_describe, NULL};

void cli_print(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fputs(text, stdout);
}

void cli_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const char *over_progress = isatty(STDERR_FILENO) ? "\r\033[K" : "";
    fprintf(stderr, "%starn-cli: %s\n", over_progress, text);
}

static void on_message(const char *domain, GLogLevelFlags level, const char *text, void *data)
{
    cli_warn("%s", text);
}

static void print_overview(FILE *stream)
{
    fprintf(stream, "%s\n\n", _("Usage: tarn-cli COMMAND [OPTION...]"));
    for (size_t i = 0; cli_commands[i]; i++)
        fprintf(stream, "  %-8s %s\n", cli_commands[i]->name, _(cli_commands[i]->summary));
    fprintf(stream, "\n%s\n",
            _("A PROJECT is a .tarn file or its JSON form. “tarn-cli COMMAND --help” says more."));
}

static bool parse(const CliCommand *command, char ***words, GError **error)
{
    g_autofree char *name = g_strconcat("tarn-cli ", command->name, NULL);
    g_set_prgname(name);
    g_autoptr(GOptionContext) context = g_option_context_new(command->operands);
    g_option_context_set_summary(context, _(command->summary));
    if (command->options)
        g_option_context_add_main_entries(context, command->options, GETTEXT_PACKAGE);
    if (command->evaluates)
        g_option_context_add_main_entries(context, cli_evaluation_options, GETTEXT_PACKAGE);
    if (!g_option_context_parse_strv(context, words, error))
        return false;
    g_auto(GStrv) wanted = g_strsplit(command->operands, " ", -1);
    if (g_strv_length(*words) - 1 == g_strv_length(wanted))
        return true;
    g_set_error(error, CLI_USAGE, _("Usage: %s %s [OPTION...]"), name, command->operands);
    return false;
}

static int run(const CliCommand *command, char **arguments)
{
    g_auto(GStrv) words = g_strdupv(arguments);
    g_autoptr(GError) error = NULL;
    if (parse(command, &words, &error) && command->run(words + 1, &error) &&
        (fflush(stdout) != 0 || ferror(stdout)))
        tarn_fail(&error, _("Cannot write the output: %s."), g_strerror(errno));
    if (!error)
        return EXIT_SUCCESS;
    fflush(stdout);
    cli_warn("%s", error->message);
    if (error->domain != G_OPTION_ERROR)
        return EXIT_FAILURE;
    fprintf(stderr, _("See “tarn-cli %s --help”.\n"), command->name);
    return EXIT_USAGE;
}

int main(int argc, char **argv)
{
    tarn_base_init();
    tarn_nodes_register();
    g_log_set_handler(NULL, G_LOG_LEVEL_MESSAGE, on_message, NULL);
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    if (g_str_equal(argv[1], "--help") || g_str_equal(argv[1], "-h") ||
        g_str_equal(argv[1], "help")) {
        print_overview(stdout);
        return EXIT_SUCCESS;
    }
    if (g_str_equal(argv[1], "--version")) {
        cli_print("tarn-cli %s\n", TARN_VERSION);
        return EXIT_SUCCESS;
    }
    for (size_t i = 0; cli_commands[i]; i++)
        if (g_str_equal(argv[1], cli_commands[i]->name))
            return run(cli_commands[i], argv + 1);
    cli_warn(_("There is no command “%s”."), argv[1]);
    print_overview(stderr);
    return EXIT_USAGE;
}
