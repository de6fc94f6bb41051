/* What the nodes that find roads and railways share. */
#pragma once

#include "nodes/objects/structures.h"
#include "nodes/paths/terraform.h"
#include "nodes/routes/route.h"
#include "nodes/routes/types.h"

/* clang-format off */
#define WAYPOINT_PARAMS \
    {"waypoints", N_("Waypoints"), \
     N_("The places that it passes through, in order."), \
     TARN_PARAM_POSITIONS, .unit = "m", .initial_json = "[]"}, \
    {"closed", N_("Ring"), N_("Goes on from the last waypoint to the first."), TARN_PARAM_TOGGLE}

#define ROAD_TYPE_PARAM \
    {"type", N_("Type"), \
     N_("How readily it digs, bridges and bends, which meshes it gets, and those of its limits " \
        "and its width that you have not set."), \
     CHOICES({"trail", N_("Trail")}, {"track", N_("Track")}, {"road", N_("Road")}, \
             {"highway", N_("Highway")}), .initial = 2}

#define LIMIT_PARAMS(grade, radius, width, bank) \
    {"max_grade", N_("Steepest grade"), N_("Rise over run: 0.1 is 10%. Tight bends get less."), \
     .initial = (grade), .range = {1e-4, 2}, .slider = {0.01, 0.3}, .logarithmic = true}, \
    {"min_radius_m", N_("Least radius"), N_("Of the tightest bend, at the centre line."), \
     .unit = "m", .initial = (radius), .range = {1, 1e5}, .slider = {3, 1000}, \
     .logarithmic = true}, \
    {"width_m", N_("Width"), N_("Of the bed, without its shoulders."), .unit = "m", \
     .initial = (width), .range = {0.2, 500}, .slider = {1, 40}, .logarithmic = true}, \
    {"curviness", N_("Curviness"), \
     N_("At 0 it runs straight and pays in earthworks. Higher, it winds with the land, and " \
        "toward 1 it wanders even on a plain."), .initial = 0.5, .range = {0, 1}}, \
    {"bank_deg", N_("Banking"), N_("How far it leans into the tightest bends."), .unit = "°", \
     .initial = (bank), .range = {0, 30}, .slider = {0, 10}}

#define COST_PARAM(key, label, help) \
    {key, label, help, .initial = 1, .range = {0, 1000}, .slider = {0, 5}, .group = N_("Costs")}

#define COST_PARAMS \
    COST_PARAM("grade_cost", N_("Grade"), N_("Higher, it climbs more gently than it must.")), \
    COST_PARAM("turn_cost", N_("Turning"), N_("Higher, it has fewer and wider bends.")), \
    COST_PARAM("slope_cost", N_("Side slope"), N_("Higher, it keeps off steep hillsides.")), \
    COST_PARAM("earthworks_cost", N_("Earthworks"), N_("Higher, it cuts and fills less.")), \
    COST_PARAM("water_cost", N_("Water"), N_("Higher, it goes farther to cross less water.")), \
    COST_PARAM("bridge_cost", N_("Bridges"), N_("Higher, it has fewer bridges.")), \
    COST_PARAM("tunnel_cost", N_("Tunnels"), N_("Higher, it has fewer tunnels.")), \
    {"avoid_cost", N_("Avoid"), \
     N_("A metre where the avoid mask is 1 is as bad as a detour this many metres long."), \
     .initial = 200, .range = {0, 1e4}, .slider = {1, 1000}, .logarithmic = true, \
     .group = N_("Costs")}, \
    {"prefer_strength", N_("Prefer"), N_("How much cheaper it is where the prefer mask is 1."), \
     .initial = 0.7, .range = {0, 1}, .group = N_("Costs")}, \
    {"attraction", N_("Attraction"), \
     N_("How far it goes out of its way to follow existing paths. At 0 it only crosses them."), \
     .initial = 0.6, .range = {0, 1}, .group = N_("Costs")}

#define SEARCH_PARAMS(tunnel, detour) \
    {"max_bridge_m", N_("Longest bridge"), \
     N_("The longest that the search considers. At 0 there are none, and water gets a causeway."), \
     .unit = "m", .initial = 3000, .range = {0, 1e5}, .slider = {0, 5000}, \
     .group = N_("Search")}, \
    {"max_tunnel_m", N_("Longest tunnel"), \
     N_("The longest that the search considers. At 0 there are none."), .unit = "m", \
     .initial = (tunnel), .range = {0, 1e5}, .slider = {0, 15000}, .group = N_("Search")}, \
    {"max_detour_m", N_("Longest detour"), \
     N_("A leg may be twice as long as the straight line, and this much more."), .along_ground = true, \
     .unit = "m", .initial = (detour), .range = {0, 1e6}, .slider = {100, 2e5}, .logarithmic = true, \
     .group = N_("Search")}, \
    {"effort", N_("Effort"), N_("More takes longer in proportion, and finds a cheaper route."), \
     .initial = 1, .range = {0.25, 16}, .logarithmic = true, .group = N_("Search")}, \
    {"grid", N_("Grid"), \
     N_("The samples on which the land is read. 0 means 1025, or 2049 in a world over 40 km."), \
     TARN_PARAM_INTEGER, .range = {0, 4097}, .group = N_("Search")}

#define PATHFINDER_INPUTS \
    {"existing", N_("Existing"), \
     N_("Paths to merge with, or else to cross, such as another road's network."), \
     TARN_DATA_PATHS, .optional = true}, \
    {"avoid", N_("Avoid"), N_("A mask of where not to go."), .optional = true}, \
    {"prefer", N_("Prefer"), N_("A mask of where to go if it can."), .optional = true}, \
    {"water", N_("Water"), \
     N_("The depth of lakes and rivers to go round or to bridge. The sea needs no wire."), .optional = true}

#define PATHFINDER_OUTPUTS \
    PORTS(HEIGHT_OUTPUT, \
          {"paths", N_("Paths"), N_("The centre lines of what it builds."), TARN_DATA_PATHS}, \
          {"network", N_("Network"), \
           N_("Those and the existing paths, which are split at the new junctions."), \
           TARN_DATA_PATHS}, \
          TERRAFORM_OUTPUTS, STRUCTURES_OUTPUT)
/* clang-format on */

/* What a pathfinder's stage has to work with, and what it has found so far. */
typedef struct {
    TarnRouter router;
    char id[32];                /* which no existing path's starts with */
    const TarnShapes *existing; /* sealed */
    const TarnShapes *points;   /* the input of that name, if the type has one */
    TarnShapes *paths;
    GArray *junctions; /* TarnLinePoint, on existing paths */
    GArray *places;    /* TarnLinePoint: what it was told to reach */
} TarnFinding;

typedef bool (*TarnFinder)(TarnFinding *, GError **);

/* The expand function's work, and that of the run function which it is given. */
void tarn_expand_pathfinder(TarnExpansion *expansion, void (*run)(TarnRun *));
void tarn_run_pathfinder(TarnRun *run, TarnFinder find);

/* The expand function of a type that has WAYPOINT_PARAMS. */
void tarn_expand_route(TarnExpansion *expansion);

/* Appends a parameter's positions to a line. The error is for one that lies outside the world, and
 * fault_format gets its number, x and y. */
bool tarn_read_places(const TarnRun *run, const char *key, const char *fault_format, GArray *places,
                      GError **error);
