/* The menu of all that an object can be. */
#include "app/window/tools/objects/placer.h"

const char *placer_name_of(const Placer *self, GVariant *cells)
{
    TarnUse use = tarn_use_of_attributes(cells);
    const TarnNode *prefab = tarn_graph_find(self->tool.session->graph, use.prefab);
    if (use.file)
        return strrchr(use.file, '/') ? strrchr(use.file, '/') + 1 : use.file;
    if (use.prefab)
        return prefab ? tarn_node_title(prefab) : use.prefab;
    return _(tarn_shapes[use.shape < TARN_SHAPE_COUNT ? use.shape : TARN_SHAPE_BOX].label);
}

static void choose(const PlacerTarget *target, const char *key, const char *text)
{
    Placer *self = target->placer;
    if (!placer_sync(self))
        return;
    if (target->for_selection) {
        TarnEdit edit = tarn_session_edit(self->tool.session, _("Replace objects"));
        tarn_edit_set_objects_cell(edit.graph, self->node, self->selection, key,
                                   g_variant_new_string(text), &edit.error);
        placer_finish(self, &edit);
        return;
    }
    g_variant_unref(self->chosen);
    self->chosen = g_variant_ref_sink(tarn_object_with(NULL, key, g_variant_new_string(text)));
    self->mode = PLACER_PLACE;
    placer_changed(self);
}

static void on_shape(void *target, const char *key)
{
    choose(target, "shape", key);
}

static void on_prefab(void *target, const char *id)
{
    choose(target, "prefab", id);
}

static void on_known_file(void *target, const char *path)
{
    choose(target, "asset", path);
}

static void on_new_file(void *target, const char *path)
{
    const TarnGraph *graph = ((PlacerTarget *)target)->placer->tool.session->graph;
    g_autofree char *relative = tarn_path_relative_to(path, graph->folder);
    g_autofree char *valid = g_utf8_make_valid(relative, -1);
    choose(target, "asset", valid);
}

static void on_browse(void *target, const char *text)
{
    tarn_ask_file(((PlacerTarget *)target)->placer->tool.session->window,
                  _("A mesh or a heightmap"), GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL, on_new_file,
                  target);
}

static GtkWidget *list_all(Placer *self, bool for_selection)
{
    const TarnGraph *graph = self->tool.session->graph;
    PlacerTarget *target = &self->targets[for_selection];
    *target = (PlacerTarget){self, for_selection};
    GtkWidget *shapes =
        tarn_column(0, tarn_label(_("Shapes"), "dim-label caption menu-note"), NULL);
    for (const TarnChoice *shape = tarn_shapes; shape->key; shape++)
        tarn_append(shapes, tarn_menu_item(_(shape->label), on_shape, target, shape->key));

    GtkWidget *own =
        tarn_column(0, tarn_label(_("Assets"), "dim-label caption menu-note"),
                    tarn_menu_item(_("A mesh or a heightmap…"), on_browse, target, NULL), NULL);
    for (int i = 0; i < tarn_graph_count(graph); i++) {
        const TarnNode *node = tarn_graph_at(graph, i);
        if (tarn_node_is_asset(node) && node->id != self->node)
            tarn_append(own, tarn_menu_item(tarn_node_title(node), on_prefab, target, node->id));
    }
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    for (guint i = 0; self->objects && i < self->objects->uses->len; i++) {
        const char *file = tarn_objects_use(self->objects, i)->file;
        if (file && g_hash_table_add(listed, (char *)file)) {
            g_autofree char *name = g_path_get_basename(file);
            tarn_append(own, tarn_menu_item(name, on_known_file, target, file));
        }
    }
    GtkWidget *scrolled = tarn_scrolled(own);
    g_object_set(scrolled, "propagate-natural-width", TRUE, "hscrollbar-policy", GTK_POLICY_NEVER,
                 NULL);
    return tarn_row(6, shapes, scrolled, NULL);
}

GtkWidget *placer_list_to_place(void *self)
{
    return list_all(self, false);
}

GtkWidget *placer_list_to_become(void *self)
{
    return list_all(self, true);
}
