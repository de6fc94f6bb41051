#include "core/io/crs.h"

#include "core/io/module.h"

#include <math.h>

static const double radians_per_degree = G_PI / 180;

static const TarnProjector *projector(GError **error)
{
    return tarn_module_symbol(TARN_MODULE_GDAL, "tarn_projector", error);
}

bool tarn_crs_parse(const char *text, TarnCrs *crs, GError **error)
{
    if (g_ascii_strcasecmp(text, TARN_DEGREES) == 0) {
        *crs = (TarnCrs){g_intern_string(TARN_DEGREES), "WGS 84", TARN_CRS_DEGREES, 1};
        return true;
    }
    if (g_ascii_strcasecmp(text, TARN_WEB_MERCATOR) == 0) {
        *crs = (TarnCrs){g_intern_string(TARN_WEB_MERCATOR), "Web Mercator", TARN_CRS_MERCATOR, 1};
        return true;
    }
    const TarnProjector *module = projector(error);
    return module && module->parse(text, crs, error);
}

static void degrees_to_mercator(double point[2])
{
    point[0] *= radians_per_degree * tarn_earth_radius_m;
    point[1] =
        fabs(point[1]) < 90 ? asinh(tan(point[1] * radians_per_degree)) * tarn_earth_radius_m : NAN;
}

static void mercator_to_degrees(double point[2])
{
    point[0] /= radians_per_degree * tarn_earth_radius_m;
    point[1] = atan(sinh(point[1] / tarn_earth_radius_m)) / radians_per_degree;
}

bool tarn_crs_transform(const char *from, const char *to, double (*points)[2], size_t count,
                        GError **error)
{
    if (g_str_equal(from, to))
        return true;
    bool forward = g_str_equal(from, TARN_DEGREES) && g_str_equal(to, TARN_WEB_MERCATOR);
    if (forward || (g_str_equal(from, TARN_WEB_MERCATOR) && g_str_equal(to, TARN_DEGREES))) {
        for (size_t i = 0; i < count; i++)
            (forward ? degrees_to_mercator : mercator_to_degrees)(points[i]);
        return true;
    }
    const TarnProjector *module = projector(error);
    return module && module->transform(from, to, points, count, error);
}

const char *tarn_crs_local(const double degrees[2])
{
    g_autofree char *wkt = g_strdup_printf(
        "PROJCS[\"Local transverse Mercator\",GEOGCS[\"WGS 84\",DATUM[\"WGS_1984\","
        "SPHEROID[\"WGS 84\",6378137,298.257223563]],PRIMEM[\"Greenwich\",0],"
        "UNIT[\"degree\",0.0174532925199433],AUTHORITY[\"EPSG\",\"4326\"]],"
        "PROJECTION[\"Transverse_Mercator\"],PARAMETER[\"latitude_of_origin\",%.9g],"
        "PARAMETER[\"central_meridian\",%.9g],PARAMETER[\"scale_factor\",1],"
        "PARAMETER[\"false_easting\",0],PARAMETER[\"false_northing\",0],UNIT[\"metre\",1],"
        "AXIS[\"Easting\",EAST],AXIS[\"Northing\",NORTH]]",
        round(degrees[1] * 1000) / 1000, round(remainder(degrees[0], 360) * 1000) / 1000);
    return g_intern_string(wkt);
}

void tarn_world_to_crs(const TarnGeoreference *place, double point[2])
{
    for (int axis = 0; axis < 2; axis++)
        point[axis] = place->origin[axis] + point[axis] / place->unit_m;
}

void tarn_world_from_crs(const TarnGeoreference *place, double point[2])
{
    for (int axis = 0; axis < 2; axis++)
        point[axis] = (point[axis] - place->origin[axis]) * place->unit_m;
}
