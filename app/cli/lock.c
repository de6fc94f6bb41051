#include "app/cli/cli.h"

#include "core/base/new_file.h"
#include "core/document/project.h"
#include "core/eval/lock.h"
#include "core/graph/edit.h"

static char *output_path;
static char *size;
static gboolean unlock;

static bool run_lock(char **operands, GError **error)
{
    const char *path = output_path ? output_path : operands[0];
    TarnKey stamp_before = tarn_file_stamp(path);
    g_autoptr(TarnGraph) stored = cli_read_project(operands[0], error);
    if (!stored || !tarn_graph_require(stored, operands[1], error))
        return false;
    g_autoptr(CliSession) session = unlock ? NULL : cli_session_for(stored, size, error);
    g_autoptr(TarnBlobs) result =
        session ? tarn_lock_compute(stored, operands[1], session->grid, session->engine,
                                    session->shelf, &session->options, error)
                : NULL;
    if (!unlock && !result)
        return false;
    TarnKey stamp = tarn_file_stamp(path);
    if (!tarn_key_equal(&stamp, &stamp_before))
        return tarn_fail(
            error,
            _("Something else wrote %s meanwhile, so it is left as it is. Run the command again."),
            path);
    g_autofree char *folder = tarn_path_folder(path);
    g_autoptr(TarnGraph) graph = tarn_graph_copy(stored);
    tarn_edit_lock_result(graph, operands[1], result);
    tarn_edit_rebase(graph, folder);
    return tarn_project_write(graph, path, error);
}

const CliCommand cli_lock = {
    "lock",
    "PROJECT NODE",
    N_("Store a node's result in the project"),
    (const GOptionEntry[]){
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output_path,
         N_("The project to write, if not PROJECT itself"), "PROJECT"},
        {"size", 0, 0, G_OPTION_ARG_FILENAME, &size,
         N_("Samples along the longer side, or both sides"), "N|WxH"},
        {"unlock", 0, 0, G_OPTION_ARG_NONE, &unlock, N_("Forget the stored result instead")},
        {0}},
    true,
    run_lock};
