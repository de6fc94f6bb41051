/* The climate against closed forms, on planes and ridges. */
#include "tests/support.h"

enum { SIDE = 129 };

/* With every influence off but latitude, height and an even rain. */
static TarnGraph *plain_climate(TestSurface surface)
{
    return test_graph(
        8000, 8000,
        JSON({"id": "land", "type": "_surface", "params": {"which": %d}},
        {"id": "it", "type": "climate", "inputs": {"terrain": "land"},
         "params": {"grid": 129, "variation": 0, "exposure_c": 0, "lift": 0, "flow_mm": 0,
                    "shore_mm": 0, "recovery_m": 1e6, "rain_mm": 1000}},
        {"id": "biome", "type": "biome", "params": {"grid": 129},
         "inputs": {"terrain": "land", "temperature": "it", "humidity": "it.humidity"}}),
                    test_surface(surface));
}

static double value_at(const TarnGraph *graph, const char *port, double x, double y)
{
    g_autoptr(TestField) field = test_evaluate(graph, port, SIDE, SIDE);
    return test_at_m(field, x, y);
}

static double ramp(double x, double y)
{
    return x / 4 - 250;
}

static void temperature_follows_latitude_and_height(void **state)
{
    g_autoptr(TarnGraph) graph = plain_climate(ramp);
    test_set(&graph, "it.latitude_deg=0");
    assert_near(value_at(graph, "it", 1000, 4000), 27, 1e-3);
    assert_near(value_at(graph, "it", 0, 4000), 27, 1e-3); /* the sea is no warmer for its depth */
    assert_near(value_at(graph, "it", 5000, 4000), 27 - 6.5, 1e-3);
    test_set(&graph, "it.latitude_deg=-30");
    test_set(&graph, "it.span_deg=60");
    assert_near(value_at(graph, "it", 1000, 8000), 27, 1e-3);
    assert_near(value_at(graph, "it", 1000, 0), 2.5, 0.1);
}

static double roof(double x, double y)
{
    return 2500 - fabs(y - 4000) * tan(G_PI / 12);
}

static void slopes_that_face_the_sun_are_warmer(void **state)
{
    g_autoptr(TarnGraph) graph = plain_climate(roof);
    test_set(&graph, "it.lapse_c=0");
    test_set(&graph, "it.latitude_deg=45");
    double south = value_at(graph, "it", 4000, 2000);
    double north = value_at(graph, "it", 4000, 6000);
    test_set(&graph, "it.exposure_c=10");
    /* At an equinox, a slope gets the light of level ground at another latitude. */
    assert_near(value_at(graph, "it", 4000, 2000) - south, 10 * (cos(G_PI / 6) / cos(G_PI / 4) - 1),
                0.02);
    assert_near(value_at(graph, "it", 4000, 6000) - north, 10 * (cos(G_PI / 3) / cos(G_PI / 4) - 1),
                0.02);
    test_set(&graph, "it.latitude_deg=-45");
    assert_true(value_at(graph, "it", 4000, 6000) > value_at(graph, "it", 4000, 2000) + 4);
}

static double wall(double x, double y)
{
    return y < 3000 ? 2100 : 100;
}

static void ground_that_a_ridge_shades_is_colder(void **state)
{
    g_autoptr(TarnGraph) graph = plain_climate(wall);
    test_set(&graph, "it.exposure_c=5");
    assert_near(value_at(graph, "it", 4000, 7500) - value_at(graph, "it", 4000, 3700), 5, 0.1);
}

static double ridge(double x, double y)
{
    return 100 + CLAMP(1500 - fabs(x - 4000) * 0.6, 0, 900);
}

static void a_ridge_halves_the_rain_for_each_shadow_height(void **state)
{
    g_autoptr(TarnGraph) graph = plain_climate(ridge);
    assert_near(value_at(graph, "it.rainfall", 500, 4000), 1000, 1);
    assert_near(value_at(graph, "it.rainfall", 7500, 4000), 250, 3);
    test_set(&graph, "it.wind_deg=60");
    assert_near(value_at(graph, "it.rainfall", 500, 2000), 250, 3);
    assert_near(value_at(graph, "it.rainfall", 7500, 4000), 1000, 1);
    test_set(&graph, "it.wind_deg=0");
    test_set(&graph, "it.veer_deg=0");
    assert_near(value_at(graph, "it.rainfall", 500, 4000), 1000, 1);
    assert_near(value_at(graph, "it.rainfall", 7500, 4000), 1000, 1);
}

static void climbing_air_rains_and_sunken_air_recovers(void **state)
{
    g_autoptr(TarnGraph) graph = plain_climate(ramp);
    test_set(&graph, "it.veer_deg=0");
    test_set(&graph, "it.lift=4");
    assert_near(value_at(graph, "it.rainfall", 6000, 4000), 1000 * (1 + 4 * 0.25), 5);
    /* Down a long slope it stays as far below its cloud as it sinks in one shadow length. */
    test_set(&graph, "it.wind_deg=90");
    test_set(&graph, "it.recovery_m=900");
    assert_near(value_at(graph, "it.rainfall", 2000, 4000), 1000 * exp2(-0.25 * 900 / 450), 12);
}

static void turning_the_wind_swaps_forest_and_desert(void **state)
{
    g_autoptr(TarnGraph) graph = plain_climate(ridge);
    test_set(&graph, "it.latitude_deg=25");
    test_set(&graph, "it.rain_mm=2000");
    test_set(&graph, "it.shadow_m=200");
    for (int turned = 0; turned < 2; turned++) {
        test_set(&graph, "it.wind_deg=%d", turned ? 90 : 270);
        double windward = turned ? 7500 : 500;
        assert_true(value_at(graph, "biome.trees", windward, 4000) > 0.8);
        assert_near(value_at(graph, "biome.sand", windward, 4000), 0, 0);
        assert_true(value_at(graph, "biome.trees", 8000 - windward, 4000) < 0.02);
        assert_near(value_at(graph, "biome.sand", 8000 - windward, 4000), 1, 1e-5);
    }
}

static double valley(double x, double y)
{
    return 100 + 0.02 * y + 0.2 * fabs(x - 4000);
}

static void valley_floors_are_damp(void **state)
{
    g_autoptr(TarnGraph) graph = plain_climate(valley);
    double floor = value_at(graph, "it.humidity", 4000, 1000);
    double crest = value_at(graph, "it.humidity", 125, 1000);
    test_set(&graph, "it.flow_mm=1500");
    assert_true(value_at(graph, "it.humidity", 4000, 1000) > floor + 0.25);
    assert_near(value_at(graph, "it.humidity", 125, 1000), crest, 0.08);
}

/* The water that a humidity stands for, as a multiple of what could evaporate. */
static double supply_at(const TarnGraph *graph, double x)
{
    double humidity = value_at(graph, "it.humidity", x, 4000);
    return humidity / (1 - humidity);
}

static double lake(double x, double y)
{
    return (x - 7000) / 100;
}

static void open_water_dampens_its_shores(void **state)
{
    g_autoptr(TarnGraph) graph =
        test_graph(8000, 8000,
                   JSON({"id": "land", "type": "_surface", "params": {"which": %d}},
             {"id": "lake", "type": "_surface", "params": {"which": %d}},
             {"id": "it", "type": "climate", "inputs": {"terrain": "land", "water": "lake"},
              "params": {"grid": 129, "variation": 0, "exposure_c": 0, "lapse_c": 0, "lift": 0,
                         "flow_mm": 0, "rain_mm": 500, "shore_mm": 500, "shore_m": 250}}),
                           test_surface(ramp), test_surface(lake));
    double inland = supply_at(graph, 4000);
    assert_near(supply_at(graph, 500) / inland, 2, 0.01);
    assert_near(supply_at(graph, 1250) / inland, 1 + exp(-1), 0.01);
    assert_near(supply_at(graph, 6500) / inland, 1 + exp(-2), 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(temperature_follows_latitude_and_height),
        cmocka_unit_test(slopes_that_face_the_sun_are_warmer),
        cmocka_unit_test(ground_that_a_ridge_shades_is_colder),
        cmocka_unit_test(a_ridge_halves_the_rain_for_each_shadow_height),
        cmocka_unit_test(climbing_air_rains_and_sunken_air_recovers),
        cmocka_unit_test(turning_the_wind_swaps_forest_and_desert),
        cmocka_unit_test(valley_floors_are_damp),
        cmocka_unit_test(open_water_dampens_its_shores)};
    test_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
