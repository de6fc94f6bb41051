/* Completion scripts for the shells. */
#include "app/cli/describe.h"

#include <string.h>

static GPtrArray *options_of(const CliCommand *command)
{
    GPtrArray *options = g_ptr_array_new();
    const GOptionEntry *lists[] = {command->options,
                                   command->evaluates ? cli_evaluation_options : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (const GOptionEntry *option = lists[i]; option && option->long_name; option++)
            if (!(option->flags & G_OPTION_FLAG_HIDDEN))
                g_ptr_array_add(options, (void *)option);
    return options;
}

/* A help text that ends in "a, b or c" lists the choices. Returns "a b c", or NULL. */
static char *choices_in(const char *help)
{
    g_autoptr(GRegex) list = g_regex_new("(?:^|: | as )((?:\\w+, )*\\w+ or \\w+)$", 0, 0, NULL);
    g_autoptr(GRegex) between = g_regex_new(", | or ", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(list, help, 0, &match))
        return NULL;
    g_autofree char *words = g_match_info_fetch(match, 1);
    return g_regex_replace_literal(between, words, -1, 0, " ", 0, NULL);
}

typedef enum { TAKES_NOTHING, TAKES_TEXT, TAKES_CHOICE, TAKES_FILE, TAKES_FOLDER } Taken;

typedef struct {
    Taken kind;
    char *choices;
} Value;

static void clear_value(Value *value)
{
    g_free(value->choices);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Value, clear_value)

/* name is what the usage line calls it. */
static Value value_named(const char *name, const char *help)
{
    if (!name || !*name)
        return (Value){TAKES_NOTHING};
    if (g_str_equal(name, "DIR"))
        return (Value){TAKES_FOLDER};
    if (g_regex_match_simple("^(FILE|PROJECT|JSON|PICTURE|BASE)", name, 0, 0))
        return (Value){TAKES_FILE};
    char *choices = choices_in(help);
    return (Value){choices ? TAKES_CHOICE : TAKES_TEXT, choices};
}

static void print_bash_case(const char *pattern, Value value)
{
    static const char *const actions[] = {[TAKES_NOTHING] = "",
                                          [TAKES_TEXT] = "",
                                          [TAKES_CHOICE] = "offer=(-W '",
                                          [TAKES_FILE] = "offer=(-f)",
                                          [TAKES_FOLDER] = "offer=(-d)"};
    cli_print("      %s) %s%s%s ;;\n", pattern, actions[value.kind],
              value.choices ? value.choices : "", value.choices ? "')" : "");
}

static void print_bash_command(const CliCommand *command)
{
    g_autoptr(GPtrArray) options = options_of(command);
    g_autoptr(GString) names = g_string_new("--help");
    cli_print("    %s) case $before:$word in\n", command->name);
    for (guint i = 0; i < options->len; i++) {
        const GOptionEntry *option = options->pdata[i];
        g_auto(Value) value = value_named(option->arg_description, option->description);
        g_autofree char *pattern =
            option->short_name
                ? g_strdup_printf("--%s:* | -%c:*", option->long_name, option->short_name)
                : g_strdup_printf("--%s:*", option->long_name);
        g_string_append_printf(names, " --%s", option->long_name);
        if (value.kind != TAKES_NOTHING)
            print_bash_case(pattern, value);
    }
    g_auto(Value) operand = value_named(command->operands, command->summary);
    print_bash_case("*:-*", (Value){TAKES_CHOICE, names->str});
    print_bash_case("*", operand);
    cli_print("      esac ;;\n");
}

/* Bash splits --name=value into three words. */
void cli_print_bash_completion(void)
{
    cli_print(
        "# Made by \"tarn-cli describe bash\".\n"
        "_tarn_cli() {\n"
        "  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} offer=()\n"
        "  if [[ $word == = ]]; then\n"
        "    word=\n"
        "  elif [[ $before == = ]]; then\n"
        "    before=${COMP_WORDS[COMP_CWORD - 2]}\n"
        "  fi\n"
        "  if ((COMP_CWORD == 1)); then\n"
        "    offer=(-W '--help --version");
    for (const CliCommand *const *command = cli_commands; *command; command++)
        cli_print(" %s", (*command)->name);
    cli_print("')\n  else\n    case ${COMP_WORDS[1]} in\n");
    for (const CliCommand *const *command = cli_commands; *command; command++)
        print_bash_command(*command);
    cli_print("    esac\n"
              "  fi\n"
              "  COMPREPLY=()\n"
              "  [[ ${offer[0]-} != -[fd] ]] || compopt -o filenames 2>/dev/null\n"
              "  ((${#offer[@]} == 0)) || mapfile -t COMPREPLY < <(compgen \"${offer[@]}\" -- "
              "\"$word\")\n"
              "}\n"
              "complete -F _tarn_cli tarn-cli\n");
}

/* One line of _arguments: lead, and then how to complete the value that is called name. */
static void print_zsh_argument(const char *lead, const char *name, const char *help)
{
    g_auto(Value) value = value_named(name, help);
    g_autoptr(GString) line = g_string_new(lead);
    if (value.kind != TAKES_NOTHING)
        g_string_append_printf(line, ":%s:", name);
    if (value.choices)
        g_string_append_printf(line, "(%s)", value.choices);
    else if (value.kind == TAKES_FILE || value.kind == TAKES_FOLDER)
        g_string_append(line, value.kind == TAKES_FILE ? "_files" : "_files -/");
    g_autofree char *quoted = g_shell_quote(line->str);
    cli_print(" \\\n    %s", quoted);
}

static void print_zsh_command(const CliCommand *command)
{
    g_autoptr(GPtrArray) options = options_of(command);
    cli_print("  %s) _arguments --help", command->name);
    for (guint i = 0; i < options->len; i++) {
        const GOptionEntry *option = options->pdata[i];
        g_autofree char *help = cli_escaped(option->description, "[]:\\");
        g_autofree char *lead =
            g_strdup_printf("%s--%s%s[%s]", option->arg == G_OPTION_ARG_FILENAME_ARRAY ? "*" : "",
                            option->long_name, option->arg_description ? "=" : "", help);
        g_autofree char *short_lead = g_strdup_printf("-%c[%s]", option->short_name, help);
        print_zsh_argument(lead, option->arg_description, option->description);
        if (option->short_name)
            print_zsh_argument(short_lead, option->arg_description, option->description);
    }
    if (*command->operands)
        print_zsh_argument("*", command->operands, command->summary);
    cli_print(" ;;\n");
}

void cli_print_zsh_completion(void)
{
    cli_print("#compdef tarn-cli\n# Made by \"tarn-cli describe zsh\".\nlocal -a subcommands=(\n");
    for (const CliCommand *const *command = cli_commands; *command; command++) {
        g_autofree char *entry = g_strconcat((*command)->name, ":", (*command)->summary, NULL);
        g_autofree char *quoted = g_shell_quote(entry);
        cli_print("  %s\n", quoted);
    }
    cli_print(")\n"
              "if ((CURRENT == 2)); then\n"
              "  _describe command subcommands\n"
              "  return\n"
              "fi\n"
              "shift words\n"
              "((CURRENT--))\n"
              "case $words[1] in\n");
    for (const CliCommand *const *command = cli_commands; *command; command++)
        print_zsh_command(*command);
    cli_print("esac\n");
}

static void print_fish_value(Value value)
{
    if (value.choices)
        cli_print(" -a '%s'", value.choices);
    else if (value.kind == TAKES_FOLDER)
        cli_print(" -a '(__fish_complete_directories)'");
    cli_print(value.kind == TAKES_FILE ? " -F\n" : " -f\n");
}

static void print_fish_command(const CliCommand *command)
{
    g_autofree char *summary = cli_escaped(command->summary, "'\\");
    g_autofree char *start =
        g_strdup_printf("complete -c tarn-cli -n '__fish_seen_subcommand_from %s'", command->name);
    g_auto(Value) operand = value_named(command->operands, command->summary);
    cli_print("complete -c tarn-cli -n __fish_use_subcommand -f -a %s -d '%s'\n%s", command->name,
              summary, start);
    print_fish_value(operand);
    g_autoptr(GPtrArray) options = options_of(command);
    for (guint i = 0; i < options->len; i++) {
        const GOptionEntry *option = options->pdata[i];
        g_autofree char *help = cli_escaped(option->description, "'\\");
        g_auto(Value) value = value_named(option->arg_description, option->description);
        cli_print("%s -l %s -d '%s'", start, option->long_name, help);
        if (option->short_name)
            cli_print(" -s %c", option->short_name);
        cli_print(value.kind == TAKES_NOTHING ? "\n" : " -r");
        if (value.kind != TAKES_NOTHING)
            print_fish_value(value);
    }
}

void cli_print_fish_completion(void)
{
    cli_print("# Made by \"tarn-cli describe fish\".\n");
    for (const CliCommand *const *command = cli_commands; *command; command++)
        print_fish_command(*command);
}
