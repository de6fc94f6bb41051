/* The list of rows: keeping it in step with the graph and the selection. */
#include "app/window/layers/panel.h"

#include "app/window/layers/adding.h"
#include "app/window/widgets.h"
#include "core/eval/lock.h"

const LayerLine *layer_panel_line(const TarnLayerPanel *self, const char *id)
{
    for (guint i = 0; id && i < self->lines->len; i++)
        if (g_str_equal(((LayerLine *)self->lines->pdata[i])->id, id))
            return self->lines->pdata[i];
    return NULL;
}

/* Changes when the rows must be made anew, but not while a slider moves. */
static TarnKey shape_of(const TarnLayerPanel *self)
{
    const TarnGraph *graph = self->session->graph;
    TarnKey key =
        tarn_key_add_text((TarnKey){0}, self->session->solo ? self->session->pin.node : NULL);
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNode *node = tarn_graph_at(graph, i);
        int facts[] = {node->link_order,
                       tarn_node_has_locked_result(node),
                       tarn_node_is_bypassed(node),
                       tarn_node_is_locked(node),
                       g_hash_table_contains(self->collapsed, node->id),
                       tarn_node_has_role(node, TARN_ROLE_RASTER) ? tarn_node_choice(node, "role")
                                                                  : -1};
        if (tarn_node_is_raster(node, TARN_RASTER_MATERIAL))
            key = tarn_key_add(key, &node->key, sizeof key);
        key = tarn_key_add_text(tarn_key_add_text(tarn_key_add(key, facts, sizeof facts), node->id),
                                node->name);
        key = tarn_key_add(tarn_key_add_text(key, node->parent), node->links->data,
                           node->links->len * sizeof(TarnLink));
    }
    return key;
}

/* How far it is indented, or -1 if something that holds it is collapsed. */
static int depth_of(const TarnLayerPanel *self, const TarnRow *row)
{
    int depth = 0;
    for (const TarnRow *inner = row; inner->stack->owner; inner = inner->stack->owner, depth++)
        if (g_hash_table_contains(self->collapsed, inner->stack->owner->node->id))
            return -1;
    const TarnRow *root = tarn_row_root(row);
    return root != row && tarn_node_has_role(root->node, TARN_ROLE_RASTER) &&
                   g_hash_table_contains(self->collapsed, root->node->id)
               ? -1
               : depth;
}

static gboolean rebuild(void *data)
{
    TarnLayerPanel *self = data;
    self->rebuilding = 0;
    if (!self->session->document)
        return G_SOURCE_REMOVE;
    bool had_focus = gtk_widget_get_focus_child(self->list) != NULL;
    self->shape = shape_of(self);
    self->marked = NULL;
    g_ptr_array_set_size(self->lines, 0);
    tarn_box_clear(self->list);
    g_autoptr(GPtrArray) rows = tarn_layers_in_order(self->session->layers);
    for (guint i = 0; i < rows->len; i++) {
        const TarnRow *row = rows->pdata[i];
        int depth = depth_of(self, row);
        if (depth < 0 || tarn_node_structure(row->node) || tarn_node_is_hidden(row->node))
            continue;
        const TarnNode *root = tarn_row_root(row)->node;
        const LayerLine *last = self->lines->len ? self->lines->pdata[self->lines->len - 1] : NULL;
        if (!tarn_node_has_role(root, TARN_ROLE_RASTER) &&
            (!last ||
             tarn_row_root(tarn_layers_row(self->session->layers, last->id))->node != root))
            tarn_append(self->list, tarn_label(_("Shared or unused"), "section"));
        LayerLine *line = layer_line_new(self, row, depth);
        g_ptr_array_add(self->lines, line);
        tarn_append(self->list, line->widget);
        GtkWidget *invitation = layer_line_invitation(line);
        if (invitation)
            tarn_append(self->list, invitation);
    }
    if (!self->lines->len)
        tarn_append(self->list, tarn_label(_("Add a layer to begin."), "section"));
    if (had_focus)
        gtk_widget_grab_focus(self->keys);
    return G_SOURCE_REMOVE;
}

static void on_changed(TarnLayerPanel *self)
{
    if (!gtk_widget_get_mapped(self->widget) || self->rebuilding)
        return;
    TarnKey shape = shape_of(self);
    if (!tarn_key_equal(&shape, &self->shape))
        self->rebuilding = g_idle_add_full(G_PRIORITY_HIGH, rebuild, self, NULL);
    for (guint i = 0; !self->rebuilding && i < self->lines->len; i++)
        layer_line_refresh(self->lines->pdata[i]);
}

static gboolean reveal_active(GtkWidget *widget, GdkFrameClock *clock, void *data)
{
    TarnLayerPanel *self = data;
    const TarnNode *active = tarn_session_active(self->session);
    const LayerLine *line = layer_panel_line(self, active ? active->id : NULL);
    graphene_rect_t bounds;
    if (line && !gtk_widget_get_height(line->widget))
        return G_SOURCE_CONTINUE; /* it is new, and has no place yet */
    if (line && gtk_widget_compute_bounds(line->widget, self->list, &bounds))
        gtk_adjustment_clamp_page(
            gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(self->scrolled)),
            bounds.origin.y, bounds.origin.y + 2 * bounds.size.height); /* and what is beneath */
    return G_SOURCE_REMOVE;
}

static void on_selection_changed(TarnLayerPanel *self)
{
    const TarnNode *active = tarn_session_active(self->session);
    const TarnRow *row = active ? tarn_layers_row(self->session->layers, active->id) : NULL;
    if (row && tarn_row_root(row) != row)
        g_hash_table_remove(self->collapsed, tarn_row_root(row)->node->id);
    while (row && (row = row->stack->owner))
        g_hash_table_remove(self->collapsed, row->node->id);
    on_changed(self);
    if (gtk_widget_get_mapped(self->widget) && !self->selects_by_pointer)
        gtk_widget_add_tick_callback(self->list, reveal_active, self, NULL);
}

void layer_panel_toggle_collapsed(TarnLayerPanel *self, const char *id)
{
    if (!g_hash_table_remove(self->collapsed, id))
        g_hash_table_add(self->collapsed, (char *)id);
    on_changed(self);
}

void layer_panel_toggle_all_collapsed(TarnLayerPanel *self)
{
    const TarnGraph *graph = self->session->graph;
    bool any_open = false;
    for (int i = 0; i < tarn_graph_count(graph); i++)
        if (tarn_node_has_role(tarn_graph_at(graph, i), TARN_ROLE_RASTER))
            any_open |= g_hash_table_add(self->collapsed, (char *)tarn_graph_at(graph, i)->id);
    if (!any_open)
        g_hash_table_remove_all(self->collapsed);
    on_changed(self);
}

static void clear_panel(void *data)
{
    TarnLayerPanel *self = data;
    g_clear_handle_id(&self->rebuilding, g_source_remove);
    g_ptr_array_unref(self->lines);
    g_hash_table_unref(self->collapsed);
}

TarnLayerPanel *tarn_layer_panel_new(TarnSession *session)
{
    TarnLayerPanel *self = tarn_session_own(session, sizeof *self, clear_panel);
    *self = (TarnLayerPanel){session, .list = tarn_styled(tarn_column(0, NULL), "layers"),
                             .lines = g_ptr_array_new(), .collapsed = g_hash_table_new(NULL, NULL)};
    self->widget = self->scrolled = tarn_styled(tarn_scrolled(self->list), "dense");
    /* The list takes the keys itself, as the canvas does, and Tab goes on into its rows. */
    self->keys = gtk_scrolled_window_get_child(GTK_SCROLLED_WINDOW(self->scrolled));
    g_object_set(self->keys, "focusable", TRUE, "scroll-to-focus", FALSE, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->keys), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   _("Layers"), -1);
    tarn_focus_under_pointer(self->keys);
    layer_panel_add_pointer_input(self);
    layer_panel_add_commands(self);
    on(self->widget, "map", on_selection_changed, self);
    tarn_session_listen(session, "graph-changed", on_changed, self);
    tarn_session_listen(session, "results-changed", on_changed, self);
    tarn_session_listen(session, "selection-changed", on_selection_changed, self);
    return self;
}
