/* Clusters of like colours, by Lloyd's method (1982). Means over bands of brightness would be
 * simpler, but turn a sky and a field that are equally light into grey. */
#include "nodes/colour/photo_palette.h"

#include "core/io/raster.h"
#include "core/node/param.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_PIXELS = 20000, ROUNDS = 5 };

typedef struct {
    float rgb[3];
    int cluster;
    float error; /* the squared distance to its cluster's colour */
} Pixel;

typedef struct {
    float rgb[3];
    double count, error;
} Cluster;

static GArray *pick_pixels(const TarnRaster *photo)
{
    GArray *pixels = g_array_new(FALSE, FALSE, sizeof(Pixel));
    size_t total = tarn_grid_count(photo->grid);
    float scale = photo->full_scale > 0 ? photo->full_scale : 1;
    for (size_t i = 0; i < MIN(total, MOST_PIXELS); i++) {
        /* Steps of the golden ratio fall in line with no rows or stripes. */
        size_t at = total <= MOST_PIXELS
                        ? i
                        : (size_t)(fmod((double)i * 0.6180339887498949, 1) * (double)total);
        Pixel pixel = {0};
        for (int c = 0; c < 3; c++)
            pixel.rgb[c] = photo->planes[photo->channels >= 3 ? c : 0][at] / scale;
        if (isfinite(pixel.rgb[0] + pixel.rgb[1] + pixel.rgb[2]))
            g_array_append_val(pixels, pixel);
    }
    return pixels;
}

static void join_nearest(Pixel *pixel, const Cluster *clusters, int count)
{
    pixel->error = INFINITY;
    for (int k = 0; k < count; k++) {
        float error = 0;
        for (int c = 0; c < 3; c++)
            error += (pixel->rgb[c] - clusters[k].rgb[c]) * (pixel->rgb[c] - clusters[k].rgb[c]);
        pixel->cluster = error < pixel->error ? k : pixel->cluster;
        pixel->error = MIN(error, pixel->error);
    }
}

static void settle(GArray *pixels, Cluster *clusters, int count)
{
    double sums[TARN_MAX_STOPS][3] = {{0}};
    for (int k = 0; k < count; k++)
        clusters[k].count = clusters[k].error = 0;
    for (guint i = 0; i < pixels->len; i++) {
        Pixel *pixel = &g_array_index(pixels, Pixel, i);
        join_nearest(pixel, clusters, count);
        clusters[pixel->cluster].count++;
        clusters[pixel->cluster].error += pixel->error;
        for (int c = 0; c < 3; c++)
            sums[pixel->cluster][c] += pixel->rgb[c];
    }
    for (int k = 0; k < count; k++)
        for (int c = 0; c < 3 && clusters[k].count > 0; c++)
            clusters[k].rgb[c] = (float)(sums[k][c] / clusters[k].count);
}

/* The worst pixel of the worst cluster; NULL once every colour has its own. */
static const Pixel *find_misfit(const GArray *pixels, const Cluster *clusters, int count)
{
    int worst = 0;
    for (int k = 1; k < count; k++)
        worst = clusters[k].error > clusters[worst].error ? k : worst;
    const Pixel *misfit = NULL;
    for (guint i = 0; i < pixels->len; i++) {
        const Pixel *pixel = &g_array_index(pixels, Pixel, i);
        if (pixel->cluster == worst && pixel->error > (misfit ? misfit->error : 1e-6f))
            misfit = pixel;
    }
    return misfit;
}

static int compare_lightness(const void *a, const void *b)
{
    const float *x = ((const Cluster *)a)->rgb;
    const float *y = ((const Cluster *)b)->rgb;
    float difference = 0.2126f * (x[0] - y[0]) + 0.7152f * (x[1] - y[1]) + 0.0722f * (x[2] - y[2]);
    return (difference > 0) - (difference < 0);
}

static void add_stop(GVariantBuilder *gradient, double x, const float rgb[3])
{
    GVariantBuilder stop = TARN_LIST_BUILDER;
    tarn_list_add(&stop, tarn_value_number(round(x * 1000) / 1000));
    tarn_list_add(&stop, tarn_colour_value(rgb));
    tarn_list_add(gradient, g_variant_builder_end(&stop));
}

/* Each stop stands in the middle of its colour's share. */
static GVariant *gradient_of(Cluster *clusters, int count, double total)
{
    qsort(clusters, (size_t)count, sizeof *clusters, compare_lightness);
    GVariantBuilder gradient = TARN_LIST_BUILDER;
    double passed = 0;
    for (int k = 0; k < count; passed += clusters[k++].count)
        add_stop(&gradient, (passed + clusters[k].count / 2) / total, clusters[k].rgb);
    if (count == 1)
        add_stop(&gradient, 1, clusters[0].rgb);
    return g_variant_ref_sink(g_variant_builder_end(&gradient));
}

GVariant *tarn_palette_from_photo(const char *path, int stops, GError **error)
{
    g_assert(stops >= 2 && stops <= TARN_MAX_STOPS);
    g_autoptr(TarnRaster) photo = tarn_raster_read(path, NULL, error);
    if (!photo)
        return NULL;
    g_autoptr(GArray) pixels = pick_pixels(photo);
    if (!pixels->len || (photo->channels < 3 && photo->full_scale == 0)) {
        tarn_fail(error, _("%s holds no colours. Choose a photograph, such as a JPEG or a PNG."),
                  path);
        return NULL;
    }
    Cluster clusters[TARN_MAX_STOPS];
    int count = 0;
    for (const Pixel *seed = &g_array_index(pixels, Pixel, 0); seed && count < stops;) {
        clusters[count++] = (Cluster){{seed->rgb[0], seed->rgb[1], seed->rgb[2]}};
        for (int i = 0; i < ROUNDS; i++)
            settle(pixels, clusters, count);
        seed = find_misfit(pixels, clusters, count);
    }
    return gradient_of(clusters, count, pixels->len);
}
