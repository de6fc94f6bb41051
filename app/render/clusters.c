#include "app/render/clusters.h"

#include <cglm/cglm.h>
#include <string.h>

enum { PLACE_BITS = 9, NEIGHBOURHOOD_BITS = 5 }; /* along each side of all the instances' bounds */

enum { BY_PLACE, BY_MODEL };

typedef struct {
    const TarnInstance *instance;
    guint keys[2];
} Entry;

void tarn_clusters_clear(TarnClusters *clusters)
{
    g_clear_pointer(&clusters->clusters, g_array_unref);
    g_free(clusters->rows);
    g_free(clusters->spheres);
    *clusters = (TarnClusters){0};
}

static void add_entries(GArray *entries, const TarnShapes *points, TarnModels *models)
{
    g_autofree TarnModel **of_kind = g_new0(TarnModel *, points->kinds->len);
    for (guint i = 0; i < points->instances->len; i++) {
        const TarnInstance *instance = tarn_shapes_instance(points, i);
        TarnResource *mesh = tarn_shapes_kind(points, instance->kind)->mesh;
        if (!mesh || !tarn_mesh_triangles(mesh->data) ||
            !isfinite(instance->at[0] + instance->at[1] + instance->at[2]))
            continue;
        if (!of_kind[instance->kind])
            of_kind[instance->kind] = tarn_models_use(models, mesh);
        TarnModel *model = of_kind[instance->kind];
        model->copies++;
        g_array_append_vals(entries, &(Entry){instance, {0, model->index}}, 1);
    }
}

static guint spread_bits(guint bits)
{
    bits = (bits | bits << 8) & 0x00ff00ff;
    bits = (bits | bits << 4) & 0x0f0f0f0f;
    bits = (bits | bits << 2) & 0x33333333;
    return (bits | bits << 1) & 0x55555555;
}

/* In Morton's order. */
static void find_places(Entry *entries, guint count)
{
    double low[2] = {INFINITY, INFINITY};
    double high[2] = {-INFINITY, -INFINITY};
    for (guint i = 0; i < count; i++)
        for (int axis = 0; axis < 2; axis++) {
            low[axis] = MIN(low[axis], entries[i].instance->at[axis]);
            high[axis] = MAX(high[axis], entries[i].instance->at[axis]);
        }
    double per_m = ((1 << PLACE_BITS) - 1) / (MAX(high[0] - low[0], high[1] - low[1]) + 1);
    for (guint i = 0; i < count; i++)
        for (int axis = 0; axis < 2; axis++)
            entries[i].keys[BY_PLACE] |=
                spread_bits((guint)((entries[i].instance->at[axis] - low[axis]) * per_m)) << axis;
}

/* Stable, by counting. */
static void sort_entries(const Entry *from, Entry *to, guint count, int key, guint keys)
{
    g_autofree guint *starts = g_new0(guint, keys + 1);
    for (guint i = 0; i < count; i++)
        starts[from[i].keys[key] + 1]++;
    for (guint i = 0; i < keys; i++)
        starts[i + 1] += starts[i];
    for (guint i = 0; i < count; i++)
        to[starts[from[i].keys[key]]++] = from[i];
}

static void fill_row(const TarnInstance *instance, TarnMesh *mesh, TarnInstanceRow *row,
                     float sphere[4])
{
    vec3 middle;
    vec3 size;
    double centre[3];
    glm_vec3_center(mesh->low, mesh->high, middle);
    glm_vec3_sub(mesh->high, mesh->low, size);
    glm_vec3_mul(size, (float *)instance->scale, size);
    tarn_instance_apply(instance, middle, centre);
    uint32_t mixed = (instance->id ^ instance->id >> 15) * 0x9e3779b1U;
    *row = (TarnInstanceRow){.stands =
                                 !mesh->bending.source && mesh->high[2] * instance->scale[2] > 0.5f,
                             .rank = (float)((mixed ^ mixed >> 13) * 0x85ebca6bU >> 16) / 65536};
    for (int axis = 0; axis < 3; axis++) {
        row->at[axis] = (float)instance->at[axis];
        sphere[axis] = (float)centre[axis];
    }
    sphere[3] = glm_vec3_norm(size) / 2;
    memcpy(row->rotation, instance->rotation, sizeof row->rotation);
    memcpy(row->scale, instance->scale, sizeof row->scale);
    memcpy(row->tint, instance->tint, sizeof row->tint);
}

static void measure(TarnCluster *cluster, float (*spheres)[4])
{
    vec3 box[2];
    glm_aabb_invalidate(box);
    cluster->least_m = INFINITY;
    for (guint i = 0; i < cluster->count; i++) {
        glm_vec3_minv(box[0], spheres[i], box[0]);
        glm_vec3_maxv(box[1], spheres[i], box[1]);
        cluster->least_m = MIN(cluster->least_m, spheres[i][3]);
        cluster->most_m = MAX(cluster->most_m, spheres[i][3]);
    }
    glm_aabb_center(box, cluster->sphere);
    cluster->sphere[3] = glm_aabb_radius(box) + cluster->most_m;
}

static bool belong_together(const Entry *a, const Entry *b)
{
    return a->keys[BY_MODEL] == b->keys[BY_MODEL] &&
           !((a->keys[BY_PLACE] ^ b->keys[BY_PLACE]) >> 2 * (PLACE_BITS - NEIGHBOURHOOD_BITS));
}

void tarn_clusters_make(TarnClusters *clusters, const GPtrArray *points, TarnModels *models)
{
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(Entry));
    tarn_models_begin(models);
    for (guint i = 0; i < points->len; i++)
        add_entries(list, points->pdata[i], models);
    tarn_models_end(models);
    GPtrArray *used = tarn_models_list(models);

    guint count = list->len;
    Entry *entries = (Entry *)(void *)list->data;
    g_autofree Entry *by_place = g_new0(Entry, count);
    find_places(entries, count);
    sort_entries(entries, by_place, count, BY_PLACE, 1 << 2 * PLACE_BITS);
    sort_entries(by_place, entries, count, BY_MODEL, used->len);

    tarn_clusters_clear(clusters);
    *clusters = (TarnClusters){g_array_new(FALSE, FALSE, sizeof(TarnCluster)),
                               g_new(TarnInstanceRow, count),
                               g_malloc_n(count, sizeof *clusters->spheres), count};
    for (guint i = 0; i < count;) {
        TarnCluster cluster = {.first = i, .model = used->pdata[entries[i].keys[BY_MODEL]]};
        for (; i < count && cluster.count < TARN_CLUSTER_MOST &&
               belong_together(&entries[cluster.first], &entries[i]);
             i++, cluster.count++)
            fill_row(entries[i].instance, cluster.model->mesh->data, &clusters->rows[i],
                     clusters->spheres[i]);
        measure(&cluster, clusters->spheres + cluster.first);
        g_array_append_val(clusters->clusters, cluster);
    }
}
