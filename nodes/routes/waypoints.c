/* The pathfinder that goes through waypoints in order, for roads and railways. */
#include "nodes/routes/pathfinder.h"

static bool find_through_waypoints(TarnFinding *finding, GError **error)
{
    const TarnRun *run = finding->router.run;
    GArray *given = finding->places;
    if (!tarn_read_places(run, "waypoints", _("Waypoint %d, at (%g, %g), is outside the world."),
                          given, error))
        return false;
    g_autoptr(GArray) waypoints = tarn_line_new();
    g_autofree int *numbers = g_new(int, given->len + 1);
    for (guint i = 0; i < given->len; i++) {
        if (i && tarn_apart_m(tarn_line_end(waypoints), tarn_line_at(given, i)) < 0.5)
            continue; /* a double click */
        numbers[waypoints->len] = (int)i + 1;
        tarn_line_add_part(waypoints, given, i, i);
    }
    if (waypoints->len > 1 && tarn_node_number(run->node, "closed") != 0 &&
        tarn_apart_m(tarn_line_at(given, 0), tarn_line_end(waypoints)) >= 0.5) {
        numbers[waypoints->len] = 1;
        tarn_line_add_part(waypoints, given, 0, 0);
    }
    TarnRouteOrder order = {finding->id, waypoints, numbers,
                            _("No route for leg %1$d, from waypoint %1$d to %2$d: %3$s."),
                            finding->existing};
    return waypoints->len < 2 ||
           tarn_find_route(&finding->router, &order, finding->paths, finding->junctions, error);
}

static void run_route(TarnRun *run)
{
    tarn_run_pathfinder(run, find_through_waypoints);
}

void tarn_expand_route(TarnExpansion *expansion)
{
    tarn_expand_pathfinder(expansion, run_route);
}
