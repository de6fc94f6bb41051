#include "nodes/paths/sections.h"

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
