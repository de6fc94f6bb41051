/* A click on the terrain adds to a node's list of positions, and Ctrl+click takes one away. */
#include "app/window/tools/tool.h"

#include "app/window/widgets.h"
#include "core/geometry/bezier.h"

static const double grip_pixels = 12;

static const TarnParam *list_of(const TarnNode *node)
{
    for (const TarnParam *param = node->type->params; param->key; param++)
        if (param->type == TARN_PARAM_POSITIONS && !param->own_editor &&
            tarn_node_shows_param(node, param))
            return param;
    return NULL;
}

static bool serves(const TarnNode *node)
{
    return list_of(node) && !tarn_node_is_locked(node);
}

static GtkWidget *make_hint(Tool *tool, const TarnNode *node)
{
    g_autofree char *text = g_strdup_printf(
        _("%s: click to add, drag to move, Ctrl+click to remove"), _(list_of(node)->label));
    return tarn_label(text, "hint");
}

static double distance_to(GVariant *places, size_t index, const double *place_m)
{
    double other[2] = {0};
    tarn_value_as_numbers(tarn_list_get(places, index), other, 2);
    return hypot(other[0] - place_m[0], other[1] - place_m[1]);
}

/* A click on the node's own path goes between the two places that it lengthens least. */
static size_t place_in_order(Tool *tool, GVariant *places, const ToolPointer *pointer)
{
    const TarnShapes *paths = tarn_tool_shapes(tool, "paths");
    size_t best = tarn_value_length(places);
    TarnNearest nearest;
    if (!paths || !tarn_paths_nearest(paths, pointer->ground[0], pointer->ground[1],
                                      grip_pixels / pane_pixels_per_m(pointer->pane), &nearest))
        return best;
    double least_m = INFINITY;
    for (size_t i = 1; i < tarn_value_length(places); i++) {
        double next[2] = {0};
        tarn_value_as_numbers(tarn_list_get(places, i), next, 2);
        double detour_m = distance_to(places, i - 1, pointer->ground) +
                          distance_to(places, i, pointer->ground) -
                          distance_to(places, i - 1, next);
        best = detour_m < least_m ? i : best;
        least_m = MIN(detour_m, least_m);
    }
    return best;
}

static GVariant *with_place(GVariant *places, size_t index, const double *ground)
{
    GVariantBuilder list = TARN_LIST_BUILDER;
    for (size_t i = 0; i <= tarn_value_length(places); i++)
        tarn_list_add(&list, i == index ? tarn_value_numbers((double[]){round(ground[0] * 10) / 10,
                                                                        round(ground[1] * 10) / 10},
                                                             2)
                                        : tarn_list_get(places, i - (i > index)));
    return g_variant_builder_end(&list);
}

static bool click(Tool *tool, const ToolPointer *pointer)
{
    const TarnNode *node = tarn_session_active(tool->session);
    const TarnParam *param = list_of(node);
    GVariant *places = tarn_node_value(node, param->key);
    Handle handle;
    if (pane_find_handle(pointer->pane, pointer->pixel[0], pointer->pixel[1], &handle)) {
        if (handle.param != param || pointer->modifiers != GDK_CONTROL_MASK)
            return false;
        tarn_session_set_param(tool->session, node->id, param,
                               tarn_list_with(places, handle.row, NULL));
        return true;
    }
    if (!pointer->on_ground || pointer->modifiers)
        return false;
    tarn_session_set_param(
        tool->session, node->id, param,
        with_place(places, place_in_order(tool, places, pointer), pointer->ground));
    return true;
}

const TarnNodeTool tarn_places_tool = {serves, .bar = make_hint, .click = click};
