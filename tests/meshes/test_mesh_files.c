/* Solids, mesh files, and props as glTF and instance lists. */
#include "tests/meshes/meshes.h"

#include "core/mesh/bend.h"
#include "core/mesh/props.h"

#include <string.h>

static void assert_solid(TarnMesh *mesh, double volume)
{
    assert_near(volume_of(mesh), volume, 1e-4 * volume);
    for (guint i = 0; i < mesh->indices->len; i++)
        assert_true(vector_dot(vector_unit(area_of(mesh, i - i % 3)),
                               VECTOR(tarn_mesh_corner(mesh, i)->normal)) > 0.85);
    tarn_mesh_free(mesh);
}

/* Those with no bottom stand on z = 0, where one would add nothing to the volume. */
static void solids_have_their_volumes(void **state)
{
    TarnMesh *mesh = tarn_mesh_new();
    tarn_mesh_add_box(mesh, vector(3, 2, 1), vector(1, 5, 5), 0);
    assert_solid(mesh, 24);
    tarn_mesh_add_beam(mesh = tarn_mesh_new(), vector(1, 1, 1), vector(3, 4, 7), 2, 0.5, 0);
    assert_solid(mesh, 7);
    TarnCorner notched[] = {{0, 0}, {0, 3}, {1, 3}, {1, 1}, {2, 1}, {2, 3}, {3, 3}, {3, 0}};
    tarn_mesh_add_extrusion(mesh = tarn_mesh_new(), notched, 8, 1, 4, true, 0);
    assert_solid(mesh, 21);
    tarn_mesh_add_cylinder(mesh = tarn_mesh_new(), vector(1, 0, 0), vector(1, 3, 4), 2, 2, 12, 0);
    assert_solid(mesh, 3 * 4 * 5); /* a dodecagon's area is 3 r² */
    tarn_mesh_add_cone(mesh = tarn_mesh_new(), vector(0, 0, 1), vector(0, 0, 4), 2, 4, 0);
    assert_solid(mesh, 8);
    TarnRoof roof = {vector(1, 1, 0), vector(7, 11, 3), .along_y = true};
    tarn_mesh_add_roof(mesh = tarn_mesh_new(), &roof);
    assert_solid(mesh, 90);
    roof.hip_m = 2;
    tarn_mesh_add_roof(mesh = tarn_mesh_new(), &roof);
    assert_solid(mesh, 6 * 3 * (2 * 10 + 6) / 6.0);
}

static void an_obj_file_has_y_up_and_its_north_at_minus_z(void **state)
{
    test_write_file("flèche 1.mtl", "newmtl red\nKd 1 0.2159 0\nmap_Kd lost.png\n");
    test_write_file("flèche 1.OBJ", "mtllib flèche 1.mtl\nusemtl red\n"
                                    "v 0 5 0\nv 2 5 0\nv 2 5 -7\nv 0 5 -7\nf 1 2 3 4\n");
    g_autoptr(TarnResource) read = read_mesh("flèche 1.OBJ");
    const TarnMesh *mesh = read->data;
    assert_int_equal(tarn_mesh_triangles(mesh), 2);
    assert_vector(VECTOR(mesh->low), 0, 0, 5, 0);
    assert_vector(VECTOR(mesh->high), 2, 7, 5, 0);
    assert_vector(area_of(mesh, 0), 0, 0, 7, 0);
    assert_vector(VECTOR(tarn_mesh_vertex(mesh, 0)->colour), 255, 128, 0, 0);
    test_assert_contains(g_array_index(read->notes, TarnNote, 0).text, "lost.png");
}

static void an_fbx_file_is_turned_and_scaled_as_it_says(void **state)
{
    test_write_file("z-up.fbx",
                    "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
                    "GlobalSettings: {\nProperties70: {\n"
                    "P: \"UpAxis\", \"int\", \"Integer\", \"\",2\nP: \"FrontAxis\", \"int\", "
                    "\"Integer\", \"\",1\n"
                    "P: \"FrontAxisSign\", \"int\", \"Integer\", \"\",-1\n"
                    "P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",1\n}\n}\n"
                    "Objects: {\nGeometry: 1, \"Geometry::a\", \"Mesh\" {\n"
                    "Vertices: *9 {\na: 0,0,500,200,0,500,0,700,500\n}\nPolygonVertexIndex: *3 "
                    "{\na: 0,1,-3\n}\n}\n"
                    "Model: 2, \"Model::a\", \"Mesh\" {\nVersion: 232\n}\n}\n"
                    "Connections: {\nC: \"OO\",2,0\nC: \"OO\",1,2\n}\n");
    g_autoptr(TarnResource) read = read_mesh("z-up.fbx");
    assert_vector(VECTOR(((TarnMesh *)read->data)->high), 2, 7, 5, 1e-5);
    assert_vector(area_of(read->data, 0), 0, 0, 7, 1e-4);
}

static void bad_files_are_refused_by_name(void **state)
{
    static const char *const cases[][3] = {
        {"a.glb", "glTF\2 cut short", "a.glb"},
        {"b.obj", "# only a line\nv 0 0 0\nv 1 0 0\nl 1 2\n", "no faces"},
        {"c.obj", "# one is missing\nv 0 0 0\nv 1 0 0\nf 1 2 9\n", "c.obj"},
        {"d.obj", "v nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "not numbers"},
        {"e.blend", "BLENDER", ".gltf, .glb, .obj or .fbx"},
        {"f.gltf", NULL, "f.gltf: No such file"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        if (cases[i][1])
            test_write_file(cases[i][0], cases[i][1]);
        assert_null(tarn_mesh_read(cases[i][0], &error));
        test_assert_contains(error->message, cases[i][2]);
    }
}

static void real_meshes_load_with_their_textures(void **state)
{
    static const struct {
        const char *name;
        guint triangles;
    } cases[] = {{"meshes/building-small-a.glb", 452},
                 {"meshes/building_home_A_red.gltf", 1011},
                 {"meshes/fence_wood_straight.gltf", 212}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = test_data_path(cases[i].name);
        g_autoptr(TarnResource) read = read_mesh(path);
        const TarnMesh *mesh = read->data;
        assert_int_equal(tarn_mesh_triangles(mesh), cases[i].triangles);
        assert_non_null(tarn_mesh_part(mesh, 0)->texture.rgba);
        assert_int_equal(read->notes->len, 0);
        if (i == 1)
            assert_near(mesh->high[2] - mesh->low[2], 0.93, 0.005);
    }
}

/* Two huts, a marker with no mesh, and a painted plank bent twice along a quarter circle. */
static TarnShapes *make_props(void)
{
    TarnMesh *hut = tarn_mesh_new();
    tarn_mesh_add_box(hut, vector(0, 0, 0), vector(4, 2, 1), 0xff8040);
    g_autoptr(TarnResource) huts = tarn_mesh_seal(hut);
    TarnShapes *points = tarn_shapes_new(TARN_DATA_POINTS);
    tarn_shapes_add_kind(points, "=hut, \"é\"/..", huts, NULL);
    tarn_shapes_add_kind(points, "marker", NULL, NULL);
    TarnInstance first = {{100, 200, 30}, .scale = {1, 2, 3}, {1, 0.5f, 1}, 7};
    tarn_instance_turn(&first, G_PI / 2);
    tarn_shapes_add_instance(points, &first);
    tarn_shapes_add_instance(
        points,
        &(TarnInstance){{700, 20, 5}, {0.1f, 0.5f, -0.7f, 0.5f}, {1, 1, 1}, {1, 1, 1}, 4000000000});
    tarn_shapes_add_instance(points,
                             &(TarnInstance){{-5, 9999, 0}, {0, 0, 0, 1}, {1, 1, 1}, .kind = 1});

    g_autoptr(TarnMesh) plank = tarn_mesh_new();
    tarn_mesh_use_picture(plank, (uint8_t[]){9, 99, 199, 255}, 1, 1);
    tarn_mesh_add_box(plank, vector(0, -1, 0), vector(5 * G_PI, 1, 1), 0xffffff);
    tarn_mesh_measure(plank);
    g_autoptr(TarnResource) source = tarn_mesh_seal(tarn_mesh_slice(plank, 9));
    g_autoptr(GArray) poses = g_array_new(FALSE, FALSE, sizeof(TarnInstance));
    for (int i = 0; i < 18; i++) {
        double angle = (i < 9 ? i : i - 1) * G_PI / 32;
        TarnInstance pose = {{20 * sin(angle), 20 - 20 * cos(angle)}, .scale = {1, 1, 1}};
        tarn_instance_turn(&pose, angle);
        g_array_append_val(poses, pose);
    }
    g_autoptr(TarnResource) bent = tarn_mesh_bend_all(source, 9, poses);
    tarn_shapes_add_instance(
        points, &(TarnInstance){{490, 0, 0},
                                {0, 0, 0, 1},
                                {1, 1, 1},
                                {1, 1, 1},
                                .kind = tarn_shapes_add_kind(points, "plank", bent, NULL)});
    return points;
}

static void a_bent_mesh_follows_its_curve(void **state)
{
    g_autoptr(TarnShapes) points = make_props();
    const TarnResource *bent = tarn_shapes_kind(points, 2)->mesh;
    const TarnMesh *mesh = bent->data;
    for (guint i = 0; i < mesh->vertices->len; i++) {
        const float *at = tarn_mesh_vertex(mesh, i)->at;
        assert_between(hypotf(at[0], at[1] - 20), 19 - 1e-4, 21 + 1e-4);
    }
    assert_near(volume_of(mesh), 16 * 40 * sin(G_PI / 32), 1e-3); /* 16 wedges of a ring */
    assert_int_equal(mesh->bending.poses->len, 18);
}

static void bake(const TarnProps *props, TarnBaking baking, const char *path)
{
    TarnNewFile *file = begin_file(path);
    assert_true(tarn_props_write_glb(props, NULL, baking, file, NULL));
    end_file(file);
}

static size_t count_in(const char *path, const char *list)
{
    g_autoptr(GVariant) json = glb_json(path);
    return tarn_value_length(tarn_object_get(json, list));
}

static void assert_same_corners(const TarnMesh *mesh, const TarnMesh *expected)
{
    assert_int_equal(mesh->indices->len, expected->indices->len);
    for (guint i = 0; i < expected->indices->len; i++) {
        const TarnVertex *wanted = tarn_mesh_corner(expected, i);
        bool found = false;
        for (guint k = 0; k < mesh->vertices->len && !found; k++) {
            const TarnVertex *vertex = tarn_mesh_vertex(mesh, k);
            found = vector_length(vector_minus(VECTOR(vertex->at), VECTOR(wanted->at))) < 1e-3 &&
                    vector_dot(VECTOR(vertex->normal), VECTOR(wanted->normal)) > 0.999 &&
                    abs(vertex->colour[1] - wanted->colour[1]) < 6;
        }
        assert_true(found);
    }
}

static void every_baking_holds_the_same_props(void **state)
{
    g_autoptr(TarnShapes) points = make_props();
    g_autoptr(TarnProps) props = tarn_props_new(points);
    g_autoptr(TarnMesh) expected = tarn_mesh_new();
    for (guint i = 0; i < 4; i++) {
        const TarnInstance *instance = tarn_shapes_instance(points, i);
        if (tarn_shapes_kind(points, instance->kind)->mesh)
            tarn_mesh_append(expected, tarn_shapes_kind(points, instance->kind)->mesh->data,
                             instance);
    }
    static const size_t meshes[] = {3, 2, 2, 1, 3};
    for (TarnBaking baking = 0; tarn_bakings[baking].key; baking++) {
        g_autofree char *path = g_strconcat(tarn_bakings[baking].key, ".glb", NULL);
        bake(props, baking, path);
        assert_int_equal(count_in(path, "meshes"), meshes[baking]);
        assert_int_equal(count_in(path, "images"), 1);
        assert_int_equal(count_in(path, "skins"), baking == TARN_BAKE_SKINNED ? 2 : 0);
        if (baking == TARN_BAKE_INSTANCED || baking == TARN_BAKE_SKINNED)
            continue; /* Assimp places neither */
        g_autoptr(TarnResource) read = read_mesh(path);
        assert_same_corners(read->data, expected);
    }
    assert_string_equal(tarn_props_model_name(props, 0), "_hut___e____");
    TarnNewFile *file = begin_file("model.glb");
    assert_true(tarn_props_write_model(props, 1, file, NULL));
    end_file(file);
    g_autoptr(TarnResource) model = read_mesh("model.glb");
    assert_near(volume_of(model->data), 10 * G_PI, 1e-3);
    assert_valid_gltf("nodes.glb instanced.glb by_type.glb combined.glb skinned.glb model.glb");
}

static double member(GVariant *object, const char *key)
{
    return tarn_value_as_number(tarn_object_get(object, key));
}

static GVariant *entry(GVariant *json, const char *list, double index)
{
    return tarn_list_get(tarn_object_get(json, list), (size_t)index);
}

static void gpu_instances_and_joints_are_in_gltf_axes(void **state)
{
    g_autoptr(TarnShapes) points = make_props();
    g_autoptr(TarnProps) props = tarn_props_new(points);
    bake(props, TARN_BAKE_INSTANCED, "a.glb");
    g_autoptr(GVariant) json = glb_json("a.glb");
    g_autoptr(GBytes) bytes = tarn_file_read("a.glb", NULL);
    const uint32_t *words = g_bytes_get_data(bytes, NULL);
    GVariant *attributes =
        tarn_object_get(tarn_object_get(tarn_object_get(entry(json, "nodes", 1), "extensions"),
                                        "EXT_mesh_gpu_instancing"),
                        "attributes");
    const char *names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    const double expected[3][3] = {{100, 30, -200}, {0, sqrt(0.5), 0}, {1, 3, 2}};
    for (int i = 0; i < 3; i++) {
        GVariant *accessor = entry(json, "accessors", member(attributes, names[i]));
        size_t offset = (size_t)member(entry(json, "bufferViews", member(accessor, "bufferView")),
                                       "byteOffset");
        float first[3];
        memcpy(first, (const char *)words + 28 + words[3] + offset, sizeof first);
        assert_vector(VECTOR(first), expected[i][0], expected[i][1], expected[i][2], 1e-6);
        assert_near(member(accessor, "count"), 2, 0);
    }
    bake(props, TARN_BAKE_SKINNED, "b.glb");
    g_autoptr(GVariant) skinned = glb_json("b.glb");
    GVariant *last = tarn_list_get(tarn_object_get(entry(skinned, "skins", 1), "joints"), 8);
    Vector at;
    assert_true(tarn_value_as_numbers(
        tarn_object_get(entry(skinned, "nodes", tarn_value_as_number(last)), "translation"), at.v,
        3));
    assert_vector(at, 510, 0, -20, 1e-4);
}

static void each_prop_is_in_one_block(void **state)
{
    g_autoptr(TarnShapes) points = make_props();
    g_autoptr(TarnProps) props = tarn_props_new(points);
    g_autoptr(GArray) blocks = tarn_props_blocks(props, &(TarnWorld){{1000, 1000}}, 500);
    static const int expected[][3] = {{0, 0, 2}, {1, 0, 2}, {0, 1, 1}}; /* the plank is split */
    assert_int_equal(blocks->len, 3);
    for (guint i = 0; i < 3; i++) {
        const TarnBlock *block = &g_array_index(blocks, TarnBlock, i);
        assert_vector(vector(block->column, block->row, block->members->len), expected[i][0],
                      expected[i][1], expected[i][2], 0);
    }
}

static char **list_lines(const TarnProps *props, TarnAxes axes)
{
    TarnNewFile *file = begin_file("list.csv");
    assert_true(tarn_props_write_csv(props, NULL, axes, (double[]){0, 1000, 0}, file, NULL));
    end_file(file);
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents("list.csv", &text, NULL, NULL));
    return g_strsplit(text, "\n", -1);
}

static Vector turned_about(Vector v, int axis, double degrees)
{
    int a = (axis + 1) % 3;
    int b = (axis + 2) % 3;
    double angle = degrees * G_PI / 180;
    Vector turned = v;
    turned.v[a] = v.v[a] * cos(angle) - v.v[b] * sin(angle);
    turned.v[b] = v.v[a] * sin(angle) + v.v[b] * cos(angle);
    return turned;
}

static Vector in_axes(TarnAxes axes, Vector v)
{
    return (Vector[]){v, vector(v.x, -v.y, v.z), vector(v.x, v.z, v.y),
                      vector(v.x, v.z, -v.y)}[axes];
}

static void lists_are_in_each_engines_axes(void **state)
{
    g_autoptr(TarnShapes) points = make_props();
    g_autoptr(TarnProps) props = tarn_props_new(points);
    static const char *const firsts[] = {"100.0000,-800.0000,30.0000,0.000000,0.000000,0.707107,0."
                                         "707107,0.000,0.000,90.000,1.0000,2.0000,3",
                                         "10000.00,80000.00,3000.00,0.000000,0.000000,-0.707107,0."
                                         "707107,0.000,0.000,-90.000,1.0000,2.0000,3",
                                         "100.0000,30.0000,-800.0000,0.000000,-0.707107,0.000000,0."
                                         "707107,0.000,-90.000,0.000,1.0000,3.0000,2",
                                         "100.0000,30.0000,800.0000,0.000000,0.707107,0.000000,0."
                                         "707107,0.000,90.000,0.000,1.0000,3.0000,2"};
    for (TarnAxes axes = 0; axes <= TARN_AXES_GLTF; axes++) {
        g_auto(GStrv) lines = list_lines(props, axes);
        assert_int_equal(g_strv_length(lines), 7);
        test_assert_contains(lines[1], "7,\"'=hut, \"\"é\"\"/..\",_hut");
        test_assert_contains(lines[1], firsts[axes]);

        /* The tumbled hut's quaternion and its angles must both turn a point as the world's does.
         */
        g_auto(GStrv) cells = g_strsplit(strstr(lines[2], "_hut"), ",", -1);
        double n[11] = {0};
        for (int i = 1; i < 11; i++)
            n[i] = g_ascii_strtod(cells[i], NULL);
        Vector wanted = vector(1, 2, 3);
        Vector start = in_axes(axes, wanted);
        tarn_instance_rotate(tarn_shapes_instance(points, 1), wanted.v, wanted.v);
        wanted = in_axes(axes, wanted);
        Vector got;
        tarn_instance_rotate(
            &(TarnInstance){.rotation = {(float)n[4], (float)n[5], (float)n[6], (float)n[7]}},
            start.v, got.v);
        assert_vector(got, wanted.x, wanted.y, wanted.z, 1e-4);
        double sign = axes == TARN_AXES_UNREAL ? -1 : 1; /* its pitch lifts the nose */
        got = axes <= TARN_AXES_UNREAL
                  ? turned_about(turned_about(turned_about(start, 0, sign * n[8]), 1, sign * n[9]),
                                 2, n[10])
                  : turned_about(turned_about(turned_about(start, 2, n[10]), 0, n[8]), 1, n[9]);
        assert_vector(got, wanted.x, wanted.y, wanted.z, 1e-3);
    }
    g_auto(GStrv) lines = list_lines(props, TARN_AXES_WORLD);
    assert_true(g_str_has_suffix(lines[0], "end_tangent_z"));
    assert_true(g_str_has_suffix(lines[5], ",510.0000,-980.0000,0.0000,0.0000,15.7080,0.0000"));
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solids_have_their_volumes),
        cmocka_unit_test(an_obj_file_has_y_up_and_its_north_at_minus_z),
        cmocka_unit_test(an_fbx_file_is_turned_and_scaled_as_it_says),
        cmocka_unit_test(bad_files_are_refused_by_name),
        cmocka_unit_test(real_meshes_load_with_their_textures),
        cmocka_unit_test(a_bent_mesh_follows_its_curve),
        cmocka_unit_test(every_baking_holds_the_same_props),
        cmocka_unit_test(gpu_instances_and_joints_are_in_gltf_axes),
        cmocka_unit_test(each_prop_is_in_one_block),
        cmocka_unit_test(lists_are_in_each_engines_axes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
