/* The command submit: a build as two Slurm jobs. The first runs the global stages into the shared
 * cache, and then a job array runs the shards. */
#include "app/cli/build.h"

#include "core/base/new_file.h"
#include "core/document/project.h"
#include "core/glsl/trust.h"
#include "core/graph/edit.h"

#include <errno.h>
#include <string.h>

static int shards;
static char **sbatch_words;
static gboolean dry_run;

static void append_word(GString *command, const char *first, const char *second)
{
    g_autofree char *word = g_strconcat(first, second, NULL);
    g_autofree char *quoted = g_shell_quote(word);
    g_string_append_printf(command, " %s", quoted);
}

/* --set is in the copy of the project already. */
static void append_evaluation_options(GString *command)
{
    for (const GOptionEntry *entry = cli_evaluation_options; entry->long_name; entry++) {
        g_autofree char *option = g_strdup_printf("--%s=", entry->long_name);
        if (entry->arg == G_OPTION_ARG_FILENAME && *(char **)entry->arg_data)
            append_word(command, option, *(char **)entry->arg_data);
        if (entry->arg == G_OPTION_ARG_INT && *(int *)entry->arg_data != G_MININT)
            g_string_append_printf(command, " %s%d", option, *(int *)entry->arg_data);
    }
    if (tarn_all_code_is_trusted())
        g_string_append(command, " --trust");
}

static char *script_for(const char *project, const char *folder, const char *last_words,
                        GError **error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    if (!program)
        return NULL;
    g_autofree char *here = g_get_current_dir();
    GString *script = g_string_new("#!/bin/sh\ncd");
    append_word(script, here, NULL);
    g_string_append(script, " || exit\nexec");
    append_word(script, program, NULL);
    g_string_append(script, " build");
    append_word(script, project, NULL);
    append_word(script, "--output=", folder);
    for (guint i = 0; i < cli_build_words()->len; i++)
        append_word(script, cli_build_words()->pdata[i], NULL);
    append_evaluation_options(script);
    g_string_append_printf(script, " %s\n", last_words);
    return g_string_free(script, FALSE);
}

typedef struct {
    const char *name;
    const char *last_words; /* of its command */
    const char *options[5]; /* for sbatch, up to the first NULL */
} Job;

/* Returns the job's number. */
static char *call_sbatch(char **words, GError **error)
{
    if (dry_run) {
        g_autoptr(GString) line = g_string_new(words[0]);
        for (char **word = words + 1; *word; word++)
            append_word(line, *word, NULL);
        cli_print("%s\n", line->str);
        return g_strdup("JOB");
    }
    g_autofree char *printed = NULL;
    g_autofree char *complaint = NULL;
    g_autoptr(GError) cause = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &printed, &complaint,
                      &status, &cause))
        tarn_fail(error, _("Cannot run Slurm's sbatch: %s. Submit from a machine that has it."),
                  cause->message);
    else if (!g_spawn_check_wait_status(status, NULL) || !g_ascii_isdigit(*printed))
        tarn_fail(error, _("Slurm refused the job, or it failed. %s"), g_strstrip(complaint));
    else
        return g_strndup(printed, strspn(printed, "0123456789"));
    return NULL;
}

static char *submit_job(const Job *job, const char *farm, const char *folder, GError **error)
{
    g_autofree char *project = g_build_filename(farm, "project.tarn", NULL);
    g_autofree char *script = script_for(project, folder, job->last_words, error);
    g_autofree char *path = g_strdup_printf("%s/%s.sh", farm, job->name);
    if (!script || !tarn_file_replace(path, script, strlen(script), error))
        return NULL;
    g_autofree char *name = g_strconcat("--job-name=tarn-", job->name, NULL);
    g_autofree char *place = g_strconcat("--chdir=", farm, NULL);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "sbatch", "--parsable", "--requeue", "--open-mode=append", name,
                            place, NULL);
    g_strv_builder_addv(words, (const char **)job->options);
    if (sbatch_words)
        g_strv_builder_addv(words, (const char **)sbatch_words);
    g_strv_builder_add(words, path);
    g_auto(GStrv) command = g_strv_builder_end(words);
    return call_sbatch(command, error);
}

static bool submit_jobs(const char *farm, const char *folder, GError **error)
{
    g_autofree char *first =
        submit_job(&(Job){"prepare", "--prepare", {"--output=prepare.log"}}, farm, folder, error);
    if (!first)
        return false;
    g_autofree char *share = g_strdup_printf("--shard \"$SLURM_ARRAY_TASK_ID/%d\"", shards);
    g_autofree char *array = g_strdup_printf("--array=0-%d", shards - 1);
    g_autofree char *after = g_strconcat("--dependency=afterok:", first, NULL);
    Job job = {
        "shard", share, {"--output=shard-%a.log", array, after, "--kill-on-invalid-dep=yes"}};
    g_autofree char *second = submit_job(&job, farm, folder, error);
    if (second && !dry_run)
        cli_print("prepare %s\nshards %s\n", first, second);
    return second != NULL;
}

static bool run_submit(char **operands, GError **error)
{
    if (shards < 1) {
        g_set_error(error, CLI_USAGE, _("--shards must say how many there are: at least 1."));
        return false;
    }
    g_autoptr(CliBuild) asked = cli_build_read(operands[0], true, error);
    if (!asked)
        return false;
    g_autofree char *folder = g_canonicalize_filename(asked->folder, NULL);
    g_autofree char *farm = g_build_filename(folder, ".tarn-farm", NULL);
    if (g_mkdir_with_parents(farm, 0777) != 0)
        return tarn_fail_to_write(error, folder, errno);

    /* The jobs read a copy, so that the project can be edited while they wait and run. */
    g_autofree char *project = g_build_filename(farm, "project.tarn", NULL);
    g_autoptr(TarnGraph) copy = tarn_graph_copy(asked->graph);
    tarn_edit_rebase(copy, farm);
    return tarn_project_write(tarn_graph_seal(copy), project, error) &&
           submit_jobs(farm, folder, error);
}

const CliCommand cli_submit = {
    "submit",
    "PROJECT",
    N_("Run a build as a Slurm job array"),
    (const GOptionEntry[]){
        {"shards", 0, 0, G_OPTION_ARG_INT, &shards, N_("How many jobs share the work"), "N"},
        {"sbatch", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &sbatch_words,
         N_("An option for sbatch, as in --sbatch=--gres=gpu:1; may repeat"), "OPTION"},
        {"dry-run", 0, 0, G_OPTION_ARG_NONE, &dry_run,
         N_("Write the scripts, and only print the commands")},
        CLI_BUILD_OPTIONS,
        {0}},
    true,
    run_submit};
