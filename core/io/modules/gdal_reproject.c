/* Bringing a georeferenced file onto a world, or from degrees and Web Mercator to ground metres. */
#include "core/io/modules/gdal_module.h"

#include <cpl_conv.h>
#include <gdal_utils.h>
#include <math.h>
#include <string.h>

typedef void Transformation;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Transformation, OCTDestroyCoordinateTransformation)

/* From a file's pixels to another reference system. */
typedef struct {
    double transform[6];
    TarnGrid grid;
    Transformation *transformation;
} Mapping;

static bool map_pixel(const Mapping *mapping, double column, double row, double point[2])
{
    GDALApplyGeoTransform((double *)mapping->transform, column, row, &point[0], &point[1]);
    return mapping->transformation &&
           OCTTransform(mapping->transformation, 1, &point[0], &point[1], NULL);
}

/* The shorter side of the middle cell; 0 if it cannot be mapped. */
static double mapped_cell(const Mapping *mapping)
{
    double column = mapping->grid.width / 2.0;
    double row = mapping->grid.height / 2.0;
    double points[3][2];
    if (!map_pixel(mapping, column, row, points[0]) ||
        !map_pixel(mapping, column + 1, row, points[1]) ||
        !map_pixel(mapping, column, row + 1, points[2]))
        return 0;
    return MIN(hypot(points[1][0] - points[0][0], points[1][1] - points[0][1]),
               hypot(points[2][0] - points[0][0], points[2][1] - points[0][1]));
}

/* The largest upright box within the file's outline, so that no corner is left without data. */
static bool inner_bounds(const Mapping *mapping, double low[2], double high[2])
{
    enum { STEPS = 16 };
    low[0] = low[1] = -INFINITY;
    high[0] = high[1] = INFINITY;
    for (int axis = 0; axis < 2; axis++)
        for (int i = 0; i <= STEPS; i++) {
            double along = 0.5 + (tarn_grid_side(mapping->grid, !axis) - 1.0) * i / STEPS;
            double last = tarn_grid_side(mapping->grid, axis) - 0.5;
            double a[2];
            double b[2];
            if (!map_pixel(mapping, axis ? along : 0.5, axis ? 0.5 : along, a) ||
                !map_pixel(mapping, axis ? along : last, axis ? last : along, b))
                return false;
            low[axis] = MAX(low[axis], MIN(a[axis], b[axis]));
            high[axis] = MIN(high[axis], MAX(a[axis], b[axis]));
        }
    return low[0] < high[0] && low[1] < high[1];
}

static Crs *local_mercator(Crs *crs, Mapping mapping)
{
    g_autoptr(Crs) degrees = gdal_parse_crs("EPSG:4326", NULL);
    g_autoptr(Transformation) transformation = OCTNewCoordinateTransformation(crs, degrees);
    mapping.transformation = transformation;
    double middle[2];
    if (!map_pixel(&mapping, mapping.grid.width / 2.0, mapping.grid.height / 2.0, middle))
        return NULL;
    Crs *local = OSRNewSpatialReference(NULL);
    OSRSetProjCS(local, "Local transverse Mercator");
    OSRSetWellKnownGeogCS(local, "WGS84");
    OSRSetTM(local, round(middle[1] * 1000) / 1000, round(middle[0] * 1000) / 1000, 1, 0, 0);
    OSRSetAxisMappingStrategy(local, OAMS_TRADITIONAL_GIS_ORDER);
    return local;
}

static Dataset *warp(Dataset *source, Crs *target, const TarnWorld *world, TarnGrid grid)
{
    double t[6];
    gdal_world_transform(world, grid, t);
    char *wkt = NULL;
    OSRExportToWkt(target, &wkt);
    g_autofree char *text =
        g_strdup_printf("-of|VRT|-ot|Float32|-wt|Float32|-dstnodata|nan|-et|0.01|-r|%s|-ts|%d|%d|-"
                        "te|%.17g|%.17g|%.17g|%.17g",
                        GDALGetRasterCount(source) >= 3 ? "near" : "cubic", grid.width, grid.height,
                        t[0], t[3] + t[5] * grid.height, t[0] + t[1] * grid.width, t[3]);
    g_auto(GStrv) words = g_strsplit(text, "|", -1);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)words);
    g_strv_builder_add_many(builder, "-t_srs", wkt, NULL);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    CPLFree(wkt);
    GDALWarpAppOptions *options = GDALWarpAppOptionsNew(arguments, NULL);
    Dataset *warped = options ? GDALWarp("", NULL, 1, &source, options, NULL) : NULL;
    GDALWarpAppOptionsFree(options);
    return warped;
}

static bool spans_world(const Mapping *mapping, const TarnWorld *world)
{
    double wanted[6];
    gdal_world_transform(world, mapping->grid, wanted);
    for (int i = 0; i < 6; i++) {
        double samples = i % 3 == 0 ? 1 : tarn_grid_longer(mapping->grid);
        if (fabs(wanted[i] - mapping->transform[i]) * samples > 1e-3 * wanted[1])
            return false;
    }
    return true;
}

static bool is_true_to_scale(Crs *crs, const double transform[6])
{
    const char *projection = OSRGetAttrValue(crs, "PROJECTION", 0);
    bool mercator =
        projection && (g_str_has_prefix(projection, "Mercator") || strstr(projection, "Pseudo"));
    return !OSRIsGeographic(crs) && !mercator && transform[2] == 0 && transform[4] == 0 &&
           transform[1] > 0;
}

static bool fit_world(const Mapping *mapping, double cell, TarnWorld *world)
{
    double low[2];
    double high[2];
    if (!inner_bounds(mapping, low, high))
        return false;
    *world = (TarnWorld){.georeference.unit_m = 1};
    for (int axis = 0; axis < 2; axis++) {
        world->georeference.origin[axis] = ceil(low[axis] / cell) * cell;
        world->size_m[axis] = (floor(high[axis] / cell) - ceil(low[axis] / cell)) * cell;
    }
    return true;
}

static double three_digits(double number)
{
    double unit = pow(10, floor(log10(number)) - 2);
    return round(number / unit) * unit;
}

bool gdal_reproject(Dataset *source, const TarnWorld *onto, Dataset **warped, GError **error)
{
    Crs *crs = GDALGetSpatialRef(source);
    Mapping mapping = {.grid = {GDALGetRasterXSize(source), GDALGetRasterYSize(source)}};
    if (!crs || OSRIsLocal(crs) || GDALGetGeoTransform(source, mapping.transform) != CE_None)
        return true;
    bool placed = onto && onto->georeference.crs;
    if (!placed && is_true_to_scale(crs, mapping.transform))
        return true;
    g_autoptr(Crs) target =
        placed ? gdal_parse_crs(onto->georeference.crs, error) : local_mercator(crs, mapping);
    if (placed && !target)
        return false;
    if (placed && OSRIsSame(crs, target) && spans_world(&mapping, onto))
        return true;

    g_autoptr(Transformation) transformation =
        target ? OCTNewCoordinateTransformation(crs, target) : NULL;
    mapping.transformation = transformation;
    double cell = mapped_cell(&mapping);
    TarnWorld world = placed ? *onto : (TarnWorld){0};
    if (!(cell > 0) || (!placed && !fit_world(&mapping, three_digits(cell), &world)))
        return tarn_codec_fail(error,
                               _("its coordinates cannot be turned into the world's. It may "
                                 "lie far away or span too much of the Earth; crop it first"));
    int sides[2];
    for (int axis = 0; axis < 2; axis++) {
        double steps = world.size_m[axis] / world.georeference.unit_m / three_digits(cell);
        sides[axis] = (int)CLAMP(round(steps), 1, 16384) + 1;
    }
    *warped = warp(source, target, &world, (TarnGrid){sides[0], sides[1]});
    return *warped || gdal_fail(error);
}
