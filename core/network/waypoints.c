#include "core/network/waypoints.h"

#include "core/geometry/geojson.h"
#include "core/network/meeting.h"

static const double stray_m = 0.5; /* of an edge from the curve */

typedef struct {
    double at[3];
    float width_m;
    guint degree;
} Waypoint;

/* The end of one path, which lies on another between its knots. */
typedef struct {
    guint feature;
    double along; /* the span, plus t */
    guint meeting;
} Landing;

typedef struct {
    const TarnShapes *paths;
    double spacing_m;
    guint *meetings;
    guint *met; /* by meeting: its waypoint plus one, or 0 */
    GArray *waypoints, *landings;
    GString *edges;
} Graph;

static guint waypoint_at(Graph *graph, const TarnStation *station, guint meeting)
{
    if (meeting != G_MAXUINT && graph->met[meeting])
        return graph->met[meeting] - 1;
    Waypoint waypoint = {{station->at[0], station->at[1], station->at[2]}, station->width_m};
    g_array_append_val(graph->waypoints, waypoint);
    if (meeting != G_MAXUINT)
        graph->met[meeting] = graph->waypoints->len;
    return graph->waypoints->len - 1;
}

static bool is_river(const TarnFeature *path)
{
    return g_strcmp0(tarn_object_text(path->attributes, "type"), "river") == 0;
}

static void find_landing(Graph *graph, guint feature, guint knot, GArray *found)
{
    const TarnFeature *own = tarn_shapes_feature(graph->paths, feature);
    const double *at = g_array_index(graph->paths->knots, TarnKnot, knot).at;
    tarn_box_index_find(graph->paths->index, tarn_box_around(at[0], at[1], stray_m), found);
    Landing best = {G_MAXUINT, .meeting = graph->meetings[knot]};
    double least_m = INFINITY;
    for (guint i = 0; i < found->len; i++) {
        const TarnFeature *path = tarn_shapes_feature(graph->paths, g_array_index(found, guint, i));
        const TarnKnot *knots = tarn_path_knots(graph->paths, path);
        for (guint span = 0;
             path != own && is_river(path) == is_river(own) && span + 1 < path->count; span++) {
            if (!tarn_box_touches(tarn_span_bounds(&knots[span]),
                                  tarn_box_around(at[0], at[1], stray_m)))
                continue;
            TarnStation near =
                tarn_span_at(&knots[span], tarn_span_nearest(&knots[span], at[0], at[1]));
            double away_m = hypot(near.at[0] - at[0], near.at[1] - at[1]);
            if (away_m >= least_m || away_m > MAX(near.width_m / 2, stray_m) ||
                fabs(near.at[2] - at[2]) >= TARN_MEETING_HEADROOM_M)
                continue;
            least_m = away_m;
            best.feature = g_array_index(found, guint, i);
            best.along = span + near.t;
        }
    }
    if (best.feature != G_MAXUINT)
        g_array_append_val(graph->landings, best);
}

static int compare_landings(const void *a, const void *b)
{
    const Landing *first = a;
    const Landing *second = b;
    double difference = first->feature == second->feature
                            ? first->along - second->along
                            : (double)first->feature - second->feature;
    return (difference > 0) - (difference < 0);
}

static void find_landings(Graph *graph)
{
    g_autofree guint *counts = g_new0(guint, graph->paths->knots->len + 1);
    for (guint i = 0; i < graph->paths->knots->len; i++)
        if (graph->meetings[i] != G_MAXUINT)
            counts[graph->meetings[i]]++;
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < 2 * graph->paths->features->len; i++) {
        const TarnFeature *path = tarn_shapes_feature(graph->paths, i / 2);
        guint knot = path->first + (i % 2 ? path->count - 1 : 0);
        if (counts[graph->meetings[knot]] == 1)
            find_landing(graph, i / 2, knot, found);
    }
    g_array_sort(graph->landings, compare_landings);
}

static double distance_m(const double a[3], const double b[3])
{
    return sqrt((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) +
                (a[2] - b[2]) * (a[2] - b[2]));
}

static void add_edge(Graph *graph, guint from, guint to, guint feature)
{
    Waypoint *ends[] = {&g_array_index(graph->waypoints, Waypoint, from),
                        &g_array_index(graph->waypoints, Waypoint, to)};
    if (from == to)
        return;
    ends[0]->degree++;
    ends[1]->degree++;
    g_string_append_printf(graph->edges,
                           "%s\n{\"from\": %u, \"to\": %u, \"path\": %u, \"length_m\": ",
                           graph->edges->len ? "," : "", from, to, feature);
    tarn_append_decimal(graph->edges, distance_m(ends[0]->at, ends[1]->at), 3);
    g_string_append_c(graph->edges, '}');
}

/* Whether one edge can stand for the stations from first to last. */
static bool can_span(const Graph *graph, const TarnStation *first, const TarnStation *last)
{
    double length_m = distance_m(first->at, last->at);
    for (const TarnStation *between = first + 1; between < last; between++) {
        double behind_m = distance_m(first->at, between->at);
        double ahead_m = distance_m(between->at, last->at);
        double along_m = (behind_m * behind_m - ahead_m * ahead_m + length_m * length_m) /
                         MAX(2 * length_m, 1e-9);
        if (behind_m * behind_m - along_m * along_m > stray_m * stray_m)
            return false;
    }
    return length_m <= graph->spacing_m;
}

static bool lands_by(const Graph *graph, guint landing, guint feature, const TarnStation *station)
{
    const Landing *next = &g_array_index(graph->landings, Landing, landing);
    return landing < graph->landings->len && next->feature == feature &&
           next->along <= station->span + station->t;
}

static void add_path(Graph *graph, guint feature, guint *landing)
{
    const TarnFeature *path = tarn_shapes_feature(graph->paths, feature);
    const TarnKnot *knots = tarn_path_knots(graph->paths, path);
    g_autoptr(GArray) stations = tarn_path_stations(knots, path->count, MIN(graph->spacing_m, 2));
    const TarnStation *first = &g_array_index(stations, TarnStation, 0);
    const TarnStation *kept = first;
    guint from = waypoint_at(graph, first, graph->meetings[path->first]);
    for (const TarnStation *at = first + 1; at < first + stations->len; at++) {
        guint meeting = at->t == 0 || at->t == 1
                            ? graph->meetings[path->first + at->span + (guint)at->t]
                            : G_MAXUINT;
        bool lands = lands_by(graph, *landing, feature, at);
        if (meeting == G_MAXUINT && !lands && can_span(graph, kept, at + 1))
            continue;
        guint to = waypoint_at(graph, at, meeting);
        add_edge(graph, from, to, feature);
        for (; lands_by(graph, *landing, feature, at); ++*landing) {
            guint end = g_array_index(graph->landings, Landing, *landing).meeting;
            const TarnKnot *knot = &g_array_index(graph->paths->knots, TarnKnot, end);
            TarnStation station = {{knot->at[0], knot->at[1], knot->at[2]},
                                   .width_m = knot->width_m};
            add_edge(graph, waypoint_at(graph, &station, end), to, feature);
        }
        from = to;
        kept = at;
    }
}

static void append_paths(GString *text, const TarnShapes *paths)
{
    for (guint i = 0; i < paths->features->len; i++) {
        const TarnFeature *path = tarn_shapes_feature(paths, i);
        GVariantBuilder object = TARN_OBJECT_BUILDER;
        tarn_object_add_text(&object, "id", path->id);
        tarn_object_add_text(&object, "structure", tarn_footings[path->footing].key);
        for (size_t k = 0; k < tarn_value_length(path->attributes); k++) {
            const char *key = NULL;
            GVariant *value = tarn_object_entry(path->attributes, k, &key);
            if (!g_str_equal(key, "id") && !g_str_equal(key, "structure"))
                tarn_object_add(&object, key, value);
        }
        g_autoptr(GVariant) described = g_variant_ref_sink(g_variant_builder_end(&object));
        g_autofree char *json = tarn_json_print(described);
        g_string_append_printf(text, "%s\n%s", i ? "," : "", json);
    }
}

static void append_waypoint(GString *text, guint number, const Waypoint *waypoint)
{
    g_string_append_printf(
        text, "%s\n{\"id\": %u, \"kind\": \"%s\", \"position\": ", number ? "," : "", number,
        waypoint->degree > 2    ? "junction"
        : waypoint->degree == 2 ? "way"
                                : "end");
    for (int axis = 0; axis < 3; axis++)
        tarn_append_decimal(g_string_append(text, axis ? ", " : "["), waypoint->at[axis], 3);
    tarn_append_decimal(g_string_append(text, "], \"width_m\": "), waypoint->width_m, 2);
    g_string_append_c(text, '}');
}

char *tarn_waypoints_json(const TarnShapes *paths, double spacing_m, TarnWaypointPlace place,
                          void *data)
{
    g_autofree guint *meetings = tarn_paths_meetings(paths);
    g_autofree guint *met = g_new0(guint, paths->knots->len + 1);
    g_autoptr(GArray) waypoints = g_array_new(FALSE, FALSE, sizeof(Waypoint));
    g_autoptr(GArray) landings = g_array_sized_new(FALSE, FALSE, sizeof(Landing), 1);
    g_autoptr(GString) edges = g_string_new(NULL);
    Graph graph = {paths, MAX(spacing_m, 0.1), meetings, met, waypoints, landings, edges};
    find_landings(&graph);
    for (guint i = 0, landing = 0; i < paths->features->len; i++)
        add_path(&graph, i, &landing);

    GString *text = g_string_new("{\"paths\": [");
    append_paths(text, paths);
    g_string_append(text, "\n], \"nodes\": [");
    for (guint i = 0; i < waypoints->len; i++) {
        Waypoint *waypoint = &g_array_index(waypoints, Waypoint, i);
        if (place)
            place(waypoint->at, data);
        append_waypoint(text, i, waypoint);
    }
    g_string_append_printf(text, "\n], \"edges\": [%s\n]}\n", edges->str);
    return g_string_free(text, FALSE);
}
