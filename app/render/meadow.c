#include "app/render/meadow.h"

#include "core/mesh/plants.h"

static const double spacing_m = 0.6;
enum { STRIDE = 16 }; /* the cells that the eye moves before it is sown anew */

typedef struct {
    const TarnScene *scene;
    int first[2], side;
    bool *paved;
    TarnShapes *tufts;
} Plot;

static void pave_triangle(const Plot *plot, double corners[3][3])
{
    int from[2];
    int to[2];
    for (int axis = 0; axis < 2; axis++) {
        double low = MIN(corners[0][axis], MIN(corners[1][axis], corners[2][axis])) / spacing_m;
        double high = MAX(corners[0][axis], MAX(corners[1][axis], corners[2][axis])) / spacing_m;
        from[axis] = (int)CLAMP(low - plot->first[axis] - 1, 0, plot->side);
        to[axis] = (int)CLAMP(high - plot->first[axis] + 1, -1, plot->side - 1);
    }
    for (int y = from[1]; y <= to[1]; y++)
        for (int x = from[0]; x <= to[0]; x++) {
            bool inside = true;
            for (int k = 0; k < 3 && inside; k++) {
                const double *a = corners[k];
                const double *b = corners[(k + 1) % 3];
                inside = (b[0] - a[0]) * ((plot->first[1] + y) * spacing_m - a[1]) -
                             (b[1] - a[1]) * ((plot->first[0] + x) * spacing_m - a[0]) >
                         -0.4 * hypot(b[0] - a[0], b[1] - a[1]);
            }
            plot->paved[y * plot->side + x] |= inside;
        }
}

/* Whatever faces up: a road's surface, or a roof. */
static void pave(const Plot *plot, const TarnMesh *mesh, const TarnInstanceRow *row)
{
    TarnInstance instance = {{row->at[0], row->at[1], row->at[2]}};
    glm_vec4_ucopy((float *)row->rotation, instance.rotation);
    glm_vec3_copy((float *)row->scale, instance.scale);
    for (guint i = 0; i < mesh->indices->len; i += 3) {
        double corners[3][3];
        if (tarn_mesh_corner(mesh, i)->normal[2] < 0.4f)
            continue;
        for (guint k = 0; k < 3; k++)
            tarn_instance_apply(&instance, tarn_mesh_corner(mesh, i + k)->at, corners[k]);
        pave_triangle(plot, corners);
    }
}

static void pave_all(const Plot *plot, const TarnClusters *clusters, const float eye[3])
{
    float reach_m = (float)(0.75 * plot->side * spacing_m);
    for (guint i = 0; i < clusters->clusters->len; i++) {
        const TarnCluster *cluster = tarn_cluster_at(clusters, i);
        for (guint k = cluster->first;
             !cluster->model->crowd && k < cluster->first + cluster->count; k++)
            if (glm_vec3_distance(clusters->spheres[k], (float *)eye) <
                reach_m + clusters->spheres[k][3])
                pave(plot, cluster->model->mesh->data, &clusters->rows[k]);
    }
}

/* Bilinear, from 0 to 1. */
static float byte_at(const TarnPicture *picture, const TarnWorld *world, const double at[2],
                     int channel)
{
    double x = at[0] / world->size_m[0] * (picture->grid.width - 1);
    double y = (1 - at[1] / world->size_m[1]) * (picture->grid.height - 1);
    const uint8_t *layer =
        picture->rgba + (size_t)(channel / 4) * 4 * tarn_rect_count(picture->rect);
    double sum = 0;
    for (int k = 0; k < 4; k++) {
        int column = MIN((int)x, picture->grid.width - 2) + (k & 1);
        int row = MIN((int)y, picture->grid.height - 2) + (k >> 1);
        sum += (1 - fabs(x - column)) * (1 - fabs(y - row)) *
               layer[4 * ((size_t)row * (size_t)picture->rect.width + (size_t)column) +
                     (size_t)channel % 4];
    }
    return (float)sum / 255;
}

static float grass_at(const TarnScene *scene, const double at[2])
{
    float share = 0;
    for (guint i = 0; i < scene->finishes->len; i++)
        if (g_array_index(scene->finishes, TarnFinish, i).kind == TARN_DETAIL_GRASS)
            share += byte_at(scene->blend, &scene->world, at, (int)i);
    return share;
}

static void sow(const Plot *plot, int column, int row)
{
    const TarnScene *scene = plot->scene;
    const TarnWorld *world = &scene->world;
    TarnKey bits = tarn_key_add((TarnKey){0}, (int[]){column, row}, 2 * sizeof(int));
    float any[8];
    for (int i = 0; i < 8; i++)
        any[i] = (float)(bits.low >> 8 * i & 255) / 255;
    TarnInstance tuft = {
        {((double)column + any[0] - 0.5) * spacing_m, ((double)row + any[1] - 0.5) * spacing_m},
        .id = (uint32_t)bits.high};
    if (!tarn_picture_covers(scene->height, world, tuft.at[0], tuft.at[1]))
        return;
    float lush = tarn_tiling_noise((float)(column & 255) / 256, (float)(row & 255) / 256, 23, 1);
    float share = grass_at(scene, tuft.at) + 0.25f * lush;
    tuft.at[2] = tarn_picture_value_at(scene->height, world, tuft.at[0], tuft.at[1]);
    if (share < 0.4f + 0.4f * any[2] ||
        (tuft.at[2] < world->sea_level_m && scene->height->high > world->sea_level_m) ||
        (scene->water && tarn_picture_value_at(scene->water, world, tuft.at[0], tuft.at[1]) > 0.01))
        return;
    tarn_instance_turn(&tuft, 2 * G_PI * any[3]);
    tuft.scale[0] = tuft.scale[1] = 1 + 0.3f * any[4];
    tuft.scale[2] = (0.5f + 0.3f * any[5] + 0.35f * lush) * MIN(share, 1);
    for (int c = 0; c < 3; c++) { /* toned like the ground, so that none can tell where it ends */
        float own = (float)(tarn_plants[TARN_PLANT_GRASS].canopy >> (16 - 8 * c) & 255) / 255;
        tuft.tint[c] = byte_at(scene->paint, world, tuft.at, c) / own * (0.98f + 0.16f * any[6]);
    }
    tarn_shapes_add_instance(plot->tufts, &tuft);
}

bool tarn_meadow_update(TarnMeadow *meadow, const TarnFrame *frame, const TarnInstances *others)
{
    const TarnScene *scene = frame->scene;
    const float *eye = frame->camera.eye;
    meadow->reach_m = tarn_gl_is_software() ? 36 : 56;
    if (!scene->blend || !scene->paint ||
        eye[2] > tarn_scene_surface_m(scene, eye[0], eye[1]) + meadow->reach_m ||
        !tarn_picture_covers(scene->height, &scene->world, eye[0], eye[1]))
        return false;
    Plot plot = {scene, .side = 2 * (int)(meadow->reach_m / spacing_m) + STRIDE};
    for (int axis = 0; axis < 2; axis++)
        plot.first[axis] = STRIDE * (int)round(eye[axis] / spacing_m / STRIDE) - plot.side / 2;
    TarnKey keys[] = {scene->height->key, scene->paint->key, scene->blend->key, others->held,
                      scene->water ? scene->water->key : (TarnKey){0}};
    TarnKey key =
        tarn_key_add(tarn_key_add((TarnKey){0}, keys, sizeof keys), plot.first, sizeof plot.first);
    for (guint i = 0; i < scene->finishes->len; i++)
        key = tarn_key_add(key, &g_array_index(scene->finishes, TarnFinish, i).kind, sizeof(int));
    if (!tarn_key_equal(&key, &meadow->tufts.held)) {
        g_autoptr(TarnShapes) tufts = plot.tufts = tarn_shapes_new(TARN_DATA_POINTS);
        g_autofree bool *paved = plot.paved = g_new0(bool, (size_t)plot.side *(size_t)plot.side);
        tarn_shapes_add_kind(tufts, "grass", tarn_plant_mesh(TARN_PLANT_GRASS), NULL);
        pave_all(&plot, &others->clusters, eye);
        for (int i = 0; i < plot.side * plot.side; i++)
            if (!paved[i])
                sow(&plot, plot.first[0] + i % plot.side, plot.first[1] + i / plot.side);
        g_autoptr(GPtrArray) points = g_ptr_array_new();
        g_ptr_array_add(points, tufts);
        tarn_instances_set(&meadow->tufts, points);
        meadow->tufts.held = key;
    }
    return meadow->tufts.clusters.count > 0;
}
