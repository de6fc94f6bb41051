/* An open project and its files: saving, recovery after a crash, locks and the library. */
#include "tests/support/documents.h"
#include "tests/support/files.h"

#include "core/document/json_form.h"
#include "core/document/library.h"
#include "core/document/project.h"
#include "core/graph/fragment.h"
#include "core/graph/structure.h"

#include <signal.h>
#include <sqlite3.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static TarnGraph *sample(void)
{
    return test_graph(100, 100,
                      JSON(
        {"id": "dem", "type": "import", "params": {"path": "data/dem.r8"}},
        {"id": "base", "type": "noise", "inputs": {"in": "dem"}},
        {"id": "height", "type": "output", "inputs": {"in": "base"}}));
}

/* Writes FOLDER/project.tarn and the file that it links to. */
static char *make_project(const char *folder)
{
    g_autofree char *data = g_build_filename(folder, "data", NULL);
    g_autofree char *linked = g_build_filename(data, "dem.r8", NULL);
    char *path = g_build_filename(folder, "project.tarn", NULL);
    g_mkdir_with_parents(data, 0777);
    test_write_file(linked, "abcd");
    g_autoptr(TarnGraph) graph = sample();
    assert_true(tarn_project_write(graph, path, NULL));
    return path;
}

static double seed_of(const TarnDocument *document)
{
    return tarn_node_number(tarn_graph_find(tarn_document_graph(document), "base"), "seed");
}

static void assert_files_load(const TarnGraph *sealed)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(TarnSnapshot) snapshot = tarn_snapshot_new(sealed, shelf);
    for (int i = 0; i < tarn_graph_count(sealed) && !error; i++)
        tarn_snapshot_check(snapshot, tarn_graph_at(sealed, i)->id, &error);
    assert_no_error(error);
}

static guint count_recoveries(void)
{
    g_autoptr(GPtrArray) found = tarn_recovery_list();
    return found->len;
}

static void crash_after(const char *path, void (*work)(TarnDocument *))
{
    pid_t child = fork();
    if (child == 0) {
        g_setenv("CMOCKA_TEST_ABORT", "1", TRUE);
        work(open_document(path));
        raise(SIGKILL);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

static void edit_and_undo(TarnDocument *document)
{
    assign(document, "base.seed=41");
    assign(document, "base.seed=42");
    g_autoptr(TarnGraph) draft = tarn_document_draft(document);
    tarn_edit_remove_node(draft, "dem", true);
    tarn_document_commit(document, draft, "Delete");
    tarn_document_go_to_step(document, 2);
}

static void edit_and_save(TarnDocument *document)
{
    assign(document, "base.seed=43");
    assert_true(tarn_document_save(document, tarn_document_path(document), NULL));
}

static void test_a_crash_loses_no_edit(void **state)
{
    g_autofree char *path = make_project("crashed");
    g_autoptr(GBytes) saved = contents_of(path);
    crash_after(path, edit_and_undo);
    assert_holds(path, saved);
    g_autoptr(GPtrArray) found = tarn_recovery_list();
    assert_int_equal(found->len, 1);
    assert_int_equal(count_recoveries(), 0); /* no second window offers it */
    g_autoptr(GError) error = NULL;
    TarnDocument *document = tarn_document_recover(found->pdata[0], &error);
    assert_no_error(error);
    assert_near(seed_of(document), 42, 0);
    assert_int_equal(tarn_graph_count(tarn_document_graph(document)), 3);
    assert_files_load(tarn_document_graph(document));
    assert_true(tarn_document_is_unsaved(document));
    assert_true(g_str_has_suffix(tarn_document_path(document), "/crashed/project.tarn"));
    assert_false(tarn_document_changed_on_disk(document));
    g_ptr_array_set_size(found, 0);
    assert_int_equal(count_recoveries(), 0);
    tarn_document_free(document);
    assert_int_equal(count_entries("tarn/recovery"), 0);
}

static void test_recovery_keeps_a_path_that_is_not_utf8(void **state)
{
    g_autofree char *path = make_project("H\366he 100%");
    crash_after(path, edit_and_undo);
    g_autoptr(GPtrArray) found = tarn_recovery_list();
    assert_int_equal(found->len, 1);
    g_autoptr(TarnDocument) document = tarn_document_recover(found->pdata[0], NULL);
    assert_true(g_str_has_suffix(tarn_document_path(document), "/H\366he 100%/project.tarn"));
    assert_files_load(tarn_document_graph(document));
    assert_false(tarn_document_changed_on_disk(document));
}

static void test_recovered_work_knows_of_a_later_save(void **state)
{
    g_autofree char *path = make_project("overtaken");
    crash_after(path, edit_and_undo);
    g_autoptr(TarnDocument) other = open_document(path);
    edit_and_save(other);
    g_autoptr(GPtrArray) found = tarn_recovery_list();
    assert_int_equal(found->len, 1);
    g_autoptr(TarnDocument) document = tarn_document_recover(found->pdata[0], NULL);
    assert_true(tarn_document_changed_on_disk(document));
}

static void test_saved_work_needs_no_recovery(void **state)
{
    g_autofree char *path = make_project("saved");
    crash_after(path, edit_and_save);
    assert_int_equal(count_recoveries(), 0);
    g_autoptr(TarnDocument) document = open_document(path);
    assert_near(seed_of(document), 43, 0);
}

static void test_a_step_knows_its_node(void **state)
{
    g_autofree char *path = make_project("steps");
    g_autoptr(TarnDocument) document = open_document(path);
    edit_and_undo(document);
    assert_null(tarn_document_step_subject(document, 0));
    assert_string_equal(tarn_document_step_subject(document, 1)->id, "base");
    assert_string_equal(tarn_document_step_subject(document, 3)->id, "dem");
}

static void test_opening_writes_nothing(void **state)
{
    g_autofree char *path = make_project("opened");
    g_autoptr(GBytes) saved = contents_of(path);
    TarnKey before = tarn_file_stamp(path);
    TarnDocument *document = open_document(path);
    assert_false(tarn_document_is_unsaved(document));
    assign(document, "base.seed=5");
    assert_int_equal(count_entries("opened"), 2);
    tarn_document_free(document);
    TarnKey after = tarn_file_stamp(path);
    assert_true(tarn_key_equal(&before, &after));
    assert_holds(path, saved);
}

static void test_save_as_keeps_files_linked(void **state)
{
    static const char *const copies[] = {"far/away/copy.tarn", "copy.tarn.json"};
    static const char *const links[] = {"../../home/data/dem.r8", "home/data/dem.r8"};
    g_autofree char *path = make_project("home");
    g_mkdir_with_parents("far/away", 0777);
    g_autoptr(TarnDocument) document = open_document(path);
    assign(document, "base.seed=5");
    for (size_t i = 0; i < G_N_ELEMENTS(copies); i++) {
        assert_true(tarn_document_save(document, copies[i], NULL));
        assert_false(tarn_document_is_unsaved(document));
        g_autoptr(TarnGraph) copy = tarn_project_read(copies[i], NULL);
        assert_string_equal(tarn_node_text(tarn_graph_find(copy, "dem"), "path"), links[i]);
        assert_files_load(copy);
    }
    tarn_document_go_to_step(document, 0);
    assert_true(tarn_document_is_unsaved(document));
    assert_files_load(tarn_document_graph(document));
}

static void test_a_failed_save_changes_nothing(void **state)
{
    g_autofree char *path = make_project("full");
    g_autoptr(GBytes) saved = contents_of(path);
    g_autoptr(TarnDocument) document = open_document(path);
    assign(document, "base.seed=5");
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){5000, usual.rlim_max});
    bool written = tarn_document_save(document, path, NULL);
    assign(document, "base.seed=6");
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(written);
    assert_true(tarn_document_is_unsaved(document));
    assert_non_null(tarn_document_recovery_problem(document));
    assert_holds(path, saved);
    assert_int_equal(count_entries("full"), 2);
    assign(document, "base.seed=7");
    assert_null(tarn_document_recovery_problem(document));
}

static void test_another_writer_is_noticed(void **state)
{
    g_autofree char *path = make_project("both");
    g_autoptr(TarnDocument) ours = open_document(path);
    g_autoptr(TarnDocument) theirs = open_document(path);
    assert_false(tarn_document_changed_on_disk(ours));
    edit_and_save(theirs);
    assert_true(tarn_document_changed_on_disk(ours));
    assert_false(tarn_document_changed_on_disk(theirs));
}

static void test_a_lock_guards_values_and_existence(void **state)
{
    g_autoptr(TarnGraph) graph = sample();
    g_autoptr(TarnGraph) locked = tarn_graph_copy(graph);
    tarn_edit_set_editor_state(locked, "base", "locked", g_variant_new_boolean(TRUE));
    g_autoptr(TarnGraph) draft = tarn_graph_copy(tarn_graph_seal(locked));
    tarn_edit_move_node(draft, "base", 10, 10);
    tarn_edit_remove_node(draft, "dem", true);
    assert_true(tarn_edit_check_locks(locked, draft, NULL));
    assert_true(tarn_edit_assign(draft, "base.seed=5", NULL));
    g_autoptr(GError) error = NULL;
    assert_false(tarn_edit_check_locks(locked, draft, &error));
    test_assert_contains(error->message, "base is locked");
    tarn_edit_remove_node(draft, "base", true);
    assert_false(tarn_edit_check_locks(locked, draft, NULL));
}

static void test_the_library_keeps_fragments_by_name(void **state)
{
    static const char *const names[] = {"../up/50% ås", "Ridges"};
    g_autofree char *path = make_project("lender");
    g_autoptr(TarnGraph) graph = tarn_project_read(path, NULL);
    g_autoptr(GPtrArray) ids = g_ptr_array_new();
    g_ptr_array_add(ids, "dem");
    g_ptr_array_add(ids, "base");
    g_autoptr(TarnGraph) fragment = tarn_fragment_copy(graph, ids);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        assert_true(tarn_library_save("groups", names[i], fragment, NULL));
    g_autoptr(GPtrArray) listed = tarn_library_list("groups");
    assert_int_equal(listed->len, G_N_ELEMENTS(names));
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        assert_string_equal(listed->pdata[i], names[i]);
        g_autoptr(TarnGraph) loaded = tarn_library_load("groups", names[i], NULL);
        g_autoptr(TarnGraph) borrower = tarn_graph_new();
        g_hash_table_unref(tarn_edit_paste(borrower, loaded, NULL));
        assert_int_equal(tarn_graph_count(borrower), 2);
        assert_non_null(tarn_node_link(tarn_graph_at(borrower, 1), "in"));
        assert_files_load(tarn_graph_seal(borrower));
    }
    assert_null(tarn_library_load("groups", "Absent", NULL));
}

static void test_a_damaged_packed_file_is_refused(void **state)
{
    const char *texts[] = {"AAEC\\nAw==", "AAE?Aw==", "AAECAw="};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GError) error = NULL;
        g_autofree char *json =
            g_strdup_printf(JSON({"tarn": 1, "nodes": [], "files": {"a.raw": "%s"}}), texts[i]);
        g_autoptr(TarnGraph) graph = tarn_json_form_parse(json, -1, &error);
        assert_int_equal(graph != NULL, i == 0);
        if (!graph)
            test_assert_contains(error->message, "“a.raw” must be base64");
    }
}

static void test_a_file_of_format_version_1_opens(void **state)
{
    sqlite3 *db = NULL;
    sqlite3_open("old.tarn", &db);
    assert_int_equal(
        SQLITE_OK, sqlite3_exec(db,
                                "PRAGMA application_id = 1415672430; PRAGMA user_version = 1;"
                                "CREATE TABLE world (id, size_east_m, size_north_m, samples_east, "
                                "samples_north, sea_level_m, crs, origin_x, origin_y, unit_m);"
                                "CREATE TABLE node (id, type, version, ordinal, name, parent, x, "
                                "y, link_order, editor);"
                                "CREATE TABLE param (node, key, value); CREATE TABLE link (node, "
                                "port, source, source_port);"
                                "CREATE TABLE file (path, contents);"
                                "INSERT INTO world VALUES (1, 900, 600, 31, 21, 0, NULL, 0, 0, 0);"
                                "INSERT INTO node VALUES ('a', 'noise', 1, 1, NULL, NULL, NULL, "
                                "NULL, 0, NULL), ('b', 'blur', 1, 2, NULL, NULL, 4, 5, 0, NULL);"
                                "INSERT INTO param VALUES ('a', 'seed', '7'); INSERT INTO link "
                                "VALUES ('b', 'in', 'a', NULL);",
                                NULL, NULL, NULL));
    sqlite3_close(db);
    g_autoptr(GError) error = NULL;
    g_autoptr(TarnGraph) graph = tarn_project_read("old.tarn", &error);
    assert_no_error(error);
    g_autofree char *json = tarn_json_form_print(graph);
    test_assert_contains(json, "\"tarn\": 1,");
    test_assert_contains(json, JSON({"id": "a", "type": "noise", "params": {"seed": 7}}));
    test_assert_contains(
        json, JSON({"id": "b", "type": "blur", "inputs": {"in": "a"}, "position": [4, 5]}));
}

static void save_sea_level(const char *path, int level_m)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *json =
        g_strdup_printf(JSON({"tarn": 1, "world": {"sea_level_m": %d}, "nodes": []}), level_m);
    g_autoptr(TarnGraph) graph = tarn_json_form_parse(json, -1, &error);
    assert_no_error(error);
    tarn_project_write(tarn_graph_seal(graph), path, &error);
    assert_no_error(error);
}

/* As a database browser does that is killed with a change in its journal. */
static void leave_a_journal(const char *sql, const char *journal)
{
    sqlite3 *db = NULL;
    sqlite3_open("browsed.tarn", &db);
    assert_int_equal(SQLITE_OK, sqlite3_exec(db, sql, NULL, NULL, NULL));
    sqlite3_db_cacheflush(db);
    g_autoptr(GBytes) left = tarn_file_read(journal, NULL);
    sqlite3_close(db);
    assert_true(
        tarn_file_replace(journal, g_bytes_get_data(left, NULL), g_bytes_get_size(left), NULL));
}

static void test_the_old_files_journal_never_reaches_the_new(void **state)
{
    static const char *const cases[][2] = {
        {"PRAGMA journal_mode = WAL; UPDATE world SET sea_level_m = 77", "browsed.tarn-wal"},
        {"BEGIN; UPDATE world SET sea_level_m = 77", "browsed.tarn-journal"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        save_sea_level("browsed.tarn", 1);
        leave_a_journal(cases[i][0], cases[i][1]);
        save_sea_level("browsed.tarn", 2);
        g_autoptr(GError) error = NULL;
        g_autoptr(TarnGraph) graph = tarn_project_read("browsed.tarn", &error);
        assert_no_error(error);
        assert_near(graph->world.sea_level_m, 2, 0);
    }
}

static void test_a_path_too_long_for_sqlite_is_named(void **state)
{
    g_autofree char *name = g_strnfill(200, 'a');
    g_autofree char *folder = g_build_filename(name, name, name, NULL);
    g_autofree char *path = g_build_filename(folder, "deep.tarn", NULL);
    assert_int_equal(0, g_mkdir_with_parents(folder, 0700));
    save_sea_level("deep.tarn", 1);
    g_autoptr(TarnGraph) graph = tarn_project_read("deep.tarn", NULL);
    assert_int_equal(0, rename("deep.tarn", path));
    g_autoptr(GError) reading = NULL;
    g_autoptr(GError) writing = NULL;
    assert_null(tarn_project_read(path, &reading));
    assert_false(tarn_project_write(graph, path, &writing));
    test_assert_contains(reading->message, g_strerror(ENAMETOOLONG));
    test_assert_contains(writing->message, g_strerror(ENAMETOOLONG));
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_damaged_packed_file_is_refused),
        cmocka_unit_test(test_a_crash_loses_no_edit),
        cmocka_unit_test(test_recovery_keeps_a_path_that_is_not_utf8),
        cmocka_unit_test(test_recovered_work_knows_of_a_later_save),
        cmocka_unit_test(test_saved_work_needs_no_recovery),
        cmocka_unit_test(test_a_step_knows_its_node),
        cmocka_unit_test(test_opening_writes_nothing),
        cmocka_unit_test(test_save_as_keeps_files_linked),
        cmocka_unit_test(test_a_failed_save_changes_nothing),
        cmocka_unit_test(test_another_writer_is_noticed),
        cmocka_unit_test(test_a_lock_guards_values_and_existence),
        cmocka_unit_test(test_the_library_keeps_fragments_by_name),
        cmocka_unit_test(test_a_file_of_format_version_1_opens),
        cmocka_unit_test(test_the_old_files_journal_never_reaches_the_new),
        cmocka_unit_test(test_a_path_too_long_for_sqlite_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
