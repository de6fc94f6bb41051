#include "app/window/layers/adding.h"

#include "app/window/picker.h"
#include "app/window/widgets.h"
#include "core/document/library.h"

static const char folder_type[] = "combine";

/* One choice is made at a time. */
static struct {
    TarnSession *session;
    TarnSlot slot;
    bool as_layer;
} pending;

char *tarn_input_label(const TarnNode *node, const char *port)
{
    const TarnPort *input = node->type ? tarn_type_input(node->type, port) : NULL;
    if (input && input->repeats)
        return g_strdup_printf("%s %d", _(input->label), tarn_port_instance_number(input, port));
    return g_strdup(input ? _(input->label) : port);
}

char *tarn_source_label(const TarnGraph *graph, TarnLink link)
{
    link = tarn_graph_true_source(graph, link);
    const TarnNode *source = tarn_graph_find(graph, link.from);
    int output = source && source->type ? tarn_type_output_index(source->type, link.from_port) : -1;
    return g_strjoin(" › ", source ? tarn_node_title(source) : link.from,
                     output > 0 ? _(source->type->outputs[output].label) : NULL, NULL);
}

bool tarn_node_is_folder(const TarnNode *node)
{
    return g_str_equal(node->type_key, folder_type);
}

const char *tarn_add_folder(TarnEdit *edit, TarnSlot slot)
{
    const char *id = tarn_layers_add(edit->graph, folder_type, slot, &edit->error);
    if (id && tarn_slot_kind(edit->session->layers, slot) == TARN_SLOT_COLOUR)
        tarn_edit_set_param(edit->graph, id, "blend", g_variant_new_string("normal"), NULL);
    return id;
}

static void on_type_picked(void *data, const char *value)
{
    TarnEdit edit = tarn_session_edit(pending.session, _("Add a layer"));
    const char *id = NULL;
    if (g_str_has_prefix(value, TARN_LIBRARY_PREFIX)) {
        g_autoptr(TarnGraph) fragment =
            tarn_library_load("groups", value + strlen(TARN_LIBRARY_PREFIX), &edit.error);
        id = fragment ? tarn_layers_add_group(edit.graph, fragment, pending.slot, &edit.error)
                      : NULL;
    } else {
        id = tarn_layers_add(edit.graph, value, pending.slot, &edit.error);
    }
    tarn_edit_finish_and_select(&edit, id);
}

void tarn_show_gallery(TarnSession *session, GtkWidget *near, TarnSlot slot)
{
    pending.session = session;
    pending.slot = slot;
    TarnSlotKind kind = tarn_slot_kind(session->layers, slot);
    GArray *picks = tarn_picks_new();
    GPtrArray *types = tarn_registry_list();
    /* What the stack is most likely to want comes first. */
    for (int likely = 1; likely >= 0; likely--) {
        for (guint i = 0; i < types->len; i++) {
            const TarnNodeType *type = types->pdata[i];
            const char *favourite = kind == TARN_SLOT_MASK     ? "Masks"
                                    : kind == TARN_SLOT_COLOUR ? "Colour"
                                                               : "Generators";
            bool suits = kind == TARN_SLOT_SHAPES
                             ? tarn_slot_shapes_port(session->graph, slot, type) != NULL
                             : tarn_slot_kind_suits(kind, type);
            if (suits && (int)g_str_equal(type->family, favourite) == likely)
                tarn_picks_add_type(picks, type);
        }
    }
    tarn_picks_add_library(picks);
    tarn_picker_show(near, gtk_widget_get_width(near) / 2.0, 0, picks, true, on_type_picked, NULL);
}

static const char *add_reference(TarnEdit *edit, TarnLink link)
{
    const TarnSession *session = edit->session;
    const char *id = tarn_add_folder(edit, pending.slot);
    if (!id || !tarn_edit_connect(edit->graph, link.from, link.from_port, id, TARN_FOLDER_PORT,
                                  &edit->error))
        return NULL;
    g_autofree char *name = tarn_source_label(session->graph, link);
    tarn_edit_rename_node(edit->graph, id, name);
    if (tarn_slot_kind(session->layers, pending.slot) == TARN_SLOT_HEIGHT &&
        tarn_view_meaning(session->layers, (TarnPortName){link.from, link.from_port}) ==
            TARN_MEANS_MASK)
        tarn_edit_set_param(edit->graph, id, "gain", tarn_value_number(50), NULL); /* metres at 1 */
    return id;
}

static void on_source_picked(void *data, const char *value)
{
    g_auto(GStrv) parts = g_strsplit(value, ".", 2);
    TarnLink link = {NULL, g_intern_string(parts[0]), g_intern_string(parts[1])};
    TarnEdit edit =
        tarn_session_edit(pending.session, pending.as_layer ? _("Add a reference") : _("Connect"));
    const char *id = pending.as_layer ? add_reference(&edit, link) : NULL;
    if (!pending.as_layer)
        tarn_edit_connect(edit.graph, link.from, link.from_port, pending.slot.reader,
                          pending.slot.port, &edit.error);
    tarn_edit_route_through_ports(edit.graph);
    if (tarn_edit_finish(&edit) && id)
        tarn_session_select(pending.session, id);
}

void tarn_show_sources(TarnSession *session, GtkWidget *near, TarnSlot slot, bool as_layer)
{
    pending.session = session;
    pending.slot = slot;
    pending.as_layer = as_layer =
        as_layer && !(slot.reader && tarn_slot_kind(session->layers, slot) == TARN_SLOT_SHAPES);
    TarnDataType wanted =
        as_layer ? TARN_DATA_ANY
                 : tarn_node_input_type(tarn_graph_find(session->graph, slot.reader), slot.port);
    GArray *picks = tarn_picks_new();
    g_autoptr(GPtrArray) rows = tarn_layers_in_order(session->layers);
    for (guint i = 0; i < rows->len; i++) {
        const TarnRow *row = rows->pdata[i];
        const TarnNode *node = row->node;
        const TarnNode *root = tarn_row_root(row)->node;
        if (!node->type || tarn_node_only_passes_on(node) ||
            (slot.reader && tarn_graph_depends_on(session->graph, node->id, slot.reader)))
            continue;
        for (int k = 0; k < node->type->output_count; k++) {
            const TarnPort *port = &node->type->outputs[k];
            if (!tarn_data_type_accepts(
                    wanted, tarn_graph_output_type(session->graph, node->id, port->key)))
                continue;
            g_autofree char *value = g_strjoin(".", node->id, port->key, NULL);
            g_autofree char *title =
                tarn_source_label(session->graph, (TarnLink){NULL, node->id, port->key});
            const char *help = node == root ? _("The finished raster.")
                                            : _("The stack as it stands at this layer.");
            tarn_picks_add(picks, value, title, tarn_node_title(root), k ? _(port->help) : help);
        }
    }
    tarn_picker_show(near, gtk_widget_get_width(near) / 2.0, 0, picks, false, on_source_picked,
                     NULL);
}
