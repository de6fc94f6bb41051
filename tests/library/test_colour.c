#include "tests/library/library.h"
#include "tests/support/files.h"

#include "nodes/colour/photo_palette.h"

static double channel(const TestField *field, int plane, int column)
{
    return test_at(field, column, plane * field->grid.height + field->grid.height / 2);
}

static void assert_colour(const TestField *field, int column, double red, double green, double blue)
{
    assert_int_equal(field->planes, 4);
    assert_near(channel(field, 0, column), red, 0.001);
    assert_near(channel(field, 1, column), green, 0.001);
    assert_near(channel(field, 2, column), blue, 0.001);
    assert_near(channel(field, 3, column), 1, 1e-6);
}

/* A node that reads the colour (0.8, 0.4, 0.2). */
static TestField *from_orange(const char *type, const char *input, const char *params,
                              const char *port)
{
    g_autoptr(TarnGraph) graph =
        test_graph(100, 100,
                   JSON({"id": "orange", "type": "colour", "params": {"colour": "#cc6633"}},
             {"id": "it", "type": "%s", "inputs": {"%s": "orange"}, "params": %s}),
                          type, input, params);
    return test_evaluate(graph, port, 9, 9);
}

static void a_gradient_map_passes_through_its_stops(void **state)
{
    g_autoptr(TestField) field =
        analyse(height_is_x, "gradient_map",
                JSON({"low": 1024, "high": 5120,
                      "gradient": [[0, "#ff0000"], [0.25, "#00ff00"], [1, "#0000ff"]]}), "it");
    assert_colour(field, 0, 1, 0, 0);
    assert_colour(field, 24, 0.5, 0.5, 0);
    assert_colour(field, 32, 0, 1, 0);
    assert_colour(field, 56, 0, 0.5, 0.5);
    assert_colour(field, 128, 0, 0, 1);
}

static void adjustments_do_what_they_say(void **state)
{
    static const double grey = 0.2126 * 0.8 + 0.7152 * 0.4 + 0.0722 * 0.2;
    const struct {
        const char *params;
        double rgb[3];
    } cases[] = {
        {"{}", {0.8, 0.4, 0.2}},
        {JSON({"hue_deg": 120}), {0.2, 0.8, 0.4}},
         {JSON({"saturation": 0}), {grey, grey, grey}},
          {JSON({"brightness": 2}), {1, 0.8, 0.4}},
           {JSON({"black": 0.3, "white": 0.8, "gamma": 0.5}), {1, 0.04, 0}},
          };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TestField) field = from_orange("adjust_colour", "in", cases[i].params, "it");
        assert_colour(field, 4, cases[i].rgb[0], cases[i].rgb[1], cases[i].rgb[2]);
    }
}

static void filters_leave_an_even_colour_as_it_is(void **state)
{
    static const char *const types[] = {"blur", "smear", "sharpen",   "median", "deband",
                                        "grow", "warp",  "transform", "mirror"};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        g_autoptr(TestField) field = from_orange(types[i], "in", "{}", "it");
        assert_colour(field, 4, 0.8, 0.4, 0.2);
    }
}

static void channels_split_and_pack(void **state)
{
    g_autoptr(TarnGraph) graph = test_graph(
        100, 100,
        JSON({"id": "orange", "type": "colour", "params": {"colour": "#cc6633"}},
             {"id": "parts", "type": "split", "inputs": {"source": "orange"}},
             {"id": "it", "type": "pack",
              "inputs": {"red": "parts.green", "green": "parts.blue", "blue": "parts.red"}}));
    g_autoptr(TestField) field = test_evaluate(graph, "it", 9, 9);
    assert_colour(field, 4, 0.4, 0.2, 0.8);
}

static void a_colour_is_selected_within_its_tolerance(void **state)
{
    assert_matches(from_orange("select_colour", "source",
                               JSON({"colour": "#cc6633", "tolerance": 0, "softness": 0}), "it"),
                               one, 0, 0);
    assert_matches(from_orange("select_colour", "source", JSON({"colour": "#c06030"}), "it"), one,
                               0, 0);
    assert_matches(from_orange("select_colour", "source", JSON({"colour": "#3366cc"}), "it"), zero,
                               0, 0);
}

static void a_normal_map_and_hillshade_follow_the_slope(void **state)
{
    double length = sqrt(1 + 0.3 * 0.3 + 0.1 * 0.1);
    g_autoptr(TestField) north = analyse(ramp, "normal_map", "{}", "it");
    g_autoptr(TestField) south = analyse(ramp, "normal_map", JSON({"green": "south"}), "it");
    assert_colour(north, 9, 0.5 - 0.15 / length, 0.5 - 0.05 / length, 0.5 + 0.5 / length);
    assert_colour(south, 9, 0.5 - 0.15 / length, 0.5 + 0.05 / length, 0.5 + 0.5 / length);
    g_autoptr(TestField) shade = analyse(
        ramp, "hillshade", JSON({"azimuth_deg": 270, "elevation_deg": 30, "ambient": 0}), "it");
    double light = (0.3 * cos(30 * radian) + sin(30 * radian)) / length;
    assert_colour(shade, 9, light, light, light);
}

/* A tenth is shadow, six tenths a field, and the rest a sky that is about as light. */
static void write_photograph(const char *path)
{
    enum { WIDTH = 300, HEIGHT = 200 };
    static const float bands[][3] = {{20, 24, 16}, {160, 140, 60}, {90, 150, 230}};
    g_autofree float *samples = g_new(float, (size_t)3 * WIDTH * HEIGHT);
    float *planes[3];
    for (size_t c = 0; c < 3; c++) {
        planes[c] = samples + c * WIDTH * HEIGHT;
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            planes[c][i] = bands[(i % 10 >= 1) + (i % 10 >= 7)][c];
    }
    write_raster(path, &(TarnRasterLayout){TARN_FORMAT_PNG8, {WIDTH, HEIGHT}, 3, 0, 255}, planes);
}

static void a_photograph_gives_its_colours_in_their_shares(void **state)
{
    write_photograph("photo.png");
    g_autoptr(GError) error = NULL;
    g_autoptr(GVariant) gradient = tarn_palette_from_photo("photo.png", 12, &error);
    assert_no_error(error);
    g_autofree char *json = tarn_json_print(gradient);
    assert_string_equal(json, JSON([[0.05, "#141810"], [0.4, "#a08c3c"], [0.85, "#5a96e6"]]));

    test_write_file("words.png", "no picture");
    assert_null(tarn_palette_from_photo("words.png", 12, &error));
    test_assert_contains(error->message, "words.png");
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gradient_map_passes_through_its_stops),
        cmocka_unit_test(a_photograph_gives_its_colours_in_their_shares),
        cmocka_unit_test(adjustments_do_what_they_say),
        cmocka_unit_test(filters_leave_an_even_colour_as_it_is),
        cmocka_unit_test(channels_split_and_pack),
        cmocka_unit_test(a_colour_is_selected_within_its_tolerance),
        cmocka_unit_test(a_normal_map_and_hillshade_follow_the_slope),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
