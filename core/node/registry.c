/* The known node types, each completed with the ports and parameters that all layers share. */
#include "core/node/type.h"

const TarnChoice tarn_raster_roles[] = {{"height", N_("Height")},
                                        {"colour", N_("Colour")},
                                        {"material", N_("Material")},
                                        {"mask", N_("Utility mask")},
                                        {"holes", N_("Holes")},
                                        {"shapes", N_("Paths or objects")},
                                        {0}};

/* In the order of shaders/common/blend.glsl. */
const TarnChoice tarn_blend_modes[] = {{"normal", N_("Normal")},
                                       {"add", N_("Add")},
                                       {"subtract", N_("Subtract")},
                                       {"multiply", N_("Multiply")},
                                       {"divide", N_("Divide")},
                                       {"min", N_("Min")},
                                       {"max", N_("Max")},
                                       {"smooth_min", N_("Smooth min")},
                                       {"smooth_max", N_("Smooth max")},
                                       {"difference", N_("Difference")},
                                       {"screen", N_("Screen")},
                                       {"overlay", N_("Overlay")},
                                       {"soft_light", N_("Soft light")},
                                       {"erase", N_("Erase")},
                                       {0}};

static const TarnParam layer_params[] = {
    {"blend", N_("Blend"), N_("How the result meets what lies beneath."), TARN_PARAM_CHOICE,
     .choices = tarn_blend_modes, .group = N_("Layer")},
    {"blend_softness", N_("Softness"),
     N_("Over what difference of values the smooth blends round their crease, in the layer's own "
        "unit."),
     .initial = 100, .range = {0, 1e5}, .slider = {0.01, 1000}, .logarithmic = true,
     .group = N_("Layer"), .shown_if = "blend=smooth_min|smooth_max"},
    {"opacity", N_("Opacity"), N_("How much of the result shows."), .initial = 1, .range = {0, 1},
     .group = N_("Layer")},
    {"bypass", N_("Bypass"), N_("Passes on what lies beneath, unchanged."), TARN_PARAM_TOGGLE,
     .group = N_("Layer")},
};

static GPtrArray *every_version;
static GPtrArray *newest;

/* Adds the type's own version of a common port if it has one, else the common one. */
static void add_common_port(GArray *ports, const TarnPort *own, TarnPort common)
{
    for (; own && own->key; own++)
        if (g_str_equal(own->key, common.key))
            common = *own;
    g_array_append_val(ports, common);
}

static void complete_inputs(TarnNodeType *type)
{
    GArray *ports = g_array_new(TRUE, TRUE, sizeof(TarnPort));
    bool layer = tarn_type_is_layer(type);
    if (layer)
        add_common_port(ports, type->inputs,
                        (TarnPort){"in", N_("In"), N_("What lies beneath."), type->outputs[0].type,
                                   .optional = type->role != TARN_ROLE_FILTER});
    if (type->role == TARN_ROLE_ANALYSER)
        add_common_port(ports, type->inputs,
                        (TarnPort){"terrain", N_("Terrain"), N_("The heights to analyse.")});
    guint common = ports->len;
    for (const TarnPort *own = type->inputs; own && own->key; own++) {
        bool added = false;
        for (guint i = 0; i < common; i++)
            added |= g_str_equal(g_array_index(ports, TarnPort, i).key, own->key);
        if (!added)
            g_array_append_val(ports, *own);
    }
    if (layer)
        add_common_port(ports, NULL,
                        (TarnPort){"mask", N_("Mask"), N_("Where the layer acts, from 0 to 1."),
                                   .optional = true, .unwired = 1});
    type->input_count = (int)ports->len;
    type->inputs = (TarnPort *)(void *)g_array_free(ports, FALSE);
}

static void complete_params(TarnNodeType *type)
{
    GArray *params = g_array_new(TRUE, TRUE, sizeof(TarnParam));
    for (const TarnParam *own = type->params; own && own->key; own++)
        g_array_append_val(params, *own);
    type->own_param_count = (int)params->len;
    if (tarn_type_is_layer(type)) {
        g_array_append_vals(params, layer_params, G_N_ELEMENTS(layer_params));
        TarnParam *blend = &g_array_index(params, TarnParam, type->own_param_count);
        if (type->initial_blend)
            blend->initial = tarn_param_choice_index(blend, type->initial_blend);
    }
    type->param_count = (int)params->len;
    type->params = (TarnParam *)(void *)g_array_free(params, FALSE);
}

TarnNodeType *tarn_type_complete(const TarnNodeType *descriptor)
{
    TarnNodeType *type = g_memdup2(descriptor, sizeof *descriptor);
    type->version = MAX(type->version, 1);
    complete_inputs(type);
    complete_params(type);
    while (type->outputs && type->outputs[type->output_count].key)
        type->output_count++;
    return type;
}

const TarnNodeType *tarn_registry_add(const TarnNodeType *descriptor)
{
    if (!every_version) {
        every_version = g_ptr_array_new();
        newest = g_ptr_array_new();
    }
    TarnNodeType *type = tarn_type_complete(descriptor);

    const TarnNodeType *older = tarn_registry_find(type->key, 0);
    g_assert(!older || older->version < type->version);
    g_ptr_array_add(every_version, type);
    g_ptr_array_remove(newest, (void *)older);
    if (!tarn_type_is_internal(type))
        g_ptr_array_add(newest, type);
    return type;
}

const TarnNodeType *tarn_registry_find(const char *key, int version)
{
    for (guint i = every_version ? every_version->len : 0; i-- > 0;) {
        const TarnNodeType *type = every_version->pdata[i];
        if (g_str_equal(type->key, key) && (version == 0 || type->version == version))
            return type;
    }
    return NULL;
}

GPtrArray *tarn_registry_list(void)
{
    return newest;
}

GPtrArray *tarn_registry_every_version(void)
{
    return every_version;
}
