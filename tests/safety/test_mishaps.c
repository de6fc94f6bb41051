/* What goes wrong around Tarn, as the command line and a document meet it. Each must end in a
 * message that names the cause, with the work intact. */
#include "tests/safety/mishap_suite.h"

#include "core/document/merge.h"

#include <sqlite3.h>
#include <utime.h>

static const char no_space[] = "No space left on device. Free some space";

static int begin(void **state)
{
    end_mishaps();
    g_mkdir("out", 0777);
    g_chmod("out", 0777);
    empty_folder("out");
    write_farm_project("land.tarn.json");
    g_autoptr(TarnGraph) graph = read_project("land.tarn.json");
    write_project(graph, "land.tarn");
    return 0;
}

static void assert_holds_text(const char *path, const char *text)
{
    g_autoptr(GBytes) expected = g_bytes_new(text, strlen(text));
    assert_holds(path, expected);
}

static double seed_of(const TarnDocument *document)
{
    return number_in(tarn_document_graph(document), "land", "seed");
}

/* Disks. */

/* The disk fills up at so many moments, from the first to the last that writes. */
static void fill_disk_during(const char *command, const char *path, int count)
{
    begin(NULL);
    watch_folder("out");
    test_run(0, "tarn-cli %s", command);
    long total = mishaps->moments;
    g_autoptr(GBytes) whole = contents_of(path);
    int failures = 0;
    for (long moment = 1; moment < total; moment += MAX(total / count, 1)) {
        begin(NULL);
        test_write_file(path, "earlier");
        watch_folder("out");
        mishaps->full_from = moment;
        const char *printed = test_run(-1, "tarn-cli %s", command);
        if (!*printed) {
            assert_holds(path, whole);
            continue;
        }
        failures++;
        test_assert_contains(printed, "Cannot write out/");
        test_assert_contains(printed, no_space);
        if (strstr(printed, "The files are built"))
            assert_holds(path, whole);
        else
            assert_holds_text(path, "earlier");
        assert_int_equal(count_entries("out") - count_shown("out"),
                         g_file_test("out/.tarn-scratch", G_FILE_TEST_EXISTS));
    }
    assert_true(failures > 0);
    end_mishaps();
    test_run(0, "tarn-cli %s", command);
    assert_holds(path, whole);
}

static void a_disk_that_fills_up_at_any_moment_spoils_no_file(void **state)
{
    g_unsetenv("TARN_VALIDATE"); /* from here on, since it would take most of each short run */
    fill_disk_during("load land.tarn.json -o out/a.tarn", "out/a.tarn", 12);
    fill_disk_during("load land.tarn -o out/a.tarn.json", "out/a.tarn.json", 4);
    fill_disk_during("eval land.tarn land -o out/a.tif", "out/a.tif", 3);
    fill_disk_during("eval land.tarn land -o out/a.exr", "out/a.exr", 3);
    fill_disk_during("build land.tarn --size 33 -o out", "out/height.png", 8);
}

/* On a real disk a write can also stop short, and be read back. */
static void a_real_disk_that_is_full_is_reported(void **state)
{
    static const char small_disk[] = "mount -t tmpfs -o size=64k tmpfs out";
    if (*test_run(-1, "unshare -Urm %s", small_disk)) {
        print_message("Skipped: this machine allows no user a mount of their own.\n");
        skip();
    }
    g_autofree char *script = g_strdup_printf(
        "%s; for kib in 40 64; do head -c ${kib}k /dev/zero >out/filler; timeout -s KILL 100 "
        "\"$TARN_CLI\" eval land.tarn land -o out/a.tif; echo $? $(ls -A out); done",
        small_disk);
    test_write_file("fill.sh", script);
    g_auto(GStrv) lines = g_strsplit(test_run(0, "unshare -Urm sh fill.sh"), "\n", -1);
    assert_int_equal(g_strv_length(lines), 5);
    for (int i = 0; i < 4; i += 2) {
        test_assert_contains(lines[i], no_space);
        assert_string_equal(lines[i + 1], "1 filler");
    }
}

static void the_working_copy_catches_up_once_there_is_room(void **state)
{
    for (long moment = 1; moment < 16; moment += 3) {
        g_autoptr(TarnDocument) document = open_document("land.tarn");
        watch_folder("tarn/recovery");
        mishaps->full_from = moment;
        assign(document, "land.seed=5");
        assign(document, "land.octaves=2");
        test_assert_contains(tarn_document_recovery_problem(document), no_space);
        end_mishaps();
        assign(document, "land.height_m=70");
        assert_null(tarn_document_recovery_problem(document));

        g_autoptr(GDir) copies = g_dir_open("tarn/recovery", 0, NULL);
        g_autofree char *folder = g_build_filename("tarn/recovery", g_dir_read_name(copies), NULL);
        g_autoptr(TarnGraph) copy = tarn_recovery_read(&(TarnRecovery){folder}, NULL);
        assert_true(copy && tarn_graph_equal(copy, tarn_document_graph(document)));
    }
}

static void a_read_only_folder_is_read_and_never_written(void **state)
{
    static const char *const writers[] = {
        "load land.tarn -o out/land.tarn", "new out/other.tarn",
        "lock out/land.tarn land",         "eval out/land.tarn land -o out/a.f32",
        "build out/land.tarn -o out",      "build out/land.tarn -o out/below"};
    const char *as_user = geteuid() == 0 ? "setpriv --bounding-set=-dac_override" : "env";
    test_run(0, "tarn-cli load land.tarn -o out/land.tarn");
    g_autoptr(GBytes) before = contents_of("out/land.tarn");
    assert_int_equal(g_chmod("out", 0555), 0);
    test_run(0, "%s tarn-cli check out/land.tarn", as_user);
    for (size_t i = 0; i < G_N_ELEMENTS(writers); i++) {
        const char *printed = test_run(1, "%s tarn-cli %s", as_user, writers[i]);
        test_assert_contains(printed, "Cannot write out");
        test_assert_contains(printed, "Permission denied. Choose a folder");
    }
    assert_holds("out/land.tarn", before);
    assert_int_equal(count_entries("out"), 1);
}

static void what_a_kill_left_behind_goes_after_a_day(void **state)
{
    static const char *const names[] = {"out/.tarn-AAAAAA.part", "out/.tarn-AAAAAA.part-journal",
                                        "out/.tarn-notes.part", "out/.tarn-BBBBBB.part"};
    for (int i = 0; i < 4; i++) {
        test_write_file(names[i], "");
        if (i < 3)
            g_utime(names[i], &(struct utimbuf){1000, 1000});
    }
    test_run(0, "tarn-cli load land.tarn -o out/a.tarn");
    for (int i = 0; i < 4; i++)
        assert_int_equal(g_file_test(names[i], G_FILE_TEST_EXISTS), i >= 2);
}

/* Other writers. */

static void save(TarnDocument *document)
{
    assert_true(tarn_document_save(document, tarn_document_path(document), NULL));
}

static int take_changes(TarnDocument *document)
{
    int conflicts = -1;
    assert_true(tarn_document_changed_on_disk(document));
    assert_true(tarn_document_take_changes(document, &conflicts, NULL));
    assert_false(tarn_document_changed_on_disk(document));
    return conflicts;
}

static void two_documents_on_one_file_keep_each_other_s_changes(void **state)
{
    g_autoptr(TarnDocument) ours = open_document("land.tarn");
    assert_false(tarn_document_is_open_elsewhere(ours));
    assert_int_equal(symlink("../land.tarn", "out/link.tarn"), 0);
    TarnDocument *theirs = open_document("out/link.tarn");
    assert_true(tarn_document_is_open_elsewhere(ours) && tarn_document_is_open_elsewhere(theirs));

    save(theirs);
    assert_false(tarn_document_changed_on_disk(ours)); /* written, but the same */
    assign(theirs, "land.seed=5");
    save(theirs);
    assert_int_equal(take_changes(ours), 0);
    assert_false(tarn_document_is_unsaved(ours));
    assert_near(seed_of(ours), 5, 0);

    assign(ours, "land.height_m=70");
    assign(ours, "land.seed=6");
    assign(theirs, "land.octaves=2");
    assign(theirs, "land.seed=7");
    save(theirs);
    assert_int_equal(take_changes(ours), 1);
    assert_true(tarn_document_is_unsaved(ours));
    const TarnGraph *merged = tarn_document_graph(ours);
    assert_near(number_in(merged, "land", "height_m"), 70, 0);
    assert_near(number_in(merged, "land", "octaves"), 2, 0);
    g_autofree char *conflict = tarn_node_describe_conflict(tarn_graph_find(merged, "land"), 0);
    test_assert_contains(conflict, "6 in ours and 7 in theirs");
    tarn_document_go_to_step(ours, tarn_document_step(ours) - 1);
    assert_near(number_in(tarn_document_graph(ours), "land", "octaves"), 4, 0);

    tarn_document_free(theirs);
    assert_false(tarn_document_is_open_elsewhere(ours));
}

static void a_file_that_was_spoilt_or_removed_can_be_saved_again(void **state)
{
    g_autoptr(TarnDocument) document = open_document("land.tarn");
    assign(document, "land.seed=5");
    test_write_file("land.tarn", "<<<<<<< HEAD");
    assert_true(tarn_document_changed_on_disk(document));
    g_autoptr(GError) error = NULL;
    assert_false(tarn_document_take_changes(document, &(int){0}, &error));
    test_assert_contains(error->message, "not a Tarn project");
    g_unlink("land.tarn");
    assert_false(tarn_document_changed_on_disk(document));
    save(document);
    g_autoptr(TarnGraph) stored = read_project("land.tarn");
    assert_near(number_in(stored, "land", "seed"), 5, 0);
}

/* Returns once the command has come as far as its first work on the GPU, where it then waits. */
static GSubprocess *start_and_hold(const char *command)
{
    mishaps->holds_gpu = true;
    GSubprocess *process = test_start(command, G_SUBPROCESS_FLAGS_STDERR_PIPE);
    while (!mishaps->submissions && g_subprocess_get_identifier(process))
        g_usleep(1000);
    return process;
}

static char *first_complaint(GSubprocess *process)
{
    g_autoptr(GDataInputStream) stream =
        g_data_input_stream_new(g_subprocess_get_stderr_pipe(process));
    g_filter_input_stream_set_close_base_stream(G_FILTER_INPUT_STREAM(stream), FALSE);
    return g_data_input_stream_read_line(stream, NULL, NULL, NULL);
}

static void locking_does_not_overwrite_a_save_made_meanwhile(void **state)
{
    g_autoptr(GSubprocess) locking = start_and_hold("tarn-cli lock land.tarn land");
    g_autoptr(TarnDocument) document = open_document("land.tarn");
    assign(document, "land.seed=5");
    save(document);
    end_mishaps();
    g_autofree char *complaint = first_complaint(locking);
    test_assert_contains(complaint, "Something else wrote land.tarn");
    assert_false(g_subprocess_wait_check(locking, NULL, NULL));
    assert_false(tarn_document_changed_on_disk(document));
}

static void a_second_build_into_a_folder_says_that_it_waits(void **state)
{
    g_autoptr(GSubprocess) first = start_and_hold("tarn-cli build land.tarn --size 33 -o out");
    g_autoptr(GSubprocess) second =
        test_start("tarn-cli build land.tarn --size 33 --set land.seed=5 -o out",
                   G_SUBPROCESS_FLAGS_STDERR_PIPE);
    g_autofree char *complaint = first_complaint(second);
    end_mishaps();
    test_assert_contains(complaint, "Another build is writing to out");
    assert_true(g_subprocess_wait_check(first, NULL, NULL));
    assert_true(g_subprocess_wait_check(second, NULL, NULL));
    test_run(0, "tarn-cli build land.tarn --size 33 --set land.seed=5 -o alone");
    assert_same_build("out", "alone");
}

static void a_file_that_is_being_written_is_not_called_damaged(void **state)
{
    sqlite3 *db = NULL;
    assert_int_equal(sqlite3_open("land.tarn", &db), SQLITE_OK);
    assert_int_equal(sqlite3_exec(db, "BEGIN EXCLUSIVE", NULL, NULL, NULL), SQLITE_OK);
    test_assert_contains(test_run(1, "tarn-cli dump land.tarn"), "Another program is writing it");
    sqlite3_close(db);
    test_run(0, "tarn-cli dump land.tarn");
}

/* GPUs. */

static const char heavy[] = "tarn-cli eval land.tarn steep --size 1025 -o out/%s.f32";

static void a_gpu_with_little_memory_to_spare_gives_the_same_bytes(void **state)
{
    enum { OWN_MIB = 20 }; /* what Tarn takes for transfers */
    test_run(0, heavy, "ample");
    mishaps->gpu_bytes = (uint64_t)(OWN_MIB + 5) << 20;
    test_assert_contains(test_run(0, heavy, "tight"), "goes on in smaller tiles");
    assert_true(mishaps->gpu_refusals > 0);
    assert_true(same_contents("out/tight.f32", "out/ample.f32"));

    for (int mib = OWN_MIB; mib > 0; mib -= OWN_MIB - 1) {
        mishaps->gpu_bytes = (uint64_t)mib << 20;
        test_assert_contains(test_run(1, heavy, "tight"), "The GPU ran out of memory. Close other");
        assert_true(same_contents("out/tight.f32", "out/ample.f32"));
        assert_int_equal(count_entries("out"), 2);
    }
}

static void a_lowered_budget_rises_again_when_it_must(void **state)
{
    g_autoptr(TarnGraph) graph = read_project("land.tarn");
    g_autoptr(TarnEngine) engine = tarn_engine_new(&(TarnGpuOptions){0}, NULL);
    g_autoptr(GError) error = NULL;
    mishaps->gpu_bytes = 23 << 20;
    g_autoptr(TestField) tiled =
        test_try_evaluate(engine, graph, "land", (TarnGrid){1025, 1025}, (TarnRequest){0}, &error);
    assert_no_error(error);
    assert_in_range(tarn_gpu_budget_bytes(tarn_engine_gpu(engine)), 1, 4 << 20);
    end_mishaps();
    test_set(&graph, "filled.grid=1025");
    g_autoptr(TestField) global =
        test_try_evaluate(engine, graph, "filled", (TarnGrid){65, 65}, (TarnRequest){0}, &error);
    assert_no_error(error);
    assert_true(tarn_gpu_budget_bytes(tarn_engine_gpu(engine)) > 4 << 20);
}

static void a_gpu_without_doubles_refuses_only_code_that_has_them(void **state)
{
    static const char command[] = "tarn-cli eval own.tarn.json %s --size 9 --trust -o own.f32";
    test_write_file("own.tarn.json",
                    JSON({"tarn": 1, "nodes": [
        {"id": "single", "type": "kernel", "params": {"code": "position.x / 3"}},
        {"id": "wide", "type": "kernel", "params": {"code": "double(position.x) / 3"}}]}));
    mishaps->lacks_doubles = true;
    test_run(0, command, "single");
    test_assert_contains(test_run(1, command, "wide"), "This GPU cannot compute with “double”");
}

static void a_lost_device_is_opened_again_or_reported(void **state)
{
    static const char command[] = "tarn-cli build land.tarn --size 65 --tiles 2x1 -o %s";
    test_run(0, command, "steady");
    long total = mishaps->submissions;
    for (int quietly = 0; quietly < 2; quietly++) {
        begin(NULL);
        mishaps->lose_at = mishaps->lose_until = quietly ? total : 1;
        mishaps->loses_quietly = quietly;
        test_assert_contains(test_run(0, command, "out"), "The GPU failed, and was opened again");
        assert_same_build("out", "steady");
    }
    begin(NULL);
    mishaps->lose_at = total;
    mishaps->lose_until = G_MAXLONG;
    test_assert_contains(test_run(1, command, "out"), "The GPU stopped responding");
    assert_int_equal(count_shown("out"), 0);
    end_mishaps();
    test_run(0, command, "out");
    assert_true(mishaps->submissions < total);
    assert_same_build("out", "steady");
}

#define MISHAP_TEST(function) cmocka_unit_test_setup(function, begin)

int main(void)
{
    test_init();
    mishaps_init();
    const struct CMUnitTest tests[] = {
        MISHAP_TEST(a_gpu_with_little_memory_to_spare_gives_the_same_bytes),
        MISHAP_TEST(a_lowered_budget_rises_again_when_it_must),
        MISHAP_TEST(a_gpu_without_doubles_refuses_only_code_that_has_them),
        MISHAP_TEST(a_lost_device_is_opened_again_or_reported),
        MISHAP_TEST(a_disk_that_fills_up_at_any_moment_spoils_no_file),
        MISHAP_TEST(a_real_disk_that_is_full_is_reported),
        MISHAP_TEST(the_working_copy_catches_up_once_there_is_room),
        MISHAP_TEST(a_read_only_folder_is_read_and_never_written),
        MISHAP_TEST(what_a_kill_left_behind_goes_after_a_day),
        MISHAP_TEST(two_documents_on_one_file_keep_each_other_s_changes),
        MISHAP_TEST(a_file_that_was_spoilt_or_removed_can_be_saved_again),
        MISHAP_TEST(locking_does_not_overwrite_a_save_made_meanwhile),
        MISHAP_TEST(a_second_build_into_a_folder_says_that_it_waits),
        MISHAP_TEST(a_file_that_is_being_written_is_not_called_damaged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
