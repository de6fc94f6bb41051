#include "nodes/paths/sections.h"

/* clang-format off */
const TarnPreset tarn_section_presets[] = {
    {"road", N_("Road"), JSON({"bed_m": 0.12})},
    {"track", N_("Rutted track"),
     JSON({"bed_m": 0.2, "rut_m": 0.12, "shoulder_m": 0.3, "falloff_m": 3, "follow_m": 15})},
    {"hollow_way", N_("Hollow way"),
     JSON({"raise_m": -2, "bed_m": 0.4, "bed_blend_m": 1, "rut_m": 0.1, "shoulder_m": 0,
           "falloff_m": 4, "cut_deg": 60})},
    {"riverbed", N_("Riverbed"),
     JSON({"carve": "min", "wet": true,
           "raise_m": -1, "bed_m": 0.5, "bed_per_width": 0.06, "bed_blend_m": 3,
           "shoulder_m": 0, "falloff_m": 15, "cut_deg": 35})},
    {"dyke", N_("Dyke"),
     JSON({"carve": "max", "raise_m": 5, "bed_m": 0, "fill_deg": 27, "follow_m": 300})},
    {"ridge", N_("Ridge"),
     JSON({"carve": "max", "raise_m": 180, "bed_m": 0, "shoulder_m": 0, "falloff_m": 500,
           "profile": "curve", "follow_m": 400})},
    {"dune", N_("Dune"),
     JSON({"carve": "max", "raise_m": 25, "bed_m": 0, "shoulder_m": 0, "falloff_m": 80,
           "profile": "curve", "profile_curve": [[0, 1], [0.6, 0.2], [0.9, 0.01], [1, 0]],
           "follow_m": 200})},
    {0},
};
/* clang-format on */

const TarnNodeType *tarn_section_type(const TarnNodeType *dry, GVariant *values,
                                      const TarnNodeType **wet)
{
    static const TarnPort water[] = {CHANNEL_WATER_OUTPUTS};
    if (tarn_value_as_number(tarn_object_get(values, "wet")) == 0)
        return tarn_registry_find(dry->key, MAX(dry->version, 1));
    if (g_once_init_enter(wet)) {
        GArray *outputs = g_array_new(TRUE, TRUE, sizeof(TarnPort));
        for (const TarnPort *port = dry->outputs; port->key; port++)
            g_array_append_vals(outputs, port, 1);
        TarnNodeType descriptor = *dry;
        g_array_append_vals(outputs, water, G_N_ELEMENTS(water));
        descriptor.outputs = (TarnPort *)(void *)g_array_free(outputs, FALSE);
        g_once_init_leave(wet, tarn_type_complete(&descriptor));
    }
    return *wet;
}

void tarn_expand_section(TarnExpansion *expansion, TarnPlane paths)
{
    TarnTerraform section = tarn_terraform_settings(expansion->node);
    TarnTerraformed carved = tarn_expand_terraform(
        expansion, tarn_expand_input(expansion, "in", expansion->grid), paths, &section);
    tarn_expand_output(expansion, "paths", paths);
    tarn_expand_terraformed(expansion, &carved);
    if (tarn_expand_param(expansion, "wet") != 0)
        tarn_expand_channel_water(expansion, paths, carved.height, (TarnPlane){0}, &section);
}
