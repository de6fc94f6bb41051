/* The command describe, and the manual page. */
#include "app/cli/describe.h"

#include <string.h>

char *cli_escaped(const char *text, const char *special)
{
    GString *result = g_string_new(NULL);
    for (; *text; text++)
        g_string_append_printf(result, strchr(special, *text) ? "\\%c" : "%c", *text);
    return g_string_free(result, FALSE);
}

static void print_roff_options(const GOptionEntry *options)
{
    for (const GOptionEntry *option = options; option && option->long_name; option++) {
        if (option->flags & G_OPTION_FLAG_HIDDEN)
            continue;
        g_autofree char *name = cli_escaped(option->long_name, "-\\");
        g_autofree char *help = cli_escaped(option->description, "-\\");
        cli_print(".TP\n");
        if (option->short_name)
            cli_print("\\fB\\-%c\\fR, ", option->short_name);
        cli_print("\\fB\\-\\-%s\\fR", name);
        if (option->arg_description)
            cli_print(" \\fI%s\\fR", option->arg_description);
        cli_print("\n\\&%s\n", help);
    }
}

static void print_man(void)
{
    cli_print(".TH TARN-CLI 1 \"\" \"Tarn " TARN_VERSION "\"\n"
              ".nh\n.ad l\n"
              ".SH NAME\ntarn-cli \\- evaluate, build and render Tarn terrain projects\n"
              ".SH SYNOPSIS\n\\fBtarn\\-cli\\fR \\fICOMMAND\\fR [\\fIOPTION\\fR...]\n"
              ".SH DESCRIPTION\n"
              "Works on the projects of \\fBtarn\\fR(1), with no display.\n"
              "A \\fIPROJECT\\fR is a .tarn file or its JSON form.\n"
              ".SH COMMANDS\n");
    for (const CliCommand *const *each = cli_commands; *each; each++) {
        const CliCommand *command = *each;
        g_autofree char *summary = cli_escaped(command->summary, "-\\");
        cli_print(".SS \"%s %s\"\n%s.\n%s", command->name, command->operands, summary,
                  command->evaluates ? "It takes the evaluation options too.\n" : "");
        print_roff_options(command->options);
    }
    cli_print(".SH EVALUATION OPTIONS\n");
    print_roff_options(cli_evaluation_options);
    cli_print(".SH EXIT STATUS\n"
              "0 on success, 1 with a message that names the cause, and 2 for wrong usage.\n"
              ".SH ENVIRONMENT\n.TP\n.B TARN_DEVICE\nThe default of \\fB\\-\\-device\\fR.\n"
              ".SH EXAMPLES\n.nf\n"
              "tarn\\-cli new alps.tarn \\-\\-from alps.tif\n"
              "tarn\\-cli build alps.tarn \\-o out \\-\\-target unreal \\-\\-size 4033\n"
              "tarn\\-cli render alps.tarn \\-o alps.png\n.fi\n"
              ".SH SEE ALSO\n\\fBtarn\\fR(1), and the manual in \\fIshare/tarn/docs\\fR.\n");
}

static bool run_describe(char **operands, GError **error)
{
    static const struct {
        const char *name;
        void (*print)(void);
    } forms[] = {{"man", print_man},
                 {"bash", cli_print_bash_completion},
                 {"zsh", cli_print_zsh_completion},
                 {"fish", cli_print_fish_completion}};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        if (g_str_equal(operands[0], forms[i].name)) {
            forms[i].print();
            return true;
        }
    g_set_error(error, CLI_USAGE, _("FORM is “%s”, but must be man, bash, zsh or fish."),
                operands[0]);
    return false;
}

const CliCommand cli_describe = {
    "describe", "FORM", N_("Print the man page or a shell's completion: man, bash, zsh or fish"),
    .run = run_describe};
