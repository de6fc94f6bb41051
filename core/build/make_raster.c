/* A raster file, band by band, in its engine's encoding. */
#include "core/build/task.h"

#include <math.h>
#include <string.h>

enum { BAND_SAMPLES = 1 << 18, LEAST_BAND_ROWS = 4 };

typedef struct {
    const Making *making;
    const Item *item;
    TarnRect rect;
    size_t count;
    float *planes[4];
} Band;

void *making_read(const Making *making, int which, TarnRect rect, GError **error)
{
    const Item *item = making->task->item;
    if (g_atomic_int_get(making->stopping)) {
        g_set_error_literal(error, TARN_ERROR, TARN_ERROR_CANCELLED, _("Cancelled."));
        return NULL;
    }
    if (which == READS_MAIN)
        g_atomic_int_add(making->samples_done, (int)(tarn_rect_count(rect) / TASK_PROGRESS_UNIT));
    return blocks_read(making->scratch, item->maps[which], item->untiled ? -1 : making->task->tile,
                       rect, error);
}

static void fill(float *plane, size_t count, float value)
{
    for (size_t i = 0; i < count; i++)
        plane[i] = value;
}

static void spread_heights(const Band *band, const float *heights)
{
    for (int c = 0; c < band->item->channels; c++)
        memcpy(band->planes[c], heights, band->count * sizeof(float));
}

/* Colours and weights. A splat map's channels past the last material are zero. */
static void spread_bytes(const Band *band, const uint8_t *bytes)
{
    size_t stride = band->item->maps[READS_MAIN]->sample_bytes;
    for (int c = 0; c < band->item->channels; c++) {
        size_t offset = (size_t)band->item->material + (size_t)c;
        for (size_t i = 0; i < band->count; i++)
            band->planes[c][i] = offset < stride ? (float)bytes[i * stride + offset] : 0;
    }
    /* Terrain3D reads alpha as a change of roughness, and a half as none. */
    if (band->item->kind == ITEM_COLOUR && !band->item->untiled &&
        band->making->contents->target->kind == TARN_TARGET_TERRAIN3D)
        fill(band->planes[3], band->count, 128);
}

/* Unreal's visibility layer is white in a hole. Unity's hole map is black there, and HTerrain's
 * holes are the clear parts of its colour map. */
static void spread_holes(const Band *band, const uint8_t *holes)
{
    TarnTargetKind target = band->making->contents->target->kind;
    bool dark = target == TARN_TARGET_UNITY || target == TARN_TARGET_HTERRAIN;
    int last = band->item->channels - 1;
    for (int c = 0; c < last; c++)
        fill(band->planes[c], band->count, 255);
    for (size_t i = 0; i < band->count; i++)
        band->planes[last][i] = (holes[i] != 0) != dark ? 255 : 0;
}

/* No more than two weights are above zero: the lower material is the base, the upper the overlay.
 */
static uint32_t control_word(const uint8_t *weights, uint32_t count)
{
    uint32_t base = 0;
    while (base + 1 < count && !weights[base])
        base++;
    uint32_t overlay = count - 1;
    while (overlay > base && !weights[overlay])
        overlay--;
    uint32_t blend = overlay == base ? 0 : weights[overlay];
    return base << 27 | overlay << 22 | blend << 14;
}

static bool spread_control(const Band *band, const uint8_t *weights, GError **error)
{
    enum { HOLE_BIT = 1 << 2 };
    const Map *map = band->item->maps[READS_MAIN];
    bool holed = band->item->maps[READS_HOLES] != NULL;
    g_autofree uint8_t *holes =
        holed ? making_read(band->making, READS_HOLES, band->rect, error) : NULL;
    if (holed && !holes)
        return false;
    for (size_t i = 0; i < band->count; i++) {
        uint32_t word = holes && holes[i] ? HOLE_BIT : 0;
        if (map->kind == MAP_WEIGHTS)
            word |= control_word(weights + i * map->sample_bytes, (uint32_t)map->sample_bytes);
        memcpy(&band->planes[0][i], &word, sizeof word); /* as bits: many are no valid floats */
    }
    return true;
}

static void spread_surfaces(const Band *band, const uint8_t *weights)
{
    const TarnMaterials *materials = band->making->contents->materials;
    for (size_t i = 0; i < band->count; i++)
        band->planes[0][i] =
            (float)tarn_materials_surface(materials, weights + i * (size_t)materials->count);
}

static void spread_normals(const Band *band, const float *heights, TarnRect held)
{
    const Contents *contents = band->making->contents;
    TarnExtent extent = tarn_sheet_extent(item_sheet(band->item), contents->world, band->rect);
    double green = tarn_profile_normals(contents->profile) == TARN_NORMALS_GREEN_DOWN ? -1 : 1;
    size_t stride = (size_t)held.width;
    for (size_t i = 0; i < band->count; i++) {
        size_t x = (size_t)(band->rect.x - held.x) + i % (size_t)band->rect.width;
        size_t y = (size_t)(band->rect.y - held.y) + i / (size_t)band->rect.width;
        size_t west = x - (x > 0);
        size_t east = MIN(x + 1, stride - 1);
        size_t north = y - (y > 0);
        size_t south = MIN(y + 1, (size_t)held.height - 1);
        double to_east = ((double)heights[y * stride + west] - heights[y * stride + east]) /
                         ((double)(east - west) * extent.step_m[0]);
        double to_north = ((double)heights[south * stride + x] - heights[north * stride + x]) /
                          ((double)(south - north) * extent.step_m[1]);
        double scale = 127.5 / sqrt(to_east * to_east + to_north * to_north + 1);
        band->planes[0][i] = (float)(127.5 + to_east * scale);
        band->planes[1][i] = (float)(127.5 + to_north * scale * green);
        band->planes[2][i] = (float)(127.5 + scale);
    }
}

static bool fill_band(const Band *band, GError **error)
{
    TarnRect rect = band->rect;
    if (band->item->kind == ITEM_NORMALS)
        rect =
            tarn_rect_intersect((TarnRect){rect.x - 1, rect.y - 1, rect.width + 2, rect.height + 2},
                                sheet_bounds(item_sheet(band->item)));
    g_autofree void *samples = making_read(band->making, READS_MAIN, rect, error);
    if (!samples)
        return false;
    switch (band->item->kind) {
    case ITEM_HEIGHTS:
        spread_heights(band, samples);
        return true;
    case ITEM_NORMALS:
        spread_normals(band, samples, rect);
        return true;
    case ITEM_HOLES:
        spread_holes(band, samples);
        return true;
    case ITEM_CONTROL:
        return spread_control(band, samples, error);
    case ITEM_SURFACES:
        spread_surfaces(band, samples);
        return true;
    case ITEM_MASK:
        for (size_t i = 0; i < band->count; i++)
            band->planes[0][i] = ((const uint16_t *)samples)[i];
        return true;
    default:
        spread_bytes(band, samples);
        return true;
    }
}

static bool add_backwards(TarnRasterWriter *writer, const Band *band, GError **error)
{
    for (int row = band->rect.height; row-- > 0;) {
        float *line = band->planes[0] + (size_t)row * (size_t)band->rect.width;
        if (!tarn_raster_writer_add(writer, &line, 1, error))
            return false;
    }
    return true;
}

static bool write_bands(const Making *making, TarnRasterWriter *writer, TarnRect tile,
                        GError **error)
{
    const Item *item = making->task->item;
    bool backwards = item->format == TARN_FORMAT_R16 && making->contents->target->south_first;
    int most_rows =
        CLAMP(BAND_SAMPLES / tile.width, MIN(LEAST_BAND_ROWS, tile.height), tile.height);
    size_t most = (size_t)most_rows * (size_t)tile.width;
    g_autofree float *samples = g_new(float, 4 * most); /* planes that go unused stay untouched */
    Band band = {making, item,
                 .planes = {samples, samples + most, samples + 2 * most, samples + 3 * most}};
    for (int done = 0; done < tile.height; done += most_rows) {
        int rows = MIN(most_rows, tile.height - done);
        band.rect = (TarnRect){tile.x, tile.y + (backwards ? tile.height - done - rows : done),
                               tile.width, rows};
        band.count = tarn_rect_count(band.rect);
        if (!fill_band(&band, error) ||
            !(backwards ? add_backwards(writer, &band, error)
                        : tarn_raster_writer_add(writer, band.planes, rows, error)))
            return false;
    }
    return tarn_raster_writer_finish(writer, error);
}

/* Unreal takes a raw file that is not square only with this beside it. */
static bool add_sidecar(const Making *making, TarnRect tile, GError **error)
{
    g_autofree char *json =
        g_strdup_printf("{\"width\": %d, \"height\": %d, \"bpp\": 16}\n", tile.width, tile.height);
    return delivery_add_text(making->delivery, making_name(making, "", ".json"), "sidecars", json,
                             error);
}

bool make_raster(const Making *making, GError **error)
{
    const Item *item = making->task->item;
    const Contents *contents = making->contents;
    TarnRect tile = tarn_sheet_tile(item_sheet(item), making->task->tile);
    TarnExtent extent = tarn_sheet_extent(item_sheet(item), contents->world, tile);
    TarnWorld world = tarn_world_cropped(contents->world, &extent);
    TarnRasterLayout layout = {item->format,
                               {tile.width, tile.height},
                               item->channels,
                               0,
                               item->format == TARN_FORMAT_PNG8 ? 255 : 65535,
                               &world};
    if (item_needs_range(item)) {
        layout.low = item->maps[READS_MAIN]->range_m[0];
        layout.high = item->maps[READS_MAIN]->range_m[1];
    }
    /* Godot reads a lone R as it is, where it would spread Y over three channels. */
    if (item->kind == ITEM_CONTROL || contents->target->kind == TARN_TARGET_HTERRAIN)
        layout.channel = "R";
    const TarnNewFile *file =
        delivery_add(making->delivery, making_name(making, "", item->ending), "", error);
    g_autoptr(TarnRasterWriter) writer = file ? tarn_raster_writer_new(file, &layout, error) : NULL;
    if (!writer || !write_bands(making, writer, tile, error))
        return false;
    return item->format != TARN_FORMAT_R16 || contents->target->kind != TARN_TARGET_UNREAL ||
           add_sidecar(making, tile, error);
}
