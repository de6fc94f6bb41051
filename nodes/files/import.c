#include "nodes/node.h"

#include "core/eval/shelf.h"
#include "core/io/raster.h"

enum { UNITS_AUTO, UNITS_METRES, UNITS_FEET, UNITS_RANGE, UNITS_TERRARIUM, UNITS_TERRAIN_RGB };
enum { PLACEMENT_AUTO, PLACEMENT_STRETCH };

static const TarnParam params[] = {
    {"path", N_("File"),
     N_("An elevation model or a heightmap: GeoTIFF, PNG, EXR, RAW, or anything "
        "else that GDAL reads."),
     TARN_PARAM_FILE},
    {"units", N_("Values"),
     N_("What the file's numbers are. Automatic takes an 8-bit or 16-bit picture as a range, and "
        "all "
        "else as it is, unless it is tagged as feet."),
     CHOICES({"auto", N_("Automatic")}, {"metres", N_("Metres")}, {"feet", N_("Feet")},
             {"range", N_("Black to white")}, {"terrarium", N_("Terrarium colours")},
             {"terrain_rgb", N_("Terrain-RGB colours")})},
    {"low_m", N_("Black"), N_("The height of black, in a file that has no unit."), .unit = "m",
     ANY_VALUE, .slider = {-1000, 4000}, .shown_if = "units=auto|range"},
    {"high_m", N_("White"),
     N_("The height of white, in a file that has no unit. Use 1 for a mask."), .unit = "m",
     .initial = 1000, ANY_VALUE, .slider = {0, 9000}, .shown_if = "units=auto|range"},
    {"placement", N_("Placement"),
     N_("Automatic puts the file in its true place if it and the world both have a georeference, "
        "and otherwise stretches it over the world."),
     CHOICES({"auto", N_("Automatic")}, {"stretch", N_("Stretch over the world")})},
    {0},
};

typedef struct {
    TarnGrid grid;
    float *values;
    uint8_t *valid; /* NULL if every sample is */
    double full_scale, unit_m;
} Heights;

static void free_heights(void *data)
{
    Heights *heights = data;
    g_free(heights->values);
    g_free(heights->valid);
    g_free(heights);
}

static bool decode_colours(TarnRaster *raster, int units, const char *path, GError **error)
{
    bool coded = units == UNITS_TERRARIUM || units == UNITS_TERRAIN_RGB;
    if (coded && (raster->channels != 3 || raster->full_scale != 255))
        return tarn_fail(error,
                         _("%s is not an 8-bit colour picture, so its heights are not coded "
                           "as colours. Set “units” to auto."),
                         path);
    if (!coded && raster->channels == 3)
        return tarn_fail(error,
                         _("%s is a colour picture, not a heightmap. If its colours code for "
                           "heights, set “units” to terrarium or terrain_rgb."),
                         path);
    for (size_t i = 0; coded && i < tarn_grid_count(raster->grid); i++) {
        double code =
            raster->planes[0][i] * 65536.0 + raster->planes[1][i] * 256.0 + raster->planes[2][i];
        raster->planes[0][i] =
            (float)(units == UNITS_TERRARIUM ? code / 256 - 32768 : code / 10 - 10000);
    }
    return true;
}

static uint8_t *find_valid(const float *values, size_t count)
{
    g_autofree uint8_t *valid = g_malloc(count);
    bool all = true;
    for (size_t i = 0; i < count; i++) {
        valid[i] = (uint8_t)!isnan(values[i]);
        all = all && valid[i];
    }
    return all ? NULL : g_steal_pointer(&valid);
}

static TarnResource *decode(const char *path, TarnLoading *loading, GError **error)
{
    bool placed = tarn_node_choice(loading->node, "placement") == PLACEMENT_AUTO;
    g_autoptr(TarnRaster) raster =
        tarn_raster_read(path, placed ? &loading->graph->world : NULL, error);
    if (!raster || !decode_colours(raster, tarn_node_choice(loading->node, "units"), path, error))
        return NULL;
    size_t count = tarn_grid_count(raster->grid);
    double facts[] = {raster->grid.width, raster->full_scale, raster->unit_m};
    TarnKey digest = tarn_key_add(tarn_key_add((TarnKey){0}, facts, sizeof facts),
                                  raster->planes[0], count * sizeof(float));
    g_autofree uint8_t *valid = find_valid(raster->planes[0], count);
    if (valid && !tarn_fill_gaps(raster->planes[0], raster->grid)) {
        tarn_fail(error,
                  _("%s has no data within the world. If it lies elsewhere on the Earth, set "
                    "“placement” to stretch."),
                  path);
        return NULL;
    }
    Heights *heights = g_new(Heights, 1);
    *heights = (Heights){raster->grid, g_steal_pointer(&raster->planes[0]), g_steal_pointer(&valid),
                         raster->full_scale, raster->unit_m};
    return tarn_resource_new(digest, heights, count * 5, free_heights);
}

static TarnResource *load(TarnLoading *loading, GError **error)
{
    const TarnWorld *world = &loading->graph->world;
    const TarnGeoreference *place = &world->georeference;
    bool placed = place->crs && tarn_node_choice(loading->node, "placement") == PLACEMENT_AUTO;
    double options[] = {MAX(tarn_node_choice(loading->node, "units"), UNITS_RANGE),
                        placed * world->size_m[0],
                        placed * world->size_m[1],
                        placed * place->origin[0],
                        placed * place->origin[1],
                        placed * place->unit_m};
    TarnKey key =
        tarn_key_add(tarn_key_add_text((TarnKey){0}, place->crs), options, sizeof options);
    return tarn_loading_file(loading, "path", key, decode, error);
}

static void upload_values(TarnRun *run)
{
    const Heights *heights = run->resource->data;
    size_t stride = (size_t)heights->grid.width;
    tarn_run_write(run, run->outputs[0], run->rect,
                   heights->values + (size_t)run->rect.y * stride + run->rect.x, stride);
}

static void upload_valid(TarnRun *run)
{
    const Heights *heights = run->resource->data;
    TarnRect rect = run->rect;
    g_autofree float *samples = g_new(float, tarn_rect_count(rect));
    float *sample = samples;
    for (int y = rect.y; y < rect.y + rect.height; y++)
        for (int x = rect.x; x < rect.x + rect.width; x++)
            *sample++ = heights->valid[(size_t)y * (size_t)heights->grid.width + (size_t)x];
    tarn_run_write(run, run->outputs[0], rect, samples, (size_t)rect.width);
}

static TarnPlane in_metres(TarnExpansion *expansion, TarnPlane values, const Heights *heights)
{
    int units = tarn_node_choice(expansion->node, "units");
    double scale = 1;
    double offset = 0;
    if (units == UNITS_RANGE || (units == UNITS_AUTO && heights->full_scale > 0)) {
        offset = tarn_expand_param(expansion, "low_m");
        scale = (tarn_expand_param(expansion, "high_m") - offset) / MAX(heights->full_scale, 1);
    } else if (units == UNITS_FEET) {
        scale = 0.3048;
    } else if (units == UNITS_AUTO && heights->unit_m > 0) {
        scale = heights->unit_m;
    }
    return tarn_expand_sum(expansion, values, scale, values, 0, offset);
}

static void expand(TarnExpansion *expansion)
{
    const Heights *heights = expansion->resource->data;
    TarnGrid grid = expansion->grid;
    bool coarser = tarn_grid_longer(heights->grid) >= 2 * tarn_grid_longer(grid);
    TarnPlane values = tarn_expand_stage(
        expansion, &(TarnStageSpec){"import/values", upload_values, heights->grid, .cost = 2});
    values = tarn_expand_resample(expansion, values, grid,
                                  coarser ? TARN_RESAMPLE_LINEAR : TARN_RESAMPLE_CUBIC);
    tarn_expand_output(expansion, "out", in_metres(expansion, values, heights));

    TarnPlane valid =
        heights->valid ? tarn_expand_stage(expansion, &(TarnStageSpec){"import/valid", upload_valid,
                                                                       heights->grid})
                       : tarn_expand_constant(expansion, 1, grid);
    tarn_expand_output(expansion, "valid",
                       tarn_expand_resample(expansion, valid, grid, TARN_RESAMPLE_LINEAR));
}

const TarnNodeType tarn_import_type = {
    "import",
    .label = N_("Import"),
    .family = N_("Files"),
    .keywords = "file dem heightmap geotiff png open",
    .help =
        N_("Brings in an elevation model or a heightmap. Gaps in the data are filled smoothly."),
    .outputs = PORTS(HEIGHT_OUTPUT, {"valid", N_("Valid"),
                                     N_("1 where the file has data, 0 where a gap was filled."),
                                     .meaning = TARN_MEANS_MASK}),
    .params = params,
    .expand = expand,
    .load = load,
};
