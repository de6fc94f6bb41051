/* The drainage primitives, as kernels and as serial code, against each other and plain references.
 */
#include "tests/water/flood.h"

#include "nodes/processor.h"
#include "nodes/water/drainage.h"
#include "nodes/water/flow_tree.h"

typedef struct {
    const char *name;
    TarnGrid grid;
    float (*height)(int x, int y);
    TarnRouting routing;
} Land;

typedef struct {
    int32_t *directions;
    uint32_t *totals;
    float *filled, *breached, *solved;
} Results;

/* What the probing stage reads and writes. */
static struct {
    const Land *land;
    float *heights, *factors, *constants;
    uint32_t *rain;
    Results *results;
} probe;

static float chance(int x, int y)
{
    uint32_t h = (uint32_t)x * 2654435761u ^ (uint32_t)y * 2246822519u;
    h = (h ^ h >> 15) * 2246822519u;
    return (float)((h ^ h >> 13) % 10007) / 10007;
}

static float hills(int x, int y)
{
    return 80 * sinf(x / 9.0f) * cosf(y / 7.0f) + 20 * chance(x, y) + 20;
}

static float terraces(int x, int y)
{
    return floorf(hills(x, y) / 25);
}

static float ties(int x, int y)
{
    return floorf(3 * chance(x, y));
}

static float signed_zeros(int x, int y)
{
    return chance(x, y) < 0.2f ? -1.0f : chance(y, x) < 0.5f ? 0.0f : -0.0f;
}

static float flat(int x, int y)
{
    return 9000;
}

/* One channel that winds through every second row, and ends in a pit. */
static float switchbacks(int x, int y)
{
    bool east = y % 4 == 1;
    if (x == 0 || x == 64 || y == 0 || y == 64 || (y % 2 == 0 && x != (y % 4 ? 63 : 1)))
        return 1e4f;
    return 5000.0f - (float)(y % 2 ? 32 * y + (east ? x : 64 - x) : 32 * y + 31.5);
}

static const Land lands[] = {
    {"white noise", {150, 131}, chance},
    {"hills", {97, 120}, hills},
    {"hills by the sea, routed at random", {97, 120}, hills, {true, 0.8f, 5}},
    {"hills wide enough for shorter leaps", {300, 224}, hills},
    {"terraces", {90, 70}, terraces},
    {"ties", {71, 83}, ties},
    {"signed zeros", {40, 40}, signed_zeros},
    {"flat", {66, 50}, flat},
    {"switchbacks", {65, 65}, switchbacks},
    {"one inner sample", {3, 3}, ties},
    {"no inner sample", {2, 9}, chance},
};

static TarnField uploaded(TarnRun *run, const void *samples, TarnImageFormat format)
{
    TarnField field = tarn_run_scratch(run, run->rect, format);
    tarn_run_write(run, field, run->rect, samples, (size_t)run->grid.width);
    return field;
}

static void run_probe(TarnRun *run)
{
    g_autoptr(TarnDrainage) drainage = tarn_drainage_new(run);
    TarnField heights = uploaded(run, probe.heights, TARN_IMAGE_FLOAT);
    TarnField totals = tarn_run_scratch(run, run->rect, TARN_IMAGE_INT);
    TarnField result = run->outputs[0];
    Results *results = probe.results;

    /* An earlier routing must leave nothing behind. */
    TarnField factors = uploaded(run, probe.factors, TARN_IMAGE_FLOAT);
    tarn_drainage_route(drainage, factors, (TarnRouting){0});
    tarn_drainage_breach(drainage, factors, result);

    tarn_drainage_route(drainage, heights, probe.land->routing);
    results->directions = tarn_run_read(run, tarn_drainage_directions(drainage), run->rect);
    tarn_drainage_accumulate(drainage, uploaded(run, probe.rain, TARN_IMAGE_INT), totals);
    results->totals = tarn_run_read(run, totals, run->rect);
    tarn_drainage_breach(drainage, heights, result);
    results->breached = tarn_run_read(run, result, run->rect);
    tarn_drainage_solve(drainage, factors, uploaded(run, probe.constants, TARN_IMAGE_FLOAT),
                        heights, result);
    results->solved = tarn_run_read(run, result, run->rect);
    tarn_drainage_fill(drainage, heights, result);
    results->filled = tarn_run_read(run, result, run->rect);
}

static void expand_probe(TarnExpansion *expansion)
{
    TarnStageSpec spec = {"probe", run_probe, expansion->grid, .whole = true};
    tarn_expand_output(expansion, "out", tarn_expand_stage(expansion, &spec));
}

static const TarnNodeType probe_type = {"_probe", .label = "Probe",
                                        .outputs = (const TarnPort[]){{"out"}, {0}},
                                        .expand = expand_probe};

static Results drain(bool kernels)
{
    Results results = {0};
    probe.results = &results;
    tarn_force_kernels(kernels);
    tarn_engine_clear_cache(test_engine());
    g_autoptr(TarnGraph) graph = test_graph(1000, 900, JSON({"id": "it", "type": "_probe"}));
    test_field_free(test_evaluate(graph, "it", probe.land->grid.width, probe.land->grid.height));
    probe.results = NULL;
    return results;
}

static void free_results(Results results)
{
    g_free(results.directions);
    g_free(results.totals);
    g_free(results.filled);
    g_free(results.breached);
    g_free(results.solved);
}

/* -1 at an outlet. */
static int receiver(const Results *results, int i)
{
    int way = results->directions[i];
    assert_int_not_equal(way, TARN_PIT);
    return way == TARN_OUTLET
               ? -1
               : i + flood_steps[way][1] * probe.land->grid.width + flood_steps[way][0];
}

/* Walks from every sample to its outlet. */
static void check_against_walking(const Results *results, int count)
{
    g_autofree uint32_t *totals = g_new0(uint32_t, count);
    g_autofree float *lowest = g_memdup2(probe.heights, sizeof(float) * (size_t)count);
    uint64_t fallen = 0;
    uint64_t left = 0;
    for (int start = 0; start < count; start++) {
        int length = 0;
        for (int i = start; i >= 0; i = receiver(results, i)) {
            assert_true(length++ < count);
            totals[i] += probe.rain[start];
            lowest[i] = MIN(lowest[i], probe.heights[start]);
        }
        fallen += probe.rain[start];
        left += receiver(results, start) < 0 ? results->totals[start] : 0;
    }
    assert_int_equal(left, fallen);
    for (int i = 0; i < count; i++) {
        assert_int_equal(results->totals[i], totals[i]);
        assert_near(results->breached[i], lowest[i], 0);
        int below = receiver(results, i);
        double free =
            probe.constants[i] + (below < 0 ? 0 : probe.factors[i] * results->solved[below]);
        assert_near(results->solved[i], MIN(probe.heights[i], free), 1e-5 * (1 + fabs(free)));
    }
}

static void check_against_flooding(const Results *results, int count)
{
    const Land *land = probe.land;
    double sea_m = land->routing.ends_at_sea ? 0 : -INFINITY;
    g_autofree double *levels = flood(land->grid, probe.heights, sea_m, 0, NULL);
    for (int i = 0; i < count; i++) {
        assert_near(results->filled[i], levels[i], 0);
        assert_int_equal(results->directions[i] == TARN_OUTLET,
                         flood_is_edge(land->grid, i) || probe.heights[i] < sea_m);
    }
}

static void test_land(void **state)
{
    const Land *land = probe.land = *state;
    int count = (int)tarn_grid_count(land->grid);
    g_autofree float *heights = probe.heights = g_new(float, count);
    g_autofree float *factors = probe.factors = g_new(float, count);
    g_autofree float *constants = probe.constants = g_new(float, count);
    g_autofree uint32_t *rain = probe.rain = g_new(uint32_t, count);
    for (int i = 0; i < count; i++) {
        heights[i] = land->height(i % land->grid.width, i / land->grid.width);
        factors[i] = chance(i, 1);
        constants[i] = (1 - factors[i]) * heights[i];
        /* The sum is near 3 × 2^30, beyond a signed integer. */
        rain[i] = (uint32_t)((1 + chance(i, 2)) * 2e9 / count);
    }
    Results ways[] = {drain(false), drain(true)};
    assert_memory_equal(ways[0].directions, ways[1].directions, sizeof(int32_t) * (size_t)count);
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        check_against_flooding(&ways[i], count);
        check_against_walking(&ways[i], count);
        free_results(ways[i]);
    }
}

int main(void)
{
    test_init();
    tarn_registry_add(&probe_type);
    struct CMUnitTest tests[G_N_ELEMENTS(lands)];
    for (size_t i = 0; i < G_N_ELEMENTS(lands); i++)
        tests[i] =
            (struct CMUnitTest){lands[i].name, test_land, .initial_state = (void *)&lands[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
