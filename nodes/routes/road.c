#include "nodes/routes/pathfinder.h"

static const TarnParam params[] = {
    WAYPOINT_PARAMS,     ROAD_TYPE_PARAM,  LIMIT_PARAMS(0.1, 15, 7, 3.5), COST_PARAMS,
    ROAD_SECTION_PARAMS, STRUCTURES_PARAM, SEARCH_PARAMS(5000, 40000),    {0},
};

extern const TarnNodeType tarn_road_type;

static const TarnNodeType *derive(GVariant *values)
{
    static const TarnNodeType *made[TARN_ROAD_TYPES];
    return tarn_derive_road_type(&tarn_road_type, values, made);
}

const TarnNodeType tarn_road_type = {
    "road",
    .label = N_("Road"),
    .family = N_("Paths"),
    .keywords = "route pathfinder trail track highway switchback hairpin bridge tunnel",
    .help = N_("Finds the road through its waypoints that is cheapest to build within a grade and "
               "a radius, with switchbacks, bridges and tunnels, and cuts it into the land."),
    .role = TARN_ROLE_FILTER,
    .inputs = PORTS(PATHFINDER_INPUTS),
    .outputs = PATHFINDER_OUTPUTS,
    .params = params,
    .presets = tarn_road_presets,
    .expand = tarn_expand_route,
    .derive = derive,
};
