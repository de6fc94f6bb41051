#include "core/build/export.h"

#include "core/geometry/geojson.h"
#include "core/graph/analysis.h"

TarnBands *tarn_bands_new(const TarnRecipe *recipe, int tile)
{
    static const size_t band_bytes = (size_t)320 << 20;
    size_t row_bytes = (size_t)recipe->grid.width * recipe->targets->len * sizeof(float);
    int rows = (int)CLAMP(band_bytes / row_bytes, 64, TARN_MAX_SAMPLES);
    int count = (recipe->grid.height + rows - 1) / rows;
    rows = tile > 0 ? MAX(rows / tile, 1) * tile : (recipe->grid.height + count - 1) / count;

    TarnBands *bands = g_new(TarnBands, 1);
    *bands = (TarnBands){recipe, g_new0(float *, recipe->targets->len + 1),
                         MIN(rows, recipe->grid.height)};
    for (guint i = 0; i < recipe->targets->len; i++)
        bands->planes[i] = g_new(float, (size_t)bands->most_rows *(size_t)recipe->grid.width);
    return bands;
}

void tarn_bands_free(TarnBands *bands)
{
    for (float **plane = bands->planes; *plane; plane++)
        g_free(*plane);
    g_free(bands->planes);
    g_free(bands);
}

bool tarn_bands_done(const TarnBands *bands)
{
    return bands->first_row + bands->rows == bands->recipe->grid.height;
}

typedef struct {
    const TarnRequest *options;
    double start, share;
} Share;

static bool report_share(double fraction, const TarnNode *node, void *data)
{
    const Share *share = data;
    return share->options->progress(share->start + share->share * fraction, node,
                                    share->options->progress_data);
}

bool tarn_bands_next(TarnBands *bands, TarnEngine *engine, const TarnRequest *options,
                     GError **error)
{
    TarnGrid grid = bands->recipe->grid;
    int first = bands->first_row + bands->rows;
    int rows = MIN(bands->most_rows, grid.height - first);
    Share share = {options, (double)first / grid.height, (double)rows / grid.height};
    TarnRequest request = {{0, first, grid.width, rows},
                           bands->planes,
                           .tile = options->tile,
                           .one_off = true,
                           .progress = options->progress ? report_share : NULL,
                           .progress_data = &share};
    if (!tarn_engine_run(engine, bands->recipe, &request, error))
        return false;
    bands->first_row = first;
    bands->rows = rows;
    return true;
}

static bool choose_format(const TarnGraph *graph, TarnPortName port, const char *path,
                          TarnRasterLayout *layout, GError **error)
{
    bool colour = layout->channels > 1;
    if (tarn_path_has_ending(path, ".tif") || tarn_path_has_ending(path, ".tiff"))
        layout->format = TARN_FORMAT_TIFF;
    else if (tarn_path_has_ending(path, ".exr"))
        layout->format = TARN_FORMAT_EXR;
    else if (tarn_path_has_ending(path, ".f32"))
        layout->format = TARN_FORMAT_F32;
    else if (tarn_path_has_ending(path, ".png") &&
             (colour || tarn_graph_output_meaning(graph, port.node, port.port) == TARN_MEANS_MASK))
        layout->format = colour ? TARN_FORMAT_PNG8 : TARN_FORMAT_PNG16;
    else
        return tarn_fail(error,
                         _("Cannot write %s: a raster goes to .tif, .exr or .f32, and a mask or a "
                           "colour also to .png. “tarn-cli build” writes heights as PNG."),
                         path);
    return true;
}

static bool export_shapes(TarnEngine *engine, const TarnSnapshot *snapshot, TarnPortName port,
                          const TarnRequest *options, const char *path, GError **error)
{
    if (!tarn_path_has_ending(path, ".geojson") && !tarn_path_has_ending(path, ".json"))
        return tarn_fail(error, _("Cannot write %s: paths, areas and points go to .geojson."),
                         path);
    g_autoptr(TarnResource) shapes = tarn_engine_fetch(engine, snapshot, port, options, error);
    return shapes && tarn_geojson_write(shapes->data, path, error);
}

bool tarn_export_port(TarnEngine *engine, const TarnSnapshot *snapshot, TarnPortName port,
                      TarnGrid grid, const TarnRequest *options, const char *path, GError **error)
{
    g_autoptr(TarnRecipe) recipe = tarn_recipe_new(snapshot, &port, 1, grid, error);
    if (!recipe)
        return false;
    if (tarn_data_type_is_vector(tarn_graph_output_type(snapshot->graph, port.node, port.port)))
        return export_shapes(engine, snapshot, port, options, path, error);
    TarnRasterLayout layout = {.grid = grid,
                               .channels = (int)recipe->targets->len,
                               .high = 1,
                               .world = &snapshot->graph->world};
    if (!choose_format(snapshot->graph, port, path, &layout, error))
        return false;
    g_autoptr(TarnNewFile) file = tarn_new_file_begin(path, error);
    g_autoptr(TarnRasterWriter) writer = file ? tarn_raster_writer_new(file, &layout, error) : NULL;
    if (!writer)
        return false;
    g_autoptr(TarnBands) bands = tarn_bands_new(recipe, options->tile);
    while (!tarn_bands_done(bands))
        if (!tarn_bands_next(bands, engine, options, error) ||
            !tarn_raster_writer_add(writer, bands->planes, bands->rows, error))
            return false;
    return tarn_raster_writer_finish(writer, error) && tarn_new_file_commit(file, error);
}
