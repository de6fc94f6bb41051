/* Vector files against closed forms, and against GDAL's own tools. */
#include "tests/files/fixtures.h"

#include "core/geometry/bezier.h"
#include "core/geometry/geojson.h"
#include "nodes/files/importing.h"

static TarnGraph *importing(const char *path, const char *text)
{
    test_write_file(path, text);
    TarnGraph *graph = test_graph(1000, 800,
                                  JSON({"id": "land", "type": "constant", "params": {"value": 70}},
        {"id": "it", "type": "import_vector", "inputs": {"terrain": "land"}, "params": {"grid": 17}}));
    test_set(&graph, "it.path=%s", path);
    return graph;
}

static double area_of(const TarnShapes *areas, guint index)
{
    const TarnFeature *area = tarn_shapes_feature(areas, index);
    double sum = 0;
    for (const TarnRing *ring = tarn_area_rings(areas, area);
         ring < tarn_area_rings(areas, area) + area->count; ring++)
        sum += tarn_ring_area_m2(tarn_ring_corners(areas, ring), ring->count);
    return sum;
}

static double length_of(const TarnShapes *paths, guint index)
{
    const TarnFeature *path = tarn_shapes_feature(paths, index);
    double sum = 0;
    for (guint i = 0; i + 1 < path->count; i++)
        sum += tarn_span_length_m(tarn_path_knots(paths, path) + i);
    return sum;
}

static const double *start_of(const TarnShapes *paths, guint index)
{
    return tarn_path_knots(paths, tarn_shapes_feature(paths, index))->at;
}

static const char features[] = "\xEF\xBB\xBF\r\n" JSON({"type": "FeatureCollection", "features": [
    {"type": "Feature", "id": "lane", "properties": {"highway": "track", "bridge": "yes", "width_m": 3},
     "geometry": {"type": "LineString", "coordinates": [[100, 100, 5], [100, 100, 5], [900, 100, 9], [900, 700, 7]]}},
    {"type": "Feature", "properties": null, "geometry": {"type": "MultiLineString",
     "coordinates": [[[0, 0], [3, 4]], [[5000, 0], [5000, 9]]]}},
    {"type": "Feature", "properties": {"name": "Étang"}, "geometry": {"type": "MultiPolygon", "coordinates": [
     [[[400, 200], [400, 400], [600, 400], [600, 200], [400, 200]], [[450, 250], [550, 250], [550, 350], [450, 350]]],
     [[[0, 0], [10, 0], [0, 10], [0, 0]]]]}},
    {"type": "Feature", "properties": {}, "geometry": null},
    {"type": "Feature", "properties": {"kind": "oak"}, "geometry": {"type": "GeometryCollection", "geometries": [
     {"type": "Point", "coordinates": [700, 600]}, {"type": "Point", "coordinates": [10, 20, 30]}]}}]});

static void geojson_gives_paths_areas_and_points(void **state)
{
    g_autoptr(TarnGraph) graph = importing("Mes données.GEOJSON", features);
    g_autoptr(TarnResource) paths = test_fetch(graph, "it.paths");
    g_autoptr(TarnResource) areas = test_fetch(graph, "it.areas");
    g_autoptr(TarnResource) points = test_fetch(graph, "it.points");
    const TarnFeature *lane = tarn_shapes_feature(paths->data, 0);
    assert_int_equal(((TarnShapes *)paths->data)->features->len, 2);
    assert_true(find_note(paths, "outside the world", false));
    assert_true(lane->count == 3 && !lane->draped && lane->footing == TARN_ON_BRIDGE);
    assert_string_equal(tarn_object_text(lane->attributes, "type"), "road");
    assert_near(tarn_path_knots(paths->data, lane)->width_m, 3, 0);
    assert_true(tarn_shapes_feature(paths->data, 1)->draped);
    assert_near(area_of(areas->data, 0), 200 * 200 - 100 * 100 + 50, 0);
    assert_string_equal(tarn_object_text(tarn_shapes_feature(areas->data, 0)->attributes, "name"),
                        "Étang");
    assert_string_equal(tarn_shapes_kind(points->data, 0)->name, "oak");
    assert_near(tarn_shapes_instance(points->data, 0)->at[2], 70, 1e-4);
    assert_near(tarn_shapes_instance(points->data, 1)->at[2], 30, 0);
}

static void what_tarn_writes_reads_back(void **state)
{
    static const char *const ports[] = {"it.areas", "it.points", "it.paths"};
    g_autoptr(TarnGraph) graph = importing("first.geojson", features);
    test_set(&graph, "it.turn_deg=10");
    test_set(&graph, "it.scale=0.5");
    for (size_t i = 0; i < G_N_ELEMENTS(ports); i++) {
        g_autoptr(TarnResource) first = test_fetch(graph, ports[i]);
        g_autoptr(GString) text = tarn_geojson_print(first->data);
        g_autoptr(TarnGraph) again = importing("again.json", text->str);
        g_autoptr(TarnResource) second = test_fetch(again, ports[i]);
        g_autoptr(GString) reprinted = tarn_geojson_print(second->data);
        assert_false(has_note(again, "it", "", true));
        if (i < 2)
            assert_string_equal(reprinted->str, text->str);
        else
            assert_near(length_of(second->data, 0), 700, 0.01);
    }
}

static void a_crop_cuts_shapes(void **state)
{
    g_autoptr(TarnGraph) graph = importing("crop.geojson", features);
    test_set(&graph, "it.crop_east_pct=90"); /* of 0 to 5,000 m */
    test_set(&graph, "it.shift_north_m=50");
    g_autoptr(TarnResource) paths = test_fetch(graph, "it.paths");
    g_autoptr(TarnResource) areas = test_fetch(graph, "it.areas");
    g_autoptr(TarnResource) points = test_fetch(graph, "it.points");
    assert_near(length_of(paths->data, 0), 400, 1e-6);
    assert_near(start_of(paths->data, 0)[1], 150, 1e-9);
    assert_near(area_of(areas->data, 0), 15000 + 50, 1e-6);
    assert_int_equal(((TarnShapes *)points->data)->instances->len, 1);
}

static void svg_shapes_have_their_closed_forms(void **state)
{
    g_autoptr(TarnGraph) graph = importing(
        "plan.svg",
        "<?xml version='1.0'?><!DOCTYPE svg [<!ENTITY ns \"http://www.w3.org/2000/svg\">]>"
        "<svg xmlns='&ns;' viewBox='10 10 100 80'><style>.a,.b{fill:none;stroke:red}</style>"
        "<defs><circle r='9'/></defs><g style='display:none'><circle r='9'/></g><text>x</text>"
        "<g id='Greens' transform='translate(10,10) scale(2)'><circle cx='20' cy='20' r='5'/></g>"
        "<rect x='20' y='20' width='30' height='20' rx='4' transform='rotate(30 35 30)'/>"
        "<path d='M20,20h40v40H20zm10 10h10v10h-10z' fill-rule='evenodd'/>"
        "<path d='M20,20h40v40H20zm10 10h10v10h-10z'/>"
        "<path d='M20 50q15-30 30 0t30 0' class='b' stroke-width='.5'/>"
        "<path d='m20 50a10 10 0 1110-10z'/></svg>");
    g_autoptr(TarnResource) areas = test_fetch(graph, "it.areas");
    g_autoptr(TarnResource) paths = test_fetch(graph, "it.paths");
    static const double expected[] = {G_PI * 100, 600 - (4 - G_PI) * 16, 1500, 1600,
                                      G_PI * 75 + 50};
    assert_int_equal(((TarnShapes *)areas->data)->features->len, G_N_ELEMENTS(expected));
    for (guint i = 0; i < G_N_ELEMENTS(expected); i++)
        assert_near(area_of(areas->data, i) / 100, expected[i], expected[i] * 2e-4);
    const TarnFeature *green = tarn_shapes_feature(areas->data, 0);
    assert_string_equal(tarn_object_text(green->attributes, "layer"), "Greens");
    assert_near(green->bounds.high[1], 500, 0.02);
    const TarnKnot *wave = tarn_path_knots(paths->data, tarn_shapes_feature(paths->data, 6));
    assert_near(tarn_span_at(wave, 0.5).at[1], 550, 1e-9); /* the page's top is north */
    assert_near(tarn_span_at(wave + 1, 0.5).at[1], 250, 1e-9);
    assert_near(wave->width_m, 5, 1e-6);
    assert_true(has_note(graph, "it", "text", true));
}

static double level(double east, double north)
{
    return 100;
}

static void maps_land_in_their_place(void **state)
{
    static const char *const forms[][2] = {{"EPSG:4326 -lco RFC7946=YES", "a.geojson"},
                                           {"EPSG:3857", "b.geojson"},
                                           {"EPSG:2229", "a.shp"},
                                           {"EPSG:4326 -dsco GPX_USE_EXTENSIONS=YES", "a.gpx"},
                                           {"EPSG:4326", "a.gpkg"}};
    write_grid("base.asc", (TarnGrid){11, 11}, 399950, 3799950, 100, level);
    test_run(0, "gdal_translate -q -a_srs EPSG:32611 base.asc base.tif");
    test_write_file(
        "line.geojson",
        JSON({"type": "Feature", "properties": {"name": "Côte"},
        "geometry": {"type": "LineString", "coordinates": [[400200, 3800300], [400500, 3800700]]}}));
    for (size_t i = 0; i <= G_N_ELEMENTS(forms); i++) {
        bool converted = i < G_N_ELEMENTS(forms);
        if (converted)
            test_run(0, "ogr2ogr -s_srs EPSG:32611 -t_srs %s %s line.geojson", forms[i][0],
                     forms[i][1]);
        g_autoptr(TarnGraph) graph = project_from("base.tif");
        add_import(&graph, "import_vector", "it", converted ? forms[i][1] : "line.geojson");
        g_autoptr(TarnResource) paths = test_fetch(graph, "it.paths");
        assert_int_equal(((TarnShapes *)paths->data)->features->len, 1);
        assert_near(start_of(paths->data, 0)[0], 200, 0.02);
        assert_near(start_of(paths->data, 0)[1], 300, 0.02);
        assert_string_equal(
            tarn_object_text(tarn_shapes_feature(paths->data, 0)->attributes, "name"), "Côte");
    }
    /* A world made for the file, and one that has no place, both keep its true size. */
    g_autoptr(TarnGraph) own = project_from("a.gpx");
    g_autoptr(TarnGraph) plain = importing("unused.geojson", "");
    test_set(&plain, "it.path=a.geojson");
    g_autoptr(TarnResource) fitted = test_fetch(own, "shapes.paths");
    g_autoptr(TarnResource) centred = test_fetch(plain, "it.paths");
    assert_near(length_of(fitted->data, 0), 500.14, 0.05); /* UTM shrinks it */
    assert_near(length_of(centred->data, 0), 500.14, 0.05);
    cure(&plain, "it", "no place on the Earth");
}

static void doubts_and_damage_are_named(void **state)
{
    g_autoptr(TarnGraph) small = importing(
        "small.geojson", JSON({"type": "LineString", "coordinates": [[10, 20], [150, 70]]}));
    cure(&small, "it", "could be degrees");
    static const char *const cases[][3] = {
        {"a.geojson", "{\"features\": [", "cut off"},
        {"a.geojson", JSON({"tarn": 1}), "no GeoJSON"},
         {"a.geojson", JSON({"type": "Point", "coordinates": ["1", 2]}), "not [x, y]"},
          {"a.geojson", JSON({"type": "Blob", "coordinates": [1, 2]}), "Blob"},
           {"a.svg", "<svg><path d='M0 0 L5 x'/></svg>", "L5 x"}, {"a.svg", "<html/>", "not SVG"},
           {"a.svg", "", "a.svg"}, {"b.shp", "nothing", "damaged"},
          };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TarnGraph) graph = importing(cases[i][0], cases[i][1]);
        assert_refused(graph, "it", cases[i][2]);
    }
}

static void files_that_come_together_open_once(void **state)
{
    static const char *const names[] = {"drop/t_x0_y0.png", "drop/t_x0_y0.pgw", "drop/t_x10_y0.png",
                                        "drop/map.shp", "drop/map.dbf"};
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        write_bytes(names[i], "", 0);
        g_ptr_array_add(paths, (char *)names[i]);
    }
    g_autoptr(GPtrArray) mixed = tarn_import_sort_out(paths);
    g_ptr_array_set_size(paths, 3);
    g_autoptr(GPtrArray) tiles = tarn_import_sort_out(paths);
    assert_true(mixed->len == 3 && tiles->len == 1);
    assert_string_equal(tiles->pdata[0], "drop/t_x*0_y0.png");
}

static void real_rivers_lie_in_their_valleys(void **state)
{
    g_autofree char *model = test_data_path("dem/N42E001.hgt");
    g_autofree char *map = test_data_path("vectors/andorra_rivers.geojson");
    g_autoptr(TarnGraph) graph = project_from(model);
    add_import(&graph, "import_vector", "rivers", map);
    g_autoptr(TestField) heights = on_own_grid(graph, "dem");
    g_autoptr(TarnResource) rivers = test_fetch(graph, "rivers.paths");
    const TarnShapes *paths = rivers->data;
    assert_int_equal(paths->features->len, 106);
    /* Moved 150 m in any direction, they would lie higher. */
    double sums[5] = {0};
    for (guint i = 0; i < paths->knots->len; i++)
        for (int k = 0; k < 5; k++) {
            const double *at = g_array_index(paths->knots, TarnKnot, i).at;
            sums[k] += test_at_m(heights, at[0] + 150 * ((k == 1) - (k == 2)),
                                 at[1] + 150 * ((k == 3) - (k == 4)));
        }
    for (int k = 1; k < 5; k++)
        assert_true(sums[k] > sums[0]);
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(geojson_gives_paths_areas_and_points),
        cmocka_unit_test(what_tarn_writes_reads_back),
        cmocka_unit_test(a_crop_cuts_shapes),
        cmocka_unit_test(svg_shapes_have_their_closed_forms),
        cmocka_unit_test(maps_land_in_their_place),
        cmocka_unit_test(doubts_and_damage_are_named),
        cmocka_unit_test(files_that_come_together_open_once),
        cmocka_unit_test(real_rivers_lie_in_their_valleys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
