/* Meshes along paths, and how the viewport draws them. */
#include "tests/meshes/meshes.h"
#include "tests/support/files.h"
#include "tests/support/programs.h"

#include "core/geometry/bezier.h"

#include <stdio.h>

static void add_line(TarnShapes *paths, const char *type, TarnFooting footing, Vector from,
                     Vector to)
{
    GVariantBuilder attributes = TARN_OBJECT_BUILDER;
    tarn_object_add_text(&attributes, "type", type);
    g_autofree char *id = g_strdup_printf("%g %g", from.x, from.y);
    TarnKnot knots[] = {{{from.x, from.y, from.z}, .width_m = 6},
                        {{to.x, to.y, to.z}, .width_m = 6}};
    tarn_shapes_add_path(paths, id, g_variant_builder_end(&attributes), knots, 2)->footing =
        footing;
}

static TarnShapes *one_line(double length_m)
{
    TarnShapes *paths = tarn_shapes_new(TARN_DATA_PATHS);
    add_line(paths, "road", TARN_ON_GROUND, vector(0, 500, 0), vector(length_m, 500, 0));
    return paths;
}

static double valley(double x, double y)
{
    return fabs(x - 500) / 5 - 40;
}

static TarnGraph *graph_of(TarnShapes *paths, const char *params)
{
    return test_graph(1000, 1000,
                      JSON({"id": "p", "type": "_paths", "params": {"which": %d}},
                           {"id": "t", "type": "_surface", "params": {"which": %d}},
                           {"id": "m", "type": "path_meshes", "inputs": {"paths": "p", "terrain": "t"},
                            "params": %s}),
                              test_shapes(paths), test_surface(valley), params);
}

static TarnResource *furnish(TarnShapes *paths, const char *params)
{
    g_autoptr(TarnGraph) graph = graph_of(paths, params);
    return test_fetch(graph, "m");
}

/* Merges, in the world, those of one name. */
static TarnMesh *gather(const TarnResource *product, const char *name, guint *count)
{
    const TarnShapes *points = product->data;
    TarnMesh *mesh = tarn_mesh_new();
    *count = 0;
    for (guint i = 0; i < points->instances->len; i++) {
        const TarnKind *kind = tarn_shapes_kind(points, tarn_shapes_instance(points, i)->kind);
        if (g_str_equal(kind->name, name)) {
            tarn_mesh_append(mesh, kind->mesh->data, tarn_shapes_instance(points, i));
            ++*count;
        }
    }
    tarn_mesh_measure(mesh);
    return mesh;
}

static guint count_of(const TarnResource *product, const char *name)
{
    guint count = 0;
    tarn_mesh_free(gather(product, name, &count));
    return count;
}

static void rivals_appear_by_their_ratios(void **state)
{
    const char *rules = JSON({"rules": [{"id": "a", "mesh": "fence", "ratio": 7},
                                        {"id": "b", "mesh": "broken_fence", "ratio": 2},
                                        {"id": "c", "mesh": "nothing"},
                                        {"id": "d", "mesh": "pole", "ratio": 0},
                                        {"id": "e", "mesh": "guard_rail", "placement": "rigid", "group": "also"},
                                        {"id": "f", "mesh": "lamp", "type": "rail"}]});
    g_autoptr(TarnResource) points = furnish(one_line(5000), rules);
    assert_near(count_of(points, "fence"), 1400, 65); /* three deviations */
    assert_near(count_of(points, "broken_fence"), 400, 55);
    assert_int_equal(count_of(points, "guard_rail"), 1250);
    assert_int_equal(count_of(points, "pole") + count_of(points, "lamp"), 0);
    test_assert_contains(g_array_index(points->notes, TarnNote, 0).text, "Rule 6 suits no path");

    TarnShapes *more = tarn_shapes_new(TARN_DATA_PATHS);
    add_line(more, "road", TARN_ON_GROUND, vector(0, 9, 0), vector(70, 9, 0));
    add_line(more, "road", TARN_ON_GROUND, vector(0, 500, 0), vector(5000, 500, 0));
    g_autoptr(TarnResource) again = furnish(more, rules);
    guint next = 0; /* another path changes nothing along this one */
    for (guint i = 0; i < ((TarnShapes *)again->data)->instances->len; i++) {
        const TarnInstance *now = tarn_shapes_instance(again->data, i);
        if (now->at[1] < 100)
            continue;
        const TarnInstance *before = tarn_shapes_instance(points->data, next++);
        assert_true(now->id == before->id && now->at[0] == before->at[0]);
    }
    assert_int_equal(next, ((TarnShapes *)points->data)->instances->len);
}

/* A quarter circle of 40 m round the origin, which climbs, widens and is banked. */
static const TarnKnot arc[] = {
    {{40, 0, 0}, .after = {0, 22.0914, 2}, .width_m = 6, .bank_deg = -10},
    {{0, 40, 6}, .before = {22.0914, 0, -2}, .width_m = 9, .bank_deg = -10}};

static TarnShapes *one_arc(void)
{
    TarnShapes *paths = tarn_shapes_new(TARN_DATA_PATHS);
    tarn_shapes_add_path(paths, "arc", NULL, arc, 2);
    return paths;
}

static void a_file_is_bent_to_the_curve_width_and_bank(void **state)
{
    test_write_file("slab.obj", "v 3 0 0\nv 4 0 0\nv 4 0 -12\nv 3 0 -12\nf 1 2 3 4\n");
    g_autofree char *path = g_canonicalize_filename("slab.obj", NULL);
    g_autofree char *params = g_strdup_printf(JSON({"rules": [{"id": "a", "mesh": "file", "file": "%s", "placement": "bent", "fit_width": true}]}),
                                                   path);
    g_autoptr(TarnResource) points = furnish(one_arc(), params);
    guint count = 0;
    g_autoptr(TarnMesh) slab = gather(points, "slab", &count);
    double area_m2 = 0;
    double widest = 0;
    for (guint i = 0; i < slab->indices->len; i++) {
        Vector at = corner_at(slab, i);
        TarnStation near = tarn_span_at(arc, tarn_span_nearest(arc, at.x, at.y));
        double out_m = hypot(at.x, at.y) - 40;
        assert_near(at.z, near.at[2] + out_m * tan(10 * G_PI / 180), 0.03);
        widest = MAX(widest, fabs(out_m) / cos(10 * G_PI / 180) / (near.width_m / 2));
        area_m2 += vector_length(area_of(slab, i - i % 3)) / 3;
    }
    assert_near(widest, 1, 0.01);
    assert_near(area_m2, 7.5 * hypot(20 * G_PI, 6), 2); /* so there is no gap or overlap */
}

static void rigid_pieces_meet_end_to_end_on_each_side(void **state)
{
    g_autoptr(TarnResource) product = furnish(
        one_arc(), JSON({"rules": [{"id": "a", "mesh": "fence", "side": "both", "offset_m": 1}]}));
    const TarnShapes *points = product->data;
    guint breaks = 0;
    Vector end = vector(0, 0, 0);
    for (guint i = 0; i < points->instances->len; i++) {
        const TarnInstance *piece = tarn_shapes_instance(points, i);
        breaks += vector_length(vector_minus(VECTOR(piece->at), end)) > 1e-4;
        tarn_instance_apply(piece, (float[]){2.5f, 0, 0}, end.v);
        assert_near(piece->scale[0], 1, 0.03);
        TarnStation near = tarn_span_at(arc, tarn_span_nearest(arc, end.x, end.y));
        double out_m = hypot(end.x, end.y) - 40;
        assert_near(fabs(out_m), near.width_m / 2 + 1, 0.02);
        Vector outward = vector(0, 1, 0);
        tarn_instance_rotate(piece, outward.v, outward.v);
        assert_true(vector_dot(outward, vector(end.x, end.y, 0)) * out_m > 0);
    }
    assert_int_equal(breaks, 2);
    assert_int_equal(points->kinds->len, 1);
}

static void a_side_road_gets_an_opening_and_yields(void **state)
{
    TarnShapes *paths = one_line(200);
    add_line(paths, "track", TARN_ON_GROUND, vector(100, 600, 0), vector(100, 500, 0));
    g_autoptr(TarnResource) product =
        furnish(paths, JSON({"meshes": "all", "rules": [{"id": "a", "type": "road", "side": "both", "offset_m": 1}]}));
    guint count = 0;
    g_autoptr(TarnMesh) fence = gather(product, "fence", &count);
    assert_between(count, 156, 158);
    for (guint i = 0; i < fence->vertices->len; i++) {
        const float *at = tarn_mesh_vertex(fence, i)->at;
        assert_false(at[1] > 500 && fabsf(at[0] - 100) < 3);
    }
    g_autoptr(TarnMesh) track = gather(product, "gravel", &count);
    g_autoptr(TarnMesh) road = gather(product, "asphalt", &count);
    assert_between(track->low[1], 502, 503);
    assert_vector(vector(road->low[0], road->high[0], 0), 0, 200, 0, 1e-4);
}

static void bridges_stand_on_the_ground_and_tunnels_have_two_portals(void **state)
{
    TarnShapes *paths = tarn_shapes_new(TARN_DATA_PATHS);
    add_line(paths, "road", TARN_ON_BRIDGE, vector(340, 500, 0), vector(660, 500, 0));
    add_line(paths, "rail", TARN_ON_BRIDGE, vector(320, 800, 0), vector(680, 800, 0));
    add_line(paths, "road", TARN_ON_GROUND, vector(500, 400, -40), vector(500, 600, -40));
    add_line(paths, "road", TARN_IN_TUNNEL, vector(800, 500, 0), vector(850, 500, 0));
    add_line(paths, "road", TARN_IN_TUNNEL, vector(850, 500, 0), vector(900, 500, 0));
    g_autoptr(TarnResource) product = furnish(paths, JSON({"meshes": "structures", "rules": []}));
    const TarnShapes *points = product->data;
    assert_int_equal(count_of(product, "pier"), 10); /* the middle one would block the road below */
    assert_int_equal(count_of(product, "viaduct_pier"), 21);
    assert_int_equal(count_of(product, "portal"), 2);
    for (guint i = 0; i < points->instances->len; i++) {
        const TarnInstance *it = tarn_shapes_instance(points, i);
        const TarnKind *kind = tarn_shapes_kind(points, it->kind);
        Vector far;
        tarn_instance_apply(it, (float[]){10, 0, ((TarnMesh *)kind->mesh->data)->low[2]}, far.v);
        if (g_str_has_suffix(kind->name, "pier"))
            assert_between(valley(it->at[0], 0) - far.z, 1, 5);
        if (g_str_equal(kind->name, "portal"))
            assert_near(fabs(far.x - 850), 40, 1e-4); /* each leads into the hill */
    }
    guint count = 0;
    g_autoptr(TarnMesh) asphalt = gather(product, "asphalt", &count);
    assert_true(asphalt->low[2] > -1 && asphalt->high[0] < 661);
}

static void a_missing_file_is_named(void **state)
{
    g_autoptr(TarnGraph) graph =
        graph_of(one_line(10), JSON({"rules": [{"id": "a", "mesh": "file", "file": "gone.glb"}]}));
    test_assert_fetch_fault(graph, "m", "gone.glb");
}

static void write_roof(void)
{
    g_autoptr(TarnMesh) painted = tarn_mesh_new(); /* red above, and blue below */
    uint8_t texels[8][4] = {0};
    for (int i = 0; i < 8; i++)
        texels[i][i < 4 ? 0 : 2] = texels[i][3] = 255;
    tarn_mesh_use_picture(painted, texels[0], 1, 8);
    GBytes *png = tarn_mesh_part(painted, 0)->texture.file;
    assert_true(
        tarn_file_replace("tiles.png", g_bytes_get_data(png, NULL), g_bytes_get_size(png), NULL));
    test_write_file("roof.mtl", "newmtl a\nKd 1 1 1\nmap_Kd tiles.png\n");
    test_write_file("roof.obj", "mtllib roof.mtl\nusemtl a\nv -10 30 10\nv 10 30 10\nv 10 30 -10\n"
                                "v -10 30 -10\nvt 0 0\nvt 0 1\nf 1/1 2/1 3/2 4/2\n");
}

static void a_packed_mesh_keeps_its_texture(void **state)
{
    write_roof();
    g_autoptr(TarnGraph) linked =
        graph_of(one_line(20), JSON({"rules": [{"id": "a", "mesh": "file", "file": "roof.obj"}]}));
    g_autoptr(TarnGraph) packed = tarn_graph_copy(linked);
    assert_true(tarn_edit_pack_files(packed, NULL));
    assert_int_equal(remove("roof.obj") | remove("roof.mtl") | remove("tiles.png"), 0);
    g_autoptr(TarnResource) points = test_fetch(tarn_graph_seal(packed), "m");
    assert_int_equal(
        tarn_mesh_part(tarn_shapes_kind(points->data, 0)->mesh->data, 0)->texture.height, 8);
}

/* Looks straight down on a plain, at a metre a pixel, with the sun 45° up in the west. */
static TarnRaster *render(const char *mesh, bool gles)
{
    g_autofree char *project = g_strdup_printf(JSON({"tarn": 1, "world": {"size_m": [400, 400], "samples": [65, 65]}, "nodes": [
            {"id": "flat", "type": "constant"},
            {"id": "line", "type": "network", "inputs": {"in": "flat"}, "params": {
                "points": [{"id": "a", "position": [190, 200]}, {"id": "b", "position": [210, 200]}],
                "segments": [{"id": "s", "from": "a", "to": "b", "carves": false}]}},
            {"id": "m", "type": "path_meshes", "inputs": {"paths": "line.paths"}, "params": {
                "rules": [{"id": "a", "mesh": "%s", "file": "roof.obj", "placement": "upright"}]}},
            {"id": "height", "type": "output", "inputs": {"in": "flat"}, "params": {"role": "height"}},
            {"id": "props", "type": "output", "inputs": {"in": "m"}, "params": {"role": "shapes"}}]}),
                                                             mesh);
    test_write_file("p.tarn.json", project);
    test_run(0,
             "env %s tarn-cli render p.tarn.json -o p.png --picture 100x100 --camera 0,89.9 "
             "--at 200,200,151.5 --sun 270,45",
             gles ? "TARN_GLES=1" : "");
    return read_raster("p.png");
}

static double seen(const TarnRaster *picture, int channel, int east_m, int north_m)
{
    return picture->planes[channel][(50 - north_m) * 100 + 50 + east_m];
}

static void the_viewport_draws_a_texture_and_its_shadow(void **state)
{
    write_roof();
    g_autoptr(TarnRaster) bare = render("nothing", false);
    for (int gles = 0; gles < 2; gles++) {
        g_autoptr(TarnRaster) picture = render("file", gles);
        assert_true(seen(picture, 0, 0, 6) > 2 * seen(picture, 2, 0, 6));
        assert_true(seen(picture, 2, 0, -6) > 2 * seen(picture, 0, 0, -6));
        for (int east_m = 17; east_m < 46; east_m += 7) {
            double share = seen(picture, 1, east_m, 0) / seen(bare, 1, east_m, 0);
            assert_near(share, east_m > 20 && east_m < 40 ? 0.55 : 1,
                        east_m > 20 && east_m < 40 ? 0.15 : 0.02);
        }
    }
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rivals_appear_by_their_ratios),
        cmocka_unit_test(a_file_is_bent_to_the_curve_width_and_bank),
        cmocka_unit_test(rigid_pieces_meet_end_to_end_on_each_side),
        cmocka_unit_test(a_side_road_gets_an_opening_and_yields),
        cmocka_unit_test(bridges_stand_on_the_ground_and_tunnels_have_two_portals),
        cmocka_unit_test(a_missing_file_is_named),
        cmocka_unit_test(a_packed_mesh_keeps_its_texture),
        cmocka_unit_test(the_viewport_draws_a_texture_and_its_shadow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
