#include "core/paint/brush.h"

#include "core/io/raster.h"

#include <math.h>

bool tarn_dab_next(TarnDabSpacer *spacer, TarnTouch to, double spacing_m, TarnTouch *dab)
{
    TarnTouch from = spacer->begun ? spacer->last : to;
    double way_m = hypot(to.place_m[0] - from.place_m[0], to.place_m[1] - from.place_m[1]);
    spacer->begun = true;
    if (way_m < spacer->owed_m) {
        spacer->owed_m -= way_m;
        spacer->last = to;
        return false;
    }
    double share = way_m > 0 ? spacer->owed_m / way_m : 1;
    for (int axis = 0; axis < 2; axis++)
        dab->place_m[axis] = from.place_m[axis] + share * (to.place_m[axis] - from.place_m[axis]);
    dab->pressure = from.pressure + share * (to.pressure - from.pressure);
    spacer->last = *dab;
    spacer->owed_m = MAX(spacing_m, 1e-3);
    return true;
}

double tarn_brush_profile(double share_of_radius, double falloff)
{
    double t = CLAMP((1 - share_of_radius) / MAX(falloff, 1e-9), 0, 1);
    return t * t * (3 - 2 * t);
}

bool tarn_brush_reads_beneath(const TarnBrush *brush)
{
    return brush->kind == TARN_BRUSH_SMOOTH || brush->kind == TARN_BRUSH_FLATTEN ||
           brush->kind == TARN_BRUSH_RAMP;
}

TarnGround *tarn_brush_image_read(const char *path, GError **error)
{
    g_autoptr(TarnRaster) raster = tarn_raster_read(path, NULL, error);
    if (!raster)
        return NULL;
    size_t count = tarn_grid_count(raster->grid);
    g_autofree float *shades = g_new0(float, count);
    float low = INFINITY;
    float high = -INFINITY;
    bool clear = false;
    for (size_t i = 0; i < count; i++) {
        for (int c = 0; c < raster->channels; c++)
            shades[i] += raster->planes[c][i];
        clear |= !isfinite(shades[i]);
        low = isfinite(shades[i]) ? MIN(low, shades[i]) : low;
        high = isfinite(shades[i]) ? MAX(high, shades[i]) : high;
    }
    /* One shade on a transparent ground is a shape too. */
    low = clear && low == high ? low - MAX(fabsf(low), 1) : low;
    if (!(low < high) || MIN(raster->grid.width, raster->grid.height) < 2) {
        tarn_fail(error, _("%s shows no shape. Choose a picture that is light on dark."), path);
        return NULL;
    }
    for (size_t i = 0; i < count; i++)
        shades[i] = isfinite(shades[i]) ? (shades[i] - low) / (high - low) : 0;
    double steps = tarn_grid_longer(raster->grid) - 1;
    TarnWorld unit = {{(raster->grid.width - 1) / steps, (raster->grid.height - 1) / steps}};
    return tarn_ground_new(&unit, raster->grid, g_steal_pointer(&shades));
}
