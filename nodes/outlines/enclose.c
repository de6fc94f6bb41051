#include "core/geometry/bezier.h"
#include "nodes/outlines/edges.h"
#include "nodes/outlines/geos.h"
#include "nodes/outlines/outline.h"

static const TarnParam params[] = {
    {"holes", N_("Holes"),
     N_("A loop within a loop makes a hole. Otherwise it is an area of its own."),
     TARN_PARAM_TOGGLE, .initial = 1},
    {"close", N_("Join ends"), N_("Joins the two ends of each path that meets no other."),
     TARN_PARAM_TOGGLE, .initial = 1},
    {0},
};

static bool is_at(const TarnKnot *a, const TarnKnot *b)
{
    return a->at[0] == b->at[0] && a->at[1] == b->at[1];
}

static bool ends_meet_another(const TarnShapes *paths, guint index)
{
    const TarnFeature *path = tarn_shapes_feature(paths, index);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
    for (int end = 0; end < 2; end++) {
        const TarnKnot *knot = tarn_path_knots(paths, path) + (end ? path->count - 1 : 0);
        tarn_box_index_find(paths->index, tarn_box_around(knot->at[0], knot->at[1], 0), found);
        for (guint i = 0; i < found->len; i++) {
            const TarnFeature *other = tarn_shapes_feature(paths, g_array_index(found, guint, i));
            const TarnKnot *knots = tarn_path_knots(paths, other);
            if (other != path && (is_at(knot, knots) || is_at(knot, knots + other->count - 1)))
                return true;
        }
    }
    return false;
}

/* All the paths, cut wherever they cross. */
static const GEOSGeometry *linework(TarnGeos *geos, const TarnShapes *paths, bool close)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    for (guint i = 0; i < paths->features->len; i++) {
        g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(TarnEdge));
        tarn_edges_append(edges, paths, i, 0);
        g_autoptr(GArray) corners = tarn_edges_corners(edges);
        if (close && edges->len > 1 && !ends_meet_another(paths, i))
            g_array_append_vals(corners, &g_array_index(edges, TarnEdge, 0).from, 1);
        g_ptr_array_add(
            lines, (void *)tarn_geos_line(geos, (TarnCorner *)(void *)corners->data, corners->len));
    }
    const GEOSGeometry *all = tarn_geos_union(geos, lines);
    return lines->len == 1 ? tarn_geos_keep(geos, GEOSUnaryUnion_r(geos->handle, all)) : all;
}

/* The path that most of a ring's length runs along. */
static guint find_border(const TarnShapes *paths, const GArray *ring)
{
    enum { MOST_TESTED = 32 };
    g_autoptr(GHashTable) votes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    guint best = 0;
    double most_m = 0;
    for (guint i = 0; i + 1 < ring->len; i += ring->len / MOST_TESTED + 1) {
        const TarnCorner *ends = &g_array_index(ring, TarnCorner, i);
        TarnNearest nearest;
        if (!tarn_paths_nearest(paths, (ends[0].x + ends[1].x) / 2, (ends[0].y + ends[1].y) / 2, 1,
                                &nearest))
            continue;
        double *length_m = g_hash_table_lookup(votes, GUINT_TO_POINTER(nearest.feature));
        if (!length_m)
            g_hash_table_insert(votes, GUINT_TO_POINTER(nearest.feature),
                                length_m = g_new0(double, 1));
        *length_m += hypot(ends[1].x - ends[0].x, ends[1].y - ends[0].y);
        best = *length_m > most_m ? nearest.feature : best;
        most_m = MAX(most_m, *length_m);
    }
    return best;
}

/* The outlines of the faces that have holes. Only those can have other faces within them. */
static GPtrArray *list_shells(TarnGeos *geos, const GEOSGeometry *faces)
{
    GPtrArray *shells = g_ptr_array_new();
    for (int i = 0; i < GEOSGetNumGeometries_r(geos->handle, faces); i++) {
        const GEOSGeometry *face = GEOSGetGeometryN_r(geos->handle, faces, i);
        if (GEOSGetNumInteriorRings_r(geos->handle, face) < 1)
            continue;
        g_autoptr(GArray) ring = tarn_geos_corners(geos, GEOSGetExteriorRing_r(geos->handle, face));
        g_ptr_array_add(shells, (void *)tarn_geos_polygon(geos, (TarnCorner *)(void *)ring->data,
                                                          ring->len - 1));
    }
    return shells;
}

static bool fills_a_hole(TarnGeos *geos, const GEOSGeometry *face, const GPtrArray *shells)
{
    const GEOSGeometry *within = tarn_geos_keep(geos, GEOSPointOnSurface_r(geos->handle, face));
    int depth = GEOSGetNumInteriorRings_r(geos->handle, face) > 0 ? -1 : 0; /* its own shell */
    for (guint i = 0; i < shells->len; i++)
        depth += GEOSIntersects_r(geos->handle, shells->pdata[i], within) == 1;
    return depth % 2 == 1;
}

static void enclose(TarnRun *run)
{
    const TarnShapes *paths = tarn_run_shapes(run, 0);
    g_autoptr(TarnGeos) geos = tarn_geos_new();
    g_autoptr(TarnShapes) areas = tarn_shapes_new(TARN_DATA_AREAS);
    const GEOSGeometry *lines = linework(geos, paths, tarn_node_number(run->node, "close") != 0);
    const GEOSGeometry *faces = tarn_geos_keep(geos, GEOSPolygonize_r(geos->handle, &lines, 1));
    g_autoptr(GPtrArray) shells = list_shells(geos, faces);
    g_autofree guint *uses = g_new0(guint, paths->features->len + 1);
    for (int i = 0;
         !geos->fault && i < GEOSGetNumGeometries_r(geos->handle, faces) && tarn_run_goes_on(run);
         i++) {
        const GEOSGeometry *face = GEOSGetGeometryN_r(geos->handle, faces, i);
        if (tarn_node_number(run->node, "holes") != 0 && fills_a_hole(geos, face, shells))
            continue;
        g_autoptr(GArray) ring = tarn_geos_corners(geos, GEOSGetExteriorRing_r(geos->handle, face));
        guint border = find_border(paths, ring);
        const TarnFeature *path = tarn_shapes_feature(paths, border);
        g_autofree char *id =
            uses[border]++ ? g_strdup_printf("%s/%u", path->id, uses[border]) : g_strdup(path->id);
        tarn_geos_add_area(geos, areas, id, path->attributes, face);
    }
    if (geos->fault) {
        tarn_run_fail(run, _("Its paths cannot be made into areas: %s"), geos->fault);
        return;
    }
    bool open = paths->features->len && !areas->features->len;
    TarnResource *product = tarn_run_yield_shapes(run, 0, g_steal_pointer(&areas));
    if (open)
        tarn_resource_note(product, true, _("The paths enclose no ground. Draw them in a loop."));
}

static void expand(TarnExpansion *expansion)
{
    tarn_expand_from_shapes(expansion, enclose);
}

const TarnNodeType tarn_enclose_type = {
    "enclose",
    .label = N_("Areas from paths"),
    .family = N_("Outlines"),
    .keywords = "polygon polygonize fill loop closed draw region lasso",
    .help =
        N_("Makes an area of each piece of ground that paths surround. With drawn paths, this is "
           "how to draw areas."),
    .role = TARN_ROLE_PLAIN,
    .inputs = PORTS({"paths", N_("Paths"), N_("The borders. They may cross, or share a stretch."),
                     TARN_DATA_PATHS}),
    .outputs =
        PORTS({"areas", N_("Areas"),
               N_("Each has the attributes of the path that borders it most."), TARN_DATA_AREAS}),
    .params = params,
    .expand = expand,
};
