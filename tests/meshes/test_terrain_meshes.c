#include "tests/meshes/meshes.h"

#include "core/mesh/terrain.h"

#include <string.h>

static const TarnWorld world = {{2400, 1200}};

typedef struct {
    TarnTerrain terrain;
    TestSurface height, hole;
    size_t largest_read;
} Land;

static double rough(double x, double y)
{
    return 0.1 * x + 0.03 * y + 40 * sin(x / 90) * cos(y / 70) + 3 * sin(x / 11 + y / 7) +
           (x + 0.3 * y > 1500 ? 25 : 0);
}

static double plane(double x, double y)
{
    return x / 4 - y / 8;
}

static double cave(double x, double y)
{
    return hypot(x - 1200, y - 600) < 90 || (x == 400 && y == 400);
}

static double sample(const Land *land, TestSurface surface, int column, int row)
{
    TarnGrid grid = land->terrain.grid;
    return (float)surface(column * tarn_world_step_m(&world, grid, 0),
                          (grid.height - 1 - row) * tarn_world_step_m(&world, grid, 1));
}

static bool read_land(void *data, TarnRect rect, float *heights, float *holes, GError **error)
{
    Land *land = data;
    assert_true(tarn_rect_contains(tarn_grid_rect(land->terrain.grid), rect));
    land->largest_read = MAX(land->largest_read, tarn_rect_count(rect));
    for (int y = rect.y; y < rect.y + rect.height; y++)
        for (int x = rect.x; x < rect.x + rect.width; x++) {
            *heights++ = (float)sample(land, land->height, x, y);
            if (holes)
                *holes++ = (float)sample(land, land->hole, x, y);
        }
    return true;
}

static Land *land_new(TarnGrid grid, TestSurface height, TestSurface hole)
{
    Land *land = g_new(Land, 1);
    *land = (Land){{&world, grid, read_land, land, hole != NULL}, height, hole};
    return land;
}

/* Into 0.glb, 1.glb and so on. */
static void write_levels(const Land *land, TarnRect tile, TarnMeshLevel *levels, guint count)
{
    g_autoptr(GError) error = NULL;
    for (guint i = 0; i < count; i++) {
        g_autofree char *path =
            g_strdup_printf("%u.%s", i, levels[i].format == TARN_MESH_OBJ ? "obj" : "glb");
        levels[i].file = begin_file(path);
    }
    tarn_terrain_write(&land->terrain, tile, levels, count, &error);
    assert_no_error(error);
    for (guint i = 0; i < count; i++)
        end_file((TarnNewFile *)levels[i].file);
}

static void append_file(TarnMesh *mesh, const char *path)
{
    g_autoptr(TarnResource) read = read_mesh(path);
    tarn_mesh_append(mesh, read->data, NULL);
}

/* The mesh's height over each sample, or NaN. */
static double *rasterise(const TarnMesh *mesh, TarnGrid grid)
{
    double *heights = g_new(double, tarn_grid_count(grid));
    double step[] = {tarn_world_step_m(&world, grid, 0), tarn_world_step_m(&world, grid, 1)};
    for (size_t i = 0; i < tarn_grid_count(grid); i++)
        heights[i] = NAN;
    for (guint i = 0; i < mesh->indices->len; i += 3) {
        Vector p[] = {corner_at(mesh, i), corner_at(mesh, i + 1), corner_at(mesh, i + 2)};
        TarnBox box = TARN_NO_BOX;
        for (int k = 0; k < 3; k++)
            box = tarn_box_union(box, tarn_box_around(p[k].x, p[k].y, 0));
        TarnRect rect = tarn_rect_of_box(&world, grid, box);
        double area = area_of(mesh, i).z;
        for (int n = 0; n < (int)tarn_rect_count(rect); n++) {
            int row = rect.y + n / rect.width;
            int column = rect.x + n % rect.width;
            Vector at = vector(column * step[0], (grid.height - 1 - row) * step[1], 0);
            double z = 0;
            for (int k = 0; k < 3; k++) {
                double weight =
                    vector_cross(vector_minus(p[(k + 1) % 3], at), vector_minus(p[(k + 2) % 3], at))
                        .z /
                    (2 * area);
                z += weight < -1e-6 ? NAN : weight * p[k].z;
            }
            if (!isnan(z))
                heights[row * grid.width + column] = z;
        }
    }
    return heights;
}

/* Also checks that just the holes are left open. */
static double worst_error(const TarnMesh *mesh, const Land *land)
{
    TarnGrid grid = land->terrain.grid;
    g_autofree double *heights = rasterise(mesh, grid);
    double worst = 0;
    for (int i = 0; i < (int)tarn_grid_count(grid); i++) {
        int x = i % grid.width;
        int y = i / grid.width;
        assert_int_equal(!!isnan(heights[i]), land->hole && sample(land, land->hole, x, y) > 0);
        worst = fmax(worst, fabs(heights[i] - sample(land, land->height, x, y)));
    }
    return worst;
}

/* The length on the map of the edges that no other triangle runs back along, bit for bit. */
static double open_length_m(const TarnMesh *mesh)
{
    g_autoptr(GHashTable) edges =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    double length = 0;
    for (guint i = 0; i < mesh->indices->len; i++) {
        Vector a = vector_step(corner_at(mesh, i), vector(0, 0, 0), 1); /* with no -0 */
        Vector b = vector_step(corner_at(mesh, i % 3 == 2 ? i - 2 : i + 1), vector(0, 0, 0), 1);
        g_autoptr(GBytes) back = g_bytes_new((Vector[]){b, a}, 2 * sizeof a);
        bool closes = g_hash_table_remove(edges, back);
        if (!closes)
            assert_true(g_hash_table_add(edges, g_bytes_new((Vector[]){a, b}, 2 * sizeof a)));
        length += (closes ? -1 : 1) * hypot(a.x - b.x, a.y - b.y);
    }
    return length;
}

static double covered_m2(const TarnMesh *mesh)
{
    double area = 0;
    for (guint i = 0; i < mesh->indices->len; i += 3) {
        assert_true(area_of(mesh, i).z > 0);
        area += area_of(mesh, i).z;
    }
    return area;
}

static void assert_seamless(const TarnMesh *mesh)
{
    assert_near(covered_m2(mesh), 2400.0 * 1200, 0.5);
    assert_near(open_length_m(mesh), 2 * (2400 + 1200), 0.01);
}

static void every_level_keeps_its_error(void **state)
{
    g_autofree Land *land = land_new((TarnGrid){601, 301}, rough, NULL);
    TarnMeshLevel levels[] = {{.error_m = 4}, {.error_m = 1}, {.error_m = 16, .bare = true}};
    write_levels(land, tarn_grid_rect(land->terrain.grid), levels, 3);
    for (int i = 0; i < 3; i++) {
        g_autofree char *path = g_strdup_printf("%d.glb", i);
        g_autoptr(TarnResource) mesh = read_mesh(path);
        assert_between(worst_error(mesh->data, land), 0.9 * levels[i].error_m, levels[i].error_m);
        assert_int_equal(tarn_mesh_triangles(mesh->data), levels[i].triangles);
        assert_seamless(mesh->data);
    }
    assert_true(levels[1].triangles < 600 * 300 * 2 / 5);
    assert_true(levels[0].triangles < levels[1].triangles / 2);
    assert_true(levels[2].triangles < levels[0].triangles / 2);

    /* Euler's formula holds only if the blocks are welded: V = T / 2 + rim / 2 + 1. */
    g_autoptr(GVariant) json = glb_json("1.glb");
    g_autoptr(TarnResource) fine = read_mesh("1.glb");
    GVariant *positions = tarn_list_get(tarn_object_get(json, "accessors"), 1);
    double rim = 0;
    for (guint i = 0; i < ((TarnMesh *)fine->data)->vertices->len; i++) {
        const float *at = tarn_mesh_vertex(fine->data, i)->at;
        rim += at[0] == 0 || at[0] == 2400 || at[1] == 0 || at[1] == 1200;
    }
    assert_near(tarn_value_as_number(tarn_object_get(positions, "count")),
                ((double)levels[1].triangles + rim) / 2 + 1, 0);
    assert_valid_gltf("0.glb 2.glb");
}

static void a_plane_takes_two_triangles_and_no_error_keeps_all(void **state)
{
    g_autofree Land *flat = land_new((TarnGrid){121, 61}, plane, NULL);
    TarnMeshLevel level = {.error_m = 0};
    write_levels(flat, tarn_grid_rect(flat->terrain.grid), &level, 1);
    assert_int_equal(level.triangles, 2);
    g_autoptr(TarnResource) mesh = read_mesh("0.glb");
    Vector normal = vector_unit(vector(-0.25, 0.125, 1));
    for (guint i = 0; i < 4; i++) {
        const TarnVertex *vertex = tarn_mesh_vertex(mesh->data, i);
        assert_vector(VECTOR(vertex->normal), normal.x, normal.y, normal.z, 1e-6);
        assert_near(vertex->uv[0], vertex->at[0] / 2400, 1e-6);
        assert_near(vertex->uv[1], 1 - vertex->at[1] / 1200, 1e-6);
    }
    g_autofree Land *land = land_new((TarnGrid){61, 2}, rough, NULL);
    for (land->terrain.grid.height = 2; land->terrain.grid.height < 40;
         land->terrain.grid.height += 29) {
        write_levels(land, tarn_grid_rect(land->terrain.grid), &level, 1);
        g_autoptr(TarnResource) exact = read_mesh("0.glb");
        assert_near(worst_error(exact->data, land), 0, 1e-6);
    }
}

static void obj_holds_what_glb_does(void **state)
{
    g_autofree Land *land = land_new((TarnGrid){121, 61}, rough, NULL);
    TarnMeshLevel levels[] = {{.error_m = 2},
                              {.error_m = 2, .format = TARN_MESH_OBJ, .name = "a\nf 1 2 3"}};
    write_levels(land, tarn_grid_rect(land->terrain.grid), levels, 2);
    g_autoptr(TarnResource) glb = read_mesh("0.glb");
    g_autoptr(TarnResource) obj = read_mesh("1.obj");
    assert_int_equal(tarn_mesh_triangles(obj->data), levels[0].triangles);
    for (guint i = 0; i < 3 * levels[0].triangles; i++) {
        const TarnVertex *a = tarn_mesh_corner(glb->data, i);
        const TarnVertex *b = tarn_mesh_corner(obj->data, i);
        assert_vector(VECTOR(b->at), a->at[0], a->at[1], a->at[2], 1e-3);
        assert_vector(VECTOR(b->normal), a->normal[0], a->normal[1], a->normal[2], 1e-3);
        assert_near(b->uv[1], a->uv[1], 1e-5);
    }
}

static void tiles_meet_at_any_two_levels(void **state)
{
    g_autofree Land *land = land_new((TarnGrid){601, 301}, rough, NULL);
    TarnRect tiles[] = {{0, 0, 331, 21}, {330, 0, 271, 21}, {0, 20, 331, 281}, {330, 20, 271, 281}};
    g_autoptr(TarnMesh) all = tarn_mesh_new();
    for (int i = 0; i < 4; i++) {
        write_levels(land, tiles[i], (TarnMeshLevel[]){{.error_m = 3}, {.error_m = 20}}, 2);
        append_file(all, i % 3 ? "0.glb" : "1.glb");
    }
    assert_seamless(all);
}

static void holes_are_cut_exactly_and_across_tiles(void **state)
{
    g_autofree Land *land = land_new((TarnGrid){241, 121}, rough, cave);
    g_autoptr(TarnMesh) all = tarn_mesh_new();
    for (int i = 0; i < 2; i++) {
        write_levels(land, (TarnRect){120 * i, 0, 121, 121}, &(TarnMeshLevel){.error_m = 8}, 1);
        append_file(all, "0.glb");
    }
    assert_between(worst_error(all, land), 4, 8);
    bool gone[121][241] = {0};
    for (int i = 0; i < 120 * 240 * 4; i++)
        gone[i / 4 / 240][i / 4 % 240] |=
            sample(land, cave, i / 4 % 240 + i % 2, i / 4 / 240 + i / 2 % 2) > 0;
    double area = 2400 * 1200;
    double rim = 2 * (2400 + 1200);
    for (int y = 0; y < 120; y++)
        for (int x = 0; x < 240; x++) {
            area -= 100 * gone[y][x];
            rim += 10 * ((gone[y][x] != gone[y][x + 1]) + (gone[y][x] != gone[y + 1][x]));
        }
    assert_near(covered_m2(all), area, 0.01);
    assert_near(open_length_m(all), rim, 0.01);

    TarnMeshLevel nothing = {.error_m = 1};
    write_levels(land, (TarnRect){118, 58, 4, 4}, &nothing, 1);
    assert_int_equal(nothing.triangles, 0);
    assert_valid_gltf("0.glb");
}

static void a_backdrop_is_stitched_to_the_play_area(void **state)
{
    g_autofree Land *fine = land_new((TarnGrid){2401, 1201}, rough, NULL);
    g_autofree Land *coarse = land_new((TarnGrid){38, 23}, rough, NULL);
    TarnRect cases[][2] = {{{1301, 417, 300, 90}, {1600, 417, 41, 90}},
                           {{0, 1101, 80, 50}, {0, 1150, 80, 51}},  /* in a corner of the world */
                           {{2300, 3, 50, 60}, {2349, 3, 50, 60}}}; /* and very near one */
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TarnMesh) all = tarn_mesh_new();
        for (int k = 0; k < 2; k++) {
            write_levels(fine, cases[i][k], (TarnMeshLevel[]){{.error_m = 0.2}, {.error_m = 5}}, 2);
            append_file(all, k ? "0.glb" : "1.glb");
        }
        fine->largest_read = 0;
        TarnNewFile *file = begin_file("backdrop.glb");
        assert_true(tarn_backdrop_write(&coarse->terrain,
                                        &(TarnPlayArea){&fine->terrain, cases[i], 2, 0.2},
                                        &(TarnMeshLevel){file, .error_m = 10}, NULL));
        end_file(file);
        append_file(all, "backdrop.glb");
        assert_seamless(all);
        assert_true(fine->largest_read < 1000);
    }
    assert_valid_gltf("backdrop.glb");
}

static double broken(double x, double y)
{
    return x == 40 && y == 1200 ? NAN : 0;
}

static void a_huge_tile_is_read_in_parts_and_a_bad_height_is_named(void **state)
{
    g_autofree Land *land = land_new((TarnGrid){9601, 258}, plane, NULL);
    write_levels(land, tarn_grid_rect(land->terrain.grid), &(TarnMeshLevel){.error_m = 1}, 1);
    assert_true(land->largest_read < 1100000);

    g_autofree Land *bad = land_new((TarnGrid){61, 31}, broken, NULL);
    g_autoptr(TarnNewFile) file = begin_file("bad.glb");
    g_autoptr(GError) error = NULL;
    assert_false(tarn_terrain_write(&bad->terrain, (TarnRect){0, 0, 61, 31}, &(TarnMeshLevel){file},
                                    1, &error));
    test_assert_contains(error->message, "column 1, row 0");
}

int main(void)
{
    test_init();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_level_keeps_its_error),
        cmocka_unit_test(a_plane_takes_two_triangles_and_no_error_keeps_all),
        cmocka_unit_test(obj_holds_what_glb_does),
        cmocka_unit_test(tiles_meet_at_any_two_levels),
        cmocka_unit_test(holes_are_cut_exactly_and_across_tiles),
        cmocka_unit_test(a_backdrop_is_stitched_to_the_play_area),
        cmocka_unit_test(a_huge_tile_is_read_in_parts_and_a_bad_height_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
