/* Meshes and their textures, on both sides of each limit. */
#include "tests/files/fixtures.h"
#include "tests/meshes/gltf_text.h"

#include "core/mesh/load.h"
#include "core/mesh/texture.h"

static TarnResource *read_chain(int depth, GError **error)
{
    g_autoptr(GString) nodes = g_string_new(NULL);
    for (int i = 1; i <= depth; i++)
        g_string_append_printf(nodes, JSON({"children": [%d]}) ",", i);
    g_autofree char *text =
        gltf_text(TRIANGLE, "a.png", g_string_append(nodes, JSON({"mesh": 0}))->str);
    test_write_file("chain.gltf", text);
    return tarn_mesh_read("chain.gltf", error);
}

static void objects_nest_256_deep(void **state)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TarnResource) deepest = read_chain(256, &error);
    assert_no_error(error);
    assert_int_equal(tarn_mesh_triangles(deepest->data), 1);
    assert_null(read_chain(257, &error));
    test_assert_contains(error->message, "too many vertices or levels");
}

/* Copies of one cloud of points, beside a triangle. Points count, but are not kept. */
static TarnResource *read_clouds(int copies, int points, GError **error)
{
    g_autofree float *places = g_new0(float, 3 * (size_t)points);
    for (size_t i = 0; i < (size_t)points; i++)
        places[3 * i] = (float)i;
    assert_true(g_file_set_contents("cloud.bin", (char *)places, 12L * points, NULL));
    g_autoptr(GString) nodes = g_string_new(NULL);
    for (int i = 1; i <= copies; i++)
        g_string_append_printf(nodes, "%s%d", i > 1 ? "," : "{\"mesh\": 0, \"children\": [", i);
    g_string_append(nodes, "]}");
    for (int i = 0; i < copies; i++)
        g_string_append(nodes, "," JSON({"mesh": 1}));
    /* clang-format off */
    g_autofree char *text = g_strdup_printf(
        JSON({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "scene": 0, "nodes": [%s],
              "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]},
                         {"primitives": [{"attributes": {"POSITION": 1}, "mode": 0}]}],
              "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                            {"bufferView": 1, "componentType": 5126, "count": %d, "type": "VEC3"}],
              "bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 1, "byteLength": %d}],
              "buffers": [{"byteLength": 36, "uri": "%s"}, {"byteLength": %d, "uri": "cloud.bin"}]}),
        nodes->str, points, 12 * points, TRIANGLE, 12 * points);
    /* clang-format on */
    test_write_file("clouds.gltf", text);
    return tarn_mesh_read("clouds.gltf", error);
}

static void every_copy_counts_towards_the_most_vertices(void **state)
{
    enum { POINTS = 1 << 14, COPIES = 33554432 / POINTS };
    g_autoptr(GError) error = NULL;
    g_autoptr(TarnResource) most = read_clouds(COPIES - 1, POINTS, &error);
    assert_no_error(error);
    assert_null(read_clouds(COPIES, POINTS, &error));
    test_assert_contains(error->message, "too many vertices or levels");
}

static bool takes_texture(int width, int height)
{
    g_autofree uint8_t *rgba = g_malloc0(4 * (size_t)width * (size_t)height);
    TarnTexture made = tarn_texture_of_picture(rgba, width, height);
    g_autoptr(GBytes) png = made.file;
    g_bytes_unref(made.rgba);
    assert_true(g_file_set_contents("a.png", g_bytes_get_data(png, NULL),
                                    (gssize)g_bytes_get_size(png), NULL));
    g_autoptr(TarnResource) mesh = read_chain(0, NULL);
    assert_int_equal(tarn_mesh_triangles(mesh->data), 1);
    return !find_note(mesh, "needs the texture", true);
}

static void a_texture_past_the_limit_is_left_out_with_a_warning(void **state)
{
    assert_true(takes_texture(16384, 1));
    assert_false(takes_texture(16385, 1));
    assert_false(takes_texture(1, 16385));
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(objects_nest_256_deep),
        cmocka_unit_test(every_copy_counts_towards_the_most_vertices),
        cmocka_unit_test(a_texture_past_the_limit_is_left_out_with_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
