/* Putting nodes on the canvas, from the search or from a fragment. */
#include "app/window/graph/canvas.h"

#include "app/window/picker.h"
#include "app/window/widgets.h"
#include "core/document/library.h"
#include "core/graph/fragment.h"
#include "core/layers/defaults.h"

#include <math.h>

GPtrArray *canvas_paste_at(TarnCanvas *self, TarnGraph *graph, const TarnGraph *fragment,
                           TarnPlace at)
{
    g_autoptr(TarnGraph) placed = tarn_graph_copy(fragment);
    tarn_edit_lay_out(placed, NULL, false);
    int first = tarn_graph_count(graph);
    g_hash_table_unref(tarn_edit_paste(graph, placed, self->scope));
    GPtrArray *ids = g_ptr_array_new();
    TarnPlace low = {INFINITY, INFINITY};
    for (int i = first; i < tarn_graph_count(graph); i++) {
        const TarnNode *node = tarn_graph_at(graph, i);
        if (node->parent != self->scope)
            continue;
        g_ptr_array_add(ids, (char *)node->id);
        low = (TarnPlace){MIN(low.x, node->position[0]), MIN(low.y, node->position[1])};
    }
    for (guint i = 0; i < ids->len; i++) {
        const double *position = tarn_graph_find(graph, ids->pdata[i])->position;
        tarn_edit_move_node(graph, ids->pdata[i], position[0] - low.x + at.x,
                            position[1] - low.y + at.y);
    }
    tarn_edit_route_through_ports(graph);
    return ids;
}

const char *canvas_add(TarnCanvas *self, TarnEdit *edit, const char *value, TarnPlace at)
{
    if (g_str_has_prefix(value, TARN_LIBRARY_PREFIX)) {
        g_autoptr(TarnGraph) fragment =
            tarn_library_load("groups", value + strlen(TARN_LIBRARY_PREFIX), &edit->error);
        g_autoptr(GPtrArray) ids =
            fragment ? canvas_paste_at(self, edit->graph, fragment, at) : NULL;
        return ids && ids->len ? ids->pdata[0] : NULL;
    }
    const char *id = NULL;
    if (tarn_registry_find(value, 0)->role == TARN_ROLE_RASTER) {
        bool colour = self->held.node && self->held.type == TARN_DATA_COLOUR;
        bool height = !tarn_graph_raster(edit->graph, TARN_RASTER_HEIGHT) &&
                      (!self->held.node || self->held.meaning == TARN_MEANS_HEIGHT);
        id = tarn_layers_add_raster(edit->graph,
                                    self->held.node && tarn_data_type_is_vector(self->held.type)
                                        ? TARN_RASTER_SHAPES
                                    : colour ? TARN_RASTER_COLOUR
                                    : height ? TARN_RASTER_HEIGHT
                                             : TARN_RASTER_MATERIAL);
    } else {
        id = tarn_edit_add_node(edit->graph, value, NULL, &edit->error);
        tarn_edit_centre_in_world(edit->graph, id);
        tarn_edit_suit_to_world(edit->graph, id);
        tarn_edit_number_node(edit->graph, id);
    }
    tarn_graph_change(edit->graph, id)->parent = self->scope;
    tarn_edit_move_node(edit->graph, id, 8 * round(at.x / 8), 8 * round(at.y / 8));
    return id;
}

static void on_note_written(void *data, const char *text)
{
    TarnSession *session = data;
    const TarnNode *note = tarn_session_active(session);
    tarn_session_set_param(session, note->id, tarn_type_param(note->type, "text"),
                           g_variant_new_string(text));
}

/* The first ground in a project can only be meant for its Height. */
static void feed_empty_height(TarnGraph *graph, const char *id)
{
    const TarnNode *height = tarn_graph_raster(graph, TARN_RASTER_HEIGHT);
    const TarnNode *node = tarn_graph_find(graph, id);
    if (height && !tarn_node_link(height, "in") && node->parent == height->parent &&
        tarn_node_has_role(node, TARN_ROLE_GENERATOR) &&
        node->type->outputs[0].meaning == TARN_MEANS_HEIGHT)
        tarn_edit_connect(graph, id, NULL, height->id, "in", NULL);
}

static void on_type_picked(void *data, const char *value)
{
    TarnCanvas *self = data;
    bool wired = self->held.node != NULL;
    double shift = !wired ? CARD_WIDTH / 2.0 : self->held.output ? 0 : CARD_WIDTH;
    int wire = wired ? -1 : canvas_wire_near(self, self->add_at, 12, NULL);
    TarnEdit edit = canvas_edit(self, _("Add a node"));
    const char *id = canvas_add(
        self, &edit, value, (TarnPlace){self->add_at.x - shift, self->add_at.y - CARD_HEADER - 12});
    Socket near =
        id && wired ? canvas_main_socket(edit.graph, id, !self->held.output) : (Socket){0};
    if (near.node) {
        const char *port = canvas_fitting_port(self, tarn_graph_find(edit.graph, near.node)->type);
        near.port = port ? port : near.port;
        canvas_connect(edit.graph, &self->held, &near, &edit.error);
    } else if (id && wire >= 0) {
        g_autoptr(TarnGraph) trial = tarn_graph_copy(edit.graph);
        const Socket *end = canvas_socket_of(self, g_array_index(self->wires, Wire, wire).to);
        if (canvas_splice(trial, id, end, NULL))
            canvas_splice(edit.graph, id, end, NULL);
    } else if (id) {
        feed_empty_height(edit.graph, id);
    }
    self->held = (Socket){0};
    tarn_edit_finish_and_select(&edit, id);
    gtk_widget_grab_focus(self->area);
    const TarnNode *added = tarn_session_active(self->session);
    if (added && added->id == id && tarn_node_structure(added) == TARN_STRUCTURE_NOTE)
        tarn_ask_text(self->area, _("Write the note"), "", on_note_written, self->session);
}

static bool suits_held(const TarnCanvas *self, const TarnNodeType *type)
{
    TarnStructure structure = tarn_type_structure(type);
    if (structure == TARN_STRUCTURE_GROUP_INPUT || structure == TARN_STRUCTURE_GROUP_OUTPUT)
        return self->scope && (!self->held.node ||
                               self->held.output == (structure == TARN_STRUCTURE_GROUP_OUTPUT));
    if (!self->held.node)
        return structure != TARN_STRUCTURE_GROUP;
    if (type->role == TARN_ROLE_RASTER) /* it takes any wire, and gets the role that suits that */
        return self->held.output;
    return type->output_count && canvas_fitting_port(self, type);
}

void canvas_show_search(TarnCanvas *self, TarnPlace at)
{
    GArray *picks = tarn_picks_new();
    GPtrArray *types = tarn_registry_list();
    for (guint i = 0; i < types->len; i++)
        if (suits_held(self, types->pdata[i]))
            tarn_picks_add_type(picks, types->pdata[i]);
    tarn_picks_add_library(picks);
    self->add_at = at;
    TarnPlace shown = canvas_to_widget(self, at);
    tarn_picker_show(self->area, shown.x, shown.y, picks, false, on_type_picked, self);
}
