#include "core/glsl/compile.h"

#include "core/glsl/modules/glslang_module.h"

#include <gmodule.h>
#include <string.h>

static TarnCompile *open_module(GError **error)
{
    TarnCompile *compile =
        (TarnCompile *)tarn_module_find("glsl", "libtarn-glslang.so", "tarn_compile");
    if (!compile)
        tarn_fail(error,
                  _("Kernels need glslang, and Tarn's module for it did not load (%s). Use a Tarn "
                    "that was built with glslang, and packed with TARN_PACK_ALL=1."),
                  g_module_error());
    return compile;
}

/* glslang writes "ERROR: 0:12: 'token' : what is wrong". Later faults mostly follow from it. */
static void read_first_fault(const char *log, int *line, GError **error)
{
    g_autofree char *text = g_utf8_make_valid(log, -1);
    g_autoptr(GRegex) pattern = g_regex_new(
        "^ERROR: (?:\\d+:(\\d+): )?(?:'(.*?)' : *)?(.*?)[ .:]*$", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, text, 0, &match)) {
        tarn_fail(error, "%s", g_strstrip(text));
        return;
    }
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    *line = (int)CLAMP(g_ascii_strtoll(parts[1], NULL, 10), 0, G_MAXINT);
    if (*parts[2])
        tarn_fail(error, "“%s”: %s.", parts[2], parts[3]);
    else
        tarn_fail(error, "%s.", parts[3]);
}

GBytes *tarn_glsl_compile(const char *source, int *line, GError **error)
{
    static GMutex lock;
    static TarnCompile *compile;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    *line = 0;
    if (!compile && !(compile = open_module(error)))
        return NULL;
    g_autofree char *log = NULL;
    GBytes *spirv = compile(source, &log);
    if (!spirv)
        read_first_fault(log, line, error);
    return spirv;
}
