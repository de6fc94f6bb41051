#include "app/cli/cli.h"

#include "core/base/new_file.h"
#include "core/document/json_form.h"
#include "core/document/merge.h"
#include "core/document/project.h"
#include "core/graph/edit.h"

#include <glib/gstdio.h>

static char *output_path;

/* git gives an empty file as the base of one that both sides added. */
static TarnGraph *read_base(const char *path, GError **error)
{
    GStatBuf status;
    return g_stat(path, &status) == 0 && status.st_size == 0 ? tarn_graph_seal(tarn_graph_new())
                                                             : tarn_project_read(path, error);
}

/* git's temporary files have no ending, so the result then takes the form of ours. */
static bool write_result(const TarnGraph *merged, const char *ours, GError **error)
{
    g_autofree char *folder = tarn_path_folder(output_path);
    g_autoptr(TarnGraph) graph = tarn_graph_copy(merged);
    tarn_edit_rebase(graph, folder);
    if (tarn_path_has_ending(output_path, ".tarn") || tarn_project_is_sqlite(ours))
        return tarn_project_write(graph, output_path, error);
    g_autofree char *json = tarn_json_form_print(graph);
    return tarn_file_replace(output_path, json, strlen(json), error);
}

static bool run_merge(char **operands, GError **error)
{
    if (!cli_require(output_path, "-o PROJECT", error))
        return false;
    g_autoptr(TarnGraph) base = read_base(operands[0], error);
    g_autoptr(TarnGraph) ours = base ? tarn_project_read(operands[1], error) : NULL;
    g_autoptr(TarnGraph) theirs = ours ? tarn_project_read(operands[2], error) : NULL;
    if (!theirs)
        return false;
    g_autoptr(GPtrArray) conflicts = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    g_autoptr(TarnGraph) merged = tarn_merge(base, ours, theirs, conflicts);
    if (!write_result(merged, operands[1], error))
        return false;
    g_autofree char *list = conflicts->len ? g_strjoinv("\n  ", (char **)conflicts->pdata) : NULL;
    return !list || tarn_fail(error,
                              g_dngettext(GETTEXT_PACKAGE,
                                          "%s is written with %u conflict. It holds both values; "
                                          "choose one in the window.\n  %s",
                                          "%s is written with %u conflicts. It holds both values "
                                          "of each; choose in the window.\n  %s",
                                          conflicts->len),
                              output_path, conflicts->len, list);
}

const CliCommand cli_merge = {
    "merge", "BASE OURS THEIRS", N_("Merge two people's changes to a project"),
    (const GOptionEntry[]){{"output", 'o', 0, G_OPTION_ARG_FILENAME, &output_path,
                            N_("The project to write"), "PROJECT"},
                           {0}},
    .run = run_merge};
