#include "core/layers/defaults.h"

#include <math.h>

void tarn_layers_choose_blend(TarnGraph *graph, const char *id, TarnSlotKind kind)
{
    const TarnNode *node = tarn_graph_find(graph, id);
    const TarnNodeType *type = node->type;
    bool stacked = tarn_node_link(node, "in") != NULL;
    for (const TarnPreset *preset = type->presets; kind == TARN_SLOT_MASK && preset && preset->key;
         preset++) {
        g_autoptr(GVariant) values =
            g_str_equal(preset->key, "mask") ? tarn_json_parse(preset->json, -1, NULL) : NULL;
        if (values)
            tarn_edit_apply_preset(graph, id, values, NULL);
    }
    if (!tarn_type_is_layer(type) || type->role == TARN_ROLE_FILTER)
        return;
    const char *blend = kind == TARN_SLOT_COLOUR ? "normal"
                        : kind == TARN_SLOT_MASK ? "multiply"
                                                 : "add";
    /* A type that asks for the normal blend by name has a coverage of its own, as paint does. */
    bool keeps_own = !stacked || g_strcmp0(type->initial_blend, "normal") == 0 ||
                     (kind == TARN_SLOT_HEIGHT && type->initial_blend);
    if (!keeps_own && !g_str_equal(blend, tarn_node_text(tarn_graph_find(graph, id), "blend")))
        tarn_edit_set_param(graph, id, "blend", g_variant_new_string(blend), NULL);
}

static const double usual_world_m = 8192;
enum { MOST_IN_A_MASK = 4 }; /* more than 1, for contrast */

/* Short lengths are on a human scale, and a height above every mountain stands for no limit. */
static bool is_of_the_landscape(const TarnParam *param, double metres)
{
    return param->type == TARN_PARAM_NUMBER && g_strcmp0(param->unit, "m") == 0 &&
           fabs(metres) > 30 && (param->along_ground || metres < usual_world_m);
}

static double shrinkage(const TarnWorld *world, const TarnNodeType *type)
{
    double factor = MIN(world->size_m[0], world->size_m[1]) / usual_world_m;
    return factor > 0.9 || tarn_type_gives_shapes(type) ? 1 : factor;
}

static void set_rounded(TarnGraph *graph, const char *id, const TarnParam *param, double metres)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    metres = g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.2g", metres), NULL);
    tarn_edit_set_param(graph, id, param->key,
                        tarn_value_number(CLAMP(metres, param->range[0], param->range[1])), NULL);
}

static void shrink(TarnGraph *graph, const char *id, const TarnParam *param)
{
    const TarnNode *node = tarn_graph_find(graph, id);
    double factor = shrinkage(&graph->world, node->type);
    double metres = param->type == TARN_PARAM_NUMBER ? tarn_node_number(node, param->key) : 0;
    if (factor < 1 && is_of_the_landscape(param, metres))
        set_rounded(graph, id, param, metres * factor);
}

void tarn_edit_suit_to_world(TarnGraph *graph, const char *id)
{
    enum { USUAL_PREVIEW_STEPS = 1024 };
    const TarnNodeType *type = tarn_graph_find(graph, id)->type;
    for (int i = 0; i < type->own_param_count; i++)
        shrink(graph, id, &type->params[i]);
    const TarnParam *scale =
        type->role == TARN_ROLE_ANALYSER ? tarn_type_param(type, "scale_m") : NULL;
    if (scale && scale->initial == 0)
        set_rounded(graph, id, scale,
                    2 * MAX(graph->world.size_m[0], graph->world.size_m[1]) / USUAL_PREVIEW_STEPS);
}

bool tarn_suited_slider(const TarnLayers *layers, const TarnRow *row, const TarnParam *param,
                        double span[2])
{
    const TarnNodeType *type = row->node->type;
    bool upright = g_strcmp0(param->unit, "m") == 0 && !param->along_ground;
    if (upright && type->role == TARN_ROLE_GENERATOR && type->output_count &&
        type->outputs[0].meaning == TARN_MEANS_HEIGHT &&
        tarn_slot_kind(layers, tarn_row_slot(row)) == TARN_SLOT_MASK &&
        fabs(tarn_node_number(row->node, param->key)) <= MOST_IN_A_MASK) {
        span[0] = param->slider[0] < 0 ? -MOST_IN_A_MASK : 0;
        span[1] = MOST_IN_A_MASK;
        return true;
    }
    double factor = shrinkage(&layers->graph->world, type);
    if (factor == 1 || !is_of_the_landscape(param, param->initial) ||
        param->slider[0] >= param->slider[1])
        return false;
    /* A length that was not shrunk, or has been raised, needs its room. */
    factor = CLAMP(fabs(tarn_node_number(row->node, param->key) / param->initial), factor, 1);
    span[0] = CLAMP(param->slider[0] * factor, param->range[0], param->range[1]);
    span[1] = CLAMP(param->slider[1] * factor, param->range[0], param->range[1]);
    return true;
}

static bool presets_set(const TarnNodeType *type, const char *key)
{
    for (const TarnPreset *preset = type->presets; preset && preset->key; preset++) {
        g_autoptr(GVariant) values = tarn_json_parse(preset->json, -1, NULL);
        if (tarn_object_get(values, key))
            return true;
    }
    return false;
}

bool tarn_edit_apply_suited_preset(TarnGraph *graph, const char *id, GVariant *values,
                                   GError **error)
{
    if (!tarn_edit_apply_preset(graph, id, values, error))
        return false;
    const TarnNodeType *type = tarn_graph_find(graph, id)->type;
    for (int i = 0; type->role == TARN_ROLE_GENERATOR && i < type->own_param_count; i++)
        if (presets_set(type, type->params[i].key))
            shrink(graph, id, &type->params[i]);
    return true;
}
