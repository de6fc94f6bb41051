/* A suite's surroundings, and its assertions. */
#include "tests/support.h"

#include <ftw.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *scratch;
static pid_t owner;

void test_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    print_error("%s\n", message);
    g_free(message);
    fail();
    abort();
}

void test_assert_near(double value, double expected, double tolerance, const char *text,
                      const char *file, int line)
{
    if (!(fabs(value - expected) <= tolerance))
        test_fail("%s:%d: %s is %.9g, not within %.3g of %.9g", file, line, text, value, tolerance,
                  expected);
}

void test_assert_contains(const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        test_fail("\"%s\" lacks \"%s\"", text ? text : "(nothing)", part);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    return remove(path);
}

static void clean_up(void)
{
    if (getpid() == owner)
        nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void test_init(void)
{
    scratch = g_dir_make_tmp("tarn-test-XXXXXX", NULL);
    g_assert(scratch && g_chdir(scratch) == 0);
    owner = getpid();
    atexit(clean_up);
    static const char *const homes[] = {"XDG_STATE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"};
    for (size_t i = 0; i < G_N_ELEMENTS(homes); i++)
        g_setenv(homes[i], scratch, TRUE);
    g_setenv("LC_ALL", "C.UTF-8", TRUE);
    g_unsetenv("LANGUAGE");
    if (!g_getenv("TARN_TEST_NO_VALIDATION"))
        g_setenv("TARN_VALIDATE", "1", TRUE);
    g_log_set_always_fatal(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
    tarn_base_init();
    tarn_nodes_register();
    test_nodes_register();
    if (g_getenv("TARN_TEST_ONLY"))
        cmocka_set_test_filter(g_getenv("TARN_TEST_ONLY"));
}
