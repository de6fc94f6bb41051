/* The options, set-up and progress of every command that evaluates a project. */
#include "app/cli/cli.h"

#include "core/document/project.h"
#include "core/glsl/trust.h"
#include "core/graph/edit.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static char **assignments;
static char *device;
static int memory_mib = G_MININT;

static volatile sig_atomic_t interrupted;

static gboolean on_trust(const char *option, const char *value, void *data, GError **error)
{
    tarn_trust_all_code();
    return TRUE;
}

/* Values are taken as file names so that GLib passes their bytes on in any locale. */
const GOptionEntry cli_evaluation_options[] = {
    {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &assignments,
     N_("Change a parameter for this run; may repeat"), "NODE.PARAM=VALUE"},
    {"device", 0, 0, G_OPTION_ARG_FILENAME, &device,
     N_("The Vulkan device: its number, or part of its name"), "DEVICE"},
    {"memory", 0, 0, G_OPTION_ARG_INT, &memory_mib, N_("The budget of GPU memory"), "MIB"},
    {"trust", 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, (void *)on_trust,
     N_("Run the code in the project's kernel nodes")},
    {0},
};

bool cli_require(const char *value, const char *option, GError **error)
{
    if (!value || !*value)
        g_set_error(error, CLI_USAGE, _("%s is missing."), option);
    return value && *value;
}

bool cli_apply_assignments(TarnGraph *graph, GError **error)
{
    for (char **assignment = assignments; assignment && *assignment; assignment++) {
        if (!g_regex_match_simple("^[^=.]+\\.[^=]+=", *assignment, G_REGEX_RAW, 0)) {
            g_set_error(error, CLI_USAGE, _("--set %s must have the form NODE.PARAM=VALUE."),
                        *assignment);
            return false;
        }
        if (!tarn_edit_assign(graph, *assignment, error)) {
            g_prefix_error(error, "--set %s: ", *assignment);
            return false;
        }
    }
    return true;
}

TarnGraph *cli_read_project(const char *path, GError **error)
{
    g_autoptr(TarnGraph) stored = tarn_project_read(path, error);
    g_autoptr(TarnGraph) graph = stored ? tarn_graph_copy(stored) : NULL;
    return graph && cli_apply_assignments(graph, error) ? tarn_graph_seal(g_steal_pointer(&graph))
                                                        : NULL;
}

bool cli_parse_pair(const char *text, int least, int most, int pair[2])
{
    g_auto(GStrv) parts = g_strsplit_set(text, "xX", 2);
    pair[0] = pair[1] = 0;
    for (int i = 0; parts[i]; i++) {
        gint64 number = 0;
        if (!g_ascii_string_to_signed(parts[i], 10, least, most, &number, NULL))
            return false;
        pair[i] = (int)number;
    }
    return parts[0] != NULL;
}

int cli_parse_numbers(const char *text, double *numbers, int most)
{
    for (int i = 0; i < most; i++) {
        char *end = NULL;
        numbers[i] = g_ascii_strtod(text, &end);
        if (end == text || !isfinite(numbers[i]) || (*end && *end != ','))
            return 0;
        if (!*end)
            return i + 1;
        text = end + 1;
    }
    return 0;
}

/* size is N, WxH or NULL. */
static bool parse_size(const char *size, const TarnWorld *world, TarnGrid *grid, GError **error)
{
    int sides[2];
    if (size && !cli_parse_pair(size, TARN_MIN_SAMPLES, TARN_MAX_SAMPLES, sides)) {
        g_set_error(error, CLI_USAGE,
                    _("--size is “%s”, but must be N or WxH, each from %d to %d."), size,
                    TARN_MIN_SAMPLES, TARN_MAX_SAMPLES);
        return false;
    }
    if (!size)
        *grid = world->samples;
    else
        *grid = sides[1] ? (TarnGrid){sides[0], sides[1]} : tarn_world_sized(world, sides[0]);
    return true;
}

TarnPortName cli_parse_port(const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text, ".", 2);
    return (TarnPortName){g_intern_string(parts[0] ? parts[0] : ""),
                          parts[0] ? g_intern_string(parts[1]) : NULL};
}

/* A build makes many requests, and each would repeat its notes. */
static void warn_once(const TarnNode *node, const TarnNote *note, void *data)
{
    static GHashTable *given;
    given = given ? given : g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *text = g_strdup_printf(_("Node %s: %s"), node->id, note->text);
    if (note->warning && g_hash_table_add(given, g_strdup(text)))
        cli_warn("%s", text);
}

TarnEngine *cli_open_engine(GError **error)
{
    if (memory_mib != G_MININT && memory_mib < 1) {
        g_set_error(error, CLI_USAGE, _("--memory is %d, but must be at least 1 MiB."), memory_mib);
        return NULL;
    }
    TarnEngine *engine =
        tarn_engine_new(&(TarnGpuOptions){device, (uint64_t)MAX(memory_mib, 0) << 20}, error);
    if (engine)
        tarn_engine_listen(engine, warn_once, NULL);
    return engine;
}

static bool show_progress(double fraction, const TarnNode *node, void *on_terminal)
{
    static double shown_ms;
    if (on_terminal && tarn_now_ms() - shown_ms > 100) {
        shown_ms = tarn_now_ms();
        fprintf(stderr, "\r\033[K%3.0f%%  %s", 100 * fraction, node->id);
    }
    return !interrupted;
}

/* The first signal ends the work in good order, with no scratch left; a second ends it at once. */
static void on_signal(int number)
{
    interrupted = 1;
    signal(number, SIG_DFL);
}

CliSession *cli_session_new(const char *project, const char *size, GError **error)
{
    g_autoptr(TarnGraph) graph = cli_read_project(project, error);
    return graph ? cli_session_for(graph, size, error) : NULL;
}

CliSession *cli_session_for(const TarnGraph *sealed, const char *size, GError **error)
{
    g_autoptr(CliSession) session = g_new0(CliSession, 1);
    if (!parse_size(size, &sealed->world, &session->grid, error) ||
        !(session->engine = cli_open_engine(error)))
        return NULL;
    session->shelf = tarn_shelf_new();
    session->snapshot = tarn_snapshot_new(sealed, session->shelf);
    session->options.progress = show_progress;
    session->options.progress_data = GINT_TO_POINTER(isatty(STDERR_FILENO));
    signal(SIGINT, on_signal);
    signal(SIGTERM, on_signal);
    return g_steal_pointer(&session);
}

void cli_session_free(CliSession *session)
{
    if (session->options.progress_data)
        fputs("\r\033[K", stderr);
    g_clear_pointer(&session->engine, tarn_engine_free);
    g_clear_pointer(&session->snapshot, tarn_snapshot_free);
    g_clear_pointer(&session->shelf, tarn_shelf_free);
    g_free(session);
}
