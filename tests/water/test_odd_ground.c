/* Each simulation on ground that gives it nothing to work with, or far too much. */
#include "tests/water/scenes.h"

typedef struct {
    const char *type;
    double adds_m; /* the most that it may lay on, or cut from, level ground */
} Case;

static const Case cases[] = {
    {"erosion", 0}, {"gullies", 0}, {"thermal", 0}, {"strata", 0},  {"snow", 3},
    {"dunes", 60},  {"fill", 0},    {"lakes", 0},   {"water", 0},   {"coast", 0},
    {"river", 4},   {"flow"},       {"wetness"},    {"watersheds"},
};

static double flat(double x, double y)
{
    return 100;
}

static double all_sea(double x, double y)
{
    return -300 + 40 * sin(x / 500) * cos(y / 400) - 0.01 * x;
}

static double spike(double x, double y)
{
    return hypot(x - 2048, y - 2048) < 10 ? 3000 : 100;
}

static double very_high(double x, double y)
{
    return 9000 + 400 * sin(x / 500) * cos(y / 400);
}

static void check_outputs(const TarnGraph *graph, const TarnNodeType *type)
{
    for (const TarnPort *port = type->outputs; port->key; port++) {
        if (port->type == TARN_DATA_PATHS)
            continue;
        g_autofree char *name = g_strconcat("it.", port->key, NULL);
        TestSummary summary = summary_of(graph, name, 129);
        assert_true(isfinite(summary.mean));
        if (port->meaning == TARN_MEANS_MASK || port->type == TARN_DATA_COLOUR)
            assert_true(summary.least >= 0 && summary.most <= 1);
        if (g_str_has_suffix(port->key, "depth"))
            assert_true(summary.least >= 0);
        if (g_str_has_prefix(port->key, "velocity"))
            assert_true(summary.least > -10 && summary.most < 10);
    }
}

static void test_case(void **state)
{
    static const TestSurface surfaces[] = {flat, all_sea, spike, very_high};
    const Case *tested = *state;
    const TarnNodeType *type = tarn_registry_find(tested->type, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(surfaces); i++) {
        g_autoptr(TarnGraph) graph =
            on_surface(4096, surfaces[i], type->key,
                       tarn_type_param(type, "grid") ? JSON({"grid": 65}) : "{}");
        check_outputs(graph, type);
        if (type->role != TARN_ROLE_FILTER)
            continue;
        /* Heights stay near the range that they had, and a spike leaves no moat. */
        TestSummary before = summary_of(graph, "land", 129);
        TestSummary after = summary_of(graph, "it", 129);
        double margin_m = 0.1 * (before.most - before.least) + tested->adds_m + 1e-3;

        assert_between(after.least, before.least - MIN(margin_m, 25), before.most + margin_m);
        assert_between(after.most, before.least - margin_m, before.most + margin_m);
    }
}

int main(void)
{
    test_init();
    struct CMUnitTest tests[G_N_ELEMENTS(cases)];
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        tests[i] =
            (struct CMUnitTest){cases[i].type, test_case, .initial_state = (void *)&cases[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
