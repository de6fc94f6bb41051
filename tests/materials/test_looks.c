/* What the viewport makes of materials and plants, judged from its pictures. */
#include "tests/builds/builds.h"
#include "tests/support/programs.h"

#include "core/mesh/colour.h"

enum { SIDE = 96 };

/* Land from 100 m up, with these nodes besides. */
static void write_land(double size_m, double relief_m, const char *nodes)
{
    g_autofree char *project = g_strdup_printf(JSON({"tarn": 1, "world": {"size_m": [%g, %g], "samples": [65, 65]}, "nodes": [%s,
              {"id": "land", "type": "noise", "params": {"base_m": 100, "height_m": %g, "feature_m": 150, "octaves": 2}},
              {"id": "height", "type": "output", "inputs": {"in": "land"}}]}),
                                                        size_m, size_m, nodes, relief_m);
    test_write_file("p.tarn.json", project);
}

/* In linear light. A look straight down from 15.15 m spans 10 m. */
static Image *render(const char *environment, const char *options)
{
    test_run(0, "env %s tarn-cli render p.tarn.json -o p.png --picture %dx%d --sun 270,60 %s",
             environment, SIDE, SIDE, options);
    Image *image = read_png("p.png");
    for (int i = 0; i < 3 * SIDE * SIDE; i++)
        image->values[i] = tarn_srgb_to_linear(image->values[i] / 255);
    return image;
}

#define FROM_ABOVE "--camera 0,89.9 --at 200,200,15.15"

static double mean_of(const Image *image, int channel)
{
    double sum = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        sum += image->values[3 * i + channel];
    return sum / SIDE / SIDE;
}

/* Of the green, with itself shifted. */
static double covariance(const Image *image, int across, int down)
{
    double mean = mean_of(image, 1);
    double sum = 0;
    for (int y = down; y < SIDE; y++)
        for (int x = across; x < SIDE; x++)
            sum += (pixel(image, x, y)[1] - mean) * (pixel(image, x - across, y - down)[1] - mean);
    return sum / (SIDE - across) / (SIDE - down);
}

static double share_that_differs(const Image *a, const Image *b)
{
    int count = 0;
    for (int i = 0; i < 3 * SIDE * SIDE; i++)
        count += fabs(a->values[i] - b->values[i]) > 0.01;
    return count / (3.0 * SIDE * SIDE);
}

static void detail_takes_the_colour_maps_tone_and_hides_its_tiles(void **state)
{
    write_land(400, 0,
               JSON({"id": "soil", "type": "output", "params": {"role": "material", "base": true, "tile_m": 1.25}},
                          {"id": "tone", "type": "colour", "params": {"colour": "#405068"}},
                          {"id": "colour", "type": "output", "inputs": {"in": "tone"}, "params": {"role": "colour"}}));
    g_autoptr(Image) plain = render("", FROM_ABOVE " --set soil.texture=none");
    g_autoptr(Image) dressed = render("TARN_GLES=1", FROM_ABOVE);
    for (int c = 0; c < 3; c++)
        assert_near(mean_of(dressed, c) / mean_of(plain, c), 1, 0.1);
    assert_true(covariance(dressed, 0, 0) > 10 * covariance(plain, 0, 0));
    /* What varies from pixel to pixel would come back whole after a tile, which is 12 pixels. */
    double peak = covariance(dressed, 0, 0) - covariance(dressed, 3, 0);
    assert_true(covariance(dressed, 48, 0) - covariance(dressed, 45, 0) < 0.4 * peak);

    g_autoptr(Image) wet = render("", "--camera 270,60 --at 200,200,15 --set soil.roughness=0.35");
    assert_true(mean_of(wet, 0) > 1.3 * mean_of(dressed, 0));
}

static void the_last_of_25_materials_fills_the_cracks_first(void **state)
{
    g_autoptr(GString) nodes =
        g_string_new(JSON(
        {"id": "none", "type": "constant", "params": {"value": 0}},
        {"id": "some", "type": "constant", "params": {"value": 0.3}},
        {"id": "cracks", "type": "displace", "inputs": {"in": "land"}, "params": {"texture": "material"}},
        {"id": "rock", "type": "output", "params": {"role": "material", "base": true, "colour": "#2020a0", "tile_m": 5}}));
    for (int i = 1; i < 25; i++)
        g_string_append_printf(
            nodes,
            "," JSON({"id": "sand%d", "type": "output", "inputs": {"in": "%s"},
                                                "params": {"role": "material", "colour": "#a02020"}}),
                      i, i < 24 ? "none" : "some");
    write_land(12, 0, nodes->str);
    g_autoptr(Image) picture = render("", "--camera 0,89.9 --at 6,6,15.15");
    test_run(0, "tarn-cli eval p.tarn.json cracks.hollows --size 121 -o cracks.exr");
    g_autoptr(TarnRaster) cracks = read_raster("cracks.exr");
    double counts[2] = {0};
    double depths[2] = {0};
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            bool sand = pixel(picture, x, y)[0] > pixel(picture, x, y)[2];
            counts[sand]++;
            depths[sand] +=
                cracks->planes[0][(10 + (100 * y + 98) / SIDE) * 121 + 10 + (100 * x + 98) / SIDE];
        }
    assert_near(counts[true] / SIDE / SIDE, 0.3, 0.1);
    assert_true(depths[true] / counts[true] > depths[false] / counts[false] + 0.25);
}

static void a_cliff_is_not_stretched(void **state)
{
    test_write_file(
        "p.tarn.json",
        JSON({"tarn": 1, "world": {"size_m": [100, 100], "samples": [65, 65]}, "nodes": [
        {"id": "wall", "type": "gradient", "params": {"center": [50, 50], "angle_deg": 0, "radius_m": 50, "height_m": 600}},
        {"id": "height", "type": "output", "inputs": {"in": "wall"}},
        {"id": "soil", "type": "output", "params": {"role": "material", "base": true}}]}));
    g_autoptr(Image) picture = render("", "--camera 0,9 --at 50,50,15 --sun 180,10");
    double all = covariance(picture, 0, 0);
    assert_true(all > 1e-5);
    assert_between((all - covariance(picture, 0, 1)) / (all - covariance(picture, 1, 0)), 0.6, 1.6);
}

#define WOOD                                                                                       \
    JSON({"id": "sand", "type": "output", "params": {"role": "material", "base": true, "colour": "#c0a080", "texture": "none"}}, \
         {"id": "trees", "type": "scatter", "inputs": {"terrain": "land"}, "params": {"spacing_m": 5}}, \
         {"id": "plants", "type": "output", "inputs": {"in": "trees"}, "params": {"role": "shapes"}})

static void the_card_culls_as_the_processor_does(void **state)
{
    write_land(400, 120, WOOD); /* hills, which hide trees from the card alone */
    const char *view = "--camera 30,14 --at 200,200,260,200";
    g_autoptr(Image) card = render("TARN_FULL_GL=1", view);
    g_autoptr(Image) processor =
        render("TARN_FULL_GL=1 MESA_EXTENSION_OVERRIDE=-GL_ARB_compute_shader", view);
    g_autoptr(Image) embedded = render("TARN_FULL_GL=1 TARN_GLES=1", view);
    assert_true(mean_of(card, 1) > mean_of(card, 0));
    assert_true(share_that_differs(card, processor) < 0.005);
    assert_true(share_that_differs(card, embedded) < 0.005);
}

static void a_far_forest_keeps_its_colour(void **state)
{
    write_land(1500, 0, WOOD);
    g_autoptr(Image) near = render("", "--camera 0,50 --at 750,750,150");
    g_autoptr(Image) far = render("", "--camera 0,50 --at 750,600,1000");
    assert_true(mean_of(far, 1) > mean_of(far, 0));
    assert_between(mean_of(far, 1) / mean_of(near, 1), 0.6, 1.6);
}

static void grass_bends_as_time_goes_by(void **state)
{
    write_land(400, 0,
               JSON({"id": "grass", "type": "output", "params": {"role": "material", "base": true, "colour": "#5f7436"}}));
    g_autoptr(Image) before = render("", "--camera 0,30 --at 200,200,4");
    g_autoptr(Image) after = render("", "--camera 0,30 --at 200,200,4 --time 1");
    assert_true(share_that_differs(before, after) > 0.2);
}

static void shallows_go_on_beyond_the_worlds_edge(void **state)
{
    test_write_file(
        "p.tarn.json",
        JSON({"tarn": 1, "world": {"size_m": [400, 400], "samples": [65, 65]}, "nodes": [
              {"id": "bed", "type": "constant", "params": {"value": -4}},
              {"id": "height", "type": "output", "inputs": {"in": "bed"}}]}));
    g_autoptr(Image) middle = render("", FROM_ABOVE);
    g_autoptr(Image) edge = render("TARN_GLES=1", "--camera 0,89.9 --at 400,200,15.15");
    g_autoptr(Image) beyond = render("", "--camera 0,89.9 --at 600,200,15.15");
    assert_near(mean_of(edge, 1) / mean_of(middle, 1), 1, 0.1);
    assert_true(mean_of(beyond, 1) < 0.5 * mean_of(middle, 1));
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(detail_takes_the_colour_maps_tone_and_hides_its_tiles),
        cmocka_unit_test(the_last_of_25_materials_fills_the_cracks_first),
        cmocka_unit_test(a_cliff_is_not_stretched),
        cmocka_unit_test(the_card_culls_as_the_processor_does),
        cmocka_unit_test(a_far_forest_keeps_its_colour),
        cmocka_unit_test(shallows_go_on_beyond_the_worlds_edge),
        cmocka_unit_test(grass_bends_as_time_goes_by),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
