/* Edits of the world, and of the lengths that follow its size. */
#include "core/graph/edit.h"

#include <math.h>

bool tarn_edit_set_world(TarnGraph *graph, const TarnWorld *world, GError **error)
{
    if (!tarn_world_check(world, error))
        return false;
    graph->world = *world;
    return true;
}

static GVariant *scaled_value(const TarnParam *param, GVariant *value, const double factors[2])
{
    double xy[3];
    if (param->along_ground && tarn_value_as_numbers(value, xy, 3))
        return tarn_value_numbers((double[]){round(xy[0] * factors[0] * 100) / 100,
                                             round(xy[1] * factors[1] * 100) / 100, xy[2]},
                                  3);
    if (param->along_ground) {
        double length = tarn_value_as_number(value) * sqrt(factors[0] * factors[1]);
        return tarn_value_number(
            CLAMP(round(length * 100) / 100, param->range[0], param->range[1]));
    }
    if (param->type == TARN_PARAM_POSITION && tarn_value_as_numbers(value, xy, 2))
        return tarn_value_numbers((double[]){round(xy[0] * factors[0] * 100) / 100,
                                             round(xy[1] * factors[1] * 100) / 100},
                                  2);
    if (param->type == TARN_PARAM_POSITIONS) {
        GVariantBuilder places = TARN_LIST_BUILDER;
        for (size_t i = 0; i < tarn_value_length(value); i++)
            tarn_list_add(&places, scaled_value(&(TarnParam){.type = TARN_PARAM_POSITION},
                                                tarn_list_get(value, i), factors));
        return g_variant_builder_end(&places);
    }
    if (param->type != TARN_PARAM_TABLE)
        return NULL;
    GVariantBuilder rows = TARN_LIST_BUILDER;
    for (size_t i = 0; i < tarn_value_length(value); i++) {
        GVariantBuilder row = TARN_OBJECT_BUILDER;
        tarn_object_add(&row, "id", tarn_object_get(tarn_list_get(value, i), "id"));
        for (const TarnParam *column = param->columns; column->key; column++) {
            GVariant *cell = tarn_table_cell(column, tarn_list_get(value, i));
            GVariant *scaled = scaled_value(column, cell, factors);
            tarn_object_add(&row, column->key, scaled ? scaled : cell);
        }
        tarn_list_add(&rows, g_variant_builder_end(&row));
    }
    return g_variant_builder_end(&rows);
}

bool tarn_edit_scale_world(TarnGraph *graph, const double size_m[2], GError **error)
{
    TarnWorld world = {{size_m[0], size_m[1]}, graph->world.samples, graph->world.sea_level_m};
    double factors[] = {size_m[0] / graph->world.size_m[0], size_m[1] / graph->world.size_m[1]};
    if (factors[0] == 1 && factors[1] == 1)
        return true;
    if (!tarn_edit_set_world(graph, &world, error))
        return false;
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNodeType *type = tarn_graph_at(graph, i)->type;
        for (int k = 0; type && k < type->own_param_count; k++) {
            const TarnNode *node = tarn_graph_at(graph, i);
            GVariant *scaled =
                scaled_value(&type->params[k], tarn_node_value(node, type->params[k].key), factors);
            if (scaled)
                tarn_node_put_param(tarn_graph_change(graph, node->id), type->params[k].key,
                                    scaled);
        }
    }
    return true;
}
