/* Lidar as a raster. Each sample is the height of a plane fitted to the returns round it, since
 * their mean would make a slope lumpy. A large survey is gridded in several bands. */
#include "core/geometry/box_index.h"
#include "core/io/codec.h"
#include "core/io/read/las_file.h"

static bool is_chosen(const LasPoint *point, TarnLidarReturns returns)
{
    return point->usable && (returns == TARN_LIDAR_GROUND ? point->ground
                             : returns == TARN_LIDAR_LAST ? point->last
                                                          : point->first);
}

typedef struct {
    TarnBox bounds;
    double counts[TARN_LIDAR_FIRST + 1];
} Survey;

static bool survey_points(const LasFile *las, Survey *survey, GError **error)
{
    *survey = (Survey){TARN_NO_BOX};
    for (size_t chunk = 0; chunk < las_chunk_count(las); chunk++) {
        g_autoptr(GArray) points = las_read_chunk(las, chunk, error);
        if (!points)
            return false;
        for (guint i = 0; i < points->len; i++) {
            const LasPoint *point = &g_array_index(points, LasPoint, i);
            for (TarnLidarReturns kind = TARN_LIDAR_GROUND; kind <= TARN_LIDAR_FIRST; kind++)
                survey->counts[kind] += is_chosen(point, kind);
            if (point->usable)
                survey->bounds =
                    tarn_box_union(survey->bounds, tarn_box_around(point->at[0], point->at[1], 0));
        }
    }
    return true;
}

static double round_up(double length)
{
    static const double sizes[] = {1, 1.5, 2, 2.5, 3, 4, 5, 7.5, 10};
    double decade = pow(10, floor(log10(length)));
    size_t i = 0;
    while (i + 1 < G_N_ELEMENTS(sizes) && sizes[i] * decade < length)
        i++;
    return sizes[i] * decade;
}

static void read_system(const LasFile *las, TarnRasterInfo *info)
{
    g_autoptr(GError) cause = NULL;
    info->crs.unit_m = las->unit_m[0] > 0 ? las->unit_m[0] : 1;
    if (las->crs && !tarn_crs_parse(las->crs, &info->crs, &cause))
        tarn_remark(info, true, _("Its coordinate system is ignored: %s."), cause->message);
    info->unit_m = las->unit_m[1] > 0 ? las->unit_m[1] : info->crs.unit_m;
    if (las->unit_m[1] == 0 && info->unit_m != 1)
        tarn_remark(info, true, _("Its heights are taken to be in feet, as its coordinates are."));
}

/* Samples lie at multiples of the cell, so that the tiles of a survey share one grid. */
static bool lay_grid(TarnRasterInfo *info, TarnBox bounds, double cell, GError **error)
{
    double first[2];
    double sides[2];
    for (int axis = 0; axis < 2; axis++) {
        first[axis] = round(bounds.low[axis] / cell);
        sides[axis] = MAX(round(bounds.high[axis] / cell) - first[axis] + 1, TARN_MIN_SAMPLES);
        if (!(sides[axis] <= TARN_MAX_SAMPLES))
            return tarn_fail(error, _("it would have over %d samples a side. Raise “lidar_cell_m”"),
                             TARN_MAX_SAMPLES);
    }
    info->grid = (TarnGrid){(int)sides[0], (int)sides[1]};
    double transform[] = {
        (first[0] - 0.5) * cell, cell, 0, (first[1] + sides[1] - 0.5) * cell, 0, -cell};
    memcpy(info->transform, transform, sizeof transform);
    return true;
}

static bool describe_las(const char *path, const TarnReadOptions *options, TarnRasterInfo *info,
                         GError **error)
{
    static const double degree_m = 111000;
    g_autoptr(LasFile) las = las_open(path, error);
    Survey survey;
    if (!las || !survey_points(las, &survey, error))
        return false;
    *info = (TarnRasterInfo){"LAS", .bands = 1, .returns = options->lidar_returns};
    read_system(las, info);
    if (info->returns == TARN_LIDAR_GROUND && survey.counts[TARN_LIDAR_GROUND] == 0) {
        info->returns = TARN_LIDAR_LAST;
        tarn_remark(info, true,
                    _("None of its points is classed as ground, so the last returns are used, and "
                      "buildings and dense trees remain."));
    }
    double count = survey.counts[info->returns];
    if (count == 0)
        return tarn_fail(error, _("it holds no usable points"));
    double unit_m = info->crs.kind == TARN_CRS_DEGREES ? degree_m : info->crs.unit_m;
    TarnBox box = survey.bounds;
    double spacing = sqrt((box.high[0] - box.low[0]) * (box.high[1] - box.low[1]) / count);
    info->lidar_cell_m = options->lidar_cell_m > 0 ? options->lidar_cell_m
                                                   : round_up(MAX(0.95 * spacing * unit_m, 0.01));
    tarn_remark(info, false, _("%.0f of its %.0f points are used, on a grid of %g m."), count,
                (double)las->count, info->lidar_cell_m);
    return lay_grid(info, box, info->lidar_cell_m / unit_m, error);
}

/* Weighted sums over the points round a sample, whose places are in cells from it. */
typedef struct {
    double w, x, y, z, xx, xy, yy, xz, yz;
} Moments;

/* Adds those of a sample that lies x and y cells away. */
static void add_moments(Moments *sum, const Moments *m, double x, double y)
{
    sum->w += m->w;
    sum->x += m->x + x * m->w;
    sum->y += m->y + y * m->w;
    sum->z += m->z;
    sum->xx += m->xx + x * (2 * m->x + x * m->w);
    sum->xy += m->xy + x * m->y + y * (m->x + x * m->w);
    sum->yy += m->yy + y * (2 * m->y + y * m->w);
    sum->xz += m->xz + x * m->z;
    sum->yz += m->yz + y * m->z;
}

/* Returns false if the points lie too far to one side to be trusted. */
static bool fit_plane(const Moments *m, float *height)
{
    static const double damping = 1e-3; /* keeps points in a line from tilting the plane */
    static const double most_deviations = 1.5;
    double x = m->x / m->w;
    double y = m->y / m->w;
    double z = m->z / m->w;
    double xx = m->xx / m->w - x * x + damping;
    double xy = m->xy / m->w - x * y;
    double yy = m->yy / m->w - y * y + damping;
    double determinant = xx * yy - xy * xy;
    double u = (yy * x - xy * y) / determinant;
    double v = (xx * y - xy * x) / determinant;
    *height = (float)(z - u * (m->xz / m->w - x * z) - v * (m->yz / m->w - y * z));
    return u * x + v * y < most_deviations * most_deviations;
}

typedef struct {
    TarnRect rect;
    Moments *moments;
} Band;

static Moments *moments_at(const Band *band, int x, int y)
{
    return tarn_rect_contains(band->rect, (TarnRect){x, y, 1, 1})
               ? &band->moments[(size_t)(y - band->rect.y) * (size_t)band->rect.width +
                                (size_t)(x - band->rect.x)]
               : NULL;
}

static float height_at(const Band *band, int x, int y)
{
    static const double some = 1e-6;
    const Moments *own = moments_at(band, x, y);
    float height = NAN;
    if (own->w > some && fit_plane(own, &height))
        return height;
    Moments wider = {0};
    for (int k = 0; k < 9; k++) {
        int across = k % 3 - 1;
        int down = k / 3 - 1;
        const Moments *other = moments_at(band, x + across, y + down);
        if (other)
            add_moments(&wider, other, across, down);
    }
    return wider.w > some && (fit_plane(&wider, &height) || own->w > 0.25) ? height : NAN;
}

/* Returns the columns and rows that the points span. */
static TarnBox gather(Band *band, const TarnRasterInfo *info, const GArray *points)
{
    TarnBox spanned = TARN_NO_BOX;
    for (guint i = 0; i < points->len; i++) {
        const LasPoint *point = &g_array_index(points, LasPoint, i);
        double x = (point->at[0] - info->transform[0]) / info->transform[1] - 0.5;
        double y = (point->at[1] - info->transform[3]) / info->transform[5] - 0.5;
        if (!is_chosen(point, info->returns) || fabs(x) + fabs(y) > 4 * TARN_MAX_SAMPLES)
            continue;
        spanned = tarn_box_union(spanned, tarn_box_around(x, y, 1));
        for (int k = 0; k < 4; k++) {
            int column = (int)floor(x) + k % 2;
            int row = (int)floor(y) + k / 2;
            Moments *sum = moments_at(band, column, row);
            double weight = (1 - fabs(x - column)) * (1 - fabs(y - row));
            if (sum)
                add_moments(sum, &(Moments){weight, .z = weight * point->at[2]}, x - column,
                            y - row);
        }
    }
    return spanned;
}

static bool read_las(const char *path, const TarnReadOptions *options, const TarnRasterInfo *info,
                     TarnSink *sink, GError **error)
{
    enum { BAND_SAMPLES = 1 << 20 };
    g_autoptr(LasFile) las = las_open(path, error);
    if (!las)
        return false;
    g_autofree TarnBox *spanned = g_new0(TarnBox, las_chunk_count(las) + 1);
    TarnGrid size = {sink->window.width, MAX(BAND_SAMPLES / sink->window.width, 1)};
    for (size_t i = 0; i < tarn_rect_tile_count(sink->window, size); i++) {
        TarnRect rect = tarn_rect_tile(sink->window, size, i);
        Band band = {tarn_rect_grow(rect, 1, 1, info->grid)};
        g_autofree Moments *moments = band.moments = g_new0(Moments, tarn_rect_count(band.rect));
        TarnBox box = {{rect.x - 1, rect.y - 1}, {rect.x + rect.width, rect.y + rect.height}};
        for (size_t chunk = 0; chunk < las_chunk_count(las); chunk++) {
            if (i > 0 && !tarn_box_touches(spanned[chunk], box))
                continue;
            g_autoptr(GArray) points = las_read_chunk(las, chunk, error);
            if (!points)
                return false;
            spanned[chunk] = gather(&band, info, points);
        }
        g_autofree float *heights = g_new(float, tarn_rect_count(rect));
        float *height = heights;
        for (int y = rect.y; y < rect.y + rect.height; y++)
            for (int x = rect.x; x < rect.x + rect.width; x++)
                *height++ = height_at(&band, x, y);
        sink->put(sink, 1, rect, heights);
    }
    return true;
}

const TarnCodec tarn_las_codec = {describe_las, read_las};
