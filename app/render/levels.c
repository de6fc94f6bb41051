/* Small loose pieces, such as windows, go first. What is still too dense is then clustered. */
#include "app/render/levels.h"

#include "core/mesh/vector.h"

#include <meshoptimizer.h>

static const float first_level_pixels = 96;

int tarn_level_for(float radius_pixels)
{
    return radius_pixels > first_level_pixels
               ? 0
               : MIN(ilogbf(first_level_pixels / MAX(radius_pixels, 0.1f)) + 1, TARN_LEVELS - 1);
}

float tarn_mesh_radius_m(const TarnMesh *mesh)
{
    return (float)vector_length(vector_minus(VECTOR(mesh->high), VECTOR(mesh->low))) / 2;
}

typedef struct {
    uint32_t corners[3];
    float area_m2, piece_m2;
    uint32_t piece;
} Triangle;

static uint32_t find_piece(uint32_t *leaders, uint32_t vertex)
{
    while (leaders[vertex] != vertex)
        vertex = leaders[vertex] = leaders[leaders[vertex]];
    return vertex;
}

static int compare_pieces(const void *a, const void *b)
{
    const Triangle *left = a;
    const Triangle *right = b;
    if (left->piece_m2 != right->piece_m2)
        return left->piece_m2 < right->piece_m2 ? 1 : -1;
    return (left->piece > right->piece) - (left->piece < right->piece);
}

/* With the largest connected piece first. */
static GArray *sort_triangles(const TarnMesh *mesh, const TarnMeshPart *part)
{
    const uint32_t *indices = &g_array_index(mesh->indices, uint32_t, part->first);
    guint vertices = mesh->vertices->len;
    g_autofree uint32_t *places = g_new(uint32_t, part->count);
    g_autofree uint32_t *leaders = g_new(uint32_t, vertices);
    g_autofree float *areas = g_new0(float, vertices);
    meshopt_generateShadowIndexBuffer(places, indices, part->count, mesh->vertices->data, vertices,
                                      3 * sizeof(float), sizeof(TarnVertex));
    for (guint i = 0; i < vertices; i++)
        leaders[i] = i;
    for (guint i = 0; i < part->count; i++)
        leaders[find_piece(leaders, places[i])] = find_piece(leaders, places[i - i % 3]);
    GArray *triangles = g_array_sized_new(FALSE, FALSE, sizeof(Triangle), part->count / 3);
    for (guint i = 0; i < part->count; i += 3) {
        Vector sides[2];
        for (guint k = 0; k < 2; k++)
            sides[k] = vector_minus(VECTOR(tarn_mesh_vertex(mesh, indices[i + k + 1])->at),
                                    VECTOR(tarn_mesh_vertex(mesh, indices[i])->at));
        Triangle triangle = {{indices[i], indices[i + 1], indices[i + 2]},
                             (float)vector_length(vector_cross(sides[0], sides[1])) / 2,
                             .piece = find_piece(leaders, places[i])};
        areas[triangle.piece] += triangle.area_m2;
        g_array_append_val(triangles, triangle);
    }
    for (guint i = 0; i < triangles->len; i++)
        g_array_index(triangles, Triangle, i).piece_m2 =
            areas[g_array_index(triangles, Triangle, i).piece];
    g_array_sort(triangles, compare_pieces);
    return triangles;
}

/* Most of the surface stays, since a tree may be nothing but leaves. */
static guint count_visible(const GArray *sorted, float pixel_m)
{
    const Triangle *triangles = &g_array_index(sorted, Triangle, 0);
    double spare_m2 = 0;
    for (guint i = 0; i < sorted->len; i++)
        spare_m2 += 0.35 * triangles[i].area_m2;
    guint count = sorted->len;
    while (count && triangles[count - 1].piece_m2 < MIN(2 * pixel_m * pixel_m, spare_m2)) {
        spare_m2 -= triangles[count - 1].piece_m2;
        for (uint32_t piece = triangles[count - 1].piece;
             count && triangles[count - 1].piece == piece;)
            count--;
    }
    return count;
}

static TarnIndexRun cluster(const TarnMesh *mesh, GArray *indices, TarnIndexRun from, guint most)
{
    g_autofree uint32_t *fewer = g_new(uint32_t, from.count);
    size_t count = meshopt_simplifySloppy(
        fewer, &g_array_index(indices, uint32_t, from.first), from.count,
        tarn_mesh_vertex(mesh, 0)->at, mesh->vertices->len, sizeof(TarnVertex), most, 0.1f, NULL);
    TarnIndexRun run = {indices->len, (guint)count};
    g_array_append_vals(indices, fewer, run.count);
    return count ? run : from;
}

void tarn_levels_make(const TarnMesh *mesh, const TarnMeshPart *part, GArray *indices,
                      TarnIndexRun runs[TARN_LEVELS])
{
    g_autoptr(GArray) triangles = sort_triangles(mesh, part);
    runs[0] = (TarnIndexRun){indices->len, part->count};
    for (guint i = 0; i < triangles->len; i++)
        g_array_append_vals(indices, g_array_index(triangles, Triangle, i).corners, 3);
    for (int level = 1; level < TARN_LEVELS; level++) {
        float pixels = ldexpf(first_level_pixels, 1 - level);
        runs[level] = (TarnIndexRun){
            runs[0].first, 3 * count_visible(triangles, tarn_mesh_radius_m(mesh) / pixels)};
        guint most = 3 * (guint)MAX(pixels * pixels, 100);
        if (runs[level].count > 2 * most && !mesh->bending.source) /* a ribbon would vanish */
            runs[level] = cluster(mesh, indices, runs[level], most);
    }
}
