#include "nodes/routes/pathfinder.h"

static const TarnParam params[] = {
    WAYPOINT_PARAMS,
    LIMIT_PARAMS(0.025, 250, 5, 4),
    COST_PARAMS,
    CARVE_PARAM(TARN_CARVE_REPLACE),
    BED_PARAMS(0, 0, 0.5),
    SIDE_PARAMS(1.5, 4, 45, 33),
    DISTANCE_PARAM,
    STRUCTURES_PARAM,
    SEARCH_PARAMS(15000, 80000),
    {0},
};

/* clang-format off */
static const TarnPreset presets[] = {
    {"narrow_gauge", N_("Mountain narrow gauge"),
     JSON({"max_grade": 0.06, "min_radius_m": 60, "width_m": 3.5, "curviness": 0.75})},
    {"branch", N_("Branch line"), JSON({"max_grade": 0.025, "min_radius_m": 250})},
    {"main", N_("Main line"), JSON({"max_grade": 0.015, "min_radius_m": 600, "width_m": 10})},
    {0},
};
/* clang-format on */

const TarnNodeType tarn_rail_type = {
    "rail",
    .label = N_("Railway"),
    .family = N_("Paths"),
    .keywords = "route pathfinder railroad train viaduct tunnel cutting embankment",
    .help = N_("Finds a railway through its waypoints, with shallow grades and sweeping curves, on "
               "embankments and viaducts and through cuttings and tunnels."),
    .role = TARN_ROLE_FILTER,
    .inputs = PORTS(PATHFINDER_INPUTS),
    .outputs = PATHFINDER_OUTPUTS,
    .params = params,
    .presets = presets,
    .expand = tarn_expand_route,
};
