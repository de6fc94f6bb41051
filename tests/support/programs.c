#include "tests/support/programs.h"

GSubprocess *test_start(const char *command, GSubprocessFlags flags)
{
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) error = NULL;
    assert_true(g_shell_parse_argv(command, NULL, &words, NULL));
    for (char **word = words; *word; word++) {
        if (!g_str_equal(*word, "tarn-cli"))
            continue;
        g_free(*word);
        *word = g_strdup(g_getenv("TARN_CLI"));
    }
    GSubprocess *process = g_subprocess_newv((const char *const *)words, flags, &error);
    assert_no_error(error);
    return process;
}

const char *test_run(int expected, const char *format, ...)
{
    static char *printed;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GSubprocess) process =
        test_start(command, G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE);
    g_clear_pointer(&printed, g_free);
    assert_true(g_subprocess_communicate_utf8(process, NULL, NULL, &printed, NULL, NULL));
    if (expected >= 0 &&
        (!g_subprocess_get_if_exited(process) || g_subprocess_get_exit_status(process) != expected))
        test_fail("%s did not exit with %d:\n%s", command, expected, printed);
    return printed;
}
