#include "nodes/routes/types.h"

/* What sets the types apart, besides their limits. */
typedef struct {
    const char *type;
    double bend_m, slack_m;
    double earthworks, slope, structures;
} Character;

static const Character characters[] = {
    {"trail", 4, 0.7, 8, 0.25, 6},     {"track", 15, 1.2, 2.5, 0.7, 3},  {"road", 40, 2, 1, 1, 1},
    {"highway", 300, 4, 0.5, 1, 0.55}, {"rail", 500, 4, 0.55, 0.6, 0.6},
};

/* clang-format off */
const TarnPreset tarn_road_presets[TARN_ROAD_TYPES + 1] = {
    {"trail", N_("Trail"),
     JSON({"type": "trail", "max_grade": 0.22, "min_radius_m": 3, "width_m": 1.5, "bank_deg": 0,
           "max_bridge_m": 150, "max_tunnel_m": 0, "bed_m": 0.1, "shoulder_m": 0.2,
           "falloff_m": 2})},
    {"track", N_("Track"),
     JSON({"type": "track", "max_grade": 0.14, "min_radius_m": 9, "width_m": 3.5, "bank_deg": 1,
           "max_bridge_m": 300, "max_tunnel_m": 0, "rut_m": 0.1, "shoulder_m": 0.4,
           "falloff_m": 3})},
    {"road", N_("Road"),
     JSON({"type": "road", "max_grade": 0.1, "min_radius_m": 15, "width_m": 7})},
    {"highway", N_("Highway"),
     JSON({"type": "highway", "max_grade": 0.06, "min_radius_m": 200, "width_m": 16,
           "max_tunnel_m": 8000, "shoulder_m": 2.5, "falloff_m": 10})},
    {0},
};
/* clang-format on */

static const TarnNodeType *with_defaults(const TarnNodeType *descriptor, const TarnPreset *preset)
{
    g_autoptr(GVariant) values = tarn_json_parse(preset->json, -1, NULL);
    g_autoptr(GArray) params = g_array_new(TRUE, TRUE, sizeof(TarnParam));
    for (const TarnParam *usual = descriptor->params; usual->key; usual++) {
        TarnParam param = *usual;
        GVariant *value = tarn_object_get(values, param.key);
        if (value && param.type == TARN_PARAM_NUMBER)
            param.initial = tarn_value_as_number(value);
        g_array_append_val(params, param);
    }
    TarnNodeType type = *descriptor;
    type.params = (TarnParam *)(void *)params->data;
    return tarn_type_complete(&type);
}

const TarnNodeType *tarn_derive_road_type(const TarnNodeType *descriptor, GVariant *values,
                                          const TarnNodeType *made[TARN_ROAD_TYPES])
{
    const char *type = tarn_object_text(values, "type");
    for (int i = 0; i < TARN_ROAD_TYPES && g_strcmp0(type, "road") != 0; i++) {
        if (g_strcmp0(type, tarn_road_presets[i].key) != 0)
            continue;
        if (g_once_init_enter(&made[i]))
            g_once_init_leave(&made[i], with_defaults(descriptor, &tarn_road_presets[i]));
        return made[i];
    }
    return tarn_registry_find(descriptor->key, MAX(descriptor->version, 1));
}

static const Character *character_of(const TarnNode *node)
{
    return &characters[tarn_type_param(node->type, "type") ? tarn_node_choice(node, "type")
                                                           : (int)G_N_ELEMENTS(characters) - 1];
}

const char *tarn_route_type_of(const TarnNode *node)
{
    return character_of(node)->type;
}

TarnRouteRules tarn_route_rules_of(const TarnNode *node)
{
    const Character *character = character_of(node);
    return (TarnRouteRules){
        .max_grade = tarn_node_number(node, "max_grade"),
        .min_radius_m = tarn_node_number(node, "min_radius_m"),
        .width_m = tarn_node_number(node, "width_m"),
        .max_bridge_m = tarn_node_number(node, "max_bridge_m"),
        .max_tunnel_m = tarn_node_number(node, "max_tunnel_m"),
        .max_detour_m = tarn_node_number(node, "max_detour_m"),
        .grade_cost = tarn_node_number(node, "grade_cost"),
        .turn_cost = tarn_node_number(node, "turn_cost"),
        .slope_cost = tarn_node_number(node, "slope_cost") * character->slope,
        .earthworks_cost = tarn_node_number(node, "earthworks_cost") * character->earthworks,
        .water_cost = tarn_node_number(node, "water_cost"),
        .bridge_cost = tarn_node_number(node, "bridge_cost") * character->structures,
        .tunnel_cost = tarn_node_number(node, "tunnel_cost") * character->structures,
        .curviness = tarn_node_number(node, "curviness"),
        .avoid_cost = tarn_node_number(node, "avoid_cost"),
        .prefer = tarn_node_number(node, "prefer_strength"),
        .bend_m = character->bend_m,
        .slack_m = character->slack_m,
        .attraction = tarn_node_number(node, "attraction"),
        .effort = tarn_node_number(node, "effort"),
    };
}
