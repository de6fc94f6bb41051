/* Curves, areas and their index, against closed forms. */
#include "tests/support.h"

#include "core/geometry/bezier.h"
#include "core/geometry/geojson.h"
#include "core/geometry/stored.h"

/* A quarter of a circle round the origin, anticlockwise, that climbs 10 m. */
static const double radius_m = 100, handle_m = 55.22847498;
static const TarnKnot arc[] = {{{100, 0, 0}, .after = {0, 55.22847498, 10.0 / 3}, .width_m = 4},
                               {{0, 100, 10}, .before = {55.22847498, 0, -10.0 / 3}, .width_m = 8}};

static void a_span_measures_like_its_circle(void **state)
{
    assert_near(tarn_span_length_m(arc), G_PI / 2 * radius_m, 0.03);
    TarnStation middle = tarn_span_at(arc, 0.5);
    assert_near(middle.at[0], (4 * radius_m + 3 * handle_m) / 8, 1e-9);
    assert_near(middle.curvature, 1 / radius_m, 1e-4);
    assert_near(middle.width_m, 6, 0);
    for (int degrees = 5; degrees < 90; degrees += 10) {
        double angle = degrees * G_PI / 180;
        TarnStation near =
            tarn_span_at(arc, tarn_span_nearest(arc, 130 * cos(angle), 130 * sin(angle)));
        assert_near(atan2(near.at[1], near.at[0]), angle, 1e-3);
        assert_near((130 * cos(angle) - near.at[0]) * near.tangent[0] +
                        (130 * sin(angle) - near.at[1]) * near.tangent[1],
                    0, 1e-7);
    }
    assert_near(tarn_span_nearest(arc, 100, -50), 0, 1e-9);
}

static void a_split_keeps_the_curve(void **state)
{
    TarnKnot ends[] = {arc[0], arc[1]};
    TarnKnot middle = tarn_span_split(ends, 0.25);
    TarnKnot three[] = {ends[0], middle, ends[1]};
    for (int axis = 0; axis < 3; axis++) {
        assert_near(tarn_span_at(three, 0.4).at[axis], tarn_span_at(arc, 0.1).at[axis], 1e-9);
        assert_near(tarn_span_at(three + 1, 0.4).at[axis], tarn_span_at(arc, 0.55).at[axis], 1e-9);
    }
}

static TarnBox box_at(const void *boxes, guint number)
{
    return ((const TarnBox *)boxes)[number];
}

static void the_index_finds_what_a_scan_finds(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
    static const guint counts[] = {0, 1, 8, 9, 64, 65, 3000};
    for (size_t c = 0; c < G_N_ELEMENTS(counts); c++) {
        g_autofree TarnBox *boxes = g_new(TarnBox, counts[c] + 1);
        for (guint i = 0; i < counts[c]; i++)
            boxes[i] = tarn_box_around(g_rand_double(random) * 1000, g_rand_double(random) * 1000,
                                       g_rand_double(random) * 30);
        g_autoptr(TarnBoxIndex) eager = tarn_box_index_new(boxes, counts[c]);
        g_autoptr(TarnBoxIndex) lazy = tarn_box_index_new_lazy(box_at, boxes, counts[c]);
        for (int round = 0; round < 60; round++) {
            TarnBox box = tarn_box_around(g_rand_double(random) * 1000,
                                          g_rand_double(random) * 1000, round * 10);
            tarn_box_index_find(round % 2 ? lazy : eager, box, found);
            guint next = 0;
            for (guint i = 0; i < counts[c]; i++)
                if (tarn_box_touches(boxes[i], box))
                    assert_true(next < found->len && g_array_index(found, guint, next++) == i);
            assert_int_equal(next, found->len);
        }
    }
}

static TarnShapes *field_with_a_pond(void)
{
    TarnShapes *areas = tarn_shapes_new(TARN_DATA_AREAS);
    g_autoptr(GVariant) attributes = tarn_json_parse(JSON({"name": "a \"b\""}), -1, NULL);
    tarn_shapes_add_area(areas, "field", attributes);
    tarn_shapes_add_ring(areas, (TarnCorner[]){{0, 0}, {0, 9}, {9.0006, 9}, {9, -0.0001}, {0, 0}},
                         5, false);
    tarn_shapes_add_ring(areas, (TarnCorner[]){{3, 3}, {6, 3}, {6, 6}}, 3, true);
    return areas;
}

static void areas_keep_their_holes(void **state)
{
    g_autoptr(TarnShapes) areas = field_with_a_pond();
    assert_true(tarn_area_contains(areas, tarn_shapes_feature(areas, 0), 4, 5));
    assert_false(tarn_area_contains(areas, tarn_shapes_feature(areas, 0), 5, 4));
    g_autoptr(GString) text = tarn_geojson_print(areas);
    test_assert_contains(text->str,
                         "[[[0,0],[9,0],[9.001,9],[0,9],[0,0]],[[3,3],[6,6],[6,3],[3,3]]]");
    g_autoptr(GVariant) stored = g_variant_ref_sink(tarn_shapes_store(areas));
    g_autoptr(TarnShapes) restored = tarn_shapes_restore(stored);
    g_autoptr(GString) again = tarn_geojson_print(restored);
    assert_string_equal(again->str, text->str);
}

static void a_written_path_has_a_position_every_five_metres(void **state)
{
    g_autoptr(TarnShapes) paths = tarn_shapes_new(TARN_DATA_PATHS);
    tarn_shapes_add_path(paths, "arc", NULL, arc, 2)->footing = TARN_ON_BRIDGE;
    g_autoptr(GString) text = tarn_geojson_print(paths);
    g_autoptr(GVariant) json = tarn_json_parse(text->str, -1, NULL);
    GVariant *feature = tarn_list_get(tarn_object_get(json, "features"), 0);
    assert_string_equal(tarn_object_text(tarn_object_get(feature, "properties"), "structure"),
                        "bridge");
    GVariant *line = tarn_object_get(tarn_object_get(feature, "geometry"), "coordinates");
    double last[] = {100, 0, 0};
    for (size_t i = 0; i < tarn_value_length(line); i++) {
        double at[3];
        assert_true(tarn_value_as_numbers(tarn_list_get(line, i), at, 3));
        assert_between(hypot(hypot(at[0] - last[0], at[1] - last[1]), at[2] - last[2]), 0, 5);
        assert_near(hypot(at[0], at[1]), radius_m, 0.03);
        memcpy(last, at, sizeof at);
    }
    assert_true(last[0] == 0 && last[1] == 100 && last[2] == 10);
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_span_measures_like_its_circle),
        cmocka_unit_test(a_split_keeps_the_curve),
        cmocka_unit_test(the_index_finds_what_a_scan_finds),
        cmocka_unit_test(areas_keep_their_holes),
        cmocka_unit_test(a_written_path_has_a_position_every_five_metres),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
