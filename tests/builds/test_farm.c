/* Shards, resuming and repeating, and the command's options. */
#include "tests/builds/farm.h"

#include "core/document/project.h"

#include <unistd.h>

static void test_shards_in_any_order_equal_one_run(void **state)
{
    static const char *const settings[] = {
        "--normals usual", "--target gltf --tiles 3x2 --size 100 --lods 2 --heights exr"};
    for (int i = 0; i < 2; i++) {
        test_run(0, "tarn-cli build p.tarn.json -o whole%d %s", i, settings[i]);
        g_autofree char *whole = g_strdup_printf("whole%d", i);
        g_autofree char *folder = g_strdup_printf("shared%d", i);
        for (int shard = 0; shard < 3; shard++) {
            assert_int_equal(count_shown(folder), 0);
            test_run(0, "tarn-cli build p.tarn.json -o %s %s --shard %d/3", folder, settings[i],
                     (shard + 2) % 3);
        }
        assert_same_build(folder, whole);
    }
    test_run(0, "tarn-cli build p.tarn.json -o shared0 %s --shard 1/3", settings[0]);
    assert_same_build("shared0", "whole0");
}

static void test_shards_at_once_equal_one_run(void **state)
{
    enum { SHARDS = 4 };
    static const char settings[] = "--target unity --tiles 2x2 --range keep";
    test_run(0, "tarn-cli build p.tarn.json -o alone %s", settings);
    test_run(0, "tarn-cli build p.tarn.json -o together %s --prepare", settings);
    assert_true(count_entries("together/.tarn-scratch/.cache") > 0);
    GSubprocess *shards[SHARDS];
    for (int i = 0; i < SHARDS; i++) {
        g_autofree char *command =
            g_strdup_printf("tarn-cli build p.tarn.json -o together %s --shard %d/%d --memory %d",
                            settings, i, SHARDS, 32 << i);
        shards[i] = test_start(command, G_SUBPROCESS_FLAGS_NONE);
    }
    for (int i = 0; i < SHARDS; i++) {
        assert_true(g_subprocess_wait_check(shards[i], NULL, NULL));
        g_object_unref(shards[i]);
    }
    assert_same_build("together", "alone");
}

static bool goes_on_until(double fraction, const TarnNode *node, void *limit)
{
    return fraction < *(double *)limit;
}

/* Builds in 4 × 4 tiles until the progress reaches limit. Returns how many stages ran. */
static uint64_t build_until(const TarnGraph *graph, const char *folder, double limit,
                            TarnBuildOrder order)
{
    g_autoptr(TarnNode) profile = tarn_profile_new(NULL);
    tarn_node_put_param(profile, "tiles_east", tarn_value_number(4));
    tarn_node_put_param(profile, "tiles_north", tarn_value_number(4));
    tarn_node_seal(profile);
    order.profile = profile;
    order.folder = folder;
    tarn_engine_clear_cache(test_engine());
    uint64_t before = tarn_engine_stages_run(test_engine());
    g_autoptr(TarnShelf) shelf = tarn_shelf_new();
    g_autoptr(GError) error = NULL;
    g_autoptr(TarnBuild) build = tarn_build_begin(graph, shelf, &order, &error);
    while (!error && !tarn_build_is_over(build))
        tarn_build_step(build, test_engine(),
                        &(TarnRequest){.progress = goes_on_until, .progress_data = &limit}, &error);
    if (limit > 1)
        assert_no_error(error);
    else
        assert_true(g_error_matches(error, TARN_ERROR, TARN_ERROR_CANCELLED));
    return tarn_engine_stages_run(test_engine()) - before;
}

static void test_a_shard_does_only_its_share(void **state)
{
    g_autoptr(TarnGraph) graph = tarn_project_read("p.tarn.json", NULL);
    uint64_t whole = build_until(graph, "all", 2, (TarnBuildOrder){0});
    uint64_t global = build_until(graph, "quarters", 2, (TarnBuildOrder){.prepares = true});
    assert_true(global > 0);
    for (int shard = 0; shard < 4; shard++)
        assert_int_equal(
            build_until(graph, "quarters", 2, (TarnBuildOrder){.shard = shard, .shards = 4}),
            (whole - global) / 4);
    assert_same_build("quarters", "all");
}

static void damage_a_block(const char *scratch)
{
    g_autoptr(GDir) entries = g_dir_open(scratch, 0, NULL);
    const char *name = g_dir_read_name(entries);
    while (name && !g_str_has_suffix(name, ".0_0_33_33"))
        name = g_dir_read_name(entries);
    assert_non_null(name);
    g_autofree char *path = g_build_filename(scratch, name, NULL);
    FILE *stream = fopen(path, "r+b");
    fputs("what a crash might leave", stream);
    fclose(stream);
}

static void test_an_interrupted_build_resumes(void **state)
{
    g_autoptr(TarnGraph) graph = tarn_project_read("p.tarn.json", NULL);
    uint64_t whole = build_until(graph, "unbroken", 2, (TarnBuildOrder){0});
    build_until(graph, "broken", 0.7, (TarnBuildOrder){0});
    assert_int_equal(count_shown("broken"), 0);
    damage_a_block("broken/.tarn-scratch");
    assert_in_range(build_until(graph, "broken", 2, (TarnBuildOrder){0}), 1, whole * 2 / 3);
    assert_same_build("broken", "unbroken");
    assert_int_equal(build_until(graph, "broken", 2, (TarnBuildOrder){0}), 0);

    g_unlink("broken/rock_x2_y1.png");
    test_write_file("broken/height_x0_y3.png", "painted over");
    assert_in_range(build_until(graph, "broken", 2, (TarnBuildOrder){0}), 1, whole / 2);
    assert_same_build("broken", "unbroken");
    test_write_file("broken/.tarn-ledger", "{\"receipts\": {\"a\": 1}, \"measured\": [");
    build_until(graph, "broken", 2, (TarnBuildOrder){0});
    assert_same_build("broken", "unbroken");
}

static double slope(double x, double y)
{
    return x + 0.3 * y;
}

static double dented(double x, double y)
{
    return slope(x, y) + (hypot(x - 250, y - 250) < 60 ? 5 : 0);
}

static GVariant *build_tiles(TestSurface surface, const char *settings)
{
    g_autoptr(TarnGraph) graph = test_graph(
        1000, 1000,
        JSON({"id": "land", "type": "_surface", "params": {"which": %d}}, {"id": "h", "type": "output", "inputs": {"in": "land"}}), test_surface(surface));
    return build(graph, "again", settings);
}

static void test_a_repeated_build_rewrites_only_what_changed(void **state)
{
    static const char settings[] = JSON("size": 65, "tiles_east": 2, "tiles_north": 2);
    static const char *const paths[] = {"again/h_x0_y1.png", "again/h_x0_y0.png",
                                        "again/h_x1_y0.png", "again/h_x1_y1.png"};
    g_autoptr(GVariant) first = build_tiles(slope, settings);
    TarnKey stamps[4];
    for (int i = 0; i < 4; i++)
        stamps[i] = tarn_file_stamp(paths[i]);
    g_autoptr(GVariant) second = build_tiles(dented, settings);
    for (int i = 0; i < 4; i++) {
        TarnKey stamp = tarn_file_stamp(paths[i]);
        assert_int_equal(tarn_key_equal(&stamp, &stamps[i]), i > 0);
    }

    /* The tiles that are no longer part of it go, but for one that someone has worked on. */
    test_write_file(paths[3], "mine");
    g_autoptr(GVariant) third = build_tiles(dented, JSON("size": 65));
    for (int i = 0; i < 4; i++)
        assert_int_equal(g_file_test(paths[i], G_FILE_TEST_EXISTS), i == 3);
}

static void test_another_target_s_files_go_only_if_they_would_mislead(void **state)
{
    test_run(0, "tarn-cli build p.tarn.json -o mixed --size 33 --tiles 2x2");
    test_run(0, "tarn-cli build p.tarn.json -o mixed --size 64 --target unreal");
    test_run(0, "tarn-cli build p.tarn.json -o unmixed --size 64 --target unreal");
    assert_same_build("mixed", "unmixed");
    test_run(0, "tarn-cli build p.tarn.json -o mixed --size 33 --target unity");
    assert_true(g_file_test("mixed/height.png", G_FILE_TEST_EXISTS));
}

/* A byte more at its end makes another program of the same version. */
static void test_another_program_s_work_is_not_taken_over(void **state)
{
    static const char job[] = "build p.tarn.json -o two --size 33 --tiles 2x2 --cache kept";
    g_autoptr(GBytes) program = contents_of(g_getenv("TARN_CLI"));
    g_autoptr(GString) bytes =
        g_string_new_len(g_bytes_get_data(program, NULL), (gssize)g_bytes_get_size(program));
    assert_true(g_file_set_contents_full("copy", bytes->str, (gssize)bytes->len, 0, 0777, NULL));
    assert_true(
        g_file_set_contents_full("other", bytes->str, (gssize)bytes->len + 1, 0, 0777, NULL));
    test_run(0, "tarn-cli %s --shard 0/2", job);
    int cached = (int)count_entries("kept");
    assert_true(cached > 0);
    test_run(0, "./other %s --shard 1/2", job);
    assert_int_equal(count_shown("two"), 0);
    assert_int_equal(count_entries("kept"), 2 * cached);
    test_run(0, "./copy %s --shard 1/2", job);
    assert_true(g_file_test("two/manifest.json", G_FILE_TEST_EXISTS));
    assert_int_equal(count_entries("kept"), 2 * cached);
}

static void test_links_and_permissions_outlast_a_build(void **state)
{
    g_mkdir("linked", 0777);
    test_write_file("elsewhere.png", "earlier");
    g_chmod("elsewhere.png", 0640);
    assert_int_equal(symlink("../elsewhere.png", "linked/height.png"), 0);
    test_run(0, "tarn-cli build p.tarn.json -o linked --size 17");
    assert_true(g_file_test("linked/height.png", G_FILE_TEST_IS_SYMLINK));
    g_autoptr(Image) heights = read_png("elsewhere.png");
    GStatBuf status;
    assert_true(g_stat("elsewhere.png", &status) == 0 && (status.st_mode & 0777) == 0640);
}

static void test_a_stored_profile_is_a_start(void **state)
{
    g_autoptr(TarnGraph) plain = tarn_project_read("p.tarn.json", NULL);
    g_autoptr(TarnGraph) graph = tarn_graph_copy(plain);
    const char *id = tarn_edit_add_profile(graph, "My game", NULL);
    tarn_edit_set_param(graph, id, "folder", g_variant_new_string("Assets/land"), NULL);
    tarn_edit_set_param(graph, id, "target", g_variant_new_string("unity"), NULL);
    g_mkdir("game", 0777);
    assert_true(tarn_project_write(tarn_graph_seal(graph), "game/p.tarn", NULL));
    test_run(0, "tarn-cli build game/p.tarn --profile 'My game' --size 33 --range -100,900");
    g_autoptr(GVariant) manifest = tarn_manifest_read("game/Assets/land/manifest.json");
    assert_near(number_at(manifest, "unity.resolution"), 33, 0);
    assert_near(number_at(manifest, "unity.position_y"), -100, 0);
    test_assert_contains(test_run(1, "tarn-cli build game/p.tarn --profile Other"),
                         "There are: My game");
    test_assert_contains(
        test_run(0, "tarn-cli build game/p.tarn --size 65537 --tiles 8x8 --estimate"), "258 files");
}

static void test_wrong_options_are_wrong_usage(void **state)
{
    static const char *const options[] = {"--shard 3/3", "--shard 1",      "--tiles 2",
                                          "--tiles 0x2", "--range 5,1",    "--region 1,2,3",
                                          "--lods 99",   "--heights jpeg", "--backdrop 65"};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        test_assert_contains(test_run(2, "tarn-cli build p.tarn.json -o never %s", options[i]),
                             "--");
    test_assert_contains(test_run(2, "tarn-cli submit p.tarn.json -o never"), "--shards");
    test_assert_contains(
        test_run(1, "tarn-cli submit p.tarn.json -o never --shards 2 --target unreal"), "127");
    assert_false(g_file_test("never", G_FILE_TEST_EXISTS));
}

int main(void)
{
    test_init();
    write_farm_project("p.tarn.json");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_shards_in_any_order_equal_one_run),
        cmocka_unit_test(test_shards_at_once_equal_one_run),
        cmocka_unit_test(test_a_shard_does_only_its_share),
        cmocka_unit_test(test_an_interrupted_build_resumes),
        cmocka_unit_test(test_a_repeated_build_rewrites_only_what_changed),
        cmocka_unit_test(test_another_target_s_files_go_only_if_they_would_mislead),
        cmocka_unit_test(test_another_program_s_work_is_not_taken_over),
        cmocka_unit_test(test_links_and_permissions_outlast_a_build),
        cmocka_unit_test(test_a_stored_profile_is_a_start),
        cmocka_unit_test(test_wrong_options_are_wrong_usage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
