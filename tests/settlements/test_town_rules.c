/* A settlement obeys its rules. Each measure is taken again here, from the outputs or a formula. */
#include "tests/settlements/towns.h"

static double ramp(double x, double y)
{
    return 0.1 * (x - 600);
}

static double northing(double x, double y)
{
    return y;
}

static int count_within(const TarnShapes *buildings, const TarnFeature *from, const char *kind,
                        double reach_m)
{
    int count = 0;
    EACH_FEATURE(other, buildings)
    {
        count += other != from && g_str_equal(kind_of(other), kind) &&
                 apart_m(middle_of(from), middle_of(other)) <= reach_m;
    }
    return count;
}

static void vetoes_and_counts_hold(void **state)
{
    g_autoptr(TarnGraph) graph = test_graph(
        2000, 2000,
        JSON({"id": "land", "type": "_surface", "params": {"which": %d}},
             {"id": "north", "type": "_surface", "params": {"which": %d}},
             {"id": "it", "type": "settlement", "inputs": {"in": "land", "rule_mask_2": "north"},
              "params": {"center": [900, 1000], "radius_m": 420, "grid": 257,
               "catalogue": [{"id": "ring"}, {"id": "high"}, {"id": "wet", "ratio": 9}, {"id": "masked"}, {"id": "shy"}, {"id": "bully"},
                             {"id": "sparse", "ratio": 9}, {"id": "busy"}, {"id": "few", "ratio": 50, "most": 7}, {"id": "needed", "ratio": 0, "least": 3}],
               "rules": [{"id": "a", "for": "ring", "measure": "centre", "low": 100, "high": 160},
                         {"id": "b", "for": "high", "measure": "height", "low": 40},
                         {"id": "c", "for": "wet", "measure": "water", "high": 190},
                         {"id": "d", "for": "masked", "measure": "mask", "of": "2", "low": 1100},
                         {"id": "e", "for": "shy", "measure": "nearest", "of": "bully", "low": 45},
                         {"id": "f", "for": "sparse", "measure": "count", "of": "sparse", "within_m": 70, "high": 2},
                         {"id": "g", "for": "busy", "measure": "street", "of": "main", "high": 25}]}}),
                                                                   test_surface(ramp),
                                                                   test_surface(northing));
    g_autoptr(TarnResource) built = test_fetch(graph, "it.buildings");
    g_autoptr(TarnResource) laid = test_fetch(graph, "it.streets");
    const TarnShapes *buildings = built->data;
    static const char *const kinds[] = {"ring", "high",  "wet",    "masked",
                                        "shy",  "bully", "sparse", "busy"};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        assert_in_range(count_of(buildings, kinds[i]), 3, 1000);
    assert_int_equal(count_of(buildings, "few"), 7);
    assert_int_equal(count_of(buildings, "needed"), 3);
    EACH_FEATURE(it, buildings)
    {
        TarnCorner at = middle_of(it);
        const char *kind = kind_of(it);
        if (g_str_equal(kind, "ring"))
            assert_between(apart_m(at, (TarnCorner){900, 1000}), 100, 160);
        assert_true(!g_str_equal(kind, "high") || ramp(at.x, at.y) > 39.999);
        assert_true(!g_str_equal(kind, "wet") || at.x - 600 < 190.1);
        assert_true(!g_str_equal(kind, "masked") || at.y > 1099.99);
        assert_true(!g_str_equal(kind, "shy") || count_within(buildings, it, "bully", 44.999) == 0);
        assert_true(!g_str_equal(kind, "sparse") ||
                    count_within(buildings, it, "sparse", 69.999) <= 2);
        assert_true(!g_str_equal(kind, "busy") || to_streets_m(laid->data, at, "main") < 25.5);
    }
}

static void a_weight_doubles_a_chance(void **state)
{
    g_autoptr(TarnGraph) graph = town_on(flat, "city", 3);
    test_set(&graph, "it.radius_m=600");
    test_set(&graph, "it.catalogue=" JSON([{"id": "one"}, {"id": "six", "ratio": 1.5}]));
    test_set(&graph, "it.rules=" JSON([{"id": "a", "for": "six", "measure": "sun", "low": 0.49, "high": 0.51, "effect": "weight", "weight": 2}]));
    g_autoptr(TarnResource) built = test_fetch(graph, "it.buildings");
    assert_near((double)count_of(built->data, "six") / count_of(built->data, "one"), 6, 1.2);
}

static void a_required_building_names_the_rule_that_stopped_it(void **state)
{
    g_autoptr(TarnGraph) graph = town_on(flat, "village", 1);
    test_set(&graph, "it.rules=" JSON([{"id": "near", "for": "church", "high": 200},
        {"id": "on-a-peak", "for": "church", "measure": "height", "low": 500},
        {"id": "hollow", "high": 250}]));
    g_autofree char *notes = notes_of(graph, "it.buildings");
    test_assert_contains(notes,
                         "required church found no place (0 of 1 stand): the rule on-a-peak");
    g_autoptr(TarnResource) plots = test_fetch(graph, "it.plots");
    int explained[2] = {0};
    EACH_FEATURE(plot, (TarnShapes *)plots->data)
    {
        const char *why = tarn_object_text(plot->attributes, "why");
        bool far = apart_m(middle_of(plot), (TarnCorner){1000, 1000}) > 230;
        if (why && strstr(why, "✗ hollow: To centre")) {
            assert_true(far);
            explained[0]++;
        }
        explained[1] += why && strstr(why, "✓ hollow");
    }
    g_autoptr(TarnResource) built = test_fetch(graph, "it.buildings");
    assert_true(explained[0] > 5);
    assert_int_equal(explained[1], ((TarnShapes *)built->data)->features->len);
}

/* Ridges that run east and west. */
static double furrows(double x, double y)
{
    return 60 + 7 * sin(y / 60);
}

typedef struct {
    const TarnShapes *buildings, *streets, *plots;
    TarnGeos *geos;
    const GEOSGeometry *blocks;
    const TarnFeature *it;
    TarnCorner at;
} Seen;

static const GEOSGeometry *point_at(TarnGeos *geos, TarnCorner at)
{
    return tarn_geos_keep(geos, GEOSGeom_createPointFromXY_r(geos->handle, at.x, at.y));
}

static const GEOSGeometry *blocks_between(TarnGeos *geos, const TarnShapes *streets)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    EACH_FEATURE(street, streets)
    {
        g_ptr_array_add(lines, (void *)line_of(geos, streets, street));
    }
    return tarn_geos_keep(
        geos, GEOSPolygonize_r(geos->handle, (const GEOSGeometry **)lines->pdata, lines->len));
}

/* NULL in open country. */
static const GEOSGeometry *block_of(const Seen *seen)
{
    GEOSContextHandle_t handle = seen->geos->handle;
    const GEOSGeometry *point = point_at(seen->geos, seen->at);
    for (int i = 0; i < GEOSGetNumGeometries_r(handle, seen->blocks); i++)
        if (GEOSContains_r(handle, GEOSGetGeometryN_r(handle, seen->blocks, i), point) == 1)
            return GEOSGetGeometryN_r(handle, seen->blocks, i);
    return NULL;
}

static double block_m2(const Seen *seen)
{
    const GEOSGeometry *block = block_of(seen);
    double area_m2 = INFINITY;
    if (block)
        GEOSArea_r(seen->geos->handle, block, &area_m2);
    return area_m2;
}

/* No side of a block is longer than half the way round it, less its breadth. */
static double longest_side_m(const Seen *seen)
{
    const GEOSGeometry *block = block_of(seen);
    double round_m = INFINITY;
    if (block)
        GEOSLength_r(seen->geos->handle, block, &round_m);
    return round_m / 2 - 20;
}

static double to_junction_m(const Seen *seen)
{
    double least_m = INFINITY;
    guint ends = 2 * seen->streets->features->len;
    for (guint a = 0; a < ends; a++) {
        const double *at = end_of(seen->streets, tarn_shapes_feature(seen->streets, a / 2), a & 1);
        double away_m = apart_m(seen->at, (TarnCorner){at[0], at[1]});
        int meeting = 0;
        for (guint b = 0; b < ends && away_m < least_m; b++) {
            const double *other =
                end_of(seen->streets, tarn_shapes_feature(seen->streets, b / 2), b & 1);
            meeting += at[0] == other[0] && at[1] == other[1];
        }
        least_m = meeting > 2 ? away_m : least_m;
    }
    return least_m;
}

/* A junction, or a sharp bend in one street. */
static double to_corner_m(const Seen *seen)
{
    double least_m = to_junction_m(seen);
    EACH_FEATURE(street, seen->streets)
    {
        const TarnKnot *knots = tarn_path_knots(seen->streets, street);
        for (guint i = 0; i < street->count; i++) {
            bool sharp = i == 0 || i + 1 == street->count;
            if (!sharp) {
                TarnStation before = tarn_span_at(&knots[i - 1], 0.5);
                TarnStation after = tarn_span_at(&knots[i], 0.5);
                sharp =
                    before.tangent[0] * after.tangent[0] + before.tangent[1] * after.tangent[1] <
                    0.8;
            }
            if (sharp)
                least_m =
                    fmin(least_m, apart_m(seen->at, (TarnCorner){knots[i].at[0], knots[i].at[1]}));
        }
    }
    return least_m;
}

static double to_square_m(const Seen *seen)
{
    double least_m = INFINITY;
    EACH_FEATURE(plot, seen->plots)
    {
        double away_m = INFINITY;
        if (g_strcmp0(tarn_object_text(plot->attributes, "use"), "square") == 0)
            GEOSDistance_r(seen->geos->handle, tarn_geos_area(seen->geos, seen->plots, plot),
                           point_at(seen->geos, seen->at), &away_m);
        least_m = fmin(least_m, away_m);
    }
    return least_m;
}

static double to_railway_m(const Seen *seen)
{
    return fabs(seen->at.y - 850);
}

static double northward_deg(const Seen *seen)
{
    return atan(7.0 / 60 * cos(seen->at.y / 60)) * 180 / G_PI;
}

static double slope_deg(const Seen *seen)
{
    return fabs(northward_deg(seen));
}

static double above_the_mean_m(const Seen *seen)
{
    return furrows(seen->at.x, seen->at.y) - 60;
}

static double in_district(const Seen *seen, const char *name)
{
    return g_str_equal(tarn_object_text(seen->it->attributes, "district"), name);
}

static double in_the_centre(const Seen *seen)
{
    return in_district(seen, "centre");
}

static double in_the_country(const Seen *seen)
{
    return in_district(seen, "country");
}

static double from_the_docks_m(const Seen *seen)
{
    return fmax(fabs(seen->at.x - 1150), fabs(seen->at.y - 1150));
}

static double front_to_main_m(const Seen *seen)
{
    const TarnCorner *corners = corners_of(seen->buildings, seen->it);
    TarnCorner front = {(corners[0].x + corners[1].x) / 2, (corners[0].y + corners[1].y) / 2};
    return to_streets_m(seen->streets, front, "main");
}

static double to_centre_m(const Seen *seen)
{
    return apart_m(seen->at, (TarnCorner){1000, 1000});
}

/* A kind for each, which has that one veto. The margins are those of the town's lattice, or else
 * the size of a lot. */
static const struct {
    const char *kind, *veto;
    double (*measure)(const Seen *);
    double low, high;
} vetoes[] = {
    /* clang-format off */
    {"sidings", JSON("measure": "railway", "low": 30, "high": 60), to_railway_m, 29.5, 60.5},
    {"quiet", JSON("measure": "junction", "low": 35), to_junction_m, 34, INFINITY},
    {"crossed", JSON("measure": "junction", "high": 20), to_junction_m, 0, 20.5},
    {"market", JSON("measure": "square", "high": 40), to_square_m, 0, 47},
    {"aloof", JSON("measure": "square", "low": 200), to_square_m, 199, INFINITY},
    {"level", JSON("measure": "slope", "high": 2), slope_deg, 0, 2.05},
    {"tilted", JSON("measure": "slope", "low": 6), slope_deg, 5.95, 90},
    {"lofty", JSON("measure": "prominence", "low": 4), above_the_mean_m, 3.5, 7},
    {"sunny", JSON("measure": "sun", "low": 0.55), northward_deg, 4, 90},
    {"shady", JSON("measure": "sun", "high": 0.45), northward_deg, -90, -3.5},
    {"dense", JSON("measure": "density", "low": 0.73), in_the_centre, 1, 1},
    {"outer", JSON("measure": "edge", "low": -1e6, "high": -2), in_the_country, 1, 1},
    {"inner", JSON("measure": "edge", "low": 10), in_the_country, 0, 0},
    {"docker", JSON("measure": "district", "of": "docks", "low": 1), from_the_docks_m, 0, 60},
    {"grand", JSON("measure": "fronts", "of": "main", "low": 1), front_to_main_m, 0, 12},
    {"angled", JSON("measure": "corner", "low": 1), to_corner_m, 0, 32},
    {"long", JSON("measure": "frontage", "low": 130), longest_side_m, 130, INFINITY},
    {"snug", JSON("measure": "block_size", "high": 4000), block_m2, 0, 4001},
    {"roomy", JSON("measure": "block_size", "low": 7000), block_m2, 6999, INFINITY},
    {"curved", JSON("measure": "centre", "high": 400, "shape": "curve",
                    "curve": [[0, 0], [0.5, 0], [0.6, 1], [1, 1]]), to_centre_m, 200, 520},
                             /* clang-format on */
};

static TarnGraph *town_with_every_veto(void)
{
    g_autoptr(GString) kinds = g_string_new(NULL);
    g_autoptr(GString) rules = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(vetoes); i++) {
        g_string_append_printf(kinds, "%s{\"id\": \"%s\"}", i ? "," : "", vetoes[i].kind);
        g_string_append_printf(rules, "%s{\"id\": \"r%zu\", \"for\": \"%s\", %s}", i ? "," : "", i,
                               vetoes[i].kind, vetoes[i].veto);
    }
    /* clang-format off */
    TarnGraph *graph = test_graph(2000, 2000,
        JSON({"id": "land", "type": "_surface", "params": {"which": %d}},
             {"id": "rail", "type": "_paths", "params": {"which": %d}},
             {"id": "it", "type": "settlement", "version": 2,
              "inputs": {"in": "land", "railways": "rail"},
              "params": {"center": [1000, 1000], "radius_m": 520, "grid": 501, "pattern": "grid",
                         "fields": false, "districts": [{"id": "a", "name": "docks", "outline":
                             [[1090, 1090], [1210, 1090], [1210, 1210], [1090, 1210]]}]}}),
        test_surface(furrows), straight_path((TarnCorner){0, 850}, (TarnCorner){2000, 850}, 6));
    /* clang-format on */
    test_set(&graph, "it.catalogue=[%s]", kinds->str);
    test_set(&graph, "it.rules=[%s]", rules->str);
    return graph;
}

static void a_veto_holds_on_each_measure_of_a_site(void **state)
{
    g_autoptr(TarnGraph) graph = town_with_every_veto();
    g_autoptr(TarnResource) built = test_fetch(graph, "it.buildings");
    g_autoptr(TarnResource) laid = test_fetch(graph, "it.streets");
    g_autoptr(TarnResource) plots = test_fetch(graph, "it.plots");
    g_autoptr(TarnGeos) geos = tarn_geos_new();
    Seen seen = {built->data, laid->data, plots->data, geos, blocks_between(geos, laid->data)};
    for (size_t i = 0; i < G_N_ELEMENTS(vetoes); i++) {
        if (count_of(seen.buildings, vetoes[i].kind) < 2)
            test_fail("too few are %s", vetoes[i].kind);
        EACH_FEATURE(it, seen.buildings)
        {
            if (!g_str_equal(kind_of(it), vetoes[i].kind))
                continue;
            seen.it = it;
            seen.at = middle_of(it);
            double value = vetoes[i].measure(&seen);
            if (!(value >= vetoes[i].low && value <= vetoes[i].high))
                test_fail("%s is %s, but measures %g", it->id, vetoes[i].kind, value);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vetoes_and_counts_hold),
        cmocka_unit_test(a_weight_doubles_a_chance),
        cmocka_unit_test(a_required_building_names_the_rule_that_stopped_it),
        cmocka_unit_test(a_veto_holds_on_each_measure_of_a_site),
    };
    test_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
