#include "app/render/canopy.h"

#include <math.h>

enum { MOST_SIDE = 1024 };
static const double least_texel_m = 6; /* about a crown */

typedef struct {
    int side[2];
    float texel_m[2];
    float (*sums)[4];
} Sheet;

static void add_crown(const Sheet *sheet, const float at[3], const float colour[3], float area_m2)
{
    float x = at[0] / sheet->texel_m[0];
    float y = (float)(sheet->side[1] - 1) - at[1] / sheet->texel_m[1];
    if (!(x >= 0 && y >= 0 && x < (float)(sheet->side[0] - 1) && y < (float)(sheet->side[1] - 1)))
        return;
    int column = (int)x;
    int row = (int)y;
    for (int k = 0; k < 4; k++) {
        float *sum = sheet->sums[(row + k / 2) * sheet->side[0] + column + k % 2];
        float share = fabsf(x - (float)(column + !(k % 2))) * fabsf(y - (float)(row + !(k / 2))) *
                      area_m2 / (sheet->texel_m[0] * sheet->texel_m[1]);
        for (int c = 0; c < 4; c++)
            sum[c] += share * (c < 3 ? colour[c] : 1);
    }
}

/* Returns the area that it covers. */
static double add_cluster(const Sheet *sheet, const TarnClusters *clusters,
                          const TarnCluster *cluster)
{
    const TarnMesh *mesh = cluster->model->mesh->data;
    float area_m2 = 0.65f * (mesh->high[0] - mesh->low[0]) * (mesh->high[1] - mesh->low[1]);
    double covered_m2 = 0;
    for (guint i = 0; i < cluster->count; i++) {
        const TarnInstanceRow *row = &clusters->rows[cluster->first + i];
        float colour[3];
        for (int c = 0; c < 3; c++)
            colour[c] = cluster->model->canopy[c] * row->tint[c];
        add_crown(sheet, row->at, colour, area_m2 * row->scale[0] * row->scale[1]);
        covered_m2 += area_m2 * row->scale[0] * row->scale[1];
    }
    return covered_m2;
}

static void upload(TarnCanopy *canopy, const Sheet *sheet)
{
    size_t count = (size_t)sheet->side[0] * (size_t)sheet->side[1];
    g_autofree uint8_t *rgba = g_malloc0(4 * count);
    for (size_t i = 0; i < count; i++) {
        const float *sum = sheet->sums[i];
        float cover = sum[3] > 0 ? 1 - expf(-1.3f * sum[3]) : 0; /* crowns overlap */
        for (size_t c = 0; cover > 0 && c < 4; c++)
            rgba[4 * i + c] = (uint8_t)(255.5f * cover * CLAMP(sum[c] / sum[3], 0, 1));
    }
    gl_texture_fill(&canopy->texture, TEXTURE_BYTES, sheet->side[0], sheet->side[1], rgba);
    gl_texture_keep_sharp();
}

void tarn_canopy_paint(TarnCanopy *canopy, const TarnClusters *clusters, const TarnWorld *world)
{
    Sheet sheet = {0};
    for (int axis = 0; axis < 2; axis++) {
        sheet.side[axis] = (int)CLAMP(world->size_m[axis] / least_texel_m, 2, MOST_SIDE);
        sheet.texel_m[axis] = (float)(world->size_m[axis] / (sheet.side[axis] - 1));
    }
    sheet.sums = g_malloc0_n((size_t)sheet.side[0] * (size_t)sheet.side[1], sizeof *sheet.sums);
    double covered_m2 = 0;
    double radii = 0;
    for (guint i = 0; i < clusters->clusters->len; i++) {
        const TarnCluster *cluster = tarn_cluster_at(clusters, i);
        if (!cluster->model->crowd || tarn_model_is_herb(cluster->model))
            continue;
        double area_m2 = add_cluster(&sheet, clusters, cluster);
        covered_m2 += area_m2;
        radii += area_m2 * (cluster->least_m + cluster->most_m) / 2;
    }
    canopy->radius_m = covered_m2 > 0 ? (float)(radii / covered_m2) : 0;
    if (covered_m2 > 0)
        upload(canopy, &sheet);
    g_free(sheet.sums);
}
