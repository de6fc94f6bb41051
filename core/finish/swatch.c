#include "core/finish/swatch.h"

#include "core/io/raster.h"

#include <math.h>
#include <png.h>

enum { MOST_SIDE = 2048 };

TarnSwatch *tarn_swatch_new(int side)
{
    TarnSwatch swatch = {side, 1, g_malloc0_n((size_t)side * (size_t)side, sizeof(float[4]))};
    return g_memdup2(&swatch, sizeof swatch);
}

void tarn_swatch_free(TarnSwatch *swatch)
{
    g_free(swatch->texels);
    g_free(swatch);
}

TarnSwatch *tarn_swatch_coarsened(const TarnSwatch *swatch, double share)
{
    int factor = 1;
    while (factor < swatch->side && factor < share * swatch->side)
        factor *= 2;
    TarnSwatch *coarse = tarn_swatch_new(swatch->side / factor);
    coarse->aspect = swatch->aspect;
    for (int y = 0; y < swatch->side; y++)
        for (int x = 0; x < swatch->side; x++)
            for (int c = 0; c < 4; c++)
                tarn_swatch_at(coarse, x / factor, y / factor)[c] +=
                    tarn_swatch_at(swatch, x, y)[c] / (float)(factor * factor);
    return coarse;
}

typedef struct {
    const TarnRaster *raster;
    const uint8_t *alphas; /* after each grey; or NULL */
    float low, high;
} Source;

/* Rasters know only whether a sample is there. */
static uint8_t *read_alphas(const char *path, TarnGrid grid)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    g_autofree uint8_t *pairs = NULL;
    if (png_image_begin_read_from_file(&image, path) && image.format & PNG_FORMAT_FLAG_ALPHA &&
        (int)image.width == grid.width && (int)image.height == grid.height) {
        image.format = PNG_FORMAT_GA;
        pairs = g_malloc(2 * tarn_grid_count(grid));
        if (png_image_finish_read(&image, NULL, pairs, 0, NULL))
            return g_steal_pointer(&pairs);
    }
    png_image_free(&image);
    return NULL;
}

static void find_range(Source *source)
{
    const TarnRaster *raster = source->raster;
    source->high = raster->full_scale > 0 ? raster->full_scale : 1;
    if (raster->full_scale > 0 || raster->channels > 1)
        return;
    source->low = INFINITY;
    source->high = -INFINITY;
    for (size_t i = 0; i < tarn_grid_count(raster->grid); i++) {
        source->low = fminf(source->low, raster->planes[0][i]);
        source->high = fmaxf(source->high, raster->planes[0][i]);
    }
}

static void add_sample(const Source *source, int x, int y, float weight, float texel[4])
{
    const TarnRaster *raster = source->raster;
    size_t at = (size_t)CLAMP(y, 0, raster->grid.height - 1) * (size_t)raster->grid.width +
                (size_t)CLAMP(x, 0, raster->grid.width - 1);
    if (!isfinite(raster->planes[0][at]))
        return;
    weight *= source->alphas ? (float)source->alphas[2 * at + 1] / 255 : 1;
    for (int c = 0; c < 3; c++) {
        float value = raster->planes[raster->channels >= 3 ? c : 0][at] - source->low;
        texel[c] += weight * fminf(fmaxf(value / MAX(source->high - source->low, 1e-20f), 0), 1);
    }
    texel[3] += weight;
}

/* A tent filter, as wide as a texel or a sample, whichever is wider. */
static void filter(const Source *source, double u, double v, double side, float texel[4])
{
    TarnGrid grid = source->raster->grid;
    double at[] = {u * grid.width - 0.5, (1 - v) * grid.height - 0.5};
    double reach[] = {MAX(grid.width / side, 1), MAX(grid.height / side, 1)};
    float total = 0;
    for (int y = (int)floor(at[1] - reach[1]) + 1; y < at[1] + reach[1]; y++)
        for (int x = (int)floor(at[0] - reach[0]) + 1; x < at[0] + reach[0]; x++) {
            float weight = (float)((reach[0] - fabs(x - at[0])) * (reach[1] - fabs(y - at[1])));
            add_sample(source, x, y, weight, texel);
            total += weight;
        }
    for (int c = 0; c < 4; c++)
        texel[c] /= total;
}

typedef struct {
    TarnLoading loading; /* first, so that the decoder can find the rest */
    int side;
} Wish;

static TarnResource *decode(const char *path, TarnLoading *loading, GError **error)
{
    g_autoptr(TarnRaster) raster = tarn_raster_read(path, NULL, error);
    if (!raster)
        return NULL;
    g_autofree uint8_t *alphas = read_alphas(path, raster->grid);
    Source source = {raster, alphas};
    find_range(&source);
    int side = ((Wish *)loading)->side;
    if (!side)
        side = MIN(1 << g_bit_storage((gulong)tarn_grid_longer(raster->grid) - 1), MOST_SIDE);
    TarnSwatch *swatch = tarn_swatch_new(side);
    swatch->aspect = (double)raster->grid.width / raster->grid.height;
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            filter(&source, (x + 0.5) / side, (y + 0.5) / side, side, tarn_swatch_at(swatch, x, y));
    size_t bytes = tarn_swatch_count(swatch) * sizeof *swatch->texels;
    TarnKey digest = tarn_key_add((TarnKey){0}, &swatch->aspect, sizeof swatch->aspect);
    return tarn_resource_new(tarn_key_add(digest, swatch->texels, bytes), swatch, bytes,
                             (GDestroyNotify)tarn_swatch_free);
}

TarnResource *tarn_loading_swatch(TarnLoading *loading, const char *path, int side, GError **error)
{
    Wish wish = {*loading, side};
    return tarn_loading_path(&wish.loading, path, tarn_key_add((TarnKey){0}, &side, sizeof side),
                             decode, error);
}
