/* A mesh becomes a tree of boxes, in the order of a depth-first walk, so that the kernel needs no
 * stack. shaders/stamps/mesh.glsl and relief.glsl say what the words are. */
#include "core/objects/relief.h"
#include "nodes/stamps/stamps.h"

#include <string.h>

enum { LEAF_TRIANGLES = 4, MOST_ROUNDS = 20000, MOST_TRIANGLES = 1500000 };

typedef struct {
    float corners[3][3];
} Triangle;

typedef struct {
    float middle[3], half[3];
    uint32_t after;     /* the words from here to the next box that is not inside this one */
    uint32_t triangles; /* that follow it, if it is a leaf */
} Branch;

static int compare_along(const void *first, const void *second, void *axis)
{
    float sums[2] = {0};
    for (int i = 0; i < 3; i++) {
        sums[0] += ((const Triangle *)first)->corners[i][*(int *)axis];
        sums[1] += ((const Triangle *)second)->corners[i][*(int *)axis];
    }
    return (sums[0] > sums[1]) - (sums[0] < sums[1]);
}

static Branch enclose(const Triangle *triangles, guint count)
{
    Extent extent = NO_EXTENT;
    for (guint i = 0; i < 3 * count; i++) {
        Vector corner = VECTOR(triangles[i / 3].corners[i % 3]);
        extent = extent_union(extent, (Extent){corner, corner});
    }
    Branch branch = {.triangles = count <= LEAF_TRIANGLES ? count : 0};
    vector_store(vector_mix(extent.low, extent.high, 0.5), branch.middle);
    vector_store(vector_times(vector_minus(extent.high, extent.low), 0.500001), branch.half);
    return branch;
}

// NOLINTNEXTLINE(misc-no-recursion): each level halves the triangles
static void add_branch(GArray *words, Triangle *triangles, guint count)
{
    Branch branch = enclose(triangles, count);
    guint start = words->len;
    g_array_append_vals(words, &branch, sizeof branch / 4);
    if (branch.triangles) {
        g_array_append_vals(words, triangles, count * (guint)(sizeof *triangles / 4));
    } else {
        int axis = branch.half[1] > branch.half[0];
        axis = branch.half[2] > 2 * branch.half[axis] ? 2 : axis; /* most rays run along z */
        g_qsort_with_data(triangles, (int)count, sizeof *triangles, compare_along, &axis);
        add_branch(words, triangles, count / 2);
        add_branch(words, triangles + count / 2, count - count / 2);
    }
    g_array_index(words, uint32_t, start + offsetof(Branch, after) / 4) = words->len - start;
}

static StampSource *source_new(size_t count)
{
    StampSource *source = g_malloc(sizeof *source + count * 4);
    *source = (StampSource){count, {8, 8}};
    return source;
}

static StampSource *source_of_mesh(const TarnMesh *mesh)
{
    guint count = tarn_mesh_triangles(mesh);
    g_autofree Triangle *triangles = g_new(Triangle, count + 1);
    for (guint i = 0; i < 3 * count; i++)
        memcpy(triangles[i / 3].corners[i % 3], tarn_mesh_corner(mesh, i)->at, 3 * sizeof(float));
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    add_branch(words, triangles, count);
    StampSource *source = source_new(words->len);
    memcpy(source->words, words->data, source->count * 4);
    for (int reaches = 0; reaches < 2; reaches++)
        source->rounds[reaches] =
            (guint)MIN(MIN(2.0 * count + 8, 400 + sqrt(count) * (reaches ? 60 : 6)), MOST_ROUNDS);
    return source;
}

static StampSource *source_of_relief(const TarnRelief *relief)
{
    StampSource *source = source_new(2 + tarn_grid_count(relief->grid));
    source->words[0] = (uint32_t)relief->grid.width;
    source->words[1] = (uint32_t)relief->grid.height;
    memcpy(source->words + 2, relief->values, (source->count - 2) * 4);
    source->rounds[0] = source->rounds[1] = 32;
    return source;
}

TarnResource *stamp_source_of(TarnRun *run, const TarnBehaviour *behaviour)
{
    if (!behaviour->source)
        return NULL;
    TarnKey digest = tarn_key_add_text(behaviour->source->digest, "stamp source");
    TarnResource *known = tarn_run_recall(run, digest);
    if (known)
        return known;
    bool is_mesh = behaviour->shape == TARN_SHAPE_MESH;
    const TarnMesh *mesh = behaviour->source->data;
    if (is_mesh && tarn_mesh_triangles(mesh) > MOST_TRIANGLES) {
        tarn_run_fail(run, _("A mesh has %u triangles, and a stamp takes at most %d. Simplify it."),
                      tarn_mesh_triangles(mesh), MOST_TRIANGLES);
        return NULL;
    }
    if (is_mesh && !tarn_mesh_triangles(mesh))
        return NULL;
    StampSource *source =
        is_mesh ? source_of_mesh(mesh) : source_of_relief(behaviour->source->data);
    TarnResource *made = tarn_resource_new(digest, source, source->count * 4, g_free);
    tarn_run_remember(run, made);
    return made;
}
