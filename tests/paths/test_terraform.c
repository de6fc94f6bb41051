/* The carved ground against the section's closed forms, and against the curve in double precision.
 */
#include "tests/support.h"

#include "core/geometry/bezier.h"

static double level(double x, double y)
{
    return 100;
}

static double hillside(double x, double y)
{
    return 2000 + 0.6 * y + 2 * sin(x / 17) * cos(y / 13);
}

static double eastward(double x, double y)
{
    return x / 256;
}

static TarnGraph *carving(double size_m, TestSurface ground, TarnShapes *paths, const char *params)
{
    return test_graph(
        size_m, size_m,
        JSON({"id": "land", "type": "_surface", "params": {"which": %d}},
                           {"id": "lines", "type": "_paths", "params": {"which": %d}},
                           {"id": "cut", "type": "terraform", "params": {"grid": 129 %s},
                            "inputs": {"in": "land", "paths": "lines"}}),
                test_surface(ground), test_shapes(paths), params);
}

static TarnFeature *add_line(TarnShapes *paths, const double from[3], const double to[3],
                             float width_m)
{
    TarnKnot knots[] = {{{from[0], from[1], from[2]}, .width_m = width_m},
                        {{to[0], to[1], to[2]}, .width_m = width_m}};
    return tarn_shapes_add_path(paths, "line", NULL, knots, 2);
}

/* 10 m wide, eastward along y = 128. */
static TarnShapes *straight(double z)
{
    TarnShapes *paths = tarn_shapes_new(TARN_DATA_PATHS);
    add_line(paths, (double[]){0, 128, z}, (double[]){256, 128, z}, 10);
    return paths;
}

/* Four legs 16 m apart and three hairpins that climb the hillside at 8%; and a steep branch. */
static TarnShapes *switchbacks(void)
{
    TarnShapes *paths = tarn_shapes_new(TARN_DATA_PATHS);
    TarnKnot knots[8];
    for (int i = 0; i < 8; i++) {
        int leg = i / 2;
        double east = leg % 2 ? -1 : 1;
        double z = hillside(0, 80) + leg * 10.4 + (i % 2) * 8.4;
        double behind_m = i % 2 ? 35 : 10.7;
        double ahead_m = i % 2 ? 10.7 : 35;
        knots[i] = (TarnKnot){{128 + east * (i % 2 ? 52.5 : -52.5), 80 + 16 * leg, z},
                              {-east * behind_m, 0, -0.08 * behind_m},
                              {east * ahead_m, 0, 0.08 * ahead_m},
                              .width_m = 6};
    }
    tarn_shapes_add_path(paths, "up", NULL, knots, 8);
    add_line(paths, knots[0].at, (double[]){180, 58, knots[0].at[2] - 11}, 4);
    add_line(paths, (double[]){20, 84, knots[0].at[2] - 3}, knots[0].at, 6);
    return paths;
}

static double between_samples(const TestField *field, double x, double y)
{
    TarnGround ground = {field->grid, {field->step_m[0], field->step_m[1]}, field->samples};
    return tarn_ground_at(&ground, x, y);
}

static void the_section_has_its_closed_form(void **state)
{
    g_autoptr(TarnGraph) graph =
        carving(256, level, straight(102),
                ", \"bed_m\": 0.5, \"bed_blend_m\": 2, \"shoulder_m\": 2, \"falloff_m\": 20");
    g_autoptr(TestField) out = test_evaluate(graph, "cut", 257, 257);
    for (int across = -40; across <= 40; across++) {
        double d = abs(across);
        double expected = d <= 5    ? 102 - 0.5 * (1 - exp((d - 5) / 2)) / (1 - exp(-2.5))
                          : d <= 7  ? 102
                          : d <= 27 ? 101 + cos(G_PI * (d - 7) / 20)
                                    : 100;
        for (int x = 50; x < 80; x++) /* two pieces meet at 64 */
            assert_near(test_at_m(out, x, 128 + across), expected, d > 27 ? 0 : 2e-3);
    }
    test_set(&graph, "cut.profile=curve");
    test_set(&graph, "cut.profile_curve=[[0, 1], [1, 0]]");
    g_autoptr(TestField) own = test_evaluate(graph, "cut", 257, 257);
    for (int d = 7; d <= 27; d++)
        assert_near(test_at_m(own, 100, 128 - d), 102 - (d - 7) / 10.0, 2e-3);
}

static void ruts_and_banking_lie_across_the_bed(void **state)
{
    TarnShapes *paths = tarn_shapes_new(TARN_DATA_PATHS);
    TarnKnot knots[] = {{{0, 8, 100}, .width_m = 4, .bank_deg = 10},
                        {{16, 8, 100}, .width_m = 4, .bank_deg = 10}};
    tarn_shapes_add_path(paths, "track", NULL, knots, 2);
    g_autoptr(TarnGraph) graph =
        carving(16, level, paths,
                ", \"bed_m\": 0, \"bed_blend_m\": 0.05, \"rut_m\": 0.2, \"rut_gauge_m\": 2");
    g_autoptr(TestField) out = test_evaluate(graph, "cut", 65, 65);
    double tilt = tan(10 * G_PI / 180);
    assert_near(test_at_m(out, 8, 8), 100, 1e-3);
    assert_near(test_at_m(out, 8, 7), 100 - tilt - 0.2, 1e-3); /* south is on the right */
    assert_near(test_at_m(out, 8, 9), 100 + tilt - 0.2, 1e-3);
    assert_near(test_at_m(out, 8, 6), 100 - 2 * tilt, 1e-3);
}

static void deep_works_keep_their_slopes(void **state)
{
    static const double heights[] = {88, 112}, degrees[] = {50, 36};
    for (int i = 0; i < 2; i++) {
        g_autoptr(TarnGraph) graph =
            carving(256, level, straight(heights[i]), ", \"reach_m\": 200");
        g_autoptr(TestField) out = test_evaluate(graph, "cut", 257, 257);
        double steepest = 0;
        for (int y = 134; y < 200; y++)
            steepest = MAX(steepest, fabs(test_at_m(out, 99, y + 1) - test_at_m(out, 99, y)));
        assert_near(atan(steepest) * 180 / G_PI, degrees[i], 1);
        assert_near(test_at_m(out, 99, 160), 100, 0);
    }
}

static void min_only_cuts_and_max_only_fills(void **state)
{
    g_autoptr(TarnGraph) graph = carving(256, hillside, straight(hillside(0, 128)), "");
    g_autoptr(TestField) land = test_evaluate(graph, "land", 129, 129);
    g_autoptr(TestField) both = test_evaluate(graph, "cut", 129, 129);
    g_autoptr(TestField) cut = test_evaluate(graph, "cut.cut", 129, 129);
    g_autoptr(TestField) fill = test_evaluate(graph, "cut.fill", 129, 129);
    test_set(&graph, "cut.carve=min");
    g_autoptr(TestField) least = test_evaluate(graph, "cut", 129, 129);
    test_set(&graph, "cut.carve=max");
    g_autoptr(TestField) most = test_evaluate(graph, "cut", 129, 129);
    assert_true(test_summary(cut).most == 1 && test_summary(fill).most == 1);
    for (size_t i = 0; i < test_count(land); i++) {
        assert_near(least->samples[i], MIN(land->samples[i], both->samples[i]), 0);
        assert_near(most->samples[i], MAX(land->samples[i], both->samples[i]), 0);
        assert_near(cut->samples[i], CLAMP(land->samples[i] - both->samples[i], 0, 1), 1e-3);
        assert_near(fill->samples[i], CLAMP(both->samples[i] - land->samples[i], 0, 1), 1e-3);
    }
}

static void the_ground_meets_hairpins_and_junctions(void **state)
{
    g_autoptr(TarnGraph) graph = carving(256, hillside, switchbacks(), "");
    g_autoptr(TarnShapes) paths = switchbacks();
    g_autoptr(TestField) out = test_evaluate(graph, "cut", 129, 129);
    for (guint i = 0; i < paths->features->len; i++) {
        const TarnFeature *path = tarn_shapes_feature(paths, i);
        g_autoptr(GArray) stations =
            tarn_path_stations(tarn_path_knots(paths, path), path->count, 0.7);
        for (guint k = 0; k < stations->len; k++) {
            const double *at = g_array_index(stations, TarnStation, k).at;
            assert_near(between_samples(out, at[0], at[1]), at[2], 0.5);
        }
    }
}

/* A cliff's step between samples stays as the grid grows finer; a slope's shrinks. */
static void stacked_switchbacks_leave_no_cliff(void **state)
{
    g_autoptr(TarnGraph) graph = carving(256, hillside, switchbacks(), "");
    g_autoptr(TestField) out = test_request(graph, "cut", (TarnGrid){2049, 2049},
                                            (TarnRequest){.rect = {1250, 900, 400, 430}});
    double steepest = 0;
    for (int row = 1; row < 430; row++)
        for (int column = 1; column < 400; column++) {
            const float *at = &out->samples[row * 400 + column];
            steepest = MAX(steepest, hypot(at[0] - at[-1], at[0] - at[-400]) / 0.125);
        }
    /* The legs' edges are 8 m apart, and up to 14.5 m above each other here. */
    assert_between(steepest, 1.5, 4.5);
}

static void distance_and_direction_are_those_of_the_nearest_point(void **state)
{
    g_autoptr(TarnGraph) graph = carving(256, hillside, switchbacks(), ", \"distance_m\": 50");
    g_autoptr(TarnResource) paths = tarn_shapes_seal(switchbacks(), (TarnKey){0});
    g_autoptr(TestField) distance = test_evaluate(graph, "cut.distance", 100, 100);
    g_autoptr(TestField) direction = test_evaluate(graph, "cut.direction", 100, 100);
    int astray = 0;
    for (int row = 0; row < 100; row++)
        for (int column = 0; column < 100; column++) {
            TarnNearest nearest = {.station.tangent = {0, 1}, .away_m = 50};
            tarn_paths_nearest(paths->data, column * distance->step_m[0],
                               (99 - row) * distance->step_m[1], 50, &nearest);
            assert_near(test_at(distance, column, row), nearest.away_m, 5e-3);
            double bearing = atan2(nearest.station.tangent[0], nearest.station.tangent[1]);
            astray +=
                fabs(remainder(test_at(direction, column, row) - bearing * 180 / G_PI, 360)) > 1;
        }
    assert_between(astray, 0, 10); /* where two are equally near */
}

static void the_masks_cover_the_true_area_on_any_grid(void **state)
{
    for (int size = 33; size <= 257; size = size * 8 - 7) {
        g_autoptr(TarnGraph) graph = carving(256, level, straight(100), ", \"shoulder_m\": 1.5");
        g_autoptr(TestField) surface = test_evaluate(graph, "cut.surface", size, size);
        g_autoptr(TestField) shoulder = test_evaluate(graph, "cut.shoulder", size, size);
        assert_near(test_summary(surface).volume, 256 * 10, 1);
        assert_near(test_summary(shoulder).volume, 256 * 3, 1);
        assert_near(test_at_m(surface, 128, 128), 1, 1e-6);
    }
}

static void bridges_and_tunnels_leave_the_ground_alone(void **state)
{
    for (TarnFooting footing = TARN_ON_BRIDGE; footing <= TARN_IN_TUNNEL; footing++) {
        double z = footing == TARN_ON_BRIDGE ? 110 : 90;
        TarnShapes *paths = tarn_shapes_new(TARN_DATA_PATHS);
        add_line(paths, (double[]){0, 128, z}, (double[]){100, 128, z}, 8);
        add_line(paths, (double[]){100, 128, z}, (double[]){160, 128, z}, 8)->footing = footing;
        add_line(paths, (double[]){160, 128, z}, (double[]){256, 128, z}, 8);
        add_line(paths, (double[]){130, 0, 100.5}, (double[]){130, 256, 100.5}, 4);
        g_autoptr(TarnGraph) graph = carving(256, level, paths, "");
        g_autoptr(TestField) out = test_evaluate(graph, "cut", 257, 257);
        g_autoptr(TestField) surface = test_evaluate(graph, "cut.surface", 257, 257);
        for (int x = 107; x < 120; x++) {
            assert_near(test_at_m(out, x, 128), 100, 0);
            assert_near(test_at_m(out, 260 - x, 130), 100, 0);
            assert_near(test_at_m(surface, x, 128), 0, 0);
        }
        assert_near(test_at_m(out, 100, 128), z - 0.12, 1e-2);
        assert_near(test_at_m(out, 130, 128), 100.5 - 0.12, 1e-2); /* a road that crosses */
    }
}

static void a_pattern_repeats_along_the_path(void **state)
{
    g_autoptr(TarnGraph) graph = test_graph(
        256, 256,
        JSON({"id": "land", "type": "_surface", "params": {"which": %d}},
             {"id": "ramp", "type": "_surface", "params": {"which": %d}},
             {"id": "lines", "type": "_paths", "params": {"which": %d}},
             {"id": "cut", "type": "terraform",
              "params": {"grid": 33, "bed_m": 0, "pattern_length_m": 60, "pattern_gain": 8},
              "inputs": {"in": "land", "paths": "lines", "pattern": "ramp"}}),
                 test_surface(level), test_surface(eastward), test_shapes(straight(100)));
    g_autoptr(TestField) mirrored = test_evaluate(graph, "cut", 65, 65);
    test_set(&graph, "cut.pattern_mirror=false");
    g_autoptr(TestField) plain = test_evaluate(graph, "cut", 65, 65);
    for (int x = 4; x < 256; x += 8) { /* four copies of 64 m fit */
        assert_near(test_at_m(plain, x, 128), 100 + x % 64 / 8.0, 0.01);
        assert_near(test_at_m(mirrored, x, 128), 108 - abs(x % 128 - 64) / 8.0, 0.01);
        assert_near(test_at_m(plain, x, 148), 100, 0);
    }
}

static void a_draped_path_follows_the_ground(void **state)
{
    TarnShapes *paths = tarn_shapes_new(TARN_DATA_PATHS);
    add_line(paths, (double[]){30, 40, 0}, (double[]){220, 200, 0}, 0)->draped = true;
    g_autoptr(TarnGraph) graph =
        carving(256, hillside, paths, ", \"follow_m\": 6, \"least_width_m\": 5");
    g_autoptr(TarnResource) laid = test_fetch(graph, "cut.paths");
    const TarnFeature *path = tarn_shapes_feature(laid->data, 0);
    assert_false(path->draped);
    g_autoptr(GArray) stations =
        tarn_path_stations(tarn_path_knots(laid->data, path), path->count, 2);
    for (guint i = 0; i < stations->len; i++) {
        const TarnStation *station = &g_array_index(stations, TarnStation, i);
        assert_near(station->at[2], hillside(station->at[0], station->at[1]), 0.2);
        assert_near(station->width_m, 5, 0);
    }
}

/* A float holds 99,990 m only to 8 mm. */
static void a_far_corner_of_a_large_world_is_as_precise(void **state)
{
    TarnShapes *paths = tarn_shapes_new(TARN_DATA_PATHS);
    add_line(paths, (double[]){-5e4, -5e4 + 0.3, 100}, (double[]){2e5, 2e5 + 0.3, 100}, 6);
    g_autoptr(TarnGraph) graph = carving(1e5, level, paths, "");
    g_autoptr(TestField) distance = test_request(graph, "cut.distance", (TarnGrid){60001, 60001},
                                                 (TarnRequest){.rect = {59960, 8, 32, 32}});
    for (int row = 0; row < 32; row++)
        for (int column = 0; column < 32; column++)
            assert_near(distance->samples[row * 32 + column],
                        fabs((59992 - row - 59960 - column) * (1e5 / 60000) - 0.3) / G_SQRT2, 1e-4);
}

static void tiles_equal_the_whole(void **state)
{
    static const char *const ports[] = {"cut", "cut.surface", "cut.distance", "cut.direction"};
    TarnShapes *paths = switchbacks();
    double z = hillside(0, 84) - 3;
    add_line(paths, (double[]){20, 84, z}, (double[]){20, 200, z}, 6)->footing = TARN_IN_TUNNEL;
    g_autoptr(TarnGraph) graph = carving(256, hillside, paths, ", \"reach_m\": 15");
    for (size_t i = 0; i < G_N_ELEMENTS(ports); i++) {
        TarnGrid grid = {150, 141};
        g_autoptr(TestField) tiled =
            test_request(graph, ports[i], grid, (TarnRequest){.tile = 23, .one_off = true});
        g_autoptr(TestField) whole = test_evaluate(graph, ports[i], grid.width, grid.height);
        assert_true(test_identical(tiled, whole));
    }
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_section_has_its_closed_form),
        cmocka_unit_test(ruts_and_banking_lie_across_the_bed),
        cmocka_unit_test(deep_works_keep_their_slopes),
        cmocka_unit_test(min_only_cuts_and_max_only_fills),
        cmocka_unit_test(the_ground_meets_hairpins_and_junctions),
        cmocka_unit_test(stacked_switchbacks_leave_no_cliff),
        cmocka_unit_test(distance_and_direction_are_those_of_the_nearest_point),
        cmocka_unit_test(the_masks_cover_the_true_area_on_any_grid),
        cmocka_unit_test(bridges_and_tunnels_leave_the_ground_alone),
        cmocka_unit_test(a_pattern_repeats_along_the_path),
        cmocka_unit_test(a_draped_path_follows_the_ground),
        cmocka_unit_test(a_far_corner_of_a_large_world_is_as_precise),
        cmocka_unit_test(tiles_equal_the_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
