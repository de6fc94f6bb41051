#include "core/build/export.h"

#include "core/geometry/geojson.h"
#include "core/graph/analysis.h"
#include "core/io/write/writer.h"

#include <fcntl.h>
#include <unistd.h>

/* Low bands reuse their memory, and one is written while the next is made. That pays where a band
 * needs little beyond its own rows. */
static bool suits_low_bands(TarnEngine *engine, const TarnRecipe *recipe, int rows)
{
    TarnRect band = {0, MAX(recipe->grid.height - rows, 0) / 2, recipe->grid.width, rows};
    return rows < recipe->grid.height &&
           tarn_engine_estimate_rect(engine, recipe, band) / rows <
               1.1 * tarn_engine_estimate(engine, recipe) / recipe->grid.height;
}

/* Even bands, two of which take at most a quarter as much memory as the device may. */
static int band_rows(TarnEngine *engine, const TarnRecipe *recipe, int tile)
{
    enum { LOW_BAND_SAMPLES = 1 << 20 };
    uint64_t band_bytes =
        MIN(tarn_gpu_budget_bytes(tarn_engine_gpu(engine)) / 8, (uint64_t)256 << 20);
    uint64_t row_bytes = (uint64_t)recipe->grid.width * recipe->targets->len * sizeof(float);
    int rows = (int)CLAMP(band_bytes / row_bytes, 16, TARN_MAX_SAMPLES);
    int low_rows = MAX(LOW_BAND_SAMPLES / recipe->grid.width, 64);
    if (low_rows < rows && suits_low_bands(engine, recipe, low_rows))
        rows = low_rows;
    int count = (recipe->grid.height + rows - 1) / rows;
    rows = tile > 0 ? MAX(rows / tile, 1) * tile : (recipe->grid.height + count - 1) / count;
    return MIN(rows, recipe->grid.height);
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

/* A band on its way to the file. */
typedef struct {
    TarnRasterWriter *writer;
    const TarnNewFile *file;
    GPtrArray *planes;
    int rows;
    GThread *thread;
    GError *error;
} Band;

static void *write_band(void *data)
{
    Band *band = data;
    if (!tarn_raster_writer_add(band->writer, (float *const *)band->planes->pdata, band->rows,
                                &band->error))
        return NULL;
    /* Sets the disk going, so that the last sync has little to wait for. */
    int descriptor = open(band->file->temporary, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) {
        sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
        close(descriptor);
    }
    return NULL;
}

static bool await_band(Band *band, GError **error)
{
    g_clear_pointer(&band->thread, g_thread_join);
    bool written = !band->error;
    if (!written)
        g_propagate_error(error, g_steal_pointer(&band->error));
    return written;
}

static GPtrArray *new_planes(const TarnRecipe *recipe, int rows)
{
    GPtrArray *planes = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < recipe->targets->len; i++)
        g_ptr_array_add(planes, g_new(float, (size_t)rows *(size_t)recipe->grid.width));
    return planes;
}

static bool write_bands(TarnEngine *engine, const TarnRecipe *recipe, const TarnRequest *options,
                        Band band, GError **error)
{
    TarnGrid grid = recipe->grid;
    int most_rows = band_rows(engine, recipe, options->tile);
    g_autoptr(GPtrArray) even = new_planes(recipe, most_rows);
    g_autoptr(GPtrArray) odd = new_planes(recipe, most_rows < grid.height ? most_rows : 0);
    for (int first = 0; first < grid.height; first += most_rows) {
        int rows = MIN(most_rows, grid.height - first);
        GPtrArray *planes = first / most_rows % 2 ? odd : even;
        Share share = {options, (double)first / grid.height, (double)rows / grid.height};
        TarnRequest request = {{0, first, grid.width, rows},
                               (float *const *)planes->pdata,
                               .tile = options->tile,
                               .one_off = true,
                               .progress = options->progress ? report_share : NULL,
                               .progress_data = &share};
        bool made = tarn_engine_run(engine, recipe, &request, error);
        if (!await_band(&band, made ? error : NULL) || !made)
            return false;
        band.planes = planes;
        band.rows = rows;
        band.thread = g_thread_new("writer", write_band, &band);
    }
    return await_band(&band, error) && tarn_raster_writer_finish(band.writer, error);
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
    return writer && write_bands(engine, recipe, options, (Band){writer, file}, error) &&
           tarn_new_file_commit(file, error);
}
