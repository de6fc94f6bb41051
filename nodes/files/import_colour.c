#include "nodes/files/raster_stages.h"

#include "core/base/maths.h"

enum { LEVELS_AUTO, LEVELS_STORED, LEVELS_STRETCHED };

/* clang-format off */
#define BAND_PARAM(key, label) \
    {key, label, N_("The band for this colour, such as 4, 3 and 2 in a satellite image. At 0 it " \
                    "is worked out."), \
     TARN_PARAM_INTEGER, .range = {0, 65535}, .slider = {0, 16}, .group = N_("File format")}
/* clang-format on */

static const TarnParam params[] = {
    {"path", N_("File"),
     N_("A colour map, or an aerial or satellite image: PNG, JPEG, GeoTIFF, EXR, or anything else "
        "that GDAL reads."),
     TARN_PARAM_FILE},
    MOSAIC_PARAM,
    {"levels", N_("Levels"),
     N_("Automatic stretches a satellite's measurements from their darkest to their brightest, "
        "and leaves a picture as it is."),
     CHOICES({"auto", N_("Automatic")}, {"stored", N_("As stored")}, {"stretch", N_("Stretch")})},
    PLACEMENT_PARAMS,
    ADJUSTMENT_PARAMS,
    FEATHER_PARAM,
    BAND_PARAM("red_band", N_("Red band")),
    BAND_PARAM("green_band", N_("Green band")),
    BAND_PARAM("blue_band", N_("Blue band")),
    LAYOUT_PARAMS,
    {0},
};

static bool stretches(const TarnNode *node, const TarnPlacedRaster *placed)
{
    const TarnRasterInfo *info = &placed->header->source->info;
    int levels = tarn_node_choice(node, "levels");
    bool picture = info->linear || (info->bits && info->bits <= 8) ||
                   (info->unitless && !tarn_raster_has_place(info)) ||
                   (!info->bits && placed->samples->most <= 1);
    return levels == LEVELS_STRETCHED || (levels == LEVELS_AUTO && !picture);
}

/* One range serves all three colours, so that hues stay. Clouds and deep shadows do not count. */
static void find_range(const TarnSamples *samples, double range[2])
{
    enum { MOST_SIDE = 96, OUTLIERS_ONE_IN = 100 };
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(float));
    for (int c = 0; c < 3 && samples->planes[c]; c++) {
        TarnSheet *const *level = samples->planes[c]->levels;
        while (tarn_grid_longer(tarn_sheet_grid(*level)) > MOST_SIDE)
            level++;
        TarnRect whole = tarn_grid_rect(tarn_sheet_grid(*level));
        g_autofree float *plane = tarn_sheet_get(*level, whole);
        g_array_append_vals(values, plane, (guint)tarn_rect_count(whole));
    }
    g_array_sort(values, tarn_compare_floats);
    range[0] = g_array_index(values, float, values->len / OUTLIERS_ONE_IN);
    range[1] = g_array_index(values, float, values->len - 1 - values->len / OUTLIERS_ONE_IN);
}

static TarnResource *load(TarnLoading *loading, GError **error)
{
    static const char *const keys[] = {"red_band", "green_band", "blue_band"};
    TarnReadOptions options = {.as_picture = true};
    int chosen = 0;
    for (int c = 0; c < 3; c++)
        chosen += (options.bands[c] = (int)tarn_node_number(loading->node, keys[c])) > 0;
    for (int c = 0; chosen && c < 3; c++)
        options.bands[c] = options.bands[c] ? options.bands[c] : c + 1;
    TarnResource *resource = tarn_raster_load(loading, options, (TarnSampleOptions){0}, error);
    if (!resource)
        return NULL;
    const TarnPlacedRaster *placed = resource->data;
    const TarnRasterInfo *info = &placed->header->source->info;
    if (!chosen && !info->colours[0] && info->bands > 2)
        tarn_resource_note(resource, true,
                           _("%s does not say which of its %d bands are colours, so the first "
                             "three are shown. Set “red_band”, “green_band” and “blue_band”."),
                           tarn_node_text(loading->node, "path"), info->bands);
    if (stretches(loading->node, placed))
        tarn_resource_note(resource, false, _("Its levels are stretched."));
    return resource;
}

static void expand(TarnExpansion *expansion)
{
    const TarnPlacedRaster *placed = expansion->resource->data;
    double range[] = {0, pow(2, MAX(placed->header->source->info.bits, 1)) - 1};
    if (stretches(expansion->node, placed))
        find_range(placed->samples, range);
    double scale = range[1] > range[0] ? 1 / (range[1] - range[0]) : 1;
    for (int c = 0; c < 3; c++) {
        TarnPlane values = tarn_expand_raster(expansion, placed->samples->planes[c] ? c : 0);
        values = tarn_expand_scaled(expansion, values, scale, -range[0] * scale);
        tarn_expand_output_channel(expansion, "out", c, tarn_expand_clamp(expansion, values, 0, 1));
    }
    tarn_expand_output_channel(expansion, "out", 3, tarn_expand_raster_cover(expansion));
    tarn_expand_output(expansion, "valid", tarn_expand_raster_valid(expansion));
}

const TarnNodeType tarn_import_colour_type = {
    "import_colour",
    .label = N_("Import colour"),
    .family = N_("Files"),
    .keywords = "file picture image photo satellite aerial ortho texture jpeg color",
    .help = N_("Brings in a colour map, or an aerial or satellite image. It is transparent where "
               "it has no data."),
    .outputs = PORTS(COLOUR_OUTPUT, {"valid", N_("Valid"),
                                     N_("1 where the file has data, 0 where it is transparent."),
                                     .meaning = TARN_MEANS_MASK}),
    .params = params,
    .expand = expand,
    .load = load,
};
