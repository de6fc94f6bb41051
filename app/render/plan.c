#include "app/render/plan.h"

typedef struct {
    const TarnCluster *cluster;
    float pixels[3]; /* the radius of its smallest mesh, of a usual one, and of its largest */
} Seen;

bool tarn_frustum_meets(vec4 planes[6], vec3 centre, float radius)
{
    for (int i = 0; i < 6; i++)
        if (glm_vec3_dot(planes[i], centre) + planes[i][3] < -radius)
            return false;
    return true;
}

/* A lighter mesh shows less than a missing one, so levels give way first. A crowd leaves its canopy
 * behind, and so can be thinned sooner. */
static float least_pixels(bool crowd, float shrink)
{
    return crowd ? 0.8f * shrink : 0.2f * MAX(shrink / 8, 1);
}

static TarnJob job_of(const Seen *seen, const TarnSight *sight, float shrink)
{
    const TarnCluster *cluster = seen->cluster;
    const TarnModel *model = cluster->model;
    TarnJob job = {cluster->first,
                   cluster->count,
                   model->index * TARN_LEVELS,
                   .least_pixels = least_pixels(model->crowd, shrink),
                   .spread = model->crowd,
                   .shrink = model->crowd ? sqrtf(shrink) : shrink};
    if (tarn_model_is_herb(model))
        job.least_pixels *= 4;
    if (sight->farthest_m > 0)
        job.least_pixels = MAX(job.least_pixels, tarn_mesh_radius_m(model->mesh->data) *
                                                     sight->pixels_per_m / sight->farthest_m);
    return job;
}

static GArray *find_seen(TarnPlan *plan, const TarnClusters *clusters, TarnModels *models,
                         TarnSight *sight)
{
    GArray *seen = g_array_new(FALSE, FALSE, sizeof(Seen));
    for (guint i = 0; i < clusters->clusters->len; i++) {
        TarnCluster *cluster = tarn_cluster_at(clusters, i);
        vec3 centre;
        glm_vec3_sub(cluster->sphere, sight->origin, centre);
        float radius = cluster->sphere[3];
        float away = glm_vec3_norm(centre);
        float usual_m = (cluster->least_m + cluster->most_m) / 2;
        Seen one = {cluster, {cluster->least_m, usual_m, cluster->most_m}};
        float aways[] = {away + radius, MAX(away - usual_m, radius / 2), away - radius};
        for (int k = 0; k < 3; k++)
            one.pixels[k] *= sight->pixels_per_m / (sight->parallel ? 1 : MAX(aways[k], 0.01f));
        if (!tarn_frustum_meets(plan->planes, centre, radius) ||
            one.pixels[2] < job_of(&one, sight, 1).least_pixels)
            continue;
        tarn_models_upload(models, cluster->model);
        g_array_append_val(seen, one);
    }
    return seen;
}

static double count_triangles(const GArray *seen, const TarnSight *sight, bool crowd, float shrink)
{
    double triangles = 0;
    for (guint i = 0; i < seen->len; i++) {
        const Seen *one = &g_array_index(seen, Seen, i);
        if (one->cluster->model->crowd != crowd)
            continue;
        TarnJob job = job_of(one, sight, shrink);
        float above = one->pixels[1] / job.least_pixels - 1;
        double share = crowd ? CLAMP(above, 0, 1) : above >= 0;
        triangles += share * job.count *
                     one->cluster->model->triangles[tarn_level_for(one->pixels[1] / job.shrink)];
    }
    return triangles;
}

/* By bisection, so that it changes little from frame to frame. */
static float find_shrink(const GArray *seen, const TarnSight *sight, bool crowd)
{
    float low = 0;
    float high = 12;
    if (count_triangles(seen, sight, crowd, 1) <= sight->most_triangles[crowd])
        return 1;
    for (int i = 0; i < 8; i++) {
        float middle = (low + high) / 2;
        bool fits =
            count_triangles(seen, sight, crowd, exp2f(middle)) <= sight->most_triangles[crowd];
        *(fits ? &high : &low) = middle;
    }
    return exp2f(high);
}

void tarn_plan_make(TarnPlan *plan, const TarnClusters *clusters, TarnModels *models,
                    TarnSight *sight)
{
    glm_frustum_planes(sight->matrix, plan->planes);
    g_autoptr(GArray) seen = find_seen(plan, clusters, models, sight);
    float shrinks[] = {find_shrink(seen, sight, false), find_shrink(seen, sight, true)};
    plan->least_pixels = least_pixels(true, shrinks[true]);
    plan->jobs = g_array_new(FALSE, FALSE, sizeof(TarnJob));
    plan->batches = tarn_models_list(models)->len * TARN_LEVELS;
    plan->starts = g_new0(guint, plan->batches + 1);
    for (guint i = 0; i < seen->len; i++) {
        const Seen *one = &g_array_index(seen, Seen, i);
        TarnJob job = job_of(one, sight, shrinks[one->cluster->model->crowd]);
        if (one->pixels[2] < job.least_pixels)
            continue;
        guint finest = (guint)tarn_level_for(one->pixels[2] / job.shrink);
        guint coarsest = (guint)tarn_level_for(MAX(one->pixels[0], job.least_pixels) / job.shrink);
        job.levels = finest | coarsest << 8;
        for (guint level = finest; level <= coarsest; level++)
            plan->starts[job.batch + level + 1] += job.count;
        g_array_append_val(plan->jobs, job);
    }
    for (guint i = 0; i < plan->batches; i++)
        plan->starts[i + 1] += plan->starts[i];
}

void tarn_plan_clear(TarnPlan *plan)
{
    g_clear_pointer(&plan->jobs, g_array_unref);
    g_clear_pointer(&plan->starts, g_free);
}
