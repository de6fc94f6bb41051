/* Kills, each at a random one of the moments when a file is being changed: halfway through a write,
 * just after one, and on either side of a rename. TARN_TEST_KILLS multiplies their number, and
 * TARN_TEST_SEED chooses other moments. */
#include "tests/safety/mishap_suite.h"

#include "core/paint/brush.h"

#include <sys/wait.h>

enum { SAVE_KILLS = 60, AUTOSAVE_KILLS = 60, STROKE_KILLS = 60, BUILD_KILLS = 20 };

/* False if it ended well before that moment came. */
static bool kill_command_at(const char *command, const char *folder, long moment)
{
    watch_folder(folder);
    mishaps->kill_at = moment;
    g_autoptr(GSubprocess) process = test_start(command, G_SUBPROCESS_FLAGS_INHERIT_FDS);
    assert_true(g_subprocess_wait(process, NULL, NULL));
    end_mishaps();
    if (g_subprocess_get_successful(process))
        return false;
    assert_true(g_subprocess_get_if_signaled(process));
    assert_int_equal(g_subprocess_get_term_sig(process), SIGKILL);
    return true;
}

static void copy_file(const char *from, const char *to)
{
    g_autoptr(GBytes) bytes = contents_of(from);
    assert_true(g_file_set_contents_full(to, g_bytes_get_data(bytes, NULL),
                                         (gssize)g_bytes_get_size(bytes), 0, 0666, NULL));
}

/* With a packed file that takes many pages. */
static TarnGraph *sample(guint32 seed)
{
    enum { PACKED_BYTES = 30000 };
    g_autoptr(TarnGraph) plain =
        test_graph(1024, 1024,
                   JSON({"id": "land", "type": "noise", "params": {"seed": %u}},
             {"id": "it", "type": "paint", "inputs": {"in": "land"}}), seed);
    TarnGraph *graph = tarn_graph_copy(plain);
    g_hash_table_insert(graph->files, (char *)g_intern_string("packed"),
                        g_bytes_new_take(g_strnfill(PACKED_BYTES, (char)seed), PACKED_BYTES));
    return tarn_graph_seal(graph);
}

/* Saves. */

static void kill_saves(const char *ending, int count)
{
    g_autofree char *old = g_strconcat("old", ending, NULL);
    g_autofree char *new = g_strconcat("new", ending, NULL);
    g_autofree char *target = g_strconcat("saves/project", ending, NULL);
    g_autofree char *command = g_strdup_printf("tarn-cli load %s -o %s", new, target);
    g_autoptr(TarnGraph) before = sample(1);
    g_autoptr(TarnGraph) after = sample(2);
    write_project(before, old);
    write_project(after, new);
    g_mkdir("saves", 0777);
    watch_folder("saves");
    test_run(0, "%s", command);
    g_autofree long *moments = choose_moments(1, mishaps->moments, count);
    int olds = 0;
    int news = 0;
    int unfinished = 0;
    for (const long *moment = moments; *moment; moment++) {
        end_mishaps();
        empty_folder("saves");
        copy_file(old, target);
        assert_true(kill_command_at(command, "saves", *moment));
        bool is_new = same_contents(target, new);
        if (!is_new && !same_contents(target, old))
            test_fail("A kill at moment %ld left neither the old file nor the new.", *moment);
        g_autoptr(TarnGraph) found = read_project(target);
        assert_true(tarn_graph_equal(found, is_new ? after : before));
        assert_int_equal(count_shown("saves"), 1);
        ++*(is_new ? &news : &olds);
        unfinished += count_entries("saves") > 1;
    }
    print_message("%s: %d kills left the old file and %d the new.\n", ending, olds, news);
    assert_true(olds > 0 && news > 0);
    assert_int_equal(unfinished, olds); /* so each of those struck inside the save */
}

static void a_killed_save_leaves_the_old_file_or_the_new(void **state)
{
    kill_saves(".tarn", SAVE_KILLS * 5 / 6);
    kill_saves(".tarn.json", SAVE_KILLS / 6);
}

/* Autosaves and strokes, in a process that holds a document as the window does. */

enum { MOST_STEPS = 8 };
static const char project_path[] = "desk/project.tarn";

typedef struct {
    void (*step)(TarnDocument *document, int number);
    int steps;
    TarnGraph *states[MOST_STEPS + 1]; /* before each step, and after the last */
    long ends[MOST_STEPS];             /* each step's last moment */
} Work;

static TarnDocument *begin_work(void)
{
    g_autoptr(TarnGraph) graph = sample(1);
    write_project(graph, project_path);
    TarnDocument *document = open_document(project_path);
    watch_folder(".");
    return document;
}

static void rehearse(Work *work)
{
    g_mkdir("desk", 0777);
    g_autoptr(TarnDocument) document = begin_work();
    work->states[0] = tarn_graph_ref(tarn_document_graph(document));
    for (int i = 0; i < work->steps; i++) {
        work->step(document, i);
        work->states[i + 1] = tarn_graph_ref(tarn_document_graph(document));
        work->ends[i] = mishaps->moments;
    }
    *mishaps->folder = '\0';
}

static void kill_work_at(const Work *work, long moment)
{
    end_mishaps();
    empty_folder("tarn/recovery");
    pid_t child = fork();
    if (child == 0) {
        g_setenv("CMOCKA_TEST_ABORT", "1", TRUE);
        TarnDocument *document = begin_work();
        mishaps->kill_at = moment;
        for (int i = 0; i < work->steps; i++)
            work->step(document, i);
        _exit(0);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    end_mishaps();
    if (!WIFSIGNALED(status) || WTERMSIG(status) != SIGKILL)
        test_fail("The work was not killed at moment %ld.", moment);
}

/* What the artist gets at the next start: the work that is offered, or else the file. */
static TarnGraph *work_at_next_start(void)
{
    g_autoptr(TarnGraph) stored = read_project(project_path);
    g_autoptr(GPtrArray) offers = tarn_recovery_list();
    assert_in_range(offers->len, 0, 1);
    if (!offers->len)
        return g_steal_pointer(&stored);
    g_autoptr(GError) error = NULL;
    g_autoptr(TarnDocument) document = tarn_document_recover(offers->pdata[0], &error);
    assert_no_error(error);
    assert_true(g_str_has_suffix(tarn_document_path(document), project_path));
    return tarn_graph_ref(tarn_document_graph(document));
}

static void kill_work(Work work, int count)
{
    rehearse(&work);
    int lost = 0;
    int kept = 0;
    for (int step = 0; step < work.steps; step++) {
        g_autofree long *moments =
            choose_moments(step ? work.ends[step - 1] + 1 : 1, work.ends[step], count / work.steps);
        for (const long *moment = moments; *moment; moment++) {
            kill_work_at(&work, *moment);
            g_autoptr(TarnGraph) found = work_at_next_start();
            bool is_old = tarn_graph_equal(found, work.states[step]);
            bool is_new = tarn_graph_equal(found, work.states[step + 1]);
            if (!is_new && (!is_old || *moment == work.ends[step]))
                test_fail("A kill at moment %ld, in step %d, lost too much.", *moment, step);
            lost += !is_new;
            kept += !is_old;
        }
    }
    print_message("%d kills lost the step in hand, and %d kept it.\n", lost, kept);
    assert_true(lost > 0 && kept > 0);
    for (int i = 0; i <= work.steps; i++)
        tarn_graph_unref(work.states[i]);
}

static void edit(TarnDocument *document, int number)
{
    g_autoptr(TarnGraph) draft = tarn_document_draft(document);
    g_autofree char *assignment = g_strdup_printf("land.seed=%d", 10 + number);
    if (number == 1) {
        g_hash_table_remove_all(draft->files);
        tarn_edit_remove_node(draft, "it", true);
        tarn_document_commit(document, draft, "Delete");
    } else if (number == 2) {
        tarn_document_go_to_step(document, 1);
    } else if (number == 4) {
        assert_true(tarn_document_save(document, project_path, NULL));
    } else {
        assign(document, assignment);
    }
}

static void a_killed_autosave_loses_only_the_edit_in_hand(void **state)
{
    kill_work((Work){edit, 6}, AUTOSAVE_KILLS);
}

static void draw_stroke(TarnDocument *document, int number)
{
    TarnBrush brush = {number % 2 ? TARN_BRUSH_LOWER : TARN_BRUSH_RAISE, 40, 1, 0.5, 0.1};
    g_autoptr(TarnStroke) stroke =
        tarn_stroke_new(tarn_graph_find(tarn_document_graph(document), "it"), &brush, NULL);
    tarn_document_begin_gesture(document);
    for (int i = 0; i <= 3; i++) {
        g_autoptr(TarnGraph) draft = tarn_document_draft(document);
        tarn_stroke_move(stroke, (TarnTouch){{200 + 70 * i, 300 + 20 * number * i}, 1});
        tarn_edit_put_stroke(draft, "it", stroke);
        tarn_document_commit(document, draft, "Stroke");
    }
    tarn_document_end_gesture(document, true);
}

static void a_killed_stroke_is_whole_or_absent(void **state)
{
    kill_work((Work){draw_stroke, 3}, STROKE_KILLS);
}

/* Builds. */

static const char build_command[] =
    "tarn-cli build land.tarn.json --size 65 --tiles 2x1 --set land.seed=%d -o %s";

/* Returns how many files are the new build's. */
static guint check_each_file_is_old_or_new(long moment)
{
    g_autoptr(GPtrArray) names = shown_names("new");
    assert_int_equal(count_shown("killed"), names->len);
    guint changed = 0;
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename("killed", names->pdata[i], NULL);
        g_autofree char *old = g_build_filename("old", names->pdata[i], NULL);
        g_autofree char *new = g_build_filename("new", names->pdata[i], NULL);
        if (!same_contents(path, old) && !same_contents(path, new))
            test_fail("A kill at moment %ld left %s neither old nor new.", moment, path);
        changed += !same_contents(path, old);
        if (same_contents("killed/manifest.json", "new/manifest.json"))
            assert_true(same_contents(path, new));
    }
    return changed;
}

static void restore_old_build(void)
{
    g_mkdir("killed", 0777);
    empty_folder("killed");
    g_autoptr(GPtrArray) names = shown_names("old");
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *from = g_build_filename("old", names->pdata[i], NULL);
        g_autofree char *to = g_build_filename("killed", names->pdata[i], NULL);
        copy_file(from, to);
    }
}

static void a_killed_build_leaves_whole_files_and_resumes(void **state)
{
    write_farm_project("land.tarn.json");
    test_run(0, build_command, 1, "old");
    test_run(0, build_command, 2, "new");
    g_autofree char *command = g_strdup_printf(build_command, 2, "killed");
    restore_old_build();
    watch_folder("killed");
    test_run(0, "%s", command);
    g_autofree long *moments = choose_moments(1, mishaps->moments, BUILD_KILLS);
    int outcomes[3] = {0};
    for (const long *moment = moments; *moment; moment++) {
        end_mishaps();
        restore_old_build();
        /* Its threads may take a few moments fewer than they did before. */
        for (long at = *moment; !kill_command_at(command, "killed", at); at--)
            restore_old_build();
        bool done = same_contents("killed/manifest.json", "new/manifest.json");
        outcomes[(check_each_file_is_old_or_new(*moment) > 0) + done]++;
        test_run(0, "%s", command);
        assert_same_build("killed", "new");
    }
    print_message("%d kills left the old files, %d some of each, and %d the new.\n", outcomes[0],
                  outcomes[1], outcomes[2]);
    assert_true(outcomes[0] > 0 && outcomes[1] > 0 && outcomes[2] > 0);
}

int main(void)
{
    test_init();
    mishaps_init();
    g_unsetenv("TARN_VALIDATE"); /* it would take most of each short run */
    /* Those that fork come first, while there is only one thread. */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_killed_autosave_loses_only_the_edit_in_hand),
        cmocka_unit_test(a_killed_stroke_is_whole_or_absent),
        cmocka_unit_test(a_killed_save_leaves_the_old_file_or_the_new),
        cmocka_unit_test(a_killed_build_leaves_whole_files_and_resumes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
