#include "nodes/files/raster_stages.h"

enum {
    UNITS_AUTO,
    UNITS_METRES,
    UNITS_FEET,
    UNITS_RANGE,
    UNITS_TERRARIUM,
    UNITS_TERRAIN_RGB,
    UNITS_BRIGHTNESS,
};
enum { COVERS_AUTO, COVERS_DATA, COVERS_WORLD };

static const TarnParam params[] = {
    {"path", N_("File"),
     N_("An elevation model or a heightmap: GeoTIFF, PNG, EXR, RAW, LAS, or anything else that "
        "GDAL reads."),
     TARN_PARAM_FILE},
    MOSAIC_PARAM,
    {"units", N_("Values"),
     N_("What the file's numbers are. Automatic takes an 8-bit or 16-bit picture as a range, knows "
        "heights that are coded as colours, and takes all else as metres unless it is tagged."),
     CHOICES({"auto", N_("Automatic")}, {"metres", N_("Metres")}, {"feet", N_("Feet")},
             {"range", N_("Black to white")}, {"terrarium", N_("Terrarium colours")},
             {"terrain_rgb", N_("Terrain-RGB colours")},
             {"brightness", N_("Brightness of colours")})},
    {"low_m", N_("Black"), N_("The height of black, in a file that has no unit."), .unit = "m",
     ANY_VALUE, .slider = {-1000, 4000}, .shown_if = "units=auto|range|brightness"},
    {"high_m", N_("White"),
     N_("The height of white, in a file that has no unit. Use 1 for a mask."), .unit = "m",
     .initial = 1000, ANY_VALUE, .slider = {0, 9000}, .shown_if = "units=auto|range|brightness"},
    {"smooth_steps", N_("Smooth steps"),
     N_("Turns the terraces of 8-bit or whole-metre heights into slopes. No height moves by more "
        "than half a step."),
     TARN_PARAM_TOGGLE},
    PLACEMENT_PARAMS,
    ADJUSTMENT_PARAMS,
    {"covers", N_("Covers"),
     N_("Where it hides what lies beneath. Automatic is where it has data, unless it spans the "
        "world. With nothing beneath, its edge goes on smoothly."),
     CHOICES({"auto", N_("Automatic")}, {"data", N_("Where it has data")},
             {"world", N_("The whole world")}),
     .group = N_("Crop")},
    FEATHER_PARAM,
    {"band", N_("Band"),
     N_("Which band holds the heights. In a picture, 1 to 4 are red, green, blue and alpha. At 0 "
        "it is worked out."),
     TARN_PARAM_INTEGER, .range = {0, 65535}, .slider = {0, 16}, .group = N_("File format")},
    LAYOUT_PARAMS,
    {"raw_type", N_("Samples"),
     N_("How a file with no header stores a height. Choosing one reads a file of any ending as "
        "RAW."),
     CHOICES({"auto", N_("Automatic")}, {"uint8", N_("8-bit")}, {"uint16", N_("16-bit")},
             {"int16", N_("Signed 16-bit")}, {"uint32", N_("32-bit whole numbers")},
             {"int32", N_("Signed 32-bit")}, {"float32", N_("32-bit floats")},
             {"float64", N_("64-bit floats")}, {"float16", N_("16-bit floats")}),
     .group = N_("RAW")},
    {"raw_order", N_("Byte order"), N_("Which byte of a sample comes first."),
     CHOICES({"auto", N_("Automatic")}, {"little", N_("Little-endian (Windows)")},
             {"big", N_("Big-endian (Mac)")}),
     .group = N_("RAW")},
    {"raw_width", N_("Row length"), N_("The samples in a row. At 0 it is worked out."),
     TARN_PARAM_INTEGER, .range = {0, 1 << 20}, .slider = {0, 8193}, .group = N_("RAW")},
    {"raw_header", N_("Header"), N_("How many bytes at the start are not samples."),
     TARN_PARAM_INTEGER, .unit = "B", .range = {0, 1 << 30}, .slider = {0, 1024},
     .group = N_("RAW")},
    {"lidar_returns", N_("Returns"), N_("Which points of a LAS file make the surface."),
     CHOICES({"ground", N_("Ground")}, {"last", N_("Last: with buildings")},
             {"first", N_("First: with buildings and trees")}),
     .group = N_("Lidar")},
    {"lidar_cell_m", N_("Cell"),
     N_("How far apart the samples of a LAS file lie. At 0 it follows from the points' density."),
     .unit = "m", .range = {0, 1e4}, .slider = {0, 10}, .group = N_("Lidar")},
    {0},
};

TarnReadOptions tarn_import_read_options(const TarnNode *node)
{
    return (TarnReadOptions){{(int)tarn_node_number(node, "band")},
                             .raw = {(TarnRawType)tarn_node_choice(node, "raw_type"),
                                     (TarnByteOrder)tarn_node_choice(node, "raw_order"),
                                     (int)tarn_node_number(node, "raw_width"),
                                     (int)tarn_node_number(node, "raw_header")},
                             .lidar_cell_m = tarn_node_number(node, "lidar_cell_m"),
                             .lidar_returns =
                                 (TarnLidarReturns)tarn_node_choice(node, "lidar_returns")};
}

static bool is_coded(const TarnSamples *samples)
{
    return samples->coding == TARN_CODING_TERRARIUM || samples->coding == TARN_CODING_TERRAIN_RGB;
}

/* Metres are the file's values times scale, plus offset. */
typedef struct {
    double scale, offset;
    bool ranged;
} Conversion;

static Conversion conversion_of(const TarnNode *node, const TarnPlacedRaster *placed)
{
    const TarnRasterInfo *info = &placed->header->source->info;
    int units = tarn_node_choice(node, "units");
    if (is_coded(placed->samples) || units == UNITS_METRES)
        return (Conversion){1};
    if (units == UNITS_FEET)
        return (Conversion){0.3048};
    if (units == UNITS_AUTO && !info->unitless)
        return (Conversion){info->unit_m > 0 ? info->unit_m : 1};
    double low_m = tarn_node_number(node, "low_m");
    return (Conversion){(tarn_node_number(node, "high_m") - low_m) /
                            MAX(tarn_raster_full_scale(info), 1),
                        low_m, true};
}

static void note_coding(TarnResource *resource, const TarnSamples *samples, const char *name)
{
    bool terrarium = samples->coding == TARN_CODING_TERRARIUM;
    if (is_coded(samples) && samples->coding_is_sure) {
        tarn_resource_note(resource, false, _("Its colours are read as %s heights."),
                           terrarium ? "Terrarium" : "Terrain-RGB");
    } else if (terrarium) {
        tarn_resource_note(resource, true,
                           _("The colours of %s are read as Terrarium heights, which is a guess. "
                             "Set “units” to terrarium or brightness to say which."),
                           name);
        tarn_resource_offer_choice(resource, N_("It is Terrarium"), "units", "terrarium");
    } else if (!samples->coding_is_sure) {
        tarn_resource_note(resource, true,
                           _("%s is a colour picture, not a heightmap, so its brightness is taken "
                             "as height. Set “units” to brightness, terrarium or terrain_rgb, or "
                             "choose a “band”; for its colours, use an import_colour node."),
                           name);
        tarn_resource_offer_choice(resource, N_("Brightness is right"), "units", "brightness");
    }
}

static void note_heights(TarnResource *resource, const TarnNode *node, const char *name)
{
    static const double highest_m = 8900;
    const TarnPlacedRaster *placed = resource->data;
    const TarnRasterInfo *info = &placed->header->source->info;
    const TarnSamples *samples = placed->samples;
    Conversion to = conversion_of(node, placed);
    double least_m = samples->least * to.scale + to.offset;
    double most_m = samples->most * to.scale + to.offset;
    bool untagged = tarn_node_choice(node, "units") == UNITS_AUTO && !to.ranged &&
                    !is_coded(samples) && info->unit_m == 0;
    if (to.ranged) {
        tarn_resource_note(resource, false,
                           _("It has no unit, so Black and White set its heights: now %.6g to "
                             "%.6g m."),
                           least_m, most_m);
    } else if (untagged && tarn_samples_span_0_to_1(samples)) {
        tarn_resource_note(resource, true,
                           _("The values of %s run from %.3g to %.3g, and are taken as metres. For "
                             "a heightmap, set “units” to range; for a mask, to metres."),
                           name, samples->least, samples->most);
        tarn_resource_offer_choice(resource, N_("Give it a range"), "units", "range");
    } else if (untagged && (samples->most > highest_m ||
                            (info->crs.text && info->crs.kind == TARN_CRS_TRUE_TO_SCALE &&
                             fabs(info->crs.unit_m - 0.3048) < 1e-3))) {
        tarn_resource_note(resource, true,
                           _("The heights of %s, %.6g to %.6g, are taken as metres, but may be "
                             "feet. Set “units” to say which."),
                           name, least_m, most_m);
        tarn_resource_offer_choice(resource, N_("They are feet"), "units", "feet");
    } else {
        tarn_resource_note(
            resource, false,
            untagged ? _("Heights from %.6g to %.6g m, if they are metres: it does not say.")
            : fabs(to.scale - 0.3048) < 1e-3
                ? _("Heights from %.6g to %.6g m, converted from feet.")
                : _("Heights from %.6g to %.6g m."),
            least_m, most_m);
    }
}

static void note_flaws(TarnResource *resource, const TarnNode *node, const char *name)
{
    const TarnPlacedRaster *placed = resource->data;
    const TarnRasterInfo *info = &placed->header->source->info;
    const TarnSamples *samples = placed->samples;
    if (!isnan(samples->stray) && !*tarn_node_text(node, "no_data"))
        tarn_resource_note(resource, true,
                           _("In %s, %.9g lies far from all other values, and is taken to mean no "
                             "data."),
                           name, samples->stray);
    if (samples->gap_share > 0)
        tarn_resource_note(resource, false, _("%.2g%% of it has no data, and is filled smoothly."),
                           MIN(samples->gap_share * 100, 99));
    Conversion to = conversion_of(node, placed);
    bool eight_bits =
        !is_coded(samples) &&
        ((info->bits && info->bits <= 8) ||
         (info->unitless && info->bits == 16 && (samples->step == 256 || samples->step == 257)));
    bool mask = fabs((samples->most - samples->least) * to.scale) <= 1;
    if (!eight_bits || mask || tarn_node_number(node, "smooth_steps") != 0)
        return;
    tarn_resource_note(resource, true,
                       _("%s has only 8-bit heights, so slopes show steps of %.3g m. Turn on "
                         "“smooth_steps”, or use a 16-bit file."),
                       name, fabs(samples->step * to.scale));
    tarn_resource_offer_cure(resource, N_("Smooth the steps"),
                             tarn_object_with(NULL, "smooth_steps", g_variant_new_boolean(true)));
}

static TarnResource *load(TarnLoading *loading, GError **error)
{
    const TarnNode *node = loading->node;
    int units = tarn_node_choice(node, "units");
    TarnSampleOptions options = {units == UNITS_TERRARIUM     ? TARN_CODING_TERRARIUM
                                 : units == UNITS_TERRAIN_RGB ? TARN_CODING_TERRAIN_RGB
                                 : units == UNITS_BRIGHTNESS  ? TARN_CODING_BRIGHTNESS
                                                              : TARN_CODING_GUESS,
                                 .smooths_steps = tarn_node_number(node, "smooth_steps") != 0};
    TarnResource *resource =
        tarn_raster_load(loading, tarn_import_read_options(node), options, error);
    if (!resource)
        return NULL;
    g_autofree char *name = g_path_get_basename(tarn_node_text(node, "path"));
    note_coding(resource, ((const TarnPlacedRaster *)resource->data)->samples, name);
    note_heights(resource, node, name);
    note_flaws(resource, node, name);
    return resource;
}

static void expand(TarnExpansion *expansion)
{
    Conversion to = conversion_of(expansion->node, expansion->resource->data);
    TarnPlane values = tarn_expand_raster(expansion, 0);
    tarn_expand_output(expansion, "out",
                       tarn_expand_scaled(expansion, values, to.scale, to.offset));
    tarn_expand_output(expansion, "valid", tarn_expand_raster_valid(expansion));
    int covers = tarn_node_choice(expansion->node, "covers");
    if (tarn_expand_is_wired(expansion, "in") &&
        (covers == COVERS_DATA || (covers == COVERS_AUTO && !tarn_raster_fills_world(expansion))))
        tarn_expand_coverage(expansion, tarn_expand_raster_cover(expansion));
}

const TarnNodeType tarn_import_type = {
    "import",
    .label = N_("Import"),
    .family = N_("Files"),
    .keywords = "file dem heightmap geotiff png exr raw lidar las tiles mosaic terrarium open",
    .help =
        N_("Brings in an elevation model or a heightmap. Gaps in the data are filled smoothly."),
    .outputs = PORTS(HEIGHT_OUTPUT, {"valid", N_("Valid"),
                                     N_("1 where the file has data, 0 where a gap was filled."),
                                     .meaning = TARN_MEANS_MASK}),
    .params = params,
    .expand = expand,
    .load = load,
};
