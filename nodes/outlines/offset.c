#include "nodes/outlines/edges.h"
#include "nodes/outlines/geos.h"
#include "nodes/outlines/outline.h"

static const TarnParam params[] = {
    {"distance_m", N_("Distance"),
     N_("How far the outline moves outward, or inward if it is negative. A path's outline is its "
        "edge."),
     .along_ground = true, .unit = "m", .initial = 30, .range = {-1e5, 1e5}, .slider = {-100, 100}},
    {"corners", N_("Corners"), N_("What becomes of corners, and of the ends of paths."),
     CHOICES({"round", N_("Round")}, {"mitre", N_("Sharp")}, {"bevel", N_("Cut off")})},
    {"rounding_m", N_("Rounding"),
     N_("Then rounds every corner to this radius. Parts and gaps narrower than twice this go."),
     .along_ground = true, .unit = "m", .range = {0, 1e5}, .slider = {0, 100}},
    {"dissolve", N_("Dissolve"), N_("Joins all of them into one area, which has no attributes."),
     TARN_PARAM_TOGGLE},
    {0},
};

/* Its arcs are true to a centimetre, up to a radius of 130 m. */
static const GEOSGeometry *grow(TarnGeos *geos, const GEOSGeometry *shape, double by_m, int corners)
{
    static const int caps[] = {GEOSBUF_CAP_ROUND, GEOSBUF_CAP_SQUARE, GEOSBUF_CAP_SQUARE};
    static const int joins[] = {GEOSBUF_JOIN_ROUND, GEOSBUF_JOIN_MITRE, GEOSBUF_JOIN_BEVEL};
    int per_quarter = (int)CLAMP(ceil(5.6 * sqrt(fabs(by_m))), 8, 64);
    return tarn_geos_keep(geos, GEOSBufferWithStyle_r(geos->handle, shape, by_m, per_quarter,
                                                      caps[corners], joins[corners], 5));
}

/* Each stretch of one width is grown by itself. */
static const GEOSGeometry *grow_edges(TarnGeos *geos, const GArray *edges, double by_m, int corners)
{
    g_autoptr(GArray) line = tarn_edges_corners(edges);
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    for (guint first = 0, end = 0; first < edges->len; first = end) {
        double radius_m = g_array_index(edges, TarnEdge, first).radius_m;
        while (end < edges->len && g_array_index(edges, TarnEdge, end).radius_m == radius_m)
            end++;
        const GEOSGeometry *stretch =
            tarn_geos_line(geos, &g_array_index(line, TarnCorner, first), end - first + 1);
        bool at_an_end = first == 0 || end == edges->len;
        g_ptr_array_add(parts, (void *)grow(geos, stretch, radius_m + by_m,
                                            at_an_end || end > first + 1 ? corners : 0));
    }
    return tarn_geos_union(geos, parts);
}

static const GEOSGeometry *grow_shape(TarnGeos *geos, const TarnShapes *shapes, guint index,
                                      double by_m, int corners)
{
    if (shapes->type == TARN_DATA_AREAS)
        return grow(geos, tarn_geos_area(geos, shapes, tarn_shapes_feature(shapes, index)), by_m,
                    corners);
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(TarnEdge));
    tarn_edges_append(edges, shapes, index, 0);
    return grow_edges(geos, edges, by_m, corners);
}

static const GEOSGeometry *round_off(TarnGeos *geos, const GEOSGeometry *shape, double radius_m)
{
    static const double moves[] = {1, -2, 1};
    for (size_t i = 0; i < G_N_ELEMENTS(moves) && radius_m > 0; i++)
        shape = grow(geos, shape, moves[i] * radius_m, 0);
    return shape;
}

static void add_like(TarnGeos *geos, TarnShapes *areas, const TarnShapes *shapes, guint index,
                     const GEOSGeometry *shape)
{
    if (shapes->type == TARN_DATA_POINTS) {
        const TarnInstance *point = tarn_shapes_instance(shapes, index);
        g_autofree char *id = g_strdup_printf("%u", point->id);
        tarn_geos_add_area(geos, areas, id, tarn_shapes_kind(shapes, point->kind)->attributes,
                           shape);
    } else {
        const TarnFeature *feature = tarn_shapes_feature(shapes, index);
        tarn_geos_add_area(geos, areas, feature->id, feature->attributes, shape);
    }
}

static void add_each(TarnRun *run, TarnGeos *geos, TarnShapes *areas)
{
    const TarnShapes *shapes = tarn_run_shapes(run, 0);
    for (guint i = 0; i < tarn_shapes_size(shapes) && tarn_run_goes_on(run); i++) {
        const GEOSGeometry *grown =
            grow_shape(geos, shapes, i, tarn_node_number(run->node, "distance_m"),
                       tarn_node_choice(run->node, "corners"));
        add_like(geos, areas, shapes, i,
                 round_off(geos, grown, tarn_node_number(run->node, "rounding_m")));
        tarn_geos_forget(geos);
    }
}

/* They shrink after they are joined, so that no gap opens along a shared border. */
static void add_dissolved(TarnRun *run, TarnGeos *geos, TarnShapes *areas)
{
    const TarnShapes *shapes = tarn_run_shapes(run, 0);
    double by_m = tarn_node_number(run->node, "distance_m");
    int corners = tarn_node_choice(run->node, "corners");
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    for (guint i = 0; i < tarn_shapes_size(shapes) && tarn_run_goes_on(run); i++)
        g_ptr_array_add(parts, (void *)grow_shape(geos, shapes, i, MAX(by_m, 0), corners));
    const GEOSGeometry *all = tarn_geos_union(geos, parts);
    all = by_m < 0 ? grow(geos, all, by_m, corners) : all;
    tarn_geos_add_area(geos, areas, "all", NULL,
                       round_off(geos, all, tarn_node_number(run->node, "rounding_m")));
}

static TarnShapes *outlines_of(const TarnShapes *areas)
{
    TarnShapes *paths = tarn_shapes_new(TARN_DATA_PATHS);
    for (guint i = 0; i < areas->features->len; i++) {
        const TarnFeature *area = tarn_shapes_feature(areas, i);
        for (guint r = 0; r < area->count; r++) {
            const TarnRing *ring = tarn_area_rings(areas, area) + r;
            g_autofree TarnKnot *knots = g_new(TarnKnot, ring->count + 1);
            g_autofree char *id = g_strdup_printf("%s/%u", area->id, r);
            for (guint k = 0; k <= ring->count; k++) {
                TarnCorner corner = tarn_ring_corners(areas, ring)[k % ring->count];
                knots[k] = (TarnKnot){{corner.x, corner.y}};
            }
            tarn_shapes_add_path(paths, id, area->attributes, knots, ring->count + 1)->draped =
                true;
        }
    }
    return paths;
}

static void offset_shapes(TarnRun *run)
{
    g_autoptr(TarnGeos) geos = tarn_geos_new();
    g_autoptr(TarnShapes) areas = tarn_shapes_new(TARN_DATA_AREAS);
    (tarn_node_number(run->node, "dissolve") != 0 ? add_dissolved : add_each)(run, geos, areas);
    if (geos->fault) {
        tarn_run_fail(run, _("Its shapes cannot be offset: %s"), geos->fault);
        return;
    }
    bool vanished = tarn_shapes_size(tarn_run_shapes(run, 0)) && !areas->features->len;
    tarn_run_yield_shapes(run, 1, outlines_of(areas));
    TarnResource *product = tarn_run_yield_shapes(run, 0, g_steal_pointer(&areas));
    if (vanished)
        tarn_resource_note(product, true,
                           _("Nothing is left. Raise the distance, or lower the rounding."));
}

static void expand(TarnExpansion *expansion)
{
    tarn_expand_from_shapes(expansion, offset_shapes);
}

const TarnNodeType tarn_offset_type = {
    "offset",
    .label = N_("Offset"),
    .family = N_("Outlines"),
    .keywords = "buffer inset outset grow shrink expand dissolve union fillet",
    .help = N_("Widens or narrows areas, and makes areas round paths and points."),
    .role = TARN_ROLE_PLAIN,
    .inputs = PORTS(SHAPES_INPUT(N_("The areas, paths or points to offset."))),
    .outputs = PORTS(
        {"areas", N_("Areas"), N_("One for each shape, with its attributes."), TARN_DATA_AREAS},
        {"paths", N_("Outlines"), N_("Their outlines, as closed paths on the ground."),
         TARN_DATA_PATHS}),
    .params = params,
    .expand = expand,
};
