#include "nodes/files/drawing_place.h"

#include "core/geometry/bezier.h"
#include "nodes/outlines/geos.h"

#include <string.h>

enum { HEIGHTS_AUTO, HEIGHTS_FILE, HEIGHTS_GROUND };

static const TarnParam params[] = {
    {"path", N_("File"), N_("GeoJSON, SVG, a shapefile, GPX, KML, a GeoPackage or DXF."),
     TARN_PARAM_FILE},
    {"placement", N_("Placement"),
     N_("Automatic puts a map in its true place, takes plain numbers as world metres, and fits a "
        "drawing's page into the world."),
     CHOICES({"auto", N_("Automatic")}, {"metres", N_("As world metres")},
             {"fit", N_("Fit into the world")}, {"stretch", N_("Stretch over the world")})},
    {"heights", N_("Heights"),
     N_("Where paths and points get their heights. Automatic takes the file's, unless it has none "
        "or they come from a GPS receiver."),
     CHOICES({"auto", N_("Automatic")}, {"file", N_("From the file")},
             {"ground", N_("On the ground")})},
    {"width_m", N_("Width"), N_("The width of a path that has none of its own."), .unit = "m",
     .initial = 6, .range = {0, 1e4}, .slider = {0, 50}},
    {"width_attribute", N_("Width from"),
     N_("The attribute that gives a path's own width in metres. In an SVG, the stroke gives it. "
        "Leave this empty to make all paths as wide."),
     TARN_PARAM_TEXT, .initial_json = "\"width_m\""},
    ADJUSTMENT_PARAMS,
    CRS_PARAM,
    GRID_PARAM(1025, N_("The samples, on the longer side, of the terrain that points are set on.")),
    {0},
};

typedef struct {
    const TarnNode *node;
    const TarnDrawing *drawing;
    TarnAdjustment adjustment;
    TarnBox crop;  /* before the adjustment moves it */
    TarnBox world; /* after */
    bool draped;
    bool groundless; /* some points need a terrain, and have none */
    TarnShapes *shapes;
    guint outside;
} Import;

static Import begin(const TarnRun *run, TarnDataType type)
{
    static const double far_m = 1e13;
    const TarnPlacedDrawing *placed = run->resource->data;
    int heights = tarn_node_choice(run->node, "heights");
    Import self = {run->node,
                   placed->drawing,
                   tarn_adjustment_of(run->node, run->world),
                   .world = {{0, 0}, {run->world->size_m[0], run->world->size_m[1]}},
                   .draped = heights == HEIGHTS_GROUND ||
                             (heights == HEIGHTS_AUTO && placed->drawing->rough_heights),
                   .shapes = tarn_shapes_new(type)};
    TarnBox kept = self.adjustment.kept;
    tarn_frame_point(&placed->frame, kept.low[0], kept.low[1], self.crop.low);
    tarn_frame_point(&placed->frame, kept.high[0], kept.high[1], self.crop.high);
    for (int axis = 0; axis < 2; axis++) {
        self.crop.low[axis] = kept.low[axis] > 0 ? self.crop.low[axis] : -far_m;
        self.crop.high[axis] = kept.high[axis] < 1 ? self.crop.high[axis] : far_m;
    }
    self.world = tarn_box_grow(self.world, 0.01);
    return self;
}

static void finish(TarnRun *run, Import *self)
{
    bool none = !self->shapes->features->len && !self->shapes->instances->len;
    TarnResource *product = tarn_run_yield_shapes(run, 0, self->shapes);
    if (self->groundless)
        tarn_resource_note(
            product, false,
            _("Points without heights lie at 0 m. Wire Terrain to set them on the ground."));
    if (self->outside && none) {
        tarn_resource_note(product, true, _("The shapes of %s lie outside the world."),
                           tarn_node_text(self->node, "path"));
        tarn_resource_offer_choice(product, N_("Fit them into the world"), "placement", "fit");
    } else if (self->outside) {
        tarn_resource_note(product, false, _("Shapes outside the world are left out (%u)."),
                           self->outside);
    }
}

static bool is_kept(const Import *self, const double at[2])
{
    return tarn_box_touches(self->crop, tarn_box_around(at[0], at[1], 0));
}

/* Paths. */

static bool is_tagged(GVariant *attributes, const char *key)
{
    const char *text = tarn_object_text(attributes, key);
    return text && *text && !g_str_equal(text, "no");
}

/* OpenStreetMap's tags say the same as Tarn's own attributes. */
static TarnFooting footing_of(GVariant *attributes)
{
    for (int i = 0; tarn_footings[i].key; i++)
        if (g_strcmp0(tarn_object_text(attributes, "structure"), tarn_footings[i].key) == 0 ||
            is_tagged(attributes, tarn_footings[i].key))
            return (TarnFooting)i;
    return TARN_ON_GROUND;
}

static GVariant *typed(GVariant *attributes)
{
    const char *type = is_tagged(attributes, "highway")    ? "road"
                       : is_tagged(attributes, "waterway") ? "river"
                                                           : NULL;
    return type && !tarn_object_get(attributes, "type")
               ? tarn_object_with(attributes, "type", g_variant_new_string(type))
               : attributes;
}

static float width_of(const Import *self, const TarnFeature *path, const TarnKnot *knot)
{
    const char *key = tarn_node_text(self->node, "width_attribute");
    GVariant *value = *key ? tarn_object_get(path->attributes, key) : NULL;
    double width_m = tarn_value_is_number(value) ? tarn_value_as_number(value)
                     : tarn_value_is_text(value)
                         ? g_ascii_strtod(g_variant_get_string(value, NULL), NULL)
                         : (*key != '\0') * knot->width_m * tarn_node_number(self->node, "scale");
    return (float)(width_m > 0 ? MIN(width_m, 1e5) : tarn_node_number(self->node, "width_m"));
}

/* Adds the knots as one path, and empties their list. */
static void add_piece(Import *self, const TarnFeature *path, GArray *list, guint *pieces)
{
    TarnKnot *knots = (TarnKnot *)(void *)list->data;
    guint count = list->len;
    bool draped = self->draped || path->draped;
    TarnBox bounds = TARN_NO_BOX;
    for (guint i = 0; i < count; i++) {
        TarnKnot *knot = &knots[i];
        tarn_adjustment_apply(&self->adjustment, knot->at);
        tarn_adjustment_turn(&self->adjustment, knot->before);
        tarn_adjustment_turn(&self->adjustment, knot->after);
        knot->width_m = width_of(self, path, knot);
        if (draped)
            knot->at[2] = knot->before[2] = knot->after[2] = 0;
        if (i > 0)
            bounds = tarn_box_union(bounds, tarn_span_bounds(knot - 1));
    }
    if (tarn_box_touches(bounds, self->world)) {
        g_autofree char *id =
            (*pieces)++ ? g_strdup_printf("%s/%u", path->id, *pieces) : g_strdup(path->id);
        TarnFeature *added =
            tarn_shapes_add_path(self->shapes, id, typed(path->attributes), knots, count);
        added->draped = draped;
        added->footing = footing_of(path->attributes);
    } else {
        self->outside += count > 1;
    }
    g_array_set_size(list, 0);
}

/* Where a span next crosses the crop's edge, or 1. */
static double next_crossing(const Import *self, const TarnKnot *span, bool inside)
{
    enum { PROBES = 64, HALVINGS = 40 };
    if (!tarn_adjustment_crops(&self->adjustment))
        return 1;
    for (int i = 1; i <= PROBES; i++) {
        double low = (i - 1.0) / PROBES;
        double high = (double)i / PROBES;
        if (is_kept(self, tarn_span_at(span, high).at) == inside)
            continue;
        for (int k = 0; k < HALVINGS; k++) {
            double middle = (low + high) / 2;
            *(is_kept(self, tarn_span_at(span, middle).at) == inside ? &low : &high) = middle;
        }
        return high;
    }
    return 1;
}

static void add_path(Import *self, const TarnFeature *path)
{
    enum { MOST_CROSSINGS = 12 }; /* of a cubic with four lines */
    const TarnKnot *knots = tarn_path_knots(self->drawing->paths, path);
    g_autoptr(GArray) piece = g_array_new(FALSE, FALSE, sizeof(TarnKnot));
    guint pieces = 0;
    bool inside = is_kept(self, knots[0].at);
    TarnKnot span[2] = {[1] = knots[0]};
    for (guint i = 1; i < path->count; i++) {
        span[0] = span[1];
        span[1] = knots[i];
        double t = next_crossing(self, span, inside);
        for (int k = 0; t < 1 && k < MOST_CROSSINGS; k++) {
            TarnKnot edge = tarn_span_split(span, t);
            if (inside) {
                g_array_append_vals(piece, (TarnKnot[]){span[0], edge}, t > 1e-9 ? 2 : 1);
                add_piece(self, path, piece, &pieces);
            }
            span[0] = edge;
            inside = !inside;
            t = next_crossing(self, span, inside);
        }
        if (inside)
            g_array_append_val(piece, span[0]);
    }
    if (inside)
        add_piece(self, path, g_array_append_val(piece, span[1]), &pieces);
}

static void make_paths(TarnRun *run)
{
    Import self = begin(run, TARN_DATA_PATHS);
    for (guint i = 0; i < self.drawing->paths->features->len; i++)
        add_path(&self, tarn_shapes_feature(self.drawing->paths, i));
    finish(run, &self);
}

/* Areas. */

static void add_area(Import *self, const TarnShapes *from, const TarnFeature *area)
{
    const TarnRing *rings = tarn_area_rings(from, area);
    guint count = rings[area->count - 1].first + rings[area->count - 1].count - rings->first;
    g_autofree TarnCorner *corners = g_new(TarnCorner, count);
    TarnBox bounds = TARN_NO_BOX;
    for (guint i = 0; i < count; i++) {
        double at[2];
        memcpy(at, &tarn_ring_corners(from, rings)[i], sizeof at);
        tarn_adjustment_apply(&self->adjustment, at);
        corners[i] = (TarnCorner){at[0], at[1]};
        bounds = tarn_box_union(bounds, tarn_box_around(at[0], at[1], 0));
    }
    if (!tarn_box_touches(bounds, self->world)) {
        self->outside++;
        return;
    }
    tarn_shapes_add_area(self->shapes, area->id, area->attributes);
    for (guint r = 0; r < area->count; r++)
        tarn_shapes_add_ring(self->shapes, corners + (rings[r].first - rings->first),
                             rings[r].count, rings[r].hole);
}

static TarnShapes *cropped_areas(const Import *self)
{
    const TarnShapes *areas = self->drawing->areas;
    TarnShapes *cropped = tarn_shapes_new(TARN_DATA_AREAS);
    g_autoptr(TarnGeos) geos = tarn_geos_new();
    for (guint i = 0; i < areas->features->len; i++) {
        const TarnFeature *area = tarn_shapes_feature(areas, i);
        GEOSGeometry *part =
            GEOSClipByRect_r(geos->handle, tarn_geos_area(geos, areas, area), self->crop.low[0],
                             self->crop.low[1], self->crop.high[0], self->crop.high[1]);
        tarn_geos_add_area(geos, cropped, area->id, area->attributes, tarn_geos_keep(geos, part));
        tarn_geos_forget(geos);
    }
    return cropped;
}

static void make_areas(TarnRun *run)
{
    Import self = begin(run, TARN_DATA_AREAS);
    g_autoptr(TarnShapes) cropped =
        tarn_adjustment_crops(&self.adjustment) ? cropped_areas(&self) : NULL;
    const TarnShapes *areas = cropped ? cropped : self.drawing->areas;
    for (guint i = 0; i < areas->features->len; i++)
        add_area(&self, areas, tarn_shapes_feature(areas, i));
    finish(run, &self);
}

/* Points. */

static void turn_instance(TarnInstance *point, double clockwise_deg)
{
    float c = (float)cos(clockwise_deg * G_PI / 360);
    float s = (float)-sin(clockwise_deg * G_PI / 360);
    float *q = point->rotation;
    float turned[] = {c * q[0] - s * q[1], c * q[1] + s * q[0], c * q[2] + s * q[3],
                      c * q[3] - s * q[2]};
    memcpy(q, turned, sizeof turned);
}

static void make_points(TarnRun *run)
{
    g_autoptr(TarnGround) ground = run->inputs[0].image ? tarn_run_ground(run, 0) : NULL;
    Import self = begin(run, TARN_DATA_POINTS);
    const TarnShapes *points = self.drawing->points;
    for (guint i = 0; i < points->kinds->len; i++)
        tarn_shapes_add_kind(self.shapes, tarn_shapes_kind(points, i)->name, NULL,
                             tarn_shapes_kind(points, i)->attributes);
    for (guint i = 0; i < points->instances->len; i++) {
        TarnInstance point = *tarn_shapes_instance(points, i);
        if (!is_kept(&self, point.at))
            continue;
        tarn_adjustment_apply(&self.adjustment, point.at);
        turn_instance(&point, tarn_node_number(run->node, "turn_deg"));
        if (self.draped || isnan(point.at[2])) {
            point.at[2] = ground ? tarn_ground_at(ground, point.at[0], point.at[1]) : 0;
            self.groundless = !ground;
        }
        if (tarn_box_touches(self.world, tarn_box_around(point.at[0], point.at[1], 0)))
            tarn_shapes_add_instance(self.shapes, &point);
        else
            self.outside++;
    }
    finish(run, &self);
}

static void expand(TarnExpansion *expansion)
{
    const TarnPlacedDrawing *placed = expansion->resource->data;
    TarnStageSpec paths = {"import_vector/paths", make_paths, .products = true};
    TarnStageSpec areas = {"import_vector/areas", make_areas, .products = true,
                           .params = "-heights -width_m -width_attribute -grid"};
    TarnStageSpec points = {"import_vector/points", make_points, .products = true};
    if (placed->drawing->points->instances->len && tarn_expand_is_wired(expansion, "terrain"))
        points.inputs[0].plane = tarn_expand_input(expansion, "terrain", tarn_own_grid(expansion));
    tarn_expand_output(expansion, "paths", tarn_expand_stage(expansion, &paths));
    tarn_expand_output(expansion, "areas", tarn_expand_stage(expansion, &areas));
    tarn_expand_output(expansion, "points", tarn_expand_stage(expansion, &points));
}

const TarnNodeType tarn_import_vector_type = {
    "import_vector",
    .label = N_("Import shapes"),
    .family = N_("Files"),
    .keywords = "file vector geojson shapefile shp gpx svg kml outline map osm",
    .help = N_("Brings in the lines, outlines and points of a map or a drawing, with their "
               "attributes."),
    .role = TARN_ROLE_PLAIN,
    .inputs = PORTS({"terrain", N_("Terrain"), N_("The ground for points that have no heights."),
                     .optional = true}),
    .outputs = PORTS({"paths", N_("Paths"), N_("The file's lines."), TARN_DATA_PATHS},
                     {"areas", N_("Areas"), N_("Its polygons, holes kept."), TARN_DATA_AREAS},
                     {"points", N_("Points"), N_("Its points."), TARN_DATA_POINTS}),
    .params = params,
    .expand = expand,
    .load = tarn_drawing_load,
};
