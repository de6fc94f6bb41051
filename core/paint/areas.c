#include "core/paint/areas.h"

#include "core/paint/brush.h"

#include <string.h>

const TarnParam tarn_area_columns[] = {
    [TARN_AREA_CORNERS] = {"corners", N_("Corners"), N_("Its outline."), TARN_PARAM_POSITIONS,
                           .unit = "m", .initial_json = "[]"},
    [TARN_AREA_VALUE] = {"value", N_("Value"), N_("The height or the mask's value within it."),
                         .initial = 1, .range = {-1e7, 1e7}, .slider = {0, 1}},
    [TARN_AREA_SOFTNESS] = {"softness_m", N_("Soft edge"),
                            N_("How far beyond its outline it fades into what lies beneath."),
                            .along_ground = true, .unit = "m", .initial = 50, .range = {0, 1e5},
                            .slider = {0, 1000}},
    [TARN_AREA_ROUNDED] = {"rounded", N_("Rounded"),
                           N_("Runs a curve through its corners, instead of straight lines."),
                           TARN_PARAM_TOGGLE},
    {0},
};

bool tarn_node_has_drawn_areas(const TarnNode *node)
{
    const TarnParam *table = node && node->type ? tarn_type_param(node->type, "areas") : NULL;
    return table && table->columns == tarn_area_columns;
}

static GVariant *cell_of(GVariant *row, int column)
{
    return tarn_table_cell(&tarn_area_columns[column], row);
}

static TarnCorner corner_at(const GArray *corners, guint index)
{
    return g_array_index(corners, TarnCorner, index % corners->len);
}

GArray *tarn_area_corners(GVariant *row)
{
    GVariant *list = cell_of(row, TARN_AREA_CORNERS);
    GArray *corners = g_array_new(FALSE, FALSE, sizeof(TarnCorner));
    double xy[2];
    for (size_t i = 0; i < tarn_value_length(list); i++)
        if (tarn_value_as_numbers(tarn_list_get(list, i), xy, 2))
            g_array_append_vals(corners, &(TarnCorner){xy[0], xy[1]}, 1);
    return corners;
}

/* A third of a side's length, along the line between a corner's neighbours; so it never loops. */
static TarnCorner handle_of(TarnCorner before, TarnCorner after, double side_m)
{
    double share = side_m / 3 / MAX(hypot(after.x - before.x, after.y - before.y), 1e-9);
    return (TarnCorner){(after.x - before.x) * share, (after.y - before.y) * share};
}

GArray *tarn_area_outline(GVariant *row)
{
    GArray *corners = tarn_area_corners(row);
    if (tarn_value_as_number(cell_of(row, TARN_AREA_ROUNDED)) == 0)
        return corners;
    GArray *outline = g_array_new(FALSE, FALSE, sizeof(TarnCorner));
    for (guint i = corners->len; i < 2 * corners->len; i++) {
        TarnCorner a = corner_at(corners, i);
        TarnCorner b = corner_at(corners, i + 1);
        double side_m = hypot(b.x - a.x, b.y - a.y);
        TarnCorner leaving = handle_of(corner_at(corners, i - 1), b, side_m);
        TarnCorner arriving = handle_of(a, corner_at(corners, i + 2), side_m);
        for (int k = 0; k < TARN_AREA_PIECES; k++) {
            double t = (double)k / TARN_AREA_PIECES;
            double eased = t * t * (3 - 2 * t);
            double bulge = 3 * t * (1 - t);
            TarnCorner at = {
                a.x + (b.x - a.x) * eased + bulge * ((1 - t) * leaving.x - t * arriving.x),
                a.y + (b.y - a.y) * eased + bulge * ((1 - t) * leaving.y - t * arriving.y)};
            g_array_append_val(outline, at);
        }
    }
    g_array_unref(corners);
    return outline;
}

TarnShapes *tarn_areas_trace(GVariant *rows)
{
    TarnShapes *areas = tarn_shapes_new(TARN_DATA_AREAS);
    for (size_t i = 0; i < tarn_value_length(rows); i++) {
        GVariant *row = tarn_list_get(rows, i);
        if (tarn_value_length(cell_of(row, TARN_AREA_CORNERS)) < 3)
            continue;
        g_autoptr(GArray) outline = tarn_area_outline(row);
        GVariantBuilder attributes = TARN_OBJECT_BUILDER;
        for (int column = TARN_AREA_VALUE; column <= TARN_AREA_SOFTNESS; column++)
            tarn_object_add(&attributes, tarn_area_columns[column].key, cell_of(row, column));
        tarn_shapes_add_area(areas, tarn_object_text(row, "id"),
                             g_variant_builder_end(&attributes));
        tarn_shapes_add_ring(areas, (TarnCorner *)(void *)outline->data, outline->len, false);
    }
    return areas;
}

static double squared_distance_m2(TarnCorner place, TarnCorner from, TarnCorner to)
{
    TarnCorner way = {to.x - from.x, to.y - from.y};
    TarnCorner away = {place.x - from.x, place.y - from.y};
    double t = (away.x * way.x + away.y * way.y) / MAX(way.x * way.x + way.y * way.y, 1e-30);
    t = CLAMP(t, 0, 1);
    away = (TarnCorner){away.x - t * way.x, away.y - t * way.y};
    return away.x * away.x + away.y * away.y;
}

/* Rasterising. */

typedef struct {
    const TarnWorld *world;
    TarnGrid grid;
    TarnRect rect;
    double step_m[2];
    float *outside_m2; /* the squared distance to the area at hand */
    int *windings;     /* how the count of turns round a sample differs from its west neighbour's */
} Raster;

static size_t index_of(const Raster *self, int column, int row)
{
    return (size_t)(row - self->rect.y) * (size_t)self->rect.width +
           (size_t)(column - self->rect.x);
}

static void measure_side(const Raster *self, TarnCorner from, TarnCorner to, double reach_m)
{
    TarnBox box = tarn_box_union(tarn_box_around(from.x, from.y, reach_m),
                                 tarn_box_around(to.x, to.y, reach_m));
    TarnRect near = tarn_rect_intersect(tarn_rect_of_box(self->world, self->grid, box), self->rect);
    for (int row = near.y; row < near.y + near.height; row++)
        for (int column = near.x; column < near.x + near.width; column++) {
            TarnCorner place = {column * self->step_m[0],
                                (self->grid.height - 1 - row) * self->step_m[1]};
            float *nearest = &self->outside_m2[index_of(self, column, row)];
            float squared = (float)squared_distance_m2(place, from, to);
            *nearest = MIN(*nearest, squared);
        }
}

static void wind_side(const Raster *self, TarnCorner from, TarnCorner to)
{
    for (int row = self->rect.y; row < self->rect.y + self->rect.height; row++) {
        double y = (self->grid.height - 1 - row) * self->step_m[1];
        if ((from.y > y) == (to.y > y))
            continue;
        double column =
            ceil((from.x + (y - from.y) / (to.y - from.y) * (to.x - from.x)) / self->step_m[0]);
        if (column < self->rect.x + self->rect.width)
            self->windings[index_of(self, (int)MAX(column, self->rect.x), row)] +=
                to.y > y ? 1 : -1;
    }
}

static void lay_area(const Raster *self, const TarnShapes *traced, const TarnFeature *area,
                     double softness_m, float *planes)
{
    size_t count = tarn_rect_count(self->rect);
    const TarnRing *ring = tarn_area_rings(traced, area);
    const TarnCorner *corners = tarn_ring_corners(traced, ring);
    for (size_t i = 0; i < count; i++) {
        self->outside_m2[i] = INFINITY;
        self->windings[i] = 0;
    }
    for (guint i = 0; i < ring->count; i++) {
        measure_side(self, corners[i], corners[(i + 1) % ring->count], softness_m);
        wind_side(self, corners[i], corners[(i + 1) % ring->count]);
    }
    float value = (float)tarn_value_as_number(tarn_object_get(area->attributes, "value"));
    int winding = 0;
    for (size_t i = 0; i < count; i++) {
        winding = (i % (size_t)self->rect.width ? winding : 0) + self->windings[i];
        float share =
            winding ? 1 : (float)tarn_brush_profile(sqrtf(self->outside_m2[i]) / softness_m, 1);
        planes[i] = planes[i] * (1 - share) + value * share;
        planes[count + i] = planes[count + i] * (1 - share) + share;
    }
}

bool tarn_areas_rasterise(const TarnShapes *traced, const TarnWorld *world, TarnGrid grid,
                          TarnRect rect, float *planes)
{
    g_autofree float *outside_m2 = g_new(float, tarn_rect_count(rect));
    g_autofree int *windings = g_new(int, tarn_rect_count(rect));
    Raster self = {
        world,      grid,
        rect,       {tarn_world_step_m(world, grid, 0), tarn_world_step_m(world, grid, 1)},
        outside_m2, windings};
    bool any = false;
    for (guint i = 0; i < traced->features->len; i++) {
        const TarnFeature *area = tarn_shapes_feature(traced, i);
        /* A hard edge is one sample wide. */
        double softness_m = tarn_value_as_number(tarn_object_get(area->attributes, "softness_m"));
        softness_m = softness_m > 0 ? softness_m : MAX(self.step_m[0], self.step_m[1]);
        if (!area->count || !tarn_box_touches(tarn_box_grow(area->bounds, softness_m),
                                              tarn_box_of_rect(world, grid, rect)))
            continue;
        if (!any)
            memset(planes, 0, 2 * tarn_rect_count(rect) * sizeof *planes);
        any = true;
        lay_area(&self, traced, area, softness_m, planes);
    }
    return any;
}

/* Editing. */

/* Takes out the corner that matters least, again and again, as Visvalingam and Whyatt (1993) do. */
void tarn_corners_simplify(GArray *corners, double tolerance_m)
{
    while (corners->len > 3) {
        guint least = 0;
        double least_m2 = INFINITY;
        for (guint i = corners->len; i < 2 * corners->len; i++) {
            double stray_m2 = squared_distance_m2(corner_at(corners, i), corner_at(corners, i - 1),
                                                  corner_at(corners, i + 1));
            least = stray_m2 < least_m2 ? i - corners->len : least;
            least_m2 = MIN(least_m2, stray_m2);
        }
        if (least_m2 > tolerance_m * tolerance_m)
            return;
        g_array_remove_index(corners, least);
    }
}

static GVariant *list_of(const GArray *corners)
{
    GVariantBuilder list = TARN_LIST_BUILDER;
    for (guint i = 0; i < corners->len; i++) {
        TarnCorner corner = corner_at(corners, i);
        double xy[] = {round(corner.x * 100) / 100, round(corner.y * 100) / 100};
        tarn_list_add(&list, tarn_value_numbers(xy, 2));
    }
    return g_variant_builder_end(&list);
}

GVariant *tarn_area_with_corners(GVariant *row, const GArray *corners)
{
    return tarn_object_with(row, "corners", list_of(corners));
}

GVariant *tarn_area_new(const GArray *corners, double value, double softness_m, bool rounded)
{
    GVariantBuilder row = TARN_OBJECT_BUILDER;
    tarn_object_add(&row, "id", g_variant_new_printf("a%08x", g_random_int()));
    tarn_object_add(&row, "corners", list_of(corners));
    tarn_object_add_number(&row, "value", round(value * 100) / 100);
    tarn_object_add_number(&row, "softness_m", round(softness_m * 10) / 10);
    tarn_object_add(&row, "rounded", g_variant_new_boolean(rounded));
    return g_variant_builder_end(&row);
}
