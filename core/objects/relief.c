#include "core/objects/relief.h"

#include "core/io/raster.h"

#include <math.h>
#include <string.h>

static TarnRelief *relief_new(TarnGrid grid)
{
    TarnRelief *relief = g_malloc0(sizeof *relief + tarn_grid_count(grid) * sizeof(float));
    *relief = (TarnRelief){grid, {1, 1, 1}};
    return relief;
}

static void measure(TarnRelief *relief)
{
    relief->least = -TARN_RELIEF_GAP;
    relief->most = TARN_RELIEF_GAP;
    for (size_t i = 0; i < tarn_grid_count(relief->grid); i++) {
        float *value = &relief->values[i];
        *value = fabsf(*value) < 1e9F ? *value : TARN_RELIEF_GAP;
        relief->least = *value == TARN_RELIEF_GAP ? relief->least : MIN(relief->least, *value);
        relief->most = MAX(relief->most, *value);
    }
    if (relief->least > relief->most)
        relief->least = relief->most = 0;
}

static TarnResource *seal(TarnRelief *relief)
{
    measure(relief);
    size_t bytes = sizeof *relief + tarn_grid_count(relief->grid) * sizeof(float);
    return tarn_resource_new(tarn_key_add((TarnKey){0}, relief, bytes), relief, bytes, g_free);
}

/* The mean brightness of the file's samples that one of a coarser grid stands for. */
static float sample_of(const TarnRaster *raster, TarnGrid grid, int column, int row)
{
    int ends[2][2];
    for (int axis = 0; axis < 2; axis++) {
        int last = tarn_grid_side(raster->grid, axis) - 1;
        double step = (double)last / (tarn_grid_side(grid, axis) - 1);
        double middle = step * (axis ? row : column);
        ends[axis][0] = (int)CLAMP(ceil(middle - MAX(step, 1) / 2), 0, last);
        ends[axis][1] = (int)CLAMP(floor(middle + MAX(step, 1) / 2), 0, last);
    }
    double sum = 0;
    int count = 0;
    for (int y = ends[1][0]; y <= ends[1][1]; y++)
        for (int x = ends[0][0]; x <= ends[0][1]; x++)
            for (int c = 0; c < raster->channels; c++) {
                float value = raster->planes[c][(size_t)y * (size_t)raster->grid.width + (size_t)x];
                sum += isnan(value) ? 0 : value;
                count += !isnan(value);
            }
    return count ? (float)(sum / count) : NAN;
}

/* It becomes 1 m long and 1 m high: from black to white, or else from its least to its most. */
static TarnResource *decode(const char *path, TarnLoading *loading, GError **error)
{
    g_autoptr(TarnRaster) raster = tarn_raster_read(path, NULL, error);
    if (!raster)
        return NULL;
    TarnGrid grid = {CLAMP(raster->grid.width, 2, TARN_MOST_RELIEF_SAMPLES),
                     CLAMP(raster->grid.height, 2, TARN_MOST_RELIEF_SAMPLES)};
    TarnRelief *relief = relief_new(grid);
    for (int row = 0; row < grid.height; row++)
        for (int column = 0; column < grid.width; column++)
            relief->values[row * grid.width + column] = sample_of(raster, grid, column, row);
    measure(relief);

    bool fits = raster->full_scale > 0 || (relief->least >= 0 && relief->most <= 1);
    float black = fits ? 0 : relief->least;
    float span = fits ? MAX(raster->full_scale, 1) : MAX(relief->most - black, 1e-6F);
    for (size_t i = 0; i < tarn_grid_count(grid); i++)
        if (relief->values[i] != TARN_RELIEF_GAP)
            relief->values[i] = (relief->values[i] - black) / span;
    double sides[2];
    for (int axis = 0; axis < 2; axis++)
        sides[axis] = MAX(tarn_grid_side(raster->grid, axis) - 1, 1) *
                      (raster->cell_m[axis] > 0 ? raster->cell_m[axis] : 1);
    for (int axis = 0; axis < 2; axis++)
        relief->size_m[axis] = sides[axis] / MAX(sides[0], sides[1]);
    return seal(relief);
}

TarnResource *tarn_loading_relief(TarnLoading *loading, const char *path, GError **error)
{
    return tarn_loading_path(loading, path, tarn_key_add_text((TarnKey){0}, "relief"), decode,
                             error);
}

/* The width and the height, little-endian, and then the packed values. */
GBytes *tarn_relief_pack(const float *values, TarnGrid grid)
{
    uint32_t sides[] = {GUINT32_TO_LE((uint32_t)grid.width), GUINT32_TO_LE((uint32_t)grid.height)};
    g_autoptr(GBytes) packed = tarn_floats_pack(values, tarn_grid_count(grid));
    GByteArray *bytes = g_byte_array_append(g_byte_array_new(), (uint8_t *)sides, sizeof sides);
    g_byte_array_append(bytes, g_bytes_get_data(packed, NULL), (guint)g_bytes_get_size(packed));
    return g_byte_array_free_to_bytes(bytes);
}

TarnResource *tarn_relief_unpack(const TarnBlob *blob)
{
    uint32_t sides[2];
    size_t size = blob ? g_bytes_get_size(blob->bytes) : 0;
    if (size < sizeof sides)
        return NULL;
    memcpy(sides, g_bytes_get_data(blob->bytes, NULL), sizeof sides);
    for (int axis = 0; axis < 2; axis++) {
        sides[axis] = GUINT32_FROM_LE(sides[axis]);
        if (sides[axis] < 2 || sides[axis] > TARN_MOST_RELIEF_SAMPLES)
            return NULL;
    }
    g_autofree TarnRelief *relief = relief_new((TarnGrid){(int)sides[0], (int)sides[1]});
    g_autoptr(GBytes) packed =
        g_bytes_new_from_bytes(blob->bytes, sizeof sides, size - sizeof sides);
    return tarn_floats_unpack(packed, relief->values, tarn_grid_count(relief->grid))
               ? seal(g_steal_pointer(&relief))
               : NULL;
}

char *tarn_relief_blob_name(const char *row_id)
{
    return g_strconcat("ground/", row_id, NULL);
}
