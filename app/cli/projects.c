/* The commands that read and write projects, and need no GPU. */
#include "app/cli/cli.h"

#include "core/document/json_form.h"
#include "core/document/project.h"
#include "core/glsl/trust.h"
#include "core/graph/analysis.h"
#include "core/graph/edit.h"
#include "core/layers/layers.h"
#include "core/objects/columns.h"
#include "nodes/files/importing.h"
#include "nodes/nodes.h"

static char *source_path;
static char *output_path;
static gboolean force;

static const GOptionEntry output_option[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output_path, N_("The project to write"), "PROJECT"},
    {0},
};

/* A lost asset stops nothing, so that its objects can still be worked on. But it is a problem. */
static bool warns_of_lost_assets(const TarnSnapshot *snapshot, int index)
{
    return snapshot->states[index].resource &&
           tarn_node_holds_objects(tarn_graph_at(snapshot->graph, index));
}

/* What the inspector would say of the files that the nodes have read. */
static void print_notes(const TarnSnapshot *snapshot, bool all)
{
    for (int i = 0; i < tarn_graph_count(snapshot->graph); i++) {
        const TarnResource *resource = snapshot->states[i].resource;
        const char *id = tarn_graph_at(snapshot->graph, i)->id;
        for (guint k = 0; resource && k < resource->notes->len; k++) {
            const TarnNote *note = &g_array_index(resource->notes, TarnNote, k);
            if (note->warning && !warns_of_lost_assets(snapshot, i))
                cli_warn(_("Node %s: %s"), id, note->text);
            else if (all)
                cli_print("%s: %s\n", id, note->text);
        }
    }
}

static bool run_new(char **operands, GError **error)
{
    if (!force && g_file_test(operands[0], G_FILE_TEST_EXISTS))
        return tarn_fail(error,
                         _("%s exists already. Choose another name, or replace it with --force."),
                         operands[0]);
    g_autofree char *folder = tarn_path_folder(operands[0]);
    g_autoptr(TarnGraph) graph =
        source_path ? tarn_project_linking(source_path, folder, error) : tarn_project_starter();
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    if (!graph || !cli_apply_assignments(graph, error) ||
        (source_path && !tarn_project_settle(graph, shelf, error)))
        return false;
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(tarn_graph_seal(graph), shelf);
    for (int i = 0; i < tarn_graph_count(graph); i++)
        if (!tarn_snapshot_check(snapshot, tarn_graph_at(graph, i)->id, error))
            return false;
    if (!tarn_project_write(graph, operands[0], error))
        return false;
    print_notes(snapshot, true);
    return true;
}

const CliCommand cli_new = {
    "new",
    "PROJECT",
    N_("Start a project, from noise or from a file"),
    (const GOptionEntry[]){
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &source_path,
         N_("Fit the world to this file or folder of tiles, and import it"), "FILE"},
        {"force", 0, 0, G_OPTION_ARG_NONE, &force, N_("Replace PROJECT if it exists")},
        {0}},
    .evaluates = true,
    .run = run_new};

static bool run_dump(char **operands, GError **error)
{
    g_autoptr(TarnGraph) graph = tarn_project_read(operands[0], error);
    if (!graph)
        return false;
    g_autofree char *json = tarn_json_form_print(graph);
    cli_print("%s", json);
    return true;
}

const CliCommand cli_dump = {"dump", "PROJECT", N_("Print a project's JSON form"), .run = run_dump};

/* What a newer release may understand is kept; what no release could is refused. */
static bool check_wiring(const TarnGraph *graph, const char *path, GError **error)
{
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNodeFacts *facts = &graph->analysis->facts[i];
        const TarnNode *node = tarn_graph_at(graph, i);
        if (facts->problem && !facts->unfinished && (facts->in_cycle || !node->foreign))
            return tarn_fail(error, _("%s: Node %s: %s"), path, node->id, facts->problem);
    }
    return true;
}

static void warn_of_lost_files(const TarnGraph *graph, const char *path)
{
    g_autofree char *folder = tarn_path_folder(path);
    g_autoptr(GArray) files = tarn_graph_linked_files(graph);
    for (guint i = 0; i < files->len; i++) {
        const TarnLinkedFile *file = &g_array_index(files, TarnLinkedFile, i);
        g_autofree char *absolute = g_canonicalize_filename(file->path, folder);
        if (!g_hash_table_contains(graph->files, file->path) &&
            !g_file_test(absolute, G_FILE_TEST_EXISTS) && !strpbrk(file->path, "*?"))
            cli_warn(_("Note: node %s links to %s, which is not there. Paths start at the "
                       "project's folder."),
                     file->node, absolute);
    }
}

static bool run_load(char **operands, GError **error)
{
    if (!cli_require(output_path, "-o PROJECT", error))
        return false;
    g_autoptr(TarnGraph) graph = tarn_project_read(operands[0], error);
    if (!graph || !check_wiring(graph, operands[0], error) ||
        !tarn_project_write(graph, output_path, error))
        return false;
    warn_of_lost_files(graph, output_path);
    return true;
}

const CliCommand cli_load = {"load", "JSON", N_("Write a project's JSON form as a .tarn file"),
                             output_option, .run = run_load};

static bool run_pack(char **operands, GError **error)
{
    if (!cli_require(output_path, "-o PROJECT", error))
        return false;
    g_autoptr(TarnGraph) stored = tarn_project_read(operands[0], error);
    g_autoptr(TarnGraph) graph = stored ? tarn_graph_copy(stored) : NULL;
    return graph && tarn_edit_pack_files(graph, error) &&
           tarn_project_write(graph, output_path, error);
}

const CliCommand cli_pack = {"pack", "PROJECT",
                             N_("Write a copy of a project that holds its linked files"),
                             output_option, .run = run_pack};

static bool run_check(char **operands, GError **error)
{
    tarn_trust_all_code(); /* since it only compiles it */
    g_autoptr(TarnGraph) graph = cli_read_project(operands[0], error);
    if (!graph)
        return false;
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(graph, shelf);
    g_autoptr(GString) list = g_string_new(NULL);
    unsigned long count = 0;
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        g_autoptr(GPtrArray) problems = tarn_snapshot_problems(snapshot, i);
        const TarnResource *loaded = snapshot->states[i].resource;
        for (guint k = 0; warns_of_lost_assets(snapshot, i) && k < loaded->notes->len; k++)
            if (g_array_index(loaded->notes, TarnNote, k).warning)
                g_ptr_array_add(problems, g_strdup(g_array_index(loaded->notes, TarnNote, k).text));
        for (guint k = 0; k < problems->len; k++, count++)
            g_string_append_printf(list, "\n  %s: %s", tarn_graph_at(graph, i)->id,
                                   (char *)problems->pdata[k]);
    }
    print_notes(snapshot, false);
    if (count)
        return tarn_fail(
            error,
            g_dngettext(GETTEXT_PACKAGE, "%s has %lu problem:%s", "%s has %lu problems:%s", count),
            operands[0], count, list->str);
    cli_print(_("%s has no problems.\n"), operands[0]);
    return true;
}

const CliCommand cli_check = {"check", "PROJECT", N_("List what is wrong with a project"),
                              .evaluates = true, .run = run_check};

static bool run_layers(char **operands, GError **error)
{
    g_autoptr(TarnGraph) graph = tarn_project_read(operands[0], error);
    if (!graph)
        return false;
    g_autoptr(TarnLayers) layers = tarn_layers_new(graph);
    g_autofree char *text = tarn_layers_print(layers);
    cli_print("%s", text);
    return true;
}

const CliCommand cli_layers = {"layers", "PROJECT", N_("Print a project's layer stacks"),
                               .run = run_layers};
