/* What the mesh suites share. Written files are read back through Assimp, which shares no code
 * with the writers. */
#pragma once

#include "tests/support.h"

#include "core/base/new_file.h"
#include "core/mesh/load.h"
#include "core/mesh/solids.h"

static inline TarnResource *read_mesh(const char *path)
{
    g_autoptr(GError) error = NULL;
    TarnResource *mesh = tarn_mesh_read(path, &error);
    assert_no_error(error);
    return mesh;
}

static inline TarnNewFile *begin_file(const char *path)
{
    g_autoptr(GError) error = NULL;
    TarnNewFile *file = tarn_new_file_begin(path, &error);
    assert_no_error(error);
    return file;
}

static inline void end_file(TarnNewFile *file)
{
    assert_true(tarn_new_file_commit(file, NULL));
    tarn_new_file_free(file);
}

static inline Vector corner_at(const TarnMesh *mesh, guint index)
{
    return VECTOR(tarn_mesh_corner(mesh, index)->at);
}

/* The normal of the triangle that starts at this index, as long as its area. */
static inline Vector area_of(const TarnMesh *mesh, guint index)
{
    Vector a = corner_at(mesh, index);
    return vector_times(vector_cross(vector_minus(corner_at(mesh, index + 1), a),
                                     vector_minus(corner_at(mesh, index + 2), a)),
                        0.5);
}

/* By the divergence theorem, so only if it is closed and faces outward. */
static inline double volume_of(const TarnMesh *mesh)
{
    double volume = 0;
    for (guint i = 0; i < mesh->indices->len; i += 3)
        volume += vector_dot(corner_at(mesh, i), area_of(mesh, i)) / 3;
    return volume;
}

static inline void assert_vector(Vector value, double x, double y, double z, double tolerance)
{
    if (!(vector_length(vector_minus(value, vector(x, y, z))) <= tolerance))
        test_fail("(%g, %g, %g) is not (%g, %g, %g)", value.x, value.y, value.z, x, y, z);
}

static inline GVariant *glb_json(const char *path)
{
    g_autoptr(GBytes) bytes = tarn_file_read(path, NULL);
    const char *data = g_bytes_get_data(bytes, NULL);
    GVariant *json = tarn_json_parse(data + 20, ((const uint32_t *)data)[3], NULL);
    assert_non_null(json);
    return json;
}

/* Runs Khronos's validator on files with spaces between. Skips the rest of the test without it. */
static inline void assert_valid_gltf(const char *files)
{
    const char *source = g_getenv("TARN_SOURCE");
    g_autofree char *node = g_find_program_in_path("node");
    g_autofree char *modules = g_build_filename(source, "build", "node_modules", NULL);
    if (!node || !g_file_test(modules, G_FILE_TEST_IS_DIR))
        skip();
    g_setenv("NODE_PATH", modules, TRUE);
    g_autofree char *script = g_build_filename(source, "tests", "meshes", "validate.js", NULL);
    g_autofree char *quoted = g_shell_quote(script);
    g_autofree char *command = g_strdup_printf("node %s %s", quoted, files);
    g_autofree char *report = NULL;
    assert_true(g_spawn_command_line_sync(command, &report, NULL, NULL, NULL));
    assert_string_equal(report, "checked\n");
}
