/* Every position of the active node gets a handle. With a `center`, `radius_m` gets one too, which
 * also turns `angle_deg`. */
#include "app/window/viewport/viewport.h"

static void add_radius(GArray *handles, const TarnNode *node)
{
    Handle handle = {tarn_type_param(node->type, "radius_m")};
    const TarnParam *centre = tarn_type_param(node->type, "center");
    if (!handle.param || !centre || !tarn_node_shows_param(node, centre) ||
        !tarn_value_as_numbers(tarn_node_value(node, "center"), handle.centre_m, 2))
        return;
    double angle =
        (tarn_type_param(node->type, "angle_deg") ? tarn_node_number(node, "angle_deg") : 90) *
        G_PI / 180;
    handle.place_m[0] = handle.centre_m[0] + tarn_node_number(node, "radius_m") * sin(angle);
    handle.place_m[1] = handle.centre_m[1] + tarn_node_number(node, "radius_m") * cos(angle);
    g_array_append_val(handles, handle);
}

GArray *viewport_handles(const TarnViewport *self)
{
    GArray *handles = g_array_new(FALSE, FALSE, sizeof(Handle));
    const TarnNode *node = tarn_session_active(self->session);
    if (!node || !node->type || !self->session->scene || tarn_node_is_locked(node))
        return handles;
    for (const TarnParam *param = node->type->params; param->key; param++) {
        GVariant *value = tarn_node_value(node, param->key);
        Handle handle = {param};
        if (!tarn_node_shows_param(node, param) || param->own_editor)
            continue;
        for (; param->type == TARN_PARAM_POSITIONS && handle.row < tarn_value_length(value);
             handle.row++)
            if (tarn_value_as_numbers(tarn_list_get(value, handle.row), handle.place_m, 2))
                g_array_append_val(handles, handle);
        if (param->type == TARN_PARAM_POSITION && tarn_value_as_numbers(value, handle.place_m, 2))
            g_array_append_val(handles, handle);
        for (handle.column = param->columns; handle.column && handle.column->key; handle.column++)
            for (handle.row = 0; handle.column->type == TARN_PARAM_POSITION &&
                                 handle.row < tarn_value_length(value);
                 handle.row++)
                if (tarn_value_as_numbers(
                        tarn_table_cell(handle.column, tarn_list_get(value, handle.row)),
                        handle.place_m, 2))
                    g_array_append_val(handles, handle);
    }
    add_radius(handles, node);
    return handles;
}

bool pane_find_handle(const Pane *pane, double x, double y, Handle *handle)
{
    g_autoptr(GArray) handles = viewport_handles(pane->viewport);
    for (guint i = 0; i < handles->len; i++) {
        double pixel[2];
        *handle = g_array_index(handles, Handle, i);
        if (pane_from_ground(pane, handle->place_m, pixel) &&
            hypot(pixel[0] - x, pixel[1] - y) < 12)
            return true;
    }
    return false;
}

void viewport_drag_handle(TarnViewport *self, const vec3 ground)
{
    const TarnNode *node = tarn_session_active(self->session);
    const Handle *handle = &self->handle;
    const TarnParam *param = handle->param;
    if (!node || !node->type || tarn_type_param(node->type, param->key) != param)
        return;
    double place_m[] = {round(ground[0] * 10.0) / 10, round(ground[1] * 10.0) / 10};
    double away[] = {place_m[0] - handle->centre_m[0], place_m[1] - handle->centre_m[1]};
    TarnEdit edit = tarn_session_edit(self->session, _("Move a handle"));
    GVariant *value = NULL;
    if (param->type == TARN_PARAM_NUMBER) {
        value = tarn_value_number(
            CLAMP(round(hypot(away[0], away[1])), param->range[0], param->range[1]));
        if (tarn_type_param(node->type, "angle_deg"))
            tarn_edit_set_param(
                edit.graph, node->id, "angle_deg",
                tarn_value_number(fmod(round(atan2(away[0], away[1]) * 180 / G_PI) + 360, 360)),
                NULL);
    } else if (param->type == TARN_PARAM_POSITIONS) {
        value = tarn_list_with(tarn_node_value(node, param->key), handle->row,
                               tarn_value_numbers(place_m, 2));
    } else if (param->type == TARN_PARAM_TABLE) {
        GVariant *rows = tarn_node_value(node, param->key);
        value =
            tarn_list_with(rows, handle->row,
                           tarn_object_with(tarn_list_get(rows, handle->row), handle->column->key,
                                            tarn_value_numbers(place_m, 2)));
    } else {
        value = tarn_value_numbers(place_m, 2);
    }
    tarn_edit_set_param(edit.graph, node->id, param->key, value, &edit.error);
    tarn_edit_finish(&edit);
}
