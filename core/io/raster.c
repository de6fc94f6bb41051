#include "core/io/raster.h"

#include "core/io/source.h"
#include "core/io/warp.h"

#include <math.h>
#include <string.h>

void tarn_raster_free(TarnRaster *raster)
{
    for (int c = 0; c < 3; c++)
        g_free(raster->planes[c]);
    g_free(raster);
}

static void collapse_grey(TarnRaster *raster)
{
    size_t bytes = tarn_grid_count(raster->grid) * sizeof(float);
    if (raster->channels == 3 && memcmp(raster->planes[0], raster->planes[1], bytes) == 0 &&
        memcmp(raster->planes[0], raster->planes[2], bytes) == 0) {
        g_clear_pointer(&raster->planes[1], g_free);
        g_clear_pointer(&raster->planes[2], g_free);
        raster->channels = 1;
    }
}

static void take_samples(TarnRaster *raster, const TarnChannels *channels)
{
    TarnRect whole = tarn_grid_rect(raster->grid);
    const TarnSheet *hiding = channels->sheets[TARN_ALPHA_SLOT];
    g_autofree float *alpha = hiding ? tarn_sheet_get(hiding, whole) : NULL;
    raster->channels = channels->sheets[1] ? 3 : 1;
    for (int c = 0; c < raster->channels; c++) {
        raster->planes[c] = tarn_sheet_get(channels->sheets[c], whole);
        for (size_t i = 0; alpha && i < tarn_rect_count(whole); i++)
            raster->planes[c][i] = alpha[i] == 0 ? NAN : raster->planes[c][i];
    }
    collapse_grey(raster);
}

TarnRaster *tarn_raster_read(const char *path, const TarnReadOptions *options, GError **error)
{
    enum { MOST_SIDE = 16385 };
    g_autoptr(TarnSource) source = tarn_source_open(path, options, error);
    if (!source)
        return NULL;
    const TarnRasterInfo *info = &source->info;
    if (tarn_grid_count(info->grid) > (size_t)MOST_SIDE * MOST_SIDE) {
        tarn_fail(error, _("%s is too large to be read whole. Resample it."), path);
        return NULL;
    }
    g_auto(TarnChannels) channels = {0};
    if (!tarn_source_read(source, path, tarn_grid_rect(info->grid), &channels, error))
        return NULL;
    TarnRaster *raster = g_new(TarnRaster, 1);
    *raster = (TarnRaster){info->grid, .full_scale = (float)tarn_raster_full_scale(info),
                           .unit_m = info->unit_m};
    take_samples(raster, &channels);
    TarnWorld world;
    if (tarn_raster_has_place(info) && tarn_raster_keeps_samples(info) &&
        tarn_raster_own_world(info, &world, NULL)) {
        raster->georeference = world.georeference;
        for (int axis = 0; axis < 2; axis++)
            raster->cell_m[axis] = tarn_world_step_m(&world, world.samples, axis);
    }
    return raster;
}
