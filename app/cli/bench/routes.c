#include "app/cli/bench/bench.h"

/* Over the benchmark's mountains, these are 10 km apart by road. */
#define TWO_WAYPOINTS "it.waypoints=[[1000,1000],[6000,6000]]"
/* Along about the same way, so that no leg doubles back into another and must be found again. */
#define SIX_WAYPOINTS                                                                              \
    "it.waypoints=[[1000,1000],[2500,1500],[3600,2800],[4000,4250],[5150,5000],[6000,6000]]"

/* The fourth is off that way, so the last two legs depend on the third, which they must avoid. */
#define DOUBLING_BACK                                                                              \
    "it.waypoints=[[1000,1000],[2300,1500],[3300,2700],[4300,3500],[4600,4700],[6000,6000]]"

static void move_a_waypoint(TarnGraph *graph)
{
    GVariant *waypoints = tarn_node_value(tarn_graph_find(graph, "it"), "waypoints");
    double at[2];
    tarn_value_as_numbers(tarn_list_get(waypoints, 2), at, 2);
    at[0] += 5;
    tarn_edit_set_param(graph, "it", "waypoints",
                        tarn_list_with(waypoints, 2, tarn_value_numbers(at, 2)), NULL);
}

/* The target is a third of what GRASS r.cost takes for 2048² cells. */
const BenchCase bench_routes_cases[] = {
    {"road of 10 km", BENCH_COLD, 1025, 900, "road", .settings = TWO_WAYPOINTS, .port = "paths",
     .on_processor = true},
    {"road of five legs", BENCH_COLD, 1025, 0, "road", .settings = SIX_WAYPOINTS, .port = "paths",
     .on_processor = true},
    {"road of five legs, one waypoint moved", BENCH_EDIT, 1025, 0, "road",
     .settings = SIX_WAYPOINTS, .port = "paths", .on_processor = true, .edit = move_a_waypoint},
    {"road that doubles back, likewise", BENCH_EDIT, 1025, 0, "road", .settings = DOUBLING_BACK,
     .port = "paths", .on_processor = true, .edit = move_a_waypoint},
    {0},
};
