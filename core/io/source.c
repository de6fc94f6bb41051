#include "core/io/source.h"

#include "core/io/read/mosaic.h"
#include "core/io/tiles.h"

#include <math.h>

void tarn_source_free(TarnSource *source)
{
    g_clear_pointer(&source->tiles, g_array_unref);
    g_free(source);
}

void tarn_channels_clear(TarnChannels *channels)
{
    for (int slot = 0; slot < 4; slot++)
        g_clear_pointer(&channels->sheets[slot], tarn_sheet_free);
}

double tarn_raster_full_scale(const TarnRasterInfo *info)
{
    return info->unitless ? pow(2, info->bits) - 1 : 0;
}

static void clear_tile(void *tile)
{
    g_free(((TarnTile *)tile)->name);
}

/* A flat tile gives no clue to its layout, and a sparse one would choose a coarser grid, so the
 * tile in the middle decides for all. */
static bool agree_on_layout(const char *folder, const GPtrArray *names, TarnReadOptions *options,
                            GError **error)
{
    g_autofree char *path = g_build_filename(folder, names->pdata[names->len / 2], NULL);
    TarnRasterInfo info;
    if (!tarn_file_describe(path, options, &info, error))
        return false;
    options->raw.type = info.raw.type;
    options->raw.order = info.raw.order;
    options->lidar_cell_m = info.lidar_cell_m;
    return true;
}

static bool open_mosaic(TarnSource *source, const char *path, GError **error)
{
    g_autofree char *folder = tarn_tiles_folder(path, source->options.with_neighbours);
    g_autoptr(GPtrArray) names = tarn_tiles_list(path, source->options.with_neighbours);
    if (!names->len)
        return tarn_fail(error, _("Cannot read %s: no file is there. Check the path."), path);
    if (!agree_on_layout(folder, names, &source->options, error))
        return false;
    source->tiles = g_array_new(FALSE, TRUE, sizeof(TarnTile));
    g_array_set_clear_func(g_array_set_size(source->tiles, names->len), clear_tile);
    for (guint i = 0; i < names->len; i++) {
        TarnTile *tile = &g_array_index(source->tiles, TarnTile, i);
        g_autofree char *tile_path = g_build_filename(folder, names->pdata[i], NULL);
        tile->name = g_strdup(names->pdata[i]);
        if (!tarn_file_describe(tile_path, &source->options, &tile->info, error))
            return false;
        source->info = tile->info;
    }
    g_autoptr(GError) cause = NULL;
    return names->len == 1 ||
           tarn_mosaic_arrange(folder, source->tiles, &source->options, &source->info, &cause) ||
           tarn_fail_reading(error, path, cause);
}

TarnSource *tarn_source_open(const char *path, const TarnReadOptions *options, GError **error)
{
    g_autoptr(TarnSource) source = g_new0(TarnSource, 1);
    source->options = options ? *options : (TarnReadOptions){0};
    source->options.crs = g_intern_string(source->options.crs);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    if (!(tarn_path_names_tiles(path, source->options.with_neighbours)
              ? open_mosaic(source, absolute, error)
              : tarn_file_describe(path, &source->options, &source->info, error)))
        return NULL;
    TarnGrid grid = source->info.grid;
    if (MIN(grid.width, grid.height) >= TARN_MIN_SAMPLES)
        return g_steal_pointer(&source);
    tarn_fail(error, _("Cannot read %s: it has %d × %d samples, but Tarn needs %d a side."), path,
              grid.width, grid.height, TARN_MIN_SAMPLES);
    return NULL;
}

static void clear_to_gaps(TarnSheet *sheet)
{
    for (TarnRect band = {0}; tarn_next_band(tarn_grid_rect(tarn_sheet_grid(sheet)), &band);) {
        g_autofree float *gaps = g_new(float, tarn_rect_count(band));
        for (size_t i = 0; i < tarn_rect_count(band); i++)
            gaps[i] = NAN;
        tarn_sheet_put(sheet, band, gaps, (size_t)band.width);
    }
}

static bool add_sheets(const TarnSource *source, const TarnRasterInfo *info, TarnRect window,
                       TarnChannels *channels, GError **error)
{
    if (tarn_rect_count(window) > (size_t)TARN_MAX_SAMPLES * TARN_MAX_SAMPLES)
        return tarn_fail(error,
                         _("%d × %d of its samples are needed, but Tarn takes %d². Crop or "
                           "resample it, or make the world smaller"),
                         window.width, window.height, TARN_MAX_SAMPLES);
    if (MAX(window.width, window.height) > TARN_MOST_ROW_SAMPLES)
        return tarn_fail(error,
                         _("%d × %d of its samples are needed, but Tarn takes %d a side. Crop or "
                           "resample it, or make the world smaller"),
                         window.width, window.height, TARN_MOST_ROW_SAMPLES);
    int bands[4];
    tarn_file_slots(info, &source->options, bands);
    for (int slot = 0; slot < 4; slot++) {
        TarnSheet **sheet = &channels->sheets[slot];
        if (!bands[slot] || *sheet)
            continue;
        if (!(*sheet = tarn_sheet_new((TarnGrid){window.width, window.height}, error)))
            return false;
        if (source->tiles)
            clear_to_gaps(*sheet);
    }
    return true;
}

bool tarn_source_read(const TarnSource *source, const char *path, TarnRect window,
                      TarnChannels *channels, GError **error)
{
    TarnTile only = {.info = source->info};
    const TarnTile *tiles = source->tiles ? (TarnTile *)(void *)source->tiles->data : &only;
    guint count = source->tiles ? source->tiles->len : 1;
    g_autoptr(GError) cause = NULL;
    for (guint i = 0; i < count; i++)
        if (!add_sheets(source, &tiles[i].info, window, channels, &cause))
            return tarn_fail_reading(error, path, cause);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = tarn_tiles_folder(absolute, source->options.with_neighbours);
    for (const TarnTile *tile = tiles; tile < tiles + count; tile++) {
        TarnCanvas canvas = {.x = tile->x - window.x, .y = tile->y - window.y, .merges = count > 1};
        memcpy(canvas.sheets, channels->sheets, sizeof canvas.sheets);
        g_autofree char *file = tile->name ? g_build_filename(folder, tile->name, NULL) : NULL;
        if (!tarn_file_paint(file ? file : path, &source->options, &tile->info, &canvas, error))
            return false;
    }
    for (int slot = 0; slot < 4; slot++)
        if (channels->sheets[slot] && !tarn_sheet_check(channels->sheets[slot], &cause))
            return tarn_fail_reading(error, path, cause);
    return true;
}
