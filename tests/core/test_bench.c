/* That each case of the benchmarks still runs. Its times are not judged. */
#include "tests/support/programs.h"

static void every_case_is_reported(void **state)
{
    g_autoptr(GSubprocess) bench =
        test_start("tarn-cli bench --json --once --size 33", G_SUBPROCESS_FLAGS_STDOUT_PIPE);
    g_autofree char *printed = NULL;
    assert_true(g_subprocess_communicate_utf8(bench, NULL, NULL, &printed, NULL, NULL));
    assert_true(g_subprocess_get_successful(bench));
    g_autoptr(GVariant) report = tarn_json_parse(printed, -1, NULL);
    assert_non_null(report);
    GVariant *cases = tarn_object_get(report, "cases");
    assert_non_null(tarn_object_text(report, "device"));
    assert_true(tarn_value_length(cases) >= 5);
    for (size_t i = 0; i < tarn_value_length(cases); i++) {
        GVariant *row = tarn_list_get(cases, i);
        assert_non_null(tarn_object_text(row, "name"));
        assert_true(tarn_value_is_number(tarn_object_get(row, "ms")));
        assert_true(tarn_value_is_number(tarn_object_get(row, "copy_ms")));
        assert_true(tarn_value_is_number(tarn_object_get(row, "floor_ms")));
    }
}

static void the_growth_benchmark_runs(void **state)
{
    const char *table = test_run(0, "tarn-cli bench --growth --once");
    test_assert_contains(table, "nodes: save and open");
    test_assert_contains(table, "objects: evaluate");
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_case_is_reported),
                                       cmocka_unit_test(the_growth_benchmark_runs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
