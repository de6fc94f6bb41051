/* The command build. Most of its options set the profile's parameter of the same name. */
#include "app/cli/build.h"

#include "core/build/build.h"
#include "core/build/sheet.h"

#include <string.h>
#include <sys/resource.h>

char *cli_build_folder;
static char *shard;
static gboolean prepares, estimates, gives_stats;

const GPtrArray *cli_build_words(void)
{
    static GPtrArray *words;
    words = words ? words : g_ptr_array_new();
    return words;
}

gboolean cli_on_build_option(const char *option, const char *value, void *data, GError **error)
{
    g_ptr_array_add((GPtrArray *)cli_build_words(),
                    g_strconcat(option, value ? "=" : NULL, value, NULL));
    return TRUE;
}

static const char *value_of(const char *prefix)
{
    const GPtrArray *words = cli_build_words();
    for (guint i = words->len; i-- > 0;)
        if (g_str_has_prefix(words->pdata[i], prefix))
            return (char *)words->pdata[i] + strlen(prefix);
    return NULL;
}

static bool put(TarnNode *profile, const char *key, GVariant *value, GError **error)
{
    g_autoptr(GVariant) held = g_variant_ref_sink(value);
    if (!tarn_param_check(tarn_type_param(profile->type, key), held, error))
        return false;
    tarn_node_put_param(profile, key, held);
    return true;
}

static bool take_size(TarnNode *profile, const char *text, GError **error)
{
    int pair[2];
    if (!cli_parse_pair(text, TARN_MIN_SAMPLES, TARN_MAX_SAMPLES, pair))
        return tarn_fail(error, _("It must be N or WxH, each from %d to %d."), TARN_MIN_SAMPLES,
                         TARN_MAX_SAMPLES);
    return put(profile, "size", tarn_value_number(pair[0]), error) &&
           put(profile, "size_north", tarn_value_number(pair[1]), error);
}

static bool take_tiles(TarnNode *profile, const char *text, GError **error)
{
    int most = (int)tarn_type_param(profile->type, "tiles_east")->range[1];
    int pair[2];
    if (!cli_parse_pair(text, 1, most, pair) || !pair[1])
        return tarn_fail(error, _("It must be CxR, each from 1 to %d."), most);
    return put(profile, "tiles_east", tarn_value_number(pair[0]), error) &&
           put(profile, "tiles_north", tarn_value_number(pair[1]), error);
}

static bool take_region(TarnNode *profile, const char *text, GError **error)
{
    double corners[4];
    if (cli_parse_numbers(text, corners, 4) != 4)
        return tarn_fail(error, _("It must be X,Y,X,Y: two opposite corners in metres."));
    return put(profile, "in_region", g_variant_new_boolean(TRUE), error) &&
           put(profile, "region_from", tarn_value_numbers(corners, 2), error) &&
           put(profile, "region_to", tarn_value_numbers(corners + 2, 2), error);
}

static bool take_range(TarnNode *profile, const char *text, GError **error)
{
    double range_m[2];
    if (g_str_equal(text, "fit") || g_str_equal(text, "keep"))
        return put(profile, "range", g_variant_new_string(text), error);
    if (cli_parse_numbers(text, range_m, 2) != 2 || range_m[1] <= range_m[0])
        return tarn_fail(error, _("It must be fit, keep, or LOW,HIGH in metres, rising."));
    return put(profile, "range", g_variant_new_string("fixed"), error) &&
           put(profile, "low_m", tarn_value_number(range_m[0]), error) &&
           put(profile, "high_m", tarn_value_number(range_m[1]), error);
}

static bool take_option(TarnNode *profile, const char *key, const char *text, GError **error)
{
    static const struct {
        const char *key;
        bool (*take)(TarnNode *, const char *, GError **);
    } special[] = {
        {"size", take_size}, {"tiles", take_tiles}, {"region", take_region}, {"range", take_range}};
    for (size_t i = 0; i < G_N_ELEMENTS(special); i++)
        if (g_str_equal(key, special[i].key))
            return special[i].take(profile, text, error);
    if (g_str_equal(key, "butted"))
        return put(profile, "share_edges", g_variant_new_boolean(FALSE), error);
    if (g_str_equal(key, "tile"))
        return g_ascii_string_to_signed(text, 10, 1, G_MAXINT, NULL, NULL) ||
               tarn_fail(error, _("It must be at least 1."));
    const TarnParam *param = tarn_type_param(profile->type, key);
    g_autoptr(GVariant) value = param ? tarn_param_parse(param, text ? text : "true", error) : NULL;
    return !param || (value && put(profile, key, value, error));
}

static bool take_options(TarnNode *profile, GError **error)
{
    const GPtrArray *words = cli_build_words();
    for (guint i = 0; i < words->len; i++) {
        g_auto(GStrv) parts = g_strsplit(words->pdata[i], "=", 2);
        g_autofree char *key = g_strdelimit(g_strdup(parts[0] + strlen("--")), "-", '_');
        g_autoptr(GError) cause = NULL;
        if (!take_option(profile, key, parts[1], &cause)) {
            g_set_error(error, CLI_USAGE, "%s %s: %s", parts[0], parts[1], cause->message);
            return false;
        }
    }
    if (tarn_node_number(profile, "in_region") == 0 && value_of("--backdrop="))
        return cli_require(NULL, "--region", error);
    return true;
}

void cli_build_free(CliBuild *build)
{
    g_clear_pointer(&build->profile, tarn_node_unref);
    g_clear_pointer(&build->graph, tarn_graph_unref);
    g_free(build->folder);
    g_free(build);
}

CliBuild *cli_build_read(const char *project, bool needs_folder, GError **error)
{
    const char *name = value_of("--profile=");
    g_autoptr(CliBuild) build = g_new0(CliBuild, 1);
    if ((needs_folder && !name && !cli_require(cli_build_folder, "-o DIR", error)) ||
        !(build->graph = cli_read_project(project, error)))
        return NULL;
    const TarnNode *stored = name ? tarn_graph_require_profile(build->graph, name, error) : NULL;
    if ((name && !stored) || !take_options(build->profile = tarn_profile_new(stored), error))
        return NULL;
    tarn_node_seal(build->profile);
    const char *usual = tarn_node_text(build->profile, "folder");
    build->folder = cli_build_folder ? g_strdup(cli_build_folder)
                    : *usual         ? tarn_profile_folder(build->graph, usual)
                                     : NULL;
    TarnSheet sheet;
    return (!needs_folder || cli_require(build->folder, "-o DIR", error)) &&
                   tarn_sheet_for_profile(&build->graph->world, build->profile, &sheet, error)
               ? g_steal_pointer(&build)
               : NULL;
}

static bool take_shard(TarnBuildOrder *order, GError **error)
{
    enum { MOST_SHARDS = 100000 };
    g_auto(GStrv) parts = g_strsplit(shard, "/", -1);
    gint64 numbers[2] = {0};
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_signed(parts[1], 10, 1, MOST_SHARDS, &numbers[1], NULL) ||
        !g_ascii_string_to_signed(parts[0], 10, 0, numbers[1] - 1, &numbers[0], NULL)) {
        g_set_error(error, CLI_USAGE,
                    _("--shard is “%s”, but must be I/N, with I from 0 to N − 1."), shard);
        return false;
    }
    order->shard = (int)numbers[0];
    order->shards = (int)numbers[1];
    return true;
}

static bool print_estimate(const CliSession *session, const TarnNode *profile, GError **error)
{
    TarnEstimate estimate;
    if (!tarn_build_estimate(session->snapshot, profile, session->engine, &estimate, error))
        return false;
    g_autofree char *text = tarn_estimate_print(&estimate);
    cli_print("%s\n", text);
    if (*estimate.warnings)
        cli_warn("%s", estimate.warnings);
    g_free(estimate.warnings);
    return true;
}

static void print_stats(const CliSession *session, double started_ms)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    cli_print(_("%.2f s, with at most %.0f MiB of GPU memory and %ld MiB of RAM.\n"),
              (tarn_now_ms() - started_ms) / 1000,
              (double)(tarn_gpu_peak_bytes(tarn_engine_gpu(session->engine)) >> 20),
              usage.ru_maxrss >> 10);
}

static bool run_to_end(TarnBuild *build, const CliSession *session, const char *folder,
                       GError **error)
{
    for (bool told = false; !tarn_build_is_over(build);) {
        if (!tarn_build_step(build, session->engine, &session->options, error))
            return false;
        if (!told && !shard && (told = tarn_build_is_waiting(build)))
            cli_warn(_("Another build is writing to %s. Waiting for it to end."), folder);
    }
    return true;
}

static bool run_build(char **operands, GError **error)
{
    double started_ms = tarn_now_ms();
    TarnBuildOrder order = {
        .cache = value_of("--cache="), .prepares = prepares, .recalls_range = true};
    if (shard && !take_shard(&order, error))
        return false;
    g_autoptr(CliBuild) asked = cli_build_read(operands[0], !estimates, error);
    g_autoptr(CliSession) session = asked ? cli_session_for(asked->graph, NULL, error) : NULL;
    if (!session)
        return false;
    if (estimates)
        return print_estimate(session, asked->profile, error);
    order.profile = asked->profile;
    order.folder = asked->folder;
    const char *tile = value_of("--tile=");
    session->options.tile = tile ? (int)g_ascii_strtoll(tile, NULL, 10) : 0;
    g_autoptr(TarnBuild) build = tarn_build_begin(asked->graph, session->shelf, &order, error);
    if (!build || !run_to_end(build, session, asked->folder, error))
        return false;
    GVariant *warnings = tarn_object_get(tarn_build_manifest(build), "warnings");
    for (size_t i = 0; i < tarn_value_length(warnings); i++)
        cli_warn("%s", g_variant_get_string(tarn_list_get(warnings, i), NULL));
    if (shard && !prepares)
        cli_print(tarn_build_manifest(build) ? _("Shard %s is done, and so is the build.\n")
                                             : _("Shard %s is done. The build waits for others.\n"),
                  shard);
    if (gives_stats)
        print_stats(session, started_ms);
    return true;
}

const CliCommand cli_build = {
    "build",
    "PROJECT",
    N_("Write every output, and manifest.json"),
    (const GOptionEntry[]){CLI_BUILD_OPTIONS,
                           {"shard", 0, 0, G_OPTION_ARG_FILENAME, &shard,
                            N_("Do one share of N, counted from 0"), "I/N"},
                           {"prepare", 0, 0, G_OPTION_ARG_NONE, &prepares,
                            N_("Only run the global stages, for shards to share")},
                           {"estimate", 0, 0, G_OPTION_ARG_NONE, &estimates,
                            N_("Only say what time, memory and disk it needs")},
                           {"stats", 0, 0, G_OPTION_ARG_NONE, &gives_stats,
                            N_("Afterwards, say what time and memory it took")},
                           {0}},
    true,
    run_build};
